//go:build linux

// Command chaos breaks a real cluster during builds, by a seeded schedule, and checks that
// each run ends with the exports of an undisturbed build and a clean verify.
//
// The processes run in Linux namespaces of their own, so full disks are small file systems in memory, and
// nothing outlives a run. Two users submit, fix, compile, export and remove games, and a third runs gc,
// under up to three faults at once. The default is five runs, which take about a quarter of an hour. An
// odd seed has three NATS servers.
//
// A failed run prints its seed and keeps its logs. make chaos ARGS="-seed 4 -runs 1" repeats its schedule,
// though not its exact timing.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"shadercache/internal/testsupport/cluster"
)

func main() {
	serveIfDriver()
	var programs cluster.Programs
	flags := flag.NewFlagSet("chaos", flag.ExitOnError)
	programs.AddFlags(flags)
	seed := flags.Uint64("seed", 1, "the first run's seed; each further run adds 1")
	runs := flags.Int("runs", 5, "runs, each on a new cluster")
	rounds := flags.Int("rounds", 3, fmt.Sprintf("times that each of the %d kinds of fault strikes in a run", len(kinds)))
	failover := flags.Duration("failover", 15*time.Second, "how long the loss of one NATS server of three may stall the builds")
	_ = flags.Parse(os.Args[1:]) // exits on an error
	log.SetFlags(log.Ltime)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if !isolated() {
		cmd := isolate(os.Args[1:]...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			log.Fatal("chaos: ", err)
		}
		return
	}
	if err := raiseLoopback(); err != nil {
		log.Fatal(err)
	}
	struck, total := map[string]int{}, 0
	for i := range uint64(*runs) {
		// Odd seeds have three NATS servers, and even ones have one.
		setup := setup{programs: programs, clusteredNATS: (*seed+i)%2 == 1, failover: *failover}
		possible := slices.DeleteFunc(slices.Clone(kinds), func(k kind) bool { return k.name == leaderKilled && !setup.clusteredNATS })
		schedule := plan(rand.New(rand.NewPCG(*seed+i, 0)), possible, *rounds)
		log.Printf("run with seed %d", *seed+i)
		if err := execute(ctx, setup, schedule); err != nil {
			log.Fatalf("FAILED with -seed %d: %v", *seed+i, err)
		}
		for _, s := range schedule {
			for _, f := range s.faults {
				struck[f.name]++
				total++
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(struck)) {
		fmt.Printf("%4d  %s\n", struck[name], name)
	}
	fmt.Printf("%4d  faults in %d runs; every export was identical and every verify clean\n", total, *runs)
}
