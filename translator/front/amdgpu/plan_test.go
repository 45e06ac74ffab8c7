package amdgpu_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/ir"
)

type sample struct {
	name, source string
	stage        contract.Stage
	threads      uint32
	subgroup     uint32
}

func lift(t *testing.T, l *amdgpu.FrontEnd, stage contract.Stage, code []byte, state *console.State) (mode string, err error) {
	t.Helper()
	var f ir.Func
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	shader := &contract.Shader{ISA: contract.GCN, Stage: stage, Code: code, State: state.Bytes()}
	if err := l.Lift(&f, shader, &profile, ir.Options{Optimize: true}); err != nil {
		return "", err
	}
	mode, _, _ = strings.Cut(l.Plan().String(), ":")
	return mode, ir.Check(&f)
}

// lift adds a store of v1, through the V# in s[0:3]. s4 is user data too, and s5 the group's id.
func (s sample) lift(t *testing.T, l *amdgpu.FrontEnd) (mode string, err error) {
	t.Helper()
	var state console.State
	state.Set(console.KeyRsrc2, 0, 5<<1|1<<7|4<<15)
	if s.threads != 0 {
		state.Set(console.KeyWorkgroupSize, 0, s.threads)
	}
	if s.subgroup != 0 {
		state.Set(console.KeyHostSubgroupSize, 0, s.subgroup)
	}
	if s.stage == contract.StageUnknown {
		s.stage = contract.Compute
	}
	source := strings.ReplaceAll(s.source+"; buffer_store_dword v1, v0, s[0:3], 0 offen; s_endpgm", ";", "\n")
	return lift(t, l, s.stage, ct.Assemble(t, ct.PS4, source), &state)
}

