package coordinator

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// gameFixes are those of a game as of one job. Every job records them, so the store alone says
// what a game's build keys are. Each config replaces only its own.
type gameFixes struct {
	Client wire.Fixes `json:"client,omitempty"` // from the last command whose config had any say
	Server wire.Fixes `json:"server,omitempty"` // from the config of the last coordinator that served
}

func (f gameFixes) all() wire.Fixes { return slices.Concat(f.Server, f.Client) }

func (f gameFixes) equal(other gameFixes) bool {
	return f.Client.Equal(other.Client) && f.Server.Equal(other.Server)
}

// latest returns the job that has the game's fixes. The game may be nil.
func (g *game) latest() *job {
	if g != nil {
		for _, j := range slices.Backward(g.jobs) {
			if j.counts() {
				return j
			}
		}
	}
	return new(job)
}

// nextFixes returns the fixes for a game's next job. The caller holds c.mu.
func (c *Coordinator) nextFixes(name string, given wire.Fixes) gameFixes {
	next := c.catalog.games[name].latest().Fixes
	if given != nil {
		next.Client = given.For(name)
	}
	if c.config.Fixes != nil {
		next.Server = c.config.Fixes.For(name)
	}
	return next
}

// checkFixes keeps anyone but an administrator from changing what every player gets.
func (c *Coordinator) checkFixes(r *request, name string, given wire.Fixes) error {
	if err := given.Check(); err != nil {
		return wire.Errorf(wire.Invalid, "%v", err)
	}
	name = norm.NFC.String(name)
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.isAdmin || c.nextFixes(name, given).Client.Equal(c.catalog.games[name].latest().Fixes.Client) {
		return nil
	}
	return wire.Errorf(wire.Forbidden, "the fixes in your config are not those of %q, and changing them needs the admin token", name)
}

// applyFixes starts a job for each game that is not yet built as its fixes say.
func (c *Coordinator) applyFixes(r *request, what *wire.FixRequest) (fixed wire.Fixed, err error) {
	c.recording.Lock()
	defer c.recording.Unlock()
	c.mu.Lock()
	games, err := c.catalog.named(what.Games)
	if err == nil {
		fixed.Strays = c.strays(games, slices.Concat(c.config.Fixes, what.Fixes))
	}
	c.mu.Unlock()
	if err != nil || what.CheckOnly || slices.ContainsFunc(fixed.Strays, func(s wire.Stray) bool { return s.Mistake }) {
		return fixed, err
	}
	var records []jobRecord
	for _, g := range games {
		if err := c.checkFixes(r, g.name, what.Fixes); err != nil {
			return fixed, err
		}
		if record, needed := c.planFixes(g, what.Fixes); needed {
			records = append(records, record)
		}
	}
	fixed.Jobs, err = c.addJobs(r.Context(), records)
	return fixed, err
}

func (c *Coordinator) planFixes(g *game, given wire.Fixes) (r jobRecord, needed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r = jobRecord{Game: g.name, Profiles: g.profiles(), given: given}
	now := g.latest().Fixes
	if !c.nextFixes(g.name, given).equal(now) {
		return r, true
	}
	// A submission that brought these fixes applied them only to its own shaders and profiles.
	for _, j := range slices.Backward(g.jobs) {
		if j.List == "" && j.counts() && len(j.Profiles) == len(r.Profiles) && j.Fixes.equal(now) {
			break
		}
		if j.counts() && !j.Fixes.equal(now) {
			return r, slices.ContainsFunc(r.Profiles, func(p wire.Profile) bool { return c.owed(g, &p) > 0 })
		}
	}
	return r, false
}

// strays finds the names and ids that may be misspelt.
func (c *Coordinator) strays(games []*game, fixes wire.Fixes) (strays []wire.Stray) {
	note := func(mistake bool, format string, args ...any) {
		if stray := (wire.Stray{What: fmt.Sprintf(format, args...), Mistake: mistake}); !slices.Contains(strays, stray) {
			strays = append(strays, stray)
		}
	}
	for _, f := range fixes {
		named, err := c.catalog.game(f.Game)
		switch {
		case f.Game == "":
			for _, id := range f.Shaders {
				if _, ok := c.index.Source(id); !ok {
					note(false, "a fix names the shader %v, which no game has", id)
				}
			}
		case err != nil:
			meant := slices.ContainsFunc(games, func(g *game) bool { return strings.EqualFold(g.name, f.Game) })
			note(meant, "a fix names a game, but %v", err)
		case slices.Contains(games, named):
			for _, id := range c.absent(named, f.Shaders) {
				note(true, "a fix names the shader %v, which %q does not have", id, named.name)
			}
		}
	}
	return strays
}

func (c *Coordinator) absent(g *game, ids []contract.ID) []contract.ID {
	if len(ids) == 0 {
		return nil
	}
	lacking := setOf(ids)
	for m := range pack.Merge(c.lists(g.submissions()...)) {
		delete(lacking, m.ID)
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id contract.ID) bool { return !lacking[id] })
}
