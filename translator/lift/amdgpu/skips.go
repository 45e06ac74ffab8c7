package amdgpu

import (
	"math"
	"slices"

	isa "shadercache/translator/amdgpu"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/structure"
)

// A wave runs what a branch on a mask guards if any of its lanes needs it, while an
// invocation that runs alone passes over it. The two agree unless that code does something
// for the idle lanes too: turns them on, or leaves a number for them to read (escapes.go).

// A skip is code that idle lanes pass over.
type skip struct {
	branch   *inst
	from, to position
	again    position // where the loop starts that runs it again, or else from
	ofExec   bool     // the lanes that pass over it are those which EXEC lacks
}

type skipping struct {
	skips   []skip     // those that are open, the one that ends first last
	skipEnd []position // by block: where the first skip that holds it ends
}

// findSkips stops, for a wave, at a branch that is a vote or at skipped code that turns lanes on.
func (l *Lifter) findSkips() (alone bool) {
	l.skips, l.skipEnd = l.skips[:0], scratch.Resized(l.skipEnd, len(l.blocks))
	for rank, n := range l.order {
		for len(l.skips) > 0 && l.skips[len(l.skips)-1].to <= 2*position(rank) {
			l.skips = l.skips[:len(l.skips)-1]
		}
		if l.skipEnd[n] = math.MaxInt32; len(l.skips) > 0 {
			// Within a loop, compilers count in code that only the lanes which are leaving skip.
			// What is read after it is left to findLateReads.
			if s := &l.skips[len(l.skips)-1]; l.loopOf[s.branch.block] < 0 {
				l.skipEnd[n] = s.to
			}
			l.findWakes(n)
		}
		if branch := l.last(n); len(l.graph.Successors(n)) > 1 && l.testsLanes(branch) {
			if branch.marks |= partsLanes; l.isVote(branch) {
				l.needWave(branch)
			}
			l.openSkips(branch)
		}
		if l.waveFor != nil {
			return false
		}
	}
	return true
}

func (l *Lifter) openSkips(branch *inst) {
	n := branch.block
	from, ofExec := l.positionOf(n), l.testsExec(branch)
	for _, to := range l.graph.Successors(n) {
		s := skip{branch, from, l.positionOf(to), from, ofExec}
		for index := l.loopOf[n]; index >= 0; index = l.loops[index].outer {
			it := &l.loops[index]
			if l.rank[to] >= it.blocks.first && l.rank[to] < it.blocks.end {
				if s.to <= s.from {
					s.to, s.again = 2*it.blocks.end-1, 2*it.blocks.first-1
				}
				break
			}
			it.parts, s.again = true, 2*it.blocks.first-1
		}
		if s.again != from {
			l.findEarlierWakes(s)
		}
		if s.to <= from+2 { // it has no block
			continue
		}
		if s.again == from {
			s.to = 2 * l.meeting(branch, to)
		}
		l.insertSkip(s)
	}
}

// meeting returns the rank at which the sides of a branch have met, within its loop. That is past
// the later side if nothing else leads there, or if idle lanes can jump over it.
func (l *Lifter) meeting(branch *inst, later structure.Node) int32 {
	first, last := l.rank[later], int32(len(l.order))
	if index := l.loopOf[branch.block]; index >= 0 {
		last = l.loops[index].blocks.end
	}
	end := first
	if len(l.preds.Successors(later)) == 1 {
		for end++; end < last && l.effort >= 0 && l.rank[l.preds.Successors(l.order[end])[0]] >= first; end++ {
			l.effort--
		}
	}
	if none, _ := l.sidesOf(branch); none != later {
		for rank := l.rank[none]; rank > l.rank[branch.block] && rank < first && l.effort >= 0; rank++ {
			for _, to := range l.graph.Successors(l.order[rank]) {
				if l.effort--; l.rank[to] < last {
					end = max(end, l.rank[to])
				}
			}
		}
	}
	if l.effort < 0 {
		return last
	}
	return end
}

func (l *Lifter) insertSkip(s skip) {
	at := len(l.skips)
	for at > 0 && l.skips[at-1].to < s.to {
		at--
	}
	if at > 0 && l.skips[at-1].to == s.to {
		l.skips[at-1] = s
	} else {
		l.skips = slices.Insert(l.skips, at, s)
	}
}

