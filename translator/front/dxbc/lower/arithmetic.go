package lower

import (
	"math"

	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// A formula computes one lane of a result from that lane of each source.
type formula func(b *ir.Builder, x *vector) ir.Value

// A laneOp is an instruction that treats each lane alike.
type laneOp struct {
	sources, result ir.Type
	first, second   formula // one for each result operand
	pair            ir.Op   // in place of a formula that is just this operation
	derives         bool
}

func pairOfFloats(op ir.Op) laneOp { return laneOp{sources: ir.F32, result: ir.F32, pair: op} }

func pairOfInts(op ir.Op) laneOp { return laneOp{sources: ir.U32, result: ir.U32, pair: op} }

func floats(f formula) laneOp { return laneOp{sources: ir.F32, result: ir.F32, first: f} }

func ints(f formula) laneOp { return laneOp{sources: ir.U32, result: ir.U32, first: f} }

func twoInts(first, second formula) laneOp {
	return laneOp{sources: ir.U32, result: ir.U32, first: first, second: second}
}

func fromFloat(f formula) laneOp { return laneOp{sources: ir.F32, result: ir.U32, first: f} }

func toFloat(f formula) laneOp { return laneOp{sources: ir.U32, result: ir.F32, first: f} }

func derivative(op ir.Op) laneOp {
	return laneOp{sources: ir.F32, result: ir.F32, first: unary(op), derives: true}
}

var laneOps = [dxbc.OpcodeCount]laneOp{
	dxbc.OpAdd:     pairOfFloats(ir.OpFAdd),
	dxbc.OpMul:     pairOfFloats(ir.OpFMul),
	dxbc.OpDiv:     pairOfFloats(ir.OpFDiv),
	dxbc.OpMin:     pairOfFloats(ir.OpFMin),
	dxbc.OpMax:     pairOfFloats(ir.OpFMax),
	dxbc.OpMad:     floats(nil), // see multiplyAdd
	dxbc.OpRcp:     floats(reciprocal),
	dxbc.OpRsq:     floats(unary(ir.OpRsqrt)),
	dxbc.OpSqrt:    floats(unary(ir.OpSqrt)),
	dxbc.OpExp:     floats(unary(ir.OpExp2)),
	dxbc.OpLog:     floats(unary(ir.OpLog2)),
	dxbc.OpFrc:     floats(fraction),
	dxbc.OpRoundNe: floats(unary(ir.OpRoundEven)),
	dxbc.OpRoundNi: floats(unary(ir.OpFloor)),
	dxbc.OpRoundPi: floats(unary(ir.OpCeil)),
	dxbc.OpRoundZ:  floats(unary(ir.OpTrunc)),
	dxbc.OpSincos:  {sources: ir.F32, result: ir.F32, first: ofAngle(ir.OpSin), second: ofAngle(ir.OpCos)},

	// Shader Model 5 defines its predecessor's derivatives as the coarse ones.
	dxbc.OpDerivRtx:       derivative(ir.OpDerivXCoarse),
	dxbc.OpDerivRty:       derivative(ir.OpDerivYCoarse),
	dxbc.OpDerivRtxCoarse: derivative(ir.OpDerivXCoarse),
	dxbc.OpDerivRtyCoarse: derivative(ir.OpDerivYCoarse),
	dxbc.OpDerivRtxFine:   derivative(ir.OpDerivXFine),
	dxbc.OpDerivRtyFine:   derivative(ir.OpDerivYFine),

	dxbc.OpEq:  fromFloat(compare(ir.OpFEq)),
	dxbc.OpNe:  fromFloat(compare(ir.OpFNe)),
	dxbc.OpLt:  fromFloat(compare(ir.OpFLt)),
	dxbc.OpGe:  fromFloat(compare(ir.OpFGe)),
	dxbc.OpIeq: ints(compare(ir.OpEq)),
	dxbc.OpIne: ints(compare(ir.OpNe)),
	dxbc.OpIlt: ints(compare(ir.OpLtS)),
	dxbc.OpIge: ints(compare(ir.OpGeS)),
	dxbc.OpUlt: ints(compare(ir.OpLtU)),
	dxbc.OpUge: ints(compare(ir.OpGeU)),

	dxbc.OpFtou:     fromFloat(toUint),
	dxbc.OpFtoi:     fromFloat(toInt),
	dxbc.OpUtof:     toFloat(convert(ir.OpUToF, ir.F32)),
	dxbc.OpItof:     toFloat(convert(ir.OpSToF, ir.F32)),
	dxbc.OpF32tof16: fromFloat(func(b *ir.Builder, x *vector) ir.Value { return b.HalfTowardZero(x[0]) }),
	dxbc.OpF16tof32: toFloat(fromHalf),

	dxbc.OpAnd:   pairOfInts(ir.OpAnd),
	dxbc.OpOr:    pairOfInts(ir.OpOr),
	dxbc.OpXor:   pairOfInts(ir.OpXor),
	dxbc.OpNot:   ints(unary(ir.OpNot)),
	dxbc.OpIadd:  pairOfInts(ir.OpAdd),
	dxbc.OpIneg:  ints(unary(ir.OpNeg)),
	dxbc.OpImin:  pairOfInts(ir.OpMinS),
	dxbc.OpImax:  pairOfInts(ir.OpMaxS),
	dxbc.OpUmin:  pairOfInts(ir.OpMinU),
	dxbc.OpUmax:  pairOfInts(ir.OpMaxU),
	dxbc.OpImad:  ints(intMultiplyAdd),
	dxbc.OpUmad:  ints(intMultiplyAdd),
	dxbc.OpIshl:  ints(shift(ir.OpShl)),
	dxbc.OpIshr:  ints(shift(ir.OpShrS)),
	dxbc.OpUshr:  ints(shift(ir.OpShrU)),
	dxbc.OpImul:  twoInts(binary(ir.OpMulHiS), binary(ir.OpMul)),
	dxbc.OpUmul:  twoInts(binary(ir.OpMulHiU), binary(ir.OpMul)),
	dxbc.OpUdiv:  twoInts(divide(ir.OpDivU), divide(ir.OpRemU)),
	dxbc.OpUaddc: twoInts(binary(ir.OpAdd), carry),
	dxbc.OpUsubb: twoInts(binary(ir.OpSub), borrow),
	dxbc.OpMsad:  ints(maskedDifferences),

	dxbc.OpCountbits:   ints(unary(ir.OpBitCount)),
	dxbc.OpBfrev:       ints(unary(ir.OpBitReverse)),
	dxbc.OpFirstbitLo:  ints(unary(ir.OpFindLSB)),
	dxbc.OpFirstbitHi:  ints(fromTheTop(ir.OpFindMSBU)),
	dxbc.OpFirstbitShi: ints(fromTheTop(ir.OpFindMSBS)),
	dxbc.OpUbfe:        ints(extractField(ir.OpBitsU)),
	dxbc.OpIbfe:        ints(extractField(ir.OpBitsS)),
	dxbc.OpBfi:         ints(insertField),

	// A status is opaque to the shader; ours is the answer itself.
	dxbc.OpCheckAccessFullyMapped: ints(func(b *ir.Builder, x *vector) ir.Value { return b.Mask(b.BinaryImm(ir.OpNe, x[0], 0)) }),
}

func unary(op ir.Op) formula {
	return func(b *ir.Builder, x *vector) ir.Value { return b.Unary(op, x[0]) }
}

func binary(op ir.Op) formula {
	return func(b *ir.Builder, x *vector) ir.Value { return b.Binary(op, x[0], x[1]) }
}

func convert(op ir.Op, to ir.Type) formula {
	return func(b *ir.Builder, x *vector) ir.Value { return b.Convert(op, to, x[0]) }
}

func compare(op ir.Op) formula {
	return func(b *ir.Builder, x *vector) ir.Value { return b.Mask(b.Binary(op, x[0], x[1])) }
}

func intMultiplyAdd(b *ir.Builder, x *vector) ir.Value {
	return b.Binary(ir.OpAdd, b.Binary(ir.OpMul, x[0], x[1]), x[2])
}

// fraction stays below 1, which the fraction of a tiny negative number would round to.
func fraction(b *ir.Builder, x *vector) ir.Value {
	f := b.Unary(ir.OpFract, x[0])
	return b.Select(b.Binary(ir.OpFGe, f, b.F32(1)), b.F32(math.Nextafter32(1, 0)), f)
}

// ofAngle first brings the angle within ±π, the only range in which Vulkan bounds the error.
// Direct3D bounds it over ±100π. A turn is taken away in two parts, as Cody and Waite do: the
// first has so few bits that its multiples are exact.
func ofAngle(op ir.Op) formula {
	const coarseTurn = 6.28125
	return func(b *ir.Builder, x *vector) ir.Value {
		wasPrecise := b.Precise
		b.Precise = true
		turns := b.Unary(ir.OpFloor, b.Binary(ir.OpFAdd, b.Binary(ir.OpFMul, x[0], b.F32(1/(2*math.Pi))), b.F32(0.5)))
		angle := b.Binary(ir.OpFSub, x[0], b.Binary(ir.OpFMul, turns, b.F32(coarseTurn)))
		angle = b.Binary(ir.OpFSub, angle, b.Binary(ir.OpFMul, turns, b.F32(2*math.Pi-coarseTurn)))
		b.Precise = wasPrecise
		return b.Unary(op, angle)
	}
}

func reciprocal(b *ir.Builder, x *vector) ir.Value {
	return b.Binary(ir.OpFDiv, b.Float(b.Type(x[0]), 1), x[0])
}

func toUint(b *ir.Builder, x *vector) ir.Value { return b.SaturatingToUint(x[0]) }

func toInt(b *ir.Builder, x *vector) ir.Value { return b.SaturatingToInt(x[0]) }

func fromHalf(b *ir.Builder, x *vector) ir.Value {
	return b.Extract(b.Convert(ir.OpUnpackHalf, ir.F32.Vec(2), x[0]), 0)
}

const lastBit = 31

// shift takes its count from the low five bits.
func shift(op ir.Op) formula {
	return func(b *ir.Builder, x *vector) ir.Value {
		return b.Binary(op, x[0], bitNumber(b, x[1]))
	}
}

// bitNumber takes the low five bits of a word, which mostly is a literal that has no others.
func bitNumber(b *ir.Builder, x ir.Value) ir.Value {
	if bits, ok := b.Const(x); ok && bits <= lastBit {
		return x
	}
	return b.BinaryImm(ir.OpAnd, x, lastBit)
}

// divide gives all ones for a divisor of zero, which SPIR-V must never see.
func divide(op ir.Op) formula {
	return func(b *ir.Builder, x *vector) ir.Value {
		result := b.Binary(op, x[0], b.BinaryImm(ir.OpMaxU, x[1], 1))
		return b.Select(b.BinaryImm(ir.OpEq, x[1], 0), b.U32(math.MaxUint32), result)
	}
}

func carry(b *ir.Builder, x *vector) ir.Value {
	return borrow(b, &vector{b.Binary(ir.OpAdd, x[0], x[1]), x[0]})
}

func borrow(b *ir.Builder, x *vector) ir.Value {
	return b.Select(b.Binary(ir.OpLtU, x[0], x[1]), b.U32(1), b.U32(0))
}

// maskedDifferences adds up how far each byte of the reference, if not zero, is from the
// source's. It saturates, as the specification recommends.
func maskedDifferences(b *ir.Builder, x *vector) ir.Value {
	sum := b.U32(0)
	for i := range uint32(4) {
		reference, source := b.Bits(ir.OpBitsU, x[0], b.U32(8*i), b.U32(8)), b.Bits(ir.OpBitsU, x[1], b.U32(8*i), b.U32(8))
		distance := b.Binary(ir.OpSub, b.Binary(ir.OpMaxU, reference, source), b.Binary(ir.OpMinU, reference, source))
		sum = b.Binary(ir.OpAdd, sum, b.Select(b.BinaryImm(ir.OpEq, reference, 0), b.U32(0), distance))
	}
	return b.Binary(ir.OpAdd, sum, b.Binary(ir.OpMinU, x[2], b.Unary(ir.OpNot, sum)))
}

// fromTheTop counts a found bit from the most significant end.
func fromTheTop(find ir.Op) formula {
	return func(b *ir.Builder, x *vector) ir.Value {
		bit := b.Unary(find, x[0])
		return b.Select(b.BinaryImm(ir.OpEq, bit, math.MaxUint32), bit, b.Binary(ir.OpSub, b.U32(lastBit), bit))
	}
}

// field takes a width and an offset from their low five bits, and cuts the field at the word's end.
func field(b *ir.Builder, x *vector) (offset, width ir.Value) {
	width, offset = bitNumber(b, x[0]), bitNumber(b, x[1])
	if b.UpperBound(width)+b.UpperBound(offset) <= 32 {
		return offset, width
	}
	return offset, b.Binary(ir.OpMinU, width, b.Binary(ir.OpSub, b.U32(32), offset))
}

func extractField(op ir.Op) formula {
	return func(b *ir.Builder, x *vector) ir.Value {
		offset, width := field(b, x)
		return b.Bits(op, x[2], offset, width)
	}
}

func insertField(b *ir.Builder, x *vector) ir.Value {
	offset, width := field(b, x)
	return b.InsertBits(x[3], x[2], offset, width)
}
