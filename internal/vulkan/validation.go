package vulkan

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ebitengine/purego"
)

const validationLayer = "VK_LAYER_KHRONOS_validation"

// A ValidationError holds what the validation layer said about one call.
type ValidationError struct{ Messages []string }

func (e *ValidationError) Error() string { return strings.Join(e.Messages, "\n") }

type validation struct {
	key       uintptr
	messenger word

	mu       sync.Mutex // a layer may report from a thread of its own
	messages []string
}

// C may not keep a Go pointer, so the callback finds its instance by a key.
var (
	validations   sync.Map
	validationKey atomic.Uintptr
)

// layerTable guards the layer's table of instances and devices. The layer reads that in every
// call, and some versions change it without a lock.
var layerTable sync.RWMutex

func layerLockFor(command string) sync.Locker {
	switch command {
	case "vkCreateInstance", "vkDestroyInstance", "vkCreateDevice", "vkDestroyDevice":
		return &layerTable
	}
	return layerTable.RLocker()
}

// A process can make only so many callbacks, so all instances share one.
var validationCallback = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(_, _ uintptr, data *debugUtilsMessengerCallbackDataEXT, key uintptr) uintptr {
		if found, ok := validations.Load(key); ok {
			v := found.(*validation)
			v.mu.Lock()
			defer v.mu.Unlock()
			v.messages = append(v.messages, goString(data.pMessage))
		}
		return 0
	})
})

// validationFeatures turns off the layer's checks of threads, and its cache of valid
// modules, which would let a module pass for another version of Vulkan.
func validationFeatures() *validationFeaturesEXT {
	const threadSafety, shaderValidationCache = 2, 7
	disabled := []uint32{threadSafety, shaderValidationCache}
	return &validationFeaturesEXT{
		sType:                          typeValidationFeaturesEXT,
		disabledValidationFeatureCount: count(disabled), pDisabledValidationFeatures: first(disabled),
	}
}

func (in *Instance) startValidation() error {
	const severityError, typeValidation = 0x1000, 2
	v := &validation{key: validationKey.Add(1)}
	validations.Store(v.key, v)
	in.validation = v
	return in.try("vkCreateDebugUtilsMessengerEXT", in.handle, ref(&debugUtilsMessengerCreateInfoEXT{
		sType: typeDebugUtilsMessengerCreateInfoEXT, messageSeverity: severityError, messageType: typeValidation,
		pfnUserCallback: validationCallback(), pUserData: v.key,
	}), null, ref(&v.messenger))
}

func (in *Instance) stopValidation() {
	if v := in.validation; v != nil {
		in.call("vkDestroyDebugUtilsMessengerEXT", in.handle, v.messenger, null)
		validations.Delete(v.key)
	}
}

// complaints returns the errors that the layer has reported since it was last asked.
func (in *Instance) complaints() error {
	v := in.validation
	if v == nil {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.messages) == 0 {
		return nil
	}
	err := &ValidationError{v.messages}
	v.messages = nil
	return err
}
