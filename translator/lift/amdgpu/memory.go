package amdgpu

import (
	isa "shadercache/translator/amdgpu"
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

type space uint8

const (
	inBuffer space = iota
	inPages        // guest memory, through the page table
	inLDS
	inGDS
	inScratch
)

// A location is a byte of memory. Where it is not valid, a load gives 0 and a store is dropped.
type location struct {
	space   space
	buffer  uint32 // the state's resource number
	address pair   // the high word counts only inPages
	valid   ir.Value
}

// outside is a word that no buffer has, and whose byte address does not wrap.
const outside = 1<<30 - 1

// bound returns the handle of a location that is not inPages.
func (l *Lifter) bound(at location, wide int) ir.Value {
	switch at.space {
	case inLDS:
		return l.ldsMemory()
	case inScratch:
		return l.scratchMemory()
	case inGDS:
		r := storageBuffer(contract.GlobalDataShare, 0)
		r.Wide, r.Coherent, r.Aliased = wide == 1, true, true
		return l.handle(&l.gds[wide], r)
	}
	if missing := int(at.buffer) + 1 - len(l.buffers); missing > 0 {
		l.buffers = append(l.buffers, make([]view, missing)...)
	}
	r := l.guestMemory(storageBuffer(contract.GuestBuffer, at.buffer))
	r.Wide = wide == 1
	return l.handle(&l.buffers[at.buffer][wide], r)
}

// A target is a word of a resource, or a texel, with the bounds rule that an access needs.
type target struct {
	handle, word ir.Value
	rule         ir.Bounds
}

// open begins code that runs only if the location exists and the lane is active; endWhen
// closes it. With wide 1, words have 64 bits.
func (l *Lifter) open(at location, wide int) target {
	valid := l.and(at.valid, l.exec())
	if at.space == inPages {
		return l.openPage(at.address, valid, wide)
	}
	l.when(valid)
	return target{l.bound(at, wide), l.shr(at.address.low, uint32(2+wide)), ir.CheckEach}
}

// loadWord reads the word that holds a location, in inactive lanes too.
func (l *Lifter) loadWord(at location) ir.Value {
	b := &l.b
	if at.space == inPages {
		t := l.openPage(at.address, at.valid, 0)
		return l.endWhen(b.Load(t.handle, t.word, 1, 0))
	}
	return b.Load(l.bound(at, 0), b.Select(at.valid, l.shr(at.address.low, 2), l.u32(outside)), 1, ir.CheckEach)
}

// load reads a value of 8, 16 or 32 bits. As the hardware does, it aligns the address down.
func (l *Lifter) load(at location, t isa.Type) ir.Value {
	word := l.loadWord(at)
	if t.Bits() == 32 {
		return word
	}
	return l.b.Bits(bySign(t.Signed(), ir.OpBitsU, ir.OpBitsS), word, l.bitWithinWord(at, t.Bits()), l.u32(uint32(t.Bits())))
}

func (l *Lifter) bitWithinWord(at location, bits int) ir.Value {
	return l.shl(l.andImm(at.address.low, uint32(4-bits/8)), 3)
}

// store writes the low 8, 16 or 32 bits of a word, in the active lanes.
func (l *Lifter) store(at location, word ir.Value, bits int) {
	if bits == 32 {
		l.storeBits(at, word, l.u32(contract.AllBits))
		return
	}
	shift := l.bitWithinWord(at, bits)
	l.storeBits(at, l.b.Binary(ir.OpShl, word, shift), l.b.Binary(ir.OpShl, l.u32(1<<bits-1), shift))
}

// storeBits writes the bits in mask of the word that holds a location. Other invocations
// may be writing its other bits.
func (l *Lifter) storeBits(at location, word, mask ir.Value) {
	b := &l.b
	l.unfenced = l.unfenced || at.space <= inPages
	t := l.open(at, 0)
	switch {
	case l.is(mask, uint64(contract.AllBits)):
		b.Store(t.handle, t.word, word, t.rule)
	case at.space == inScratch:
		b.Store(t.handle, t.word, l.or(l.and(b.Load(t.handle, t.word, 1, t.rule), l.not(mask)), l.and(word, mask)), t.rule)
	default:
		b.Atomic(ir.OpAtomicAnd, t.handle, t.word, l.not(mask), ir.None, t.rule)
		b.Atomic(ir.OpAtomicOr, t.handle, t.word, l.and(word, mask), ir.None, t.rule)
	}
	l.endWhen(ir.None)
}

// A locator gives the location of size bytes, at an offset from an instruction's address.
type locator func(offset, size uint32) location

// transfer does an instruction's load, store or atomic. It returns the registers to write,
// which is left to the caller so that every address is read first.
func (l *Lifter) transfer(in *inst, data isa.Operand, locate locator) (words [4]ir.Value) {
	op := in.Op
	size := uint32(op.Dst.Bits() / 8)
	if op.Does == isa.Atomic {
		result := l.atomicAt(in, locate(0, size), data)
		return [4]ir.Value{result.low, result.high}
	}
	l.unfenced = l.unfenced || in.Has(isa.GLC)
	for i := range uint32(op.Arg) {
		at := locate(4*i, size)
		if op.Does == isa.Load {
			words[i] = l.load(at, op.Dst)
		} else if word := l.word(in, data+isa.Operand(i)); op.Has(isa.HighHalf) {
			l.store(at, l.shr(word, 16), op.Dst.Bits())
		} else {
			l.store(at, word, op.Dst.Bits())
		}
	}
	return words
}

// receive writes what transfer returned.
func (l *Lifter) receive(in *inst, first isa.Operand, words [4]ir.Value) {
	switch {
	case in.Dst == isa.None:
		return
	case in.Op.Has(isa.LowHalf):
		words[0] = l.inserted(l.word(in, first), words[0], 0, 16)
	case in.Op.Has(isa.HighHalf):
		words[0] = l.inserted(l.word(in, first), words[0], 16, 16)
	}
	for i, word := range words[:in.Op.DataWords()] {
		l.setVGPR(first+isa.Operand(i), word)
	}
}
