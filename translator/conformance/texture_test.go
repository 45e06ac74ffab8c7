package conformance

import (
	"shadercache/internal/check"
	"shadercache/translator/contract"
)

const textureDeclarations = `dcl_sampler s0; dcl_sampler s1; dcl_sampler s2, mode_comparison
	dcl_resource_texture1d (float) t0; dcl_resource_texture1darray (float) t1; dcl_resource_texture2d (float) t2
	dcl_resource_texture2darray (float) t3; dcl_resource_texture3d (float) t4; dcl_resource_texturecube (float) t5
	dcl_resource_texturecubearray (float) t6; dcl_resource_texture2dms(4) (float) t7; dcl_resource_texture2dmsarray(0) (float) t8
	dcl_resource_texture2d (float) t10; dcl_resource_texture2darray (float) t11; dcl_resource_texturecube (float) t12
	dcl_resource_texturecubearray (float) t13; dcl_resource_texture2d (sint) t14; dcl_resource_texture2d (uint) t15`

func textureScript(name string, probes ...probe) script {
	return script{declarations: textureDeclarations, probes: probes, testCase: testCase{name: name, resources: []check.Resource{
		sampler("s0", check.Sampler{}), sampler("s1", check.Sampler{Filter: "linear", MipFilter: "linear", Address: "clamp"}),
		sampler("s2", check.Sampler{Comparison: "less"}),
		labelled("t0", check.Texture1D, extent{8, 1, 1}, 2), labelled("t1", check.Texture1DArray, extent{4, 1, 3}, 2),
		labelled("t2", check.Texture2D, extent{8, 4, 1}, 4), labelled("t3", check.Texture2DArray, extent{4, 2, 3}, 2),
		labelled("t4", check.Texture3D, extent{4, 2, 8}, 3), labelled("t5", check.TextureCube, extent{4, 4, 6}, 2),
		labelled("t6", check.TextureCubeArray, extent{2, 2, 12}, 2),
		labelled("t7", check.Texture2DMS, extent{3, 2, 1}, 4), labelled("t8", check.Texture2DMSArray, extent{2, 1, 3}, 4),
		depths("t10", check.Texture2D, 1), depths("t11", check.Texture2DArray, 2),
		depths("t12", check.TextureCube, 6), depths("t13", check.TextureCubeArray, 12),
		image("t14", check.Texture2D, "R32_SINT", extent{2, 2, 1}, data("-1 -2 -3 0x7fffffff")),
		image("t15", check.Texture2D, "R32G32_UINT", extent{2, 1, 1}, data("1 2 0x7f800001 -1")),
	}}}
}

// inPixels runs a script on 2 by 2 pixels, where v1.xy is (x, y) / 4 at the centres. With
// t2, the level of detail is then 1; with a texture of 4 by 4, it is 0.
func inPixels(s script) script {
	s.version, s.draw = "ps_5_0", covering(2, 2, in("v1.xy", "0 0; 1 0; 0 1"))
	s.declarations += "; dcl_input_ps linear v1.xy"
	return s
}

func needing(features contract.Features, s script) script {
	s.needs = features
	return s
}

func withFeedback(s script) script {
	s.declarations += "; dcl_resource_texture2d (float) t20"
	s.resources = append(s.resources, unmapped(labelled("t20", check.Texture2D, extent{2, 2, 1}, 1)))
	return needing(contract.ShaderResourceResidency, s)
}

func comparisonFeedbackScript() script {
	s := textureScript("feedback of a comparison", probe{"sample_c_lz_s r0.x, r1.x, l(0.5), t10.x, s2, l(0)" + mapped, "1.0 -7 -7 -1"})
	s.shortfall = "lavapipe calls every compared sample unmapped"
	return s
}

func textureCases() []testCase {
	return scripted(
		textureScript("ld", loadProbes...), textureScript("queries", queryProbes...), storageImageScript(),
		textureScript("explicit sampling", sampleProbes...), textureScript("gathers", gatherProbes...),
		inPixels(textureScript("implicit sampling", implicitProbes...)),
		withFeedback(textureScript("feedback", feedbackProbes...)), comparisonFeedbackScript(),
		needing(contract.ShaderResourceResidency|contract.ShaderResourceMinLod, inPixels(textureScript("clamps", clampProbes...))),
		bufferFeedbackScript(),
	)
}

