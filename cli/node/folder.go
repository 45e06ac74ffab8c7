// Package node assembles coordinators, workers and their connections from settings.
package node

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"shadercache/internal/durable"
	"shadercache/storage/pack"
)

// maxSocketPath is within every system's limit on the path of a Unix socket.
const maxSocketPath = 100

const (
	socketName      = "socket"
	socketDirPrefix = "shadercache-socket-"
)

// A Folder is a data folder. One process at a time owns it, and the others reach that one
// through its socket.
type Folder struct {
	path string
	lock *flock.Flock
}

// OpenFolder creates the folder if need be, for its user alone.
func OpenFolder(path string) (*Folder, error) {
	if path == "" {
		return nil, errors.New("there is no home folder to keep data in; give --data-dir")
	}
	absolute, err := filepath.Abs(path)
	f := &Folder{path: absolute}
	if err == nil {
		// Whoever can open the socket is an administrator, so run is private even where
		// the user has made the data folder public.
		err = os.MkdirAll(f.run(""), 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("the data folder %s: %w", path, err)
	}
	f.lock = flock.New(f.run("lock"))
	return f, nil
}

func (f *Folder) String() string { return f.path }

func (f *Folder) run(name string) string { return filepath.Join(f.path, "run", name) }

// IndexPath returns the index's file.
func (f *Folder) IndexPath() string { return filepath.Join(f.path, "index.db") }

func (f *Folder) storePath() string { return filepath.Join(f.path, "store") }

// TryOwn locks the folder unless another process has. The lock goes with the process,
// however that ends.
func (f *Folder) TryOwn() (bool, error) {
	owned, err := f.lock.TryLock()
	if err != nil {
		return false, fmt.Errorf("the data folder %s: %w", f.path, err)
	}
	return owned, nil
}

// Disown unlocks the folder.
func (f *Folder) Disown() error { return f.lock.Unlock() }

// ownerName returns the name that the folder's coordinators have in a store's lease.
func (f *Folder) ownerName() (string, error) {
	path := filepath.Join(f.path, "owner")
	name, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) || pack.IsName(string(name)) {
		return string(name), err
	}
	fresh := pack.NewName()
	return fresh, durable.WriteFile(path, strings.NewReader(fresh))
}

// socketPath returns where the last owner listened.
func (f *Folder) socketPath() string {
	if elsewhere, err := os.ReadFile(f.run("address")); err == nil {
		return string(elsewhere)
	}
	return f.run(socketName)
}

// removeSocket also clears up after an owner that was killed.
func (f *Folder) removeSocket() {
	if dir := filepath.Dir(f.socketPath()); strings.HasPrefix(filepath.Base(dir), socketDirPrefix) {
		os.Remove(filepath.Join(dir, socketName))
		os.Remove(dir)
	}
	os.Remove(f.run("address"))
	os.Remove(f.run(socketName))
}

// listen opens the owner's socket. Where the folder is too deep for one, or its file system
// has none, the socket goes in a private temporary folder that run/address names.
func (f *Folder) listen() (net.Listener, error) {
	f.removeSocket()
	if path := f.run(socketName); len(path) <= maxSocketPath && os.Chmod(f.run(""), 0o700) == nil {
		if listener, err := net.Listen("unix", path); err == nil {
			return listener, nil
		}
	}
	parent := os.TempDir()
	if len(parent) > maxSocketPath/2 && filepath.Separator == '/' {
		parent = "/tmp"
	}
	dir, err := os.MkdirTemp(parent, socketDirPrefix)
	if err != nil {
		return nil, err
	}
	path, err := filepath.Abs(filepath.Join(dir, socketName))
	if err == nil {
		err = durable.WriteFile(f.run("address"), strings.NewReader(path))
	}
	if err != nil {
		os.Remove(dir)
		return nil, err
	}
	return net.Listen("unix", path)
}
