package spirv

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

const (
	classPhysicalStorageBuffer storageClass = 5349

	addressingPhysicalStorageBuffer = 5348

	accessVolatile = 1
	accessAligned  = 2
)

var (
	physicalStorageBuffer = &extension{"SPV_KHR_physical_storage_buffer", contract.Vulkan12}

	capInt64Atomics    = &capability{12, noFeature, nil} // each kind of memory has its own
	capDeviceAddresses = &capability{5347, contract.BufferDeviceAddress, physicalStorageBuffer}
)

func (w *Writer) addressing() uint32 {
	if slices.Contains(w.capabilities, capDeviceAddresses) {
		return addressingPhysicalStorageBuffer
	}
	return addressingLogical
}

// devicePointer casts two words to a pointer, which needs no 64-bit integers.
func (w *Writer) devicePointer(r *ir.Resource, address ir.Value) id {
	w.enable(capDeviceAddresses)
	return w.result(opBitcast, w.pointer(classPhysicalStorageBuffer, w.typeOf(r.Word())), w.value(address))
}

// deviceAccess returns the memory operands of a load or store. A bare pointer has no
// place for a Coherent decoration, so Volatile stands in for it.
func deviceAccess(r *ir.Resource) uint32 {
	if r.Coherent {
		return accessAligned | accessVolatile
	}
	return accessAligned
}
