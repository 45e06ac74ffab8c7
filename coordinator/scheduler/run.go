package scheduler

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
)

// maxFruitlessRounds bounds how often a job's shards may all return and change nothing.
const maxFruitlessRounds = 5

// Work is a job of any kind. Its methods are called by one goroutine, with no lock held.
type Work interface {
	// Plan compares the job with the index. It makes no shard for a task that has failed.
	Plan(failed Failures) Plan
	// Finish follows a plan with no shards. It records the job's end and stops its Run, or
	// else the job is planned again.
	Finish(ctx context.Context) error
}

// Failures maps build keys to the reasons for which they have no result.
type Failures map[contract.ID]string

// A Plan is what a job has, and shards for what it lacks.
type Plan struct {
	Counts   wire.Counts
	Profiles []wire.ProfileCounts
	Shards   []*Shard
}

func (p *Plan) tasks() (n int) {
	for _, sh := range p.Shards {
		n += sh.Size()
	}
	return n
}

// A Run is a job being built.
type Run struct {
	scheduler *Scheduler
	id        string
	batch     *batch
	stop      context.CancelFunc
	planned   chan struct{} // closed once it has a plan, or has stopped
	returned  chan struct{} // wakes its goroutine once it has no shard left

	// The scheduler's lock guards the rest.
	counts   wire.Counts
	profiles []wire.ProfileCounts
	backlogs []*backlog
	out      int // shards that are queued or with a worker
	progress wire.Progress
	failures Failures

	tasks     int // of the last plan
	fruitless int // rounds

	trouble   string // the last thing to go wrong since a shard succeeded
	troubles  int
	notBefore time.Time
}

// A backlog is the shards of one job and target that wait to be released.
type backlog struct {
	run    *Run
	target *wire.Profile
	lane   *capacity
	shards []*Shard
}

func (r *Run) drained() bool {
	return r.out == 0 && !slices.ContainsFunc(r.backlogs, func(b *backlog) bool { return len(b.shards) > 0 })
}

func (r *Run) wakeIfDrained() {
	if r.drained() {
		wake(r.returned)
	}
}

// Start begins a job, and does not wait for its plan. The jobs of a batch take turns as one.
func (s *Scheduler) Start(id, batchName string, work Work) *Run {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.batches[batchName]
	if b == nil {
		b = &batch{name: batchName}
		s.batches[batchName] = b
	}
	b.jobs++
	ctx, stop := context.WithCancel(s.life)
	r := &Run{
		scheduler: s, id: id, batch: b, stop: stop, failures: Failures{},
		planned: make(chan struct{}), returned: make(chan struct{}, 1),
	}
	s.running = append(s.running, r)
	s.background.Go(func() { r.drive(ctx, work) })
	return r
}

// drive plans a job, waits for its shards and plans it again, until it lacks nothing. That second
// look is what makes a dropped shard, or a module that gc took meanwhile, harmless.
func (r *Run) drive(ctx context.Context, work Work) {
	planned := sync.OnceFunc(func() { close(r.planned) })
	defer planned()
	for ctx.Err() == nil {
		tasks := r.follow(r.plan(work))
		planned()
		if tasks == 0 {
			r.finish(ctx, work)
		} else {
			r.awaitShards(ctx)
		}
	}
}

func (r *Run) plan(work Work) Plan {
	s := r.scheduler
	s.mu.Lock()
	failed := maps.Clone(r.failures)
	s.mu.Unlock()
	s.planners <- struct{}{}
	defer func() { <-s.planners }()
	return work.Plan(failed)
}

// follow takes the shards of a plan, and counts their tasks.
func (r *Run) follow(plan Plan) int {
	s := r.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	tasks := plan.tasks()
	if tasks > 0 && tasks >= r.tasks && r.progress.Total > 0 {
		r.fruitless++
	}
	r.tasks = tasks
	r.counts = plan.Counts
	r.profiles = plan.Profiles
	r.progress.Total = max(r.progress.Total, tasks)
	r.progress.Done = r.progress.Total - tasks
	r.backlogs = nil
	for _, sh := range plan.Shards {
		sh.backlog = r.backlogFor(sh.Target)
		sh.backlog.shards = append(sh.backlog.shards, sh)
	}
	if r.fruitless > maxFruitlessRounds {
		r.giveUp("workers keep returning no result for it")
	}
	wake(s.releasable)
	return tasks
}

func (r *Run) backlogFor(target *wire.Profile) *backlog {
	for _, b := range r.backlogs {
		if b.target == target {
			return b
		}
	}
	b := &backlog{run: r, target: target, lane: r.scheduler.lane(target.Lane())}
	r.backlogs = append(r.backlogs, b)
	return b
}

func (r *Run) awaitShards(ctx context.Context) {
	for drained := false; !drained; {
		select {
		case <-ctx.Done():
			return
		case <-r.returned:
		}
		r.scheduler.mu.Lock()
		drained = r.drained()
		r.scheduler.mu.Unlock()
	}
}

func (r *Run) giveUp(reason string) {
	for _, b := range r.backlogs {
		for _, sh := range b.shards {
			r.scheduler.giveUp(sh, reason)
		}
		b.shards = nil
	}
	r.fruitless = 0
	wake(r.returned)
}

func (r *Run) finish(ctx context.Context, work Work) {
	s := r.scheduler
	// Finish stops the run, and still has writes to make after that.
	err := work.Finish(s.life)
	if err == nil || ctx.Err() != nil {
		return
	}
	s.log.Warn("cannot record the end of a job", "job", r.id, "error", err)
	s.mu.Lock()
	r.trouble = "the store: " + err.Error()
	s.mu.Unlock()
	s.pause(ctx)
}

// Planned is closed once Describe has counts to give.
func (r *Run) Planned() <-chan struct{} { return r.planned }

// Stop withdraws the job's shards. It is called once, whether the job ended or was removed.
func (r *Run) Stop() {
	s := r.scheduler
	r.stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, sh := range s.out {
		if sh.run() == r {
			s.recall(sh)
		}
	}
	r.batch.jobs--
	if r.batch.jobs == 0 {
		delete(s.batches, r.batch.name)
	}
	s.running = slices.DeleteFunc(s.running, func(other *Run) bool { return other == r })
}

// Describe fills in a job's counts and progress, and says why it stands still, if it does.
func (r *Run) Describe(status *wire.Job) {
	s := r.scheduler
	storeTrouble, storeSlow := s.config.StoreTrouble()
	queueTrouble := s.QueueTrouble()
	s.mu.Lock()
	defer s.mu.Unlock()
	status.Counts = r.counts
	status.Profiles = r.profiles
	status.Progress = r.progress
	switch {
	case r.trouble != "":
		status.Waiting = r.trouble
	case storeTrouble != "":
		status.Waiting, status.Slow = "the store: "+storeTrouble, storeSlow
	case r.drained():
	case queueTrouble != "":
		status.Waiting = "the queue: " + queueTrouble
	default:
		status.Waiting, status.Slow = r.awaitedWorker()
	}
}

func (r *Run) awaitedWorker() (what string, slow bool) {
	s := r.scheduler
	for _, b := range r.backlogs {
		switch {
		case b.lane.slots > 0:
		case len(s.workers) == 0:
			return "a worker: there are no workers", false
		default:
			return "a worker: no worker has " + b.target.Needs(), false
		}
	}
	for _, w := range s.workers {
		for _, id := range w.Stalled {
			if sh := s.out[id]; sh != nil && sh.run() == r {
				return fmt.Sprintf("the store to answer worker %s on %s", w.Worker, w.Host), true
			}
		}
	}
	return "", false
}
