package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/ir"
)

// Fields of SPI_PS_INPUT_CNTL.
const (
	inputParameter    = 31
	inputUsesDefault  = 1 << 5
	inputDefaultW     = 1 << 8
	inputDefaultXYZ   = 1 << 9
	inputFlat         = 1 << 10
	inputUnsubtracted = inputUsesDefault | inputFlat // P10 and P20 are the vertices' own values
)

const (
	maxAttributes = 32

	// The steps of an interpolation, as Op.Arg, and the sources of the last.
	stepP1, stepP2, stepMove = 0, 1, 2
	sourceP0                 = 2
)

type interpolation struct {
	inputs  [maxAttributes]declared // by location
	listed  uint32                  // attributes that are in reflection
	blended uint32                  // attributes of which more than P0 is read
}

// interpolatedAt reads a port at the centre, the centroid or the sample, whichever it is declared for.
func (l *pixelStage) interpolatedAt(port uint32, mode contract.Interpolation) ir.Value {
	const places = contract.Linear
	b := l.b
	switch p := b.Ports[port]; mode % places {
	case p.Interpolation % places:
		return b.Input(port, ir.None)
	case contract.PerspectiveCentroid:
		return b.Emit(ir.OpAtCentroid, p.Type, 0, port)
	case contract.PerspectiveSample:
		return b.Emit(ir.OpAtSample, p.Type, 0, port, l.sampleID())
	default:
		return b.Emit(ir.OpAtOffset, p.Type, 0, port, b.Zero(ir.F32.Vec(2)))
	}
}

// attributePort declares an attribute's location at its first use. It fails if that was
// declared in a way that cannot serve this use.
func (l *pixelStage) attributePort(in *inst, mode contract.Interpolation) (port uint32, ok bool) {
	b, p, attribute := l.b, &l.interpolation, uint32(in.Attr)
	location := l.state.Read(console.KeyPSInputCntl, attribute, inputParameter, attribute)
	if p.inputs[location] == 0 {
		declaration := ir.Port{Location: location, Type: ir.F32.Vec(4), Interpolation: mode}
		if mode == contract.PerVertex {
			declaration.Length = 3
		}
		p.inputs[location] = declared(b.AddPort(declaration)) + 1
	}
	port = uint32(p.inputs[location]) - 1
	first := b.Ports[port].Interpolation
	if p.listed>>attribute&1 == 0 {
		p.listed |= 1 << attribute
		b.Elements = append(b.Elements, ir.Element{Port: port, Variable: contract.Variable{
			Semantic: "PARAM", SemanticIndex: location, Register: int32(attribute), Mask: 15, Type: contract.Float,
			Location: int32(location), Interpolation: first,
		}})
	}
	return port, first == mode || max(first, mode) < contract.Flat && first/contract.Linear == mode/contract.Linear
}

func (l *pixelStage) interpolate(in *inst) {
	b, attribute, step := l.b, uint32(in.Attr), in.Op.Arg
	if attribute >= maxAttributes {
		l.refuse(contract.Malformed, "there is no attribute %d", attribute)
		return
	}
	guess := ^l.blended >> attribute & 1 * inputFlat
	control := l.state.Read(console.KeyPSInputCntl, attribute, inputUnsubtracted, guess)
	result, ok := b.F32(0), true
	switch {
	case control == inputUnsubtracted || l.target.ReadsVertices && control != inputUsesDefault:
		result, ok = l.interpolateByHand(in, control)
	case control != 0 && step == stepMove && in.Imm != sourceP0:
	case control == inputUsesDefault:
		if bit := [...]uint32{inputDefaultXYZ, 3: inputDefaultW}[in.Channel/3*3]; l.state.Read(console.KeyPSInputCntl, attribute, bit, 0) != 0 {
			result = b.F32(1)
		}
	case control == inputFlat:
		var port uint32
		port, ok = l.attributePort(in, contract.Flat)
		if ok {
			result = b.Extract(b.Input(port, ir.None), int(in.Channel))
		}
	case step == stepMove || !in.Src[0].IsVector():
		ok = false
	default:
		s := tagSearch{tags: l.tags}
		ok = s.run(in.Src[0]) && !s.mixed && uint8(s.tag&1) == step
		if ok && step == stepP2 {
			mode := contract.Interpolation(s.tag-firstTag) / 2
			var port uint32
			port, ok = l.attributePort(in, mode)
			if ok {
				result = b.Extract(l.interpolatedAt(port, mode), int(in.Channel))
			}
		}
	}
	if !ok {
		l.needVertices()
	}
	l.setVGPR(in.Dst, result)
}

func (l *pixelStage) interpolateByHand(in *inst, control uint32) (result ir.Value, ok bool) {
	b := l.b
	port, ok := l.attributePort(in, contract.PerVertex)
	if !ok {
		return b.F32(0), false
	}
	at := func(vertex uint32) ir.Value { return b.Extract(b.Input(port, b.u32(vertex)), int(in.Channel)) }
	parameter := func(source int32) ir.Value {
		switch vertex := uint32(source+1) % 3; {
		case vertex == 0 || control == inputUnsubtracted:
			return at(vertex)
		case control == inputFlat:
			return b.F32(0)
		default:
			return b.Binary(ir.OpFSub, at(vertex), at(0))
		}
	}
	switch step := in.Op.Arg; {
	case step == stepMove:
		return parameter(in.Imm), true
	case control == inputFlat:
		return at(0), true
	case step == stepP1:
		return b.Fma(parameter(0), b.floatOf(l.word(in, in.Src[0])), at(0)), true
	}
	return b.Fma(parameter(1), b.floatOf(l.word(in, in.Src[0])), b.floatOf(l.vgpr(in.Dst))), true
}
