// Code generated from capture/schema by layer/generate. DO NOT EDIT.

#include "tables.h"

_Static_assert(sizeof(VkSamplerCreateInfo) == 80, "size");
static const struct member SamplerCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "magFilter", 20, 4, TYPE_UINT32},
	{.key = "minFilter", 24, 4, TYPE_UINT32},
	{.key = "mipmapMode", 28, 4, TYPE_UINT32},
	{.key = "addressModeU", 32, 4, TYPE_UINT32},
	{.key = "addressModeV", 36, 4, TYPE_UINT32},
	{.key = "addressModeW", 40, 4, TYPE_UINT32},
	{.key = "mipLodBias", 44, 4, TYPE_FLOAT32},
	{.key = "anisotropyEnable", 48, 4, TYPE_UINT32},
	{.key = "maxAnisotropy", 52, 4, TYPE_FLOAT32},
	{.key = "compareEnable", 56, 4, TYPE_UINT32},
	{.key = "compareOp", 60, 4, TYPE_UINT32},
	{.key = "minLod", 64, 4, TYPE_FLOAT32},
	{.key = "maxLod", 68, 4, TYPE_FLOAT32},
	{.key = "borderColor", 72, 4, TYPE_UINT32},
	{.key = "unnormalizedCoordinates", 76, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkDescriptorSetLayoutBinding) == 24, "size");
static const struct member DescriptorSetLayoutBinding_members[] = {
	{.key = "binding", 0, 4, TYPE_UINT32},
	{.key = "descriptorType", 4, 4, TYPE_UINT32},
	{.key = "descriptorCount", 8, 4, TYPE_UINT32},
	{.key = "stageFlags", 12, 4, TYPE_UINT32},
	{.key = "immutableSamplers", 16, 8, TYPE_REFERENCE, SHAPE_LIST, .refers_to = TAG_SAMPLER, .count_offset = 8, 4, 0, true},
};

_Static_assert(sizeof(VkDescriptorSetLayoutCreateInfo) == 32, "size");
static const struct member DescriptorSetLayoutCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "bindings", 24, 24, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_DescriptorSetLayoutBinding, .count_offset = 20, 4, 0, false},
};

_Static_assert(sizeof(VkPushConstantRange) == 12, "size");
static const struct member PushConstantRange_members[] = {
	{.key = "stageFlags", 0, 4, TYPE_UINT32},
	{.key = "offset", 4, 4, TYPE_UINT32},
	{.key = "size", 8, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineLayoutCreateInfo) == 48, "size");
static const struct member PipelineLayoutCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "setLayouts", 24, 8, TYPE_REFERENCE, SHAPE_LIST, .refers_to = TAG_SET_LAYOUT, .count_offset = 20, 4, 0, false},
	{.key = "pushConstantRanges", 40, 12, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_PushConstantRange, .count_offset = 32, 4, 0, false},
};

_Static_assert(sizeof(VkAttachmentDescription) == 36, "size");
static const struct member AttachmentDescription_members[] = {
	{.key = "flags", 0, 4, TYPE_UINT32},
	{.key = "format", 4, 4, TYPE_UINT32},
	{.key = "samples", 8, 4, TYPE_UINT32},
	{.key = "loadOp", 12, 4, TYPE_UINT32},
	{.key = "storeOp", 16, 4, TYPE_UINT32},
	{.key = "stencilLoadOp", 20, 4, TYPE_UINT32},
	{.key = "stencilStoreOp", 24, 4, TYPE_UINT32},
	{.key = "initialLayout", 28, 4, TYPE_UINT32},
	{.key = "finalLayout", 32, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkAttachmentReference) == 8, "size");
static const struct member AttachmentReference_members[] = {
	{.key = "attachment", 0, 4, TYPE_UINT32},
	{.key = "layout", 4, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkSubpassDescription) == 72, "size");
static const struct member SubpassDescription_members[] = {
	{.key = "flags", 0, 4, TYPE_UINT32},
	{.key = "pipelineBindPoint", 4, 4, TYPE_UINT32},
	{.key = "inputAttachments", 16, 8, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_AttachmentReference, .count_offset = 8, 4, 0, false},
	{.key = "colorAttachments", 32, 8, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_AttachmentReference, .count_offset = 24, 4, 0, false},
	{.key = "resolveAttachments", 40, 8, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_AttachmentReference, .count_offset = 24, 4, 0, true},
	{.key = "depthStencilAttachment", 48, 8, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_AttachmentReference},
	{.key = "preserveAttachments", 64, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 56, 4, 0, false},
};

_Static_assert(sizeof(VkSubpassDependency) == 28, "size");
static const struct member SubpassDependency_members[] = {
	{.key = "srcSubpass", 0, 4, TYPE_UINT32},
	{.key = "dstSubpass", 4, 4, TYPE_UINT32},
	{.key = "srcStageMask", 8, 4, TYPE_UINT32},
	{.key = "dstStageMask", 12, 4, TYPE_UINT32},
	{.key = "srcAccessMask", 16, 4, TYPE_UINT32},
	{.key = "dstAccessMask", 20, 4, TYPE_UINT32},
	{.key = "dependencyFlags", 24, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkRenderPassCreateInfo) == 64, "size");
static const struct member RenderPassCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "attachments", 24, 36, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_AttachmentDescription, .count_offset = 20, 4, 0, false},
	{.key = "subpasses", 40, 72, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_SubpassDescription, .count_offset = 32, 4, 0, false},
	{.key = "dependencies", 56, 28, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_SubpassDependency, .count_offset = 48, 4, 0, false},
};

_Static_assert(sizeof(VkAttachmentDescription2) == 56, "size");
static const struct member AttachmentDescription2_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "format", 20, 4, TYPE_UINT32},
	{.key = "samples", 24, 4, TYPE_UINT32},
	{.key = "loadOp", 28, 4, TYPE_UINT32},
	{.key = "storeOp", 32, 4, TYPE_UINT32},
	{.key = "stencilLoadOp", 36, 4, TYPE_UINT32},
	{.key = "stencilStoreOp", 40, 4, TYPE_UINT32},
	{.key = "initialLayout", 44, 4, TYPE_UINT32},
	{.key = "finalLayout", 48, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkAttachmentReference2) == 32, "size");
static const struct member AttachmentReference2_members[] = {
	{.key = "attachment", 16, 4, TYPE_UINT32},
	{.key = "layout", 20, 4, TYPE_UINT32},
	{.key = "aspectMask", 24, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkSubpassDescription2) == 88, "size");
static const struct member SubpassDescription2_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "pipelineBindPoint", 20, 4, TYPE_UINT32},
	{.key = "viewMask", 24, 4, TYPE_UINT32},
	{.key = "inputAttachments", 32, 32, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_AttachmentReference2, .count_offset = 28, 4, 0, false},
	{.key = "colorAttachments", 48, 32, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_AttachmentReference2, .count_offset = 40, 4, 0, false},
	{.key = "resolveAttachments", 56, 32, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_AttachmentReference2, .count_offset = 40, 4, 0, true},
	{.key = "depthStencilAttachment", 64, 32, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_AttachmentReference2},
	{.key = "preserveAttachments", 80, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 72, 4, 0, false},
};

_Static_assert(sizeof(VkSubpassDependency2) == 48, "size");
static const struct member SubpassDependency2_members[] = {
	{.key = "srcSubpass", 16, 4, TYPE_UINT32},
	{.key = "dstSubpass", 20, 4, TYPE_UINT32},
	{.key = "srcStageMask", 24, 4, TYPE_UINT32},
	{.key = "dstStageMask", 28, 4, TYPE_UINT32},
	{.key = "srcAccessMask", 32, 4, TYPE_UINT32},
	{.key = "dstAccessMask", 36, 4, TYPE_UINT32},
	{.key = "dependencyFlags", 40, 4, TYPE_UINT32},
	{.key = "viewOffset", 44, 4, TYPE_INT32},
};

_Static_assert(sizeof(VkRenderPassCreateInfo2) == 80, "size");
static const struct member RenderPassCreateInfo2_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "attachments", 24, 56, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_AttachmentDescription2, .count_offset = 20, 4, 0, false},
	{.key = "subpasses", 40, 88, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_SubpassDescription2, .count_offset = 32, 4, 0, false},
	{.key = "dependencies", 56, 48, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_SubpassDependency2, .count_offset = 48, 4, 0, false},
	{.key = "correlatedViewMasks", 72, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 64, 4, 0, false},
};

_Static_assert(sizeof(VkSpecializationMapEntry) == 16, "size");
static const struct member SpecializationMapEntry_members[] = {
	{.key = "constantID", 0, 4, TYPE_UINT32},
	{.key = "offset", 4, 4, TYPE_UINT32},
	{.key = "size", 8, 8, TYPE_UINT64},
};

_Static_assert(sizeof(VkSpecializationInfo) == 32, "size");
static const struct member SpecializationInfo_members[] = {
	{.key = "mapEntries", 8, 16, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_SpecializationMapEntry, .count_offset = 0, 4, 0, false},
	{.key = "dataSize", 16, 8, TYPE_UINT64},
	{.key = "data", 24, 1, TYPE_BYTE, SHAPE_LIST, .count_offset = 16, 8, 0, false},
};

_Static_assert(sizeof(VkPipelineShaderStageCreateInfo) == 48, "size");
static const struct member PipelineShaderStageCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "stage", 20, 4, TYPE_UINT32},
	{.key = "module", 24, 8, TYPE_REFERENCE, .refers_to = TAG_MODULE},
	{.key = "name", 32, 1, TYPE_TEXT, SHAPE_POINTER},
	{.key = "specializationInfo", 40, 32, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_SpecializationInfo},
};

_Static_assert(sizeof(VkVertexInputBindingDescription) == 12, "size");
static const struct member VertexInputBindingDescription_members[] = {
	{.key = "binding", 0, 4, TYPE_UINT32},
	{.key = "stride", 4, 4, TYPE_UINT32},
	{.key = "inputRate", 8, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkVertexInputAttributeDescription) == 16, "size");
static const struct member VertexInputAttributeDescription_members[] = {
	{.key = "location", 0, 4, TYPE_UINT32},
	{.key = "binding", 4, 4, TYPE_UINT32},
	{.key = "format", 8, 4, TYPE_UINT32},
	{.key = "offset", 12, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineVertexInputStateCreateInfo) == 48, "size");
