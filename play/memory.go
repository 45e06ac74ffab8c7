package play

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"os"
	"sync"
	"time"

	"shadercache/internal/durable"
	"shadercache/translator/contract"
	"shadercache/warm"
)

// facts are what one run of a game leaves for the next.
type facts struct {
	Site    string `json:"site,omitzero"`
	Game    string `json:"game,omitzero"`    // as the site spells it
	Profile string `json:"profile,omitzero"` // that the player has asked for
	// Spellings are other names that the site has taken for this game.
	Spellings []string `json:"spellings,omitzero"`
	// Fingerprint serves until the site has answered, since only the site can give the key for it.
	Fingerprint string `json:"fingerprint,omitzero"`
	// Key serves until one is pinned, which takes a game that the site has published.
	Key       ed25519.PublicKey `json:"key,omitzero"`
	Published time.Time         `json:"published,omitzero"` // of the last whole pull
	Awaited   time.Time         `json:"awaited,omitzero"`   // when the site last had time for a round trip

	Device    warm.Device    `json:"device,omitzero"`    // that was last warmed
	Abilities warm.Abilities `json:"abilities,omitzero"` // of that device
	Drivers   contract.ID    `json:"drivers,omitzero"`   // see driversStamp

	Variants []contract.ID `json:"variants,omitzero"` // of the last run
	Nearest  contract.ID   `json:"nearest,omitzero"`  // the cache's variant that had most of its pipelines
}

// A memory keeps facts in a file. It is safe for concurrent use.
type memory struct {
	path  string
	voice *voice

	mu     sync.Mutex
	facts  facts
	warned bool
}

func loadMemory(path string, v *voice) *memory {
	m := &memory{path: path, voice: v}
	text, err := os.ReadFile(path)
	if err == nil && json.Unmarshal(text, &m.facts) != nil {
		v.note("%s is damaged, so the game's site must be given again with --from.", path)
		m.facts = facts{}
	}
	return m
}

func (m *memory) recall() facts {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.facts
}

// update touches the disk only for a change.
func (m *memory) update(change func(*facts)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	before, _ := json.Marshal(m.facts) // it fails only if the next one does
	change(&m.facts)
	after, err := json.Marshal(m.facts)
	if err == nil && !bytes.Equal(before, after) {
		err = durable.WriteFile(m.path, bytes.NewReader(after))
	}
	if err != nil && !m.warned {
		m.warned = true
		m.voice.note("The next run will not remember this one: %v.", err)
	}
}
