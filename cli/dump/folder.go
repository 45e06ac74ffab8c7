package dump

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"syscall"

	"shadercache/cli/dump/engine"
)

// root reads the folder, file or pipe that the user named.
func (r *reader) root(name string) error {
	info, err := os.Stat(name)
	if err != nil {
		return withoutPath(err)
	}
	if info.IsDir() {
		r.name = "" // it wraps no folder of its own name
		return r.folder(name, place{})
	}
	if set, ok := engine.SetOf(r.name); ok && info.Mode().IsRegular() {
		return r.holdLooseSet(name, set)
	}
	r.console.loose = name
	return r.diskFile(name, place{})
}

// withoutPath drops the path from an error whose place is named otherwise.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// costsOneFile tells a file that cannot be opened from a machine that cannot open files.
func costsOneFile(err error) bool {
	const sharingViolation = syscall.Errno(32) // a running game may keep a file to itself
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENAMETOOLONG) ||
		runtime.GOOS == "windows" && errors.Is(err, sharingViolation)
}

// unopened notes a file or folder inside the dump that cannot be opened, and goes on.
func (r *reader) unopened(p place, err error) error {
	if p.path == "" || !costsOneFile(err) {
		return p.blame(withoutPath(err))
	}
	r.count(p.path, true)
	r.noteUnread(p.path, "it cannot be opened: "+withoutPath(err).Error())
	return nil
}

func (r *reader) diskFile(name string, p place) error {
	file, err := os.Open(name)
	if err != nil {
		return r.unopened(p, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return p.blame(withoutPath(err))
	}
	if !info.Mode().IsRegular() {
		return r.file(p, r.budget.stored(file, -1), nil)
	}
	p.onDisk = name
	stored := r.budget.stored(file, info.Size())
	return r.file(p, stored, io.NewSectionReader(stored, 0, info.Size()))
}

func (r *reader) folder(dir string, p place) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return r.unopened(p, err)
	}
	r.enter(p)
	for _, entry := range entries {
		if err := r.budget.admit(0); err != nil {
			return err
		}
		name := filepath.Join(dir, entry.Name())
		inner := place{path: path.Join(p.path, printable(entry.Name()))}
		mode := entry.Type()
		if mode&fs.ModeSymlink != 0 {
			mode = linkTarget(name, p.path == "")
		}
		switch {
		case mode.IsDir():
			err = r.folder(name, inner)
		case mode.IsRegular():
			err = r.diskFile(name, inner)
		default:
			r.count(inner.path, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// linkTarget returns the type of what a link leads to, or of a link if it is not to be
// followed. Links to folders count only at the top, where they make up a library, and not
// if they lead back up. Deeper ones make loops, and in a Wine prefix one leads to "/".
func linkTarget(link string, atTop bool) fs.FileMode {
	target, err := os.Stat(link)
	if err != nil || target.IsDir() && (!atTop || holds(target, filepath.Dir(link))) {
		return fs.ModeSymlink
	}
	return target.Mode().Type()
}

// holds reports whether dir is folder, or is somewhere below it.
func holds(folder fs.FileInfo, dir string) bool {
	var below fs.FileInfo
	for ; ; dir += string(filepath.Separator) + ".." {
		info, err := os.Stat(dir)
		if err != nil || below != nil && os.SameFile(info, below) {
			return false
		}
		if os.SameFile(info, folder) {
			return true
		}
		below = info
	}
}
