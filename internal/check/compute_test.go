package check_test

import (
	"fmt"
	"testing"

	"shadercache/internal/check"
	"shadercache/translator/contract"
)

func hexOf(h check.Hex) string { return fmt.Sprintf(`"%x"`, []byte(h)) }

func TestBuffers(t *testing.T) {
	t.Parallel()
	module := glsl(t, compute(
		uav(0, 3),
		contract.Binding{Binding: 1, Type: contract.UniformBuffer, Count: 1, Origin: contract.ConstantBuffer, Space: 2, MinSize: 32},
		contract.Binding{Binding: 2, Type: contract.StorageBuffer, Count: 1, Origin: contract.UAVCounter, Register: 3, Atomics: true},
		contract.Binding{Binding: 3, Type: contract.UniformTexelBuffer, Count: 1, Origin: contract.ShaderResource, Dimension: contract.DimBuffer, Number: contract.Float},
		contract.Binding{Binding: 4, Type: contract.StorageTexelBuffer, Count: 1, Origin: contract.UnorderedAccess, Dimension: contract.DimBuffer, Number: contract.Uint, Writes: true},
	), `layout(binding = 0) buffer U { uint u[]; };
		layout(binding = 1) uniform C { uvec4 c[2]; };
		layout(binding = 2) buffer N { uint n; };
		layout(binding = 3) uniform textureBuffer t;
		layout(binding = 4, r32ui) uniform uimageBuffer o;
		void main() {
			u[0] = c[0].x + c[1].w; u[1] = u.length(); atomicAdd(n, 1);
			imageStore(o, 1, uvec4(texelFetch(t, 1).y * 255 + 0.5));
		}`)
	const keys = `"dispatch": [2, 1, 3], "resources": [
		{"register": "u3", "kind": "structured_buffer", "stride": 4, "size": 12, "fill": 205, "counter": 10},
		{"register": "cb0", "space": 2, "kind": "constant_buffer", "hex": "07000000"},
		{"register": "t0", "kind": "typed_buffer", "format": "R8G8_UNORM", "hex": "0102 0304"},
		{"register": "u0", "kind": "typed_buffer", "format": "R32_UINT", "size": 8},
		{"register": "u9", "kind": "raw_buffer", "hex": "01020304"}],
		"expect_resources": [
		{"register": "u3", "hex": "07000000 03000000", "counter": 16},
		{"register": "u0", "hex": "00000000 04000000"},
		{"register": "u9", "hex": "01020304"}]`
	passes(t, keys, module)
	for _, wrong := range [][3]string{
		{"07000000 03", "08000000 03", "u3 at byte 0: got 0x00000007, want 0x00000008"},
		{"03000000", "03000000 00", "u3 at byte 8"},
		{`"counter": 16`, `"counter": 15`, "the counter of u3 is 16, want 15"},
		{`"u9", "hex": "01`, `"u9", "hex": "02`, "u9 at byte 0"},
		{`"space": 2, `, "", "uses cb0 in space 2, which the case does not list"},
		{"R8G8_UNORM", "R8G8_UINT", "does not suit"},
		{`"u0", "hex"`, `"u1", "hex"`, "expects u1"},
		{`"u9", "kind"`, `"u0", "kind"`, "listed twice"},
		{`"size": 12`, `"size": 999999999999`, "above 256 MiB"},
	} {
		fails(t, wrong[2], changed(t, keys, wrong[0], wrong[1]), module)
	}
}

func TestComparisonsOfMemory(t *testing.T) {
	t.Parallel()
	module := glsl(t, compute(), "void main() {}")
	const nan, otherNaN, inf, one = 0x7fc00000, 0xffc00001, 0x7f800000, 0x3f800000
	for _, test := range []struct {
		compare   string
		got, want check.Hex
		pass      bool
	}{
		{"exact", check.Words(one), check.Words(one + 1), false},
		{"f32", check.Floats(1, 1000, 0), check.Floats(1.009, 1009, -0.009), true},
		{"f32", check.Floats(1), check.Floats(1.011), false},
		{"f32", check.Words(nan, inf, 5), check.Words(nan, inf, 5), true},
		{"f32", check.Words(5), check.Words(6), false},
		{"f32", check.Words(0), check.Words(1), false},
		{"f32", check.Words(nan), check.Words(otherNaN), false},
		{"f32", check.Words(inf - 1), check.Words(inf), false},
		{"exact_f32", check.Words(nan), check.Words(otherNaN), true},
		{"exact_f32", check.Words(nan), check.Words(inf), false},
		{"exact_f32", check.Words(0), check.Words(1 << 31), false},
		{"exact_f64", check.Words(0, 0x7ff80000), check.Words(1, 0xfff00000), true},
		{"exact_f64", check.Words(0, 0x7ff80000), check.Words(0, 0x7ff00000), false},
		{"unordered", check.Words(1, 2, 3, 4), check.Words(3, 4, 1, 2), true},
		{"unordered", check.Words(1, 2, 3, 4), check.Words(2, 1, 3, 4), false},
	} {
		result := try(t, fmt.Sprintf(`"dispatch": [1, 1, 1],
			"resources": [{"register": "u0", "kind": "structured_buffer", "stride": 8, "hex": %s}],
			"expect_resources": [{"register": "u0", "compare": %q, "tolerance": 0.01, "hex": %s}]`,
			hexOf(test.got), test.compare, hexOf(test.want)), module)
		if (result.Verdict == check.Pass) != test.pass {
			t.Errorf("%s of %x and %x: %s %s", test.compare, test.got, test.want, result.Verdict, result.Reason)
		}
	}
	fails(t, "expects nothing", `"dispatch": [1, 1, 1]`, module)
}

