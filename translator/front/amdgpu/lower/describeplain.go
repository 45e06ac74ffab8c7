package lower

import (
	"slices"

	"shadercache/translator/front/amdgpu/isa"
)

// This file has short ways to describe what most of a shader is. Each makes the uses and values
// that describeAny and closeInstruction would, or reports that the operands are too unusual.

// needsDescribing is 1 for a scalar register, 0 for a VGPR or a constant, and 2 for anything else.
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

// newValue adds one that is in a register from now on.
func (l *Lifter) newValue(r reg, kind valueKind, part uint8, index int32) *value {
	id := len(l.values)
	l.values = l.values[:id+1]
	v := &l.values[id]
	v.kind, v.part, v.facts, v.demand, v.traced, v.traits, v.reg = kind, part, 0, 0, untried, 0, r
	v.inst, v.root, v.lastRead, l.current[r%1024] = index, noValue, 0, valueID(id)
	return v
}

// makeRoom lets newValue be called for an instruction.
func (l *Lifter) makeRoom() {
	if cap(l.values)-len(l.values) < 5 {
		l.values = slices.Grow(l.values, 5)
	}
}

// usesWords keeps a use of each operand that is a scalar register. Which are is hard to predict.
func (l *Lifter) usesWords(x, y isa.Operand) {
	first, second := len(l.uses), int(needsDescribing[x%512])
	uses := append(l.uses, use{l.current[x%512], x, asBits, 0}, use{})
	uses[first+second] = use{l.current[y%512], y, asBits, 0}
	l.uses = uses[:first+second+int(needsDescribing[y%512])]
}

func (l *Lifter) usesMask(o isa.Operand) {
	if l.waveSize == 64 {
		l.uses = append(l.uses, use{l.current[o%512], o, asLanes, 0}, use{l.current[o%512+1], o + 1, asLanes, 1})
	} else {
		l.uses = append(l.uses, use{l.current[o%512], o, asLanes, 0})
	}
}

// describePlainVector is for arithmetic on words, with any masks in their usual places.
func (l *Lifter) describePlainVector(in *inst, s *shape, index int32) (done bool) {
	x, y, z, result := in.Src[0], in.Src[1], in.Src[2], min(in.Dst, in.SDst)
	if needsDescribing[x%512]|needsDescribing[y%512]|needsDescribing[z%512] > 1 ||
		s.class == vectorMasks && (result >= isa.M0 && result < isa.V0 || s.takesMask && !isMaskRegister(z)) {
		return false
	}
	l.usesWords(x, y)
	if s.takesMask {
		l.usesMask(z)
	} else if z.IsScalar() {
		l.addUse(z, asBits, 0)
	}
	if in.uses.end = int32(len(l.uses)); in.uses.end > in.uses.first {
		l.sinks = append(l.sinks, index)
	}
	if result < isa.V0 {
		l.makeRoom()
		for part := range reg(l.maskWords()) {
			v := l.newValue(result+part, balloted, uint8(part), index)
			v.facts, v.root = isMask, valueID(len(l.values)-1)
		}
		in.defs.end = int32(len(l.values))
	}
	return true
}

func (l *Lifter) describeBuffer(in *inst, index int32, written *vgprSet) (done bool) {
	const high = isa.V0 + 256 - 4
	base, current := in.Base%512, &l.current
	if base+4 > isa.M0 || needsDescribing[in.SOffset%512] > 1 || in.Has(isa.ToLDS|isa.TFE|isa.GLC) || min(in.Addr-high, in.Data-high) < 4 {
		return false
	}
	l.uses = append(l.uses, use{current[base], base, asAddress, 0}, use{current[base+1], base + 1, asAddress, 1},
		use{current[base+2], base + 2, asAddress, 2}, use{current[base+3], base + 3, asAddress, 3})
	if in.SOffset.IsScalar() {
		l.addUse(in.SOffset, asBits, 0)
	}
	if in.Dst == isa.None {
		l.writesMemory, l.storesToBuffers = true, true
	} else {
		for i := range isa.Operand(in.Op.DataWords()) {
			written.add(uint8(in.Dst + i))
		}
	}
	in.way, in.uses.end, l.sinks = byBuffer, int32(len(l.uses)), append(l.sinks, index)
	return true
}

