package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// exported returns an export's channels, of 16 bits if it is compressed. One that is
// not enabled is None.
func (l *thread) exported(in *inst) (channels [4]ir.Value) {
	for i := range channels {
		switch compressed := in.Has(isa.Compressed); {
		case compressed && in.Src[i/2] != isa.None:
			channels[i] = l.b.field(l.word(in, in.Src[i/2]), uint32(i%2*16), 16)
		case !compressed && in.Src[i] != isa.None:
			channels[i] = l.vgpr(in.Src[i])
		}
	}
	return channels
}

// outputElement returns the row of reflection for an output, and adds it and its port if need be.
func (l *thread) outputElement(port ir.Port, v contract.Variable) *ir.Element {
	b := l.b
	port.Output = true
	number := slices.Index(b.Ports, port)
	if number < 0 {
		number = int(b.AddPort(port))
	}
	i := slices.IndexFunc(b.Elements, func(e ir.Element) bool { return e.Port == uint32(number) && e.Register == v.Register })
	if i < 0 {
		i, b.Elements = len(b.Elements), append(b.Elements, ir.Element{Variable: v, Port: uint32(number)})
	}
	return &b.Elements[i]
}

// exportVector writes four components in the active lanes. A channel that is None keeps what
// an earlier export gave it, or else is 0.
func (l *thread) exportVector(v contract.Variable, channels [4]ir.Value) {
	if l.exportSplit(v, channels) {
		return
	}
	b, port := l.b, ir.Port{Builtin: v.Builtin, Location: uint32(max(v.Location, 0)), Type: ir.F32.Vec(4), Signed: v.Type == contract.Sint}
	if v.Type != contract.Float {
		port.Type = ir.U32.Vec(4)
	}
	e := l.outputElement(port, v)
	b.when(l.exec())
	for i, channel := range channels {
		switch {
		case channel != ir.None:
			channels[i], e.Mask = b.Bitcast(port.Type.Scalar(), channel), e.Mask|1<<i
		case e.Mask>>i&1 != 0:
			channels[i] = b.Extract(b.Emit(ir.OpReadOutput, port.Type, 0, e.Port, ir.None), i)
		default:
			channels[i] = b.Zero(port.Type.Scalar())
		}
	}
	b.Output(e.Port, ir.None, b.Vector(channels[:]...))
	b.endWhen(ir.None)
}

// exportBuiltin writes a scalar, or one element of an array, in the active lanes. The guest
// has it in the given components of a register.
func (l *thread) exportBuiltin(port ir.Port, register int32, mask uint8, element uint32, value ir.Value) {
	b := l.b
	v, index := contract.Variable{Register: register, Location: contract.NoLocation, Builtin: port.Builtin, Type: contract.Float}, ir.None
	if port.Type == ir.U32 {
		v.Type = contract.Uint
	}
	if port.Length > 0 {
		index = b.u32(element)
	}
	e := l.outputElement(port, v)
	e.Mask |= mask
	b.when(l.exec())
	b.Output(e.Port, index, b.Bitcast(port.Type, value))
	b.endWhen(ir.None)
}
