package lower

import (
	"math/bits"

	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

func (l *Lifter) bindWords(o *dxbc.Operand, structured bool) d3d.Bound {
	file := o.File
	if file != dxbc.Shared && file != dxbc.Resource {
		file = dxbc.UAV
	}
	buffer := l.bind(o, file, file)
	if !buffer.HasWords() || structured != (buffer.Dimension == d3d.StructuredBuffer) {
		l.d3d.Malformed("it cannot address a %v", buffer.Dimension)
	}
	return buffer
}

// wordsAt returns n words, skip words on from where the operands point. A raw buffer has one
// operand, and a structured one two.
func (l *Lifter) wordsAt(buffer d3d.Bound, o []dxbc.Operand, skip, n int) d3d.Words {
	first := l.scalar(&o[0], ir.U32)
	if len(o) == 1 {
		return l.d3d.RawWords(buffer, first, skip, n)
	}
	return l.d3d.StructuredWords(buffer, first, l.scalar(&o[1], ir.U32), skip, n)
}

func (l *Lifter) loadWords(o []dxbc.Operand) {
	b, results := &l.b, l.in.Op.Info().Results
	source, address := &o[len(o)-1], o[results:len(o)-1]
	buffer := l.bindWords(source, len(address) == 2)

	components := picked(source, lanesOf(&o[0]))
	if components == 0 { // only the status is wanted
		components = 1 << source.Swizzle[0]
	}
	first := lowest(components)
	n := bits.Len8(components) - first
	words := l.wordsAt(buffer, address, first, n)
	l.setPrecise(lanesOf(&o[0]))
	loaded := l.d3d.LoadWords(words)
	var v vector
	for i := range n {
		v[first+i] = b.Extract(loaded, i)
	}
	if results == 1 || lanesOf(&o[1]) == 0 {
		l.write(&o[0], swizzle(source, v))
		return
	}
	resident := l.d3d.WordsResident(words)
	l.writeBoth(o, swizzle(source, v), d3d.Splat(b.Mask(resident)))
}

func (l *Lifter) storeWords(o []dxbc.Operand) {
	address, data := o[1:len(o)-1], &o[len(o)-1]
	buffer := l.bindWords(&o[0], len(address) == 2)
	lanes := lanesOf(&o[0])
	if buffer.Class == d3d.ResourceClass || lanes&(lanes+1) != 0 || lanes == 0 {
		l.d3d.Malformed("it must write .x, .xy, .xyz or .xyzw of a u or g register")
	}
	n := bits.Len8(lanes)
	words := l.wordsAt(buffer, address, 0, n)
	l.d3d.StoreWords(words, l.storedData(data, n, ir.U32))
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
	results := l.in.Op.Info().Results
	// The operands after any result are the memory, the address, the expected value if any, and the value.
	rest := o[results-1:]
	memory := l.bind(&rest[0], dxbc.UAV, dxbc.Shared)

	var address ir.Value
	if n := l.d3d.AtomicCoords(memory); memory.HasWords() {
		coords := l.source(&rest[1], firstLanes(n), ir.U32)
		address = l.d3d.AtomicWord(memory, &coords)
	} else {
		address = l.joined(&rest[1], n, ir.U32)
	}
	value, expected := l.scalar(&rest[len(rest)-1], ir.U32), ir.None
	if op == ir.OpAtomicCompareExchange {
		expected = l.scalar(&rest[2], ir.U32)
	}
	if results == 1 {
		l.d3d.AtomicUpdate(op, memory, address, value, expected)
		return
	}
	l.assign(&o[0], d3d.Splat(l.d3d.Atomic(op, memory, address, value, expected)))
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
	l.d3d.Barrier(flags)
}
