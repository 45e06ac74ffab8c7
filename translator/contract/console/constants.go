package console

import "shadercache/translator/contract/internal/guest"

// A module holds the code for every V#. A client may tell it, by specialisation constants, which
// V# a pipeline is for, and the driver then drops the rest. A constant of 0 tells nothing.

// The bits of the constant for a buffer's records. Its stride is where word 1 of a V# has it.
const (
	RecordsGiven uint32 = 1 << iota // they are not swizzled, and no lane is added to the index
	RecordsExact                    // the binding is the V#'s range, and the device checks its bounds
)

// The bits of the constant for a buffer's format.
const (
	FormatBits  uint32 = 1<<19 - 1 // the selects and the format, as in word 3 of a V#
	FormatGiven uint32 = 1 << 31
)

// A module's reach in a buffer is how many bytes of a record it may touch, or else one of these.
const (
	ReachAnyOffset uint32 = 1 << 14 // which is more than any stride
	ReachPastRange        = AllBits // it adds an soffset, which the range check leaves out
)

// MaxExactBytes bounds a range that is bound exactly, so that an index past it need not wrap.
const MaxExactBytes = 1 << 31

// FitsExactly reports whether a binding of just the V#'s range, with the device's bounds in place
// of the guest's range check, gives the same results to a module of the given reach.
func (d *Descriptor) FitsExactly(isa guest.ISA, reach uint32) bool {
	_, size := d.BufferRange(isa)
	if d.RecordsConstant(false) == 0 || reach == ReachPastRange || size == 0 || size%4 != 0 || size > MaxExactBytes {
		return false
	}
	w := d.Layout(isa)
	if w[LayoutStride] == 0 {
		return w[LayoutRecords] == AllBits && w[LayoutIndexedLimit] == uint32(size)
	}
	return w[LayoutRecords] == d[2] && max(reach, w[LayoutFormatSize]) <= w[LayoutStride]
}

// RecordsConstant returns the constant for a buffer's records.
func (d *Descriptor) RecordsConstant(exact bool) uint32 {
	const strideBits, swizzledBit = 0x3FFF0000, 1 << 31
	switch {
	case d[1]&swizzledBit != 0 || d[3]&addsLaneBit != 0:
		return 0
	case exact:
		return d[1]&strideBits | RecordsGiven | RecordsExact
	}
	return d[1]&strideBits | RecordsGiven
}

// FormatConstant returns the constant for a buffer's format.
func (d *Descriptor) FormatConstant() uint32 { return d[3]&FormatBits | FormatGiven }

// OneLevelConstant returns 1 if word 3 of a T# gives it one level, and else 0.
func OneLevelConstant(word3 uint32) uint32 {
	if first, last := word3>>12&15, word3>>16&15; first == last {
		return 1
	}
	return 0
}
