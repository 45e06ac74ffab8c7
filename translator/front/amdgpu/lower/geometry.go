package lower

import (
	"cmp"
	"errors"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/ir"
)

// This file is the PS4's geometry shader. A thread reads its primitive's vertices from one ring,
// stores each vertex that it makes in another, and sends a message. When its wave is done, the
// hardware runs the copy shader for each of those vertices, which reads it back and exports it. So
// does a module, with the second ring in private memory.

// The ring of inputs has a word of each of a wave's 64 vertices side by side, and a thread is given
// its vertices' offsets there. They are put so far out that a coherent load from there names no
// other buffer, yet within the 24 bits of a short multiplication.
const (
	inputLanes       = 64
	firstInputOffset = 0xa50000 // in words
)

// The ring of outputs has 16 threads side by side. A stream has room for the words that Direct3D allows.
const (
	outputLanes      = 16
	leastOutputWords = 1024
	streams          = 4
)

// vertexOffsetVGPRs hold the offsets of the input vertices. v2 has the primitive's id.
var vertexOffsetVGPRs = [...]int{0, 1, 3, 4, 5, 6}

type geometryStage struct {
	plainStage
	streams  []uint32        // that it emits to
	streamOf map[expr]uint32 // by the first word of a V#

	emitted     ir.Var // counts the vertices of stream 0; the other streams' counts follow it
	outputWords uint32 // of each ring
	rings, cuts [streams]declared
}

func newGeometryStage(l *thread) stage {
	if l.gen == isa.RDNA2 {
		return newPrimitiveStage(l)
	}
	l.b.Info.Geometry = l.launch.Geometry.GeometryInfo
	s := &geometryStage{plainStage: plainStage{l}, emitted: l.b.NewVars(streams), streamOf: map[expr]uint32{}}
	s.findRings()
	s.sizeRings()
	l.b.Info.Geometry.CaptureStrides = l.copier.Launch.StreamOutStrides
	l.splitIfCrowded(l.copier.Program)
	s.divideIfCrowded()
	l.alwaysCarried = carriedWords(s.emitted, s.emitted+1, s.emitted+2, s.emitted+3)
	return s
}

// divideIfCrowded is for vertices that pass Vulkan's limit, although they keep to the same on the guest. A
// word counts twice if it is both exported and streamed out, and a point has a size.
func (l *geometryStage) divideIfCrowded() {
	g, components := &l.launch.Geometry, l.exportedComponents(l.copier.Program)
	for _, stride := range l.copier.Launch.StreamOutStrides {
		components += 4 * rowsFor(stride/4)
	}
	if components*g.MaxVertices > guaranteedComponents && g.MaxVertices >= g.Corners() && !l.program.Any(l.showsRepetition) {
		l.parts = l.divideOutput(g.MaxVertices+1-g.Corners(), components)
	}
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
	if g := &l.launch.Geometry; g.Output != contract.Points {
		for _, stream := range l.streams {
			b.repeat(b.u32(g.MaxVertices), func(vertex ir.Value) { b.Store(l.cutsOf(stream), vertex, b.zero, ir.Unchecked) })
		}
	}
	return b.yes
}

func (l *module) primitiveID() ir.Value {
	return l.b.builtin(ir.Port{Builtin: contract.PrimitiveID, Type: ir.U32})
}

func (l *thread) geometryInstance() ir.Value {
	switch {
	case l.parts != nil:
		return l.parts.instance
	case l.launch.Geometry.Instances == 1:
		return l.b.zero
	}
	return l.b.builtin(ir.Port{Builtin: contract.InvocationID, Type: ir.U32})
}

func (l *geometryStage) ringAccess(m *memory, in *inst) bool {
	if _, named := l.launch.RingOf(in); !named {
		return in.Has(isa.GLC) && !in.Has(isa.IdxEn|isa.Addr64) && in.Op.Does != isa.Atomic && in.Dst != isa.None && l.readInput(m, in)
	}
	address := m.swizzledAddress(in, outputLanes)
	stream := l.streamOf[l.descriptors.Of(in).Main.Words[0]]
	m.inWords(in, l.privateWords(&l.rings[stream], l.outputWords), address)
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
	counter := l.emitted + ir.Var(stream)
	if action&program.EmitVertex != 0 {
		b.Set(counter, b.add(b.Get(counter), b.oneIf(l.exec())))
	}
	if action&program.CutStrip != 0 && l.launch.Geometry.Output != contract.Points {
		b.when(l.exec())
		b.Store(l.cutsOf(stream), b.Get(counter), b.u32(1), ir.CheckEach)
		b.endWhen(ir.None)
	}
}

