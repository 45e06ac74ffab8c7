package ir

import (
	"math"
	"slices"

	"shadercache/translator/contract"
)

// A Builder appends instructions to a Func, folding and numbering values as they come.
// It keeps its memory from one Func to the next.
type Builder struct {
	*Func

	// Precise is put on the float arithmetic that follows.
	Precise bool

	optimize bool
	numbers  numbering
	flow
}

// Start empties f and begins to build it. Without optimize, nothing is folded or
// numbered but constants themselves.
func (b *Builder) Start(f *Func, optimize bool) {
	f.Reset()
	b.Func, b.optimize, b.Precise = f, optimize, false
	b.numbers.reset()
	b.flow.reset()
}

// Finish ends the last path with a return. Every construct must be closed.
func (b *Builder) Finish() error {
	b.Return()
	if !b.branches {
		return nil
	}
	return b.link()
}

// MaxSize bounds [Builder.Size]. Once it is passed the builder no longer makes a
// meaningful Func, and its user refuses the shader with [TooLarge].
const MaxSize = 1 << 22

// TooLarge refuses a shader that passed MaxSize at an offset in its code.
func TooLarge(offset int) *contract.Refusal {
	return contract.Refuse(contract.TooLarge, offset, "", "its translation passes %d instructions and operands", MaxSize)
}

// Size measures the memory and time spent so far, for a front end to limit.
func (b *Builder) Size() int { return len(b.Insts) + len(b.Lists) + b.snapshots }

// At says where in the guest's code the instructions that follow come from.
func (b *Builder) At(offset int) {
	mark := Mark{Value(len(b.Insts)), uint32(offset)}
	if n := len(b.Marks); n > 0 && b.Marks[n-1].First == mark.First {
		b.Marks[n-1] = mark
		return
	}
	b.Marks = append(b.Marks, mark)
}

func (b *Builder) append(in Inst) Value {
	b.Insts = append(b.Insts, in)
	return Value(len(b.Insts) - 1)
}

// number appends a pure instruction, unless an equal one is in sight.
func (b *Builder) number(in Inst) Value {
	if !b.optimize {
		return b.append(in)
	}
	return b.numbers.find(b.Func, in, b.region)
}

// Emit appends any instruction that is not a marker, a jump or a phi, with no folding.
func (b *Builder) Emit(op Op, t Type, flags Flags, imm uint32, args ...Value) Value {
	if b.dead && op.is(effect) {
		if t == Void {
			return None
		}
		return b.ConstOf(t, 0)
	}
	b.Checked = b.Checked || flags&Checked != 0
	in := Inst{Op: op, Type: t, Flags: flags, Args: [3]Value{2: Value(imm)}}
	if ops[op].args == list {
		in.Args[0], in.Args[1] = Value(len(b.Lists)), Value(len(args))
		b.Lists = append(b.Lists, args...)
	} else {
		copy(in.Args[:], args)
	}
	if op.is(pure) || op == OpLoad && b.Resource(args[0]).ReadOnly {
		return b.number(in)
	}
	return b.append(in)
}

// Effect appends an instruction that has no operands and no result.
func (b *Builder) Effect(op Op, flags Flags, imm uint32) { b.Emit(op, Void, flags, imm) }

// ConstOf returns the constant of a scalar type that has the given low bits.
func (b *Builder) ConstOf(t Type, bits uint64) Value {
	bits &= t.ones()
	return b.numbers.find(b.Func, Inst{Op: OpConst, Type: t, Args: [3]Value{Value(bits), Value(bits >> 32)}}, wholeFunc)
}

// U32 returns an integer constant.
func (b *Builder) U32(x uint32) Value { return b.ConstOf(U32, uint64(x)) }

// F32 returns a float constant.
func (b *Builder) F32(x float32) Value { return b.ConstOf(F32, uint64(math.Float32bits(x))) }

// Float returns a constant of type F32 or F64.
func (b *Builder) Float(t Type, x float64) Value {
	if t == F64 {
		return b.ConstOf(F64, math.Float64bits(x))
	}
	return b.F32(float32(x))
}

// Bool returns a boolean constant.
func (b *Builder) Bool(x bool) Value {
	if x {
		return b.ConstOf(Bool, 1)
	}
	return b.ConstOf(Bool, 0)
}

func (b *Builder) isConst(v Value) bool { return b.Insts[v].Op == OpConst }

func (b *Builder) flagsFor(op Op) Flags {
	if b.Precise && op.is(rounds) {
		return Precise
	}
	return 0
}

// Unary applies an operation whose result has its operand's type.
func (b *Builder) Unary(op Op, x Value) Value {
	if !op.is(pure) {
		return b.append(Inst{Op: op, Type: b.Type(x), Args: [3]Value{x}})
	}
	return b.Convert(op, b.Type(x), x)
}

// Convert applies a pure operation on one operand that gives the type t.
func (b *Builder) Convert(op Op, t Type, x Value) Value {
	if b.optimize {
		if v := b.foldUnary(op, t, x); v != None {
			return v
		}
	}
	return b.number(Inst{Op: op, Type: t, Args: [3]Value{x}})
}

