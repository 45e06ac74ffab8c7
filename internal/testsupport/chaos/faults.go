//go:build linux

package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/cluster"
)

// A target is a part of the cluster. It suffers one fault at a time.
type target int

const (
	aWorker target = iota
	theCoordinator
	theQueue
	theStore
)

// A repair ends a fault.
type repair func() error

// A kind of fault is either sudden, or lasts until it has been seen to do harm.
type kind struct {
	name   string
	target target
	sudden bool
	strike func(r *run, ctx context.Context, choice int) (repair, error)
}

var kinds = []kind{
	{"worker killed", aWorker, true, (*run).killWorker},
	{"worker paused until its shard is redone", aWorker, false, (*run).pauseWorker},
	{"coordinator killed", theCoordinator, true, (*run).killCoordinator},
	{"index deleted", theCoordinator, true, (*run).deleteIndex},
	{"coordinator's data folder lost", theCoordinator, true, (*run).loseDataFolder},
	{"coordinator's disk full", theCoordinator, false, (*run).fillCoordinatorDisk},
	{"NATS killed", theQueue, true, (*run).killNATS},
	{"NATS killed and its data wiped", theQueue, true, (*run).wipeNATS},
	{"NATS stream deleted", theQueue, false, (*run).deleteStream},
	{leaderKilled, theQueue, false, (*run).killLeader},
	{"MinIO killed", theStore, true, (*run).killMinIO},
	{"MinIO's disk full", theStore, false, (*run).fillStoreDisk},
	{"S3 errors", theStore, false, (*run).failRequests},
	{"S3 stalls", theStore, false, (*run).stallRequests},
	{"S3 replies cut", theStore, false, (*run).cutReplies},
}

func kill(p *cluster.Process) repair {
	p.Kill()
	return p.Start
}

func (r *run) killWorker(_ context.Context, choice int) (repair, error) {
	return kill(r.Workers[choice%len(r.Workers)]), nil
}

func (r *run) killCoordinator(context.Context, int) (repair, error) { return kill(r.Coordinator), nil }

func (r *run) killMinIO(context.Context, int) (repair, error) { return kill(r.MinIO), nil }

// deleteIndex lets the coordinator go on with the deleted file for a while.
func (r *run) deleteIndex(context.Context, int) (repair, error) {
	return func() error { return kill(r.Coordinator)() }, os.Remove(r.Path(cluster.CoordinatorDir, "index.db"))
}

// loseDataFolder stands for a new machine, which has to wait for the old one's lease.
func (r *run) loseDataFolder(context.Context, int) (repair, error) {
	return kill(r.Coordinator), errors.Join(r.coordinatorDisk.unmount(), r.coordinatorDisk.mount())
}

func (r *run) fillCoordinatorDisk(ctx context.Context, _ int) (repair, error) {
	log := follow(r.Coordinator)
	if err := r.coordinatorDisk.fill(); err != nil {
		return nil, err
	}
	return r.coordinatorDisk.free, cluster.Await(ctx, "the coordinator to run out of space", func() bool {
		return slices.ContainsFunc(log.events(), func(e event) bool { return strings.Contains(e.Error, syscall.ENOSPC.Error()) })
	})
}

// pauseWorker wakes the worker only after another has finished a job that it had a shard of.
func (r *run) pauseWorker(ctx context.Context, choice int) (repair, error) {
	for ; ; choice++ {
		worker := r.Workers[choice%len(r.Workers)]
		wake := func() error { return worker.Signal(syscall.SIGCONT) }
		var id string
		err := r.AwaitStatus(ctx, worker.Name+" to hold a shard", func(s *wire.Status) bool {
			id = workerID(worker)
			return slices.ContainsFunc(s.Workers, func(w wire.Worker) bool { return w.ID == id && w.Shards > 0 })
		})
		log := follow(r.Coordinator)
		if err = errors.Join(err, worker.Signal(syscall.SIGSTOP)); err != nil {
			return nil, err
		}
		err = r.AwaitStatus(ctx, worker.Name+" to be missed", func(s *wire.Status) bool {
			return !slices.ContainsFunc(s.Workers, func(w wire.Worker) bool { return w.ID == id })
		})
		if err != nil {
			return nil, err
		}
		time.Sleep(2 * heartbeat)
		events := log.events()
		if i := slices.IndexFunc(events, func(e event) bool { return e.Message == "shard lost" && e.Worker == id }); i >= 0 {
			return wake, r.AwaitStatus(ctx, "the shard of "+worker.Name+" to be redone", func(s *wire.Status) bool {
				return !slices.ContainsFunc(s.Jobs, func(j wire.Job) bool { return j.ID == events[i].Job && !j.State.Ended() })
			})
		}
		// It had just finished its shard, so this try does not count.
		if err := wake(); err != nil {
			return nil, err
		}
	}
}
