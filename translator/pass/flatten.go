package pass

import "shadercache/translator/ir"

// A flattener turns branches into straight code that every invocation passes through. Arithmetic
// then runs for all, and whatever touches memory gets a small branch of its own. No break or
// continue may leave a flattened branch, and one that returns must have only flattened ones around it.
type flattener struct {
	rewriter
	flat    []flatBranch
	running ir.Value // whether the guest would be here, or None if it always would
	alive   ir.Value // whether it has not returned, likewise
	leaving []ir.Value
}

type flatBranch struct{ outer, cond ir.Value }

func (p *flattener) resetFlattener() { p.flat, p.running, p.alive = p.flat[:0], ir.None, ir.None }

func (p *flattener) isPredicated() bool { return p.running != ir.None }

// canFlatten excludes values that cannot pass through a phi, and that are not safe to make early.
func canFlatten(f *ir.Func, in *ir.Inst) bool {
	if in.Op == ir.OpHandle && in.Args[0] != ir.None {
		_, constant := f.Const(in.Args[0])
		return constant
	}
	return in.Op != ir.OpResident && in.Flags&ir.Sparse == 0
}

func runsForAll(op ir.Op) bool {
	switch op {
	case ir.OpLoad, ir.OpLoadRow, ir.OpSample, ir.OpGather, ir.OpFetch, ir.OpImageSize,
		ir.OpBallot, ir.OpShuffle, ir.OpQuadBroadcast, ir.OpDivU, ir.OpRemU:
		return false
	}
	return !op.HasEffect()
}

func (p *flattener) both(x, y ir.Value) ir.Value {
	if x == ir.None || y == ir.None {
		return max(x, y)
	}
	return p.b.Binary(ir.OpAnd, x, y)
}

func (p *flattener) flatten(v ir.Value, in *ir.Inst) {
	p.declarePhis(p.in.End(v))
	p.open = append(p.open, openConstruct{opener: v})
	branch := flatBranch{p.running, p.copyOf(in.Args[0])}
	p.flat, p.running = append(p.flat, branch), p.both(branch.outer, branch.cond)
}

// flatControl takes the else, end or return of the innermost flattened branch.
func (p *flattener) flatControl(v ir.Value, in *ir.Inst) {
	b, branch := &p.b, p.flat[len(p.flat)-1]
	if in.Op == ir.OpReturn {
		p.alive, p.reached = p.both(p.alive, b.Unary(ir.OpNot, p.running)), false
		return
	}
	b.If(p.running)
	p.endArm()
	b.EndIf()
	if in.Op == ir.OpElse {
		p.running, p.reached = p.both(branch.outer, b.Unary(ir.OpNot, branch.cond)), true
		return
	}
	p.running, p.reached = p.both(branch.outer, p.alive), p.open[len(p.open)-1].exits > 0
	p.flat, p.open = p.flat[:len(p.flat)-1], p.open[:len(p.open)-1]
	p.readPhis(v)
}

// predicated copies an instruction, to take effect only where the guest would run it.
func (p *flattener) predicated(in *ir.Inst, args []ir.Value) ir.Value {
	if !p.isPredicated() || runsForAll(in.Op) {
		return p.b.Copy(in, args)
	}
	p.b.If(p.running)
	result := p.b.Copy(in, args)
	if in.Type == ir.Void {
		p.b.EndIf()
		return result
	}
	p.leaving = append(p.leaving[:0], result)
	p.leave()
	return p.leaving[0]
}

// beginWhole and endWhole do the same for a construct that keeps its shape.
func (p *flattener) beginWhole(v ir.Value, in *ir.Inst) {
	if p.isPredicated() {
		p.b.If(p.running)
	}
	p.control(v, in)
}

func (p *flattener) endWhole(v ir.Value, in *ir.Inst) {
	if p.control(v, in); !p.isPredicated() {
		return
	}
	var phis []ir.Value
	p.leaving = p.leaving[:0]
	for phi := range p.in.Phis(v) {
		if p.live[phi] {
			phis, p.leaving = append(phis, phi), append(p.leaving, p.copies[phi])
		}
	}
	p.leave()
	for i, phi := range phis {
		p.copies[phi] = p.leaving[i]
	}
}

// leave closes the innermost branch, and replaces each value in p.leaving with one seen after it.
func (p *flattener) leave() {
	const components = 4
	b := &p.b
	first := b.NewVars(components * len(p.leaving))
	for i, value := range p.leaving {
		for c := range b.Type(value).Count() {
			b.Set(first+ir.Var(components*i+c), b.Extract(value, c))
		}
	}
	b.EndIf()
	for i, value := range p.leaving {
		var parts [components]ir.Value
		t := b.Type(value)
		for c := range t.Count() {
			parts[c] = b.Take(first+ir.Var(components*i+c), t.Scalar())
		}
		p.leaving[i] = b.Vector(parts[:t.Count()]...)
	}
}
