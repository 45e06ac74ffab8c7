package dxil

import "strconv"

func nameIn[T ~uint8](names []string, value T) string {
	if int(value) < len(names) {
		return names[value]
	}
	return "unknown(" + strconv.Itoa(int(value)) + ")"
}

// A Shape is a kind of resource.
type Shape uint8

// The values of Shape.
const (
	NoShape Shape = iota
	Texture1D
	Texture2D
	Texture2DMS
	Texture3D
	TextureCube
	Texture1DArray
	Texture2DArray
	Texture2DMSArray
	TextureCubeArray
	TypedBuffer
	RawBuffer
	StructuredBuffer
	ConstantBufferShape
	SamplerShape
	TextureBuffer
	AccelerationStructure
	FeedbackTexture2D
	FeedbackTexture2DArray
)

var shapeNames = []string{
	"none", "texture1d", "texture2d", "texture2dms", "texture3d", "texturecube", "texture1darray", "texture2darray",
	"texture2dmsarray", "texturecubearray", "buffer", "raw_buffer", "structured_buffer", "constant_buffer", "sampler",
	"texture_buffer", "acceleration_structure", "feedback_texture2d", "feedback_texture2darray",
}

func (s Shape) String() string { return nameIn(shapeNames, s) }

// A ComponentType is what a signature's element or a typed resource holds.
type ComponentType uint8

// The values of ComponentType. Those after F64 are normalised floats.
const (
	NoComponent ComponentType = iota
	I1
	I16
	U16
	I32
	U32
	I64
	U64
	F16
	F32
	F64
	LastNormalised = F64 + 6
)

var componentNames = []string{
	"none", "i1", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64",
	"snorm_f16", "unorm_f16", "snorm_f32", "unorm_f32", "snorm_f64", "unorm_f64",
}

func (t ComponentType) String() string { return nameIn(componentNames, t) }

// A SystemValue is what a signature's element means to the pipeline.
type SystemValue uint8

// The values of SystemValue that signatures hold. The others are read by operations.
const (
	Arbitrary              SystemValue = 0
	VertexID               SystemValue = 1
	InstanceID             SystemValue = 2
	Position               SystemValue = 3
	RenderTargetArrayIndex SystemValue = 4
	ViewportArrayIndex     SystemValue = 5
	ClipDistance           SystemValue = 6
	CullDistance           SystemValue = 7
	PrimitiveID            SystemValue = 10
	SampleIndex            SystemValue = 12
	IsFrontFace            SystemValue = 13
	Coverage               SystemValue = 14
	Target                 SystemValue = 16
	Depth                  SystemValue = 17
	DepthLessEqual         SystemValue = 18
	DepthGreaterEqual      SystemValue = 19
	StencilRef             SystemValue = 20
	TessFactor             SystemValue = 25
	InsideTessFactor       SystemValue = 26
	Barycentrics           SystemValue = 28
	ShadingRate            SystemValue = 29
	CullPrimitive          SystemValue = 30
)

var systemValueNames = []string{
	"none", "vertex_id", "instance_id", "position", "render_target_array_index", "viewport_array_index",
	"clip_distance", "cull_distance", "output_control_point_id", "domain_location", "primitive_id", "gs_instance_id",
	"sample_index", "is_front_face", "coverage", "inner_coverage", "target", "depth", "depth_less_equal",
	"depth_greater_equal", "stencil_ref", "dispatch_thread_id", "group_id", "group_index", "group_thread_id",
	"tess_factor", "inside_tess_factor", "view_id", "barycentrics", "shading_rate", "cull_primitive",
}

func (v SystemValue) String() string { return nameIn(systemValueNames, v) }
