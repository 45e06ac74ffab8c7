package warm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/process"

	"shadercache/capture"
	"shadercache/internal/child"
	"shadercache/internal/scratch"
)

const (
	// A driver's own allocations escape every portable limit, so the parent watches instead.
	memoryInterval = 20 * time.Millisecond
	// leastPatience is the time for steps that compile nothing, however short Options.Timeout is.
	leastPatience = time.Minute
)

var errMemory = errors.New("out of memory")

// A worker is the parent's end of a child, which starts when it is needed.
type worker struct {
	options *Options
	memory  uint64 // its share

	process    child.Process[request, reply]
	executable string          // the name that it runs under
	variant    capture.Object  // the last that it prepared
	used       bool            // it has built something
	cacheDir   *scratch.Folder // of its driver, if it harvests
}

// start runs a child under the name of a program's executable, since drivers choose some of their
// settings by that. Mesa has a variable for the purpose; its older versions read argv[0].
func (w *worker) start(executable string) error {
	program := w.options.Program
	if program == "" {
		var err error
		if program, err = os.Executable(); err != nil {
			return err
		}
	}
	command := exec.Command(program)
	if executable != "" && !strings.ContainsRune(executable, 0) {
		command.Args[0] = executable
		command.Env = []string{"MESA_DRICONF_EXECUTABLE_OVERRIDE=" + executable} // first, so that the user's wins
	}
	command.Env = append(command.Env, os.Environ()...)
	command.Env = append(command.Env, w.options.Env...)
	command.Env = append(command.Env, ChildVariable+"=1")
	if w.options.harvest {
		env, err := w.harvestEnv()
		if err != nil {
			return err
		}
		command.Env = append(command.Env, env...)
	}
	w.executable, w.variant, w.used = executable, nil, false
	if w.options.LowPriority {
		return w.startAtLowPriority(command)
	}
	return w.process.Start(command)
}

// ask runs a step that compiles nothing.
func (w *worker) ask(ctx context.Context, r request) (reply, error) {
	ctx, cancel := withTimeout(ctx, max(w.options.Timeout, leastPatience))
	defer cancel()
	r.Device, r.Validate = w.options.Device, w.options.Validate
	result, err := w.process.Ask(ctx, r)
	if err == nil && result.Outcome.Verdict == Untried {
		err = errors.New(result.Outcome.Reason)
	}
	return result, err
}

func withTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("no result after %v", limit))
}

// prepare leaves a child running, with a device for the variant.
func (w *worker) prepare(ctx context.Context, object capture.Object) error {
	if w.process.Running() && bytes.Equal(w.variant, object) {
		return nil
	}
	variant, err := object.Variant()
	if err != nil {
		return err
	}
	if variant.Executable != w.executable {
		w.retire()
	}
	if !w.process.Running() {
		if err := w.start(variant.Executable); err != nil {
			return err
		}
	}
	w.variant = nil
	if _, err := w.ask(ctx, request{Step: prepare, Object: object}); err != nil {
		return fmt.Errorf("making the device: %w", err)
	}
	w.variant = object
	return nil
}

// build returns an error if the child was lost to the pipeline. The child must be prepared. It is
// killed if it passes its share of memory, and replaced afterwards if it is near that.
func (w *worker) build(ctx context.Context, p *Pipeline) (Outcome, error) {
	ctx, cancel := withTimeout(ctx, w.options.Timeout)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	pid := w.process.PID()
	go func() {
		for ticks := time.Tick(memoryInterval); ctx.Err() == nil; <-ticks {
			if residentBytes(pid) > w.memory {
				stop(fmt.Errorf("%w: it needs more than %s; raise --memory", errMemory, humanize.IBytes(w.memory)))
			}
		}
	}()

	result, err := w.process.Ask(ctx, request{Step: build, Object: p.Object, Needs: &p.Needs})
	for err == nil && result.Wants != nil {
		wanted := request{Step: supply}
		if wanted.Object, err = p.Objects.Object(*result.Wants); err != nil {
			wanted.Error = err.Error()
		}
		result, err = w.process.Ask(ctx, wanted)
	}
	stop(nil)
	w.used = true
	if err == nil && residentBytes(pid) > w.memory/4*3 {
		w.retire()
	}
	return result.Outcome, err
}

// residentBytes returns 0 for a process that has ended.
func residentBytes(pid int) uint64 {
	info, _ := (&process.Process{Pid: int32(pid)}).MemoryInfo()
	return cmp.Or(info, new(process.MemoryInfoStat)).RSS
}

// retire ends the child once the driver has written its cache.
func (w *worker) retire() {
	if w.process.Running() {
		_, _ = w.ask(context.Background(), request{Step: finish}) // a crash now belongs to no pipeline
	}
	w.process.Stop()
}
