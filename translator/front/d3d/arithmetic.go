package d3d

import (
	"math"

	"shadercache/translator/ir"
)

// A Formula computes one component of a result from that component of each source.
type Formula func(b *ir.Builder, x *Vector) ir.Value

// Unary is an operation of the IR as it stands.
func Unary(op ir.Op) Formula {
	return func(b *ir.Builder, x *Vector) ir.Value { return b.Unary(op, x[0]) }
}

// Binary is an operation of the IR as it stands.
func Binary(op ir.Op) Formula {
	return func(b *ir.Builder, x *Vector) ir.Value { return b.Binary(op, x[0], x[1]) }
}

// Convert is a conversion of the IR as it stands.
func Convert(op ir.Op, to ir.Type) Formula {
	return func(b *ir.Builder, x *Vector) ir.Value { return b.Convert(op, to, x[0]) }
}

// Compare gives a mask of all ones or all zeros.
func Compare(op ir.Op) Formula {
	return func(b *ir.Builder, x *Vector) ir.Value { return b.Mask(b.Binary(op, x[0], x[1])) }
}

// IntMultiplyAdd wraps, so it serves for either sign.
func IntMultiplyAdd(b *ir.Builder, x *Vector) ir.Value {
	return b.Binary(ir.OpAdd, b.Binary(ir.OpMul, x[0], x[1]), x[2])
}

// Fraction stays below 1, which the fraction of a tiny negative number would round to.
func Fraction(b *ir.Builder, x *Vector) ir.Value {
	t, f := b.Type(x[0]), b.Unary(ir.OpFract, x[0])
	one := b.Float(t, 1)
	bits, _ := b.Const(one)
	return b.Select(b.Binary(ir.OpFGe, f, one), b.ConstOf(t, bits-1), f)
}

// OfAngle first brings the angle within ±π, the only range in which Vulkan bounds the error.
// Direct3D bounds it over ±100π. A turn is taken away in two parts, as Cody and Waite do: the
// first has so few bits that its multiples are exact.
func OfAngle(op ir.Op) Formula {
	const coarseTurn = 6.28125
	return func(b *ir.Builder, x *Vector) ir.Value {
		wasPrecise := b.Precise
		b.Precise = true
		turns := b.Unary(ir.OpFloor, b.Binary(ir.OpFAdd, b.Binary(ir.OpFMul, x[0], b.F32(1/(2*math.Pi))), b.F32(0.5)))
		angle := b.Binary(ir.OpFSub, x[0], b.Binary(ir.OpFMul, turns, b.F32(coarseTurn)))
		angle = b.Binary(ir.OpFSub, angle, b.Binary(ir.OpFMul, turns, b.F32(2*math.Pi-coarseTurn)))
		b.Precise = wasPrecise
		return b.Unary(op, angle)
	}
}

// Reciprocal takes a float of any width.
func Reciprocal(b *ir.Builder, x *Vector) ir.Value {
	return b.Binary(ir.OpFDiv, b.Float(b.Type(x[0]), 1), x[0])
}

// ToUint saturates, and gives 0 for NaN.
func ToUint(b *ir.Builder, x *Vector) ir.Value { return b.SaturatingToUint(x[0]) }

// ToInt saturates, and gives 0 for NaN.
func ToInt(b *ir.Builder, x *Vector) ir.Value { return b.SaturatingToInt(x[0]) }

// FromHalf widens a word's low half.
func FromHalf(b *ir.Builder, x *Vector) ir.Value {
	return b.Extract(b.Convert(ir.OpUnpackHalf, ir.F32.Vec(2), x[0]), 0)
}

const lastBit = 31

// Shift takes its count modulo the width.
func Shift(op ir.Op) Formula {
	return func(b *ir.Builder, x *Vector) ir.Value {
		return b.Binary(op, x[0], bitNumber(b, x[1]))
	}
}

// bitNumber takes an integer modulo its width. Mostly it is a literal that is already less.
func bitNumber(b *ir.Builder, x ir.Value) ir.Value {
	last := uint32(b.Type(x).Bits() - 1)
	if bits, ok := b.Const(x); ok && bits <= uint64(last) {
		return x
	}
	return b.BinaryImm(ir.OpAnd, x, last)
}

// Divide gives all ones for a divisor of zero, which SPIR-V must never see.
func Divide(op ir.Op) Formula {
	return func(b *ir.Builder, x *Vector) ir.Value {
		result := b.Binary(op, x[0], b.BinaryImm(ir.OpMaxU, x[1], 1))
		return b.Select(b.BinaryImm(ir.OpEq, x[1], 0), b.ConstOf(b.Type(result), math.MaxUint64), result)
	}
}

