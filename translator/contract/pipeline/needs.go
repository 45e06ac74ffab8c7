package pipeline

import (
	"math"
	"slices"
)

// Names lists the members of r by their Vulkan names.
func (r Robustness) Names() (names []string) {
	for bit, name := range [...]string{"robustBufferAccess", "robustImageAccess", "robustBufferAccess2", "robustImageAccess2", "nullDescriptor"} {
		if r>>bit&1 != 0 {
			names = append(names, name)
		}
	}
	return names
}

// A Need is a feature or an extension, by Vulkan's name, that some pipelines' state calls for.
type Need struct {
	Name string
	Of   bool // this pipeline's does
}

// Needs lists everything that a record's state can call for, besides robustness. The list is the
// same for every record, but for Of. Reflection has what the modules need.
func (p *Pipeline) Needs() []Need {
	f, graphics := &p.Fixed, !p.IsCompute()
	stage := func(is func(Stage) bool) bool { return slices.ContainsFunc(p.Stages, is) }
	divisor := func(is func(uint32) bool) bool {
		return slices.ContainsFunc(p.VertexBindings, func(b VertexBinding) bool { return b.PerInstance != 0 && is(b.Divisor) })
	}
	independent := slices.ContainsFunc(p.Targets, func(t Target) bool {
		t.Format = p.Targets[0].Format
		return t != p.Targets[0]
	})
	restartsList := f.PrimitiveRestart != 0 && slices.Contains([]uint32{0, 1, 3, 6, 8}, f.Topology)
	needs := []Need{
		{"subgroupSizeControl", stage(func(s Stage) bool { return s.SubgroupSize != 0 })},
		{"computeFullSubgroups", stage(func(s Stage) bool { return s.FullSubgroups })},
		{"VK_KHR_push_descriptor", p.Layout.PushSet != 0},
		{"dynamicRendering", graphics && f.RenderPass == 0},
		{"multiview", f.ViewMask != 0},
		{"vertexAttributeInstanceRateDivisor", divisor(func(d uint32) bool { return d != 1 })},
		{"vertexAttributeInstanceRateZeroDivisor", divisor(func(d uint32) bool { return d == 0 })},
		{"geometryShader", f.Topology >= firstAdjacency && f.Topology < PatchList},
		{"primitiveTopologyListRestart", restartsList},
		{"primitiveTopologyPatchListRestart", f.PrimitiveRestart != 0 && f.Topology == PatchList},
		{"multiViewport", f.Viewports > 1},
		{"depthClamp", f.DepthClamp != 0},
		{"fillModeNonSolid", f.PolygonMode != 0},
		{"depthBiasClamp", math.Float32frombits(f.DepthBiasClamp) != 0},
		{"wideLines", graphics && f.LineWidth != One},
		{"sampleRateShading", f.SampleShading != 0},
		{"alphaToOne", f.AlphaToOne != 0},
		{"depthBounds", f.DepthBoundsTest != 0},
		{"logicOp", f.LogicOpEnable != 0},
		{"independentBlend", independent},
		{"dualSrcBlend", p.DualSource()},
		{"depthClipEnable", f.MayBe(f.DepthClip, DynamicDepthClip)},
		{"depthClipControl", f.NegativeOneToOne != 0},
		{"provokingVertexLast", f.ProvokingLast != 0},
		{"VK_EXT_conservative_rasterization", f.Conservative != 0},
		{"primitiveUnderestimation", f.Conservative == 2},
		{"geometryStreams", f.Stream != 0},
	}
	for bit, s := range dynamicStates {
		if s.feature != "" {
			needs = append(needs, Need{s.feature, f.Dynamic.Has(1 << bit)})
		}
	}
	return needs
}

// Divided returns the vertex bindings that need a VkVertexInputBindingDivisorDescription.
func (p *Pipeline) Divided() []VertexBinding {
	return slices.DeleteFunc(slices.Clone(p.VertexBindings), func(b VertexBinding) bool { return b.PerInstance == 0 || b.Divisor == 1 })
}

// ViewportCounts returns the counts of viewports and scissors to create the pipeline with.
func (f *Fixed) ViewportCounts() (viewports, scissors uint32) {
	if !f.Dynamic.Has(DynamicViewportCount) {
		viewports = f.Viewports
	}
	if !f.Dynamic.Has(DynamicScissorCount) {
		scissors = f.Viewports
	}
	return viewports, scissors
}

// Flags returns the stage's VkPipelineShaderStageCreateFlags.
func (s *Stage) Flags() uint32 {
	const requireFullSubgroups = 2
	if s.FullSubgroups {
		return requireFullSubgroups
	}
	return 0
}
