// Package pass holds the steps between a front end and a writer. They know the IR and
// nothing of any guest. Each keeps its scratch memory, so a warm pass allocates nothing.
package pass

import (
	"slices"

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
	p.live, p.branch = resize(p.live, len(f.Insts)), resize(p.branch, len(f.Insts))
	p.markRoots(f)

	// Operands come before their users, so one backward sweep finds all but those that
	// a loop's phi names; these wait on the work list.
	live := p.live
	for v := ir.Value(len(f.Insts) - 1); v > 0; v-- {
		if !live[v] {
			continue
		}
		live[p.branch[v]] = true
		for _, arg := range f.Args(v) {
			if arg > v && !live[arg] {
				p.work = append(p.work, arg)
			}
			live[arg] = true
		}
	}
	for n := len(p.work); n > 0; n = len(p.work) {
		v := p.work[n-1]
		p.work = p.work[:n-1]
		p.need(p.branch[v])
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

func (p *Liveness) markRoots(f *ir.Func) {
	p.ifs = p.ifs[:0]
	var around, justClosed ir.Value
	for i := range f.Insts {
		v, op := ir.Value(i), f.Insts[i].Op
		p.live[v], p.branch[v] = op.HasEffect(), around
		switch {
		case op == ir.OpConst:
			p.branch[v] = ir.None
		case op == ir.OpPhi && justClosed != ir.None:
			p.branch[v] = justClosed
		case op == ir.OpIf:
			p.ifs = append(p.ifs, v)
			around = v
		case op == ir.OpEndIf:
			justClosed, around = around, p.branch[around]
		case op.IsMarker():
			p.live[v], justClosed = op != ir.OpElse, ir.None
		}
	}
}

// resize returns s with n elements of any value, in s's memory if that is enough.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
