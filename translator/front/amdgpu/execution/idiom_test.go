package execution

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"shadercache/internal/check"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
)

// These are sequences that games use, and that the compilers of the shared cases do not emit.
var _ = suite("idioms", func() (programs []program) {
	for _, target := range allTargets {
		programs = slices.Concat(programs, reductionPrograms(target), spillPrograms(target), appendPrograms(target))
	}
	for _, target := range consoles {
		programs = slices.Concat(programs, jumpTablePrograms(target), descriptorPrograms(target))
	}
	return programs
})

// waveMinimum leaves the least v4 of the active lanes in s10, by way of every lane.
func waveMinimum(target ct.Target) string {
	source := "s_orn2_saveexec_MASK VCC, EXEC; v_cndmask_b32 v5, -1, v4, VCC; "
	if target.ISA == contract.GCN {
		for _, xor := range []int{16, 8, 4, 2, 1} {
			source += fmt.Sprintf("ds_swizzle_b32 v6, v5 offset:%d; s_waitcnt 0; v_min_u32 v5, v5, v6; ", xor<<10|31)
		}
	} else {
		for _, by := range []int{1, 2, 4, 8} {
			source += fmt.Sprintf("v_min_u32_dpp v5, v5, v5 row_shr:%d; ", by)
		}
		source += "v_permlanex16_b32 v6, v5, -1, -1; v_min_u32 v5, v5, v6; "
	}
	source += "s_mov_MASK EXEC, VCC; v_readlane_b32 s10, v5, 31; "
	if target.Wave == 64 {
		source += "v_readlane_b32 s11, v5, 63; s_min_u32 s10, s10, s11; "
	}
	return source
}

