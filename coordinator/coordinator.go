// Package coordinator turns dumps into shards for workers, and commits what they return.
// The store is the truth. The index and everything here can be rebuilt from it, so every
// step may be repeated and the process may die between any two.
package coordinator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"shadercache/coordinator/lease"
	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// DefaultHeartbeat is the usual value of Config.Heartbeat.
const DefaultHeartbeat = time.Second

// Patience is counted in heartbeats that the coordinator itself saw pass, so that its own
// pause or loss of NATS is blamed on nobody.
const (
	renewBeats   = 5
	leaseBeats   = 20
	lostBeats    = 8 // before a silent worker loses its shards
	unheardBeats = 3 // before a queued shard is looked for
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
	store   *watchedStore
	lease   *lease.Lease
	inbox   wire.Inbox
	started time.Time

	life       context.Context
	stop       context.CancelCauseFunc
	background sync.WaitGroup // goroutines and requests
	admitting  sync.Mutex     // orders a new request and the end of life
	queue      *queue
	// A send on one of these wakes the goroutine that releases shards, or that ends jobs.
	releasable, drained chan struct{}

	// The locks are taken in this order, and only mu is never held across a store request.
	upkeep    sync.Mutex // one gc or verify at a time
	recording sync.Mutex // one change to jobs at a time
	mu        sync.Mutex // guards the rest

	index      *index.Index
	catalog    catalog
	unreadable map[string]error // objects of the store whose listing is damaged
	uploads    map[string]*upload
	readers    *sync.WaitGroup // exports that began since the last deletion
	schedule   schedule
	workers    map[string]*workerState
	totals     wire.Totals
}

// Open takes the store's lease and brings the index up to date with it. The coordinator
// then answers questions, and builds once it has been given a queue by Start.
func Open(ctx context.Context, config Config) (*Coordinator, error) {
	config.Heartbeat = cmp.Or(config.Heartbeat, DefaultHeartbeat)
	c := &Coordinator{
		config:     config,
		log:        cmp.Or(config.Log, slog.New(slog.DiscardHandler)),
		store:      watch(config.Store),
		inbox:      wire.Inbox(pack.NewName()),
		started:    time.Now(),
		releasable: make(chan struct{}, 1),
		drained:    make(chan struct{}, 1),
		catalog:    newCatalog(),
		uploads:    map[string]*upload{},
		readers:    new(sync.WaitGroup),
		schedule:   newSchedule(),
		workers:    map[string]*workerState{},
	}
	host, _ := os.Hostname() // only for a message
	var err error
	c.lease, err = lease.Acquire(ctx, c.store, lease.Options{
		Owner:       config.Owner,
		Description: fmt.Sprintf("process %d on %s", os.Getpid(), host),
		Term:        leaseBeats * config.Heartbeat,
		Waiting: func(holder string, term time.Duration) {
			c.log.Warn("waiting for the last coordinator's lease to run out", "holder", holder, "at_most", term)
		},
	})
	if err != nil {
		return nil, err
	}
	c.life, c.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	c.every(renewBeats*config.Heartbeat, nil, c.renew)
	if err := c.load(ctx); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Coordinator) load(ctx context.Context) (err error) {
	if c.index, err = index.Open(c.config.IndexPath, c.lease.Tenure()); err != nil {
		return err
	}
	// The last coordinator may have died between condemning objects and deleting them.
	var condemned []*index.Object
	for _, key := range c.lease.Condemned() {
		if o := c.index.Object(key); o != nil {
			condemned = append(condemned, o)
		}
	}
	if err := c.index.Apply(index.Change{Drop: condemned}); err != nil {
		return err
	}
	if err := c.deleteCondemned(ctx); err != nil {
		c.log.Warn("condemned objects remain until the next gc", "error", err)
	}
	if err := c.sync(ctx); err != nil {
		return err
	}
	return c.migrateFixes(ctx)
}

// Start connects the coordinator to its workers. The connection must outlive it.
func (c *Coordinator) Start(conn *nats.Conn) error {
	queue, err := newQueue(conn, c.config.Heartbeat)
	if err != nil {
		return err
	}
	c.mu.Lock()
	c.queue = queue
	if c.config.Resume {
		for _, j := range c.catalog.inOrder() {
			c.begin(j)
		}
	}
	c.mu.Unlock()
	if err := c.listen(conn); err != nil {
		return err
	}
	c.every(c.config.Heartbeat, nil, c.countBeat)
	c.every(c.config.Heartbeat, c.releasable, c.release)
	c.every(c.config.Heartbeat, c.drained, c.finishJobs)
	wake(c.releasable)
	return nil
}

// every calls step at each interval and each wake-up, until the coordinator closes.
func (c *Coordinator) every(interval time.Duration, wake <-chan struct{}, step func(context.Context)) {
	c.background.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-c.life.Done():
				return
			case <-ticker.C:
			case <-wake:
			}
			step(c.life)
		}
	})
}

func wake(sleeper chan<- struct{}) {
	select {
	case sleeper <- struct{}{}:
	default:
	}
}

// renew goes on through an outage of the store. Only proof of a successor ends the coordinator.
func (c *Coordinator) renew(ctx context.Context) {
	if err := c.lease.Renew(ctx); errors.Is(err, lease.ErrHeld) {
		c.stop(err)
	} else if err != nil && ctx.Err() == nil {
		c.log.Warn("cannot renew the lease", "error", err)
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
