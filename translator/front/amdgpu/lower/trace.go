package lower

import (
	"math/bits"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
)

// Tracing expresses a scalar value in user data, the shader's address and the memory that
// they lead to, for the client to evaluate before a draw.

type traceState uint8

const (
	untried traceState = iota
	opaque             // also while it is being traced, which ends any cycle
	expressed
)

// maxTraceDepth bounds the recursion. Descriptors are a few steps from user data.
const maxTraceDepth = 128

type expr = console.ExprID

func (l *Lifter) trace(id valueID) (expr, bool) {
	if id == noValue {
		return 0, false
	}
	v := &l.values[id]
	if v.facts&(isMask|varies) != 0 {
		return 0, false
	}
	id, v = v.root, &l.values[v.root]
	if v.traced == untried && l.depth < maxTraceDepth {
		v.traced = opaque
		l.depth++
		if e, ok := l.express(id, v); ok {
			v.traced, v.expr = expressed, e
		}
		l.depth--
	}
	return v.expr, v.traced == expressed
}

func (l *Lifter) constantOf(id valueID) (uint32, bool) {
	if id != noValue && l.values[id].traits&literal != 0 {
		return uint32(l.values[id].extent), true
	}
	if e, ok := l.trace(id); ok {
		return l.state.Constant(e)
	}
	return 0, false
}

// traceOperand traces one word of an instruction's source.
func (l *Lifter) traceOperand(in *inst, o isa.Operand, t isa.Type, part int) (expr, bool) {
	switch {
	case o.IsScalar():
		return l.trace(l.used(in, o+reg(part)))
	case o == isa.SCC && part == 0:
		return l.trace(l.used(in, regSCC))
	case o == isa.None:
		return l.state.Const(0), true
	}
	value, ok := in.Constant(o, t)
	return l.state.Const(uint32(value >> (32 * part))), ok
}

// descriptor traces the first n words of a V#, T#, S# or address that an instruction names.
func (l *Lifter) descriptor(in *inst, first isa.Operand, n int) (words [8]expr, ok bool) {
	uses := l.usesOf(in)
	for len(uses) > 0 && (uses[0].reg != first || uses[0].part != 0) {
		uses = uses[1:]
	}
	if len(uses) < n {
		return words, false
	}
	for i, u := range uses[:n] {
		if v := &l.values[u.value]; v.traced == expressed && v.facts&(isMask|varies) == 0 {
			words[i] = v.expr
		} else if words[i], ok = l.trace(u.value); !ok {
			return words, false
		}
	}
	return words, true
}

// addressKnown reports whether a buffer instruction can do without the bits of its V#.
func (l *Lifter) addressKnown(in *inst) bool {
	switch {
	case in.Op.Family == isa.SMEM && !in.Op.Has(isa.FromBuffer):
		return false
	case l.isScratchBuffer(in) || l.findBuffer(in):
		return true
	}
	_, ok := l.descriptor(in, in.Base, 4)
	return ok
}

// isFlattened reports whether the client puts a scalar load's result in the flat table.
func (l *Lifter) isFlattened(in *inst, result valueID) bool {
	if in.Op.Has(isa.FromBuffer) || in.is(readsTable) {
		return false
	}
	_, ok := l.trace(result)
	return ok
}

func (l *Lifter) express(id valueID, v *value) (e expr, ok bool) {
	switch v.kind {
	case atEntry:
		return l.entryExpr(v.reg)
	case phi:
		if e, ok = l.expressPhi(id); !ok {
			return l.expressChoice(v)
		}
		return e, true
	case integer, laneWise, tested:
		if v.traits&literal != 0 {
			return l.state.Const(uint32(v.extent)), true
		}
		t := tracer{l, &l.insts[v.inst], true}
		if l.loadsFromFixedPlace(t.of) {
			return l.expressRow(t.of, id)
		}
		if v.reg == regSCC {
			e = t.condition()
		} else {
			e = t.result(int(v.part))
		}
		return e, t.ok
	}
	return 0, false
}

func (l *Lifter) loadsFromFixedPlace(in *inst) bool {
	op := in.Op
	return op.Family == isa.SMEM && op.Does == isa.Load && !op.Has(isa.FromBuffer) &&
		in.SOffset == isa.None && uint32(in.Imm) < 1<<30 && len(l.usesOf(in)) == 2
}

