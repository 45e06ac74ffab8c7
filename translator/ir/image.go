package ir

// A Sampling holds the operands of OpSample and OpGather, by the indices below. All but
// the first three may be None. With no level and no gradients, the level is implicit.
type Sampling [samplingOperands]Value

// The operands of a Sampling.
const (
	SampleImage = iota
	SampleSampler
	SampleCoord
	SampleReference // for a depth comparison
	SampleBias
	SampleLevel
	SampleGradX
	SampleGradY
	SampleOffset // signed; a constant, except in a gather
	SampleMinLevel
	samplingOperands
)

// Sample filters an image. A comparison gives one float, and anything else four
// components. Flags may be Sparse.
func (b *Builder) Sample(s *Sampling, flags Flags) Value {
	t := b.Resource(s[SampleImage]).Texel()
	if s[SampleReference] == None {
		t = t.Vec(4)
	}
	return b.Emit(OpSample, t, flags, 0, s[:]...)
}

// Gather reads one component of the four texels that a linear filter would blend.
func (b *Builder) Gather(s *Sampling, component uint32, flags Flags) Value {
	return b.Emit(OpGather, b.Resource(s[SampleImage]).Texel().Vec(4), flags, component, s[:]...)
}

// Fetch reads one texel. The third operand is the level if the image has mips, the
// sample if it is multisampled, and None otherwise.
func (b *Builder) Fetch(handle, coord, levelOrSample Value, rule Bounds) Value {
	t := b.Resource(handle).Texel().Vec(4)
	if b.ownPart(handle, rule) == Unchecked {
		return b.Emit(OpFetch, t, 0, 0, handle, coord, levelOrSample)
	}
	b.If(b.hasTexel(handle, coord, levelOrSample))
	return b.endGuard(t, b.Emit(OpFetch, t, 0, 0, handle, coord, levelOrSample))
}

// FetchSparse is a checked Fetch that also tells whether the texel is mapped. One that
// is out of bounds counts as mapped.
func (b *Builder) FetchSparse(handle, coord, levelOrSample Value) (texel, resident Value) {
	t := b.Resource(handle).Texel().Vec(4)
	b.If(b.hasTexel(handle, coord, levelOrSample))
	texel = b.Emit(OpFetch, t, Sparse, 0, handle, coord, levelOrSample)
	b.Set(guardedUnmapped, b.Mask(b.Unary(OpNot, b.Emit(OpResident, Bool, 0, 0, texel))))
	texel = b.endGuard(t, texel)
	return texel, b.BinaryImm(OpEq, b.Take(guardedUnmapped, U32), 0)
}

// ImageStore writes one texel of four components. In a multisampled image, the coordinate ends
// with the sample.
func (b *Builder) ImageStore(handle, coord, texel Value, rule Bounds) {
	if b.ownPart(handle, rule) == Unchecked {
		b.Emit(OpImageStore, Void, 0, 0, handle, coord, texel)
		return
	}
	sample := None
	if shape := Shape(b.Resource(handle).Binding.Dimension); shape.Multisampled {
		sample = b.Extract(coord, shape.Coords())
	}
	b.If(b.hasTexel(handle, coord, sample))
	b.Emit(OpImageStore, Void, 0, 0, handle, coord, texel)
	b.EndIf()
}

func (b *Builder) hasTexel(handle, coord, levelOrSample Value) Value {
	inside, level := b.Bool(true), None
	if b.Resource(handle).HasMips() {
		inside, level = b.ClampLevel(handle, levelOrSample)
	} else if levelOrSample != None {
		inside = b.Binary(OpLtU, levelOrSample, b.Emit(OpImageSamples, U32, 0, 0, handle))
	}
	size := b.ImageSize(handle, level)
	for i := range b.Type(size).Count() {
		inside = b.Binary(OpAnd, inside, b.Binary(OpLtU, b.Extract(coord, i), b.Extract(size, i)))
	}
	return inside
}

// ImageSize returns an image's size. The level is None unless the image has mips, and
// then must be one that it has.
func (b *Builder) ImageSize(handle, level Value) Value {
	return b.Emit(OpImageSize, U32.Vec(Shape(b.Resource(handle).Binding.Dimension).Sizes), 0, 0, handle, level)
}

// ClampLevel returns whether an image with mips has a level, and that level, or 0 if not.
func (b *Builder) ClampLevel(handle, level Value) (exists, clamped Value) {
	if bits, ok := b.Const(level); ok && bits == 0 {
		return b.Bool(true), level
	}
	exists = b.Binary(OpLtU, level, b.Emit(OpImageLevels, U32, 0, 0, handle))
	return exists, b.Select(exists, level, b.U32(0))
}
