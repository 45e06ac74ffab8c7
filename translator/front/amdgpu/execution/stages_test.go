package execution

import (
	"errors"
	"fmt"
	"maps"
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
)

// RADV's code proves most of these stages; see translator/conformance. The programs here do what
// only the consoles' own compilers do, as emulators describe it.

// linkedTo makes a case of a pipeline's programs. The last one's vertices are expected.
func linkedTo(t *testing.T, first program, others ...program) *check.Case {
	c := first.asCase(t)
	guest := c.Guest.(*check.Console)
	for _, p := range others {
		p.target = first.target
		linked := p.asCase(t).Guest.(*check.Console).ConsoleShader
		linked.Stage = p.stage
		guest.Linked = append(guest.Linked, linked)
	}
	return c
}

const laneInV9 = "v_mbcnt_lo_u32_b32 v9, -1, 0; v_mbcnt_hi_u32_b32 v9, -1, v9; "

func streamingOut(store string) program {
	const enabled, buffers0And2 = 1 << 12, 5 << 8
	p := program{target: ct.PS4, stage: contract.Vertex, draw: &check.Draw{Vertices: 3, FirstVertex: 1}}
	p.source = laneInV9 + `s_bfe_u32 s12, s8, 0x70010; v_cvt_f32_u32 v5, v0; v_mul_f32 v6, 4.0, v5
		v_cmp_gt_u32 vcc, s12, v9; s_and_saveexec_b64 SAVED, vcc; s_cbranch_execz full
		v_add_i32 v4, vcc, s9, v9; s_lshl_b32 s10, s10, 2; s_lshl_b32 s11, s11, 2; ` + store + `
		full: s_mov_b64 exec, SAVED; exp pos0 v5, v5, v5, v5 done; exp param0 v6, v6, v6, v6`
	p.guest.UserSGPRs, p.guest.Rsrc2 = make([]statefile.Word, 8), word(enabled|buffers0And2)
	p.guest.StrmoutVtxStride = []*statefile.Word{word(5), nil, word(1)}
	return p
}

func TestStreamOut(t *testing.T) {
	t.Parallel()
	p := streamingOut(`buffer_store_dwordx2 v[5:6], v4, s[0:3], s10 idxen offset:12 glc slc
		tbuffer_store_format_x v6, v4, s[4:7], s11 format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT] idxen`)
	p.outputs = []check.Output{
		vertices("o64", "w", 0, contract.Float, []float64{1}, []float64{2}, []float64{3}),
		vertices("o65", "x", 0, contract.Float, []float64{4}, []float64{8}, []float64{12}),
		vertices("o128", "x", 0, contract.Float, []float64{4}, []float64{8}, []float64{12}),
	}
	p.run(t)
}

// A patch is a line of two control points, cut in two. Vertex n hands on n and 10n. Point i of the
// hull shader is the other's n plus its own 10n, and the patch has the sum of both.
func patchRegisters(p *program) {
	const patches, isolines, linesOut = 16, 0, 1 << 5
	p.guest.LSHSConfig, p.guest.TFParam, p.guest.LSStride = word(patches|2<<8|2<<14), word(isolines|linesOut), word(32)
	p.guest.LDSBytes = word(2048)
}

func patchVertices() []check.Output {
	var rows [][]float64
	for _, u := range []float64{0, 0.5, 1} {
		rows = append(rows, []float64{u, 1, 10, 11}, []float64{u, 23, 32, 55})
	}
	return []check.Output{vertices("o0", "xyzw", 0, contract.Float, rows...)}
}

