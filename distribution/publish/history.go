package publish

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"shadercache/distribution"
	"shadercache/storage/blob"
)

// An object that no revision names may be part of a publish that is still running.
const pruneGrace = 24 * time.Hour

// A history is a game's revisions. Each is created once, which is what keeps two publishers
// apart; the manifest that players read is a copy of the newest.
type history struct {
	revisions []int                  // rising
	head      *distribution.Manifest // the newest that is intact; empty if there is none
	file      []byte                 // of head
	// last is head, or else the manifest that another key signed. What that has withdrawn stays so.
	last *distribution.Manifest
}

func (h *history) newest() int { return slices.Max(append([]int{0}, h.revisions...)) }

func (h *history) next() int { return max(h.head.Revision, h.newest()) + 1 }

func (e *edit) revisionDir() string { return distribution.GameDir(e.game) + "revisions/" }

func (e *edit) revisionKey(revision int) string { return e.revisionDir() + strconv.Itoa(revision) }

func (e *edit) listRevisions() error {
	objects, err := e.Store.List(e.ctx, e.revisionDir())
	e.history.revisions = nil
	for _, object := range objects {
		if revision, err := strconv.Atoi(strings.TrimPrefix(object.Key, e.revisionDir())); err == nil {
			e.history.revisions = append(e.history.revisions, revision)
		}
	}
	slices.Sort(e.history.revisions)
	return err
}

func (e *edit) readRevision(revision int) (*distribution.Manifest, []byte, error) {
	return e.readManifest(e.revisionKey(revision))
}

// readManifest also returns a file that fails its check.
func (e *edit) readManifest(key string) (*distribution.Manifest, []byte, error) {
	file, err := e.Store.Get(e.ctx, key)
	if err != nil {
		return nil, nil, err
	}
	manifest, err := distribution.Verify(file, e.Key.Public().(ed25519.PublicKey), e.game)
	if err != nil {
		return nil, file, fmt.Errorf("%s/%s: %w", e.Store, key, err)
	}
	return manifest, file, nil
}

// lost reports whether a file is gone or damaged, as against out of reach.
func lost(err error) bool {
	return errors.Is(err, blob.ErrNotFound) || errors.Is(err, distribution.ErrDamaged)
}

func signedByAnother(err error) bool {
	_, is := errors.AsType[*distribution.WrongKeyError](err)
	return is
}

func (e *edit) readHistory() error {
	h := &e.history
	if err := e.listRevisions(); err != nil {
		return err
	}
	// The manifest stands in for the newest revision, and an older one for both.
	keys := []string{e.revisionKey(h.newest()), distribution.ManifestKey(e.game)}
	for _, revision := range slices.Backward(h.revisions) {
		keys = append(keys, e.revisionKey(revision))
	}
	h.head, h.last = new(distribution.Manifest), new(distribution.Manifest)
	for _, key := range keys {
		manifest, file, err := e.readManifest(key)
		other, isAnothers := errors.AsType[*distribution.WrongKeyError](err)
		switch {
		case lost(err):
			continue
		case err == nil:
			h.head, h.last, h.file = manifest, manifest, file
		case isAnothers && e.NewKey:
			if theirs, err := distribution.Verify(file, other.Signer, e.game); err == nil {
				h.last = theirs
			}
			return nil
		case isAnothers:
			return fmt.Errorf("%w; to change keys pass --new-key, and give players the new one", err)
		}
		return err
	}
	return nil
}

// announce makes a revision the manifest. If another publisher has made a newer one
// meanwhile, our write may have covered theirs, so theirs is written again.
func (e *edit) announce(revision int, file []byte) error {
	for {
		if err := e.Store.Put(e.ctx, distribution.ManifestKey(e.game), file); err != nil {
			return err
		}
		err := e.listRevisions()
		if err != nil || e.history.newest() <= revision {
			return err
		}
		revision = e.history.newest()
		if _, file, err = e.readRevision(revision); err != nil {
			return err
		}
	}
}

// prune deletes all but the newest revisions, then the objects that those do not need.
func (e *edit) prune(keep int, grace time.Duration) error {
	revisions := e.history.revisions
	dropped := max(0, len(revisions)-keep)
	for _, revision := range revisions[:dropped] {
		if err := e.Store.Delete(e.ctx, e.revisionKey(revision)); err != nil {
			return err
		}
	}
	objects, err := e.Store.List(e.ctx, distribution.ObjectDir(e.game))
	objects = slices.DeleteFunc(objects, func(o blob.Object) bool { return grace > 0 && time.Since(o.Modified) < grace })
	if err != nil || len(objects) == 0 {
		return err
	}

	needed := map[distribution.Object]bool{}
	for _, revision := range revisions[dropped:] {
		manifest, _, err := e.readRevision(revision)
		for i := 0; err == nil && i < len(manifest.Caches); i++ {
			err = e.collect(&manifest.Caches[i], needed)
		}
		// An old revision that cannot be read cannot be rolled back to either.
		if err != nil && (revision == e.history.newest() || !lost(err) && !signedByAnother(err)) {
			return err
		}
	}
	keys := map[string]bool{}
	for object := range needed {
		keys[object.Key(e.game)] = true
	}
	for _, object := range objects {
		if !keys[object.Key] {
			if err := e.Store.Delete(e.ctx, object.Key); err != nil {
				return err
			}
		}
	}
	return nil
}

// collect adds the listings of a cache to objects, and the packs that they name.
func (e *edit) collect(cache *distribution.Cache, objects map[distribution.Object]bool) error {
	for _, object := range append(cache.ChangesFrom(0), cache.Base) {
		if objects[object] {
			continue
		}
		listing, err := distribution.Fetch(e.fetch).Listing(object)
		if err != nil {
			return err
		}
		objects[object] = true
		for _, pack := range listing.Packs {
			objects[*pack] = true
		}
	}
	return nil
}

func (e *edit) fetch(object distribution.Object) ([]byte, error) {
	data, err := e.Store.Get(e.ctx, object.Key(e.game))
	if err != nil {
		return nil, err
	}
	return data, object.Check(data)
}
