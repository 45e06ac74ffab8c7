package fossilize

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// graphics takes a normalised record, whose dynamic state is already the 0 that Fossilize hashes
// in its place.
func graphics(p *pipeline.Pipeline, layout, renderPass hash, modules []hash) *object {
	const rendering = 1000044002
	f, o := &p.Fixed, newObject()
	o.word("flags", 0)
	o.noBase()
	o.reference("layout", layout)
	o.reference("renderPass", renderPass)
	o.word("subpass", 0)
	o.words(count(p.Stages))
	o.nested("dynamicState", func() {
		states := f.Dynamic.States()
		o.words(count(states))
		o.word("flags", 0)
		o.list("dynamicState", len(states), func(i int) { o.word("", states[i]) })
	})

	rasterises := f.Discard == 0
	o.state("depthStencilState", rasterises && f.DepthFormat|f.StencilFormat != 0, func() { o.depthStencil(f) })
	o.state("inputAssemblyState", true, func() {
		o.word("primitiveRestartEnable", f.PrimitiveRestart)
		o.word("topology", f.Topology)
	})
	o.state("rasterizationState", true, func() { o.rasterizer(f) })
	if rasterises { // its absence alone leaves no mark in the hash
		o.state("multisampleState", true, func() { o.multisample(f) })
	}
	o.state("viewportState", rasterises, func() { o.viewports(f) })
	o.state("vertexInputState", !f.Dynamic.Has(pipeline.DynamicVertexInput), func() { o.vertexInput(p) })
	o.state("colorBlendState", rasterises && len(p.Targets) > 0, func() { o.blending(p) })
	o.state("tessellationState", p.Has(contract.Hull), func() {
		o.number("patchControlPoints", int64(max(f.PatchPoints, 1)))
		o.words(f.PatchPoints)
	})

	o.objects("stages", len(p.Stages), func(i int) {
		s := &p.Stages[i]
		o.word("flags", s.Flags())
		o.entryPoint()
		o.word("stage", pipeline.StageBit(s.Stage))
		o.reference("module", modules[i])
		o.specialise(s)
	})
	o.chain(extension{f.RenderPass == 0, rendering, func() {
		o.words(count(p.Targets))
		o.word("viewMask", f.ViewMask)
		o.list("colorAttachmentFormats", len(p.Targets), func(i int) { o.word("", p.Targets[i].Format) })
		o.word("depthAttachmentFormat", f.DepthFormat)
		o.word("stencilAttachmentFormat", f.StencilFormat)
	}})
	return o
}

// state writes a block of state. Its flags, or else its absence, hash as 0.
func (o *object) state(name string, present bool, members func()) {
	if o.words(0); present {
		o.nested(name, func() {
			o.number("flags", 0)
			members()
		})
	}
}

func (o *object) depthStencil(f *pipeline.Fixed) {
	o.word("depthBoundsTestEnable", f.DepthBoundsTest)
	o.word("depthCompareOp", f.DepthCompare)
	o.word("depthTestEnable", f.DepthTest)
	o.word("depthWriteEnable", f.DepthWrite)
	o.face("front", &f.Front)
	o.face("back", &f.Back)
	o.word("stencilTestEnable", f.StencilTest)
	bounded := f.MayBe(f.DepthBoundsTest, pipeline.DynamicDepthBoundsTest) && !f.Dynamic.Has(pipeline.DynamicDepthBounds)
	o.floatIf(bounded, "minDepthBounds", f.MinDepthBounds)
	o.floatIf(bounded, "maxDepthBounds", f.MaxDepthBounds)
	both := func(dynamic pipeline.Dynamic, front, back uint32) {
		if f.MayBe(f.StencilTest, pipeline.DynamicStencilTest) && !f.Dynamic.Has(dynamic) {
			o.words(front, back)
		}
	}
	both(pipeline.DynamicStencilCompareMask, f.Front.CompareMask, f.Back.CompareMask)
	both(pipeline.DynamicStencilReference, f.Front.Reference, f.Back.Reference)
	both(pipeline.DynamicStencilWriteMask, f.Front.WriteMask, f.Back.WriteMask)
}

func (o *object) face(name string, s *pipeline.Stencil) {
	o.nested(name, func() {
		o.word("compareOp", s.Compare)
		o.word("depthFailOp", s.DepthFail)
		o.word("failOp", s.Fail)
		o.word("passOp", s.Pass)
		o.number("compareMask", int64(s.CompareMask))
		o.number("reference", int64(s.Reference))
		o.number("writeMask", int64(s.WriteMask))
	})
}

