package amdgpu

import (
	"cmp"
	"math/bits"
	"slices"

	isa "shadercache/translator/amdgpu"
	"shadercache/translator/contract"
)

// This file says which registers each instruction reads and writes.

type slot struct {
	vgpr, lane uint8
	half       reg // the parity of the first SGPR spilled to it
	reloaded   bool
}

func (in *inst) scalarResults() int {
	if in.Op.Family == isa.SMEM {
		return int(in.Op.Arg)
	}
	return in.Op.Dst.Words()
}

// channels returns how many data registers an instruction of the memory families moves.
func (in *inst) channels() int {
	n := in.Op.DataWords()
	switch {
	case in.Op.Does == isa.Gather || in.Op.Does == isa.GatherRow:
		n = 4
	case in.Op.Family == isa.MIMG:
		n = max(1, bits.OnesCount8(in.Mask))
	case in.Op.Has(isa.TwoAddresses):
		n *= 2
	}
	if in.Has(isa.D16) {
		n = (n + 1) / 2
	}
	return n
}

// vectorResults returns the VGPRs that an instruction may write.
func (in *inst) vectorResults() (written [2]span) {
	if !in.Dst.IsVector() {
		return written
	}
	first, n := int32(in.Dst-isa.V0), in.Op.Dst.Words()
	switch {
	case in.Op.Family >= isa.DS:
		if n = in.channels(); in.Has(isa.TFE | isa.LWE) {
			n++
		}
	case in.Op.Does == isa.MoveRelative && in.Op.Arg&isa.RelativeDest != 0:
		n = 256 - int(first)
	case in.Op.Does == isa.Swap && in.Src[0].IsVector():
		written[1] = span{int32(in.Src[0] - isa.V0), int32(in.Src[0]-isa.V0) + 1}
	}
	written[0] = span{first, first + int32(n)}
	return written
}

// constantLane returns the lane that v_readlane or v_writelane names by a constant.
func (l *Lifter) constantLane(in *inst) (lane uint8, ok bool) {
	value, ok := in.Constant(in.Src[1], isa.U32)
	return uint8(uint32(value) & (l.waveSize - 1)), ok
}

func (l *Lifter) findSlots() {
	for _, s := range l.slots {
		l.slotsOf[s.vgpr] = span{}
	}
	if l.slots = l.slots[:0]; !l.actions.has(isa.WriteLane) {
		return
	}
	var seen [256]uint64
	for i := range l.insts {
		in := &l.insts[i]
		if in.Op.Does != isa.WriteLane || len(l.slots) == maxSlots {
			continue
		}
		v := uint8(in.Dst - isa.V0)
		if lane, ok := l.constantLane(in); ok && seen[v]>>lane&1 == 0 {
			seen[v] |= 1 << lane
			l.slots = append(l.slots, slot{v, lane, in.Src[0] & 1, false})
		}
	}
	slices.SortStableFunc(l.slots, func(a, b slot) int { return cmp.Compare(a.vgpr, b.vgpr) })
	for i, s := range slices.Backward(l.slots) {
		l.slotsOf[s.vgpr] = span{int32(i), max(l.slotsOf[s.vgpr].end, int32(i+1))}
	}
	for i := 0; i < len(l.insts) && len(l.slots) > 0; i++ {
		if in := &l.insts[i]; in.Op.Does == isa.ReadLane {
			if r, ok := l.slotOf(in, in.Src[0]); ok {
				l.slots[r-firstSlot].reloaded = true
			}
		}
	}
}

// slotOf returns the slot that v_readlane or v_writelane names in a VGPR.
func (l *Lifter) slotOf(in *inst, vgpr isa.Operand) (reg, bool) {
	if lane, ok := l.constantLane(in); ok && vgpr.IsVector() {
		for s, i := l.slotsOf[vgpr-isa.V0], int32(0); s.first+i < s.end; i++ {
			if l.slots[s.first+i].lane == lane {
				return firstSlot + reg(s.first+i), true
			}
		}
	}
	return 0, false
}

