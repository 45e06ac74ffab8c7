package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
)

// Direct3D's limits.
const (
	maxThreads       = 1024
	maxGroupDepth    = 64
	maxControlPoints = 32
	maxGSVertices    = 1024
	maxGSInstances   = 32
)

// declare takes in the declarations of a section.
func (l *Lifter) declare(s section) {
	for i := s.start; i < s.declared; i++ {
		if in := &l.p.Insts[i]; in.Op.IsDeclaration() {
			l.in = in
			l.declaration(in, l.p.Operands(in))
		}
	}
}

func (l *Lifter) declaration(in *dxbc.Inst, o []dxbc.Operand) {
	if in.Op.Info().Form == dxbc.BindingDeclaration {
		l.declareBinding(in, &o[0])
		return
	}
	switch in.Op {
	case dxbc.OpDclGlobalFlags:
		flags := in.Control(0, 13)
		if l.alwaysPrecise = 0; flags&dxbc.RefactoringAllowed == 0 {
			l.alwaysPrecise = firstLanes(4)
		}
		l.b.Info.EarlyTests = flags&dxbc.ForceEarlyDepthStencil != 0
	case dxbc.OpCustomData: // the other classes are comments and messages for debuggers
		if in.CustomDataClass() == dxbc.ImmediateConstants {
			l.declareImmediateConstants(in)
		}
	case dxbc.OpDclIndexableTemp:
		l.declareIndexableTemp(l.p.Word(in, 0), l.p.Word(in, 1))
	case dxbc.OpDclTGSMRaw, dxbc.OpDclTGSMStructured:
		l.declareShared(in, &o[0])
	case dxbc.OpDclIndexRange:
		l.declareIndexRange(&o[0], l.p.Word(in, 0))
	case dxbc.OpDclInput, dxbc.OpDclInputSGV, dxbc.OpDclInputSIV, dxbc.OpDclInputPS, dxbc.OpDclInputPSSGV, dxbc.OpDclInputPSSIV:
		l.declareInput(in, &o[0])
	case dxbc.OpDclOutput, dxbc.OpDclOutputSGV, dxbc.OpDclOutputSIV:
		l.declareOutput(in, &o[0])
	case dxbc.OpDclFunctionTable:
		l.declareFunctionTable(in)
	case dxbc.OpDclInterface:
		l.declareInterfaceSlots(in)
	case dxbc.OpDclThreadGroup:
		l.declareThreadGroup(in)
	case dxbc.OpDclInputPrimitive, dxbc.OpDclOutputTopology, dxbc.OpDclMaxOut, dxbc.OpDclGSInstances, dxbc.OpDclStream:
		l.declareGeometry(in, o)
	case dxbc.OpDclInputControlPointCount, dxbc.OpDclOutputControlPointCount, dxbc.OpDclTessellatorDomain,
		dxbc.OpDclTessellatorPartitioning, dxbc.OpDclTessellatorOutputPrimitive:
		l.declareTessellation(in)
	}
	// The rest need nothing here. Temporaries are counted, phase instances are read where they
	// are needed, a function body is known by its label, and the compiler has already
	// clamped the factors to dcl_hs_max_tessfactor.
}

// oneOf returns the meaning that a declaration's controls have in a table.
func oneOf[T comparable](l *Lifter, meanings []T, value uint32) T {
	var none T
	meaning := lookUp(meanings, value)
	if meaning == none {
		l.d3d.Malformed("it declares the undefined value %d", value)
	}
	return meaning
}

func (l *Lifter) declareThreadGroup(in *dxbc.Inst) {
	l.d3d.OnlyIn(contract.Compute)
	size := [3]uint32{
		l.d3d.InRange("a group's width", l.p.Word(in, 0), 1, maxThreads),
		l.d3d.InRange("a group's height", l.p.Word(in, 1), 1, maxThreads),
		l.d3d.InRange("a group's depth", l.p.Word(in, 2), 1, maxGroupDepth),
	}
	l.d3d.InRange("a group's threads", size[0]*size[1]*size[2], 1, maxThreads)
	l.b.Info.Compute.WorkgroupSize = size
}

var (
	inputPrimitives = []contract.Primitive{
		1: contract.Points, 2: contract.Lines, 3: contract.Triangles, 6: contract.LinesAdjacency, 7: contract.TrianglesAdjacency,
	}
	outputTopologies = []contract.Primitive{1: contract.Points, 3: contract.Lines, 5: contract.Triangles}
)

