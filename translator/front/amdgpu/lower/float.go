package lower

import (
	"math"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/ir"
)

func (b *builder) fadd(x, y ir.Value) ir.Value { return b.Binary(ir.OpFAdd, x, y) }
func (b *builder) fmul(x, y ir.Value) ir.Value { return b.Binary(ir.OpFMul, x, y) }
func (b *builder) fabs(x ir.Value) ir.Value    { return b.Unary(ir.OpFAbs, x) }

// like returns a constant of x's type.
func (b *builder) like(x ir.Value, k float64) ir.Value { return b.Float(b.Type(x), k) }

func (b *builder) isNaN(x ir.Value) ir.Value { return b.Binary(ir.OpFNe, x, x) }

var plainFloatOps = [256]ir.Op{
	isa.Min: ir.OpFMin, isa.Max: ir.OpFMax,
	isa.Trunc: ir.OpTrunc, isa.Ceil: ir.OpCeil, isa.Floor: ir.OpFloor, isa.RoundEven: ir.OpRoundEven,
	isa.Exp2: ir.OpExp2, isa.Sqrt: ir.OpSqrt,
}

// float computes an action on F32 or F64.
func (l *alu) float(in *inst, x, y, z ir.Value) ir.Value {
	b, op, r := l.b, in.Op, l.arithmetic(in)
	if plain := plainFloatOps[op.Does]; plain != ir.OpNop && op.Src[1] == isa.Void {
		return b.Unary(plain, x)
	} else if plain != ir.OpNop {
		return b.Binary(plain, x, y)
	}
	switch op.Does {
	case isa.Add:
		return r.add(x, y)
	case isa.Sub:
		return r.sub(x, y)
	case isa.Mul:
		return r.mul(x, y)
	case isa.Mad:
		product := r.mul(x, y)
		if op.Dst == isa.F16 {
			product = b.halfToFloat(l.halfResult(product))
		}
		return r.add(product, z)
	case isa.Fma:
		return r.fma(x, y, z)
	case isa.MulLegacy:
		return r.mulLegacy(x, y)
	case isa.MadLegacy:
		return r.add(r.mulLegacy(x, y), z)
	case isa.MulLit:
		least := b.F32(-math.MaxFloat32)
		return b.Select(b.and(b.Binary(ir.OpFLt, least, y), b.Binary(ir.OpFLt, b.F32(0), z)), r.mulLegacy(x, y), least)
	case isa.MinLegacy:
		return b.Select(b.Binary(ir.OpFLt, x, y), x, y)
	case isa.MaxLegacy:
		return b.Select(b.Binary(ir.OpFGe, x, y), x, y)
	case isa.Min3:
		return b.Binary(ir.OpFMin, b.Binary(ir.OpFMin, x, y), z)
	case isa.Max3:
		return b.Binary(ir.OpFMax, b.Binary(ir.OpFMax, x, y), z)
	case isa.Median:
		// With a NaN, the result is the least of the others.
		least := b.Binary(ir.OpFMin, b.Binary(ir.OpFMin, x, y), z)
		return b.Select(b.or(b.or(b.isNaN(x), b.isNaN(y)), b.isNaN(z)), least, b.median(ir.OpFMin, ir.OpFMax, x, y, z))
	case isa.Fract:
		fraction, most := r.fract(x), b.like(x, 1-layouts[op.Dst].ulpBelowOne())
		if op.Dst != isa.F16 && b.Insts[x].Op == ir.OpFAbs {
			return fraction // which is exact, and so below 1
		}
		return b.Select(b.Binary(ir.OpFLt, most, fraction), most, fraction)
	case isa.Log2:
		return b.finite(op, b.Unary(ir.OpLog2, x))
	case isa.Rcp:
		return b.finite(op, b.Binary(ir.OpFDiv, b.like(x, 1), x))
	case isa.Rsq:
		return b.finite(op, b.Unary(ir.OpRsqrt, x))
	case isa.Sin:
		return l.sinusoid(ir.OpSin, x, 0.5)
	case isa.Cos:
		return l.sinusoid(ir.OpCos, x, 0.25)
	case isa.Ldexp:
		return r.scaled(b.ldexp(x, y), x)
	case isa.Mantissa, isa.Exponent:
		return b.frexp(op.Does, x)
	case isa.DivideScale, isa.DivideFma, isa.DivideFixup:
		return l.divideStep(in, r, x, y, z)
	case isa.Cube:
		return b.cube(op.Arg, x, y, z)
	}
	// v_dot2c_f32_f16
	low := r.fma(b.halfToFloat(x), b.halfToFloat(y), z)
	return r.fma(b.halfToFloat(b.shr(x, 16)), b.halfToFloat(b.shr(y, 16)), low)
}

