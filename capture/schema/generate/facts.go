package main

// This file holds what vk.xml does not say. Structures go by their names without "Vk".

// roots are the create-infos of objects, and what a layer or replayer meets beside them.
var roots = []string{
	"SamplerCreateInfo", "DescriptorSetLayoutCreateInfo", "PipelineLayoutCreateInfo",
	"RenderPassCreateInfo", "RenderPassCreateInfo2", "GraphicsPipelineCreateInfo", "ComputePipelineCreateInfo",
	"ShaderModuleCreateInfo", "SamplerYcbcrConversionInfo",
}

// extensions are the structures that Fossilize's format has a place for in a chain.
var extensions = []string{
	"SamplerYcbcrConversionCreateInfo", "SamplerReductionModeCreateInfo", "SamplerCustomBorderColorCreateInfoEXT",
	"SamplerBorderColorComponentMappingCreateInfoEXT",

	"DescriptorSetLayoutBindingFlagsCreateInfo", "MutableDescriptorTypeCreateInfoEXT",

	"RenderPassMultiviewCreateInfo", "RenderPassInputAttachmentAspectCreateInfo", "RenderPassFragmentDensityMapCreateInfoEXT",
	"RenderPassCreationControlEXT", "AttachmentDescriptionStencilLayout", "AttachmentReferenceStencilLayout",
	"SubpassDescriptionDepthStencilResolve", "FragmentShadingRateAttachmentInfoKHR", "MultisampledRenderToSingleSampledInfoEXT",
	"MemoryBarrier2",

	"PipelineShaderStageRequiredSubgroupSizeCreateInfo", "PipelineRobustnessCreateInfo", "ShaderDescriptorSetAndBindingMappingInfoEXT",

	"PipelineVertexInputDivisorStateCreateInfo", "PipelineTessellationDomainOriginStateCreateInfo",
	"PipelineViewportDepthClipControlCreateInfoEXT", "PipelineViewportDepthClampControlCreateInfoEXT",
	"PipelineRasterizationDepthClipStateCreateInfoEXT", "PipelineRasterizationProvokingVertexStateCreateInfoEXT",
	"PipelineRasterizationConservativeStateCreateInfoEXT", "PipelineRasterizationStateStreamCreateInfoEXT",
	"PipelineRasterizationLineStateCreateInfo", "DepthBiasRepresentationInfoEXT", "PipelineSampleLocationsStateCreateInfoEXT",
	"PipelineColorBlendAdvancedStateCreateInfoEXT", "PipelineColorWriteCreateInfoEXT",

	"PipelineCreateFlags2CreateInfo", "PipelineRenderingCreateInfo", "GraphicsPipelineLibraryCreateInfoEXT", "PipelineLibraryCreateInfoKHR",
	"PipelineDiscardRectangleStateCreateInfoEXT", "PipelineFragmentShadingRateStateCreateInfoKHR",
	"RenderingAttachmentLocationInfo", "RenderingInputAttachmentIndexInfo", "CustomResolveCreateInfoEXT",
	"PipelineFragmentDensityMapLayeredCreateInfoVALVE",
}

// A sampler's chain holds the create-info of its conversion, in place of the conversion's handle.
var movedExtensions = map[string]string{"SamplerYcbcrConversionCreateInfo": "VkSamplerCreateInfo"}

// ignored are the structures that return results or serve tools, and do not change an object.
var ignored = []string{
	"PipelineCreationFeedbackCreateInfo", "RenderPassCreationFeedbackCreateInfoEXT", "RenderPassSubpassFeedbackCreateInfoEXT",
	"ShaderModuleValidationCacheCreateInfoEXT", "DebugUtilsObjectNameInfoEXT", "ValidationFeaturesEXT",
	"PipelineBinaryInfoKHR", "OpaqueCaptureDescriptorDataCreateInfoEXT",
}

// keys are the members whose JSON key is not their name, less the "p" of a pointer.
var keys = map[string]string{
	"PipelineVertexInputStateCreateInfo.pVertexBindingDescriptions":   "bindings",
	"PipelineVertexInputStateCreateInfo.pVertexAttributeDescriptions": "attributes",
	"PipelineDynamicStateCreateInfo.pDynamicStates":                   "dynamicState",
}

