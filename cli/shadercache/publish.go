package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"shadercache/cli/node"
	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/distribution/publish"
	"shadercache/translator/contract"
)

// chosenProfiles are those of the command line alone: a config file's say what to build.
func (a *app) chosenProfiles(command *cobra.Command) []string {
	if !command.Flags().Changed("profile") {
		return nil
	}
	names := a.settings.ProfileNames()
	for i, name := range names {
		names[i] = strings.ToLower(name)
	}
	return names
}

func (a *app) publishCommand() *cobra.Command {
	var site siteFlags
	var rollback int
	var all, partial bool
	command := &cobra.Command{
		Use:   "publish GAME... --to FOLDER|s3://BUCKET[/PREFIX] --key KEY",
		Short: "Write games as signed files that any static server can serve",
		Long: `Publish makes a new revision of each game that has changed, with all its profiles and compiled
caches, and uploads only what is new. Players get it with pull. Nothing that it writes holds
guest shaders or a submitter's paths. Publishing again repairs files that were lost or damaged.
It also renews the site's signed list of games, and its page.

A game with shaders that are unbuilt or have failed is left as it was, unless --partial is given.
A published profile for which the library no longer has any module is emptied.`,
	}
	command.RunE = func(command *cobra.Command, games []string) error {
		back := command.Flags().Changed("rollback")
		switch {
		case all == (len(games) > 0):
			return usageError("name the games to publish, or give --all")
		case back && (len(games) != 1 || command.Flags().Changed("profile")):
			return usageError("--rollback takes one game, with all its profiles")
		case site.Keep < 1:
			return usageError("--keep is 1 or more")
		}
		if err := site.open(command.Context(), a); err != nil {
			return err
		}
		site.SkipWithdrawn = all
		return a.withCoordinator(func(ctx context.Context, session *node.Session, games []string) error {
			if back {
				return site.renewAfter(ctx, a.eachGame(ctx, games, func(game string) error { return a.rollBack(ctx, session, &site, game, rollback) }))
			}
			return site.renewAfter(ctx, a.publishGames(ctx, session, &site, games, a.chosenProfiles(command), partial))
		})(command, games)
	}
	site.add(command)
	flags := command.Flags()
	flags.BoolVar(&all, "all", false, "publish every game of the library that was not withdrawn")
	flags.BoolVar(&partial, "partial", false, "take what is built now, even if shaders are unbuilt or have failed")
	flags.IntVar(&rollback, "rollback", 0, "publish what `REVISION` held again, as a newer one")
	flags.IntVar(&site.Keep, "keep", publish.DefaultKeep, "keep `N` revisions to roll back to")
	addProfileFlag(flags, "`PROFILE` to publish (default: all of the game's)")
	return command
}

// rollBack holds an old revision to today's blocks.
func (a *app) rollBack(ctx context.Context, session *node.Session, site *siteFlags, game string, revision int) error {
	fixes, err := a.knownFixes(ctx, session, game)
	if err != nil {
		return err
	}
	treatments := fixes.Treatments()
	return site.report(site.Rollback(ctx, game, revision, func(id contract.ID) bool { return treatments.Of(id).Blocked != "" }))
}

// publishGames publishes some profiles of some games. Naming none of either means all.
func (a *app) publishGames(ctx context.Context, session *node.Session, site *siteFlags, games, profiles []string, partial bool) error {
	all := len(games) == 0
	if all {
		library, err := session.Games(ctx)
		if err != nil {
			return err
		}
		for _, game := range library {
			games = append(games, game.Name)
		}
	}
	if len(games) == 0 {
		return errors.New("the library has no games")
	}
	if err := site.CheckKey(ctx, games); err != nil {
		return err
	}
	if all {
		site.warnOfLeftBehind(games)
	}
	// Fixes come first, since they change which profiles have modules.
	unfixed := map[string]error{}
	for _, game := range games {
		unfixed[game] = a.applyFixes(ctx, session, game)
	}
	library, err := session.Games(ctx)
	if err != nil {
		return err
	}
	empty := 0
	err = a.eachGame(ctx, games, func(game string) error {
		if err := unfixed[game]; err != nil {
			return err
		}
		what := remote.Export{Game: norm.NFC.String(game), Partial: partial, Whole: !partial}
		var files []*os.File
		for _, what.Profile = range profilesToExport(library, what.Game, profiles) {
			file, header, err := exportScratch(ctx, session, what, "")
			if wire.HasCode(err, wire.NoModule) && !partial {
				continue // as for a game whose play logs name only pipelines
			}
			if err != nil {
				return err
			}
			defer file.Close()
			if lacking := header.Counts.Unbuilt + header.Counts.Failed; lacking > 0 {
				a.progress.note("warning: %s for %s lacks %s, unbuilt or failed", printable(game), header.Profile.Name, count(lacking, "shader"))
			}
			files = append(files, file)
		}
		result, err := site.Publish(ctx, game, profiles, files...)
		isEmpty := all && len(files) == 0 && errors.Is(err, publish.ErrNothing)
		if isEmpty {
			empty++
		}
		if isEmpty || errors.Is(err, publish.ErrWithdrawn) {
			a.progress.note("%s is left out: %v", printable(game), err)
			return nil
		}
		if errors.Is(err, publish.ErrNothing) {
			return fmt.Errorf("%w; `%s` shows what the game has", err, a.suggest("report", game))
		}
		return site.report(result, err)
	})
	if empty == len(games) { // as with a misspelt profile
		return errors.New("no game has a module to publish; `shadercache games` shows their profiles")
	}
	return err
}

