//go:build !linux

package webgputest

import "os/exec"

func isolate(command *exec.Cmd) (kill func()) {
	return func() { _ = command.Process.Kill() } // it may have ended already
}
