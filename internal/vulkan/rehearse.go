package vulkan

import (
	"math/bits"
	"slices"
	"unsafe"

	"shadercache/capture/schema"
)

// CompilesLate reports whether the driver leaves its machine code until a pipeline is first used,
// as lavapipe does. Building a pipeline then puts nothing in its disk cache; see Rehearse.
func (in *Instance) CompilesLate() bool { return in.properties.deviceType == cpuDevice }

// A Use is what it takes to draw or dispatch with a pipeline that Create made.
type Use struct {
	Pipeline, Layout Handle
	Compute          bool
	Sets             []SetUse
	Push             []PushRange

	RenderPass         Handle // null for dynamic rendering
	Subpass, Subpasses uint32
	// Attachments are those of the render pass. Without one they are the Colors, with NoFormat for
	// a gap, and then any for depth and stencil.
	Attachments       []Attachment
	Colors            uint32
	Depth, Stencil    bool
	Samples, ViewMask uint32

	Dynamic                          []uint32
	Topology, PatchPoints, Viewports uint32
	VertexBindings                   []uint32
	Attributes                       []VertexAttribute // for dynamic vertex input, all from binding 0
}

// A SetUse describes a set layout, which is null for a gap.
type SetUse struct {
	Layout          Handle
	Counts          map[uint32]uint32 // by VkDescriptorType
	InlineBlocks    uint32
	UpdateAfterBind bool
	Writable        []Binding // with no Descriptors
}

// A PushRange is a VkPushConstantRange.
type PushRange struct{ Stages, Offset, Size uint32 }

// An Attachment is an image that a pass needs.
type Attachment struct {
	Format  Format
	Samples uint32
}

// A VertexAttribute feeds one location.
type VertexAttribute struct {
	Location uint32
	Format   Format
}

// Rehearse records a use of a pipeline that makes the driver compile it, and that has too few
// vertices or workgroups to run a shader. So its descriptors stay unwritten if all are partially
// bound; otherwise they get stand-ins, since older lavapipes read them all. A primitive must take
// more than one vertex, and CanSet must accept its dynamic state.
func (b *Batch) Rehearse(u *Use, partiallyBound bool) {
	const constantBytes = 256 // none is read
	sets, standIns := make([]Handle, len(u.Sets)), b.NewStandIns(make([]byte, constantBytes))
	for i := range u.Sets {
		sets[i] = b.emptySet(&u.Sets[i])
		if !partiallyBound {
			standIns.guess(sets[i], u.Sets[i].Writable)
		}
	}
	if u.Compute {
		b.bindUse(u, sets)
		b.record("vkCmdDispatch", null, null, null)
		return
	}
	const vertexBytes = 4096 // none is read
	b.DrawWith(u, sets, b.NewTargets(u, 1), b.NewBuffer(make([]byte, vertexBytes)), 1)
}

func (b *Batch) emptySet(s *SetUse) (set Handle) {
	const updateAfterBind = 2
	if s.Layout == null {
		return null
	}
	sizes := []descriptorPoolSize{{0, 1}} // a pool may not be empty
	for kind, n := range s.Counts {
		sizes = append(sizes, descriptorPoolSize{kind, max(n, 1)})
	}
	info := descriptorPoolCreateInfo{
		sType: typeDescriptorPoolCreateInfo, flags: updateAfterBind * bool32(s.UpdateAfterBind),
		maxSets: 1, poolSizeCount: count(sizes), pPoolSizes: first(sizes),
	}
	if s.InlineBlocks > 0 {
		info.pNext = unsafe.Pointer(&descriptorPoolInlineUniformBlockCreateInfo{
			sType: typeDescriptorPoolInlineUniformBlockCreateInfo, maxInlineUniformBlockBindings: s.InlineBlocks,
		})
	}
	b.try("vkAllocateDescriptorSets", b.device.handle, ref(&descriptorSetAllocateInfo{
		sType: typeDescriptorSetAllocateInfo, descriptorPool: b.create("DescriptorPool", ref(&info)),
		descriptorSetCount: 1, pSetLayouts: new(s.Layout),
	}), ref(&set))
	return set
}

func (b *Batch) bindUse(u *Use, sets []Handle) {
	const dynamicUniforms, dynamicStorage = 8, 9
	point := word(bool32(u.Compute))
	b.record("vkCmdBindPipeline", point, u.Pipeline)
	for i, set := range sets {
		if set != null {
			offsets := make([]uint32, u.Sets[i].Counts[dynamicUniforms]+u.Sets[i].Counts[dynamicStorage])
			b.record("vkCmdBindDescriptorSets", point, u.Layout, word(i), word(1), ref(&set), word(len(offsets)), ref(first(offsets)))
		}
	}
	// A word must be pushed to the stages of all the ranges that hold it, and to no others.
	stages := map[uint32]uint32{}
	for _, r := range u.Push {
		for offset := r.Offset; offset < r.Offset+r.Size; offset += 4 {
			stages[offset] |= r.Stages
		}
	}
	for offset, to := range stages {
		b.record("vkCmdPushConstants", u.Layout, word(to), word(offset), word(4), ref(new(uint32)))
	}
}

// Targets are square images for a pipeline to draw to.
type Targets struct {
	views []Handle // null for a gap
	side  uint32
}