// Binary applies arithmetic or a comparison.
func (b *Builder) Binary(op Op, x, y Value) Value {
	t := b.Type(x)
	if op >= OpEq && op <= OpFGe {
		t = Bool
	}
	if b.optimize {
		// One order for both spellings, with a constant on the right.
		if op.is(commutes) && !b.isConst(y) && (x > y || b.isConst(x)) {
			x, y = y, x
		}
		if v := b.foldBinary(op, t, x, y); v != None {
			return v
		}
	}
	return b.number(Inst{Op: op, Type: t, Flags: b.flagsFor(op), Args: [3]Value{x, y}})
}

// BinaryImm applies arithmetic or a comparison to x and an integer constant.
func (b *Builder) BinaryImm(op Op, x Value, y uint32) Value {
	t := b.Type(x)
	if op >= OpShl && op <= OpShrS {
		t = U32
	}
	return b.Binary(op, x, b.ConstOf(t, uint64(y)))
}

// Fma returns x*y + z, fused where the device can.
func (b *Builder) Fma(x, y, z Value) Value {
	return b.number(Inst{Op: OpFma, Type: b.Type(x), Flags: b.flagsFor(OpFma), Args: [3]Value{x, y, z}})
}

// Bits applies OpBitsU or OpBitsS.
func (b *Builder) Bits(op Op, x, offset, width Value) Value {
	if b.optimize {
		if v := b.foldBits(op, x, offset, width); v != None {
			return v
		}
	}
	return b.number(Inst{Op: op, Type: U32, Args: [3]Value{x, offset, width}})
}

// InsertBits replaces a run of base's bits with the low bits of field.
func (b *Builder) InsertBits(base, field, offset, width Value) Value {
	return b.Emit(OpInsertBits, U32, 0, 0, base, field, offset, width)
}

// Select returns x if the condition holds, or else y. They have one scalar type.
func (b *Builder) Select(cond, x, y Value) Value {
	if b.optimize {
		if v := b.foldSelect(cond, x, y); v != None {
			return v
		}
	}
	return b.number(Inst{Op: OpSelect, Type: b.Type(x), Args: [3]Value{cond, x, y}})
}

// Mask turns a boolean into a word of all ones or all zeros.
func (b *Builder) Mask(cond Value) Value { return b.Select(cond, b.U32(math.MaxUint32), b.U32(0)) }

// Bitcast gives x's bits another type of the same width.
func (b *Builder) Bitcast(t Type, x Value) Value {
	if b.Type(x) == t {
		return x
	}
	return b.Convert(OpBitcast, t, x)
}

// Extract returns a component of a vector. A scalar is its own component 0.
func (b *Builder) Extract(x Value, i int) Value {
	in := &b.Insts[x]
	switch {
	case in.Type.Count() == 1:
		return x
	case in.Op == OpVector && b.optimize:
		return b.list(in)[i]
	}
	return b.number(Inst{Op: OpExtract, Type: in.Type.Scalar(), Args: [3]Value{x, None, Value(i)}})
}

// Vector joins one to four scalars of one type. One scalar stays as it is.
func (b *Builder) Vector(parts ...Value) Value {
	if len(parts) == 1 {
		return parts[0]
	}
	if whole := b.reassembled(parts); whole != None {
		return whole
	}
	return b.Emit(OpVector, b.Type(parts[0]).Vec(len(parts)), 0, 0, parts...)
}

// reassembled returns the vector whose components, all and in order, are parts.
func (b *Builder) reassembled(parts []Value) Value {
	first := &b.Insts[parts[0]]
	whole := first.Args[0]
	if !b.optimize || first.Op != OpExtract || b.Type(whole).Count() != len(parts) {
		return None
	}
	for i, part := range parts {
		if in := &b.Insts[part]; in.Op != OpExtract || in.Args != [3]Value{whole, None, Value(i)} {
			return None
		}
	}
	return whole
}

// Zero returns the zero of a scalar or vector type.
func (b *Builder) Zero(t Type) Value {
	zero := b.ConstOf(t.Scalar(), 0)
	parts := [4]Value{zero, zero, zero, zero}
	return b.Vector(parts[:t.Count()]...)
}

// Copy appends an instruction of another Func, other than a marker, a jump or a phi,
// with new operands. It folds what the new operands allow.
func (b *Builder) Copy(in *Inst, args []Value) Value {
	switch {
	case in.Op == OpConst:
		return b.numbers.find(b.Func, *in, wholeFunc)
	case in.Op == OpExtract:
		return b.Extract(args[0], int(in.Imm()))
	case in.Op == OpBitcast:
		return b.Bitcast(in.Type, args[0])
	case in.Op.is(hasImm):
		return b.Emit(in.Op, in.Type, in.Flags, in.Imm(), args...)
	}
	return b.Emit(in.Op, in.Type, in.Flags, 0, args...)
}

// grow returns s with n zero elements, in s's memory if that is enough.
func grow[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
