package d3d

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

var primitivesByVertices = []contract.Primitive{
	1: contract.Points, 2: contract.Lines, 3: contract.Triangles, 4: contract.LinesAdjacency, 6: contract.TrianglesAdjacency,
}

// patchPrimitive returns what a geometry shader takes in place of a patch, which Vulkan cannot
// give it: the client draws the list topology with as many vertices.
func (sh *Shader) patchPrimitive(points uint32) contract.Primitive {
	primitive := lookUp(primitivesByVertices, points)
	if primitive == contract.NoPrimitive {
		sh.Refuse(contract.Unsupported, "Vulkan cannot give a geometry shader a patch of %d control points", points)
	}
	return primitive
}

func (sh *Shader) completeGeometry() {
	g := &sh.b.Info.Geometry
	g.Instances = max(g.Instances, 1)
	g.Output = max(g.Output, contract.Points) // a shader that emits nothing declares no topology
	sh.vertices = uint32(slices.Index(primitivesByVertices, g.Input))
}

// DeclareStream must come before the signatures, for a stream that they may lack.
func (sh *Shader) DeclareStream(stream uint32) { sh.streams |= 1 << stream }

func (sh *Shader) useStream(stream uint32) {
	if stream == 0 {
		return
	}
	if sh.streams>>stream&1 == 0 {
		sh.Malformed("the stream is not declared")
	}
	// Even a stream with no outputs must not be taken for stream 0.
	stride := &sh.b.Info.Geometry.CaptureStrides[stream]
	*stride = max(*stride, RowBytes)
}

// EmittedVar returns the word that EmitVertex assigns, which a loop around it must carry.
func (sh *Shader) EmittedVar() ir.Var { return sh.emitted }

// EmitVertex makes a vertex of the outputs as they stand.
func (sh *Shader) EmitVertex(stream uint32) {
	sh.useStream(stream)
	sh.flush(stream, ir.None)
	sh.b.Effect(ir.OpEmitVertex, 0, stream)
	sh.countVertex()
}

// EndPrimitive cuts a stream's strip.
func (sh *Shader) EndPrimitive(stream uint32) {
	sh.useStream(stream)
	sh.b.Effect(ir.OpEndPrimitive, 0, stream)
}

// countVertex ends the invocation at the last vertex that it declares, as Direct3D does.
// Vulkan leaves any further one undefined.
func (sh *Shader) countVertex() {
	b := sh.b
	count := b.BinaryImm(ir.OpAdd, b.Get(sh.emitted), 1)
	b.Set(sh.emitted, count)
	b.If(b.BinaryImm(ir.OpGeU, count, b.Info.Geometry.MaxVertices))
	b.Return()
	b.EndIf()
}
