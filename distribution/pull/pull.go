// Package pull brings a cache file up to date from what publish wrote. It trusts one key,
// and nothing about the server or the way to it.
package pull

import (
	"bytes"
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"shadercache/distribution"
	"shadercache/internal/durable"
	"shadercache/internal/mapped"
	"shadercache/storage/cachefile"
	"shadercache/storage/capturecache"
	"shadercache/storage/compiledcache"
	"shadercache/translator/contract"
)

var (
	// ErrNotPublished means that the source lacks the game, or that it was unpublished.
	ErrNotPublished = errors.New("the game is not published")
	// ErrOlder means that the source sent an older manifest than was pulled before, or than it lists.
	ErrOlder = errors.New("the manifest is older")
)

// A Request names a cache and the file to keep it in.
type Request struct {
	Game string
	// Profile defaults to that of the file at Out, then to the only one that is published,
	// then to the default profile.
	Profile string
	// Contract defaults to that of the file at Out, then to the current one.
	Contract uint32
	Out      string
	Trust    ed25519.PublicKey
	// Catalog, if set, is the source's, by the same key.
	Catalog *Catalog
	// AllowOlder takes whatever revision the source has, as after a change of mirror.
	AllowOlder bool

	// DryRun fetches only the manifest and listings, and writes nothing.
	DryRun bool
	// Progress, if set, is called as packs arrive, never concurrently.
	Progress func(moved, expected int64)

	rename func(from, to string) error // for tests that play Windows
}

// A Result says what a pull did, or in a dry run would do.
type Result struct {
	Game      string `json:"game"`
	Profile   string `json:"profile"`
	Revision  int    `json:"revision"`
	Out       string `json:"out"`
	Changed   bool   `json:"changed"` // false if the file was up to date
	Entries   int    `json:"entries"`
	Pipelines int    `json:"pipelines"`
	Size      int64  `json:"size"`  // of the file
	Bytes     int64  `json:"bytes"` // downloaded
	Requests  int    `json:"requests"`
	Doubt     string `json:"doubt,omitempty"` // why the source may be holding back a newer revision
}

// Pull makes the file at r.Out equal to the published cache. On any error, and if the
// process is killed, the file is as it was. It replaces no file but a cache of the same game.
func (s *Source) Pull(ctx context.Context, r Request) (Result, error) {
	r.Game = norm.NFC.String(r.Game) // as the coordinator keeps names; macOS gives them decomposed
	work := workDir{r.Out, r.rename}
	if work.rename == nil {
		work.rename = durable.Rename
	}
	if err := work.checkOwner(&r); err != nil {
		return Result{}, err
	}
	d := &downloader{source: s, game: r.Game, dir: work.objects(), readOnly: r.DryRun, progress: r.Progress}
	signed, err := d.manifest(ctx)
	if err != nil {
		return Result{}, r.Catalog.ExplainAbsence(r.Game, err)
	}
	manifest, err := distribution.Verify(signed, r.Trust, r.Game)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", s, err)
	}
	if !r.DryRun {
		leave, err := work.enter()
		if err != nil {
			return Result{}, err
		}
		defer leave()
		// Another pull may have put a cache there before we had the lock.
		if err := work.checkOwner(&r); err != nil {
			return Result{}, err
		}
	}

	// What was signed by another key or for another game says nothing about this one.
	known, _ := os.ReadFile(work.manifest())
	last, _ := distribution.Verify(known, r.Trust, r.Game)
	if r.AllowOlder {
		last = nil
	} else if err := r.checkAge(s, manifest, last); err != nil {
		return Result{}, err
	}
	result, err := update(ctx, &r, manifest, d, work)
	result.Doubt = r.Catalog.Doubt(manifest.Listed)
	isNewest := last == nil || !manifest.Published.Before(last.Published)
	if (err == nil || len(manifest.Caches) == 0) && !r.DryRun && isNewest && !bytes.Equal(known, signed) {
		err = cmp.Or(durable.WriteFile(work.manifest(), bytes.NewReader(signed)), err)
	}
	if err == nil && !r.DryRun {
		work.dropObjects()
	}
	return result, err
}

