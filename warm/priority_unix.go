//go:build unix

package warm

import (
	"os/exec"
	"syscall"
)

// startAtLowPriority gives the child a process group of its own. On Linux a priority belongs to a
// thread, and only a group names all of a process's threads at once.
func (w *worker) startAtLowPriority(command *exec.Cmd) error {
	const nicest = 19
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := w.process.Start(command); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, w.process.PID(), nicest) // it fails only if the child has ended
	return nil
}
