package durable

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// createUnnamed returns a file with no name, and the function that gives it this path. It returns
// nil if the file system has no such files.
func createUnnamed(path string) (file *os.File, link func() error) {
	fd, err := unix.Open(filepath.Dir(path), unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, 0o666)
	if err != nil {
		return nil, nil
	}
	file, self := os.NewFile(uintptr(fd), path), fmt.Sprintf("/proc/self/fd/%d", fd)
	if _, err := os.Stat(self); err != nil {
		file.Close()
		return nil, nil
	}
	return file, func() error {
		if err := file.Sync(); err != nil { // the slow part, done while a kill still leaves nothing
			return err
		}
		return os.NewSyscallError("linkat", unix.Linkat(unix.AT_FDCWD, self, unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW))
	}
}
