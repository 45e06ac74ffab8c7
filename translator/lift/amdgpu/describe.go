package amdgpu

import (
	"slices"

	isa "shadercache/translator/amdgpu"
	"shadercache/translator/contract"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/structure"
)

// This file is the one walk that looks at every instruction before any is emitted. It makes
// the values and uses of each block, and links those that lie within it.

var entryValues = func() (values [maxRegs]value) {
	for r := range values {
		values[r] = value{kind: atEntry, reg: reg(r), root: valueID(r), under: varying, traits: leavesBlock}
	}
	return values
}()

func (l *Lifter) describe() {
	l.findLoops()
	l.findSlots()
	l.uses, l.values, l.topVGPR, l.survey = l.uses[:0], append(l.values[:0], entryValues[:l.regs()]...), 0, survey{}
	l.definers, l.sinks, l.exposed, l.execs = l.definers[:0], l.sinks[:0], l.exposed[:0], append(l.execs[:0], valueID(isa.Exec), valueID(isa.Exec+1))
	l.flows = scratch.Resized(l.flows, len(l.blocks))
	clear(l.current[:l.regs()])
	l.uniform.reset()
	var outside loop
	for rank, n := range l.order {
		if preds := l.preds.Successors(n); rank > 0 && (len(preds) != 1 || preds[0] != l.order[rank-1]) {
			l.uniform.period++
		}
		f, firstUse, it := &l.flows[n], len(l.uses), &outside
		if index := l.loopOf[n]; index >= 0 {
			it = &l.loops[index]
		}
		f.defs.first, f.definers.first, l.current[isa.Exec] = int32(len(l.values)), int32(len(l.definers)), 0
		if l.describeBlock(n, &it.vectors); l.refusal != nil {
			return
		}
		f.defs.end, f.definers.end = int32(len(l.values)), int32(len(l.definers))
		l.closeBlock(f, firstUse, &it.scalars)
	}
}

func (l *Lifter) describeBlock(n structure.Node, written *vgprSet) {
	followsVGPRs := len(l.slots) > 0 || l.actions.has(isa.MoveRelative)
	code, index := l.code(n), l.blocks[n].first-1
	for i := range code {
		in := &code[i]
		index++
		uses, defs := int32(len(l.uses)), int32(len(l.values))
		in.block, in.exec, in.uses, in.defs = n, l.current[isa.Exec], span{uses, uses}, span{defs, defs}
		switch s := shapeOf(in); {
		case s.class == noOperands:
			continue
		case s.class >= plainVector && in.Encoding <= isa.VOP3 && !followsVGPRs:
			u, x, y, z := &l.uniform, in.Src[0], in.Src[1], in.Src[2]
			same := min(u.sameIn[x%1024], u.sameIn[y%1024], u.sameIn[z%1024], u.period) & s.passesSame
			if same == u.period {
				in.marks |= uniformSources
			}
			if in.Dst >= isa.V0 {
				u.sameIn[isa.V0+in.Dst%256] = same
				written.add(uint8(in.Dst))
			}
			if s.class == plainVector && needsDescribing[x%512]|needsDescribing[y%512]|needsDescribing[z%512] == 0 || l.describePlainVector(in, s, index) {
				continue
			}
			l.in = in
			l.describeVector(in)
			l.sinks = append(l.sinks, index)
		case s.class == maskLogic[l.waveSize/64%2] && l.describeMaskLogic(in, index):
			continue
		default:
			l.in = in
			l.describeAny(in, index, written, followsVGPRs)
		}
		if l.closeInstruction(in, index); l.refusal != nil {
			return
		}
	}
}

// needsDescribing is 1 for the operands that are neither VGPRs nor constants, 2 if not SGPRs either.
var needsDescribing = func() (table [512]uint8) {
	for o := range isa.V0 {
		if _, constant := new(isa.Inst).Constant(o, isa.U32); o.IsScalar() {
			table[o] = 1
		} else if !constant {
			table[o] = 2
		}
	}
	return table
}()

// isMaskRegister reports whether an operand is one where compilers keep masks.
func isMaskRegister(o isa.Operand) bool { return o < isa.M0 || o == isa.Exec }

// describePlainVector is a short way for arithmetic on words, with any masks in their usual places.
func (l *Lifter) describePlainVector(in *inst, s *shape, index int32) (done bool) {
	x, y, z, result := in.Src[0], in.Src[1], in.Src[2], min(in.Dst, in.SDst)
	if needsDescribing[x%512]|needsDescribing[y%512]|needsDescribing[z%512] > 1 ||
		s.class == withMasks && (result >= isa.M0 && result < isa.V0 || s.takesMask && !isMaskRegister(z)) {
		return false
	}
	if x.IsScalar() {
		l.addUse(x, asBits, 0)
	}
	if y.IsScalar() {
		l.addUse(y, asBits, 0)
	}
	if s.takesMask {
		if l.addUse(z, asLanes, 0); l.waveSize == 64 {
			l.addUse(z+1, asLanes, 1)
		}
	} else if z.IsScalar() {
		l.addUse(z, asBits, 0)
	}
	if in.uses.end = int32(len(l.uses)); in.uses.end > in.uses.first {
		l.sinks = append(l.sinks, index)
	}
	if result < isa.V0 {
		id, defs := valueID(len(l.values)), l.newValues(l.maskWords())
		for part := range defs {
			v, r := &defs[part], result+reg(part)
			v.kind, v.part, v.facts, v.reg, v.inst, v.root, v.under = balloted, uint8(part), isMask, r, index, id, varying
			l.current[r%1024] = id
			id++
		}
		if in.defs.end = int32(id); in.is(uniformSources) && l.stage == contract.Compute {
			l.definers = append(l.definers, index)
		}
	}
	return true
}

