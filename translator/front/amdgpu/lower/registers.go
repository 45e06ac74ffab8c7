package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
	"shadercache/translator/ir"
)

// The builder's variables. A scalar register has two: its bits, and the invocation's own lane
// of it. Only those in demand are set. Each kind starts a word of registers.unread.
const (
	temporary ir.Var = 61 // and the one after it
	neverSet  ir.Var = 63
	bitVars   ir.Var = 64
	laneVars         = bitVars + ir.Var(firstSlot)
	vgprVars         = laneVars + ir.Var(firstSlot)
	slotVars         = vgprVars + 256 // two for each

	execVar = laneVars + ir.Var(isa.Exec)
)

func vgprVar(o isa.Operand) ir.Var { return vgprVars + ir.Var(uint8(o)) }

func bitVar(r reg) ir.Var {
	if r >= firstSlot {
		return slotVars + 2*ir.Var(r-firstSlot)
	}
	return bitVars + ir.Var(r)
}

func laneVar(r reg) ir.Var {
	if r >= firstSlot {
		return bitVar(r) + 1
	}
	return laneVars + ir.Var(r)
}

var operandVars = func() (vars [512]uint16) {
	for o := range isa.Operand(len(vars)) {
		if vars[o] = uint16(neverSet); o.IsScalar() {
			vars[o] = uint16(bitVar(o))
		} else if o.IsVector() {
			vars[o] = uint16(vgprVar(o))
		}
	}
	return vars
}()

// registers is what stands in front of the variables.
type registers struct {
	// By operand, where it is not None:
	//   - The bits of a scalar that the block at hand has written. Only a value that leaves its
	//     block also goes to its variable, so that the others get no phis.
	//   - An inline constant, as a U32.
	//   - A VGPR's new value. That stands for it while EXEC stays the same, as only active lanes
	//     read it. It is merged with the old value when EXEC changes or the block ends.
	recent      [512]ir.Value
	recentLanes [firstSlot]ir.Value
	unmerged    []isa.Operand
	active      ir.Value // the cached result of exec, or None

	unread [vgprVars / 64]uint64 // see ir.Builder.Unread

	zero, yes, no ir.Value // the commonest constants
}

func (l *Lifter) declareRegisters() {
	b := &l.b
	l.dropVGPRs() // left by a refusal
	clear(l.recent[:isa.V0])
	clear(l.recentLanes[:])
	l.active, l.zero, l.yes, l.no = ir.None, b.U32(0), b.Bool(true), b.Bool(false)
	b.NewVars(int(slotVars-b.NewVars(0)) + 2*len(l.slots))
}

// leadTo spares the phis of the registers that a block does not need, on an edge to it.
func (l *Lifter) leadTo(n cfg.Node) {
	if uint(n) < uint(len(l.flows)) {
		live, bits, lanes := l.flows[n].live, l.unread[bitVars/64:], l.unread[laneVars/64:]
		bits[0], bits[1], lanes[0], lanes[1] = ^live.low, ^live.high, ^live.low, ^live.high
		l.b.Unread(l.unread[:])
	}
}

// peek returns what a register or an inline constant was last seen to hold, or None.
func (l *Lifter) peek(o isa.Operand) ir.Value {
	v, older := l.recent[o%512], l.b.Peek(ir.Var(operandVars[o%512]))
	if v == ir.None {
		v = older
	}
	return v
}

// vgpr returns a VGPR as its last writer left it, a U32 or an F32. It is right only in
// active lanes.
func (l *Lifter) vgpr(o isa.Operand) ir.Value {
	if v := l.peek(isa.V0 | o); v != ir.None {
		return v
	}
	return l.zero
}

// wholeVGPR is vgpr for a reader in another lane: it is right in inactive lanes too.
func (l *Lifter) wholeVGPR(o isa.Operand) ir.Value {
	old, v := l.b.Get(vgprVar(o)), l.recent[isa.V0+o%256]
	if v == ir.None {
		return old
	} else if l.active == l.yes {
		return v
	}
	return l.b.Select(l.active, v, l.b.Bitcast(l.b.Type(v), old))
}

// setVGPR writes a U32 or an F32 in the active lanes. It may not be called within when.
func (l *Lifter) setVGPR(o isa.Operand, v ir.Value) {
	if len(l.spread) > 0 && l.copy == nil {
		l.endSpread(o)
	}
	l.exec()
	l.setRecent(o, v)
}

func (l *Lifter) setRecent(vgpr isa.Operand, v ir.Value) {
	vgpr = isa.V0 + vgpr%256
	if l.recent[vgpr] == ir.None {
		l.unmerged = append(l.unmerged, vgpr)
	}
	l.recent[vgpr] = v
}

func (l *Lifter) mergeVGPRs() {
	for _, o := range l.unmerged {
		v := l.recent[o%512]
		if l.active != l.yes {
			v = l.wholeVGPR(o)
		}
		l.b.Set(vgprVar(o), v)
		l.recent[o%512] = ir.None
	}
	l.unmerged, l.active = l.unmerged[:0], ir.None
}

