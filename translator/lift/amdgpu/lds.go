package amdgpu

import (
	isa "shadercache/translator/amdgpu"
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

const (
	maxLDSBytes     = 64 << 10
	guessedLDSBytes = 8 << 10

	maxScratchBytes     = 64 << 10 // for each lane
	guessedScratchBytes = 1 << 10
)

func (l *Lifter) ldsMemory() ir.Value {
	bytes := uint32(0)
	if l.stage != contract.Compute {
		l.unsupported("LDS is translated only in compute shaders")
	} else if l.lds == 0 {
		bytes = l.state.Read(contract.KeyRsrc2, 0, rsrc2LDS, guessedLDSBytes/ldsGranule<<15) >> 15 * ldsGranule
	}
	return l.handle(&l.lds, ir.Resource{Space: ir.Shared, Length: max(1, min(bytes, maxLDSBytes)/4)})
}

func (l *Lifter) scratchMemory() ir.Value {
	bytes := uint32(0)
	if l.scratch == 0 {
		bytes = l.state.Read(contract.KeyScratchBytesPerWave, 0, contract.AllBits, guessedScratchBytes*l.waveSize) / l.waveSize
	}
	if bytes > maxScratchBytes {
		l.refuse(contract.TooLarge, "each thread has more than %d bytes of scratch memory", maxScratchBytes)
	}
	return l.handle(&l.scratch, ir.Resource{Space: ir.Private, Length: max(1, bytes/4)})
}

func (l *Lifter) dataShare(in *inst) {
	op := in.Op
	switch op.Does {
	case isa.Swizzle:
		l.setVGPR(in.Dst, l.swizzle(in))
		return
	case isa.Permute, isa.PermuteBack:
		l.setVGPR(in.Dst, l.permute(in))
		return
	case isa.Append, isa.Consume:
		l.setVGPR(in.Dst, l.count(in))
		return
	}
	address := l.word(in, in.Src[0])
	if op.Has(isa.ByLaneID) {
		address = l.add(l.andImm(l.word(in, isa.M0), 0xffff), l.shl(l.lane(), 2))
	}
	offsets, n := [2]uint32{uint32(in.Imm)}, 1
	if op.Has(isa.TwoAddresses) {
		step := 4 * uint32(op.DataWords())
		if op.Has(isa.Stride64) {
			step *= 64
		}
		offsets, n = [2]uint32{uint32(in.Imm) & 0xff * step, uint32(in.Imm) >> 8 * step}, 2
	}
	var results [2][4]ir.Value
	for i := range n {
		results[i] = l.transfer(in, in.Src[1+i], func(offset, _ uint32) location {
			return l.shareLocation(in, l.addImm(address, offsets[i]+offset))
		})
	}
	for i := range n {
		l.receive(in, in.Dst+isa.Operand(i*op.DataWords()), results[i])
	}
}

// shareLocation applies M0: GDS's base and size, and on GCN the size of LDS.
func (l *Lifter) shareLocation(in *inst, address ir.Value) location {
	at := location{space: inLDS, address: pair{low: address}, valid: l.b.Bool(true)}
	switch m0 := l.word(in, isa.M0); {
	case in.Has(isa.GDS):
		at.space, at.address.low, at.valid = inGDS, l.add(address, l.shr(m0, 16)), l.below(address, l.andImm(m0, 0xffff))
	case l.gen == isa.GCN:
		if size, known := l.b.Const(m0); !known || size < maxLDSBytes {
			at.valid = l.below(address, m0)
		}
	}
	return at
}

// count is ds_append and ds_consume: one atomic for the wave, whose result every lane gets.
func (l *Lifter) count(in *inst) ir.Value {
	b, m0 := &l.b, l.word(in, isa.M0)
	at := location{space: inLDS, address: pair{low: l.andImm(m0, 0xffff)}}
	if in.Has(isa.GDS) {
		at.space, at.address.low = inGDS, l.shr(m0, 16)
	}
	counts := l.exec()
	if l.stage == contract.Pixel {
		counts = l.and(counts, l.not(l.isHelper()))
	}
	active := l.ballot(counts)
	first := l.findLow(active)
	at.address.low, at.valid = l.addImm(at.address.low, uint32(in.Imm)), b.Binary(ir.OpEq, l.lane(), first)
	u := update{op: isa.AtomicAdd, t: isa.U32, data: l.add(b.Unary(ir.OpBitCount, active.low), b.Unary(ir.OpBitCount, active.high))}
	if in.Op.Does == isa.Consume {
		u.op = isa.AtomicSub
	}
	return l.fromLane(l.endWhen(l.atomic(l.open(at, 0), u)), first)
}
