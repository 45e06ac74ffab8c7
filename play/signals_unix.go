//go:build unix

package play

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

var relayed = []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2}

// A relay passes on the signals that reached this process alone.
//
// The emulator stays in our process group, so that job control and the terminal work as they would
// without us. A signal to the group, such as Ctrl-C, has then reached it already, and many
// emulators take a second one as the order to quit without saving. Go cannot see where a signal
// came from, so an idle shell in the same group bears witness: it gets only those to the group.
type relay struct {
	witness *exec.Cmd // nil if none could start
	input   io.Closer
}

func newRelay() *relay {
	witness := exec.Command("/bin/sh", "-c", "trap 'exit 1' HUP INT QUIT TERM USR1 USR2; read line; exit 0")
	witness.Env = []string{} // such as LD_PRELOAD, which is meant for the emulator
	input, err := witness.StdinPipe()
	if err != nil || witness.Start() != nil {
		return &relay{}
	}
	return &relay{witness, input}
}

func (r *relay) pass(s os.Signal, emulator *os.Process) {
	last := *r
	*r = *newRelay()
	if !last.close() {
		_ = emulator.Signal(s) // it may have ended
	}
}

// close reports whether the witness got a signal.
func (r *relay) close() bool {
	if r.witness == nil {
		return false
	}
	r.input.Close()
	return r.witness.Wait() != nil
}

// surviveClosedStreams keeps a note that nobody reads from ending this process.
func surviveClosedStreams() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// Exit ends this process as the emulator ended: with its code or by its signal. For a signal that
// dumps core, the code is the one that a shell would show.
func Exit(ending *os.ProcessState) {
	status := ending.Sys().(syscall.WaitStatus)
	if !status.Signaled() {
		os.Exit(status.ExitStatus())
	}
	s := status.Signal()
	if slices.Contains([]syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGKILL, syscall.SIGTERM}, s) {
		signal.Reset(s)
		_ = syscall.Kill(os.Getpid(), s) // if it fails, the code below says the same
		time.Sleep(time.Second)          // another thread may take the signal
	}
	os.Exit(128 + int(s))
}
