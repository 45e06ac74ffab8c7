package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// A builder adds short forms to the IR's, and the arithmetic that needs no register. Methods that
// take a uint32 take it as a constant.
type builder struct {
	ir.Builder
	zero, yes, no ir.Value
}

func (b *builder) start(f *ir.Func, options ir.Options) {
	b.Start(f, options)
	b.Precise = true // the guest's compiler has already chosen what to fuse
	b.zero, b.yes, b.no = b.U32(0), b.Bool(true), b.Bool(false)
}

func (b *builder) u32(x uint32) ir.Value { return b.U32(x) }

func (b *builder) add(x, y ir.Value) ir.Value { return b.Binary(ir.OpAdd, x, y) }
func (b *builder) sub(x, y ir.Value) ir.Value { return b.Binary(ir.OpSub, x, y) }
func (b *builder) mul(x, y ir.Value) ir.Value { return b.Binary(ir.OpMul, x, y) }
func (b *builder) and(x, y ir.Value) ir.Value { return b.Binary(ir.OpAnd, x, y) }
func (b *builder) or(x, y ir.Value) ir.Value  { return b.Binary(ir.OpOr, x, y) }
func (b *builder) xor(x, y ir.Value) ir.Value { return b.Binary(ir.OpXor, x, y) }
func (b *builder) not(x ir.Value) ir.Value    { return b.Unary(ir.OpNot, x) }

// below compares unsigned numbers.
func (b *builder) below(x, y ir.Value) ir.Value { return b.Binary(ir.OpLtU, x, y) }

func (b *builder) addImm(x ir.Value, k uint32) ir.Value { return b.BinaryImm(ir.OpAdd, x, k) }
func (b *builder) andImm(x ir.Value, k uint32) ir.Value { return b.BinaryImm(ir.OpAnd, x, k) }
func (b *builder) shl(x ir.Value, k uint32) ir.Value    { return b.BinaryImm(ir.OpShl, x, k) }
func (b *builder) shr(x ir.Value, k uint32) ir.Value    { return b.BinaryImm(ir.OpShrU, x, k) }
func (b *builder) equals(x ir.Value, k uint32) ir.Value { return b.BinaryImm(ir.OpEq, x, k) }
func (b *builder) nonZero(x ir.Value) ir.Value          { return b.BinaryImm(ir.OpNe, x, 0) }

// shift applies a shift by the low five bits of n.
func (b *builder) shift(op ir.Op, x, n ir.Value) ir.Value { return b.Binary(op, x, b.lowBits(n, 31)) }

// field returns a run of bits, extended with zeros.
func (b *builder) field(x ir.Value, offset, width uint32) ir.Value {
	switch {
	case offset+width == 32:
		return b.shr(x, offset)
	case offset == 0:
		return b.andImm(x, 1<<width-1)
	}
	return b.Bits(ir.OpBitsU, x, b.u32(offset), b.u32(width))
}

// extended returns a run of bits, with or without a sign.
func (b *builder) extended(x ir.Value, offset, width uint32, signed bool) ir.Value {
	if signed && width < 32 {
		return b.Bits(ir.OpBitsS, x, b.u32(offset), b.u32(width))
	}
	return b.field(x, offset, width)
}

// inserted replaces a run of base's bits with the low bits of x.
func (b *builder) inserted(base, x ir.Value, offset, width uint32) ir.Value {
	mask := uint32(1<<width-1) << offset
	return b.or(b.andImm(base, ^mask), b.andImm(b.shl(x, offset), mask))
}

// bit returns whether bit n of x is set.
func (b *builder) bit(x, n ir.Value) ir.Value {
	return b.nonZero(b.andImm(b.shift(ir.OpShrU, x, n), 1))
}

// oneIf turns a boolean into 0 or 1.
func (b *builder) oneIf(cond ir.Value) ir.Value { return b.Select(cond, b.u32(1), b.u32(0)) }

func (b *builder) orZero(cond, x ir.Value) ir.Value { return b.Select(cond, x, b.Zero(b.Type(x))) }

// pick returns choices[index]; past the end, the first.
func (b *builder) pick(index ir.Value, choices ...ir.Value) ir.Value {
	result := choices[0]
	for i, choice := range choices[1:] {
		result = b.Select(b.equals(index, uint32(i+1)), choice, result)
	}
	return result
}

func (b *builder) bitsOf(x ir.Value) ir.Value { return b.Bitcast(ir.U32, x) }

func (b *builder) floatOf(x ir.Value) ir.Value { return b.Bitcast(ir.F32, x) }

// is reports whether x is the given constant.
func (b *builder) is(x ir.Value, k uint64) bool {
	value, ok := b.Const(x)
	return ok && value == k
}

// builtin reads a built-in input.
func (b *builder) builtin(which ir.Port) ir.Value {
	for i := range b.Ports {
		if !b.Ports[i].Output && b.Ports[i].Builtin == which.Builtin {
			return b.Input(uint32(i), ir.None)
		}
	}
	return b.Input(b.AddPort(which), ir.None)
}

// when opens code that runs only if cond holds, and endWhen closes it.
func (b *builder) when(cond ir.Value) { b.If(cond) }

// endWhen returns what result was inside, or zero if the code did not run. It may be None.
func (b *builder) endWhen(result ir.Value) ir.Value {
	if result == ir.None {
		b.EndIf()
		return ir.None
	}
	t := b.Type(result)
	b.Set(temporary, result)
	b.EndIf()
	return b.take(temporary, t)
}

// take reads a variable and unsets it, so that it gets no more phis.
func (b *builder) take(name ir.Var, t ir.Type) ir.Value {
	v := b.Get(name)
	b.Set(name, ir.None)
	if b.is(v, 0) {
		return b.ConstOf(t, 0)
	}
	return b.Bitcast(t, v)
}

// among is pick for a long list, of which a constant index builds nothing.
func (b *builder) among(choices []ir.Value, index ir.Value) ir.Value {
	if n, known := b.Const(index); known {
		return choices[n%uint64(len(choices))]
	}
	return b.pick(index, choices...)
}

func (b *builder) halfFor(bits pair, n ir.Value) ir.Value {
	return b.Select(b.equals(b.andImm(n, 32), 0), bits.low, bits.high)
}

func (b *builder) localIndex() ir.Value {
	return b.builtin(ir.Port{Builtin: contract.LocalInvocationIndex, Type: ir.U32})
}

// barrier waits for the workgroup.
func (b *builder) barrier(fences ir.Flags) { b.Effect(ir.OpBarrier, ir.WaitForGroup|fences, 0) }

// alignment returns a power of two of which a word is a multiple.
func (b *builder) alignment(v ir.Value, depth int) uint32 {
	const most = 1 << 31
	if value, known := b.Const(v); known {
		bits := uint32(value) | most
		return bits & -bits
	}
	in := b.Insts[v]
	if depth == 0 || in.Type != ir.U32 {
		return 1
	}
	of := func(i int) uint32 { return b.alignment(in.Args[i], depth-1) }
	switch in.Op {
	case ir.OpAdd, ir.OpSub, ir.OpOr, ir.OpXor:
		return min(of(0), of(1))
	case ir.OpSelect:
		return min(of(1), of(2))
	case ir.OpAnd:
		return max(of(0), of(1))
	case ir.OpMul:
		return uint32(min(uint64(of(0))*uint64(of(1)), most))
	case ir.OpShl:
		if count, known := b.Const(in.Args[1]); known {
			return uint32(min(uint64(of(0))<<(count&31), most))
		}
		return of(0)
	}
	return 1
}
