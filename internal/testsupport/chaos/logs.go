//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"

	"shadercache/internal/testsupport/cluster"
)

// An event is a line of the log of a coordinator or a worker.
type event struct {
	Message string `json:"msg"`
	Job     string `json:"job"`
	Worker  string `json:"worker"`
	Error   string `json:"error"`
}

// A tail is a log from some byte on. One that cannot be read is empty.
type tail struct {
	path string
	from int
}

// follow returns what a process logs from now on.
func follow(p *cluster.Process) tail {
	data, _ := os.ReadFile(p.Log)
	return tail{p.Log, len(data)}
}

func (t tail) events() (events []event) {
	data, _ := os.ReadFile(t.path)
	for line := range bytes.Lines(data[min(t.from, len(data)):]) {
		var e event
		if json.Unmarshal(line, &e) == nil {
			events = append(events, e)
		}
	}
	return events
}

// workerID returns the id under which a worker last started.
func workerID(p *cluster.Process) string {
	for _, e := range slices.Backward(tail{path: p.Log}.events()) {
		if e.Message == "worker started" {
			return e.Worker
		}
	}
	return ""
}
