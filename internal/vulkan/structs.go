//nolint:unused // the driver reads the fields that Go code does not
package vulkan

import "unsafe"

// The structures of vulkan_core.h under their C names, less "Vk". A test checks each
// size, offset and structure type against the header.

type structureType uint32

const (
	typeApplicationInfo                                   structureType = 0
	typeInstanceCreateInfo                                structureType = 1
	typeDeviceQueueCreateInfo                             structureType = 2
	typeDeviceCreateInfo                                  structureType = 3
	typeSubmitInfo                                        structureType = 4
	typeMemoryAllocateInfo                                structureType = 5
	typeBindSparseInfo                                    structureType = 7
	typeFenceCreateInfo                                   structureType = 8
	typeBufferCreateInfo                                  structureType = 12
	typeBufferViewCreateInfo                              structureType = 13
	typeImageCreateInfo                                   structureType = 14
	typeImageViewCreateInfo                               structureType = 15
	typeShaderModuleCreateInfo                            structureType = 16
	typePipelineCacheCreateInfo                           structureType = 17
	typePipelineShaderStageCreateInfo                     structureType = 18
	typePipelineVertexInputStateCreateInfo                structureType = 19
	typePipelineInputAssemblyStateCreateInfo              structureType = 20
	typePipelineTessellationStateCreateInfo               structureType = 21
	typePipelineViewportStateCreateInfo                   structureType = 22
	typePipelineRasterizationStateCreateInfo              structureType = 23
	typePipelineMultisampleStateCreateInfo                structureType = 24
	typePipelineDepthStencilStateCreateInfo               structureType = 25
	typePipelineColorBlendStateCreateInfo                 structureType = 26
	typeGraphicsPipelineCreateInfo                        structureType = 28
	typeComputePipelineCreateInfo                         structureType = 29
	typePipelineLayoutCreateInfo                          structureType = 30
	typeSamplerCreateInfo                                 structureType = 31
	typeDescriptorSetLayoutCreateInfo                     structureType = 32
	typeDescriptorPoolCreateInfo                          structureType = 33
	typeDescriptorSetAllocateInfo                         structureType = 34
	typeWriteDescriptorSet                                structureType = 35
	typeFramebufferCreateInfo                             structureType = 37
	typeRenderPassCreateInfo                              structureType = 38
	typeCommandPoolCreateInfo                             structureType = 39
	typeCommandBufferAllocateInfo                         structureType = 40
	typeCommandBufferBeginInfo                            structureType = 42
	typeRenderPassBeginInfo                               structureType = 43
	typeImageMemoryBarrier                                structureType = 45
	typeMemoryBarrier                                     structureType = 46
	typePhysicalDeviceTransformFeedbackPropertiesEXT      structureType = 1000028001
	typeRenderingInfo                                     structureType = 1000044000
	typeRenderingAttachmentInfo                           structureType = 1000044001
	typeDescriptorPoolInlineUniformBlockCreateInfo        structureType = 1000138003
	typePhysicalDeviceDriverProperties                    structureType = 1000196000
	typeVertexInputBindingDescription2EXT                 structureType = 1000352001
	typeVertexInputAttributeDescription2EXT               structureType = 1000352002
	typePhysicalDeviceFeatures2                           structureType = 1000059000
	typePhysicalDeviceProperties2                         structureType = 1000059001
	typeFormatProperties2                                 structureType = 1000059002
	typeFormatProperties3                                 structureType = 1000360000
	typeMemoryAllocateFlagsInfo                           structureType = 1000060000
	typePhysicalDeviceSubgroupProperties                  structureType = 1000094000
	typeDebugUtilsMessengerCreateInfoEXT                  structureType = 1000128004
	typeBufferDeviceAddressInfo                           structureType = 1000244001
	typeValidationFeaturesEXT                             structureType = 1000247000
	typeRenderPassMultiviewCreateInfo                     structureType = 1000053000
	typeAccelerationStructureBuildGeometryInfoKHR         structureType = 1000150000
	typeAccelerationStructureDeviceAddressInfoKHR         structureType = 1000150002
	typeAccelerationStructureGeometryAabbsDataKHR         structureType = 1000150003
	typeAccelerationStructureGeometryInstancesDataKHR     structureType = 1000150004
	typeAccelerationStructureGeometryTrianglesDataKHR     structureType = 1000150005
	typeAccelerationStructureGeometryKHR                  structureType = 1000150006
	typeWriteDescriptorSetAccelerationStructureKHR        structureType = 1000150007
	typeAccelerationStructureCreateInfoKHR                structureType = 1000150017
	typeAccelerationStructureBuildSizesInfoKHR            structureType = 1000150020
	typePhysicalDeviceSubgroupSizeControlProperties       structureType = 1000225000
	typePipelineShaderStageRequiredSubgroupSizeCreateInfo structureType = 1000225001
	typePipelineInfoKHR                                   structureType = 1000269001
	typePipelineExecutableInfoKHR                         structureType = 1000269003
	typePipelineExecutableStatisticKHR                    structureType = 1000269004
	typePipelineExecutablePropertiesKHR                   structureType = 1000269002
)

