package conformance

import (
	"strings"

	"shadercache/internal/check"
	"shadercache/translator/contract"
)

// flowCases follow 22.7. Random programs try the same constructs in combination.
func flowCases() []testCase {
	const choose = `mov r0.x, l(0); switch r1.x; case l(1); case l(-1); iadd r0.x, r0.x, l(1)
		default; iadd r0.x, r0.x, l(10); case l(0x80000000); iadd r0.x, r0.x, l(100); break; case l(4); break; endswitch`
	return scripted(script{
		testCase: testCase{name: "branches and loops"},
		probes: []probe{
			{"if_nz $(-0.0); mov r0.x, l(1); else; mov r0.y, l(1); endif; if_z $(1); mov r0.z, l(1); else; mov r0.w, l(1); endif", "1 -7 -7 1"},
			{"if_z $(0); else; endif; if_nz $(0); mov r0.x, l(1); endif", "-7"},
			{"mov r0, l(1, 2, 3, 0); loop; uge r1.x, r0.w, $(4); breakc_nz r1.x; mov r0.xyz, r0.yzxx; iadd r0.w, r0.w, l(1); endloop", "2 3 1 4"},
			{"mov r0.xy, l(0); loop; mov r0.z, r0.x; iadd r0.x, r0.x, l(1); ult r1.x, r0.x, $(3); continuec_nz r1.x; break; mov r0.y, l(9); endloop", "3 0 2"},
			{"loop; mov r0.x, $(1); break; endloop; loop; breakc_z $(0); mov r0.y, l(9); endloop", "1 -7"},
			{"mov r0.xy, l(0); loop; iadd r0.x, r0.x, l(1); switch r0.x; case l(1); continue; case l(2); break; default; mov r0.z, $(1); endswitch; iadd r0.y, r0.y, r0.x; ieq r1.x, r0.z, l(1); breakc_nz r1.x; endloop", "3 5 1"},
			{"mov r1.x, $(-1); " + choose, "111"},
			{"mov r1.x, $(7); " + choose, "110"},
			{"mov r1.x, $(0x80000000); " + choose, "100"},
			{"mov r1.x, $(4); " + choose, "0"},
			{"switch $(3); endswitch; switch $(3); case l(2); mov r0.x, l(1); break; endswitch; switch $(3); default; mov r0.y, l(1); breakc_nz $(1); mov r0.z, l(1); endswitch", "-7 1 -7"},
			{"mov r0.x, l(1.5); lt r0.y, l(0), $(1.0); if_nz $(1); ult r0.x, $(1), l(2); utof r0.y, $(2); endif", "-1 2.0"},
			{"mov r1.x, $(1)" + strings.Repeat("; if_nz r1.x; iadd r0.x, r0.x, l(1)", 64) + strings.Repeat("; endif", 64), "57"},
		},
	}, script{
		testCase: testCase{name: "subroutines"},
		probes: []probe{
			{"mov r0.x, $(1); call label0; call label0", "4"},
			{"mov r0.x, l(1); callc_nz $(1), label0; callc_z $(1), label0; callc_z $(0), label5", "8 5"},
			{"mov r0.x, l(0); mov r1.x, $(3); call label2", "3 -7"},
			{"mov r0.x, l(0); mov r1.x, $(9); call label2", "5 1"},
			{"mov r0.xz, l(0); mov r1.x, $(1); loop; call label2; iadd r0.z, r0.z, l(1); iadd r1.x, r1.x, l(1); ieq r1.y, r0.z, l(3); breakc_nz r1.y; endloop", "3 -7 3"},
			{"mov r0.x, l(0); mov r1.x, $(1); call label3; mov r0.y, r0.x; mov r1.x, $(2); call label3", "2 1"},
		},
		subroutines: `label label5; call label0; mov r0.y, l(5); call label0; ret
			label label0; iadd r0.x, r0.x, r0.x; ret
			label label2
				loop; loop; iadd r0.x, r0.x, l(1); ieq r1.y, r0.x, r1.x; retc_nz r1.y; break; endloop; uge r1.y, r0.x, l(5); breakc_nz r1.y; endloop
				mov r0.y, l(1); ret
			label label3; switch r1.x; case l(1); mov r0.x, l(1); ret; default; if_nz r1.x; mov r0.x, l(2); ret; else; ret; endif; endswitch; mov r0.x, l(9); ret
			label label4; mov r0, l(9); ret`,
	}, classScript(), classBufferScript)
}

