package lower

import (
	"math"

	"shadercache/translator/front/d3d"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/ir"
)

// source reads some components of the instruction's n-th source, after its swizzle and its modifier.
func (l *lifter) source(n int, mask uint8) (v vector) {
	l.read(&v, &l.in.Src[n], mask)
	return v
}

// scalar reads one component of a source.
func (l *lifter) scalar(n, c int) ir.Value {
	var v vector
	l.read(&v, &l.in.Src[n], 1<<c)
	return v[c]
}

// read is source for the common instructions, which would feel the copy of a vector.
func (l *lifter) read(v *vector, o *d3d9.Operand, mask uint8) {
	l.readRegister(v, o, mask)
	switch o.Modifier {
	case d3d9.Plain:
	case d3d9.OverZ, d3d9.OverW:
		l.readProjected(v, o)
	default:
		for rest := mask; rest != 0; rest &= rest - 1 {
			c := lowest(rest) & 3
			v[c] = l.modify(o.Modifier, v[c])
		}
	}
}

// readProjected divides by z or w, as ps_1_4 does, with 1 for a divisor of zero.
func (l *lifter) readProjected(v *vector, o *d3d9.Operand) {
	l.readRegister(v, o, maskXYZW)
	divisor := v[2+o.Modifier-d3d9.OverZ]
	for c := range v {
		v[c] = l.quotientOrOne(v[c], divisor)
	}
}

// readRegister reads some components of an operand after its swizzle.
func (l *lifter) readRegister(v *vector, o *d3d9.Operand, mask uint8) {
	switch {
	case o.File == d3d9.Temp, o.File == d3d9.Texture && l.isPixel11():
		first := l.variable(o.File, o.Number)
		for rest := mask; rest != 0; rest &= rest - 1 {
			c := lowest(rest) & 3
			v[c] = l.b.As(ir.F32, l.b.Peek(first+ir.Var(o.Swizzle[c])))
		}
	case o.File == d3d9.Float:
		l.readFloatConstant(v, o, mask)
	default:
		input := l.input(o)
		for c := range v {
			v[c] = input[o.Swizzle[c]&3]
		}
	}
}

// input returns a register that the pipeline fills.
func (l *lifter) input(o *d3d9.Operand) (v vector) {
	switch {
	case o.File == d3d9.Input && o.Relative:
		return l.indexedInput(o)
	case o.File == d3d9.Input:
		if l.inputValues[o.Number][0] == ir.None {
			l.d3d.Malformed("%s is not declared", l.p.Register(o))
		}
		return l.inputValues[o.Number]
	case o.File == d3d9.Texture:
		return l.texCoords[o.Number]
	case o.File == d3d9.Misc:
		return l.misc[o.Number]
	case o.File == d3d9.LoopCounter:
		return d3d.Splat(l.b.Convert(ir.OpSToF, ir.F32, l.loopCounter()))
	}
	l.misplaced(o)
	return v
}

// index returns the number of the register that a relative operand names.
func (l *lifter) index(o *d3d9.Operand) ir.Value {
	if o.IndexFile == d3d9.LoopCounter {
		return l.b.BinaryImm(ir.OpAdd, l.loopCounter(), uint32(o.Number))
	}
	address := l.b.Get(l.variable(d3d9.Address, 0) + ir.Var(o.IndexComponent))
	return l.b.BinaryImm(ir.OpAdd, address, uint32(o.Number))
}

func (l *lifter) indexedInput(o *d3d9.Operand) vector {
	b, index := &l.b, l.index(o)
	v := d3d.Splat(b.F32(0))
	for register := range l.inputValues {
		candidate := &l.inputValues[register]
		if candidate[0] == ir.None {
			continue
		}
		isThis := b.BinaryImm(ir.OpEq, index, uint32(register))
		for c := range v {
			v[c] = b.Select(isThis, candidate[c], v[c])
		}
	}
	return v
}

func (l *lifter) modify(m d3d9.Modifier, x ir.Value) ir.Value {
	b := &l.b
	switch m {
	case d3d9.Biased, d3d9.BiasedNegated:
		x = l.sub(x, b.F32(0.5))
	case d3d9.Signed, d3d9.SignedNegated:
		x = l.mul(l.sub(x, b.F32(0.5)), b.F32(2))
	case d3d9.Complemented:
		x = l.sub(b.F32(1), x)
	case d3d9.Doubled, d3d9.DoubledNegated:
		x = l.mul(x, b.F32(2))
	case d3d9.Absolute, d3d9.AbsoluteNegated:
		x = b.Unary(ir.OpFAbs, x)
	case d3d9.Not:
		l.d3d.Malformed("only a boolean can be inverted")
	}
	switch m {
	case d3d9.Negated, d3d9.BiasedNegated, d3d9.SignedNegated, d3d9.DoubledNegated, d3d9.AbsoluteNegated:
		return b.Unary(ir.OpFNeg, x)
	}
	return x
}

