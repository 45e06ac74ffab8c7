package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"shadercache/cli/node"
)

func (a *app) reindexCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "reindex",
		Short: "Make the index again from the store alone",
		Long: `Reindex discards the data folder's index and reads every object's listing from the store:
games, jobs, modules and refusals. It needs no NATS, and no coordinator may be running.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("server") {
				return usageError("reindex runs on the coordinator's own machine, with the coordinator stopped")
			}
			return a.owningFolder(command.Context(), func(folder *node.Folder) error { return a.reindex(command.Context(), folder) })
		},
	}
	addClusterFlags(command.Flags())
	return command
}

func (a *app) reindex(ctx context.Context, folder *node.Folder) error {
	if err := os.Remove(folder.IndexPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	c, _, err := node.OpenCoordinator(ctx, folder, a.nodeOptions(slog.LevelWarn), false)
	if err != nil {
		return err
	}
	l := c.Status().Library
	err = errors.Join(c.Close(), show(a, l, func(w io.Writer) {
		fmt.Fprintf(w, "Indexed %s: %s, %s, %s.\n", count(l.Objects, "object"), count(l.Games, "game"), count(l.Shaders, "shader"), count(l.Modules, "module"))
	}))
	if err == nil && l.LostObjects > 0 {
		return fmt.Errorf("could not read %s; run `shadercache verify --repair`", count(l.LostObjects, "object"))
	}
	return err
}
