package wgsl

import (
	"maps"

	"shadercache/translator/contract"
)

// defaultLimits holds what a device gives unless it is asked for more.
var defaultLimits = map[string]uint32{
	"maxSampledTexturesPerShaderStage":  16,
	"maxSamplersPerShaderStage":         16,
	"maxStorageBuffersPerShaderStage":   8,
	"maxStorageTexturesPerShaderStage":  4,
	"maxUniformBuffersPerShaderStage":   12,
	"maxVertexAttributes":               16,
	"maxInterStageShaderVariables":      16,
	"maxComputeWorkgroupStorageSize":    16384,
	"maxComputeInvocationsPerWorkgroup": 256,
	"maxComputeWorkgroupSizeX":          256,
	"maxComputeWorkgroupSizeY":          256,
	"maxComputeWorkgroupSizeZ":          64,
}

// limits returns those that the module needs raised.
func (w *writer) limits(compute *contract.ComputeInfo) map[string]uint32 {
	size := compute.WorkgroupSize
	needs := map[string]uint32{
		"maxComputeWorkgroupStorageSize":    compute.SharedBytes,
		"maxComputeInvocationsPerWorkgroup": size[0] * size[1] * size[2],
		"maxComputeWorkgroupSizeX":          size[0],
		"maxComputeWorkgroupSizeY":          size[1],
		"maxComputeWorkgroupSizeZ":          size[2],
	}
	for _, entry := range w.webgpu.Layout {
		switch {
		case entry.Texture != nil:
			needs["maxSampledTexturesPerShaderStage"]++
		case entry.Sampler != nil:
			needs["maxSamplersPerShaderStage"]++
		case entry.StorageTexture != nil:
			needs["maxStorageTexturesPerShaderStage"]++
		case entry.Buffer.Type == "uniform":
			needs["maxUniformBuffersPerShaderStage"]++
		default:
			needs["maxStorageBuffersPerShaderStage"]++
		}
	}

	var varyings, locations, clipVectors uint32
	for _, p := range w.ports {
		switch {
		case w.isVarying(p):
			varyings, locations = varyings+1, max(locations, p.Location+1)
		case p.Builtin == contract.ClipDistance:
			clipVectors = (p.Length + 3) / 4
		case p.Output, isEmulated(p):
		case p.Builtin == contract.NoBuiltin:
			needs["maxVertexAttributes"] = max(needs["maxVertexAttributes"], p.Location+1)
		case w.f.Info.Stage == contract.Pixel && p.Builtin != contract.FragCoord:
			varyings++
		}
	}
	for _, b := range w.ownInputs {
		if w.f.Info.Stage == contract.Pixel && b != contract.FragCoord {
			varyings++
		}
	}
	needs["maxInterStageShaderVariables"] = max(varyings, locations) + clipVectors

	maps.DeleteFunc(needs, func(name string, need uint32) bool { return need <= defaultLimits[name] })
	return needs
}