// classScript follows 22.7.19 and 22.7.20. Bodies 0 and 2 read their instance's data, and 1 and 3 its texture.
func classScript() script {
	return script{
		testCase: testCase{
			name: "class linkage",
			resources: []check.Resource{
				constantBuffer("cb0", counting(10, 8)), constantBuffer("cb3", counting(30, 12)),
				labelled("t1", check.Texture2D, extent{2, 1, 1}, 1), labelled("t4", check.Texture2D, extent{4, 1, 1}, 1),
				sampler("s0", check.Sampler{}), sampler("s2", check.Sampler{Address: "clamp"}),
			},
			instances: []check.ClassInstance{
				{Slot: 0, Table: 1, This: [4]uint32{3, 2, 4, 2}}, {Slot: 1, Table: 0, This: [4]uint32{0, 1, 1, 0}}, {Slot: 2, Table: 1, This: [4]uint32{3, 0, 4, 0}},
			},
		},
		declarations: `dcl_constantbuffer cb0[2], dynamicIndexed; dcl_constantbuffer cb3[3], dynamicIndexed; dcl_sampler s0; dcl_sampler s2
			dcl_resource_texture2d (float) t1; dcl_resource_texture2d (float) t4
			dcl_function_body fb0; dcl_function_body fb1; dcl_function_body fb2; dcl_function_body fb3
			dcl_function_table ft0 = {fb0, fb1}; dcl_function_table ft1 = {fb2, fb3}
			dcl_interface fp0[1][2] = {ft0, ft1}; dcl_interface_dynamicindexed fp1[2][2] = {ft1, ft0}`,
		probes: []probe{
			{"mov r0, this[0].xyzw", "3 2 4 2"},
			{"mov r1, this[0].xyzw; fcall fp0[0][0]; fcall fp0[0][1]", "39 2 4.0 3"},
			{"mov r2.x, $(0); mov r1, this[r2.x + 1].xyzw; fcall fp1[r2.x][0]; fcall fp1[r2.x][1]", "14 0 1.0 1"},
			{"mov r2.x, $(1); mov r1, this[r2.x + 1].xyzw; fcall fp1[r2.x][0]; fcall fp1[1][1]", "31 2 2.0 3"},
			{"mov r2.xy, $(0); loop; iadd r2.y, r2.y, r0.x; uge r2.z, r2.x, l(2); breakc_nz r2.z; mov r1, this[r2.x + 1].xyzw; fcall fp1[r2.x][0]; iadd r2.x, r2.x, l(1); endloop; mov r0.z, r2.y", "31 2 38"},
		},
		subroutines: `label fb0; mov r0.x, cb[r1.x][r1.y].x; mov r0.y, l(0); ret
			label fb2; mov r0.x, cb[r1.x][r1.y].y; mov r0.y, l(2); ret
			label fb1; call label0; mov r0.w, l(1); ret
			label fb3; call label0; mov r0.w, l(3); ret
			label label0; sample_l_indexable(texture2d)(float) r0.z, l(1.3, 0.5, 0, 0), t[r1.z].x, s[r1.w], l(0); ret`,
	}
}

// An instance's buffers are not declared: the instruction says what they are.
var classBufferScript = script{
	testCase: testCase{
		name: "class linkage with buffers", needs: contract.ShaderUniformTexelBufferArrayDynamicIndexing,
		resources: []check.Resource{raw("t3", counting(10, 2)), structured("t4", 8, counting(20, 4)), typed("t5", "R32_UINT", data("30"))},
		instances: []check.ClassInstance{{This: [4]uint32{0, 0, 3, 0}}},
	},
	declarations: "dcl_function_body fb0; dcl_function_table ft0 = {fb0}; dcl_interface fp0[1][1] = {ft0}",
	probes:       []probe{{"fcall fp0[0][0]", "11 23 30 2"}},
	subroutines: `label fb0; mov r1.x, this[0].z
		ld_raw_indexable(raw_buffer)(mixed) r0.x, l(4), t[r1.x].x; ld_structured_indexable(structured_buffer,stride=8)(mixed) r0.y, l(1), l(4), t[r1.x + 1].x
		ld_indexable(buffer)(uint) r0.z, l(0), t[r1.x + 2].x; bufinfo_indexable(structured_buffer,stride=8)(mixed) r0.w, t[r1.x + 1]; ret`,
}
