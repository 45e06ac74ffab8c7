package builder

import (
	"math"
	"slices"

	"shadercache/capture"
	"shadercache/capture/schema"
)

// This file has the rules of Vulkan's that tie state to features. The registry does not state
// them, as it does those on extensions.

// Of VkDescriptorSetLayoutCreateFlagBits, VkDescriptorBindingFlagBits and VkPipelineCreateFlagBits2.
const (
	pushDescriptorSet   = 0x1
	updateAfterBindPool = 0x2
	descriptorBufferSet = 0x10

	updateAfterBindBinding = 0x1
	partiallyBoundBinding  = 0x4

	descriptorBufferPipeline = 0x20000000
	descriptorHeapPipeline   = 1 << 36
)

// Of VkDescriptorType.
const (
	inlineBlock           = 1000138000
	accelerationStructure = 1000150000
	mutableDescriptor     = 1000351000
)

// A rule names the feature that a structure needs: always, or if a member is set, or has some of these bits.
type rule struct {
	feature, member string
	bits            uint64
}

var pipelineRules = []rule{
	{"attachmentFragmentShadingRate", "flags", 0x200000}, {"attachmentFeedbackLoopLayout", "flags", 0x6000000},
	{"pipelineProtectedAccess", "flags", 0x48000000}, {"descriptorBuffer", "flags", descriptorBufferPipeline},
	{"legacyDithering", "flags", 1 << 34}, {"descriptorHeap", "flags", descriptorHeapPipeline}, {"deviceGeneratedCommands", "flags", 1 << 38},
}

var rules = map[*schema.Struct][]rule{
	schema.SamplerCreateInfo:                               {{"samplerAnisotropy", "anisotropyEnable", 0}, {"nonSeamlessCubeMap", "flags", 0x4}},
	schema.SamplerYcbcrConversionCreateInfo:                {{feature: "samplerYcbcrConversion"}},
	schema.SamplerCustomBorderColorCreateInfoEXT:           {{feature: "customBorderColors"}},
	schema.SamplerBorderColorComponentMappingCreateInfoEXT: {{feature: "borderColorSwizzle"}},
	schema.DescriptorSetLayoutCreateInfo:                   {{"descriptorBuffer", "flags", descriptorBufferSet}, {"mutableDescriptorType", "flags", 0x4}},
	schema.PipelineLayoutCreateInfo:                        {{"graphicsPipelineLibrary", "flags", 0x2}},

	schema.RenderPassFragmentDensityMapCreateInfoEXT: {{feature: "fragmentDensityMap"}},
	schema.RenderPassCreationControlEXT:              {{feature: "subpassMergeFeedback"}},
	schema.AttachmentDescriptionStencilLayout:        {{feature: "separateDepthStencilLayouts"}},
	schema.AttachmentReferenceStencilLayout:          {{feature: "separateDepthStencilLayouts"}},
	schema.FragmentShadingRateAttachmentInfoKHR:      {{"attachmentFragmentShadingRate", "pFragmentShadingRateAttachment", 0}},
	schema.MultisampledRenderToSingleSampledInfoEXT:  {{"multisampledRenderToSingleSampled", "multisampledRenderToSingleSampledEnable", 0}},
	schema.MemoryBarrier2:                            {{feature: "synchronization2"}},

	schema.GraphicsPipelineCreateInfo:           pipelineRules,
	schema.ComputePipelineCreateInfo:            pipelineRules,
	schema.PipelineCreateFlags2CreateInfo:       append([]rule{{feature: "maintenance5"}}, pipelineRules...),
	schema.PipelineRobustnessCreateInfo:         {{feature: "pipelineRobustness"}},
	schema.GraphicsPipelineLibraryCreateInfoEXT: {{feature: "graphicsPipelineLibrary"}},
	schema.PipelineLibraryCreateInfoKHR:         {{feature: "graphicsPipelineLibrary"}},
	schema.PipelineRenderingCreateInfo:          {{"multiview", "viewMask", 0}},
	schema.RenderingAttachmentLocationInfo:      {{feature: "dynamicRenderingLocalRead"}},
	schema.RenderingInputAttachmentIndexInfo:    {{feature: "dynamicRenderingLocalRead"}},
	schema.CustomResolveCreateInfoEXT:           {{"customResolve", "customResolve", 0}},

	schema.PipelineShaderStageCreateInfo: {
		{"tessellationShader", "stage", hullStage | domainStage}, {"geometryShader", "stage", geometryStage},
		{"taskShader", "stage", taskStage}, {"meshShader", "stage", meshStage},
		{"subgroupSizeControl", "flags", 0x1}, {"computeFullSubgroups", "flags", 0x2},
	},
	schema.PipelineShaderStageRequiredSubgroupSizeCreateInfo: {{feature: "subgroupSizeControl"}},

	schema.PipelineViewportDepthClipControlCreateInfoEXT:          {{"depthClipControl", "negativeOneToOne", 0}},
	schema.PipelineViewportDepthClampControlCreateInfoEXT:         {{feature: "depthClampControl"}},
	schema.PipelineRasterizationStateCreateInfo:                   {{"depthClamp", "depthClampEnable", 0}, {"fillModeNonSolid", "polygonMode", 0}, {"depthBiasClamp", "depthBiasClamp", 0}},
	schema.PipelineRasterizationDepthClipStateCreateInfoEXT:       {{feature: "depthClipEnable"}},
	schema.PipelineRasterizationProvokingVertexStateCreateInfoEXT: {{"provokingVertexLast", "provokingVertexMode", 0}},
	schema.PipelineRasterizationStateStreamCreateInfoEXT:          {{feature: "transformFeedback"}, {feature: "geometryStreams"}},
	schema.DepthBiasRepresentationInfoEXT: {
		{feature: "depthBiasControl"}, {"depthBiasExact", "depthBiasExact", 0},
		{"leastRepresentableValueForceUnormRepresentation", "depthBiasRepresentation", 1}, {"floatRepresentation", "depthBiasRepresentation", 2},
	},
	schema.PipelineMultisampleStateCreateInfo: {{"sampleRateShading", "sampleShadingEnable", 0}, {"alphaToOne", "alphaToOneEnable", 0}},
	schema.PipelineDepthStencilStateCreateInfo: {
		{"depthBounds", "depthBoundsTestEnable", 0},
		{"rasterizationOrderDepthAttachmentAccess", "flags", 0x1}, {"rasterizationOrderStencilAttachmentAccess", "flags", 0x2},
	},
	schema.PipelineColorBlendStateCreateInfo: {{"logicOp", "logicOpEnable", 0}, {"rasterizationOrderColorAttachmentAccess", "flags", 0x1}},
}

