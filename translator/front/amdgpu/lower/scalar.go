package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// logicForms spells each truth table as one operation, with negations around it.
var logicForms = [16]struct {
	op                    ir.Op
	expr                  console.ExprOp
	notX, notY, notResult bool
}{
	isa.LogicNot:   {notX: true},
	isa.LogicAnd:   {op: ir.OpAnd, expr: console.ExprAnd},
	isa.LogicOr:    {op: ir.OpOr, expr: console.ExprOr},
	isa.LogicXor:   {op: ir.OpXor, expr: console.ExprXor},
	isa.LogicAndN1: {op: ir.OpAnd, expr: console.ExprAnd, notX: true},
	isa.LogicAndN2: {op: ir.OpAnd, expr: console.ExprAnd, notY: true},
	isa.LogicOrN1:  {op: ir.OpOr, expr: console.ExprOr, notX: true},
	isa.LogicOrN2:  {op: ir.OpOr, expr: console.ExprOr, notY: true},
	isa.LogicNand:  {op: ir.OpAnd, expr: console.ExprAnd, notResult: true},
	isa.LogicNor:   {op: ir.OpOr, expr: console.ExprOr, notResult: true},
	isa.LogicXnor:  {op: ir.OpXor, expr: console.ExprXor, notResult: true},
}

// logic applies a truth table to words or to booleans.
func (l *Lifter) logic(table uint8, x, y ir.Value) ir.Value {
	form := &logicForms[table%16]
	if form.notX {
		x = l.not(x)
	}
	if form.notY {
		y = l.not(y)
	}
	if form.op != ir.OpNop {
		x = l.combine(form.op, x, y)
	}
	if form.notResult {
		return l.not(x)
	}
	return x
}

// combine also sees through the ways in which compilers part a mask and join it again.
func (l *Lifter) combine(op ir.Op, x, y ir.Value) ir.Value {
	b := &l.b
	if b.Type(x) != ir.Bool {
		return b.Binary(op, x, y)
	}
	if x == l.yes || x == l.no {
		x, y = y, x
	}
	switch {
	case y == l.truth(op == ir.OpAnd):
		return x
	case y == l.truth(op != ir.OpAnd) && op != ir.OpXor:
		return y
	case y == l.yes:
		return l.not(x)
	case l.opposite(x, y):
		return l.truth(op != ir.OpAnd)
	}
	for range 2 {
		if part := &b.Insts[x]; part.Op == ir.OpAnd && (part.Args[0] == y || part.Args[1] == y) {
			switch op {
			case ir.OpAnd:
				return x
			case ir.OpOr:
				return y
			}
			return l.and(y, l.not(part.Args[0]^part.Args[1]^y))
		} else if other := &b.Insts[y]; op == ir.OpOr && part.Op == ir.OpAnd && other.Op == ir.OpAnd {
			for i := range 4 {
				if part.Args[i&1] == other.Args[i>>1] && l.opposite(part.Args[1-i&1], other.Args[1-i>>1]) {
					return part.Args[i&1]
				}
			}
		}
		x, y = y, x
	}
	return b.Binary(op, x, y)
}

// opposite reports whether one boolean is the other's negation. It builds one only where
// it could be: of a comparison, that is another comparison of the same operands.
func (l *Lifter) opposite(x, y ir.Value) bool {
	p, q := &l.b.Insts[x], &l.b.Insts[y]
	return p.Op == ir.OpNot && p.Args[0] == y || q.Op == ir.OpNot && q.Args[0] == x || p.Op != q.Op && p.Args == q.Args && l.not(x) == y
}

func (l *Lifter) scalar(in *inst) {
	switch in.Op.Does {
	case isa.End:
		l.dropVGPRs()
		l.end()
	case isa.Barrier:
		switch l.stage {
		case contract.Compute:
			l.barrier(ir.FenceShared | ir.FenceGroup)
		case contract.Pixel:
			l.unsupported("pixels have no group to wait for")
		}
	case isa.Message:
		const gsDone, gsAllocate = 3, 9
		if id := in.Imm & 0x7f; l.stage != contract.Vertex || id != gsAllocate && id != gsDone {
			l.unsupported("message %#x is not translated", in.Imm)
		}
	case isa.Trap:
		// With no handler the hardware passes over it, which is how games ship their assertions.
		if in.block == 0 || l.state.Read(console.KeyRsrc2, 0, rsrc2TrapHandler, 0) != 0 {
			l.unsupported("a trap is translated only under a branch, and with no handler")
		}
	case isa.SetRegister, isa.SetMode:
		l.setHardwareRegister(in)
	default:
		if l.wantsResults(in) {
			l.scalarResults(in)
		}
	}
}

