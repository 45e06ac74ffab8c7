package contract

import (
	"cmp"
	"fmt"
	"iter"
	"math"
)

// A Limit is one of a Vulkan device's limits that a module can pass.
type Limit uint8

// The values of Limit. Play logs store them, so the list only grows at its end.
const (
	MaxBoundSets Limit = iota
	MaxPushConstants
	MaxUniformRange
	MaxStageSamplers
	MaxStageUniformBuffers
	MaxStageStorageBuffers
	MaxStageSampledImages
	MaxStageStorageImages
	MaxStageResources
	MaxLayoutSamplers
	MaxLayoutUniformBuffers
	MaxLayoutStorageBuffers
	MaxLayoutSampledImages
	MaxLayoutStorageImages
	MaxVertexAttributes
	MaxVertexOutputs
	MaxPatchSize
	MaxHullInputs
	MaxHullOutputs
	MaxPatchOutputs
	MaxHullTotalOutputs
	MaxDomainInputs
	MaxDomainOutputs
	MaxGeometryInvocations
	MaxGeometryInputs
	MaxGeometryOutputs
	MaxGeometryVertices
	MaxGeometryTotalOutputs
	MaxPixelInputs
	MaxPixelOutputs
	MaxPixelCombinedOutputs
	MaxSharedBytes
	MaxWorkgroupInvocations
	MaxWorkgroupX
	MaxWorkgroupY
	MaxWorkgroupZ
	MinGatherOffset // as a magnitude: 32 for -32
	MaxGatherOffset
	MaxClipDistances
	MaxCullDistances
	MaxDistances
	MaxCaptureStreams
	MaxCaptureBuffers
	MaxCaptureStreamBytes
	MaxCaptureBufferBytes
	MaxCaptureStride
	limitCount
)

// Unlimited is a limit that nothing passes.
const Unlimited = math.MaxUint32