// arithmetic returns how an instruction rounds. A half is rounded twice, first as a float, which
// gives the same as once in any direction.
func (l *alu) arithmetic(in *inst) rounder {
	r := l.rounder(in.Op.Dst)
	if in.Op.Dst == isa.F64 && r.direction != toNearest {
		l.unsupported("arithmetic on doubles rounds only to nearest")
		r.direction = toNearest
	}
	return r
}

func (r rounder) fract(x ir.Value) ir.Value {
	if r.direction == toNearest {
		return r.b.Unary(ir.OpFract, x)
	}
	return r.sub(x, r.b.Unary(ir.OpFloor, x))
}

func (r rounder) mulLegacy(x, y ir.Value) ir.Value {
	b := r.b
	zero := b.F32(0)
	return b.Select(b.or(b.Binary(ir.OpFEq, x, zero), b.Binary(ir.OpFEq, y, zero)), zero, r.mul(x, y))
}

// finite applies the rule of the clamp and legacy forms to an infinite result.
func (b *builder) finite(op *isa.Op, x ir.Value) ir.Value {
	if op.Arg == isa.KeepInfinity {
		return x
	}
	instead := 0.0
	if op.Arg == isa.ClampInfinity {
		instead = math.MaxFloat32
		if op.Dst == isa.F64 {
			instead = math.MaxFloat64
		}
	}
	for _, sign := range [...]float64{1, -1} {
		x = b.Select(b.Binary(ir.OpFEq, x, b.like(x, math.Inf(int(sign)))), b.like(x, math.Copysign(instead, sign)), x)
	}
	return x
}

// sinusoid takes turns, which it brings into the range in which Vulkan promises precision. GCN
// takes anything finite past 256 turns as none. The hardware gives exactly zero at a crossing,
// which no float of radians hits.
func (l *alu) sinusoid(op ir.Op, turns ir.Value, crossing float32) ir.Value {
	b := l.b
	part := b.Binary(ir.OpFSub, turns, b.Unary(ir.OpRoundEven, turns))
	if l.gen == isa.GCN {
		part = b.fmul(part, b.Select(b.Binary(ir.OpFLt, b.F32(256), b.fabs(turns)), b.F32(0), b.F32(1)))
	}
	crosses := b.Binary(ir.OpFEq, b.fabs(part), b.F32(crossing))
	return b.Select(crosses, b.F32(0), b.Unary(op, b.fmul(part, b.F32(2*math.Pi))))
}

// A floatLayout describes the word of a float that holds its sign and exponent.
type floatLayout struct {
	exponentAt, exponentBits, precision uint32
}

var layouts = [...]floatLayout{isa.F16: {10, 5, 11}, isa.F32: {23, 8, 24}, isa.F64: {20, 11, 53}}

func (f floatLayout) bias() uint32 { return 1<<(f.exponentBits-1) - 1 }

func (f floatLayout) ulpBelowOne() float64 { return math.Ldexp(1, -int(f.precision)) }

// words splits an F32 or F64, leaving the sign and exponent in the high word.
func (b *builder) words(x ir.Value) (pair, floatLayout) {
	if b.Type(x) == ir.F64 {
		return b.split(x), layouts[isa.F64]
	}
	return pair{b.u32(0), b.bitsOf(x)}, layouts[isa.F32]
}

func (b *builder) fromWords(t ir.Type, p pair) ir.Value {
	if t == ir.F64 {
		return b.joined(t, p)
	}
	return b.floatOf(p.high)
}

// ldexp scales in three steps, each by a normal power of two, which covers every exponent
// that matters. GLSL's Ldexp is undefined where the result overflows.
func (b *builder) ldexp(x, exponent ir.Value) ir.Value {
	_, f := b.words(x)
	limit := int32(f.bias() - 1)
	// The steps that go furthest come last, so that only the last one rounds a denormal.
	var steps [3]ir.Value
	for i := range steps {
		steps[2-i] = b.clamped(exponent, -limit, limit)
		exponent = b.sub(exponent, steps[2-i])
	}
	for _, step := range steps {
		if !b.is(step, 0) {
			x = b.fmul(x, b.fromWords(b.Type(x), pair{b.u32(0), b.shl(b.addImm(step, f.bias()), f.exponentAt)}))
		}
	}
	return x
}

