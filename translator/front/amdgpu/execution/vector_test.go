package execution

import (
	"math"
	"math/bits"
	"slices"
	"strings"
)

var _ = suite("vector", func() (programs []program) {
	for _, target := range consoles {
		rules := slices.Concat(integerRules, floatRules, conversionRules)
		programs = slices.Concat(programs, batched(target, probesOf(target, rules), true),
			batched(target, probesOf(target, compareRules(target.ISA.String() == "gcn")), false))
	}
	return programs
})

func reversed(do operation) operation {
	return func(k kind, a, b, c value) value { return do(k, b, a, c) }
}

func ints(do func(a, b, c uint64) uint64) operation {
	return func(_ kind, a, b, c value) value { return num(do(a.u, b.u, c.u)) }
}

func floats(do func(a, b, c float64) float64) operation {
	return func(_ kind, a, b, c value) value { return float(do(a.f, b.f, c.f)) }
}

func float1(do func(float64) float64) operation {
	return floats(func(a, _, _ float64) float64 { return do(a) })
}

func less(k kind, a, b value) bool {
	switch {
	case k.isFloat():
		return a.f < b.f
	case k.isSigned():
		return a.i() < b.i()
	}
	return a.u < b.u
}

// least and most give the number if one operand is NaN.
func least(k kind, a, b, _ value) value {
	if less(k, b, a) || a.f != a.f {
		return b
	}
	return a
}

func most(k kind, a, b, _ value) value {
	if less(k, a, b) || a.f != a.f {
		return b
	}
	return a
}

func least3(k kind, a, b, c value) value { return least(k, least(k, a, b, c), c, c) }
func most3(k kind, a, b, c value) value  { return most(k, most(k, a, b, c), c, c) }

func median(k kind, a, b, c value) value {
	if a.f != a.f || b.f != b.f || c.f != c.f {
		return least3(k, a, b, c)
	}
	return most(k, least(k, a, b, c), least(k, most(k, a, b, c), c, c), c)
}

func add(_ kind, a, b, _ value) value {
	return value{u: a.u + b.u, f: a.f + b.f, flag: (a.u+b.u)>>32 != 0}
}
func sub(_ kind, a, b, _ value) value { return value{u: a.u - b.u, f: a.f - b.f, flag: b.u > a.u} }
func mul(_ kind, a, b, _ value) value { return value{u: a.u * b.u, f: a.f * b.f} }

func addCarry(k kind, a, b, c value) value  { return add(k, a, num(b.u+bit(c.flag)), c) }
func subBorrow(k kind, a, b, c value) value { return sub(k, a, num(b.u+bit(c.flag)), c) }

func shiftLeft(k kind, a, b, _ value) value { return num(a.u << (b.u % uint64(k.bits()))) }

func shiftRight(k kind, a, b, _ value) value {
	if k.isSigned() {
		return num(a.i() >> (b.u % uint64(k.bits())))
	}
	return num(a.u >> (b.u % uint64(k.bits())))
}

// field extracts bits; those past the operand's top are zeros, or copies of its sign.
func field(k kind, a value, offset, width uint64) value {
	shifted := shiftRight(k, a, num(offset), a)
	switch {
	case width == 0:
		return value{}
	case width >= 64:
		return shifted
	case k.isSigned():
		return num(shifted.i() << (64 - width) >> (64 - width))
	}
	return num(shifted.u & (1<<width - 1))
}

// firstHigh counts from the top to the first bit that is set or, if signed, differs from the sign.
func firstHigh(k kind, a, _, _ value) value {
	if k.isSigned() && a.i() < 0 {
		a.u = ^a.u
	}
	if a.u == 0 {
		return num(-1)
	}
	return num(bits.LeadingZeros64(a.u) - 64 + int(k.bits()))
}

func firstLow(x uint64) value {
	if x == 0 {
		return num(-1)
	}
	return num(bits.TrailingZeros64(x))
}

func mul24(k kind, a, b value) uint64 { return field(k, a, 0, 24).u * field(k, b, 0, 24).u }

func sumOfDifferences(width int, masked bool, shift int) operation {
	return ints(func(a, b, c uint64) (sum uint64) {
		for at := 0; at < 32; at += width {
			x, y := a>>at&(1<<width-1), b>>at&(1<<width-1)
			if !masked || y != 0 {
				sum += max(x, y) - min(x, y)
			}
		}
		return sum<<shift + c
	})
}

