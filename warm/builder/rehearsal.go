package builder

import (
	"cmp"
	"slices"

	"shadercache/capture"
	"shadercache/capture/schema"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// Lavapipe compiles a pipeline at its first draw or dispatch, from the shaders and the state of
// that moment. A rehearsal is such a use in which no shader runs: one vertex of a primitive that
// takes several, or no workgroups. A capture says nothing of the resources that were bound, so the
// rehearsal uses a double of the pipeline that needs none, and that lavapipe compiles alike.

const partiallyBound = "descriptorBindingPartiallyBound"

// Of VkPrimitiveTopology.
const (
	pointList    = 0
	lineList     = 1
	triangleList = 3
	patchList    = 10
)

// adaptForRehearsal turns an object into its double.
func adaptForRehearsal(info *capture.Info, partiallyBound bool) {
	switch info.Type {
	case schema.DescriptorSetLayoutCreateInfo:
		info.Set("flags", info.Uint("flags")&updateAfterBindPool) // no push descriptors, and no descriptor buffers
		if partiallyBound {
			allowUnwritten(info)
		}
	case schema.RenderPassCreateInfo, schema.RenderPassCreateInfo2:
		info.Walk(useGeneralLayout)
	case schema.GraphicsPipelineCreateInfo, schema.ComputePipelineCreateInfo:
		flagged := cmp.Or(info.Find(schema.PipelineCreateFlags2CreateInfo), info)
		flagged.Set("flags", flagged.Uint("flags")&^descriptorBufferPipeline)
		info.Walk(func(inner *capture.Info) {
			if inner.Type == schema.PipelineInputAssemblyStateCreateInfo && inner.Uint("topology") == pointList {
				inner.Set("topology", lineList)
			}
		})
	}
}

func allowUnwritten(setLayout *capture.Info) {
	flags := make([]uint32, setLayout.Uint("bindingCount"))
	copy(flags, setLayout.Find(schema.DescriptorSetLayoutBindingFlagsCreateInfo).Words("pBindingFlags"))
	for i := range flags {
		flags[i] |= partiallyBoundBinding
	}
	setLayout.Remove(schema.DescriptorSetLayoutBindingFlagsCreateInfo)
	setLayout.Extend(capture.New(schema.DescriptorSetLayoutBindingFlagsCreateInfo).SetWords("pBindingFlags", flags...))
}

func useGeneralLayout(info *capture.Info) {
	const general = 1
	for _, m := range info.Type.Members {
		if isImageLayout(m) {
			info.Set(m.Name, general)
		}
	}
}

// canRehearse is false where one vertex would run a shader on made-up data, and for state that we cannot set.
func (w *whole) canRehearse() bool {
	if w.root.PipelineFlags()&descriptorHeapPipeline != 0 {
		return false
	}
	if w.isCompute() {
		return true
	}
	switch {
	case w.part(capture.VertexInputPart) == nil || w.shader(meshStage) != nil:
		return false
	case w.topology() == pointList && w.shader(geometryStage) != nil, w.topology() == patchList && w.patchPoints() < 2:
		return false
	}
	return vulkan.CanSet(w.dynamic())
}

func (w *whole) dynamic() capture.DynamicStates {
	var states []uint32
	for _, p := range w.pipelines {
		states = append(states, p.Dynamic()...)
	}
	return slices.Compact(slices.Sorted(slices.Values(states)))
}

func (w *whole) topology() uint32 {
	if assembly := w.part(capture.VertexInputPart).Struct("pInputAssemblyState"); assembly != nil {
		return uint32(assembly.Uint("topology"))
	}
	if w.shader(hullStage) != nil {
		return patchList
	}
	return triangleList
}

func (w *whole) patchPoints() uint32 {
	if hull := w.shader(hullStage); hull != nil && w.dynamic().Has(schema.DynamicPatchControlPointsEXT) {
		return uint32(hull.vertices) // most take as many as they give
	}
	return uint32(w.part(capture.PreRasterizationPart).Struct("pTessellationState").Uint("patchControlPoints"))
}

// use makes a pipeline in a batch, and describes it.
func (m *Maker) use(batch *vulkan.Batch, w *whole, from capture.Source) (*vulkan.Use, error) {
	handle, err := m.create(batch, w.object, from)
	if err != nil {
		return nil, err
	}
	u := &vulkan.Use{Pipeline: handle, Compute: w.isCompute()}
	m.describeLayout(u, w)
	if !u.Compute {
		m.describeTargets(u, w)
		describeVertices(u, w, m.adapt != nil)
	}
	return u, nil
}

// first returns a handle of the pipeline, or else of the first library that has it.
func (w *whole) first(member string) (*capture.Info, contract.ID) {
	for _, p := range w.pipelines {
		if p.Has(member) {
			return p, p.ID(member)
		}
	}
	return nil, contract.ID{}
}

func (m *Maker) describeLayout(u *vulkan.Use, w *whole) {
	_, id := w.first("layout")
	u.Layout = m.handles[id]
	for _, r := range w.byID[id].Structs("pPushConstantRanges") {
		u.Push = append(u.Push, vulkan.PushRange{Stages: uint32(r.Uint("stageFlags")), Offset: uint32(r.Uint("offset")), Size: uint32(r.Uint("size"))})
	}
	for _, setID := range w.byID[id].IDs("pSetLayouts") {
		info := w.byID[setID]
		set := vulkan.SetUse{Layout: m.handles[setID], Counts: map[uint32]uint32{}, UpdateAfterBind: info.Uint("flags")&updateAfterBindPool != 0}
		for _, b := range info.Structs("pBindings") {
			set.Counts[uint32(b.Uint("descriptorType"))] += uint32(b.Uint("descriptorCount"))
			if b.Uint("descriptorType") == inlineBlock {
				set.InlineBlocks++
			}
			if isWritable(b) {
				set.Writable = append(set.Writable, vulkan.Binding{
					Binding: uint32(b.Uint("binding")), Type: contract.DescriptorType(b.Uint("descriptorType")), Count: uint32(b.Uint("descriptorCount")),
				})
			}
		}
		u.Sets = append(u.Sets, set)
	}
}

// isWritable is false for a binding that takes no stand-in, or one of a type that an extension adds.
func isWritable(binding *capture.Info) bool {
	const sampler, lastCoreType = 0, 10
	kind := binding.Uint("descriptorType")
	return binding.Has("descriptorCount") && kind <= lastCoreType && (kind != sampler || !binding.Has("pImmutableSamplers"))
}

func (m *Maker) describeTargets(u *vulkan.Use, w *whole) {
	output := cmp.Or(w.part(capture.FragmentOutputPart), w.part(capture.PreRasterizationPart))
	u.Samples = max(uint32(output.Struct("pMultisampleState").Uint("rasterizationSamples")), 1)
	viewports := w.part(capture.PreRasterizationPart).Struct("pViewportState")
	u.Viewports = uint32(max(viewports.Uint("viewportCount"), viewports.Uint("scissorCount"), 1))
	colors := w.colorFormats(output)
	u.Colors = uint32(len(colors))
	if output.Has("renderPass") {
		u.RenderPass, u.Subpass = m.handles[output.ID("renderPass")], uint32(output.Uint("subpass"))
		describePass(u, w.byID[output.ID("renderPass")])
		return
	}
	rendering := output.Find(schema.PipelineRenderingCreateInfo)
	u.ViewMask = uint32(rendering.Uint("viewMask"))
	u.Depth, u.Stencil = rendering.Has("depthAttachmentFormat"), rendering.Has("stencilAttachmentFormat")
	for _, format := range append(colors, uint32(cmp.Or(rendering.Uint("depthAttachmentFormat"), rendering.Uint("stencilAttachmentFormat")))) {
		u.Attachments = append(u.Attachments, vulkan.Attachment{Format: vulkan.Format(format), Samples: u.Samples})
	}
}

func describePass(u *vulkan.Use, pass *capture.Info) {
	u.Subpasses, u.ViewMask = uint32(pass.Uint("subpassCount")), viewsOf(pass)
	for _, a := range pass.Structs("pAttachments") {
		u.Attachments = append(u.Attachments, vulkan.Attachment{Format: vulkan.Format(a.Uint("format")), Samples: uint32(a.Uint("samples"))})
	}
	subpass := pass.Structs("pSubpasses")[u.Subpass]
	depth := attachmentOf(pass, subpass.Struct("pDepthStencilAttachment"))
	u.Depth = vulkan.AspectsOf(uint32(depth.Uint("format")))&vulkan.Depth != 0
	// The pipeline's own count of samples may be dynamic.
	u.Samples = max(u.Samples, uint32(depth.Uint("samples")))
	for _, color := range subpass.Structs("pColorAttachments") {
		u.Samples = max(u.Samples, uint32(attachmentOf(pass, color).Uint("samples")))
	}
}

// viewsOf returns the union of the subpasses' view masks.
func viewsOf(pass *capture.Info) (mask uint32) {
	for _, views := range pass.Find(schema.RenderPassMultiviewCreateInfo).Words("pViewMasks") {
		mask |= views
	}
	if pass.Type == schema.RenderPassCreateInfo2 {
		for _, subpass := range pass.Structs("pSubpasses") {
			mask |= uint32(subpass.Uint("viewMask"))
		}
	}
	return mask
}

func describeVertices(u *vulkan.Use, w *whole, double bool) {
	u.Dynamic, u.Topology, u.PatchPoints = w.dynamic(), w.topology(), w.patchPoints()
	if double && u.Topology == pointList {
		u.Topology = lineList
	}
	input := w.part(capture.VertexInputPart).Struct("pVertexInputState")
	for _, b := range input.Structs("pVertexBindingDescriptions") {
		u.VertexBindings = append(u.VertexBindings, uint32(b.Uint("binding")))
	}
	if vertex := w.shader(vertexStage); input == nil && vertex != nil {
		u.VertexBindings = []uint32{0}
		for _, p := range vertex.inputs {
			for location := p.location; location < p.location+p.locations; location++ {
				a := vulkan.VertexAttribute{Location: uint32(location), Format: vulkan.VectorFormat(p.number)}
				if !slices.Contains(u.Attributes, a) { // several inputs may share a location
					u.Attributes = append(u.Attributes, a)
				}
			}
		}
	}
}
