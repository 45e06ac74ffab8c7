package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// An update is a read-modify-write on words of 32 or 64 bits.
type update struct {
	op isa.AtomicOp
	t  isa.Type
	// For AtomicCompareSwap, data is the new value and extra the expected one.
	data, extra ir.Value
}

var nativeAtomics = [...][2]ir.Op{
	isa.AtomicSwap:        {ir.OpAtomicExchange, ir.OpAtomicExchange},
	isa.AtomicCompareSwap: {ir.OpAtomicCompareExchange, ir.OpAtomicCompareExchange},
	isa.AtomicAdd:         {ir.OpAtomicAdd, ir.OpAtomicAdd},
	isa.AtomicMin:         {ir.OpAtomicMinU, ir.OpAtomicMinS},
	isa.AtomicMax:         {ir.OpAtomicMaxU, ir.OpAtomicMaxS},
	isa.AtomicAnd:         {ir.OpAtomicAnd, ir.OpAtomicAnd},
	isa.AtomicOr:          {ir.OpAtomicOr, ir.OpAtomicOr},
	isa.AtomicXor:         {ir.OpAtomicXor, ir.OpAtomicXor},
	isa.AtomicWrap:        {},
}

// atomic applies an update to a word or a texel and returns what it held. What Vulkan has
// no instruction for is a loop that compares and swaps.
func (l *memory) atomic(t target, u update) ir.Value {
	b := l.b
	l.unfenced = true
	if u.op == isa.AtomicSub {
		u.op, u.data = isa.AtomicAdd, b.Unary(ir.OpNeg, u.data)
	}
	if ops := nativeAtomics[u.op]; ops[0] != ir.OpNop && !u.t.Float() {
		return b.Atomic(bySign(u.t.Signed(), ops[0], ops[1]), t.handle, t.word, u.data, u.extra, t.rule)
	}
	// A helper's atomics return anything, so its loop might never end.
	b.when(b.not(l.stage.isHelper()))
	word, expected := b.Type(u.data), temporary+1
	b.Set(expected, b.Atomic(ir.OpAtomicOr, t.handle, t.word, b.ConstOf(word, 0), ir.None, t.rule))
	retry := b.Loop([]ir.Carried{{Var: expected, Type: word}})
	old := b.Bitcast(word, b.Get(expected))
	found := b.Atomic(ir.OpAtomicCompareExchange, t.handle, t.word, l.updated(u, old), old, t.rule)
	b.Set(expected, found)
	b.If(b.Binary(ir.OpEq, found, old))
	b.Break(retry)
	b.EndIf()
	b.EndLoop()
	return b.endWhen(b.take(expected, word))
}

// updated returns what an update makes of a word.
func (l *memory) updated(u update, old ir.Value) ir.Value {
	b, word := l.b, l.b.Type(old)
	if u.t.Float() {
		return l.updatedFloat(u, old)
	}
	switch one := b.ConstOf(word, 1); u.op {
	case isa.AtomicSwap:
		return u.data
	case isa.AtomicCompareSwap:
		return b.Select(b.Binary(ir.OpEq, old, u.extra), u.data, old)
	case isa.AtomicAdd:
		return b.add(old, u.data)
	case isa.AtomicSub:
		return b.sub(old, u.data)
	case isa.AtomicReverseSub:
		return b.sub(u.data, old)
	case isa.AtomicMin:
		return b.Binary(bySign(u.t.Signed(), ir.OpMinU, ir.OpMinS), old, u.data)
	case isa.AtomicMax:
		return b.Binary(bySign(u.t.Signed(), ir.OpMaxU, ir.OpMaxS), old, u.data)
	case isa.AtomicAnd:
		return b.and(old, u.data)
	case isa.AtomicOr:
		return b.or(old, u.data)
	case isa.AtomicXor:
		return b.xor(old, u.data)
	case isa.AtomicInc:
		return b.orZero(b.below(old, u.data), b.add(old, one))
	case isa.AtomicDec:
		return b.Binary(ir.OpMinU, b.sub(old, one), u.data)
	case isa.AtomicMaskOr:
		return b.or(b.and(old, b.not(u.data)), u.extra)
	}
	return b.Select(b.below(old, u.data), b.add(old, u.extra), b.sub(old, u.data))
}

func (l *memory) updatedFloat(u update, old ir.Value) ir.Value {
	b, t := l.b, ir.F32
	if u.t == isa.F64 {
		t = ir.F64
	}
	x, y := b.Bitcast(t, old), b.Bitcast(t, u.data)
	switch u.op {
	case isa.AtomicAdd:
		return b.Bitcast(b.Type(old), b.fadd(x, y))
	case isa.AtomicCompareSwap:
		return b.Select(b.Binary(ir.OpFEq, x, b.Bitcast(t, u.extra)), u.data, old)
	}
	replaces := b.Binary(ir.OpFLt, x, y)
	if u.op == isa.AtomicMin {
		replaces = b.Binary(ir.OpFLt, y, x)
	}
	return b.Select(b.or(replaces, b.isNaN(x)), u.data, old)
}

