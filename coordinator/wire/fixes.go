package wire

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// These keep a config's fixes within one request.
const (
	maxFixes        = 500
	maxFixedShaders = 8000
	maxFixText      = 255
)

// A Fix turns on quirks for some shaders, or blocks them.
type Fix struct {
	Game    string           `json:"game,omitempty"`    // empty for every game
	Shaders []ShaderID       `json:"shaders,omitempty"` // none for all of the game's
	Quirks  []contract.Quirk `json:"quirks,omitempty"`
	Block   bool             `json:"block,omitempty"`
	Reason  string           `json:"reason,omitempty"`
}

// Equal compares every field.
func (f Fix) Equal(other Fix) bool {
	return f.Game == other.Game && f.Block == other.Block && f.Reason == other.Reason &&
		slices.Equal(f.Shaders, other.Shaders) && slices.Equal(f.Quirks, other.Quirks)
}

// Fixes are those of one config. Nil means that it says nothing of them, and so changes none.
type Fixes []Fix

// Check reports a fix that does nothing, or too much.
func (fixes Fixes) Check() error {
	shaders := 0
	for i, f := range fixes {
		var err error
		switch shaders += len(f.Shaders); {
		case i >= maxFixes || shaders > maxFixedShaders:
			err = fmt.Errorf("the limit is %d fixes that name %d shaders in all", maxFixes, maxFixedShaders)
		case f.Game == "" && len(f.Shaders) == 0:
			err = errors.New("it needs a game, or shaders, or both")
		case f.Block == (len(f.Quirks) > 0):
			err = errors.New("it needs either quirks or block: true")
		case f.Block && len(f.Shaders) == 0:
			err = errors.New("it blocks no shader; `shadercache unpublish` withdraws a whole game")
		case len(f.Game) > maxFixText || len(f.Reason) > maxFixText:
			err = fmt.Errorf("its game and reason may have %d bytes each", maxFixText)
		}
		if err != nil {
			return fmt.Errorf("fix %d: %w", i+1, err)
		}
	}
	return nil
}

// For returns the fixes that apply to a game.
func (fixes Fixes) For(game string) Fixes {
	return slices.DeleteFunc(slices.Clone(fixes), func(f Fix) bool { return f.Game != "" && norm.NFC.String(f.Game) != norm.NFC.String(game) })
}

// Split returns the fixes for every game, and those that name this one.
func (fixes Fixes) Split(game string) (shared, own Fixes) {
	for _, f := range fixes.For(game) {
		if f.Game == "" {
			shared = append(shared, f)
		} else {
			own = append(own, f)
		}
	}
	return shared, own
}

// Equal compares two lists in order.
func (fixes Fixes) Equal(others Fixes) bool { return slices.EqualFunc(fixes, others, Fix.Equal) }

// A Treatment is what all the fixes of one shader come to.
type Treatment struct {
	Quirks  contract.Quirks
	Blocked string // why, or empty
}

// Refusal returns the result of a blocked shader, or nil.
func (t Treatment) Refusal() *contract.Refusal {
	if t.Blocked == "" {
		return nil
	}
	return &contract.Refusal{Kind: contract.Blocked, Reason: t.Blocked}
}

// plainBlock is the reason of a block that gives none.
const plainBlock = "the config blocks it"

// plus adds a later treatment, whose reason stands if it gives one.
func (t Treatment) plus(later Treatment) Treatment {
	t.Quirks |= later.Quirks
	if later.Blocked != "" && (t.Blocked == "" || later.Blocked != plainBlock) {
		t.Blocked = later.Blocked
	}
	return t
}

// Treatments are the fixes of one game, ready to be looked up.
type Treatments struct {
	All      contract.Quirks
	ByShader map[contract.ID]Treatment // under a whole or a short ShaderID

	layers []Treatments // never sent, since a shard gets the result of Only
}

// Layer adds up treatments without copying them, so that games can share large ones.
func Layer(layers ...Treatments) (all Treatments) {
	for _, layer := range layers {
		all.All |= layer.All
		if len(layer.ByShader)+len(layer.layers) > 0 {
			all.layers = append(all.layers, layer)
		}
	}
	return all
}

// Treatments merges the fixes, which must all be for one game.
func (fixes Fixes) Treatments() (all Treatments) {
	for _, f := range fixes {
		t := Treatment{Quirks: contract.QuirksOf(f.Quirks...)}
		if f.Block {
			t.Blocked = cmp.Or(f.Reason, plainBlock)
		}
		if len(f.Shaders) == 0 {
			all.All |= t.Quirks
		} else if all.ByShader == nil {
			all.ByShader = map[contract.ID]Treatment{}
		}
		for _, id := range f.Shaders {
			all.ByShader[contract.ID(id)] = all.ByShader[contract.ID(id)].plus(t)
		}
	}
	return all
}

// Of returns a shader's treatment.
func (all *Treatments) Of(id contract.ID) Treatment {
	t := all.ByShader[contract.ID(ShortID(id))].plus(all.ByShader[id])
	t.Quirks |= all.All
	for i := range all.layers {
		t = t.plus(all.layers[i].Of(id))
	}
	return t
}

// Only returns the treatments without those of shaders that a list lacks.
func (all *Treatments) Only(list pack.List) Treatments {
	some := Treatments{All: all.All, ByShader: map[contract.ID]Treatment{}}
	for m := range list.All() {
		if t := all.Of(m.ID); t != (Treatment{Quirks: all.All}) {
			some.ByShader[m.ID] = t
		}
	}
	return some
}

// A FixRequest asks that games, or else all of them, be brought into line with a config's fixes.
type FixRequest struct {
	Games []string `json:"games"`
	Fixes Fixes    `json:"fixes"`
	// Batch is as in Rebuild.
	Batch string `json:"batch,omitempty"`
	// CheckOnly asks just for the strays.
	CheckOnly bool `json:"check_only,omitempty"`
}

// Fixed answers a FixRequest.
type Fixed struct {
	Jobs   []Job   `json:"jobs"`
	Strays []Stray `json:"strays"`
}

// A Stray is a game or a shader that a fix names and the library lacks.
type Stray struct {
	What string `json:"what"`
	// Mistake marks one that is meant for a game of the request, which would go without its fix.
	// No job is then started.
	Mistake bool `json:"mistake,omitempty"`
}
