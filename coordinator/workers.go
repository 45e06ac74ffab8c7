package coordinator

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
)

type workerState struct {
	wire.Heartbeat // the latest
	joined         time.Time
	silent         int // heartbeats
	results        int64
}

const (
	// inboxRoom is far more than workers can have asked at once, since each waits for its answer.
	inboxRoom        = 1 << 14
	reportsPerCommit = 64
)

// listen answers workers. Each subject has its own goroutine, so that none waits for another's disk.
func (c *Coordinator) listen(conn *nats.Conn) error {
	for subject, handle := range map[string]func([]*nats.Msg){
		wire.HeartbeatSubject: answerEach(c, c.heartbeat),
		c.inbox.Claims():      answerEach(c, c.claim),
		c.inbox.Modules():     c.answerModules,
		c.inbox.Reports():     c.answerReports,
	} {
		messages := make(chan *nats.Msg, inboxRoom)
		subscription, err := conn.ChanSubscribe(subject, messages)
		if err != nil {
			return err
		}
		c.background.Go(func() {
			defer subscription.Unsubscribe() //nolint:errcheck // fails only once the connection has closed
			for {
				select {
				case <-c.life.Done():
					return
				case first := <-messages:
					group := []*nats.Msg{first}
					for len(messages) > 0 && len(group) < reportsPerCommit {
						group = append(group, <-messages)
					}
					handle(group)
				}
			}
		})
	}
	return nil
}

func answerEach[Q, A wire.Message](c *Coordinator, answer func(*Q) A) func([]*nats.Msg) {
	return func(messages []*nats.Msg) {
		for _, message := range messages {
			if question := decode[Q](c, message); question != nil {
				respond(message, wire.Encode(new(answer(question))))
			}
		}
	}
}

func decode[M wire.Message](c *Coordinator, message *nats.Msg) *M {
	m, err := wire.Decode[M](message.Data)
	if err != nil {
		c.log.Warn("unreadable message", "subject", message.Subject, "error", err)
		return nil
	}
	return m
}

// respond needs no error, since a worker that gets no answer asks again.
func respond(message *nats.Msg, answer []byte) { _ = message.Respond(answer) }

func (c *Coordinator) answerModules(messages []*nats.Msg) {
	for _, message := range messages {
		c.mu.Lock()
		answer := wire.Lacking(message.Data, func(id contract.ID) bool {
			_, ok := c.index.Module(id)
			return ok
		})
		c.mu.Unlock()
		respond(message, answer)
	}
}

func (c *Coordinator) answerReports(messages []*nats.Msg) {
	var readable []*nats.Msg
	var reports []*wire.Report
	for _, message := range messages {
		if report := decode[wire.Report](c, message); report != nil {
			readable, reports = append(readable, message), append(reports, report)
		}
	}
	for i, verdict := range c.commit(c.life, reports) {
		respond(readable[i], wire.Encode(&verdict))
	}
}

func (c *Coordinator) heartbeat(beat *wire.Heartbeat) wire.Pace {
	c.mu.Lock()
	defer c.mu.Unlock()
	w := c.workers[beat.Worker]
	if w == nil {
		w = &workerState{joined: time.Now()}
		c.workers[beat.Worker] = w
		for lane, slots := range beat.Slots {
			c.schedule.workers[lane]++
			c.schedule.slots[lane] += slots
		}
		c.log.Info("worker joined", "worker", beat.Worker, "host", beat.Host, "threads", beat.Threads)
		wake(c.releasable)
	}
	w.Heartbeat, w.silent = *beat, 0
	pace := wire.Pace{Interval: c.config.Heartbeat}
	for _, id := range beat.Shards {
		if sh := c.schedule.out[id]; sh != nil && sh.worker == beat.Worker {
			sh.silent = 0
		} else {
			pace.Unwanted = append(pace.Unwanted, id)
		}
	}
	if beat.Leaving {
		for _, sh := range c.schedule.out {
			if sh.worker == beat.Worker {
				c.log.Debug("shard handed back", "job", sh.job.id, "shard", sh.id, "worker", sh.worker)
				c.lose(sh, false)
			}
		}
		c.dropWorker(w, "worker left")
	}
	return pace
}

func (c *Coordinator) dropWorker(w *workerState, event string) {
	for lane, slots := range w.Slots {
		c.schedule.workers[lane]--
		c.schedule.slots[lane] -= slots
	}
	delete(c.workers, w.Worker)
	c.log.Info(event, "worker", w.Worker, "host", w.Host)
}

// countBeat notices the workers and shards that have fallen silent.
func (c *Coordinator) countBeat(context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.expireUploads()
	if !c.queue.conn.IsConnected() {
		return
	}
	for _, w := range c.workers {
		if w.silent++; w.silent > lostBeats {
			c.dropWorker(w, "worker fell silent")
		}
	}
	for _, sh := range c.schedule.out {
		if sh.silent++; sh.silent > lostBeats && sh.worker != "" {
			w := c.workers[sh.worker]
			died := w == nil || w.silent > lostBeats/2
			c.log.Warn("shard lost", "job", sh.job.id, "shard", sh.id, "worker", sh.worker, "worker_died", died)
			c.lose(sh, died)
		}
	}
}

// newestWorkers sorts the workers by when they joined, the last first.
func (c *Coordinator) newestWorkers() []*workerState {
	return slices.SortedFunc(maps.Values(c.workers), func(a, b *workerState) int { return b.joined.Compare(a.joined) })
}

// externalProfiles puts those of newer workers first, so that during an upgrade a name
// means the new command.
func (c *Coordinator) externalProfiles() []wire.Profile {
	var profiles []wire.Profile
	for _, w := range c.newestWorkers() {
		profiles = append(profiles, w.External...)
	}
	return profiles
}
