//go:build linux

// Command ceiling finds how many shaders a second one coordinator can hand out and commit.
// The coordinator, NATS and MinIO are real processes. The workers are simulated: each has its
// own connection and speaks the whole protocol, but translates nothing and stores nothing.
package main

import (
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/cluster"
	"shadercache/translator/contract"
)

var (
	workers = flag.Int("workers", 500, "simulated workers, each of which takes two shards at once")
	games   = flag.Int("games", 20, "games, submitted as one library")
	shaders = flag.Int("shaders", 100_000, "distinct shaders in each game")
)

func main() {
	var programs cluster.Programs
	programs.AddFlags(flag.CommandLine)
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx, programs); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, programs cluster.Programs) error {
	dir, err := os.MkdirTemp("", "shadercache-ceiling")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	c, err := cluster.Start(ctx, cluster.Config{Programs: programs, Dir: dir})
	if err != nil {
		return err
	}
	defer c.Stop()
	client := remote.New(remote.Options{URL: c.URL, Patience: time.Minute})
	jobs, err := submit(ctx, client)
	if err != nil {
		return err
	}

	// New processes, so that their CPU time holds none of the upload. It does hold the
	// coordinator's start, in which it plans every job.
	for _, p := range []*cluster.Process{c.Coordinator, c.NATS[0]} {
		p.Stop()
		p.TakeUsage()
	}
	if err := errors.Join(c.StartNATS(), c.StartOurs(ctx)); err != nil {
		return err
	}
	simulated, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	started := time.Now()
	for range *workers {
		go func() { fail(simulate(simulated, c.NATSURL)) }()
	}
	for _, job := range jobs {
		if job, err = client.Await(simulated, job, func(wire.Job) error { return nil }); err != nil {
			return errors.Join(err, context.Cause(simulated))
		} else if job.Translated != *shaders {
			return fmt.Errorf("%s ended with %+v", job.Game, job.Counts)
		}
	}
	wall := time.Since(started).Seconds()
	status, err := client.Status(ctx)
	if err != nil {
		return err
	}
	fail(nil)
	c.Stop()

	total, busy := float64(*games**shaders), 0
	for _, w := range status.Workers {
		if w.Results > 0 {
			busy++
		}
	}
	fmt.Printf("%.0f shaders in %d shards (%d retried); %d workers joined, and %d of them built some\n",
		total, status.Totals.Shards, status.Totals.ShardsRetried, len(status.Workers), busy)
	fmt.Printf("wall time, with the simulation on the same cores: %.1f s, %.0f shaders a second\n", wall, total/wall)
	for _, p := range []*cluster.Process{c.Coordinator, c.NATS[0]} {
		u := p.TakeUsage()
		fmt.Printf("%s: %.1f CPU s, %.2f µs a shader, %.0f shaders a CPU second, %d MB\n",
			p.Name, u.CPU.Seconds(), 1e6*u.CPU.Seconds()/total, total/u.CPU.Seconds(), u.Peak/1e6)
	}
	return nil
}

// submit sends shaders of eight bytes. After the upload a coordinator never looks at code.
func submit(ctx context.Context, client *remote.Client) (jobs []wire.Job, _ error) {
	upload := client.NewUpload(ctx)
	defer upload.Close()
	for g := range *games {
		var draft remote.Draft
		for i := range *shaders {
			shader := contract.Shader{ISA: contract.DXBC, Code: binary.LittleEndian.AppendUint64(nil, uint64(g**shaders+i))}
			if err := upload.Add(&draft, &shader, fmt.Sprintf("shaders/%08d.dxbc", i)); err != nil {
				return nil, err
			}
		}
		job, err := upload.Submit(wire.Submission{Game: fmt.Sprint("game-", g), Targets: wire.Targets{Profiles: []string{contract.DefaultProfile}}}, &draft)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}
