package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/direct3d9"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/ir"
)

// What a lookup does depends on the texture that is bound, of which the shader says little or
// nothing. So each lookup is a switch on its sampler's mode, with a case and a binding for each
// kind of texture. The mode is a specialisation constant, and a driver compiles only one case.

// samplers holds what is known of each s register.
type samplers struct {
	registers [direct3d9.Samplers]sampler
}

type sampler struct {
	declared direct3d9.SamplerMode // Flat, Cube or Volume; AsDeclared if there is no declaration
	images   [direct3d9.Shadow + 1]*d3d.View
	states   [2]*d3d.View // without a comparison, and with one
}

// A lookup holds the operands of a texture instruction. All but the coordinates may be None.
type lookup struct {
	coords       vector
	bias, level  ir.Value
	gradX, gradY vector
}

var (
	declaredModes = [...]direct3d9.SamplerMode{
		d3d9.UnknownTexture: direct3d9.Flat, d3d9.Texture1D: direct3d9.Flat, d3d9.Texture2D: direct3d9.Flat,
		d3d9.TextureCube: direct3d9.Cube, d3d9.TextureVolume: direct3d9.Volume,
	}
	dimensions = [...]d3d.Dimension{
		direct3d9.Flat: d3d.Texture2D, direct3d9.Cube: d3d.TextureCube, direct3d9.Volume: d3d.Texture3D, direct3d9.Shadow: d3d.Texture2D,
	}
)

func (l *lifter) declareSampler(number uint16, t d3d9.TextureType) {
	if int(t) >= len(declaredModes) {
		l.d3d.Malformed("there is no texture type %d", t)
	}
	l.samplers.registers[number].declared = declaredModes[t]
}

// samplerBits returns a field of a sampler's part of its specialisation constant.
func (l *lifter) samplerBits(number uint16, first, width uint32) ir.Value {
	word := l.specConstant(contract.SamplerModes0 + contract.SpecMeaning(number/direct3d9.SamplersPerWord))
	first += uint32(number%direct3d9.SamplersPerWord) * direct3d9.SamplerBits
	return l.b.Bits(ir.OpBitsU, word, l.b.U32(first), l.b.U32(width))
}

// lookUp lifts tex, texld in all its forms, texldl and texldd.
func (l *lifter) lookUp() vector {
	in := l.in
	switch {
	case l.isPixel11():
		return l.sampleStage(l.stageCoords(l.stage()), direct3d9.Flat)
	case l.isPixel1():
		return l.sampleStage(l.source(0, maskXYZW), direct3d9.Flat)
	}
	s := &in.Src[1]
	l.expect(s, d3d9.Sampler)
	declared := l.samplers.registers[s.Number].declared
	if declared == direct3d9.AsDeclared {
		l.d3d.Malformed("%s is not declared", l.p.Register(s))
	}
	operands := lookup{coords: l.source(0, maskXYZW)}
	switch w := operands.coords[3]; {
	case in.Op == d3d9.OpTexldl:
		operands.level = w
	case in.Op == d3d9.OpTexldd:
		operands.gradX, operands.gradY = l.source(2, maskXYZ), l.source(3, maskXYZ)
	case in.Control == d3d9.Biases:
		operands.bias = w
	case in.Control == d3d9.Projects:
		operands.coords = l.project(operands.coords, w)
	}
	texel := l.sample(s.Number, declared, &operands)
	return vector{texel[s.Swizzle[0]], texel[s.Swizzle[1]], texel[s.Swizzle[2]], texel[s.Swizzle[3]]}
}

func (l *lifter) project(v vector, divisor ir.Value) vector {
	scale := l.reciprocal(divisor)
	return vector{l.mul(v[0], scale), l.mul(v[1], scale), l.mul(v[2], scale), v[3]}
}

