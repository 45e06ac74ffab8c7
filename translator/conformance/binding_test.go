package conformance

import (
	"shadercache/internal/check"
	"shadercache/translator/contract"
)

// bindingCases are of Shader Model 5.1, where an operand is a range's id and then a register of that range.
func bindingCases() []testCase {
	return append(scripted(script{
		testCase: testCase{
			name: "spaces and ranges",
			resources: []check.Resource{
				constantBuffer("cb2", counting(10, 8)), constantBuffer("cb3", counting(20, 8)), inSpace(9, constantBuffer("cb2", counting(30, 4))),
				raw("t5", counting(40, 1)), raw("t6", counting(50, 2)), raw("t7", counting(60, 3)), inSpace(1, raw("t5", counting(70, 1))),
				labelled("t1", check.Texture2D, extent{2, 1, 1}, 1), labelled("t2", check.Texture2D, extent{4, 1, 1}, 1),
				sampler("s3", check.Sampler{}), sampler("s4", check.Sampler{Address: "clamp"}),
				inSpace(2, counted(structured("u1", 4, data("0 0")), 5)), inSpace(2, counted(structured("u2", 4, data("0 0 0")), 1)),
				image("u3", check.Texture2D, "R32_UINT", extent{1, 1, 1}, data("3")), image("u4", check.Texture2D, "R32_UINT", extent{2, 1, 1}, data("4 5")),
			},
			memory: []check.Expected{
				{Register: "u1", Space: 2, Hex: data("0 0"), Counter: new(uint32(5))}, {Register: "u2", Space: 2, Hex: data("0 8 0"), Counter: new(uint32(2))},
				holds("u3", "3"), holds("u4", "4 15"),
			},
		},
		version: "cs_5_1",
		declarations: `dcl_constantbuffer cb0[2:3][2], dynamicIndexed, space=0; dcl_constantbuffer cb1[2:2][1], immediateIndexed, space=9
			dcl_resource_raw t2[5:7], space=0; dcl_resource_raw t0[5:5], space=1; dcl_resource_texture2d (float) t1[1:2], space=0
			dcl_sampler s0[3:4], mode_default, space=0; dcl_uav_structured u0[1:2], 4, space=2; dcl_uav_typed_texture2d (uint) u1[3:4], space=0`,
		probes: []probe{
			{"mov r1, $(0, 1, 2, 3); mov r0.x, cb0[2][1].x; mov r0.y, cb0[r1.y + 2][r1.y].y; mov r0.z, cb1[2][0].z; mov r0.w, cb0[r1.w][r1.z].x", "14 25 32 0"},
			{"ld_raw r0.x, l(0), t2[5].x; ld_raw r0.y, l(0), t0[5].x; ld_raw r0.zw, l(4), t2[r1.y + 5].xxxy", "40 70 51 0"},
			{"bufinfo r0.x, t2[r1.z + 5]; bufinfo r0.y, t2[6]; bufinfo r0.z, u0[r1.z]; resinfo_uint r0.w, l(0), t1[r1.z].x", "12 8 3 4"},
			{"sample_l r0.x, l(1.3), t1[r1.x + 1].x, s0[3], l(0); sample_l r0.y, l(1.3), t1[r1.z].x, s0[r1.x + 3], l(0); sample_l r0.z, l(1.3), t1[2].x, s0[r1.y + 3], l(0)", "1.0 2.0 4.0"},
			{"imm_atomic_alloc r0.x, u0[r1.y + 1]; store_structured u0[r1.z].x, r0.x, l(0), l(8); store_structured u0[r1.y].x, l(2), l(0), l(9)", "1"},
			{"imm_atomic_iadd r0.x, u1[r1.y + 3], l(1, 0, 0, 0), l(10); imm_atomic_iadd r0.y, u1[r1.w], l(1, 0, 0, 0), l(10); ld_uav_typed r0.z, l(0), u1[r1.w].x", "5 0 3"},
		},
	}, script{
		testCase: testCase{
			name: "unbounded arrays", needs: contract.RuntimeDescriptorArray,
			resources: []check.Resource{
				inSpace(1, raw("t2", counting(10, 1))), inSpace(1, raw("t40", counting(20, 2))),
				inSpace(2, typed("t3", "R32_UINT", counting(30, 2))), inSpace(3, constantBuffer("cb4", counting(40, 4))),
				inSpace(4, raw("u0", data("0"))), inSpace(4, raw("u6", data("0 0"))),
			},
			memory: []check.Expected{{Register: "u0", Space: 4, Hex: data("0")}, {Register: "u6", Space: 4, Hex: data("0 1")}},
		},
		version: "cs_5_1",
		declarations: `dcl_resource_raw t0[2:*], space=1; dcl_resource_buffer (uint) t1[0:*], space=2
			dcl_constantbuffer cb0[1:*][1], immediateIndexed, space=3; dcl_uav_raw u0[0:*], space=4`,
		probes: []probe{
			{"mov r1, $(0, 38, 3, 6); ld_raw r0.xy, l(0), t0[r1.x + 2]; ld_raw r0.zw, l(0), t0[r1.y + 2].xxxy", "10 0 20 21"},
			{"ld r0.x, l(1), t1[r1.z]; mov r0.y, cb0[r1.z + 1][0].y; bufinfo r0.z, t0[40]", "31 41 8"},
			{"store_raw u0[r1.w].xy, l(4), l(1); store_raw u0[r1.x].x, l(4), l(1)", ""},
		},
	}), nonUniformCase(), testCase{
		name: "non-uniform sizes", shortfall: "lavapipe asks only the first lane's buffer for its length",
		shaders: []string{`cs_5_1; dcl_resource_raw t0[0:1]; dcl_uav_structured u0[0:0], 4; dcl_input vThreadID.x; dcl_thread_group 2, 1, 1
			mov r0.x, vThreadID.x; ld_raw r0.y, l(4), t0[r0.x].x {nonuniform}; store_structured u0[0].x, r0.x, l(0), r0.y; ret`},
		resources: []check.Resource{raw("t0", data("1")), raw("t1", data("2 3")), structured("u0", 4, data("9 9"))},
		memory:    []check.Expected{holds("u0", "0 3")},
	})
}

