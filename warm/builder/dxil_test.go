package builder_test

import (
	"testing"

	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/pipelinetest"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
	"shadercache/translator/front/dxil/dxiltest"
)

func TestShaderModel6Records(t *testing.T) {
	profile := checktest.Profile(t, contract.DefaultProfile).Profile
	for name, sources := range map[string][]string{
		"a mesh pipeline": {`as_6_5
			threads 1 1 1
			amplification 4
			DispatchMesh 1 1 1 (shared {i32})`, `ms_6_5
			threads 1 1 1
			mesh 3 1 2 4
			output SV_Position 0.xyzw f32 system=position
			patch TINT 0.x f32
			SetMeshOutputCounts 3 1
			StorePrimitiveOutput 0 0 0 (uitofp.f32 (load (gep (GetMeshPayload.{i32}*) 0))) 0`, `ps_6_5
			input TINT 2.y f32 mode=1
			output SV_Target 0.xyzw f32 system=target
			StoreOutput 0 0 0 (LoadInput.f32 0 0 0)`,
		},
		"a ray query, a heap and a wave size": {`cs_6_8
			threads 8 1 1
			wave_sizes 4 64 8
			%q = AllocateRayQuery 0
			RayQuery_TraceRayInline %q (resource t0 acceleration_structure) 0 1 0.0 0.0 0.0 0.0 0.0 0.0 1.0 9.0
			save (AnnotateHandle (CreateHandleFromHeap (ThreadId 0) 0 1) {0x100b;0}) 0 (RayQuery_Proceed.i1 %q)`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			from, p := shaders{}, pipelinetest.Plain(pipelinetest.Shaders(t))
			p.Stages = nil
			for _, source := range sources {
				code := dxiltest.MustAssemble(t, source)
				result, err := new(translator.Translator).Translate(&contract.Shader{ISA: contract.DXIL, Code: code}, &profile)
				if err != nil {
					t.Fatal(err)
				}
				r := &result.Reflection
				from[r.Stage] = &pipelinetest.Shader{ID: contract.Sum(code), Result: *result}
				p.Stages = append(p.Stages, pipeline.Stage{Stage: r.Stage, Shader: contract.Sum(code), SubgroupSize: r.SubgroupSize.Preferred})
			}
			if err := p.UnmarshalBinary(p.Append(nil)); err != nil {
				t.Fatal(err)
			}
			wantBuilt(t, buildRecord(t, newBuilder(t), from, p))
		})
	}
}
