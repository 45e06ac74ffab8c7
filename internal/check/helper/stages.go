package helper

import (
	"slices"

	"shadercache/translator/contract"
)

// A Link is what passes from one stage to the next. Each location is a vector of four floats.
type Link struct {
	Position       bool
	Locations      []uint32
	PatchLocations []uint32
	FromMesh       bool
}

// LinkOf returns the link that a stage's inputs or outputs make.
func LinkOf(variables []contract.Variable) Link {
	var link Link
	for _, v := range variables {
		link.Position = link.Position || v.Builtin == contract.Position
		list := &link.Locations
		if v.Patch {
			list = &link.PatchLocations
		}
		if v.Location != contract.NoLocation && v.Stream == 0 && !slices.Contains(*list, uint32(v.Location)) {
			*list = append(*list, uint32(v.Location))
		}
	}
	return link
}

// Vertex returns a vertex shader that copies the bits of attribute 0 to the position,
// and of attribute (i+1) % attributes to locations[i]. Attributes are four unsigned integers.
func Vertex(locations []uint32, attributes int) []byte {
	b := newBuilder(modelVertex)
	var values []id
	for i := range attributes {
		values = append(values, b.op(opBitcast, b.vec4, b.input(b.uvec4, decorationLocation, uint32(i))))
	}
	b.store(b.variable(classOutput, b.vec4, decorationBuiltIn, builtInPosition), values[0])
	b.store(b.variable(classOutput, b.float, decorationBuiltIn, builtInPointSize), b.real(1))
	for i, location := range locations {
		b.store(b.variable(classOutput, b.vec4, decorationLocation, location), values[(i+1)%attributes])
	}
	return b.finish()
}

func (b *builder) ones() id {
	one := b.real(1)
	return b.op(opCompositeConstruct, b.vec4, one, one, one, one)
}

// Pixel returns a pixel shader that sums its inputs into target 0, so that a driver
// can drop none of them.
func Pixel(in Link) []byte {
	b := newBuilder(modelFragment)
	if in.FromMesh {
		b.version = version14 // which an input from a mesh's primitives needs
	}
	b.mode(modeOriginUpperLeft)
	sum := b.ones()
	for _, location := range in.Locations {
		sum = b.op(opFAdd, b.vec4, sum, b.input(b.vec4, decorationLocation, location))
	}
	b.store(b.variable(classOutput, b.vec4, decorationLocation, 0), sum)
	return b.finish()
}

// Mesh returns a mesh shader that makes nothing.
func Mesh() []byte {
	b := newBuilder(modelMesh)
	b.version = version14
	b.mode(modeLocalSize, 1, 1, 1)
	b.mode(modeOutputTriangles)
	b.mode(modeOutputVertices, 3)
	b.mode(modeOutputPrimitives, 1)
	b.body.add(opSetMeshOutputs, b.integer(0), b.integer(0))
	return b.finish()
}

const maxPatchPoints = 32

// controlPoint declares an input with a vector for each control point, and loads one.
func (b *builder) controlPoint(index id, decoration ...uint32) id {
	points := b.variable(classInput, b.array(b.vec4, maxPatchPoints), decoration...)
	return b.op(opLoad, b.vec4, b.element(classInput, b.vec4, points, index))
}

func (b *builder) patchVariable(class uint32, of id, decoration ...uint32) id {
	v := b.variable(class, of, decoration...)
	b.decorate(v, decorationPatch)
	return v
}

// Hull returns a hull shader that fills every output with a multiple of its input position.
func Hull(out Link, points uint32) []byte {
	b := newBuilder(modelHull)
	b.mode(modeOutputVertices, points)
	b.mode(modeSpacingEqual)
	b.mode(modeVertexOrderCw)
	invocation := b.input(b.uint, decorationBuiltIn, builtInInvocationID)
	position := b.controlPoint(invocation, decorationBuiltIn, builtInPosition)
	multiple := func(n uint32) id { return b.op(opVectorTimesScalar, b.vec4, position, b.real(float32(n+2))) }
	perPoint := func(value id, decoration ...uint32) {
		b.store(b.element(classOutput, b.vec4, b.variable(classOutput, b.array(b.vec4, points), decoration...), invocation), value)
	}
	perPoint(position, decorationBuiltIn, builtInPosition)
	for _, location := range out.Locations {
		perPoint(multiple(location), decorationLocation, location)
	}
	for _, location := range out.PatchLocations {
		b.store(b.patchVariable(classOutput, b.vec4, decorationLocation, location), multiple(location))
	}
	level := b.op(opCompositeExtract, b.float, position, 3)
	for _, levels := range [][2]uint32{{builtInTessLevelOuter, 4}, {builtInTessLevelInner, 2}} {
		v := b.patchVariable(classOutput, b.array(b.float, levels[1]), decorationBuiltIn, levels[0])
		for i := range levels[1] {
			b.store(b.element(classOutput, b.float, v, b.integer(i)), level)
		}
	}
	return b.finish()
}

// Domain returns a domain shader that sums its inputs into the position.
func Domain(in Link, domain contract.Primitive) []byte {
	b := newBuilder(modelDomain)
	switch domain {
	case contract.Lines:
		b.mode(modeIsolines)
	case contract.Quads:
		b.mode(modeQuads)
	default:
		b.mode(modeTriangles)
	}
	sum := b.ones()
	if in.Position {
		sum = b.controlPoint(b.integer(0), decorationBuiltIn, builtInPosition)
	}
	for _, location := range in.Locations {
		sum = b.op(opFAdd, b.vec4, sum, b.controlPoint(b.integer(0), decorationLocation, location))
	}
	for _, location := range in.PatchLocations {
		v := b.patchVariable(classInput, b.vec4, decorationLocation, location)
		sum = b.op(opFAdd, b.vec4, sum, b.op(opLoad, b.vec4, v))
	}
	b.store(b.variable(classOutput, b.vec4, decorationBuiltIn, builtInPosition), sum)
	return b.finish()
}
