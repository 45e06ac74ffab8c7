package lower

import (
	"shadercache/translator/front/cfg"
)

// A barrier is legal only where a whole workgroup arrives. When the guest's branches could
// part the group first, the program is made linear: every invocation passes through every
// block in order, and a block has effect only for those whose next block it is. A loop
// repeats while any invocation's next block is in it, so none runs ahead of the others.

func (l *Lifter) emitLinear() {
	b := &l.b
	var open []*loop
	loops := l.loops
	b.Set(l.label, l.u32(0))
	for i, step := range l.steps {
		if l.refusal != nil {
			return
		}
		switch step.Kind {
		case cfg.Code:
			l.emitLinearBlock(step.Node)
		case cfg.Loop:
			open, loops = append(open, &loops[0]), loops[1:]
			l.labels[step.Arg] = l.openLoop(open[len(open)-1], true)
		case cfg.EndLoop:
			blocks := open[len(open)-1].blocks
			open = open[:len(open)-1]
			inside := l.below(l.addImm(b.Get(l.label), uint32(-blocks.first)), l.u32(uint32(blocks.end-blocks.first)))
			b.If(l.not(l.anyInGroup(inside)))
			b.Break(l.labels[i])
			b.EndIf()
			b.EndLoop()
			l.forgetMemos(0)
		}
	}
}

func (l *Lifter) emitLinearBlock(n cfg.Node) {
	b := &l.b
	here := l.equals(b.Get(l.label), uint32(l.rank[n]))
	if l.blockSyncs(n) {
		l.running = here
		l.emitBlock(n)
	} else {
		b.If(here)
		l.emitBlock(n)
		b.EndIf()
	}
	l.forgetMemos(0)
	l.decide(n)
	next := l.u32(uint32(len(l.order)))
	switch targets := l.graph.Successors(n); len(targets) {
	case 2:
		taken, other := l.u32(uint32(l.rank[targets[0]])), l.u32(uint32(l.rank[targets[1]]))
		if !l.takenIf {
			taken, other = other, taken
		}
		next = b.Select(l.outcome, taken, other)
	default:
		for i, to := range targets {
			if rank := l.u32(uint32(l.rank[to])); i == 0 {
				next = rank
			} else {
				next = b.Select(l.equals(l.outcome, l.code(to)[0].Offset), rank, next)
			}
		}
	}
	b.Set(l.label, b.Select(here, next, b.Get(l.label)))
	l.running = b.Bool(true)
}
