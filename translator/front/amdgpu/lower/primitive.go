package lower

import (
	"maps"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/ir"
)

// This file is the PS5's primitive shader, where its threads work together. A group takes some
// vertices and primitives, and says by a message how many of each it makes. Thread n then exports
// vertex n, and primitive n as the numbers of its vertices. The hardware may end a group after any
// primitive, so a geometry module runs a group of one, in series, and emits what that has exported.
// A vertex module runs a group of one vertex.

// The fields of an exported primitive. Each corner has the number of its vertex, and then an edge flag.
const (
	indexBits     = 9
	cornerBits    = indexBits + 1
	nullPrimitive = 31
)

type primitiveStage struct {
	vertexStage
	allocated declared // a word: how many primitives the message has announced
	exports   map[uint8]*export
}

// An export is what the threads have sent to one target.
type export struct {
	in       *inst // one that names the target
	channels [4]declared
}

func newPrimitiveStage(l *thread) stage {
	s := &primitiveStage{vertexStage: vertexStage{plainStage{l}}, exports: map[uint8]*export{}}
	l.ownLDS(l.launch.LDSBytes)
	l.b.Store(l.privateWords(&s.allocated, 1), l.b.zero, l.b.zero, ir.Unchecked)
	if l.launch.Stage == contract.Geometry {
		s.declareOutput()
	}
	return s
}

func (l *primitiveStage) declareOutput() {
	g := &l.launch.Geometry
	l.b.Info.Geometry = g.GeometryInfo
	primitives, captured := g.MaxPrimitives, uint32(0)
	if l.streamOut != nil {
		l.recorder = newRecorder(l.thread)
		captured = l.recorder.components()
		if l.recorder.hasOwnStreams() {
			primitives += l.streamOut.Streams * l.recorder.capacity
		}
	}
	l.b.Info.Geometry.MaxVertices = primitives * g.Corners()
	l.splitIfCrowded(l.program)
	l.parts = l.divideOutput(primitives, l.exportedComponents(l.program)+captured)
}

func (l *primitiveStage) lane() ir.Value { return l.laneNumber }
func (l *primitiveStage) hasLDS() bool   { return true }

// enter has the vertices' offsets in LDS in pairs, in v0, v1 and v4, unless they are Packed.
func (l *primitiveStage) enter() ir.Value {
	b, vertices := l.b, l.launch.Geometry.InputVertices
	if l.launch.Stage == contract.Vertex {
		vertex, instance := l.vertexNumbers()
		l.setEntryVGPR(0, b.zero)
		l.setEntryVGPR(5, vertex)
		l.setEntryVGPR(8, instance)
		return b.yes
	}
	var corners [3]uint32
	for n := uint32(1); n < vertices; n++ {
		const usualItemWords = 4
		if l.launch.Geometry.Packed {
			corners[0] |= n << (n * cornerBits)
		} else {
			corners[n/2] |= n * l.launch.ItemWords(usualItemWords) & 0xffff << (n % 2 * 16)
		}
	}
	for i, vgpr := range [...]int{0, 1, 4} {
		l.setEntryVGPR(vgpr, b.u32(corners[i]))
	}
	l.setEntryVGPR(2, l.primitiveID())
	l.setEntryVGPR(3, l.geometryInstance())
	l.setPrimitiveVGPRs(l.fedRow(0, vertices))
	return b.yes
}

// setPrimitiveVGPRs takes a feeder's first row. That has the numbers of the vertex and its instance,
// or else u, the patch's id, v and the patch's number in its group.
func (l *thread) setPrimitiveVGPRs(row [4]ir.Value) {
	for i, vgpr := range [...]int{5, 8, 6, 7} {
		l.setEntryVGPR(vgpr, row[i])
	}
}

func (l *primitiveStage) systemSGPR(sgpr launch.SGPR) ir.Value { return l.waveCounts(sgpr) }

// waveCounts is systemSGPR for a primitive shader. It gives the first wave all of the inputs.
func (l *thread) waveCounts(sgpr launch.SGPR) ir.Value {
	b := l.b
	if sgpr.Kind != launch.WaveCounts {
		return b.zero
	}
	inputs := b.orZero(b.equals(l.waveNumber, 0), b.u32(sgpr.N))
	return b.or(b.or(inputs, b.shl(l.waveNumber, 24)), b.u32(l.launch.Waves()<<28))
}

func (l *primitiveStage) message(in *inst) {
	if in.MessageID() != program.MessageAllocate || l.launch.Stage == contract.Vertex {
		l.vertexStage.message(in)
		return
	}
	l.b.Store(l.privateWords(&l.allocated, 1), l.b.zero, l.b.field(l.word(in, isa.M0), 12, 11), ir.Unchecked)
}

