package lower

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/ir"
)

// This file has the loops and the private memory that a module adds to the guest's own.

// privateWords declares memory of the invocation's own at its first use, and returns its handle.
func (l *module) privateWords(d *declared, words uint32) ir.Value {
	return l.handle(d, ir.Resource{Space: ir.Private, Length: max(words, 1)})
}

func (b *builder) breakIf(cond ir.Value, loop ir.Label) {
	b.If(cond)
	b.Break(loop)
	b.EndIf()
}

func carriedWords(names ...ir.Var) (carried []ir.Carried) {
	for _, name := range names {
		carried = append(carried, ir.Carried{Var: name, Type: ir.U32})
	}
	return carried
}

// repeat emits a loop that counts from 0. Of what the body assigns, only the words that are listed last.
func (b *builder) repeat(count ir.Value, body func(n ir.Value), words ...ir.Var) {
	counter := b.NewVars(1)
	loop := b.Loop(carriedWords(append(words, counter)...))
	n := b.Get(counter)
	b.breakIf(b.not(b.below(n, count)), loop)
	body(n)
	b.Set(counter, b.addImm(n, 1))
	b.EndLoop()
	b.Set(counter, ir.None)
}

// forEachBit is repeat for the numbers of the bits that are set, from the lowest.
func (b *builder) forEachBit(bits pair, body func(n ir.Value), words ...ir.Var) {
	low := b.NewVars(2)
	high := low + 1
	b.Set(low, bits.low)
	b.Set(high, bits.high)
	words = append(words, low)
	if !b.is(bits.high, 0) {
		words = append(words, high)
	}
	loop := b.Loop(carriedWords(words...))
	rest := pair{b.Get(low), b.Get(high)}
	b.breakIf(b.equals(b.or(rest.low, rest.high), 0), loop)
	body(b.findLow(rest))
	withoutLowest := func(word ir.Value) ir.Value { return b.and(word, b.addImm(word, console.AllBits)) }
	b.Set(low, withoutLowest(rest.low))
	b.Set(high, b.Select(b.equals(rest.low, 0), withoutLowest(rest.high), rest.high))
	b.EndLoop()
	b.Set(low, ir.None)
	b.Set(high, ir.None)
}

// Atomic is the IR's, but for private memory, where SPIR-V has no atomics and needs none.
func (b *builder) Atomic(op ir.Op, handle, address, v, expected ir.Value, rule ir.Bounds) ir.Value {
	if b.Resource(handle).Space != ir.Private {
		return b.Builder.Atomic(op, handle, address, v, expected, rule)
	}
	old := b.Load(handle, address, 1, rule)
	switch op {
	case ir.OpAtomicExchange:
	case ir.OpAtomicCompareExchange:
		v = b.Select(b.Binary(ir.OpEq, old, expected), v, old)
	default:
		v = b.Binary(plainOps[op], old, v)
	}
	b.Store(handle, address, v, rule)
	return old
}

var plainOps = map[ir.Op]ir.Op{
	ir.OpAtomicAdd: ir.OpAdd, ir.OpAtomicAnd: ir.OpAnd, ir.OpAtomicOr: ir.OpOr, ir.OpAtomicXor: ir.OpXor,
	ir.OpAtomicMinU: ir.OpMinU, ir.OpAtomicMaxU: ir.OpMaxU, ir.OpAtomicMinS: ir.OpMinS, ir.OpAtomicMaxS: ir.OpMaxS,
}
