package program

import (
	"math/bits"

	"shadercache/translator/front/amdgpu/isa"
)

// This file says which VGPRs each instruction reads and writes.

// Channels returns how many data registers an instruction of the memory families moves.
func (in *Inst) Channels() int {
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

// vgprsFrom returns n VGPRs from an operand on, or none if that is no VGPR.
func vgprsFrom(o isa.Operand, n int) Span {
	if !o.IsVector() {
		return Span{}
	}
	return Span{int32(o - isa.V0), int32(o-isa.V0) + int32(n)}
}

// VectorResults returns the VGPRs that an instruction may write.
func (in *Inst) VectorResults() (written [2]Span) {
	if !in.Dst.IsVector() {
		return written
	}
	n := in.Op.Dst.Words()
	switch {
	case in.Op.Family >= isa.DS:
		n = in.Channels()
		if in.Has(isa.TFE | isa.LWE) {
			n++
		}
	case in.Op.Does == isa.MoveRelative && in.Op.Arg&isa.RelativeDest != 0:
		n = VGPRCount - int(in.Dst-isa.V0)
	case in.Op.Does == isa.Swap:
		written[1] = vgprsFrom(in.Src[0], 1)
	}
	written[0] = vgprsFrom(in.Dst, n)
	return written
}

// VectorSources returns VGPRs that an instruction reads; of an image's address, the first.
func (in *Inst) VectorSources() (read [6]Span) {
	family := in.Op.Family
	for i, o := range in.Src {
		switch {
		case !o.IsVector():
		case family == isa.DS && i > 0:
			read[i] = vgprsFrom(o, in.Op.DataWords())
		case family == isa.EXP || i == 3:
			read[i] = vgprsFrom(o, 1)
		default:
			read[i] = vgprsFrom(o, in.Op.Src[i].Words())
		}
	}
	if in.Op.Does == isa.Swap {
		read[1] = vgprsFrom(in.Dst, 1)
	}
	if family <= isa.DS || family == isa.EXP {
		return read
	}
	read[4] = vgprsFrom(in.Addr, 1)
	if in.Has(isa.Addr64) || in.Has(isa.IdxEn) && in.Has(isa.OffEn) || family == isa.FLAT || family == isa.GLOBAL && in.Base == isa.None {
		read[4].End++
	}
	switch does := in.Op.Does; {
	case does == isa.Atomic && in.Op.Arg == isa.AtomicCompareSwap:
		read[5] = vgprsFrom(in.Data, 2*in.Channels())
	case does == isa.Store || does == isa.StoreFormat || does == isa.Atomic || does == isa.ImageStore || does == isa.ImageAtomic:
		read[5] = vgprsFrom(in.Data, in.Channels())
	}
	return read
}

// KeepsPart reports whether some of a destination's old bits may stay.
func (in *Inst) KeepsPart() bool {
	if in.Op.Family >= isa.DS {
		return in.Op.Dst == isa.F16 || in.Op.Has(isa.LowHalf|isa.HighHalf)
	}
	return in.Encoding == isa.SDWA && in.DstPart != isa.Dword || in.Op.Dst.Bits() == 16 || in.Op.Does == isa.Mix
}

// findVGPRs fills in MayRead and MayWrite, and returns the highest VGPR that the instruction names.
func (in *Inst) findVGPRs() (top int32) {
	add := func(set *VGPRSet, spans []Span) {
		for _, vgprs := range spans {
			if vgprs.End == 0 {
				continue
			}
			set.AddSpan(vgprs)
			if in.Op.Does == isa.MoveRelative {
				vgprs.End = vgprs.First + 1
			}
			top = max(top, vgprs.End-1)
		}
	}
	sources, results := in.VectorSources(), in.VectorResults()
	add(&in.MayRead, sources[:])
	add(&in.MayWrite, results[:])
	switch {
	case in.Op.Does == isa.MoveRelative && in.IsVector():
		in.MayRead = AllVGPRs()
	case in.Op.Family == isa.MIMG:
		for n := 1; n < in.mostAddresses() && in.Address(n) != isa.None; n++ {
			in.MayRead.AddSpan(vgprsFrom(in.Address(n), 1))
		}
	}
	return top
}

// mostAddresses returns how many address registers an image instruction has for the largest kind of image.
func (in *Inst) mostAddresses() int {
	const coordinates = 3
	n := coordinates
	for _, trait := range [...]isa.Trait{isa.Offsets, isa.Bias, isa.Compares, isa.Level | isa.LodClamp} {
		if in.Op.Has(trait) {
			n++
		}
	}
	switch {
	case in.Op.Does == isa.IntersectRay:
		return in.RayWords()
	case in.Op.Has(isa.Gradients):
		return n + 2*coordinates
	case !in.Op.Samples():
		return coordinates + 1 // a level or a sample
	}
	return n
}

// ReplacesResults reports whether an active lane keeps nothing of what the VectorResults held.
func (in *Inst) ReplacesResults() bool {
	switch in.Op.Does {
	case isa.WriteLane, isa.MoveRelative, isa.PermuteRow:
		return false
	case isa.Interpolate:
		return in.Op.Arg != 1 // p2 adds to what p1 left
	}
	return !in.KeepsPart() && !in.Has(isa.D16) && in.Encoding < isa.DPP16
}
