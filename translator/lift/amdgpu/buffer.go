package amdgpu

import (
	"math/bits"

	isa "shadercache/translator/amdgpu"
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

const strideBits = 14

// A vsharp is the buffer descriptor that an instruction names. A traced one is a binding.
// Any other is read from its SGPRs, and leads through the page table.
type vsharp struct {
	in     *inst
	traced bool
	words  [8]expr
	origin location // of its base address
}

func (l *Lifter) baseHighMask() uint32 {
	if l.gen == isa.GCN {
		return 1<<12 - 1
	}
	return 1<<16 - 1
}

func (l *Lifter) vsharp(in *inst) (v vsharp) {
	v.in = in
	if v.words, v.traced = l.descriptor(in, in.Base, 4); v.traced && !in.Has(isa.Addr64) {
		v.origin.buffer = l.state.Resource(contract.Resource{Kind: contract.BufferResource, Words: v.words})
		v.origin.address.low = l.fromTable(contract.TableWord{Source: contract.FromBufferOffset, Index: v.origin.buffer})
	} else {
		v.origin = location{space: inPages, address: pair{l.vsharpWord(&v, 0), l.andImm(l.vsharpWord(&v, 1), l.baseHighMask())}}
	}
	return v
}

func (l *Lifter) vsharpWord(v *vsharp, n int) ir.Value {
	if v.traced {
		return l.tableValue(v.words[n])
	}
	return l.word(v.in, v.in.Base+reg(n))
}

// vsharpField returns a field of a V#: a guarded constant if it was supplied.
func (l *Lifter) vsharpField(v *vsharp, word int, offset, width uint32) ir.Value {
	if v.traced {
		if value, ok := l.state.Folded(v.words[word], (1<<width-1)<<offset); ok {
			return l.u32(value >> offset)
		}
	}
	return l.field(l.vsharpWord(v, word), offset, width)
}

func (l *Lifter) within(v *vsharp, offset, valid ir.Value) location {
	at := v.origin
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
	record ir.Value // the bytes up to the record, with soffset
	offset ir.Value // within the record

	// Swizzling spreads each element of an offset over a group of records.
	elementMask, spread ir.Value

	// An access is in range if the index is, and it ends within limit.
	indexInRange, limit ir.Value
	checksSwizzled      ir.Value // the limit is on the swizzled address
}

func (l *Lifter) bufferAddress(in *inst) (a bufferAddress) {
	b, zero := &l.b, l.u32(0)
	a.vsharp = l.vsharp(in)
	index, soffset, next := zero, l.word(in, in.SOffset), in.Addr
	if a.offset = l.u32(uint32(in.Imm)); in.Has(isa.Addr64) {
		a.origin.address, _ = l.addPairs(a.origin.address, l.pairOf(in, in.Addr, isa.U64))
		a.record, a.elementMask, a.spread = soffset, zero, zero
		a.indexInRange, a.limit, a.checksSwizzled = l.exec(), l.u32(contract.AllBits), b.Bool(false)
		return a
	}
	if in.Has(isa.IdxEn) {
		index, next = l.word(in, next), next+1
	}
	if in.Has(isa.OffEn) {
		a.offset = l.add(l.word(in, next), a.offset)
	}
	addsLane := l.addsLane(&a.vsharp)
	if !l.is(addsLane, 0) {
		index = l.add(index, l.orZero(addsLane, l.lane()))
	}
	stride, swizzled := l.vsharpField(&a.vsharp, 1, 16, strideBits), l.nonZero(l.vsharpField(&a.vsharp, 1, 31, 1))
	a.record, a.elementMask, a.spread = l.mul(index, stride), zero, zero
	if !l.is(swizzled, 0) {
		elementShift := l.u32(2)
		if l.gen == isa.GCN {
			elementShift = l.addImm(l.vsharpField(&a.vsharp, 3, 19, 2), 1)
		}
		a.spread = l.orZero(swizzled, l.addImm(b.Binary(ir.OpShl, l.u32(8), l.vsharpField(&a.vsharp, 3, 21, 2)), contract.AllBits))
		a.elementMask = b.Binary(ir.OpShl, l.u32(contract.AllBits), elementShift)
		if !l.is(index, 0) {
			a.record = l.add(l.mul(l.and(index, l.not(a.spread)), stride), b.Binary(ir.OpShl, l.and(index, a.spread), elementShift))
		}
	}
	l.bufferLimits(&a, index, stride, soffset, l.or(addsLane, b.Bool(in.Has(isa.IdxEn))))
	a.checksSwizzled = l.and(a.checksSwizzled, swizzled)
	a.origin = l.within(&a.vsharp, soffset, ir.None)
	return a
}

// addsLane returns the V#'s add_tid bit. Only a dispatch gives lanes a fixed order, so a
// draw takes the bit to be clear.
func (l *Lifter) addsLane(v *vsharp) ir.Value {
	const at = 23
	if l.stage == contract.Compute || l.wave {
		return l.nonZero(l.vsharpField(v, 3, at, 1))
	}
	if v.traced && l.state.Read(contract.KeyDescriptor, uint32(v.words[3]), 1<<at, 0) != 0 {
		l.unsupported("a buffer that adds the lane's number is translated only in compute shaders")
	}
	return l.b.Bool(false)
}

func (l *Lifter) bufferLimits(a *bufferAddress, index, stride, soffset, indexed ir.Value) {
	b, unlimited := &l.b, l.u32(contract.AllBits)
	records := l.vsharpWord(&a.vsharp, 2)
	hasRecord := l.below(index, records)
	if l.gen == isa.GCN {
		raw := l.equals(stride, 0)
		a.indexInRange, a.checksSwizzled = l.or(raw, hasRecord), b.Bool(false)
		a.limit = b.Select(raw, l.sub(b.Binary(ir.OpMaxU, records, soffset), soffset), b.Select(indexed, stride, unlimited))
		return
	}
	mode := l.vsharpField(&a.vsharp, 3, 28, 2)
	a.indexInRange = b.Select(b.BinaryImm(ir.OpLtU, mode, 2), hasRecord, l.nonZero(records))
	a.limit, a.checksSwizzled = l.pick(mode, stride, unlimited, unlimited, records), l.equals(mode, 3)
}

// swizzledOffset returns the bytes from the base and soffset to a byte of the record.
func (l *Lifter) swizzledOffset(a *bufferAddress, offset ir.Value) ir.Value {
	return l.add(a.record, l.add(offset, l.mul(l.and(offset, a.elementMask), a.spread)))
}

// inRange returns whether size bytes, at an offset from the address, pass the range check.
func (l *Lifter) inRange(a *bufferAddress, offset, size ir.Value) ir.Value {
	b := &l.b
	if l.is(a.limit, uint64(contract.AllBits)) {
		return a.indexInRange
	}
	offset = l.add(a.offset, offset)
	if !l.is(a.checksSwizzled, 0) {
		offset = b.Select(a.checksSwizzled, l.swizzledOffset(a, offset), offset)
	}
	last := l.addImm(size, contract.AllBits)
	return l.and(a.indexInRange, l.below(offset, l.sub(b.Binary(ir.OpMaxU, a.limit, last), last)))
}

// bufferLocation returns the byte at an offset from the address.
func (l *Lifter) bufferLocation(a *bufferAddress, offset, valid ir.Value) location {
	return l.within(&a.vsharp, l.swizzledOffset(a, l.add(a.offset, offset)), valid)
}

// isScratchBuffer reports whether a buffer instruction adds the wave's offset in scratch
// memory, to its base or as soffset.
func (l *Lifter) isScratchBuffer(in *inst) bool {
	return in.Op.Family == isa.MUBUF && (l.has(l.used(in, in.Base), isScratch) || in.SOffset.IsScalar() && l.has(l.used(in, in.SOffset), isScratch))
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
		l.receive(in, in.Dst, l.transfer(in, in.Data, func(offset, _ uint32) location {
			return location{space: inScratch, address: pair{low: l.addImm(address, uint32(in.Imm)+offset)}, valid: l.b.Bool(true)}
		}))
	case formatted:
		a := l.bufferAddress(in)
		l.formatted(in, &a)
	default:
		a := l.bufferAddress(in)
		l.receive(in, in.Dst, l.transfer(in, in.Data, func(offset, size uint32) location {
			return l.bufferLocation(&a, l.u32(offset), l.inRange(&a, l.u32(offset), l.u32(size)))
		}))
	}
	if in.Has(isa.TFE) && in.Dst != isa.None {
		l.setVGPR(in.Dst+isa.Operand(in.channels()), l.u32(0)) // every buffer is resident
	}
}

