package descriptor

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// A T# or an S# that cannot be traced may still come straight from a load, whose address is
// a traced one plus an offset that the GPU computes. The places that the load can read are then
// the records of a table. The client binds them all, and the module picks one by the offset.

// MaxRecordsAfterPointer ends a table whose length neither the code nor a V# gives. A guard then
// says that the table does not go on: that is, the next records hold no descriptor.
const MaxRecordsAfterPointer = 1 << 16

// Records are the places that a load can read.
type Records struct {
	Stride uint32
	Count  Expr
	// First is what the load's registers add up to at record 0: its offset and, unless it goes
	// through a V#, the low half of its base address.
	First Expr
	// Window is a buffer that starts where the load reads at record 0, unless it has a V# of its own.
	Window Descriptor

	low, high Expr // the address of record 0, without the load's immediate offset
	isCut     Expr // not 0 if the load can reach past Count records
}

// A Pick says from where an instruction takes a descriptor.
type Pick struct {
	*Records
	// By puts its first word in an SGPR: a scalar load, or a v_readfirstlane of what a vector load gave.
	By    *program.Inst
	Kinds Expr // for a T#, an ExprTableKinds
	// Overrun is not 0 if the table was cut short, and descriptors follow its end.
	Overrun Expr
}

// A loadedWord is a scalar value that comes straight from memory.
type loadedWord struct {
	by, load *program.Inst // as in Pick
	place    int32         // bytes after what the load's registers add up to
}

func (t *Table) loadedWord(id program.ValueID) (w loadedWord, ok bool) {
	if id == program.NoValue || t.program.Root(id).Kind != program.Integer {
		return w, false
	}
	v := t.program.Root(id)
	by := t.program.Maker(v)
	if t.firstLaneRead(id) == nil {
		return loadedWord{by, by, by.Imm + 4*int32(v.Part)}, by.Op.Family == isa.SMEM && by.Op.Does == isa.Load
	}
	load := t.newSpanFinder().loadedByLanes(by)
	if load == nil {
		return w, false
	}
	return loadedWord{by, load, load.Imm + 4*int32(by.Src[0]-load.Dst)}, true
}

func (t *Table) areOfOneRecord(a, b loadedWord) bool {
	if a.load.IsVector() || b.load.IsVector() {
		return t.haveOneAddressInLanes(a.load, b.load) && t.haveOneAddress(a.load, b.load) && t.readOneLane(a.by, b.by)
	}
	return a.load.Op.Src[0] == b.load.Op.Src[0] && t.haveOneAddress(a.load, b.load)
}

// pick returns a descriptor that is bound as a table, or else an untraced one.
func (t *Table) pick(kind console.ResourceKind, words []program.ValueID) Descriptor {
	var first loadedWord
	for i, id := range words {
		w, ok := t.loadedWord(id)
		if i == 0 {
			first = w
		}
		if !ok || !t.areOfOneRecord(w, first) || w.place != first.place+4*int32(i) || t.recordsOf(w.load) == nil {
			return Descriptor{}
		}
	}
	if first.by != first.load {
		t.laneLoads[first.by.Index] = first.load
	}
	records, f := t.recordsOf(first.load), t.newSpanFinder()
	low, high := f.displaced(records.low, records.high, f.k(uint32(first.place)))
	d := Descriptor{Bound: true, Pick: &Pick{Records: records, By: first.by}}
	d.Words = [8]Expr{low, f.op(console.ExprOr, high, f.k(records.Stride<<16)), records.Count, f.k(0)}
	d.Resource = t.state.Resource(console.Resource{Kind: kind, Words: d.Words})
	d.Pick.Kinds = f.kinds(low, high, records.Stride, records.Count)
	d.Pick.Overrun = f.overrun(kind, records, low, high)
	return d
}

func (f *spanFinder) kinds(low, high Expr, stride uint32, count Expr) Expr {
	high = f.op(console.ExprOr, high, f.k(stride<<16))
	return f.state.Expr(console.Expr{Op: console.ExprTableKinds, A: low, B: high, C: count, Imm: uint32(f.program.Gen.ISA())})
}

// overrun looks past the end of a table that starts at an address. A heap of T#s has holes, so it
// looks at many of those. An S# has no bit that marks it, so only unmapped memory or zeros are none.
func (f *spanFinder) overrun(kind console.ResourceKind, r *Records, low, high Expr) Expr {
	const imagesLookedAt = 4096
	none := f.k(0)
	if r.isCut == none {
		return none
	}
	low, high = f.displaced(low, high, f.k(MaxRecordsAfterPointer*r.Stride))
	if kind != console.SamplerTable {
		return f.kinds(low, high, r.Stride, f.choose(r.isCut, f.k(imagesLookedAt), none))
	}
	f.state.NoteFollowed(low, false)
	bits := none
	for word := range uint32(kind.Words()) {
		bits = f.op(console.ExprOr, f.state.Load(low, high, 4*word), bits)
	}
	return f.choose(r.isCut, bits, none)
}

// haveOneAddress compares the scalar operands of two loads of one kind.
func (t *Table) haveOneAddress(a, b *program.Inst) bool {
	same := t.rootOf(a, a.SOffset) == t.rootOf(b, b.SOffset) && (a.SOffset.IsScalar() || a.SOffset == b.SOffset)
	if a.Base == isa.None || b.Base == isa.None {
		return same && a.Base == b.Base
	}
	words := isa.Operand(2)
	if a.Op.Has(isa.FromBuffer) {
		words = 4
	}
	for i := range words {
		same = same && t.rootOf(a, a.Base+i) == t.rootOf(b, b.Base+i)
	}
	return same
}

