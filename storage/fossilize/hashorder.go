package fossilize

import (
	"shadercache/capture"
	"shadercache/capture/schema"
)

const (
	attachmentOrder = "flags initialLayout finalLayout format loadOp storeOp stencilLoadOp stencilStoreOp samples"
	dependencyOrder = "dependencyFlags dstAccessMask srcAccessMask srcSubpass dstSubpass srcStageMask dstStageMask"
	subpassOrder    = `flags colorAttachmentCount inputAttachmentCount preserveAttachmentCount pipelineBindPoint
		pPreserveAttachments pColorAttachments pInputAttachments pResolveAttachments pDepthStencilAttachment|0`

	heapStrides = "heapArrayStride samplerHeapArrayStride "
	heapIndices = "heapIndexStride samplerHeapIndexStride useCombinedImageSamplerIndex "
	heapPushes  = "pushOffset samplerPushOffset "

	shaderParts     = capture.PreRasterizationPart | capture.FragmentShaderPart
	attachmentParts = shaderParts | capture.FragmentOutputPart
)

func heapMapping(rest string) step {
	return steps(members("heapOffset samplerHeapOffset"), embeddedSampler, members(rest))
}

func stencilFaces(member string, state uint32) step {
	return when(inUse("stencilTestEnable", schema.DynamicStencilTestEnable, state), "front."+member+" back."+member, "")
}

