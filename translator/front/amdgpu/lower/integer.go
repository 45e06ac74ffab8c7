package lower

import (
	"math"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

func bySign(signed bool, unsignedOp, signedOp ir.Op) ir.Op {
	if signed {
		return signedOp
	}
	return unsignedOp
}

func shiftOp(op *isa.Op) ir.Op {
	if op.Does == isa.ShiftLeft {
		return ir.OpShl
	}
	return bySign(op.Dst.Signed(), ir.OpShrU, ir.OpShrS)
}

// integer computes an action on words. Sources of 16 bits come extended, and the high half
// of their result does not matter.
func (l *Lifter) integer(in *inst, t isa.Type, x, y, z ir.Value) ir.Value {
	b, op, signed := &l.b, in.Op, t.Signed()
	least, most := bySign(signed, ir.OpMinU, ir.OpMinS), bySign(signed, ir.OpMaxU, ir.OpMaxS)
	switch op.Does {
	case isa.Move:
		return x
	case isa.Add:
		return l.add(x, y)
	case isa.Sub:
		return l.sub(x, y)
	case isa.Mul:
		return l.mul(x, y)
	case isa.Mad:
		return l.add(l.mul(x, y), z)
	case isa.MulHigh:
		return b.Binary(bySign(signed, ir.OpMulHiU, ir.OpMulHiS), x, y)
	case isa.Mul24:
		return l.mul(l.extended(x, 0, 24, signed), l.extended(y, 0, 24, signed))
	case isa.MulHigh24:
		return b.Binary(bySign(signed, ir.OpMulHiU, ir.OpMulHiS), l.extended(x, 0, 24, signed), l.extended(y, 0, 24, signed))
	case isa.Mad24:
		return l.add(l.mul(l.extended(x, 0, 24, signed), l.extended(y, 0, 24, signed)), z)
	case isa.Min:
		return b.Binary(least, x, y)
	case isa.Max:
		return b.Binary(most, x, y)
	case isa.Min3:
		return b.Binary(least, b.Binary(least, x, y), z)
	case isa.Max3:
		return b.Binary(most, b.Binary(most, x, y), z)
	case isa.Median:
		return l.median(least, most, x, y, z)
	case isa.Abs:
		return b.Binary(ir.OpMaxS, x, b.Unary(ir.OpNeg, x))
	case isa.AbsDiff:
		return b.Binary(ir.OpMaxS, l.sub(x, y), l.sub(y, x))
	case isa.SumAbsDiff, isa.SumAbsDiffHigh, isa.SumAbsDiffMasked:
		return l.add(l.sumAbsDiff(op, x, y), z)
	case isa.AverageBytes:
		result := l.u32(0)
		for at := uint32(0); at < 32; at += 8 {
			sum := l.add(l.add(l.field(x, at, 8), l.field(y, at, 8)), l.field(z, at, 1))
			result = l.or(result, l.shl(l.shr(sum, 1), at))
		}
		return result
	case isa.Add3:
		return l.add(l.add(x, y), z)
	case isa.ShiftAdd:
		return l.add(l.shift(ir.OpShl, x, y), z)
	case isa.AddShift:
		return l.shift(ir.OpShl, l.add(x, y), z)
	case isa.XorAdd:
		return l.add(l.xor(x, y), z)
	case isa.ShiftLeft, isa.ShiftRight:
		if t.Bits() == 16 {
			y = l.andImm(y, 15)
		}
		return l.shift(shiftOp(op), x, y)
	case isa.CountBelow:
		return l.countBelow(in, x, y)
	}
	return l.bitwise(in, x, y, z)
}

func (l *Lifter) bitwise(in *inst, x, y, z ir.Value) ir.Value {
	b, op := &l.b, in.Op
	switch op.Does {
	case isa.Logic:
		return l.logic(op.Arg, x, y)
	case isa.Logic3:
		return l.logic(op.Arg, l.logic(op.Arg, x, y), z)
	case isa.AndOr:
		return l.or(l.and(x, y), z)
	case isa.ShiftOr:
		return l.or(l.shift(ir.OpShl, x, y), z)
	case isa.FieldMask:
		return l.shift(ir.OpShl, l.addImm(l.shift(ir.OpShl, l.u32(1), x), console.AllBits), y)
	case isa.FieldExtract:
		return l.extract(x, l.lowBits(y, 31), l.lowBits(z, 31), op.Dst.Signed())
	case isa.FieldInsert:
		return l.or(l.and(x, y), l.and(l.not(x), z))
	case isa.Align:
		return l.funnelRight(pair{y, x}, l.andImm(l.shl(z, uint32(op.Arg)), 31))
	case isa.PermuteBytes:
		return l.permuteBytes(pair{y, x}, z)
	case isa.Reverse:
		return b.Unary(ir.OpBitReverse, x)
	case isa.CountBits:
		return l.add(b.Unary(ir.OpBitCount, l.sought(op, x)), y)
	case isa.FindLow:
		return b.Unary(ir.OpFindLSB, l.sought(op, x))
	case isa.FindHigh:
		return l.fromTop(b.Unary(bySign(op.Src[0].Signed(), ir.OpFindMSBU, ir.OpFindMSBS), x), 31)
	case isa.SignExtend:
		return l.extended(x, 0, uint32(op.Arg), true)
	case isa.PackHalves:
		return l.halves(l.shr(x, 16*uint32(op.Arg&1)), l.shr(y, 8*uint32(op.Arg&2)))
	case isa.WholeQuad:
		return l.mul(l.quadBits(x), l.u32(15))
	case isa.QuadMask:
		return l.quadMask(x)
	case isa.PackSaturated:
		return l.halves(l.saturated16(x, op.Src[0].Signed()), l.saturated16(y, op.Src[0].Signed()))
	case isa.SaturateBytes:
		low, high := l.clamped(l.extended(x, 0, 16, true), 0, 255), l.clamped(l.extended(x, 16, 16, true), 0, 255)
		return l.or(low, l.shl(high, 8))
	}
	l.unsupported("the instruction is not translated")
	return x
}

// sought turns the bits that an instruction counts or looks for into ones.
func (l *Lifter) sought(op *isa.Op, x ir.Value) ir.Value {
	if op.Arg == 0 {
		return l.not(x)
	}
	return x
}

// fromTop counts a bit's index from the other end, and keeps -1 for none.
func (l *Lifter) fromTop(index ir.Value, top uint32) ir.Value {
	return l.b.Select(l.equals(index, console.AllBits), index, l.sub(l.u32(top), index))
}

func (l *Lifter) median(least, most ir.Op, x, y, z ir.Value) ir.Value {
	b := &l.b
	return b.Binary(most, b.Binary(least, x, y), b.Binary(least, b.Binary(most, x, y), z))
}

// halves joins the low halves of two words.
func (l *Lifter) halves(low, high ir.Value) ir.Value {
	return l.or(l.andImm(low, 0xffff), l.shl(high, 16))
}

func (l *Lifter) clamped(x ir.Value, least, most int32) ir.Value {
	return l.b.BinaryImm(ir.OpMinS, l.b.BinaryImm(ir.OpMaxS, x, uint32(least)), uint32(most))
}

func (l *Lifter) saturated16(x ir.Value, signed bool) ir.Value {
	if signed {
		return l.clamped(x, math.MinInt16, math.MaxInt16)
	}
	return l.b.BinaryImm(ir.OpMinU, x, math.MaxUint16)
}

// extract returns a field, which ends at the word's end if it is wider. The offset is below 32.
func (l *Lifter) extract(x, offset, width ir.Value, signed bool) ir.Value {
	b := &l.b
	first, knownOffset := b.Const(offset)
	if n, knownWidth := b.Const(width); !knownOffset || !knownWidth || first+n > 32 {
		width = b.Binary(ir.OpMinU, width, l.sub(l.u32(32), offset))
	}
	return b.Bits(bySign(signed, ir.OpBitsU, ir.OpBitsS), x, offset, width)
}

// lowBits is andImm for what is most often a constant that it would not change.
func (l *Lifter) lowBits(x ir.Value, mask uint32) ir.Value {
	if value, known := l.b.Const(x); known && value <= uint64(mask) {
		return x
	}
	return l.andImm(x, mask)
}

// carrying adds or subtracts with a carry in and out.
func (l *Lifter) carrying(does isa.Action, x, y, carry ir.Value) (result, carryOut ir.Value) {
	adds := does == isa.Add || does == isa.AddCarry
	if carry == l.no && adds {
		sum := l.add(x, y)
		return sum, l.below(sum, x)
	} else if carry == l.no {
		return l.sub(x, y), l.below(x, y)
	}
	one := l.oneIf(carry)
	if adds {
		sum := l.add(x, y)
		result = l.add(sum, one)
		return result, l.or(l.below(sum, x), l.below(result, one))
	}
	difference := l.sub(x, y)
	return l.sub(difference, one), l.or(l.below(x, y), l.below(difference, one))
}

func (l *Lifter) isNegative(x ir.Value) ir.Value { return l.b.BinaryImm(ir.OpLtS, x, 0) }

// overflows reports whether a signed sum or difference wrapped.
func (l *Lifter) overflows(does isa.Action, x, y, result ir.Value) ir.Value {
	if does == isa.Sub {
		y = l.not(y)
	}
	return l.isNegative(l.and(l.xor(x, result), l.xor(y, result)))
}

// saturate applies the clamp modifier to an integer result.
func (l *Lifter) saturate(in *inst, x, y, z, result ir.Value) ir.Value {
	b, does, t := &l.b, in.Op.Does, in.Op.Dst
	switch {
	case t.Bits() == 16 && does == isa.Sub && !t.Signed():
		return b.BinaryImm(ir.OpMaxS, result, 0)
	case t.Bits() == 16 && (does == isa.Add || does == isa.Sub || does == isa.Mad):
		return l.saturated16(result, t.Signed())
	case (does == isa.Add || does == isa.Sub) && t.Signed():
		limit := b.Select(l.isNegative(x), l.u32(1<<31), l.u32(math.MaxInt32))
		return b.Select(l.overflows(does, x, y, result), limit, result)
	case does == isa.Sub:
		return l.orZero(b.Binary(ir.OpGeU, x, y), result)
	case does == isa.Add:
		return l.or(result, b.Mask(l.below(result, x)))
	case does >= isa.SumAbsDiff && does <= isa.SumAbsDiffMasked:
		return l.or(result, b.Mask(l.below(result, z)))
	case does == isa.Mul24 || does == isa.Mad24 || does == isa.Mad:
		if does != isa.Mad {
			x, y = l.extended(x, 0, 24, t.Signed()), l.extended(y, 0, 24, t.Signed())
		}
		whole, _ := l.addPairs(l.product(x, y, t.Signed()), l.widened(z, t.Signed()))
		if !t.Signed() {
			return l.or(result, b.Mask(l.nonZero(whole.high)))
		}
		fits := b.Binary(ir.OpEq, whole.high, l.widened(result, true).high)
		return b.Select(fits, result, b.Select(l.isNegative(whole.high), l.u32(1<<31), l.u32(math.MaxInt32)))
	}
	return result // the others cannot overflow, or ignore the modifier
}

func (l *Lifter) compareIntegers(relations uint8, signed bool, x, y ir.Value) ir.Value {
	b, less, notLess := &l.b, bySign(signed, ir.OpLtU, ir.OpLtS), bySign(signed, ir.OpGeU, ir.OpGeS)
	switch relations {
	case isa.Less:
		return b.Binary(less, x, y)
	case isa.Equal:
		return b.Binary(ir.OpEq, x, y)
	case isa.Less | isa.Equal:
		return b.Binary(notLess, y, x)
	case isa.Greater:
		return b.Binary(less, y, x)
	case isa.Less | isa.Greater:
		return b.Binary(ir.OpNe, x, y)
	case isa.Greater | isa.Equal:
		return b.Binary(notLess, x, y)
	}
	return b.Bool(relations != 0)
}

func (l *Lifter) sumAbsDiff(op *isa.Op, x, y ir.Value) ir.Value {
	b, sum, width := &l.b, l.u32(0), uint32(op.Arg)
	for at := uint32(0); at < 32; at += width {
		p, q := l.field(x, at, width), l.field(y, at, width)
		difference := l.sub(b.Binary(ir.OpMaxU, p, q), b.Binary(ir.OpMinU, p, q))
		if op.Does == isa.SumAbsDiffMasked {
			difference = l.orZero(l.nonZero(q), difference)
		}
		sum = l.add(sum, difference)
	}
	if op.Does == isa.SumAbsDiffHigh {
		return l.shl(sum, 16)
	}
	return sum
}

// permuteBytes is v_perm_b32. Selectors 8 to 11 copy the signs of the odd bytes, 12 gives
// zeros, and the rest give ones.
func (l *Lifter) permuteBytes(bytes pair, selectors ir.Value) ir.Value {
	b, result := &l.b, l.u32(0)
	byteAt := func(n ir.Value) ir.Value {
		return b.Bits(ir.OpBitsU, l.halfFor(bytes, l.shl(n, 3)), l.shl(l.andImm(n, 3), 3), l.u32(8))
	}
	for at := uint32(0); at < 32; at += 8 {
		n := l.field(selectors, at, 8)
		negative := b.BinaryImm(ir.OpGeU, byteAt(l.addImm(l.shl(l.andImm(n, 3), 1), 1)), 128)
		ones := b.Select(b.BinaryImm(ir.OpLtU, n, 12), negative, b.BinaryImm(ir.OpNe, n, 12))
		result = l.or(result, l.shl(b.Select(b.BinaryImm(ir.OpLtU, n, 8), byteAt(n), l.orZero(ones, l.u32(255))), at))
	}
	return result
}

// quadBits sets the first bit of each group of four that has any.
func (l *Lifter) quadBits(x ir.Value) ir.Value {
	x = l.or(x, l.shr(x, 1))
	return l.andImm(l.or(x, l.shr(x, 2)), 0x11111111)
}

func (l *Lifter) quadMask(x ir.Value) ir.Value {
	x = l.quadBits(x)
	x = l.andImm(l.or(x, l.shr(x, 3)), 0x03030303)
	x = l.andImm(l.or(x, l.shr(x, 6)), 0x000f000f)
	return l.andImm(l.or(x, l.shr(x, 12)), 0xff)
}
