package spirv

import (
	"slices"

	"shadercache/translator/contract"
)

// A capability is a SPIR-V capability, with what Vulkan asks of a module that declares it.
type capability struct {
	number    uint32
	feature   contract.FeatureMask
	extension *extension
}

type extension struct {
	name   string
	coreIn contract.VulkanVersion
}

const noFeature = contract.Features(0)

const neverCore = ^contract.VulkanVersion(0)

var (
	descriptorIndexing = &extension{"SPV_EXT_descriptor_indexing", contract.Vulkan12}
	floatControls      = &extension{"SPV_KHR_float_controls", contract.Vulkan12}
	demoteToHelper     = &extension{"SPV_EXT_demote_to_helper_invocation", contract.Vulkan13}
	viewportIndexLayer = &extension{"SPV_EXT_shader_viewport_index_layer", neverCore}
	stencilExport      = &extension{"SPV_EXT_shader_stencil_export", neverCore}
	fullyCovered       = &extension{"SPV_EXT_fragment_fully_covered", neverCore}
	interlock          = &extension{"SPV_EXT_fragment_shader_interlock", neverCore}
	barycentric        = &extension{"SPV_KHR_fragment_shader_barycentric", neverCore}
	imageInt64         = &extension{"SPV_EXT_shader_image_int64", neverCore}
	shadingRate        = &extension{"SPV_KHR_fragment_shading_rate", neverCore}
)

var (
	capShader                  = &capability{1, noFeature, nil}
	capGeometry                = &capability{2, contract.GeometryShader, nil}
	capTessellation            = &capability{3, contract.TessellationShader, nil}
	capFloat16                 = &capability{9, contract.ShaderFloat16, nil}
	capFloat64                 = &capability{10, contract.ShaderFloat64, nil}
	capInt64                   = &capability{11, contract.ShaderInt64, nil}
	capInt16                   = &capability{22, contract.ShaderInt16, nil}
	capTessellationPointSize   = &capability{23, contract.ShaderTessellationAndGeometryPointSize, nil}
	capGeometryPointSize       = &capability{24, contract.ShaderTessellationAndGeometryPointSize, nil}
	capImageGatherExtended     = &capability{25, contract.ShaderImageGatherExtended, nil}
	capStorageMultisample      = &capability{27, contract.ShaderStorageImageMultisample, nil}
	capClipDistance            = &capability{32, contract.ShaderClipDistance, nil}
	capCullDistance            = &capability{33, contract.ShaderCullDistance, nil}
	capImageCubeArray          = &capability{34, contract.ImageCubeArray, nil}
	capSampleRateShading       = &capability{35, contract.SampleRateShading, nil}
	capSparseResidency         = &capability{41, contract.ShaderResourceResidency, nil}
	capMinLod                  = &capability{42, contract.ShaderResourceMinLod, nil}
	capSampled1D               = &capability{43, noFeature, nil}
	capImage1D                 = &capability{44, noFeature, nil}
	capSampledCubeArray        = &capability{45, contract.ImageCubeArray, nil}
	capSampledBuffer           = &capability{46, noFeature, nil}
	capImageBuffer             = &capability{47, noFeature, nil}
	capStorageMultisampleArray = &capability{48, contract.ShaderStorageImageMultisample, nil}
	capImageQuery              = &capability{50, noFeature, nil}
	capDerivativeControl       = &capability{51, noFeature, nil}
	capInterpolationFunction   = &capability{52, contract.SampleRateShading, nil}
	capTransformFeedback       = &capability{53, contract.TransformFeedback, nil}
	capGeometryStreams         = &capability{54, contract.GeometryStreams, nil}
	capReadWithoutFormat       = &capability{55, contract.ShaderStorageImageReadWithoutFormat, nil}
	capWriteWithoutFormat      = &capability{56, contract.ShaderStorageImageWriteWithoutFormat, nil}
	capMultiViewport           = &capability{57, contract.MultiViewport, nil}
	capShaderLayer             = &capability{69, contract.ShaderOutputLayer, nil}
	capShaderViewportIndex     = &capability{70, contract.ShaderOutputViewportIndex | contract.MultiViewport, nil}
	capFragmentShadingRate     = &capability{4422, contract.PrimitiveFragmentShadingRate, shadingRate}
	capDrawParameters          = &capability{4427, contract.ShaderDrawParameters, nil}
	capStorageBuffer16         = &capability{4433, contract.StorageBuffer16BitAccess, nil}
	capMultiView               = &capability{4439, contract.Multiview, nil}
	capDenormPreserve          = &capability{4464, noFeature, floatControls}
	capDenormFlushToZero       = &capability{4465, noFeature, floatControls}
	capSignedZeroInfNan        = &capability{4466, noFeature, floatControls}
	capStencilExport           = &capability{5013, contract.StencilExport, stencilExport}
	capInt64Image              = &capability{5016, contract.ShaderImageInt64Atomics, imageInt64}
	capViewportIndexLayer      = &capability{5254, contract.ShaderOutputLayer | contract.ShaderOutputViewportIndex | contract.MultiViewport, viewportIndexLayer}
	capFragmentFullyCovered    = &capability{5265, contract.FullyCoveredInput, fullyCovered}
	capBarycentric             = &capability{5284, contract.FragmentShaderBarycentric, barycentric}
	capShaderNonUniform        = &capability{5301, noFeature, descriptorIndexing}
	capRuntimeDescriptorArray  = &capability{5302, contract.RuntimeDescriptorArray, descriptorIndexing}
	capSampleInterlock         = &capability{5363, contract.FragmentShaderSampleInterlock, interlock}
	capPixelInterlock          = &capability{5378, contract.FragmentShaderPixelInterlock, interlock}
	capDemote                  = &capability{5379, contract.ShaderDemoteToHelperInvocation, demoteToHelper}
)

