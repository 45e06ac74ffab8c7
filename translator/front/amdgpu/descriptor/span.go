package descriptor

import (
	"math"
	"math/bits"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// This file finds which numbers an offset into a table can be. The domain is the strided interval
// (Reps, Balakrishnan and Lim, "Intermediate-representation recovery from low-level code", 2006),
// with expressions for its ends, so that user data can bound a loop. Whatever is not understood
// is any number, which only makes the table longer. An index is taken not to lead before its pointer,
// but a part of it may be negative, since compilers move its constant term to the load.

// A span is first, plus any multiple of stride up to extent. With stride 0 it is one number.
type span struct {
	first, extent Expr
	stride        uint32
	mayBeLess     bool // than first, by a multiple of stride
}

// A spanFinder follows one offset back through the instructions that compute it.
type spanFinder struct {
	evaluator
	effort int // what is left
}

func (t *Table) newSpanFinder() *spanFinder {
	const effort = 4096
	return &spanFinder{evaluator{Table: t, ok: true}, effort}
}

func (f *spanFinder) exactly(e Expr) span { return span{first: e, extent: f.k(0)} }
func (f *spanFinder) upTo(last Expr) span { return span{first: f.k(0), extent: last, stride: 1} }
func (f *spanFinder) isOpen(s span) bool  { return s.extent == f.k(console.AllBits) }

func (f *spanFinder) unknown() span {
	return span{first: f.k(0), extent: f.k(console.AllBits), stride: 1, mayBeLess: true}
}

func (f *spanFinder) number(s span) (value uint32, ok bool) {
	value, ok = f.state.Constant(s.first)
	return value, ok && s.stride == 0
}

// GCD returns the greatest common divisor. That of 0 and n is n.
func GCD(a, b uint32) uint32 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func lowestBit(x uint32) uint32 { return x & -x }

// opened returns a span with no end that holds all of s. It starts as near to 0 as it can.
func (f *spanFinder) opened(s span) span {
	s.extent = f.k(console.AllBits)
	first, known := f.state.Constant(s.first)
	s.mayBeLess = s.mayBeLess || !known || int32(first) < 0
	if known {
		stride := int64(s.stride)
		s.first = f.k(uint32((int64(int32(first))%stride + stride) % stride))
		return s
	}
	s.stride = lowestBit(s.stride)
	if s.stride == 1 {
		return f.unknown()
	}
	s.first = f.op(console.ExprAnd, s.first, f.k(s.stride-1))
	return s
}

func (f *spanFinder) sum(x, y span) span {
	s := span{first: f.op(console.ExprAdd, x.first, y.first), stride: GCD(x.stride, y.stride), mayBeLess: x.mayBeLess || y.mayBeLess}
	if f.isOpen(x) || f.isOpen(y) {
		return f.opened(s)
	}
	s.extent = f.op(console.ExprAdd, x.extent, y.extent)
	if x.stride != 0 && y.stride != 0 {
		s.extent = f.choose(f.op(console.ExprLess, s.extent, x.extent), f.k(console.AllBits), s.extent)
	}
	return s
}

func (f *spanFinder) scaled(x span, by uint32) span {
	const mostStride = 1 << 24
	if by == 0 || uint64(x.stride)*uint64(by) > mostStride {
		return f.unknown()
	}
	s := span{first: f.op(console.ExprMul, x.first, f.k(by)), stride: x.stride * by, mayBeLess: x.mayBeLess}
	overflows := f.op(console.ExprMulHigh, x.extent, f.k(by))
	s.extent = f.choose(overflows, f.k(console.AllBits), f.op(console.ExprMul, x.extent, f.k(by)))
	return s
}

func (f *spanFinder) union(x, y span) span {
	var ends [4]uint32
	for i, e := range [...]Expr{x.first, x.extent, y.first, y.extent} {
		value, known := f.state.Constant(e)
		if !known || value > 1<<30 && i%2 == 0 {
			return f.unknown()
		}
		ends[i] = value
	}
	first := min(ends[0], ends[2])
	last := max(uint64(ends[0])+uint64(ends[1]), uint64(ends[2])+uint64(ends[3]))
	s := span{first: f.k(first), extent: f.k(uint32(last) - first), stride: GCD(GCD(x.stride, y.stride), max(ends[0], ends[2])-first)}
	s.mayBeLess = x.mayBeLess || y.mayBeLess
	if last >= uint64(console.AllBits) {
		return f.opened(s)
	}
	return s
}

// last returns a span's greatest number, if both ends are constants and none is negative.
func (f *spanFinder) last(s span) (last uint32, ok bool) {
	first, firstKnown := f.state.Constant(s.first)
	extent, extentKnown := f.state.Constant(s.extent)
	return first + extent, firstKnown && extentKnown && !s.mayBeLess && uint64(first)+uint64(extent) <= math.MaxInt32
}

// alignment returns a power of two that divides every number of a span, or 0 if that is 0 alone.
func (f *spanFinder) alignment(s span) uint32 {
	first, known := f.state.Constant(s.first)
	if !known {
		return 1
	}
	return lowestBit(first | s.stride)
}

// masked returns the span of an and.
func (f *spanFinder) masked(x, mask span) span {
	if x.stride == 0 {
		x, mask = mask, x
	}
	if mask.stride != 0 {
		return f.unknown()
	}
	s := f.upTo(mask.first)
	s.stride = max(f.alignment(mask), f.alignment(x), 1)
	last, known := f.number(mask)
	s.mayBeLess = x.mayBeLess && (!known || last > math.MaxInt32)
	if known && last > math.MaxInt32 {
		return f.opened(s)
	}
	return s
}

// bitwise returns the span of an or, or of an exclusive or. Compilers use one to add terms that share no bit.
func (f *spanFinder) bitwise(x, y span) span {
	xLast, xEnds := f.last(x)
	yLast, yEnds := f.last(y)
	if xEnds && xLast < f.alignment(y) || yEnds && yLast < f.alignment(x) {
		return f.sum(x, y)
	}
	s := f.unknown()
	if xEnds && yEnds {
		s = f.upTo(f.k(1<<bits.Len32(xLast|yLast) - 1))
	}
	s.stride = max(lowestBit(f.alignment(x)|f.alignment(y)), 1)
	return s
}

// source returns the span of an instruction's operand.
func (f *spanFinder) source(in *program.Inst, o isa.Operand) span {
	if e, traced := f.Operand(in, o, isa.U32, 0); traced {
		return f.exactly(e)
	}
	f.effort--
	switch {
	case f.effort <= 0:
	case o.IsVector():
		return f.vector(in, o)
	case o.IsScalar():
		return f.scalar(f.program.Used(in, o))
	}
	return f.unknown()
}

func (f *spanFinder) scalar(id program.ValueID) span {
	if id == program.NoValue || f.program.Has(id, program.Mask) {
		return f.unknown()
	}
	switch v := f.program.Root(id); {
	case v.Kind == program.Phi:
		return f.counter(f.program.Values[id].Root)
	case (v.Kind == program.Integer || v.Kind == program.LaneWise) && v.Part == 0:
		return f.result(f.program.Maker(v))
	}
	return f.unknown()
}

// vector returns the union of what the instructions may have left that come before one.
func (f *spanFinder) vector(reader *program.Inst, o isa.Operand) span {
	writers := f.program.Writers(reader, o, &f.effort)
	if writers == nil {
		return f.unknown()
	}
	s := f.written(writers[0], o)
	for _, in := range writers[1:] {
		s = f.union(s, f.written(in, o))
	}
	return s
}

// written returns the span of a VGPR after an instruction. That may be the low half of a 64-bit offset.
func (f *spanFinder) written(in *program.Inst, o isa.Operand) span {
	switch {
	case in.Dst != o:
		return f.unknown()
	case isWideMad(in):
		return f.sum(f.ofTwoSources(in), f.source(in, in.Src[2]))
	case in.Op.Does == isa.ShiftLeft && in.Op.Dst.Bits() == 64:
		return f.ofTwoSources(in)
	}
	return f.result(in)
}

func isWideMad(in *program.Inst) bool {
	return in.Op.Does == isa.Mad && in.Op.Dst.Bits() == 64 && !in.Op.Dst.Float() && !in.Has(isa.Clamp)
}

// isPlain reports whether an instruction computes on integers, with no modifier.
func isPlain(in *program.Inst) bool {
	op := in.Op
	return in.IsScalarALU() || op.Family == isa.VALU && op.Dst.Bits() == 32 && !op.Dst.Float() && in.Encoding <= isa.VOP3 && in.Neg|in.Abs == 0 && !in.Has(isa.Clamp)
}

// addsThird reports whether an instruction is a sum, a product or a shift, plus its third source.
func addsThird(op *isa.Op) bool {
	return op.Does == isa.Add3 || op.Does == isa.Mad24 || op.Does == isa.ShiftAdd && op.Arg == 0
}

// result returns the span of the first word that an instruction computes.
func (f *spanFinder) result(in *program.Inst) span {
	switch {
	case !isPlain(in):
		return f.unknown()
	case addsThird(in.Op):
		return f.sum(f.ofTwoSources(in), f.source(in, in.Src[2]))
	case in.Op.Does == isa.ShiftOr:
		return f.bitwise(f.ofTwoSources(in), f.source(in, in.Src[2]))
	case in.Op.Does == isa.AndOr:
		return f.bitwise(f.masked(f.source(in, in.Src[0]), f.source(in, in.Src[1])), f.source(in, in.Src[2]))
	case in.Op.Does == isa.AddShift:
		if count, known := f.number(f.source(in, in.Src[2])); known && count < 32 {
			return f.scaled(f.sum(f.source(in, in.Src[0]), f.source(in, in.Src[1])), 1<<count)
		}
	}
	return f.ofTwoSources(in)
}

func (f *spanFinder) ofTwoSources(in *program.Inst) span {
	op, sources := in.Op, in.ActionSources()
	multiplies, multiplies24 := op.Does == isa.Mul || isWideMad(in), op.Does == isa.Mul24 || op.Does == isa.Mad24
	x, y := f.source(in, sources[0]), f.source(in, sources[1])
	if x.stride == 0 && (multiplies || multiplies24 || op.Does == isa.Min || op.Does == isa.Max) {
		x, y = y, x
	}
	constant, known := f.number(y)
	switch {
	case op.Does == isa.Move || op.Does == isa.ReadFirstLane || op.Does == isa.ReadLane && f.isOwnLane(in):
		return x
	case op.Does == isa.Add || op.Does == isa.Add3:
		return f.sum(x, y)
	case op.Does == isa.Select:
		return f.union(x, y)
	case (op.Does == isa.ShiftLeft || op.Does == isa.ShiftOr || op.Does == isa.ShiftAdd && op.Arg == 0) && known && constant < 32:
		return f.scaled(x, 1<<constant)
	case op.Does == isa.ShiftAdd && op.Arg != 0:
		return f.sum(f.scaled(x, 1<<op.Arg), y)
	case multiplies && known, multiplies24 && known && constant < 1<<23 && x.first == f.k(0):
		return f.scaled(x, constant)
	case op.Dst.Bits() != 32:
	case op.Does == isa.Min && y.stride == 0:
		s := f.upTo(y.first)
		_, isNatural := f.last(x)
		s.mayBeLess = op.Dst.Signed() && !isNatural
		return s
	case op.Does == isa.Max && op.Dst.Signed() && known && constant <= math.MaxInt32:
		return f.upTo(f.k(math.MaxInt32))
	case op.Does == isa.Logic && op.Arg == isa.LogicAnd:
		return f.masked(x, y)
	case op.Does == isa.Logic && (op.Arg == isa.LogicOr || op.Arg == isa.LogicXor):
		return f.bitwise(x, y)
	case op.Does == isa.ShiftRight && known && !op.Dst.Signed():
		return f.upTo(f.k(console.AllBits >> (constant & 31)))
	case op.Does == isa.FieldExtract && !op.Dst.Signed():
		width := constant >> 16 & 127
		if !in.IsScalarALU() {
			width, known = f.number(f.source(in, in.Src[2]))
		}
		if known && width < 32 {
			return f.upTo(f.k(1<<width - 1))
		}
	}
	return f.unknown()
}

// isOwnLane reports whether a v_readlane reads what vector instructions computed, and no spill.
func (f *spanFinder) isOwnLane(in *program.Inst) bool {
	_, hasSlot := f.program.Slot(in)
	return !hasSlot
}
