package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/descriptor"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// A sampling is an instruction's operands as the guest gives them. On a cube, the place and
// gradients lie within a face.
type sampling struct {
	ir.Sampling // but for the coordinate, the gradients and the offset
	cube        bool
	axes        int
	place       [3]ir.Value
	layer       ir.Value // on a cube, the face plus 8 times the cube
	gradients   [2][3]ir.Value
	offsets     ir.Value // six bits in each byte
}

func (l *images) readSampling(in *inst, t *tsharp) (s sampling) {
	b, op, half := l.b, in.Op, in.Has(isa.A16)
	shape, address := ir.Shape(imageDimensions[t.kind]), imageAddress{thread: l.thread, of: in}
	s.cube, s.axes = t.kind == typeCube, shape.Axes
	if s.cube {
		s.axes = 2
	}
	if op.Has(isa.Offsets) {
		s.offsets = address.whole()
	}
	if op.Has(isa.Bias) {
		s.Sampling[ir.SampleBias] = address.float(half)
	}
	if op.Has(isa.Compares) {
		s.Sampling[ir.SampleReference] = address.float(false)
	}
	for direction := 0; direction < 2 && op.Has(isa.Gradients); direction++ {
		address.align()
		for i := range s.axes {
			s.gradients[direction][i] = address.float(op.Has(isa.HalfGradients))
		}
	}
	address.align()
	for i := range s.axes {
		s.place[i] = address.float(half)
	}
	if shape.Layered && (s.cube || op.Does != isa.ImageLod) {
		s.layer = b.Unary(ir.OpFloor, address.float(half)) // the compiler has rounded it
	}
	switch {
	case op.Has(isa.Level):
		s.Sampling[ir.SampleLevel] = address.float(half)
	case op.Has(isa.LevelZero):
		s.Sampling[ir.SampleLevel] = b.F32(0)
	case op.Has(isa.LodClamp):
		s.Sampling[ir.SampleMinLevel] = address.float(half)
	}
	if !l.stage.hasQuads() && !op.Has(isa.Level|isa.LevelZero|isa.Gradients) {
		// With no quads there are no derivatives, and the image is taken to be magnified.
		s.Sampling[ir.SampleLevel] = b.F32(0)
		if least := s.Sampling[ir.SampleMinLevel]; least != ir.None {
			s.Sampling[ir.SampleLevel] = least
		}
		s.Sampling[ir.SampleBias], s.Sampling[ir.SampleMinLevel] = ir.None, ir.None
	}
	return s
}

func needsFlatImage(in *inst) bool {
	return in.Op.Has(isa.Compares) || in.Op.Does == isa.Gather || in.Op.Does == isa.GatherRow
}

// samplerView returns the handle of an instruction's S#, and whether that takes coordinates in texels.
func (l *images) samplerView(in *inst, sampler *descriptor.Descriptor, compares bool) (handle, inTexels ir.Value) {
	const forceUnnormalized = 1 << 15
	b := l.b
	binding := contract.Binding{Type: contract.Sampler, Count: 1, Origin: contract.GuestSampler, Compares: compares, Register: sampler.Resource}
	element, inTexels := ir.None, b.yes
	if sampler.Pick != nil {
		record, exists := l.element(sampler.Pick)
		binding.Count, element = 0, b.orZero(exists, record)
	}
	switch {
	case in.Has(isa.Unnormalized):
	case sampler.Pick != nil:
		inTexels = b.nonZero(b.andImm(l.word(in, in.Sampler), forceUnnormalized))
	default:
		inTexels = b.Bool(l.state.Read(console.KeyDescriptor, uint32(sampler.Words[0]), forceUnnormalized, 0) != 0)
	}
	return l.view(binding, element), inTexels
}

