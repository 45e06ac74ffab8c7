package play

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"shadercache/capture"
	"shadercache/layer"
	"shadercache/storage/fossilize"
	"shadercache/translator/contract"
)

// The game's own folder keeps the newest captures within both limits, and always the last run's.
const (
	keptCaptures     = 20
	keptCaptureBytes = 2 << 30
)

// A recording is the capture of one run. The zero value captures nothing.
type recording struct {
	dir     string
	shared  string // the player's folder, if dir is this run's own inside it
	env     []string
	earlier map[string]bool // the archives that were there before, by name
}

func (s *session) newRecording() recording {
	dir, manifest := s.CaptureDir, filepath.Join(s.ToolsDir, layer.Manifest)
	if dir == "" && s.dir == "" {
		return recording{}
	}
	dir, err := filepath.Abs(cmp.Or(dir, filepath.Join(s.dir, "captures")))
	if err = cmp.Or(err, checkLayer(manifest)); err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	var shared string
	if err == nil && s.CaptureDir != "" { // another game may be capturing there
		shared = dir
		dir, err = os.MkdirTemp(shared, "run-")
	}
	if err != nil {
		s.note("Playing without capture: %v.", err)
		return recording{}
	}
	r := recording{dir: dir, shared: shared, env: layerEnv(manifest, dir), earlier: map[string]bool{}}
	for _, archive := range archivesIn(dir) {
		r.earlier[archive.Name()] = true
	}
	return r
}

func checkLayer(manifest string) error {
	switch _, err := os.Stat(manifest); {
	case runtime.GOOS == "darwin":
		return errors.New("there is no capture layer for macOS")
	case err != nil:
		return fmt.Errorf("the layer is not beside shadercache: %w", err)
	case strings.ContainsRune(manifest, filepath.ListSeparator):
		return fmt.Errorf("the Vulkan loader cannot read %s, which has a %q in it", manifest, filepath.ListSeparator)
	}
	return nil
}

// archivesIn returns the newest first.
func archivesIn(dir string) (archives []fs.FileInfo) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has none
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".foz" {
			archives = append(archives, info)
		}
	}
	slices.SortFunc(archives, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return archives
}

// review reads what the run captured, and holds it against the cache.
func (s *session) review(r recording, result *Result) {
	if r.dir == "" {
		return
	}
	used := map[contract.ID]bool{}
	var variants []contract.ID
	for _, archive := range archivesIn(r.dir) {
		if r.earlier[archive.Name()] {
			continue
		}
		path := r.deliver(archive.Name())
		runs := s.readRuns(path, archive.Size())
		for _, run := range runs {
			variants = append(variants, run.Variant)
			for _, id := range run.Pipelines {
				used[id] = true
			}
		}
		if len(runs) > 0 {
			result.Captures = append(result.Captures, path)
		}
	}
	if s.CaptureDir == "" {
		r.dropOld()
	}
	if len(used) == 0 {
		s.note("No pipeline was captured. The emulator must use Vulkan, and a sandbox may hide the layer from it.")
		return
	}

	result.Pipelines = len(used)
	if s.dir != "" {
		result.Known = s.learn(variants, used)
	}
	s.note("%d of %d pipelines were known. The capture is %s", result.Known, result.Pipelines, strings.Join(result.Captures, " and "))
}

// deliver moves an archive to the player's folder, if it can, and returns its path. The run's folder
// goes with its last archive. One that never had any stays, since a launcher's game may yet need it.
func (r recording) deliver(name string) string {
	path, delivered := filepath.Join(r.dir, name), filepath.Join(r.shared, name)
	if r.shared == "" || os.Rename(path, delivered) != nil {
		return path
	}
	os.Remove(r.dir) // which fails until it is empty
	return delivered
}

// learn remembers what to warm next time, and counts the used pipelines among those chosen this time.
func (s *session) learn(variants []contract.ID, used map[contract.ID]bool) (known int) {
	var nearest contract.ID
	if cache, err := openCaptured(s.capturedCache()); err == nil { // warming speaks of one that cannot be opened
		defer cache.Close()
		known, nearest = cache.match(used, cache.variantsToWarm(s.memory.recall(), s.Emulator))
	}
	s.memory.update(func(f *facts) { f.Variants, f.Nearest = variants, nearest })
	return known
}

func (s *session) readRuns(path string, size int64) []capture.Run {
	file, err := os.Open(path)
	if err != nil {
		s.note("A capture cannot be read: %v.", err)
		return nil
	}
	defer file.Close()
	summary, err := fossilize.Read(file, size, func(contract.ID, capture.Object) error { return nil })
	if err != nil {
		s.note("%s cannot be read: %v.", path, err)
		return nil
	}
	for _, note := range summary.Notes() {
		s.note("%s", note)
	}
	return summary.Runs
}

func (r recording) dropOld() {
	var bytes int64
	for n, archive := range archivesIn(r.dir) {
		bytes += archive.Size()
		if r.earlier[archive.Name()] && n > 0 && (n >= keptCaptures || bytes > keptCaptureBytes) {
			os.Remove(filepath.Join(r.dir, archive.Name())) // if it fails, the next run tries again
		}
	}
}
