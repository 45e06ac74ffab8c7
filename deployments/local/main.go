//go:build unix

// Command local runs nats-server, MinIO, a coordinator and workers on loopback until it is
// interrupted. Its folder keeps the library from one run to the next.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"shadercache/internal/testsupport/cluster"
)

func main() {
	var config cluster.Config
	config.AddFlags(flag.CommandLine)
	flag.StringVar(&config.Dir, "dir", "bin/cluster", "`folder` for the data and the logs")
	flag.IntVar(&config.Port, "port", 7420, "the coordinator's `port`; NATS and MinIO take the next two, and 0 picks free ones")
	flag.IntVar(&config.Workers, "workers", 2, "how many workers to run")
	flag.Parse()
	log.SetFlags(0)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	c, err := cluster.Start(ctx, config)
	if err != nil {
		log.Fatal(err)
	}
	defer c.Stop()
	fmt.Printf(`NATS, MinIO, a coordinator and %d workers are running. Ctrl-C stops them.

  Page:    %s/
  Submit:  %s submit examples/dump.tar --server %[2]s
  Logs:    %[4]s/*.log
`, len(c.Workers), c.URL, config.Shadercache, config.Dir)
	<-ctx.Done()
}
