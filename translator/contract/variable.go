package contract

import "shadercache/translator/contract/internal/enum"

// NoLocation is the Location of a variable that is only a built-in.
const NoLocation = -1

// A Variable is one element of a stage's inputs or outputs.
//
// Each location holds one four-component vector, which several elements may share.
// Vertex inputs and pixel outputs are vectors of Type. Between stages every location
// is a vector of floats, whatever Type says, and integers travel as their bits.
type Variable struct {
	Semantic      string `json:"semantic"`
	SemanticIndex uint32 `json:"semantic_index"`
	Register      int32  `json:"register"` // the guest's v# or o#; -1 for a special register such as oDepth
	Mask          uint8  `json:"mask"`     // components of the register and of the location; bit 0 is x
	Type          Number `json:"type"`

	Location int32   `json:"location"`
	Builtin  Builtin `json:"builtin,omitzero"` // an output may have both a location and a built-in

	Interpolation Interpolation `json:"interpolation,omitzero"`  // pixel inputs
	Patch         bool          `json:"patch,omitzero"`          // per patch, not per control point; from a mesh module, per primitive
	Stream        uint8         `json:"stream,omitzero"`         // geometry outputs
	CaptureOffset uint32        `json:"capture_offset,omitzero"` // of the location's vector; see GeometryInfo.CaptureStrides
}

// A Builtin is a SPIR-V built-in variable.
type Builtin uint8

// The values of Builtin.
const (
	NoBuiltin Builtin = iota
	Position
	PointSize
	ClipDistance
	CullDistance
	VertexIndex
	InstanceIndex
	BaseVertex
	BaseInstance
	PrimitiveID
	InvocationID
	Layer
	ViewportIndex
	TessLevelOuter
	TessLevelInner
	TessCoord
	FragCoord
	FrontFacing
	SampleID
	SampleMask
	FragDepth
	StencilRef
	FullyCovered
	HelperInvocation
	WorkgroupID
	LocalInvocationID
	LocalInvocationIndex
	GlobalInvocationID
	ShadingRate
	PrimitiveShadingRate
	SubgroupInvocationID
	BaryCoord
	BaryCoordNoPersp
	SubgroupSize
	ViewIndex
	CullPrimitive
	LineIndices
	TriangleIndices
	PointCoord
	NumWorkgroups
)

var builtinNames = enum.Names[Builtin]{
	"none", "position", "point_size", "clip_distance", "cull_distance", "vertex_index",
	"instance_index", "base_vertex", "base_instance", "primitive_id", "invocation_id",
	"layer", "viewport_index", "tess_level_outer", "tess_level_inner", "tess_coord",
	"frag_coord", "front_facing", "sample_id", "sample_mask", "frag_depth",
	"stencil_ref", "fully_covered", "helper_invocation", "workgroup_id",
	"local_invocation_id", "local_invocation_index", "global_invocation_id",
	"shading_rate", "primitive_shading_rate", "subgroup_invocation_id", "bary_coord",
	"bary_coord_no_persp", "subgroup_size", "view_index", "cull_primitive", "line_indices", "triangle_indices",
	"point_coord", "num_workgroups",
}

func (b Builtin) String() string { return builtinNames.Name(b) }

// MarshalText writes the value's name.
func (b Builtin) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads a value's name.
func (b *Builtin) UnmarshalText(text []byte) error { return builtinNames.Parse(b, text) }

// An Interpolation says how a pixel input varies over a primitive.
type Interpolation uint8

// The values of Interpolation.
const (
	Perspective Interpolation = iota
	PerspectiveCentroid
	PerspectiveSample
	Linear // in screen space
	LinearCentroid
	LinearSample
	Flat
	PerVertex // an array of the three vertices' values
)

var interpolationNames = enum.Names[Interpolation]{
	"perspective", "perspective_centroid", "perspective_sample", "linear",
	"linear_centroid", "linear_sample", "flat", "per_vertex",
}

func (i Interpolation) String() string { return interpolationNames.Name(i) }

// MarshalText writes the value's name.
func (i Interpolation) MarshalText() ([]byte, error) { return []byte(i.String()), nil }

// UnmarshalText reads a value's name.
func (i *Interpolation) UnmarshalText(text []byte) error { return interpolationNames.Parse(i, text) }
