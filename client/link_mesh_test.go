package client

import (
	"bytes"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
	"shadercache/translator/front/dxil/dxiltest"
)

// The conformance cases run such pipelines. Here the readers must agree, and on an input that is read
// at each vertex, which lavapipe cannot run.
func TestAPixelShaderIsLinkedToAMeshBySemantic(t *testing.T) {
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	var modules []check.Module
	for _, source := range []string{`ms_6_5
		threads 1 1 1
		mesh 3 1 2 0
		output SV_Position 0.xyzw f32 system=position
		output Colour 1.zw f32
		patch TAG 0.y u32
		SetMeshOutputCounts 0 0`, `ps_6_5
		input COLOUR 0.xyz f32 mode=1
		input TAG 1.x u32 mode=1
		input SV_PrimitiveID 2.x u32 system=primitive_id mode=1
		output SV_Target 0.xyz u32 system=target
		StoreOutput 0 0 0 (bitcast.i32 (AttributeAtVertex.f32 0 0 1 2))
		StoreOutput 0 0 1 (LoadInput 1 0 0)
		StoreOutput 0 0 2 (LoadInput 2 0 0)`,
	} {
		result, err := new(translator.Translator).Translate(&contract.Shader{ISA: contract.DXIL, Code: dxiltest.MustAssemble(t, source)}, &profile)
		must(t, err)
		modules = append(modules, check.Module{SPIRV: result.SPIRV, Reflection: result.Reflection})
	}
	mesh, pixel := &modules[0].Reflection, &modules[1].Reflection
	spirv, changed := openBoth(t, cacheOfModules(t, modules...), anyDevice).link(nth(0), nth(1))
	validator := testenv.NewValidator(t, profile.Vulkan)
	validator.Add("linked", spirv)
	if err := validator.Run(); err != nil || !changed || !bytes.Contains(spirv, []byte("SPV_EXT_mesh_shader")) {
		t.Errorf("changed: %v, %v", changed, err)
	}
	if again, err := pipeline.LinkStage(mesh, pixel, spirv); err != nil || !bytes.Equal(again, spirv) {
		t.Errorf("linking twice changes it again: %v", err)
	}
	if _, err := pipeline.LinkInputs(mesh, modules[1].SPIRV); err == nil {
		t.Error("it was linked without its semantics")
	}
}
