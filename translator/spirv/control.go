package spirv

import (
	"slices"

	"shadercache/translator/ir"
)

// flow is the writer's record of the open constructs.
type flow struct {
	open    []construct
	current id // the block being written; zero after it has ended
}

type construct struct {
	opener ir.Value
	end    join

	header   id   // loop
	repeat   join // loop: its continue block
	phis     int  // loop: where its phis start in the body
	elseArm  id   // if; zero when the header branches straight to the end
	nextCase id   // switch: case labels are consecutive
}

// A join is a block where edges meet, with what each edge brings for the live phis.
type join struct {
	label  id
	from   []id
	values []id
}

func (j *join) start(label id) { *j = join{label, j.from[:0], j.values[:0]} }

func (w *Writer) label(label id) {
	w.body.op(opLabel, label)
	w.current = label
}

func (w *Writer) endBlock(code opcode, operands ...uint32) {
	w.body.op(code, operands...)
	w.current = 0
}

// carry gives j an edge from this block, with one operand of each live phi after the marker.
func (w *Writer) carry(j *join, marker ir.Value, operand int) {
	for phi := range w.f.Phis(marker) {
		if w.live[phi] {
			j.values = append(j.values, w.valueAs(w.f.Type(phi), w.f.Args(phi)[operand]))
		}
	}
	j.from = append(j.from, w.current)
}

func (w *Writer) exit(c *construct) {
	w.carry(&c.end, w.f.End(c.opener), len(c.end.from))
	w.endBlock(opBranch, c.end.label)
}

// phi returns the meeting of the n-th values that j's edges bring.
func (w *Writer) phi(j *join, n int, t ir.Type) id {
	if len(j.from) == 1 {
		return j.values[n]
	}
	result, phis := w.newID(), len(j.values)/len(j.from)
	start := w.body.begin(opPhi, w.typeOf(t), result)
	for edge, from := range j.from {
		w.body.add(j.values[edge*phis+n], from)
	}
	w.endList(&w.body, start)
	return result
}

func (w *Writer) control(v ir.Value, in *ir.Inst) {
	switch in.Op {
	case ir.OpIf:
		w.beginIf(w.push(v), w.value(in.Args[0]))
	case ir.OpLoop:
		w.beginLoop(w.push(v))
	case ir.OpSwitch:
		w.beginSwitch(w.push(v), w.value(in.Args[0]))
	case ir.OpElse:
		w.beginElse(w.owner(v))
	case ir.OpCase:
		c := w.owner(v)
		w.label(c.nextCase)
		c.nextCase++
	case ir.OpEndIf:
		if w.current != 0 {
			w.exit(w.owner(v))
		}
		w.close(v)
	case ir.OpEndLoop:
		w.continueBlock(w.owner(v))
		w.close(v)
	case ir.OpEndSwitch:
		w.close(v)
	case ir.OpBreak:
		w.exit(w.owner(v))
	case ir.OpContinue:
		c := w.owner(v)
		w.carry(&c.repeat, c.opener, 1+len(c.repeat.from))
		w.endBlock(opBranch, c.repeat.label)
	case ir.OpReturn:
		w.endBlock(opReturn)
	case ir.OpKill:
		w.endBlock(opKill)
	}
}

func (w *Writer) push(opener ir.Value) *construct {
	w.open = slices.Grow(w.open, 1)[:len(w.open)+1]
	c := &w.open[len(w.open)-1]
	c.opener = opener
	c.end.start(w.newID())
	return c
}

func (w *Writer) owner(v ir.Value) *construct {
	i := len(w.open) - 1
	for w.open[i].opener != w.f.Opener(v) {
		i--
	}
	return &w.open[i]
}