static const struct member PipelineVertexInputStateCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "bindings", 24, 12, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_VertexInputBindingDescription, .count_offset = 20, 4, 0, false},
	{.key = "attributes", 40, 16, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_VertexInputAttributeDescription, .count_offset = 32, 4, 0, false},
};

_Static_assert(sizeof(VkPipelineInputAssemblyStateCreateInfo) == 32, "size");
static const struct member PipelineInputAssemblyStateCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "topology", 20, 4, TYPE_UINT32},
	{.key = "primitiveRestartEnable", 24, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineTessellationStateCreateInfo) == 24, "size");
static const struct member PipelineTessellationStateCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "patchControlPoints", 20, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkViewport) == 24, "size");
static const struct member Viewport_members[] = {
	{.key = "x", 0, 4, TYPE_FLOAT32},
	{.key = "y", 4, 4, TYPE_FLOAT32},
	{.key = "width", 8, 4, TYPE_FLOAT32},
	{.key = "height", 12, 4, TYPE_FLOAT32},
	{.key = "minDepth", 16, 4, TYPE_FLOAT32},
	{.key = "maxDepth", 20, 4, TYPE_FLOAT32},
};

_Static_assert(sizeof(VkOffset2D) == 8, "size");
static const struct member Offset2D_members[] = {
	{.key = "x", 0, 4, TYPE_INT32},
	{.key = "y", 4, 4, TYPE_INT32},
};

_Static_assert(sizeof(VkExtent2D) == 8, "size");
static const struct member Extent2D_members[] = {
	{.key = "width", 0, 4, TYPE_UINT32},
	{.key = "height", 4, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkRect2D) == 16, "size");
static const struct member Rect2D_members[] = {
	{.key = "", 0, 8, TYPE_STRUCTURE, .form = FORM_FLATTENED, .structure = ID_Offset2D},
	{.key = "", 8, 8, TYPE_STRUCTURE, .form = FORM_FLATTENED, .structure = ID_Extent2D},
};

_Static_assert(sizeof(VkPipelineViewportStateCreateInfo) == 48, "size");
static const struct member PipelineViewportStateCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "viewportCount", 20, 4, TYPE_UINT32},
	{.key = "viewports", 24, 24, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_Viewport, .count_offset = 20, 4, 0, true},
	{.key = "scissorCount", 32, 4, TYPE_UINT32},
	{.key = "scissors", 40, 16, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_Rect2D, .count_offset = 32, 4, 0, true},
};

_Static_assert(sizeof(VkPipelineRasterizationStateCreateInfo) == 64, "size");
static const struct member PipelineRasterizationStateCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "depthClampEnable", 20, 4, TYPE_UINT32},
	{.key = "rasterizerDiscardEnable", 24, 4, TYPE_UINT32},
	{.key = "polygonMode", 28, 4, TYPE_UINT32},
	{.key = "cullMode", 32, 4, TYPE_UINT32},
	{.key = "frontFace", 36, 4, TYPE_UINT32},
	{.key = "depthBiasEnable", 40, 4, TYPE_UINT32},
	{.key = "depthBiasConstantFactor", 44, 4, TYPE_FLOAT32},
	{.key = "depthBiasClamp", 48, 4, TYPE_FLOAT32},
	{.key = "depthBiasSlopeFactor", 52, 4, TYPE_FLOAT32},
	{.key = "lineWidth", 56, 4, TYPE_FLOAT32},
};

_Static_assert(sizeof(VkPipelineMultisampleStateCreateInfo) == 48, "size");
static const struct member PipelineMultisampleStateCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "rasterizationSamples", 20, 4, TYPE_UINT32},
	{.key = "sampleShadingEnable", 24, 4, TYPE_UINT32},
	{.key = "minSampleShading", 28, 4, TYPE_FLOAT32},
	{.key = "sampleMask", 32, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 20, 4, 32, true},
	{.key = "alphaToCoverageEnable", 40, 4, TYPE_UINT32},
	{.key = "alphaToOneEnable", 44, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkStencilOpState) == 28, "size");
static const struct member StencilOpState_members[] = {
	{.key = "failOp", 0, 4, TYPE_UINT32},
	{.key = "passOp", 4, 4, TYPE_UINT32},
	{.key = "depthFailOp", 8, 4, TYPE_UINT32},
	{.key = "compareOp", 12, 4, TYPE_UINT32},
	{.key = "compareMask", 16, 4, TYPE_UINT32},
	{.key = "writeMask", 20, 4, TYPE_UINT32},
	{.key = "reference", 24, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineDepthStencilStateCreateInfo) == 104, "size");
static const struct member PipelineDepthStencilStateCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "depthTestEnable", 20, 4, TYPE_UINT32},
	{.key = "depthWriteEnable", 24, 4, TYPE_UINT32},
	{.key = "depthCompareOp", 28, 4, TYPE_UINT32},
	{.key = "depthBoundsTestEnable", 32, 4, TYPE_UINT32},
	{.key = "stencilTestEnable", 36, 4, TYPE_UINT32},
	{.key = "front", 40, 28, TYPE_STRUCTURE, .structure = ID_StencilOpState},
	{.key = "back", 68, 28, TYPE_STRUCTURE, .structure = ID_StencilOpState},
	{.key = "minDepthBounds", 96, 4, TYPE_FLOAT32},
	{.key = "maxDepthBounds", 100, 4, TYPE_FLOAT32},
};

_Static_assert(sizeof(VkPipelineColorBlendAttachmentState) == 32, "size");
static const struct member PipelineColorBlendAttachmentState_members[] = {
	{.key = "blendEnable", 0, 4, TYPE_UINT32},
	{.key = "srcColorBlendFactor", 4, 4, TYPE_UINT32},
	{.key = "dstColorBlendFactor", 8, 4, TYPE_UINT32},
	{.key = "colorBlendOp", 12, 4, TYPE_UINT32},
	{.key = "srcAlphaBlendFactor", 16, 4, TYPE_UINT32},
	{.key = "dstAlphaBlendFactor", 20, 4, TYPE_UINT32},
	{.key = "alphaBlendOp", 24, 4, TYPE_UINT32},
	{.key = "colorWriteMask", 28, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineColorBlendStateCreateInfo) == 56, "size");
static const struct member PipelineColorBlendStateCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "logicOpEnable", 20, 4, TYPE_UINT32},
	{.key = "logicOp", 24, 4, TYPE_UINT32},
	{.key = "attachments", 32, 32, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_PipelineColorBlendAttachmentState, .count_offset = 28, 4, 0, false},
	{.key = "blendConstants", 40, 4, TYPE_FLOAT32, SHAPE_ARRAY, .length = 4},
};

_Static_assert(sizeof(VkPipelineDynamicStateCreateInfo) == 32, "size");
static const struct member PipelineDynamicStateCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "dynamicState", 24, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 20, 4, 0, false},
};

_Static_assert(sizeof(VkGraphicsPipelineCreateInfo) == 144, "size");
static const struct member GraphicsPipelineCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "stages", 24, 48, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_PipelineShaderStageCreateInfo, .count_offset = 20, 4, 0, false},
	{.key = "vertexInputState", 32, 48, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_PipelineVertexInputStateCreateInfo},
	{.key = "inputAssemblyState", 40, 32, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_PipelineInputAssemblyStateCreateInfo},
	{.key = "tessellationState", 48, 24, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_PipelineTessellationStateCreateInfo},
	{.key = "viewportState", 56, 48, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_PipelineViewportStateCreateInfo},
	{.key = "rasterizationState", 64, 64, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_PipelineRasterizationStateCreateInfo},
	{.key = "multisampleState", 72, 48, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_PipelineMultisampleStateCreateInfo},
	{.key = "depthStencilState", 80, 104, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_PipelineDepthStencilStateCreateInfo},
	{.key = "colorBlendState", 88, 56, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_PipelineColorBlendStateCreateInfo},
	{.key = "dynamicState", 96, 32, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_PipelineDynamicStateCreateInfo},
	{.key = "layout", 104, 8, TYPE_REFERENCE, .refers_to = TAG_PIPELINE_LAYOUT},
	{.key = "renderPass", 112, 8, TYPE_REFERENCE, .refers_to = TAG_RENDER_PASS},
	{.key = "subpass", 120, 4, TYPE_UINT32},
	{.key = "basePipelineHandle", 128, 8, TYPE_REFERENCE, .refers_to = TAG_GRAPHICS},
	{.key = "basePipelineIndex", 136, 4, TYPE_INT32},
};

_Static_assert(sizeof(VkComputePipelineCreateInfo) == 96, "size");
static const struct member ComputePipelineCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "stage", 24, 48, TYPE_STRUCTURE, .structure = ID_PipelineShaderStageCreateInfo},
	{.key = "layout", 72, 8, TYPE_REFERENCE, .refers_to = TAG_PIPELINE_LAYOUT},
	{.key = "basePipelineHandle", 80, 8, TYPE_REFERENCE, .refers_to = TAG_GRAPHICS},
	{.key = "basePipelineIndex", 88, 4, TYPE_INT32},
};

_Static_assert(sizeof(VkShaderModuleCreateInfo) == 40, "size");
static const struct member ShaderModuleCreateInfo_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "codeSize", 24, 8, TYPE_UINT64},
	{.key = "code", 32, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 24, 8, 4, false},
};

_Static_assert(sizeof(VkComponentMapping) == 16, "size");
static const struct member ComponentMapping_members[] = {
	{.key = "r", 0, 4, TYPE_UINT32},
	{.key = "g", 4, 4, TYPE_UINT32},
	{.key = "b", 8, 4, TYPE_UINT32},
	{.key = "a", 12, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkSamplerReductionModeCreateInfo) == 24, "size");
static const struct member SamplerReductionModeCreateInfo_members[] = {
	{.key = "reductionMode", 16, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkSamplerCustomBorderColorCreateInfoEXT) == 40, "size");
static const struct member SamplerCustomBorderColorCreateInfoEXT_members[] = {
	{.key = "customBorderColor", 16, 4, TYPE_UINT32, SHAPE_ARRAY, .length = 4},
	{.key = "format", 32, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkSamplerBorderColorComponentMappingCreateInfoEXT) == 40, "size");
static const struct member SamplerBorderColorComponentMappingCreateInfoEXT_members[] = {
	{.key = "components", 16, 16, TYPE_STRUCTURE, .structure = ID_ComponentMapping},
	{.key = "srgb", 32, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkDescriptorSetLayoutBindingFlagsCreateInfo) == 32, "size");
static const struct member DescriptorSetLayoutBindingFlagsCreateInfo_members[] = {
	{.key = "bindingFlags", 24, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 16, 4, 0, false},
};

