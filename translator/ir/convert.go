package ir

import "math"

// SaturatingToUint truncates an f32 or f64 to the nearest u32. NaN gives 0.
func (b *Builder) SaturatingToUint(x Value) Value {
	t := b.Type(x)
	low := b.Convert(OpFToU, U32, b.Binary(OpFMax, x, b.Float(t, 0)))
	return b.Select(b.Binary(OpFGe, x, b.Float(t, 1<<32)), b.U32(math.MaxUint32), low)
}

// SaturatingToInt truncates an f32 or f64 to the nearest signed word. NaN gives 0.
func (b *Builder) SaturatingToInt(x Value) Value {
	t := b.Type(x)
	low := b.Convert(OpFToS, U32, b.Binary(OpFMax, x, b.Float(t, math.MinInt32)))
	number := b.Select(b.Binary(OpFGe, x, b.Float(t, 1<<31)), b.U32(math.MaxInt32), low)
	return b.Select(b.Binary(OpFEq, x, x), number, b.U32(0))
}

// HalfTowardZero rounds an f32 toward zero to a half, in the low bits of a word. A
// finite number stays finite. It is integer code because SPIR-V's own conversions
// leave the rounding, and what becomes of denormals, to the device.
func (b *Builder) HalfTowardZero(x Value) Value {
	const (
		infinity       = 0x7f800000
		leastNormal    = (127 - 14) << 23
		rebias         = (127 - 15) << 23
		droppedBits    = 23 - 10
		halfMax        = 0x7bff
		halfInfinity   = 0x7c00
		halfNaN        = 0x7e00
		halfSign       = 0x8000
		denormalsInOne = 1 << 24
	)
	bits := b.Bitcast(U32, x)
	size := b.BinaryImm(OpAnd, bits, math.MaxInt32)

	normal := b.BinaryImm(OpMinU, b.BinaryImm(OpShrU, b.BinaryImm(OpSub, size, rebias), droppedBits), halfMax)
	denormal := b.Convert(OpFToU, U32, b.Binary(OpFMul, b.Bitcast(F32, size), b.F32(denormalsInOne)))
	special := b.Select(b.BinaryImm(OpEq, size, infinity), b.U32(halfInfinity), b.U32(halfNaN))

	finite := b.Select(b.BinaryImm(OpLtU, size, leastNormal), denormal, normal)
	half := b.Select(b.BinaryImm(OpLtU, size, infinity), finite, special)
	return b.Binary(OpOr, half, b.BinaryImm(OpAnd, b.BinaryImm(OpShrU, bits, 16), halfSign))
}
