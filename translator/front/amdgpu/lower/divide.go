package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// A precise division is v_div_scale, Newton's steps, v_div_fmas and v_div_fixup. The scaling
// keeps the steps clear of overflow and denormals, by rules on which AMD's manuals differ.
// We leave the operands unscaled, and let the device divide where the steps then fail.

func (l *alu) divideStep(in *inst, r rounder, x, y, z ir.Value) ir.Value {
	b := l.b
	switch in.Op.Does {
	case isa.DivideScale, isa.DivideFma:
		if !l.program.Does(isa.DivideFixup) {
			l.unsupported("it is translated only in a division that ends with v_div_fixup")
		}
		if in.Op.Does == isa.DivideFma {
			return r.fma(x, y, z)
		}
		l.setMasks(in, b.no)
		return x
	}
	quotient, denominator, numerator := x, y, z
	ordinary := b.and(b.isOrdinary(denominator), b.isOrdinary(numerator))
	if in.Op.Dst != isa.F16 {
		ordinary = b.and(ordinary, b.isOrdinary(quotient))
	}
	zero, size := b.like(x, 0), b.fabs(quotient)
	negative := b.xor(b.Binary(ir.OpFLt, denominator, zero), b.Binary(ir.OpFLt, numerator, zero))
	return b.Select(ordinary, b.Select(negative, b.Unary(ir.OpFNeg, size), size), b.Binary(ir.OpFDiv, numerator, denominator))
}

// isOrdinary returns whether a float is finite and not zero.
func (b *builder) isOrdinary(x ir.Value) ir.Value {
	return b.and(b.Binary(ir.OpFLt, b.like(x, 0), b.fabs(x)), b.isFinite(x))
}