type applicationInfo struct {
	sType              structureType
	pNext              unsafe.Pointer
	pApplicationName   *byte
	applicationVersion uint32
	pEngineName        *byte
	engineVersion      uint32
	apiVersion         uint32
}

type instanceCreateInfo struct {
	sType                   structureType
	pNext                   unsafe.Pointer
	flags                   uint32
	pApplicationInfo        *applicationInfo
	enabledLayerCount       uint32
	ppEnabledLayerNames     **byte
	enabledExtensionCount   uint32
	ppEnabledExtensionNames **byte
}

type validationFeaturesEXT struct {
	sType                          structureType
	pNext                          unsafe.Pointer
	enabledValidationFeatureCount  uint32
	pEnabledValidationFeatures     *uint32
	disabledValidationFeatureCount uint32
	pDisabledValidationFeatures    *uint32
}

type debugUtilsMessengerCreateInfoEXT struct {
	sType                               structureType
	pNext                               unsafe.Pointer
	flags, messageSeverity, messageType uint32
	pfnUserCallback, pUserData          uintptr
}

type debugUtilsMessengerCallbackDataEXT struct {
	sType           structureType
	pNext           unsafe.Pointer
	flags           uint32
	pMessageIdName  *byte
	messageIdNumber int32
	pMessage        *byte
	_               [6]uint64
}

type layerProperties struct {
	layerName             [256]byte
	specVersion           uint32
	implementationVersion uint32
	description           [256]byte
}

type extensionProperties struct {
	extensionName [256]byte
	specVersion   uint32
}

type physicalDeviceProperties struct {
	apiVersion, driverVersion, vendorID, deviceID, deviceType uint32
	deviceName                                                [256]byte
	pipelineCacheUUID                                         [16]byte
	limits                                                    physicalDeviceLimits
	sparseProperties                                          [5]uint32
}

type physicalDeviceLimits struct {
	_                                               [6]uint32
	maxUniformBufferRange                           uint32
	_                                               uint32
	maxPushConstantsSize                            uint32
	_                                               [2]uint32
	_                                               [2]uint64
	maxBoundDescriptorSets                          uint32
	maxPerStageDescriptorSamplers                   uint32
	maxPerStageDescriptorUniformBuffers             uint32
	maxPerStageDescriptorStorageBuffers             uint32
	maxPerStageDescriptorSampledImages              uint32
	maxPerStageDescriptorStorageImages              uint32
	_                                               uint32
	maxPerStageResources                            uint32
	maxDescriptorSetSamplers                        uint32
	maxDescriptorSetUniformBuffers                  uint32
	_                                               uint32
	maxDescriptorSetStorageBuffers                  uint32
	_                                               uint32
	maxDescriptorSetSampledImages                   uint32
	maxDescriptorSetStorageImages                   uint32
	_                                               uint32
	maxVertexInputAttributes                        uint32
	maxVertexInputBindings                          uint32
	maxVertexInputAttributeOffset                   uint32
	maxVertexInputBindingStride                     uint32
	maxVertexOutputComponents                       uint32
	_                                               uint32
	maxTessellationPatchSize                        uint32
	maxTessellationControlPerVertexInputComponents  uint32
	maxTessellationControlPerVertexOutputComponents uint32
	maxTessellationControlPerPatchOutputComponents  uint32
	maxTessellationControlTotalOutputComponents     uint32
	maxTessellationEvaluationInputComponents        uint32
	maxTessellationEvaluationOutputComponents       uint32
	maxGeometryShaderInvocations                    uint32
	maxGeometryInputComponents                      uint32
	maxGeometryOutputComponents                     uint32
	maxGeometryOutputVertices                       uint32
	maxGeometryTotalOutputComponents                uint32
	maxFragmentInputComponents                      uint32
	maxFragmentOutputAttachments                    uint32
	_                                               uint32
	maxFragmentCombinedOutputResources              uint32
	maxComputeSharedMemorySize                      uint32
	_                                               [3]uint32
	maxComputeWorkGroupInvocations                  uint32
	maxComputeWorkGroupSize                         [3]uint32
	_                                               [7]uint32
	maxViewports                                    uint32
	_                                               [5]uint32
	_                                               [3]uint64
	minStorageBufferOffsetAlignment                 uint64
	_                                               [2]uint32
	minTexelGatherOffset                            int32
	maxTexelGatherOffset                            uint32
	_                                               [6]uint32
	framebufferColorSampleCounts                    uint32
	framebufferDepthSampleCounts                    uint32
	framebufferStencilSampleCounts                  uint32
	framebufferNoAttachmentsSampleCounts            uint32
	maxColorAttachments                             uint32
	_                                               [8]uint32
	maxClipDistances                                uint32
	maxCullDistances                                uint32
	maxCombinedClipAndCullDistances                 uint32
	_                                               [9]uint32
	_                                               [3]uint64
}

