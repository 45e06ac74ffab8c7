package contract

import (
	"encoding/json"
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// Features is a set of what Vulkan leaves optional. Each member has the name of the
// feature, property or extension that a device must have.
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

// AllFeatures returns every feature that a module can need.
func AllFeatures() Features { return 1<<len(featureNames) - 1 }

// ParseFeatures reads Vulkan's names, in any letter case.
func ParseFeatures(names []string) (Features, error) {
	var set Features
	for _, name := range names {
		i := slices.IndexFunc(featureNames, func(known string) bool { return strings.EqualFold(known, name) })
		if i < 0 {
			return 0, fmt.Errorf("%q is not a Vulkan feature that modules use", name)
		}
		set |= 1 << i
	}
	return set, nil
}

// Has reports whether f holds all of want.
func (f Features) Has(want Features) bool { return f&want == want }

// Each yields the members of f one by one.
func (f Features) Each() iter.Seq[Features] {
	return func(yield func(Features) bool) {
		for rest := f; rest != 0 && yield(rest&-rest); {
			rest &= rest - 1
		}
	}
}

// Names lists the members of f by their Vulkan names.
func (f Features) Names() []string {
	names := []string{}
	for one := range f.Each() {
		if i := bits.TrailingZeros64(uint64(one)); i < len(featureNames) {
			names = append(names, featureNames[i])
		} else {
			names = append(names, fmt.Sprintf("unknown(%d)", i))
		}
	}
	return names
}

func (f Features) String() string { return strings.Join(f.Names(), ", ") }

// MarshalJSON writes the set as a list of names.
func (f Features) MarshalJSON() ([]byte, error) { return json.Marshal(f.Names()) }

// UnmarshalJSON reads a list of names.
func (f *Features) UnmarshalJSON(data []byte) (err error) {
	var names []string
	if err = json.Unmarshal(data, &names); err == nil {
		*f, err = ParseFeatures(names)
	}
	return err
}
