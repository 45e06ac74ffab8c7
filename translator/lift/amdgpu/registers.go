package amdgpu

import (
	isa "shadercache/translator/amdgpu"
	"shadercache/translator/ir"
)

// registers maps the guest's registers to the builder's variables. A scalar register has
// two: its bits, and the invocation's own lane of it. Only those in demand are set.
type registers struct {
	vgprs, bitVars, laneVars ir.Var
	temporary                ir.Var // and the one after it

	// While EXEC stays the same, a VGPR's new value stands for it, as only active lanes
	// read it. It is merged with the old value when EXEC changes or the block ends.
	unmerged     [256]ir.Value
	unmergedList []uint8
	active       ir.Value // the cached result of exec, or None

	zero, yes, no ir.Value // the commonest constants
}

func (l *Lifter) declareRegisters() {
	b := &l.b
	l.registers = registers{unmergedList: l.unmergedList[:0], zero: b.U32(0), yes: b.Bool(true), no: b.Bool(false)}
	l.vgprs, l.bitVars, l.laneVars, l.temporary = b.NewVars(256), b.NewVars(l.regs()), b.NewVars(l.regs()), b.NewVars(2)
}

func (l *Lifter) vgprVar(o isa.Operand) ir.Var { return l.vgprs + ir.Var(uint8(o)) }

// vgpr returns a VGPR as its last writer left it, a U32 or an F32. It is right only in
// active lanes.
func (l *Lifter) vgpr(o isa.Operand) ir.Value {
	if v := l.unmerged[uint8(o)]; v != ir.None {
		return v
	}
	return l.b.Get(l.vgprVar(o))
}

// wholeVGPR is vgpr for a reader in another lane: it is right in inactive lanes too.
func (l *Lifter) wholeVGPR(o isa.Operand) ir.Value {
	old, v := l.b.Get(l.vgprVar(o)), l.unmerged[uint8(o)]
	if v == ir.None {
		return old
	}
	return l.b.Select(l.active, v, l.b.Bitcast(l.b.Type(v), old))
}

// setVGPR writes a U32 or an F32 in the active lanes. It may not be called within when.
func (l *Lifter) setVGPR(o isa.Operand, v ir.Value) {
	if len(l.spread) > 0 && l.copy == nil {
		l.endSpread(o)
	}
	switch {
	case l.exec() == l.yes:
		l.b.Set(l.vgprVar(o), v)
		return
	case l.unmerged[uint8(o)] == ir.None:
		l.unmergedList = append(l.unmergedList, uint8(o))
	}
	l.unmerged[uint8(o)] = v
}

func (l *Lifter) mergeVGPRs() {
	for _, n := range l.unmergedList {
		o := isa.V0 + isa.Operand(n)
		l.b.Set(l.vgprVar(o), l.wholeVGPR(o))
		l.unmerged[n] = ir.None
	}
	l.unmergedList, l.active = l.unmergedList[:0], ir.None
}

// exec returns whether the invocation's lane is active.
func (l *Lifter) exec() ir.Value {
	if l.active == ir.None {
		if l.active = l.mask(nil, isa.Exec); l.running != l.yes {
			l.active = l.and(l.active, l.running)
		}
	}
	return l.active
}

// boolean reads a variable that holds one. If it was never set, it is false.
func (l *Lifter) boolean(name ir.Var) ir.Value {
	v := l.b.Get(name)
	if l.b.Type(v) != ir.Bool {
		return l.no
	}
	return l.assumed(v)
}

func (l *Lifter) scc() ir.Value { return l.boolean(l.laneVars + ir.Var(regSCC)) }

// set assigns to a variable of the wave. In a linear program, only a running wave does.
func (l *Lifter) set(name ir.Var, v ir.Value) {
	b := &l.b
	switch {
	case l.running == l.yes:
	case b.Type(v) == ir.Bool:
		v = b.Select(l.running, v, l.boolean(name))
	default:
		v = b.Select(l.running, v, b.Bitcast(b.Type(v), b.Get(name)))
	}
	b.Set(name, v)
}

func (l *Lifter) setLane(r reg, v ir.Value) {
	if r&^1 == isa.Exec {
		l.mergeVGPRs()
	}
	l.set(l.laneVars+ir.Var(r), v)
}

// wants reports whether any result depends on a view of a value.
func (l *Lifter) wants(id valueID, d demand) bool { return id != noValue && l.values[id].demand&d != 0 }

// setInteger gives a value its bits, and its lane if that is wanted. Bits that are not
// wanted may be anything.
func (l *Lifter) setInteger(id valueID, bits ir.Value) {
	if l.wants(id, needBits) {
		l.set(l.bitVars+ir.Var(l.values[id].reg), bits)
	}
	if !l.wants(id, needLane) {
		return
	}
	if l.wave {
		l.setLane(l.values[id].reg, l.laneOfBits(bits))
	} else {
		value, known := l.constantOf(id)
		l.setLane(l.values[id].reg, l.b.Bool(known && value&1 != 0))
	}
}