// findWakes looks for EXEC getting back lanes that the branch into a skip found idle.
func (l *Lifter) findWakes(n structure.Node) {
	execs := l.flows[n].execs
	for _, id := range l.execs[execs.first:execs.end] {
		v := &l.values[id]
		// The order of the blocks can put one in a skip that no path from its branch enters.
		for in, i := &l.insts[v.inst], len(l.skips)-1; i >= 0 && l.wakesIdleLanes(in, id, &l.skips[i]); i-- {
			s := &l.skips[i]
			if s.again == s.from && !l.leadsTo(s.branch.block, n) {
				continue
			}
			if !l.hasTwin(v.inst, s) {
				l.needWave(in)
			}
			break
		}
	}
}

// findEarlierWakes is findWakes for the part of a loop before a branch by which lanes leave it.
func (l *Lifter) findEarlierWakes(s skip) {
	s.ofExec = true // whatever the branch tests, a mask from before the loop may hold those lanes
	for _, n := range l.order[(s.again+1)/2 : s.from/2+1] {
		if l.effort--; l.effort < 0 {
			l.needWave(s.branch)
			return
		}
		execs := l.flows[n].execs
		for _, id := range l.execs[execs.first:execs.end] {
			if in := &l.insts[l.values[id].inst]; l.wakesIdleLanes(in, id, &s) {
				l.needWave(in)
			}
		}
	}
}

func (l *Lifter) wakesIdleLanes(in *inst, exec valueID, s *skip) bool {
	before := l.rootOf(l.execAt(s.branch))
	switch {
	case l.defined(in, isa.Exec) != exec:
		return false
	case l.wakesLanes(in):
		return true
	case s.ofExec:
		return !l.isWithinPast(s.again, exec, before)
	}
	return l.rootOf(exec) == before
}

// leadsTo reports whether a path may go from one block to a later one.
func (l *Lifter) leadsTo(from, to structure.Node) bool {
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

// testsExec reports whether a branch is on EXEC, or on the SCC that came with it.
func (l *Lifter) testsExec(branch *inst) bool {
	if branch.Op.Does != isa.BranchSCC {
		return branch.Op.Does == isa.BranchExec
	}
	scc := &l.values[l.used(branch, regSCC)]
	return scc.isMaskTest() && l.defined(&l.insts[scc.inst], isa.Exec) == l.execAt(branch)
}

// testsLanes reports whether a branch is on a mask that may differ among the active lanes.
func (l *Lifter) testsLanes(branch *inst) bool {
	switch branch.Op.Does {
	case isa.BranchVCC:
		return !l.isSettled(branch, l.used(branch, isa.VCC))
	case isa.BranchSCC:
		scc := &l.values[l.used(branch, regSCC)]
		return scc.isMaskTest() && (l.testsExec(branch) || !l.isSettledTest(scc))
	}
	return branch.Op.Does == isa.BranchExec && !l.hasNoIdleLane(branch)
}

// hasNoIdleLane reports whether every path to a branch has already parted the lanes by the same
// EXEC. LLVM then uses a branch on EXEC for one that is always taken, or never.
func (l *Lifter) hasNoIdleLane(branch *inst) bool {
	exec := l.rootOf(l.execAt(branch))
	made := l.blockOf(exec)
	if made == branch.block || exec == valueID(isa.Exec) {
		return exec == valueID(isa.Exec)
	}
	l.startSearch(branch.block)
	for i := 0; i < len(l.search); i++ {
		n := l.search[i]
		if n == made || n == 0 || l.effort < 0 {
			return false
		}
		for _, from := range l.preds.Successors(n) {
			if !l.admitsOnly(exec, from, n) && l.visit(from) {
				l.search = append(l.search, from)
			}
		}
	}
	return true
}

// admitsOnly reports whether an edge is for the lanes of a value of EXEC.
func (l *Lifter) admitsOnly(exec valueID, from, to structure.Node) bool {
	branch := l.last(from)
	if branch.Op.Does != isa.BranchExec || len(l.graph.Successors(from)) != 2 || l.rootOf(l.execAt(branch)) != exec {
		return false
	}
	_, some := l.sidesOf(branch)
	return to == some
}
