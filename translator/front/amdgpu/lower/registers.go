package lower

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/amdgpu/wave"
	"shadercache/translator/ir"
)

// Registers are variables of the builder, which makes their phis. A scalar register has two, one
// for each [wave.Need]: its bits, and the invocation's own bit of it. Only those that are needed
// are set.

// The variables before the registers. Those start a word of the bits that ir.Builder.Unread takes.
const (
	temporary ir.Var = 62 // and the one after it
	bitsVars  ir.Var = 64
)

type registers struct {
	ownVars, vgprVars ir.Var
	unread            []uint64

	// A VGPR's new value stands for it while EXEC stays the same, as only active lanes read it.
	// It is merged with the old value when EXEC changes or the block ends.
	recent   [program.VGPRCount]ir.Value
	unmerged []uint8

	active  ir.Value // the cached result of exec, or None
	running ir.Value // in a linear module, whether the block at hand is the wave's; else true

	packed [32]packedHalves // by VGPR, modulo their number
}

// packedHalves is a result of v_cvt_pkrtz_f16_f32. An export would only unpack it again.
type packedHalves struct {
	word   ir.Value
	floats [2]ir.Value
}

// views are the bits and the own bit of a scalar value, each None unless it is needed. An SCC is an own bit.
type views struct{ bits, own ir.Value }

func (l *thread) declareRegisters() {
	words := (l.program.Regs() + 63) / 64
	l.ownVars = bitsVars + ir.Var(64*words)
	l.vgprVars = l.ownVars + ir.Var(64*words)
	l.unread, l.running = make([]uint64, 1+2*words), l.b.yes
	l.b.NewVars(max(0, int(l.vgprVars)+program.VGPRCount-int(l.b.NewVars(0)))) // a copy shader shares them
}

func bitsVar(r reg) ir.Var                     { return bitsVars + ir.Var(r) }
func (l *thread) ownVar(r reg) ir.Var          { return l.ownVars + ir.Var(r) }
func (l *thread) vgprVar(o isa.Operand) ir.Var { return l.vgprVars + ir.Var(uint8(o)) }

// enterProgram sets the registers that the program starts with.
func (l *thread) enterProgram() {
	l.atEntry = l.stage.enter()
	if cause := l.plan.Because; cause != nil {
		l.b.At(int(cause.Site)) // which is to blame for a ballot of EXEC
	}
	for r := range reg(l.program.Regs()) {
		switch id := valueID(r); {
		case !l.plan.Needs(id, wave.Bits|wave.Own) || r == program.SCC:
		case l.program.Has(id, program.Mask):
			l.write(id, l.viewsOfMask(id, l.atEntry))
		case !l.plan.ComputesBits(id):
			l.setNumber(id, ir.None)
		default:
			if e, traced := l.descriptors.Value(id); traced {
				l.setNumber(id, l.tableValue(e))
			} else if r < program.FirstSlot {
				l.setNumber(id, l.stage.systemSGPR(l.launch.SGPRs[r]))
			}
		}
	}
}

// setEntryVGPR gives a VGPR its first value, a U32 or an F32, in inactive lanes too.
func (l *thread) setEntryVGPR(n int, v ir.Value) { l.b.Set(l.vgprVars+ir.Var(n), v) }

// vgpr returns a VGPR as its last writer left it, a U32 or an F32. It is right only in
// active lanes.
func (l *thread) vgpr(o isa.Operand) ir.Value {
	if v := l.recent[uint8(o)]; v != ir.None {
		return v
	}
	return l.b.Get(l.vgprVar(o))
}

// wholeVGPR is vgpr for a reader in another lane: it is right in inactive lanes too.
func (l *thread) wholeVGPR(o isa.Operand) ir.Value {
	b := l.b
	switch old, v := b.Get(l.vgprVar(o)), l.recent[uint8(o)]; {
	case v == ir.None:
		return old
	case l.active == b.yes:
		return v
	default:
		return b.Select(l.active, v, b.Bitcast(b.Type(v), old))
	}
}

