package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxil"
	"shadercache/translator/ir"
)

// The parts of what a resource load gives: four components, and then the status.
const (
	componentParts = 0b1111
	statusPart     = 4
)

func registerBuffers() {
	register(0, (*lifter).loadConstantRow, dxil.OpCBufferLoadLegacy)
	register(0, (*lifter).loadConstant, dxil.OpCBufferLoad)
	register(0, (*lifter).loadBuffer, dxil.OpBufferLoad, dxil.OpRawBufferLoad)
	register(0, (*lifter).storeBuffer, dxil.OpBufferStore, dxil.OpRawBufferStore)
	register(0, (*lifter).stepCounter, dxil.OpBufferUpdateCounter)
	register(0, (*lifter).atomic, dxil.OpAtomicBinOp, dxil.OpAtomicCompareExchange)
}

func (l *lifter) constantRow(row ir.Value) ir.Value {
	return l.d3d.ConstantRow(l.bind(0, dxil.ConstantBuffer, dxil.ConstantBuffer), row)
}

func (l *lifter) loadConstantRow() {
	b, t, row := &l.b, l.overload(), l.constantRow(l.word(1))
	size := int(l.bytesOf(t))
	for rest := l.usedParts() & (1<<(d3d.RowBytes/size) - 1); rest != 0; rest &= rest - 1 {
		switch i := bits.TrailingZeros8(rest); size {
		case 2:
			l.result[i] = b.Extract(b.Bitcast(t.Vec(2), b.Extract(row, i/2)), i%2)
		case 4:
			l.result[i] = l.fromWord(t, b.Extract(row, i))
		case 8:
			l.result[i] = l.joined(t, b.Extract(row, 2*i), b.Extract(row, 2*i+1))
		}
	}
}

// loadConstant reads a scalar at a byte offset.
func (l *lifter) loadConstant() {
	b, t, offset := &l.b, l.overload(), l.word(1)
	row := l.constantRow(b.BinaryImm(ir.OpShrU, offset, 4))
	column := b.BinaryImm(ir.OpAnd, b.BinaryImm(ir.OpShrU, offset, 2), 3)
	switch word := l.pick(row, column); l.bytesOf(t) {
	case 2:
		l.give(l.pick(b.Bitcast(t.Vec(2), word), b.BinaryImm(ir.OpAnd, b.BinaryImm(ir.OpShrU, offset, 1), 1)))
	case 4:
		l.give(l.fromWord(t, word))
	case 8:
		l.give(l.joined(t, word, l.pick(row, b.BinaryImm(ir.OpAdd, column, 1))))
	}
}

// wordsAt returns n words of a raw or structured buffer, skip words on from where the arguments point.
func (l *lifter) wordsAt(buffer d3d.Bound, skip, n int) d3d.Words {
	if buffer.Dimension == d3d.RawBuffer {
		return l.d3d.RawWords(buffer, l.word(1), skip, n)
	}
	return l.d3d.StructuredWords(buffer, l.word(1), l.word(2), skip, n)
}

// wordView returns a buffer with the words that a scalar is read or written in, and how many of them
// it takes.
func (l *lifter) wordView(buffer d3d.Bound, t ir.Type) (view d3d.Bound, each int) {
	if l.bytesOf(t) == 2 {
		return l.d3d.WordView(buffer, ir.U16), 1
	}
	return buffer, int(l.bytesOf(t)) / d3d.WordBytes
}

// loadBuffer reads from the first component that is used to the last, whatever a mask says.
func (l *lifter) loadBuffer() {
	b, buffer := &l.b, l.bind(0, dxil.SRV, dxil.UAV)
	if buffer.Dimension == d3d.Buffer && l.op == dxil.OpBufferLoad {
		l.giveTexel(l.d3d.LoadTexel(buffer, l.word(1), ir.None, l.wantsStatus()))
		return
	}
	l.checkWords(buffer)
	t, used := l.overload(), max(l.usedParts()&componentParts, 1)
	buffer, each := l.wordView(buffer, t)
	first, end := bits.TrailingZeros8(used)*each, bits.Len8(used)*each

	var loaded [2 * 4]ir.Value
	resident := b.Bool(true)
	for at := first; at < end; at += 4 {
		n := min(end-at, 4)
		words := l.wordsAt(buffer, at, n)
		vector := l.d3d.LoadWords(words)
		for i := range n {
			loaded[at+i] = b.Extract(vector, i)
		}
		if l.wantsStatus() {
			resident = b.Binary(ir.OpAnd, resident, l.d3d.WordsResident(words))
		}
	}
	for ; used != 0; used &= used - 1 {
		switch i := bits.TrailingZeros8(used); l.bytesOf(t) {
		case 2:
			l.result[i] = b.Bitcast(t, loaded[i])
		case 4:
			l.result[i] = l.fromWord(t, loaded[i])
		case 8:
			l.result[i] = l.joined(t, loaded[2*i], loaded[2*i+1])
		}
	}
	l.giveStatus(resident)
}

