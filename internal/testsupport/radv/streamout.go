package radv

import (
	"fmt"
	"slices"

	"shadercache/internal/check"
	"shadercache/internal/check/helper"
	"shadercache/translator/contract"
)

// streamOutBytes is the size of each buffer.
const streamOutBytes = 16 << 10

// last returns the module before the rasteriser.
func (v *conversion) last() *check.Module {
	for _, stage := range []contract.Stage{contract.Geometry, contract.Domain, contract.Vertex} {
		if i := slices.IndexFunc(v.modules, func(m check.Module) bool { return m.Reflection.Stage == stage }); i >= 0 {
			return &v.modules[i]
		}
	}
	return nil
}

func (v *conversion) streamsOut() bool {
	return v.last() != nil && v.last().Reflection.Geometry.CaptureStrides != [4]uint32{}
}

// addStreamOut makes the last stage capture the outputs that the case expects, as a client would.
func (v *conversion) addStreamOut() error {
	m := v.last()
	var sources []*contract.Variable
	var ports []helper.Port
	for _, o := range v.from.ExpectOutputs {
		source := sourceOutput(&m.Reflection, &o)
		port := helper.Port{Builtin: source.Builtin}
		if source.Location >= 0 {
			port = helper.Port{Location: uint32(source.Location)}
		}
		sources, ports = append(sources, source), append(ports, port)
	}
	patched, layout, err := helper.Capture(m.SPIRV, ports)
	for i, source := range sources {
		source.CaptureOffset = uint32(4 * layout.Start[ports[i]])
	}
	m.SPIRV, m.Reflection.Geometry.CaptureStrides[0] = patched, uint32(4*layout.Stride)
	m.Reflection.Features = m.Reflection.Features.With(contract.TransformFeedback)
	return err
}

// passStreamOut gives a primitive shader its buffers. Those of the PS4 become transform feedback unseen.
func (v *conversion) passStreamOut(p *program, s *check.ConsoleShader) {
	if v.isa != contract.RDNA2 || p.Arguments[streamOutArgument].Count == 0 {
		return
	}
	var table []uint32
	for n := range 4 {
		address := v.add(fmt.Sprint("stream-out ", n), make([]byte, streamOutBytes))
		table = append(table, vsharp(v.isa, address, streamOutBytes, 0, untyped)...)
	}
	pass(s, p.Arguments[streamOutArgument], uint32(v.add("the buffers of stream-out", check.Words(table...))))
	pass(s, p.Arguments[queryArgument], 0)
}

// expectCaptured names an output by its row of a buffer. The PS5's buffers are numbered without gaps,
// and its points are captured on the streams after the rasteriser's.
func (v *conversion) expectCaptured(o *check.Output, source *contract.Variable) {
	const firstCaptured, registersOfBuffer = 64, 32
	buffer := uint32(o.Stream)
	if v.isa == contract.RDNA2 {
		strides := v.last().Reflection.Geometry.CaptureStrides
		buffer = uint32(len(slices.DeleteFunc(strides[:o.Stream], func(stride uint32) bool { return stride == 0 })))
		if v.lastPrimitive() == contract.Points {
			o.Stream = uint8(1 + buffer)
		}
	}
	o.Register, o.System = fmt.Sprint("o", firstCaptured+registersOfBuffer*buffer+source.CaptureOffset/16), contract.NoBuiltin
}

// lastPrimitive returns what the rasteriser gets. A vertex shader alone is compiled for triangles.
func (v *conversion) lastPrimitive() contract.Primitive {
	if geometry := v.module(contract.Geometry); geometry != nil {
		return geometry.Geometry.Output
	}
	if hull := v.module(contract.Hull); hull != nil {
		return min(hull.Tessellation.Output, contract.Triangles)
	}
	return contract.Triangles
}
