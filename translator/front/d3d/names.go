package d3d

import (
	"cmp"
	"strconv"
)

// A Dimension is the shape of a resource.
type Dimension uint8

// The dimensions, in DXBC's order.
const (
	UnknownDimension Dimension = iota
	Buffer
	Texture1D
	Texture2D
	Texture2DMS
	Texture3D
	TextureCube
	Texture1DArray
	Texture2DArray
	Texture2DMSArray
	TextureCubeArray
	RawBuffer
	StructuredBuffer
)

var dimensionNames = []string{
	"", "buffer", "texture1d", "texture2d", "texture2dms", "texture3d", "texturecube", "texture1darray",
	"texture2darray", "texture2dmsarray", "texturecubearray", "raw_buffer", "structured_buffer",
}

func (d Dimension) String() string { return nameOf(dimensionNames, d) }

// A SystemValue is a meaning that a declaration gives to a register's components.
type SystemValue uint32

// The system values, in DXBC's order. Signatures share the numbers up to SampleIndex.
const (
	NoSystemValue SystemValue = iota
	Position
	ClipDistance
	CullDistance
	RenderTargetArrayIndex
	ViewportArrayIndex
	VertexID
	PrimitiveID
	InstanceID
	IsFrontFace
	SampleIndex
	QuadEdgeU0
	QuadEdgeV0
	QuadEdgeU1
	QuadEdgeV1
	QuadInsideU
	QuadInsideV
	TriEdgeU
	TriEdgeV
	TriEdgeW
	TriInside
	LineDetail
	LineDensity
	Barycentrics
	ShadingRate
	CullPrimitive
)

var systemValueNames = []string{
	"undefined", "position", "clip_distance", "cull_distance", "rendertarget_array_index", "viewport_array_index",
	"vertex_id", "primitive_id", "instance_id", "is_front_face", "sampleIndex",
	"finalQuadUeq0EdgeTessFactor", "finalQuadVeq0EdgeTessFactor", "finalQuadUeq1EdgeTessFactor",
	"finalQuadVeq1EdgeTessFactor", "finalQuadUInsideTessFactor", "finalQuadVInsideTessFactor",
	"finalTriUeq0EdgeTessFactor", "finalTriVeq0EdgeTessFactor", "finalTriWeq0EdgeTessFactor",
	"finalTriInsideTessFactor", "finalLineDetailTessFactor", "finalLineDensityTessFactor",
	"barycentrics", "shading_rate",
}

func (v SystemValue) String() string { return nameOf(systemValueNames, v) }

func nameOf[T ~uint8 | ~uint32](names []string, value T) string {
	return cmp.Or(lookUp(names, uint32(value)), "unknown"+strconv.FormatUint(uint64(value), 10))
}
