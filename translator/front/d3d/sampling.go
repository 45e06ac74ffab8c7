package d3d

import "shadercache/translator/ir"

// A Lookup says what a sampling instruction does with the texels that it finds.
type Lookup struct {
	Gathers     bool
	Component   uint32 // that it gathers; a comparison always takes red, all that a depth format has
	WantsStatus bool
}

// CheckSampled refuses a view that cannot be filtered.
func (sh *Shader) CheckSampled(image Bound) {
	if !sh.b.Resource(image.Handle).HasMips() {
		sh.Malformed("a %v cannot be sampled", image.Dimension)
	}
}

// Sample filters or gathers, with the operands in s. Resident is None unless the status is wanted.
func (sh *Shader) Sample(image Bound, s *ir.Sampling, how Lookup) (texel, resident ir.Value) {
	b, shape := sh.b, sh.Shape(image)
	s[ir.SampleImage] = image.Handle
	if bits, ok := b.Const(s[ir.SampleMinLevel]); ok && bits == 0 {
		s[ir.SampleMinLevel] = ir.None // which spares a feature
	}
	isCube := shape.Sizes != shape.Coords()
	if isCube && s[ir.SampleOffset] != ir.None || how.Gathers && !isCube && shape.Axes != 2 {
		sh.Malformed("it cannot be used like this on a %v", image.Dimension)
	}
	if s[ir.SampleReference] != ir.None {
		if image.Dimension == Texture3D || b.Resource(image.Handle).Texel() != ir.F32 {
			sh.Malformed("this %v cannot hold depths", image.Dimension)
		}
		b.Resource(image.Handle).Binding.Compares, b.Resource(s[ir.SampleSampler]).Binding.Compares = true, true
	}
	var flags ir.Flags
	if how.WantsStatus {
		flags = ir.Sparse
	}
	if how.Gathers {
		texel = b.Gather(s, how.Component, flags)
	} else {
		texel = b.Sample(s, flags)
	}
	if how.WantsStatus {
		resident = b.Emit(ir.OpResident, ir.Bool, 0, 0, texel)
	}
	return texel, resident
}

// GatherOffset makes the offset of a gather from the low six bits of each axis.
func GatherOffset(b *ir.Builder, axes []ir.Value) ir.Value {
	const offsetBits = 6
	var offset Vector
	for i, axis := range axes {
		offset[i] = b.Bits(ir.OpBitsS, axis, b.U32(0), b.U32(offsetBits))
	}
	return b.Vector(offset[:len(axes)]...)
}

// LevelOfDetail returns the level that a sample would take, clamped and then unclamped.
func (sh *Shader) LevelOfDetail(image Bound, sampler, coord ir.Value) ir.Value {
	return sh.b.Emit(ir.OpImageLod, ir.F32.Vec(2), 0, 0, image.Handle, sampler, coord)
}
