package contract

import (
	"encoding/json"

	"shadercache/translator/contract/internal/enum"
)

// A Quirk is a departure from faithful translation that hides a game's bug.
type Quirk uint8

// The values of Quirk.
const (
	SharedMemoryBarriers Quirk = iota // for a shader that counts on its threads running in step
	ZeroSharedMemory                  // for one that reads shared memory before it writes it
)

var quirkNames = enum.Names[Quirk]{"shared-memory-barriers", "zero-shared-memory"}

func (q Quirk) String() string { return quirkNames.Name(q) }

// MarshalText writes the value's name.
func (q Quirk) MarshalText() ([]byte, error) { return []byte(q.String()), nil }

// UnmarshalText reads a value's name.
func (q *Quirk) UnmarshalText(text []byte) error { return quirkNames.Parse(q, text) }

// Quirks is a set of them.
type Quirks uint16

// QuirksOf returns the set of the given quirks.
func QuirksOf(list ...Quirk) (set Quirks) {
	for _, q := range list {
		set |= 1 << q
	}
	return set
}

// Has reports whether q is in the set.
func (set Quirks) Has(q Quirk) bool { return set>>q&1 != 0 }

// For returns those of the set that can change a shader of a stage, which may be unknown.
func (set Quirks) For(stage Stage) Quirks {
	if stage != Compute && stage != StageUnknown {
		return 0
	}
	return set
}

// List returns the members of the set.
func (set Quirks) List() []Quirk {
	list := []Quirk{}
	for q := range Quirk(len(quirkNames)) {
		if set.Has(q) {
			list = append(list, q)
		}
	}
	return list
}

// MarshalJSON writes the set as a list of names.
func (set Quirks) MarshalJSON() ([]byte, error) { return json.Marshal(set.List()) }

// UnmarshalJSON reads a list of names.
func (set *Quirks) UnmarshalJSON(data []byte) error {
	var list []Quirk
	err := json.Unmarshal(data, &list)
	*set = QuirksOf(list...)
	return err
}
