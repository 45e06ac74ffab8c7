package execution

import (
	"fmt"
	"slices"

	"shadercache/internal/check"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
)

var _ = suite("flow", func() (programs []program) {
	for _, target := range consoles {
		programs = slices.Concat(programs, branchPrograms(target), registerPrograms(target), counterPrograms(target))
	}
	secondMask := storing("a vote on the second mask of a pair", ct.PS5Wave32, `s_mov_b32 s20, 0; v_cmp_eq_u32 s21, 5, v0; s_cmp_eq_u32 s0, s0
		s_cselect_b64 s[22:23], s[20:21], 0; s_mov_b32 vcc_lo, s23; v_mov_b32 v1, 0; s_cbranch_vccz done; v_mov_b32 v1, 1; done: s_nop 0`+storeV1,
		perLane(func(lane uint32) uint32 { return 1 - lane/32 })...)
	return append(programs, secondMask)
})

// addressOf puts a label's address in s[20:21].
func addressOf(label string) string {
	return fmt.Sprintf("s_getpc_b64 s[20:21]; from_%[1]s: s_add_u32 s20, s20, %[1]s-from_%[1]s; s_addc_u32 s21, s21, 0; ", label)
}

// nestedLoops puts a body in loops that each test at their top, and run once. They count in s20 on.
func nestedLoops(depth int, body string) string {
	for n := range depth {
		body = fmt.Sprintf("s_mov_b32 s%[1]d, s11; top%[1]d: s_sub_u32 s%[1]d, s%[1]d, 1; s_cbranch_scc1 out%[1]d; %[2]s s_branch top%[1]d; out%[1]d: ", 20+n, body)
	}
	return body
}

