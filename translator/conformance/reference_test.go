package conformance

import (
	"math"
	"math/big"
	"math/bits"
)

// This file is the specification's arithmetic (22.6 and 22.9 to 22.17), lane by lane.

// A tuple is one lane of r1 to r4.
type tuple [4]uint64

// An operation is code that reads r1 to r4 and leaves its result in r0.
type operation struct {
	code  string
	right func(tuple) want
}

func f1(code string, f func(a float64) want) operation {
	return operation{code, func(t tuple) want { return f(toFloat(t[0])) }}
}

func f2(code string, f func(a, b float64) want) operation {
	return operation{code, func(t tuple) want { return f(toFloat(t[0]), toFloat(t[1])) }}
}

func f3(code string, f func(a, b, c float64) want) operation {
	return operation{code, func(t tuple) want { return f(toFloat(t[0]), toFloat(t[1]), toFloat(t[2])) }}
}

func u1(code string, f func(a uint32) uint32) operation {
	return u4(code, func(a, _, _, _ uint32) uint32 { return f(a) })
}

func u2(code string, f func(a, b uint32) uint32) operation {
	return u4(code, func(a, b, _, _ uint32) uint32 { return f(a, b) })
}

func u3(code string, f func(a, b, c uint32) uint32) operation {
	return u4(code, func(a, b, c, _ uint32) uint32 { return f(a, b, c) })
}

func u4(code string, f func(a, b, c, d uint32) uint32) operation {
	return operation{code, func(t tuple) want { return exactly(f(uint32(t[0]), uint32(t[1]), uint32(t[2]), uint32(t[3]))) }}
}

func d3(code string, f func(a, b, c float64) want) operation {
	return operation{code, func(t tuple) want {
		return f(math.Float64frombits(t[0]), math.Float64frombits(t[1]), math.Float64frombits(t[2]))
	}}
}

func d1(code string, f func(a float64) want) operation {
	return d3(code, func(a, _, _ float64) want { return f(a) })
}

func d2(code string, f func(a, b float64) want) operation {
	return d3(code, func(a, b, _ float64) want { return f(a, b) })
}

// lowWord is for a 32-bit result in a lane of 64 bits.
func lowWord(w want) want {
	return want{w.bits, func(got uint64) bool { return w.matches(got & math.MaxUint32) }}
}

func rounded(f float64) float64 { return float64(float32(f)) }

func flushed(f float64) float64 {
	return pick(math.Abs(f) < smallestNormal, math.Copysign(0, f), rounded(f))
}

func pick[T any](condition bool, a, b T) T {
	if condition {
		return a
	}
	return b
}

func mask(holds bool) uint32 { return uint32(truth(holds).bits) }

// least and greatest ignore a NaN, and may give either of two zeros (3.1.3.2).
func least(a, b float64, as func(float64) want) want {
	return pick(a == b, as(a).or(as(b)), as(pick(a < b || math.IsNaN(b), a, b)))
}

func greatest(a, b float64, as func(float64) want) want {
	return pick(a == b, as(a).or(as(b)), as(pick(a > b || math.IsNaN(b), a, b)))
}

func saturated(f float64, as func(float64) want) want { return greatest(0, pick(f > 1, 1, f), as) }

func truncated(f, low, high float64) want {
	return exactly(uint32(int64(pick(math.IsNaN(f), 0, min(max(f, low), high)))))
}

func toInt(f float64) want  { return truncated(f, math.MinInt32, math.MaxInt32) }
func toUint(f float64) want { return truncated(f, 0, math.MaxUint32) }

func quotient(a, b float64) want {
	if math.Abs(b) > 1/smallestNormal && !math.IsInf(b, 0) {
		return anything // 1/b may be flushed (22.10.2)
	}
	return pick(b == 1, single(a), relative(a/b, 2*ulp))
}

// multiplyAdd may be fused or not (3.1.3.2).
func multiplyAdd(a, b, c float64) want {
	return single(rounded(a*b) + c).or(single(flushed(a*b) + c)).or(single(fused(a, b, c)))
}

// fused rounds a*b+c to 32 bits once. Rounding to 64 bits first could turn it into a tie.
func fused(a, b, c float64) float64 {
	if f := a*b + c; math.IsNaN(f) || math.IsInf(f, 0) {
		return f
	}
	f, _ := new(big.Float).SetPrec(1024).Add(big.NewFloat(a*b), big.NewFloat(c)).Float32()
	return float64(f)
}

