// Code generated from vk.xml by ./generate. DO NOT EDIT.

package schema

var SamplerCreateInfo = &Struct{Name: "VkSamplerCreateInfo", Size: 80, Chained: true, SType: 31, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Enum: samplerCreateFlagBits, Key: "flags"},
	{Name: "magFilter", Offset: 20, Type: Uint32, Enum: filter, Key: "magFilter"},
	{Name: "minFilter", Offset: 24, Type: Uint32, Enum: filter, Key: "minFilter"},
	{Name: "mipmapMode", Offset: 28, Type: Uint32, Enum: samplerMipmapMode, Key: "mipmapMode"},
	{Name: "addressModeU", Offset: 32, Type: Uint32, Enum: samplerAddressMode, Key: "addressModeU"},
	{Name: "addressModeV", Offset: 36, Type: Uint32, Enum: samplerAddressMode, Key: "addressModeV"},
	{Name: "addressModeW", Offset: 40, Type: Uint32, Enum: samplerAddressMode, Key: "addressModeW"},
	{Name: "mipLodBias", Offset: 44, Type: Float32, Key: "mipLodBias"},
	{Name: "anisotropyEnable", Offset: 48, Type: Uint32, Key: "anisotropyEnable"},
	{Name: "maxAnisotropy", Offset: 52, Type: Float32, Key: "maxAnisotropy"},
	{Name: "compareEnable", Offset: 56, Type: Uint32, Key: "compareEnable"},
	{Name: "compareOp", Offset: 60, Type: Uint32, Enum: compareOp, Key: "compareOp"},
	{Name: "minLod", Offset: 64, Type: Float32, Key: "minLod"},
	{Name: "maxLod", Offset: 68, Type: Float32, Key: "maxLod"},
	{Name: "borderColor", Offset: 72, Type: Uint32, Enum: borderColor, Key: "borderColor"},
	{Name: "unnormalizedCoordinates", Offset: 76, Type: Uint32, Key: "unnormalizedCoordinates"},
}}

var DescriptorSetLayoutBinding = &Struct{Name: "VkDescriptorSetLayoutBinding", Size: 24, Members: []Member{
	{Name: "binding", Offset: 0, Type: Uint32, Key: "binding"},
	{Name: "descriptorType", Offset: 4, Type: Uint32, Enum: descriptorType, Key: "descriptorType"},
	{Name: "descriptorCount", Offset: 8, Type: Uint32, Key: "descriptorCount"},
	{Name: "stageFlags", Offset: 12, Type: Uint32, Enum: shaderStageFlagBits, Key: "stageFlags"},
	{Name: "pImmutableSamplers", Offset: 16, Type: Reference, Handle: SamplerHandle, Shape: List, Count: "descriptorCount", Optional: true, Key: "immutableSamplers"},
}}

var DescriptorSetLayoutCreateInfo = &Struct{Name: "VkDescriptorSetLayoutCreateInfo", Size: 32, Chained: true, SType: 32, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Enum: descriptorSetLayoutCreateFlagBits, Key: "flags"},
	{Name: "bindingCount", Offset: 20, Type: Uint32, Form: Implied},
	{Name: "pBindings", Offset: 24, Type: Structure, Struct: DescriptorSetLayoutBinding, Shape: List, Count: "bindingCount", Key: "bindings"},
}}

var PushConstantRange = &Struct{Name: "VkPushConstantRange", Size: 12, Members: []Member{
	{Name: "stageFlags", Offset: 0, Type: Uint32, Enum: shaderStageFlagBits, Key: "stageFlags"},
	{Name: "offset", Offset: 4, Type: Uint32, Key: "offset"},
	{Name: "size", Offset: 8, Type: Uint32, Key: "size"},
}}

var PipelineLayoutCreateInfo = &Struct{Name: "VkPipelineLayoutCreateInfo", Size: 48, Chained: true, SType: 30, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Enum: pipelineLayoutCreateFlagBits, Key: "flags"},
	{Name: "setLayoutCount", Offset: 20, Type: Uint32, Form: Implied},
	{Name: "pSetLayouts", Offset: 24, Type: Reference, Handle: SetLayoutHandle, Shape: List, Count: "setLayoutCount", Key: "setLayouts"},
	{Name: "pushConstantRangeCount", Offset: 32, Type: Uint32, Form: Implied},
	{Name: "pPushConstantRanges", Offset: 40, Type: Structure, Struct: PushConstantRange, Shape: List, Count: "pushConstantRangeCount", Key: "pushConstantRanges"},
}}

var AttachmentDescription = &Struct{Name: "VkAttachmentDescription", Size: 36, Members: []Member{
	{Name: "flags", Offset: 0, Type: Uint32, Enum: attachmentDescriptionFlagBits, Key: "flags"},
	{Name: "format", Offset: 4, Type: Uint32, Enum: format, Key: "format"},
	{Name: "samples", Offset: 8, Type: Uint32, Enum: sampleCountFlagBits, Key: "samples"},
	{Name: "loadOp", Offset: 12, Type: Uint32, Enum: attachmentLoadOp, Key: "loadOp"},
	{Name: "storeOp", Offset: 16, Type: Uint32, Enum: attachmentStoreOp, Key: "storeOp"},
	{Name: "stencilLoadOp", Offset: 20, Type: Uint32, Enum: attachmentLoadOp, Key: "stencilLoadOp"},
	{Name: "stencilStoreOp", Offset: 24, Type: Uint32, Enum: attachmentStoreOp, Key: "stencilStoreOp"},
	{Name: "initialLayout", Offset: 28, Type: Uint32, Enum: imageLayout, Key: "initialLayout"},
	{Name: "finalLayout", Offset: 32, Type: Uint32, Enum: imageLayout, Key: "finalLayout"},
}}

var AttachmentReference = &Struct{Name: "VkAttachmentReference", Size: 8, Members: []Member{
	{Name: "attachment", Offset: 0, Type: Uint32, Key: "attachment"},
	{Name: "layout", Offset: 4, Type: Uint32, Enum: imageLayout, Key: "layout"},
}}

var SubpassDescription = &Struct{Name: "VkSubpassDescription", Size: 72, Members: []Member{
	{Name: "flags", Offset: 0, Type: Uint32, Enum: subpassDescriptionFlagBits, Key: "flags"},
	{Name: "pipelineBindPoint", Offset: 4, Type: Uint32, Enum: pipelineBindPoint, Key: "pipelineBindPoint"},
	{Name: "inputAttachmentCount", Offset: 8, Type: Uint32, Form: Implied},
	{Name: "pInputAttachments", Offset: 16, Type: Structure, Struct: AttachmentReference, Shape: List, Count: "inputAttachmentCount", Key: "inputAttachments"},
	{Name: "colorAttachmentCount", Offset: 24, Type: Uint32, Form: Implied},
	{Name: "pColorAttachments", Offset: 32, Type: Structure, Struct: AttachmentReference, Shape: List, Count: "colorAttachmentCount", Key: "colorAttachments"},
	{Name: "pResolveAttachments", Offset: 40, Type: Structure, Struct: AttachmentReference, Shape: List, Count: "colorAttachmentCount", Optional: true, Key: "resolveAttachments"},
	{Name: "pDepthStencilAttachment", Offset: 48, Type: Structure, Struct: AttachmentReference, Shape: Pointer, Optional: true, Key: "depthStencilAttachment"},
	{Name: "preserveAttachmentCount", Offset: 56, Type: Uint32, Form: Implied},
	{Name: "pPreserveAttachments", Offset: 64, Type: Uint32, Shape: List, Count: "preserveAttachmentCount", Key: "preserveAttachments"},
}}

var SubpassDependency = &Struct{Name: "VkSubpassDependency", Size: 28, Members: []Member{
	{Name: "srcSubpass", Offset: 0, Type: Uint32, Key: "srcSubpass"},
	{Name: "dstSubpass", Offset: 4, Type: Uint32, Key: "dstSubpass"},
	{Name: "srcStageMask", Offset: 8, Type: Uint32, Enum: pipelineStageFlagBits, Key: "srcStageMask"},
	{Name: "dstStageMask", Offset: 12, Type: Uint32, Enum: pipelineStageFlagBits, Key: "dstStageMask"},
	{Name: "srcAccessMask", Offset: 16, Type: Uint32, Enum: accessFlagBits, Key: "srcAccessMask"},
	{Name: "dstAccessMask", Offset: 20, Type: Uint32, Enum: accessFlagBits, Key: "dstAccessMask"},
	{Name: "dependencyFlags", Offset: 24, Type: Uint32, Enum: dependencyFlagBits, Key: "dependencyFlags"},
}}

var RenderPassCreateInfo = &Struct{Name: "VkRenderPassCreateInfo", Size: 64, Chained: true, SType: 38, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Enum: renderPassCreateFlagBits, Key: "flags"},
	{Name: "attachmentCount", Offset: 20, Type: Uint32, Form: Implied},
	{Name: "pAttachments", Offset: 24, Type: Structure, Struct: AttachmentDescription, Shape: List, Count: "attachmentCount", Key: "attachments"},
	{Name: "subpassCount", Offset: 32, Type: Uint32, Form: Implied},
	{Name: "pSubpasses", Offset: 40, Type: Structure, Struct: SubpassDescription, Shape: List, Count: "subpassCount", Key: "subpasses"},
	{Name: "dependencyCount", Offset: 48, Type: Uint32, Form: Implied},
	{Name: "pDependencies", Offset: 56, Type: Structure, Struct: SubpassDependency, Shape: List, Count: "dependencyCount", Key: "dependencies"},
}}

