package conformance

import (
	"fmt"

	"shadercache/internal/check"
)

func bufferCases() []testCase {
	return append(scripted(rawScript(), structuredScript(), typedScript(), constantScript, indexableScript, sharedScript, counterScript, manyBuffersScript(), largestScript()), threadCases()...)
}

// rawScript follows 22.4.10 and 22.4.11: each word is in bounds or not by itself. Only a
// precise load is sure to miss a store that was out of bounds (22.19.2).
func rawScript() script {
	return script{
		testCase: testCase{
			name: "raw", resources: []check.Resource{raw("t0", counting(10, 6)), raw("u0", counting(20, 6))},
			memory: []check.Expected{holds("u0", "20 1 2 23 5 6")},
		},
		declarations: "dcl_resource_raw t0; dcl_uav_raw u0",
		probes: []probe{
			{"ld_raw r0, $(4), t0", "11 12 13 14"},
			{"ld_raw r0.yw, $(0), t0.xwxy", "-7 13 -7 11"},
			{"ld_raw r0, $(16), t0", "14 15 0 0"},
			{"ld_raw r0, $(12), t0.wzyx", "0 15 14 13"},
			{"ld_raw r0.x, $(24), t0.x; ld_raw r0.y, $(0x80000000), t0.x; ld_raw r0.z, $(-4), t0.x", "0 0 0"},
			{"mov r0.x, $(4); ld_raw r0.xy, r0.x, t0", "11 12"},
			{"bufinfo r0.xz, t0; bufinfo r0.y, u0", "24 24 24 -7"},
			{"ld_raw r0.x, $(4), u0.x; store_raw u0.xy, $(4), $(1, 2, 3, 4); ld_raw r0.yzw, $(4), u0.xxyz", "21 1 2 23"},
			{"store_raw u0.xyzw, $(16), $(5, 6, 7, 8); ld_raw [precise] r0, $(12), u0", "23 5 6 0"},
			{"store_raw u0.x, $(24), l(9); store_raw u0.x, $(-4), l(9); store_raw u0.x, $(0x40000000), l(9); ld_raw [precise] r0.x, l(24), u0.x", "0"},
			{"ld_raw r0, $(-8), t0", "0 0 0 0"}, // the last two would wrap to the start
			{"store_raw u0.xy, $(-4), l(9); ld_raw r0.x, l(0), u0.x", "20"},
		},
	}
}

// structuredScript follows 22.4.12 and 22.4.13.
func structuredScript() script {
	return script{
		testCase: testCase{
			name: "structured", resources: []check.Resource{structured("t0", 12, counting(10, 9)), structured("u0", 16, counting(20, 8))},
			memory: []check.Expected{holds("u0", "20 21 22 5 24 1 2 27")},
		},
		declarations: "dcl_resource_structured t0, 12; dcl_uav_structured u0, 16",
		probes: []probe{
			{"ld_structured r0.xyz, $(2), $(0), t0.zyxx", "18 17 16 -7"},
			{"ld_structured r0.zw, $(1), $(4), t0.xxxy", "-7 -7 14 15"},
			{"ld_structured r0.xyz, $(3), l(0), t0", "0 0 0"},
			{"ld_structured r0.x, $(-1), l(8), t0.x; ld_structured r0.y, $(0x15555556), l(0), t0.x; ld_structured r0.z, $(0x55555556), l(0), t0.x", "0 0 0"},
			{"ld_structured r0.x, $(0x10000000), l(0), u0.x; ld_structured r0.y, $(0x40000001), l(0), u0.x", "0 0"},
			{"bufinfo r0.x, t0; bufinfo r0.w, u0", "3 -7 -7 2"},
			{"store_structured u0.xy, $(1), $(4), $(1, 2, 3, 4); ld_structured r0, $(1), l(0), u0", "24 1 2 27"},
			{"store_structured u0.x, $(0), $(12), l(5); store_structured u0.xyzw, $(2), l(0), l(9); ld_structured [precise] r0.xy, $(2), l(0), u0", "0 0"},
			{"store_structured u0.x, $(0x10000000), l(0), l(9); store_structured u0.x, $(0x40000000), l(4), l(9); store_structured u0.x, $(-1), l(12), l(9)", ""},
			{"ld_structured r0.x, $(2), $(12), t0.x; ld_structured r0.y, $(2), $(-4), t0.y; ld_structured r0.z, $(3), $(-4), t0.x", "0 _ 0"},
		},
	}
}

