package play

import (
	"context"
	"time"
)

// A task is work that the emulator waits for only while it shows signs of life.
type task struct {
	done  chan struct{}
	signs chan struct{}
}

// startTask turns a panic into a note, since the work reads files from strangers.
func startTask(work func(alive func()), v *voice) *task {
	t := &task{done: make(chan struct{}), signs: make(chan struct{}, 1)}
	go func() {
		defer close(t.done)
		defer func() {
			if cause := recover(); cause != nil {
				v.note("Going on after a fault in shadercache: %v.", cause)
			}
		}()
		work(t.alive)
	}()
	return t
}

func (t *task) alive() {
	select {
	case t.signs <- struct{}{}:
	default:
	}
}

func (t *task) isDone() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// await reports whether the task ended. It gives up if the first sign of life takes longer than
// first, or another takes longer than later.
func (t *task) await(ctx context.Context, first, later time.Duration) bool {
	for patience := first; ; patience = later {
		select {
		case <-t.done:
			return true
		case <-t.signs:
		case <-time.After(patience):
			return false
		case <-ctx.Done():
			return false
		}
	}
}
