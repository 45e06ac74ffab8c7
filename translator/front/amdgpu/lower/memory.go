package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// A memory gives loads, stores and atomics their meaning, for all but images. Each kind of
// instruction works out a location, and this file then accesses that.
type memory struct {
	*thread
	locksLDS bool // some 64-bit atomic on LDS cannot be done in halves

	positions  map[int32]ir.Var // by the index of an instruction; see picked.go
	clock      ir.Var
	laneStride uint32 // of a pixel's own bytes of LDS, or 0 before the first access
}

func newMemory(l *thread) *memory {
	p := l.program
	m := &memory{thread: l, locksLDS: l.stage.hasLDS() && p.Does(isa.Atomic) && p.Any(func(in *inst) bool {
		inLDS := in.Op.Family == isa.DS && !in.Has(isa.GDS) || in.Op.Family == isa.FLAT && p.UsesApertures
		return inLDS && in.Op.Does == isa.Atomic && in.Op.Dst.Bits() == 64 && !splitsInHalves(in.Op)
	})}
	m.declarePositions()
	m.declareClock()
	return m
}

func (l *memory) instruction(in *inst) {
	op := in.Op
	loadsWord := op.Family == isa.MUBUF && (op.Does == isa.Load || op.Does == isa.LoadFormat) && op.Arg == 1 &&
		op.Dst != isa.F16 && !op.Has(isa.LowHalf|isa.HighHalf)
	switch {
	case in.Has(isa.ToLDS) && !loadsWord:
		l.unsupported("only a buffer's loads of one word are translated when they go straight to LDS")
	case l.descriptors.RecordsOf(in) != nil:
		l.loadRecord(in)
	case in.Has(isa.GDS):
		l.globalDataShare(in)
	case op.Family == isa.DS:
		l.dataShare(in)
	case op.Family == isa.MUBUF || op.Family == isa.MTBUF:
		l.buffer(in)
	default:
		l.flat(in)
	}
}

type space uint8

const (
	inBuffer space = iota
	inPages        // guest memory, through the page table
	inLDS
	inGDS
	inScratch
	inPrivate // the words of location.handle, which stand for a ring
	inSpills  // a pixel's own words of LDS
)

// A location is a byte of memory. Where it is not valid, a load gives 0 and a store is dropped.
type location struct {
	space   space
	address pair // the high word counts only inPages
	valid   ir.Value

	// For inBuffer.
	buffer           uint32   // the state's resource number
	wordsOn          uint32   // added after the address is cut to words, which lets a driver join loads
	firstWord        ir.Value // the same, or None
	handle, lastWord ir.Value
	exact            ir.Value // the device checks the binding's bounds; see specialise.go
}

// outside is a word that no buffer has, and whose byte address does not wrap.
const outside = 1<<30 - 1

// bound returns the handle of a location that is not inPages.
func (l *memory) bound(at *location, wide int) ir.Value {
	switch at.space {
	case inLDS:
		return l.ldsMemory(at)
	case inScratch:
		return l.scratchMemory()
	case inPrivate:
		return at.handle
	case inSpills:
		return l.handle(&l.spills, ir.Resource{Space: ir.Private})
	case inGDS:
		r := storageBuffer(contract.GlobalDataShare, 0)
		r.Wide, r.Coherent, r.Aliased = wide == 1, true, true
		return l.handle(&l.gds[wide], r)
	}
	r := l.guestMemory(storageBuffer(contract.GuestBuffer, at.buffer))
	r.Wide = wide == 1
	return l.handle(&l.buffers[at.buffer].view[wide], r)
}

// A target is a word of a resource, or a texel, with the bounds rule that an access needs.
type target struct {
	handle, word ir.Value
	rule         ir.Bounds
}

// open begins code that runs only if the location exists and the lane is active; endWhen
// closes it. With wide 1, words have 64 bits.
func (l *memory) open(at *location, wide int) target {
	b := l.b
	valid := b.and(at.valid, l.exec())
	switch {
	case at.space == inPages:
		return l.openPage(at.address, valid, wide)
	case at.space == inBuffer && wide == 0 && !l.target.Profile.DynamicOffsets:
		word := l.wordAt(at)
		b.when(b.and(valid, b.Binary(ir.OpGeU, at.lastWord, word)))
		return target{at.handle, word, ir.Unchecked}
	}
	b.when(valid)
	if wide == 1 {
		return target{l.bound(at, wide), b.shr(at.address.low, 3), ir.CheckEach}
	}
	t := target{l.bound(at, wide), l.wordAt(at), ir.CheckEach}
	l.patchOut.noteWrite(t.handle, t.word)
	return t
}

func (l *memory) wordAt(at *location) ir.Value {
	b := l.b
	word := b.shr(at.address.low, 2)
	if at.firstWord != ir.None {
		word = b.add(at.firstWord, word)
	}
	if at.wordsOn != 0 {
		word = b.addImm(word, at.wordsOn)
	}
	return word
}

// loadWord reads the word that holds a location, in inactive lanes too.
func (l *memory) loadWord(at *location) ir.Value {
	b := l.b
	switch at.space {
	case inPages:
		t := l.openPage(at.address, at.valid, 0)
		return b.endWhen(b.Load(t.handle, t.word, 1, 0))
	case inBuffer:
		return l.loadFromBuffer(at, l.wordAt(at))
	case inLDS:
		if l.patchIn != nil {
			return b.orZero(at.valid, l.patchIn.load(at.address.low))
		}
	}
	return b.Load(l.bound(at, 0), b.Select(at.valid, l.wordAt(at), b.u32(outside)), 1, ir.CheckEach)
}

