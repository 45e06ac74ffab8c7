package publish

import (
	"bytes"
	"cmp"
	"slices"

	"shadercache/distribution"
	"shadercache/storage/cachefile"
	"shadercache/storage/capturecache"
	"shadercache/translator/contract"
)

const (
	packSize = 2 << 20

	// A first pull reads the base, the changes since and their packs. A new base is written
	// when those changes are many, or when that much of the download would be wasted.
	maxChangesSinceBase = 8
	maxWastePercent     = 8
	// A new base keeps a pack that is at least half full and has no more waste than this.
	keptWastePercent = 3

	// A player who is this many publishes behind still gets only what changed.
	maxChanges = 32
)

// An upload turns one published cache into the next.
type upload struct {
	*edit
	local *distribution.Local
	packs map[contract.ID]*distribution.Object // where each of the new file's blobs is

	// Captures are not compressed in their cache file, so their packs are.
	captures   bool
	plainSizes map[distribution.Object]int64 // of packs, before that
}

// upload stores what local adds to the previous cache, if any, and returns its listings.
func (e *edit) upload(previous *distribution.Cache, file *cachefile.Cache, local *distribution.Local) (distribution.Cache, error) {
	u := &upload{
		edit: e, local: local, packs: map[contract.ID]*distribution.Object{},
		captures: capturecache.Is(file.Info), plainSizes: map[distribution.Object]int64{},
	}
	var cache distribution.Cache
	var old *distribution.Contents
	var err error
	if previous != nil {
		old, err = u.audit(previous)
	}
	if previous == nil || lost(err) {
		return cache, u.writeBase(&cache)
	} else if err != nil {
		return cache, err
	}

	if err := u.followOn(old, file); err != nil {
		return cache, err
	}
	if cache = *previous; cache.File == local.File {
		return cache, nil
	}
	change, err := u.writeChange(old)
	if err != nil {
		return cache, err
	}
	cache.Changes = append(slices.Clone(cache.Changes), distribution.Change{From: cache.File.ID, Object: change})
	if live := u.liveBytes(); len(cache.Changes)-cache.BaseAt > maxChangesSinceBase || bloated(&cache, live) {
		for id, pack := range u.packs {
			if u.plainSizes[*pack] < packSize/2 || (pack.Size-live[*pack])*100 > pack.Size*keptWastePercent {
				delete(u.packs, id)
			}
		}
		err = u.writeBase(&cache)
	}
	// Changes that list more than the file is worth are no short cut.
	for cache.BaseAt > 0 && (len(cache.Changes) > maxChanges || totalSize(cache.ChangesFrom(0)) > local.File.Size/2) {
		cache.Changes, cache.BaseAt = cache.Changes[1:], cache.BaseAt-1
	}
	return cache, err
}

// audit reads all that a published cache needs, so that publishing again repairs it.
func (u *upload) audit(cache *distribution.Cache) (*distribution.Contents, error) {
	objects := map[distribution.Object]bool{}
	if err := u.collect(cache, objects); err != nil {
		return nil, err
	}
	for object := range objects {
		data, err := u.fetch(object)
		if err != nil {
			return nil, err
		}
		u.plainSizes[object] = distribution.PlainSize(data)
	}
	return distribution.Replay(new(distribution.Local), cache.FromNothing(), u.fetch)
}

// writeChange puts every blob that the old file lacks in new packs, even one that an older
// pack holds: a player must not need a large pack for a small change.
func (u *upload) writeChange(old *distribution.Contents) (distribution.Object, error) {
	for link := range old.Links {
		for _, id := range link.Parts {
			if pack := old.Packs[id]; pack != nil && u.local.Blobs[id] != nil {
				u.packs[id] = pack
			}
		}
	}
	change := distribution.Listing{Reranking: u.local.Rerank(old.Pipelines)}
	for _, link := range u.local.Links {
		if !old.Links[link] {
			change.Added = append(change.Added, link)
		}
		delete(old.Links, link)
	}
	for link := range old.Links {
		change.Removed = append(change.Removed, link)
	}
	slices.SortFunc(change.Removed, func(a, b cachefile.Link) int {
		order := bytes.Compare(a.Shader[:], b.Shader[:])
		for part := range cachefile.PartCount {
			order = cmp.Or(order, bytes.Compare(a.Parts[part][:], b.Parts[part][:]))
		}
		return order
	})
	var err error
	if change.Packs, err = u.writePacks(); err != nil {
		return distribution.Object{}, err
	}
	return u.putListing(&change)
}

func (u *upload) writeBase(cache *distribution.Cache) (err error) {
	if _, err = u.writePacks(); err == nil {
		cache.Base, err = u.putListing(&distribution.Listing{Added: u.local.Links, Packs: u.packs, Reranking: u.local.Rerank(nil)})
		cache.BaseAt = len(cache.Changes)
	}
	return err
}

// writePacks stores the blobs that are in no pack yet, and returns where it put them.
func (u *upload) writePacks() (map[contract.ID]*distribution.Object, error) {
	written := map[contract.ID]*distribution.Object{}
	var data []byte
	pack := new(distribution.Object)
	for i, link := range u.local.Links {
		for _, id := range link.Parts {
			if blob := u.local.Blobs[id]; blob != nil && u.packs[id] == nil {
				data, u.packs[id], written[id] = distribution.AppendBlob(data, blob), pack, pack
			}
		}
		if len(data) >= packSize || len(data) > 0 && i == len(u.local.Links)-1 {
			var err error
			if *pack, err = u.putPack(data); err != nil {
				return nil, err
			}
			data, pack = data[:0], new(distribution.Object)
		}
	}
	return written, nil
}

func (u *upload) putPack(data []byte) (pack distribution.Object, err error) {
	plainSize := int64(len(data))
	if u.captures {
		if data, err = distribution.CompressPack(data); err != nil {
			return pack, err
		}
	}
	pack, err = u.put(data)
	u.plainSizes[pack] = plainSize
	return pack, err
}

// liveBytes returns how much of each pack the new file uses, as if its blobs compressed alike.
func (u *upload) liveBytes() map[distribution.Object]int64 {
	live := map[distribution.Object]int64{}
	for id, pack := range u.packs {
		live[*pack] += int64(distribution.PackOverhead + len(u.local.Blobs[id]))
	}
	for pack, plain := range live {
		live[pack] = plain * pack.Size / u.plainSizes[pack]
	}
	return live
}

func bloated(cache *distribution.Cache, live map[distribution.Object]int64) bool {
	needed, waste := int64(0), totalSize(cache.ChangesFrom(cache.BaseAt))
	for pack, used := range live {
		needed, waste = needed+used, waste+pack.Size-used
	}
	return waste*100 > needed*maxWastePercent
}

func totalSize(objects []distribution.Object) (size int64) {
	for _, object := range objects {
		size += object.Size
	}
	return size
}

func (u *upload) putListing(listing *distribution.Listing) (distribution.Object, error) {
	data, err := listing.Encode()
	if err != nil {
		return distribution.Object{}, err
	}
	return u.put(data)
}

// put writes even an object that exists, which repairs it and renews its grace.
func (u *upload) put(data []byte) (distribution.Object, error) {
	object := distribution.NewObject(data)
	u.result.Objects++
	u.result.Bytes += object.Size
	return object, u.Store.Put(u.ctx, object.Key(u.game), data)
}
