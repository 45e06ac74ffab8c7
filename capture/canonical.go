package capture

import (
	"cmp"
	"math"
	"slices"

	"shadercache/capture/schema"
	"shadercache/translator/contract"
)

// Canonical form takes out what cannot reach a driver's compiler: the order of chains, hints,
// flags that steer the call, and state that Vulkan ignores. Anything that a driver may hash as it
// stands is left alone, such as the order of lists, and every byte of specialisation data.
//
// It runs before the checks, so it takes any structure for a possibly missing one.

func canonicalize(i *Info) {
	i.Walk(canonicalizeStructure)
	switch i.Type {
	case schema.ComputePipelineCreateInfo:
		dropHints(i)
	case schema.GraphicsPipelineCreateInfo:
		dropHints(i)
		canonicalizeGraphics(i)
	}
}

// Of VkDescriptorType.
const (
	samplerDescriptor  = 0
	combinedDescriptor = 1
	mutableDescriptor  = 1000351000
)

func canonicalizeStructure(i *Info) {
	slices.SortStableFunc(i.Chain, func(a, b *Info) int { return cmp.Compare(a.Type.SType, b.Type.SType) })
	for n := range i.Values {
		m := &i.Type.Members[n]
		if m.Type == schema.Reference && m.Shape == schema.Single && i.ID(m.Name) == (contract.ID{}) {
			i.Clear(m.Name)
		}
	}
	switch i.Type {
	case schema.SamplerCreateInfo:
		const captureReplay = 0x8
		i.Set("flags", i.Uint("flags")&^captureReplay)
	case schema.DescriptorSetLayoutBinding:
		if t := i.Uint("descriptorType"); t != samplerDescriptor && t != combinedDescriptor {
			i.Clear("pImmutableSamplers")
		}
	}
}

func dropHints(pipeline *Info) {
	const (
		derivatives = 0x2 | 0x4
		captures    = 0x40 | 0x80 | 1<<31 // statistics, internal representations, data
		failures    = 0x100 | 0x200       // on a compile being required; early return
	)
	flags := pipeline.PipelineFlags() &^ (derivatives | captures | failures)
	pipeline.Clear("flags", "basePipelineHandle", "basePipelineIndex")
	pipeline.Remove(schema.PipelineCreateFlags2CreateInfo)
	if flags <= math.MaxUint32 {
		pipeline.Set("flags", flags)
	} else {
		canonicalizeStructure(pipeline.Extend(New(schema.PipelineCreateFlags2CreateInfo).Set("flags", flags)))
	}
}

func canonicalizeGraphics(i *Info) {
	if !i.links() {
		i.Remove(schema.PipelineLibraryCreateInfoKHR)
	}
	g := newGraphics(i)
	if len(g.dynamic) == 0 {
		g.Clear("pDynamicState")
	}
	g.dropOtherParts()
	for _, block := range stateBlocks {
		if !g.parts.Has(block.parts) || !block.read(g) {
			g.Clear(block.member)
		}
	}
	if g.Has("renderPass") {
		g.Remove(schema.PipelineRenderingCreateInfo)
	} else {
		g.dropUnattached(g.rendering())
	}
	g.Walk(g.resetDynamic)
	g.resetDisabled()
}

// dropOtherParts takes out the shaders, layout and attachments of parts that are not the pipeline's own.
func (g graphics) dropOtherParts() {
	stages := slices.DeleteFunc(g.Structs("pStages"), func(s *Info) bool {
		if s.Uint("stage") == fragmentStage {
			return !g.parts.Has(FragmentShaderPart)
		}
		return !g.parts.Has(PreRasterizationPart)
	})
	g.SetStructs("pStages", stages...)

	if !g.parts.Has(PreRasterizationPart|FragmentShaderPart) && !g.links() {
		g.Clear("layout")
	}
	if !g.parts.Has(AllParts &^ VertexInputPart) {
		g.Clear("renderPass")
		g.Remove(schema.PipelineRenderingCreateInfo)
	}
	if !g.Has("renderPass") {
		g.Clear("subpass")
	}
	formats := []string{"colorAttachmentCount", "pColorAttachmentFormats", "depthAttachmentFormat", "stencilAttachmentFormat"}
	if !g.parts.Has(FragmentOutputPart) {
		g.Find(schema.PipelineRenderingCreateInfo).Clear(formats...)
	}
	if !g.parts.Has(FragmentOutputPart) || g.Has("renderPass") {
		g.Find(schema.CustomResolveCreateInfoEXT).Clear(formats...)
	}
}

func (g graphics) dropUnattached(s Subpass) {
	if s.Colors == 0 {
		g.Clear("pColorBlendState")
	}
	if !s.UsesDepth {
		g.Clear("pDepthStencilState")
	}
}

// A replacement is a dynamic state, and the members that commands set in its stead.
type replacement struct {
	state   uint32
	members []string
}

func by(state uint32, members ...string) replacement { return replacement{state, members} }

