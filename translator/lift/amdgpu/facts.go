package amdgpu

import (
	isa "shadercache/translator/amdgpu"
	"shadercache/translator/contract"
)

// A fact may hold of a scalar value, on some path.
type fact uint8

const (
	isMask    fact = 1 << iota // comes from EXEC or a vector instruction, bit by bit
	isSpill                    // a slot that v_writelane wrote
	isSpoiled                  // a slot that a vector instruction wrote
	isScratch                  // depends on the wave's offset in scratch memory
	varies                     // differs between the invocations of a workgroup

	inherited = isScratch | varies
)

// The uniformity of a mask is one of these, or else the value of EXEC whose active lanes
// all have the same bit in it.
const (
	notYet valueID = -1 - iota
	flat           // all lanes have the same bit
	varying
)

func (l *Lifter) has(id valueID, f fact) bool { return id != noValue && l.values[id].facts&f != 0 }

func (l *Lifter) rootOf(id valueID) valueID { return l.values[id].root }

func (l *Lifter) sourceOf(v *value) valueID { return l.uses[v.source].value }

// findFacts sweeps the program until nothing changes: once if it has no loop.
func (l *Lifter) findFacts() {
	if l.stage == contract.Compute {
		l.markUniform()
	}
	const budget = 1 << 26
	for spent, changed := 0, true; changed; {
		if spent += len(l.values) + len(l.insts) + len(l.phiArgs); spent > budget {
			l.refuse(contract.TooLarge, "the shader's loops are too tangled to follow its registers through")
			return
		}
		changed = false
		for _, n := range l.order {
			for id := l.phis[n].first; id < l.phis[n].end; id++ {
				changed = l.updatePhi(valueID(id)) || changed
			}
			code := l.code(n)
			for id := code[0].defs.first; id < code[len(code)-1].defs.end; id++ {
				l.update(valueID(id))
			}
		}
		changed = changed && len(l.loops) > 0
	}
}

func (l *Lifter) updatePhi(id valueID) (changed bool) {
	v := &l.values[id]
	facts, root, under := v.facts, noValue, notYet
	for _, arg := range l.argsOf(v) {
		a := &l.values[arg]
		facts |= a.facts
		switch {
		case a.root == noValue || a.root == id || a.root == root:
		case root == noValue:
			root = a.root
		default:
			root = id
		}
		under = meet(under, a.under)
	}
	// What was once found to differ stays so, which makes the sweeps end.
	if v.root == id {
		root = id
	}
	if v.under == varying {
		under = varying
	}
	changed = facts != v.facts || root != v.root || under != v.under
	v.facts, v.root, v.under = facts, root, under
	return changed
}

func meet(a, b valueID) valueID {
	switch {
	case a == b || b == notYet || b == flat && a != notYet:
		return a
	case a == notYet || a == flat:
		return b
	}
	return varying
}

// isSpillCopy tells a reload from a v_readlane of what a vector instruction wrote.
func (l *Lifter) isSpillCopy(v *value) bool {
	source := l.sourceOf(v)
	return l.uses[v.source].reg < firstSlot || l.has(source, isSpill) && !l.has(source, isSpoiled)
}

func (l *Lifter) update(id valueID) {
	v := &l.values[id]
	in := &l.insts[v.inst]
	v.facts, v.root, v.under = 0, id, varying
	switch v.kind {
	case spoiled:
		// What is never reloaded was no spill, and may outlast a write to other lanes.
		if v.facts = isSpoiled; !l.slots[v.reg-firstSlot].reloaded && l.rootOf(in.exec) != valueID(isa.Exec) {
			v.facts |= l.values[l.sourceOf(v)].facts & isSpill
		}
		return
	case balloted:
		if v.facts = isMask; in.is(uniformSources) {
			v.under = l.rootOf(in.exec)
		}
	case copied, crossed:
		source := &l.values[l.sourceOf(v)]
		switch {
		case !l.isSpillCopy(v):
			v.facts = varies
		case v.kind == crossed:
			if v.facts, v.root = source.facts&inherited, source.root; source.facts&isMask != 0 {
				v.facts |= varies
			}
		default:
			v.facts, v.root, v.under = source.facts&(inherited|isMask), source.root, source.under
		}
	case indexed:
		v.facts = l.values[l.sourceOf(v)].facts & isMask
		fallthrough
	case integer:
		for _, u := range l.usesOf(in) {
			if v.facts |= l.values[u.value].facts & inherited; l.has(u.value, isMask) && u.role != asSource {
				v.facts |= varies
			}
		}
		if in.Op.Does == isa.ReadFirstLane || in.Op.Does == isa.ReadLane {
			v.facts |= varies
		}
		if in.Op.Family == isa.SMEM {
			v.facts &^= isScratch
		}
		if in.Op.Does == isa.Move && (in.Src[0] == isa.Zero || in.Src[0] == isa.MinusOne) {
			v.under = flat
		}
	case laneWise, tested:
		l.updateLaneWise(v, in)
	}
	if v.reg >= firstSlot {
		v.facts |= isSpill
	}
}

