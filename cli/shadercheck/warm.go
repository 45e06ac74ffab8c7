package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"shadercache/client"
	"shadercache/internal/check"
)

type warmFlags struct {
	memory string
	force  bool
	bytes  uint64
}

func newWarmCommand(s *settings, f *warmFlags) *cobra.Command {
	command := &cobra.Command{
		Use:   "warm CACHE",
		Short: "Build a cache's pipelines, to fill the driver's own disk cache",
		Long: `Builds the pipelines of a cache file on this machine's Vulkan device, those used first and
most widely first. It skips what the device lacks, and what it has built for this driver
before. Run it as the user who plays, and in the emulator's environment.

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
	flags.BoolVar(&f.force, "force", false, "build every pipeline again, as after the driver's cache was emptied")
	flags.BoolVar(&s.json, "json", false, "print the result as JSON")
	addDeviceFlags(flags, s)
	return command
}

// A warmResult counts pipelines: Pipelines = Built + AlreadyBuilt + Skipped + Failed.
type warmResult struct {
	Device       string         `json:"device"`
	Pipelines    int            `json:"pipelines"`
	Built        int            `json:"built"`
	AlreadyBuilt int            `json:"already_built"`
	Skipped      int            `json:"skipped"`
	Failed       int            `json:"failed"`
	Lacks        map[string]int `json:"lacks,omitempty"` // skips by what the device lacks
	Failures     []check.Result `json:"failures,omitempty"`
	Seconds      float64        `json:"seconds"`
}

func (r *warmResult) done() int { return r.Built + r.AlreadyBuilt + r.Skipped + r.Failed }

func (s *settings) warm(ctx context.Context, f *warmFlags, path string, stdout, stderr io.Writer) error {
	started := time.Now()
	cache, err := client.Open(path, client.AnyDevice)
	if err != nil {
		return err
	}
	defer cache.Close()
	device, err := probe(ctx, s)
	if err != nil {
		return err
	}
	ledger, err := openLedger(device.Driver, f.force)
	if err != nil {
		return fmt.Errorf("the list of what is built: %w", err)
	}
	w := &warmer{
		settings: s, memory: f.bytes, cache: cache, ledger: ledger, progress: newProgress(stderr, cache.PipelineCount()),
		result: warmResult{Device: device.Name, Pipelines: cache.PipelineCount(), Lacks: map[string]int{}},
	}
	fmt.Fprintf(stderr, "Warming %s of %s on %s\n", english.Plural(w.result.Pipelines, "pipeline", ""), oneLine(cache.Info().Game), device.Name)
	err = w.run(ctx)
	w.progress.clear()
	if err = cmp.Or(err, ledger.close()); err != nil {
		return err
	}
	w.result.Seconds = time.Since(started).Round(time.Millisecond).Seconds()
	if s.json {
		err = json.NewEncoder(stdout).Encode(w.result)
	} else {
		w.result.describe(stdout)
	}
	if err == nil && w.result.Failed > 0 {
		return errReported
	}
	return err
}

func (r *warmResult) describe(out io.Writer) {
	for _, failure := range r.Failures {
		fmt.Fprintf(out, "FAIL %s: %s\n", failure.Name, oneLine(failure.Reason))
	}
	fmt.Fprintf(out, "%d built, %d already built, %d skipped, %d failed; %.1f s\n", r.Built, r.AlreadyBuilt, r.Skipped, r.Failed, r.Seconds)
	for _, feature := range slices.Sorted(maps.Keys(r.Lacks)) {
		fmt.Fprintf(out, "  %d for want of %s\n", r.Lacks[feature], feature)
	}
	if r.Pipelines == 0 {
		fmt.Fprintln(out, "The cache has no pipelines. They come from play logs, which are submitted like dumps.")
	}
}