func (l *Lifter) scalarLoad(in *inst) {
	var words [16]ir.Value
	var v vsharp
	b, defs := &l.b, l.defsOf(in)
	for i := range defs {
		id := valueID(in.defs.first) + valueID(i)
		offset := func() ir.Value {
			return l.andImm(l.addImm(l.word(in, in.SOffset), uint32(in.Imm)+4*uint32(i)), ^uint32(3))
		}
		switch {
		case !l.wants(id, needBits) && (!l.wave || !l.wants(id, needLane)):
			words[i] = l.u32(0)
		case l.isFlattened(in, id):
			words[i] = l.tableValue(l.values[id].expr)
		case in.is(readsTable):
			words[i] = l.tableWord(in, i)
		case in.Op.Has(isa.FromBuffer):
			if v.in == nil {
				v = l.vsharp(in)
			}
			size := l.mul(l.vsharpWord(&v, 2), b.BinaryImm(ir.OpMaxU, l.vsharpField(&v, 1, 16, strideBits), 1))
			words[i] = l.loadWord(l.within(&v, offset(), l.below(offset(), size)))
		default:
			address := l.offsetBy(l.pairOf(in, in.Base, isa.U64), l.word(in, in.SOffset))
			address, _ = l.addPairs(address, l.widened(l.u32(uint32(in.Imm)+4*uint32(i)), l.gen == isa.RDNA2))
			words[i] = l.loadWord(location{space: inPages, address: address, valid: b.Bool(true)})
		}
	}
	for i := range defs {
		l.setInteger(valueID(in.defs.first)+valueID(i), words[i])
	}
}
