package check_test

import (
	"slices"
	"testing"

	"shadercache/internal/check"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
)

// glslang puts built-in outputs in a block, which the contract does not, so this test
// takes its module from the translator.
func TestBuiltinsAreCaptured(t *testing.T) {
	t.Parallel()
	const keys = `"draw": {"vertices": 1}, "expect_outputs": [
		{"system": "position", "components": "xyzw", "type": "f32", "values": [[1, 2, 3, 4]]},
		{"register": "o1", "system": "clip_distance", "components": "xy", "type": "f32", "values": [[5, 6]]},
		{"register": "o1", "system": "cull_distance", "components": "z", "type": "f32", "values": [[7]]},
		{"register": "o2", "system": "clip_distance", "components": "x", "type": "f32", "values": [[8]]}]`
	c := parse(t, contract.Vertex, keys)
	c.Guest.(*check.Direct3D).Shader.Bytes = dxbctest.MustAssemble(t, `vs_5_0
		dcl_output_siv o0, position
		dcl_output_siv o1.xy, clip_distance; dcl_output_siv o1.z, cull_distance; dcl_output_siv o2.x, clip_distance
		mov o0, l(1.0, 2.0, 3.0, 4.0); mov o1.xyz, l(5.0, 6.0, 7.0, 0); mov o2.x, l(8.0); ret`)
	modules, err := check.Translate(c, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	passes(t, keys, modules...)
	fails(t, "position.w of vertex 0: got 4, want 5", changed(t, keys, "3, 4]", "3, 5]"), modules...)

	// With the second clip distance unlisted, o2.x should be the second in the built-in, and is not.
	outputs := modules[0].Reflection.Outputs
	outputs[slices.IndexFunc(outputs, func(v contract.Variable) bool { return v.Mask == 3 })].Mask = 1
	fails(t, "o2.x of vertex 0 is 0x41000000 at its location but 0x40c00000 as a built-in",
		changed(t, keys, `"xy", "type": "f32", "values": [[5, 6]]`, `"x", "type": "f32", "values": [[5]]`), modules...)
}
