package amdgpu

import (
	isa "shadercache/translator/amdgpu"
	"shadercache/translator/structure"
)

// LLVM may copy the two instructions that begin an else into the end of the arm before it. Paths
// then meet nowhere, but each has the same change of EXEC and the same branch on it.

// hasTwin reports whether the lanes that pass over an instruction come to a copy of it.
func (l *Lifter) hasTwin(index int32, s *skip) bool {
	if !s.ofExec {
		return false
	}
	exec, _ := l.firstExec(l.ifNoLanes(s.branch), true)
	if exec == noValue || l.values[exec].inst == index {
		return false
	}
	in, twin := &l.insts[index], &l.insts[l.values[exec].inst]
	if in.way != byMaskLogic || twin.way != byMaskLogic || in.Op != twin.Op || in.Dst != twin.Dst || in.Src != twin.Src ||
		l.rootOf(l.used(in, in.Src[0])) != l.rootOf(l.used(twin, in.Src[0])) {
		return false
	}
	ways, found := l.waysOnExec(index)
	twinWays, twinFound := l.waysOnExec(l.values[exec].inst)
	return found && twinFound && ways == twinWays
}

// waysOnExec returns where the next instruction goes for no lanes and for some, if it is a branch on EXEC.
func (l *Lifter) waysOnExec(index int32) (ways [2]structure.Node, found bool) {
	n := l.insts[index].block
	branch, next := l.last(n), l.graph.Successors(n)
	if index+2 != l.blocks[n].end || branch.Op.Does != isa.BranchExec || len(next) != 2 {
		return ways, false
	}
	none := l.ifNoLanes(branch)
	for i, to := range [...]structure.Node{none, next[0] + next[1] - none} {
		if ways[i] = to; l.code(to)[0].Op.Does == isa.Branch {
			ways[i] = l.graph.Successors(to)[0]
		}
	}
	return ways, true
}