func TestPlans(t *testing.T) {
	const (
		branch    = "v_cmp_gt_u32 vcc, s4, v0; s_and_saveexec_b64 s[10:11], vcc; s_cbranch_execz join; "
		join      = "; join: s_or_b64 exec, exec, s[10:11]"
		vote      = "v_cmp_gt_u32 vcc, s4, v0; s_cbranch_vccz join; v_mov_b32 v1, 1; join: s_nop 0"
		ballot    = "v_cmp_gt_u32 vcc, s4, v0; v_mov_b32 v1, vcc_lo"
		lockstep  = "s_mov_b32 m0, -1; ds_write_b32 v0, v0; ds_read_b32 v1, v0 offset:4"
		waterfall = `s_mov_b64 s[10:11], exec; again: v_readfirstlane_b32 s12, v0; v_cmp_eq_u32 vcc, s12, v0; s_and_saveexec_b64 s[14:15], vcc
			v_mov_b32 v1, s12; s_xor_b64 exec, exec, s[14:15]; `
		restore = "; s_mov_b64 exec, s[10:11]"
		narrow  = "v_cmp_gt_u32 vcc, s4, v0; s_and_saveexec_b64 s[10:11], vcc; "
		// Lanes that narrow left idle cannot see this comparison's result.
		uniformBranch = "s_mov_b32 s12, 0; " + narrow + "v_cmp_gt_u32_e64 vcc, s4, 7; s_cbranch_vccz met; s_mov_b32 s12, 1; met: "
		// A break from a branch in a loop, after an earlier one has made phis of both their masks.
		breaks = `s_mov_b64 s[10:11], exec; s_mov_b64 s[12:13], exec; again: s_mov_b64 exec, s[12:13]
			v_cmp_gt_u32 vcc, s4, v1; s_and_saveexec_b64 s[14:15], vcc; s_cbranch_execz met
			s_andn2_b64 s[14:15], s[14:15], exec; s_andn2_b64 s[12:13], s[12:13], exec; s_cbranch_scc0 out
			met: s_mov_b64 exec, s[14:15]; v_cmp_eq_u32 vcc, 9, v1; s_and_saveexec_b64 s[14:15], vcc
			s_andn2_b64 s[14:15], s[14:15], exec; s_andn2_b64 s[12:13], s[12:13], exec; s_cbranch_scc0 out
			s_mov_b64 exec, s[14:15]; v_add_i32 v1, vcc, 1, v1; s_branch again; out: s_nop 0` + restore
		emptied = narrow + "s_andn2_b64 s[12:13], s[10:11], exec; s_mov_b64 exec, 0; s_cbranch_scc0 join; v_mov_b32 v1, 1; s_mov_b64 exec, s[12:13]; v_mov_b32 v1, 2" + join
		twins   = narrow + `s_xor_b64 s[10:11], exec, s[10:11]; s_cbranch_execz flow; v_mov_b32 v1, 1
			s_andn2_saveexec_b64 s[10:11], s[10:11]; s_cbranch_execnz other; s_branch join
			flow: s_andn2_saveexec_b64 s[10:11], s[10:11]; s_cbranch_execz join; other: v_mov_b32 v1, 2` + join
		neverTaken = "s_cmp_eq_u32 s4, 0; s_cbranch_scc1 other; s_add_u32 s12, s5, 1; s_cbranch_execz other; s_branch met; other: s_add_u32 s12, s5, 2; met: "
		// LLVM's way with a uniform boolean.
		flag      = "s_cmp_eq_u32 s4, 0; s_cselect_b64 s[12:13], -1, 0; v_cndmask_b32_e64 v2, 0, 1, s[12:13]; v_cmp_ne_u32_e64 s[12:13], 1, v2; "
		testFlag  = "s_and_b64 vcc, exec, s[12:13]; s_cbranch_vccnz met; v_mov_b32 v1, 1; met: s_nop 0"
		readFirst = "; v_readfirstlane_b32 s12, v2; v_mov_b32 v1, s12"
		leaves    = "; v_cmp_gt_u32 vcc, s4, v1; s_and_b64 exec, exec, vcc; v_add_i32 v1, vcc, 1, v1; s_cbranch_execnz again" + restore + "; v_mov_b32 v1, s12"
	)
	for want, samples := range map[string][]sample{
		"apart": {
			{name: "an else that they begin by other logic", source: strings.Replace(twins, "flow: s_andn2", "flow: s_or", 1)},
			{name: "a skip", source: branch + "v_mov_b32 v1, 1" + join},
			{name: "a skip on vcc", source: "s_mov_b64 s[10:11], exec; v_cmp_gt_u32 vcc, s4, v0; s_cbranch_vccz join; s_mov_b64 exec, vcc; v_mov_b32 v1, 1" + join},
			{name: "a uniform comparison", source: "v_mov_b32 v2, 1.0; v_cmp_gt_f32 vcc, s4, v2; s_cbranch_vccz join; v_mov_b32 v1, 1; join: s_nop 0"},
			{name: "a number for the active lanes", source: uniformBranch + "v_mov_b32 v1, s12" + restore},
			{name: "a number past a branch that is never taken", source: "s_mov_b32 s12, 0; " + neverTaken + "v_mov_b32 v1, s12"},
			{name: "the same within a skip", source: "s_mov_b32 s12, 0; " + branch + neverTaken + "v_mov_b32 v1, s12" + join},
			{name: "a skip on scc", source: narrow + "s_cbranch_scc0 join; v_mov_b32 v1, 1" + join},
			{name: "vcc as a number", source: "s_add_u32 vcc_lo, s4, 1; s_lshl_b32 vcc_hi, vcc_lo, 2; v_mov_b32 v1, vcc_hi"},
			{name: "a spilled mask", source: `v_cmp_gt_u32 vcc, s4, v0; v_writelane_b32 v9, vcc_lo, 0; v_writelane_b32 v9, vcc_hi, 1; s_mov_b64 vcc, 0
				v_readlane_b32 s10, v9, 0; v_readlane_b32 s11, v9, 1; v_cndmask_b32 v1, 1, 2, s[10:11]`},
			{name: "the first lane of a uniform value", source: "v_cvt_f32_u32 v2, s4; v_readfirstlane_b32 s10, v2; v_mov_b32 v1, s10"},
			{name: "the first lane of an earlier block's constant", source: "v_mov_b32 v2, 7; " + branch + "v_mul_hi_u32 v2, s4, v2" + readFirst + join},
			{name: "the first lane of a uniform load", source: "v_mov_b32 v2, s4; buffer_load_dword v2, v2, s[0:3], 0 offen" + readFirst},
			{name: "a uniform boolean under part of EXEC", source: flag + branch + testFlag + join},
			{name: "two breaks", source: breaks},
			{name: "a break that empties EXEC", source: emptied},
			{name: "an else that both paths begin", source: twins},
			{name: "a loop's invariant", source: "s_mov_b64 s[10:11], exec; again: s_lshl_b32 s12, s5, 2; s_add_u32 s12, s12, 1" + leaves},
			{name: "a barrier after a skip", source: branch + "v_mov_b32 v1, 1" + join + "; s_barrier", threads: 128},
			{name: "lockstep", source: lockstep},
			{name: "a pixel's quad", source: "ds_swizzle_b32 v1, v0 offset:0x8055", stage: contract.Pixel},
			{name: "a lane's number", source: "v_mbcnt_lo_u32_b32 v1, -1, 0; v_mbcnt_hi_u32_b32 v1, -1, v1; " + branch + "v_mov_b32 v1, 1" + join},
		},
		"apart linear": {
			{name: "an invalidation in a skip", source: branch + "buffer_wbinvl1" + join, threads: 64},
			{name: "a write after a read, among several waves", source: branch + "s_mov_b32 m0, -1; ds_read_b32 v1, v0 offset:4; ds_write_b32 v0, v1" + join, threads: 256},
			{name: "a barrier in a skip", source: branch + "s_barrier" + join, threads: 128},
			{name: "lockstep in a skip", source: branch + lockstep + join},
			{name: "lockstep among several waves", source: branch + lockstep + join, threads: 256},
		},
		"emulated": {
			{name: "a mask merged into user data", source: narrow + "s_andn2_b64 s[12:13], s[2:3], exec" + restore + "; v_cndmask_b32 v1, 0, 1, s[12:13]"},
			{name: "a mask that a skip gives to idle lanes", source: "s_mov_b64 s[12:13], 0; " + branch + "s_mov_b64 s[12:13], s[10:11]" + join + "; v_cndmask_b32 v1, 0, 1, s[12:13]"},
			{name: "a count for part of EXEC", source: narrow + "s_mov_b32 s12, 0; v_cmp_eq_u32 vcc, 1, v0; s_and_saveexec_b64 s[14:15], vcc; s_cbranch_execz met; " +
				"s_mov_b32 s12, 1; met: s_mov_b64 exec, s[14:15]; v_mov_b32 v1, s12"},
			{name: "a loop that only an idle lane would not leave", source: narrow + "again: v_cmp_eq_u32_e64 vcc, s4, s4; s_cbranch_vccz again" + restore},
			{name: "a lane with no thread turned on", source: "s_mov_b64 exec, -1", threads: 40},
			{name: "a waterfall", source: waterfall + "s_cbranch_execnz again" + restore},
			{name: "a vote", source: vote},
			{name: "a ballot", source: ballot, threads: 256},
			{name: "a ballot on a narrow host", source: ballot, subgroup: 32},
			{name: "a pattern in EXEC", source: "s_mov_b64 exec, 5"},
			{name: "half of EXEC", source: "s_mov_b32 s10, -1; s_mov_b32 s11, 0; s_mov_b64 exec, s[10:11]"},
			{name: "half of a mask", source: "v_cmp_gt_u32 vcc, s4, v0; s_mov_b32 vcc_hi, 0; v_cndmask_b32 v1, 0, v0, vcc"},
			{name: "a number from a skip", source: "s_mov_b32 s12, 0; " + branch + "s_mov_b32 s12, 1" + join + "; v_mov_b32 v1, s12"},
			{name: "lanes woken in a skip", source: branch + "s_mov_b64 exec, s[10:11]; v_mov_b32 v1, 1" + join},
			{name: "other lanes woken in a skip", source: "v_cmp_eq_u32 s[12:13], s4, v0; " + branch + "s_or_b64 exec, exec, s[12:13]; v_mov_b32 v1, 1" + join},
			{name: "a number from the longer of two arms", source: "s_mov_b32 s12, 0; " + narrow + "s_cbranch_execnz some; s_branch join; some: s_cmp_eq_u32 s4, 0; " +
				"s_cbranch_scc1 last; v_mov_b32 v2, 1; last: s_mov_b32 s12, 1" + join + "; v_mov_b32 v1, s12"},
			{name: "lanes woken in the longer of two arms", source: narrow + "s_cbranch_execnz some; s_branch join; some: s_cmp_eq_u32 s4, 0; " +
				"s_cbranch_scc1 last; v_mov_b32 v2, 1; last: s_mov_b64 exec, s[10:11]; v_mov_b32 v1, 1" + join},
			{name: "a number that idle lanes jump over", source: "s_mov_b32 s12, 0; " + narrow + "s_cbranch_execnz some; s_cmp_eq_u32 s4, 0; s_cbranch_scc1 join; " +
				"some: s_mov_b32 s12, 1" + join + "; v_mov_b32 v1, s12"},
			{name: "EXEC chosen by what only some lanes know", source: narrow + "v_cmp_gt_u32_e64 vcc, s4, 7; s_and_b64 vcc, vcc, exec; s_cselect_b64 exec, s[10:11], 0; v_mov_b32 v1, 1"},
			{name: "a number from a skip on scc", source: "s_mov_b32 s12, 0; " + narrow + "s_cbranch_scc0 join; s_mov_b32 s12, 1" + join + "; v_mov_b32 v1, s12"},
			{name: "a number from a skip in a loop", source: "s_mov_b32 s12, 0; s_mov_b32 s13, 0; again: " + branch + "s_add_u32 s12, s12, 3" + join +
				"; s_add_u32 s13, s13, 1; s_cmp_lt_u32 s13, s4; s_cbranch_scc1 again; v_mov_b32 v1, s12"},
			{name: "a branch on EXEC that only one path has tested", source: "s_mov_b32 s12, 0; " + narrow +
				"s_cmp_eq_u32 s4, 9; s_cbranch_scc1 in; s_cbranch_execz join; in: " + neverTaken + "s_nop 0" + join + "; v_mov_b32 v1, s12"},
			{name: "a number for the idle lanes too", source: uniformBranch + "s_nop 0" + restore + "; v_mov_b32 v1, s12"},
			{name: "a choice on whether any lane is active", source: narrow + "s_cselect_b32 s12, 1, 2" + restore + "; v_mov_b32 v1, s12"},
			{name: "work for when no lane objects", source: `s_mov_b64 s[10:11], exec; v_cmp_gt_u32 vcc, s4, v0; s_cbranch_vccnz some
				s_mov_b64 exec, s[10:11]; v_mov_b32 v1, 2; s_branch join; some: s_mov_b64 exec, vcc; v_mov_b32 v1, 1` + join},
			{name: "a waterfall's passes counted", source: "s_mov_b32 s16, 0; " + waterfall + "s_add_u32 s16, s16, 1; s_cbranch_execnz again" + restore + "; v_mov_b32 v1, s16"},
			{name: "the first lane of what some lanes changed", source: "v_mov_b32 v2, 7; " + branch + "v_mov_b32 v2, 8" + join + readFirst},
			{name: "the first lane of what only some lanes set", source: narrow + "v_mov_b32 v2, 8" + restore + readFirst},
			{name: "the first lane of a varying load", source: "buffer_load_dword v2, v0, s[0:3], 0 offen" + readFirst},
			{name: "a boolean that only some lanes know", source: narrow + flag + "s_nop 0" + restore + "; " + testFlag},
			{name: "a break that one mask misses", source: strings.Replace(breaks, "s_andn2_b64 s[14:15], s[14:15], exec; ", "", 1)},
			{name: "a break that does not empty EXEC", source: strings.Replace(emptied, "s_mov_b64 exec, 0; ", "", 1)},
			{name: "an else that they go on from differently", source: strings.Replace(twins, "execnz other; s_branch join", "execz other; s_branch join", 1)},
			{name: "a loop's counter", source: "s_mov_b64 s[10:11], exec; again: s_lshl_b32 s12, s5, 2; s_add_u32 s5, s5, 1" + leaves},
			{name: "halves of two masks", source: "v_cmp_gt_u32 vcc, s4, v0; v_cmp_eq_u32 s[12:13], s4, v0; s_mov_b32 vcc_hi, s13; v_cndmask_b32 v1, 0, v0, vcc"},
			{name: "a constant mask from a skip", source: "s_mov_b64 s[12:13], 0; " + branch + "s_mov_b64 s[12:13], -1" + join + "; v_cndmask_b32 v1, 0, v0, s[12:13]"},
			{name: "a mask of SCC from a skip", source: "s_mov_b64 s[12:13], 0; " + branch + "s_cmp_eq_u32 s4, 1; s_cselect_b64 s[12:13], -1, 0" + join + "; v_cndmask_b32 v1, 0, v0, s[12:13]"},
			{name: "the first lane with no loop", source: waterfall + restore},
		},
		"emulated linear": {
			{name: "a vote in several waves", source: vote, threads: 128},
			{name: "a ballot in some waves", source: "v_readfirstlane_b32 s12, v0; v_cmp_eq_u32_e64 vcc, s12, 0; s_cbranch_vccz join; " + ballot + "; join: s_nop 0", threads: 128},
		},
		"partial": {
			{name: "a pixel's test for lanes with no thread", source: "s_not_b64 vcc, exec; s_cbranch_vccz join; v_mov_b32 v1, 1; join: s_nop 0", stage: contract.Pixel},
			{name: "a pixel's ballot", source: ballot, stage: contract.Pixel},
			{name: "a vertex's first lane", source: "v_readfirstlane_b32 s10, v0; v_mov_b32 v1, s10", stage: contract.Vertex},
			{name: "a pixel's mask compared", source: "v_cmp_gt_u32 vcc, s4, v0; v_cmp_ne_u64_e64 vcc, vcc, 0; v_cndmask_b32 v1, 0, v0, vcc", stage: contract.Pixel},
			{name: "a pixel's vote", source: vote, stage: contract.Pixel},
		},
		"subgroup": {
			{name: "a ballot on a fitting host", source: ballot, subgroup: 64},
			{name: "a pixel's given lane", source: "v_readlane_b32 s10, v0, 40; v_mov_b32 v1, s10", stage: contract.Pixel},
		},
	} {
		for _, s := range samples {
			var l amdgpu.FrontEnd
			got, err := s.lift(t, &l)
			if err != nil {
				t.Errorf("%s: %v", s.name, err)
				continue
			}
			var r contract.Reflection
			l.Finish(&r)
			guarded := slices.ContainsFunc(r.Guards, func(g console.Guard) bool { return g.Key == console.KeyHostSubgroupSize })
			if got != want || guarded != (want == "subgroup") {
				t.Errorf("%s: runs %s, want %s; guard on the subgroup size: %v", s.name, got, want, guarded)
			}
		}
	}
}

