//go:build unix

package cluster

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

const (
	restartPause = 200 * time.Millisecond
	stopPatience = 20 * time.Second
)

// A Process is a program that is started again whenever it ends by itself, as under any
// supervisor. Its output is appended to the file Log.
type Process struct {
	Name string
	Log  string
	argv []string
	env  []string

	mu      sync.Mutex
	current *exec.Cmd // nil while it is meant to be down
	exited  chan struct{}
	exits   []*os.ProcessState
	usage   Usage
}

// NewProcess returns a process that is down.
func NewProcess(name, log string, env []string, argv ...string) *Process {
	return &Process{Name: name, Log: log, argv: argv, env: env}
}

// Usage is what the ended runs of a process have cost.
type Usage struct {
	CPU time.Duration
	// Peak is the most memory resident at once, in bytes on Linux, mapped files included.
	Peak int64
}

// UsageOf returns the cost of one run.
func UsageOf(ended *os.ProcessState) Usage {
	peak := int64(ended.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // 32 bits on some systems
	return Usage{ended.UserTime() + ended.SystemTime(), peak << 10}
}

// Add sums the times, and keeps the greater peak.
func (u *Usage) Add(other Usage) { *u = Usage{u.CPU + other.CPU, max(u.Peak, other.Peak)} }

// Start does nothing to a process that is up.
func (p *Process) Start() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current != nil {
		return nil
	}
	return p.launch()
}

func (p *Process) launch() error {
	p.current = nil
	log, err := os.OpenFile(p.Log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(p.argv[0], p.argv[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = p.env, log, log
	// Ctrl-C must reach only the supervisor, which stops the coordinator before its store.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("starting %s: %w", p.Name, err)
	}
	p.current, p.exited = cmd, make(chan struct{})
	go p.supervise(cmd, p.exited)
	return nil
}

func (p *Process) supervise(cmd *exec.Cmd, exited chan struct{}) {
	_ = cmd.Wait() // ProcessState says how it ended
	p.mu.Lock()
	p.usage.Add(UsageOf(cmd.ProcessState))
	if p.current == cmd {
		p.exits = append(p.exits, cmd.ProcessState)
	}
	p.mu.Unlock()
	close(exited)

	time.Sleep(restartPause)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current == cmd {
		_ = p.launch() // it stays down, which whoever waits for it reports
	}
}

// Signal sends a signal that does not end the process.
func (p *Process) Signal(signal syscall.Signal) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current == nil {
		return nil
	}
	if err := p.current.Process.Signal(signal); !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	return nil
}

// Kill ends the process as kill -9 does. It stays down until Start.
func (p *Process) Kill() { p.end(syscall.SIGKILL) }

// Stop asks the process to end, and kills it if it takes long. It stays down until Start.
func (p *Process) Stop() { p.end(syscall.SIGTERM) }

func (p *Process) end(signal syscall.Signal) {
	p.mu.Lock()
	cmd, exited := p.current, p.exited
	p.current = nil
	p.mu.Unlock()
	if cmd == nil {
		return
	}
	// Signals fail only for a process that has ended.
	_ = cmd.Process.Signal(signal)
	overdue := time.AfterFunc(stopPatience, func() { _ = cmd.Process.Kill() })
	defer overdue.Stop()
	<-exited
}

// Exits returns the times that the process ended without being told to.
func (p *Process) Exits() []*os.ProcessState {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.exits
}

// TakeUsage returns the cost of the runs that have ended since it was last called.
func (p *Process) TakeUsage() (taken Usage) {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken, p.usage = p.usage, Usage{}
	return taken
}
