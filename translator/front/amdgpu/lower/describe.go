package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
	"shadercache/translator/internal/scratch"
)

// This file is the one walk that looks at every instruction before any is emitted. It makes
// the values and uses of each block, and links those that lie within it.

var entryValues = func() (values [maxRegs]value) {
	for r := range values {
		values[r] = value{kind: atEntry, reg: reg(r), root: valueID(r), traits: leavesBlock}
	}
	return values
}()

func (l *Lifter) describe() {
	l.findLoops()
	l.findSlots()
	l.uses, l.values, l.topVGPR, l.survey = l.uses[:0], append(l.values[:0], entryValues[:l.regs()]...), 0, survey{}
	l.definers, l.sinks, l.exposed = l.definers[:0], l.sinks[:0], l.exposed[:0]
	l.execs, l.highExecs = append(l.execs[:0], valueID(isa.Exec)), append(l.highExecs[:0], valueID(isa.Exec+1))
	l.writesHalfOfExec = nil
	l.flows = scratch.Resized(l.flows, len(l.blocks))
	copy(l.current[:l.regs()], entryState[:])
	var outside loop
	for _, n := range l.order {
		f, firstUse, it := &l.flows[n], len(l.uses), &outside
		if index := l.loopOf[n]; index >= 0 {
			it = &l.loops[index]
		}
		f.defs.first, f.definers.first, f.execs.first = int32(len(l.values)), int32(len(l.definers)), int32(len(l.execs))
		l.current[isa.Exec] = valueID(isa.Exec)
		if l.describeBlock(n, &it.vectors); l.refusal != nil {
			return
		}
		f.defs.end, f.definers.end, f.execs.end = int32(len(l.values)), int32(len(l.definers)), int32(len(l.execs))
		l.closeBlock(f, firstUse, &it.scalars)
	}
}

func (l *Lifter) describeBlock(n cfg.Node, written *vgprSet) {
	followsVGPRs := len(l.slots) > 0 || l.actions.has(isa.MoveRelative)
	code, index := l.code(n), l.blocks[n].first-1
	for i := range code {
		in := &code[i]
		index++
		uses, defs := int32(len(l.uses)), int32(len(l.values))
		in.block, in.exec, in.uses, in.defs = n, l.current[isa.Exec], span{uses, uses}, span{defs, defs}
		s := shapeOf(in)
		switch in.way = s.way; {
		case s.class == noOperands:
			continue
		case s.class >= vectorWords && in.Encoding <= isa.VOP3 && !followsVGPRs:
			// Half of all instructions come this way, and most of those name no scalar.
			x, y, z := in.Src[0], in.Src[1], in.Src[2]
			if in.Dst >= isa.V0 {
				written.add(uint8(in.Dst))
			}
			if s.class == vectorWords && needsDescribing[x%512]|needsDescribing[y%512]|needsDescribing[z%512] == 0 || l.describePlainVector(in, s, index) {
				continue
			}
			l.in, in.way = in, byAnything
			l.describeVector(in)
			l.sinks = append(l.sinks, index)
		case s.class == bufferAccess && !followsVGPRs && l.describeBuffer(in, index, written):
			continue
		case s.class != irregular && s.class < bufferAccess && l.describePlainScalar(in, s.class, index):
			continue
		default:
			l.in, in.way = in, byAnything
			l.describeAny(in, index, written, followsVGPRs)
		}
		if l.closeInstruction(in, index); l.refusal != nil {
			return
		}
	}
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
	if followsVGPRs || min(in.Dst-high, in.Src[0]-high, in.Src[1]-high, in.Src[2]-high, in.Addr-high, in.Data-high) < 32 {
		if l.describeVGPRs(in); l.refusal != nil {
			return
		}
	}
	if l.sinks = append(l.sinks, index); l.loopOf[in.block] >= 0 {
		for _, results := range in.vectorResults() {
			for v := results.first; v < results.end; v++ {
				written.add(uint8(v))
			}
		}
	}
}

// setLiteral is for a move of a constant, which depends on nothing, so that its facts are final.
func (l *Lifter) setLiteral(v *value, id valueID, bits uint64, words int) {
	v.traits, v.extent, v.root = literal, int32(bits>>(32*v.part&63)), id
	mask := int64(v.extent)
	if l.waveSize == 64 {
		mask = int64(bits)
	}
	if (mask == 0 || mask == -1) && words >= l.maskWords() {
		v.traits |= flat
	}
}

func (l *Lifter) noteHalfOfExec(r reg, id valueID) {
	if r == isa.Exec {
		l.execs = append(l.execs, id)
	} else {
		l.highExecs = append(l.highExecs, id)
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
	bits, isLiteral := uint64(0), false
	if op := in.Op; op.Does == isa.Move && op.Family <= isa.SOP1 {
		bits, isLiteral = in.Constant(in.Src[0], op.Src[0])
	}
	for i := range defs {
		v, id := &defs[i], valueID(in.defs.first)+valueID(i)
		if v.inst, v.root = index, noValue; isLiteral {
			l.setLiteral(v, id, bits, len(defs))
		}
		if l.current[v.reg%1024] = id; v.reg&^1 == isa.Exec {
			l.noteHalfOfExec(v.reg, id)
			if l.waveSize == 64 && v.kind != balloted && in.scalarResults() == 1 && l.writesHalfOfExec == nil {
				l.writesHalfOfExec = in
			}
		}
	}
	if !isLiteral {
		l.definers = append(l.definers, index)
	}
}