// recordsOf returns nil for a load whose base address cannot be traced.
func (t *Table) recordsOf(load *program.Inst) *Records {
	if records, found := t.records[load.Index]; found {
		return records
	}
	if t.records == nil {
		t.records, t.laneLoads = map[int32]*Records{}, map[int32]*program.Inst{}
	}
	t.records[load.Index] = t.newSpanFinder().records(load)
	return t.records[load.Index]
}

// RecordsOf returns nil unless some instruction picks a descriptor by this load.
func (t *Table) RecordsOf(load *program.Inst) *Records { return t.records[load.Index] }

// LoadReadBy returns the vector load from which a v_readfirstlane picks a descriptor, or nil.
func (t *Table) LoadReadBy(read *program.Inst) *program.Inst { return t.laneLoads[read.Index] }

func (f *spanFinder) records(load *program.Inst) *Records {
	base := f.base
	if load.IsVector() {
		base = f.baseInLanes
	}
	low, high, offset, ok := base(load)
	inBuffer := load.Op.Has(isa.FromBuffer)
	if !ok || inBuffer && !f.words(load, load.Base, 4).Traced {
		return nil
	}
	offset = f.sum(offset, f.source(load, load.SOffset))
	r := &Records{Stride: offset.stride, isCut: f.k(0)}
	switch {
	case r.Stride%4 != 0 || r.Stride == 0:
		r.Stride = 4
	case r.Stride >= 1<<StrideBits:
		r.Stride = GCD(r.Stride, 1<<(StrideBits-1))
	}
	if offset.mayBeLess {
		lead := f.k(uint32(load.Imm))
		if added, found := f.addedToPointer(low); found && !inBuffer {
			lead = f.op(console.ExprAdd, lead, added)
		}
		offset = f.reachingBack(offset, lead, r.Stride)
	}
	r.First = offset.first
	if inBuffer {
		r.low, r.high = f.displaced(low, f.op(console.ExprAnd, high, f.k(BaseHighMask(f.program.Gen))), offset.first)
		r.Count = f.countInBuffer(load, offset, r.Stride)
		return r
	}
	r.low, r.high = f.displaced(low, high, offset.first)
	r.First = r.low
	lastRecord := f.k((MaxRecordsAfterPointer - 1) * r.Stride)
	r.Count = f.count(f.least(offset.extent, lastRecord), r.Stride)
	r.isCut = f.op(console.ExprLess, lastRecord, offset.extent)

	const inBytes = 3 << 28 // the PS5's range mode
	size := f.op(console.ExprAdd, f.op(console.ExprMul, r.Count, f.k(r.Stride)), f.k(4*uint32(load.Op.Arg)-r.Stride))
	low, high = f.displaced(r.low, r.high, f.k(uint32(load.Imm)))
	r.Window = f.bound(console.BufferResource, [8]Expr{low, high, size, f.k(inBytes)})
	return r
}

// reachingBack adds to a span the records between its first and a pointer, which is lead bytes before its 0.
func (f *spanFinder) reachingBack(s span, lead Expr, stride uint32) span {
	const farthest = 1 << 17 // within which count is exact
	room := f.op(console.ExprAdd, lead, s.first)
	room = f.choose(f.op(console.ExprLessSigned, room, f.k(0)), f.k(0), f.least(room, f.k(farthest)))
	back := f.op(console.ExprMul, f.op(console.ExprSub, f.count(room, stride), f.k(1)), f.k(stride))
	s.first = f.op(console.ExprSub, s.first, back)
	s.extent = f.op(console.ExprAdd, f.least(s.extent, f.not(back)), back)
	return s
}

// countInBuffer counts the records that start within a load's V#.
func (f *spanFinder) countInBuffer(load *program.Inst, offset span, stride uint32) Expr {
	vsharp := f.words(load, load.Base, 4).Words
	size, start := f.bufferSize(vsharp[1], vsharp[2]), f.op(console.ExprAdd, offset.first, f.k(uint32(load.Imm)))
	last := f.op(console.ExprSub, f.op(console.ExprSub, size, start), f.k(1))
	hasAny := f.op(console.ExprOr, f.op(console.ExprLess, start, size), f.op(console.ExprLessSigned, start, f.k(0)))
	return f.choose(hasAny, f.count(f.least(last, offset.extent), stride), f.k(0))
}

// count returns how many records start within an extent. Expressions cannot divide, so this
// multiplies by a reciprocal that is rounded up, and may find one too many in a very long table.
func (f *spanFinder) count(extent Expr, stride uint32) Expr {
	return f.op(console.ExprAdd, f.op(console.ExprMulHigh, extent, f.k(console.AllBits/stride+1)), f.k(1))
}

// displaced adds a signed word to an address, and keeps the bits of it that count.
func (f *spanFinder) displaced(low, high, by Expr) (Expr, Expr) {
	low, high = f.offset(low, high, by)
	high = f.op(console.ExprAdd, high, f.op(console.ExprShiftRightSigned, by, f.k(31)))
	return low, f.op(console.ExprAnd, high, f.k(console.AddressMask>>32))
}
