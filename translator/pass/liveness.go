// Package pass holds the steps between a front end and a writer. They know the IR and
// nothing of any guest. Each keeps its scratch memory, so a warm pass allocates nothing.
package pass

import (
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// Liveness finds dead code, which the next pass or the writer then leaves out.
type Liveness struct {
	live   []bool
	branch []ir.Value // by value: the innermost if around it, or the if that a phi closes
	ifs    []ir.Value
	work   []ir.Value
}

// Run marks each instruction that an effect depends on. A branch is live if anything in
// it is, and loops and switches always are. The result is valid until the next call.
func (p *Liveness) Run(f *ir.Func) []bool {
	p.live, p.branch = scratch.Resized(p.live, len(f.Insts)), scratch.Resized(p.branch, len(f.Insts))
	p.sweep(f)
	live := p.live
	for n := len(p.work); n > 0; n = len(p.work) {
		v := p.work[n-1]
		p.work = p.work[:n-1]
		if f.Insts[v].Op != ir.OpConst {
			p.need(p.branch[v])
		}
		for _, arg := range f.Args(v) {
			p.need(arg)
		}
	}

	for _, v := range p.ifs {
		live[f.Next(v)], live[f.End(v)] = live[v], live[v]
	}
	p.work = p.work[:0]
	live[ir.None] = false
	return live
}

func (p *Liveness) need(v ir.Value) {
	if !p.live[v] {
		p.live[v] = true
		p.work = append(p.work, v)
	}
}

// sweep goes backward once. Operands come before their users, so that finds all but
// those that a loop's phi names, which are left on the work list.
func (p *Liveness) sweep(f *ir.Func) {
	insts := f.Insts
	live, branch := p.live[:len(insts)], p.branch[:len(insts)]
	clear(live)
	p.ifs = p.ifs[:0]
	around := ir.None
	for v := len(insts) - 1; ; v-- {
		if v = sweepPlain(insts[:v+1], live, branch, around); v == 0 {
			return
		}
		in := &insts[v]
		if in.Op.IsMarker() {
			around = p.marker(f, ir.Value(v), around)
		}
		branch[v] = around
		if live[v] || in.Op.HasEffect() {
			x, y, z := in.Operands()
			live[v], live[around], live[x], live[y], live[z] = true, true, true, true, true
			if in.Op.HasList() {
				p.markList(f, ir.Value(v), ir.Value(v))
			}
		}
	}
}

// sweepPlain goes backward as far as a marker, an effect or a live instruction with a list,
// and returns its index, or else 0. It calls nothing, and so keeps its values in registers.
func sweepPlain(insts []ir.Inst, live []bool, branch []ir.Value, around ir.Value) int {
	live, branch = live[:len(insts)], branch[:len(insts)]
	anyLive, v := false, len(insts)-1
	for ; v > 0; v-- {
		in := &insts[v]
		if kind := sweepKinds[in.Op]; kind == stopsAlways || live[v] && kind == stopsIfLive {
			break
		} else if !live[v] || kind == passedOver {
			branch[v] = around
			continue
		}
		x, y, z := in.Operands()
		anyLive, live[x], live[y], live[z] = true, true, true, true
	}
	if anyLive {
		live[around] = true
	}
	return v
}

const (
	plain      = iota
	passedOver // a constant needs nothing, and a phi is left to its marker
	stopsIfLive
	stopsAlways
)

var sweepKinds = func() (kinds [256]uint8) {
	for op := range ir.OpCount {
		switch {
		case op.IsMarker() || op.HasEffect():
			kinds[op] = stopsAlways
		case op == ir.OpConst || op == ir.OpPhi:
			kinds[op] = passedOver
		case op.HasList():
			kinds[op] = stopsIfLive
		}
	}
	return kinds
}()

// markList marks the operands of v, and leaves those that the sweep has passed on the work list.
func (p *Liveness) markList(f *ir.Func, v, reached ir.Value) {
	for _, arg := range f.List(v) {
		if arg > reached && !p.live[arg] {
			p.work = append(p.work, arg)
		}
		p.live[arg] = true
	}
}

// marker returns the innermost if around the instructions before a marker.
func (p *Liveness) marker(f *ir.Func, v, around ir.Value) ir.Value {
	switch f.Insts[v].Op {
	case ir.OpEndIf:
		opener := f.Opener(v)
		p.live[opener] = p.markPhis(f, v, opener) || p.live[opener]
		p.branch[opener] = around
		return opener
	case ir.OpIf:
		p.ifs = append(p.ifs, v)
		return p.branch[v]
	case ir.OpElse:
	default:
		p.live[v] = true
		p.markPhis(f, v, around)
	}
	return around
}

// markPhis marks the operands of the live phis after a marker, and reports whether there are any.
func (p *Liveness) markPhis(f *ir.Func, marker, branch ir.Value) (anyLive bool) {
	insts := f.Insts
	live, branches := p.live[:len(insts)], p.branch[:len(insts)]
	for v := uint(marker) + 1; v < uint(len(insts)) && insts[v].Op <= ir.OpPhi; v++ {
		if branches[v] = branch; live[v] && insts[v].Op == ir.OpPhi {
			anyLive = true
			p.markList(f, ir.Value(v), marker)
		}
	}
	return anyLive
}