// setVGPR writes a U32 or an F32 in the active lanes. It may not be called within when.
func (l *thread) setVGPR(o isa.Operand, v ir.Value) {
	if l.copy == nil {
		l.endSpread(o)
	}
	l.exec()
	if l.recent[uint8(o)] == ir.None {
		l.unmerged = append(l.unmerged, uint8(o))
	}
	l.recent[uint8(o)] = v
}

func (l *thread) mergeVGPRs() {
	for _, n := range l.unmerged {
		o := isa.V0 + isa.Operand(n)
		l.b.Set(l.vgprVar(o), l.wholeVGPR(o))
	}
	l.dropVGPRs()
	l.active = ir.None
}

// dropVGPRs forgets the new values.
func (l *thread) dropVGPRs() {
	for _, n := range l.unmerged {
		l.recent[n] = ir.None
	}
	l.unmerged = l.unmerged[:0]
}

// exec returns whether the invocation's lane is active.
func (l *thread) exec() ir.Value {
	if l.active == ir.None {
		l.active = l.b.combine(ir.OpAnd, l.mask(nil, isa.Exec), l.running)
	}
	return l.active
}

// boolean reads a variable that holds one. If it was never set, it is false.
func (l *thread) boolean(name ir.Var) ir.Value {
	v := l.b.Get(name)
	if l.b.Type(v) != ir.Bool {
		return l.b.no
	}
	return l.assumed(v)
}

func (l *thread) scc() ir.Value { return l.boolean(l.ownVar(program.SCC)) }

// set assigns to a variable of the wave. In a linear module, only a running wave does.
func (l *thread) set(name ir.Var, v ir.Value) {
	b := l.b
	switch {
	case l.running == b.yes:
	case b.Type(v) == ir.Bool:
		v = b.Select(l.running, v, l.boolean(name))
	default:
		v = b.Select(l.running, v, b.Bitcast(b.Type(v), b.Get(name)))
	}
	b.Set(name, v)
}

// write puts a scalar value in its register.
func (l *thread) write(id valueID, v views) {
	r := l.program.Values[id].Reg
	if r == isa.Exec || r == isa.Exec+1 {
		l.mergeVGPRs()
	}
	if v.bits != ir.None {
		l.set(bitsVar(r), v.bits)
	}
	if v.own != ir.None {
		l.set(l.ownVar(r), v.own)
	}
}

// setNumber writes a value that is computed on whole words. bits may be None if the plan does not compute them.
func (l *thread) setNumber(id valueID, bits ir.Value) { l.write(id, l.viewsOfNumber(id, bits)) }

func (l *thread) viewsOfNumber(id valueID, bits ir.Value) (v views) {
	if l.plan.Needs(id, wave.Bits) {
		v.bits = bits
	}
	switch {
	case !l.plan.Needs(id, wave.Own):
	case l.plan.Mode == wave.Apart:
		word, known := l.descriptors.Constant(id)
		v.own = l.b.Bool(known && word == console.AllBits)
	default:
		v.own = l.ownBit(bits)
	}
	return v
}

// viewsOfMask is for a value whose bits are those of the invocations.
func (l *thread) viewsOfMask(id valueID, own ir.Value) (v views) {
	if l.plan.Needs(id, wave.Bits) {
		v.bits = l.ballot(own).word(int(l.program.Values[id].Part))
	}
	if l.plan.Needs(id, wave.Own) {
		v.own = own
	}
	return v
}

// copied returns the views of a value that is its source.
func (l *thread) copied(id valueID) (v views) {
	def := &l.program.Values[id]
	from := l.program.Source(def).Reg
	if def.Kind == program.Crossed {
		return l.viewsOfNumber(id, l.b.Get(bitsVar(from)))
	}
	if l.plan.Needs(id, wave.Bits) {
		v.bits = l.b.Get(bitsVar(from))
	}
	if l.plan.Needs(id, wave.Own) {
		v.own = l.boolean(l.ownVar(from))
	}
	return v
}

// ownBit returns the invocation's bit of a word.
func (l *thread) ownBit(bits ir.Value) ir.Value {
	if value, known := l.b.Const(bits); known && (value == 0 || uint32(^value) == 0) {
		return l.b.Bool(value != 0)
	}
	return l.b.bit(bits, l.ownLane())
}

