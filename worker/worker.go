// Package worker takes shards from the queue, translates them on a pool of goroutines or has a driver
// compile them, and stores the results. It keeps no state, so it may be started or killed at any time.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"

	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/pack"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/warm"
)

// DefaultTimeout is the usual value of Config.Timeout.
const DefaultTimeout = 30 * time.Second

const (
	// pullTime is short because a pull that is open while NATS restarts gets nothing.
	pullTime       = 2 * time.Second
	requestTimeout = 5 * time.Second
	firstInterval  = time.Second
	// openPulls is small because NATS serves pulls in turn: with one for each slot, a single
	// worker would get all the shards of a small job.
	openPulls = 2
	// These bound a worker's memory on any number of cores: the shards that it holds, and
	// those of them that are uncompressed.
	maxSlots    = 17
	maxUnpacked = 4
)

// A Translator is used by one goroutine at a time. Its result is valid until its next call.
type Translator interface {
	Translate(*contract.Shader, *contract.Profile) (*translator.Result, error)
}

// Config describes a worker.
type Config struct {
	Store   blob.Store
	Version string
	Log     *slog.Logger
	// Threads is how many shaders are translated at once. The default is one for each core.
	Threads int
	// Timeout limits our translator's time on one shader.
	Timeout  time.Duration
	Commands []*Command
	// Devices are those that it compiles for.
	Devices []*warm.Pool
	// NewTranslator defaults to ours.
	NewTranslator func() Translator
	// StopWhenStuck ends Run once hung translations burn as many cores as it has threads,
	// so that a supervisor starts a clean process. Nothing else can stop a goroutine.
	StopWhenStuck bool
}

// A Worker serves one coordinator's queue.
type Worker struct {
	config   Config
	log      *slog.Logger
	conn     *nats.Conn
	js       jetstream.JetStream
	pool     *pool
	unpacked *semaphore.Weighted
	commands map[wire.Lane]*Command
	compiler *compiler
	identity wire.Heartbeat
	interval atomic.Int64 // between heartbeats

	mu   sync.Mutex
	held map[string]*holding
}

type holding struct {
	message jetstream.Msg
	drop    context.CancelFunc
	asked   atomic.Pointer[time.Time] // when its open request to the store began
}

// request runs a request to the store, and blames the store for its error.
func (h *holding) request(send func() error) error {
	h.asked.Store(new(time.Now()))
	defer h.asked.Store(nil)
	if err := send(); err != nil {
		return storeError{err}
	}
	return nil
}

type storeError struct{ error }

func (e storeError) Unwrap() error { return e.error }

// New returns a worker that has not yet taken any shard.
func New(conn *nats.Conn, config Config) (*Worker, error) {
	js, err := jetstream.New(conn)
	if err != nil {
		return nil, err
	}
	config.Threads = cmp.Or(config.Threads, runtime.GOMAXPROCS(0))
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	if config.NewTranslator == nil {
		config.NewTranslator = func() Translator { return new(translator.Translator) }
	}
	host, _ := os.Hostname() // only for status
	// A shard keeps one thread busy for about as long as it spends with a distant store, so a
	// slot for each thread keeps the pool fed. A command's shard takes far longer.
	slots, commandSlots := min(1+config.Threads, maxSlots), 2+config.Threads/32
	w := &Worker{
		config: config, conn: conn, js: js, pool: newPool(config.Threads, config.NewTranslator),
		unpacked: semaphore.NewWeighted(int64(min(2+config.Threads/5, maxUnpacked))),
		commands: map[wire.Lane]*Command{}, compiler: newCompiler(), held: map[string]*holding{},
		identity: wire.Heartbeat{
			Worker: pack.NewName(), Host: host, Version: config.Version, Threads: config.Threads,
			Slots: map[wire.Lane]int{wire.BuiltinLane(): slots},
		},
	}
	w.log = cmp.Or(config.Log, slog.New(slog.DiscardHandler)).With("worker", w.identity.Worker)
	w.interval.Store(int64(firstInterval))
	for _, command := range config.Commands {
		lane := command.profile.Lane()
		w.commands[lane], w.identity.Slots[lane] = command, commandSlots
		w.identity.External = append(w.identity.External, command.profile)
	}
	for _, pool := range config.Devices {
		profile := wire.CompiledProfile(pool.Device)
		w.compiler.pools[profile.Lane()], w.identity.Slots[profile.Lane()] = pool, deviceSlots
		w.identity.Devices = append(w.identity.Devices, pool.Device)
	}
	return w, nil
}

// Run works until ctx ends, then hands its shards back.
func (w *Worker) Run(ctx context.Context) error {
	w.log.Info("worker started", "threads", w.config.Threads, "translator", wire.BuiltinLane(), "store", w.config.Store.String())
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var loops sync.WaitGroup
	for lane, slots := range w.identity.Slots {
		free := semaphore.NewWeighted(int64(slots))
		for range openPulls {
			loops.Go(func() { w.pull(running, lane, free) })
		}
	}
	for {
		next := time.Now().Add(w.pace())
		if err := w.Announce(running); err != nil && running.Err() == nil {
			w.log.Debug("no answer to a heartbeat", "error", err)
		}
		if err := w.fault(); err != nil {
			stop(err)
		}
		if !sleep(running, time.Until(next)) {
			break
		}
	}
	loops.Wait()

	farewell := w.identity
	farewell.Leaving = true
	if w.conn.Publish(wire.HeartbeatSubject, wire.Encode(&farewell)) == nil {
		_ = w.conn.FlushTimeout(time.Second) // or else the coordinator notices the silence
	}
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(running)
}

