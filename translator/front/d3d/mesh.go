package d3d

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// Any invocation of a mesh shader may write any component of any vertex or primitive, so each
// store goes straight to its port. Direct3D pairs these outputs with a pixel shader's inputs by
// their semantics, and not by their registers. Each component is therefore a scalar of its own, at
// which linking can aim an input.

// meshOutputs says where each component goes. Its first index is 1 for a primitive's.
type meshOutputs struct {
	targets [2][IORegisters + 1][4]meshTargets
}

// UnpackedRegister stands for the register of SV_CullPrimitive, which has none.
const UnpackedRegister = IORegisters

// meshTargets are a component's location and its built-in. It may have either, or both.
type meshTargets [2]meshTarget

type meshTarget struct {
	used       bool
	port, part uint32
}

var primitiveBuiltins = []ir.Port{
	RenderTargetArrayIndex: {Builtin: contract.Layer, Type: ir.U32},
	ViewportArrayIndex:     {Builtin: contract.ViewportIndex, Type: ir.U32},
	PrimitiveID:            {Builtin: contract.PrimitiveID, Type: ir.U32},
	ShadingRate:            {Builtin: contract.PrimitiveShadingRate, Type: ir.U32},
	CullPrimitive:          {Builtin: contract.CullPrimitive, Type: ir.Bool},
}

// declareMeshOutputs gives the primitives' registers the locations after the vertices'.
func (sh *Shader) declareMeshOutputs(all Signatures) {
	sh.meshOutputs = meshOutputs{}
	mesh, vertexLocations := &sh.b.Info.Mesh, uint32(0)
	for i := range all.Outputs {
		if e := &all.Outputs[i]; inRegister(e) {
			sh.declareMeshVertex(e, ir.Port{Output: true, Location: e.Register, Length: mesh.MaxVertices})
			vertexLocations = max(vertexLocations, e.Register+1)
		}
	}
	for i := range all.Patch {
		e := &all.Patch[i]
		p := lookUp(primitiveBuiltins, uint32(e.SystemValue))
		p.Output, p.Patch, p.Length = true, true, mesh.MaxPrimitives
		if p.Builtin != contract.NoBuiltin {
			port := sh.BuiltinPort(p)
			sh.aim(&sh.targets[1][min(e.Register, UnpackedRegister)][lowest(e.Mask)][1], port, 0)
			sh.list(e, port)
		} else if inRegister(e) {
			p.Location = vertexLocations + e.Register
			sh.locateScalars(e, &sh.targets[1][e.Register], p)
		}
	}
}

func (sh *Shader) declareMeshVertex(e *SignatureElement, p ir.Port) {
	targets := &sh.targets[0][e.Register]
	if isPosition(e) {
		p.Builtin, p.Location, p.Type = contract.Position, 0, ir.F32.Vec(4)
		port := sh.BuiltinPort(p)
		for rest := e.Mask; rest != 0; rest &= rest - 1 {
			sh.aim(&targets[lowest(rest)][1], port, uint32(lowest(rest)-lowest(e.Mask)))
		}
		sh.list(e, port)
		return
	}
	listed := sh.locateScalars(e, targets, p)
	if e.SystemValue != ClipDistance && e.SystemValue != CullDistance {
		return
	}
	p.Builtin, p.Location, p.Type = rasterizerInputs[e.SystemValue], 0, ir.F32
	listed.Builtin = p.Builtin
	port := sh.BuiltinPort(p)
	for rest := e.Mask; rest != 0; rest &= rest - 1 {
		count := &sh.b.Ports[port].Parts
		sh.aim(&targets[lowest(rest)][1], port, sh.InRange("a distance's number", *count, 0, maxDistances-1))
		*count++
	}
}

func (sh *Shader) locateScalars(e *SignatureElement, targets *[4]meshTargets, p ir.Port) *contract.Variable {
	p.Type, p.Split = ir.F32, true
	var port uint32
	for rest := e.Mask; rest != 0; rest &= rest - 1 {
		p.Component = uint8(lowest(rest))
		port = sh.b.AddPort(p)
		sh.aim(&targets[p.Component][0], port, 0)
	}
	return sh.list(e, port)
}

func (sh *Shader) aim(target *meshTarget, port, part uint32) {
	if target.used {
		sh.Malformed("two outputs share a component")
	}
	*target = meshTarget{true, port, part}
	sh.b.Ports[port].Keep = true
}

// StoreMeshOutput writes a word to a component of a vertex or a primitive. Direct3D leaves an index
// past the declared count undefined; here it takes the last.
func (sh *Shader) StoreMeshOutput(primitive bool, register uint32, c int, index, v ir.Value) {
	b, targets := sh.b, &sh.targets[0]
	if primitive {
		targets = &sh.targets[1]
	}
	for _, target := range targets[register][c] {
		if !target.used {
			continue
		}
		port := &b.Ports[target.port]
		element := b.BinaryImm(ir.OpMinU, index, port.Length-1)
		switch {
		case port.Type == ir.Bool: // lavapipe crashes on a store of any truth value but a constant
			b.If(b.NonZero(b.Bitcast(ir.U32, v)))
			b.Output(target.port, element, b.Bool(true))
			b.Else()
			b.Output(target.port, element, b.Bool(false))
			b.EndIf()
		case port.Parts > 0 || port.Type.Count() > 1:
			b.OutputPart(target.port, target.part, element, b.Bitcast(ir.F32, v))
		default:
			b.Output(target.port, element, b.Bitcast(port.Type, v))
		}
	}
}
