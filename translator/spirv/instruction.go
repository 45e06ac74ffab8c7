package spirv

import (
	"math"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// A direct operation is one SPIR-V instruction with the same operands.
type direct struct {
	operands uint32 // with any immediate
	code     opcode
	glsl     glslOp // in place of code
	logical  opcode // for booleans
}

var directOps = [256]direct{
	ir.OpSelect:     {operands: 3, code: opSelect},
	ir.OpExtract:    {operands: 2, code: opCompositeExtract},
	ir.OpBitcast:    {operands: 1, code: opBitcast},
	ir.OpAnd:        {operands: 2, code: opBitwiseAnd, logical: opLogicalAnd},
	ir.OpOr:         {operands: 2, code: opBitwiseOr, logical: opLogicalOr},
	ir.OpXor:        {operands: 2, code: opBitwiseXor, logical: opLogicalNotEqual},
	ir.OpNot:        {operands: 1, code: opNot, logical: opLogicalNot},
	ir.OpAdd:        {operands: 2, code: opIAdd},
	ir.OpSub:        {operands: 2, code: opISub},
	ir.OpMul:        {operands: 2, code: opIMul},
	ir.OpNeg:        {operands: 1, code: opSNegate},
	ir.OpDivU:       {operands: 2, code: opUDiv},
	ir.OpRemU:       {operands: 2, code: opUMod},
	ir.OpMinU:       {operands: 2, glsl: glslUMin},
	ir.OpMaxU:       {operands: 2, glsl: glslUMax},
	ir.OpMinS:       {operands: 2, glsl: glslSMin},
	ir.OpMaxS:       {operands: 2, glsl: glslSMax},
	ir.OpShl:        {operands: 2, code: opShiftLeftLogical},
	ir.OpShrU:       {operands: 2, code: opShiftRightLogical},
	ir.OpShrS:       {operands: 2, code: opShiftRightArithmetic},
	ir.OpBitsU:      {operands: 3, code: opBitFieldUExtract},
	ir.OpBitsS:      {operands: 3, code: opBitFieldSExtract},
	ir.OpBitCount:   {operands: 1, code: opBitCount},
	ir.OpBitReverse: {operands: 1, code: opBitReverse},
	ir.OpFindLSB:    {operands: 1, glsl: glslFindILsb},
	ir.OpFindMSBU:   {operands: 1, glsl: glslFindUMsb},
	ir.OpFindMSBS:   {operands: 1, glsl: glslFindSMsb},
	ir.OpEq:         {operands: 2, code: opIEqual},
	ir.OpNe:         {operands: 2, code: opINotEqual},
	ir.OpLtU:        {operands: 2, code: opULessThan},
	ir.OpGeU:        {operands: 2, code: opUGreaterThanEqual},
	ir.OpLtS:        {operands: 2, code: opSLessThan},
	ir.OpGeS:        {operands: 2, code: opSGreaterThanEqual},
	ir.OpFEq:        {operands: 2, code: opFOrdEqual},
	ir.OpFNe:        {operands: 2, code: opFUnordNotEqual},
	ir.OpFLt:        {operands: 2, code: opFOrdLessThan},
	ir.OpFGe:        {operands: 2, code: opFOrdGreaterThanEqual},
	ir.OpFAdd:       {operands: 2, code: opFAdd},
	ir.OpFSub:       {operands: 2, code: opFSub},
	ir.OpFMul:       {operands: 2, code: opFMul},
	ir.OpFDiv:       {operands: 2, code: opFDiv},
	ir.OpFma:        {operands: 3, glsl: glslFma},
	ir.OpDot:        {operands: 2, code: opDot},
	ir.OpFNeg:       {operands: 1, code: opFNegate},
	ir.OpFAbs:       {operands: 1, glsl: glslFAbs},
	ir.OpFMin:       {operands: 2, glsl: glslNMin},
	ir.OpFMax:       {operands: 2, glsl: glslNMax},
	ir.OpFloor:      {operands: 1, glsl: glslFloor},
	ir.OpCeil:       {operands: 1, glsl: glslCeil},
	ir.OpTrunc:      {operands: 1, glsl: glslTrunc},
	ir.OpRoundEven:  {operands: 1, glsl: glslRoundEven},
	ir.OpFract:      {operands: 1, glsl: glslFract},
	ir.OpSqrt:       {operands: 1, glsl: glslSqrt},
	ir.OpRsqrt:      {operands: 1, glsl: glslInverseSqrt},
	ir.OpExp2:       {operands: 1, glsl: glslExp2},
	ir.OpLog2:       {operands: 1, glsl: glslLog2},
	ir.OpSin:        {operands: 1, glsl: glslSin},
	ir.OpCos:        {operands: 1, glsl: glslCos},
	ir.OpFToU:       {operands: 1, code: opConvertFToU},
	ir.OpFToS:       {operands: 1, code: opConvertFToS},
	ir.OpUToF:       {operands: 1, code: opConvertUToF},
	ir.OpSToF:       {operands: 1, code: opConvertSToF},
	ir.OpFToF:       {operands: 1, code: opFConvert},
	ir.OpUToU:       {operands: 1, code: opUConvert},
	ir.OpSToS:       {operands: 1, code: opSConvert},
	ir.OpUnpackHalf: {operands: 1, glsl: glslUnpackHalf2x16},
}

func (w *Writer) instruction(v ir.Value, in *ir.Inst) {
	switch {
	case in.Op == ir.OpPhi: // written with its marker
	case in.Op.IsMarker() || in.Op.IsJump():
		w.control(v, in)
	case in.Op.IsAtomic():
		w.ids[v] = w.atomic(in, w.f.Args(v))
	default:
		w.ids[v] = w.other(v, in)
	}
}

// direct writes three operands whatever their number, and then keeps those that count.
// Most of a module comes this way.
func (w *Writer) direct(in *ir.Inst) id {
	d := &directOps[in.Op]
	first, second, third := in.Operands()
	x, y, z := w.value(first), w.value(second), w.value(third)
	if in.Op == ir.OpExtract {
		y = in.Imm()
	}
	t := w.typeOf(in.Type)
	if d.glsl != 0 && w.glsl == 0 {
		w.glsl = w.newID()
	}
	result := w.newID()

	const longest = 8
	start := len(w.body)
	if cap(w.body)-start < longest {
		w.body = slices.Grow(w.body, longest)
	}
	out, length, code := (*[longest]uint32)(w.body[start:start+longest]), 3+d.operands, d.code
	if d.glsl != 0 {
		length, code = length+2, opExtInst
		out[3], out[4], out[5], out[6], out[7] = w.glsl, uint32(d.glsl), x, y, z
	} else {
		out[3], out[4], out[5] = x, y, z
	}
	if in.Type == ir.Bool && d.logical != 0 {
		code = d.logical
	}
	out[0], out[1], out[2] = length<<16|uint32(code), t, result
	w.body = w.body[:start+int(length)]
	if in.Flags&ir.Precise != 0 {
		w.decorations = append(w.decorations, 3<<16|uint32(opDecorate), result, uint32(decNoContraction))
	}
	return result
}

// listed writes an instruction whose operands are a list of up to four.
func (w *Writer) listed(code opcode, v ir.Value) id {
	var operands [4]id
	args := w.f.Args(v)
	for i, arg := range args {
		operands[i] = w.value(arg)
	}
	return w.result(code, w.typeOf(w.f.Type(v)), operands[:len(args)]...)
}

func (w *Writer) extended(op glslOp, resultType id, operands ...id) id {
	if w.glsl == 0 {
		w.glsl = w.newID()
	}
	result := w.newID()
	w.body.add(uint32(len(operands)+5)<<16|uint32(opExtInst), resultType, result, w.glsl, uint32(op))
	w.body.add(operands...)
	return result
}

// other writes the instructions that need more than a table row, and returns the result if any.
func (w *Writer) other(v ir.Value, in *ir.Inst) id {
	switch in.Op {
	case ir.OpInsertBits:
		return w.listed(opBitFieldInsert, v)
	case ir.OpSwizzle:
		return w.swizzle(in)
	case ir.OpVector:
		if w.isConstant(v) {
			return 0
		}
		return w.listed(opCompositeConstruct, v)
	case ir.OpSaturate:
		return w.extended(glslNClamp, w.typeOf(in.Type), w.value(in.Args[0]), w.constant(in.Type, 0), w.constant(in.Type, one(in.Type)))
	case ir.OpMulHiU, ir.OpMulHiS:
		return w.mulHigh(in)
	case ir.OpDerivXCoarse, ir.OpDerivYCoarse, ir.OpDerivXFine, ir.OpDerivYFine:
		w.enable(capDerivativeControl)
		codes := [...]opcode{opDPdxCoarse, opDPdyCoarse, opDPdxFine, opDPdyFine}
		return w.result(codes[in.Op-ir.OpDerivXCoarse], w.typeOf(in.Type), w.value(in.Args[0]))
	case ir.OpBallot, ir.OpShuffle, ir.OpQuadBroadcast:
		return w.subgroup(in)
	case ir.OpSpecConst:
		return w.specConstant(contract.SpecMeaning(in.Imm()))

	case ir.OpInput, ir.OpReadOutput:
		return w.readPort(in)
	case ir.OpOutput:
		w.writePort(in)
	case ir.OpAtCentroid, ir.OpAtSample, ir.OpAtOffset:
		return w.interpolate(in)

	case ir.OpHandle:
		return w.handle(in)
	case ir.OpLoad, ir.OpLoadRow:
		w.access(in.Args[0], reads)
		if r := w.f.Resource(in.Args[0]); r.Space == ir.Device {
			return w.result(opLoad, w.typeOf(in.Type), w.ids[in.Args[0]], deviceAccess(r), wordBytes)
		}
		return w.result(opLoad, w.typeOf(in.Type), w.address(in.Args[0], in.Args[1], in.Type))
	case ir.OpStore:
		w.access(in.Args[0], writes)
		if r := w.f.Resource(in.Args[0]); r.Space == ir.Device {
			w.body.op(opStore, w.ids[in.Args[0]], w.value(in.Args[2]), deviceAccess(r), wordBytes)
			break
		}
		w.body.op(opStore, w.address(in.Args[0], in.Args[1], w.f.Type(in.Args[2])), w.value(in.Args[2]))
	case ir.OpLength:
		return w.length(in.Args[0])

	case ir.OpSample, ir.OpGather:
		return w.sample(v, in)
	case ir.OpFetch:
		return w.fetch(v, in)
	case ir.OpImageStore:
		w.imageStore(in)
	case ir.OpImageSize, ir.OpImageLevels, ir.OpImageSamples, ir.OpImageLod:
		return w.imageQuery(in)
	case ir.OpResident:
		return w.resident(in.Args[0])

	case ir.OpBarrier:
		w.barrier(in.Flags)
	case ir.OpDemote:
		w.enable(capDemote)
		w.body.op(opDemoteToHelperInvocation)
	case ir.OpEmitVertex:
		w.geometryOp(opEmitVertex, opEmitStreamVertex, in.Imm())
	case ir.OpEndPrimitive:
		w.geometryOp(opEndPrimitive, opEndStreamPrimitive, in.Imm())
	case ir.OpBeginInterlock:
		w.interlocks = true
		w.body.op(opBeginInvocationInterlock)
	case ir.OpEndInterlock:
		w.body.op(opEndInvocationInterlock)
	default:
		panic("spirv: no way to write " + in.Op.String())
	}
	return 0
}

func (w *Writer) swizzle(in *ir.Inst) id {
	from, selection := w.value(in.Args[0]), in.Imm()
	operands := [...]uint32{from, from, selection & 3, selection >> 2 & 3, selection >> 4 & 3, selection >> 6}
	return w.result(opVectorShuffle, w.typeOf(in.Type), operands[:2+in.Type.Count()]...)
}

func one(t ir.Type) uint64 {
	const halfOne = 0x3c00
	switch t {
	case ir.F16:
		return halfOne
	case ir.F64:
		return math.Float64bits(1)
	}
	return uint64(math.Float32bits(1))
}

func (w *Writer) mulHigh(in *ir.Inst) id {
	code, t := opUMulExtended, w.typeOf(in.Type)
	if in.Op == ir.OpMulHiS {
		code = opSMulExtended
	}
	return w.result(opCompositeExtract, t, w.result(code, w.pair(t, t), w.value(in.Args[0]), w.value(in.Args[1])), 1)
}

// specConstant declares the constant for a meaning, whose number is also its SpecId.
func (w *Writer) specConstant(meaning contract.SpecMeaning) id {
	const defaultValue = 1
	word := w.typeOf(ir.U32)
	result, isNew := w.lookUp(derived{code: opSpecConstant, arg: uint32(meaning)})
	if isNew {
		w.globals.op(opSpecConstant, word, result, defaultValue)
		w.decorate(result, decSpecID, uint32(meaning))
		w.specs = append(w.specs, contract.SpecConstant{ID: uint32(meaning), Meaning: meaning, Default: defaultValue})
	}
	return result
}

func (w *Writer) geometryOp(plain, onStream opcode, stream uint32) {
	if w.hasStreams() {
		w.body.op(onStream, w.uint(stream))
	} else {
		w.body.op(plain)
	}
}
