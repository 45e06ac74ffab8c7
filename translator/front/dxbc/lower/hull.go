package lower

import (
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
)

// maxPhaseInstances is one for each component of the patch constants.
const maxPhaseInstances = 4 * d3d.IORegisters

// hull lifts the phases. Each invocation makes its control point; then the first runs
// every instance of the fork and join phases in turn, and writes the patch.
func (l *Lifter) hull() {
	for i := l.main.start; i < l.main.end; i++ {
		if l.in = &l.p.Insts[i]; !l.in.Op.IsDeclaration() && l.in.Op != dxbc.OpHSDecls {
			l.d3d.Malformed("it is in no phase")
		}
	}
	l.d3d.ControlPoint() // read here, where every phase can see it
	if l.runPhases(dxbc.OpHSControlPointPhase) == 0 {
		l.d3d.PassThrough()
	}
	l.d3d.BeginPatchConstants(l.readsOutputPoints())
	l.runPhases(dxbc.OpHSForkPhase)
	l.runPhases(dxbc.OpHSJoinPhase)
	l.d3d.EndPatchConstants()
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
			return max(l.d3d.InRange("the instance count", l.p.Word(in, 0), 0, maxPhaseInstances), 1)
		}
	}
	return 1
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
