//go:build linux

package main

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"shadercache/coordinator"
	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

const slots = 2

// packing keeps a thousand shards from crowding out the heartbeats, which on real workers
// have machines of their own.
var packing = make(chan struct{}, runtime.GOMAXPROCS(0))

type simulatedWorker struct {
	conn *nats.Conn
	id   string
	held sync.Map // of shard ids
}

// simulate runs one worker until ctx ends or something goes wrong.
func simulate(ctx context.Context, url string) error {
	conn, err := nats.Connect(url, nats.Timeout(time.Minute), nats.RetryOnFailedConnect(true))
	if err != nil {
		return err
	}
	defer conn.Close()
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(time.Minute))
	if err != nil {
		return err
	}
	consumer, err := awaitConsumer(ctx, js)
	if err != nil {
		return err
	}
	w := &simulatedWorker{conn: conn, id: pack.NewName()}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return w.beat(ctx) })
	for range slots {
		group.Go(func() error { return w.pull(ctx, consumer) })
	}
	return group.Wait()
}

// awaitConsumer outlasts the planning of the first job, after which the coordinator makes the queue.
func awaitConsumer(ctx context.Context, js jetstream.JetStream) (jetstream.Consumer, error) {
	for {
		consumer, err := js.Consumer(ctx, wire.Stream, string(wire.BuiltinLane()))
		if !errors.Is(err, jetstream.ErrConsumerNotFound) && !errors.Is(err, jetstream.ErrStreamNotFound) {
			return consumer, err
		}
		time.Sleep(500 * time.Millisecond)
	}
}

func (w *simulatedWorker) beat(ctx context.Context) error {
	for {
		beat := wire.Heartbeat{Worker: w.id, Host: "simulated", Threads: 4, Slots: map[wire.Lane]int{wire.BuiltinLane(): slots}}
		for id := range w.held.Range {
			beat.Shards = append(beat.Shards, id.(string))
		}
		next := time.After(coordinator.DefaultHeartbeat)
		if _, err := w.conn.RequestWithContext(ctx, wire.HeartbeatSubject, wire.Encode(&beat)); err != nil {
			return err
		}
		<-next
	}
}

func (w *simulatedWorker) pull(ctx context.Context, consumer jetstream.Consumer) error {
	for ctx.Err() == nil {
		message, err := consumer.Next(jetstream.FetchMaxWait(2 * time.Second))
		if errors.Is(err, nats.ErrTimeout) {
			continue
		} else if err != nil {
			return err
		}
		shard, err := wire.Decode[wire.Shard](message.Data())
		if err != nil {
			return err
		}
		if err := errors.Join(w.build(ctx, shard), message.Ack()); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// build gives every shader a module of its own, which is the most that an index can be asked to take.
func (w *simulatedWorker) build(ctx context.Context, shard *wire.Shard) error {
	report := wire.Report{Shard: shard.ID, Token: pack.NewName()}
	answer, err := w.conn.RequestWithContext(ctx, shard.Inbox.Claims(), wire.Encode(&wire.Claim{Shard: shard.ID, Worker: w.id, Token: report.Token}))
	if err != nil {
		return err
	}
	if verdict, err := wire.Decode[wire.Verdict](answer.Data); err != nil || !verdict.Accepted {
		return err
	}
	w.held.Store(shard.ID, nil)
	defer w.held.Delete(shard.ID)

	packing <- struct{}{}
	var builder pack.Builder
	var modules []byte
	for m := range shard.Members.All() {
		module := contract.Sum(m.ID[:])
		modules = append(modules, module[:]...)
		builder.AddBlob(module, []byte{0}, 1)
		builder.AddResult(shard.Profile.BuildKey(m), module, []byte{0})
	}
	object, listing := builder.Finish(shard.Job)
	report.Size, report.Listing = int64(len(object)), listing
	<-packing

	if _, err := w.conn.RequestWithContext(ctx, shard.Inbox.Modules(), modules); err != nil {
		return err
	}
	_, err = w.conn.RequestWithContext(ctx, shard.Inbox.Reports(), wire.Encode(&report))
	return err
}
