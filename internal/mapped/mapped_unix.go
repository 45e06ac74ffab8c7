//go:build unix

package mapped

import (
	"os"
	"syscall"
)

func open(path string) (*os.File, error) { return os.Open(path) }

func mapFile(file *os.File, size int) ([]byte, error) {
	return syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_SHARED)
}

func unmap(data []byte) error { return syscall.Munmap(data) }
