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
	memory  *memory
	written map[uint32]bool // by the state's resource number; nil before the first use

	// Each of these choices may be made within an arm of the one before it.
	chosen, picked, gathered texelVars
}

func newImages(m *memory) *images {
	newVars := func() texelVars { return texelVars{m.b, m.b.NewVars(4)} }
	return &images{thread: m.thread, memory: m, chosen: newVars(), picked: newVars(), gathered: newVars()}
}

// texelVars carry four channels out of whichever of several branches has run.
type texelVars struct {
	b     *builder
	first ir.Var
}

func (v texelVars) set(texel [4]ir.Value) {
	for i, channel := range texel {
		v.b.Set(v.first+ir.Var(i), channel)
	}
}

// take gives zeros if no branch has run.
func (v texelVars) take(t ir.Type) (texel [4]ir.Value) {
	for i := range texel {
		texel[i] = v.b.take(v.first+ir.Var(i), t)
	}
	return texel
}

// A tsharp is the image descriptor that an instruction names.
type tsharp struct {
	*descriptor.Descriptor
	in     *inst
	kind   uint32
	number contract.Number
	record ir.Value // of its table, or None

	sampler *descriptor.Descriptor // the S# that it is seen through
}

// imageType returns the type that an instruction takes its image to have. On GCN that
// comes from the T#, but for whether it is an array, and a null T# has none.
func (l *images) imageType(in *inst, t *tsharp) (kind uint32, exists bool) {
	if l.gen == isa.RDNA2 {
		return uint32(in.Dim), true
	}
	guess := typeValid | l.guessType(in)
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
	return seenAs(in, kind), true
}

func (l *images) guessType(in *inst) uint32 {
	if l.program.Does(isa.Cube) && l.samplesCube(in) {
		return typeCube
	}
	return type2D
}

// seenAs returns the type that a GCN instruction makes of its T#'s.
func seenAs(in *inst, kind uint32) uint32 {
	switch flat := kind &^ type1DArray; {
	case kind >= type2DMS && in.Has(isa.Array):
		return type2DMSArray
	case kind >= type2DMS:
		return type2DMS
	case flat <= type2D && in.Has(isa.Array):
		return flat + type1DArray
	default:
		return flat
	}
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
			named := l.descriptors.Of(in)
			if !named.Main.Bound || in.Op.Does != isa.ImageStore && in.Op.Does != isa.ImageAtomic {
				continue
			}
			l.written[named.Main.Resource] = true
			for _, a := range named.Alternatives {
				l.written[a.Image.Resource] = true
			}
		}
	}
	return l.written[t.Resource]
}

// view returns the handle of an image or sampler binding, or of an element of one.
func (l *images) view(binding contract.Binding, element ir.Value) ir.Value {
	d := l.views[binding]
	if d == 0 {
		r := ir.Resource{Binding: binding, Wide: binding.Number == contract.Uint64}
		if binding.Type == contract.StorageImage {
			r = l.guestMemory(r)
		}
		l.declare(&d, r)
		l.views[binding] = d
	}
	return l.b.Handle(uint32(d)-1, element, ir.NonUniform)
}

func (t *tsharp) binding(as contract.DescriptorType) contract.Binding {
	binding := contract.Binding{Type: as, Origin: contract.GuestImage, Register: t.Resource, Dimension: imageDimensions[t.kind], Number: t.number}
	if t.Pick == nil {
		binding.Count = 1
	}
	return binding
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
	if in.Op.Does == isa.IntersectRay {
		l.intersectRay(in)
		return
	}
	result := l.accessChosen(in, l.descriptors.Of(in))
	if in.Dst != isa.None && l.refusal == nil {
		l.receiveTexel(in, result)
	}
}

// accessChosen emits an access for each pair of a T# and an S# that the registers may hold.
func (l *images) accessChosen(in *inst, named *descriptor.Access) [4]ir.Value {
	last := tsharp{Descriptor: &named.Main, in: in, sampler: &named.Sampler}
	if named.Alternatives == nil {
		return l.accessBound(in, last)
	}
	b, remains := l.b, l.b.yes
	accessIf := func(uniform ir.Value, t tsharp) {
		l.whenUniform(uniform, func() { l.chosen.set(l.accessBound(in, t)) })
	}
	for i := range named.Alternatives {
		a, passes := &named.Alternatives[i], remains
		for _, test := range a.Tests {
			differs := b.xor(l.word(in, test.Reg), l.tableValue(test.Value))
			passes = b.and(passes, b.equals(b.andImm(differs, test.Bits), 0))
		}
		accessIf(passes, tsharp{Descriptor: &a.Image, in: in, sampler: &a.Sampler})
		remains = b.and(remains, b.not(passes))
	}
	accessIf(remains, last)
	return l.chosen.take(ir.U32)
}