// limitTable has each limit's member in VkPhysicalDeviceLimits or in
// VkPhysicalDeviceTransformFeedbackPropertiesEXT, and its default.
//
// The defaults are what Direct3D 11 allows a shader, which desktop drivers are built to. Vulkan's
// own minimums would turn away common shaders that all of those drivers take. What a pipeline
// layout decides has no default, since the emulator makes the layout itself.
var limitTable = [limitCount]struct {
	name      string
	byDefault uint32
}{
	MaxBoundSets:            {"maxBoundDescriptorSets", Unlimited},
	MaxPushConstants:        {"maxPushConstantsSize", Unlimited},
	MaxUniformRange:         {"maxUniformBufferRange", 65536},
	MaxStageSamplers:        {"maxPerStageDescriptorSamplers", Unlimited},
	MaxStageUniformBuffers:  {"maxPerStageDescriptorUniformBuffers", Unlimited},
	MaxStageStorageBuffers:  {"maxPerStageDescriptorStorageBuffers", Unlimited},
	MaxStageSampledImages:   {"maxPerStageDescriptorSampledImages", Unlimited},
	MaxStageStorageImages:   {"maxPerStageDescriptorStorageImages", Unlimited},
	MaxStageResources:       {"maxPerStageResources", Unlimited},
	MaxLayoutSamplers:       {"maxDescriptorSetSamplers", Unlimited},
	MaxLayoutUniformBuffers: {"maxDescriptorSetUniformBuffers", Unlimited},
	MaxLayoutStorageBuffers: {"maxDescriptorSetStorageBuffers", Unlimited},
	MaxLayoutSampledImages:  {"maxDescriptorSetSampledImages", Unlimited},
	MaxLayoutStorageImages:  {"maxDescriptorSetStorageImages", Unlimited},
	MaxVertexAttributes:     {"maxVertexInputAttributes", 32},
	MaxVertexOutputs:        {"maxVertexOutputComponents", 128},
	MaxPatchSize:            {"maxTessellationPatchSize", 32},
	MaxHullInputs:           {"maxTessellationControlPerVertexInputComponents", 128},
	MaxHullOutputs:          {"maxTessellationControlPerVertexOutputComponents", 128},
	MaxPatchOutputs:         {"maxTessellationControlPerPatchOutputComponents", 128},
	MaxHullTotalOutputs:     {"maxTessellationControlTotalOutputComponents", 4096},
	MaxDomainInputs:         {"maxTessellationEvaluationInputComponents", 128},
	MaxDomainOutputs:        {"maxTessellationEvaluationOutputComponents", 128},
	MaxGeometryInvocations:  {"maxGeometryShaderInvocations", 32},
	MaxGeometryInputs:       {"maxGeometryInputComponents", 128},
	MaxGeometryOutputs:      {"maxGeometryOutputComponents", 128},
	MaxGeometryVertices:     {"maxGeometryOutputVertices", 1024},
	MaxGeometryTotalOutputs: {"maxGeometryTotalOutputComponents", 1024},
	MaxPixelInputs:          {"maxFragmentInputComponents", 128},
	MaxPixelOutputs:         {"maxFragmentOutputAttachments", 8},
	MaxPixelCombinedOutputs: {"maxFragmentCombinedOutputResources", Unlimited},
	MaxSharedBytes:          {"maxComputeSharedMemorySize", 32768},
	MaxWorkgroupInvocations: {"maxComputeWorkGroupInvocations", 1024},
	MaxWorkgroupX:           {"maxComputeWorkGroupSize[0]", 1024},
	MaxWorkgroupY:           {"maxComputeWorkGroupSize[1]", 1024},
	MaxWorkgroupZ:           {"maxComputeWorkGroupSize[2]", 64},
	MinGatherOffset:         {"minTexelGatherOffset", 32},
	MaxGatherOffset:         {"maxTexelGatherOffset", 31},
	MaxClipDistances:        {"maxClipDistances", 8},
	MaxCullDistances:        {"maxCullDistances", 8},
	MaxDistances:            {"maxCombinedClipAndCullDistances", 8},
	MaxCaptureStreams:       {"maxTransformFeedbackStreams", 4},
	MaxCaptureBuffers:       {"maxTransformFeedbackBuffers", 4},
	MaxCaptureStreamBytes:   {"maxTransformFeedbackStreamDataSize", 512},
	MaxCaptureBufferBytes:   {"maxTransformFeedbackBufferDataSize", 512},
	MaxCaptureStride:        {"maxTransformFeedbackBufferDataStride", 2048},
}

// String returns Vulkan's name.
func (l Limit) String() string {
	if l >= limitCount {
		return fmt.Sprintf("unknown(%d)", uint8(l))
	}
	return limitTable[l].name
}

// Limits has a value for each Limit: what a device allows, or what a module needs. A device's
// limit of 0 stands for the default; Vulkan gives 0 only where a feature is missing too.
type Limits [limitCount]uint32

// NoLimits returns the limits of a device that takes every module.
func NoLimits() (l Limits) {
	for i := range l {
		l[i] = Unlimited
	}
	return l
}

// Allows returns a device's limit, or else the default.
func (l *Limits) Allows(limit Limit) uint32 { return cmp.Or(l[limit], limitTable[limit].byDefault) }

// An Excess is a limit that a module passes.
type Excess struct {
	Limit           Limit
	Needed, Allowed uint32
}

func (e Excess) String() string {
	if e.Limit == MinGatherOffset {
		return fmt.Sprintf("%v of -%d", e.Limit, e.Needed)
	}
	return fmt.Sprintf("%v of %d", e.Limit, e.Needed)
}

// Excesses yields, in order, each of a device's limits that the needs pass.
func (l *Limits) Excesses(needs *Limits) iter.Seq[Excess] {
	return func(yield func(Excess) bool) {
		for limit := range limitCount {
			if needs[limit] > l.Allows(limit) && !yield(Excess{limit, needs[limit], l.Allows(limit)}) {
				return
			}
		}
	}
}
