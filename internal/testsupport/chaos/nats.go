//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/cluster"
)

// leaderKilled is the one fault that needs a cluster of NATS servers.
const leaderKilled = "NATS server that leads the stream killed"

func (r *run) killNATS(context.Context, int) (repair, error) {
	for _, p := range r.NATS {
		p.Kill()
	}
	return r.StartNATS, nil
}

func (r *run) wipeNATS(ctx context.Context, choice int) (repair, error) {
	repair, err := r.killNATS(ctx, choice)
	return repair, errors.Join(err, os.RemoveAll(r.Path(cluster.NATSDir)))
}

// awaitQueue asks NATS until a condition holds.
func (r *run) awaitQueue(ctx context.Context, what string, holds func(jetstream.JetStream) bool) error {
	conn, err := nats.Connect(r.NATSURL, nats.RetryOnFailedConnect(true))
	if err != nil {
		return err
	}
	defer conn.Close()
	js, err := jetstream.New(conn)
	if err != nil {
		return err
	}
	return cluster.Await(ctx, what, func() bool { return holds(js) })
}

// deleteStream loses the queue with no reconnection to give it away.
func (r *run) deleteStream(ctx context.Context, _ int) (repair, error) {
	return func() error { return nil }, r.awaitQueue(ctx, "a stream to delete", func(js jetstream.JetStream) bool {
		return js.DeleteStream(ctx, wire.Stream) == nil
	})
}

// killLeader leaves the server down until a shard that was released after its death has been committed.
func (r *run) killLeader(ctx context.Context, _ int) (repair, error) {
	var leader string
	err := r.awaitQueue(ctx, "the stream's copies to be current", func(js jetstream.JetStream) bool {
		stream, err := js.Stream(ctx, wire.Stream)
		if err != nil {
			return false
		}
		group := stream.CachedInfo().Cluster
		leader = group.Leader
		isBehind := func(peer *jetstream.PeerInfo) bool { return !peer.Current }
		return leader != "" && len(group.Replicas) > 0 && !slices.ContainsFunc(group.Replicas, isBehind)
	})
	if err != nil {
		return nil, err
	}
	repair := kill(r.NATS[slices.IndexFunc(r.NATS, func(p *cluster.Process) bool { return p.Name == leader })])
	killed := time.Now()
	released := int64(-1)
	err = r.AwaitStatus(ctx, "building to go on without "+leader, func(s *wire.Status) bool {
		if released < 0 {
			released = s.Totals.Shards + int64(s.ShardsRunning+s.ShardsQueued)
		}
		return s.Totals.Shards > released
	})
	stalled := time.Since(killed).Round(100 * time.Millisecond)
	log.Printf("    building went on after %v", stalled)
	if err == nil && stalled > r.failover {
		err = fmt.Errorf("building stalled for %v, and may for %v", stalled, r.failover)
	}
	return repair, err
}
