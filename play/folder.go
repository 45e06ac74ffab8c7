package play

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"shadercache/distribution"
	"shadercache/distribution/pull"
)

const memoryFile = "game.json"

// makeGameFolder keeps it private, since a site's URL may hold a password.
func (s *session) makeGameFolder(ctx context.Context) (string, error) {
	if s.DataDir == "" {
		return "", errors.New("the settings cannot be read, or give no data folder")
	}
	parent, name := filepath.Join(s.DataDir, "play"), strings.TrimSuffix(pull.FileName(s.Game), ".cache")
	alike := playedBefore(parent, name, s.Game)
	if alike != name && (s.Site.Location == "" || s.isSpellingOf(ctx, filepath.Join(parent, alike))) {
		name = alike
	}
	dir, err := filepath.Abs(filepath.Join(parent, name))
	return dir, cmp.Or(err, os.MkdirAll(dir, 0o700))
}

// playedBefore returns the only folder of a game whose name differs at most in case and punctuation,
// or else the game's own.
func playedBefore(parent, own, game string) string {
	folded := distribution.FoldName(game)
	folders, _ := os.ReadDir(parent) // there is none before the first game
	alike := slices.DeleteFunc(folders, func(folder os.DirEntry) bool {
		name, _ := url.PathUnescape(folder.Name())
		return folder.Name() != own && (folded == "" || distribution.FoldName(name) != folded)
	})
	if len(alike) == 1 {
		return alike[0].Name()
	}
	return own
}

// isSpellingOf reports whether the site takes the game for the one in a folder. Only its list can tell,
// since "Racer+" may be a game of its own beside "Racer". It is asked once for each spelling.
func (s *session) isSpellingOf(ctx context.Context, dir string) bool {
	memory := loadMemory(filepath.Join(dir, memoryFile), &s.voice)
	known := memory.recall()
	if s.Game == known.Game || slices.Contains(known.Spellings, s.Game) {
		return true
	}
	if len(known.Key) != ed25519.PublicKeySize {
		return false
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var same atomic.Bool
	startTask(func(func()) {
		source, err := s.Site.Open(s.Site.Location) // the pull will say what is wrong with it
		same.Store(err == nil && source.Catalog(ctx, known.Key).Name(s.Game) == known.Game)
	}, &s.voice).await(ctx, sitePatience, sitePatience)
	if !same.Load() {
		return false
	}
	memory.update(func(f *facts) { f.Spellings = append(f.Spellings, s.Game) })
	return true
}
