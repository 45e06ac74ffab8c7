package amdgpu

import (
	"math"

	isa "shadercache/translator/amdgpu"
)

// uniformVGPRs finds the vector instructions that compute only from scalars. It follows
// VGPRs no further than the next change of EXEC or the next join.
type uniformVGPRs struct {
	// By operand: the period in which every active lane has the same in it. That is any period
	// for what is no VGPR, or is absent.
	sameIn [1024]uint32
	period uint32
}

func (u *uniformVGPRs) reset() {
	if u.period == 0 || u.period > math.MaxUint32/2 {
		for o := range u.sameIn {
			u.sameIn[o] = math.MaxUint32
		}
		clear(u.sameIn[isa.V0:][:256])
		u.period = 0
	}
	u.period++
}

func (u *uniformVGPRs) isSame(o isa.Operand) bool { return u.sameIn[o%1024] >= u.period }

// mark also adds the VGPRs that the instruction writes to a set.
func (u *uniformVGPRs) mark(in *inst, written *vgprSet) {
	same := in.dependsOnSourcesAlone()
	if same {
		for _, read := range in.vectorSources() {
			for v := read.first; v < read.end; v++ {
				same = same && u.isSame(isa.V0+isa.Operand(v))
			}
		}
	}
	for _, results := range in.vectorResults() {
		for v := results.first; v < results.end; v++ {
			written.add(uint8(v))
			if o := isa.V0 + isa.Operand(v); same && (u.isSame(o) || !in.keepsPart()) {
				u.sameIn[o] = u.period
			} else {
				u.sameIn[o] = 0
			}
		}
	}
	if same {
		in.marks |= uniformSources
	}
}

func (in *inst) dependsOnSourcesAlone() bool {
	op := in.Op
	switch op.Family {
	case isa.VALU, isa.VOP3P:
		return in.Encoding < isa.DPP16 && op.Src[2] != isa.Mask && (op.Does < isa.WriteLane || op.Does > isa.Swap)
	case isa.GLOBAL, isa.DS:
		return op.Does == isa.Load && !op.Has(isa.ByLaneID)
	}
	return false // a V# can add the lane's number
}

// keepsPart reports whether some of a destination's old bits may stay.
func (in *inst) keepsPart() bool {
	return in.Encoding == isa.SDWA || in.Op.Dst.Bits() == 16 || in.Op.Does == isa.Mix || in.Op.Has(isa.LowHalf|isa.HighHalf)
}