type physicalDeviceTransformFeedbackPropertiesEXT struct {
	sType                                structureType
	pNext                                unsafe.Pointer
	maxTransformFeedbackStreams          uint32
	maxTransformFeedbackBuffers          uint32
	_                                    uint64
	maxTransformFeedbackStreamDataSize   uint32
	maxTransformFeedbackBufferDataSize   uint32
	maxTransformFeedbackBufferDataStride uint32
	_                                    [4]uint32
}

type physicalDeviceProperties2 struct {
	sType      structureType
	pNext      unsafe.Pointer
	properties physicalDeviceProperties
}

type physicalDeviceSubgroupProperties struct {
	sType                                                                         structureType
	pNext                                                                         unsafe.Pointer
	subgroupSize, supportedStages, supportedOperations, quadOperationsInAllStages uint32
}

type queueFamilyProperties struct {
	queueFlags, queueCount, timestampValidBits uint32
	minImageTransferGranularity                [3]uint32
}

type memoryType struct{ propertyFlags, heapIndex uint32 }

type physicalDeviceMemoryProperties struct {
	memoryTypeCount uint32
	memoryTypes     [32]memoryType
	memoryHeapCount uint32
	memoryHeaps     [16][2]uint64
}

type formatProperties struct{ linearTilingFeatures, optimalTilingFeatures, bufferFeatures uint32 }

type formatProperties2 struct {
	sType            structureType
	pNext            unsafe.Pointer
	formatProperties formatProperties
}

type formatProperties3 struct {
	sType                                                       structureType
	pNext                                                       unsafe.Pointer
	linearTilingFeatures, optimalTilingFeatures, bufferFeatures uint64
}

type imageFormatProperties struct {
	maxExtent                                  [3]uint32
	maxMipLevels, maxArrayLayers, sampleCounts uint32
	maxResourceSize                            uint64
}

type deviceQueueCreateInfo struct {
	sType                               structureType
	pNext                               unsafe.Pointer
	flags, queueFamilyIndex, queueCount uint32
	pQueuePriorities                    *float32
}

type deviceCreateInfo struct {
	sType                       structureType
	pNext                       unsafe.Pointer
	flags, queueCreateInfoCount uint32
	pQueueCreateInfos           *deviceQueueCreateInfo
	enabledLayerCount           uint32
	ppEnabledLayerNames         **byte
	enabledExtensionCount       uint32
	ppEnabledExtensionNames     **byte
	pEnabledFeatures            unsafe.Pointer
}

type memoryRequirements struct {
	size, alignment uint64
	memoryTypeBits  uint32
}

type memoryAllocateInfo struct {
	sType           structureType
	pNext           unsafe.Pointer
	allocationSize  uint64
	memoryTypeIndex uint32
}

type memoryAllocateFlagsInfo struct {
	sType             structureType
	pNext             unsafe.Pointer
	flags, deviceMask uint32
}

type sparseMemoryBind struct {
	resourceOffset, size uint64
	memory               word
	memoryOffset         uint64
	flags                uint32
}

// An image's opaque binds have the same layout.
type sparseBufferMemoryBindInfo struct {
	buffer    word
	bindCount uint32
	pBinds    *sparseMemoryBind
}