// The PS4's compiler keeps the patch in LDS, at places that it reads from a constant buffer.
func onChip() (hull, local, domain program) {
	const layout = "s_mov_b32 m0, -1; s_buffer_load_dwordx4 s[8:11], s[0:3], 0; s_waitcnt 0; "
	const inputStride, pointStride, firstPoint, firstPatch = 32, 20, 1024, 1700
	hull = program{target: ct.PS4, stage: contract.Hull, draw: &check.Draw{Vertices: 4, Order: check.DistinctVertices}, outputs: patchVertices()}
	hull.source = layout + `v_bfe_u32 v2, v1, 8, 5; v_xor_b32 v3, 1, v2; v_mul_u32_u24 v3, s8, v3; v_mul_u32_u24 v4, s8, v2
		ds_read_b32 v5, v3; ds_read_b32 v6, v4 offset:16; v_add_f32 v5, v5, v6
		v_mul_u32_u24 v4, s9, v2; v_add_i32 v4, vcc, s10, v4; ds_write_b32 v4, v5 offset:12
		v_cmpx_eq_u32 vcc, 0, v2; v_mov_b32 v4, s10; ds_read2_b32 v[5:6], v4 offset0:3 offset1:8; v_add_f32 v5, v5, v6
		v_mov_b32 v4, s11; ds_write_b32 v4, v5
		v_mov_b32 v5, 2.0; v_mov_b32 v6, 1.0; v_and_b32 v1, 0xff, v1; v_lshlrev_b32 v1, 3, v1; buffer_store_dwordx2 v[5:6], v1, s[0:3], s4 offen glc`
	local = program{stage: contract.Vertex, source: layout + `v_cvt_f32_u32 v4, v0; v_mul_f32 v5, 10.0, v4; v_mul_u32_u24 v1, s8, v1
		ds_write2_b32 v1, v4, v5 offset1:4`}
	domain = program{stage: contract.Domain, source: layout + `v_mul_u32_u24 v4, 40, v2; v_add_i32 v4, vcc, s10, v4
		ds_read2_b32 v[5:6], v4 offset0:3 offset1:8; v_mov_b32 v4, s11; ds_read_b32 v7, v4
		exp pos0 v0, v0, v0, v0 done; exp param0 v0, v5, v6, v7`}
	for _, p := range []*program{&hull, &local, &domain} {
		patchRegisters(p)
		p.guest.UserSGPRs = words(rawBuffer(ct.PS4, inAddress, 16)...)
	}
	hull.guest.Memory = []statefile.Region{region("layout", inAddress, ct.Words(inputStride, pointStride, firstPoint, firstPatch))}
	return hull, local, domain
}

func TestTessellationOnChip(t *testing.T) {
	const offChipSGPR, powersOfTwo = 1 << 7, 1 << 2
	replace := func(p *program, from, to string) { p.source = strings.Replace(p.source, from, to, 1) }
	for name, change := range map[string]func(hull, domain *program){
		"plainly":          func(_, _ *program) {},
		"in powers of two": func(hull, _ *program) { *hull.guest.TFParam |= powersOfTwo },
		"with a factor above the most": func(hull, _ *program) {
			replace(hull, "v5, 2.0", "v5, 9.0")
			hull.guest.HOSTessLevel = []*statefile.Word{word(floatWords(2)[0])}
		},
		"with a factor below the least": func(hull, _ *program) {
			replace(hull, "v5, 2.0", "v5, 0.5")
			hull.guest.HOSTessLevel = []*statefile.Word{nil, word(floatWords(2)[0])} // so there are two lines, with the same words
		},
		// Without DYNAMIC_HS the ring's offset only moves the SGPRs after it.
		"beside an unused ring": func(hull, domain *program) {
			replace(hull, "s4 offen glc", "s5 offen glc")
			for _, p := range []*program{hull, domain} {
				p.guest.Rsrc2, p.guest.ShaderStagesEn = word(offChipSGPR), word(0x45)
			}
		},
		// Its one thread writes no control point, and the domain shader reads what the vertex shader left.
		"passing its points through": func(hull, domain *program) {
			hull.source = "v_mov_b32 v5, 2.0; v_mov_b32 v6, 1.0; v_bfe_u32 v1, v1, 8, 5; v_lshlrev_b32 v1, 3, v1; " +
				"tbuffer_store_format_xy v[5:6], v1, s[0:3], s4 format:[BUF_DATA_FORMAT_32_32,BUF_NUM_FORMAT_FLOAT] offen glc"
			domain.source = "s_mov_b32 m0, 0x10000; v_lshlrev_b32 v4, 6, v2; ds_read2_b32 v[5:6], v4 offset0:4 offset1:12; exp pos0 v0, v0, v0, v0 done; exp param0 v0, v5, v6, v6"
			hull.guest.LSHSConfig = word(16 | 2<<8 | 1<<14)
			var rows [][]float64
			for _, u := range []float64{0, 0.5, 1} {
				rows = append(rows, []float64{u, 0, 10}, []float64{u, 20, 30})
			}
			hull.outputs = []check.Output{vertices("o0", "xyz", 0, contract.Float, rows...)}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hull, local, domain := onChip()
			change(&hull, &domain)
			checktest.Run(t, linkedTo(t, hull, local, domain), check.Options{})
		})
	}
}

