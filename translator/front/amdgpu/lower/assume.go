package lower

import (
	"shadercache/translator/front/cfg"
	"shadercache/translator/ir"
)

// Most mask logic only keeps account of which way each lane went. An invocation that has taken a
// branch knows that, so what follows from the branch's condition is put in as a constant.

// assumptions are the booleans that the branches taken so far have settled.
type assumptions struct {
	known  []knownBit // by ir.Value
	tested []ir.Value
}

// assume notes a boolean, and those of its operands that it settles, until the scope ends.
func (l *Lifter) assume(v ir.Value, truth bool) { l.assumeWithin(4, v, truth) }

func (l *Lifter) assumeWithin(depth int, v ir.Value, truth bool) {
	if missing := int(v) + 1 - len(l.known); missing > 0 {
		l.known = append(l.known, make([]knownBit, missing)...)
	}
	in := &l.b.Insts[v]
	if in.Op == ir.OpConst || l.known[v] != unknownBit {
		return
	}
	if l.known[v], l.tested = unset, append(l.tested, v); truth {
		l.known[v] = set
	}
	switch {
	case depth == 0:
	case in.Op == ir.OpNot:
		l.assumeWithin(depth-1, in.Args[0], !truth)
	case in.Op == ir.OpAnd && truth, in.Op == ir.OpOr && !truth:
		l.assumeWithin(depth-1, in.Args[0], truth)
		l.assumeWithin(depth-1, in.Args[1], truth)
	}
}

func (l *Lifter) forgetTests(keep int) {
	for _, v := range l.tested[keep:] {
		l.known[v] = unknownBit
	}
	l.tested = l.tested[:keep]
}

// assumed returns a constant for a boolean that is settled.
func (l *Lifter) assumed(v ir.Value) ir.Value {
	if int(v) < len(l.known) && l.known[v] != unknownBit {
		return l.truth(l.known[v] == set)
	}
	return v
}

// settleMasks gives constants to the settled masks that a block needs, before a break to it
// leaves the scope that knows them.
func (l *Lifter) settleMasks(to cfg.Node) {
	if uint(to) >= uint(len(l.flows)) {
		return
	}
	live := l.flows[to].live
	eachBit([]uint64{live.low, live.high}, func(r reg) {
		name := laneVars + ir.Var(r)
		v := l.b.Peek(name)
		if settled := l.assumed(v); settled != v {
			l.b.Set(name, settled)
		}
	})
}