var AttachmentDescription2 = &Struct{Name: "VkAttachmentDescription2", Size: 56, Chained: true, SType: 1000109000, Needs: Need{"VK_VERSION_1_2", "VK_KHR_create_renderpass2"}, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Enum: attachmentDescriptionFlagBits, Key: "flags"},
	{Name: "format", Offset: 20, Type: Uint32, Enum: format, Key: "format"},
	{Name: "samples", Offset: 24, Type: Uint32, Enum: sampleCountFlagBits, Key: "samples"},
	{Name: "loadOp", Offset: 28, Type: Uint32, Enum: attachmentLoadOp, Key: "loadOp"},
	{Name: "storeOp", Offset: 32, Type: Uint32, Enum: attachmentStoreOp, Key: "storeOp"},
	{Name: "stencilLoadOp", Offset: 36, Type: Uint32, Enum: attachmentLoadOp, Key: "stencilLoadOp"},
	{Name: "stencilStoreOp", Offset: 40, Type: Uint32, Enum: attachmentStoreOp, Key: "stencilStoreOp"},
	{Name: "initialLayout", Offset: 44, Type: Uint32, Enum: imageLayout, Key: "initialLayout"},
	{Name: "finalLayout", Offset: 48, Type: Uint32, Enum: imageLayout, Key: "finalLayout"},
}}

var AttachmentReference2 = &Struct{Name: "VkAttachmentReference2", Size: 32, Chained: true, SType: 1000109001, Needs: Need{"VK_VERSION_1_2", "VK_KHR_create_renderpass2"}, Members: []Member{
	{Name: "attachment", Offset: 16, Type: Uint32, Key: "attachment"},
	{Name: "layout", Offset: 20, Type: Uint32, Enum: imageLayout, Key: "layout"},
	{Name: "aspectMask", Offset: 24, Type: Uint32, Enum: imageAspectFlagBits, Key: "aspectMask"},
}}

var SubpassDescription2 = &Struct{Name: "VkSubpassDescription2", Size: 88, Chained: true, SType: 1000109002, Needs: Need{"VK_VERSION_1_2", "VK_KHR_create_renderpass2"}, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Enum: subpassDescriptionFlagBits, Key: "flags"},
	{Name: "pipelineBindPoint", Offset: 20, Type: Uint32, Enum: pipelineBindPoint, Key: "pipelineBindPoint"},
	{Name: "viewMask", Offset: 24, Type: Uint32, Key: "viewMask"},
	{Name: "inputAttachmentCount", Offset: 28, Type: Uint32, Form: Implied},
	{Name: "pInputAttachments", Offset: 32, Type: Structure, Struct: AttachmentReference2, Shape: List, Count: "inputAttachmentCount", Key: "inputAttachments"},
	{Name: "colorAttachmentCount", Offset: 40, Type: Uint32, Form: Implied},
	{Name: "pColorAttachments", Offset: 48, Type: Structure, Struct: AttachmentReference2, Shape: List, Count: "colorAttachmentCount", Key: "colorAttachments"},
	{Name: "pResolveAttachments", Offset: 56, Type: Structure, Struct: AttachmentReference2, Shape: List, Count: "colorAttachmentCount", Optional: true, Key: "resolveAttachments"},
	{Name: "pDepthStencilAttachment", Offset: 64, Type: Structure, Struct: AttachmentReference2, Shape: Pointer, Optional: true, Key: "depthStencilAttachment"},
	{Name: "preserveAttachmentCount", Offset: 72, Type: Uint32, Form: Implied},
	{Name: "pPreserveAttachments", Offset: 80, Type: Uint32, Shape: List, Count: "preserveAttachmentCount", Key: "preserveAttachments"},
}}

var SubpassDependency2 = &Struct{Name: "VkSubpassDependency2", Size: 48, Chained: true, SType: 1000109003, Needs: Need{"VK_VERSION_1_2", "VK_KHR_create_renderpass2"}, Members: []Member{
	{Name: "srcSubpass", Offset: 16, Type: Uint32, Key: "srcSubpass"},
	{Name: "dstSubpass", Offset: 20, Type: Uint32, Key: "dstSubpass"},
	{Name: "srcStageMask", Offset: 24, Type: Uint32, Enum: pipelineStageFlagBits, Key: "srcStageMask"},
	{Name: "dstStageMask", Offset: 28, Type: Uint32, Enum: pipelineStageFlagBits, Key: "dstStageMask"},
	{Name: "srcAccessMask", Offset: 32, Type: Uint32, Enum: accessFlagBits, Key: "srcAccessMask"},
	{Name: "dstAccessMask", Offset: 36, Type: Uint32, Enum: accessFlagBits, Key: "dstAccessMask"},
	{Name: "dependencyFlags", Offset: 40, Type: Uint32, Enum: dependencyFlagBits, Key: "dependencyFlags"},
	{Name: "viewOffset", Offset: 44, Type: Int32, Key: "viewOffset"},
}}

var RenderPassCreateInfo2 = &Struct{Name: "VkRenderPassCreateInfo2", Size: 80, Chained: true, SType: 1000109004, Needs: Need{"VK_VERSION_1_2", "VK_KHR_create_renderpass2"}, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Enum: renderPassCreateFlagBits, Key: "flags"},
	{Name: "attachmentCount", Offset: 20, Type: Uint32, Form: Implied},
	{Name: "pAttachments", Offset: 24, Type: Structure, Struct: AttachmentDescription2, Shape: List, Count: "attachmentCount", Key: "attachments"},
	{Name: "subpassCount", Offset: 32, Type: Uint32, Form: Implied},
	{Name: "pSubpasses", Offset: 40, Type: Structure, Struct: SubpassDescription2, Shape: List, Count: "subpassCount", Key: "subpasses"},
	{Name: "dependencyCount", Offset: 48, Type: Uint32, Form: Implied},
	{Name: "pDependencies", Offset: 56, Type: Structure, Struct: SubpassDependency2, Shape: List, Count: "dependencyCount", Key: "dependencies"},
	{Name: "correlatedViewMaskCount", Offset: 64, Type: Uint32, Form: Implied},
	{Name: "pCorrelatedViewMasks", Offset: 72, Type: Uint32, Shape: List, Count: "correlatedViewMaskCount", Key: "correlatedViewMasks"},
}}

var SpecializationMapEntry = &Struct{Name: "VkSpecializationMapEntry", Size: 16, Members: []Member{
	{Name: "constantID", Offset: 0, Type: Uint32, Key: "constantID"},
	{Name: "offset", Offset: 4, Type: Uint32, Key: "offset"},
	{Name: "size", Offset: 8, Type: Uint64, Key: "size"},
}}

var SpecializationInfo = &Struct{Name: "VkSpecializationInfo", Size: 32, Members: []Member{
	{Name: "mapEntryCount", Offset: 0, Type: Uint32, Form: Implied},
	{Name: "pMapEntries", Offset: 8, Type: Structure, Struct: SpecializationMapEntry, Shape: List, Count: "mapEntryCount", Key: "mapEntries"},
	{Name: "dataSize", Offset: 16, Type: Uint64, Key: "dataSize"},
	{Name: "pData", Offset: 24, Type: Byte, Shape: List, Count: "dataSize", Key: "data"},
}}

var PipelineShaderStageCreateInfo = &Struct{Name: "VkPipelineShaderStageCreateInfo", Size: 48, Chained: true, SType: 18, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Enum: pipelineShaderStageCreateFlagBits, Key: "flags"},
	{Name: "stage", Offset: 20, Type: Uint32, Enum: shaderStageFlagBits, Key: "stage"},
	{Name: "module", Offset: 24, Type: Reference, Handle: ModuleHandle, Key: "module"},
	{Name: "pName", Offset: 32, Type: Text, Shape: Pointer, Key: "name"},
	{Name: "pSpecializationInfo", Offset: 40, Type: Structure, Struct: SpecializationInfo, Shape: Pointer, Optional: true, Key: "specializationInfo"},
}}

var VertexInputBindingDescription = &Struct{Name: "VkVertexInputBindingDescription", Size: 12, Members: []Member{
	{Name: "binding", Offset: 0, Type: Uint32, Key: "binding"},
	{Name: "stride", Offset: 4, Type: Uint32, Key: "stride"},
	{Name: "inputRate", Offset: 8, Type: Uint32, Enum: vertexInputRate, Key: "inputRate"},
}}

var VertexInputAttributeDescription = &Struct{Name: "VkVertexInputAttributeDescription", Size: 16, Members: []Member{
	{Name: "location", Offset: 0, Type: Uint32, Key: "location"},
	{Name: "binding", Offset: 4, Type: Uint32, Key: "binding"},
	{Name: "format", Offset: 8, Type: Uint32, Enum: format, Key: "format"},
	{Name: "offset", Offset: 12, Type: Uint32, Key: "offset"},
}}

var PipelineVertexInputStateCreateInfo = &Struct{Name: "VkPipelineVertexInputStateCreateInfo", Size: 48, Chained: true, SType: 19, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Key: "flags"},
	{Name: "vertexBindingDescriptionCount", Offset: 20, Type: Uint32, Form: Implied},
	{Name: "pVertexBindingDescriptions", Offset: 24, Type: Structure, Struct: VertexInputBindingDescription, Shape: List, Count: "vertexBindingDescriptionCount", Key: "bindings"},
	{Name: "vertexAttributeDescriptionCount", Offset: 32, Type: Uint32, Form: Implied},
	{Name: "pVertexAttributeDescriptions", Offset: 40, Type: Structure, Struct: VertexInputAttributeDescription, Shape: List, Count: "vertexAttributeDescriptionCount", Key: "attributes"},
}}

var PipelineInputAssemblyStateCreateInfo = &Struct{Name: "VkPipelineInputAssemblyStateCreateInfo", Size: 32, Chained: true, SType: 20, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Key: "flags"},
	{Name: "topology", Offset: 20, Type: Uint32, Enum: primitiveTopology, Key: "topology"},
	{Name: "primitiveRestartEnable", Offset: 24, Type: Uint32, Key: "primitiveRestartEnable"},
}}

var PipelineTessellationStateCreateInfo = &Struct{Name: "VkPipelineTessellationStateCreateInfo", Size: 24, Chained: true, SType: 21, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Key: "flags"},
	{Name: "patchControlPoints", Offset: 20, Type: Uint32, Key: "patchControlPoints"},
}}

var Viewport = &Struct{Name: "VkViewport", Size: 24, Members: []Member{
	{Name: "x", Offset: 0, Type: Float32, Key: "x"},
	{Name: "y", Offset: 4, Type: Float32, Key: "y"},
	{Name: "width", Offset: 8, Type: Float32, Key: "width"},
	{Name: "height", Offset: 12, Type: Float32, Key: "height"},
	{Name: "minDepth", Offset: 16, Type: Float32, Key: "minDepth"},
	{Name: "maxDepth", Offset: 20, Type: Float32, Key: "maxDepth"},
}}

