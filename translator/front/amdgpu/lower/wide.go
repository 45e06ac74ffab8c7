package lower

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// A pair is a 64-bit integer. Its arithmetic is done on words, so that it needs no
// feature of the device.
type pair struct{ low, high ir.Value }

func (p pair) word(part int) ir.Value {
	if part == 0 {
		return p.low
	}
	return p.high
}

// joined gives a pair's bits the type U64 or F64.
func (l *Lifter) joined(t ir.Type, p pair) ir.Value {
	low, knownLow := l.b.Const(p.low)
	if high, known := l.b.Const(p.high); known && knownLow {
		return l.b.ConstOf(t, high<<32|low)
	}
	return l.b.Bitcast(t, l.b.Vector(p.low, p.high))
}

func (l *Lifter) split(x ir.Value) pair {
	if value, known := l.b.Const(x); known {
		return pair{l.u32(uint32(value)), l.u32(uint32(value >> 32))}
	}
	words := l.b.Bitcast(ir.U32.Vec(2), x)
	return pair{l.b.Extract(words, 0), l.b.Extract(words, 1)}
}

func (l *Lifter) selectPair(cond ir.Value, x, y pair) pair {
	return pair{l.b.Select(cond, x.low, y.low), l.b.Select(cond, x.high, y.high)}
}

func (l *Lifter) widened(x ir.Value, signed bool) pair {
	if signed {
		return pair{x, l.b.BinaryImm(ir.OpShrS, x, 31)}
	}
	return pair{x, l.u32(0)}
}

func (l *Lifter) addPairs(x, y pair) (sum pair, carry ir.Value) {
	if l.is(y.low, 0) && l.is(y.high, 0) {
		return x, l.b.Bool(false)
	}
	sum.low, carry = l.carrying(isa.Add, x.low, y.low, l.b.Bool(false))
	sum.high, carry = l.carrying(isa.Add, x.high, y.high, carry)
	return sum, carry
}

func (l *Lifter) offsetBy(address pair, bytes ir.Value) pair {
	sum, _ := l.addPairs(address, l.widened(bytes, false))
	return sum
}

func (l *Lifter) product(x, y ir.Value, signed bool) pair {
	return pair{l.mul(x, y), l.b.Binary(bySign(signed, ir.OpMulHiU, ir.OpMulHiS), x, y)}
}

// funnelRight returns the low word of x shifted right by n, which is below 32.
func (l *Lifter) funnelRight(x pair, n ir.Value) ir.Value {
	b := &l.b
	return l.or(b.Binary(ir.OpShrU, x.low, n), b.Binary(ir.OpShl, l.shl(x.high, 1), b.BinaryImm(ir.OpXor, n, 31)))
}

func (l *Lifter) shiftLeft(x pair, count ir.Value) pair {
	b, n := &l.b, l.andImm(count, 31)
	low := b.Binary(ir.OpShl, x.low, n)
	high := l.or(b.Binary(ir.OpShl, x.high, n), b.Binary(ir.OpShrU, l.shr(x.low, 1), b.BinaryImm(ir.OpXor, n, 31)))
	return l.selectPair(l.equals(l.andImm(count, 32), 0), pair{low, high}, pair{l.u32(0), low})
}

func (l *Lifter) shiftRight(x pair, count ir.Value, signed bool) pair {
	n := l.andImm(count, 31)
	high := l.b.Binary(bySign(signed, ir.OpShrU, ir.OpShrS), x.high, n)
	return l.selectPair(l.equals(l.andImm(count, 32), 0), pair{l.funnelRight(x, n), high}, l.widened(high, signed))
}

func (l *Lifter) comparePairs(relations uint8, signed bool, x, y pair) ir.Value {
	b := &l.b
	low, high := l.compareIntegers(relations, false, x.low, y.low), l.compareIntegers(relations, signed, x.high, y.high)
	return b.Select(b.Binary(ir.OpEq, x.high, y.high), low, high)
}

// findLow returns the index of the lowest set bit, or -1.
func (l *Lifter) findLow(x pair) ir.Value {
	b := &l.b
	return b.Binary(ir.OpMinU, b.Unary(ir.OpFindLSB, x.low), b.BinaryImm(ir.OpOr, b.Unary(ir.OpFindLSB, x.high), 32))
}

