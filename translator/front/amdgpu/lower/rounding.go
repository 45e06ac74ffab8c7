package lower

import (
	"math"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/ir"
)

// Vulkan rounds to nearest. Few devices can also round toward zero, and only in a whole module. So
// for MODE's other directions the module takes a float next to the exact result, finds on which side
// of it that lies, and steps to its neighbour if the direction calls for it. A sum's side comes from
// Dekker's Fast2Sum ("A floating-point technique for extending the available precision", 1971).
// A product of floats, and any integer, is exact as a double.

// A direction is a rounding mode, numbered as in MODE.
type direction uint32

const (
	toNearest direction = iota
	upward
	downward
	towardZero
)

// A rounder does the arithmetic that rounds, in one direction. Only to nearest may its results be doubles.
type rounder struct {
	b *builder
	direction
}

// rounder returns how the instruction at hand rounds a result of some type.
func (l *thread) rounder(t isa.Type) rounder {
	l.chooseDenormals()
	directions := l.mode(launch.ModeRounding)
	if t != isa.F32 {
		directions >>= 2
	}
	return rounder{l.b, direction(directions & 3)}
}

// A residue says whether an exact result is larger or smaller in size than a float that stands for it.
type residue struct{ larger, smaller ir.Value }

// settle takes the bits of a float next to the exact result. Among the floats of one sign, the next
// larger in size has the next number.
func (r rounder) settle(bits ir.Value, signBit uint32, exact residue) ir.Value {
	b := r.b
	negative := b.nonZero(b.andImm(bits, signBit))
	awayFromZero := [...]ir.Value{upward: b.not(negative), downward: negative, towardZero: b.no}[r.direction]
	return b.Select(awayFromZero, b.add(bits, b.oneIf(exact.larger)), b.sub(bits, b.oneIf(exact.smaller)))
}

// settleFloat leaves a zero, which may be a denormal that the device has flushed.
func (r rounder) settleFloat(x ir.Value, exact residue) ir.Value {
	b, bits := r.b, r.b.bitsOf(x)
	return b.floatOf(b.Select(b.nonZero(b.andImm(bits, math.MaxInt32)), r.settle(bits, 1<<31, exact), bits))
}

// nearestSum adds floats or doubles. Its difference from the larger term is exact, and is what it took of the other.
func (r rounder) nearestSum(x, y ir.Value) (sum ir.Value, exact residue) {
	b := r.b
	sum = b.fadd(x, y)
	if r.direction == downward { // where terms that cancel give -0
		sum = b.Unary(ir.OpFNeg, b.fadd(b.Unary(ir.OpFNeg, x), b.Unary(ir.OpFNeg, y)))
	}
	xLeads := b.Binary(ir.OpFGe, b.fabs(x), b.fabs(y))
	lesser, taken := b.Select(xLeads, y, x), b.Binary(ir.OpFSub, sum, b.Select(xLeads, x, y))
	above, below, negative := b.Binary(ir.OpFLt, taken, lesser), b.Binary(ir.OpFLt, lesser, taken), b.Binary(ir.OpFLt, sum, b.like(sum, 0))
	return sum, residue{b.Select(negative, below, above), b.Select(negative, above, below)}
}

// truncated cuts a double to a float. It looks at the bits, because drivers drop a conversion there and back.
func (b *builder) truncated(x ir.Value) (result ir.Value, exact residue) {
	const lostBits = 1<<(53-24) - 1
	words := b.split(x)
	result = b.Convert(ir.OpFToF, ir.F32, b.joined(ir.F64, pair{b.andImm(words.low, ^uint32(lostBits)), words.high}))
	return result, residue{b.and(b.isFinite(result), b.nonZero(b.andImm(words.low, lostBits))), b.overflowed(result, x)}
}

func (b *builder) isFinite(x ir.Value) ir.Value {
	return b.Binary(ir.OpFLt, b.fabs(x), b.like(x, math.Inf(1)))
}

func (b *builder) overflowed(result, from ir.Value) ir.Value {
	return b.and(b.isFinite(from), b.not(b.isFinite(result)))
}

func (r rounder) add(x, y ir.Value) ir.Value {
	if r.direction == toNearest {
		return r.b.fadd(x, y)
	}
	return r.settleFloat(r.nearestSum(x, y))
}

func (r rounder) sub(x, y ir.Value) ir.Value {
	if r.direction == toNearest {
		return r.b.Binary(ir.OpFSub, x, y)
	}
	return r.add(x, r.b.Unary(ir.OpFNeg, y))
}

func (r rounder) mul(x, y ir.Value) ir.Value {
	if r.direction == toNearest {
		return r.b.fmul(x, y)
	}
	return r.narrow(r.b.fmul(r.double(x), r.double(y)))
}

func (r rounder) fma(x, y, z ir.Value) ir.Value {
	b := r.b
	if r.direction == toNearest {
		return b.Fma(x, y, z)
	}
	sum, ofSum := r.nearestSum(b.fmul(r.double(x), r.double(y)), r.double(z))
	result, exact := b.truncated(sum)
	fits := b.not(b.or(exact.larger, exact.smaller))
	return r.settleFloat(result, residue{b.Select(fits, ofSum.larger, exact.larger), b.Select(fits, ofSum.smaller, exact.smaller)})
}

func (r rounder) double(x ir.Value) ir.Value { return r.b.Convert(ir.OpFToF, ir.F64, x) }

// narrow rounds a double to a float.
func (r rounder) narrow(x ir.Value) ir.Value {
	if r.direction == toNearest {
		return r.b.Convert(ir.OpFToF, ir.F32, x)
	}
	return r.settleFloat(r.b.truncated(x))
}

// fromInteger is OpUToF or OpSToF.
func (r rounder) fromInteger(op ir.Op, to ir.Type, x ir.Value) ir.Value {
	if r.direction == toNearest || to == ir.F64 {
		return r.b.Convert(op, to, x)
	}
	return r.narrow(r.b.Convert(op, ir.F64, x))
}

// half rounds a float to a half, in the low bits of a word.
func (r rounder) half(x ir.Value) ir.Value {
	b := r.b
	near := b.halfNearest(x)
	if r.direction == toNearest {
		return near
	}
	exact, rounded := b.fabs(x), b.fabs(b.halfToFloat(near))
	return r.settle(near, 1<<15, residue{b.Binary(ir.OpFLt, rounded, exact), b.Binary(ir.OpFLt, exact, rounded)})
}

// scaled takes x times a power of two, which is exact unless it overflows or is denormal.
func (r rounder) scaled(result, x ir.Value) ir.Value {
	if r.direction == toNearest {
		return result
	}
	return r.settleFloat(result, residue{r.b.no, r.b.overflowed(result, x)})
}

// whole rounds a float to a whole number.
func (r rounder) whole(x ir.Value) ir.Value {
	return r.b.Unary([...]ir.Op{toNearest: ir.OpRoundEven, upward: ir.OpCeil, downward: ir.OpFloor, towardZero: ir.OpTrunc}[r.direction], x)
}
