package vulkan

import (
	"cmp"
	"slices"

	"shadercache/translator/contract"
)

// StandIns are small resources for bindings whose real ones are not at hand, one of each kind.
type StandIns struct {
	batch     *Batch
	constants []byte
	zeros     bool                            // sampled images show only zeros
	made      map[contract.Binding]Descriptor // by the fields that say what fits
}

// NewStandIns gives every uniform buffer these bytes. Other buffers hold zeros, and images have one
// undefined texel. They can be used once the batch's commands so far have run.
func (b *Batch) NewStandIns(constants []byte) *StandIns {
	return &StandIns{batch: b, constants: constants, made: map[contract.Binding]Descriptor{}}
}

// NewZeroStandIns is for resources that may be read: a sampled image's view selects zero for every channel.
func (b *Batch) NewZeroStandIns() *StandIns {
	s := b.NewStandIns(nil)
	s.zeros = true
	return s
}

// For returns a resource that fits a binding.
func (s *StandIns) For(binding *contract.Binding) Descriptor {
	kind := contract.Binding{Type: binding.Type, Dimension: binding.Dimension, Number: binding.Number, Compares: binding.Compares}
	d, ok := s.made[kind]
	if !ok {
		d = s.make(&kind)
		s.made[kind] = d
	}
	return d
}

func (s *StandIns) make(kind *contract.Binding) Descriptor {
	const bufferBytes, rgba8, linear, lessOrEqual = 256, 37, 1, 3
	b, format := s.batch, map[contract.Number]Format{contract.Float: rgba8, contract.Uint: R32Uint, contract.Sint: R32Sint, contract.Uint64: R64Uint}[kind.Number]
	switch kind.Type {
	case contract.Sampler:
		return b.NewSampler(SamplerInfo{Filter: linear, Compares: kind.Compares, Comparison: lessOrEqual})
	case contract.AccelerationStructure:
		return b.NewScene(nil)
	case contract.UniformBuffer:
		return b.NewBuffer(s.constants).Whole()
	case contract.StorageBuffer:
		return b.NewBuffer(make([]byte, bufferBytes)).Whole()
	case contract.UniformTexelBuffer, contract.StorageTexelBuffer:
		return b.NewBuffer(make([]byte, bufferBytes)).Texels(format, 0, bufferBytes, kind.Type == contract.StorageTexelBuffer)
	}
	info := ImageInfo{Dimension: kind.Dimension, Format: format, Extent: [3]uint32{1, 1, 1}, Usage: Sampled}
	switch kind.Dimension {
	case contract.DimCube, contract.DimCubeArray:
		info.Extent[2] = 6
	case contract.Dim2DMS, contract.Dim2DMSArray:
		info.Samples = 4
	}
	if kind.Type == contract.StorageImage {
		info.Usage = Storage
	}
	if kind.Compares {
		info.Format = D32Float
	}
	image := b.NewImage(info)
	if s.zeros && kind.Type == contract.SampledImage {
		const zero = 1 // VkComponentSwizzle
		return image.ViewPart(ViewInfo{Dimension: kind.Dimension, Mips: 1, Layers: info.Extent[2], Swizzle: [4]uint32{zero, zero, zero, zero}})
	}
	return image.View(kind.Dimension, image.Aspect())
}

// guess fills a set of which only the layout is known, with the commonest kind of each resource.
func (s *StandIns) guess(set Handle, bindings []Binding) {
	const dynamicUniforms, dynamicStorage, inputAttachment = 8, 9, 10
	like := map[contract.DescriptorType]contract.DescriptorType{
		contract.CombinedImageSampler: contract.SampledImage, inputAttachment: contract.SampledImage,
		dynamicUniforms: contract.UniformBuffer, dynamicStorage: contract.StorageBuffer,
	}
	for _, binding := range bindings {
		d := s.For(&contract.Binding{Type: cmp.Or(like[binding.Type], binding.Type), Dimension: contract.Dim2D, Number: contract.Float})
		if binding.Type == contract.CombinedImageSampler {
			d = Combine(d, s.For(&contract.Binding{Type: contract.Sampler}))
		}
		binding.Descriptors = slices.Repeat([]Descriptor{d}, int(binding.Count))
		s.batch.call("vkUpdateDescriptorSets", s.batch.device.handle, word(1), ref(binding.write(set)), null, null)
	}
}

// Fill makes the sets of a pipeline whose layouts follow from the reflection of its modules, with
// a stand-in for each descriptor. An array with no bound has that many elements, or one.
func (s *StandIns) Fill(b *Batch, u *Use, modules []*contract.Reflection, unbounded uint32) []Handle {
	p := new(Pipeline)
	for _, set := range u.Sets {
		p.setLayouts = append(p.setLayouts, set.Layout)
	}
	if len(p.setLayouts) == 0 {
		return nil
	}
	for _, module := range modules {
		var shader Shader
		for i := range module.Bindings {
			binding := &module.Bindings[i]
			n := cmp.Or(binding.Count, unbounded, 1)
			shader.Bindings = append(shader.Bindings, Binding{
				binding.Set, binding.Binding, binding.Type, n, slices.Repeat([]Descriptor{s.For(binding)}, int(n)),
			})
		}
		p.program.Shaders = append(p.program.Shaders, shader)
	}
	return b.descriptorSets(p)
}
