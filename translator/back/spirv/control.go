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
	phis   []livePhi
	from   []id
	values []id
}

type livePhi struct {
	phi, operands ir.Value // where they start in Func.Lists
	t             ir.Type
}

// start prepares j for the phis after a marker.
func (w *Writer) start(j *join, marker ir.Value) {
	insts, phis := w.f.Insts, j.phis[:0]
	for v := marker + 1; int(v) < len(insts) && insts[v].Op <= ir.OpPhi; v++ {
		if in := &insts[v]; w.live[v] && in.Op == ir.OpPhi {
			phis = append(phis, livePhi{v, in.Args[0], in.Type})
		}
	}
	j.label, j.phis, j.from, j.values = w.newID(), phis, j.from[:0], j.values[:0]
}

func (w *Writer) label(label id) {
	w.body = append(w.body, 2<<16|uint32(opLabel), label)
	w.current = label
}

func (w *Writer) endBlock(code opcode) { w.body, w.current = append(w.body, 1<<16|uint32(code)), 0 }

func (w *Writer) branch(to id) { w.body, w.current = append(w.body, 2<<16|uint32(opBranch), to), 0 }

// carry gives j an edge from this block, with one operand of each phi.
func (w *Writer) carry(j *join, operand int) {
	for _, p := range j.phis {
		v := w.f.Lists[int(p.operands)+operand]
		known := w.ids[v]
		if known == 0 || w.f.Type(v) != p.t {
			known = w.valueAs(p.t, v)
		}
		j.values = append(j.values, known)
	}
	j.from = append(j.from, w.current)
}

func (w *Writer) exit(c *construct) {
	w.carry(&c.end, len(c.end.from))
	w.branch(c.end.label)
}

// phi returns the meeting of the n-th values that j's edges bring.
func (w *Writer) phi(j *join, n int) id {
	if len(j.from) == 1 {
		return j.values[n]
	}
	result, t := w.newID(), w.typeOf(j.phis[n].t)
	if len(j.from) == 2 {
		w.body = append(w.body, 7<<16|uint32(opPhi), t, result, j.values[n], j.from[0], j.values[len(j.phis)+n], j.from[1])
		return result
	}
	start := w.body.begin(opPhi, t, result)
	for edge, from := range j.from {
		w.body.add(j.values[edge*len(j.phis)+n], from)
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
		w.close()
	case ir.OpEndLoop:
		w.continueBlock(w.owner(v))
		w.close()
	case ir.OpEndSwitch:
		w.close()
	case ir.OpBreak:
		w.exit(w.owner(v))
	case ir.OpContinue:
		c := w.owner(v)
		w.carry(&c.repeat, 1+len(c.repeat.from))
		w.branch(c.repeat.label)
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
	w.start(&c.end, w.f.End(opener))
	return c
}

func (w *Writer) owner(v ir.Value) *construct {
	i := len(w.open) - 1
	for w.open[i].opener != w.f.Opener(v) {
		i--
	}
	return &w.open[i]
}

func (w *Writer) close() {
	j := &w.open[len(w.open)-1].end
	w.open = w.open[:len(w.open)-1]
	w.label(j.label)
	if len(j.from) == 0 {
		w.endBlock(opUnreachable)
	}
	for n, p := range j.phis {
		w.ids[p.phi] = w.phi(j, n)
	}
}

func (w *Writer) beginIf(c *construct, cond id) {
	thenArm, otherwise := w.newID(), c.end.label
	if c.elseArm = 0; w.needsElse(c) {
		c.elseArm = w.newID()
		otherwise = c.elseArm
	}
	c.header = w.current
	w.body.op(opSelectionMerge, c.end.label, 0)
	w.body.op(opBranchConditional, cond, thenArm, otherwise)
	w.label(thenArm)
}

// needsElse reports whether the else arm of a branch has code, or casts for its phis.
func (w *Writer) needsElse(c *construct) bool {
	f, opener := w.f, c.opener
	for v := f.Next(opener) + 1; v < f.End(opener); v++ {
		if w.live[v] && f.Insts[v].Op != ir.OpConst {
			return true
		}
	}
	for _, p := range c.end.phis {
		if last := p.operands + f.Insts[p.phi].Args[1] - 1; f.Type(f.Lists[last]) != p.t {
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
	w.carry(&c.end, len(c.end.from))
	w.current = 0
}

// A loop's phi is: opcode, type, result, entry value, entry block, next value, continue block.
const (
	loopPhiWords = 7
	loopPhiNext  = 5
)

func (w *Writer) beginLoop(c *construct) {
	c.header = w.newID()
	w.start(&c.repeat, c.opener)
	w.carry(&c.repeat, 0)
	entry, before := c.repeat.values, w.current
	w.branch(c.header)

	w.label(c.header)
	c.phis = len(w.body)
	for n, p := range c.repeat.phis {
		// The entry value also stands for the next one, in case nothing continues.
		t := w.typeOf(p.t)
		w.ids[p.phi] = w.newID()
		w.body = append(w.body, loopPhiWords<<16|uint32(opPhi), t, w.ids[p.phi], entry[n], before, entry[n], c.repeat.label)
	}
	c.repeat.from, c.repeat.values = c.repeat.from[:0], entry[:0]
	body := w.newID()
	w.body.op(opLoopMerge, c.end.label, c.repeat.label, 0)
	w.body.op(opBranch, body)
	w.label(body)
}

func (w *Writer) continueBlock(c *construct) {
	w.label(c.repeat.label)
	for n := 0; n < len(c.repeat.phis) && len(c.repeat.from) > 0; n++ {
		next := w.phi(&c.repeat, n)
		w.body[c.phis+n*loopPhiWords+loopPhiNext] = next
	}
	w.branch(c.header)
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
