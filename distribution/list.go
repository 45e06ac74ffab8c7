package distribution

import (
	"crypto/ed25519"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// MaxListSize is room for about 40,000 games.
const MaxListSize = 16 << 20

// A List names every game that one key has published on a site, and how new its manifest is at
// least. A manifest never expires, so only the list shows that a mirror has stopped following its host.
type List struct {
	Signed  time.Time    `json:"signed"`
	Expires time.Time    `json:"expires"`
	URL     string       `json:"url,omitempty"` // for the page's commands
	Games   []ListedGame `json:"games"`         // by name
	// Withdrawn has the time of each withdrawn game's manifest, by GameID.
	Withdrawn map[string]time.Time `json:"withdrawn,omitempty"`
}

// A ListedGame sums up a manifest.
type ListedGame struct {
	Game      string        `json:"game"`
	Revision  int           `json:"revision"`
	Published time.Time     `json:"published"`
	Caches    []ListedCache `json:"caches"`
}

// A ListedCache sums up a cache.
type ListedCache struct {
	Variant
	Size      int64 `json:"size"`
	Entries   int   `json:"entries"`
	Pipelines int   `json:"pipelines"`
}

// PageKey names the page that shows the list to people.
const PageKey = "index.html"

// ListKey names the list of the key with this fingerprint. Publishers who share a site have one each.
func ListKey(fingerprint string) string { return "lists/" + fingerprint }

// Add enters a game that the list does not have yet.
func (l *List) Add(m *Manifest) {
	if len(m.Caches) == 0 {
		if l.Withdrawn == nil {
			l.Withdrawn = map[string]time.Time{}
		}
		l.Withdrawn[GameID(m.Game)] = m.Published
		return
	}
	game := ListedGame{Game: m.Game, Revision: m.Revision, Published: m.Published}
	for _, c := range m.Caches {
		game.Caches = append(game.Caches, ListedCache{c.Variant, c.File.Size, c.Entries, c.Pipelines})
	}
	at, _ := slices.BinarySearchFunc(l.Games, m.Game, func(g ListedGame, name string) int { return strings.Compare(g.Game, name) })
	l.Games = slices.Insert(l.Games, at, game)
}

// Sign returns the list's file.
func (l *List) Sign(key ed25519.PrivateKey) ([]byte, error) { return sign(listKind, l, key) }

// VerifyList reads a list's file, if the trusted key signed it.
func VerifyList(file []byte, trusted ed25519.PublicKey) (*List, error) {
	return verify[List](listKind, file, trusted)
}

// ListSigner returns the key that signed a list, if it has this fingerprint.
func ListSigner(file []byte, fingerprint string) (ed25519.PublicKey, error) {
	_, signer, err := listKind.open(file)
	if err == nil && Fingerprint(signer) != fingerprint {
		return nil, fmt.Errorf("the list is signed by the key %s, not by %s", Fingerprint(signer), fingerprint)
	}
	return signer, err
}

// Published returns the time of a game's manifest, or zero if the list does not know the game.
func (l *List) Published(game string) time.Time {
	for _, g := range l.Games {
		if g.Game == game {
			return g.Published
		}
	}
	return l.Withdrawn[GameID(game)]
}

// Find returns the game that a player surely means: by its name or GameID, or else the only one that
// differs just in case, accents and punctuation. It forgives no letter or digit, since that may be a sequel.
// A withdrawn name gives way only to one in another case.
func (l *List) Find(name string) (game string, found bool) {
	name = norm.NFC.String(name)
	if slices.ContainsFunc(l.Games, func(g ListedGame) bool { return g.Game == name }) {
		return name, true
	}
	_, withdrawn := l.Withdrawn[GameID(name)]
	folded := FoldName(name)
	var alike []string
	for _, g := range l.Games {
		if withdrawn && !strings.EqualFold(g.Game, name) {
			continue
		}
		if GameID(g.Game) == name || folded != "" && FoldName(g.Game) == folded {
			alike = append(alike, g.Game)
		}
	}
	if len(alike) != 1 {
		return name, withdrawn
	}
	return alike[0], true
}

// Nearest returns the game whose name is most like this one, or "" if none is at all like it.
func (l *List) Nearest(name string) (nearest string) {
	folded := FoldName(name)
	least := len([]rune(folded))/2 + 1
	for _, g := range l.Games {
		other := FoldName(g.Game)
		distance := levenshtein.ComputeDistance(folded, other)
		if folded != "" && strings.Contains(other, folded) {
			distance = min(distance, 2) // a title that was cut short
		}
		if distance < least {
			least, nearest = distance, g.Game
		}
	}
	return nearest
}

// FoldName reduces a name to its words, without case or accents.
func FoldName(name string) string {
	dropAccent := func(r rune) rune {
		if '\u0300' <= r && r <= '\u036f' {
			return -1
		}
		return r
	}
	bare := strings.Map(dropAccent, norm.NFD.String(cases.Fold().String(name)))
	words := strings.FieldsFunc(bare, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	return strings.Join(words, " ")
}
