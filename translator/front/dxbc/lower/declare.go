package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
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

func (l *Lifter) declareThreadGroup(in *dxbc.Inst) {
	l.d3d.OnlyIn(contract.Compute)
	l.d3d.DeclareThreads([3]uint32{l.p.Word(in, 0), l.p.Word(in, 1), l.p.Word(in, 2)})
}

func (l *Lifter) declareGeometry(in *dxbc.Inst, o []dxbc.Operand) {
	l.d3d.OnlyIn(contract.Geometry)
	switch in.Op {
	case dxbc.OpDclInputPrimitive:
		l.d3d.DeclareInputPrimitive(in.Control(0, 6))
	case dxbc.OpDclOutputTopology:
		l.d3d.DeclareOutputTopology(in.Control(0, 7))
	case dxbc.OpDclMaxOut:
		l.d3d.DeclareMaxVertices(l.p.Word(in, 0))
	case dxbc.OpDclGSInstances:
		l.d3d.DeclareInstances(l.p.Word(in, 0))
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

func (l *Lifter) declareTessellation(in *dxbc.Inst) {
	if l.p.Stage != contract.Domain || in.Op != dxbc.OpDclInputControlPointCount && in.Op != dxbc.OpDclTessellatorDomain {
		l.d3d.OnlyIn(contract.Hull)
	}
	if l.hasInterface {
		l.d3d.Malformed("it must come before the first phase")
	}
	switch t := &l.b.Info.Tessellation; in.Op {
	case dxbc.OpDclInputControlPointCount:
		t.InputPoints = l.d3d.ControlPoints(in.Control(0, 6))
	case dxbc.OpDclOutputControlPointCount:
		t.OutputPoints = l.d3d.ControlPoints(in.Control(0, 6))
	case dxbc.OpDclTessellatorDomain:
		l.d3d.DeclareDomain(in.Control(0, 2))
	case dxbc.OpDclTessellatorPartitioning:
		l.d3d.DeclarePartitioning(in.Control(0, 3))
	case dxbc.OpDclTessellatorOutputPrimitive:
		l.d3d.DeclareTessellatorOutput(in.Control(0, 3))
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
