package execution

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"shadercache/internal/check"
	ct "shadercache/internal/testsupport/consoletest"
)

// directions are MODE's, by their numbers.
var directions = [...]big.RoundingMode{big.ToNearestEven, big.ToPositiveInf, big.ToNegativeInf, big.ToZero}

// directed rounds x*y + z once, to a float or a half, by IEEE 754.
func directed(k kind, mode big.RoundingMode, x, y, z float64) float64 {
	if plain := x*y + z; math.IsInf(plain, 0) || plain != plain {
		return plain
	}
	if x*y == 0 && z == 0 && mode == big.ToNegativeInf {
		return -(-x*y - z) // math/big gives 0 + -0 the wrong sign
	}
	const wide = 1024
	exact := new(big.Float).SetPrec(wide).SetMode(mode).Mul(big.NewFloat(x), big.NewFloat(y))
	exact.Add(exact, big.NewFloat(z))
	precision, leastNormal, most := uint(24), 0x1p-126, float64(math.MaxFloat32)
	if k == 'h' {
		precision, leastNormal, most = 11, 0x1p-14, 65504
	}
	near, _ := exact.Float64()
	// A denormal has the steps of the least normal numbers, so it is rounded among those.
	var lift float64
	if near != 0 && math.Abs(near) < leastNormal {
		lift = math.Copysign(leastNormal, near)
		exact.Add(exact, big.NewFloat(lift))
	}
	rounded, _ := exact.SetPrec(precision).Float64()
	switch awayFromZero := mode == big.ToPositiveInf && near > 0 || mode == big.ToNegativeInf && near < 0; {
	case math.Abs(rounded) <= most:
		return math.Copysign(rounded-lift, near)
	case awayFromZero:
		return math.Copysign(inf, near)
	}
	return math.Copysign(most, near)
}

func roundingProbes(target ct.Target, number int) []probe {
	mode := directions[number]
	sum := func(k kind, x, y float64) float64 { return directed(k, mode, x, 1, y) }
	product := func(k kind, x, y float64) float64 { return directed(k, mode, x, y, math.Copysign(0, x*y)) }
	probes := []probe{
		computing("v_add_f32 v10, v2, v4", "ffff", func(a, b, _ value) value { return float(sum('f', a.f, b.f)) }),
		computing("v_subrev_f32 v10, v2, v4", "ffff", func(a, b, _ value) value { return float(sum('f', b.f, -a.f)) }),
		computing("v_mul_f32 v10, v2, v4", "ffff", func(a, b, _ value) value { return float(product('f', a.f, b.f)) }),
		computing("v_mad_f32 v10, v2, v4, v6", "ffff", func(a, b, c value) value { return float(sum('f', product('f', a.f, b.f), c.f)) }),
		computing("v_fma_f32 v10, v2, v4, v6", "ffff", func(a, b, c value) value { return float(directed('f', mode, a.f, b.f, c.f)) }),
		computing("v_ldexp_f32 v10, v2, 20", "ffff", func(a, _, _ value) value { return float(product('f', a.f, 1<<20)) }),
		computing("v_cvt_f32_u32 v10, v2", "fuuu", func(a, _, _ value) value { return float(product('f', float64(a.u), 1)) }),
		computing("v_cvt_f32_i32 v10, v2", "fiii", func(a, _, _ value) value { return float(product('f', float64(a.i()), 1)) }),
		computing("v_cvt_f32_f64 v10, v[2:3]", "fddd", func(a, _, _ value) value { return float(product('f', a.f, 1)) }),
		computing("v_cvt_f16_f32 v10, v2; v_cvt_f32_f16 v10, v10", "ffff", func(a, _, _ value) value { return float(product('h', a.f, 1)) }),
		computing("v_cvt_pk_u8_f32 v10, v2, 0, 0", "ufff", func(a, _, _ value) value {
			return saturate([...]func(float64) float64{math.RoundToEven, math.Ceil, math.Floor, math.Trunc}[number](a.f), 0, 255)
		}),
	}
	probes = append(probes, pick(target, nil, []probe{
		computing("v_fma_f16 v10, v2, v4, v6", "hhhh", func(a, b, c value) value { return float(directed('h', mode, a.f, b.f, c.f)) }),
	})...)
	for i := range probes {
		p := &probes[i]
		p.name = fmt.Sprint(p.name, " rounded ", mode)
		p.source = fmt.Sprintf("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 4), %d; %s", 5*number, p.source)
	}
	probes[0].tolerance = 0 // the direction decides the sign of a sum that is zero
	return probes
}

var _ = suite("rounding", func() (programs []program) {
	for number := 1; number < len(directions); number++ {
		target := consoles[number%2]
		programs = slices.Concat(programs, batched(target, roundingProbes(target, number), true))
	}
	// The sum lies three quarters of the way from 1 to the next float.
	const add, low, high = "v_add_f32 v%d, 0x33c00000, v9; ", 0x3F800000, 0x3F800001
	sums := func(first, second string) string {
		return "buffer_load_dword v9, off, s[4:7], 0; s_waitcnt 0; " + first + fmt.Sprintf(add, 1) + second + fmt.Sprintf(add, 2) + "buffer_store_dwordx2 v[1:2], off, s[0:3], 0"
	}
	fromState := storing("toward zero by RSRC1", ct.PS4, sums("", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 2), 1; "), low, low).reading(low)
	fromState.guest.Rsrc1 = word(usualRsrc1 | 3<<12)
	// The sum and the product are too small for a float, and no step may lead from their zeros to a NaN or a denormal.
	underflow := storing("results that are flushed", ct.PS5, `buffer_load_dwordx3 v[2:4], off, s[4:7], 0; s_waitcnt 0; s_round_mode 1
		v_add_f32 v1, v2, v3; v_mul_f32 v2, v4, v4; v_and_b32 v1, 0x7f800000, v1; buffer_store_dwordx2 v[1:2], off, s[0:3], 0`, 0, 0).reading(0x80C00000, 0x00800000, floatWords(1e-30)[0])
	fromData := storing("modes that user data gives", ct.PS5, sums("s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s8; ",
		"s_setreg_b32 hwreg(HW_REG_MODE, 1, 1), s9; "), high, low).reading(low)
	fromData.guest.UserSGPRs = append(fromData.guest.UserSGPRs, 1, 1) // upward, and then toward zero
	fromData.guest.Tell = check.TellDescriptors
	flushed := storing("denormals that user data flushes", ct.PS4, `buffer_load_dword v2, off, s[4:7], 0; s_waitcnt 0
		s_setreg_b32 hwreg(HW_REG_MODE, 4, 2), s8; v_mul_f32 v1, 1.0, v2; buffer_store_dword v1, off, s[0:3], 0`, 0x80000000).reading(0x80400000)
	flushed.guest.UserSGPRs, flushed.guest.Rsrc1 = append(flushed.guest.UserSGPRs, 0), word(usualRsrc1|3<<16)
	return append(programs, fromState, fromData, flushed, underflow,
		storing("a mode that is saved and restored", ct.PS5, sums("s_getreg_b32 s20, hwreg(HW_REG_MODE, 0, 4); s_round_mode 2; ",
			"s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s20; "), low, high).reading(low),
		storing("a mode that is restored under a branch", ct.PS5, sums("s_cmp_eq_u32 s0, 0; s_cbranch_scc1 join; s_round_mode 3; s_round_mode 0; join: ",
			"s_round_mode 3; "), high, low).reading(low))
})
