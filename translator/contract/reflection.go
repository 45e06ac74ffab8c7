package contract

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/internal/enum"
)

// Reflection is all that a client needs to bind and run a module. It lists only what
// the module uses.
type Reflection struct {
	Contract uint32        `json:"contract"`
	ISA      ISA           `json:"isa"`
	Stage    Stage         `json:"stage"`
	Vulkan   VulkanVersion `json:"vulkan"`
	Features FeatureSet    `json:"features"`

	Bindings      []Binding      `json:"bindings,omitempty"`
	Inputs        []Variable     `json:"inputs,omitempty"`
	Outputs       []Variable     `json:"outputs,omitempty"`
	PushConstants PushConstants  `json:"push_constants,omitzero"`
	SpecConstants []SpecConstant `json:"spec_constants,omitempty"`
	Interfaces    []Interface    `json:"interfaces,omitempty"`

	// Console modules alone have these; docs/reference/consoles.md says how to use them.
	Guards      []console.Guard     `json:"guards,omitempty"`
	Expressions []console.Expr      `json:"expressions,omitempty"`
	Resources   []console.Resource  `json:"resources,omitempty"`
	Table       []console.TableWord `json:"table,omitempty"`

	Compute      ComputeInfo      `json:"compute,omitzero"`
	Geometry     GeometryInfo     `json:"geometry,omitzero"`
	Tessellation TessellationInfo `json:"tessellation,omitzero"`
	Mesh         MeshInfo         `json:"mesh,omitzero"`
	SubgroupSize SubgroupSizes    `json:"subgroup_size,omitzero"`
}

// OffsetSlotSize is the size of a dynamic-offset slot: a byte offset, then a size in bytes.
const OffsetSlotSize = 8

// PushConstants is the range of push constants that a module reads. It holds the first
// Size/OffsetSlotSize dynamic-offset slots; later ones are in the OffsetBlock binding.
type PushConstants struct {
	Offset uint32 `json:"offset"`
	Size   uint32 `json:"size"`
}

// A SpecConstant is a 32-bit specialisation constant that the pipeline should set.
type SpecConstant struct {
	ID      uint32      `json:"id"`
	Meaning SpecMeaning `json:"meaning"`
	Default uint32      `json:"default"`
}

// An Interface is a run of class-linkage slots in the ClassInstances binding.
type Interface struct {
	Slot  uint32 `json:"slot"`
	Count uint32 `json:"count"`
}

// ComputeInfo describes the workgroups of a compute, mesh or amplification module.
type ComputeInfo struct {
	WorkgroupSize [3]uint32 `json:"workgroup_size"`
	SharedBytes   uint32    `json:"shared_bytes"`
}

// MeshInfo describes a mesh module. An amplification module has only the payload.
type MeshInfo struct {
	Output        Primitive `json:"output,omitzero"` // Lines or Triangles
	MaxVertices   uint32    `json:"max_vertices,omitzero"`
	MaxPrimitives uint32    `json:"max_primitives,omitzero"`
	PayloadBytes  uint32    `json:"payload_bytes,omitzero"`
}

// SubgroupSizes are those that a module was written for. Its pipeline must require one of them.
type SubgroupSizes struct {
	Least     uint32 `json:"least"`
	Most      uint32 `json:"most"`
	Preferred uint32 `json:"preferred,omitzero"`
}

// Within returns the best of the sizes that a device has, or 0 if it has none of them.
func (s SubgroupSizes) Within(least, most uint32) uint32 {
	least, most = max(least, s.Least), min(most, s.Most)
	switch {
	case least > most:
		return 0
	case least <= s.Preferred && s.Preferred <= most:
		return s.Preferred
	}
	return least
}

// GeometryInfo describes a geometry module.
type GeometryInfo struct {
	Input       Primitive `json:"input"`
	Output      Primitive `json:"output"`
	MaxVertices uint32    `json:"max_vertices"`
	Instances   uint32    `json:"instances"`

	// CaptureStrides is set when the shader emits to a stream other than 0. Stream n
	// is then captured to transform feedback buffer n, with this many bytes a vertex.
	// A console's stream-out sets it for each buffer, in any stage; see Reflection.CaptureBuffer.
	CaptureStrides [4]uint32 `json:"capture_strides,omitzero"`

	// SplitOutputs is set when a location that lacks some of its components is a scalar for each
	// that it has. The pixel module must then be linked to it; see pipeline.LinkInputs.
	SplitOutputs bool `json:"split_outputs,omitzero"`

	// CaptureTargets is for the PS5, whose programs keep the books of stream-out themselves.
	CaptureTargets [4]CaptureTarget `json:"capture_targets,omitzero"`
}

