package amdgpu

import (
	"math"

	isa "shadercache/translator/amdgpu"
)

// This file proves that one mask has no lanes but another's.

// A bound is a mask, by its root. Past a position, every EXEC and phi is taken to be within it.
type bound struct {
	mask  valueID
	after position
}

func strictly(mask valueID) bound { return bound{mask, math.MaxInt32} }

const maxMaskDepth = 6

// isWithin does not take the mask that it is first asked about for granted.
func (l *Lifter) isWithin(id valueID, b bound, depth int) bool {
	root := l.rootOf(id)
	v := &l.values[root]
	switch {
	case root == b.mask, (v.kind == phi || v.reg == isa.Exec && depth < maxMaskDepth) && l.definedAt(root) > b.after:
		return true
	case v.traits&literal != 0:
		return v.extent == 0
	case depth == 0:
		return false
	case v.kind == balloted:
		return l.isWithin(l.execAt(&l.insts[v.inst]), b, depth-1)
	}
	return v.kind == laneWise && l.resultIsWithin(&l.insts[v.inst], b, depth-1)
}

// resultIsWithin is for an instruction on masks, or a comparison of one with zero.
func (l *Lifter) resultIsWithin(in *inst, b bound, depth int) bool {
	source := func(o isa.Operand) knownBit {
		if o == isa.Zero || o.IsScalar() && l.isWithin(l.used(in, o), b, depth) {
			return unset
		}
		return unknownBit
	}
	if l.takeSameLanesOut(in, &l.values[b.mask]) {
		from := &l.insts[l.values[b.mask].inst]
		return l.isWithin(l.used(in, in.Src[0]), strictly(l.rootOf(l.used(from, from.Src[0]))), depth)
	}
	x := source(in.Src[0])
	if in.Op.Does != isa.Logic {
		return x == unset && source(in.Src[1]) == unset
	}
	return applyTable(in.Op.Arg, x, unknownBit) == unset || applyTable(in.Op.Arg, x, source(in.Src[1])) == unset
}

// takeSameLanesOut reports whether an instruction and a mask's own each clear the same lanes of
// a register, which is how a break leaves the masks of the constructs around it.
func (l *Lifter) takeSameLanesOut(in *inst, mask *value) bool {
	if mask.kind != laneWise {
		return false
	}
	other := &l.insts[mask.inst]
	return in.way == byMaskLogic && other.way == byMaskLogic && in.Op.Arg == isa.LogicAndN2 && other.Op.Arg == isa.LogicAndN2 &&
		l.rootOf(l.used(in, in.Src[1])) == l.rootOf(l.used(other, other.Src[1]))
}

// isSettled reports whether any active lane can tell from its own bit if a mask has any.
func (l *Lifter) isSettled(in *inst, mask valueID) bool {
	under, exec := l.uniformity(in, mask), l.rootOf(l.execAt(in))
	return under == flat || under != varying && (exec == valueID(isa.Exec) || l.isWithin(mask, strictly(exec), maxMaskDepth))
}

// isSettledTest is isSettled for the mask that an SCC tests.
func (l *Lifter) isSettledTest(scc *value) bool {
	in := &l.insts[scc.inst]
	exec := l.rootOf(l.execAt(in))
	return scc.under == flat || scc.under != varying && (exec == valueID(isa.Exec) || l.resultIsWithin(in, strictly(exec), maxMaskDepth))
}