_Static_assert(sizeof(VkMutableDescriptorTypeListEXT) == 16, "size");
static const struct member MutableDescriptorTypeListEXT_members[] = {
	{.key = "descriptorTypes", 8, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 0, 4, 0, false},
};

_Static_assert(sizeof(VkMutableDescriptorTypeCreateInfoEXT) == 32, "size");
static const struct member MutableDescriptorTypeCreateInfoEXT_members[] = {
	{.key = "mutableDescriptorTypeLists", 24, 16, TYPE_STRUCTURE, SHAPE_LIST, .form = FORM_BARE, .structure = ID_MutableDescriptorTypeListEXT, .count_offset = 16, 4, 0, false},
};

_Static_assert(sizeof(VkRenderPassMultiviewCreateInfo) == 64, "size");
static const struct member RenderPassMultiviewCreateInfo_members[] = {
	{.key = "viewMasks", 24, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 16, 4, 0, false},
	{.key = "viewOffsets", 40, 4, TYPE_INT32, SHAPE_LIST, .count_offset = 32, 4, 0, false},
	{.key = "correlationMasks", 56, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 48, 4, 0, false},
};

_Static_assert(sizeof(VkInputAttachmentAspectReference) == 12, "size");
static const struct member InputAttachmentAspectReference_members[] = {
	{.key = "subpass", 0, 4, TYPE_UINT32},
	{.key = "inputAttachmentIndex", 4, 4, TYPE_UINT32},
	{.key = "aspectMask", 8, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkRenderPassInputAttachmentAspectCreateInfo) == 32, "size");
static const struct member RenderPassInputAttachmentAspectCreateInfo_members[] = {
	{.key = "aspectReferences", 24, 12, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_InputAttachmentAspectReference, .count_offset = 16, 4, 0, false},
};

_Static_assert(sizeof(VkRenderPassFragmentDensityMapCreateInfoEXT) == 24, "size");
static const struct member RenderPassFragmentDensityMapCreateInfoEXT_members[] = {
	{.key = "fragmentDensityMapAttachment", 16, 8, TYPE_STRUCTURE, .structure = ID_AttachmentReference},
};

_Static_assert(sizeof(VkRenderPassCreationControlEXT) == 24, "size");
static const struct member RenderPassCreationControlEXT_members[] = {
	{.key = "disallowMerging", 16, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkAttachmentDescriptionStencilLayout) == 24, "size");
static const struct member AttachmentDescriptionStencilLayout_members[] = {
	{.key = "stencilInitialLayout", 16, 4, TYPE_UINT32},
	{.key = "stencilFinalLayout", 20, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkAttachmentReferenceStencilLayout) == 24, "size");
static const struct member AttachmentReferenceStencilLayout_members[] = {
	{.key = "stencilLayout", 16, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkSubpassDescriptionDepthStencilResolve) == 32, "size");
static const struct member SubpassDescriptionDepthStencilResolve_members[] = {
	{.key = "depthResolveMode", 16, 4, TYPE_UINT32},
	{.key = "stencilResolveMode", 20, 4, TYPE_UINT32},
	{.key = "depthStencilResolveAttachment", 24, 32, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_AttachmentReference2},
};

_Static_assert(sizeof(VkFragmentShadingRateAttachmentInfoKHR) == 32, "size");
static const struct member FragmentShadingRateAttachmentInfoKHR_members[] = {
	{.key = "fragmentShadingRateAttachment", 16, 32, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_AttachmentReference2},
	{.key = "shadingRateAttachmentTexelSize", 24, 8, TYPE_STRUCTURE, .structure = ID_Extent2D},
};

_Static_assert(sizeof(VkMultisampledRenderToSingleSampledInfoEXT) == 24, "size");
static const struct member MultisampledRenderToSingleSampledInfoEXT_members[] = {
	{.key = "multisampledRenderToSingleSampledEnable", 16, 4, TYPE_UINT32},
	{.key = "rasterizationSamples", 20, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkMemoryBarrier2) == 48, "size");
static const struct member MemoryBarrier2_members[] = {
	{.key = "srcStageMask", 16, 8, TYPE_UINT64},
	{.key = "srcAccessMask", 24, 8, TYPE_UINT64},
	{.key = "dstStageMask", 32, 8, TYPE_UINT64},
	{.key = "dstAccessMask", 40, 8, TYPE_UINT64},
};

_Static_assert(sizeof(VkPipelineShaderStageRequiredSubgroupSizeCreateInfo) == 24, "size");
static const struct member PipelineShaderStageRequiredSubgroupSizeCreateInfo_members[] = {
	{.key = "requiredSubgroupSize", 16, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineRobustnessCreateInfo) == 32, "size");
static const struct member PipelineRobustnessCreateInfo_members[] = {
	{.key = "storageBuffers", 16, 4, TYPE_UINT32},
	{.key = "uniformBuffers", 20, 4, TYPE_UINT32},
	{.key = "vertexInputs", 24, 4, TYPE_UINT32},
	{.key = "images", 28, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkDescriptorMappingSourceConstantOffsetEXT) == 24, "size");
static const struct member DescriptorMappingSourceConstantOffsetEXT_members[] = {
	{.key = "heapOffset", 0, 4, TYPE_UINT32},
	{.key = "heapArrayStride", 4, 4, TYPE_UINT32},
	{.key = "embeddedSampler", 8, 80, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_SamplerCreateInfo},
	{.key = "samplerHeapOffset", 16, 4, TYPE_UINT32},
	{.key = "samplerHeapArrayStride", 20, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkDescriptorMappingSourcePushIndexEXT) == 48, "size");
static const struct member DescriptorMappingSourcePushIndexEXT_members[] = {
	{.key = "heapOffset", 0, 4, TYPE_UINT32},
	{.key = "pushOffset", 4, 4, TYPE_UINT32},
	{.key = "heapIndexStride", 8, 4, TYPE_UINT32},
	{.key = "heapArrayStride", 12, 4, TYPE_UINT32},
	{.key = "embeddedSampler", 16, 80, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_SamplerCreateInfo},
	{.key = "useCombinedImageSamplerIndex", 24, 4, TYPE_UINT32},
	{.key = "samplerHeapOffset", 28, 4, TYPE_UINT32},
	{.key = "samplerPushOffset", 32, 4, TYPE_UINT32},
	{.key = "samplerHeapIndexStride", 36, 4, TYPE_UINT32},
	{.key = "samplerHeapArrayStride", 40, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkDescriptorMappingSourceIndirectIndexEXT) == 56, "size");
static const struct member DescriptorMappingSourceIndirectIndexEXT_members[] = {
	{.key = "heapOffset", 0, 4, TYPE_UINT32},
	{.key = "pushOffset", 4, 4, TYPE_UINT32},
	{.key = "addressOffset", 8, 4, TYPE_UINT32},
	{.key = "heapIndexStride", 12, 4, TYPE_UINT32},
	{.key = "heapArrayStride", 16, 4, TYPE_UINT32},
	{.key = "embeddedSampler", 24, 80, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_SamplerCreateInfo},
	{.key = "useCombinedImageSamplerIndex", 32, 4, TYPE_UINT32},
	{.key = "samplerHeapOffset", 36, 4, TYPE_UINT32},
	{.key = "samplerPushOffset", 40, 4, TYPE_UINT32},
	{.key = "samplerAddressOffset", 44, 4, TYPE_UINT32},
	{.key = "samplerHeapIndexStride", 48, 4, TYPE_UINT32},
	{.key = "samplerHeapArrayStride", 52, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkDescriptorMappingSourceIndirectIndexArrayEXT) == 48, "size");
static const struct member DescriptorMappingSourceIndirectIndexArrayEXT_members[] = {
	{.key = "heapOffset", 0, 4, TYPE_UINT32},
	{.key = "pushOffset", 4, 4, TYPE_UINT32},
	{.key = "addressOffset", 8, 4, TYPE_UINT32},
	{.key = "heapIndexStride", 12, 4, TYPE_UINT32},
	{.key = "embeddedSampler", 16, 80, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_SamplerCreateInfo},
	{.key = "useCombinedImageSamplerIndex", 24, 4, TYPE_UINT32},
	{.key = "samplerHeapOffset", 28, 4, TYPE_UINT32},
	{.key = "samplerPushOffset", 32, 4, TYPE_UINT32},
	{.key = "samplerAddressOffset", 36, 4, TYPE_UINT32},
	{.key = "samplerHeapIndexStride", 40, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkDescriptorMappingSourceHeapDataEXT) == 8, "size");
static const struct member DescriptorMappingSourceHeapDataEXT_members[] = {
	{.key = "heapOffset", 0, 4, TYPE_UINT32},
	{.key = "pushOffset", 4, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkDescriptorMappingSourceIndirectAddressEXT) == 8, "size");
static const struct member DescriptorMappingSourceIndirectAddressEXT_members[] = {
	{.key = "pushOffset", 0, 4, TYPE_UINT32},
	{.key = "addressOffset", 4, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkDescriptorMappingSourceShaderRecordIndexEXT) == 48, "size");
static const struct member DescriptorMappingSourceShaderRecordIndexEXT_members[] = {
	{.key = "heapOffset", 0, 4, TYPE_UINT32},
	{.key = "shaderRecordOffset", 4, 4, TYPE_UINT32},
	{.key = "heapIndexStride", 8, 4, TYPE_UINT32},
	{.key = "heapArrayStride", 12, 4, TYPE_UINT32},
	{.key = "embeddedSampler", 16, 80, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_SamplerCreateInfo},
	{.key = "useCombinedImageSamplerIndex", 24, 4, TYPE_UINT32},
	{.key = "samplerHeapOffset", 28, 4, TYPE_UINT32},
	{.key = "samplerShaderRecordOffset", 32, 4, TYPE_UINT32},
	{.key = "samplerHeapIndexStride", 36, 4, TYPE_UINT32},
	{.key = "samplerHeapArrayStride", 40, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkDescriptorMappingSourceDataEXT) == 56, "size");
