package vulkan

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"shadercache/translator/contract"
)

// Options choose a physical device and how it is used.
type Options struct {
	// Device is a number from Devices, or part of a name in any letter case. If it is
	// empty, the first GPU is taken, or else the first device.
	Device string
	// Version is the newest Vulkan that may be used.
	Version contract.VulkanVersion
	// Validate turns on the Khronos validation layer, whose errors then fail calls.
	Validate bool
}

// A MissingError names what a device lacks.
type MissingError struct{ Features []string }

func (e *MissingError) Error() string { return "the device lacks " + strings.Join(e.Features, ", ") }

// An Instance is a connection to one physical device.
type Instance struct {
	Name string // of the physical device

	handle, physical word
	version          contract.VulkanVersion
	lookUp           uintptr
	commands         map[string]uintptr
	extensions       []string
	answers          map[string]bool // of Has
	properties       physicalDeviceProperties
	limits           contract.Limits
	memory           physicalDeviceMemoryProperties
	queueFamily      uint32
	validates        bool // from before the instance exists
	validation       *validation
}

// Devices lists the names of the physical devices.
func Devices() ([]string, error) {
	in, err := connect(Options{Version: contract.Vulkan11})
	if err != nil {
		return nil, err
	}
	defer in.Close()
	_, properties, err := in.physicalDevices()
	return deviceNames(properties), err
}

// CanValidate returns an error unless the loader and the validation layer are installed. It loads no driver.
func CanValidate() error {
	lookUp, err := getInstanceProcAddr()
	if err != nil {
		return err
	}
	in := &Instance{lookUp: lookUp, commands: map[string]uintptr{}}
	var extensions uint32
	if in.try("vkEnumerateInstanceExtensionProperties", ref(cString(validationLayer)), ref(&extensions), null) != nil {
		return errNoLayer
	}
	return nil
}

var errNoLayer = fmt.Errorf("the layer %s is not installed", validationLayer)