func (l *images) sample(in *inst, t *tsharp) (texel [4]ir.Value) {
	b := l.b
	switch {
	case !t.sampler.Bound:
		l.unsupported("the S# cannot be traced to user data or to a table, so it cannot be bound ahead of time")
	case t.kind >= type2DMS:
		l.refuse(contract.Malformed, "a multisampled image cannot be filtered")
	case t.kind == type3D && needsFlatImage(in):
		l.unsupported("a 3D image can be neither gathered nor compared")
	}
	if l.refusal != nil {
		return texel
	}
	s, image := l.readSampling(in, t), t.binding(contract.SampledImage)
	image.Compares = in.Op.Has(isa.Compares)
	s.Sampling[ir.SampleImage] = l.view(image, t.record)
	sampler, inTexels := l.samplerView(in, t.sampler, image.Compares)
	s.Sampling[ir.SampleSampler] = sampler

	// Vulkan's own unnormalised samplers allow too little, so the module divides.
	if !s.cube && inTexels != b.no {
		size := l.levelSize(&s, b.u32(0))
		for i := range s.axes {
			s.place[i] = b.Select(inTexels, b.Binary(ir.OpFDiv, s.place[i], size[i]), s.place[i])
		}
	}
	switch in.Op.Does {
	case isa.ImageLod:
		zero := b.F32(0)
		texel = [4]ir.Value{zero, zero, zero, zero}
		if l.stage.hasQuads() {
			lod := l.implicitLevels(&s)
			texel[0], texel[1] = b.Extract(lod, 0), b.Extract(lod, 1)
		}
		return texel
	case isa.Gather, isa.GatherRow:
		return l.gather(in, t, &s)
	}
	l.applyOffsets(t, &s)
	return l.parts(b.Sample(l.operands(&s), 0))
}

// direction undoes the projection on a cube's face, so that the host filters across edges
// as the console does. With major 0 it maps a gradient.
func (l *images) direction(s *sampling, u, v ir.Value, major float32) [3]ir.Value {
	b := l.b
	face := b.andImm(b.SaturatingToUint(s.layer), 7)
	across := func(x ir.Value) ir.Value { return b.fadd(b.fmul(x, b.F32(2)), b.F32(-3*major)) }
	u, v, m := across(u), across(v), b.F32(major)
	nu, nv, nm := b.Unary(ir.OpFNeg, u), b.Unary(ir.OpFNeg, v), b.F32(-major)
	return [3]ir.Value{b.pick(face, m, nm, u, u, u, nu), b.pick(face, nv, nv, m, nm, nv, nv), b.pick(face, nu, u, v, nv, m, nm)}
}

// spatial returns a place or a gradient with the host's axes.
func (l *images) spatial(s *sampling, p [3]ir.Value, major float32) (parts [4]ir.Value, n int) {
	n = s.axes
	if s.cube {
		p, n = l.direction(s, p[0], p[1], major), 3
	}
	copy(parts[:], p[:n])
	return parts, n
}

func (l *images) operands(s *sampling) *ir.Sampling {
	b := l.b
	coords, n := l.spatial(s, s.place, 1)
	if s.layer != ir.None {
		coords[n] = s.layer
		if s.cube {
			coords[n] = b.Unary(ir.OpFloor, b.fmul(s.layer, b.F32(1.0/8)))
		}
		n++
	}
	s.Sampling[ir.SampleCoord] = b.Vector(coords[:n]...)
	for i, gradient := range s.gradients {
		if gradient[0] != ir.None {
			parts, n := l.spatial(s, gradient, 0)
			s.Sampling[ir.SampleGradX+i] = b.Vector(parts[:n]...)
		}
	}
	return &s.Sampling
}

// implicitLevels returns the level after the sampler's limits, and before them.
func (l *images) implicitLevels(s *sampling) ir.Value {
	coords, n := l.spatial(s, s.place, 1)
	return l.b.Emit(ir.OpImageLod, ir.F32.Vec(2), 0, 0, s.Sampling[ir.SampleImage], s.Sampling[ir.SampleSampler], l.b.Vector(coords[:n]...))
}

func (l *images) levelSize(s *sampling, level ir.Value) (size [3]ir.Value) {
	b := l.b
	all := b.ImageSize(s.Sampling[ir.SampleImage], level)
	for i := range s.axes {
		size[i] = b.Convert(ir.OpUToF, ir.F32, b.Extract(all, i))
	}
	return size
}

// nearestLevel returns the level that counts most in a sampling.
func (l *images) nearestLevel(t *tsharp, s *sampling) ir.Value {
	b, level := l.b, s.Sampling[ir.SampleLevel]
	switch bias := s.Sampling[ir.SampleBias]; {
	case b.is(level, 0):
		return b.u32(0)
	case level != ir.None:
	case s.gradients[0][0] != ir.None:
		size, longest := l.levelSize(s, b.u32(0)), b.F32(0)
		for _, gradient := range s.gradients {
			squares := b.F32(0)
			for i := range s.axes {
				texels := b.fmul(gradient[i], size[i])
				squares = b.fadd(squares, b.fmul(texels, texels))
			}
			longest = b.Binary(ir.OpFMax, longest, squares)
		}
		level = b.fmul(b.Unary(ir.OpLog2, b.Binary(ir.OpFMax, longest, b.F32(1))), b.F32(0.5))
	case bias != ir.None:
		level = b.fadd(b.Extract(l.implicitLevels(s), 1), bias)
	default:
		level = b.Extract(l.implicitLevels(s), 0)
	}
	if least := s.Sampling[ir.SampleMinLevel]; least != ir.None {
		level = b.Binary(ir.OpFMax, level, least)
	}
	last := b.addImm(b.Emit(ir.OpImageLevels, ir.U32, 0, 0, s.Sampling[ir.SampleImage]), console.AllBits)
	return b.Select(l.hasOneLevel(t), b.zero, b.Binary(ir.OpMinU, b.SaturatingToUint(b.fadd(level, b.F32(0.5))), last))
}