static const struct member DescriptorMappingSourceDataEXT_members[] = {
	{.key = "constantOffset", 0, 24, TYPE_STRUCTURE, .structure = ID_DescriptorMappingSourceConstantOffsetEXT, .selection = 0},
	{.key = "pushIndex", 0, 48, TYPE_STRUCTURE, .structure = ID_DescriptorMappingSourcePushIndexEXT, .selection = 1},
	{.key = "indirectIndex", 0, 56, TYPE_STRUCTURE, .structure = ID_DescriptorMappingSourceIndirectIndexEXT, .selection = 2},
	{.key = "indirectIndexArray", 0, 48, TYPE_STRUCTURE, .structure = ID_DescriptorMappingSourceIndirectIndexArrayEXT, .selection = 3},
	{.key = "heapData", 0, 8, TYPE_STRUCTURE, .structure = ID_DescriptorMappingSourceHeapDataEXT, .selection = 4},
	{.key = "pushDataOffset", 0, 4, TYPE_UINT32, .selection = 5},
	{.key = "pushAddressOffset", 0, 4, TYPE_UINT32, .selection = 6},
	{.key = "indirectAddress", 0, 8, TYPE_STRUCTURE, .structure = ID_DescriptorMappingSourceIndirectAddressEXT, .selection = 7},
	{.key = "shaderRecordIndex", 0, 48, TYPE_STRUCTURE, .structure = ID_DescriptorMappingSourceShaderRecordIndexEXT, .selection = 8},
	{.key = "shaderRecordDataOffset", 0, 4, TYPE_UINT32, .selection = 9},
	{.key = "shaderRecordAddressOffset", 0, 4, TYPE_UINT32, .selection = 10},
};

_Static_assert(sizeof(VkDescriptorSetAndBindingMappingEXT) == 96, "size");
static const struct member DescriptorSetAndBindingMappingEXT_members[] = {
	{.key = "descriptorSet", 16, 4, TYPE_UINT32},
	{.key = "firstBinding", 20, 4, TYPE_UINT32},
	{.key = "bindingCount", 24, 4, TYPE_UINT32},
	{.key = "resourceMask", 28, 4, TYPE_UINT32},
	{.key = "source", 32, 4, TYPE_UINT32},
	{.key = "sourceData", 40, 56, TYPE_STRUCTURE, .structure = ID_DescriptorMappingSourceDataEXT, .selector_offset = 32},
};

_Static_assert(sizeof(VkShaderDescriptorSetAndBindingMappingInfoEXT) == 32, "size");
static const struct member ShaderDescriptorSetAndBindingMappingInfoEXT_members[] = {
	{.key = "mappings", 24, 96, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_DescriptorSetAndBindingMappingEXT, .count_offset = 16, 4, 0, false},
};

_Static_assert(sizeof(VkVertexInputBindingDivisorDescription) == 8, "size");
static const struct member VertexInputBindingDivisorDescription_members[] = {
	{.key = "binding", 0, 4, TYPE_UINT32},
	{.key = "divisor", 4, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineVertexInputDivisorStateCreateInfo) == 32, "size");
static const struct member PipelineVertexInputDivisorStateCreateInfo_members[] = {
	{.key = "vertexBindingDivisorCount", 16, 4, TYPE_UINT32},
	{.key = "vertexBindingDivisors", 24, 8, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_VertexInputBindingDivisorDescription, .count_offset = 16, 4, 0, false},
};

_Static_assert(sizeof(VkPipelineTessellationDomainOriginStateCreateInfo) == 24, "size");
static const struct member PipelineTessellationDomainOriginStateCreateInfo_members[] = {
	{.key = "domainOrigin", 16, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineViewportDepthClipControlCreateInfoEXT) == 24, "size");
static const struct member PipelineViewportDepthClipControlCreateInfoEXT_members[] = {
	{.key = "negativeOneToOne", 16, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkDepthClampRangeEXT) == 8, "size");
static const struct member DepthClampRangeEXT_members[] = {
	{.key = "minDepthClamp", 0, 4, TYPE_FLOAT32},
	{.key = "maxDepthClamp", 4, 4, TYPE_FLOAT32},
};

_Static_assert(sizeof(VkPipelineViewportDepthClampControlCreateInfoEXT) == 32, "size");
static const struct member PipelineViewportDepthClampControlCreateInfoEXT_members[] = {
	{.key = "depthClampMode", 16, 4, TYPE_UINT32},
	{.key = "depthClampRange", 24, 8, TYPE_STRUCTURE, SHAPE_POINTER, .structure = ID_DepthClampRangeEXT},
};

_Static_assert(sizeof(VkPipelineRasterizationDepthClipStateCreateInfoEXT) == 24, "size");
static const struct member PipelineRasterizationDepthClipStateCreateInfoEXT_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "depthClipEnable", 20, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineRasterizationProvokingVertexStateCreateInfoEXT) == 24, "size");
static const struct member PipelineRasterizationProvokingVertexStateCreateInfoEXT_members[] = {
	{.key = "provokingVertexMode", 16, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineRasterizationConservativeStateCreateInfoEXT) == 32, "size");
static const struct member PipelineRasterizationConservativeStateCreateInfoEXT_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "conservativeRasterizationMode", 20, 4, TYPE_UINT32},
	{.key = "extraPrimitiveOverestimationSize", 24, 4, TYPE_FLOAT32},
};

_Static_assert(sizeof(VkPipelineRasterizationStateStreamCreateInfoEXT) == 24, "size");
static const struct member PipelineRasterizationStateStreamCreateInfoEXT_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "rasterizationStream", 20, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineRasterizationLineStateCreateInfo) == 32, "size");
static const struct member PipelineRasterizationLineStateCreateInfo_members[] = {
	{.key = "lineRasterizationMode", 16, 4, TYPE_UINT32},
	{.key = "stippledLineEnable", 20, 4, TYPE_UINT32},
	{.key = "lineStippleFactor", 24, 4, TYPE_UINT32},
	{.key = "lineStipplePattern", 28, 2, TYPE_UINT16},
};

_Static_assert(sizeof(VkDepthBiasRepresentationInfoEXT) == 24, "size");
static const struct member DepthBiasRepresentationInfoEXT_members[] = {
	{.key = "depthBiasRepresentation", 16, 4, TYPE_UINT32},
	{.key = "depthBiasExact", 20, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkSampleLocationEXT) == 8, "size");
static const struct member SampleLocationEXT_members[] = {
	{.key = "x", 0, 4, TYPE_FLOAT32},
	{.key = "y", 4, 4, TYPE_FLOAT32},
};

_Static_assert(sizeof(VkSampleLocationsInfoEXT) == 40, "size");
static const struct member SampleLocationsInfoEXT_members[] = {
	{.key = "sampleLocationsPerPixel", 16, 4, TYPE_UINT32},
	{.key = "sampleLocationGridSize", 20, 8, TYPE_STRUCTURE, .structure = ID_Extent2D},
	{.key = "sampleLocations", 32, 8, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_SampleLocationEXT, .count_offset = 28, 4, 0, false},
};

_Static_assert(sizeof(VkPipelineSampleLocationsStateCreateInfoEXT) == 64, "size");
static const struct member PipelineSampleLocationsStateCreateInfoEXT_members[] = {
	{.key = "sampleLocationsEnable", 16, 4, TYPE_UINT32},
	{.key = "sampleLocationsInfo", 24, 40, TYPE_STRUCTURE, .form = FORM_TYPED, .structure = ID_SampleLocationsInfoEXT},
};

_Static_assert(sizeof(VkPipelineColorBlendAdvancedStateCreateInfoEXT) == 32, "size");
static const struct member PipelineColorBlendAdvancedStateCreateInfoEXT_members[] = {
	{.key = "srcPremultiplied", 16, 4, TYPE_UINT32},
	{.key = "dstPremultiplied", 20, 4, TYPE_UINT32},
	{.key = "blendOverlap", 24, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineColorWriteCreateInfoEXT) == 32, "size");
static const struct member PipelineColorWriteCreateInfoEXT_members[] = {
	{.key = "attachmentCount", 16, 4, TYPE_UINT32},
	{.key = "colorWriteEnables", 24, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 16, 4, 0, true},
};

_Static_assert(sizeof(VkPipelineCreateFlags2CreateInfo) == 24, "size");
static const struct member PipelineCreateFlags2CreateInfo_members[] = {
	{.key = "flags", 16, 8, TYPE_UINT64},
};

_Static_assert(sizeof(VkPipelineRenderingCreateInfo) == 40, "size");
static const struct member PipelineRenderingCreateInfo_members[] = {
	{.key = "viewMask", 16, 4, TYPE_UINT32},
	{.key = "colorAttachmentFormats", 24, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 20, 4, 0, false},
	{.key = "depthAttachmentFormat", 32, 4, TYPE_UINT32},
	{.key = "stencilAttachmentFormat", 36, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkGraphicsPipelineLibraryCreateInfoEXT) == 24, "size");
static const struct member GraphicsPipelineLibraryCreateInfoEXT_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineLibraryCreateInfoKHR) == 32, "size");
static const struct member PipelineLibraryCreateInfoKHR_members[] = {
	{.key = "libraries", 24, 8, TYPE_REFERENCE, SHAPE_LIST, .refers_to = TAG_GRAPHICS, .count_offset = 16, 4, 0, false},
};

_Static_assert(sizeof(VkPipelineDiscardRectangleStateCreateInfoEXT) == 40, "size");
static const struct member PipelineDiscardRectangleStateCreateInfoEXT_members[] = {
	{.key = "flags", 16, 4, TYPE_UINT32},
	{.key = "discardRectangleMode", 20, 4, TYPE_UINT32},
	{.key = "discardRectangleCount", 24, 4, TYPE_UINT32},
	{.key = "discardRectangles", 32, 16, TYPE_STRUCTURE, SHAPE_LIST, .structure = ID_Rect2D, .count_offset = 24, 4, 0, true},
};

_Static_assert(sizeof(VkPipelineFragmentShadingRateStateCreateInfoKHR) == 32, "size");
static const struct member PipelineFragmentShadingRateStateCreateInfoKHR_members[] = {
	{.key = "fragmentSize", 16, 8, TYPE_STRUCTURE, .structure = ID_Extent2D},
	{.key = "combinerOps", 24, 4, TYPE_UINT32, SHAPE_ARRAY, .length = 2},
};

_Static_assert(sizeof(VkRenderingAttachmentLocationInfo) == 32, "size");
static const struct member RenderingAttachmentLocationInfo_members[] = {
	{.key = "colorAttachmentCount", 16, 4, TYPE_UINT32},
	{.key = "colorAttachmentLocations", 24, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 16, 4, 0, true},
};

