package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxil"
	"shadercache/translator/ir"
)

// Each of these operations has a texture, a sampler, four coordinates and then offsets.
const (
	firstCoordinate = 2
	firstOffset     = 6
)

// filters has what follows the three offsets in each operation that filters, as indices into
// ir.Sampling. A gradient is three arguments.
var filters = map[dxil.Opcode][]int{
	dxil.OpSample:             {ir.SampleMinLevel},
	dxil.OpSampleBias:         {ir.SampleBias, ir.SampleMinLevel},
	dxil.OpSampleLevel:        {ir.SampleLevel},
	dxil.OpSampleGrad:         {ir.SampleGradX, ir.SampleGradY, ir.SampleMinLevel},
	dxil.OpSampleCmp:          {ir.SampleReference, ir.SampleMinLevel},
	dxil.OpSampleCmpBias:      {ir.SampleReference, ir.SampleBias, ir.SampleMinLevel},
	dxil.OpSampleCmpLevel:     {ir.SampleReference, ir.SampleLevel},
	dxil.OpSampleCmpLevelZero: {ir.SampleReference},
	dxil.OpSampleCmpGrad:      {ir.SampleReference, ir.SampleGradX, ir.SampleGradY, ir.SampleMinLevel},
}

func registerTextures() {
	for op, more := range filters {
		traits := derives
		if op == dxil.OpSampleCmpLevelZero || slices.Contains(more, ir.SampleLevel) || slices.Contains(more, ir.SampleGradX) {
			traits = 0
		}
		register(traits, func(l *lifter) { l.filter(more) }, op)
	}
	register(0, (*lifter).gather, dxil.OpTextureGather, dxil.OpTextureGatherCmp, dxil.OpTextureGatherRaw)
	register(derives, (*lifter).levelOfDetail, dxil.OpCalculateLOD)
	register(0, (*lifter).loadTexture, dxil.OpTextureLoad)
	register(0, (*lifter).storeTexture, dxil.OpTextureStore, dxil.OpTextureStoreSample)
	register(0, (*lifter).dimensions, dxil.OpGetDimensions)
	register(0, func(l *lifter) {
		l.giveSamplePosition(l.d3d.SampleCount(l.texture(dxil.SRV, dxil.UAV)), l.word(1))
	}, dxil.OpTexture2DMSGetSamplePosition)
}

// texture returns the first argument, which must be one.
func (l *lifter) texture(class, orClass dxil.Class) d3d.Bound {
	image := l.bind(0, class, orClass)
	if image.HasWords() || image.Dimension == d3d.Buffer {
		l.d3d.Malformed("a %v is not a texture", image.Dimension)
	}
	return image
}

// sampling returns the texture, with the sampler in a Sampling.
func (l *lifter) sampling() (image d3d.Bound, s ir.Sampling) {
	image = l.texture(dxil.SRV, dxil.SRV)
	l.d3d.CheckSampled(image)
	s[ir.SampleSampler] = l.bind(1, dxil.Sampler, dxil.Sampler).Handle
	return image, s
}

// offset returns the low bits of a texel offset with their sign, or None if it is plainly zero.
func (l *lifter) offset(axes int, width uint32) ir.Value {
	b := &l.b
	var offset d3d.Vector
	isZero := true
	for i := range axes {
		offset[i] = l.word(firstOffset + i)
		if bits, known := b.Const(offset[i]); known {
			offset[i] = b.U32(uint32(int32(bits<<(32-width)) >> (32 - width)))
		} else {
			offset[i] = b.Bits(ir.OpBitsS, offset[i], b.U32(0), b.U32(width))
		}
		isZero = isZero && offset[i] == b.U32(0)
	}
	if isZero {
		return ir.None
	}
	return b.Vector(offset[:axes]...)
}

func (l *lifter) filter(more []int) {
	const offsetBits = 4
	image, s := l.sampling()
	shape := l.d3d.Shape(image)
	s[ir.SampleCoord], s[ir.SampleOffset] = l.vector(firstCoordinate, shape.Coords(), ir.F32), l.offset(shape.Axes, offsetBits)
	at := firstOffset + 3
	for _, operand := range more {
		if operand == ir.SampleGradX || operand == ir.SampleGradY {
			s[operand] = l.vector(at, shape.Axes, ir.F32)
			at += 3
		} else {
			s[operand] = l.float(at)
			at++
		}
	}
	if l.op == dxil.OpSampleCmpLevelZero {
		s[ir.SampleLevel] = l.b.F32(0)
	}
	l.giveTexel(l.d3d.Sample(image, &s, d3d.Lookup{WantsStatus: l.wantsStatus()}))
}

