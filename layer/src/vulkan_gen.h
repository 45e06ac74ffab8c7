// Code generated from capture/schema by layer/generate. DO NOT EDIT.

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t magFilter;
	uint32_t minFilter;
	uint32_t mipmapMode;
	uint32_t addressModeU;
	uint32_t addressModeV;
	uint32_t addressModeW;
	float mipLodBias;
	uint32_t anisotropyEnable;
	float maxAnisotropy;
	uint32_t compareEnable;
	uint32_t compareOp;
	float minLod;
	float maxLod;
	uint32_t borderColor;
	uint32_t unnormalizedCoordinates;
} VkSamplerCreateInfo;

typedef struct {
	uint32_t binding;
	uint32_t descriptorType;
	uint32_t descriptorCount;
	uint32_t stageFlags;
	const uint64_t *pImmutableSamplers;
} VkDescriptorSetLayoutBinding;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t bindingCount;
	const VkDescriptorSetLayoutBinding *pBindings;
} VkDescriptorSetLayoutCreateInfo;

typedef struct {
	uint32_t stageFlags;
	uint32_t offset;
	uint32_t size;
} VkPushConstantRange;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t setLayoutCount;
	const uint64_t *pSetLayouts;
	uint32_t pushConstantRangeCount;
	const VkPushConstantRange *pPushConstantRanges;
} VkPipelineLayoutCreateInfo;

typedef struct {
	uint32_t flags;
	uint32_t format;
	uint32_t samples;
	uint32_t loadOp;
	uint32_t storeOp;
	uint32_t stencilLoadOp;
	uint32_t stencilStoreOp;
	uint32_t initialLayout;
	uint32_t finalLayout;
} VkAttachmentDescription;

typedef struct {
	uint32_t attachment;
	uint32_t layout;
} VkAttachmentReference;

typedef struct {
	uint32_t flags;
	uint32_t pipelineBindPoint;
	uint32_t inputAttachmentCount;
	const VkAttachmentReference *pInputAttachments;
	uint32_t colorAttachmentCount;
	const VkAttachmentReference *pColorAttachments;
	const VkAttachmentReference *pResolveAttachments;
	const VkAttachmentReference *pDepthStencilAttachment;
	uint32_t preserveAttachmentCount;
	const uint32_t *pPreserveAttachments;
} VkSubpassDescription;

typedef struct {
	uint32_t srcSubpass;
	uint32_t dstSubpass;
	uint32_t srcStageMask;
	uint32_t dstStageMask;
	uint32_t srcAccessMask;
	uint32_t dstAccessMask;
	uint32_t dependencyFlags;
} VkSubpassDependency;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t attachmentCount;
	const VkAttachmentDescription *pAttachments;
	uint32_t subpassCount;
	const VkSubpassDescription *pSubpasses;
	uint32_t dependencyCount;
	const VkSubpassDependency *pDependencies;
} VkRenderPassCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t format;
	uint32_t samples;
	uint32_t loadOp;
	uint32_t storeOp;
	uint32_t stencilLoadOp;
	uint32_t stencilStoreOp;
	uint32_t initialLayout;
	uint32_t finalLayout;
} VkAttachmentDescription2;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t attachment;
	uint32_t layout;
	uint32_t aspectMask;
} VkAttachmentReference2;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t pipelineBindPoint;
	uint32_t viewMask;
	uint32_t inputAttachmentCount;
	const VkAttachmentReference2 *pInputAttachments;
	uint32_t colorAttachmentCount;
	const VkAttachmentReference2 *pColorAttachments;
	const VkAttachmentReference2 *pResolveAttachments;
	const VkAttachmentReference2 *pDepthStencilAttachment;
	uint32_t preserveAttachmentCount;
	const uint32_t *pPreserveAttachments;
} VkSubpassDescription2;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t srcSubpass;
	uint32_t dstSubpass;
	uint32_t srcStageMask;
	uint32_t dstStageMask;
	uint32_t srcAccessMask;
	uint32_t dstAccessMask;
	uint32_t dependencyFlags;
	int32_t viewOffset;
} VkSubpassDependency2;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t attachmentCount;
	const VkAttachmentDescription2 *pAttachments;
	uint32_t subpassCount;
	const VkSubpassDescription2 *pSubpasses;
	uint32_t dependencyCount;
	const VkSubpassDependency2 *pDependencies;
	uint32_t correlatedViewMaskCount;
	const uint32_t *pCorrelatedViewMasks;
} VkRenderPassCreateInfo2;

typedef struct {
	uint32_t constantID;
	uint32_t offset;
	uint64_t size;
} VkSpecializationMapEntry;

typedef struct {
	uint32_t mapEntryCount;
	const VkSpecializationMapEntry *pMapEntries;
	uint64_t dataSize;
	const void *pData;
} VkSpecializationInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t stage;
	uint64_t module;
	const char *pName;
	const VkSpecializationInfo *pSpecializationInfo;
} VkPipelineShaderStageCreateInfo;

