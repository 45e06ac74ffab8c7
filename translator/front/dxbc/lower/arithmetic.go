package lower

import (
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// A laneOp is an instruction that treats each lane alike.
type laneOp struct {
	sources, result ir.Type
	first, second   d3d.Formula // one for each result operand
	pair            ir.Op       // in place of a formula that is just this operation
	derives         bool
}

func pairOfFloats(op ir.Op) laneOp { return laneOp{sources: ir.F32, result: ir.F32, pair: op} }

func pairOfInts(op ir.Op) laneOp { return laneOp{sources: ir.U32, result: ir.U32, pair: op} }

func floats(f d3d.Formula) laneOp { return laneOp{sources: ir.F32, result: ir.F32, first: f} }

func ints(f d3d.Formula) laneOp { return laneOp{sources: ir.U32, result: ir.U32, first: f} }

func twoInts(first, second d3d.Formula) laneOp {
	return laneOp{sources: ir.U32, result: ir.U32, first: first, second: second}
}

func fromFloat(f d3d.Formula) laneOp { return laneOp{sources: ir.F32, result: ir.U32, first: f} }

func toFloat(f d3d.Formula) laneOp { return laneOp{sources: ir.U32, result: ir.F32, first: f} }

func derivative(op ir.Op) laneOp {
	return laneOp{sources: ir.F32, result: ir.F32, first: d3d.Unary(op), derives: true}
}

var laneOps = [dxbc.OpcodeCount]laneOp{
	dxbc.OpAdd:     pairOfFloats(ir.OpFAdd),
	dxbc.OpMul:     pairOfFloats(ir.OpFMul),
	dxbc.OpDiv:     pairOfFloats(ir.OpFDiv),
	dxbc.OpMin:     pairOfFloats(ir.OpFMin),
	dxbc.OpMax:     pairOfFloats(ir.OpFMax),
	dxbc.OpMad:     floats(nil), // see multiplyAdd
	dxbc.OpRcp:     floats(d3d.Reciprocal),
	dxbc.OpRsq:     floats(d3d.Unary(ir.OpRsqrt)),
	dxbc.OpSqrt:    floats(d3d.Unary(ir.OpSqrt)),
	dxbc.OpExp:     floats(d3d.Unary(ir.OpExp2)),
	dxbc.OpLog:     floats(d3d.Unary(ir.OpLog2)),
	dxbc.OpFrc:     floats(d3d.Fraction),
	dxbc.OpRoundNe: floats(d3d.Unary(ir.OpRoundEven)),
	dxbc.OpRoundNi: floats(d3d.Unary(ir.OpFloor)),
	dxbc.OpRoundPi: floats(d3d.Unary(ir.OpCeil)),
	dxbc.OpRoundZ:  floats(d3d.Unary(ir.OpTrunc)),
	dxbc.OpSincos:  {sources: ir.F32, result: ir.F32, first: d3d.OfAngle(ir.OpSin), second: d3d.OfAngle(ir.OpCos)},

	// Shader Model 5 defines its predecessor's derivatives as the coarse ones.
	dxbc.OpDerivRtx:       derivative(ir.OpDerivXCoarse),
	dxbc.OpDerivRty:       derivative(ir.OpDerivYCoarse),
	dxbc.OpDerivRtxCoarse: derivative(ir.OpDerivXCoarse),
	dxbc.OpDerivRtyCoarse: derivative(ir.OpDerivYCoarse),
	dxbc.OpDerivRtxFine:   derivative(ir.OpDerivXFine),
	dxbc.OpDerivRtyFine:   derivative(ir.OpDerivYFine),

	dxbc.OpEq:  fromFloat(d3d.Compare(ir.OpFEq)),
	dxbc.OpNe:  fromFloat(d3d.Compare(ir.OpFNe)),
	dxbc.OpLt:  fromFloat(d3d.Compare(ir.OpFLt)),
	dxbc.OpGe:  fromFloat(d3d.Compare(ir.OpFGe)),
	dxbc.OpIeq: ints(d3d.Compare(ir.OpEq)),
	dxbc.OpIne: ints(d3d.Compare(ir.OpNe)),
	dxbc.OpIlt: ints(d3d.Compare(ir.OpLtS)),
	dxbc.OpIge: ints(d3d.Compare(ir.OpGeS)),
	dxbc.OpUlt: ints(d3d.Compare(ir.OpLtU)),
	dxbc.OpUge: ints(d3d.Compare(ir.OpGeU)),

	dxbc.OpFtou:     fromFloat(d3d.ToUint),
	dxbc.OpFtoi:     fromFloat(d3d.ToInt),
	dxbc.OpUtof:     toFloat(d3d.Convert(ir.OpUToF, ir.F32)),
	dxbc.OpItof:     toFloat(d3d.Convert(ir.OpSToF, ir.F32)),
	dxbc.OpF32tof16: fromFloat(d3d.ToHalf),
	dxbc.OpF16tof32: toFloat(d3d.FromHalf),

	dxbc.OpAnd:   pairOfInts(ir.OpAnd),
	dxbc.OpOr:    pairOfInts(ir.OpOr),
	dxbc.OpXor:   pairOfInts(ir.OpXor),
	dxbc.OpNot:   ints(d3d.Unary(ir.OpNot)),
	dxbc.OpIadd:  pairOfInts(ir.OpAdd),
	dxbc.OpIneg:  ints(d3d.Unary(ir.OpNeg)),
	dxbc.OpImin:  pairOfInts(ir.OpMinS),
	dxbc.OpImax:  pairOfInts(ir.OpMaxS),
	dxbc.OpUmin:  pairOfInts(ir.OpMinU),
	dxbc.OpUmax:  pairOfInts(ir.OpMaxU),
	dxbc.OpImad:  ints(d3d.IntMultiplyAdd),
	dxbc.OpUmad:  ints(d3d.IntMultiplyAdd),
	dxbc.OpIshl:  ints(d3d.Shift(ir.OpShl)),
	dxbc.OpIshr:  ints(d3d.Shift(ir.OpShrS)),
	dxbc.OpUshr:  ints(d3d.Shift(ir.OpShrU)),
	dxbc.OpImul:  twoInts(d3d.Binary(ir.OpMulHiS), d3d.Binary(ir.OpMul)),
	dxbc.OpUmul:  twoInts(d3d.Binary(ir.OpMulHiU), d3d.Binary(ir.OpMul)),
	dxbc.OpUdiv:  twoInts(d3d.Divide(ir.OpDivU), d3d.Divide(ir.OpRemU)),
	dxbc.OpUaddc: twoInts(d3d.Binary(ir.OpAdd), d3d.Carry),
	dxbc.OpUsubb: twoInts(d3d.Binary(ir.OpSub), d3d.Borrow),
	dxbc.OpMsad:  ints(d3d.MaskedDifferences),

	dxbc.OpCountbits:   ints(d3d.Unary(ir.OpBitCount)),
	dxbc.OpBfrev:       ints(d3d.Unary(ir.OpBitReverse)),
	dxbc.OpFirstbitLo:  ints(d3d.Unary(ir.OpFindLSB)),
	dxbc.OpFirstbitHi:  ints(d3d.FromTheTop(ir.OpFindMSBU)),
	dxbc.OpFirstbitShi: ints(d3d.FromTheTop(ir.OpFindMSBS)),
	dxbc.OpUbfe:        ints(d3d.ExtractField(ir.OpBitsU)),
	dxbc.OpIbfe:        ints(d3d.ExtractField(ir.OpBitsS)),
	dxbc.OpBfi:         ints(d3d.InsertField),

	// A status is opaque to the shader; ours is the answer itself.
	dxbc.OpCheckAccessFullyMapped: ints(func(b *ir.Builder, x *vector) ir.Value { return b.Mask(b.BinaryImm(ir.OpNe, x[0], 0)) }),
}
