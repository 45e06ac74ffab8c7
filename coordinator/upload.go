package coordinator

import (
	"context"
	"time"

	"shadercache/capture"
	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

const (
	// abandonedUpload is how long a silent submitter keeps packs from gc.
	abandonedUpload = time.Hour
	maxUploads      = 10_000
	// Each block takes a megabyte to read, however little it holds.
	maxUploadBlocks = 128
)

// An upload is one command's sending of sources. No job refers to them yet, so it pins
// their packs against gc.
type upload struct {
	packs map[string]bool
	heard time.Time
}

func (c *Coordinator) uploadFor(id string) (*upload, error) {
	u := c.uploads[id]
	if u == nil {
		if len(c.uploads) >= maxUploads {
			return nil, wire.Errorf(wire.Unavailable, "%d uploads are under way", len(c.uploads))
		}
		u = &upload{packs: map[string]bool{}}
		c.uploads[id] = u
	}
	u.heard = time.Now()
	return u, nil
}

func (c *Coordinator) endUpload(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.uploads, id)
}

func (c *Coordinator) expireUploads() {
	for id, u := range c.uploads {
		if time.Since(u.heard) > abandonedUpload {
			delete(c.uploads, id)
		}
	}
}

func (c *Coordinator) pinned() map[string]bool {
	keys := map[string]bool{}
	for _, u := range c.uploads {
		for key := range u.packs {
			keys[key] = true
		}
	}
	return keys
}

// lackingSources says which of a run of shader ids the submitter has to upload.
func (c *Coordinator) lackingSources(id string, shaders []byte) ([]byte, error) {
	if len(shaders)%len(contract.ID{}) != 0 {
		return nil, wire.Errorf(wire.Invalid, "the body is not a run of shader ids")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	u, err := c.uploadFor(id)
	if err != nil {
		return nil, err
	}
	return wire.Lacking(shaders, func(shader contract.ID) bool { return c.pinSource(u, shader) }), nil
}

func (c *Coordinator) pinSource(u *upload, shader contract.ID) bool {
	at, ok := c.index.Source(shader)
	if ok {
		u.packs[at.Pack.Key] = true
	}
	return ok
}

// addSources stores a submitter's pack as it came, after hashing everything in it.
func (c *Coordinator) addSources(ctx context.Context, id string, kind pack.Kind, object []byte) error {
	r, err := pack.NewReader(object)
	if err != nil {
		return wire.Errorf(wire.Invalid, "the source pack is %v", err)
	}
	defer r.Close()
	if r.Results() > 0 || r.Blobs() > wire.MaxShardShaders || r.Blocks() > maxUploadBlocks || r.RawSize() > wire.MaxUploadSize {
		return wire.Errorf(wire.TooLarge, "a source pack holds only shaders: at most %d, in %d blocks and %d bytes",
			wire.MaxShardShaders, maxUploadBlocks, wire.MaxUploadSize)
	}
	if err := r.Check(kind); err != nil {
		return wire.Errorf(wire.Invalid, "the source pack is %v", err)
	}
	for row := 0; kind == pack.States && row < r.Blobs(); row++ {
		state, _ := r.Blob(row) // Check has read it
		if _, err := capture.Object(state).References(); err != nil {
			return wire.Errorf(wire.Invalid, "the captured object %v: %v", r.BlobID(row), err)
		}
	}

	key, fresh := kind.Key(pack.NewName()), 0
	c.mu.Lock()
	u, err := c.uploadFor(id)
	if err == nil {
		u.packs[key] = true
		for row := range r.Blobs() {
			if !c.pinSource(u, r.BlobID(row)) {
				fresh++
			}
		}
	}
	c.mu.Unlock()
	if err != nil || fresh == 0 {
		return err
	}

	listing, err := pack.Unseal(object)
	if err == nil {
		err = c.store.Put(ctx, key, object)
	}
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.uploads[id] != u { // unpinned, gc may have deleted the pack
		return wire.Errorf(wire.Conflict, "upload %s has ended", id)
	}
	if kind == pack.Sources {
		c.totals.Uploaded += int64(fresh)
	}
	return c.index.Apply(index.Change{Add: []index.Record{{Key: key, Size: int64(len(object)), Listing: listing}}})
}
