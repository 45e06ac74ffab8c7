package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/ir"
)

// On the PS4 the last stage does stream-out itself, by stores at offsets that the hardware deals out
// in the order of the primitives. Only Vulkan's transform feedback has that order, so each store
// becomes a captured output. The module is told that it has the first vertex, and that there is room
// for it. Each buffer's offset is a constant far from the others, so the address of a store folds to
// a number that names its buffer and its word.

const (
	streamOutSpacing     = 1 << 16 // in words
	firstCaptureRegister = 64      // in reflection; each buffer then has 32
)

type streamOutStage struct {
	stage
	l      *thread
	stream uint32
}

func withStreamOut(l *thread, inner stage, stream uint32) stage {
	if !l.launch.StreamsOut {
		return inner
	}
	l.b.Info.Geometry.CaptureStrides = l.launch.StreamOutStrides
	return &streamOutStage{inner, l, stream}
}

func (s *streamOutStage) systemSGPR(sgpr launch.SGPR) ir.Value {
	const oneVertex = 1 << 16
	switch sgpr.Kind {
	case launch.StreamOutConfig:
		return s.l.b.u32(oneVertex | s.stream<<24)
	case launch.StreamOutOffset:
		return s.l.b.u32((1 + sgpr.N) * streamOutSpacing)
	}
	return s.stage.systemSGPR(sgpr)
}

func (s *streamOutStage) ringAccess(m *memory, in *inst) bool {
	l, b := s.l, s.l.b
	if in.Op.Does != isa.Store && in.Op.Does != isa.StoreFormat {
		return s.stage.ringAccess(m, in)
	}
	if !b.Reachable() || l.exec() == b.no {
		return true // it is for another stream
	}
	index, address, next := b.zero, b.addImm(l.word(in, in.SOffset), uint32(in.Imm)), in.Addr
	if in.Has(isa.IdxEn) {
		index, next = l.word(in, next), next+1
	}
	if in.Has(isa.OffEn) {
		address = b.add(address, l.word(in, next))
	}
	bytes, known := b.Const(address)
	buffer, first := uint32(bytes/4/streamOutSpacing)-1, uint32(bytes/4%streamOutSpacing)
	words := uint32(m.wholeWords(in))
	if !known || !b.is(index, 0) || in.Has(isa.Addr64) || buffer >= launch.StreamOutBuffers || 4*(first+words) > l.launch.StreamOutStrides[buffer] {
		l.unsupported("with stream-out, a buffer's store is translated only to a fixed place in its own vertex")
		return true
	}
	b.when(l.exec())
	for i := range words {
		b.Output(l.capturedPort(s.stream, buffer, first+i), ir.None, b.floatOf(l.word(in, in.Data+isa.Operand(i))))
	}
	b.endWhen(ir.None)
	return true
}

// capturedPort returns the output for a word of a buffer's vertex. Each row of four has a location,
// after those of the parameters.
func (l *thread) capturedPort(stream, buffer, word uint32) uint32 {
	const locations = 32
	b := l.b
	row := contract.Variable{
		Semantic: contract.StreamOutSemantic, SemanticIndex: buffer, Register: int32(firstCaptureRegister + locations*buffer + word/4),
		Type: contract.Float, Stream: uint8(stream), CaptureOffset: 16 * (word / 4),
	}
	for n, mask := range parameterMasks(l.program) {
		if mask != 0 {
			row.Location = int32(n) + 1
		}
	}
	isCaptured := func(e ir.Element) bool { return b.Ports[e.Port].Captured }
	if i := slices.IndexFunc(b.Elements, func(e ir.Element) bool { return isCaptured(e) && e.Register == row.Register }); i >= 0 {
		row.Location = b.Elements[i].Location
	} else {
		for _, e := range b.Elements {
			if isCaptured(e) {
				row.Location = max(row.Location, e.Location+1)
			}
		}
	}
	if row.Location >= locations || word/4 >= locations {
		l.refuse(contract.TooLarge, "the parameters and the rows of stream-out need more than %d locations", locations)
	}
	if slices.ContainsFunc(b.Elements, func(e ir.Element) bool { return isCaptured(e) && e.SemanticIndex == buffer && e.Stream != row.Stream }) {
		l.unsupported("two streams go to buffer %d", buffer)
	}
	e := l.outputElement(ir.Port{
		Location: uint32(row.Location), Type: ir.F32, Split: true, Component: uint8(word % 4),
		Stream: row.Stream, Captured: true, CaptureBuffer: uint8(buffer), CaptureOffset: 4 * word,
	}, row)
	e.Mask = 1 << (word % 4)
	return e.Port
}