// profilesToExport returns those of a game's profiles that are chosen, and may have a module. For a
// game with no shaders, as after a loss, it returns the unnamed profile, so that the export says why.
func profilesToExport(library []wire.Game, name string, chosen []string) (profiles []string) {
	i := slices.IndexFunc(library, func(game wire.Game) bool { return game.Name == name })
	if i < 0 || library[i].Shaders == 0 {
		return []string{""}
	}
	for _, p := range library[i].Profiles {
		allRefused := p.Built+p.Unbuilt+p.Failed+p.Pipelines == 0
		if !allRefused && (len(chosen) == 0 || slices.Contains(chosen, p.Profile)) {
			profiles = append(profiles, p.Profile)
		}
	}
	for _, c := range library[i].Compiled {
		if len(chosen) == 0 || slices.Contains(chosen, c.Profile) {
			profiles = append(profiles, c.Profile)
		}
	}
	return profiles
}

func (a *app) unpublishCommand() *cobra.Command {
	var site siteFlags
	command := &cobra.Command{
		Use:   "unpublish GAME... --to FOLDER|s3://BUCKET[/PREFIX] --key KEY",
		Short: "Withdraw published games",
		Long: `Unpublish signs a revision without the game's caches, and deletes their files and all
earlier revisions at once. Players keep what they have pulled. The library is not changed, but
the game or profile returns only with a publish that names it.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, games []string) error {
			ctx := command.Context()
			if err := site.open(ctx, a); err != nil {
				return err
			}
			return site.renewAfter(ctx, a.eachGame(ctx, games, func(game string) error {
				return site.report(site.Unpublish(ctx, game, a.chosenProfiles(command)...))
			}))
		},
	}
	site.add(command)
	addProfileFlag(command.Flags(), "`PROFILE` to withdraw (default: all)")
	return command
}

func (a *app) showRevision(r publish.Result) error {
	return show(a, r, func(w io.Writer) {
		switch profiles := strings.Join(r.Profiles, ", "); {
		case profiles == "":
			fmt.Fprintf(w, "%s is withdrawn, as of revision %d\n", r.Game, r.Revision)
		case r.Changed || r.Objects > 0:
			fmt.Fprintf(w, "Published revision %d of %s for %s: uploaded %s in %s\n", r.Revision, r.Game, profiles, size(r.Bytes), count(r.Objects, "object"))
		default:
			fmt.Fprintf(w, "%s has not changed since revision %d\n", r.Game, r.Revision)
		}
		for _, profile := range r.Withdrawn {
			fmt.Fprintf(w, "  %s is withdrawn: the library no longer has it\n", profile)
		}
		for _, profile := range r.Withheld {
			fmt.Fprintf(w, "  %s stays withdrawn, until --profile names it\n", profile)
		}
		for _, profile := range r.Emptied {
			fmt.Fprintf(w, "  %s is now empty: the library has no module for it\n", profile)
		}
	})
}

// eachGame goes on past a game that fails, so that one does not hold up a whole list.
func (a *app) eachGame(ctx context.Context, games []string, do func(game string) error) error {
	failed := 0
	for _, game := range games {
		if err := do(game); ctx.Err() != nil && err != nil {
			return ctx.Err()
		} else if err != nil && len(games) == 1 {
			return fmt.Errorf("%s: %w", printable(game), err)
		} else if err != nil {
			a.progress.note("%s", printable(game+": "+err.Error()))
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %s failed", failed, count(len(games), "game"))
	}
	return nil
}
