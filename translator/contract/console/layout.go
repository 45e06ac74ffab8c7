package console

import (
	"math"

	"shadercache/translator/contract/internal/guest"
)

// A BufferLayout is what a module needs of a V#, worked out once for a draw so that no
// invocation has to decode the descriptor. docs/reference/consoles.md defines each word.
type BufferLayout [LayoutWords]uint32

// The words of a BufferLayout.
const (
	LayoutSize           = iota // the bytes that a scalar load may read
	LayoutStride                // in bytes
	LayoutRecords               // an index must be below this
	LayoutIndexedLimit          // an access with an index must end within this many bytes
	LayoutPlainLimit            // the same without one
	LayoutLaneMask              // 63 if the lane's number is added to the index, else 0
	LayoutSpread                // one less than the records that are interleaved
	LayoutElementMask           // the bits of an offset that count whole elements
	LayoutIndexStep             // the size of an element, less the stride
	LayoutChecksSwizzled        // 1 if the limit is on the swizzled address
	LayoutFormatSize            // the bytes of a formatted element
	LayoutFormatKind            // KindBits, KindHalf or KindFixed
	LayoutLeast                 // the least value of a KindFixed channel, as a float
	LayoutChannels              // ChannelWords for each of x, y, z and w
	LayoutWords          = LayoutChannels + 4*ChannelWords
)

// The words for one channel of a formatted load.
const (
	ChannelPlace   = iota // four bytes; see PlaceLead
	ChannelMask           // keeps the bits of a component that was extended with its sign
	ChannelDivisor        // of a KindFixed component, as a float
	ChannelFill           // bits to set: the constant of a channel that has no component
	ChannelWords
)

// The first bits of the bytes of ChannelPlace.
const (
	PlaceLead  = 8 * iota // the bits above the component, in a word that starts at its byte
	PlaceSpare            // 32 less its width
	PlaceShift            // how far to shift it left: a small float to a half's place
	PlaceByte             // its first byte in the element
)

// How a format's components become registers.
const (
	KindBits  = iota // integers and 32-bit floats
	KindHalf         // floats of 10, 11 and 16 bits
	KindFixed        // normalised and scaled numbers
)

// HalfOne is 1.0 as a half.
const HalfOne = 0x3c00

// GCN's number formats. RDNA2's formats list them in the same order, with floats as 6.
const (
	NumberUnorm = iota
	NumberSnorm
	NumberUscaled
	NumberSscaled
	NumberUint
	NumberSint
	NumberSnormNoZero // GCN only: (2x + 1) / (2^n - 1)
	NumberFloat
)

// A DataFormat is the shape of a buffer's element.
type DataFormat struct {
	Widths uint32 // of the components, a byte each from x on
	First  uint32 // RDNA2's first format of this shape
}

// DataFormats is indexed by GCN's data format.
var DataFormats = [...]DataFormat{
	{0, 0}, {8, 1}, {16, 7}, {0x0808, 14}, {32, 20}, {0x1010, 23}, {0x0a0b0b, 30}, {0x0b0b0a, 37},
	{0x0a0a0a02, 44}, {0x020a0a0a, 50}, {0x08080808, 56}, {0x2020, 62}, {0x10101010, 65},
	{0x202020, 72}, {0x20202020, 75}, {0, 78},
}

// SplitFormat decodes the seven bits of a V# that name its format.
func SplitFormat(isa guest.ISA, code uint32) (widths, number uint32) {
	if isa == guest.GCN {
		return DataFormats[code>>3&15].Widths, code & 7
	}
	data := len(DataFormats) - 1
	for DataFormats[data].First > code {
		data--
	}
	widths, number = DataFormats[data].Widths, code-DataFormats[data].First
	if widths&0xff == 32 {
		number += NumberUint // these have no normalised or scaled forms
	}
	if number == NumberSnormNoZero {
		number = NumberFloat
	}
	return widths, number
}

