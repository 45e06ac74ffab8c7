package conformance

import (
	"slices"

	"shadercache/internal/check"
	"shadercache/translator/contract"
)

func linkingCases() []testCase {
	return slices.Concat(vertexCases(), packedCases(), invarianceCases(), dotCases())
}

func vertexCases() []testCase {
	const ids = `vs_4_0; dcl_input v0.x; dcl_input v1.x; dcl_input_sgv v2.x, vertex_id; dcl_input_sgv v3.x, instance_id; dcl_output o0
		mov o0.x, v0.x; mov o0.y, v1.x; utof o0.z, v2.x; utof o0.w, v3.x; ret`
	perInstance := in("v1.x", "20; 21; 22; 23")
	perInstance.PerInstance = true
	fed := []check.Input{in("v0.x", "10; 11; 12; 13; 14"), perInstance}
	return []testCase{{
		// The ids count from 0, whatever the first vertex and instance (8.16, 8.18).
		name: "first vertex and instance", shaders: []string{ids},
		draw:    &check.Draw{Vertices: 2, FirstVertex: 3, Instances: 2, FirstInstance: 2, Inputs: fed},
		outputs: []check.Output{out("o0.xyzw", "13 22 0 0; 14 22 1 0; 13 23 0 1; 14 23 1 1")},
	}, {
		name: "base vertex", shaders: []string{ids},
		draw:    &check.Draw{Indices: []uint32{5, 2}, BaseVertex: -1, FirstInstance: 1, Inputs: fed},
		outputs: []check.Output{out("o0.xyzw", "14 21 5 0; 11 21 2 0")},
	}, {
		name: "attribute types",
		shaders: []string{`vs_5_0; dcl_input v0.xy {sint}; dcl_input v1.x {uint}; dcl_input v15.xyzw; dcl_output o0.xy {sint}; dcl_output o0.z {uint}; dcl_output o31
			mov o0.xy, v0.yx; mov o0.z, v1.x; mov o31, v15.wzyx; ret`},
		draw:    &check.Draw{Vertices: 1, Inputs: []check.Input{in("v0.xy i32", "-1 5"), in("v1.x u32", "0x7f800001"), in("v15.xyzw", "1 2 3 4")}},
		outputs: []check.Output{out("o0.xy i32", "5 -1"), out("o0.z u32", "0x7f800001"), out("o31.xyzw", "4 3 2 1")},
	}, {
		// 22.3.30.
		name: "index ranges",
		shaders: []string{`vs_4_0; dcl_input v0.xy; dcl_input v1.xy; dcl_input v2.xy; dcl_input v3.x {uint}
			dcl_output o0.x; dcl_output o1.xy; dcl_output o2.xy; dcl_output o3.xy; dcl_indexrange v0.xy, 3; dcl_indexrange o1.xy, 3
			mov o0.x, l(9.0); mov o1.xy, l(0); mov o2.xy, l(0); mov o3.xy, l(0)
			mov r0.x, v3.x; mov o[r0.x + 1].xy, v[r0.x].yx; retc_z r0.x; mov o2.y, v[r0.x + 0].x; ret`},
		draw: &check.Draw{Vertices: 3, Inputs: []check.Input{
			in("v0.xy", "1 2; 1 2; 1 2"), in("v1.xy", "3 4; 3 4; 3 4"), in("v2.xy", "5 6; 5 6; 5 6"), in("v3.x u32", "0; 1; 2"),
		}},
		outputs: []check.Output{out("o0.x", "9; 9; 9"), out("o1.xy", "2 1; 0 0; 0 0"), out("o2.xy", "0 0; 4 3; 0 5"), out("o3.xy", "0 0; 0 0; 6 5")},
	}, {
		name: "distances",
		shaders: []string{`vs_4_0; dcl_output_siv o0, position; dcl_output_siv o1.xyz, clip_distance; dcl_output_siv o1.w, cull_distance
			dcl_output_siv o2.x, cull_distance; dcl_output_siv o2.yz, clip_distance
			mov o0, l(1.0, 2.0, 3.0, 4.0); mov o1, l(5.0, 6.0, 7.0, 8.0); mov o2.xyz, l(9.0, 10.0, 11.0, 0); ret`},
		draw: &check.Draw{Vertices: 1},
		outputs: []check.Output{
			system(contract.Position, out("o0.xyzw", "1 2 3 4")), system(contract.ClipDistance, out("o1.xyz", "5 6 7")), system(contract.CullDistance, out("o1.w", "8")),
			system(contract.CullDistance, out("o2.x", "9")), system(contract.ClipDistance, out("o2.yz", "10 11")),
		},
	}, {
		name: "layer from a vertex shader", needs: contract.ShaderOutputLayer,
		shaders: []string{
			`vs_5_0; dcl_input v0; dcl_output_siv o0, position; dcl_output_siv o1.x, rendertarget_array_index; mov o0, v0; mov o1.x, l(1); ret`,
			`ps_5_0; dcl_input_ps_siv constant v1.x, rendertarget_array_index; dcl_output o0.x {uint}; mov o0.x, v1.x; ret`,
		},
		draw:    &check.Draw{Vertices: 3, Target: [2]uint32{1, 1}, Layers: 2, Inputs: []check.Input{in("v0.xyzw", cover)}},
		outputs: []check.Output{out("o0.x u32", "-; 1")},
	}, {
		name: "buffers in two stages", draw: &check.Draw{Vertices: 3, Target: [2]uint32{1, 1}, Inputs: []check.Input{in("v0.xyzw", cover)}},
		shaders: []string{
			`vs_5_0; dcl_constantbuffer cb0[1]; dcl_resource_raw t0; dcl_uav_raw u1; dcl_input v0; dcl_output_siv o0, position; dcl_output o1.xy {uint}
			mov o0, v0; mov o1.x, cb0[0].x; ld_raw o1.y, l(4), t0.x; store_raw u1.x, l(0), l(1); ret`,
			`ps_5_0; dcl_constantbuffer cb0[1]; dcl_resource_raw t0; dcl_uav_raw u1; dcl_input_ps constant v1.xy {uint}; dcl_output o0 {uint}
			mov o0.xy, v1.xy; mov o0.z, cb0[0].x; ld_raw o0.w, l(4), t0.x; store_raw u1.x, l(4), l(2); ret`,
		},
		resources: []check.Resource{
			seenBy(contract.Vertex, constantBuffer("cb0", counting(10, 4))), seenBy(contract.Vertex, raw("t0", counting(20, 2))),
			seenBy(contract.Pixel, constantBuffer("cb0", counting(30, 4))), seenBy(contract.Pixel, raw("t0", counting(40, 3))), raw("u1", data("0 0")),
		},
		outputs: []check.Output{out("o0.xyzw u32", "10 21 30 41")}, memory: []check.Expected{holds("u1", "1 2")},
	}}
}

