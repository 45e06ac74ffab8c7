package wire

import (
	"fmt"
	"slices"

	"shadercache/translator/contract"
)

// A Lift is a block or a quirk that some shaders of a game have lost.
type Lift struct {
	Quirk   string   `json:"quirk,omitempty"`   // empty for a block
	Shaders int      `json:"shaders,omitempty"` // none for the whole game
	First   ShaderID `json:"first,omitzero"`
	Reason  string   `json:"reason,omitempty"` // that of the fix
}

func (l Lift) String() string {
	what, whose := "the block", "the whole game"
	if l.Quirk != "" {
		what = "the quirk " + l.Quirk
	}
	if l.Shaders > 0 {
		whose = NameShaders(l.First, l.Shaders)
	}
	if l.Reason != "" {
		whose += " (" + l.Reason + ")"
	}
	return what + " of " + whose
}

// NameShaders names the first of n shaders, and counts the rest.
func NameShaders(first ShaderID, n int) string {
	if n == 1 {
		return fmt.Sprintf("the shader %v", first)
	}
	return fmt.Sprintf("the shader %v and %d more", first, n-1)
}

// LiftedBy returns what a game with these fixes loses under other treatments.
func (fixes Fixes) LiftedBy(next Treatments) (lifts []Lift) {
	for _, f := range fixes {
		note := func(quirk string, kept func(Treatment) bool) {
			lift := Lift{Quirk: quirk, Reason: f.Reason}
			lost := slices.DeleteFunc(slices.Clone(f.Shaders), func(id ShaderID) bool { return kept(next.Of(contract.ID(id))) })
			if len(lost) > 0 {
				lift.First, lift.Shaders = lost[0], len(lost)
			} else if len(f.Shaders) > 0 || kept(Treatment{Quirks: next.All}) {
				return
			}
			if !slices.Contains(lifts, lift) {
				lifts = append(lifts, lift)
			}
		}
		if f.Block {
			note("", func(t Treatment) bool { return t.Blocked != "" })
		}
		for _, q := range f.Quirks {
			note(q.String(), func(t Treatment) bool { return t.Quirks&contract.QuirksOf(q) != 0 })
		}
	}
	return lifts
}
