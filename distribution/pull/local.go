package pull

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"shadercache/distribution"
	"shadercache/internal/durable"
	"shadercache/translator/contract"
)

// ErrNotPinned means that no key is remembered for a source.
var ErrNotPinned = errors.New("no key is pinned")

// Pins is a folder that remembers, for each source, the key that its user trusted.
type Pins string

func (p Pins) path(s *Source) string {
	return filepath.Join(string(p), contract.Sum([]byte(s.name)).String()[:32]+distribution.PublicSuffix)
}

// Key returns the key that is pinned for a source.
func (p Pins) Key(s *Source) (ed25519.PublicKey, error) {
	key, err := distribution.ReadPublicKey(p.path(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w for %s", ErrNotPinned, s)
	}
	return key, err
}

// Pin remembers a key for a source, in place of any other. It then returns a warning, since a command
// from a forged page would change the key too.
func (p Pins) Pin(s *Source, key ed25519.PublicKey) (warning string, err error) {
	old, _ := p.Key(s)
	if old.Equal(key) {
		return "", nil
	}
	if old != nil {
		warning = fmt.Sprintf("the key %s takes the place of %s for %s; make sure that its host has announced it",
			distribution.Fingerprint(key), distribution.Fingerprint(old), s)
	}
	if err := durable.MkdirAll(string(p)); err != nil {
		return warning, err
	}
	return warning, durable.WriteFile(p.path(s), bytes.NewReader(append([]byte(s.name+"\n"), distribution.EncodePublicKey(key)...)))
}

// What some file system forbids, or takes for a device or a hidden file.
var unfitInFileName = regexp.MustCompile(`[\x00-\x1f"*/:<>?\\|%]|^\.|(?i)^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)`)

// FileName returns a name for a game's cache that any file system takes: the game's own,
// with %XX for what is unfit, and ".cache".
func FileName(game string) string {
	const maxStem = 200
	game = norm.NFC.String(game)
	stem := unfitInFileName.ReplaceAllStringFunc(game, func(unfit string) string { return fmt.Sprintf("%%%02X%s", unfit[0], unfit[1:]) })
	if len(stem) > maxStem {
		stem = strings.ToValidUTF8(stem[:maxStem], "") + "~" + contract.Sum([]byte(game)).String()[:16]
	}
	return stem + ".cache"
}