var Offset2D = &Struct{Name: "VkOffset2D", Size: 8, Members: []Member{
	{Name: "x", Offset: 0, Type: Int32, Key: "x"},
	{Name: "y", Offset: 4, Type: Int32, Key: "y"},
}}

var Extent2D = &Struct{Name: "VkExtent2D", Size: 8, Members: []Member{
	{Name: "width", Offset: 0, Type: Uint32, Key: "width"},
	{Name: "height", Offset: 4, Type: Uint32, Key: "height"},
}}

var Rect2D = &Struct{Name: "VkRect2D", Size: 16, Members: []Member{
	{Name: "offset", Offset: 0, Type: Structure, Struct: Offset2D, Form: Flattened},
	{Name: "extent", Offset: 8, Type: Structure, Struct: Extent2D, Form: Flattened},
}}

var PipelineViewportStateCreateInfo = &Struct{Name: "VkPipelineViewportStateCreateInfo", Size: 48, Chained: true, SType: 22, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Key: "flags"},
	{Name: "viewportCount", Offset: 20, Type: Uint32, Key: "viewportCount"},
	{Name: "pViewports", Offset: 24, Type: Structure, Struct: Viewport, Shape: List, Count: "viewportCount", Optional: true, Key: "viewports"},
	{Name: "scissorCount", Offset: 32, Type: Uint32, Key: "scissorCount"},
	{Name: "pScissors", Offset: 40, Type: Structure, Struct: Rect2D, Shape: List, Count: "scissorCount", Optional: true, Key: "scissors"},
}}

var PipelineRasterizationStateCreateInfo = &Struct{Name: "VkPipelineRasterizationStateCreateInfo", Size: 64, Chained: true, SType: 23, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Key: "flags"},
	{Name: "depthClampEnable", Offset: 20, Type: Uint32, Key: "depthClampEnable"},
	{Name: "rasterizerDiscardEnable", Offset: 24, Type: Uint32, Key: "rasterizerDiscardEnable"},
	{Name: "polygonMode", Offset: 28, Type: Uint32, Enum: polygonMode, Key: "polygonMode"},
	{Name: "cullMode", Offset: 32, Type: Uint32, Enum: cullModeFlagBits, Key: "cullMode"},
	{Name: "frontFace", Offset: 36, Type: Uint32, Enum: frontFace, Key: "frontFace"},
	{Name: "depthBiasEnable", Offset: 40, Type: Uint32, Key: "depthBiasEnable"},
	{Name: "depthBiasConstantFactor", Offset: 44, Type: Float32, Key: "depthBiasConstantFactor"},
	{Name: "depthBiasClamp", Offset: 48, Type: Float32, Key: "depthBiasClamp"},
	{Name: "depthBiasSlopeFactor", Offset: 52, Type: Float32, Key: "depthBiasSlopeFactor"},
	{Name: "lineWidth", Offset: 56, Type: Float32, Key: "lineWidth"},
}}

var PipelineMultisampleStateCreateInfo = &Struct{Name: "VkPipelineMultisampleStateCreateInfo", Size: 48, Chained: true, SType: 24, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Key: "flags"},
	{Name: "rasterizationSamples", Offset: 20, Type: Uint32, Enum: sampleCountFlagBits, Key: "rasterizationSamples"},
	{Name: "sampleShadingEnable", Offset: 24, Type: Uint32, Key: "sampleShadingEnable"},
	{Name: "minSampleShading", Offset: 28, Type: Float32, Key: "minSampleShading"},
	{Name: "pSampleMask", Offset: 32, Type: Uint32, Shape: List, Count: "rasterizationSamples", Per: 32, Optional: true, Key: "sampleMask"},
	{Name: "alphaToCoverageEnable", Offset: 40, Type: Uint32, Key: "alphaToCoverageEnable"},
	{Name: "alphaToOneEnable", Offset: 44, Type: Uint32, Key: "alphaToOneEnable"},
}}

var StencilOpState = &Struct{Name: "VkStencilOpState", Size: 28, Members: []Member{
	{Name: "failOp", Offset: 0, Type: Uint32, Enum: stencilOp, Key: "failOp"},
	{Name: "passOp", Offset: 4, Type: Uint32, Enum: stencilOp, Key: "passOp"},
	{Name: "depthFailOp", Offset: 8, Type: Uint32, Enum: stencilOp, Key: "depthFailOp"},
	{Name: "compareOp", Offset: 12, Type: Uint32, Enum: compareOp, Key: "compareOp"},
	{Name: "compareMask", Offset: 16, Type: Uint32, Key: "compareMask"},
	{Name: "writeMask", Offset: 20, Type: Uint32, Key: "writeMask"},
	{Name: "reference", Offset: 24, Type: Uint32, Key: "reference"},
}}

var PipelineDepthStencilStateCreateInfo = &Struct{Name: "VkPipelineDepthStencilStateCreateInfo", Size: 104, Chained: true, SType: 25, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Enum: pipelineDepthStencilStateCreateFlagBits, Key: "flags"},
	{Name: "depthTestEnable", Offset: 20, Type: Uint32, Key: "depthTestEnable"},
	{Name: "depthWriteEnable", Offset: 24, Type: Uint32, Key: "depthWriteEnable"},
	{Name: "depthCompareOp", Offset: 28, Type: Uint32, Enum: compareOp, Key: "depthCompareOp"},
	{Name: "depthBoundsTestEnable", Offset: 32, Type: Uint32, Key: "depthBoundsTestEnable"},
	{Name: "stencilTestEnable", Offset: 36, Type: Uint32, Key: "stencilTestEnable"},
	{Name: "front", Offset: 40, Type: Structure, Struct: StencilOpState, Key: "front"},
	{Name: "back", Offset: 68, Type: Structure, Struct: StencilOpState, Key: "back"},
	{Name: "minDepthBounds", Offset: 96, Type: Float32, Key: "minDepthBounds"},
	{Name: "maxDepthBounds", Offset: 100, Type: Float32, Key: "maxDepthBounds"},
}}

var PipelineColorBlendAttachmentState = &Struct{Name: "VkPipelineColorBlendAttachmentState", Size: 32, Members: []Member{
	{Name: "blendEnable", Offset: 0, Type: Uint32, Key: "blendEnable"},
	{Name: "srcColorBlendFactor", Offset: 4, Type: Uint32, Enum: blendFactor, Key: "srcColorBlendFactor"},
	{Name: "dstColorBlendFactor", Offset: 8, Type: Uint32, Enum: blendFactor, Key: "dstColorBlendFactor"},
	{Name: "colorBlendOp", Offset: 12, Type: Uint32, Enum: blendOp, Key: "colorBlendOp"},
	{Name: "srcAlphaBlendFactor", Offset: 16, Type: Uint32, Enum: blendFactor, Key: "srcAlphaBlendFactor"},
	{Name: "dstAlphaBlendFactor", Offset: 20, Type: Uint32, Enum: blendFactor, Key: "dstAlphaBlendFactor"},
	{Name: "alphaBlendOp", Offset: 24, Type: Uint32, Enum: blendOp, Key: "alphaBlendOp"},
	{Name: "colorWriteMask", Offset: 28, Type: Uint32, Enum: colorComponentFlagBits, Key: "colorWriteMask"},
}}

var PipelineColorBlendStateCreateInfo = &Struct{Name: "VkPipelineColorBlendStateCreateInfo", Size: 56, Chained: true, SType: 26, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Enum: pipelineColorBlendStateCreateFlagBits, Key: "flags"},
	{Name: "logicOpEnable", Offset: 20, Type: Uint32, Key: "logicOpEnable"},
	{Name: "logicOp", Offset: 24, Type: Uint32, Enum: logicOp, Key: "logicOp"},
	{Name: "attachmentCount", Offset: 28, Type: Uint32, Form: Implied},
	{Name: "pAttachments", Offset: 32, Type: Structure, Struct: PipelineColorBlendAttachmentState, Shape: List, Count: "attachmentCount", Key: "attachments"},
	{Name: "blendConstants", Offset: 40, Type: Float32, Shape: Array, Len: 4, Key: "blendConstants"},
}}

var PipelineDynamicStateCreateInfo = &Struct{Name: "VkPipelineDynamicStateCreateInfo", Size: 32, Chained: true, SType: 27, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Key: "flags"},
	{Name: "dynamicStateCount", Offset: 20, Type: Uint32, Form: Implied},
	{Name: "pDynamicStates", Offset: 24, Type: Uint32, Enum: dynamicState, Shape: List, Count: "dynamicStateCount", Key: "dynamicState"},
}}

var GraphicsPipelineCreateInfo = &Struct{Name: "VkGraphicsPipelineCreateInfo", Size: 144, Chained: true, SType: 28, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Enum: pipelineCreateFlagBits, Key: "flags"},
	{Name: "stageCount", Offset: 20, Type: Uint32, Form: Implied},
	{Name: "pStages", Offset: 24, Type: Structure, Struct: PipelineShaderStageCreateInfo, Shape: List, Count: "stageCount", Key: "stages"},
	{Name: "pVertexInputState", Offset: 32, Type: Structure, Struct: PipelineVertexInputStateCreateInfo, Shape: Pointer, Optional: true, Key: "vertexInputState"},
	{Name: "pInputAssemblyState", Offset: 40, Type: Structure, Struct: PipelineInputAssemblyStateCreateInfo, Shape: Pointer, Optional: true, Key: "inputAssemblyState"},
	{Name: "pTessellationState", Offset: 48, Type: Structure, Struct: PipelineTessellationStateCreateInfo, Shape: Pointer, Optional: true, Key: "tessellationState"},
	{Name: "pViewportState", Offset: 56, Type: Structure, Struct: PipelineViewportStateCreateInfo, Shape: Pointer, Optional: true, Key: "viewportState"},
	{Name: "pRasterizationState", Offset: 64, Type: Structure, Struct: PipelineRasterizationStateCreateInfo, Shape: Pointer, Optional: true, Key: "rasterizationState"},
	{Name: "pMultisampleState", Offset: 72, Type: Structure, Struct: PipelineMultisampleStateCreateInfo, Shape: Pointer, Optional: true, Key: "multisampleState"},
	{Name: "pDepthStencilState", Offset: 80, Type: Structure, Struct: PipelineDepthStencilStateCreateInfo, Shape: Pointer, Optional: true, Key: "depthStencilState"},
	{Name: "pColorBlendState", Offset: 88, Type: Structure, Struct: PipelineColorBlendStateCreateInfo, Shape: Pointer, Optional: true, Key: "colorBlendState"},
	{Name: "pDynamicState", Offset: 96, Type: Structure, Struct: PipelineDynamicStateCreateInfo, Shape: Pointer, Optional: true, Key: "dynamicState"},
	{Name: "layout", Offset: 104, Type: Reference, Handle: PipelineLayoutHandle, Key: "layout"},
	{Name: "renderPass", Offset: 112, Type: Reference, Handle: RenderPassHandle, Key: "renderPass"},
	{Name: "subpass", Offset: 120, Type: Uint32, Key: "subpass"},
	{Name: "basePipelineHandle", Offset: 128, Type: Reference, Handle: PipelineHandle, Key: "basePipelineHandle"},
	{Name: "basePipelineIndex", Offset: 136, Type: Int32, Key: "basePipelineIndex"},
}}