func (l *lifter) checkWords(buffer d3d.Bound) {
	if !buffer.HasWords() {
		l.d3d.Malformed("it cannot address a %v", buffer.Dimension)
	}
}

func (l *lifter) wantsStatus() bool { return l.usedParts()>>statusPart&1 != 0 }

func (l *lifter) giveStatus(resident ir.Value) {
	if l.wantsStatus() {
		l.result[statusPart] = l.b.Mask(resident)
	}
}

func (l *lifter) storeBuffer() {
	const firstValue, maskArgument = 3, 7
	b, buffer := &l.b, l.bind(0, dxil.UAV, dxil.UAV)
	if buffer.Dimension == d3d.Buffer && l.op == dxil.OpBufferStore {
		l.d3d.StoreTexel(buffer, l.word(1), l.texelArguments(buffer, firstValue))
		return
	}
	l.checkWords(buffer)
	t, mask := b.Type(l.arg(firstValue)), l.constant(maskArgument, componentParts)
	buffer, each := l.wordView(buffer, t)

	var stored [2*4 + 1]ir.Value // ends with None
	for ; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros32(mask)
		switch x := l.typed(l.args[firstValue+i], t); l.bytesOf(t) {
		case 2:
			stored[i] = b.Bitcast(ir.U16, x)
		case 4:
			stored[i] = b.Bitcast(ir.U32, l.toWord(x, false))
		case 8:
			stored[2*i], stored[2*i+1] = l.halves(x)
		}
	}
	for at := 0; at < 4*each; {
		n := 0
		for n < 4 && stored[at+n] != ir.None {
			n++
		}
		if n > 0 {
			l.d3d.StoreWords(l.wordsAt(buffer, at, n), b.Vector(stored[at:at+n]...))
		}
		at += max(n, 1)
	}
}

func (l *lifter) stepCounter() {
	const increment, decrement = 1, 0xff
	step := l.anyConstant(1)
	if step != increment && step != decrement {
		l.d3d.Malformed("a counter steps by 1 or -1")
	}
	l.give(l.d3d.StepCounter(l.bind(0, dxil.UAV, dxil.UAV), step == decrement))
}

var atomicOps = [...]ir.Op{
	ir.OpAtomicAdd, ir.OpAtomicAnd, ir.OpAtomicOr, ir.OpAtomicXor, ir.OpAtomicMinS, ir.OpAtomicMaxS,
	ir.OpAtomicMinU, ir.OpAtomicMaxU, ir.OpAtomicExchange,
}

func (l *lifter) atomic() {
	x := l.argIn(len(l.args)-1, words|1<<ir.U64)
	t := l.b.Type(x)
	op, firstCoord, expected := ir.OpAtomicCompareExchange, 1, ir.None
	if l.op == dxil.OpAtomicBinOp {
		op, firstCoord = atomicOps[l.constant(1, uint32(len(atomicOps)-1))], 2
	} else {
		expected = l.typed(l.args[4], t)
	}
	memory := l.d3d.AtomicView(l.bind(0, dxil.UAV, dxil.UAV), t)
	n := l.d3d.AtomicCoords(memory)
	var address ir.Value
	if memory.HasWords() {
		for i := range n {
			l.operands[i] = l.word(firstCoord + i)
		}
		address = l.d3d.AtomicWord(memory, &l.operands)
	} else {
		address = l.vector(firstCoord, n, ir.U32)
	}
	l.give(l.d3d.Atomic(op, memory, address, x, expected))
}

// giveTexel sets the result to what was read from a texture or a typed buffer. A comparison gives one
// float, which is all four components.
func (l *lifter) giveTexel(texel, resident ir.Value) {
	for rest := l.usedParts() & componentParts; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros8(rest)
		l.result[i] = l.fromWord(l.overload(), l.b.Extract(texel, i))
	}
	l.giveStatus(resident)
}

// texelArguments joins the four arguments that a store writes. Its mask must name all of them.
func (l *lifter) texelArguments(image d3d.Bound, first int) ir.Value {
	var texel d3d.Vector
	for i := range texel {
		word := l.toWord(l.arg(first+i), image.Number == contract.Sint)
		texel[i] = l.b.Bitcast(l.b.Resource(image.Handle).Texel(), word)
	}
	return l.b.Vector(texel[:]...)
}