typedef struct {
	uint32_t binding;
	uint32_t stride;
	uint32_t inputRate;
} VkVertexInputBindingDescription;

typedef struct {
	uint32_t location;
	uint32_t binding;
	uint32_t format;
	uint32_t offset;
} VkVertexInputAttributeDescription;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t vertexBindingDescriptionCount;
	const VkVertexInputBindingDescription *pVertexBindingDescriptions;
	uint32_t vertexAttributeDescriptionCount;
	const VkVertexInputAttributeDescription *pVertexAttributeDescriptions;
} VkPipelineVertexInputStateCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t topology;
	uint32_t primitiveRestartEnable;
} VkPipelineInputAssemblyStateCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t patchControlPoints;
} VkPipelineTessellationStateCreateInfo;

typedef struct {
	float x;
	float y;
	float width;
	float height;
	float minDepth;
	float maxDepth;
} VkViewport;

typedef struct {
	int32_t x;
	int32_t y;
} VkOffset2D;

typedef struct {
	uint32_t width;
	uint32_t height;
} VkExtent2D;

typedef struct {
	VkOffset2D offset;
	VkExtent2D extent;
} VkRect2D;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t viewportCount;
	const VkViewport *pViewports;
	uint32_t scissorCount;
	const VkRect2D *pScissors;
} VkPipelineViewportStateCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t depthClampEnable;
	uint32_t rasterizerDiscardEnable;
	uint32_t polygonMode;
	uint32_t cullMode;
	uint32_t frontFace;
	uint32_t depthBiasEnable;
	float depthBiasConstantFactor;
	float depthBiasClamp;
	float depthBiasSlopeFactor;
	float lineWidth;
} VkPipelineRasterizationStateCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t rasterizationSamples;
	uint32_t sampleShadingEnable;
	float minSampleShading;
	const uint32_t *pSampleMask;
	uint32_t alphaToCoverageEnable;
	uint32_t alphaToOneEnable;
} VkPipelineMultisampleStateCreateInfo;

typedef struct {
	uint32_t failOp;
	uint32_t passOp;
	uint32_t depthFailOp;
	uint32_t compareOp;
	uint32_t compareMask;
	uint32_t writeMask;
	uint32_t reference;
} VkStencilOpState;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t depthTestEnable;
	uint32_t depthWriteEnable;
	uint32_t depthCompareOp;
	uint32_t depthBoundsTestEnable;
	uint32_t stencilTestEnable;
	VkStencilOpState front;
	VkStencilOpState back;
	float minDepthBounds;
	float maxDepthBounds;
} VkPipelineDepthStencilStateCreateInfo;

typedef struct {
	uint32_t blendEnable;
	uint32_t srcColorBlendFactor;
	uint32_t dstColorBlendFactor;
	uint32_t colorBlendOp;
	uint32_t srcAlphaBlendFactor;
	uint32_t dstAlphaBlendFactor;
	uint32_t alphaBlendOp;
	uint32_t colorWriteMask;
} VkPipelineColorBlendAttachmentState;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t logicOpEnable;
	uint32_t logicOp;
	uint32_t attachmentCount;
	const VkPipelineColorBlendAttachmentState *pAttachments;
	float blendConstants[4];
} VkPipelineColorBlendStateCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t dynamicStateCount;
	const uint32_t *pDynamicStates;
} VkPipelineDynamicStateCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t stageCount;
	const VkPipelineShaderStageCreateInfo *pStages;
	const VkPipelineVertexInputStateCreateInfo *pVertexInputState;
	const VkPipelineInputAssemblyStateCreateInfo *pInputAssemblyState;
	const VkPipelineTessellationStateCreateInfo *pTessellationState;
	const VkPipelineViewportStateCreateInfo *pViewportState;
	const VkPipelineRasterizationStateCreateInfo *pRasterizationState;
	const VkPipelineMultisampleStateCreateInfo *pMultisampleState;
	const VkPipelineDepthStencilStateCreateInfo *pDepthStencilState;
	const VkPipelineColorBlendStateCreateInfo *pColorBlendState;
	const VkPipelineDynamicStateCreateInfo *pDynamicState;
	uint64_t layout;
	uint64_t renderPass;
	uint32_t subpass;
	uint64_t basePipelineHandle;
	int32_t basePipelineIndex;
} VkGraphicsPipelineCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	VkPipelineShaderStageCreateInfo stage;
	uint64_t layout;
	uint64_t basePipelineHandle;
	int32_t basePipelineIndex;
} VkComputePipelineCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint64_t codeSize;
	const uint32_t *pCode;
} VkShaderModuleCreateInfo;

typedef struct {
	uint32_t r;
	uint32_t g;
	uint32_t b;
	uint32_t a;
} VkComponentMapping;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t reductionMode;
} VkSamplerReductionModeCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t customBorderColor[4];
	uint32_t format;
} VkSamplerCustomBorderColorCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	VkComponentMapping components;
	uint32_t srgb;
} VkSamplerBorderColorComponentMappingCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t bindingCount;
	const uint32_t *pBindingFlags;
} VkDescriptorSetLayoutBindingFlagsCreateInfo;

