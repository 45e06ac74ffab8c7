package distribution

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"

	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
)

// A Local is what can be used of a cache file that is at hand, which may be damaged or empty.
type Local struct {
	File    Object
	Links   []cachefile.Link       // its intact entries, in order
	Blobs   map[contract.ID][]byte // their blobs, as parts of the file
	Ranking                        // its intact pipelines, likewise
}

// Survey reads every entry of a file, whose hash and size are given.
func Survey(data []byte, file Object) *Local {
	local := &Local{File: file, Blobs: map[contract.ID][]byte{}}
	cache, err := cachefile.Parse(data)
	if err != nil {
		return local
	}
	for i := range cache.Len() {
		record, err := cache.Record(i)
		if err != nil {
			continue
		}
		link := record.Link()
		for part, blob := range record.Parts {
			if blob != nil {
				local.Blobs[link.Parts[part]] = blob
			}
		}
		local.Links = append(local.Links, link)
	}
	local.Lineage = cache.Revision.Lineage()
	for i := range cache.Pipelines() {
		if p, err := cache.Pipeline(i); err == nil {
			local.Pipelines = append(local.Pipelines, p)
		}
	}
	return local
}

// A Fetch returns an object that it has checked against its hash.
type Fetch func(Object) ([]byte, error)

// Contents are a cache's entries, the packs that are known to hold their blobs, and its pipelines.
type Contents struct {
	Links map[cachefile.Link]bool
	Packs map[contract.ID]*Object
	Ranking
}

// Replay applies listings, in order, to what a file holds.
func Replay(start *Local, listings []Object, fetch Fetch) (*Contents, error) {
	c := &Contents{Links: make(map[cachefile.Link]bool, len(start.Links)), Packs: map[contract.ID]*Object{}, Ranking: start.Ranking}
	for _, link := range start.Links {
		c.Links[link] = true
	}
	for _, object := range listings {
		listing, err := fetch.Listing(object)
		if err == nil {
			c.Ranking, err = listing.Reranking.apply(c.Pipelines)
		}
		if err != nil {
			return nil, err
		}
		for _, link := range listing.Removed {
			delete(c.Links, link)
		}
		for _, link := range listing.Added {
			c.Links[link] = true
		}
		maps.Copy(c.Packs, listing.Packs)
	}
	return c, nil
}

// Listing fetches and decodes a listing.
func (fetch Fetch) Listing(object Object) (*Listing, error) {
	data, err := fetch(object)
	if err != nil {
		return nil, err
	}
	return DecodeListing(data)
}

// A Plan is the way from a local file to a published one.
type Plan struct {
	Packs    []Object // those that hold a blob which the local file lacks
	target   *Cache
	local    *Local
	contents *Contents
}

// NewPlan fetches the fewest listings that lead to target.
func NewPlan(target *Cache, local *Local, fetch Fetch) (*Plan, error) {
	start, listings := new(Local), target.FromNothing()
	for i, change := range target.Changes {
		if change.From == local.File.ID {
			start, listings = local, target.ChangesFrom(i)
		}
	}
	contents, err := Replay(start, listings, fetch)
	if err != nil {
		return nil, err
	}
	packs := map[Object]bool{}
	for link := range contents.Links {
		for _, id := range link.Parts {
			// If no pack is named for a blob that is lacking, Build says so.
			if pack := contents.Packs[id]; pack != nil && local.Blobs[id] == nil {
				packs[*pack] = true
			}
		}
	}
	byID := func(a, b Object) int { return bytes.Compare(a.ID[:], b.ID[:]) }
	return &Plan{slices.SortedFunc(maps.Keys(packs), byID), target, local, contents}, nil
}

// Build fetches the packs and writes the target's file to out. It fails if that is not, to
// the byte, the file that was published.
func (p *Plan) Build(out io.Writer, game, tempDir string, fetch Fetch) error {
	w, err := cachefile.NewWriter(tempDir, p.target.Info(game))
	if err != nil {
		return err
	}
	defer w.Close()
	for link := range p.contents.Links {
		w.AddLink(link)
		for _, id := range link.Parts {
			if blob := p.local.Blobs[id]; blob != nil && !w.HasBlob(id) {
				if err := w.AddBlob(blob); err != nil {
					return err
				}
			}
		}
	}
	for _, object := range p.Packs {
		pack, err := fetch(object)
		if err == nil {
			err = EachBlob(pack, w.AddBlob)
		}
		if err != nil {
			return err
		}
	}
	file, err := finish(out, w, &p.contents.Ranking)
	if err == nil && file != p.target.File {
		err = fmt.Errorf("the published objects do not add up to the file that the manifest names, %v", p.target.File.ID)
	}
	return err
}

// Rehash sets File to what a pull will make of l, whose Ranking has been changed.
func (l *Local) Rehash(info cachefile.Info, tempDir string) error {
	w, err := cachefile.NewWriter(tempDir, info)
	if err != nil {
		return err
	}
	defer w.Close()
	for _, link := range l.Links {
		w.AddLink(link)
	}
	for _, blob := range l.Blobs {
		if err := w.AddBlob(blob); err != nil {
			return err
		}
	}
	l.File, err = finish(io.Discard, w, &l.Ranking)
	return err
}

// finish adds the pipelines to a cache that has its entries, and writes it.
func finish(out io.Writer, w *cachefile.Writer, ranking *Ranking) (Object, error) {
	w.SetLineage(ranking.Lineage)
	for _, p := range ranking.Pipelines {
		if err := w.AddPipeline(p); err != nil {
			return Object{}, err
		}
	}
	hash := sha256.New()
	size, err := w.WriteTo(io.MultiWriter(out, hash))
	return Object{contract.ID(hash.Sum(nil)), size}, err
}
