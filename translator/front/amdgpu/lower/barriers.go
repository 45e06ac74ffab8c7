package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
	"shadercache/translator/internal/scratch"
)

// This file finds where a compute shader needs barriers, and whether they are legal there.

type ldsAccess uint8

const (
	ldsRead ldsAccess = 1 << iota
	ldsWrite
	ldsAtomic
)

func (l *Lifter) ldsAccessOf(in *inst) ldsAccess {
	switch op := in.Op; {
	case in.Has(isa.ToLDS):
		return ldsWrite
	case (!in.accessesDS() || in.Has(isa.GDS)) && (op.Family != isa.FLAT || !l.apertures):
		return 0
	case op.Does == isa.Load:
		return ldsRead
	case op.Does == isa.Store:
		return ldsWrite
	}
	return ldsAtomic
}

// markLockstep restores the order in which a wave's lanes reach LDS, which compilers rely
// on in place of barriers. A group of several waves is taken to rely on it only if it
// reads what it wrote with no s_barrier between.
func (l *Lifter) markLockstep() {
	l.pendingLDS = scratch.Zeroed(l.pendingLDS, len(l.blocks))
	relies := l.compute.threads <= l.waveSize
	// Each sweep carries the accesses round one more loop. After a few, assume the worst.
	for sweep, changed := 0, true; changed; sweep++ {
		changed = false
		for n := 0; sweep == 8 && n < len(l.pendingLDS); n++ {
			l.pendingLDS[n] = ldsRead | ldsWrite | ldsAtomic
		}
		for _, n := range l.order {
			pending, code := l.pendingLDS[n], l.code(n)
			for i := range code {
				if code[i].way != byAnything {
					continue
				} else if code[i].Op.Does == isa.Barrier {
					pending = 0
				}
				access := l.ldsAccessOf(&code[i])
				if access == 0 {
					continue
				}
				relies = relies || access == ldsRead && pending&^ldsRead != 0 || access == ldsAtomic && pending&ldsWrite != 0
				if pending != 0 && (pending|access != ldsRead && (pending|access != ldsAtomic || l.compute.threads <= l.waveSize)) {
					code[i].marks |= needsLockstep
				}
				pending |= access
			}
			for _, to := range l.graph.Successors(n) {
				changed = changed || pending&^l.pendingLDS[to] != 0 && l.rank[to] <= l.rank[n]
				l.pendingLDS[to] |= pending
			}
		}
	}
	// Within a block, a barrier serves the reads that follow it too.
	sinceBarrier := ldsWrite
	for i := range l.insts {
		in := &l.insts[i]
		access := l.ldsAccessOf(in)
		if int32(i) == l.blocks[in.block].first {
			sinceBarrier = ldsWrite
		}
		if !relies || sinceBarrier|access == ldsRead {
			in.marks &^= needsLockstep
		}
		if in.is(needsLockstep) {
			sinceBarrier = 0
		}
		sinceBarrier |= access
	}
}

// anyVaryingOperand reports whether a scalar that differs between waves can get into a VGPR.
func (l *Lifter) anyVaryingOperand() bool {
	for _, index := range l.sinks {
		in := &l.insts[index]
		for _, u := range l.usesOf(in) {
			if in.Op.Family > isa.SMEM && (l.has(u.value, varies) || u.role == asBits && l.has(u.value, isMask)) {
				return true
			}
		}
	}
	return false
}

// diverges reports whether the invocations of a workgroup may part at a block's end.
func (l *Lifter) diverges(n cfg.Node) bool {
	if len(l.graph.Successors(n)) < 2 {
		return false
	}
	in := l.last(n)
	if scc := l.used(in, regSCC); scc != noValue && l.values[scc].isMaskTest() {
		in = &l.insts[l.values[scc].inst]
	}
	ofMask := l.testsMask(in)
	for _, u := range l.usesOf(in) {
		if l.has(u.value, varies) || ofMask && u.role == asLanes && u.part == 0 && !l.agreesInGroup(in, u.value) {
			return true
		}
	}
	return false
}

// agreesInGroup reports whether every invocation has the same bit in a mask, and is active.
func (l *Lifter) agreesInGroup(in *inst, mask valueID) bool {
	const all = valueID(isa.Exec)
	return l.allActive(in) && (l.rootOf(mask) == all || (!l.wavesDiffer || !l.has(mask, isMask)) && l.isUniformAmong(all, mask))
}

// syncsUnderDivergence reports whether a barrier would be reached by only some of a
// workgroup. It takes a divergent branch to govern every block that it, or any branch
// which it governs, can pass over.
func (l *Lifter) syncsUnderDivergence() bool {
	l.divergent = scratch.Zeroed(l.divergent, len(l.order)+1)
	l.findLastExits()
	until := int32(0)
	cover := func(first, end int32) {
		l.divergent[first]++
		l.divergent[end]--
		until = max(until, end)
	}
	for rank, n := range l.order {
		rank := int32(rank)
		if diverges := l.diverges(n); diverges && l.emulated {
			return true // what is computed from there on may vary too
		} else if !diverges && rank >= until {
			continue
		}
		next := l.graph.Successors(n)
		if len(next) == 0 {
			cover(rank+1, int32(len(l.order)))
		}
		for _, to := range next {
			if l.rank[to] > rank {
				cover(rank+1, l.rank[to])
			}
			// Leaving a loop, or restarting it early, parts the invocations for all of it.
			for index := l.loopOf[n]; index >= 0; index = l.loops[index].outer {
				blocks := l.loops[index].blocks
				if inside := l.rank[to] >= blocks.first && l.rank[to] < blocks.end; inside && l.rank[to] > rank {
					break
				} else if cover(blocks.first, max(blocks.end, l.loops[index].lastExit)); inside {
					break
				}
			}
		}
	}
	open := int32(0)
	for rank, n := range l.order {
		if open += l.divergent[rank]; open > 0 && l.blockSyncs(n) {
			return true
		}
	}
	return false
}

func (l *Lifter) blockSyncs(n cfg.Node) bool {
	code := l.code(n)
	for i := range code {
		if l.syncs(&code[i]) {
			return true
		}
	}
	return false
}

// syncs reports whether an instruction other than a branch may need a barrier.
func (l *Lifter) syncs(in *inst) bool {
	if in.Op.Does == isa.Barrier || in.is(needsLockstep) {
		return true
	}
	if !l.emulated {
		return false
	}
	for _, def := range l.defsOf(in) {
		if def.facts&isMask != 0 && def.demand&(needBits|needTest) != 0 {
			return true
		}
	}
	return in.Op.Does == isa.ReadFirstLane || in.Op.Does == isa.ReadLane || l.crossesLanes(in)
}