// setScalar writes an integer that an instruction computes.
func (l *Lifter) setScalar(in *inst, r reg, bits ir.Value) { l.setInteger(l.defined(in, r), bits) }

func (l *Lifter) laneOfBits(bits ir.Value) ir.Value {
	if value, known := l.b.Const(bits); known && (!l.wave || value == 0 || uint32(^value) == 0) {
		return l.b.Bool(value&1 != 0)
	}
	return l.bit(bits, l.lane())
}

// setMask gives a value the invocation's lane, and its bits if they are wanted.
func (l *Lifter) setMask(id valueID, lane ir.Value) {
	if l.wants(id, needBits) {
		v, bits := &l.values[id], l.ballot(lane)
		if l.waveSize == 64 && v.part == 1 {
			bits.low = bits.high
		}
		l.set(l.bitVars+ir.Var(v.reg), bits.low)
	}
	if l.wants(id, needLane) {
		l.setLane(l.values[id].reg, lane)
	}
}

// setMasks writes a vector instruction's bit for each lane, which is 0 if it is inactive.
func (l *Lifter) setMasks(in *inst, lane ir.Value) {
	if lane = l.and(lane, l.exec()); l.copy != nil {
		l.copy.flags[l.copy.lane] = lane
		return
	}
	for id := in.defs.first; id < in.defs.end; id++ {
		if l.values[id].kind == balloted {
			l.setMask(valueID(id), lane)
		}
	}
}

// laneOf returns the invocation's bit of one word of an operand. In wave64 it is right
// only in the half of the wave that the word stands for.
func (l *Lifter) laneOf(in *inst, o isa.Operand, t isa.Type, part int) ir.Value {
	if o.IsScalar() {
		return l.boolean(l.laneVars + ir.Var(o) + ir.Var(part))
	}
	return l.laneOfBits(l.wordOf(in, o, t, part))
}

// mask returns the invocation's bit of a mask.
func (l *Lifter) mask(in *inst, o isa.Operand) ir.Value {
	if l.copy != nil {
		return l.copy.masks[l.copy.lane%4]
	} else if l.waveSize == 32 {
		return l.laneOf(in, o, isa.U32, 0)
	}
	if low := l.laneOf(in, o, isa.U64, 0); !l.wave {
		return low
	} else {
		return l.byHalf(low, l.laneOf(in, o, isa.U64, 1))
	}
}

// byHalf returns low in the first 32 lanes, and high in the others.
func (l *Lifter) byHalf(low, high ir.Value) ir.Value {
	if low == high || l.waveSize == 32 {
		return low
	}
	return l.b.Select(l.b.BinaryImm(ir.OpLtU, l.lane(), 32), low, high)
}

// word returns the bits of any operand of 32 bits. None is 0.
func (l *Lifter) word(in *inst, o isa.Operand) ir.Value { return l.wordOf(in, o, isa.U32, 0) }

func (l *Lifter) wordOf(in *inst, o isa.Operand, t isa.Type, part int) ir.Value {
	switch {
	case o.IsVector():
		return l.bitsOf(l.vgpr(o + isa.Operand(part)))
	case o.IsScalar():
		return l.b.Get(l.bitVars + ir.Var(o) + ir.Var(part))
	case o == isa.None:
		return l.u32(0)
	}
	if value, ok := in.Constant(o, t); ok {
		return l.u32(uint32(value >> (32 * part)))
	}
	switch {
	case o >= isa.SharedBase && o < isa.SharedBase+4:
		n := uint32(o - isa.SharedBase)
		return l.u32([...]uint32{-(n & 1), sharedAperture << (n >> 1)}[part])
	case o < isa.VCCZ || o > isa.SCC:
		l.unsupported("source %d is not translated", o)
	case part == 1:
	case o == isa.SCC:
		return l.oneIf(l.scc())
	case o == isa.VCCZ:
		return l.oneIf(l.not(l.anyBits(in, isa.VCC)))
	default:
		return l.oneIf(l.not(l.anyBits(in, isa.Exec)))
	}
	return l.u32(0)
}

// anyBits returns whether the registers of a mask hold a number other than 0.
func (l *Lifter) anyBits(in *inst, o isa.Operand) ir.Value {
	bits := l.word(in, o)
	if l.waveSize == 64 {
		bits = l.or(bits, l.word(in, o+1))
	}
	return l.nonZero(bits)
}

func (l *Lifter) pairOf(in *inst, o isa.Operand, t isa.Type) pair {
	return pair{l.wordOf(in, o, t, 0), l.wordOf(in, o, t, 1)}
}
