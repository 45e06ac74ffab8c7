package play

import (
	"os"
	"os/exec"
	"os/signal"
	"slices"
)

// A running emulator gets every signal that is meant for this process.
type running struct {
	command *exec.Cmd
	signals chan os.Signal
	relay   *relay
}

// startEmulator takes the signals away from whatever else in this process had asked for them.
func startEmulator(command *exec.Cmd) (*running, error) {
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	r := &running{command: command, signals: make(chan os.Signal, 8), relay: newRelay()}
	caught := slices.DeleteFunc(slices.Clone(relayed), signal.Ignored) // the emulator inherits that, as under nohup
	signal.Reset(caught...)
	signal.Notify(r.signals, caught...)
	if err := command.Start(); err != nil {
		r.release()
		return nil, err
	}
	return r, nil
}

func (r *running) wait() *os.ProcessState {
	defer r.release()
	ended := make(chan struct{})
	go func() {
		_ = r.command.Wait() // its state says the same
		close(ended)
	}()
	for {
		select {
		case s := <-r.signals:
			r.relay.pass(s, r.command.Process)
		case <-ended:
			return r.command.ProcessState
		}
	}
}

func (r *running) release() {
	signal.Stop(r.signals)
	r.relay.close()
}
