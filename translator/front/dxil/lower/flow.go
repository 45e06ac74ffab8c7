package lower

import (
	"cmp"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/cfg"
	"shadercache/translator/front/dxil"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// Package cfg orders a function's blocks and nests them. It copies none, puts each join after the
// construct that its dominator opens, and keeps a loop to the blocks that lead back to its header.
// So the lanes that meet at a wave operation, a derivative or a barrier are those of LLVM's graph.
// Where the source has such an operation just before a break, DXC keeps it in the loop with a branch
// on a constant, which is folded only after the blocks have their places.
//
// A phi is a builder variable. Each block assigns the phis of all its successors before it branches.

type flow struct {
	graph        cfg.Graph
	structurizer cfg.Structurizer
	successors   []cfg.Node
	cases        []switchCase

	body    []dxil.Block
	blocks  []block // by node
	steps   []cfg.Step
	labels  []ir.Label // by step, for a loop or a block
	returns ir.Label   // what a return breaks out of, or endsShader

	closers   []int32
	carried   []ir.Carried
	stageVars []ir.Var // those that operations assign
	literals  []uint32
}

const endsShader ir.Label = -1

type block struct {
	position int32 // 1 + that of its Code step, or 0 if nothing reaches it
	traits   traits
	cases    []switchCase // in the order of their successors

	seenBy    cfg.Node // 1 + the last block that listed it as a successor
	successor int32    // and which one it was
}

type switchCase struct {
	successor int32
	literal   uint64
}

func (l *lifter) function(f *dxil.Function, returns ir.Label) {
	l.body, l.returns = l.m.Body(f), returns
	l.excludesHelpers = l.m.Stage == contract.Pixel && !f.WavesIncludeHelpers
	if l.m.Stage == contract.Pixel && f.WavesIncludeHelpers && l.has(crossesLanes) && !l.profile.Features.Has(contract.ShaderMaximalReconvergence) {
		l.unsupported("helper lanes in waves need %v, which the profile lacks", contract.ShaderMaximalReconvergence)
	}
	l.buildGraph()
	steps, err := l.structurizer.Run(&l.graph)
	if err != nil {
		l.d3d.Refuse(contract.TooLarge, "%v", err)
	}
	l.steps, l.labels = steps, scratch.Resized(l.labels, len(steps))
	l.findSights()
	l.findUses()
	l.listStageVars()
	for i := range steps {
		l.position = int32(i)
		l.step(&steps[i])
		l.checkSize()
	}
	l.in = nil
}

func (l *lifter) terminator(n cfg.Node) *dxil.Inst { return &l.m.Insts[l.body[n].End-1] }

// buildGraph lists each successor once. The first is where a branch goes if true, or a switch by default.
func (l *lifter) buildGraph() {
	l.graph.Reset()
	l.blocks, l.cases = scratch.Zeroed(l.blocks, len(l.body)), l.cases[:0]
	for n := range cfg.Node(len(l.body)) {
		l.in, l.successors = l.terminator(n), l.successors[:0]
		for _, target := range l.m.Numbers(l.in) {
			if target == 0 {
				l.d3d.Malformed("it goes to the function's first block")
			}
			if to := &l.blocks[target]; to.seenBy != 1+n {
				to.seenBy, to.successor = 1+n, int32(len(l.successors))
				l.successors = append(l.successors, cfg.Node(target))
			}
		}
		l.graph.Add(l.successors...)
		if l.in.Op == dxil.Switch {
			l.blocks[n].cases = l.sortCases()
		}
	}
	l.in = nil
}

func (l *lifter) sortCases() []switchCase {
	first, args, targets := len(l.cases), l.m.Args(l.in), l.m.Numbers(l.in)
	for i := 1; i < len(args); i++ {
		bits, isConstant := l.m.Int(args[i])
		if !isConstant {
			l.d3d.Malformed("a case is not a constant")
		}
		l.cases = append(l.cases, switchCase{l.blocks[targets[i]].successor, l.numberBits(l.m.TypeOf(args[0]), bits)})
	}
	cases := l.cases[first:]
	slices.SortFunc(cases, func(a, b switchCase) int { return cmp.Compare(a.literal, b.literal) })
	for i := 1; i < len(cases); i++ {
		if cases[i].literal == cases[i-1].literal {
			l.d3d.Malformed("a case comes twice")
		}
	}
	slices.SortStableFunc(cases, func(a, b switchCase) int { return cmp.Compare(a.successor, b.successor) })
	return cases
}

// findSights goes backward through the steps, and so knows where each open construct ends.
func (l *lifter) findSights() {
	closers := append(l.closers[:0], int32(len(l.steps)))
	for i, step := range slices.Backward(l.steps) {
		switch last := len(closers) - 1; step.Kind {
		case cfg.EndIf, cfg.EndSwitch, cfg.EndLoop, cfg.EndBlock:
			closers = append(closers, int32(i))
		case cfg.Else, cfg.Case:
			closers[last] = int32(i)
		case cfg.If, cfg.Switch, cfg.Loop, cfg.Block:
			closers = closers[:last]
		case cfg.Dispatch:
			l.d3d.Malformed("a loop has several entries")
		case cfg.Code:
			l.blocks[step.Node].position = int32(1 + i)
			for _, in := range l.m.Code(l.body[step.Node]) {
				if in.Result != dxil.NoValue {
					l.values.values[in.Result].sight = closers[last]
				}
			}
		}
	}
	l.closers = closers
}

// findUses finds the values that escape, the parts that are used, and what each block does.
func (l *lifter) findUses() {
	for n := range l.blocks {
		block, code := &l.blocks[n], l.m.Code(l.body[n])
		for i := 0; i < len(code) && block.position != 0; i++ {
			in := &code[i]
			parts := ^uint8(0)
			switch in.Op {
			case dxil.Phi:
				l.usePhi(in)
				continue
			case dxil.ExtractValue:
				parts = 1 << l.m.Numbers(in)[0]
			case dxil.Call:
				if op, isOperation := l.m.Opcode(in); isOperation {
					block.traits |= operations[op].traits
				}
			}
			for _, arg := range l.m.Args(in) {
				l.values.values[arg].use(block.position-1, parts)
			}
		}
	}
}

func (v *value) use(position int32, parts uint8) {
	v.used |= parts
	v.escapes = v.escapes || position > v.sight
}

// usePhi counts each operand as used at the end of the block that it comes from.
func (l *lifter) usePhi(phi *dxil.Inst) {
	l.in = phi
	l.values.values[phi.Result].edge = l.b.NewVars(l.usableInfo(phi.Result).count)
	for i, from := range l.m.Numbers(phi) {
		l.values.values[l.m.Args(phi)[i]].use(l.blocks[from].position-1, ^uint8(0))
	}
}

// phis returns those that a block starts with.
func (l *lifter) phis(n cfg.Node) []dxil.Inst {
	code := l.m.Code(l.body[n])
	count := 0
	for code[count].Op == dxil.Phi {
		count++
	}
	return code[:count]
}

func (l *lifter) step(step *cfg.Step) {
	b := &l.b
	switch step.Kind {
	case cfg.Code:
		l.block(step.Node)
	case cfg.If:
		b.If(l.goesTo(step.Node, step.Arg))
	case cfg.Else:
		b.Else()
	case cfg.EndIf:
		b.EndIf()
	case cfg.Switch:
		b.Switch(l.selector(step.Node))
	case cfg.Case:
		l.beginCase(step.Node, step.Arg)
	case cfg.EndSwitch:
		b.EndSwitch()
	case cfg.Loop:
		l.beginLoop(step)
	case cfg.EndLoop:
		b.EndLoop()
	case cfg.Block:
		l.labels[l.position] = b.Block()
	case cfg.EndBlock:
		b.EndBlock()
	case cfg.Break:
		b.Break(l.labels[step.Arg])
	case cfg.Continue:
		b.Continue(l.labels[step.Arg])
	}
}

func (l *lifter) block(n cfg.Node) {
	code, phis := l.m.Code(l.body[n]), len(l.phis(n))
	for i := range code {
		l.in = &code[i]
		l.b.At(int(l.in.Offset))
		if i < phis {
			l.readPhi()
		} else {
			l.instruction(l.in)
		}
		l.checkSize()
	}
	for _, to := range l.graph.Successors(n) {
		l.assignPhis(n, to)
	}
	l.in = l.terminator(n)
}

func (l *lifter) readPhi() {
	var parts tuple
	info, edge := l.infoOf(l.in.Result), l.values.values[l.in.Result].edge
	for i, t := range info.parts[:info.count] {
		parts[i] = l.b.As(t, l.b.Peek(edge+ir.Var(i)))
	}
	l.define(&parts)
}

func (l *lifter) assignPhis(from, to cfg.Node) {
	at := 0 // a block's phis mostly list their edges in one order
	phis := l.phis(to)
	for i := range phis {
		l.in = &phis[i]
		if edges := l.m.Numbers(l.in); at >= len(edges) || edges[at] != uint32(from) {
			at = slices.Index(edges, uint32(from))
			l.spend(len(edges) / 4)
		}
		if at < 0 {
			l.d3d.Malformed("it has no value for one of its block's predecessors")
		}
		l.spend(1)
		phi, info := &l.values.values[l.in.Result], l.infoOf(l.in.Result)
		parts := l.tuple(l.m.Args(l.in)[at], info, phi.used)
		for p, x := range parts[:info.count] {
			l.b.Set(phi.edge+ir.Var(p), x)
		}
	}
}

func (l *lifter) leave() {
	if l.returns == endsShader {
		l.endShader()
	} else {
		l.b.Break(l.returns)
	}
}

// goesTo returns whether a block with two successors goes to one of them.
func (l *lifter) goesTo(n cfg.Node, successor int32) ir.Value {
	b := &l.b
	var cond ir.Value
	holdsFor := int32(0)
	if l.in.Op == dxil.Branch {
		cond = l.typed(l.m.Args(l.in)[0], ir.Bool)
	} else {
		x := l.switched()
		cond, holdsFor = b.Bool(false), 1
		for _, c := range l.casesOf(n, 1) {
			cond = b.Binary(ir.OpOr, cond, b.Binary(ir.OpEq, x, b.ConstOf(b.Type(x), c.literal)))
		}
	}
	if successor != holdsFor {
		return b.Unary(ir.OpNot, cond)
	}
	return cond
}

// switched returns the operand of the current switch, as an integer of 32 or 64 bits.
func (l *lifter) switched() ir.Value {
	x := l.scalar(l.m.Args(l.in)[0])
	switch t := l.b.Type(x); {
	case t.IsFloat():
		l.d3d.Malformed("it chooses by a float")
	case t == ir.U64:
		return x
	}
	return l.resize(ir.U32, x, false)
}

func (l *lifter) casesOf(n cfg.Node, successor int32) []switchCase {
	cases := l.blocks[n].cases
	find := func(successor int32) int {
		at, _ := slices.BinarySearchFunc(cases, successor, func(c switchCase, s int32) int { return cmp.Compare(c.successor, s) })
		return at
	}
	return cases[find(successor):find(successor+1)]
}

// selector returns the word that a switch chooses by. For a wider operand that is the successor's number.
func (l *lifter) selector(n cfg.Node) ir.Value {
	b, x := &l.b, l.switched()
	if b.Type(x) == ir.U32 {
		return x
	}
	successor := b.U32(0)
	for _, c := range l.blocks[n].cases {
		successor = b.Select(b.Binary(ir.OpEq, x, b.ConstOf(ir.U64, c.literal)), b.U32(uint32(c.successor)), successor)
	}
	return successor
}

func (l *lifter) beginCase(n cfg.Node, successor int32) {
	l.literals = l.literals[:0]
	switch {
	case successor == 0:
	case l.infoOf(l.m.Args(l.terminator(n))[0]).parts[0] == ir.U64:
		l.literals = append(l.literals, uint32(successor))
	default:
		for _, c := range l.casesOf(n, successor) {
			l.literals = append(l.literals, uint32(c.literal))
		}
	}
	l.b.Case(l.literals, successor == 0)
}

func (l *lifter) beginLoop(loop *cfg.Step) {
	var inside traits
	l.spend(int(loop.Arg - l.position))
	for _, step := range l.steps[l.position:loop.Arg] {
		if step.Kind == cfg.Code {
			inside |= l.blocks[step.Node].traits
		}
	}
	l.carried = l.carried[:0]
	for _, phi := range l.phis(loop.Node) {
		info, edge := l.infoOf(phi.Result), l.values.values[phi.Result].edge
		for i, t := range info.parts[:info.count] {
			l.carried = append(l.carried, ir.Carried{Var: edge + ir.Var(i), Type: t})
		}
	}
	if inside&assigns != 0 {
		for _, name := range l.stageVars {
			l.carried = append(l.carried, ir.Carried{Var: name})
		}
	}
	l.labels[l.position] = l.b.Loop(l.carried)
	if inside&crossesLanes != 0 {
		l.releaseHelpers(l.labels[l.position])
	}
}