func (d *demands) featuresOf(i *capture.Info) {
	for _, r := range rules[i.Type] {
		d.featureIf(r.member == "" || i.Has(r.member) && (r.bits == 0 || i.Uint(r.member)&r.bits != 0), r.feature)
	}
	switch i.Type {
	case schema.SamplerCustomBorderColorCreateInfoEXT:
		d.featureIf(!i.Has("format"), "customBorderColorWithoutFormat")
	case schema.DescriptorSetLayoutCreateInfo:
		d.setLayoutFeatures(i)
	case schema.RenderPassCreateInfo, schema.RenderPassCreateInfo2:
		d.featureIf(viewsOf(i) != 0, "multiview")
		i.Walk(d.imageLayoutFeatures)
	case schema.GraphicsPipelineCreateInfo:
		d.featureIf(!i.Has("renderPass") && i.Parts().Has(capture.AllParts&^capture.VertexInputPart), "dynamicRendering")
		d.featureIf(i.IsLibrary(), "graphicsPipelineLibrary")
		d.dynamicFeatures(i.Dynamic())
	case schema.PipelineRobustnessCreateInfo:
		d.robustnessFeatures(i)
	case schema.VertexInputBindingDivisorDescription:
		d.featureIf(i.Uint("divisor") != 1, "vertexAttributeInstanceRateDivisor")
		d.featureIf(i.Uint("divisor") == 0, "vertexAttributeInstanceRateZeroDivisor")
	case schema.PipelineInputAssemblyStateCreateInfo:
		d.assemblyFeatures(i)
	case schema.PipelineViewportStateCreateInfo:
		d.featureIf(max(i.Uint("viewportCount"), i.Uint("scissorCount")) > 1, "multiViewport")
	case schema.Viewport:
		d.depthRange(i, "minDepth", "maxDepth")
	case schema.PipelineDepthStencilStateCreateInfo:
		d.depthRange(i, "minDepthBounds", "maxDepthBounds")
	case schema.PipelineRasterizationStateCreateInfo:
		d.featureIf(floatOf(i, "lineWidth") != 1, "wideLines")
	case schema.PipelineRasterizationLineStateCreateInfo:
		d.lineFeatures(i)
	case schema.PipelineFragmentShadingRateStateCreateInfoKHR:
		size := i.Struct("fragmentSize")
		d.featureIf(max(size.Uint("width"), size.Uint("height")) > 1, "pipelineFragmentShadingRate")
	case schema.PipelineColorBlendStateCreateInfo:
		d.blendFeatures(i.Structs("pAttachments"))
	case schema.PipelineColorWriteCreateInfoEXT:
		d.featureIf(slices.Contains(i.Words("pColorWriteEnables"), 0), "colorWriteEnable")
	}
}

