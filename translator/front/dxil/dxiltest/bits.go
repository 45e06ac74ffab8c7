package dxiltest

import "encoding/binary"

// Bits writes LLVM's bitstream.
type Bits struct {
	Bytes []byte
	used  int   // bits
	open  []int // where the length of each open block is
}

// IDWidth is the width of an abbreviation's id inside any block that Bits writes.
const IDWidth = 4

// NewBits starts a stream.
func NewBits() *Bits { return &Bits{Bytes: []byte("BC\xC0\xDE"), used: 32} }

// Fixed writes a number of so many bits.
func (b *Bits) Fixed(value uint64, width int) *Bits {
	for i := range width {
		if b.used%8 == 0 {
			b.Bytes = append(b.Bytes, 0)
		}
		b.Bytes[b.used/8] |= byte(value>>i&1) << (b.used % 8)
		b.used++
	}
	return b
}

// Variable writes a number in chunks of so many bits.
func (b *Bits) Variable(value uint64, width int) *Bits {
	more := uint64(1) << (width - 1)
	for ; value >= more; value /= more {
		b.Fixed(value%more|more, width)
	}
	return b.Fixed(value, width)
}

// Align pads to a whole word.
func (b *Bits) Align() *Bits { return b.Fixed(0, -b.used&31) }

// Enter opens a block.
func (b *Bits) Enter(id uint64) *Bits {
	const enterBlock, topLevelWidth = 1, 2
	width := IDWidth
	if len(b.open) == 0 {
		width = topLevelWidth
	}
	b.Fixed(enterBlock, width).Variable(id, 8).Variable(IDWidth, 4).Align()
	b.open = append(b.open, len(b.Bytes))
	return b.Fixed(0, 32)
}

// End closes a block.
func (b *Bits) End() *Bits {
	b.Fixed(0, IDWidth).Align()
	at := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	binary.LittleEndian.PutUint32(b.Bytes[at:], uint32(len(b.Bytes)-at)/4-1)
	return b
}

// Record writes one with no abbreviation.
func (b *Bits) Record(code uint64, operands ...uint64) *Bits {
	const unabbreviated = 3
	b.Fixed(unabbreviated, IDWidth).Variable(code, 6).Variable(uint64(len(operands)), 6)
	for _, operand := range operands {
		b.Variable(operand, 6)
	}
	return b
}

// Container wraps bitcode. The version has the kind of shader from bit 16, then a digit each for the model.
func Container(version uint32, bitcode []byte) []byte {
	const partAt, programHeader = 36, 24
	size := uint32(programHeader + len(bitcode))
	data := append([]byte("DXBC"), make([]byte, 16)...)
	words := func(list ...uint32) {
		for _, word := range list {
			data = binary.LittleEndian.AppendUint32(data, word)
		}
	}
	name := binary.LittleEndian.Uint32([]byte("DXIL"))
	words(1, partAt+8+size, 1, partAt)
	words(name, size, version, size/4, name, 0x100|version&15, 16, uint32(len(bitcode)))
	return append(data, bitcode...)
}
