// Package distribution holds what publish writes and pull reads: keys, signed manifests,
// listings and packs. docs/published-format.md describes them.
package distribution

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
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

// GameDir is the folder of a game's files. Its name is a hash, so any game's fits any server.
func GameDir(game string) string { return "games/" + contract.Sum([]byte(game)).String()[:32] + "/" }

// ManifestKey names the one file of a game that changes.
func ManifestKey(game string) string { return GameDir(game) + "manifest" }

// ObjectDir is the folder of a game's listings and packs.
func ObjectDir(game string) string { return GameDir(game) + "objects/" }

// Key names the object's file.
func (o Object) Key(game string) string { return ObjectDir(game) + o.ID.String() }

const manifestMagic = "shadercache-manifest"

// Sign returns the manifest's file: a line with the format and the signer, a line of JSON,
// and a line with the signature of those two.
func (m *Manifest) Sign(key ed25519.PrivateKey) ([]byte, error) {
	body, err := json.Marshal(m)
	signed := fmt.Appendf(nil, "%s %d %x\n%s\n", manifestMagic, Format, key.Public(), body)
	signed = fmt.Appendf(signed, "%x\n", ed25519.Sign(key, signed))
	if len(signed) > MaxManifestSize {
		return nil, fmt.Errorf("the manifest would have more than %d bytes", MaxManifestSize)
	}
	return signed, err
}

// A WrongKeyError says that a manifest is intact, but not from the trusted publisher.
type WrongKeyError struct {
	Signer, Trusted ed25519.PublicKey
}

func (e *WrongKeyError) Error() string {
	return fmt.Sprintf("the manifest is signed by the key %s, not by %s", Fingerprint(e.Signer), Fingerprint(e.Trusted))
}

// Verify reads a manifest's file, if the trusted key signed it for this game.
func Verify(file []byte, trusted ed25519.PublicKey, game string) (*Manifest, error) {
	var format int
	var signer []byte
	header, _, _ := bytes.Cut(file[:min(len(file), 256)], []byte("\n"))
	if _, err := fmt.Sscanf(string(header), manifestMagic+" %d %x", &format, &signer); err != nil {
		return nil, fmt.Errorf("the manifest is %w, or the server sent something else: it does not start as one", ErrDamaged)
	}
	if format != Format {
		return nil, fmt.Errorf("the manifest has format version %d, and this program knows version %d", format, Format)
	}
	end := max(0, len(file)-2*ed25519.SignatureSize-1)
	signature, _ := hex.AppendDecode(nil, file[end:len(file)-1]) // a short result fails below
	if end <= len(header) || len(signer) != ed25519.PublicKeySize || fmt.Sprintf("%x\n", signature) != string(file[end:]) ||
		!ed25519.Verify(signer, file[:end], signature) {
		return nil, fmt.Errorf("the manifest is %w: its signature does not match", ErrDamaged)
	}
	if !trusted.Equal(ed25519.PublicKey(signer)) {
		return nil, &WrongKeyError{signer, trusted}
	}

	m := new(Manifest)
	if err := json.Unmarshal(file[len(header):end], m); err != nil {
		return nil, fmt.Errorf("the manifest is malformed: %w", err)
	}
	if m.Game != game {
		return nil, fmt.Errorf("the manifest is that of another game, %q", m.Game)
	}
	if slices.ContainsFunc(m.Caches, func(c Cache) bool { return c.BaseAt < 0 || c.BaseAt > len(c.Changes) }) {
		return nil, errors.New("the manifest is malformed: base_at is out of range")
	}
	return m, nil
}
