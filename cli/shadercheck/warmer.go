package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/process"

	"shadercache/client"
	"shadercache/internal/check"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

const (
	leastMemory = 64 << 20
	// leastShare is what a process needs to hold a driver and still have room to compile.
	leastShare = 384 << 20
	// A driver's own allocations escape every portable limit, so the parent watches instead.
	memoryInterval = 20 * time.Millisecond
	keptFailures   = 100
)

var errMemory = errors.New("out of memory")

// A warmer shares a cache's pipelines among worker processes.
type warmer struct {
	settings *settings
	memory   uint64
	cache    *client.Cache

	mu       sync.Mutex
	ledger   *ledger
	progress *progress
	result   warmResult
	heavy    map[int]bool // the ranks of those that outgrew one worker's share
}

type warmJob struct {
	task
	rank int
	id   contract.ID
}

// run gives each worker an equal share of the memory, and then tries alone what needed more.
func (w *warmer) run(ctx context.Context) error {
	workers := int(max(min(uint64(w.settings.jobs), w.memory/leastShare), 1))
	w.heavy = map[int]bool{}
	w.pass(ctx, workers, w.jobs(func(int) bool { return true }))
	if len(w.heavy) > 0 {
		w.pass(ctx, 1, w.jobs(func(rank int) bool { return w.heavy[rank] }))
	}
	if ctx.Err() != nil {
		return errors.New("interrupted; the same command builds the rest")
	}
	return nil
}

// jobs yields the chosen pipelines that are still to build, holding one at a time.
func (w *warmer) jobs(chosen func(rank int) bool) iter.Seq[*warmJob] {
	return func(yield func(*warmJob) bool) {
		rank := 0
		for p, err := range w.cache.Pipelines(0) {
			if rank++; !chosen(rank) {
				continue
			}
			job := &warmJob{task: task{Settings: w.settings, Name: pipelineName(rank, p)}, rank: rank}
			if err == nil {
				job.Pipeline, err = w.cache.Link(p)
			}
			if err != nil {
				w.count(job, check.Conclude(job.Name, err))
			} else if job.id = job.Pipeline.ID(); !w.passOver(job) && !yield(job) {
				return
			}
		}
	}
}

func pipelineName(rank int, p *pipeline.Pipeline) string {
	if p == nil {
		return fmt.Sprint("pipeline ", rank)
	}
	var stages []string
	for _, s := range p.Stages {
		stages = append(stages, fmt.Sprintf("%v %.12s", s.Stage, s.Shader))
	}
	return fmt.Sprintf("pipeline %d (%s)", rank, strings.Join(stages, ", "))
}

func (w *warmer) pass(ctx context.Context, workers int, jobs iter.Seq[*warmJob]) {
	queue, share := make(chan *warmJob), w.memory/uint64(workers)
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			var child worker
			defer child.retire(w.settings)
			for job := range queue {
				result := child.performWithin(ctx, &job.task, share)
				switch {
				case ctx.Err() != nil:
				case errors.Is(result.Err, errMemory) && workers > 1:
					w.mu.Lock()
					w.heavy[job.rank] = true
					w.mu.Unlock()
				default:
					w.count(job, result)
				}
			}
		})
	}
	for job := range jobs {
		if ctx.Err() != nil {
			break
		}
		queue <- job
	}
	close(queue)
	running.Wait()
}

func (w *warmer) passOver(job *warmJob) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	built := w.ledger.has(job.id)
	if built {
		w.result.AlreadyBuilt++
		w.progress.update(w.result.done())
	}
	return built
}

func (w *warmer) count(job *warmJob, result check.Result) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch r := &w.result; result.Verdict {
	case check.Pass:
		r.Built++
		w.ledger.add(job.id)
	case check.Skip:
		r.Skipped++
		r.Lacks[result.Feature]++
	default:
		if r.Failed++; r.Failed <= keptFailures {
			r.Failures = append(r.Failures, result)
		}
	}
	w.progress.update(w.result.done())
}

// performWithin kills the worker if a task takes it past a limit of resident memory, and replaces
// it between tasks once it is near that.
func (w *worker) performWithin(ctx context.Context, t *task, limit uint64) check.Result {
	if err := w.start(); err != nil {
		return check.Conclude(t.Name, err)
	}
	pid := w.process.Process.Pid
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		for ticks := time.Tick(memoryInterval); ctx.Err() == nil; <-ticks {
			if residentBytes(pid) > limit {
				stop(fmt.Errorf("%w: it needs more than %s; raise --memory", errMemory, humanize.IBytes(limit)))
			}
		}
	}()
	result := w.perform(ctx, t)
	if stop(nil); w.process != nil && residentBytes(pid) > limit/4*3 {
		w.retire(t.Settings)
	}
	return result
}

// residentBytes returns 0 for a process that has ended.
func residentBytes(pid int) uint64 {
	info, _ := (&process.Process{Pid: int32(pid)}).MemoryInfo()
	return cmp.Or(info, new(process.MemoryInfoStat)).RSS
}

// retire lets the driver finish writing its disk cache, which it does in the background.
func (w *worker) retire(s *settings) {
	if w.process != nil {
		w.perform(context.Background(), &task{Settings: s, Close: true})
	}
	w.stop()
}
