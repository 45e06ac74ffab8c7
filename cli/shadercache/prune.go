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

func (a *app) pruneCommand() *cobra.Command {
	var what wire.Prune
	var days int
	var all bool
	command := &cobra.Command{
		Use:   "prune GAME... --keep-days N | --keep-runs N",
		Short: "Drop captured pipelines that no recent run has used",
		Long: `Prune removes a game's older captures, and with them each pipeline that no newer run has used.
A run is as old as its submission. A capture that either flag keeps stays, and so does a game's
last one. Dumps and play logs are not touched.`,
		RunE: a.withCoordinator(func(ctx context.Context, session *node.Session, games []string) error {
			switch {
			case all == (len(games) > 0):
				return usageError("name the games to prune, or give --all")
			case days < 0 || what.Runs < 0 || days+what.Runs == 0:
				return usageError("give --keep-days or --keep-runs, with 1 or more")
			case days > 0:
				what.Since = time.Now().AddDate(0, 0, -days)
			}
			what.Games = games
			results, err := session.Prune(ctx, what)
			if err != nil {
				return err
			}
			return show(a, results, func(w io.Writer) { describePruning(w, results, what.DryRun) })
		}),
	}
	flags := command.Flags()
	flags.IntVar(&days, "keep-days", 0, "keep what was submitted in the last `N` days")
	flags.IntVar(&what.Runs, "keep-runs", 0, "keep what the last `N` runs used")
	flags.BoolVar(&all, "all", false, "prune every game of the library")
	flags.BoolVar(&what.DryRun, "dry-run", false, "say what would go, and remove nothing")
	return command
}

func describePruning(w io.Writer, results []wire.Pruned, dryRun bool) {
	verb, jobs := "dropped", 0
	if dryRun {
		verb = "would drop"
	}
	for _, r := range results {
		jobs += len(r.Jobs)
		fmt.Fprintf(w, "%s: %s %s of %s, with %s\n", r.Game, verb, number(r.Before.Pipelines-r.After.Pipelines),
			count(r.Before.Pipelines, "pipeline"), count(r.Before.Runs-r.After.Runs, "run"))
	}
	switch {
	case len(results) == 0:
		fmt.Fprintln(w, "There are no captures to prune.")
	case jobs > 0 && !dryRun:
		fmt.Fprintln(w, "`shadercache publish` passes that on to players, and `shadercache gc` frees the space.")
	}
}
