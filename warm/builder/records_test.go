package builder_test

import (
	"os"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/pipelinetest"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
	"shadercache/translator/front/dxbc/dxbctest"
	"shadercache/warm"
	"shadercache/warm/builder"
)

// newBuilder runs in the test's own process, under the validation layer.
func newBuilder(t *testing.T) warm.Builder {
	checktest.UseDriver(t)
	b := builder.New(os.Getenv(checktest.DeviceVariable), true)
	t.Cleanup(b.Close)
	return b
}

type shaders = map[contract.Stage]*pipelinetest.Shader

func buildRecord(t *testing.T, b warm.Builder, from shaders, record *pipeline.Pipeline) warm.Outcome {
	t.Helper()
	var p warm.Pipeline
	if err := p.SetRecord(pipelinetest.Link(t, from, record)); err != nil {
		t.Fatal(err)
	}
	return b.Build(&p)
}

func wantBuilt(t *testing.T, o warm.Outcome) {
	t.Helper()
	if o.Verdict != warm.Built {
		t.Error(o)
	}
}

// Each pipeline gets a new device, so no feature is left over from another.
func TestRecordsGetAllThatTheyNeed(t *testing.T) {
	const seeds = 60
	b, from, built := newBuilder(t), pipelinetest.Shaders(t), 0
	for seed := range uint64(seeds) {
		switch o := buildRecord(t, b, from, pipelinetest.Random(t, from, seed)); o.Verdict {
		case warm.Built:
			built++
		case warm.Failed, warm.Untried:
			t.Errorf("seed %d: %v", seed, o)
		}
		b.Close()
	}
	if built < seeds/2 {
		t.Errorf("the device supports only %d of %d", built, seeds)
	}
}

func TestWhatTheDeviceLacksIsSkipped(t *testing.T) {
	b, from := newBuilder(t), pipelinetest.Shaders(t)
	for want, change := range map[string]func(*pipeline.Pipeline){
		"targets with 32 samples":              func(p *pipeline.Pipeline) { p.Fixed.Samples = 32 },
		"blending of format 41":                func(p *pipeline.Pipeline) { p.Targets[0].Format, p.Targets[0].Blend = 41, 1 },
		"maxVertexInputBindingStride of 65536": func(p *pipeline.Pipeline) { p.VertexBindings[0].Stride = 1 << 16 },
		"maxMultiviewViewCount of 32":          func(p *pipeline.Pipeline) { p.Fixed.ViewMask = 1 << 31 },
		"maxPushConstantsSize of 4096":         func(p *pipeline.Pipeline) { p.Layout.PushBytes = 4096 },
		"subgroups of 128 in the vertex stage": func(p *pipeline.Pipeline) { p.Stages[0].SubgroupSize = 128 },
	} {
		p := pipelinetest.Plain(from)
		change(p)
		if o := buildRecord(t, b, from, p); o.Verdict != warm.Skipped || o.Reason != want {
			t.Errorf("got %v, want a skip for %s", o, want)
		}
	}
}

func TestEveryStage(t *testing.T) {
	b, from := newBuilder(t), pipelinetest.Shaders(t)
	p := pipelinetest.Plain(from)
	for _, stage := range []contract.Stage{contract.Hull, contract.Domain, contract.Geometry} {
		p.Stages = append(p.Stages, pipeline.Stage{Stage: stage, Shader: from[stage].ID})
	}
	p.Fixed.Topology, p.Fixed.PatchPoints = pipeline.PatchList, 3
	for _, p.Fixed.Dynamic = range []pipeline.Dynamic{0, pipeline.DynamicPatchPoints} {
		p.Normalize()
		wantBuilt(t, buildRecord(t, b, from, p))
	}
}

func TestAnUnwrittenInputIsLinked(t *testing.T) {
	from, options := pipelinetest.Shaders(t), checktest.Profile(t, contract.DefaultProfile)
	code := dxbctest.MustAssemble(t, "ps_5_0; dcl_input_ps linear v2; dcl_output o0; mov o0, v2; ret")
	result, err := new(translator.Translator).Translate(&contract.Shader{ISA: contract.DXBC, Code: code}, &options.Profile)
	if err != nil {
		t.Fatal(err)
	}
	from[contract.Pixel] = &pipelinetest.Shader{ID: contract.Sum(code), Result: *result}
	wantBuilt(t, buildRecord(t, newBuilder(t), from, pipelinetest.Plain(from)))
}

func TestAModulePastALimitIsSkipped(t *testing.T) {
	const want = "maxGeometryTotalOutputComponents of 17408" // each vertex has a position, a point size and three locations
	from := pipelinetest.Shaders(t)
	geometry := from[contract.Geometry]
	geometry.Reflection.Geometry.MaxVertices = 1024
	geometry.Reflection.Outputs = append(geometry.Reflection.Outputs, contract.Variable{Location: 2}, contract.Variable{Location: 3})
	p := pipelinetest.Plain(from)
	p.Stages = append(p.Stages, pipeline.Stage{Stage: contract.Geometry, Shader: geometry.ID})
	p.Fixed.Topology = 1 // lines
	p.Normalize()
	if o := buildRecord(t, newBuilder(t), from, p); o.Verdict != warm.Skipped || !strings.Contains(o.Reason, want) {
		t.Errorf("warming: %v", o)
	}
	compiled := checktest.With(t, func(r *check.Runner) check.Result {
		return r.Compile("", check.Module{SPIRV: geometry.SPIRV, Reflection: geometry.Reflection}, check.CompileOptions{})
	})
	if compiled.Verdict != check.Skip || !strings.Contains(compiled.Feature, want) {
		t.Errorf("compiling: %v", compiled.Err)
	}
}
