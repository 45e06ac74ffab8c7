package lower

import (
	"math/bits"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/descriptor"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// Types of T#, less 8, which is also how an RDNA2 instruction names them.
const (
	type1D = iota
	type2D
	type3D
	typeCube
	type1DArray
	type2DArray
	type2DMS
	type2DMSArray

	typeShift = 28 // in word 3
	typeValid = 8
	maxLevels = 16
)

var imageDimensions = [...]contract.Dimension{
	contract.Dim1D, contract.Dim2D, contract.Dim3D, contract.DimCubeArray,
	contract.Dim1DArray, contract.Dim2DArray, contract.Dim2DMS, contract.Dim2DMSArray,
}

// images gives the image instructions their meaning.
type images struct {
	*thread
	memory   *memory
	written  map[uint32]bool // by the state's resource number; nil before the first use
	gathered ir.Var          // four, or 0 before the first use
}

// A tsharp is the image descriptor that an instruction names.
type tsharp struct {
	*descriptor.Descriptor
	kind   uint32
	number contract.Number
}

// imageType returns the type that an instruction takes its image to have. On GCN that
// comes from the T#, but for whether it is an array, and a null T# has none.
func (l *images) imageType(in *inst, t *tsharp) (kind uint32, exists bool) {
	if l.gen == isa.RDNA2 {
		return uint32(in.Dim), true
	}
	guess := uint32(typeValid | type2D)
	if l.program.Does(isa.Cube) && l.samplesCube(in) {
		guess = typeValid | typeCube
	}
	read := func(mask uint32) uint32 {
		return l.state.Read(console.KeyDescriptor, uint32(t.Words[3]), mask<<typeShift, guess<<typeShift) >> typeShift
	}
	if read(typeValid) == 0 {
		return 0, false
	}
	kind = read(3)
	if kind > type2D {
		kind |= read(4)
	}
	switch {
	case kind >= type2DMS && in.Has(isa.Array):
		return type2DMSArray, true
	case kind >= type2DMS:
		return type2DMS, true
	case kind <= type2D && in.Has(isa.Array):
		return kind + type1DArray, true
	}
	return kind, true
}

// samplesCube guesses from whether a v_cubeid_f32 shortly before leads to an address register.
func (l *images) samplesCube(in *inst) bool {
	const lookBack, addresses = 48, 8
	code := l.program.Body(in.Block)
	at := int(in.Index - code[0].Index)
	var holdsFace [256]bool
	for i := max(0, at-lookBack); i < at; i++ {
		if other := &code[i]; other.Dst.IsVector() {
			holdsFace[uint8(other.Dst)] = other.Op.Does == isa.Cube && other.Op.Arg == 0 ||
				slices.ContainsFunc(other.Src[:], func(o isa.Operand) bool { return o.IsVector() && holdsFace[uint8(o)] })
		}
	}
	first := int(uint8(in.Addr))
	return in.Op.Samples() && slices.Contains(holdsFace[min(first+2, 256):min(first+addresses, 256)], true)
}

// isWritten reports whether any instruction stores to an image.
func (l *images) isWritten(t *tsharp) bool {
	if l.written == nil {
		l.written = map[uint32]bool{}
		for in := range l.program.All {
			if image := l.descriptors.Of(in).Main; image.Bound && (in.Op.Does == isa.ImageStore || in.Op.Does == isa.ImageAtomic) {
				l.written[image.Resource] = true
			}
		}
	}
	return l.written[t.Resource]
}

// view returns the handle of an image or sampler binding, or of an element of one.
func (l *images) view(binding contract.Binding, element ir.Value) ir.Value {
	d := l.views[binding]
	if d == 0 {
		r := ir.Resource{Binding: binding}
		if binding.Type == contract.StorageImage {
			r = l.guestMemory(r)
		}
		l.declare(&d, r)
		l.views[binding] = d
	}
	return l.b.Handle(uint32(d)-1, element, ir.NonUniform)
}

func (t *tsharp) binding(as contract.DescriptorType) contract.Binding {
	return contract.Binding{
		Type: as, Count: 1, Origin: contract.GuestImage, Register: t.Resource, Dimension: imageDimensions[t.kind], Number: t.number,
	}
}

// An imageAddress reads an instruction's address registers in turn.
type imageAddress struct {
	*thread
	of     *inst
	halves int // how many have been read
}

func (a *imageAddress) whole() ir.Value { return a.b.bitsOf(a.next()) }

// next returns a whole register as its last writer left it.
func (a *imageAddress) next() ir.Value {
	a.align()
	a.halves += 2
	return a.register(a.halves/2 - 1)
}

func (a *imageAddress) align() { a.halves += a.halves & 1 }

func (a *imageAddress) register(n int) ir.Value {
	o := a.of.Address(n)
	if o == isa.None {
		a.refuse(contract.Malformed, "it has too few address registers")
		return a.b.zero
	}
	a.tags.computeWith(o)
	return a.vgpr(o)
}

func (a *imageAddress) integer(half bool) ir.Value {
	if !half {
		return a.whole()
	}
	a.halves++
	return a.b.field(a.b.bitsOf(a.register((a.halves-1)/2)), uint32((a.halves-1)%2*16), 16)
}

func (a *imageAddress) float(half bool) ir.Value {
	if half {
		return a.b.halfToFloat(a.integer(true))
	}
	return a.b.floatOf(a.next())
}

func (l *images) image(in *inst) {
	t := tsharp{Descriptor: &l.descriptors.Of(in).Main}
	if !t.Bound {
		l.unsupported("the T# cannot be traced to user data, so it cannot be bound ahead of time")
		return
	}
	zero, does := l.b.u32(0), in.Op.Does
	result, exists := [4]ir.Value{zero, zero, zero, zero}, true
	t.number = contract.Uint
	if does != isa.ImageInfo {
		t.kind, exists = l.imageType(in, &t)
	}
	if exists && in.Op.Has(isa.Compares) {
		t.number = contract.Float
	} else if exists && does != isa.ImageInfo && does != isa.ImageAtomic {
		t.number = l.state.ImageNumber(l.target.ISA, t.Words[1], contract.Float)
	}
	switch {
	case t.number < contract.Float || t.number > contract.Sint:
		l.refuse(contract.Malformed, "the state gives the image no class of numbers")
		return
	case !exists:
	case does == isa.ImageInfo:
		result = l.imageInfo(in, &t)
	case in.Op.Samples():
		result = l.sample(in, &t)
	default:
		result = l.accessTexel(in, &t)
	}
	if in.Dst != isa.None && l.refusal == nil {
		l.receiveTexel(in, &t, result)
	}
}

// receiveTexel writes the channels that the instruction's mask asks for, one after another.
func (l *images) receiveTexel(in *inst, t *tsharp, texel [4]ir.Value) {
	b := l.b
	channels := texel[:]
	if does := in.Op.Does; does == isa.ImageAtomic {
		channels = texel[:1]
	} else if does != isa.Gather && does != isa.GatherRow {
		channels = texel[:0]
		for mask := max(in.Mask, 1); mask != 0; mask &= mask - 1 {
			channels = append(channels, texel[bits.TrailingZeros8(mask)])
		}
	}
	for i, channel := range channels {
		if !in.Has(isa.D16) {
			l.setVGPR(in.Dst+isa.Operand(i), channel)
		} else if t.number == contract.Float {
			channels[i] = b.HalfTowardZero(b.floatOf(channel))
		}
	}
	if in.Has(isa.D16) {
		l.setHalves(in, channels)
	}
	if in.Has(isa.TFE | isa.LWE) {
		l.setVGPR(in.Dst+isa.Operand(in.Channels()), b.u32(0)) // all that a client binds is resident
	}
}

func (l *images) parts(texel ir.Value) (parts [4]ir.Value) {
	for i := range parts {
		parts[i] = l.b.Extract(texel, i)
	}
	return parts
}

// accessTexel does a load, a store or an atomic.
func (l *images) accessTexel(in *inst, t *tsharp) (result [4]ir.Value) {
	b, half := l.b, in.Has(isa.A16)
	if t.kind == typeCube {
		t.kind = type2DArray
	}
	shape, address := ir.Shape(imageDimensions[t.kind]), imageAddress{thread: l.thread, of: in}
	var coords [3]ir.Value
	for i := range shape.Coords() {
		coords[i] = address.integer(half)
	}
	coord, levelOrSample := b.Vector(coords[:shape.Coords()]...), b.u32(0)
	if shape.Multisampled || in.Op.Has(isa.Level) {
		levelOrSample = address.integer(half)
	}
	// A sampled image may be cached, so what a shader writes is read back as a storage image.
	if in.Op.Does == isa.ImageLoad && (shape.Multisampled || !in.Has(isa.GLC) && !l.isWritten(t)) {
		return l.parts(b.Fetch(l.view(t.binding(contract.SampledImage), ir.None), coord, levelOrSample, ir.CheckWhole))
	}
	if shape.Multisampled {
		l.unsupported("writing to a multisampled image is not translated")
		return result
	}

	// A storage view has one level, so a level that varies picks from an array of views.
	binding, element, hasLevel := t.binding(contract.StorageImage), ir.None, b.yes
	binding.Atomics = in.Op.Does == isa.ImageAtomic
	if level, fixed := b.Const(levelOrSample); !fixed || level != 0 {
		hasLevel = b.below(levelOrSample, l.levels(t))
		binding.Space = uint32(min(level, maxLevels-1))
		if !fixed {
			binding.Space, binding.Count, element = 0, maxLevels, b.orZero(hasLevel, levelOrSample)
		}
	}
	if in.Op.Does == isa.ImageLoad {
		return l.loadStorageTexel(t, b.Fetch(l.view(binding, element), coord, ir.None, ir.CheckWhole), hasLevel)
	}
	b.when(b.and(l.exec(), hasLevel))
	if handle := l.view(binding, element); in.Op.Does == isa.ImageStore {
		b.ImageStore(handle, coord, l.storedTexel(in, t, b.Resource(handle).Texel()), ir.CheckWhole)
	} else {
		result[0] = l.imageAtomic(in, target{handle, coord, ir.CheckWhole})
	}
	result[0] = b.endWhen(result[0])
	return result
}

// imageSelects is for storage images, whose views Vulkan does not let a client swizzle.
func (l *images) imageSelects(t *tsharp) ir.Value {
	if selects, ok := l.state.Folded(t.Words[3], 1<<selectBits-1); ok {
		return l.b.u32(selects)
	}
	return l.tableValue(t.Words[3])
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
	for i := range components {
		components[i] = b.Bitcast(as, b.unselected(l.imageSelects(t), uint32(i), channels))
	}
	return b.Vector(components[:]...)
}

func (l *images) imageAtomic(in *inst, texel target) ir.Value {
	u, operands := update{op: in.Op.Arg, t: in.Op.Dst, data: l.word(in, in.Data)}, 1
	if u.op == isa.AtomicCompareSwap {
		u.extra, operands = l.word(in, in.Data+1), 2
	}
	if bits.OnesCount8(in.Mask) != operands || in.Has(isa.D16) {
		l.unsupported("image atomics are translated only on 32 bits")
	}
	return l.memory.atomic(texel, u)
}

func (l *images) imageField(t *tsharp, word int, offset, width uint32) ir.Value {
	return l.b.field(l.tableValue(t.Words[word]), offset, width)
}

func (l *images) levels(t *tsharp) ir.Value {
	return l.b.addImm(l.b.sub(l.imageField(t, 3, 16, 4), l.imageField(t, 3, 12, 4)), 1)
}

// imageInfo answers from the T#, so it needs neither a binding nor a guard.
func (l *images) imageInfo(in *inst, t *tsharp) (info [4]ir.Value) {
	b := l.b
	kind, depth := l.imageField(t, 3, typeShift, 4), l.imageField(t, 4, 0, 13)
	is := func(k uint32) ir.Value { return b.equals(kind, typeValid|k) }
	var width, layers ir.Value
	if l.gen == isa.GCN {
		width, layers = l.imageField(t, 2, 0, 14), b.sub(l.imageField(t, 5, 13, 13), l.imageField(t, 5, 0, 13))
	} else {
		width, layers = b.or(l.imageField(t, 1, 30, 2), b.shl(l.imageField(t, 2, 0, 12), 2)), b.sub(depth, l.imageField(t, 4, 16, 13))
	}
	// A multisampled T# keeps its sample count where the levels would be.
	mipped := b.BinaryImm(ir.OpLtU, kind, typeValid|type2DMS)
	address := imageAddress{thread: l.thread, of: in}
	level, levels := b.orZero(mipped, address.integer(in.Has(isa.A16))), b.Select(mipped, l.levels(t), b.u32(1))
	halvings := b.orZero(mipped, b.add(level, l.imageField(t, 3, 12, 4)))
	atLevel := func(lessOne ir.Value) ir.Value {
		return b.BinaryImm(ir.OpMaxU, b.shift(ir.OpShrU, b.addImm(lessOne, 1), halvings), 1)
	}
	layers = b.addImm(layers, 1)
	exists := b.BinaryImm(ir.OpGeU, kind, typeValid)
	for i, size := range [...]ir.Value{
		atLevel(width), b.Select(is(type1DArray), layers, atLevel(l.imageField(t, 2, 14, 14))), b.Select(is(type3D), atLevel(depth), layers),
	} {
		info[i] = b.orZero(b.and(exists, b.below(level, levels)), size)
	}
	info[3] = b.orZero(exists, levels)
	return info
}
