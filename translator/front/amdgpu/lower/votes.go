package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
)

// A draw does not say which vertices or pixels share a wave, so there each may run alone
// whatever it asks about the others. A dispatch does say. This file tells the idioms that
// only steer a compute shader's own threads from real questions about the wave.

// lookAhead bounds the search for an idiom, in instructions.
const lookAhead = 256

// isVote reports whether a branch that parts the lanes depends on whether any other's bit is set.
func (l *Lifter) isVote(in *inst) bool {
	if in.Op.Does == isa.BranchExec {
		return false
	}
	mask := l.testedMask(in)
	return mask == noValue || (in.Op.Does == isa.BranchVCC || l.rootOf(mask) != l.rootOf(l.execAt(in))) && !l.skipsIdleLanes(in, mask)
}

// testedMask returns the low half of the mask that a branch is on, if that is in a register.
func (l *Lifter) testedMask(branch *inst) valueID {
	tested := l.usesOf(branch)[0].value
	if branch.Op.Does != isa.BranchSCC {
		return tested
	}
	switch test := &l.insts[l.values[tested].inst]; {
	case test.Op.Has(isa.WritesExec):
		return l.defined(test, isa.Exec)
	case test.Op.Does == isa.Compare:
		return l.used(test, test.Src[0])
	default:
		return l.defined(test, test.Dst)
	}
}

// skipsIdleLanes reports whether a branch only avoids running code for no lanes: the mask
// that it tests becomes EXEC, and on both sides EXEC is set before any lane computes.
func (l *Lifter) skipsIdleLanes(branch *inst, mask valueID) bool {
	none, some := l.sidesOf(branch)
	exec, found := l.firstExec(some, l.values[l.rootOf(l.execAt(branch))].isZero())
	if !l.wants(mask, reachesExec) || !found || exec != noValue && !l.isWithinPast(l.positionOf(branch.block), exec, mask) {
		return false
	}
	_, found = l.firstExec(none, false)
	return found && !l.worksAlone(branch, none)
}

// sidesOf returns where a branch on a mask goes if that has no lanes, and if it has some.
func (l *Lifter) sidesOf(branch *inst) (none, some cfg.Node) {
	takenIfAny := branch.Op.Arg == 1
	if branch.Op.Does == isa.BranchSCC {
		test := l.insts[l.values[l.used(branch, regSCC)].inst].Op
		takenIfAny = takenIfAny != (test.Does == isa.Compare && test.Arg == isa.Equal)
	}
	next := l.graph.Successors(branch.block)
	if takenIfAny {
		return next[1], next[0]
	}
	return next[0], next[1]
}

// worksAlone reports whether lanes compute on one side of a branch, before that meets another path
// or leaves the loop. On the side for an empty mask, the wave does that only if no lane objects.
func (l *Lifter) worksAlone(branch *inst, n cfg.Node) bool {
	for range lookAhead {
		if len(l.preds.Successors(n)) != 1 || l.loopOf[n] != l.loopOf[branch.block] {
			return false
		}
		next := l.graph.Successors(n)
		if len(next) > 1 || l.touchesLanes(n) {
			return true
		}
		if len(next) == 0 {
			return false
		}
		n = next[0]
	}
	return true
}

func (l *Lifter) touchesLanes(n cfg.Node) bool {
	code := l.code(n)
	for i := range code {
		if in := &code[i]; in.computesInLanes() || l.defined(in, isa.Exec) != noValue {
			return true
		}
	}
	return false
}

// computesInLanes leaves out the moves with which compilers put registers in place on an edge.
func (in *inst) computesInLanes() bool {
	op := in.Op
	return op.Family > isa.SMEM && op.Does != isa.Swap && (op.Does != isa.Move || !in.Src[0].IsVector())
}

// firstExec returns what EXEC is set to before any lane computes, or noValue if the shader ends
// first. If all lanes are idle, none computes.
func (l *Lifter) firstExec(n cfg.Node, idle bool) (exec valueID, found bool) {
	for budget := lookAhead; budget > 0; {
		code := l.code(n)
		for i := range min(len(code), budget) {
			if in := &code[i]; in.Op.Does == isa.End || in.scalarALU() && l.defined(in, isa.Exec) != noValue {
				return l.defined(in, isa.Exec), true
			} else if !idle && in.computesInLanes() {
				return noValue, false
			}
		}
		next := l.graph.Successors(n)
		if len(next) != 1 {
			break
		}
		n, budget = next[0], budget-len(code)
	}
	return noValue, false
}

// readsOwnLane reports whether v_readfirstlane may give each invocation its own value.
func (l *Lifter) readsOwnLane(index int32) bool {
	return l.stage != contract.Compute || l.readsUniform(index) || l.isWaterfall(&l.insts[index])
}

