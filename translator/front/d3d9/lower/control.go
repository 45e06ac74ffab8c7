package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// maxNesting counts constructs and calls together. Direct3D allows 24 branches, 4 loops and 4 calls.
const maxNesting = 256

// flow is the record of the open loops and calls.
type flow struct {
	loops []loop
	calls []int // the first instruction of each subroutine
	depth int

	carried   []ir.Carried
	isCarried []bool // by variable
	isScanned []bool // by label
}

type loop struct {
	label     ir.Label
	calls     int    // how many were open when it began
	passes    ir.Var // that are left
	counter   ir.Var // aL, which a rep lacks
	step      ir.Value
	isCounted bool
}

func (f *flow) reset() { f.loops, f.calls, f.depth = f.loops[:0], f.calls[:0], 0 }

func endsRoutine(op d3d9.Opcode) bool { return op == d3d9.OpRet || op == d3d9.OpLabel }

// run lifts the main program or a subroutine.
func (l *lifter) run(start int) {
	insts := l.p.Insts
	for i := start; i < len(insts) && !endsRoutine(insts[i].Op); i++ {
		in := l.begin(i)
		switch {
		case in.Op.Declares(), in.Op == d3d9.OpNop, in.Op == d3d9.OpPhase:
		case !in.Op.HasDst():
			l.control(i, in)
		case !hasResult(in.Op):
			l.effect(in)
		case i+1 < len(insts) && insts[i+1].Coissued && hasResult(insts[i+1].Op):
			l.coissue(i)
			i++
		default:
			result := l.compute()
			l.write(&result)
		}
	}
}

// begin makes an instruction the one being lifted.
func (l *lifter) begin(at int) *d3d9.Inst {
	l.in = &l.p.Insts[at]
	l.step()
	l.b.At(int(l.in.Offset))
	return l.in
}

// hasResult reports whether an instruction writes its destination.
func hasResult(op d3d9.Opcode) bool {
	switch op {
	case d3d9.OpTexkill, d3d9.OpTexdepth, d3d9.OpTexm3x2depth, d3d9.OpTexm3x2pad, d3d9.OpTexm3x3pad:
		return false
	}
	return op.HasDst() && !op.Declares()
}

// coissue lifts two instructions that both read before either writes.
func (l *lifter) coissue(at int) {
	first := l.compute()
	l.begin(at + 1)
	second := l.compute()
	l.begin(at)
	l.write(&first)
	l.begin(at + 1)
	l.write(&second)
}

func (l *lifter) control(at int, in *d3d9.Inst) {
	b := &l.b
	switch in.Op {
	case d3d9.OpIf, d3d9.OpIfc:
		l.deepen()
		b.If(l.condition())
	case d3d9.OpElse:
		b.Else()
	case d3d9.OpEndIf:
		b.EndIf()
		l.depth--
	case d3d9.OpLoop:
		l.expect(&in.Src[0], d3d9.LoopCounter)
		l.beginLoop(at, l.intConstant(&in.Src[1]))
	case d3d9.OpRep:
		l.beginLoop(at, l.intConstant(&in.Src[0]))
	case d3d9.OpEndLoop, d3d9.OpEndRep:
		l.endLoop()
	case d3d9.OpBreak:
		l.leaveLoop()
	case d3d9.OpBreakc, d3d9.OpBreakp:
		b.If(l.condition())
		l.leaveLoop()
		b.EndIf()
	case d3d9.OpCall:
		l.call(l.subroutine(&in.Src[0]))
	case d3d9.OpCallnz:
		b.If(l.truth(&in.Src[1], 0))
		l.call(l.subroutine(&in.Src[0]))
		b.EndIf()
	}
}

func (l *lifter) condition() ir.Value {
	if l.in.Op.Compares() {
		return l.compare(d3d9.Comparison(l.in.Control), l.scalar(0, 0), l.scalar(1, 0))
	}
	return l.truth(&l.in.Src[0], 0)
}

func (l *lifter) deepen() {
	l.depth++
	if l.depth > maxNesting {
		l.d3d.Refuse(contract.TooLarge, "constructs and calls nest more than %d deep", maxNesting)
	}
}