// 22.4.6 and 22.4.7.
var loadProbes = []probe{
	{"ld r0, $(3, 9, 9, 1), t0", "4.0 1.0 1.0 2.0"},
	{"ld_aoffimmi(-1,1,1) r0, $(3, 2, 9, 0), t1", "3.0 1.0 3.0 1.0"},
	{"ld r0, $(0, 3, 0, 0), t1", "0 0 0 0"},
	{"ld r0.xyw, $(3, 1, 9, 1), t2.wxxy", "2.0 4.0 -7 2.0"},
	{"ld r0, $(4, 0, 0, 1), t2", "0 0 0 0"},
	{"ld r0.x, $(0, 0, 0, 4), t2; ld r0.y, $(0, 0, 0, -1), t2; ld r0.z, $(0, 0, 0, 32), t2; ld r0.w, $(0, 0, 0, 3), t2", "0 0 0 4.0"},
	{"ld_aoffimmi(-8,2,0) r0, $(9, -1, 0, 0), t2", "2.0 2.0 1.0 1.0"},
	{"ld_aoffimmi(-1,0,0) r0.x, $(0, 0, 0, 0), t2; ld_aoffimmi(0,1,0) r0.y, $(0, 3, 0, 0), t2", "0 0"},
	{"ld_aoffimmi(1,0,1) r0, $(0, 0, 2, 1), t3", "2.0 1.0 3.0 2.0"},
	{"ld r0.x, $(0, 0, 3, 0), t3; ld r0.y, $(0, 0, -1, 0), t3", "0 0"},
	{"ld_aoffimmi(0,0,2) r0, $(1, 0, 1, 1), t4", "2.0 1.0 4.0 2.0"},
	{"ld r0, $(0, 0, 4, 1), t4", "0 0 0 0"},
	{"ld r0, $(1, 0, 0, 0), t14", "-2 0 0 1"},
	{"ld r0, $(1, 0, 0, 0), t15", "0x7f800001 -1 0 1"},
	{"ldms r0, $(2, 1, 9, 9), t7, $(3)", "3.0 2.0 1.0 4.0"},
	{"ldms_aoffimmi(1,0,0) r0, $(0, 0, 2, 9), t8.wzyx, $(1)", "2.0 3.0 1.0 2.0"},
	{"ldms r0.x, $(3, 0, 0, 0), t7, l(0); ldms r0.y, $(0, 0, 3, 0), t8, l(0); ldms r0.z, $(0, 0, 0, 0), t7, $(4)", "0 0 0"},
}

// 22.4.14, 22.4.21 and 22.4.22.
var queryProbes = []probe{
	{"resinfo_uint r0, $(1), t0", "4 0 0 2"},
	{"resinfo_uint r0, $(1), t1", "2 3 0 2"},
	{"resinfo_uint r0, $(3), t2", "1 1 0 4"},
	{"resinfo r0.xyw, $(0), t2.wxxy", "4.0 8.0 -7 4.0"},
	{"resinfo_uint r0, $(4), t2", "0 0 0 4"},
	{"resinfo_uint r0, $(-1), t3", "0 0 0 2"},
	{"resinfo r0, $(1), t3", "2.0 1.0 3.0 2.0"},
	{"resinfo_uint r0, $(1), t4", "2 1 4 3"},
	{"resinfo_uint r0, $(1), t5", "2 2 0 2"},
	{"resinfo_uint r0, $(0), t6", "2 2 2 2"}, // the number of cubes, as later versions require
	{"resinfo_uint r0, $(0), t7", "3 2 0 1"},
	{"resinfo_uint r0, $(0), t8", "2 1 3 1"},
	{"resinfo_rcpFloat r0, $(0), t1", "0.25 3.0 0 2.0"},
	{"resinfo_rcpFloat r0, $(0), t3", "0.25 0.5 3.0 2.0"},
	{"resinfo_rcpFloat r0, $(0), t4", "0.25 0.5 0.125 3.0"},
	{"resinfo_rcpFloat r0, $(9), t2", "inf inf 0 4.0"},
	{"sampleinfo_uint r0, t7", "4 0 0 0"},
	{"sampleinfo r0, t8.yxxw", "0 4.0 4.0 0"},
	{"samplepos r0, t7, $(0)", "-0.125 -0.375 0 0"},
	{"samplepos r0, t8.yxzx, $(1)", "-0.125 0.375 0 0.375"},
	{"samplepos r0.xy, t7, $(2); samplepos r0.zw, t7.xxxy, $(3)", "-0.375 0.125 0.125 0.375"},
	{"samplepos r0.xy, t7, $(4); samplepos r0.zw, t7.xxxy, $(-1)", "0 0 0 0"},
}

