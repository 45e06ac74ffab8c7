package vulkan

import (
	"fmt"
	"slices"
	"unsafe"

	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// subgroupOperations names each VkSubgroupFeatureFlagBits, from bit 0 up.
var subgroupOperations = []string{
	"VK_SUBGROUP_FEATURE_BASIC_BIT", "VK_SUBGROUP_FEATURE_VOTE_BIT", "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
	"VK_SUBGROUP_FEATURE_BALLOT_BIT", "VK_SUBGROUP_FEATURE_SHUFFLE_BIT", "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",
	"VK_SUBGROUP_FEATURE_CLUSTERED_BIT", "VK_SUBGROUP_FEATURE_QUAD_BIT",
}

var allStages = pipeline.StageOrder

func subgroupsIn(stage contract.Stage) string {
	return "subgroup operations in the " + stage.String() + " stage"
}

// Needs lists what NewDevice must be given for a module: the features that it names,
// and subgroup operations in its stage if some of those are subgroup operations.
func Needs(reflection *contract.Reflection) []string {
	names := reflection.Features.Names()
	if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(subgroupOperations, name) }) {
		names = append(names, subgroupsIn(reflection.Stage))
	}
	return names
}

func (in *Instance) subgroups() *physicalDeviceSubgroupProperties {
	properties := &physicalDeviceSubgroupProperties{sType: typePhysicalDeviceSubgroupProperties}
	in.call("vkGetPhysicalDeviceProperties2", in.physical,
		ref(&physicalDeviceProperties2{sType: typePhysicalDeviceProperties2, pNext: unsafe.Pointer(properties)}))
	return properties
}

// hasSubgroupProperty reports whether name is a subgroup property that the device has.
func (in *Instance) hasSubgroupProperty(name string) bool {
	if bit := slices.Index(subgroupOperations, name); bit >= 0 {
		return in.subgroups().supportedOperations>>bit&1 != 0
	}
	for _, stage := range allStages {
		if name == subgroupsIn(stage) {
			return in.subgroups().supportedStages&pipeline.StageBit(stage) != 0
		}
	}
	return false
}

// SubgroupSize returns the number of invocations in one of the device's subgroups.
func (b *Batch) SubgroupSize() uint32 { return b.device.instance.subgroups().subgroupSize }

// requireSubgroups picks one of the sizes that a shader was written for.
func (b *Batch) requireSubgroups(shader *Shader) *pipelineShaderStageRequiredSubgroupSizeCreateInfo {
	has := &physicalDeviceSubgroupSizeControlProperties{sType: typePhysicalDeviceSubgroupSizeControlProperties}
	b.call("vkGetPhysicalDeviceProperties2", b.device.instance.physical,
		ref(&physicalDeviceProperties2{sType: typePhysicalDeviceProperties2, pNext: unsafe.Pointer(has)}))
	size := shader.SubgroupSize.Within(has.minSubgroupSize, has.maxSubgroupSize)
	if size == 0 || has.requiredSubgroupSizeStages&pipeline.StageBit(shader.Stage) == 0 {
		b.fail(&MissingError{[]string{fmt.Sprintf("subgroups of %d to %d", shader.SubgroupSize.Least, shader.SubgroupSize.Most)}})
	}
	return &pipelineShaderStageRequiredSubgroupSizeCreateInfo{
		sType: typePipelineShaderStageRequiredSubgroupSizeCreateInfo, requiredSubgroupSize: size,
	}
}
