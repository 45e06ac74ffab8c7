package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/amdgpu/wave"
	"shadercache/translator/ir"
)

// An alu gives the scalar and the vector arithmetic its meaning.
type alu struct{ *thread }

// scalar reads all the sources of a scalar instruction, and then writes its results.
func (l *alu) scalar(in *inst) {
	p, plan := l.program, l.plan
	defs := p.Defs(in)
	var bits pair
	var scc ir.Value
	for id := range defs.All {
		if l.isComputed(id) {
			bits, scc = l.scalarBits(in)
			break
		}
	}
	var results [5]views // a saved EXEC, the new one, and SCC
	for id := range defs.All {
		switch v, result := &p.Values[id], &results[id-defs.First]; {
		case !plan.Needs(id, wave.Bits|wave.Own):
		case p.IsCopy(v):
			*result = l.copied(id)
		case v.Kind == program.Tested && plan.Ballots(id):
			result.own = l.anyLane(l.byHalf(func(part int) ir.Value { return l.laneWise(in, part) }))
			if in.Op.Does == isa.Compare && in.Op.Arg == isa.Equal {
				result.own = l.b.not(result.own)
			}
		case v.Reg == program.SCC:
			result.own = scc
		case v.Kind == program.Integer:
			*result = l.viewsOfNumber(id, bits.word(int(v.Part)))
		case plan.Ballots(id):
			*result = l.viewsOfMask(id, l.laneWise(in, int(v.Part)))
		default:
			if plan.Needs(id, wave.Bits) {
				result.bits = bits.word(int(v.Part))
			}
			if plan.Needs(id, wave.Own) {
				result.own = l.laneWise(in, int(v.Part))
			}
		}
	}
	for id := range defs.All {
		l.write(id, results[id-defs.First])
	}
}

// isComputed reports whether a result is needed that only arithmetic on the sources' bits gives.
func (l *alu) isComputed(id valueID) bool {
	switch l.program.Values[id].Kind {
	case program.Integer:
		return l.plan.ComputesBits(id)
	case program.LaneWise, program.Tested:
		return l.plan.Needs(id, wave.Bits) && !l.plan.Ballots(id)
	}
	return false
}

// laneWise returns the invocation's bit of one word of a lane-wise result.
func (l *alu) laneWise(in *inst, part int) ir.Value {
	x, y := l.ownBitOf(in, in.Src[0], in.SourceType(0), part), l.ownBitOf(in, in.Src[1], in.SourceType(1), part)
	switch in.Op.Does {
	case isa.Logic:
		return l.b.logic(in.Op.Arg, x, y)
	case isa.WholeQuad:
		return l.anyInQuad(x)
	case isa.Compare:
		return x
	}
	return l.b.Select(l.scc(), x, y)
}

// scalarBits computes an instruction's result, and SCC if it sets that.
func (l *alu) scalarBits(in *inst) (result pair, scc ir.Value) {
	b := l.b
	op := in.Op
	switch op.Does {
	case isa.GetPC, isa.SwapPC, isa.Call, isa.GetRegister:
		result = pair{b.u32(0), b.u32(0)}
		for part, word := range [...]*ir.Value{&result.low, &result.high} {
			if id := l.program.Defined(in, in.Dst+reg(part)); l.plan.Needs(id, wave.Bits|wave.Own) {
				e, ok := l.descriptors.Value(id)
				if !ok {
					l.unsupported("hardware register %d is not translated", in.Imm&63)
					break
				}
				*word = l.tableValue(e)
			}
		}
		return result, ir.None
	}
	if op.Dst.Bits() == 64 || op.Src[0].Bits() == 64 {
		result, scc = l.wideScalar(in, l.scalarPair(in, 0), l.scalarPair(in, 1))
	} else {
		result.low, scc = l.narrowScalar(in, l.word(in, in.Src[0]), l.word(in, in.Src[1]))
		result.high = b.u32(0)
	}
	if scc == ir.None && op.Has(isa.SetsSCC) {
		scc = b.nonZero(b.or(result.low, result.high))
	}
	return result, scc
}