func typedScript() script {
	return script{
		testCase: testCase{
			name: "typed",
			resources: []check.Resource{
				typed("t0", "R32G32B32A32_UINT", counting(10, 8)), typed("t1", "R8G8B8A8_SNORM", data("0x7f008081")), typed("t2", "R16_SINT", data("0xfffe0005")),
				typed("u0", "R32G32B32A32_SINT", counting(20, 8)), typed("u1", "R8G8B8A8_UNORM", data("0 0")), typed("u2", "R32_FLOAT", data("1 2.0")),
			},
			memory: []check.Expected{holds("u0", "20 21 22 23 -1 -2 3 4"), holds("u1", "0 0xff0033ff"), holds("u2", "1 0.5")},
		},
		declarations: `dcl_resource_buffer (uint) t0; dcl_resource_buffer (snorm) t1; dcl_resource_buffer (sint) t2
			dcl_uav_typed_buffer (sint) u0; dcl_uav_typed_buffer (unorm) u1; dcl_uav_typed_buffer (float) u2`,
		probes: []probe{
			{"ld r0, $(1, 9, 9, 9), t0.wzyx", "17 16 15 14"},
			{"ld r0, $(2), t0", "0 0 0 0"},
			{"ld r0.x, $(-1), t0; ld r0.y, $(0x10000000), t0", "0 0"},
			{"ld r0, $(0), t1", "-1.0 -1.0 0 1.0"},
			{"ld r0, $(1), t2", "-2 0 0 1"},
			{"bufinfo r0.x, t0; bufinfo r0.y, t1; bufinfo r0.z, t2; bufinfo r0.w, u1", "2 1 2 2"},
			{"store_uav_typed u0.xyzw, $(1), $(-1, -2, 3, 4); ld_uav_typed r0, $(1), u0.yxwz", "-2 -1 4 3"},
			{"store_uav_typed u0.xyzw, $(2), l(9); store_uav_typed u0.xyzw, $(0x10000000), l(9); ld_uav_typed r0, $(2), u0", "0 0 0 0"},
			{"store_uav_typed u1.xyzw, $(1), $(2.0, 0.2, -1.0, 1.0); ld_uav_typed r0, $(1), u1", "1.0 ~0.2 0 1.0"},
			{"ld_uav_typed r0.x, $(0), u2; ld_uav_typed r0.y, $(1), u2.x; store_uav_typed u2.xyzw, $(1), l(0.5)", "1 2.0"},
		},
	}
}

// constantScript follows 7.5.
var constantScript = script{
	testCase: testCase{name: "constants", resources: []check.Resource{
		constantBuffer("cb0", counting(10, 12)), constantBuffer("cb1", data("2 0 1 0x7f800001")), constantBuffer("cb2", counting(50, 8)),
	}},
	declarations: `dcl_constantbuffer cb0[3], dynamicIndexed; dcl_constantbuffer cb1[1]; dcl_constantbuffer cb2[0], dynamicIndexed
		dcl_immediateConstantBuffer {{1, 2, 3, 4}, {0x7f800001, -0.0, 7, 8}, {9, 0, 0, 12}}`,
	probes: []probe{
		{"mov r0, cb0[2].wzyx", "21 20 19 18"},
		{"mov r0.x, cb1[0].w", "0x7f800001"},
		{"mov r1, $(1, 3, -1, 0x10000000); mov r0, cb0[r1.x + 1]", "18 19 20 21"},
		{"mov r0, cb0[r1.y]", "0 0 0 0"},
		{"mov r0.x, cb0[r1.z].x; mov r0.y, cb0[r1.w].x; mov r0.z, cb0[r1.z + 2].x; mov r0.w, cb0[r1.x + 2].x", "0 0 14 0"},
		{"mov r0, cb2[r1.x]", "54 55 56 57"},
		{"mov r0.x, cb2[r1.y].x; mov r0.y, cb2[r1.z].x; mov r0.z, cb2[r1.w].x; mov r0.w, cb2[1].y", "0 0 0 55"},
		{"mov r0, icb[r1.x]", "0x7f800001 -0.0 7 8"},
		{"mov r0.x, icb[r1.y].x; mov r0.y, icb[r1.z].x; mov r0.z, icb[r1.w].x; mov r0.w, icb[r1.z + 3].w", "0 0 0 12"},
		{"mov r0.x, cb0[cb1[0].x].x; mov r0.y, icb[cb1[0].z + 1].x; mov r0.z, cb0[icb[r1.x + 1].y + 1].x", "18 9 14"},
		{"mov r0.x, $(0); mov r0.xy, icb[r0.x].yxxx; mov r0.z, icb[2].x", "2 1 9"},
	},
}

