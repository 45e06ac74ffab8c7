package distribution

import (
	"crypto/ed25519"
	"testing"
	"time"
)

func listOf(games ...string) *List {
	list := new(List)
	for _, game := range games {
		list.Add(&Manifest{Game: game, Published: time.Unix(1, 0), Caches: make([]Cache, 1)})
	}
	return list
}

func TestANameFindsItsGameOrTheNearest(t *testing.T) {
	list := listOf("Racer 1.1", "Racer 2", "Ōkami: HD", "doom", "DOOM", "ガンダム", "???", "The Long Winter Night")
	for _, withdrawn := range []string{"RACER 2", "Racer 2+"} {
		list.Add(&Manifest{Game: withdrawn, Published: time.Unix(1, 0)})
	}
	for _, c := range []struct{ name, found, nearest string }{
		{name: "racer 2", found: "Racer 2"},
		{name: " okami hd", found: "Ōkami: HD"},
		{name: "RACER 2", found: "Racer 2"},
		{name: "Racer 2+", found: "Racer 2+"},
		{name: "DOOM", found: "DOOM"},
		{name: GameID("???"), found: "???"},
		{name: "Doom", nearest: "DOOM"},
		{name: "Racer 11", nearest: "Racer 1.1"},
		{name: "Raecr 2", nearest: "Racer 2"},
		{name: "long winter", nearest: "The Long Winter Night"},
		{name: "カンダム", nearest: "ガンダム"},
		{name: "Tetris"},
	} {
		game, found := list.Find(c.name)
		if found != (c.found != "") || found && game != c.found {
			t.Errorf("%q finds %q, %v", c.name, game, found)
		}
		if nearest := list.Nearest(c.name); !found && nearest != c.nearest {
			t.Errorf("%q is nearest to %q, want %q", c.name, nearest, c.nearest)
		}
	}
}

func FuzzList(f *testing.F) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	signed, _ := listOf("a", "b").Sign(key)
	f.Add(signed)
	f.Fuzz(func(t *testing.T, file []byte) {
		_, err := VerifyList(file, key.Public().(ed25519.PublicKey))
		if (err == nil) != (string(file) == string(signed)) {
			t.Errorf("%q: %v", file, err)
		}
	})
}
