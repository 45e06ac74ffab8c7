package lower

import (
	"math"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// halfToFloat widens the low half of a word.
func (b *builder) halfToFloat(x ir.Value) ir.Value {
	return b.Extract(b.Convert(ir.OpUnpackHalf, ir.F32.Vec(2), b.bitsOf(x)), 0)
}

// halfNearest rounds an F32 to the nearest half, in the low bits of a word. It is integer code
// because SPIR-V leaves the rounding of its conversions to the device.
func (b *builder) halfNearest(x ir.Value) ir.Value {
	const (
		infinity     = 0x7f800000
		leastNormal  = (127 - 14) << 23
		rebias       = (127 - 15) << 23
		droppedBits  = 23 - 10
		halfInfinity = 0x7c00
		halfNaN      = 0x7e00
	)
	bits := b.bitsOf(x)
	size := b.andImm(bits, math.MaxInt32)
	rounded := b.add(b.addImm(size, 1<<32-rebias+1<<(droppedBits-1)-1), b.field(size, droppedBits, 1))
	normal := b.BinaryImm(ir.OpMinU, b.shr(rounded, droppedBits), halfInfinity)
	denormal := b.Convert(ir.OpFToU, ir.U32, b.Unary(ir.OpRoundEven, b.fmul(b.floatOf(size), b.F32(1<<24))))
	half := b.Select(b.BinaryImm(ir.OpLtU, size, leastNormal), denormal, normal)
	half = b.Select(b.BinaryImm(ir.OpLtU, size, infinity+1), half, b.u32(halfNaN))
	return b.or(half, b.andImm(b.shr(bits, 16), 0x8000))
}

// cutMantissa keeps as many of an F32's digits as a half has.
func (b *builder) cutMantissa(x ir.Value) ir.Value {
	return b.floatOf(b.andImm(b.bitsOf(x), 0xffffe000))
}

// cutToHalf is halfToFloat of HalfTowardZero, in a third of the instructions. It counts in a
// half's least denormal, so that truncating rounds the denormals.
func (b *builder) cutToHalf(x ir.Value) ir.Value {
	const denormalsInOne, most, leastFloat = 0x1p24, 65504 * 0x1p24, 0x1p-126
	count := b.cutMantissa(b.Unary(ir.OpTrunc, b.fmul(x, b.F32(denormalsInOne))))
	count = b.Binary(ir.OpFMin, b.Binary(ir.OpFMax, count, b.F32(-most)), b.F32(most))
	// The product is too small to change the sum, unless it is an infinity or NaN.
	return b.fmul(b.Fma(x, b.F32(leastFloat), count), b.F32(1/denormalsInOne))
}

// cutToHalfForUnorm is cutToHalf for a target that clamps to [0, 1], and whose steps are too
// coarse to show a half's denormals.
func (b *builder) cutToHalfForUnorm(x ir.Value) ir.Value {
	return b.cutMantissa(b.Unary(ir.OpSaturate, x))
}

// normalized rounds an F32 to a unorm or snorm of 16 bits. NaN gives 0.
func (b *builder) normalized(x ir.Value, signed bool) ir.Value {
	if !signed {
		return b.Convert(ir.OpFToU, ir.U32, b.Unary(ir.OpRoundEven, b.fmul(b.Unary(ir.OpSaturate, x), b.F32(math.MaxUint16))))
	}
	inRange := b.Binary(ir.OpFMin, b.Binary(ir.OpFMax, x, b.F32(-1)), b.F32(1))
	return b.orZero(b.not(b.isNaN(x)), b.Convert(ir.OpFToS, ir.U32, b.Unary(ir.OpRoundEven, b.fmul(inRange, b.F32(math.MaxInt16)))))
}

func (l *alu) convert(in *inst, x, y, z ir.Value) ir.Value {
	b, op := l.b, in.Op
	switch op.Does {
	case isa.ConvertFloor:
		return b.SaturatingToInt(b.Unary(ir.OpFloor, x))
	case isa.ConvertNearest:
		return b.SaturatingToInt(b.Unary(ir.OpFloor, b.fadd(x, b.F32(0.5))))
	case isa.ConvertNibble:
		return b.fmul(b.Convert(ir.OpSToF, ir.F32, b.extended(x, 0, 4, true)), b.F32(1.0/16))
	case isa.ConvertByte:
		return b.Convert(ir.OpUToF, ir.F32, b.field(x, 8*uint32(op.Arg), 8))
	case isa.ConvertNorm:
		return b.normalized(x, op.Arg == 1)
	case isa.PackNorm:
		return b.halves(b.normalized(x, op.Arg == 1), b.normalized(y, op.Arg == 1))
	case isa.PackTowardZero:
		x, y = l.outputModified(in, x), l.outputModified(in, y)
		word := b.or(b.HalfTowardZero(x), b.shl(b.HalfTowardZero(y), 16))
		l.packed[int(in.Dst)%len(l.packed)] = packedHalves{word, [2]ir.Value{x, y}}
		return word
	case isa.PackByte:
		rounded := b.BinaryImm(ir.OpMinU, b.SaturatingToUint(l.rounder(isa.F32).whole(x)), 255)
		return b.InsertBits(z, rounded, b.shl(b.andImm(y, 3), 3), b.u32(8))
	}
	to := ir.F32
	if op.Dst == isa.F64 {
		to = ir.F64
	}
	if !op.Dst.Float() {
		if op.Dst.Signed() {
			x = b.SaturatingToInt(x)
		} else {
			x = b.SaturatingToUint(x)
		}
		if op.Dst.Bits() == 16 {
			return b.saturated16(x, op.Dst.Signed())
		}
		return x
	}
	switch r := l.rounder(op.Dst); {
	case !op.Src[0].Float():
		return r.fromInteger(bySign(op.Src[0].Signed(), ir.OpUToF, ir.OpSToF), to, x)
	case b.Type(x) == to:
		return x
	case to == ir.F64:
		return r.double(x)
	default:
		return r.narrow(x)
	}
}