// hashOrders has the structures that Fossilize does not hash member by member. Where it hashes a
// zero in place of dynamic state, canonical form mostly has that zero already.
var hashOrders = map[*schema.Struct]step{
	schema.SamplerCreateInfo: members(`flags maxAnisotropy mipLodBias minLod maxLod minFilter magFilter mipmapMode compareEnable compareOp
		anisotropyEnable addressModeU addressModeV addressModeW borderColor unnormalizedCoordinates`),
	schema.SamplerBorderColorComponentMappingCreateInfoEXT: members("srgb components"),

	schema.DescriptorSetLayoutCreateInfo: members("bindingCount flags pBindings"),
	schema.DescriptorSetLayoutBinding:    members("binding descriptorCount descriptorType stageFlags pImmutableSamplers"),
	schema.PipelineLayoutCreateInfo:      members("setLayoutCount pSetLayouts pushConstantRangeCount pPushConstantRanges flags"),
	schema.PushConstantRange:             members("stageFlags size offset"),

	schema.RenderPassCreateInfo: steps(when(has("flags"), "flags", ""),
		members("attachmentCount dependencyCount subpassCount pAttachments pDependencies pSubpasses")),
	schema.RenderPassCreateInfo2: members(`flags attachmentCount dependencyCount subpassCount correlatedViewMaskCount 2
		pAttachments pDependencies pSubpasses pCorrelatedViewMasks`),
	schema.AttachmentDescription:  members(attachmentOrder),
	schema.AttachmentDescription2: members(attachmentOrder),
	schema.SubpassDependency:      members(dependencyOrder),
	schema.SubpassDependency2:     members(dependencyOrder + " viewOffset"),
	schema.SubpassDescription:     members(subpassOrder),
	schema.SubpassDescription2:    members(subpassOrder + " viewMask"),
	schema.SubpassDescriptionDepthStencilResolve: when(has("pDepthStencilResolveAttachment"),
		"depthResolveMode stencilResolveMode pDepthStencilResolveAttachment", "0"),
	schema.FragmentShadingRateAttachmentInfoKHR: when(has("pFragmentShadingRateAttachment"),
		"pFragmentShadingRateAttachment shadingRateAttachmentTexelSize", "0"),

	schema.PipelineShaderStageCreateInfo: members("flags pName stage module pSpecializationInfo|0"),
	schema.SpecializationInfo:            members("pData dataSize mapEntryCount pMapEntries"),
	schema.SpecializationMapEntry:        members("offset size constantID"),
	schema.PipelineRobustnessCreateInfo:  members("images vertexInputs uniformBuffers storageBuffers"),

	schema.ShaderDescriptorSetAndBindingMappingInfoEXT:  members("mappingCount pMappings.source pMappings"),
	schema.DescriptorSetAndBindingMappingEXT:            members("resourceMask descriptorSet firstBinding bindingCount sourceData"),
	schema.DescriptorMappingSourceConstantOffsetEXT:     heapMapping(heapStrides),
	schema.DescriptorMappingSourcePushIndexEXT:          heapMapping(heapStrides + heapIndices + heapPushes),
	schema.DescriptorMappingSourceIndirectIndexEXT:      heapMapping(heapStrides + heapIndices + heapPushes + "addressOffset samplerAddressOffset"),
	schema.DescriptorMappingSourceIndirectIndexArrayEXT: heapMapping(heapIndices + heapPushes + "useCombinedImageSamplerIndex addressOffset samplerAddressOffset"),
	schema.DescriptorMappingSourceShaderRecordIndexEXT:  heapMapping(heapStrides + heapIndices + "shaderRecordOffset samplerShaderRecordOffset"),

	schema.ComputePipelineCreateInfo: members("layout flags 0 stage.module stage.pName stage.flags stage.stage stage.pSpecializationInfo|0 stage.pNext"),
	schema.GraphicsPipelineCreateInfo: steps(
		members("flags"),
		when(defines(shaderParts), "layout", "0 0"),
		when(defines(attachmentParts), "renderPass subpass", "0 0 0"),
		members(`stageCount pDynamicState|0 pDepthStencilState|0 pInputAssemblyState|0 pRasterizationState|0 pMultisampleState
			pViewportState|0 pVertexInputState|0 pColorBlendState|0 pTessellationState|0 pStages`),
	),
	schema.PipelineDynamicStateCreateInfo: members("dynamicStateCount flags pDynamicStates"),
	schema.PipelineRenderingCreateInfo: either(defines(capture.FragmentOutputPart),
		members("colorAttachmentCount viewMask pColorAttachmentFormats depthAttachmentFormat stencilAttachmentFormat"),
		when(defines(shaderParts), "viewMask", ""),
	),
	schema.CustomResolveCreateInfoEXT: steps(members("customResolve"),
		when(resolvesFormats, "colorAttachmentCount depthAttachmentFormat stencilAttachmentFormat pColorAttachmentFormats", "0")),
	schema.RenderingAttachmentLocationInfo: members("colorAttachmentCount pColorAttachmentLocations|0"),
	schema.RenderingInputAttachmentIndexInfo: members(`colorAttachmentCount pColorAttachmentInputIndices|0
		pDepthInputAttachmentIndex|65535 pStencilInputAttachmentIndex|65535`),
	schema.PipelineFragmentShadingRateStateCreateInfoKHR: when(static(schema.DynamicFragmentShadingRateKHR), "fragmentSize combinerOps", ""),

	schema.PipelineVertexInputStateCreateInfo: members(`flags vertexAttributeDescriptionCount vertexBindingDescriptionCount
		pVertexAttributeDescriptions pVertexBindingDescriptions`),
	schema.VertexInputAttributeDescription:      members("offset binding format location"),
	schema.VertexInputBindingDescription:        members("binding inputRate stride"),
	schema.PipelineInputAssemblyStateCreateInfo: members("flags primitiveRestartEnable topology"),
	schema.PipelineTessellationStateCreateInfo:  when(static(schema.DynamicPatchControlPointsEXT), "flags patchControlPoints", "flags 0"),

	schema.PipelineViewportStateCreateInfo:                members("flags scissorCount viewportCount pScissors pViewports"),
	schema.PipelineViewportDepthClampControlCreateInfoEXT: when(static(schema.DynamicDepthClampRangeEXT), "depthClampMode pDepthClampRange|0", ""),

	schema.PipelineRasterizationStateCreateInfo: steps(
		members("flags cullMode depthClampEnable frontFace rasterizerDiscardEnable polygonMode depthBiasEnable"),
		when(inUse("depthBiasEnable", schema.DynamicDepthBiasEnable, schema.DynamicDepthBias), "depthBiasClamp depthBiasSlopeFactor depthBiasConstantFactor", ""),
		when(static(schema.DynamicLineWidth), "lineWidth", ""),
	),
	schema.PipelineRasterizationLineStateCreateInfo: steps(members("lineRasterizationMode stippledLineEnable"),
		when(inUse("stippledLineEnable", schema.DynamicLineStippleEnableEXT, schema.DynamicLineStipple), "lineStippleFactor lineStipplePattern", "0 0")),
	schema.DepthBiasRepresentationInfoEXT: when(static(schema.DynamicDepthBias), "depthBiasExact depthBiasRepresentation", "0"),

	schema.PipelineMultisampleStateCreateInfo: steps(
		members("flags alphaToCoverageEnable alphaToOneEnable minSampleShading"),
		when(static(schema.DynamicRasterizationSamplesEXT), "rasterizationSamples", "0"),
		members("sampleShadingEnable pSampleMask|0"),
	),
	schema.PipelineSampleLocationsStateCreateInfoEXT: steps(members("sampleLocationsEnable"),
		when(inUse("sampleLocationsEnable", schema.DynamicSampleLocationsEnableEXT, schema.DynamicSampleLocationsEXT), "sampleLocationsInfo", "0")),
	schema.SampleLocationsInfoEXT: members("sampleLocationGridSize sampleLocationsPerPixel sampleLocationsCount pSampleLocations"),

	schema.PipelineDepthStencilStateCreateInfo: steps(
		members("flags depthBoundsTestEnable depthCompareOp depthTestEnable depthWriteEnable front back stencilTestEnable"),
		when(inUse("depthBoundsTestEnable", schema.DynamicDepthBoundsTestEnable, schema.DynamicDepthBounds), "minDepthBounds maxDepthBounds", ""),
		stencilFaces("compareMask", schema.DynamicStencilCompareMask),
		stencilFaces("reference", schema.DynamicStencilReference),
		stencilFaces("writeMask", schema.DynamicStencilWriteMask),
	),
	schema.StencilOpState: members("compareOp depthFailOp failOp passOp"),

	schema.PipelineColorBlendStateCreateInfo: steps(
		members("flags attachmentCount logicOpEnable"),
		when(inUse("logicOpEnable", schema.DynamicLogicOpEnableEXT, schema.DynamicLogicOpEXT), "logicOp", "0"),
		when(static(schema.DynamicColorBlendEnableEXT, schema.DynamicColorBlendEquationEXT, schema.DynamicColorWriteMaskEXT), "pAttachments", "0"),
		when(usesBlendConstants, "blendConstants", ""),
	),
	schema.PipelineColorBlendAttachmentState: steps(
		members("blendEnable colorWriteMask"),
		either(inUse("blendEnable", schema.DynamicColorBlendEnableEXT, schema.DynamicColorBlendEquationEXT),
			steps(
				when(static(schema.DynamicColorBlendAdvancedEXT), "alphaBlendOp colorBlendOp", "0 0"),
				members("dstAlphaBlendFactor srcAlphaBlendFactor dstColorBlendFactor srcColorBlendFactor"),
			),
			members("0"),
		),
	),
	schema.PipelineColorBlendAdvancedStateCreateInfoEXT: when(static(schema.DynamicColorBlendAdvancedEXT), "srcPremultiplied dstPremultiplied blendOverlap", "0"),
}
