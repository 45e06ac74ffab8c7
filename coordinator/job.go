package coordinator

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// submit adds a dump whose sources are stored to its game, and starts building it.
// Repeating it with the same id changes nothing.
func (c *Coordinator) submit(ctx context.Context, isAdmin bool, id string, s *wire.Submission, logs []byte, list pack.List) (_ wire.Job, err error) {
	if s.Game, err = gameName(s.Game); err != nil {
		return wire.Job{}, err
	}
	if err := list.Check(); err != nil || len(list)+len(logs) == 0 || !pack.IsName(s.Batch) {
		return wire.Job{}, wire.Errorf(wire.Invalid, "a job needs a batch name and a sorted list of shaders")
	}
	r := jobRecord{Game: s.Game, Batch: s.Batch, Shaders: s.Shaders, Skipped: s.Skipped, given: s.Fixes}
	r.Logged, r.Captured, err = checkPlays(list, logs)
	if err != nil {
		return wire.Job{}, err
	}
	c.recording.Lock()
	defer c.recording.Unlock()
	c.mu.Lock()
	repeated := c.catalog.jobs[id] != nil || c.catalog.removed[id]
	lacking := c.countLacking([]pack.List{list})
	c.mu.Unlock()
	if repeated {
		return c.resume(id)
	}
	// This is judged under c.recording, or a submission that waited for it could undo a later change.
	isCapture := r.Captured != wire.Captured{}
	if isCapture {
		s.Targets = wire.Targets{Fixes: s.Fixes} // the profiles are for the command's other dumps
	}
	if r.Profiles, err = c.checkSubmission(isAdmin, s); err != nil {
		return wire.Job{}, err
	}
	if lacking > 0 {
		return wire.Job{}, wire.Errorf(wire.SourcesGone, "the store lacks %d shaders of this dump; submit it again", lacking)
	}
	if isCapture {
		r.Profiles = []wire.Profile{wire.CapturedProfile}
		if err := c.lease.RequireFormat(ctx, pack.CapturesFormat); err != nil {
			return wire.Job{}, err
		}
	}
	r.List, err = c.storeOnce(ctx, pack.Lists, list)
	if err == nil && len(logs) > 0 {
		r.Plays, err = c.storeOnce(ctx, pack.Plays, logs)
	}
	if err != nil {
		return wire.Job{}, err
	}
	return c.addJob(ctx, id, r)
}

// storeOnce returns the key of an object with this listing, storing one if there is none. The
// caller holds c.recording.
func (c *Coordinator) storeOnce(ctx context.Context, kind pack.Kind, listing []byte) (string, error) {
	if key := c.findListing(kind, listing); key != "" {
		return key, nil
	}
	key := kind.Key(pack.NewName())
	return key, c.storeListing(ctx, key, listing)
}

func (c *Coordinator) findListing(kind pack.Kind, listing []byte) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	for o := range c.index.Objects() {
		if o.Kind == kind && o.Size == int64(len(listing)+pack.TrailerSize) && isSound(o) && bytes.Equal(c.index.Data(o), listing) {
			return o.Key
		}
	}
	return ""
}

func (c *Coordinator) countLacking(lists []pack.List) (lacking int) {
	for m := range pack.Merge(lists) {
		if _, ok := c.index.Source(m.ID); !ok {
			lacking++
		}
	}
	return lacking
}

// addJob records any change to a game's fixes, and then records and starts a job. The caller holds
// c.recording.
func (c *Coordinator) addJob(ctx context.Context, id string, r jobRecord) (wire.Job, error) {
	c.mu.Lock()
	changesFixes := c.changesFixes(r.Game, r.given)
	c.mu.Unlock()
	if changesFixes {
		if err := c.storeFixes(ctx, r.Game, r.given, c.config.Fixes); err != nil {
			return wire.Job{}, err
		}
	}
	c.mu.Lock()
	r.Number, r.Created = c.catalog.lastNumber+1, time.Now().UTC()
	if fixes := c.catalog.fixesOf(r.Game); fixes.Number == c.catalog.lastNumber { // stored by this try or by the last
		r.Lifted = fixes.Lifted
	}
	c.mu.Unlock()
	if err := record(ctx, c, pack.Jobs.Key(id), r); err != nil {
		return wire.Job{}, err
	}
	return c.resume(id)
}

// resume starts a job that is neither running nor ended.
func (c *Coordinator) resume(id string) (wire.Job, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	j, err := c.catalog.job(id)
	if err != nil {
		return wire.Job{}, err
	}
	c.begin(j)
	return c.describe(j), nil
}