func (l *Lifter) half(r reg) reg {
	if r >= firstSlot {
		return l.slots[r-firstSlot].half
	}
	return r & 1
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

var entryValues = func() (values [maxRegs]value) {
	for r := range values {
		values[r] = value{kind: atEntry, reg: reg(r), root: valueID(r), under: varying}
	}
	return values
}()

// narrow reports whether an instruction is arithmetic on single VGPRs, which most are.
func (in *inst) narrow() bool { return in.Op.Has(isa.Narrow) }

func (l *Lifter) describe() {
	reach := uint8(0)
	l.findSlots()
	l.uses, l.values, l.topVGPR = l.uses[:0], append(l.values[:0], entryValues[:l.regs()]...), 0
	followsVGPRs := len(l.slots) > 0 || l.actions.has(isa.MoveRelative)
	for i := range l.insts {
		in := &l.insts[i]
		if l.in = in; in.is(startsBlock) {
			reach = 0
		}
		if in.reach = reach; in.Dst == isa.M0 || in.SDst == isa.M0 {
			reach = boundM0(in)
		}
		in.uses.first, in.defs.first = int32(len(l.uses)), int32(len(l.values))
		switch {
		case in.Op.Does == isa.Nop:
		case in.Op.Family <= isa.SOPP:
			l.describeScalar(in)
		case in.Op.Family <= isa.VOP3P && in.Op.Family != isa.SMEM:
			l.describeVector(in)
		default:
			l.describeMemory(in)
		}
		if followsVGPRs || in.Op.Family > isa.SMEM && !in.narrow() {
			l.describeVGPRs(in)
		}
		in.uses.end, in.defs.end = int32(len(l.uses)), int32(len(l.values))
		for id := in.defs.first; id < in.defs.end; id++ {
			l.values[id].inst = int32(i)
		}
		if len(l.values)+len(l.uses) > maxValues {
			l.refuse(contract.TooLarge, "the shader touches too many registers")
		}
		if l.refusal != nil {
			return
		}
	}
}

// fits reports whether n scalar registers from r on exist.
func (l *Lifter) fits(r reg, n int) bool {
	last := r + reg(n) - 1
	if n > 1 && (last >= isa.Zero || r <= isa.Null && last >= isa.Null) {
		l.refuse(contract.Malformed, "its scalar registers run past the last one")
		return false
	}
	return true
}

func (l *Lifter) addUse(r reg, as role, part int) int32 {
	l.uses = append(l.uses, use{})
	u := &l.uses[len(l.uses)-1] // filled in place: copying a struct just after its fields were written stalls
	u.reg, u.role, u.part = r, as, uint8(part)
	return int32(len(l.uses) - 1)
}

func (l *Lifter) addDef(r reg, kind valueKind, part int, source int32) {
	l.values = append(l.values, value{})
	v := &l.values[len(l.values)-1]
	v.kind, v.reg, v.part, v.source, v.root, v.under = kind, r, uint8(part), source, noValue, notYet
}

func (l *Lifter) reads(o isa.Operand, n int, as role) {
	switch {
	case o == isa.SCC:
		l.addUse(regSCC, asBits, 0)
	case o == isa.VCCZ:
		l.reads(isa.VCC, l.maskWords(), asBits)
	case o == isa.ExecZ:
		l.reads(isa.Exec, l.maskWords(), asBits)
	case o.IsScalar() && l.fits(o, n):
		for i := range n {
			l.addUse(o+reg(i), as, i)
		}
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
		as, result, scc = asLanes, laneWise, tested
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
	if in.reach != 0 && in.Op.Arg&isa.RelativeSplit == 0 {
		reach = int(in.reach) - 1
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

// vectorSources returns VGPRs that an instruction reads; of an image's address, the first.
func (in *inst) vectorSources() (read [6]span) {
	add := func(i int, o isa.Operand, n int) {
		if o.IsVector() {
			read[i] = span{int32(o - isa.V0), int32(o-isa.V0) + int32(n)}
		}
	}
	family := in.Op.Family
	for i, o := range in.Src {
		switch {
		case family == isa.DS && i > 0:
			add(i, o, in.Op.DataWords())
		case family == isa.EXP || i == 3:
			add(i, o, 1)
		default:
			add(i, o, in.Op.Src[i].Words())
		}
	}
	if family <= isa.DS || family == isa.EXP {
		return read
	}
	if add(4, in.Addr, 1); in.Has(isa.Addr64) || in.Has(isa.IdxEn) && in.Has(isa.OffEn) || family == isa.FLAT || family == isa.GLOBAL && in.Base == isa.None {
		read[4].end++
	}
	switch does := in.Op.Does; {
	case does == isa.Atomic && in.Op.Arg == isa.AtomicCompareSwap:
		add(5, in.Data, 2*in.channels())
	case does == isa.Store || does == isa.StoreFormat || does == isa.Atomic || does == isa.ImageStore || does == isa.ImageAtomic:
		add(5, in.Data, in.channels())
	}
	return read
}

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
