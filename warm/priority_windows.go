package warm

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// startAtLowPriority also keeps the console's Ctrl-C, which is for the game, from the child.
func (w *worker) startAtLowPriority(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.IDLE_PRIORITY_CLASS | windows.CREATE_NEW_PROCESS_GROUP}
	return w.process.Start(command)
}
