package check_test

import (
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
)

func TestUnmappedResources(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ declaration, load, resource string }{
		{"dcl_resource_texture2d (uint) t0", "ld_s", `"texture2d", "format": "R32_UINT", "extent": [2, 2, 1]`},
		{"dcl_resource_texture3d (uint) t0", "ld_s", `"texture3d", "format": "R32_UINT", "extent": [2, 2, 2]`},
		{"dcl_resource_buffer (uint) t0", "ld_s", `"typed_buffer", "format": "R32_UINT"`},
		{"dcl_resource_raw t0", "ld_raw_s", `"raw_buffer"`},
	} {
		code := dxbctest.MustAssemble(t, "cs_5_0;"+test.declaration+"; dcl_uav_raw u0; dcl_thread_group 1, 1, 1;"+
			test.load+" r0.x, r1.x, l(0), t0; check_access_fully_mapped r0.y, r1.x; store_raw u0.xy, l(0), r0; ret")
		for unmapped, want := range map[string]string{"false": "07000000 ffffffff", "true": "00000000 00000000"} {
			c := parse(t, contract.Compute, `"dispatch": [1, 1, 1], "resources": [
				{"register": "t0", "kind": `+test.resource+`, "hex": "07000000", "unmapped": `+unmapped+`},
				{"register": "u0", "kind": "raw_buffer", "size": 8, "fill": 1}],
				"expect_resources": [{"register": "u0", "hex": "`+want+`"}]`)
			c.Name, c.Guest.(*check.Direct3D).Shader.Bytes = test.declaration+", unmapped "+unmapped, code
			for _, dynamic := range []bool{false, true} {
				checktest.Run(t, c, check.Options{Profile: contract.Profile{DynamicOffsets: dynamic}})
			}
		}
	}
}