func (l *Lifter) declareGeometry(in *dxbc.Inst, o []dxbc.Operand) {
	l.d3d.OnlyIn(contract.Geometry)
	switch g := &l.b.Info.Geometry; in.Op {
	case dxbc.OpDclInputPrimitive:
		primitive := in.Control(0, 6)
		if primitive < dxbc.FirstPatchPrimitive {
			g.Input = oneOf(l, inputPrimitives, primitive)
			return
		}
		g.Input = l.d3d.PatchPrimitive(primitive - dxbc.FirstPatchPrimitive + 1)
	case dxbc.OpDclOutputTopology:
		g.Output = oneOf(l, outputTopologies, in.Control(0, 7))
	case dxbc.OpDclMaxOut:
		g.MaxVertices = max(l.d3d.InRange("the vertex count", l.p.Word(in, 0), 0, maxGSVertices), 1)
	case dxbc.OpDclGSInstances:
		g.Instances = l.d3d.InRange("the instance count", l.p.Word(in, 0), 1, maxGSInstances)
	case dxbc.OpDclStream:
		l.d3d.DeclareStream(l.streamNumber(&o[0]))
	}
}

func (l *Lifter) streamNumber(o *dxbc.Operand) uint32 {
	if o.File != dxbc.Stream {
		l.d3d.Malformed("%v is not a stream", o.File)
	}
	return l.d3d.InRange("a stream", o.Values[0], 0, d3d.StreamCount-1)
}

var (
	tessDomains = []contract.Primitive{1: contract.Lines, 2: contract.Triangles, 3: contract.Quads}
	tessOutputs = []contract.Primitive{1: contract.Points, 2: contract.Lines, 3: contract.Triangles, 4: contract.TrianglesCCW}

	// Direct3D's tessellator treats pow2 as integer, and leaves the rounding to the shader.
	tessSpacings = []contract.Spacing{
		1: contract.EqualSpacing, 2: contract.EqualSpacing, 3: contract.FractionalOdd, 4: contract.FractionalEven,
	}
)

func (l *Lifter) declareTessellation(in *dxbc.Inst) {
	if l.p.Stage != contract.Domain || in.Op != dxbc.OpDclInputControlPointCount && in.Op != dxbc.OpDclTessellatorDomain {
		l.d3d.OnlyIn(contract.Hull)
	}
	if l.hasInterface {
		l.d3d.Malformed("it must come before the first phase")
	}
	switch t := &l.b.Info.Tessellation; in.Op {
	case dxbc.OpDclInputControlPointCount:
		t.InputPoints = l.d3d.InRange("the control points", in.Control(0, 6), 0, maxControlPoints)
	case dxbc.OpDclOutputControlPointCount:
		t.OutputPoints = l.d3d.InRange("the control points", in.Control(0, 6), 0, maxControlPoints)
	case dxbc.OpDclTessellatorDomain:
		t.Domain = oneOf(l, tessDomains, in.Control(0, 2))
	case dxbc.OpDclTessellatorPartitioning:
		t.Spacing = oneOf(l, tessSpacings, in.Control(0, 3))
	case dxbc.OpDclTessellatorOutputPrimitive:
		t.Output = oneOf(l, tessOutputs, in.Control(0, 3))
	}
}

// declareInterface checks that the stage has declared all that it must, and sets up its
// inputs and outputs.
func (l *Lifter) declareInterface() {
	info := &l.b.Info
	g, t := &info.Geometry, &info.Tessellation
	switch info.Stage {
	case contract.Compute:
		l.require(info.Compute.WorkgroupSize[0] != 0, dxbc.OpDclThreadGroup)
	case contract.Geometry:
		l.require(g.Input != contract.NoPrimitive, dxbc.OpDclInputPrimitive)
		l.require(g.MaxVertices != 0, dxbc.OpDclMaxOut)
	case contract.Hull, contract.Domain:
		l.require(t.Domain != contract.NoPrimitive, dxbc.OpDclTessellatorDomain)
		if info.Stage == contract.Hull {
			l.require(t.Spacing != contract.NoSpacing, dxbc.OpDclTessellatorPartitioning)
			l.require(t.Output != contract.NoPrimitive, dxbc.OpDclTessellatorOutputPrimitive)
		}
	}
	l.d3d.DeclareSignatures(d3d.Signatures{Inputs: l.p.Inputs, Outputs: l.p.Outputs, Patch: l.p.Patch})
	l.hasInterface = true
}

func (l *Lifter) require(declared bool, op dxbc.Opcode) {
	if !declared {
		l.d3d.Malformed("a %v shader needs %v", l.p.Stage, op)
	}
}
