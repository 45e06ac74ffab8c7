package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"shadercache/cli/node"
	"shadercache/coordinator/wire"
)

func (a *app) rebuildCommand() *cobra.Command {
	var f buildFlags
	command := &cobra.Command{
		Use:   "rebuild [GAME...]",
		Short: "Build what games lack, from their stored sources",
		Long: `Rebuild translates, for the named games or for all, each shader that has no result under its
present build key: after an upgrade, for a new or changed profile or fix, or after a failure or
an interruption. It needs no dump.`,
	}
	command.RunE = a.withCoordinator(func(ctx context.Context, session *node.Session, games []string) error {
		if err := f.check(a); err != nil {
			return err
		}
		started, what := time.Now(), wire.Rebuild{Games: games, Targets: a.targets()}
		if !command.Flags().Changed("profile") {
			what.Profiles = nil
		}
		if err := a.checkFixes(ctx, session, games...); err != nil {
			return err
		}
		jobs, err := session.Rebuild(ctx, what)
		if err != nil {
			return err
		}
		a.noteLifted(jobs...)
		return a.finishBuild(ctx, session, &f, build{jobs: jobs, started: started})
	})
	addProfileFlag(command.Flags(), "`PROFILE` to build; may be repeated (default: those that each game has)")
	f.add(command.Flags())
	return command
}