var ComputePipelineCreateInfo = &Struct{Name: "VkComputePipelineCreateInfo", Size: 96, Chained: true, SType: 29, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Enum: pipelineCreateFlagBits, Key: "flags"},
	{Name: "stage", Offset: 24, Type: Structure, Struct: PipelineShaderStageCreateInfo, Key: "stage"},
	{Name: "layout", Offset: 72, Type: Reference, Handle: PipelineLayoutHandle, Key: "layout"},
	{Name: "basePipelineHandle", Offset: 80, Type: Reference, Handle: PipelineHandle, Key: "basePipelineHandle"},
	{Name: "basePipelineIndex", Offset: 88, Type: Int32, Key: "basePipelineIndex"},
}}

var ShaderModuleCreateInfo = &Struct{Name: "VkShaderModuleCreateInfo", Size: 40, Chained: true, SType: 16, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Key: "flags"},
	{Name: "codeSize", Offset: 24, Type: Uint64, Key: "codeSize"},
	{Name: "pCode", Offset: 32, Type: Uint32, Shape: List, Count: "codeSize", Per: 4, Key: "code"},
}}

var SamplerYcbcrConversionInfo = &Struct{Name: "VkSamplerYcbcrConversionInfo", Size: 24, Chained: true, SType: 1000156001, Needs: Need{"VK_VERSION_1_1", "VK_KHR_sampler_ycbcr_conversion"}, Members: []Member{
	{Name: "conversion", Offset: 16, Type: Reference, Handle: ConversionHandle, Key: "conversion"},
}}

var ComponentMapping = &Struct{Name: "VkComponentMapping", Size: 16, Members: []Member{
	{Name: "r", Offset: 0, Type: Uint32, Enum: componentSwizzle, Key: "r"},
	{Name: "g", Offset: 4, Type: Uint32, Enum: componentSwizzle, Key: "g"},
	{Name: "b", Offset: 8, Type: Uint32, Enum: componentSwizzle, Key: "b"},
	{Name: "a", Offset: 12, Type: Uint32, Enum: componentSwizzle, Key: "a"},
}}

var SamplerYcbcrConversionCreateInfo = &Struct{Name: "VkSamplerYcbcrConversionCreateInfo", Size: 64, Chained: true, SType: 1000156000, Extends: []*Struct{SamplerCreateInfo}, Needs: Need{"VK_VERSION_1_1", "VK_KHR_sampler_ycbcr_conversion"}, Members: []Member{
	{Name: "format", Offset: 16, Type: Uint32, Enum: format, Key: "format"},
	{Name: "ycbcrModel", Offset: 20, Type: Uint32, Enum: samplerYcbcrModelConversion, Key: "ycbcrModel"},
	{Name: "ycbcrRange", Offset: 24, Type: Uint32, Enum: samplerYcbcrRange, Key: "ycbcrRange"},
	{Name: "components", Offset: 28, Type: Structure, Struct: ComponentMapping, Key: "components", Form: Tuple},
	{Name: "xChromaOffset", Offset: 44, Type: Uint32, Enum: chromaLocation, Key: "xChromaOffset"},
	{Name: "yChromaOffset", Offset: 48, Type: Uint32, Enum: chromaLocation, Key: "yChromaOffset"},
	{Name: "chromaFilter", Offset: 52, Type: Uint32, Enum: filter, Key: "chromaFilter"},
	{Name: "forceExplicitReconstruction", Offset: 56, Type: Uint32, Key: "forceExplicitReconstruction"},
}}

var SamplerReductionModeCreateInfo = &Struct{Name: "VkSamplerReductionModeCreateInfo", Size: 24, Chained: true, SType: 1000130001, Extends: []*Struct{SamplerCreateInfo}, Needs: Need{"VK_VERSION_1_2", "VK_EXT_sampler_filter_minmax"}, Members: []Member{
	{Name: "reductionMode", Offset: 16, Type: Uint32, Enum: samplerReductionMode, Key: "reductionMode"},
}}

var SamplerCustomBorderColorCreateInfoEXT = &Struct{Name: "VkSamplerCustomBorderColorCreateInfoEXT", Size: 40, Chained: true, SType: 1000287000, Extends: []*Struct{SamplerCreateInfo}, Needs: Need{"VK_EXT_custom_border_color"}, Members: []Member{
	{Name: "customBorderColor", Offset: 16, Type: Uint32, Shape: Array, Len: 4, Key: "customBorderColor"},
	{Name: "format", Offset: 32, Type: Uint32, Enum: format, Key: "format"},
}}

var SamplerBorderColorComponentMappingCreateInfoEXT = &Struct{Name: "VkSamplerBorderColorComponentMappingCreateInfoEXT", Size: 40, Chained: true, SType: 1000411001, Extends: []*Struct{SamplerCreateInfo}, Needs: Need{"VK_EXT_border_color_swizzle"}, Members: []Member{
	{Name: "components", Offset: 16, Type: Structure, Struct: ComponentMapping, Key: "components"},
	{Name: "srgb", Offset: 32, Type: Uint32, Key: "srgb"},
}}

var DescriptorSetLayoutBindingFlagsCreateInfo = &Struct{Name: "VkDescriptorSetLayoutBindingFlagsCreateInfo", Size: 32, Chained: true, SType: 1000161000, Extends: []*Struct{DescriptorSetLayoutCreateInfo}, Needs: Need{"VK_VERSION_1_2", "VK_EXT_descriptor_indexing"}, Members: []Member{
	{Name: "bindingCount", Offset: 16, Type: Uint32, Form: Implied},
	{Name: "pBindingFlags", Offset: 24, Type: Uint32, Enum: descriptorBindingFlagBits, Shape: List, Count: "bindingCount", Key: "bindingFlags"},
}}

var MutableDescriptorTypeListEXT = &Struct{Name: "VkMutableDescriptorTypeListEXT", Size: 16, Needs: Need{"VK_EXT_mutable_descriptor_type", "VK_VALVE_mutable_descriptor_type"}, Members: []Member{
	{Name: "descriptorTypeCount", Offset: 0, Type: Uint32, Form: Implied},
	{Name: "pDescriptorTypes", Offset: 8, Type: Uint32, Enum: descriptorType, Shape: List, Count: "descriptorTypeCount", Key: "descriptorTypes"},
}}

var MutableDescriptorTypeCreateInfoEXT = &Struct{Name: "VkMutableDescriptorTypeCreateInfoEXT", Size: 32, Chained: true, SType: 1000351002, Extends: []*Struct{DescriptorSetLayoutCreateInfo}, Needs: Need{"VK_EXT_mutable_descriptor_type", "VK_VALVE_mutable_descriptor_type"}, Members: []Member{
	{Name: "mutableDescriptorTypeListCount", Offset: 16, Type: Uint32, Form: Implied},
	{Name: "pMutableDescriptorTypeLists", Offset: 24, Type: Structure, Struct: MutableDescriptorTypeListEXT, Shape: List, Count: "mutableDescriptorTypeListCount", Key: "mutableDescriptorTypeLists", Form: Bare},
}}

var RenderPassMultiviewCreateInfo = &Struct{Name: "VkRenderPassMultiviewCreateInfo", Size: 64, Chained: true, SType: 1000053000, Extends: []*Struct{RenderPassCreateInfo}, Needs: Need{"VK_VERSION_1_1", "VK_KHR_multiview"}, Members: []Member{
	{Name: "subpassCount", Offset: 16, Type: Uint32, Form: Implied},
	{Name: "pViewMasks", Offset: 24, Type: Uint32, Shape: List, Count: "subpassCount", Key: "viewMasks"},
	{Name: "dependencyCount", Offset: 32, Type: Uint32, Form: Implied},
	{Name: "pViewOffsets", Offset: 40, Type: Int32, Shape: List, Count: "dependencyCount", Key: "viewOffsets"},
	{Name: "correlationMaskCount", Offset: 48, Type: Uint32, Form: Implied},
	{Name: "pCorrelationMasks", Offset: 56, Type: Uint32, Shape: List, Count: "correlationMaskCount", Key: "correlationMasks"},
}}

var InputAttachmentAspectReference = &Struct{Name: "VkInputAttachmentAspectReference", Size: 12, Needs: Need{"VK_VERSION_1_1", "VK_KHR_maintenance2"}, Members: []Member{
	{Name: "subpass", Offset: 0, Type: Uint32, Key: "subpass"},
	{Name: "inputAttachmentIndex", Offset: 4, Type: Uint32, Key: "inputAttachmentIndex"},
	{Name: "aspectMask", Offset: 8, Type: Uint32, Enum: imageAspectFlagBits, Key: "aspectMask"},
}}

var RenderPassInputAttachmentAspectCreateInfo = &Struct{Name: "VkRenderPassInputAttachmentAspectCreateInfo", Size: 32, Chained: true, SType: 1000117001, Extends: []*Struct{RenderPassCreateInfo}, Needs: Need{"VK_VERSION_1_1", "VK_KHR_maintenance2"}, Members: []Member{
	{Name: "aspectReferenceCount", Offset: 16, Type: Uint32, Form: Implied},
	{Name: "pAspectReferences", Offset: 24, Type: Structure, Struct: InputAttachmentAspectReference, Shape: List, Count: "aspectReferenceCount", Key: "aspectReferences"},
}}

