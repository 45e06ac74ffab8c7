// Package child talks to a process that runs a driver, so that the driver's crash or hang costs
// one answer. Messages are JSON: the parent's go to the child's standard input, and the child's
// are marked lines of its standard output, where drivers print too.
package child

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

const mark = "\x1eresult "

// groupSignals are those that a terminal or a service manager sends to parent and child alike.
var groupSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

// A Process is the parent's end. It takes questions of type Q, and gives answers of type A.
type Process[Q, A any] struct {
	command *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

// A Crash is the error of a process that ended by itself.
type Crash struct {
	Ending  string
	Printed []string // the first lines since the question, which are those that explain it
}

func (c *Crash) Error() string {
	return "the process crashed: " + strings.Join(append([]string{c.Ending}, c.Printed...), " | ")
}

// Running reports whether the process has been started, and not stopped since.
func (p *Process[Q, A]) Running() bool { return p.command != nil }

// PID returns the id of a running process.
func (p *Process[Q, A]) PID() int { return p.command.Process.Pid }

// Start runs a command that calls Connect.
func (p *Process[Q, A]) Start(command *exec.Cmd) error {
	in, err := command.StdinPipe()
	if err != nil {
		return err
	}
	out, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		return fmt.Errorf("starting a worker: %w", err)
	}
	p.command, p.in, p.out = command, in, bufio.NewReader(out)
	return nil
}

// Stop ends the process if it is running, and returns how it ended.
func (p *Process[Q, A]) Stop() *os.ProcessState {
	if p.command == nil {
		return nil
	}
	p.in.Close()
	_ = p.command.Wait() // its state says the same
	ending := p.command.ProcessState
	p.command = nil
	return ending
}

// Ask waits for the answer to a question. After an error, which is the context's cause or a
// *Crash, the process has been stopped.
func (p *Process[Q, A]) Ask(ctx context.Context, question Q) (A, error) {
	process := p.command.Process
	spare := context.AfterFunc(ctx, func() { _ = process.Kill() }) // it may have ended already
	answer, printed, err := p.exchange(question)
	if spare() && err == nil {
		return answer, nil
	}
	ending := p.Stop()
	awaitSameSignal(ctx, ending)
	if ctx.Err() != nil {
		return answer, context.Cause(ctx)
	}
	return answer, &Crash{ending.String(), printed}
}

// awaitSameSignal is for a child that a group's signal ended before it came to Connect. The parent
// can see that death before its own copy of the signal has ended the context.
func awaitSameSignal(ctx context.Context, ending *os.ProcessState) {
	const patience = 2 * time.Second
	if ending == nil || !slices.Contains(groupSignals, os.Signal(ending.Sys().(syscall.WaitStatus).Signal())) {
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(patience):
	}
}

func (p *Process[Q, A]) exchange(question Q) (answer A, printed []string, err error) {
	const keptLines = 4
	if err := json.NewEncoder(p.in).Encode(question); err != nil {
		return answer, nil, err
	}
	for {
		line, err := p.out.ReadBytes('\n')
		if err != nil {
			return answer, printed, err
		}
		if _, text, ok := bytes.Cut(line, []byte(mark)); ok {
			err := json.Unmarshal(text, &answer)
			return answer, printed, err
		}
		line = bytes.TrimSpace(line)
		if len(line) > 0 && len(printed) < keptLines {
			printed = append(printed, fmt.Sprintf("%.300s", line))
		}
	}
}

// Connect is the child's end. The process exits when its input ends, even while the driver hangs,
// so no child outlives its parent. It ignores the signals that are sent to a whole group, and
// leaves those to the parent.
func Connect[Q, A any](in io.Reader, out io.Writer) (questions <-chan Q, answer func(A)) {
	signal.Ignore(groupSignals...)
	arrivals := make(chan Q)
	go func() {
		for decoder := json.NewDecoder(in); ; {
			var question Q
			if decoder.Decode(&question) != nil {
				os.Exit(0)
			}
			arrivals <- question
		}
	}()
	return arrivals, func(a A) {
		text, err := json.Marshal(a)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Fprintf(out, "%s%s\n", mark, text)
	}
}
