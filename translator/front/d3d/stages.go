package d3d

import "shadercache/translator/contract"

// DXBC and DXIL describe their stages with the same numbers, which these methods check and keep.

// Direct3D's limits.
const (
	maxThreads       = 1024
	maxGroupDepth    = 64
	maxControlPoints = 32
	maxGSVertices    = 1024
	maxGSInstances   = 32
)

// Meaning returns what a declared number stands for in a table, where the zero value is a gap.
func Meaning[T comparable](sh *Shader, meanings []T, value uint32) T {
	var none T
	meaning := lookUp(meanings, value)
	if meaning == none {
		sh.Malformed("it declares the undefined value %d", value)
	}
	return meaning
}

// DeclareThreads sets the size of a workgroup.
func (sh *Shader) DeclareThreads(size [3]uint32) {
	sh.InRange("a group's width", size[0], 1, maxThreads)
	sh.InRange("a group's height", size[1], 1, maxThreads)
	sh.InRange("a group's depth", size[2], 1, maxGroupDepth)
	sh.InRange("a group's threads", size[0]*size[1]*size[2], 1, maxThreads)
	sh.b.Info.Compute.WorkgroupSize = size
}

var (
	inputPrimitives = []contract.Primitive{
		1: contract.Points, 2: contract.Lines, 3: contract.Triangles, 6: contract.LinesAdjacency, 7: contract.TrianglesAdjacency,
	}
	outputTopologies = []contract.Primitive{1: contract.Points, 3: contract.Lines, 5: contract.Triangles}

	tessDomains = []contract.Primitive{1: contract.Lines, 2: contract.Triangles, 3: contract.Quads}
	tessOutputs = []contract.Primitive{1: contract.Points, 2: contract.Lines, 3: contract.Triangles, 4: contract.TrianglesCCW}

	// Direct3D's tessellator treats pow2 as integer, and leaves the rounding to the shader.
	tessSpacings = []contract.Spacing{
		1: contract.EqualSpacing, 2: contract.EqualSpacing, 3: contract.FractionalOdd, 4: contract.FractionalEven,
	}

	interpolations = []contract.Interpolation{
		1: contract.Flat, 2: contract.Perspective, 3: contract.PerspectiveCentroid, 4: contract.Linear,
		5: contract.LinearCentroid, 6: contract.PerspectiveSample, 7: contract.LinearSample,
	}
)

// InterpolationMode returns how a pixel shader's input varies. An undefined mode is the usual one.
func InterpolationMode(mode uint32) contract.Interpolation { return lookUp(interpolations, mode) }

// DeclareInputPrimitive sets what a geometry shader takes.
func (sh *Shader) DeclareInputPrimitive(primitive uint32) {
	const firstPatch = 8
	if primitive < firstPatch {
		sh.b.Info.Geometry.Input = Meaning(sh, inputPrimitives, primitive)
	} else {
		sh.b.Info.Geometry.Input = sh.patchPrimitive(primitive - firstPatch + 1)
	}
}

// DeclareOutputTopology sets what a geometry shader makes.
func (sh *Shader) DeclareOutputTopology(topology uint32) {
	sh.b.Info.Geometry.Output = Meaning(sh, outputTopologies, topology)
}

// DeclareMaxVertices sets how many vertices a geometry shader may make.
func (sh *Shader) DeclareMaxVertices(count uint32) {
	sh.b.Info.Geometry.MaxVertices = max(sh.InRange("the vertex count", count, 0, maxGSVertices), 1)
}

// DeclareInstances sets how often a geometry shader runs for each primitive.
func (sh *Shader) DeclareInstances(count uint32) {
	sh.b.Info.Geometry.Instances = sh.InRange("the instance count", count, 1, maxGSInstances)
}

// ControlPoints returns the size of a patch, or refuses one that is too large.
func (sh *Shader) ControlPoints(count uint32) uint32 {
	return sh.InRange("the control points", count, 0, maxControlPoints)
}

// DeclareDomain sets the shape that the tessellator divides.
func (sh *Shader) DeclareDomain(domain uint32) {
	sh.b.Info.Tessellation.Domain = Meaning(sh, tessDomains, domain)
}

// DeclarePartitioning sets how the tessellator divides an edge.
func (sh *Shader) DeclarePartitioning(partitioning uint32) {
	sh.b.Info.Tessellation.Spacing = Meaning(sh, tessSpacings, partitioning)
}

// DeclareTessellatorOutput sets what the tessellator makes.
func (sh *Shader) DeclareTessellatorOutput(primitive uint32) {
	sh.b.Info.Tessellation.Output = Meaning(sh, tessOutputs, primitive)
}