func (l *lifter) gather() {
	const offsetBits, channelArgument = 6, firstOffset + 2
	image, s := l.sampling()
	s[ir.SampleCoord], s[ir.SampleOffset] = l.vector(firstCoordinate, l.d3d.Shape(image).Coords(), ir.F32), l.offset(2, offsetBits)
	how := d3d.Lookup{Gathers: true, WantsStatus: l.wantsStatus()}
	switch l.op {
	case dxil.OpTextureGather:
		how.Component = l.constant(channelArgument, 3)
	case dxil.OpTextureGatherCmp:
		s[ir.SampleReference] = l.float(channelArgument + 1)
	}
	texels, resident := l.d3d.Sample(image, &s, how)
	if l.op != dxil.OpTextureGatherRaw || l.overload() != ir.U64 {
		l.giveTexel(texels, resident)
		return
	}
	// A raw texel of 64 bits is read through a view of two words.
	highs, _ := l.d3d.Sample(image, &s, d3d.Lookup{Gathers: true, Component: 1})
	for i := range 4 {
		l.result[i] = l.joined(ir.U64, l.b.Extract(texels, i), l.b.Extract(highs, i))
	}
	l.giveStatus(resident)
}

func (l *lifter) levelOfDetail() {
	const clampedArgument = 5
	image, s := l.sampling()
	levels := l.d3d.LevelOfDetail(image, s[ir.SampleSampler], l.vector(firstCoordinate, l.d3d.Shape(image).Axes, ir.F32))
	l.give(l.b.Select(l.condition(clampedArgument), l.b.Extract(levels, 0), l.b.Extract(levels, 1)))
}

func (l *lifter) loadTexture() {
	const firstLoadOffset = 5
	b, image := &l.b, l.texture(dxil.SRV, dxil.UAV)
	shape := l.d3d.Shape(image)
	if shape.Sizes != shape.Coords() {
		l.d3d.Malformed("it cannot read a %v", image.Dimension)
	}
	var coords d3d.Vector
	for i := range shape.Coords() {
		coords[i] = l.word(firstCoordinate + i)
		if i < shape.Axes {
			coords[i] = b.Binary(ir.OpAdd, coords[i], l.word(firstLoadOffset+i))
		}
	}
	levelOrSample := ir.None
	if shape.Multisampled || b.Resource(image.Handle).HasMips() {
		levelOrSample = l.word(1)
	}
	l.giveTexel(l.d3d.LoadTexel(image, b.Vector(coords[:shape.Coords()]...), levelOrSample, l.wantsStatus()))
}

func (l *lifter) storeTexture() {
	const firstValue, sampleArgument = 4, 9
	image := l.texture(dxil.UAV, dxil.UAV)
	shape := l.d3d.Shape(image)
	var coords d3d.Vector
	n := shape.Coords()
	for i := range n {
		coords[i] = l.word(1 + i)
	}
	if shape.Multisampled {
		coords[n] = l.b.U32(0)
		if l.op == dxil.OpTextureStoreSample {
			coords[n] = l.word(sampleArgument)
		}
		n++
	}
	l.d3d.StoreTexel(image, l.b.Vector(coords[:n]...), l.texelArguments(image, firstValue))
}

// dimensions gives the sizes, and in the last part the count of levels or of samples.
func (l *lifter) dimensions() {
	resource := l.bind(0, dxil.SRV, dxil.UAV)
	if resource.HasWords() || resource.Dimension == d3d.Buffer {
		l.give(l.d3d.BufferSize(resource))
		return
	}
	sizes := l.d3d.TextureSize(resource, l.word(1))
	if l.d3d.Shape(resource).Multisampled {
		sizes[3] = l.d3d.SampleCount(resource)
	}
	copy(l.result[:], sizes[:])
}

func (l *lifter) giveSamplePosition(count, sample ir.Value) {
	position := l.d3d.StandardPosition(count, sample)
	l.result = tuple{l.b.Extract(position, 0), l.b.Extract(position, 1)}
}

func (l *lifter) rasterizerSamples() ir.Value {
	l.onlyIn(contract.Pixel)
	return l.d3d.RasterizerSamples()
}
