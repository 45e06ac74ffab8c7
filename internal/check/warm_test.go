package check_test

import (
	"os"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/pipelinetest"
	"shadercache/internal/vulkan"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
	"shadercache/translator/front/dxbc/dxbctest"
)

func warm(t *testing.T, l *pipeline.Linked) check.Result {
	return checktest.With(t, func(r *check.Runner) check.Result { return r.Warm(t.Name(), l) })
}

// Each pipeline is built, under the validation layer, on a device with only what it says it needs.
func TestRecordedPipelinesNameAllTheyNeed(t *testing.T) {
	checktest.UseDriver(t)
	in, err := vulkan.Open(vulkan.Options{Device: os.Getenv(checktest.DeviceVariable), Version: contract.Vulkan13, Validate: true})
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	const seeds = 60
	shaders, built := pipelinetest.Shaders(t), 0
	for seed := range uint64(seeds) {
		l := pipelinetest.Link(t, shaders, pipelinetest.Random(t, shaders, seed))
		if in.Supports(l) != nil {
			continue
		}
		device, err := in.NewDevice(vulkan.RecordedNeeds(l))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		batch := device.NewBatch()
		if batch.Build(l); batch.Err() != nil {
			t.Errorf("seed %d: %v", seed, batch.Err())
		}
		batch.Close()
		device.Close()
		built++
	}
	if built < seeds/2 {
		t.Errorf("the device supports only %d of %d", built, seeds)
	}
}

func TestWarmingIsValid(t *testing.T) {
	shaders := pipelinetest.Shaders(t)
	for seed := range uint64(24) {
		if result := warm(t, pipelinetest.Link(t, shaders, pipelinetest.Random(t, shaders, seed))); result.Verdict == check.Fail {
			t.Errorf("seed %d: %v", seed, result.Err)
		}
	}
}

func TestWarmingSkipsWhatTheDeviceLacks(t *testing.T) {
	shaders := pipelinetest.Shaders(t)
	for want, change := range map[string]func(*pipeline.Pipeline){
		"targets with 32 samples":              func(p *pipeline.Pipeline) { p.Fixed.Samples = 32 },
		"blending of format 41":                func(p *pipeline.Pipeline) { p.Targets[0].Format, p.Targets[0].Blend = 41, 1 },
		"maxVertexInputBindingStride of 65536": func(p *pipeline.Pipeline) { p.VertexBindings[0].Stride = 1 << 16 },
		"maxMultiviewViewCount of 32":          func(p *pipeline.Pipeline) { p.Fixed.ViewMask = 1 << 31 },
		"maxPushConstantsSize of 4096":         func(p *pipeline.Pipeline) { p.Layout.PushBytes = 4096 },
		"subgroups of 128 in the vertex stage": func(p *pipeline.Pipeline) { p.Stages[0].SubgroupSize = 128 },
	} {
		p := pipelinetest.Plain(shaders)
		change(p)
		if result := warm(t, pipelinetest.Link(t, shaders, p)); result.Verdict != check.Skip || result.Feature != want {
			t.Errorf("got %v, want a skip for %s", result.Err, want)
		}
	}
}

func TestWarmingEveryStage(t *testing.T) {
	shaders := pipelinetest.Shaders(t)
	p := pipelinetest.Plain(shaders)
	for _, stage := range []contract.Stage{contract.Hull, contract.Domain, contract.Geometry} {
		p.Stages = append(p.Stages, pipeline.Stage{Stage: stage, Shader: shaders[stage].ID})
	}
	p.Fixed.Topology, p.Fixed.PatchPoints = pipeline.PatchList, 3
	for _, p.Fixed.Dynamic = range []pipeline.Dynamic{0, pipeline.DynamicPatchPoints} {
		p.Normalize()
		checktest.Require(t, warm(t, pipelinetest.Link(t, shaders, p)))
	}
}

func withShader(t *testing.T, stage contract.Stage, source string) map[contract.Stage]*pipelinetest.Shader {
	shaders, options := pipelinetest.Shaders(t), checktest.Profile(t, contract.DefaultProfile)
	code := dxbctest.MustAssemble(t, source)
	result, err := new(translator.Translator).Translate(&contract.Shader{ISA: contract.DXBC, Code: code}, &options.Profile)
	if err != nil {
		t.Fatal(err)
	}
	shaders[stage] = &pipelinetest.Shader{ID: contract.Sum(code), Result: *result}
	return shaders
}

func TestWarmingLinksAnUnwrittenInput(t *testing.T) {
	shaders := withShader(t, contract.Pixel, "ps_5_0; dcl_input_ps linear v2; dcl_output o0; mov o0, v2; ret")
	checktest.Require(t, warm(t, pipelinetest.Link(t, shaders, pipelinetest.Plain(shaders))))
}

func TestAModulePastALimitIsSkipped(t *testing.T) {
	shaders := pipelinetest.Shaders(t)
	geometry := shaders[contract.Geometry]
	geometry.Reflection.Geometry.MaxVertices = 1024
	geometry.Reflection.Outputs = append(geometry.Reflection.Outputs, contract.Variable{Location: 2}, contract.Variable{Location: 3})
	p := pipelinetest.Plain(shaders)
	p.Stages = append(p.Stages, pipeline.Stage{Stage: contract.Geometry, Shader: geometry.ID})
	p.Fixed.Topology = 1 // lines
	p.Normalize()
	compiled := checktest.With(t, func(r *check.Runner) check.Result {
		return r.Compile("", check.Module{SPIRV: geometry.SPIRV, Reflection: geometry.Reflection}, check.CompileOptions{})
	})
	// Each vertex has a position, a point size and three locations.
	for _, result := range []check.Result{warm(t, pipelinetest.Link(t, shaders, p)), compiled} {
		if result.Verdict != check.Skip || !strings.Contains(result.Feature, "maxGeometryTotalOutputComponents of 17408") {
			t.Errorf("got %v", result.Err)
		}
	}
}
