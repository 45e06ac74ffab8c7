package execution

import (
	"fmt"
	"slices"

	"shadercache/internal/check"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
)

var _ = suite("a pixel's wave", func() (programs []program) {
	for _, target := range allTargets {
		programs = slices.Concat(programs, pixelArrays(target), sumsAndStores(target), []program{countingLoop(target)})
	}
	return programs
})

// countingLoop gives each value of x its turn, and counts its pixels in memory. The atomic's guard
// comes before the next turn's read of the first lane, so the module needs maximal reconvergence.
func countingLoop(target ct.Target) program {
	p := storing("a loop over a quad's values", target, `v_cvt_u32_f32 v4, v2; v_mov_b32 v5, 1; s_mov_MASK SAVED, EXEC; again: v_readfirstlane_b32 s10, v4
		v_cmp_eq_u32 VCC, s10, v4; s_and_saveexec_MASK VCC, VCC; s_lshl_b32 s10, s10, 2; buffer_atomic_add v5, off, s[0:3], s10
		s_xor_MASK EXEC, EXEC, VCC; s_cbranch_execnz again; s_mov_MASK EXEC, SAVED; exp null off, off, off, off done vm`, 4, 4, 4, 4)
	p.stage, p.draw, p.guest.PSInputAddr = contract.Pixel, fullTarget(), word(perspective|positionXY)
	return p
}

// pixelArrays keep 10, 20, 30 and the pixel's y in LDS, and read the one at its column.
func pixelArrays(target ct.Target) []program {
	start := "s_mov_b32 m0, -1; v_mbcnt_lo_u32_b32_e64 v9, -1, 0; "
	if target.Wave == 64 {
		start += "v_mbcnt_hi_u32_b32_e64 v9, -1, v9; "
	}
	start += "v_cvt_u32_f32 v8, v2; " + moves[float32](4, 10, 20, 30) + "v_mov_b32 v7, v3; "
	want := func(x, y float64) check.Row {
		value := []float64{10, 20, 30, y}[int(x)]
		return check.Numbers(value, value, x, y)
	}
	const end = "; s_waitcnt 0; exp mrt0 v10, v10, v2, v3 done vm"
	return withoutWaves([]program{
		shading("an array in rows of LDS", target, start+`v_lshlrev_b32 v9, 2, v9; ds_write2st64_b32 v9, v4, v5 offset0:2 offset1:3; ds_write_b32 v9, v7 offset:1280
			v_mov_b32 v11, 0; ds_write_b32 v9, v11 offset:1024; ds_or_b32 v9, v6 offset:1024; v_lshlrev_b32 v8, 8, v8; v_or_b32 v8, v8, v9; ds_read_b32 v10, v8 offset:512`+end, want),
		shading("an array in a lane's own run of LDS", target, start+`v_mul_u32_u24 v9, 20, v9; ds_write2_b32 v9, v4, v5 offset0:1 offset1:2; ds_write2_b32 v9, v6, v7 offset0:3 offset1:4
			v_and_b32 v8, 3, v8; v_mad_u32_u24 v8, v8, 4, v9; ds_read_b32 v10, v8 offset:4`+end, want),
	})
}

// sumsAndStores add up the threads' v4 over the wave, and have one lane add that to memory, as
// compilers do for an atomic. However the threads are put in waves, each must count once.
func sumsAndStores(target ct.Target) []program {
	source := "v_mbcnt_lo_u32_b32_e64 v9, exec_lo, 0; v_mov_b32 v5, v4; s_not_MASK EXEC, EXEC; v_mov_b32 v5, 0; s_not_MASK EXEC, EXEC; s_or_saveexec_MASK SAVED, -1; "
	for distance := 1; distance < 32; distance *= 2 {
		switch {
		case target.ISA == contract.GCN:
			source += fmt.Sprintf("ds_swizzle_b32 v6, v5 offset:%#x; s_waitcnt 0; v_add_i32 v5, vcc, v5, v6; ", distance<<10|0x1f)
		case distance < 16:
			source += fmt.Sprintf("v_add_nc_u32_dpp v5, v5, v5 row_shr:%d row_mask:0xf bank_mask:0xf bound_ctrl:1; ", distance)
		default:
			source += "v_permlanex16_b32 v6, v5, -1, -1; v_add_nc_u32 v5, v5, v6; "
		}
	}
	source += "v_readlane_b32 s10, v5, 31; "
	if target.Wave == 64 {
		source += "v_readlane_b32 s11, v5, 63; s_add_u32 s10, s10, s11; "
	}
	source += "s_mov_MASK EXEC, SAVED; v_cmp_eq_u32 VCC, 0, v9; s_and_MASK EXEC, EXEC, VCC; v_mov_b32 v5, s10; buffer_atomic_add v5, off, s[0:3], 0; s_mov_MASK EXEC, SAVED; "
	pixels := storing("a sum over the pixels, added to memory", target, "v_cvt_u32_f32 v4, v2; "+source+"exp null off, off, off, off done vm", 4*(0+1+2+3))
	pixels.stage, pixels.draw, pixels.guest.PSInputAddr = contract.Pixel, fullTarget(), word(perspective|positionXY)

	start := pick(target, "v_mov_b32 v4, v0; ", "v_mov_b32 v4, v5; s_mov_b64 s[0:1], s[8:9]; s_mov_b64 s[2:3], s[10:11]; ")
	vertices := storing("a sum over the vertices, added to memory", target, start+source+"exp pos0 v4, v4, v4, v4 done", 0+1+2+3+4+5)
	vertices.stage, vertices.draw = contract.Vertex, &check.Draw{Vertices: 6}
	return withoutWaves([]program{pixels, vertices})
}
