// Package pipeline describes a Vulkan pipeline as an emulator records it: by guest shaders and
// state, with no module or binding number, so that a record outlives a rebuild and holds for
// every profile. Enumerations have Vulkan's values. docs/reference/pipelines.md describes the form.
package pipeline

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// Limits of a record. They are at or above what any device allows.
const (
	MaxStages         = 5
	MaxConstants      = 64
	MaxFacts          = 4096 // of a stage; a fetch shader alone may have console.MaxFetchWords
	MaxVertexBindings = 32
	MaxAttributes     = 64
	MaxTargets        = 8
	MaxViewports      = 16
	MaxSets           = 8
	MaxUnbounded      = 1 << 20
	MaxPushBytes      = 4096
	MaxSize           = 384 << 10 // bytes of the binary form; no valid record is longer
)

// A Pipeline is a compute pipeline if its one stage is a compute shader, and else a graphics one.
type Pipeline struct {
	Stages     []Stage    `json:"stages"`
	Robustness Robustness `json:"robustness,omitzero"`
	Layout     Layout     `json:"layout,omitzero"`

	// These are empty for a compute pipeline.
	VertexBindings []VertexBinding `json:"vertex_bindings,omitempty"`
	Attributes     []Attribute     `json:"attributes,omitempty"`
	Targets        []Target        `json:"targets,omitempty"` // by location
	Fixed          Fixed           `json:"fixed,omitzero"`
}

// A Stage names a shader and one of its entries.
type Stage struct {
	Stage  contract.Stage `json:"stage"`
	Shader contract.ID    `json:"shader"`
	// State tells a console shader's entries apart; see Choose. After a hit it is what the entry
	// assumed, and after a miss it is the live state. It is empty for Direct3D.
	State     []console.Fact `json:"state,omitempty"`
	Constants []Constant     `json:"constants,omitempty"`

	SubgroupSize  uint32 `json:"subgroup_size,omitzero"`  // the required size, or 0 for the device's own
	FullSubgroups bool   `json:"full_subgroups,omitzero"` // only in a stage that has workgroups
}

// A Constant is the value of a 32-bit specialisation constant.
type Constant struct {
	ID    uint32 `json:"id"`
	Value uint32 `json:"value"`
}

// Robustness is the set of those features, enabled on the emulator's device, that change the
// machine code of every shader.
type Robustness uint32

// The members of Robustness.
const (
	RobustBufferAccess Robustness = 1 << iota
	RobustImageAccess
	RobustBufferAccess2
	RobustImageAccess2
	NullDescriptor
	allRobustness = 1<<iota - 1
)

// A Layout holds the choices that reflection leaves open in a pipeline's layout; see Derive.
type Layout struct {
	Sets      uint32 `json:"sets,omitzero"`       // at least this many set layouts; the unused are empty
	Unbounded uint32 `json:"unbounded,omitzero"`  // the length given to unbounded arrays; 0 means 1
	PushBytes uint32 `json:"push_bytes,omitzero"` // one range for all stages; 0 gives each stage its own
	PushSet   uint32 `json:"push_set,omitzero"`   // 1 + the set that holds push descriptors, or 0
}

// A VertexBinding is a VkVertexInputBindingDescription with its divisor.
type VertexBinding struct {
	Binding     uint32 `json:"binding"`
	Stride      uint32 `json:"stride"`
	PerInstance Bool   `json:"per_instance,omitzero"`
	Divisor     uint32 `json:"divisor,omitzero"` // if PerInstance; 1 steps once an instance
}

// An Attribute is a VkVertexInputAttributeDescription.
type Attribute struct {
	Location uint32 `json:"location"`
	Binding  uint32 `json:"binding"`
	Format   uint32 `json:"format"`
	Offset   uint32 `json:"offset"`
}

// A Target is a colour attachment's format, or 0 for a gap, then its
// VkPipelineColorBlendAttachmentState.
type Target struct {
	Format    uint32 `json:"format"`
	Blend     Bool   `json:"blend,omitzero"`
	SrcColor  uint32 `json:"src_color,omitzero"`
	DstColor  uint32 `json:"dst_color,omitzero"`
	ColorOp   uint32 `json:"color_op,omitzero"`
	SrcAlpha  uint32 `json:"src_alpha,omitzero"`
	DstAlpha  uint32 `json:"dst_alpha,omitzero"`
	AlphaOp   uint32 `json:"alpha_op,omitzero"`
	WriteMask uint32 `json:"write_mask"`
}

// A Bool is a VkBool32.
type Bool = uint32

// A Float is the bits of a finite float32.
type Float = uint32

// One is the Float 1.0, and a pipeline's usual LineWidth.
const One Float = 0x3F800000

// PatchList is the topology of a pipeline that tessellates.
const PatchList = 10

