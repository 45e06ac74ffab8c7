package check_test

import (
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/translator/contract"
)

const (
	f32 = contract.Float
	u32 = contract.Uint

	// Clockwise, with the target in the corner of a viewport twice its size.
	triangle = `"vertices": 3, "target": [2, 2], "viewport": [4, 4], "positions": [[-1, 1, 0.5, 1], [1.1, 1, 0.5, 1], [-1, -1.1, 0.5, 1]]`
)

func compiles(t *testing.T, modules ...check.Module) {
	t.Helper()
	for _, m := range modules {
		checktest.Require(t, checktest.With(t, func(r *check.Runner) check.Result {
			return r.Compile(m.Reflection.Stage.String(), m, check.CompileOptions{})
		}))
	}
}

func TestPixel(t *testing.T) {
	t.Parallel()
	module := glsl(t, contract.Reflection{
		Stage: contract.Pixel, Features: contract.StencilExport.Set(), Inputs: vectors(f32, 3),
		Outputs: []contract.Variable{vector(0, f32), vector(2, u32), builtin(contract.FragDepth), builtin(contract.StencilRef)},
	}, `#extension GL_ARB_shader_stencil_export : enable
		layout(location = 3) flat in vec4 v;
		layout(location = 0) out vec4 o0;
		layout(location = 2) out uvec4 o2;
		void main() {
			if (gl_FragCoord.xy == vec2(0.5, 1.5)) discard;
			o0 = vec4(gl_FragCoord.xy, v.zw); o2 = uvec4(floatBitsToUint(v.x), gl_FrontFacing, 0, 0);
			gl_FragDepth = gl_FragCoord.x / 2; gl_FragStencilRefARB = int(gl_FragCoord.y) + 7;
		}`)
	const keys = `"draw": {` + triangle + `, "inputs": [
		{"register": "v3", "components": "x", "type": "u32", "values": [[9], [9], [9]]},
		{"register": "v3", "components": "zw", "type": "f32", "values": [["nan", "-inf"], [0, 0], [0, 0]]}]},
		"expect_outputs": [
		{"register": "o0", "components": "xy", "type": "f32", "tolerance": 0.01, "values": [[0.5, 0.5], [1.5, 0.509], null, [1.5, 1.5]]},
		{"register": "o0", "components": "zw", "type": "f32", "values": [["nan", "-inf"], [null, "0xff800000"], null, ["nan", "-inf"]]},
		{"register": "o2", "components": "xy", "type": "u32", "values": [[9, 1], [9, 1], null, [9, 1]]},
		{"register": "oDepth", "components": "x", "type": "f32", "values": [[0.25], [0.75], null, [0.75]]},
		{"register": "oStencilRef", "components": "x", "type": "u32", "values": [[7], [7], null, [8]]}]`
	passes(t, keys, module)
	compiles(t, module)
	for _, wrong := range [][3]string{
		{"0.509", "0.511", "o0.y of pixel 1: got 0.5, want 0.511"},
		{"null, [1.5, 1.5]", "[0.5, 1.5], [1.5, 1.5]", "o0.x of pixel 2: got nothing drawn, want 0.5"},
		{"null, [1.5, 1.5]", "null, null", "o0.x of pixel 3: got 1.5, want nothing drawn"},
		{`[null, "0xff800000"]`, `[0, "0xff800000"]`, "o0.z of pixel 1"},
		{`"0xff800000"`, `"inf"`, "o0.w of pixel 1"},
		{"[0.25]", "[0.26]", "oDepth.x of pixel 0"},
		{"[8]", "[7]", "oStencilRef.x of pixel 3"},
		{", null, [8]", "", "has 4 rows, want 2"},
		{`"o2"`, `"o1"`, "reflection lists no output o1.x"},
		{"[[9], [9], [9]]", "[[9], [9]]", "v3 has 2 rows, but the draw reads 3"},
		{"[[9], [9], [9]]", "[[9], [9.5], [9]]", "9.5 in row 1 is not of type u32"},
		{`[[-1, 1, 0.5, 1], [1.1, 1, 0.5, 1],`, `[[1.1, 1, 0.5, 1], [-1, 1, 0.5, 1],`, "o2.y of pixel 0: got 0, want 1"},
	} {
		fails(t, wrong[2], changed(t, keys, wrong[0], wrong[1]), module)
	}
}