// forms are the exceptions to the rule that counts are Implied and all else is Keyed.
var forms = map[string]string{
	"Rect2D.offset": "Flattened",
	"Rect2D.extent": "Flattened",
	"SamplerYcbcrConversionCreateInfo.components":                         "Tuple",
	"MutableDescriptorTypeCreateInfoEXT.pMutableDescriptorTypeLists":      "Bare",
	"PipelineSampleLocationsStateCreateInfoEXT.sampleLocationsInfo":       "Typed",
	"DescriptorSetLayoutBinding.descriptorCount":                          "Keyed",
	"SpecializationInfo.dataSize":                                         "Keyed",
	"ShaderModuleCreateInfo.codeSize":                                     "Keyed",
	"PipelineMultisampleStateCreateInfo.rasterizationSamples":             "Keyed",
	"PipelineViewportStateCreateInfo.viewportCount":                       "Keyed",
	"PipelineViewportStateCreateInfo.scissorCount":                        "Keyed",
	"PipelineVertexInputDivisorStateCreateInfo.vertexBindingDivisorCount": "Keyed",
	"PipelineColorWriteCreateInfoEXT.attachmentCount":                     "Keyed",
	"PipelineDiscardRectangleStateCreateInfoEXT.discardRectangleCount":    "Keyed",
	"RenderingAttachmentLocationInfo.colorAttachmentCount":                "Keyed",
	"RenderingInputAttachmentIndexInfo.colorAttachmentCount":              "Keyed",
}

// optional corrects vk.xml on whether a list may be null while its count is not zero. Its mark
// is missing from the first few, and on the rest it holds only in states where a capture has no count.
var optional = map[string]bool{
	"PipelineColorWriteCreateInfoEXT.pColorWriteEnables":            true,
	"PipelineDiscardRectangleStateCreateInfoEXT.pDiscardRectangles": true,
	"RenderingAttachmentLocationInfo.pColorAttachmentLocations":     true,
	"GraphicsPipelineCreateInfo.pStages":                            false,
	"PipelineColorBlendStateCreateInfo.pAttachments":                false,
}

// lengths are those that vk.xml gives as formulas.
var lengths = map[string]struct {
	count string
	per   int
}{
	"PipelineMultisampleStateCreateInfo.pSampleMask": {"rasterizationSamples", 32},
	"ShaderModuleCreateInfo.pCode":                   {"codeSize", 4},
}

// qualifiedSets have members with the names of other features. Stored variants hold these names,
// so when a new set clashes with an old one, it is the new one that must be listed.
var qualifiedSets = []string{
	"PhysicalDeviceBufferDeviceAddressFeaturesEXT", "PhysicalDeviceCooperativeMatrixFeaturesNV",
	"PhysicalDeviceDeviceGeneratedCommandsFeaturesNV", "PhysicalDeviceMeshShaderFeaturesNV",
	"PhysicalDeviceRayTracingInvocationReorderFeaturesNV",
}

var handles = map[string]string{
	"VkSampler": "SamplerHandle", "VkDescriptorSetLayout": "SetLayoutHandle", "VkPipelineLayout": "PipelineLayoutHandle",
	"VkShaderModule": "ModuleHandle", "VkRenderPass": "RenderPassHandle", "VkPipeline": "PipelineHandle",
	"VkSamplerYcbcrConversion": "ConversionHandle",
}

type scalar struct {
	name string // of its schema.Type
	size int
}

var scalars = map[string]scalar{
	"void": {"Byte", 1}, "char": {"Text", 1}, "uint16_t": {"Uint16", 2}, "int32_t": {"Int32", 4}, "float": {"Float32", 4},
	"uint32_t": {"Uint32", 4}, "VkBool32": {"Uint32", 4}, "VkSampleMask": {"Uint32", 4}, "VkFlags": {"Uint32", 4},
	"size_t": {"Uint64", 8}, "VkFlags64": {"Uint64", 8},
}
