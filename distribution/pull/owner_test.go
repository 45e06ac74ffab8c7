package pull

import (
	"bytes"
	"crypto/ed25519"
	"os"
	"testing"

	"shadercache/storage/cachefile"
)

// gameAt is where the header of a cache with four sections has the game's name.
const gameAt = 32 + 4*24

func TestAnotherGamesCacheStays(t *testing.T) {
	s := newSite(t, 10)
	s.publish()
	s.pull()
	first := readFile(t, s.request.Out)
	s.info.Game, s.request.Game = "B", "B"
	_, err := s.Publish(t.Context(), "B", nil, s.open(s.export()))
	must(t, err)

	for _, s.request.DryRun = range []bool{true, false} {
		_ = s.refuse(`is the cache of "Tom &`)
	}
	must(t, os.WriteFile(s.request.Out, first[:len(first)/2], 0o666))
	_ = s.refuse(`is the cache of "Tom &`)
	must(t, os.WriteFile(s.request.Out, first[:gameAt], 0o666))
	_ = s.refuse(`is not known to be a cache of "B"`)

	// A pull was killed between its renames.
	must(t, os.Remove(s.request.Out))
	must(t, os.WriteFile(s.request.Out+cachefile.StandbySuffix, first, 0o666))
	if _, err := s.source.Pull(t.Context(), s.request); err == nil || !bytes.Equal(readFile(t, s.request.Out), first) {
		t.Errorf("the standby copy was replaced: %v", err)
	}

	must(t, os.Remove(s.request.Out))
	s.pull()
}

func TestAFileThatIsNoCacheStays(t *testing.T) {
	s := newSite(t, 10)
	s.publish()
	laterFormat := readFile(t, s.exported)
	laterFormat[8]++
	for _, content := range [][]byte{[]byte("a saved game"), laterFormat} {
		must(t, os.WriteFile(s.request.Out, content, 0o666))
		_ = s.refuse("delete the file first")
		if !missing(s.request.Out + ".pull") {
			t.Error("it left a folder beside the file")
		}
	}
}

func TestADamagedHeaderIsRepaired(t *testing.T) {
	s := newSite(t, 10)
	s.publish()
	whole := readFile(t, s.exported)
	damage := func(at int) {
		damaged := bytes.Clone(whole)
		damaged[at] ^= 1
		must(t, os.WriteFile(s.request.Out, damaged, 0o666))
	}
	damage(gameAt) // in a copy that no pull wrote
	s.pull()
	for _, at := range []int{0, 8, 16, gameAt} {
		damage(at)
		s.pull()
	}

	s.Key, s.NewKey = newKey(2), true
	s.request.Trust = s.Key.Public().(ed25519.PublicKey)
	s.publish()
	must(t, os.WriteFile(s.request.Out, make([]byte, len(whole)), 0o666))
	s.pull()
}