// A group of few patches leaves much room to each. Both threads fill rows of a ring with their addresses.
func TestTessellationWithALargePatch(t *testing.T) {
	for patches, rows := range map[uint32]int{3: 680, 4: 512} {
		t.Run(fmt.Sprint(patches), func(t *testing.T) {
			t.Parallel()
			hull := program{target: ct.PS5Wave32, stage: contract.Hull, draw: &check.Draw{Vertices: 2, Order: check.DistinctVertices}}
			hull.source = fmt.Sprintf(`s_mov_b32 exec_lo, 3; v_bfe_u32 v2, v1, 8, 5; v_lshlrev_b32 v4, 4, v2; s_mov_b32 s20, 0
				again: v_cvt_f32_u32 v5, v4; buffer_store_dword v5, v4, s[8:11], s2 offen glc; v_add_nc_u32 v4, 32, v4
				s_add_u32 s20, s20, 2; s_cmp_lt_u32 s20, %d; s_cbranch_scc1 again
				s_mov_b32 exec_lo, 1; v_mov_b32 v5, 1.0; v_mov_b32 v6, 1.0; buffer_store_dwordx2 v[5:6], off, s[8:11], s4 glc`, rows)
			local := program{stage: contract.Vertex, source: "ds_write_b32 v3, v2; s_setpc_b64 s[6:7]"}
			middle, last := 16*(rows/2+1), 16*(rows-1)
			domain := program{stage: contract.Domain, source: primitiveShader(hull.target, fmt.Sprintf(`v_mov_b32 v2, %d; v_mov_b32 v3, %d
				buffer_load_dword v1, off, s[8:11], s4 offset:16 glc; buffer_load_dword v2, v2, s[8:11], s4 offen glc
				buffer_load_dword v3, v3, s[8:11], s4 offen glc; exp pos0 v5, v5, v5, v5 done; exp param0 v5, v1, v2, v3`, middle, last))}
			for _, p := range []*program{&hull, &local, &domain} {
				patchRegisters(p)
				p.guest.LSHSConfig = word(patches | 2<<8 | 2<<14)
			}
			hull.outputs = []check.Output{vertices("o0", "xyzw", 0, contract.Float,
				[]float64{0, 16, float64(middle), float64(last)}, []float64{1, 16, float64(middle), float64(last)})}
			checktest.Run(t, linkedTo(t, hull, local, domain), check.Options{})
		})
	}
}

// The PS4's compiler unrolls a geometry shader, and puts each word's place in its offsets. This one makes
// a strip of five vertices and then one of three. Vertex n has 10n plus the number of the input's vertex.
func TestGeometryAsThePS4CompilesIt(t *testing.T) {
	const swizzled, wordsOfLanes, of16Lanes, of64Lanes = 1 << 31, 1<<19 | 1<<23, 1 << 21, 3 << 21
	for name, room := range map[string]int{"in strips": 8, "in parts": 256} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			export := program{stage: contract.Vertex, source: "v_cvt_f32_u32 v4, v0; buffer_store_dword v4, off, s[0:3], s4 offset:20 glc slc"}
			export.guest.UserSGPRs, export.guest.ESGSRingItemSize = words(0, swizzled, 0, wordsOfLanes|of64Lanes), word(8)
			p := program{target: ct.PS4, stage: contract.Geometry, draw: &check.Draw{Vertices: 2, FirstVertex: 1}}
			p.source = "v_lshlrev_b32 v0, 2, v0; s_movk_i32 s10, 0x500; buffer_load_dword v4, v0, s[4:7], s10 offen glc slc; s_mov_b32 m0, s9; v_mov_b32 v6, 0; "
			for n := range 8 {
				p.source += fmt.Sprintf(`v_add_f32 v5, %d.0, v4; buffer_store_dword v5, v6, s[0:3], s8 offen offset:%d glc slc
					v_add_i32 v6, vcc, 4, v6; s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 0); `, 10*n, 4*room)
				if n == 4 {
					p.source += "s_sendmsg sendmsg(MSG_GS, GS_OP_CUT, 0); "
				}
			}
			p.source += "s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)"
			copier := program{target: ct.PS4, source: fmt.Sprintf(`s_mov_b32 vcc_hi, 0x100; v_lshlrev_b32 v0, 2, v0; s_load_dwordx4 s[4:7], s[0:1], 0x18
				s_movk_i32 s2, %d; s_addk_i32 s2, 0x20; buffer_load_dword v1, v0, s[4:7], s2 offen offset:32 glc slc
				exp pos0 v1, v1, v1, v1 done; exp param0 v1, off, off, off`, 64*room-64)}
			g := &p.guest
			g.PartnerCode, g.UserSGPRs = copier.code(t), words(0, swizzled, 0, wordsOfLanes|of16Lanes, 0, 0, 0, 0)
			g.GSInputVertices, g.GSOutPrimType, g.GSMaxVertOut, g.ESGSRingItemSize = word(1), word(2), word(uint32(room)), word(8)
			var corners [][]float64
			for _, input := range []float64{1, 2} {
				for _, n := range []float64{0, 1, 2, 1, 3, 2, 2, 3, 4, 5, 6, 7} {
					corners = append(corners, []float64{10*n + input})
				}
			}
			p.outputs = []check.Output{vertices("o0", "x", 0, contract.Float, corners...)}
			checktest.Run(t, linkedTo(t, p, export), check.Options{})
		})
	}
}

