package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
)

// This file says which scalar registers each instruction reads and writes.

func (in *inst) scalarResults() int {
	if in.Op.Family == isa.SMEM {
		return int(in.Op.Arg)
	}
	return in.Op.Dst.Words()
}

// boundM0 returns one more than the most that an instruction can leave in M0, or 0.
func boundM0(in *inst) uint8 {
	op := in.Op
	if op.Does == isa.Move || op.Does == isa.Min && !op.Dst.Signed() || op.Does == isa.Logic && op.Arg == isa.LogicAnd {
		for _, o := range in.Src[:2] {
			if value, ok := in.Constant(o, isa.U32); ok && value < 255 {
				return uint8(value) + 1
			}
		}
	}
	return 0
}

// fits reports whether n scalar registers from r on exist.
func (l *Lifter) fits(r reg, n int) bool {
	return int(r)+n <= int(isa.Null) || l.fitsAtEnd(r, n)
}

func (l *Lifter) fitsAtEnd(r reg, n int) bool {
	last := r + reg(n) - 1
	if n > 1 && (last >= isa.Zero || r <= isa.Null && last >= isa.Null) {
		l.refuse(contract.Malformed, "its scalar registers run past the last one")
		return false
	}
	return true
}

func (l *Lifter) addUse(r reg, as role, part int) int32 {
	l.uses = append(l.uses, use{l.current[r%1024], r, as, uint8(part)})
	return int32(len(l.uses) - 1)
}

func (l *Lifter) addDef(r reg, kind valueKind, part int, source int32) {
	l.values = append(l.values, value{})
	v := &l.values[len(l.values)-1] // filled in place: copying a struct just after its fields were written stalls
	v.kind, v.reg, v.part, v.source = kind, r, uint8(part), source
}

func (l *Lifter) reads(o isa.Operand, n int, as role) {
	if o < isa.Zero || o-isa.SharedBase < isa.Literal-isa.SharedBase {
		l.readsRegisters(o, n, as)
	}
}

func (l *Lifter) readsRegisters(o isa.Operand, n int, as role) {
	switch {
	case o.IsScalar():
		if !l.fits(o, n) {
			return
		}
		uses := l.uses
		for i := range reg(n) {
			uses = append(uses, use{l.current[(o+i)%1024], o + i, as, uint8(i)})
		}
		l.uses = uses
	case o == isa.SCC:
		l.addUse(regSCC, asBits, 0)
	case o == isa.VCCZ:
		l.readsRegisters(isa.VCC, l.maskWords(), asBits)
	case o == isa.ExecZ:
		l.readsRegisters(isa.Exec, l.maskWords(), asBits)
	case o-isa.SharedBase < 4:
		l.apertures = true
	}
}

func (l *Lifter) writes(o isa.Operand, n int, kind valueKind) {
	if o.IsScalar() && l.fits(o, n) {
		for i := range n {
			l.addDef(o+reg(i), kind, i, 0)
		}
	}
}

func (l *Lifter) copies(to, from reg, part int) {
	kind := copied
	if l.waveSize == 64 && l.half(to) != l.half(from) {
		kind = crossed
	}
	l.addDef(to, kind, part, l.addUse(from, asSource, part))
}

// isLaneWise reports whether a scalar instruction can work on masks. In wave64 those
// of 32 bits see half a wave, so they work on bits.
func (l *Lifter) isLaneWise(in *inst) bool {
	switch does := in.Op.Does; {
	case does != isa.Logic && does != isa.Select && does != isa.MoveIf && (does != isa.WholeQuad || l.stage != contract.Pixel):
		return false
	case in.Src[0] >= isa.SharedBase && in.Src[0] < isa.Literal, in.Src[1] >= isa.SharedBase && in.Src[1] < isa.Literal:
		return false
	case does == isa.Select && !in.Src[0].IsScalar() && !in.Src[1].IsScalar():
		return true
	}
	return in.Op.Dst.Words() == l.maskWords() || l.waveSize == 32 && !in.Op.Has(isa.SetsSCC)
}

func (in *inst) mergeMark() mark {
	if op := in.Op; in.Src[1] == isa.Exec && (op.Arg == isa.LogicAndN2 || op.Arg == isa.LogicOr) && in.Dst != isa.Exec && !op.Has(isa.WritesExec) {
		return mergesMask
	}
	return 0
}

