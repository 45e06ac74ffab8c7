package vulkan

import (
	"cmp"
	"math/bits"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// CompilesLate reports whether the driver leaves its machine code until a pipeline is first used,
// as lavapipe does. Building a pipeline then puts nothing in its disk cache; see Rehearse.
func (in *Instance) CompilesLate() bool {
	const cpu = 4
	return in.properties.deviceType == cpu
}

// Rehearse records a use of a pipeline that makes the driver compile it, and that has too few
// vertices or workgroups to run a shader. State that the record leaves dynamic gets its usual
// value. It passes over dynamic vertex input, which has none, and points and patches of one
// vertex, which would run on made-up data.
func (b *Batch) Rehearse(l *pipeline.Linked) {
	l = withoutChoices(l)
	if f := &l.Fixed; !l.IsCompute() && (l.Fit(l.Entries) != nil || f.Topology == uint32(PointList) || f.PatchPoints == 1) {
		return
	}
	const constantBytes, vertexBytes = 64 << 10, 256 << 10 // the most that a shader or a vertex reaches
	p := b.Build(l)
	b.Supply(p, l, b.NewStandIns(make([]byte, constantBytes)).For)
	if l.IsCompute() {
		b.Dispatch(p, [3]uint32{})
	} else {
		b.DrawRecorded(p, b.NewTargets(p, 1), b.NewBuffer(make([]byte, vertexBytes)), 1)
	}
}

// withoutChoices returns a pipeline that DrawRecorded can use, with the same shaders and static state.
func withoutChoices(l *pipeline.Linked) *pipeline.Linked {
	fixed := *l
	fixed.Layout.PushSet, fixed.Layout.PushBytes, fixed.Targets = 0, 0, slices.Clone(l.Targets)
	for _, entry := range l.Entries {
		fixed.Layout.PushBytes = max(fixed.Layout.PushBytes, entry.PushConstants.Offset+entry.PushConstants.Size)
		if entry.Stage == contract.Hull {
			fixed.Fixed.PatchPoints = cmp.Or(fixed.Fixed.PatchPoints, entry.Tessellation.InputPoints, 1)
		}
	}
	for i := range fixed.Targets {
		if l.Fixed.Dynamic.Has(pipeline.DynamicWriteMask) {
			fixed.Targets[i].WriteMask = 0xF
		}
	}
	fixed.Fixed.Dynamic, fixed.Fixed.RenderPass, fixed.Fixed.Viewports = 0, 1, max(l.Fixed.Viewports, 1)
	return &fixed
}

// Supply says what each binding of a built pipeline holds when it is used, in every element.
// The pipeline must have no push descriptors, and push constants only as one range.
func (b *Batch) Supply(p *Pipeline, l *pipeline.Linked, fill func(*contract.Binding) Descriptor) {
	p.program = Program{PushConstants: make([]byte, l.Layout.PushBytes)}
	for _, entry := range l.Entries {
		shader := Shader{Stage: entry.Stage}
		for i := range entry.Bindings {
			binding := &entry.Bindings[i]
			n := cmp.Or(binding.Count, l.Layout.Unbounded, 1)
			shader.Bindings = append(shader.Bindings, Binding{
				binding.Set, binding.Binding, binding.Type, n, slices.Repeat([]Descriptor{fill(binding)}, int(n)),
			})
		}
		p.program.Shaders = append(p.program.Shaders, shader)
	}
}

// Targets are square images for a built pipeline to draw to.
type Targets struct {
	views []word
	side  uint32
}

// NewTargets makes the targets of a built pipeline, which may be of any format.
func (b *Batch) NewTargets(p *Pipeline, side uint32) *Targets {
	const image2D, view2DArray, colorTarget, depthTarget, stencilOnly, ignoredQueue = 1, 5, 0x10, 0x20, 127, ^uint32(0)
	f, targets := &p.record.Fixed, &Targets{side: side}
	add := func(format, usage uint32, aspects Aspect) {
		whole := imageSubresourceRange{uint32(aspects), 0, 1, 0, uint32(max(1, bits.Len32(f.ViewMask)))}
		image := b.create("Image", ref(&imageCreateInfo{
			sType: typeImageCreateInfo, imageType: image2D, format: format, extent: [3]uint32{side, side, 1},
			mipLevels: 1, arrayLayers: whole.layerCount, samples: f.Samples, usage: usage,
		}))
		b.try("vkBindImageMemory", b.device.handle, image, b.allocate("Image", image, 0).handle, null)
		b.barrier(imageMemoryBarrier{
			sType: typeImageMemoryBarrier, dstAccessMask: accessMemoryRead | accessMemoryWrite, newLayout: layoutGeneral,
			srcQueueFamilyIndex: ignoredQueue, dstQueueFamilyIndex: ignoredQueue, image: image, subresourceRange: whole,
		})
		targets.views = append(targets.views, b.create("ImageView", ref(&imageViewCreateInfo{
			sType: typeImageViewCreateInfo, image: image, viewType: view2DArray, format: format, subresourceRange: whole,
		})))
	}
	for _, t := range p.record.Targets {
		if t.Format != 0 {
			add(t.Format, colorTarget, Color)
		}
	}
	if format := cmp.Or(f.DepthFormat, f.StencilFormat); format != 0 {
		add(format, depthTarget, Depth*Aspect(bool32(format != stencilOnly))|Stencil*Aspect(bool32(format >= stencilOnly)))
	}
	return targets
}

// DrawRecorded records a draw with a built and supplied pipeline that has a render pass and no
// dynamic state of its own. Every vertex binding reads the one buffer.
func (b *Batch) DrawRecorded(p *Pipeline, targets *Targets, buffer *Buffer, vertices uint32) {
	area, clears := rect2D{extent: [2]uint32{targets.side, targets.side}}, make([][4]uint32, len(targets.views))
	b.record("vkCmdBeginRenderPass", ref(&renderPassBeginInfo{
		sType: typeRenderPassBeginInfo, renderPass: p.renderPass, renderArea: area, clearValueCount: count(clears), pClearValues: first(clears),
		framebuffer: b.create("Framebuffer", ref(&framebufferCreateInfo{
			sType: typeFramebufferCreateInfo, renderPass: p.renderPass, attachmentCount: count(targets.views), pAttachments: first(targets.views),
			width: targets.side, height: targets.side, layers: 1,
		})),
	}), null)
	b.bind(p)
	for i := range p.record.Fixed.Viewports {
		side := float32(targets.side)
		b.record("vkCmdSetViewport", word(i), word(1), ref(&viewport{0, side, side, -side, 0, 1}))
		b.record("vkCmdSetScissor", word(i), word(1), ref(&area))
	}
	for _, binding := range p.record.VertexBindings {
		b.record("vkCmdBindVertexBuffers", word(binding.Binding), word(1), ref(new(buffer.handle)), ref(new(null)))
	}
	b.record("vkCmdDraw", word(vertices), word(1), null, null)
	b.record("vkCmdEndRenderPass")
	b.barrier()
}
