package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"shadercache/cli/node"
	"shadercache/coordinator/wire"
	"shadercache/storage/playlog"
	"shadercache/translator/contract"
)

const usualExamples = 3

func (a *app) reportCommand() *cobra.Command {
	var all, shaders bool
	var profile, find string
	command := &cobra.Command{
		Use:   "report GAME",
		Short: "Show what each submission added to a game, its misses by guard and its refusals by cause",
		Args:  cobra.ExactArgs(1),
		RunE: a.withCoordinator(func(ctx context.Context, session *node.Session, args []string) error {
			examples := usualExamples
			if all || a.settings.JSON {
				examples = math.MaxInt32
			}
			if err := a.warnOfStrayFix(a.applyFixes(ctx, session, args[0])); err != nil {
				return err
			}
			if shaders || find != "" {
				return a.findShaders(ctx, session, args[0], profile, find)
			}
			report, err := session.Report(ctx, args[0], profile, examples)
			if err != nil {
				return err
			}
			return show(a, report, func(w io.Writer) {
				describeReport(w, &report)
				describeGuesses(w, &report)
				describeDriverCauses(w, report.DriverCauses)
				describeUnread(w, &report.LeftOut, examples)
			})
		}),
	}
	command.Flags().BoolVar(&all, "all", false, "name every shader of each cause, as --json does")
	command.Flags().BoolVar(&shaders, "shaders", false, "list every shader and captured pipeline instead, built or not")
	command.Flags().StringVar(&find, "find", "", "list those whose id or module starts with this `TEXT`, or whose name has it")
	command.Flags().StringVar(&profile, "profile", "", "report only this `PROFILE`")
	return command
}

func (a *app) findShaders(ctx context.Context, session *node.Session, game, profile, text string) error {
	found, err := session.Find(ctx, game, profile, text)
	if err != nil {
		return err
	}
	if len(found) == 0 && text != "" {
		return fmt.Errorf("nothing in %s has the id, module or name %q", game, text)
	}
	return show(a, found, func(w io.Writer) {
		fmt.Fprintln(w, "ID\tPROFILE\tSTATE\tMODULE\tNAME")
		for _, s := range found {
			module := "-"
			if s.State == wire.ShaderBuilt {
				module = s.Module.String()
			}
			fmt.Fprintf(w, "%.12s\t%s\t%s\t%.12s\t%s\n", s.ID, s.Profile, s.State, module, nameInStage(s.Name, s.Stage))
		}
	})
}

// nameInStage tells apart the stages that one console program is built for.
func nameInStage(name string, stage contract.Stage) string {
	if stage == 0 {
		return printable(name)
	}
	return strings.TrimSpace(fmt.Sprintf("%s (%v)", printable(name), stage))
}

func describeLogged(l wire.Logged) string {
	misses := number(l.Misses) + " misses"
	if l.Misses == 1 {
		misses = "1 miss"
	}
	return fmt.Sprintf("%s in %s; %s", count(l.Pipelines, "pipeline"), count(l.Runs, "run"), misses)
}

func describeHistory(w io.Writer, r *wire.GameReport) {
	if r.Logged == (wire.Logged{}) && len(r.Submissions) < 2 {
		return
	}
	if r.Logged != (wire.Logged{}) {
		fmt.Fprintf(w, "  logged\t%s\n", describeLogged(r.Logged))
	}
	fmt.Fprintln(w, "\nADDED BY JOB\tON\tSHADERS\tSTATES\tPIPELINES\tRUNS\tMISSES")
	for _, s := range r.Submissions {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", s.Job, s.Created.Format(time.DateOnly),
			number(s.Shaders), number(s.States), number(s.Pipelines), number(s.Runs), number(s.Misses))
	}
	if len(r.MissGroups) > 0 {
		fmt.Fprintln(w, "\nMISSED ON\tMISSES\tSHADERS\tNOW BUILT")
	}
	for _, m := range r.MissGroups {
		cause := strings.ReplaceAll(m.Reason, "_", " ")
		if m.Reason == playlog.StateUnknown.String() {
			cause = "guard " + m.Guard + ", which the emulator does not give"
		} else if m.Guard != "" {
			cause = "guard " + m.Guard
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", printable(cause), number(m.Misses), number(m.Shaders), number(m.Built))
	}
}

func describeVariants(w io.Writer, variants []wire.Variant) {
	if len(variants) > 0 {
		fmt.Fprintln(w, "\nCAPTURED FROM\tRUNS\tPIPELINES")
	}
	for _, v := range variants {
		fmt.Fprintf(w, "%s\t%s\t%s\n", printable(v.Name), number(v.Runs), number(v.Pipelines))
	}
}

func describeReport(w io.Writer, r *wire.GameReport) {
	fmt.Fprintf(w, "%s: %s from %s (%s)\n", r.Name, count(r.Shaders, "shader"), count(len(r.Jobs), "job"), strings.Join(r.Jobs, ", "))
	for _, p := range r.Profiles {
		fmt.Fprintf(w, "  %s\t%s built, %s refused", p.Profile, number(p.Built), number(p.Refused+p.Failed))
		if p.Pipelines > 0 {
			fmt.Fprintf(w, "; %s", describeCaptured(r.Captured))
		}
		if p.BlockedPipelines > 0 {
			fmt.Fprintf(w, ", %s blocked", count(p.BlockedPipelines, "pipeline"))
		}
		if p.Unbuilt > 0 {
			fmt.Fprintf(w, ", %s not built yet", number(p.Unbuilt))
		}
		fmt.Fprintln(w)
	}
	describeSkipped(w, &r.LeftOut)
	describeQuirks(w, r.Fixes)
	describeHistory(w, r)
	describeVariants(w, r.Variants)
	listCompiled(w, r.Game)
	var causes sections
	for _, cause := range r.Causes {
		causes.add(cause.Profile, cause.Count, describeCause(&cause))
	}
	causes.write(w, len(r.Profiles))
}

func describeCause(cause *wire.Cause) string {
	heading := []string{cause.Kind}
	if cause.Instruction != "" {
		heading = append(heading, cause.Instruction)
	}
	w := new(strings.Builder)
	fmt.Fprintln(w, printable(strings.Join(append(heading, cause.Reason), ": ")))
	for _, shader := range cause.Shaders {
		fmt.Fprintf(w, "  %.12s  %s", shader.ID, nameInStage(shader.Name, shader.Stage))
		if cause.Kind != wire.FailedKind && cause.Kind != contract.Blocked.String() {
			fmt.Fprintf(w, " at %#x", shader.Offset)
		}
		if shader.Reason != "" {
			fmt.Fprintf(w, ": %s", printable(shader.Reason))
		}
		fmt.Fprintln(w)
	}
	if more := cause.Count - len(cause.Shaders); more > 0 {
		fmt.Fprintf(w, "  and %s more; --all names them\n", number(more))
	}
	return w.String()
}