var RenderPassFragmentDensityMapCreateInfoEXT = &Struct{Name: "VkRenderPassFragmentDensityMapCreateInfoEXT", Size: 24, Chained: true, SType: 1000218002, Extends: []*Struct{RenderPassCreateInfo, RenderPassCreateInfo2}, Needs: Need{"VK_EXT_fragment_density_map"}, Members: []Member{
	{Name: "fragmentDensityMapAttachment", Offset: 16, Type: Structure, Struct: AttachmentReference, Key: "fragmentDensityMapAttachment"},
}}

var RenderPassCreationControlEXT = &Struct{Name: "VkRenderPassCreationControlEXT", Size: 24, Chained: true, SType: 1000458001, Extends: []*Struct{RenderPassCreateInfo2, SubpassDescription2}, Needs: Need{"VK_EXT_subpass_merge_feedback"}, Members: []Member{
	{Name: "disallowMerging", Offset: 16, Type: Uint32, Key: "disallowMerging"},
}}

var AttachmentDescriptionStencilLayout = &Struct{Name: "VkAttachmentDescriptionStencilLayout", Size: 24, Chained: true, SType: 1000241002, Extends: []*Struct{AttachmentDescription2}, Needs: Need{"VK_VERSION_1_2", "VK_KHR_separate_depth_stencil_layouts"}, Members: []Member{
	{Name: "stencilInitialLayout", Offset: 16, Type: Uint32, Enum: imageLayout, Key: "stencilInitialLayout"},
	{Name: "stencilFinalLayout", Offset: 20, Type: Uint32, Enum: imageLayout, Key: "stencilFinalLayout"},
}}

var AttachmentReferenceStencilLayout = &Struct{Name: "VkAttachmentReferenceStencilLayout", Size: 24, Chained: true, SType: 1000241001, Extends: []*Struct{AttachmentReference2}, Needs: Need{"VK_VERSION_1_2", "VK_KHR_separate_depth_stencil_layouts"}, Members: []Member{
	{Name: "stencilLayout", Offset: 16, Type: Uint32, Enum: imageLayout, Key: "stencilLayout"},
}}

var SubpassDescriptionDepthStencilResolve = &Struct{Name: "VkSubpassDescriptionDepthStencilResolve", Size: 32, Chained: true, SType: 1000199001, Extends: []*Struct{SubpassDescription2}, Needs: Need{"VK_VERSION_1_2", "VK_KHR_depth_stencil_resolve"}, Members: []Member{
	{Name: "depthResolveMode", Offset: 16, Type: Uint32, Enum: resolveModeFlagBits, Key: "depthResolveMode"},
	{Name: "stencilResolveMode", Offset: 20, Type: Uint32, Enum: resolveModeFlagBits, Key: "stencilResolveMode"},
	{Name: "pDepthStencilResolveAttachment", Offset: 24, Type: Structure, Struct: AttachmentReference2, Shape: Pointer, Optional: true, Key: "depthStencilResolveAttachment"},
}}

var FragmentShadingRateAttachmentInfoKHR = &Struct{Name: "VkFragmentShadingRateAttachmentInfoKHR", Size: 32, Chained: true, SType: 1000226000, Extends: []*Struct{SubpassDescription2}, Needs: Need{"VK_KHR_fragment_shading_rate"}, Members: []Member{
	{Name: "pFragmentShadingRateAttachment", Offset: 16, Type: Structure, Struct: AttachmentReference2, Shape: Pointer, Optional: true, Key: "fragmentShadingRateAttachment"},
	{Name: "shadingRateAttachmentTexelSize", Offset: 24, Type: Structure, Struct: Extent2D, Key: "shadingRateAttachmentTexelSize"},
}}

var MultisampledRenderToSingleSampledInfoEXT = &Struct{Name: "VkMultisampledRenderToSingleSampledInfoEXT", Size: 24, Chained: true, SType: 1000376002, Extends: []*Struct{SubpassDescription2}, Needs: Need{"VK_EXT_multisampled_render_to_single_sampled"}, Members: []Member{
	{Name: "multisampledRenderToSingleSampledEnable", Offset: 16, Type: Uint32, Key: "multisampledRenderToSingleSampledEnable"},
	{Name: "rasterizationSamples", Offset: 20, Type: Uint32, Enum: sampleCountFlagBits, Key: "rasterizationSamples"},
}}

var MemoryBarrier2 = &Struct{Name: "VkMemoryBarrier2", Size: 48, Chained: true, SType: 1000314000, Extends: []*Struct{SubpassDependency2}, Needs: Need{"VK_VERSION_1_3", "VK_KHR_synchronization2"}, Members: []Member{
	{Name: "srcStageMask", Offset: 16, Type: Uint64, Enum: pipelineStageFlagBits2, Key: "srcStageMask"},
	{Name: "srcAccessMask", Offset: 24, Type: Uint64, Enum: accessFlagBits2, Key: "srcAccessMask"},
	{Name: "dstStageMask", Offset: 32, Type: Uint64, Enum: pipelineStageFlagBits2, Key: "dstStageMask"},
	{Name: "dstAccessMask", Offset: 40, Type: Uint64, Enum: accessFlagBits2, Key: "dstAccessMask"},
}}

var PipelineShaderStageRequiredSubgroupSizeCreateInfo = &Struct{Name: "VkPipelineShaderStageRequiredSubgroupSizeCreateInfo", Size: 24, Chained: true, SType: 1000225001, Extends: []*Struct{PipelineShaderStageCreateInfo}, Needs: Need{"VK_VERSION_1_3", "VK_EXT_shader_object", "VK_EXT_subgroup_size_control"}, Members: []Member{
	{Name: "requiredSubgroupSize", Offset: 16, Type: Uint32, Key: "requiredSubgroupSize"},
}}

var PipelineRobustnessCreateInfo = &Struct{Name: "VkPipelineRobustnessCreateInfo", Size: 32, Chained: true, SType: 1000068000, Extends: []*Struct{GraphicsPipelineCreateInfo, ComputePipelineCreateInfo, PipelineShaderStageCreateInfo}, Needs: Need{"VK_VERSION_1_4", "VK_EXT_pipeline_robustness"}, Members: []Member{
	{Name: "storageBuffers", Offset: 16, Type: Uint32, Enum: pipelineRobustnessBufferBehavior, Key: "storageBuffers"},
	{Name: "uniformBuffers", Offset: 20, Type: Uint32, Enum: pipelineRobustnessBufferBehavior, Key: "uniformBuffers"},
	{Name: "vertexInputs", Offset: 24, Type: Uint32, Enum: pipelineRobustnessBufferBehavior, Key: "vertexInputs"},
	{Name: "images", Offset: 28, Type: Uint32, Enum: pipelineRobustnessImageBehavior, Key: "images"},
}}

var DescriptorMappingSourceConstantOffsetEXT = &Struct{Name: "VkDescriptorMappingSourceConstantOffsetEXT", Size: 24, Needs: Need{"VK_EXT_descriptor_heap"}, Members: []Member{
	{Name: "heapOffset", Offset: 0, Type: Uint32, Key: "heapOffset"},
	{Name: "heapArrayStride", Offset: 4, Type: Uint32, Key: "heapArrayStride"},
	{Name: "pEmbeddedSampler", Offset: 8, Type: Structure, Struct: SamplerCreateInfo, Shape: Pointer, Optional: true, Key: "embeddedSampler"},
	{Name: "samplerHeapOffset", Offset: 16, Type: Uint32, Key: "samplerHeapOffset"},
	{Name: "samplerHeapArrayStride", Offset: 20, Type: Uint32, Key: "samplerHeapArrayStride"},
}}

var DescriptorMappingSourcePushIndexEXT = &Struct{Name: "VkDescriptorMappingSourcePushIndexEXT", Size: 48, Needs: Need{"VK_EXT_descriptor_heap"}, Members: []Member{
	{Name: "heapOffset", Offset: 0, Type: Uint32, Key: "heapOffset"},
	{Name: "pushOffset", Offset: 4, Type: Uint32, Key: "pushOffset"},
	{Name: "heapIndexStride", Offset: 8, Type: Uint32, Key: "heapIndexStride"},
	{Name: "heapArrayStride", Offset: 12, Type: Uint32, Key: "heapArrayStride"},
	{Name: "pEmbeddedSampler", Offset: 16, Type: Structure, Struct: SamplerCreateInfo, Shape: Pointer, Optional: true, Key: "embeddedSampler"},
	{Name: "useCombinedImageSamplerIndex", Offset: 24, Type: Uint32, Key: "useCombinedImageSamplerIndex"},
	{Name: "samplerHeapOffset", Offset: 28, Type: Uint32, Key: "samplerHeapOffset"},
	{Name: "samplerPushOffset", Offset: 32, Type: Uint32, Key: "samplerPushOffset"},
	{Name: "samplerHeapIndexStride", Offset: 36, Type: Uint32, Key: "samplerHeapIndexStride"},
	{Name: "samplerHeapArrayStride", Offset: 40, Type: Uint32, Key: "samplerHeapArrayStride"},
}}

var DescriptorMappingSourceIndirectIndexEXT = &Struct{Name: "VkDescriptorMappingSourceIndirectIndexEXT", Size: 56, Needs: Need{"VK_EXT_descriptor_heap"}, Members: []Member{
	{Name: "heapOffset", Offset: 0, Type: Uint32, Key: "heapOffset"},
	{Name: "pushOffset", Offset: 4, Type: Uint32, Key: "pushOffset"},
	{Name: "addressOffset", Offset: 8, Type: Uint32, Key: "addressOffset"},
	{Name: "heapIndexStride", Offset: 12, Type: Uint32, Key: "heapIndexStride"},
	{Name: "heapArrayStride", Offset: 16, Type: Uint32, Key: "heapArrayStride"},
	{Name: "pEmbeddedSampler", Offset: 24, Type: Structure, Struct: SamplerCreateInfo, Shape: Pointer, Optional: true, Key: "embeddedSampler"},
	{Name: "useCombinedImageSamplerIndex", Offset: 32, Type: Uint32, Key: "useCombinedImageSamplerIndex"},
	{Name: "samplerHeapOffset", Offset: 36, Type: Uint32, Key: "samplerHeapOffset"},
	{Name: "samplerPushOffset", Offset: 40, Type: Uint32, Key: "samplerPushOffset"},
	{Name: "samplerAddressOffset", Offset: 44, Type: Uint32, Key: "samplerAddressOffset"},
	{Name: "samplerHeapIndexStride", Offset: 48, Type: Uint32, Key: "samplerHeapIndexStride"},
	{Name: "samplerHeapArrayStride", Offset: 52, Type: Uint32, Key: "samplerHeapArrayStride"},
}}

