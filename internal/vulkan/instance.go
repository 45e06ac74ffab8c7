package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"shadercache/translator/contract"
)

// Options choose a physical device and how it is used.
type Options struct {
	// Device is a number from Devices, or part of a name in any letter case. If it is
	// empty, a discrete GPU is taken, or else another GPU, or else the first device.
	Device string
	// Version is the newest Vulkan that may be used.
	Version contract.VulkanVersion
	// Validate turns on the Khronos validation layer, whose errors then fail calls.
	Validate bool
	// Application, if set, stands in for our own, and its version for Version. A device with an older
	// Vulkan is then used as far as it goes.
	Application *Application
}

// An Application is what a program tells Vulkan of itself, with the instance extensions that it enables.
type Application struct {
	Name, Engine                       string
	Version, EngineVersion, APIVersion uint32
	Extensions                         []string
}

// MinorVersion returns the n of Vulkan 1.n from a packed version.
func MinorVersion(version uint32) uint32 { return version >> 12 & 0x3FF }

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
	if err := in.choose(options); err != nil {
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

// Version returns the Vulkan that is in use.
func (in *Instance) Version() contract.VulkanVersion { return in.version }

func apiVersion(v contract.VulkanVersion) uint32 { return 1<<22 | uint32(v)<<12 }

func connect(options Options) (*Instance, error) {
	lookUp, err := getInstanceProcAddr()
	if err != nil {
		return nil, err
	}
	app := cmp.Or(options.Application, &Application{Name: "shadercheck", APIVersion: apiVersion(options.Version)})
	version := contract.VulkanVersion(MinorVersion(app.APIVersion))
	in := &Instance{lookUp: lookUp, version: version, validates: options.Validate, commands: map[string]uintptr{}, answers: map[string]bool{}}
	info := instanceCreateInfo{sType: typeInstanceCreateInfo, pApplicationInfo: &applicationInfo{
		sType: typeApplicationInfo, pApplicationName: optionalString(app.Name), applicationVersion: app.Version,
		pEngineName: optionalString(app.Engine), engineVersion: app.EngineVersion, apiVersion: app.APIVersion,
	}}

	// The loader hides MoltenVK from a program that does not ask for it.
	const portability, enumeratePortability = "VK_KHR_portability_enumeration", 1
	extensions := slices.Clone(app.Extensions)
	if slices.Contains(in.instanceExtensions(), portability) {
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

// Of VkPhysicalDeviceType.
const (
	integratedGPU = 1
	discreteGPU   = 2
	virtualGPU    = 3
	cpuDevice     = 4
)

// gameDevice returns the device that a game would pick. A user's choice through Mesa comes first in the list.
func gameDevice(devices []physicalDeviceProperties) int {
	if os.Getenv("MESA_VK_DEVICE_SELECT") != "" || os.Getenv("DRI_PRIME") != "" {
		return 0
	}
	for _, kind := range []uint32{discreteGPU, integratedGPU, virtualGPU} {
		if i := slices.IndexFunc(devices, func(p physicalDeviceProperties) bool { return p.deviceType == kind }); i >= 0 {
			return i
		}
	}
	return 0
}

func pickDevice(devices []physicalDeviceProperties, want string) (int, error) {
	if want == "" {
		return gameDevice(devices), nil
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

func (in *Instance) choose(options Options) error {
	handles, properties, err := in.physicalDevices()
	if err != nil {
		return err
	}
	i, err := pickDevice(properties, options.Device)
	if err != nil {
		return err
	}
	if options.Application != nil {
		in.version = min(in.version, contract.VulkanVersion(MinorVersion(properties[i].apiVersion)))
	}
	if properties[i].apiVersion < apiVersion(in.version) {
		return &MissingError{[]string{"Vulkan " + in.version.String()}}
	}
	in.physical, in.properties, in.Name = handles[i], properties[i], deviceNames(properties)[i]
	in.extensions = in.extensionNames("vkEnumerateDeviceExtensionProperties", in.physical, null)
	in.call("vkGetPhysicalDeviceMemoryProperties", in.physical, ref(&in.memory))

	// A driver's null device, which only compiles, has no queue families to choose from.
	const graphicsAndCompute = 3
	families := enumerate(in, queueFamilyProperties{}, "vkGetPhysicalDeviceQueueFamilyProperties", in.physical)
	in.queueFamily = uint32(max(0, slices.IndexFunc(families, func(f queueFamilyProperties) bool {
		return f.queueFlags&graphicsAndCompute == graphicsAndCompute
	})))
	return nil
}

func (in *Instance) instanceExtensions() []string {
	global := Instance{lookUp: in.lookUp, commands: map[string]uintptr{}} // the command belongs to no instance
	return global.extensionNames("vkEnumerateInstanceExtensionProperties", null)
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
	return invoke(in.address(command), args...)
}

func (in *Instance) address(command string) uintptr {
	function, ok := in.commands[command]
	if !ok {
		function = invoke(in.lookUp, in.handle, ref(cString(command)))
		if function == 0 {
			panic("the Vulkan loader has no " + command)
		}
		in.commands[command] = function
	}
	return function
}

// try runs a command that returns a VkResult.
func (in *Instance) try(command string, args ...argument) error {
	if r := result(in.call(command, args...)); r != success {
		return fmt.Errorf("%s: %w", command, r)
	}
	return nil
}