// Layout decodes a V#.
func (d *Descriptor) Layout(isa guest.ISA) (w BufferLayout) {
	stride, records, swizzled, addsLane := d[1]>>16&0x3FFF, d[2], d[1]>>31, d[3]>>23&1
	w[LayoutSize], w[LayoutStride] = uint32(min(uint64(records)*uint64(max(stride, 1)), math.MaxUint32)), stride
	w[LayoutRecords], w[LayoutIndexedLimit], w[LayoutPlainLimit] = records, AllBits, AllBits
	element := uint32(4)
	switch mode := d[3] >> 28 & 3; {
	case isa == guest.GCN:
		if element, w[LayoutIndexedLimit] = 2<<(d[3]>>19&3), stride; stride == 0 {
			w[LayoutRecords], w[LayoutIndexedLimit] = AllBits, records
		}
		if stride == 0 || addsLane != 0 {
			w[LayoutPlainLimit] = w[LayoutIndexedLimit]
		}
	case mode == 0:
		w[LayoutIndexedLimit], w[LayoutPlainLimit] = stride, stride
	case mode == 2 && records != 0:
		w[LayoutRecords] = AllBits
	case mode == 3:
		w[LayoutRecords], w[LayoutIndexedLimit], w[LayoutPlainLimit], w[LayoutChecksSwizzled] = AllBits, records, records, swizzled
	}
	if w[LayoutRecords] == 0 {
		w[LayoutPlainLimit] = 0
	}
	w[LayoutLaneMask], w[LayoutSpread] = 63*addsLane, swizzled*(8<<(d[3]>>21&3)-1)
	w[LayoutElementMask], w[LayoutIndexStep] = -element, element-stride
	widths, number := SplitFormat(isa, d[3]>>12&127)
	w.SetFormat(widths, number, d[3])
	return w
}

// SetFormat fills in the words from LayoutFormatSize on. Selects have three bits a channel.
func (w *BufferLayout) SetFormat(widths, number, selects uint32) {
	ends := widths * 0x01010101 // sums each byte with those below it
	one, least := uint32(1), float32(math.Inf(-1))
	w[LayoutFormatSize], w[LayoutFormatKind] = ends>>27, KindFixed
	switch {
	case number == NumberUint || number == NumberSint:
		w[LayoutFormatKind] = KindBits
	case widths&0xff == 32:
		w[LayoutFormatKind], one = KindBits, math.Float32bits(1)
	case number == NumberFloat:
		w[LayoutFormatKind], one = KindHalf, HalfOne
	case number == NumberSnorm:
		least = -1
	}
	w[LayoutLeast] = math.Float32bits(least)
	for i := range 4 {
		choice, c := selects>>(3*i)&7, w[LayoutChannels+ChannelWords*i:][:ChannelWords]
		width, offset := widths>>(8*(choice&3))&0xff, ends<<8>>(8*(choice&3))&0xff
		if clear(c); choice == 1 {
			c[ChannelFill] = one
		}
		if c[ChannelDivisor] = math.Float32bits(1); choice < 4 || width == 0 {
			continue
		}
		ones, shift := AllBits>>(32-width), uint32(0)
		switch c[ChannelMask] = AllBits; number {
		case NumberUnorm:
			c[ChannelMask], c[ChannelDivisor] = ones, math.Float32bits(float32(ones))
		case NumberSnorm:
			c[ChannelDivisor] = math.Float32bits(float32(ones >> 1))
		case NumberSnormNoZero:
			c[ChannelFill], c[ChannelDivisor], shift = 1, math.Float32bits(float32(ones)), 1
		case NumberUscaled, NumberUint:
			c[ChannelMask] = ones
		case NumberFloat:
			c[ChannelMask], shift = ones, 15-min(width, 15)
		}
		c[ChannelPlace] = (32-width-offset&7)<<PlaceLead | (32-width)<<PlaceSpare | shift<<PlaceShift | offset>>3<<PlaceByte
	}
}
