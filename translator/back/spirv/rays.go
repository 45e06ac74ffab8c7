package spirv

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

const (
	opTypeMatrix                opcode = 24
	opTypeRayQuery              opcode = 4472
	opRayQueryInitialize        opcode = 4473
	opRayQueryTerminate         opcode = 4474
	opRayQueryGenerate          opcode = 4475
	opRayQueryConfirm           opcode = 4476
	opRayQueryProceed           opcode = 4477
	opTypeAccelerationStructure opcode = 5341

	raySkipsPrimitives = 0x300 // the flags that skip triangles and boxes
)

var (
	rayQuery = &extension{"SPV_KHR_ray_query", neverCore}

	capRayQuery = &capability{4472, contract.RayQuery, rayQuery}
	// Vulkan allows this one with either rayQuery or rayTraversalPrimitiveCulling.
	capPrimitiveCulling = &capability{4478, contract.RayQuery, rayQuery}
)

// rayQuestions gives the OpRayQueryGet instruction for each property.
var rayQuestions = [ir.RayPropertyCount]opcode{
	ir.HitKind: 4479, ir.RayLeastT: 6016, ir.RayFlags: 6017, ir.HitT: 6018, ir.HitInstanceID: 6019,
	ir.HitInstanceIndex: 6020, ir.HitGroup: 6021, ir.HitGeometry: 6022, ir.HitPrimitive: 6023,
	ir.HitBarycentrics: 6024, ir.HitFrontFace: 6025, ir.RayBoxIsOpaque: 6026, ir.HitObjectDirection: 6027,
	ir.HitObjectOrigin: 6028, ir.RayDirection: 6029, ir.RayOrigin: 6030, ir.HitObjectToWorld: 6031, ir.HitWorldToObject: 6032,
}

func (w *Writer) ray(in *ir.Inst, args []ir.Value) id {
	query := w.descriptor(&w.f.Insts[args[0]])
	switch in.Op {
	case ir.OpRayStart:
		w.startRay(query, args[1:])
	case ir.OpRayProceed:
		return w.result(opRayQueryProceed, w.typeOf(ir.Bool), query)
	case ir.OpRayStop:
		w.body.op(opRayQueryTerminate, query)
	case ir.OpRayConfirm:
		w.body.op(opRayQueryConfirm, query)
	case ir.OpRayGenerate:
		w.body.op(opRayQueryGenerate, query, w.value(args[1]))
	case ir.OpRayGet:
		return w.askRay(query, ir.QuestionOf(in))
	}
	return 0
}

func (w *Writer) startRay(query id, args []ir.Value) {
	w.state(args[0]).uses |= reads
	if flags, known := w.f.Const(args[1]); !known || flags&raySkipsPrimitives != 0 {
		w.enable(capPrimitiveCulling)
	}
	operands := [8]id{query}
	for i, arg := range args {
		operands[1+i] = w.value(arg)
	}
	w.body.op(opRayQueryInitialize, operands[:]...)
}

func (w *Writer) askRay(query id, q ir.RayQuestion) id {
	code, t := rayQuestions[q.Property], w.typeOf(q.Property.Type())
	switch {
	case q.Property < ir.HitKind:
		return w.result(code, t, query)
	case q.Property < ir.HitObjectToWorld:
		return w.result(code, t, query, w.uint(flag(q.Committed)))
	}
	const columns = 4
	matrix, isNew := w.lookUp(derived{code: opTypeMatrix, of: t})
	if isNew {
		w.globals.op(opTypeMatrix, matrix, t, columns)
	}
	return w.result(opCompositeExtract, t, w.result(code, matrix, query, w.uint(flag(q.Committed))), uint32(q.Column))
}
