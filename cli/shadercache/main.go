// Command shadercache builds SPIR-V caches from shader dumps, on one machine or many.
package main

import (
	"context"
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
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
