package scheduler

import (
	"fmt"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
)

// maxStrikes is how many workers must die on one shader before it is blamed. Workers also
// die for other reasons, and an innocent shader must not lose its module to bad luck.
const maxStrikes = 3

// maxBackoffBeats bounds the pause after a worker could not reach the store.
const maxBackoffBeats = 10

func (s *Scheduler) claim(claim *wire.Claim) wire.Verdict {
	s.mu.Lock()
	defer s.mu.Unlock()
	sh := s.out[claim.Shard]
	if sh == nil || sh.token != "" && sh.token != claim.Token {
		return wire.Verdict{}
	}
	sh.attempt = attempt{id: sh.id, worker: claim.Worker, token: claim.Token, at: claim.At}
	return wire.Verdict{Accepted: true}
}

// lose deals with a shard that its worker has stopped naming. If the worker died, the
// shard may have killed it, so it is run with care until the cause is known.
func (s *Scheduler) lose(sh *Shard, workerDied bool) {
	s.totals.ShardsRetried++
	s.recall(sh)
	sh.careful = sh.careful || workerDied
	if !workerDied || sh.at == 0 {
		sh.putBack()
		return
	}
	suspect, rest := sh.divide(func(i int) bool { return i == sh.at-1 })
	rest.putBack()
	suspect.strikes = sh.strikes + 1
	if suspect.strikes < maxStrikes {
		suspect.putBack()
		return
	}
	s.giveUp(suspect, fmt.Sprintf("it killed %d workers", maxStrikes))
	sh.run().progress.Done++
}

func (s *Scheduler) giveUp(sh *Shard, reason string) {
	for _, key := range sh.keys {
		s.fail(sh.run(), wire.Failure{Key: key, Reason: reason})
	}
}

func (s *Scheduler) fail(r *Run, f wire.Failure) {
	r.failures[f.Key] = f.Reason
	s.totals.Failed++
}

// A delivery is a report on its way into the index.
type delivery struct {
	*wire.Report
	source              *index.Object // nil for a late or repeated report; if that left a pack, it is for gc
	kind                pack.Kind     // of its pack
	translated, refused int64
}

func (s *Scheduler) holder(r *wire.Report) *Shard {
	if sh := s.out[r.Shard]; sh != nil && sh.token == r.Token {
		return sh
	}
	return nil
}

// commit applies reports in one write to the index, and returns a verdict for each. One goroutine
// calls it. A shard may be recalled during the write, and its results then count all the same.
func (s *Scheduler) commit(reports []*wire.Report) []wire.Verdict {
	deliveries := s.beginCommit(reports)
	change := index.Change{Mark: map[*index.Object]index.Condition{}}
	for i := range deliveries {
		s.examine(&deliveries[i], &change)
	}
	err := s.config.Index.Apply(change)
	if err != nil {
		s.log.Warn("cannot commit shards", "error", err)
	}
	return s.endCommit(deliveries, err)
}

func (s *Scheduler) beginCommit(reports []*wire.Report) []delivery {
	s.mu.Lock()
	defer s.mu.Unlock()
	deliveries := make([]delivery, len(reports))
	for i, r := range reports {
		deliveries[i].Report = r
		if sh := s.holder(r); sh != nil {
			deliveries[i].source = sh.Source
			deliveries[i].kind = sh.Target.ResultKind()
			s.committing[sh.id] = true
		}
	}
	return deliveries
}

// examine adds to a change what a report brings, or else notes the trouble in the report.
func (s *Scheduler) examine(d *delivery, change *index.Change) {
	switch {
	case d.source == nil:
	case d.SourceLost: // which a worker with the wrong store says too
		err := d.source.Verify(s.life, s.config.Store)
		d.SourceLost = pack.IsLost(err)
		if d.SourceLost {
			change.Mark[d.source] = index.Damaged
		} else if err == nil {
			d.Trouble += "; the coordinator can read it, so check that worker's --store"
		}
	case d.Trouble == "" && d.Size > 0:
		added := index.Record{Key: d.kind.Key(d.Shard), Size: d.Size}
		if err := s.readListing(d, added.Key); err != nil {
			d.Trouble = fmt.Sprintf("the store: %s: %v", added.Key, err)
			return
		}
		added.Listing = d.Listing
		change.Add = append(change.Add, added)
	}
}

// readListing fetches a listing that was too large to send, checks it, and counts its results.
func (s *Scheduler) readListing(d *delivery, key string) (err error) {
	if d.Listing == nil {
		d.Listing, err = pack.FetchListing(s.life, s.config.Store, key)
		if err != nil {
			return err
		}
	}
	listing, err := pack.ParseListing(d.Listing)
	if err != nil {
		return err
	}
	for row := range listing.Results() {
		if listing.IsRefusal(row) {
			d.refused++
		} else {
			d.translated++
		}
	}
	return nil
}

func (s *Scheduler) endCommit(deliveries []delivery, failure error) []wire.Verdict {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.committing)
	verdicts := make([]wire.Verdict, len(deliveries))
	for i, d := range deliveries {
		switch sh := s.holder(d.Report); {
		case sh == nil || d.source == nil:
		case failure != nil:
			sh.run().trouble = "the coordinator's disk: " + failure.Error()
			verdicts[i].Again = true
		case d.Trouble != "":
			s.takeBack(sh, d.Report)
			verdicts[i].Accepted = true
		default:
			s.settle(sh, d)
			verdicts[i].Accepted = true
		}
	}
	return verdicts
}

func (s *Scheduler) takeBack(sh *Shard, report *wire.Report) {
	r := sh.run()
	s.log.Warn("shard returned", "job", r.id, "shard", sh.id, "worker", sh.worker, "trouble", report.Trouble)
	s.totals.ShardsRetried++
	s.recall(sh)
	sh.putBack()
	if !report.SourceLost {
		r.trouble = report.Trouble
		r.notBefore = time.Now().Add(time.Duration(min(r.troubles, maxBackoffBeats)) * s.config.Heartbeat)
		r.troubles++
	}
}

func (s *Scheduler) settle(sh *Shard, d delivery) {
	r := sh.run()
	s.recall(sh)
	r.trouble, r.troubles, r.notBefore = "", 0, time.Time{}
	r.progress.Done += sh.Size()
	for _, f := range d.Failures {
		s.fail(r, f)
	}
	s.totals.Shards++
	s.totals.Translated += d.translated
	s.totals.Refused += d.refused
	if w := s.workers[sh.worker]; w != nil {
		w.results += int64(sh.Size())
	}
	s.log.Debug("shard committed", "job", r.id, "shard", sh.id, "worker", sh.worker, "shaders", sh.Size())
}
