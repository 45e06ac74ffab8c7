package contract

import (
	"encoding/binary"
	"errors"
	"fmt"

	"shadercache/translator/contract/internal/enum"
)

// DefaultProfile names the profile used when none is asked for.
const DefaultProfile = "vulkan1.3"

// A Profile is a target to translate for.
type Profile struct {
	Name     string        `json:"name"`
	Vulkan   VulkanVersion `json:"vulkan"`
	Features FeatureSet    `json:"features"` // what modules may use; a shader that needs more is refused

	// Robust leaves the bounds of buffers and images to the device's robustness2 features.
	Robust bool `json:"robust"`
	// DynamicOffsets gives each storage buffer an offset and a size that are read at run time.
	DynamicOffsets bool `json:"dynamic_offsets"`
	// PushConstantBytes is how much of a pipeline's push constants modules may use.
	PushConstantBytes uint32 `json:"push_constant_bytes"`
}

const (
	robustness = RobustBufferAccess2 | RobustImageAccess2

	// Vulkan 1.1's own features, less the wide types and sparse images that phones lack.
	phoneFeatures = GeometryShader | TessellationShader | SampleRateShading | ImageCubeArray |
		MultiViewport | VertexPipelineStoresAndAtomics | FragmentStoresAndAtomics |
		ShaderTessellationAndGeometryPointSize | ShaderImageGatherExtended |
		ShaderStorageImageReadWithoutFormat | ShaderStorageImageWriteWithoutFormat |
		ShaderUniformBufferArrayDynamicIndexing | ShaderSampledImageArrayDynamicIndexing |
		ShaderStorageBufferArrayDynamicIndexing | ShaderStorageImageArrayDynamicIndexing |
		ShaderClipDistance | ShaderCullDistance | ShaderDrawParameters | ShaderInt16 |
		SubgroupBasic | SubgroupQuad

	guaranteedPushConstantBytes = 128
	maxPushConstantBytes        = 4096
)

// usualFeatures returns what the plain built-in profile for a version of Vulkan allows.
func usualFeatures(version VulkanVersion) FeatureSet {
	if version <= Vulkan11 {
		return phoneFeatures.Set()
	}
	// Every module with such floats would ask for these denormal modes, and some desktop drivers lack them.
	return EveryFeature().Without(ShaderDenormFlushToZeroFloat32 | robustness).Without(ShaderDenormPreserveFloat16 | ShaderDenormPreserveFloat64)
}

// BuiltinProfiles returns the profiles that need no configuration.
func BuiltinProfiles() []Profile {
	desktop := usualFeatures(Vulkan13)
	const push = guaranteedPushConstantBytes
	return []Profile{
		{Name: DefaultProfile, Vulkan: Vulkan13, Features: desktop, PushConstantBytes: push},
		{Name: "vulkan1.3-robust", Vulkan: Vulkan13, Features: desktop.With(robustness), Robust: true, PushConstantBytes: push},
		{Name: "vulkan1.1", Vulkan: Vulkan11, Features: usualFeatures(Vulkan11), PushConstantBytes: push},
		// Direct3D lets a structured view start at any element, and NVIDIA binds only at multiples of 16 bytes.
		{Name: "vulkan1.3-offsets", Vulkan: Vulkan13, Features: desktop, DynamicOffsets: true, PushConstantBytes: push},
	}
}

// BuiltinProfile finds a built-in profile by name.
func BuiltinProfile(name string) (Profile, bool) {
	for _, p := range BuiltinProfiles() {
		if p.Name == name {
			return p, true
		}
	}
	return Profile{}, false
}

// Validate reports options that contradict each other.
func (p *Profile) Validate() error {
	switch {
	case p.Vulkan < Vulkan11 || p.Vulkan > Vulkan13:
		return errors.New("the Vulkan version must be 1.1, 1.2 or 1.3")
	case p.Robust && !p.Features.Has(robustness):
		return fmt.Errorf("a robust profile needs the features %v", robustness)
	case p.PushConstantBytes%32 != 0 || p.PushConstantBytes > maxPushConstantBytes:
		return fmt.Errorf("push constant bytes must be a multiple of 32 up to %d, not %d",
			maxPushConstantBytes, p.PushConstantBytes)
	}
	return nil
}

// AppendOptions appends all that the profile means for a module, which leaves out its name.
// Features are given by how they differ from the usual ones, so a new feature changes nothing
// here. Where it changes modules, the version of the output does too.
func (p *Profile) AppendOptions(dst []byte) []byte {
	var switches byte
	if p.Robust {
		switches |= 1
	}
	if p.DynamicOffsets {
		switches |= 2
	}
	dst = append(dst, byte(p.Vulkan), switches)
	usual := usualFeatures(p.Vulkan)
	dst = p.Features.Without(usual).appendNumber(dst)
	dst = usual.Without(p.Features).appendNumber(dst)
	return binary.LittleEndian.AppendUint32(dst, p.PushConstantBytes)
}

// A VulkanVersion is the minor version of Vulkan 1.
type VulkanVersion uint8

// The values of VulkanVersion.
const (
	Vulkan10 VulkanVersion = iota
	Vulkan11
	Vulkan12
	Vulkan13
)

var vulkanVersionNames = enum.Names[VulkanVersion]{"1.0", "1.1", "1.2", "1.3"}

func (v VulkanVersion) String() string { return vulkanVersionNames.Name(v) }

// MarshalText writes the value's name.
func (v VulkanVersion) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a value's name.
func (v *VulkanVersion) UnmarshalText(text []byte) error { return vulkanVersionNames.Parse(v, text) }