typedef struct {
	uint32_t descriptorTypeCount;
	const uint32_t *pDescriptorTypes;
} VkMutableDescriptorTypeListEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t mutableDescriptorTypeListCount;
	const VkMutableDescriptorTypeListEXT *pMutableDescriptorTypeLists;
} VkMutableDescriptorTypeCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t subpassCount;
	const uint32_t *pViewMasks;
	uint32_t dependencyCount;
	const int32_t *pViewOffsets;
	uint32_t correlationMaskCount;
	const uint32_t *pCorrelationMasks;
} VkRenderPassMultiviewCreateInfo;

typedef struct {
	uint32_t subpass;
	uint32_t inputAttachmentIndex;
	uint32_t aspectMask;
} VkInputAttachmentAspectReference;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t aspectReferenceCount;
	const VkInputAttachmentAspectReference *pAspectReferences;
} VkRenderPassInputAttachmentAspectCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	VkAttachmentReference fragmentDensityMapAttachment;
} VkRenderPassFragmentDensityMapCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t disallowMerging;
} VkRenderPassCreationControlEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t stencilInitialLayout;
	uint32_t stencilFinalLayout;
} VkAttachmentDescriptionStencilLayout;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t stencilLayout;
} VkAttachmentReferenceStencilLayout;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t depthResolveMode;
	uint32_t stencilResolveMode;
	const VkAttachmentReference2 *pDepthStencilResolveAttachment;
} VkSubpassDescriptionDepthStencilResolve;

typedef struct {
	uint32_t sType;
	const void *pNext;
	const VkAttachmentReference2 *pFragmentShadingRateAttachment;
	VkExtent2D shadingRateAttachmentTexelSize;
} VkFragmentShadingRateAttachmentInfoKHR;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t multisampledRenderToSingleSampledEnable;
	uint32_t rasterizationSamples;
} VkMultisampledRenderToSingleSampledInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint64_t srcStageMask;
	uint64_t srcAccessMask;
	uint64_t dstStageMask;
	uint64_t dstAccessMask;
} VkMemoryBarrier2;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t requiredSubgroupSize;
} VkPipelineShaderStageRequiredSubgroupSizeCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t storageBuffers;
	uint32_t uniformBuffers;
	uint32_t vertexInputs;
	uint32_t images;
} VkPipelineRobustnessCreateInfo;

typedef struct {
	uint32_t heapOffset;
	uint32_t heapArrayStride;
	const VkSamplerCreateInfo *pEmbeddedSampler;
	uint32_t samplerHeapOffset;
	uint32_t samplerHeapArrayStride;
} VkDescriptorMappingSourceConstantOffsetEXT;

typedef struct {
	uint32_t heapOffset;
	uint32_t pushOffset;
	uint32_t heapIndexStride;
	uint32_t heapArrayStride;
	const VkSamplerCreateInfo *pEmbeddedSampler;
	uint32_t useCombinedImageSamplerIndex;
	uint32_t samplerHeapOffset;
	uint32_t samplerPushOffset;
	uint32_t samplerHeapIndexStride;
	uint32_t samplerHeapArrayStride;
} VkDescriptorMappingSourcePushIndexEXT;

typedef struct {
	uint32_t heapOffset;
	uint32_t pushOffset;
	uint32_t addressOffset;
	uint32_t heapIndexStride;
	uint32_t heapArrayStride;
	const VkSamplerCreateInfo *pEmbeddedSampler;
	uint32_t useCombinedImageSamplerIndex;
	uint32_t samplerHeapOffset;
	uint32_t samplerPushOffset;
	uint32_t samplerAddressOffset;
	uint32_t samplerHeapIndexStride;
	uint32_t samplerHeapArrayStride;
} VkDescriptorMappingSourceIndirectIndexEXT;

typedef struct {
	uint32_t heapOffset;
	uint32_t pushOffset;
	uint32_t addressOffset;
	uint32_t heapIndexStride;
	const VkSamplerCreateInfo *pEmbeddedSampler;
	uint32_t useCombinedImageSamplerIndex;
	uint32_t samplerHeapOffset;
	uint32_t samplerPushOffset;
	uint32_t samplerAddressOffset;
	uint32_t samplerHeapIndexStride;
} VkDescriptorMappingSourceIndirectIndexArrayEXT;

typedef struct {
	uint32_t heapOffset;
	uint32_t pushOffset;
} VkDescriptorMappingSourceHeapDataEXT;

typedef struct {
	uint32_t pushOffset;
	uint32_t addressOffset;
} VkDescriptorMappingSourceIndirectAddressEXT;

