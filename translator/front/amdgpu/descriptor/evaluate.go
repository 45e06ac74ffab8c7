package descriptor

import (
	"math/bits"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// An evaluator expresses one instruction. Once ok is false its results mean nothing.
type evaluator struct {
	*Table
	of *program.Inst
	ok bool
}

func (t *evaluator) fail() Expr {
	t.ok = false
	return t.k(0)
}

func (t *evaluator) k(value uint32) Expr { return t.state.Const(value) }

func (t *evaluator) operand(o isa.Operand, as isa.Type, part int) Expr {
	if t.ok {
		if e, ok := t.Operand(t.of, o, as, part); ok {
			return e
		}
	}
	return t.fail()
}

func (t *evaluator) src(i, part int) Expr { return t.operand(t.of.Src[i], t.of.SourceType(i), part) }

func (t *evaluator) scc() Expr { return t.operand(isa.SCC, isa.U32, 0) }

func (t *evaluator) constant(e Expr) uint32 {
	value, ok := t.state.Constant(e)
	t.ok = t.ok && ok
	return value
}

// splitSum parts an expression into a term and the constant that is added to it.
func (t *Table) splitSum(id Expr) (Expr, uint32) {
	if e := t.state.Lookup(id); e.Op == console.ExprAdd {
		if value, ok := t.state.Constant(e.B); ok {
			return e.A, value
		}
	}
	return id, 0
}

// op gathers constant terms, and leaves out steps that do nothing.
func (t *evaluator) op(op console.ExprOp, a, b Expr) Expr {
	if !t.ok {
		return a
	}
	if _, known := t.state.Constant(a); known && op == console.ExprAdd {
		a, b = b, a
	}
	value, known := t.state.Constant(b)
	if known && (op == console.ExprAdd || op == console.ExprSub) {
		if op == console.ExprSub {
			value = -value
		}
		term, earlier := t.splitSum(a)
		op, a, value = console.ExprAdd, term, value+earlier
		b = t.k(value)
	}
	switch {
	case !known || value != 0:
	case op == console.ExprAdd || op >= console.ExprOr && op <= console.ExprShiftRightSigned:
		return a
	case op == console.ExprLess:
		return b
	}
	return t.state.Expr(console.Expr{Op: op, A: a, B: b})
}

func (t *evaluator) choose(cond, a, b Expr) Expr {
	return t.state.Expr(console.Expr{Op: console.ExprSelect, A: cond, B: a, C: b})
}

func (t *evaluator) not(e Expr) Expr { return t.op(console.ExprXor, e, t.k(console.AllBits)) }

func (t *evaluator) isZero(e Expr) Expr { return t.op(console.ExprEqual, e, t.k(0)) }

func (t *evaluator) less(a, b Expr) Expr {
	if t.of.Op.Src[0].Signed() {
		return t.op(console.ExprLessSigned, a, b)
	}
	return t.op(console.ExprLess, a, b)
}

// offset adds an unsigned word to an address.
func (t *evaluator) offset(low, high, by Expr) (Expr, Expr) {
	low = t.op(console.ExprAdd, low, by)
	return low, t.op(console.ExprAdd, high, t.op(console.ExprLess, low, by))
}

func (t *evaluator) result(part int) Expr {
	op := t.of.Op
	switch op.Does {
	case isa.Move, isa.WriteLane:
		return t.src(0, part)
	case isa.Select, isa.MoveIf:
		return t.choose(t.scc(), t.src(0, part), t.src(1, part))
	case isa.Logic:
		return t.logic(t.src(0, part), t.src(1, part))
	case isa.GetPC, isa.SwapPC, isa.Call:
		low, high := t.state.Expr(console.Expr{Op: console.ExprCodeLow}), t.state.Expr(console.Expr{Op: console.ExprCodeHigh})
		if t.of.InBackHalf {
			low, _ = t.expressEntry(program.BackHalfAddress)
			high, _ = t.expressEntry(program.BackHalfAddress + 1)
		}
		low, high = t.offset(low, high, t.k(t.of.Next()))
		return [...]Expr{low, high}[part]
	case isa.GetRegister:
		value, ok := t.launch.HardwareRegister(t.of)
		t.ok = ok
		return t.k(value)
	case isa.Load:
		return t.load(part)
	}
	if op.Family > isa.SOPC {
		return t.fail()
	}
	if op.Dst.Bits() == 64 {
		return t.wide()[part]
	}
	return t.arithmetic(t.src(0, 0), t.src(1, 0))
}

func (t *evaluator) logic(x, y Expr) Expr {
	form := isa.FormOf(t.of.Op.Arg)
	if form.NotX {
		x = t.not(x)
	}
	if form.NotY {
		y = t.not(y)
	}
	if form.Table != 0 {
		x = t.op([16]console.ExprOp{isa.LogicAnd: console.ExprAnd, isa.LogicOr: console.ExprOr, isa.LogicXor: console.ExprXor}[form.Table], x, y)
	}
	if form.NotResult {
		return t.not(x)
	}
	return x
}

func (t *evaluator) arithmetic(x, y Expr) Expr {
	op, one := t.of.Op, t.k(1)
	right := console.ExprShiftRight
	if op.Dst.Signed() {
		right = console.ExprShiftRightSigned
	}
	switch op.Does {
	case isa.Add:
		return t.op(console.ExprAdd, x, y)
	case isa.Sub:
		return t.op(console.ExprSub, x, y)
	case isa.AddCarry:
		return t.op(console.ExprAdd, t.op(console.ExprAdd, x, y), t.scc())
	case isa.SubBorrow:
		return t.op(console.ExprSub, t.op(console.ExprSub, x, y), t.scc())
	case isa.Mul:
		return t.op(console.ExprMul, x, y)
	case isa.MulHigh:
		high := t.op(console.ExprMulHigh, x, y)
		if op.Dst.Signed() { // as unsigned, a negative factor is 1<<32 too large
			excess := func(a, b Expr) Expr { return t.op(console.ExprAnd, t.op(console.ExprShiftRightSigned, a, t.k(31)), b) }
			high = t.op(console.ExprSub, t.op(console.ExprSub, high, excess(x, y)), excess(y, x))
		}
		return high
	case isa.Min:
		return t.choose(t.less(x, y), x, y)
	case isa.Max:
		return t.choose(t.less(x, y), y, x)
	case isa.ShiftLeft:
		return t.op(console.ExprShiftLeft, x, y)
	case isa.ShiftRight:
		return t.op(right, x, y)
	case isa.ShiftAdd:
		return t.op(console.ExprAdd, t.op(console.ExprShiftLeft, x, t.k(uint32(op.Arg))), y)
	case isa.FieldMask:
		return t.op(console.ExprShiftLeft, t.op(console.ExprSub, t.op(console.ExprShiftLeft, one, x), one), y)
	case isa.FieldExtract:
		width, up, down := t.fieldShifts(y, 32)
		return t.choose(width, t.op(right, t.op(console.ExprShiftLeft, x, up), down), t.k(0))
	case isa.SignExtend:
		unused := t.k(32 - uint32(op.Arg))
		return t.op(console.ExprShiftRightSigned, t.op(console.ExprShiftLeft, x, unused), unused)
	case isa.Abs, isa.AbsDiff:
		x = t.op(console.ExprSub, x, y)
		return t.choose(t.op(console.ExprLessSigned, x, t.k(0)), t.op(console.ExprSub, t.k(0), x), x)
	case isa.SetBit:
		bit := t.op(console.ExprShiftLeft, one, x)
		if op.Arg == 0 {
			return t.op(console.ExprAnd, y, t.not(bit))
		}
		return t.op(console.ExprOr, y, bit)
	case isa.PackHalves:
		low := t.op(console.ExprAnd, t.op(console.ExprShiftRight, x, t.k(uint32(op.Arg&1*16))), t.k(0xffff))
		return t.op(console.ExprOr, low, t.op(console.ExprShiftLeft, t.op(console.ExprShiftRight, y, t.k(uint32(op.Arg&2*8))), t.k(16)))
	case isa.Reverse:
		return t.k(bits.Reverse32(t.constant(x)))
	}
	return t.fail()
}

// fieldShifts takes the second source of s_bfe. It returns the field's width within a number of some
// size, and the shifts to the left and then to the right that leave only the field.
func (t *evaluator) fieldShifts(field Expr, size uint32) (width, left, right Expr) {
	room := t.op(console.ExprSub, t.k(size), t.op(console.ExprAnd, field, t.k(size-1)))
	width = t.least(t.op(console.ExprAnd, t.op(console.ExprShiftRight, field, t.k(16)), t.k(127)), room)
	return width, t.op(console.ExprSub, room, width), t.op(console.ExprSub, t.k(size), width)
}

func (t *evaluator) least(a, b Expr) Expr { return t.choose(t.op(console.ExprLess, a, b), a, b) }

// carry expresses the SCC of a sum or a difference: its overflow if it has a sign.
func (t *evaluator) carry(x, y Expr) Expr {
	op, result := t.of.Op, t.result(0)
	switch {
	case op.Dst.Signed() && op.Does == isa.Add:
		return t.op(console.ExprXor, t.less(result, x), t.less(y, t.k(0)))
	case op.Dst.Signed():
		return t.op(console.ExprXor, t.less(x, result), t.less(y, t.k(0)))
	case op.Does == isa.Add:
		return t.less(result, y)
	case op.Does == isa.Sub:
		return t.less(x, y)
	case op.Does == isa.AddCarry:
		return t.choose(t.scc(), t.isZero(t.less(y, result)), t.less(result, y))
	case op.Does == isa.SubBorrow:
		return t.choose(t.scc(), t.isZero(t.less(y, x)), t.less(x, y))
	}
	shiftedOut := t.op(console.ExprShiftRight, x, t.k(32-uint32(op.Arg)))
	return t.choose(shiftedOut, t.k(1), t.less(result, y))
}

// condition expresses SCC as 0 or 1.
func (t *evaluator) condition() Expr {
	op := t.of.Op
	x, y := t.src(0, 0), t.src(1, 0)
	switch op.Does {
	case isa.Add, isa.AddCarry, isa.Sub, isa.SubBorrow, isa.ShiftAdd:
		return t.carry(x, y)
	case isa.Min:
		return t.less(x, y)
	case isa.Max:
		return t.less(y, x)
	case isa.Compare:
		relations := op.Arg
		if relations&(relations-1) != 0 {
			relations ^= isa.Less | isa.Equal | isa.Greater
		}
		holds := t.op(console.ExprEqual, x, y)
		switch {
		case op.Src[0].Bits() == 64:
			holds = t.op(console.ExprAnd, holds, t.op(console.ExprEqual, t.src(0, 1), t.src(1, 1)))
		case relations == isa.Less:
			holds = t.less(x, y)
		case relations == isa.Greater:
			holds = t.less(y, x)
		}
		if relations != op.Arg {
			return t.isZero(holds)
		}
		return holds
	case isa.TestBit:
		t.ok = t.ok && op.Src[0].Bits() == 32
		return t.op(console.ExprEqual, t.op(console.ExprAnd, t.op(console.ExprShiftRight, x, y), t.k(1)), t.k(uint32(op.Arg)))
	case isa.Logic, isa.ShiftLeft, isa.ShiftRight, isa.FieldExtract, isa.Abs, isa.AbsDiff:
		result := t.result(0)
		if op.Dst.Bits() == 64 {
			result = t.op(console.ExprOr, result, t.result(1))
		}
		return t.isZero(t.isZero(result))
	}
	return t.fail()
}

func (t *evaluator) load(part int) Expr {
	in := t.of
	low, high := t.operand(in.Base, isa.U64, 0), t.operand(in.Base, isa.U64, 1)
	offset, imm := t.operand(in.SOffset, isa.U32, 0), uint32(in.Imm)+4*uint32(part)
	if !t.ok {
		return low
	}
	if value, ok := t.state.Constant(offset); ok && in.Imm >= 0 && value+imm >= value {
		offset, imm = t.k(0), imm+value
	}
	word1 := high
	if in.Op.Has(isa.FromBuffer) {
		high = t.op(console.ExprAnd, high, t.k(BaseHighMask(t.program.Gen)))
	}
	low, high = t.offset(low, high, offset)
	if in.Op.Has(isa.FromBuffer) {
		// A null address reads as zero, as a word out of range must.
		size := t.bufferSize(word1, t.operand(in.Base, isa.U64, 2))
		inRange := t.op(console.ExprLess, t.op(console.ExprAdd, offset, t.k(imm)), size)
		low, high = t.choose(inRange, low, t.k(0)), t.choose(inRange, high, t.k(0))
	} else if int32(imm) < 0 && t.program.Gen == isa.RDNA2 {
		low, high = t.offset(low, t.op(console.ExprSub, high, t.k(1)), t.k(imm))
		imm = 0
	}
	t.state.NoteFollowed(low, t.AlwaysRuns(in))
	return t.state.Load(low, high, imm)
}

// bufferSize returns the bytes of a V# that a scalar load can read.
func (t *evaluator) bufferSize(word1, records Expr) Expr {
	stride := t.op(console.ExprAnd, t.op(console.ExprShiftRight, word1, t.k(16)), t.k(1<<StrideBits-1))
	return t.op(console.ExprMul, records, t.choose(stride, stride, t.k(1)))
}

// StrideBits is the width of a V#'s stride, which starts at bit 16 of word 1.
const StrideBits = 14

// BaseHighMask returns the bits of word 1 of a V# that belong to its address.
func BaseHighMask(gen isa.Generation) uint32 {
	if gen == isa.GCN {
		return 1<<8 - 1 // the field has four more bits, which the PS4 ignores
	}
	return 1<<16 - 1
}
