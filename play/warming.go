package play

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize/english"

	"shadercache/warm"
)

// warmPatience is how long the emulator waits for warming that finishes no pipeline.
const warmPatience = 20 * time.Second

// A target is a cache file, and the variant to build if it has captures.
type target struct{ path, variant string }

func (s *session) targets() (targets []target, err error) {
	c, err := openCaptured(s.capturedCache())
	if err == nil {
		defer c.Close()
		for _, variant := range c.variantsToWarm(s.memory.recall(), s.Emulator) {
			targets = append(targets, target{s.capturedCache(), variant.String()})
		}
	}
	if _, err := os.Stat(s.recordsCache()); err == nil {
		targets = append(targets, target{path: s.recordsCache()})
	}
	if errors.Is(err, fs.ErrNotExist) {
		return targets, nil
	}
	return targets, err
}

func (s *session) warmOptions() (warm.Options, error) {
	program, err := warm.FindProgram(s.ToolsDir)
	options := warm.DefaultOptions()
	options.Program, options.Device = program, s.Device
	options.Compiled = s.compiled.Load()
	options.Env = s.envWith(options.Compiled)
	return options, err
}

// seemsWarm asks the ledger about the device of last time. It loads no driver, since that alone
// can take longer than the emulator should wait.
func (s *session) seemsWarm(ctx context.Context) bool {
	var isWarm atomic.Bool
	startTask(func(func()) {
		targets, unreadable := s.targets()
		options, missing := s.warmOptions()
		last := s.memory.recall()
		isCold := func(t target) bool { return !warm.IsWarm(last.Device, options, t.path, t.variant) }
		isWarm.Store(unreadable == nil && missing == nil && last.Drivers == driversStamp(s.Device) && !slices.ContainsFunc(targets, isCold))
	}, &s.voice).await(ctx, warmPatience, warmPatience)
	return isWarm.Load()
}

// warmFirst holds the emulator back while warming makes progress.
func (s *session) warmFirst(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	warming := startTask(func(alive func()) {
		targets, err := s.targets()
		if err != nil {
			s.note("%s cannot be used until a pull repairs it: %v.", s.capturedCache(), err)
		}
		if len(targets) == 0 {
			return
		}
		options, err := s.warmOptions()
		if err == nil {
			err = s.warm(ctx, options, targets, alive)
		}
		if err != nil && ctx.Err() == nil {
			s.warmingFailed.Store(true)
			s.note("Playing without warming: %v.", err)
		}
	}, &s.voice)
	if !warming.await(ctx, warmPatience, warmPatience) && ctx.Err() == nil {
		s.note("Warming has stalled, so it goes on while you play.")
	}
}

// warmMeanwhile builds what is left, at low priority. Usually that is nothing, but this is also
// how a new driver is noticed where driversStamp does not show it.
func (s *session) warmMeanwhile(ctx context.Context) {
	if s.dir == "" || s.warmingFailed.Load() {
		return
	}
	targets, _ := s.targets() // a cache that cannot be opened is being pulled again
	if len(targets) == 0 {
		return
	}
	options, err := s.warmOptions()
	if err == nil {
		options.LowPriority, options.Jobs = true, max(options.Jobs/2, 1)
		err = s.warm(ctx, options, targets, func() {})
	}
	if err != nil && ctx.Err() == nil {
		s.warmingFailed.Store(true)
		s.note("Warming failed: %v.", err)
	}
}

// newPool also remembers the device.
func (s *session) newPool(ctx context.Context, options warm.Options) (*warm.Pool, error) {
	pool, err := warm.NewPool(ctx, options)
	if err == nil {
		s.memory.update(func(f *facts) { f.Device, f.Abilities, f.Drivers = pool.Device, pool.Abilities, driversStamp(s.Device) })
	}
	return pool, err
}

func (s *session) warm(ctx context.Context, options warm.Options, targets []target, alive func()) error {
	pool, err := s.newPool(ctx, options)
	if err != nil {
		return err
	}
	for _, t := range targets {
		total := 0 // until something turns out to be new
		result, failure := pool.WarmFile(ctx, t.path, warm.FileOptions{
			Variant: t.variant,
			Start: func(_ string, pipelines int) {
				total = pipelines
				if !options.LowPriority {
					s.note("Warming %s on %s. With --now, the game starts at once.", english.Plural(total, "pipeline", ""), pool.Device.Name)
				}
			},
			Progress: func(done int) {
				alive()
				s.progress("Warming", done, total)
			},
		})
		if result != nil {
			s.describeCompiled(result)
		}
		switch {
		case total > 0 && failure != nil && ctx.Err() != nil:
			s.note("Warming stopped with %d built, and goes on next time.", result.Built)
		case total > 0:
			s.describeWarming(result)
		}
		err = errors.Join(err, failure)
	}
	return err
}

func (s *session) describeWarming(r *warm.Result) {
	s.note("Warming: %d built, %d already built, %d skipped, %d failed.", r.Built, r.AlreadyBuilt, r.Skipped, r.Failed)
	for _, lack := range slices.Sorted(maps.Keys(r.Lacks)) {
		s.note("  %d for want of %s", r.Lacks[lack], lack)
	}
	if len(r.Failures) > 0 {
		s.note("  The first to fail was %s: %s", r.Failures[0].Name, r.Failures[0].Reason)
	}
	for _, note := range r.Notes {
		s.note("%s", note)
	}
}
