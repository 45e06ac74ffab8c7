package execution

import (
	"fmt"
	"math"
	"slices"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
)

var _ = suite("modifiers", func() (programs []program) {
	for _, target := range consoles {
		probes := modifierProbes(target)
		if target.ISA == contract.RDNA2 {
			probes = slices.Concat(probes, halfModifierProbes(), sdwaProbes())
		}
		programs = append(programs, batched(target, probes, true)...)
	}
	return programs
})

// computing makes a probe of instructions that leave a result of kinds[0] in v10 and up.
func computing(source, kinds string, do func(a, b, c value) value) probe {
	result := kind(kinds[0])
	return probe{name: source, source: source, sources: kinds[1:], result: result, tolerance: eitherZero, want: func(t thread) [4]uint32 {
		in := t.in()
		v := do(kind(kinds[1]).read(in[0]), kind(kinds[2]).read(in[1]), kind(kinds[3]).read(in[2]))
		return pair(in[2]&^result.mask()|result.write(v), 0)
	}}
}

func clamp01(f float64) value { return float(min(1, most('f', float(f), value{}, value{}).f)) }

// divide is the sequence that compilers use for a correctly rounded A / B.
func divide(k kind) probe {
	r := func(n int) string { return register("v", n, k) }
	width := fmt.Sprint("f", k.bits())
	p := computing(fmt.Sprintf(`v_div_scale_%[1]s %[5]s, SAVED, %[3]s, %[3]s, %[2]s; v_rcp_%[1]s %[7]s, %[5]s
		v_fma_%[1]s %[8]s, -%[5]s, %[7]s, 1.0; v_fma_%[1]s %[7]s, %[8]s, %[7]s, %[7]s
		v_div_scale_%[1]s %[6]s, VCC, %[2]s, %[3]s, %[2]s; v_mul_%[1]s %[9]s, %[6]s, %[7]s
		v_fma_%[1]s %[8]s, -%[5]s, %[9]s, %[6]s; v_div_fmas_%[1]s %[8]s, %[8]s, %[7]s, %[9]s
		v_div_fixup_%[1]s %[4]s, %[8]s, %[3]s, %[2]s`, width, r(2), r(4), r(10), r(16), r(18), r(20), r(22), r(24)),
		string([]kind{k, k, k, k}), func(a, b, _ value) value { return float(a.f / b.f) })
	p.name, p.tolerance = "the division of "+width, fewULPs
	return p
}

func modifierProbes(target ct.Target) []probe {
	f32 := kind('f').round
	return []probe{
		computing("v_add_f32_e64 v10, -v2, |v4|", "ffff", func(a, b, _ value) value { return float(math.Abs(b.f) - a.f) }),
		computing("v_mad_f32 v10, -|v2|, v4, -v6", "ffff", func(a, b, c value) value { return float(f32(-math.Abs(a.f)*b.f) - c.f) }),
		computing("v_add_f32_e64 v10, v2, v4 mul:2", "ffff", func(a, b, _ value) value { return float(2 * f32(a.f+b.f)) }),
		computing("v_add_f32_e64 v10, v2, v4 div:2", "ffff", func(a, b, _ value) value { return float(f32(a.f+b.f) / 2) }),
		computing("v_mul_f32_e64 v10, v2, v4 clamp mul:4", "ffff", func(a, b, _ value) value { return clamp01(4 * f32(a.f*b.f)) }),
		computing("v_mul_f32 v10, -4.0, v2; v_add_f32 v10, 0.5, v10", "ffff", func(a, _, _ value) value { return float(f32(-4*a.f) + 0.5) }),
		computing("v_add_f64 v[10:11], -|v[2:3]|, 2.0", "dddd", func(a, _, _ value) value { return float(2 - math.Abs(a.f)) }),
		computing("v_trunc_f64 v[10:11], 0x40590800", "dddd", func(_, _, _ value) value { return float(100) }),
		computing("v_cmp_lt_f32_e64 SAVED, |v2|, -v4; v_cndmask_b32_e64 v10, -v2, |v4|, SAVED", "ufff", func(a, b, _ value) value {
			return num([2]uint64{a.u ^ 1<<31, b.u &^ (1 << 31)}[bit(math.Abs(a.f) < -b.f)])
		}),
		// LLVM does not assemble modifiers on integers. These are v_xor_b32 v10, -v2, |v4| and v_cmp_lt_u64 VCC, -v[2:3], v[4:5].
		computing(pick(target, ".long 0xd23a020a, ", ".long 0xd51d020a, ")+"0x20020902", "uuuu", func(a, b, _ value) value { return num(a.u ^ 1<<31 ^ b.u&^(1<<31)) }),
		computing(pick(target, ".long 0xd1c2006a, ", ".long 0xd4e1006a, ")+"0x20020902; v_cndmask_b32 v10, 0, 1, VCC", "uUUU", func(a, b, _ value) value { return num(bit(a.u^1<<63 < b.u)) }),
		divide('f'), divide('d'),
	}
}

