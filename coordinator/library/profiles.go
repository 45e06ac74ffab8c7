package library

import (
	"cmp"
	"slices"
	"strings"

	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
)

const maxProfiles = 32

// A resolver gives the names of profiles their meaning.
type resolver struct {
	catalog    *catalog
	configured []wire.Profile // by the coordinator's config
	offered    []wire.Profile // by workers
	tooEarly   bool           // for any worker to have made its offer
}

func (l *Library) resolver(s snapshot) *resolver {
	offered, tooEarly := l.config.Scheduler.Offers()
	offered = slices.DeleteFunc(offered, func(p wire.Profile) bool { return p.Device != nil })
	return &resolver{s.catalog, ourProfiles(l.config.Profiles), offered, tooEarly}
}

// resolve finds the profiles of a job: those named, or else the game's, or else the default one.
// The game is nil if it is new. Only an administrator can define options for our translator or
// add a profile to a game, and only a worker can define a command.
func (r *resolver) resolve(isAdmin bool, targets wire.Targets, g *game) ([]wire.Profile, error) {
	if len(targets.Profiles) > maxProfiles {
		return nil, wire.Errorf(wire.Invalid, "a job may name %d profiles", maxProfiles)
	}
	var had []wire.Profile
	if g != nil {
		had = g.translatedProfiles()
	}
	names := targets.Profiles
	if len(names) == 0 {
		names = wire.ProfileNames(had)
	}
	if len(names) == 0 {
		names = []string{contract.DefaultProfile}
	}
	builtin := ourProfiles(contract.BuiltinProfiles())
	known := slices.Concat(builtin, ourProfiles(targets.Defined), r.configured, r.offered, had)
	if !isAdmin {
		// A game keeps its own options. Its commands are whatever the workers now run.
		own := slices.DeleteFunc(slices.Clone(had), func(p wire.Profile) bool { return p.External != nil })
		known = slices.Concat(builtin, own, r.configured, r.offered, had)
	}
	if len(had) == 0 && len(targets.Profiles) > 0 {
		known = append(known, r.catalog.profiles()...)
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
			return nil, r.unknownProfile(name, known)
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
func (r *resolver) resolveRebuild(targets wire.Targets, g *game) (profiles []wire.Profile, err error) {
	isCaptured := func(name string) bool { return strings.EqualFold(name, wire.CapturedProfile.Name) }
	all := len(targets.Profiles) == 0
	if len(g.captures()) > 0 && (all || slices.ContainsFunc(targets.Profiles, isCaptured)) {
		profiles = append(profiles, wire.CapturedProfile)
		targets.Profiles = slices.DeleteFunc(slices.Clone(targets.Profiles), isCaptured)
		if len(targets.Profiles) == 0 && (!all || len(g.translatedProfiles()) == 0) {
			return profiles, nil
		}
	}
	translated, err := r.resolve(true, targets, g)
	return append(profiles, translated...), err
}

// addGamesProfiles completes the profiles of a replacement. A game has only the profiles of its jobs,
// so it would lose any that went with the replaced ones.
func (r *resolver) addGamesProfiles(profiles []wire.Profile, defined []contract.Profile, g *game) ([]wire.Profile, error) {
	if len(g.translatedProfiles()) == 0 {
		return profiles, nil
	}
	had, err := r.resolve(true, wire.Targets{Defined: defined}, g)
	for _, p := range had {
		if _, named := findProfile(profiles, p.Name); !named {
			profiles = append(profiles, p)
		}
	}
	return profiles, err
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
			strings.Join(wire.ProfileNames(had), ", "), name)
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
func (c *catalog) profiles() (profiles []wire.Profile) {
	for _, j := range slices.Backward(c.inOrder()) {
		for _, p := range j.Profiles {
			if _, seen := findProfile(profiles, p.Name); !seen && j.counts() && !p.Captured {
				profiles = append(profiles, p)
			}
		}
	}
	return profiles
}

func (r *resolver) unknownProfile(name string, known []wire.Profile) error {
	if r.tooEarly {
		return wire.Errorf(wire.Unavailable, "no worker has listed its profiles yet")
	}
	names := wire.ProfileNames(known)
	slices.Sort(names)
	return wire.Errorf(wire.Invalid, "there is no profile %q; there are %s", name, strings.Join(slices.Compact(names), ", "))
}

// CheckSubmission returns the profiles of a submission that may be made. A submitter also asks
// before it uploads anything, with no game if only the dump can name it.
func (l *Library) CheckSubmission(isAdmin bool, s *wire.Submission) (profiles []wire.Profile, err error) {
	if s.Replace && !isAdmin {
		return nil, wire.Errorf(wire.Forbidden, "replacing what a game has needs the admin token")
	}
	now := l.snapshot()
	if s.Game == "" {
		return l.resolver(now).resolve(isAdmin, s.Targets, nil)
	}
	if s.Game, err = gameName(s.Game); err != nil {
		return nil, err
	}
	if err := cmp.Or(now.catalog.checkNotFormer(s.Game), now.checkFixes(isAdmin, s.Game, s.Fixes)); err != nil {
		return nil, err
	}
	return l.resolver(now).resolve(isAdmin, s.Targets, now.catalog.games[s.Game])
}
