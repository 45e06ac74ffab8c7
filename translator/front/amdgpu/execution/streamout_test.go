package execution

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/statefile"
	"shadercache/translator/front/amdgpu"
)

// ACO's stream-out on the PS5 is proved in translator/conformance. These programs count in other ways,
// and their cases follow the buffers and the counters in guest memory.

const untouchedWord = 0xdead

func untouchedWords(n int) []uint32 { return slices.Repeat([]uint32{untouchedWord}, n) }

// withoutGS is a primitive shader for triangles, with V#s in s[8:11] and s[12:15]. Each vertex has
// left its number in LDS, at 256 + 4 times its own in the group. v9 is the lane.
func withoutGS(vertices uint32, source string) program {
	p := program{target: ct.PS5, stage: contract.Geometry, draw: &check.Draw{Vertices: vertices}}
	p.source = "s_mov_b64 exec, -1; " + laneInV9 + `s_and_b32 s20, s3, 0xff; v_cmpx_gt_u32 s20, v9
		v_lshlrev_b32 v6, 2, v9; ds_write_b32 v6, v5 offset:256; s_mov_b64 exec, -1; s_bfe_u32 s21, s2, 0x90016; ` + source
	g := &p.guest
	g.GSInputVertices, g.GSMaxVertOut, g.ESGSRingItemSize, g.LDSBytes = word(3), word(0), word(1), word(512)
	return p
}

// readCorners puts the numbers of a triangle's vertices in v10 to v12.
const readCorners = `v_and_b32 v10, 0xffff, v0; v_lshrrev_b32 v11, 16, v0; v_lshlrev_b32 v10, 2, v10; v_lshlrev_b32 v11, 2, v11; v_lshlrev_b32 v12, 2, v1
	ds_read_b32 v10, v10 offset:256; ds_read_b32 v11, v11 offset:256; ds_read_b32 v12, v12 offset:256; `

const exportTriangle = `s_mov_b32 m0, 0x1003; s_sendmsg sendmsg(MSG_GS_ALLOC_REQ); s_mov_b64 exec, 1; v_mov_b32 v6, 0x200400
	exp prim v6, off, off, off done; s_mov_b64 exec, 7; exp pos0 v5, v5, v5, v5 done`

func runAsGeometry(t *testing.T, p program, others ...program) {
	t.Helper()
	feeder := program{stage: contract.Vertex}
	feeder.guest.NextStage = contract.Geometry
	checktest.Run(t, linkedTo(t, p, append(others, feeder)...), check.Options{})
}

// countingAtOnce takes four counters of words in one instruction, as radeonsi did, and has the corners of
// a primitive in user data. Counter 0 is for records of three words, of which the second is left out, and
// counter 2 for records of one. If either buffer is full, both counters get their words back.
func countingAtOnce(sizes, filled [2]int) program {
	source := `s_mul_i32 s22, s16, 3; s_mov_b64 exec, 15; v_mov_b32 v6, 0; v_writelane_b32 v6, s22, 0; v_writelane_b32 v6, s16, 2
		v_mul_lo_u32 v6, s21, v6; s_and_b32 m0, s2, 0xfff; ds_ordered_count v7, v6 offset:0xcf00 gds
		v_lshlrev_b32 v8, 2, v9; ds_write_b32 v8, v7 offset:16
		v_add_lshl_u32 v7, v7, v6, 2; v_readlane_b32 s22, v7, 0; v_readlane_b32 s23, v7, 2
		s_cmp_le_u32 s22, s10; s_cselect_b32 s24, s21, 0; s_cmp_le_u32 s23, s14; s_cselect_b32 s24, s24, 0
		s_cmp_eq_u32 s24, s21; s_cbranch_scc1 fits; s_movk_i32 m0, 256; ds_sub_u32 v8, v6 gds
		fits: s_mov_b64 exec, -1; s_barrier; v_lshlrev_b32 v8, 2, v9; ds_read_b32 v7, v8; v_readlane_b32 s22, v7, 4; v_readlane_b32 s23, v7, 6
		v_cmpx_gt_u32 s24, v9; ` + readCorners + "v_mul_lo_u32 v6, v9, s16; "
	for corner := range 3 {
		source += fmt.Sprintf(`v_add_nc_u32 v7, %d, v6; v_mad_u32_u24 v8, v7, 3, s22; v_lshlrev_b32 v8, 2, v8; v_mul_u32_u24 v13, 10, v%d
			buffer_store_dword v%[2]d, v8, s[8:11], 0 offen; buffer_store_dword v13, v8, s[8:11], 0 offen offset:8
			v_add_lshl_u32 v8, v7, s23, 2; v_add_nc_u32 v13, 100, v%[2]d; buffer_store_dword v13, v8, s[12:15], 0 offen
			`, corner, 10+corner)
	}
	p := withoutGS(12, source+exportTriangle)
	g := &p.guest
	g.UserSGPRs = words(slices.Concat(rawBuffer(ct.PS5, outAddress, 4*sizes[0]), rawBuffer(ct.PS5, workAddress, 4*sizes[1]), []uint32{3})...)
	g.Memory = []statefile.Region{region("first", outAddress, ct.Words(untouchedWords(64)...)), region("second", workAddress, ct.Words(untouchedWords(64)...))}
	g.GDS = ct.Words(uint32(filled[0]), 77, uint32(filled[1]))
	return p
}

