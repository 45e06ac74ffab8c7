package wgsl

import (
	"fmt"
	"strconv"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// sampled returns the variables that a sampling or a gather uses.
func (w *writer) sampled(s ir.Sampling) (image, sampler *variable) {
	imageRole, samplerRole := plain, plain
	if s[ir.SampleReference] != ir.None {
		imageRole, samplerRole = comparing, comparing
	} else if w.f.Resource(s[ir.SampleImage]).Texel() != ir.F32 {
		samplerRole = unfiltered
	}
	return w.variableIn(imageRole, s[ir.SampleImage]), w.variableIn(samplerRole, s[ir.SampleSampler])
}

func (w *writer) sample(in *ir.Inst, s ir.Sampling) string {
	image, sampler := w.sampled(s)
	shape, coord := image.shape(), w.axes(image, s[ir.SampleCoord], "0.5f")
	offset, isImmediate := w.immediateOffset(s[ir.SampleOffset])
	switch {
	case s[ir.SampleMinLevel] != ir.None:
		w.lacks("clamp on the level of detail in a shader")
	case isImmediate:
	case in.Op == ir.OpGather: // it reads level 0, so the size of a texel is known
		coord += fmt.Sprintf(" + vec2f(bitcast<vec2i>(%s)) / vec2f(textureDimensions(%s))", w.axes(image, s[ir.SampleOffset], "0u"), image.name)
	default:
		w.lacks("texel offsets other than constants from -8 to 7")
	}

	args := []string{image.name, sampler.name, coord}
	if shape.Layered {
		// The conversion clamps at the first layer, and the sampling at the last.
		text := w.scalar(ir.F32, w.part(s[ir.SampleCoord], shape.Axes))
		if bits, ok := w.constant(s[ir.SampleCoord], shape.Axes); ok {
			text = w.opaque(ir.F32, w.literal(ir.U32, bits))
		}
		args = append(args, fmt.Sprintf("u32(round(%s))", text))
	}
	function, more := w.samplingFunction(in.Op, image, s)
	if function == "textureGather" {
		args = append([]string{fmt.Sprint(in.Imm())}, args...)
	}
	if args = append(args, more...); offset != "" {
		args = append(args, offset)
	}
	return dropSign(image, apply(function, args...))
}

// samplingFunction picks WGSL's function, and the arguments that it takes after the layer.
func (w *writer) samplingFunction(op ir.Op, image *variable, s ir.Sampling) (function string, args []string) {
	reference, level, bias := s[ir.SampleReference], s[ir.SampleLevel], s[ir.SampleBias]
	levelBits, isKnown := w.constant(level, 0)
	atLevelZero, hasGradients := isKnown && levelBits<<1 == 0, s[ir.SampleGradX] != ir.None
	choosesLevel := level != ir.None && !atLevelZero || bias != ir.None || hasGradients
	switch {
	case op == ir.OpGather && choosesLevel:
		w.lacks("gather from other than the first level")
	case op == ir.OpGather && reference != ir.None:
		return "textureGatherCompare", []string{w.value(reference)}
	case op == ir.OpGather:
		return "textureGather", nil
	case image.Binding.Number != contract.Float:
		w.lacks("sampling of integer textures")
	case reference != ir.None && choosesLevel:
		w.lacks("depth comparison with a level, a bias or gradients")
	case reference != ir.None && atLevelZero:
		return "textureSampleCompareLevel", []string{w.value(reference)}
	case level != ir.None:
		return "textureSampleLevel", []string{w.value(level)}
	case hasGradients:
		return "textureSampleGrad", []string{w.axes(image, s[ir.SampleGradX], "0f"), w.axes(image, s[ir.SampleGradY], "0f")}
	}
	switch w.useDerivatives(); {
	case reference != ir.None:
		return "textureSampleCompare", []string{w.value(reference)}
	case bias != ir.None:
		return "textureSampleBias", []string{w.atRunTime(bias)} // a constant one must be in range
	}
	return "textureSample", nil
}

// immediateOffset returns an offset as WGSL takes it, if it does; that is empty for none.
func (w *writer) immediateOffset(offset ir.Value) (text string, ok bool) {
	const least, most = -8, 7
	if offset == ir.None {
		return "", true
	}
	n := w.f.Type(offset).Count()
	parts := []string{"0", "0", "0"}[:max(n, 2)]
	for i := range n {
		bits, known := w.constant(offset, i)
		if !known || int32(bits) < least || int32(bits) > most {
			return "", false
		}
		parts[i] = strconv.Itoa(int(int32(bits)))
	}
	return apply(fmt.Sprintf("vec%di", len(parts)), parts...), true
}