// rebuild starts a job for each game asked for. A job translates only what has no result
// under its present build key.
func (c *Coordinator) rebuild(ctx context.Context, request *wire.Rebuild) ([]wire.Job, error) {
	c.recording.Lock()
	defer c.recording.Unlock()
	records, err := c.planRebuild(request)
	if err != nil {
		return nil, err
	}
	return c.addJobs(ctx, records)
}

func (c *Coordinator) planRebuild(request *wire.Rebuild) ([]jobRecord, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	games, err := c.catalog.named(request.Games)
	if err != nil {
		return nil, err
	}
	if err := request.Fixes.Check(); err != nil {
		return nil, wire.Errorf(wire.Invalid, "%v", err)
	}
	var records []jobRecord
	for _, g := range games {
		profiles, err := c.resolveRebuild(request.Targets, g)
		if err != nil {
			return nil, err
		}
		records = append(records, jobRecord{Game: g.name, Batch: request.Batch, Profiles: profiles, given: request.Fixes})
	}
	return records, nil
}

// addJobs starts one job for each game, unless its batch has already started it. Records that name
// no batch make a new one. The caller holds c.recording.
func (c *Coordinator) addJobs(ctx context.Context, records []jobRecord) ([]wire.Job, error) {
	newBatch, jobs := pack.NewName(), []wire.Job{}
	for _, r := range records {
		r.Batch = cmp.Or(r.Batch, newBatch)
		if !pack.IsName(r.Batch) {
			return nil, wire.Errorf(wire.Invalid, "a batch's name has %d hex digits", pack.NameSize)
		}
		id := batchJobID(r.Batch, r.Game)
		c.mu.Lock()
		repeated, removed := c.catalog.jobs[id] != nil, c.catalog.removed[id]
		c.mu.Unlock()
		var j wire.Job
		var err error
		switch {
		case removed:
			continue
		case repeated:
			j, err = c.resume(id)
		default:
			j, err = c.addJob(ctx, id, r)
		}
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, j)
	}
	return jobs, nil
}

// batchJobID names a game's job in a batch, so that a repeated request finds it.
func batchJobID(batch, game string) string {
	return contract.Sum([]byte(batch + game)).String()[:pack.NameSize]
}

// cancel withdraws an unfinished job, whose shaders then leave its game.
func (c *Coordinator) cancel(ctx context.Context, id string) (wire.Job, error) {
	c.recording.Lock()
	defer c.recording.Unlock()
	c.mu.Lock()
	j, err := c.catalog.job(id)
	var status wire.Job
	if err == nil {
		status = c.describe(j)
	}
	c.mu.Unlock()
	switch {
	case err != nil || status.State == wire.Cancelled:
		return status, err
	case status.State == wire.Done:
		return status, wire.Errorf(wire.Conflict, "job %s is already done; `shadercache remove --job %[1]s` takes it out of its game", id)
	}
	end := endRecord{State: wire.Cancelled, Ended: time.Now().UTC(), Counts: status.Counts, Profiles: status.Profiles}
	if err := record(ctx, c, pack.Ends.Key(id), end); err != nil {
		return status, err
	}
	c.log.Info("job cancelled", "job", id, "game", j.Game)
	return c.awaitJob(ctx, id, 0)
}

// remove takes a game, or else one job, out of the library. The space is gc's to free.
func (c *Coordinator) remove(ctx context.Context, gameName, id string) (wire.Removed, error) {
	c.recording.Lock()
	defer c.recording.Unlock()
	removed, err := c.planRemoval(gameName, id)
	if err == nil {
		err = record(ctx, c, pack.Removals.Key(pack.NewName()), removalRecord{Jobs: removed.Jobs})
	}
	if err == nil {
		c.log.Info("jobs removed", "game", removed.Game, "jobs", removed.Jobs)
	}
	return removed, err
}

func (c *Coordinator) planRemoval(gameName, id string) (wire.Removed, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.Contains(c.lostJobs(), id) {
		return wire.Removed{Jobs: []string{id}}, nil
	}
	if id != "" {
		j, err := c.catalog.job(id)
		if err != nil {
			return wire.Removed{}, err
		}
		// A game's rebuilds go with its last submission.
		if !slices.Equal(c.catalog.games[j.Game].submissions(), []*job{j}) {
			return wire.Removed{Game: j.Game, Jobs: []string{id}}, nil
		}
		gameName = j.Game
	}
	g, err := c.catalog.game(gameName)
	if err != nil {
		return wire.Removed{}, err
	}
	return wire.Removed{Game: g.name, Jobs: jobIDs(g.jobs)}, nil
}

