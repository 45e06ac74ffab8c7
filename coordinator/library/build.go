package library

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	"shadercache/coordinator/scheduler"
	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// A build is a running submission or rebuild, as the scheduler's Work.
type build struct {
	library  *Library
	job      *job
	profiles []wire.Profile

	survey *survey
	failed scheduler.Failures
}

// begin starts a job, unless it is running or has ended.
func (l *Library) begin(d *draft, j *job) {
	if j == nil || j.run != nil || j.end != nil {
		return
	}
	begun := *j
	begun.running = d.catalog.treatedProfiles(j)
	var work scheduler.Work = &build{library: l, job: j, profiles: begun.running}
	if j.Compile != nil {
		work = &compilation{library: l, job: j}
	}
	begun.run = l.config.Scheduler.Start(j.id, j.Batch, draftedWork{work, d.published})
	d.put(&begun)
}

// A draftedWork plans only once its job is in the catalog. A rebuild that planned sooner would
// find no game, and end with nothing built.
type draftedWork struct {
	scheduler.Work
	published <-chan struct{}
}

func (w draftedWork) Plan(failed scheduler.Failures) scheduler.Plan {
	<-w.published
	return w.Work.Plan(failed)
}

// ResumeAll starts every unfinished job.
func (l *Library) ResumeAll() {
	l.update(func(d *draft) {
		for _, j := range d.catalog.inOrder() {
			l.begin(d, j)
		}
	})
}

// Resume starts a job that is neither running nor ended, and describes it once it is planned.
func (l *Library) Resume(ctx context.Context, id string) (wire.Job, error) {
	l.update(func(d *draft) { l.begin(d, d.catalog.jobs[id]) })
	return l.AwaitJob(ctx, id, 0)
}

func (b *build) Plan(failed scheduler.Failures) scheduler.Plan {
	s, last := b.library.snapshot(), b.survey
	b.failed = failed
	if last == nil || last.tasks > 0 || last.losses != s.index.Losses() {
		b.survey = s.survey(b.job, b.profiles, failed, last)
	}
	if last == nil {
		b.library.log.Info("job started", "job", b.job.id, "game", b.job.Game, "shaders", b.survey.Counts.Unique, "to_translate", b.survey.tasks)
	}
	plan := b.survey.Plan
	b.survey.Shards = nil
	return plan
}

// Finish ends the job, after the interrupted jobs whose work it has done. Since gc drops nothing
// while records are being written, what the job has found is still there.
func (b *build) Finish(ctx context.Context) error {
	l := b.library
	l.recording.Lock()
	defer l.recording.Unlock()
	s := l.snapshot()
	if j := s.catalog.jobs[b.job.id]; j == nil || j.end != nil {
		return nil
	}
	if b.survey.losses != s.index.Losses() {
		b.survey = s.survey(b.job, b.profiles, b.failed, b.survey)
	}
	if b.survey.tasks > 0 {
		return nil
	}
	for _, other := range s.catalog.gameOf(b.job.id).jobs {
		if other.id == b.job.id || other.end != nil || other.run != nil || other.Compile != nil {
			continue
		}
		if found := s.survey(other, s.catalog.treatedProfiles(other), b.failed, nil); found.tasks == 0 {
			if err := l.recordDone(ctx, other, found); err != nil {
				return err
			}
		}
	}
	return l.recordDone(ctx, b.job, b.survey)
}

// removeReplaced comes just before a job's end, so a replacement that is cancelled has cost nothing.
// Nor has one that gave no module, which is likely the wrong dump.
func (l *Library) removeReplaced(ctx context.Context, j *job, found *survey) error {
	catalog := l.catalog.Load()
	left := slices.DeleteFunc(slices.Clone(j.Replaces), func(id string) bool { return catalog.removed[id] })
	if len(left) == 0 || found.Counts.Modules == 0 {
		return nil
	}
	return record(ctx, l, pack.Removals.Key(pack.NewName()), removalRecord{Jobs: left})
}

func (l *Library) recordDone(ctx context.Context, j *job, found *survey) error {
	if err := l.removeReplaced(ctx, j, found); err != nil {
		return err
	}
	end := endRecord{State: wire.Done, Ended: time.Now().UTC(), Counts: found.Counts, Profiles: found.Profiles}
	for _, key := range slices.SortedFunc(maps.Keys(found.failures), func(a, b contract.ID) int { return bytes.Compare(a[:], b[:]) }) {
		end.Failures = append(end.Failures, wire.Failure{Key: key, Reason: found.failures[key]})
	}
	if err := record(ctx, l, pack.Ends.Key(j.id), end); err != nil {
		return err
	}
	l.jobsDone.Add(1)
	l.log.Info("job done", "job", j.id, "game", j.Game, "translated", end.Counts.Translated,
		"reused", end.Counts.Reused, "refused", end.Counts.Refused, "seconds", end.Ended.Sub(j.Created).Seconds())
	return nil
}
