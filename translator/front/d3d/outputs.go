package d3d

import (
	"cmp"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

const (
	// IORegisters is how many inputs, outputs or patch constants a stage has.
	IORegisters = 32
	// StreamCount is how many streams a geometry shader has.
	StreamCount = 4
)

// outputs says where the output registers go when a vertex or a pixel is done. Until
// then they are variables like any other.
type outputs struct {
	// The first variables of register files, which have four to a register.
	outs, patch ir.Var
	written     ir.Var // one of those: the patch constants, while a hull shader makes them
	scalars     ir.Var // a pixel shader's depth, coverage and stencil reference
	emitted     ir.Var // how many vertices a geometry shader has made

	sinks     []sink
	distances []sink
	streams   uint8 // those declared

	// The stream that can be rasterised has the built-ins, and its registers for locations.
	primary      uint32
	nextLocation uint32 // for the other streams
}

// patchStream stands for a hull shader's patch constants.
const patchStream = StreamCount

// A sink fills a port, or one element of it, from consecutive variables.
type sink struct {
	port    uint32
	stream  uint32
	element int // noElement, unless the port is an array of distances, factors or masks
	from    ir.Var
	mask    uint8 // the port's components that have a variable; the rest are zero
}

const (
	noElement    = -1
	maxSinks     = 1024
	maxDistances = 8
	maxTargets   = 8
)

func (o *outputs) reset(b *ir.Builder) {
	*o = outputs{sinks: o.sinks[:0], distances: o.distances[:0]}
	o.outs = b.NewVars(4 * IORegisters)
	o.patch = b.NewVars(4 * IORegisters)
	o.scalars = b.NewVars(scalarOutputs)
	o.emitted = b.NewVars(1)
	o.written = o.outs
}

// OutputVar returns the first of an output register's four variables. While a hull shader makes
// its patch constants, those are its outputs.
func (sh *Shader) OutputVar(register uint32) ir.Var { return component(sh.written, register, 0) }

func (sh *Shader) addSink(s sink) {
	if len(sh.sinks) == maxSinks {
		sh.Malformed("it declares the same outputs over and over")
	}
	sh.sinks = append(sh.sinks, s)
}

func (sh *Shader) declareOutputSignatures(all Signatures) {
	sh.planStreams(all)
	for i := range all.Outputs {
		switch e := &all.Outputs[i]; {
		case !inRegister(e):
		case sh.stage == contract.Pixel:
			if e.Register >= maxTargets {
				panic(contract.Refuse(contract.Malformed, e.Offset, "", "there are only %d render targets", maxTargets))
			}
			sh.list(e, sh.locate(e, 0, sh.outs, formatPort(e)))
		default:
			sh.declareVertexOutput(e)
		}
	}
	sh.declareDistances()
	sh.declarePointSize()
	if sh.stage == contract.Geometry {
		sh.fitGeometryOutputs()
	}
	for i := range all.Patch {
		if e := &all.Patch[i]; sh.stage == contract.Hull && inRegister(e) {
			sh.list(e, sh.locate(e, patchStream, sh.patch, ir.Port{Location: patchLocation(e.Register), Type: ir.F32.Vec(4), Patch: true}))
		}
	}
}

func (sh *Shader) planStreams(all Signatures) {
	found := false
	for i := range all.Outputs {
		e := &all.Outputs[i]
		if !inRegister(e) || e.Stream == 0 && sh.stage != contract.Geometry {
			continue
		}
		sh.OnlyIn(contract.Geometry)
		sh.streams |= 1 << e.Stream
		if isPosition(e) && (!found || e.Stream < sh.primary) {
			sh.primary, found = e.Stream, true
		}
	}
	for i := range all.Outputs {
		if e := &all.Outputs[i]; inRegister(e) && e.Stream == sh.primary {
			sh.nextLocation = max(sh.nextLocation, e.Register+1)
		}
	}
}

func (sh *Shader) capturesStreams() bool { return sh.streams > 1 }

// capture gives a port of a geometry shader its stream and, if there are several, the
// next place in that stream's transform feedback buffer.
func (sh *Shader) capture(p ir.Port, stream uint32) ir.Port {
	if sh.capturesStreams() {
		stride := &sh.b.Info.Geometry.CaptureStrides[stream]
		p.Stream, p.Captured, p.CaptureBuffer, p.CaptureOffset = uint8(stream), true, uint8(stream), *stride
		*stride += RowBytes
	}
	return p
}

// locate sends an element to its register's location, and returns that port.
func (sh *Shader) locate(e *SignatureElement, stream uint32, file ir.Var, p ir.Port) uint32 {
	from := component(file, e.Register, 0)
	for i := range sh.sinks {
		if s := &sh.sinks[i]; s.from == from && s.stream == stream && sh.b.Ports[s.port].Builtin == contract.NoBuiltin {
			s.mask |= e.Mask
			return s.port
		}
	}
	if sh.stage == contract.Geometry {
		if p = sh.capture(p, stream); stream != sh.primary {
			p.Location = sh.nextLocation
			sh.nextLocation++
		}
	}
	// A later stage may read an output that this one never writes.
	p.Output, p.Keep = true, true
	port := sh.b.AddPort(p)
	sh.addSink(sink{port, stream, noElement, from, e.Mask})
	return port
}

// rasterizerInputs are the system values that the last stage before the rasteriser gives it.
var rasterizerInputs = []contract.Builtin{
	ClipDistance:           contract.ClipDistance,
	CullDistance:           contract.CullDistance,
	RenderTargetArrayIndex: contract.Layer,
	ViewportArrayIndex:     contract.ViewportIndex,
	PrimitiveID:            contract.PrimitiveID,
	ShadingRate:            contract.PrimitiveShadingRate,
}

// declareVertexOutput gives every output but the position a location, even one that is
// also a built-in, because the stage that follows may not be the rasteriser.
func (sh *Shader) declareVertexOutput(e *SignatureElement) {
	stage := sh.stage
	p := ir.Port{Output: true, Location: e.Register, Type: ir.F32.Vec(4), Length: sh.b.Info.Tessellation.OutputPoints}
	first := component(sh.outs, e.Register, lowest(e.Mask))
	if isPosition(e) && e.Stream == sh.primary {
		p.Builtin, p.Location = contract.Position, 0
		port := sh.placeBuiltin(&sh.points[e.Register], e, sh.capture(p, e.Stream))
		sh.addSink(sink{port, e.Stream, noElement, first, e.Mask >> lowest(e.Mask)})
		sh.list(e, port)
		return
	}
	port := sh.locate(e, e.Stream, sh.outs, p)
	s := &sh.points[e.Register]
	s.port, s.located, s.present = port, true, s.present|e.Mask

	listed, builtin := sh.list(e, port), lookUp(rasterizerInputs, uint32(e.SystemValue))
	switch {
	case builtin == contract.NoBuiltin || stage == contract.Hull || e.Stream != sh.primary,
		builtin == contract.PrimitiveID && stage != contract.Geometry,
		builtin == contract.PrimitiveShadingRate && stage == contract.Domain:
		return
	case builtin == contract.ClipDistance || builtin == contract.CullDistance:
		port := sh.BuiltinPort(ir.Port{Output: true, Builtin: builtin, Type: ir.F32, Stream: uint8(e.Stream)})
		for rest := e.Mask; rest != 0; rest &= rest - 1 {
			sh.distances = append(sh.distances, sink{port, e.Stream, 0, component(sh.outs, e.Register, lowest(rest)), 1})
		}
	default:
		port := sh.BuiltinPort(ir.Port{Output: true, Builtin: builtin, Type: ir.U32, Stream: uint8(e.Stream)})
		sh.addSink(sink{port, e.Stream, noElement, first, 1})
	}
	listed.Builtin = builtin
}

// declareDistances numbers the clip and the cull distances by register and component.
func (sh *Shader) declareDistances() {
	if len(sh.distances) > maxDistances {
		sh.Malformed("it has more than %d clip and cull distances", maxDistances)
	}
	slices.SortFunc(sh.distances, func(a, b sink) int { return cmp.Compare(a.from, b.from) })
	for _, s := range sh.distances {
		port := &sh.b.Ports[s.port]
		s.element = int(port.Length)
		port.Length++
		sh.addSink(s)
	}
}

// declarePointSize gives points Direct3D's size of one pixel, which Vulkan wants written.
func (sh *Shader) declarePointSize() {
	stage := sh.stage
	makesPoints := stage == contract.Domain || stage == contract.Geometry && sh.b.Info.Geometry.Output == contract.Points
	if stage == contract.Vertex || makesPoints && sh.profile.Features.Has(contract.ShaderTessellationAndGeometryPointSize) {
		one := sh.b.NewVars(1)
		sh.b.Set(one, sh.b.F32(1))
		port := sh.BuiltinPort(ir.Port{Output: true, Builtin: contract.PointSize, Type: ir.F32, Stream: uint8(sh.primary)})
		sh.addSink(sink{port, sh.primary, noElement, one, 1})
	}
}

// flush writes the outputs of a stream. A hull shader names its control point.
func (sh *Shader) flush(stream uint32, point ir.Value) {
	b := sh.b
	for _, s := range sh.sinks {
		if s.stream != stream {
			continue
		}
		port := &b.Ports[s.port]
		var v Vector
		for c := range port.Type.Count() {
			if s.mask>>c&1 != 0 {
				v[c] = b.Bitcast(port.Type.Scalar(), b.Get(s.from+ir.Var(c)))
			} else {
				v[c] = b.Zero(port.Type.Scalar())
			}
		}
		if port.Builtin == contract.FragDepth {
			// Direct3D clamps depth to the viewport, which lies within this range.
			v[0] = b.Unary(ir.OpSaturate, v[0])
		}
		element := point
		if s.element != noElement {
			element = b.U32(uint32(s.element))
		}
		b.Output(s.port, element, b.Vector(v[:port.Type.Count()]...))
	}
}
