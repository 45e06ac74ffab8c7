package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// accessTexel does a load, a store or an atomic.
func (l *images) accessTexel(in *inst, t *tsharp) (result [4]ir.Value) {
	b, half := l.b, in.Has(isa.A16)
	if t.kind == typeCube {
		t.kind = type2DArray
	}
	shape, address := ir.Shape(imageDimensions[t.kind]), imageAddress{thread: l.thread, of: in}
	coords := make([]ir.Value, shape.Coords(), 4)
	for i := range coords {
		coords[i] = address.integer(half)
	}
	coord, levelOrSample := b.Vector(coords...), b.u32(0)
	if shape.Multisampled || in.Op.Has(isa.Level) {
		levelOrSample = address.integer(half)
	}
	// A sampled image may be cached, so what a shader writes is read back as a storage image.
	if in.Op.Does == isa.ImageLoad && !l.isWritten(t) && (shape.Multisampled || !in.Has(isa.GLC)) {
		return l.parts(b.Fetch(l.view(t.binding(contract.SampledImage), t.record), coord, levelOrSample, ir.CheckWhole))
	}
	level, sample := levelOrSample, ir.None
	if shape.Multisampled {
		level, sample = b.zero, levelOrSample
		coords = append(coords, sample)
	}
	binding, element, hasLevel := l.storageBinding(in, t, level)
	if in.Op.Does == isa.ImageLoad {
		return l.loadStorageTexel(t, b.Fetch(l.view(binding, element), coord, sample, ir.CheckWhole), hasLevel)
	}
	if binding.Atomics && shape.Multisampled {
		l.unsupported("atomics on a multisampled image are not translated")
		return result
	}
	b.when(b.and(l.exec(), hasLevel))
	handle := l.view(binding, element)
	if in.Op.Does == isa.ImageStore {
		b.ImageStore(handle, b.Vector(coords...), l.storedTexel(in, t, b.Resource(handle).Texel()), ir.CheckWhole)
		b.endWhen(ir.None)
		return result
	}
	result[0] = b.endWhen(l.imageAtomic(in, target{handle, coord, ir.CheckWhole}))
	if t.number == contract.Uint64 {
		words := b.split(result[0])
		result[0], result[1] = words.low, words.high
	}
	return result
}

// storageBinding returns the view of a level. It has only the one, so a level that varies picks
// from an array of views.
func (l *images) storageBinding(in *inst, t *tsharp, level ir.Value) (binding contract.Binding, element, hasLevel ir.Value) {
	b := l.b
	binding, element, hasLevel = t.binding(contract.StorageImage), t.record, b.yes
	binding.Atomics = in.Op.Does == isa.ImageAtomic
	known, fixed := b.Const(level)
	if !fixed || known != 0 {
		hasLevel = b.below(level, l.levels(t))
	}
	switch {
	case fixed:
		binding.Space = uint32(min(known, maxLevels-1))
	case t.Pick != nil:
		l.unsupported("an image from a table is written only at a level that is a constant")
	default:
		binding.Count, element = maxLevels, b.orZero(hasLevel, level)
	}
	return binding, element, hasLevel
}

// imageSelects is for storage images, whose views Vulkan does not let a client swizzle.
func (l *images) imageSelects(t *tsharp) ir.Value {
	if t.Traced {
		if selects, ok := l.state.Folded(t.Words[3], 1<<selectBits-1); ok {
			return l.b.u32(selects)
		}
	}
	return l.imageWord(t, 3)
}

func (l *images) loadStorageTexel(t *tsharp, texel, valid ir.Value) (channels [4]ir.Value) {
	b := l.b
	components, selects, one := l.parts(texel), l.imageSelects(t), b.u32(1)
	if t.number == contract.Float {
		one = b.F32(1)
	}
	for c := range channels {
		choice := b.field(selects, 3*uint32(c), 3)
		channels[c] = b.orZero(valid, b.selected(choice, b.pick(b.andImm(choice, 3), components[:]...), one))
	}
	return channels
}

func (l *images) storedTexel(in *inst, t *tsharp, as ir.Type) ir.Value {
	b := l.b
	var channels, components [4]ir.Value
	for n, mask := 0, in.Mask; mask != 0; n, mask = n+1, mask&(mask-1) {
		if c := bits.TrailingZeros8(mask); in.Has(isa.D16) {
			channels[c] = l.widenedHalf(in, n, b.Bool(t.number != contract.Float), b.Bool(t.number == contract.Sint))
		} else {
			channels[c] = l.word(in, in.Data+isa.Operand(n))
		}
	}
	if t.Packing != nil && channels[0] != ir.None { // Vulkan does not say what a narrow texel keeps of a wide number
		channels[0] = b.and(channels[0], l.tableValue(t.Packing.Bits))
	}
	for i := range components {
		components[i] = b.Bitcast(as, b.unselected(l.imageSelects(t), uint32(i), channels))
	}
	return b.Vector(components[:]...)
}

// atomicWords returns 2 for an image atomic on 64 bits, and else 1. Only its mask shows that.
func atomicWords(in *inst) int {
	if in.Mask == 15 || in.Mask == 3 && in.Op.Arg != isa.AtomicCompareSwap {
		return 2
	}
	return 1
}

func atomicNumber(in *inst) contract.Number {
	return [...]contract.Number{1: contract.Uint, 2: contract.Uint64}[atomicWords(in)]
}

func (l *images) imageAtomic(in *inst, texel target) ir.Value {
	u, words, read := update{op: in.Op.Arg, t: in.Op.Dst}, atomicWords(in), 0
	next := func() ir.Value {
		first := in.Data + isa.Operand(read)
		read += words
		if words == 2 {
			return l.b.joined(ir.U64, l.pairOf(in, first, isa.U64))
		}
		return l.word(in, first)
	}
	if words == 2 {
		u.t += isa.U64 - isa.U32
	}
	u.data = next()
	if u.op == isa.AtomicCompareSwap {
		u.extra = next()
	}
	if bits.OnesCount8(in.Mask) != read || in.Has(isa.D16) {
		l.refuse(contract.Malformed, "its data has neither 32 nor 64 bits")
	}
	return l.memory.atomic(texel, u)
}
