// Package index keeps a copy of every stored object's listing in bbolt, and finds shaders,
// modules and results by id. The store is the truth: an index that is damaged, or that
// was made for another store, is discarded and filled again.
//
// Readers take a View, which is in memory and never changes. A writer commits to disk and then
// publishes the next View, so no reader waits for the disk and no writer waits for a reader.
package index

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"shadercache/storage/pack"
	"shadercache/storage/plays"
)

// An Index is safe for concurrent use.
type Index struct {
	db      *bolt.DB
	writing sync.Mutex
	view    atomic.Pointer[View]
}

// Open opens or makes the index at path. The tenure names an unbroken run of ownership of
// one store: after a break, others may have deleted objects, so the index starts empty.
// The caller must keep other processes away from the file.
func Open(path, tenure string) (*Index, error) {
	x, err := open(path, tenure)
	if err == nil || errors.Is(err, fs.ErrPermission) || errors.Is(err, bolterrors.ErrTimeout) {
		return x, err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return open(path, tenure)
}

// Close releases the file. Views stay valid.
func (x *Index) Close() error { return x.db.Close() }

// View returns the index as it is now.
func (x *Index) View() *View { return x.view.Load() }

// Read returns the listing of an object of any kind. It returns nil for plays that have been dropped.
func (x *Index) Read(o *Object) (listing []byte, err error) {
	if !o.staysOnDisk() {
		return o.data, nil
	}
	err = x.db.View(func(tx *bolt.Tx) error {
		if sealed := sealedListing(tx, o); sealed != nil {
			listing = bytes.Clone(sealed[:len(sealed)-pack.TrailerSize])
		}
		return nil
	})
	return listing, err
}

// A Record is an object to add.
type Record struct {
	Key     string
	Size    int64
	Listing []byte
}

// Check reports a record that Apply would refuse.
func (r *Record) Check() error {
	kind, _, ok := pack.ParseKey(r.Key)
	switch {
	case !ok:
		return fmt.Errorf("%q is not the key of an object", r.Key)
	case kind.IsPack():
		_, err := pack.ParseListing(r.Listing)
		return err
	case kind == pack.Lists:
		return pack.List(r.Listing).Check()
	case kind == pack.Plays:
		if _, err := plays.Parse(r.Listing); err != nil {
			return fmt.Errorf("%w: %w", pack.ErrDamaged, err)
		}
	}
	return nil
}

// A Change is applied whole or not at all. Applying it again changes nothing.
type Change struct {
	Add  []Record
	Drop []*Object
	Mark map[*Object]Condition
}

// An edit is the part of a Change that is new to a view.
type edit struct {
	added   []*Object
	sealed  map[string][]byte // the listing of each of added
	dropped map[*Object]bool
	marked  map[*Object]Condition
}

func (v *View) editFor(change Change) (*edit, error) {
	e := &edit{sealed: map[string][]byte{}, dropped: map[*Object]bool{}, marked: map[*Object]Condition{}}
	for _, r := range change.Add {
		if e.sealed[r.Key] != nil || v.Object(r.Key) != nil {
			continue
		}
		if err := r.Check(); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Key, err)
		}
		kind, _, _ := pack.ParseKey(r.Key)
		o := &Object{Key: r.Key, Kind: kind, Size: r.Size, number: v.nextNumber + uint32(len(e.added))}
		sealed := pack.Seal(nil, r.Listing)
		o.hold(sealed[:len(r.Listing):len(r.Listing)])
		e.added = append(e.added, o)
		e.sealed[r.Key] = sealed
	}
	for _, o := range change.Drop {
		if v.Object(o.Key) == o {
			e.dropped[o] = true
		}
	}
	for o, condition := range change.Mark {
		if v.Object(o.Key) == o && v.Condition(o) != condition {
			e.marked[o] = condition
		}
	}
	return e, nil
}

// Apply commits a change to disk. It copies the listings.
func (x *Index) Apply(change Change) error {
	x.writing.Lock()
	defer x.writing.Unlock()
	view := x.View()
	e, err := view.editFor(change)
	if err != nil || len(e.added)+len(e.dropped)+len(e.marked) == 0 {
		return err
	}
	if err := x.db.Update(e.write); err != nil {
		return fmt.Errorf("writing the index: %w", err)
	}
	x.view.Store(view.next(e))
	return nil
}
