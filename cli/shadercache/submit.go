package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"shadercache/cli/dump"
	"shadercache/cli/node"
)

type submitFlags struct {
	game    string
	library bool
	replace bool
	partial bool
	console consoleFlags
	buildFlags
}

func (a *app) submitCommand() *cobra.Command {
	var f submitFlags
	command := &cobra.Command{
		Use:   "submit DUMP...",
		Short: "Add dumps and captures to games, and build them",
		Long: `Submit finds the shaders in each dump, adds them to a game and translates those that are new.

A dump is an archive (tar, tar.gz, tar.xz, tar.zst, zip, 7z), a folder, a file, or "-" for
standard input. It may be or hold play logs, whose misses are built and whose pipelines join
the game's cache, and captures (.foz) from play or from Steam. Each dump is a game of its own name, unless --game puts them all in one.
Several loose files are a game named after their folder.

If it is interrupted, the same command finishes the job.`,
		Example: `  shadercache submit game.tar
  shadercache submit dumps --game "Some Game" --profile vulkan1.3 --profile vulkan1.1
  shadercache submit --library all-my-dumps`,
		Args: cobra.MinimumNArgs(1),
		RunE: a.withCoordinator(func(ctx context.Context, session *node.Session, paths []string) error {
			return a.submit(ctx, session, &f, paths)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&f.game, "game", "", "`NAME` of the game (default: the dump's name)")
	flags.BoolVar(&f.library, "library", false, "each folder or archive at the top of a dump is a game")
	flags.BoolVar(&f.replace, "replace", false, "take the game's earlier dumps and play logs out, as after a patch; captures replace only captures")
	flags.BoolVar(&f.partial, "partial", false, "with --replace, go on even if some files of a dump cannot be read")
	addProfileFlag(flags, "`PROFILE` to build; may be repeated (default: the game's, or vulkan1.3 for a new game)")
	f.console.add(flags)
	f.add(flags)
	command.MarkFlagsMutuallyExclusive("game", "library")
	return command
}

func (a *app) submit(ctx context.Context, session *node.Session, f *submitFlags, paths []string) error {
	started := time.Now()
	if f.partial && !f.replace {
		return usageError("--partial needs --replace")
	}
	options, err := f.console.dumpOptions(a)
	if err = cmp.Or(f.check(a), err); err != nil {
		return err
	}
	sources, err := f.sources(paths)
	if err != nil {
		return err
	}
	if err := session.Check(ctx, f.game, a.targets()); err != nil {
		return err
	}
	s := a.newSubmitter(session.NewUpload(ctx), options)
	s.replace, s.partial = f.replace, f.partial
	err = s.submitAll(ctx, sources)
	s.upload.Close()
	if err != nil {
		return err
	}
	faults := s.faults
	if len(s.jobs) > 0 || len(faults) > 0 {
		faults = append(faults, s.tally.emptyGames()...)
	}
	if len(s.jobs) == 0 && len(faults) > 0 {
		return errors.Join(faults...)
	}
	if len(s.jobs) == 0 {
		err = s.nothingFound()
		if !a.settings.JSON {
			return err
		}
	}
	if len(s.jobs) > 0 && len(a.settings.Fixes) > 0 {
		var games []string
		for _, job := range s.jobs {
			games = append(games, job.Game)
		}
		err = a.warnOfStrayFix(a.checkFixes(ctx, session, games...))
	}
	whole := build{jobs: s.jobs, skipped: s.skipped, started: started}
	if len(s.jobs) == 1 { // the summary is then that game's
		whole.skipped = s.jobs[0].Skipped
	}
	built := a.finishBuild(ctx, session, &f.buildFlags, whole)
	if err = errors.Join(append(faults, err)...); err != nil {
		return exitError{errors.Join(err, built), exitFailed}
	}
	return built
}

// A source is a dump to read, and the rule for its game.
type source struct {
	path    string
	game    string // if it is settled
	library bool
	several bool // there are other dumps, so a loose file joins the game of its folder
}

// sources reads a library's folder as separate dumps, so that a damaged one stops no other.
func (f *submitFlags) sources(paths []string) ([]source, error) {
	var sources []source
	for i, path := range paths {
		if path == dump.Stdin && slices.Contains(paths[:i], path) {
			return nil, usageError("standard input can be read only once")
		}
		info, err := os.Stat(path)
		if err != nil && path != dump.Stdin {
			return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
		if !f.library || path == dump.Stdin || !info.IsDir() {
			sources = append(sources, source{path: path, game: f.game, library: f.library, several: len(paths) > 1})
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			s := source{path: filepath.Join(path, entry.Name()), several: true}
			if info, err := os.Stat(s.path); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
				continue // a dead link, or a pipe that would never end
			} else if info.IsDir() {
				s.game = printable(strings.ToValidUTF8(entry.Name(), "\uFFFD"))
			} else {
				s.game = dump.CaptureGame(entry.Name())
			}
			sources = append(sources, s)
		}
	}
	return sources, nil
}

// defaultGame names the game of what a dump does not put in a game itself. The dump is loose
// if it is one file, and not an archive of files.
func (s *source) defaultGame(loose bool) (string, error) {
	if s.game != "" {
		return s.game, nil
	}
	path := s.path
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && s.several && loose {
		path = filepath.Dir(path)
	}
	return dump.GameName(path)
}
