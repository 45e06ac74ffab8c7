package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"shadercache/cli/config"
	"shadercache/cli/node"
	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
)

const (
	exitFailed  = 1
	exitUsage   = 2
	exitRefused = 3
)

// version may be set by the linker.
var version string

// An app is one run of the program.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// These are set once the command line has been understood.
	settings *config.Settings
	progress *progress
	// libraryFlags are those of the command line that chose the library.
	libraryFlags []string
	// devices are those that the command's own worker offers.
	devices []config.DeviceSpec
}

func (a *app) commands() map[string][]*cobra.Command {
	return map[string][]*cobra.Command{
		"Build":      {a.submitCommand(), a.statusCommand(), a.cancelCommand(), a.gamesCommand(), a.reportCommand(), a.exportCommand(), a.translateCommand(), a.compileCommand()},
		"Distribute": {a.keygenCommand(), a.publishCommand(), a.unpublishCommand(), a.renewCommand(), a.pullCommand(), a.playCommand()},
		"Cluster":    {a.coordinatorCommand(), a.workerCommand(), a.configCommand()},
		"Upkeep":     {a.rebuildCommand(), a.verifyCommand(), a.renameCommand(), a.removeCommand(), a.pruneCommand(), a.retireCommand(), a.gcCommand(), a.reindexCommand()},
	}
}

// run returns the exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	code := exitFailed
	if coded, ok := errors.AsType[exitError](err); ok {
		code = coded.code
	} else if a.progress == nil || wire.HasCode(err, wire.Invalid) {
		code = exitUsage
	}
	if a.progress != nil {
		a.progress.clear()
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("interrupted; nothing is lost, and the same command finishes the job")
	}
	fmt.Fprintf(stderr, "shadercache: %v\n", err)
	if code == exitUsage {
		fmt.Fprintf(stderr, "See `%s --help`.\n", command.CommandPath())
	}
	return code
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "shadercache",
		Short: "Translate a game's shaders to SPIR-V ahead of time",
		Long: `shadercache translates Direct3D, PS4 and PS5 shaders to SPIR-V ahead of time.

  shadercache submit game.tar
  shadercache export game --out game.cache

Exit codes: 0 done, even with refusals; 1 failed; 2 usage; 3 refusals under --strict.`,
		Version:           fmt.Sprintf("%s (contract %d, translator %s)", buildVersion(), contract.Version, wire.BuiltinLane()),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.prepare,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	addSettingFlags(root.PersistentFlags())
	commands := a.commands()
	for _, group := range []string{"Build", "Distribute", "Cluster", "Upkeep"} {
		if len(commands[group]) > 0 {
			root.AddGroup(&cobra.Group{ID: group, Title: group + ":"})
		}
		for _, command := range commands[group] {
			command.GroupID = group
			command.Args = withUsage(command.Args)
			root.AddCommand(command)
		}
	}
	return root
}

// withUsage shows what a command takes, since cobra says only how many. The check may be nil.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	if check == nil {
		return nil
	}
	return func(command *cobra.Command, args []string) error {
		if err := check(command, args); err != nil {
			return fmt.Errorf("%w\nUsage: %s", err, command.UseLine())
		}
		return nil
	}
}

// prepare is the last step in which an error is one of usage.
func (a *app) prepare(command *cobra.Command, _ []string) error {
	file, err := command.Flags().GetString("config")
	if err = errors.Join(err, command.ValidateRequiredFlags(), command.ValidateFlagGroups()); err != nil {
		return err
	}
	if a.settings, err = config.Load(file, command.Flags()); err != nil {
		return err
	}
	for _, name := range []string{"config", "data-dir", "server", "tls-ca", "store", "s3-endpoint"} {
		if flag := command.Flag(name); flag != nil && flag.Changed {
			value, _ := config.Path(flag.Value.String()).MarshalText() // hides passwords, and cannot fail
			a.libraryFlags = append(a.libraryFlags, "--"+name, string(value))
		}
	}
	a.progress = newProgress(a.stderr)
	return nil
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// An exitError has an exit code of its own.
type exitError struct {
	error
	code int
}

func (e exitError) Unwrap() error { return e.error }

func usageError(format string, args ...any) error {
	return exitError{fmt.Errorf(format, args...), exitUsage}
}

// withCoordinator makes the body of a command that needs a coordinator, here or at --server.
func (a *app) withCoordinator(body func(context.Context, *node.Session, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if err := a.settings.CheckLibrary(command.Flags()); err != nil {
			return exitError{err, exitUsage}
		}
		a.warnOfIdleFlags(command)
		keepHeapSmall()
		// A coordinator in a command's own process speaks only when something is wrong.
		quiet := a.settings.LogLevel
		if quiet == slog.LevelInfo {
			quiet = slog.LevelWarn
		}
		options := a.nodeOptions(quiet)
		options.StartsLibrary = command.Name() == "submit"
		options.OnlyReads = slices.Contains([]string{"status", "games", "report", "export", "publish"}, command.Name())
		options.Builds = command.Flag("threads") != nil
		session, err := node.Connect(command.Context(), options, a.progress.waiting)
		if errors.Is(err, node.ErrBadServer) {
			return exitError{err, exitUsage}
		} else if err != nil {
			return err
		}
		err = body(command.Context(), session, args)
		if closeErr := session.Close(); closeErr != nil && err == nil {
			a.progress.note("warning: %v", closeErr)
		}
		return err
	}
}

// warnOfIdleFlags names the flags that mean nothing where this command runs.
func (a *app) warnOfIdleFlags(command *cobra.Command) {
	idle, where := []string{"token", "tls-ca"}, "without"
	if a.settings.Server != "" {
		idle, where = []string{"data-dir", "threads", "shader-timeout"}, "with"
		if command.Flag("to") == nil { // a site may be on S3 too
			idle = append(idle, "s3-endpoint")
		}
	}
	for _, name := range idle {
		if command.Flags().Changed(name) {
			a.progress.note("warning: --%s has no effect %s a server", name, where)
		}
	}
}

func (a *app) nodeOptions(level slog.Level) node.Options {
	options := &slog.HandlerOptions{Level: level}
	var handler slog.Handler = slog.NewTextHandler(a.progress, options)
	if a.settings.LogFormat == "json" {
		handler = slog.NewJSONHandler(a.progress, options)
	}
	return node.Options{Settings: a.settings, Version: buildVersion(), Log: slog.New(handler), ToolsDir: programFolder(), Devices: a.devices}
}
