package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"shadercache/internal/check"
)

// Vulkan runs in worker processes, so that a driver's crash or hang is one result.

// workerVariable is set in the environment of a worker.
const workerVariable = "SHADERCHECK_WORKER"

// resultMark tells a result from whatever else a driver prints.
const resultMark = "\x1eresult "

// serve performs the tasks that arrive. It ends the process with its input, even while
// the driver hangs, so that no worker outlives its parent.
func serve(in io.Reader, out io.Writer) {
	tasks := make(chan task)
	go func() {
		for decoder := json.NewDecoder(in); ; {
			var t task
			if decoder.Decode(&t) != nil {
				os.Exit(0)
			}
			tasks <- t
		}
	}()
	var runner check.Runner
	for t := range tasks {
		// The parent's timeout comes first.
		runner.Device, runner.Validate, runner.Limit = t.Settings.Device, t.Settings.Validate, t.Settings.Timeout+time.Minute
		text, err := json.Marshal(t.perform(&runner))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Fprintf(out, "%s%s\n", resultMark, text)
	}
}

// A worker is the parent's end of a worker process, which starts when it is needed.
type worker struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

// start does nothing if the process is running.
func (w *worker) start() error {
	if w.process != nil {
		return nil
	}
	if err := w.spawn(); err != nil {
		return fmt.Errorf("starting a worker: %w", err)
	}
	return nil
}

func (w *worker) spawn() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	process := exec.Command(program)
	process.Env = append(os.Environ(), workerVariable+"=1")
	if w.in, err = process.StdinPipe(); err != nil {
		return err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	process.Stderr = process.Stdout
	if err := process.Start(); err != nil {
		return err
	}
	w.process, w.out = process, bufio.NewReader(out)
	return nil
}

// stop ends the process, and returns how it ended.
func (w *worker) stop() (ending string) {
	if w.process != nil {
		w.in.Close()
		_ = w.process.Wait() // its state says the same
		ending, w.process = w.process.ProcessState.String(), nil
	}
	return ending
}

func (w *worker) perform(ctx context.Context, t *task) check.Result {
	if err := w.start(); err != nil {
		return check.Conclude(t.Name, err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, t.Settings.Timeout, fmt.Errorf("no result after %v", t.Settings.Timeout))
	defer cancel()
	process := w.process.Process
	spare := context.AfterFunc(ctx, func() { _ = process.Kill() }) // it may have ended already
	result, printed, err := w.exchange(t)
	if spare() && err == nil {
		return result
	}
	ending := w.stop()
	if ctx.Err() != nil {
		return check.Conclude(t.Name, context.Cause(ctx))
	}
	return check.Conclude(t.Name, fmt.Errorf("the process crashed: %s", strings.Join(append([]string{ending}, printed...), " | ")))
}

// exchange sends a task and waits for its result. It also returns the first lines that
// were printed meanwhile, which are those that explain a crash.
func (w *worker) exchange(t *task) (result check.Result, printed []string, err error) {
	const keptLines = 4
	if err := json.NewEncoder(w.in).Encode(t); err != nil {
		return result, nil, err
	}
	for {
		line, err := w.out.ReadBytes('\n')
		if err != nil {
			return result, printed, err
		}
		if _, text, ok := bytes.Cut(line, []byte(resultMark)); ok {
			err := json.Unmarshal(text, &result)
			return result, printed, err
		}
		if line = bytes.TrimSpace(line); len(line) > 0 && len(printed) < keptLines {
			printed = append(printed, fmt.Sprintf("%.300s", line))
		}
	}
}

// probe names the device and its driver, so that having none is one error and not one for each task.
func probe(ctx context.Context, s *settings) (check.Result, error) {
	patient := *s
	patient.Timeout = max(s.Timeout, time.Minute)
	var w worker
	defer w.stop()
	result := w.perform(ctx, &task{Settings: &patient})
	if result.Verdict != check.Pass {
		return result, errors.New(cmp.Or(result.Reason, "the device lacks "+result.Feature))
	}
	return result, nil
}

// runTasks shares out the tasks among workers, and reports the results in the tasks' order.
func runTasks(ctx context.Context, tasks []task, workers int, report func(check.Result) error) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	queue := make(chan int, len(tasks))
	results := make([]chan check.Result, len(tasks))
	for i := range tasks {
		queue <- i
		results[i] = make(chan check.Result, 1)
	}
	close(queue)
	for range min(workers, len(tasks)) {
		running.Go(func() {
			var w worker
			defer w.stop()
			for i := range queue {
				if ctx.Err() != nil {
					return
				}
				results[i] <- w.perform(ctx, &tasks[i])
			}
		})
	}
	for _, arrival := range results {
		var result check.Result
		select {
		case result = <-arrival:
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		if err := report(result); err != nil {
			return err
		}
	}
	return nil
}