// A CaptureTarget says what in the guest a transform feedback buffer stands for. It is zero if
// the buffer is not in use.
type CaptureTarget struct {
	Resource uint32 `json:"resource"` // the position of its V# in Reflection.Resources
	Counter  uint32 `json:"counter"`  // the byte of GDS where a word counts how full it is
	Unit     uint32 `json:"unit"`     // the bytes that one count stands for
}

// StreamOutSemantic marks an output of a console module that is a row of four words in the
// transform feedback buffer that its SemanticIndex names.
const StreamOutSemantic = "STREAMOUT"

// CaptureBuffer returns the transform feedback buffer to which the module writes an output, if any.
func (r *Reflection) CaptureBuffer(v *Variable) (buffer uint32, captured bool) {
	if r.ISA.IsConsole() {
		return v.SemanticIndex, v.Semantic == StreamOutSemantic
	}
	return uint32(v.Stream), r.Geometry.CaptureStrides != [4]uint32{}
}

// TessellationInfo describes a hull or domain module. Spacing, Output and
// OutputPoints belong to the hull shader alone.
type TessellationInfo struct {
	Domain       Primitive `json:"domain"` // Lines (isolines), Triangles or Quads
	Spacing      Spacing   `json:"spacing,omitzero"`
	Output       Primitive `json:"output,omitzero"` // Points, Lines, Triangles (clockwise) or TrianglesCCW
	InputPoints  uint32    `json:"input_points"`
	OutputPoints uint32    `json:"output_points,omitzero"`
}

// A SpecMeaning says what to put in a specialisation constant.
type SpecMeaning uint8

// The values of SpecMeaning.
const (
	RasterizerSamples SpecMeaning = iota // the pipeline's sample count

	// Direct3D 9's state; see package direct3d9.
	SamplerModes0 // of s0 to s7
	SamplerModes8
	FogMode
	AlphaTest
	FlatShading
	PointSprites
	ClipPlanes

	// What a client may tell a console's module about a pipeline's draws.
	BufferRecords // see Reflection.DescriptorConstant
	BufferFormat
	OneLevel
	UnormTargets // bit n: MRT n goes to a UNORM or SRGB target of at most 10 bits a channel
)

var specMeaningNames = enum.Names[SpecMeaning]{
	"rasterizer_samples", "sampler_modes_0", "sampler_modes_8", "fog_mode", "alpha_test", "flat_shading", "point_sprites", "clip_planes",
	"buffer_records", "buffer_format", "one_level", "unorm_targets",
}

func (m SpecMeaning) String() string { return specMeaningNames.Name(m) }

// MarshalText writes the value's name.
func (m SpecMeaning) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads a value's name.
func (m *SpecMeaning) UnmarshalText(text []byte) error { return specMeaningNames.Parse(m, text) }

// A Primitive is a shape that a geometry or tessellation stage takes or makes.
type Primitive uint8

// The values of Primitive.
const (
	NoPrimitive Primitive = iota
	Points
	Lines
	Triangles
	LinesAdjacency
	TrianglesAdjacency
	Quads
	TrianglesCCW
)

var primitiveNames = enum.Names[Primitive]{
	"none", "points", "lines", "triangles", "lines_adjacency", "triangles_adjacency",
	"quads", "triangles_ccw",
}

func (p Primitive) String() string { return primitiveNames.Name(p) }

// MarshalText writes the value's name.
func (p Primitive) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads a value's name.
func (p *Primitive) UnmarshalText(text []byte) error { return primitiveNames.Parse(p, text) }

// A Spacing is how the tessellator divides an edge.
type Spacing uint8

// The values of Spacing.
const (
	NoSpacing Spacing = iota
	EqualSpacing
	FractionalOdd
	FractionalEven
)

var spacingNames = enum.Names[Spacing]{"none", "equal", "fractional_odd", "fractional_even"}

func (s Spacing) String() string { return spacingNames.Name(s) }

// MarshalText writes the value's name.
func (s Spacing) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a value's name.
func (s *Spacing) UnmarshalText(text []byte) error { return spacingNames.Parse(s, text) }
