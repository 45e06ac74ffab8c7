// Package play starts an emulator with a warm driver: it pulls the game's caches, builds their
// pipelines, and runs the emulator with the capture layer on.
//
// Nothing here may keep a game from starting. So each step runs as a task that is left behind
// once it shows no sign of life, and each failure is a note to the player and not an error.
package play

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"shadercache/warm"
)

// Options say what to play, and how.
type Options struct {
	Game     string
	Emulator []string // the program and its arguments
	DataDir  string   // where games have their folders
	ToolsDir string   // where the layer is, and shadercheck unless it is on the path

	Site Site
	// CaptureDir is a folder of the player's own, from which nothing is ever deleted.
	CaptureDir string
	Device     string // as in warm.Options
	Now        bool   // start at once, and pull and warm meanwhile

	Reporter Reporter
}

// A Result says how the emulator ended, and what it did.
type Result struct {
	Ending    *os.ProcessState `json:"-"`
	Game      string           `json:"game"`      // as the site spells it
	Pipelines int              `json:"pipelines"` // that it used
	Known     int              `json:"known"`     // those of them in the variants chosen for warming
	Captures  []string         `json:"captures"`  // an archive for each Vulkan device that it made
}

// A StartError means that the emulator itself cannot be run.
type StartError struct{ error }

func (e StartError) Unwrap() error { return e.error }

// partingPatience is how long a cancelled task may take to put its files in order.
const partingPatience = 2 * time.Second

type session struct {
	*Options
	voice
	dir    string // the game's folder; empty if it cannot be made
	memory *memory
	// driverEnv places the driver's cache, for warming and the emulator alike.
	driverEnv []string
	// compiled is settled before the emulator starts, since only then can its driver be given one.
	compiled atomic.Pointer[warm.Compiled]

	warmingFailed atomic.Bool // so it is not tried again in this run
}

// Run gives the emulator this process's standard streams and signals, and returns when it has
// ended. It fails only if the emulator cannot start, or if the context ends before that.
func Run(ctx context.Context, options Options) (*Result, error) {
	surviveClosedStreams()
	emulator := exec.Command(options.Emulator[0], options.Emulator[1:]...)
	if emulator.Err != nil && !errors.Is(emulator.Err, exec.ErrDot) {
		return nil, StartError{emulator.Err}
	}
	emulator.Err = nil // the player named it, so it may be in the current folder
	if _, err := exec.LookPath(emulator.Path); err != nil && !errors.Is(err, exec.ErrDot) {
		return nil, StartError{err}
	}

	s := newSession(ctx, &options)
	work, stopWork := context.WithCancel(ctx)
	defer stopWork()
	pulling := s.startPull(work)
	s.takeCompiled(work)
	if !s.Now && s.dir != "" {
		seemsWarm := s.seemsWarm(work) // while the site is being asked
		news := s.awaitNews(work, pulling)
		if news {
			s.takeCompiled(work)
		}
		if news || !seemsWarm {
			s.warmFirst(work)
		}
	}
	recording := s.newRecording()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}

	emulator.Env = slices.Concat(os.Environ(), s.envWith(s.compiled.Load()), recording.env)
	s.hush()
	running, err := startEmulator(emulator)
	if err != nil {
		s.resume()
		return nil, StartError{err}
	}
	warming := startTask(func(func()) {
		late := pulling.isUnderWay()
		s.warmMeanwhile(work)
		if late && pulling.bringsNews() {
			s.warmMeanwhile(work)
		}
	}, &s.voice)
	result := &Result{Ending: running.wait()}

	s.finishPull(ctx, pulling)
	stopWork()
	warming.await(ctx, partingPatience, partingPatience)
	s.resume()
	result.Game = s.publishedName()
	s.review(recording, result)
	return result, nil
}

func newSession(ctx context.Context, options *Options) *session {
	s := &session{Options: options, voice: voice{reporter: options.Reporter}}
	dir, err := s.makeGameFolder(ctx)
	if err != nil {
		s.note("Playing without a cache: %v.", err)
		return s
	}
	s.dir, s.memory = dir, loadMemory(filepath.Join(dir, memoryFile), &s.voice)
	s.driverEnv, err = driverCacheEnv(filepath.Join(dir, "driver"))
	if err != nil {
		s.note("The driver keeps its usual cache: %v.", err)
	}
	return s
}

func (s *session) capturedCache() string { return filepath.Join(s.dir, "captured.cache") }
func (s *session) recordsCache() string  { return filepath.Join(s.dir, "records.cache") }
