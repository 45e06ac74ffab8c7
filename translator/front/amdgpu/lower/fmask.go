package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// A console's multisampled image keeps a pixel's distinct colours, and a second image, its FMASK,
// says in four bits for each sample which colour that has. A host's image keeps a colour for each
// sample. So the module binds no FMASK, and answers that sample n has colour n.

// loadsFMask reports whether an instruction loads from an FMASK, and guards that.
func (l *images) loadsFMask(in *inst, t *tsharp) bool {
	if in.Op.Does != isa.ImageLoad || t.kind != type2D && t.kind != type2DArray {
		return false
	}
	mask, first, count := console.FMaskFormats(l.target.ISA)
	apply := func(op console.ExprOp, a expr, b uint32) expr {
		return l.state.Expr(console.Expr{Op: op, A: a, B: l.state.Const(b)})
	}
	// The answer is put among the bits of a T#'s type, which a play log records.
	const answer = 1 << typeShift
	format := apply(console.ExprSub, apply(console.ExprAnd, t.Words[1], mask), first)
	isFMask := apply(console.ExprMul, apply(console.ExprLess, format, count), answer)
	return l.state.Read(console.KeyDescriptor, uint32(isFMask), answer, 0) != 0
}

// picksFMask is loadsFMask for a T# from a table, of which only the running module can tell.
func (l *images) picksFMask(in *inst, t *tsharp) ir.Value {
	b := l.b
	if in.Op.Does != isa.ImageLoad {
		return b.no
	}
	mask, first, count := console.FMaskFormats(l.target.ISA)
	return b.below(b.sub(b.andImm(l.imageWord(t, 1), mask), b.u32(first)), b.u32(count))
}

func (l *images) fmaskTexel(t tsharp) [4]ir.Value {
	b := l.b
	t.number = contract.Uint
	return l.loadStorageTexel(&t, b.Vector(b.u32(0x76543210), b.u32(0xfedcba98), b.zero, b.zero), b.yes)
}
