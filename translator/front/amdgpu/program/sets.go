package program

import (
	"math"
	"math/bits"
)

// A RegSet is a set of scalar registers.
type RegSet [maxRegs / 64]uint64

// Has reports whether r is in the set.
func (s *RegSet) Has(r Reg) bool { return s[r/64]>>(r%64)&1 != 0 }

// Put adds r to the set or takes it out.
func (s *RegSet) Put(r Reg, member bool) { put(&s[r/64], 1<<(r%64), member) }

// Add adds the members of t.
func (s *RegSet) Add(t *RegSet) {
	for i := range s {
		s[i] |= t[i]
	}
}

// Remove takes out the members of t.
func (s *RegSet) Remove(t *RegSet) {
	for i := range s {
		s[i] &^= t[i]
	}
}

// All yields the members in order.
func (s *RegSet) All(yield func(Reg) bool) { each(s[:], yield) }

// VGPRCount is how many vector registers there are.
const VGPRCount = 256

// A VGPRSet is a set of vector registers, by their numbers.
type VGPRSet [VGPRCount / 64]uint64

// AllVGPRs returns the full set.
func AllVGPRs() VGPRSet {
	return VGPRSet{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}
}

// Has reports whether a VGPR is in the set.
func (s *VGPRSet) Has(n int32) bool { return s[n/64]>>(n%64)&1 != 0 }

// Put adds a VGPR to the set or takes it out.
func (s *VGPRSet) Put(n int32, member bool) { put(&s[uint32(n)/64], 1<<(uint32(n)%64), member) }

// AddSpan adds those of a run of VGPRs that exist.
func (s *VGPRSet) AddSpan(vgprs Span) {
	for n := vgprs.First; n < min(vgprs.End, VGPRCount); n++ {
		s.Put(n, true)
	}
}

// PutAll adds the members of t to the set or takes them out.
func (s *VGPRSet) PutAll(t *VGPRSet, member bool) {
	for i := range s {
		put(&s[i], t[i], member)
	}
}

// Add adds the members of t.
func (s *VGPRSet) Add(t *VGPRSet) { s.PutAll(t, true) }

// Meets reports whether the sets share a member.
func (s *VGPRSet) Meets(t *VGPRSet) bool { return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3] != 0 }

// All yields the members in order.
func (s *VGPRSet) All(yield func(int32) bool) { each(s[:], yield) }

func put(word *uint64, mask uint64, member bool) {
	if member {
		*word |= mask
	} else {
		*word &^= mask
	}
}

func each[T Reg | int32](words []uint64, yield func(T) bool) {
	for i, rest := range words {
		for ; rest != 0; rest &= rest - 1 {
			if !yield(T(64*i + bits.TrailingZeros64(rest))) {
				return
			}
		}
	}
}
