package lower

import (
	"shadercache/translator/front/cfg"
	"shadercache/translator/ir"
)

// A barrier is legal only where a whole workgroup arrives. When the guest's branches could
// part the group first, the module is made linear: every invocation passes through every
// block in order, and a block has effect only for those whose next block it is. A loop
// repeats while any invocation's next block is in it, so none runs ahead of the others.

func (l *walker) linearStep(i int, step cfg.Step) {
	b := l.b
	switch step.Kind {
	case cfg.Code:
		l.linearBlock(step.Node)
	case cfg.Loop:
		l.openLoops = append(l.openLoops, l.program.Loops[l.loops])
		l.labels[step.Arg] = l.openLoop()
	case cfg.EndLoop:
		b.breakIf(b.not(l.anyInGroup(l.isInLoop(b.Get(l.label)))), l.labels[i])
		l.closeLinearLoop()
	}
}

// isInLoop returns whether the block of a rank is in the innermost open loop.
func (l *walker) isInLoop(rank ir.Value) ir.Value {
	loop := l.openLoops[len(l.openLoops)-1]
	return l.b.BinaryImm(ir.OpLtU, l.b.addImm(rank, uint32(-loop.First)), uint32(loop.End-loop.First))
}

func (l *walker) closeLinearLoop() {
	l.openLoops = l.openLoops[:len(l.openLoops)-1]
	l.closeScope()
	l.b.EndLoop()
}

func (l *walker) linearBlock(n cfg.Node) {
	b := l.b
	here := b.equals(b.Get(l.label), uint32(l.program.Rank[n]))
	if l.plan.Syncs(n) {
		l.running = here
		l.block(n)
	} else {
		b.If(here)
		l.block(n)
		b.EndIf()
	}
	b.Set(l.label, b.Select(here, l.nextRank(n), b.Get(l.label)))
	l.running = b.yes
}

// nextRank returns where a block leads, or one past the last block if it ends the program.
func (l *walker) nextRank(n cfg.Node) (next ir.Value) {
	b, p := l.b, l.program
	rankOf := func(n cfg.Node) ir.Value { return b.u32(uint32(p.Rank[n])) }
	l.decide(n)
	switch targets := p.Successors(n); {
	case len(targets) == 0:
		next = b.u32(uint32(len(p.Order)))
	case len(targets) == 2 && l.takenIf:
		next = b.Select(l.outcome, rankOf(targets[0]), rankOf(targets[1]))
	case len(targets) == 2:
		next = b.Select(l.outcome, rankOf(targets[1]), rankOf(targets[0]))
	default:
		next = rankOf(targets[0])
		for _, to := range targets[1:] {
			next = b.Select(b.equals(l.outcome, l.offsetOf(to)), rankOf(to), next)
		}
	}
	return next
}
