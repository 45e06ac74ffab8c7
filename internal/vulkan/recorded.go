package vulkan

import (
	"cmp"
	"math"
	"unsafe"

	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// Build compiles a pipeline that an emulator recorded. The device must support it.
func (b *Batch) Build(l *pipeline.Linked) *Pipeline {
	p := &Pipeline{record: &l.Pipeline}
	b.recordedLayout(p, l)
	var stages []pipelineShaderStageCreateInfo
	for i := range l.Stages {
		stages = append(stages, b.recordedStage(&l.Stages[i], l.Modules[i]))
		p.stages |= stages[i].stage
	}
	if l.IsCompute() {
		p.handle = b.own("vkCreateComputePipelines", "vkDestroyPipeline", null, word(1), ref(&computePipelineCreateInfo{
			sType: typeComputePipelineCreateInfo, stage: stages[0], layout: p.layout,
		}))
		return p
	}
	info := recordedState(&l.Pipeline)
	info.stageCount, info.pStages, info.layout = count(stages), first(stages), p.layout
	var formats []Format
	for _, t := range l.Targets {
		formats = append(formats, Format(t.Format))
	}
	if f := &l.Fixed; f.RenderPass != 0 {
		p.renderPass = b.newRenderPass(formats, Format(cmp.Or(f.DepthFormat, f.StencilFormat)), f.Samples, f.ViewMask)
		info.renderPass = p.renderPass
	} else {
		info.pNext = unsafe.Pointer(&pipelineRenderingCreateInfo{
			sType: typePipelineRenderingCreateInfo, viewMask: f.ViewMask,
			colorAttachmentCount: count(formats), pColorAttachmentFormats: (*uint32)(first(formats)),
			depthAttachmentFormat: f.DepthFormat, stencilAttachmentFormat: f.StencilFormat,
		})
	}
	p.handle = b.own("vkCreateGraphicsPipelines", "vkDestroyPipeline", null, word(1), ref(info))
	return p
}

func (b *Batch) recordedLayout(p *Pipeline, l *pipeline.Linked) {
	sets, push := l.Layout.Derive(l.Entries)
	for _, set := range sets {
		var bindings []descriptorSetLayoutBinding
		for _, s := range set.Bindings {
			bindings = append(bindings, descriptorSetLayoutBinding{s.Binding, uint32(s.Type), s.Count, s.Stages, nil})
		}
		p.setLayouts = append(p.setLayouts, b.create("DescriptorSetLayout", ref(&descriptorSetLayoutCreateInfo{
			sType: typeDescriptorSetLayoutCreateInfo, flags: set.Flags, bindingCount: count(bindings), pBindings: first(bindings),
		})))
	}
	var ranges []pushConstantRange
	for _, r := range push {
		ranges = append(ranges, pushConstantRange{r.Stages, r.Offset, r.Size})
	}
	p.layout = b.create("PipelineLayout", ref(&pipelineLayoutCreateInfo{
		sType: typePipelineLayoutCreateInfo, setLayoutCount: count(p.setLayouts), pSetLayouts: first(p.setLayouts),
		pushConstantRangeCount: count(ranges), pPushConstantRanges: first(ranges),
	}))
}

func (b *Batch) recordedStage(s *pipeline.Stage, spirv []byte) pipelineShaderStageCreateInfo {
	shader := Shader{Stage: s.Stage, SPIRV: spirv, Constants: map[uint32]uint32{}}
	for _, c := range s.Constants {
		shader.Constants[c.ID] = c.Value
	}
	info := b.stage(&shader)
	info.flags = s.Flags()
	if s.SubgroupSize != 0 {
		info.pNext = unsafe.Pointer(&pipelineShaderStageRequiredSubgroupSizeCreateInfo{
			sType: typePipelineShaderStageRequiredSubgroupSizeCreateInfo, requiredSubgroupSize: s.SubgroupSize,
		})
	}
	return info
}

var float = math.Float32frombits

func recordedState(p *pipeline.Pipeline) *graphicsPipelineCreateInfo {
	f := &p.Fixed
	dynamic := f.Dynamic.States()
	info := &graphicsPipelineCreateInfo{
		sType:             typeGraphicsPipelineCreateInfo,
		pVertexInputState: recordedVertexInput(p), pViewportState: recordedViewports(f),
		pRasterizationState: recordedRasterizer(f), pColorBlendState: recordedBlending(p),
		pInputAssemblyState: &pipelineInputAssemblyStateCreateInfo{
			sType: typePipelineInputAssemblyStateCreateInfo, topology: f.Topology, primitiveRestartEnable: f.PrimitiveRestart,
		},
		pMultisampleState: &pipelineMultisampleStateCreateInfo{
			sType: typePipelineMultisampleStateCreateInfo, rasterizationSamples: f.Samples,
			sampleShadingEnable: f.SampleShading, minSampleShading: float(f.MinSampleShading),
			alphaToCoverageEnable: f.AlphaToCoverage, alphaToOneEnable: f.AlphaToOne,
		},
		pDepthStencilState: &pipelineDepthStencilStateCreateInfo{
			sType:           typePipelineDepthStencilStateCreateInfo,
			depthTestEnable: f.DepthTest, depthWriteEnable: f.DepthWrite, depthCompareOp: f.DepthCompare,
			depthBoundsTestEnable: f.DepthBoundsTest, minDepthBounds: float(f.MinDepthBounds), maxDepthBounds: float(f.MaxDepthBounds),
			stencilTestEnable: f.StencilTest, front: recordedStencil(&f.Front), back: recordedStencil(&f.Back),
		},
		pDynamicState: &pipelineDynamicStateCreateInfo{
			sType: typePipelineDynamicStateCreateInfo, dynamicStateCount: count(dynamic), pDynamicStates: first(dynamic),
		},
	}
	if f.MaskedSamples != 0 {
		info.pMultisampleState.pSampleMask = new(^f.MaskedSamples)
	}
	if p.Has(contract.Hull) {
		info.pTessellationState = &pipelineTessellationStateCreateInfo{
			sType: typePipelineTessellationStateCreateInfo, patchControlPoints: max(f.PatchPoints, 1),
		}
	}
	return info
}

func recordedStencil(s *pipeline.Stencil) stencilOpState {
	return stencilOpState{s.Fail, s.Pass, s.DepthFail, s.Compare, s.CompareMask, s.WriteMask, s.Reference}
}

func recordedVertexInput(p *pipeline.Pipeline) *pipelineVertexInputStateCreateInfo {
	var bindings []vertexInputBindingDescription
	var attributes []vertexInputAttributeDescription
	var divisors []vertexInputBindingDivisorDescriptionEXT
	for _, b := range p.VertexBindings {
		bindings = append(bindings, vertexInputBindingDescription{b.Binding, b.Stride, b.PerInstance})
	}
	for _, a := range p.Attributes {
		attributes = append(attributes, vertexInputAttributeDescription{a.Location, a.Binding, a.Format, a.Offset})
	}
	for _, b := range p.Divided() {
		divisors = append(divisors, vertexInputBindingDivisorDescriptionEXT{b.Binding, b.Divisor})
	}
	info := &pipelineVertexInputStateCreateInfo{
		sType:                         typePipelineVertexInputStateCreateInfo,
		vertexBindingDescriptionCount: count(bindings), pVertexBindingDescriptions: first(bindings),
		vertexAttributeDescriptionCount: count(attributes), pVertexAttributeDescriptions: first(attributes),
	}
	if len(divisors) > 0 {
		info.pNext = unsafe.Pointer(&pipelineVertexInputDivisorStateCreateInfoEXT{
			sType: typePipelineVertexInputDivisorStateCreateInfoEXT, vertexBindingDivisorCount: count(divisors), pVertexBindingDivisors: first(divisors),
		})
	}
	return info
}

func recordedViewports(f *pipeline.Fixed) *pipelineViewportStateCreateInfo {
	info := &pipelineViewportStateCreateInfo{sType: typePipelineViewportStateCreateInfo}
	info.viewportCount, info.scissorCount = f.ViewportCounts()
	if f.NegativeOneToOne != 0 {
		info.pNext = unsafe.Pointer(&pipelineViewportDepthClipControlCreateInfoEXT{
			sType: typePipelineViewportDepthClipControlCreateInfoEXT, negativeOneToOne: 1,
		})
	}
	return info
}

func recordedRasterizer(f *pipeline.Fixed) *pipelineRasterizationStateCreateInfo {
	var next unsafe.Pointer
	if f.Stream != 0 {
		next = unsafe.Pointer(&pipelineRasterizationStateStreamCreateInfoEXT{
			sType: typePipelineRasterizationStateStreamCreateInfoEXT, rasterizationStream: f.Stream,
		})
	}
	if f.Conservative != 0 {
		next = unsafe.Pointer(&pipelineRasterizationConservativeStateCreateInfoEXT{
			sType: typePipelineRasterizationConservativeStateCreateInfoEXT, pNext: next, conservativeRasterizationMode: f.Conservative,
		})
	}
	if f.ProvokingLast != 0 {
		next = unsafe.Pointer(&pipelineRasterizationProvokingVertexStateCreateInfoEXT{
			sType: typePipelineRasterizationProvokingVertexStateCreateInfoEXT, pNext: next, provokingVertexMode: 1,
		})
	}
	if f.DepthClip != 0 {
		next = unsafe.Pointer(&pipelineRasterizationDepthClipStateCreateInfoEXT{
			sType: typePipelineRasterizationDepthClipStateCreateInfoEXT, pNext: next, depthClipEnable: f.DepthClip - 1,
		})
	}
	return &pipelineRasterizationStateCreateInfo{
		sType: typePipelineRasterizationStateCreateInfo, pNext: next,
		depthClampEnable: f.DepthClamp, rasterizerDiscardEnable: f.Discard, polygonMode: f.PolygonMode,
		cullMode: f.CullMode, frontFace: f.FrontFace, lineWidth: float(f.LineWidth),
		depthBiasEnable: f.DepthBias, depthBiasConstantFactor: float(f.DepthBiasConstant),
		depthBiasClamp: float(f.DepthBiasClamp), depthBiasSlopeFactor: float(f.DepthBiasSlope),
	}
}

func recordedBlending(p *pipeline.Pipeline) *pipelineColorBlendStateCreateInfo {
	var attachments []pipelineColorBlendAttachmentState
	for _, t := range p.Targets {
		attachments = append(attachments, pipelineColorBlendAttachmentState{
			t.Blend, t.SrcColor, t.DstColor, t.ColorOp, t.SrcAlpha, t.DstAlpha, t.AlphaOp, t.WriteMask,
		})
	}
	info := &pipelineColorBlendStateCreateInfo{
		sType: typePipelineColorBlendStateCreateInfo, logicOpEnable: p.Fixed.LogicOpEnable, logicOp: p.Fixed.LogicOp,
		attachmentCount: count(attachments), pAttachments: first(attachments),
	}
	for i, bits := range p.Fixed.BlendConstants {
		info.blendConstants[i] = float(bits)
	}
	return info
}
