package coordinator

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"shadercache/coordinator/lease"
	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
)

// copiesPerSwap bounds the room that gc needs in the store. Each swap walks the library.
const copiesPerSwap = 256

// liveRows are the rows that some game or unfinished job needs. Of duplicates, only the
// one that the index finds is live.
type liveRows struct{ blobs, results rowSet }

func (c *Coordinator) markLive() liveRows {
	live := liveRows{rowSet{}, rowSet{}}
	mark := func(m *pack.Member, profiles []wire.Profile) {
		if source, ok := c.index.Source(m.ID); ok {
			live.blobs.add(source)
		}
		for i := range profiles {
			if !profiles[i].Builds(m) {
				continue
			}
			if result, ok := c.index.Result(profiles[i].BuildKey(m)); ok {
				live.results.add(result)
				if module, ok := c.moduleOf(result); ok {
					live.blobs.add(module)
				}
			}
		}
	}
	for _, g := range c.catalog.library() {
		profiles := g.profiles()
		for _, j := range g.jobs {
			if j.end == nil { // a later job may have given its profile's name another meaning
				profiles = append(profiles, j.Profiles...)
			}
		}
		for m := range pack.Merge(c.lists(g.submissions()...)) {
			mark(m, profiles)
		}
	}
	return live
}

func (l liveRows) count(o *index.Object) int {
	return len(slices.Collect(l.blobs.rows(o))) + len(slices.Collect(l.results.rows(o)))
}

// within reports whether every live row of a pack is also in kept.
func (l liveRows) within(kept liveRows, o *index.Object) bool {
	for _, sets := range [][2]rowSet{{l.blobs, kept.blobs}, {l.results, kept.results}} {
		for row := range sets[0].rows(o) {
			if !sets[1].has(index.Place{Pack: o, Row: row}) {
				return false
			}
		}
	}
	return true
}

// collect frees what nothing needs. It copies the live rows out of packs that have dead
// ones while everything else goes on, then looks again before it swaps them.
func (c *Coordinator) collect(ctx context.Context) (wire.Collected, error) {
	c.upkeep.Lock()
	defer c.upkeep.Unlock()
	if err := c.sync(ctx); err != nil {
		return wire.Collected{}, err
	}
	live, victims, err := c.findGarbage()
	if err != nil {
		return wire.Collected{}, err
	}
	// Packs that need no copy go first, so that gc can free a disk that is nearly full.
	var wholly, partly []*index.Object
	for _, o := range victims {
		if live.count(o) == 0 {
			wholly = append(wholly, o)
		} else {
			partly = append(partly, o)
		}
	}
	var collected wire.Collected
	err = c.replace(ctx, live, wholly, make([]*index.Record, len(wholly)), &collected)
	for some := range slices.Chunk(partly, copiesPerSwap) {
		var copies []*index.Record
		if err == nil {
			copies, err = c.copyLive(ctx, live, some)
		}
		if err == nil {
			err = c.replace(ctx, live, some, copies, &collected)
		}
	}
	if err == nil {
		c.log.Info("garbage collected", "deleted", collected.Deleted, "freed_bytes", collected.FreedBytes)
	}
	return collected, err
}

func (c *Coordinator) copyLive(ctx context.Context, live liveRows, victims []*index.Object) ([]*index.Record, error) {
	copies := make([]*index.Record, len(victims))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2)
	for i, o := range victims {
		in := func(set rowSet) func(int) bool {
			return func(row int) bool { return set.has(index.Place{Pack: o, Row: row}) }
		}
		group.Go(func() error {
			return c.withPack(ctx, o, func(r *pack.Reader) (err error) {
				var b pack.Builder
				if err = r.CopyTo(&b, o.Kind, in(live.blobs), in(live.results)); err == nil {
					copies[i], err = c.storePack(ctx, o.Kind, &b, r.Job())
				}
				return err
			})
		})
	}
	return copies, group.Wait()
}

func (c *Coordinator) replace(ctx context.Context, kept liveRows, victims []*index.Object, copies []*index.Record, collected *wire.Collected) error {
	doomed, err := c.swap(kept, victims, copies, collected)
	if err != nil {
		return err
	}
	return c.destroy(ctx, doomed)
}

