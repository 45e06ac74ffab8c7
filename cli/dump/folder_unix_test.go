//go:build unix

package dump

import (
	"errors"
	"syscall"
	"testing"
)

func TestAFaultOfTheMachineIsNotBlamedOnAFile(t *testing.T) {
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	for _, next := range []string{"b", "folder/b"} {
		dir := writeFolder(t, map[string]string{"a": shader("A"), next: shader("B")})
		_, err := Read(t.Context(), dir, Options{}, func(*Shader) error {
			return syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max})
		})
		must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))
		if !errors.Is(err, syscall.EMFILE) {
			t.Errorf("%s: got %v", next, err)
		}
	}
}
