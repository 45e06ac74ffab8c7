package pipeline

// Dynamic is the set of state that a pipeline leaves to commands, besides viewports and scissors.
type Dynamic uint64

// The bits are stored in play logs and cache files, so the list only grows at its end.
const (
	DynamicLineWidth Dynamic = 1 << iota
	DynamicDepthBias
	DynamicBlendConstants
	DynamicDepthBounds
	DynamicStencilCompareMask
	DynamicStencilWriteMask
	DynamicStencilReference
	DynamicCullMode
	DynamicFrontFace
	DynamicTopology
	DynamicViewportCount
	DynamicScissorCount
	DynamicVertexStride
	DynamicDepthTest
	DynamicDepthWrite
	DynamicDepthCompare
	DynamicDepthBoundsTest
	DynamicStencilTest
	DynamicStencilOp
	DynamicDiscard
	DynamicDepthBiasEnable
	DynamicPrimitiveRestart
	DynamicVertexInput
	DynamicPatchPoints
	DynamicLogicOp
	DynamicColorWriteEnable
	DynamicDepthClamp
	DynamicPolygonMode
	DynamicSamples
	DynamicSampleMask
	DynamicAlphaToCoverage
	DynamicAlphaToOne
	DynamicLogicOpEnable
	DynamicBlendEnable
	DynamicBlendEquation
	DynamicWriteMask
	DynamicDepthClip
	allDynamic = 1<<iota - 1
)

// dynamicStates gives each bit's VkDynamicState, and the feature that a device needs for it.
var dynamicStates = [...]struct {
	state   uint32
	feature string
}{
	{2, ""}, {3, ""}, {4, ""}, {5, ""}, {6, ""}, {7, ""}, {8, ""},
	{1000267000, extended}, {1000267001, extended}, {1000267002, extended}, {1000267003, extended},
	{1000267004, extended}, {1000267005, extended}, {1000267006, extended}, {1000267007, extended},
	{1000267008, extended}, {1000267009, extended}, {1000267010, extended}, {1000267011, extended},
	{1000377001, extended + "2"}, {1000377002, extended + "2"}, {1000377004, extended + "2"},
	{1000352000, "vertexInputDynamicState"},
	{1000377000, extended + "2PatchControlPoints"},
	{1000377003, extended + "2LogicOp"},
	{1000381000, "colorWriteEnable"},
	{1000455003, extended + "3DepthClampEnable"},
	{1000455004, extended + "3PolygonMode"},
	{1000455005, extended + "3RasterizationSamples"},
	{1000455006, extended + "3SampleMask"},
	{1000455007, extended + "3AlphaToCoverageEnable"},
	{1000455008, extended + "3AlphaToOneEnable"},
	{1000455009, extended + "3LogicOpEnable"},
	{1000455010, extended + "3ColorBlendEnable"},
	{1000455011, extended + "3ColorBlendEquation"},
	{1000455012, extended + "3ColorWriteMask"},
	{1000455016, extended + "3DepthClipEnable"},
}

const extended = "extendedDynamicState"

// Has reports whether d holds any of the given state.
func (d Dynamic) Has(state Dynamic) bool { return d&state != 0 }

// States lists the VkDynamicState values that the pipeline is created with: viewport and scissor,
// unless their counts are dynamic too, and then the members of d from the lowest bit up.
func (d Dynamic) States() []uint32 {
	const viewport, scissor = 0, 1
	var states []uint32
	if !d.Has(DynamicViewportCount) {
		states = append(states, viewport)
	}
	if !d.Has(DynamicScissorCount) {
		states = append(states, scissor)
	}
	for bit, s := range dynamicStates {
		if d.Has(1 << bit) {
			states = append(states, s.state)
		}
	}
	return states
}
