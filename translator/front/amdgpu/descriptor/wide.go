package descriptor

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
)

// A pair is the two words of a 64-bit number, the low one first.
type pair [2]Expr

// wide expresses a 64-bit shift, field or mask.
func (t *evaluator) wide() pair {
	op := t.of.Op
	count := func(e Expr) Expr { return t.op(console.ExprAnd, e, t.k(63)) }
	if op.Does == isa.FieldMask {
		above := t.shiftLeft(pair{t.k(console.AllBits), t.k(console.AllBits)}, count(t.src(0, 0)))
		return t.shiftLeft(pair{t.not(above[0]), t.not(above[1])}, count(t.src(1, 0)))
	}
	x, y := pair{t.src(0, 0), t.src(0, 1)}, t.src(1, 0)
	switch op.Does {
	case isa.ShiftLeft:
		return t.shiftLeft(x, count(y))
	case isa.ShiftRight:
		return t.shiftRight(x, count(y))
	case isa.FieldExtract:
		width, left, right := t.fieldShifts(y, 64)
		field := t.shiftRight(t.shiftLeft(x, left), right)
		return pair{t.choose(width, field[0], t.k(0)), t.choose(width, field[1], t.k(0))}
	}
	return pair{t.fail(), t.fail()}
}

func (t *evaluator) shiftLeft(x pair, n Expr) pair {
	return t.window([...]Expr{t.k(0), t.k(0), x[0], x[1], t.k(0)}, t.op(console.ExprSub, t.k(64), n))
}

// shiftRight extends the sign if the instruction's result has one.
func (t *evaluator) shiftRight(x pair, n Expr) pair {
	fill := t.k(0)
	if t.of.Op.Dst.Signed() {
		fill = t.op(console.ExprShiftRightSigned, x[1], t.k(31))
	}
	return t.window([...]Expr{x[0], x[1], fill, fill, fill}, n)
}

// window returns the 64 bits of a row of words that start at a bit from 0 to 64.
func (t *evaluator) window(words [5]Expr, first Expr) (result pair) {
	whole, rest := t.op(console.ExprShiftRight, first, t.k(5)), t.op(console.ExprAnd, first, t.k(31))
	word := func(n int) Expr {
		return t.choose(whole, t.choose(t.op(console.ExprEqual, whole, t.k(1)), words[n+1], words[n+2]), words[n])
	}
	for part := range result {
		low, high := t.op(console.ExprShiftRight, word(part), rest), t.op(console.ExprShiftLeft, word(part+1), t.op(console.ExprSub, t.k(32), rest))
		result[part] = t.choose(rest, t.op(console.ExprOr, low, high), word(part))
	}
	return result
}
