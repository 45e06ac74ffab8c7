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
func (b *builder) joined(t ir.Type, p pair) ir.Value {
	low, knownLow := b.Const(p.low)
	if high, known := b.Const(p.high); known && knownLow {
		return b.ConstOf(t, high<<32|low)
	}
	return b.Bitcast(t, b.Vector(p.low, p.high))
}

func (b *builder) split(x ir.Value) pair {
	if value, known := b.Const(x); known {
		return pair{b.u32(uint32(value)), b.u32(uint32(value >> 32))}
	}
	words := b.Bitcast(ir.U32.Vec(2), x)
	return pair{b.Extract(words, 0), b.Extract(words, 1)}
}

func (b *builder) selectPair(cond ir.Value, x, y pair) pair {
	return pair{b.Select(cond, x.low, y.low), b.Select(cond, x.high, y.high)}
}

func (b *builder) widened(x ir.Value, signed bool) pair {
	if signed {
		return pair{x, b.BinaryImm(ir.OpShrS, x, 31)}
	}
	return pair{x, b.u32(0)}
}

func (b *builder) addPairs(x, y pair) (sum pair, carry ir.Value) {
	if b.is(y.low, 0) && b.is(y.high, 0) {
		return x, b.no
	}
	sum.low, carry = b.carrying(isa.Add, x.low, y.low, b.no)
	sum.high, carry = b.carrying(isa.Add, x.high, y.high, carry)
	return sum, carry
}

func (b *builder) offsetBy(address pair, bytes ir.Value) pair {
	sum, _ := b.addPairs(address, b.widened(bytes, false))
	return sum
}

func (b *builder) product(x, y ir.Value, signed bool) pair {
	return pair{b.mul(x, y), b.Binary(bySign(signed, ir.OpMulHiU, ir.OpMulHiS), x, y)}
}

// funnelRight returns the low word of x shifted right by n, which is below 32.
func (b *builder) funnelRight(x pair, n ir.Value) ir.Value {
	return b.or(b.Binary(ir.OpShrU, x.low, n), b.Binary(ir.OpShl, b.shl(x.high, 1), b.BinaryImm(ir.OpXor, n, 31)))
}

func (b *builder) shiftLeft(x pair, count ir.Value) pair {
	n := b.andImm(count, 31)
	low := b.Binary(ir.OpShl, x.low, n)
	high := b.or(b.Binary(ir.OpShl, x.high, n), b.Binary(ir.OpShrU, b.shr(x.low, 1), b.BinaryImm(ir.OpXor, n, 31)))
	return b.selectPair(b.equals(b.andImm(count, 32), 0), pair{low, high}, pair{b.u32(0), low})
}

func (b *builder) shiftRight(x pair, count ir.Value, signed bool) pair {
	n := b.andImm(count, 31)
	high := b.Binary(bySign(signed, ir.OpShrU, ir.OpShrS), x.high, n)
	return b.selectPair(b.equals(b.andImm(count, 32), 0), pair{b.funnelRight(x, n), high}, b.widened(high, signed))
}

func (b *builder) comparePairs(relations uint8, signed bool, x, y pair) ir.Value {
	low, high := b.compareIntegers(relations, false, x.low, y.low), b.compareIntegers(relations, signed, x.high, y.high)
	return b.Select(b.Binary(ir.OpEq, x.high, y.high), low, high)
}

// findLow returns the index of the lowest set bit, or -1.
func (b *builder) findLow(x pair) ir.Value {
	return b.Binary(ir.OpMinU, b.Unary(ir.OpFindLSB, x.low), b.BinaryImm(ir.OpOr, b.Unary(ir.OpFindLSB, x.high), 32))
}