// Fixed is the rest of the fixed-function state, in the order of the binary form. Viewports and
// scissors are always dynamic: their values would tell the player's resolution.
type Fixed struct {
	Dynamic       Dynamic `json:"dynamic,omitzero"`     // two words, the low one first
	RenderPass    Bool    `json:"render_pass,omitzero"` // one of a single subpass, in place of dynamic rendering
	ViewMask      uint32  `json:"view_mask,omitzero"`
	DepthFormat   uint32  `json:"depth_format,omitzero"`
	StencilFormat uint32  `json:"stencil_format,omitzero"`

	Topology         uint32 `json:"topology"`
	PrimitiveRestart Bool   `json:"primitive_restart,omitzero"`
	PatchPoints      uint32 `json:"patch_points,omitzero"`
	Viewports        uint32 `json:"viewports,omitzero"`

	DepthClamp        Bool   `json:"depth_clamp,omitzero"`
	Discard           Bool   `json:"discard,omitzero"`
	PolygonMode       uint32 `json:"polygon_mode,omitzero"`
	CullMode          uint32 `json:"cull_mode,omitzero"`
	FrontFace         uint32 `json:"front_face,omitzero"`
	DepthBias         Bool   `json:"depth_bias,omitzero"`
	DepthBiasConstant Float  `json:"depth_bias_constant,omitzero"`
	DepthBiasClamp    Float  `json:"depth_bias_clamp,omitzero"`
	DepthBiasSlope    Float  `json:"depth_bias_slope,omitzero"`
	LineWidth         Float  `json:"line_width,omitzero"`

	Samples          uint32 `json:"samples,omitzero"`
	SampleShading    Bool   `json:"sample_shading,omitzero"`
	MinSampleShading Float  `json:"min_sample_shading,omitzero"`
	MaskedSamples    uint32 `json:"masked_samples,omitzero"` // the complement of the sample mask
	AlphaToCoverage  Bool   `json:"alpha_to_coverage,omitzero"`
	AlphaToOne       Bool   `json:"alpha_to_one,omitzero"`

	DepthTest       Bool    `json:"depth_test,omitzero"`
	DepthWrite      Bool    `json:"depth_write,omitzero"`
	DepthCompare    uint32  `json:"depth_compare,omitzero"`
	DepthBoundsTest Bool    `json:"depth_bounds_test,omitzero"`
	StencilTest     Bool    `json:"stencil_test,omitzero"`
	Front           Stencil `json:"front,omitzero"`
	Back            Stencil `json:"back,omitzero"`
	MinDepthBounds  Float   `json:"min_depth_bounds,omitzero"`
	MaxDepthBounds  Float   `json:"max_depth_bounds,omitzero"`

	LogicOpEnable  Bool     `json:"logic_op_enable,omitzero"`
	LogicOp        uint32   `json:"logic_op,omitzero"`
	BlendConstants [4]Float `json:"blend_constants,omitzero"`

	// Each of these needs an extension, unless it is 0.
	DepthClip        uint32 `json:"depth_clip,omitzero"`          // 1 + depthClipEnable; 0 follows DepthClamp
	NegativeOneToOne Bool   `json:"negative_one_to_one,omitzero"` // the range of clip z
	ProvokingLast    Bool   `json:"provoking_last,omitzero"`
	Conservative     uint32 `json:"conservative,omitzero"` // VkConservativeRasterizationModeEXT
	Stream           uint32 `json:"stream,omitzero"`       // the geometry stream that is rasterised
}

// A Stencil is a VkStencilOpState.
type Stencil struct {
	Fail        uint32 `json:"fail,omitzero"`
	Pass        uint32 `json:"pass,omitzero"`
	DepthFail   uint32 `json:"depth_fail,omitzero"`
	Compare     uint32 `json:"compare,omitzero"`
	CompareMask uint32 `json:"compare_mask,omitzero"`
	WriteMask   uint32 `json:"write_mask,omitzero"`
	Reference   uint32 `json:"reference,omitzero"`
}

// IsCompute reports whether p is a compute pipeline.
func (p *Pipeline) IsCompute() bool {
	return len(p.Stages) == 1 && p.Stages[0].Stage == contract.Compute
}

// Has reports whether p has a stage.
func (p *Pipeline) Has(stage contract.Stage) bool {
	for i := range p.Stages {
		if p.Stages[i].Stage == stage {
			return true
		}
	}
	return false
}

// StageBit returns a stage's VkShaderStageFlagBits, or 0 for an unknown stage.
func StageBit(stage contract.Stage) uint32 {
	switch stage {
	case contract.Vertex:
		return 0x1
	case contract.Hull:
		return 0x2
	case contract.Domain:
		return 0x4
	case contract.Geometry:
		return 0x8
	case contract.Pixel:
		return 0x10
	case contract.Compute:
		return 0x20
	case contract.Amplification:
		return 0x40
	case contract.Mesh:
		return 0x80
	}
	return 0
}

// StageOrder lists the stages in the order in which they run.
var StageOrder = []contract.Stage{
	contract.Amplification, contract.Mesh, contract.Vertex, contract.Hull, contract.Domain, contract.Geometry,
	contract.Pixel, contract.Compute,
}

// rank is a stage's place in StageOrder, or -1 for an unknown stage.
func rank(stage contract.Stage) int { return slices.Index(StageOrder, stage) }