func (w *Writer) close(end ir.Value) {
	j := &w.open[len(w.open)-1].end
	w.open = w.open[:len(w.open)-1]
	w.label(j.label)
	if len(j.from) == 0 {
		w.endBlock(opUnreachable)
	}
	n := 0
	for phi := range w.f.Phis(end) {
		if w.live[phi] {
			w.ids[phi] = w.phi(j, n, w.f.Type(phi))
			n++
		}
	}
}

func (w *Writer) beginIf(c *construct, cond id) {
	thenArm, otherwise := w.newID(), c.end.label
	if c.elseArm = 0; w.needsElse(c.opener) {
		c.elseArm = w.newID()
		otherwise = c.elseArm
	}
	c.header = w.current
	w.body.op(opSelectionMerge, c.end.label, 0)
	w.body.op(opBranchConditional, cond, thenArm, otherwise)
	w.label(thenArm)
}

// needsElse reports whether the else arm of a branch has code, or casts for its phis.
func (w *Writer) needsElse(opener ir.Value) bool {
	f := w.f
	for v := f.Next(opener) + 1; v < f.End(opener); v++ {
		if w.live[v] && f.Insts[v].Op != ir.OpConst {
			return true
		}
	}
	for phi := range f.Phis(f.End(opener)) {
		if args := f.Args(phi); w.live[phi] && f.Type(args[len(args)-1]) != f.Type(phi) {
			return true
		}
	}
	return false
}

func (w *Writer) beginElse(c *construct) {
	if w.current != 0 {
		w.exit(c)
	}
	if c.elseArm != 0 {
		w.label(c.elseArm)
		return
	}
	w.current = c.header
	w.carry(&c.end, w.f.End(c.opener), len(c.end.from))
	w.current = 0
}

// A loop's phi is: opcode, type, result, entry value, entry block, next value, continue block.
const (
	loopPhiWords = 7
	loopPhiNext  = 5
)

func (w *Writer) beginLoop(c *construct) {
	c.header = w.newID()
	c.repeat.start(w.newID())
	w.carry(&c.repeat, c.opener, 0)
	entry, before := c.repeat.values, w.current
	w.endBlock(opBranch, c.header)

	w.label(c.header)
	c.phis = len(w.body)
	for phi := range w.f.Phis(c.opener) {
		if w.live[phi] {
			// The entry value also stands for the next one, in case nothing continues.
			w.ids[phi] = w.result(opPhi, w.typeOf(w.f.Type(phi)), entry[0], before, entry[0], c.repeat.label)
			entry = entry[1:]
		}
	}
	c.repeat.start(c.repeat.label)
	body := w.newID()
	w.body.op(opLoopMerge, c.end.label, c.repeat.label, 0)
	w.body.op(opBranch, body)
	w.label(body)
}

func (w *Writer) continueBlock(c *construct) {
	w.label(c.repeat.label)
	n := 0
	for phi := range w.f.Phis(c.opener) {
		if w.live[phi] && len(c.repeat.from) > 0 {
			next := w.phi(&c.repeat, n, w.f.Type(phi))
			w.body[c.phis+n*loopPhiWords+loopPhiNext] = next
			n++
		}
	}
	w.endBlock(opBranch, c.header)
}

// maxSwitchLabels is SPIR-V's universal limit.
const maxSwitchLabels = 16383

func (w *Writer) beginSwitch(c *construct, selector id) {
	f := w.f
	w.body.op(opSelectionMerge, c.end.label, 0)
	start := w.body.begin(opSwitch, selector, 0)
	operands := len(w.body)
	c.nextCase = w.next
	for v := f.Next(c.opener); f.Insts[v].Op == ir.OpCase; v = f.Next(v) {
		label := w.newID()
		if f.Insts[v].Flags&ir.Default != 0 {
			w.body[operands-1] = label
			continue
		}
		for _, literal := range f.Labels(v) {
			w.body.add(uint32(literal), label)
		}
	}
	if len(w.body)-operands > 2*maxSwitchLabels {
		w.tooLongAt = w.at
	}
	w.body.end(start)
	w.current = 0
}
