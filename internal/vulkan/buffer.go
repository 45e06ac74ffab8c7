package vulkan

import (
	"errors"
	"fmt"
	"unsafe"
)

// A Buffer is device memory that the host can read and write.
type Buffer struct {
	Bytes []byte // valid until the batch is closed

	batch  *Batch
	handle word
}

const (
	memoryHostCoherent = 0x6 // and visible

	featureDeviceAddress = "bufferDeviceAddress"
)

// NewBuffer makes a buffer for any use, holding a copy of data.
func (b *Batch) NewBuffer(data []byte) *Buffer {
	return b.newBuffer(data, 0, func(buffer word, memory allocation) {
		b.try("vkBindBufferMemory", b.device.handle, buffer, memory.handle, null)
	})
}

func (b *Batch) newBuffer(data []byte, flags uint32, bind func(buffer word, memory allocation)) *Buffer {
	const (
		coreUsage          = 0xff // transfers, texels, uniforms, storage, indices and vertices
		feedbackUsage      = 0x1800
		deviceAddressUsage = 0x20000
		sceneUsage         = 0x180000 // to hold an acceleration structure, or what one is built from
	)
	size := max(len(data), 4)
	info := bufferCreateInfo{sType: typeBufferCreateInfo, flags: flags, size: uint64(size), usage: coreUsage}
	if b.device.has("transformFeedback") {
		info.usage |= feedbackUsage
	}
	if b.device.has(featureDeviceAddress) {
		info.usage |= deviceAddressUsage
	}
	if b.device.has(featureScenes) {
		info.usage |= sceneUsage
	}
	buffer := &Buffer{batch: b, handle: b.create("Buffer", ref(&info))}
	memory := b.allocate("Buffer", buffer.handle, memoryHostCoherent)
	bind(buffer.handle, memory)

	var mapped *byte
	b.try("vkMapMemory", b.device.handle, memory.handle, null, word(size), null, ref(&mapped))
	if b.err != nil {
		mapped = first(make([]byte, size))
	}
	buffer.Bytes = unsafe.Slice(mapped, len(data))
	copy(buffer.Bytes, data)
	return buffer
}

type allocation struct {
	memoryRequirements
	handle word
}

// allocate returns memory of its own for a buffer or an image.
func (b *Batch) allocate(kind string, handle word, properties uint32) allocation {
	var needs memoryRequirements
	b.call("vkGet"+kind+"MemoryRequirements", b.device.handle, handle, ref(&needs))
	info := memoryAllocateInfo{sType: typeMemoryAllocateInfo, allocationSize: needs.size}
	if b.device.has(featureDeviceAddress) {
		const deviceAddress = 2
		info.pNext = unsafe.Pointer(&memoryAllocateFlagsInfo{sType: typeMemoryAllocateFlagsInfo, flags: deviceAddress})
	}
	types := &b.device.instance.memory
	for i, t := range types.memoryTypes[:types.memoryTypeCount] {
		if needs.memoryTypeBits>>i&1 != 0 && t.propertyFlags&properties == properties {
			info.memoryTypeIndex = uint32(i)
			return allocation{needs, b.own("vkAllocateMemory", "vkFreeMemory", ref(&info))}
		}
	}
	b.fail(errors.New("the device has no suitable memory type"))
	return allocation{}
}

// Address returns the buffer's device address. It needs the feature bufferDeviceAddress.
func (buf *Buffer) Address() uint64 {
	b := buf.batch
	if !b.device.has(featureDeviceAddress) {
		b.fail(fmt.Errorf("a buffer's address needs the feature %s", featureDeviceAddress))
	}
	if b.err != nil {
		return 0
	}
	return uint64(b.device.instance.call("vkGetBufferDeviceAddress", b.device.handle,
		ref(&bufferDeviceAddressInfo{sType: typeBufferDeviceAddressInfo, buffer: buf.handle})))
}

// Whole describes all of the buffer as a uniform or storage buffer.
func (buf *Buffer) Whole() Descriptor { return buf.Range(0, len(buf.Bytes)) }

// Range describes part of the buffer as a uniform or storage buffer.
func (buf *Buffer) Range(offset, size int) Descriptor {
	return Descriptor{buffer: descriptorBufferInfo{buf.handle, uint64(offset), uint64(size)}}
}

// Texels describes part of the buffer as a uniform or storage texel buffer.
func (buf *Buffer) Texels(format Format, offset, size int, storage bool) Descriptor {
	const uniformTexelBuffer, storageTexelBuffer = 0x8, 0x10
	b := buf.batch
	need := uint32(uniformTexelBuffer)
	if storage {
		need = storageTexelBuffer
	}
	var has formatProperties
	b.call("vkGetPhysicalDeviceFormatProperties", b.device.instance.physical, word(format), ref(&has))
	if has.bufferFeatures&need == 0 {
		b.fail(&MissingError{[]string{fmt.Sprintf("%v texel buffers", format)}})
	}
	return Descriptor{format: format, texels: b.create("BufferView", ref(&bufferViewCreateInfo{
		sType: typeBufferViewCreateInfo, buffer: buf.handle, format: uint32(format),
		offset: uint64(offset), range_: uint64(size),
	}))}
}