typedef struct {
	uint32_t heapOffset;
	uint32_t shaderRecordOffset;
	uint32_t heapIndexStride;
	uint32_t heapArrayStride;
	const VkSamplerCreateInfo *pEmbeddedSampler;
	uint32_t useCombinedImageSamplerIndex;
	uint32_t samplerHeapOffset;
	uint32_t samplerShaderRecordOffset;
	uint32_t samplerHeapIndexStride;
	uint32_t samplerHeapArrayStride;
} VkDescriptorMappingSourceShaderRecordIndexEXT;

typedef union {
	VkDescriptorMappingSourceConstantOffsetEXT constantOffset;
	VkDescriptorMappingSourcePushIndexEXT pushIndex;
	VkDescriptorMappingSourceIndirectIndexEXT indirectIndex;
	VkDescriptorMappingSourceIndirectIndexArrayEXT indirectIndexArray;
	VkDescriptorMappingSourceHeapDataEXT heapData;
	uint32_t pushDataOffset;
	uint32_t pushAddressOffset;
	VkDescriptorMappingSourceIndirectAddressEXT indirectAddress;
	VkDescriptorMappingSourceShaderRecordIndexEXT shaderRecordIndex;
	uint32_t shaderRecordDataOffset;
	uint32_t shaderRecordAddressOffset;
} VkDescriptorMappingSourceDataEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t descriptorSet;
	uint32_t firstBinding;
	uint32_t bindingCount;
	uint32_t resourceMask;
	uint32_t source;
	VkDescriptorMappingSourceDataEXT sourceData;
} VkDescriptorSetAndBindingMappingEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t mappingCount;
	const VkDescriptorSetAndBindingMappingEXT *pMappings;
} VkShaderDescriptorSetAndBindingMappingInfoEXT;

typedef struct {
	uint32_t binding;
	uint32_t divisor;
} VkVertexInputBindingDivisorDescription;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t vertexBindingDivisorCount;
	const VkVertexInputBindingDivisorDescription *pVertexBindingDivisors;
} VkPipelineVertexInputDivisorStateCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t domainOrigin;
} VkPipelineTessellationDomainOriginStateCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t negativeOneToOne;
} VkPipelineViewportDepthClipControlCreateInfoEXT;

typedef struct {
	float minDepthClamp;
	float maxDepthClamp;
} VkDepthClampRangeEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t depthClampMode;
	const VkDepthClampRangeEXT *pDepthClampRange;
} VkPipelineViewportDepthClampControlCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t depthClipEnable;
} VkPipelineRasterizationDepthClipStateCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t provokingVertexMode;
} VkPipelineRasterizationProvokingVertexStateCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t conservativeRasterizationMode;
	float extraPrimitiveOverestimationSize;
} VkPipelineRasterizationConservativeStateCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t rasterizationStream;
} VkPipelineRasterizationStateStreamCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t lineRasterizationMode;
	uint32_t stippledLineEnable;
	uint32_t lineStippleFactor;
	uint16_t lineStipplePattern;
} VkPipelineRasterizationLineStateCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t depthBiasRepresentation;
	uint32_t depthBiasExact;
} VkDepthBiasRepresentationInfoEXT;

typedef struct {
	float x;
	float y;
} VkSampleLocationEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t sampleLocationsPerPixel;
	VkExtent2D sampleLocationGridSize;
	uint32_t sampleLocationsCount;
	const VkSampleLocationEXT *pSampleLocations;
} VkSampleLocationsInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t sampleLocationsEnable;
	VkSampleLocationsInfoEXT sampleLocationsInfo;
} VkPipelineSampleLocationsStateCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t srcPremultiplied;
	uint32_t dstPremultiplied;
	uint32_t blendOverlap;
} VkPipelineColorBlendAdvancedStateCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t attachmentCount;
	const uint32_t *pColorWriteEnables;
} VkPipelineColorWriteCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint64_t flags;
} VkPipelineCreateFlags2CreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t viewMask;
	uint32_t colorAttachmentCount;
	const uint32_t *pColorAttachmentFormats;
	uint32_t depthAttachmentFormat;
	uint32_t stencilAttachmentFormat;
} VkPipelineRenderingCreateInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
} VkGraphicsPipelineLibraryCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t libraryCount;
	const uint64_t *pLibraries;
} VkPipelineLibraryCreateInfoKHR;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t flags;
	uint32_t discardRectangleMode;
	uint32_t discardRectangleCount;
	const VkRect2D *pDiscardRectangles;
} VkPipelineDiscardRectangleStateCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	VkExtent2D fragmentSize;
	uint32_t combinerOps[2];
} VkPipelineFragmentShadingRateStateCreateInfoKHR;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t colorAttachmentCount;
	const uint32_t *pColorAttachmentLocations;
} VkRenderingAttachmentLocationInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t colorAttachmentCount;
	const uint32_t *pColorAttachmentInputIndices;
	const uint32_t *pDepthInputAttachmentIndex;
	const uint32_t *pStencilInputAttachmentIndex;
} VkRenderingInputAttachmentIndexInfo;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t customResolve;
	uint32_t colorAttachmentCount;
	const uint32_t *pColorAttachmentFormats;
	uint32_t depthAttachmentFormat;
	uint32_t stencilAttachmentFormat;
} VkCustomResolveCreateInfoEXT;