func permuteBytes(a, b, selectors uint64) (result uint64) {
	both := a<<32 | b
	for i := range 4 {
		picked := uint64(0xFF)
		switch s := selectors >> (8 * i) & 0xFF; {
		case s < 8:
			picked = both >> (8 * s) & 0xFF
		case s < 12:
			picked = both >> (16*(s-8) + 15) & 1 * 0xFF
		case s == 12:
			picked = 0
		}
		result |= picked << (8 * i)
	}
	return result
}

var integerRules = []rule{
	{mnemonics: "v_mov_b32", kinds: "TT", do: ints(func(a, _, _ uint64) uint64 { return a })},
	{mnemonics: "v_cndmask_b32", kinds: "TTT", syntax: "D, A, B, VCC", do: ints(func(a, b, c uint64) uint64 { return [2]uint64{a, b}[c&1] })},
	{mnemonics: "v_add_nc_u32 v_add_nc_i32 v_add_nc_u16 v_add_nc_i16 v_pk_add_i16 v_pk_add_u16", kinds: "TTT", do: add},
	{mnemonics: "v_sub_nc_u32 v_sub_nc_i32 v_sub_nc_u16 v_sub_nc_i16 v_pk_sub_i16 v_pk_sub_u16", kinds: "TTT", do: sub},
	{mnemonics: "v_subrev_nc_u32", kinds: "TTT", do: reversed(sub)},
	{mnemonics: "v_add_i32 v_add_co_u32", kinds: "uuu", syntax: "D, VCC, A, B", do: add},
	{mnemonics: "v_sub_i32 v_sub_co_u32", kinds: "uuu", syntax: "D, VCC, A, B", do: sub},
	{mnemonics: "v_subrev_i32 v_subrev_co_u32", kinds: "uuu", syntax: "D, VCC, A, B", do: reversed(sub)},
	{mnemonics: "v_addc_u32 v_add_co_ci_u32", kinds: "uuu", syntax: "D, VCC, A, B, VCC", do: addCarry},
	{mnemonics: "v_subb_u32 v_sub_co_ci_u32", kinds: "uuu", syntax: "D, VCC, A, B, VCC", do: subBorrow},
	{mnemonics: "v_subbrev_u32 v_subrev_co_ci_u32", kinds: "uuu", syntax: "D, VCC, A, B, VCC", do: reversed(subBorrow)},
	{mnemonics: "v_mul_lo_u32 v_mul_lo_i32 v_mul_lo_u16 v_pk_mul_lo_u16", kinds: "TTT", do: mul},
	{mnemonics: "v_mul_hi_u32 v_mul_hi_i32", kinds: "TTT", do: ints(func(a, b, _ uint64) uint64 { return a * b >> 32 })},
	{mnemonics: "v_mul_i32_i24 v_mul_u32_u24", kinds: "TTT", do: func(k kind, a, b, _ value) value { return num(mul24(k, a, b)) }},
	{mnemonics: "v_mul_hi_i32_i24 v_mul_hi_u32_u24", kinds: "TTT", do: func(k kind, a, b, _ value) value { return num(mul24(k, a, b) >> 32) }},
	{mnemonics: "v_mad_i32_i24 v_mad_u32_u24", kinds: "TTTT", do: func(k kind, a, b, c value) value { return num(mul24(k, a, b) + c.u) }},
	{mnemonics: "v_mad_u16 v_mad_i16 v_pk_mad_u16 v_pk_mad_i16", kinds: "TTTT", do: ints(func(a, b, c uint64) uint64 { return a*b + c })},
	{mnemonics: "v_mad_u32_u16 v_mad_i32_i16", kinds: "uTTu", do: ints(func(a, b, c uint64) uint64 { return a*b + c })},
	{mnemonics: "v_mad_u64_u32", kinds: "UuuU", syntax: "D, VCC, A, B, C", do: func(_ kind, a, b, c value) value {
		sum, carry := bits.Add64(a.u*b.u, c.u, 0)
		return value{u: sum, flag: carry != 0}
	}},
	{mnemonics: "v_mad_i64_i32", kinds: "IiiI", syntax: "D, SAVED, A, B, C", do: ints(func(a, b, c uint64) uint64 { return a*b + c })},
	{mnemonics: "v_min_i32 v_min_u32 v_min_i16 v_min_u16 v_pk_min_i16 v_pk_min_u16", kinds: "TTT", do: least},
	{mnemonics: "v_max_i32 v_max_u32 v_max_i16 v_max_u16 v_pk_max_i16 v_pk_max_u16", kinds: "TTT", do: most},
	{mnemonics: "v_min3_i32 v_min3_u32 v_min3_i16 v_min3_u16", kinds: "TTTT", do: least3},
	{mnemonics: "v_max3_i32 v_max3_u32 v_max3_i16 v_max3_u16", kinds: "TTTT", do: most3},
	{mnemonics: "v_med3_i32 v_med3_u32 v_med3_i16 v_med3_u16", kinds: "TTTT", do: median},
	{mnemonics: "v_lshl_b32 v_lshl_b64", kinds: "TTu", do: shiftLeft},
	{mnemonics: "v_lshr_b32 v_lshr_b64 v_ashr_i32 v_ashr_i64", kinds: "TTu", do: shiftRight},
	{mnemonics: "v_lshlrev_b32 v_lshlrev_b64 v_lshlrev_b16 v_pk_lshlrev_b16", kinds: "TuT", do: reversed(shiftLeft)},
	{
		mnemonics: "v_lshrrev_b32 v_lshrrev_b64 v_lshrrev_b16 v_pk_lshrrev_b16 v_ashrrev_i32 v_ashrrev_i64 v_ashrrev_i16 v_pk_ashrrev_i16",
		kinds:     "TuT", do: reversed(shiftRight),
	},
	{mnemonics: "v_and_b32", kinds: "TTT", do: ints(func(a, b, _ uint64) uint64 { return a & b })},
	{mnemonics: "v_or_b32", kinds: "TTT", do: ints(func(a, b, _ uint64) uint64 { return a | b })},
	{mnemonics: "v_xor_b32", kinds: "TTT", do: ints(func(a, b, _ uint64) uint64 { return a ^ b })},
	{mnemonics: "v_xnor_b32", kinds: "TTT", do: ints(func(a, b, _ uint64) uint64 { return ^(a ^ b) })},
	{mnemonics: "v_not_b32", kinds: "TT", do: ints(func(a, _, _ uint64) uint64 { return ^a })},
	{mnemonics: "v_or3_b32", kinds: "TTTT", do: ints(func(a, b, c uint64) uint64 { return a | b | c })},
	{mnemonics: "v_xor3_b32", kinds: "TTTT", do: ints(func(a, b, c uint64) uint64 { return a ^ b ^ c })},
	{mnemonics: "v_and_or_b32", kinds: "TTTT", do: ints(func(a, b, c uint64) uint64 { return a&b | c })},
	{mnemonics: "v_add3_u32", kinds: "TTTT", do: ints(func(a, b, c uint64) uint64 { return a + b + c })},
	{mnemonics: "v_xad_u32", kinds: "TTTT", do: ints(func(a, b, c uint64) uint64 { return a ^ b + c })},
	{mnemonics: "v_lshl_add_u32", kinds: "TTTT", do: ints(func(a, b, c uint64) uint64 { return a<<(b&31) + c })},
	{mnemonics: "v_lshl_or_b32", kinds: "TTTT", do: ints(func(a, b, c uint64) uint64 { return a<<(b&31) | c })},
	{mnemonics: "v_add_lshl_u32", kinds: "TTTT", do: ints(func(a, b, c uint64) uint64 { return (a + b) << (c & 31) })},
	{mnemonics: "v_bfm_b32", kinds: "TTT", do: ints(func(a, b, _ uint64) uint64 { return (1<<(a&31) - 1) << (b & 31) })},
	{mnemonics: "v_bfe_u32 v_bfe_i32", kinds: "TTuu", do: func(k kind, a, b, c value) value { return field(k, a, b.u, c.u&31) }},
	{mnemonics: "v_bfi_b32", kinds: "TTTT", do: ints(func(a, b, c uint64) uint64 { return a&b | ^a&c })},
	{mnemonics: "v_bfrev_b32", kinds: "TT", do: ints(func(a, _, _ uint64) uint64 { return bits.Reverse64(a) >> 32 })},
	{mnemonics: "v_bcnt_u32_b32", kinds: "TTT", do: ints(func(a, b, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) + b })},
	{mnemonics: "v_ffbh_u32 v_ffbh_i32", kinds: "uT", do: firstHigh},
	{mnemonics: "v_ffbl_b32", kinds: "TT", do: func(_ kind, a, _, _ value) value { return firstLow(a.u) }},
	{mnemonics: "v_alignbit_b32", kinds: "TTTT", do: ints(func(a, b, c uint64) uint64 { return (a<<32 | b) >> (c & 31) })},
	{mnemonics: "v_alignbyte_b32", kinds: "TTTT", do: ints(func(a, b, c uint64) uint64 { return (a<<32 | b) >> (c & 3 * 8) }),
		skip: func(_, _, c value) bool { return c.u&31 > 3 }}, // the manuals differ on how many bits count
	{mnemonics: "v_perm_b32", kinds: "TTTT", do: ints(permuteBytes)},
	{mnemonics: "v_sad_u8", kinds: "uuuu", do: sumOfDifferences(8, false, 0)},
	{mnemonics: "v_sad_hi_u8", kinds: "uuuu", do: sumOfDifferences(8, false, 16)},
	{mnemonics: "v_msad_u8", kinds: "uuuu", do: sumOfDifferences(8, true, 0)},
	{mnemonics: "v_sad_u16", kinds: "uuuu", do: sumOfDifferences(16, false, 0)},
	{mnemonics: "v_sad_u32", kinds: "uuuu", do: sumOfDifferences(32, false, 0)},
	{mnemonics: "v_lerp_u8", kinds: "uuuu", do: ints(func(a, b, c uint64) (result uint64) {
		for at := 0; at < 32; at += 8 {
			result |= (a>>at&255 + b>>at&255 + c>>at&1) / 2 << at
		}
		return result
	})},
}