// fault returns a reason to stop, if there is one.
func (w *Worker) fault() error {
	if w.conn.IsClosed() {
		return fmt.Errorf("NATS closed the connection: %w", cmp.Or(w.conn.LastError(), nats.ErrConnectionClosed))
	}
	if changed := w.compiler.changed.Load(); changed != nil {
		return *changed
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.wornOut() && len(w.held) == 0 {
		return fmt.Errorf("%d translations hang, and only a restart stops them", w.pool.stuck.Load())
	}
	return nil
}

func (w *Worker) wornOut() bool {
	return w.config.StopWhenStuck && int(w.pool.stuck.Load()) >= max(w.config.Threads, 2)
}

func (w *Worker) pace() time.Duration { return time.Duration(w.interval.Load()) }

// Announce sends one heartbeat, as Run does by itself.
func (w *Worker) Announce(ctx context.Context) error {
	beat := w.identity
	w.mu.Lock()
	held := maps.Clone(w.held)
	w.mu.Unlock()
	beat.Shards = slices.Collect(maps.Keys(held))
	for id, h := range held {
		if asked := h.asked.Load(); asked != nil && time.Since(*asked) > wire.SlowRequest {
			beat.Stalled = append(beat.Stalled, id)
		}
		_ = h.message.InProgress() // at worst the shard is delivered again, and its claim refused
	}
	ctx, cancel := context.WithTimeout(ctx, w.pace())
	defer cancel()
	answer, err := w.conn.RequestWithContext(ctx, wire.HeartbeatSubject, wire.Encode(&beat))
	if err != nil {
		return err
	}
	pace, err := wire.Decode[wire.Pace](answer.Data)
	if err != nil {
		return err
	}
	w.interval.Store(int64(max(pace.Interval, time.Millisecond)))
	for _, id := range pace.Unwanted {
		if h, ok := held[id]; ok {
			h.drop()
		}
	}
	return nil
}

// pull asks for a shard only when a slot is free, so that none waits here while another worker is idle.
func (w *Worker) pull(ctx context.Context, lane wire.Lane, free *semaphore.Weighted) {
	var shards sync.WaitGroup
	defer shards.Wait()
	source := puller{worker: w, lane: lane}
	for free.Acquire(ctx, 1) == nil {
		message := source.next(ctx)
		if message == nil {
			return
		}
		shards.Go(func() {
			defer free.Release(1)
			w.handle(ctx, message)
		})
	}
}

type puller struct {
	worker   *Worker
	lane     wire.Lane
	consumer jetstream.Consumer
}

// next returns nil once ctx has ended.
func (p *puller) next(ctx context.Context) (message jetstream.Msg) {
	w := p.worker
	for pause := 5 * time.Millisecond; message == nil && ctx.Err() == nil; {
		if w.wornOut() {
			sleep(ctx, w.pace())
			continue
		}
		var err error
		limited, cancel := context.WithTimeout(ctx, pullTime)
		if p.consumer == nil {
			p.consumer, err = w.js.Consumer(limited, wire.Stream, string(p.lane))
		} else {
			message, err = p.consumer.Next(jetstream.FetchContext(limited))
		}
		cancel()
		if err != nil && !errors.Is(err, nats.ErrTimeout) && !errors.Is(err, context.DeadlineExceeded) {
			// NATS is away, or no coordinator has made the lane yet.
			p.consumer, pause = nil, min(2*pause, w.pace())
			sleep(ctx, pause)
		}
	}
	return message
}

// sleep reports false if ctx has ended.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err() == nil
}

// maxUnheard is how many heartbeats a coordinator may be absent before its shard is dropped.
const maxUnheard = 4

// ask repeats a request until it is answered, or its coordinator has gone.
func (w *Worker) ask(ctx context.Context, subject string, question []byte) ([]byte, error) {
	for unheard := 0; ; {
		limited, cancel := context.WithTimeout(ctx, requestTimeout)
		answer, err := w.conn.RequestWithContext(limited, subject, question)
		cancel()
		if err == nil {
			return answer.Data, nil
		}
		if errors.Is(err, nats.ErrNoResponders) {
			unheard++
		}
		if unheard > maxUnheard || errors.Is(err, nats.ErrMaxPayload) || !sleep(ctx, w.pace()) {
			return nil, err
		}
	}
}

var errUnwanted = errors.New("the coordinator no longer wants the shard")

// seek returns nil once the coordinator has accepted a claim or a report.
func (w *Worker) seek(ctx context.Context, subject string, question []byte) error {
	for {
		answer, err := w.ask(ctx, subject, question)
		if err != nil {
			return err
		}
		verdict, err := wire.Decode[wire.Verdict](answer)
		switch {
		case err != nil || verdict.Accepted:
			return err
		case !verdict.Again || !sleep(ctx, w.pace()):
			return errUnwanted
		}
	}
}
