package main

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"shadercache/cli/dump"
	"shadercache/coordinator/wire"
)

// A tally follows each game of one submit, so that none goes missing unsaid, and each counts
// its own skipped files.
type tally struct {
	leftOut   map[string]wire.LeftOut // what no job has counted yet
	expected  map[string]bool
	submitted map[string]bool
}

func newTally() tally {
	return tally{leftOut: map[string]wire.LeftOut{}, expected: map[string]bool{}, submitted: map[string]bool{}}
}

// add notes the games of a dump that was read whole.
func (t tally) add(source *source, stats *dump.Stats) {
	for game, more := range stats.Games {
		// A stray file, such as a library's README, makes no game by itself.
		stray := game == "" && (stats.Loose || source.library && len(stats.Games) > 1)
		if game == "" {
			name, _ := source.defaultGame(stats.Loose) // only a dump with shaders must have a name
			game = cmp.Or(name, printable(filepath.Clean(source.path)))
		}
		leftOut := t.leftOut[game]
		leftOut.Include(*more)
		t.leftOut[game] = leftOut
		if !stray && !isSystemFolder(game) {
			t.expected[game] = true
		}
	}
}

func isSystemFolder(name string) bool {
	return strings.HasPrefix(name, ".") ||
		slices.Contains([]string{"__MACOSX", "$RECYCLE.BIN", "System Volume Information", "lost+found"}, name)
}

// take returns what was left out, for a game's job.
func (t tally) take(game string) wire.LeftOut {
	leftOut := t.leftOut[game]
	delete(t.leftOut, game)
	t.submitted[game] = true
	return leftOut
}

// emptyGames returns an error for each game that got no job.
func (t tally) emptyGames() []error {
	var errs []error
	for _, game := range slices.Sorted(maps.Keys(t.expected)) {
		if !t.submitted[game] {
			leftOut := t.leftOut[game]
			errs = append(errs, fmt.Errorf("the game %q has no shader (%s skipped), and was left out", game, count(leftOut.SkippedFiles(), "file")))
		}
	}
	return errs
}
