package pull

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"shadercache/internal/durable"
	"shadercache/storage/cachefile"
)

// A workDir is the folder FILE.pull beside a cache. It holds the newest manifest that was
// pulled, and whatever a pull has not finished with.
type workDir struct {
	cache  string
	rename func(from, to string) error
}

const scrapPrefix = "scrap-"

func (w workDir) standby() string         { return filepath.Clean(w.cache + cachefile.StandbySuffix) }
func (w workDir) path(name string) string { return filepath.Join(filepath.Dir(w.standby()), name) }
func (w workDir) manifest() string        { return w.path("manifest") }
func (w workDir) objects() string         { return w.path("objects") }

// enter takes the folder's lock, and tidies up after a pull that was killed.
func (w workDir) enter() (leave func(), err error) {
	if err := durable.MkdirAll(w.objects()); err != nil {
		return nil, err
	}
	lock := flock.New(w.path("lock"), flock.SetPermissions(0o666))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another pull is writing %s", w.cache)
	}
	if _, err := os.Lstat(w.cache); errors.Is(err, fs.ErrNotExist) {
		_ = w.rename(w.standby(), w.cache) // usually there is none
	}
	w.sweep()
	return func() {
		w.sweep()
		lock.Close()
	}, nil
}

// sweep deletes scraps. One that an emulator still has open goes with a later sweep.
func (w workDir) sweep() {
	entries, _ := os.ReadDir(w.path(""))
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, scrapPrefix) || strings.HasPrefix(name, "manifest.") {
			os.Remove(w.path(name))
		}
	}
}

// dropObjects deletes the downloads. One that stays does no harm, so it may fail.
func (w workDir) dropObjects() {
	entries, _ := os.ReadDir(w.objects())
	for _, entry := range entries {
		os.Remove(filepath.Join(w.objects(), entry.Name()))
	}
	os.Remove(w.objects())
}

// replace moves a finished file into the cache's place.
//
// Windows will not replace a file that is mapped, but will rename it. So the old file moves
// aside first, and meanwhile readers find the new one under the standby name.
func (w workDir) replace(finished string) error {
	direct := w.rename(finished, w.cache)
	if _, err := os.Stat(finished); direct == nil || err != nil {
		return direct
	}
	aside := w.path(scrapPrefix + rand.Text())
	if err := w.rename(finished, w.standby()); err != nil {
		return err
	}
	if err := w.rename(w.cache, aside); err != nil {
		_ = w.rename(w.standby(), finished) // for the sweep
		return fmt.Errorf("the cache cannot be replaced; close the program that has it open, and pull again: %w", direct)
	}
	if err := w.rename(w.standby(), w.cache); err != nil {
		return errors.Join(err, w.rename(aside, w.cache))
	}
	return nil
}