func fraction(a float64) want { return single(min(rounded(a-math.Floor(a)), 1-ulp/2)) }

func logarithm(a float64) want {
	return pick(a >= 0.5 && a <= 2, within(math.Log2(a), 4*ulp), relative(math.Log2(a), 4*ulp))
}

func wave(f func(float64) float64) func(float64) want {
	return func(a float64) want {
		if math.Abs(a) > 100*math.Pi && !math.IsInf(a, 0) {
			return within(0, 1)
		}
		return pick(a == 0, single(f(a)), within(f(a), 0.0008))
	}
}

func fromHalf(h uint64) float64 {
	sign, exponent, mantissa := pick(h&0x8000 != 0, -1.0, 1.0), int(h>>10&31), float64(h&1023)
	switch exponent {
	case 0:
		return sign * math.Ldexp(mantissa, -24)
	case 31:
		return pick(mantissa == 0, math.Inf(int(sign)), math.NaN())
	}
	return sign * math.Ldexp(1024+mantissa, exponent-25)
}

// toHalf rounds toward zero, so only an infinity becomes one (3.2.2).
func toHalf(f float64) want {
	if math.IsNaN(f) {
		return want{0x7e00, func(got uint64) bool { return got>>16 == 0 && math.IsNaN(fromHalf(got)) }}
	}
	var h uint64
	for bit := uint64(0x4000); bit != 0; bit >>= 1 {
		if fromHalf(h|bit) <= math.Abs(f) {
			h |= bit
		}
	}
	return want{bits: h | pick[uint64](math.Signbit(f), 0x8000, 0)}
}

func firstHigh(a uint32) uint32 { return pick(a == 0, math.MaxUint32, uint32(bits.LeadingZeros32(a))) }

func field[T int32 | uint32](width, offset uint32, value T) uint32 {
	switch width, offset = width&31, offset&31; {
	case width == 0:
		return 0
	case width+offset < 32:
		return uint32(value << (32 - width - offset) >> (32 - width))
	}
	return uint32(value >> offset)
}

func insertField(width, offset, value, into uint32) uint32 {
	place := (uint32(1)<<(width&31) - 1) << (offset & 31)
	return value<<(offset&31)&place | into&^place
}

// maskedDifferences may wrap or saturate (22.12.15).
func maskedDifferences(t tuple) want {
	sum := t[2]
	for shift := 0; shift < 32; shift += 8 {
		if reference, source := t[0]>>shift&255, t[1]>>shift&255; reference != 0 {
			sum += max(reference, source) - min(reference, source)
		}
	}
	return exactly(uint32(sum)).or(want{bits: min(sum, math.MaxUint32)})
}

var unaryFloats = []operation{
	u1("mov r0, r1", func(a uint32) uint32 { return a }),
	f1("mov r0, -r1", func(a float64) want { return single(-a) }),
	f1("mov r0, |r1|", func(a float64) want { return single(math.Abs(a)) }),
	f1("mov r0, -|r1|", func(a float64) want { return single(-math.Abs(a)) }),
	f1("mov r0, -r1; mov r0, -r0", single),
	f1("mov r0, -r1; mov r0, |r0|", func(a float64) want { return single(math.Abs(a)) }),
	f1("mov_sat r0, r1", func(a float64) want { return saturated(a, single) }),
	f1("mov_sat r0, -r1; mov_sat r0, r0", func(a float64) want { return saturated(-a, single) }),
	f1("exp r0, r1", func(a float64) want { return relative(math.Exp2(a), 4*ulp) }),
	f1("log r0, r1", logarithm),
	f1("frc r0, r1", fraction),
	f1("rcp r0, r1", func(a float64) want { return relative(1/a, 4*ulp) }),
	f1("rsq r0, r1", func(a float64) want { return relative(1/math.Sqrt(a), 4*ulp) }),
	f1("sqrt r0, r1", func(a float64) want { return relative(math.Sqrt(a), ulp) }),
	f1("round_ne r0, r1", func(a float64) want { return single(math.RoundToEven(a)) }),
	f1("round_ni r0, r1", func(a float64) want { return single(math.Floor(a)) }),
	f1("round_pi r0, r1", func(a float64) want { return single(math.Ceil(a)) }),
	f1("round_z r0, r1", func(a float64) want { return single(math.Trunc(a)) }),
	f1("round_pi_sat r0, -r1", func(a float64) want { return saturated(math.Ceil(-a), single) }),
	f1("sincos r0, null, r1", wave(math.Sin)),
	f1("sincos r1, r0, r1", wave(math.Cos)),
	f1("ftoi r0, r1", toInt),
	f1("ftoi r0, -|r1|", func(a float64) want { return toInt(-math.Abs(a)) }),
	f1("ftou r0, r1", toUint),
	f1("f32tof16 r0, r1", toHalf),
	f1("f32tof16 r0, -r1", func(a float64) want { return toHalf(-a) }),
	f1("eq r0, r1, r1", func(a float64) want { return truth(!math.IsNaN(a)) }),
	f1("ne r0, r1, r1", func(a float64) want { return truth(math.IsNaN(a)) }),
	f1("ge r0, r1, r1", func(a float64) want { return truth(!math.IsNaN(a)) }),
	f1("add [precise] r0, r1, -r1", func(a float64) want { return single(a + -a) }),
}

