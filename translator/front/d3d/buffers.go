package d3d

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// pastEveryBuffer is a word address beyond any buffer, where a few more words still do
// not wrap as a 32-bit byte address.
const pastEveryBuffer = 1<<30 - 8

// Words is a run of one to four words in a raw or structured buffer, or in shared memory.
type Words struct {
	buffer Bound
	first  ir.Value
	count  int
	rule   ir.Bounds
}

// WordView returns a raw or structured buffer as words of 16, 32 or 64 bits.
func (sh *Shader) WordView(buffer Bound, word ir.Type) Bound {
	if word == ir.U32 {
		return buffer
	}
	own := &sh.b.Resources[buffer.Resource]
	own.Aliased = !own.ReadOnly
	r, place := *own, &buffer.narrow
	r.ViewOf, r.Narrow, r.Wide = 1+buffer.Resource, word == ir.U16, word == ir.U64
	if r.Wide {
		place = &buffer.wide
	}
	return Bound{buffer.View, sh.companion(buffer, place, r)}
}

// wordAt returns the number of the word that holds a byte.
func (sh *Shader) wordAt(buffer Bound, address ir.Value) ir.Value {
	return sh.b.BinaryImm(ir.OpShrU, address, uint32(bits.TrailingZeros32(sh.b.Resource(buffer.Handle).WordBytes())))
}

func (sh *Shader) strideInWords(buffer Bound) uint32 {
	size := sh.b.Resource(buffer.Handle).WordBytes()
	if buffer.Stride%size != 0 {
		sh.Malformed("the stride is not a multiple of %d", size)
	}
	return buffer.Stride / size
}

// RawWords returns n words, skip words on from a byte address.
func (sh *Shader) RawWords(buffer Bound, address ir.Value, skip, n int) Words {
	word := sh.wordAt(buffer, address)
	if sh.profile.Robust && skip+n > 1 { // the device checks a byte address, which could wrap
		word = sh.b.BinaryImm(ir.OpMinU, word, pastEveryBuffer)
	}
	return Words{buffer, sh.b.BinaryImm(ir.OpAdd, word, uint32(skip)), n, ir.CheckEach}
}

// StructuredWords returns n words, skip words on from a byte offset in an element.
func (sh *Shader) StructuredWords(buffer Bound, element, offset ir.Value, skip, n int) Words {
	return Words{buffer, sh.structuredAddress(buffer, element, offset, skip, n), n, ir.CheckWhole}
}

// structuredAddress returns the address of n words at a byte offset in an element.
func (sh *Shader) structuredAddress(buffer Bound, element, offset ir.Value, skip, n int) ir.Value {
	b, stride := sh.b, sh.strideInWords(buffer)
	// A huge index must stay out of bounds, and not wrap around into them.
	element = b.BinaryImm(ir.OpMinU, element, pastEveryBuffer/stride-1)
	within := b.BinaryImm(ir.OpAdd, sh.wordAt(buffer, offset), uint32(skip))
	address := b.Binary(ir.OpAdd, b.BinaryImm(ir.OpMul, element, stride), within)
	if buffer.Class == SharedClass {
		// Direct3D leaves an offset past the stride undefined. Its hardware goes on into
		// the next element, and shaders that walk a two-dimensional array count on that.
		return address
	}
	fits := b.BinaryImm(ir.OpLtU, b.BinaryImm(ir.OpAdd, within, uint32(n-1)), stride)
	return b.Select(fits, address, b.U32(pastEveryBuffer))
}

// LoadWords reads the words as one vector. The builder says whether the load is precise.
func (sh *Shader) LoadWords(w Words) ir.Value {
	w.buffer.read = true
	return sh.b.Load(w.buffer.Handle, w.first, w.count, sh.loadRule(w.buffer.View, w.rule))
}

// loadRule has a precise load from a UAV check for itself. A driver that is trusted with
// the bounds may pass it the value of an earlier store that was dropped.
func (sh *Shader) loadRule(from *View, rule ir.Bounds) ir.Bounds {
	if sh.b.Precise && from.Class == UAVClass {
		return rule | ir.Distrust
	}
	return rule
}

// WordsResident returns whether all the words are mapped.
func (sh *Shader) WordsResident(w Words) ir.Value {
	b := sh.b
	return b.Binary(ir.OpAnd, sh.wordResident(w.buffer, w.first), sh.wordResident(w.buffer, b.BinaryImm(ir.OpAdd, w.first, uint32(w.count-1))))
}

// wordResident asks through a texel view, since Vulkan has no such query on a storage buffer.
func (sh *Shader) wordResident(buffer Bound, word ir.Value) ir.Value {
	origin := contract.ResourceResidency
	switch buffer.Class {
	case SharedClass:
		sh.Malformed("shared memory has no status")
	case UAVClass:
		origin = contract.UAVResidency
	}
	texels := sh.companion(buffer, &buffer.residency, ir.Resource{Binding: contract.Binding{
		Type: contract.UniformTexelBuffer, Origin: origin, Dimension: contract.DimBuffer, Number: contract.Uint,
	}})
	if sh.b.Resource(buffer.Handle).Narrow {
		word = sh.b.BinaryImm(ir.OpShrU, word, 1)
	}
	_, resident := sh.b.FetchSparse(texels, word, ir.None)
	return resident
}

// StoreWords writes a vector of as many words.
func (sh *Shader) StoreWords(w Words, value ir.Value) {
	w.buffer.written = true
	sh.b.If(sh.NotDiscarded())
	sh.b.Store(w.buffer.Handle, w.first, value, w.rule)
	sh.b.EndIf()
}

// BufferSize returns the bytes in a raw buffer, and the elements in any other.
func (sh *Shader) BufferSize(buffer Bound) ir.Value {
	b := sh.b
	switch buffer.Dimension {
	case RawBuffer:
		return b.BinaryImm(ir.OpMul, b.Emit(ir.OpLength, ir.U32, 0, 0, buffer.Handle), WordBytes)
	case StructuredBuffer:
		if buffer.Stride%WordBytes != 0 {
			buffer = sh.WordView(buffer, ir.U16)
		}
		return b.BinaryImm(ir.OpDivU, b.Emit(ir.OpLength, ir.U32, 0, 0, buffer.Handle), sh.strideInWords(buffer))
	case Buffer:
	default:
		sh.Malformed("a %v is not a buffer", buffer.Dimension)
	}
	return b.ImageSize(buffer.Handle, ir.None)
}