// isWaterfall reports whether v_readfirstlane heads a loop that serves one value at a
// time. It follows a lane that holds the first value, which must leave after one pass.
func (l *Lifter) isWaterfall(first *inst) bool {
	index := l.loopOf[first.block]
	if index < 0 {
		return false
	}
	blocks := l.loops[index].blocks
	lane := waterfallLane{}
	lane.bit[isa.Exec] = set
	header := l.order[blocks.first]
	matched := false
	for n, budget := header, lookAhead; ; {
		code := l.code(n)
		if budget -= len(code); budget < 0 {
			return false
		}
		for i := range code {
			matched = lane.step(l, &code[i], first) || matched
		}
		next := l.graph.Successors(n)
		if n = lane.follow(l.last(n), next); n < 0 || n == header {
			return false
		}
		if l.rank[n] < blocks.first || l.rank[n] >= blocks.end {
			return matched
		}
	}
}

type knownBit uint8

const (
	unknownBit knownBit = iota
	unset
	set
)

// A waterfallLane is what is known of one lane's masks, and of which registers are equal.
type waterfallLane struct {
	bit  [firstSlot]knownBit
	name [512]uint32 // by operand: registers with the same name hold the same; 0 for none yet
	from [512]*inst  // the v_readfirstlane that an operand's value came through
	used uint32
}

func (w *waterfallLane) bitOf(o isa.Operand) knownBit {
	switch {
	case o.IsScalar():
		return w.bit[o]
	case o == isa.MinusOne:
		return set
	case o == isa.Zero || o == isa.None:
		return unset
	}
	return unknownBit
}

// applyTable returns what is known of a truth table's result.
func applyTable(table uint8, x, y knownBit) knownBit {
	rows := [4]uint8{unknownBit: 0b1111, unset: 0b0011, set: 0b1100}[x%4] & [4]uint8{unknownBit: 0b1111, unset: 0b0101, set: 0b1010}[y%4]
	switch table & rows {
	case 0:
		return unset
	case rows:
		return set
	}
	return unknownBit
}

// step reports whether the instruction compared the result of first with its source.
func (w *waterfallLane) step(l *Lifter, in, first *inst) (matched bool) {
	op, result, exec := in.Op, unknownBit, w.bit[isa.Exec]
	x, y := in.Src[0], in.Src[1]
	switch {
	case op.Does == isa.Move && in.scalarALU():
		result = w.bitOf(x)
	case op.Does == isa.Logic && in.scalarALU():
		result = applyTable(op.Arg, w.bitOf(x), w.bitOf(y))
	case op.Does == isa.Compare && !op.Src[0].Float() && in.Encoding <= isa.VOP3:
		equal := true
		for i := range isa.Operand(op.Src[0].Words()) {
			a, b := (x+i)%512, (y+i)%512
			equal = equal && w.name[a] != 0 && w.name[a] == w.name[b]
			matched = matched || equal && (w.from[a] == first) != (w.from[b] == first)
		}
		if equal {
			result = unset + knownBit(op.Arg/isa.Equal&1)
		}
		if op.Family == isa.VALU {
			result = applyTable(isa.LogicAnd, result, exec)
		}
	}
	for _, def := range l.defsOf(in) {
		if def.reg < firstSlot {
			if w.bit[def.reg], w.name[def.reg] = result, 0; op.Has(isa.WritesExec) && def.kind == copied {
				w.bit[def.reg] = exec
			}
		}
	}
	for _, written := range in.vectorResults() {
		clear(w.name[256+written.first : 256+written.end])
	}
	if (op.Does == isa.ReadFirstLane || op.Does == isa.Move && in.Encoding == isa.Plain) && exec == set && (x.IsVector() || x.IsScalar()) && x != in.Dst {
		if w.name[x] == 0 {
			w.used++
			w.name[x], w.from[x] = w.used, nil
		}
		if w.name[in.Dst], w.from[in.Dst] = w.name[x], w.from[x]; op.Does == isa.ReadFirstLane {
			w.from[in.Dst] = in
		}
	}
	return matched
}

// follow returns where the lane goes from a block, or -1 if that is not known.
func (w *waterfallLane) follow(last *inst, next []cfg.Node) cfg.Node {
	bit := unknownBit
	switch last.Op.Does {
	case isa.BranchSCC:
		bit = w.bit[regSCC]
	case isa.BranchVCC:
		bit = w.bit[isa.VCC]
	case isa.BranchExec:
		bit = w.bit[isa.Exec]
	}
	switch {
	case len(next) == 1, bit == unset+knownBit(last.Op.Arg):
		return next[0]
	case bit != unknownBit:
		return next[1]
	}
	return -1
}
