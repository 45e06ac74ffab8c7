package warm

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"shadercache/internal/child"
)

// leastShare is the memory that a process needs to hold a driver and still have room to compile.
const leastShare = 384 << 20

// A Pool builds pipelines on one device. It has processes only while one of its methods runs.
type Pool struct {
	Device    Device
	Abilities Abilities
	options   Options
}

// NewPool finds the device, so that having none is one error and not one for each pipeline.
func NewPool(ctx context.Context, options Options) (*Pool, error) {
	if options.Jobs < 1 || options.Memory == 0 || options.Timeout <= 0 {
		return nil, errors.New("the number of processes, their memory and the timeout must be above zero")
	}
	w := worker{options: &options}
	if err := w.start(""); err != nil {
		return nil, err
	}
	defer w.process.Stop()
	result, err := w.ask(ctx, request{Step: identify})
	if err != nil {
		return nil, err
	}
	return &Pool{result.Device, result.Abilities, options}, nil
}

// Identify asks again which device the options lead to, since a driver may be replaced at any time.
func (p *Pool) Identify(ctx context.Context) (Device, error) {
	now, err := NewPool(ctx, p.options)
	if err != nil {
		return Device{}, err
	}
	return now.Device, nil
}

// Build starts the pipelines in their order, and reports each one's outcome, one at a time. Each
// process has an equal share of the memory; what needs more is tried alone at the end.
//
// If the context ends, Build returns its cause. Processes that are building are killed, and what
// they were building is not reported.
func (p *Pool) Build(ctx context.Context, pipelines iter.Seq[*Pipeline], report func(*Pipeline, Outcome)) error {
	workers := max(min(uint64(p.options.Jobs), p.options.Memory/leastShare), 1)
	first := pass{options: &p.options, workers: workers, report: report}
	first.run(ctx, pipelines)
	alone := pass{options: &p.options, workers: 1, report: report}
	alone.run(ctx, slices.Values(first.heavy))
	return context.Cause(ctx)
}

type pass struct {
	options *Options
	workers uint64

	mu         sync.Mutex
	report     func(*Pipeline, Outcome)
	heavy      []*Pipeline // those that outgrew a worker's share
	unprepared sync.Map    // by variant's ID, the error of making its device
}

func (s *pass) run(ctx context.Context, pipelines iter.Seq[*Pipeline]) {
	queue := make(chan *Pipeline)
	var running sync.WaitGroup
	for range s.workers {
		running.Go(func() {
			w := &worker{options: s.options, memory: s.options.Memory / s.workers}
			defer w.dropCache()
			defer w.retire()
			for p := range queue {
				outcome, err := s.build(ctx, w, p)
				if ctx.Err() == nil {
					s.conclude(p, outcome, err)
				}
			}
		})
	}
	for p := range pipelines {
		if ctx.Err() != nil {
			break
		}
		queue <- p
	}
	close(queue)
	running.Wait()
}

func (s *pass) build(ctx context.Context, w *worker, p *Pipeline) (Outcome, error) {
	if err := s.prepare(ctx, w, p); err != nil {
		return Untried.Because(err), nil
	}
	used := w.used
	outcome, err := w.build(ctx, p)
	_, crashed := errors.AsType[*child.Crash](err)
	if used && (crashed || errors.Is(err, errMemory)) {
		return s.build(ctx, w, p) // in a new process, as those before it may be to blame
	}
	if err != nil || !s.options.harvest {
		return outcome, err
	}
	entries, err := w.harvest(ctx)
	if outcome.Verdict != Built {
		return outcome, nil
	}
	if err != nil {
		return Untried.Because(err), nil
	}
	return Outcome{Verdict: Built, Entries: entries}, nil
}

// prepare gives up on a variant at its first failure, or each of its pipelines would repeat that.
func (s *pass) prepare(ctx context.Context, w *worker, p *Pipeline) error {
	variant := p.Variant.ID()
	if err, failed := s.unprepared.Load(variant); failed {
		return err.(error)
	}
	err := w.prepare(ctx, p.Variant)
	if err != nil {
		s.unprepared.Store(variant, err)
	}
	return err
}

func (s *pass) conclude(p *Pipeline, outcome Outcome, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case errors.Is(err, errMemory) && s.workers > 1:
		s.heavy = append(s.heavy, p)
	case err != nil:
		s.report(p, Failed.Because(err))
	default:
		s.report(p, outcome)
	}
}
