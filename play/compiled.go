package play

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"shadercache/distribution"
	"shadercache/storage/compiledcache"
	"shadercache/translator/contract"
	"shadercache/warm"
)

func (s *session) compiledCache(device warm.Device) string {
	return filepath.Join(s.dir, device.Profile()+".cache")
}

// databaseDir is beside the game's folder, whose name may have a comma, which ends a path for Mesa.
func (s *session) databaseDir() string {
	return filepath.Join(filepath.Dir(s.dir), ".compiled", contract.Sum([]byte(filepath.Base(s.dir))).String()[:16])
}

// envWith returns the settings of the driver's caches. The compiled one may be nil.
func (s *session) envWith(compiled *warm.Compiled) []string {
	if compiled == nil {
		return s.driverEnv
	}
	return slices.Concat(s.driverEnv, compiled.Env)
}

// identify brings the remembered device up to date. Loading a driver shows no sign of life by itself.
func (s *session) identify(ctx context.Context, alive func()) {
	ctx, cancel := context.WithTimeout(ctx, warmPatience)
	defer cancel()
	go func() {
		for ticks := time.Tick(sitePatience / 10); ctx.Err() == nil; <-ticks {
			alive()
		}
	}()
	options, err := s.warmOptions()
	if err == nil {
		_, err = s.newPool(ctx, options)
	}
	if err != nil { // warming will say why
		s.memory.update(func(f *facts) { f.Device = warm.Device{} })
	}
}

// takeCompiled settles on the compiled cache that the remembered device has now, if any.
func (s *session) takeCompiled(ctx context.Context) {
	if s.dir == "" {
		return
	}
	var compiled *warm.Compiled
	opening := startTask(func(func()) {
		last := s.memory.recall()
		if _, err := os.Stat(s.compiledCache(last.Device)); err == nil && last.Drivers != driversStamp(s.Device) {
			s.identify(ctx, func() {})
		}
		device := s.memory.recall().Device
		var err error
		compiled, err = warm.OpenCompiled(s.compiledCache(device), device, s.databaseDir())
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			s.note("Playing without the host's compiled code: %v.", err)
		}
	}, &s.voice)
	if opening.await(ctx, warmPatience, warmPatience) {
		s.compiled.Store(compiled)
	}
}

// dropCompiled deletes the compiled caches of former drivers, and one that the site has withdrawn.
// The one to keep may be nil. What cannot be deleted now is tried again by the next run.
func (s *session) dropCompiled(keep *distribution.Cache) {
	if s.memory.recall().Device == (warm.Device{}) { // the driver may answer next time
		return
	}
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		profile, _, _ := strings.Cut(file.Name(), ".")
		if compiledcache.IsProfile(profile) && (keep == nil || profile != keep.Profile) {
			_ = os.RemoveAll(filepath.Join(s.dir, file.Name()))
		}
	}
	if keep == nil && s.compiled.Load() == nil { // or this run's driver is about to read it
		_ = os.RemoveAll(s.databaseDir())
	}
}

func (s *session) describeCompiled(r *warm.Result) {
	if r.Compiled > 0 {
		s.note("The host has compiled %s for %s.", english.Plural(r.Compiled, "pipeline", ""), r.Device)
	}
	if r.LeftOut > 0 {
		s.note("Left out %s on which this driver failed for the host.", english.Plural(r.LeftOut, "pipeline", ""))
	}
}
