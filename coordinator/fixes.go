package coordinator

import (
	"fmt"
	"slices"
	"strings"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// changesFixes reports whether a command's config, or else the coordinator's, has other fixes
// than a game. The caller holds c.mu.
func (c *Coordinator) changesFixes(game string, given wire.Fixes) bool {
	now := c.catalog.fixesOf(game)
	return now.Client.differsFrom(given, game) || now.Server.differsFrom(c.config.Fixes, game)
}

// checkFixes keeps anyone but an administrator from changing what every player gets. The caller
// holds c.mu, and also c.recording if it acts on the answer.
func (c *Coordinator) checkFixes(isAdmin bool, game string, given wire.Fixes) error {
	if err := given.Check(); err != nil {
		return wire.Errorf(wire.Invalid, "%v", err)
	}
	if !isAdmin && c.catalog.fixesOf(game).Client.differsFrom(given, game) {
		return wire.Errorf(wire.Forbidden, "the fixes in your config are not those of %q, and changing them needs the admin token", game)
	}
	return nil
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
		c.mu.Lock()
		err := c.checkFixes(r.isAdmin, g.name, what.Fixes)
		repeated := c.catalog.jobs[batchJobID(what.Batch, g.name)] != nil
		if err == nil && (repeated || c.changesFixes(g.name, what.Fixes) || c.lagsFixes(g)) {
			records = append(records, jobRecord{Game: g.name, Batch: what.Batch, Profiles: g.profiles(), given: what.Fixes})
		}
		c.mu.Unlock()
		if err != nil {
			return fixed, err
		}
	}
	fixed.Jobs, err = c.addJobs(r.Context(), records)
	return fixed, err
}

// lagsFixes reports whether shaders that are older than a game's fixes still have to be built with
// them. A submission that brings fixes applies them only to its own shaders and profiles.
func (c *Coordinator) lagsFixes(g *game) bool {
	profiles := g.profiles()
	for _, j := range slices.Backward(g.jobs) {
		switch {
		case !j.counts():
		case j.Number < g.fixes.Number:
			return slices.ContainsFunc(profiles, func(p wire.Profile) bool { return c.owed(g, &p) > 0 })
		case j.List == "" && len(j.Profiles) == len(profiles):
			return false
		}
	}
	return false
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
			if ids := slices.DeleteFunc(slices.Clone(f.Shaders), c.hasSource); len(ids) > 0 {
				note(false, "a fix names %s, which no game has", wire.NameShaders(ids[0], len(ids)))
			}
		case err != nil:
			meant := slices.ContainsFunc(games, func(g *game) bool { return strings.EqualFold(g.name, f.Game) })
			note(meant, "a fix names a game, but %v", err)
		case slices.Contains(games, named):
			if ids := c.absent(named, f.Shaders); len(ids) > 0 {
				note(true, "a fix names %s, which %q does not have", wire.NameShaders(ids[0], len(ids)), named.name)
			}
		}
	}
	return strays
}

func (c *Coordinator) hasSource(id contract.ID) bool {
	_, ok := c.index.Source(id)
	return ok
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