// wideScalar is narrowScalar for an instruction with a 64-bit source or result.
func (l *Lifter) wideScalar(in *inst, x, y pair) (result pair, scc ir.Value) {
	b, op, zero := &l.b, in.Op, l.u32(0)
	one := pair{l.u32(1), zero}
	switch op.Does {
	case isa.Move, isa.Logic, isa.WholeQuad:
		result = pair{l.integer(in, isa.U32, x.low, y.low, ir.None), l.integer(in, isa.U32, x.high, y.high, ir.None)}
	case isa.Select, isa.MoveIf:
		result = l.selectPair(l.scc(), x, y)
	case isa.ShiftLeft:
		result = l.shiftLeft(x, y.low)
	case isa.ShiftRight:
		result = l.shiftRight(x, y.low, op.Dst.Signed())
	case isa.FieldMask:
		above := l.shiftLeft(pair{l.u32(console.AllBits), l.u32(console.AllBits)}, x.low)
		result = l.shiftLeft(pair{l.not(above.low), l.not(above.high)}, y.low)
	case isa.FieldExtract:
		width := l.field(y.low, 16, 7)
		spare := l.sub(l.u32(64), b.BinaryImm(ir.OpMinU, width, 64))
		result = l.shiftRight(l.shiftLeft(l.shiftRight(x, y.low, op.Dst.Signed()), spare), spare, op.Dst.Signed())
		result = l.selectPair(l.nonZero(width), result, pair{zero, zero})
	case isa.Reverse:
		result = pair{b.Unary(ir.OpBitReverse, x.high), b.Unary(ir.OpBitReverse, x.low)}
	case isa.CountBits:
		result = pair{l.bitwise(in, x.low, l.bitwise(in, x.high, zero, ir.None), ir.None), zero}
	case isa.FindLow:
		result = pair{l.findLow(pair{l.sought(op, x.low), l.sought(op, x.high)}), zero}
	case isa.FindHigh:
		sign := l.widened(x.high, op.Src[0].Signed()).high
		low, high := b.Unary(ir.OpFindMSBU, l.xor(x.low, sign)), b.Unary(ir.OpFindMSBU, l.xor(x.high, sign))
		result = pair{l.fromTop(b.Binary(ir.OpMaxS, low, b.BinaryImm(ir.OpOr, high, 32)), 63), zero}
	case isa.SetBit:
		bit := l.shiftLeft(one, x.low)
		result = pair{l.withBit(op, y.low, bit.low), l.withBit(op, y.high, bit.high)}
	case isa.QuadMask:
		result = pair{l.or(l.quadMask(x.low), l.shl(l.quadMask(x.high), 8)), zero}
	case isa.Replicate:
		result = pair{l.doubled(l.field(x.low, 0, 16)), l.doubled(l.field(x.low, 16, 16))}
	case isa.TestBit:
		return pair{zero, zero}, l.equals(l.oneIf(l.bit(l.halfFor(x, y.low), y.low)), uint32(op.Arg))
	default:
		return pair{zero, zero}, l.comparePairs(op.Arg, false, x, y)
	}
	return result, ir.None
}

// doubled repeats each of 16 bits.
func (l *Lifter) doubled(x ir.Value) ir.Value {
	for i, mask := range [...]uint32{0x00ff00ff, 0x0f0f0f0f, 0x33333333, 0x55555555} {
		x = l.andImm(l.or(x, l.shl(x, 8>>i)), mask)
	}
	return l.mul(x, l.u32(3))
}

// wideVector handles the vector instructions with a 64-bit integer result.
func (l *Lifter) wideVector(in *inst) {
	op, signed := in.Op, in.Op.Dst.Signed()
	x, y := l.scalarPair(in, 0), l.scalarPair(in, 1)
	if op.Has(isa.Reversed) {
		x, y = y, x
	}
	if op.Does != isa.Mad {
		result, _ := l.wideScalar(in, x, y)
		l.setPair(in.Dst, result)
		return
	}
	if in.Has(isa.Clamp) {
		l.unsupported("the clamp modifier is not translated")
	}
	product, z := l.product(x.low, y.low, signed), l.scalarPair(in, 2)
	sum, carry := l.addPairs(product, z)
	if signed { // the carry is bit 64 of the sum of the extended terms
		carry = l.xor(carry, l.isNegative(l.xor(product.high, z.high)))
	}
	l.setPair(in.Dst, sum)
	l.setMasks(in, carry)
}

func (l *Lifter) setPair(o isa.Operand, p pair) {
	l.setVGPR(o, p.low)
	l.setVGPR(o+1, p.high)
}
