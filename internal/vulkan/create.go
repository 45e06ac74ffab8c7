package vulkan

import (
	"runtime"
	"unsafe"

	"shadercache/capture/schema"
)

// A Handle is a Vulkan object.
type Handle = word

// Memory holds C structures that point to each other by Address.
type Memory struct{ pinner runtime.Pinner }

// Allocate returns zeros, aligned for any structure. They stay in place until Free.
func (m *Memory) Allocate(size int) []byte {
	if size == 0 {
		return nil
	}
	words := make([]uint64, (size+7)/8)
	m.pinner.Pin(&words[0])
	return unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), size)
}

// Free ends the life of all that was allocated.
func (m *Memory) Free() { m.pinner.Unpin() }

// Address returns the C pointer to bytes of a Memory, which is null for nil.
func Address(data []byte) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(data)))) }

// Create makes an object from a create-info that is laid out in a Memory.
func (b *Batch) Create(of *schema.Struct, laidOut []byte) Handle {
	in, info := b.device.instance, ref(&laidOut[0])
	switch of {
	case schema.GraphicsPipelineCreateInfo:
		return b.own("vkCreateGraphicsPipelines", "vkDestroyPipeline", null, word(1), info)
	case schema.ComputePipelineCreateInfo:
		return b.own("vkCreateComputePipelines", "vkDestroyPipeline", null, word(1), info)
	case schema.RenderPassCreateInfo2:
		return b.own(in.promoted("vkCreateRenderPass2", 2, "KHR"), "vkDestroyRenderPass", info)
	case schema.SamplerYcbcrConversionCreateInfo:
		return b.own(in.promoted("vkCreateSamplerYcbcrConversion", 1, "KHR"), in.promoted("vkDestroySamplerYcbcrConversion", 1, "KHR"), info)
	}
	return b.create(of.Name[len("Vk"):len(of.Name)-len("CreateInfo")], info)
}

// promoted names a command that came from an extension into Vulkan 1.minor.
func (in *Instance) promoted(command string, minor uint32, suffix string) string {
	if uint32(in.version) >= minor {
		return command
	}
	return command + suffix
}