func (l *Lifter) describePlainScalar(in *inst, c class, index int32) (done bool) {
	l.makeRoom()
	switch c {
	case branchOnExec:
		l.usesMask(isa.Exec)
		in.way, l.sinks, done = byNothing, append(l.sinks, index), true
	case branchOnSCC:
		l.addUse(regSCC, asBits, 0)
		in.way, l.sinks, done = byNothing, append(l.sinks, index), true
	case scalarMove:
		done = l.describeMove(in, index)
	case logicOfWave[l.waveSize/64%2]:
		done = l.describeMaskLogic(in, index)
	case scalarWords, logicOf32:
		done = l.describeWords(in, index)
	}
	in.uses.end, in.defs.end = int32(len(l.uses)), int32(len(l.values))
	return done
}

// noteExec follows a write of a whole mask to EXEC.
func (l *Lifter) noteExec() {
	l.noteHalfOfExec(isa.Exec, l.current[isa.Exec])
	if l.waveSize == 64 {
		l.noteHalfOfExec(isa.Exec+1, l.current[isa.Exec+1])
	}
}

func (l *Lifter) describeMove(in *inst, index int32) (done bool) {
	from, to, words := in.Src[0], in.Dst, reg(1)
	if in.Op.Dst == isa.U64 {
		words = 2
	}
	if to+words > isa.Null && (to != isa.Exec || int(words) != l.maskWords()) {
		return false
	}
	switch needsDescribing[from%512] {
	case 0: // a constant
		bits, _ := in.Constant(from, in.Op.Src[0])
		for part := range words {
			v := l.newValue(to+part, integer, uint8(part), index)
			l.setLiteral(v, valueID(len(l.values)-1), bits, int(words))
		}
	case 1: // a register
		if words == 2 && !isMaskRegister(from) {
			return false
		}
		kind, first := copied, int32(len(l.uses))
		if l.waveSize == 64 && (to^from)&1 != 0 {
			kind = crossed
		}
		for part := range words {
			l.addUse(from+part, asSource, int(part))
		}
		for part := range words {
			l.newValue(to+part, kind, uint8(part), index).source = first + int32(part)
		}
		l.definers = append(l.definers, index)
	default:
		return false
	}
	if in.way = byPlainScalar; to == isa.Exec {
		l.noteExec()
	}
	return true
}

// describeMaskLogic is for the logic of two masks, which most control flow is.
func (l *Lifter) describeMaskLogic(in *inst, index int32) (done bool) {
	x, y, to, wide := in.Src[0], in.Src[1], in.Dst, l.waveSize == 64
	saves := in.Op.Has(isa.WritesExec)
	if !isMaskRegister(x) || !isMaskRegister(y) || !isMaskRegister(to) || saves && (to == isa.Exec || wide && to&1 != 0) {
		return false
	}
	l.usesMask(x)
	source := int32(len(l.uses))
	if l.usesMask(y); saves {
		if l.newValue(to, copied, 0, index).source = source; wide {
			l.newValue(to+1, copied, 1, index).source = source + 1
		}
		to = isa.Exec
	}
	if l.newValue(to, laneWise, 0, index); wide {
		l.newValue(to+1, laneWise, 1, index)
	}
	if l.newValue(regSCC, tested, 0, index); to == isa.Exec {
		l.noteExec()
	}
	in.way, in.marks, l.definers = byMaskLogic, in.marks|in.mergeMark(), append(l.definers, index)
	return true
}

func (l *Lifter) describeWords(in *inst, index int32) (done bool) {
	x, y, to, op := in.Src[0], in.Src[1], in.Dst, in.Op
	if needsDescribing[x%512]|needsDescribing[y%512] > 1 || to >= isa.Null && to != isa.None || op.Has(isa.WritesExec) ||
		op.Does == isa.Compare && l.testsZero(in) {
		return false
	}
	l.usesWords(in.Src[0], in.Src[1]) // testsZero may have swapped them
	if to != isa.None {
		l.newValue(to, integer, 0, index)
	}
	if op.Has(isa.SetsSCC) {
		l.newValue(regSCC, integer, 0, index)
	}
	in.way, l.definers = byPlainScalar, append(l.definers, index)
	return true
}
