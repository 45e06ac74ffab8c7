//go:build unix

package durable

import (
	"os"
	"syscall"
)

// markInUse holds until the file is closed. On a file system with no locks, every file is in use.
func markInUse(file *os.File) { _ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX) }

func inUse(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	return syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
}