func seenBy(stage contract.Stage, r check.Resource) check.Resource {
	r.Stage = stage
	return r
}

// packedCases link one vertex shader to pixel shaders that Direct3D accepts with it: those
// whose signature is the start of its own, whatever they read of that (4.4.3.2).
func packedCases() (cases []testCase) {
	const vertex = `vs_5_0
		.output "SV_Position" 0, 0.xyzw, float, system=1
		.output "A" 0, 1.xy, float;  .output "B" 0, 1.zw, float
		.output "C" 0, 2.x, uint;    .output "D" 0, 2.y, float;  .output "E" 0, 2.zw, sint
		.output "F" 0, 3.xyz, float; .output "F" 1, 4.xyz, float
		.output "SV_ClipDistance" 0, 5.x, float, system=2; .output "SV_CullDistance" 0, 5.y, float, system=3
		.output "UNWRITTEN" 0, 6.x, float; .output "HALF" 0, 7.x, float, precision=1
		dcl_input v0; dcl_output_siv o0, position; dcl_output o1.xy; dcl_output o1.zw; dcl_output o2.x; dcl_output o2.y; dcl_output o2.zw
		dcl_output o3.xyz; dcl_output o4.xyz; dcl_output_siv o5.x, clip_distance; dcl_output_siv o5.y, cull_distance; dcl_output o7.x {min16f}
		mov o0, v0; mov o1.x, v0.x; mov o1.yzw, l(0, 2.0, 3.0, 4.0); mov o2, l(0x7f800001, 6.0, -7, 1); mov o3.xyz, l(8.0); mov o4.xyz, l(9.0, 10.0, 11.0, 0)
		add o5.x, -v0.x, l(0.25); mov o5.y, l(12.0); mov o7.x {min16f}, l(1.5); ret`
	const (
		one = `.input "SV_Position" 0, 0.xyzw, float, system=1; .input "A" 0, 1.xy, float;`
		two = one + `.input "B" 0, 1.zw, float; .input "C" 0, 2.x, uint; .input "D" 0, 2.y, float; .input "E" 0, 2.zw, sint;`
		all = two + `.input "F" 0, 3.xyz, float; .input "F" 1, 4.xyz, float
			.input "SV_ClipDistance" 0, 5.x, float, system=2; .input "SV_CullDistance" 0, 5.y, float, system=3
			.input "UNWRITTEN" 0, 6.x, float; .input "HALF" 0, 7.x, float, precision=1;`
	)
	for _, pixel := range []struct{ name, code, want string }{
		{"nothing", "mov o0, l(1.0)", "1 1 1 1"},
		{"a prefix", one + "dcl_input_ps linear v1.xy; mov o0, v1.xyxy", "-0.5 2 -0.5 2"},
		{"one component", two + "dcl_input_ps linear noperspective v1.w; mov o0, v1.w", "4 4 4 4"},
		{"mixed types", two + "dcl_input_ps constant v2.x; dcl_input_ps constant v2.y; dcl_input_ps constant v2.zw; iadd r0.x, v2.x, l(-0x7f800000); itof o0.x, r0.x; mov o0.y, v2.y; itof o0.zw, v2", "1 6 -7 1"},
		{"a system value beside data", one + `.input "SV_IsFrontFace" 0, 1.z, uint, system=9; dcl_input_ps constant v1.y; dcl_input_ps_sgv constant v1.z, is_front_face; mov o0, v1.y; itof o0.w, v1.z`, "2 2 2 -1"},
		{"an array", all + "dcl_input_ps constant v2.w; dcl_input_ps linear v3.xyz; dcl_input_ps linear v4.xyz; dcl_indexrange v3.xyz, 2; mov r0.x, v2.w; mov o0, v[r0.x + 3].xyzx", "9 10 11 9"},
		{"distances", all + "dcl_input_ps_siv linear v5.x, clip_distance; dcl_input_ps_siv linear v5.y, cull_distance; mov o0, v5.xyxy", "0.75 12 0.75 12"},
		{"an unwritten output", all + "dcl_input_ps linear v6.x; dcl_input_ps linear v7.x {min16f}; mov o0.x, v6.x; mov o0.yzw, v7.x {min16f}", "_ 1.5 1.5 1.5"},
	} {
		cases = append(cases, testCase{
			name: "reading " + pixel.name, shaders: []string{vertex, "ps_5_0; dcl_output o0;" + pixel.code + "; ret"},
			draw:    &check.Draw{Vertices: 3, Target: [2]uint32{2, 1}, Inputs: []check.Input{in("v0.xyzw", cover)}},
			outputs: []check.Output{out("o0.xyzw", pixel.want+"; -")}, // the second pixel is clipped
		})
	}
	return cases
}

