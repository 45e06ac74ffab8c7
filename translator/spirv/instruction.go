package spirv

import (
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// A direct operation is one SPIR-V instruction with the same operands.
type direct struct {
	code    opcode
	glsl    glslOp // in place of code
	logical opcode // for booleans
}

var directOps = [256]direct{
	ir.OpSelect:     {code: opSelect},
	ir.OpBitcast:    {code: opBitcast},
	ir.OpAnd:        {code: opBitwiseAnd, logical: opLogicalAnd},
	ir.OpOr:         {code: opBitwiseOr, logical: opLogicalOr},
	ir.OpXor:        {code: opBitwiseXor, logical: opLogicalNotEqual},
	ir.OpNot:        {code: opNot, logical: opLogicalNot},
	ir.OpAdd:        {code: opIAdd},
	ir.OpSub:        {code: opISub},
	ir.OpMul:        {code: opIMul},
	ir.OpNeg:        {code: opSNegate},
	ir.OpDivU:       {code: opUDiv},
	ir.OpRemU:       {code: opUMod},
	ir.OpMinU:       {glsl: glslUMin},
	ir.OpMaxU:       {glsl: glslUMax},
	ir.OpMinS:       {glsl: glslSMin},
	ir.OpMaxS:       {glsl: glslSMax},
	ir.OpShl:        {code: opShiftLeftLogical},
	ir.OpShrU:       {code: opShiftRightLogical},
	ir.OpShrS:       {code: opShiftRightArithmetic},
	ir.OpBitsU:      {code: opBitFieldUExtract},
	ir.OpBitsS:      {code: opBitFieldSExtract},
	ir.OpInsertBits: {code: opBitFieldInsert},
	ir.OpBitCount:   {code: opBitCount},
	ir.OpBitReverse: {code: opBitReverse},
	ir.OpFindLSB:    {glsl: glslFindILsb},
	ir.OpFindMSBU:   {glsl: glslFindUMsb},
	ir.OpFindMSBS:   {glsl: glslFindSMsb},
	ir.OpEq:         {code: opIEqual},
	ir.OpNe:         {code: opINotEqual},
	ir.OpLtU:        {code: opULessThan},
	ir.OpGeU:        {code: opUGreaterThanEqual},
	ir.OpLtS:        {code: opSLessThan},
	ir.OpGeS:        {code: opSGreaterThanEqual},
	ir.OpFEq:        {code: opFOrdEqual},
	ir.OpFNe:        {code: opFUnordNotEqual},
	ir.OpFLt:        {code: opFOrdLessThan},
	ir.OpFGe:        {code: opFOrdGreaterThanEqual},
	ir.OpFAdd:       {code: opFAdd},
	ir.OpFSub:       {code: opFSub},
	ir.OpFMul:       {code: opFMul},
	ir.OpFDiv:       {code: opFDiv},
	ir.OpFma:        {glsl: glslFma},
	ir.OpDot:        {code: opDot},
	ir.OpFNeg:       {code: opFNegate},
	ir.OpFAbs:       {glsl: glslFAbs},
	ir.OpFMin:       {glsl: glslNMin},
	ir.OpFMax:       {glsl: glslNMax},
	ir.OpFloor:      {glsl: glslFloor},
	ir.OpCeil:       {glsl: glslCeil},
	ir.OpTrunc:      {glsl: glslTrunc},
	ir.OpRoundEven:  {glsl: glslRoundEven},
	ir.OpFract:      {glsl: glslFract},
	ir.OpSqrt:       {glsl: glslSqrt},
	ir.OpRsqrt:      {glsl: glslInverseSqrt},
	ir.OpExp2:       {glsl: glslExp2},
	ir.OpLog2:       {glsl: glslLog2},
	ir.OpSin:        {glsl: glslSin},
	ir.OpCos:        {glsl: glslCos},
	ir.OpFToU:       {code: opConvertFToU},
	ir.OpFToS:       {code: opConvertFToS},
	ir.OpUToF:       {code: opConvertUToF},
	ir.OpSToF:       {code: opConvertSToF},
	ir.OpFToF:       {code: opFConvert},
	ir.OpUToU:       {code: opUConvert},
	ir.OpSToS:       {code: opSConvert},
	ir.OpUnpackHalf: {glsl: glslUnpackHalf2x16},
}

func (w *Writer) instruction(v ir.Value, in *ir.Inst) {
	if d := &directOps[in.Op]; d.code != 0 || d.glsl != 0 {
		w.ids[v] = w.direct(d, in, w.f.Args(v))
		return
	}
	switch {
	case in.Op == ir.OpConst || in.Op == ir.OpPhi: // written at a first use, and at a marker
	case in.Op.IsMarker() || in.Op.IsJump():
		w.control(v, in)
	case in.Op.IsAtomic():
		w.ids[v] = w.atomic(in, w.f.Args(v))
	default:
		w.ids[v] = w.other(v, in)
	}
}

func (w *Writer) direct(d *direct, in *ir.Inst, args []ir.Value) id {
	var operands [4]id
	for i, arg := range args {
		operands[i] = w.value(arg)
	}
	var result id
	switch t := w.typeOf(in.Type); {
	case d.glsl != 0:
		result = w.extended(d.glsl, t, operands[:len(args)]...)
	case in.Type == ir.Bool && d.logical != 0:
		result = w.result(d.logical, t, operands[:len(args)]...)
	default:
		result = w.result(d.code, t, operands[:len(args)]...)
	}
	if in.Flags&ir.Precise != 0 {
		w.decorations.op(opDecorate, result, uint32(decNoContraction))
	}
	return result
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
	case ir.OpExtract:
		return w.result(opCompositeExtract, w.typeOf(in.Type), w.value(in.Args[0]), in.Imm())
	case ir.OpSwizzle:
		return w.swizzle(in)
	case ir.OpVector:
		if w.isConstant(v) {
			return 0
		}
		return w.direct(&direct{code: opCompositeConstruct}, in, w.f.Args(v))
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
