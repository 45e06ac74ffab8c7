package amdgpu

import (
	isa "shadercache/translator/amdgpu"
	"shadercache/translator/contract"
	"shadercache/translator/structure"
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

// findFacts sweeps the program once, and each outermost loop until nothing changes in it.
func (l *Lifter) findFacts() {
	if l.stage == contract.Compute {
		l.markUniform()
	}
	const budget = 1 << 26
	spent := 0
	for rank := int32(0); int(rank) < len(l.order); {
		index := l.loopOf[l.order[rank]]
		if index < 0 {
			l.updateBlock(l.order[rank])
			rank++
			continue
		}
		for l.loops[index].outer >= 0 {
			index = l.loops[index].outer
		}
		blocks := l.order[rank:l.loops[index].blocks.end]
		for changed := true; changed; {
			for _, n := range blocks {
				spent += l.updateBlock(n)
			}
			if spent > budget {
				l.refuse(contract.TooLarge, "the shader's loops are too tangled to follow its registers through")
				return
			}
			// Only a phi at the end of a backward edge has been computed from stale facts.
			changed = false
			for _, n := range blocks {
				if preds := l.preds.Successors(n); len(preds) > 0 && l.rank[preds[len(preds)-1]] >= l.rank[n] {
					changed = l.updatePhis(n) || changed
				}
			}
		}
		rank += int32(len(blocks))
	}
}

func (l *Lifter) updatePhis(n structure.Node) (changed bool) {
	for id := l.phis[n].first; id < l.phis[n].end; id++ {
		changed = l.updatePhi(valueID(id)) || changed
	}
	return changed
}

// updateBlock returns how much work it was.
func (l *Lifter) updateBlock(n structure.Node) int {
	l.updatePhis(n)
	first, end := l.insts[l.blocks[n].first].defs.first, l.last(n).defs.end
	for id := first; id < end; id++ {
		l.update(valueID(id))
	}
	return 1 + int(end-first) + int(l.phis[n].end-l.phis[n].first)*l.edgesInto(n)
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

// isReload is isSpillCopy for any result of v_readlane or v_readfirstlane.
func (l *Lifter) isReload(v *value) bool { return v.kind != integer && l.isSpillCopy(v) }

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
			if in.narrow() {
				varies := func(o isa.Operand) bool { return o.IsVector() && !uniform[uint8(o)] }
				same := !varies(in.Src[0]) && !varies(in.Src[1]) && !varies(in.Src[2]) && in.dependsOnSourcesAlone()
				if in.Dst.IsVector() {
					uniform[uint8(in.Dst)] = same && (uniform[uint8(in.Dst)] || !in.keepsPart())
				}
				if same {
					in.marks |= uniformSources
				}
			} else if in.Op.Family > isa.SMEM {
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
			if in.Dst&^1 == isa.Exec || in.SDst&^1 == isa.Exec || in.Op.Has(isa.WritesExec) {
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
