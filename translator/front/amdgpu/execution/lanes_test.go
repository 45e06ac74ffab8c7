package execution

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
)

var _ = suite("lanes", func() (programs []program) {
	for _, target := range allTargets {
		probes := slices.Concat(laneProbes(target), execProbes(target))
		if target.ISA == contract.RDNA2 {
			probes = slices.Concat(probes, permuteProbes(), dppProbes())
		}
		for i := range probes {
			probes[i].sources = "uuu"
		}
		programs = append(programs, batched(target, probes, false)...)
	}
	return programs
})

func giving(name, source string, want func(t thread) uint32) probe {
	return probe{name: name, source: source, want: func(t thread) [4]uint32 { return t.gives(want(t)) }}
}

// ballot returns the lanes whose operand is odd.
func (t thread) ballot(operand int) (lanes uint64) {
	for lane, in := range t.wave {
		lanes |= in[operand] & 1 << lane
	}
	return lanes
}

func (t thread) isIn(lanes uint64) bool { return lanes>>t.lane&1 != 0 }

const (
	oddA        = "v_and_b32 v14, 1, v2; v_cmp_ne_u32 VCC, 0, v14; "
	whereCIsOdd = "v_and_b32 v14, 1, v6; v_cmp_ne_u32 VCC, 0, v14; s_and_saveexec_MASK SAVED, VCC; "
	everywhere  = "; s_mov_MASK EXEC, SAVED"
)

func laneProbes(target ct.Target) []probe {
	probes := []probe{
		giving("v_readlane_b32", "v_readlane_b32 s20, v2, 29; v_mov_b32 v10, s20", func(t thread) uint32 { return t.of(29) }),
		giving("v_readlane_b32 by a register", "v_readfirstlane_b32 s21, v4; v_readlane_b32 s20, v2, s21; v_mov_b32 v10, s20",
			func(t thread) uint32 { return t.of(int(t.wave[0][1] & 63)) }),
		giving("v_readfirstlane_b32", whereCIsOdd+"v_readfirstlane_b32 s20, v2"+everywhere+"; v_mov_b32 v10, s20",
			func(t thread) uint32 { return t.of(bits.TrailingZeros64(t.ballot(2))) }),
		giving("v_writelane_b32", "v_writelane_b32 v10, s2, 19", func(t thread) uint32 {
			return [2]uint32{t.untouched(), cellBytes * edgeCount * edgeCount}[bit(t.lane == 19)]
		}),
		giving("v_mbcnt", oddA+"v_mbcnt_lo_u32_b32_e64 v10, vcc_lo, v4"+map[uint32]string{64: "; v_mbcnt_hi_u32_b32_e64 v10, vcc_hi, v10"}[target.Wave],
			func(t thread) uint32 { return uint32(bits.OnesCount64(t.ballot(0)&(1<<t.lane-1))) + uint32(t.in()[1]) }),
		giving("the bits of VCC", oddA+"v_mov_b32 v10, vcc_lo", func(t thread) uint32 { return uint32(t.ballot(0)) }),
		giving("a count of lanes", oddA+"s_bcnt1_i32_MASK s20, VCC; v_mov_b32 v10, s20", func(t thread) uint32 { return uint32(bits.OnesCount64(t.ballot(0))) }),
		giving("s_wqm of a mask", oddA+"s_wqm_MASK VCC, VCC; v_cndmask_b32 v10, 0, 1, VCC", func(t thread) uint32 { return uint32(bit(t.ballot(0)>>(t.lane&^3)&15 != 0)) }),
		giving("a constant EXEC", "s_mov_MASK SAVED, EXEC; s_mov_MASK EXEC, 0x1234; v_mov_b32 v10, 5"+everywhere,
			func(t thread) uint32 { return [2]uint32{t.untouched(), 5}[bit(t.isIn(0x1234))] }),
		giving("ds_swizzle_b32 in quads", "ds_swizzle_b32 v10, v2 offset:0x8093", func(t thread) uint32 { return t.of(t.lane&^3 | 0x93>>(t.lane&3*2)&3) }),
		giving("ds_swizzle_b32 by masks", fmt.Sprintf("ds_swizzle_b32 v10, v2 offset:%d", 0x1B|2<<5|0x11<<10),
			func(t thread) uint32 { return t.of(t.lane&32 | (t.lane&0x1B | 2) ^ 0x11) }),
		giving("ds_swizzle_b32 of inactive lanes", whereCIsOdd+"ds_swizzle_b32 v10, v2 offset:0x041f"+everywhere, func(t thread) uint32 {
			return [2]uint32{t.untouched(), t.of(t.lane^1) * uint32(t.ballot(2)>>(t.lane^1)&1)}[bit(t.isIn(t.ballot(2)))]
		}),
	}
	if target.Wave == 64 { // one wave needs no barrier
		probes = append(probes, giving("LDS in lockstep", "ds_write_b32 v8, v2; v_xor_b32 v16, 0x7e0, v8; ds_read_b32 v10, v16",
			func(t thread) uint32 { return t.of(63 - t.lane) }))
	}
	return probes
}