func (l *memory) loadFromBuffer(at *location, word ir.Value) ir.Value {
	b := l.b
	// The guest's check decides the result; the binding's only keeps the device safe.
	if !l.target.Options.TrustStorageBuffers {
		word = b.Select(at.exact, word, b.Binary(ir.OpMinU, word, at.lastWord))
	}
	return b.Select(at.valid, b.Emit(ir.OpLoad, ir.U32, 0, 0, at.handle, word), b.zero)
}

// load reads a value of 8, 16 or 32 bits. As the hardware does, it aligns the address down.
func (l *memory) load(at *location, t isa.Type) ir.Value {
	word := l.loadWord(at)
	if t.Bits() == 32 {
		return word
	}
	return l.b.Bits(bySign(t.Signed(), ir.OpBitsU, ir.OpBitsS), word, l.bitWithinWord(at, t.Bits()), l.b.u32(uint32(t.Bits())))
}

func (l *memory) bitWithinWord(at *location, bits int) ir.Value {
	return l.b.shl(l.b.andImm(at.address.low, uint32(4-bits/8)), 3)
}

// store writes the low 8, 16 or 32 bits of a word, in the active lanes.
func (l *memory) store(at *location, word ir.Value, bits int) {
	b := l.b
	if bits == 32 {
		l.storeBits(at, word, b.u32(console.AllBits))
		return
	}
	shift := l.bitWithinWord(at, bits)
	l.storeBits(at, b.Binary(ir.OpShl, word, shift), b.Binary(ir.OpShl, b.u32(1<<bits-1), shift))
}

// storeBits writes the bits in mask of the word that holds a location. Other invocations
// may be writing its other bits.
func (l *memory) storeBits(at *location, word, mask ir.Value) {
	b := l.b
	l.unfenced = l.unfenced || at.space <= inPages
	if at.space == inBuffer && !l.target.Profile.DynamicOffsets && b.is(mask, uint64(console.AllBits)) {
		l.storeInBuffer(at, word)
		return
	}
	t := l.open(at, 0)
	switch {
	case b.is(mask, uint64(console.AllBits)):
		b.Store(t.handle, t.word, word, t.rule)
	case b.Resource(t.handle).Space == ir.Private:
		b.Store(t.handle, t.word, b.or(b.and(b.Load(t.handle, t.word, 1, t.rule), b.not(mask)), b.and(word, mask)), t.rule)
	default:
		b.Atomic(ir.OpAtomicAnd, t.handle, t.word, b.not(mask), ir.None, t.rule)
		b.Atomic(ir.OpAtomicOr, t.handle, t.word, b.and(word, mask), ir.None, t.rule)
	}
	b.endWhen(ir.None)
}

func (l *memory) storeInBuffer(at *location, word ir.Value) {
	b, address := l.b, l.wordAt(at)
	valid := b.and(at.valid, l.exec())
	if l.target.Options.TrustStorageBuffers {
		b.Store(at.handle, b.Select(valid, address, b.u32(outside)), word, ir.Unchecked)
		return
	}
	b.when(b.and(valid, b.or(at.exact, b.Binary(ir.OpGeU, at.lastWord, address))))
	b.Store(at.handle, address, word, ir.Unchecked)
	b.endWhen(ir.None)
}

// accesses returns how many places an instruction's load, store or atomic has, a word apart.
func accesses(in *inst) int {
	if in.Op.Does == isa.Atomic {
		return 1
	}
	return int(in.Op.Arg)
}

// transferFrom is transfer for places that are all as valid as the first.
func (l *memory) transferFrom(in *inst, data isa.Operand, first location) [4]ir.Value {
	var places [4]location
	for i := range accesses(in) {
		places[i] = l.within(first, l.b.u32(4*uint32(i)), first.valid)
	}
	return l.transfer(in, data, &places)
}

// transfer does an instruction's load, store or atomic. It returns the registers to write,
// which is left to the caller so that every address is read first.
func (l *memory) transfer(in *inst, data isa.Operand, places *[4]location) (words [4]ir.Value) {
	op := in.Op
	if op.Does == isa.Atomic {
		result := l.atomicAt(in, &places[0], data)
		return [4]ir.Value{result.low, result.high}
	}
	l.unfenced = l.unfenced || in.Has(isa.GLC)
	for i := range op.Arg {
		at := &places[i]
		if op.Does == isa.Load {
			words[i] = l.load(at, op.Dst)
		} else if word := l.word(in, data+isa.Operand(i)); op.Has(isa.HighHalf) {
			l.store(at, l.b.shr(word, 16), op.Dst.Bits())
		} else {
			l.store(at, word, op.Dst.Bits())
		}
	}
	return words
}

// receive writes what transfer returned.
func (l *memory) receive(in *inst, first isa.Operand, words [4]ir.Value) {
	b := l.b
	switch {
	case in.Has(isa.ToLDS):
		l.store(&location{space: inLDS, address: pair{low: b.addImm(l.byLane(in), uint32(in.Imm))}, valid: b.yes}, words[0], 32)
		return
	case in.Dst == isa.None:
		return
	case in.Op.Has(isa.LowHalf):
		words[0] = b.inserted(l.word(in, first), words[0], 0, 16)
	case in.Op.Has(isa.HighHalf):
		words[0] = b.inserted(l.word(in, first), words[0], 16, 16)
	}
	for i, word := range words[:in.Op.DataWords()] {
		l.setVGPR(first+isa.Operand(i), word)
	}
}