func (c *Coordinator) findGarbage() (liveRows, []*index.Object, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Without a game's list or job, its shaders would pass for garbage.
	lost := slices.Sorted(maps.Keys(c.unreadable))
	for _, j := range c.listlessJobs() {
		lost = append(lost, j.List)
	}
	for _, j := range c.jobsWithLostPlays() {
		lost = append(lost, j.Plays)
	}
	for o := range c.index.Objects() {
		if !isSound(o) {
			lost = append(lost, o.Key)
		}
	}
	if len(lost) > 0 {
		return liveRows{}, nil, wire.Errorf(wire.Conflict, "%s is missing or damaged; run `shadercache verify --repair` before gc", lost[0])
	}
	if jobs := c.lostJobs(); len(jobs) > 0 {
		return liveRows{}, nil, wire.Errorf(wire.Conflict, lostJobAdvice, jobs[0])
	}
	live, pinned := c.markLive(), c.pinned()
	var victims []*index.Object
	for o := range c.index.Objects() {
		if o.Kind.IsPack() && !pinned[o.Key] {
			if listing := c.index.Listing(o); live.count(o) < listing.Blobs()+listing.Results() {
				victims = append(victims, o)
			}
		}
	}
	return live, victims, nil
}

func (c *Coordinator) storePack(ctx context.Context, kind pack.Kind, b *pack.Builder, job string) (*index.Record, error) {
	object, listing := b.Finish(job)
	added := &index.Record{Key: kind.Key(pack.NewName()), Size: int64(len(object)), Listing: listing}
	return added, c.store.Put(ctx, added.Key, object)
}

// swap puts the copies in the victims' place, and returns the keys to delete. A victim
// stays if a job has come to need one of its dead rows.
func (c *Coordinator) swap(kept liveRows, victims []*index.Object, copies []*index.Record, collected *wire.Collected) ([]string, error) {
	c.recording.Lock()
	defer c.recording.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	var doomed []string
	change := index.Change{Drop: c.deadRecords()}
	live, pinned := kept, c.pinned()
	if len(victims) > 0 {
		live = c.markLive()
	}
	for i, o := range victims {
		stays := pinned[o.Key] || !live.within(kept, o)
		if !stays {
			change.Drop = append(change.Drop, o)
		}
		switch {
		case copies[i] == nil:
		case stays:
			doomed = append(doomed, copies[i].Key)
		default:
			change.Add = append(change.Add, *copies[i])
			collected.Rewritten++
			collected.FreedBytes -= copies[i].Size
		}
	}
	for _, o := range change.Drop {
		doomed = append(doomed, o.Key)
		collected.Deleted++
		collected.FreedBytes += o.Size
		delete(c.catalog.read, o)
		delete(c.catalog.fixLists, o)
	}
	return doomed, c.index.Apply(change)
}

// deadRecords returns removed jobs with their ends and spares, the lists and plays that no job has, and
// replaced fixes. Removals stay, because a write of the job that was given up for lost may still reach the store.
func (c *Coordinator) deadRecords() []*index.Object {
	used := setOf(c.catalog.fixKeys())
	for _, j := range c.catalog.jobs {
		used[pack.Jobs.Key(j.id)], used[pack.Ends.Key(j.id)] = true, true
		used[j.List], used[j.Plays] = used[j.List] || j.counts(), used[j.Plays] || j.counts()
	}
	var dead []*index.Object
	for o := range c.index.Objects() {
		_, name, _ := pack.ParseKey(o.Key)
		if kind := o.Kind.Original(); !kind.IsPack() && kind != pack.Removals && !used[kind.Key(name)] {
			dead = append(dead, o)
		}
	}
	return dead
}

// destroy deletes objects that have left the index, once the exports that began before
// that have ended. A shard that misses its source pack is simply planned again.
func (c *Coordinator) destroy(ctx context.Context, keys []string) error {
	if len(keys)+len(c.lease.Condemned()) == 0 {
		return nil
	}
	if err := c.lease.Condemn(ctx, keys); err != nil {
		if errors.Is(err, lease.ErrHeld) {
			c.stop(err)
		}
		return err
	}
	c.mu.Lock()
	earlier := c.readers
	c.readers = new(sync.WaitGroup)
	c.readers.Add(1) // if this gc gives up, the next must still wait for the same exports
	later := c.readers
	c.mu.Unlock()
	ended := make(chan struct{})
	go func() {
		earlier.Wait()
		later.Done()
		close(ended)
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-ended:
		return c.deleteCondemned(ctx)
	}
}

func (c *Coordinator) deleteCondemned(ctx context.Context) error {
	keys := c.lease.Condemned()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for _, key := range keys {
		group.Go(func() error { return c.store.Delete(ctx, key) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	c.lease.Deleted(len(keys))
	return nil
}
