package ir

import (
	"math"
	"math/bits"
)

// The fold methods return a simpler value for an instruction, or None.

const floatOne = 0x3f800000

// foldsWith is 1 for the operands that can lead foldBinary to anything.
var foldsWith = [256]uint8{OpConst: 1, OpSelect: 1, OpNeg: 1, OpFNeg: 1}

// maskCondition returns the boolean that v is the mask of, or None.
func (b *Builder) maskCondition(v Value) Value {
	in := &b.Insts[v]
	if in.Op == OpSelect && in.Type == U32 && b.is(in.Args[1], math.MaxUint32) && b.is(in.Args[2], 0) {
		return in.Args[0]
	}
	return None
}

func (b *Builder) is(v Value, want uint64) bool {
	got, ok := b.Const(v)
	return ok && got == want
}

var oppositeCompare = [OpCount]Op{
	OpEq: OpNe, OpNe: OpEq, OpLtU: OpGeU, OpGeU: OpLtU, OpLtS: OpGeS, OpGeS: OpLtS, OpFEq: OpFNe, OpFNe: OpFEq,
}

func (b *Builder) foldUnary(op Op, t Type, x Value) Value {
	in := &b.Insts[x]
	if operand, ok := b.Const(x); ok {
		if result, ok := evalUnary(op, t, in.Type, operand); ok {
			return b.ConstOf(t, result)
		}
		return None
	}
	switch op {
	case OpBitcast:
		if in.Op == OpBitcast {
			return b.Bitcast(t, in.Args[0])
		}
		if in.Op == OpSelect && t.Count() == 1 && b.isConst(in.Args[1]) && b.isConst(in.Args[2]) {
			return b.Select(in.Args[0], b.Bitcast(t, in.Args[1]), b.Bitcast(t, in.Args[2]))
		}
	case OpNot:
		if in.Op == OpNot {
			return in.Args[0]
		}
		if opposite := oppositeCompare[in.Op]; opposite != OpNop {
			return b.Binary(opposite, in.Args[0], in.Args[1])
		}
		if cond := b.maskCondition(x); cond != None {
			return b.Mask(b.Unary(OpNot, cond))
		}
	case OpNeg, OpFNeg:
		if in.Op == op {
			return in.Args[0]
		}
	case OpFAbs:
		if in.Op == OpFNeg || in.Op == OpFAbs {
			return b.Unary(OpFAbs, in.Args[0])
		}
	case OpSaturate:
		if in.Op == OpSaturate {
			return x
		}
	}
	return None
}

// foldBinary returns the result of an operation, whether or not it could be simplified.
func (b *Builder) foldBinary(op Op, x, y Value) Value {
	left, right := &b.Insts[x], &b.Insts[y]
	if left.Op == OpConst && right.Op != OpConst && op.is(commutes) {
		x, y, left, right = y, x, right, left
	}
	t, simpler := left.Type, None
	switch {
	case right.Op != OpConst:
		if simpler = b.foldPair(op, x, y); simpler == None {
			return b.plainBinary(op, t, x, y)
		}
	case left.Op != OpConst:
		simpler = b.foldWithConstant(op, x, right.bits())
	default:
		if result, ok := evalBinary(op, t, left.bits(), right.bits()); ok {
			return b.ConstOf(resultOf(op, t), result)
		}
	}
	if simpler != None {
		return simpler
	}
	return b.number(x, op, resultOf(op, t), b.flagsFor(op), x, y, None)
}

func (b *Builder) foldPair(op Op, x, y Value) Value {
	switch op {
	case OpAnd, OpOr, OpXor:
		return b.foldBitwise(op, x, y)
	case OpAdd:
		return b.foldNegatedTerm(OpNeg, OpSub, x, y)
	case OpFAdd:
		return b.foldNegatedTerm(OpFNeg, OpFSub, x, y)
	}
	return None
}

// foldFma folds a product that is exact, so that fusing it or not makes no difference.
func (b *Builder) foldFma(x, y, z Value) Value {
	left, leftKnown := b.Const(x)
	right, rightKnown := b.Const(y)
	if b.Type(x) == F32 && (leftKnown && left == floatOne || rightKnown && right == floatOne || leftKnown && rightKnown && exactProduct(left, right)) {
		return b.Binary(OpFAdd, b.Binary(OpFMul, x, y), z)
	}
	return None
}

// foldNegatedTerm turns a sum with a negated term into a difference.
func (b *Builder) foldNegatedTerm(negate, subtract Op, x, y Value) Value {
	if in := &b.Insts[y]; in.Op == negate {
		return b.Binary(subtract, x, in.Args[0])
	}
	if in := &b.Insts[x]; in.Op == negate {
		return b.Binary(subtract, y, in.Args[0])
	}
	return None
}

