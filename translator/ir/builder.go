package ir

import (
	"math"
	"slices"

	"shadercache/translator/contract"
)

// Options say how a Func is built.
type Options struct {
	// Optimize folds and numbers values. Without it, only equal constants, and inputs and
	// handles with no index, are merged.
	Optimize bool

	// ForWebGPU has a front end leave out pipeline state that WebGPU cannot have.
	ForWebGPU bool

	// These leave bounds to the device's robustness features.
	TrustStorageBuffers bool
	TrustOthers         bool // uniform buffers, texel buffers and images
}

// A Builder appends instructions to a Func, folding and numbering values as they come.
// It keeps its memory from one Func to the next.
//
// Instructions travel as separate arguments and are read through pointers: copying a
// struct whose fields were just written one by one stalls the processor.
type Builder struct {
	*Func

	// Precise is put on the float arithmetic that follows.
	Precise bool

	options Options
	consts  constants
	numbering
	flow
}

// Start empties f and begins to build it.
func (b *Builder) Start(f *Func, options Options) {
	f.Reset()
	b.Func, b.options, b.Precise = f, options, false
	b.numbering.reset()
	b.reserve(None)
	b.consts.reset()
	b.flow.reset()
}

// Finish ends the last path with a return. Every construct must be closed.
func (b *Builder) Finish() error {
	b.Return()
	return b.link(b.markers)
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
	b.Marks = append(b.Marks, Mark{Value(len(b.Insts)), uint32(offset)})
}

// reserve makes room for more instructions, each with an empty chain. There is always room
// for one, so that the common paths can end with this call, and it returns their result.
//
//go:noinline
func (b *Builder) reserve(result Value) Value {
	const step = 96 // clearing 2 KiB or more is slow to start
	b.Insts = slices.Grow(b.Insts, step)
	b.chains = append(b.chains, make([]chain, len(b.Insts)+step-len(b.chains))...)
	return result
}

func (b *Builder) append(op Op, t Type, flags Flags, x, y, z Value) Value {
	v := b.put(op, t, flags, x, y, z)
	if int(v)+1 == len(b.chains) {
		return b.reserve(v)
	}
	return v
}

// put appends an instruction for which there is room.
func (f *Func) put(op Op, t Type, flags Flags, x, y, z Value) Value {
	v := len(f.Insts)
	f.Insts = f.Insts[:v+1]
	in := &f.Insts[v]
	in.Op, in.Type, in.Flags, in.Args[0], in.Args[1], in.Args[2] = op, t, flags, x, y, z
	return Value(v)
}

func (b *Builder) appendList(op Op, t Type, flags Flags, imm uint32, args []Value) Value {
	start := len(b.Lists)
	b.Lists = append(b.Lists, args...)
	return b.append(op, t, flags, Value(start), Value(len(args)), Value(imm))
}

// Emit appends any instruction that is not a marker, a jump or a phi, with no folding.
func (b *Builder) Emit(op Op, t Type, flags Flags, imm uint32, args ...Value) Value {
	if b.dead && op.is(effect) {
		if t == Void {
			return None
		}
		return b.ConstOf(t, 0)
	}
	isPure := op.is(pure) || op == OpLoad && b.Resource(args[0]).ReadOnly
	if ops[op].args == list {
		if isPure {
			return b.numberList(op, t, flags, imm, args)
		}
		return b.appendList(op, t, flags, imm, args)
	}
	slots := [3]Value{2: Value(imm)}
	copy(slots[:], args)
	if isPure {
		return b.number(b.keyAmong(args, imm), op, t, flags, slots[0], slots[1], slots[2])
	}
	return b.append(op, t, flags, slots[0], slots[1], slots[2])
}

// Effect appends an instruction that has no operands and no result.
func (b *Builder) Effect(op Op, flags Flags, imm uint32) { b.Emit(op, Void, flags, imm) }

func (b *Builder) flagsFor(op Op) Flags {
	var flags Flags
	if b.Precise {
		flags = Precise
	}
	return flags & Flags(ops[op].traits)
}