func mad(k kind, a, b, c value) value { return float(k.round(a.f*b.f) + c.f) }

func legacyProduct(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return kind('f').round(a * b)
}

func fused(_ kind, a, b, c value) value { return float(math.FMA(a.f, b.f, c.f)) }

func withLiteral(literal float64, middle bool, do operation) operation {
	return func(k kind, a, b, _ value) value {
		if middle {
			return do(k, a, float(literal), b)
		}
		return do(k, a, b, float(literal))
	}
}

// overflowing replaces an infinite result, keeping its sign.
func overflowing(do func(float64) float64, clamps bool) operation {
	return func(k kind, a, _, _ value) value {
		f := do(a.f)
		if math.IsInf(f, 0) {
			f = math.Copysign(k.read(k.write(float(inf))-1).f*float64(bit(clamps)), f)
		}
		return float(f)
	}
}

func reciprocal(f float64) float64     { return 1 / f }
func reciprocalRoot(f float64) float64 { return 1 / math.Sqrt(f) }

// cube returns the face, s, t and twice the major axis.
func cube(part int) operation {
	return floats(func(x, y, z float64) float64 {
		face, s, t, major := 0.0, -z, -y, x
		switch {
		case math.Abs(z) >= math.Abs(x) && math.Abs(z) >= math.Abs(y):
			if face, s, major = 4, x, z; z < 0 {
				face, s = 5, -x
			}
		case math.Abs(y) >= math.Abs(x):
			if face, s, t, major = 2, x, z, y; y < 0 {
				face, t = 3, -z
			}
		case x < 0:
			face, s = 1, z
		}
		return [...]float64{face, s, t, 2 * major}[part]
	})
}

