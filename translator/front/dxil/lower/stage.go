package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxil"
	"shadercache/translator/ir"
)

func (l *lifter) declareStage() {
	m, info := l.m, &l.b.Info
	info.StrictWidths, info.Reconverges = true, l.has(crossesLanes|readsQuad)
	if m.Main != dxil.NoFunction && m.Functions[m.Main].Denormals == dxil.PreserveDenormals {
		info.FlushDenormals, info.KeepDenormals = false, true
	}
	switch m.Stage {
	case contract.Pixel:
		info.EarlyTests = m.Flags&dxil.EarlyDepthStencil != 0
		if l.calls[dxil.OpDiscard] && l.has(derives|readsQuad) {
			l.d3d.ExpectDiscardAndDerivatives()
		}
	case contract.Geometry:
		l.declareGeometry(&m.Geometry)
	case contract.Hull, contract.Domain:
		l.declareTessellation(&m.Tessellation)
	case contract.Mesh:
		l.declareMesh(&m.Mesh)
	}
	if m.Stage.HasWorkgroups() {
		l.d3d.DeclareThreads(m.Threads)
		l.declareWaveSizes(m.WaveSizes)
		l.declareQuads(m.Threads)
	} else if m.Stage != contract.Pixel && l.has(derives) {
		l.d3d.Malformed("a %v shader has no derivatives", m.Stage)
	}
	l.declareSignatures()
}

func (l *lifter) declareGeometry(g *dxil.GeometryState) {
	l.d3d.DeclareInputPrimitive(g.Input)
	l.d3d.DeclareMaxVertices(g.MaxVertices)
	l.d3d.DeclareInstances(g.Instances)
	if g.Topology != 0 {
		l.d3d.DeclareOutputTopology(g.Topology)
	}
	for stream := range uint32(d3d.StreamCount) {
		if g.Streams>>stream&1 != 0 {
			l.d3d.DeclareStream(stream)
		}
	}
}

func (l *lifter) declareTessellation(t *dxil.TessellationState) {
	info := &l.b.Info.Tessellation
	l.d3d.DeclareDomain(t.Domain)
	info.InputPoints = l.d3d.ControlPoints(t.InputPoints)
	if l.m.Stage == contract.Hull {
		info.OutputPoints = l.d3d.ControlPoints(t.OutputPoints)
		l.d3d.DeclarePartitioning(t.Partitioning)
		l.d3d.DeclareTessellatorOutput(t.Output)
	}
}

func (l *lifter) declareWaveSizes(sizes [3]uint32) {
	const least, most = 4, 128
	for i, size := range sizes {
		if size == 0 && (i == 2 || sizes[0] == 0) {
			continue
		}
		if bits.OnesCount32(l.d3d.InRange("a wave's size", size, least, most)) != 1 {
			l.d3d.Malformed("a wave's size is not a power of two")
		}
	}
	if sizes[0] != 0 {
		l.b.Info.SubgroupSize = contract.SubgroupSizes{Least: sizes[0], Most: sizes[1], Preferred: sizes[2]}
	}
}

// declareQuads says which threads make a quad. From Shader Model 6.6 on, a group that can be cut into
// squares has those, and any other has four in a line. Quad operations follow that too.
func (l *lifter) declareQuads(threads [3]uint32) {
	switch hasSquares := threads[0]%2 == 0 && threads[1]%2 == 0; {
	case hasSquares && (l.has(derives) || l.m.Minor >= 6 && l.has(readsQuad)):
		l.b.Info.Quads = ir.SquareQuads
	case !l.has(derives):
	case threads[0]*threads[1]*threads[2]%4 == 0:
		l.b.Info.Quads = ir.LinearQuads
	default:
		l.d3d.Malformed("it has derivatives, and its group of threads is not made of quads")
	}
}

