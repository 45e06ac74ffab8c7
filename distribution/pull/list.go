package pull

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"shadercache/distribution"
)

// ErrNoList means that a source has no list by the trusted key.
var ErrNoList = errors.New("no list of games")

// A Catalog is what came of asking a source for its list. A manifest has a signature of its own, so
// a list that is missing, damaged or expired stops no pull. It only leaves a doubt.
type Catalog struct {
	List *distribution.List
	Err  error // why there is none

	source *Source
}

// Catalog takes one request.
func (s *Source) Catalog(ctx context.Context, trust ed25519.PublicKey) *Catalog {
	c := &Catalog{source: s}
	var file []byte
	file, c.Err = s.listFile(ctx, distribution.Fingerprint(trust))
	if c.Err == nil {
		c.List, c.Err = distribution.VerifyList(file, trust)
	}
	return c
}

func (s *Source) listFile(ctx context.Context, fingerprint string) ([]byte, error) {
	reply, err := s.get(ctx, distribution.ListKey(fingerprint), 0, true)
	if errors.Is(err, errMissing) {
		return nil, fmt.Errorf("%s has %w by the key %s", s, ErrNoList, fingerprint)
	}
	if err != nil {
		return nil, fmt.Errorf("get the list of games from %s: %w", s, err)
	}
	defer reply.Close()
	return io.ReadAll(io.LimitReader(reply, distribution.MaxListSize))
}

// Key returns the key that a player means by the path of its file, or by its fingerprint. The latter
// is looked for among the known keys, and then fetched from the source and checked.
func (s *Source) Key(ctx context.Context, trust string, known ...ed25519.PublicKey) (ed25519.PublicKey, error) {
	if !distribution.IsFingerprint(trust) {
		return distribution.ReadPublicKey(trust)
	}
	fingerprint := strings.ToLower(trust)
	for _, key := range known {
		if len(key) == ed25519.PublicKeySize && distribution.Fingerprint(key) == fingerprint {
			return key, nil
		}
	}
	file, err := s.listFile(ctx, fingerprint)
	if errors.Is(err, ErrNoList) {
		return nil, fmt.Errorf("%w; check the address and the fingerprint, or give the publisher's KEY.pub", err)
	}
	if err != nil {
		return nil, err
	}
	return distribution.ListSigner(file, fingerprint)
}

// Name returns the published name of the game that a player means, or else the name as given.
func (c *Catalog) Name(game string) string {
	if c.List == nil {
		return norm.NFC.String(game)
	}
	name, _ := c.List.Find(game)
	return name
}

// Doubt says why the source may be holding back a newer revision, or is empty. Listed says that its
// publisher is known to keep a list.
func (c *Catalog) Doubt(listed bool) string {
	const doubt = "so it may be out of date; its host mends that with `shadercache renew`"
	switch {
	case c == nil:
	case c.List == nil && listed:
		return fmt.Sprintf("%s should have a list of games, and has none that can be used (%v), %s", c.source, c.Err, doubt)
	case c.List != nil && time.Now().After(c.List.Expires):
		return fmt.Sprintf("the list of games at %s expired on %s, %s", c.source, c.List.Expires.Format(time.DateOnly), doubt)
	}
	return ""
}

// checkAge refuses a manifest that the list shows to have been replaced.
func (c *Catalog) checkAge(manifest *distribution.Manifest) error {
	if c == nil || c.List == nil {
		return nil
	}
	if newest := c.List.Published(manifest.Game); manifest.Published.Before(newest) {
		return fmt.Errorf("%w than the one in the site's list: %s sent revision %d of %s, and its list has one of %s", ErrOlder, c.source,
			manifest.Revision, manifest.Published.Format(time.DateTime), newest.Format(time.DateTime))
	}
	return nil
}

// ExplainAbsence adds what the list knows to the error for a manifest that the source did not give.
func (c *Catalog) ExplainAbsence(game string, err error) error {
	if c == nil || c.List == nil || !errors.Is(err, ErrNotPublished) && !errors.Is(err, ErrDenied) {
		return err
	}
	if !c.List.Published(game).IsZero() {
		return fmt.Errorf("%s lists the game, but does not give its manifest: that copy of the site is incomplete", c.source)
	}
	return &UnknownGameError{c.List.Nearest(game), c.source}
}

// An UnknownGameError is ErrNotPublished from a source with a list.
type UnknownGameError struct {
	Nearest string // may be empty
	source  *Source
}

func (e *UnknownGameError) Error() string {
	if e.Nearest == "" {
		return fmt.Sprintf("%v at %s; `pull --list` shows those that are", ErrNotPublished, e.source)
	}
	return fmt.Sprintf("%v at %s; did you mean %q?", ErrNotPublished, e.source, e.Nearest)
}

func (e *UnknownGameError) Unwrap() error { return ErrNotPublished }
