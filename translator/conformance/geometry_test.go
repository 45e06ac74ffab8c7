package conformance

import (
	"fmt"

	"shadercache/internal/check"
	"shadercache/translator/contract"
)

// numbering is a vertex shader that gives vertex n the position (n, 0, 0, 1), and 10n and n in o1.
const numbering = `vs_4_0; dcl_input_sgv v0.x, vertex_id; dcl_output_siv o0, position; dcl_output o1.x; dcl_output o1.y {uint}
	utof r0.x, v0.x; mov o0.x, r0.x; mov o0.yzw, l(0, 0, 0, 1.0); mul o1.x, r0.x, l(10.0); mov o1.y, v0.x; ret`

func onStream(stream uint8, o check.Output) check.Output {
	o.Stream = stream
	return o
}

// geometryCases follow chapter 13 and 22.8.
func geometryCases() []testCase {
	cases := []testCase{{
		name: "strips and cuts", draw: &check.Draw{Vertices: 1},
		shaders: []string{`gs_4_0; dcl_inputprimitive point; dcl_outputtopology linestrip; dcl_output o0.x; dcl_maxout 8
			mov o0.x, l(1.0); emit; mov o0.x, l(2.0); emit; mov o0.x, l(3.0); emit_then_cut
			mov o0.x, l(4.0); emit; cut; cut; call label0; ret
			label label0; mov o0.x, l(5.0); emit; mov o0.x, l(6.0); emit; ret`, numbering},
		outputs: []check.Output{out("o0.x", "1; 2; 2; 3; 5; 6")},
	}, {
		// An invocation ends when it has emitted all that it declares (22.3.5).
		name: "more vertices than declared", draw: &check.Draw{Vertices: 2}, resources: []check.Resource{raw("u0", data("0"))},
		shaders: []string{`gs_5_0; dcl_uav_raw u0; dcl_input v[1][1].x; dcl_inputprimitive point; dcl_outputtopology pointlist; dcl_output o0.x; dcl_maxout 2
			mov r0.x, v[0][1].x
			loop; atomic_iadd u0, l(0), l(1); mov o0.x, r0.x; emit; add r0.x, r0.x, l(1.0); ge r0.y, r0.x, l(15.0); breakc_nz r0.y; endloop; ret`, numbering},
		outputs: []check.Output{out("o0.x", "0; 1; 10; 11")}, memory: []check.Expected{holds("u0", "4")},
	}, {
		shortfall: "a point size takes it past the device's limit",
		name:      "largest output of points", draw: &check.Draw{Vertices: 1}, outputs: []check.Output{out("o0.x", "1")},
		shaders: []string{"gs_4_0; dcl_inputprimitive point; dcl_outputtopology pointlist; dcl_output o0; dcl_maxout 256; mov o0, l(1.0); emit; ret", numbering},
	}, {
		name: "largest output of lines", draw: &check.Draw{Vertices: 1}, outputs: []check.Output{out("o1.x", "1; 1")},
		shaders: []string{`gs_4_0; dcl_inputprimitive point; dcl_outputtopology linestrip; dcl_output_siv o0, position; dcl_output o1.xy; dcl_maxout 170
			mov o0, l(1.0); mov o1.xy, l(1.0); emit; mov o0, l(1.0); mov o1.xy, l(1.0); emit; ret`, numbering},
	}, {
		name: "only a later stream", draw: &check.Draw{Vertices: 1}, needs: contract.GeometryStreams | contract.TransformFeedback,
		shaders: []string{`gs_5_0; dcl_inputprimitive point; dcl_stream m2; dcl_outputtopology pointlist; dcl_output o0.x; dcl_output_siv o1, position; dcl_maxout 1
			mov o0.x, l(5.0); mov o1, l(1.0, 2.0, 3.0, 4.0); emit_stream m2; ret`, numbering},
		outputs: []check.Output{onStream(2, out("o0.x", "5")), onStream(2, out("o1.xyzw", "1 2 3 4"))},
	}, {
		name: "a patch as input", draw: &check.Draw{Vertices: 4},
		shaders: []string{`gs_5_0; dcl_input v[4][1].x; dcl_inputprimitive patch4; dcl_outputtopology pointlist; dcl_output o0.xy; dcl_maxout 1
			mov o0.x, v[3][1].x; mov o0.y, v[1][1].x; emit; ret`, numbering},
		outputs: []check.Output{out("o0.xy", "30 10")},
	}, {
		name: "indices from a vertex shader", draw: &check.Draw{Vertices: 1}, needs: contract.ShaderOutputLayer | contract.ShaderOutputViewportIndex,
		shaders: []string{`gs_5_0; dcl_input_siv v[1][1].x, rendertarget_array_index; dcl_input_siv v[1][1].y, viewport_array_index
			dcl_inputprimitive point; dcl_outputtopology pointlist; dcl_output o0.xy {uint}; dcl_maxout 1; mov o0.xy, v[0][1]; emit; ret`,
			"vs_5_0; dcl_output_siv o1.x, rendertarget_array_index; dcl_output_siv o1.y, viewport_array_index; mov o1.xy, l(2, 3, 0, 0); ret"},
		outputs: []check.Output{out("o0.xy u32", "2 3")},
	}, {
		// It means viewport 0, and the pixel shader sees it as it was written (15.8.1).
		name: "a viewport out of range",
		draw: &check.Draw{Vertices: 1, Target: [2]uint32{2, 1}, Viewports: [][4]float32{{0, 0, 1, 1}, {1, 0, 1, 1}}},
		shaders: []string{`gs_4_0; dcl_inputprimitive point; dcl_outputtopology pointlist; dcl_output_siv o0, position; dcl_output_siv o1.x, viewport_array_index; dcl_maxout 1
			mov o0, l(0, 0, 0, 1.0); mov o1.x, l(33); emit; ret`, numbering,
			"ps_4_0; dcl_input_ps_siv constant v1.x, viewport_array_index; dcl_output o0.x {uint}; mov o0.x, v1.x; ret"},
		outputs: []check.Output{out("o0.x u32", "33; -")},
	}, {
		name: "instances", draw: &check.Draw{Vertices: 2},
		shaders: []string{`gs_5_0; dcl_input_siv v[1][0], position; dcl_input vPrim; dcl_input vGSInstanceID; dcl_inputprimitive point; dcl_gsinstances 3
			dcl_stream m0; dcl_outputtopology pointlist; dcl_output o0.xyz; dcl_maxout 1
			ieq r0.x, vGSInstanceID.x, l(1); retc_nz r0.x
			mov o0.x, v[0][0].x; utof o0.y, vPrim; utof o0.z, vGSInstanceID.x; emit_stream m0; ret`, numbering},
		outputs: []check.Output{out("o0.xyz", "0 0 0; 0 0 2; 1 1 0; 1 1 2")},
	}, {
		// The streams give the same registers different shapes (13.5).
		name: "streams", draw: &check.Draw{Vertices: 2}, needs: contract.GeometryStreams | contract.TransformFeedback,
		shaders: []string{`gs_5_0; dcl_input v[1][1].x; dcl_input v[1][1].y {uint}; dcl_inputprimitive point
			dcl_stream m0; dcl_outputtopology pointlist; dcl_output_siv o0, position; dcl_output o1.x
			dcl_stream m1; dcl_outputtopology pointlist; dcl_output o0.xy {uint}
			dcl_stream m3; dcl_outputtopology pointlist; dcl_output o0.x; dcl_output o1.yz; dcl_maxout 4
			mov o0, l(1.0, 2.0, 3.0, 4.0); mov o1.x, v[0][1].x; emit_stream m0; cut_stream m0
			mov o0.x, v[0][1].y; mov o0.y, l(5); emit_then_cut_stream m1
			if_nz v[0][1].y; mov o0.x, l(6.0); mov o1.yz, l(0, 7.0, 8.0, 0); emit_stream m3; endif
			mov o0.xy, l(9); emit_stream m1; ret`, numbering},
		outputs: []check.Output{
			out("o0.xyzw", "1 2 3 4; 1 2 3 4"), out("o1.x", "0; 10"), onStream(1, out("o0.xy u32", "0 5; 9 9; 1 5; 9 9")),
			onStream(3, out("o0.x", "6")), onStream(3, out("o1.yz", "7 8")),
		},
	}, {
		name: "indexed registers", draw: &check.Draw{Vertices: 2, Positions: rows("0 0 0 1; 0 0 0 1"), Inputs: []check.Input{in("v1.x", "1; 2"), in("v2.x", "3; 4")}},
		shaders: []string{`gs_4_0; dcl_input v[2][1].x; dcl_input v[2][2].x; dcl_indexrange v[2][1].x, 2; dcl_inputprimitive line
			dcl_outputtopology pointlist; dcl_output o0.x; dcl_output o1.x; dcl_indexrange o0.x, 2; dcl_maxout 4
			mov r0.x, l(0)
			loop; and r0.y, r0.x, l(1); ushr r0.z, r0.x, l(1); mov o0.x, l(0); mov o1.x, l(0); mov o[r0.y].x, v[r0.z][r0.y + 1].x; emit
				iadd r0.x, r0.x, l(1); uge r0.w, r0.x, l(4); breakc_nz r0.w
			endloop; ret`},
		outputs: []check.Output{out("o0.x", "1; 0; 2; 0"), out("o1.x", "0; 3; 0; 4")},
	}, {
		name: "distances in and out", draw: &check.Draw{Vertices: 1},
		shaders: []string{`gs_4_0; dcl_input_siv v[1][0], position; dcl_input_siv v[1][1].xy, clip_distance; dcl_input_siv v[1][1].z, cull_distance
			dcl_inputprimitive point; dcl_outputtopology pointlist; dcl_output_siv o0, position; dcl_output_siv o1.xyz, clip_distance; dcl_maxout 1
			mov o0, v[0][0].wzyx; mov o1.xyz, v[0][1].zyx; emit; ret`,
			`vs_4_0; dcl_output_siv o0, position; dcl_output_siv o1.xy, clip_distance; dcl_output_siv o1.z, cull_distance
			mov o0, l(1.0, 2.0, 3.0, 4.0); mov o1.xyz, l(5.0, 6.0, 7.0, 0); ret`},
		outputs: []check.Output{system(contract.Position, out("o0.xyzw", "4 3 2 1")), system(contract.ClipDistance, out("o1.xyz", "7 6 5"))},
	}, {
		name: "layers, viewports and primitive ids",
		draw: &check.Draw{Vertices: 2, Target: [2]uint32{2, 1}, Layers: 2, Viewports: [][4]float32{{0, 0, 1, 1}, {1, 0, 1, 1}}},
		shaders: []string{`gs_4_0; dcl_immediateConstantBuffer {{-1.0, 1.0, 0, 1.0}, {3.0, 1.0, 0, 1.0}, {-1.0, -3.0, 0, 1.0}}
			dcl_input v[1][1].y {uint}; dcl_inputprimitive point; dcl_outputtopology trianglestrip; dcl_output_siv o0, position
			dcl_output_siv o1.x, rendertarget_array_index; dcl_output_siv o1.y, viewport_array_index; dcl_output_sgv o1.z, primitive_id; dcl_output o1.w {uint}; dcl_maxout 3
			mov r0.x, l(0)
			loop; mov o0, icb[r0.x]; imad o1, v[0][1].y, l(1, -1, 1, 1), l(0, 1, 70, 80); emit; iadd r0.x, r0.x, l(1); uge r0.y, r0.x, l(3); breakc_nz r0.y; endloop; ret`,
			numbering,
			`ps_4_0; dcl_input_ps_siv constant v1.x, rendertarget_array_index; dcl_input_ps_siv constant v1.y, viewport_array_index
			dcl_input_ps_sgv constant v1.z, primitive_id; dcl_input_ps constant v1.w {uint}; dcl_output o0 {uint}; mov o0, v1; ret`},
		outputs: []check.Output{out("o0.xyzw u32", "-; 0 1 70 80; 1 0 71 81; -")},
	}, {
		name: "points to pixels", draw: &check.Draw{Vertices: 1, Target: [2]uint32{3, 1}},
		shaders: []string{`gs_4_0; dcl_inputprimitive point; dcl_outputtopology pointlist; dcl_output_siv o0, position; dcl_maxout 1
			mov o0, l(0, 0, 0, 1.0); emit; ret`, numbering, "ps_4_0; dcl_output o0.x; mov o0.x, l(1.0); ret"},
		outputs: []check.Output{out("o0.x", "-; 1; -")},
	}}
	for primitive, n := range map[string]int{"point": 1, "line": 2, "triangle": 3, "lineadj": 4, "triangleadj": 6} {
		var want []check.Row
		for i := range 2 * n {
			vertex := float64(i/n*n + n - 1 - i%n)
			want = append(want, check.Numbers(vertex, 10*vertex, vertex, float64(i/n)))
		}
		cases = append(cases, testCase{
			name: "reversing " + primitive, draw: &check.Draw{Vertices: uint32(2 * n)}, outputs: []check.Output{outRows("o0.xyzw", want)},
			shaders: []string{fmt.Sprintf(`gs_4_0; dcl_input_siv v[%d][0], position; dcl_input v[%[1]d][1].x; dcl_input v[%[1]d][1].y {uint}; dcl_input vPrim
				dcl_inputprimitive %s; dcl_outputtopology pointlist; dcl_output o0; dcl_maxout %[1]d
				mov r0.x, l(%[1]d)
				loop; breakc_z r0.x; iadd r0.x, r0.x, l(-1)
					mov o0.x, v[r0.x][0].x; mov o0.y, v[r0.x][1].x; utof o0.z, v[r0.x][1].y; utof o0.w, vPrim; emit
				endloop; ret`, n, primitive), numbering},
		})
	}
	return append(cases, crowdedCases()...)
}