const nonUniformShader = `cs_5_1; dcl_constantbuffer cb0[0:1][1], immediateIndexed; dcl_resource_raw t0[0:1]
	dcl_resource_texture2d (float) t1[2:3]; dcl_resource_buffer (uint) t2[4:5]; dcl_sampler s0[0:1]
	dcl_uav_structured u0[0:1], 16; dcl_uav_typed_texture1d (uint) u1[2:3]; dcl_input vThreadID.x; dcl_thread_group 4, 1, 1
	and r0.x, vThreadID.x, l(1); ushr r0.y, vThreadID.x, l(1)
	mov r1.x, cb0[r0.x][0].x {nonuniform}; ld_raw r1.y, l(4), t0[r0.y].x {nonuniform}
	sample_l r1.z, l(1.3), t1[r0.x + 2].x {nonuniform}, s0[r0.y] {nonuniform}, l(0); ld r1.w, l(0), t2[r0.x + 4].x {nonuniform}
	store_structured u0[r0.x].xyzw {nonuniform}, r0.y, l(0), r1; atomic_iadd u1[r0.y + 2] {nonuniform}, l(0), vThreadID.x; ret`

func nonUniformCase() testCase {
	return testCase{
		name: "non-uniform indices", shaders: []string{nonUniformShader},
		needs: contract.ShaderUniformBufferArrayNonUniformIndexing | contract.ShaderSampledImageArrayNonUniformIndexing |
			contract.ShaderStorageBufferArrayNonUniformIndexing | contract.ShaderStorageImageArrayNonUniformIndexing |
			contract.ShaderUniformTexelBufferArrayNonUniformIndexing | contract.ShaderUniformTexelBufferArrayDynamicIndexing,
		resources: []check.Resource{
			constantBuffer("cb0", counting(10, 4)), constantBuffer("cb1", counting(20, 4)), raw("t0", counting(30, 2)), raw("t1", counting(40, 2)),
			labelled("t2", check.Texture2D, extent{2, 1, 1}, 1), labelled("t3", check.Texture2D, extent{8, 1, 1}, 1),
			typed("t4", "R32_UINT", data("50")), typed("t5", "R32_UINT", data("60")),
			sampler("s0", check.Sampler{}), sampler("s1", check.Sampler{Address: "clamp"}),
			structured("u0", 16, make([]byte, 32)), structured("u1", 16, make([]byte, 32)),
			image("u2", check.Texture1D, "R32_UINT", extent{1, 1, 1}, data("0")), image("u3", check.Texture1D, "R32_UINT", extent{1, 1, 1}, data("0")),
		},
		memory: []check.Expected{holds("u0", "10 31 1.0 50, 10 41 2.0 50"), holds("u1", "20 31 3.0 60, 20 41 8.0 60"), holds("u2", "1"), holds("u3", "5")},
	}
}
