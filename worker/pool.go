package worker

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"shadercache/storage/cachefile"
	"shadercache/storage/spvcheck"
	"shadercache/storage/spvpack"
	"shadercache/translator/contract"
)

const (
	// The watchdog counts its own ticks, so a process that was paused blames no shader.
	watchdogTicks = 10
	// maxBatchOutput ends a batch early. The coordinator plans what is left once more.
	maxBatchOutput = 128 << 20
)

// A task is one shader of a shard.
type task struct {
	id, key contract.ID
	number  int // in the shard's list, from 1
	shader  contract.Shader
	blocked *contract.Refusal // stands in for its translation
	outcome
}

// An outcome is a module, a refusal or a failure, or else empty for a task that never ran.
type outcome struct {
	module         contract.ID
	size           int
	packed, detail []byte
	refusal        *contract.Refusal
	failure        string
}

// A seat is the right to use one thread, with the buffers that go with it.
type seat struct {
	translator Translator
	packer     spvpack.Packer
	scratch    []byte
}

// A pool shares its seats among the shards that a worker holds, first come first served.
type pool struct {
	seats         chan *seat
	newTranslator func() Translator
	alone         sync.RWMutex // held alone by a careful batch
	stuck         atomic.Int32 // abandoned goroutines that still run
}

func newPool(threads int, newTranslator func() Translator) *pool {
	p := &pool{seats: make(chan *seat, threads), newTranslator: newTranslator}
	for range threads {
		p.seats <- new(seat)
	}
	return p
}

// A batch is the tasks of one shard.
type batch struct {
	tasks    []task
	profile  *contract.Profile
	command  *Command // nil for our translator
	captured bool     // the shaders are modules already
	timeout  time.Duration
	// announce, if set, makes the batch careful. It gets each task's number before that
	// task runs, and 0 at the end.
	announce func(number int) error

	next, output atomic.Int64
	abandoned    bool
}

// A runner is a goroutine that works through a batch.
type runner struct {
	// current is the index of its task plus 1, or 0 between tasks. Whoever swaps that value
	// away, the runner or the watchdog, writes the task's outcome.
	current     atomic.Int64
	seen, ticks int64
}

// run returns when every task has its outcome or the batch has made enough output.
func (p *pool) run(ctx context.Context, b *batch) error {
	count := min(cap(p.seats), len(b.tasks))
	if b.announce != nil {
		count = 1
		p.alone.Lock()
		defer p.alone.Unlock()
	} else {
		p.alone.RLock()
		defer p.alone.RUnlock()
	}
	// Once the tasks are all taken, runners that still wait for a seat give up.
	seating, allTaken := context.WithCancel(ctx)
	defer allTaken()
	var runners []*runner
	ended := make(chan error, count)
	start := func() {
		r := new(runner)
		runners = append(runners, r)
		go func() {
			select {
			case <-seating.Done():
				ended <- nil
			case s := <-p.seats:
				if kept, err := p.work(ctx, b, r, s); kept {
					allTaken()
					p.seats <- s
					ended <- err
				}
			}
		}()
	}
	for range count {
		start()
	}

	watchdog := time.NewTicker(b.timeout / watchdogTicks)
	defer watchdog.Stop()
	var errs []error
	for len(errs) < count {
		select {
		case <-ctx.Done():
			// A hung runner keeps its seat until the watchdog has seen it out.
			go p.watch(b, runners, ended, count-len(errs))
			return ctx.Err()
		case err := <-ended:
			errs = append(errs, err)
		case <-watchdog.C:
			for range p.abandonHung(b, runners) {
				start()
			}
		}
	}
	if err := errors.Join(append(errs, ctx.Err())...); err != nil || b.announce == nil {
		return err
	}
	return b.announce(0)
}