_Static_assert(sizeof(VkRenderingInputAttachmentIndexInfo) == 48, "size");
static const struct member RenderingInputAttachmentIndexInfo_members[] = {
	{.key = "colorAttachmentCount", 16, 4, TYPE_UINT32},
	{.key = "colorAttachmentInputIndices", 24, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 16, 4, 0, true},
	{.key = "depthInputAttachmentIndex", 32, 4, TYPE_UINT32, SHAPE_POINTER},
	{.key = "stencilInputAttachmentIndex", 40, 4, TYPE_UINT32, SHAPE_POINTER},
};

_Static_assert(sizeof(VkCustomResolveCreateInfoEXT) == 40, "size");
static const struct member CustomResolveCreateInfoEXT_members[] = {
	{.key = "customResolve", 16, 4, TYPE_UINT32},
	{.key = "colorAttachmentFormats", 24, 4, TYPE_UINT32, SHAPE_LIST, .count_offset = 20, 4, 0, false},
	{.key = "depthAttachmentFormat", 32, 4, TYPE_UINT32},
	{.key = "stencilAttachmentFormat", 36, 4, TYPE_UINT32},
};

_Static_assert(sizeof(VkPipelineFragmentDensityMapLayeredCreateInfoVALVE) == 24, "size");
static const struct member PipelineFragmentDensityMapLayeredCreateInfoVALVE_members[] = {
	{.key = "maxFragmentDensityMapLayers", 16, 4, TYPE_UINT32},
};

const struct structure structures[] = {
	{SamplerCreateInfo_members, 16, 80, 31, true, false, false},
	{DescriptorSetLayoutBinding_members, 5, 24, 0, false, false, false},
	{DescriptorSetLayoutCreateInfo_members, 2, 32, 32, true, false, false},
	{PushConstantRange_members, 3, 12, 0, false, false, false},
	{PipelineLayoutCreateInfo_members, 3, 48, 30, true, false, false},
	{AttachmentDescription_members, 9, 36, 0, false, false, false},
	{AttachmentReference_members, 2, 8, 0, false, false, false},
	{SubpassDescription_members, 7, 72, 0, false, false, false},
	{SubpassDependency_members, 7, 28, 0, false, false, false},
	{RenderPassCreateInfo_members, 4, 64, 38, true, false, false},
	{AttachmentDescription2_members, 9, 56, 1000109000, true, false, false},
	{AttachmentReference2_members, 3, 32, 1000109001, true, false, false},
	{SubpassDescription2_members, 8, 88, 1000109002, true, false, false},
	{SubpassDependency2_members, 8, 48, 1000109003, true, false, false},
	{RenderPassCreateInfo2_members, 5, 80, 1000109004, true, false, false},
	{SpecializationMapEntry_members, 3, 16, 0, false, false, false},
	{SpecializationInfo_members, 3, 32, 0, false, false, false},
	{PipelineShaderStageCreateInfo_members, 5, 48, 18, true, false, false},
	{VertexInputBindingDescription_members, 3, 12, 0, false, false, false},
	{VertexInputAttributeDescription_members, 4, 16, 0, false, false, false},
	{PipelineVertexInputStateCreateInfo_members, 3, 48, 19, true, false, false},
	{PipelineInputAssemblyStateCreateInfo_members, 3, 32, 20, true, false, false},
	{PipelineTessellationStateCreateInfo_members, 2, 24, 21, true, false, false},
	{Viewport_members, 6, 24, 0, false, false, false},
	{Offset2D_members, 2, 8, 0, false, false, false},
	{Extent2D_members, 2, 8, 0, false, false, false},
	{Rect2D_members, 2, 16, 0, false, false, false},
	{PipelineViewportStateCreateInfo_members, 5, 48, 22, true, false, false},
	{PipelineRasterizationStateCreateInfo_members, 11, 64, 23, true, false, false},
	{PipelineMultisampleStateCreateInfo_members, 7, 48, 24, true, false, false},
	{StencilOpState_members, 7, 28, 0, false, false, false},
	{PipelineDepthStencilStateCreateInfo_members, 10, 104, 25, true, false, false},
	{PipelineColorBlendAttachmentState_members, 8, 32, 0, false, false, false},
	{PipelineColorBlendStateCreateInfo_members, 5, 56, 26, true, false, false},
	{PipelineDynamicStateCreateInfo_members, 2, 32, 27, true, false, false},
	{GraphicsPipelineCreateInfo_members, 16, 144, 28, true, false, false},
	{ComputePipelineCreateInfo_members, 5, 96, 29, true, false, false},
	{ShaderModuleCreateInfo_members, 3, 40, 16, true, false, false},
	{ComponentMapping_members, 4, 16, 0, false, false, false},
	{SamplerReductionModeCreateInfo_members, 1, 24, 1000130001, true, true, false},
	{SamplerCustomBorderColorCreateInfoEXT_members, 2, 40, 1000287000, true, true, false},
	{SamplerBorderColorComponentMappingCreateInfoEXT_members, 2, 40, 1000411001, true, true, false},
	{DescriptorSetLayoutBindingFlagsCreateInfo_members, 1, 32, 1000161000, true, true, false},
	{MutableDescriptorTypeListEXT_members, 1, 16, 0, false, false, false},
	{MutableDescriptorTypeCreateInfoEXT_members, 1, 32, 1000351002, true, true, false},
	{RenderPassMultiviewCreateInfo_members, 3, 64, 1000053000, true, true, false},
	{InputAttachmentAspectReference_members, 3, 12, 0, false, false, false},
	{RenderPassInputAttachmentAspectCreateInfo_members, 1, 32, 1000117001, true, true, false},
	{RenderPassFragmentDensityMapCreateInfoEXT_members, 1, 24, 1000218002, true, true, false},
	{RenderPassCreationControlEXT_members, 1, 24, 1000458001, true, true, false},
	{AttachmentDescriptionStencilLayout_members, 2, 24, 1000241002, true, true, false},
	{AttachmentReferenceStencilLayout_members, 1, 24, 1000241001, true, true, false},
	{SubpassDescriptionDepthStencilResolve_members, 3, 32, 1000199001, true, true, false},
	{FragmentShadingRateAttachmentInfoKHR_members, 2, 32, 1000226000, true, true, false},
	{MultisampledRenderToSingleSampledInfoEXT_members, 2, 24, 1000376002, true, true, false},
	{MemoryBarrier2_members, 4, 48, 1000314000, true, true, false},
	{PipelineShaderStageRequiredSubgroupSizeCreateInfo_members, 1, 24, 1000225001, true, true, false},
	{PipelineRobustnessCreateInfo_members, 4, 32, 1000068000, true, true, false},
	{DescriptorMappingSourceConstantOffsetEXT_members, 5, 24, 0, false, false, false},
	{DescriptorMappingSourcePushIndexEXT_members, 10, 48, 0, false, false, false},
	{DescriptorMappingSourceIndirectIndexEXT_members, 12, 56, 0, false, false, false},
	{DescriptorMappingSourceIndirectIndexArrayEXT_members, 10, 48, 0, false, false, false},
	{DescriptorMappingSourceHeapDataEXT_members, 2, 8, 0, false, false, false},
	{DescriptorMappingSourceIndirectAddressEXT_members, 2, 8, 0, false, false, false},
	{DescriptorMappingSourceShaderRecordIndexEXT_members, 10, 48, 0, false, false, false},
	{DescriptorMappingSourceDataEXT_members, 11, 56, 0, false, false, true},
	{DescriptorSetAndBindingMappingEXT_members, 6, 96, 1000135005, true, false, false},
	{ShaderDescriptorSetAndBindingMappingInfoEXT_members, 1, 32, 1000135006, true, true, false},
	{VertexInputBindingDivisorDescription_members, 2, 8, 0, false, false, false},
	{PipelineVertexInputDivisorStateCreateInfo_members, 2, 32, 1000190001, true, true, false},
	{PipelineTessellationDomainOriginStateCreateInfo_members, 1, 24, 1000117003, true, true, false},
	{PipelineViewportDepthClipControlCreateInfoEXT_members, 1, 24, 1000355001, true, true, false},
	{DepthClampRangeEXT_members, 2, 8, 0, false, false, false},
	{PipelineViewportDepthClampControlCreateInfoEXT_members, 2, 32, 1000582001, true, true, false},
	{PipelineRasterizationDepthClipStateCreateInfoEXT_members, 2, 24, 1000102001, true, true, false},
	{PipelineRasterizationProvokingVertexStateCreateInfoEXT_members, 1, 24, 1000254001, true, true, false},
	{PipelineRasterizationConservativeStateCreateInfoEXT_members, 3, 32, 1000101001, true, true, false},
	{PipelineRasterizationStateStreamCreateInfoEXT_members, 2, 24, 1000028002, true, true, false},
	{PipelineRasterizationLineStateCreateInfo_members, 4, 32, 1000259001, true, true, false},
	{DepthBiasRepresentationInfoEXT_members, 2, 24, 1000283002, true, true, false},
	{SampleLocationEXT_members, 2, 8, 0, false, false, false},
	{SampleLocationsInfoEXT_members, 3, 40, 1000143000, true, false, false},
	{PipelineSampleLocationsStateCreateInfoEXT_members, 2, 64, 1000143002, true, true, false},
	{PipelineColorBlendAdvancedStateCreateInfoEXT_members, 3, 32, 1000148002, true, true, false},
	{PipelineColorWriteCreateInfoEXT_members, 2, 32, 1000381001, true, true, false},
	{PipelineCreateFlags2CreateInfo_members, 1, 24, 1000470005, true, true, false},
	{PipelineRenderingCreateInfo_members, 4, 40, 1000044002, true, true, false},
	{GraphicsPipelineLibraryCreateInfoEXT_members, 1, 24, 1000320002, true, true, false},
	{PipelineLibraryCreateInfoKHR_members, 1, 32, 1000290000, true, true, false},
	{PipelineDiscardRectangleStateCreateInfoEXT_members, 4, 40, 1000099001, true, true, false},
	{PipelineFragmentShadingRateStateCreateInfoKHR_members, 2, 32, 1000226001, true, true, false},
	{RenderingAttachmentLocationInfo_members, 2, 32, 1000232001, true, true, false},
	{RenderingInputAttachmentIndexInfo_members, 4, 48, 1000232002, true, true, false},
	{CustomResolveCreateInfoEXT_members, 4, 40, 1000628002, true, true, false},
	{PipelineFragmentDensityMapLayeredCreateInfoVALVE_members, 1, 24, 1000611002, true, true, false},
};

const uint32_t passed_over[] = {1000192000, 1000458002, 1000458003, 1000160001, 1000128000, 1000247000, 1000483002, 1000316010};