// views is the bits and the lane of a scalar value, each None unless it is wanted.
type views struct{ bits, lane ir.Value }

func (l *Lifter) viewsOfSource(id valueID) (v views) {
	def := &l.values[id]
	from := l.uses[def.source].reg
	if def.kind == crossed || l.wants(id, needBits) {
		v.bits = l.bitsIn(from)
	}
	if def.kind == copied && l.wants(id, needLane) {
		v.lane = l.laneIn(from)
	}
	return v
}

func (l *Lifter) setViews(id valueID, v views) {
	def := &l.values[id]
	if def.kind == crossed {
		l.setInteger(id, v.bits)
		return
	}
	if v.bits != ir.None {
		l.setBits(def, v.bits)
	}
	if v.lane != ir.None {
		l.setLane(def, v.lane)
	}
}

func (l *Lifter) copyValue(id valueID) { l.setViews(id, l.viewsOfSource(id)) }

// scalarResults reads all the sources of a scalar instruction, and then writes its results.
func (l *Lifter) scalarResults(in *inst) {
	if in.Op.Does == isa.MoveRelative {
		l.scalarRelative(in)
		return
	}
	var (
		copies    [5]views
		lanes     [2]ir.Value
		bits      = pair{l.zero, l.zero}
		scc       ir.Value
		wantsBits bool
	)
	defs := l.defsOf(in)
	for i := range defs {
		switch def := &defs[i]; {
		case def.demand == 0:
		case def.kind == copied || def.kind == crossed:
			copies[i] = l.viewsOfSource(valueID(in.defs.first) + valueID(i))
		case def.isMaskTest():
			if scc = l.laneResult(in, 0); l.wave && l.waveSize == 64 {
				scc = l.byHalf(scc, l.laneResult(in, 1))
			}
		default:
			if def.kind == laneWise && (def.facts&isMask != 0 || def.demand&needLane != 0) {
				lanes[def.part] = l.laneResult(in, int(def.part))
			}
			wantsBits = wantsBits || def.facts&isMask == 0 && (def.demand&(needBits|needTest) != 0 || l.wave && def.kind == integer)
		}
	}
	var sccOfBits ir.Value
	if wantsBits {
		bits, sccOfBits = l.scalarBits(in)
	}
	for i := range defs {
		switch id, def := valueID(in.defs.first)+valueID(i), &defs[i]; {
		case def.demand == 0:
		case def.kind == copied || def.kind == crossed:
			l.setViews(id, copies[i])
		case def.reg == regSCC && def.facts&isMask == 0:
			l.setLane(def, sccOfBits)
		case def.reg == regSCC:
			if scc = l.anyLane(in, scc); in.Op.Does == isa.Compare && in.Op.Arg == isa.Equal {
				scc = l.not(scc)
			}
			l.setLane(def, scc)
		case def.kind == integer:
			l.setInteger(id, bits.word(int(def.part)))
		case def.facts&isMask != 0:
			l.setMask(id, lanes[def.part])
		default:
			v := views{lane: lanes[def.part]}
			if def.demand&needBits != 0 {
				v.bits = bits.word(int(def.part))
			}
			l.setViews(id, v)
		}
	}
}

// laneResult returns the invocation's bit of one word of a lane-wise result.
func (l *Lifter) laneResult(in *inst, part int) ir.Value {
	x, y := l.laneOf(in, in.Src[0], in.sourceType(0), part), l.laneOf(in, in.Src[1], in.sourceType(1), part)
	switch in.Op.Does {
	case isa.Logic:
		return l.logic(in.Op.Arg, x, y)
	case isa.WholeQuad:
		return l.anyInQuad(in, x)
	case isa.Compare:
		return x
	}
	return l.b.Select(l.scc(), x, y)
}

