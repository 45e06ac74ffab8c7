package vulkan

import (
	"unsafe"

	"shadercache/translator/contract"
)

// Admits returns a *MissingError if the modules of a pipeline pass one of the device's limits.
func (in *Instance) Admits(modules []*contract.Reflection) error {
	limits, needs := in.Limits(), contract.Needs(0, modules...)
	var lacks []string
	for excess := range limits.Excesses(&needs) {
		lacks = append(lacks, excess.String())
	}
	if len(lacks) > 0 {
		return &MissingError{lacks}
	}
	return nil
}

// Limits returns those that bear on our modules.
func (in *Instance) Limits() contract.Limits {
	capture := physicalDeviceTransformFeedbackPropertiesEXT{sType: typePhysicalDeviceTransformFeedbackPropertiesEXT}
	if in.Has(contract.TransformFeedback.String()) {
		in.askProperties(unsafe.Pointer(&capture))
	}
	limits, _ := contract.VulkanLimits(&in.properties.limits, &capture) // both structures have limits
	return limits
}

// StorageAlignment returns what the offset of a storage buffer's descriptor must be a multiple of.
func (in *Instance) StorageAlignment() int {
	return int(in.properties.limits.minStorageBufferOffsetAlignment)
}

func (in *Instance) askProperties(extension unsafe.Pointer) {
	in.call("vkGetPhysicalDeviceProperties2", in.physical, ref(&physicalDeviceProperties2{sType: typePhysicalDeviceProperties2, pNext: extension}))
}
