package conformance

import (
	"slices"

	"shadercache/internal/check"
	"shadercache/translator/contract"
)

const position = "dcl_input_ps_siv linear noperspective v0.xyzw, position"

// fourSamples is the standard pattern, from the pixel's centre (19.2.4).
var fourSamples = [4][2]float64{{-0.125, -0.375}, {0.375, -0.125}, {-0.375, 0.125}, {0.125, 0.375}}

func pixelCases() []testCase {
	return slices.Concat(interpolationCases(), discardCases(), pixelOutputCases(), sampleCases())
}

// perSample makes an output from each sample's pixel centre and number.
func perSample(name string, d *check.Draw, row func(x, y float64, sample int) check.Row) check.Output {
	var values []check.Row
	for i := range d.Target[0] * d.Target[1] {
		for sample := range int(max(d.Samples, 1)) {
			values = append(values, row(float64(i%d.Target[0])+0.5, float64(i/d.Target[0])+0.5, sample))
		}
	}
	return outRows(name, values)
}

func multisampled(d *check.Draw) *check.Draw {
	d.Samples = 4
	return d
}

// slanted covers 2 by 2 pixels with a triangle whose corners have a w of 1, 2 and 4. Each
// listed input is 0, 8 and 32 there.
func slanted(inputs ...string) *check.Draw {
	d := covering(2, 2)
	d.Positions, d.Viewport = rows("-1 1 0 1; 2 2 1 2; -4 -4 4 4"), [2]float32{4, 4} // so that it is not clipped
	for _, name := range inputs {
		d.Inputs = append(d.Inputs, in(name, "0; 8; 32"))
	}
	return d
}

func screenValue(x, y float64) float64      { return 8*x/4 + 32*y/4 }
func clipW(x, y float64) float64            { return 1 / (1 - x/4 - y/4 + x/8 + y/16) }
func perspectiveValue(x, y float64) float64 { return (8*x/8 + 32*y/16) * clipW(x, y) }

func interpolationCases() []testCase {
	modes, quad := slanted("v1.x", "v2.y", "v3.z", "v4.w", "v5.x"), covering(2, 2)
	pulled := multisampled(slanted("v1.x", "v2.y", "v3.z", "v4.x", "v5.x"))
	return []testCase{{
		name: "interpolation", draw: modes,
		shaders: []string{"ps_4_0;" + position + `; dcl_input_ps linear v1.x; dcl_input_ps linear noperspective v2.y; dcl_input_ps constant v3.z
			dcl_input_ps linear centroid v4.w; dcl_input_ps linear noperspective centroid v5.x; dcl_output o0; dcl_output o1; dcl_output o2.x
			mov o0, v0; mov o1.x, v1.x; mov o1.y, v2.y; mov o1.z, v3.z; mov o1.w, v4.w; mov o2.x, v5.x; ret`},
		outputs: []check.Output{
			perSample("o0.xyzw", modes, func(x, y float64, _ int) check.Row { return check.Numbers(x, y, x/8+y/4, clipW(x, y)) }),
			perSample("o1.xyzw", modes, func(x, y float64, _ int) check.Row {
				return check.Numbers(perspectiveValue(x, y), screenValue(x, y), 0, perspectiveValue(x, y))
			}),
			perSample("o2.x", modes, func(x, y float64, _ int) check.Row { return check.Numbers(screenValue(x, y)) }),
		},
	}, {
		// Of x times y, a fine derivative is the other coordinate (22.5.4). Lavapipe's coarse ones are fine too.
		name: "derivatives", draw: quad,
		shaders: []string{"ps_5_0;" + position + `; dcl_output o0; dcl_output o1
			mul r0.x, v0.x, v0.y; deriv_rtx_fine o0.x, r0.x; deriv_rty_fine o0.y, -r0.x; deriv_rtx_fine_sat o0.z, r0.x; deriv_rty_fine o0.w, l(3.0)
			mad r1.x, v0.y, l(3.0), v0.x; deriv_rtx_coarse o1.x, r1.x; deriv_rty_coarse o1.y, r1.x; deriv_rtx o1.z, r1.x; deriv_rty o1.w, r1.x; ret`},
		outputs: []check.Output{
			perSample("o0.xyzw", quad, func(x, y float64, _ int) check.Row { return check.Numbers(y, -x, min(y, 1), 0) }),
			out("o1.xyzw", "1 3 1 3; 1 3 1 3; 1 3 1 3; 1 3 1 3"),
		},
	}, {
		// 22.4.23 to 22.4.25.
		name: "evaluation", draw: pulled,
		resources: []check.Resource{constantBuffer("cb0", data("3 0x14 -8 1"))},
		shaders: []string{`ps_5_0; dcl_constantbuffer cb0[1]; dcl_input_ps linear centroid v1.x; dcl_input_ps linear noperspective v2.y
			dcl_input_ps constant v3.z; dcl_input_ps linear v4.x; dcl_input_ps linear v5.x; dcl_indexrange v4.x, 2; dcl_output o0; dcl_output o1; dcl_output o2
			eval_sample_index o0.x, v1.x, l(1); eval_sample_index o0.y, v2.y, cb0[0].x; eval_sample_index o0.z, v3.z, l(1); eval_centroid o0.w, v2.y
			eval_snapped o1.x, v1.x, l(7, 9, 0, 0); eval_snapped o1.y, v2.y, cb0[0].yzxx; eval_snapped o1.z, v3.z, l(1, 1, 0, 0); eval_centroid o1.w, v3.z
			mov r0.x, cb0[0].w; eval_snapped o2.x, v[r0.x + 4].x, l(0, 4, 0, 0); ret`},
		outputs: []check.Output{
			perSample("o0.xyzw", pulled, func(x, y float64, _ int) check.Row {
				return check.Numbers(perspectiveValue(x+0.375, y-0.125), screenValue(x+0.125, y+0.375), 0, screenValue(x, y))
			}),
			perSample("o1.xyzw", pulled, func(x, y float64, _ int) check.Row {
				return check.Numbers(perspectiveValue(x+7.0/16, y-7.0/16), screenValue(x+0.25, y-0.5), 0, 0)
			}),
			perSample("o2.x", pulled, func(x, y float64, _ int) check.Row { return check.Numbers(perspectiveValue(x, y+0.25)) }),
		},
	}}
}

