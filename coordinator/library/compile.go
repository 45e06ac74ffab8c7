package library

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"shadercache/coordinator/scheduler"
	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/warm"
)

// A compile job is for one game and one device. Its list names every pipeline that the game had when
// the job was made, and its input packs hold those that had no result. The latest job's list is the
// game's compiled cache for that device, less the pipelines that the game has lost since. Those stay in
// the store until the next job.

// A compileRecord is the part of a job's record that makes it a compile job.
type compileRecord struct {
	Device warm.Device `json:"device"`
	List   string      `json:"list"` // a key
	Inputs []string    `json:"inputs,omitempty"`
}

// subject tells a job from the others of its batch.
func (r *jobRecord) subject() string {
	if r.Compile == nil {
		return r.Game
	}
	return r.Game + "\x00" + r.Compile.Device.Profile()
}

// compileJobs returns a game's jobs for a device, oldest first.
func (g *game) compileJobs(device warm.Device) []*job {
	return slices.DeleteFunc(slices.Clone(g.jobs), func(j *job) bool { return j.Compile == nil || j.Compile.Device != device })
}

// latestCompileJobs returns, for each device, the last of the jobs that are chosen.
func (g *game) latestCompileJobs(chosen func(*job) bool) (jobs []*job) {
	seen := map[warm.Device]bool{}
	for _, j := range slices.Backward(g.jobs) {
		if j.Compile != nil && chosen(j) && !seen[j.Compile.Device] {
			seen[j.Compile.Device] = true
			jobs = append(jobs, j)
		}
	}
	slices.SortFunc(jobs, func(a, b *job) int {
		x, y := a.Compile.Device, b.Compile.Device
		return cmp.Or(cmp.Compare(x.Description(), y.Description()), cmp.Compare(x.Profile(), y.Profile()))
	})
	return jobs
}

// currentCompileJobs returns the jobs whose lists are the game's compiled caches.
func (g *game) currentCompileJobs() []*job { return g.latestCompileJobs((*job).counts) }

// liveCompileJobs adds those that are current again if unfinished ones are cancelled.
func (g *game) liveCompileJobs() []*job {
	unfinished := slices.DeleteFunc(slices.Clone(g.jobs), func(j *job) bool { return j.Compile == nil || j.end != nil })
	return append(unfinished, g.latestCompileJobs(func(j *job) bool { return j.end != nil && j.counts() })...)
}

// Compile starts a job for each game that has pipelines, and each device that is asked for.
func (l *Library) Compile(ctx context.Context, what *wire.Compile) ([]wire.Job, error) {
	// Until the jobs are recorded, gc would take their inputs, and results that they count on.
	l.upkeep.Lock()
	defer l.upkeep.Unlock()
	games, err := l.catalog.Load().named(what.Games)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(games, (*game).building); i >= 0 {
		return nil, wire.Errorf(wire.StillBuilding, "the build of %q to end", games[i].name)
	}
	devices, err := l.chooseDevices(what.Devices)
	if err != nil {
		return nil, err
	}
	batch := cmp.Or(what.Batch, pack.NewName())
	jobs := []wire.Job{}
	for _, g := range games {
		staged, err := l.stagePipelines(ctx, g, devices)
		if err != nil {
			return nil, err
		}
		if len(staged.list) == 0 {
			continue
		}
		started, err := l.addJobs(ctx, func(s snapshot) ([]jobRecord, error) { return l.planCompile(ctx, s, g.name, batch, staged) })
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, started...)
	}
	return jobs, nil
}

// planCompile also stores the jobs' list. The caller holds l.recording.
func (l *Library) planCompile(ctx context.Context, s snapshot, game, batch string, staged *staging) (records []jobRecord, err error) {
	if _, err := s.catalog.game(game); err != nil { // it was removed meanwhile
		return nil, err
	}
	if err := l.lease.RequireFormat(ctx, pack.CompiledFormat); err != nil {
		return nil, err
	}
	list, err := l.storeOnce(ctx, pack.Lists, staged.list)
	for _, target := range staged.targets {
		records = append(records, jobRecord{Game: game, Batch: batch, Compile: &compileRecord{*target.Device, list, staged.inputs}})
	}
	return records, err
}

