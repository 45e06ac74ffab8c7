package pipeline

import (
	"cmp"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// Normalize gives equal records to pipelines that Vulkan treats alike. It sorts the lists, and
// clears the state that is dynamic or switched off, where an emulator may have left anything.
func (p *Pipeline) Normalize() {
	slices.SortStableFunc(p.Stages, func(a, b Stage) int { return cmp.Compare(rank(a.Stage), rank(b.Stage)) })
	for i := range p.Stages {
		s := &p.Stages[i]
		s.State = mergeFacts(s.State)
		slices.SortStableFunc(s.Constants, func(a, b Constant) int { return cmp.Compare(a.ID, b.ID) })
	}
	if p.IsCompute() {
		p.VertexBindings, p.Attributes, p.Targets, p.Fixed = nil, nil, nil, Fixed{}
		return
	}
	clearDynamic(p.Fixed.fields(), p.Fixed.Dynamic)
	p.normalizeVertexInput()
	p.normalizeRasterizer()
	p.Fixed.normalizeDepthStencil()
	p.normalizeBlending()
}

func mergeFacts(facts []console.Fact) []console.Fact {
	// In order, each fact goes at the end of the state.
	slices.SortStableFunc(facts, func(a, b console.Fact) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Index, b.Index))
	})
	state := stateOf(facts)
	return state.Facts()
}

func stateOf(facts []console.Fact) (s console.State) {
	for _, f := range facts {
		s.SetBits(f.Key, f.Index, f.Mask, f.Value)
	}
	return s
}

func clearDynamic(fields []field, dynamic Dynamic) {
	for _, f := range fields {
		if dynamic.Has(f.dynamic) {
			*f.word = 0
		}
	}
}

// MayBe reports whether a switch is on, or dynamic.
func (f *Fixed) MayBe(on Bool, dynamic Dynamic) bool { return on != 0 || f.Dynamic.Has(dynamic) }

func (p *Pipeline) normalizeVertexInput() {
	if p.Has(contract.Mesh) { // which has no vertex input or input assembly
		p.VertexBindings, p.Attributes, p.Fixed.Topology, p.Fixed.PrimitiveRestart = nil, nil, 0, 0
		p.Fixed.Dynamic &^= DynamicVertexInput | DynamicVertexStride | DynamicTopology | DynamicPrimitiveRestart | DynamicPatchPoints
	}
	if p.Fixed.Dynamic.Has(DynamicVertexInput) {
		p.VertexBindings, p.Attributes = nil, nil
		p.Fixed.Dynamic &^= DynamicVertexStride
	}
	slices.SortStableFunc(p.VertexBindings, func(a, b VertexBinding) int { return cmp.Compare(a.Binding, b.Binding) })
	slices.SortStableFunc(p.Attributes, func(a, b Attribute) int { return cmp.Compare(a.Location, b.Location) })
	for i := range p.VertexBindings {
		b := &p.VertexBindings[i]
		clearDynamic(b.fields(), p.Fixed.Dynamic)
		if b.PerInstance == 0 {
			b.Divisor = 0
		}
	}
}

func (p *Pipeline) normalizeRasterizer() {
	f := &p.Fixed
	if !p.Has(contract.Hull) {
		f.PatchPoints = 0
	}
	if !f.MayBe(f.DepthBias, DynamicDepthBiasEnable) {
		f.DepthBiasConstant, f.DepthBiasClamp, f.DepthBiasSlope = 0, 0, 0
	}
	if f.Dynamic.Has(DynamicLineWidth) {
		f.LineWidth = One
	}
	if f.Discard != 0 {
		f.Viewports, f.Samples, f.SampleShading, f.MaskedSamples = 0, 1, 0, 0
		f.AlphaToCoverage, f.AlphaToOne, f.NegativeOneToOne = 0, 0, 0
	}
	if f.Dynamic.Has(DynamicViewportCount) && f.Dynamic.Has(DynamicScissorCount) {
		f.Viewports = 0
	} else {
		f.Viewports = max(f.Viewports, 1)
	}
	f.Samples = max(f.Samples, 1)
	if f.SampleShading == 0 {
		f.MinSampleShading = 0
	}
	if !f.Dynamic.Has(DynamicSamples) {
		f.MaskedSamples &= 1<<f.Samples - 1
	}
}

func (f *Fixed) normalizeDepthStencil() {
	if f.DepthFormat == 0 || f.Discard != 0 {
		f.DepthTest, f.DepthWrite, f.DepthCompare, f.DepthBoundsTest = 0, 0, 0, 0
	}
	if f.StencilFormat == 0 || f.Discard != 0 {
		f.StencilTest = 0
	}
	if !f.MayBe(f.DepthBoundsTest, DynamicDepthBoundsTest) {
		f.MinDepthBounds, f.MaxDepthBounds = 0, 0
	}
	if !f.MayBe(f.StencilTest, DynamicStencilTest) {
		f.Front, f.Back = Stencil{}, Stencil{}
	}
}

func (p *Pipeline) normalizeBlending() {
	const firstConstantFactor, lastConstantFactor = 10, 13
	f := &p.Fixed
	for i := range p.Targets {
		t := &p.Targets[i]
		clearDynamic(t.fields(), f.Dynamic)
		if f.Discard != 0 {
			*t = Target{Format: t.Format}
		} else if !f.MayBe(t.Blend, DynamicBlendEnable) {
			*t = Target{Format: t.Format, WriteMask: t.WriteMask}
		}
	}
	if len(p.Targets) == 0 || f.Discard != 0 {
		f.LogicOpEnable = 0
	}
	if !f.MayBe(f.LogicOpEnable, DynamicLogicOpEnable) {
		f.LogicOp = 0
	}
	if !f.Dynamic.Has(DynamicBlendEquation) && !p.blendsBy(firstConstantFactor, lastConstantFactor) {
		f.BlendConstants = [4]Float{}
	}
}

// blendsBy reports whether some target has a blend factor in a range.
func (p *Pipeline) blendsBy(first, last uint32) bool {
	for _, t := range p.Targets {
		for _, factor := range [...]uint32{t.SrcColor, t.DstColor, t.SrcAlpha, t.DstAlpha} {
			if first <= factor && factor <= last {
				return true
			}
		}
	}
	return false
}

// DualSource reports whether blending reads the pixel shader's second colour.
func (p *Pipeline) DualSource() bool {
	const src1Color = 15
	return p.blendsBy(src1Color, lastBlendFactor)
}
