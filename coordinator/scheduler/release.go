package scheduler

import (
	"slices"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
)

// The queue is first in, first out, so shards wait in their backlogs, and only enough to feed the
// workers are released into it.

// A batch is the jobs of one command. Batches share the workers equally, so a library of a
// thousand games weighs as much as one small dump.
type batch struct {
	name      string
	jobs, out int
	served    int64 // when it last got a shard, counted in releases
}

func (b *batch) before(other *batch) bool {
	return b.out < other.out || b.out == other.out && b.served < other.served
}

// A capacity is what the workers offer for one lane, and how many shards are out on it.
type capacity struct {
	name                 wire.Lane
	workers, slots, load int
}

func (c *capacity) hasRoom() bool { return c.load <= c.slots+c.slots/4 }

func (s *Scheduler) lane(name wire.Lane) *capacity {
	if s.lanes[name] == nil {
		s.lanes[name] = &capacity{name: name}
	}
	return s.lanes[name]
}

// A sourceUse lets one job at a time work on a source pack for a profile, so that two games
// with the same shaders do not both translate them.
type sourceUse struct {
	source  *index.Object
	profile string
}

// release fills the queue.
func (s *Scheduler) release(q *queue) {
	s.findDroppedShards(q)
	for s.life.Err() == nil {
		s.mu.Lock()
		message := s.nextShard()
		s.mu.Unlock()
		if message == nil {
			return
		}
		message.Profile.Treatments = message.Profile.Treatments.Only(message.Members)
		if err := q.publish(s.life, message); err != nil {
			s.requeueUnclaimed(func(*Shard) bool { return true })
			// Requeueing woke this goroutine, which must not spin while NATS is away.
			s.pause(s.life)
			return
		}
	}
}

// nextShard picks the most deserving shard that can go out now, or returns nil.
func (s *Scheduler) nextShard() *wire.Shard {
	for {
		var best *Shard
		now := time.Now()
		for _, r := range s.running {
			if (best == nil || r.batch.before(best.run().batch)) && !now.Before(r.notBefore) {
				if sh := s.firstReady(r); sh != nil {
					best = sh
				}
			}
		}
		if best == nil {
			return nil
		}
		at := slices.Index(best.backlog.shards, best)
		best.backlog.shards = slices.Delete(best.backlog.shards, at, at+1)
		left := best.unfinished(s.config.Index.View())
		best.run().progress.Done += best.Size() - left.Size()
		if left.Size() > 0 {
			return s.send(s.cutToSize(left))
		}
		best.run().wakeIfDrained()
	}
}

func (s *Scheduler) firstReady(r *Run) *Shard {
	for _, b := range r.backlogs {
		if !b.lane.hasRoom() {
			continue
		}
		for _, sh := range b.shards {
			if others := s.reading[sh.use()]; len(others) == 0 || others[0].run() == r {
				return sh
			}
		}
	}
	return nil
}

// cutToSize returns the shard, or its first part where workers would otherwise idle. A worker
// spreads one shard over all its threads, so two for each worker are enough.
func (s *Scheduler) cutToSize(sh *Shard) *Shard {
	work := 0
	for _, r := range s.running {
		work += r.progress.Total
	}
	share := work / max(2*sh.backlog.lane.workers, 1)
	least, most := sh.Target.ShardSizes()
	parts := sh.Size() / min(max(share, least), most)
	if parts < 2 {
		return sh
	}
	first, rest := sh.divide(func(i int) bool { return i < sh.Size()/parts })
	rest.putBack()
	return first
}

func (s *Scheduler) send(sh *Shard) *wire.Shard {
	r := sh.run()
	sh.attempt = attempt{id: pack.NewName()}
	s.out[sh.id] = sh
	sh.backlog.lane.load++
	s.reading[sh.use()] = append(s.reading[sh.use()], sh)
	s.releases++
	r.out++
	r.batch.out++
	r.batch.served = s.releases
	return &wire.Shard{
		ID: sh.id, Job: r.id, Inbox: s.inbox, Source: sh.Source.Key,
		Profile: *sh.Target, Members: sh.members, Careful: sh.careful,
	}
}

// recall undoes send. Whatever the shard's worker says after this is ignored.
func (s *Scheduler) recall(sh *Shard) {
	delete(s.out, sh.id)
	sh.backlog.lane.load--
	use := sh.use()
	s.reading[use] = slices.DeleteFunc(s.reading[use], func(other *Shard) bool { return other == sh })
	if len(s.reading[use]) == 0 {
		delete(s.reading, use)
	}
	r := sh.run()
	r.out--
	r.batch.out--
	r.wakeIfDrained()
	wake(s.releasable)
}

// findDroppedShards requeues the shards that nobody has claimed and the queue no longer
// holds, as after NATS lost its data.
func (s *Scheduler) findDroppedShards(q *queue) {
	if !q.dueForCheck() {
		return
	}
	overdue := map[wire.Lane]map[string]bool{}
	s.mu.Lock()
	for _, sh := range s.out {
		if sh.worker != "" || sh.silent < unheardBeats {
			continue
		}
		lane := sh.backlog.lane.name
		if overdue[lane] == nil {
			overdue[lane] = map[string]bool{}
		}
		overdue[lane][sh.id] = true
	}
	s.mu.Unlock()
	q.prepare(s.life, wire.BuiltinLane())
	for lane, ids := range overdue {
		if !q.holdsShards(s.life, lane) {
			s.requeueUnclaimed(func(sh *Shard) bool { return ids[sh.id] })
		}
	}
}

func (s *Scheduler) requeueUnclaimed(chosen func(*Shard) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, sh := range s.out {
		if sh.worker == "" && chosen(sh) {
			s.recall(sh)
			sh.putBack()
		}
	}
}
