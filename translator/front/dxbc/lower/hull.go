package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// maxPhaseInstances is one for each component of the patch constants.
const maxPhaseInstances = 4 * ioRegisters

// hull lifts the phases. Each invocation makes its control point; then the first runs
// every instance of the fork and join phases in turn, and writes the patch.
func (l *Lifter) hull() {
	b := &l.b
	for i := l.main.start; i < l.main.end; i++ {
		if l.in = &l.p.Insts[i]; !l.in.Op.IsDeclaration() && l.in.Op != dxbc.OpHSDecls {
			l.malformed("it is in no phase")
		}
	}
	point := l.builtinInput(contract.InvocationID, ir.U32)
	if l.runPhases(dxbc.OpHSControlPointPhase) == 0 {
		l.passThrough(point)
	}
	l.flush(0, point)
	if l.readsOutputPoints() {
		b.Effect(ir.OpBarrier, ir.WaitForGroup, 0)
	}

	b.If(b.BinaryImm(ir.OpEq, point, 0))
	l.written = l.patch
	l.runPhases(dxbc.OpHSForkPhase)
	l.runPhases(dxbc.OpHSJoinPhase)
	l.flush(patchStream, ir.None)
	b.EndIf()
}

// runPhases lifts the phases of one kind, and returns how many there are.
func (l *Lifter) runPhases(kind dxbc.Opcode) (count int) {
	for _, s := range l.sections {
		if s.opener != kind {
			continue
		}
		count++
		clear(l.indexed[:])
		l.declare(s)
		for instance := range l.phaseInstances(s) {
			l.instance = l.b.U32(instance)
			l.inline(s)
		}
	}
	return count
}

func (l *Lifter) phaseInstances(s section) uint32 {
	for i := s.start; i < s.end; i++ {
		if in := &l.p.Insts[i]; in.Op == dxbc.OpDclHSForkPhaseInstanceCount || in.Op == dxbc.OpDclHSJoinPhaseInstanceCount {
			l.in = in
			return max(l.inRange("the instance count", l.p.Word(in, 0), 0, maxPhaseInstances), 1)
		}
	}
	return 1
}

// passThrough stands for a missing control point phase.
func (l *Lifter) passThrough(point ir.Value) {
	vertex := l.b.BinaryImm(ir.OpMinU, point, l.vertices-1)
	for register := range uint32(ioRegisters) {
		components := l.vertexIn[register].present & l.points[register].present
		v := l.readSlot(&l.vertexIn[register], vertex, components)
		l.b.SetFour(component(l.outs, register, 0), components, &v)
	}
}

func (l *Lifter) readsOutputPoints() bool {
	for i := range l.p.Insts {
		for _, o := range l.p.Operands(&l.p.Insts[i]) {
			if o.File == dxbc.OutputControlPoint {
				return true
			}
		}
	}
	return false
}

// A tessFactor is an element of one of Vulkan's two arrays.
type tessFactor struct {
	array   contract.Builtin
	element uint32
}

var tessFactors = []tessFactor{
	dxbc.QuadEdgeU0:  {contract.TessLevelOuter, 0},
	dxbc.QuadEdgeV0:  {contract.TessLevelOuter, 1},
	dxbc.QuadEdgeU1:  {contract.TessLevelOuter, 2},
	dxbc.QuadEdgeV1:  {contract.TessLevelOuter, 3},
	dxbc.QuadInsideU: {contract.TessLevelInner, 0},
	dxbc.QuadInsideV: {contract.TessLevelInner, 1},
	dxbc.TriEdgeU:    {contract.TessLevelOuter, 0},
	dxbc.TriEdgeV:    {contract.TessLevelOuter, 1},
	dxbc.TriEdgeW:    {contract.TessLevelOuter, 2},
	dxbc.TriInside:   {contract.TessLevelInner, 0},
	dxbc.LineDensity: {contract.TessLevelOuter, 0},
	dxbc.LineDetail:  {contract.TessLevelOuter, 1},
}

// declareTessFactor has a component of the patch constants also go to the tessellator.
func (l *Lifter) declareTessFactor(factor tessFactor, o *dxbc.Operand) {
	l.onlyIn(contract.Hull)
	length := uint32(4)
	if factor.array == contract.TessLevelInner {
		length = 2
	}
	port := l.builtinPort(ir.Port{Output: true, Builtin: factor.array, Type: ir.F32, Length: length, Patch: true})
	register := l.inRange("an o register", o.Values[0], 0, ioRegisters-1)
	l.addSink(sink{
		port: port, stream: patchStream, element: int(factor.element),
		from: component(l.patch, register, lowest(lanesOf(o)|8)), mask: 1,
	})
}

// patchLocation counts down from the highest location that every device has for a
// patch. Hull and domain shaders then agree without knowing each other's control points,
// and rarely share a number with them, which older validators reject.
func patchLocation(register uint32) uint32 {
	const highest = 29
	if register > highest {
		return register
	}
	return highest - register
}
