package library

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// Submit adds a dump whose sources are stored to its game, and starts building it.
// Repeating it with the same id changes nothing.
func (l *Library) Submit(ctx context.Context, isAdmin bool, id string, s *wire.Submission, logs []byte, list pack.List) (_ wire.Job, err error) {
	if s.Game, err = gameName(s.Game); err != nil {
		return wire.Job{}, err
	}
	if err := list.Check(); err != nil || len(list)+len(logs) == 0 || !pack.IsName(s.Batch) {
		return wire.Job{}, wire.Errorf(wire.Invalid, "a job needs a batch name and a sorted list of shaders")
	}
	r := jobRecord{Game: s.Game, Batch: s.Batch, Shaders: s.Shaders, Skipped: s.Skipped, given: s.Fixes}
	r.Include(s.LeftOut) // which bounds it
	r.Logged, r.Captured, err = checkPlays(list, logs)
	if err != nil {
		return wire.Job{}, err
	}
	if err := l.recordSubmission(ctx, isAdmin, id, s, r, logs, list); err != nil {
		return wire.Job{}, err
	}
	status, err := l.Resume(ctx, id)
	catalog := l.catalog.Load()
	if g := catalog.gameOf(id); g != nil && len(g.submissions()) == 1 {
		status.Namesake = catalog.namesake(g.name, isAlikeToPlayers)
	}
	return status, err
}

func (l *Library) recordSubmission(ctx context.Context, isAdmin bool, id string, s *wire.Submission, r jobRecord, logs []byte, list pack.List) (err error) {
	l.recording.Lock()
	defer l.recording.Unlock()
	now := l.snapshot()
	if now.catalog.knows(id) {
		return nil
	}
	// This is judged under l.recording, or a submission that waited for it could undo a later change.
	isCapture := r.Captured != wire.Captured{}
	if isCapture {
		s.Targets = wire.Targets{Fixes: s.Fixes} // the profiles are for the command's other dumps
	}
	if r.Profiles, err = l.CheckSubmission(isAdmin, s); err != nil {
		return err
	}
	if lacking := now.countLacking(list.All()); lacking > 0 {
		return wire.Errorf(wire.SourcesGone, "the store lacks %d shaders of this dump; submit it again", lacking)
	}
	if isCapture {
		r.Profiles = []wire.Profile{wire.CapturedProfile}
		if err := l.lease.RequireFormat(ctx, pack.CapturesFormat); err != nil {
			return err
		}
	}
	if g := now.catalog.games[s.Game]; s.Replace && g != nil {
		r.Replaces = jobIDs(g.submissionsFor(&r.Profiles[0]))
		if !isCapture {
			r.Profiles, err = l.resolver(now).addGamesProfiles(r.Profiles, s.Defined, g)
			if err != nil {
				return err
			}
		}
	}
	r.List, err = l.storeOnce(ctx, pack.Lists, list)
	if err == nil && len(logs) > 0 {
		r.Plays, err = l.storeOnce(ctx, pack.Plays, logs)
	}
	if err != nil {
		return err
	}
	return l.addJob(ctx, id, r)
}

func (s snapshot) countLacking(members iter.Seq[*pack.Member]) (lacking int) {
	for m := range members {
		if _, ok := s.index.Source(m.ID); !ok {
			lacking++
		}
	}
	return lacking
}

// addJob records any change to a game's fixes, and then records and starts a job. The caller holds
// l.recording. A doubtful change is left out, and ApplyFixes reports it.
func (l *Library) addJob(ctx context.Context, id string, r jobRecord) error {
	now := l.snapshot()
	doubtful := now.doubtfulLift(r.Game, r.given, l.config.Fixes) != ""
	if !doubtful && now.catalog.fixesOf(r.Game).differFrom(r.given, l.config.Fixes, r.Game) {
		if err := l.storeFixes(ctx, r.Game, r.given, l.config.Fixes); err != nil {
			return err
		}
	}
	catalog := l.catalog.Load()
	r.Number = catalog.lastNumber + 1
	r.Created = time.Now().UTC()
	if fixes := catalog.fixesOf(r.Game); fixes.Number == catalog.lastNumber { // stored by this try or by the last
		r.Lifted = fixes.Lifted
	}
	return record(ctx, l, pack.Jobs.Key(id), r)
}

// Rebuild starts a job for each game asked for. A job translates only what has no result
// under its present build key.
func (l *Library) Rebuild(ctx context.Context, request *wire.Rebuild) ([]wire.Job, error) {
	return l.addJobs(ctx, func(s snapshot) ([]jobRecord, error) { return l.planRebuild(s, request) })
}

func (l *Library) planRebuild(s snapshot, request *wire.Rebuild) ([]jobRecord, error) {
	games, err := s.catalog.named(request.Games)
	if err != nil {
		return nil, err
	}
	if err := request.Fixes.Check(); err != nil {
		return nil, wire.Errorf(wire.Invalid, "%v", err)
	}
	var records []jobRecord
	for _, g := range games {
		profiles, err := l.resolver(s).resolveRebuild(request.Targets, g)
		if err != nil {
			return nil, err
		}
		records = append(records, jobRecord{Game: g.name, Batch: request.Batch, Profiles: profiles, given: request.Fixes})
	}
	return records, nil
}

