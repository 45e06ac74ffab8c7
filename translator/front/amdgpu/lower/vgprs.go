package lower

import (
	"math/bits"

	"shadercache/translator/front/amdgpu/isa"
)

// This file says which VGPRs each instruction reads and writes.

// channels returns how many data registers an instruction of the memory families moves.
func (in *inst) channels() int {
	n := in.Op.DataWords()
	switch {
	case in.Op.Does == isa.Gather || in.Op.Does == isa.GatherRow:
		n = 4
	case in.Op.Family == isa.MIMG:
		n = max(1, bits.OnesCount8(in.Mask))
	case in.Op.Has(isa.TwoAddresses):
		n *= 2
	}
	if in.Has(isa.D16) {
		n = (n + 1) / 2
	}
	return n
}

// vectorResults returns the VGPRs that an instruction may write.
func (in *inst) vectorResults() (written [2]span) {
	if !in.Dst.IsVector() {
		return written
	}
	first, n := int32(in.Dst-isa.V0), in.Op.Dst.Words()
	switch {
	case in.Op.Family >= isa.DS:
		if n = in.channels(); in.Has(isa.TFE | isa.LWE) {
			n++
		}
	case in.Op.Does == isa.MoveRelative && in.Op.Arg&isa.RelativeDest != 0:
		n = 256 - int(first)
	case in.Op.Does == isa.Swap && in.Src[0].IsVector():
		written[1] = span{int32(in.Src[0] - isa.V0), int32(in.Src[0]-isa.V0) + 1}
	}
	written[0] = span{first, first + int32(n)}
	return written
}

// vectorSources returns VGPRs that an instruction reads; of an image's address, the first.
func (in *inst) vectorSources() (read [6]span) {
	add := func(i int, o isa.Operand, n int) {
		if o.IsVector() {
			read[i] = span{int32(o - isa.V0), int32(o-isa.V0) + int32(n)}
		}
	}
	family := in.Op.Family
	for i, o := range in.Src {
		switch {
		case family == isa.DS && i > 0:
			add(i, o, in.Op.DataWords())
		case family == isa.EXP || i == 3:
			add(i, o, 1)
		default:
			add(i, o, in.Op.Src[i].Words())
		}
	}
	if family <= isa.DS || family == isa.EXP {
		return read
	}
	if add(4, in.Addr, 1); in.Has(isa.Addr64) || in.Has(isa.IdxEn) && in.Has(isa.OffEn) || family == isa.FLAT || family == isa.GLOBAL && in.Base == isa.None {
		read[4].end++
	}
	switch does := in.Op.Does; {
	case does == isa.Atomic && in.Op.Arg == isa.AtomicCompareSwap:
		add(5, in.Data, 2*in.channels())
	case does == isa.Store || does == isa.StoreFormat || does == isa.Atomic || does == isa.ImageStore || does == isa.ImageAtomic:
		add(5, in.Data, in.channels())
	}
	return read
}

// narrow reports whether an instruction is arithmetic on single VGPRs, which most are.
func (in *inst) narrow() bool { return in.Op.Has(isa.Narrow) }

// keepsPart reports whether some of a destination's old bits may stay.
func (in *inst) keepsPart() bool {
	return in.Encoding == isa.SDWA || in.Op.Dst.Bits() == 16 || in.Op.Does == isa.Mix || in.Op.Has(isa.LowHalf|isa.HighHalf)
}