// cutsOf returns a word for each vertex of a stream, which is 1 if a new strip starts there.
func (l *geometryStage) cutsOf(stream uint32) ir.Value {
	return l.privateWords(&l.cuts[stream], l.launch.Geometry.MaxVertices)
}

// findRings gives each stream the V# that its vertices are stored through. The streams follow each
// other in the ring, so the order of the V#s is guessed from how they are found, and then guarded.
func (l *geometryStage) findRings() {
	var bases []expr
	for in := range l.program.All {
		if action, stream := in.GSMessage(); action&program.EmitVertex != 0 && !slices.Contains(l.streams, stream) {
			l.streams = append(l.streams, stream)
		}
		if _, named := l.launch.RingOf(in); named {
			if base := l.descriptors.Of(in).Main.Words[0]; !slices.Contains(bases, base) {
				bases = append(bases, base)
			}
		}
	}
	slices.Sort(l.streams)
	slices.SortFunc(bases, func(x, y expr) int { return cmp.Compare(l.likelyPlace(x), l.likelyPlace(y)) })
	if len(bases) > 0 && len(l.streams) > 0 && len(bases) != len(l.streams) {
		l.unsupported("it emits to %d streams, but stores their vertices through %d V#s", len(l.streams), len(bases))
		return
	}
	for i, base := range bases[:min(len(bases), len(l.streams))] {
		l.streamOf[base] = l.streams[i]
		if i == 0 {
			continue
		}
		ascends := l.state.Expr(console.Expr{Op: console.ExprLess, A: bases[i-1], B: base})
		if l.state.Read(console.KeyDescriptor, uint32(ascends), 1, 1) == 0 {
			l.unsupported("the V#s of its streams are not in the order of their table")
		}
	}
}

// sizeRings makes more room if the copy shader's offsets show that the vertices are padded.
func (l *geometryStage) sizeRings() {
	const mostOutputWords = 1 << 15 // as VGT_GSVS_RING_ITEMSIZE has
	l.outputWords = leastOutputWords
	for in := range l.copier.Program.All {
		if in.Op.Family != isa.MUBUF && in.Op.Family != isa.MTBUF || in.Dst == isa.None {
			continue
		}
		if e, traced := l.copier.Descriptors.Operand(in, in.SOffset, isa.U32, 0); traced {
			if offset, known := l.state.Constant(e); known {
				end := (offset+uint32(in.Imm))/(4*outputLanes) + l.launch.Geometry.MaxVertices
				l.outputWords = max(l.outputWords, min(end, mostOutputWords))
			}
		}
	}
}

// likelyPlace orders addresses by their place in a table, and then by what is added to them.
func (l *geometryStage) likelyPlace(address expr) uint64 {
	e := l.state.Lookup(address)
	if e.Op == console.ExprAdd {
		return l.likelyPlace(e.A) + l.likelyPlace(e.B)
	}
	if e.Op == console.ExprConst {
		return uint64(e.Imm)
	}
	return uint64(e.Imm) << 32
}

// end hands on the vertices. Compilers count on that being last: a store may follow its vertex's message.
func (l *geometryStage) end(in *inst) {
	b, g := l.b, &l.launch.Geometry
	var counts [streams]ir.Value
	for stream := range counts {
		counts[stream] = b.BinaryImm(ir.OpMinU, b.Get(l.emitted+ir.Var(stream)), g.MaxVertices)
	}
	for _, stream := range l.streams {
		if l.refusal != nil || stream != 0 && b.Info.Geometry.CaptureStrides == [streams]uint32{} {
			return // nothing takes its vertices
		}
		if l.parts == nil {
			l.emitStrips(stream, counts[stream])
		} else {
			l.emitApart(stream, counts[stream])
		}
		l.refusal = InCopyShader(l.refusal, in)
	}
}

func (l *geometryStage) startsStrip(stream uint32, vertex ir.Value) ir.Value {
	if l.launch.Geometry.Output == contract.Points {
		return l.b.no
	}
	return l.b.nonZero(l.b.Load(l.cutsOf(stream), vertex, 1, ir.Unchecked))
}