func TestTheLayoutOfStreamOutIsReadFromTheCode(t *testing.T) {
	p := countingAtOnce([2]int{64, 64}, [2]int{})
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	found, err := new(amdgpu.FrontEnd).Analyze(p.shader(t), &profile)
	if err != nil {
		t.Fatal(err)
	}
	const want = "stream 0: resource 0 at 4 * gds[0x0], words [0 2] of 3\nstream 0: resource 1 at 4 * gds[0x8], words [0] of 1\n"
	if got := found.StreamOut.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestStreamOutFillsItsBuffers(t *testing.T) {
	for name, c := range map[string]struct {
		sizes, filled [2]int // in words
		triangles     uint32
	}{
		"with room":                   {[2]int{64, 64}, [2]int{0, 0}, 4},
		"after an earlier draw":       {[2]int{64, 64}, [2]int{6, 5}, 4},
		"until the first is full":     {[2]int{32, 64}, [2]int{6, 2}, 2},
		"until the second is full":    {[2]int{64, 11}, [2]int{0, 2}, 3},
		"already full":                {[2]int{9, 64}, [2]int{9, 3}, 0},
		"too small for one primitive": {[2]int{8, 64}, [2]int{0, 0}, 0},
		"not bound":                   {[2]int{0, 0}, [2]int{0, 0}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := countingAtOnce(c.sizes, c.filled)
			first, second := untouchedWords(c.filled[0]), untouchedWords(c.filled[1])
			for vertex := range 3 * c.triangles {
				first, second = append(first, vertex, untouchedWord, 10*vertex), append(second, 100+vertex)
			}
			p.guest.ExpectGDS = ct.Words(uint32(len(first)), 77, uint32(len(second)))
			p.guest.ExpectMemory = []check.ExpectedRegion{{Region: region("first", outAddress, ct.Words(first...))}, {Region: region("second", workAddress, ct.Words(second...))}}
			if c.triangles == 0 {
				p.guest.ExpectMemory = nil // so none of it may change
			}
			runAsGeometry(t, p)
		})
	}
}

// countingVerticesInOrder has one counter, of records, at byte 8 of GDS. Its V# has their stride.
func countingVerticesInOrder(stores, exports string) program {
	p := withoutGS(9, `s_mul_i32 s22, s21, 3; v_mov_b32 v6, s22; s_mov_b32 m0, 0; ds_ordered_count v7, v6 offset:0xf08 gds
		v_readlane_b32 s22, v7, 9; v_cmpx_gt_u32 s21, v9; v_mad_u32_u24 v6, v9, 3, s22; `+readCorners+stores+"; "+exports)
	const stride, checksIndex = 8, 1 << 28
	vsharp := rawBuffer(ct.PS5, outAddress, 16)
	vsharp[1], vsharp[3] = vsharp[1]|stride<<16, vsharp[3]&^(3<<28)|checksIndex
	p.guest.UserSGPRs, p.guest.Memory = words(vsharp...), []statefile.Region{region("out", outAddress, ct.Words(untouchedWords(32)...))}
	return p
}

const storeCorners = `buffer_store_dword v10, v6, s[8:11], 0 idxen offset:4; v_add_nc_u32 v7, 1, v6; buffer_store_dword v11, v7, s[8:11], 0 idxen offset:4
	v_add_nc_u32 v7, 2, v6; buffer_store_dword v12, v7, s[8:11], 0 idxen offset:4`

