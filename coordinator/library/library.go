// Package library keeps the games of one store: their jobs, fixes and sources, their reports and
// exports, and the store's upkeep. It tells the scheduler what to build.
//
// Whatever only reads works on a snapshot, which takes no lock and may be walked for as long as
// need be. Whatever changes the library writes to the store, then to the index, and then publishes
// a new catalog. The process may die between any two of those.
package library

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"shadercache/coordinator/lease"
	"shadercache/coordinator/scheduler"
	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/index"
	"shadercache/translator/contract"
)

// Config describes a library.
type Config struct {
	Store     blob.Store
	Lease     *lease.Lease
	Index     *index.Index
	Scheduler *scheduler.Scheduler
	Log       *slog.Logger
	// TempDir has room for the pipelines of an export.
	TempDir string
	// Profiles and Fixes are those of the coordinator's own config file.
	Profiles []contract.Profile
	Fixes    wire.Fixes
}

// A Library is safe for concurrent use.
type Library struct {
	config Config
	log    *slog.Logger
	store  blob.Store
	lease  *lease.Lease
	index  *index.Index

	// The locks are taken in this order, and before those of the uploads, the index and the
	// scheduler. Planning and reading need none of them.
	upkeep    sync.Mutex // one gc, verify or start of compile jobs at a time
	recording sync.Mutex // one change to the store's records at a time
	editing   sync.Mutex // one change to the catalog at a time; never held across I/O

	// overviewing lets pages that ask at once share the walk of a game. Nothing else waits for it.
	overviewing sync.Mutex

	catalog atomic.Pointer[catalog]
	uploads uploads
	exports exports

	uploaded, jobsDone atomic.Int64
}

// Open brings the index up to date with the store. No job runs until it is asked for.
func Open(ctx context.Context, config Config) (*Library, error) {
	l := &Library{config: config, log: config.Log, store: config.Store, lease: config.Lease, index: config.Index}
	l.catalog.Store(newCatalog())
	l.uploads.byID = map[string]*upload{}
	l.exports.recent = new(sync.WaitGroup)

	// The last coordinator may have died between condemning objects and deleting them.
	var condemned []*index.Object
	for _, key := range l.lease.Condemned() {
		if o := l.index.View().Object(key); o != nil {
			condemned = append(condemned, o)
		}
	}
	if err := l.index.Apply(index.Change{Drop: condemned}); err != nil {
		return nil, err
	}
	if err := l.deleteCondemned(ctx); err != nil {
		l.log.Warn("condemned objects remain until the next gc", "error", err)
	}
	if err := l.sync(ctx); err != nil {
		return nil, err
	}
	return l, l.migrateFixes(ctx)
}

// A snapshot is the library at one moment. Its index has all that its catalog names.
type snapshot struct {
	catalog *catalog
	index   *index.View
}

func (l *Library) snapshot() snapshot {
	for {
		s := snapshot{l.catalog.Load(), l.index.View()}
		if s.catalog == l.catalog.Load() { // or gc may have taken what the earlier one names
			return s
		}
	}
}

// edit lets change alter a copy of the catalog, and publishes that even if change fails part-way.
func (l *Library) edit(change func(*draft) error) error {
	l.editing.Lock()
	defer l.editing.Unlock()
	d := &draft{snapshot: snapshot{l.catalog.Load().clone(), l.index.View()}, published: make(chan struct{})}
	err := change(d)
	l.catalog.Store(d.catalog)
	close(d.published)
	for _, j := range d.halted {
		close(j.ended)
		if j.run != nil {
			j.run.Stop()
		}
	}
	return err
}

// update is edit for a change that cannot fail.
func (l *Library) update(change func(*draft)) {
	_ = l.edit(func(d *draft) error {
		change(d)
		return nil
	})
}
