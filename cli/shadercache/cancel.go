package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"shadercache/cli/node"
)

func (a *app) cancelCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "cancel JOB",
		Short: "Stop an unfinished job, and leave its game as it was",
		Args:  cobra.ExactArgs(1),
		RunE: a.withCoordinator(func(ctx context.Context, session *node.Session, args []string) error {
			job, err := session.Cancel(ctx, args[0])
			if err != nil {
				return err
			}
			return show(a, job, func(w io.Writer) { fmt.Fprintf(w, "%s (job %s): %s\n", job.Game, job.ID, job.State) })
		}),
	}
}
