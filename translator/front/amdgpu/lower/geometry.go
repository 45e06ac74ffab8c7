package lower

import (
	"errors"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/ir"
)

// This file is the PS4's geometry shader. A thread reads its primitive's vertices from one ring,
// stores each vertex that it makes in another, and sends a message. The hardware then runs the copy
// shader, which reads that vertex back and exports it. A module runs the copy shader at the message.

// The ring of inputs has a word of each of a wave's 64 vertices side by side, and a thread is given
// its vertices' offsets there. They are put so far out that a coherent load from there names no
// other buffer, yet within the 24 bits of a short multiplication.
const (
	inputLanes       = 64
	firstInputOffset = 0xa50000 // in words
)

// The ring of outputs has 16 threads side by side. A stream has at most the words that Direct3D allows.
const (
	outputLanes = 16
	outputWords = 1024
	streams     = 4
)

// vertexOffsetVGPRs hold the offsets of the input vertices. v2 has the primitive's id.
var vertexOffsetVGPRs = [...]int{0, 1, 3, 4, 5, 6}

type geometryStage struct {
	plainStage
	emitted ir.Var // and one for each later stream

	// Each stream has a V# of its own. A message tells which, by following the stores to it.
	rings    map[expr]*declared
	lastRing *declared
	ringOf   [streams]*declared
}

func newGeometryStage(l *thread) stage {
	if l.gen == isa.RDNA2 {
		return newPrimitiveStage(l)
	}
	l.b.Info.Geometry = l.launch.Geometry.GeometryInfo
	s := &geometryStage{plainStage: plainStage{l}, emitted: l.b.NewVars(streams), rings: map[expr]*declared{}}
	l.b.Info.Geometry.CaptureStrides = l.copier.Launch.StreamOutStrides
	l.alwaysCarried = carriedWords(s.emitted, s.emitted+1, s.emitted+2, s.emitted+3)
	return s
}

func (l *geometryStage) lane() ir.Value { return vertexStage{l.plainStage}.lane() }
func (l *geometryStage) waitForGroup()  {}

func (l *geometryStage) enter() ir.Value {
	b := l.b
	for n, vgpr := range vertexOffsetVGPRs[:l.launch.Geometry.InputVertices] {
		l.setEntryVGPR(vgpr, b.u32(firstInputOffset+uint32(n)))
	}
	l.setEntryVGPR(2, l.primitiveID())
	l.setEntryVGPR(7, l.geometryInstance())
	return b.yes
}

func (l *module) primitiveID() ir.Value {
	return l.b.builtin(ir.Port{Builtin: contract.PrimitiveID, Type: ir.U32})
}

func (l *thread) geometryInstance() ir.Value {
	if l.launch.Geometry.Instances == 1 {
		return l.b.zero
	}
	return l.b.builtin(ir.Port{Builtin: contract.InvocationID, Type: ir.U32})
}

func (l *geometryStage) ringAccess(m *memory, in *inst) bool {
	if _, named := l.launch.RingOf(in); !named {
		return in.Has(isa.GLC) && in.Op.Does != isa.Atomic && in.Dst != isa.None && l.readInput(m, in)
	}
	address := m.swizzledAddress(in, outputLanes)
	base := l.descriptors.Of(in).Main.Words[0]
	if l.rings[base] == nil {
		l.rings[base] = new(declared)
	}
	l.lastRing = l.rings[base]
	m.inWords(in, l.privateWords(l.lastRing, outputWords), address)
	return true
}

// readInput does a coherent load if it may be from the ring of inputs. Where only the running module
// can tell, it loads from the buffer too, and chooses.
func (l *geometryStage) readInput(m *memory, in *inst) bool {
	b := l.b
	offset := b.sub(m.ringAddress(in), b.u32(4*firstInputOffset))
	inRing := b.BinaryImm(ir.OpLtU, offset, 4*inputLanes*launch.VertexWords)
	if inRing == b.no {
		return false
	}
	if inRing != b.yes {
		m.access(in, &bufferAddress{vsharp: m.vsharpOf(in)})
	}
	for i := range m.wholeWords(in) {
		vgpr := in.Dst + isa.Operand(i)
		l.setVGPR(vgpr, b.Select(inRing, l.inputWord(b.addImm(offset, 4*uint32(i))), l.word(in, vgpr)))
	}
	return true
}

func (l *geometryStage) inputWord(offset ir.Value) ir.Value {
	b, vertices := l.b, l.launch.Geometry.InputVertices
	vertex := b.BinaryImm(ir.OpMinU, b.andImm(b.shr(offset, 2), inputLanes-1), vertices-1)
	word := b.BinaryImm(ir.OpDivU, offset, 4*inputLanes)
	if n, known := b.Const(word); known {
		return l.inputRow(uint32(n%launch.VertexWords/4), vertex, vertices)[n%4]
	}
	words := []ir.Value{b.zero}
	for row := range rowsFor(l.itemWords(4)) {
		read := l.inputRow(row, vertex, vertices)
		words = append(words[:4*row], read[:]...)
	}
	return b.pick(word, words...)
}

