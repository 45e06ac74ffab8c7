package library

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
)

// A job's record never changes, so a rename is a record of its own, which moves some jobs to another
// game in one write. The game's fixes are copied to the new name before that, so it is never without them.

// A renameRecord is the listing of a renames object.
type renameRecord struct {
	Number int      `json:"number"` // in the order of jobs; of those that name a job, the highest holds
	Game   string   `json:"game"`
	Former []string `json:"former"` // all the names that the game has had
	Jobs   []string `json:"jobs"`
}

// Rename gives a game a name that no other has. Repeating it changes nothing.
func (l *Library) Rename(ctx context.Context, what *wire.Rename) (wire.Rename, error) {
	to, err := gameName(what.To)
	if err != nil {
		return wire.Rename{}, err
	}
	l.recording.Lock()
	defer l.recording.Unlock()
	catalog := l.catalog.Load()
	done := wire.Rename{From: norm.NFC.String(what.From), To: to}
	g, err := catalog.game(what.From)
	target, _ := catalog.game(to)
	namesake, earlier := catalog.namesake(to, strings.EqualFold), catalog.fixesOf(to)
	switch {
	case err != nil && target != nil && slices.Contains(catalog.formerNames(to), done.From):
		return done, nil
	case err != nil:
		return done, err
	case target != nil:
		return done, wire.Errorf(wire.Conflict, "there is a game %q already", to)
	case namesake != "" && namesake != g.name:
		return done, wire.Errorf(wire.Conflict, "there is a game %q already, which differs only in case", namesake)
	case g.fixes.lost():
		return done, wire.Errorf(wire.Conflict, "%q cannot be renamed: %s", g.name, lostFixesAdvice)
	case earlier.lost():
		return done, wire.Errorf(wire.Conflict, "%q is the name of a removed game, and %s", to, lostFixesAdvice)
	}
	if err := l.lease.RequireFormat(ctx, pack.RenamesFormat); err != nil {
		return done, err
	}
	if g.fixes.key != "" || earlier.key != "" {
		fixes := fixesRecord{
			Number: l.spendNumber(), Game: to,
			Client: g.fixes.Client.renamed(to, earlier.Client), Server: g.fixes.Server.renamed(to, earlier.Server),
		}
		if err := record(ctx, l, pack.Fixes.Key(pack.NewName()), fixes); err != nil {
			return done, err
		}
	}
	rename := renameRecord{Number: l.spendNumber(), Game: to, Former: append(catalog.formerNames(g.name), g.name), Jobs: jobIDs(g.jobs)}
	if err := record(ctx, l, pack.Renames.Key(pack.NewName()), rename); err != nil {
		return done, err
	}
	l.log.Info("game renamed", "game", g.name, "to", to)
	if g.fixes.key == "" {
		return done, nil
	}
	// Another game may take the old name, and should not inherit them.
	return done, record(ctx, l, pack.Fixes.Key(pack.NewName()), fixesRecord{Number: l.spendNumber(), Game: g.name})
}

// renamed also keeps the fixes that a removed game has left under the new name.
func (f configFixes) renamed(game string, earlier configFixes) configFixes {
	own := slices.Concat(f.Own, earlier.Own)
	if earlier.SharedKey != f.SharedKey {
		own = append(own, earlier.shared.fixes...)
	}
	f.Own = nil
	for _, fix := range own {
		fix.Game = game
		if !slices.ContainsFunc(f.Own, fix.Equal) {
			f.Own = append(f.Own, fix)
		}
	}
	return f
}

func (c *catalog) formerNames(game string) []string {
	if r := c.renamesByGame[game]; r != nil {
		return slices.Clone(r.Former)
	}
	return nil
}

// presentName follows any renames that have given up a name.
func (c *catalog) presentName(name string) string {
	if c.games[name] != nil {
		return name
	}
	last := cmp.Or(c.renamesByGame[name], &renameRecord{Game: name})
	for _, r := range c.renamesByGame {
		if r.Number > last.Number && slices.Contains(r.Former, name) {
			last = r
		}
	}
	return last.Game
}

// checkNotFormer refuses to start a game under a name that a rename has given up. Players go on using
// that name, and their captures would replace the game on its site, with none of its fixes.
func (c *catalog) checkNotFormer(name string) error {
	if present := c.presentName(name); present != name {
		return wire.Errorf(wire.Conflict, "%q was renamed to %q, so use that name; only `shadercache rename` gives the old one to another game", name, present)
	}
	return nil
}

// checkRenamed refuses a config that has not followed a rename, and so would lift the game's fixes.
func (c *catalog) checkRenamed(game string, fixes wire.Fixes) error {
	former := c.formerNames(game)
	for _, f := range fixes {
		name := norm.NFC.String(f.Game)
		if slices.Contains(former, name) && c.games[name] == nil {
			return wire.Errorf(wire.Conflict, "a fix names %q, which was renamed to %q; give it the new name in the config", name, game)
		}
	}
	return nil
}

func (d *draft) readRename(listing []byte) error {
	r := new(renameRecord)
	if err := json.Unmarshal(listing, r); err != nil {
		return err
	}
	d.catalog.lastNumber = max(d.catalog.lastNumber, r.Number)
	supersedes := func(other *renameRecord) bool { return other == nil || other.Number < r.Number }
	if supersedes(d.catalog.renamesByGame[r.Game]) {
		d.catalog.renamesByGame[r.Game] = r
	}
	for _, id := range r.Jobs {
		if !supersedes(d.catalog.renamesByJob[id]) {
			continue
		}
		d.catalog.renamesByJob[id] = r
		if j := d.catalog.jobs[id]; j != nil {
			d.putGame(j.Game, d.otherJobs(j))
			moved := *j
			moved.Game = r.Game
			d.put(&moved)
		}
	}
	return nil
}
