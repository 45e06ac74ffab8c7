package lower

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
)

// Code may pass run-time values to the hardware in bits of a descriptor that mean nothing
// to a host. This file traces the descriptor without them.

const maxBitDepth = 6

// bitwiseOrigin returns the 32-bit scalar instruction that computed a value, or nil.
func (l *Lifter) bitwiseOrigin(id valueID, depth int) *inst {
	if id == noValue || depth == 0 {
		return nil
	}
	v := &l.values[l.rootOf(id)]
	if v.kind != integer && v.kind != laneWise || !l.insts[v.inst].scalarALU() || l.insts[v.inst].Op.Dst.Bits() != 32 {
		return nil
	}
	return &l.insts[v.inst]
}

// traceBeside is trace for a word into whose unused bits anything may have been ORed.
func (l *Lifter) traceBeside(id valueID, unused uint32, depth int) (expr, bool) {
	e, ok := l.trace(id)
	if in := l.bitwiseOrigin(id, depth); !ok && in != nil && in.Op.Does == isa.Logic && in.Op.Arg == isa.LogicOr {
		for i, o := range in.Src[:2] {
			if other := in.Src[1-i]; l.possibleBits(in, other, depth)&^unused == 0 && o.IsScalar() {
				return l.traceBeside(l.used(in, o), unused, depth-1)
			} else if l.possibleBits(in, other, depth)&^unused == 0 {
				return l.traceOperand(in, o, isa.U32, 0)
			}
		}
	}
	if in := l.bitwiseOrigin(id, depth); !ok && in != nil && l.possibleBitsOf(in, depth)&^unused == 0 {
		return l.state.Const(0), true
	}
	return e, ok
}

// possibleBits returns the bits that a source can have set.
func (l *Lifter) possibleBits(in *inst, o isa.Operand, depth int) uint32 {
	if e, ok := l.traceOperand(in, o, isa.U32, 0); ok {
		if value, known := l.state.Constant(e); known {
			return value
		}
	}
	if origin := l.bitwiseOrigin(l.used(in, o), depth); origin != nil {
		return l.possibleBitsOf(origin, depth-1)
	}
	return console.AllBits
}

func (l *Lifter) possibleBitsOf(in *inst, depth int) uint32 {
	op, x, y := in.Op, l.possibleBits(in, in.Src[0], depth), l.possibleBits(in, in.Src[1], depth)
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