type indexing struct{ dynamic, nonUniform *capability }

var sampledIndexing = indexing{
	&capability{29, contract.ShaderSampledImageArrayDynamicIndexing, nil},
	&capability{5307, contract.ShaderSampledImageArrayNonUniformIndexing, descriptorIndexing},
}

// arrayIndexing is what indexing an array of each descriptor type takes.
var arrayIndexing = [...]indexing{
	contract.Sampler:      sampledIndexing,
	contract.SampledImage: sampledIndexing,
	contract.StorageImage: {
		&capability{31, contract.ShaderStorageImageArrayDynamicIndexing, nil},
		&capability{5309, contract.ShaderStorageImageArrayNonUniformIndexing, descriptorIndexing},
	},
	contract.UniformTexelBuffer: {
		&capability{5304, contract.ShaderUniformTexelBufferArrayDynamicIndexing, descriptorIndexing},
		&capability{5311, contract.ShaderUniformTexelBufferArrayNonUniformIndexing, descriptorIndexing},
	},
	contract.StorageTexelBuffer: {
		&capability{5305, contract.ShaderStorageTexelBufferArrayDynamicIndexing, descriptorIndexing},
		&capability{5312, contract.ShaderStorageTexelBufferArrayNonUniformIndexing, descriptorIndexing},
	},
	contract.UniformBuffer: {
		&capability{28, contract.ShaderUniformBufferArrayDynamicIndexing, nil},
		&capability{5306, contract.ShaderUniformBufferArrayNonUniformIndexing, descriptorIndexing},
	},
	contract.StorageBuffer: {
		&capability{30, contract.ShaderStorageBufferArrayDynamicIndexing, nil},
		&capability{5308, contract.ShaderStorageBufferArrayNonUniformIndexing, descriptorIndexing},
	},
}

func indexingOf(t contract.DescriptorType) indexing {
	if t == contract.AccelerationStructure { // which any index may pick
		return indexing{capRayQuery, capRayQuery}
	}
	return arrayIndexing[t]
}

// enable declares a capability.
func (w *Writer) enable(c *capability) {
	if slices.Contains(w.capabilities, c) {
		return
	}
	w.capabilities = append(w.capabilities, c)
	// Vulkan 1.3 always has these two, and says of each format whether it can do without its name.
	if isByFormat := c == capReadWithoutFormat || c == capWriteWithoutFormat; !isByFormat || w.profile.Vulkan < contract.Vulkan13 {
		w.require(c.feature)
	}
	if e := c.extension; e != nil && w.profile.Vulkan < e.coreIn && !slices.Contains(w.extensions, e) {
		w.extensions = append(w.extensions, e)
	}
}

// require notes features that the current instruction needs, and the first that the profile lacks.
func (w *Writer) require(features contract.FeatureMask) {
	w.features = w.features.With(features)
	if missing := w.features.Without(w.profile.Features); !missing.IsEmpty() && w.missing.IsEmpty() {
		w.missing, w.missingAt = missing, w.at
	}
}
