package lower

import (
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// maxSemantics bounds the names that a lifter remembers in order not to allocate them again.
const maxSemantics = 4096

func (l *Lifter) semantic(text []byte) string {
	if name, ok := l.semanticByText[string(text)]; ok {
		return name
	}
	if l.semanticByText == nil || len(l.semanticByText) >= maxSemantics {
		l.semanticByText = map[string]string{}
	}
	name := string(text)
	l.semanticByText[name] = name
	return name
}

// inRegister reports whether an element is in a numbered register, and checks it if so.
// The others, such as oDepth, are known from their declarations.
func inRegister(e *dxbc.SignatureElement) bool {
	switch {
	case e.Register == math.MaxUint32 || e.Mask == 0:
		return false
	case e.Register >= ioRegisters || e.Stream >= streamCount:
		panic(contract.Refuse(contract.Malformed, e.Offset, "", "a signature names a register or stream that does not exist"))
	}
	return true
}

// isPosition goes by name as well: between hull and domain shaders the compiler does not
// always mark the position, and both sides must come to the same answer.
func isPosition(e *dxbc.SignatureElement) bool {
	return e.SemanticIndex == 0 && (e.SystemValue == dxbc.Position || e.Named("SV_Position"))
}

func numberOf(e *dxbc.SignatureElement) contract.Number {
	switch e.Type {
	case dxbc.UintComponent:
		return contract.Uint
	case dxbc.SintComponent:
		return contract.Sint
	}
	return contract.Float
}

// formatPort returns the port of a vertex input or a pixel output, whose type is that of its format.
func formatPort(e *dxbc.SignatureElement) ir.Port {
	if number := numberOf(e); number != contract.Float {
		return ir.Port{Location: e.Register, Type: ir.U32.Vec(4), Signed: number == contract.Sint}
	}
	return ir.Port{Location: e.Register, Type: ir.F32.Vec(4)}
}

// list puts a signature element in reflection, with the place that its port has.
func (l *Lifter) list(e *dxbc.SignatureElement, port uint32) *contract.Variable {
	p := &l.b.Ports[port]
	v := contract.Variable{
		Semantic: l.semantic(e.Semantic), SemanticIndex: e.SemanticIndex,
		Register: int32(e.Register), Mask: e.Mask, Type: numberOf(e),
		Location: int32(p.Location), Builtin: p.Builtin,
		Interpolation: p.Interpolation, Patch: p.Patch, Stream: p.Stream, CaptureOffset: p.CaptureOffset,
	}
	if p.Builtin != contract.NoBuiltin {
		v.Location = contract.NoLocation
	}
	l.b.Elements = append(l.b.Elements, ir.Element{Variable: v, Port: port})
	return &l.b.Elements[len(l.b.Elements)-1].Variable
}

// builtinPort returns the port of a built-in, and adds it if it is new.
func (l *Lifter) builtinPort(p ir.Port) uint32 {
	for i := range l.b.Ports {
		if old := &l.b.Ports[i]; old.Builtin == p.Builtin && old.Output == p.Output {
			return uint32(i)
		}
	}
	if !p.Output && l.p.Stage == contract.Pixel && p.Type.IsInt() {
		p.Interpolation = contract.Flat
	}
	return l.b.AddPort(p)
}

func (l *Lifter) builtinInput(builtin contract.Builtin, t ir.Type) ir.Value {
	return l.b.Input(l.builtinPort(ir.Port{Builtin: builtin, Type: t}), ir.None)
}
