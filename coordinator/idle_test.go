package coordinator_test

import (
	"context"
	"errors"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"shadercache/coordinator"
	"shadercache/coordinator/lease"
	"shadercache/storage/blob"
)

// A meteredStore counts the requests that S3 charges most for.
type meteredStore struct {
	blob.Store
	dear   atomic.Int64
	silent atomic.Bool // as if its coordinator were paused
}

var errSilent = errors.New("the store is out of reach")

func (s *meteredStore) Put(ctx context.Context, key string, data []byte) error {
	s.dear.Add(1)
	return s.Store.Put(ctx, key, data)
}

func (s *meteredStore) Create(ctx context.Context, key string, data []byte) error {
	s.dear.Add(1)
	if s.silent.Load() {
		return errSilent
	}
	return s.Store.Create(ctx, key, data)
}

func (s *meteredStore) List(ctx context.Context, prefix string) ([]blob.Object, error) {
	s.dear.Add(1)
	return s.Store.List(ctx, prefix)
}

func TestAnIdleCoordinatorWritesSeldomAndStillAnswersForItsStore(t *testing.T) {
	dir := t.TempDir()
	folder, err := blob.OpenFolder(filepath.Join(dir, "store"))
	must(t, err)
	synctest.Test(t, func(t *testing.T) {
		open := func(owner string, store blob.Store) (*coordinator.Coordinator, time.Duration, error) {
			began := time.Now()
			c, err := coordinator.Open(t.Context(), coordinator.Config{Store: store, IndexPath: filepath.Join(dir, owner), Owner: owner})
			return c, time.Since(began), err
		}
		store := &meteredStore{Store: folder}
		idle, _, err := open("idle", store)
		must(t, err)
		defer idle.Close()

		store.dear.Store(0)
		time.Sleep(time.Hour + time.Second)
		if monthly := store.dear.Load() * 24 * 30; monthly == 0 || monthly > 100_000 {
			t.Errorf("%d writes and listings a month", monthly)
		}
		for range 2 {
			if _, took, err := open("second", folder); !errors.Is(err, lease.ErrHeld) || took > 6*time.Second {
				t.Fatalf("after %v, a second coordinator gets %v", took, err)
			}
		}

		store.silent.Store(true)
		successor, took, err := open("successor", folder)
		must(t, err)
		defer successor.Close()
		if took != 20*time.Second {
			t.Errorf("the successor waited %v", took)
		}
		store.silent.Store(false)
		time.Sleep(6 * time.Second)
		if cause := context.Cause(idle.Life()); !errors.Is(cause, lease.ErrHeld) || successor.Life().Err() != nil {
			t.Errorf("the deposed coordinator has %v, and its successor %v", cause, successor.Life().Err())
		}
	})
}
