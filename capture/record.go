package capture

import (
	"cmp"
	"slices"

	"shadercache/capture/schema"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// A Record is one of our own pipeline records, as if a program had made it and been captured.
type Record struct {
	Variant  Variant // the version and the robustness that it is for, with no names
	Pipeline Object
	Objects  Objects // all that Pipeline needs
}

// FromRecord turns a linked record into objects.
func FromRecord(l *pipeline.Linked) (*Record, error) {
	c := converter{Linked: l, objects: Objects{}}
	var info *Info
	if l.IsCompute() {
		info = New(schema.ComputePipelineCreateInfo).SetStructs("stage", c.stage(0))
	} else {
		info = c.graphics()
	}
	o, err := info.SetIDs("layout", c.layout()).Encode()
	if err = cmp.Or(c.err, err); err != nil {
		return nil, err
	}
	vulkan := l.Vulkan()
	if !l.IsCompute() && l.Fixed.RenderPass == 0 {
		vulkan = contract.Vulkan13
	}
	variant := Variant{APIVersion: 1<<22 | uint32(vulkan)<<12, Features: slices.Sorted(slices.Values(l.Robust().Names()))}
	return &Record{variant, o, c.objects}, nil
}

type converter struct {
	*pipeline.Linked
	objects Objects
	err     error
}

func (c *converter) add(info *Info) contract.ID {
	o, err := info.Encode()
	c.err = cmp.Or(c.err, err)
	return c.objects.Add(o)
}

func each[T any](list []T, convert func(T) *Info) []*Info {
	infos := make([]*Info, len(list))
	for n, element := range list {
		infos[n] = convert(element)
	}
	return infos
}

func (c *converter) layout() contract.ID {
	sets, push := c.Layout.Derive(c.Entries)
	ids := make([]contract.ID, len(sets))
	for n, set := range sets {
		bindings := each(set.Bindings, func(b pipeline.SetBinding) *Info {
			return NewWith(schema.DescriptorSetLayoutBinding, Numbers{
				"binding": b.Binding, "descriptorType": uint32(b.Type), "descriptorCount": b.Count, "stageFlags": b.Stages,
			})
		})
		ids[n] = c.add(NewWith(schema.DescriptorSetLayoutCreateInfo, Numbers{"flags": set.Flags}).SetStructs("pBindings", bindings...))
	}
	ranges := each(push, func(r pipeline.PushRange) *Info {
		return NewWith(schema.PushConstantRange, Numbers{"stageFlags": r.Stages, "offset": r.Offset, "size": r.Size})
	})
	return c.add(New(schema.PipelineLayoutCreateInfo).SetIDs("pSetLayouts", ids...).SetStructs("pPushConstantRanges", ranges...))
}

func (c *converter) stage(n int) *Info {
	s := &c.Stages[n]
	info := NewWith(schema.PipelineShaderStageCreateInfo, Numbers{"flags": s.Flags(), "stage": pipeline.StageBit(s.Stage)})
	info.SetIDs("module", c.objects.Add(c.Modules[n])).SetData("pName", []byte("main"))
	if len(s.Constants) > 0 {
		var data []byte
		entries := each(s.Constants, func(k pipeline.Constant) *Info {
			entry := NewWith(schema.SpecializationMapEntry, Numbers{"constantID": k.ID, "offset": uint32(len(data)), "size": 4})
			data = le.AppendUint32(data, k.Value)
			return entry
		})
		info.SetStructs("pSpecializationInfo", New(schema.SpecializationInfo).SetStructs("pMapEntries", entries...).SetData("pData", data))
	}
	return extendIf(s.SubgroupSize != 0, info, schema.PipelineShaderStageRequiredSubgroupSizeCreateInfo, Numbers{"requiredSubgroupSize": s.SubgroupSize})
}

func extendIf(needed bool, base *Info, t *schema.Struct, numbers Numbers) *Info {
	if needed {
		base.Extend(NewWith(t, numbers))
	}
	return base
}

// graphics gives every block of state. Canonical form drops those that Vulkan would not read.
func (c *converter) graphics() *Info {
	f := &c.Fixed
	stages := make([]*Info, len(c.Stages))
	for n := range stages {
		stages[n] = c.stage(n)
	}
	info := New(schema.GraphicsPipelineCreateInfo).SetStructs("pStages", stages...)
	for member, state := range map[string]*Info{
		"pVertexInputState":   c.vertexInput(),
		"pInputAssemblyState": NewWith(schema.PipelineInputAssemblyStateCreateInfo, Numbers{"topology": f.Topology, "primitiveRestartEnable": f.PrimitiveRestart}),
		"pTessellationState":  NewWith(schema.PipelineTessellationStateCreateInfo, Numbers{"patchControlPoints": f.PatchPoints}),
		"pViewportState":      viewportState(f),
		"pRasterizationState": rasterizationState(f),
		"pMultisampleState":   multisampleState(f),
		"pDepthStencilState":  depthStencilState(f),
		"pColorBlendState":    c.blending(),
		"pDynamicState":       New(schema.PipelineDynamicStateCreateInfo).SetWords("pDynamicStates", f.Dynamic.States()...),
	} {
		info.SetStructs(member, state)
	}
	if f.RenderPass != 0 {
		pass := c.renderPass()
		newGraphics(info).dropUnattached(subpassesOf(pass)[0])
		return info.SetIDs("renderPass", c.add(pass))
	}
	formats := make([]uint32, len(c.Targets))
	for n, t := range c.Targets {
		formats[n] = t.Format
	}
	return info.Extend(NewWith(schema.PipelineRenderingCreateInfo, Numbers{
		"viewMask": f.ViewMask, "depthAttachmentFormat": f.DepthFormat, "stencilAttachmentFormat": f.StencilFormat,
	}).SetWords("pColorAttachmentFormats", formats...))
}

// renderPass has one subpass. Layouts, loads and stores do not count for which passes fit a pipeline.
func (c *converter) renderPass() *Info {
	const general = 1
	var attachments []*Info
	attach := func(format uint32) *Info {
		place := uint32(unusedAttachment)
		if format != 0 {
			place = uint32(len(attachments))
			attachments = append(attachments, NewWith(schema.AttachmentDescription, Numbers{
				"format": format, "samples": c.Fixed.Samples, "initialLayout": general, "finalLayout": general,
			}))
		}
		return NewWith(schema.AttachmentReference, Numbers{"attachment": place, "layout": general})
	}
	subpass := New(schema.SubpassDescription)
	subpass.SetStructs("pColorAttachments", each(c.Targets, func(t pipeline.Target) *Info { return attach(t.Format) })...)
	subpass.SetStructs("pDepthStencilAttachment", attach(cmp.Or(c.Fixed.DepthFormat, c.Fixed.StencilFormat)))
	pass := New(schema.RenderPassCreateInfo).SetStructs("pAttachments", attachments...).SetStructs("pSubpasses", subpass)
	if c.Fixed.ViewMask != 0 {
		pass.Extend(New(schema.RenderPassMultiviewCreateInfo).SetWords("pViewMasks", c.Fixed.ViewMask))
	}
	return pass
}

func (c *converter) vertexInput() *Info {
	info := New(schema.PipelineVertexInputStateCreateInfo)
	info.SetStructs("pVertexBindingDescriptions", each(c.VertexBindings, func(b pipeline.VertexBinding) *Info {
		return NewWith(schema.VertexInputBindingDescription, Numbers{"binding": b.Binding, "stride": b.Stride, "inputRate": b.PerInstance})
	})...)
	info.SetStructs("pVertexAttributeDescriptions", each(c.Attributes, func(a pipeline.Attribute) *Info {
		return NewWith(schema.VertexInputAttributeDescription, Numbers{"location": a.Location, "binding": a.Binding, "format": a.Format, "offset": a.Offset})
	})...)
	divisors := each(c.Divided(), func(b pipeline.VertexBinding) *Info {
		return NewWith(schema.VertexInputBindingDivisorDescription, Numbers{"binding": b.Binding, "divisor": b.Divisor})
	})
	if len(divisors) > 0 {
		info.Extend(New(schema.PipelineVertexInputDivisorStateCreateInfo).SetStructs("pVertexBindingDivisors", divisors...))
	}
	return info
}

func viewportState(f *pipeline.Fixed) *Info {
	viewports, scissors := f.ViewportCounts()
	info := NewWith(schema.PipelineViewportStateCreateInfo, Numbers{"viewportCount": viewports, "scissorCount": scissors})
	return extendIf(f.NegativeOneToOne != 0, info, schema.PipelineViewportDepthClipControlCreateInfoEXT, Numbers{"negativeOneToOne": 1})
}

func rasterizationState(f *pipeline.Fixed) *Info {
	info := NewWith(schema.PipelineRasterizationStateCreateInfo, Numbers{
		"depthClampEnable": f.DepthClamp, "rasterizerDiscardEnable": f.Discard, "polygonMode": f.PolygonMode, "cullMode": f.CullMode,
		"frontFace": f.FrontFace, "depthBiasEnable": f.DepthBias, "depthBiasConstantFactor": f.DepthBiasConstant,
		"depthBiasClamp": f.DepthBiasClamp, "depthBiasSlopeFactor": f.DepthBiasSlope, "lineWidth": f.LineWidth,
	})
	extendIf(f.DepthClip != 0, info, schema.PipelineRasterizationDepthClipStateCreateInfoEXT, Numbers{"depthClipEnable": f.DepthClip - 1})
	extendIf(f.ProvokingLast != 0, info, schema.PipelineRasterizationProvokingVertexStateCreateInfoEXT, Numbers{"provokingVertexMode": 1})
	extendIf(f.Conservative != 0, info, schema.PipelineRasterizationConservativeStateCreateInfoEXT, Numbers{"conservativeRasterizationMode": f.Conservative})
	return extendIf(f.Stream != 0, info, schema.PipelineRasterizationStateStreamCreateInfoEXT, Numbers{"rasterizationStream": f.Stream})
}

func multisampleState(f *pipeline.Fixed) *Info {
	info := NewWith(schema.PipelineMultisampleStateCreateInfo, Numbers{
		"rasterizationSamples": f.Samples, "sampleShadingEnable": f.SampleShading, "minSampleShading": f.MinSampleShading,
		"alphaToCoverageEnable": f.AlphaToCoverage, "alphaToOneEnable": f.AlphaToOne,
	})
	if f.MaskedSamples != 0 {
		info.SetWords("pSampleMask", ^f.MaskedSamples)
	}
	return info
}

func depthStencilState(f *pipeline.Fixed) *Info {
	face := func(s pipeline.Stencil) *Info {
		return NewWith(schema.StencilOpState, Numbers{
			"failOp": s.Fail, "passOp": s.Pass, "depthFailOp": s.DepthFail, "compareOp": s.Compare,
			"compareMask": s.CompareMask, "writeMask": s.WriteMask, "reference": s.Reference,
		})
	}
	return NewWith(schema.PipelineDepthStencilStateCreateInfo, Numbers{
		"depthTestEnable": f.DepthTest, "depthWriteEnable": f.DepthWrite, "depthCompareOp": f.DepthCompare, "stencilTestEnable": f.StencilTest,
		"depthBoundsTestEnable": f.DepthBoundsTest, "minDepthBounds": f.MinDepthBounds, "maxDepthBounds": f.MaxDepthBounds,
	}).SetStructs("front", face(f.Front)).SetStructs("back", face(f.Back))
}

func (c *converter) blending() *Info {
	f := &c.Fixed
	attachments := each(c.Targets, func(t pipeline.Target) *Info {
		return NewWith(schema.PipelineColorBlendAttachmentState, Numbers{
			"blendEnable": t.Blend, "colorWriteMask": t.WriteMask,
			"srcColorBlendFactor": t.SrcColor, "dstColorBlendFactor": t.DstColor, "colorBlendOp": t.ColorOp,
			"srcAlphaBlendFactor": t.SrcAlpha, "dstAlphaBlendFactor": t.DstAlpha, "alphaBlendOp": t.AlphaOp,
		})
	})
	info := NewWith(schema.PipelineColorBlendStateCreateInfo, Numbers{"logicOpEnable": f.LogicOpEnable, "logicOp": f.LogicOp})
	return info.SetStructs("pAttachments", attachments...).SetWords("blendConstants", f.BlendConstants[:]...)
}