// truth reads a component of a boolean constant or of the predicate.
func (l *lifter) truth(o *d3d9.Operand, c int) ir.Value {
	var word ir.Value
	if o.File == d3d9.Bool {
		word = l.boolConstant(o.Number)
	} else {
		l.expect(o, d3d9.Predicate)
		word = l.b.Get(l.variable(d3d9.Predicate, 0) + ir.Var(o.Swizzle[c]))
	}
	switch o.Modifier {
	case d3d9.Plain:
	case d3d9.Not:
		return l.b.Unary(ir.OpNot, l.b.NonZero(word))
	default:
		l.d3d.Malformed("a boolean can only be inverted")
	}
	return l.b.NonZero(word)
}

// write stores the instruction's result, with its destination's modifiers, where its predicate lets it.
func (l *lifter) write(v *vector) {
	b, o := &l.b, &l.in.Dst
	if l.firstVar[o.File] == 0 || (o.File == d3d9.Predicate) != (l.in.Op == d3d9.OpSetp) || o.File != d3d9.Address && l.in.Op == d3d9.OpMova {
		l.misplaced(o)
	}
	mask := resultMask(l.in)
	if o.Shift != 0 || o.Flags != 0 || o.File == d3d9.Address || o.File == d3d9.Predicate {
		for rest := mask; rest != 0; rest &= rest - 1 {
			v[lowest(rest)] = l.finish(o, v[lowest(rest)])
		}
	}
	if !l.in.Predicated && !o.Relative {
		b.SetFour(l.variable(o.File, o.Number), mask, v)
		return
	}
	allowed := d3d.Splat(b.Bool(true))
	for c := range allowed {
		if l.in.Predicated {
			allowed[c] = l.truth(&l.in.Predicate, c)
		}
	}
	if !o.Relative {
		l.assignIf(&allowed, l.variable(o.File, o.Number), mask, v)
		return
	}
	index := l.index(o)
	for registers := l.named[d3d9.Output]; registers != 0; registers &= registers - 1 {
		register := lowest(registers)
		chosen := d3d.Splat(b.BinaryImm(ir.OpEq, index, uint32(register)))
		for c := range chosen {
			chosen[c] = b.Binary(ir.OpAnd, chosen[c], allowed[c])
		}
		l.assignIf(&chosen, l.variable(d3d9.Output, uint16(register)), mask, v)
	}
}

func (l *lifter) assignIf(allowed *vector, first ir.Var, mask uint8, v *vector) {
	b := &l.b
	for rest := mask; rest != 0; rest &= rest - 1 {
		c := lowest(rest)
		name := first + ir.Var(c)
		b.Set(name, b.Select(allowed[c], v[c], b.As(b.Type(v[c]), b.Peek(name))))
	}
}

// finish turns a component of a result into what its register holds.
func (l *lifter) finish(o *d3d9.Operand, x ir.Value) ir.Value {
	b := &l.b
	if o.File == d3d9.Predicate {
		return b.Mask(x)
	}
	if o.Shift != 0 {
		x = l.mul(x, b.Float(ir.F32, math.Ldexp(1, int(o.Shift))))
	}
	if o.Flags&d3d9.Saturate != 0 {
		x = b.Unary(ir.OpSaturate, x)
	}
	if o.File != d3d9.Address {
		return x
	}
	rounding := ir.OpRoundEven
	if l.p.Version < d3d9.Version20 {
		rounding = ir.OpFloor
	}
	const pastEveryFile = 2 * softwareFloats // and far inside an integer's range
	return b.Convert(ir.OpFToS, ir.U32, l.clamp(b.Unary(rounding, x), pastEveryFile))
}

// resultMask returns the components that an instruction writes: those of its mask that it defines.
func resultMask(in *d3d9.Inst) uint8 {
	switch in.Op {
	case d3d9.OpSincos, d3d9.OpBem, d3d9.OpM3x2:
		return in.Dst.Mask & maskXY
	case d3d9.OpCrs, d3d9.OpM4x3, d3d9.OpM3x3:
		return in.Dst.Mask & maskXYZ
	}
	return in.Dst.Mask
}
