package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxil"
	"shadercache/translator/ir"
)

// Vulkan launches mesh shaders as the last thing that an amplification shader does, from a payload in
// memory of its own. So DispatchMesh only notes its counts. A payload that is a whole groupshared
// variable lives in that memory from the start, and any other is copied there.
//
// The two stages lay out the payload's type by the same rule, and so agree on it.

type mesh struct {
	counts        ir.Var // the first of three
	payloadGlobal dxil.ValueID
	payload       object // with no cells until it is declared
}

// Direct3D's limits.
const (
	maxMeshOutputs  = 256
	maxPayloadBytes = 16 << 10
)

func registerMeshes() {
	register(0, func(l *lifter) {
		l.onlyIn(contract.Mesh)
		b, most := &l.b, &l.b.Info.Mesh
		b.Emit(ir.OpMeshCounts, ir.Void, 0, 0, b.BinaryImm(ir.OpMinU, l.word(0), most.MaxVertices), b.BinaryImm(ir.OpMinU, l.word(1), most.MaxPrimitives))
	}, dxil.OpSetMeshOutputCounts)
	register(0, func(l *lifter) {
		l.onlyIn(contract.Mesh)
		l.give(l.b.U32(0))
	}, dxil.OpGetMeshPayload)
	register(0, (*lifter).emitIndices, dxil.OpEmitIndices)
	register(0, (*lifter).storeMeshOutput, dxil.OpStoreVertexOutput, dxil.OpStorePrimitiveOutput)
	register(assigns, (*lifter).dispatchMesh, dxil.OpDispatchMesh)
}

var meshTopologies = []contract.Primitive{1: contract.Lines, 2: contract.Triangles}

// declareMesh gives room for one vertex and one primitive at least, as Vulkan wants.
func (l *lifter) declareMesh(state *dxil.MeshState) {
	info := &l.b.Info.Mesh
	info.Output = d3d.Meaning(&l.d3d, meshTopologies, state.Topology)
	info.MaxVertices = max(l.d3d.InRange("the vertex count", state.MaxVertices, 0, maxMeshOutputs), 1)
	info.MaxPrimitives = max(l.d3d.InRange("the primitive count", state.MaxPrimitives, 0, maxMeshOutputs), 1)
}

func (l *lifter) emitIndices() {
	l.onlyIn(contract.Mesh)
	b, mesh := &l.b, &l.b.Info.Mesh
	port := ir.Port{Output: true, Builtin: contract.TriangleIndices, Type: ir.U32.Vec(3), Length: mesh.MaxPrimitives}
	if mesh.Output == contract.Lines {
		port.Builtin, port.Type = contract.LineIndices, ir.U32.Vec(2)
	}
	b.Output(l.d3d.BuiltinPort(port), b.BinaryImm(ir.OpMinU, l.word(0), port.Length-1), l.vector(1, port.Type.Count(), ir.U32))
}

func (l *lifter) storeMeshOutput() {
	l.onlyIn(contract.Mesh)
	b, elements, primitive := &l.b, l.m.Outputs, l.op == dxil.OpStorePrimitiveOutput
	if primitive {
		elements = l.m.Patch
	}
	e, c := l.elementIn(elements)
	x, index := l.storedWord(e), l.word(4)
	if e.Row == dxil.NoRow {
		l.d3d.StoreMeshOutput(primitive, d3d.UnpackedRegister, c, index, x)
		return
	}
	for row, isThis := range l.eachRow(e) {
		if isThis != ir.None {
			b.If(isThis)
		}
		l.d3d.StoreMeshOutput(primitive, e.Row+row, c, index, x)
		if isThis != ir.None {
			b.EndIf()
		}
	}
}

const payloadArgument = 3

func (l *lifter) findPayload() {
	l.onlyIn(contract.Amplification)
	id := l.args[payloadArgument]
	if l.m.Values[id].Kind == dxil.Global && l.m.TypeOf(id).Count == dxil.GroupShared && l.payloadGlobal == dxil.NoValue {
		l.payloadGlobal = id
	}
}

// payloadObject returns the payload, which must have the same shape wherever it is named.
func (l *operandLifter) payloadObject(contents *typeInfo) object {
	o := l.layOut(contents)
	if l.payload.cells == 0 {
		o.resource = l.d3d.AddResource(o.describe(ir.Payload))
		l.payload = o
		l.b.Info.Mesh.PayloadBytes = l.d3d.InRange("the payload's bytes", o.cells*uint32(o.cell), 0, maxPayloadBytes)
	}
	o.resource = l.payload.resource
	if o != l.payload {
		l.d3d.Malformed("its payloads are of different types")
	}
	return o
}

func (l *lifter) dispatchMesh() {
	b, pointer := &l.b, l.args[payloadArgument]
	for i := range 3 {
		b.Set(l.counts+ir.Var(i), l.word(i))
	}
	source := *l.objectOf(pointer)
	payload := l.payloadObject(&l.types[l.m.TypeOf(pointer).Element])
	if source == payload {
		return
	}
	if b.Resources[source.resource].Space == ir.Shared {
		l.d3d.Barrier(ir.WaitForGroup | ir.FenceShared)
	}
	b.If(b.BinaryImm(ir.OpEq, l.d3d.BuiltinInput(contract.LocalInvocationIndex, ir.U32), 0))
	l.eachCell(&source, l.scalar(pointer), payload.cell, payload.cells, func(cell, from ir.Value) {
		word := l.loadScalar(&source, from, b.Resources[payload.resource].Word())
		b.Store(b.Handle(payload.resource, ir.None, 0), cell, word, ir.Unchecked)
	})
	b.EndIf()
}

func (l *lifter) launchMeshes() {
	b, payload := &l.b, ir.None
	if l.payload.cells != 0 {
		payload = b.Handle(l.payload.resource, ir.None, 0)
	}
	count := func(axis ir.Var) ir.Value { return b.As(ir.U32, b.Peek(l.counts+axis)) }
	b.Emit(ir.OpMeshTasks, ir.Void, 0, 0, payload, count(0), count(1), count(2))
}