func (l *geometryStage) message(in *inst) {
	b := l.b
	if id := in.MessageID(); id != program.MessageGS && id != program.MessageGSDone {
		l.plainStage.message(in)
	}
	action, stream := in.GSMessage()
	if action == 0 || !l.isSeen(stream) {
		return
	}
	active := l.exec()
	if action&program.EmitVertex != 0 {
		counter := l.emitted + ir.Var(stream)
		vertex := b.Get(counter)
		emits := b.and(active, b.BinaryImm(ir.OpLtU, vertex, l.launch.Geometry.MaxVertices))
		b.If(emits)
		l.copyVertex(stream, vertex)
		b.Effect(ir.OpEmitVertex, 0, stream)
		b.EndIf()
		b.Set(counter, b.add(vertex, b.oneIf(emits)))
	}
	if action&program.CutStrip != 0 {
		b.If(active)
		b.Effect(ir.OpEndPrimitive, 0, stream)
		b.EndIf()
	}
}

// isSeen reports whether anything takes a stream's vertices.
func (l *geometryStage) isSeen(stream uint32) bool {
	const rasterisedStream = 7 << 4
	if stream == 0 {
		return true
	}
	if l.state.Read(console.KeyStrmoutConfig, 0, rasterisedStream, 0) != 0 {
		l.unsupported("only stream 0 can go to the rasteriser")
	}
	if l.copier.Launch.StreamOutStrides == [launch.StreamOutBuffers]uint32{} {
		l.lastRing = nil
		return false
	}
	return true
}

// ringFor returns the private words in which a stream's vertices are.
func (l *geometryStage) ringFor(stream uint32) *declared {
	switch ring := &l.ringOf[stream]; {
	case l.lastRing == nil:
	case *ring == nil:
		*ring = l.lastRing
	case *ring != l.lastRing:
		l.unsupported("the vertices of stream %d are stored through more than one V#", stream)
	}
	l.lastRing = nil
	if l.ringOf[stream] == nil {
		return new(declared) // a vertex with no words
	}
	return l.ringOf[stream]
}

// copyVertex runs the copy shader. It has the variables of the geometry shader's registers meanwhile.
func (l *geometryStage) copyVertex(stream uint32, vertex ir.Value) {
	b, in := l.b, l.in
	ring := l.privateWords(l.ringFor(stream), outputWords)
	if l.refusal != nil {
		return
	}
	saved := make([]ir.Value, b.NewVars(0))
	for name := bitsVars; int(name) < len(saved); name++ {
		saved[name] = b.Peek(name)
		b.clear(name)
	}

	copier := newThread(l.module, *l.copier, func(t *thread) stage {
		return withStreamOut(t, &copyStage{vertexStage{plainStage{t}}, ring, stream, vertex, b.Block()}, stream)
	})
	newWalker(copier).walk()
	b.EndBlock()
	l.refusal = InCopyShader(l.refusal, in)

	for name := bitsVars; int(name) < len(saved); name++ {
		if b.Peek(name) != saved[name] {
			b.Set(name, saved[name])
		}
	}
	l.in = in
	b.At(int(in.Site))
}

// InCopyShader moves the blame for a refusal of the copy shader to an instruction of the shader itself.
func InCopyShader(err error, blamed *program.Inst) error {
	if r, ok := errors.AsType[*contract.Refusal](err); ok {
		return blamed.Refuse(r.Kind, "in the copy shader, %s at %#x: %s", r.Inst, r.Offset, r.Reason)
	}
	return err
}

func (b *builder) clear(name ir.Var) {
	if b.Peek(name) != ir.None {
		b.Set(name, ir.None)
	}
}

// A copyStage is the copy shader, for one vertex.
type copyStage struct {
	vertexStage
	ring   ir.Value
	stream uint32
	vertex ir.Value
	done   ir.Label
}

func (l *copyStage) enter() ir.Value {
	l.setEntryVGPR(0, l.b.mul(l.vertex, l.b.u32(outputLanes)))
	if l.stream == 0 {
		l.sizePoints(l.b.Info.Geometry.Output)
	}
	return l.b.yes
}

func (l *copyStage) ringAccess(m *memory, in *inst) bool {
	if in.Dst == isa.None || !in.Has(isa.GLC) {
		return false
	}
	if m.wholeWords(in) > 1 {
		l.unsupported("the words of a vertex do not lie together in its ring")
	}
	m.inWords(in, l.ring, l.b.BinaryImm(ir.OpDivU, m.ringAddress(in), outputLanes))
	return true
}

func (l *copyStage) export(in *inst) {
	if l.stream == 0 {
		l.vertexStage.export(in)
	}
}

func (l *copyStage) end(*inst) { l.b.Break(l.done) }

// sizePoints gives points the size that Vulkan wants written, unless the guest then exports another.
func (l *module) sizePoints(output contract.Primitive) {
	if output == contract.Points && l.target.Profile.Features.Has(contract.ShaderTessellationAndGeometryPointSize) {
		l.b.Output(l.portFor(ir.Port{Output: true, Builtin: contract.PointSize, Type: ir.F32}), ir.None, l.b.F32(1))
	}
}