// The PS5's compiler makes a front half of the vertex shader, which jumps to the hull shader's back half.
func hullInHalves() (hull, local program) {
	const table = 0x7000
	hull = program{target: ct.PS5Wave32, stage: contract.Hull, draw: &check.Draw{Vertices: 4, Order: check.DistinctVertices}, outputs: patchVertices()}
	hull.source = `s_load_dword s20, s[0:1], 0; s_bfe_u32 s21, s3, 0x80008; s_bfm_b32 exec_lo, s21, 0; s_barrier
		v_bfe_u32 v2, v1, 8, 5; v_xor_b32 v3, 1, v2; v_mul_u32_u24 v3, s20, v3; v_mul_u32_u24 v4, s20, v2
		ds_read_b32 v5, v3; ds_read_b32 v6, v4 offset:16; v_add_f32 v5, v5, v6
		v_lshlrev_b32 v4, 4, v2; buffer_store_dword v5, v4, s[8:11], s2 offen glc
		v_add_f32_dpp v5, v5, v5 quad_perm:[1,0,2,3] row_mask:15 bank_mask:15
		s_mov_b32 exec_lo, 1; buffer_store_dword v5, off, s[8:11], s2 offset:4000 glc
		v_mov_b32 v5, 2.0; v_mov_b32 v6, 1.0; buffer_store_dwordx2 v[5:6], off, s[8:11], s4 glc`
	local = program{stage: contract.Vertex, source: `s_and_b32 s20, s3, 0xff; s_sub_i32 s20, 32, s20; s_lshr_b32 exec_lo, -1, s20
		v_cvt_f32_u32 v6, v2; v_mul_f32 v7, 10.0, v6; v_lshlrev_b32 v3, 5, v3; ds_write2_b32 v3, v6, v7 offset1:4; s_setpc_b64 s[6:7]`}
	patchRegisters(&hull)
	patchRegisters(&local)
	hull.guest.UserSGPRs = words(append(make([]uint32, console.PartnerUserData), table)...)
	hull.guest.Memory = []statefile.Region{region("the back half's table", table, ct.Words(32))}
	return hull, local
}

func TestTessellationInHalves(t *testing.T) {
	t.Parallel()
	hull, local := hullInHalves()
	domain := program{stage: contract.Domain, source: primitiveShader(hull.target, `v_lshlrev_b32 v7, 5, v7
		buffer_load_dword v1, v7, s[8:11], s4 offen glc; buffer_load_dword v2, v7, s[8:11], s4 offen offset:16 glc
		buffer_load_dword v3, off, s[8:11], s4 offset:4000 glc; exp pos0 v5, v5, v5, v5 done; exp param0 v5, v1, v2, v3`)}
	patchRegisters(&domain)
	checktest.Run(t, linkedTo(t, hull, local, domain), check.Options{})

	// An emulator that does not know the stride gives the hull stage both halves.
	hull.source, hull.guest.PartnerCode = local.source, hull.code(t)
	hull.guest.LSStride, local.guest.LSStride = word(0), word(0)
	checktest.Run(t, linkedTo(t, hull, local, domain), check.Options{})

	// In one program they are told from a back half without the stride.
	back, _ := hullInHalves()
	hull.source = strings.Replace(local.source, "s_setpc_b64 s[6:7]", "s_movk_i32 s20, 32", 1) + strings.TrimPrefix(back.source, "s_load_dword s20, s[0:1], 0")
	hull.guest.PartnerCode, hull.guest.LSStride = nil, nil
	local.source, local.guest.NextStage = hull.source, contract.Hull
	checktest.Run(t, linkedTo(t, hull, local, domain), check.Options{})
}

