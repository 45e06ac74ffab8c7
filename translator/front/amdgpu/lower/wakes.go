package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
)

// This file finds the code that turns on lanes which, running alone, would have passed over it.

// findWakes looks for EXEC getting back lanes that the branch into a skip found idle.
func (l *Lifter) findWakes(n cfg.Node, open openSkips) {
	execs := l.flows[n].execs
	for _, id := range l.execs[execs.first:execs.end] {
		in, latest := &l.insts[l.values[id].inst], position(-1)
		for i := len(open) - 1; i >= 0; i-- {
			switch s := &open[i]; {
			case s.from < latest: // it holds a skip already found safe
			case !l.wakesIdleLanes(in, id, s):
				latest = s.from
			case s.again == s.from && !l.leadsTo(s.branch.block, n): // only the order of the blocks put it here
			case l.hasTwin(l.values[id].inst, s):
				latest = s.from
			default:
				l.needWave(in)
				return
			}
		}
	}
}

// findEarlierWakes is findWakes for the part of a loop before a branch by which lanes leave it.
// The idle lanes are those that the next pass begins without, so each block is searched once.
func (l *Lifter) findEarlierWakes(it *loop, branch *inst) {
	s := skip{exec: l.flows[l.order[it.blocks.first]].exec, again: 2*it.blocks.first - 1, ofExec: true}
	for ; it.blocks.first+it.searched <= l.rank[branch.block]; it.searched++ {
		if l.effort--; l.effort < 0 {
			l.needWave(branch)
			return
		}
		execs := l.flows[l.order[it.blocks.first+it.searched]].execs
		for _, id := range l.execs[execs.first:execs.end] {
			if in := &l.insts[l.values[id].inst]; l.wakesIdleLanes(in, id, &s) {
				l.needWave(in)
			}
		}
	}
}

func (l *Lifter) wakesIdleLanes(in *inst, exec valueID, s *skip) bool {
	switch {
	case l.defined(in, isa.Exec) != exec:
		return false
	case l.wakesLanes(in):
		return true
	case s.ofExec:
		return !l.isWithinPast(s.again, exec, s.exec)
	}
	return l.rootOf(exec) == s.exec
}

// leadsTo reports whether a path may go from one block to a later one.
func (l *Lifter) leadsTo(from, to cfg.Node) bool {
	l.startSearch(to)
	for i := 0; i < len(l.search); i++ {
		if l.search[i] == from || l.effort < 0 {
			return true
		}
		for _, n := range l.preds.Successors(l.search[i]) {
			if l.visit(n) && l.rank[n] >= l.rank[from] {
				l.search = append(l.search, n)
			}
		}
	}
	return false
}
