package vulkan

import (
	"slices"

	"github.com/ebitengine/purego"

	"shadercache/capture/schema"
)

// CanSet reports whether DrawWith can satisfy a pipeline with these dynamic states.
func CanSet(states []uint32) bool {
	if slices.Contains(states, schema.DynamicSampleLocationsEXT) && !slices.Contains(states, schema.DynamicSampleLocationsEnableEXT) {
		return false
	}
	return !slices.ContainsFunc(states, func(state uint32) bool { return setters[state] == nil })
}

type setting struct {
	*Batch
	*Use
	area rect2D
}

// A setter gives a dynamic state the value that most draws have: all is off but the depth test.
type setter func(*setting)

func set(command string, args ...argument) setter {
	return func(s *setting) { s.record(command, args...) }
}

// set13 is for a command that Vulkan 1.3 took from an extension.
func set13(command string, args ...argument) setter {
	return func(s *setting) { s.record13(command, args...) }
}

func (s *setting) record13(command string, args ...argument) {
	s.record(s.device.instance.promoted(command, 3, "EXT"), args...)
}

// setFloats is for a command that takes up to three floats. C ignores those left over.
func setFloats(command string, x, y float32) setter {
	return func(s *setting) {
		s.begin()
		if s.err == nil {
			var call func(commands word, x, y, z float32)
			purego.RegisterFunc(&call, s.device.instance.address(command))
			call(s.commands, x, y, 0)
		}
	}
}

// setEach is for a command that takes the same words for each colour attachment.
func setEach(command string, words ...uint32) setter {
	return func(s *setting) {
		n := max(s.Colors, 1) // the command takes no empty list
		s.record(command, null, word(n), ref(first(slices.Repeat(words, int(n)))))
	}
}

func (s *setting) viewports() pointer {
	side := float32(s.area.extent[0])
	return ref(first(slices.Repeat([]viewport{{0, 0, side, side, 0, 1}}, int(s.Viewports))))
}

func (s *setting) scissors() pointer {
	return ref(first(slices.Repeat([]rect2D{s.area}, int(s.Viewports))))
}

func (s *setting) vertexInput() {
	var attributes []vertexInputAttributeDescription2EXT
	for _, a := range s.Attributes {
		attributes = append(attributes, vertexInputAttributeDescription2EXT{
			sType: typeVertexInputAttributeDescription2EXT, location: a.Location, format: uint32(a.Format),
		})
	}
	binding := &vertexInputBindingDescription2EXT{sType: typeVertexInputBindingDescription2EXT, divisor: 1}
	s.record("vkCmdSetVertexInputEXT", word(1), ref(binding), word(len(attributes)), ref(first(attributes)))
}

const (
	bothFaces     = word(3)
	lessOrEqual   = word(3)
	alwaysPasses  = word(7)
	copyOperation = word(3)
	allStencil    = word(0xFF)
)

