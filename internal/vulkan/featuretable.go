package vulkan

import "shadercache/translator/contract"

// A featureGroup is a structure of 32-bit features or properties.
type featureGroup struct {
	structure  string // less "VkPhysicalDevice"
	sType      structureType
	core       contract.VulkanVersion // the first version with it; zero if it needs its extension
	extension  string
	properties bool   // members are only read, never enabled
	members    string // in order
}

// A feature belongs to the first group that the device has and that names it. Vulkan
// forbids enabling a version's group together with the groups that it took in.
var featureGroups = []featureGroup{
	{
		structure: "Features", sType: typePhysicalDeviceFeatures2, core: contract.Vulkan11,
		members: `robustBufferAccess fullDrawIndexUint32 imageCubeArray independentBlend geometryShader
			tessellationShader sampleRateShading dualSrcBlend logicOp multiDrawIndirect
			drawIndirectFirstInstance depthClamp depthBiasClamp fillModeNonSolid depthBounds wideLines
			largePoints alphaToOne multiViewport samplerAnisotropy textureCompressionETC2
			textureCompressionASTC_LDR textureCompressionBC occlusionQueryPrecise pipelineStatisticsQuery
			vertexPipelineStoresAndAtomics fragmentStoresAndAtomics shaderTessellationAndGeometryPointSize
			shaderImageGatherExtended shaderStorageImageExtendedFormats shaderStorageImageMultisample
			shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat
			shaderUniformBufferArrayDynamicIndexing shaderSampledImageArrayDynamicIndexing
			shaderStorageBufferArrayDynamicIndexing shaderStorageImageArrayDynamicIndexing shaderClipDistance
			shaderCullDistance shaderFloat64 shaderInt64 shaderInt16 shaderResourceResidency
			shaderResourceMinLod sparseBinding sparseResidencyBuffer sparseResidencyImage2D
			sparseResidencyImage3D sparseResidency2Samples sparseResidency4Samples sparseResidency8Samples
			sparseResidency16Samples sparseResidencyAliased variableMultisampleRate inheritedQueries`,
	},
	{
		structure: "16BitStorageFeatures", sType: 1000083000, core: contract.Vulkan11,
		members: `storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16
			storageInputOutput16`,
	},
	{
		structure: "ShaderDrawParametersFeatures", sType: 1000063000, core: contract.Vulkan11,
		members: `shaderDrawParameters`,
	},
	{
		structure: "Vulkan12Features", sType: 51, core: contract.Vulkan12,
		members: `samplerMirrorClampToEdge drawIndirectCount storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess
			storagePushConstant8 shaderBufferInt64Atomics shaderSharedInt64Atomics shaderFloat16 shaderInt8
			descriptorIndexing shaderInputAttachmentArrayDynamicIndexing
			shaderUniformTexelBufferArrayDynamicIndexing shaderStorageTexelBufferArrayDynamicIndexing
			shaderUniformBufferArrayNonUniformIndexing shaderSampledImageArrayNonUniformIndexing
			shaderStorageBufferArrayNonUniformIndexing shaderStorageImageArrayNonUniformIndexing
			shaderInputAttachmentArrayNonUniformIndexing shaderUniformTexelBufferArrayNonUniformIndexing
			shaderStorageTexelBufferArrayNonUniformIndexing descriptorBindingUniformBufferUpdateAfterBind
			descriptorBindingSampledImageUpdateAfterBind descriptorBindingStorageImageUpdateAfterBind
			descriptorBindingStorageBufferUpdateAfterBind descriptorBindingUniformTexelBufferUpdateAfterBind
			descriptorBindingStorageTexelBufferUpdateAfterBind descriptorBindingUpdateUnusedWhilePending
			descriptorBindingPartiallyBound descriptorBindingVariableDescriptorCount runtimeDescriptorArray
			samplerFilterMinmax scalarBlockLayout imagelessFramebuffer uniformBufferStandardLayout
			shaderSubgroupExtendedTypes separateDepthStencilLayouts hostQueryReset timelineSemaphore
			bufferDeviceAddress bufferDeviceAddressCaptureReplay bufferDeviceAddressMultiDevice
			vulkanMemoryModel vulkanMemoryModelDeviceScope vulkanMemoryModelAvailabilityVisibilityChains
			shaderOutputViewportIndex shaderOutputLayer subgroupBroadcastDynamicId`,
	},
	{
		structure: "Vulkan13Features", sType: 53, core: contract.Vulkan13,
		members: `robustImageAccess inlineUniformBlock descriptorBindingInlineUniformBlockUpdateAfterBind
			pipelineCreationCacheControl privateData shaderDemoteToHelperInvocation shaderTerminateInvocation
			subgroupSizeControl computeFullSubgroups synchronization2 textureCompressionASTC_HDR
			shaderZeroInitializeWorkgroupMemory dynamicRendering shaderIntegerDotProduct maintenance4`,
	},
	{
		structure: "DescriptorIndexingFeatures", sType: 1000161001, extension: "VK_EXT_descriptor_indexing",
		members: `shaderInputAttachmentArrayDynamicIndexing shaderUniformTexelBufferArrayDynamicIndexing
			shaderStorageTexelBufferArrayDynamicIndexing shaderUniformBufferArrayNonUniformIndexing
			shaderSampledImageArrayNonUniformIndexing shaderStorageBufferArrayNonUniformIndexing
			shaderStorageImageArrayNonUniformIndexing shaderInputAttachmentArrayNonUniformIndexing
			shaderUniformTexelBufferArrayNonUniformIndexing shaderStorageTexelBufferArrayNonUniformIndexing
			descriptorBindingUniformBufferUpdateAfterBind descriptorBindingSampledImageUpdateAfterBind
			descriptorBindingStorageImageUpdateAfterBind descriptorBindingStorageBufferUpdateAfterBind
			descriptorBindingUniformTexelBufferUpdateAfterBind
			descriptorBindingStorageTexelBufferUpdateAfterBind descriptorBindingUpdateUnusedWhilePending
			descriptorBindingPartiallyBound descriptorBindingVariableDescriptorCount runtimeDescriptorArray`,
	},
	{
		structure: "ShaderFloat16Int8Features", sType: 1000082000, extension: "VK_KHR_shader_float16_int8",
		members: `shaderFloat16 shaderInt8`,
	},
	{
		structure: "ShaderDemoteToHelperInvocationFeatures", sType: 1000276000, extension: "VK_EXT_shader_demote_to_helper_invocation",
		members: `shaderDemoteToHelperInvocation`,
	},
	{
		structure: "Robustness2FeaturesEXT", sType: 1000286000, extension: "VK_EXT_robustness2",
		members: `robustBufferAccess2 robustImageAccess2 nullDescriptor`,
	},
	{
		structure: "TransformFeedbackFeaturesEXT", sType: 1000028000, extension: "VK_EXT_transform_feedback",
		members: `transformFeedback geometryStreams`,
	},
	{
		structure: "FragmentShaderInterlockFeaturesEXT", sType: 1000251000, extension: "VK_EXT_fragment_shader_interlock",
		members: `fragmentShaderSampleInterlock fragmentShaderPixelInterlock fragmentShaderShadingRateInterlock`,
	},
	{
		structure: "FragmentShaderBarycentricFeaturesKHR", sType: 1000203000, extension: "VK_KHR_fragment_shader_barycentric",
		members: `fragmentShaderBarycentric`,
	},
	{
		structure: "FragmentShadingRateFeaturesKHR", sType: 1000226003, extension: "VK_KHR_fragment_shading_rate",
		members: `pipelineFragmentShadingRate primitiveFragmentShadingRate attachmentFragmentShadingRate`,
	},
	{
		structure: "PipelineExecutablePropertiesFeaturesKHR", sType: 1000269000, extension: "VK_KHR_pipeline_executable_properties",
		members: `pipelineExecutableInfo`,
	},
	{
		structure: "MultiviewFeatures", sType: 1000053001, core: contract.Vulkan11,
		members: `multiview`,
	},
	{
		structure: "ImageRobustnessFeatures", sType: 1000335000, extension: "VK_EXT_image_robustness",
		members: `robustImageAccess`,
	},
	{
		structure: "DynamicRenderingFeatures", sType: 1000044003, extension: "VK_KHR_dynamic_rendering",
		members: `dynamicRendering`,
	},
	{
		structure: "SubgroupSizeControlFeatures", sType: 1000225002, extension: "VK_EXT_subgroup_size_control",
		members: `subgroupSizeControl computeFullSubgroups`,
	},
	{
		structure: "VertexAttributeDivisorFeaturesEXT", sType: 1000190002, extension: "VK_EXT_vertex_attribute_divisor",
		members: `vertexAttributeInstanceRateDivisor vertexAttributeInstanceRateZeroDivisor`,
	},
	{
		structure: "PrimitiveTopologyListRestartFeaturesEXT", sType: 1000356000, extension: "VK_EXT_primitive_topology_list_restart",
		members: `primitiveTopologyListRestart primitiveTopologyPatchListRestart`,
	},
	{
		structure: "DepthClipEnableFeaturesEXT", sType: 1000102000, extension: "VK_EXT_depth_clip_enable",
		members: `depthClipEnable`,
	},
	{
		structure: "DepthClipControlFeaturesEXT", sType: 1000355000, extension: "VK_EXT_depth_clip_control",
		members: `depthClipControl`,
	},
	{
		structure: "ProvokingVertexFeaturesEXT", sType: 1000254000, extension: "VK_EXT_provoking_vertex",
		members: `provokingVertexLast`,
	},
	{
		structure: "ColorWriteEnableFeaturesEXT", sType: 1000381000, extension: "VK_EXT_color_write_enable",
		members: `colorWriteEnable`,
	},
	{
		structure: "VertexInputDynamicStateFeaturesEXT", sType: 1000352000, extension: "VK_EXT_vertex_input_dynamic_state",
		members: `vertexInputDynamicState`,
	},
	{
		structure: "ExtendedDynamicStateFeaturesEXT", sType: 1000267000, extension: "VK_EXT_extended_dynamic_state",
		members: `extendedDynamicState`,
	},
	{
		structure: "ExtendedDynamicState2FeaturesEXT", sType: 1000377000, extension: "VK_EXT_extended_dynamic_state2",
		members: `extendedDynamicState2 extendedDynamicState2LogicOp extendedDynamicState2PatchControlPoints`,
	},
	{
		structure: "ExtendedDynamicState3FeaturesEXT", sType: 1000455000, extension: "VK_EXT_extended_dynamic_state3",
		members: `extendedDynamicState3TessellationDomainOrigin extendedDynamicState3DepthClampEnable
			extendedDynamicState3PolygonMode extendedDynamicState3RasterizationSamples
			extendedDynamicState3SampleMask extendedDynamicState3AlphaToCoverageEnable
			extendedDynamicState3AlphaToOneEnable extendedDynamicState3LogicOpEnable
			extendedDynamicState3ColorBlendEnable extendedDynamicState3ColorBlendEquation
			extendedDynamicState3ColorWriteMask extendedDynamicState3RasterizationStream
			extendedDynamicState3ConservativeRasterizationMode
			extendedDynamicState3ExtraPrimitiveOverestimationSize extendedDynamicState3DepthClipEnable`,
	},
	{
		structure: "ShaderImageAtomicInt64FeaturesEXT", sType: 1000234000, extension: "VK_EXT_shader_image_atomic_int64",
		members: `shaderImageInt64Atomics sparseImageInt64Atomics`,
	},
	{
		structure: "MeshShaderFeaturesEXT", sType: 1000328000, extension: "VK_EXT_mesh_shader",
		members: `taskShader meshShader multiviewMeshShader primitiveFragmentShadingRateMeshShader`,
	},
	{
		structure: "AccelerationStructureFeaturesKHR", sType: 1000150013, extension: "VK_KHR_acceleration_structure",
		members: `accelerationStructure`,
	},
	{
		structure: "RayQueryFeaturesKHR", sType: 1000348013, extension: "VK_KHR_ray_query",
		members: `rayQuery`,
	},
	{
		structure: "ShaderMaximalReconvergenceFeaturesKHR", sType: 1000434000, extension: "VK_KHR_shader_maximal_reconvergence",
		members: `shaderMaximalReconvergence`,
	},
	{
		structure: "ComputeShaderDerivativesFeaturesKHR", sType: 1000201000, extension: "VK_KHR_compute_shader_derivatives",
		members: `computeDerivativeGroupQuads computeDerivativeGroupLinear`,
	},
	{
		structure: "Maintenance8FeaturesKHR", sType: 1000574000, extension: "VK_KHR_maintenance8",
		members: `maintenance8`,
	},
	{
		structure: "ComputeShaderDerivativesPropertiesKHR", sType: 1000511000, extension: "VK_KHR_compute_shader_derivatives", properties: true,
		members: `meshAndTaskShaderDerivatives`,
	},
	{
		structure: "FloatControlsProperties", sType: 1000197000, core: contract.Vulkan12, extension: "VK_KHR_shader_float_controls", properties: true,
		members: `denormBehaviorIndependence roundingModeIndependence shaderSignedZeroInfNanPreserveFloat16
			shaderSignedZeroInfNanPreserveFloat32 shaderSignedZeroInfNanPreserveFloat64
			shaderDenormPreserveFloat16 shaderDenormPreserveFloat32 shaderDenormPreserveFloat64
			shaderDenormFlushToZeroFloat16 shaderDenormFlushToZeroFloat32 shaderDenormFlushToZeroFloat64
			shaderRoundingModeRTEFloat16 shaderRoundingModeRTEFloat32 shaderRoundingModeRTEFloat64
			shaderRoundingModeRTZFloat16 shaderRoundingModeRTZFloat32 shaderRoundingModeRTZFloat64`,
	},
	{
		structure: "ConservativeRasterizationPropertiesEXT", sType: 1000101000, extension: "VK_EXT_conservative_rasterization", properties: true,
		members: `primitiveOverestimationSize maxExtraPrimitiveOverestimationSize
			extraPrimitiveOverestimationSizeGranularity primitiveUnderestimation
			conservativePointAndLineRasterization degenerateTrianglesRasterized degenerateLinesRasterized
			fullyCoveredFragmentShaderInputVariable conservativeRasterizationPostDepthCoverage`,
	},
}