var binaryFloats = []operation{
	f2("add r0, r1, r2", func(a, b float64) want { return single(a + b) }),
	f2("add r0, -r1, r2", func(a, b float64) want { return single(b - a) }),
	f2("add_sat r0, |r1|, -r2", func(a, b float64) want { return saturated(math.Abs(a)-b, single) }),
	f2("mul r0, r1, r2", func(a, b float64) want { return single(a * b) }),
	f2("div r0, r1, r2", quotient),
	f2("min r0, r1, r2", func(a, b float64) want { return least(a, b, single) }),
	f2("max r0, r1, r2", func(a, b float64) want { return greatest(a, b, single) }),
	f2("eq r0, r1, r2", func(a, b float64) want { return truth(a == b) }),
	f2("ne r0, r1, r2", func(a, b float64) want { return truth(a != b) }),
	f2("lt r0, r1, r2", func(a, b float64) want { return truth(a < b) }),
	f2("ge r0, r1, r2", func(a, b float64) want { return truth(a >= b) }),
	f2("lt r0, r1, r2; not r0, r0", func(a, b float64) want { return truth(!(a < b)) }),
	f2("ge r0, r1, r2; ieq r0, r0, l(0)", func(a, b float64) want { return truth(!(a >= b)) }),
	f2("lt r0, r1, r2; and r0, r0, l(1.0)", func(a, b float64) want { return single(pick(a < b, 1.0, 0)) }),
}

var ternaryFloats = []operation{
	f3("mad r0, r1, r2, r3", multiplyAdd),
	f3("mad r0, -r1, |r2|, -r3", func(a, b, c float64) want { return multiplyAdd(-a, math.Abs(b), -c) }),
	f3("mul [precise] r0, r2, r3; add r0, r0, r1", func(a, b, c float64) want { return single(rounded(b*c) + a).or(single(flushed(b*c) + a)) }),
	f3("movc r0, r1, -r2, |r3|", func(a, b, c float64) want { return single(pick(floatBits(a) != 0, -b, math.Abs(c))) }),
	f3("movc_sat r0, r1, r2, r3", func(a, b, c float64) want { return saturated(pick(floatBits(a) != 0, b, c), single) }),
}

var unaryIntegers = []operation{
	u1("mov r0, r1", func(a uint32) uint32 { return a }),
	u1("not r0, r1", func(a uint32) uint32 { return ^a }),
	u1("ineg r0, r1", func(a uint32) uint32 { return -a }),
	u1("imax r0, -r1, r1", func(a uint32) uint32 { return uint32(max(int32(a), -int32(a))) }),
	u1("bfrev r0, r1", bits.Reverse32),
	u1("countbits r0, r1", func(a uint32) uint32 { return uint32(bits.OnesCount32(a)) }),
	u1("firstbit_lo r0, r1", func(a uint32) uint32 { return firstHigh(bits.Reverse32(a)) }),
	u1("firstbit_hi r0, r1", firstHigh),
	u1("firstbit_shi r0, r1", func(a uint32) uint32 { return firstHigh(pick(int32(a) < 0, ^a, a)) }),
	u1("itof r0, r1", func(a uint32) uint32 { return math.Float32bits(float32(int32(a))) }),
	u1("itof r0, -r1", func(a uint32) uint32 { return math.Float32bits(float32(-int32(a))) }),
	u1("utof r0, r1", func(a uint32) uint32 { return math.Float32bits(float32(a)) }),
	u1("udiv r0, null, r1, r1", func(a uint32) uint32 { return pick[uint32](a == 0, math.MaxUint32, 1) }),
	u1("xor r0, r1, r1; ult r2, r1, r1; ige r1, r1, r1; iadd r0, r0, r1; iadd r0, r0, r2", func(uint32) uint32 { return math.MaxUint32 }),
	{"f16tof32 r0, r1", func(t tuple) want { return single(fromHalf(t[0])) }},
}

