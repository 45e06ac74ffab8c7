package library

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"shadercache/storage/index"
	"shadercache/storage/pack"
)

// No other object leads to a job, an end or a removal, so a store that lacked one would look
// whole: gc would take the job's shaders, or a withdrawn dump would be published. Each therefore
// has a spare, which is written after it. A spare alone proves a loss and mends it. A record
// alone lacks only its spare, as after a crash between the two writes.

// storeSpares writes the spares that some objects lack. A failure loses nothing, and the next
// sync tries again. The caller holds l.recording.
func (l *Library) storeSpares(ctx context.Context, keys ...string) {
	for some := range slices.Chunk(keys, listingsPerCommit) {
		err := l.storeRecords(ctx, l.snapshot().planSpares(some))
		if ctx.Err() != nil {
			return // a command may end as soon as it sees its job's end
		}
		if err != nil {
			l.log.Warn("cannot store the spare copy of a record", "error", err)
			return
		}
	}
}

func (s snapshot) planSpares(keys []string) (spares []index.Record) {
	for _, key := range keys {
		if o := s.index.Object(key); o != nil && slices.Contains(pack.Spared, o.Kind) {
			if spare, lacking := s.lackingTwin(o); lacking {
				spares = append(spares, spare)
			}
		}
	}
	return spares
}

func (l *Library) storeRecords(ctx context.Context, records []index.Record) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for _, r := range records {
		group.Go(func() error { return l.store.Put(ctx, r.Key, pack.SealAs(l.lease.Format(), nil, r.Listing)) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return l.index.Apply(index.Change{Add: records})
}

// lackingTwin returns the other copy of a record or spare, if the index should have it and does not.
func (s snapshot) lackingTwin(o *index.Object) (twin index.Record, lacking bool) {
	_, name, _ := pack.ParseKey(o.Key)
	key := o.Kind.Twin().Key(name)
	if s.index.Object(key) != nil || s.catalog.removed[name] {
		return index.Record{}, false
	}
	return index.Record{Key: key, Size: o.Size, Listing: o.Data()}, true
}

// recoverRecords reads the catalog, after giving the index each lost record or damaged spare from its
// twin. It marks them, so that verify reports them, gc waits, and a repair writes them again.
func (l *Library) recoverRecords(unreadable map[string]error) error {
	for _, kind := range pack.Spared {
		if kind == pack.Jobs { // those of removed jobs are not wanted
			if err := l.edit((*draft).readCatalog); err != nil {
				return err
			}
		}
		if err := l.recoverKind(kind, unreadable); err != nil {
			return err
		}
	}
	return l.edit(func(d *draft) error {
		d.catalog.unreadable = unreadable
		return d.readCatalog()
	})
}

func (l *Library) recoverKind(kind pack.Kind, unreadable map[string]error) error {
	s := l.snapshot()
	var recovered []index.Record
	for o := range s.index.Objects() {
		if o.Kind.Original() != kind {
			continue
		}
		if twin, lacking := s.lackingTwin(o); lacking && (o.Kind != kind || unreadable[twin.Key] != nil) {
			recovered = append(recovered, twin)
		}
	}
	if err := l.index.Apply(index.Change{Add: recovered}); err != nil {
		return err
	}
	marks := map[*index.Object]index.Condition{}
	for _, r := range recovered {
		condition := index.Damaged
		if unreadable[r.Key] == nil {
			condition = index.Missing
			l.log.Warn("an object of the store is missing; run `shadercache verify --repair`", "object", r.Key)
		}
		marks[l.index.View().Object(r.Key)] = condition
		delete(unreadable, r.Key)
	}
	return l.index.Apply(index.Change{Mark: marks})
}

// lostJobs returns the jobs that have left an end or modules, but no copy of their record. A store
// from before there were spares may have lost just that one object.
func (s snapshot) lostJobs() []string {
	lost := map[string]bool{}
	for o := range s.index.Objects() {
		switch _, name, _ := pack.ParseKey(o.Key); o.Kind.Original() {
		case pack.Ends:
			lost[name] = true
		case pack.Modules, pack.Compiled:
			lost[o.Listing().Job()] = true
		}
	}
	maps.DeleteFunc(lost, func(id string, _ bool) bool { return s.catalog.knows(id) })
	return slices.Sorted(maps.Keys(lost))
}

// lostJobAdvice takes the job's id. No repair gives the job up, since gc would then take shaders
// that a backup of one small object would have saved.
const lostJobAdvice = "the record of job %s is lost; put jobs/%[1]s back from a backup, " +
	"or submit its dump again and then run `shadercache remove --job %[1]s`"