func (l *Library) chooseDevices(texts []string) ([]wire.Device, error) {
	profiles, tooEarly := l.config.Scheduler.Offers()
	var offered []wire.Device
	for _, p := range profiles {
		if p.Device != nil {
			offered = append(offered, wire.NameDevice(*p.Device))
		}
	}
	offered = wire.SortDevices(offered)
	switch {
	case tooEarly:
		return nil, wire.Errorf(wire.Unavailable, "no worker has listed its devices yet")
	case len(offered) == 0:
		return nil, wire.Errorf(wire.Conflict, "no worker offers a device; name some under `devices` in a worker's config")
	case len(texts) == 0:
		return offered, nil
	}
	var chosen []wire.Device
	for _, text := range texts {
		found := matchDevices(offered, text)
		if len(found) == 0 {
			return nil, wire.Errorf(wire.NotFound, "no worker offers a device like %q; there are %v", text, offered)
		}
		chosen = append(chosen, found...)
	}
	return wire.SortDevices(chosen), nil
}

func matchDevices(devices []wire.Device, text string) []wire.Device {
	return slices.DeleteFunc(slices.Clone(devices), func(d wire.Device) bool { return !d.Matches(text) })
}

// Retire removes every game's compile jobs for some devices. The space is gc's to free.
func (l *Library) Retire(ctx context.Context, what *wire.Retire) ([]wire.Retired, error) {
	l.recording.Lock()
	defer l.recording.Unlock()
	c := l.catalog.Load()
	var known, chosen []wire.Device
	for _, j := range c.jobs {
		if j.Compile != nil {
			known = append(known, wire.NameDevice(j.Compile.Device))
		}
	}
	known = wire.SortDevices(known)
	for _, text := range what.Devices {
		switch found := matchDevices(known, text); len(found) {
		case 0:
			return nil, wire.Errorf(wire.NotFound, "nothing is compiled for a device like %q; `shadercache games` lists the devices", text)
		case 1:
			chosen = append(chosen, found[0])
		default:
			return nil, wire.Errorf(wire.Invalid, "%q could be any of %v; name each one to retire", text, found)
		}
	}

	results := []wire.Retired{}
	var removal removalRecord
	for _, device := range wire.SortDevices(chosen) {
		retired := wire.Retired{Device: device}
		for _, g := range c.library() {
			if jobs := g.compileJobs(device.Device); len(jobs) > 0 {
				retired.Games = append(retired.Games, g.name)
				removal.Jobs = append(removal.Jobs, jobIDs(jobs)...)
			}
		}
		results = append(results, retired)
	}
	if len(removal.Jobs) == 0 {
		return results, nil
	}
	if err := record(ctx, l, pack.Removals.Key(pack.NewName()), removal); err != nil {
		return nil, err
	}
	l.log.Info("devices retired", "devices", fmt.Sprint(chosen), "jobs", len(removal.Jobs))
	return results, nil
}

// A compilation is a running compile job, as the scheduler's Work.
type compilation struct {
	library *Library
	job     *job
	failed  scheduler.Failures
}

func (c *compilation) Plan(failed scheduler.Failures) scheduler.Plan {
	c.failed = failed
	return c.library.snapshot().surveyCompile(c.job, failed).Plan
}

// Finish ends the job, and cancels the interrupted ones that it replaces.
func (c *compilation) Finish(ctx context.Context) error {
	l := c.library
	l.recording.Lock()
	defer l.recording.Unlock()
	s := l.snapshot()
	if j := s.catalog.jobs[c.job.id]; j == nil || j.end != nil {
		return nil
	}
	found := s.surveyCompile(c.job, c.failed)
	if found.tasks > 0 {
		return nil
	}
	for _, other := range s.catalog.gameOf(c.job.id).compileJobs(c.job.Compile.Device) {
		if other.Number < c.job.Number && other.end == nil && other.run == nil {
			if err := l.recordCancelled(ctx, s.describe(other)); err != nil {
				return err
			}
		}
	}
	return l.recordDone(ctx, c.job, found)
}