func anyNaN(a, b, c value) bool { return a.f != a.f || b.f != b.f || c.f != c.f }

// divideFixup takes a quotient, its denominator and its numerator.
func divideFixup(quotient, denominator, numerator float64) float64 {
	if exact := numerator / denominator; exact != exact || numerator == 0 || denominator == 0 || math.IsInf(numerator, 0) || math.IsInf(denominator, 0) {
		return exact
	}
	return math.Copysign(quotient, numerator/denominator)
}

// unfusedDiffers says where a device that does not fuse, as Vulkan allows, is far off.
func unfusedDiffers(a, b, c value) bool {
	product := a.f * b.f
	return math.Abs(product) > math.MaxFloat32 && !math.IsInf(product, 0) || product != 0 && math.Abs(product+c.f) < math.Abs(product)/4
}

var floatRules = []rule{
	{mnemonics: "v_add_f32 v_add_f16 v_add_f64 v_pk_add_f16", kinds: "TTT", do: add},
	{mnemonics: "v_sub_f32 v_sub_f16", kinds: "TTT", do: sub},
	{mnemonics: "v_subrev_f32 v_subrev_f16", kinds: "TTT", do: reversed(sub)},
	{mnemonics: "v_mul_f32 v_mul_f16 v_mul_f64 v_pk_mul_f16", kinds: "TTT", do: mul},
	{mnemonics: "v_mad_f32", kinds: "TTTT", do: mad},
	{mnemonics: "v_mad_f16", kinds: "TTTT", do: mad, tolerance: absolute, skip: func(a, b, c value) bool {
		return math.Abs(a.f*b.f) > 65504 || math.Abs(a.f*b.f) < 0x1p-14 || unfusedDiffers(a, b, c)
	}},
	{mnemonics: "v_mac_f32", kinds: "TTTT", syntax: "D, A, B", do: mad},
	{mnemonics: "v_madmk_f32", kinds: "TTT", syntax: "D, A, 0x40400000, B", do: withLiteral(3, true, mad)},
	{mnemonics: "v_madak_f32", kinds: "TTT", syntax: "D, A, B, 0x40400000", do: withLiteral(3, false, mad)},
	{mnemonics: "v_fma_f32 v_fma_f16 v_fma_f64 v_pk_fma_f16", kinds: "TTTT", do: fused, tolerance: fewULPs, skip: unfusedDiffers},
	{mnemonics: "v_fmac_f32 v_fmac_f16 v_pk_fmac_f16", kinds: "TTTT", syntax: "D, A, B", do: fused, tolerance: fewULPs, skip: unfusedDiffers},
	{mnemonics: "v_fmamk_f32 v_fmamk_f16", kinds: "TTT", syntax: "D, A, 0.75, B", do: withLiteral(0.75, true, fused), tolerance: fewULPs},
	{mnemonics: "v_fmaak_f32 v_fmaak_f16", kinds: "TTT", syntax: "D, A, B, 7.0", do: withLiteral(7, false, fused), tolerance: fewULPs},
	{mnemonics: "v_fma_mix_f32 v_mad_mix_f32", kinds: "ffff", do: fused, tolerance: fewULPs, skip: unfusedDiffers},
	{mnemonics: "v_fma_mixlo_f16 v_mad_mixlo_f16", kinds: "httt", do: fused, tolerance: absolute},
	{mnemonics: "v_fma_mixhi_f16 v_mad_mixhi_f16", kinds: "pttt", tolerance: absolute, do: func(k kind, a, b, c value) value {
		return num(kind('h').write(fused(k, a, b, c))<<16 | c.u&0xFFFF)
	}},
	{mnemonics: "v_dot2c_f32_f16", kinds: "fppt", tolerance: fewULPs, do: func(_ kind, a, b, c value) value {
		h := kind('h').read
		return float(h(a.u).f*h(b.u).f + h(a.u>>16).f*h(b.u>>16).f + c.f)
	}},
	{mnemonics: "v_mullit_f32", kinds: "TTTT", do: floats(func(a, b, c float64) float64 {
		if b <= -math.MaxFloat32 || c <= 0 || math.IsNaN(b) || math.IsNaN(c) {
			return -math.MaxFloat32
		}
		return legacyProduct(a, b)
	})},
	{mnemonics: "v_mul_legacy_f32", kinds: "TTT", do: floats(func(a, b, _ float64) float64 { return legacyProduct(a, b) })},
	{mnemonics: "v_mad_legacy_f32", kinds: "TTTT", do: floats(func(a, b, c float64) float64 { return legacyProduct(a, b) + c })},
	{mnemonics: "v_mac_legacy_f32", kinds: "TTTT", syntax: "D, A, B", do: floats(func(a, b, c float64) float64 { return legacyProduct(a, b) + c })},
	{mnemonics: "v_min_f32 v_min_f16 v_min_f64 v_pk_min_f16", kinds: "TTT", do: least, tolerance: eitherZero},
	{mnemonics: "v_max_f32 v_max_f16 v_max_f64 v_pk_max_f16", kinds: "TTT", do: most, tolerance: eitherZero},
	{mnemonics: "v_min3_f32 v_min3_f16", kinds: "TTTT", do: least3, tolerance: eitherZero},
	{mnemonics: "v_max3_f32 v_max3_f16", kinds: "TTTT", do: most3, tolerance: eitherZero},
	{mnemonics: "v_med3_f32 v_med3_f16", kinds: "TTTT", do: median, tolerance: eitherZero},
	{mnemonics: "v_min_legacy_f32", kinds: "TTT", tolerance: eitherZero, do: func(_ kind, a, b, _ value) value { return [2]value{b, a}[bit(a.f < b.f)] }},
	{mnemonics: "v_max_legacy_f32", kinds: "TTT", tolerance: eitherZero, do: func(_ kind, a, b, _ value) value { return [2]value{b, a}[bit(a.f >= b.f)] }},
	{mnemonics: "v_trunc_f32 v_trunc_f16 v_trunc_f64", kinds: "TT", do: float1(math.Trunc)},
	{mnemonics: "v_ceil_f32 v_ceil_f16 v_ceil_f64", kinds: "TT", do: float1(math.Ceil)},
	{mnemonics: "v_floor_f32 v_floor_f16 v_floor_f64", kinds: "TT", do: float1(math.Floor)},
	{mnemonics: "v_rndne_f32 v_rndne_f16", kinds: "TT", do: float1(math.RoundToEven)},
	// Lavapipe's RoundEven takes the ties of doubles toward zero.
	{mnemonics: "v_rndne_f64", kinds: "TT", do: float1(math.RoundToEven), skip: func(a, _, _ value) bool { return a.f-math.Floor(a.f) == 0.5 }},
	{mnemonics: "v_fract_f32 v_fract_f16 v_fract_f64", kinds: "TT", tolerance: eitherZero, do: float1(func(f float64) float64 { return f - math.Floor(f) })},
	{mnemonics: "v_exp_f32 v_exp_legacy_f32 v_exp_f16", kinds: "TT", do: float1(math.Exp2), tolerance: 1e-5},
	{mnemonics: "v_log_f32 v_log_legacy_f32 v_log_f16", kinds: "TT", do: float1(math.Log2), tolerance: absolute},
	{mnemonics: "v_log_clamp_f32", kinds: "TT", do: overflowing(math.Log2, true), tolerance: absolute, skip: func(a, _, _ value) bool { return a.f == inf }},
	{mnemonics: "v_rcp_f32 v_rcp_iflag_f32 v_rcp_f16 v_rcp_f64", kinds: "TT", do: float1(reciprocal), tolerance: fewULPs},
	{mnemonics: "v_rcp_clamp_f32 v_rcp_clamp_f64", kinds: "TT", do: overflowing(reciprocal, true), tolerance: fewULPs},
	{mnemonics: "v_rcp_legacy_f32", kinds: "TT", do: overflowing(reciprocal, false), tolerance: fewULPs},
	{mnemonics: "v_rsq_f32 v_rsq_f16 v_rsq_f64", kinds: "TT", do: float1(reciprocalRoot), tolerance: fewULPs},
	{mnemonics: "v_rsq_clamp_f32 v_rsq_clamp_f64", kinds: "TT", do: overflowing(reciprocalRoot, true), tolerance: fewULPs},
	{mnemonics: "v_rsq_legacy_f32", kinds: "TT", do: overflowing(reciprocalRoot, false), tolerance: fewULPs},
	{mnemonics: "v_sqrt_f32 v_sqrt_f16 v_sqrt_f64", kinds: "TT", do: float1(math.Sqrt), tolerance: fewULPs},
	{mnemonics: "v_sin_f32", kinds: "ft", do: float1(turns(math.Sin)), tolerance: absolute},
	{mnemonics: "v_cos_f32", kinds: "ft", do: float1(turns(math.Cos)), tolerance: absolute},
	{mnemonics: "v_sin_f16", kinds: "TT", do: float1(turns(math.Sin)), tolerance: absolute},
	{mnemonics: "v_cos_f16", kinds: "TT", do: float1(turns(math.Cos)), tolerance: absolute},
	{mnemonics: "v_ldexp_f32 v_ldexp_f64", kinds: "TTi", do: func(_ kind, a, b, _ value) value { return float(math.Ldexp(a.f, int(b.i()))) }},
	{mnemonics: "v_ldexp_f16", kinds: "TTs", do: func(_ kind, a, b, _ value) value { return float(math.Ldexp(a.f, int(b.i()))) }},
	{mnemonics: "v_frexp_mant_f32 v_frexp_mant_f16 v_frexp_mant_f64", kinds: "TT", do: float1(func(f float64) float64 { f, _ = math.Frexp(f); return f })},
	{mnemonics: "v_frexp_exp_i32_f32 v_frexp_exp_i32_f64", kinds: "iT", do: exponent},
	{mnemonics: "v_frexp_exp_i16_f16", kinds: "sT", do: exponent},
	{mnemonics: "v_cubeid_f32", kinds: "TTTT", do: cube(0), skip: anyNaN},
	{mnemonics: "v_cubesc_f32", kinds: "TTTT", do: cube(1), skip: anyNaN},
	{mnemonics: "v_cubetc_f32", kinds: "TTTT", do: cube(2), skip: anyNaN},
	{mnemonics: "v_cubema_f32", kinds: "TTTT", do: cube(3), skip: anyNaN},
	{mnemonics: "v_div_fixup_f16", kinds: "TTTT", do: floats(divideFixup), skip: func(a, _, _ value) bool { return a.f != a.f }},
}

