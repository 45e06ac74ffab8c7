package library

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// differFrom reports whether a command's config, or else the coordinator's, has other fixes than a game.
func (f *gameFixes) differFrom(client, server wire.Fixes, game string) bool {
	return f.Client.differsFrom(client, game) || f.Server.differsFrom(server, game)
}

// checkFixes keeps anyone but an administrator from changing what every player gets. The caller
// holds l.recording if it acts on the answer.
func (s snapshot) checkFixes(isAdmin bool, game string, given wire.Fixes) error {
	if err := given.Check(); err != nil {
		return wire.Errorf(wire.Invalid, "%v", err)
	}
	if !isAdmin && s.catalog.fixesOf(game).Client.differsFrom(given, game) {
		return wire.Errorf(wire.Forbidden, "the fixes in your config are not those of %q, and changing them needs the admin token", game)
	}
	return nil
}

// FixesOf returns the fixes that hold for a name, even if its game was removed or renamed.
func (l *Library) FixesOf(game string) (wire.Fixes, error) {
	catalog := l.catalog.Load()
	name := catalog.presentName(norm.NFC.String(game))
	if fixes := catalog.fixesOf(name); fixes.lost() {
		return nil, wire.Errorf(wire.Conflict, "%q: %s", name, lostFixesAdvice)
	} else if fixes.key != "" {
		return fixes.all(), nil
	}
	_, err := catalog.game(name)
	return nil, err
}

// ApplyFixes starts a job for each game that is not yet built as its fixes say.
func (l *Library) ApplyFixes(ctx context.Context, isAdmin bool, what *wire.FixRequest) (fixed wire.Fixed, err error) {
	fixed.Jobs, err = l.addJobs(ctx, func(s snapshot) (records []jobRecord, err error) {
		games, err := s.catalog.named(what.Games)
		if err != nil {
			return nil, err
		}
		fixed.Strays = s.strays(games, what.Fixes, l.config.Fixes)
		if what.CheckOnly || slices.ContainsFunc(fixed.Strays, func(s wire.Stray) bool { return s.Mistake }) {
			return nil, nil
		}
		for _, g := range games {
			if err := s.checkFixes(isAdmin, g.name, what.Fixes); err != nil {
				return nil, err
			}
			repeated := s.catalog.jobs[batchJobID(what.Batch, g.name)] != nil
			if repeated || g.fixes.differFrom(what.Fixes, l.config.Fixes, g.name) || s.lagsFixes(g) {
				records = append(records, jobRecord{Game: g.name, Batch: what.Batch, Profiles: g.profiles(), given: what.Fixes})
			}
		}
		return records, nil
	})
	return fixed, err
}

// lagsFixes reports whether shaders that are older than a game's fixes still have to be built with
// them. A submission that brings fixes applies them only to its own shaders and profiles.
func (s snapshot) lagsFixes(g *game) bool {
	profiles := g.profiles()
	for _, j := range slices.Backward(g.jobs) {
		switch {
		case !j.counts():
		case j.Number < g.fixes.Number:
			return slices.ContainsFunc(profiles, func(p wire.Profile) bool { return s.owed(g, &p) > 0 })
		case j.List == "" && len(j.Profiles) == len(profiles):
			return false
		}
	}
	return false
}

