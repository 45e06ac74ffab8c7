package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// within returns the byte at an offset from a location.
func (l *Lifter) within(at location, offset, valid ir.Value) location {
	if at.valid = valid; at.space == inPages {
		at.address = l.offsetBy(at.address, offset)
	} else {
		at.address.low = l.add(at.address.low, offset)
	}
	return at
}

// A bufferAddress is where a MUBUF or MTBUF instruction points.
type bufferAddress struct {
	vsharp
	record ir.Value // the bytes up to the record
	offset ir.Value // within the record
	spread ir.Value // see console.LayoutSpread
	end    ir.Value // an access is in range if it starts below this
}

// findBufferAddress is for accesses of size bytes each.
func (l *Lifter) findBufferAddress(a *bufferAddress, in *inst, size ir.Value) {
	v, zero := &a.vsharp, l.u32(0)
	index, soffset, next := zero, l.word(in, in.SOffset), in.Addr
	if a.offset = l.u32(uint32(in.Imm)); in.Has(isa.Addr64) {
		a.origin.address, _ = l.addPairs(a.origin.address, l.pairOf(in, in.Addr, isa.U64))
		a.record, a.spread, a.end = soffset, zero, l.b.Mask(l.exec())
		return
	}
	if in.Has(isa.IdxEn) {
		index, next = l.word(in, next), next+1
	}
	if in.Has(isa.OffEn) {
		a.offset = l.add(l.word(in, next), a.offset)
	}
	a.spread, a.origin = l.layout(v, console.LayoutSpread), l.within(a.origin, soffset, ir.None)

	// Words by their offsets are most of all accesses, and differ in nothing that follows.
	plain := v.bound != nil && !in.Has(isa.IdxEn) && l.is(size, 4) && (l.gen == isa.RDNA2 || l.is(soffset, 0))
	if plain && l.held[v.bound.memo+memoPlainEnd] != ir.None {
		a.record, a.end = l.held[v.bound.memo+memoPlainRecord], l.held[v.bound.memo+memoPlainEnd]
		return
	}
	if lanes := l.laneMask(v); !l.is(lanes, 0) {
		index = l.add(index, l.and(l.lane(), lanes))
	}
	if a.record, a.end = zero, l.bufferEnd(a, soffset, size); in.Has(isa.IdxEn) || !l.is(index, 0) {
		a.end = l.orZero(l.below(index, l.layout(v, console.LayoutRecords)), a.end)
		if a.record = l.mul(index, l.layout(v, console.LayoutStride)); !l.is(a.spread, 0) {
			a.record = l.add(a.record, l.mul(l.and(index, a.spread), l.layout(v, console.LayoutIndexStep)))
		}
	}
	if plain {
		l.remember(v.bound.memo+memoPlainRecord, a.record)
		l.remember(v.bound.memo+memoPlainEnd, a.end)
	}
}

// numbersLanes reports whether lanes have a fixed order, which only a dispatch or a wave gives.
func (l *Lifter) numbersLanes() bool { return l.stage == contract.Compute || l.wave }

// laneMask applies the V#'s add_tid bit. Where lanes have no order, it is taken to be clear.
func (l *Lifter) laneMask(v *vsharp) ir.Value {
	if l.numbersLanes() {
		return l.layout(v, console.LayoutLaneMask)
	}
	l.guardLaneBit(v)
	return l.zero
}

// addsLane reads add_tid in the last word of a V#, and guards it.
func (l *Lifter) addsLane(word expr) bool {
	return l.state.Read(console.KeyDescriptor, uint32(word), 1<<23, 0) != 0
}

func (l *Lifter) guardLaneBit(v *vsharp) {
	if v.traced && l.addsLane(v.words[3]) {
		l.unsupported("a buffer that adds the lane's number is translated only in compute shaders")
	}
}

// bufferEnd returns the first offset in a record at which size bytes are out of range.
func (l *Lifter) bufferEnd(a *bufferAddress, soffset, size ir.Value) ir.Value {
	which := console.LayoutPlainLimit
	if a.in.Has(isa.IdxEn) {
		which = console.LayoutIndexedLimit
	}
	limit := l.layout(&a.vsharp, which)
	less := func(by ir.Value) {
		if !l.is(by, 0) && !l.is(limit, uint64(console.AllBits)) {
			limit = l.sub(l.b.Binary(ir.OpMaxU, limit, by), by)
		}
	}
	if l.gen == isa.GCN && !l.is(soffset, 0) {
		less(l.orZero(l.equals(l.layout(&a.vsharp, console.LayoutStride), 0), soffset))
	}
	less(l.addImm(size, console.AllBits))
	return limit
}