func turns(do func(float64) float64) func(float64) float64 {
	return func(f float64) float64 { return do(2 * math.Pi * (f - math.Floor(f))) }
}

func exponent(_ kind, a, _, _ value) value {
	_, e := math.Frexp(a.f)
	return num(e)
}

func toInteger(round func(float64) float64, low, high int64) operation {
	return func(_ kind, a, _, _ value) value { return saturate(round(a.f), low, high) }
}

func normalised(low, high int64) operation {
	return toInteger(func(f float64) float64 { return math.RoundToEven(kind('f').round(f * float64(high))) }, low, high)
}

func packing(each operation) operation {
	return func(k kind, a, b, c value) value { return num(each(k, a, a, c).u&0xFFFF | each(k, b, b, c).u<<16) }
}

func clampedTo(low, high int64) operation {
	return func(_ kind, a, _, _ value) value { return num(min(max(a.i(), low), high)) }
}

func fromInteger(_ kind, a, _, _ value) value { return float(float64(a.i())) }
func same(_ kind, a, _, _ value) value        { return a }

func byteToFloat(n int) operation {
	return func(_ kind, a, _, _ value) value { return float(float64(a.u >> (8 * n) & 255)) }
}

func packByte(_ kind, a, b, c value) value {
	at := b.u & 3 * 8
	return num(c.u&^(255<<at) | saturate(a.f, 0, 255).u<<at)
}

