package lower

import (
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

const strideBits = 14

// A vsharp is the buffer descriptor that an instruction names. A traced one is a binding.
// Any other is read from its SGPRs, and leads through the page table.
type vsharp struct {
	in     *inst
	traced bool
	words  [8]expr
	origin location     // of its base address
	bound  *boundBuffer // nil unless origin is inBuffer
}

// The memos of a boundBuffer, after one for each word of its layout.
const (
	memoOffset = console.LayoutWords + iota
	memoHandle
	memoLastWord
	memoPlainRecord
	memoPlainEnd
	bufferMemos
)

func (l *Lifter) baseHighMask() uint32 {
	if l.gen == isa.GCN {
		return 1<<12 - 1
	}
	return 1<<16 - 1
}

func (l *Lifter) findVsharp(v *vsharp, in *inst) {
	if v.in = in; l.findBuffer(in) {
		v.origin.buffer, v.traced = uint32(in.buffer-1), true
		v.bound = &l.buffers[v.origin.buffer]
		v.words = v.bound.words
		return
	}
	v.words, v.traced = l.descriptor(in, in.Base, 4)
	v.origin = location{space: inPages, address: pair{l.vsharpWord(v, 0), l.andImm(l.vsharpWord(v, 1), l.baseHighMask())}}
}

// findBuffer reports whether the client can bind an instruction's V#, and sets inst.buffer if so.
func (l *Lifter) findBuffer(in *inst) bool {
	if in.buffer != 0 {
		return true
	}
	uses := l.usesOf(in)
	if len(uses) < 4 || uses[0].role != asAddress || in.Has(isa.Addr64) {
		return false
	}
	// A shader names the same few values again and again, so the first of them keeps a hint.
	values, first := [4]valueID{uses[0].value, uses[1].value, uses[2].value, uses[3].value}, &l.values[uses[0].value]
	if hint := uint(first.extent); hint < uint(len(l.buffers)) && l.buffers[hint].values == values {
		in.buffer = uint16(hint + 1)
		return true
	}
	words, traced := l.descriptor(in, in.Base, 4)
	if !traced {
		return false
	}
	number := l.state.Resource(console.Resource{Kind: console.BufferResource, Words: words})
	if number >= math.MaxUint16 {
		l.refuse(contract.TooLarge, "the shader has more than %d descriptors", math.MaxUint16)
		return false
	}
	for int(number) >= len(l.buffers) {
		l.buffers = append(l.buffers, boundBuffer{})
	}
	bound := &l.buffers[number]
	if bound.memo == 0 {
		bound.memo, bound.words, bound.formatFolds = l.newMemos(bufferMemos), words, l.isSupplied(words[3])
		bound.folds = bound.formatFolds && l.isSupplied(words[1])
	}
	if bound.values, in.buffer = values, uint16(number+1); first.kind != phi && first.traits&literal == 0 {
		first.extent = int32(number)
	}
	return true
}

func (l *Lifter) bufferHandle(v *vsharp) ir.Value {
	name := v.bound.memo + memoHandle
	if l.held[name] == ir.None {
		l.remember(name, l.bound(&v.origin, 0))
	}
	return l.held[name]
}

// openBuffer completes the origin of a V# that is bound.
func (l *Lifter) openBuffer(v *vsharp) {
	if v.bound == nil {
		return
	}
	at, first := &v.origin, v.bound.memo
	if at.handle = l.bufferHandle(v); l.held[first+memoOffset] == ir.None {
		l.remember(first+memoOffset, l.bufferTableWord(v, memoOffset))
		// A window of dynamic offsets may be empty.
		words := l.b.Emit(ir.OpLength, ir.U32, 0, 0, at.handle)
		if l.profile.DynamicOffsets {
			words = l.b.BinaryImm(ir.OpMaxU, words, 1)
		}
		l.remember(first+memoLastWord, l.addImm(words, console.AllBits))
	}
	at.address.low, at.lastWord = l.held[first+memoOffset], l.held[first+memoLastWord]
}

// bufferTableWord reads a word of a bound buffer's layout, or its offset.
func (l *Lifter) bufferTableWord(v *vsharp, n int) ir.Value {
	position := &v.bound.inTable[n]
	if *position == 0 {
		w := console.TableWord{Source: console.FromBufferLayout, Index: v.origin.buffer, Word: uint8(n)}
		if n == memoOffset {
			w.Source, w.Word = console.FromBufferOffset, 0
		}
		*position = uint16(l.state.AddTableWord(w)) + 1
	}
	return l.fromTable(uint32(*position) - 1)
}

func (l *Lifter) vsharpWord(v *vsharp, n int) ir.Value {
	if v.traced {
		return l.tableValue(v.words[n])
	}
	return l.word(v.in, v.in.Base+reg(n))
}

// vsharpField returns a field of a V#: a guarded constant if it was supplied.
func (l *Lifter) vsharpField(v *vsharp, word int, offset, width uint32) ir.Value {
	if v.traced {
		if value, ok := l.state.Folded(v.words[word], (1<<width-1)<<offset); ok {
			return l.u32(value >> offset)
		}
	}
	return l.field(l.vsharpWord(v, word), offset, width)
}

// isSupplied reports whether the state gives a word of a V#, but for any address in it.
func (l *Lifter) isSupplied(word expr) bool {
	const aboveAddress = 0xffff0000
	return l.state.Supplied(console.KeyDescriptor, uint32(word), aboveAddress)
}

// layout returns a word of a V#'s console.BufferLayout, before those of its format. The
// client works it out, unless the state lets it fold or the client cannot find the V#.
func (l *Lifter) layout(v *vsharp, n int) ir.Value {
	if v.bound == nil {
		return l.decodeLayout(v, n)
	}
	name := v.bound.memo + memo(n)
	switch {
	case l.held[name] != ir.None:
		return l.held[name]
	case v.bound.folds && n != console.LayoutSize:
		return l.remember(name, l.decodeLayout(v, n))
	}
	return l.remember(name, l.bufferTableWord(v, n))
}

// decodeLayout does in the module what console.Descriptor.Layout does in the client.
func (l *Lifter) decodeLayout(v *vsharp, n int) ir.Value {
	b, unlimited := &l.b, l.u32(console.AllBits)
	bits := func(word int, offset, width uint32) ir.Value { return l.vsharpField(v, word, offset, width) }
	element := func() ir.Value {
		if l.gen == isa.GCN {
			return b.Binary(ir.OpShl, l.u32(2), bits(3, 19, 2))
		}
		return l.u32(4)
	}
	switch n {
	case console.LayoutSize:
		records, stride := l.vsharpWord(v, 2), b.BinaryImm(ir.OpMaxU, bits(1, 16, strideBits), 1)
		return l.or(l.mul(records, stride), b.Mask(l.nonZero(b.Binary(ir.OpMulHiU, records, stride))))
	case console.LayoutStride:
		return bits(1, 16, strideBits)
	case console.LayoutLaneMask:
		return l.mul(bits(3, 23, 1), l.u32(63))
	case console.LayoutSpread:
		if swizzled := l.nonZero(bits(1, 31, 1)); !l.is(swizzled, 0) {
			return l.orZero(swizzled, l.addImm(b.Binary(ir.OpShl, l.u32(8), bits(3, 21, 2)), console.AllBits))
		}
		return l.u32(0)
	case console.LayoutElementMask:
		return b.Unary(ir.OpNeg, element())
	case console.LayoutIndexStep:
		return l.sub(element(), bits(1, 16, strideBits))
	case console.LayoutChecksSwizzled:
		return l.orZero(l.equals(bits(3, 28, 2), 3), bits(1, 31, 1))
	}
	records, stride := l.vsharpWord(v, 2), bits(1, 16, strideBits)
	var indices, limit ir.Value
	if l.gen == isa.GCN {
		raw := l.equals(stride, 0)
		if indices = b.Select(raw, unlimited, records); n == console.LayoutPlainLimit {
			stride = b.Select(l.nonZero(bits(3, 23, 1)), stride, unlimited)
		}
		limit = b.Select(raw, records, stride)
	} else {
		mode := bits(3, 28, 2)
		indices, limit = l.pick(mode, records, records, b.Mask(l.nonZero(records)), unlimited), l.pick(mode, stride, unlimited, unlimited, records)
	}
	switch n {
	case console.LayoutRecords:
		return indices
	case console.LayoutPlainLimit:
		return l.orZero(l.nonZero(indices), limit)
	}
	return limit
}
