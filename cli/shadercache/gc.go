package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"shadercache/cli/node"
)

func (a *app) gcCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "gc",
		Short: "Free the space of what no game needs",
		Long: `Gc deletes the shaders and modules of removed games and cancelled jobs, the results of older
translator versions, and duplicates. It is safe beside running jobs and exports.`,
		Args: cobra.NoArgs,
		RunE: a.withCoordinator(func(ctx context.Context, session *node.Session, _ []string) error {
			collected, err := session.Collect(ctx)
			if err != nil {
				return err
			}
			return show(a, collected, func(w io.Writer) {
				fmt.Fprintf(w, "Freed %s: deleted %s, and rewrote %s.\n", size(collected.FreedBytes),
					count(collected.Deleted-collected.Rewritten, "object"), count(collected.Rewritten, "pack"))
			})
		}),
	}
}
