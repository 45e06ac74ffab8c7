package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/pipeline"
	"shadercache/translator/front/amdgpu/descriptor"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// Most of what a buffer access costs is for V#s that the draw does not have. So wherever a word of a
// V# is read, a specialisation constant may stand in for it. Either way the choice is a constant
// for the driver, which keeps one side: the general code if the client sets nothing.
//
// The largest gain is from an exact binding, which has just the V#'s range on a device that checks
// bounds. The device's check then is the guest's, and the module needs neither that nor its own.
// console.Descriptor.FitsExactly says when the two agree, given the reach that is noted here.

// specConstant returns a constant, which is 0 unless the client sets it. It is also 0 where the
// target has none, and past the most that a pipeline's record can hold.
func (l *module) specConstant(meaning contract.SpecMeaning, position uint32) ir.Value {
	id := contract.SpecID(meaning, position)
	if !l.constants[id] && (l.target.Options.ForWebGPU || len(l.constants) == pipeline.MaxConstants) {
		return l.b.zero
	}
	if l.constants == nil {
		l.constants = map[uint32]bool{}
	}
	l.constants[id] = true
	return l.b.Emit(ir.OpSpecConst, ir.U32, 0, id)
}

func (l *memory) bufferConstant(v *vsharp, meaning contract.SpecMeaning) ir.Value {
	return l.specConstant(meaning, l.bufferTablePosition(v, offsetWord))
}

func (b *builder) hasBit(word ir.Value, bit uint32) ir.Value { return b.nonZero(b.andImm(word, bit)) }

// isExact returns whether a bound buffer's binding is exact.
func (l *memory) isExact(v *vsharp) ir.Value {
	if l.target.Profile.DynamicOffsets { // the device knows only the bounds of the big buffer
		return l.b.no
	}
	return l.b.hasBit(l.bufferConstant(v, contract.BufferRecords), console.RecordsExact)
}

// givenLayout lets the constant for a buffer's records stand in for a word of its layout.
func (l *memory) givenLayout(v *vsharp, n int, fromTable ir.Value) ir.Value {
	b, records := l.b, l.bufferConstant(v, contract.BufferRecords)
	given := b.hasBit(records, console.RecordsGiven)
	switch n {
	case console.LayoutStride:
		return b.Select(given, b.field(records, 16, descriptor.StrideBits), fromTable)
	case console.LayoutLaneMask, console.LayoutSpread, console.LayoutChecksSwizzled:
		return b.Select(given, b.zero, fromTable)
	}
	return fromTable
}

// givenFormatWords lets the constant for a buffer's format stand in for the table's words.
func (l *memory) givenFormatWords(w *formatWords, v *vsharp, channels int) {
	b, word := l.b, l.bufferConstant(v, contract.BufferFormat)
	if b.is(word, 0) {
		return
	}
	var given formatWords
	l.decodeFormatWords(&given, new(l.formatOf(b.field(word, selectBits, formatBits), b.field(word, 0, selectBits))), channels)
	isGiven := b.hasBit(word, console.FormatGiven)
	for n := console.LayoutFormatSize; n < console.LayoutChannels+console.ChannelWords*channels; n++ {
		w[n] = b.Select(isGiven, given[n], w[n])
	}
}

// formatField returns a part of the selects and the format in word 3 of a V#.
func (l *memory) formatField(v *vsharp, offset, width uint32) ir.Value {
	b, field := l.b, l.vsharpField(v, 3, offset, width)
	if _, known := b.Const(field); known || v.bound == nil {
		return field
	}
	word := l.bufferConstant(v, contract.BufferFormat)
	return b.Select(b.hasBit(word, console.FormatGiven), b.field(word, offset, width), field)
}

func isFormatted(in *inst) bool { return in.Op.Does == isa.LoadFormat || in.Op.Does == isa.StoreFormat }

// noteReach adds an access of size bytes at a time to what the module touches of a bound buffer.
func (l *memory) noteReach(a *bufferAddress, soffset, size ir.Value) {
	const largestFormat = 16
	in := a.in
	bytes, known := l.b.Const(size)
	reach := uint32(in.Imm)
	switch {
	case !l.b.is(soffset, 0):
		reach = console.ReachPastRange
	case in.Has(isa.OffEn):
		reach = console.ReachAnyOffset
	case !isFormatted(in):
		reach += 4*uint32(accesses(in)-1) + uint32(bytes)
	case known:
		reach += uint32(bytes)
	case in.Imm != 0: // at offset 0 the client compares the format with the stride
		reach += largestFormat
	}
	a.bound.reach = max(a.bound.reach, reach)
}

// leaveToDevice finds whether the device's bounds stand for an access's range check. They do in a
// buffer of records. A buffer of bytes checks the access's last byte, and the device its word.
func (l *memory) leaveToDevice(a *bufferAddress, size ir.Value) {
	const depth = 6
	b := l.b
	a.unchecked = a.origin.exact
	bytes, _ := b.Const(size)
	if isFormatted(a.in) || bytes == 0 || b.alignment(a.offset, depth) < uint32(bytes) {
		a.unchecked = b.and(a.unchecked, b.nonZero(l.layout(&a.vsharp, console.LayoutStride)))
	}
}

// indexExactly keeps an index that is past an exact binding from wrapping back into it. It also
// counts the records in words where it can, since a driver then sees which accesses are neighbours.
func (l *memory) indexExactly(a *bufferAddress, index ir.Value) {
	const pastAnyRange = console.MaxExactBytes + console.MaxExactBytes/2
	b, exact, stride := l.b, a.origin.exact, l.layout(&a.vsharp, console.LayoutStride)
	index = b.Binary(ir.OpMinU, index, b.Binary(ir.OpDivU, b.u32(pastAnyRange), b.BinaryImm(ir.OpMaxU, stride, 1)))
	a.record = b.Select(exact, b.mul(index, stride), a.record)
	if a.in.Op.Does != isa.Atomic { // which may count in words of 64 bits
		inWords := b.and(exact, b.equals(b.andImm(stride, 3), 0))
		a.origin.firstWord = b.orZero(inWords, b.mul(index, b.shr(stride, 2)))
		a.record = b.Select(inWords, b.zero, a.record)
	}
}

// hasOneLevel returns whether the client says that an image has one level.
func (l *images) hasOneLevel(t *tsharp) ir.Value {
	if t.record != ir.None { // which picks one of many
		return l.b.no
	}
	return l.b.nonZero(l.specConstant(contract.OneLevel, l.state.TableValue(t.Words[3])))
}

// isUnormTarget returns whether the client says that a colour target has normalised numbers from
// 0 to 1, of at most 10 bits.
func (l *module) isUnormTarget(target uint32) ir.Value {
	return l.b.hasBit(l.specConstant(contract.UnormTargets, 0), 1<<target)
}
