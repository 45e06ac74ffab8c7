package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"shadercache/cli/node"
	"shadercache/coordinator/wire"
)

const usualExamples = 3

func (a *app) reportCommand() *cobra.Command {
	var all bool
	var profile string
	command := &cobra.Command{
		Use:   "report GAME",
		Short: "Show a game's refusals by cause, most shaders first",
		Args:  cobra.ExactArgs(1),
		RunE: a.withCoordinator(func(ctx context.Context, session *node.Session, args []string) error {
			examples := usualExamples
			if all || a.settings.JSON {
				examples = math.MaxInt32
			}
			report, err := session.Report(ctx, args[0], profile, examples)
			if err != nil {
				return err
			}
			return show(a, report, func(w io.Writer) { describeReport(w, &report) })
		}),
	}
	command.Flags().BoolVar(&all, "all", false, "name every shader of each cause, as --json does")
	command.Flags().StringVar(&profile, "profile", "", "report only this `PROFILE`")
	return command
}

func describeReport(w io.Writer, r *wire.GameReport) {
	fmt.Fprintf(w, "%s: %s from %s (%s)\n", r.Name, count(r.Shaders, "shader"), count(len(r.Jobs), "job"), strings.Join(r.Jobs, ", "))
	for _, p := range r.Profiles {
		fmt.Fprintf(w, "  %s\t%s built, %s refused", p.Profile, number(p.Built), number(p.Refused+p.Failed))
		if p.Unbuilt > 0 {
			fmt.Fprintf(w, ", %s not built yet", number(p.Unbuilt))
		}
		fmt.Fprintln(w)
	}
	for _, cause := range r.Causes {
		heading := []string{count(cause.Count, "shader"), cause.Kind}
		if len(r.Profiles) > 1 {
			heading[0] += " in " + cause.Profile
		}
		if cause.Instruction != "" {
			heading = append(heading, cause.Instruction)
		}
		fmt.Fprintf(w, "\n%s\n", printable(strings.Join(append(heading, cause.Reason), ": ")))
		for _, shader := range cause.Shaders {
			fmt.Fprintf(w, "  %.12s  %s", shader.ID, printable(shader.Name))
			if cause.Kind != wire.FailedKind {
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
	}
}
