package lower

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/streamout"
	"shadercache/translator/ir"
)

// This file is the PS5's stream-out, which a group does itself; see package streamout. No invocation
// of a draw can wait for another, so it becomes transform feedback, as on the PS4. The group has
// counters of its own, which start at 0, and stores its records in private memory. Each vertex that
// the module then emits captures the next record, and the device finds its place and whether it fits.

type recorder struct {
	*thread
	counters ir.Value   // a word for each buffer, and then what the last ordered count found
	records  []ir.Value // by buffer
	capacity uint32     // the primitives of a stream
}

func newRecorder(l *thread) *recorder {
	b, g := l.b, &l.launch.Geometry
	r := &recorder{thread: l, counters: l.privateWords(new(declared), streamout.MaxBuffers+1), capacity: g.MaxPrimitives}
	if g.Corners() == 1 {
		r.capacity = max(g.MaxPrimitives, g.MaxVertices)
	}
	l.state.Require(console.BindsCaptureTargets)
	for n, buffer := range l.streamOut.Buffers {
		b.Info.Geometry.CaptureStrides[n], b.Info.Geometry.CaptureTargets[n] = buffer.Stride, buffer.CaptureTarget
		b.Store(r.counters, b.u32(uint32(n)), b.zero, ir.Unchecked)
		r.records = append(r.records, l.privateWords(new(declared), r.capacity*g.Corners()*buffer.Stride/4))
	}
	return r
}

// hasOwnStreams is true of points. Nothing says which of their streams is drawn, so each is captured
// on a stream after the rasteriser's. Lines and triangles have only one.
func (r *recorder) hasOwnStreams() bool { return r.launch.Geometry.Corners() == 1 }

// components returns how many the records add to a vertex.
func (r *recorder) components() (components uint32) {
	for _, buffer := range r.streamOut.Buffers {
		for i, word := range buffer.Words {
			if i == 0 || word/4 != buffer.Words[i-1]/4 {
				components += 4
			}
		}
	}
	return components
}

// store does a buffer instruction, and reports whether it is one of stream-out.
func (r *recorder) store(m *memory, in *inst) bool {
	b := r.b
	for n, buffer := range r.streamOut.Buffers {
		if buffer != r.streamOut.BufferOf[in] {
			continue
		}
		address, next := b.addImm(r.word(in, in.SOffset), uint32(in.Imm)), in.Addr
		if in.Has(isa.IdxEn) {
			address, next = b.add(address, b.mul(r.word(in, next), b.u32(buffer.IndexStride))), next+1
		}
		if in.Has(isa.OffEn) {
			address = b.add(address, r.word(in, next))
		}
		m.inWords(in, r.records[n], address)
		return true
	}
	return false
}

// count does an instruction on GDS, which adds or subtracts. What it does to other words than the
// counters needs no order, and goes to the real GDS.
func (r *recorder) count(m *memory, in *inst) {
	b, amount := r.b, r.word(in, streamout.Addend(in))
	if in.Op.Does == isa.OrderedCount {
		r.setVGPR(in.Dst, r.orderedCount(in, amount))
		return
	}
	if in.Op.Arg == isa.AtomicSub {
		amount = b.Unary(ir.OpNeg, amount)
	}
	at := m.shareLocation(in, r.word(in, in.Src[0]), uint32(in.Imm))
	old, isCounter := r.add(at.address.low, b.orZero(at.valid, amount))
	if in.Dst != isa.None {
		r.setVGPR(in.Dst, old)
		return
	}
	at.valid = b.and(at.valid, b.and(b.not(isCounter), b.equals(r.parts.part, 0)))
	m.atomicAt(in, &at, in.Src[1])
}

func (r *recorder) orderedCount(in *inst, amount ir.Value) ir.Value {
	b, fields := r.b, in.Ordered()
	address := b.addImm(b.shr(r.word(in, isa.M0), 16), fields.Offset)
	if fields.Counters > 1 {
		old, _ := r.add(b.add(address, b.shl(r.laneNumber, 2)), b.orZero(b.BinaryImm(ir.OpLtU, r.laneNumber, fields.Counters), amount))
		return old
	}
	found := b.u32(streamout.MaxBuffers)
	b.If(b.Binary(ir.OpEq, r.laneNumber, b.findLow(r.execBits())))
	old, _ := r.add(address, amount)
	b.Store(r.counters, found, old, ir.Unchecked)
	b.EndIf()
	return b.Load(r.counters, found, 1, ir.Unchecked)
}

// add adds to the counter at a byte of GDS, if there is one.
func (r *recorder) add(address, amount ir.Value) (old, isCounter ir.Value) {
	b := r.b
	old, isCounter = b.zero, b.no
	for n, buffer := range r.streamOut.Buffers {
		hits := b.equals(address, buffer.Counter)
		before := b.Atomic(ir.OpAtomicAdd, r.counters, b.u32(uint32(n)), b.orZero(hits, amount), ir.None, ir.Unchecked)
		old, isCounter = b.or(old, b.orZero(hits, before)), b.or(isCounter, hits)
	}
	return old, isCounter
}

// primitives returns how many a stream has counted.
func (r *recorder) primitives(stream uint32) ir.Value {
	b, most := r.b, r.b.u32(r.capacity)
	for n, buffer := range r.streamOut.Buffers {
		if buffer.Stream == stream {
			bytes := b.mul(b.Load(r.counters, b.u32(uint32(n)), 1, ir.Unchecked), b.u32(buffer.Unit))
			most = b.Binary(ir.OpMinU, most, b.BinaryImm(ir.OpDivU, bytes, buffer.Stride*r.launch.Geometry.Corners()))
		}
	}
	return most
}

// capture outputs the records of a corner of one of a stream's primitives.
func (r *recorder) capture(stream uint32, primitive, corner ir.Value) {
	b, hostStream := r.b, stream
	if r.hasOwnStreams() {
		hostStream++
	}
	record := b.add(b.mul(primitive, b.u32(r.launch.Geometry.Corners())), corner)
	for n, buffer := range r.streamOut.Buffers {
		if buffer.Stream != stream {
			continue
		}
		for _, word := range buffer.Words {
			bits := b.Load(r.records[n], b.addImm(b.mul(record, b.u32(buffer.Stride/4)), word), 1, ir.Unchecked)
			b.Output(r.capturedPort(hostStream, uint32(n), word), ir.None, b.floatOf(bits))
		}
	}
}

// emitOwnStreams follows the points that are drawn.
func (r *recorder) emitOwnStreams() {
	if r.streamOut.Streams >= streams {
		r.unsupported("Vulkan has no stream left for the rasteriser, beside the %d that it streams out", r.streamOut.Streams)
		return
	}
	for stream := range r.streamOut.Streams {
		r.b.repeat(r.primitives(stream), func(n ir.Value) {
			r.parts.emit(1+stream, 1, func(corner ir.Value) { r.capture(stream, n, corner) })
		}, r.parts.emitted)
	}
}