// testsZero reports whether a comparison can be a test of a mask.
func (l *Lifter) testsZero(in *inst) bool {
	if in.Op.Does != isa.Compare || in.Op.Src[0].Words() != l.maskWords() || in.Op.Arg != isa.Equal && in.Op.Arg != isa.Less|isa.Greater {
		return false
	}
	if in.Src[0] == isa.Zero {
		in.Src[0], in.Src[1] = in.Src[1], in.Src[0]
	}
	value, ok := in.Constant(in.Src[1], isa.U32)
	return ok && value == 0 && in.Src[0].IsScalar()
}

func (l *Lifter) describeScalar(in *inst) {
	op, words := in.Op, in.Op.Dst.Words()
	switch op.Does {
	case isa.BranchSCC:
		l.addUse(regSCC, asBits, 0)
		return
	case isa.BranchVCC:
		l.reads(isa.VCC, l.maskWords(), asLanes)
		return
	case isa.BranchExec:
		l.reads(isa.Exec, l.maskWords(), asLanes)
		return
	case isa.MoveRelative:
		l.describeRelative(in)
		return
	case isa.GetRegister:
		l.apertures = l.apertures || in.Imm&63 == hwMemoryBases
	case isa.Move:
		if in.Src[0].IsScalar() && in.Dst.IsScalar() && l.fits(in.Src[0], words) && l.fits(in.Dst, words) {
			for i := range words {
				l.copies(in.Dst+reg(i), in.Src[0]+reg(i), i)
			}
			return
		}
	case isa.Select, isa.MoveIf, isa.AddCarry, isa.SubBorrow:
		l.addUse(regSCC, asBits, 0)
	}
	as, result, scc := asBits, integer, integer
	if l.isLaneWise(in) || l.testsZero(in) {
		as, result, scc, in.marks = asLanes, laneWise, tested, in.marks|in.mergeMark()
	}
	for i := range 2 {
		l.reads(in.Src[i], in.sourceType(i).Words(), as)
	}
	if !op.Has(isa.WritesExec) || op.Has(isa.KeepsResult) {
		l.writes(in.Dst, words, result)
	} else if in.Dst.IsScalar() && l.fits(in.Dst, words) {
		for i := range words {
			l.copies(in.Dst+reg(i), isa.Exec+reg(i), i)
		}
	}
	if op.Has(isa.WritesExec) {
		l.writes(isa.Exec, words, result)
	}
	if op.Has(isa.SetsSCC) {
		l.addDef(regSCC, scc, 0, 0)
	}
}

// describeRelative covers s_movrels and s_movreld, which can reach any later SGPR unless
// the instruction that set M0 bounds it.
func (l *Lifter) describeRelative(in *inst) {
	reach := int(isa.VCC)
	if m0 := l.current[isa.M0]; int32(m0) >= l.flows[in.block].defs.first && in.Op.Arg&isa.RelativeSplit == 0 {
		if setter := &l.insts[l.values[m0].inst]; setter.Dst == isa.M0 && boundM0(setter) != 0 {
			reach = int(boundM0(setter)) - 1
		}
	}
	l.addUse(isa.M0, asBits, 0)
	words := in.Op.Dst.Words()
	if !in.Src[0].IsScalar() && in.Op.Arg&isa.RelativeSource != 0 {
		l.refuse(contract.Malformed, "the source is no register")
		return
	}
	extent := func(first reg) int { return max(0, min(reach+words, int(isa.VCC)-int(first))) }
	if in.Op.Arg&isa.RelativeSource != 0 {
		l.reads(in.Src[0], extent(in.Src[0]), asElement)
	} else {
		l.reads(in.Src[0], words, asBits)
	}
	if in.Op.Arg&isa.RelativeDest == 0 {
		l.writes(in.Dst, words, integer)
		return
	}
	for i := range extent(in.Dst) {
		l.addDef(in.Dst+reg(i), indexed, i, l.addUse(in.Dst+reg(i), asSource, i))
	}
}

