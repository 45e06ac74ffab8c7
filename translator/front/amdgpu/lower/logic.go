package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// logic applies a truth table to words or to booleans.
func (b *builder) logic(table uint8, x, y ir.Value) ir.Value {
	form := isa.FormOf(table)
	if form.NotX {
		x = b.not(x)
	}
	if form.NotY {
		y = b.not(y)
	}
	if form.Table != 0 {
		x = b.combine([16]ir.Op{isa.LogicAnd: ir.OpAnd, isa.LogicOr: ir.OpOr, isa.LogicXor: ir.OpXor}[form.Table], x, y)
	}
	if form.NotResult {
		return b.not(x)
	}
	return x
}

// combine also sees through the ways in which compilers part a mask and join it again.
func (b *builder) combine(op ir.Op, x, y ir.Value) ir.Value {
	if b.Type(x) != ir.Bool {
		return b.Binary(op, x, y)
	}
	if x == b.yes || x == b.no {
		x, y = y, x
	}
	switch {
	case y == b.Bool(op == ir.OpAnd):
		return x
	case y == b.Bool(op != ir.OpAnd) && op != ir.OpXor:
		return y
	case y == b.yes:
		return b.not(x)
	case b.opposite(x, y):
		return b.Bool(op != ir.OpAnd)
	}
	for range 2 {
		if part := &b.Insts[x]; part.Op == ir.OpAnd && (part.Args[0] == y || part.Args[1] == y) {
			switch op {
			case ir.OpAnd:
				return x
			case ir.OpOr:
				return y
			}
			return b.and(y, b.not(part.Args[0]^part.Args[1]^y))
		} else if other := &b.Insts[y]; op == ir.OpOr && part.Op == ir.OpAnd && other.Op == ir.OpAnd {
			for i := range 4 {
				if part.Args[i&1] == other.Args[i>>1] && b.opposite(part.Args[1-i&1], other.Args[1-i>>1]) {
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
func (b *builder) opposite(x, y ir.Value) bool {
	p, q := &b.Insts[x], &b.Insts[y]
	return p.Op == ir.OpNot && p.Args[0] == y || q.Op == ir.OpNot && q.Args[0] == x || p.Op != q.Op && p.Args == q.Args && b.not(x) == y
}

// implies reports whether x being xTruth shows that y is yTruth.
func (b *builder) implies(x ir.Value, xTruth bool, y ir.Value, yTruth bool, depth int) bool {
	switch in := &b.Insts[x]; {
	case x == y:
		return xTruth == yTruth
	case depth == 0:
		return false
	case in.Op == ir.OpNot:
		return b.implies(in.Args[0], !xTruth, y, yTruth, depth-1)
	case in.Op == ir.OpAnd && xTruth, in.Op == ir.OpOr && !xTruth:
		return b.implies(in.Args[0], xTruth, y, yTruth, depth-1) || b.implies(in.Args[1], xTruth, y, yTruth, depth-1)
	}
	return false
}