func branchPrograms(target ct.Target) []program {
	each := func(name, source string, want func(lane uint32) uint32) program {
		return storing(name, target, source, perLane(want)...).reading(3, 1)
	}
	const load = "s_buffer_load_dwordx2 s[10:11], s[4:7], 0; s_waitcnt lgkmcnt(0); " // 3 and 1
	programs := []program{
		each("a subroutine called twice", "v_mov_b32 v1, v0; "+addressOf("triple")+
			"s_swappc_b64 s[22:23], s[20:21]; v_or_b32 v1, 0x100, v1; s_swappc_b64 s[22:23], s[20:21]"+storeV1+
			"; s_endpgm; triple: v_mul_u32_u24 v1, 3, v1; s_setpc_b64 s[22:23]",
			func(lane uint32) uint32 { return (3*lane | 0x100) * 3 }),
		each("nested calls in a loop", load+"v_mov_b32 v1, v0; again: "+addressOf("outer")+
			"s_swappc_b64 s[22:23], s[20:21]; s_sub_u32 s10, s10, 1; s_cmp_lg_u32 s10, 0; s_cbranch_scc1 again"+storeV1+
			"; s_endpgm; outer: "+addressOf("inner")+"s_swappc_b64 s[24:25], s[20:21]; v_xor_b32 v1, s10, v1; s_setpc_b64 s[22:23]"+
			"; inner: v_lshlrev_b32 v1, 2, v1; s_setpc_b64 s[24:25]",
			func(lane uint32) uint32 { return lane<<6 | 3<<4 | 2<<2 | 1 }),
		each("a long jump", "v_mov_b32 v1, 1; "+addressOf("far")+"s_setpc_b64 s[20:21]; v_mov_b32 v1, 2; far: s_nop 0"+storeV1,
			func(uint32) uint32 { return 1 }),
		each("a table of branches", load+"s_min_u32 s11, s11, 2; s_lshl_b32 s11, s11, 2; "+addressOf("table")+
			`s_add_u32 s20, s20, s11; s_addc_u32 s21, s21, 0; s_setpc_b64 s[20:21]; table: s_branch a; s_branch b; s_branch c
			a: v_mov_b32 v1, 10; s_branch done; b: v_mov_b32 v1, 20; s_branch done; c: v_mov_b32 v1, 30; done: s_nop 0`+storeV1,
			func(uint32) uint32 { return 20 }),
		each("a table of offsets", load+"s_min_u32 s11, s11, 2; s_lshl_b32 s11, s11, 2; "+addressOf("table")+
			`s_load_dword s12, s[20:21], s11; s_waitcnt lgkmcnt(0); s_getpc_b64 s[22:23]; base: s_add_u32 s22, s22, s12; s_addc_u32 s23, s23, 0
			s_setpc_b64 s[22:23]; a: v_mov_b32 v1, 10; s_branch done; b: v_mov_b32 v1, 20; s_branch done; c: v_mov_b32 v1, 30; done: s_nop 0`+storeV1+
			"; s_endpgm; table: .long a-base, b-base, c-base",
			func(uint32) uint32 { return 20 }),
		each("a loop with two entries", load+`v_mov_b32 v1, v0; s_cmp_eq_u32 s11, 1; s_cbranch_scc1 second
			first: v_lshlrev_b32 v1, 1, v1; second: v_xor_b32 v1, 1, v1; s_sub_u32 s10, s10, 1; s_cmp_eq_u32 s10, 0; s_cbranch_scc0 first`+storeV1,
			func(lane uint32) uint32 { return (lane^1)<<2 | 3 }),
		each("a loop that lanes leave one by one", `v_mov_b32 v1, 1; v_and_b32 v2, 7, v0; s_mov_b64 s[20:21], exec; s_mov_b32 s10, 0
			again: v_cmp_lt_u32 vcc, s10, v2; s_and_b64 exec, exec, vcc; s_cbranch_execz done
			v_mul_u32_u24 v1, 3, v1; s_add_u32 s10, s10, 1; s_cbranch_execnz again; done: s_mov_b64 exec, s[20:21]`+storeV1,
			func(lane uint32) uint32 { return [8]uint32{1, 3, 9, 27, 81, 243, 729, 2187}[lane&7] }),
		each("a number carried out of many loops", load+"s_mov_b32 s12, 0; "+nestedLoops(20, "s_cmp_eq_u32 s11, 1; s_cbranch_scc0 skip; s_add_u32 s12, s12, s10; skip: ")+
			"v_mov_b32 v1, s12"+storeV1,
			func(uint32) uint32 { return 3 }),
		each("branches on any lane", `s_mov_b32 s10, 0; v_cmp_eq_u32 vcc, 63, v0; s_cbranch_vccz a; s_or_b32 s10, s10, 1
			a: v_cmp_eq_u32 vcc, 64, v0; s_cbranch_vccnz b; s_or_b32 s10, s10, 2; b: v_mov_b32 v1, s10`+storeV1,
			func(uint32) uint32 { return 3 }),
		each("instructions with no effect", `v_mov_b32 v1, 4; s_nop 1; v_nop; v_clrexcp; ds_nop; s_sleep 1; s_setprio 1; s_icache_inv
			s_incperflevel 1; s_decperflevel 1; s_ttracedata; s_dcache_inv; s_cbranch_cdbgsys end; s_cbranch_cdbguser end
			s_cbranch_cdbgsys_or_user end; s_cbranch_cdbgsys_and_user end; `+pick(target, "s_dcache_inv_vol; buffer_wbinvl1; buffer_wbinvl1_vol",
			`s_version 4; s_waitcnt_vscnt null, 0; s_waitcnt_vmcnt null, 0; s_waitcnt_expcnt null, 0; s_waitcnt_lgkmcnt null, 0
			s_wakeup; s_inst_prefetch 1; s_clause 1; s_wait_idle; s_waitcnt_depctr 0xffe3; s_ttracedata_imm 1; v_pipeflush; s_gl1_inv
			s_dcache_wb; s_atc_probe 7, s[0:1], 0; s_atc_probe_buffer 7, s[0:3], 0; buffer_gl0_inv; buffer_gl1_inv; s_round_mode 0; s_denorm_mode 12`)+
			storeV1+"; end: s_nop 0",
			func(uint32) uint32 { return 4 }),
	}
	if target.ISA == contract.RDNA2 {
		programs = append(programs, each("s_call_b64", "v_mov_b32 v1, v0; s_call_b64 s[22:23], double"+storeV1+
			"; s_endpgm; double: v_lshlrev_b32 v1, 1, v1; s_setpc_b64 s[22:23]", func(lane uint32) uint32 { return 2 * lane }))
	}
	return programs
}