#define NAMES(...) (const char *const[]){__VA_ARGS__, NULL}

const struct feature_set feature_sets[] = {
	{1000059000, false, NAMES("robustBufferAccess", "fullDrawIndexUint32", "imageCubeArray", "independentBlend", "geometryShader", "tessellationShader", "sampleRateShading", "dualSrcBlend", "logicOp", "multiDrawIndirect", "drawIndirectFirstInstance", "depthClamp", "depthBiasClamp", "fillModeNonSolid", "depthBounds", "wideLines", "largePoints", "alphaToOne", "multiViewport", "samplerAnisotropy", "textureCompressionETC2", "textureCompressionASTC_LDR", "textureCompressionBC", "occlusionQueryPrecise", "pipelineStatisticsQuery", "vertexPipelineStoresAndAtomics", "fragmentStoresAndAtomics", "shaderTessellationAndGeometryPointSize", "shaderImageGatherExtended", "shaderStorageImageExtendedFormats", "shaderStorageImageMultisample", "shaderStorageImageReadWithoutFormat", "shaderStorageImageWriteWithoutFormat", "shaderUniformBufferArrayDynamicIndexing", "shaderSampledImageArrayDynamicIndexing", "shaderStorageBufferArrayDynamicIndexing", "shaderStorageImageArrayDynamicIndexing", "shaderClipDistance", "shaderCullDistance", "shaderFloat64", "shaderInt64", "shaderInt16", "shaderResourceResidency", "shaderResourceMinLod", "sparseBinding", "sparseResidencyBuffer", "sparseResidencyImage2D", "sparseResidencyImage3D", "sparseResidency2Samples", "sparseResidency4Samples", "sparseResidency8Samples", "sparseResidency16Samples", "sparseResidencyAliased", "variableMultisampleRate", "inheritedQueries")},
	{1000083000, false, NAMES("storageBuffer16BitAccess", "uniformAndStorageBuffer16BitAccess", "storagePushConstant16", "storageInputOutput16")},
	{1000340000, false, NAMES("formatA4R4G4B4", "formatA4B4G4R4")},
	{1000177000, false, NAMES("storageBuffer8BitAccess", "uniformAndStorageBuffer8BitAccess", "storagePushConstant8")},
	{1000067001, false, NAMES("decodeModeSharedExponent")},
	{1000150013, false, NAMES("accelerationStructure", "accelerationStructureCaptureReplay", "accelerationStructureIndirectBuild", "accelerationStructureHostCommands", "descriptorBindingAccelerationStructureUpdateAfterBind")},
	{1000354000, false, NAMES("reportAddressBinding")},
	{1000485000, false, NAMES("amigoProfiling")},
	{1000476000, false, NAMES("antiLag")},
	{1000524000, false, NAMES("attachmentFeedbackLoopDynamicState")},
	{1000339000, false, NAMES("attachmentFeedbackLoopLayout")},
	{1000148000, false, NAMES("advancedBlendCoherentOperations")},
	{1000411000, false, NAMES("borderColorSwizzle", "borderColorSwizzleFromImage")},
	{1000257000, false, NAMES("bufferDeviceAddress", "bufferDeviceAddressCaptureReplay", "bufferDeviceAddressMultiDevice")},
	{1000244000, false, NAMES("VkPhysicalDeviceBufferDeviceAddressFeaturesEXT.bufferDeviceAddress", "VkPhysicalDeviceBufferDeviceAddressFeaturesEXT.bufferDeviceAddressCaptureReplay", "VkPhysicalDeviceBufferDeviceAddressFeaturesEXT.bufferDeviceAddressMultiDevice")},
	{1000569000, false, NAMES("clusterAccelerationStructure")},
	{1000404000, false, NAMES("clustercullingShader", "multiviewClusterCullingShader")},
	{1000229000, false, NAMES("deviceCoherentMemory")},
	{1000381000, false, NAMES("colorWriteEnable")},
	{1000559000, false, NAMES("commandBufferInheritance")},
	{1000645001, false, NAMES("computeOccupancyPriority")},
	{1000201000, false, NAMES("computeDerivativeGroupQuads", "computeDerivativeGroupLinear")},
	{1000081001, false, NAMES("conditionalRendering", "inheritedConditionalRendering")},
	{1000593000, false, NAMES("cooperativeMatrixWorkgroupScope", "cooperativeMatrixFlexibleDimensions", "cooperativeMatrixReductions", "cooperativeMatrixConversions", "cooperativeMatrixPerElementOperations", "cooperativeMatrixTensorAddressing", "cooperativeMatrixBlockLoads")},
	{1000506000, false, NAMES("cooperativeMatrix", "cooperativeMatrixRobustBufferAccess")},
	{1000249000, false, NAMES("VkPhysicalDeviceCooperativeMatrixFeaturesNV.cooperativeMatrix", "VkPhysicalDeviceCooperativeMatrixFeaturesNV.cooperativeMatrixRobustBufferAccess")},
	{1000491000, false, NAMES("cooperativeVector", "cooperativeVectorTraining")},
	{1000549000, false, NAMES("indirectMemoryCopy", "indirectMemoryToImageCopy")},
	{1000426000, false, NAMES("indirectCopy")},
	{1000050000, false, NAMES("cornerSampledImage")},
	{1000250000, false, NAMES("coverageReductionMode")},
	{1000521000, false, NAMES("cubicRangeClamp")},
	{1000519001, false, NAMES("selectableCubicWeights")},
	{1000307003, false, NAMES("cudaKernelLaunchFeatures")},
	{1000287002, false, NAMES("customBorderColors", "customBorderColorWithoutFormat")},
	{1000628000, false, NAMES("customResolve")},
	{1000507006, false, NAMES("dataGraph", "dataGraphUpdateAfterBind", "dataGraphSpecializationConstants", "dataGraphDescriptorBuffer", "dataGraphShaderModule")},
	{1000629000, false, NAMES("dataGraphModel")},
	{1000240000, false, NAMES("dedicatedAllocationImageAliasing")},
	{1000478000, false, NAMES("denseGeometryFormat")},
	{1000283000, false, NAMES("depthBiasControl", "leastRepresentableValueForceUnormRepresentation", "floatRepresentation", "depthBiasExact")},
	{1000582000, false, NAMES("depthClampControl")},
	{1000421000, false, NAMES("depthClampZeroOne")},
	{1000355000, false, NAMES("depthClipControl")},
	{1000102000, false, NAMES("depthClipEnable")},
	{1000316002, true, NAMES("descriptorBuffer", "descriptorBufferCaptureReplay", "descriptorBufferImageLayoutIgnored", "descriptorBufferPushDescriptors")},
	{1000460018, false, NAMES("descriptorBufferTensorDescriptors")},
	{1000135009, false, NAMES("descriptorHeap", "descriptorHeapCaptureReplay")},
	{1000161001, false, NAMES("shaderInputAttachmentArrayDynamicIndexing", "shaderUniformTexelBufferArrayDynamicIndexing", "shaderStorageTexelBufferArrayDynamicIndexing", "shaderUniformBufferArrayNonUniformIndexing", "shaderSampledImageArrayNonUniformIndexing", "shaderStorageBufferArrayNonUniformIndexing", "shaderStorageImageArrayNonUniformIndexing", "shaderInputAttachmentArrayNonUniformIndexing", "shaderUniformTexelBufferArrayNonUniformIndexing", "shaderStorageTexelBufferArrayNonUniformIndexing", "descriptorBindingUniformBufferUpdateAfterBind", "descriptorBindingSampledImageUpdateAfterBind", "descriptorBindingStorageImageUpdateAfterBind", "descriptorBindingStorageBufferUpdateAfterBind", "descriptorBindingUniformTexelBufferUpdateAfterBind", "descriptorBindingStorageTexelBufferUpdateAfterBind", "descriptorBindingUpdateUnusedWhilePending", "descriptorBindingPartiallyBound", "descriptorBindingVariableDescriptorCount", "runtimeDescriptorArray")},
	{1000546000, false, NAMES("descriptorPoolOverallocation")},
	{1000420000, false, NAMES("descriptorSetHostMapping")},
	{1000428000, false, NAMES("deviceGeneratedCompute", "deviceGeneratedComputePipelines", "deviceGeneratedComputeCaptureReplay")},
	{1000572000, false, NAMES("deviceGeneratedCommands", "dynamicGeneratedPipelineLayout")},
	{1000277007, false, NAMES("VkPhysicalDeviceDeviceGeneratedCommandsFeaturesNV.deviceGeneratedCommands")},
	{1000284000, false, NAMES("deviceMemoryReport")},
	{1000300000, false, NAMES("diagnosticsConfig")},
	{1000397000, false, NAMES("displacementMicromap")},
	{1000044003, false, NAMES("dynamicRendering")},
	{1000232000, false, NAMES("dynamicRenderingLocalRead")},
	{1000499000, false, NAMES("dynamicRenderingUnusedAttachments")},
	{1000205002, false, NAMES("exclusiveScissor")},
	{1000377000, false, NAMES("extendedDynamicState2", "extendedDynamicState2LogicOp", "extendedDynamicState2PatchControlPoints")},
	{1000455000, false, NAMES("extendedDynamicState3TessellationDomainOrigin", "extendedDynamicState3DepthClampEnable", "extendedDynamicState3PolygonMode", "extendedDynamicState3RasterizationSamples", "extendedDynamicState3SampleMask", "extendedDynamicState3AlphaToCoverageEnable", "extendedDynamicState3AlphaToOneEnable", "extendedDynamicState3LogicOpEnable", "extendedDynamicState3ColorBlendEnable", "extendedDynamicState3ColorBlendEquation", "extendedDynamicState3ColorWriteMask", "extendedDynamicState3RasterizationStream", "extendedDynamicState3ConservativeRasterizationMode", "extendedDynamicState3ExtraPrimitiveOverestimationSize", "extendedDynamicState3DepthClipEnable", "extendedDynamicState3SampleLocationsEnable", "extendedDynamicState3ColorBlendAdvanced", "extendedDynamicState3ProvokingVertexMode", "extendedDynamicState3LineRasterizationMode", "extendedDynamicState3LineStippleEnable", "extendedDynamicState3DepthClipNegativeOneToOne", "extendedDynamicState3ViewportWScalingEnable", "extendedDynamicState3ViewportSwizzle", "extendedDynamicState3CoverageToColorEnable", "extendedDynamicState3CoverageToColorLocation", "extendedDynamicState3CoverageModulationMode", "extendedDynamicState3CoverageModulationTableEnable", "extendedDynamicState3CoverageModulationTable", "extendedDynamicState3CoverageReductionMode", "extendedDynamicState3RepresentativeFragmentTestEnable", "extendedDynamicState3ShadingRateImageEnable")},
	{1000267000, false, NAMES("extendedDynamicState")},
	{1000492000, false, NAMES("extendedSparseAddressSpace")},
	{1000468000, false, NAMES("externalFormatResolve")},
	{1000371001, false, NAMES("externalMemoryRDMA")},
	{1000529004, false, NAMES("screenBufferImport")},
	{1000341000, false, NAMES("deviceFault", "deviceFaultVendorBinary")},
	{1000609000, false, NAMES("formatPack")},
	{1000332000, false, NAMES("fragmentDensityMapDeferred")},
	{1000218000, false, NAMES("fragmentDensityMap", "fragmentDensityMapDynamic", "fragmentDensityMapNonSubsampledImages")},
	{1000611000, false, NAMES("fragmentDensityMapLayered")},
	{1000425000, false, NAMES("fragmentDensityMapOffset")},
	{1000203000, false, NAMES("fragmentShaderBarycentric")},
	{1000251000, false, NAMES("fragmentShaderSampleInterlock", "fragmentShaderPixelInterlock", "fragmentShaderShadingRateInterlock")},
	{1000326001, true, NAMES("fragmentShadingRateEnums", "supersampleFragmentShadingRates", "noInvocationFragmentShadingRates")},
	{1000226003, true, NAMES("pipelineFragmentShadingRate", "primitiveFragmentShadingRate", "attachmentFragmentShadingRate")},
	{1000375000, false, NAMES("frameBoundary")},
	{1000388000, false, NAMES("globalPriorityQuery")},
	{1000320000, false, NAMES("graphicsPipelineLibrary")},
	{1000590000, false, NAMES("hdrVivid")},
	{1000270000, false, NAMES("hostImageCopy")},
	{1000261000, false, NAMES("hostQueryReset")},
	{1000393000, true, NAMES("image2DViewOf3D", "sampler2DViewOf3D")},
	{1000575000, false, NAMES("imageAlignmentControl")},
	{1000338000, false, NAMES("imageCompressionControl")},
	{1000437000, false, NAMES("imageCompressionControlSwapchain")},
	{1000518000, false, NAMES("textureBlockMatch2")},
	{1000440000, false, NAMES("textureSampleWeighted", "textureBoxFilter", "textureBlockMatch")},
	{1000335000, true, NAMES("robustImageAccess")},
	{1000418000, false, NAMES("imageSlicedViewOf3D")},
	{1000391000, false, NAMES("minLod")},
	{1000108000, false, NAMES("imagelessFramebuffer")},
	{1000265000, false, NAMES("indexTypeUint8")},
	{1000278000, false, NAMES("inheritedViewportScissor2D")},
	{1000138000, false, NAMES("inlineUniformBlock", "descriptorBindingInlineUniformBlockUpdateAfterBind")},
	{1000504000, false, NAMES("internallySynchronizedQueues")},
	{1000370000, false, NAMES("invocationMask")},
	{1000465000, false, NAMES("legacyDithering")},
	{1000495000, false, NAMES("legacyVertexAttributes")},
	{1000259000, false, NAMES("rectangularLines", "bresenhamLines", "smoothLines", "stippledRectangularLines", "stippledBresenhamLines", "stippledSmoothLines")},
	{1000430000, false, NAMES("linearColorAttachment")},
	{1000630000, false, NAMES("maintenance10")},
	{1000413000, false, NAMES("maintenance4")},
	{1000470000, false, NAMES("maintenance5")},
	{1000545000, false, NAMES("maintenance6")},
	{1000562000, false, NAMES("maintenance7")},
	{1000574000, true, NAMES("maintenance8")},
	{1000584000, false, NAMES("maintenance9")},
	{1000272000, false, NAMES("memoryMapPlaced", "memoryMapRangePlaced", "memoryUnmapReserve")},
	{1000427000, false, NAMES("memoryDecompression")},
	{1000238000, false, NAMES("memoryPriority")},
	{1000328000, true, NAMES("taskShader", "meshShader", "multiviewMeshShader", "primitiveFragmentShadingRateMeshShader", "meshShaderQueries")},
	{1000202000, true, NAMES("VkPhysicalDeviceMeshShaderFeaturesNV.taskShader", "VkPhysicalDeviceMeshShaderFeaturesNV.meshShader")},
	{1000392000, false, NAMES("multiDraw")},
	{1000376000, false, NAMES("multisampledRenderToSingleSampled")},
	{1000053001, false, NAMES("multiview", "multiviewGeometryShader", "multiviewTessellationShader")},
	{1000510000, false, NAMES("multiviewPerViewRenderAreas")},
	{1000488000, false, NAMES("multiviewPerViewViewports")},
	{1000351000, false, NAMES("mutableDescriptorType")},
	{1000451000, false, NAMES("nestedCommandBuffer", "nestedCommandBufferRendering", "nestedCommandBufferSimultaneousUse")},
	{1000422000, false, NAMES("nonSeamlessCubeMap")},
	{1000396005, false, NAMES("micromap", "micromapCaptureReplay", "micromapHostCommands")},
	{1000464000, false, NAMES("opticalFlow")},
	{1000412000, false, NAMES("pageableDeviceLocalMemory")},
	{1000570000, false, NAMES("partitionedAccelerationStructure")},
	{1000516000, false, NAMES("perStageDescriptorSet", "dynamicPipelineLayout")},
	{1000605000, false, NAMES("performanceCountersByRegion")},
	{1000116000, false, NAMES("performanceCounterQueryPools", "performanceCounterMultipleQueryPools")},
	{1000483000, false, NAMES("pipelineBinaries")},
	{1000637000, false, NAMES("pipelineCacheIncrementalMode")},
	{1000297000, false, NAMES("pipelineCreationCacheControl")},
	{1000269000, false, NAMES("pipelineExecutableInfo")},
	{1000498000, false, NAMES("pipelineLibraryGroupHandles")},
	{1000596000, false, NAMES("pipelineOpacityMicromap")},
	{1000372001, false, NAMES("pipelinePropertiesIdentifier")},
	{1000466000, false, NAMES("pipelineProtectedAccess")},
	{1000068001, true, NAMES("pipelineRobustness")},
	{1000163000, false, NAMES("constantAlphaColorBlendFactors", "events", "imageViewFormatReinterpretation", "imageViewFormatSwizzle", "imageView2DOn3DImage", "multisampleArrayImage", "mutableComparisonSamplers", "pointPolygons", "samplerMipLodBias", "separateStencilMaskRef", "shaderSampleRateInterpolationFunctions", "tessellationIsolines", "tessellationPointMode", "triangleFans", "vertexAttributeAccessBeyondStride")},
	{1000292000, false, NAMES("presentBarrier")},
	{1000479002, false, NAMES("presentId2")},
	{1000294001, false, NAMES("presentId")},
	{1000613001, false, NAMES("presentMetering")},
	{1000361000, false, NAMES("presentModeFifoLatestReady")},
	{1000208000, false, NAMES("presentTiming", "presentAtAbsoluteTime", "presentAtRelativeTime")},
	{1000480001, false, NAMES("presentWait2")},
	{1000248000, false, NAMES("presentWait")},
	{1000356000, false, NAMES("primitiveTopologyListRestart", "primitiveTopologyPatchListRestart")},
	{1000382000, true, NAMES("primitivesGeneratedQuery", "primitivesGeneratedQueryWithRasterizerDiscard", "primitivesGeneratedQueryWithNonZeroStreams")},
	{1000295000, false, NAMES("privateData")},
	{1000145001, false, NAMES("protectedMemory")},
	{1000254000, false, NAMES("provokingVertexLast", "transformFeedbackPreservesProvokingVertex")},
	{1000580001, false, NAMES("pushConstantBank")},
	{1000344000, false, NAMES("formatRgba10x6WithoutYCbCrSampler")},
	{1000342000, false, NAMES("rasterizationOrderColorAttachmentAccess", "rasterizationOrderDepthAttachmentAccess", "rasterizationOrderStencilAttachmentAccess")},
	{1000555000, false, NAMES("shaderRawAccessChains")},
	{1000348013, false, NAMES("rayQuery")},
	{1000581000, false, NAMES("rayTracingInvocationReorder")},
	{1000490000, false, NAMES("VkPhysicalDeviceRayTracingInvocationReorderFeaturesNV.rayTracingInvocationReorder")},
	{1000429008, false, NAMES("spheres", "linearSweptSpheres")},
	{1000386000, false, NAMES("rayTracingMaintenance1", "rayTracingPipelineTraceRaysIndirect2")},
	{1000327001, false, NAMES("rayTracingMotionBlur", "rayTracingMotionBlurPipelineTraceRaysIndirect")},
	{1000347000, false, NAMES("rayTracingPipeline", "rayTracingPipelineShaderGroupHandleCaptureReplay", "rayTracingPipelineShaderGroupHandleCaptureReplayMixed", "rayTracingPipelineTraceRaysIndirect", "rayTraversalPrimitiveCulling")},
	{1000481000, false, NAMES("rayTracingPositionFetch")},
	{1000568000, false, NAMES("rayTracingValidation")},
	{1000110000, false, NAMES("relaxedLineRasterization")},
	{1000424000, false, NAMES("renderPassStriped")},
	{1000166000, false, NAMES("representativeFragmentTest")},
	{1000286000, true, NAMES("robustBufferAccess2", "robustImageAccess2", "nullDescriptor")},
	{1000156004, false, NAMES("samplerYcbcrConversion")},
	{1000221000, false, NAMES("scalarBlockLayout")},
	{1000417001, false, NAMES("schedulingControls")},
	{1000241000, false, NAMES("separateDepthStencilLayouts")},
	{1000627000, false, NAMES("shader64BitIndexing")},
	{1000563000, false, NAMES("shaderFloat16VectorAtomics")},
	{1000273000, false, NAMES("shaderBufferFloat16Atomics", "shaderBufferFloat16AtomicAdd", "shaderBufferFloat16AtomicMinMax", "shaderBufferFloat32AtomicMinMax", "shaderBufferFloat64AtomicMinMax", "shaderSharedFloat16Atomics", "shaderSharedFloat16AtomicAdd", "shaderSharedFloat16AtomicMinMax", "shaderSharedFloat32AtomicMinMax", "shaderSharedFloat64AtomicMinMax", "shaderImageFloat32AtomicMinMax", "sparseImageFloat32AtomicMinMax")},
	{1000260000, false, NAMES("shaderBufferFloat32Atomics", "shaderBufferFloat32AtomicAdd", "shaderBufferFloat64Atomics", "shaderBufferFloat64AtomicAdd", "shaderSharedFloat32Atomics", "shaderSharedFloat32AtomicAdd", "shaderSharedFloat64Atomics", "shaderSharedFloat64AtomicAdd", "shaderImageFloat32Atomics", "shaderImageFloat32AtomicAdd", "sparseImageFloat32Atomics", "sparseImageFloat32AtomicAdd")},
	{1000180000, false, NAMES("shaderBufferInt64Atomics", "shaderSharedInt64Atomics")},
	{1000141000, false, NAMES("shaderBFloat16Type", "shaderBFloat16DotProduct", "shaderBFloat16CooperativeMatrix")},
	{1000181000, false, NAMES("shaderSubgroupClock", "shaderDeviceClock")},
	{1000497000, false, NAMES("shaderCoreBuiltins")},
	{1000276000, false, NAMES("shaderDemoteToHelperInvocation")},
	{1000063000, false, NAMES("shaderDrawParameters")},
	{1000321000, false, NAMES("shaderEarlyAndLateFragmentTests")},
	{1000134000, false, NAMES("shaderEnqueue", "shaderMeshEnqueue")},
	{1000544000, false, NAMES("shaderExpectAssume")},
	{1000082000, false, NAMES("shaderFloat16", "shaderInt8")},
	{1000567000, false, NAMES("shaderFloat8", "shaderFloat8CooperativeMatrix")},
	{1000528000, false, NAMES("shaderFloatControls2")},
	{1000579000, false, NAMES("shaderFmaFloat16", "shaderFmaFloat32", "shaderFmaFloat64")},
	{1000234000, false, NAMES("shaderImageInt64Atomics", "sparseImageInt64Atomics")},
	{1000204000, false, NAMES("imageFootprint")},
	{1000280000, false, NAMES("shaderIntegerDotProduct")},
	{1000209000, false, NAMES("shaderIntegerFunctions2")},
	{1000635000, false, NAMES("longVector")},
	{1000434000, false, NAMES("shaderMaximalReconvergence")},
	{1000462000, false, NAMES("shaderModuleIdentifier")},
	{1000482000, true, NAMES("shaderObject")},
	{1000235000, false, NAMES("shaderQuadControl")},
	{1000558000, false, NAMES("shaderRelaxedExtendedInstruction")},
	{1000564000, false, NAMES("shaderReplicatedComposites")},
	{1000154000, false, NAMES("shaderSMBuiltins")},
	{1000175000, false, NAMES("shaderSubgroupExtendedTypes")},
	{1000662000, false, NAMES("shaderSubgroupPartitioned")},
	{1000416000, false, NAMES("shaderSubgroupRotate", "shaderSubgroupRotateClustered")},
	{1000323000, false, NAMES("shaderSubgroupUniformControlFlow")},
	{1000215000, false, NAMES("shaderTerminateInvocation")},
	{1000395000, false, NAMES("shaderTileImageColorReadAccess", "shaderTileImageDepthReadAccess", "shaderTileImageStencilReadAccess")},
	{1000642000, false, NAMES("shaderUniformBufferUnsizedArray")},
	{1000387000, false, NAMES("shaderUntypedPointers")},
	{1000164001, false, NAMES("shadingRateImage", "shadingRateCoarseSampleOrder")},
	{1000225002, false, NAMES("subgroupSizeControl", "computeFullSubgroups")},
	{1000458000, false, NAMES("subpassMergeFeedback")},
	{1000369001, false, NAMES("subpassShading")},
	{1000275000, false, NAMES("swapchainMaintenance1")},
	{1000314007, false, NAMES("synchronization2")},
	{1000460009, false, NAMES("tensorNonPacked", "shaderTensorAccess", "shaderStorageTensorArrayDynamicIndexing", "shaderStorageTensorArrayNonUniformIndexing", "descriptorBindingStorageTensorUpdateAfterBind", "tensors")},
	{1000281000, false, NAMES("texelBufferAlignment")},
	{1000288000, false, NAMES("textureCompressionASTC_3D")},
	{1000066000, false, NAMES("textureCompressionASTC_HDR")},
	{1000547000, false, NAMES("tileMemoryHeap")},
	{1000484000, false, NAMES("tileProperties")},
	{1000309000, false, NAMES("tileShading", "tileShadingFragmentStage", "tileShadingColorAttachments", "tileShadingDepthAttachments", "tileShadingStencilAttachments", "tileShadingInputAttachments", "tileShadingSampledAttachments", "tileShadingPerTileDraw", "tileShadingPerTileDispatch", "tileShadingDispatchTile", "tileShadingApron", "tileShadingAnisotropicApron", "tileShadingAtomicOps", "tileShadingImageProcessing")},
	{1000207000, false, NAMES("timelineSemaphore")},
	{1000028000, false, NAMES("transformFeedback", "geometryStreams")},
	{1000527000, false, NAMES("unifiedImageLayouts", "unifiedImageLayoutsVideo")},
	{1000253000, false, NAMES("uniformBufferStandardLayout")},
	{1000120000, false, NAMES("variablePointersStorageBuffer", "variablePointers")},
	{1000190002, false, NAMES("vertexAttributeInstanceRateDivisor", "vertexAttributeInstanceRateZeroDivisor")},
	{1000608000, false, NAMES("vertexAttributeRobustness")},
	{1000352000, false, NAMES("vertexInputDynamicState")},
	{1000514000, false, NAMES("videoDecodeVP9")},
	{1000513004, false, NAMES("videoEncodeAV1")},
	{1000552004, false, NAMES("videoEncodeIntraRefresh")},
	{1000553009, false, NAMES("videoEncodeQuantizationMap")},
	{1000390000, false, NAMES("videoEncodeRgbConversion")},
	{1000515000, false, NAMES("videoMaintenance1")},
	{1000586000, false, NAMES("videoMaintenance2")},
	{49, false, NAMES("storageBuffer16BitAccess", "uniformAndStorageBuffer16BitAccess", "storagePushConstant16", "storageInputOutput16", "multiview", "multiviewGeometryShader", "multiviewTessellationShader", "variablePointersStorageBuffer", "variablePointers", "protectedMemory", "samplerYcbcrConversion", "shaderDrawParameters")},
	{51, false, NAMES("samplerMirrorClampToEdge", "drawIndirectCount", "storageBuffer8BitAccess", "uniformAndStorageBuffer8BitAccess", "storagePushConstant8", "shaderBufferInt64Atomics", "shaderSharedInt64Atomics", "shaderFloat16", "shaderInt8", "descriptorIndexing", "shaderInputAttachmentArrayDynamicIndexing", "shaderUniformTexelBufferArrayDynamicIndexing", "shaderStorageTexelBufferArrayDynamicIndexing", "shaderUniformBufferArrayNonUniformIndexing", "shaderSampledImageArrayNonUniformIndexing", "shaderStorageBufferArrayNonUniformIndexing", "shaderStorageImageArrayNonUniformIndexing", "shaderInputAttachmentArrayNonUniformIndexing", "shaderUniformTexelBufferArrayNonUniformIndexing", "shaderStorageTexelBufferArrayNonUniformIndexing", "descriptorBindingUniformBufferUpdateAfterBind", "descriptorBindingSampledImageUpdateAfterBind", "descriptorBindingStorageImageUpdateAfterBind", "descriptorBindingStorageBufferUpdateAfterBind", "descriptorBindingUniformTexelBufferUpdateAfterBind", "descriptorBindingStorageTexelBufferUpdateAfterBind", "descriptorBindingUpdateUnusedWhilePending", "descriptorBindingPartiallyBound", "descriptorBindingVariableDescriptorCount", "runtimeDescriptorArray", "samplerFilterMinmax", "scalarBlockLayout", "imagelessFramebuffer", "uniformBufferStandardLayout", "shaderSubgroupExtendedTypes", "separateDepthStencilLayouts", "hostQueryReset", "timelineSemaphore", "bufferDeviceAddress", "bufferDeviceAddressCaptureReplay", "bufferDeviceAddressMultiDevice", "vulkanMemoryModel", "vulkanMemoryModelDeviceScope", "vulkanMemoryModelAvailabilityVisibilityChains", "shaderOutputViewportIndex", "shaderOutputLayer", "subgroupBroadcastDynamicId")},
	{53, false, NAMES("robustImageAccess", "inlineUniformBlock", "descriptorBindingInlineUniformBlockUpdateAfterBind", "pipelineCreationCacheControl", "privateData", "shaderDemoteToHelperInvocation", "shaderTerminateInvocation", "subgroupSizeControl", "computeFullSubgroups", "synchronization2", "textureCompressionASTC_HDR", "shaderZeroInitializeWorkgroupMemory", "dynamicRendering", "shaderIntegerDotProduct", "maintenance4")},
	{55, false, NAMES("globalPriorityQuery", "shaderSubgroupRotate", "shaderSubgroupRotateClustered", "shaderFloatControls2", "shaderExpectAssume", "rectangularLines", "bresenhamLines", "smoothLines", "stippledRectangularLines", "stippledBresenhamLines", "stippledSmoothLines", "vertexAttributeInstanceRateDivisor", "vertexAttributeInstanceRateZeroDivisor", "indexTypeUint8", "dynamicRenderingLocalRead", "maintenance5", "maintenance6", "pipelineProtectedAccess", "pipelineRobustness", "hostImageCopy", "pushDescriptor")},
	{1000211000, false, NAMES("vulkanMemoryModel", "vulkanMemoryModelDeviceScope", "vulkanMemoryModelAvailabilityVisibilityChains")},
	{1000336000, false, NAMES("workgroupMemoryExplicitLayout", "workgroupMemoryExplicitLayoutScalarBlockLayout", "workgroupMemoryExplicitLayout8BitAccess", "workgroupMemoryExplicitLayout16BitAccess")},
	{1000330000, false, NAMES("ycbcr2plane444Formats")},
	{1000520000, false, NAMES("ycbcrDegamma")},
	{1000252000, false, NAMES("ycbcrImageArrays")},
	{1000620000, false, NAMES("zeroInitializeDeviceMemory")},
	{1000325000, false, NAMES("shaderZeroInitializeWorkgroupMemory")},
};
