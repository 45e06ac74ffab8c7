package lower

import "shadercache/translator/front/amdgpu/isa"

// Compilers test a mask under a part of EXEC, and go on to compute numbers for those lanes.
// Alone, an idle lane gets another answer, which does no harm unless it reads them later.

// markActiveOnly marks the numbers that depend on which way such a branch went.
func (l *Lifter) markActiveOnly() {
	last := int32(-1) // the rank of the block in which its sides meet
	for rank, n := range l.order {
		if int32(rank) <= last {
			phis := l.flows[n].phis
			for id := valueID(phis.first); id < valueID(phis.end); id++ {
				if l.isNumber(id) && l.rootOf(id) == id {
					l.values[id].facts, l.someActiveOnly = l.values[id].facts|activeOnly, true
				}
			}
		}
		if next := l.graph.Successors(n); int32(rank) < last || len(next) > 1 && l.partsIdleLanes(l.last(n)) {
			for _, to := range next {
				last = max(last, l.rank[to])
			}
		}
	}
}

// partsIdleLanes reports whether a branch is of that kind, and is no skip that findEscapes follows.
func (l *Lifter) partsIdleLanes(branch *inst) bool {
	switch {
	case branch.is(partsLanes):
		return l.loopOf[branch.block] >= 0
	case branch.Op.Does == isa.BranchSCC:
		return l.has(l.used(branch, regSCC), activeOnly)
	case branch.Op.Does == isa.BranchVCC:
		mask := l.used(branch, isa.VCC)
		return l.has(mask, activeOnly) || l.has(mask, isMask) && !l.allActive(branch)
	}
	return false
}

// findLateReads sets plan.wave if every lane reads a number that was right only in some.
func (l *Lifter) findLateReads() {
	if !l.someActiveOnly || l.waveFor != nil {
		return
	}
	for _, id := range l.execs {
		if v := &l.values[l.rootOf(id)]; v.kind == laneWise && l.has(l.used(&l.insts[v.inst], regSCC), activeOnly) {
			l.needWave(&l.insts[v.inst]) // a choice of EXEC, for every lane
		}
	}
	for _, index := range l.sinks {
		in := &l.insts[index]
		if in.Op.Family <= isa.SMEM && in.Op.Does != isa.BranchSCC || !l.allActive(in) {
			continue
		}
		for _, u := range l.usesOf(in) {
			if u.role == asBits && l.comesFromActiveOnly(u.value) {
				l.needWave(in)
				return
			}
		}
	}
}

// comesFromActiveOnly passes over the values that earlier calls have searched in vain.
func (l *Lifter) comesFromActiveOnly(id valueID) bool {
	for l.worklist = append(l.worklist[:0], id); len(l.worklist) > 0; {
		v := &l.values[l.worklist[len(l.worklist)-1]]
		l.worklist = l.worklist[:len(l.worklist)-1]
		switch {
		case v.facts&activeOnly != 0:
			return true
		case v.traits&searched != 0, v.kind == atEntry, v.kind == balloted, v.kind == spoiled:
		case v.kind == phi:
			l.worklist = append(l.worklist, l.argsOf(v)...)
		case v.kind == copied, v.kind == crossed:
			l.worklist = append(l.worklist, l.sourceOf(v))
		default:
			for _, u := range l.usesOf(&l.insts[v.inst]) {
				l.worklist = append(l.worklist, u.value)
			}
		}
		v.traits |= searched
	}
	return false
}