// The front half reads the control point that is nearest below its u, and the patch's sum only where
// u is not 0. The back half makes a point of each line, with both ends' words.
func TestGeometryAfterTessellation(t *testing.T) {
	t.Parallel()
	const front = `s_mov_b32 exec_lo, -1; v_mbcnt_lo_u32_b32 v9, -1, 0; s_and_b32 s20, s3, 0xff; v_cmpx_gt_u32 s20, v9
		v_cvt_u32_f32 v10, v5; v_lshlrev_b32 v10, 4, v10; v_lshl_add_u32 v10, v7, 5, v10; v_lshlrev_b32 v9, 4, v9
		buffer_load_dword v11, v10, s[8:11], s4 offen glc; v_cvt_f32_u32 v12, v8; v_add_f32 v12, v12, v6; ds_write2_b32 v9, v11, v12 offset1:1
		v_cmpx_neq_f32 0, v5; s_cbranch_execz done
		s_add_u32 s21, s4, 4000; buffer_load_dword v11, off, s[8:11], s21 glc; v_mul_f32 v11, v11, v5; ds_write_b32 v9, v11 offset:8
		done: s_mov_b32 exec_lo, -1; s_setpc_b64 s[6:7]`
	const back = `s_barrier; s_mov_b32 m0, 0x1001; s_sendmsg sendmsg(MSG_GS_ALLOC_REQ); s_mov_b32 exec_lo, 1
		v_lshrrev_b32 v6, 16, v0; v_lshlrev_b32 v6, 2, v6; v_mov_b32 v7, 0
		ds_read_b32 v1, v7; ds_read_b32 v2, v6; ds_read_b32 v3, v6 offset:8; ds_read_b32 v4, v6 offset:4
		exp prim v7, off, off, off done; exp pos0 v1, v1, v1, v1 done; exp param0 v1, v2, v3, v4`
	hull, local := hullInHalves()
	hull.outputs = []check.Output{vertices("o0", "xyzw", 0, contract.Float,
		[]float64{1, 1, 5.5, 0}, []float64{1, 10, 11, 0}, []float64{23, 23, 27.5, 1}, []float64{23, 32, 55, 1})}
	domain, geometry := program{stage: contract.Domain, source: front}, program{stage: contract.Geometry, source: front}
	patchRegisters(&domain)
	domain.guest.NextStage = contract.Geometry
	g := &geometry.guest
	g.PartnerCode = (&program{target: hull.target, source: back}).code(t)
	g.GSInputVertices, g.GSOutPrimType, g.GSMaxVertOut, g.ESGSRingItemSize = word(2), word(0), word(1), word(4)
	checktest.Run(t, linkedTo(t, hull, local, domain, geometry), check.Options{})
}

// The front half puts each vertex's number in LDS. The back half has no GS, and culls the triangle
// whose second vertex has the number that follows its own code; the others it turns over.
const (
	cullingFront = "s_mov_b64 exec, -1; " + laneInV9 + `s_and_b32 s20, s3, 0xff; v_cmpx_gt_u32 s20, v9
		v_lshlrev_b32 v6, 4, v9; ds_write_b32 v6, v5; s_mov_b64 exec, -1; s_setpc_b64 s[6:7]`
	cullingBack = `s_getpc_b64 s[22:23]; s_load_dword s22, s[22:23], 0x3fc; s_barrier
		s_bfe_u32 s21, s3, 0x80008; s_bfm_b64 exec, s21, 0
		v_lshrrev_b32 v6, 16, v0; v_lshlrev_b32 v6, 2, v6; ds_read_b32 v7, v6; v_cmp_ne_u32 vcc, s22, v7
		s_bcnt1_i32_b64 s21, vcc; s_mul_i32 s20, s21, 3; s_lshl_b32 s23, s21, 12; s_or_b32 m0, s20, s23; s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)
		s_bfm_b64 exec, s21, 0; v_mov_b32 v6, 0x100800; exp prim v6, off, off, off done
		s_bfm_b64 exec, s20, 0; v_cvt_f32_u32 v5, v5; exp pos0 v5, v5, v5, v5 done; exp param0 v5, off, off, off`
)

