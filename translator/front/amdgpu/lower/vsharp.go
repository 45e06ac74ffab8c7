package lower

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/descriptor"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// A vsharp is the buffer descriptor that an instruction names. A traced one is a binding.
// Any other is read from its SGPRs, and leads through the page table.
type vsharp struct {
	in *inst
	*descriptor.Descriptor
	origin location     // of its base address
	bound  *boundBuffer // nil unless origin is inBuffer
}

// offsetWord follows the words of a bound buffer's layout.
const offsetWord = console.LayoutWords

func (l *memory) vsharpOf(in *inst) vsharp { return l.vsharpFor(in, &l.descriptors.Of(in).Main) }

func (l *memory) vsharpFor(in *inst, d *descriptor.Descriptor) vsharp {
	b := l.b
	v := vsharp{in: in, Descriptor: d}
	if !v.Bound {
		v.origin = location{space: inPages, address: pair{l.vsharpWord(&v, 0), b.andImm(l.vsharpWord(&v, 1), descriptor.BaseHighMask(l.gen))}}
		return v
	}
	v.bound = l.buffers[v.Resource]
	if v.bound == nil {
		v.bound = &boundBuffer{formatFolds: l.isSupplied(v.Words[3])}
		v.bound.folds = v.bound.formatFolds && l.isSupplied(v.Words[1])
		l.buffers[v.Resource] = v.bound
	}
	at := &v.origin
	at.buffer = v.Resource
	at.handle = l.bound(at, 0)
	at.exact = l.isExact(&v)
	at.address.low = b.Select(at.exact, b.zero, l.bufferTableWord(&v, offsetWord))
	words := b.Emit(ir.OpLength, ir.U32, 0, 0, at.handle)
	if l.target.Profile.DynamicOffsets {
		words = b.BinaryImm(ir.OpMaxU, words, 1) // the window may be empty
	}
	at.lastWord = b.addImm(words, console.AllBits)
	return v
}

// bufferTableWord reads a word of a bound buffer's layout, or its offset.
func (l *memory) bufferTableWord(v *vsharp, n int) ir.Value {
	return l.fromTable(l.bufferTablePosition(v, n))
}

func (l *memory) bufferTablePosition(v *vsharp, n int) uint32 {
	position := &v.bound.inTable[n]
	if *position == 0 {
		w := console.TableWord{Source: console.FromBufferLayout, Index: v.origin.buffer, Word: uint8(n)}
		if n == offsetWord {
			w.Source, w.Word = console.FromBufferOffset, 0
		}
		*position = l.state.AddTableWord(w) + 1
	}
	return *position - 1
}

func (l *memory) vsharpWord(v *vsharp, n int) ir.Value {
	if v.Traced {
		return l.tableValue(v.Words[n])
	}
	return l.word(v.in, v.in.Base+reg(n))
}

// vsharpField returns a field of a V#: a guarded constant if it was supplied.
func (l *memory) vsharpField(v *vsharp, word int, offset, width uint32) ir.Value {
	if v.Traced {
		if value, ok := l.state.Folded(v.Words[word], (1<<width-1)<<offset); ok {
			return l.b.u32(value >> offset)
		}
	}
	return l.b.field(l.vsharpWord(v, word), offset, width)
}

// isSupplied reports whether the state gives a word of a V#, but for any address in it.
func (l *memory) isSupplied(word expr) bool {
	const aboveAddress = 0xffff0000
	return l.state.Supplied(console.KeyDescriptor, uint32(word), aboveAddress)
}

// layout returns a word of a V#'s console.BufferLayout, before those of its format. The
// client works it out, unless the state lets it fold or the client cannot find the V#.
func (l *memory) layout(v *vsharp, n int) ir.Value {
	if v.bound == nil || v.bound.folds && n != console.LayoutSize {
		return l.decodeLayout(v, n)
	}
	return l.givenLayout(v, n, l.bufferTableWord(v, n))
}

// decodeLayout does in the module what console.Descriptor.Layout does in the client.
func (l *memory) decodeLayout(v *vsharp, n int) ir.Value {
	b, unlimited := l.b, l.b.u32(console.AllBits)
	bits := func(word int, offset, width uint32) ir.Value { return l.vsharpField(v, word, offset, width) }
	element := func() ir.Value {
		if l.gen == isa.GCN {
			return b.Binary(ir.OpShl, b.u32(2), bits(3, 19, 2))
		}
		return b.u32(4)
	}
	switch n {
	case console.LayoutSize:
		records, stride := l.vsharpWord(v, 2), b.BinaryImm(ir.OpMaxU, bits(1, 16, descriptor.StrideBits), 1)
		return b.or(b.mul(records, stride), b.Mask(b.nonZero(b.Binary(ir.OpMulHiU, records, stride))))
	case console.LayoutStride:
		return bits(1, 16, descriptor.StrideBits)
	case console.LayoutLaneMask:
		return b.mul(bits(3, 23, 1), b.u32(63))
	case console.LayoutSpread:
		if swizzled := b.nonZero(bits(1, 31, 1)); !b.is(swizzled, 0) {
			return b.orZero(swizzled, b.addImm(b.Binary(ir.OpShl, b.u32(8), bits(3, 21, 2)), console.AllBits))
		}
		return b.u32(0)
	case console.LayoutElementMask:
		return b.Unary(ir.OpNeg, element())
	case console.LayoutIndexStep:
		return b.sub(element(), bits(1, 16, descriptor.StrideBits))
	case console.LayoutChecksSwizzled:
		return b.orZero(b.equals(bits(3, 28, 2), 3), bits(1, 31, 1))
	}
	records, stride := l.vsharpWord(v, 2), bits(1, 16, descriptor.StrideBits)
	var indices, limit ir.Value
	if l.gen == isa.GCN {
		raw := b.equals(stride, 0)
		indices = b.Select(raw, unlimited, records)
		if n == console.LayoutPlainLimit {
			stride = b.Select(b.nonZero(bits(3, 23, 1)), stride, unlimited)
		}
		limit = b.Select(raw, records, stride)
	} else {
		mode := bits(3, 28, 2)
		indices, limit = b.pick(mode, records, records, b.Mask(b.nonZero(records)), unlimited), b.pick(mode, stride, unlimited, unlimited, records)
	}
	switch n {
	case console.LayoutRecords:
		return indices
	case console.LayoutPlainLimit:
		return b.orZero(b.nonZero(indices), limit)
	}
	return limit
}