func TestRefusalsNameTheInstruction(t *testing.T) {
	const here, towardZero = "s_getpc_b64 s[10:11]; ", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 4), 15; "
	for _, c := range []struct {
		sample
		kind   contract.RefusalKind
		offset int
		inst   string
	}{
		{sample{source: "s_nop 0; s_sethalt 1"}, contract.Unsupported, 4, "s_sethalt"},
		{sample{source: "s_nop 0; .long 0xfc000000"}, contract.Malformed, 4, ""},
		{sample{source: "s_branch 100"}, contract.Malformed, 0, "s_branch"},
		{sample{source: "s_swappc_b64 s[10:11], s[0:1]"}, contract.Unsupported, 0, "s_swappc_b64"},
		{sample{source: here + "s_swappc_b64 s[12:13], s[10:11]"}, contract.Unsupported, 4, "s_swappc_b64"}, // it calls itself
		{sample{source: here + "s_add_u32 s10, s10, 20; s_cbranch_scc1 go; s_add_u32 s10, s10, 4; go: s_setpc_b64 s[10:11]; s_nop 0; s_nop 0; s_nop 0"},
			contract.Unsupported, 16, "s_setpc_b64"}, // one of two targets
		{sample{source: "s_setreg_imm32_b32 hwreg(HW_REG_TRAPSTS), 3"}, contract.Unsupported, 0, "s_setreg_imm32_b32"},
		{sample{source: "s_cbranch_scc1 go; " + towardZero + "go: v_add_f32 v1, v0, v0"}, contract.Unsupported, 12, "v_add_f32"},
		{sample{source: "again: v_add_f32 v1, v0, v0; " + towardZero + "s_cbranch_scc1 again"}, contract.Unsupported, 0, "v_add_f32"},
		{sample{source: "v_readfirstlane_b32 s10, v0; s_setreg_b32 hwreg(HW_REG_MODE), s10; v_add_f32 v1, v0, v0"}, contract.Unsupported, 8, "v_add_f32"},
		{sample{source: towardZero + "s_getreg_b32 s10, hwreg(HW_REG_MODE)"}, contract.Unsupported, 8, "s_getreg_b32"},
		{sample{source: "s_cbranch_scc1 go; s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 4), 0; go: s_getreg_b32 s10, hwreg(HW_REG_MODE)"}, contract.Unsupported, 12, "s_getreg_b32"},
		{sample{source: "s_mov_b32 s8, 0; s_cbranch_scc1 go; s_and_b64 s[8:9], exec, 2; go: image_sample_lz v1, v0, s[0:7], s[8:11] dmask:1"},
			contract.Unsupported, 12, "image_sample_lz"}, // a part of a mask may be meant
		{sample{source: towardZero + "v_add_f64 v[2:3], v[0:1], v[0:1]"}, contract.Unsupported, 8, "v_add_f64"},
		{sample{source: "s_sendmsg 1"}, contract.Unsupported, 0, "s_sendmsg"},
		{sample{source: "exp mrt0 v0, v0, v0, v0"}, contract.Malformed, 0, "exp"},
		{sample{source: "v_readlane_b32 s10, v0, 40; v_mov_b32 v1, s10", stage: contract.Pixel, subgroup: 32}, contract.Unsupported, 0, "v_readlane_b32"},
		{sample{source: "s_mov_b64 exec, -1; s_cbranch_scc1 go; s_nop 0; go: ds_swizzle_b32 v1, v0 offset:0x401f", stage: contract.Pixel}, contract.Unsupported, 12, "ds_swizzle_b32"},
		{sample{source: "ds_read_b32 v1, v0", stage: contract.Pixel}, contract.Unsupported, 0, "ds_read_b32"},
		{sample{source: "v_mbcnt_lo_u32_b32 v1, -1, 0; v_lshlrev_b32 v1, 2, v1; ds_read_b32 v1, v1 offset:4", stage: contract.Pixel}, contract.Unsupported, 12, "ds_read_b32"}, // the next lane's
		{sample{source: "ds_ordered_count v1, v0 offset:0x300 gds", stage: contract.Pixel}, contract.Unsupported, 0, "ds_ordered_count"},
		{sample{source: "ds_ordered_count v1, v0 gds", threads: 128}, contract.Unsupported, 0, "ds_ordered_count"}, // each wave keeps its turn
		{sample{source: "v_readfirstlane_b32 s20, v0; image_load v1, v0, s[20:27] dmask:1"}, contract.Unsupported, 4, "image_load"},
		{sample{source: "v_div_fmas_f32 v1, v0, v0, v0"}, contract.Unsupported, 0, "v_div_fmas_f32"},
		{sample{source: "s_nop 0", stage: contract.Geometry}, contract.Unsupported, 0, ""},
		{sample{source: "s_nop 0", threads: 1025}, contract.Malformed, 0, ""},
	} {
		_, err := c.lift(t, new(amdgpu.FrontEnd))
		if r, ok := errors.AsType[*contract.Refusal](err); !ok || r.Kind != c.kind || r.Offset != c.offset || r.Inst != c.inst {
			t.Errorf("%s: got %v, want %v at %d by %q", c.source, err, c.kind, c.offset, c.inst)
		}
	}
}