// scalarBits computes an instruction's result, and SCC if it sets that.
func (l *Lifter) scalarBits(in *inst) (result pair, scc ir.Value) {
	op := in.Op
	switch op.Does {
	case isa.GetPC, isa.SwapPC, isa.Call, isa.GetRegister:
		result = pair{l.u32(0), l.u32(0)}
		for part, word := range [...]*ir.Value{&result.low, &result.high} {
			if id := l.defined(in, in.Dst+reg(part)); id != noValue && l.values[id].demand != 0 {
				e, ok := l.trace(id)
				if !ok {
					l.unsupported("hardware register %d is not translated", in.Imm&63)
					break
				}
				*word = l.tableValue(e)
			}
		}
		return result, ir.None
	}
	if l.findsFirstInCopies(in) {
		return pair{l.firstInQuad(l.mask(in, in.Src[0])), l.zero}, ir.None
	}
	if op.Dst.Bits() == 64 || op.Src[0].Bits() == 64 {
		result, scc = l.wideScalar(in, l.scalarPair(in, 0), l.scalarPair(in, 1))
	} else {
		result.low, scc = l.narrowScalar(in, l.word(in, in.Src[0]), l.word(in, in.Src[1]))
		result.high = l.u32(0)
	}
	if scc == ir.None && op.Has(isa.SetsSCC) {
		scc = l.nonZero(l.or(result.low, result.high))
	}
	return result, scc
}

func (l *Lifter) scalarPair(in *inst, i int) pair {
	if t := in.sourceType(i); t.Bits() == 64 {
		return l.pairOf(in, in.Src[i], t)
	}
	return pair{l.word(in, in.Src[i]), l.u32(0)}
}

// narrowScalar returns None for an SCC that says whether the result is not zero.
func (l *Lifter) narrowScalar(in *inst, x, y ir.Value) (result, scc ir.Value) {
	b, op := &l.b, in.Op
	switch op.Does {
	case isa.Add, isa.Sub:
		if result, scc = l.carrying(op.Does, x, y, b.Bool(false)); op.Dst.Signed() {
			scc = l.overflows(op.Does, x, y, result)
		}
	case isa.AddCarry, isa.SubBorrow:
		return l.carrying(op.Does, x, y, l.scc())
	case isa.ShiftAdd:
		result, scc = l.carrying(isa.Add, l.shl(x, uint32(op.Arg)), y, b.Bool(false))
		scc = l.or(scc, l.nonZero(l.shr(x, 32-uint32(op.Arg))))
	case isa.Min, isa.Max:
		relation := uint8(isa.Less)
		if op.Does == isa.Max {
			relation = isa.Greater
		}
		return l.integer(in, op.Dst, x, y, ir.None), l.compareIntegers(relation, op.Dst.Signed(), x, y)
	case isa.Compare:
		return l.u32(0), l.compareIntegers(op.Arg, op.Src[0].Signed(), x, y)
	case isa.TestBit:
		return l.u32(0), l.equals(l.oneIf(l.bit(x, y)), uint32(op.Arg))
	case isa.Select, isa.MoveIf:
		result = b.Select(l.scc(), x, y)
	case isa.FieldExtract:
		result = l.extract(x, l.andImm(y, 31), l.field(y, 16, 7), op.Dst.Signed())
	case isa.SetBit:
		result = l.withBit(op, y, l.shift(ir.OpShl, l.u32(1), x))
	default:
		result = l.integer(in, op.Dst, x, y, ir.None)
	}
	return result, scc
}

func (l *Lifter) withBit(op *isa.Op, word, bit ir.Value) ir.Value {
	if op.Arg == 0 {
		return l.and(word, l.not(bit))
	}
	return l.or(word, bit)
}

// relativeIndices splits M0 into what it adds to the source's and the destination's number.
func (l *Lifter) relativeIndices(in *inst) (source, dest ir.Value) {
	m0 := l.word(in, isa.M0)
	if in.Op.Arg&isa.RelativeSplit != 0 {
		return l.field(m0, 0, 10), l.field(m0, 16, 10)
	}
	return m0, m0
}

func (l *Lifter) scalarRelative(in *inst) {
	b, words := &l.b, in.Op.Dst.Words()
	source, dest := l.relativeIndices(in)
	moved := [2]ir.Value{l.wordOf(in, in.Src[0], in.Op.Dst, 0), l.wordOf(in, in.Src[0], in.Op.Dst, words-1)}
	for _, u := range l.usesOf(in) {
		for part := range min(words, int(u.part)) {
			if u.role == asElement && !l.has(u.value, isMask) {
				moved[part] = b.Select(l.equals(source, uint32(int(u.part)-part)), l.word(in, u.reg), moved[part])
			}
		}
	}
	for id := valueID(in.defs.first); id < valueID(in.defs.end); id++ {
		def := &l.values[id]
		if def.kind == integer {
			l.setInteger(id, moved[def.part])
		} else if def.demand&needBits != 0 {
			word := l.word(in, def.reg)
			for part := range min(words, int(def.part)+1) {
				word = b.Select(l.equals(dest, uint32(int(def.part)-part)), moved[part], word)
			}
			l.setBits(def, word)
		}
	}
}
