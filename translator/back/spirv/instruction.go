package spirv

import (
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

func (w *Writer) instruction(v ir.Value, in *ir.Inst) {
	switch {
	case in.Op.IsMarker() || in.Op.IsJump():
		w.control(v, in)
	case in.Op.IsSubgroup():
		w.ids[v] = w.subgroup(in)
	case in.Op >= ir.OpRayStart && in.Op <= ir.OpRayGet:
		w.ids[v] = w.ray(in, w.f.Args(v))
	case in.Op.IsAtomic():
		w.ids[v] = w.atomic(in, w.f.Args(v))
	default:
		w.ids[v] = w.other(v, in)
	}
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
	set, result := w.glslSet(), w.newID()
	w.body.add(uint32(len(operands)+5)<<16|uint32(opExtInst), resultType, result, set, uint32(op))
	w.body.add(operands...)
	return result
}

// other writes the instructions that need more than a table row, and returns the result if any.
func (w *Writer) other(v ir.Value, in *ir.Inst) id {
	switch in.Op {
	case ir.OpInsertBits:
		return w.listed(opBitFieldInsert, v)
	case ir.OpSelect:
		return w.selectVector(in)
	case ir.OpSwizzle:
		return w.swizzle(in)
	case ir.OpVector:
		if w.isConstant(v) {
			return 0
		}
		return w.listed(opCompositeConstruct, v)
	case ir.OpFMadLegacy:
		return w.callMadLegacy(in)
	case ir.OpSaturate:
		return w.extended(glslNClamp, w.typeOf(in.Type), w.value(in.Args[0]), w.constant(in.Type, 0), w.constant(in.Type, one(in.Type)))
	case ir.OpMulHiU, ir.OpMulHiS:
		return w.mulHigh(in)
	case ir.OpDerivXCoarse, ir.OpDerivYCoarse, ir.OpDerivXFine, ir.OpDerivYFine:
		w.enable(capDerivativeControl)
		codes := [...]opcode{opDPdxCoarse, opDPdyCoarse, opDPdxFine, opDPdyFine}
		return w.result(codes[in.Op-ir.OpDerivXCoarse], w.typeOf(in.Type), w.value(in.Args[0]))
	case ir.OpSpecConst:
		return w.specConstant(in.Imm())

	case ir.OpInput, ir.OpReadOutput:
		return w.readPort(in)
	case ir.OpOutput:
		w.writePort(in)
	case ir.OpOutputPart:
		w.writePart(in)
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

	case ir.OpMeshCounts:
		w.body.op(opSetMeshOutputs, w.value(in.Args[0]), w.value(in.Args[1]))
	case ir.OpMeshTasks:
		w.meshTasks(w.f.Args(v))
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

// selectVector gives each component its own condition where SPIR-V is older than 1.4.
func (w *Writer) selectVector(in *ir.Inst) id {
	cond, n := w.value(in.Args[0]), in.Type.Count()
	if w.profile.Vulkan < contract.Vulkan12 {
		each := [...]id{cond, cond, cond, cond}
		cond = w.result(opCompositeConstruct, w.typeOf(ir.Bool.Vec(n)), each[:n]...)
	}
	return w.result(opSelect, w.typeOf(in.Type), cond, w.value(in.Args[1]), w.value(in.Args[2]))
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

// specConstant declares a constant at its first use.
func (w *Writer) specConstant(specID uint32) id {
	meaning := contract.MeaningOf(specID)
	defaultValue := flag(meaning == contract.RasterizerSamples)
	word := w.typeOf(ir.U32)
	result, isNew := w.lookUp(derived{code: opSpecConstant, arg: specID})
	if isNew {
		w.globals.op(opSpecConstant, word, result, defaultValue)
		w.decorate(result, decSpecID, specID)
		w.specs = append(w.specs, contract.SpecConstant{ID: specID, Meaning: meaning, Default: defaultValue})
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
