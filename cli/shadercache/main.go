// Command shadercache builds SPIR-V caches from shader dumps, on one machine or many.
package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// stopTimeout bounds a clean stop. Ending sooner loses nothing.
const stopTimeout = 12 * time.Second

func main() {
	ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		restore() // so that a second Ctrl-C ends the process at once
		time.Sleep(stopTimeout)
		os.Exit(exitFailed)
	})
	os.Exit(run(ctx, os.Args[1:], &interruptible{ctx: ctx}, os.Stdout, os.Stderr))
}

// An interruptible reads standard input, and stops waiting for it when its context ends.
type interruptible struct {
	ctx  context.Context
	pipe *io.PipeReader
}

func (r *interruptible) Read(data []byte) (int, error) {
	if r.pipe == nil {
		var feed *io.PipeWriter
		r.pipe, feed = io.Pipe()
		context.AfterFunc(r.ctx, func() { feed.CloseWithError(r.ctx.Err()) })
		go func() {
			_, err := io.Copy(feed, bufio.NewReaderSize(struct{ io.Reader }{os.Stdin}, 256<<10))
			feed.CloseWithError(err)
		}()
	}
	return r.pipe.Read(data)
}