func TestMultisampledTargets(t *testing.T) {
	t.Parallel()
	module := glsl(t, contract.Reflection{
		Stage: contract.Pixel, Features: (contract.SampleRateShading | contract.StencilExport).Set(),
		SpecConstants: []contract.SpecConstant{{ID: 5, Meaning: contract.RasterizerSamples}},
		Outputs:       []contract.Variable{vector(0, u32), builtin(contract.SampleMask), builtin(contract.StencilRef)},
	}, `#extension GL_ARB_shader_stencil_export : enable
		layout(constant_id = 5) const uint samples = 1;
		layout(location = 0) out uvec4 o;
		void main() { o = uvec4(gl_SampleID, samples, gl_FragCoord.x, 0); gl_SampleMask[0] = 0xd; gl_FragStencilRefARB = 3; }`)
	passes(t, `"draw": {`+changed(t, triangle, "[2, 2]", "[2, 1]")+`, "samples": 4}, "expect_outputs": [
		{"register": "o0", "components": "xyz", "type": "u32", "values": [
			[0, 4, 0], null, [2, 4, 0], [3, 4, 0], [0, 4, 1], null, [2, 4, 1], [3, 4, 1]]},
		{"register": "oDepth", "components": "x", "type": "f32", "values": [[0.5], null, [0.5], [0.5], [0.5], null, [0.5], [0.5]]},
		{"register": "oStencilRef", "components": "x", "type": "u32", "values": [[3], null, [3], [3], [3], null, [3], [3]]}]`, module)
}

func TestVertexWithBasesAndInstances(t *testing.T) {
	t.Parallel()
	module := glsl(t, contract.Reflection{
		Stage: contract.Vertex, Inputs: vectors(contract.Sint, 0, 4), Outputs: vectors(contract.Sint, 2),
	}, `layout(location = 0) in ivec4 v0;
		layout(location = 4) in ivec4 v4;
		layout(location = 2) out vec4 o;
		void main() { gl_PointSize = 1; o = intBitsToFloat(ivec4(v0.y, v4.x, gl_VertexIndex, gl_InstanceIndex)); }`)
	const keys = `"draw": {"indices": [3, 2], "base_vertex": -1, "instances": 2, "first_instance": 1, "inputs": [
		{"register": "v0", "components": "y", "type": "i32", "values": [[-10], [-11], [-12]]},
		{"register": "v4", "components": "x", "type": "i32", "per_instance": true, "values": [[20], [21], [22]]}]},
		"expect_outputs": [{"register": "o2", "components": "xyzw", "type": "i32", "values": [
			[-12, 21, 2, 1], [-11, 21, 1, 1], [-12, 22, 2, 2], [-11, 22, 1, 2]]}]`
	passes(t, keys, module)
	compiles(t, module)
	fails(t, "o2.x of vertex 0: got -11, want -12", changed(t, keys, `"indices": [3, 2], "base_vertex": -1`, `"vertices": 2, "first_vertex": 1`), module)
	fails(t, "not position", changed(t, keys, `"o2",`, `"o2", "system": "position",`), module)
}

func TestGeometryStreams(t *testing.T) {
	t.Parallel()
	second := vector(0, f32)
	second.Stream, second.Location, second.CaptureOffset = 2, 1, 16
	module := glsl(t, contract.Reflection{
		Stage: contract.Geometry, Features: (contract.GeometryShader | contract.GeometryStreams).Set(),
		Inputs: vectors(f32, 1), Outputs: []contract.Variable{vector(0, f32), second},
		Geometry: contract.GeometryInfo{Input: contract.Lines, CaptureStrides: [4]uint32{16, 0, 32}},
	}, `layout(lines, invocations = 2) in;
		layout(points, max_vertices = 3) out;
		layout(location = 1) in vec4 v[];
		layout(location = 0, stream = 0, xfb_buffer = 0, xfb_stride = 16, xfb_offset = 0) out vec4 a;
		layout(location = 1, stream = 2, xfb_buffer = 2, xfb_stride = 32, xfb_offset = 16) out vec4 b;
		void main() {
			a = v[gl_InvocationID]; EmitStreamVertex(0);
			if (gl_InvocationID == 1) { b = v[0] + v[1]; EmitStreamVertex(2); }
		}`)
	const keys = `"draw": {"vertices": 2, "inputs": [{"register": "v1", "components": "y", "type": "f32", "values": [[1], [2]]}]},
		"expect_outputs": [
		{"register": "o0", "components": "y", "type": "f32", "values": [[1], [2]]},
		{"register": "o0", "stream": 2, "components": "y", "type": "f32", "values": [[3]]}]`
	passes(t, keys, module)
	compiles(t, module)
	fails(t, "o0.y of stream 2 has 1 rows, want 0", changed(t, keys, "[[3]]", "[]"), module)
}