// execProbes combine the lanes where A is odd with an EXEC of those where C is.
func execProbes(target ct.Target) (probes []probe) {
	for name := range strings.FieldsSeq(logicNames) {
		for _, form := range []string{"saveexec", "wrexec"} {
			mnemonic := fmt.Sprintf("s_%s_%s_b%d", name, form, target.Wave)
			if lookUp(target, mnemonic) == nil {
				continue
			}
			kept := map[uint32]string{32: "s42", 64: "s[42:43]"}[target.Wave]
			probes = append(probes, probe{
				name: mnemonic,
				source: oddA + "s_mov_MASK " + kept + ", VCC; " + whereCIsOdd + mnemonic + " VCC, " + kept +
					"; s_cselect_b32 s20, 1, 0; v_mov_b32 v12, 1" + everywhere + "; v_cndmask_b32 v10, 0, 1, VCC; v_mov_b32 v13, s20",
				want: func(t thread) [4]uint32 {
					exec := logic[name](t.ballot(0), t.ballot(2)) & (1<<len(t.wave) - 1)
					written := map[string]uint64{"saveexec": t.ballot(2), "wrexec": exec}[form]
					return pair(bit(t.isIn(written)), bit(t.isIn(exec))|bit(exec != 0)<<32)
				},
			})
		}
	}
	return probes
}

func permuteProbes() []probe {
	const selects = 0x0F1E2D3C_4B5A6978
	setSelects := fmt.Sprintf("s_mov_b32 s20, %#x; s_mov_b32 s21, %#x; ", selects&0xFFFFFFFF, selects>>32)
	inRow := func(t thread) int { return t.lane&^15 | int(uint64(selects)>>(t.lane&15*4)&15) }
	return []probe{
		giving("v_permlane16_b32", setSelects+"v_permlane16_b32 v10, v2, s20, s21", func(t thread) uint32 { return t.of(inRow(t)) }),
		giving("v_permlanex16_b32", setSelects+"v_permlanex16_b32 v10, v2, s20, s21", func(t thread) uint32 { return t.of(inRow(t) ^ 16) }),
		// RDNA permutes each half of a wave64 by itself.
		giving("ds_bpermute_b32", "v_lshlrev_b32 v16, 2, v6; ds_bpermute_b32 v10, v16, v2 offset:8",
			func(t thread) uint32 { return t.of(t.lane&32 | int(t.in()[2]+2)&31) }),
		giving("ds_permute_b32", "v_mul_u32_u24 v16, 12, v0; ds_permute_b32 v10, v16, v2",
			func(t thread) uint32 { return t.of(t.lane&32 | 11*t.lane&31) }), // 3 * 11 = 1 modulo 32
		giving("ds_write_addtid_b32", "s_barrier; v_readfirstlane_b32 s20, v8; s_mov_b32 m0, s20; ds_write_addtid_b32 v2 offset:8; s_mov_b32 m0, -1; s_barrier"+
			"; v_mbcnt_lo_u32_b32 v16, -1, 0; v_mbcnt_hi_u32_b32 v16, -1, v16; v_lshl_add_u32 v16, v16, 2, s20; ds_read_b32 v10, v16 offset:8; s_barrier",
			func(t thread) uint32 { return t.of(t.lane) }),
		giving("ds_read_addtid_b32", "v_readfirstlane_b32 s20, v8; s_mov_b32 m0, s20; ds_write_addtid_b32 v2 offset:4; s_barrier"+
			"; ds_read_addtid_b32 v10; s_mov_b32 m0, -1; s_barrier; v_mbcnt_lo_u32_b32 v16, -1, 0; v_cmp_eq_u32 VCC, 0, v16; v_cndmask_b32 v10, v10, v6, VCC",
			func(t thread) uint32 { return [2]uint32{t.of(max(t.lane-1, 0)), t.untouched()}[bit(t.lane == 0)] }),
	}
}

func dppProbes() (probes []probe) {
	for _, c := range []struct {
		control string
		source  func(inRow int) int // outside 0 to 15 there is none
	}{
		{"quad_perm:[2,0,3,3]", func(i int) int { return i&^3 | [4]int{2, 0, 3, 3}[i&3] }},
		{"row_shl:3", func(i int) int { return i + 3 }},
		{"row_shr:5", func(i int) int { return i - 5 }},
		{"row_ror:6", func(i int) int { return (i - 6) & 15 }},
		{"row_mirror", func(i int) int { return 15 - i }},
		{"row_half_mirror", func(i int) int { return i ^ 7 }},
		{"row_share:9", func(int) int { return 9 }},
		{"row_xmask:10", func(i int) int { return i ^ 10 }},
	} {
		for _, zeroes := range []bool{false, true} {
			const rows, banks = 0xB, 0xD
			control := fmt.Sprintf("%s row_mask:%d bank_mask:%d%s", c.control, rows, banks, map[bool]string{true: " bound_ctrl:1"}[zeroes])
			probes = append(probes, giving(control, whereCIsOdd+"v_xor_b32_dpp v10, v2, v4 "+control+everywhere, func(t thread) uint32 {
				inRow := c.source(t.lane & 15)
				from := t.lane&^15 | inRow&15
				valid := inRow == inRow&15 && t.ballot(2)>>from&1 != 0
				if !t.isIn(t.ballot(2)) || rows>>(t.lane/16)&1 == 0 || banks>>(t.lane/4%4)&1 == 0 || !valid && !zeroes {
					return t.untouched()
				}
				return t.of(from)*uint32(bit(valid)) ^ uint32(t.in()[1])
			}))
		}
	}
	return append(probes, giving("dpp8", "v_mov_b32_dpp v10, v2 dpp8:[7,0,0,5,3,1,6,2]",
		func(t thread) uint32 { return t.of(t.lane&^7 | [8]int{7, 0, 0, 5, 3, 1, 6, 2}[t.lane&7]) }))
}
