package consoletest

import "shadercache/translator/contract/console"

// A Guess is a guard of a module that was made with no state, beside the shader's real registers.
type Guess struct {
	console.Guard
	Checked uint32 // the bits of the mask that the registers give
	Wrong   uint32 // those of them that differ
}

// Guesses holds such a module's guards against the state that the shader came with.
func Guesses(guards []console.Guard, state []byte) ([]Guess, error) {
	var registers console.State
	if err := registers.UnmarshalBinary(state); err != nil {
		return nil, err
	}
	var guesses []Guess
	for _, guard := range guards {
		g := Guess{Guard: guard}
		if !guard.Key.OfExpression() {
			value, known := registers.Get(guard.Key, guard.Index)
			g.Checked, g.Wrong = guard.Mask&known, (value^guard.Value)&guard.Mask&known
		}
		guesses = append(guesses, g)
	}
	return guesses, nil
}
