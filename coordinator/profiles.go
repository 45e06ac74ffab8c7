package coordinator

import (
	"slices"
	"strings"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
)

const maxProfiles = 32

// resolve finds the profiles of a job: those named, or else the game's, or else the default one.
// The game is nil if it is new. Only an administrator can define options for our translator or
// add a profile to a game, and only a worker can define a command.
func (c *Coordinator) resolve(isAdmin bool, targets wire.Targets, g *game) ([]wire.Profile, error) {
	if len(targets.Profiles) > maxProfiles {
		return nil, wire.Errorf(wire.Invalid, "a job may name %d profiles", maxProfiles)
	}
	var had []wire.Profile
	if g != nil {
		had = g.translatedProfiles()
	}
	names := targets.Profiles
	if len(names) == 0 {
		names = profileNames(had)
	}
	if len(names) == 0 {
		names = []string{contract.DefaultProfile}
	}
	builtin, configured := ourProfiles(contract.BuiltinProfiles()), ourProfiles(c.config.Profiles)
	known := slices.Concat(builtin, ourProfiles(targets.Defined), configured, c.externalProfiles(), had)
	if !isAdmin {
		// A game keeps its own options. Its commands are whatever the workers now run.
		own := slices.DeleteFunc(slices.Clone(had), func(p wire.Profile) bool { return p.External != nil })
		known = slices.Concat(builtin, own, configured, c.externalProfiles(), had)
	}
	if len(had) == 0 && len(targets.Profiles) > 0 {
		known = append(known, c.catalog.profiles()...)
	}

	var profiles []wire.Profile
	for _, name := range names {
		p, found := findProfile(known, name)
		if !isAdmin && len(targets.Profiles) > 0 {
			if err := checkHostsProfile(name, known, had, ourProfiles(targets.Defined)); err != nil {
				return nil, err
			}
		}
		if !found {
			return nil, c.unknownProfile(name, known)
		}
		err := wire.CheckProfileName(p.Name)
		if err == nil && p.External == nil {
			err = p.Validate()
		}
		if err != nil {
			return nil, wire.Errorf(wire.Invalid, "profile %q: %v", name, err)
		}
		if _, repeated := findProfile(profiles, name); !repeated {
			profiles = append(profiles, p)
		}
	}
	return profiles, nil
}

// resolveRebuild is resolve for an administrator, who may also mean a game's captures.
func (c *Coordinator) resolveRebuild(targets wire.Targets, g *game) (profiles []wire.Profile, err error) {
	isCaptured := func(name string) bool { return strings.EqualFold(name, wire.CapturedProfile.Name) }
	all := len(targets.Profiles) == 0
	if len(g.captures()) > 0 && (all || slices.ContainsFunc(targets.Profiles, isCaptured)) {
		profiles = append(profiles, wire.CapturedProfile)
		targets.Profiles = slices.DeleteFunc(slices.Clone(targets.Profiles), isCaptured)
		if len(targets.Profiles) == 0 && (!all || len(g.translatedProfiles()) == 0) {
			return profiles, nil
		}
	}
	translated, err := c.resolve(true, targets, g)
	return append(profiles, translated...), err
}

// checkHostsProfile refuses a name by which a submitter would change what a game is published for.
func checkHostsProfile(name string, hosts, had, submitters []wire.Profile) error {
	p, isHosts := findProfile(hosts, name)
	own, isOwn := findProfile(submitters, name)
	_, isGames := findProfile(had, name)
	switch {
	case isOwn && (!isHosts || p.External != nil || own.Profile != p.Profile):
		return wire.Errorf(wire.Forbidden, "the profile %q in your config is not the host's, and defining one needs the admin token", name)
	case isHosts && !isGames && len(had) > 0:
		return wire.Errorf(wire.Forbidden, "the game is built for %s, and adding %q needs the admin token; name no profile to build the game's own",
			strings.Join(profileNames(had), ", "), name)
	}
	return nil
}

func ourProfiles(options []contract.Profile) (profiles []wire.Profile) {
	for _, p := range options {
		profiles = append(profiles, wire.Profile{Profile: p})
	}
	return profiles
}

func findProfile(profiles []wire.Profile, name string) (wire.Profile, bool) {
	for _, p := range profiles {
		if p.Name == strings.ToLower(name) {
			return p, true
		}
	}
	return wire.Profile{}, false
}

// profiles returns the latest meaning of each profile that any game is built for.
func (l *catalog) profiles() (profiles []wire.Profile) {
	for _, j := range slices.Backward(l.inOrder()) {
		for _, p := range j.Profiles {
			if _, seen := findProfile(profiles, p.Name); !seen && j.counts() && !p.Captured {
				profiles = append(profiles, p)
			}
		}
	}
	return profiles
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

// checkSubmission returns the profiles of a submission that may be made. A submitter also asks
// before it uploads anything, with no game if only the dump can name it.
func (c *Coordinator) checkSubmission(isAdmin bool, s *wire.Submission) (profiles []wire.Profile, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.Game == "" {
		return c.resolve(isAdmin, s.Targets, nil)
	}
	if s.Game, err = gameName(s.Game); err != nil {
		return nil, err
	}
	if err := c.checkFixes(isAdmin, s.Game, s.Fixes); err != nil {
		return nil, err
	}
	return c.resolve(isAdmin, s.Targets, c.catalog.games[s.Game])
}