// 22.4.17, 22.4.18 and 22.4.20.
var sampleProbes = []probe{
	{"sample_l r0, $(0.3, nan, nan, nan), t0, s0, $(1.0)", "2.0 1.0 1.0 2.0"},
	{"sample_l_aoffimmi(1,7,7) r0, $(0.3, 1.6, 0, 0), t1, s0, $(-3.0)", "3.0 1.0 3.0 1.0"},
	{"sample_l r0, $(0.5, 0.25, 0, 0), t2.wzyx, s1, $(0.0)", "~1.0 ~1.0 ~1.5 ~4.5"},
	{"sample_l r0.w, $(0.5), t2, s1, $(1.25); sample_l r0.x, $(0.5), t2.w, s1, $(99.0)", "~4.0 -7 -7 ~2.25"},
	{"sample_l_aoffimmi(-2,1,0) r0, $(0.1, 0.1, 0, 0), t2, s0, $(1.0)", "3.0 2.0 1.0 2.0"},
	{"sample_l r0.x, $(0, 0, 0.4, 0), t3.z, s0, l(0); sample_l r0.y, $(0, 0, 0.6, 0), t3.z, s0, l(0); sample_l r0.z, $(0, 0, -4.0, 0), t3.z, s0, l(0); sample_l r0.w, $(0, 0, 9.0, 0), t3.z, s0, l(0)", "1.0 2.0 1.0 3.0"},
	{"sample_l r0.x, $(0, 0, 0.5, 0), t3.z, s0, l(0); sample_l r0.y, $(0, 0, 1.5, 0), t3.z, s0, l(0); sample_l r0.z, $(0.6, 0.3, 0, 0), t10.x, s0, l(0)", "1.0 3.0 0.0234375"},
	{"sample_l_aoffimmi(0,0,-1) r0, $(0.3, 0.6, 0.7, 0), t4, s0, $(0.0)", "2.0 2.0 5.0 1.0"},
	{"sample_l r0, $(1.0, 0.1, 0.6, 0), t5, s0, $(0.0)", "1.0 2.0 1.0 1.0"},
	{"sample_l r0, $(0.5, 0.5, -1.0, 1.0), t6, s0, $(0.0)", "1.0 1.0 12.0 1.0"},
	{"sample_d r0, $(0.6, 0.1, 0, 0), t2, s0, $(0.5, 0, 9.0, 9.0), $(0, 0.25, 9.0, 9.0)", "2.0 1.0 1.0 3.0"},
	{"sample_d_aoffimmi(1,0,0) r0, $(0.1, 0.1, 2.0, 0), t3, s0, $(0, 0, 9.0, 9.0), $(0, 1.0, 9.0, 9.0)", "2.0 1.0 3.0 2.0"},
	{"sample_d r0.x, $(0.1), t4.w, s0, $(0, 0, 0.25, 0), l(0); sample_d r0.y, $(0.1), t1.w, s0, $(0.25, 9.0, 0, 0), l(0); sample_d r0.z, $(1.0, 0, 0, 1.0), t6.w, s0, $(0, 4.0, 0, 0), l(0)", "2.0 1.0 2.0"},
	{"sample_c_lz r0.xz, $(0.6, 0.3, 0, 0), t10.x, s2, $(0.02); sample_c_lz r0.y, $(0.6, 0.3, 0, 0), t10.x, s2, $(0.0234375)", "1.0 0 1.0 -7"},
	{"sample_c_lz_aoffimmi(1,0,0) r0.x, $(0.6, 0.3, 0, 0), t10.x, s2, $(0.0234375); sample_c_lz r0.y, $(0.1, 0.1, 1.0, 0), t11.x, s2, $(0.06); sample_c_lz r0.z, $(0.1, 0.1, 1.0, 0), t11.x, s2, $(0.07)", "1.0 1.0 0"},
	{"sample_c_lz r0.x, $(0, -1.0, 0, 0), t12.x, s2, $(0.18); sample_c_lz r0.y, $(0, 1.0, 0, 0), t12.x, s2, $(0.19); sample_c_lz r0.z, $(1.0, 0, 0, 1.0), t13.x, s2, $(0.3); sample_c_lz r0.w, $(1.0, 0, 0, 0), t13.x, s2, $(0.3)", "1.0 0 1.0 0"},
}