typedef struct {
	uint32_t sType;
	const void *pNext;
	uint32_t maxFragmentDensityMapLayers;
} VkPipelineFragmentDensityMapLayeredCreateInfoVALVE;

enum {
	STYPE_SamplerCreateInfo = 31,
	STYPE_DescriptorSetLayoutCreateInfo = 32,
	STYPE_PipelineLayoutCreateInfo = 30,
	STYPE_RenderPassCreateInfo = 38,
	STYPE_AttachmentDescription2 = 1000109000,
	STYPE_AttachmentReference2 = 1000109001,
	STYPE_SubpassDescription2 = 1000109002,
	STYPE_SubpassDependency2 = 1000109003,
	STYPE_RenderPassCreateInfo2 = 1000109004,
	STYPE_PipelineShaderStageCreateInfo = 18,
	STYPE_PipelineVertexInputStateCreateInfo = 19,
	STYPE_PipelineInputAssemblyStateCreateInfo = 20,
	STYPE_PipelineTessellationStateCreateInfo = 21,
	STYPE_PipelineViewportStateCreateInfo = 22,
	STYPE_PipelineRasterizationStateCreateInfo = 23,
	STYPE_PipelineMultisampleStateCreateInfo = 24,
	STYPE_PipelineDepthStencilStateCreateInfo = 25,
	STYPE_PipelineColorBlendStateCreateInfo = 26,
	STYPE_PipelineDynamicStateCreateInfo = 27,
	STYPE_GraphicsPipelineCreateInfo = 28,
	STYPE_ComputePipelineCreateInfo = 29,
	STYPE_ShaderModuleCreateInfo = 16,
	STYPE_SamplerReductionModeCreateInfo = 1000130001,
	STYPE_SamplerCustomBorderColorCreateInfoEXT = 1000287000,
	STYPE_SamplerBorderColorComponentMappingCreateInfoEXT = 1000411001,
	STYPE_DescriptorSetLayoutBindingFlagsCreateInfo = 1000161000,
	STYPE_MutableDescriptorTypeCreateInfoEXT = 1000351002,
	STYPE_RenderPassMultiviewCreateInfo = 1000053000,
	STYPE_RenderPassInputAttachmentAspectCreateInfo = 1000117001,
	STYPE_RenderPassFragmentDensityMapCreateInfoEXT = 1000218002,
	STYPE_RenderPassCreationControlEXT = 1000458001,
	STYPE_AttachmentDescriptionStencilLayout = 1000241002,
	STYPE_AttachmentReferenceStencilLayout = 1000241001,
	STYPE_SubpassDescriptionDepthStencilResolve = 1000199001,
	STYPE_FragmentShadingRateAttachmentInfoKHR = 1000226000,
	STYPE_MultisampledRenderToSingleSampledInfoEXT = 1000376002,
	STYPE_MemoryBarrier2 = 1000314000,
	STYPE_PipelineShaderStageRequiredSubgroupSizeCreateInfo = 1000225001,
	STYPE_PipelineRobustnessCreateInfo = 1000068000,
	STYPE_DescriptorSetAndBindingMappingEXT = 1000135005,
	STYPE_ShaderDescriptorSetAndBindingMappingInfoEXT = 1000135006,
	STYPE_PipelineVertexInputDivisorStateCreateInfo = 1000190001,
	STYPE_PipelineTessellationDomainOriginStateCreateInfo = 1000117003,
	STYPE_PipelineViewportDepthClipControlCreateInfoEXT = 1000355001,
	STYPE_PipelineViewportDepthClampControlCreateInfoEXT = 1000582001,
	STYPE_PipelineRasterizationDepthClipStateCreateInfoEXT = 1000102001,
	STYPE_PipelineRasterizationProvokingVertexStateCreateInfoEXT = 1000254001,
	STYPE_PipelineRasterizationConservativeStateCreateInfoEXT = 1000101001,
	STYPE_PipelineRasterizationStateStreamCreateInfoEXT = 1000028002,
	STYPE_PipelineRasterizationLineStateCreateInfo = 1000259001,
	STYPE_DepthBiasRepresentationInfoEXT = 1000283002,
	STYPE_SampleLocationsInfoEXT = 1000143000,
	STYPE_PipelineSampleLocationsStateCreateInfoEXT = 1000143002,
	STYPE_PipelineColorBlendAdvancedStateCreateInfoEXT = 1000148002,
	STYPE_PipelineColorWriteCreateInfoEXT = 1000381001,
	STYPE_PipelineCreateFlags2CreateInfo = 1000470005,
	STYPE_PipelineRenderingCreateInfo = 1000044002,
	STYPE_GraphicsPipelineLibraryCreateInfoEXT = 1000320002,
	STYPE_PipelineLibraryCreateInfoKHR = 1000290000,
	STYPE_PipelineDiscardRectangleStateCreateInfoEXT = 1000099001,
	STYPE_PipelineFragmentShadingRateStateCreateInfoKHR = 1000226001,
	STYPE_RenderingAttachmentLocationInfo = 1000232001,
	STYPE_RenderingInputAttachmentIndexInfo = 1000232002,
	STYPE_CustomResolveCreateInfoEXT = 1000628002,
	STYPE_PipelineFragmentDensityMapLayeredCreateInfoVALVE = 1000611002,
};

