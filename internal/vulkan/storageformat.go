package vulkan

import (
	"fmt"
	"unsafe"

	"shadercache/translator/contract"
)

// CheckStorageFormat fails the batch if a view's format cannot be used as the binding does, by a
// module that does not name it. Before Vulkan 1.3, the module's features say as much.
func (b *Batch) CheckStorageFormat(binding *contract.Binding, view Descriptor) {
	in := b.device.instance
	isStorage := binding.Type == contract.StorageImage || binding.Type == contract.StorageTexelBuffer
	if !isStorage || binding.Atomics || in.version < contract.Vulkan13 {
		return
	}
	properties := &formatProperties3{sType: typeFormatProperties3}
	in.call("vkGetPhysicalDeviceFormatProperties2", in.physical, word(view.format),
		ref(&formatProperties2{sType: typeFormatProperties2, pNext: unsafe.Pointer(properties)}))
	has := properties.optimalTilingFeatures
	if binding.Type == contract.StorageTexelBuffer {
		has = properties.bufferFeatures
	}
	const readWithoutFormat, writeWithoutFormat = 1 << 31, 1 << 32
	if binding.Reads && has&readWithoutFormat == 0 {
		b.fail(&MissingError{[]string{fmt.Sprintf("storage reads of %v without a format", view.format)}})
	}
	if binding.Writes && has&writeWithoutFormat == 0 {
		b.fail(&MissingError{[]string{fmt.Sprintf("storage writes of %v without a format", view.format)}})
	}
}