// crowdedCases are within Direct3D's limit on output only if each register counts for the components that it has.
func crowdedCases() []testCase {
	const packed = `gs_5_0; dcl_inputprimitive point; dcl_outputtopology linestrip; dcl_output_siv o0, position; dcl_output o1.yw; dcl_output o2
		dcl_output_siv o3.x, rendertarget_array_index; dcl_output_sgv o3.y, primitive_id; dcl_output o3.z {uint}; dcl_output_siv o4.x, clip_distance; dcl_maxout 68
		mov o0, l(1.0, 2.0, 3.0, 4.0); mov o1.yw, l(0, 5.0, 0, 6.0); mov o2, l(7.0, 8.0, 9.0, 10.0); mov o3.xyz, l(1, 12, 0x7f800001, 0); mov o4.x, l(13.0); emit; emit; ret`
	return []testCase{{
		name: "1,020 components with every kind of output", draw: &check.Draw{Vertices: 1}, shaders: []string{packed, numbering},
		outputs: []check.Output{
			system(contract.Position, out("o0.xyzw", "1 2 3 4; 1 2 3 4")), out("o1.yw", "5 6; 5 6"), out("o2.xyzw", "7 8 9 10; 7 8 9 10"),
			system(contract.Layer, out("o3.x u32", "1; 1")), system(contract.PrimitiveID, out("o3.y u32", "12; 12")),
			out("o3.z u32", "0x7f800001; 0x7f800001"), system(contract.ClipDistance, out("o4.x", "13; 13")),
		},
	}, {
		// The pixel shader reads whole registers, of which the geometry shader has only parts.
		name: "1,008 components to pixels", draw: &check.Draw{Vertices: 1, Target: [2]uint32{1, 1}, Layers: 2},
		shaders: []string{`gs_5_0; dcl_inputprimitive point; dcl_outputtopology trianglestrip; dcl_output_siv o0, position; dcl_output o1.xy
			dcl_output_siv o2.x, rendertarget_array_index; dcl_output o2.y {uint}; dcl_maxout 126
			mov o0, l(-1.0, 1.0, 0, 1.0); mov o1.xy, l(0, 5.0, 0, 0); mov o2.xy, l(1, 7, 0, 0); emit
			mov o0, l(3.0, 1.0, 0, 1.0); mov o1.xy, l(8.0, 5.0, 0, 0); mov o2.xy, l(1, 7, 0, 0); emit
			mov o0, l(-1.0, -3.0, 0, 1.0); mov o1.xy, l(0, 5.0, 0, 0); mov o2.xy, l(1, 7, 0, 0); emit; ret`, numbering,
			`ps_5_0; dcl_input_ps linear v1.xy; dcl_input_ps_siv constant v2.x, rendertarget_array_index; dcl_input_ps constant v2.y {uint}; dcl_output o0
			mov o0.x, v1.x; eval_centroid o0.y, v1.y; utof o0.zw, v2.xxxy; ret`},
		outputs: []check.Output{out("o0.xyzw", "-; 2 5 1 7")},
	}, {
		name: "1,024 components with a point size", draw: &check.Draw{Vertices: 1}, outputs: []check.Output{out("o1.xyz", "1 2 3")},
		shaders: []string{`gs_4_0; dcl_inputprimitive point; dcl_outputtopology pointlist; dcl_output_siv o0, position; dcl_output o1.xyz; dcl_maxout 128
			mov o0, l(1.0); mov o1.xyz, l(1.0, 2.0, 3.0, 0); emit; ret`, numbering},
	}, {
		name: "crowded streams", draw: &check.Draw{Vertices: 1}, needs: contract.GeometryStreams | contract.TransformFeedback,
		shaders: []string{`gs_5_0; dcl_inputprimitive point; dcl_stream m0; dcl_outputtopology pointlist; dcl_output o0.x; dcl_output o1.z
			dcl_stream m1; dcl_outputtopology pointlist; dcl_output o0.yw; dcl_maxout 200
			mov o0.x, l(1.0); mov o1.z, l(2.0); emit_stream m0; mov o0.yw, l(0, 3.0, 0, 4.0); emit_stream m1; mov o0.yw, l(0, 5.0, 0, 6.0); emit_stream m1; ret`, numbering},
		outputs: []check.Output{out("o0.x", "1"), out("o1.z", "2"), onStream(1, out("o0.yw", "3 4; 5 6"))},
	}}
}