var setters = map[uint32]setter{
	schema.DynamicViewport:          func(s *setting) { s.record("vkCmdSetViewport", null, word(s.Viewports), s.viewports()) },
	schema.DynamicScissor:           func(s *setting) { s.record("vkCmdSetScissor", null, word(s.Viewports), s.scissors()) },
	schema.DynamicViewportWithCount: func(s *setting) { s.record13("vkCmdSetViewportWithCount", word(s.Viewports), s.viewports()) },
	schema.DynamicScissorWithCount:  func(s *setting) { s.record13("vkCmdSetScissorWithCount", word(s.Viewports), s.scissors()) },

	schema.DynamicVertexInputEXT:              (*setting).vertexInput,
	schema.DynamicVertexInputBindingStride:    func(*setting) {}, // it goes with the buffers
	schema.DynamicPrimitiveTopology:           func(s *setting) { s.record13("vkCmdSetPrimitiveTopology", word(s.Topology)) },
	schema.DynamicPrimitiveRestartEnable:      set13("vkCmdSetPrimitiveRestartEnable", null),
	schema.DynamicPatchControlPointsEXT:       func(s *setting) { s.record("vkCmdSetPatchControlPointsEXT", word(s.PatchPoints)) },
	schema.DynamicTessellationDomainOriginEXT: set("vkCmdSetTessellationDomainOriginEXT", null),

	schema.DynamicRasterizerDiscardEnable:             set13("vkCmdSetRasterizerDiscardEnable", null),
	schema.DynamicRasterizationStreamEXT:              set("vkCmdSetRasterizationStreamEXT", null),
	schema.DynamicCullMode:                            set13("vkCmdSetCullMode", null),
	schema.DynamicFrontFace:                           set13("vkCmdSetFrontFace", null),
	schema.DynamicPolygonModeEXT:                      set("vkCmdSetPolygonModeEXT", null),
	schema.DynamicProvokingVertexModeEXT:              set("vkCmdSetProvokingVertexModeEXT", null),
	schema.DynamicDepthClampEnableEXT:                 set("vkCmdSetDepthClampEnableEXT", null),
	schema.DynamicDepthClipEnableEXT:                  set("vkCmdSetDepthClipEnableEXT", word(1)),
	schema.DynamicDepthClipNegativeOneToOneEXT:        set("vkCmdSetDepthClipNegativeOneToOneEXT", null),
	schema.DynamicDepthBiasEnable:                     set13("vkCmdSetDepthBiasEnable", null),
	schema.DynamicDepthBias:                           setFloats("vkCmdSetDepthBias", 0, 0),
	schema.DynamicLineWidth:                           setFloats("vkCmdSetLineWidth", 1, 0),
	schema.DynamicLineRasterizationModeEXT:            set("vkCmdSetLineRasterizationModeEXT", null),
	schema.DynamicLineStippleEnableEXT:                set("vkCmdSetLineStippleEnableEXT", null),
	schema.DynamicConservativeRasterizationModeEXT:    set("vkCmdSetConservativeRasterizationModeEXT", null),
	schema.DynamicExtraPrimitiveOverestimationSizeEXT: setFloats("vkCmdSetExtraPrimitiveOverestimationSizeEXT", 0, 0),
	schema.DynamicLineStipple: func(s *setting) {
		s.record(s.device.instance.promoted("vkCmdSetLineStipple", 4, "EXT"), word(1), word(0xFFFF))
	},

	schema.DynamicRasterizationSamplesEXT:  func(s *setting) { s.record("vkCmdSetRasterizationSamplesEXT", word(s.Samples)) },
	schema.DynamicSampleMaskEXT:            func(s *setting) { s.record("vkCmdSetSampleMaskEXT", word(s.Samples), ref(new(^uint64(0)))) },
	schema.DynamicAlphaToCoverageEnableEXT: set("vkCmdSetAlphaToCoverageEnableEXT", null),
	schema.DynamicAlphaToOneEnableEXT:      set("vkCmdSetAlphaToOneEnableEXT", null),
	schema.DynamicSampleLocationsEnableEXT: set("vkCmdSetSampleLocationsEnableEXT", null),
	schema.DynamicSampleLocationsEXT:       func(*setting) {}, // a draw needs none once they are turned off

	schema.DynamicDepthTestEnable:       func(s *setting) { s.record13("vkCmdSetDepthTestEnable", word(bool32(s.Depth))) },
	schema.DynamicDepthWriteEnable:      func(s *setting) { s.record13("vkCmdSetDepthWriteEnable", word(bool32(s.Depth))) },
	schema.DynamicDepthCompareOp:        set13("vkCmdSetDepthCompareOp", lessOrEqual),
	schema.DynamicDepthBoundsTestEnable: set13("vkCmdSetDepthBoundsTestEnable", null),
	schema.DynamicDepthBounds:           setFloats("vkCmdSetDepthBounds", 0, 1),
	schema.DynamicStencilTestEnable:     set13("vkCmdSetStencilTestEnable", null),
	schema.DynamicStencilOp:             set13("vkCmdSetStencilOp", bothFaces, null, null, null, alwaysPasses),
	schema.DynamicStencilCompareMask:    set("vkCmdSetStencilCompareMask", bothFaces, allStencil),
	schema.DynamicStencilWriteMask:      set("vkCmdSetStencilWriteMask", bothFaces, allStencil),
	schema.DynamicStencilReference:      set("vkCmdSetStencilReference", bothFaces, null),

	schema.DynamicLogicOpEnableEXT:                set("vkCmdSetLogicOpEnableEXT", null),
	schema.DynamicLogicOpEXT:                      set("vkCmdSetLogicOpEXT", copyOperation),
	schema.DynamicBlendConstants:                  set("vkCmdSetBlendConstants", ref(new([4]float32))),
	schema.DynamicColorBlendEnableEXT:             setEach("vkCmdSetColorBlendEnableEXT", 0),
	schema.DynamicColorBlendEquationEXT:           setEach("vkCmdSetColorBlendEquationEXT", 1, 0, 0, 1, 0, 0),
	schema.DynamicColorWriteMaskEXT:               setEach("vkCmdSetColorWriteMaskEXT", 0xF),
	schema.DynamicAttachmentFeedbackLoopEnableEXT: set("vkCmdSetAttachmentFeedbackLoopEnableEXT", null),
	schema.DynamicColorWriteEnableEXT: func(s *setting) {
		n := max(s.Colors, 1)
		s.record("vkCmdSetColorWriteEnableEXT", word(n), ref(first(slices.Repeat([]uint32{1}, int(n)))))
	},
}