// Three triangles cover the target, each with the number of its first vertex. Only the second is drawn.
func TestStreamOutKeepsWhatIsCulled(t *testing.T) {
	t.Parallel()
	p := countingVerticesInOrder(storeCorners, `s_mov_b32 m0, 0x1003; s_sendmsg sendmsg(MSG_GS_ALLOC_REQ); v_readfirstlane_b32 s22, v10
		s_cmp_eq_u32 s22, 3; s_cselect_b32 s23, 0, 0x80000000; v_or_b32 v6, 0x200400, s23; exp prim v6, off, off, off done
		s_mov_b64 exec, 7; v_cmp_eq_u32 vcc, 1, v9; v_cndmask_b32 v6, -1.0, 4.0, vcc; v_cmp_eq_u32 vcc, 2, v9; v_cndmask_b32 v7, -1.0, 4.0, vcc
		v_mov_b32 v8, 1.0; v_cvt_f32_u32 v5, s22; exp pos0 v6, v7, v8, v8 done; exp param0 v5, v5, v5, v5`)
	var records []uint32
	for vertex := range uint32(9) {
		records = append(records, untouchedWord, vertex)
	}
	p.guest.ExpectMemory, p.guest.ExpectGDS = []check.ExpectedRegion{{Region: region("out", outAddress, ct.Words(records...))}}, ct.Words(0, 0, 9)
	p.draw.Target, p.outputs = [2]uint32{1, 1}, []check.Output{vertices("o0", "x", 0, contract.Float, []float64{3})}
	runAsGeometry(t, p, program{stage: contract.Pixel, source: "s_mov_b32 m0, s0; v_interp_mov_f32 v2, p0, attr0.x; exp mrt0 v2, v2, v2, v2 done vm"})
}

func TestStreamOutIsRefusedWithItsReasons(t *testing.T) {
	beside := func(source string) program { return countingVerticesInOrder(storeCorners+"; "+source, exportTriangle) }
	changed := func(from, to string) program {
		p := beside("s_nop 0")
		p.source = strings.Replace(p.source, from, to, 1)
		return p
	}
	requireRefusals(t, map[string]program{
		"place that a counter in GDS gives": beside("buffer_store_dword v10, v9, s[12:15], 0 offen"),
		"with a counter of its own":         beside("buffer_store_dword v10, v6, s[12:15], 0 idxen"),
		"only as they are added to":         beside("s_movk_i32 m0, 256; ds_read_b32 v7, v9 gds"),
		"beside stream-out":                 beside("ds_ordered_count v7, v9 offset:0xf00 gds"),
		"GDS are translated only":           changed("0xf08", "0x1f08"),
		"not a number of primitives":        changed("v_mov_b32 v6, s22", "v_mov_b32 v6, 3"),
		"does not step by":                  changed("v9, 3, s22", "v9, 6, s22"),
		"do not stream out the same words":  changed("v12, v7, s[8:11], 0 idxen offset:4", "v12, v7, s[8:11], 0 idxen"),
		"in order only for stream-out":      countingVerticesInOrder("s_nop 0", exportTriangle),
	})
}

// The count is right only if v14 equals its copy in v15, as it does on one path alone.
func TestStreamOutTellsAMergedValueFromItsParts(t *testing.T) {
	const first, copied = "v_xor_b32 v14, 5, v9; ", "v_mov_b32 v15, v14; "
	const arm, join = "s_cmp_eq_u32 s21, 1; s_cbranch_scc1 on; v_xor_b32 v14, 9, v9; ", "on: s_nop 0; "
	const otherArm = "s_cmp_eq_u32 s21, 2; s_cbranch_scc1 again; v_xor_b32 v14, 3, v9; again: s_nop 0; "
	for _, before := range []string{first + copied + arm + join, first + arm + copied + join, first + arm + join + copied + otherArm} {
		p := countingVerticesInOrder(storeCorners, exportTriangle)
		p.source = strings.Replace(p.source, "s_mov_b32 m0, 0;", before+"v_sub_nc_u32 v14, v14, v15; v_add_nc_u32 v6, v6, v14; s_mov_b32 m0, 0;", 1)
		requireRefusals(t, map[string]program{"not a number of primitives": p})
	}
}

