// Package publish writes a game's caches as signed, static files.
package publish

import (
	"bytes"
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"shadercache/distribution"
	"shadercache/internal/mapped"
	"shadercache/internal/scratch"
	"shadercache/storage/blob"
	"shadercache/storage/cachefile"
	"shadercache/storage/compiledcache"
	"shadercache/translator/contract"
)

// DefaultKeep is how many revisions can be rolled back to, the current one included.
const DefaultKeep = 10

// ErrNothing means that a game or profile has no file to publish, and no published cache to empty.
var ErrNothing = errors.New("there is no module to publish")

// ErrWithdrawn means that a game was left as Unpublish left it.
var ErrWithdrawn = errors.New("it was withdrawn, and returns only if it is published by name")

// A Publisher writes to one place with one key.
type Publisher struct {
	Store blob.Store
	Key   ed25519.PrivateKey
	// NewKey allows starting afresh on a game that another key signed.
	NewKey bool
	// SkipWithdrawn is for publishing games that nobody has named.
	SkipWithdrawn bool
	Keep          int    // revisions; 0 means DefaultKeep
	WorkDir       string // for temporary files
}

// StoreOptions adds what a site in a bucket needs to the options for reaching it. The bucket must
// exist: one that we made would be served to nobody.
func StoreOptions(opt blob.Options) blob.Options {
	opt.Probe, opt.CacheControl = true, cacheControl
	return opt
}

// cacheControl leaves out "public", with which a shared cache would keep a private community's files.
func cacheControl(key string) string {
	if strings.Contains(key, "/objects/") { // named by their content
		return "max-age=31536000, immutable"
	}
	return "max-age=60"
}

// A Result says what a call did.
type Result struct {
	Game      string   `json:"game"`
	Revision  int      `json:"revision"`
	Changed   bool     `json:"changed"` // false if that revision was there already
	Profiles  []string `json:"profiles"`
	Emptied   []string `json:"emptied,omitempty"`   // profiles that have lost all their modules
	Withdrawn []string `json:"withdrawn,omitempty"` // compiled caches that the library no longer has
	Withheld  []string `json:"withheld,omitempty"`  // profiles that stay withdrawn, since they were not named
	Objects   int      `json:"objects"`             // uploaded
	Bytes     int64    `json:"bytes"`
}

// An edit makes the next revision of one game.
type edit struct {
	*Publisher
	ctx     context.Context
	game    string
	history history
	caches  []distribution.Cache
	added   []string // the profiles that have been given a file, or withdrawn
	// withheld is as in the manifest.
	withheld []string
	result   Result
}

func (p *Publisher) begin(ctx context.Context, game string) (*edit, error) {
	game = norm.NFC.String(game)
	e := &edit{Publisher: p, ctx: ctx, game: game, result: Result{Game: game}}
	if err := e.readHistory(); err != nil {
		return nil, err
	}
	e.caches, e.withheld = slices.Clone(e.history.head.Caches), slices.Clone(e.history.last.Withheld)
	return e, nil
}

// CheckKey fails if another key signed any of some games. That is likely the wrong key file, under
// which the new games beside them must not go out. Other faults are left to Publish.
func (p *Publisher) CheckKey(ctx context.Context, games []string) error {
	for _, game := range games {
		if _, err := p.begin(ctx, game); signedByAnother(err) {
			return fmt.Errorf("%q: %w", game, err)
		}
	}
	return nil
}

// Publish makes one revision from cache files, which are all that the game has for some profiles,
// or for every profile if none is given. Where such a profile is published but has no file, its cache
// is emptied. Withdrawing it would leave its modules with the players who have pulled them.
// Other profiles and contract versions stay as they are. A withdrawn profile returns only if it is given.
func (p *Publisher) Publish(ctx context.Context, game string, profiles []string, files ...*os.File) (Result, error) {
	e, err := p.begin(ctx, game)
	if err != nil {
		return Result{}, err
	}
	if last := e.history.last; p.SkipWithdrawn && last.Revision > 0 && len(last.Caches) == 0 {
		if last != e.history.head {
			return e.commit(1, 0) // which withdraws it under the new key too
		}
		return Result{}, ErrWithdrawn
	}
	e.withheld = slices.DeleteFunc(e.withheld, func(profile string) bool { return slices.Contains(profiles, profile) })
	for _, file := range files {
		if err := e.addFile(file); err != nil {
			return Result{}, err
		}
	}
	for _, cache := range e.history.head.Caches {
		current := cache.Contract == contract.Version && cache.Format == cachefile.Format
		covered := len(profiles) == 0 || slices.Contains(profiles, cache.Profile)
		if current && covered && !slices.Contains(e.added, cache.Profile) {
			if err := e.empty(cache); err != nil {
				return Result{}, err
			}
		}
	}
	if len(e.added) == 0 && len(e.result.Withheld) > 0 {
		return Result{}, fmt.Errorf("%w but in %s, withdrawn until --profile names it", ErrNothing, strings.Join(e.result.Withheld, ", "))
	}
	if len(e.added) == 0 {
		return Result{}, ErrNothing
	}
	for _, profile := range profiles {
		if !slices.Contains(e.added, profile) {
			return Result{}, fmt.Errorf("%s: %w", profile, ErrNothing)
		}
	}
	return e.commit(cmp.Or(p.Keep, DefaultKeep), pruneGrace)
}

