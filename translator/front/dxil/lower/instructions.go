package lower

import (
	"bytes"
	"math"

	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxil"
	"shadercache/translator/ir"
)

// instruction lowers one of LLVM's own instructions. Branches are left to the steps.
func (l *lifter) instruction(in *dxil.Inst) {
	args := l.m.Args(in)
	l.b.Precise = in.Precise || l.m.Flags&dxil.NoRefactoring != 0
	switch in.Op {
	case dxil.Call:
		l.call(in)
	case dxil.Binary:
		x := l.scalar(args[0])
		l.defineScalar(l.binary(in.Variant, x, l.typed(args[1], l.b.Type(x))))
	case dxil.Compare:
		x := l.scalar(args[0])
		l.defineScalar(l.compare(in.Variant, x, l.typed(args[1], l.b.Type(x))))
	case dxil.Cast:
		l.defineScalar(l.cast(in.Variant, l.usableInfo(in.Result).parts[0], l.scalar(args[0])))
	case dxil.Select:
		l.choose(l.typed(args[0], ir.Bool), args[1], args[2])
	case dxil.ExtractValue:
		l.defineScalar(l.part(args[0], l.partIndex(args[0])))
	case dxil.InsertValue:
		info, at := l.infoOf(args[0]), l.partIndex(args[0])
		parts := l.tuple(args[0], info, l.usedParts())
		parts[at] = l.scalar(args[1])
		l.define(&parts)
	case dxil.ExtractElement, dxil.InsertElement:
		l.element(args)
	case dxil.Return, dxil.Unreachable:
		l.leave()
	case dxil.Branch, dxil.Switch:
	case dxil.Phi:
		l.d3d.Malformed("it is not at the start of its block")
	default:
		l.memoryInstruction(in, args)
	}
}

// harmless are the starts of the names of intrinsics that only inform LLVM.
var harmless = [][]byte{[]byte("llvm.lifetime."), []byte("llvm.dbg."), []byte("llvm.assume"), []byte("llvm.donothing")}

func (l *lifter) call(in *dxil.Inst) {
	if op, isOperation := l.m.Opcode(in); isOperation {
		l.lowerOperation(op)
		return
	}
	name := l.m.Name(l.m.Args(in)[0])
	for _, prefix := range harmless {
		if bytes.HasPrefix(name, prefix) && in.Result == dxil.NoValue {
			return
		}
	}
	l.unsupported("it calls %.80q, and only a library may call a function", name)
}

func (l *lifter) partIndex(of dxil.ValueID) int {
	index, info := l.m.Numbers(l.in)[0], l.usableInfo(of)
	if index >= uint32(info.count) || info.isHandle {
		l.d3d.Malformed("it names a member that does not exist")
	}
	return int(index)
}

func (l *lifter) choose(cond ir.Value, ifTrue, ifFalse dxil.ValueID) {
	info, used := l.usableInfo(l.in.Result), l.usedParts()
	x, y := l.tuple(ifTrue, info, used), l.tuple(ifFalse, info, used)
	for i := range info.count {
		if x[i] != ir.None {
			x[i] = l.b.Select(cond, x[i], y[i])
		}
	}
	l.define(&x)
}

// element reads or replaces an element of a vector.
func (l *lifter) element(args []dxil.ValueID) {
	b, info := &l.b, l.usableInfo(args[0])
	if l.m.TypeOf(args[0]).Kind != dxil.VectorType {
		l.d3d.Malformed("its operand is not a vector")
	}
	parts, index := l.tuple(args[0], info, ^uint8(0)), l.index(args[len(args)-1])
	if l.in.Op == dxil.InsertElement {
		x := l.typed(args[1], info.parts[0])
		for i := range info.count {
			parts[i] = b.Select(b.BinaryImm(ir.OpEq, index, uint32(i)), x, parts[i])
		}
		l.define(&parts)
		return
	}
	x := parts[0]
	for i := 1; i < info.count; i++ {
		x = b.Select(b.BinaryImm(ir.OpEq, index, uint32(i)), parts[i], x)
	}
	l.defineScalar(x)
}

// index returns an integer of any width as a word.
func (l *operandLifter) index(id dxil.ValueID) ir.Value {
	if bits, isConstant := l.m.Int(id); isConstant {
		return l.b.U32(uint32(bits))
	}
	x := l.scalar(id)
	if l.b.Type(x).IsFloat() {
		l.d3d.Malformed("an index is a float")
	}
	return l.resize(ir.U32, x, true)
}

