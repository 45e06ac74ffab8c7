package play

import (
	"os"
	"syscall"
)

var relayed = []os.Signal{os.Interrupt, syscall.SIGTERM}

// A relay has nothing to do, since a console sends its events to each of its processes.
type relay struct{}

func newRelay() *relay                     { return nil }
func (*relay) pass(os.Signal, *os.Process) {}
func (*relay) close()                      {}

func surviveClosedStreams() {}

// Exit ends this process with the emulator's code.
func Exit(ending *os.ProcessState) { os.Exit(ending.ExitCode()) }