// prerequisites gives the feature or extension that Vulkan wants enabled along with another.
var prerequisites = map[string]string{
	"robustBufferAccess2":          "robustBufferAccess",
	"VK_KHR_dynamic_rendering":     "VK_KHR_depth_stencil_resolve",
	"VK_KHR_depth_stencil_resolve": "VK_KHR_create_renderpass2",
	"VK_KHR_fragment_shading_rate": "VK_KHR_create_renderpass2",
	"geometryStreams":              "transformFeedback",

	"taskShader":                             "meshShader",
	"multiviewMeshShader":                    "multiview",
	"primitiveFragmentShadingRateMeshShader": "primitiveFragmentShadingRate",
	"rayQuery":                               "accelerationStructure",
	"accelerationStructure":                  "bufferDeviceAddress",
	"VK_KHR_acceleration_structure":          "VK_KHR_deferred_host_operations",
}

// extensionForms gives the extension that stands for a feature before Vulkan 1.2.
var extensionForms = map[string]string{
	"shaderOutputLayer":         "VK_EXT_shader_viewport_index_layer",
	"shaderOutputViewportIndex": "VK_EXT_shader_viewport_index_layer",
}

// promoted gives the version from which a feature of an extension is always there.
var promoted = map[string]contract.VulkanVersion{
	"extendedDynamicState":  contract.Vulkan13,
	"extendedDynamicState2": contract.Vulkan13,
}