func (l *images) offset(s *sampling, axis int) ir.Value {
	return l.b.extended(s.offsets, 8*uint32(axis), 6, true)
}

// applyOffsets uses Vulkan's offsets where every device has them: constants from -8 to 7.
// Any other moves the coordinate by texels of the nearest level.
func (l *images) applyOffsets(t *tsharp, s *sampling) {
	b := l.b
	if s.offsets == ir.None {
		return
	}
	packed, native := b.Const(s.offsets)
	var offsets [3]ir.Value
	for i := range s.axes {
		offset := int8(packed>>(8*i)<<2) >> 2
		offsets[i], native = b.u32(uint32(offset)), native && offset >= -8 && offset <= 7
	}
	if native && !s.cube {
		s.Sampling[ir.SampleOffset] = b.Vector(offsets[:s.axes]...)
	} else {
		l.moveByOffsets(s, l.levelSize(s, l.nearestLevel(t, s)))
	}
}

func (l *images) moveByOffsets(s *sampling, size [3]ir.Value) {
	b := l.b
	for i := range s.axes {
		s.place[i] = b.fadd(s.place[i], b.Binary(ir.OpFDiv, b.Convert(ir.OpSToF, ir.F32, l.offset(s, i)), size[i]))
	}
}

var (
	gatherTaps = [4][2]float32{{0, 1}, {1, 1}, {1, 0}, {0, 0}}
	rowTaps    = [4][2]float32{{-1, 0}, {0, 0}, {1, 0}, {2, 0}}
)

// gather uses Vulkan's, which reads only the first level. For any other, and for what
// Vulkan lacks, it samples the centres of the four texels.
func (l *images) gather(in *inst, t *tsharp, s *sampling) (texels [4]ir.Value) {
	b, level := l.b, l.nearestLevel(t, s)
	channel, taps := bits.TrailingZeros8(max(in.Mask, 1)), gatherTaps
	if in.Op.Does == isa.GatherRow {
		taps = rowTaps
	}
	s.Sampling[ir.SampleLevel], s.Sampling[ir.SampleBias], s.Sampling[ir.SampleMinLevel] = ir.None, ir.None, ir.None
	if s.offsets != ir.None {
		l.moveByOffsets(s, l.levelSize(s, level))
	}
	if l.gen == isa.GCN && t.number != contract.Float {
		// GCN never filters integers, so the first texel is the nearest. Compilers allow for that.
		size := l.levelSize(s, level)
		for i := range s.axes {
			s.place[i] = b.fadd(s.place[i], b.Binary(ir.OpFDiv, b.F32(0.5), size[i]))
		}
	}
	native := b.and(b.equals(level, 0), b.Bool(s.axes == 2 && in.Op.Does == isa.Gather))
	if native == b.yes {
		return l.parts(b.Gather(l.operands(s), uint32(channel), 0))
	}
	b.If(native)
	if s.axes == 2 {
		l.gathered.set(l.parts(b.Gather(l.operands(s), uint32(channel), 0)))
	}
	b.Else()
	size, corner := l.levelSize(s, level), s.place
	for axis := range s.axes {
		corner[axis] = b.Unary(ir.OpFloor, b.fadd(b.fmul(corner[axis], size[axis]), b.F32(-0.5)))
	}
	s.Sampling[ir.SampleLevel] = b.Convert(ir.OpUToF, ir.F32, level)
	for i, tap := range taps {
		for axis := range s.axes {
			if i == 0 || tap[axis] != taps[i-1][axis] {
				s.place[axis] = b.Binary(ir.OpFDiv, b.fadd(corner[axis], b.F32(tap[axis]+0.5)), size[axis])
			}
		}
		texels[i] = b.Extract(b.Sample(l.operands(s), 0), channel)
	}
	l.gathered.set(texels)
	b.EndIf()
	return l.gathered.take(b.Resource(s.Sampling[ir.SampleImage]).Texel())
}