func (l *geometryStage) emitStrips(stream uint32, vertices ir.Value) {
	b := l.b
	b.repeat(vertices, func(vertex ir.Value) {
		b.If(l.startsStrip(stream, vertex))
		b.Effect(ir.OpEndPrimitive, 0, stream)
		b.EndIf()
		l.copyVertex(stream, vertex)
		b.Effect(ir.OpEmitVertex, 0, stream)
	})
}

// emitApart makes a primitive of each vertex that ends one. Every other triangle of a strip has its last two corners swapped.
func (l *geometryStage) emitApart(stream uint32, vertices ir.Value) {
	b, corners, start := l.b, l.launch.Geometry.Corners(), l.b.NewVars(1)
	b.repeat(vertices, func(vertex ir.Value) {
		first := b.Select(l.startsStrip(stream, vertex), vertex, b.Get(start))
		place := b.sub(vertex, first)
		b.If(b.BinaryImm(ir.OpGeU, place, corners-1))
		l.parts.emit(stream, corners, func(corner ir.Value) {
			if corners == 3 {
				corner = b.Select(b.and(b.bit(place, b.zero), b.nonZero(corner)), b.sub(b.u32(corners), corner), corner)
			}
			l.copyVertex(stream, b.add(b.sub(vertex, b.u32(corners-1)), corner))
		})
		b.EndIf()
		b.Set(start, first)
	}, start, l.parts.emitted)
}

// copyVertex runs the copy shader, in the variables that the geometry shader no longer needs.
func (l *geometryStage) copyVertex(stream uint32, vertex ir.Value) {
	b, ring := l.b, l.privateWords(&l.rings[stream], l.outputWords)
	for name := bitsVars; name < b.NewVars(0); name++ {
		if b.Peek(name) != ir.None {
			b.Set(name, ir.None)
		}
	}
	newWalker(newThread(l.module, *l.copier, func(t *thread) stage {
		return withStreamOut(t, &copyStage{vertexStage{plainStage{t}}, ring, stream, vertex, b.Block()}, stream)
	})).walk()
	b.EndBlock()
}

// InCopyShader moves the blame for a refusal of the copy shader to an instruction of the shader itself.
func InCopyShader(err error, blamed *program.Inst) error {
	if r, ok := errors.AsType[*contract.Refusal](err); ok {
		return blamed.Refuse(r.Kind, "in the copy shader, %s at %#x: %s", r.Inst, r.Offset, r.Reason)
	}
	return err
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

// splitIfCrowded gives each parameter only the components that a program exports, if whole vectors
// would pass the total that every device allows.
func (l *module) splitIfCrowded(exporter *program.Program) {
	const besideParameters = 4 + 1 // the position, and a point size or a layer
	components := uint32(besideParameters)
	for _, mask := range parameterMasks(exporter) {
		components += 4 * min(uint32(mask), 1)
	}
	g := &l.b.Info.Geometry
	g.SplitOutputs = components*g.MaxVertices > guaranteedComponents
}

func parameterMasks(p *program.Program) (masks [32]uint8) {
	for in := range p.All {
		if in.Op.Does == isa.Export && in.Target >= isa.TargetParam {
			masks[in.Target-isa.TargetParam] |= in.Mask
		}
	}
	return masks
}

// exportSplit is exportVector for a location that may be a scalar for each component. It reports whether it is.
func (l *thread) exportSplit(v contract.Variable, channels [4]ir.Value) bool {
	b := l.b
	if !b.Info.Geometry.SplitOutputs || v.Location == contract.NoLocation || parameterMasks(l.program)[v.Location] == 15 {
		return false
	}
	b.when(l.exec())
	for c, channel := range channels {
		if channel != ir.None {
			e := l.outputElement(ir.Port{Location: uint32(v.Location), Type: ir.F32, Split: true, Component: uint8(c)}, v)
			e.Mask = 1 << c
			b.Output(e.Port, ir.None, b.floatOf(channel))
		}
	}
	b.endWhen(ir.None)
	return true
}

// sizePoints gives points the size that Vulkan wants written, unless the guest then exports another.
func (l *module) sizePoints(output contract.Primitive) {
	if output == contract.Points && l.target.Profile.Features.Has(contract.ShaderTessellationAndGeometryPointSize) {
		l.b.Output(l.portFor(ir.Port{Output: true, Builtin: contract.PointSize, Type: ir.F32}), ir.None, l.b.F32(1))
	}
}