// In each, s12 or what it points to decides more than the V#'s size does.
func TestStreamOutThatADrawCanSwitchIsRefused(t *testing.T) {
	const count, room, store = "s_mul_i32 s22, s21, 3", "v_cmpx_gt_u32 s21, v9", "buffer_store_dword v10"
	for name, c := range map[string]struct{ before, added string }{
		"an early end":           {count, "s_bitcmp1_b32 s12, 0; s_cbranch_scc1 on; s_endpgm; on: s_nop 0"},
		"a select of the count":  {count, "s_cmp_eq_u32 s12, 0; s_cselect_b32 s21, 0, s21"},
		"a limit on the count":   {count, "s_min_u32 s21, s21, s12"},
		"a count set in an arm":  {count, "s_cmp_eq_u32 s12, 0; s_cbranch_scc1 on; s_mov_b32 s21, 0; on: s_nop 0"},
		"a limit in a buffer":    {count, "buffer_load_dword v7, off, s[12:15], 0; v_min_u32 v7, s21, v7; v_readfirstlane_b32 s21, v7"},
		"a limit through LDS":    {count, "v_mov_b32 v7, 0; v_mov_b32 v8, s12; ds_write_b32 v7, v8; ds_read_b32 v8, v7; v_min_u32 v8, s21, v8; v_readfirstlane_b32 s21, v8"},
		"a count set in a lane":  {"s_mov_b32 m0, 0;", "v_cmp_eq_u32 vcc, s12, v9; v_cndmask_b32 v6, v6, 0, vcc"},
		"a check for room":       {room, "s_cmp_lt_u32 s22, s12; s_cselect_b32 s21, s21, 0"},
		"a count given back":     {room, "s_movk_i32 m0, 256; v_mov_b32 v7, 8; v_mov_b32 v8, s12; ds_sub_u32 v7, v8 gds"},
		"a mask on the stores":   {store, "s_and_b64 exec, exec, s[12:13]"},
		"a branch around stores": {store, "s_cmp_eq_u32 s12, 0; s_cbranch_scc1 on; s_endpgm; on: s_nop 0"},
		"a select of the place":  {store, "v_cmp_eq_u32 vcc, s12, v9; v_cndmask_b32 v6, v6, 0, vcc"},
	} {
		t.Run(name, func(t *testing.T) {
			p := countingVerticesInOrder(storeCorners, exportTriangle)
			p.source = strings.Replace(p.source, c.before, c.added+"; "+c.before, 1)
			requireRefusals(t, map[string]program{"may turn stream-out off": p})
		})
	}
}

// countingPoints streams out the number of each of three points, in records of s12 words. s13 is for a limit.
func countingPoints(beforeCount, beforeStore string, stride, limit uint32) program {
	p := withoutGS(3, beforeCount+`; s_mul_i32 s22, s21, s12; v_mov_b32 v6, s22; s_mov_b32 m0, 0; ds_ordered_count v7, v6 offset:0xf08 gds
		v_readlane_b32 s22, v7, 0; `+beforeStore+`; v_cmpx_gt_u32 s21, v9; v_mad_u32_u24 v6, v9, s12, s22; v_lshlrev_b32 v6, 2, v6
		buffer_store_dword v5, v6, s[8:11], 0 offen; s_mov_b64 exec, 1; s_mov_b32 m0, 0x1001; s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)
		v_mov_b32 v6, 0; exp prim v6, off, off, off done; exp pos0 v5, v5, v5, v5 done`)
	g := &p.guest
	g.GSInputVertices, g.GSOutPrimType = word(1), word(0)
	g.UserSGPRs = words(append(rawBuffer(ct.PS5, outAddress, 64), stride, limit)...)
	g.Memory = []statefile.Region{region("out", outAddress, ct.Words(untouchedWords(16)...))}
	return p
}

func TestADrawMayDecideHowManyPointsAreStreamedOut(t *testing.T) {
	t.Parallel()
	const limits = "s_min_u32 s21, s21, s13"
	off, on := countingPoints(limits, "s_nop 0", 1, 0), countingPoints(limits, "s_nop 0", 1, 1)
	off.guest.ExpectGDS, on.guest.ExpectGDS = ct.Words(0, 0, 0), ct.Words(0, 0, 3)
	on.guest.ExpectMemory = []check.ExpectedRegion{{Region: region("out", outAddress, ct.Words(0, 1, 2))}}
	runAsGeometry(t, off)
	runAsGeometry(t, on)
	requireRefusals(t, map[string]program{"limit it": countingPoints(limits, "s_cmp_lt_u32 s22, s13; s_cselect_b32 s21, s21, 0", 1, 1)})
}