var DescriptorMappingSourceIndirectIndexArrayEXT = &Struct{Name: "VkDescriptorMappingSourceIndirectIndexArrayEXT", Size: 48, Needs: Need{"VK_EXT_descriptor_heap"}, Members: []Member{
	{Name: "heapOffset", Offset: 0, Type: Uint32, Key: "heapOffset"},
	{Name: "pushOffset", Offset: 4, Type: Uint32, Key: "pushOffset"},
	{Name: "addressOffset", Offset: 8, Type: Uint32, Key: "addressOffset"},
	{Name: "heapIndexStride", Offset: 12, Type: Uint32, Key: "heapIndexStride"},
	{Name: "pEmbeddedSampler", Offset: 16, Type: Structure, Struct: SamplerCreateInfo, Shape: Pointer, Optional: true, Key: "embeddedSampler"},
	{Name: "useCombinedImageSamplerIndex", Offset: 24, Type: Uint32, Key: "useCombinedImageSamplerIndex"},
	{Name: "samplerHeapOffset", Offset: 28, Type: Uint32, Key: "samplerHeapOffset"},
	{Name: "samplerPushOffset", Offset: 32, Type: Uint32, Key: "samplerPushOffset"},
	{Name: "samplerAddressOffset", Offset: 36, Type: Uint32, Key: "samplerAddressOffset"},
	{Name: "samplerHeapIndexStride", Offset: 40, Type: Uint32, Key: "samplerHeapIndexStride"},
}}

var DescriptorMappingSourceHeapDataEXT = &Struct{Name: "VkDescriptorMappingSourceHeapDataEXT", Size: 8, Needs: Need{"VK_EXT_descriptor_heap"}, Members: []Member{
	{Name: "heapOffset", Offset: 0, Type: Uint32, Key: "heapOffset"},
	{Name: "pushOffset", Offset: 4, Type: Uint32, Key: "pushOffset"},
}}

var DescriptorMappingSourceIndirectAddressEXT = &Struct{Name: "VkDescriptorMappingSourceIndirectAddressEXT", Size: 8, Needs: Need{"VK_EXT_descriptor_heap"}, Members: []Member{
	{Name: "pushOffset", Offset: 0, Type: Uint32, Key: "pushOffset"},
	{Name: "addressOffset", Offset: 4, Type: Uint32, Key: "addressOffset"},
}}

var DescriptorMappingSourceShaderRecordIndexEXT = &Struct{Name: "VkDescriptorMappingSourceShaderRecordIndexEXT", Size: 48, Needs: Need{"VK_EXT_descriptor_heap"}, Members: []Member{
	{Name: "heapOffset", Offset: 0, Type: Uint32, Key: "heapOffset"},
	{Name: "shaderRecordOffset", Offset: 4, Type: Uint32, Key: "shaderRecordOffset"},
	{Name: "heapIndexStride", Offset: 8, Type: Uint32, Key: "heapIndexStride"},
	{Name: "heapArrayStride", Offset: 12, Type: Uint32, Key: "heapArrayStride"},
	{Name: "pEmbeddedSampler", Offset: 16, Type: Structure, Struct: SamplerCreateInfo, Shape: Pointer, Optional: true, Key: "embeddedSampler"},
	{Name: "useCombinedImageSamplerIndex", Offset: 24, Type: Uint32, Key: "useCombinedImageSamplerIndex"},
	{Name: "samplerHeapOffset", Offset: 28, Type: Uint32, Key: "samplerHeapOffset"},
	{Name: "samplerShaderRecordOffset", Offset: 32, Type: Uint32, Key: "samplerShaderRecordOffset"},
	{Name: "samplerHeapIndexStride", Offset: 36, Type: Uint32, Key: "samplerHeapIndexStride"},
	{Name: "samplerHeapArrayStride", Offset: 40, Type: Uint32, Key: "samplerHeapArrayStride"},
}}

var DescriptorMappingSourceDataEXT = &Struct{Name: "VkDescriptorMappingSourceDataEXT", Size: 56, Union: true, Needs: Need{"VK_EXT_descriptor_heap"}, Members: []Member{
	{Name: "constantOffset", Offset: 0, Type: Structure, Struct: DescriptorMappingSourceConstantOffsetEXT, Selection: 0, Key: "constantOffset"},
	{Name: "pushIndex", Offset: 0, Type: Structure, Struct: DescriptorMappingSourcePushIndexEXT, Selection: 1, Key: "pushIndex"},
	{Name: "indirectIndex", Offset: 0, Type: Structure, Struct: DescriptorMappingSourceIndirectIndexEXT, Selection: 2, Key: "indirectIndex"},
	{Name: "indirectIndexArray", Offset: 0, Type: Structure, Struct: DescriptorMappingSourceIndirectIndexArrayEXT, Selection: 3, Key: "indirectIndexArray"},
	{Name: "heapData", Offset: 0, Type: Structure, Struct: DescriptorMappingSourceHeapDataEXT, Selection: 4, Key: "heapData"},
	{Name: "pushDataOffset", Offset: 0, Type: Uint32, Selection: 5, Key: "pushDataOffset"},
	{Name: "pushAddressOffset", Offset: 0, Type: Uint32, Selection: 6, Key: "pushAddressOffset"},
	{Name: "indirectAddress", Offset: 0, Type: Structure, Struct: DescriptorMappingSourceIndirectAddressEXT, Selection: 7, Key: "indirectAddress"},
	{Name: "shaderRecordIndex", Offset: 0, Type: Structure, Struct: DescriptorMappingSourceShaderRecordIndexEXT, Selection: 8, Key: "shaderRecordIndex"},
	{Name: "shaderRecordDataOffset", Offset: 0, Type: Uint32, Selection: 9, Key: "shaderRecordDataOffset"},
	{Name: "shaderRecordAddressOffset", Offset: 0, Type: Uint32, Selection: 10, Key: "shaderRecordAddressOffset"},
}}

var DescriptorSetAndBindingMappingEXT = &Struct{Name: "VkDescriptorSetAndBindingMappingEXT", Size: 96, Chained: true, SType: 1000135005, Needs: Need{"VK_EXT_descriptor_heap"}, Members: []Member{
	{Name: "descriptorSet", Offset: 16, Type: Uint32, Key: "descriptorSet"},
	{Name: "firstBinding", Offset: 20, Type: Uint32, Key: "firstBinding"},
	{Name: "bindingCount", Offset: 24, Type: Uint32, Key: "bindingCount"},
	{Name: "resourceMask", Offset: 28, Type: Uint32, Enum: spirvResourceTypeFlagBitsEXT, Key: "resourceMask"},
	{Name: "source", Offset: 32, Type: Uint32, Enum: descriptorMappingSourceEXT, Key: "source"},
	{Name: "sourceData", Offset: 40, Type: Structure, Struct: DescriptorMappingSourceDataEXT, Selector: "source", Key: "sourceData"},
}}

var ShaderDescriptorSetAndBindingMappingInfoEXT = &Struct{Name: "VkShaderDescriptorSetAndBindingMappingInfoEXT", Size: 32, Chained: true, SType: 1000135006, Extends: []*Struct{PipelineShaderStageCreateInfo}, Needs: Need{"VK_EXT_descriptor_heap"}, Members: []Member{
	{Name: "mappingCount", Offset: 16, Type: Uint32, Form: Implied},
	{Name: "pMappings", Offset: 24, Type: Structure, Struct: DescriptorSetAndBindingMappingEXT, Shape: List, Count: "mappingCount", Key: "mappings"},
}}

var VertexInputBindingDivisorDescription = &Struct{Name: "VkVertexInputBindingDivisorDescription", Size: 8, Needs: Need{"VK_VERSION_1_4", "VK_EXT_vertex_attribute_divisor", "VK_KHR_vertex_attribute_divisor"}, Members: []Member{
	{Name: "binding", Offset: 0, Type: Uint32, Key: "binding"},
	{Name: "divisor", Offset: 4, Type: Uint32, Key: "divisor"},
}}

var PipelineVertexInputDivisorStateCreateInfo = &Struct{Name: "VkPipelineVertexInputDivisorStateCreateInfo", Size: 32, Chained: true, SType: 1000190001, Extends: []*Struct{PipelineVertexInputStateCreateInfo}, Needs: Need{"VK_VERSION_1_4", "VK_EXT_vertex_attribute_divisor", "VK_KHR_vertex_attribute_divisor"}, Members: []Member{
	{Name: "vertexBindingDivisorCount", Offset: 16, Type: Uint32, Key: "vertexBindingDivisorCount"},
	{Name: "pVertexBindingDivisors", Offset: 24, Type: Structure, Struct: VertexInputBindingDivisorDescription, Shape: List, Count: "vertexBindingDivisorCount", Key: "vertexBindingDivisors"},
}}

var PipelineTessellationDomainOriginStateCreateInfo = &Struct{Name: "VkPipelineTessellationDomainOriginStateCreateInfo", Size: 24, Chained: true, SType: 1000117003, Extends: []*Struct{PipelineTessellationStateCreateInfo}, Needs: Need{"VK_VERSION_1_1", "VK_KHR_maintenance2"}, Members: []Member{
	{Name: "domainOrigin", Offset: 16, Type: Uint32, Enum: tessellationDomainOrigin, Key: "domainOrigin"},
}}

