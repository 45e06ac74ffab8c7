package lower

import "math/bits"

// An sgprSet is of the registers below firstSlot. It is small enough to stay out of memory.
type sgprSet struct{ low, high uint64 }

func (s sgprSet) with(t sgprSet) sgprSet    { return sgprSet{s.low | t.low, s.high | t.high} }
func (s sgprSet) without(t sgprSet) sgprSet { return sgprSet{s.low &^ t.low, s.high &^ t.high} }

// A regSet has the slots too.
type regSet [maxRegs / 64]uint64

func (s *regSet) add(r reg) { s[r/64] |= 1 << (r % 64) }

// addUnlike adds the live registers, and the slots, in which two states differ.
func (s *regSet) addUnlike(x, y []valueID, live sgprSet) {
	s[0] |= unlike((*[64]valueID)(x), (*[64]valueID)(y), live.low)
	s[1] |= unlike((*[64]valueID)(x[64:]), (*[64]valueID)(y[64:]), live.high)
	for r := int(firstSlot); r < len(x); r++ {
		if x[r] != y[r] {
			s.add(reg(r))
		}
	}
}

func unlike(x, y *[64]valueID, among uint64) (found uint64) {
	for ; among != 0; among &= among - 1 {
		r, bit := bits.TrailingZeros64(among)%64, among&-among
		if x[r] == y[r] {
			bit = 0
		}
		found |= bit
	}
	return found
}

type vgprSet [4]uint64

func (s *vgprSet) add(v uint8) { s[v/64] |= 1 << (v % 64) }

// eachBit visits the members of a set.
func eachBit(words []uint64, visit func(reg)) {
	for i, w := range words {
		for ; w != 0; w &= w - 1 {
			visit(reg(64*i + bits.TrailingZeros64(w)))
		}
	}
}
