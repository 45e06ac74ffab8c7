package contract

// Features is a mask of what Vulkan leaves optional. Each member has the name of the
// feature, property or extension that a device must have. MoreFeatures continues it, and a
// FeatureSet holds both.
type Features uint64

// The bits are stored in packs and cache files, so the list only grows at its end.
const (
	GeometryShader Features = 1 << iota
	TessellationShader
	SampleRateShading
	ImageCubeArray
	MultiViewport
	VertexPipelineStoresAndAtomics
	FragmentStoresAndAtomics
	ShaderTessellationAndGeometryPointSize
	ShaderImageGatherExtended
	ShaderStorageImageReadWithoutFormat
	ShaderStorageImageWriteWithoutFormat
	ShaderUniformBufferArrayDynamicIndexing
	ShaderSampledImageArrayDynamicIndexing
	ShaderStorageBufferArrayDynamicIndexing
	ShaderStorageImageArrayDynamicIndexing
	ShaderClipDistance
	ShaderCullDistance
	ShaderDrawParameters
	ShaderFloat64
	ShaderInt64
	ShaderInt16
	ShaderResourceResidency
	ShaderResourceMinLod
	ShaderFloat16
	RuntimeDescriptorArray
	ShaderUniformTexelBufferArrayDynamicIndexing
	ShaderStorageTexelBufferArrayDynamicIndexing
	ShaderUniformBufferArrayNonUniformIndexing
	ShaderSampledImageArrayNonUniformIndexing
	ShaderStorageBufferArrayNonUniformIndexing
	ShaderStorageImageArrayNonUniformIndexing
	ShaderUniformTexelBufferArrayNonUniformIndexing
	ShaderStorageTexelBufferArrayNonUniformIndexing
	ShaderOutputLayer
	ShaderOutputViewportIndex
	ShaderDemoteToHelperInvocation
	ShaderSignedZeroInfNanPreserveFloat32
	ShaderSignedZeroInfNanPreserveFloat64
	ShaderDenormFlushToZeroFloat32
	RobustBufferAccess2
	RobustImageAccess2
	TransformFeedback
	GeometryStreams
	FragmentShaderPixelInterlock
	FragmentShaderSampleInterlock
	FullyCoveredInput
	StencilExport
	PrimitiveFragmentShadingRate
	BufferDeviceAddress
	ShaderBufferInt64Atomics
	SubgroupBasic // the subgroup operations must be supported in the module's stage
	SubgroupBallot
	SubgroupShuffle
	SubgroupQuad
	FragmentShaderBarycentric
)

var featureNames = []string{
	"geometryShader",
	"tessellationShader",
	"sampleRateShading",
	"imageCubeArray",
	"multiViewport",
	"vertexPipelineStoresAndAtomics",
	"fragmentStoresAndAtomics",
	"shaderTessellationAndGeometryPointSize",
	"shaderImageGatherExtended",
	"shaderStorageImageReadWithoutFormat",
	"shaderStorageImageWriteWithoutFormat",
	"shaderUniformBufferArrayDynamicIndexing",
	"shaderSampledImageArrayDynamicIndexing",
	"shaderStorageBufferArrayDynamicIndexing",
	"shaderStorageImageArrayDynamicIndexing",
	"shaderClipDistance",
	"shaderCullDistance",
	"shaderDrawParameters",
	"shaderFloat64",
	"shaderInt64",
	"shaderInt16",
	"shaderResourceResidency",
	"shaderResourceMinLod",
	"shaderFloat16",
	"runtimeDescriptorArray",
	"shaderUniformTexelBufferArrayDynamicIndexing",
	"shaderStorageTexelBufferArrayDynamicIndexing",
	"shaderUniformBufferArrayNonUniformIndexing",
	"shaderSampledImageArrayNonUniformIndexing",
	"shaderStorageBufferArrayNonUniformIndexing",
	"shaderStorageImageArrayNonUniformIndexing",
	"shaderUniformTexelBufferArrayNonUniformIndexing",
	"shaderStorageTexelBufferArrayNonUniformIndexing",
	"shaderOutputLayer",
	"shaderOutputViewportIndex",
	"shaderDemoteToHelperInvocation",
	"shaderSignedZeroInfNanPreserveFloat32",
	"shaderSignedZeroInfNanPreserveFloat64",
	"shaderDenormFlushToZeroFloat32",
	"robustBufferAccess2",
	"robustImageAccess2",
	"transformFeedback",
	"geometryStreams",
	"fragmentShaderPixelInterlock",
	"fragmentShaderSampleInterlock",
	"fullyCoveredFragmentShaderInputVariable",
	"VK_EXT_shader_stencil_export",
	"primitiveFragmentShadingRate",
	"bufferDeviceAddress",
	"shaderBufferInt64Atomics",
	"VK_SUBGROUP_FEATURE_BASIC_BIT",
	"VK_SUBGROUP_FEATURE_BALLOT_BIT",
	"VK_SUBGROUP_FEATURE_SHUFFLE_BIT",
	"VK_SUBGROUP_FEATURE_QUAD_BIT",
	"fragmentShaderBarycentric",
}

// MoreFeatures is the second word of features, as Features is the first.
type MoreFeatures uint64

// These bits are stored too, so this list also only grows at its end.
const (
	SubgroupVote MoreFeatures = 1 << iota
	SubgroupArithmetic
	ShaderSubgroupExtendedTypes
	ShaderMaximalReconvergence
	SubgroupSizeControl
	StorageBuffer16BitAccess
	ShaderSharedInt64Atomics
	ShaderImageInt64Atomics
	ShaderStorageImageMultisample
	ShaderSignedZeroInfNanPreserveFloat16
	ShaderDenormPreserveFloat16
	ShaderDenormPreserveFloat32
	ShaderDenormPreserveFloat64
	MeshShader
	TaskShader
	MultiviewMeshShader
	PrimitiveFragmentShadingRateMeshShader
	RayQuery
	Multiview
	ComputeDerivativeGroupQuads
	ComputeDerivativeGroupLinear
	MeshAndTaskShaderDerivatives
	Maintenance8
)

var moreFeatureNames = []string{
	"VK_SUBGROUP_FEATURE_VOTE_BIT",
	"VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
	"shaderSubgroupExtendedTypes",
	"shaderMaximalReconvergence",
	"subgroupSizeControl",
	"storageBuffer16BitAccess",
	"shaderSharedInt64Atomics",
	"shaderImageInt64Atomics",
	"shaderStorageImageMultisample",
	"shaderSignedZeroInfNanPreserveFloat16",
	"shaderDenormPreserveFloat16",
	"shaderDenormPreserveFloat32",
	"shaderDenormPreserveFloat64",
	"meshShader",
	"taskShader",
	"multiviewMeshShader",
	"primitiveFragmentShadingRateMeshShader",
	"rayQuery",
	"multiview",
	"computeDerivativeGroupQuads",
	"computeDerivativeGroupLinear",
	"meshAndTaskShaderDerivatives",
	"maintenance8",
}