var (
	blendFactors  = []string{"srcColorBlendFactor", "dstColorBlendFactor", "srcAlphaBlendFactor", "dstAlphaBlendFactor"}
	blendEquation = append([]string{"colorBlendOp", "alphaBlendOp"}, blendFactors...)
	depthBias     = []string{"depthBiasConstantFactor", "depthBiasClamp", "depthBiasSlopeFactor"}
	depthBounds   = []string{"minDepthBounds", "maxDepthBounds"}
	lineStipple   = []string{"lineStippleFactor", "lineStipplePattern"}
)

var replacements = map[*schema.Struct][]replacement{
	schema.VertexInputBindingDescription:                   {by(schema.DynamicVertexInputBindingStride, "stride")},
	schema.PipelineInputAssemblyStateCreateInfo:            {by(schema.DynamicPrimitiveRestartEnable, "primitiveRestartEnable")},
	schema.PipelineTessellationStateCreateInfo:             {by(schema.DynamicPatchControlPointsEXT, "patchControlPoints")},
	schema.PipelineTessellationDomainOriginStateCreateInfo: {by(schema.DynamicTessellationDomainOriginEXT, "domainOrigin")},
	schema.PipelineViewportStateCreateInfo: {
		by(schema.DynamicViewport, "pViewports"), by(schema.DynamicViewportWithCount, "pViewports", "viewportCount"),
		by(schema.DynamicScissor, "pScissors"), by(schema.DynamicScissorWithCount, "pScissors", "scissorCount"),
	},
	schema.PipelineViewportDepthClipControlCreateInfoEXT:  {by(schema.DynamicDepthClipNegativeOneToOneEXT, "negativeOneToOne")},
	schema.PipelineViewportDepthClampControlCreateInfoEXT: {by(schema.DynamicDepthClampRangeEXT, "depthClampMode", "pDepthClampRange")},
	schema.PipelineRasterizationStateCreateInfo: {
		by(schema.DynamicDepthClampEnableEXT, "depthClampEnable"), by(schema.DynamicRasterizerDiscardEnable, "rasterizerDiscardEnable"),
		by(schema.DynamicPolygonModeEXT, "polygonMode"), by(schema.DynamicCullMode, "cullMode"), by(schema.DynamicFrontFace, "frontFace"),
		by(schema.DynamicDepthBiasEnable, "depthBiasEnable"), by(schema.DynamicDepthBias, depthBias...), by(schema.DynamicLineWidth, "lineWidth"),
	},
	schema.PipelineRasterizationDepthClipStateCreateInfoEXT:       {by(schema.DynamicDepthClipEnableEXT, "depthClipEnable")},
	schema.PipelineRasterizationProvokingVertexStateCreateInfoEXT: {by(schema.DynamicProvokingVertexModeEXT, "provokingVertexMode")},
	schema.PipelineRasterizationStateStreamCreateInfoEXT:          {by(schema.DynamicRasterizationStreamEXT, "rasterizationStream")},
	schema.PipelineRasterizationConservativeStateCreateInfoEXT: {
		by(schema.DynamicConservativeRasterizationModeEXT, "conservativeRasterizationMode"),
		by(schema.DynamicExtraPrimitiveOverestimationSizeEXT, "extraPrimitiveOverestimationSize"),
	},
	schema.PipelineRasterizationLineStateCreateInfo: {
		by(schema.DynamicLineRasterizationModeEXT, "lineRasterizationMode"), by(schema.DynamicLineStippleEnableEXT, "stippledLineEnable"),
		by(schema.DynamicLineStipple, lineStipple...),
	},
	schema.DepthBiasRepresentationInfoEXT: {by(schema.DynamicDepthBias, "depthBiasRepresentation", "depthBiasExact")},
	schema.PipelineMultisampleStateCreateInfo: {
		by(schema.DynamicSampleMaskEXT, "pSampleMask"), by(schema.DynamicAlphaToCoverageEnableEXT, "alphaToCoverageEnable"),
		by(schema.DynamicAlphaToOneEnableEXT, "alphaToOneEnable"),
	},
	schema.PipelineSampleLocationsStateCreateInfoEXT: {
		by(schema.DynamicSampleLocationsEnableEXT, "sampleLocationsEnable"), by(schema.DynamicSampleLocationsEXT, "sampleLocationsInfo"),
	},
	schema.PipelineDepthStencilStateCreateInfo: {
		by(schema.DynamicDepthTestEnable, "depthTestEnable"), by(schema.DynamicDepthWriteEnable, "depthWriteEnable"),
		by(schema.DynamicDepthCompareOp, "depthCompareOp"), by(schema.DynamicDepthBoundsTestEnable, "depthBoundsTestEnable"),
		by(schema.DynamicStencilTestEnable, "stencilTestEnable"), by(schema.DynamicDepthBounds, depthBounds...),
	},
	schema.StencilOpState: {
		by(schema.DynamicStencilOp, "failOp", "passOp", "depthFailOp", "compareOp"), by(schema.DynamicStencilCompareMask, "compareMask"),
		by(schema.DynamicStencilWriteMask, "writeMask"), by(schema.DynamicStencilReference, "reference"),
	},
	schema.PipelineColorBlendStateCreateInfo: {
		by(schema.DynamicLogicOpEnableEXT, "logicOpEnable"), by(schema.DynamicLogicOpEXT, "logicOp"), by(schema.DynamicBlendConstants, "blendConstants"),
	},
	schema.PipelineColorBlendAttachmentState: {
		by(schema.DynamicColorBlendEnableEXT, "blendEnable"), by(schema.DynamicColorBlendEquationEXT, blendEquation...),
		by(schema.DynamicColorWriteMaskEXT, "colorWriteMask"),
	},
	schema.PipelineColorBlendAdvancedStateCreateInfoEXT: {by(schema.DynamicColorBlendAdvancedEXT, "srcPremultiplied", "dstPremultiplied", "blendOverlap")},
	schema.PipelineColorWriteCreateInfoEXT:              {by(schema.DynamicColorWriteEnableEXT, "pColorWriteEnables")},
	schema.PipelineDiscardRectangleStateCreateInfoEXT: {
		by(schema.DynamicDiscardRectangleModeEXT, "discardRectangleMode"), by(schema.DynamicDiscardRectangleEXT, "pDiscardRectangles"),
	},
	schema.PipelineFragmentShadingRateStateCreateInfoKHR: {by(schema.DynamicFragmentShadingRateKHR, "fragmentSize", "combinerOps")},
}

