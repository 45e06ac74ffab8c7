package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"shadercache/warm"
)

const leastMemory = 64 << 20

type warmFlags struct {
	memory, variant string
	force           bool
	bytes           uint64
}

func newWarmCommand(s *settings, f *warmFlags) *cobra.Command {
	command := &cobra.Command{
		Use:   "warm FILE",
		Short: "Build the pipelines of a cache or a capture, to fill the driver's own disk cache",
		Long: `Builds the pipelines of a cache file or a Fossilize archive (.foz) on this machine's Vulkan
device, the likeliest first. It skips what the device cannot take, and what it has built
with this driver before. Run it as the user who plays, and in the emulator's environment.

Exit codes: 0 nothing failed; 1 something failed; 2 usage.`,
		Args: func(command *cobra.Command, args []string) (err error) {
			if f.bytes, err = humanize.ParseBytes(f.memory); err != nil || f.bytes < leastMemory {
				return fmt.Errorf("--memory is a size such as 2GiB, of at least %s", humanize.IBytes(leastMemory))
			}
			if s.jobs < 1 || s.Timeout <= 0 {
				return errors.New("--jobs and --timeout must be above zero")
			}
			return cobra.ExactArgs(1)(command, args)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.memory, "memory", "4GiB", "the `SIZE` of the memory that all processes may use together")
	flags.BoolVar(&f.force, "force", false, "build every pipeline again")
	flags.StringVar(&f.variant, "variant", "", "build only the captures of the program and device whose `ID` starts with these digits")
	flags.BoolVar(&s.json, "json", false, "print the result as JSON")
	addDeviceFlags(flags, s)
	return command
}

func (s *settings) warm(ctx context.Context, f *warmFlags, path string, stdout, stderr io.Writer) error {
	started := time.Now()
	if _, err := os.Stat(path); err != nil {
		return err
	}
	pool, err := warm.NewPool(ctx, warm.Options{Device: s.Device, Validate: s.Validate, Jobs: s.jobs, Memory: f.bytes, Timeout: s.Timeout})
	if err != nil {
		return err
	}
	bar := new(progress)
	result, err := pool.WarmFile(ctx, path, warm.FileOptions{
		Variant: f.variant, Force: f.force, Retry: true,
		Start: func(title string, pipelines int) {
			fmt.Fprintf(stderr, "Warming %s of %s on %s\n", english.Plural(pipelines, "pipeline", ""), oneLine(title), pool.Device.Name)
			bar = newProgress(stderr, pipelines)
		},
		Progress: func(done int) { bar.update(done) },
	})
	bar.clear()
	if ctx.Err() != nil {
		return errors.New("interrupted; the same command builds the rest")
	}
	if err != nil {
		return err
	}
	result.Seconds = time.Since(started).Round(time.Millisecond).Seconds()
	if s.json {
		err = json.NewEncoder(stdout).Encode(result)
	} else {
		describeWarming(stdout, result)
	}
	if err == nil && result.Failed > 0 {
		return errReported
	}
	return err
}

func describeWarming(out io.Writer, r *warm.Result) {
	for _, note := range r.Notes {
		fmt.Fprintln(out, oneLine(note))
	}
	for _, failure := range r.Failures {
		fmt.Fprintf(out, "FAIL %s: %s\n", failure.Name, oneLine(failure.Reason))
	}
	fmt.Fprintf(out, "%d built, %d already built, %d skipped, %d failed; %.1f s\n", r.Built, r.AlreadyBuilt, r.Skipped, r.Failed, r.Seconds)
	for _, feature := range slices.Sorted(maps.Keys(r.Lacks)) {
		fmt.Fprintf(out, "  %d for want of %s\n", r.Lacks[feature], feature)
	}
	if r.Pipelines == 0 {
		fmt.Fprintln(out, "The file has no pipelines. They come from captures and play logs, which are submitted like dumps.")
	}
}