var binaryIntegers = []operation{
	u2("iadd r0, r1, r2", func(a, b uint32) uint32 { return a + b }),
	u2("iadd r0, -r1, r2", func(a, b uint32) uint32 { return b - a }),
	u2("and r0, r1, r2", func(a, b uint32) uint32 { return a & b }),
	u2("or r0, r1, r2", func(a, b uint32) uint32 { return a | b }),
	u2("xor r0, r1, r2", func(a, b uint32) uint32 { return a ^ b }),
	u2("ishl r0, r1, r2", func(a, b uint32) uint32 { return a << (b & 31) }),
	u2("ushr r0, r1, r2", func(a, b uint32) uint32 { return a >> (b & 31) }),
	u2("ishr r0, r1, r2", func(a, b uint32) uint32 { return uint32(int32(a) >> (b & 31)) }),
	u2("ishl r0, r1, r2; ushr r0, r0, l(2)", func(a, b uint32) uint32 { return a << (b & 31) >> 2 }),
	u2("imin r0, r1, -r2", func(a, b uint32) uint32 { return uint32(min(int32(a), -int32(b))) }),
	u2("imax r0, r1, r2", func(a, b uint32) uint32 { return uint32(max(int32(a), int32(b))) }),
	u2("umin r0, r1, r2", func(a, b uint32) uint32 { return min(a, b) }),
	u2("umax r0, r1, r2", func(a, b uint32) uint32 { return max(a, b) }),
	u2("ieq r0, r1, r2", func(a, b uint32) uint32 { return mask(a == b) }),
	u2("ine r0, r1, r2", func(a, b uint32) uint32 { return mask(a != b) }),
	u2("ilt r0, r1, r2", func(a, b uint32) uint32 { return mask(int32(a) < int32(b)) }),
	u2("ige r0, r1, r2", func(a, b uint32) uint32 { return mask(int32(a) >= int32(b)) }),
	u2("ult r0, r1, r2", func(a, b uint32) uint32 { return mask(a < b) }),
	u2("uge r0, r1, r2", func(a, b uint32) uint32 { return mask(a >= b) }),
	u2("imul null, r0, r1, r2", func(a, b uint32) uint32 { return a * b }),
	u2("imul r0, r1, -r1, r2", func(a, b uint32) uint32 { return uint32(int64(-int32(a)) * int64(int32(b)) >> 32) }),
	u2("umul r1, r0, r1, r2", func(a, b uint32) uint32 { return a * b }),
	u2("umul r0, null, r1, r2", func(a, b uint32) uint32 { return uint32(uint64(a) * uint64(b) >> 32) }),
	u2("udiv r0, null, r1, r2", func(a, b uint32) uint32 { return pick(b == 0, math.MaxUint32, a/max(b, 1)) }),
	u2("udiv r2, r0, r1, r2", func(a, b uint32) uint32 { return pick(b == 0, math.MaxUint32, a%max(b, 1)) }),
	u2("uaddc r0, null, r1, r2", func(a, b uint32) uint32 { return a + b }),
	u2("uaddc r1, r0, r1, r2", func(a, b uint32) uint32 { return mask(a+b < a) & 1 }),
	u2("usubb r0, null, r1, r2", func(a, b uint32) uint32 { return a - b }),
	u2("usubb r2, r0, r1, r2", func(a, b uint32) uint32 { return mask(a < b) & 1 }),
}

