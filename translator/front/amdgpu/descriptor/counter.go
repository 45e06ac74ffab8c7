package descriptor

import (
	"math"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/cfg"
)

// A counter is a phi of a loop's header that starts at a traced value and grows by a constant.
type counter struct {
	phi, next program.ValueID
	start     Expr
	step      uint32
	latch     cfg.Node
}

// loopArgs returns what a phi has on entering its loop and on coming round, if that has one way for each.
func (t *Table) loopArgs(id program.ValueID) (entry, again program.ValueID, latch cfg.Node, ok bool) {
	p := t.program
	phi := &p.Values[id]
	if phi.Kind != program.Phi || !p.IsLoopHeader(phi.Block()) || len(p.Args(phi)) != 2 {
		return 0, 0, 0, false
	}
	args, from := p.Args(phi), p.Predecessors.Successors(phi.Block())
	if phi.Block() == 0 {
		return args[1], args[0], from[0], true
	}
	return args[0], args[1], from[1], !p.IsBackward(from[0], phi.Block())
}

func (t *Table) counterAt(phi program.ValueID) (c counter, ok bool) {
	p := t.program
	entry, again, latch, ok := t.loopArgs(phi)
	if !ok {
		return c, false
	}
	c = counter{phi: phi, next: p.Values[again].Root, latch: latch}
	c.start, ok = t.Value(entry)
	next := &p.Values[c.next]
	if !ok || next.Kind != program.Integer || !p.Maker(next).IsScalarALU() || p.Maker(next).Op.Does != isa.Add {
		return c, false
	}
	add := p.Maker(next)
	for i := range 2 {
		step, known := add.Constant(add.Src[1-i], isa.U32)
		if known && step > 0 && step <= math.MaxInt16 && t.rootOf(add, add.Src[i]) == phi {
			c.step = uint32(step)
			return c, true
		}
	}
	return c, false
}

// rootOf returns the root of an operand that is a scalar register, or NoValue.
func (t *Table) rootOf(in *program.Inst, o isa.Operand) program.ValueID {
	if !o.IsScalar() || t.program.Used(in, o) == program.NoValue {
		return program.NoValue
	}
	return t.program.Values[t.program.Used(in, o)].Root
}

func (f *spanFinder) counter(phi program.ValueID) span {
	c, ok := f.counterAt(phi)
	if !ok {
		return f.unknown()
	}
	for _, n := range [...]cfg.Node{c.latch, f.program.Values[phi].Block()} { // every iteration passes both
		if s, ok := f.limitedBy(&c, n); ok {
			return s
		}
	}
	return f.opened(span{first: c.start, stride: c.step})
}

// limitedBy returns a counter's span if a block leaves the loop once that reaches a traced limit.
func (f *spanFinder) limitedBy(c *counter, n cfg.Node) (s span, ok bool) {
	const anyRelation = isa.Less | isa.Equal | isa.Greater
	p := f.program
	branch, loop := p.Last(n), &p.Loops[p.LoopOf[p.Values[c.phi].Block()]]
	if branch.Op.Does != isa.BranchSCC || len(p.Successors(n)) != 2 {
		return s, false
	}
	takenStays := loop.Has(p.Rank[p.Successors(n)[0]])
	scc := p.Root(p.Used(branch, program.SCC))
	if takenStays == loop.Has(p.Rank[p.Successors(n)[1]]) || scc.Kind != program.Integer {
		return s, false
	}
	test := p.Maker(scc)
	if test.Op.Does != isa.Compare || test.Op.Src[0].Bits() != 32 {
		return s, false
	}
	stays, counted, bound := test.Op.Arg, test.Src[0], test.Src[1]
	if takenStays != (branch.Op.Arg == 1) {
		stays ^= anyRelation
	}
	if root := f.rootOf(test, bound); root == c.phi || root == c.next {
		counted, bound = bound, counted
		stays = stays&isa.Equal | stays&isa.Less<<2 | stays&isa.Greater>>2
	}
	tested := f.rootOf(test, counted)
	limit, traced := f.Operand(test, bound, isa.U32, 0)
	countsFromZero := stays == isa.Less|isa.Greater && c.start == f.k(0) && c.step == 1
	if !traced || tested != c.phi && tested != c.next || stays&isa.Greater != 0 && !countsFromZero {
		return s, false
	}
	room := f.op(console.ExprSub, limit, c.start)
	if stays&isa.Equal == 0 {
		room = f.op(console.ExprSub, room, f.k(1))
	}
	f.of = test
	s = span{first: c.start, extent: f.choose(f.less(c.start, limit), room, f.k(0)), stride: c.step}
	if tested == c.phi { // the value that fails the test is one of its values too
		s = f.sum(s, span{first: f.k(0), extent: f.k(c.step), stride: c.step})
	}
	return s, true
}