func TestDynamicOffsets(t *testing.T) {
	t.Parallel()
	reflection := compute(uav(0, 0), uav(1, 1), uav(2, 2),
		contract.Binding{Binding: 3, Type: contract.UniformBuffer, Count: 1, Origin: contract.OffsetBlock},
		contract.Binding{Binding: 4, Type: contract.StorageBuffer, Count: 1, Origin: contract.OffsetTable})
	reflection.PushConstants = contract.PushConstants{Offset: 32, Size: 8}
	b := reflection.Bindings
	b[0].Offsets, b[1].Offsets, b[2].Offsets = contract.OffsetsInBlock, contract.OffsetsInBlock, contract.OffsetsInTable
	b[1].Slot, b[2].Slot, b[2].Count = 1, 4, 2
	module := func(more string) check.Module {
		return glsl(t, reflection, `layout(push_constant) uniform P { layout(offset = 32) uvec2 slot0; };
			layout(binding = 0) buffer A { uint a[]; };
			layout(binding = 1) buffer B { uint b[]; };
			layout(binding = 2) buffer C { uint c[]; } cs[2];
			layout(binding = 3) uniform O { uvec2 slot1; };
			layout(binding = 4) readonly buffer T { uvec2 table[]; };
			void main() {
				a[slot0.x / 4] = slot0.y; a[slot0.x / 4 + 1] = slot0.x % 8;
				b[slot1.x / 4] = slot1.y; cs[1].c[table[1].x / 4] = table[1].y;`+more+"}")
	}
	const keys = `"dispatch": [1, 1, 1], "resources": [
		{"register": "u0", "kind": "raw_buffer", "size": 8}, {"register": "u1", "kind": "raw_buffer", "size": 12},
		{"register": "u3", "kind": "raw_buffer", "size": 20}],
		"expect_resources": [{"register": "u0", "hex": "08000000 04"}, {"register": "u1", "hex": "0c"}, {"register": "u3", "hex": "14"}]`
	passes(t, keys, module(""))
	fails(t, "stray store hit byte 0 past the end of u1", keys, module("b[slot1.x / 4 + 3] = 0;"))
	fails(t, "stray store hit byte 0 before all buffers", keys, module("a[0] = 0;"))
	b[1].Writes = false
	fails(t, "u1 changed", keys, module(""))
}

