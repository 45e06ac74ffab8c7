package lower

import (
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// halfToFloat widens the low half of a word.
func (l *Lifter) halfToFloat(x ir.Value) ir.Value {
	b := &l.b
	return b.Extract(b.Convert(ir.OpUnpackHalf, ir.F32.Vec(2), l.bitsOf(x)), 0)
}

// halfNearest rounds an F32 to the nearest half, in the low bits of a word. It is integer code
// because SPIR-V leaves the rounding of its conversions to the device.
func (l *Lifter) halfNearest(x ir.Value) ir.Value {
	const (
		infinity     = 0x7f800000
		leastNormal  = (127 - 14) << 23
		rebias       = (127 - 15) << 23
		droppedBits  = 23 - 10
		halfInfinity = 0x7c00
		halfNaN      = 0x7e00
	)
	b, bits := &l.b, l.bitsOf(x)
	size := l.andImm(bits, math.MaxInt32)
	rounded := l.add(l.addImm(size, 1<<32-rebias+1<<(droppedBits-1)-1), l.field(size, droppedBits, 1))
	normal := b.BinaryImm(ir.OpMinU, l.shr(rounded, droppedBits), halfInfinity)
	denormal := b.Convert(ir.OpFToU, ir.U32, b.Unary(ir.OpRoundEven, l.fmul(l.floatOf(size), b.F32(1<<24))))
	half := b.Select(b.BinaryImm(ir.OpLtU, size, leastNormal), denormal, normal)
	half = b.Select(b.BinaryImm(ir.OpLtU, size, infinity+1), half, l.u32(halfNaN))
	return l.or(half, l.andImm(l.shr(bits, 16), 0x8000))
}

// cutToHalf is halfToFloat of HalfTowardZero, in a third of the instructions.
func (l *Lifter) cutToHalf(x ir.Value) ir.Value {
	const keptBits, halfMax, leastNormal, denormalsInOne = 0xffffe000, 65504, 0x1p-14, 0x1p24
	b := &l.b
	size := b.Unary(ir.OpFAbs, x)
	normal := b.Binary(ir.OpFMin, b.Binary(ir.OpFMax, l.floatOf(l.andImm(l.bitsOf(x), keptBits)), b.F32(-halfMax)), b.F32(halfMax))
	other := l.fmul(b.Unary(ir.OpTrunc, l.fmul(x, b.F32(denormalsInOne))), b.F32(1/denormalsInOne)) // keeps infinities and NaN
	isNormal := l.and(b.Binary(ir.OpFGe, size, b.F32(leastNormal)), b.Binary(ir.OpFGe, b.F32(math.MaxFloat32), size))
	return b.Select(isNormal, normal, other)
}

// normalized rounds an F32 to a unorm or snorm of 16 bits. NaN gives 0.
func (l *Lifter) normalized(x ir.Value, signed bool) ir.Value {
	b := &l.b
	if !signed {
		return b.Convert(ir.OpFToU, ir.U32, b.Unary(ir.OpRoundEven, l.fmul(b.Unary(ir.OpSaturate, x), b.F32(math.MaxUint16))))
	}
	inRange := b.Binary(ir.OpFMin, b.Binary(ir.OpFMax, x, b.F32(-1)), b.F32(1))
	return l.orZero(l.not(l.isNaN(x)), b.Convert(ir.OpFToS, ir.U32, b.Unary(ir.OpRoundEven, l.fmul(inRange, b.F32(math.MaxInt16)))))
}

func (l *Lifter) convert(in *inst, x, y, z ir.Value) ir.Value {
	b, op := &l.b, in.Op
	switch op.Does {
	case isa.ConvertFloor:
		return b.SaturatingToInt(b.Unary(ir.OpFloor, x))
	case isa.ConvertNearest:
		return b.SaturatingToInt(b.Unary(ir.OpFloor, l.fadd(x, b.F32(0.5))))
	case isa.ConvertNibble:
		return l.fmul(b.Convert(ir.OpSToF, ir.F32, l.extended(x, 0, 4, true)), b.F32(1.0/16))
	case isa.ConvertByte:
		return b.Convert(ir.OpUToF, ir.F32, l.field(x, 8*uint32(op.Arg), 8))
	case isa.ConvertNorm:
		return l.normalized(x, op.Arg == 1)
	case isa.PackNorm:
		return l.halves(l.normalized(x, op.Arg == 1), l.normalized(y, op.Arg == 1))
	case isa.PackTowardZero:
		x, y = l.outputModified(in, x), l.outputModified(in, y)
		word := l.or(b.HalfTowardZero(x), l.shl(b.HalfTowardZero(y), 16))
		if l.stage == contract.Pixel {
			l.pixel.packed[uint8(in.Dst)%maxPacked] = packedHalves{word, [2]ir.Value{x, y}}
		}
		return word
	case isa.PackByte:
		l.checkFloatMode()
		rounded := b.BinaryImm(ir.OpMinU, b.SaturatingToUint(b.Unary(ir.OpRoundEven, x)), 255)
		return b.InsertBits(z, rounded, l.shl(l.andImm(y, 3), 3), l.u32(8))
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
			return l.saturated16(x, op.Dst.Signed())
		}
		return x
	}
	switch l.checkFloatMode(); {
	case !op.Src[0].Float():
		return b.Convert(bySign(op.Src[0].Signed(), ir.OpUToF, ir.OpSToF), to, x)
	case b.Type(x) != to:
		return b.Convert(ir.OpFToF, to, x)
	}
	return x
}