func TestAPrimitiveShaderThatCulls(t *testing.T) {
	t.Parallel()
	const backHalf = 0x9000
	p := program{target: ct.PS5, stage: contract.Geometry, source: cullingFront, draw: &check.Draw{Vertices: 9}}
	p.guest.PartnerCode = (&program{target: ct.PS5, source: cullingBack}).code(t)
	p.guest.GSInputVertices, p.guest.GSMaxVertOut, p.guest.ESGSRingItemSize = word(3), word(0), word(4)
	p.guest.UserSGPRs = words(append(make([]uint32, console.PartnerUserData+6), backHalf)...)
	p.guest.Memory = []statefile.Region{region("after the back half", backHalf+0x400, ct.Words(4))}
	p.outputs = []check.Output{vertices("o0", "x", 0, contract.Float, []float64{0}, []float64{2}, []float64{1}, []float64{6}, []float64{8}, []float64{7})}
	feeder := program{stage: contract.Vertex, source: cullingFront}
	feeder.guest.NextStage = contract.Geometry
	checktest.Run(t, linkedTo(t, p, feeder), check.Options{})
}

// Primitive n is the line from vertex n%2 to the other. No strip of two vertices has so many, and the
// most do not fit in one invocation's output. Each of the two vertices counts itself in GDS.
func TestAGroupWithMorePrimitivesThanAStrip(t *testing.T) {
	for lines, subgroupControl := range map[int]*statefile.Word{2: nil, 35: word(35), 201: word(201)} {
		t.Run(fmt.Sprint(lines), func(t *testing.T) {
			t.Parallel()
			p := program{target: ct.PS5Wave32, stage: contract.Geometry, draw: &check.Draw{Vertices: 1}}
			p.source = fmt.Sprintf(`s_mov_b32 exec_lo, -1; s_bfe_u32 s20, s3, 0x40018; v_mbcnt_lo_u32_b32 v9, -1, 0; v_lshl_add_u32 v9, s20, 5, v9
				s_mov_b32 m0, %d; s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)
				v_and_b32 v6, 1, v9; v_xor_b32 v7, 1, v6; v_lshl_or_b32 v6, v7, 10, v6; v_cmpx_gt_u32 %d, v9; exp prim v6, off, off, off done
				v_cmpx_gt_u32 2, v9; v_cvt_f32_u32 v5, v9; exp pos0 v5, v5, v5, v5 done; exp param0 v5, off, off, off
				s_movk_i32 m0, 256; v_mov_b32 v6, 0; v_mov_b32 v7, 1; ds_add_u32 v6, v7 gds`, lines<<12|2, lines)
			p.guest.ExpectGDS = ct.Words(2)
			p.guest.GSInputVertices, p.guest.GSOutPrimType, p.guest.GSMaxVertOut = word(1), word(1), word(2)
			p.guest.NGGSubgrpCntl = subgroupControl
			var ends [][]float64
			for n := range lines {
				ends = append(ends, []float64{float64(n % 2)}, []float64{float64(1 - n%2)})
			}
			p.outputs = []check.Output{vertices("o0", "x", 0, contract.Float, ends...)}
			feeder := program{stage: contract.Vertex}
			feeder.guest.NextStage = contract.Geometry
			checktest.Run(t, linkedTo(t, p, feeder), check.Options{})
		})
	}
}

func TestAVertexMayExportHalves(t *testing.T) {
	const halves = "v_mov_b32 v10, 0xc0003c00; v_mov_b32 v11, 0x44003800; exp pos0 v10, v10, v10, v10 done; exp param0 v10, v10, v11, v11 compr"
	want := []check.Output{vertices("o0", "xyzw", 0, contract.Float, []float64{1, -2, 0.5, 4})}
	alone := program{target: ct.PS5, stage: contract.Vertex, source: primitiveShader(ct.PS5, halves), draw: &check.Draw{Vertices: 1}, outputs: want}
	alone.run(t)
	alone.stage, alone.guest.GSInputVertices, alone.guest.GSOutPrimType, alone.guest.GSMaxVertOut = contract.Geometry, word(1), word(0), word(0)
	runAsGeometry(t, alone)
}

