package execution

import (
	"slices"

	ct "shadercache/internal/testsupport/consoletest"
)

var _ = suite("skips", func() (programs []program) {
	for _, target := range consoles {
		programs = slices.Concat(programs, tellingPrograms(target), numbersAsMasks(target), steeringPrograms(target))
	}
	return programs
})

const (
	// firstFive leaves lanes 0 to 4 active.
	firstFive = "v_mov_b32 v1, 0; v_cmp_gt_u32 vcc, 5, v0; s_and_saveexec_b64 s[20:21], vcc; "
	rejoin    = "; join: s_mov_b64 exec, s[20:21]"
	// longArm is the side of a branch that comes second once structured.
	longArm = "s_cbranch_execnz some; s_branch join; some: s_cmp_eq_u32 s0, 0; s_cbranch_scc1 last; v_mov_b32 v2, 1; last: "
)

// tellingPrograms give idle lanes something that only the active ones lead to.
func tellingPrograms(target ct.Target) []program {
	all := func(name, source string) program {
		return storing(name, target, source+storeV1, perLane(func(uint32) uint32 { return 1 })...)
	}
	return []program{
		all("a constant mask from a skip", "s_mov_b64 s[12:13], 0; "+firstFive+"s_cbranch_execz join; s_mov_b64 s[12:13], -1"+rejoin+
			"; v_cndmask_b32_e64 v1, 0, 1, s[12:13]"),
		all("a number from the longer arm", "s_mov_b32 s12, 0; "+firstFive+longArm+"s_mov_b32 s12, 1"+rejoin+"; v_mov_b32 v1, s12"),
		all("lanes woken in the longer arm", firstFive+longArm+"s_mov_b64 exec, s[20:21]; v_mov_b32 v1, 1"+rejoin),
		all("a number that idle lanes would jump over", "s_mov_b32 s12, 0; "+firstFive+
			"s_cbranch_execnz some; s_cmp_lg_u32 s0, 0; s_cbranch_scc1 join; some: s_mov_b32 s12, 1"+rejoin+"; v_mov_b32 v1, s12"),
		all("EXEC chosen by a test of the active lanes", firstFive+
			"v_cmp_ne_u32_e64 vcc, s0, 0; s_and_b64 vcc, vcc, exec; s_cselect_b64 exec, s[20:21], 0; v_mov_b32 v1, 1"+rejoin),
		all("the first lane of a value that idle lanes lack", "v_mov_b32 v2, 0; "+firstFive+
			"v_mov_b32 v2, 1; v_cmp_ne_u32 vcc, 0, v0; s_and_b64 exec, exec, vcc; v_readfirstlane_b32 s12, v2"+rejoin+"; v_mov_b32 v1, s12"),
		all("lanes that a loop wakes after they have left it", `s_mov_b64 s[20:21], exec; s_mov_b32 s12, 0; v_mov_b32 v1, 0
			again: s_or_b64 exec, exec, s[20:21]; v_mov_b32 v1, s12; v_cmp_gt_u32 vcc, 5, v0; s_and_b64 exec, exec, vcc; s_cbranch_execz join
			s_add_u32 s12, s12, 1; s_cmp_lt_u32 s12, 2; s_cbranch_scc1 again`+rejoin),
		all("lanes that a loop wakes with another mask", `s_mov_b64 s[20:21], exec; s_mov_b32 s12, 0; v_mov_b32 v1, 0; v_cmp_le_u32_e64 s[14:15], 5, v0
			again: s_or_b64 exec, exec, s[14:15]; v_mov_b32 v1, s12; v_cmp_gt_u32 vcc, 5, v0; s_and_b64 exec, exec, vcc; s_cbranch_execz join
			s_add_u32 s12, s12, 1; s_cmp_lt_u32 s12, 2; s_cbranch_scc1 again`+rejoin),
		all("lanes that a loop turns off and on", `s_mov_b64 s[20:21], exec; s_mov_b32 s12, 0; v_mov_b32 v1, 0; v_cmp_le_u32 vcc, 5, v0
			again: s_xor_b64 exec, exec, vcc; v_mov_b32 v1, s12; s_cbranch_execz join; s_add_u32 s12, s12, 1; s_cmp_lt_u32 s12, 2; s_cbranch_scc1 again`+rejoin),
		all("lanes woken in a loop with two entries", firstFive+`s_cbranch_execz join; s_mov_b32 s12, 0; s_mov_b64 s[14:15], exec; s_cmp_lg_u32 s0, 0; s_cbranch_scc1 second
			first: s_and_b64 exec, s[14:15], s[20:21]; v_mov_b32 v1, 1
			second: s_mov_b64 s[14:15], s[20:21]; s_add_u32 s12, s12, 1; s_cmp_lt_u32 s12, 2; s_cbranch_scc1 first`+rejoin),
		all("lanes woken where two skips overlap", `s_and_saveexec_b64 s[22:23], exec; s_cbranch_scc0 met; `+firstFive+
			"s_cbranch_execz out; s_mov_b64 exec, s[20:21]; met: v_mov_b32 v1, 1; out: s_mov_b64 exec, s[22:23]"),
		all("lanes woken by one of two masks", firstFive+
			"s_cbranch_execz join; s_mov_b64 s[12:13], s[20:21]; s_cmp_lg_u32 s0, 0; s_cbranch_scc1 met; s_mov_b64 s[12:13], exec; met: s_and_b64 exec, s[12:13], s[20:21]; v_mov_b32 v1, 1"+rejoin),
		all("lanes woken where the active ones jump over", "v_mov_b32 v2, 1; "+firstFive+
			"s_cbranch_execz none; s_cmp_lg_u32 s0, 0; s_cbranch_scc1 join; none: s_mov_b64 exec, s[20:21]; v_mov_b32 v2, 0"+rejoin+"; v_mov_b32 v1, v2"),
		all("lanes woken past a test of the active lanes", firstFive+
			"v_cmp_ne_u32_e64 vcc, s0, 0; s_cbranch_vccz join; s_mov_b64 exec, s[20:21]; v_mov_b32 v1, 1"+rejoin),
		all("a branch on a test that fewer lanes made", firstFive+"s_or_b64 s[12:13], exec, exec"+rejoin+"; s_cbranch_scc0 out; v_mov_b32 v1, 1; out: s_nop 0"),
		all("a branch on a number that fewer lanes chose", firstFive+"v_cmp_ne_u32_e64 vcc, s0, 0; s_and_b64 vcc, vcc, exec; s_cselect_b32 s12, 1, 0"+rejoin+
			"; s_cmp_eq_u32 s12, 0; s_cbranch_scc1 out; v_mov_b32 v1, 1; out: s_nop 0"),
		storing("the halves of two masks", target,
			"v_cmp_gt_u32 vcc, 5, v0; v_cmp_eq_u32_e64 s[12:13], 40, v0; s_mov_b32 vcc_hi, s13; v_cndmask_b32_e64 v1, 0, 1, vcc"+storeV1,
			perLane(func(lane uint32) uint32 { return map[bool]uint32{true: 1}[lane < 5 || lane == 40] })...),
	}
}

