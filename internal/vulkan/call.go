// Package vulkan is the part of Vulkan that building a pipeline and running it once take. It
// reaches the system's loader through purego, on 64-bit systems. An Instance, with all that is
// made from it, belongs to one goroutine at a time.
package vulkan

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// An argument is one integer or pointer parameter of a Vulkan command.
type argument interface {
	register(*runtime.Pinner) uintptr
}

// A word is a handle or an integer.
type word uint64

const null = word(0)

func (w word) register(*runtime.Pinner) uintptr { return uintptr(w) }

type pointer struct{ to unsafe.Pointer }

// Pinning also moves the target, and all that it points to, off the stack, which may move.
func (p pointer) register(pinner *runtime.Pinner) uintptr {
	if p.to != nil {
		pinner.Pin(p.to)
	}
	return uintptr(p.to)
}

func ref[T any](v *T) pointer { return pointer{unsafe.Pointer(v)} }

func first[T any](list []T) *T {
	if len(list) == 0 {
		return nil
	}
	return &list[0]
}

func count[T any](list []T) uint32 { return uint32(len(list)) }

func bool32(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func cString(s string) *byte { return &append([]byte(s), 0)[0] }

func optionalString(s string) *byte {
	if s == "" {
		return nil
	}
	return cString(s)
}

func cStrings(list []string) **byte {
	var pointers []*byte
	for _, s := range list {
		pointers = append(pointers, cString(s))
	}
	return first(pointers)
}

func goString(p *byte) string {
	n := 0
	for p != nil && *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(p, n))
}

func invoke(function uintptr, args ...argument) uintptr {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	registers := make([]uintptr, len(args))
	for i, arg := range args {
		registers[i] = arg.register(&pinner)
	}
	value, _, _ := purego.SyscallN(function, registers...)
	return value
}

// getInstanceProcAddr is the loader's one entry point that is found by name.
var getInstanceProcAddr = sync.OnceValues(func() (uintptr, error) {
	address, err := loaderSymbol("vkGetInstanceProcAddr")
	if err != nil {
		return 0, fmt.Errorf("no Vulkan loader is installed: %w", err)
	}
	return address, nil
})

// A result is a VkResult.
type result int32

const (
	success            result = 0
	timeout            result = 2
	layerNotPresent    result = -6
	incompatibleDriver result = -9
)

var resultNames = map[result]string{
	timeout:            "VK_TIMEOUT",
	-1:                 "VK_ERROR_OUT_OF_HOST_MEMORY",
	-2:                 "VK_ERROR_OUT_OF_DEVICE_MEMORY",
	-3:                 "VK_ERROR_INITIALIZATION_FAILED",
	-4:                 "VK_ERROR_DEVICE_LOST",
	layerNotPresent:    "VK_ERROR_LAYER_NOT_PRESENT",
	-7:                 "VK_ERROR_EXTENSION_NOT_PRESENT",
	-8:                 "VK_ERROR_FEATURE_NOT_PRESENT",
	incompatibleDriver: "VK_ERROR_INCOMPATIBLE_DRIVER",
	-11:                "VK_ERROR_FORMAT_NOT_SUPPORTED",
	-13:                "VK_ERROR_UNKNOWN",
}

func (r result) Error() string {
	if name, ok := resultNames[r]; ok {
		return name
	}
	return fmt.Sprintf("VkResult %d", int32(r))
}
