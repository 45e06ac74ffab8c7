package ir

import (
	"math"
	"math/bits"
)

// The eval functions compute an operation on constants. They decline where a device
// might give other bits than we would: undefined results, approximated functions,
// denormals, the sign of a zero from min and max, and which NaN comes out.

func signed(t Type, x uint64) int64 {
	unused := 64 - t.Bits()
	return int64(x<<unused) >> unused
}

func truth(x bool) (uint64, bool) {
	if x {
		return 1, true
	}
	return 0, true
}

// floatOperand reads a float that all devices agree on, which may be a NaN.
func floatOperand(t Type, x uint64) (float64, bool) {
	const leastNormal32, leastNormal64 = 0x1p-126, 0x1p-1022
	switch t {
	case F32:
		f := float64(math.Float32frombits(uint32(x)))
		return f, f == 0 || !(math.Abs(f) < leastNormal32)
	case F64:
		f := math.Float64frombits(x)
		return f, f == 0 || !(math.Abs(f) < leastNormal64)
	}
	return 0, false
}

// floatResult rounds f to t. For one basic operation on f32 operands, rounding first to
// f64 and then to f32 gives the same bits as rounding once.
func floatResult(t Type, f float64) (uint64, bool) {
	result := math.Float64bits(f)
	if t == F32 {
		result = uint64(math.Float32bits(float32(f)))
	}
	_, ok := floatOperand(t, result)
	return result, ok && !math.IsNaN(f)
}

func exactProduct(x, y uint64) bool {
	left, leftOK := floatOperand(F32, x)
	right, rightOK := floatOperand(F32, y)
	_, ok := floatResult(F32, left*right)
	return leftOK && rightOK && ok && float64(float32(left*right)) == left*right
}

func evalUnary(op Op, to, from Type, x uint64) (uint64, bool) {
	switch op {
	case OpBitcast, OpUToU:
		return x, to.Count() == 1
	case OpSToS:
		return uint64(signed(from, x)), true
	case OpNot:
		return ^x, true
	case OpNeg:
		return -x, true
	case OpBitCount:
		return uint64(bits.OnesCount64(x)), true
	case OpBitReverse:
		return uint64(bits.Reverse32(uint32(x))), true
	case OpFindLSB:
		return findMSB(uint32(x & -x)), true
	case OpFindMSBU:
		return findMSB(uint32(x)), true
	case OpFindMSBS:
		return findMSB(uint32(x) ^ uint32(int32(x)>>31)), true
	case OpFNeg:
		return x ^ 1<<(from.Bits()-1), true
	case OpFAbs:
		return x &^ (1 << (from.Bits() - 1)), true
	case OpUToF, OpSToF:
		if from == U64 {
			return 0, false
		}
		if op == OpSToF {
			return floatResult(to, float64(signed(from, x)))
		}
		return floatResult(to, float64(x))
	}
	if f, ok := floatOperand(from, x); ok {
		return evalFloatUnary(op, to, f)
	}
	return 0, false
}

func evalFloatUnary(op Op, to Type, f float64) (uint64, bool) {
	switch op {
	case OpFToF:
		return floatResult(to, f)
	case OpFloor:
		return floatResult(to, math.Floor(f))
	case OpCeil:
		return floatResult(to, math.Ceil(f))
	case OpTrunc:
		return floatResult(to, math.Trunc(f))
	case OpRoundEven:
		return floatResult(to, math.RoundToEven(f))
	case OpSaturate:
		if !(f > 0) {
			return 0, true
		}
		return floatResult(to, min(f, 1))
	case OpFToU:
		if to == U32 && f > -1 && f < 1<<32 {
			return uint64(int64(f)), true
		}
	case OpFToS:
		if to == U32 && f >= math.MinInt32 && f < 1<<31 {
			return uint64(int64(f)), true
		}
	}
	return 0, false
}

func evalBinary(op Op, t Type, x, y uint64) (uint64, bool) {
	if t.IsFloat() {
		left, leftOK := floatOperand(t, x)
		right, rightOK := floatOperand(t, y)
		if !leftOK || !rightOK {
			return 0, false
		}
		return evalFloatBinary(op, t, left, right)
	}
	width := uint64(t.Bits())
	switch op {
	case OpAnd:
		return x & y, true
	case OpOr:
		return x | y, true
	case OpXor:
		return x ^ y, true
	case OpAdd:
		return x + y, true
	case OpSub:
		return x - y, true
	case OpMul:
		return x * y, true
	case OpMulHiU:
		return x * y >> width, t != U64
	case OpMulHiS:
		return uint64(signed(t, x) * signed(t, y) >> width), t != U64
	case OpDivU:
		return x / max(y, 1), y != 0
	case OpRemU:
		return x % max(y, 1), y != 0
	case OpMinU:
		return min(x, y), true
	case OpMaxU:
		return max(x, y), true
	case OpMinS:
		return uint64(min(signed(t, x), signed(t, y))), true
	case OpMaxS:
		return uint64(max(signed(t, x), signed(t, y))), true
	case OpShl:
		return x << y, y < width
	case OpShrU:
		return x >> y, y < width
	case OpShrS:
		return uint64(signed(t, x) >> y), y < width
	case OpEq, OpNe:
		return truth((x == y) == (op == OpEq))
	case OpLtU, OpGeU:
		return truth((x < y) == (op == OpLtU))
	case OpLtS, OpGeS:
		return truth((signed(t, x) < signed(t, y)) == (op == OpLtS))
	}
	return 0, false
}

func evalFloatBinary(op Op, t Type, x, y float64) (uint64, bool) {
	switch op {
	case OpFAdd:
		return floatResult(t, x+y)
	case OpFSub:
		return floatResult(t, x-y)
	case OpFMul:
		return floatResult(t, x*y)
	case OpFDiv:
		return floatResult(t, x/y)
	case OpFMin, OpFMax:
		if x == y && math.Signbit(x) != math.Signbit(y) {
			return 0, false
		}
		if math.IsNaN(x) || !math.IsNaN(y) && (y < x) == (op == OpFMin) {
			return floatResult(t, y)
		}
		return floatResult(t, x)
	case OpFEq:
		return truth(x == y)
	case OpFNe:
		return truth(x != y)
	case OpFLt:
		return truth(x < y)
	case OpFGe:
		return truth(x >= y)
	}
	return 0, false
}