type bindSparseInfo struct {
	sType                structureType
	pNext                unsafe.Pointer
	waitSemaphoreCount   uint32
	pWaitSemaphores      *word
	bufferBindCount      uint32
	pBufferBinds         *sparseBufferMemoryBindInfo
	imageOpaqueBindCount uint32
	pImageOpaqueBinds    *sparseBufferMemoryBindInfo
	imageBindCount       uint32
	pImageBinds          unsafe.Pointer
	signalSemaphoreCount uint32
	pSignalSemaphores    *word
}

type bufferCreateInfo struct {
	sType                                     structureType
	pNext                                     unsafe.Pointer
	flags                                     uint32
	size                                      uint64
	usage, sharingMode, queueFamilyIndexCount uint32
	pQueueFamilyIndices                       *uint32
}

type bufferDeviceAddressInfo struct {
	sType  structureType
	pNext  unsafe.Pointer
	buffer word
}

type bufferViewCreateInfo struct {
	sType          structureType
	pNext          unsafe.Pointer
	flags          uint32
	buffer         word
	format         uint32
	offset, range_ uint64
}

type imageCreateInfo struct {
	sType                                          structureType
	pNext                                          unsafe.Pointer
	flags, imageType, format                       uint32
	extent                                         [3]uint32
	mipLevels, arrayLayers, samples, tiling, usage uint32
	sharingMode, queueFamilyIndexCount             uint32
	pQueueFamilyIndices                            *uint32
	initialLayout                                  uint32
}

type imageSubresourceRange struct {
	aspectMask, baseMipLevel, levelCount, baseArrayLayer, layerCount uint32
}

type imageSubresourceLayers struct{ aspectMask, mipLevel, baseArrayLayer, layerCount uint32 }

type imageViewCreateInfo struct {
	sType            structureType
	pNext            unsafe.Pointer
	flags            uint32
	image            word
	viewType, format uint32
	components       [4]uint32
	subresourceRange imageSubresourceRange
}

type bufferImageCopy struct {
	bufferOffset                       uint64
	bufferRowLength, bufferImageHeight uint32
	imageSubresource                   imageSubresourceLayers
	imageOffset, imageExtent           [3]uint32
}

type memoryBarrier struct {
	sType                        structureType
	pNext                        unsafe.Pointer
	srcAccessMask, dstAccessMask uint32
}

type imageMemoryBarrier struct {
	sType                                              structureType
	pNext                                              unsafe.Pointer
	srcAccessMask, dstAccessMask, oldLayout, newLayout uint32
	srcQueueFamilyIndex, dstQueueFamilyIndex           uint32
	image                                              word
	subresourceRange                                   imageSubresourceRange
}

type samplerCreateInfo struct {
	sType                                    structureType
	pNext                                    unsafe.Pointer
	flags, magFilter, minFilter, mipmapMode  uint32
	addressModeU, addressModeV, addressModeW uint32
	mipLodBias                               float32
	anisotropyEnable                         uint32
	maxAnisotropy                            float32
	compareEnable, compareOp                 uint32
	minLod, maxLod                           float32
	borderColor, unnormalizedCoordinates     uint32
}

type descriptorSetLayoutBinding struct {
	binding, descriptorType, descriptorCount, stageFlags uint32
	pImmutableSamplers                                   *word
}

type descriptorSetLayoutCreateInfo struct {
	sType               structureType
	pNext               unsafe.Pointer
	flags, bindingCount uint32
	pBindings           *descriptorSetLayoutBinding
}

type descriptorPoolSize struct{ type_, descriptorCount uint32 }

type descriptorPoolCreateInfo struct {
	sType                         structureType
	pNext                         unsafe.Pointer
	flags, maxSets, poolSizeCount uint32
	pPoolSizes                    *descriptorPoolSize
}

type descriptorSetAllocateInfo struct {
	sType              structureType
	pNext              unsafe.Pointer
	descriptorPool     word
	descriptorSetCount uint32
	pSetLayouts        *word
}

type descriptorImageInfo struct {
	sampler, imageView word
	imageLayout        uint32
}

type descriptorBufferInfo struct {
	buffer         word
	offset, range_ uint64
}

