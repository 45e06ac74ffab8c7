package lower

import (
	"cmp"
	"math/bits"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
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

type images struct {
	views    map[contract.Binding]declared
	written  map[uint32]bool // by the state's resource number
	surveyed bool
	gathered ir.Var // four, or 0 before the first use
}

func (s *images) reset() {
	if len(s.views) > 0 || s.surveyed {
		clear(s.views)
		clear(s.written)
		s.surveyed, s.gathered = false, 0
	}
}

// A tsharp is the image descriptor that an instruction names.
type tsharp struct {
	words    [8]expr
	resource uint32
	kind     uint32
	number   contract.Number
}

func (l *Lifter) traceImage(in *inst) (t tsharp, ok bool) {
	n := len(t.words)
	if in.Has(isa.R128) {
		n /= 2
	}
	if t.words, ok = l.descriptor(in, in.Base, n); ok {
		for i := n; i < len(t.words); i++ {
			t.words[i] = l.state.Const(0)
		}
		t.resource = l.state.Resource(console.Resource{Kind: console.ImageResource, Words: t.words})
	}
	return t, ok
}

// imageType returns the type that an instruction takes its image to have. On GCN that
// comes from the T#, but for whether it is an array, and a null T# has none.
func (l *Lifter) imageType(in *inst, t *tsharp) (kind uint32, exists bool) {
	if l.gen == isa.RDNA2 {
		return uint32(in.Dim), true
	}
	guess := uint32(typeValid | type2D)
	if l.actions.has(isa.Cube) && l.samplesCube(in) {
		guess = typeValid | typeCube
	}
	read := func(mask uint32) uint32 {
		return l.state.Read(console.KeyDescriptor, uint32(t.words[3]), mask<<typeShift, guess<<typeShift) >> typeShift
	}
	if read(typeValid) == 0 {
		return 0, false
	}
	if kind = read(3); kind > type2D {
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
func (l *Lifter) samplesCube(in *inst) bool {
	const lookBack, addresses = 48, 8
	code := l.code(in.block)
	at, _ := slices.BinarySearchFunc(code, in.Offset, func(other inst, offset uint32) int { return cmp.Compare(other.Offset, offset) })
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
func (l *Lifter) isWritten(t *tsharp) bool {
	s := &l.images
	if !s.surveyed && l.writesMemory {
		if s.surveyed = true; s.written == nil {
			s.written = map[uint32]bool{}
		}
		for i := range l.insts {
			if in := &l.insts[i]; in.Op.Does == isa.ImageStore || in.Op.Does == isa.ImageAtomic {
				if other, ok := l.traceImage(in); ok {
					s.written[other.resource] = true
				}
			}
		}
	}
	return s.written[t.resource]
}

// view returns the handle of an image or sampler binding, or of an element of one.
func (l *Lifter) view(binding contract.Binding, element ir.Value) ir.Value {
	if l.images.views == nil {
		l.images.views = map[contract.Binding]declared{}
	}
	d := l.images.views[binding]
	if d == 0 {
		r := ir.Resource{Binding: binding}
		if binding.Type == contract.StorageImage {
			r = l.guestMemory(r)
		}
		l.declare(&d, r)
		l.images.views[binding] = d
	}
	return l.b.Handle(uint32(d)-1, element, ir.NonUniform)
}

func (t *tsharp) binding(as contract.DescriptorType) contract.Binding {
	return contract.Binding{
		Type: as, Count: 1, Origin: contract.GuestImage, Register: t.resource, Dimension: imageDimensions[t.kind], Number: t.number,
	}
}

// An imageAddress reads an instruction's address registers in turn.
type imageAddress struct {
	*Lifter
	of     *inst
	halves int // how many have been read
}

func (a *imageAddress) whole() ir.Value { return a.bitsOf(a.next()) }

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
		return a.zero
	}
	a.computeWith(o)
	return a.vgpr(o)
}

func (a *imageAddress) integer(half bool) ir.Value {
	if !half {
		return a.whole()
	}
	a.halves++
	return a.field(a.bitsOf(a.register((a.halves-1)/2)), uint32((a.halves-1)%2*16), 16)
}

func (a *imageAddress) float(half bool) ir.Value {
	if half {
		return a.halfToFloat(a.integer(true))
	}
	return a.floatOf(a.next())
}

func (l *Lifter) image(in *inst) {
	t, traced := l.traceImage(in)
	if !traced {
		l.unsupported("the T# cannot be traced to user data, so it cannot be bound ahead of time")
		return
	}
	zero, does := l.u32(0), in.Op.Does
	result, exists := [4]ir.Value{zero, zero, zero, zero}, true
	if t.number = contract.Uint; does != isa.ImageInfo {
		t.kind, exists = l.imageType(in, &t)
	}
	if exists && in.Op.Has(isa.Compares) {
		t.number = contract.Float
	} else if exists && does != isa.ImageInfo && does != isa.ImageAtomic {
		t.number = l.state.ImageNumber(l.shader.ISA, t.words[1], contract.Float)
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
func (l *Lifter) receiveTexel(in *inst, t *tsharp, texel [4]ir.Value) {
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
			channels[i] = l.b.HalfTowardZero(l.floatOf(channel))
		}
	}
	if in.Has(isa.D16) {
		l.setHalves(in, channels)
	}
	if in.Has(isa.TFE | isa.LWE) {
		l.setVGPR(in.Dst+isa.Operand(in.channels()), l.u32(0)) // all that a client binds is resident
	}
}

func (l *Lifter) parts(texel ir.Value) (parts [4]ir.Value) {
	for i := range parts {
		parts[i] = l.b.Extract(texel, i)
	}
	return parts
}

// accessTexel does a load, a store or an atomic.
func (l *Lifter) accessTexel(in *inst, t *tsharp) (result [4]ir.Value) {
	b, half := &l.b, in.Has(isa.A16)
	if t.kind == typeCube {
		t.kind = type2DArray
	}
	shape, address := ir.Shape(imageDimensions[t.kind]), imageAddress{Lifter: l, of: in}
	var coords [3]ir.Value
	for i := range shape.Coords() {
		coords[i] = address.integer(half)
	}
	coord, levelOrSample := b.Vector(coords[:shape.Coords()]...), l.u32(0)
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
	binding, element, hasLevel := t.binding(contract.StorageImage), ir.None, b.Bool(true)
	binding.Atomics = in.Op.Does == isa.ImageAtomic
	if level, fixed := b.Const(levelOrSample); !fixed || level != 0 {
		hasLevel = l.below(levelOrSample, l.levels(t))
		if binding.Space = uint32(min(level, maxLevels-1)); !fixed {
			binding.Space, binding.Count, element = 0, maxLevels, l.orZero(hasLevel, levelOrSample)
		}
	}
	if in.Op.Does == isa.ImageLoad {
		return l.loadStorageTexel(t, b.Fetch(l.view(binding, element), coord, ir.None, ir.CheckWhole), hasLevel)
	}
	l.when(l.and(l.exec(), hasLevel))
	if handle := l.view(binding, element); in.Op.Does == isa.ImageStore {
		b.ImageStore(handle, coord, l.storedTexel(in, t, b.Resource(handle).Texel()), ir.CheckWhole)
	} else {
		result[0] = l.imageAtomic(in, target{handle, coord, ir.CheckWhole})
	}
	result[0] = l.endWhen(result[0])
	return result
}

// imageSelects is for storage images, whose views Vulkan does not let a client swizzle.
func (l *Lifter) imageSelects(t *tsharp) ir.Value {
	if selects, ok := l.state.Folded(t.words[3], 1<<selectBits-1); ok {
		return l.u32(selects)
	}
	return l.tableValue(t.words[3])
}

func (l *Lifter) loadStorageTexel(t *tsharp, texel, valid ir.Value) (channels [4]ir.Value) {
	components, selects, one := l.parts(texel), l.imageSelects(t), l.u32(1)
	if t.number == contract.Float {
		one = l.b.F32(1)
	}
	for c := range channels {
		choice := l.field(selects, 3*uint32(c), 3)
		channels[c] = l.orZero(valid, l.selected(choice, l.pick(l.andImm(choice, 3), components[:]...), one))
	}
	return channels
}

func (l *Lifter) storedTexel(in *inst, t *tsharp, as ir.Type) ir.Value {
	b := &l.b
	var channels, components [4]ir.Value
	for n, mask := 0, in.Mask; mask != 0; n, mask = n+1, mask&(mask-1) {
		if c := bits.TrailingZeros8(mask); in.Has(isa.D16) {
			channels[c] = l.widenedHalf(in, n, b.Bool(t.number != contract.Float), b.Bool(t.number == contract.Sint))
		} else {
			channels[c] = l.word(in, in.Data+isa.Operand(n))
		}
	}
	for i := range components {
		components[i] = b.Bitcast(as, l.unselected(l.imageSelects(t), uint32(i), channels))
	}
	return b.Vector(components[:]...)
}

func (l *Lifter) imageAtomic(in *inst, texel target) ir.Value {
	u, operands := update{op: in.Op.Arg, t: in.Op.Dst, data: l.word(in, in.Data)}, 1
	if u.op == isa.AtomicCompareSwap {
		u.extra, operands = l.word(in, in.Data+1), 2
	}
	if bits.OnesCount8(in.Mask) != operands || in.Has(isa.D16) {
		l.unsupported("image atomics are translated only on 32 bits")
	}
	return l.atomic(texel, u)
}

func (l *Lifter) imageField(t *tsharp, word int, offset, width uint32) ir.Value {
	return l.field(l.tableValue(t.words[word]), offset, width)
}

func (l *Lifter) levels(t *tsharp) ir.Value {
	return l.addImm(l.sub(l.imageField(t, 3, 16, 4), l.imageField(t, 3, 12, 4)), 1)
}

// imageInfo answers from the T#, so it needs neither a binding nor a guard.
func (l *Lifter) imageInfo(in *inst, t *tsharp) (info [4]ir.Value) {
	b := &l.b
	kind, depth := l.imageField(t, 3, typeShift, 4), l.imageField(t, 4, 0, 13)
	is := func(k uint32) ir.Value { return l.equals(kind, typeValid|k) }
	var width, layers ir.Value
	if l.gen == isa.GCN {
		width, layers = l.imageField(t, 2, 0, 14), l.sub(l.imageField(t, 5, 13, 13), l.imageField(t, 5, 0, 13))
	} else {
		width, layers = l.or(l.imageField(t, 1, 30, 2), l.shl(l.imageField(t, 2, 0, 12), 2)), l.sub(depth, l.imageField(t, 4, 16, 13))
	}
	// A multisampled T# keeps its sample count where the levels would be.
	mipped := b.BinaryImm(ir.OpLtU, kind, typeValid|type2DMS)
	address := imageAddress{Lifter: l, of: in}
	level, levels := l.orZero(mipped, address.integer(in.Has(isa.A16))), b.Select(mipped, l.levels(t), l.u32(1))
	halvings := l.orZero(mipped, l.add(level, l.imageField(t, 3, 12, 4)))
	atLevel := func(lessOne ir.Value) ir.Value {
		return b.BinaryImm(ir.OpMaxU, l.shift(ir.OpShrU, l.addImm(lessOne, 1), halvings), 1)
	}
	layers = l.addImm(layers, 1)
	exists := b.BinaryImm(ir.OpGeU, kind, typeValid)
	for i, size := range [...]ir.Value{
		atLevel(width), b.Select(is(type1DArray), layers, atLevel(l.imageField(t, 2, 14, 14))), b.Select(is(type3D), atLevel(depth), layers),
	} {
		info[i] = l.orZero(l.and(exists, l.below(level, levels)), size)
	}
	info[3] = l.orZero(exists, levels)
	return info
}