// numbersAsMasks choose lanes by bits that no comparison made, as an inverse ballot does.
func numbersAsMasks(target ct.Target) []program {
	chooses := func(name, source string, lanes uint64) program {
		return storing(name, target, source+"; v_cndmask_b32_e64 v1, 0, 1, s[12:13]"+storeV1,
			perLane(func(lane uint32) uint32 { return uint32(lanes >> lane & 1) })...).reading(0x700, 0x30)
	}
	const (
		odd     = "s_mov_b32 s12, 0xaaaaaaaa; s_mov_b32 s13, 0xaaaaaaaa; "
		laneTwo = firstFive + "v_cmp_eq_u32 vcc, 2, v0; s_andn2_b64 s[12:13], s[12:13], exec; s_or_b64 s[12:13], s[12:13], vcc" + rejoin
		notRun  = "s_cmp_lg_u32 s0, 0; s_cbranch_scc1 met; v_cmp_eq_u32_e64 s[12:13], 2, v0; met: s_nop 0"
	)
	return []program{
		chooses("a constant merged with a mask", odd+laneTwo, 0xaaaaaaaa_aaaaaaa4),
		chooses("a loaded number merged with a mask", "s_buffer_load_dwordx2 s[12:13], s[4:7], 0; s_waitcnt 0; "+laneTwo, 0x30_00000704),
		chooses("unlike halves merged with a mask", "s_mov_b32 s12, 0; s_mov_b32 s13, -1; "+laneTwo, 0xffffffff_00000004),
		chooses("a constant where a mask may be", odd+notRun, 0xaaaaaaaa_aaaaaaaa),
		chooses("a constant that a branch also tests", odd+"s_mov_b64 vcc, s[12:13]; s_cbranch_vccnz met; v_cmp_eq_u32_e64 s[12:13], 2, v0; met: s_nop 0", 0xaaaaaaaa_aaaaaaaa),
		chooses("a number in the high half", "s_mov_b32 s12, 0; s_buffer_load_dword s13, s[4:7], 0; s_waitcnt 0", 0x700_00000000),
		chooses("unlike halves on one path", "s_mov_b32 s12, 0; s_mov_b32 s13, -1; s_cmp_lg_u32 s0, 0; s_cbranch_scc1 met; s_mov_b64 s[12:13], -1; met: s_nop 0", 0xffffffff_00000000),
	}
}