// atomicAt does the atomic of a buffer, flat or DS instruction whose data starts at a VGPR.
func (l *memory) atomicAt(in *inst, at *location, data isa.Operand) pair {
	b := l.b
	op := in.Op
	wide := op.Dst.Words() - 1
	extra := data + isa.Operand(op.Dst.Words())
	switch {
	case op.Family == isa.DS && op.Arg == isa.AtomicCompareSwap:
		data, extra = in.Src[2], data
	case op.Family == isa.DS:
		extra = in.Src[2]
	case op.Arg != isa.AtomicCompareSwap:
		extra = isa.None
	}
	u := update{op.Arg, op.Dst, l.word(in, data), l.word(in, extra)}
	if wide == 1 && at.space == inLDS && !l.locksLDS && splitsInHalves(op) {
		l.atomicInHalves(at, u.op, l.pairOf(in, data, isa.U64))
		return pair{}
	} else if wide == 1 {
		u.data, u.extra = b.joined(ir.U64, l.pairOf(in, data, isa.U64)), b.joined(ir.U64, l.pairOf(in, extra, isa.U64))
	}
	var old ir.Value
	switch {
	case at.space == inScratch && wide == 1:
		l.unsupported("64-bit atomics on scratch memory are not translated")
		old = u.data
	case at.space == inLDS && wide == 1:
		old = b.endWhen(l.lockedAtomic(l.open(at, 0), u))
	default:
		old = b.endWhen(l.atomic(l.open(at, wide), u))
	}
	if wide == 1 {
		return b.split(old)
	}
	return pair{old, b.u32(0)}
}

// splitsInHalves reports whether two 32-bit atomics leave the same in memory as this one.
func splitsInHalves(op *isa.Op) bool {
	return !op.Has(isa.Returns) && op.Family == isa.DS && (op.Arg == isa.AtomicAdd || op.Arg >= isa.AtomicAnd && op.Arg <= isa.AtomicXor)
}

func (l *memory) atomicInHalves(at *location, op isa.AtomicOp, data pair) {
	b := l.b
	t := l.open(at, 0)
	old := l.atomic(t, update{op: op, t: isa.U32, data: data.low})
	if op == isa.AtomicAdd {
		data.high = b.add(data.high, b.oneIf(b.below(b.add(old, data.low), old)))
	}
	t.word = b.addImm(t.word, 1)
	l.atomic(t, update{op: op, t: isa.U32, data: data.high})
	b.endWhen(ir.None)
}

// lockedAtomic updates two words of LDS under a lock. The holder finishes inside the loop,
// so that lanes which run in step with it cannot starve it.
func (l *memory) lockedAtomic(t target, u update) ir.Value {
	b, lock, zero := l.b, l.lockMemory(), l.b.u32(0)
	done, result := temporary, temporary+1
	b.Set(done, zero)
	wait := b.Loop([]ir.Carried{{Var: done, Type: ir.U32}, {Var: result, Type: ir.U64}})
	b.If(b.nonZero(b.Get(done)))
	b.Break(wait)
	b.EndIf()
	b.If(b.equals(b.Atomic(ir.OpAtomicCompareExchange, lock, zero, b.u32(1), zero, 0), 0))
	b.Effect(ir.OpBarrier, ir.FenceShared, 0)
	high := b.addImm(t.word, 1)
	old := b.joined(ir.U64, pair{b.Load(t.handle, t.word, 1, t.rule), b.Load(t.handle, high, 1, t.rule)})
	words := b.split(l.updated(u, old))
	b.Store(t.handle, t.word, words.low, t.rule)
	b.Store(t.handle, high, words.high, t.rule)
	b.Effect(ir.OpBarrier, ir.FenceShared, 0)
	b.Atomic(ir.OpAtomicExchange, lock, zero, zero, ir.None, 0)
	b.Set(result, old)
	b.Set(done, b.u32(1))
	b.EndIf()
	b.EndLoop()
	b.Set(done, ir.None)
	return b.take(result, ir.U64)
}

func (l *memory) lockMemory() ir.Value {
	return l.handle(&l.ldsLock, ir.Resource{Space: ir.Shared, Length: 1})
}

// openLock starts the shader with the lock free.
func (l *memory) openLock() {
	b := l.b
	if !l.locksLDS {
		return
	}
	b.Atomic(ir.OpAtomicExchange, l.lockMemory(), b.u32(0), b.u32(0), ir.None, 0)
	b.barrier(ir.FenceShared)
}
