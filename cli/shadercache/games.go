package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"shadercache/cli/node"
	"shadercache/coordinator/wire"
)

func (a *app) gamesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "games",
		Short: "List the library",
		Args:  cobra.NoArgs,
		RunE: a.withCoordinator(func(ctx context.Context, session *node.Session, _ []string) error {
			games, err := session.Games(ctx)
			if err != nil {
				return err
			}
			return show(a, games, func(w io.Writer) { listGames(w, games) })
		}),
	}
}

func listGames(w io.Writer, games []wire.Game) {
	if len(games) == 0 {
		fmt.Fprintln(w, "There are no games; `shadercache submit DUMP` adds one.")
		return
	}
	fmt.Fprintln(w, "GAME\tPROFILE\tSHADERS\tBUILT\tREFUSED\tUNBUILT\tMODULES\tPIPELINES\tUPDATED")
	for _, g := range games {
		updated := g.Updated.Local().Format(time.DateTime)
		if g.Building {
			updated = "building"
		}
		for _, p := range g.Profiles {
			pipelines := "-"
			if p.Pipelines > 0 {
				pipelines = number(p.Pipelines)
			}
			if p.BlockedPipelines > 0 {
				pipelines += fmt.Sprintf(" (%s blocked)", number(p.BlockedPipelines))
			}
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", g.Name, p.Profile, number(p.Built+p.Refused+p.Failed+p.Unbuilt), number(p.Built),
				number(p.Refused+p.Failed), number(p.Unbuilt), number(p.Modules), pipelines, updated)
		}
	}
	listCompiled(w, games...)
}
