package amdgpu

import (
	"slices"

	isa "shadercache/translator/amdgpu"
)

// Alone, an invocation is lane 0, so in wave64 it reads only the low half of a mask. This file
// finds the pairs of registers for which that will not do.

func (l *Lifter) needLikeHalves(in *inst, low, high valueID) {
	switch x, y := l.values[low].facts, l.values[high].facts; {
	case (x^y)&isMask != 0:
		l.needWave(in)
	case x&isMask == 0:
		lowBits, knownLow := l.constantOf(low)
		if highBits, knownHigh := l.constantOf(high); knownLow && knownHigh && lowBits != highBits {
			l.needWave(in)
		}
	case (x|y)&movedAlone != 0:
		if l.claims = l.claims[:0]; !l.areHalves(low, high) {
			l.needWave(in)
		}
	}
}

// areWholeMask reports whether needLikeHalves has nothing to find.
func areWholeMask(low, high *value) bool {
	return low.facts&high.facts&isMask != 0 && (low.facts|high.facts)&movedAlone == 0
}

// areHalves reports whether two values come from one mask on every path that has any.
func (l *Lifter) areHalves(low, high valueID) bool {
	c := claim{l.rootOf(low), l.rootOf(high)}
	x, y := &l.values[c.inner], &l.values[c.outer]
	switch l.effort--; {
	case x.facts&y.facts&isMask == 0: // a leftover
		return true
	case y.kind != phi:
		return (y.part == 1 || c.outer == valueID(isa.Exec+1)) && l.rootOf(c.outer-1) == c.inner
	case x.kind != phi || x.inst != y.inst || len(l.claims) == maxClaims || l.effort < 0:
		return false
	case slices.Contains(l.claims, c):
		return true
	}
	l.claims = append(l.claims, c)
	for edge, arg := range l.argsOf(x) {
		if !l.areHalves(arg, l.argsOf(y)[edge]) {
			return false
		}
	}
	return true
}