// 22.4.2 to 22.4.5.
var gatherProbes = []probe{
	{"gather4 r0, $(0.25, 0.5, 0, 0), t2, s0.x", "2.0 3.0 3.0 2.0"},
	{"gather4 r0, $(0.25, 0.5, 0, 0), t2.wzyx, s0.y", "2.0 2.0 3.0 3.0"},
	{"gather4 r0.x, $(0.25, 0.5, 0, 0), t2, s0", "2.0"},
	{"gather4_aoffimmi(-2,1,0) r0, $(0.25, 0.5, 0, 0), t2, s0.x", "8.0 1.0 1.0 8.0"},
	{"gather4 r0.x, $(0.5, 0.5, 2.0, 0), t3, s0.z; gather4 r0.y, $(0, -1.0, 0, 0), t5, s0.z; gather4 r0.z, $(0, 1.0, 0, 1.0), t6, s0.z; gather4 r0.w, $(0.5), t2, s0.w", "3.0 4.0 9.0 1.0"},
	{"gather4 r0, $(0.5), t14, s0.x", "-3 0x7fffffff -2 -1"},
	{"gather4_po r0, $(0.25, 0.5, 0, 0), $(3, -1, 9, 9), t2, s0.x", "5.0 6.0 6.0 5.0"},
	{"gather4_po r0.x, $(0.25, 0.5, 0, 0), $(65, 0, 0, 0), t2, s1.x; gather4_po r0.y, $(0.25, 0.5, 0, 0), $(63, 0, 0, 0), t2, s1.x", "3.0 2.0"},
	{"gather4_po r0.x, $(-3.0, 0.5, 0, 0), $(31, 0, 0, 0), t2, s1.x; gather4_po r0.y, $(4.5, 0.5, 0, 0), $(32, 0, 0, 0), t2, s1.x", "7.0 5.0"},
	{"gather4_c r0, $(0.5), t10, s2.x, $(0.0234375)", "1.0 1.0 0 0"},
	{"gather4_c_aoffimmi(1,0,0) r0, $(0.5, 0.5, 1.0, 0), t11.zwxy, s2.x, $(0.0859375)", "1.0 0 1.0 1.0"},
	{"gather4_po_c r0, $(0.5), $(-1, 1, 0, 0), t10, s2.x, $(0.05)", "0 1.0 0 0"},
	{"gather4_c r0.x, $(1.0, 0, 0, 1.0), t13, s2.x, $(0.3); gather4_c r0.y, $(1.0, 0, 0, 0), t12, s2.x, $(0.3)", "1.0 0"},
}

// 22.4.15, 22.4.16, 22.4.19 and 22.5.6.
var implicitProbes = []probe{
	{"sample r0, v1.xy, t2, s0", "1.0 1.0 1.0 2.0"},
	{"mad r1, v1.xy, $(2.0), $(0.5); sample r0, r1, t2.wzyx, s0", "3.0 1.0 1.0 2.0"},
	{"sample_aoffimmi(2,1,0) r0, v1.xy, t2, s0", "3.0 2.0 1.0 2.0"},
	{"sample_b r0.x, v1.xy, t2.w, s0, $(1.0); sample_b r0.y, v1.xy, t2.w, s0, $(-1.0); sample_b r0.z, v1.xy, t2.w, s1, $(0.5)", "3.0 1.0 ~2.5"},
	{"mov r1.xy, v1.xy; mov r1.z, $(2.0); sample r0.xy, r1, t3.zw, s0; sample r0.z, v1.x, t0.w, s0; sample r0.w, v1.xyx, t4.w, s0", "3.0 1.0 2.0 2.0"},
	{"sample_c r0.x, v1.xy, t10.x, s2, $(0.5); mul r1, v1.xy, $(2.0); sample_c r0.y, r1, t10.x, s2, $(0.5); sample_c_lz r0.z, r1, t10.x, s2, $(0.5)", "0 1.0 0"},
	{"mov r1.xw, $(1.0); mul r1.yz, v1.xxy, l(0.1); sample r0.x, r1, t5.z, s0; sample r0.y, r1, t6.z, s0; sample_c r0.z, r1, t13.x, s2, $(0.3); sample_c r0.w, r1, t12.x, s2, $(0.3)", "1.0 7.0 1.0 0"},
	{"lod r0, v1.xy, t2, s1", "~1.0 ~1.0 0 0"},
	{"mul r1, v1.xy, $(0.125); lod r0, r1, t2.yxzw, s1", "~-2.0 ~0.0 0 0"},
	{"mul r1, v1.xy, $(16.0); lod r0.xy, r1, t2, s1; lod r0.zw, r1, t3.xxxy, s1", "~3.0 ~5.0 ~1.0 ~4.0"},
}