// watch frees the seats of a batch that nobody waits for any more.
func (p *pool) watch(b *batch, runners []*runner, ended <-chan error, left int) {
	watchdog := time.NewTicker(b.timeout / watchdogTicks)
	defer watchdog.Stop()
	for left > 0 {
		select {
		case <-ended:
			left--
		case <-watchdog.C:
			left -= p.abandonHung(b, runners)
		}
	}
}

// abandonHung fails each task that has outlasted the timeout, replaces its seat, and
// returns how many there were.
func (p *pool) abandonHung(b *batch, runners []*runner) (hung int) {
	for _, r := range runners {
		if current := r.current.Load(); current == 0 || current != r.seen {
			r.seen, r.ticks = current, 0
		} else if r.ticks++; r.ticks >= watchdogTicks && r.current.CompareAndSwap(current, 0) {
			b.tasks[current-1].failure, b.abandoned = fmt.Sprintf("it took longer than %v", b.timeout), true
			p.stuck.Add(1)
			p.seats <- new(seat)
			hung++
		}
	}
	return hung
}

// work reports false if the runner was abandoned.
func (p *pool) work(ctx context.Context, b *batch, r *runner, s *seat) (kept bool, err error) {
	for ctx.Err() == nil && b.output.Load() < maxBatchOutput {
		current := b.next.Add(1)
		if current > int64(len(b.tasks)) {
			break
		}
		t := &b.tasks[current-1]
		if t.blocked != nil {
			t.refusal = t.blocked
			continue
		}
		if b.announce != nil {
			if err := b.announce(t.number); err != nil {
				return true, errors.Join(errUnwanted, err)
			}
		}
		r.current.Store(current)
		o, err := p.translate(ctx, b, s, &t.shader)
		if !r.current.CompareAndSwap(current, 0) {
			p.stuck.Add(-1)
			return false, nil
		}
		if err != nil {
			return true, err
		}
		t.outcome = o
		b.output.Add(int64(len(o.packed) + len(o.detail)))
	}
	return true, nil
}

// translate returns an error only for trouble that is the machine's and not the shader's.
func (p *pool) translate(ctx context.Context, b *batch, s *seat, shader *contract.Shader) (o outcome, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			o = outcome{failure: fmt.Sprintf("the translator crashed: %v\n%s", fault, debug.Stack())}
			*s = seat{} // its buffers may be in any state
		}
	}()
	if b.command != nil {
		return b.command.translate(ctx, s, shader)
	}
	if b.captured {
		return s.keepCaptured(shader.Code), nil
	}
	if s.translator == nil {
		s.translator = p.newTranslator()
	}
	result, fault := s.translator.Translate(shader, b.profile)
	if fault == nil {
		s.scratch, fault = result.Reflection.AppendBinary(s.scratch[:0])
	}
	if fault == nil {
		return s.keep(result.SPIRV), nil
	}
	if refusal, ok := errors.AsType[*contract.Refusal](fault); ok {
		return outcome{refusal: new(*refusal)}, nil
	}
	return outcome{failure: "a fault of the translator: " + fault.Error()}, nil
}

// keepCaptured passes a module on unchanged, since a driver finds its cache entries by those bytes.
func (s *seat) keepCaptured(module []byte) outcome {
	if err := spvcheck.Check(module); err != nil {
		return outcome{refusal: contract.Refuse(contract.Malformed, 0, "", "%v", err)}
	}
	s.scratch = s.scratch[:0]
	return s.keep(module)
}

// keep copies a module, and the detail that is in s.scratch, out of their reused buffers.
func (s *seat) keep(module []byte) outcome {
	if size := max(len(module), len(s.scratch)); size > cachefile.MaxModuleSize {
		return outcome{refusal: contract.Refuse(contract.TooLarge, 0, "", "its output has %d bytes, and a cache holds at most %d", size, cachefile.MaxModuleSize)}
	}
	split := len(s.scratch)
	s.scratch = s.packer.Pack(s.scratch, module)
	both := slices.Clone(s.scratch)
	return outcome{module: contract.Sum(module), size: len(module), detail: both[:split], packed: both[split:]}
}