func halfModifierProbes() []probe {
	high := func(v value, k kind) value { return k.read(v.u >> 16) }
	halves := func(low, high float64) value {
		return num(kind('h').write(float(low)) | kind('h').write(float(high))<<16)
	}
	h := kind('h').read
	return []probe{
		computing("v_add_nc_u32_e64 v10, v2, v4 clamp", "uuuu", func(a, b, _ value) value { return num(min(a.u+b.u, math.MaxUint32)) }),
		computing("v_sub_nc_u32_e64 v10, v2, v4 clamp", "uuuu", func(a, b, _ value) value { return num(max(a.i()-b.i(), 0)) }),
		computing("v_add_nc_i32 v10, v2, v4 clamp", "iiii", func(a, b, _ value) value { return saturate(float64(a.i()+b.i()), math.MinInt32, math.MaxInt32) }),
		computing("v_sub_nc_i16 v10, v2, v4 clamp", "ssss", func(a, b, _ value) value { return saturate(float64(a.i()-b.i()), math.MinInt16, math.MaxInt16) }),
		computing("v_mad_u16 v10, v2, v4, v6 op_sel:[1,0,1,1]", "uuuu", func(a, b, c value) value {
			return num(c.u&0xFFFF | (high(a, 'w').u*b.u+high(c, 'w').u)<<16)
		}),
		computing("v_pk_add_f16 v10, v2, v4 op_sel:[1,0] op_sel_hi:[0,0] neg_lo:[1,0] neg_hi:[0,1]", "pppp", func(a, b, _ value) value {
			return halves(h(b.u).f-high(a, 'h').f, h(a.u).f-h(b.u).f)
		}),
		// LLVM makes this of integers that are the bits of negated halves.
		computing("v_pk_max_i16 v10, v2, v4 neg_lo:[1,0] neg_hi:[0,1]", "uuuu", func(a, b, _ value) value {
			greater := func(x, y uint64) uint64 { return uint64(uint16(max(int16(x), int16(y)))) }
			return num(greater(a.u^0x8000, b.u) | greater(a.u>>16, b.u>>16^0x8000)<<16)
		}),
		computing("v_pk_mul_f16 v10, v2, 2.0 op_sel_hi:[1,0] clamp", "pppp", func(a, _, _ value) value {
			return halves(clamp01(2*h(a.u).f).f, clamp01(2*high(a, 'h').f).f)
		}),
		computing("v_fma_mix_f32 v10, -v2, |v4|, 0 op_sel:[1,0,0] op_sel_hi:[1,1,0]", "fppp", func(a, b, _ value) value {
			return float(-high(a, 'h').f * math.Abs(h(b.u).f))
		}),
	}
}

func sdwaProbes() (probes []probe) {
	parts := []struct {
		name          string
		offset, width uint64
	}{{"BYTE_0", 0, 8}, {"BYTE_1", 8, 8}, {"BYTE_2", 16, 8}, {"BYTE_3", 24, 8}, {"WORD_0", 0, 16}, {"WORD_1", 16, 16}, {"DWORD", 0, 32}}
	for i, to := range parts {
		for j, unused := range []string{"PAD", "SEXT", "PRESERVE"} {
			first, second := parts[(i+j+1)%len(parts)], parts[(2*i+j)%len(parts)]
			probes = append(probes, computing(
				fmt.Sprintf("v_add_nc_u32_sdwa v10, sext(v2), v4 dst_sel:%s dst_unused:UNUSED_%s src0_sel:%s src1_sel:%s", to.name, unused, first.name, second.name),
				"uiuu", func(a, b, c value) value {
					sum := field('i', a, first.offset, first.width).u + field('u', b, second.offset, second.width).u
					mask := uint64(1<<to.width-1) << to.offset
					return num([...]uint64{
						sum << to.offset & mask, field('i', num(sum), 0, to.width).u << to.offset, c.u&^mask | sum<<to.offset&mask,
					}[j])
				}))
		}
	}
	return append(probes, computing("v_cmp_lt_i32_sdwa VCC, sext(v2), v4 src0_sel:BYTE_1 src1_sel:WORD_1; v_cndmask_b32 v10, 0, 1, VCC", "uiuu",
		func(a, b, _ value) value { return num(bit(field('i', a, 8, 8).i() < b.i()>>16)) }))
}

