package vulkan

import (
	"fmt"
	"unsafe"

	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// A Descriptor is what one element of a binding refers to.
type Descriptor struct {
	buffer descriptorBufferInfo
	image  descriptorImageInfo
	texels word
	scene  word
	format Format // of a view
}

// Combine describes an image and a sampler as a combined image sampler.
func Combine(image, sampler Descriptor) Descriptor {
	image.image.sampler = sampler.image.sampler
	return image
}

// SamplerInfo describes a sampler. Its enumerations have Vulkan's values.
type SamplerInfo struct {
	Filter, MipFilter uint32    // VkFilter
	Address           [3]uint32 // VkSamplerAddressMode
	Border            uint32    // VkBorderColor
	Compares          bool
	Comparison        uint32 // VkCompareOp
	Unnormalized      bool
}

// NewSampler makes a sampler with no bias, LOD clamp or anisotropy.
func (b *Batch) NewSampler(s SamplerInfo) Descriptor {
	const lodClampNone = 1000
	return Descriptor{image: descriptorImageInfo{sampler: b.create("Sampler", ref(&samplerCreateInfo{
		sType: typeSamplerCreateInfo, magFilter: s.Filter, minFilter: s.Filter, mipmapMode: s.MipFilter,
		addressModeU: s.Address[0], addressModeV: s.Address[1], addressModeW: s.Address[2], borderColor: s.Border,
		compareEnable: bool32(s.Compares), compareOp: s.Comparison,
		maxLod: float32(lodClampNone * bool32(!s.Unnormalized)), unnormalizedCoordinates: bool32(s.Unnormalized),
	}))}}
}

// A Binding is an array of descriptors that one shader uses.
type Binding struct {
	Set, Binding uint32
	Type         contract.DescriptorType
	Count        uint32
	Descriptors  []Descriptor // Count of them; not needed only to compile
}

// maxSets is far above any device's limit, and bounds what is made for a bad number.
const maxSets = 64

func (b *Batch) setLayouts(shaders []Shader) []word {
	var sets [][]descriptorSetLayoutBinding
	taken := map[[2]uint32]bool{}
	for _, shader := range shaders {
		for _, binding := range shader.Bindings {
			place := [2]uint32{binding.Set, binding.Binding}
			if binding.Set >= maxSets || taken[place] {
				b.fail(fmt.Errorf("set %d, binding %d is out of range or used twice", binding.Set, binding.Binding))
				return nil
			}
			taken[place] = true
			for count(sets) <= binding.Set {
				sets = append(sets, nil)
			}
			sets[binding.Set] = append(sets[binding.Set], descriptorSetLayoutBinding{
				binding: binding.Binding, descriptorType: uint32(binding.Type),
				descriptorCount: binding.Count, stageFlags: pipeline.StageBit(shader.Stage),
			})
		}
	}
	var layouts []word
	for _, set := range sets {
		layouts = append(layouts, b.create("DescriptorSetLayout", ref(&descriptorSetLayoutCreateInfo{
			sType: typeDescriptorSetLayoutCreateInfo, bindingCount: count(set), pBindings: first(set),
		})))
	}
	return layouts
}

// descriptorSets makes and fills a set for each of the pipeline's layouts.
func (b *Batch) descriptorSets(p *Pipeline) []word {
	var bindings []Binding
	var sizes []descriptorPoolSize
	for _, shader := range p.program.Shaders {
		for _, binding := range shader.Bindings {
			if count(binding.Descriptors) != binding.Count {
				b.fail(fmt.Errorf("set %d, binding %d takes %d descriptors, not %d",
					binding.Set, binding.Binding, binding.Count, len(binding.Descriptors)))
			}
			bindings = append(bindings, binding)
			sizes = append(sizes, descriptorPoolSize{uint32(binding.Type), binding.Count})
		}
	}
	pool := b.create("DescriptorPool", ref(&descriptorPoolCreateInfo{
		sType: typeDescriptorPoolCreateInfo, maxSets: count(p.setLayouts), poolSizeCount: count(sizes), pPoolSizes: first(sizes),
	}))
	sets := make([]word, len(p.setLayouts))
	b.try("vkAllocateDescriptorSets", b.device.handle, ref(&descriptorSetAllocateInfo{
		sType: typeDescriptorSetAllocateInfo, descriptorPool: pool,
		descriptorSetCount: count(sets), pSetLayouts: first(p.setLayouts),
	}), ref(first(sets)))
	for _, binding := range bindings {
		b.call("vkUpdateDescriptorSets", b.device.handle, word(1), ref(binding.write(sets[binding.Set])), null, null)
	}
	return sets
}

func (binding *Binding) write(set word) *writeDescriptorSet {
	var images []descriptorImageInfo
	var buffers []descriptorBufferInfo
	var texels, scenes []word
	for _, d := range binding.Descriptors {
		images, buffers, texels = append(images, d.image), append(buffers, d.buffer), append(texels, d.texels)
		scenes = append(scenes, d.scene)
	}
	// Vulkan reads only the array that the type calls for.
	write := &writeDescriptorSet{
		sType: typeWriteDescriptorSet, dstSet: set, dstBinding: binding.Binding,
		descriptorCount: binding.Count, descriptorType: uint32(binding.Type),
		pImageInfo: first(images), pBufferInfo: first(buffers), pTexelBufferView: first(texels),
	}
	if binding.Type == contract.AccelerationStructure {
		write.pNext = unsafe.Pointer(&writeDescriptorSetAccelerationStructureKHR{
			sType: typeWriteDescriptorSetAccelerationStructureKHR, accelerationStructureCount: count(scenes), pAccelerationStructures: first(scenes),
		})
	}
	return write
}
