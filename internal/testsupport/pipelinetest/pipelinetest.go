// Package pipelinetest makes pipelines with every kind of state, for tests.
package pipelinetest

import (
	"math"
	"math/rand/v2"
	"testing"

	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
	"shadercache/translator/front/dxbc/dxbctest"
)

var sources = map[contract.Stage]string{
	contract.Vertex: `vs_5_0; dcl_constantbuffer cb0[1], immediateIndexed; dcl_input v0; dcl_input v1
		dcl_output_siv o0, position; dcl_output o1; mul o0, v0, cb0[0]; mov o1, v1; ret`,
	contract.Pixel: `ps_5_0; dcl_sampler s0, mode_default; dcl_resource_texture2d (float,float,float,float) t0
		dcl_input_ps linear v1; dcl_output o0; dcl_output o1; sample o0, v1.xyxx, t0.xyzw, s0; mov o1, v1; ret`,
	contract.Hull: `hs_5_0; hs_decls; dcl_input_control_point_count 3; dcl_output_control_point_count 3; dcl_tessellator_domain domain_isoline
		dcl_tessellator_partitioning partitioning_integer; dcl_tessellator_output_primitive output_line
		hs_fork_phase; dcl_output_siv o0.x, finalLineDensityTessFactor; dcl_output_siv o1.x, finalLineDetailTessFactor
		mov o0.x, l(1.0); mov o1.x, l(1.0); ret`,
	contract.Domain: `ds_5_0; dcl_input_control_point_count 3; dcl_tessellator_domain domain_isoline
		dcl_output o1; mov o1, l(1.0, 0, 0, 0); ret`,
	contract.Geometry: `gs_5_0; dcl_input v[2][1]; dcl_inputprimitive line; dcl_outputtopology pointlist; dcl_maxout 1
		dcl_output_siv o0, position; dcl_output o1; mov o0, v[0][1]; mov o1, v[1][1]; emit; ret`,
	contract.Compute: `cs_5_0; dcl_uav_raw u0; dcl_thread_group 64, 1, 1; store_raw u0.x, l(0), l(1); ret`,
}

// A Shader is translated for the default profile.
type Shader struct {
	ID contract.ID
	translator.Result
}

// Shaders returns the shaders that the pipelines of this package use.
func Shaders(tb testing.TB) map[contract.Stage]*Shader {
	tb.Helper()
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	shaders := map[contract.Stage]*Shader{}
	for stage, source := range sources {
		code := dxbctest.MustAssemble(tb, source)
		result, err := new(translator.Translator).Translate(&contract.Shader{ISA: contract.DXBC, Code: code}, &profile)
		if err != nil {
			tb.Fatal(err)
		}
		shaders[stage] = &Shader{contract.Sum(code), *result}
	}
	return shaders
}

// Plain returns a graphics pipeline that any device can build.
func Plain(shaders map[contract.Stage]*Shader) *pipeline.Pipeline {
	const rgba32, rg32, rgba8, triangles = 109, 103, 37, 3
	return &pipeline.Pipeline{
		Stages: []pipeline.Stage{
			{Stage: contract.Vertex, Shader: shaders[contract.Vertex].ID},
			{Stage: contract.Pixel, Shader: shaders[contract.Pixel].ID},
		},
		VertexBindings: []pipeline.VertexBinding{{Stride: 16}, {Binding: 1, Stride: 8}},
		Attributes:     []pipeline.Attribute{{Format: rgba32}, {Location: 1, Binding: 1, Format: rg32}},
		Targets:        []pipeline.Target{{Format: rgba8, WriteMask: 15}},
		Fixed:          pipeline.Fixed{Topology: triangles, Viewports: 1, Samples: 1, LineWidth: pipeline.One},
	}
}

type chance struct{ *rand.Rand }

func (c chance) oneIn(n int) uint32 { return uint32(1 - min(c.IntN(n), 1)) }

func (c chance) of(values ...uint32) uint32 { return values[c.IntN(len(values))] }

func (c chance) float() pipeline.Float { return math.Float32bits(c.Float32()) }