// setMasks writes a vector instruction's bit for each lane, which is 0 if it is inactive.
func (l *thread) setMasks(in *inst, flag ir.Value) {
	b, p := l.b, l.program
	own := b.combine(ir.OpAnd, flag, l.exec())
	if l.copy != nil {
		l.copy.flags[l.copy.lane] = own
		return
	}
	exec := l.pairOf(in, isa.Exec, isa.U64)
	var bits pair
	for id := range p.Defs(in).All {
		switch v := &p.Values[id]; {
		case v.Kind != program.Balloted:
		case l.plan.KeepsMaskBits() && l.plan.Needs(id, wave.Bits):
			if bits.low == ir.None {
				bits = l.withAbsentLanes(in, flag)
			}
			l.write(id, views{b.and(bits.word(int(v.Part)), exec.word(int(v.Part))), own})
		default:
			l.write(id, l.viewsOfMask(id, own))
		}
	}
}

// ownBitOf returns the invocation's bit of one word of an operand. In wave64 it is right
// only in the half of the wave that the word stands for.
func (l *thread) ownBitOf(in *inst, o isa.Operand, t isa.Type, part int) ir.Value {
	if o.IsScalar() {
		return l.boolean(l.ownVar(o + reg(part)))
	}
	return l.ownBit(l.wordOf(in, o, t, part))
}

// mask returns the invocation's bit of a mask.
func (l *thread) mask(in *inst, o isa.Operand) ir.Value {
	if l.copy != nil {
		return l.copy.masks[l.copy.lane]
	}
	return l.byHalf(func(part int) ir.Value { return l.ownBitOf(in, o, isa.U64, part) })
}

// byHalf returns the word of a mask that has the invocation's lane. Unless every lane has an
// invocation, that is the first.
func (l *thread) byHalf(word func(part int) ir.Value) ir.Value {
	low := word(0)
	if l.waveSize == 32 || !l.plan.Mode.HasEveryLane() {
		return low
	}
	return l.b.Select(l.b.BinaryImm(ir.OpLtU, l.ownLane(), 32), low, word(1))
}

// word returns the bits of any operand of 32 bits. None is 0.
func (l *thread) word(in *inst, o isa.Operand) ir.Value { return l.wordOf(in, o, isa.U32, 0) }

func (l *thread) wordOf(in *inst, o isa.Operand, t isa.Type, part int) ir.Value {
	b := l.b
	switch {
	case o.IsVector():
		return b.bitsOf(l.vgpr(o + isa.Operand(part)))
	case o.IsScalar():
		return b.Get(bitsVar(o + reg(part)))
	case o == isa.None:
		return b.zero
	}
	if value, ok := in.Constant(o, t); ok {
		return b.u32(uint32(value >> (32 * part)))
	}
	switch {
	case o >= isa.SharedBase && o < isa.SharedBase+4:
		n := uint32(o - isa.SharedBase)
		return b.u32([...]uint32{-(n & 1), launch.SharedAperture << (n >> 1)}[part])
	case o < isa.VCCZ || o > isa.SCC:
		l.unsupported("source %d is not translated", o)
	case part == 1:
	case o == isa.SCC:
		return b.oneIf(l.scc())
	case o == isa.VCCZ:
		return b.oneIf(b.not(l.anyBits(in, isa.VCC)))
	default:
		return b.oneIf(b.not(l.anyBits(in, isa.Exec)))
	}
	return b.zero
}

// anyBits returns whether the registers of a mask hold a number other than 0.
func (l *thread) anyBits(in *inst, o isa.Operand) ir.Value {
	bits := l.word(in, o)
	if l.waveSize == 64 {
		bits = l.b.or(bits, l.word(in, o+1))
	}
	return l.b.nonZero(bits)
}

func (l *thread) pairOf(in *inst, o isa.Operand, t isa.Type) pair {
	return pair{l.wordOf(in, o, t, 0), l.wordOf(in, o, t, 1)}
}
