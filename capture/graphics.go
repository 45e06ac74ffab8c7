package capture

import (
	"slices"

	"shadercache/capture/schema"
)

// Parts are the subsets of a graphics pipeline's state, as VkGraphicsPipelineLibraryFlagsEXT.
type Parts uint32

// The parts.
const (
	VertexInputPart Parts = 1 << iota
	PreRasterizationPart
	FragmentShaderPart
	FragmentOutputPart
	AllParts Parts = 1<<iota - 1
)

// Has reports whether p holds any of the given parts.
func (p Parts) Has(parts Parts) bool { return p&parts != 0 }

// Of VkShaderStageFlagBits.
const (
	vertexStage        = 0x1
	tessellationStages = 0x2 | 0x4
	geometryStage      = 0x8
	fragmentStage      = 0x10
	computeStage       = 0x20
	taskStage          = 0x40
	meshStage          = 0x80
	graphicsStages     = vertexStage | tessellationStages | geometryStage | fragmentStage | taskStage | meshStage
)

const (
	libraryFlag      = 0x800
	unusedAttachment = 1<<32 - 1
)

// PipelineFlags returns a pipeline's VkPipelineCreateFlags2, wherever it has them.
func (i *Info) PipelineFlags() uint64 {
	if wide := i.Find(schema.PipelineCreateFlags2CreateInfo); wide != nil {
		return wide.Uint("flags")
	}
	return i.Uint("flags")
}

// IsLibrary reports whether a pipeline is one that others link, and that cannot itself be bound.
func (i *Info) IsLibrary() bool { return i.PipelineFlags()&libraryFlag != 0 }

// Parts returns those that a graphics pipeline defines itself, and does not take from libraries.
func (i *Info) Parts() Parts {
	if library := i.Find(schema.GraphicsPipelineLibraryCreateInfoEXT); library != nil {
		return Parts(library.Uint("flags")) & AllParts
	}
	if i.IsLibrary() || i.links() {
		return 0
	}
	return AllParts
}

func (i *Info) links() bool { return i.Find(schema.PipelineLibraryCreateInfoKHR).Has("pLibraries") }

// DynamicStates are values of VkDynamicState, which package schema names.
type DynamicStates []uint32

// Dynamic returns the state that a graphics pipeline leaves to commands.
func (i *Info) Dynamic() DynamicStates { return i.Struct("pDynamicState").Words("pDynamicStates") }

// Has reports whether all the given states are dynamic.
func (d DynamicStates) Has(states ...uint32) bool {
	for _, s := range states {
		if !slices.Contains(d, s) {
			return false
		}
	}
	return true
}

// graphics is a pipeline with the facts that decide which of its state Vulkan reads.
type graphics struct {
	*Info
	parts   Parts
	dynamic DynamicStates
}

func newGraphics(i *Info) graphics { return graphics{i, i.Parts(), i.Dynamic()} }

func (g graphics) hasStage(stages uint64) bool {
	return slices.ContainsFunc(g.Structs("pStages"), func(s *Info) bool { return s.Uint("stage")&stages != 0 })
}

func (g graphics) discards() bool {
	return g.parts.Has(PreRasterizationPart) && g.Struct("pRasterizationState").Has("rasterizerDiscardEnable") &&
		!g.dynamic.Has(schema.DynamicRasterizerDiscardEnable)
}

// mayBe reports whether a switch is on, or may be turned on by a command.
func (g graphics) mayBe(state *Info, member string, dynamic uint32) bool {
	return state.Has(member) || g.dynamic.Has(dynamic)
}

// A stateBlock is a pointer of VkGraphicsPipelineCreateInfo that Vulkan reads only at times.
type stateBlock struct {
	member string
	parts  Parts // that have it
	read   func(graphics) bool
	spared []uint32 // it may be null if all of these are dynamic
}

func rasterizes(g graphics) bool { return !g.discards() }

func fetchesVertices(g graphics) bool { return !g.hasStage(taskStage | meshStage) }

var stateBlocks = []stateBlock{
	{"pVertexInputState", VertexInputPart, func(g graphics) bool { return fetchesVertices(g) && !g.dynamic.Has(schema.DynamicVertexInputEXT) }, nil},
	{"pInputAssemblyState", VertexInputPart, fetchesVertices, []uint32{schema.DynamicPrimitiveTopology, schema.DynamicPrimitiveRestartEnable}},
	{"pTessellationState", PreRasterizationPart, func(g graphics) bool { return g.hasStage(tessellationStages) }, []uint32{schema.DynamicPatchControlPointsEXT}},
	{"pViewportState", PreRasterizationPart, rasterizes, []uint32{schema.DynamicViewportWithCount, schema.DynamicScissorWithCount}},
	{"pRasterizationState", PreRasterizationPart, func(graphics) bool { return true }, []uint32{
		schema.DynamicDepthClampEnableEXT, schema.DynamicRasterizerDiscardEnable, schema.DynamicPolygonModeEXT, schema.DynamicCullMode,
		schema.DynamicFrontFace, schema.DynamicDepthBiasEnable, schema.DynamicDepthBias, schema.DynamicLineWidth,
	}},
	{"pMultisampleState", FragmentShaderPart | FragmentOutputPart, rasterizes, []uint32{
		schema.DynamicRasterizationSamplesEXT, schema.DynamicSampleMaskEXT, schema.DynamicAlphaToCoverageEnableEXT,
	}},
	{"pDepthStencilState", FragmentShaderPart, rasterizes, []uint32{
		schema.DynamicDepthTestEnable, schema.DynamicDepthWriteEnable, schema.DynamicDepthCompareOp, schema.DynamicDepthBoundsTestEnable,
		schema.DynamicStencilTestEnable, schema.DynamicStencilOp, schema.DynamicDepthBounds,
	}},
	{"pColorBlendState", FragmentOutputPart, rasterizes, []uint32{
		schema.DynamicLogicOpEnableEXT, schema.DynamicLogicOpEXT, schema.DynamicColorBlendEnableEXT, schema.DynamicColorBlendEquationEXT,
		schema.DynamicColorWriteMaskEXT, schema.DynamicBlendConstants,
	}},
}

// A Subpass is what a pipeline must know of the attachments that it draws to.
type Subpass struct {
	Colors    int  // places for colour attachments
	UsesColor bool // one of them is filled
	UsesDepth bool // there is a depth or stencil attachment
}

// rendering is the Subpass of a pipeline that has no render pass.
func (g graphics) rendering() Subpass {
	r := g.Find(schema.PipelineRenderingCreateInfo)
	formats := r.Words("pColorAttachmentFormats")
	return Subpass{
		Colors:    len(formats),
		UsesColor: slices.ContainsFunc(formats, func(format uint32) bool { return format != 0 }),
		// Without the output part the formats are not known, and Vulkan assumes depth.
		UsesDepth: r.Has("depthAttachmentFormat") || r.Has("stencilAttachmentFormat") || !g.parts.Has(FragmentOutputPart),
	}
}
