package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/ir"
)

const (
	rsrc2LDS        = 0x1ff << 15
	ldsGranule      = 512
	maxLDSBytes     = 64 << 10
	guessedLDSBytes = 8 << 10

	maxScratchBytes     = 64 << 10 // for each lane
	guessedScratchBytes = 1 << 10
)

// ldsMemory is for an access at a location. If the state gives no size, the guess is the
// least that holds the accesses, as long as each has a bound.
func (l *memory) ldsMemory(at *location) ir.Value {
	if !l.stage.hasLDS() {
		l.unsupported("outside compute shaders, LDS is translated only where each pixel keeps to its own bytes, and where it leads to the next stage")
	}
	// The module's vertex is the first of its group, and only that one's bytes reach the hull shader.
	if offset, known := l.b.Const(at.address.low); known && l.launch.Role == launch.Local && offset >= uint64(l.launch.LocalStride) {
		l.unsupported("it reaches byte %d of its vertex in LDS, to which ls_stride gives %d bytes", offset, l.launch.LocalStride)
	}
	handle := l.handle(&l.lds, ir.Resource{Space: ir.Shared, Length: 1})
	if l.ldsSized {
		return handle
	}
	r := l.b.Resource(handle)
	if last := l.b.UpperBound(at.address.low); last < maxLDSBytes-8 && !l.state.Supplied(console.KeyRsrc2, 0, rsrc2LDS) {
		r.Length = max(r.Length, last/4+1)
		if l.in.Op.Does == isa.Atomic {
			r.Length = max(r.Length, last/4+uint32(l.in.Op.Dst.Words()))
		}
	} else {
		l.sizeLDS(max(4*r.Length, guessedLDSBytes))
	}
	return handle
}

func (l *module) sizeLDS(guess uint32) {
	granules := l.state.Read(console.KeyRsrc2, 0, rsrc2LDS, (guess+ldsGranule-1)/ldsGranule<<15) >> 15
	l.b.Resources[l.lds-1].Length, l.ldsSized = max(1, min(granules*ldsGranule, maxLDSBytes)/4), true
}

// byLane returns the address of the instructions that give each lane a word from M0 on.
func (l *memory) byLane(in *inst) ir.Value {
	return l.b.add(l.b.shl(l.ownLane(), 2), l.b.andImm(l.word(in, isa.M0), 0xffff))
}

func (l *memory) scratchMemory() ir.Value {
	bytes := uint32(0)
	if l.scratch == 0 {
		bytes = l.state.Read(console.KeyScratchBytesPerWave, 0, console.AllBits, guessedScratchBytes*l.waveSize) / l.waveSize
	}
	if bytes > maxScratchBytes {
		l.refuse(contract.TooLarge, "each thread has more than %d bytes of scratch memory", maxScratchBytes)
	}
	return l.handle(&l.scratch, ir.Resource{Space: ir.Private, Length: max(1, bytes/4)})
}

func (l *memory) dataShare(in *inst) {
	op := in.Op
	if op.Does == isa.Append || op.Does == isa.Consume {
		l.setVGPR(in.Dst, l.count(in))
		return
	}
	if op.Does == isa.OrderedCount {
		l.setVGPR(in.Dst, l.orderedCount(in))
		return
	}
	address := l.word(in, in.Src[0])
	if op.Has(isa.ByLaneID) {
		address = l.byLane(in)
	}
	offsets, n := in.DSOffsets()
	var results [2][4]ir.Value
	for i := range n {
		if i == 1 && offsets[1] == offsets[0] { // the hardware makes one access, with the first data
			results[1] = results[0]
			break
		}
		var places [4]location
		for k := range accesses(in) {
			places[k] = l.shareLocation(in, address, offsets[i]+4*uint32(k))
		}
		results[i] = l.transfer(in, in.Src[1+i], &places)
	}
	for i := range n {
		l.receive(in, in.Dst+isa.Operand(i*op.DataWords()), results[i])
	}
}

// shareLocation applies M0: GDS's base and size, and on GCN the size of LDS.
func (l *memory) shareLocation(in *inst, address ir.Value, offset uint32) location {
	b := l.b
	if l.stage.hasQuads() && !in.Has(isa.GDS) {
		if at, ok := l.ownLocation(in, address, offset); ok {
			return at
		}
	}
	address = b.addImm(address, offset)
	at := location{space: inLDS, address: pair{low: address}, valid: b.yes}
	switch m0 := l.word(in, isa.M0); {
	case in.Has(isa.GDS):
		at.space, at.address.low, at.valid = inGDS, b.add(address, b.shr(m0, 16)), b.below(address, b.andImm(m0, 0xffff))
	case l.gen == isa.GCN:
		if size, known := b.Const(m0); !known || size < maxLDSBytes {
			at.valid = b.below(address, m0)
		}
	}
	return at
}

// count is ds_append and ds_consume: one atomic for the wave, whose result every lane gets. The
// other lanes add 0, as all do out of bounds, so that there is no branch to reconverge from.
func (l *memory) count(in *inst) ir.Value {
	b, m0 := l.b, l.word(in, isa.M0)
	at := location{space: inLDS, address: pair{low: b.andImm(m0, 0xffff)}}
	if in.Has(isa.GDS) {
		at.space, at.address.low = inGDS, b.shr(m0, 16)
	}
	active := l.ballot(b.and(l.exec(), b.not(l.stage.isHelper())))
	first := b.findLow(active)
	at.address.low = b.addImm(at.address.low, uint32(in.Imm))
	count := b.add(b.Unary(ir.OpBitCount, active.low), b.Unary(ir.OpBitCount, active.high))
	memory, word := l.bound(&at, 0), l.wordAt(&at)
	length := b.u32(b.Resource(memory).Length)
	if at.space == inGDS {
		length = b.Emit(ir.OpLength, ir.U32, 0, 0, memory)
	}
	exists := b.below(word, length)
	u := update{op: isa.AtomicAdd, t: isa.U32, data: b.orZero(b.and(exists, b.Binary(ir.OpEq, l.ownLane(), first)), count)}
	if in.Op.Does == isa.Consume {
		u.op = isa.AtomicSub
	}
	return b.orZero(exists, l.fromLane(l.atomic(target{memory, b.orZero(exists, word), ir.Unchecked}, u), first))
}