// inSeries moves a compute program of 64 threads into a primitive shader, which one invocation runs.
func inSeries(p program) program {
	const ldsGranule, ldsGranulesAt = 512, 15
	prologue := "s_mov_MASK EXEC, -1; s_bfe_u32 s3, s3, 0x40018; " + laneInV9 + fmt.Sprintf("v_mad_u32_u24 v0, s3, %d, v9; ", p.target.Wave) +
		"exp prim v0, off, off, off done; v_mov_b32 v1, 0; v_mov_b32 v2, 0; "
	for n := range p.guest.UserSGPRs {
		prologue += fmt.Sprintf("s_mov_b32 s%d, s%d; ", n, 8+n)
	}
	p.source = prologue + fmt.Sprintf("s_mov_b32 s%d, 0; ", len(p.guest.UserSGPRs)) + p.source
	p.stage, p.draw = contract.Geometry, &check.Draw{Vertices: 1}
	p.guest.GSInputVertices, p.guest.GSOutPrimType, p.guest.GSMaxVertOut = word(1), word(0), word(64)
	if p.guest.Rsrc2 != nil {
		p.guest.LDSBytes = word(uint32(*p.guest.Rsrc2) >> ldsGranulesAt * ldsGranule)
	}
	return p
}

// The programs that test a wave's lanes and masks must give the same when it runs in series.
func TestWavesInSeries(t *testing.T) {
	ran := 0
	for _, name := range slices.Sorted(maps.Keys(suites)) {
		for _, p := range suites[name]() {
			isPlain := p.stage == contract.StageUnknown && p.groups <= 1 && p.guest.WorkgroupSize == nil && p.guest.HostSubgroupSize == nil
			if !isPlain || p.target.ISA != contract.RDNA2 || !slices.Contains([]string{"flow", "lanes", "skips", "idioms"}, name) || !inShare(p.name+p.target.String(), 6) {
				continue
			}
			ran++
			t.Run(name+"/"+p.name+"/"+p.target.String(), func(t *testing.T) {
				t.Parallel()
				feeder := program{stage: contract.Vertex}
				feeder.guest.NextStage = contract.Geometry
				result := checktest.Try(t, linkedTo(t, inSeries(p), feeder), check.Options{})
				if refusal, ok := errors.AsType[*contract.Refusal](result.Err); ok && slices.Contains([]string{"ds_permute_b32", "ds_append", "ds_consume"}, refusal.Inst) {
					return
				}
				p.judge(t, result)
			})
		}
	}
	if ran == 0 {
		t.Error("no program ran")
	}
}

