package lower

import (
	"slices"

	"shadercache/translator/front/amdgpu/isa"
)

// This file proves that the active lanes of a wave all have the same in a mask or a VGPR, so that
// any of them can answer a question about it. Few shaders ask, so nothing is worked out ahead.

// isSettled reports whether any active lane can tell from its own bit if a mask has any.
func (l *Lifter) isSettled(in *inst, mask valueID) bool {
	exec := l.rootOf(l.execAt(in))
	return !l.has(mask, isMask) || l.isWithin(mask, exec) && l.isUniformAmong(exec, mask)
}

// isSettledTest is isSettled for the mask that an SCC tests.
func (l *Lifter) isSettledTest(scc *value) bool {
	in := &l.insts[scc.inst]
	exec := l.rootOf(l.execAt(in))
	l.uniformPhis = l.uniformPhis[:0]
	return l.testIsWithin(in, exec) && l.hasUniformMasks(exec, in, 0, 0)
}

// isUniformAmong reports whether some lanes have the same bit in a mask.
func (l *Lifter) isUniformAmong(lanes, mask valueID) bool {
	l.uniformPhis = l.uniformPhis[:0]
	return l.isUniformMask(lanes, mask, 0)
}

func (l *Lifter) isUniformMask(lanes, mask valueID, depth int) bool {
	mask = l.rootOf(mask)
	v := &l.values[mask]
	switch l.effort--; {
	case mask == lanes, mask == valueID(isa.Exec):
		return true
	case v.traits&literal != 0:
		return v.traits&flat != 0
	case depth >= maxProofDepth || l.effort < 0:
		return false
	case v.kind == balloted:
		return l.isWithin(lanes, l.execAt(&l.insts[v.inst])) && l.hasUniformSources(v.inst, depth+1)
	case v.kind == laneWise:
		return l.hasUniformMasks(lanes, &l.insts[v.inst], v.part, depth+1)
	case v.kind != phi || len(l.uniformPhis) == maxClaims:
		return false
	}
	if l.definedAt(lanes) >= l.definedAt(mask) {
		lanes = valueID(isa.Exec) // which lanes they are is not yet known on the phi's edges
	}
	if slices.Contains(l.uniformPhis, claim{lanes, mask}) {
		return true
	}
	l.uniformPhis = append(l.uniformPhis, claim{lanes, mask})
	for _, arg := range l.argsOf(v) {
		if !l.isUniformMask(lanes, arg, depth+1) {
			return false
		}
	}
	return true
}

func (l *Lifter) hasUniformMasks(lanes valueID, in *inst, part uint8, depth int) bool {
	for _, u := range l.usesOf(in) {
		if u.role == asLanes && u.part == part && !l.isUniformMask(lanes, u.value, depth) {
			return false
		}
	}
	return true
}

// readsUniform reports whether v_readfirstlane would give the same for any active lane.
func (l *Lifter) readsUniform(index int32) bool {
	l.uniformPhis = l.uniformPhis[:0]
	if l.hasUniformSources(index, 0) {
		l.insts[index].marks |= uniformSources
	}
	return l.insts[index].is(uniformSources)
}

// hasUniformSources reports whether a vector instruction gives every active lane the same result.
// For a buffer's load, it guards that the V# does not add the lane's number.
func (l *Lifter) hasUniformSources(index int32, depth int) bool {
	in := &l.insts[index]
	if in.is(uniformSources) {
		return true
	} else if l.effort--; depth >= maxProofDepth || l.effort < 0 || !in.dependsOnSourcesAlone() {
		return false
	}
	exec := l.rootOf(l.execAt(in))
	for _, read := range in.vectorSources() {
		for v := read.first; v < read.end; v++ {
			from := l.onlyWriter(index, v)
			if from < 0 || l.insts[from].keepsPart() || !l.hasUniformSources(from, depth+1) || !l.isWithin(exec, l.execAt(&l.insts[from])) {
				return false
			} else if len(l.uniformPhis) == 0 { // so the proof has taken nothing for granted
				l.insts[from].marks |= uniformSources
			}
		}
	}
	if in.way == byBuffer {
		return !l.isScratchBuffer(in) && l.findBuffer(in) && !l.addsLane(l.buffers[in.buffer-1].words[3])
	}
	return in.Op.Src[2] != isa.Mask || in.Src[2].IsScalar() && l.hasUniformMasks(exec, in, 0, depth+1)
}

func (in *inst) dependsOnSourcesAlone() bool {
	op := in.Op
	switch op.Family {
	case isa.VALU, isa.VOP3P:
		return in.Encoding < isa.DPP16 && (op.Does < isa.WriteLane || op.Does > isa.Swap)
	case isa.GLOBAL, isa.DS:
		return op.Does == isa.Load && !op.Has(isa.ByLaneID) && !in.Has(isa.GLC) // which may change between lanes' turns
	}
	return in.way == byBuffer
}

// onlyWriter returns the last instruction to write a VGPR on every path to another, or -1.
func (l *Lifter) onlyWriter(reader, vgpr int32) int32 {
	n := l.insts[reader].block
	writer := l.lastWriter(span{l.blocks[n].first, reader}, vgpr)
	if writer >= 0 {
		return writer
	}
	l.startSearch(n)
	for i := 0; i < len(l.search); i++ {
		if l.search[i] == 0 || l.effort < 0 {
			return -1
		}
		for _, from := range l.preds.Successors(l.search[i]) {
			if !l.visit(from) {
				continue
			}
			switch found := l.lastWriter(l.blocks[from], vgpr); {
			case found < 0:
				l.search = append(l.search, from)
			case writer >= 0:
				return -1
			default:
				writer = found
			}
		}
	}
	return writer
}

func (l *Lifter) lastWriter(code span, vgpr int32) int32 {
	for i := code.end - 1; i >= code.first; i-- {
		if l.effort--; !l.insts[i].Dst.IsVector() {
			continue
		}
		for _, written := range l.insts[i].vectorResults() {
			if vgpr >= written.first && vgpr < written.end {
				return i
			}
		}
	}
	return -1
}