var PipelineViewportDepthClipControlCreateInfoEXT = &Struct{Name: "VkPipelineViewportDepthClipControlCreateInfoEXT", Size: 24, Chained: true, SType: 1000355001, Extends: []*Struct{PipelineViewportStateCreateInfo}, Needs: Need{"VK_EXT_depth_clip_control"}, Members: []Member{
	{Name: "negativeOneToOne", Offset: 16, Type: Uint32, Key: "negativeOneToOne"},
}}

var DepthClampRangeEXT = &Struct{Name: "VkDepthClampRangeEXT", Size: 8, Needs: Need{"VK_EXT_depth_clamp_control"}, Members: []Member{
	{Name: "minDepthClamp", Offset: 0, Type: Float32, Key: "minDepthClamp"},
	{Name: "maxDepthClamp", Offset: 4, Type: Float32, Key: "maxDepthClamp"},
}}

var PipelineViewportDepthClampControlCreateInfoEXT = &Struct{Name: "VkPipelineViewportDepthClampControlCreateInfoEXT", Size: 32, Chained: true, SType: 1000582001, Extends: []*Struct{PipelineViewportStateCreateInfo}, Needs: Need{"VK_EXT_depth_clamp_control"}, Members: []Member{
	{Name: "depthClampMode", Offset: 16, Type: Uint32, Enum: depthClampModeEXT, Key: "depthClampMode"},
	{Name: "pDepthClampRange", Offset: 24, Type: Structure, Struct: DepthClampRangeEXT, Shape: Pointer, Optional: true, Key: "depthClampRange"},
}}

var PipelineRasterizationDepthClipStateCreateInfoEXT = &Struct{Name: "VkPipelineRasterizationDepthClipStateCreateInfoEXT", Size: 24, Chained: true, SType: 1000102001, Extends: []*Struct{PipelineRasterizationStateCreateInfo}, Needs: Need{"VK_EXT_depth_clip_enable"}, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Key: "flags"},
	{Name: "depthClipEnable", Offset: 20, Type: Uint32, Key: "depthClipEnable"},
}}

var PipelineRasterizationProvokingVertexStateCreateInfoEXT = &Struct{Name: "VkPipelineRasterizationProvokingVertexStateCreateInfoEXT", Size: 24, Chained: true, SType: 1000254001, Extends: []*Struct{PipelineRasterizationStateCreateInfo}, Needs: Need{"VK_EXT_provoking_vertex"}, Members: []Member{
	{Name: "provokingVertexMode", Offset: 16, Type: Uint32, Enum: provokingVertexModeEXT, Key: "provokingVertexMode"},
}}

var PipelineRasterizationConservativeStateCreateInfoEXT = &Struct{Name: "VkPipelineRasterizationConservativeStateCreateInfoEXT", Size: 32, Chained: true, SType: 1000101001, Extends: []*Struct{PipelineRasterizationStateCreateInfo}, Needs: Need{"VK_EXT_conservative_rasterization"}, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Key: "flags"},
	{Name: "conservativeRasterizationMode", Offset: 20, Type: Uint32, Enum: conservativeRasterizationModeEXT, Key: "conservativeRasterizationMode"},
	{Name: "extraPrimitiveOverestimationSize", Offset: 24, Type: Float32, Key: "extraPrimitiveOverestimationSize"},
}}

var PipelineRasterizationStateStreamCreateInfoEXT = &Struct{Name: "VkPipelineRasterizationStateStreamCreateInfoEXT", Size: 24, Chained: true, SType: 1000028002, Extends: []*Struct{PipelineRasterizationStateCreateInfo}, Needs: Need{"VK_EXT_transform_feedback"}, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Key: "flags"},
	{Name: "rasterizationStream", Offset: 20, Type: Uint32, Key: "rasterizationStream"},
}}

var PipelineRasterizationLineStateCreateInfo = &Struct{Name: "VkPipelineRasterizationLineStateCreateInfo", Size: 32, Chained: true, SType: 1000259001, Extends: []*Struct{PipelineRasterizationStateCreateInfo}, Needs: Need{"VK_VERSION_1_4", "VK_EXT_line_rasterization", "VK_KHR_line_rasterization"}, Members: []Member{
	{Name: "lineRasterizationMode", Offset: 16, Type: Uint32, Enum: lineRasterizationMode, Key: "lineRasterizationMode"},
	{Name: "stippledLineEnable", Offset: 20, Type: Uint32, Key: "stippledLineEnable"},
	{Name: "lineStippleFactor", Offset: 24, Type: Uint32, Key: "lineStippleFactor"},
	{Name: "lineStipplePattern", Offset: 28, Type: Uint16, Key: "lineStipplePattern"},
}}

var DepthBiasRepresentationInfoEXT = &Struct{Name: "VkDepthBiasRepresentationInfoEXT", Size: 24, Chained: true, SType: 1000283002, Extends: []*Struct{PipelineRasterizationStateCreateInfo}, Needs: Need{"VK_EXT_depth_bias_control"}, Members: []Member{
	{Name: "depthBiasRepresentation", Offset: 16, Type: Uint32, Enum: depthBiasRepresentationEXT, Key: "depthBiasRepresentation"},
	{Name: "depthBiasExact", Offset: 20, Type: Uint32, Key: "depthBiasExact"},
}}

var SampleLocationEXT = &Struct{Name: "VkSampleLocationEXT", Size: 8, Needs: Need{"VK_EXT_sample_locations"}, Members: []Member{
	{Name: "x", Offset: 0, Type: Float32, Key: "x"},
	{Name: "y", Offset: 4, Type: Float32, Key: "y"},
}}

var SampleLocationsInfoEXT = &Struct{Name: "VkSampleLocationsInfoEXT", Size: 40, Chained: true, SType: 1000143000, Needs: Need{"VK_EXT_sample_locations"}, Members: []Member{
	{Name: "sampleLocationsPerPixel", Offset: 16, Type: Uint32, Enum: sampleCountFlagBits, Key: "sampleLocationsPerPixel"},
	{Name: "sampleLocationGridSize", Offset: 20, Type: Structure, Struct: Extent2D, Key: "sampleLocationGridSize"},
	{Name: "sampleLocationsCount", Offset: 28, Type: Uint32, Form: Implied},
	{Name: "pSampleLocations", Offset: 32, Type: Structure, Struct: SampleLocationEXT, Shape: List, Count: "sampleLocationsCount", Key: "sampleLocations"},
}}

var PipelineSampleLocationsStateCreateInfoEXT = &Struct{Name: "VkPipelineSampleLocationsStateCreateInfoEXT", Size: 64, Chained: true, SType: 1000143002, Extends: []*Struct{PipelineMultisampleStateCreateInfo}, Needs: Need{"VK_EXT_sample_locations"}, Members: []Member{
	{Name: "sampleLocationsEnable", Offset: 16, Type: Uint32, Key: "sampleLocationsEnable"},
	{Name: "sampleLocationsInfo", Offset: 24, Type: Structure, Struct: SampleLocationsInfoEXT, Key: "sampleLocationsInfo", Form: Typed},
}}

var PipelineColorBlendAdvancedStateCreateInfoEXT = &Struct{Name: "VkPipelineColorBlendAdvancedStateCreateInfoEXT", Size: 32, Chained: true, SType: 1000148002, Extends: []*Struct{PipelineColorBlendStateCreateInfo}, Needs: Need{"VK_EXT_blend_operation_advanced"}, Members: []Member{
	{Name: "srcPremultiplied", Offset: 16, Type: Uint32, Key: "srcPremultiplied"},
	{Name: "dstPremultiplied", Offset: 20, Type: Uint32, Key: "dstPremultiplied"},
	{Name: "blendOverlap", Offset: 24, Type: Uint32, Enum: blendOverlapEXT, Key: "blendOverlap"},
}}

var PipelineColorWriteCreateInfoEXT = &Struct{Name: "VkPipelineColorWriteCreateInfoEXT", Size: 32, Chained: true, SType: 1000381001, Extends: []*Struct{PipelineColorBlendStateCreateInfo}, Needs: Need{"VK_EXT_color_write_enable"}, Members: []Member{
	{Name: "attachmentCount", Offset: 16, Type: Uint32, Key: "attachmentCount"},
	{Name: "pColorWriteEnables", Offset: 24, Type: Uint32, Shape: List, Count: "attachmentCount", Optional: true, Key: "colorWriteEnables"},
}}

var PipelineCreateFlags2CreateInfo = &Struct{Name: "VkPipelineCreateFlags2CreateInfo", Size: 24, Chained: true, SType: 1000470005, Extends: []*Struct{ComputePipelineCreateInfo, GraphicsPipelineCreateInfo}, Needs: Need{"VK_VERSION_1_4", "VK_KHR_maintenance5"}, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint64, Enum: pipelineCreateFlagBits2, Key: "flags"},
}}

var PipelineRenderingCreateInfo = &Struct{Name: "VkPipelineRenderingCreateInfo", Size: 40, Chained: true, SType: 1000044002, Extends: []*Struct{GraphicsPipelineCreateInfo}, Needs: Need{"VK_VERSION_1_3", "VK_KHR_dynamic_rendering"}, Members: []Member{
	{Name: "viewMask", Offset: 16, Type: Uint32, Key: "viewMask"},
	{Name: "colorAttachmentCount", Offset: 20, Type: Uint32, Form: Implied},
	{Name: "pColorAttachmentFormats", Offset: 24, Type: Uint32, Enum: format, Shape: List, Count: "colorAttachmentCount", Key: "colorAttachmentFormats"},
	{Name: "depthAttachmentFormat", Offset: 32, Type: Uint32, Enum: format, Key: "depthAttachmentFormat"},
	{Name: "stencilAttachmentFormat", Offset: 36, Type: Uint32, Enum: format, Key: "stencilAttachmentFormat"},
}}

var GraphicsPipelineLibraryCreateInfoEXT = &Struct{Name: "VkGraphicsPipelineLibraryCreateInfoEXT", Size: 24, Chained: true, SType: 1000320002, Extends: []*Struct{GraphicsPipelineCreateInfo}, Needs: Need{"VK_EXT_graphics_pipeline_library"}, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Enum: graphicsPipelineLibraryFlagBitsEXT, Key: "flags"},
}}

