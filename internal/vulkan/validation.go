package vulkan

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ebitengine/purego"
)

const validationLayer = "VK_LAYER_KHRONOS_validation"

// firstKnownIn gives the patch number of the Vulkan headers that brought in a feature, for those
// that are newer than Debian 12's layer. Patch numbers run on from one minor version to the next.
var firstKnownIn = map[string]uint32{
	"shaderMaximalReconvergence":   276,
	"computeDerivativeGroupQuads":  295,
	"computeDerivativeGroupLinear": 295,
	"meshAndTaskShaderDerivatives": 295,
	"maintenance8":                 305,
}

// layerPatch is that of the headers which the validation layer was built from, if it is installed.
var layerPatch = sync.OnceValues(func() (patch uint32, installed bool) {
	lookUp, err := getInstanceProcAddr()
	if err != nil {
		return 0, false
	}
	global := &Instance{lookUp: lookUp, commands: map[string]uintptr{}}
	for _, layer := range enumerate(global, layerProperties{}, "vkEnumerateInstanceLayerProperties") {
		if goString(&layer.layerName[0]) == validationLayer {
			return layer.specVersion & 0xFFF, true
		}
	}
	return 0, false
})

// NewerThanLayer returns those of some features that the installed validation layer does not know.
// It would reject any device or module that has one.
func NewerThanLayer(features []string) (newer []string) {
	patch, installed := layerPatch()
	for _, name := range features {
		if installed && firstKnownIn[name] > patch {
			newer = append(newer, name)
		}
	}
	return newer
}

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
