package ir

import "math"

// constants finds the constants made so far: small words by their value, and the rest
// in a hash table with open addressing.
type constants struct {
	small [256]Value
	slots []Value
	spare []Value
	used  int
}

const firstTableSize = 256

func (c *constants) reset() {
	clear(c.small[:])
	c.slots, c.used = grow(c.slots, firstTableSize), 0
}

// slotOf returns where a constant is in the table, or would be.
func (b *Builder) slotOf(t Type, bits uint64) *Value {
	const goldenRatio = 0x9e3779b97f4a7c15
	slots := b.consts.slots
	for i := (bits ^ bits>>32 + uint64(t)) * goldenRatio >> 40; ; i++ {
		slot := &slots[i&uint64(len(slots)-1)]
		if in := &b.Insts[*slot]; *slot == None || in.Args[0] == Value(bits) && in.Args[1] == Value(bits>>32) && in.Type == t {
			return slot
		}
	}
}

// ConstOf returns the constant of a scalar type that has the given low bits.
func (b *Builder) ConstOf(t Type, bits uint64) Value {
	bits &= t.ones()
	c := &b.consts
	if t == U32 && bits < uint64(len(c.small)) {
		if c.small[bits] == None {
			c.small[bits] = b.append(OpConst, t, 0, Value(bits), None, None)
		}
		return c.small[bits]
	}
	slot := b.slotOf(t, bits)
	if *slot != None {
		return *slot
	}
	v := b.append(OpConst, t, 0, Value(bits), Value(bits>>32), None)
	*slot = v
	if c.used++; 2*c.used > len(c.slots) {
		b.enlargeConstants()
	}
	return v
}

func (b *Builder) enlargeConstants() {
	c := &b.consts
	c.spare = append(c.spare[:0], c.slots...)
	c.slots = grow(c.slots, 4*len(c.slots))
	for _, v := range c.spare {
		if bits, ok := b.Const(v); ok {
			*b.slotOf(b.Type(v), bits) = v
		}
	}
}

// U32 returns an integer constant.
func (b *Builder) U32(x uint32) Value {
	if v := b.consts.small[uint8(x)]; x <= math.MaxUint8 && v != None {
		return v
	}
	return b.ConstOf(U32, uint64(x))
}

// F32 returns a float constant.
func (b *Builder) F32(x float32) Value { return b.ConstOf(F32, uint64(math.Float32bits(x))) }

// Float returns a constant of type F32 or F64.
func (b *Builder) Float(t Type, x float64) Value {
	if t == F64 {
		return b.ConstOf(F64, math.Float64bits(x))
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