func TestAFactorInUserDataMustBeTheCorners(t *testing.T) {
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	for before, fitting := range map[string]uint32{"s_nop 0": 1, "s_add_u32 s12, s12, 1": 0} {
		p := countingPoints(before, "s_nop 0", 0, 0)
		result, err := new(translator.Translator).Translate(p.shader(t), &profile)
		if err != nil {
			t.Fatal(err)
		}
		plan := result.Reflection.Plan()
		for factor := range uint32(4) {
			live := console.Live{State: plan.Assumed(), UserData: append(rawBuffer(ct.PS5, outAddress, 64), factor)}
			if _, err := plan.Match(nil, &live); (err == nil) != (factor == fitting) {
				t.Errorf("after %s, with %d in s12: got %v", before, factor, err)
			}
		}
	}
}

func TestDamagedStreamOutIsRefusedOrSound(t *testing.T) {
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	random, front, translated := rand.New(rand.NewPCG(1, 1)), translator.Translator{Verify: true}, 0
	for _, p := range []program{countingAtOnce([2]int{64, 64}, [2]int{}), countingVerticesInOrder(storeCorners, exportTriangle)} {
		whole := p.shader(t)
		for range 500 {
			damaged := *whole
			damaged.Code = slices.Clone(damaged.Code)
			for range 1 + random.IntN(3) {
				damaged.Code[random.IntN(len(damaged.Code))] ^= 1 << random.IntN(8)
			}
			_, err := front.Translate(&damaged, &profile)
			if _, refused := errors.AsType[*contract.Refusal](err); err != nil && !refused {
				t.Fatalf("%x: %v", damaged.Code, err)
			}
			if err == nil {
				translated++
			}
		}
	}
	if translated == 0 {
		t.Error("every program was refused")
	}
}

// passingOn is a PS5 vertex or domain shader with no LDS, which makes its primitive in v10.
func passingOn(stage contract.Stage, count, primitive string) program {
	return program{target: ct.PS5, stage: stage, source: `s_bfe_u32 s0, s2, 0x90016; s_bfe_u32 s1, s2, 0x9000c; ` + count + `
		s_lshl_b32 s4, s0, 12; s_or_b32 m0, s1, s4; s_sendmsg sendmsg(MSG_GS_ALLOC_REQ); s_mov_b64 exec, -1; ` + laneInV9 + `
		v_cmpx_gt_u32 s0, v9; s_cbranch_execz none; ` + primitive + `; exp prim v10, off, off, off done
		none: s_mov_b64 exec, -1; v_cmpx_gt_u32 s1, v9; v_cvt_f32_u32 v5, v5; exp pos0 v5, v5, v5, v5 done; exp param0 v5, off, off, off`}
}

func TestAVertexShaderMayRepackItsPrimitives(t *testing.T) {
	for name, primitive := range map[string]string{
		"copied":       "v_mov_b32 v10, v0",
		"from numbers": "v_and_b32 v10, 0xffff, v0; v_lshrrev_b32 v11, 16, v0; v_lshl_or_b32 v10, v11, 10, v10; v_lshl_or_b32 v10, v1, 20, v10",
		"from offsets": `v_bfe_u32 v10, v0, 2, 9; v_mov_b32 v12, 8; v_lshlrev_b32_sdwa v11, v12, v0 src1_sel:WORD_1; v_mul_u32_u24 v12, 0x40000, v1
			v_or3_b32 v10, v10, v11, v12`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := passingOn(contract.Vertex, "s_nop 0", primitive)
			p.draw, p.outputs = &check.Draw{Vertices: 2, FirstVertex: 4}, []check.Output{vertices("o0", "x", 0, contract.Float, []float64{4}, []float64{5})}
			p.options.Unoptimized = name == "copied"
			p.run(t)
		})
	}
}

func TestAShaderThatCullsWithoutLDSIsRefusedAlone(t *testing.T) {
	for _, stage := range []contract.Stage{contract.Vertex, contract.Domain} {
		for _, p := range []program{
			passingOn(stage, "s_nop 0", "v_readfirstlane_b32 s5, v5; v_lshl_or_b32 v10, s5, 31, v0"),
			passingOn(stage, "s_nop 0", "v_lshl_or_b32 v10, v2, 31, v0"),
			passingOn(stage, "s_nop 0", "v_or_b32 v10, s8, v0"),
			passingOn(stage, "s_nop 0", "v_mov_b32 v10, 0x200400"),
			passingOn(stage, "s_nop 0", "v_and_b32 v10, 0xffff, v0; v_lshrrev_b32 v11, 16, v0; v_lshl_or_b32 v10, v1, 10, v10; v_lshl_or_b32 v10, v11, 20, v10"),
			passingOn(stage, "s_cmp_eq_u32 s8, 0; s_cselect_b32 s0, s0, 0", "v_mov_b32 v10, v0"),
			passingOn(stage, "s_lshr_b32 s0, s0, 1", "v_mov_b32 v10, v0"),
		} {
			requireRefusals(t, map[string]program{"only for the geometry stage": p})
		}
	}
}