// checkAge refuses to go back from the last manifest, which may be nil. Two sites of one host sign the
// same caches at different times, so an older manifest with the same files is no step back.
func (r *Request) checkAge(s *Source, manifest, last *distribution.Manifest) error {
	sameFile := func(a, b distribution.Cache) bool { return a.Variant == b.Variant && a.File == b.File }
	var err error
	if last != nil && manifest.Published.Before(last.Published) && !slices.EqualFunc(manifest.Caches, last.Caches, sameFile) {
		err = fmt.Errorf("%w than the one already pulled: %s sent revision %d of %s, after revision %d of %s", ErrOlder, s,
			manifest.Revision, manifest.Published.Format(time.DateTime), last.Revision, last.Published.Format(time.DateTime))
	}
	if err = cmp.Or(err, r.Catalog.checkAge(manifest)); err != nil {
		return fmt.Errorf("%w; try again later, or take it with --allow-older, as after a change of mirror", err)
	}
	return nil
}

func update(ctx context.Context, r *Request, manifest *distribution.Manifest, d *downloader, work workDir) (Result, error) {
	old, err := mapped.Open(r.Out)
	if errors.Is(err, fs.ErrNotExist) {
		old = new(mapped.File)
	} else if err != nil {
		return Result{}, err
	}
	defer old.Close()
	target, err := choose(r, manifest, old.Data)
	if err != nil {
		return Result{}, err
	}
	file := distribution.NewObject(old.Data)
	result := Result{
		Game: r.Game, Profile: target.Profile, Revision: manifest.Revision, Out: r.Out, Changed: file != target.File,
		Entries: target.Entries, Pipelines: target.Pipelines, Size: target.File.Size, Bytes: d.moved, Requests: d.requests,
	}
	if !result.Changed {
		return result, nil
	}

	fetch := func(object distribution.Object) ([]byte, error) { return d.fetch(ctx, object) }
	plan, err := distribution.NewPlan(target, distribution.Survey(old.Data, file), fetch)
	if err != nil {
		return Result{}, err
	}
	result.Bytes, result.Requests = d.moved, d.requests
	for _, pack := range plan.Packs {
		if left := d.remaining(pack); left > 0 {
			result.Bytes, result.Requests = result.Bytes+left, result.Requests+1
		}
	}
	if r.DryRun {
		return result, nil
	}

	d.expected = result.Bytes
	if err := d.fetchAll(ctx, plan.Packs); err != nil {
		return Result{}, err
	}
	finished, err := durable.WriteTemp(work.path(scrapPrefix), writerFunc(func(out io.Writer) error {
		return plan.Build(out, r.Game, work.path(""), fetch)
	}))
	if err = cmp.Or(err, old.Close()); err != nil {
		return Result{}, err
	}
	result.Bytes, result.Requests = d.moved, d.requests
	return result, work.replace(finished)
}

type writerFunc func(io.Writer) error

func (f writerFunc) WriteTo(out io.Writer) (int64, error) { return 0, f(out) }

// usualProfile is the only one that is published, or else the default one. Captures count only
// where there is nothing else, and compiled caches never.
func usualProfile(manifest *distribution.Manifest) string {
	var translated []string
	for _, cache := range manifest.Caches {
		info := cache.Info(manifest.Game)
		if !capturecache.Is(info) && !compiledcache.Is(info) && !slices.Contains(translated, cache.Profile) {
			translated = append(translated, cache.Profile)
		}
	}
	switch len(translated) {
	case 0:
		return capturecache.Profile
	case 1:
		return translated[0]
	}
	return contract.DefaultProfile
}

// choose picks the cache that is asked for. It never changes a file's profile or contract
// unasked, because the emulator that reads it depends on both.
func choose(r *Request, manifest *distribution.Manifest, old []byte) (*distribution.Cache, error) {
	if len(manifest.Caches) == 0 {
		return nil, fmt.Errorf("%w any more: it was withdrawn on %s", ErrNotPublished, manifest.Published.Format(time.DateOnly))
	}
	have, _ := cachefile.ParseInfo(old) // empty if there is no file, or its header is damaged
	var variants []distribution.Variant
	for _, cache := range manifest.Caches {
		variants = append(variants, cache.Variant)
	}
	want := distribution.Variant{
		Profile:  cmp.Or(r.Profile, have.Profile, usualProfile(manifest)),
		Contract: cmp.Or(r.Contract, have.Contract, contract.Version),
		Format:   cachefile.Format,
	}
	if !slices.Contains(variants, want) {
		return nil, fmt.Errorf("%w for the profile %v; there are %v", ErrNotPublished, want, variants)
	}
	return manifest.Find(want), nil
}
