package spirv

import (
	"cmp"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

func isSigned(r *ir.Resource) bool { return r.Binding.Number == contract.Sint }

var imageDims = [...]struct {
	dim              uint32
	sampled, storage *capability
}{
	contract.DimBuffer:    {dimBuffer, capSampledBuffer, capImageBuffer},
	contract.Dim1D:        {dim1D, capSampled1D, capImage1D},
	contract.Dim1DArray:   {dim1D, capSampled1D, capImage1D},
	contract.Dim2D:        {dim2D, capShader, capShader},
	contract.Dim2DArray:   {dim2D, capShader, capShader},
	contract.Dim2DMS:      {dim2D, capShader, capStorageMultisample},
	contract.Dim2DMSArray: {dim2D, capShader, capStorageMultisampleArray},
	contract.Dim3D:        {dim3D, capShader, capShader},
	contract.DimCube:      {dimCube, capShader, capShader},
	contract.DimCubeArray: {dimCube, capSampledCubeArray, capImageCubeArray},
}

func flag(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}

func (w *Writer) imageType(r *ir.Resource) id {
	const withSampler, withoutSampler = 1, 2
	dimension := r.Binding.Dimension
	shape, dim := ir.Shape(dimension), &imageDims[dimension]
	usage, format, needs := uint32(withSampler), uint32(0), dim.sampled
	if r.IsStorageImage() {
		usage, needs = withoutSampler, dim.storage
	}
	if r.Binding.Atomics {
		if format = formatR32ui; isSigned(r) {
			format = formatR32i
		}
	}
	if needs == capStorageMultisampleArray {
		w.enable(capStorageMultisample)
	}
	w.enable(needs)
	depth, component := flag(r.Binding.Compares), withSign(r.Texel(), isSigned(r))
	if r.Wide {
		w.enable(capInt64Image)
		format, component = formatR64ui, ir.U64
	}
	texel := w.typeOf(component)
	result, isNew := w.lookUp(derived{code: opTypeImage, of: texel, arg: uint32(dimension) | usage<<8 | format<<16 | depth<<24})
	if isNew {
		w.globals.op(opTypeImage, result, texel, dim.dim, depth, flag(shape.Layered), flag(shape.Multisampled), usage, format)
	}
	return result
}

func (w *Writer) sampledImage(image, sampler ir.Value) id {
	w.state(image).uses |= samples
	t := w.derive(derived{code: opTypeSampledImage, of: w.state(image).element})
	result := w.result(opSampledImage, t, w.value(image), w.value(sampler))
	if (w.f.Insts[image].Flags|w.f.Insts[sampler].Flags)&ir.NonUniform != 0 {
		w.decorate(result, decNonUniform)
	}
	return result
}

// imageOperands collects the words of an image instruction after its result id. Optional
// operands must be added in the order of their mask bits.
type imageOperands struct {
	words  [10]uint32
	n      int
	maskAt int
}

func (o *imageOperands) add(words ...uint32) { o.n += copy(o.words[o.n:], words) }

func (o *imageOperands) optional(bit uint32, words ...uint32) {
	if o.maskAt == 0 {
		o.maskAt = o.n
		o.n++
	}
	o.words[o.maskAt] |= bit
	o.add(words...)
}

func (w *Writer) sample(v ir.Value, in *ir.Inst) id {
	s := ir.Sampling(w.f.Args(v))
	var o imageOperands
	o.add(0, w.value(s[ir.SampleCoord]))

	code := opImageSampleImplicitLod + opcode(flag(s[ir.SampleLevel] != ir.None || s[ir.SampleGradX] != ir.None))
	withReference := code + 2
	if in.Op == ir.OpGather {
		code, withReference = opImageGather, opImageGather+1
	}
	if reference := s[ir.SampleReference]; reference != ir.None {
		code = withReference
		o.add(w.value(reference))
	} else if in.Op == ir.OpGather {
		o.add(w.uint(in.Imm()))
	}

	if bias := s[ir.SampleBias]; bias != ir.None {
		o.optional(imageBias, w.value(bias))
	}
	if level := s[ir.SampleLevel]; level != ir.None {
		o.optional(imageLod, w.value(level))
	}
	if s[ir.SampleGradX] != ir.None {
		o.optional(imageGrad, w.value(s[ir.SampleGradX]), w.value(s[ir.SampleGradY]))
	}
	if offset := s[ir.SampleOffset]; offset != ir.None {
		bit := uint32(imageConstOffset)
		if !w.isConstant(offset) {
			bit = imageOffset
		}
		if bit == imageOffset && in.Op != ir.OpGather {
			w.require(contract.Maintenance8)
		}
		if bit == imageOffset || in.Op == ir.OpGather {
			// Without this feature a device need not take any offset in a gather.
			w.enable(capImageGatherExtended)
		}
		o.optional(bit, w.valueAs(withSign(w.f.Type(offset), true), offset))
	}
	if least := s[ir.SampleMinLevel]; least != ir.None {
		w.enable(capMinLod)
		o.optional(imageMinLod, w.value(least))
	}
	o.words[0] = w.sampledImage(s[ir.SampleImage], s[ir.SampleSampler])
	return w.read(v, in, code, w.f.Resource(s[ir.SampleImage]), &o)
}

func (w *Writer) fetch(v ir.Value, in *ir.Inst) id {
	r := w.f.Resource(in.Args[0])
	w.access(in.Args[0], reads)
	var o imageOperands
	o.add(w.value(in.Args[0]), w.value(in.Args[1]))
	if r.HasMips() {
		o.optional(imageLod, w.value(in.Args[2]))
	} else if in.Args[2] != ir.None {
		o.optional(imageSample, w.value(in.Args[2]))
	}
	if !r.IsStorageImage() {
		return w.read(v, in, opImageFetch, r, &o)
	}
	if !r.Binding.Atomics {
		w.enable(capReadWithoutFormat)
	}
	return w.read(v, in, opImageRead, r, &o)
}

// A sparseStatus is the result of a sparse read, which holds its residency code.
type sparseStatus struct {
	read   ir.Value
	result id
}

// read writes an instruction that gives a texel, in its sparse form if asked.
func (w *Writer) read(v ir.Value, in *ir.Inst, code opcode, r *ir.Resource, o *imageOperands) id {
	t := w.typeOf(withSign(in.Type, isSigned(r)))
	if in.Flags&ir.Sparse == 0 {
		return w.dropSign(w.result(code, t, o.words[:o.n]...), in.Type, isSigned(r))
	}
	w.enable(capSparseResidency)
	if code == opImageRead {
		code = opImageSparseRead
	} else {
		code += opImageSparseSampleImplicitLod - opImageSampleImplicitLod
	}
	both := w.result(code, w.pair(w.typeOf(ir.U32), t), o.words[:o.n]...)
	w.statuses = append(w.statuses, sparseStatus{v, both})
	return w.dropSign(w.result(opCompositeExtract, t, both, 1), in.Type, isSigned(r))
}

func (w *Writer) resident(read ir.Value) id {
	i, _ := slices.BinarySearchFunc(w.statuses, read, func(s sparseStatus, v ir.Value) int { return cmp.Compare(s.read, v) })
	code := w.result(opCompositeExtract, w.typeOf(ir.U32), w.statuses[i].result, 0)
	return w.result(opImageSparseTexelsResident, w.typeOf(ir.Bool), code)
}

func (w *Writer) imageStore(in *ir.Inst) {
	r := w.f.Resource(in.Args[0])
	w.access(in.Args[0], writes)
	if !r.Binding.Atomics {
		w.enable(capWriteWithoutFormat)
	}
	texel := w.valueAs(withSign(w.f.Type(in.Args[2]), isSigned(r)), in.Args[2])
	image, coord := w.value(in.Args[0]), w.value(in.Args[1])
	shape := ir.Shape(r.Binding.Dimension)
	if !shape.Multisampled {
		w.body.op(opImageWrite, image, coord, texel)
		return
	}
	n, selection := shape.Coords(), [...]uint32{coord, coord, 0, 1, 2}
	sample := w.result(opCompositeExtract, w.typeOf(ir.U32), coord, uint32(n))
	w.body.op(opImageWrite, image, w.result(opVectorShuffle, w.typeOf(ir.U32.Vec(n)), selection[:2+n]...), texel, imageSample, sample)
}

func (w *Writer) imageQuery(in *ir.Inst) id {
	w.enable(capImageQuery)
	t, image := w.typeOf(in.Type), w.value(in.Args[0])
	switch {
	case in.Op == ir.OpImageLod:
		coord := w.value(in.Args[2])
		return w.result(opImageQueryLod, t, w.sampledImage(in.Args[0], in.Args[1]), coord)
	case in.Op == ir.OpImageLevels:
		return w.result(opImageQueryLevels, t, image)
	case in.Op == ir.OpImageSamples:
		return w.result(opImageQuerySamples, t, image)
	case in.Args[1] != ir.None:
		return w.result(opImageQuerySizeLod, t, image, w.value(in.Args[1]))
	}
	return w.result(opImageQuerySize, t, image)
}
