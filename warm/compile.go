package warm

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"shadercache/internal/scratch"
	"shadercache/storage/mesa"
)

// A driver says nowhere which of its cache entries a pipeline needs, and stores none that it already
// has. So Compile builds each pipeline on a new Vulkan instance, whose disk cache is an empty folder.
// What that then holds is all that the pipeline needs, whatever was built before or beside it.

// Mesa's settings, and the names that it gives its single-file cache.
const (
	singleFileVariable = "MESA_DISK_CACHE_SINGLE_FILE"
	readOnlyVariable   = "MESA_DISK_CACHE_READ_ONLY_FOZ_DBS"
	singleFileFolder   = "mesa_shader_cache_sf"
	singleFileName     = "foz_cache" + mesa.DataSuffix
)

// Compile is Build, and also gives each pipeline that is built its Entries. It uses none of the
// machine's own Mesa caches. A driver that is not Mesa's gives no entries.
func (p *Pool) Compile(ctx context.Context, pipelines iter.Seq[*Pipeline], report func(*Pipeline, Outcome)) error {
	return p.harvesting(readOnlyVariable+"=", readOnlyVariable+"_DYNAMIC_LIST=").Build(ctx, pipelines, report)
}

func (p *Pool) harvesting(env ...string) *Pool {
	options := p.options
	options.harvest = true
	options.Env = slices.Concat(options.Env, env)
	return &Pool{p.Device, p.Abilities, options}
}

// harvestEnv gives the worker an empty folder for its driver's cache.
func (w *worker) harvestEnv() ([]string, error) {
	w.dropCache()
	dir, err := scratch.NewFolder()
	if err != nil {
		return nil, err
	}
	w.cacheDir = dir
	return []string{"MESA_SHADER_CACHE_DIR=" + dir.Path, "MESA_SHADER_CACHE_DISABLE=false", singleFileVariable + "=true"}, nil
}

func (w *worker) dropCache() {
	if w.cacheDir != nil {
		w.cacheDir.Remove()
		w.cacheDir = nil
	}
}

// harvest closes the child's devices, which makes the driver finish writing, and takes what it wrote.
func (w *worker) harvest(ctx context.Context) (entries []mesa.Entry, err error) {
	w.variant = nil
	if w.process.Running() {
		if _, err := w.ask(ctx, request{Step: finish}); err != nil {
			return nil, err
		}
	}
	root := filepath.Join(w.cacheDir.Path, singleFileFolder)
	err = filepath.WalkDir(root, func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.Name() != singleFileName {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		found, err := mesa.Parse(data)
		entries = append(entries, found...)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) { // the driver keeps no such cache
		return nil, nil
	}
	return entries, errors.Join(err, os.RemoveAll(root))
}
