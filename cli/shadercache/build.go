package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"shadercache/cli/node"
	"shadercache/coordinator/wire"
)

// buildFlags belong to every command that starts jobs.
type buildFlags struct{ strict, detach bool }

func (f *buildFlags) add(flags *pflag.FlagSet) {
	flags.BoolVar(&f.strict, "strict", false, "exit with 3 if any shader is refused")
	flags.BoolVar(&f.detach, "detach", false, "leave the jobs to the coordinator at --server, and do not wait")
	addWorkerFlags(flags)
}

func (f *buildFlags) check(a *app) error {
	switch {
	case f.detach && a.settings.Server == "":
		return usageError("--detach needs --server: without one, the build stops with this command")
	case f.detach && f.strict:
		return usageError("--strict has to wait for the build, so it cannot go with --detach")
	}
	return nil
}

// A build is the jobs of one command.
type build struct {
	jobs    []wire.Job
	skipped int
	started time.Time
}

// A buildResult is the only job, or else the sums over Jobs.
type buildResult struct {
	wire.Job
	Jobs []wire.Job `json:"jobs,omitempty"`
}

// finishBuild waits for the jobs, prints their summary, and returns what decides the exit code.
func (a *app) finishBuild(ctx context.Context, session *node.Session, f *buildFlags, b build) error {
	if !f.detach {
		if err := a.await(ctx, session, b.jobs); err != nil {
			return err
		}
	}
	result := sumJobs(b.jobs)
	result.Skipped, result.Seconds = b.skipped, time.Since(b.started).Round(time.Millisecond).Seconds()
	if err := show(a, result, func(w io.Writer) { a.summarise(w, &result, b.jobs) }); err != nil || f.detach {
		return err
	}
	if i := slices.IndexFunc(b.jobs, func(j wire.Job) bool { return j.State == wire.Cancelled }); i >= 0 {
		return fmt.Errorf("job %s was cancelled", b.jobs[i].ID)
	}
	switch {
	case result.Unique > 0 && result.Modules == 0 && result.Logged == (wire.Logged{}): // a log of misses that stay refused is no fault
		return errors.New("no shader could be translated")
	case f.strict && result.Refused > 0:
		return exitError{fmt.Errorf("%s refused, and --strict is set", count(result.Refused, "shader")), exitRefused}
	}
	return nil
}

// await replaces each job with its final state.
func (a *app) await(ctx context.Context, session *node.Session, jobs []wire.Job) (err error) {
	for i := range jobs {
		label := "translating " + jobs[i].Game
		if jobs[i].Device != nil {
			label = "compiling " + jobs[i].Game
		}
		if len(jobs) > 1 {
			label += fmt.Sprintf(" (%d of %d)", i+1, len(jobs))
		}
		moving := time.Now()
		jobs[i], err = session.Await(ctx, jobs[i], func(job wire.Job) error {
			switch stuck := time.Since(moving); {
			case job.Waiting == "":
				moving = time.Now()
				if job.Progress.Total > 0 {
					a.progress.update(label, job.Progress.Done, job.Progress.Total)
				}
			case job.Slow:
				moving = time.Now()
				a.progress.waiting(job.Waiting)
			case stuck > node.LocalPatience && session.Owner():
				return fmt.Errorf("gave up waiting for %s; the same command finishes the job", job.Waiting)
			case stuck > time.Second:
				a.progress.waiting(job.Waiting)
			}
			return nil
		})
		if err != nil {
			if ctx.Err() != nil && a.settings.Server != "" {
				return fmt.Errorf("interrupted, but the job goes on; `%s` stops it", a.suggest("cancel", jobs[i].ID))
			}
			return err
		}
	}
	return nil
}

func sumJobs(jobs []wire.Job) buildResult {
	if len(jobs) == 1 {
		return buildResult{Job: jobs[0]}
	}
	sum := buildResult{wire.Job{State: wire.Done, Created: time.Now().UTC(), Profiles: []wire.ProfileCounts{}}, jobs}
	for _, j := range jobs {
		sum.Shaders += j.Shaders
		addCounts(&sum.Counts, j.Counts)
		for _, p := range j.Profiles {
			i := slices.IndexFunc(sum.Profiles, func(other wire.ProfileCounts) bool { return other.Profile == p.Profile })
			if i < 0 {
				sum.Profiles = append(sum.Profiles, p)
			} else {
				addCounts(&sum.Profiles[i].Counts, p.Counts)
			}
		}
		sum.Captured.Runs += j.Captured.Runs
		sum.Captured.Pipelines += j.Captured.Pipelines
		sum.Logged.Runs += j.Logged.Runs
		sum.Logged.Pipelines += j.Logged.Pipelines
		sum.Logged.Misses += j.Logged.Misses
		if j.State != wire.Done {
			sum.State = j.State
		}
	}
	return sum
}

func addCounts(sum *wire.Counts, c wire.Counts) {
	sum.Unique += c.Unique
	sum.Translated += c.Translated
	sum.Reused += c.Reused
	sum.Refused += c.Refused
	sum.Failed += c.Failed
	sum.Pending += c.Pending
	sum.Modules += c.Modules
}

func (a *app) summarise(w io.Writer, result *buildResult, jobs []wire.Job) {
	if len(jobs) == 0 {
		fmt.Fprintln(w, "Nothing to build.")
		return
	}
	subject := "GAME"
	if len(jobs) == 1 {
		subject = result.Game
		describeJob(w, &result.Job)
	} else {
		listJobs(w, jobs)
		fmt.Fprintf(w, "\n%s, %s skipped, %.1f s\n", count(len(jobs), "job"), count(result.Skipped, "file"), result.Seconds)
		for _, p := range result.Profiles {
			fmt.Fprintf(w, "  %s\t%s\n", p.Profile, describeCounts(&p.Counts))
		}
	}
	fmt.Fprintln(w)
	if !result.State.Ended() {
		fmt.Fprintf(w, "Follow it:\t%s\n", a.suggest("status", jobs[len(jobs)-1].ID))
		return
	}
	if result.Refused > 0 {
		fmt.Fprintf(w, "See why:\t%s\n", a.suggest("report", subject))
	}
	if result.Modules == 0 || result.State != wire.Done {
		return
	}
	if i := slices.IndexFunc(jobs, func(j wire.Job) bool { return j.Captured.Runs == 0 }); i >= 0 {
		flags := []string{"--format", "cache", "--out", wire.SafeName(subject) + ".cache"}
		if profiles := jobs[i].Profiles; len(profiles) > 0 && len(a.settings.Profile) > 0 {
			flags = append(flags, "--profile", profiles[0].Profile)
		}
		fmt.Fprintf(w, "Get the cache:\t%s\n", a.suggest("export", subject, flags...))
	}
	if result.Captured.Runs > 0 { // play takes captures only from a site
		fmt.Fprintf(w, "Publish it:\t%s\n", a.suggest("publish", subject, "--to", "SITE", "--key", "KEY"))
	}
}