func notWhole(a, _, _ value) bool { return a.f != math.Trunc(a.f) && a.f > 0 && a.f < 255 }

var conversionRules = []rule{
	{mnemonics: "v_cvt_f32_i32 v_cvt_f32_u32", kinds: "fT", do: fromInteger},
	{mnemonics: "v_cvt_f64_i32 v_cvt_f64_u32", kinds: "dT", do: fromInteger},
	{mnemonics: "v_cvt_f16_i16 v_cvt_f16_u16", kinds: "hT", do: fromInteger},
	{mnemonics: "v_cvt_f32_f16 v_cvt_f32_f64", kinds: "fT", do: same},
	{mnemonics: "v_cvt_f64_f32", kinds: "dT", do: same},
	{mnemonics: "v_cvt_f16_f32", kinds: "hT", do: same},
	{mnemonics: "v_cvt_i32_f32 v_cvt_i32_f64", kinds: "iT", do: toInteger(math.Trunc, math.MinInt32, math.MaxInt32)},
	{mnemonics: "v_cvt_u32_f32 v_cvt_u32_f64", kinds: "uT", do: toInteger(math.Trunc, 0, math.MaxUint32)},
	{mnemonics: "v_cvt_i16_f16", kinds: "sT", do: toInteger(math.Trunc, math.MinInt16, math.MaxInt16)},
	{mnemonics: "v_cvt_u16_f16", kinds: "wT", do: toInteger(math.Trunc, 0, math.MaxUint16)},
	{mnemonics: "v_cvt_flr_i32_f32", kinds: "iT", do: toInteger(math.Floor, math.MinInt32, math.MaxInt32), skip: anyNaN},
	{mnemonics: "v_cvt_rpi_i32_f32", kinds: "iT", do: toInteger(func(f float64) float64 { return math.Floor(f + 0.5) }, math.MinInt32, math.MaxInt32), skip: anyNaN},
	{mnemonics: "v_cvt_off_f32_i4", kinds: "fi", do: func(_ kind, a, _, _ value) value { return float(float64(field('i', a, 0, 4).i()) / 16) }},
	{mnemonics: "v_cvt_f32_ubyte0", kinds: "fu", do: byteToFloat(0)},
	{mnemonics: "v_cvt_f32_ubyte1", kinds: "fu", do: byteToFloat(1)},
	{mnemonics: "v_cvt_f32_ubyte2", kinds: "fu", do: byteToFloat(2)},
	{mnemonics: "v_cvt_f32_ubyte3", kinds: "fu", do: byteToFloat(3)},
	{mnemonics: "v_cvt_norm_i16_f16", kinds: "sT", do: normalised(-32767, 32767)},
	{mnemonics: "v_cvt_norm_u16_f16", kinds: "wT", do: normalised(0, 65535)},
	{mnemonics: "v_cvt_pknorm_i16_f32 v_cvt_pknorm_i16_f16", kinds: "uTT", do: packing(normalised(-32767, 32767))},
	{mnemonics: "v_cvt_pknorm_u16_f32 v_cvt_pknorm_u16_f16", kinds: "uTT", do: packing(normalised(0, 65535))},
	{mnemonics: "v_cvt_pkrtz_f16_f32", kinds: "pTT", do: packing(func(_ kind, a, _, _ value) value { return num(half(a.f, math.Trunc)) })},
	{mnemonics: "v_cvt_pk_u16_u32", kinds: "uTT", do: packing(clampedTo(0, 65535))},
	{mnemonics: "v_cvt_pk_i16_i32", kinds: "uTT", do: packing(clampedTo(-32768, 32767))},
	{mnemonics: "v_pack_b32_f16", kinds: "pTT", do: packing(same)},
	{mnemonics: "v_cvt_pk_u8_f32", kinds: "ufuu", do: packByte, skip: notWhole}, // the manuals give no rounding
	{mnemonics: "v_cvt_pkaccum_u8_f32", kinds: "ufuu", syntax: "D, A, B", do: packByte, skip: notWhole},
	{mnemonics: "v_sat_pk_u8_i16", kinds: "uu", do: func(k kind, a, _, _ value) value {
		return num(clampedTo(0, 255)(k, k.read(a.u), a, a).u | clampedTo(0, 255)(k, k.read(a.u>>16), a, a).u<<8)
	}},
}