func (l *lifter) call(start int) {
	if slices.Contains(l.calls, start) {
		l.d3d.Malformed("the call is recursive")
	}
	l.deepen()
	l.calls = append(l.calls, start)
	l.run(start)
	l.calls = l.calls[:len(l.calls)-1]
	l.depth--
}

// beginLoop takes the number of passes and, for a loop, the first value and the step of aL.
func (l *lifter) beginLoop(at int, control vector) {
	b := &l.b
	l.deepen()
	c := loop{calls: len(l.calls), passes: b.NewVars(1), counter: b.NewVars(1), step: control[2], isCounted: l.in.Op == d3d9.OpLoop}
	b.Set(c.passes, control[0])
	b.Set(c.counter, control[1])
	l.findCarried(at)
	c.label = b.Loop(append(l.carried, ir.Carried{Var: c.passes, Type: ir.U32}, ir.Carried{Var: c.counter, Type: ir.U32}))
	l.loops = append(l.loops, c)
	b.If(b.BinaryImm(ir.OpLtS, b.Get(c.passes), 1))
	b.Break(c.label)
	b.EndIf()
}

func (l *lifter) endLoop() {
	b, c := &l.b, &l.loops[len(l.loops)-1]
	b.Set(c.passes, b.BinaryImm(ir.OpSub, b.Get(c.passes), 1))
	b.Set(c.counter, b.Binary(ir.OpAdd, b.Get(c.counter), c.step))
	b.EndLoop()
	l.loops = l.loops[:len(l.loops)-1]
	l.depth--
}

func (l *lifter) leaveLoop() {
	last := len(l.loops) - 1
	if last < 0 || l.loops[last].calls != len(l.calls) {
		l.d3d.Malformed("it is not inside a loop")
	}
	l.b.Break(l.loops[last].label)
}

// loopCounter returns aL: that of the innermost loop, which may be a caller's.
func (l *lifter) loopCounter() ir.Value {
	for _, c := range slices.Backward(l.loops) {
		if c.isCounted {
			return l.b.Get(c.counter)
		}
	}
	l.d3d.Malformed("it reads aL outside any loop")
	return ir.None
}

// findCarried lists the variables that a loop, or anything it calls, may assign.
func (l *lifter) findCarried(at int) {
	opener := l.in
	l.carried = l.carried[:0]
	l.isCarried = scratch.Zeroed(l.isCarried, l.varCount)
	l.isScanned = scratch.Zeroed(l.isScanned, len(l.labels))
	if l.kills {
		l.carry(l.d3d.DiscardedVar(), 1, ir.U32)
	}
	l.findAssignments(at+1, int(l.ends[at]))
	l.in = opener
}

func (l *lifter) findAssignments(start, end int) {
	for i := start; i < end && !endsRoutine(l.p.Insts[i].Op); i++ {
		in := &l.p.Insts[i]
		l.in = in
		l.step()
		if hasResult(in.Op) {
			l.carryResult(&in.Dst)
		} else if in.Op == d3d9.OpCall || in.Op == d3d9.OpCallnz {
			l.findCalleeAssignments(&in.Src[0])
		}
	}
}

func (l *lifter) findCalleeAssignments(label *d3d9.Operand) {
	start := l.subroutine(label)
	if !l.isScanned[label.Number] {
		l.isScanned[label.Number] = true
		l.findAssignments(start, len(l.p.Insts))
	}
}

func (l *lifter) carryResult(o *d3d9.Operand) {
	switch {
	case l.firstVar[o.File] == 0:
		l.misplaced(o)
	case o.File == d3d9.Address, o.File == d3d9.Predicate:
		l.carry(l.variable(o.File, 0), o.Mask, ir.U32)
	case o.Relative:
		for registers := l.named[d3d9.Output]; registers != 0; registers &= registers - 1 {
			l.carry(l.variable(d3d9.Output, uint16(lowest(registers))), o.Mask, ir.F32)
		}
	default:
		l.carry(l.variable(o.File, o.Number), o.Mask, ir.F32)
	}
}

func (l *lifter) carry(first ir.Var, mask uint8, t ir.Type) {
	for rest := mask; rest != 0; rest &= rest - 1 {
		if name := first + ir.Var(lowest(rest)); !l.isCarried[name] {
			l.isCarried[name] = true
			l.carried = append(l.carried, ir.Carried{Var: name, Type: t})
		}
	}
}