// mapped turns the status in r1.x into r0.w (5.9.4.5.3).
const mapped = "; check_access_fully_mapped r0.w, r1.x"

var feedbackProbes = []probe{
	{"ld_s r0, r1.x, $(3, 1, 0, 1), t2" + mapped, "4.0 2.0 1.0 -1"},
	{"ld_s r0, r1.x, $(99, 1, 0, 1), t2", "0 0 0 0"},
	{"ld_s r0, null, $(1, 0, 0, 0), t14", "-2 0 0 1"},
	{"ld_s r0, r1.x, $(0), t20" + mapped, "0 0 0 0"},
	{"sample_l_s r0.x, r1.x, $(0.5), t20, s0, l(0)" + mapped, "0 -7 -7 0"},
	{"gather4_s null, r1.x, $(0.5), t20, s0.x" + mapped, "-7 -7 -7 0"},
	{"ldms_s r0, null, $(2, 1, 0, 0), t7.xyww, $(2)", "3.0 2.0 3.0 3.0"}, // lavapipe has no sparse multisampled images to ask
	{"sample_l_s r0, r1.x, $(0.3, 0.6, 0, 0), t2.xyww, s0, $(1.0)" + mapped, "2.0 2.0 2.0 -1"},
	{"sample_c_lz_s r0.x, r1.x, $(0.6, 0.3, 0, 0), t10.x, s2, $(0.02)" + mapped, "1.0"},
	{"gather4_s r0, r1.x, $(0.25, 0.5, 0, 0), t2, s0.x" + mapped, "2.0 3.0 3.0 -1"},
	{"gather4_c_s r0, r1.x, $(0.5), t10, s2.x, $(0.0234375)" + mapped, "1.0 1.0 0 -1"},
	{"gather4_po_s r0, r1.x, $(0.25, 0.5, 0, 0), $(3, -1, 9, 9), t2, s0.x" + mapped, "5.0 6.0 6.0 -1"},
	{"gather4_po_c_s r0, r1.x, $(0.5), $(-1, 1, 0, 0), t10, s2.x, $(0.05)" + mapped, "0 1.0 0 -1"},
}

var clampProbes = []probe{
	{"sample_cl_s r0.x, r1.x, v1.xy, t2.w, s0, $(2.0); sample_cl_s r0.y, null, v1.xy, t2.w, s0, $(0.0)" + mapped, "3.0 2.0 -7 -1"},
	{"sample_b_cl_s r0.x, r1.x, v1.xy, t2.w, s0, $(1.0), $(3.0); sample_b_cl_s r0.y, null, v1.xy, t2.w, s0, $(1.0), $(1.0)" + mapped, "4.0 3.0 -7 -1"},
	{"sample_d_cl_s r0.x, r1.x, v1.xy, t2.w, s0, $(0.25, 0, 0, 0), l(0), $(2.0); sample_d_cl_s r0.y, null, v1.xy, t2.w, s0, $(0.25, 0, 0, 0), l(0), l(0)" + mapped, "3.0 2.0 -7 -1"},
	{"sample_c_cl_s r0.x, r1.x, v1.xy, t10.x, s2, $(0.5), $(1.0); sample_c_cl_s r0.y, null, v1.xy, t10.x, s2, $(0.5), $(0.0)" + mapped, "1.0 0"},
}

