package coordinator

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
func (c *Coordinator) migrateFixes(ctx context.Context) error {
	c.recording.Lock()
	defer c.recording.Unlock()
	var carriers []*job
	for _, g := range c.catalog.library() {
		own := slices.DeleteFunc(slices.Clone(g.jobs), func(j *job) bool { return !j.carriesFixes() })
		if len(own) > 0 && g.fixes.key == "" {
			if err := c.storeInlineFixes(ctx, g); err != nil {
				return err
			}
		}
		carriers = append(carriers, own...)
	}
	if len(c.catalog.fixes) == 0 {
		return nil
	}
	// A restored store may have come without its lease.
	if err := c.lease.RequireFormat(ctx, pack.FixesFormat); err != nil {
		return err
	}
	for some := range slices.Chunk(carriers, listingsPerCommit) {
		if err := c.dropInlineFixes(ctx, some); err != nil {
			return err
		}
	}
	return nil
}

func (c *Coordinator) storeInlineFixes(ctx context.Context, g *game) error {
	var inline struct {
		Fixes struct{ Client, Server wire.Fixes }
	}
	counted := slices.DeleteFunc(slices.Clone(g.jobs), func(j *job) bool { return !j.counts() })
	latest := c.index.Object(pack.Jobs.Key(counted[len(counted)-1].id))
	if err := json.Unmarshal(c.index.Data(latest), &inline); err != nil {
		return err
	}
	return c.storeFixes(ctx, g.name, inline.Fixes.Client, inline.Fixes.Server)
}

// dropInlineFixes writes jobs again without their fixes, which is the only time that an object
// changes. They leave the index first, so that after a crash it takes whichever form the store has.
func (c *Coordinator) dropInlineFixes(ctx context.Context, jobs []*job) error {
	var old []*index.Object
	var records, spares []index.Record
	for _, j := range jobs {
		key, spareKey := pack.Jobs.Key(j.id), pack.Jobs.Twin().Key(j.id)
		var fields map[string]json.RawMessage
		if err := json.Unmarshal(c.index.Data(c.index.Object(key)), &fields); err != nil {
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
		old = append(old, c.index.Object(key))
		if spare := c.index.Object(spareKey); spare != nil {
			old = append(old, spare)
		}
	}
	if err := c.index.Apply(index.Change{Drop: old}); err != nil {
		return err
	}
	// The spares go first, since it is the record that shows whether a job is still to do.
	if err := c.storeRecords(ctx, spares); err != nil {
		return err
	}
	if err := c.storeRecords(ctx, records); err != nil {
		return err
	}
	for _, r := range records {
		c.catalog.read[c.index.Object(r.Key)] = true
	}
	return nil
}
