package lower

import (
	"slices"

	"shadercache/translator/front/cfg"
)

// This file finds the numbers that skipped code, or a loop that lanes leave at different times,
// makes for lanes that did not run it.

// escapesTo reports whether a number was made in code that some lanes at a later position
// passed over, or went round fewer times.
func (l *Lifter) escapesTo(id valueID, at position) bool {
	n := l.blockOf(id)
	if n < 0 {
		return false
	}
	index := l.loopOf[n]
	return l.skipEnd[n] <= at || index >= 0 && l.loops[index].parted != 0 && l.loops[index].parted <= at
}

func (l *Lifter) isSkippedBy(id valueID, at position) bool {
	n := l.blockOf(id)
	return n >= 0 && l.skipEnd[n] <= at
}

// isNumber reports whether a value is needed, and is no mask.
func (l *Lifter) isNumber(id valueID) bool {
	return l.values[id].facts&isMask == 0 && l.values[id].demand&(needBits|needTest) != 0
}

// matters reports whether a number is not always the same.
func (l *Lifter) matters(id valueID) bool {
	_, same := l.trace(id)
	return !same
}

const maxInvariantDepth = 6

// isInvariant reports whether a number that escapes is the same each time it is computed. That
// is enough where it is read without a phi, since every lane has then computed it.
func (l *Lifter) isInvariant(id valueID, at position, depth int) bool {
	v := &l.values[l.rootOf(id)]
	if l.effort--; v.kind != integer && v.kind != laneWise || v.facts&isMask != 0 || !l.insts[v.inst].scalarALU() || depth == 0 || l.effort < 0 {
		return false
	}
	return !slices.ContainsFunc(l.usesOf(&l.insts[v.inst]), func(u use) bool {
		return l.has(u.value, isMask) || l.escapesTo(u.value, at) && !l.isInvariant(u.value, at, depth-1)
	})
}

// findEscapes sets plan.wave if idle lanes read a number from code that they passed over.
func (l *Lifter) findEscapes() {
	for i := range l.loops {
		it := &l.loops[i]
		if it.outer >= 0 && !it.parts {
			it.parted = l.loops[it.outer].parted
		} else if it.parts {
			it.parted = 2 * it.blocks.end
		}
	}
	for _, id := range l.carriedNumbers {
		if v := &l.values[id]; v.kind == phi && l.joinsEscaped(id) || l.isReadEscaped(id) {
			l.needWave(l.last(l.blockOf(id)))
		}
	}
}

func (l *Lifter) joinsEscaped(id valueID) bool {
	v := &l.values[id]
	here, escapes := l.positionOf(cfg.Node(v.inst)), l.escapesTo
	if !l.isNumber(id) { // so it has all lanes or none
		if escapes = l.isSkippedBy; v.demand&needStrictLane == 0 {
			return false
		}
	}
	return slices.ContainsFunc(l.argsOf(v), func(arg valueID) bool { return escapes(arg, here) }) && l.matters(id)
}

func (l *Lifter) isReadEscaped(id valueID) bool {
	at := l.values[id].lastRead
	return l.isNumber(id) && l.escapesTo(id, at) && !l.isInvariant(id, at, maxInvariantDepth) && l.matters(id)
}