func (l *Lifter) describeVector(in *inst) {
	op := in.Op
	for i := range op.Src {
		switch o, t := in.Src[i], op.Src[i]; {
		case o >= isa.Literal:
		case t == isa.Mask:
			l.reads(o, l.maskWords(), asLanes)
		default:
			l.reads(o, t.Words(), asBits)
		}
	}
	switch op.Does {
	case isa.MoveRelative:
		l.addUse(isa.M0, asBits, 0)
	case isa.WriteLane:
		if to, ok := l.slotOf(in, in.Dst); ok && in.Src[0].IsScalar() {
			l.copies(to, in.Src[0], 0)
		} else if ok {
			l.addDef(to, integer, 0, 0)
		}
	case isa.ReadLane, isa.ReadFirstLane:
		if from, ok := l.slotOf(in, in.Src[0]); ok && in.Dst.IsScalar() {
			l.copies(in.Dst, from, 0)
		} else {
			l.writes(in.Dst, 1, integer)
		}
	}
	if op.Dst == isa.Mask {
		l.writes(in.Dst, l.maskWords(), balloted)
		if op.Has(isa.WritesExec) && in.Dst != isa.Exec {
			l.writes(isa.Exec, l.maskWords(), balloted)
		}
	}
	if in.SDst != isa.None {
		l.writes(in.SDst, l.maskWords(), balloted)
	}
}

func (l *Lifter) describeMemory(in *inst) {
	switch op := in.Op; op.Family {
	case isa.SMEM:
		l.reads(in.Base, op.Src[0].Words(), asAddress)
		l.reads(in.SOffset, 1, asBits)
		l.writes(in.Dst, int(op.Arg), integer)
	case isa.MUBUF, isa.MTBUF:
		l.reads(in.Base, 4, asAddress)
		if l.reads(in.SOffset, 1, asBits); in.Has(isa.ToLDS) {
			l.addUse(isa.M0, asBits, 0)
		}
	case isa.MIMG:
		if in.Has(isa.R128) {
			l.reads(in.Base, 4, asSource)
		} else {
			l.reads(in.Base, 8, asSource)
		}
		l.reads(in.Sampler, 4, asSource)
	case isa.GLOBAL:
		l.reads(in.Base, 2, asBits)
	case isa.SCRATCH:
		l.reads(in.Base, 1, asBits)
	case isa.DS:
		if in.accessesDS() && (l.gen == isa.GCN || in.Has(isa.GDS) || op.Src[0] == isa.Void) {
			l.addUse(isa.M0, asBits, 0)
		}
	}
}

func (in *inst) accessesDS() bool { return in.Op.Family == isa.DS && in.Op.Does >= isa.Load }

// describeVGPRs checks the VGPRs' numbers, and notes what becomes of the slots in them.
func (l *Lifter) describeVGPRs(in *inst) {
	if in.Op.Family <= isa.SMEM {
		return
	}
	// Spills and reloads name their own slot, and leave the others alone.
	ownSlot := false
	if in.Op.Does == isa.WriteLane {
		_, ownSlot = l.slotOf(in, in.Dst)
	}
	visit := func(vgprs span, touch func(reg)) {
		if vgprs.end > 256 {
			l.refuse(contract.Malformed, "its vector registers run past v255")
			return
		}
		if in.Op.Does == isa.MoveRelative {
			l.topVGPR = max(l.topVGPR, int(vgprs.first))
		} else {
			l.topVGPR = max(l.topVGPR, int(vgprs.end)-1)
		}
		for v := vgprs.first; v < vgprs.end && len(l.slots) > 0 && !ownSlot && in.Op.Does != isa.ReadLane; v++ {
			for s := l.slotsOf[v].first; s < l.slotsOf[v].end; s++ {
				touch(firstSlot + reg(s))
			}
		}
	}
	for _, read := range in.vectorSources() {
		if read.end != 0 {
			visit(read, func(r reg) { l.addUse(r, asVector, 0) })
		}
	}
	for _, written := range in.vectorResults() {
		if written.end != 0 && in.Op.Does == isa.MoveRelative {
			written.end = written.first + 1 // an array does not reach into a VGPR of spills
		}
		if written.end != 0 {
			visit(written, func(r reg) { l.addDef(r, spoiled, 0, l.addUse(r, asSource, 0)) })
		}
	}
}
