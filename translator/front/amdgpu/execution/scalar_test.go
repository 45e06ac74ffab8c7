package execution

import (
	"math/bits"
	"slices"
	"strings"
)

var _ = suite("scalar", func() (programs []program) {
	for _, target := range consoles {
		programs = append(programs, batched(target, probesOf(target, slices.Concat(scalarRules, scalarLogicRules())), true)...)
	}
	return programs
})

// keepsSCC and the like say what becomes of SCC, which starts as C's flag.
func keepsSCC(do operation) operation {
	return func(k kind, a, b, c value) value { return value{u: do(k, a, b, c).u, flag: c.flag} }
}

func nonZeroSCC(do operation) operation {
	return func(k kind, a, b, c value) value {
		u := do(k, a, b, c).u
		return value{u: u, flag: u&k.mask() != 0}
	}
}

func overflowSCC(do operation) operation {
	return func(k kind, a, b, c value) value {
		v := do(k, a, b, c)
		return value{u: v.u, flag: v.i() != int64(int32(v.u))}
	}
}

const immediate = -0x1234

// onD is for an instruction whose operands are D and the immediate.
func onD(do operation) operation {
	return func(k kind, _, _, c value) value { return do(k, c, num(immediate), c) }
}

func choose(_ kind, a, b, c value) value { return [2]value{b, a}[bit(c.flag)] }

func shiftAdd(n int) operation {
	return func(k kind, a, b, c value) value { return add(k, num(a.u<<n), b, c) }
}

// eachQuad makes one result of each group of four bits.
func eachQuad(result func(quad int) uint64) operation {
	return ints(func(a, _, _ uint64) (all uint64) {
		for quad := range 16 {
			if a>>(4*quad)&15 != 0 {
				all |= result(quad)
			}
		}
		return all
	})
}

func testBit(want uint64) operation {
	return func(k kind, a, b, _ value) value { return value{flag: shiftRight(k, a, b, b).u&1 == want} }
}