func (o *object) rasterizer(f *pipeline.Fixed) {
	const depthClip, provokingVertex, conservative, stream = 1000102001, 1000254001, 1000101001, 1000028002
	o.word("cullMode", f.CullMode)
	o.word("depthClampEnable", f.DepthClamp)
	o.word("frontFace", f.FrontFace)
	o.word("rasterizerDiscardEnable", f.Discard)
	o.word("polygonMode", f.PolygonMode)
	o.word("depthBiasEnable", f.DepthBias)
	biased := f.MayBe(f.DepthBias, pipeline.DynamicDepthBiasEnable) && !f.Dynamic.Has(pipeline.DynamicDepthBias)
	o.floatIf(biased, "depthBiasClamp", f.DepthBiasClamp)
	o.floatIf(biased, "depthBiasSlopeFactor", f.DepthBiasSlope)
	o.floatIf(biased, "depthBiasConstantFactor", f.DepthBiasConstant)
	o.floatIf(!f.Dynamic.Has(pipeline.DynamicLineWidth), "lineWidth", f.LineWidth)
	o.chain(
		extension{f.DepthClip != 0, depthClip, func() {
			o.word("flags", 0)
			o.word("depthClipEnable", f.DepthClip-1)
		}},
		extension{f.ProvokingLast != 0, provokingVertex, func() { o.word("provokingVertexMode", 1) }},
		extension{f.Conservative != 0, conservative, func() {
			o.word("flags", 0)
			o.word("conservativeRasterizationMode", f.Conservative)
			o.floatIf(true, "extraPrimitiveOverestimationSize", 0)
		}},
		extension{f.Stream != 0, stream, func() {
			o.word("flags", 0)
			o.word("rasterizationStream", f.Stream)
		}},
	)
}

func (o *object) multisample(f *pipeline.Fixed) {
	o.word("alphaToCoverageEnable", f.AlphaToCoverage)
	o.word("alphaToOneEnable", f.AlphaToOne)
	o.floatIf(true, "minSampleShading", f.MinSampleShading)
	if o.number("rasterizationSamples", int64(f.Samples)); f.Dynamic.Has(pipeline.DynamicSamples) {
		o.words(0)
	} else {
		o.words(f.Samples)
	}
	o.word("sampleShadingEnable", f.SampleShading)
	if f.MaskedSamples == 0 {
		o.words(0)
	} else {
		o.list("sampleMask", 1, func(int) { o.word("", ^f.MaskedSamples) })
	}
}

func (o *object) viewports(f *pipeline.Fixed) {
	const depthClipControl = 1000355001
	viewports, scissors := f.ViewportCounts()
	o.word("scissorCount", scissors)
	o.word("viewportCount", viewports)
	o.chain(extension{f.NegativeOneToOne != 0, depthClipControl, func() { o.word("negativeOneToOne", 1) }})
}

func (o *object) vertexInput(p *pipeline.Pipeline) {
	const divisors = 1000190001
	o.words(count(p.Attributes), count(p.VertexBindings))
	o.objects("attributes", len(p.Attributes), func(i int) {
		a := &p.Attributes[i]
		o.word("offset", a.Offset)
		o.word("binding", a.Binding)
		o.word("format", a.Format)
		o.word("location", a.Location)
	})
	o.objects("bindings", len(p.VertexBindings), func(i int) {
		b := &p.VertexBindings[i]
		o.word("binding", b.Binding)
		o.word("inputRate", b.PerInstance)
		o.word("stride", b.Stride)
	})
	divided := p.Divided()
	o.chain(extension{len(divided) > 0, divisors, func() {
		o.word("vertexBindingDivisorCount", count(divided))
		o.objects("vertexBindingDivisors", len(divided), func(i int) {
			o.word("binding", divided[i].Binding)
			o.word("divisor", divided[i].Divisor)
		})
	}})
}

func (o *object) blending(p *pipeline.Pipeline) {
	const allOfATarget = pipeline.DynamicBlendEnable | pipeline.DynamicBlendEquation | pipeline.DynamicWriteMask
	f := &p.Fixed
	o.words(count(p.Targets))
	o.word("logicOpEnable", f.LogicOpEnable)
	o.word("logicOp", f.LogicOp)
	before := o.hash
	o.objects("attachments", len(p.Targets), func(i int) { o.target(f, &p.Targets[i]) })
	if f.Dynamic&allOfATarget == allOfATarget {
		o.hash = before
		o.words(0)
	}
	// The factors that take one minus a constant do not count for Fossilize.
	const constantColor, constantAlpha = 10, 12
	used := f.Dynamic.Has(pipeline.DynamicBlendEquation) || slices.ContainsFunc(p.Targets, func(t pipeline.Target) bool {
		factors := []uint32{t.SrcColor, t.DstColor, t.SrcAlpha, t.DstAlpha}
		return slices.Contains(factors, constantColor) || slices.Contains(factors, constantAlpha)
	})
	o.list("blendConstants", len(f.BlendConstants), func(i int) {
		o.floatIf(used && !f.Dynamic.Has(pipeline.DynamicBlendConstants), "", f.BlendConstants[i])
	})
}

func (o *object) target(f *pipeline.Fixed, t *pipeline.Target) {
	o.word("blendEnable", t.Blend)
	o.word("colorWriteMask", t.WriteMask)
	equation := f.MayBe(t.Blend, pipeline.DynamicBlendEnable) && !f.Dynamic.Has(pipeline.DynamicBlendEquation)
	if !equation {
		o.words(0)
	}
	o.wordIf(equation, "alphaBlendOp", t.AlphaOp)
	o.wordIf(equation, "colorBlendOp", t.ColorOp)
	o.wordIf(equation, "dstAlphaBlendFactor", t.DstAlpha)
	o.wordIf(equation, "srcAlphaBlendFactor", t.SrcAlpha)
	o.wordIf(equation, "dstColorBlendFactor", t.DstColor)
	o.wordIf(equation, "srcColorBlendFactor", t.SrcColor)
}