func (l *primitiveStage) export(in *inst) {
	if l.exports[in.Target] == nil {
		l.exports[in.Target] = &export{in: in}
	}
	for c, channel := range l.exportedWords(in) {
		if channel != ir.None {
			l.b.Store(l.privateWords(&l.exports[in.Target].channels[c], l.invocations()), l.threadOf(l.laneNumber), l.b.bitsOf(channel), ir.Unchecked)
		}
	}
}

// sent returns a channel that a thread has exported, or None if none does.
func (l *primitiveStage) sent(target uint8, channel int, thread ir.Value) ir.Value {
	e := l.exports[target]
	if e == nil || e.channels[channel] == 0 {
		return ir.None
	}
	return l.b.Load(l.privateWords(&e.channels[channel], 0), l.b.BinaryImm(ir.OpMinU, thread, l.invocations()-1), 1, ir.Unchecked)
}

// outputVertex exports again what a thread has, but to the module's outputs.
func (l *primitiveStage) outputVertex(thread ir.Value) {
	for _, target := range slices.Sorted(maps.Keys(l.exports)) {
		again := *l.exports[target].in
		again.Mask, again.Flags = 0, again.Flags&^isa.Compressed
		for c := range again.Src {
			again.Src[c] = isa.None
			if word := l.sent(target, c, thread); word != ir.None {
				again.Src[c] = isa.V0 + isa.Operand(c)
				again.Mask |= 1 << c
				l.setVGPR(again.Src[c], word)
			}
		}
		l.in = &again
		l.vertexStage.export(&again)
		l.dropVGPRs()
	}
}

func (l *primitiveStage) finish() {
	b := l.b
	if l.launch.Stage == contract.Vertex {
		b.Output(l.portFor(ir.Port{Output: true, Builtin: contract.PointSize, Type: ir.F32}), ir.None, b.F32(1))
		l.outputVertex(b.zero)
		return
	}
	l.in = nil
	b.Set(l.parts.emitted, b.zero)
	switch {
	case l.sent(isa.TargetPrim, 0, b.zero) != ir.None:
		l.emitDrawn()
	case l.recorder == nil:
		l.unsupported("it exports no primitives, as the PS5's geometry shaders do")
	}
	l.in = nil
	switch {
	case l.recorder == nil:
	case l.recorder.hasOwnStreams():
		l.recorder.emitOwnStreams()
	default:
		l.emitCulled()
	}
}

// emitDrawn lets the nth primitive that is drawn capture the nth that was streamed out. They need not be the same.
func (l *primitiveStage) emitDrawn() {
	b, g := l.b, &l.launch.Geometry
	count := b.BinaryImm(ir.OpMinU, b.Load(l.privateWords(&l.allocated, 1), b.zero, 1, ir.Unchecked), g.MaxPrimitives)
	b.repeat(count, func(n ir.Value) {
		primitive := l.sent(isa.TargetPrim, 0, n)
		corner := func(i ir.Value) ir.Value {
			return b.Bits(ir.OpBitsU, primitive, b.mul(i, b.u32(cornerBits)), b.u32(indexBits))
		}
		b.If(b.and(b.equals(b.shr(primitive, nullPrimitive), 0), l.isPlaced(corner(b.zero))))
		l.parts.emit(0, g.Corners(), func(i ir.Value) {
			l.sizePoints(g.Output)
			l.outputVertex(corner(i))
			if l.recorder != nil && !l.recorder.hasOwnStreams() {
				l.recorder.capture(0, b.Get(l.parts.emitted), i)
			}
		})
		b.EndIf()
	}, l.parts.emitted)
}

// emitCulled captures as many more as were streamed out but not drawn, from outside the clip volume.
func (l *primitiveStage) emitCulled() {
	b, drawn := l.b, l.b.Get(l.parts.emitted)
	b.repeat(b.sub(b.Binary(ir.OpMaxU, l.recorder.primitives(0), drawn), drawn), func(ir.Value) {
		l.parts.emit(0, l.launch.Geometry.Corners(), func(corner ir.Value) {
			l.exportVector(positionVariable, [4]ir.Value{b.F32(2), b.F32(2), b.F32(0), b.F32(1)})
			l.recorder.capture(0, b.Get(l.parts.emitted), corner)
		})
	}, l.parts.emitted)
}

// isPlaced returns whether a vertex's w is a number. The first of these GPUs cannot end a group with
// nothing, so compilers export a primitive whose position is NaN, which the hardware then drops.
func (l *primitiveStage) isPlaced(thread ir.Value) ir.Value {
	const infinity = 0x7f800000
	w := l.sent(isa.TargetPos0, 3, thread)
	if w == ir.None {
		return l.b.yes
	}
	return l.b.BinaryImm(ir.OpLtU, l.b.andImm(w, 1<<31-1), infinity+1)
}
