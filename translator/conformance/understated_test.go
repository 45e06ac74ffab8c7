package conformance

import "shadercache/internal/check"

// understatedCases use more than they declare, which Direct3D's drivers let pass.
func understatedCases() []testCase {
	return append(scripted(script{
		testCase: testCase{name: "constants past the declared size", resources: []check.Resource{
			constantBuffer("cb0", counting(10, 24)), constantBuffer("cb1", counting(50, 12)), constantBuffer("cb2", counting(70, 12)),
			constantBuffer("cb3", counting(0, 4*4096)), constantBuffer("cb4", counting(90, 12)),
		}},
		declarations: `dcl_constantbuffer cb0[2], dynamicIndexed; dcl_constantbuffer cb1[1], immediateIndexed; dcl_constantbuffer cb2[1], immediateIndexed
			dcl_constantbuffer cb3[1], dynamicIndexed; dcl_constantbuffer cb4[1]; dcl_constantbuffer cb4[2]`,
		probes: []probe{
			{"mov r1, $(2, 5, 6, 4095); mov r0.x, cb0[r1.x].x; mov r0.y, cb0[r1.y].w; mov r0.z, cb0[r1.z].x; mov r0.w, cb0[r1.w].x", "18 33 0 0"},
			{"mov r0.x, cb1[0].x; mov r0.y, cb1[2].y; mov r0.z, cb1[3].x; mov r0.w, cb1[4096].x", "50 59 0 0"},
			{"and r2, r1, l(3); mov r0.x, cb2[r2.x].x; mov r0.y, cb2[r2.y].x; mov r0.z, cb2[r2.w].x; mov r0.w, cb4[2].x", "78 74 0 98"},
			{"mov r0.x, cb3[r1.w].w; mov r0.y, cb3[r1.w + 1].x; ineg r2.x, r1.x; mov r0.z, cb3[r2.x].y", "16383 0 0"},
		},
	}, script{
		testCase: testCase{
			name:      "an array of constant buffers past the declared size",
			resources: []check.Resource{constantBuffer("cb2", counting(10, 8)), constantBuffer("cb3", counting(20, 12))},
		},
		version: "cs_5_1", declarations: "dcl_constantbuffer cb0[2:3][1], dynamicIndexed, space=0",
		probes: []probe{
			{"mov r1, $(0, 1, 2, 3); mov r0.x, cb0[2][r1.y].x; mov r0.y, cb0[2][r1.z].x; mov r0.z, cb0[r1.y + 2][r1.z].x; mov r0.w, cb0[r1.w][r1.w].x", "14 0 28 0"},
		},
	}, script{
		testCase:     testCase{name: "registers past dcl_temps"},
		declarations: "dcl_temps 1; dcl_immediateConstantBuffer {{5, 0, 0, 0}, {6, 0, 0, 0}}",
		probes: []probe{
			{"mov r1, $(1, 2, 3, 4); mov r4000, r1.wzyx; mov r0, r4000", "4 3 2 1"},
			{"mov r9.xy, l(0); loop; iadd r9.xy, r9.xy, r1.xz; uge r8.x, r9.x, r1.w; breakc_nz r8.x; endloop; call label0; mov r0.xy, r9.xy; mov r0.z, r90.x", "4 12 6"},
			{"mov r0.x, icb[r5000.x + 1].x", "6"}, // named only as an index, and never written
		},
		subroutines: "label label0; mov r90.x, icb[r1.x].x; ret",
	}), testCase{
		name: "a dcl_temps past any limit", draw: covering(1, 1), outputs: []check.Output{out("o0.xyzw", "1 2 3 4")},
		shaders: []string{"ps_5_0; dcl_output o0; dcl_temps 1000000; mov r1, l(1.0, 2.0, 3.0, 4.0); mov o0, r1; ret"},
	})
}
