package scratch

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// No system deletes a folder with its process. So each folder has a lock file beside it, which its
// process holds from before the folder is made, and a later process deletes those that nobody holds.
const (
	folderPrefix = "shadercache-work-"
	lockSuffix   = ".lock"
)

// A Folder is in the system's temporary folder.
type Folder struct {
	Path string
	lock *flock.Flock
}

var swept sync.Once

// NewFolder makes an empty folder. The first call also deletes those that killed processes left.
func NewFolder() (*Folder, error) {
	swept.Do(sweep)
	path := filepath.Join(os.TempDir(), folderPrefix+rand.Text())
	f := &Folder{path, flock.New(path + lockSuffix)}
	err := f.lock.Lock()
	if err == nil {
		err = os.Mkdir(path, 0o700)
	}
	if err != nil {
		return nil, errors.Join(err, f.lock.Unlock(), os.RemoveAll(f.lock.Path()))
	}
	return f, nil
}

// Remove deletes the folder. If some of it stays, so does its lock file, for a later process to try again.
func (f *Folder) Remove() {
	err := os.RemoveAll(f.Path)
	_ = f.lock.Unlock() // or else it ends with the process
	if err == nil {
		_ = os.Remove(f.lock.Path())
	}
}

func sweep() {
	entries, _ := os.ReadDir(os.TempDir()) // making a folder there will say what is wrong
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), folderPrefix) {
			continue
		}
		path := filepath.Join(os.TempDir(), entry.Name())
		f := Folder{path, flock.New(path+lockSuffix, flock.SetFlag(os.O_RDWR))}
		if abandoned, _ := f.lock.TryLock(); abandoned { // another user's cannot be opened
			f.Remove()
		}
	}
}
