package coordinator

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
)

// A watchedStore remembers how its requests fare, so that status can say why jobs wait.
type watchedStore struct {
	blob.Store

	mu               sync.Mutex
	requests, faults int64
	lastFault        error // nil after a success
	open             map[int64]time.Time
}

func watch(store blob.Store) *watchedStore {
	return &watchedStore{Store: store, open: map[int64]time.Time{}}
}

// begin returns the function to call with the request's outcome.
func (s *watchedStore) begin(ctx context.Context) func(*error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests++
	number := s.requests
	s.open[number] = time.Now()
	return func(err *error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.open, number)
		switch {
		case *err == nil || errors.Is(*err, blob.ErrNotFound) || errors.Is(*err, blob.ErrExists):
			s.lastFault = nil
		case ctx.Err() == nil:
			s.lastFault = *err
			s.faults++
		}
	}
}

func (s *watchedStore) counts() (requests, faults int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests, s.faults
}

// trouble returns what is wrong now, if anything: a fault, or only slowness.
func (s *watchedStore) trouble() (trouble string, slow bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lastFault != nil {
		return s.lastFault.Error(), false
	}
	for _, since := range s.open {
		if time.Since(since) > wire.SlowRequest {
			return fmt.Sprintf("%v has left a request unanswered for over %v", s.Store, wire.SlowRequest), true
		}
	}
	return "", false
}

func (s *watchedStore) Put(ctx context.Context, key string, data []byte) (err error) {
	defer s.begin(ctx)(&err)
	return s.Store.Put(ctx, key, data)
}

func (s *watchedStore) Create(ctx context.Context, key string, data []byte) (err error) {
	defer s.begin(ctx)(&err)
	return s.Store.Create(ctx, key, data)
}

func (s *watchedStore) Get(ctx context.Context, key string) (_ []byte, err error) {
	defer s.begin(ctx)(&err)
	return s.Store.Get(ctx, key)
}

func (s *watchedStore) Suffix(ctx context.Context, key string, n int) (_ []byte, err error) {
	defer s.begin(ctx)(&err)
	return s.Store.Suffix(ctx, key, n)
}

func (s *watchedStore) List(ctx context.Context, prefix string) (_ []blob.Object, err error) {
	defer s.begin(ctx)(&err)
	return s.Store.List(ctx, prefix)
}

func (s *watchedStore) Delete(ctx context.Context, key string) (err error) {
	defer s.begin(ctx)(&err)
	return s.Store.Delete(ctx, key)
}
