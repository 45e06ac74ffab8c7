package library

import (
	"cmp"
	"context"
	"slices"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
)

const recentJobs = 10

// Describe fills in what a status says of jobs and of the store.
func (l *Library) Describe(status *wire.Status) { l.describe(l.snapshot(), status, recentJobs) }

func (l *Library) describe(s snapshot, status *wire.Status, mostEnded int) {
	status.Library = s.describeLibrary()
	status.Totals.Uploaded = l.uploaded.Load()
	status.Totals.Jobs = l.jobsDone.Load()
	status.Jobs = []wire.Job{}
	ended := 0
	for _, j := range slices.Backward(s.catalog.inOrder()) {
		if j.end != nil {
			ended++
		}
		if j.end == nil || ended <= mostEnded {
			status.Jobs = append(status.Jobs, s.describe(j))
		}
	}
}

func (s snapshot) describeLibrary() wire.Library {
	l := wire.Library{Games: len(s.catalog.library()), LostObjects: len(s.catalog.unreadable)}
	l.Shaders, l.Modules, l.Results = s.index.Counts()
	for o := range s.index.Objects() {
		if !s.index.IsSound(o) {
			l.LostObjects++
			continue
		}
		l.Objects++
		l.StoredBytes += o.Size
		switch o.Kind {
		case pack.Sources, pack.States:
			l.SourceBytes += o.Size
		case pack.Modules:
			l.ModuleBytes += o.Size
		case pack.Inputs, pack.Compiled:
			l.CompiledBytes += o.Size
		}
	}
	return l
}

// AwaitJob describes a job once it has ended, or else once it has a plan and the given time has passed.
func (l *Library) AwaitJob(ctx context.Context, id string, patience time.Duration) (wire.Job, error) {
	if j := l.catalog.Load().jobs[id]; j != nil && j.run != nil {
		select {
		case <-j.run.Planned():
		case <-ctx.Done():
		}
		select {
		case <-j.ended:
		case <-ctx.Done():
		case <-time.After(patience):
		}
	}
	s := l.snapshot()
	j, err := s.catalog.job(id)
	if err != nil {
		return wire.Job{}, err
	}
	return s.describe(j), nil
}

func (s snapshot) describe(j *job) wire.Job {
	status := wire.Job{
		ID: j.id, Game: j.Game, Rebuild: j.List == "", Created: j.Created, Skipped: j.Skipped, Logged: j.Logged,
		Captured: j.Captured, Lifted: j.Lifted, Replaces: j.Replaces,
	}
	if j.Compile != nil {
		status.Rebuild, status.Device = false, new(wire.NameDevice(j.Compile.Device))
	}
	switch {
	case j.end != nil:
		status.State, status.Counts, status.Profiles = j.end.State, j.end.Counts, j.end.Profiles
		status.Seconds = j.end.Ended.Sub(j.Created).Seconds()
	case j.run != nil:
		status.State = wire.Running
		status.Seconds = time.Since(j.Created).Seconds()
		j.run.Describe(&status)
	default:
		found := s.surveyAfresh(j)
		status.State, status.Counts, status.Profiles = wire.Interrupted, found.Counts, found.Profiles
	}
	if status.Profiles == nil {
		status.Profiles = []wire.ProfileCounts{} // it has no plan yet
	}
	status.Shaders = cmp.Or(j.Shaders, status.Unique)
	return status
}

func (s snapshot) surveyAfresh(j *job) *survey {
	if j.Compile != nil {
		return s.surveyCompile(j, nil)
	}
	return s.survey(j, s.catalog.treatedProfiles(j), nil, nil)
}
