package main

import (
	"encoding/json"
	"strings"
	"testing"

	"shadercache/translator/back/wgsl"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
)

func TestTranslateToWGSL(t *testing.T) {
	u := newUser(t)
	u.write("p.dxbc", dxbctest.MustAssemble(t, `ps_5_0; dcl_constantbuffer cb3[2]; dcl_input_ps linear noperspective v1.xy; dcl_output o0
		mul o0, v1.xyxy, cb3[1]; ret`))
	u.write("g.dxbc", dxbctest.MustAssemble(t, "ps_5_0; dcl_output o0; dcl_input_ps linear v1; eval_centroid o0, v1; ret"))

	u.run("translate", "p.dxbc", "--emit", "wgsl", "-o", "p.wgsl").want(0)
	both := printed[translation](u.run("translate", "p.dxbc", "--emit", "wgsl", "--json").want(0))
	if text := u.read("p.wgsl"); both.Text != string(text) || both.Module != contract.Sum(text) || both.Profile != "webgpu" ||
		!strings.Contains(both.Text, "@group(1) @binding(0) var<uniform> cb3:") {
		t.Errorf("--json gives %+v, and the file has\n%s", both, text)
	}
	alone := u.run("translate", "p.dxbc", "--emit", "wgsl-reflection").want(0).stdout.String()
	for _, text := range [][]byte{both.Reflection, []byte(alone)} {
		var r wgsl.Reflection
		must(t, json.Unmarshal(text, &r))
		if r.Bindings[0].Register != 3 || r.WebGPU.Layout[0].Buffer.MinBindingSize != 32 || r.WebGPU.Varyings[0].Interpolate != "linear, center" {
			t.Errorf("the reflection is %s", text)
		}
	}

	u.run("translate", "g.dxbc", "--emit", "wgsl").want(1, "eval_centroid: WebGPU has no")
	u.run("translate", "p.dxbc", "--emit", "wgsl", "--profile", "vulkan1.1").want(2, "takes no --profile")
}