// expressRow is for a load from a fixed place in a table. It expresses the three words beside
// the one that is asked for too, since a descriptor is made of whole rows.
func (l *Lifter) expressRow(in *inst, id valueID) (e expr, ok bool) {
	uses := l.usesOf(in)
	low, ok := l.trace(uses[0].value)
	if !ok {
		return 0, false
	}
	high, ok := l.trace(uses[1].value)
	defs, first := l.defsOf(in), int(l.values[id].part)&^3
	for part := first; ok && part < min(first+4, len(defs)); part++ {
		defs[part].traced, defs[part].expr = expressed, l.state.Load(low, high, uint32(in.Imm)+4*uint32(part))
	}
	return l.values[id].expr, ok
}

// A tracer expresses one instruction. Once ok is false its results mean nothing.
type tracer struct {
	*Lifter
	of *inst
	ok bool
}

func (t *tracer) fail() expr {
	t.ok = false
	return t.k(0)
}

func (t *tracer) k(value uint32) expr { return t.state.Const(value) }

func (t *tracer) operand(o isa.Operand, as isa.Type, part int) expr {
	if t.ok {
		if e, ok := t.traceOperand(t.of, o, as, part); ok {
			return e
		}
	}
	return t.fail()
}

func (t *tracer) src(i, part int) expr { return t.operand(t.of.Src[i], t.of.sourceType(i), part) }

func (t *tracer) scc() expr { return t.operand(isa.SCC, isa.U32, 0) }

func (t *tracer) constant(e expr) uint32 {
	value, ok := t.state.Constant(e)
	t.ok = t.ok && ok
	return value
}

// splitSum parts an expression into a term and the constant that is added to it.
func (l *Lifter) splitSum(id expr) (expr, uint32) {
	if e := l.state.Lookup(id); e.Op == console.ExprAdd {
		if value, ok := l.state.Constant(e.B); ok {
			return e.A, value
		}
	}
	return id, 0
}

// op gathers constant terms, and leaves out steps that do nothing.
func (t *tracer) op(op console.ExprOp, a, b expr) expr {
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

func (t *tracer) choose(cond, a, b expr) expr {
	return t.state.Expr(console.Expr{Op: console.ExprSelect, A: cond, B: a, C: b})
}

func (t *tracer) not(e expr) expr { return t.op(console.ExprXor, e, t.k(console.AllBits)) }

func (t *tracer) isZero(e expr) expr { return t.op(console.ExprEqual, e, t.k(0)) }

func (t *tracer) less(a, b expr) expr {
	if t.of.Op.Src[0].Signed() {
		return t.op(console.ExprLessSigned, a, b)
	}
	return t.op(console.ExprLess, a, b)
}

// offset adds an unsigned word to an address.
func (t *tracer) offset(low, high, by expr) (expr, expr) {
	low = t.op(console.ExprAdd, low, by)
	return low, t.op(console.ExprAdd, high, t.op(console.ExprLess, low, by))
}

func (t *tracer) result(part int) expr {
	op := t.of.Op
	switch op.Does {
	case isa.Move, isa.WriteLane:
		return t.src(0, part)
	case isa.Select, isa.MoveIf:
		return t.choose(t.scc(), t.src(0, part), t.src(1, part))
	case isa.Logic:
		return t.logic(t.src(0, part), t.src(1, part))
	case isa.GetPC, isa.SwapPC, isa.Call:
		low, high := t.offset(t.state.Expr(console.Expr{Op: console.ExprCodeLow}), t.state.Expr(console.Expr{Op: console.ExprCodeHigh}), t.k(t.of.Next()))
		return [...]expr{low, high}[part]
	case isa.GetRegister:
		value, ok := t.hardwareRegister(t.of)
		t.ok = ok
		return t.k(value)
	case isa.Load:
		return t.load(part)
	}
	if op.Family > isa.SOPC {
		return t.fail()
	}
	if op.Dst.Bits() == 64 {
		return t.wide(part)
	}
	return t.arithmetic(t.src(0, 0), t.src(1, 0))
}

func (t *tracer) logic(x, y expr) expr {
	form := logicForms[t.of.Op.Arg]
	if form.notX {
		x = t.not(x)
	}
	if form.notY {
		y = t.not(y)
	}
	if form.expr != console.ExprConst {
		x = t.op(form.expr, x, y)
	}
	if form.notResult {
		return t.not(x)
	}
	return x
}

func (t *tracer) arithmetic(x, y expr) expr {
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
		t.ok = t.ok && !op.Dst.Signed()
		return t.op(console.ExprMulHigh, x, y)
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
		offset, width := t.constant(y)&31, t.constant(y)>>16&127
		if width == 0 {
			return t.k(0)
		}
		width = min(width, 32-offset)
		return t.op(right, t.op(console.ExprShiftLeft, x, t.k(32-offset-width)), t.k(32-width))
	case isa.SetBit:
		if bit := t.op(console.ExprShiftLeft, one, x); op.Arg == 0 {
			return t.op(console.ExprAnd, y, t.not(bit))
		} else {
			return t.op(console.ExprOr, y, bit)
		}
	case isa.PackHalves:
		low := t.op(console.ExprAnd, t.op(console.ExprShiftRight, x, t.k(uint32(op.Arg&1*16))), t.k(0xffff))
		return t.op(console.ExprOr, low, t.op(console.ExprShiftLeft, t.op(console.ExprShiftRight, y, t.k(uint32(op.Arg&2*8))), t.k(16)))
	case isa.Reverse:
		return t.k(bits.Reverse32(t.constant(x)))
	}
	return t.fail()
}