var (
	floatOps = [dxil.Xor + 1]ir.Op{dxil.Add: ir.OpFAdd, dxil.Sub: ir.OpFSub, dxil.Mul: ir.OpFMul, dxil.SDiv: ir.OpFDiv}
	intOps   = [dxil.Xor + 1]ir.Op{
		dxil.Add: ir.OpAdd, dxil.Sub: ir.OpSub, dxil.Mul: ir.OpMul, dxil.And: ir.OpAnd, dxil.Or: ir.OpOr, dxil.Xor: ir.OpXor,
	}
	guardedIntOps = [dxil.Xor + 1]d3d.Formula{
		dxil.UDiv: d3d.Divide(ir.OpDivU), dxil.URem: d3d.Divide(ir.OpRemU),
		dxil.SDiv: signedDivide(ir.OpDivU), dxil.SRem: signedDivide(ir.OpRemU),
		dxil.Shl: d3d.Shift(ir.OpShl), dxil.LShr: d3d.Shift(ir.OpShrU), dxil.AShr: d3d.Shift(ir.OpShrS),
	}
)

func (l *lifter) binary(op dxil.BinaryOp, x, y ir.Value) ir.Value {
	switch t := l.b.Type(x); {
	case t.IsFloat():
		return l.floatBinary(op, x, y)
	case t == ir.Bool && op < dxil.And:
		return l.resize(t, l.binary(op, l.resize(ir.U32, x, false), l.resize(ir.U32, y, false)), false)
	case intOps[op] != ir.OpNop:
		return l.b.Binary(intOps[op], x, y)
	}
	l.operands = d3d.Vector{x, y}
	return guardedIntOps[op](&l.b, &l.operands)
}

func (l *lifter) floatBinary(op dxil.BinaryOp, x, y ir.Value) ir.Value {
	b := &l.b
	switch bits, known := b.Const(x); {
	case op == dxil.Sub && known && bits == 1<<(b.Type(x).Bits()-1): // LLVM negates by subtracting from -0
		return b.Unary(ir.OpFNeg, y)
	case op == dxil.SRem:
		return b.Binary(ir.OpFSub, x, b.Binary(ir.OpFMul, y, b.Unary(ir.OpTrunc, b.Binary(ir.OpFDiv, x, y))))
	case floatOps[op] == ir.OpNop:
		l.d3d.Malformed("it takes integers")
	}
	return b.Binary(floatOps[op], x, y)
}

// signedDivide divides the magnitudes, as FXC does, so that no operands are undefined. The
// remainder has the dividend's sign.
func signedDivide(op ir.Op) d3d.Formula {
	divide := d3d.Divide(op)
	return func(b *ir.Builder, x *d3d.Vector) ir.Value {
		signs := x[0]
		if op == ir.OpDivU {
			signs = b.Binary(ir.OpXor, x[0], x[1])
		}
		for i := range 2 {
			x[i] = b.Binary(ir.OpMaxS, x[i], b.Unary(ir.OpNeg, x[i]))
		}
		size := divide(b, x)
		return b.Select(b.BinaryImm(ir.OpLtS, signs, 0), b.Unary(ir.OpNeg, size), size)
	}
}

// A comparison is an operation of the IR, perhaps with its operands swapped.
type comparison struct {
	op      ir.Op
	swapped bool
}

var comparisons = [dxil.SLessEqual + 1]comparison{
	dxil.Equal: {ir.OpFEq, false}, dxil.Unordered | dxil.Less | dxil.Greater: {ir.OpFNe, false},
	dxil.Less: {ir.OpFLt, false}, dxil.Greater: {ir.OpFLt, true},
	dxil.Greater | dxil.Equal: {ir.OpFGe, false}, dxil.Less | dxil.Equal: {ir.OpFGe, true},

	dxil.IntEqual: {ir.OpEq, false}, dxil.IntNotEqual: {ir.OpNe, false},
	dxil.ULess: {ir.OpLtU, false}, dxil.UGreater: {ir.OpLtU, true},
	dxil.UGreaterEqual: {ir.OpGeU, false}, dxil.ULessEqual: {ir.OpGeU, true},
	dxil.SLess: {ir.OpLtS, false}, dxil.SGreater: {ir.OpLtS, true},
	dxil.SGreaterEqual: {ir.OpGeS, false}, dxil.SLessEqual: {ir.OpGeS, true},
}

