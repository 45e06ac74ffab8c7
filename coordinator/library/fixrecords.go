package library

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
)

// A game's fixes are a record of their own and no part of a job, so nothing that happens to a
// job, or to the whole game, lifts one. Only a later record does. Fixes that name no game are
// alike in many games and may be large, so they are stored and decoded once, as a fixlists object.

// A fixesRecord is the listing of a fixes object.
type fixesRecord struct {
	Number int         `json:"number"` // in the order of jobs; a game's highest is in force
	Game   string      `json:"game"`
	Client configFixes `json:"client,omitzero"` // from the last command whose config listed fixes
	Server configFixes `json:"server,omitzero"` // from the last serving coordinator whose config did
	// Lifted is what the record before this one had, and this one lacks.
	Lifted []wire.Lift `json:"lifted,omitempty"`
}

// configFixes are those of one config that hold in one game.
type configFixes struct {
	SharedKey string     `json:"shared,omitempty"`
	Own       wire.Fixes `json:"own,omitempty"`

	shared fixList
}

// A fixList is a fixlists object, decoded.
type fixList struct {
	fixes      wire.Fixes
	treatments wire.Treatments
}

func (f *configFixes) all() wire.Fixes { return slices.Concat(f.shared.fixes, f.Own) }

// lost reports whether the store has no copy of the shared fixes.
func (f *configFixes) lost() bool { return f.SharedKey != "" && f.shared.fixes == nil }

// differsFrom reports whether a config would change these fixes of a game.
func (f *configFixes) differsFrom(config wire.Fixes, game string) bool {
	shared, own := config.Split(game)
	return config != nil && (f.lost() || !shared.Equal(f.shared.fixes) || !own.Equal(f.Own))
}

// after returns the fixes that a game would have from this config, once it was given again.
func (f *configFixes) after(config wire.Fixes, game string) wire.Fixes {
	if config == nil {
		return f.all()
	}
	return config.For(game)
}

// gameFixes are the fixes in force in one game. The zero value has none.
type gameFixes struct {
	key string
	fixesRecord
	treatments wire.Treatments
}

func (f *gameFixes) all() wire.Fixes { return slices.Concat(f.Server.all(), f.Client.all()) }

func (f *gameFixes) lost() bool { return f.Client.lost() || f.Server.lost() }

const lostFixesAdvice = "some of its fixes are lost; put the fixlists objects back from a backup, or rebuild it with the config that has the fixes"

func (r *fixesRecord) merge() wire.Treatments {
	return wire.Layer(r.Server.shared.treatments, r.Server.Own.Treatments(), r.Client.shared.treatments, r.Client.Own.Treatments())
}

func (c *catalog) fixesOf(game string) *gameFixes { return cmp.Or(c.fixes[game], new(gameFixes)) }

// fixKeys returns the keys of the fixes and fixlists objects that are in force.
func (c *catalog) fixKeys() (keys []string) {
	for _, f := range c.fixes {
		keys = append(keys, f.key, f.Client.SharedKey, f.Server.SharedKey)
	}
	return keys
}

// readFixes decodes a fixes object, and puts it in force unless its game has a later one.
func (d *draft) readFixes(o *index.Object) (*gameFixes, error) {
	f := &gameFixes{key: o.Key}
	if err := json.Unmarshal(o.Data(), &f.fixesRecord); err != nil {
		return nil, err
	}
	d.catalog.lastNumber = max(d.catalog.lastNumber, f.Number)
	if now := d.catalog.fixesOf(f.Game); cmp.Or(cmp.Compare(f.Number, now.Number), cmp.Compare(f.key, now.key)) < 0 {
		return f, nil
	}
	if err := cmp.Or(d.readShared(&f.Client), d.readShared(&f.Server)); err != nil {
		return nil, err
	}
	f.treatments = f.merge()
	d.catalog.fixes[f.Game] = f
	if g := d.catalog.games[f.Game]; g != nil {
		d.putGame(g.name, g.jobs)
	}
	return f, nil
}

func (d *draft) readShared(f *configFixes) error {
	o := d.index.Object(f.SharedKey)
	if o == nil {
		return nil
	}
	list, decoded := d.catalog.fixLists[o]
	if !decoded {
		if err := json.Unmarshal(o.Data(), &list.fixes); err != nil {
			return err
		}
		list.treatments = list.fixes.Treatments()
		d.catalog.fixLists[o] = list
	}
	f.shared = list
	return nil
}

// storeFixes replaces the fixes that a game has from each config that is not nil. The caller
// holds l.recording.
func (l *Library) storeFixes(ctx context.Context, game string, client, server wire.Fixes) (err error) {
	if err := l.lease.RequireFormat(ctx, pack.FixesFormat); err != nil {
		return err
	}
	catalog := l.catalog.Load()
	if err := catalog.checkRenamed(game, slices.Concat(client, server)); err != nil {
		return err
	}
	last := catalog.fixesOf(game)
	next := fixesRecord{Number: l.spendNumber(), Game: game}
	if next.Client, err = l.replaceFixes(ctx, last.Client, client, game); err != nil {
		return err
	}
	if next.Server, err = l.replaceFixes(ctx, last.Server, server, game); err != nil {
		return err
	}
	next.Lifted = last.all().LiftedBy(next.merge())
	if err := record(ctx, l, pack.Fixes.Key(pack.NewName()), next); err != nil {
		return err
	}
	for _, lift := range next.Lifted {
		l.log.Info("fix lifted", "game", game, "fix", lift.String())
	}
	return nil
}

// spendNumber returns a record's number, which stays spent if its write fails, since that may yet arrive.
func (l *Library) spendNumber() (number int) {
	l.update(func(d *draft) {
		d.catalog.lastNumber++
		number = d.catalog.lastNumber
	})
	return number
}

func (l *Library) replaceFixes(ctx context.Context, last configFixes, config wire.Fixes, game string) (next configFixes, err error) {
	if !last.differsFrom(config, game) {
		return last, nil
	}
	shared, own := config.Split(game)
	next.Own = own
	if len(shared) == 0 {
		return next, nil
	}
	listing, err := json.Marshal(shared)
	if err != nil {
		return next, err
	}
	if next.SharedKey, err = l.storeOnce(ctx, pack.FixLists, listing); err != nil {
		return next, err
	}
	l.storeSpares(ctx, next.SharedKey)
	err = l.edit(func(d *draft) error { return d.readShared(&next) })
	return next, err
}
