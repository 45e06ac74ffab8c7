package descriptor

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// This file parts the base address of a scalar load into a traced pointer and an offset. Code adds
// the two with a carry, or moves the pointer on in a loop, or adds to the low half alone where all
// its tables lie within 4 GiB.

func (f *spanFinder) base(load *program.Inst) (low, high Expr, offset span, ok bool) {
	high, traced := f.Operand(load, load.Base+1, isa.U32, 0)
	if !traced {
		return f.pointer(load, load.Base, load, load.Base+1)
	}
	// An offset is a multiple of some size. Any other term may be a pointer that is not traced.
	low, offset = f.terms(load, load.Base)
	_, isConstant := f.state.Constant(low)
	return low, high, offset, offset.stride == 0 || !isConstant && offset.stride%4 == 0
}

// pointer takes the two halves of an address as operands of some instructions.
func (f *spanFinder) pointer(lowIn *program.Inst, lowReg isa.Operand, highIn *program.Inst, highReg isa.Operand) (low, high Expr, offset span, ok bool) {
	p := f.program
	f.effort--
	if f.effort <= 0 {
		return 0, 0, offset, false
	}
	if high, traced := f.Operand(highIn, highReg, isa.U32, 0); traced {
		low, traced = f.Operand(lowIn, lowReg, isa.U32, 0)
		_, isConstant := f.state.Constant(low)
		return low, high, f.exactly(f.k(0)), traced && !isConstant
	}
	lowID, highID := f.rootOf(lowIn, lowReg), f.rootOf(highIn, highReg)
	if lowID == program.NoValue || highID == program.NoValue {
		return 0, 0, offset, false
	}
	if c, counts := f.counterAt(lowID); counts {
		entry, again, _, inLoop := f.loopArgs(highID)
		if !inLoop || !f.carries(c.next, p.Values[again].Root) {
			return 0, 0, offset, false
		}
		high, ok = f.Value(entry)
		return c.start, high, f.opened(span{first: f.k(0), stride: c.step}), ok
	}
	if !f.carries(lowID, highID) {
		return 0, 0, offset, false
	}
	add, carry := p.Maker(&p.Values[lowID]), p.Maker(&p.Values[highID])
	for _, upper := range carry.Src[:2] {
		if f.extendsSign(carry, upper) {
			continue
		}
		for i := range 2 {
			if low, high, offset, ok = f.pointer(add, add.Src[i], carry, upper); ok {
				return low, high, f.sum(offset, f.source(add, add.Src[1-i])), true
			}
		}
	}
	return 0, 0, offset, false
}

// addedToPointer returns the terms of a traced sum but for its pointer, which is the one word that comes
// straight from the draw.
func (f *spanFinder) addedToPointer(sum Expr) (added Expr, found bool) {
	f.effort--
	switch e := f.state.Lookup(sum); {
	case e.Op == console.ExprUserData || e.Op == console.ExprLoad || e.Op == console.ExprCodeLow:
		return f.k(0), true
	case e.Op == console.ExprAdd && f.effort > 0:
		inFirst, firstHasIt := f.addedToPointer(e.A)
		inSecond, secondHasIt := f.addedToPointer(e.B)
		if firstHasIt {
			return f.op(console.ExprAdd, inFirst, e.B), !secondHasIt
		}
		return f.op(console.ExprAdd, inSecond, e.A), secondHasIt
	}
	return f.k(0), false
}

// extendsSign reports whether an operand is the high half of a small constant.
func (f *spanFinder) extendsSign(in *program.Inst, o isa.Operand) bool {
	e, traced := f.Operand(in, o, isa.U32, 0)
	return traced && (e == f.k(0) || e == f.k(console.AllBits))
}

// terms parts a sum into what is traced and the rest. Any traced term may be the pointer, so they
// are kept together.
func (f *spanFinder) terms(in *program.Inst, o isa.Operand) (traced Expr, rest span) {
	if e, ok := f.Operand(in, o, isa.U32, 0); ok {
		return e, f.exactly(f.k(0))
	}
	switch from := f.soleWriter(in, o); {
	case from == nil || !isPlain(from):
	case from.Op.Does == isa.Move || from.Op.Does == isa.ReadFirstLane:
		return f.terms(from, from.Src[0])
	case from.Op.Does == isa.Add || from.Op.Does == isa.Add3:
		traced, rest = f.terms(from, from.Src[0])
		for _, source := range from.Src[1:3] {
			term, more := f.terms(from, source)
			traced, rest = f.op(console.ExprAdd, traced, term), f.sum(rest, more)
		}
		return traced, rest
	case addsThird(from.Op):
		traced, rest = f.terms(from, from.Src[2])
		return traced, f.sum(rest, f.ofTwoSources(from))
	}
	return f.k(0), f.source(in, o)
}

// soleWriter returns the one instruction whose first result an operand is, or nil.
func (f *spanFinder) soleWriter(in *program.Inst, o isa.Operand) *program.Inst {
	p := f.program
	f.effort--
	switch id := f.rootOf(in, o); {
	case f.effort <= 0:
	case o.IsVector():
		if writers := p.Writers(in, o, &f.effort); len(writers) == 1 {
			return writers[0]
		}
	case id != program.NoValue && p.Values[id].Kind == program.Integer && p.Values[id].Part == 0:
		return p.Maker(&p.Values[id])
	}
	return nil
}

// carries reports whether two values are the halves of one addition.
func (t *Table) carries(lowID, highID program.ValueID) bool {
	p := t.program
	low, high := &p.Values[lowID], &p.Values[highID]
	if low.Kind != program.Integer || high.Kind != program.Integer {
		return false
	}
	add, carry := p.Maker(low), p.Maker(high)
	return add.IsScalarALU() && add.Op.Does == isa.Add && carry.IsScalarALU() && carry.Op.Does == isa.AddCarry &&
		p.Used(carry, program.SCC) == p.Defined(add, program.SCC)
}