// NewTargets makes an image in the general layout for each attachment, of any format.
func (b *Batch) NewTargets(u *Use, side uint32) *Targets {
	targets := &Targets{side: side}
	for _, a := range u.Attachments {
		view := null
		if a.Format != NoFormat {
			view = b.newTarget(a, side, uint32(max(1, bits.Len32(u.ViewMask))))
		}
		targets.views = append(targets.views, view)
	}
	return targets
}

// AspectsOf returns those that a format of Vulkan's has.
func AspectsOf(format uint32) Aspect {
	const firstDepth, stencilOnly, lastDepth = 124, 127, 130
	switch {
	case format < firstDepth || format > lastDepth:
		return Color
	case format < stencilOnly:
		return Depth
	case format == stencilOnly:
		return Stencil
	}
	return Depth | Stencil
}

func (b *Batch) newTarget(a Attachment, side, layers uint32) (view Handle) {
	const image2D, view2DArray, colorTarget, depthTarget, input, ignoredQueue = 1, 5, 0x10, 0x20, 0x80, ^uint32(0)
	aspects, usage := AspectsOf(uint32(a.Format)), uint32(depthTarget|input)
	if aspects == Color {
		usage = colorTarget | input
	}
	whole := imageSubresourceRange{uint32(aspects), 0, 1, 0, layers}
	image := b.create("Image", ref(&imageCreateInfo{
		sType: typeImageCreateInfo, imageType: image2D, format: uint32(a.Format), extent: [3]uint32{side, side, 1},
		mipLevels: 1, arrayLayers: layers, samples: a.Samples, usage: usage,
	}))
	b.try("vkBindImageMemory", b.device.handle, image, b.allocate("Image", image, 0).handle, null)
	b.barrier(imageMemoryBarrier{
		sType: typeImageMemoryBarrier, dstAccessMask: accessMemoryRead | accessMemoryWrite, newLayout: layoutGeneral,
		srcQueueFamilyIndex: ignoredQueue, dstQueueFamilyIndex: ignoredQueue, image: image, subresourceRange: whole,
	})
	return b.create("ImageView", ref(&imageViewCreateInfo{
		sType: typeImageViewCreateInfo, image: image, viewType: view2DArray, format: uint32(a.Format), subresourceRange: whole,
	}))
}

// DrawWith records a whole pass with one draw. Every vertex binding reads the one buffer, and
// dynamic state gets its usual value.
func (b *Batch) DrawWith(u *Use, sets []Handle, targets *Targets, buffer *Buffer, vertices uint32) {
	area := rect2D{extent: [2]uint32{targets.side, targets.side}}
	draw := func() {
		// Before the pipeline is bound, since a library may list state that is static in the whole.
		for _, state := range u.Dynamic {
			setters[state](&setting{b, u, area})
		}
		for _, binding := range u.VertexBindings {
			if slices.Contains(u.Dynamic, schema.DynamicVertexInputBindingStride) {
				b.record(b.device.instance.promoted("vkCmdBindVertexBuffers2", 3, "EXT"),
					word(binding), word(1), ref(new(buffer.handle)), ref(new(null)), null, ref(new(null)))
			} else {
				b.record("vkCmdBindVertexBuffers", word(binding), word(1), ref(new(buffer.handle)), ref(new(null)))
			}
		}
		b.bindUse(u, sets)
		b.record("vkCmdDraw", word(vertices), word(1), null, null)
	}
	if u.RenderPass == null {
		b.render(u, targets, area, draw)
	} else {
		b.runPass(u, targets, area, draw)
	}
	b.barrier()
}

func (b *Batch) runPass(u *Use, targets *Targets, area rect2D, draw func()) {
	clears := make([][4]uint32, len(targets.views))
	b.record("vkCmdBeginRenderPass", ref(&renderPassBeginInfo{
		sType: typeRenderPassBeginInfo, renderPass: u.RenderPass, renderArea: area, clearValueCount: count(clears), pClearValues: first(clears),
		framebuffer: b.create("Framebuffer", ref(&framebufferCreateInfo{
			sType: typeFramebufferCreateInfo, renderPass: u.RenderPass, attachmentCount: count(targets.views), pAttachments: first(targets.views),
			width: targets.side, height: targets.side, layers: 1,
		})),
	}), null)
	for subpass := range u.Subpasses {
		if subpass > 0 {
			b.record("vkCmdNextSubpass", null)
		}
		if subpass == u.Subpass {
			draw()
		}
	}
	b.record("vkCmdEndRenderPass")
}

func (b *Batch) render(u *Use, targets *Targets, area rect2D, draw func()) {
	const clearOnLoad = 1
	var attachments []renderingAttachmentInfo
	for _, view := range targets.views {
		attachments = append(attachments, renderingAttachmentInfo{
			sType: typeRenderingAttachmentInfo, imageView: view, imageLayout: layoutGeneral, loadOp: clearOnLoad,
		})
	}
	info := renderingInfo{
		sType: typeRenderingInfo, renderArea: area, layerCount: 1, viewMask: u.ViewMask,
		colorAttachmentCount: u.Colors, pColorAttachments: first(attachments),
	}
	if u.Depth {
		info.pDepthAttachment = &attachments[u.Colors]
	}
	if u.Stencil {
		info.pStencilAttachment = &attachments[u.Colors]
	}
	in := b.device.instance
	b.record(in.promoted("vkCmdBeginRendering", 3, "KHR"), ref(&info))
	draw()
	b.record(in.promoted("vkCmdEndRendering", 3, "KHR"))
}