// steeringPrograms look like questions about the wave, but each lane can answer for itself.
func steeringPrograms(target ct.Target) []program {
	firstGet := func(name, source string, first, others uint32) program {
		return storing(name, target, source+storeV1, perLane(func(lane uint32) uint32 {
			return map[bool]uint32{true: first, false: others}[lane < 5]
		})...).reading(3, 8)
	}
	const readFirst = "; s_waitcnt vmcnt(0); v_readfirstlane_b32 s12, v2; v_mov_b32 v1, s12"
	return []program{
		firstGet("the first lane of a uniform load", "v_mov_b32 v2, 4; "+firstFive+
			"s_cbranch_execz join; buffer_load_dword v2, v2, s[4:7], 0 offen"+readFirst+rejoin, 8, 0),
		firstGet("a uniform boolean under part of EXEC", `s_cmp_lg_u32 s0, 0; s_cselect_b64 s[12:13], -1, 0; v_cndmask_b32_e64 v2, 0, 1, s[12:13]
			v_cmp_ne_u32_e64 s[12:13], 1, v2; `+firstFive+"s_cbranch_execz join; s_and_b64 vcc, exec, s[12:13]; s_cbranch_vccnz join; v_mov_b32 v1, 7"+rejoin, 7, 0),
		firstGet("an else that both paths begin", firstFive+`s_xor_b64 s[12:13], exec, s[20:21]; s_cbranch_execz flow; v_mov_b32 v1, 1
			s_andn2_saveexec_b64 s[12:13], s[12:13]; s_cbranch_execnz other; s_branch join
			flow: s_andn2_saveexec_b64 s[12:13], s[12:13]; s_cbranch_execz join; other: v_mov_b32 v1, 2`+rejoin, 1, 2),
		firstGet("a break that empties EXEC", firstFive+`s_andn2_b64 s[12:13], s[20:21], exec; s_mov_b64 exec, 0; s_cbranch_scc0 join
			v_mov_b32 v1, 1; s_mov_b64 exec, s[12:13]; v_mov_b32 v1, 2`+rejoin, 0, 2),
	}
}