func TestAVertexMadeFromItsLanesPrimitiveIsRefusedAlone(t *testing.T) {
	for _, stage := range []contract.Stage{contract.Vertex, contract.Domain} {
		for _, repacks := range []bool{true, false} {
			for _, use := range []string{
				"v_mov_b32 v5, v0", "v_add_nc_u32 v5, v1, v5", "v_mov_b32 v5, v2", "exp param1 v2, off, off, off", "v_readfirstlane_b32 s9, v1",
				"buffer_store_dword v2, off, s[8:11], 0", "buffer_load_dword v5, v2, s[8:11], 0 offen",
				"s_cmp_eq_u32 s8, 0; s_cbranch_scc1 other; v_mov_b32 v2, 0; s_branch join; other: v_mov_b32 v5, v2; join: s_nop 0",
			} {
				p := passingOn(stage, use, "v_mov_b32 v10, v0")
				if !repacks {
					p.source = strings.Replace(p.source, "v_mov_b32 v10, v0; exp prim v10", "exp prim v0", 1)
				}
				requireRefusals(t, map[string]program{"it reads the primitive": p})
			}
		}
	}
}

func TestALoopMayKeepAVariableWhereThePrimitiveWas(t *testing.T) {
	t.Parallel()
	looping := func(step string) program {
		return passingOn(contract.Vertex, "s_mov_b64 s[20:21], 0; s_mov_b32 s22, 2; again: "+step+`; v_add_nc_u32 v2, 3, v5
			s_mov_b64 s[20:21], -1; s_sub_u32 s22, s22, 1; s_cmp_eq_u32 s22, 0; s_cbranch_scc0 again`, "v_mov_b32 v10, v0")
	}
	p := looping("v_cndmask_b32 v5, v5, v2, s[20:21]")
	p.draw, p.outputs = &check.Draw{Vertices: 2, FirstVertex: 4}, []check.Output{vertices("o0", "x", 0, contract.Float, []float64{7}, []float64{8})}
	p.run(t)
	requireRefusals(t, map[string]program{"it reads the primitive": looping("v_add_nc_u32 v5, v5, v2")})
}

// A compiler names v0 for a channel that nothing reads, and may set a register only where it will be used.
func TestAVertexGetsNothingOfItsLanesPrimitive(t *testing.T) {
	t.Parallel()
	p := passingOn(contract.Vertex, "s_cmp_eq_u32 s8, 0; s_cbranch_scc0 unset; v_mov_b32 v2, 2.0; unset: s_nop 0", "v_mov_b32 v10, v0")
	p.source = strings.Replace(p.source, "exp param0 v5, off, off, off", "exp param0 v2, off, off, off; exp param1 v0, off, off, off", 1)
	p.guest.UserSGPRs, p.draw = words(0), &check.Draw{Vertices: 1}
	p.outputs = []check.Output{vertices("o0", "x", 0, contract.Float, []float64{2}), vertices("o1", "x", 0, contract.Uint, []float64{0})}
	p.run(t)
}

// The triangle whose second vertex has an odd number is culled, by a vote across lanes.
func TestAShaderThatCullsWithoutLDSRunsAsGeometry(t *testing.T) {
	t.Parallel()
	const passesThrough = 1 << 25
	p := program{target: ct.PS5, stage: contract.Geometry, draw: &check.Draw{Vertices: 12}}
	p.source = `s_mov_b32 m0, 0x1003; s_sendmsg sendmsg(MSG_GS_ALLOC_REQ); s_mov_b64 exec, 7
		v_bfe_u32 v10, v0, 10, 9; v_lshlrev_b32 v10, 2, v10; ds_bpermute_b32 v10, v10, v5; v_lshl_or_b32 v10, v10, 31, v0
		v_cvt_f32_u32 v5, v5; exp pos0 v5, v5, v5, v5 done; exp param0 v5, off, off, off; s_mov_b64 exec, 1; exp prim v10, off, off, off done`
	p.guest.GSInputVertices, p.guest.GSMaxVertOut, p.guest.ShaderStagesEn = word(3), word(0), word(passesThrough)
	p.outputs = []check.Output{vertices("o0", "x", 0, contract.Float, []float64{3}, []float64{4}, []float64{5}, []float64{9}, []float64{10}, []float64{11})}
	runAsGeometry(t, p)
}
