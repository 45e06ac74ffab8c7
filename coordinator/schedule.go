package coordinator

import (
	"context"
	"fmt"
	"slices"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
)

// Shards are cut smaller to keep workers busy, but not so small that they take 5 requests
// for 1,000 shaders. A process for each shader dwarfs any request, and makes a shard slow.
const (
	minShard         = 600
	minExternalShard = 50
	maxExternalShard = 200
)

// maxFruitlessRounds bounds how often a job's shards may all return and change nothing.
const maxFruitlessRounds = 5

// A run is a job being built.
type run struct {
	batch    *batch
	survey   *survey
	waiting  [][]*shard // for each profile
	out      int        // shards that are queued or with a worker
	progress wire.Progress
	failures failures

	fruitless int

	trouble   string // the last thing to go wrong since a shard succeeded
	troubles  int
	notBefore time.Time
}

func (r *run) drained() bool {
	return r.out == 0 && !slices.ContainsFunc(r.waiting, func(shards []*shard) bool { return len(shards) > 0 })
}

// A batch is the jobs of one command. Batches share the workers equally, so a library of a
// thousand games weighs as much as one small dump.
type batch struct {
	jobs, out int
	served    int64 // when it last got a shard, counted in releases
}

func (b *batch) before(other *batch) bool {
	return b.out < other.out || b.out == other.out && b.served < other.served
}

// The queue is first in, first out, so shards wait here and only enough to feed the workers
// are released into it.
type schedule struct {
	running  []*job // oldest first
	batches  map[string]*batch
	out      map[string]*shard
	workers  map[wire.Lane]int
	slots    map[wire.Lane]int
	load     map[wire.Lane]int
	reading  map[sourceUse][]*shard
	releases int64
}

// A sourceUse lets one job at a time work on a source pack for a profile, so that two games
// with the same shaders do not both translate them.
type sourceUse struct {
	source  *index.Object
	profile string
}

func newSchedule() schedule {
	return schedule{
		batches: map[string]*batch{}, out: map[string]*shard{}, reading: map[sourceUse][]*shard{},
		workers: map[wire.Lane]int{}, slots: map[wire.Lane]int{}, load: map[wire.Lane]int{},
	}
}

func (s *schedule) hasRoom(lane wire.Lane) bool { return s.load[lane] <= s.slots[lane]+s.slots[lane]/4 }

// begin starts a job, unless it is running or has ended.
func (c *Coordinator) begin(j *job) {
	if j.run != nil || j.end != nil {
		return
	}
	b := c.schedule.batches[j.Batch]
	if b == nil {
		b = new(batch)
		c.schedule.batches[j.Batch] = b
	}
	b.jobs++
	j.run = &run{batch: b, failures: failures{}}
	c.schedule.running = append(c.schedule.running, j)
	c.replan(j)
	c.log.Info("job started", "job", j.id, "game", j.Game, "shaders", j.run.survey.counts.Unique, "to_translate", j.run.survey.tasks)
	wake(c.drained)
}

// replan finds the shards of a job that has none out.
func (c *Coordinator) replan(j *job) {
	r, last := j.run, j.run.survey
	if last != nil && last.tasks == 0 && last.generation == c.index.Generation() {
		return
	}
	r.survey = c.survey(j, r.failures)
	if last != nil && r.survey.tasks >= last.tasks && r.survey.tasks > 0 {
		r.fruitless++
	}
	r.waiting, r.survey.shards = r.survey.shards, nil
	r.progress.Total = max(r.progress.Total, r.survey.tasks)
	r.progress.Done = r.progress.Total - r.survey.tasks
	if r.fruitless > maxFruitlessRounds {
		for _, sh := range slices.Concat(r.waiting...) {
			c.giveUp(sh, "workers keep returning no result for it")
		}
		r.fruitless = 0
		c.replan(j)
	}
	wake(c.releasable)
}

// halt is the last that happens to a job, whether it ended or was removed.
func (c *Coordinator) halt(j *job) {
	c.catalog.games[j.Game].summary = nil
	if j.end == nil {
		close(j.ended)
	}
	if j.run == nil {
		return
	}
	for _, sh := range c.schedule.out {
		if sh.job == j {
			c.recall(sh)
		}
	}
	if j.run.batch.jobs--; j.run.batch.jobs == 0 {
		delete(c.schedule.batches, j.Batch)
	}
	c.schedule.running = slices.DeleteFunc(c.schedule.running, func(other *job) bool { return other == j })
	j.run = nil
}

// release fills the queue.
func (c *Coordinator) release(ctx context.Context) {
	c.findDroppedShards(ctx)
	for ctx.Err() == nil {
		c.mu.Lock()
		message := c.nextShard()
		c.mu.Unlock()
		if message == nil {
			return
		}
		if err := c.queue.publish(ctx, message); err != nil {
			c.mu.Lock()
			c.requeueUnclaimed(func(*shard) bool { return true })
			c.mu.Unlock()
			// Requeueing woke this goroutine, which must not spin while NATS is away.
			select {
			case <-ctx.Done():
			case <-time.After(c.config.Heartbeat):
			}
			return
		}
	}
}

// nextShard picks the most deserving shard that can go out now, or returns nil.
func (c *Coordinator) nextShard() *wire.Shard {
	for {
		var best *shard
		now := time.Now()
		for _, j := range c.schedule.running {
			if (best == nil || j.run.batch.before(best.job.run.batch)) && !now.Before(j.run.notBefore) {
				if sh := c.firstReady(j); sh != nil {
					best = sh
				}
			}
		}
		if best == nil {
			return nil
		}
		waiting := &best.job.run.waiting[best.profile]
		at := slices.Index(*waiting, best)
		*waiting = slices.Delete(*waiting, at, at+1)
		if c.dropFinished(best); best.size > 0 {
			return c.send(c.cutToSize(best))
		}
		wake(c.drained)
	}
}

