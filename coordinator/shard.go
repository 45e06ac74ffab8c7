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

// maxStrikes is how many workers must die on one shader before it is blamed. Workers also
// die for other reasons, and an innocent shader must not lose its module to bad luck.
const maxStrikes = 3

// maxBackoffBeats bounds the pause after a worker could not reach the store.
const maxBackoffBeats = 10

// A shard is some shaders of one source pack, to be translated for one profile.
type shard struct {
	job     *job
	profile int
	source  *index.Object
	members pack.List
	size    int

	careful bool
	strikes int // deaths of workers on its only member
	attempt
}

// An attempt is one trip of a shard through the queue.
type attempt struct {
	id     string
	worker string // empty until it is claimed
	token  string
	at     int // as in wire.Claim
	silent int // heartbeats since it was sent, or since its worker last named it
}

func (sh *shard) target() *wire.Profile { return &sh.job.Profiles[sh.profile] }

func (sh *shard) use() sourceUse { return sourceUse{sh.source, sh.target().Name} }

func (sh *shard) add(m *pack.Member) {
	sh.members = sh.members.Append(&pack.Member{ID: m.ID, ISA: m.ISA, Stage: m.Stage, State: m.State})
	sh.size++
}

// divide makes two shards of one.
func (sh *shard) divide(inFirst func(i int) bool) (first, rest *shard) {
	empty := shard{job: sh.job, profile: sh.profile, source: sh.source, careful: sh.careful}
	first, rest = new(empty), new(empty)
	for m := range sh.members.All() {
		if inFirst(first.size + rest.size) {
			first.add(m)
		} else {
			rest.add(m)
		}
	}
	return first, rest
}

// putBack makes the shard its job's next.
func (sh *shard) putBack() {
	if waiting := &sh.job.run.waiting[sh.profile]; sh.size > 0 {
		*waiting = slices.Insert(*waiting, 0, sh)
	}
}

func (c *Coordinator) claim(claim *wire.Claim) wire.Verdict {
	c.mu.Lock()
	defer c.mu.Unlock()
	sh := c.schedule.out[claim.Shard]
	if sh == nil || sh.token != "" && sh.token != claim.Token {
		return wire.Verdict{}
	}
	sh.worker, sh.token, sh.at, sh.silent = claim.Worker, claim.Token, claim.At, 0
	return wire.Verdict{Accepted: true}
}

// lose deals with a shard that its worker has stopped naming. If the worker died, the
// shard may have killed it, so it is run with care until the cause is known.
func (c *Coordinator) lose(sh *shard, workerDied bool) {
	c.totals.ShardsRetried++
	c.recall(sh)
	if sh.careful = sh.careful || workerDied; !workerDied || sh.at == 0 {
		sh.putBack()
		return
	}
	suspect, rest := sh.divide(func(i int) bool { return i == sh.at-1 })
	rest.putBack()
	if suspect.strikes = sh.strikes + 1; suspect.strikes < maxStrikes {
		suspect.putBack()
		return
	}
	c.giveUp(suspect, fmt.Sprintf("it killed %d workers", maxStrikes))
	sh.job.run.progress.Done++
}

func (c *Coordinator) giveUp(sh *shard, reason string) {
	for m := range sh.members.All() {
		c.fail(sh.job, wire.Failure{Key: sh.target().BuildKey(m), Reason: reason})
	}
}

func (c *Coordinator) fail(j *job, f wire.Failure) {
	j.run.failures[f.Key] = f.Reason
	c.totals.Failed++
}

// commit applies reports in one write to the index, and returns a verdict for each.
func (c *Coordinator) commit(ctx context.Context, reports []*wire.Report) []wire.Verdict {
	records := make([]index.Record, len(reports))
	for i, r := range reports {
		records[i] = c.packOf(ctx, r)
		r.SourceLost = r.SourceLost && c.confirmLoss(ctx, r)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	held := func(r *wire.Report) *shard {
		if sh := c.schedule.out[r.Shard]; sh != nil && sh.token == r.Token {
			return sh
		}
		return nil // a late or repeated report; if it left a pack, that is for gc
	}
	change := index.Change{Mark: map[*index.Object]index.Condition{}}
	for i, r := range reports {
		switch sh := held(r); {
		case sh == nil:
		case r.SourceLost:
			change.Mark[sh.source] = index.Damaged
		case r.Trouble == "" && r.Size > 0:
			change.Add = append(change.Add, records[i])
		}
	}
	err := c.index.Apply(change)
	if err != nil {
		c.log.Warn("cannot commit shards", "error", err)
	}

	verdicts := make([]wire.Verdict, len(reports))
	for i, r := range reports {
		switch sh := held(r); {
		case sh == nil:
		case err != nil:
			sh.job.run.trouble, verdicts[i].Again = "the coordinator's disk: "+err.Error(), true
		default:
			c.settle(sh, r)
			verdicts[i].Accepted = true
		}
	}
	return verdicts
}

// packOf returns the record of a report's pack, or else notes the trouble in the report.
func (c *Coordinator) packOf(ctx context.Context, r *wire.Report) index.Record {
	added := index.Record{Key: pack.Modules.Key(r.Shard), Size: r.Size, Listing: r.Listing}
	if r.Size == 0 {
		return added
	}
	var err error
	if added.Listing == nil {
		added.Listing, err = pack.FetchListing(ctx, c.store, added.Key)
	}
	if err == nil {
		err = added.Check()
	}
	if err != nil {
		r.Trouble = fmt.Sprintf("the store: %s: %v", added.Key, err)
	}
	return added
}

// confirmLoss looks for itself, because a worker with the wrong store finds nothing either.
func (c *Coordinator) confirmLoss(ctx context.Context, r *wire.Report) bool {
	c.mu.Lock()
	sh := c.schedule.out[r.Shard]
	c.mu.Unlock()
	if sh == nil {
		return false
	}
	err := c.checkObject(ctx, sh.source)
	if err == nil {
		r.Trouble += "; the coordinator can read it, so check that worker's --store"
	}
	return pack.IsLost(err)
}

func (c *Coordinator) settle(sh *shard, report *wire.Report) {
	r := sh.job.run
	c.recall(sh)
	if report.Trouble != "" {
		c.log.Warn("shard returned", "job", sh.job.id, "shard", sh.id, "worker", sh.worker, "trouble", report.Trouble)
		c.totals.ShardsRetried++
		sh.putBack()
		if !report.SourceLost {
			r.trouble, r.troubles = report.Trouble, r.troubles+1
			r.notBefore = time.Now().Add(time.Duration(min(r.troubles-1, maxBackoffBeats)) * c.config.Heartbeat)
		}
		return
	}
	r.trouble, r.troubles, r.notBefore = "", 0, time.Time{}
	r.progress.Done += sh.size
	for _, f := range report.Failures {
		c.fail(sh.job, f)
	}
	c.totals.Shards++
	if w := c.workers[sh.worker]; w != nil {
		w.results += int64(sh.size)
	}
	if o := c.index.Object(pack.Modules.Key(sh.id)); o != nil {
		listing := c.index.Listing(o)
		for row := range listing.Results() {
			if _, ok := listing.ResultModule(row); ok {
				c.totals.Translated++
			} else {
				c.totals.Refused++
			}
		}
	}
	c.log.Debug("shard committed", "job", sh.job.id, "shard", sh.id, "worker", sh.worker, "shaders", sh.size)
}