// reductionPrograms serve the lanes in order of a key, which is right in any wave. Each
// adds the table's word for its own key in v4, and for the key two further on.
func reductionPrograms(target ct.Target) []program {
	loop := func(userData int) string {
		return fmt.Sprintf("s_mov_b64 s[20:21], s[%d:%d]; s_mov_b64 s[22:23], s[%d:%d]; ", userData, userData+1, userData+2, userData+3) +
			"v_mov_b32 v10, 0; v_add_f32 v11, 2.0, v4; v_cvt_u32_f32 v11, v11; v_cvt_u32_f32 v4, v4; again: " + waveMinimum(target) +
			`s_cmp_eq_u32 s10, -1; s_cbranch_scc1 done; v_cmp_eq_u32 VCC, s10, v4; s_and_saveexec_MASK SAVED, VCC
			s_lshl_b32 s11, s10, 2; s_buffer_load_dword s12, s[20:23], s11; s_waitcnt 0; v_add_f32 v10, s12, v10; v_mov_b32 v4, v11; v_mov_b32 v11, -1
			s_mov_MASK EXEC, SAVED; s_branch again; done: `
	}
	powers := floatWords(1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
	pixel := shading("a pixel's loop over the wave's least key", target, "v_add_f32 v4, v2, v3; "+loop(0)+"exp mrt0 v10, v10, v2, v3 done vm",
		func(x, y float64) check.Row { return check.Numbers(5*math.Exp2(x+y), 5*math.Exp2(x+y), x, y) }).reading(powers...)

	vertex := program{name: "a vertex's loop over the wave's least key", target: target, stage: contract.Vertex, draw: &check.Draw{Vertices: 3}}
	vertex.source = "v_cvt_f32_u32 v4, " + pick(target, "v0; ", "v5; ") + loop(pick(target, 0, 8)) + "exp pos0 v10, v10, v10, v10 done"
	vertex.outputs = []check.Output{vertices("", "x", contract.Position, contract.Float, []float64{5}, []float64{10}, []float64{20})}

	// Only the idle top row has the key 1 or less, so the least of the others is 2 or more.
	quad := shading("the least key of the active lanes", target, `v_add_f32 v4, v3, v3; v_cvt_u32_f32 v4, v4; v_mov_b32 v10, -1.0
		v_cmp_lt_f32 VCC, 1.0, v3; s_and_saveexec_MASK SAVED, VCC; `+waveMinimum(target)+`v_cmp_le_u32 VCC, s10, v4; v_cndmask_b32 v10, 0, 1.0, VCC
		v_cvt_f32_u32 v11, s10; v_cmp_le_f32 VCC, 2.0, v11; v_cndmask_b32 v11, 0, 1.0, VCC; v_mul_f32 v10, v10, v11; s_mov_MASK EXEC, SAVED; exp mrt0 v10, v10, v2, v3 done vm`,
		func(x, y float64) check.Row { return check.Numbers(math.Copysign(1, y-1), math.Copysign(1, y-1), x, y) })
	// GCN tests a mask with a vector comparison, and an assertion that fails has no handler.
	isEmpty := pick(target, "v_cmp_eq_u64_e64 vcc, 0, s[20:21]; s_cbranch_vccz again", "s_cmp_eq_u64 s[20:21], 0; s_cbranch_scc0 again")
	byLane := shading("a loop over the first lane of a mask", target, strings.ReplaceAll(`v_add_f32 v4, v2, v3; v_cvt_u32_f32 v4, v4; s_mov_b64 s[20:21], 0; s_mov_MASK REST, EXEC
		again: s_ff1_i32_MASK s10, REST; v_readlane_b32 s10, v4, s10; v_cmp_eq_u32 VCC, s10, v4; s_andn2_MASK REST, REST, VCC; s_and_saveexec_MASK SAVED, VCC
		s_cmp_lt_u32 s10, 7; s_cbranch_scc1 sound; s_trap 2
		sound: s_lshl_b32 s11, s10, 2; s_buffer_load_dword s12, s[0:3], s11; s_waitcnt 0; v_mov_b32 v10, s12; s_mov_MASK EXEC, SAVED
		`+map[uint32]string{32: "s_cmp_eq_u32 s20, 0; s_cbranch_scc0 again", 64: isEmpty}[target.Wave]+"; exp mrt0 v10, v10, v2, v3 done vm",
		"REST", map[uint32]string{32: "s20", 64: "s[20:21]"}[target.Wave]),
		func(x, y float64) check.Row { return check.Numbers(math.Exp2(x+y), math.Exp2(x+y), x, y) }).reading(powers...)
	programs := []program{pixel, vertex.reading(powers...), quad, byLane}
	if target == ct.PS4 {
		pixel.name += ", unoptimised"
		programs = append(programs, pixel)
		programs[4].options.Unoptimized = true
	}
	return withoutWaves(programs)
}

// withoutWaves picks a profile that refuses whatever needs more of a subgroup than a quad.
func withoutWaves(programs []program) []program {
	for i := range programs {
		programs[i].options.Profile, _ = contract.BuiltinProfile("vulkan1.1")
	}
	return programs
}

// spilledTwice has a V# go through the lanes of a VGPR, and that VGPR through scratch memory, as LLVM does.
func spilledTwice(target ct.Target) program {
	var save, restore string
	for n := range 4 {
		save += fmt.Sprintf("v_writelane_b32 v9, s%d, %[1]d; ", n)
		restore += fmt.Sprintf("v_readlane_b32 s%d, v9, %d; ", 8+n, n)
	}
	const scratchEnabled, scratchVSharp = 1, "s_mov_b32 s20, s5; s_mov_b32 s21, 0x80000000; s_mov_b32 s22, -1; s_mov_b32 s23, 0xe8f000; "
	p := storing("a V# that is spilled twice", target, scratchVSharp+save+`buffer_store_dword v9, off, s[20:23], 0; v_mov_b32 v9, 0
		buffer_load_dword v9, off, s[20:23], 0; s_waitcnt 0; `+restore+"v_lshlrev_b32 v2, 2, v0; buffer_store_dword v0, v2, s[8:11], 0 offen",
		perLane(func(lane uint32) uint32 { return lane })...)
	p.guest.Rsrc2 = word(scratchEnabled)
	return p
}

func spillPrograms(target ct.Target) []program {
	laneTimes4 := "v_mbcnt_lo_u32_b32_e64 v9, -1, 0; v_lshlrev_b32 v9, 2, v9; "
	if target.Wave == 64 {
		laneTimes4 = "v_mbcnt_hi_u32_b32_e64 v9, -1, 0; v_mbcnt_lo_u32_b32_e64 v9, -1, v9; v_lshlrev_b32 v9, 2, v9; "
	}
	spill := shading("VGPRs spilled to LDS", target, "s_trap 2; s_mov_b32 m0, 0x10000; s_wqm_MASK EXEC, EXEC; "+laneTimes4+`ds_write_b32 v9, v2; ds_write_b32 v9, v3 offset:512
		v_cmp_lt_f32 VCC, 2.0, v2; s_and_saveexec_MASK SAVED, VCC; s_cbranch_execz join; v_mov_b32 v2, 4.0; ds_write_b32 v9, v2 offset:512
		join: s_mov_MASK EXEC, SAVED; s_barrier; ds_read2st64_b32 v[10:11], v9 offset1:2; ds_read_b32 v12, v9; s_waitcnt 0; exp mrt0 v10, v11, v12, v3 done vm`,
		func(x, y float64) check.Row { return check.Numbers(x, [2]float64{y, 4}[bit(x > 2)], x, y) })
	overBarycentrics := shading("an SGPR spilled to the VGPR of spent barycentrics", target, interpolate(5, 0, "attr0.x")+
		"s_mov_b32 s20, 2.0; v_writelane_b32 v0, s20, 0; v_readlane_b32 s21, v0, 0; v_mul_f32 v4, s21, v2; exp mrt0 v4, v5, v2, v3 done vm",
		func(x, y float64) check.Row { return check.Numbers(2*x, perspectiveAt(x, y, corners), x, y) }).fed(1)
	programs := []program{spill, overBarycentrics}
	if target.ISA == contract.RDNA2 {
		programs = append(programs, shading("VGPRs spilled by addtid", target, `s_mov_b32 m0, 0; ds_write_addtid_b32 v2 offset:256; ds_write_addtid_b32 v3
			ds_read_addtid_b32 v10; ds_read_addtid_b32 v11 offset:256; s_waitcnt 0; exp mrt0 v10, v11, v2, v3 done vm`,
			func(x, y float64) check.Row { return check.Numbers(y, x, x, y) }))
	}
	programs = append(withoutWaves(programs), spilledTwice(target))
	if target.Wave == 64 {
		direct := storing("a load straight to LDS", target, `s_mov_b32 m0, 256; v_lshlrev_b32 v2, 2, v0; buffer_load_dword v2, s[4:7], 0 offen offset:4 lds
			s_waitcnt 0; s_mov_b32 m0, -1; v_xor_b32 v2, 252, v2; ds_read_b32 v1, v2 offset:260; s_waitcnt 0`+storeV1,
			perLane(func(lane uint32) uint32 { return 1004 + 4*(63-lane) })...).reading(numbered(65)...)
		direct.guest.Rsrc2 = word(2 << 15)
		programs = append(programs, direct)
	}
	return programs
}

// appendPrograms run on the host's subgroups, as waves that are partly filled. Each pixel
// right of the first column takes a place of its own in a list.
func appendPrograms(target ct.Target) []program {
	p := shading("pixels append to a list", target, `v_cmp_lt_f32 VCC, 1.0, v2; s_and_saveexec_MASK SAVED, VCC; s_cbranch_execz done
		s_mov_b32 m0, 16; ds_append v4 gds; v_mbcnt_lo_u32_b32_e64 v4, exec_lo, v4; `+map[uint32]string{64: "v_mbcnt_hi_u32_b32_e64 v4, exec_hi, v4; "}[target.Wave]+
		`v_lshlrev_b32 v4, 2, v4; v_mov_b32 v5, 1; buffer_atomic_add v5, v4, s[0:3], 0 offen
		done: s_mov_MASK EXEC, SAVED; exp mrt0 v2, v3, v2, v3 done vm`, func(x, y float64) check.Row { return check.Numbers(x, y, x, y) })
	list := storing("", target, "", append(slices.Repeat([]uint32{1}, 12), 0, 0)...).guest
	p.guest.UserSGPRs, p.guest.Memory, p.guest.ExpectMemory = list.UserSGPRs, list.Memory, list.ExpectMemory
	p.guest.ExpectGDS, p.guest.HostSubgroupSize = check.Words(12), word(8)
	return []program{p}
}

// jumpTablePrograms have the two forms of switch that KytyPS5 meets, by each group's number.
func jumpTablePrograms(target ct.Target) (programs []program) {
	const cases = `a: v_mov_b32 v1, 10; s_branch done; b: v_mov_b32 v1, 20; s_branch done; c: v_mov_b32 v1, 30
		done: v_lshlrev_b32_e64 v0, 2, s4; buffer_store_dword v1, v0, s[0:3], 0 offen; s_endpgm; `
	for name, source := range map[string]string{
		"a table of signed 64-bit offsets": "s_min_u32 s11, s4, 2; s_lshl_b32 s11, s11, 3; s_branch go; " + cases + "go: " + addressOf("table") +
			`s_load_dwordx2 s[12:13], s[20:21], s11; s_waitcnt 0; s_getpc_b64 s[22:23]; base: s_add_u32 s22, s22, s12; s_addc_u32 s23, s23, s13
			s_setpc_b64 s[22:23]; table: .long c-base, -1, a-base, -1, b-base, -1`,
		"a table of distances back": "s_min_u32 s11, s4, 2; s_lshl_b32 s11, s11, 2; " + addressOf("table") +
			"s_load_dword s12, s[20:21], s11; s_waitcnt 0; s_sub_u32 s20, s20, s12; s_subb_u32 s21, s21, 0; s_setpc_b64 s[20:21]; " + cases +
			"table: .long table-c, table-a, table-b",
	} {
		p := storing(name, target, source, 30, 10, 20, 20)
		p.groups = 4
		programs = append(programs, p)
	}
	return programs
}

func descriptorPrograms(target ct.Target) []program {
	// Without a trace the V# would need the page table, which the profile lacks.
	reloaded := storing("a V# loaded again within a loop", target, `s_load_dwordx4 s[8:11], s[4:5], 0; s_mov_b32 s20, 0; v_mov_b32 v1, 0
		again: buffer_load_dword v2, off, s[8:11], 0 offset:16; s_waitcnt 0; v_xor_b32 v1, v1, v2; v_lshlrev_b32 v1, 1, v1; s_cmp_eq_u32 s20, 1; s_cbranch_scc0 next
		s_mov_b32 s8, 64; v_or_b32 v1, s8, v1; s_load_dwordx4 s[8:11], s[4:5], 0; s_waitcnt 0
		next: s_add_u32 s20, s20, 1; s_cmp_lt_u32 s20, 3; s_cbranch_scc1 again; buffer_store_dword v1, off, s[0:3], 0`, 142).
		reading(append(rawBuffer(target, inAddress, 20), 1)...)
	reloaded.options.Profile, _ = contract.BuiltinProfile("vulkan1.1")
	programs := []program{reloaded}

	// The T# in s[4:11] moves on by a texture's 256 bytes on one side of a branch on a constant.
	load := imageAccess{mnemonic: "image_load", data: 1, first: 2, dmask: 1, kind: image2D, low: unnormalised}.on(target)
	texels := slices.Concat([]uint32{5}, make([]uint32, 63), []uint32{6})
	for _, c := range []struct {
		arms string
		want [2]uint32 // by the constant
	}{
		{"s_cbranch_scc1 join; s_add_u32 s4, s4, 1", [2]uint32{6, 5}},
		{"s_cbranch_scc0 other; s_add_u32 s4, s4, 1; s_branch join; other: s_nop 0", [2]uint32{5, 6}},
	} {
		for constant, want := range c.want {
			programs = append(programs, storing(fmt.Sprintf("a T# chosen by %.14s of %d", c.arms, constant), target,
				"s_cmp_eq_u32 s12, 1; "+c.arms+"; join: "+moves(2, 0, 0)+load+"buffer_store_dword v1, off, s[0:3], 0", want).
				withTexture(texture{image2D, 1, 1, 1, 1, r32Uint, identity, 0}, []uint32{uint32(constant)}, texels...))
		}
	}

	// A V# that has been through VGPRs is decoded by the module.
	const untraced = "v_mov_b32 v20, s4; v_readfirstlane_b32 s4, v20; "
	for i := int(target.ISA); i < len(formats()); i += 11 {
		p := formatProgram(target, formats()[i], "buffer", 4, [4]int{5, 1, 4, 7})
		p.name, p.source = p.name+" untraced", untraced+p.source
		programs = append(programs, p)
	}
	for _, p := range bufferPrograms(target) {
		if p.guest.Tell == "" && len(p.guest.Memory) > 1 {
			p.name, p.source = p.name+" untraced", untraced+p.source
			programs = append(programs, p)
		}
	}
	return programs
}
