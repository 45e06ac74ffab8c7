package blob

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"shadercache/internal/durable"
)

const (
	// workDir holds unfinished objects and the lock. No key can start with a dot.
	workDir    = ".work"
	tempPrefix = "put-"
	// An unfinished object of this age was left by a process that died.
	abandonedAfter = time.Hour
	lockTimeout    = time.Minute
)

// A Folder is a Store that keeps each object in a file named by its key.
type Folder struct {
	root string
}

// OpenFolder returns the store in dir, which it creates if need be.
func OpenFolder(dir string) (*Folder, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		err = durable.MkdirAll(root)
	}
	if err == nil {
		_, err = os.Stat(root + string(filepath.Separator) + ".") // fails on a file
	}
	if err != nil {
		return nil, fmt.Errorf("open the store %s: %w", dir, err)
	}
	f := &Folder{root}
	f.sweep()
	return f, nil
}

// sweep frees the space of abandoned objects. They do no other harm, so it may fail.
func (f *Folder) sweep() {
	entries, _ := os.ReadDir(f.path(workDir))
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasPrefix(entry.Name(), tempPrefix) && time.Since(info.ModTime()) > abandonedAfter {
			os.Remove(f.path(workDir + "/" + entry.Name()))
		}
	}
}

func (f *Folder) String() string { return f.root }

func (f *Folder) path(key string) string { return filepath.Join(f.root, filepath.FromSlash(key)) }

// Put implements Store.
func (f *Folder) Put(ctx context.Context, key string, data []byte) error {
	return failure(f, "write", key, f.write(ctx, key, data, os.Rename))
}

// Create implements Store.
func (f *Folder) Create(ctx context.Context, key string, data []byte) error {
	return failure(f, "create", key, f.write(ctx, key, data, func(temp, final string) error {
		// A lock, and not a hard link, because exFAT drives have no links.
		ctx, cancel := context.WithTimeout(ctx, lockTimeout)
		defer cancel()
		lock := flock.New(f.path(workDir+"/lock"), flock.SetPermissions(0o666))
		if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
			return err
		}
		defer lock.Close()

		old, err := os.ReadFile(final)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return os.Rename(temp, final)
		case err == nil && !bytes.Equal(old, data):
			return ErrExists
		}
		return err
	}))
}

func (f *Folder) write(ctx context.Context, key string, data []byte, place func(temp, final string) error) error {
	if err := errors.Join(ctx.Err(), checkKey(key), f.present()); err != nil {
		return err
	}
	dir := f.path(path.Dir(key))
	if err := errors.Join(durable.MkdirAll(f.path(workDir)), durable.MkdirAll(dir)); err != nil {
		return err
	}
	temp, err := durable.WriteTemp(f.path(workDir+"/"+tempPrefix), bytes.NewReader(data))
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	if err := place(temp, f.path(key)); err != nil {
		return err
	}
	return durable.SyncDir(dir)
}

// present fails when the whole store has gone, as on a drive that was unplugged.
func (f *Folder) present() error {
	_, err := os.Stat(f.root)
	return err
}

// Get implements Store.
func (f *Folder) Get(ctx context.Context, key string) ([]byte, error) {
	return f.Suffix(ctx, key, math.MaxInt)
}

// Suffix implements Store.
func (f *Folder) Suffix(ctx context.Context, key string, n int) ([]byte, error) {
	data, err := f.read(ctx, key, n)
	if errors.Is(err, fs.ErrNotExist) {
		if err = f.present(); err == nil {
			err = ErrNotFound
		}
	}
	return data, failure(f, "read", key, err)
}

func (f *Folder) read(ctx context.Context, key string, n int) ([]byte, error) {
	if err := errors.Join(ctx.Err(), checkKey(key), checkLength(n)); err != nil {
		return nil, err
	}
	file, err := os.Open(f.path(key))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, ErrNotFound
	}
	data := make([]byte, min(info.Size(), int64(n)))
	if _, err := file.ReadAt(data, info.Size()-int64(len(data))); err != nil {
		return nil, err
	}
	return data, nil
}

// List implements Store.
func (f *Folder) List(ctx context.Context, prefix string) ([]Object, error) {
	var objects []Object
	err := checkPrefix(prefix)
	if err == nil {
		objects, err = f.appendObjects(ctx, nil, prefix[:strings.LastIndexByte(prefix, '/')+1], prefix)
	}
	if err = errors.Join(err, f.present()); err != nil {
		return nil, failure(f, "list", prefix, err)
	}
	slices.SortFunc(objects, byKey)
	return objects, nil
}

// appendObjects lists the folder dir, which is empty or ends in a slash. It follows links,
// as Get does.
func (f *Folder) appendObjects(ctx context.Context, objects []Object, dir, prefix string) ([]Object, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(f.path(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		key := dir + entry.Name()
		if !strings.HasPrefix(key, prefix) || checkKey(key) != nil {
			continue
		}
		info, err := os.Stat(f.path(key))
		switch {
		case errors.Is(err, fs.ErrNotExist) && entry.Type() != fs.ModeSymlink: // deleted meanwhile
		case err != nil:
			return nil, err
		case info.IsDir():
			if objects, err = f.appendObjects(ctx, objects, key+"/", prefix); err != nil {
				return nil, err
			}
		default:
			objects = append(objects, Object{key, info.Size(), info.ModTime()})
		}
	}
	return objects, nil
}

// Delete implements Store.
func (f *Folder) Delete(ctx context.Context, key string) error {
	if err := errors.Join(ctx.Err(), checkKey(key)); err != nil {
		return failure(f, "delete", key, err)
	}
	err := os.Remove(f.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		err = f.present()
	} else if err == nil {
		err = durable.SyncDir(f.path(path.Dir(key)))
	}
	return failure(f, "delete", key, err)
}