func TestOversizedShadersAreRefused(t *testing.T) {
	const nop, end = 0xbf800000, 0xbf810000
	// Each of 24 subroutines calls the next twice.
	var calls strings.Builder
	for range 24 {
		calls.WriteString(`s_getpc_b64 s[10:11]; s_add_u32 s10, s10, 24; s_swappc_b64 s[12:13], s[10:11]
			s_getpc_b64 s[10:11]; s_add_u32 s10, s10, 12; s_swappc_b64 s[12:13], s[10:11]; s_setpc_b64 s[12:13];`)
	}
	var loops []uint32
	for i := range uint32(2000) {
		loops = append(loops, 0xbf850000|-(2*i+2)&0xffff)
	}
	for name, code := range map[string][]byte{
		"long":   append(bytes.Repeat(ct.Words(nop), program.MaxInstructions), ct.Words(end)...),
		"calls":  ct.Assemble(t, ct.PS4, strings.ReplaceAll(calls.String()+"s_setpc_b64 s[12:13]", ";", "\n")),
		"nested": slices.Concat(bytes.Repeat(ct.Words(nop), len(loops)), ct.Words(loops...), ct.Words(end)),
	} {
		_, err := lift(t, new(amdgpu.FrontEnd), contract.Compute, code, new(console.State))
		if r, ok := errors.AsType[*contract.Refusal](err); !ok || r.Kind != contract.TooLarge {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// v2 depends on whether any lane took the skip, and the swap brings it to the store.
func TestASwapReadsItsDestination(t *testing.T) {
	const source = `s_mov_b32 s12, 0; v_cmp_lt_u32 vcc, v0, 3; s_and_saveexec_b64 s[10:11], vcc; s_cbranch_execz join; s_mov_b32 s12, 1
		join: s_mov_b64 exec, s[10:11]; v_mov_b32 v2, s12; v_swap_b32 v2, v1; buffer_store_dword v1, v0, s[0:3], 0 offen; s_endpgm`
	var state console.State
	state.Set(console.KeyWaveSize, 0, 64)
	shader := &contract.Shader{ISA: contract.RDNA2, Stage: contract.Compute, Code: ct.Encode(ct.PS5, ct.Parse(source)), State: state.Bytes()}
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	found, err := new(amdgpu.FrontEnd).Analyze(shader, &profile)
	if err != nil {
		t.Fatal(err)
	}
	if found.Plan.Independent {
		t.Errorf("the threads run %v", found.Plan)
	}
}