var indexableScript = script{
	testCase:     testCase{name: "indexable temps", resources: []check.Resource{constantBuffer("cb0", counting(10, 12))}},
	declarations: "dcl_constantbuffer cb0[3], dynamicIndexed; dcl_indexableTemp x0[3], 4; dcl_indexableTemp x1[2], 1; dcl_indexableTemp x5[200], 2",
	probes: []probe{
		{"mov x0[0], l(1, 2, 3, 4); mov x0[1], l(5, 6, 7, 8); mov x0[2], l(9, 10, 11, 12); mov x1[0].x, l(2); mov x1[1].x, $(1)", ""},
		{"mov r1, $(1, 3, -1, 0x40000000); mov r0, x0[r1.x + 1].wzyx", "12 11 10 9"},
		{"mov r0.x, x0[r1.y].x; mov r0.y, x0[r1.z].x; mov r0.z, x0[r1.w].x; mov r0.w, x0[r1.z + 1].x", "0 0 0 1"},
		{"mov r0.x, x0[1].y; mov x0[r1.x].yw, l(20, 21, 22, 23); mov r0.yzw, x0[1].xyzw", "6 21 7 23"},
		{"mov x0[r1.y], l(99); mov x0[r1.z], l(99); mov x0[r1.w], l(99); mov r0.x, x0[0].x; mov r0.y, x0[2].x; mov r0.z, x1[0].x", "1 9 2"},
		{"mov r0.x, cb0[x1[1].x + 1].x; mov r0.y, x0[x1[0].x].y", "18 10"},
		{"mov x0[r1.x], x0[r1.x].yzwx; mov r0, x0[1]", "21 7 23 5"},
		{"mov x0[0], $(0, 1, 2, 3); mov x0[x0[0].x], l(2, 7, 7, 7); mov r0, x0[0]", "2 7 7 7"}, // the index is read once
		{"mov r2.x, $(1); udiv r2.x, x0[r2.x].x, l(14), l(5); mov r0.x, x0[1].x; mov r0.y, x0[2].x", "4 9"},
		{"mov r2.x, $(199); mov x5[r2.x].xy, l(1.5, 2.5, 0, 0); add_sat x5[0].x, x5[199].x, -x5[r2.x].y; mov r0.x, x5[0].x; mov r0.y, x5[r2.x].y", "0 2.5"},
	},
}

var sharedScript = script{
	testCase:     testCase{name: "shared"},
	declarations: "dcl_tgsm_raw g0, 16; dcl_tgsm_structured g1, 8, 2; dcl_tgsm_raw g3, 4",
	probes: []probe{
		{"store_raw g0.xyzw, $(0), l(1, 2, 3, 4); store_structured g1.xy, $(0), l(0), l(5, 6, 0, 0); store_structured g1.xy, $(1), l(0), l(7, 8, 0, 0); store_raw g3.x, l(0), l(9)", ""},
		{"ld_raw r0, $(8), g0", "3 4 0 0"},
		{"ld_raw r0, $(-8), g0", "0 0 0 0"},
		{"ld_structured r0.x, $(1), $(4), g1.x; ld_structured r0.y, $(2), l(0), g1.x; ld_structured r0.z, $(0x20000000), l(0), g1.x; ld_structured r0.w, $(0x80000000), l(0), g1.x", "8 0 0 0"},
		{"store_raw g0.xyz, $(12), l(40, 99, 99, 0); store_raw g0.xy, $(-4), l(99); ld_raw r0, l(0), g0", "1 2 3 40"},
		{"store_structured g1.xy, $(2), l(0), l(99); store_structured g1.x, $(0x80000000), l(0), l(99); ld_structured r0.xy, l(0), l(0), g1; ld_raw r0.z, l(0), g3.x", "5 6 9"},
	},
}

