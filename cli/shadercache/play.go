package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"shadercache/cli/config"
	"shadercache/cli/dump"
	"shadercache/cli/node"
	"shadercache/distribution/pull"
	"shadercache/play"
)

// As a shell has them.
const (
	exitCannotRun = 126
	exitNotFound  = 127
)

func (a *app) playCommand() *cobra.Command {
	var options play.Options
	command := &cobra.Command{
		Use:   "play GAME [--from URL] [--trust KEY] -- EMULATOR [ARGS...]",
		Short: "Pull a game's pipelines, warm the driver, and start an emulator",
		Long: `Play pulls the pipelines that other players of the game have used, has this machine's driver
compile them, and starts the emulator, which can be any Vulkan program. It captures the
pipelines that the emulator makes, and says afterwards how many of them were known.

The site and its key are remembered for the game. If anything goes wrong before the emulator
starts, play says so and starts it all the same. Signals, standard streams and the exit code
are the emulator's. Nothing is uploaded unless --server is on the command line.`,
		Example: `  shadercache play "Some Game" --from https://example.org/caches --trust host.pub -- dolphin-emu -e game.iso
  shadercache play "Some Game" --now -- dolphin-emu -e game.iso`,
		Args: func(command *cobra.Command, args []string) error {
			if command.ArgsLenAtDash() != 1 || len(args) < 2 || args[0] == "" {
				return errors.New("give one GAME, and then the emulator's command line after --")
			}
			return nil
		},
		PersistentPreRun: func(command *cobra.Command, args []string) {
			if err := a.prepare(command, args); err != nil {
				a.settings, a.progress = new(config.Settings), newProgress(a.stderr)
				a.progress.note("shadercache: %v", err)
			}
		},
		RunE: func(command *cobra.Command, args []string) error {
			options.Game, options.Emulator = args[0], args[1:]
			return a.play(command, options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Site.Location, "from", "", "`URL` or folder where the game is published (default: the last one given)")
	flags.StringVar(&options.Site.Trust, "trust", "", trustUsage)
	flags.BoolVar(&options.Site.AllowOlder, "allow-older", false, allowOlderUsage)
	flags.StringVar(&options.CaptureDir, "capture", "", "`FOLDER` for captures, all of which are kept (default: the game's, which keeps the newest)")
	flags.BoolVar(&options.Now, "now", false, "start the emulator at once, and warm at low priority while it runs")
	flags.StringVar(&options.Device, "device", "", "warm the GPU with this number, or part of this `NAME` (default: a discrete one, or else any)")
	addProfileFlag(flags, "`PROFILE` of the translated shaders to warm, if the site has any (default: the last one given, or one that fits the device)")
	return command
}

// play returns only if the emulator did not start.
func (a *app) play(command *cobra.Command, options play.Options) (err error) {
	options.Site.Profile, err = a.oneProfile(command.Flags())
	if err != nil {
		return err
	}
	options.DataDir, options.ToolsDir, options.Reporter = string(a.settings.DataDir), programFolder(), playReporter{a.progress}
	options.Site.Pins, _ = a.pins() // with no data folder, nothing is pulled
	options.Site.Open = func(location string) (*pull.Source, error) {
		source, err := a.pullSource(command, location)
		if err == nil {
			source.Token = string(a.settings.PullToken) // --token is the server's here
		}
		return source, err
	}
	result, err := play.Run(command.Context(), options)
	switch {
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist):
		return exitError{err, exitNotFound}
	case errors.As(err, new(play.StartError)):
		return exitError{err, exitCannotRun}
	case err != nil:
		return err
	}

	if command.Flags().Changed("server") && a.settings.Server != "" && len(result.Captures) > 0 {
		if err := a.sendCaptures(command.Context(), result.Game, result.Captures); err != nil {
			a.progress.note("shadercache: The capture was not sent: %v. To try again:\n  %s", err,
				a.suggest("submit", result.Captures[0], append(result.Captures[1:], "--game", result.Game)...))
		}
	}
	a.progress.clear()
	if a.settings.JSON {
		_ = json.NewEncoder(a.stderr).Encode(result) // the exit code must stay the emulator's
	}
	play.Exit(result.Ending)
	return nil
}

// programFolder follows links, so that one on the path finds what was unpacked beside the program.
func programFolder() string {
	program, _ := os.Executable() // with none, nothing is found there
	if target, err := filepath.EvalSymlinks(program); err == nil {
		program = target
	}
	return filepath.Dir(program)
}

// sendCaptures uploads the objects that the server lacks, and does not wait for its workers.
func (a *app) sendCaptures(ctx context.Context, game string, paths []string) error {
	const patience = 5 * time.Second
	session, err := node.Connect(ctx, a.nodeOptions(a.settings.LogLevel), a.progress.waiting)
	if err != nil {
		return err
	}
	defer session.Close()
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := session.Check(brief, game, a.targets()); brief.Err() != nil {
		return fmt.Errorf("the server did not answer within %v", patience)
	} else if err != nil {
		return err
	}

	var sources []source
	for _, path := range paths {
		sources = append(sources, source{path: path, game: game})
	}
	s := a.newSubmitter(session.NewUpload(ctx), dump.Options{})
	defer s.upload.Close()
	err = s.submitAll(ctx, sources)
	if err = errors.Join(append(s.faults, err)...); err != nil {
		return err
	}
	a.progress.note("shadercache: Sent the list of pipelines used, and %s that the server lacked.", size(s.upload.Sent()))
	return nil
}

// A playReporter marks our lines, since they stand among the emulator's.
type playReporter struct{ *progress }

func (r playReporter) Note(text string)                       { r.note("shadercache: %s", printable(text)) }
func (r playReporter) Progress(label string, done, total int) { r.update(label, done, total) }
func (r playReporter) EndProgress()                           { r.clear() }
