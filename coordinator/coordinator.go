// Package coordinator puts a store's library and a scheduler together, and serves them over HTTP.
// The store is the truth. All else can be rebuilt from it, so every step may be repeated and the
// process may die between any two.
//
// A job is written in this order:
//
//  1. The submitter asks which shaders are lacking, and uploads source packs.
//  2. The coordinator stores the list and any plays, then the job and its spare. From here on the job
//     survives any restart.
//  3. A worker claims a shard, reads its source pack, translates, and asks which modules are new.
//  4. It stores a module pack and reports its listing. The coordinator commits that to the index, and then
//     the worker acknowledges the shard.
//  5. With no shard left, the coordinator compares the job with the index again. It queues whatever is
//     still lacking, or else stores the job's end.
//
// The queue holds nothing that the last step cannot work out, so it lives in NATS's memory.
//
// At each start the coordinator lists the store. It indexes objects that it lacks, such as a pack whose
// worker never reported, and marks those that have gone. It starts from an empty index if another data
// folder has held the lease meanwhile.
package coordinator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"shadercache/coordinator/lease"
	"shadercache/coordinator/library"
	"shadercache/coordinator/scheduler"
	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/index"
	"shadercache/translator/contract"
)

// DefaultHeartbeat is the usual value of Config.Heartbeat.
const DefaultHeartbeat = time.Second

// The lease is counted in heartbeats.
const (
	renewBeats = 5
	leaseBeats = 20
)

// Config describes a coordinator.
type Config struct {
	Store     blob.Store
	IndexPath string
	// Owner names the data folder, which the caller has locked.
	Owner   string
	Version string
	Log     *slog.Logger
	// Profiles are those of the coordinator's own config file.
	Profiles []contract.Profile
	// Fixes are those of its own config file too, if it serves others. They add to a command's.
	Fixes wire.Fixes
	// Resume starts every unfinished job. Without it, each waits to be asked for.
	Resume bool
	// Heartbeat scales how quickly a dead worker or coordinator is noticed.
	Heartbeat time.Duration
}

// A Coordinator owns one store.
type Coordinator struct {
	config  Config
	log     *slog.Logger
	started time.Time

	store     *watchedStore
	lease     *lease.Lease
	index     *index.Index
	scheduler *scheduler.Scheduler
	library   *library.Library

	life       context.Context
	stop       context.CancelCauseFunc
	background sync.WaitGroup // requests, and the lease's keeper
	admitting  sync.Mutex     // orders a new request and the end of life
}

// Open takes the store's lease and brings the index up to date with it. The coordinator
// then answers questions, and builds once it has been given a queue by Start.
func Open(ctx context.Context, config Config) (*Coordinator, error) {
	config.Heartbeat = cmp.Or(config.Heartbeat, DefaultHeartbeat)
	c := &Coordinator{
		config: config, log: cmp.Or(config.Log, slog.New(slog.DiscardHandler)), started: time.Now(), store: watch(config.Store),
	}
	c.life, c.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	host, _ := os.Hostname() // only for a message
	var err error
	c.lease, err = lease.Acquire(ctx, c.store, lease.Options{
		Owner:       config.Owner,
		Description: fmt.Sprintf("process %d on %s", os.Getpid(), host),
		Term:        leaseBeats * config.Heartbeat,
		Lost:        c.stop,
		Waiting: func(holder string, term time.Duration) {
			c.log.Warn("waiting for the last coordinator's lease to run out", "holder", holder, "at_most", term)
		},
	})
	if err != nil {
		return nil, err
	}
	c.background.Go(c.keepLease)
	if err := c.load(ctx); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Coordinator) load(ctx context.Context) (err error) {
	c.index, err = index.Open(c.config.IndexPath, c.lease.Tenure())
	if err != nil {
		return err
	}
	c.scheduler = scheduler.New(c.life, scheduler.Config{
		Index: c.index, Store: c.store, Log: c.log, Heartbeat: c.config.Heartbeat, StoreTrouble: c.store.trouble,
	})
	c.library, err = library.Open(ctx, library.Config{
		Store: c.store, Lease: c.lease, Index: c.index, Scheduler: c.scheduler, Log: c.log,
		Profiles: c.config.Profiles, Fixes: c.config.Fixes, TempDir: filepath.Dir(c.config.IndexPath),
	})
	return err
}

// Start connects the coordinator to its workers. The connection must outlive it.
func (c *Coordinator) Start(conn *nats.Conn) error {
	if c.config.Resume {
		c.library.ResumeAll()
	}
	return c.scheduler.Connect(conn)
}

// keepLease goes on through an outage of the store. Only proof of a successor ends the coordinator.
func (c *Coordinator) keepLease() {
	ticks := time.Tick(renewBeats * c.config.Heartbeat)
	for {
		select {
		case <-c.life.Done():
			return
		case <-ticks:
		}
		if err := c.lease.Keep(c.life); err != nil && c.life.Err() == nil {
			c.log.Warn("cannot renew the lease", "error", err)
		}
	}
}

// Life ends when the coordinator closes, or with lease.ErrHeld as its cause when another
// has taken the store.
func (c *Coordinator) Life() context.Context { return c.life }

// Close stops the coordinator and frees its store for the next. Unfinished jobs stay in the store.
func (c *Coordinator) Close() error {
	c.admitting.Lock()
	c.stop(nil)
	c.admitting.Unlock()
	c.background.Wait()
	if c.scheduler != nil {
		c.scheduler.Wait()
	}
	var errs []error
	if !errors.Is(context.Cause(c.life), lease.ErrHeld) {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		if err := c.lease.Release(ctx); err != nil {
			errs = append(errs, fmt.Errorf("releasing the store: %w", err))
		}
	}
	if c.index != nil {
		errs = append(errs, c.index.Close())
	}
	return errors.Join(errs...)
}
