package ir

import (
	"math"

	"shadercache/translator/internal/scratch"
)

// constants finds the constants made so far: small words by their value, and the rest
// in a hash table with open addressing.
type constants struct {
	small [256]Value
	slots []constant
	spare []constant
	used  int
}

type constant struct {
	bits  uint64
	value Value
	t     Type
}

const firstTableSize = 64

func (c *constants) reset() {
	clear(c.small[:])
	c.slots, c.used = scratch.Zeroed(c.slots, firstTableSize), 0
}

// slotOf returns where a constant is in the table, or would be.
func (c *constants) slotOf(t Type, bits uint64) *constant {
	const goldenRatio = 0x9e3779b97f4a7c15
	for i := (bits ^ bits>>32) * goldenRatio >> 40; ; i++ {
		if slot := &c.slots[i&uint64(len(c.slots)-1)]; slot.bits == bits && slot.t == t || slot.value == None {
			return slot
		}
	}
}

// ConstOf returns the constant of a scalar type that has the given low bits.
func (b *Builder) ConstOf(t Type, bits uint64) Value {
	bits &= t.ones()
	if t == U32 && bits < uint64(len(b.consts.small)) {
		return b.U32(uint32(bits))
	}
	if v := b.consts.slotOf(t, bits).value; v != None {
		return v
	}
	return b.newConstant(t, bits)
}

func (b *Builder) newConstant(t Type, bits uint64) Value {
	c, v := &b.consts, b.append(OpConst, t, 0, Value(bits), Value(bits>>32), None)
	slot := c.slotOf(t, bits)
	slot.bits, slot.value, slot.t = bits, v, t
	if c.used++; 3*c.used > len(c.slots) {
		c.enlarge()
	}
	return v
}

func (c *constants) enlarge() {
	c.slots, c.spare = scratch.Zeroed(c.spare, 4*len(c.slots)), c.slots
	for _, old := range c.spare {
		if old.value != None {
			*c.slotOf(old.t, old.bits) = old
		}
	}
}

// U32 returns an integer constant.
func (b *Builder) U32(x uint32) Value {
	if x > math.MaxUint8 || b.consts.small[x] == None {
		return b.otherU32(x)
	}
	return b.consts.small[x]
}

func (b *Builder) otherU32(x uint32) Value {
	if x > math.MaxUint8 {
		return b.ConstOf(U32, uint64(x))
	}
	b.consts.small[x] = b.append(OpConst, U32, 0, Value(x), None, None)
	return b.consts.small[x]
}

// F32 returns a float constant.
func (b *Builder) F32(x float32) Value { return b.ConstOf(F32, uint64(math.Float32bits(x))) }

// Float returns a float constant. An F16 must be zero, or else normal and exact.
func (b *Builder) Float(t Type, x float64) Value {
	switch t {
	case F64:
		return b.ConstOf(F64, math.Float64bits(x))
	case F16:
		const rebias, droppedBits = (127 - 15) << 23, 23 - 10
		bits := math.Float32bits(float32(x))
		return b.ConstOf(F16, uint64(bits>>31<<15|(max(bits&math.MaxInt32, rebias)-rebias)>>droppedBits))
	}
	return b.F32(float32(x))
}

// Bool returns a boolean constant.
func (b *Builder) Bool(x bool) Value {
	if x {
		return b.ConstOf(Bool, 1)
	}
	return b.ConstOf(Bool, 0)
}

// Zero returns the zero of a scalar or vector type.
func (b *Builder) Zero(t Type) Value {
	zero := b.ConstOf(t.Scalar(), 0)
	parts := [4]Value{zero, zero, zero, zero}
	return b.Vector(parts[:t.Count()]...)
}

func (f *Func) isConst(v Value) bool { return f.Insts[v].Op == OpConst }
