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
func (l *alu) integer(in *inst, t isa.Type, x, y, z ir.Value) ir.Value {
	b, op, signed := l.b, in.Op, t.Signed()
	least, most := bySign(signed, ir.OpMinU, ir.OpMinS), bySign(signed, ir.OpMaxU, ir.OpMaxS)
	switch op.Does {
	case isa.Move:
		return x
	case isa.Add:
		return b.add(x, y)
	case isa.Sub:
		return b.sub(x, y)
	case isa.Mul:
		return b.mul(x, y)
	case isa.Mad:
		return b.add(b.mul(x, y), z)
	case isa.MulHigh:
		return b.Binary(bySign(signed, ir.OpMulHiU, ir.OpMulHiS), x, y)
	case isa.Mul24:
		return b.mul(b.extended(x, 0, 24, signed), b.extended(y, 0, 24, signed))
	case isa.MulHigh24:
		return b.Binary(bySign(signed, ir.OpMulHiU, ir.OpMulHiS), b.extended(x, 0, 24, signed), b.extended(y, 0, 24, signed))
	case isa.Mad24:
		return b.add(b.mul(b.extended(x, 0, 24, signed), b.extended(y, 0, 24, signed)), z)
	case isa.Min:
		return b.Binary(least, x, y)
	case isa.Max:
		return b.Binary(most, x, y)
	case isa.Min3:
		return b.Binary(least, b.Binary(least, x, y), z)
	case isa.Max3:
		return b.Binary(most, b.Binary(most, x, y), z)
	case isa.Median:
		return b.median(least, most, x, y, z)
	case isa.Abs:
		return b.Binary(ir.OpMaxS, x, b.Unary(ir.OpNeg, x))
	case isa.AbsDiff:
		return b.Binary(ir.OpMaxS, b.sub(x, y), b.sub(y, x))
	case isa.SumAbsDiff, isa.SumAbsDiffHigh, isa.SumAbsDiffMasked:
		return b.add(b.sumAbsDiff(op, x, y), z)
	case isa.AverageBytes:
		result := b.u32(0)
		for at := uint32(0); at < 32; at += 8 {
			sum := b.add(b.add(b.field(x, at, 8), b.field(y, at, 8)), b.field(z, at, 1))
			result = b.or(result, b.shl(b.shr(sum, 1), at))
		}
		return result
	case isa.Add3:
		return b.add(b.add(x, y), z)
	case isa.ShiftAdd:
		return b.add(b.shift(ir.OpShl, x, y), z)
	case isa.AddShift:
		return b.shift(ir.OpShl, b.add(x, y), z)
	case isa.XorAdd:
		return b.add(b.xor(x, y), z)
	case isa.ShiftLeft, isa.ShiftRight:
		if t.Bits() == 16 {
			y = b.andImm(y, 15)
		}
		return b.shift(shiftOp(op), x, y)
	case isa.CountBelow:
		return l.countBelow(in, x, y)
	}
	return l.bitwise(in, x, y, z)
}

func (l *alu) bitwise(in *inst, x, y, z ir.Value) ir.Value {
	b, op := l.b, in.Op
	switch op.Does {
	case isa.Logic:
		return b.logic(op.Arg, x, y)
	case isa.Logic3:
		return b.logic(op.Arg, b.logic(op.Arg, x, y), z)
	case isa.AndOr:
		return b.or(b.and(x, y), z)
	case isa.ShiftOr:
		return b.or(b.shift(ir.OpShl, x, y), z)
	case isa.FieldMask:
		return b.shift(ir.OpShl, b.addImm(b.shift(ir.OpShl, b.u32(1), x), console.AllBits), y)
	case isa.FieldExtract:
		return b.extract(x, b.lowBits(y, 31), b.lowBits(z, 31), op.Dst.Signed())
	case isa.FieldInsert:
		return b.or(b.and(x, y), b.and(b.not(x), z))
	case isa.Align:
		return b.funnelRight(pair{y, x}, b.andImm(b.shl(z, uint32(op.Arg)), 31))
	case isa.PermuteBytes:
		return b.permuteBytes(pair{y, x}, z)
	case isa.Reverse:
		return b.Unary(ir.OpBitReverse, x)
	case isa.CountBits:
		return b.add(b.Unary(ir.OpBitCount, b.sought(op, x)), y)
	case isa.FindLow:
		return b.Unary(ir.OpFindLSB, b.sought(op, x))
	case isa.FindHigh:
		return b.fromTop(b.Unary(bySign(op.Src[0].Signed(), ir.OpFindMSBU, ir.OpFindMSBS), x), 31)
	case isa.SignExtend:
		return b.extended(x, 0, uint32(op.Arg), true)
	case isa.PackHalves:
		return b.halves(b.shr(x, 16*uint32(op.Arg&1)), b.shr(y, 8*uint32(op.Arg&2)))
	case isa.WholeQuad:
		return b.mul(b.quadBits(x), b.u32(15))
	case isa.QuadMask:
		return b.quadMask(x)
	case isa.PackSaturated:
		return b.halves(b.saturated16(x, op.Src[0].Signed()), b.saturated16(y, op.Src[0].Signed()))
	case isa.SaturateBytes:
		low, high := b.clamped(b.extended(x, 0, 16, true), 0, 255), b.clamped(b.extended(x, 16, 16, true), 0, 255)
		return b.or(low, b.shl(high, 8))
	}
	l.unsupported("the instruction is not translated")
	return x
}

