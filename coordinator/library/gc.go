package library

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
)

// copiesPerSwap bounds the room that gc needs in the store. Each swap walks the library.
const copiesPerSwap = 256

// liveRows are the rows that some game or unfinished job needs. Of duplicates, only the
// one that the index finds is live.
type liveRows struct{ blobs, results rowSet }

func (s snapshot) markLive() liveRows {
	live := liveRows{rowSet{}, rowSet{}}
	mark := func(m *pack.Member, profiles []wire.Profile) {
		if source, ok := s.index.Source(m.ID); ok {
			live.blobs.add(source)
		}
		for i := range profiles {
			if !profiles[i].Builds(m) {
				continue
			}
			if result, ok := s.index.Result(profiles[i].BuildKey(m)); ok {
				live.results.add(result.Place)
				if result.Module.Pack != nil {
					live.blobs.add(result.Module)
				}
			}
		}
	}
	for _, g := range s.catalog.library() {
		profiles := g.profiles()
		for _, j := range g.jobs {
			// A later job may have given the name of an unfinished one's profile another meaning.
			if j.run != nil {
				profiles = append(profiles, j.running...)
			} else if j.end == nil {
				profiles = append(profiles, s.catalog.treatedProfiles(j)...)
			}
		}
		for m := range s.members(g.submissions()) {
			mark(m, profiles)
		}
		s.markCompiled(g, live)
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

// Collect frees what nothing needs. It copies the live rows out of packs that have dead
// ones while everything else goes on, then looks again before it swaps them.
func (l *Library) Collect(ctx context.Context) (wire.Collected, error) {
	l.upkeep.Lock()
	defer l.upkeep.Unlock()
	if err := l.sync(ctx); err != nil {
		return wire.Collected{}, err
	}
	live, victims, err := l.snapshot().findGarbage(l.uploads.pinned())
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
	err = l.replace(ctx, live, wholly, make([]*index.Record, len(wholly)), &collected)
	for some := range slices.Chunk(partly, copiesPerSwap) {
		var copies []*index.Record
		if err == nil {
			copies, err = l.copyLive(ctx, live, some)
		}
		if err == nil {
			err = l.replace(ctx, live, some, copies, &collected)
		}
	}
	if err == nil {
		l.log.Info("garbage collected", "deleted", collected.Deleted, "freed_bytes", collected.FreedBytes)
	}
	return collected, err
}

func (l *Library) copyLive(ctx context.Context, live liveRows, victims []*index.Object) ([]*index.Record, error) {
	copies := make([]*index.Record, len(victims))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2)
	for i, o := range victims {
		in := func(set rowSet) func(int) bool {
			return func(row int) bool { return set.has(index.Place{Pack: o, Row: row}) }
		}
		group.Go(func() error {
			return withPack(ctx, l.store, o, func(r *pack.Reader) (err error) {
				var b pack.Builder
				if err = r.CopyTo(&b, o.Kind, in(live.blobs), in(live.results)); err == nil {
					copies[i], err = l.storePack(ctx, o.Kind, &b, r.Job())
				}
				return err
			})
		})
	}
	return copies, group.Wait()
}

func (l *Library) replace(ctx context.Context, kept liveRows, victims []*index.Object, copies []*index.Record, collected *wire.Collected) error {
	doomed, err := l.swap(kept, victims, copies, collected)
	if err != nil {
		return err
	}
	return l.destroy(ctx, doomed)
}

func (s snapshot) findGarbage(pinned map[string]bool) (liveRows, []*index.Object, error) {
	// Without a game's list or job, its shaders would pass for garbage.
	lost := slices.Sorted(maps.Keys(s.catalog.unreadable))
	for _, j := range s.listlessJobs() {
		lost = append(lost, j.List)
	}
	for _, j := range s.jobsWithLostPlays() {
		lost = append(lost, j.Plays)
	}
	for o := range s.index.Objects() {
		if !s.index.IsSound(o) {
			lost = append(lost, o.Key)
		}
	}
	if len(lost) > 0 {
		return liveRows{}, nil, wire.Errorf(wire.Conflict, "%s is missing or damaged; run `shadercache verify --repair` before gc", lost[0])
	}
	if jobs := s.lostJobs(); len(jobs) > 0 {
		return liveRows{}, nil, wire.Errorf(wire.Conflict, lostJobAdvice, jobs[0])
	}
	live := s.markLive()
	var victims []*index.Object
	for o := range s.index.Objects() {
		if o.Kind.IsPack() && !pinned[o.Key] {
			if listing := o.Listing(); live.count(o) < listing.Blobs()+listing.Results() {
				victims = append(victims, o)
			}
		}
	}
	return live, victims, nil
}

func (l *Library) storePack(ctx context.Context, kind pack.Kind, b *pack.Builder, job string) (*index.Record, error) {
	object, listing := b.Finish(job)
	added := &index.Record{Key: kind.Key(pack.NewName()), Size: int64(len(object)), Listing: listing}
	return added, l.store.Put(ctx, added.Key, object)
}

// swap puts the copies in the victims' place, and returns the keys to delete. A victim
// stays if a job has come to need one of its dead rows.
func (l *Library) swap(kept liveRows, victims []*index.Object, copies []*index.Record, collected *wire.Collected) ([]string, error) {
	l.recording.Lock()
	defer l.recording.Unlock()
	s := l.snapshot()
	change := index.Change{Drop: s.deadRecords()}
	live := kept
	if len(victims) > 0 {
		live = s.markLive()
	}

	// No upload may come to rely on a victim between this look and its drop.
	l.uploads.mu.Lock()
	defer l.uploads.mu.Unlock()
	pinned := l.uploads.pinnedLocked()
	var doomed []string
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
	}
	l.update(func(d *draft) {
		for _, o := range change.Drop {
			delete(d.catalog.read, o)
			delete(d.catalog.fixLists, o)
		}
	})
	return doomed, l.index.Apply(change)
}

// deadRecords returns removed jobs with their ends and spares, the lists and plays that no job has, and
// replaced fixes. Renames stay. So do removals, because a write of the job that was given up for lost may still reach the store.
func (s snapshot) deadRecords() []*index.Object {
	used := setOf(s.catalog.fixKeys())
	for _, j := range s.catalog.jobs {
		used[pack.Jobs.Key(j.id)], used[pack.Ends.Key(j.id)] = true, true
		used[j.List], used[j.Plays] = used[j.List] || j.counts(), used[j.Plays] || j.counts()
	}
	for _, g := range s.catalog.games {
		for _, j := range g.liveCompileJobs() {
			used[j.Compile.List] = true
		}
	}
	var dead []*index.Object
	for o := range s.index.Objects() {
		_, name, _ := pack.ParseKey(o.Key)
		if kind := o.Kind.Original(); !kind.IsPack() && kind != pack.Removals && kind != pack.Renames && !used[kind.Key(name)] {
			dead = append(dead, o)
		}
	}
	return dead
}

// destroy deletes objects that have left the index, once the exports that began before
// that have ended. A shard that misses its source pack is simply planned again.
func (l *Library) destroy(ctx context.Context, keys []string) error {
	if len(keys)+len(l.lease.Condemned()) == 0 {
		return nil
	}
	if err := l.lease.Condemn(ctx, keys); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-l.exports.ended():
		return l.deleteCondemned(ctx)
	}
}

func (l *Library) deleteCondemned(ctx context.Context) error {
	keys := l.lease.Condemned()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for _, key := range keys {
		group.Go(func() error { return l.store.Delete(ctx, key) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	l.lease.Deleted(len(keys))
	return nil
}
