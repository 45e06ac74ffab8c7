package coordinator_test

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
)

func TestARepeatedRequestStartsEachJobOnce(t *testing.T) {
	c := newCluster(t, time.Second)
	games := []string{"a", "b", "c"}
	for _, game := range games {
		c.submit(game, []string{"good", "bad"})
	}
	var writes atomic.Int32
	c.store.setHook(func(verb, key string) error {
		if verb == "put" && strings.HasPrefix(key, pack.Jobs.Key("")) && writes.Add(1)%4 == 3 {
			return errors.New("the store falters at the last game")
		}
		return nil
	})
	jobs, err := c.Rebuild(t.Context(), wire.Rebuild{Games: append(games, "a")})
	must(t, err)
	if stored := len(c.files(pack.Jobs)); len(jobs) != 3 || stored != 6 {
		t.Errorf("rebuild returns %d jobs, and the store has %d", len(jobs), stored)
	}
	fixed, err := c.Fix(t.Context(), wire.FixRequest{Fixes: wire.Fixes{block("", "bad")}})
	must(t, err)
	if stored := len(c.files(pack.Jobs)); len(fixed.Jobs) != 3 || stored != 9 {
		t.Errorf("fixing returns %d jobs, and the store has %d", len(fixed.Jobs), stored)
	}
}

// A job's planning races with its entry into the catalog, so this takes many tries.
func TestARebuildAlwaysFindsItsGame(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	c.build("game", []string{"good"})
	for range 100 {
		jobs, err := c.Rebuild(t.Context(), wire.Rebuild{})
		must(t, err)
		if job := c.await(jobs[0]); job.Reused != 1 {
			t.Fatalf("the rebuild has %+v", job.Counts)
		}
	}
}

func TestAPanicFailsARequestOnce(t *testing.T) {
	c := newCluster(t, time.Second)
	c.submit("g", []string{"a"})
	var tries atomic.Int32
	c.store.setHook(func(verb, key string) error {
		if verb == "put" && strings.HasPrefix(key, pack.Removals.Key("")) {
			tries.Add(1)
			panic("a slip")
		}
		return nil
	})
	_, err := c.RemoveGame(t.Context(), "g")
	if codeOf(err) != wire.Broken || !strings.Contains(err.Error(), "a fault in shadercache") || tries.Load() != 1 {
		t.Errorf("after %d tries: %v", tries.Load(), err)
	}
	c.store.setHook(nil)
	_, err = c.RemoveGame(t.Context(), "g")
	must(t, err)
}