// newValues adds up to four values that are all zeros.
func (l *Lifter) newValues(n int) []value {
	first := len(l.values)
	if cap(l.values)-first < 4 {
		l.values = slices.Grow(l.values, 4)
	}
	*(*[4]value)(l.values[first : first+4]) = [4]value{}
	l.values = l.values[:first+n]
	return l.values[first:]
}

// describeMaskLogic is a short way for the logic of two masks, which most control flow is.
func (l *Lifter) describeMaskLogic(in *inst, index int32) (done bool) {
	x, y, to := in.Src[0], in.Src[1], in.Dst
	if !isMaskRegister(x) || !isMaskRegister(y) || !isMaskRegister(to) {
		return false
	}
	current, id, words := &l.current, valueID(len(l.values)), l.maskWords()
	if words == 2 {
		l.uses = append(l.uses, use{current[x], x, asLanes, 0}, use{current[x+1], x + 1, asLanes, 1}, use{current[y], y, asLanes, 0}, use{current[y+1], y + 1, asLanes, 1})
	} else {
		l.uses = append(l.uses, use{current[x], x, asLanes, 0}, use{current[y], y, asLanes, 0})
	}
	defs := l.newValues(words + 1)
	for part := range defs[:words] {
		v, r := &defs[part], to+reg(part)
		v.kind, v.part, v.reg, v.inst, v.root, v.under = laneWise, uint8(part), r, index, noValue, notYet
		if current[r%1024] = id; to == isa.Exec {
			l.execs = append(l.execs, id)
			l.uniform.period++
		}
		id++
	}
	scc := &defs[words]
	scc.kind, scc.reg, scc.inst, scc.root, scc.under, current[regSCC] = tested, regSCC, index, noValue, notYet, id
	in.uses.end, in.defs.end, in.marks = int32(len(l.uses)), int32(id+1), in.marks|in.laneMarks()|twoMasks
	l.definers = append(l.definers, index)
	return true
}

func (l *Lifter) describeAny(in *inst, index int32, written *vgprSet, followsVGPRs bool) {
	op := in.Op
	switch {
	case op.Family <= isa.SOPP:
		if l.describeScalar(in); op.Does >= isa.BranchSCC && op.Does <= isa.SetPC {
			l.sinks = append(l.sinks, index)
		}
		return
	case op.Family == isa.SMEM:
		l.describeMemory(in)
		return
	case op.Family <= isa.VOP3P:
		l.hasDPP = l.hasDPP || in.Encoding >= isa.DPP16
		l.describeVector(in)
	default:
		l.describeMemory(in)
		l.surveyMemory(in)
	}
	// Only a high register can start a run that passes the last.
	const high = isa.V0 + 256 - 32
	if followsVGPRs || slices.ContainsFunc([]isa.Operand{in.Dst, in.Src[0], in.Src[1], in.Src[2], in.Addr, in.Data}, func(o isa.Operand) bool { return o-high < 32 }) {
		if l.describeVGPRs(in); l.refusal != nil {
			return
		}
	}
	if l.sinks = append(l.sinks, index); l.stage == contract.Compute {
		l.uniform.mark(in)
	}
	if l.loopOf[in.block] >= 0 {
		for _, results := range in.vectorResults() {
			for v := results.first; v < results.end; v++ {
				written.add(uint8(v))
			}
		}
	}
}

// closeInstruction puts an instruction's values in their registers, once it has made all its uses.
func (l *Lifter) closeInstruction(in *inst, index int32) {
	in.uses.end, in.defs.end = int32(len(l.uses)), int32(len(l.values))
	defs := l.defsOf(in)
	if len(defs) == 0 {
		return
	}
	if len(l.values)+len(l.uses) > maxValues {
		l.refuse(contract.TooLarge, "the shader touches too many registers")
	}
	// A move of a constant depends on nothing, so its facts are final.
	bits, isLiteral := uint64(0), false
	if op := in.Op; op.Does == isa.Move && op.Family <= isa.SOP1 {
		bits, isLiteral = in.Constant(in.Src[0], op.Src[0])
	}
	for i := range defs {
		v, id := &defs[i], valueID(in.defs.first)+valueID(i)
		if v.inst, v.root, v.under = index, noValue, notYet; isLiteral {
			v.traits, v.extent, v.root, v.under = literal, int32(bits>>(32*i&63)), id, varying
			if in.Src[0] == isa.Zero || in.Src[0] == isa.MinusOne {
				v.under = flat
			}
		}
		if l.current[v.reg%1024] = id; v.reg&^1 == isa.Exec {
			l.execs = append(l.execs, id)
			l.uniform.period++
		}
	}
	if !isLiteral {
		l.definers = append(l.definers, index)
	}
}