// frexp leaves zeros, infinities and NaNs as they are, with an exponent of 0.
func (b *builder) frexp(does isa.Action, x ir.Value) ir.Value {
	const lift = 64 // makes a denormal normal
	p, f := b.words(x)
	tiny := b.equals(b.field(p.high, f.exponentAt, f.exponentBits), 0)
	p, _ = b.words(b.Select(tiny, b.fmul(x, b.like(x, 1<<lift)), x))
	exponent := b.field(p.high, f.exponentAt, f.exponentBits)
	ordinary := b.BinaryImm(ir.OpLtU, b.addImm(exponent, ^uint32(0)), 2*f.bias())
	if does == isa.Exponent {
		return b.orZero(ordinary, b.sub(b.addImm(exponent, 1-f.bias()), b.orZero(tiny, b.u32(lift))))
	}
	p.high = b.Select(ordinary, b.inserted(p.high, b.u32(f.bias()-1), f.exponentAt, f.exponentBits), p.high)
	return b.fromWords(b.Type(x), p)
}

// classOf returns the bit of v_cmp_class's mask that a float answers to. From 0: the two
// NaNs, then from minus to plus infinity by normal, denormal and zero.
func (b *builder) classOf(t isa.Type, x pair) ir.Value {
	f := layouts[t]
	exponent, fraction := b.field(x.high, f.exponentAt, f.exponentBits), b.nonZero(b.or(x.low, b.field(x.high, 0, f.exponentAt)))
	special := b.equals(exponent, 2*f.bias()+1)
	size := b.Select(b.equals(exponent, 0), b.oneIf(fraction), b.Select(special, b.u32(3), b.u32(2)))
	number := b.Select(b.nonZero(b.field(x.high, f.exponentAt+f.exponentBits, 1)), b.sub(b.u32(5), size), b.addImm(size, 6))
	return b.Select(b.and(special, fraction), b.field(x.high, f.exponentAt-1, 1), number)
}

func (b *builder) cube(which uint8, x, y, z ir.Value) ir.Value {
	neg := func(v ir.Value) ir.Value { return b.Unary(ir.OpFNeg, v) }
	bySide := func(axis, negative, positive ir.Value) ir.Value {
		return b.Select(b.Binary(ir.OpFLt, axis, b.F32(0)), negative, positive)
	}
	var onX, onY, onZ ir.Value
	switch which {
	case 0:
		onX, onY, onZ = bySide(x, b.F32(1), b.F32(0)), bySide(y, b.F32(3), b.F32(2)), bySide(z, b.F32(5), b.F32(4))
	case 1:
		onX, onY, onZ = bySide(x, z, neg(z)), x, bySide(z, neg(x), x)
	case 2:
		onX, onY, onZ = neg(y), bySide(y, neg(z), z), neg(y)
	default:
		onX, onY, onZ = b.fadd(x, x), b.fadd(y, y), b.fadd(z, z)
	}
	zLeads := b.and(b.Binary(ir.OpFGe, b.fabs(z), b.fabs(x)), b.Binary(ir.OpFGe, b.fabs(z), b.fabs(y)))
	return b.Select(zLeads, onZ, b.Select(b.Binary(ir.OpFGe, b.fabs(y), b.fabs(x)), onY, onX))
}

func (b *builder) compareFloats(relations uint8, x, y ir.Value) ir.Value {
	switch relations {
	case 0:
		return b.no
	case isa.Less:
		return b.Binary(ir.OpFLt, x, y)
	case isa.Equal:
		return b.Binary(ir.OpFEq, x, y)
	case isa.Less | isa.Equal:
		return b.Binary(ir.OpFGe, y, x)
	case isa.Greater:
		return b.Binary(ir.OpFLt, y, x)
	case isa.Less | isa.Greater:
		return b.or(b.Binary(ir.OpFLt, x, y), b.Binary(ir.OpFLt, y, x))
	case isa.Greater | isa.Equal:
		return b.Binary(ir.OpFGe, x, y)
	case isa.Less | isa.Equal | isa.Greater:
		return b.not(b.or(b.isNaN(x), b.isNaN(y)))
	}
	return b.not(b.compareFloats(relations^15, x, y))
}

// outputModified applies omod, which the hardware ignores under IEEE rules or when it
// keeps denormal results, and then clamp.
func (l *alu) outputModified(in *inst, x ir.Value) ir.Value {
	b, keepsDenormals := l.b, uint32(launch.ModeDenormalsOut)
	if in.Op.Dst != isa.F32 {
		keepsDenormals <<= 2
	}
	if in.OMod != 0 && l.mode(launch.ModeIEEE|keepsDenormals) == 0 {
		x = l.arithmetic(in).scaled(b.fmul(x, b.like(x, [...]float64{1, 2, 4, 0.5}[in.OMod])), x)
	}
	switch {
	case !in.Has(isa.Clamp):
		return x
	case l.mode(launch.ModeClampNaN) != 0:
		return b.Unary(ir.OpSaturate, x)
	}
	return b.Select(b.isNaN(x), x, b.Unary(ir.OpSaturate, x))
}