var (
	withWorkgroups = []contract.Stage{contract.Compute, contract.Mesh, contract.Amplification}

	// builtins are the operations that read one. Those that read a vector have the component as their argument.
	builtins = map[dxil.Opcode]struct {
		builtin contract.Builtin
		t       ir.Type
		stages  []contract.Stage
	}{
		dxil.OpThreadID:                 {contract.GlobalInvocationID, ir.U32.Vec(3), withWorkgroups},
		dxil.OpGroupID:                  {contract.WorkgroupID, ir.U32.Vec(3), withWorkgroups},
		dxil.OpThreadIDInGroup:          {contract.LocalInvocationID, ir.U32.Vec(3), withWorkgroups},
		dxil.OpFlattenedThreadIDInGroup: {contract.LocalInvocationIndex, ir.U32, withWorkgroups},
		dxil.OpSampleIndex:              {contract.SampleID, ir.U32, []contract.Stage{contract.Pixel}},
		dxil.OpInnerCoverage:            {contract.FullyCovered, ir.Bool, []contract.Stage{contract.Pixel}},
		dxil.OpGSInstanceID:             {contract.InvocationID, ir.U32, []contract.Stage{contract.Geometry}},
		dxil.OpOutputControlPointID:     {contract.InvocationID, ir.U32, []contract.Stage{contract.Hull}},
		dxil.OpDomainLocation:           {contract.TessCoord, ir.F32.Vec(3), []contract.Stage{contract.Domain}},
		dxil.OpStartVertexLocation:      {contract.BaseVertex, ir.U32, []contract.Stage{contract.Vertex}},
		dxil.OpStartInstanceLocation:    {contract.BaseInstance, ir.U32, []contract.Stage{contract.Vertex}},
		dxil.OpPrimitiveID: {
			contract.PrimitiveID, ir.U32, []contract.Stage{contract.Hull, contract.Domain, contract.Geometry, contract.Pixel},
		},
		dxil.OpViewID: {contract.ViewIndex, ir.U32, []contract.Stage{
			contract.Vertex, contract.Hull, contract.Domain, contract.Geometry, contract.Pixel, contract.Mesh,
		}},
	}
)

func registerStage() {
	for op, row := range builtins {
		register(0, func(l *lifter) {
			l.onlyIn(row.stages...)
			x := l.d3d.BuiltinInput(row.builtin, row.t)
			if len(l.args) > 0 {
				x = l.b.Extract(x, int(l.constant(0, 2)))
			}
			l.give(l.toWord(x, false))
		}, op)
	}
	register(0, func(l *lifter) {
		l.onlyIn(contract.Pixel)
		l.give(l.d3d.Coverage())
	}, dxil.OpCoverage)
	register(0, func(l *lifter) { l.give(l.rasterizerSamples()) }, dxil.OpRenderTargetGetSampleCount)
	register(0, func(l *lifter) { l.giveSamplePosition(l.rasterizerSamples(), l.word(0)) }, dxil.OpRenderTargetGetSamplePosition)
	register(assigns, (*lifter).discard, dxil.OpDiscard)
	register(assigns, (*lifter).emit, dxil.OpEmitStream, dxil.OpCutStream, dxil.OpEmitThenCutStream)
	register(0, (*lifter).barrier, dxil.OpBarrier)
	register(0, func(l *lifter) { l.barrierOn(l.anyConstant(0)) }, dxil.OpBarrierByMemoryType)
	register(0, func(l *lifter) { l.barrierOn(uavMemory) }, dxil.OpBarrierByMemoryHandle)
}

func (l *lifter) discard() {
	l.onlyIn(contract.Pixel)
	b, cond := &l.b, l.condition(0)
	b.Set(l.demoted, b.Binary(ir.OpOr, b.As(ir.U32, b.Peek(l.demoted)), b.Mask(cond)))
	l.d3d.Discard(cond, true)
}

func (l *lifter) emit() {
	l.onlyIn(contract.Geometry)
	stream := l.constant(0, d3d.StreamCount-1)
	if l.op != dxil.OpCutStream {
		l.d3d.EmitVertex(stream)
	}
	if l.op != dxil.OpEmitStream {
		l.d3d.EndPrimitive(stream)
	}
}

// barrierModes is what each bit of a barrier's argument asks for.
var barrierModes = []ir.Flags{ir.WaitForGroup, ir.FenceDevice, ir.FenceGroup, ir.FenceShared}

func (l *lifter) barrier() {
	var flags ir.Flags
	mode := l.constant(0, 1<<len(barrierModes)-1)
	for bit, flag := range barrierModes {
		if mode>>bit&1 != 0 {
			flags |= flag
		}
	}
	l.d3d.Barrier(flags)
}

// The kinds of memory that a barrier of Shader Model 6.8 names.
const (
	uavMemory    = 1
	sharedMemory = 2
)

// barrierOn takes a barrier on one resource for one on all of them. A shader may name all memory, and
// so that which its stage lacks.
func (l *lifter) barrierOn(memory uint32) {
	const waits, groupScope, deviceScope = 1, 2, 4
	var flags ir.Flags
	semantics := l.anyConstant(1)
	if semantics&waits != 0 {
		flags |= ir.WaitForGroup
	}
	if memory&sharedMemory != 0 && semantics&(groupScope|deviceScope) != 0 && l.m.Stage.HasWorkgroups() {
		flags |= ir.FenceShared
	}
	switch {
	case memory&uavMemory == 0:
	case semantics&deviceScope != 0:
		flags |= ir.FenceDevice
	case semantics&groupScope != 0:
		flags |= ir.FenceGroup
	}
	l.d3d.Barrier(flags)
}
