package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// flow is the lifter's record of the open constructs.
type flow struct {
	open   []construct
	depth  int // of constructs and calls
	values []uint32

	carried   []ir.Carried
	carriedBy []int // by variable: the last loop that listed it
	loops     int
}

// A construct is an open loop or switch.
type construct struct {
	op    dxbc.Opcode
	start int
	label ir.Label

	// A switch whose cases fall through is a chain of branches in a block.
	chained  bool
	inCase   bool
	selector ir.Value
	noCase   ir.Value // whether no case has the selector
	running  ir.Var   // a mask: a case has been entered
}

func (f *flow) reset() {
	*f = flow{open: f.open[:0], values: f.values, carried: f.carried, carriedBy: f.carriedBy[:0]}
}

// What a return does is the label of the block to leave, or one of these.
const (
	endsShader  ir.Label = -1
	endsSection ir.Label = -2 // there is no return but the last
)

// inline lifts a section whose returns lead to what follows it.
func (l *Lifter) inline(s section) {
	if !s.returnsInside {
		l.run(s, endsSection)
		return
	}
	l.run(s, l.b.Block())
	l.b.EndBlock()
}

// run lifts the instructions of a section.
func (l *Lifter) run(s section, exit ir.Label) {
	outer, depth := len(l.open), l.depth
	for i := s.start; i < s.end; i++ {
		if i = l.straightLine(i, s.end); i == s.end {
			break
		}
		in := &l.p.Insts[i]
		switch o := l.begin(in); in.Op {
		case dxbc.OpIf, dxbc.OpElse, dxbc.OpEndIf, dxbc.OpLoop, dxbc.OpEndLoop, dxbc.OpEndSwitch:
			l.nesting(i, o)
		case dxbc.OpSwitch:
			i = l.beginSwitch(i, &o[0])
		case dxbc.OpCase, dxbc.OpDefault:
			i = l.beginCase(i)
		case dxbc.OpRet:
			if l.depth == depth {
				return
			}
			l.jump(l.open[outer:], exit)
		case dxbc.OpBreak, dxbc.OpContinue:
			l.jump(l.open[outer:], exit)
		case dxbc.OpRetc, dxbc.OpBreakc, dxbc.OpContinuec:
			l.b.If(l.condition(&o[0]))
			l.jump(l.open[outer:], exit)
			l.b.EndIf()
		case dxbc.OpCall, dxbc.OpCallc, dxbc.OpFcall:
			l.call(o)
		}
	}
}

func (l *Lifter) deepen() {
	if l.depth++; l.depth > maxNesting {
		l.d3d.Refuse(contract.TooLarge, "constructs and calls nest more than %d deep", maxNesting)
	}
}

func (l *Lifter) nesting(at int, o []dxbc.Operand) {
	b := &l.b
	switch l.in.Op {
	case dxbc.OpIf:
		l.deepen()
		b.If(l.condition(&o[0]))
		return
	case dxbc.OpElse:
		b.Else()
		return
	case dxbc.OpLoop:
		l.deepen()
		l.open = append(l.open, construct{op: dxbc.OpLoop, start: at, label: b.Loop(l.assignedInLoop(at))})
		return
	case dxbc.OpEndIf:
		b.EndIf()
	case dxbc.OpEndLoop:
		b.EndLoop()
		l.open = l.open[:len(l.open)-1]
	case dxbc.OpEndSwitch:
		if c := &l.open[len(l.open)-1]; c.chained && c.inCase {
			b.EndIf()
		}
		b.EndSwitch()
		l.open = l.open[:len(l.open)-1]
	}
	l.depth--
}