// ones are the members for which zero is not valid, even where it goes unused.
var ones = map[string]uint64{"lineWidth": uint64(math.Float32bits(1)), "patchControlPoints": 1, "lineStippleFactor": 1}

func reset(i *Info, members ...string) {
	i.Clear(members...)
	for _, member := range members {
		if i != nil && ones[member] != 0 {
			i.Set(member, ones[member])
		}
	}
}

func (g graphics) resetDynamic(i *Info) {
	for _, r := range replacements[i.Type] {
		if g.dynamic.Has(r.state) {
			reset(i, r.members...)
		}
	}
	// A dynamic count of samples still gives the length of the mask.
	if i.Type == schema.PipelineMultisampleStateCreateInfo && g.dynamic.Has(schema.DynamicRasterizationSamplesEXT) && len(i.Words("pSampleMask")) < 2 {
		i.Set("rasterizationSamples", 1)
	}
}

// resetDisabled resets the parameters of whatever is switched off for good.
func (g graphics) resetDisabled() {
	unless := func(state *Info, enable string, dynamic uint32, members ...string) {
		if !g.mayBe(state, enable, dynamic) {
			reset(state, members...)
		}
	}
	raster, depth, blend := g.Struct("pRasterizationState"), g.Struct("pDepthStencilState"), g.Struct("pColorBlendState")
	unless(raster, "depthBiasEnable", schema.DynamicDepthBiasEnable, depthBias...)
	unless(raster.Find(schema.PipelineRasterizationLineStateCreateInfo), "stippledLineEnable", schema.DynamicLineStippleEnableEXT, lineStipple...)
	unless(g.Struct("pMultisampleState").Find(schema.PipelineSampleLocationsStateCreateInfoEXT),
		"sampleLocationsEnable", schema.DynamicSampleLocationsEnableEXT, "sampleLocationsInfo")
	unless(depth, "depthBoundsTestEnable", schema.DynamicDepthBoundsTestEnable, depthBounds...)
	if !g.mayBe(depth, "stencilTestEnable", schema.DynamicStencilTestEnable) {
		depth.Struct("front").Clear("compareMask", "writeMask", "reference")
		depth.Struct("back").Clear("compareMask", "writeMask", "reference")
	}
	if clamp := g.Struct("pViewportState").Find(schema.PipelineViewportDepthClampControlCreateInfoEXT); !clamp.Has("depthClampMode") {
		clamp.Clear("pDepthClampRange")
	}

	// Lavapipe keys its fragment code by the logic operation even when that is off, so a valid one stays.
	const lastLogicOp = 15
	if blend.Uint("logicOp") > lastLogicOp {
		unless(blend, "logicOpEnable", schema.DynamicLogicOpEnableEXT, "logicOp")
	}
	for _, a := range blend.Structs("pAttachments") {
		unless(a, "blendEnable", schema.DynamicColorBlendEnableEXT, blendEquation...)
	}
	if !g.dynamic.Has(schema.DynamicColorBlendEquationEXT) && !slices.ContainsFunc(blend.Structs("pAttachments"), usesBlendConstants) {
		blend.Clear("blendConstants")
	}
}

func usesBlendConstants(attachment *Info) bool {
	const constantColor, oneMinusConstantAlpha = 10, 13
	return slices.ContainsFunc(blendFactors, func(member string) bool {
		factor := attachment.Uint(member)
		return constantColor <= factor && factor <= oneMinusConstantAlpha
	})
}
