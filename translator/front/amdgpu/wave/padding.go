package wave

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// A draw reduces over its wave by turning on the lanes that hold no pixel or vertex, filling those
// with a neutral value, and shuffling. A Partial wave has no invocations for them. So from where a
// block turns them on to its last shuffle, each invocation works out all the wave's lanes. Unlike
// the mode Copies, that counts each thread once, so the shader may write memory.

// Pads reports whether an instruction of a Partial wave is computed for the lanes without a thread too.
func (p *Plan) Pads(in *program.Inst) bool { return p.padded != nil && p.padded[in.Index] }

// pad reports whether the absent lanes can be followed, each time within one block.
func (p *Plan) pad() bool {
	p.padded = make([]bool, len(p.program.Insts))
	for _, n := range p.program.Order {
		if !p.padBlock(p.program.Body(n)) {
			return false
		}
	}
	return true
}

func (p *Plan) padBlock(body []program.Inst) bool {
	end := len(body)
	for end > 0 && !p.readsOutsideQuad(&body[end-1]) {
		end--
	}
	var filled program.VGPRSet // what the absent lanes have written
	started, areOn := false, false
	for i := range body[:end] {
		in := &body[i]
		switch does := in.Op.Does; {
		case p.enablesAbsentLanes(in):
			started, areOn = true, true
		case p.restoresExec(in):
			areOn = false
		case !in.IsVector():
		case p.readsOutsideQuad(in) && !started:
			return false
		case does == isa.ReadLane:
			if p.tellsCopiesApart(in) {
				return false
			}
		case areOn || p.Shuffles(in) || filled.Meets(&in.MayWrite):
			if !p.canPad(in) {
				return false
			}
			p.padded[in.Index] = true
			filled.Add(&in.MayWrite)
		}
	}
	return true
}

// restoresExec reports whether an instruction copies a saved mask to EXEC.
func (p *Plan) restoresExec(in *program.Inst) bool {
	return in.IsScalarALU() && in.Op.Does == isa.Move && in.Dst == isa.Exec && in.Op.Dst.Words() == p.program.MaskWords() &&
		p.program.Has(p.program.Used(in, in.Src[0]), program.Mask)
}

// canPad reports whether an instruction's only result that counts is one VGPR.
func (p *Plan) canPad(in *program.Inst) bool {
	for id := range p.program.Defs(in).All {
		if p.Needs(id, Bits|Own) {
			return false
		}
	}
	switch op := in.Op; op.Does {
	case isa.Swizzle, isa.PermuteRow, isa.CountBelow:
		return true
	default:
		return op.Family == isa.VALU && op.Does < isa.ReadFirstLane && op.Dst.Bits() <= 32 && op.Src[0].Bits() <= 32
	}
}
