package library

import (
	"context"
	"encoding/json"
	"slices"

	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
)

// In format 1 each job carried a whole copy of its game's fixes, and the latest job's were in force.
// Migrating is part of opening a store, so nothing else runs meanwhile. It may stop at any step.

// inlineFixes only counts the fixes that a job carries.
type inlineFixes struct {
	Client []struct{} `json:"client"`
	Server []struct{} `json:"server"`
}

func (j *job) carriesFixes() bool { return len(j.InlineFixes.Client)+len(j.InlineFixes.Server) > 0 }

// migrateFixes moves fixes out of jobs and into records of their own.
func (l *Library) migrateFixes(ctx context.Context) error {
	l.recording.Lock()
	defer l.recording.Unlock()
	var carriers []*job
	for _, g := range l.catalog.Load().library() {
		own := slices.DeleteFunc(slices.Clone(g.jobs), func(j *job) bool { return !j.carriesFixes() })
		if len(own) > 0 && g.fixes.key == "" {
			if err := l.storeInlineFixes(ctx, g); err != nil {
				return err
			}
		}
		carriers = append(carriers, own...)
	}
	if len(l.catalog.Load().fixes) == 0 {
		return nil
	}
	// A restored store may have come without its lease.
	if err := l.lease.RequireFormat(ctx, pack.FixesFormat); err != nil {
		return err
	}
	for some := range slices.Chunk(carriers, listingsPerCommit) {
		if err := l.dropInlineFixes(ctx, some); err != nil {
			return err
		}
	}
	return nil
}

func (l *Library) storeInlineFixes(ctx context.Context, g *game) error {
	var inline struct {
		Fixes struct{ Client, Server wire.Fixes }
	}
	counted := slices.DeleteFunc(slices.Clone(g.jobs), func(j *job) bool { return !j.counts() })
	latest := l.index.View().Object(pack.Jobs.Key(counted[len(counted)-1].id))
	if err := json.Unmarshal(latest.Data(), &inline); err != nil {
		return err
	}
	return l.storeFixes(ctx, g.name, inline.Fixes.Client, inline.Fixes.Server)
}

// dropInlineFixes writes jobs again without their fixes, which is the only time that an object
// changes. They leave the index first, so that after a crash it takes whichever form the store has.
func (l *Library) dropInlineFixes(ctx context.Context, jobs []*job) error {
	s := l.snapshot()
	var old []*index.Object
	var records, spares []index.Record
	for _, j := range jobs {
		key, spareKey := pack.Jobs.Key(j.id), pack.Jobs.Twin().Key(j.id)
		var fields map[string]json.RawMessage
		if err := json.Unmarshal(s.index.Object(key).Data(), &fields); err != nil {
			return err
		}
		delete(fields, "fixes")
		listing, err := json.Marshal(fields)
		if err != nil {
			return err
		}
		size := int64(len(listing) + pack.TrailerSize)
		records = append(records, index.Record{Key: key, Size: size, Listing: listing})
		spares = append(spares, index.Record{Key: spareKey, Size: size, Listing: listing})
		old = append(old, s.index.Object(key))
		if spare := s.index.Object(spareKey); spare != nil {
			old = append(old, spare)
		}
	}
	if err := l.index.Apply(index.Change{Drop: old}); err != nil {
		return err
	}
	// The spares go first, since it is the record that shows whether a job is still to do.
	if err := l.storeRecords(ctx, spares); err != nil {
		return err
	}
	if err := l.storeRecords(ctx, records); err != nil {
		return err
	}
	return nil
}