// sample reads whatever is bound to a sampler.
func (l *lifter) sample(number uint16, declared direct3d9.SamplerMode, operands *lookup) vector {
	b := &l.b
	modes := append(make([]direct3d9.SamplerMode, 0, direct3d9.NoTexture), direct3d9.Flat, direct3d9.Cube, direct3d9.Volume)
	if l.forWebGPU && !l.isPixel1() { // a stage there may have only 16 textures
		modes = append(modes[:0], declared)
	}
	if modes[0] == direct3d9.Flat {
		modes = append(modes, direct3d9.Shadow, direct3d9.Fetch4)
	}

	// What all lookups of the sampler share is made outside the switch, where the next can see it.
	var images, states [direct3d9.NoTexture]d3d.Bound
	var halfTexel [2]ir.Value
	for _, mode := range modes {
		images[mode], states[mode] = l.bind(number, mode)
		if mode == direct3d9.Fetch4 {
			halfTexel = l.halfTexel(images[mode])
		}
	}

	result := b.NewVars(1)
	b.Switch(l.samplerBits(number, 0, direct3d9.ModeBits))
	for _, mode := range modes {
		if mode == declared {
			b.Case(nil, true)
		} else {
			b.Case([]uint32{uint32(mode)}, false)
		}
		if mode == direct3d9.Fetch4 {
			b.Set(result, l.fetch4(images[mode], states[mode], &operands.coords, halfTexel))
		} else {
			b.Set(result, l.filter(images[mode], states[mode], mode, operands))
		}
	}
	b.Case([]uint32{uint32(direct3d9.NoTexture)}, false)
	b.Set(result, b.Vector(b.F32(0), b.F32(0), b.F32(0), b.F32(1)))
	b.EndSwitch()
	return l.d3d.Split(b.Take(result, ir.F32.Vec(4)), maskXYZW)
}

// bind returns the image and the sampler that a mode reads.
func (l *lifter) bind(number uint16, mode direct3d9.SamplerMode) (image, state d3d.Bound) {
	s := &l.samplers.registers[number]
	sampler := &s.states[0]
	switch mode {
	case direct3d9.Fetch4:
		mode = direct3d9.Flat
	case direct3d9.Shadow:
		sampler = &s.states[1]
	}
	return l.view(&s.images[mode], number, d3d.ViewType{Class: d3d.ResourceClass, Dimension: dimensions[mode], Number: contract.Float}),
		l.view(sampler, number, d3d.ViewType{Class: d3d.SamplerClass})
}

func (l *lifter) view(place **d3d.View, number uint16, t d3d.ViewType) d3d.Bound {
	if *place == nil {
		r := l.d3d.Describe(t)
		r.Binding.Register = uint32(number)
		*place = l.d3d.AddView(t, r)
	}
	return l.d3d.Bind(*place)
}

func (l *lifter) filter(image, state d3d.Bound, mode direct3d9.SamplerMode, operands *lookup) ir.Value {
	b, axes := &l.b, l.d3d.Shape(image).Axes
	s := ir.Sampling{
		ir.SampleSampler: state.Handle, ir.SampleCoord: b.Vector(operands.coords[:axes]...),
		ir.SampleBias: operands.bias, ir.SampleLevel: operands.level,
	}
	if operands.gradX[0] != ir.None {
		s[ir.SampleGradX], s[ir.SampleGradY] = b.Vector(operands.gradX[:axes]...), b.Vector(operands.gradY[:axes]...)
	}
	if mode != direct3d9.Shadow {
		texel, _ := l.d3d.Sample(image, &s, d3d.Lookup{})
		return texel
	}
	if l.forWebGPU && (l.in.Op != d3d9.OpTex || operands.bias != ir.None) { // it cannot choose the level of a comparison
		s = ir.Sampling{ir.SampleSampler: state.Handle, ir.SampleCoord: s[ir.SampleCoord], ir.SampleLevel: b.F32(0)}
	}
	s[ir.SampleReference] = operands.coords[2]
	lit, _ := l.d3d.Sample(image, &s, d3d.Lookup{})
	return b.Vector(lit, lit, lit, lit)
}

// halfTexel returns how far Fetch4 moves a coordinate. It is a little short of half, so that a
// coordinate on a texel's edge still has that texel first.
func (l *lifter) halfTexel(image d3d.Bound) (offset [2]ir.Value) {
	const almostHalf = 0.5 - 1.0/512
	b := &l.b
	size := b.ImageSize(image.Handle, b.U32(0))
	for axis := range offset {
		offset[axis] = b.Binary(ir.OpFDiv, b.F32(almostHalf), b.Convert(ir.OpUToF, ir.F32, b.Extract(size, axis)))
	}
	return offset
}

// fetch4 gives the texel at the coordinates in w, and those to its right, below it and across in x, y and z.
func (l *lifter) fetch4(image, state d3d.Bound, coords *vector, halfTexel [2]ir.Value) ir.Value {
	const zxyw = 2 | 0<<2 | 1<<4 | 3<<6
	b := &l.b
	s := ir.Sampling{ir.SampleSampler: state.Handle, ir.SampleCoord: b.Vector(l.add(coords[0], halfTexel[0]), l.add(coords[1], halfTexel[1]))}
	texels, _ := l.d3d.Sample(image, &s, d3d.Lookup{Gathers: true})
	return b.Swizzle(texels, 4, zxyw)
}
