package vulkan

import (
	"encoding/binary"
	"math"
	"unsafe"

	"shadercache/translator/contract"
)

// A Topology is a VkPrimitiveTopology.
type Topology uint32

// The values of Topology.
const (
	PointList Topology = iota
	LineList
	LineStrip
	TriangleList
	TriangleStrip
	TriangleFan
	LineListAdjacency
	LineStripAdjacency
	TriangleListAdjacency
	TriangleStripAdjacency
	PatchList
)

// An Attribute is a vertex input, tightly packed in a buffer of its own.
type Attribute struct {
	Location    uint32
	Format      Format
	PerInstance bool
	Data        []byte // not needed only to compile
}

// A Viewport has its origin at the top left and clip y = +1 at its top, as in Direct3D.
type Viewport struct{ X, Y, Width, Height float32 }

// Graphics is the fixed-function state of a pipeline. Clockwise is the front face, and
// nothing is culled or blended. The stencil test passes, and depth and stencil are written.
type Graphics struct {
	Attributes  []Attribute
	Topology    Topology
	PatchPoints uint32

	Discard         bool       // stop before rasterisation
	Extent          [3]uint32  // width, height and layers of the targets
	Viewports       []Viewport // at least one
	Samples         uint32
	Multiview       bool     // each layer is a view
	Colors          []Format // by location; NoFormat leaves a gap
	Depth           Format
	DepthComparison uint32 // VkCompareOp
}

// CompareAlways is the VkCompareOp of a test that always passes.
const CompareAlways = 7

func (g *Graphics) area() rect2D { return rect2D{extent: [2]uint32{g.Extent[0], g.Extent[1]}} }

func (g *Graphics) vertexInput() *pipelineVertexInputStateCreateInfo {
	var bindings []vertexInputBindingDescription
	var attributes []vertexInputAttributeDescription
	for i, a := range g.Attributes {
		bindings = append(bindings, vertexInputBindingDescription{uint32(i), uint32(a.Format.Size()), bool32(a.PerInstance)})
		attributes = append(attributes, vertexInputAttributeDescription{a.Location, uint32(i), uint32(a.Format), 0})
	}
	return &pipelineVertexInputStateCreateInfo{
		sType:                         typePipelineVertexInputStateCreateInfo,
		vertexBindingDescriptionCount: count(bindings), pVertexBindingDescriptions: first(bindings),
		vertexAttributeDescriptionCount: count(attributes), pVertexAttributeDescriptions: first(attributes),
	}
}

func (g *Graphics) viewportState() *pipelineViewportStateCreateInfo {
	var viewports []viewport
	var scissors []rect2D
	for _, v := range g.Viewports {
		viewports = append(viewports, viewport{v.X, v.Y + v.Height, v.Width, -v.Height, 0, 1})
		scissors = append(scissors, g.area())
	}
	return &pipelineViewportStateCreateInfo{
		sType:         typePipelineViewportStateCreateInfo,
		viewportCount: count(viewports), pViewports: first(viewports), scissorCount: count(scissors), pScissors: first(scissors),
	}
}

func (g *Graphics) depthStencilState() *pipelineDepthStencilStateCreateInfo {
	const replace = 2
	stencil := stencilOpState{passOp: replace, compareOp: CompareAlways, compareMask: 0xff, writeMask: 0xff}
	return &pipelineDepthStencilStateCreateInfo{
		sType: typePipelineDepthStencilStateCreateInfo, depthTestEnable: 1, depthWriteEnable: 1, depthCompareOp: g.DepthComparison,
		stencilTestEnable: bool32(g.Depth == D32FloatS8Uint), front: stencil, back: stencil,
	}
}

func (g *Graphics) blendState() *pipelineColorBlendStateCreateInfo {
	attachments := make([]pipelineColorBlendAttachmentState, len(g.Colors))
	for i := range attachments {
		attachments[i].colorWriteMask = 0xf
	}
	return &pipelineColorBlendStateCreateInfo{
		sType: typePipelineColorBlendStateCreateInfo, attachmentCount: count(attachments), pAttachments: first(attachments),
	}
}

