package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"shadercache/internal/check"
	"shadercache/internal/child"
)

// Vulkan runs in worker processes, so that a driver's crash or hang is one result.

// workerVariable is set in the environment of a worker.
const workerVariable = "SHADERCHECK_WORKER"

// serve performs the tasks that arrive.
func serve(in io.Reader, out io.Writer) {
	tasks, answer := child.Connect[task, check.Result](in, out)
	var runner check.Runner
	for t := range tasks {
		// The parent's timeout comes first.
		runner.Device, runner.Validate, runner.Limit = t.Settings.Device, t.Settings.Validate, t.Settings.Timeout+time.Minute
		runner.General = t.Settings.General
		answer(t.perform(&runner))
	}
}

// A worker is the parent's end of a worker process, which starts when it is needed.
type worker struct {
	child.Process[*task, check.Result]
}

func (w *worker) start() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.Command(program)
	command.Env = append(os.Environ(), workerVariable+"=1")
	return w.Start(command)
}

func (w *worker) perform(ctx context.Context, t *task) check.Result {
	if !w.Running() {
		if err := w.start(); err != nil {
			return check.Conclude(t.Name, err)
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, t.Settings.Timeout, fmt.Errorf("no result after %v", t.Settings.Timeout))
	defer cancel()
	result, err := w.Ask(ctx, t)
	if err != nil {
		return check.Conclude(t.Name, err)
	}
	return result
}

// probe names the device, so that having none is one error and not one for each task.
func probe(ctx context.Context, s *settings) (check.Result, error) {
	patient := *s
	patient.Timeout = max(s.Timeout, time.Minute)
	var w worker
	defer w.Stop()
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
			defer w.Stop()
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