type writeDescriptorSet struct {
	sType                                                        structureType
	pNext                                                        unsafe.Pointer
	dstSet                                                       word
	dstBinding, dstArrayElement, descriptorCount, descriptorType uint32
	pImageInfo                                                   *descriptorImageInfo
	pBufferInfo                                                  *descriptorBufferInfo
	pTexelBufferView                                             *word
}

type pushConstantRange struct{ stageFlags, offset, size uint32 }

type pipelineLayoutCreateInfo struct {
	sType                  structureType
	pNext                  unsafe.Pointer
	flags, setLayoutCount  uint32
	pSetLayouts            *word
	pushConstantRangeCount uint32
	pPushConstantRanges    *pushConstantRange
}

type pipelineCacheCreateInfo struct {
	sType           structureType
	pNext           unsafe.Pointer
	flags           uint32
	initialDataSize uint64
	pInitialData    *byte
}

type shaderModuleCreateInfo struct {
	sType    structureType
	pNext    unsafe.Pointer
	flags    uint32
	codeSize uint64
	pCode    *uint32
}

type specializationMapEntry struct {
	constantID, offset uint32
	size               uint64
}

type specializationInfo struct {
	mapEntryCount uint32
	pMapEntries   *specializationMapEntry
	dataSize      uint64
	pData         *uint32
}

type pipelineShaderStageCreateInfo struct {
	sType               structureType
	pNext               unsafe.Pointer
	flags, stage        uint32
	module              word
	pName               *byte
	pSpecializationInfo *specializationInfo
}

type computePipelineCreateInfo struct {
	sType                      structureType
	pNext                      unsafe.Pointer
	flags                      uint32
	stage                      pipelineShaderStageCreateInfo
	layout, basePipelineHandle word
	basePipelineIndex          int32
}

type vertexInputBindingDescription struct{ binding, stride, inputRate uint32 }

type vertexInputAttributeDescription struct{ location, binding, format, offset uint32 }

type pipelineVertexInputStateCreateInfo struct {
	sType                                structureType
	pNext                                unsafe.Pointer
	flags, vertexBindingDescriptionCount uint32
	pVertexBindingDescriptions           *vertexInputBindingDescription
	vertexAttributeDescriptionCount      uint32
	pVertexAttributeDescriptions         *vertexInputAttributeDescription
}

type pipelineInputAssemblyStateCreateInfo struct {
	sType                                   structureType
	pNext                                   unsafe.Pointer
	flags, topology, primitiveRestartEnable uint32
}

type pipelineTessellationStateCreateInfo struct {
	sType                     structureType
	pNext                     unsafe.Pointer
	flags, patchControlPoints uint32
}

type viewport struct{ x, y, width, height, minDepth, maxDepth float32 }

type rect2D struct{ offset, extent [2]uint32 }

type pipelineViewportStateCreateInfo struct {
	sType                structureType
	pNext                unsafe.Pointer
	flags, viewportCount uint32
	pViewports           *viewport
	scissorCount         uint32
	pScissors            *rect2D
}

type pipelineRasterizationStateCreateInfo struct {
	sType                                                                    structureType
	pNext                                                                    unsafe.Pointer
	flags, depthClampEnable, rasterizerDiscardEnable                         uint32
	polygonMode, cullMode, frontFace, depthBiasEnable                        uint32
	depthBiasConstantFactor, depthBiasClamp, depthBiasSlopeFactor, lineWidth float32
}

type pipelineMultisampleStateCreateInfo struct {
	sType                                            structureType
	pNext                                            unsafe.Pointer
	flags, rasterizationSamples, sampleShadingEnable uint32
	minSampleShading                                 float32
	pSampleMask                                      *uint32
	alphaToCoverageEnable, alphaToOneEnable          uint32
}

type stencilOpState struct {
	failOp, passOp, depthFailOp, compareOp, compareMask, writeMask, reference uint32
}

type pipelineDepthStencilStateCreateInfo struct {
	sType                                                    structureType
	pNext                                                    unsafe.Pointer
	flags, depthTestEnable, depthWriteEnable, depthCompareOp uint32
	depthBoundsTestEnable, stencilTestEnable                 uint32
	front, back                                              stencilOpState
	minDepthBounds, maxDepthBounds                           float32
}

type pipelineColorBlendAttachmentState struct {
	blendEnable, srcColorBlendFactor, dstColorBlendFactor, colorBlendOp    uint32
	srcAlphaBlendFactor, dstAlphaBlendFactor, alphaBlendOp, colorWriteMask uint32
}