// scalarPair reads a source of an instruction on 64-bit integers. A vector one may have modifiers.
func (l *alu) scalarPair(in *inst, i int) pair {
	t, abs, neg := in.SourceType(i), in.Abs>>i&1 != 0, in.Neg>>i&1 != 0
	if t.Bits() != 64 {
		return pair{l.signModified(in, isa.U32, l.word(in, in.Src[i]), abs, neg), l.b.zero}
	}
	words := l.pairOf(in, in.Src[i], t)
	words.high = l.signModified(in, isa.U32, words.high, abs, neg)
	return words
}

// narrowScalar returns None for an SCC that says whether the result is not zero.
func (l *alu) narrowScalar(in *inst, x, y ir.Value) (result, scc ir.Value) {
	b, op := l.b, in.Op
	switch op.Does {
	case isa.Add, isa.Sub:
		result, scc = b.carrying(op.Does, x, y, b.no)
		if op.Dst.Signed() {
			scc = b.overflows(op.Does, x, y, result)
		}
	case isa.AddCarry, isa.SubBorrow:
		return b.carrying(op.Does, x, y, l.scc())
	case isa.ShiftAdd:
		result, scc = b.carrying(isa.Add, b.shl(x, uint32(op.Arg)), y, b.no)
		scc = b.or(scc, b.nonZero(b.shr(x, 32-uint32(op.Arg))))
	case isa.Min, isa.Max:
		relation := uint8(isa.Less)
		if op.Does == isa.Max {
			relation = isa.Greater
		}
		return l.integer(in, op.Dst, x, y, ir.None), b.compareIntegers(relation, op.Dst.Signed(), x, y)
	case isa.Compare:
		return b.u32(0), b.compareIntegers(op.Arg, op.Src[0].Signed(), x, y)
	case isa.TestBit:
		return b.u32(0), b.equals(b.oneIf(b.bit(x, y)), uint32(op.Arg))
	case isa.Select, isa.MoveIf:
		result = b.Select(l.scc(), x, y)
	case isa.FieldExtract:
		result = b.extract(x, b.andImm(y, 31), b.field(y, 16, 7), op.Dst.Signed())
	case isa.SetBit:
		result = b.withBit(op, y, b.shift(ir.OpShl, b.u32(1), x))
	default:
		result = l.integer(in, op.Dst, x, y, ir.None)
	}
	return result, scc
}

func (b *builder) withBit(op *isa.Op, word, bit ir.Value) ir.Value {
	if op.Arg == 0 {
		return b.and(word, b.not(bit))
	}
	return b.or(word, bit)
}

// relativeIndices splits M0 into what it adds to the source's and the destination's number.
func (l *alu) relativeIndices(in *inst) (source, dest ir.Value) {
	m0 := l.word(in, isa.M0)
	if in.Op.Arg&isa.RelativeSplit != 0 {
		return l.b.field(m0, 0, 10), l.b.field(m0, 16, 10)
	}
	return m0, m0
}

func (l *alu) scalarRelative(in *inst) {
	b, words := l.b, in.Op.Dst.Words()
	source, dest := l.relativeIndices(in)
	moved := [2]ir.Value{l.wordOf(in, in.Src[0], in.Op.Dst, 0), l.wordOf(in, in.Src[0], in.Op.Dst, words-1)}
	for _, u := range l.program.Uses(in) {
		for part := range min(words, int(u.Part)) {
			if u.Role == program.AsElement && !l.program.Has(u.Value, program.Mask) {
				moved[part] = b.Select(b.equals(source, uint32(int(u.Part)-part)), l.word(in, u.Reg), moved[part])
			}
		}
	}
	for id := range l.program.Defs(in).All {
		switch def := &l.program.Values[id]; {
		case def.Kind == program.Integer:
			l.setNumber(id, moved[def.Part])
		case def.Facts&program.Mask == 0: // an array holds no mask
			word := l.word(in, def.Reg)
			for part := range min(words, int(def.Part)+1) {
				word = b.Select(b.equals(dest, uint32(int(def.Part)-part)), moved[part], word)
			}
			l.setNumber(id, word)
		}
	}
}
