package helper

import "shadercache/translator/contract"

// Vulkan cannot copy between a buffer and a multisampled image, so shaders do it.

// fetch reads the 2D array image at binding 0.
func (b *builder) fetch(number contract.Number, multisampled bool, x, y, layer, lodOrSample id) id {
	const dim2D, arrayed, sampled, operandLod, operandSample = 1, 1, 1, 0x2, 0x40
	ms, operand := uint32(0), uint32(operandLod)
	if multisampled {
		ms, operand = 1, operandSample
	}
	imageType := b.declare(opTypeImage, b.scalar(number), dim2D, 0, arrayed, ms, sampled, 0)
	image := b.op(opLoad, imageType, b.resource(classUniformConstant, imageType, 0))
	coordinate := b.op(opCompositeConstruct, b.vector(contract.Uint, 3), x, y, layer)
	return b.op(opImageFetch, b.vector(number, 4), image, coordinate, operand, lodOrSample)
}

func (b *builder) word(vector id, component uint32) id {
	return b.op(opCompositeExtract, b.uint, vector, component)
}

func (b *builder) multiplyAdd(x, y, z id) id {
	return b.op(opIAdd, b.uint, b.op(opIMul, b.uint, x, y), z)
}

// SampleWriter returns a pixel shader that writes one sample of target 0, or of depth.
// It reads the 2D array image at binding 0, which has a pixel's samples side by side.
// Location 0 holds the bits of the sample's mask, its index and the layer.
func SampleWriter(number contract.Number, samples uint32, depth bool) []byte {
	b := newBuilder(modelFragment)
	b.mode(modeOriginUpperLeft)
	flat := b.variable(classInput, b.vec4, decorationLocation, 0)
	b.decorate(flat, decorationFlat)
	job := b.op(opBitcast, b.uvec4, b.op(opLoad, b.vec4, flat))
	pixel := b.op(opConvertFToU, b.uvec4, b.input(b.vec4, decorationBuiltIn, builtInFragCoord))
	x := b.multiplyAdd(b.word(pixel, 0), b.integer(samples), b.word(job, 1))
	texel := b.fetch(number, false, x, b.word(pixel, 1), b.word(job, 2), b.integer(0))

	mask := b.variable(classOutput, b.array(b.uint, 1), decorationBuiltIn, builtInSampleMask)
	b.store(b.element(classOutput, b.uint, mask, b.integer(0)), b.word(job, 0))
	if depth {
		b.mode(modeDepthReplacing)
		b.store(b.variable(classOutput, b.float, decorationBuiltIn, builtInFragDepth), b.op(opCompositeExtract, b.float, texel, 0))
	} else {
		b.store(b.variable(classOutput, b.vector(number, 4), decorationLocation, 0), texel)
	}
	return b.finish()
}

// SampleReader returns a compute shader that copies the multisampled array image at
// binding 0 to the storage buffer at binding 1, four components a sample, by sample, x,
// y and layer. It takes (width * samples, height, layers) groups.
func SampleReader(number contract.Number, samples uint32) []byte {
	b := newBuilder(modelCompute)
	b.mode(modeLocalSize, 1, 1, 1)
	uvec3, texelType := b.vector(contract.Uint, 3), b.vector(number, 4)
	group := b.input(uvec3, decorationBuiltIn, builtInWorkgroupID)
	groups := b.input(uvec3, decorationBuiltIn, builtInNumWorkgroups)
	column, y, layer := b.word(group, 0), b.word(group, 1), b.word(group, 2)
	x, sample := b.op(opUDiv, b.uint, column, b.integer(samples)), b.op(opUMod, b.uint, column, b.integer(samples))

	texels := b.declare(opTypeRuntimeArray, texelType)
	block := b.declare(opTypeStruct, texels)
	b.decorate(texels, decorationArrayStride, 16)
	b.decorate(block, decorationBufferBlock)
	b.decorations.add(opMemberDecorate, block, 0, decorationOffset, 0)
	index := b.multiplyAdd(b.multiplyAdd(layer, b.word(groups, 1), y), b.word(groups, 0), column)
	b.store(b.element(classUniform, texelType, b.resource(classUniform, block, 1), b.integer(0), index),
		b.fetch(number, true, x, y, layer, sample))
	return b.finish()
}
