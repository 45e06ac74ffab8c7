package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"shadercache/cli/node"
	"shadercache/coordinator/wire"
)

func (a *app) removeCommand() *cobra.Command {
	var job string
	command := &cobra.Command{
		Use:   "remove GAME | --job JOB",
		Short: "Take a game, or one submission, out of the library",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.withCoordinator(func(ctx context.Context, session *node.Session, args []string) (err error) {
			var removed wire.Removed
			switch {
			case (job == "") == (len(args) == 0):
				return usageError("give either a game or --job")
			case job != "":
				removed, err = session.RemoveJob(ctx, job)
			default:
				removed, err = session.RemoveGame(ctx, args[0])
			}
			if err != nil {
				return err
			}
			return show(a, removed, func(w io.Writer) {
				fmt.Fprintf(w, "Removed %s of %s; `shadercache gc` frees the space.\n", count(len(removed.Jobs), "job"),
					cmp.Or(removed.Game, "an unknown game"))
				if removed.Whole {
					a.describePublications(w, removed.Game)
				}
			})
		}),
	}
	command.Flags().StringVar(&job, "job", "", "remove only this `JOB`; the report of a game lists its jobs")
	return command
}
