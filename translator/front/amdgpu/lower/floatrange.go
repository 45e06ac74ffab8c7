package lower

import (
	"math"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/ir"
)

// MODE decides what happens at both ends of a float's range. The device has its own way with
// denormal floats and doubles, and this file steps in only where code asks for a flush and
// nothing else. Halves are rounded by the module, so they follow MODE exactly.

// denormalBits returns the bits of MODE that keep a type's denormals: as inputs, and as results.
func denormalBits(t isa.Type) (inputs, results uint32) {
	if t == isa.F32 {
		return launch.ModeDenormalsIn, launch.ModeDenormalsOut
	}
	return launch.ModeDenormalsIn << 2, launch.ModeDenormalsOut << 2
}

// flushes reports whether any of some bits of MODE is known to be clear.
func (l *alu) flushes(keeping uint32) bool {
	return l.mode(keeping) != keeping
}

// flushedWord clears all but the sign of the word of a float that has no exponent.
func (b *builder) flushedWord(word ir.Value, f floatLayout) (flushed, isTiny ir.Value) {
	isTiny = b.equals(b.field(word, f.exponentAt, f.exponentBits), 0)
	return b.Select(isTiny, b.andImm(word, 1<<(f.exponentAt+f.exponentBits)), word), isTiny
}

// flushIdentity flushes the result of an operation that changes no other number, such as a
// multiply by one. That is how compilers ask for a flush, and a driver would drop the operation.
func (l *alu) flushIdentity(op *isa.Op, x, y, z, result ir.Value) ir.Value {
	inputs, results := denormalBits(op.Dst)
	if op.Dst != isa.F32 && op.Dst != isa.F64 || !l.isIdentity(op, x, y, z) {
		return result
	}
	if alwaysFlushes := op.Does == isa.Mad || op.Does == isa.MadLegacy; !alwaysFlushes && !l.flushes(inputs|results) {
		return result
	}
	p, layout := l.b.words(result)
	high, isTiny := l.b.flushedWord(p.high, layout)
	return l.b.fromWords(l.b.Type(result), pair{l.b.orZero(l.b.not(isTiny), p.low), high})
}

// isIdentity reports whether an operation gives one of its operands, but for the sign.
func (l *alu) isIdentity(op *isa.Op, x, y, z ir.Value) bool {
	hasSize := func(v ir.Value, size float64) bool {
		bits, known := l.b.Const(v)
		if l.b.Type(v) == ir.F64 {
			return known && math.Abs(math.Float64frombits(bits)) == size
		}
		return known && math.Abs(float64(math.Float32frombits(uint32(bits)))) == size
	}
	switch op.Does {
	case isa.Mul, isa.MulLegacy:
		return hasSize(x, 1) || hasSize(y, 1)
	case isa.Add, isa.Sub:
		return hasSize(x, 0) || hasSize(y, 0)
	case isa.Mad, isa.MadLegacy, isa.Fma:
		return (hasSize(x, 1) || hasSize(y, 1)) && hasSize(z, 0)
	case isa.Ldexp:
		return l.b.is(y, 0)
	case isa.Min, isa.Max:
		return l.gen == isa.RDNA2 && x == y // GCN's pass denormals through
	}
	return false
}

// halfSource widens the low half of a word for arithmetic.
func (l *alu) halfSource(word ir.Value) ir.Value {
	if inputs, _ := denormalBits(isa.F16); l.flushes(inputs) {
		word, _ = l.b.flushedWord(l.b.bitsOf(word), layouts[isa.F16])
	}
	return l.b.halfToFloat(word)
}

// halfResult rounds a result of arithmetic to a half.
func (l *alu) halfResult(x ir.Value) ir.Value {
	half := l.rounder(isa.F16).half(l.limitHalf(x, x))
	if _, results := denormalBits(isa.F16); l.flushes(results) {
		half, _ = l.b.flushedWord(half, layouts[isa.F16])
	}
	return half
}

// limitHalf applies FP16_OVFL, under which a result overflows to the largest half. It is a true
// infinity, and stays one, if its cause is not finite.
func (l *alu) limitHalf(result, cause ir.Value) ir.Value {
	const halfMax = 65504
	if l.mode(launch.ModeLimitHalves) == 0 {
		return result
	}
	b := l.b
	limited := b.Binary(ir.OpFMin, b.Binary(ir.OpFMax, result, b.F32(-halfMax)), b.F32(halfMax))
	return b.Select(b.Binary(ir.OpFGe, b.F32(math.MaxFloat32), b.fabs(cause)), limited, result)
}
