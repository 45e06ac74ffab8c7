package d3d

import (
	"bytes"
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// A SignatureElement says what some components of an input or output register mean.
type SignatureElement struct {
	Semantic      []byte
	SemanticIndex uint32
	SystemValue   SystemValue // in the signature's own numbering; see Named
	Type          ComponentType
	Register      uint32 // all ones for a special register such as oDepth
	Mask          uint8
	Stream        uint32
	Precision     uint32
	Offset        int // bytes from the start of the container
}

// Named reports whether the element has a semantic, which like all semantics ignores case.
func (e *SignatureElement) Named(semantic string) bool {
	return len(e.Semantic) == len(semantic) && bytes.EqualFold(e.Semantic, []byte(semantic))
}

// A ComponentType is what a signature element holds.
type ComponentType uint32

// The component types that Shader Model 5 has.
const (
	UnknownComponent ComponentType = iota
	UintComponent
	SintComponent
	FloatComponent
)

// Signatures are a stage's inputs, outputs and patch constants.
type Signatures struct{ Inputs, Outputs, Patch []SignatureElement }

// DeclareSignatures sets up the stage's inputs and outputs. The builder's Info must by now say all
// that the stage declares, and a pixel shader must have declared how its inputs are interpolated.
func (sh *Shader) DeclareSignatures(all Signatures) {
	switch t := &sh.b.Info.Tessellation; sh.stage {
	case contract.Compute, contract.Amplification:
		return
	case contract.Mesh:
		sh.declareMeshOutputs(all)
		return
	case contract.Geometry:
		sh.completeGeometry()
	case contract.Hull, contract.Domain:
		// Direct3D allows a patch of no control points, and Vulkan does not.
		t.InputPoints = max(t.InputPoints, 1)
		sh.vertices = t.InputPoints
		if sh.stage == contract.Hull {
			t.OutputPoints = max(t.OutputPoints, 1)
		}
	}
	sh.declareInputSignatures(all)
	sh.declareOutputSignatures(all)
}

// maxSemantics bounds the names that a Shader remembers in order not to allocate them again.
const maxSemantics = 4096

func (sh *Shader) semantic(text []byte) string {
	if name, ok := sh.semanticByText[string(text)]; ok {
		return name
	}
	if sh.semanticByText == nil || len(sh.semanticByText) >= maxSemantics {
		sh.semanticByText = map[string]string{}
	}
	name := string(text)
	sh.semanticByText[name] = name
	return name
}

// inRegister reports whether an element is in a numbered register, and checks it if so.
// The others, such as oDepth, are known from their declarations.
func inRegister(e *SignatureElement) bool {
	switch {
	case e.Register == math.MaxUint32 || e.Mask == 0:
		return false
	case e.Register >= IORegisters || e.Stream >= StreamCount:
		panic(contract.Refuse(contract.Malformed, e.Offset, "", "a signature names a register or stream that does not exist"))
	}
	return true
}

// isPosition goes by name as well: between hull and domain shaders the compiler does not
// always mark the position, and both sides must come to the same answer.
func isPosition(e *SignatureElement) bool {
	return e.SemanticIndex == 0 && (e.SystemValue == Position || e.Named("SV_Position"))
}

func numberOf(e *SignatureElement) contract.Number {
	switch e.Type {
	case UintComponent:
		return contract.Uint
	case SintComponent:
		return contract.Sint
	}
	return contract.Float
}

// formatPort returns the port of a vertex input or a pixel output, whose type is that of its format.
func formatPort(e *SignatureElement) ir.Port {
	if number := numberOf(e); number != contract.Float {
		return ir.Port{Location: e.Register, Type: ir.U32.Vec(4), Signed: number == contract.Sint}
	}
	return ir.Port{Location: e.Register, Type: ir.F32.Vec(4)}
}

// list puts a signature element in reflection, with the place that its port has.
func (sh *Shader) list(e *SignatureElement, port uint32) *contract.Variable {
	p := &sh.b.Ports[port]
	v := contract.Variable{
		Semantic: sh.semantic(e.Semantic), SemanticIndex: e.SemanticIndex,
		Register: int32(e.Register), Mask: e.Mask, Type: numberOf(e),
		Location: int32(p.Location), Builtin: p.Builtin,
		Interpolation: p.Interpolation, Patch: p.Patch, Stream: p.Stream, CaptureOffset: p.CaptureOffset,
	}
	if p.Builtin != contract.NoBuiltin {
		v.Location = contract.NoLocation
	}
	sh.b.Elements = append(sh.b.Elements, ir.Element{Variable: v, Port: port})
	return &sh.b.Elements[len(sh.b.Elements)-1].Variable
}

// BuiltinPort returns the port of a built-in, and adds it if it is new.
func (sh *Shader) BuiltinPort(p ir.Port) uint32 {
	for i := range sh.b.Ports {
		if old := &sh.b.Ports[i]; old.Builtin == p.Builtin && old.Output == p.Output {
			return uint32(i)
		}
	}
	if !p.Output && sh.stage == contract.Pixel && p.Type.IsInt() {
		p.Interpolation = contract.Flat
	}
	return sh.b.AddPort(p)
}

// BuiltinInput reads a built-in that is not an array.
func (sh *Shader) BuiltinInput(builtin contract.Builtin, t ir.Type) ir.Value {
	return sh.b.Input(sh.BuiltinPort(ir.Port{Builtin: builtin, Type: t}), ir.None)
}