var ternaryIntegers = []operation{
	u3("imad r0, r1, -r2, r3", func(a, b, c uint32) uint32 { return c - a*b }),
	u3("umad r0, r1, r2, r3", func(a, b, c uint32) uint32 { return a*b + c }),
	u3("movc r0, r1, r2, r3", func(a, b, c uint32) uint32 { return pick(a != 0, b, c) }),
	u3("swapc r0, r2, r1, r2, r3", func(a, b, c uint32) uint32 { return pick(a != 0, c, b) }),
	u3("swapc r1, r0, r1, r2, r3", func(a, b, c uint32) uint32 { return pick(a != 0, b, c) }),
	u3("ult r0, r1, r2; ult r4, r2, r3; or r0, r0, r4", func(a, b, c uint32) uint32 { return mask(a < b || b < c) }),
	u3("ult r0, r1, r2; ult r4, r2, r3; movc r0, r0, l(-1), r4; not r0, r0", func(a, b, c uint32) uint32 { return mask(a >= b && b >= c) }),
	u3("ult r0, r1, r2; not r0, r0; movc r0, r0, r3, r1", func(a, b, c uint32) uint32 { return pick(a < b, a, c) }),
	u3("ult r0, r1, r2; and r0, r3, r0", func(a, b, c uint32) uint32 { return pick(a < b, c, 0) }),
	{"msad r0, r1, r2, r3", maskedDifferences},
}

var bitFields = []operation{
	u3("ubfe r0, r1, r2, r3", field[uint32]),
	u3("ibfe r0, r1, r2, r3", func(a, b, c uint32) uint32 { return field(a, b, int32(c)) }),
	u4("bfi r0, r1, r2, r3, r4", insertField),
}

var unaryDoubles = []operation{
	{"dmov r0, r1", func(t tuple) want { return want{bits: t[0]} }},
	d1("dmov r0, -|r1|", func(a float64) want { return double(-math.Abs(a)) }),
	d1("dmov_sat r0, r1", func(a float64) want { return saturated(a, double) }),
	d1("drcp r0, r1", func(a float64) want {
		w := double(1 / a)
		return pick(math.FMA(1/a, a, -1) == 0, w, w.or(want{bits: w.bits - 1}).or(want{bits: w.bits + 1}))
	}),
	d1("dtof r0.xz, r1", func(a float64) want { return lowWord(single(a)) }),
	d1("dtoi r0.xz, r1", func(a float64) want { return lowWord(toInt(a)) }),
	d1("dtou r0.xz, -r1", func(a float64) want { return lowWord(toUint(-a)) }),
	{"ftod r0, r1.yw", func(t tuple) want { // the high words make varied floats too
		f := toFloat(t[0] >> 32)
		return double(f).or(double(flushed(f)))
	}},
	{"itod r0, -r1.yw", func(t tuple) want { return double(float64(-int32(t[0] >> 32))) }},
	{"utod r0, r1.yw", func(t tuple) want { return double(float64(t[0] >> 32)) }},
}

var binaryDoubles = []operation{
	d2("dadd r0, r1, -r2", func(a, b float64) want { return double(a - b) }),
	d2("dmul r0, r1, r2", func(a, b float64) want { return double(a * b) }),
	d2("dmul_sat r0, |r1|, r2", func(a, b float64) want { return saturated(math.Abs(a)*b, double) }),
	d2("ddiv r0, r1, r2", func(a, b float64) want { return double(a / b) }),
	d2("dmin r0, r1, r2", func(a, b float64) want { return least(a, b, double) }),
	d2("dmax r0, r1, r2", func(a, b float64) want { return greatest(a, b, double) }),
	d2("deq r0.xz, r1, r2", func(a, b float64) want { return lowWord(truth(a == b)) }),
	d2("dne r0.xz, r1, r2", func(a, b float64) want { return lowWord(truth(a != b)) }),
	d2("dlt r0.xz, r1, r2", func(a, b float64) want { return lowWord(truth(a < b)) }),
	d2("dge r0.xz, r1, r2", func(a, b float64) want { return lowWord(truth(a >= b)) }),
}

var ternaryDoubles = []operation{
	d3("dfma r0, r1, r2, -r3", func(a, b, c float64) want { return double(math.FMA(a, b, -c)) }),
	d3("dmovc r0, r1.yw, r2, -r3", func(a, b, c float64) want { return double(pick(math.Float64bits(a)>>32 != 0, b, -c)) }),
}
