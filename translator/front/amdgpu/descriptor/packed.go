package descriptor

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// The instructions image_*_pck move a texel's bits as they are, in whole words. So the client gets
// a T# whose format is replaced by plain integers of the same size, and whose selects change nothing.

// A formatRun is the formats from first up to the next run's, whose texels have one size.
type formatRun struct {
	first    uint32
	integers uint32 // the unsigned format of that size, or 0 if the texels have no such twin
}

// GCN counts data formats, and RDNA its single field.
var formatRuns = [...][]formatRun{
	isa.GCN:   {{1, 1}, {2, 2}, {4, 4}, {11, 11}, {13, 13}, {14, 14}, {15, 0}, {16, 2}, {20, 4}, {22, 0}, {34, 4}, {35, 0}},
	isa.RDNA2: {{1, 5}, {7, 11}, {20, 20}, {62, 62}, {72, 72}, {75, 75}, {78, 0}, {128, 5}, {129, 11}, {130, 20}, {133, 11}, {137, 0}},
}

// A Packing is what a module must know of the texels that it moves as bits.
type Packing struct {
	// Unfit has its top bit set if the format has blocks, or anything else but plain texels. That is
	// among the bits of a T#'s type, which a play log records.
	Unfit Expr
	Bits  Expr // those of the first word that a texel has
}

func (t *Table) packedImage(in *program.Inst, words [8]Expr) Descriptor {
	const (
		formatShift, numberShift = 20, 26
		gcnUnsigned              = 4
		selects, identity        = 0xfff, 4 | 5<<3 | 6<<6 | 7<<9
	)
	e := evaluator{Table: t, ok: true}
	signed, runs := uint32(in.Op.Arg), formatRuns[t.program.Gen]
	formatMask, replaced, number := uint32(0x1ff), uint32(0x1ff<<formatShift), signed<<formatShift
	if t.program.Gen == isa.GCN {
		formatMask, replaced, number = 0x3f, 0x3ff<<formatShift, (gcnUnsigned+signed)<<numberShift
	}
	format := e.op(console.ExprAnd, e.op(console.ExprShiftRight, words[1], e.k(formatShift)), e.k(formatMask))
	integers := e.k(0)
	for _, run := range runs {
		integers = e.choose(e.op(console.ExprLess, format, e.k(run.first)), integers, e.k(run.integers))
	}
	is := func(run formatRun) Expr { return e.op(console.ExprEqual, integers, e.k(run.integers)) }
	packing := &Packing{
		Unfit: e.choose(e.choose(integers, e.k(0), format), e.k(1<<31), e.k(0)),
		Bits:  e.choose(is(runs[0]), e.k(0xff), e.choose(is(runs[1]), e.k(0xffff), e.k(console.AllBits))),
	}
	replacement := e.op(console.ExprAdd, e.op(console.ExprShiftLeft, integers, e.k(formatShift)), e.k(number))
	words[1] = e.op(console.ExprOr, e.op(console.ExprAnd, words[1], e.k(^replaced)), e.choose(integers, replacement, e.k(0)))
	words[3] = e.op(console.ExprOr, e.op(console.ExprAnd, words[3], e.k(^uint32(selects))), e.k(identity))
	d := t.bound(console.ImageResource, words)
	d.Packing = packing
	return d
}