// sought turns the bits that an instruction counts or looks for into ones.
func (b *builder) sought(op *isa.Op, x ir.Value) ir.Value {
	if op.Arg == 0 {
		return b.not(x)
	}
	return x
}

// fromTop counts a bit's index from the other end, and keeps -1 for none.
func (b *builder) fromTop(index ir.Value, top uint32) ir.Value {
	return b.Select(b.equals(index, console.AllBits), index, b.sub(b.u32(top), index))
}

func (b *builder) median(least, most ir.Op, x, y, z ir.Value) ir.Value {
	return b.Binary(most, b.Binary(least, x, y), b.Binary(least, b.Binary(most, x, y), z))
}

// halves joins the low halves of two words.
func (b *builder) halves(low, high ir.Value) ir.Value {
	return b.or(b.andImm(low, 0xffff), b.shl(high, 16))
}

func (b *builder) clamped(x ir.Value, least, most int32) ir.Value {
	return b.BinaryImm(ir.OpMinS, b.BinaryImm(ir.OpMaxS, x, uint32(least)), uint32(most))
}

func (b *builder) saturated16(x ir.Value, signed bool) ir.Value {
	if signed {
		return b.clamped(x, math.MinInt16, math.MaxInt16)
	}
	return b.BinaryImm(ir.OpMinU, x, math.MaxUint16)
}

// extract returns a field, which ends at the word's end if it is wider. The offset is below 32.
func (b *builder) extract(x, offset, width ir.Value, signed bool) ir.Value {
	first, knownOffset := b.Const(offset)
	if n, knownWidth := b.Const(width); !knownOffset || !knownWidth || first+n > 32 {
		width = b.Binary(ir.OpMinU, width, b.sub(b.u32(32), offset))
	}
	return b.Bits(bySign(signed, ir.OpBitsU, ir.OpBitsS), x, offset, width)
}

// lowBits is andImm for what is most often a constant that it would not change.
func (b *builder) lowBits(x ir.Value, mask uint32) ir.Value {
	if value, known := b.Const(x); known && value <= uint64(mask) {
		return x
	}
	return b.andImm(x, mask)
}

// carrying adds or subtracts with a carry in and out.
func (b *builder) carrying(does isa.Action, x, y, carry ir.Value) (result, carryOut ir.Value) {
	adds := does == isa.Add || does == isa.AddCarry
	if carry == b.no && adds {
		sum := b.add(x, y)
		return sum, b.below(sum, x)
	} else if carry == b.no {
		return b.sub(x, y), b.below(x, y)
	}
	one := b.oneIf(carry)
	if adds {
		sum := b.add(x, y)
		result = b.add(sum, one)
		return result, b.or(b.below(sum, x), b.below(result, one))
	}
	difference := b.sub(x, y)
	return b.sub(difference, one), b.or(b.below(x, y), b.below(difference, one))
}

func (b *builder) isNegative(x ir.Value) ir.Value { return b.BinaryImm(ir.OpLtS, x, 0) }

// overflows reports whether a signed sum or difference wrapped.
func (b *builder) overflows(does isa.Action, x, y, result ir.Value) ir.Value {
	if does == isa.Sub {
		y = b.not(y)
	}
	return b.isNegative(b.and(b.xor(x, result), b.xor(y, result)))
}

