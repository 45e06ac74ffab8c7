package coordinator

import (
	"slices"
	"strings"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
)

const maxProfiles = 32

// resolve finds the meaning of each name. A submitter may define options for our
// translator, but only a worker can define a command. The game may be nil.
func (c *Coordinator) resolve(targets wire.Targets, g *game) ([]wire.Profile, error) {
	if len(targets.Profiles) == 0 || len(targets.Profiles) > maxProfiles {
		return nil, wire.Errorf(wire.Invalid, "a job has 1 to %d profiles", maxProfiles)
	}
	var known []wire.Profile
	for _, p := range slices.Concat(contract.BuiltinProfiles(), targets.Defined, c.config.Profiles) {
		known = append(known, wire.Profile{Profile: p})
	}
	known = append(known, c.externalProfiles()...)
	if g != nil {
		known = append(known, g.profiles()...)
	}

	var profiles []wire.Profile
	for _, name := range targets.Profiles {
		named := func(p wire.Profile) bool { return p.Name == strings.ToLower(name) }
		i := slices.IndexFunc(known, named)
		if i < 0 {
			return nil, c.unknownProfile(name, known)
		}
		err := wire.CheckProfileName(known[i].Name)
		if err == nil && known[i].External == nil {
			err = known[i].Validate()
		}
		if err != nil {
			return nil, wire.Errorf(wire.Invalid, "profile %q: %v", name, err)
		}
		if !slices.ContainsFunc(profiles, named) {
			profiles = append(profiles, known[i])
		}
	}
	return profiles, nil
}

func (c *Coordinator) unknownProfile(name string, known []wire.Profile) error {
	if len(c.workers) == 0 && time.Since(c.started) < unheardBeats*c.config.Heartbeat {
		return wire.Errorf(wire.Unavailable, "no worker has listed its profiles yet")
	}
	names := profileNames(known)
	slices.Sort(names)
	return wire.Errorf(wire.Invalid, "there is no profile %q; there are %s", name, strings.Join(slices.Compact(names), ", "))
}

func profileNames(profiles []wire.Profile) []string {
	names := make([]string, len(profiles))
	for i, p := range profiles {
		names[i] = p.Name
	}
	return names
}

// checkSubmission lets a submitter learn of a bad name before it uploads anything.
func (c *Coordinator) checkSubmission(s *wire.Submission) (profiles []wire.Profile, err error) {
	if s.Game, err = gameName(s.Game); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.resolve(s.Targets, c.catalog.games[s.Game])
}