func floatOf(i *capture.Info, member string) float32 {
	return math.Float32frombits(uint32(i.Uint(member)))
}

func (d *demands) depthRange(i *capture.Info, members ...string) {
	for _, member := range members {
		if depth := floatOf(i, member); depth < 0 || depth > 1 {
			d.need(schema.Need{"VK_EXT_depth_range_unrestricted"})
		}
	}
}

var updateAfterBindFeatures = map[uint64]string{
	0: "SampledImage", 1: "SampledImage", 2: "SampledImage", 3: "StorageImage", 4: "UniformTexelBuffer", 5: "StorageTexelBuffer",
	6: "UniformBuffer", 7: "StorageBuffer", inlineBlock: "InlineUniformBlock", accelerationStructure: "AccelerationStructure",
}

func (d *demands) setLayoutFeatures(layout *capture.Info) {
	if layout.Uint("flags")&pushDescriptorSet != 0 && d.plan.enables("VK_VERSION_1_4") {
		d.plan.addFeature("pushDescriptor")
	}
	bindings := layout.Structs("pBindings")
	for _, b := range bindings {
		d.featureIf(b.Uint("descriptorType") == inlineBlock, "inlineUniformBlock")
		d.featureIf(b.Uint("descriptorType") == accelerationStructure, "accelerationStructure")
		d.featureIf(b.Uint("descriptorType") == mutableDescriptor, "mutableDescriptorType")
	}
	for n, flags := range layout.Find(schema.DescriptorSetLayoutBindingFlagsCreateInfo).Words("pBindingFlags") {
		if kind, ok := updateAfterBindFeatures[bindings[n].Uint("descriptorType")]; ok {
			d.featureIf(flags&updateAfterBindBinding != 0, "descriptorBinding"+kind+"UpdateAfterBind")
		}
		d.featureIf(flags&0x2 != 0, "descriptorBindingUpdateUnusedWhilePending")
		d.featureIf(flags&partiallyBoundBinding != 0, partiallyBound)
		d.featureIf(flags&0x8 != 0, "descriptorBindingVariableDescriptorCount")
	}
}

// imageLayouts has the feature of each extension's layouts, by the thousands of their values.
var imageLayouts = map[uint64]string{
	1000232: "dynamicRenderingLocalRead", 1000241: "separateDepthStencilLayouts", 1000314: "synchronization2", 1000339: "attachmentFeedbackLoopLayout",
}

func isImageLayout(m schema.Member) bool { return m.Enum != nil && m.Enum.Name == "VkImageLayout" }

func (d *demands) imageLayoutFeatures(i *capture.Info) {
	for _, m := range i.Type.Members {
		if feature, ok := imageLayouts[i.Uint(m.Name)/1000]; ok && isImageLayout(m) {
			d.feature(feature)
		}
	}
}

