package lower

import (
	"slices"

	"shadercache/translator/front/amdgpu/isa"
)

// Alone, an invocation is lane 0, so in wave64 it reads only the low half of a mask. This file
// finds the pairs of registers for which that will not do.

func (l *Lifter) needLikeHalves(in *inst, low, high valueID) {
	switch x, y := l.values[low].facts, l.values[high].facts; {
	case (x^y)&isMask != 0:
		l.needWave(in)
	case x&isMask == 0:
		if !l.areLikeNumbers(low, high) {
			l.needWave(in)
		}
	case (x|y)&movedAlone != 0:
		if l.claims = l.claims[:0]; !l.areHalves(low, high, isMask) {
			l.needWave(in)
		}
	}
}

// areWholeMask reports whether needLikeHalves has nothing to find.
func areWholeMask(low, high *value) bool {
	return low.facts&high.facts&isMask != 0 && (low.facts|high.facts)&movedAlone == 0
}

// areLikeNumbers reports whether a high half has all lanes or none whenever the low one has.
func (l *Lifter) areLikeNumbers(low, high valueID) bool {
	l.claims = l.claims[:0]
	return l.areHalves(low, high, 0)
}

// areHalves reports whether two values are one result, or equal numbers, on every path on
// which both have some facts.
func (l *Lifter) areHalves(low, high valueID, both fact) bool {
	c := claim{l.rootOf(low), l.rootOf(high)}
	x, y := &l.values[c.inner], &l.values[c.outer]
	switch l.effort--; {
	case x.facts&y.facts&both != both: // a leftover
		return true
	case y.kind != phi && (both == isMask || y.kind == laneWise && c.inner != c.outer):
		return (y.part == 1 || c.outer == valueID(isa.Exec+1)) && l.rootOf(c.outer-1) == c.inner
	case both == 0 && (y.kind != phi || c.inner == c.outer):
		return c.inner == c.outer || l.areEqualConstants(low, high)
	case x.kind != phi || x.inst != y.inst || len(l.claims) == maxClaims || l.effort < 0:
		return false
	case slices.Contains(l.claims, c):
		return true
	}
	l.claims = append(l.claims, c)
	for edge, arg := range l.argsOf(x) {
		if !l.areHalves(arg, l.argsOf(y)[edge], both) {
			return false
		}
	}
	return true
}

func (l *Lifter) areEqualConstants(x, y valueID) bool {
	first, knownFirst := l.constantOf(x)
	second, knownSecond := l.constantOf(y)
	return knownFirst && knownSecond && first == second
}
