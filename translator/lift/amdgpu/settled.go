package amdgpu

import (
	isa "shadercache/translator/amdgpu"
	"shadercache/translator/contract"
)

// This file finds the questions about a wave that any active lane can answer for itself.

// isSettled reports whether any active lane can tell from its own bit if a mask has any.
func (l *Lifter) isSettled(in *inst, mask valueID) bool {
	under, exec := l.uniformity(in, mask), l.rootOf(l.execAt(in))
	return under == flat || (under != varying || l.isUniformAmong(exec, mask, maxUniformDepth)) && (exec == valueID(isa.Exec) || l.isWithin(mask, exec))
}

// isSettledTest is isSettled for the mask that an SCC tests.
func (l *Lifter) isSettledTest(scc *value) bool {
	in := &l.insts[scc.inst]
	exec := l.rootOf(l.execAt(in))
	return scc.under == flat || scc.under != varying && (exec == valueID(isa.Exec) || l.testIsWithin(in, exec))
}

// readsOwnLane reports whether v_readfirstlane may give each invocation its own value.
func (l *Lifter) readsOwnLane(index int32) bool {
	in := &l.insts[index]
	return l.stage != contract.Compute || in.is(uniformSources) || l.isWaterfall(in) || l.hasUniformSources(index, maxUniformDepth)
}

// The methods below find more than uniformVGPRs and value.under do, but only when asked.

const maxUniformDepth = 8

// isUniformAmong reports whether some lanes have the same bit in a mask.
func (l *Lifter) isUniformAmong(lanes, mask valueID, depth int) bool {
	v := &l.values[l.rootOf(mask)]
	switch l.effort--; {
	case v.uniformity(lanes) != varying:
		return true
	case depth == 0 || l.effort < 0:
		return false
	case v.kind == balloted:
		return l.hasUniformSources(v.inst, depth-1) && l.isWithin(lanes, l.execAt(&l.insts[v.inst]))
	case v.kind != laneWise || l.insts[v.inst].way != byMaskLogic:
		return false
	}
	uses := l.usesOf(&l.insts[v.inst])
	return l.isUniformAmong(lanes, uses[0].value, depth-1) && l.isUniformAmong(lanes, uses[len(uses)/2].value, depth-1)
}

// hasUniformSources reports whether a vector instruction gives every active lane the same result.
// For a buffer's load, it guards that the V# does not add the lane's number.
func (l *Lifter) hasUniformSources(index int32, depth int) bool {
	in := &l.insts[index]
	exec := l.rootOf(l.execAt(in))
	switch {
	case in.is(uniformSources):
		return true
	case depth == 0 || l.stage != contract.Compute:
		return false
	case in.way == byPlainVector && shapeOf(in).takesMask:
		if !l.isUniformAmong(exec, l.used(in, in.Src[2]), depth-1) {
			return false
		}
	case in.way != byBuffer && !in.dependsOnSourcesAlone():
		return false
	}
	for _, read := range in.vectorSources() {
		for v := read.first; v < read.end; v++ {
			from := l.onlyWriter(index, v)
			if from < 0 || l.insts[from].keepsPart() || !l.hasUniformSources(from, depth-1) || !l.isWithin(exec, l.execAt(&l.insts[from])) {
				return false
			}
		}
	}
	return in.way != byBuffer || !l.isScratchBuffer(in) && l.findBuffer(in) && !l.addsLane(l.buffers[in.buffer-1].words[3])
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
