package pipeline

import "math"

// A field is one word of a record. The tables here drive the binary form, validation and the
// clearing of dynamic state, so a new field is one more row.
type field struct {
	name    string
	word    *uint32
	max     uint32 // or finite
	dynamic Dynamic
}

const (
	anyWord = math.MaxUint32
	finite  = anyWord - 1 // the word is a Float

	lastCompareOp   = 7
	lastStencilOp   = 7
	lastBlendFactor = 18
	lastBlendOp     = 4
)

func (l *Layout) fields() []field {
	return []field{
		{"sets", &l.Sets, MaxSets, 0},
		{"unbounded", &l.Unbounded, MaxUnbounded, 0},
		{"push_bytes", &l.PushBytes, MaxPushBytes, 0},
		{"push_set", &l.PushSet, MaxSets, 0},
	}
}

func (c *Constant) fields() []field {
	return []field{{"id", &c.ID, anyWord, 0}, {"value", &c.Value, anyWord, 0}}
}

func (b *VertexBinding) fields() []field {
	return []field{
		{"binding", &b.Binding, MaxVertexBindings - 1, 0},
		{"stride", &b.Stride, 1 << 16, DynamicVertexStride},
		{"per_instance", &b.PerInstance, 1, 0},
		{"divisor", &b.Divisor, anyWord, 0},
	}
}

func (a *Attribute) fields() []field {
	return []field{
		{"location", &a.Location, MaxAttributes - 1, 0},
		{"binding", &a.Binding, MaxVertexBindings - 1, 0},
		{"format", &a.Format, lastColorFormat, 0},
		{"offset", &a.Offset, 1 << 16, 0},
	}
}

func (t *Target) fields() []field {
	return []field{
		{"format", &t.Format, anyWord, 0},
		{"blend", &t.Blend, 1, DynamicBlendEnable},
		{"src_color", &t.SrcColor, lastBlendFactor, DynamicBlendEquation},
		{"dst_color", &t.DstColor, lastBlendFactor, DynamicBlendEquation},
		{"color_op", &t.ColorOp, lastBlendOp, DynamicBlendEquation},
		{"src_alpha", &t.SrcAlpha, lastBlendFactor, DynamicBlendEquation},
		{"dst_alpha", &t.DstAlpha, lastBlendFactor, DynamicBlendEquation},
		{"alpha_op", &t.AlphaOp, lastBlendOp, DynamicBlendEquation},
		{"write_mask", &t.WriteMask, 15, DynamicWriteMask},
	}
}

func (s *Stencil) appendFields(fields []field) []field {
	return append(fields,
		field{"stencil fail", &s.Fail, lastStencilOp, DynamicStencilOp},
		field{"stencil pass", &s.Pass, lastStencilOp, DynamicStencilOp},
		field{"stencil depth_fail", &s.DepthFail, lastStencilOp, DynamicStencilOp},
		field{"stencil compare", &s.Compare, lastCompareOp, DynamicStencilOp},
		field{"stencil compare_mask", &s.CompareMask, anyWord, DynamicStencilCompareMask},
		field{"stencil write_mask", &s.WriteMask, anyWord, DynamicStencilWriteMask},
		field{"stencil reference", &s.Reference, anyWord, DynamicStencilReference},
	)
}

// fields lists all but Dynamic.
func (f *Fixed) fields() []field {
	fields := append(make([]field, 0, 64),
		field{"render_pass", &f.RenderPass, 1, 0},
		field{"view_mask", &f.ViewMask, anyWord, 0},
		field{"depth_format", &f.DepthFormat, lastDepthFormat, 0},
		field{"stencil_format", &f.StencilFormat, lastDepthFormat, 0},
		field{"topology", &f.Topology, PatchList, 0}, // its class counts even when it is dynamic
		field{"primitive_restart", &f.PrimitiveRestart, 1, DynamicPrimitiveRestart},
		field{"patch_points", &f.PatchPoints, 32, DynamicPatchPoints},
		field{"viewports", &f.Viewports, MaxViewports, 0},
		field{"depth_clamp", &f.DepthClamp, 1, DynamicDepthClamp},
		field{"discard", &f.Discard, 1, DynamicDiscard},
		field{"polygon_mode", &f.PolygonMode, 2, DynamicPolygonMode},
		field{"cull_mode", &f.CullMode, 3, DynamicCullMode},
		field{"front_face", &f.FrontFace, 1, DynamicFrontFace},
		field{"depth_bias", &f.DepthBias, 1, DynamicDepthBiasEnable},
		field{"depth_bias_constant", &f.DepthBiasConstant, finite, DynamicDepthBias},
		field{"depth_bias_clamp", &f.DepthBiasClamp, finite, DynamicDepthBias},
		field{"depth_bias_slope", &f.DepthBiasSlope, finite, DynamicDepthBias},
		field{"line_width", &f.LineWidth, finite, DynamicLineWidth},
		field{"samples", &f.Samples, 32, DynamicSamples},
		field{"sample_shading", &f.SampleShading, 1, 0},
		field{"min_sample_shading", &f.MinSampleShading, One, 0},
		field{"masked_samples", &f.MaskedSamples, anyWord, DynamicSampleMask},
		field{"alpha_to_coverage", &f.AlphaToCoverage, 1, DynamicAlphaToCoverage},
		field{"alpha_to_one", &f.AlphaToOne, 1, DynamicAlphaToOne},
		field{"depth_test", &f.DepthTest, 1, DynamicDepthTest},
		field{"depth_write", &f.DepthWrite, 1, DynamicDepthWrite},
		field{"depth_compare", &f.DepthCompare, lastCompareOp, DynamicDepthCompare},
		field{"depth_bounds_test", &f.DepthBoundsTest, 1, DynamicDepthBoundsTest},
		field{"stencil_test", &f.StencilTest, 1, DynamicStencilTest},
	)
	return append(f.Back.appendFields(f.Front.appendFields(fields)),
		field{"min_depth_bounds", &f.MinDepthBounds, One, DynamicDepthBounds},
		field{"max_depth_bounds", &f.MaxDepthBounds, One, DynamicDepthBounds},
		field{"logic_op_enable", &f.LogicOpEnable, 1, DynamicLogicOpEnable},
		field{"logic_op", &f.LogicOp, 15, DynamicLogicOp},
		field{"blend_constants", &f.BlendConstants[0], finite, DynamicBlendConstants},
		field{"blend_constants", &f.BlendConstants[1], finite, DynamicBlendConstants},
		field{"blend_constants", &f.BlendConstants[2], finite, DynamicBlendConstants},
		field{"blend_constants", &f.BlendConstants[3], finite, DynamicBlendConstants},
		field{"depth_clip", &f.DepthClip, 2, DynamicDepthClip},
		field{"negative_one_to_one", &f.NegativeOneToOne, 1, 0},
		field{"provoking_last", &f.ProvokingLast, 1, 0},
		field{"conservative", &f.Conservative, 2, 0},
		field{"stream", &f.Stream, 3, 0},
	)
}