func (b *Batch) newRenderPass(g *Graphics) word {
	const clearOnLoad, unused = 1, ^uint32(0)
	var attachments []attachmentDescription
	attach := func(format Format) attachmentReference {
		if format == NoFormat {
			return attachmentReference{attachment: unused}
		}
		attachments = append(attachments, attachmentDescription{
			format: uint32(format), samples: max(g.Samples, 1), loadOp: clearOnLoad, stencilLoadOp: clearOnLoad,
			initialLayout: layoutGeneral, finalLayout: layoutGeneral,
		})
		return attachmentReference{count(attachments) - 1, layoutGeneral}
	}
	var colors []attachmentReference
	for _, format := range g.Colors {
		colors = append(colors, attach(format))
	}
	depth := attach(g.Depth)
	info := &renderPassCreateInfo{
		sType: typeRenderPassCreateInfo, attachmentCount: count(attachments), pAttachments: first(attachments),
		subpassCount: 1, pSubpasses: &subpassDescription{
			colorAttachmentCount: count(colors), pColorAttachments: first(colors), pDepthStencilAttachment: &depth,
		},
	}
	if g.Multiview {
		info.pNext = unsafe.Pointer(&renderPassMultiviewCreateInfo{
			sType: typeRenderPassMultiviewCreateInfo, subpassCount: 1, pViewMasks: new(uint32(1<<g.Extent[2] - 1)),
		})
	}
	return b.create("RenderPass", ref(info))
}

// NewGraphics compiles a graphics pipeline.
func (b *Batch) NewGraphics(program Program, g *Graphics) *Pipeline {
	const clockwise = 1
	p, stages := b.prepare(program)
	p.graphics, p.renderPass = g, b.newRenderPass(g)
	info := graphicsPipelineCreateInfo{
		sType: typeGraphicsPipelineCreateInfo, flags: b.pipelineFlags(), stageCount: count(stages), pStages: first(stages),
		layout: p.layout, renderPass: p.renderPass,
		pVertexInputState: g.vertexInput(), pViewportState: g.viewportState(),
		pDepthStencilState: g.depthStencilState(), pColorBlendState: g.blendState(),
		pInputAssemblyState: &pipelineInputAssemblyStateCreateInfo{
			sType: typePipelineInputAssemblyStateCreateInfo, topology: uint32(g.Topology),
		},
		pRasterizationState: &pipelineRasterizationStateCreateInfo{
			sType:                   typePipelineRasterizationStateCreateInfo,
			rasterizerDiscardEnable: bool32(g.Discard), frontFace: clockwise, lineWidth: 1,
		},
		pMultisampleState: &pipelineMultisampleStateCreateInfo{
			sType: typePipelineMultisampleStateCreateInfo, rasterizationSamples: max(g.Samples, 1),
		},
	}
	if g.Topology == PatchList {
		info.pTessellationState = &pipelineTessellationStateCreateInfo{
			sType: typePipelineTessellationStateCreateInfo, patchControlPoints: g.PatchPoints,
		}
	}
	p.handle = b.own("vkCreateGraphicsPipelines", "vkDestroyPipeline", b.cache, word(1), ref(&info))
	return p
}

// A Draw is one draw call, in a render pass of its own.
type Draw struct {
	Vertices, FirstVertex    uint32
	Instances, FirstInstance uint32
	Indices                  []uint32 // if there are any, the draw is indexed
	BaseVertex               int32
	Groups                   [3]uint32 // of a mesh or amplification shader, in place of all these

	Targets    []*Image // the colour targets that are not gaps, then depth
	Layer      uint32   // the targets' layer that the pipeline's layer 0 is
	ClearBits  uint32   // for each component of a colour target, and for stencil
	ClearDepth float32

	Captures []*Capture // by transform feedback buffer; nil leaves a gap
}

// A Capture receives transform feedback.
type Capture struct{ data, counter *Buffer }