func (b *Builder) foldBitwise(op Op, x, y Value) Value {
	if x == y && op != OpXor {
		return x
	}
	left, right := b.maskCondition(x), b.maskCondition(y)
	switch {
	case left != None && right != None:
		return b.Mask(b.Binary(op, left, right))
	case op == OpAnd && left != None:
		return b.Select(left, y, b.U32(0))
	case op == OpAnd && right != None:
		return b.Select(right, x, b.U32(0))
	}
	return None
}

// foldWithConstant simplifies an operation on x and the constant k.
func (b *Builder) foldWithConstant(op Op, x Value, k uint64) Value {
	in := &b.Insts[x]
	t := in.Type
	switch op {
	case OpAdd:
		if k == 0 {
			return x
		}
		if in.Op == OpAdd && b.isConst(in.Args[1]) {
			inner, _ := b.Const(in.Args[1])
			return b.Binary(OpAdd, in.Args[0], b.ConstOf(t, inner+k))
		}
		if in.Op == OpNeg {
			return b.Binary(OpSub, b.ConstOf(t, k), in.Args[0])
		}
	case OpFAdd:
		if in.Op == OpFNeg {
			return b.Binary(OpFSub, b.ConstOf(t, k), in.Args[0])
		}
	case OpFMul:
		if k == floatOne && t == F32 && !b.Precise {
			return x
		}
	case OpSub, OpShl, OpShrU, OpShrS, OpMaxU:
		if k == 0 {
			return x
		}
	case OpOr, OpXor:
		switch {
		case k == 0:
			return x
		case k == t.ones() && op == OpOr:
			return b.ConstOf(t, k)
		case k == t.ones():
			return b.Unary(OpNot, x)
		}
	case OpMul, OpDivU:
		if k == 1 {
			return x
		}
		if k == 0 && op == OpMul {
			return b.ConstOf(t, 0)
		}
	case OpAnd:
		if k == 0 {
			return b.ConstOf(t, 0)
		}
		if k == t.ones() || t == U32 && k&(k+1) == 0 && uint64(b.UpperBound(x)) <= k {
			return x
		}
		if cond := b.maskCondition(x); cond != None {
			return b.Select(cond, b.ConstOf(t, k), b.U32(0))
		}
	case OpMinU:
		if t == U32 && uint64(b.UpperBound(x)) <= k {
			return x
		}
	case OpLtU, OpGeU:
		if k == 0 || t == U32 && uint64(b.UpperBound(x)) < k {
			return b.Bool((op == OpLtU) == (k != 0))
		}
	case OpEq, OpNe:
		return b.foldChoiceCompare(op, in, k)
	}
	return None
}

// foldChoiceCompare simplifies comparing a choice of two constants with a third.
func (b *Builder) foldChoiceCompare(op Op, choice *Inst, k uint64) Value {
	if choice.Op != OpSelect || !b.isConst(choice.Args[1]) || !b.isConst(choice.Args[2]) {
		return None
	}
	ifTrue, ifFalse := b.is(choice.Args[1], k) == (op == OpEq), b.is(choice.Args[2], k) == (op == OpEq)
	return b.Select(choice.Args[0], b.Bool(ifTrue), b.Bool(ifFalse))
}

func (b *Builder) foldSelect(cond, x, y Value) Value {
	t := b.Type(x)
	switch in := &b.Insts[cond]; {
	case x == y || b.is(cond, 1):
		return x
	case b.is(cond, 0):
		return y
	case t == Bool && b.is(y, 0):
		return b.Binary(OpAnd, cond, x)
	case t == Bool && b.is(x, 0):
		return b.Binary(OpAnd, b.Unary(OpNot, cond), y)
	case t == Bool && b.is(x, 1):
		return b.Binary(OpOr, cond, y)
	case in.Op == OpNot && (!b.isConst(x) || !b.isConst(y)): // a mask keeps its shape
		return b.Select(in.Args[0], y, x)
	}
	// Choosing before a cast lets the cast meet its inverse.
	plainX, plainY := b.uncast(x), b.uncast(y)
	plain := b.Type(plainX)
	if b.isConst(x) {
		plain = b.Type(plainY)
	}
	if plain != t && (b.isConst(y) || b.Type(plainY) == plain) {
		return b.Bitcast(t, b.Select(cond, b.Bitcast(plain, x), b.Bitcast(plain, y)))
	}
	return None
}

func (b *Builder) foldBits(op Op, x, offset, width Value) Value {
	value, valueKnown := b.Const(x)
	from, fromKnown := b.Const(offset)
	n, nKnown := b.Const(width)
	switch {
	case nKnown && n == 0:
		return b.U32(0)
	case !valueKnown || !fromKnown || !nKnown || from+n > 32:
		return None
	case op == OpBitsS:
		return b.U32(uint32(int32(value<<(32-from-n)) >> (32 - n)))
	}
	return b.U32(uint32(value<<(32-from-n)) >> (32 - n))
}

// findMSB returns the index of the highest set bit, or all ones.
func findMSB(x uint32) uint64 { return uint64(bits.Len32(x) - 1) }