func (c *Coordinator) firstReady(j *job) *shard {
	for profile, shards := range j.run.waiting {
		if len(shards) == 0 || !c.schedule.hasRoom(j.Profiles[profile].Lane()) {
			continue
		}
		for _, sh := range shards {
			if others := c.schedule.reading[sh.use()]; len(others) == 0 || others[0].job == j {
				return sh
			}
		}
	}
	return nil
}

// dropFinished takes out what other jobs have built since the survey. If the source pack
// has gone, it takes out everything, and the next survey finds the shaders' new place.
func (c *Coordinator) dropFinished(sh *shard) {
	members, size := sh.members, sh.size
	sh.members, sh.size = make(pack.List, 0, len(members)), 0
	if c.index.Object(sh.source.Key) != sh.source || !isSound(sh.source) {
		return
	}
	for m := range members.All() {
		if _, done := c.index.Result(sh.target().BuildKey(m)); !done {
			sh.add(m)
		}
	}
	sh.job.run.progress.Done += size - sh.size
}

// cutToSize returns the shard, or its first part where workers would otherwise idle. A worker
// spreads one shard over all its threads, so two for each worker are enough.
func (c *Coordinator) cutToSize(sh *shard) *shard {
	work := 0
	for _, j := range c.schedule.running {
		work += j.run.progress.Total
	}
	share := work / max(2*c.schedule.workers[sh.target().Lane()], 1)
	parts := sh.size / max(share, minShard)
	if sh.target().External != nil {
		parts = sh.size / min(max(share, minExternalShard), maxExternalShard)
	}
	if parts < 2 {
		return sh
	}
	first, rest := sh.divide(func(i int) bool { return i < sh.size/parts })
	rest.putBack()
	return first
}

func (c *Coordinator) send(sh *shard) *wire.Shard {
	s, r := &c.schedule, sh.job.run
	sh.attempt = attempt{id: pack.NewName()}
	s.out[sh.id] = sh
	s.load[sh.target().Lane()]++
	s.reading[sh.use()] = append(s.reading[sh.use()], sh)
	s.releases++
	r.out++
	r.batch.out++
	r.batch.served = s.releases
	profile := *sh.target()
	profile.Treatments = profile.Treatments.Only(sh.members)
	return &wire.Shard{
		ID: sh.id, Job: sh.job.id, Inbox: c.inbox, Source: sh.source.Key,
		Profile: profile, Members: sh.members, Careful: sh.careful,
	}
}

// recall undoes send. Whatever the shard's worker says after this is ignored.
func (c *Coordinator) recall(sh *shard) {
	s := &c.schedule
	delete(s.out, sh.id)
	s.load[sh.target().Lane()]--
	if s.reading[sh.use()] = slices.DeleteFunc(s.reading[sh.use()], func(other *shard) bool { return other == sh }); len(s.reading[sh.use()]) == 0 {
		delete(s.reading, sh.use())
	}
	sh.job.run.out--
	sh.job.run.batch.out--
	wake(c.releasable)
	if sh.job.run.drained() {
		wake(c.drained)
	}
}

// findDroppedShards requeues the shards that nobody has claimed and the queue no longer
// holds, as after NATS lost its data.
func (c *Coordinator) findDroppedShards(ctx context.Context) {
	if !c.queue.dueForCheck() {
		return
	}
	overdue := map[wire.Lane][]string{}
	c.mu.Lock()
	for _, sh := range c.schedule.out {
		if sh.worker == "" && sh.silent >= unheardBeats {
			overdue[sh.target().Lane()] = append(overdue[sh.target().Lane()], sh.id)
		}
	}
	c.mu.Unlock()
	c.queue.prepare(ctx, wire.BuiltinLane())
	for lane, ids := range overdue {
		if !c.queue.holdsShards(ctx, lane) {
			dropped := setOf(ids)
			c.mu.Lock()
			c.requeueUnclaimed(func(sh *shard) bool { return dropped[sh.id] })
			c.mu.Unlock()
		}
	}
}

func (c *Coordinator) requeueUnclaimed(chosen func(*shard) bool) {
	for _, sh := range c.schedule.out {
		if sh.worker == "" && chosen(sh) {
			c.recall(sh)
			sh.putBack()
		}
	}
}

// waitingFor says why a running job stands still, if it does, and whether that is only slowness.
func (c *Coordinator) waitingFor(j *job) (what string, slow bool) {
	if j.run.trouble != "" {
		return j.run.trouble, false
	}
	if _, _, trouble, slow := c.store.health(); trouble != "" {
		return "the store: " + trouble, slow
	}
	if j.run.drained() {
		return "", false
	}
	if trouble := c.queue.trouble(); trouble != "" {
		return "the queue: " + trouble, false
	}
	for i, p := range j.Profiles {
		switch {
		case j.run.survey.profiles[i].Pending == 0 || c.schedule.slots[p.Lane()] > 0:
		case len(c.workers) == 0:
			return "a worker: there are no workers", false
		case p.External != nil:
			return fmt.Sprintf("a worker: no worker has the command of the profile %s", p.Name), false
		default:
			return fmt.Sprintf("a worker: no worker has the coordinator's translator version, %s", p.Lane()), false
		}
	}
	for _, w := range c.workers {
		for _, id := range w.Stalled {
			if sh := c.schedule.out[id]; sh != nil && sh.job == j {
				return fmt.Sprintf("the store to answer worker %s on %s", w.Worker, w.Host), true
			}
		}
	}
	return "", false
}