var scalarRules = []rule{
	{mnemonics: "s_mov_b32 s_mov_b64", kinds: "TT", do: keepsSCC(same)},
	{mnemonics: "s_cmov_b32 s_cmov_b64", kinds: "TT", do: keepsSCC(func(k kind, a, _, c value) value { return choose(k, a, c, c) })},
	{mnemonics: "s_cselect_b32 s_cselect_b64", kinds: "TTT", do: keepsSCC(choose)},
	{mnemonics: "s_movk_i32", kinds: "TT", syntax: "D, 0xedcc", do: keepsSCC(onD(reversed(same)))},
	{mnemonics: "s_cmovk_i32", kinds: "TT", syntax: "D, 0xedcc", do: keepsSCC(onD(reversed(choose)))},
	{mnemonics: "s_addk_i32", kinds: "TT", syntax: "D, 0xedcc", do: overflowSCC(onD(add))},
	{mnemonics: "s_mulk_i32", kinds: "TT", syntax: "D, 0xedcc", do: keepsSCC(onD(mul))},
	{mnemonics: "s_add_u32", kinds: "TTT", do: add},
	{mnemonics: "s_sub_u32", kinds: "TTT", do: sub},
	{mnemonics: "s_add_i32", kinds: "TTT", do: overflowSCC(add)},
	{mnemonics: "s_sub_i32", kinds: "TTT", do: overflowSCC(sub)},
	{mnemonics: "s_addc_u32", kinds: "TTT", do: addCarry},
	{mnemonics: "s_subb_u32", kinds: "TTT", do: subBorrow},
	{mnemonics: "s_mul_i32", kinds: "TTT", do: keepsSCC(mul)},
	{mnemonics: "s_mul_hi_u32 s_mul_hi_i32", kinds: "TTT", do: keepsSCC(ints(func(a, b, _ uint64) uint64 { return a * b >> 32 }))},
	{mnemonics: "s_min_i32 s_min_u32", kinds: "TTT", do: func(k kind, a, b, c value) value { return value{u: least(k, a, b, c).u, flag: less(k, a, b)} }},
	{mnemonics: "s_max_i32 s_max_u32", kinds: "TTT", do: func(k kind, a, b, c value) value { return value{u: most(k, a, b, c).u, flag: less(k, b, a)} }},
	{mnemonics: "s_abs_i32", kinds: "TT", do: nonZeroSCC(func(_ kind, a, _, _ value) value { return num(max(a.i(), -a.i())) })},
	{mnemonics: "s_absdiff_i32", kinds: "TTT", do: nonZeroSCC(func(k kind, a, b, _ value) value {
		difference := k.read(a.u - b.u).i()
		return num(max(difference, -difference))
	})},
	{mnemonics: "s_lshl_b32 s_lshl_b64", kinds: "TTu", do: nonZeroSCC(shiftLeft)},
	{mnemonics: "s_lshr_b32 s_lshr_b64 s_ashr_i32 s_ashr_i64", kinds: "TTu", do: nonZeroSCC(shiftRight)},
	{mnemonics: "s_lshl1_add_u32", kinds: "TTT", do: shiftAdd(1)},
	{mnemonics: "s_lshl2_add_u32", kinds: "TTT", do: shiftAdd(2)},
	{mnemonics: "s_lshl3_add_u32", kinds: "TTT", do: shiftAdd(3)},
	{mnemonics: "s_lshl4_add_u32", kinds: "TTT", do: shiftAdd(4)},
	{mnemonics: "s_bfm_b32 s_bfm_b64", kinds: "Tuu", do: keepsSCC(func(k kind, a, b, c value) value {
		return shiftLeft(k, num(shiftLeft(k, num(1), a, c).u-1), b, c)
	})},
	{mnemonics: "s_bfe_u32 s_bfe_i32 s_bfe_u64 s_bfe_i64", kinds: "TTu", do: nonZeroSCC(func(k kind, a, b, _ value) value {
		return field(k, a, b.u, b.u>>16&127)
	})},
	{mnemonics: "s_pack_ll_b32_b16", kinds: "uuu", do: keepsSCC(ints(func(a, b, _ uint64) uint64 { return a&0xFFFF | b<<16 }))},
	{mnemonics: "s_pack_lh_b32_b16", kinds: "uuu", do: keepsSCC(ints(func(a, b, _ uint64) uint64 { return a&0xFFFF | b&^0xFFFF }))},
	{mnemonics: "s_pack_hh_b32_b16", kinds: "uuu", do: keepsSCC(ints(func(a, b, _ uint64) uint64 { return a>>16 | b&^0xFFFF }))},
	{mnemonics: "s_not_b32 s_not_b64", kinds: "TT", do: nonZeroSCC(ints(func(a, _, _ uint64) uint64 { return ^a }))},
	{mnemonics: "s_wqm_b32 s_wqm_b64", kinds: "TT", do: nonZeroSCC(eachQuad(func(quad int) uint64 { return 15 << (4 * quad) }))},
	{mnemonics: "s_quadmask_b32 s_quadmask_b64", kinds: "TT", do: nonZeroSCC(eachQuad(func(quad int) uint64 { return 1 << quad }))},
	{mnemonics: "s_brev_b32 s_brev_b64", kinds: "TT", do: keepsSCC(func(k kind, a, _, _ value) value { return num(bits.Reverse64(a.u) >> (64 - k.bits())) })},
	{mnemonics: "s_bcnt0_i32_b32 s_bcnt0_i32_b64", kinds: "uT", do: nonZeroSCC(func(k kind, a, _, _ value) value { return num(bits.OnesCount64(^a.u & k.mask())) })},
	{mnemonics: "s_bcnt1_i32_b32 s_bcnt1_i32_b64", kinds: "uT", do: nonZeroSCC(func(_ kind, a, _, _ value) value { return num(bits.OnesCount64(a.u)) })},
	{mnemonics: "s_ff0_i32_b32 s_ff0_i32_b64", kinds: "uT", do: keepsSCC(func(k kind, a, _, _ value) value { return firstLow(^a.u & k.mask()) })},
	{mnemonics: "s_ff1_i32_b32 s_ff1_i32_b64", kinds: "uT", do: keepsSCC(func(_ kind, a, _, _ value) value { return firstLow(a.u) })},
	{mnemonics: "s_flbit_i32_b32 s_flbit_i32_b64 s_flbit_i32 s_flbit_i32_i64", kinds: "uT", do: keepsSCC(firstHigh)},
	{mnemonics: "s_sext_i32_i8", kinds: "ii", do: keepsSCC(func(_ kind, a, _, _ value) value { return field('i', a, 0, 8) })},
	{mnemonics: "s_sext_i32_i16", kinds: "ii", do: keepsSCC(func(_ kind, a, _, _ value) value { return field('i', a, 0, 16) })},
	{mnemonics: "s_bitset0_b32 s_bitset0_b64", kinds: "TuuT", syntax: "D, A", do: keepsSCC(func(k kind, a, _, c value) value { return num(c.u &^ shiftLeft(k, num(1), a, c).u) })},
	{mnemonics: "s_bitset1_b32 s_bitset1_b64", kinds: "TuuT", syntax: "D, A", do: keepsSCC(func(k kind, a, _, c value) value { return num(c.u | shiftLeft(k, num(1), a, c).u) })},
	{mnemonics: "s_bitreplicate_b64_b32", kinds: "Uu", do: keepsSCC(ints(func(a, _, _ uint64) (doubled uint64) {
		for i := range 32 {
			doubled |= a >> i & 1 * 3 << (2 * i)
		}
		return doubled
	}))},
	{mnemonics: "s_bitcmp0_b32 s_bitcmp0_b64", kinds: "-Tu", do: testBit(0)},
	{mnemonics: "s_bitcmp1_b32 s_bitcmp1_b64", kinds: "-Tu", do: testBit(1)},
}

