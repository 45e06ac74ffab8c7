package streamout

import (
	"slices"

	"shadercache/translator/front/amdgpu/descriptor"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// An evaluator works backward from an operand to the sum that it holds.
type evaluator struct {
	*program.Program
	descriptors *descriptor.Table
	results     map[result]sum
	depth       int
	effort      int // what is left for searches, in instructions
}

// A result is what an instruction leaves in one lane of a register.
type result struct {
	maker    *program.Inst
	register isa.Operand
	lane     int
}

const (
	anyLane     = -1
	maxDepth    = 64
	maxResults  = 1 << 14
	maxEffort   = 1 << 22
	groupCounts = 1 << 2 // s2, among program.Value.Entries
)

func (e *evaluator) operand(in *program.Inst, o isa.Operand, lane int) sum {
	switch {
	case o == isa.None:
		return constant(0)
	case o.IsVector():
		maker, isOnly := e.LastWriter(in, o, &e.effort)
		if !isOnly {
			return just(unknown{maker: maker, register: o, merged: true})
		}
		return e.result(result{maker, o, lane}, unknown{maker: maker, register: o})
	case o.IsScalar() && e.Used(in, o) != program.NoValue:
		return e.scalar(e.Values[e.Used(in, o)].Root)
	}
	if bits, ok := in.Constant(o, isa.U32); ok {
		return constant(uint32(bits))
	}
	return just(unknown{maker: in, register: o})
}

// scalar leaves the group's counts unknown, although a module fixes them: their factors are what is sought.
func (e *evaluator) scalar(id program.ValueID) sum {
	v, itself := &e.Values[id], unknown{scalar: id}
	if _, traced := e.descriptors.Value(id); traced && v.Entries&groupCounts == 0 {
		if bits, known := e.descriptors.Constant(id); known {
			return constant(bits)
		}
		itself.kind = perDraw
	}
	if v.Kind == program.AtEntry || v.Kind == program.Phi || e.Maker(v).Dst != v.Reg {
		return just(itself)
	}
	return e.result(result{e.Maker(v), v.Reg, anyLane}, itself)
}

// result stands for itself while it is being worked out, which ends any cycle.
func (e *evaluator) result(r result, itself unknown) sum {
	if s, known := e.results[r]; known {
		return s
	}
	if e.depth == maxDepth || len(e.results) >= maxResults {
		return just(itself)
	}
	e.results[r] = just(itself)
	e.depth++
	if s, ok := e.compute(r); ok {
		e.results[r] = s
	}
	e.depth--
	return e.results[r]
}

func (e *evaluator) compute(r result) (sum, bool) {
	in := r.maker
	switch {
	case in.AccessesDS() && in.Has(isa.GDS):
		counter, ok := e.counterOf(in, r.lane)
		return just(unknown{kind: taken, maker: in, counter: counter, lane: r.lane}), ok
	case in.AccessesDS():
		return e.fromLDS(r)
	case in.Op.Family > isa.VOP3P || in.Op.Family == isa.SMEM || in.Dst != r.register:
	case in.Op.Dst.Float() || in.Op.Dst.Bits() < 32 || in.Op.Has(isa.TwoHalves) || in.Encoding > isa.VOP3 || in.Has(isa.Clamp) || in.Neg|in.Abs != 0:
	case in.Op.Does == isa.ReadFirstLane:
		return e.operand(in, in.Src[0], anyLane), true
	case in.Op.Does == isa.ReadLane || in.Op.Does == isa.WriteLane:
		return e.inNamedLane(r)
	case in.Op.Dst.Bits() == 32 || in.Op.Does == isa.Mad: // the low half of a wide one
		return e.arithmetic(in, r.lane)
	}
	return sum{}, false
}

func (e *evaluator) inNamedLane(r result) (sum, bool) {
	in := r.maker
	named := e.operand(in, in.Src[1], anyLane)
	lane := int(named.constant % e.WaveSize)
	switch {
	case !named.isConstant():
		return sum{}, false
	case in.Op.Does == isa.ReadLane || lane == r.lane:
		return e.operand(in, in.Src[0], lane), true
	}
	return e.operand(in, in.Dst, r.lane), r.lane != anyLane
}

func (e *evaluator) arithmetic(in *program.Inst, lane int) (sum, bool) {
	sources := in.ActionSources()
	source := func(i int) sum { return e.operand(in, sources[i], lane) }
	shifted := func(s, by sum) (sum, bool) { return s.times(1 << (by.constant % 32)), by.isConstant() }
	switch op := in.Op; op.Does {
	case isa.Move:
		return source(0), true
	case isa.Add, isa.Add3:
		return source(0).plus(source(1)).plus(source(2)), true
	case isa.Sub:
		return source(0).plus(source(1).times(^uint32(0))), true
	case isa.Mul, isa.Mul24, isa.Mad, isa.Mad24:
		return product(in, source(0), source(1)).plus(source(2)), true
	case isa.ShiftLeft:
		return shifted(source(0), source(1))
	case isa.AddShift:
		return shifted(source(0).plus(source(1)), source(2))
	case isa.ShiftAdd:
		if op.Arg != 0 {
			return source(0).times(1 << op.Arg).plus(source(1)), true
		}
		s, ok := shifted(source(0), source(1))
		return s.plus(source(2)), ok
	case isa.ShiftOr:
		s, ok := shifted(source(0), source(1))
		return s.plus(source(2)), ok && fitsBelow(source(2), s)
	case isa.Logic:
		x, y := source(0), source(1)
		return x.plus(y), op.Arg == isa.LogicOr && (fitsBelow(x, y) || fitsBelow(y, x))
	case isa.Select: // a buffer that is not bound counts nothing
		x, y := source(0), source(1)
		return x.plus(y), x.is(0) && !y.isConstant() || y.is(0) && !x.isConstant()
	case isa.CountBelow:
		below := min(max(lane-32*int(op.Arg), 0), 32)
		return source(1).plus(constant(uint32(below))), lane != anyLane && source(0).is(^uint32(0))
	}
	return sum{}, false
}

// fitsBelow reports whether low is a constant that has only bits which high surely lacks.
func fitsBelow(low, high sum) bool {
	divisor := high.divisor()
	return low.isConstant() && low.constant < divisor&-divisor
}

func product(in *program.Inst, x, y sum) sum {
	switch {
	case x.isConstant():
		return y.times(x.constant)
	case y.isConstant():
		return x.times(y.constant)
	}
	u := unknown{maker: in, register: in.Dst}
	for _, factor := range [...]sum{x, y} {
		for term, times := range factor.terms {
			if term.kind == perDraw && len(factor.terms) == 1 && times == factor.divisor() {
				u.kind, u.scalar, u.addend = scaled, term.scalar, uint32(int32(factor.constant)/int32(times))
			}
		}
	}
	return just(u).times(x.divisor() * y.divisor())
}

// counterOf returns the byte of GDS that an instruction adds to in a lane.
func (e *evaluator) counterOf(in *program.Inst, lane int) (uint32, bool) {
	m0, known := e.descriptors.Constant(e.Used(in, isa.M0))
	if in.Op.Does != isa.OrderedCount {
		address := e.operand(in, in.Src[0], lane)
		return m0>>16 + address.constant + uint32(in.Imm), known && address.isConstant()
	}
	fields := in.Ordered()
	if fields.Counters == 1 {
		return m0>>16 + fields.Offset, known
	}
	return m0>>16 + fields.Offset + 4*uint32(lane), known && uint32(lane) < fields.Counters
}

// fromLDS follows a counter's value from one of the first lanes, which took it, to the rest of the
// group. It goes by the last store that is known to be to the same word.
func (e *evaluator) fromLDS(r result) (sum, bool) {
	read := r.maker
	address := e.operand(read, read.Src[0], r.lane)
	words := wordsOfLDS(read)
	if read.Op.Does != isa.Load || len(words) == 0 || !address.isConstant() {
		return sum{}, false
	}
	wanted := address.constant + words[r.register-read.Dst].offset
	for _, n := range slices.Backward(e.Order[:e.Rank[read.Block]+1]) {
		for i := e.Blocks[n].End - 1; i >= e.Blocks[n].First; i-- {
			if in := &e.Insts[i]; in.AccessesDS() && in.Op.Does == isa.Store && !in.Has(isa.GDS) && (n != read.Block || i < read.Index) {
				if s, hits := e.storedAt(in, wanted); hits {
					return s, s.has(taken)
				}
			}
		}
	}
	return sum{}, false
}

func (e *evaluator) storedAt(in *program.Inst, wanted uint32) (sum, bool) {
	for lane := anyLane; lane < MaxBuffers; lane++ {
		address := e.operand(in, in.Src[0], lane)
		for _, word := range wordsOfLDS(in) {
			if address.is(wanted - word.offset) {
				return e.operand(in, word.data, lane), true
			}
		}
	}
	return sum{}, false
}

// An ldsWord is one that an instruction moves, with the register that a store takes it from.
type ldsWord struct {
	offset uint32
	data   isa.Operand
}

// wordsOfLDS returns nothing for an access to a part of a word.
func wordsOfLDS(in *program.Inst) (words []ldsWord) {
	op := in.Op
	if op.Dst.Bits() < 32 || op.Has(isa.ByLaneID) {
		return nil
	}
	offsets, count := in.DSOffsets()
	for i, offset := range offsets[:count] {
		for n := range op.DataWords() {
			words = append(words, ldsWord{offset + 4*uint32(n), in.Src[1+i] + isa.Operand(n)})
		}
	}
	return words
}
