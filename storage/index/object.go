package index

import (
	"context"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"shadercache/storage/blob"
	"shadercache/storage/pack"
)

// An Object is one object of the store. It never changes, and stays readable after it is dropped.
type Object struct {
	Key  string
	Kind pack.Kind
	Size int64

	number  uint32
	digest  uint64 // of its listing
	data    []byte
	listing pack.Listing
}

// A Place is a row of a pack's listing.
type Place struct {
	Pack *Object
	Row  int
}

// staysOnDisk marks the listings that are large and seldom read.
func (o *Object) staysOnDisk() bool { return o.Kind == pack.Plays }

// hold gives an object its listing, which nothing may change afterwards.
func (o *Object) hold(listing []byte) {
	o.digest = xxhash.Sum64(listing)
	if !o.staysOnDisk() {
		o.data = listing
	}
	if o.Kind.IsPack() {
		o.listing = pack.ViewListing(listing)
	}
}

// Data returns an object's listing as it was stored. That of plays needs Index.Read.
func (o *Object) Data() []byte { return o.data }

// Listing returns a pack's listing.
func (o *Object) Listing() *pack.Listing { return &o.listing }

// Fetch reads the object from the store, and makes sure that it is the one that was indexed.
func (o *Object) Fetch(ctx context.Context, store blob.Store) ([]byte, error) {
	data, err := store.Get(ctx, o.Key)
	if err != nil {
		return nil, err
	}
	listing, err := pack.Unseal(data)
	if err != nil {
		return nil, err
	}
	if int64(len(data)) != o.Size || xxhash.Sum64(listing) != o.digest {
		return nil, fmt.Errorf("%w: it is not the object that was stored under this key", pack.ErrDamaged)
	}
	return data, nil
}

// Verify fetches the object, and hashes all that it holds.
func (o *Object) Verify(ctx context.Context, store blob.Store) error {
	data, err := o.Fetch(ctx, store)
	if err != nil || !o.Kind.IsPack() {
		return err
	}
	r, err := pack.NewReader(data)
	if err != nil {
		return err
	}
	defer r.Close()
	return r.Check(o.Kind)
}