// invarianceCases compute one position in several ways, on values where a fused operation would differ.
func invarianceCases() (cases []testCase) {
	const prologue = "vs_5_0; dcl_globalFlags refactoringAllowed; dcl_input v0; dcl_input v1; dcl_input v2; dcl_output_siv o0, position; dcl_output o1;"
	a, b, c := [4]float32{1 + 0x1p-12, 0.1, 1e10, 3}, [4]float32{1 + 0x1p-12, 10, 0.3, 1.0 / 3}, [4]float32{-1 - 0x1p-11, -1, -3e9, -1}
	var inputs []check.Input
	var position []uint32
	for i, v := range [][4]float32{a, b, c} {
		row := check.Numbers(float64(v[0]), float64(v[1]), float64(v[2]), float64(v[3]))
		inputs = append(inputs, check.Input{Element: element("v"+"012"[i:i+1]+".xyzw", []check.Row{row})})
	}
	for i := range a {
		position = append(position, uint32(floatBits(rounded(float64(a[i])*float64(b[i]))+float64(c[i]))))
	}
	for name, code := range map[string]string{
		"mad":                    "mad o0, v0, v1, v2",
		"mul and add":            "mul r0, v0, v1; add o0, r0, v2",
		"a product that is kept": "mul r0, v1, v0; mov o1, r0; add o0, v2, r0",
	} {
		cases = append(cases, testCase{
			name: "position by " + name, shaders: []string{prologue + code + "; ret"}, draw: &check.Draw{Vertices: 1, Inputs: inputs},
			outputs: []check.Output{system(contract.Position, outRows("o0.xyzw", []check.Row{check.Bits(position...)}))},
		})
	}
	return cases
}

// dotCases sum products from x to w, as a chain of mads does. Any other order gives other values.
func dotCases() (cases []testCase) {
	const prologue = "vs_5_0; dcl_globalFlags refactoringAllowed; dcl_input v0; dcl_input v1; dcl_output_siv o0, position;"
	inputs := []check.Input{in("v0.xyzw", "16777216 1 -16777216 3; 1 1 16777216 -16777216"), in("v1.xyzw", "1 1 1 1; 1 1 1 1")}
	for name, code := range map[string]string{
		"dp4": "dp4 o0, v0, v1",
		"mad": "mul r0.x, v0.x, v1.x; mad r0.x, v0.y, v1.y, r0.x; mad r0.x, v0.z, v1.z, r0.x; mad o0, v0.w, v1.w, r0.x",
	} {
		cases = append(cases, testCase{
			name: "a row of a matrix by " + name, shaders: []string{prologue + code + "; ret"}, draw: &check.Draw{Vertices: 2, Inputs: inputs},
			outputs: []check.Output{system(contract.Position, out("o0.xyzw", "3 3 3 3; 2 2 2 2"))},
		})
	}
	return cases
}