func (l *Lifter) updateLaneWise(v *value, in *inst) {
	v.under = flat
	for _, u := range l.usesOf(in) {
		source := &l.values[u.value]
		if u.role == asSource || u.role == asLanes && v.kind == laneWise && u.part != v.part {
			continue
		}
		if v.facts |= source.facts & inherited; u.role != asLanes {
			continue
		}
		v.facts |= source.facts & isMask
		if u.part == 0 {
			v.under = meet(v.under, l.uniformity(in, u.value))
		}
		// EXEC at entry has every lane, so a union with it is the same mask.
		if in.Op.Arg == isa.LogicOr && v.kind == laneWise && u.part == 0 && source.root == valueID(isa.Exec) {
			v.root = source.root
		}
	}
	if v.kind == tested && v.facts&isMask != 0 && !l.agreesInGroup(in, v.under) {
		v.facts |= varies
	}
}

// uniformity returns that of a mask, among the lanes that are active at an instruction.
func (l *Lifter) uniformity(in *inst, id valueID) valueID {
	v, exec := &l.values[id], l.rootOf(in.exec)
	switch {
	case v.under == flat || v.under == notYet:
		return v.under
	case v.under == exec || v.root == exec || v.under == valueID(isa.Exec) || v.root == valueID(isa.Exec):
		return exec
	}
	return varying
}

// agreesInGroup reports whether every invocation gets the same answer from a test of a mask.
func (l *Lifter) agreesInGroup(in *inst, uniformity valueID) bool {
	return uniformity != varying && l.rootOf(in.exec) == valueID(isa.Exec)
}

// markUniform finds the vector instructions that compute only from scalars. It follows
// VGPRs no further than the next change of EXEC or the next join.
func (l *Lifter) markUniform() {
	var uniform [256]bool
	for i, n := range l.order {
		if preds := l.preds.Successors(n); i == 0 || len(preds) != 1 || preds[0] != l.order[i-1] {
			clear(uniform[:])
		}
		code := l.code(n)
		for j := range code {
			in := &code[j]
			if in.Op.Family > isa.SMEM {
				same := in.dependsOnSourcesAlone()
				for _, read := range in.vectorSources() {
					for v := read.first; v < read.end; v++ {
						same = same && uniform[v]
					}
				}
				for _, written := range in.vectorResults() {
					for v := written.first; v < written.end; v++ {
						uniform[v] = same && (uniform[v] || !in.keepsPart())
					}
				}
				if same {
					in.marks |= uniformSources
				}
			}
			if in.defs.end > in.defs.first && (l.defined(in, isa.Exec) != noValue || l.defined(in, isa.Exec+1) != noValue) {
				clear(uniform[:])
			}
		}
	}
}

func (in *inst) dependsOnSourcesAlone() bool {
	op := in.Op
	switch op.Family {
	case isa.VALU, isa.VOP3P:
		return in.Encoding < isa.DPP16 && op.Src[2] != isa.Mask && (op.Does < isa.WriteLane || op.Does > isa.Swap)
	case isa.GLOBAL, isa.DS:
		return op.Does == isa.Load && !op.Has(isa.ByLaneID)
	}
	return false // a V# can add the lane's number
}

// keepsPart reports whether some of a destination's old bits may stay.
func (in *inst) keepsPart() bool {
	return in.Encoding == isa.SDWA || in.Op.Dst.Bits() == 16 || in.Op.Does == isa.Mix || in.Op.Has(isa.LowHalf|isa.HighHalf)
}
