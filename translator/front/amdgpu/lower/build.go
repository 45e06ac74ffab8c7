package lower

import "shadercache/translator/ir"

// Short forms of the builder's calls. Those that take a uint32 take it as a constant.

func (l *Lifter) u32(x uint32) ir.Value { return l.b.U32(x) }

func (l *Lifter) truth(x bool) ir.Value {
	if x {
		return l.yes
	}
	return l.no
}

func (l *Lifter) add(x, y ir.Value) ir.Value { return l.b.Binary(ir.OpAdd, x, y) }
func (l *Lifter) sub(x, y ir.Value) ir.Value { return l.b.Binary(ir.OpSub, x, y) }
func (l *Lifter) mul(x, y ir.Value) ir.Value { return l.b.Binary(ir.OpMul, x, y) }
func (l *Lifter) and(x, y ir.Value) ir.Value { return l.b.Binary(ir.OpAnd, x, y) }
func (l *Lifter) or(x, y ir.Value) ir.Value  { return l.b.Binary(ir.OpOr, x, y) }
func (l *Lifter) xor(x, y ir.Value) ir.Value { return l.b.Binary(ir.OpXor, x, y) }
func (l *Lifter) not(x ir.Value) ir.Value    { return l.b.Unary(ir.OpNot, x) }

// below compares unsigned numbers.
func (l *Lifter) below(x, y ir.Value) ir.Value { return l.b.Binary(ir.OpLtU, x, y) }

func (l *Lifter) addImm(x ir.Value, k uint32) ir.Value { return l.b.BinaryImm(ir.OpAdd, x, k) }
func (l *Lifter) andImm(x ir.Value, k uint32) ir.Value { return l.b.BinaryImm(ir.OpAnd, x, k) }
func (l *Lifter) shl(x ir.Value, k uint32) ir.Value    { return l.b.BinaryImm(ir.OpShl, x, k) }
func (l *Lifter) shr(x ir.Value, k uint32) ir.Value    { return l.b.BinaryImm(ir.OpShrU, x, k) }
func (l *Lifter) equals(x ir.Value, k uint32) ir.Value { return l.b.BinaryImm(ir.OpEq, x, k) }
func (l *Lifter) nonZero(x ir.Value) ir.Value          { return l.b.BinaryImm(ir.OpNe, x, 0) }

// shift applies a shift by the low five bits of n.
func (l *Lifter) shift(op ir.Op, x, n ir.Value) ir.Value { return l.b.Binary(op, x, l.lowBits(n, 31)) }

// field returns a run of bits, extended with zeros.
func (l *Lifter) field(x ir.Value, offset, width uint32) ir.Value {
	switch {
	case offset+width == 32:
		return l.shr(x, offset)
	case offset == 0:
		return l.andImm(x, 1<<width-1)
	}
	return l.b.Bits(ir.OpBitsU, x, l.u32(offset), l.u32(width))
}

// extended returns a run of bits, with or without a sign.
func (l *Lifter) extended(x ir.Value, offset, width uint32, signed bool) ir.Value {
	if signed && width < 32 {
		return l.b.Bits(ir.OpBitsS, x, l.u32(offset), l.u32(width))
	}
	return l.field(x, offset, width)
}

// inserted replaces a run of base's bits with the low bits of x.
func (l *Lifter) inserted(base, x ir.Value, offset, width uint32) ir.Value {
	mask := uint32(1<<width-1) << offset
	return l.or(l.andImm(base, ^mask), l.andImm(l.shl(x, offset), mask))
}

// bit returns whether bit n of x is set.
func (l *Lifter) bit(x, n ir.Value) ir.Value { return l.nonZero(l.andImm(l.shift(ir.OpShrU, x, n), 1)) }

// oneIf turns a boolean into 0 or 1.
func (l *Lifter) oneIf(cond ir.Value) ir.Value { return l.b.Select(cond, l.u32(1), l.u32(0)) }

func (l *Lifter) orZero(cond, x ir.Value) ir.Value { return l.b.Select(cond, x, l.b.Zero(l.b.Type(x))) }

// pick returns choices[index]; past the end, the first.
func (l *Lifter) pick(index ir.Value, choices ...ir.Value) ir.Value {
	result := choices[0]
	for i, choice := range choices[1:] {
		result = l.b.Select(l.equals(index, uint32(i+1)), choice, result)
	}
	return result
}

func (l *Lifter) bitsOf(x ir.Value) ir.Value { return l.b.Bitcast(ir.U32, x) }

func (l *Lifter) floatOf(x ir.Value) ir.Value { return l.b.Bitcast(ir.F32, x) }

// is reports whether x is the given constant.
func (l *Lifter) is(x ir.Value, k uint64) bool {
	value, ok := l.b.Const(x)
	return ok && value == k
}

// builtin reads a built-in input.
func (l *Lifter) builtin(which ir.Port) ir.Value {
	b := &l.b
	for i := range b.Ports {
		if !b.Ports[i].Output && b.Ports[i].Builtin == which.Builtin {
			return b.Input(uint32(i), ir.None)
		}
	}
	return b.Input(b.AddPort(which), ir.None)
}

// when opens code that runs only if cond holds, and endWhen closes it.
func (l *Lifter) when(cond ir.Value) { l.b.If(cond) }

// endWhen returns what result was inside, or zero if the code did not run. It may be None.
func (l *Lifter) endWhen(result ir.Value) ir.Value {
	b := &l.b
	if result == ir.None {
		b.EndIf()
		return ir.None
	}
	t := b.Type(result)
	b.Set(temporary, result)
	b.EndIf()
	return l.take(temporary, t)
}

// take reads a variable and unsets it, so that it gets no more phis.
func (l *Lifter) take(name ir.Var, t ir.Type) ir.Value {
	v := l.b.Get(name)
	if l.b.Set(name, ir.None); l.is(v, 0) {
		return l.b.ConstOf(t, 0)
	}
	return l.b.Bitcast(t, v)
}