func TestStagesAreRefusedWithTheirReasons(t *testing.T) {
	inStage := func(target ct.Target, stage contract.Stage, source string) program {
		return program{target: target, stage: stage, source: source}
	}
	fewPatches := inStage(ct.PS5, contract.Domain, "s_nop 0")
	fewPatches.guest.LSHSConfig = word(1)
	badCopy := inStage(ct.PS4, contract.Geometry, "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 0)")
	badCopy.guest.PartnerCode = (&program{target: ct.PS4, source: "s_nop 0; exp mrt0 v0, v0, v0, v0"}).code(t)
	dynamic := inStage(ct.PS4, contract.Domain, "ds_read_b32 v0, v0; exp pos0 v0, v0, v0, v0 done")
	dynamic.guest.ShaderStagesEn = word(1 << 8)
	inPlanes := inStage(ct.PS4, contract.Vertex, "s_mov_b32 m0, -1; v_lshlrev_b32 v1, 2, v1; ds_write2st64_b32 v1, v0, v0 offset1:1")
	inPlanes.guest.LSStride = word(4)
	const readPatch = "buffer_load_dwordx4 v[0:3], off, s[8:11], s4 glc; "
	beforeGeometry := func(source string) program {
		p := inStage(ct.PS5, contract.Domain, source)
		p.guest.NextStage = contract.Geometry
		return p
	}
	requireRefusals(t, map[string]program{
		"copy shader did not come":       inStage(ct.PS4, contract.Geometry, "s_nop 0"),
		"in the copy shader, exp at 0x4": badCopy,
		"it is a copy shader":            inStage(ct.PS4, contract.Geometry, "exp pos0 v0, v0, v0, v0 done"),
		"back half did not come":         inStage(ct.PS5, contract.Geometry, cullingFront),
		"exports no primitives":          inStage(ct.PS5, contract.Geometry, "s_nop 0"),
		"only for the geometry stage":    inStage(ct.PS5, contract.Vertex, cullingBack),
		"offset into a ring":             inStage(ct.PS5, contract.Hull, "v_mov_b32 v2, s4; buffer_store_dword v1, v2, s[8:11], 0 offen"),
		"only whole words":               inStage(ct.PS5, contract.Hull, "buffer_store_byte v1, off, s[8:11], s2"),
		"as the patch that it reads":     inStage(ct.PS4, contract.Domain, "ds_write_b32 v0, v0; exp pos0 v0, v0, v0, v0 done"),
		"byte 256 of its vertex in LDS":  inPlanes,
		"from a copy of the VGPR": inStage(ct.PS5, contract.Hull, `v_writelane_b32 v9, s2, 0; v_mov_b32 v10, v9
			v_readlane_b32 s20, v10, 0; buffer_store_dword v1, off, s[8:11], s20`),
		"DYNAMIC_HS":                    dynamic,
		"read in a loop":                beforeGeometry("again: " + readPatch + "s_cbranch_vccnz again"),
		"once LDS has been read":        beforeGeometry("ds_read_b32 v0, v0; " + readPatch),
		"or memory written":             inStage(ct.PS5, contract.Geometry, "buffer_store_dword v0, off, s[8:11], 0; "+readPatch),
		"straight from s4":              beforeGeometry("s_cbranch_vccz same; s_mov_b32 s4, 0; same: " + readPatch),
		"124 words of its patch":        beforeGeometry(strings.Repeat(readPatch, 32)),
		"put in order only in compute":  inStage(ct.PS5, contract.Vertex, "s_mov_b32 m0, 0; ds_ordered_count v1, v5 offset:772 gds"),
		"can reach the domain shader":   fewPatches,
		"fixed place in its own vertex": streamingOut("buffer_store_dword v5, v0, s[0:3], s10 offen"),
	})
}

func TestARefusalOfStateNamesItsKeyAndNoInstruction(t *testing.T) {
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	for _, c := range []struct {
		key   string
		stage contract.Stage
		state statefile.StateFile
	}{
		{"partner_code", contract.Geometry, statefile.StateFile{}},
		{"gs_out_prim_type", contract.Geometry, statefile.StateFile{GSOutPrimType: word(3)}},
		{"gs_input_vertices", contract.Geometry, statefile.StateFile{GSInputVertices: word(5)}},
		{"gs_max_vert_out", contract.Geometry, statefile.StateFile{GSMaxVertOut: word(2000)}},
		{"strmout_config", contract.Geometry, statefile.StateFile{StrmoutConfig: word(0x12)}},
		{"strmout_config", contract.Geometry, statefile.StateFile{StrmoutConfig: word(0x80000300)}},
		{"tf_param", contract.Hull, statefile.StateFile{TFParam: word(3)}},
		{"ls_stride", contract.Hull, statefile.StateFile{LSStride: word(2)}},
		{"ls_hs_config", contract.Domain, statefile.StateFile{LSHSConfig: word(1)}},
	} {
		p := program{target: ct.PS4, stage: c.stage, source: "s_nop 0"}
		p.guest.StateFile = c.state
		_, err := new(translator.Translator).Translate(p.shader(t), &profile)
		if refusal, ok := errors.AsType[*contract.Refusal](err); !ok || refusal.Inst != "" || !strings.Contains(refusal.Reason, c.key) {
			t.Errorf("%s: got %v", c.key, err)
		}
	}
}

// shader returns a program as the translator gets it.
func (p *program) shader(t *testing.T) *contract.Shader {
	t.Helper()
	c := p.asCase(t)
	shaders, err := c.Guest.Shaders(c)
	if err != nil {
		t.Fatal(err)
	}
	return &shaders[0]
}

// requireRefusals takes programs by a part of the reason for which each must be refused.
func requireRefusals(t *testing.T, programs map[string]program) {
	t.Helper()
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	for reason, p := range programs {
		_, err := new(translator.Translator).Translate(p.shader(t), &profile)
		if refusal, ok := errors.AsType[*contract.Refusal](err); !ok || !strings.Contains(refusal.Reason, reason) {
			t.Errorf("got %v, want a refusal with %q", err, reason)
		}
	}
}
