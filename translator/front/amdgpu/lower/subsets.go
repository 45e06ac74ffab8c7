package lower

import (
	"math"
	"slices"

	"shadercache/translator/front/amdgpu/isa"
)

// This file proves that one mask has no lanes but another's. It takes apart whichever of the
// two was made later, so that both always stand for what the registers hold at one moment.

// A claim is that the first mask is within the second.
type claim struct{ inner, outer valueID }

type subsets struct {
	claims  []claim  // about phis: those proven, and those being proven, which a loop may rely on
	trusted position // past this, every EXEC, and phi in a loop, is taken to be within the outer mask
}

func (l *Lifter) isWithin(inner, outer valueID) bool {
	return l.isWithinPast(math.MaxInt32, inner, outer)
}

// isWithinPast is for code whose other masks are checked in their turn.
func (l *Lifter) isWithinPast(trusted position, inner, outer valueID) bool {
	l.claims, l.trusted = l.claims[:0], trusted
	return l.prove(inner, outer, 0)
}

// testIsWithin is isWithin for the mask that a scalar instruction makes, or compares with zero.
func (l *Lifter) testIsWithin(in *inst, outer valueID) bool {
	l.claims, l.trusted = l.claims[:0], math.MaxInt32
	return outer == valueID(isa.Exec) || l.proveOfResult(in, outer, 0)
}

func (l *Lifter) prove(inner, outer valueID, depth int) bool {
	c := claim{l.rootOf(inner), l.rootOf(outer)}
	x, y := &l.values[c.inner], &l.values[c.outer]
	l.effort--
	switch {
	case c.inner == c.outer, c.outer == valueID(isa.Exec) && l.trusted == math.MaxInt32, x.isZero():
		return true
	case (x.kind == phi || x.reg == isa.Exec && depth > 0) && l.definedAt(c.inner) > l.trusted && (x.reg == isa.Exec || l.isInPlainLoop(x)):
		return true
	case depth == maxProofDepth || l.effort < 0:
		return false
	}
	innerAt, outerAt := l.definedAt(c.inner), l.definedAt(c.outer)
	switch depth++; {
	case x.kind == phi && (innerAt > outerAt || innerAt == outerAt && y.kind == phi), y.kind == phi && outerAt > innerAt:
		return l.proveOnEdges(c, innerAt >= outerAt, outerAt >= innerAt, depth)
	case l.takeSameLanesOut(x, y):
		return l.prove(l.usesOf(&l.insts[x.inst])[0].value, l.usesOf(&l.insts[y.inst])[0].value, depth)
	case x.kind == balloted:
		return l.prove(l.execAt(&l.insts[x.inst]), c.outer, depth)
	}
	return x.kind == laneWise && l.proveOfResult(&l.insts[x.inst], c.outer, depth)
}

// isInPlainLoop reports whether a phi is in a loop with one entry. ACO keeps such a loop's lanes
// in masks that each break narrows, which is more than prove can follow.
func (l *Lifter) isInPlainLoop(phi *value) bool {
	index := l.loopOf[phi.inst]
	return index >= 0 && !l.loops[index].dispatch
}

// proveOnEdges is for a claim about one phi, or about two in the same block.
func (l *Lifter) proveOnEdges(c claim, innerIsPhi, outerIsPhi bool, depth int) bool {
	earlier := len(l.claims)
	if slices.Contains(l.claims, c) {
		return true
	} else if earlier == maxClaims {
		return false
	}
	l.claims = append(l.claims, c)
	x, y := &l.values[c.inner], &l.values[c.outer]
	edges := y.extent - y.source
	if innerIsPhi {
		edges = x.extent - x.source
	}
	for edge := range edges {
		if innerIsPhi {
			c.inner = l.argsOf(x)[edge]
		}
		if outerIsPhi {
			c.outer = l.argsOf(y)[edge]
		}
		if !l.prove(c.inner, c.outer, depth) {
			l.claims = l.claims[:earlier]
			return false
		}
	}
	return true
}

func (l *Lifter) proveOfResult(in *inst, outer valueID, depth int) bool {
	source := func(o isa.Operand) knownBit {
		if o == isa.Zero || o.IsScalar() && l.prove(l.used(in, o), outer, depth) {
			return unset
		}
		return unknownBit
	}
	table := uint8(isa.LogicOr) // for a choice or a comparison
	if in.Op.Does == isa.Logic {
		table = in.Op.Arg
	}
	// The second source goes first, since it is mostly EXEC.
	y := unknownBit
	if applyTable(table, unset, unknownBit) != unset || applyTable(table, unknownBit, unset) == unset {
		y = source(in.Src[1])
	}
	return applyTable(table, unknownBit, y) == unset || applyTable(table, unset, y) == unset && source(in.Src[0]) == unset
}

// takeSameLanesOut reports whether two masks come from clearing the same lanes of a register,
// which is how a break leaves the masks of the constructs around it.
func (l *Lifter) takeSameLanesOut(x, y *value) bool {
	if x.kind != laneWise || y.kind != laneWise {
		return false
	}
	in, other := &l.insts[x.inst], &l.insts[y.inst]
	return in.way == byMaskLogic && other.way == byMaskLogic && in.Op.Arg == isa.LogicAndN2 && other.Op.Arg == isa.LogicAndN2 &&
		l.rootOf(l.used(in, in.Src[1])) == l.rootOf(l.used(other, other.Src[1]))
}
