package monitor

import (
	"cmp"
	"fmt"
	"slices"

	"shadercache/coordinator/library"
	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
)

// A cause gathers what one reason has cost several games and profiles.
type cause struct {
	Key, Kind, Instruction, Reason string
	Games                          int
	// Targets are the profiles or the drivers that it was met with.
	Targets []string
	// Subjects has each shader or pipeline once, under the first game that has it.
	Subjects []subject

	lastGame string
	seen     map[contract.ID]bool
}

type subject struct {
	Game string
	*wire.Example
}

// A tally is the causes of some games, the largest first. It counts a shader or a pipeline once,
// however many games, profiles and causes it has.
type tally struct {
	Causes []*cause
	// Failed are those that crashed or timed out, and Declined those with any other cause.
	Declined, Failed int
}

func shaderCauses(g *library.GameOverview) []wire.Cause { return g.Causes }
func driverCauses(g *library.GameOverview) []wire.Cause { return g.DriverCauses }

func tallyCauses(games []*library.GameOverview, causesOf func(*library.GameOverview) []wire.Cause) tally {
	var causes []*cause
	known := map[[3]string]*cause{}
	declined, failed := map[contract.ID]bool{}, map[contract.ID]bool{}
	for _, g := range games {
		for _, c := range causesOf(g) {
			name := [3]string{c.Kind, c.Instruction, c.Reason}
			if known[name] == nil {
				known[name] = newCause(&c)
				causes = append(causes, known[name])
			}
			known[name].add(g, &c)

			counted := declined
			if c.Kind == wire.FailedKind {
				counted = failed
			}
			for _, shader := range c.Shaders {
				counted[shader.ID] = true
			}
		}
	}
	slices.SortStableFunc(causes, func(a, b *cause) int { return cmp.Compare(len(b.Subjects), len(a.Subjects)) })
	return tally{Causes: causes, Declined: len(declined), Failed: len(failed)}
}

func newCause(c *wire.Cause) *cause {
	name := contract.Sum(fmt.Appendf(nil, "%q %q %q", c.Kind, c.Instruction, c.Reason))
	return &cause{Key: name.String()[:16], Kind: c.Kind, Instruction: c.Instruction, Reason: c.Reason, seen: map[contract.ID]bool{}}
}

func (all *cause) add(g *library.GameOverview, c *wire.Cause) {
	if all.lastGame != g.Name {
		all.lastGame = g.Name
		all.Games++
	}
	if target := targetName(g, c.Profile); !slices.Contains(all.Targets, target) {
		all.Targets = append(all.Targets, target)
	}
	for i, shader := range c.Shaders {
		if !all.seen[shader.ID] {
			all.seen[shader.ID] = true
			all.Subjects = append(all.Subjects, subject{g.Name, &c.Shaders[i]})
		}
	}
}

// targetName gives a compiled cache its driver's name, since its own is a hash.
func targetName(g *library.GameOverview, profile string) string {
	for _, compiled := range g.Compiled {
		if compiled.Profile == profile {
			return compiled.Description()
		}
	}
	return profile
}