// Open connects to a device. The error is a *MissingError if its Vulkan is too old.
func Open(options Options) (*Instance, error) {
	in, err := connect(options)
	if err != nil {
		return nil, err
	}
	if err := in.choose(options.Device); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

// Close ends the connection, after its devices have been closed.
func (in *Instance) Close() {
	in.stopValidation()
	in.call("vkDestroyInstance", in.handle, null)
}

// Newest returns the newest version that the device has, of those that modules are made for.
func (in *Instance) Newest() contract.VulkanVersion {
	return contract.VulkanVersion(min(in.properties.apiVersion>>12&0x3FF, uint32(contract.Vulkan13)))
}

// Driver identifies the device and the build of its driver.
func (in *Instance) Driver() string {
	p := &in.properties
	return fmt.Sprintf("%s %x:%x %x %x", in.Name, p.vendorID, p.deviceID, p.driverVersion, p.pipelineCacheUUID)
}

func apiVersion(v contract.VulkanVersion) uint32 { return 1<<22 | uint32(v)<<12 }

func connect(options Options) (*Instance, error) {
	lookUp, err := getInstanceProcAddr()
	if err != nil {
		return nil, err
	}
	in := &Instance{lookUp: lookUp, version: options.Version, validates: options.Validate, commands: map[string]uintptr{}, answers: map[string]bool{}}
	info := instanceCreateInfo{sType: typeInstanceCreateInfo, pApplicationInfo: &applicationInfo{
		sType: typeApplicationInfo, pApplicationName: cString("shadercheck"), apiVersion: apiVersion(options.Version),
	}}

	// The loader hides MoltenVK from a program that does not ask for it.
	const portability, enumeratePortability = "VK_KHR_portability_enumeration", 1
	var extensions []string
	if slices.Contains(in.extensionNames("vkEnumerateInstanceExtensionProperties", null), portability) {
		extensions, info.flags = append(extensions, portability), enumeratePortability
	}
	if options.Validate {
		extensions = append(extensions, "VK_EXT_debug_utils")
		info.enabledLayerCount, info.ppEnabledLayerNames = 1, cStrings([]string{validationLayer})
		info.pNext = unsafe.Pointer(validationFeatures())
	}
	info.enabledExtensionCount, info.ppEnabledExtensionNames = count(extensions), cStrings(extensions)

	switch err := in.try("vkCreateInstance", ref(&info), null, ref(&in.handle)); {
	case errors.Is(err, layerNotPresent):
		return nil, errNoLayer
	case errors.Is(err, incompatibleDriver):
		return nil, errors.New("no Vulkan driver is installed")
	case err != nil:
		return nil, err
	}
	if options.Validate {
		if err := in.startValidation(); err != nil {
			in.Close()
			return nil, err
		}
	}
	return in, nil
}

func (in *Instance) physicalDevices() ([]word, []physicalDeviceProperties, error) {
	handles := enumerate(in, word(0), "vkEnumeratePhysicalDevices", in.handle)
	if len(handles) == 0 {
		return nil, nil, errors.New("no Vulkan device was found")
	}
	properties := make([]physicalDeviceProperties, len(handles))
	for i, handle := range handles {
		in.call("vkGetPhysicalDeviceProperties", handle, ref(&properties[i]))
	}
	return handles, properties, nil
}

func deviceNames(devices []physicalDeviceProperties) []string {
	var names []string
	for i := range devices {
		names = append(names, goString(&devices[i].deviceName[0]))
	}
	return names
}

func pickDevice(devices []physicalDeviceProperties, want string) (int, error) {
	const integratedGPU, discreteGPU = 1, 2
	if want == "" {
		return max(0, slices.IndexFunc(devices, func(p physicalDeviceProperties) bool {
			return p.deviceType == integratedGPU || p.deviceType == discreteGPU
		})), nil
	}
	names := deviceNames(devices)
	i, err := strconv.Atoi(want)
	if err != nil || len(want) > 2 { // a longer number is a model's
		i = slices.IndexFunc(names, func(name string) bool {
			return strings.Contains(strings.ToLower(name), strings.ToLower(want))
		})
	}
	if i < 0 || i >= len(names) {
		return 0, fmt.Errorf("no Vulkan device matches %q; the devices are %q", want, names)
	}
	return i, nil
}

func (in *Instance) choose(want string) error {
	handles, properties, err := in.physicalDevices()
	if err != nil {
		return err
	}
	i, err := pickDevice(properties, want)
	if err != nil {
		return err
	}
	if properties[i].apiVersion < apiVersion(in.version) {
		return &MissingError{[]string{"Vulkan " + in.version.String()}}
	}
	in.physical, in.properties, in.Name = handles[i], properties[i], deviceNames(properties)[i]
	in.extensions = in.extensionNames("vkEnumerateDeviceExtensionProperties", in.physical, null)
	in.call("vkGetPhysicalDeviceMemoryProperties", in.physical, ref(&in.memory))
	in.limits = in.askLimits()

	// A driver's null device, which only compiles, has no queue families to choose from.
	const graphicsAndCompute = 3
	families := enumerate(in, queueFamilyProperties{}, "vkGetPhysicalDeviceQueueFamilyProperties", in.physical)
	in.queueFamily = uint32(max(0, slices.IndexFunc(families, func(f queueFamilyProperties) bool {
		return f.queueFlags&graphicsAndCompute == graphicsAndCompute
	})))
	return nil
}

func (in *Instance) extensionNames(command string, args ...argument) []string {
	var names []string
	for _, extension := range enumerate(in, extensionProperties{}, command, args...) {
		names = append(names, goString(&extension.extensionName[0]))
	}
	return names
}

// enumerate runs a command that ends in a count and an array, whose elements start as
// blank. A failure gives an empty list.
func enumerate[T any](in *Instance, blank T, command string, args ...argument) []T {
	var n uint32
	in.call(command, append(args, ref(&n), null)...)
	list := slices.Repeat([]T{blank}, int(n))
	if n > 0 {
		in.call(command, append(args, ref(&n), ref(&list[0]))...)
	}
	return list[:n]
}

// call runs a command and returns what it left in the result register.
func (in *Instance) call(command string, args ...argument) uintptr {
	if in.validates {
		lock := layerLockFor(command)
		lock.Lock()
		defer lock.Unlock()
	}
	function, ok := in.commands[command]
	if !ok {
		function = invoke(in.lookUp, in.handle, ref(cString(command)))
		if function == 0 {
			panic("the Vulkan loader has no " + command)
		}
		in.commands[command] = function
	}
	return invoke(function, args...)
}

// try runs a command that returns a VkResult.
func (in *Instance) try(command string, args ...argument) error {
	if r := result(in.call(command, args...)); r != success {
		return fmt.Errorf("%s: %w", command, r)
	}
	return nil
}
