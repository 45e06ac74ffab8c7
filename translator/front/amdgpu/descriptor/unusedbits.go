package descriptor

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// Code may pass run-time values to the hardware in bits of a descriptor that mean nothing
// to a host. This file traces the descriptor without them.

const maxBitDepth = 6

// bitwiseOrigin returns the 32-bit scalar instruction that computed a value, or nil.
func (t *Table) bitwiseOrigin(id program.ValueID, depth int) *program.Inst {
	if id == program.NoValue || depth == 0 {
		return nil
	}
	v := t.program.Root(id)
	if v.Kind != program.Integer && v.Kind != program.LaneWise || !t.program.Maker(v).IsScalarALU() || t.program.Maker(v).Op.Dst.Bits() != 32 {
		return nil
	}
	return t.program.Maker(v)
}

// traceBeside is Value for a word into whose unused bits anything may have been ORed.
func (t *Table) traceBeside(id program.ValueID, unused uint32, depth int) (Expr, bool) {
	e, ok := t.Value(id)
	if in := t.bitwiseOrigin(id, depth); !ok && in != nil && in.Op.Does == isa.Logic && in.Op.Arg == isa.LogicOr {
		for i, o := range in.Src[:2] {
			if other := in.Src[1-i]; t.possibleBits(in, other, depth)&^unused == 0 && o.IsScalar() {
				return t.traceBeside(t.program.Used(in, o), unused, depth-1)
			} else if t.possibleBits(in, other, depth)&^unused == 0 {
				return t.Operand(in, o, isa.U32, 0)
			}
		}
	}
	if in := t.bitwiseOrigin(id, depth); !ok && in != nil && t.possibleBitsOf(in, depth)&^unused == 0 {
		return t.state.Const(0), true
	}
	return e, ok
}

// beneath returns the value into which only unused bits were ORed, or else the value itself.
func (t *Table) beneath(id program.ValueID, unused uint32) program.ValueID {
	in := t.bitwiseOrigin(id, maxBitDepth)
	if in == nil || in.Op.Does != isa.Logic || in.Op.Arg != isa.LogicOr {
		return id
	}
	for i, o := range in.Src[:2] {
		if o.IsScalar() && t.possibleBits(in, in.Src[1-i], maxBitDepth)&^unused == 0 {
			return t.program.Used(in, o)
		}
	}
	return id
}

// possibleBits returns the bits that a source can have set.
func (t *Table) possibleBits(in *program.Inst, o isa.Operand, depth int) uint32 {
	if e, ok := t.Operand(in, o, isa.U32, 0); ok {
		if value, known := t.state.Constant(e); known {
			return value
		}
	}
	if origin := t.bitwiseOrigin(t.program.Used(in, o), depth); origin != nil {
		return t.possibleBitsOf(origin, depth-1)
	}
	return console.AllBits
}

func (t *Table) possibleBitsOf(in *program.Inst, depth int) uint32 {
	op, x, y := in.Op, t.possibleBits(in, in.Src[0], depth), t.possibleBits(in, in.Src[1], depth)
	switch _, constant := in.Constant(in.Src[1], isa.U32); {
	case op.Does == isa.Logic && op.Arg == isa.LogicAnd:
		return x & y
	case op.Does == isa.Logic && op.Arg == isa.LogicOr:
		return x | y
	case op.Does == isa.ShiftLeft && constant:
		return x << (y & 31)
	case op.Does == isa.QuadMask:
		return 0xff
	}
	return console.AllBits
}
