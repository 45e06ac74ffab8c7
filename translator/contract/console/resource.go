package console

import (
	"encoding/binary"

	"shadercache/translator/contract/internal/enum"
	"shadercache/translator/contract/internal/guest"
)

// A Resource is a console descriptor that the client finds at draw time. Bindings name
// it by its position in Plan.Resources; several may share one.
type Resource struct {
	Kind  ResourceKind `json:"kind"`
	Words [8]ExprID    `json:"words"` // the first Kind.Words() are in use
}

// Descriptor returns the guest's descriptor, given the values of the expressions.
func (r *Resource) Descriptor(values []uint32) Descriptor {
	var d Descriptor
	for i := range r.Kind.Words() {
		d[i] = values[r.Words[i]]
	}
	return d
}

// A ResourceKind is a kind of console descriptor.
type ResourceKind uint8

// The values of ResourceKind.
const (
	BufferResource  ResourceKind = iota // V#
	ImageResource                       // T#; the last four words of a short one are 0
	SamplerResource                     // S#
	ImageTable                          // a V# whose records start with T#s
	ShortImageTable                     // with the first four words of T#s
	SamplerTable                        // with S#s
)

var resourceKindNames = enum.Names[ResourceKind]{"buffer", "image", "sampler", "image_table", "short_image_table", "sampler_table"}

func (k ResourceKind) String() string { return resourceKindNames.Name(k) }

// MarshalText writes the value's name.
func (k ResourceKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a value's name.
func (k *ResourceKind) UnmarshalText(text []byte) error { return resourceKindNames.Parse(k, text) }

// Words returns the length of such a descriptor.
func (k ResourceKind) Words() int {
	if k == ImageResource {
		return 8
	}
	return 4
}

// layoutBits returns, for each word, the bits that say how the resource is laid out.
// The others hold addresses, sizes and filters, which change from draw to draw.
func (k ResourceKind) layoutBits() Descriptor {
	switch k {
	case BufferResource:
		return Descriptor{1: 0xFFFF0000, 3: AllBits} // stride and swizzle; selects, format and modes
	case ImageResource:
		return Descriptor{3: 0xF0000FFF} // type and selects
	case SamplerResource:
		return Descriptor{0: 1 << 15} // unnormalised coordinates
	}
	return Descriptor{}
}

// A Descriptor holds the words of a V#, T# or S#.
type Descriptor [8]uint32

// BufferRange returns the guest memory that a V# covers.
func (d *Descriptor) BufferRange(isa guest.ISA) (address, size uint64) {
	address = Address(d[0], d[1])
	if isa == guest.GCN {
		address &= 1<<40 - 1 // the field has 44 bits, but the PS4 ignores the last four
	}
	stride, records := uint64(d[1]>>16&0x3FFF), uint64(d[2])
	if stride == 0 || isa == guest.RDNA2 && d[3]>>28&3 == 3 {
		return address, records // counted in bytes
	}
	if d[1]>>31 != 0 { // swizzled records are interleaved in groups
		group := uint64(8) << (d[3] >> 21 & 3)
		records = (records + group - 1) / group * group
	}
	return address, records * stride
}

// The RDNA formats with unsigned integers, as a bit set. Each signed one follows its twin.
const (
	uintFormatsLow  uint64 = 1<<5 | 1<<11 | 1<<18 | 1<<20 | 1<<27 | 1<<34 | 1<<41 | 1<<48 | 1<<54 | 1<<60 | 1<<62
	uintFormatsHigh uint64 = 1<<(69-64) | 1<<(72-64) | 1<<(75-64)
)

// ImageNumber returns the class of the format in word 1 of a T#.
func ImageNumber(isa guest.ISA, word1 uint32) guest.Number {
	format := word1 >> 20 & 0x1FF
	unsigned := func(f uint32) bool { return (uintFormatsLow>>f|uintFormatsHigh>>(f-64))&1 != 0 }
	if isa == guest.GCN {
		format = word1 >> 26 & 15
		unsigned = func(f uint32) bool { return f == 4 }
	}
	switch {
	case unsigned(format):
		return guest.Uint
	case unsigned(format - 1):
		return guest.Sint
	}
	return guest.Float
}

// FMaskFormats returns the mask of the format in word 1 of a T#, and the run of its values that are
// FMASKs. All three are in place.
func FMaskFormats(isa guest.ISA) (mask, first, count uint32) {
	const shift, formats = 20, 13
	if isa == guest.GCN {
		return 0x3F << shift, 44 << shift, formats << shift
	}
	return 0x1FF << shift, 156 << shift, formats << shift
}

// A TableWord says what goes in one word of the flat table.
type TableWord struct {
	Source TableSource `json:"source"`
	Index  uint32      `json:"index"`
	Word   uint8       `json:"word,omitzero"` // with FromBufferLayout
}

// A TableSource says where a word of the flat table comes from.
type TableSource uint8

// The values of TableSource.
const (
	FromExpression   TableSource = iota // the value of expression Index
	FromBufferOffset                    // the byte of its bound range at which resource Index starts
	FromBufferLayout                    // word Word of the BufferLayout of resource Index
)

var tableSourceNames = enum.Names[TableSource]{"expression", "buffer_offset", "buffer_layout"}

func (s TableSource) String() string { return tableSourceNames.Name(s) }

// MarshalText writes the value's name.
func (s TableSource) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a value's name.
func (s *TableSource) UnmarshalText(text []byte) error { return tableSourceNames.Parse(s, text) }

// AppendTable appends the contents of the FlatTable binding, padded to 16 bytes. For each
// resource, offsets holds the byte of the bound range at which the V#'s base address
// lies; nil says that every range starts there.
func (p *Plan) AppendTable(dst []byte, values, offsets []uint32) []byte {
	var layout BufferLayout
	decoded := -1
	for _, w := range p.Table {
		var v uint32
		switch {
		case w.Source == FromExpression:
			v = values[w.Index]
		case w.Source == FromBufferLayout:
			if decoded != int(w.Index) {
				d := p.Resources[w.Index].Descriptor(values)
				layout, decoded = d.Layout(p.ISA), int(w.Index)
			}
			v = layout[w.Word]
		case offsets != nil:
			v = offsets[w.Index]
		}
		dst = binary.LittleEndian.AppendUint32(dst, v)
	}
	return append(dst, make([]byte, -len(p.Table)&3*4)...)
}