type pipelineColorBlendStateCreateInfo struct {
	sType                                          structureType
	pNext                                          unsafe.Pointer
	flags, logicOpEnable, logicOp, attachmentCount uint32
	pAttachments                                   *pipelineColorBlendAttachmentState
	blendConstants                                 [4]float32
}

type pipelineDynamicStateCreateInfo struct {
	sType                    structureType
	pNext                    unsafe.Pointer
	flags, dynamicStateCount uint32
	pDynamicStates           *uint32
}

type graphicsPipelineCreateInfo struct {
	sType               structureType
	pNext               unsafe.Pointer
	flags, stageCount   uint32
	pStages             *pipelineShaderStageCreateInfo
	pVertexInputState   *pipelineVertexInputStateCreateInfo
	pInputAssemblyState *pipelineInputAssemblyStateCreateInfo
	pTessellationState  *pipelineTessellationStateCreateInfo
	pViewportState      *pipelineViewportStateCreateInfo
	pRasterizationState *pipelineRasterizationStateCreateInfo
	pMultisampleState   *pipelineMultisampleStateCreateInfo
	pDepthStencilState  *pipelineDepthStencilStateCreateInfo
	pColorBlendState    *pipelineColorBlendStateCreateInfo
	pDynamicState       *pipelineDynamicStateCreateInfo
	layout, renderPass  word
	subpass             uint32
	basePipelineHandle  word
	basePipelineIndex   int32
}

type pipelineInfoKHR struct {
	sType    structureType
	pNext    unsafe.Pointer
	pipeline word
}

type pipelineExecutablePropertiesKHR struct {
	sType             structureType
	pNext             unsafe.Pointer
	stages            uint32
	name, description [256]byte
	subgroupSize      uint32
}

type pipelineExecutableInfoKHR struct {
	sType           structureType
	pNext           unsafe.Pointer
	pipeline        word
	executableIndex uint32
}

type pipelineExecutableStatisticKHR struct {
	sType             structureType
	pNext             unsafe.Pointer
	name, description [256]byte
	format            uint32
	value             uint64
}

type attachmentDescription struct {
	flags, format, samples, loadOp, storeOp, stencilLoadOp, stencilStoreOp uint32
	initialLayout, finalLayout                                             uint32
}

type attachmentReference struct{ attachment, layout uint32 }

type subpassDescription struct {
	flags, pipelineBindPoint, inputAttachmentCount                  uint32
	pInputAttachments                                               *attachmentReference
	colorAttachmentCount                                            uint32
	pColorAttachments, pResolveAttachments, pDepthStencilAttachment *attachmentReference
	preserveAttachmentCount                                         uint32
	pPreserveAttachments                                            *uint32
}

type renderPassCreateInfo struct {
	sType                  structureType
	pNext                  unsafe.Pointer
	flags, attachmentCount uint32
	pAttachments           *attachmentDescription
	subpassCount           uint32
	pSubpasses             *subpassDescription
	dependencyCount        uint32
	pDependencies          unsafe.Pointer
}

type framebufferCreateInfo struct {
	sType                 structureType
	pNext                 unsafe.Pointer
	flags                 uint32
	renderPass            word
	attachmentCount       uint32
	pAttachments          *word
	width, height, layers uint32
}

type renderPassBeginInfo struct {
	sType                   structureType
	pNext                   unsafe.Pointer
	renderPass, framebuffer word
	renderArea              rect2D
	clearValueCount         uint32
	pClearValues            *[4]uint32
}

type commandPoolCreateInfo struct {
	sType                   structureType
	pNext                   unsafe.Pointer
	flags, queueFamilyIndex uint32
}

type commandBufferAllocateInfo struct {
	sType                     structureType
	pNext                     unsafe.Pointer
	commandPool               word
	level, commandBufferCount uint32
}

type commandBufferBeginInfo struct {
	sType            structureType
	pNext            unsafe.Pointer
	flags            uint32
	pInheritanceInfo unsafe.Pointer
}

type fenceCreateInfo struct {
	sType structureType
	pNext unsafe.Pointer
	flags uint32
}

type submitInfo struct {
	sType                structureType
	pNext                unsafe.Pointer
	waitSemaphoreCount   uint32
	pWaitSemaphores      *word
	pWaitDstStageMask    *uint32
	commandBufferCount   uint32
	pCommandBuffers      *word
	signalSemaphoreCount uint32
	pSignalSemaphores    *word
}

