package conformance

import (
	"shadercache/internal/check"
	"shadercache/translator/contract"
)

func operandCases() []testCase {
	return append(scripted(script{
		testCase: testCase{name: "faults of other translators"},
		probes: []probe{
			{"f32tof16 r0, $(100000.0, -100000.0, inf, -inf)", "0x7bff 0xfbff 0x7c00 0xfc00"},
			{"min r0.x, $(nan), $(2.0); max r0.y, $(2.0), $(nan); mov_sat r0.z, $(nan)", "2.0 2.0 0"},
			{"min r0.x, $(nan), l(2.0); max r0.y, l(2.0), $(nan)", "2.0 2.0"},
			{"call label0", "1 -7"},
		},
		subroutines: "label label0; mov r0.x, l(1); ret; mov r0.xy, l(2); store_raw u7.x, l(0), l(2); ret",
	}, script{
		testCase: testCase{name: "masks and swizzles"},
		probes: []probe{
			{"mov r1, $(1, 2, 3, 4); mov r0.yw, r1.wzyx", "-7 3 -7 1"},
			{"mov r0, $(1, 2, 3, 4); mov r0, r0.yzwx", "2 3 4 1"},
			{"mov r0, $(1, 2, 3, 4); iadd r0.xyz, r0.yxxx, r0.zzyy", "5 4 3 4"},
			{"mov r0.xz, $(5)", "5 -7 5 -7"},
			{"mov r0, -|$(1.0, -2.0, 0.0, -inf)|", "-1.0 -2.0 -0.0 -inf"},
			{"iadd r0, -$(1, -2, 0, 0x80000000), l(0)", "-1 2 0 0x80000000"},
			{"mov r0, $(7, 9, 2, 4); udiv r0.xy, r0.zw, r0.xyxy, r0.zwzw", "3 2 1 1"},
			{"mov r0, $(7, 9, 2, 4); udiv r0.y, r0.x, r0.xyyy, r0.wzzz", "3 4 2 4"},
			{"mov r0, $(-1, 3, 0, 0); umul r0.x, r0.y, r0.x, r0.y", "2 -3 0 0"},
			{"mov r0, $(-1, 3, 0, 0); uaddc r0.x, r0.y, r0.x, r0.y", "2 1 0 0"},
			{"mov r0, $(0.0, 0.0, 9.0, 9.0); sincos r0.y, r0.x, r0.xyxy", "~1.0 ~0.0 9.0 9.0"},
			{"sincos_sat r0.x, r0.y, $(4.0)", "~0.0 ~0.0 -7 -7"},
			{"mov r0, $(1, 2, 3, 4); mov r1, $(5, 6, 7, 8); swapc r0.xy, r1.xz, $(1, 0, 1, 0), r0.wzyx, r1; mov r0.zw, r1.xxxz", "5 3 4 2"},
			{"mov r0, $(0, 1, 5, 6); movc r0, r0.yxyx, r0.zzww, r0.xxyy", "5 0 6 1"},
			{"movc r0, $(-0.0, 1, nan, 0), $(1, 0x7f800001, 0x807fffff, 9), l(3)", "1 0x7f800001 0x807fffff 3"},
			{"dp2 r0.yw, $(1.0, 2.0, nan, nan), $(3.0, 4.0, inf, 0.0)", "-7 11.0 -7 11.0"},
			{"dp3 r0.z, $(1.0, 2.0, 3.0, nan), -$(3.0, 4.0, 5.0, 0.0)", "-7 -7 -26.0 -7"},
			{"mov r0, $(1.0, 2.0, 3.0, 4.0); dp4 r0.xy, r0, r0.wzyx", "20.0 20.0 3.0 4.0"},
			{"dp4_sat r0.x, $(1.0, 2.0, 3.0, 4.0), $(1.0); dp2_sat r0.y, $(inf, inf, 0, 0), $(1.0, -1.0, 0, 0)", "1.0 0"},
			{"dp3 r0.x, $(inf, 1.0, 1.0, 0), $(0.0, 1.0, 1.0, 0); dp2 r0.y, $(-0.0), $(1.0)", "nan -0.0"},
			{"div_sat r0.x, $(1.0), $(0.0); rcp_sat r0.y, $(-2.0); sqrt_sat r0.z, $(-1.0); exp_sat r0.w, $(3.0)", "1.0 0 0 1.0"},
			{"log_sat r0.x, $(8.0); rsq_sat r0.y, $(0.25); mad_sat r0.z, $(2.0), $(-2.0), $(1.0); frc_sat r0.w, $(inf)", "1.0 1.0 0 0"},
			{"min_sat r0.x, $(5.0), $(7.0); max_sat r0.y, $(-5.0), $(nan); mul_sat r0.z, $(0.5), $(0.5)", "1.0 0 0.25"},
			{"mov r1, $(0x3f800800); mul r0.x, r1.x, r1.x; add [precise(x)] r0.x, r0.x, $(0xbf801000)", "0"}, // fused, it is 2^-24
			{"add [precise] r0.x, $(1.0), l(1e10); add [precise] r0.x, r0.x, l(-1e10)", "0"},
			{"ftoi r0.xy, $(1, 0x807fffff, 0, 0); f32tof16 r0.zw, $(0, 0, 1, 0x807fffff)", "0 0 0 0x8000"},
			{"lt r1, $(1.0, 2.0, 1.0, 2.0), $(2.0); iadd r0.x, -r1.x, r1.y; itof r0.y, r1.x; ushr r0.z, r1.x, l(31); xor r0.w, r1.x, r1.y", "1 -1.0 1 -1"},
			{"nop; mov r0.x, $(3); nop", "3"},
		},
	}, script{
		testCase: testCase{name: "pairs of words", needs: contract.ShaderFloat64},
		probes: []probe{
			{"dmov r0.zw, d(1.0, 2.0)", "-7 -7 0 0x40000000"},
			{"dadd r0, d(1.0), -d(3.0, 0.5)", "0 0xc0000000 0 0x3fe00000"},
			{"mov r0, $(1, 2, 3, 4); dmov r0, r0.zwxy", "3 4 1 2"},
			{"mov r0, $(0, 0x3ff00000, 0, 0x40000000); dmul r0, r0.zwxy, r0.zwzw", "0 0x40100000 0 0x40000000"},
			{"mov r1, $(0, 0x3ff00000, 0, 0x40000000); dtof r0.yw, r1.zwxy", "-7 2.0 -7 1.0"},
			{"dtof r0.z, r1; dtoi r0.y, r1.zwzw; dtou r0.w, r1", "-7 2 1.0 1"},
			{"dlt r0.zw, r1, d(1.5, 1.5); dge r0.y, r1, d(1.0, 9.0)", "-7 -1 -1 0"},
			{"dmovc r0.zw, $(0, 1, 0, 0), r1, d(8.0, 8.0)", "-7 -7 0 0x40000000"},
			{"ftod r0.zw, $(2.0); itod r0.xy, $(-1)", "0 0xbff00000 0 0x40000000"},
			{"mov r0, $(1, 2, 0, 0); utod r0, r0.xyxy", "0 0x3ff00000 0 0x40000000"},
			{"dadd r0.xy, r1.xyxy, r1.zwzw; iadd r0.y, r0.y, l(0x100000); dtof r0.z, r0.xyxy", "0 0x40180000 6.0"},
			{"mov r2, $(0, 0x3ff00000, 0, 0); loop; dadd r2.xy, r2, r2; iadd r2.z, r2.z, l(1); dlt r2.w, d(5.0), r2; breakc_nz r2.w; endloop; mov r0.xyz, r2", "0 0x40200000 3"},
			{"mov r2, $(1, 0, 1, 0x80000000); dmov r0, r2", "1 0 1 0x80000000"},
			{"dmov r2, r1; if_nz $(1); dadd r2.xy, r2, r2; else; mov r2.y, l(0); endif; dtof r0.xy, r2", "2.0 2.0"},
			{"dadd r2, r1, r1; mov r2.xz, l(0); mov r2.yw, r2.wwwy; dtof r0.xy, r2", "4.0 2.0"},
		},
	}, script{
		// These hold at any precision from the least that is asked for to 32 bits (7.20).
		testCase:     testCase{name: "minimum precision", resources: []check.Resource{constantBuffer("cb0", data("1.5 -3 40000 0"))}},
		declarations: "dcl_constantbuffer cb0[1]; dcl_indexableTemp x0[2], 4",
		probes: []probe{
			{"mov r1 {min16f}, $(1.5, -2.0, 0.25, 100.0); mad r1 {min16f}, r1 {min16f}, l(2.0), -r1.z {min16f}; mov r0, r1 {min16f}", "2.75 -4.25 0.25 199.75"},
			{"add r1.x {min2_8f}, $(0.5), $(0.25); mov r0.x, r1.x {min2_8f}", "0.75"},
			{"iadd r1.x {min16i}, $(-300), $(44); ishr r1.y {min16i}, r1.x {min16i}, l(4); mov r0.xy, r1 {min16i}; itof r0.z, r1.y {min16i}", "-256 -16 -16.0"},
			{"iadd r1.x {min16u}, $(40000), $(5); mov r0.x, r1.x {min16u}; ult r0.y, l(9), r1.x {min16u}", "40005 -1"},
			{"mov r0.x, cb0[0].x {min16f}; mov r0.y, cb0[0].y {min16i}; utof r0.z, cb0[0].z {min16u}", "1.5 -3 40000.0"},
			{"mov r1.x, $(1); mov x0[r1.x].x {min16f}, l(0.5); add r0.x, x0[1].x {min16f}, l(1.0)", "1.5"},
		},
	}), testCase{
		name: "double denormals", shortfall: "lavapipe flushes them, and modules do not ask it to keep them (3.1.4)",
		shaders:   []string{"cs_5_0; dcl_uav_raw u0; dcl_thread_group 1, 1, 1; ld_raw r0.xy, l(0), u0; dadd r0.xy, r0.xyxy, r0.xyxy; store_raw u0.xy, l(0), r0; ret"},
		resources: []check.Resource{raw("u0", data("1 0"))}, memory: []check.Expected{holds("u0", "2 0")},
	})
}