func bufferFeedbackScript() script {
	return script{
		testCase: testCase{name: "buffer feedback", needs: contract.ShaderResourceResidency, resources: []check.Resource{
			raw("t0", counting(10, 4)), structured("t1", 8, counting(20, 4)), typed("t2", "R32_UINT", counting(30, 2)),
			unmapped(raw("t3", counting(1, 4))), raw("u0", counting(40, 4)), labelled("u1", check.Texture2D, extent{2, 2, 1}, 1),
		}},
		declarations: "dcl_resource_raw t0; dcl_resource_structured t1, 8; dcl_resource_buffer (uint) t2; dcl_resource_raw t3; dcl_uav_raw u0; dcl_uav_typed_texture2d (float) u1",
		probes: []probe{
			{"ld_raw_s r0.xyz, r1.x, $(4), t0" + mapped, "11 12 13 -1"},
			{"ld_raw_s r0.xy, r1.x, $(8), u0" + mapped, "42 43 -7 -1"},
			{"ld_raw_s null, r1.x, $(4), t3" + mapped, "-7 -7 -7 0"},
			{"ld_raw_s r0, r1.x, $(12), t0", "13 0 0 0"},
			{"ld_structured_s r0.xy, r1.x, $(1), l(0), t1" + mapped, "22 23 -7 -1"},
			{"ld_s r0.x, r1.x, $(1), t2" + mapped, "31 -7 -7 -1"},
			{"ld_uav_typed_s r0, r1.x, $(1, 0, 0, 0), u1" + mapped, "2.0 1.0 1.0 -1"},
		},
	}
}

// storageImageScript follows 22.4.8 and 22.4.9.
func storageImageScript() script {
	return script{
		testCase: testCase{
			name: "storage images",
			resources: []check.Resource{
				image("u0", check.Texture1D, "R32_FLOAT", extent{2, 1, 1}, data("1.0 2.0")),
				image("u1", check.Texture1DArray, "R32_SINT", extent{2, 1, 2}, counting(10, 4)),
				image("u2", check.Texture2D, "R8G8B8A8_UINT", extent{2, 2, 1}, counting(20, 4)),
				image("u3", check.Texture2DArray, "R16G16_FLOAT", extent{1, 2, 2}, data("0 0 0 0x40003c00")),
				image("u4", check.Texture3D, "R32_UINT", extent{2, 1, 2}, counting(40, 4)),
			},
			memory: []check.Expected{
				holds("u0", "1.0 5.0"), holds("u1", "10 11 -5 13"), holds("u2", "20 0x04030201 22 23"),
				holds("u3", "0 0 0xb8004200 0x40003c00"), holds("u4", "40 41 42 7"),
			},
		},
		declarations: `dcl_uav_typed_texture1d (float) u0; dcl_uav_typed_texture1darray (sint) u1; dcl_uav_typed_texture2d (uint) u2
			dcl_uav_typed_texture2darray (float) u3; dcl_uav_typed_texture3d (uint) u4`,
		probes: []probe{
			{"ld_uav_typed r0, $(1, 9, 9, 9), u0; store_uav_typed u0.xyzw, $(1, 9, 9, 9), l(5.0); store_uav_typed u0.xyzw, $(2), l(9.0)", "2.0 0 0 1.0"},
			{"store_uav_typed u1.xyzw, $(0, 1, 9, 9), l(-5); store_uav_typed u1.xyzw, $(0, 2, 0, 0), l(9); ld_uav_typed r0.x, $(0, 1, 9, 9), u1; ld_uav_typed r0.y, $(2, 0, 0, 0), u1.x", "-5 0"},
			{"store_uav_typed u2.xyzw, $(1, 0, 9, 9), l(1, 2, 3, 4); store_uav_typed u2.xyzw, $(2, 0, 0, 0), l(9); ld_uav_typed r0, $(1, 0, 9, 9), u2.wzyx", "4 3 2 1"},
			{"store_uav_typed u2.xyzw, $(-1, 1, 0, 0), l(9); ld_uav_typed r0, $(0, 2, 0, 0), u2", "0 0 0 0"},
			{"store_uav_typed u3.xyzw, $(0, 0, 1, 9), l(3.0, -0.5, 0, 0); store_uav_typed u3.xyzw, $(0, 0, 2, 0), l(9.0); ld_uav_typed r0, $(0, 1, 1, 9), u3", "1.0 2.0 0 1.0"},
			{"store_uav_typed u4.xyzw, $(1, 0, 1, 9), l(7); store_uav_typed u4.xyzw, $(0, 1, 0, 0), l(9); ld_uav_typed r0.x, $(0, 0, 1, 9), u4; ld_uav_typed r0.y, $(0, 0, 2, 0), u4.x", "42 0"},
			{"resinfo_uint r0, $(0), u1", "2 2 0 1"},
			{"resinfo r0, $(0), u3", "1.0 2.0 2.0 1.0"},
			{"resinfo_uint r0, $(1), u4", "0 0 0 1"},
		},
	}
}