// counterScript follows 22.17.17 and 22.17.18.
var counterScript = script{
	testCase: testCase{
		name:      "counters",
		resources: []check.Resource{counted(structured("u0", 4, data("0 0")), 0xffffffff), counted(structured("u1", 4, data("5 6")), 1)},
		memory: []check.Expected{
			{Register: "u0", Hex: data("8 0"), Counter: new(uint32(2))}, {Register: "u1", Hex: data("5 6"), Counter: new(uint32(0xffffffff))},
		},
	},
	declarations: "dcl_uav_structured u0, 4; dcl_uav_structured_opc u1, 4",
	probes: []probe{
		{"imm_atomic_alloc r0.y, u0; imm_atomic_alloc r0.w, u0; store_structured u0.x, r0.w, l(0), l(8); imm_atomic_alloc r1.x, u0", "-7 -1 -7 0"},
		{"imm_atomic_consume r0.x, u1; ld_structured r0.y, r0.x, l(0), u1.x; imm_atomic_consume r0.z, u1", "0 5 -1"},
	},
}

// manyBuffersScript has more buffers than push constants have dynamic offsets for.
func manyBuffersScript() script {
	s := script{testCase: testCase{name: "many buffers"}}
	for i := range uint32(20) {
		s.resources = append(s.resources, raw(fmt.Sprint("t", 5*i), counting(100*i, i+1)))
		s.declarations += fmt.Sprintf("dcl_resource_raw t%d\n", 5*i)
		s.probes = append(s.probes, probe{
			fmt.Sprintf("ld_raw r0.xy, l(%d), t%d; bufinfo r0.z, t%[2]d", 4*i, 5*i), fmt.Sprint(101*i, 0, 4*i+4),
		})
	}
	return s
}

// largestScript has constants, shared memory and registers at Direct3D's limit.
func largestScript() script {
	return script{
		testCase:     testCase{name: "largest sizes", resources: []check.Resource{constantBuffer("cb0", counting(0, 4*4096))}},
		declarations: "dcl_constantbuffer cb0[4096], dynamicIndexed; dcl_tgsm_structured g0, 2048, 16",
		probes: []probe{
			{"mov r1.x, $(4095); mov r0.x, cb0[r1.x].w; mov r0.y, cb0[r1.x + 1].x", "16383 0"},
			{"store_structured g0.x, $(15), $(2044), l(5); ld_structured r0.x, l(15), l(2044), g0.x; mov r4000.x, $(6); mov r0.y, r4000.x", "5 6"},
		},
	}
}

