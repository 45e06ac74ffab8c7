package consoletest

import (
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// A Guess is a guard of a module that was made with no state, beside the shader's real registers.
type Guess struct {
	console.Guard
	Checked uint32 // the bits of the mask that the registers give
	Wrong   uint32 // those of them that differ
}

// Guesses translates a shader as if it had been dumped without the state that it came with.
func Guesses(s contract.Shader) ([]Guess, error) {
	var registers console.State
	if err := registers.UnmarshalBinary(s.State); err != nil {
		return nil, err
	}
	s.State = nil
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	result, err := new(translator.Translator).Translate(&s, &profile)
	if err != nil {
		return nil, err
	}
	var guesses []Guess
	for _, guard := range result.Reflection.Guards {
		g := Guess{Guard: guard}
		if !guard.Key.OfExpression() {
			value, known := registers.Get(guard.Key, guard.Index)
			g.Checked, g.Wrong = guard.Mask&known, (value^guard.Value)&guard.Mask&known
		}
		guesses = append(guesses, g)
	}
	return guesses, nil
}
