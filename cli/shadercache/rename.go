package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"shadercache/cli/node"
	"shadercache/coordinator/wire"
)

func (a *app) renameCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rename GAME NEW-NAME",
		Short: "Give a game another name",
		Long: `Rename moves a game's dumps, play logs, captures and fixes to a new name, and builds nothing.
Give its fixes the new name in the config too. A site keeps the old name until you unpublish that,
and the library takes no more submissions under it.`,
		Args: cobra.ExactArgs(2),
		RunE: a.withCoordinator(func(ctx context.Context, session *node.Session, args []string) error {
			renamed, err := session.Rename(ctx, wire.Rename{From: args[0], To: args[1]})
			if err != nil {
				return err
			}
			return show(a, renamed, func(w io.Writer) {
				fmt.Fprintf(w, "Renamed %s to %s. Once it is published, players pull it as a new game.\n", renamed.From, renamed.To)
				a.describePublications(w, renamed.From)
			})
		}),
	}
}