// wideScalar is narrowScalar for an instruction with a 64-bit source or result.
func (l *alu) wideScalar(in *inst, x, y pair) (result pair, scc ir.Value) {
	b, op, zero := l.b, in.Op, l.b.u32(0)
	one := pair{b.u32(1), zero}
	switch op.Does {
	case isa.Move, isa.Logic, isa.WholeQuad:
		result = pair{l.integer(in, isa.U32, x.low, y.low, ir.None), l.integer(in, isa.U32, x.high, y.high, ir.None)}
	case isa.Select, isa.MoveIf:
		result = b.selectPair(l.scc(), x, y)
	case isa.ShiftLeft:
		result = b.shiftLeft(x, y.low)
	case isa.ShiftRight:
		result = b.shiftRight(x, y.low, op.Dst.Signed())
	case isa.FieldMask:
		above := b.shiftLeft(pair{b.u32(console.AllBits), b.u32(console.AllBits)}, x.low)
		result = b.shiftLeft(pair{b.not(above.low), b.not(above.high)}, y.low)
	case isa.FieldExtract:
		width := b.field(y.low, 16, 7)
		spare := b.sub(b.u32(64), b.BinaryImm(ir.OpMinU, width, 64))
		result = b.shiftRight(b.shiftLeft(b.shiftRight(x, y.low, op.Dst.Signed()), spare), spare, op.Dst.Signed())
		result = b.selectPair(b.nonZero(width), result, pair{zero, zero})
	case isa.Reverse:
		result = pair{b.Unary(ir.OpBitReverse, x.high), b.Unary(ir.OpBitReverse, x.low)}
	case isa.CountBits:
		result = pair{l.bitwise(in, x.low, l.bitwise(in, x.high, zero, ir.None), ir.None), zero}
	case isa.FindLow:
		result = pair{b.findLow(pair{b.sought(op, x.low), b.sought(op, x.high)}), zero}
	case isa.FindHigh:
		sign := b.widened(x.high, op.Src[0].Signed()).high
		low, high := b.Unary(ir.OpFindMSBU, b.xor(x.low, sign)), b.Unary(ir.OpFindMSBU, b.xor(x.high, sign))
		result = pair{b.fromTop(b.Binary(ir.OpMaxS, low, b.BinaryImm(ir.OpOr, high, 32)), 63), zero}
	case isa.SetBit:
		bit := b.shiftLeft(one, x.low)
		result = pair{b.withBit(op, y.low, bit.low), b.withBit(op, y.high, bit.high)}
	case isa.QuadMask:
		result = pair{b.or(b.quadMask(x.low), b.shl(b.quadMask(x.high), 8)), zero}
	case isa.Replicate:
		result = pair{b.doubled(b.field(x.low, 0, 16)), b.doubled(b.field(x.low, 16, 16))}
	case isa.TestBit:
		return pair{zero, zero}, b.equals(b.oneIf(b.bit(b.halfFor(x, y.low), y.low)), uint32(op.Arg))
	default:
		return pair{zero, zero}, b.comparePairs(op.Arg, false, x, y)
	}
	return result, ir.None
}

// doubled repeats each of 16 bits.
func (b *builder) doubled(x ir.Value) ir.Value {
	for i, mask := range [...]uint32{0x00ff00ff, 0x0f0f0f0f, 0x33333333, 0x55555555} {
		x = b.andImm(b.or(x, b.shl(x, 8>>i)), mask)
	}
	return b.mul(x, b.u32(3))
}

// wideVector handles the vector instructions with a 64-bit integer result.
func (l *alu) wideVector(in *inst) {
	b := l.b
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
	product, z := b.product(x.low, y.low, signed), l.scalarPair(in, 2)
	sum, carry := b.addPairs(product, z)
	if signed { // the carry is bit 64 of the sum of the extended terms
		carry = b.xor(carry, b.isNegative(b.xor(product.high, z.high)))
	}
	l.setPair(in.Dst, sum)
	l.setMasks(in, carry)
}

func (l *alu) setPair(o isa.Operand, p pair) {
	l.setVGPR(o, p.low)
	l.setVGPR(o+1, p.high)
}
