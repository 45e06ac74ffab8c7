// Package scheduler hands shards to workers over NATS, and commits what they return to the index.
//
// It knows nothing of games or records. A job is a Work, which says what is left to do, and is asked
// again whenever its shards have all come back. So a shard that is lost on the way costs only time.
//
// One lock guards the schedule. It is never held across a request, a write or a call to a Work.
package scheduler

import (
	"context"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/index"
	"shadercache/storage/pack"
)

// Patience is counted in heartbeats that the scheduler itself saw pass, so that its own
// pause or loss of NATS is blamed on nobody.
const (
	lostBeats    = 8 // before a silent worker loses its shards
	unheardBeats = 3 // before a queued shard is looked for
)

// Config describes a scheduler.
type Config struct {
	Index     *index.Index
	Store     blob.Store
	Log       *slog.Logger
	Heartbeat time.Duration
	// StoreTrouble says what is wrong with the store, if anything, and whether that is only slowness.
	StoreTrouble func() (trouble string, slow bool)
}

// A Scheduler is safe for concurrent use.
type Scheduler struct {
	config  Config
	log     *slog.Logger
	inbox   wire.Inbox
	started time.Time

	life       context.Context
	background sync.WaitGroup
	queue      atomic.Pointer[queue] // nil until Connect
	releasable chan struct{}         // wakes the goroutine that releases shards
	planners   chan struct{}         // has an element for each plan being made

	mu         sync.Mutex
	running    []*Run // oldest first
	batches    map[string]*batch
	out        map[string]*Shard // queued or with a worker
	committing map[string]bool   // shards whose packs are on their way into the index
	reading    map[sourceUse][]*Shard
	releases   int64
	workers    map[string]*workerState
	lanes      map[wire.Lane]*capacity
	totals     wire.Totals
}

// New returns a scheduler that stops when life ends. It plans at once, and builds after Connect.
func New(life context.Context, config Config) *Scheduler {
	return &Scheduler{
		config: config, log: config.Log, inbox: wire.Inbox(pack.NewName()), started: time.Now(), life: life,
		releasable: make(chan struct{}, 1), planners: make(chan struct{}, runtime.GOMAXPROCS(0)),
		batches: map[string]*batch{}, out: map[string]*Shard{}, committing: map[string]bool{},
		reading: map[sourceUse][]*Shard{}, workers: map[string]*workerState{}, lanes: map[wire.Lane]*capacity{},
	}
}

// Connect joins the workers. The connection must outlive the scheduler.
func (s *Scheduler) Connect(conn *nats.Conn) error {
	queue, err := newQueue(conn, s.config.Heartbeat)
	if err != nil {
		return err
	}
	s.queue.Store(queue)
	if err := s.listen(conn); err != nil {
		return err
	}
	s.everyBeat(nil, func() { s.countBeat(conn) })
	s.everyBeat(s.releasable, func() { s.release(queue) })
	wake(s.releasable)
	return nil
}

// Wait returns once life has ended and nothing of the scheduler runs.
func (s *Scheduler) Wait() { s.background.Wait() }

// everyBeat calls step at each heartbeat and each wake-up.
func (s *Scheduler) everyBeat(wake <-chan struct{}, step func()) {
	s.background.Go(func() {
		ticker := time.NewTicker(s.config.Heartbeat)
		defer ticker.Stop()
		for {
			select {
			case <-s.life.Done():
				return
			case <-ticker.C:
			case <-wake:
			}
			step()
		}
	})
}

// pause waits for a heartbeat, or until ctx ends.
func (s *Scheduler) pause(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(s.config.Heartbeat):
	}
}

func wake(sleeper chan<- struct{}) {
	select {
	case sleeper <- struct{}{}:
	default:
	}
}

// Awaits reports whether the pack with this name may yet be committed by its shard.
func (s *Scheduler) Awaits(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.out[name] != nil || s.committing[name]
}

// QueueTrouble says what is wrong with NATS, if anything.
func (s *Scheduler) QueueTrouble() string { return s.queue.Load().trouble() }

// Totals returns the counts of shards and their results.
func (s *Scheduler) Totals() wire.Totals {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.totals
}

// Describe fills in what a status says of workers, shards and the queue.
func (s *Scheduler) Describe(status *wire.Status) {
	status.QueueTrouble = s.QueueTrouble()
	s.mu.Lock()
	defer s.mu.Unlock()
	status.Totals = s.totals
	held := map[string]int{}
	for _, sh := range s.out {
		held[sh.worker]++
	}
	status.ShardsQueued = held[""]
	status.ShardsRunning = len(s.out) - held[""]
	status.Workers = []wire.Worker{}
	for _, w := range slices.Backward(s.newestWorkers()) {
		status.Workers = append(status.Workers, wire.Worker{
			ID: w.Worker, Host: w.Host, Version: w.Version, Fits: w.Slots[wire.BuiltinLane()] > 0, Threads: w.Threads,
			External: wire.ProfileNames(w.External), Devices: wire.NameDevices(w.Devices),
			Joined: w.joined, Shards: held[w.Worker], Results: w.results,
		})
	}
}