func jobIDs(jobs []*job) []string {
	ids := make([]string, len(jobs))
	for i, j := range jobs {
		ids[i] = j.id
	}
	return ids
}

// finishJobs ends each job that has no shard left and, on a second look, lacks nothing.
// That look is what makes a dropped shard, or a module that gc took meanwhile, harmless.
func (c *Coordinator) finishJobs(ctx context.Context) {
	c.mu.Lock()
	drained := slices.DeleteFunc(slices.Clone(c.schedule.running), func(j *job) bool { return !j.run.drained() })
	c.mu.Unlock()
	for _, j := range drained {
		if err := c.finish(ctx, j); err != nil && ctx.Err() == nil {
			c.log.Warn("cannot record the end of a job", "job", j.id, "error", err)
			c.mu.Lock()
			if j.run != nil {
				j.run.trouble = "the store: " + err.Error()
			}
			c.mu.Unlock()
		}
	}
}

type ending struct {
	job *job
	endRecord
}

func (c *Coordinator) finish(ctx context.Context, j *job) error {
	c.recording.Lock()
	defer c.recording.Unlock()
	for _, e := range c.planEnds(j) {
		if err := record(ctx, c, pack.Ends.Key(e.job.id), e.endRecord); err != nil {
			return err
		}
		c.mu.Lock()
		c.totals.Jobs++
		c.mu.Unlock()
		c.log.Info("job done", "job", e.job.id, "game", j.Game, "translated", e.Counts.Translated,
			"reused", e.Counts.Reused, "refused", e.Counts.Refused, "seconds", e.Ended.Sub(e.job.Created).Seconds())
	}
	return nil
}

// planEnds returns the end of j, after those of the interrupted jobs whose work it has done.
func (c *Coordinator) planEnds(j *job) []ending {
	c.mu.Lock()
	defer c.mu.Unlock()
	if j.run == nil || !j.run.drained() {
		return nil
	}
	if c.replan(j); !j.run.drained() {
		return nil
	}
	var ends []ending
	for _, other := range c.catalog.games[j.Game].jobs {
		if other.end == nil && other.run == nil {
			if s := c.survey(other, j.run.failures); s.tasks == 0 {
				ends = append(ends, s.ending(other))
			}
		}
	}
	return append(ends, j.run.survey.ending(j))
}

func (s *survey) ending(j *job) ending {
	end := endRecord{State: wire.Done, Ended: time.Now().UTC(), Counts: s.counts, Profiles: s.profiles}
	for _, key := range slices.SortedFunc(maps.Keys(s.failures), func(a, b contract.ID) int { return bytes.Compare(a[:], b[:]) }) {
		end.Failures = append(end.Failures, wire.Failure{Key: key, Reason: s.failures[key]})
	}
	return ending{j, end}
}

// awaitJob describes a job once it has ended, or after the given time.
func (c *Coordinator) awaitJob(ctx context.Context, id string, patience time.Duration) (wire.Job, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	j, err := c.catalog.job(id)
	if err == nil && j.run != nil && patience > 0 {
		c.mu.Unlock()
		select {
		case <-j.ended:
		case <-ctx.Done():
		case <-time.After(patience):
		}
		c.mu.Lock()
		j, err = c.catalog.job(id)
	}
	if err != nil {
		return wire.Job{}, err
	}
	return c.describe(j), nil
}

func (c *Coordinator) describe(j *job) wire.Job {
	status := wire.Job{
		ID: j.id, Game: j.Game, Rebuild: j.List == "", Created: j.Created, Skipped: j.Skipped, Logged: j.Logged,
		Captured: j.Captured, Lifted: j.Lifted, Seconds: time.Since(j.Created).Seconds(),
	}
	switch {
	case j.end != nil:
		status.State, status.Counts, status.Profiles = j.end.State, j.end.Counts, j.end.Profiles
		status.Seconds = j.end.Ended.Sub(j.Created).Seconds()
	case j.run != nil:
		status.State, status.Counts, status.Profiles = wire.Running, j.run.survey.counts, j.run.survey.profiles
		status.Progress = j.run.progress
		status.Waiting, status.Slow = c.waitingFor(j)
	default:
		s := c.survey(j, nil)
		status.State, status.Counts, status.Profiles, status.Seconds = wire.Interrupted, s.counts, s.profiles, 0
	}
	status.Shaders = cmp.Or(j.Shaders, status.Unique)
	return status
}