// discardCases follow 22.5.1: a discarded pixel goes on for derivatives, and writes no more.
func discardCases() []testCase {
	const prologue = "ps_5_0;" + position + "; dcl_uav_raw u1; dcl_uav_typed_buffer (uint) u2; dcl_output o0; ftou r0.xy, v0.xy; imad r0.x, r0.y, l(2), r0.x; ishl r0.y, r0.x, l(2)\n"
	memory := []check.Resource{raw("u1", data("0 0 0 0 0")), typed("u2", "R32_UINT", data("0 0 0 0"))}
	return []testCase{{
		name: "derivatives after discard", draw: covering(2, 2),
		resources: []check.Resource{labelled("t0", check.Texture2D, extent{8, 8, 1}, 4), sampler("s0", check.Sampler{})},
		shaders: []string{"ps_5_0;" + position + `; dcl_sampler s0; dcl_resource_texture2d (float) t0; dcl_output o0
			add r0.x, v0.x, v0.y; lt r0.x, r0.x, l(2.5); if_nz r0.x; discard_nz l(-1); endif
			mul r1.xy, v0.xy, l(0.5); deriv_rtx_fine o0.x, r1.x; deriv_rty_coarse o0.y, r1.y; sample o0.z, r1.xy, t0.w, s0; ret`},
		outputs: []check.Output{out("o0.xyz", "-; -; -; 0.5 0.5 3")},
	}, {
		name: "writes after discard", draw: covering(2, 2),
		resources: append(memory, counted(structured("u3", 4, data("0")), 0)),
		shaders: []string{"ps_5_0; dcl_uav_structured u3, 4" + prologue[len("ps_5_0"):] + `store_raw u1.x, r0.y, l(1); and r0.z, r0.x, l(1); discard_z r0.z
			store_raw u1.x, r0.y, l(2); atomic_iadd u1, l(16), l(1); store_uav_typed u2.xyzw, r0.x, l(3); imm_atomic_iadd r1.x, u2, r0.x, l(1)
			imm_atomic_alloc r1.y, u3; sync_uglobal; deriv_rtx_fine o0.x, v0.x; utof o0.y, r1.x; ret`},
		outputs: []check.Output{out("o0.xy", "-; 1 3; -; 1 3")},
		memory:  []check.Expected{holds("u1", "1 2 1 2 2"), holds("u2", "0 4 0 4"), {Register: "u3", Hex: data("0"), Counter: new(uint32(2))}},
	}, {
		name: "discard in a loop and a subroutine", draw: covering(2, 2), resources: memory,
		shaders: []string{prologue + `mov o0.x, l(1.0); mov r1.x, l(0)
			loop; atomic_iadd u1, r0.y, l(1); call label0; iadd r1.x, r1.x, l(1); uge r1.y, r1.x, l(2); breakc_nz r1.y; endloop
			ieq r1.y, r0.x, l(2); retc_nz r1.y; mov o0.x, l(2.0); ret
			label label0; ieq r1.y, r1.x, r0.x; discard_nz r1.y; ret`},
		outputs: []check.Output{out("o0.x", "-; -; 1; 2")}, memory: []check.Expected{holds("u1", "1 2 2 2 0")},
	}, {
		name: "derivatives in the turn after a discard", draw: covering(2, 2), resources: memory,
		shaders: []string{prologue + `mov r1, l(0)
			loop; mul r2.x, v0.x, r1.y; deriv_rtx_fine r2.x, r2.x; add r1.z, r1.z, r2.x; discard_z r0.x; add r1.y, r1.y, l(1.0); ge r2.x, r1.y, l(3.0); breakc_nz r2.x; endloop
			mov o0.x, r1.z; ret`},
		outputs: []check.Output{out("o0.x", "-; 3; 3; 3")},
	}, {
		name: "discard ends a loop before a derivative", draw: covering(2, 2), resources: memory,
		shaders: []string{prologue + `loop; breakc_nz r0.x; discard_nz l(-1); endloop; deriv_rtx_fine o0.x, v0.x; ret`},
		outputs: []check.Output{out("o0.x", "-; _; _; _")},
	}, {
		// The compiler makes this of a loop that only a discard ends.
		name: "discard ends a loop", draw: covering(2, 2), resources: memory,
		shaders: []string{prologue + `loop; breakc_z r0.x; discard_nz l(-1); endloop; mov o0.x, l(1.0); ret`},
		outputs: []check.Output{out("o0.x", "1; -; -; -")},
	}, {
		name: "helper pixels write nothing", resources: memory,
		draw:    &check.Draw{Vertices: 3, Positions: rows("-1 1 0 1; 0.5 1 0 1; -1 -0.5 0 1"), Target: [2]uint32{2, 2}},
		shaders: []string{prologue + "atomic_iadd u1, l(16), l(1); store_raw u1.x, r0.y, l(1); deriv_rty_fine o0.x, v0.y; ret"},
		outputs: []check.Output{out("o0.x", "1; -; -; -")}, memory: []check.Expected{holds("u1", "1 0 0 0 1")},
	}}
}

