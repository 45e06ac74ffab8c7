package vulkan

import (
	"math"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// This file asks a driver about the machine code that it has made.

// StatisticsFeature is what a device needs for Statistics.
const StatisticsFeature = "pipelineExecutableInfo"

func (b *Batch) pipelineFlags() uint32 {
	const disableOptimization, captureStatistics = 0x1, 0x40
	return captureStatistics*bool32(b.device.has(StatisticsFeature)) | disableOptimization*bool32(b.Unoptimized)
}

// StartCache puts the pipelines that the batch makes from now on in an empty pipeline cache.
func (b *Batch) StartCache() {
	b.cache = b.create("PipelineCache", ref(&pipelineCacheCreateInfo{sType: typePipelineCacheCreateInfo}))
}

// Cache returns that cache, in the driver's own format.
func (b *Batch) Cache() []byte {
	var size uint64
	b.try("vkGetPipelineCacheData", b.device.handle, b.cache, ref(&size), null)
	data := make([]byte, size)
	b.try("vkGetPipelineCacheData", b.device.handle, b.cache, ref(&size), ref(first(data)))
	return data[:size]
}

// executable names the machine code that holds a stage, or returns nil. A driver may merge stages.
func (b *Batch) executable(p *Pipeline, stage contract.Stage) *pipelineExecutableInfoKHR {
	if b.err != nil || !b.device.has(StatisticsFeature) {
		return nil
	}
	all := enumerate(b.device.instance, pipelineExecutablePropertiesKHR{sType: typePipelineExecutablePropertiesKHR},
		"vkGetPipelineExecutablePropertiesKHR", b.device.handle, ref(&pipelineInfoKHR{sType: typePipelineInfoKHR, pipeline: p.handle}))
	i := slices.IndexFunc(all, func(e pipelineExecutablePropertiesKHR) bool { return e.stages&pipeline.StageBit(stage) != 0 })
	if i < 0 {
		return nil
	}
	return &pipelineExecutableInfoKHR{sType: typePipelineExecutableInfoKHR, pipeline: p.handle, executableIndex: uint32(i)}
}

// Statistics returns the driver's figures for a stage, by its own names.
func (b *Batch) Statistics(p *Pipeline, stage contract.Stage) map[string]float64 {
	executable := b.executable(p, stage)
	if executable == nil {
		return nil
	}
	figures := map[string]float64{}
	for _, s := range enumerate(b.device.instance, pipelineExecutableStatisticKHR{sType: typePipelineExecutableStatisticKHR},
		"vkGetPipelineExecutableStatisticsKHR", b.device.handle, ref(executable)) {
		figures[goString(&s.name[0])] = s.number()
	}
	return figures
}

func (s *pipelineExecutableStatisticKHR) number() float64 {
	const formatBool, formatFloat = 0, 3
	switch s.format {
	case formatBool:
		return float64(uint32(s.value))
	case formatFloat:
		return math.Float64frombits(s.value)
	}
	return float64(int64(s.value))
}
