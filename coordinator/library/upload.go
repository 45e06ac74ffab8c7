package library

import (
	"context"
	"maps"
	"sync"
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

// uploads are those under way. Their lock is held across a write to the index, so that a pack is
// never both pinned and dropped. Only uploads and upkeep take it.
type uploads struct {
	mu   sync.Mutex
	byID map[string]*upload
}

// visit calls use with an upload, which it begins if need be, under the lock.
func (all *uploads) visit(id string, use func(*upload)) error {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byID[id] == nil {
		all.expire()
		if len(all.byID) >= maxUploads {
			return wire.Errorf(wire.Unavailable, "%d uploads are under way", len(all.byID))
		}
		all.byID[id] = &upload{packs: map[string]bool{}}
	}
	all.byID[id].heard = time.Now()
	use(all.byID[id])
	return nil
}

func (all *uploads) expire() {
	maps.DeleteFunc(all.byID, func(_ string, u *upload) bool { return time.Since(u.heard) > abandonedUpload })
}

func (all *uploads) pinned() map[string]bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.pinnedLocked()
}

func (all *uploads) pinnedLocked() map[string]bool {
	all.expire()
	keys := map[string]bool{}
	for _, u := range all.byID {
		maps.Copy(keys, u.packs)
	}
	return keys
}

// pin keeps the pack that has a shader, and reports whether there is one.
func (u *upload) pin(view *index.View, shader contract.ID) bool {
	at, ok := view.Source(shader)
	if ok {
		u.packs[at.Pack.Key] = true
	}
	return ok
}

// EndUpload lets gc have the packs of an upload that no job came to need.
func (l *Library) EndUpload(id string) {
	l.uploads.mu.Lock()
	defer l.uploads.mu.Unlock()
	delete(l.uploads.byID, id)
}

// LackingSources says which of a run of shader ids the submitter has to upload.
func (l *Library) LackingSources(id string, shaders []byte) ([]byte, error) {
	if len(shaders)%len(contract.ID{}) != 0 {
		return nil, wire.Errorf(wire.Invalid, "the body is not a run of shader ids")
	}
	var has []bool
	err := l.uploads.visit(id, func(u *upload) {
		view := l.index.View()
		for _, shader := range wire.SplitIDs(shaders) {
			has = append(has, u.pin(view, shader))
		}
	})
	return wire.Lacking(has), err
}

// AddSources stores a submitter's pack as it came, after hashing everything in it.
func (l *Library) AddSources(ctx context.Context, id string, kind pack.Kind, object []byte) error {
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
	var pinner *upload
	err = l.uploads.visit(id, func(u *upload) {
		pinner = u
		view := l.index.View()
		u.packs[key] = true
		for row := range r.Blobs() {
			if !u.pin(view, r.BlobID(row)) {
				fresh++
			}
		}
	})
	if err != nil || fresh == 0 {
		return err
	}

	listing, err := pack.Unseal(object)
	if err == nil {
		err = l.store.Put(ctx, key, object)
	}
	if err != nil {
		return err
	}
	l.uploads.mu.Lock()
	defer l.uploads.mu.Unlock()
	if l.uploads.byID[id] != pinner { // unpinned, gc may have deleted the pack
		return wire.Errorf(wire.Conflict, "upload %s has ended", id)
	}
	if kind == pack.Sources {
		l.uploaded.Add(int64(fresh))
	}
	return l.index.Apply(index.Change{Add: []index.Record{{Key: key, Size: int64(len(object)), Listing: listing}}})
}
