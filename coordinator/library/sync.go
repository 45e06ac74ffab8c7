package library

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"shadercache/storage/blob"
	"shadercache/storage/index"
	"shadercache/storage/pack"
)

const (
	parallelRequests = 8
	// listingsPerCommit bounds the memory that indexing a whole library takes.
	listingsPerCommit = 64
)

// sync adds to the index what only the store has, such as a pack whose report never came,
// and marks what the store has lost. From an empty index, this is all of reindex.
func (l *Library) sync(ctx context.Context) error {
	l.recording.Lock()
	defer l.recording.Unlock()
	unknown, err := l.compareWithStore(ctx)
	if err != nil {
		return err
	}
	if len(unknown) > 0 {
		l.log.Info("indexing objects of the store", "objects", len(unknown))
	}
	unreadable := map[string]error{}
	for objects := range slices.Chunk(unknown, listingsPerCommit) {
		if err := l.adopt(ctx, objects, unreadable); err != nil {
			return err
		}
	}
	if err := l.recoverRecords(unreadable); err != nil {
		return err
	}
	var keys []string
	for o := range l.index.View().Objects() {
		keys = append(keys, o.Key)
	}
	l.storeSpares(ctx, keys...)
	return nil
}

// compareWithStore returns the objects to adopt.
func (l *Library) compareWithStore(ctx context.Context) ([]blob.Object, error) {
	// Only what was indexed before the listing began must be in it.
	marks := map[*index.Object]index.Condition{}
	for o := range l.index.View().Objects() {
		marks[o] = index.Missing
	}
	listed, err := l.store.List(ctx, "")
	if err != nil {
		return nil, err
	}
	condemned := setOf(l.lease.Condemned())

	writing := l.uploads.pinned()
	view := l.index.View()
	var unknown []blob.Object
	for _, found := range listed {
		kind, name, ok := pack.ParseKey(found.Key)
		switch o := view.Object(found.Key); {
		case o != nil && o.Size != found.Size:
			marks[o] = index.Damaged
		case o != nil && view.Condition(o) == index.Missing:
			marks[o] = index.Sound
		case o != nil:
			delete(marks, o)
		case ok && kind != pack.Leases && !condemned[found.Key] && !writing[found.Key] && !l.config.Scheduler.Awaits(name):
			unknown = append(unknown, found)
		}
	}
	for o, condition := range marks {
		if condition != index.Sound && view.Condition(o) == index.Sound {
			l.log.Warn("an object of the store is missing or damaged; run `shadercache verify --repair`", "object", o.Key)
		}
	}
	return unknown, l.index.Apply(index.Change{Mark: marks})
}

func (l *Library) adopt(ctx context.Context, objects []blob.Object, unreadable map[string]error) error {
	records, errs := make([]index.Record, len(objects)), make([]error, len(objects))
	var group errgroup.Group
	group.SetLimit(parallelRequests)
	for i, o := range objects {
		group.Go(func() error {
			records[i] = index.Record{Key: o.Key, Size: o.Size}
			if records[i].Listing, errs[i] = pack.FetchListing(ctx, l.store, o.Key); errs[i] == nil {
				errs[i] = records[i].Check()
			}
			if errs[i] != nil && !pack.IsLost(errs[i]) {
				return fmt.Errorf("%s: %w", o.Key, errs[i])
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var change index.Change
	for i, err := range errs {
		if err == nil {
			change.Add = append(change.Add, records[i])
		} else if errors.Is(err, pack.ErrDamaged) {
			unreadable[objects[i].Key] = err
			l.log.Warn("an object of the store is damaged; run `shadercache verify --repair`", "object", objects[i].Key, "error", err)
		}
	}
	return l.index.Apply(change)
}

func setOf[T comparable](members []T) map[T]bool {
	set := make(map[T]bool, len(members))
	for _, m := range members {
		set[m] = true
	}
	return set
}