// addJobs starts one job for each record of a plan, unless its batch has already started it. Records
// that name no batch make a new one. No record changes between the plan and the jobs.
func (l *Library) addJobs(ctx context.Context, plan func(snapshot) ([]jobRecord, error)) ([]wire.Job, error) {
	ids, err := l.recordJobs(ctx, plan)
	if err != nil {
		return nil, err
	}
	jobs := make([]wire.Job, len(ids))
	for i, id := range ids {
		jobs[i], err = l.Resume(ctx, id)
		if err != nil {
			return nil, err
		}
	}
	return jobs, nil
}

func (l *Library) recordJobs(ctx context.Context, plan func(snapshot) ([]jobRecord, error)) (ids []string, err error) {
	l.recording.Lock()
	defer l.recording.Unlock()
	s := l.snapshot()
	records, err := plan(s)
	if err != nil {
		return nil, err
	}
	newBatch := pack.NewName()
	for _, r := range records {
		r.Batch = cmp.Or(r.Batch, newBatch)
		if !pack.IsName(r.Batch) {
			return nil, wire.Errorf(wire.Invalid, "a batch's name has %d hex digits", pack.NameSize)
		}
		id := batchJobID(r.Batch, r.subject())
		if !s.catalog.knows(id) {
			if err := l.addJob(ctx, id, r); err != nil {
				return nil, err
			}
		}
		if !s.catalog.removed[id] {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// batchJobID names a game's job in a batch, so that a repeated request finds it.
func batchJobID(batch, subject string) string {
	return contract.Sum([]byte(batch + subject)).String()[:pack.NameSize]
}

// Cancel withdraws an unfinished job, whose shaders then leave its game.
func (l *Library) Cancel(ctx context.Context, isAdmin bool, id string) (wire.Job, error) {
	l.recording.Lock()
	defer l.recording.Unlock()
	status, err := l.AwaitJob(ctx, id, 0)
	switch {
	case err != nil || status.State == wire.Cancelled:
		return status, err
	case status.Device != nil && !isAdmin:
		return status, wire.Errorf(wire.Forbidden, "cancelling a compile job needs the admin token")
	case status.State == wire.Done:
		return status, wire.Errorf(wire.Conflict, "job %s is already done; `shadercache remove --job %[1]s` takes it out of its game", id)
	}
	if err := l.recordCancelled(ctx, status); err != nil {
		return status, err
	}
	return l.AwaitJob(ctx, id, 0)
}

func (l *Library) recordCancelled(ctx context.Context, status wire.Job) error {
	end := endRecord{State: wire.Cancelled, Ended: time.Now().UTC(), Counts: status.Counts, Profiles: status.Profiles}
	if err := record(ctx, l, pack.Ends.Key(status.ID), end); err != nil {
		return err
	}
	l.log.Info("job cancelled", "job", status.ID, "game", status.Game)
	return nil
}

// Remove takes a game, or else one job, out of the library. The space is gc's to free.
func (l *Library) Remove(ctx context.Context, gameName, id string) (wire.Removed, error) {
	l.recording.Lock()
	defer l.recording.Unlock()
	removed, err := l.snapshot().planRemoval(gameName, id)
	if err == nil {
		err = record(ctx, l, pack.Removals.Key(pack.NewName()), removalRecord{Jobs: removed.Jobs})
	}
	if err == nil {
		l.log.Info("jobs removed", "game", removed.Game, "jobs", removed.Jobs)
	}
	return removed, err
}

func (s snapshot) planRemoval(gameName, id string) (wire.Removed, error) {
	if slices.Contains(s.lostJobs(), id) {
		return wire.Removed{Jobs: []string{id}}, nil
	}
	if id != "" {
		j, err := s.catalog.job(id)
		if err != nil {
			return wire.Removed{}, err
		}
		if j.Compile != nil { // or an earlier one would stand for its device, with a list that gc may have taken
			return wire.Removed{Game: j.Game, Jobs: jobIDs(s.catalog.games[j.Game].compileJobs(j.Compile.Device))}, nil
		}
		// A game's rebuilds go with its last submission.
		if !slices.Equal(s.catalog.games[j.Game].submissions(), []*job{j}) {
			return wire.Removed{Game: j.Game, Jobs: []string{id}}, nil
		}
		gameName = j.Game
	}
	g, err := s.catalog.game(gameName)
	if err != nil {
		return wire.Removed{}, err
	}
	return wire.Removed{Game: g.name, Jobs: jobIDs(g.jobs), Whole: true}, nil
}

func jobIDs(jobs []*job) []string {
	ids := make([]string, len(jobs))
	for i, j := range jobs {
		ids[i] = j.id
	}
	return ids
}