func threadCases() []testCase {
	// 2 by 1 by 2 groups of 3 by 2 by 2 threads (23.11 to 23.14).
	var ids []uint32
	for i := range uint32(48) {
		x, y, z := i%6, i/6%2, i/12
		ids = append(ids, x/3, 0, z/2, x%3+3*y+z%2*6, x%3, y, z%2)
	}
	var sums, appended []uint32
	for i := range uint32(128) {
		sums, appended = append(sums, i/64*64*64+63*32, i^63), append(appended, i)
	}
	return []testCase{{
		name: "thread ids", groups: [3]uint32{2, 1, 2},
		shaders: []string{`cs_5_0; dcl_uav_structured u0, 28; dcl_input vThreadID.xyz; dcl_input vThreadGroupID.xyz
			dcl_input vThreadIDInGroup.xyz; dcl_input vThreadIDInGroupFlattened; dcl_thread_group 3, 2, 2
			imad r0.x, vThreadID.z, l(2), vThreadID.y; imad r0.x, r0.x, l(6), vThreadID.x
			mov r1.xyz, vThreadGroupID.xyz; mov r1.w, vThreadIDInGroupFlattened.x
			store_structured u0.xyzw, r0.x, l(0), r1; store_structured u0.xyz, r0.x, l(16), vThreadIDInGroup.xyz; ret`},
		resources: []check.Resource{structured("u0", 28, make([]byte, 28*48))},
		memory:    []check.Expected{{Register: "u0", Hex: check.Words(ids...)}},
	}, {
		name: "barriers", groups: [3]uint32{2, 1, 1},
		shaders: []string{`cs_5_0; dcl_uav_structured u0, 8; dcl_uav_structured_glc u1, 4; dcl_tgsm_structured g0, 4, 64
			dcl_input vThreadID.x; dcl_input vThreadIDInGroup.x; dcl_thread_group 64, 1, 1
			store_structured g0.x, vThreadIDInGroup.x, l(0), vThreadID.x; store_structured u1.x, vThreadID.x, l(0), vThreadID.x
			sync_uglobal_g_t
			mov r0.x, l(32)
			loop; breakc_z r0.x
				ult r0.y, vThreadIDInGroup.x, r0.x
				if_nz r0.y
					iadd r0.y, vThreadIDInGroup.x, r0.x; ld_structured r0.y, r0.y, l(0), g0.x; ld_structured r0.z, vThreadIDInGroup.x, l(0), g0.x
					iadd r0.y, r0.y, r0.z; store_structured g0.x, vThreadIDInGroup.x, l(0), r0.y
				endif
				sync_g_t; ushr r0.x, r0.x, l(1)
			endloop
			ld_structured r1.x, l(0), l(0), g0.x; xor r0.x, vThreadID.x, l(63); ld_structured r1.y, r0.x, l(0), u1.x
			store_structured u0.xy, vThreadID.x, l(0), r1; ret`},
		resources: []check.Resource{structured("u0", 8, make([]byte, 8*128)), structured("u1", 4, make([]byte, 4*128))},
		memory:    []check.Expected{{Register: "u0", Hex: check.Words(sums...)}},
	}, {
		name: "contention", groups: [3]uint32{4, 1, 1},
		shaders: []string{`cs_5_0; dcl_uav_structured u0, 4; dcl_uav_raw u1; dcl_input vThreadID.x; dcl_thread_group 32, 1, 1
			imm_atomic_alloc r0.x, u0; store_structured u0.x, r0.x, l(0), vThreadID.x
			atomic_iadd u1, l(0), vThreadID.x; atomic_umax u1, l(4), vThreadID.x
			mov r0.x, l(0)
			loop; iadd r0.y, r0.x, l(3); imm_atomic_cmp_exch r0.z, u1, l(8), r0.x, r0.y; ieq r0.w, r0.z, r0.x; breakc_nz r0.w; mov r0.x, r0.z; endloop
			ret`},
		resources: []check.Resource{counted(structured("u0", 4, make([]byte, 4*128)), 0), raw("u1", data("0 0 0"))},
		memory: []check.Expected{
			{Register: "u0", Compare: check.Unordered, Hex: check.Words(appended...), Counter: new(uint32(128))}, holds("u1", "8128 127 384"),
		},
	}, {
		name: "Shader Model 4 compute",
		shaders: []string{`cs_4_0; dcl_globalFlags refactoringAllowed | enableRawAndStructuredBuffers; dcl_uav_structured u0, 4
			dcl_input vThreadIDInGroupFlattened; dcl_tgsm_structured g0, 4, 2; dcl_thread_group 2, 1, 1
			store_structured g0.x, vThreadIDInGroupFlattened, l(0), vThreadIDInGroupFlattened; sync_g_t
			xor r0.x, vThreadIDInGroupFlattened, l(1); ld_structured r0.x, r0.x, l(0), g0.x
			store_structured u0.x, vThreadIDInGroupFlattened, l(0), r0.x; ret`},
		resources: []check.Resource{structured("u0", 4, data("9 9"))},
		memory:    []check.Expected{holds("u0", "1 0")},
	}}
}
