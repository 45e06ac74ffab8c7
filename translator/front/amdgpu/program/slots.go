package program

import (
	"cmp"
	"slices"

	"shadercache/translator/front/amdgpu/isa"
)

// Compilers spill SGPRs to the lanes of a VGPR, and read them back from the same lanes. That is
// no traffic between threads, so each such lane counts as one more scalar register.

// A slot is a lane of a VGPR to which v_writelane spills.
type slot struct {
	vgpr, lane uint8
	half       Reg // the parity of the first SGPR spilled to it
}

// constantLane returns the lane that v_readlane or v_writelane names by a constant.
func (p *Program) constantLane(in *Inst) (lane uint8, ok bool) {
	value, ok := in.Constant(in.Src[1], isa.U32)
	return uint8(uint32(value) & (p.WaveSize - 1)), ok
}

// LanesNamed has a bit for each lane that v_readlane or v_writelane may name.
func (p *Program) LanesNamed(in *Inst) uint64 {
	if lane, constant := p.constantLane(in); constant {
		return 1 << lane
	}
	return 1<<64 - 1
}

func (p *Program) findSlots() {
	if !p.Does(isa.WriteLane) {
		return
	}
	var seen [VGPRCount]uint64
	for in := range p.All {
		if in.Op.Does != isa.WriteLane || len(p.slots) == maxSlots {
			continue
		}
		vgpr := uint8(in.Dst - isa.V0)
		if lane, ok := p.constantLane(in); ok && seen[vgpr]>>lane&1 == 0 {
			seen[vgpr] |= 1 << lane
			p.slots = append(p.slots, slot{vgpr, lane, in.Src[0] & 1})
		}
	}
	slices.SortStableFunc(p.slots, func(a, b slot) int { return cmp.Compare(a.vgpr, b.vgpr) })
	for i, s := range slices.Backward(p.slots) {
		p.slotsOf[s.vgpr] = Span{int32(i), max(p.slotsOf[s.vgpr].End, int32(i+1))}
	}
}

// Slot returns the slot that v_readlane or v_writelane names, if it names one.
func (p *Program) Slot(in *Inst) (Reg, bool) {
	vgpr := isa.None
	switch in.Op.Does {
	case isa.WriteLane:
		vgpr = in.Dst
	case isa.ReadLane:
		vgpr = in.Src[0]
	}
	if !vgpr.IsVector() {
		return 0, false
	}
	lane, constant := p.constantLane(in)
	slots := p.slotsOf[vgpr-isa.V0]
	for s := slots.First; constant && s < slots.End; s++ {
		if p.slots[s].lane == lane {
			return FirstSlot + Reg(s), true
		}
	}
	return 0, false
}

// Reloads reports whether an instruction is a v_readlane that only gives back a spilled SGPR.
func (p *Program) Reloads(in *Inst) bool {
	id := p.Defined(in, in.Dst)
	return in.Op.Does == isa.ReadLane && id != NoValue && p.IsCopy(&p.Values[id])
}

// LaneRead returns the result of a v_readlane or v_readfirstlane that is no reload, or NoValue.
func (p *Program) LaneRead(in *Inst) ValueID {
	if in.Op.Does != isa.ReadLane && in.Op.Does != isa.ReadFirstLane || p.Reloads(in) {
		return NoValue
	}
	return p.Defined(in, in.Dst)
}

// half returns which half of a wave64 mask a register holds, if it holds one.
func (p *Program) half(r Reg) Reg {
	if r >= FirstSlot {
		return p.slots[r-FirstSlot].half
	}
	return r & 1
}