// jump lifts a break, a continue or a return, whatever its condition.
func (l *Lifter) jump(open []construct, exit ir.Label) {
	op := l.in.Op
	switch {
	case op != dxbc.OpRet && op != dxbc.OpRetc:
	case exit == endsShader:
		l.d3d.End()
		return
	default:
		l.b.Break(exit)
		return
	}
	for _, c := range slices.Backward(open) {
		if op == dxbc.OpBreak || op == dxbc.OpBreakc {
			l.b.Break(c.label)
			return
		}
		if c.op == dxbc.OpLoop {
			l.b.Continue(c.label)
			return
		}
	}
	l.d3d.Malformed("it is not inside a loop")
}

func isCase(op dxbc.Opcode) bool { return op == dxbc.OpCase || op == dxbc.OpDefault }

// surveySwitch checks a switch's cases and leaves their values in l.values. It returns
// the index of the first, and whether code may fall from one case into the next.
func (l *Lifter) surveySwitch(at int) (first int, fallsThrough bool) {
	end, defaults := int(l.ends[at]), 0
	first, l.values = end, l.values[:0]
	last := dxbc.OpBreak
	for i := at + 1; i < end; i = max(i, int(l.ends[i])) + 1 {
		l.step()
		op := l.p.Insts[i].Op
		if isCase(op) {
			fallsThrough = fallsThrough || i > first && !isCase(last) && last != dxbc.OpBreak && last != dxbc.OpContinue && last != dxbc.OpRet
			first = min(first, i)
		}
		switch op {
		case dxbc.OpCase:
			l.values = append(l.values, l.caseValue(i))
		case dxbc.OpDefault:
			defaults++
		}
		last = op
	}
	slices.Sort(l.values)
	if cases := len(l.values); defaults > 1 || len(slices.Compact(l.values)) != cases {
		l.d3d.Malformed("it has the same case twice")
	}
	return first, fallsThrough
}

func (l *Lifter) caseValue(at int) uint32 {
	o := &l.p.Operands(&l.p.Insts[at])[0]
	if o.File != dxbc.Immediate32 {
		l.in = &l.p.Insts[at]
		l.d3d.Malformed("its value is not an immediate")
	}
	return o.Values[0]
}

// beginSwitch returns the index before the first case: no path leads to code before that.
func (l *Lifter) beginSwitch(at int, selector *dxbc.Operand) int {
	b := &l.b
	l.deepen()
	c := construct{op: dxbc.OpSwitch, start: at, selector: l.scalar(selector, ir.U32)}
	first, fallsThrough := l.surveySwitch(at)
	if c.chained = fallsThrough; c.chained {
		c.noCase, c.running = b.Unary(ir.OpNot, l.isAnyOf(c.selector, l.values)), b.NewVars(1)
		c.label = b.Block()
	} else {
		c.label = b.Switch(c.selector)
	}
	l.open = append(l.open, c)
	return first - 1
}

func (l *Lifter) isAnyOf(selector ir.Value, values []uint32) ir.Value {
	found := l.b.Bool(false)
	for _, value := range values {
		found = l.b.Binary(ir.OpOr, found, l.b.BinaryImm(ir.OpEq, selector, value))
	}
	return found
}

// beginCase lifts a run of case labels, and returns the index of the last.
func (l *Lifter) beginCase(at int) int {
	b, c := &l.b, &l.open[len(l.open)-1]
	isDefault := false
	for l.values = l.values[:0]; isCase(l.p.Insts[at].Op); at++ {
		if l.p.Insts[at].Op == dxbc.OpDefault {
			isDefault = true
		} else {
			l.values = append(l.values, l.caseValue(at))
		}
	}
	if !c.chained {
		b.Case(l.values, isDefault)
		return at - 1
	}

	if c.inCase {
		b.EndIf()
	}
	enter := b.Binary(ir.OpOr, b.BinaryImm(ir.OpNe, b.Get(c.running), 0), l.isAnyOf(c.selector, l.values))
	if isDefault {
		enter = b.Binary(ir.OpOr, enter, c.noCase)
	}
	b.Set(c.running, b.Mask(enter))
	b.If(enter)
	c.inCase = true
	return at - 1
}
