package publish

import (
	"bytes"
	"cmp"
	"context"
	"crypto/ed25519"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"shadercache/distribution"
)

// The list and the page are made from the site's manifests, and hold nothing else that could be lost
// but their options. So publishers need no lock. Each writes them, reads the manifests again, and
// repeats that if any has changed. Whoever writes last has then seen what all the others published.

// DefaultLifetime is how long a list is good for.
const DefaultLifetime = 30 * 24 * time.Hour

const parallelReads = 8

// ListOptions that are zero stay as the site's last list had them.
type ListOptions struct {
	URL      string
	Lifetime time.Duration
}

// A Renewal describes the list that was signed.
type Renewal struct {
	Games       int       `json:"games"`
	Expires     time.Time `json:"expires"`
	Fingerprint string    `json:"fingerprint"`
	URL         string    `json:"url,omitempty"`
	Page        bool      `json:"page"` // false if the site has the host's own page, or another key's
	// Damaged has the keys of the manifests that cannot be read, whose games are not listed.
	Damaged []string `json:"damaged,omitempty"`
}

// Renew signs the list of the games that this key has published, and writes the site's page. It
// must follow any change to a game.
func (p *Publisher) Renew(ctx context.Context, options ListOptions) (Renewal, error) {
	public := p.Key.Public().(ed25519.PublicKey)
	fingerprint := distribution.Fingerprint(public)
	options, err := p.inherit(ctx, public, options)
	if err != nil {
		return Renewal{}, err
	}
	now := time.Now().UTC().Truncate(time.Second)
	renewal := Renewal{Expires: now.Add(options.Lifetime), Fingerprint: fingerprint, URL: options.URL}
	var written []byte
	for {
		list := &distribution.List{Signed: now, Expires: renewal.Expires, URL: options.URL, Games: []distribution.ListedGame{}}
		renewal.Damaged, err = p.addGames(ctx, list, public)
		if err != nil {
			return Renewal{}, err
		}
		if len(list.Games)+len(list.Withdrawn) == 0 {
			return Renewal{Damaged: renewal.Damaged}, fmt.Errorf("the key %s has published nothing in %s", fingerprint, p.Store)
		}
		file, err := list.Sign(p.Key)
		if err != nil || bytes.Equal(file, written) {
			return renewal, err
		}
		if err := p.Store.Put(ctx, distribution.ListKey(fingerprint), file); err != nil {
			return Renewal{}, err
		}
		written, renewal.Games = file, len(list.Games)
		renewal.Page, err = p.writePage(ctx, list, fingerprint)
		if err != nil {
			return Renewal{}, err
		}
	}
}

func (p *Publisher) inherit(ctx context.Context, public ed25519.PublicKey, options ListOptions) (ListOptions, error) {
	file, err := p.Store.Get(ctx, distribution.ListKey(distribution.Fingerprint(public)))
	if err != nil && !lost(err) {
		return options, err
	}
	last, err := distribution.VerifyList(file, public)
	if err != nil {
		last = new(distribution.List) // a damaged list is simply replaced
	}
	return ListOptions{cmp.Or(options.URL, last.URL), cmp.Or(options.Lifetime, last.Expires.Sub(last.Signed), DefaultLifetime)}, nil
}

// addGames leaves out a manifest that is another key's, and returns the keys of those that are damaged.
func (p *Publisher) addGames(ctx context.Context, list *distribution.List, public ed25519.PublicKey) (damaged []string, err error) {
	objects, err := p.Store.List(ctx, distribution.GamesDir)
	if err != nil {
		return nil, err
	}
	var adding sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for _, object := range objects {
		if path.Base(object.Key) != "manifest" || strings.Count(object.Key, "/") != 2 {
			continue
		}
		group.Go(func() error {
			file, err := p.Store.Get(ctx, object.Key)
			if err != nil && !lost(err) {
				return err
			}
			manifest, err := distribution.VerifyAny(file, public)
			adding.Lock()
			defer adding.Unlock()
			if err == nil && distribution.ManifestKey(manifest.Game) == object.Key {
				list.Add(manifest)
			} else if !signedByAnother(err) {
				damaged = append(damaged, object.Key)
			}
			return nil
		})
	}
	err = group.Wait()
	slices.Sort(damaged)
	return damaged, err
}