func pixelOutputCases() []testCase {
	tested := func(depth string) *check.Draw {
		d := covering(2, 1)
		d.Positions, d.DepthBelow = rows(depth), new(float32(0.5))
		return d
	}
	const near, sloped = "-1 1 0.25 1; 3 1 0.25 1; -1 -3 0.25 1", "-1 1 0.3 1; 3 1 1 1; -1 -3 0.3 1"
	layered := covering(1, 1, in("v1.x u32", "1; 1; 1; 2; 2; 2; 3; 3; 3"))
	layered.Vertices, layered.Positions = 9, slices.Repeat(rows(cover), 3)
	return []testCase{{
		name: "targets", draw: covering(1, 1),
		shaders: []string{`ps_5_0; dcl_output o0.xy; dcl_output o2 {uint}; dcl_output o3.x {sint}; dcl_output o7.xyz {min16f}
			mov o0.y, l(9.0); mov_sat o0.xy, l(-3.0, 0.5, 0, 0); mov o2, l(0x7f800001, 1, -1, 0); ilt o3.x, l(1), l(2); mov o7.xyz {min16f}, l(1.5, 2.0, -3.0, 0); ret`},
		outputs: []check.Output{out("o0.xy", "0 0.5"), out("o2.xyzw u32", "0x7f800001 1 0xffffffff 0"), out("o3.x i32", "-1"), out("o7.xyz", "1.5 2 -3")},
	}, {
		name: "depth", draw: covering(3, 1),
		shaders: []string{"ps_4_0;" + position + "; dcl_output oDepth; add oDepth, v0.x, l(-1.25); ret"},
		outputs: []check.Output{out("oDepth.x", "0; 0.25; 1")},
	}, {
		name: "depth from a loop", draw: covering(2, 1),
		shaders: []string{"ps_4_0;" + position + `; dcl_output oDepth; mov r0.x, l(0)
			loop; mul oDepth, r0.x, l(0.25); lt r0.y, v0.x, r0.x; retc_nz r0.y; add r0.x, r0.x, l(1.0); endloop; ret`},
		outputs: []check.Output{out("oDepth.x", "0.25; 0.5")},
	}, {
		name: "greater depth", draw: tested(near),
		shaders: []string{"ps_5_0;" + position + "; dcl_output o0.x; dcl_output oDepthGE; mad oDepthGE, v0.x, l(0.25), l(0.25); mov o0.x, l(1.0); ret"},
		outputs: []check.Output{out("o0.x", "1; -"), out("oDepth.x", "0.375; -")},
	}, {
		name: "lesser depth", draw: tested(sloped),
		shaders: []string{"ps_5_0;" + position + "; dcl_output oDepthLE; mul oDepthLE, v0.x, l(0.25); ret"},
		outputs: []check.Output{out("oDepth.x", "0.125; 0.375")},
	}, {
		name: "early depth test", draw: tested(sloped), resources: []check.Resource{raw("u1", data("0"))},
		shaders: []string{"ps_5_0; dcl_globalFlags forceEarlyDepthStencil; dcl_uav_raw u1; atomic_iadd u1, l(0), l(1); ret"},
		memory:  []check.Expected{holds("u1", "1")},
	}, {
		name: "late depth test", draw: tested(sloped), resources: []check.Resource{raw("u1", data("0"))},
		shaders: []string{"ps_5_0; dcl_uav_raw u1; atomic_iadd u1, l(0), l(1); ret"},
		memory:  []check.Expected{holds("u1", "2")},
	}, {
		name: "stencil reference", draw: covering(2, 1), needs: contract.StencilExport,
		shaders: []string{"ps_5_0;" + position + "; dcl_output oStencilRef; ftou r0.x, v0.x; imad oStencilRef, r0.x, l(0x102), l(5); ret"},
		outputs: []check.Output{out("oStencilRef.x u32", "5; 7")},
	}, {
		name: "faces and primitives",
		draw: &check.Draw{Vertices: 6, Positions: rows("-1 1 0 1; 0 1 0 1; -1 -9 0 1; 0 1 0 1; 0 -9 0 1; 1 1 0 1"), Target: [2]uint32{2, 1}},
		shaders: []string{`ps_4_0; dcl_input_ps_sgv constant v1.x, is_front_face; dcl_input_ps_sgv constant v1.y, primitive_id; dcl_output o0.xy {uint}
			mov o0.xy, v1.xy; ret`},
		outputs: []check.Output{out("o0.xy u32", "0xffffffff 0; 0 1")},
	}, {
		name: "rasteriser-ordered views", draw: layered, needs: contract.FragmentShaderPixelInterlock,
		resources: []check.Resource{raw("u1", data("0")), image("u2", check.Texture2D, "R32_UINT", extent{1, 1, 1}, data("0"))},
		shaders: []string{`ps_5_0; dcl_uav_raw_rov u1; dcl_uav_typed_texture2d_rov (uint) u2; dcl_input_ps constant v1.x {uint}
			ld_raw r0.x, l(0), u1.x; imad r0.x, r0.x, l(10), v1.x; store_raw u1.x, l(0), r0.x
			ieq r0.y, v1.x, l(2); retc_nz r0.y
			ld_uav_typed r0.x, l(0), u2.x; imad r0.x, r0.x, l(10), v1.x; store_uav_typed u2.xyzw, l(0), r0.x; ret`},
		memory: []check.Expected{holds("u1", "123"), holds("u2", "13")},
	}, {
		name: "an ordered view in a loop, with a discard", draw: layered, needs: contract.FragmentShaderPixelInterlock,
		resources: []check.Resource{raw("u1", data("0"))},
		shaders: []string{`ps_5_0; dcl_uav_raw_rov u1; dcl_input_ps constant v1.x {uint}; ieq r0.y, v1.x, l(2); discard_nz r0.y; mov r0.y, v1.x
			loop; breakc_z r0.y; call label0; iadd r0.y, r0.y, l(-1); endloop; ret
			label label0; ld_raw r0.x, l(0), u1.x; imad r0.x, r0.x, l(10), v1.x; store_raw u1.x, l(0), r0.x; ret`},
		memory: []check.Expected{holds("u1", "1333")},
	}}
}

