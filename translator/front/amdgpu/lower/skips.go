package lower

import (
	"math"
	"slices"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
	"shadercache/translator/internal/scratch"
)

// A wave runs what a branch on a mask guards if any of its lanes needs it, while an
// invocation that runs alone passes over it. The two agree unless that code does something
// for the idle lanes too: turns them on (wakes.go), or leaves a number for them to read (escapes.go).

// A skip is code that idle lanes pass over.
type skip struct {
	branch   *inst
	exec     valueID // at the branch
	from, to position
	again    position // where the loop starts that runs it again, or else from
	ofExec   bool     // the lanes that pass over it are those which EXEC lacks
}

// openSkips holds the one that ends first last.
type openSkips []skip

func (o *openSkips) closeBefore(at position) {
	for len(*o) > 0 && (*o)[len(*o)-1].to <= at {
		*o = (*o)[:len(*o)-1]
	}
}

func (o *openSkips) insert(s skip) {
	at := len(*o)
	for at > 0 && (*o)[at-1].to < s.to {
		at--
	}
	if at > 0 && (*o)[at-1].to == s.to {
		(*o)[at-1] = s
	} else {
		*o = slices.Insert(*o, at, s)
	}
}

type skipping struct {
	skips   openSkips
	strays  openSkips  // of branches that only the active lanes can decide; see latereads.go
	skipEnd []position // by block: where the first skip that holds it ends
}

// findSkips stops, for a wave, at a branch that is a vote or at skipped code that turns lanes on.
func (l *Lifter) findSkips() (alone bool) {
	l.skips, l.strays, l.skipEnd = l.skips[:0], l.strays[:0], scratch.Resized(l.skipEnd, len(l.blocks))
	for rank, n := range l.order {
		l.skips.closeBefore(2 * position(rank))
		if l.skipEnd[n] = math.MaxInt32; len(l.skips) > 0 {
			// Within a loop, compilers count in code that only the lanes which are leaving skip.
			// What is read after it is left to findLateReads.
			if s := &l.skips[len(l.skips)-1]; l.loopOf[s.branch.block] < 0 {
				l.skipEnd[n] = s.to
			}
			l.findWakes(n, l.skips)
		}
		if l.strays.closeBefore(2 * position(rank)); len(l.strays) > 0 {
			l.findWakes(n, l.strays)
		}
		switch branch := l.last(n); {
		case len(l.graph.Successors(n)) < 2:
		case l.testsLanes(branch):
			if branch.marks |= partsLanes; l.isVote(branch) {
				l.needWave(branch)
			}
			l.openSkips(branch)
		case l.partsIdleLanes(branch):
			l.openStrays(branch)
		}
		if l.waveFor != nil {
			return false
		}
	}
	return true
}

func (l *Lifter) openSkips(branch *inst) {
	n := branch.block
	from, exec, ofExec := l.positionOf(n), l.rootOf(l.execAt(branch)), l.testsExec(branch)
	for _, to := range l.graph.Successors(n) {
		s := skip{branch, exec, from, l.positionOf(to), from, ofExec}
		var repeats *loop
		for index := l.loopOf[n]; index >= 0; index = l.loops[index].outer {
			it := &l.loops[index]
			if l.rank[to] >= it.blocks.first && l.rank[to] < it.blocks.end {
				if s.to <= s.from {
					s.to, repeats = 2*it.blocks.end-1, it
				}
				break
			}
			it.parts, repeats = true, it
		}
		if repeats != nil {
			s.again = 2*repeats.blocks.first - 1
			l.findEarlierWakes(repeats, branch)
		}
		if s.to <= from+2 { // it has no block
			continue
		}
		if s.again == from {
			s.to = 2 * l.meeting(branch, to)
		}
		l.skips.insert(s)
	}
}

// openStrays is for a branch at which idle lanes may go the other way than their wave.
func (l *Lifter) openStrays(branch *inst) {
	from := l.positionOf(branch.block)
	for _, to := range l.graph.Successors(branch.block) {
		if l.positionOf(to) > from+2 && l.loopOf[to] == l.loopOf[branch.block] {
			l.strays.insert(skip{branch, l.rootOf(l.execAt(branch)), from, 2 * l.meeting(branch, to), from, true})
		}
	}
}

// meeting returns the rank at which the sides of a branch have met, within its loop. That is past
// the later side if nothing else leads there, or if the other side can jump over it.
func (l *Lifter) meeting(branch *inst, later cfg.Node) int32 {
	end, last := l.rank[later], int32(len(l.order))
	if index := l.loopOf[branch.block]; index >= 0 {
		last = l.loops[index].blocks.end
	}
	if len(l.preds.Successors(later)) == 1 {
		end++
	}
	for rank := l.rank[branch.block] + 1; rank < min(end, last); rank++ {
		if l.effort--; l.effort < 0 {
			return last
		}
		for _, to := range l.graph.Successors(l.order[rank]) {
			if l.rank[to] < last {
				end = max(end, l.rank[to])
			}
		}
	}
	return end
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
		return scc.isMaskTest() && (l.testsExec(branch) || !l.isSettledTest(scc) || !l.isWithin(l.execAt(branch), l.execAt(&l.insts[scc.inst])))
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
func (l *Lifter) admitsOnly(exec valueID, from, to cfg.Node) bool {
	branch := l.last(from)
	if branch.Op.Does != isa.BranchExec || len(l.graph.Successors(from)) != 2 || l.rootOf(l.execAt(branch)) != exec {
		return false
	}
	_, some := l.sidesOf(branch)
	return to == some
}