// saturate applies the clamp modifier to an integer result.
func (l *alu) saturate(in *inst, x, y, z, result ir.Value) ir.Value {
	b, does, t := l.b, in.Op.Does, in.Op.Dst
	switch {
	case t.Bits() == 16 && does == isa.Sub && !t.Signed():
		return b.BinaryImm(ir.OpMaxS, result, 0)
	case t.Bits() == 16 && (does == isa.Add || does == isa.Sub || does == isa.Mad):
		return b.saturated16(result, t.Signed())
	case (does == isa.Add || does == isa.Sub) && t.Signed():
		limit := b.Select(b.isNegative(x), b.u32(1<<31), b.u32(math.MaxInt32))
		return b.Select(b.overflows(does, x, y, result), limit, result)
	case does == isa.Sub:
		return b.orZero(b.Binary(ir.OpGeU, x, y), result)
	case does == isa.Add:
		return b.or(result, b.Mask(b.below(result, x)))
	case does >= isa.SumAbsDiff && does <= isa.SumAbsDiffMasked:
		return b.or(result, b.Mask(b.below(result, z)))
	case does == isa.Mul24 || does == isa.Mad24 || does == isa.Mad:
		if does != isa.Mad {
			x, y = b.extended(x, 0, 24, t.Signed()), b.extended(y, 0, 24, t.Signed())
		}
		whole, _ := b.addPairs(b.product(x, y, t.Signed()), b.widened(z, t.Signed()))
		if !t.Signed() {
			return b.or(result, b.Mask(b.nonZero(whole.high)))
		}
		fits := b.Binary(ir.OpEq, whole.high, b.widened(result, true).high)
		return b.Select(fits, result, b.Select(b.isNegative(whole.high), b.u32(1<<31), b.u32(math.MaxInt32)))
	}
	return result // the others cannot overflow, or ignore the modifier
}

func (b *builder) compareIntegers(relations uint8, signed bool, x, y ir.Value) ir.Value {
	less, notLess := bySign(signed, ir.OpLtU, ir.OpLtS), bySign(signed, ir.OpGeU, ir.OpGeS)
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

func (b *builder) sumAbsDiff(op *isa.Op, x, y ir.Value) ir.Value {
	sum, width := b.u32(0), uint32(op.Arg)
	for at := uint32(0); at < 32; at += width {
		p, q := b.field(x, at, width), b.field(y, at, width)
		difference := b.sub(b.Binary(ir.OpMaxU, p, q), b.Binary(ir.OpMinU, p, q))
		if op.Does == isa.SumAbsDiffMasked {
			difference = b.orZero(b.nonZero(q), difference)
		}
		sum = b.add(sum, difference)
	}
	if op.Does == isa.SumAbsDiffHigh {
		return b.shl(sum, 16)
	}
	return sum
}

// permuteBytes is v_perm_b32. Selectors 8 to 11 copy the signs of the odd bytes, 12 gives
// zeros, and the rest give ones.
func (b *builder) permuteBytes(bytes pair, selectors ir.Value) ir.Value {
	result := b.u32(0)
	byteAt := func(n ir.Value) ir.Value {
		return b.Bits(ir.OpBitsU, b.halfFor(bytes, b.shl(n, 3)), b.shl(b.andImm(n, 3), 3), b.u32(8))
	}
	for at := uint32(0); at < 32; at += 8 {
		n := b.field(selectors, at, 8)
		negative := b.BinaryImm(ir.OpGeU, byteAt(b.addImm(b.shl(b.andImm(n, 3), 1), 1)), 128)
		ones := b.Select(b.BinaryImm(ir.OpLtU, n, 12), negative, b.BinaryImm(ir.OpNe, n, 12))
		result = b.or(result, b.shl(b.Select(b.BinaryImm(ir.OpLtU, n, 8), byteAt(n), b.orZero(ones, b.u32(255))), at))
	}
	return result
}

// quadBits sets the first bit of each group of four that has any.
func (b *builder) quadBits(x ir.Value) ir.Value {
	x = b.or(x, b.shr(x, 1))
	return b.andImm(b.or(x, b.shr(x, 2)), 0x11111111)
}

func (b *builder) quadMask(x ir.Value) ir.Value {
	x = b.quadBits(x)
	x = b.andImm(b.or(x, b.shr(x, 3)), 0x03030303)
	x = b.andImm(b.or(x, b.shr(x, 6)), 0x000f000f)
	return b.andImm(b.or(x, b.shr(x, 12)), 0xff)
}