func TestTexturesOfEveryDimension(t *testing.T) {
	t.Parallel()
	// Each texel holds its own index, so the value read says which texel was taken.
	for _, test := range []struct {
		dimension          contract.Dimension
		kind, shape        string
		texels             int
		glslType, function string
		want               float32
	}{
		{contract.Dim1D, "texture1d", `[4, 1, 1], "mips": 2`, 6, "1D", "texelFetch(t, 1, 1)", 5},
		{contract.Dim1DArray, "texture1darray", `[2, 1, 3]`, 6, "1DArray", "texelFetch(t, ivec2(0, 2), 0)", 4},
		{contract.Dim2D, "texture2d", `[2, 2, 1]`, 4, "2D", "textureLod(sampler2D(t, s), vec2(0.5, 0.25), 0)", 0.5},
		{contract.Dim2D, "texture2d", `[2, 2, 1], "mips": 2`, 5, "2D", "textureLod(sampler2D(t, s), vec2(0.25), 0.5)", 2},
		{contract.Dim2DArray, "texture2darray", `[2, 2, 2], "mips": 2`, 10, "2DArray", "texelFetch(t, ivec3(0, 0, 1), 1)", 9},
		{contract.Dim3D, "texture3d", `[2, 2, 4], "mips": 2`, 18, "3D", "texelFetch(t, ivec3(0, 0, 1), 1)", 17},
		{contract.DimCube, "texturecube", `[2, 2, 6]`, 24, "Cube", "textureLod(samplerCube(t, s), vec3(0, -1, 0), 0)", 13.5},
		{contract.DimCubeArray, "texturecubearray", `[2, 2, 12]`, 48, "CubeArray", "textureLod(samplerCubeArray(t, s), vec4(0, 0, 1, 1), 0)", 41.5},
		{contract.Dim2DMS, "texture2dms", `[2, 2, 1], "samples": 4`, 16, "2DMS", "texelFetch(t, ivec2(0, 1), 3)", 11},
		{contract.Dim2DMSArray, "texture2dmsarray", `[2, 1, 2], "samples": 4`, 16, "2DMSArray", "texelFetch(t, ivec3(1, 0, 1), 2)", 14},
	} {
		reflection := compute(uav(0, 0),
			contract.Binding{Binding: 1, Type: contract.SampledImage, Count: 1, Origin: contract.ShaderResource, Dimension: test.dimension, Number: contract.Float},
			contract.Binding{Binding: 2, Type: contract.Sampler, Count: 1, Origin: contract.SamplerState})
		reflection.Features = contract.ImageCubeArray.Set()
		var texels []float32
		for i := range test.texels {
			texels = append(texels, float32(i))
		}
		passes(t, fmt.Sprintf(`"dispatch": [1, 1, 1], "resources": [
			{"register": "t0", "kind": %q, "format": "R32_FLOAT", "extent": %s, "hex": %s},
			{"register": "s0", "kind": "sampler", "filter": "linear", "mip_filter": "linear", "address": "clamp"},
			{"register": "u0", "kind": "raw_buffer", "size": 4}],
			"expect_resources": [{"register": "u0", "compare": "f32", "tolerance": 0.01, "hex": %s}]`,
			test.kind, test.shape, hexOf(check.Floats(texels...)), hexOf(check.Floats(test.want))),
			glsl(t, reflection, `layout(binding = 0) buffer U { float u; };
				layout(binding = 1) uniform texture`+test.glslType+` t;
				layout(binding = 2) uniform sampler s;
				void main() { u = `+test.function+`.x; }`))
	}
}

func TestArraysAndClassInstances(t *testing.T) {
	t.Parallel()
	reflection := compute(
		contract.Binding{Binding: 0, Type: contract.StorageImage, Count: 1, Origin: contract.UnorderedAccess, Dimension: contract.Dim2D, Number: contract.Uint, Writes: true},
		contract.Binding{Binding: 1, Type: contract.SampledImage, Origin: contract.ShaderResource, Register: 10, Dimension: contract.Dim2D, Number: contract.Uint},
		contract.Binding{Binding: 2, Type: contract.UniformBuffer, Count: 1, Origin: contract.ClassInstances, MinSize: 64})
	reflection.Vulkan = contract.Vulkan13
	reflection.Features = (contract.RuntimeDescriptorArray | contract.ShaderSampledImageArrayDynamicIndexing).Set()
	module := glsl(t, reflection, `#extension GL_EXT_nonuniform_qualifier : enable
		layout(binding = 0, rgba8ui) uniform uimage2D o;
		layout(binding = 1) uniform utexture2D t[];
		layout(binding = 2) uniform I { uvec4 slots[4]; };
		uint at(uint i) { return texelFetch(t[i], ivec2(0), 0).x; }
		void main() { imageStore(o, ivec2(1, 0), uvec4(at(0), at(1), at(slots[2].z), slots[3].x)); }`)
	const keys = `"dispatch": [1, 1, 1], "class_instances": [{"slot": 1, "table": 9, "this": [0, 0, 5, 0]}], "resources": [
		{"register": "t10", "kind": "texture2d", "format": "R8_UINT", "extent": [1, 1, 1], "hex": "21"},
		{"register": "t15", "kind": "texture2d", "format": "R16_UINT", "extent": [1, 1, 1], "hex": "22"},
		{"register": "u0", "kind": "texture2d", "format": "R8G8B8A8_UINT", "extent": [2, 1, 1], "fill": 255}],
		"expect_resources": [{"register": "u0", "hex": "ffffffff 21002209"}]`
	passes(t, keys, module)
	fails(t, "u0 at byte 4", changed(t, keys, `"table": 9`, `"table": 8`), module)

	// Only what reflection names is enabled, and the layer sees to that.
	module.Reflection.Features = module.Reflection.Features.Without(contract.RuntimeDescriptorArray)
	fails(t, "RuntimeDescriptorArray", keys, module)
}
