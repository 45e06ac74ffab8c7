package coordinator_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"shadercache/coordinator"
	"shadercache/coordinator/lease"
	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/pack"
	"shadercache/worker"
)

func (c *cluster) wantFailure(game, name, reason string) {
	c.t.Helper()
	report, err := c.Report(c.t.Context(), game, "", 10)
	must(c.t, err)
	if !slices.ContainsFunc(report.Causes, func(cause wire.Cause) bool {
		return cause.Kind == wire.FailedKind && strings.Contains(cause.Reason, reason) && cause.Count == 1 && cause.Shaders[0].Name == "dump/"+name
	}) {
		c.t.Errorf("%s is not reported with %q: %+v", name, reason, report.Causes)
	}
}

func TestACrashOrAHangCostsOneShaderAndIsTriedAgain(t *testing.T) {
	c := newCluster(t, time.Second)
	var cured atomic.Bool
	c.startWorker(workerOptions{Config: worker.Config{Threads: 1, Timeout: time.Second}, before: func(code string, _ func()) {
		switch {
		case cured.Load():
		case code == "a10":
			panic("index out of range")
		case code == "a20":
			<-t.Context().Done()
		}
	}})
	codes := shaders("a", 100)
	c.wantCounts(c.build("game", codes), wire.Counts{Unique: 100, Translated: 98, Refused: 2, Failed: 2, Modules: 98})
	c.reindex()
	c.wantFailure("game", "a10", "index out of range")
	c.wantFailure("game", "a20", "longer than 1s")
	c.wantExport("game", without(codes, "a10", "a20"))

	cured.Store(true)
	c.wantCounts(c.build("game", codes), wire.Counts{Unique: 100, Translated: 2, Reused: 98, Modules: 100})
	c.wantExport("game", codes)
}

func TestAWorkerWithTooManyHangsStopsAfterItsShard(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{Config: worker.Config{Timeout: time.Second, StopWhenStuck: true}, before: func(code string, _ func()) {
		if strings.HasPrefix(code, "hang") {
			<-t.Context().Done()
		}
	}})
	c.wantCounts(c.build("game", append(shaders("hang", 2), "a")), wire.Counts{Unique: 3, Translated: 1, Refused: 2, Failed: 2, Modules: 1})
	eventually(t, "the worker has left", func() bool { return len(c.coordinator.Status().Workers) == 0 })
}

func TestAShaderThatKillsWorkersIsIsolated(t *testing.T) {
	c := newCluster(t, quickBeat)
	deaths := make(chan struct{}, 100)
	mortal := workerOptions{before: func(code string, kill func()) {
		if code == "a33" {
			kill()
			deaths <- struct{}{}
		}
	}}
	c.startWorker(mortal)
	codes := shaders("a", 100)
	job, died := c.submit("game", codes), 0
	eventually(t, "the job ends", func() bool {
		if len(deaths) > 0 {
			<-deaths
			died++
			c.startWorker(mortal)
		}
		now, err := c.Job(t.Context(), job.ID)
		return err == nil && now.State.Ended()
	})
	c.wantCounts(c.await(job), wire.Counts{Unique: 100, Translated: 99, Refused: 1, Failed: 1, Modules: 99})
	c.wantFailure("game", "a33", "killed")
	c.wantExport("game", without(codes, "a33"))
	if died > 4 {
		t.Errorf("it took %d workers", died)
	}
}

func TestAWorkerThatDiesByChanceBlamesNoShader(t *testing.T) {
	c := newCluster(t, quickBeat)
	codes := shaders("a", 100)
	job := c.submit("game", codes)
	for range 3 {
		died := make(chan struct{})
		c.startWorker(workerOptions{before: func(code string, kill func()) {
			if code == "a33" {
				kill()
				close(died)
			}
		}})
		<-died
	}
	c.startWorker(workerOptions{})
	c.wantCounts(c.await(job), wire.Counts{Unique: 100, Translated: 100, Modules: 100})
}

func TestAPackThatArrivesAfterItsShardWasRedoneIsGarbage(t *testing.T) {
	c := newCluster(t, quickBeat)
	slow := &hookedStore{Store: c.store.Store}
	held := slow.hold("put", pack.Modules)
	var kill atomic.Value
	c.startWorker(workerOptions{Config: worker.Config{Store: lateStore{slow}}, before: func(_ string, k func()) { kill.Store(k) }})
	codes := shaders("a", 100)
	job := c.submit("game", codes)
	<-held.arrived
	kill.Load().(func())()
	c.startWorker(workerOptions{})
	c.await(job)
	close(held.open)
	eventually(t, "the late pack is stored", func() bool { return c.storedBlobs(pack.Modules) >= 200 })
	c.wantSound()
	if c.collect(); c.storedBlobs(pack.Modules) != 100 {
		t.Errorf("%d modules remain", c.storedBlobs(pack.Modules))
	}
	c.wantExport("game", codes)
}

// A lateStore finishes a write whose caller has given up.
type lateStore struct{ blob.Store }

func (s lateStore) Put(ctx context.Context, key string, data []byte) error {
	return s.Store.Put(context.WithoutCancel(ctx), key, data)
}

