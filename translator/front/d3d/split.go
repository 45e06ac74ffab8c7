package d3d

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// Stages are translated apart, and they match because every location is a vector of four. But
// Direct3D counts only the components that a geometry shader declares against its limit, while
// Vulkan counts whole variables against the same number. So a shader that whole vectors would take
// past the limit gets a scalar for each component that it has, and the pixel shader is fitted to
// those when the two are linked.

// maxGeometryComponents is Direct3D's limit on an invocation's output, and the least
// maxGeometryTotalOutputComponents that Vulkan allows. Few devices have more.
const maxGeometryComponents = 1024

// vertexComponents counts the outputs as Vulkan does, with the built-ins.
func (sh *Shader) vertexComponents() (count uint32) {
	for i := range sh.b.Ports {
		if p := &sh.b.Ports[i]; p.Output {
			count += uint32(p.Type.Count()) * max(p.Length, 1)
		}
	}
	return count
}

func (sh *Shader) fitGeometryOutputs() {
	if sh.vertexComponents()*sh.b.Info.Geometry.MaxVertices <= maxGeometryComponents {
		return
	}
	if !sh.capturesStreams() { // which captures them at their locations
		sh.unlocateIndices()
	}
	for _, s := range slices.Clone(sh.sinks) {
		if sh.b.Ports[s.port].Builtin == contract.NoBuiltin && s.mask != allComponents {
			sh.splitLocation(s)
		}
	}
}

// unlocateIndices leaves only the built-in of each output that a pixel shader reads as one.
func (sh *Shader) unlocateIndices() {
	for i := range sh.b.Elements {
		e := &sh.b.Elements[i]
		isIndex := e.Builtin == contract.Layer || e.Builtin == contract.ViewportIndex || e.Builtin == contract.PrimitiveID
		if !isIndex || !sh.b.Ports[e.Port].Output {
			continue
		}
		for n := range sh.sinks {
			if sh.sinks[n].port == e.Port {
				sh.sinks[n].mask &^= e.Mask
			}
		}
		e.Location, e.Port = contract.NoLocation, sh.BuiltinPort(ir.Port{Output: true, Builtin: e.Builtin})
	}
}

// splitLocation puts a port for each component in place of a sink's vector.
func (sh *Shader) splitLocation(vector sink) {
	b := sh.b
	sh.sinks = slices.DeleteFunc(sh.sinks, func(s sink) bool { return s.port == vector.port })
	for rest := vector.mask; rest != 0; rest &= rest - 1 {
		c := lowest(rest)
		scalar := b.Ports[vector.port]
		scalar.Type, scalar.Split, scalar.Component = ir.F32, true, uint8(c)
		if scalar.Captured {
			scalar.CaptureOffset += uint32(c) * WordBytes
		}
		port := b.AddPort(scalar)
		sh.addSink(sink{port, vector.stream, noElement, vector.from + ir.Var(c), 1})
		for i := range b.Elements {
			if e := &b.Elements[i]; e.Port == vector.port {
				e.Port = port
			}
		}
	}
	b.Ports[vector.port].Keep = false
	b.Info.Geometry.SplitOutputs = true
}