// NewCapture makes room for size bytes of vertices.
func (b *Batch) NewCapture(size int) *Capture { return b.ResumeCapture(make([]byte, size), 0) }

// ResumeCapture makes a copy of a buffer, some bytes of which are already filled.
func (b *Batch) ResumeCapture(data []byte, filled uint32) *Capture {
	return &Capture{b.NewBuffer(data), b.NewBuffer(binary.LittleEndian.AppendUint32(nil, filled))}
}

// Bytes returns what is filled after the submitted draw.
func (c *Capture) Bytes() []byte {
	return c.data.Bytes[:min(len(c.data.Bytes), int(binary.LittleEndian.Uint32(c.counter.Bytes)))]
}

func (b *Batch) beginRenderPass(p *Pipeline, d *Draw) {
	g := p.graphics
	var views []word
	var clears [][4]uint32
	for _, target := range d.Targets {
		layers := target.subresources(target.allAspects())
		layers.baseArrayLayer, layers.layerCount = d.Layer, g.Extent[2]
		views = append(views, target.view(contract.Dim2DArray, layers))
		value := [4]uint32{d.ClearBits, d.ClearBits, d.ClearBits, d.ClearBits}
		if target.Format.IsDepth() {
			value = [4]uint32{math.Float32bits(d.ClearDepth), d.ClearBits & 0xff}
		}
		clears = append(clears, value)
	}
	layers := g.Extent[2]
	if g.Multiview {
		layers = 1
	}
	framebuffer := b.create("Framebuffer", ref(&framebufferCreateInfo{
		sType: typeFramebufferCreateInfo, renderPass: p.renderPass, attachmentCount: count(views), pAttachments: first(views),
		width: g.Extent[0], height: g.Extent[1], layers: layers,
	}))
	b.record("vkCmdBeginRenderPass", ref(&renderPassBeginInfo{
		sType: typeRenderPassBeginInfo, renderPass: p.renderPass, framebuffer: framebuffer, renderArea: g.area(),
		clearValueCount: count(clears), pClearValues: first(clears),
	}), null)
}

// Draw records a run of a graphics pipeline, after clearing its targets.
func (b *Batch) Draw(p *Pipeline, d *Draw) {
	b.beginRenderPass(p, d)
	b.bind(p)
	for i, a := range p.graphics.Attributes {
		b.record("vkCmdBindVertexBuffers", word(i), word(1), ref(new(b.NewBuffer(a.Data).handle)), ref(new(null)))
	}
	counters := make([]word, len(d.Captures))
	for i, c := range d.Captures {
		if c != nil {
			counters[i] = c.counter.handle
			b.record("vkCmdBindTransformFeedbackBuffersEXT", word(i), word(1),
				ref(new(c.data.handle)), ref(new(null)), ref(new(len(c.data.Bytes))))
		}
	}
	if len(counters) > 0 {
		b.record("vkCmdBeginTransformFeedbackEXT", null, word(len(counters)), ref(first(counters)),
			ref(first(make([]uint64, len(counters)))))
	}
	switch {
	case d.Groups[0] > 0:
		b.record("vkCmdDrawMeshTasksEXT", word(d.Groups[0]), word(d.Groups[1]), word(d.Groups[2]))
	case len(d.Indices) > 0:
		const indexUint32 = 1
		indices, _ := binary.Append(nil, binary.LittleEndian, d.Indices) // fails only for a type with no fixed size
		b.record("vkCmdBindIndexBuffer", b.NewBuffer(indices).handle, null, word(indexUint32))
		b.record("vkCmdDrawIndexed", word(len(d.Indices)), word(d.Instances), null, word(d.BaseVertex), word(d.FirstInstance))
	default:
		b.record("vkCmdDraw", word(d.Vertices), word(d.Instances), word(d.FirstVertex), word(d.FirstInstance))
	}
	if len(counters) > 0 {
		b.record("vkCmdEndTransformFeedbackEXT", null, word(len(counters)), ref(first(counters)),
			ref(first(make([]uint64, len(counters)))))
	}
	b.record("vkCmdEndRenderPass")
	b.barrier()
}
