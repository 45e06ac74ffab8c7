package scheduler

import (
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"shadercache/coordinator/wire"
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
func (s *Scheduler) listen(conn *nats.Conn) error {
	for subject, handle := range map[string]func([]*nats.Msg){
		wire.HeartbeatSubject: answerEach(s, s.heartbeat),
		s.inbox.Claims():      answerEach(s, s.claim),
		s.inbox.Modules():     s.answerModules,
		s.inbox.Reports():     s.answerReports,
	} {
		messages := make(chan *nats.Msg, inboxRoom)
		subscription, err := conn.ChanSubscribe(subject, messages)
		if err != nil {
			return err
		}
		s.background.Go(func() {
			defer subscription.Unsubscribe() //nolint:errcheck // fails only once the connection has closed
			for {
				select {
				case <-s.life.Done():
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

func answerEach[Q, A wire.Message](s *Scheduler, answer func(*Q) A) func([]*nats.Msg) {
	return func(messages []*nats.Msg) {
		for _, message := range messages {
			if question := decode[Q](s, message); question != nil {
				respond(message, wire.Encode(new(answer(question))))
			}
		}
	}
}

func decode[M wire.Message](s *Scheduler, message *nats.Msg) *M {
	m, err := wire.Decode[M](message.Data)
	if err != nil {
		s.log.Warn("unreadable message", "subject", message.Subject, "error", err)
		return nil
	}
	return m
}

// respond needs no error, since a worker that gets no answer asks again.
func respond(message *nats.Msg, answer []byte) { _ = message.Respond(answer) }

func (s *Scheduler) answerModules(messages []*nats.Msg) {
	for _, message := range messages {
		has := s.config.Index.View().HasModules(wire.SplitIDs(message.Data))
		respond(message, wire.Lacking(has))
	}
}

func (s *Scheduler) answerReports(messages []*nats.Msg) {
	var readable []*nats.Msg
	var reports []*wire.Report
	for _, message := range messages {
		if report := decode[wire.Report](s, message); report != nil {
			readable, reports = append(readable, message), append(reports, report)
		}
	}
	for i, verdict := range s.commit(reports) {
		respond(readable[i], wire.Encode(&verdict))
	}
}

func (s *Scheduler) heartbeat(beat *wire.Heartbeat) wire.Pace {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.workers[beat.Worker]
	if w == nil {
		w = &workerState{joined: time.Now()}
		s.workers[beat.Worker] = w
		for lane, slots := range beat.Slots {
			s.lane(lane).workers++
			s.lane(lane).slots += slots
		}
		s.log.Info("worker joined", "worker", beat.Worker, "host", beat.Host, "threads", beat.Threads)
		wake(s.releasable)
	}
	w.Heartbeat, w.silent = *beat, 0
	pace := wire.Pace{Interval: s.config.Heartbeat}
	for _, id := range beat.Shards {
		if sh := s.out[id]; sh != nil && sh.worker == beat.Worker {
			sh.silent = 0
		} else {
			pace.Unwanted = append(pace.Unwanted, id)
		}
	}
	if beat.Leaving {
		for _, sh := range s.out {
			if sh.worker == beat.Worker {
				s.log.Debug("shard handed back", "job", sh.run().id, "shard", sh.id, "worker", sh.worker)
				s.lose(sh, false)
			}
		}
		s.dropWorker(w, "worker left")
	}
	return pace
}

func (s *Scheduler) dropWorker(w *workerState, event string) {
	for lane, slots := range w.Slots {
		s.lane(lane).workers--
		s.lane(lane).slots -= slots
	}
	delete(s.workers, w.Worker)
	s.log.Info(event, "worker", w.Worker, "host", w.Host)
}

// countBeat notices the workers and shards that have fallen silent.
func (s *Scheduler) countBeat(conn *nats.Conn) {
	if !conn.IsConnected() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.workers {
		w.silent++
		if w.silent > lostBeats {
			s.dropWorker(w, "worker fell silent")
		}
	}
	for _, sh := range s.out {
		sh.silent++
		if sh.silent > lostBeats && sh.worker != "" {
			w := s.workers[sh.worker]
			died := w == nil || w.silent > lostBeats/2
			s.log.Warn("shard lost", "job", sh.run().id, "shard", sh.id, "worker", sh.worker, "worker_died", died)
			s.lose(sh, died)
		}
	}
}

// newestWorkers sorts the workers by when they joined, the last first.
func (s *Scheduler) newestWorkers() []*workerState {
	return slices.SortedFunc(maps.Values(s.workers), func(a, b *workerState) int { return b.joined.Compare(a.joined) })
}

// Offers returns the profiles that workers define, and those of their devices. Those of newer workers come first, so that during
// an upgrade a name means the new command. Just after the start, it may be too early to tell.
func (s *Scheduler) Offers() (profiles []wire.Profile, tooEarly bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.newestWorkers() {
		profiles = append(profiles, w.External...)
		for _, device := range w.Devices {
			profiles = append(profiles, wire.CompiledProfile(device))
		}
	}
	return profiles, len(s.workers) == 0 && time.Since(s.started) < unheardBeats*s.config.Heartbeat
}