func TestTessellation(t *testing.T) {
	t.Parallel()
	patch := vector(0, f32)
	patch.Patch, patch.Location = true, 8
	between := []contract.Variable{vector(0, f32), patch}
	hull := glsl(t, contract.Reflection{
		Stage: contract.Hull, Features: contract.TessellationShader.Set(), Inputs: vectors(f32, 0), Outputs: between,
		Tessellation: contract.TessellationInfo{Domain: contract.Triangles, InputPoints: 2, OutputPoints: 1},
	}, `layout(vertices = 1) out;
		layout(location = 0) in vec4 v[];
		layout(location = 0) out vec4 o[];
		layout(location = 8) patch out vec4 p;
		void main() {
			o[gl_InvocationID] = v[0]; p = v[1];
			gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](1, 1);
		}`)
	domain := glsl(t, contract.Reflection{
		Stage: contract.Domain, Features: contract.TessellationShader.Set(), Inputs: between, Outputs: vectors(f32, 0),
		Tessellation: contract.TessellationInfo{Domain: contract.Triangles, InputPoints: 1},
	}, `layout(triangles, cw) in;
		layout(location = 0) in vec4 v[];
		layout(location = 8) patch in vec4 p;
		layout(location = 0) out vec4 o;
		void main() { o = vec4(gl_TessCoord.xy, v[0].x, p.x); }`)
	// With the origin at the top left, (0, 0), (1, 0), (0, 1) is clockwise.
	const corners = "[[0, 0, 5, 6], [1, 0, 5, 6], [0, 1, 5, 6]]"
	const keys = `"draw": {"vertices": 2, "order": "triangles",
		"inputs": [{"register": "v0", "components": "x", "type": "f32", "values": [[5], [6]]}]},
		"expect_outputs": [{"register": "o0", "components": "xyzw", "type": "f32", "values": ` + corners + "}]"
	passes(t, keys, hull, domain)
	passes(t, changed(t, keys, corners, "[[1, 0, 5, 6], [0, 1, 5, 6], [0, 0, 5, 6]]"), domain, hull)
	compiles(t, hull, domain)

	reversed := changed(t, keys, corners, "[[1, 0, 5, 6], [0, 0, 5, 6], [0, 1, 5, 6]]")
	fails(t, "no primitive is like rows 0 to 2", reversed, hull, domain)
	asSet := changed(t, reversed, `"triangles"`, `"vertices"`)
	passes(t, asSet, hull, domain)
	fails(t, "is not an expected one", changed(t, asSet, "[0, 0, 5, 6], ", ""), hull, domain)
	fails(t, "no vertex is like row 0", changed(t, asSet, "[[1, 0,", "[[1, 1, 5, 6], [1, 0,"), hull, domain)
	fails(t, "must be linked", keys, hull)
}

func TestLinkedStagesWithLayersAndViewports(t *testing.T) {
	t.Parallel()
	constants := func(set uint32) []contract.Binding {
		return []contract.Binding{{Set: set, Type: contract.UniformBuffer, Count: 1, Origin: contract.ConstantBuffer}}
	}
	vertex := glsl(t, contract.Reflection{Stage: contract.Vertex, Bindings: constants(0), Outputs: vectors(f32, 1)},
		`layout(set = 0, binding = 0) uniform C { float c; };
		layout(location = 1) out vec4 o;
		void main() { gl_PointSize = 1; o = vec4(c + gl_VertexIndex); }`)
	geometry := glsl(t, contract.Reflection{
		Stage: contract.Geometry, Features: (contract.GeometryShader | contract.MultiViewport).Set(), Outputs: vectors(f32, 1),
		Geometry: contract.GeometryInfo{Input: contract.Points},
	}, `layout(points) in;
		layout(points, max_vertices = 1) out;
		layout(location = 1) in vec4 v[];
		layout(location = 1) out vec4 o;
		void main() {
			gl_Position = vec4(0, 0, 0.5, 1); o = v[0];
			gl_Layer = gl_PrimitiveIDIn; gl_ViewportIndex = 1 - gl_PrimitiveIDIn; EmitVertex();
		}`)
	pixel := glsl(t, contract.Reflection{Stage: contract.Pixel, Bindings: constants(1), Outputs: vectors(f32, 0)},
		`layout(set = 1, binding = 0) uniform C { float c; };
		layout(location = 1) in vec4 v;
		layout(location = 0) out vec4 o;
		void main() { o = v * c; }`)
	const keys = `"draw": {"vertices": 2, "target": [2, 1], "layers": 2, "viewports": [[0, 0, 1, 1], [1, 0, 1, 1]], "depth_below": 0.6},
		"resources": [
		{"register": "cb0", "kind": "constant_buffer", "hex": "0000803f"},
		{"register": "cb0", "stage": "pixel", "kind": "constant_buffer", "hex": "00002041"}],
		"expect_outputs": [{"register": "o0", "components": "x", "type": "f32", "values": [null, [10], [20], null]}]`
	passes(t, keys, pixel, vertex, geometry)
	fails(t, "got nothing drawn, want 10", changed(t, keys, "0.6", "0.4"), pixel, vertex, geometry)
}
