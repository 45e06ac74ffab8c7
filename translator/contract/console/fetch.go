package console

import "encoding/binary"

// MaxFetchWords bounds a fetch shader. One that loads all 32 attributes has about 100 words.
const MaxFetchWords = 1024

// A FetchAttribute is one `buffer_load_format_* idxen` of a PS4 fetch shader.
type FetchAttribute struct {
	VGPR       uint8 `json:"vgpr"`       // the first register written
	Components uint8 `json:"components"` // 1 to 4
	Slot       uint8 `json:"slot"`       // the V# is at byte 16*Slot of the table
	IndexVGPR  uint8 `json:"index_vgpr"` // 0 per vertex, 1 and 2 by step rate, 3 per instance
	TableSGPR  uint8 `json:"table_sgpr"` // the first of the two user SGPRs that point at the table
}

// Word packs the attribute for KeyFetchAttribute.
func (a FetchAttribute) Word() uint32 {
	return uint32(a.VGPR) | uint32(a.Slot)<<8 | uint32(a.TableSGPR)<<16 |
		uint32(a.Components&7)<<24 | uint32(a.IndexVGPR&3)<<28
}

// FetchAttributeOf undoes Word.
func FetchAttributeOf(word uint32) FetchAttribute {
	return FetchAttribute{
		VGPR: uint8(word), Slot: uint8(word >> 8), TableSGPR: uint8(word >> 16),
		Components: uint8(word >> 24 & 7), IndexVGPR: uint8(word >> 28 & 3),
	}
}

// SetFetchLayout gives the attributes that the fetch shader loads, in its order.
func (s *State) SetFetchLayout(layout []FetchAttribute) {
	s.Set(KeyFetchCount, 0, uint32(len(layout)))
	for i, a := range layout {
		s.Set(KeyFetchAttribute, uint32(i), a.Word())
	}
}

// SetFetchCode gives the fetch shader. What follows its return is left out. If the code
// only loads attributes, their layout is set too, so that entries made from a
// container's input semantics match. It reports whether the code has a return.
func (s *State) SetFetchCode(code []byte) bool {
	var (
		layout []FetchAttribute
		loaded [128]FetchAttribute // by SGPR, with Components 1 where a V# starts
		plain  = true
	)
	words := min(len(code)/4, MaxFetchWords)
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(code[4*i:]) }
	for i := 0; i < words; i += gcnLength(word(i)) {
		switch w := word(i); {
		case w&0xFF80FF00 == 0xBE802000: // s_setpc_b64
			for n := range i + 1 {
				s.Set(KeyFetchCode, uint32(n), word(n))
			}
			if plain {
				s.SetFetchLayout(layout)
			}
			return true
		case w>>16 == 0xBF8C || w>>16 == 0xBF80: // s_waitcnt, s_nop
		case w&0xFFC00103 == 0xC0800100: // s_load_dwordx4 of a whole slot
			loaded[w>>15&127] = FetchAttribute{Components: 1, Slot: uint8(w) / 4, TableSGPR: uint8(w >> 9 & 63 * 2)}
		case w&0xFFF3FFFF == 0xE0002000 && i+1 < words: // buffer_load_format_* idxen
			operands := word(i + 1)
			a := loaded[operands>>16&31*4]
			plain = plain && a.Components != 0 && operands&0xFFE000FC == 0x80000000
			a.VGPR, a.Components, a.IndexVGPR = uint8(operands>>8), uint8(w>>18&3)+1, uint8(operands)
			layout = append(layout, a)
		default:
			plain = false
		}
	}
	return false
}

// gcnLength returns the words in the PS4 instruction that starts with w.
func gcnLength(w uint32) int {
	const literal = 255
	var long bool
	switch {
	case w>>31 == 0: // VOP1, VOP2, VOPC; v_madmk and v_madak always carry a constant
		long = w&511 == literal || w&511 == 249 || w&511 == 250 || w>>26 == 0x10
	case w>>23 == 0x17F: // SOPP
	case w>>23 == 0x17D: // SOP1
		long = w&255 == literal
	case w>>28 == 0xB && w>>23 != 0x17E: // SOPK; s_setreg_imm32_b32
		long = w>>23 == 0x175
	case w>>30 == 2: // SOP2, SOPC
		long = w&255 == literal || w>>8&255 == literal
	case w>>27 == 0x18: // SMRD
		long = w&511 == literal
	default:
		long = w>>26 != 0x32 // all but VINTRP
	}
	if long {
		return 2
	}
	return 1
}