// empty replaces a published cache with one that has nothing in it. A compiled one goes altogether,
// since play then deletes its copy, and drivers come and go.
func (e *edit) empty(cache distribution.Cache) error {
	if compiledcache.Is(cache.Info(e.game)) {
		e.caches = slices.DeleteFunc(e.caches, func(c distribution.Cache) bool { return c.Variant == cache.Variant })
		e.result.Withdrawn = append(e.result.Withdrawn, cache.Profile)
		e.added = append(e.added, cache.Profile)
		return nil
	}
	blank, err := cachefile.NewWriter(e.WorkDir, cache.Info(e.game))
	if err != nil {
		return err
	}
	defer blank.Close()
	file, err := scratch.Write(e.WorkDir, blank)
	if err != nil {
		return err
	}
	defer file.Close()
	if cache.Entries+cache.Pipelines > 0 {
		e.result.Emptied = append(e.result.Emptied, cache.Profile)
	}
	return e.addFile(file)
}

// Unpublish makes a revision without the given profiles, or without any if none is given.
// It deletes their objects and every earlier revision at once.
func (p *Publisher) Unpublish(ctx context.Context, game string, profiles ...string) (Result, error) {
	e, err := p.begin(ctx, game)
	if err != nil {
		return Result{}, err
	}
	if len(e.history.revisions) == 0 && e.history.head.Revision == 0 {
		return Result{}, fmt.Errorf("%q was never published in %s; check the name to the letter", game, p.Store)
	}
	for _, profile := range profiles {
		if !slices.ContainsFunc(e.caches, func(c distribution.Cache) bool { return c.Profile == profile }) {
			return Result{}, fmt.Errorf("%q has no published profile %q", game, profile)
		}
	}
	e.caches = slices.DeleteFunc(e.caches, func(c distribution.Cache) bool {
		return len(profiles) == 0 || slices.Contains(profiles, c.Profile)
	})
	e.withhold(profiles)
	return e.commit(1, 0)
}

func (e *edit) withhold(profiles []string) {
	e.withheld = slices.Compact(slices.Sorted(slices.Values(append(e.withheld, profiles...))))
}

func (e *edit) addFile(source *os.File) error {
	path := source.Name()
	file, err := mapped.Map(source)
	if err != nil {
		return err
	}
	defer file.Close()
	parsed, err := cachefile.Parse(file.Data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	local, info := distribution.Survey(file.Data, distribution.NewObject(file.Data)), parsed.Info
	if info.Game != e.game {
		return fmt.Errorf("%s is a cache of %q, not of %q", path, info.Game, e.game)
	}
	if len(local.Links) != parsed.Len() || len(local.Pipelines) != parsed.Pipelines() {
		return fmt.Errorf("%s: %w", path, cachefile.ErrDamaged)
	}
	if slices.Contains(e.withheld, info.Profile) {
		e.result.Withheld = append(e.result.Withheld, info.Profile)
		return nil
	}
	variant := distribution.Variant{Profile: info.Profile, Contract: info.Contract, Format: cachefile.Format}
	cache, err := e.upload(e.history.head.Find(variant), parsed, local)
	cache.Variant, cache.Translator, cache.File = variant, info.Translator, local.File
	cache.Entries, cache.Pipelines = len(local.Links), len(local.Pipelines)
	e.set(cache)
	e.added = append(e.added, cache.Profile)
	return err
}

func (e *edit) set(cache distribution.Cache) {
	e.caches = append(slices.DeleteFunc(e.caches, func(c distribution.Cache) bool { return c.Variant == cache.Variant }), cache)
	slices.SortFunc(e.caches, func(a, b distribution.Cache) int {
		return cmp.Or(strings.Compare(a.Profile, b.Profile), cmp.Compare(a.Contract, b.Contract), cmp.Compare(a.Format, b.Format))
	})
}

// commit signs a revision if anything changed, once all its objects are stored.
func (e *edit) commit(keep int, grace time.Duration) (Result, error) {
	h := &e.history
	next := *h.head
	next.Game, next.Caches, next.Withheld = e.game, e.caches, e.withheld
	file, err := next.Sign(e.Key)
	if err != nil {
		return Result{}, err
	}
	if !bytes.Equal(file, h.file) || h.head.Revision < h.newest() {
		next.Revision, next.Listed = h.next(), true
		next.Published = time.Now().UTC()
		if !next.Published.After(h.head.Published) {
			next.Published = h.head.Published.Add(time.Millisecond)
		}
		if file, err = next.Sign(e.Key); err != nil {
			return Result{}, err
		}
		e.result.Changed = true
	}
	write := e.Store.Create
	if !e.result.Changed {
		write = e.Store.Put // which repairs a damaged copy
	}
	err = write(e.ctx, e.revisionKey(next.Revision), file)
	if errors.Is(err, blob.ErrExists) {
		return Result{}, fmt.Errorf("another publish of %q came first: run this one again", e.game)
	} else if err != nil {
		return Result{}, err
	}
	if err := e.announce(next.Revision, file); err != nil {
		return Result{}, err
	}

	e.result.Revision, e.result.Profiles = next.Revision, []string{}
	for _, cache := range next.Caches {
		e.result.Profiles = slices.Compact(append(e.result.Profiles, cache.Profile))
	}
	if err := e.prune(keep, grace); err != nil {
		return e.result, fmt.Errorf("revision %d is published, but old files were not deleted: %w", next.Revision, err)
	}
	return e.result, nil
}
