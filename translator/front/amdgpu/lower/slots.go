package lower

import (
	"cmp"
	"slices"

	"shadercache/translator/front/amdgpu/isa"
)

// A slot is a lane of a VGPR to which v_writelane spills an SGPR.
type slot struct {
	vgpr, lane uint8
	half       reg // the parity of the first SGPR spilled to it
	reloaded   bool
}

// constantLane returns the lane that v_readlane or v_writelane names by a constant.
func (l *Lifter) constantLane(in *inst) (lane uint8, ok bool) {
	value, ok := in.Constant(in.Src[1], isa.U32)
	return uint8(uint32(value) & (l.waveSize - 1)), ok
}

func (l *Lifter) findSlots() {
	for _, s := range l.slots {
		l.slotsOf[s.vgpr] = span{}
	}
	if l.slots = l.slots[:0]; !l.actions.has(isa.WriteLane) {
		return
	}
	var seen [256]uint64
	for i := range l.insts {
		in := &l.insts[i]
		if in.Op.Does != isa.WriteLane || len(l.slots) == maxSlots {
			continue
		}
		v := uint8(in.Dst - isa.V0)
		if lane, ok := l.constantLane(in); ok && seen[v]>>lane&1 == 0 {
			seen[v] |= 1 << lane
			l.slots = append(l.slots, slot{v, lane, in.Src[0] & 1, false})
		}
	}
	slices.SortStableFunc(l.slots, func(a, b slot) int { return cmp.Compare(a.vgpr, b.vgpr) })
	for i, s := range slices.Backward(l.slots) {
		l.slotsOf[s.vgpr] = span{int32(i), max(l.slotsOf[s.vgpr].end, int32(i+1))}
	}
	for i := 0; i < len(l.insts) && len(l.slots) > 0; i++ {
		if in := &l.insts[i]; in.Op.Does == isa.ReadLane {
			if r, ok := l.slotOf(in, in.Src[0]); ok {
				l.slots[r-firstSlot].reloaded = true
			}
		}
	}
}

// slotOf returns the slot that v_readlane or v_writelane names in a VGPR.
func (l *Lifter) slotOf(in *inst, vgpr isa.Operand) (reg, bool) {
	if lane, ok := l.constantLane(in); ok && vgpr.IsVector() {
		for s, i := l.slotsOf[vgpr-isa.V0], int32(0); s.first+i < s.end; i++ {
			if l.slots[s.first+i].lane == lane {
				return firstSlot + reg(s.first+i), true
			}
		}
	}
	return 0, false
}

func (l *Lifter) half(r reg) reg {
	if r >= firstSlot {
		return l.slots[r-firstSlot].half
	}
	return r & 1
}
