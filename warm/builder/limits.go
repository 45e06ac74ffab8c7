package builder

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"shadercache/capture"
	"shadercache/capture/schema"
	"shadercache/internal/vulkan"
)

// limit passes over a property that the device does not report: it then lacks the extension too.
func (d *demands) limit(name string, needed uint64) {
	if has, reported := d.target.Properties[name]; reported {
		d.unless(needed <= uint64(has), "%s of %d", name, needed)
	}
}

func (d *demands) limitsOf(i *capture.Info, w *whole) {
	switch i.Type {
	case schema.DescriptorSetLayoutCreateInfo:
		d.setLimits(i)
	case schema.PipelineLayoutCreateInfo:
		d.layoutLimits(i, w)
	case schema.PushConstantRange:
		d.limit("maxPushConstantsSize", i.Uint("offset")+i.Uint("size"))

	case schema.VertexInputBindingDescription:
		d.limit("maxVertexInputBindings", i.Uint("binding")+1)
		d.limit("maxVertexInputBindingStride", i.Uint("stride"))
	case schema.VertexInputBindingDivisorDescription:
		d.limit("maxVertexAttribDivisor", i.Uint("divisor"))
	case schema.VertexInputAttributeDescription:
		const vertexBuffer = 0x40
		d.limit("maxVertexInputAttributes", i.Uint("location")+1)
		d.limit("maxVertexInputAttributeOffset", i.Uint("offset"))
		_, has := d.target.FormatFeatures(uint32(i.Uint("format")))
		d.unless(has&vertexBuffer != 0, "vertices of format %d", i.Uint("format"))
	case schema.PipelineTessellationStateCreateInfo:
		d.limit("maxTessellationPatchSize", i.Uint("patchControlPoints"))
	case schema.PipelineViewportStateCreateInfo:
		d.limit("maxViewports", max(i.Uint("viewportCount"), i.Uint("scissorCount")))
	case schema.Viewport:
		d.limit("maxViewportDimensions[0]", uint64(max(floatOf(i, "width"), 0)))
		d.limit("maxViewportDimensions[1]", uint64(max(floatOf(i, "height"), -floatOf(i, "height"))))
	case schema.PipelineRasterizationStateStreamCreateInfoEXT:
		d.limit("maxTransformFeedbackStreams", i.Uint("rasterizationStream")+1)
		d.limit("transformFeedbackRasterizationStreamSelect", min(i.Uint("rasterizationStream"), 1))

	case schema.RenderPassCreateInfo, schema.RenderPassCreateInfo2:
		d.limit("maxMultiviewViewCount", uint64(bits.Len32(viewsOf(i))))
	case schema.SubpassDescription, schema.SubpassDescription2:
		d.limit("maxColorAttachments", i.Uint("colorAttachmentCount"))
	case schema.AttachmentDescription, schema.AttachmentDescription2:
		d.attachment(uint32(i.Uint("format")), i.Uint("samples"))
	case schema.GraphicsPipelineCreateInfo:
		d.targetLimits(i, w)
	}
}

func (d *demands) attachment(format uint32, samples uint64) {
	const colorTarget, depthTarget = 0x80, 0x200
	if format == 0 {
		return
	}
	use, counts := uint32(depthTarget), "framebufferDepthSampleCounts"
	switch vulkan.AspectsOf(format) {
	case vulkan.Color:
		use, counts = colorTarget, "framebufferColorSampleCounts"
	case vulkan.Stencil:
		counts = "framebufferStencilSampleCounts"
	}
	has, _ := d.target.FormatFeatures(format)
	d.unless(has&use != 0, "targets of format %d", format)
	d.samples(samples, d.target.Properties[counts])
}

func (d *demands) samples(needed uint64, counts uint32) {
	d.unless(bits.OnesCount64(needed) == 1 && needed&uint64(counts) != 0, "targets with %d samples", needed)
}

func (d *demands) targetLimits(pipeline *capture.Info, w *whole) {
	const blending = 0x100
	has, colors := d.target.Properties, w.colorFormats(pipeline)
	samples := max(pipeline.Struct("pMultisampleState").Uint("rasterizationSamples"), 1)
	d.samples(samples, has["framebufferColorSampleCounts"]|has["framebufferDepthSampleCounts"]|has["framebufferNoAttachmentsSampleCounts"])
	if rendering := pipeline.Find(schema.PipelineRenderingCreateInfo); rendering != nil {
		d.limit("maxColorAttachments", uint64(len(colors)))
		d.limit("maxMultiviewViewCount", uint64(bits.Len64(rendering.Uint("viewMask"))))
		for _, format := range append(colors, uint32(rendering.Uint("depthAttachmentFormat")), uint32(rendering.Uint("stencilAttachmentFormat"))) {
			d.attachment(format, samples)
		}
	}
	for n, blend := range pipeline.Struct("pColorBlendState").Structs("pAttachments") {
		if n < len(colors) && colors[n] != 0 && blend.Has("blendEnable") {
			features, _ := d.target.FormatFeatures(colors[n])
			d.unless(features&blending != 0, "blending of format %d", colors[n])
		}
	}
}

func (d *demands) setLimits(set *capture.Info) {
	var descriptors uint64
	for _, b := range set.Structs("pBindings") {
		if b.Uint("descriptorType") == inlineBlock {
			d.limit("maxInlineUniformBlockSize", b.Uint("descriptorCount"))
		} else {
			descriptors += b.Uint("descriptorCount")
		}
	}
	if set.Uint("flags")&pushDescriptorSet != 0 {
		d.limit("maxPushDescriptors", descriptors)
	}
}