func TestAJobOutlivesEachPartOfTheCluster(t *testing.T) {
	for name, fault := range map[string]func(*cluster, wire.Job){
		"the coordinator": func(c *cluster, _ wire.Job) { c.restart() },
		"the index":       func(c *cluster, _ wire.Job) { c.reindex() },
		"the data folder": func(c *cluster, _ wire.Job) {
			c.config.Owner = "another"
			c.restart()
		},
		"NATS and its data": func(c *cluster, job wire.Job) {
			c.nats.Shutdown()
			c.awaitWaiting(job, "NATS is unreachable")
			c.startNATS()
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, quickBeat)
			held := newGate()
			c.startWorker(workerOptions{before: func(code string, _ func()) {
				if strings.HasSuffix(code, "2500") {
					held.pass()
				}
			}})
			codes := shaders("a", 11_000)
			job := c.submit("game", codes)
			<-held.arrived
			fault(c, job)
			close(held.open)
			c.wantCounts(c.await(job), wire.Counts{Unique: 11_000, Translated: 11_000, Modules: 11_000})
			c.wantExport("game", codes)
			c.wantSound()
		})
	}
}

func TestAShardIsQueuedAgainAfterNATSLosesIt(t *testing.T) {
	c := newCluster(t, quickBeat)
	job := c.submit("game", []string{"a"})
	eventually(t, "the shard is in the stream", func() bool {
		info, err := c.nats.Jsz(nil)
		return err == nil && info.Messages == 1
	})
	c.nats.Shutdown()
	c.startNATS()
	c.startWorker(workerOptions{})
	c.wantCounts(c.await(job), wire.Counts{Unique: 1, Translated: 1, Modules: 1})
}

func TestStatusSaysWhatAJobWaitsFor(t *testing.T) {
	c := newCluster(t, quickBeat)
	job := c.submit("game", []string{"a"})
	c.awaitWaiting(job, "no workers")

	// A worker of another release serves another lane.
	conn, stop := c.connect(), make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for {
			_ = conn.Publish(wire.HeartbeatSubject, wire.Encode(&wire.Heartbeat{Worker: "old", Slots: map[wire.Lane]int{"v0-old": 2}}))
			select {
			case <-stop:
				return
			case <-time.After(quickBeat):
			}
		}
	})
	c.awaitWaiting(job, "translator version")
	close(stop)
	beating.Wait()

	empty, err := blob.OpenFolder(t.TempDir())
	must(t, err)
	stopWorker := c.startWorker(workerOptions{Config: worker.Config{Store: empty}})
	c.awaitWaiting(job, "check that worker's --store")
	stopWorker()

	c.store.setHook(func(string, string) error { return errors.New("no space left") })
	c.startWorker(workerOptions{})
	c.awaitWaiting(job, "no space left")
	c.store.setHook(nil)
	c.wantCounts(c.await(job), wire.Counts{Unique: 1, Translated: 1, Modules: 1})
}

func TestAnInterruptedJobWaitsToBeAskedFor(t *testing.T) {
	c := newCluster(t, time.Second)
	codes := shaders("a", 10)
	stopWorker := c.startWorker(workerOptions{})
	c.build("resumed", []string{"d"})
	stopWorker()
	resumed, repeated := c.submit("resumed", []string{"b"}), c.submit("repeated", codes)
	c.config.Resume = false
	c.restart()
	c.startWorker(workerOptions{})
	c.build("other", []string{"c"})
	if now, err := c.Job(t.Context(), repeated.ID); err != nil || now.State != wire.Interrupted || now.Pending != 10 {
		t.Fatalf("%+v, %v", now, err)
	}
	if err := c.checkExport("resumed", "", nil); codeOf(err) != wire.Conflict {
		t.Errorf("an export of an interrupted game: %v", err)
	}
	if header, err := c.Export(t.Context(), remote.Export{Game: "resumed", Partial: true}, new(gathering)); err != nil || header.Counts.Unbuilt != 1 {
		t.Errorf("a partial export: %+v, %v", header.Counts, err)
	}
	c.wantCounts(c.await(resumed), wire.Counts{Unique: 1, Translated: 1, Modules: 1})
	c.build("repeated", codes)
	if now, _ := c.Job(t.Context(), repeated.ID); now.State != wire.Done {
		t.Errorf("a job whose work another did is %s", now.State)
	}
}

func TestADeposedCoordinatorDeletesNothingAndStops(t *testing.T) {
	c := newCluster(t, time.Hour) // so it never renews, as if it were paused
	c.startWorker(workerOptions{})
	c.build("game", []string{"a"})
	c.remove("game")
	config := c.config
	successorStore := &hookedStore{Store: c.store.Store}
	config.IndexPath, config.Heartbeat, config.Store = config.IndexPath+"2", quickBeat, successorStore
	successor, err := coordinator.Open(t.Context(), config)
	must(t, err)
	defer successor.Close()

	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if _, err := c.Collect(ctx); err == nil || len(c.files(pack.Sources)) != 1 {
		t.Fatalf("gc without the lease: %v", err)
	}
	c.stopCoordinator()
	c.config.IndexPath += "3"
	renewing := successorStore.hold("put", pack.Leases) // or a renewal could win the race for the lease
	<-renewing.arrived
	c.startCoordinator()
	close(renewing.open)
	<-successor.Life().Done()
	if !errors.Is(context.Cause(successor.Life()), lease.ErrHeld) || len(c.files(pack.Sources)) != 1 {
		t.Error(context.Cause(successor.Life()))
	}
}

func TestASourceLostInMidBuildEndsTheJob(t *testing.T) {
	c := newCluster(t, time.Second)
	job := c.submit("game", []string{"a"})
	must(t, os.Remove(c.files(pack.Sources)[0]))
	c.startWorker(workerOptions{})
	c.wantCounts(c.await(job), wire.Counts{Unique: 1, Refused: 1, Failed: 1})
	c.wantFailure("game", "a", "submit its dump again")
	c.startWorker(workerOptions{})
	c.wantCounts(c.build("game", []string{"a"}), wire.Counts{Unique: 1, Translated: 1, Modules: 1})
}