// robustnessFeatures need only be there. To enable them would change every other pipeline.
func (d *demands) robustnessFeatures(i *capture.Info) {
	const first, second = 2, 3 // of both enumerations
	has := func(needed bool, feature string) { d.unless(!needed || d.target.Features[feature], "%s", feature) }
	for _, member := range []string{"storageBuffers", "uniformBuffers", "vertexInputs"} {
		has(i.Uint(member) == second, "robustBufferAccess2")
	}
	has(i.Uint("images") == first, "robustImageAccess")
	has(i.Uint("images") == second, "robustImageAccess2")
}

func (d *demands) assemblyFeatures(i *capture.Info) {
	const linesWithAdjacency, trianglesWithAdjacency = 6, 8
	topology := i.Uint("topology")
	d.featureIf(linesWithAdjacency <= topology && topology < patchList, "geometryShader")
	if i.Has("primitiveRestartEnable") {
		lists := []uint64{pointList, lineList, triangleList, linesWithAdjacency, trianglesWithAdjacency}
		d.featureIf(slices.Contains(lists, topology), "primitiveTopologyListRestart")
		d.featureIf(topology == patchList, "primitiveTopologyPatchListRestart")
	}
}

func (d *demands) lineFeatures(i *capture.Info) {
	mode := min(i.Uint("lineRasterizationMode"), 3)
	d.featureIf(mode != 0, [...]string{"rectangularLines", "rectangularLines", "bresenhamLines", "smoothLines"}[mode])
	d.featureIf(i.Has("stippledLineEnable"), [...]string{"stippledRectangularLines", "stippledRectangularLines", "stippledBresenhamLines", "stippledSmoothLines"}[mode])
}

func (d *demands) blendFeatures(attachments []*capture.Info) {
	const firstOfSecondSource = 15
	for _, a := range attachments {
		for _, factor := range []string{"srcColorBlendFactor", "dstColorBlendFactor", "srcAlphaBlendFactor", "dstAlphaBlendFactor"} {
			d.featureIf(a.Uint(factor) >= firstOfSecondSource, "dualSrcBlend")
		}
		same := slices.EqualFunc(a.Values, attachments[0].Values, func(x, y capture.Value) bool { return x.Number == y.Number })
		d.featureIf(!same, "independentBlend")
	}
}

var dynamicFeatures = map[uint32]string{
	schema.DynamicVertexInputEXT:                  "vertexInputDynamicState",
	schema.DynamicPatchControlPointsEXT:           "extendedDynamicState2PatchControlPoints",
	schema.DynamicLogicOpEXT:                      "extendedDynamicState2LogicOp",
	schema.DynamicColorWriteEnableEXT:             "colorWriteEnable",
	schema.DynamicAttachmentFeedbackLoopEnableEXT: "attachmentFeedbackLoopDynamicState",
	schema.DynamicDepthClampRangeEXT:              "depthClampControl",
}

func (d *demands) dynamicFeatures(states capture.DynamicStates) {
	// The third extension has a feature for each state, in the same order.
	third := setsByFeature["extendedDynamicState3TessellationDomainOrigin"][0].Features
	optional := !d.plan.enables("VK_VERSION_1_3")
	for _, state := range states {
		switch feature, listed := dynamicFeatures[state]; {
		case listed:
			d.feature(feature)
		case schema.DynamicCullMode <= state && state <= schema.DynamicStencilOp:
			d.featureIf(optional, "extendedDynamicState")
		case schema.DynamicRasterizerDiscardEnable <= state && state <= schema.DynamicPrimitiveRestartEnable:
			d.featureIf(optional, "extendedDynamicState2")
		case schema.DynamicTessellationDomainOriginEXT <= state && state <= schema.DynamicCoverageReductionModeNV:
			d.feature(third[state-schema.DynamicTessellationDomainOriginEXT])
		}
		// A command can set these only on a device with the state itself.
		if feature, ok := settableWith[state]; ok {
			d.plan.addFeature(feature)
		}
	}
}

var settableWith = map[uint32]string{
	schema.DynamicDepthClipEnableEXT:           "depthClipEnable",
	schema.DynamicDepthClipNegativeOneToOneEXT: "depthClipControl",
	schema.DynamicRasterizationStreamEXT:       "transformFeedback",
	schema.DynamicLineStipple:                  "stippledBresenhamLines",
}