func (l *images) accessBound(in *inst, t tsharp) (result [4]ir.Value) {
	switch {
	case !t.Bound:
		l.unsupported("the T# cannot be traced to user data or to a table, so it cannot be bound ahead of time")
	case in.Op.Does == isa.ImageInfo:
		return l.imageInfo(in, &t)
	case in.Op.Has(isa.Packed) && (t.Pick != nil || in.Has(isa.D16)):
		l.unsupported("texels are moved as bits neither with d16, nor in an image from a table")
	case t.Pick == nil:
		return l.accessTraced(in, t)
	default:
		return l.accessPicked(in, t)
	}
	return result
}

// accessTraced is access for a T# whose type and class of numbers are guarded.
func (l *images) accessTraced(in *inst, t tsharp) [4]ir.Value {
	zeros := [4]ir.Value{l.b.zero, l.b.zero, l.b.zero, l.b.zero}
	var exists bool
	t.kind, exists = l.imageType(in, &t)
	switch {
	case !exists:
		return zeros
	case in.Op.Samples() && t.kind >= type2DMS && (!l.descriptors.AlwaysRuns(in) || l.descriptors.Of(in).Alternatives != nil):
		return zeros // it cannot be filtered, so it lies behind a stale pointer, or is not the one chosen
	case t.Packing != nil:
		t.number = [...]contract.Number{contract.Uint, contract.Sint}[in.Op.Arg]
		if l.state.Read(console.KeyDescriptor, uint32(t.Packing.Unfit), 1<<31, 0) != 0 {
			l.unsupported("the T#'s format has blocks, or otherwise no plain texels to move as bits")
		}
	case l.loadsFMask(in, &t):
		return l.fmaskTexel(t)
	case in.Op.Has(isa.Compares):
		t.number = contract.Float
	case in.Op.Does == isa.ImageAtomic:
		t.number = atomicNumber(in)
	default:
		t.number = l.state.ImageNumber(l.target.ISA, t.Words[1], contract.Float)
		if t.number < contract.Float || t.number > contract.Sint {
			l.refuse(contract.Malformed, "the state gives the image no class of numbers")
			return zeros
		}
	}
	return l.access(in, t)
}

// access returns the four channels that an instruction reads from an image of a known kind.
func (l *images) access(in *inst, t tsharp) (texel [4]ir.Value) {
	if in.Op.Samples() {
		texel = l.sample(in, &t)
	} else {
		texel = l.accessTexel(in, &t)
	}
	for i, channel := range texel {
		if in.Has(isa.D16) && t.number == contract.Float && channel != ir.None {
			texel[i] = l.b.HalfTowardZero(l.b.floatOf(channel))
		}
	}
	return texel
}

// receiveTexel writes the channels that the instruction's mask asks for, one after another.
func (l *images) receiveTexel(in *inst, texel [4]ir.Value) {
	channels := texel[:]
	if does := in.Op.Does; does == isa.ImageAtomic {
		channels = texel[:atomicWords(in)]
	} else if does != isa.Gather && does != isa.GatherRow {
		channels = texel[:0]
		for mask := max(in.Mask, 1); mask != 0; mask &= mask - 1 {
			channels = append(channels, texel[bits.TrailingZeros8(mask)])
		}
	}
	if in.Has(isa.D16) {
		l.setHalves(in, channels)
	} else {
		for i, channel := range channels {
			l.setVGPR(in.Dst+isa.Operand(i), channel)
		}
	}
	if in.Has(isa.TFE | isa.LWE) {
		l.setVGPR(in.Dst+isa.Operand(in.Channels()), l.b.zero) // all that a client binds is resident
	}
}

func (l *images) parts(texel ir.Value) (parts [4]ir.Value) {
	for i := range parts {
		parts[i] = l.b.Extract(texel, i)
	}
	return parts
}

// imageWord returns a word of a T#: from the client, or else as the shader loaded it from a table.
func (l *images) imageWord(t *tsharp, n int) ir.Value {
	switch {
	case t.Pick == nil:
		return l.tableValue(t.Words[n])
	case n < t.in.ImageWords():
		return l.word(t.in, t.in.Base+reg(n))
	}
	return l.b.zero
}

func (l *images) imageField(t *tsharp, word int, offset, width uint32) ir.Value {
	return l.b.field(l.imageWord(t, word), offset, width)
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
