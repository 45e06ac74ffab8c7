package translator

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// Learn adds to s.State how the descriptors of one draw are laid out, so that a translation
// can fold that in. Only the code shows where they are, so this translates s once. If that
// fails it adds nothing, and leaves the refusal to the translation proper.
func (t *Translator) Learn(s *contract.Shader, draw *console.Live) {
	var state console.State
	if state.UnmarshalBinary(s.State) != nil {
		return
	}
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	if result, err := t.Translate(s, &profile); err == nil {
		result.Reflection.Plan().Learn(&state, draw)
		s.State = state.Bytes()
	}
}
