package execution

import (
	"fmt"
	"slices"

	"shadercache/internal/check"
	ct "shadercache/internal/testsupport/consoletest"
)

var _ = suite("chosen descriptors", func() (programs []program) {
	for _, target := range consoles {
		programs = slices.Concat(programs, choicesByGroup(target), []program{choiceByQuad(target)})
	}
	return programs
})

// loadRecord reads a T# into s[20:27], or with four words the S# after it into s[8:11].
func loadRecord(target ct.Target, record, words int) string {
	const recordWords = 12
	registers, at := "s[20:27]", recordWords*record
	if words == 4 {
		registers, at = "s[8:11]", at+8
	}
	return fmt.Sprintf("s_load_dwordx%d %s, s[4:5], %d; s_waitcnt 0; ", words, registers, pick(target, at, 4*at))
}

// choicesByGroup choose by the group's number in s13, which no client can know.
func choicesByGroup(target ct.Target) (programs []program) {
	// The coordinate is past the last of four texels. The first S# wraps to the third, and the others clamp.
	table := &textureTable{target: target}
	for i, modes := range []uint32{0, 2, 2} {
		scale := float32(int(1) << (4 * i))
		table.add(texture{image2D, 4, 1, 1, 1, r32Float, identity, 0}, floatWords(scale, 2*scale, 4*scale, 8*scale), modes, 0, 0, 0)
	}
	image := func(record int) string { return loadRecord(target, record, 8) }
	both := func(record int) string { return image(record) + loadRecord(target, record, 4) }
	const sample = "image_sample_lz v1, v[2:3], s[20:27], s[8:11] dmask:1 2D; s_waitcnt 0; "
	for _, c := range []struct {
		name, source string
		want         []float32
	}{
		{"a T# and an S# from one of two arms", "s_cmp_eq_u32 s13, 1; s_cbranch_scc1 other; " + both(0) + "s_branch join; other: " + both(1) + "join: " + sample, []float32{4, 128, 4}},
		{"one of three T#s", image(0) + "s_cmp_eq_u32 s13, 0; s_cbranch_scc1 join; " + image(1) + "s_cmp_eq_u32 s13, 1; s_cbranch_scc1 join; " + image(2) + "join: " + sample, []float32{4, 64, 1024}},
		{"a T# by s_cselect", image(1) + "s_load_dwordx8 s[28:35], s[4:5], 0; s_waitcnt 0; s_cmp_eq_u32 s13, 2; s_cselect_b64 s[20:21], s[20:21], s[28:29]; " +
			"s_cselect_b64 s[22:23], s[22:23], s[30:31]; s_cselect_b32 s24, s24, s32; s_cselect_b32 s25, s25, s33; " + sample, []float32{4, 4, 64}},
		{"an S# whose mode is one of two constants", image(0) + "s_cmp_eq_u32 s13, 0; s_cselect_b32 s8, 2, 0; " + sample, []float32{8, 4, 4}},
		{"a T# that a loop replaces", image(0) + "s_mov_b32 s14, s13; again: " + sample + image(2) + "s_sub_u32 s14, s14, 1; s_cbranch_scc0 again; ", []float32{4, 1024, 1024}},
		{"a mask in the registers where no T# is loaded", "v_cmp_lt_u32_e64 s[20:21], s13, v0; s_cmp_eq_u32 s13, 0; s_cbranch_scc1 join; " + image(1) +
			"join: s_cmp_eq_u32 s13, 0; s_cbranch_scc1 done; " + sample + "done: ", []float32{9, 64, 64}},
		{"a T# and an S# that are chosen apart", both(0) + "s_cmp_eq_u32 s13, 0; s_cbranch_scc1 next; " + image(1) +
			"next: s_cmp_eq_u32 s13, 1; s_cbranch_scc1 join; " + loadRecord(target, 1, 4) + "join: " + sample, []float32{8, 64, 128}},
		{"an S# with no border, and anything in its last word", image(0) + "v_readfirstlane_b32 s11, v2; " + sample, []float32{4, 4, 4}},
	} {
		p := storing(c.name, target, on2D(target, moves[float32](1, 9, 1.6, 0.5)+c.source+"s_lshl_b32 s13, s13, 2; buffer_store_dword v1, off, s[0:3], s13"), floatWords(c.want...)...)
		p.groups = 3
		programs = append(programs, p.withTable(table, 0))
	}
	return programs
}

// choiceByQuad takes a derivative after the choice. Only a right one finds each texture's second level.
func choiceByQuad(target ct.Target) program {
	table := &textureTable{target: target}
	for i := range 2 {
		table.add(texture{image2D, 2, 2, 1, 2, r32Float, identity, 0}, floatWords(-1, -1, -1, -1, float32(10+i)), pointSampler...)
	}
	source := "s_wqm_MASK EXEC, EXEC; " + loadRecord(target, 0, 8) + "v_cmp_lt_f32 VCC, 2.0, v2; s_cbranch_vccz join; " + loadRecord(target, 1, 8) +
		"join: image_sample v10, v[2:3], s[20:27], s[8:11] dmask:1 2D; s_waitcnt 0; exp mrt0 v10, v10, v2, v3 done vm"
	return shading("a T# chosen by a vote of pixels", target, on2D(target, source), func(x, y float64) check.Row {
		value := 10 + float64(bit(x > 2))
		return check.Numbers(value, value, x, y)
	}).withTable(table, 0)
}