func registerPrograms(target ct.Target) (programs []program) {
	// v10 to v13 and s20 to s27 hold their own numbers, and the result has v10 to v13 as bytes.
	fill := "s_buffer_load_dwordx2 s[10:11], s[4:7], 0; s_waitcnt lgkmcnt(0); "
	for n := range 8 {
		fill += fmt.Sprintf("v_mov_b32 v%d, %[1]d; s_mov_b32 s%d, %[2]d; ", 10+n, 20+n)
	}
	const (
		gather = "; v_mad_u32_u24 v1, v13, s12, v12; v_mad_u32_u24 v1, v1, s12, v11; v_mad_u32_u24 v1, v1, s12, v10; buffer_store_dword v1, off, s[0:3], 0"
		toV10  = "; v_mov_b32 v10, s20; v_mov_b32 v11, s21; v_mov_b32 v12, s22; v_mov_b32 v13, s23"
	)
	for _, c := range []struct {
		mnemonic, operands string
		split              bool // M0 is 1 for the source and 2 for the destination; else it is 2
		want               [4]uint32
	}{
		{"v_movrels_b32", "v10, v11", false, [4]uint32{13, 11, 12, 13}},
		{"v_movreld_b32", "v10, v13", false, [4]uint32{10, 11, 13, 13}},
		{"v_movrelsd_b32", "v11, v10", false, [4]uint32{10, 11, 12, 12}},
		{"v_movrelsd_2_b32", "v11, v10", true, [4]uint32{10, 11, 12, 11}},
		{"v_swap_b32", "v10, v12", false, [4]uint32{12, 11, 10, 13}},
		{"s_movrels_b32", "s20, s21" + toV10, false, [4]uint32{23, 21, 22, 23}},
		{"s_movrels_b64", "s[20:21], s[22:23]" + toV10, false, [4]uint32{24, 25, 22, 23}},
		{"s_movreld_b32", "s21, s20" + toV10, false, [4]uint32{20, 21, 22, 20}},
		{"s_movreld_b64", "s[20:21], s[26:27]" + toV10, false, [4]uint32{20, 21, 26, 27}},
		{"s_movrelsd_2_b32", "s21, s20" + toV10, true, [4]uint32{20, 21, 22, 21}},
		{"s_getreg_b32", "s20, hwreg(HW_REG_MODE, 4, 4)" + toV10, false, [4]uint32{12, 21, 22, 23}},
		{"s_setreg_imm32_b32", "hwreg(HW_REG_MODE, 4, 4), 12", false, [4]uint32{10, 11, 12, 13}},
		{"s_setreg_b32", "hwreg(HW_REG_MODE, 0, 2), s20", false, [4]uint32{10, 11, 12, 13}},
	} {
		for _, index := range [][2]string{{"s10", "s11"}, {"2", "0x20001"}} {
			if lookUp(target, c.mnemonic) != nil {
				source := fill + "s_mov_b32 s12, 256; s_mov_b32 m0, " + index[bit(c.split)] + "; " + c.mnemonic + " " + c.operands + gather
				programs = append(programs, storing(c.mnemonic+" by "+index[0], target, source,
					c.want[0]|c.want[1]<<8|c.want[2]<<16|c.want[3]<<24).reading(2, 0x20001))
			}
		}
	}
	return programs
}

// counterPrograms append with 21 lanes and consume with 64, on counters of 100 and 200.
func counterPrograms(target ct.Target) []program {
	const both = `s_mov_b64 s[20:21], exec; v_mov_b32 v1, 0; v_cmp_gt_u32 vcc, 21, v0; s_and_b64 exec, exec, vcc
		ds_append v1 offset:4 %[1]s; s_mov_b64 exec, s[20:21]; ds_consume v2 offset:8 %[1]s; s_waitcnt 0; v_lshlrev_b32 v2, 16, v2; v_or_b32 v1, v1, v2`
	want := perLane(func(lane uint32) uint32 { return 200<<16 | 100*uint32(bit(lane < 21)) })
	global := storing("append and consume in GDS", target, "s_mov_b32 m0, 0x00100020; "+fmt.Sprintf(both, "gds")+storeV1, want...)
	global.guest.GDS, global.guest.ExpectGDS = check.Words(1, 2, 3, 4, 5, 100, 200), check.Words(1, 2, 3, 4, 5, 121, 136)

	sum := storing("every group adds to GDS", target, "s_mov_b32 m0, 0x00040008; v_mov_b32 v1, 0; ds_add_u32 v1, v0 offset:4 gds; ds_add_u32 v1, v0 offset:8 gds", 0)
	sum.groups, sum.guest.ExpectGDS = 5, check.Words(0, 0, 5*63*64/2) // the second is past the size in M0

	contended := storing("contended float maximum and byte stores", target, `v_cvt_f32_u32 v1, v0; buffer_atomic_fmax v1, off, s[0:3], 0
		v_cmp_gt_u32 vcc, 7, v0; s_and_b64 exec, exec, vcc; buffer_store_byte v0, v0, s[0:3], 0 offen offset:4`, 0x427C0000, 0x03020100, 0x060504)
	contended.groups = 3
	return []program{global, sum, contended}
}
