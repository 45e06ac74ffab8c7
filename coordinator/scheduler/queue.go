package scheduler

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"shadercache/coordinator/wire"
)

const (
	// queueTimeout is short because a request that is sent while NATS elects a leader gets no answer.
	queueTimeout = 2 * time.Second
	// replicas lets the stream outlive any one server of a cluster.
	replicas = 3
	// replicateBeats is how often a cluster that had too few servers for that is asked again.
	replicateBeats = 30
	// maxPulls lifts JetStream's defaults, which stop at 512 idle workers and 1,000 busy ones.
	maxPulls = 1 << 16
)

// A queue is the JetStream work queue. It is kept in memory, because the store already
// says what is left to do. Only trouble may be called beside the other methods.
type queue struct {
	conn      *nats.Conn
	js        jetstream.JetStream
	heartbeat time.Duration

	purged       bool
	ready        map[wire.Lane]jetstream.Consumer
	reconnects   uint64
	checked      time.Time
	unreplicated time.Time // since when a cluster has had one copy of the stream, or zero
	fault        atomic.Pointer[error]
}

func newQueue(conn *nats.Conn, heartbeat time.Duration) (*queue, error) {
	js, err := jetstream.New(conn)
	return &queue{conn: conn, js: js, heartbeat: heartbeat, ready: map[wire.Lane]jetstream.Consumer{}}, err
}

func (q *queue) trouble() string {
	if q == nil {
		return "there is none"
	}
	if !q.conn.IsConnected() {
		if err := q.conn.LastError(); err != nil {
			return "NATS is unreachable: " + err.Error()
		}
		return "NATS is unreachable"
	}
	if err := q.fault.Load(); err != nil && *err != nil {
		return (*err).Error()
	}
	return ""
}

// note records how a request ended. After a fault nothing on the server is taken for granted.
func (q *queue) note(err error) error {
	q.fault.Store(&err)
	if err != nil {
		clear(q.ready)
	}
	return err
}

// prepare makes the stream and a lane's consumer, unless they are known to exist. It
// returns nil if it cannot.
func (q *queue) prepare(ctx context.Context, lane wire.Lane) jetstream.Consumer {
	if !q.conn.IsConnected() {
		return nil
	}
	if reconnects := q.conn.Stats().Reconnects; reconnects != q.reconnects {
		q.reconnects = reconnects
		clear(q.ready)
	}
	if !q.unreplicated.IsZero() && time.Since(q.unreplicated) > replicateBeats*q.heartbeat {
		clear(q.ready)
	}
	if q.ready[lane] == nil {
		if consumer, err := q.create(ctx, lane); q.note(err) == nil {
			q.ready[lane] = consumer
		}
	}
	return q.ready[lane]
}

func (q *queue) create(ctx context.Context, lane wire.Lane) (jetstream.Consumer, error) {
	ctx, cancel := context.WithTimeout(ctx, queueTimeout)
	defer cancel()
	stream, err := q.createStream(ctx)
	if err != nil {
		return nil, err
	}
	if !q.purged { // of the last coordinator's shards
		if err := stream.Purge(ctx); err != nil {
			return nil, err
		}
		q.purged = true
	}
	return stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: string(lane), FilterSubject: lane.Subject(), AckPolicy: jetstream.AckExplicitPolicy,
		AckWait: 2 * lostBeats * q.heartbeat, MaxWaiting: maxPulls, MaxAckPending: maxPulls,
	})
}

// createStream settles for one copy where the server refuses more, but never takes copies away.
func (q *queue) createStream(ctx context.Context) (jetstream.Stream, error) {
	config := jetstream.StreamConfig{
		Name: wire.Stream, Subjects: []string{wire.WorkSubjects},
		Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage, Replicas: replicas,
	}
	q.unreplicated = time.Time{}
	stream, err := q.js.CreateOrUpdateStream(ctx, config)
	if _, refused := errors.AsType[*jetstream.APIError](err); !refused {
		return stream, err
	}
	if q.conn.ConnectedClusterName() != "" {
		q.unreplicated = time.Now()
	}
	stream, err = q.js.Stream(ctx, wire.Stream)
	if !errors.Is(err, jetstream.ErrStreamNotFound) {
		return stream, err
	}
	config.Replicas = 1
	return q.js.CreateStream(ctx, config)
}

func (q *queue) publish(ctx context.Context, shard *wire.Shard) error {
	lane := shard.Profile.Lane()
	if q.prepare(ctx, lane) == nil {
		return errors.New(q.trouble())
	}
	ctx, cancel := context.WithTimeout(ctx, queueTimeout)
	defer cancel()
	_, err := q.js.Publish(ctx, lane.Subject(), wire.Encode(shard))
	return q.note(err)
}

// dueForCheck reports true about once a heartbeat.
func (q *queue) dueForCheck() bool {
	if time.Since(q.checked) < q.heartbeat/2 {
		return false
	}
	q.checked = time.Now()
	return true
}

// holdsShards reports whether a lane may still have shards to deliver.
func (q *queue) holdsShards(ctx context.Context, lane wire.Lane) bool {
	consumer := q.prepare(ctx, lane)
	if consumer == nil {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, queueTimeout)
	defer cancel()
	info, err := consumer.Info(ctx)
	return q.note(err) != nil || info.NumPending > 0
}