var PipelineLibraryCreateInfoKHR = &Struct{Name: "VkPipelineLibraryCreateInfoKHR", Size: 32, Chained: true, SType: 1000290000, Extends: []*Struct{GraphicsPipelineCreateInfo}, Needs: Need{"VK_KHR_pipeline_library"}, Members: []Member{
	{Name: "libraryCount", Offset: 16, Type: Uint32, Form: Implied},
	{Name: "pLibraries", Offset: 24, Type: Reference, Handle: PipelineHandle, Shape: List, Count: "libraryCount", Key: "libraries"},
}}

var PipelineDiscardRectangleStateCreateInfoEXT = &Struct{Name: "VkPipelineDiscardRectangleStateCreateInfoEXT", Size: 40, Chained: true, SType: 1000099001, Extends: []*Struct{GraphicsPipelineCreateInfo}, Needs: Need{"VK_EXT_discard_rectangles"}, Members: []Member{
	{Name: "flags", Offset: 16, Type: Uint32, Key: "flags"},
	{Name: "discardRectangleMode", Offset: 20, Type: Uint32, Enum: discardRectangleModeEXT, Key: "discardRectangleMode"},
	{Name: "discardRectangleCount", Offset: 24, Type: Uint32, Key: "discardRectangleCount"},
	{Name: "pDiscardRectangles", Offset: 32, Type: Structure, Struct: Rect2D, Shape: List, Count: "discardRectangleCount", Optional: true, Key: "discardRectangles"},
}}

var PipelineFragmentShadingRateStateCreateInfoKHR = &Struct{Name: "VkPipelineFragmentShadingRateStateCreateInfoKHR", Size: 32, Chained: true, SType: 1000226001, Extends: []*Struct{GraphicsPipelineCreateInfo}, Needs: Need{"VK_KHR_fragment_shading_rate"}, Members: []Member{
	{Name: "fragmentSize", Offset: 16, Type: Structure, Struct: Extent2D, Key: "fragmentSize"},
	{Name: "combinerOps", Offset: 24, Type: Uint32, Enum: fragmentShadingRateCombinerOpKHR, Shape: Array, Len: 2, Key: "combinerOps"},
}}

var RenderingAttachmentLocationInfo = &Struct{Name: "VkRenderingAttachmentLocationInfo", Size: 32, Chained: true, SType: 1000232001, Extends: []*Struct{GraphicsPipelineCreateInfo}, Needs: Need{"VK_VERSION_1_4", "VK_KHR_dynamic_rendering_local_read"}, Members: []Member{
	{Name: "colorAttachmentCount", Offset: 16, Type: Uint32, Key: "colorAttachmentCount"},
	{Name: "pColorAttachmentLocations", Offset: 24, Type: Uint32, Shape: List, Count: "colorAttachmentCount", Optional: true, Key: "colorAttachmentLocations"},
}}

var RenderingInputAttachmentIndexInfo = &Struct{Name: "VkRenderingInputAttachmentIndexInfo", Size: 48, Chained: true, SType: 1000232002, Extends: []*Struct{GraphicsPipelineCreateInfo}, Needs: Need{"VK_VERSION_1_4", "VK_KHR_dynamic_rendering_local_read"}, Members: []Member{
	{Name: "colorAttachmentCount", Offset: 16, Type: Uint32, Key: "colorAttachmentCount"},
	{Name: "pColorAttachmentInputIndices", Offset: 24, Type: Uint32, Shape: List, Count: "colorAttachmentCount", Optional: true, Key: "colorAttachmentInputIndices"},
	{Name: "pDepthInputAttachmentIndex", Offset: 32, Type: Uint32, Shape: Pointer, Optional: true, Key: "depthInputAttachmentIndex"},
	{Name: "pStencilInputAttachmentIndex", Offset: 40, Type: Uint32, Shape: Pointer, Optional: true, Key: "stencilInputAttachmentIndex"},
}}

var CustomResolveCreateInfoEXT = &Struct{Name: "VkCustomResolveCreateInfoEXT", Size: 40, Chained: true, SType: 1000628002, Extends: []*Struct{GraphicsPipelineCreateInfo}, Needs: Need{"VK_EXT_custom_resolve"}, Members: []Member{
	{Name: "customResolve", Offset: 16, Type: Uint32, Key: "customResolve"},
	{Name: "colorAttachmentCount", Offset: 20, Type: Uint32, Form: Implied},
	{Name: "pColorAttachmentFormats", Offset: 24, Type: Uint32, Enum: format, Shape: List, Count: "colorAttachmentCount", Key: "colorAttachmentFormats"},
	{Name: "depthAttachmentFormat", Offset: 32, Type: Uint32, Enum: format, Key: "depthAttachmentFormat"},
	{Name: "stencilAttachmentFormat", Offset: 36, Type: Uint32, Enum: format, Key: "stencilAttachmentFormat"},
}}

var PipelineFragmentDensityMapLayeredCreateInfoVALVE = &Struct{Name: "VkPipelineFragmentDensityMapLayeredCreateInfoVALVE", Size: 24, Chained: true, SType: 1000611002, Extends: []*Struct{GraphicsPipelineCreateInfo}, Needs: Need{"VK_VALVE_fragment_density_map_layered"}, Members: []Member{
	{Name: "maxFragmentDensityMapLayers", Offset: 16, Type: Uint32, Key: "maxFragmentDensityMapLayers"},
}}

// Structs lists every structure after those that it holds.
var Structs = []*Struct{
	SamplerCreateInfo, DescriptorSetLayoutBinding, DescriptorSetLayoutCreateInfo, PushConstantRange,
	PipelineLayoutCreateInfo, AttachmentDescription, AttachmentReference, SubpassDescription, SubpassDependency,
	RenderPassCreateInfo, AttachmentDescription2, AttachmentReference2, SubpassDescription2, SubpassDependency2,
	RenderPassCreateInfo2, SpecializationMapEntry, SpecializationInfo, PipelineShaderStageCreateInfo,
	VertexInputBindingDescription, VertexInputAttributeDescription, PipelineVertexInputStateCreateInfo,
	PipelineInputAssemblyStateCreateInfo, PipelineTessellationStateCreateInfo, Viewport, Offset2D, Extent2D, Rect2D,
	PipelineViewportStateCreateInfo, PipelineRasterizationStateCreateInfo, PipelineMultisampleStateCreateInfo,
	StencilOpState, PipelineDepthStencilStateCreateInfo, PipelineColorBlendAttachmentState,
	PipelineColorBlendStateCreateInfo, PipelineDynamicStateCreateInfo, GraphicsPipelineCreateInfo, ComputePipelineCreateInfo,
	ShaderModuleCreateInfo, SamplerYcbcrConversionInfo, ComponentMapping, SamplerYcbcrConversionCreateInfo,
	SamplerReductionModeCreateInfo, SamplerCustomBorderColorCreateInfoEXT, SamplerBorderColorComponentMappingCreateInfoEXT,
	DescriptorSetLayoutBindingFlagsCreateInfo, MutableDescriptorTypeListEXT, MutableDescriptorTypeCreateInfoEXT,
	RenderPassMultiviewCreateInfo, InputAttachmentAspectReference, RenderPassInputAttachmentAspectCreateInfo,
	RenderPassFragmentDensityMapCreateInfoEXT, RenderPassCreationControlEXT, AttachmentDescriptionStencilLayout,
	AttachmentReferenceStencilLayout, SubpassDescriptionDepthStencilResolve, FragmentShadingRateAttachmentInfoKHR,
	MultisampledRenderToSingleSampledInfoEXT, MemoryBarrier2, PipelineShaderStageRequiredSubgroupSizeCreateInfo,
	PipelineRobustnessCreateInfo, DescriptorMappingSourceConstantOffsetEXT, DescriptorMappingSourcePushIndexEXT,
	DescriptorMappingSourceIndirectIndexEXT, DescriptorMappingSourceIndirectIndexArrayEXT,
	DescriptorMappingSourceHeapDataEXT, DescriptorMappingSourceIndirectAddressEXT,
	DescriptorMappingSourceShaderRecordIndexEXT, DescriptorMappingSourceDataEXT, DescriptorSetAndBindingMappingEXT,
	ShaderDescriptorSetAndBindingMappingInfoEXT, VertexInputBindingDivisorDescription,
	PipelineVertexInputDivisorStateCreateInfo, PipelineTessellationDomainOriginStateCreateInfo,
	PipelineViewportDepthClipControlCreateInfoEXT, DepthClampRangeEXT, PipelineViewportDepthClampControlCreateInfoEXT,
	PipelineRasterizationDepthClipStateCreateInfoEXT, PipelineRasterizationProvokingVertexStateCreateInfoEXT,
	PipelineRasterizationConservativeStateCreateInfoEXT, PipelineRasterizationStateStreamCreateInfoEXT,
	PipelineRasterizationLineStateCreateInfo, DepthBiasRepresentationInfoEXT, SampleLocationEXT, SampleLocationsInfoEXT,
	PipelineSampleLocationsStateCreateInfoEXT, PipelineColorBlendAdvancedStateCreateInfoEXT, PipelineColorWriteCreateInfoEXT,
	PipelineCreateFlags2CreateInfo, PipelineRenderingCreateInfo, GraphicsPipelineLibraryCreateInfoEXT,
	PipelineLibraryCreateInfoKHR, PipelineDiscardRectangleStateCreateInfoEXT, PipelineFragmentShadingRateStateCreateInfoKHR,
	RenderingAttachmentLocationInfo, RenderingInputAttachmentIndexInfo, CustomResolveCreateInfoEXT,
	PipelineFragmentDensityMapLayeredCreateInfoVALVE,
}

// Ignored has the sTypes of structures that return results or serve tools. A capture passes over them.
var Ignored = []uint32{
	1000192000, // VkPipelineCreationFeedbackCreateInfo
	1000458002, // VkRenderPassCreationFeedbackCreateInfoEXT
	1000458003, // VkRenderPassSubpassFeedbackCreateInfoEXT
	1000160001, // VkShaderModuleValidationCacheCreateInfoEXT
	1000128000, // VkDebugUtilsObjectNameInfoEXT
	1000247000, // VkValidationFeaturesEXT
	1000483002, // VkPipelineBinaryInfoKHR
	1000316010, // VkOpaqueCaptureDescriptorDataCreateInfoEXT
}
