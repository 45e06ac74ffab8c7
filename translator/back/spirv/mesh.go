package spirv

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

const (
	opEmitMeshTasks  opcode = 5294
	opSetMeshOutputs opcode = 5295

	classTaskPayload storageClass = 5402
	decPerPrimitive  decoration   = 5271

	modeOutputLines      executionMode = 5269
	modeOutputPrimitives executionMode = 5270
	modeOutputTriangles  executionMode = 5298
)

var capMeshShading = &capability{5283, contract.MeshShader, &extension{"SPV_EXT_mesh_shader", neverCore}}

func (w *Writer) meshModes(mesh *contract.MeshInfo) {
	w.mode(modeOutputVertices, mesh.MaxVertices)
	w.mode(modeOutputPrimitives, mesh.MaxPrimitives)
	w.modeIf(mesh.Output == contract.Lines, modeOutputLines)
	w.modeIf(mesh.Output == contract.Triangles, modeOutputTriangles)
}

// meshBuiltin notes what a built-in needs of a device in a mesh shader alone.
func (w *Writer) meshBuiltin(b contract.Builtin) {
	switch b {
	case contract.ViewIndex:
		w.require(contract.MultiviewMeshShader)
	case contract.PrimitiveShadingRate:
		w.require(contract.PrimitiveFragmentShadingRateMeshShader)
	}
}

func (w *Writer) writePart(in *ir.Inst) {
	port, part := in.Part()
	pointer := w.pointer(classOutput, w.typeOf(w.f.Type(in.Args[1])))
	w.body.op(opStore, w.result(opAccessChain, pointer, w.port(port), w.value(in.Args[0]), w.uint(part)), w.value(in.Args[1]))
}

// meshTasks ends its block, so the return that follows gets one that nothing reaches.
func (w *Writer) meshTasks(args []ir.Value) {
	x, y, z := w.value(args[1]), w.value(args[2]), w.value(args[3])
	if payload := args[0]; payload != ir.None {
		w.body.op(opEmitMeshTasks, x, y, z, w.value(payload))
	} else {
		w.body.op(opEmitMeshTasks, x, y, z)
	}
	w.label(w.newID())
}
