package dxbc

import (
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/dxbc"
	"shadercache/translator/ir"
)

// A formula computes one lane of a result from that lane of each source.
type formula func(b *ir.Builder, x *vector) ir.Value

// A laneOp is an instruction that treats each lane alike.
type laneOp struct {
	sources, result ir.Type
	first, second   formula // one for each result operand
	derives         bool
}

func (op *laneOp) lifts() bool { return op.first != nil }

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
	dxbc.OpAdd:     floats(binary(ir.OpFAdd)),
	dxbc.OpMul:     floats(binary(ir.OpFMul)),
	dxbc.OpDiv:     floats(binary(ir.OpFDiv)),
	dxbc.OpMin:     floats(binary(ir.OpFMin)),
	dxbc.OpMax:     floats(binary(ir.OpFMax)),
	dxbc.OpMad:     floats(floatMultiplyAdd),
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
	dxbc.OpSincos:  {sources: ir.F32, result: ir.F32, first: unary(ir.OpSin), second: unary(ir.OpCos)},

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

	dxbc.OpAnd:   ints(binary(ir.OpAnd)),
	dxbc.OpOr:    ints(binary(ir.OpOr)),
	dxbc.OpXor:   ints(binary(ir.OpXor)),
	dxbc.OpNot:   ints(unary(ir.OpNot)),
	dxbc.OpIadd:  ints(binary(ir.OpAdd)),
	dxbc.OpIneg:  ints(unary(ir.OpNeg)),
	dxbc.OpImin:  ints(binary(ir.OpMinS)),
	dxbc.OpImax:  ints(binary(ir.OpMaxS)),
	dxbc.OpUmin:  ints(binary(ir.OpMinU)),
	dxbc.OpUmax:  ints(binary(ir.OpMaxU)),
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

// floatMultiplyAdd is never fused in a stage that may compute a position, so that one
// made with mad has the bits of one made with mul and add.
func floatMultiplyAdd(b *ir.Builder, x *vector) ir.Value {
	if stage := b.Info.Stage; stage == contract.Pixel || stage == contract.Compute {
		return b.Fma(x[0], x[1], x[2])
	}
	return b.Binary(ir.OpFAdd, b.Binary(ir.OpFMul, x[0], x[1]), x[2])
}

func intMultiplyAdd(b *ir.Builder, x *vector) ir.Value {
	return b.Binary(ir.OpAdd, b.Binary(ir.OpMul, x[0], x[1]), x[2])
}

// fraction stays below 1, which the fraction of a tiny negative number would round to.
func fraction(b *ir.Builder, x *vector) ir.Value {
	f := b.Unary(ir.OpFract, x[0])
	return b.Select(b.Binary(ir.OpFGe, f, b.F32(1)), b.F32(math.Nextafter32(1, 0)), f)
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
		return b.Binary(op, x[0], b.BinaryImm(ir.OpAnd, x[1], lastBit))
	}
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
	offset = b.BinaryImm(ir.OpAnd, x[1], lastBit)
	return offset, b.Binary(ir.OpMinU, b.BinaryImm(ir.OpAnd, x[0], lastBit), b.Binary(ir.OpSub, b.U32(32), offset))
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

// setPrecise says whether the arithmetic for some lanes of the result may be refactored.
func (l *Lifter) setPrecise(lanes uint8) { l.b.Precise = l.allPrecise || l.in.PreciseMask()&lanes != 0 }

func (l *Lifter) lanewise(op *laneOp, o []dxbc.Operand) {
	results, lanes := 1, lanesOf(&o[0])
	if op.second != nil {
		results, lanes = 2, lanes|lanesOf(&o[1])
	}
	var sources [4]vector
	for i := range o[results:] {
		l.read(&sources[i&3], &o[results+i], lanes, op.sources)
	}
	var first, second vector
	l.apply(&first, op.first, &sources, lanesOf(&o[0]))
	if op.second == nil {
		l.store(&o[0], &first)
		return
	}
	l.apply(&second, op.second, &sources, lanesOf(&o[1]))
	l.writeBoth(o, first, second)
}

func (l *Lifter) apply(result *vector, f formula, sources *[4]vector, lanes uint8) {
	x := &l.lane
	for rest := lanes; rest != 0; rest &= rest - 1 {
		lane := lowest(rest) & 3
		l.setPrecise(1 << lane)
		x[0], x[1], x[2], x[3] = sources[0][lane], sources[1][lane], sources[2][lane], sources[3][lane]
		result[lane] = f(&l.b, x)
	}
}

func (l *Lifter) choose(lanes uint8, cond, ifSet, ifClear *dxbc.Operand) (result vector) {
	var tests, x, y vector
	l.read(&tests, cond, lanes, ir.U32)
	l.read(&x, ifSet, lanes, ir.Void)
	l.read(&y, ifClear, lanes, ir.Void)
	for rest := lanes; rest != 0; rest &= rest - 1 {
		lane := lowest(rest)
		result[lane] = l.selectBits(l.b.BinaryImm(ir.OpNe, tests[lane], 0), x[lane], y[lane])
	}
	return result
}

func (l *Lifter) dot(n int, o []dxbc.Operand) {
	x, y := l.joined(&o[1], n, ir.F32), l.joined(&o[2], n, ir.F32)
	l.setPrecise(lanesOf(&o[0]))
	l.write(&o[0], splat(l.b.Dot(x, y)))
}
