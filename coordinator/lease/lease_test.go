package lease

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"shadercache/storage/blob"
	"shadercache/storage/blob/blobtest"
)

const shortTerm = 40 * time.Millisecond

func onEachStore(t *testing.T, test func(*testing.T, func() blob.Store)) {
	t.Run("folder", func(t *testing.T) {
		test(t, func() blob.Store {
			store, err := blob.OpenFolder(t.TempDir())
			must(t, err)
			return store
		})
	})
	t.Run("s3", func(t *testing.T) {
		server, made := blobtest.StartMinIO(t), 0
		test(t, func() blob.Store {
			made++
			return server.Open(t, fmt.Sprintf("bucket/%d", made))
		})
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func acquire(t *testing.T, store blob.Store, owner string, term time.Duration) (l *Lease, waited bool) {
	t.Helper()
	l, err := Acquire(t.Context(), store, Options{Owner: owner, Term: term, Waiting: func(string, time.Duration) { waited = true }})
	must(t, err)
	return l, waited
}

func TestLease(t *testing.T) {
	onEachStore(t, func(t *testing.T, newStore func() blob.Store) {
		t.Run("handing over", func(t *testing.T) { testHandingOver(t, newStore()) })
		t.Run("a live holder", func(t *testing.T) { testLiveHolder(t, newStore()) })
		t.Run("a paused holder", func(t *testing.T) { testPausedHolder(t, newStore()) })
		t.Run("a race", func(t *testing.T) { testRace(t, newStore()) })
		t.Run("a lost reply", func(t *testing.T) { testLostReply(t, newStore()) })
	})
}

func testHandingOver(t *testing.T, store blob.Store) {
	killed, _ := acquire(t, store, "a", time.Hour)
	must(t, killed.Condemn(t.Context(), []string{"modules/1"}))
	restarted, waited := acquire(t, store, "a", time.Hour)
	if waited || restarted.Tenure() != killed.Tenure() || !slices.Equal(restarted.Condemned(), []string{"modules/1"}) {
		t.Errorf("the same owner waited (%v), or lost its tenure or %v", waited, restarted.Condemned())
	}
	must(t, restarted.Release(t.Context()))
	if next, waited := acquire(t, store, "b", time.Hour); waited || next.Tenure() == killed.Tenure() {
		t.Errorf("after a release, another owner waited (%v) or kept the tenure", waited)
	}
	if objects, _ := store.List(t.Context(), "leases/0"); len(objects) != 1 {
		t.Errorf("old leases remain: %v", objects)
	}
}

func testLiveHolder(t *testing.T, store blob.Store) {
	holder, _ := acquire(t, store, "a", shortTerm)
	_, err := Acquire(t.Context(), store, Options{Owner: "b", Waiting: func(string, time.Duration) { must(t, holder.Renew(t.Context())) }})
	if !errors.Is(err, ErrHeld) {
		t.Fatal(err)
	}
	must(t, holder.Renew(t.Context()))
}

func testPausedHolder(t *testing.T, store blob.Store) {
	paused, _ := acquire(t, store, "a", shortTerm)
	successor, waited := acquire(t, store, "b", shortTerm)
	// Once the successor has deleted the number that the paused holder tries next, that
	// create succeeds.
	for range 3 {
		if err := paused.Condemn(t.Context(), []string{"sources/1"}); !waited || !errors.Is(err, ErrHeld) {
			t.Fatalf("waited %v; %v", waited, err)
		}
		must(t, successor.Renew(t.Context()))
	}
	if third, _ := acquire(t, store, "b", shortTerm); len(third.Condemned()) > 0 {
		t.Errorf("a deposed holder condemned %v", third.Condemned())
	}
}

func testRace(t *testing.T, store blob.Store) {
	const racers = 8
	acquire(t, store, "dead", shortTerm)
	var winners atomic.Int32
	var group, waiting sync.WaitGroup
	waiting.Add(racers)
	for i := range racers {
		group.Go(func() {
			_, err := Acquire(t.Context(), store, Options{Owner: fmt.Sprint(i), Term: time.Hour, Waiting: func(string, time.Duration) {
				waiting.Done()
				waiting.Wait()
			}})
			if err == nil {
				winners.Add(1)
			} else if !errors.Is(err, ErrHeld) {
				t.Error(err)
			}
		})
	}
	if group.Wait(); winners.Load() != 1 {
		t.Errorf("%d winners", winners.Load())
	}
}

type replyLoser struct {
	blob.Store
	lose bool
}

func (s *replyLoser) Create(ctx context.Context, key string, data []byte) error {
	if err := s.Store.Create(ctx, key, data); err != nil || !s.lose {
		return err
	}
	return errors.New("the reply was lost")
}

func testLostReply(t *testing.T, inner blob.Store) {
	store := &replyLoser{Store: inner}
	l, _ := acquire(t, store, "a", time.Hour)
	if store.lose = true; l.Renew(t.Context()) == nil {
		t.Fatal("the reply was not lost")
	}
	store.lose = false
	must(t, l.Release(t.Context()))
	if _, waited := acquire(t, store, "b", time.Hour); waited {
		t.Error("the release did not arrive")
	}
}
