// Package distribution holds what publish writes and pull reads: keys, signed manifests,
// listings and packs. docs/reference/published-format.md describes them.
package distribution

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"
	"time"

	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
)

// Format numbers manifests, listings and packs.
const Format = 1

// MaxManifestSize is room for about 200 profiles of one game.
const MaxManifestSize = 1 << 20

// A Manifest is all that is published of one game at one time.
type Manifest struct {
	Game     string `json:"game"`
	Revision int    `json:"revision"`
	// Published rises with each revision, and says which of two manifests is newer. Unlike
	// the revision, it goes on rising when a host starts again from an empty folder.
	Published time.Time `json:"published"`
	Caches    []Cache   `json:"caches"` // none if the game was unpublished
	// Withheld has the profiles that were withdrawn by name, which return only if a publish names them.
	Withheld []string `json:"withheld,omitempty"`
	// Listed says that the publisher keeps a List, so that a mirror cannot drop it unnoticed.
	Listed bool `json:"listed,omitempty"`
}

// A Variant tells apart the caches of one game.
type Variant struct {
	Profile  string `json:"profile"`
	Contract uint32 `json:"contract"`
	Format   uint32 `json:"format"` // of the cache file
}

func (v Variant) String() string {
	return fmt.Sprintf("%q (contract %d, format %d)", v.Profile, v.Contract, v.Format)
}

// A Cache says how to arrive at one cache file, from nothing or from an earlier one.
type Cache struct {
	Variant
	Translator string `json:"translator,omitempty"`
	File       Object `json:"file"` // not itself published
	Entries    int    `json:"entries"`
	Pipelines  int    `json:"pipelines,omitempty"`

	// Base lists every entry as they were before Changes[BaseAt].
	Base    Object   `json:"base"`
	BaseAt  int      `json:"base_at"`
	Changes []Change `json:"changes,omitempty"` // oldest first
}

// A Change is a listing that leads from one file to the next.
type Change struct {
	From contract.ID `json:"from"`
	Object
}

// An Object is immutable, and named by its SHA-256.
type Object struct {
	ID   contract.ID `json:"id"`
	Size int64       `json:"size"`
}

// NewObject describes data.
func NewObject(data []byte) Object { return Object{contract.Sum(data), int64(len(data))} }

// ErrDamaged is in every error about published bytes that fail a hash or a signature.
var ErrDamaged = errors.New("damaged or forged")

// Check reports whether data is the object.
func (o Object) Check(data []byte) error {
	if NewObject(data) != o {
		return fmt.Errorf("object %v is %w: it does not match its hash", o.ID, ErrDamaged)
	}
	return nil
}

// Find returns the cache of a variant, or nil.
func (m *Manifest) Find(v Variant) *Cache {
	if i := slices.IndexFunc(m.Caches, func(c Cache) bool { return c.Variant == v }); i >= 0 {
		return &m.Caches[i]
	}
	return nil
}

// Info is the header of the cache's file.
func (c *Cache) Info(game string) cachefile.Info {
	return cachefile.Info{Game: game, Profile: c.Profile, Translator: c.Translator, Contract: c.Contract}
}

// FromNothing returns the listings that a first pull reads, in order.
func (c *Cache) FromNothing() []Object { return append([]Object{c.Base}, c.ChangesFrom(c.BaseAt)...) }

// ChangesFrom returns the listings of Changes[i:].
func (c *Cache) ChangesFrom(i int) (listings []Object) {
	for _, change := range c.Changes[i:] {
		listings = append(listings, change.Object)
	}
	return listings
}

// GamesDir has a folder for each game.
const GamesDir = "games/"

// GameID is a hash of a game's name, which fits any server and any shell.
func GameID(game string) string { return contract.Sum([]byte(game)).String()[:32] }

// GameDir is the folder of a game's files.
func GameDir(game string) string { return GamesDir + GameID(game) + "/" }

// ManifestKey names the one file of a game that changes.
func ManifestKey(game string) string { return GameDir(game) + "manifest" }

// ObjectDir is the folder of a game's listings and packs.
func ObjectDir(game string) string { return GameDir(game) + "objects/" }

// Key names the object's file.
func (o Object) Key(game string) string { return ObjectDir(game) + o.ID.String() }

// Sign returns the manifest's file.
func (m *Manifest) Sign(key ed25519.PrivateKey) ([]byte, error) { return sign(manifestKind, m, key) }

// Verify reads a manifest's file, if the trusted key signed it for this game.
func Verify(file []byte, trusted ed25519.PublicKey, game string) (*Manifest, error) {
	m, err := VerifyAny(file, trusted)
	if err == nil && m.Game != game {
		return nil, fmt.Errorf("the manifest is that of another game, %q", m.Game)
	}
	return m, err
}

// VerifyAny is Verify for a manifest of any game.
func VerifyAny(file []byte, trusted ed25519.PublicKey) (*Manifest, error) {
	m, err := verify[Manifest](manifestKind, file, trusted)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(m.Caches, func(c Cache) bool { return c.BaseAt < 0 || c.BaseAt > len(c.Changes) }) {
		return nil, errors.New("the manifest is malformed: base_at is out of range")
	}
	return m, nil
}