// Unary applies an operation whose result has its operand's type.
func (b *Builder) Unary(op Op, x Value) Value {
	if !op.is(pure) {
		return b.append(op, b.Type(x), 0, x, None, None)
	}
	return b.Convert(op, b.Type(x), x)
}

// Convert applies a pure operation on one operand that gives the type t.
func (b *Builder) Convert(op Op, t Type, x Value) Value {
	if b.options.Optimize {
		if v := b.foldUnary(op, t, x); v != None {
			return v
		}
	}
	return b.number(x, op, t, 0, x, None, None)
}

// Binary applies arithmetic or a comparison.
func (b *Builder) Binary(op Op, x, y Value) Value {
	left, right := &b.Insts[x], &b.Insts[y]
	if b.options.Optimize && (foldsWith[left.Op]|foldsWith[right.Op] != 0 || x == y) {
		return b.foldBinary(op, x, y)
	}
	return b.plainBinary(op, left.Type, x, y)
}

// BinaryAs is Binary on operands that are first taken as the type t.
func (b *Builder) BinaryAs(op Op, t Type, x, y Value) Value {
	left, right := &b.Insts[x], &b.Insts[y]
	switch {
	case left.Type != t || right.Type != t:
		return b.Binary(op, b.As(t, x), b.As(t, y))
	case b.options.Optimize && (foldsWith[left.Op]|foldsWith[right.Op] != 0 || x == y):
		return b.foldBinary(op, x, y)
	}
	return b.plainBinary(op, t, x, y)
}

func (b *Builder) plainBinary(op Op, operands Type, x, y Value) Value {
	key, first := max(x, y), min(x, y)
	if op.is(commutes) { // one order for both spellings
		x, y = first, key
	}
	return b.number(key, op, resultOf(op, operands), b.flagsFor(op), x, y, None)
}

func resultOf(op Op, operands Type) Type {
	if op-OpEq <= OpFGe-OpEq {
		return Bool
	}
	return operands
}

// BinaryImm applies arithmetic or a comparison to x and an integer constant.
func (b *Builder) BinaryImm(op Op, x Value, k uint32) Value {
	in := &b.Insts[x]
	switch t := in.Type; {
	case t != U32 && (op < OpShl || op > OpShrS):
		return b.Binary(op, x, b.ConstOf(t, uint64(k)))
	case in.Op == OpConst || !b.options.Optimize:
		return b.Binary(op, x, b.U32(k))
	}
	if v := b.foldWithConstant(op, x, uint64(k)); v != None {
		return v
	}
	return b.number(x, op, resultOf(op, b.Type(x)), 0, x, b.U32(k), None)
}

// Fma returns x*y + z, which a device may or may not fuse.
func (b *Builder) Fma(x, y, z Value) Value {
	key := max(x, y, z)
	if b.options.Optimize && (b.isConst(x) || b.isConst(y)) {
		if v := b.foldFma(x, y, z); v != None {
			return v
		}
	}
	return b.number(key, OpFma, b.Type(x), b.flagsFor(OpFma), x, y, z)
}

// MadLegacy applies OpFMadLegacy.
func (b *Builder) MadLegacy(x, y, z Value) Value {
	return b.number(max(x, y, z), OpFMadLegacy, F32, 0, x, y, z)
}

// Dot returns the sum of the products of two float vectors' components.
func (b *Builder) Dot(x, y Value) Value {
	return b.number(max(x, y), OpDot, b.Type(x).Scalar(), b.flagsFor(OpDot), x, y, None)
}

// Bits applies OpBitsU or OpBitsS.
func (b *Builder) Bits(op Op, x, offset, width Value) Value {
	if b.options.Optimize {
		if v := b.foldBits(op, x, offset, width); v != None {
			return v
		}
	}
	return b.number(x, op, U32, 0, x, offset, width)
}

