package lower

import (
	"cmp"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// outputs says where the output registers go when a vertex or a pixel is done. Until
// then they are variables like any other.
type outputs struct {
	sinks     []sink
	distances []sink
	streams   uint8 // those declared

	// The stream that can be rasterised has the built-ins, and its registers for locations.
	primary      uint32
	nextLocation uint32 // for the other streams
}

// patchStream stands for a hull shader's patch constants.
const patchStream = streamCount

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

func (o *outputs) reset() { *o = outputs{sinks: o.sinks[:0], distances: o.distances[:0]} }

func (l *Lifter) addSink(s sink) {
	if len(l.sinks) == maxSinks {
		l.malformed("it declares the same outputs over and over")
	}
	l.sinks = append(l.sinks, s)
}

var pixelOutputs = []struct {
	semantic string
	port     ir.Port
}{
	dxbc.OutputDepth:      {"SV_Depth", ir.Port{Builtin: contract.FragDepth, Type: ir.F32}},
	dxbc.OutputDepthGE:    {"SV_DepthGreaterEqual", ir.Port{Builtin: contract.FragDepth, Type: ir.F32}},
	dxbc.OutputDepthLE:    {"SV_DepthLessEqual", ir.Port{Builtin: contract.FragDepth, Type: ir.F32}},
	dxbc.OutputCoverage:   {"SV_Coverage", ir.Port{Builtin: contract.SampleMask, Type: ir.U32, Length: 1}},
	dxbc.OutputStencilRef: {"SV_StencilRef", ir.Port{Builtin: contract.StencilRef, Type: ir.U32}},
}

// declareOutput handles what signatures do not say exactly: the special registers, and
// which edge a tessellation factor is for.
func (l *Lifter) declareOutput(in *dxbc.Inst, o *dxbc.Operand) {
	if in.Op == dxbc.OpDclOutputSIV {
		if factor := lookUp(tessFactors, l.p.Word(in, 0)); factor.array != contract.NoBuiltin {
			l.declareTessFactor(factor, o)
		}
	}
	from, isSpecial := l.scalarOutput(o.File)
	if !isSpecial {
		return
	}
	l.onlyIn(contract.Pixel)
	special, info := pixelOutputs[o.File], &l.b.Info
	if special.port.Builtin == contract.FragDepth {
		info.DepthGreater, info.DepthLess = o.File == dxbc.OutputDepthGE, o.File == dxbc.OutputDepthLE
	}
	special.port.Output = true
	port := l.builtinPort(special.port)
	l.addSink(sink{port: port, element: int(special.port.Length) - 1, from: from, mask: 1})
	number := contract.Uint
	if special.port.Type == ir.F32 {
		number = contract.Float
	}
	l.b.Elements = append(l.b.Elements, ir.Element{Port: port, Variable: contract.Variable{
		Semantic: special.semantic, Register: -1, Mask: 1, Type: number, Location: contract.NoLocation, Builtin: special.port.Builtin,
	}})
}

func (l *Lifter) declareOutputSignatures() {
	l.planStreams()
	for i := range l.p.Outputs {
		switch e := &l.p.Outputs[i]; {
		case !inRegister(e):
		case l.p.Stage == contract.Pixel:
			if e.Register >= maxTargets {
				panic(contract.Refuse(contract.Malformed, e.Offset, "", "there are only %d render targets", maxTargets))
			}
			l.list(e, l.locate(e, 0, l.outs, formatPort(e)))
		default:
			l.declareVertexOutput(e)
		}
	}
	l.declareDistances()
	l.declarePointSize()
	if l.p.Stage == contract.Geometry {
		l.fitGeometryOutputs()
	}
	for i := range l.p.Patch {
		if e := &l.p.Patch[i]; l.p.Stage == contract.Hull && inRegister(e) {
			l.list(e, l.locate(e, patchStream, l.patch, ir.Port{Location: patchLocation(e.Register), Type: ir.F32.Vec(4), Patch: true}))
		}
	}
}

func (l *Lifter) planStreams() {
	found := false
	for i := range l.p.Outputs {
		e := &l.p.Outputs[i]
		if !inRegister(e) || e.Stream == 0 && l.p.Stage != contract.Geometry {
			continue
		}
		l.onlyIn(contract.Geometry)
		l.streams |= 1 << e.Stream
		if isPosition(e) && (!found || e.Stream < l.primary) {
			l.primary, found = e.Stream, true
		}
	}
	for i := range l.p.Outputs {
		if e := &l.p.Outputs[i]; inRegister(e) && e.Stream == l.primary {
			l.nextLocation = max(l.nextLocation, e.Register+1)
		}
	}
}

func (l *Lifter) capturesStreams() bool { return l.streams > 1 }

// capture gives a port of a geometry shader its stream and, if there are several, the
// next place in that stream's transform feedback buffer.
func (l *Lifter) capture(p ir.Port, stream uint32) ir.Port {
	if l.capturesStreams() {
		stride := &l.b.Info.Geometry.CaptureStrides[stream]
		p.Stream, p.Captured, p.CaptureOffset = uint8(stream), true, *stride
		*stride += rowBytes
	}
	return p
}

// locate sends an element to its register's location, and returns that port.
func (l *Lifter) locate(e *dxbc.SignatureElement, stream uint32, file ir.Var, p ir.Port) uint32 {
	from := component(file, e.Register, 0)
	for i := range l.sinks {
		if s := &l.sinks[i]; s.from == from && s.stream == stream && l.b.Ports[s.port].Builtin == contract.NoBuiltin {
			s.mask |= e.Mask
			return s.port
		}
	}
	if l.p.Stage == contract.Geometry {
		if p = l.capture(p, stream); stream != l.primary {
			p.Location = l.nextLocation
			l.nextLocation++
		}
	}
	// A later stage may read an output that this one never writes.
	p.Output, p.Keep = true, true
	port := l.b.AddPort(p)
	l.addSink(sink{port, stream, noElement, from, e.Mask})
	return port
}

// rasterizerInputs are the system values that the last stage before the rasteriser gives it.
var rasterizerInputs = []contract.Builtin{
	dxbc.ClipDistance:           contract.ClipDistance,
	dxbc.CullDistance:           contract.CullDistance,
	dxbc.RenderTargetArrayIndex: contract.Layer,
	dxbc.ViewportArrayIndex:     contract.ViewportIndex,
	dxbc.PrimitiveID:            contract.PrimitiveID,
	dxbc.ShadingRate:            contract.PrimitiveShadingRate,
}

// declareVertexOutput gives every output but the position a location, even one that is
// also a built-in, because the stage that follows may not be the rasteriser.
func (l *Lifter) declareVertexOutput(e *dxbc.SignatureElement) {
	stage := l.p.Stage
	p := ir.Port{Output: true, Location: e.Register, Type: ir.F32.Vec(4), Length: l.b.Info.Tessellation.OutputPoints}
	first := component(l.outs, e.Register, lowest(e.Mask))
	if isPosition(e) && e.Stream == l.primary {
		p.Builtin, p.Location = contract.Position, 0
		port := l.placeBuiltin(&l.points[e.Register], e, l.capture(p, e.Stream))
		l.addSink(sink{port, e.Stream, noElement, first, e.Mask >> lowest(e.Mask)})
		l.list(e, port)
		return
	}
	port := l.locate(e, e.Stream, l.outs, p)
	s := &l.points[e.Register]
	s.port, s.located, s.present = port, true, s.present|e.Mask

	listed, builtin := l.list(e, port), lookUp(rasterizerInputs, uint32(e.SystemValue))
	switch {
	case builtin == contract.NoBuiltin || stage == contract.Hull || e.Stream != l.primary,
		builtin == contract.PrimitiveID && stage != contract.Geometry,
		builtin == contract.PrimitiveShadingRate && stage == contract.Domain:
		return
	case builtin == contract.ClipDistance || builtin == contract.CullDistance:
		port := l.builtinPort(ir.Port{Output: true, Builtin: builtin, Type: ir.F32, Stream: uint8(e.Stream)})
		for rest := e.Mask; rest != 0; rest &= rest - 1 {
			l.distances = append(l.distances, sink{port, e.Stream, 0, component(l.outs, e.Register, lowest(rest)), 1})
		}
	default:
		port := l.builtinPort(ir.Port{Output: true, Builtin: builtin, Type: ir.U32, Stream: uint8(e.Stream)})
		l.addSink(sink{port, e.Stream, noElement, first, 1})
	}
	listed.Builtin = builtin
}

// declareDistances numbers the clip and the cull distances by register and component.
func (l *Lifter) declareDistances() {
	if len(l.distances) > maxDistances {
		l.malformed("it has more than %d clip and cull distances", maxDistances)
	}
	slices.SortFunc(l.distances, func(a, b sink) int { return cmp.Compare(a.from, b.from) })
	for _, s := range l.distances {
		port := &l.b.Ports[s.port]
		s.element = int(port.Length)
		port.Length++
		l.addSink(s)
	}
}

// declarePointSize gives points Direct3D's size of one pixel, which Vulkan wants written.
func (l *Lifter) declarePointSize() {
	stage := l.p.Stage
	makesPoints := stage == contract.Domain || stage == contract.Geometry && l.b.Info.Geometry.Output == contract.Points
	if stage == contract.Vertex || makesPoints && l.profile.Features.Has(contract.ShaderTessellationAndGeometryPointSize) {
		one := l.b.NewVars(1)
		l.b.Set(one, l.b.F32(1))
		port := l.builtinPort(ir.Port{Output: true, Builtin: contract.PointSize, Type: ir.F32, Stream: uint8(l.primary)})
		l.addSink(sink{port, l.primary, noElement, one, 1})
	}
}

// flush writes the outputs of a stream. A hull shader names its control point.
func (l *Lifter) flush(stream uint32, point ir.Value) {
	b := &l.b
	for _, s := range l.sinks {
		if s.stream != stream {
			continue
		}
		port := &b.Ports[s.port]
		var v vector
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
