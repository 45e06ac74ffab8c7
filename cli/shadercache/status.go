package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"shadercache/cli/node"
	"shadercache/coordinator/wire"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status [JOB]",
		Short: "Show jobs, workers, and what a job waits for",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.withCoordinator(func(ctx context.Context, session *node.Session, args []string) error {
			if len(args) == 1 {
				job, err := session.Job(ctx, args[0])
				if err != nil {
					return err
				}
				return show(a, job, func(w io.Writer) { describeJob(w, &job) })
			}
			status, err := session.Status(ctx)
			if err != nil {
				return err
			}
			if session.Owner() {
				status.Workers = []wire.Worker{} // the only one is this command's own
			}
			return show(a, status, func(w io.Writer) { describeStatus(w, &status) })
		}),
	}
}

func describeCounts(c *wire.Counts) string {
	text := fmt.Sprintf("%s translated, %s reused, %s refused", number(c.Translated), number(c.Reused), number(c.Refused))
	if c.Failed > 0 {
		text += fmt.Sprintf(" (%s of them failed, and the next build tries again)", number(c.Failed))
	}
	if c.Pending > 0 {
		text += fmt.Sprintf(", %s to do", number(c.Pending))
	}
	return text
}

func describeState(j *wire.Job) string {
	switch {
	case j.Waiting != "":
		return "waiting for " + printable(j.Waiting)
	case j.State == wire.Running:
		return fmt.Sprintf("running, %s of %s", number(j.Progress.Done), number(j.Progress.Total))
	case j.State == wire.Interrupted && j.Device != nil:
		return "interrupted; run `shadercache compile` again"
	case j.State == wire.Interrupted:
		return "interrupted; submit its dump again, or run `shadercache rebuild`"
	case j.State == wire.Done:
		return fmt.Sprintf("done in %.1f s", j.Seconds)
	}
	return string(j.State)
}

func describeJob(w io.Writer, j *wire.Job) {
	fmt.Fprintf(w, "%s (job %s): %s\n", j.Game, j.ID, describeState(j))
	if j.Device != nil {
		fmt.Fprintf(w, "  device\t%s\n  pipelines\t%s\n", printable(j.Device.String()), describeCompileCounts(&j.Counts))
		return
	}
	if !j.Rebuild {
		fmt.Fprintf(w, "  found\t%s, %s distinct; skipped %s with no shader\n", count(j.Shaders, "shader"), number(j.Unique), count(j.Skipped, "file"))
	}
	if len(j.Replaces) > 0 && j.State == wire.Done && j.Modules > 0 {
		fmt.Fprintf(w, "  replaced\t%s\n", count(len(j.Replaces), "earlier job"))
	}
	if j.Logged != (wire.Logged{}) {
		fmt.Fprintf(w, "  logged\t%s\n", describeLogged(j.Logged))
	}
	if j.Captured != (wire.Captured{}) {
		fmt.Fprintf(w, "  captured\t%s; %s\n", describeCaptured(j.Captured), describeModules(&j.Counts))
		return
	}
	for _, p := range j.Profiles {
		if j.State != wire.Running {
			fmt.Fprintf(w, "  %s\t%s; %s\n", p.Profile, describeCounts(&p.Counts), count(p.Modules, "module"))
		}
	}
}

func describeCaptured(c wire.Captured) string {
	return fmt.Sprintf("%s in %s", count(c.Pipelines, "pipeline"), count(c.Runs, "run"))
}

// describeModules words a capture's counts, since nothing of it is translated.
func describeModules(c *wire.Counts) string {
	return fmt.Sprintf("%s new, %s known, %s refused", count(c.Translated+c.Pending, "module"), number(c.Reused), number(c.Refused))
}

// listJobs gives each profile a row, since a shader may be new in one and refused in another.
func listJobs(w io.Writer, jobs []wire.Job) {
	fmt.Fprintln(w, "JOB\tGAME\tPROFILE\tSHADERS\tTRANSLATED\tREUSED\tREFUSED\tSTATE")
	for _, j := range jobs {
		profiles := j.Profiles
		if len(profiles) == 0 {
			profiles = []wire.ProfileCounts{{Profile: "-", Counts: j.Counts}}
		}
		subject := j.Game
		if j.Device != nil {
			subject += ", pipelines for " + printable(j.Device.Name)
		}
		for _, p := range profiles {
			translated := number(p.Translated)
			if j.State == wire.Running {
				translated = "-"
			}
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", j.ID, subject, p.Profile, number(p.Unique), translated,
				number(p.Reused), number(p.Refused), describeState(&j))
		}
	}
}

func describeStatus(w io.Writer, s *wire.Status) {
	l := &s.Library
	fmt.Fprintf(w, "%s, %s, %s; %s stored\n", count(l.Games, "game"), count(l.Shaders, "shader"), count(l.Modules, "module"), size(l.StoredBytes))
	if l.LostObjects > 0 {
		fmt.Fprintf(w, "%s missing or damaged; run `shadercache verify --repair`\n", count(l.LostObjects, "object"))
	}
	if s.StoreTrouble != "" {
		fmt.Fprintln(w, "The store:", printable(s.StoreTrouble))
	}
	if s.QueueTrouble != "" {
		fmt.Fprintln(w, "The queue:", printable(s.QueueTrouble))
	}
	if len(s.Jobs) > 0 {
		fmt.Fprintln(w)
		listJobs(w, s.Jobs)
	}
	if len(s.Workers) > 0 {
		fmt.Fprintln(w, "\nWORKER\tHOST\tTHREADS\tSHARDS\tRESULTS\tJOINED\tNOTE")
	}
	for _, worker := range s.Workers {
		notes := worker.External
		for _, device := range worker.Devices {
			notes = append(notes, device.String())
		}
		if !worker.Fits {
			notes = append(notes, "another translator version: "+worker.Version)
		}
		fmt.Fprintf(w, "%s\t%s\t%d\t%d\t%s\t%s\t%s\n", printable(worker.ID), printable(worker.Host), worker.Threads, worker.Shards,
			humanize.Comma(worker.Results), humanize.Time(worker.Joined), printable(strings.Join(notes, ", ")))
	}
}
