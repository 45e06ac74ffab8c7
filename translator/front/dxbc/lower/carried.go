package lower

import (
	"shadercache/translator/front/dxbc"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// assignedInLoop lists the variables that a loop, or anything it calls, may assign.
func (l *Lifter) assignedInLoop(at int) []ir.Carried {
	loop := l.in
	l.loops++
	l.carried = l.carried[:0]
	if l.loops == 1 {
		l.carriedBy = scratch.Zeroed(l.carriedBy, int(l.temps)+4*int(l.tempCount))
	}
	l.findAssignments(at+1, int(l.ends[at]))
	l.in = loop
	return l.carried
}

func (l *Lifter) findAssignments(start, end int) {
	for i := start; i < end; i++ {
		in := &l.p.Insts[i]
		l.in = in
		l.step()
		o := l.p.Operands(in)
		for r := range in.Op.Info().Results {
			l.carryResult(&o[r], resultType(in.Op))
		}
		switch in.Op {
		case dxbc.OpDiscard:
			l.carry(l.d3d.DiscardedVar(), 1, ir.U32)
		case dxbc.OpEmit, dxbc.OpEmitThenCut, dxbc.OpEmitStream, dxbc.OpEmitThenCutStream:
			l.carry(l.d3d.EmittedVar(), 1, ir.U32)
		case dxbc.OpCall, dxbc.OpCallc:
			label := &o[len(o)-1]
			l.findCalleeAssignments(l.subroutine(label.File, label.Values[0]))
		case dxbc.OpFcall:
			slots := l.interfaceOf(&o[0])
			for n := range slots.tableCount() {
				l.step()
				_, body := l.implementation(slots, n, in)
				l.findCalleeAssignments(body)
			}
		}
	}
}

func (l *Lifter) findCalleeAssignments(s *section) {
	if s.scannedBy != l.loops {
		s.scannedBy = l.loops
		l.deepen()
		l.findAssignments(s.start, s.end)
		l.depth--
	}
}

// resultType returns the type that an instruction's results have, or Void if it varies.
func resultType(op dxbc.Opcode) ir.Type {
	if op >= dxbc.OpDp2 && op <= dxbc.OpDp4 {
		return ir.F32
	}
	return laneOps[op].result
}

func (l *Lifter) carryResult(o *dxbc.Operand, t ir.Type) {
	switch o.File {
	case dxbc.Temp:
		l.carry(l.temp(o), lanesOf(o), t)
	case dxbc.Output:
		registers := uint32(1) << o.Values[0]
		if o.IsRelative(0) {
			registers = l.candidates(dxbc.Output)
		}
		for ; registers != 0; registers &= registers - 1 {
			l.carry(l.d3d.OutputVar(uint32(lowest(registers))), lanesOf(o), t)
		}
	default:
		if name, ok := l.scalarOutput(o.File); ok {
			l.carry(name, 1, t)
		}
	}
}

func (l *Lifter) carry(first ir.Var, lanes uint8, t ir.Type) {
	for rest := lanes; rest != 0; rest &= rest - 1 {
		if name := first + ir.Var(lowest(rest)); l.carriedBy[name] != l.loops {
			l.carriedBy[name] = l.loops
			l.carried = append(l.carried, ir.Carried{Var: name, Type: t})
		}
	}
}