type physicalDeviceFeatures2 struct {
	sType    structureType
	pNext    unsafe.Pointer
	features [55]uint32
}

type physicalDeviceDriverProperties struct {
	sType                  structureType
	pNext                  unsafe.Pointer
	driverID               uint32
	driverName, driverInfo [256]byte
	conformanceVersion     [4]byte
}

type descriptorPoolInlineUniformBlockCreateInfo struct {
	sType                         structureType
	pNext                         unsafe.Pointer
	maxInlineUniformBlockBindings uint32
}

type renderingAttachmentInfo struct {
	sType                               structureType
	pNext                               unsafe.Pointer
	imageView                           word
	imageLayout, resolveMode            uint32
	resolveImageView                    word
	resolveImageLayout, loadOp, storeOp uint32
	clearValue                          [4]uint32
}

type renderingInfo struct {
	sType                                                   structureType
	pNext                                                   unsafe.Pointer
	flags                                                   uint32
	renderArea                                              rect2D
	layerCount, viewMask, colorAttachmentCount              uint32
	pColorAttachments, pDepthAttachment, pStencilAttachment *renderingAttachmentInfo
}

type vertexInputBindingDescription2EXT struct {
	sType                               structureType
	pNext                               unsafe.Pointer
	binding, stride, inputRate, divisor uint32
}

type vertexInputAttributeDescription2EXT struct {
	sType                             structureType
	pNext                             unsafe.Pointer
	location, binding, format, offset uint32
}

type renderPassMultiviewCreateInfo struct {
	sType        structureType
	pNext        unsafe.Pointer
	subpassCount uint32
	pViewMasks   *uint32
	_            [4]uint64
}

type physicalDeviceSubgroupSizeControlProperties struct {
	sType                                                    structureType
	pNext                                                    unsafe.Pointer
	minSubgroupSize, maxSubgroupSize                         uint32
	maxComputeWorkgroupSubgroups, requiredSubgroupSizeStages uint32
}

type pipelineShaderStageRequiredSubgroupSizeCreateInfo struct {
	sType                structureType
	pNext                unsafe.Pointer
	requiredSubgroupSize uint32
}

type accelerationStructureGeometryTrianglesDataKHR struct {
	sType                    structureType
	pNext                    unsafe.Pointer
	vertexFormat             uint32
	vertexData, vertexStride uint64
	maxVertex, indexType     uint32
	indexData, transformData uint64
}

type accelerationStructureGeometryAabbsDataKHR struct {
	sType        structureType
	pNext        unsafe.Pointer
	data, stride uint64
}

type accelerationStructureGeometryInstancesDataKHR struct {
	sType           structureType
	pNext           unsafe.Pointer
	arrayOfPointers uint32
	data            uint64
}

type accelerationStructureGeometryKHR struct {
	sType        structureType
	pNext        unsafe.Pointer
	geometryType uint32
	geometry     [8]uint64 // one of the three above
	flags        uint32
}

type accelerationStructureBuildGeometryInfoKHR struct {
	sType                                              structureType
	pNext                                              unsafe.Pointer
	type_, flags, mode                                 uint32
	srcAccelerationStructure, dstAccelerationStructure word
	geometryCount                                      uint32
	pGeometries                                        *accelerationStructureGeometryKHR
	ppGeometries                                       unsafe.Pointer
	scratchData                                        uint64
}

type accelerationStructureBuildRangeInfoKHR struct {
	primitiveCount, primitiveOffset, firstVertex, transformOffset uint32
}

type accelerationStructureBuildSizesInfoKHR struct {
	sType                                                          structureType
	pNext                                                          unsafe.Pointer
	accelerationStructureSize, updateScratchSize, buildScratchSize uint64
}

type accelerationStructureCreateInfoKHR struct {
	sType         structureType
	pNext         unsafe.Pointer
	createFlags   uint32
	buffer        word
	offset, size  uint64
	type_         uint32
	deviceAddress uint64
}

type accelerationStructureDeviceAddressInfoKHR struct {
	sType                 structureType
	pNext                 unsafe.Pointer
	accelerationStructure word
}

type writeDescriptorSetAccelerationStructureKHR struct {
	sType                      structureType
	pNext                      unsafe.Pointer
	accelerationStructureCount uint32
	pAccelerationStructures    *word
}
