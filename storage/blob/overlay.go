package blob

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"syscall"

	"github.com/minio/minio-go/v7"
)

// IsDenied reports whether a folder or a bucket has refused for want of permission.
func IsDenied(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || response(err).Code == minio.AccessDenied
}

// An overlay never changes its lower store.
type overlay struct {
	lower, upper Store
	covered      sync.Map // the keys for which the upper store answers, even if it lacks them
}

// Overlay returns a store that starts as lower, and keeps its changes in upper, which must be empty.
// Unlike other stores, it serves only one process.
func Overlay(lower, upper Store) Store { return &overlay{lower: lower, upper: upper} }

func (o *overlay) String() string { return o.lower.String() }

func (o *overlay) holder(key string) Store {
	if _, covered := o.covered.Load(key); covered {
		return o.upper
	}
	return o.lower
}

func (o *overlay) cover(key string, err error) error {
	if err == nil {
		o.covered.Store(key, true)
	}
	return err
}

func (o *overlay) Put(ctx context.Context, key string, data []byte) error {
	return o.cover(key, o.upper.Put(ctx, key, data))
}

func (o *overlay) Create(ctx context.Context, key string, data []byte) error {
	old, err := o.Get(ctx, key)
	switch {
	case errors.Is(err, ErrNotFound):
		return o.cover(key, o.upper.Create(ctx, key, data))
	case err == nil && !slices.Equal(old, data):
		return failure(o, "create", key, ErrExists)
	}
	return err
}

func (o *overlay) Delete(ctx context.Context, key string) error {
	return o.cover(key, o.upper.Delete(ctx, key))
}

func (o *overlay) Get(ctx context.Context, key string) ([]byte, error) {
	return o.holder(key).Get(ctx, key)
}

func (o *overlay) Suffix(ctx context.Context, key string, n int) ([]byte, error) {
	return o.holder(key).Suffix(ctx, key, n)
}

func (o *overlay) List(ctx context.Context, prefix string) (objects []Object, err error) {
	for _, layer := range []Store{o.lower, o.upper} {
		found, err := layer.List(ctx, prefix)
		if err != nil {
			return nil, err
		}
		objects = append(objects, slices.DeleteFunc(found, func(object Object) bool { return o.holder(object.Key) != layer })...)
	}
	slices.SortFunc(objects, byKey)
	return slices.CompactFunc(objects, func(a, b Object) bool { return a.Key == b.Key }), nil
}
