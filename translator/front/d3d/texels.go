package d3d

import "shadercache/translator/ir"

// Shape describes the operands of a texture or a typed buffer.
func (sh *Shader) Shape(image Bound) ir.ImageShape {
	return ir.Shape(sh.b.Resources[image.Resource].Binding.Dimension)
}

// LoadTexel reads one texel and, if its status is wanted, whether it is mapped. The third operand
// is as in [ir.Builder.Fetch], and the builder says whether the load is precise.
func (sh *Shader) LoadTexel(image Bound, coord, levelOrSample ir.Value, wantsStatus bool) (texel, resident ir.Value) {
	image.read = true
	if wantsStatus {
		return sh.b.FetchSparse(image.Handle, coord, levelOrSample)
	}
	return sh.b.Fetch(image.Handle, coord, levelOrSample, sh.loadRule(image.View, ir.CheckWhole)), ir.None
}

// StoreTexel writes one texel of four components.
func (sh *Shader) StoreTexel(image Bound, coord, texel ir.Value) {
	image.written = true
	sh.b.If(sh.NotDiscarded())
	sh.b.ImageStore(image.Handle, coord, texel, ir.CheckWhole)
	sh.b.EndIf()
}

// TextureSize gives the sizes, which are 0 for a level that does not exist, and the level count in w.
func (sh *Shader) TextureSize(image Bound, level ir.Value) Vector {
	b := sh.b
	exists, levels := b.BinaryImm(ir.OpEq, level, 0), b.U32(1)
	if b.Resource(image.Handle).HasMips() {
		levels = b.Emit(ir.OpImageLevels, ir.U32, 0, 0, image.Handle)
		exists, level = b.ClampLevel(image.Handle, level)
	} else {
		level = ir.None
	}
	const xyz = 0b111
	v := sh.Split(b.ImageSize(image.Handle, level), xyz)
	for i := range sh.Shape(image).Sizes {
		v[i] = b.Select(exists, v[i], b.U32(0))
	}
	v[3] = levels
	return v
}

// SampleCount returns how many samples a multisampled texture has.
func (sh *Shader) SampleCount(image Bound) ir.Value {
	if !sh.Shape(image).Multisampled {
		sh.Malformed("a %v has no samples", image.Dimension)
	}
	return sh.b.Emit(ir.OpImageSamples, ir.U32, 0, 0, image.Handle)
}