// wide expresses a word of a 64-bit shift or mask whose counts are constants.
func (t *tracer) wide(part int) expr {
	op := t.of.Op
	switch op.Does {
	case isa.FieldMask:
		return t.k(uint32((uint64(1)<<(t.constant(t.src(0, 0))&63) - 1) << (t.constant(t.src(1, 0)) & 63) >> (32 * part)))
	case isa.ShiftLeft, isa.ShiftRight:
		// The result is a window into the source, with zeros on both sides.
		words, n := [...]expr{t.k(0), t.k(0), t.src(0, 0), t.src(0, 1), t.k(0), t.k(0), t.k(0)}, int(t.constant(t.src(1, 0))&63)
		if op.Dst.Signed() {
			words[4] = t.op(console.ExprShiftRightSigned, words[3], t.k(31))
			words[5] = words[4]
		}
		if op.Does == isa.ShiftLeft {
			n = -n
		}
		at := 64 + 32*part + n
		if at%32 == 0 {
			return words[at/32]
		}
		return t.op(console.ExprOr,
			t.op(console.ExprShiftRight, words[at/32], t.k(uint32(at%32))),
			t.op(console.ExprShiftLeft, words[at/32+1], t.k(uint32(32-at%32))))
	}
	return t.fail()
}

// condition expresses SCC as 0 or 1.
func (t *tracer) condition() expr {
	op := t.of.Op
	x, y := t.src(0, 0), t.src(1, 0)
	switch op.Does {
	case isa.Add, isa.AddCarry, isa.Sub, isa.SubBorrow:
		t.ok = t.ok && (op.Does == isa.Add || op.Does == isa.Sub) && !op.Dst.Signed()
		if op.Does == isa.Add {
			x = t.op(console.ExprAdd, x, y)
		}
		return t.op(console.ExprLess, x, y)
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
	case isa.Logic, isa.ShiftLeft, isa.ShiftRight, isa.FieldExtract:
		result := t.result(0)
		if op.Dst.Bits() == 64 {
			result = t.op(console.ExprOr, result, t.result(1))
		}
		return t.isZero(t.isZero(result))
	}
	return t.fail()
}

func (t *tracer) load(part int) expr {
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
		high = t.op(console.ExprAnd, high, t.k(t.baseHighMask()))
	}
	low, high = t.offset(low, high, offset)
	if in.Op.Has(isa.FromBuffer) {
		// A null address reads as zero, as a word out of range must.
		stride := t.op(console.ExprAnd, t.op(console.ExprShiftRight, word1, t.k(16)), t.k(1<<strideBits-1))
		size := t.op(console.ExprMul, t.operand(in.Base, isa.U64, 2), t.choose(stride, stride, t.k(1)))
		inRange := t.op(console.ExprLess, t.op(console.ExprAdd, offset, t.k(imm)), size)
		low, high = t.choose(inRange, low, t.k(0)), t.choose(inRange, high, t.k(0))
	} else if int32(imm) < 0 && t.gen == isa.RDNA2 {
		low, high = t.offset(low, t.op(console.ExprSub, high, t.k(1)), t.k(imm))
		imm = 0
	}
	return t.state.Load(low, high, imm)
}