func sampleCases() []testCase {
	full := multisampled(slanted("v1.x", "v2.x"))
	// The triangle's edge runs down the middle of the one pixel, so it covers samples 0 and 2.
	half := multisampled(covering(1, 1, in("v1.x", "0.5; 0.5; -1")))
	half.Positions = rows("0 9 0 1; 0 -9 0 1; -3 0 0 1")
	return []testCase{{
		name: "sample frequency", draw: full,
		shaders: []string{`ps_4_1; dcl_input_ps_siv linear noperspective sample v0.xy, position; dcl_input_ps linear sample v1.x
			dcl_input_ps linear noperspective sample v2.x; dcl_input_ps_sgv constant v3.x, sampleIndex; dcl_output o0; dcl_output o1
			mov o0.xy, v0.xy; mov o0.z, v1.x; mov o0.w, v2.x
			utof o1.x, v3.x; sampleinfo o1.y, rasterizer.x; samplepos o1.zw, rasterizer.xxxy, v3.x; ret`},
		outputs: []check.Output{
			perSample("o0.xyzw", full, func(x, y float64, s int) check.Row {
				x, y = x+fourSamples[s][0], y+fourSamples[s][1]
				return check.Numbers(x, y, perspectiveValue(x, y), screenValue(x, y))
			}),
			perSample("o1.xyzw", full, func(_, _ float64, s int) check.Row {
				return check.Numbers(float64(s), 4, fourSamples[s][0], fourSamples[s][1])
			}),
		},
	}, {
		// Position is taken at the centre unless its own mode says otherwise (16.3.1, 16.4).
		name: "centre position at sample frequency", draw: multisampled(covering(1, 1)),
		shaders: []string{"ps_4_1;" + position + "; dcl_input_ps_sgv constant v1.x, sampleIndex; dcl_output o0; mov o0.xy, v0.xy; utof o0.z, v1.x; ret"},
		outputs: []check.Output{out("o0.xyz", "0.5 0.5 0; 0.5 0.5 1; 0.5 0.5 2; 0.5 0.5 3")},
	}, {
		name: "coverage and centroid", draw: half,
		shaders: []string{`ps_5_0; dcl_input vCoverage; dcl_input_ps linear centroid v1.x; dcl_output o0.xy {uint}
			mov o0.x, vCoverage.x; lt o0.y, v1.x, l(0.45); ret`},
		outputs: []check.Output{out("o0.xy u32", "5 0xffffffff; -; 5 0xffffffff; -")},
	}, {
		// 16.3.2.
		name: "coverage at sample frequency", draw: half, shortfall: "Vulkan gives an invocation only its own sample's bit",
		shaders: []string{"ps_5_0; dcl_input vCoverage; dcl_input_ps_sgv constant v1.x, sampleIndex; dcl_output o0.xy {uint}; mov o0.x, vCoverage; mov o0.y, v1.x; ret"},
		outputs: []check.Output{out("o0.xy u32", "5 0; -; 5 2; -")},
	}, {
		name: "sample frequency from an unread input", draw: multisampled(covering(1, 1)), resources: []check.Resource{raw("u1", data("0"))},
		shaders: []string{"ps_5_0; dcl_uav_raw u1; dcl_input_ps_sgv constant v1.x, sampleIndex; dcl_output o0.x; atomic_iadd u1, l(0), l(1); mov o0.x, l(0); ret"},
		memory:  []check.Expected{holds("u1", "4")},
	}, {
		name: "centroid position", draw: half,
		shaders: []string{"ps_4_1; dcl_input_ps_siv linear noperspective centroid v0.x, position; dcl_output o0.x {uint}; lt o0.x, v0.x, l(0.45); ret"},
		outputs: []check.Output{out("o0.x u32", "0xffffffff; -; 0xffffffff; -")},
	}, {
		name: "coverage output", draw: multisampled(covering(1, 1)),
		shaders: []string{"ps_4_1; dcl_output o0.x; dcl_output oMask; mov o0.x, l(1.0); mov oMask, l(0xf6); ret"},
		outputs: []check.Output{out("o0.x", "-; 1; 1; -")},
	}, {
		name: "one sample", draw: covering(1, 1),
		shaders: []string{`ps_5_0; dcl_input vCoverage; dcl_output o0 {uint}
			mov o0.x, vCoverage; sampleinfo_uint o0.y, rasterizer.x; samplepos o0.zw, rasterizer.xxxy, l(0); ret`},
		outputs: []check.Output{out("o0.xyzw u32", "1 1 0 0")},
	}}
}