// strays finds the names and ids that may be misspelt.
func (s snapshot) strays(games []*game, client, server wire.Fixes) (strays []wire.Stray) {
	note := func(mistake bool, format string, args ...any) {
		if stray := (wire.Stray{What: fmt.Sprintf(format, args...), Mistake: mistake}); !slices.Contains(strays, stray) {
			strays = append(strays, stray)
		}
	}
	fixes := slices.Concat(server, client)
	unstored := s.unstored(fixes)
	for _, f := range fixes {
		if f.Game == "" {
			if ids := unstored.filter(f.Shaders); len(ids) > 0 {
				note(false, "a fix names %s, which no game has", wire.NameShaders(ids[0], len(ids)))
			}
			continue
		}
		named, err := s.catalog.game(f.Game)
		switch {
		case err != nil:
			meant := slices.ContainsFunc(games, func(g *game) bool { return strings.EqualFold(g.name, f.Game) })
			note(meant, "a fix names a game, but %v", err)
		case slices.Contains(games, named):
			if ids := s.absent(named, f.Shaders); len(ids) > 0 {
				note(true, "a fix names %s, which %q does not have", wire.NameShaders(ids[0], len(ids)), named.name)
			}
		}
	}
	for _, g := range games {
		if doubt := s.doubtfulLift(g.name, client, server); doubt != "" {
			note(true, "%q keeps its fixes, since the config %s (if both are meant, make one change at a time)", g.name, doubt)
		}
	}
	return strays
}

// doubtfulLift describes a change that takes a fix from a game, and gives it to an unknown game or adds an
// id which no game has. That is how a slip looks, and its shader must not go out to players. Otherwise it returns "".
func (s snapshot) doubtfulLift(game string, client, server wire.Fixes) string {
	last := s.catalog.fixesOf(game)
	if !last.differFrom(client, server, game) {
		return ""
	}
	next := slices.Concat(last.Server.after(server, game), last.Client.after(client, game))
	lifts := last.all().LiftedBy(next.Treatments())
	if len(lifts) == 0 {
		return ""
	}
	for _, f := range slices.Concat(server, client) {
		if f.Game == "" || s.catalog.checkRenamed(game, wire.Fixes{f}) != nil { // a former name has an error of its own
			continue
		}
		if _, err := s.catalog.game(f.Game); err == nil {
			continue
		}
		if ifMeant := append(slices.Clone(next), f); !slices.Equal(last.all().LiftedBy(ifMeant.Treatments()), lifts) {
			return fmt.Sprintf("lifts %v and has that fix for %q, which is no game", lifts[0], f.Game)
		}
	}
	added := s.unstored(next)
	for _, f := range last.all() {
		for _, known := range f.Shaders {
			delete(added, known)
		}
	}
	for _, f := range next {
		if ids := added.filter(f.Shaders); len(ids) > 0 {
			return fmt.Sprintf("lifts %v and adds the id %v, which no game has", lifts[0], ids[0])
		}
	}
	return ""
}

// An idSet holds the ids of a fix that no shader has answered to yet.
type idSet map[wire.ShaderID]bool

func (set idSet) strike(id contract.ID) {
	delete(set, wire.ShaderID(id))
	delete(set, wire.ShortID(id))
}

func (set idSet) filter(ids []wire.ShaderID) []wire.ShaderID {
	return slices.DeleteFunc(slices.Clone(ids), func(id wire.ShaderID) bool { return !set[id] })
}

// unstored returns the ids in the fixes for every game that the store lacks. The index finds only
// whole ids, so short ones take a walk of its listings.
func (s snapshot) unstored(fixes wire.Fixes) idSet {
	lacking, walk := idSet{}, false
	for _, f := range fixes.For("") {
		for _, id := range f.Shaders {
			if _, stored := s.index.Source(contract.ID(id)); !stored {
				lacking[id] = true
				walk = walk || id.IsShort()
			}
		}
	}
	for o := range s.index.Objects() {
		if !walk || len(lacking) == 0 {
			break
		}
		if o.Kind == pack.Sources || o.Kind == pack.States {
			for row := range o.Listing().Blobs() {
				lacking.strike(o.Listing().BlobID(row))
			}
		}
	}
	return lacking
}

func (s snapshot) absent(g *game, ids []wire.ShaderID) []wire.ShaderID {
	if len(ids) == 0 {
		return nil
	}
	lacking := idSet(setOf(ids))
	for m := range s.members(g.submissions()) {
		lacking.strike(m.ID)
	}
	return lacking.filter(ids)
}
