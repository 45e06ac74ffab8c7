package wgsl_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/consoletest"
	"shadercache/internal/testsupport/webgputest"
	"shadercache/translator/front/dxbc/dxbctest"
)

// A testCase is shaders in assembly, and the rest of a case file. These are for what is
// particular to WGSL: the front ends' own cases also run as WGSL, in their packages.
type testCase struct {
	name    string
	shaders []string // DXBC, or else for the PS4
	keys    string
	notOn   string // a host that lacks a feature for it
}

func hex(words ...uint32) string { return fmt.Sprintf(`"%x"`, []byte(check.Words(words...))) }

func floats(values ...float32) string { return fmt.Sprintf(`"%x"`, []byte(check.Floats(values...))) }

func (c *testCase) build(t *testing.T) *check.Case {
	t.Helper()
	names, isa := []string{"0", "1"}[:len(c.shaders)], `"isa": "gcn", "code": "0"`
	isDXBC := strings.HasPrefix(c.shaders[0][1:], "s_5_")
	if linked, _ := json.Marshal(names[1:]); isDXBC {
		isa = `"isa": "dxbc", "shader": "0", "linked": ` + string(linked)
	}
	built, err := check.Parse(fmt.Appendf(nil, `{"name": %q, %s, %s}`, c.name, isa, c.keys))
	if err == nil {
		err = built.Guest.Load(func(name string) ([]byte, error) {
			source := c.shaders[name[0]-'0']
			if isDXBC {
				return dxbctest.MustAssemble(t, source), nil
			}
			return consoletest.Assemble(t, consoletest.PS4, strings.ReplaceAll(source, ";", "\n")), nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return built
}

func TestCases(t *testing.T) {
	webgputest.Each(t, func(t *testing.T, host *webgputest.Host) {
		for _, c := range append(append(computeCases, drawCases...), consoleCases...) {
			if c.notOn == host.Name {
				continue
			}
			t.Run(c.name, func(t *testing.T) {
				for _, unoptimized := range []bool{false, true} {
					if result := check.RunWGSL(host, c.build(t), unoptimized); result.Verdict != check.Pass {
						t.Errorf("unoptimized=%t: %v", unoptimized, result.Err)
					}
				}
			})
		}
		t.Run("a wrong expectation fails", func(t *testing.T) {
			for _, c := range []testCase{computeCases[0], drawCases[0]} {
				c.keys = strings.NewReplacer(`"fill": 0`, `"fill": 1`, "[[1, 2,", "[[1, 3,").Replace(c.keys)
				if result := check.RunWGSL(host, c.build(t), false); result.Verdict != check.Fail || result.Got == nil {
					t.Errorf("%s: %+v", c.name, result)
				}
			}
		})
	})
}

const once = `"stage": "compute", "dispatch": [1, 1, 1], `

// results makes u0 a raw buffer of zeros, which must end up holding the words.
func results(others string, words ...uint32) string {
	return fmt.Sprintf(`"resources": [{"register": "u0", "kind": "raw_buffer", "size": %d, "fill": 0}%s],
		"expect_resources": [{"register": "u0", "hex": %s}]`, 4*len(words), others, hex(words...))
}

func constants(words ...uint32) string {
	return `, {"register": "cb0", "kind": "constant_buffer", "hex": ` + hex(words...) + "}"
}

func minus(n uint32) uint32 { return -n }

var computeCases = []testCase{{
	name: "one word as signed and unsigned",
	shaders: []string{`cs_5_0; dcl_uav_raw u0; dcl_tgsm_raw g0, 8; dcl_input vThreadIDInGroupFlattened; dcl_thread_group 64, 1, 1
		iadd r0.x, vThreadIDInGroupFlattened.x, l(-20); store_raw g0.xy, l(0), l(0, 0, 0, 0); sync_g_t
		atomic_imin u0, l(0), r0.x; atomic_imax u0, l(4), r0.x; atomic_umax u0, l(8), r0.x; atomic_imin g0, l(0), r0.x; atomic_iadd g0, l(4), r0.x
		imm_atomic_cmp_exch r0.y, u0, l(12), l(0), l(7); ieq r0.y, r0.y, l(0); atomic_iadd u0, l(16), r0.y; atomic_iadd u0, l(28), l(1); sync_g_t
		ld_raw r1.xy, l(0), g0.xyxx; store_raw u0.xy, l(20), r1.xyxx; ret`},
	keys: once + results("", minus(20), 43, minus(1), 7, minus(1), minus(20), 64*63/2-64*20),
}, {
	// WGSL's analysis takes the count for one that differs between invocations.
	name: "barriers in a loop that shared memory ends",
	shaders: []string{`cs_5_0; dcl_uav_raw u0; dcl_tgsm_raw g0, 4; dcl_input vThreadIDInGroupFlattened; dcl_thread_group 32, 1, 1
		store_raw g0.x, l(0), l(0); sync_g_t
		loop; ld_raw r0.x, l(0), g0.x; uge r0.y, r0.x, l(100); breakc_nz r0.y; sync_g_t; atomic_iadd g0, l(0), l(1); sync_g_t; endloop
		ushr r0.y, r0.x, l(7); switch r0.y; case l(1); sync_g_t; atomic_iadd u0, l(0), r0.x; break; default; break; endswitch; ret`},
	keys: once + results("", 32*128),
}, {
	name: "constants that WGSL would reject",
	shaders: []string{`cs_5_0; dcl_uav_raw u0; dcl_constantbuffer cb0[1]; dcl_indexableTemp x0[2], 4; dcl_thread_group 1, 1, 1
		udiv r0.x, r0.y, cb0[0].x, l(0); ishl r0.z, cb0[0].x, l(33); ubfe r0.w, l(20), l(28), l(0xf0000000); store_raw u0.xyzw, l(0), r0
		mul r0.x, l(3e38), l(3e38); div r0.y, l(-1.0), l(0.0); rsq r0.z, l(0.0); ftou r0.w, l(0x7fc00000); store_raw u0.xyzw, l(16), r0
		mov r1.x, l(9); mov x0[r1.x + 0].x, l(1); mov r0.x, x0[r1.x + 0].x; mov r0.y, cb0[r1.x + 0].x; f16tof32 r0.z, l(0xfc00); iadd r0.w, l(-1), l(3)
		store_raw u0.xyzw, l(32), r0; store_raw u0.x, l(0xfffffff0), l(1); ret`},
	keys: once + results(constants(5), minus(1), minus(1), 10, 15, 0x7f800000, 0xff800000, 0x7f800000, 0, 0, 0, 0xff800000, 2),
}, {
	// 1 + 2^-12, squared, is 1 + 2^-11 + 2^-24, whose last term only a fused operation keeps.
	name: "precise arithmetic is neither reordered nor fused",
	shaders: []string{`cs_5_0; dcl_globalFlags refactoringAllowed; dcl_uav_raw u0; dcl_constantbuffer cb0[1]; dcl_thread_group 1, 1, 1
		add [precise] r0.x, cb0[0].x, l(1e10); add [precise] r0.x, r0.x, l(-1e10)
		mul r0.y, cb0[0].x, cb0[0].x; add [precise] r0.y, -r0.y, l(0x3f801000); store_raw u0.xy, l(0), r0.xyxx; ret`},
	keys: once + results(constants(0x3f800800), 0, 0),
}, {
	name: "infinity does not cancel, and a power of zero is zero",
	shaders: []string{`cs_5_0; dcl_globalFlags refactoringAllowed; dcl_uav_raw u0; dcl_constantbuffer cb0[1]; dcl_thread_group 1, 1, 1
		mov r1, cb0[0]; add r0.x, r1.x, -r1.x; div r0.y, r1.x, r1.x; mul r0.z, r1.x, l(0.0); ne r0.xyz, r0.xyzx, r0.xyzx
		log r0.w, r1.y; mul r0.w, r0.w, l(0.1); exp r0.w, r0.w; store_raw u0.xyzw, l(0), r0; ret`},
	keys: once + results(constants(0x7f800000), minus(1), minus(1), minus(1), 0),
}, {
	name: "an array of buffers",
	shaders: []string{`cs_5_1; dcl_uav_raw u0[0:0]; dcl_resource_raw t0[4:6]; dcl_uav_raw u1[2:3]; dcl_input vThreadIDInGroupFlattened; dcl_thread_group 3, 1, 1
		mov r0.x, vThreadIDInGroupFlattened.x; ld_raw r0.y, l(0), t0[r0.x + 4].x; ishl r0.z, r0.x, l(2); store_raw u0[0].x, r0.z, r0.y
		and r0.x, r0.x, l(1); atomic_iadd u1[r0.x + 2], l(0), r0.y; store_raw u1[r0.x + 2].x, l(4), r0.x; ret`},
	keys: once + `"resources": [{"register": "u0", "kind": "raw_buffer", "size": 12},
		{"register": "u2", "kind": "raw_buffer", "size": 8}, {"register": "u3", "kind": "raw_buffer", "size": 8},
		{"register": "t4", "kind": "raw_buffer", "hex": ` + hex(1) + `}, {"register": "t5", "kind": "raw_buffer", "hex": ` + hex(20) + `},
		{"register": "t6", "kind": "raw_buffer", "hex": ` + hex(300) + `}],
		"expect_resources": [{"register": "u0", "hex": ` + hex(1, 20, 300) + `}, {"register": "u2", "hex": ` + hex(301, 0) + `}, {"register": "u3", "hex": ` + hex(20, 1) + `}]`,
}, {
	name: "typed buffers and a storage format",
	shaders: []string{`cs_5_0; dcl_resource_buffer (float) t0; dcl_uav_typed_buffer (sint) u0; dcl_uav_typed_texture1d (unorm) u1; dcl_thread_group 1, 1, 1
		ld r0, l(1), t0; store_uav_typed u1.xyzw, l(1), r0; ld r0, l(2), t0; store_uav_typed u1.xyzw, l(0), r0
		bufinfo r0.x, t0.x; store_uav_typed u0.xyzw, l(0), r0.xxxx; atomic_imin u0, l(1), l(-4); store_uav_typed u0.xyzw, l(3), l(9); ret`},
	keys: once + `"resources": [{"register": "t0", "kind": "typed_buffer", "format": "R32G32_FLOAT", "hex": ` + floats(7, 7, 0.2, 0.4) + `},
		{"register": "u0", "kind": "typed_buffer", "format": "R32_SINT", "size": 12},
		{"register": "u1", "kind": "texture1d", "format": "R8G8B8A8_UNORM", "extent": [2, 1, 1], "fill": 9}],
		"expect_resources": [{"register": "u0", "hex": ` + hex(2, minus(4), 0) + `}, {"register": "u1", "hex": "00000000 336600ff"}]`,
}, {
	name: "everything is resident",
	shaders: []string{`cs_5_0; dcl_uav_raw u0; dcl_resource_raw t0; dcl_resource_texture2d (uint) t1; dcl_thread_group 1, 1, 1
		ld_raw_s r0.x, r1.x, l(0), t0.x; check_access_fully_mapped r0.y, r1.x; ld_s r0.z, r1.x, l(0), t1.xxxx; check_access_fully_mapped r0.w, r1.x
		store_raw u0.xyzw, l(0), r0; ret`},
	keys: once + results(`, {"register": "t0", "kind": "raw_buffer", "hex": `+hex(5)+`},
		{"register": "t1", "kind": "texture2d", "format": "R32_UINT", "extent": [1, 1, 1], "hex": `+hex(6)+`}`, 5, minus(1), 6, minus(1)),
}}

// A triangle that covers a viewport of 4 by 4, with a w of 1, 2 and 4 at its corners.
const slanted = `{"register": "v0", "components": "xyzw", "type": "f32", "values": [[-1, 1, 0, 1], [2, 2, 1, 2], [-4, -4, 4, 4]]}`

const covering = `"vertices": 3, "positions": [[-1, 1, 0, 1], [3, 1, 0, 1], [-1, -3, 0, 1]]`

var drawCases = []testCase{{
	// At the first pixel the second corner weighs 1/8, or with perspective 1/16 of 27/32.
	name: "linking",
	shaders: []string{`ps_5_0; dcl_input_ps linear noperspective v1.x; dcl_input_ps linear centroid v2.x; dcl_input_ps constant v4.x; dcl_input_ps constant v5.x {uint}
		dcl_output o0; dcl_output o1.x {uint}; mov o0.x, v1.x; mov o0.y, v2.x; mov o0.z, v4.x; mov o1.x, v5.x; ret`,
		`vs_5_0; dcl_input v0; dcl_input v1.xy; dcl_output_siv o0, position; dcl_output o1.x; dcl_output o2.x; dcl_output o3; dcl_output o4.x; dcl_output o5.x {uint}
		mov o0, v0; mov o1.x, v1.x; mov o2.x, v1.y; mov o3, v0; add o4.x, v1.x, l(3.0); mov o5.x, l(0xff800001); ret`},
	keys: `"stage": "pixel", "draw": {"vertices": 3, "target": [1, 1], "viewport": [4, 4],
		"inputs": [` + slanted + `, {"register": "v1", "components": "xy", "type": "f32", "values": [[0, 0], [8, 27], [0, 0]]}]},
		"expect_outputs": [{"register": "o0", "components": "xyz", "type": "f32", "tolerance": 1e-4, "values": [[1, 2, 3]]},
			{"register": "o1", "components": "x", "type": "u32", "values": [["0xff800001"]]}]`,
}, {
	name: "ids count from the draw's base",
	shaders: []string{`ps_5_0; dcl_input_ps constant v1.xy {uint}; dcl_output o0.xy {uint}; mov o0.xy, v1.xy; ret`,
		`vs_5_0; dcl_input_sgv v0.x, vertex_id; dcl_input_sgv v1.x, instance_id; dcl_input v2.x {sint}; dcl_output_siv o0, position; dcl_output o1.xy {uint}
		utof r0.x, v0.x; add o0.x, r0.x, l(-0.5); mov o0.yzw, l(0, 0, 0, 1.0); mov o1.x, v1.x; mov o1.y, v2.x; ret`},
	keys: `"stage": "pixel", "draw": {"indices": [1, 0], "base_vertex": 2, "first_instance": 5, "instances": 2, "topology": "points", "target": [2, 1],
		"inputs": [{"register": "v2", "components": "x", "type": "i32", "values": [[0], [0], [-7], [8]]}]},
		"expect_outputs": [{"register": "o0", "components": "xy", "type": "u32", "values": [[1, -7], [1, 8]]}]`,
}, {
	name: "clip distances", notOn: webgputest.Naga,
	shaders: []string{`ps_5_0; dcl_input_ps_siv linear v1.xy, clip_distance; dcl_output o0.x; mov o0.x, v1.y; ret`,
		`vs_5_0; dcl_input v0; dcl_output_siv o0, position; dcl_output_siv o1.xy, clip_distance; mov o0, v0; mov o1.x, l(1.0); mov o1.y, v0.x; ret`},
	keys: `"stage": "pixel", "draw": {"vertices": 3, "target": [2, 1],
		"inputs": [{"register": "v0", "components": "xyzw", "type": "f32", "values": [[-1, 1, 0, 1], [3, 1, 0, 1], [-1, -3, 0, 1]]}]},
		"expect_outputs": [{"register": "o0", "components": "x", "type": "f32", "tolerance": 1e-2, "values": [null, [0.5]]}]`,
}, {
	// Each pixel steps over two texels of the first level, so it reads the second.
	name: "neighbours sample different textures",
	shaders: []string{`ps_5_1; dcl_sampler s0[0:0]; dcl_resource_texture2d (float) t0[0:1]; dcl_input_ps_siv linear noperspective v0.xy, position
		dcl_input_ps_siv constant v1.x, rendertarget_array_index; dcl_output o0.xy; ftou r0.x, v0.x; sample o0.x, v0.xy, t0[r0.x + 0].x {nonuniform}, s0[0]; utof o0.y, v1.x; ret`},
	keys: `"stage": "pixel", "draw": {` + covering + `, "target": [2, 1]}, "resources": [{"register": "s0", "kind": "sampler"},
		{"register": "t0", "kind": "texture2d", "format": "R32_FLOAT", "extent": [2, 2, 1], "mips": 2, "hex": ` + floats(1, 1, 1, 1, 2) + `},
		{"register": "t1", "kind": "texture2d", "format": "R32_FLOAT", "extent": [2, 2, 1], "mips": 2, "hex": ` + floats(3, 3, 3, 3, 4) + `}],
		"expect_outputs": [{"register": "o0", "components": "xy", "type": "f32", "values": [[2, 0], [4, 0]]}]`,
}, {
	// The standard pattern has samples at an x of 3, 7, 1 and 5 eighths.
	name: "samples",
	shaders: []string{`ps_5_0; dcl_uav_raw u0; dcl_resource_texture2dms(4) (float) t0; dcl_input_ps linear sample v1.x; dcl_input_ps_sgv constant v2.x, sampleIndex
		round_ne r0.x, v1.x; ldms r0.y, l(0), t0.xxxx, v2.x; sampleinfo r0.z, rasterizer.x; ftou r0.xyz, r0.xyz; imul null, r1.x, v2.x, l(12); store_raw u0.xyz, r1.x, r0.xyzx; ret`},
	keys: `"stage": "pixel", "draw": {` + covering + `, "target": [1, 1], "samples": 4,
		"inputs": [{"register": "v1", "components": "x", "type": "f32", "values": [[0], [16], [0]]}]}, ` +
		results(`, {"register": "t0", "kind": "texture2dms", "format": "R32_FLOAT", "extent": [1, 1, 1], "samples": 4, "hex": `+floats(10, 11, 12, 13)+`}`,
			3, 10, 4, 7, 11, 4, 1, 12, 4, 5, 13, 4),
}}

// Two V#s for the 16 bytes at 0x10000: one of all of them, and one of the last 8.
const overlapping = `"user_sgprs": ["0x10000", 0, 16, "0x27fac", "0x10008", 0, 8, "0x27fac"], "rsrc1": 0, "rsrc2": 16, "wave_size": 64,
	"memory": [{"address": "0x10000", "size": 16}], `

func guestMemory(words ...uint32) string {
	return `"expect_memory": [{"address": "0x10000", "hex": ` + hex(words...) + "}]"
}

var consoleCases = []testCase{{
	name: "buffers that overlap",
	shaders: []string{`v_mov_b32 v1, 5; buffer_store_dword v1, off, s[4:7], 0 offset:4; buffer_store_dword v1, off, s[4:7], 0 offset:8; s_waitcnt 0
		buffer_load_dword v2, off, s[0:3], 0 offset:12; s_waitcnt 0; buffer_store_dword v2, off, s[0:3], 0; s_endpgm`},
	keys: once + overlapping + `"workgroup_size": [1, 1, 1], ` + guestMemory(5, 0, 0, 5),
}, {
	name: "a store with glc needs no fence",
	shaders: []string{`v_cmpx_eq_u32 vcc, 70, v0; s_cbranch_execz end; buffer_load_dword v1, off, s[4:7], 0; s_waitcnt 0; v_or_b32 v1, v0, v1
		buffer_store_dword v1, off, s[0:3], 0 glc; s_waitcnt 0; end:; s_endpgm`},
	keys: once + overlapping + `"workgroup_size": [128, 1, 1], ` + guestMemory(70, 0, 0, 0),
}, {
	name: "a wave branches on its ballot",
	shaders: []string{`v_cmp_gt_u32 vcc, 40, v0; s_bcnt1_i32_b64 s10, vcc; s_cmp_eq_u32 s10, 40; s_cbranch_scc0 end
		v_readlane_b32 s11, v0, 63; v_mov_b32 v1, s10; v_mov_b32 v2, s11; buffer_store_dwordx2 v[1:2], off, s[4:7], 0; end:; s_endpgm`},
	keys: once + overlapping + `"workgroup_size": [64, 1, 1], ` + guestMemory(0, 0, 40, 63),
}, {
	// Each pixel makes a word of its own, whose halves a float would round, and takes the one across the quad.
	name: "a quad without subgroups",
	shaders: []string{`v_cvt_u32_f32 v2, v2; v_cvt_u32_f32 v3, v3; v_lshlrev_b32 v3, 31, v3; v_or_b32 v2, v2, v3; v_xor_b32 v2, 0x7ffffff0, v2; s_mov_b32 m0, -1
		ds_swizzle_b32 v2, v2 offset:0x801b; s_waitcnt 0; exp mrt0 v2, v2, v2, v2 done vm; s_endpgm`},
	keys: `"stage": "pixel", "ps_input_addr": "0x302", "col_format": 9, "draw": {` + covering + `, "target": [2, 2]},
		"expect_outputs": [{"register": "o0", "components": "x", "type": "f32", "values": [["0xfffffff1"], ["0xfffffff0"], ["0x7ffffff1"], ["0x7ffffff0"]]}]`,
}}