// InsertBits replaces a run of base's bits with the low bits of field.
func (b *Builder) InsertBits(base, field, offset, width Value) Value {
	return b.numberList(OpInsertBits, U32, 0, 0, []Value{base, field, offset, width})
}

// Select returns x if the condition holds, or else y. They have one type.
func (b *Builder) Select(cond, x, y Value) Value {
	if b.options.Optimize {
		if v := b.foldSelect(cond, x, y); v != None {
			return v
		}
	}
	key := cond
	if !b.isConst(x) {
		key = max(key, x)
	}
	return b.number(key, OpSelect, b.Type(x), 0, cond, x, y)
}

// Mask turns a boolean into a word of all ones or all zeros.
func (b *Builder) Mask(cond Value) Value {
	if b.isConst(cond) {
		return b.Select(cond, b.U32(math.MaxUint32), b.U32(0))
	}
	return b.number(cond, OpSelect, U32, 0, cond, b.U32(math.MaxUint32), b.U32(0))
}

// NonZero reports whether a word has any bit set, and so undoes Mask.
func (b *Builder) NonZero(x Value) Value {
	if cond := b.maskCondition(x); cond != None && b.options.Optimize {
		return cond
	}
	return b.BinaryImm(OpNe, x, 0)
}

// Bitcast gives x's bits another type of the same width.
func (b *Builder) Bitcast(t Type, x Value) Value {
	if b.Insts[x].Type == t {
		return x
	}
	return b.Convert(OpBitcast, t, x)
}

// As is Bitcast for what a variable holds, where None is zero.
func (b *Builder) As(t Type, x Value) Value {
	if b.Insts[x].Type == t {
		return x
	}
	return b.cast(t, x)
}

func (b *Builder) cast(t Type, x Value) Value {
	if x == None {
		return b.ConstOf(t, 0)
	}
	return b.Convert(OpBitcast, t, x)
}

// Extract returns a component of a vector. A scalar is its own component 0.
func (b *Builder) Extract(x Value, i int) Value {
	switch in := &b.Insts[x]; {
	case in.Type.Count() == 1:
		return x
	case in.Op == OpVector && b.options.Optimize:
		return b.list(in)[i]
	case in.Op == OpSwizzle:
		return b.Extract(in.Args[0], int(in.Imm()>>(2*i)&3))
	default:
		return b.number(x, OpExtract, in.Type.Scalar(), 0, x, None, Value(i))
	}
}

// Vector joins one to four scalars of one type. One scalar stays as it is.
func (b *Builder) Vector(parts ...Value) Value {
	if len(parts) == 1 {
		return parts[0]
	}
	first := &b.Insts[parts[0]]
	t, whole, selection := first.Type.Vec(len(parts)), first.Args[0], uint32(0)
	for i, part := range parts {
		in := &b.Insts[part]
		if in.Op != OpExtract || in.Args[0] != whole || !b.options.Optimize {
			return b.numberList(OpVector, t, 0, 0, parts)
		}
		selection |= in.Imm() << (2 * i)
	}
	return b.Swizzle(whole, len(parts), selection)
}

// Swizzle makes a vector of n components of another, which two bits each select.
func (b *Builder) Swizzle(x Value, n int, selection uint32) Value {
	const inOrder = 0b11_10_01_00
	t, used := b.Type(x), uint32(1)<<(2*n)-1
	if selection &= used; t.Count() == n && selection == inOrder&used {
		return x
	}
	return b.number(x, OpSwizzle, t.Vec(n), 0, x, None, Value(selection))
}

// Copy appends an instruction of another Func, other than a marker, a jump or a phi,
// with new operands.
func (b *Builder) Copy(in *Inst, args []Value) Value {
	switch {
	case in.Op == OpConst:
		return b.ConstOf(in.Type, in.bits())
	case in.Op == OpBitcast:
		return b.Bitcast(in.Type, args[0])
	case in.Op.is(hasImm):
		return b.Emit(in.Op, in.Type, in.Flags, in.Imm(), args...)
	}
	return b.Emit(in.Op, in.Type, in.Flags, 0, args...)
}
