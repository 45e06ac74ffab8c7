package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/ir"
)

// A vertex or domain module cannot drop or change a primitive, so it must be sure that a PS5 program
// does neither. The program must announce as many vertices and primitives as it was given. If it does
// more with its primitive than export it, it gets one with constant corners, and the export must fold to
// those. Culling depends on the vertices or on user data, and so leaves no constant.

// The corners are multiples of 4, since they may be offsets in LDS. In either form they spare the flags.
var probeCorners = [3]uint32{0x14, 0x24, 0x34}

func probePair() uint32 { return probeCorners[0] | probeCorners[1]<<16 }

// enterProbe takes any value that is no constant, for the primitive's id.
// No vertex is made from these registers, since launch refuses that.
func (l vertexStage) enterProbe(unknown ir.Value) {
	if l.launch.RepacksPrimitives {
		l.setEntryVGPR(0, l.b.u32(probePair()))
		l.setEntryVGPR(1, l.b.u32(probeCorners[2]))
		l.setEntryVGPR(2, unknown)
	}
}

func (l vertexStage) checkPrimitive(primitive ir.Value) {
	if !l.launch.RepacksPrimitives || !l.b.Reachable() {
		return
	}
	repacked := probeCorners[0] | probeCorners[1]<<cornerBits | probeCorners[2]<<(2*cornerBits)
	for _, whole := range [...]uint32{probePair(), repacked, repacked / 4} {
		for corners := 1; corners <= len(probeCorners); corners++ {
			if l.b.is(primitive, uint64(whole&(1<<(corners*cornerBits)-1))) {
				return
			}
		}
	}
	l.refuseOwnPrimitives()
}

func (l vertexStage) checkAllocation(message *inst) {
	const counts = 0x7ff<<12 | 0x7ff
	m0, known := l.descriptors.Constant(l.program.Used(message, isa.M0))
	if given := l.launch.GivenVertices(); l.b.Reachable() && (!known || m0&counts != given<<12|given) {
		l.refuseOwnPrimitives()
	}
}

func (l vertexStage) refuseOwnPrimitives() {
	if l.refusal == nil {
		l.refusal = launch.RefuseOwnPrimitives(l.in)
	}
}
