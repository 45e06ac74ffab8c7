package wgsl_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"shadercache/translator"
	"shadercache/translator/back/wgsl"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/front/dxbc/dxbctest"
)

func translate(code []byte) (*wgsl.Module, error) {
	return new(translator.Translator).WGSL(&contract.Shader{ISA: contract.DXBC, Code: code})
}

func TestRefusalsNameTheInstruction(t *testing.T) {
	const (
		compute = "cs_5_0; dcl_input vThreadIDInGroup.x; dcl_thread_group 8, 1, 1; dcl_constantbuffer cb0[1]; "
		pixel   = "ps_5_0; dcl_sampler s0; dcl_resource_texture2d (float) t0; dcl_input_ps linear v1; dcl_output o0; "
		vertex  = "vs_5_0; dcl_input v0; dcl_output_siv o0, position; "
	)
	for _, c := range []struct{ source, inst, reason string }{
		{compute + "dcl_uav_raw u0; dadd r0.xy, cb0[0].xyxy, cb0[0].zwzw; store_raw u0.xy, l(0), r0.xyxx", "dadd", "doubles"},
		{compute + "dcl_uav_typed_texture2d (uint) u0; atomic_iadd u0, l(0), l(1)", "atomic_iadd", "atomics on textures"},
		{compute + "if_nz vThreadIDInGroup.x; sync_g_t; endif", "sync", "barriers or fences in control flow"},
		{compute + "retc_nz vThreadIDInGroup.x; sync_g_t", "sync", "barriers or fences in control flow"},
		{compute + "dcl_uav_raw_glc u0; store_raw u0.x, l(0), l(1); sync_uglobal; atomic_iadd u0, l(4), l(1)", "sync", "fences across workgroups"},
		{"cs_5_1; dcl_input vThreadID.x; dcl_thread_group 8, 1, 1; dcl_uav_raw u0[0:16]; atomic_iadd u0[vThreadID.x + 0], l(0), l(1)", "atomic_iadd", "arrays of more than 16"},
		{pixel + "lod o0, v1, t0, s0", "lod", "query for the level of detail"},
		{pixel + "eval_centroid o0, v1", "eval_centroid", "another place in the pixel"},
		{pixel + "dcl_uav_raw_rov u1; store_raw u1.x, l(0), v1.x", "store_raw", "rasteriser-ordered views"},
		{pixel + "dcl_globalFlags forceEarlyDepthStencil; dcl_uav_raw u1; store_raw u1.x, l(0), v1.x", "store_raw", "early depth"},
		{vertex + "dcl_uav_raw u1; atomic_or u1, l(0), l(1)", "atomic_or", "from a vertex shader"},
		{vertex + "dcl_output_siv o1.x, cull_distance; mov o1.x, v0.x", "ret", "cull_distance"},
	} {
		code := dxbctest.MustAssemble(t, c.source+"; ret")
		var program dxbc.Program
		if err := program.Decode(code); err != nil {
			t.Fatal(err)
		}
		_, err := translate(code)
		refusal, ok := errors.AsType[*contract.Refusal](err)
		if !ok || refusal.Kind != contract.Unsupported || refusal.Inst != c.inst || !strings.Contains(refusal.Reason, c.reason) ||
			program.InstAt(refusal.Offset).Op.String() != c.inst {
			t.Errorf("%s: got %v, want %s refused for %s", c.source, err, c.inst, c.reason)
		}
	}
}

func TestOnlyLimitsAboveTheDefaultAreListed(t *testing.T) {
	for source, want := range map[string]map[string]uint32{
		"cs_5_0; dcl_tgsm_raw g0, 16384; dcl_thread_group 4, 1, 64; atomic_iadd g0, l(0), l(1); ret": {},
		"cs_5_0; dcl_tgsm_raw g0, 16388; dcl_thread_group 512, 2, 1; atomic_iadd g0, l(0), l(1); ret": {
			"maxComputeWorkgroupStorageSize": 16400, "maxComputeInvocationsPerWorkgroup": 1024, "maxComputeWorkgroupSizeX": 512,
		},
		"vs_5_0; dcl_input v20; dcl_output_siv o0, position; dcl_output o17; mov o0, v20; mov o17, v20; ret": {
			"maxVertexAttributes": 21, "maxInterStageShaderVariables": 18,
		},
	} {
		module, err := translate(dxbctest.MustAssemble(t, source))
		if err != nil {
			t.Fatal(err)
		}
		if got := module.Reflection.WebGPU.Limits; !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", source, got, want)
		}
	}
}