// relations are named as in the mnemonics. Two NaNs are neither less, equal nor greater.
var relations = map[string]func(lt, eq, gt bool) bool{
	"f": func(_, _, _ bool) bool { return false }, "t": func(_, _, _ bool) bool { return true },
	"lt": func(lt, _, _ bool) bool { return lt }, "le": func(lt, eq, _ bool) bool { return lt || eq },
	"gt": func(_, _, gt bool) bool { return gt }, "ge": func(_, eq, gt bool) bool { return gt || eq },
	"eq": func(_, eq, _ bool) bool { return eq }, "lg": func(lt, _, gt bool) bool { return lt || gt },
	"o": func(lt, eq, gt bool) bool { return lt || eq || gt },
}

func comparison(name string) operation {
	name, negated := strings.CutPrefix(strings.NewReplacer("tru", "t", "neq", "neq", "ne", "neq", "u", "no").Replace(name), "n")
	return func(k kind, a, b, _ value) value {
		equal := a.f == b.f && (k.isFloat() || a.u == b.u)
		return value{flag: relations[name](less(k, a, b), equal, less(k, b, a)) != negated}
	}
}

func class(k kind, a, b, _ value) value {
	leastNormal := map[kind]float64{'h': 0x1p-14, 'f': 0x1p-126, 'd': 0x1p-1022}[k]
	size := math.Abs(a.f)
	steps := bit(size > 0) + bit(size >= leastNormal) + bit(size == inf) // from zero outwards
	position := 6 + steps
	if a.f != a.f {
		position = 1 // ours are quiet
	} else if math.Signbit(a.f) {
		position = 5 - steps
	}
	return value{flag: b.u>>position&1 != 0}
}

func compareRules(writesVCC bool) (rules []rule) {
	for _, prefix := range []string{"v_cmp_", "v_cmpx_", "v_cmps_", "v_cmpsx_"} {
		syntax := "VCC, A, B"
		if strings.Contains(prefix, "x") && !writesVCC {
			syntax = "A, B"
		}
		for relation := range strings.FieldsSeq("f lt eq le gt lg ne ge o u nge nlg ngt nle neq nlt t tru class") {
			r := rule{kinds: "-TT", syntax: syntax, do: comparison(relation)}
			if relation == "class" {
				r.kinds, r.do = "-Tu", class
			}
			for t := range strings.FieldsSeq("f16 f32 f64 i16 u16 i32 u32 i64 u64") {
				r.mnemonics += prefix + relation + "_" + t + " "
			}
			rules = append(rules, r)
		}
	}
	return rules
}