func (l *lifter) compare(p dxil.Predicate, x, y ir.Value) ir.Value {
	const anyOutcome = dxil.Equal | dxil.Greater | dxil.Less | dxil.Unordered
	b, t := &l.b, l.b.Type(x)
	if t.IsFloat() != (p <= anyOutcome) || p > anyOutcome && p < dxil.IntEqual {
		l.d3d.Malformed("it cannot compare values of type %v", t)
	}
	if t == ir.Bool {
		x, y = l.resize(ir.U32, x, true), l.resize(ir.U32, y, true)
	}
	switch c := comparisons[p]; {
	case c.swapped:
		return b.Binary(c.op, y, x)
	case c.op != ir.OpNop:
		return b.Binary(c.op, x, y)
	case p&dxil.Unordered != 0:
		return b.Unary(ir.OpNot, l.compare(anyOutcome&^p, x, y))
	case p == 0:
		return b.Bool(false)
	}
	return b.Binary(ir.OpOr, l.compare(dxil.Less, x, y), l.compare(p&^dxil.Less, x, y))
}

func (l *lifter) cast(op dxil.CastOp, to ir.Type, x ir.Value) ir.Value {
	b := &l.b
	switch from := b.Type(x); {
	case op <= dxil.SExt && !from.IsFloat() && !to.IsFloat():
		return l.resize(to, x, op == dxil.SExt)
	case (op == dxil.FPTrunc || op == dxil.FPExt) && from.IsFloat() && to.IsFloat():
		return l.resizeFloat(to, x)
	case (op == dxil.FPToUI || op == dxil.FPToSI) && from.IsFloat() && !to.IsFloat():
		return l.toInteger(to, x, op == dxil.FPToSI)
	case op == dxil.UIToFP && from == ir.Bool && to.IsFloat():
		return b.Select(x, b.Float(to, 1), b.Float(to, 0))
	case op == dxil.SIToFP && from == ir.Bool && to.IsFloat():
		return b.Select(x, b.Float(to, -1), b.Float(to, 0))
	case op == dxil.UIToFP && from.IsInt() && to.IsFloat():
		return b.Convert(ir.OpUToF, to, x)
	case op == dxil.SIToFP && from.IsInt() && to.IsFloat():
		return b.Convert(ir.OpSToF, to, x)
	case op >= dxil.BitCast && from.Bits() == to.Bits(): // a pointer stays the offset that it is
		return b.Bitcast(to, x)
	}
	l.d3d.Malformed("it cannot take %v to %v", b.Type(x), to)
	return ir.None
}

// toInteger saturates, and gives 0 for NaN, as Direct3D does.
func (l *lifter) toInteger(to ir.Type, x ir.Value, signed bool) ir.Value {
	b := &l.b
	if b.Type(x) == ir.F16 {
		x = l.resizeFloat(ir.F32, x)
	}
	switch {
	case to == ir.U64:
		return l.toWideInteger(x, signed)
	case signed && to == ir.U16:
		word := b.Binary(ir.OpMaxS, b.SaturatingToInt(x), b.U32(1<<32+math.MinInt16))
		return l.resize(to, b.BinaryImm(ir.OpMinS, word, math.MaxInt16), true)
	case signed:
		return l.resize(to, b.SaturatingToInt(x), true)
	case to == ir.U16:
		return l.resize(to, b.BinaryImm(ir.OpMinU, b.SaturatingToUint(x), math.MaxUint16), false)
	}
	return l.resize(to, b.SaturatingToUint(x), false)
}

func (l *lifter) toWideInteger(x ir.Value, signed bool) ir.Value {
	b, t := &l.b, l.b.Type(x)
	convert, least, limit, most := ir.OpFToU, 0.0, float64(1<<64), uint64(math.MaxUint64)
	if signed {
		convert, least, limit, most = ir.OpFToS, math.MinInt64, 1<<63, math.MaxInt64
	}
	inRange := b.Convert(convert, ir.U64, b.Binary(ir.OpFMax, x, b.Float(t, least)))
	number := b.Select(b.Binary(ir.OpFGe, x, b.Float(t, limit)), b.ConstOf(ir.U64, most), inRange)
	return b.Select(b.Binary(ir.OpFEq, x, x), number, b.ConstOf(ir.U64, 0))
}