// Carry is 1 if the sum wraps.
func Carry(b *ir.Builder, x *Vector) ir.Value {
	return Borrow(b, &Vector{b.Binary(ir.OpAdd, x[0], x[1]), x[0]})
}

// Borrow is 1 if the difference wraps.
func Borrow(b *ir.Builder, x *Vector) ir.Value {
	return b.Select(b.Binary(ir.OpLtU, x[0], x[1]), b.U32(1), b.U32(0))
}

// MaskedDifferences adds up how far each byte of the reference, if not zero, is from the
// source's. It saturates, as the specification recommends.
func MaskedDifferences(b *ir.Builder, x *Vector) ir.Value {
	sum := b.U32(0)
	for i := range uint32(4) {
		reference, source := b.Bits(ir.OpBitsU, x[0], b.U32(8*i), b.U32(8)), b.Bits(ir.OpBitsU, x[1], b.U32(8*i), b.U32(8))
		distance := b.Binary(ir.OpSub, b.Binary(ir.OpMaxU, reference, source), b.Binary(ir.OpMinU, reference, source))
		sum = b.Binary(ir.OpAdd, sum, b.Select(b.BinaryImm(ir.OpEq, reference, 0), b.U32(0), distance))
	}
	return b.Binary(ir.OpAdd, sum, b.Binary(ir.OpMinU, x[2], b.Unary(ir.OpNot, sum)))
}

// FromTheTop counts a found bit from the most significant end.
func FromTheTop(find ir.Op) Formula {
	return func(b *ir.Builder, x *Vector) ir.Value {
		bit := b.Unary(find, x[0])
		return b.Select(b.BinaryImm(ir.OpEq, bit, math.MaxUint32), bit, b.Binary(ir.OpSub, b.U32(lastBit), bit))
	}
}

// field takes a width and an offset from their low five bits, and cuts the field at the word's end.
func field(b *ir.Builder, x *Vector) (offset, width ir.Value) {
	width, offset = bitNumber(b, x[0]), bitNumber(b, x[1])
	if b.UpperBound(width)+b.UpperBound(offset) <= 32 {
		return offset, width
	}
	return offset, b.Binary(ir.OpMinU, width, b.Binary(ir.OpSub, b.U32(32), offset))
}

// ExtractField takes a width, an offset and a word.
func ExtractField(op ir.Op) Formula {
	return func(b *ir.Builder, x *Vector) ir.Value {
		offset, width := field(b, x)
		return b.Bits(op, x[2], offset, width)
	}
}

// InsertField takes a width, an offset, the field and the word that gets it.
func InsertField(b *ir.Builder, x *Vector) ir.Value {
	offset, width := field(b, x)
	return b.InsertBits(x[3], x[2], offset, width)
}

// FusedMultiplyAdd rounds once.
func FusedMultiplyAdd(b *ir.Builder, x *Vector) ir.Value {
	b.Precise = true // or a driver may split it
	return b.Fma(x[0], x[1], x[2])
}

// ToHalf rounds toward zero, into a word's low half.
func ToHalf(b *ir.Builder, x *Vector) ir.Value { return b.HalfTowardZero(x[0]) }

// MultiplyAdd is never fused in a stage that may compute a position, so that one made with mad
// has the bits of one made with mul and add.
func (sh *Shader) MultiplyAdd(t ir.Type, x, y, z ir.Value) ir.Value {
	b := sh.b
	if sh.MayComputePosition() {
		return b.BinaryAs(ir.OpFAdd, t, b.BinaryAs(ir.OpFMul, t, x, y), z)
	}
	return b.Fma(b.As(t, x), b.As(t, y), b.As(t, z))
}

// OrderedDot sums the products from x on, which a stage that may compute a position must do. A
// driver picks its own order for a dot product, and may pick another in the next shader, whose
// depth then no longer equals this one's.
func OrderedDot(b *ir.Builder, t ir.Type, x, y []ir.Value) ir.Value {
	sum := b.BinaryAs(ir.OpFMul, t, x[0], y[0])
	for c := 1; c < len(x); c++ {
		sum = b.BinaryAs(ir.OpFAdd, t, b.BinaryAs(ir.OpFMul, t, x[c], y[c]), sum)
	}
	return sum
}