// descriptorClasses gives, for each VkDescriptorType, the ends of the names of the limits that count it.
var descriptorClasses = map[uint64][]string{
	0: {"Samplers"}, 1: {"Samplers", "SampledImages"}, 2: {"SampledImages"}, 3: {"StorageImages"}, 4: {"SampledImages"},
	5: {"StorageImages"}, 6: {"UniformBuffers"}, 7: {"StorageBuffers"}, 8: {"UniformBuffers", "UniformBuffersDynamic"},
	9: {"StorageBuffers", "StorageBuffersDynamic"}, 10: {"InputAttachments"}, inlineBlock: {"InlineUniformBlocks"},
}

// layoutLimits holds ordinary sets to Vulkan 1.0's limits. If there are others, all of them
// together are held to the larger limits for updating after binding.
func (d *demands) layoutLimits(layout *capture.Info, w *whole) {
	d.limit("maxBoundDescriptorSets", layout.Uint("setLayoutCount"))
	var all, ordinary []*capture.Info
	for _, id := range layout.IDs("pSetLayouts") {
		set := w.byID[id]
		all = append(all, set.Structs("pBindings")...)
		if set.Uint("flags")&(updateAfterBindPool|descriptorBufferSet) == 0 {
			ordinary = append(ordinary, set.Structs("pBindings")...)
		}
	}
	d.descriptorLimits(ordinary, "")
	if len(all) > len(ordinary) {
		d.descriptorLimits(all, "UpdateAfterBind")
	}
}

func (d *demands) descriptorLimits(bindings []*capture.Info, kind string) {
	type counts struct {
		total    uint64
		perStage [8]uint64
	}
	classes := map[string]counts{}
	for _, b := range bindings {
		n := b.Uint("descriptorCount")
		if b.Uint("descriptorType") == inlineBlock {
			n = min(n, 1) // it counts bytes
		}
		for _, class := range descriptorClasses[b.Uint("descriptorType")] {
			c := classes[class]
			c.total += n
			for stage := range c.perStage {
				c.perStage[stage] += n * (b.Uint("stageFlags") >> stage & 1)
			}
			classes[class] = c
		}
	}
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		c := classes[class]
		d.limit("maxPerStageDescriptor"+kind+class, slices.Max(c.perStage[:]))
		d.limit("maxDescriptorSet"+kind+class, c.total)
	}
}

// portLimits names the limits on the components that each stage takes in and puts out.
var portLimits = map[uint32][2]string{
	vertexStage:   {"", "maxVertexOutputComponents"},
	hullStage:     {"maxTessellationControlPerVertexInputComponents", "maxTessellationControlPerVertexOutputComponents"},
	domainStage:   {"maxTessellationEvaluationInputComponents", "maxTessellationEvaluationOutputComponents"},
	geometryStage: {"maxGeometryInputComponents", "maxGeometryOutputComponents"},
	pixelStage:    {"maxFragmentInputComponents", ""},
}

var stageNames = map[uint32]string{
	vertexStage: "vertex", hullStage: "hull", domainStage: "domain", geometryStage: "geometry",
	pixelStage: "pixel", computeStage: "compute", taskStage: "task", meshStage: "mesh",
}

// locationsOf returns one past the highest location that is not of a patch.
func locationsOf(ports []port) (end uint64) {
	for _, p := range ports {
		if !p.patch {
			end = max(end, p.location+p.locations)
		}
	}
	return end
}

func (d *demands) stageLimits(s stage) {
	const componentsInALocation = 4
	d.limit(portLimits[s.stage][0], componentsInALocation*locationsOf(s.inputs))
	d.limit(portLimits[s.stage][1], componentsInALocation*locationsOf(s.outputs))
	switch s.stage {
	case vertexStage:
		d.limit("maxVertexInputAttributes", locationsOf(s.inputs))
	case hullStage:
		d.limit("maxTessellationPatchSize", s.vertices)
	case geometryStage:
		d.limit("maxGeometryOutputVertices", s.vertices)
		d.limit("maxGeometryShaderInvocations", s.invocations)
	case pixelStage:
		d.limit("maxFragmentOutputAttachments", locationsOf(s.outputs))
	case computeStage:
		d.limit("maxComputeSharedMemorySize", s.sharedBytes)
		d.limit("maxComputeWorkGroupInvocations", s.threads())
		for axis, size := range s.workgroup {
			d.limit(fmt.Sprintf("maxComputeWorkGroupSize[%d]", axis), size)
		}
	}
	d.subgroupLimits(s)
}

func (s *shader) threads() uint64 { return s.workgroup[0] * s.workgroup[1] * s.workgroup[2] }

func (d *demands) subgroupLimits(s stage) {
	const varying, full = 0x1, 0x2
	has := d.target.Properties
	size := s.info.Find(schema.PipelineShaderStageRequiredSubgroupSizeCreateInfo).Uint("requiredSubgroupSize")
	if size != 0 {
		d.unless(has["requiredSubgroupSizeStages"]&s.stage != 0 && uint64(has["minSubgroupSize"]) <= size && size <= uint64(has["maxSubgroupSize"]),
			"subgroups of %d in the %s stage", size, stageNames[s.stage])
		d.limit("maxComputeWorkgroupSubgroups", (s.threads()+size-1)/size)
	}
	if flags := s.info.Uint("flags"); flags&full != 0 {
		if flags&varying != 0 {
			size = uint64(has["maxSubgroupSize"])
		}
		d.unless(s.workgroup[0]%cmp.Or(size, uint64(has["subgroupSize"]), 1) == 0, "subgroups that divide %d", s.workgroup[0])
	}
}
