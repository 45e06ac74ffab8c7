package wave

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// This file tells the instructions that reach into other lanes.

// StaysInQuad reports whether an instruction is a pixel's ds_swizzle or DPP that reads only its own quad.
func (p *Plan) StaysInQuad(in *program.Inst) bool {
	switch {
	case p.launch.Stage != contract.Pixel:
		return false
	case in.Op.Does == isa.Swizzle:
		const highBits = 0x1c
		and, or, xor := in.Imm&31, in.Imm>>5&31, in.Imm>>10&31
		return in.Imm>>14 == 2 || in.Imm>>15 == 0 && and&highBits == highBits && (or|xor)&highBits == 0
	case in.Encoding == isa.DPP16:
		kind, _ := in.DPP(p.program.Gen)
		return kind == isa.QuadPerm && in.RowMask == 15 && in.BankMask == 15
	}
	return false
}

// Shuffles reports whether an instruction gives each lane a word of another, which may be outside its quad.
func (p *Plan) Shuffles(in *program.Inst) bool {
	return in.ReadsGivenLane() && in.Op.Does != isa.ReadLane && !p.StaysInQuad(in)
}

// crossesLanes reports whether an instruction's effect on the VGPRs or on memory takes the whole wave.
func (p *Plan) crossesLanes(in *program.Inst) bool {
	switch in.Op.Does {
	case isa.WriteLane:
		_, spills := p.program.Slot(in)
		return !spills
	case isa.Append, isa.Consume, isa.OrderedCount:
		return true
	}
	return p.Shuffles(in)
}

// takesDerivative reports whether a pixel's instruction reads the VGPRs of its whole quad.
func (p *Plan) takesDerivative(in *program.Inst) bool {
	if p.launch.Stage == contract.Pixel && in.Op.Samples() {
		return !in.Op.Has(isa.Level | isa.LevelZero | isa.Gradients)
	}
	return p.StaysInQuad(in)
}

// readsOutsideQuad reports whether an instruction reads a lane that a Partial wave may lack.
func (p *Plan) readsOutsideQuad(in *program.Inst) bool {
	if in.Op.Does == isa.ReadLane {
		return p.Needs(p.program.LaneRead(in), Bits|Own) && !p.readsFirstOfMask(in)
	}
	return p.Shuffles(in)
}

// readsFirstOfMask reports whether v_readlane is v_readfirstlane for some other mask than EXEC.
func (p *Plan) readsFirstOfMask(in *program.Inst) bool {
	code := p.program
	id := code.Used(in, in.Src[1])
	if id == program.NoValue || code.Root(id).Kind != program.Integer {
		return false
	}
	find := code.Maker(code.Root(id))
	return find.IsScalarALU() && find.Op.Does == isa.FindLow && find.Op.Arg == 1 &&
		find.Op.Src[0].Words() == code.MaskWords() && code.Has(code.Used(find, find.Src[0]), program.Mask)
}

// enablesAbsentLanes reports whether an instruction sets the bits of EXEC that no source has.
func (p *Plan) enablesAbsentLanes(in *program.Inst) bool {
	op := in.Op
	if !in.IsScalarALU() || p.program.Defined(in, isa.Exec) == program.NoValue {
		return false
	}
	return op.Does == isa.Logic && op.Arg&1 != 0 || (op.Does == isa.Move || op.Arg == isa.LogicOr) && in.Src[0] == isa.MinusOne
}

// tellsCopiesApart reports whether an instruction would treat the copies of a quad in ways that the mode Copies does not follow.
func (p *Plan) tellsCopiesApart(in *program.Inst) bool {
	switch in.Op.Does {
	case isa.Permute, isa.PermuteBack, isa.Append, isa.Consume:
		return true
	case isa.CountBelow:
		return in.Src[0] != isa.MinusOne || in.Encoding >= isa.DPP16
	case isa.WriteLane:
		return p.crossesLanes(in)
	case isa.ReadLane:
		_, hasSlot := p.program.Slot(in)
		return hasSlot && p.Needs(p.program.LaneRead(in), Bits|Own)
	}
	return false
}