var logic = map[string]func(a, b uint64) uint64{
	"and": func(a, b uint64) uint64 { return a & b }, "nand": func(a, b uint64) uint64 { return ^(a & b) },
	"or": func(a, b uint64) uint64 { return a | b }, "nor": func(a, b uint64) uint64 { return ^(a | b) },
	"xor": func(a, b uint64) uint64 { return a ^ b }, "xnor": func(a, b uint64) uint64 { return ^(a ^ b) },
	"andn1": func(a, b uint64) uint64 { return b &^ a }, "andn2": func(a, b uint64) uint64 { return a &^ b },
	"orn1": func(a, b uint64) uint64 { return ^a | b }, "orn2": func(a, b uint64) uint64 { return a | ^b },
}

const logicNames = "and nand or nor xor xnor andn1 andn2 orn1 orn2"

func scalarLogicRules() (rules []rule) {
	for name := range strings.FieldsSeq(logicNames) {
		rules = append(rules, rule{
			mnemonics: "s_" + name + "_b32 s_" + name + "_b64", kinds: "TTT",
			do: nonZeroSCC(ints(func(a, b, _ uint64) uint64 { return logic[name](a, b) })),
		})
	}
	for name := range strings.FieldsSeq("eq lg gt ge lt le") {
		compare := comparison(name)
		with := func(k int) operation {
			return func(own kind, a, _, c value) value { return compare(own, a, num(k), c) }
		}
		rules = append(rules,
			rule{mnemonics: strings.ReplaceAll("s_cmp_?_i32 s_cmp_?_u32 s_cmp_?_u64", "?", name), kinds: "-TT", do: compare},
			rule{mnemonics: "s_cmpk_" + name + "_i32", kinds: "-T", syntax: "A, 0xfffb", do: with(-5)},
			rule{mnemonics: "s_cmpk_" + name + "_u32", kinds: "-T", syntax: "A, 0x8000", do: with(0x8000)})
	}
	return rules
}