enum structure_id {
	ID_SamplerCreateInfo,
	ID_DescriptorSetLayoutBinding,
	ID_DescriptorSetLayoutCreateInfo,
	ID_PushConstantRange,
	ID_PipelineLayoutCreateInfo,
	ID_AttachmentDescription,
	ID_AttachmentReference,
	ID_SubpassDescription,
	ID_SubpassDependency,
	ID_RenderPassCreateInfo,
	ID_AttachmentDescription2,
	ID_AttachmentReference2,
	ID_SubpassDescription2,
	ID_SubpassDependency2,
	ID_RenderPassCreateInfo2,
	ID_SpecializationMapEntry,
	ID_SpecializationInfo,
	ID_PipelineShaderStageCreateInfo,
	ID_VertexInputBindingDescription,
	ID_VertexInputAttributeDescription,
	ID_PipelineVertexInputStateCreateInfo,
	ID_PipelineInputAssemblyStateCreateInfo,
	ID_PipelineTessellationStateCreateInfo,
	ID_Viewport,
	ID_Offset2D,
	ID_Extent2D,
	ID_Rect2D,
	ID_PipelineViewportStateCreateInfo,
	ID_PipelineRasterizationStateCreateInfo,
	ID_PipelineMultisampleStateCreateInfo,
	ID_StencilOpState,
	ID_PipelineDepthStencilStateCreateInfo,
	ID_PipelineColorBlendAttachmentState,
	ID_PipelineColorBlendStateCreateInfo,
	ID_PipelineDynamicStateCreateInfo,
	ID_GraphicsPipelineCreateInfo,
	ID_ComputePipelineCreateInfo,
	ID_ShaderModuleCreateInfo,
	ID_ComponentMapping,
	ID_SamplerReductionModeCreateInfo,
	ID_SamplerCustomBorderColorCreateInfoEXT,
	ID_SamplerBorderColorComponentMappingCreateInfoEXT,
	ID_DescriptorSetLayoutBindingFlagsCreateInfo,
	ID_MutableDescriptorTypeListEXT,
	ID_MutableDescriptorTypeCreateInfoEXT,
	ID_RenderPassMultiviewCreateInfo,
	ID_InputAttachmentAspectReference,
	ID_RenderPassInputAttachmentAspectCreateInfo,
	ID_RenderPassFragmentDensityMapCreateInfoEXT,
	ID_RenderPassCreationControlEXT,
	ID_AttachmentDescriptionStencilLayout,
	ID_AttachmentReferenceStencilLayout,
	ID_SubpassDescriptionDepthStencilResolve,
	ID_FragmentShadingRateAttachmentInfoKHR,
	ID_MultisampledRenderToSingleSampledInfoEXT,
	ID_MemoryBarrier2,
	ID_PipelineShaderStageRequiredSubgroupSizeCreateInfo,
	ID_PipelineRobustnessCreateInfo,
	ID_DescriptorMappingSourceConstantOffsetEXT,
	ID_DescriptorMappingSourcePushIndexEXT,
	ID_DescriptorMappingSourceIndirectIndexEXT,
	ID_DescriptorMappingSourceIndirectIndexArrayEXT,
	ID_DescriptorMappingSourceHeapDataEXT,
	ID_DescriptorMappingSourceIndirectAddressEXT,
	ID_DescriptorMappingSourceShaderRecordIndexEXT,
	ID_DescriptorMappingSourceDataEXT,
	ID_DescriptorSetAndBindingMappingEXT,
	ID_ShaderDescriptorSetAndBindingMappingInfoEXT,
	ID_VertexInputBindingDivisorDescription,
	ID_PipelineVertexInputDivisorStateCreateInfo,
	ID_PipelineTessellationDomainOriginStateCreateInfo,
	ID_PipelineViewportDepthClipControlCreateInfoEXT,
	ID_DepthClampRangeEXT,
	ID_PipelineViewportDepthClampControlCreateInfoEXT,
	ID_PipelineRasterizationDepthClipStateCreateInfoEXT,
	ID_PipelineRasterizationProvokingVertexStateCreateInfoEXT,
	ID_PipelineRasterizationConservativeStateCreateInfoEXT,
	ID_PipelineRasterizationStateStreamCreateInfoEXT,
	ID_PipelineRasterizationLineStateCreateInfo,
	ID_DepthBiasRepresentationInfoEXT,
	ID_SampleLocationEXT,
	ID_SampleLocationsInfoEXT,
	ID_PipelineSampleLocationsStateCreateInfoEXT,
	ID_PipelineColorBlendAdvancedStateCreateInfoEXT,
	ID_PipelineColorWriteCreateInfoEXT,
	ID_PipelineCreateFlags2CreateInfo,
	ID_PipelineRenderingCreateInfo,
	ID_GraphicsPipelineLibraryCreateInfoEXT,
	ID_PipelineLibraryCreateInfoKHR,
	ID_PipelineDiscardRectangleStateCreateInfoEXT,
	ID_PipelineFragmentShadingRateStateCreateInfoKHR,
	ID_RenderingAttachmentLocationInfo,
	ID_RenderingInputAttachmentIndexInfo,
	ID_CustomResolveCreateInfoEXT,
	ID_PipelineFragmentDensityMapLayeredCreateInfoVALVE,
	STRUCTURE_COUNT,
};

