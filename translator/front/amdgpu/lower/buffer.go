package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// within returns the byte at an offset from a location.
func (l *memory) within(at location, offset, valid ir.Value) location {
	at.valid = valid
	if at.space == inPages {
		at.address = l.b.offsetBy(at.address, offset)
	} else {
		at.address.low = l.b.add(at.address.low, offset)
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

	unchecked ir.Value // the device's bounds stand for the range check
}

// findBufferAddress is for accesses of size bytes each.
func (l *memory) findBufferAddress(a *bufferAddress, in *inst, size ir.Value) {
	b := l.b
	v, zero := &a.vsharp, b.u32(0)
	index, soffset, next := zero, l.word(in, in.SOffset), in.Addr
	a.offset, a.unchecked = b.u32(uint32(in.Imm)), b.no
	if in.Has(isa.Addr64) {
		a.origin.address, _ = b.addPairs(a.origin.address, l.pairOf(in, in.Addr, isa.U64))
		a.record, a.spread, a.end = soffset, zero, b.Mask(l.exec())
		return
	}
	if in.Has(isa.IdxEn) {
		index, next = l.word(in, next), next+1
	}
	if in.Has(isa.OffEn) {
		a.offset = b.add(l.word(in, next), a.offset)
	}
	a.spread, a.origin = l.layout(v, console.LayoutSpread), l.within(a.origin, soffset, ir.None)

	if lanes := l.laneMask(v); !b.is(lanes, 0) {
		index = b.add(index, b.and(l.ownLane(), lanes))
	}
	a.record, a.end = zero, l.bufferEnd(a, soffset, size)
	if in.Has(isa.IdxEn) || !b.is(index, 0) {
		a.end = b.orZero(b.below(index, l.layout(v, console.LayoutRecords)), a.end)
		a.record = b.mul(index, l.layout(v, console.LayoutStride))
		if !b.is(a.spread, 0) {
			a.record = b.add(a.record, b.mul(b.and(index, a.spread), l.layout(v, console.LayoutIndexStep)))
		}
	}
	if v.bound != nil {
		l.noteReach(a, soffset, size)
		l.leaveToDevice(a, size)
		if in.Has(isa.IdxEn) {
			l.indexExactly(a, index)
		}
	}
}

// laneMask applies the V#'s add_tid bit. Only a dispatch or a subgroup gives lanes a fixed order;
// elsewhere the bit is guarded to be clear.
func (l *memory) laneMask(v *vsharp) ir.Value {
	if l.launch.Stage == contract.Compute || l.plan.Mode.HasEveryLane() {
		return l.layout(v, console.LayoutLaneMask)
	}
	if v.Traced && l.descriptors.AddsLane(v.Descriptor) {
		l.unsupported("a buffer that adds the lane's number is translated only in compute shaders")
	}
	return l.b.zero
}

// bufferEnd returns the first offset in a record at which size bytes are out of range.
func (l *memory) bufferEnd(a *bufferAddress, soffset, size ir.Value) ir.Value {
	b := l.b
	which := console.LayoutPlainLimit
	if a.in.Has(isa.IdxEn) {
		which = console.LayoutIndexedLimit
	}
	limit := l.layout(&a.vsharp, which)
	less := func(by ir.Value) {
		if !b.is(by, 0) && !b.is(limit, uint64(console.AllBits)) {
			limit = b.sub(b.Binary(ir.OpMaxU, limit, by), by)
		}
	}
	if l.gen == isa.GCN && !b.is(soffset, 0) {
		less(b.orZero(b.equals(l.layout(&a.vsharp, console.LayoutStride), 0), soffset))
	}
	less(b.addImm(size, console.AllBits))
	return limit
}

// swizzledOffset returns the bytes from the base and soffset to a byte of the record.
func (l *memory) swizzledOffset(a *bufferAddress, offset ir.Value) ir.Value {
	b := l.b
	if b.is(a.spread, 0) {
		return b.add(a.record, offset)
	}
	elements := b.u32(^uint32(3))
	if l.gen == isa.GCN {
		elements = l.layout(&a.vsharp, console.LayoutElementMask)
	}
	return b.add(b.add(a.record, offset), b.mul(b.and(offset, elements), a.spread))
}

// inRange returns whether the access at an offset in the record passes the range check.
func (l *memory) inRange(a *bufferAddress, offset, swizzled ir.Value) ir.Value {
	b := l.b
	if l.gen == isa.RDNA2 && !b.is(a.spread, 0) {
		offset = b.Select(b.nonZero(l.layout(&a.vsharp, console.LayoutChecksSwizzled)), swizzled, offset)
	}
	return b.or(a.unchecked, b.below(offset, a.end))
}

// bufferLocation returns the byte at an offset from the address.
func (l *memory) bufferLocation(a *bufferAddress, offset, valid ir.Value) location {
	return l.within(a.origin, l.swizzledOffset(a, l.b.add(a.offset, offset)), valid)
}

// plainBuffer does an access that has no format.
func (l *memory) plainBuffer(in *inst, a *bufferAddress) {
	b := l.b
	l.findBufferAddress(a, in, b.u32(uint32(in.Op.Dst.Bits()/8)))
	var places [4]location
	for i := range accesses(in) {
		offset := b.addImm(a.offset, 4*uint32(i))
		swizzled := l.swizzledOffset(a, offset)
		if valid := l.inRange(a, offset, swizzled); i > 0 && a.origin.space == inBuffer && b.is(a.spread, 0) {
			places[i] = places[0]
			places[i].wordsOn, places[i].valid = uint32(i), valid
		} else {
			places[i] = l.within(a.origin, swizzled, valid)
		}
	}
	l.receive(in, in.Dst, l.transfer(in, in.Data, &places))
}

// access does an instruction whose V# has been found and opened.
func (l *memory) access(in *inst, a *bufferAddress) {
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

func (l *memory) buffer(in *inst) {
	b := l.b
	switch formatted := in.Op.Does == isa.LoadFormat || in.Op.Does == isa.StoreFormat; {
	case l.descriptors.Of(in).InScratch:
		if formatted || in.Has(isa.IdxEn|isa.Addr64) {
			l.unsupported("scratch memory is translated only by byte offsets")
			return
		}
		// soffset is not swizzled, so it counts the bytes of every lane.
		address := b.add(l.word(in, in.Addr), b.shr(l.word(in, in.SOffset), uint32(bits.TrailingZeros32(l.waveSize))))
		at := location{space: inScratch, address: pair{low: b.addImm(address, uint32(in.Imm))}, valid: b.yes}
		l.receive(in, in.Dst, l.transferFrom(in, in.Data, at))
	case l.stage.ringAccess(l, in):
	default:
		l.access(in, &bufferAddress{vsharp: l.vsharpOf(in)})
	}
	if in.Has(isa.TFE) && in.Dst != isa.None {
		l.setVGPR(in.Dst+isa.Operand(in.Channels()), b.u32(0)) // every buffer is resident
	}
}
