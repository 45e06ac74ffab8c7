package console

import (
	"crypto/sha256"
	"encoding/binary"
)

// A geometry module may be made of two programs. The first is the shader that is looked up. Its
// partner is the PS4's copy shader, or the back half of the PS5's primitive shader. The partner's
// code is state, and a module is guarded by its id.

const (
	// MaxPartnerWords bounds a partner's code, so that the state of a miss fits in a pipeline's record.
	MaxPartnerWords = 3072
	// PartnerIDWords is the size of a shader's id.
	PartnerIDWords = sha256.Size / 4
	// PartnerUserData is where a copy shader's user data follows the shader's own. On the PS5 that
	// is the place of what the hardware puts in s0 to s7.
	PartnerUserData = 32
	// MaxUserData is how many words of user data a stage can have.
	MaxUserData = PartnerUserData + 16
)

// PartnerID returns the words of KeyPartnerID for a partner's code.
func PartnerID(code []byte) (words [PartnerIDWords]uint32) {
	id := sha256.Sum256(code)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(id[4*i:])
	}
	return words
}

// SetPartner gives the partner's id, and as much of its code as a state can hold.
func (s *State) SetPartner(code []byte) {
	for i := range min(len(code)/4, MaxPartnerWords) {
		s.Set(KeyPartnerCode, uint32(i), binary.LittleEndian.Uint32(code[4*i:]))
	}
	for i, word := range PartnerID(code) {
		s.Set(KeyPartnerID, uint32(i), word)
	}
}