// Random returns the same valid, normalised record for the same seed.
func Random(tb testing.TB, shaders map[contract.Stage]*Shader, seed uint64) *pipeline.Pipeline {
	tb.Helper()
	c, p := chance{rand.New(rand.NewPCG(seed, 0))}, Plain(shaders)
	if c.oneIn(6) != 0 {
		p.Stages = []pipeline.Stage{{
			Stage: contract.Compute, Shader: shaders[contract.Compute].ID, SubgroupSize: c.of(0, 8), FullSubgroups: c.oneIn(2) != 0,
		}}
	}
	for range c.IntN(3) {
		s := &p.Stages[c.IntN(len(p.Stages))]
		s.Constants = append(s.Constants, pipeline.Constant{ID: uint32(len(s.Constants)), Value: c.Uint32()})
	}
	p.Robustness = pipeline.Robustness(c.of(0, 0, 3, 31))
	p.Layout = pipeline.Layout{Sets: c.Uint32N(4), PushBytes: c.of(0, 128), PushSet: c.of(0, 0, 1, 2)}
	p.VertexBindings[1].PerInstance, p.VertexBindings[1].Divisor = c.oneIn(3), c.Uint32N(3)
	p.Fixed, p.Targets = c.fixed(), nil
	for range c.IntN(4) {
		p.Targets = append(p.Targets, c.target(15))
	}
	if len(p.Targets) == 1 {
		p.Targets[0] = c.target(19) // with the factors of a second source
	}
	if err := p.UnmarshalBinary(p.Append(nil)); err != nil {
		tb.Fatalf("seed %d: %v", seed, err)
	}
	return p
}

func (c chance) target(factors uint32) pipeline.Target {
	t := pipeline.Target{
		Format: c.of(0, 37, 44, 97), SrcColor: c.Uint32N(factors), DstColor: c.Uint32N(factors), ColorOp: c.Uint32N(5),
		SrcAlpha: c.Uint32N(factors), DstAlpha: c.Uint32N(factors), AlphaOp: c.Uint32N(5), WriteMask: c.Uint32N(16),
	}
	t.Blend = c.oneIn(2) * min(t.Format, 1)
	return t
}

func (c chance) stencil() pipeline.Stencil {
	return pipeline.Stencil{
		Fail: c.Uint32N(8), Pass: c.Uint32N(8), DepthFail: c.Uint32N(8), Compare: c.Uint32N(8),
		CompareMask: c.Uint32(), WriteMask: c.Uint32(), Reference: c.Uint32N(256),
	}
}

func (c chance) fixed() pipeline.Fixed {
	const depthOnly, both, stencilOnly = 126, 130, 127
	formats := [][2]uint32{{}, {depthOnly, 0}, {both, both}, {0, stencilOnly}}[c.IntN(4)]
	f := pipeline.Fixed{
		RenderPass: c.oneIn(2), ViewMask: 3 * c.oneIn(6), DepthFormat: formats[0], StencilFormat: formats[1],
		Topology: c.Uint32N(6), PrimitiveRestart: c.oneIn(4), Viewports: c.of(1, 1, 4),
		DepthClamp: c.oneIn(2), Discard: c.oneIn(8), PolygonMode: c.Uint32N(3), CullMode: c.Uint32N(4), FrontFace: c.oneIn(2),
		DepthBias: c.oneIn(2), DepthBiasConstant: c.float(), DepthBiasClamp: c.float(), DepthBiasSlope: c.float(),
		LineWidth: c.of(pipeline.One, math.Float32bits(2.5)),
		Samples:   c.of(1, 1, 4), SampleShading: c.oneIn(4), MinSampleShading: c.float(), MaskedSamples: c.of(0, 0, 5),
		AlphaToCoverage: c.oneIn(4), AlphaToOne: c.oneIn(4),
		DepthTest: c.oneIn(2), DepthWrite: c.oneIn(2), DepthCompare: c.Uint32N(8), DepthBoundsTest: c.oneIn(4),
		StencilTest: c.oneIn(2), Front: c.stencil(), Back: c.stencil(), MinDepthBounds: c.float(), MaxDepthBounds: c.float(),
		LogicOpEnable: c.oneIn(4), LogicOp: c.Uint32N(16), BlendConstants: [4]pipeline.Float{c.float(), c.float(), c.float(), c.float()},
		DepthClip: c.Uint32N(3), NegativeOneToOne: c.oneIn(4), ProvokingLast: c.oneIn(4), Conservative: c.oneIn(6), Stream: c.oneIn(8),
	}
	rarity := []int{1000, 6, 2}[c.IntN(3)]
	for state := pipeline.DynamicLineWidth; state <= pipeline.DynamicDepthClip; state <<= 1 {
		f.Dynamic |= state * pipeline.Dynamic(c.oneIn(rarity))
	}
	return f
}

// Link joins a record of this package with its modules.
func Link(tb testing.TB, shaders map[contract.Stage]*Shader, p *pipeline.Pipeline) *pipeline.Linked {
	tb.Helper()
	var entries []*contract.Reflection
	var modules [][]byte
	for _, s := range p.Stages {
		entries, modules = append(entries, &shaders[s.Stage].Reflection), append(modules, shaders[s.Stage].SPIRV)
	}
	l, err := pipeline.Link(p, entries, modules)
	if err != nil {
		tb.Fatal(err)
	}
	return l
}
