package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"shadercache/cli/config"
	"shadercache/cli/node"
	"shadercache/coordinator/wire"
)

func (a *app) compileCommand() *cobra.Command {
	var f buildFlags
	var all bool
	var what wire.Compile
	command := &cobra.Command{
		Use:   "compile GAME... | --all",
		Short: "Have drivers compile games' pipelines, so that players need not",
		Long: `Compile gives each game's pipelines to the driver of each device that a worker offers, and keeps
what the driver caches. Publish then adds a compiled cache for each device, which play takes
only on a device of the same identity. A pipeline that crashes or hangs a driver shows in the
game's report, and players with that driver do not warm it.

Only pipelines that have no result are compiled. With no server, it uses the devices in the
config file, or else this machine's own.`,
		Args: func(_ *cobra.Command, games []string) error {
			if all == (len(games) > 0) {
				return errors.New("name the games to compile, or give --all")
			}
			return nil
		},
		PreRun: func(*cobra.Command, []string) { a.devices = ownDevices(a.settings.Devices, what.Devices) },
		RunE: a.withCoordinator(func(ctx context.Context, session *node.Session, games []string) error {
			if err := f.check(a); err != nil {
				return err
			}
			what.Games = games
			return a.compile(ctx, session, what, &f)
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&all, "all", false, "compile every game of the library")
	flags.StringArrayVar(&what.Devices, "device", nil, "part of the `NAME` of a device or its driver; may be repeated (default: all that are offered)")
	f.add(flags)
	flags.Lookup("strict").Usage = "exit with 3 if a driver fails on any pipeline"
	return command
}

// ownDevices returns what the command's own worker offers, if it has one.
func ownDevices(configured []config.DeviceSpec, names []string) []config.DeviceSpec {
	if len(configured) > 0 {
		return configured
	}
	devices := make([]config.DeviceSpec, max(len(names), 1))
	for i, name := range names {
		devices[i].Name = name
	}
	return devices
}

func (a *app) compile(ctx context.Context, session *node.Session, what wire.Compile, f *buildFlags) error {
	if err := a.applyFixes(ctx, session, what.Games...); err != nil {
		return err
	}
	jobs, err := session.Compile(ctx, what)
	if wire.HasCode(err, wire.Conflict) && a.settings.Server == "" && !session.Owner() {
		return fmt.Errorf("another shadercache process is using the data folder, and there %w", err)
	}
	if err == nil && !f.detach {
		err = a.await(ctx, session, jobs)
	}
	if err != nil {
		return err
	}
	if err := show(a, jobs, func(w io.Writer) { a.summariseCompile(w, jobs) }); err != nil || f.detach {
		return err
	}
	sum := sumJobs(jobs)
	switch {
	case sum.State == wire.Cancelled:
		return errors.New("a job was cancelled")
	case sum.Pending > 0:
		return fmt.Errorf("%s could not be tried; the same command tries again", count(sum.Pending, "pipeline"))
	case f.strict && sum.Failed > 0:
		return exitError{fmt.Errorf("%s failed, and --strict is set", count(sum.Failed, "pipeline")), exitRefused}
	}
	return nil
}

func (a *app) summariseCompile(w io.Writer, jobs []wire.Job) {
	if len(jobs) == 0 {
		fmt.Fprintln(w, "There are no pipelines to compile. They come from captures and play logs, which are submitted like dumps.")
		return
	}
	for _, j := range jobs {
		describeJob(w, &j)
	}
	if last := jobs[len(jobs)-1]; !last.State.Ended() {
		fmt.Fprintf(w, "\nFollow it:\t%s\n", a.suggest("status", last.ID))
	} else if i := slices.IndexFunc(jobs, func(j wire.Job) bool { return j.Refused+j.Pending > 0 }); i >= 0 {
		fmt.Fprintf(w, "\nSee why:\t%s\n", a.suggest("report", jobs[i].Game))
	} else if i := slices.IndexFunc(jobs, func(j wire.Job) bool { return j.Translated > 0 }); i >= 0 {
		subject := jobs[i].Game
		if slices.ContainsFunc(jobs, func(j wire.Job) bool { return j.Game != subject }) {
			subject = "GAME"
		}
		fmt.Fprintf(w, "\nPublish it:\t%s\n", a.suggest("publish", subject, "--to", "SITE", "--key", "KEY"))
	}
}

func describeCompileCounts(c *wire.Counts) string {
	text := fmt.Sprintf("%s compiled, %s reused, %s skipped, %s failed", number(c.Translated), number(c.Reused), number(c.Refused-c.Failed), number(c.Failed))
	if c.Pending > 0 {
		text += fmt.Sprintf(", %s to do", number(c.Pending))
	}
	return text
}

func listCompiled(w io.Writer, games ...wire.Game) {
	if slices.ContainsFunc(games, func(g wire.Game) bool { return len(g.Compiled) > 0 }) {
		fmt.Fprintln(w, "\nGAME\tCOMPILED CACHE\tCOMPILED\tSKIPPED\tFAILED\tTO DO\tSIZE\tJOB\tDEVICE")
	}
	for _, g := range games {
		for _, c := range g.Compiled {
			toDo := number(c.Pending)
			if c.Outdated {
				toDo = "compile again"
			}
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", g.Name, c.Profile, number(c.Compiled), number(c.Skipped), number(c.Failed),
				toDo, size(c.Bytes), c.Job, printable(c.Description()))
		}
	}
}

func describeDriverCauses(w io.Writer, causes []wire.Cause) {
	for _, cause := range causes {
		fmt.Fprintf(w, "\n%s in %s: %s: %s\n", count(cause.Count, "pipeline"), cause.Profile, cause.Kind, printable(cause.Reason))
		for _, pipeline := range cause.Shaders {
			fmt.Fprintf(w, "  %s\n", printable(pipeline.Name))
		}
		if more := cause.Count - len(cause.Shaders); more > 0 {
			fmt.Fprintf(w, "  and %s more; --all names them\n", number(more))
		}
	}
}

func (a *app) retireCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "retire DEVICE...",
		Short: "Take what was compiled for a device and driver out of the library",
		Long: `Retire removes a device's compiled caches from every game. DEVICE is the name of those caches, or
a part of the device's or driver's name that fits no other; games lists them. Then gc frees the
space, and publish withdraws the caches from a site.`,
		Args: cobra.MinimumNArgs(1),
		RunE: a.withCoordinator(func(ctx context.Context, session *node.Session, devices []string) error {
			retired, err := session.Retire(ctx, wire.Retire{Devices: devices})
			if err != nil {
				return err
			}
			return show(a, retired, func(w io.Writer) {
				for _, r := range retired {
					fmt.Fprintf(w, "Retired %s from %s\n", printable(r.String()), strings.Join(r.Games, ", "))
				}
				fmt.Fprintln(w, "`shadercache gc` frees the space, and `shadercache publish` withdraws the caches.")
			})
		}),
	}
}