// These are the wrong results that other translators shipped, each on operands from
// memory and on constants.
var _ = suite("reported faults", func() (programs []program) {
	const nan, inf, one = 0x7FC00000, 0x7F800000, 0x3F800000
	f := math.Float32bits
	for _, c := range []struct {
		target  ct.Target
		source  string
		rsrc1   uint32
		results [][3]uint32 // A, B and the result
	}{
		{ct.PS4, "v_min_legacy_f32 v1, v2, v3", usualRsrc1, [][3]uint32{{0, nan, nan}, {nan, 0, 0}}},
		{ct.PS4, "v_min_f32 v1, v2, v3", usualRsrc1, [][3]uint32{{0, nan, 0}, {nan, 0, 0}}},
		{ct.PS4, "v_mul_legacy_f32 v1, v2, v3", usualRsrc1, [][3]uint32{{0, inf, 0}, {0, nan, 0}, {inf | 1<<31, 0, 0}}},
		{ct.PS4, "v_cmp_eq_u32 vcc, v3, v3; v_cndmask_b32_e64 v1, v3, -v2, vcc", usualRsrc1, [][3]uint32{{1, 5, 0x80000001}}},
		{ct.PS4, "v_cvt_pkrtz_f16_f32 v1, v2, v3", usualRsrc1, [][3]uint32{{f(70000), 0x3F801800, 0x3C007BFF}}},
		{ct.PS4, "v_cvt_u32_f32 v1, v2", usualRsrc1, [][3]uint32{{nan, 0, 0}, {f(-5.5), 0, 0}, {f(1e10), 0, 0xFFFFFFFF}}},
		{ct.PS5, "v_cvt_i32_f32 v1, v2", usualRsrc1, [][3]uint32{{f(1e10), 0, 0x7FFFFFFF}, {f(-1e10), 0, 0x80000000}}},
		{ct.PS5, "v_readfirstlane_b32 s33, v2; v_mov_b32 v9, v3; v_mov_b32 v19, 1.0; .long 0x3e261221; v_mov_b32 v1, v19", usualRsrc1, [][3]uint32{{f(2), f(3), f(7)}}},
		{ct.PS5, "v_add_f32_e64 v1, v2, v3 clamp", usualRsrc1, [][3]uint32{{nan, one, 0}}},
		{ct.PS4, "v_add_f32_e64 v1, v2, v3 clamp; v_cmp_u_f32 vcc, v1, v1; v_cndmask_b32 v1, v1, v2, vcc", usualRsrc1 &^ dx10Clamp, [][3]uint32{{nan, one, nan}, {one, one, one}}},
	} {
		for _, fold := range []bool{false, true} {
			var source string
			var in, want []uint32
			for i, r := range c.results {
				load := fmt.Sprintf("buffer_load_dwordx2 v[2:3], off, s[4:7], 0 offset:%d", 8*i)
				if fold {
					load = fmt.Sprintf("v_mov_b32 v2, %#x; v_mov_b32 v3, %#x", r[0], r[1])
				}
				source += fmt.Sprintf("%s; %s; buffer_store_dword v1, off, s[0:3], 0 offset:%d; ", load, c.source, 4*i)
				in, want = append(in, r[0], r[1]), append(want, r[2])
			}
			p := storing(fmt.Sprintf("%.30s folded %v", c.source, fold), c.target, source, want...).reading(in...)
			p.guest.Rsrc1 = word(c.rsrc1)
			programs = append(programs, p)
		}
	}
	belowAnd100 := perLane(func(lane uint32) uint32 { return 100 + min(lane, 32) }) // 105 in lane 5, 132 in lane 40
	return append(programs,
		storing("v_mbcnt_lo folded", ct.PS4, "v_mov_b32 v1, 100; v_mbcnt_lo_u32_b32 v1, -1, v1"+storeV1, belowAnd100...),
		storing("v_mbcnt_lo", ct.PS5, "buffer_load_dword v1, off, s[4:7], 0; v_mbcnt_lo_u32_b32 v1, -1, v1"+storeV1, belowAnd100...).reading(100))
})
