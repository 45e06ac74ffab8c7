//go:build unix

package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"time"
)

// runLimited has the shell set the limits, since Go can run no code between fork and exec.
// macOS has no limit on memory to set. The limit on CPU time stops a command that
// outlives a killed worker.
func (c *Command) runLimited(ctx context.Context, args []string, dir string, messages io.Writer) error {
	const blockSize = 512
	limits := fmt.Sprintf(`ulimit -v %d 2>/dev/null; ulimit -c 0; ulimit -f %d; ulimit -t %d; exec "$@"`,
		c.Memory>>10, c.Output/blockSize+1, 10*int(c.Timeout.Seconds()+1))
	cmd := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", limits, "sh"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, environment(dir), messages
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = cmd.Cancel() // fails if the command left no child behind
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}