// swizzledOffset returns the bytes from the base and soffset to a byte of the record.
func (l *Lifter) swizzledOffset(a *bufferAddress, offset ir.Value) ir.Value {
	if l.is(a.spread, 0) {
		return l.add(a.record, offset)
	}
	elements := l.u32(^uint32(3))
	if l.gen == isa.GCN {
		elements = l.layout(&a.vsharp, console.LayoutElementMask)
	}
	return l.add(l.add(a.record, offset), l.mul(l.and(offset, elements), a.spread))
}

// inRange returns whether the access at an offset in the record passes the range check.
func (l *Lifter) inRange(a *bufferAddress, offset, swizzled ir.Value) ir.Value {
	if l.gen == isa.RDNA2 && !l.is(a.spread, 0) {
		offset = l.b.Select(l.nonZero(l.layout(&a.vsharp, console.LayoutChecksSwizzled)), swizzled, offset)
	}
	return l.below(offset, a.end)
}

// bufferLocation returns the byte at an offset from the address.
func (l *Lifter) bufferLocation(a *bufferAddress, offset, valid ir.Value) location {
	return l.within(a.origin, l.swizzledOffset(a, l.add(a.offset, offset)), valid)
}

// plainBuffer does an access that has no format.
func (l *Lifter) plainBuffer(in *inst, a *bufferAddress) {
	l.findBufferAddress(a, in, l.u32(uint32(in.Op.Dst.Bits()/8)))
	var places [4]location
	for i := range in.accesses() {
		offset := l.addImm(a.offset, 4*uint32(i))
		swizzled := l.swizzledOffset(a, offset)
		if valid := l.inRange(a, offset, swizzled); i > 0 && a.origin.space == inBuffer && l.is(a.spread, 0) {
			places[i] = places[0]
			places[i].wordsOn, places[i].valid = uint32(i), valid
		} else {
			places[i] = l.within(a.origin, swizzled, valid)
		}
	}
	l.receive(in, in.Dst, l.transfer(in, in.Data, &places))
}

// access does an instruction whose V# has been found and opened.
func (l *Lifter) access(in *inst, a *bufferAddress) {
	switch in.Op.Does {
	case isa.LoadFormat:
		l.loadFormatted(in, a)
	case isa.StoreFormat:
		f := l.bufferFormat(in, &a.vsharp)
		l.storeFormatted(in, a, &f, l.elementInRange(a, f.size))
	default:
		l.plainBuffer(in, a)
	}
}

// isScratchBuffer reports whether a buffer instruction adds the wave's offset in scratch
// memory, to its base or as soffset.
func (l *Lifter) isScratchBuffer(in *inst) bool {
	return l.hasScratch && in.Op.Family == isa.MUBUF && (l.has(l.used(in, in.Base), isScratch) || in.SOffset.IsScalar() && l.has(l.used(in, in.SOffset), isScratch))
}

func (l *Lifter) buffer(in *inst) {
	switch formatted := in.Op.Does == isa.LoadFormat || in.Op.Does == isa.StoreFormat; {
	case l.isScratchBuffer(in):
		if formatted || in.Has(isa.IdxEn|isa.Addr64) {
			l.unsupported("scratch memory is translated only by byte offsets")
			return
		}
		// soffset is not swizzled, so it counts the bytes of every lane.
		address := l.add(l.word(in, in.Addr), l.shr(l.word(in, in.SOffset), uint32(bits.TrailingZeros32(l.waveSize))))
		at := location{space: inScratch, address: pair{low: l.addImm(address, uint32(in.Imm))}, valid: l.b.Bool(true)}
		l.receive(in, in.Dst, l.transferFrom(in, in.Data, at))
	default:
		var a bufferAddress
		l.findVsharp(&a.vsharp, in)
		l.openBuffer(&a.vsharp)
		l.access(in, &a)
	}
	if in.Has(isa.TFE) && in.Dst != isa.None {
		l.setVGPR(in.Dst+isa.Operand(in.channels()), l.u32(0)) // every buffer is resident
	}
}
