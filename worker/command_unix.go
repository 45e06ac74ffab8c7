//go:build unix

package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// The guard outlives a worker that is killed. It reads the command's process group from a
// pipe, and then waits for the end of that pipe, which comes when the worker is gone. It kills
// the group, and deletes the folders that are its arguments.
const guardScript = `read group && { read nothing; kill -s KILL -- "-$group"; }; rm -rf -- "$@"`

// The shell that becomes the command tells the guard itself, so there is no moment at which
// the command runs unknown to it.
const startScript = `echo $$ >&3; exec "$@" 3>&-`

// run returns once the process has ended, and has then killed its children.
func (p *process) run(ctx context.Context) error {
	lifeline, dismiss, err := startGuard(p.dir)
	if err != nil {
		return err
	}
	defer dismiss()

	cmd := exec.CommandContext(ctx, "/bin/sh", slices.Concat([]string{"-c", p.limits.script() + startScript, "sh"}, p.args)...)
	cmd.Dir, cmd.Env = p.dir, environment(p.dir)
	cmd.Stdout, cmd.Stderr = p.stdout, p.stderr
	cmd.ExtraFiles = []*os.File{lifeline}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	err = cmd.Wait()
	_ = cmd.Cancel() // fails if the command left no child behind
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// startGuard returns the pipe to a new guard, and a function that ends the guard before it acts.
func startGuard(dir string) (lifeline *os.File, dismiss func(), err error) {
	guardsEnd, lifeline, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer guardsEnd.Close()
	guard := exec.Command("/bin/sh", "-c", guardScript, "sh")
	if dir != "" {
		guard.Args = append(guard.Args, dir)
	}
	guard.Stdin, guard.Env = guardsEnd, environment(dir)
	// In a group of its own, it survives a signal to the worker's whole group.
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := guard.Start(); err != nil {
		lifeline.Close()
		return nil, nil, err
	}
	return lifeline, func() {
		_ = guard.Process.Kill()
		_ = guard.Wait() // reports the kill
		lifeline.Close()
	}, nil
}

// script has the shell set the limits, since Go can run no code between fork and exec. macOS has
// no limit on memory to set. The limit on CPU time stops a child that has left the process group.
func (l *limits) script() string {
	if l == nil {
		return ""
	}
	const blockSize = 512
	return fmt.Sprintf(`ulimit -v %d 2>/dev/null; ulimit -c 0; ulimit -f %d; ulimit -t %d; `,
		l.memory>>10, l.fileSize/blockSize+1, int(l.cpuTime.Seconds()))
}

const (
	// A file system may turn down a large write while it still has some blocks. So it counts as
	// full with less than this much free, or less than this share of a small one.
	minRoom, minShare = 1 << 20, 64

	probeName = ".probe"
	probeSize = 8 << 10 // more than a file system keeps in an inode
)

// isFull reports whether the file system of dir has no room for another file. It asks by writing
// as well, because a user's quota does not show in the free space.
func isFull(dir string) bool {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) == nil {
		free, size := int64(fs.Bavail)*int64(fs.Bsize), int64(fs.Blocks)*int64(fs.Bsize) //nolint:unconvert // The types differ between systems.
		if free < min(minRoom, size/minShare) {
			return true
		}
	}
	probe := filepath.Join(dir, probeName)
	defer os.Remove(probe)
	err := os.WriteFile(probe, make([]byte, probeSize), 0o600)
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