// dropVGPRs forgets the new values, which nothing will read.
func (l *Lifter) dropVGPRs() {
	for _, o := range l.unmerged {
		l.recent[o%512] = ir.None
	}
	l.unmerged = l.unmerged[:0]
}

// exec returns whether the invocation's lane is active.
func (l *Lifter) exec() ir.Value {
	if l.active == ir.None {
		l.findExec()
	}
	return l.active
}

func (l *Lifter) findExec() {
	if l.wave || l.copy != nil {
		l.active = l.mask(nil, isa.Exec)
	} else {
		l.active = l.laneIn(isa.Exec)
	}
	if l.running != l.yes {
		l.active = l.and(l.active, l.running)
	}
}

// boolean reads a variable that holds one. If it was never set, it is false.
func (l *Lifter) boolean(name ir.Var) ir.Value {
	v := l.b.Get(name)
	if l.b.Type(v) != ir.Bool {
		return l.no
	}
	return l.assumed(v)
}

// laneIn returns the invocation's lane of a scalar register.
func (l *Lifter) laneIn(r reg) ir.Value {
	if r >= firstSlot {
		return l.boolean(laneVar(r))
	}
	v, older := l.recentLanes[r], l.b.Peek(laneVars+ir.Var(r))
	if v == ir.None {
		v = older
	}
	if l.b.Type(v) != ir.Bool {
		return l.no
	}
	return l.assumed(v)
}

func (l *Lifter) bitsIn(r reg) ir.Value {
	if r < firstSlot && l.recent[r] != ir.None {
		return l.recent[r]
	}
	return l.b.Get(bitVar(r))
}

func (l *Lifter) scc() ir.Value { return l.laneIn(regSCC) }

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

func (l *Lifter) setLane(v *value, lane ir.Value) {
	if v.reg&^1 == isa.Exec {
		l.mergeVGPRs()
	} else if v.traits&leavesBlock == 0 && v.reg < firstSlot && !l.linear {
		l.recentLanes[v.reg] = lane
		return
	}
	if l.set(laneVar(v.reg), lane); v.reg < firstSlot {
		l.recentLanes[v.reg] = ir.None
	}
}

func (l *Lifter) setBits(v *value, bits ir.Value) {
	if v.traits&leavesBlock == 0 && v.reg < firstSlot && !l.linear {
		l.recent[v.reg] = bits
	} else if l.set(bitVar(v.reg), bits); v.reg < firstSlot {
		l.recent[v.reg] = ir.None
	}
}

// wants reports whether any result depends on a view of a value.
func (l *Lifter) wants(id valueID, d demand) bool { return id != noValue && l.values[id].demand&d != 0 }

// setInteger gives a value its bits, and its lane if that is wanted. Bits that are not
// wanted may be anything.
func (l *Lifter) setInteger(id valueID, bits ir.Value) {
	if l.wants(id, needBits) {
		l.setBits(&l.values[id], bits)
	}
	if !l.wants(id, needLane) {
		return
	}
	if l.wave {
		l.setLane(&l.values[id], l.laneOfBits(bits))
	} else {
		value, known := l.constantOf(id)
		l.setLane(&l.values[id], l.truth(known && value&1 != 0))
	}
}

// setScalar writes an integer that an instruction computes.
func (l *Lifter) setScalar(in *inst, r reg, bits ir.Value) { l.setInteger(l.defined(in, r), bits) }

func (l *Lifter) laneOfBits(bits ir.Value) ir.Value {
	if value, known := l.b.Const(bits); known && (!l.wave || value == 0 || uint32(^value) == 0) {
		return l.truth(value&1 != 0)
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
		l.setBits(v, bits.low)
	}
	if l.wants(id, needLane) {
		l.setLane(&l.values[id], lane)
	}
}

// setMasks writes a vector instruction's bit for each lane, which is 0 if it is inactive.
func (l *Lifter) setMasks(in *inst, lane ir.Value) {
	if l.exec() != l.yes {
		lane = l.and(lane, l.active)
	}
	if l.copy != nil {
		l.copy.flags[l.copy.lane] = lane
		return
	}
	for id := in.defs.first; id < in.defs.end; id++ {
		if v := &l.values[id]; v.kind == balloted && v.demand != 0 {
			l.setMask(valueID(id), lane)
		}
	}
}

// laneOf returns the invocation's bit of one word of an operand. In wave64 it is right
// only in the half of the wave that the word stands for.
func (l *Lifter) laneOf(in *inst, o isa.Operand, t isa.Type, part int) ir.Value {
	if o.IsScalar() {
		return l.laneIn(o + reg(part))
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
		return l.bitsIn(o + reg(part))
	case o == isa.None:
		return l.zero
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
