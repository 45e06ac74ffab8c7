package lower

import "shadercache/translator/ir"

// Most mask logic only keeps account of which way each lane went. An invocation that has taken a
// branch knows that, so what follows from the branch's condition is put in as a constant.

// assumptions are the booleans that the branches taken so far have decided.
type assumptions struct {
	truths map[ir.Value]bool
	tested []ir.Value // in the order in which they were assumed
}

// assume notes a boolean, and those of its operands that it decides, until the scope ends.
func (l *thread) assume(v ir.Value, truth bool) {
	const depth = 4
	l.assumeWithin(depth, v, truth)
}

func (l *thread) assumeWithin(depth int, v ir.Value, truth bool) {
	in := &l.b.Insts[v]
	if _, known := l.truths[v]; known || in.Op == ir.OpConst {
		return
	}
	if l.truths == nil {
		l.truths = map[ir.Value]bool{}
	}
	l.truths[v] = truth
	l.tested = append(l.tested, v)
	switch {
	case depth == 0:
	case in.Op == ir.OpNot:
		l.assumeWithin(depth-1, in.Args[0], !truth)
	case in.Op == ir.OpAnd && truth, in.Op == ir.OpOr && !truth:
		l.assumeWithin(depth-1, in.Args[0], truth)
		l.assumeWithin(depth-1, in.Args[1], truth)
	}
}

func (a *assumptions) forgetTests(keep int) {
	for _, v := range a.tested[keep:] {
		delete(a.truths, v)
	}
	a.tested = a.tested[:keep]
}

// assumed returns a constant for a boolean that has been decided.
func (l *thread) assumed(v ir.Value) ir.Value {
	if truth, known := l.truths[v]; known {
		return l.b.Bool(truth)
	}
	return v
}
