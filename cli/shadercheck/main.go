// Command shadercheck runs translated shaders on a Vulkan device and compares the results, or
// builds a cache's pipelines there ahead of play.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"shadercache/cli/config"
	"shadercache/coordinator/wire"
	"shadercache/internal/check"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
	"shadercache/warm"
	"shadercache/warm/builder"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// errReported ends a run whose failures have been printed.
var errReported = errors.New("some failed")

// settings are the flags. A worker process gets them with each task.
type settings struct {
	Corpus, Device, Out  string
	Translation          check.Options
	Fixes                wire.Fixes // those for the game
	Validate, Statistics bool
	General              bool
	Timeout              time.Duration

	compile, config, game, profile    string
	jobs                              int
	dynamicOffsets, json, listDevices bool
}

func main() {
	if os.Getenv(workerVariable) != "" {
		serve(os.Stdin, os.Stdout)
	}
	if os.Getenv(warm.ChildVariable) != "" {
		warm.Serve(os.Stdin, os.Stdout, builder.New)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var s settings
	started := false
	command := newCommand(&s)
	command.RunE = func(_ *cobra.Command, cases []string) error {
		started = true
		return s.execute(ctx, cases, stdout, stderr)
	}
	var f warmFlags
	warming := newWarmCommand(&s, &f)
	warming.RunE = func(_ *cobra.Command, args []string) error {
		started = true
		return s.warm(ctx, &f, args[0], stdout, stderr)
	}
	command.AddCommand(warming)
	command.SetArgs(args)
	command.SetOut(stdout)
	command.SetErr(stderr)
	switch err := command.Execute(); {
	case err == nil:
		return 0
	case !started:
		fmt.Fprintf(stderr, "shadercheck: %v\nRun 'shadercheck --help' for usage.\n", err)
		return exitUsage
	case !errors.Is(err, errReported):
		fmt.Fprintf(stderr, "shadercheck: %v\n", err)
	}
	return exitFailed
}

func newCommand(s *settings) *cobra.Command {
	command := &cobra.Command{
		Use:   "shadercheck CASE... | --compile DIR",
		Short: "Run translated shaders on a Vulkan device and compare the results",
		Long: `Translates the shader of each case, binds it from its reflection alone, runs it on a
Vulkan device and compares the results. A CASE is a folder with a case.json, or a folder
of such folders. With --compile, builds a pipeline from each module of an exported folder.

Exit codes: 0 nothing failed (some may be skipped for a feature that the device lacks);
1 something failed; 2 usage.`,
		Example: `  shadercheck cases/dxbc --corpus corpus --validate
  shadercheck my-case --out report
  shadercheck --compile exported --device radv`,
		Version:       buildVersion(),
		Args:          s.checkUsage,
		SilenceErrors: true,
		SilenceUsage:  true,

		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	flags := command.Flags()
	flags.StringVar(&s.Corpus, "corpus", "", "the `DIR` that holds the cases' shaders (default: \"corpus\" beside their \"cases\" folder)")
	flags.StringVar(&s.profile, "profile", contract.DefaultProfile, "translate for profile `P`: "+profileNames()+", or one of the config file's")
	flags.StringVar(&s.config, "config", "", "shadercache's config `FILE`, for its profiles and fixes")
	flags.StringVar(&s.game, "game", "", "also apply the config's fixes for the game `NAME`")
	flags.BoolVar(&s.dynamicOffsets, "dynamic-offsets", false, "translate with dynamic offsets, and place storage buffers at unaligned offsets")
	flags.BoolVar(&s.Translation.Unoptimized, "unoptimized", false, "translate without folding and value numbering")
	flags.BoolVar(&s.General, "general", false, "leave the specialisation constants of a console's modules at their defaults")
	flags.StringVar(&s.Out, "out", "", "write each case to `DIR`, expecting what it got, with its shaders and modules")
	flags.StringVar(&s.compile, "compile", "", "build a pipeline from each module in `DIR`, in place of running cases")
	flags.BoolVar(&s.Statistics, "statistics", false, "with --compile and --json, add the driver's figures on each module's machine code")
	flags.BoolVar(&s.listDevices, "list-devices", false, "list the Vulkan devices")
	flags.BoolVar(&s.json, "json", false, "print a JSON object for each case or module")
	addDeviceFlags(flags, s)
	return command
}

func addDeviceFlags(flags *pflag.FlagSet, s *settings) {
	flags.StringVar(&s.Device, "device", "", "the device's number, or part of its `NAME` (default: a discrete GPU, or else any)")
	flags.BoolVar(&s.Validate, "validate", false, "fail on any error from the Vulkan validation layer")
	flags.IntVarP(&s.jobs, "jobs", "j", min(runtime.GOMAXPROCS(0), 8), "use `N` processes")
	flags.DurationVar(&s.Timeout, "timeout", check.DefaultLimit, "fail a case, module or pipeline that takes longer")
}

// version may be set by the linker.
var version string

func buildVersion() string {
	name := version
	if info, ok := debug.ReadBuildInfo(); ok {
		name = cmp.Or(name, info.Main.Version)
	}
	return fmt.Sprintf("%s (contract %d)", name, contract.Version)
}

func profileNames() string {
	var names []string
	for _, p := range contract.BuiltinProfiles() {
		names = append(names, p.Name)
	}
	return strings.Join(names, ", ")
}

func (s *settings) checkUsage(command *cobra.Command, cases []string) error {
	if s.compile != "" {
		for _, name := range []string{"corpus", "profile", "game", "dynamic-offsets", "unoptimized", "out"} {
			if command.Flags().Changed(name) {
				return fmt.Errorf("--%s is for cases: --compile takes modules as they are", name)
			}
		}
	}
	switch {
	case !s.listDevices && (len(cases) > 0) == (s.compile != ""):
		return errors.New("give either cases or --compile DIR")
	case s.Statistics && (s.compile == "" || !s.json):
		return errors.New("--statistics needs --compile and --json")
	case s.jobs < 1 || s.Timeout <= 0:
		return errors.New("--jobs and --timeout must be above zero")
	case s.listDevices || s.compile != "":
		return nil
	}
	return s.readConfig()
}

// readConfig finds the profile and the fixes, so that a case is translated as a build would.
func (s *settings) readConfig() error {
	file, err := config.Load(s.config, nil)
	if err != nil {
		return err
	}
	s.Fixes = file.Fixes.For(s.game)
	if s.game != "" && len(s.Fixes) == len(file.Fixes.For("")) {
		return fmt.Errorf("no fix in the config names the game %q", s.game)
	}
	profile, err := file.FindProfile(s.profile)
	if err != nil {
		return err
	}
	profile.DynamicOffsets = profile.DynamicOffsets || s.dynamicOffsets
	s.Translation.Profile = profile
	return nil
}

func (s *settings) execute(ctx context.Context, cases []string, stdout, stderr io.Writer) error {
	if s.listDevices {
		names, err := vulkan.Devices()
		for i, name := range names {
			fmt.Fprintf(stdout, "%d  %s\n", i, name)
		}
		return err
	}
	tasks, err := s.tasks(cases)
	if err != nil {
		return err
	}
	device, err := probe(ctx, s)
	if err != nil {
		return err
	}
	fmt.Fprintf(stderr, "Checking %d on %s\n", len(tasks), device.Name)

	report := newReport(stdout, s.json)
	if err := runTasks(ctx, tasks, s.jobs, report.add); err != nil {
		return err
	}
	if s.json {
		stdout = stderr
	}
	report.summarise(stdout)
	if report.counts[check.Fail] > 0 {
		return errReported
	}
	return nil
}
