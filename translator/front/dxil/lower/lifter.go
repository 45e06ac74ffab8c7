// Package lower lifts a decoded DXIL module to the IR.
//
// DXIL is scalar and in SSA form already, so most instructions map one to one. The work is in what
// the IR lacks. Blocks are put into nested constructs (flow.go). A struct, a handle or a pointer is
// taken apart into scalars (values.go), and what a handle or a pointer refers to is found before the
// shader runs (handles.go, memory.go). Direct3D's rules for all the rest are in package d3d.
package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxil"
	"shadercache/translator/ir"
)

// An operandLifter says what an instruction's operands are in the IR: scalars, places in memory,
// and resources. It knows nothing of control flow or of what an operation does.
type operandLifter struct {
	b       ir.Builder
	d3d     d3d.Shader
	m       *dxil.Module
	profile *contract.Profile
	in      *dxil.Inst // the instruction to blame; nil outside the code
	work    int

	calls [dxil.OpcodeCount]bool // the operations that the module has
	types []typeInfo             // by dxil.TypeID

	values
	operation
	handles
	memory
	mesh
}

// A lifter lowers functions and their operations. It keeps its memory from one shader to the next.
type lifter struct {
	operandLifter
	flow
	signatures
	lanes
	rays
}

// maxWork bounds the searches whose time is not linear in the shader's size.
const maxWork = 1 << 26

func (l *lifter) lift(f *ir.Func, m *dxil.Module, profile *contract.Profile, options ir.Options) (err error) {
	defer d3d.CatchRefusal(&err)
	l.b.Start(f, options)
	l.d3d.Start(&l.b, contract.DXIL, m.Stage, profile, l)
	l.m, l.profile, l.in, l.work = m, profile, nil, 0
	l.b.At(m.CodeOffset)

	l.describeTypes()
	l.values.reset(m)
	l.handles.reset(m)
	l.memory.reset()
	l.mesh = mesh{counts: l.b.NewVars(3), payloadGlobal: dxil.NoValue}
	l.rays = rays{allocations: l.allocations[:0]}
	l.lanes = lanes{demoted: l.b.NewVars(1)}
	l.survey()
	l.declareStage()
	if m.Stage == contract.Hull {
		l.hull()
	} else {
		l.main()
	}
	return l.d3d.Finish()
}

// Current names the instruction that a refusal blames.
func (l *operandLifter) Current() (offset int, mnemonic string) {
	if l.in == nil {
		return l.m.CodeOffset, ""
	}
	return int(l.in.Offset), l.m.Mnemonic(l.in)
}

func (l *operandLifter) unsupported(format string, args ...any) {
	l.d3d.Refuse(contract.Unsupported, format, args...)
}

// spend accounts for some steps of a search.
func (l *operandLifter) spend(steps int) {
	l.work += steps
	if l.work > maxWork {
		l.d3d.Refuse(contract.TooLarge, "its phis, handles and constants take more than %d steps to follow", maxWork)
	}
}

func (l *operandLifter) checkSize() {
	if l.b.Size() > ir.MaxSize {
		l.d3d.Refuse(contract.TooLarge, "%s", ir.TooLarge(0).Reason)
	}
}

// survey finds what must be known before any code is lowered.
func (l *lifter) survey() {
	clear(l.calls[:])
	for i := range l.m.Insts {
		in := &l.m.Insts[i]
		op, isOperation := l.m.Opcode(in)
		if !isOperation {
			continue
		}
		l.in = in
		l.beginOperation(op)
		l.calls[op] = true
		switch op {
		case dxil.OpAttributeAtVertex:
			l.readAtVertices()
		case dxil.OpDispatchMesh:
			l.findPayload()
		case dxil.OpAllocateRayQuery:
			l.addRayQuery()
		}
	}
	l.in = nil
}

// has reports whether the module has an operation with any of some traits.
func (l *lifter) has(wanted traits) bool {
	for op, called := range &l.calls {
		if called && operations[op].traits&wanted != 0 {
			return true
		}
	}
	return false
}

func (l *lifter) main() {
	main := &l.m.Functions[l.m.Main]
	if !l.isRasterOrdered() {
		l.function(main, endsShader)
		return
	}
	// The ordered section must begin and end once, outside all control flow.
	l.b.Effect(ir.OpBeginInterlock, 0, 0)
	l.inline(main)
	l.b.Effect(ir.OpEndInterlock, 0, 0)
	l.endShader()
}

// hull has each invocation make its control point. The first then runs the patch constant function.
func (l *lifter) hull() {
	m := l.m
	if m.PatchFunction == dxil.NoFunction || m.PatchFunction == m.Main {
		l.d3d.Malformed("a hull shader needs a patch constant function of its own")
	}
	if m.Main == dxil.NoFunction {
		l.d3d.PassThrough()
	} else {
		l.inline(&m.Functions[m.Main])
	}
	l.d3d.BeginPatchConstants(l.calls[dxil.OpLoadOutputControlPoint])
	l.makesPatch = true
	l.values.reset(m) // it has static variables of its own, which start afresh
	l.inline(&m.Functions[m.PatchFunction])
	l.d3d.EndPatchConstants()
}

// inline lowers a function after which the shader goes on.
func (l *lifter) inline(f *dxil.Function) {
	l.function(f, l.b.Block())
	l.b.EndBlock()
}

func (l *lifter) endShader() {
	if l.m.Stage == contract.Amplification {
		l.launchMeshes()
	}
	l.d3d.End()
}
