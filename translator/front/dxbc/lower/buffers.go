package lower

import (
	"math"
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// pastEveryBuffer is a word address beyond any buffer, where a few more words still do
// not wrap as a 32-bit byte address.
const pastEveryBuffer = 1<<30 - 8

func (l *Lifter) bindWords(o *dxbc.Operand, structured bool) bound {
	file := o.File
	if file != dxbc.Shared && file != dxbc.Resource {
		file = dxbc.UAV
	}
	buffer := l.bind(o, file, file)
	if !buffer.hasWords() || structured != (buffer.dimension == dxbc.StructuredBuffer) {
		l.malformed("it cannot address a %v", buffer.dimension)
	}
	return buffer
}

// structuredAddress returns the address of n words at a byte offset in an element.
func (l *Lifter) structuredAddress(buffer *view, element, offset ir.Value, skip, n int) ir.Value {
	b, stride := &l.b, buffer.stride/wordBytes
	// A huge index must stay out of bounds, and not wrap around into them.
	element = b.BinaryImm(ir.OpMinU, element, pastEveryBuffer/stride-1)
	within := b.BinaryImm(ir.OpAdd, b.BinaryImm(ir.OpShrU, offset, 2), uint32(skip))
	address := b.Binary(ir.OpAdd, b.BinaryImm(ir.OpMul, element, stride), within)
	if buffer.file == dxbc.Shared {
		// Direct3D leaves an offset past the stride undefined. Its hardware goes on into
		// the next element, and shaders that walk a two-dimensional array count on that.
		return address
	}
	fits := b.BinaryImm(ir.OpLtU, b.BinaryImm(ir.OpAdd, within, uint32(n-1)), stride)
	return b.Select(fits, address, b.U32(pastEveryBuffer))
}

// wordAddress returns the address of n words, skip words on from where the operands point,
// and their bounds rule. A raw buffer has one operand, and a structured one two.
func (l *Lifter) wordAddress(buffer *view, o []dxbc.Operand, skip, n int) (ir.Value, ir.Bounds) {
	first := l.scalar(&o[0], ir.U32)
	if len(o) == 1 {
		word := l.b.BinaryImm(ir.OpShrU, first, 2)
		if l.profile.Robust && skip+n > 1 { // the device checks a byte address, which could wrap
			word = l.b.BinaryImm(ir.OpMinU, word, pastEveryBuffer)
		}
		return l.b.BinaryImm(ir.OpAdd, word, uint32(skip)), ir.CheckEach
	}
	return l.structuredAddress(buffer, first, l.scalar(&o[1], ir.U32), skip, n), ir.CheckWhole
}

func (l *Lifter) loadWords(o []dxbc.Operand) {
	b, results := &l.b, l.in.Op.Info().Results
	source, address := &o[len(o)-1], o[results:len(o)-1]
	buffer := l.bindWords(source, len(address) == 2)
	buffer.read = true

	components := picked(source, lanesOf(&o[0]))
	if components == 0 { // only the status is wanted
		components = 1 << source.Swizzle[0]
	}
	first := lowest(components)
	n := bits.Len8(components) - first
	word, rule := l.wordAddress(buffer.view, address, first, n)
	loaded := b.Load(buffer.handle, word, n, l.loadRule(buffer.view, &o[0], rule))
	var v vector
	for i := range n {
		v[first+i] = b.Extract(loaded, i)
	}
	if results == 1 || lanesOf(&o[1]) == 0 {
		l.write(&o[0], swizzle(source, v))
		return
	}
	resident := b.Binary(ir.OpAnd, l.wordResident(buffer, word), l.wordResident(buffer, b.BinaryImm(ir.OpAdd, word, uint32(n-1))))
	l.writeBoth(o, swizzle(source, v), splat(b.Mask(resident)))
}

// loadRule has a precise load from a UAV check for itself. A driver that is trusted with
// the bounds may pass it the value of an earlier store that was dropped.
func (l *Lifter) loadRule(from *view, result *dxbc.Operand, rule ir.Bounds) ir.Bounds {
	if l.setPrecise(lanesOf(result)); l.b.Precise && from.file == dxbc.UAV {
		return rule | ir.Distrust
	}
	return rule
}

// wordResident asks through a texel view, since Vulkan has no such query on a storage buffer.
func (l *Lifter) wordResident(buffer bound, word ir.Value) ir.Value {
	origin := contract.ResourceResidency
	switch buffer.file {
	case dxbc.Shared:
		l.malformed("shared memory has no status")
	case dxbc.UAV:
		origin = contract.UAVResidency
	}
	texels := l.companion(buffer, &buffer.residency, ir.Resource{Binding: contract.Binding{
		Type: contract.UniformTexelBuffer, Origin: origin, Dimension: contract.DimBuffer, Number: contract.Uint,
	}})
	_, resident := l.b.FetchSparse(texels, word, ir.None)
	return resident
}

func (l *Lifter) storeWords(o []dxbc.Operand) {
	b := &l.b
	address, data := o[1:len(o)-1], &o[len(o)-1]
	buffer := l.bindWords(&o[0], len(address) == 2)
	lanes := lanesOf(&o[0])
	if buffer.file == dxbc.Resource || lanes&(lanes+1) != 0 || lanes == 0 {
		l.malformed("it must write .x, .xy, .xyz or .xyzw of a u or g register")
	}
	buffer.written = true
	n := bits.Len8(lanes)
	word, rule := l.wordAddress(buffer.view, address, 0, n)
	value := l.storedData(data, n, ir.U32)
	b.If(l.notDiscarded())
	b.Store(buffer.handle, word, value, rule)
	b.EndIf()
}

// storedData reads what a store writes. As in a mov, a modifier takes it for floats.
func (l *Lifter) storedData(o *dxbc.Operand, n int, t ir.Type) ir.Value {
	v := l.source(o, firstLanes(n), ir.Void)
	for i := range n {
		v[i] = l.b.Bitcast(t, v[i])
	}
	return l.b.Vector(v[:n]...)
}

var atomics = [dxbc.OpcodeCount]ir.Op{
	dxbc.OpAtomicAnd: ir.OpAtomicAnd, dxbc.OpImmAtomicAnd: ir.OpAtomicAnd,
	dxbc.OpAtomicOr: ir.OpAtomicOr, dxbc.OpImmAtomicOr: ir.OpAtomicOr,
	dxbc.OpAtomicXor: ir.OpAtomicXor, dxbc.OpImmAtomicXor: ir.OpAtomicXor,
	dxbc.OpAtomicIadd: ir.OpAtomicAdd, dxbc.OpImmAtomicIadd: ir.OpAtomicAdd,
	dxbc.OpAtomicImin: ir.OpAtomicMinS, dxbc.OpImmAtomicImin: ir.OpAtomicMinS,
	dxbc.OpAtomicImax: ir.OpAtomicMaxS, dxbc.OpImmAtomicImax: ir.OpAtomicMaxS,
	dxbc.OpAtomicUmin: ir.OpAtomicMinU, dxbc.OpImmAtomicUmin: ir.OpAtomicMinU,
	dxbc.OpAtomicUmax: ir.OpAtomicMaxU, dxbc.OpImmAtomicUmax: ir.OpAtomicMaxU,
	dxbc.OpAtomicCmpStore: ir.OpAtomicCompareExchange, dxbc.OpImmAtomicCmpExch: ir.OpAtomicCompareExchange,
	dxbc.OpImmAtomicExch: ir.OpAtomicExchange,
}

func (l *Lifter) atomic(op ir.Op, o []dxbc.Operand) {
	b, results := &l.b, l.in.Op.Info().Results
	// The operands after any result are the memory, the address, the expected value if any, and the value.
	rest := o[results-1:]
	memory := l.bind(&rest[0], dxbc.UAV, dxbc.Shared)
	memory.read, memory.written = true, true

	var address ir.Value
	switch handle := memory.handle; {
	case memory.dimension == dxbc.RawBuffer:
		address = b.BinaryImm(ir.OpShrU, l.scalar(&rest[1], ir.U32), 2)
	case memory.dimension == dxbc.StructuredBuffer:
		both := l.source(&rest[1], firstLanes(2), ir.U32)
		address = l.structuredAddress(memory.view, both[0], both[1], 0, 1)
	case memory.number == contract.Float:
		l.malformed("an atomic needs a UAV of integers")
	default:
		address = l.joined(&rest[1], l.shape(handle).Coords(), ir.U32)
	}
	value, expected := l.scalar(&rest[len(rest)-1], ir.U32), ir.None
	if op == ir.OpAtomicCompareExchange {
		expected = l.scalar(&rest[2], ir.U32)
	}
	old := l.atomicUnlessDiscarded(op, memory.handle, address, value, expected, ir.CheckWhole)
	if results == 2 {
		l.assign(&o[0], splat(old))
	}
}

func (l *Lifter) atomicUnlessDiscarded(op ir.Op, handle, address, value, expected ir.Value, rule ir.Bounds) ir.Value {
	b := &l.b
	if !l.defersDiscard {
		return b.Atomic(op, handle, address, value, expected, rule)
	}
	old := b.NewVars(1)
	b.If(l.notDiscarded())
	b.Set(old, b.Atomic(op, handle, address, value, expected, rule))
	b.EndIf()
	return b.Bitcast(ir.U32, b.Get(old))
}

// count steps a UAV's counter. An append gets the old count, and a consume the new one.
func (l *Lifter) count(o []dxbc.Operand) {
	b := &l.b
	buffer := l.bind(&o[1], dxbc.UAV, dxbc.UAV)
	counter := l.companion(buffer, &buffer.counter, ir.Resource{Binding: contract.Binding{
		Type: contract.StorageBuffer, Origin: contract.UAVCounter, MinSize: wordBytes,
	}})
	step := b.U32(1)
	if l.in.Op == dxbc.OpImmAtomicConsume {
		step = b.U32(math.MaxUint32)
	}
	result := l.atomicUnlessDiscarded(ir.OpAtomicAdd, counter, b.U32(0), step, ir.None, ir.Unchecked)
	if l.in.Op == dxbc.OpImmAtomicConsume {
		result = b.Binary(ir.OpAdd, result, step)
	}
	l.assign(&o[0], splat(result))
}

func (l *Lifter) bufferInfo(o []dxbc.Operand) {
	b := &l.b
	var size ir.Value
	switch buffer := l.bind(&o[1], dxbc.Resource, dxbc.UAV); buffer.dimension {
	case dxbc.Buffer:
		size = b.ImageSize(buffer.handle, ir.None)
	case dxbc.RawBuffer:
		size = b.BinaryImm(ir.OpMul, b.Emit(ir.OpLength, ir.U32, 0, 0, buffer.handle), wordBytes)
	case dxbc.StructuredBuffer:
		size = b.BinaryImm(ir.OpDivU, b.Emit(ir.OpLength, ir.U32, 0, 0, buffer.handle), buffer.stride/wordBytes)
	default:
		l.malformed("a %v is not a buffer", buffer.dimension)
	}
	l.assign(&o[0], splat(size))
}

// syncFlags is what each control bit of sync asks for.
var syncFlags = [...]ir.Flags{ir.WaitForGroup, ir.FenceShared, ir.FenceGroup, ir.FenceDevice}

func (l *Lifter) sync(in *dxbc.Inst) {
	var flags ir.Flags
	for bit, flag := range syncFlags {
		if in.Control(bit, 1) != 0 {
			flags |= flag
		}
	}
	if l.p.Stage != contract.Compute {
		if flags&(ir.WaitForGroup|ir.FenceShared) != 0 {
			l.onlyIn(contract.Compute)
		}
		if flags != 0 { // there is no group, and the device's scope covers it
			flags = ir.FenceDevice
		}
	}
	l.hasUAVFence = l.hasUAVFence || flags&(ir.FenceGroup|ir.FenceDevice) != 0
	if flags != 0 {
		l.b.Effect(ir.OpBarrier, flags, 0)
	}
}