enum { FEATURE_SET_COUNT = 250, PASSED_OVER_COUNT = 8 };

union any_structure {
	struct { uint32_t sType; const void *pNext; } chained;
	VkSamplerCreateInfo SamplerCreateInfo;
	VkDescriptorSetLayoutBinding DescriptorSetLayoutBinding;
	VkDescriptorSetLayoutCreateInfo DescriptorSetLayoutCreateInfo;
	VkPushConstantRange PushConstantRange;
	VkPipelineLayoutCreateInfo PipelineLayoutCreateInfo;
	VkAttachmentDescription AttachmentDescription;
	VkAttachmentReference AttachmentReference;
	VkSubpassDescription SubpassDescription;
	VkSubpassDependency SubpassDependency;
	VkRenderPassCreateInfo RenderPassCreateInfo;
	VkAttachmentDescription2 AttachmentDescription2;
	VkAttachmentReference2 AttachmentReference2;
	VkSubpassDescription2 SubpassDescription2;
	VkSubpassDependency2 SubpassDependency2;
	VkRenderPassCreateInfo2 RenderPassCreateInfo2;
	VkSpecializationMapEntry SpecializationMapEntry;
	VkSpecializationInfo SpecializationInfo;
	VkPipelineShaderStageCreateInfo PipelineShaderStageCreateInfo;
	VkVertexInputBindingDescription VertexInputBindingDescription;
	VkVertexInputAttributeDescription VertexInputAttributeDescription;
	VkPipelineVertexInputStateCreateInfo PipelineVertexInputStateCreateInfo;
	VkPipelineInputAssemblyStateCreateInfo PipelineInputAssemblyStateCreateInfo;
	VkPipelineTessellationStateCreateInfo PipelineTessellationStateCreateInfo;
	VkViewport Viewport;
	VkOffset2D Offset2D;
	VkExtent2D Extent2D;
	VkRect2D Rect2D;
	VkPipelineViewportStateCreateInfo PipelineViewportStateCreateInfo;
	VkPipelineRasterizationStateCreateInfo PipelineRasterizationStateCreateInfo;
	VkPipelineMultisampleStateCreateInfo PipelineMultisampleStateCreateInfo;
	VkStencilOpState StencilOpState;
	VkPipelineDepthStencilStateCreateInfo PipelineDepthStencilStateCreateInfo;
	VkPipelineColorBlendAttachmentState PipelineColorBlendAttachmentState;
	VkPipelineColorBlendStateCreateInfo PipelineColorBlendStateCreateInfo;
	VkPipelineDynamicStateCreateInfo PipelineDynamicStateCreateInfo;
	VkGraphicsPipelineCreateInfo GraphicsPipelineCreateInfo;
	VkComputePipelineCreateInfo ComputePipelineCreateInfo;
	VkShaderModuleCreateInfo ShaderModuleCreateInfo;
	VkComponentMapping ComponentMapping;
	VkSamplerReductionModeCreateInfo SamplerReductionModeCreateInfo;
	VkSamplerCustomBorderColorCreateInfoEXT SamplerCustomBorderColorCreateInfoEXT;
	VkSamplerBorderColorComponentMappingCreateInfoEXT SamplerBorderColorComponentMappingCreateInfoEXT;
	VkDescriptorSetLayoutBindingFlagsCreateInfo DescriptorSetLayoutBindingFlagsCreateInfo;
	VkMutableDescriptorTypeListEXT MutableDescriptorTypeListEXT;
	VkMutableDescriptorTypeCreateInfoEXT MutableDescriptorTypeCreateInfoEXT;
	VkRenderPassMultiviewCreateInfo RenderPassMultiviewCreateInfo;
	VkInputAttachmentAspectReference InputAttachmentAspectReference;
	VkRenderPassInputAttachmentAspectCreateInfo RenderPassInputAttachmentAspectCreateInfo;
	VkRenderPassFragmentDensityMapCreateInfoEXT RenderPassFragmentDensityMapCreateInfoEXT;
	VkRenderPassCreationControlEXT RenderPassCreationControlEXT;
	VkAttachmentDescriptionStencilLayout AttachmentDescriptionStencilLayout;
	VkAttachmentReferenceStencilLayout AttachmentReferenceStencilLayout;
	VkSubpassDescriptionDepthStencilResolve SubpassDescriptionDepthStencilResolve;
	VkFragmentShadingRateAttachmentInfoKHR FragmentShadingRateAttachmentInfoKHR;
	VkMultisampledRenderToSingleSampledInfoEXT MultisampledRenderToSingleSampledInfoEXT;
	VkMemoryBarrier2 MemoryBarrier2;
	VkPipelineShaderStageRequiredSubgroupSizeCreateInfo PipelineShaderStageRequiredSubgroupSizeCreateInfo;
	VkPipelineRobustnessCreateInfo PipelineRobustnessCreateInfo;
	VkDescriptorMappingSourceConstantOffsetEXT DescriptorMappingSourceConstantOffsetEXT;
	VkDescriptorMappingSourcePushIndexEXT DescriptorMappingSourcePushIndexEXT;
	VkDescriptorMappingSourceIndirectIndexEXT DescriptorMappingSourceIndirectIndexEXT;
	VkDescriptorMappingSourceIndirectIndexArrayEXT DescriptorMappingSourceIndirectIndexArrayEXT;
	VkDescriptorMappingSourceHeapDataEXT DescriptorMappingSourceHeapDataEXT;
	VkDescriptorMappingSourceIndirectAddressEXT DescriptorMappingSourceIndirectAddressEXT;
	VkDescriptorMappingSourceShaderRecordIndexEXT DescriptorMappingSourceShaderRecordIndexEXT;
	VkDescriptorMappingSourceDataEXT DescriptorMappingSourceDataEXT;
	VkDescriptorSetAndBindingMappingEXT DescriptorSetAndBindingMappingEXT;
	VkShaderDescriptorSetAndBindingMappingInfoEXT ShaderDescriptorSetAndBindingMappingInfoEXT;
	VkVertexInputBindingDivisorDescription VertexInputBindingDivisorDescription;
	VkPipelineVertexInputDivisorStateCreateInfo PipelineVertexInputDivisorStateCreateInfo;
	VkPipelineTessellationDomainOriginStateCreateInfo PipelineTessellationDomainOriginStateCreateInfo;
	VkPipelineViewportDepthClipControlCreateInfoEXT PipelineViewportDepthClipControlCreateInfoEXT;
	VkDepthClampRangeEXT DepthClampRangeEXT;
	VkPipelineViewportDepthClampControlCreateInfoEXT PipelineViewportDepthClampControlCreateInfoEXT;
	VkPipelineRasterizationDepthClipStateCreateInfoEXT PipelineRasterizationDepthClipStateCreateInfoEXT;
	VkPipelineRasterizationProvokingVertexStateCreateInfoEXT PipelineRasterizationProvokingVertexStateCreateInfoEXT;
	VkPipelineRasterizationConservativeStateCreateInfoEXT PipelineRasterizationConservativeStateCreateInfoEXT;
	VkPipelineRasterizationStateStreamCreateInfoEXT PipelineRasterizationStateStreamCreateInfoEXT;
	VkPipelineRasterizationLineStateCreateInfo PipelineRasterizationLineStateCreateInfo;
	VkDepthBiasRepresentationInfoEXT DepthBiasRepresentationInfoEXT;
	VkSampleLocationEXT SampleLocationEXT;
	VkSampleLocationsInfoEXT SampleLocationsInfoEXT;
	VkPipelineSampleLocationsStateCreateInfoEXT PipelineSampleLocationsStateCreateInfoEXT;
	VkPipelineColorBlendAdvancedStateCreateInfoEXT PipelineColorBlendAdvancedStateCreateInfoEXT;
	VkPipelineColorWriteCreateInfoEXT PipelineColorWriteCreateInfoEXT;
	VkPipelineCreateFlags2CreateInfo PipelineCreateFlags2CreateInfo;
	VkPipelineRenderingCreateInfo PipelineRenderingCreateInfo;
	VkGraphicsPipelineLibraryCreateInfoEXT GraphicsPipelineLibraryCreateInfoEXT;
	VkPipelineLibraryCreateInfoKHR PipelineLibraryCreateInfoKHR;
	VkPipelineDiscardRectangleStateCreateInfoEXT PipelineDiscardRectangleStateCreateInfoEXT;
	VkPipelineFragmentShadingRateStateCreateInfoKHR PipelineFragmentShadingRateStateCreateInfoKHR;
	VkRenderingAttachmentLocationInfo RenderingAttachmentLocationInfo;
	VkRenderingInputAttachmentIndexInfo RenderingInputAttachmentIndexInfo;
	VkCustomResolveCreateInfoEXT CustomResolveCreateInfoEXT;
	VkPipelineFragmentDensityMapLayeredCreateInfoVALVE PipelineFragmentDensityMapLayeredCreateInfoVALVE;
};
