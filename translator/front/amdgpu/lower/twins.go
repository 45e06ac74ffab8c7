package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
)

// LLVM may copy the two instructions that begin an else into the end of the arm before it. Paths
// then meet nowhere, but each has the same change of EXEC and the same branch on it.

// hasTwin reports whether an instruction in a skip is one of two such copies, and the first
// change of EXEC for the idle lanes is one of them.
func (l *Lifter) hasTwin(index int32, s *skip) bool {
	ways, found := l.waysOnExec(l.insts[index].block)
	if !found || !s.ofExec || !s.branch.is(partsLanes) || index+2 != l.blocks[l.insts[index].block].end {
		return false
	}
	none, _ := l.sidesOf(s.branch)
	exec, _ := l.firstExec(none, true)
	for _, n := range l.preds.Successors(ways[1]) {
		if l.effort--; l.effort < 0 {
			break
		}
		if from := l.preds.Successors(n); l.isDetour(n) && len(from) == 1 {
			n = from[0]
		}
		twin := l.blocks[n].end - 2
		if twinWays, found := l.waysOnExec(n); found && twinWays == ways && twin != index && l.areAlike(&l.insts[index], &l.insts[twin]) {
			return exec != noValue && (l.values[exec].inst == index || l.values[exec].inst == twin)
		}
	}
	return false
}

func (l *Lifter) areAlike(x, y *inst) bool {
	return x.way == byMaskLogic && y.way == byMaskLogic && x.Op == y.Op && x.Dst == y.Dst && x.Src == y.Src &&
		l.rootOf(l.used(x, x.Src[0])) == l.rootOf(l.used(y, x.Src[0]))
}

func (l *Lifter) isDetour(n cfg.Node) bool { return l.code(n)[0].Op.Does == isa.Branch }

// waysOnExec returns where a block goes for no lanes and for some, if it has another instruction
// and then a branch on EXEC.
func (l *Lifter) waysOnExec(n cfg.Node) (ways [2]cfg.Node, found bool) {
	branch := l.last(n)
	if len(l.code(n)) < 2 || branch.Op.Does != isa.BranchExec || len(l.graph.Successors(n)) != 2 {
		return ways, false
	}
	ways[0], ways[1] = l.sidesOf(branch)
	for i, to := range ways {
		if l.isDetour(to) {
			ways[i] = l.graph.Successors(to)[0]
		}
	}
	return ways, true
}
