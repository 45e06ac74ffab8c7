package durable

import (
	"io/fs"
	"runtime"
	"syscall"
	"testing"
)

func TestAFolderThatCannotBeSyncedIsNoError(t *testing.T) {
	for errno, want := range map[syscall.Errno]bool{
		syscall.EINVAL: true, syscall.ENOTTY: true, syscall.ENOTSUP: true, syscall.EIO: false, syscall.ENOSPC: false,
	} {
		if cannotSync(&fs.PathError{Op: "sync", Err: errno}) != want {
			t.Errorf("%v is not taken as %v", errno, want)
		}
	}
	if runtime.GOOS == "linux" { // where this folder answers EINVAL
		if err := SyncDir("/proc"); err != nil {
			t.Error(err)
		}
	}
}
