package lower

import (
	"slices"

	"shadercache/translator/front/cfg"
	"shadercache/translator/internal/scratch"
)

// A loop is what one Loop step holds.
type loop struct {
	blocks   span // of program.order
	outer    int32
	lastExit int32  // the furthest place in order that an edge from it reaches
	scalars  regSet // written
	vectors  vgprSet

	dispatch bool     // it has several entries
	parts    bool     // invocations that run alone may leave it at different times
	parted   position // the end of the innermost such loop around its blocks, or 0
	searched int32    // how many of its blocks findEarlierWakes has been through
}

type loopNest struct {
	loops  []loop
	loopOf []int32 // by block; -1 outside any
	rank   []int32 // by block: its place in order
}

func (l *Lifter) findLoops() {
	l.loops, l.loopOf, l.rank = l.loops[:0], scratch.Resized(l.loopOf, len(l.blocks)), scratch.Resized(l.rank, len(l.blocks))
	open, seen := int32(-1), int32(0)
	for _, step := range l.steps {
		switch step.Kind {
		case cfg.Loop:
			l.loops = append(l.loops, loop{})
			it := &l.loops[len(l.loops)-1]
			it.blocks.first, it.outer, it.dispatch, open = seen, open, int(step.Node) >= len(l.blocks), int32(len(l.loops)-1)
		case cfg.EndLoop:
			l.loops[open].blocks.end, open = seen, l.loops[open].outer
		case cfg.Code:
			l.loopOf[step.Node], l.rank[step.Node] = open, seen
			seen++
		}
	}
}

// findLastExits completes the loops for those who ask how far they reach.
func (l *Lifter) findLastExits() {
	for _, n := range l.order {
		if index := l.loopOf[n]; index >= 0 {
			for _, to := range l.graph.Successors(n) {
				l.loops[index].lastExit = max(l.loops[index].lastExit, l.rank[to])
			}
		}
	}
	for i := range slices.Backward(l.loops) {
		if inner := &l.loops[i]; inner.outer >= 0 {
			l.loops[inner.outer].lastExit = max(l.loops[inner.outer].lastExit, inner.lastExit)
		}
	}
}

// keepsLaneActive reports whether an invocation that runs alone has its lane of EXEC on whenever
// it goes round a loop, if it had when it came in.
func (l *Lifter) keepsLaneActive(it *loop, exec valueID) bool {
	header := l.order[it.blocks.first]
	for edge, from := range l.preds.Successors(header) {
		if arg := l.rootOf(l.argsOf(&l.values[exec])[edge]); l.rank[from] >= it.blocks.first && arg != l.rootOf(exec) && !l.leavesIfEmpty(it, arg) {
			return false
		}
	}
	return true
}

// leavesIfEmpty reports whether the block that makes a mask leaves a loop unless that has lanes.
func (l *Lifter) leavesIfEmpty(it *loop, mask valueID) bool {
	n := l.blockOf(mask)
	if n < 0 || !l.last(n).is(partsLanes) || l.rank[n] < it.blocks.first {
		return false
	}
	tested := l.testedMask(l.last(n))
	none, _ := l.sidesOf(l.last(n))
	return tested != noValue && l.rootOf(tested) == mask && l.rank[none] >= it.blocks.end
}

// spreadWrites adds what each loop writes to the loops around it.
func (l *Lifter) spreadWrites() {
	for i := len(l.loops) - 1; i > 0; i-- {
		if inner := &l.loops[i]; inner.outer >= 0 {
			outer := &l.loops[inner.outer]
			for w := range (l.regs() + 63) / 64 {
				outer.scalars[w] |= inner.scalars[w]
			}
			for w := range inner.vectors {
				outer.vectors[w] |= inner.vectors[w]
			}
		}
	}
}
