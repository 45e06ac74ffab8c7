package webgputest

import (
	"os/exec"
	"syscall"
)

// isolate returns what ends a command with all its children. A test that dies ends it too.
func isolate(command *exec.Cmd) (kill func()) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) } // it may have ended already
}
