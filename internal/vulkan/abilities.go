package vulkan

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"shadercache/capture/schema"
)

// An Identity names a physical device and the build of its driver.
type Identity struct {
	Name                              string
	VendorID, DeviceID, DriverVersion uint32
	Driver                            string
	CacheUUID                         string
}

// Identity needs an instance of Vulkan 1.1 or later.
func (in *Instance) Identity() Identity {
	p := &in.properties
	driver := physicalDeviceDriverProperties{sType: typePhysicalDeviceDriverProperties}
	if in.version >= 2 || slices.Contains(in.extensions, "VK_KHR_driver_properties") {
		in.askProperties(unsafe.Pointer(&driver))
	}
	build := strings.TrimSpace(goString(&driver.driverName[0]) + " " + goString(&driver.driverInfo[0]))
	return Identity{in.Name, p.vendorID, p.deviceID, p.driverVersion, build, hex.EncodeToString(p.pipelineCacheUUID[:])}
}

// Abilities are all that a physical device has, under the names in package schema.
type Abilities struct {
	Version    uint32          // the minor one, of Vulkan 1
	Extensions map[string]bool // the instance's too
	Features   map[string]bool
	Properties map[string]uint32
}

// VersionNamed returns the minor version that a name such as "VK_VERSION_1_3" stands for.
func VersionNamed(name string) (minor uint32, ok bool) {
	digits, ok := strings.CutPrefix(name, "VK_VERSION_1_")
	n, err := strconv.ParseUint(digits, 10, 32)
	return uint32(n), ok && err == nil
}

// Has reports whether the device has a version or an extension.
func (a *Abilities) Has(name string) bool {
	if minor, ok := VersionNamed(name); ok {
		return minor <= a.Version
	}
	return a.Extensions[name]
}

// Meets reports whether the device has any of a need's versions and extensions.
func (a *Abilities) Meets(need schema.Need) bool {
	return len(need) == 0 || slices.ContainsFunc(need, a.Has)
}

// A block is zeroed memory for a structure that package schema describes.
type block []byte

func newBlock(sType uint32, size int) block {
	words := make([]uint64, (size+7)/8)
	b := block(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), size))
	b.set(schema.STypeOffset, sType)
	return b
}

func (b block) get(offset int) uint32 { return binary.NativeEndian.Uint32(b[offset:]) }

func (b block) set(offset int, value uint32) { binary.NativeEndian.PutUint32(b[offset:], value) }

func (b block) pointer() unsafe.Pointer { return unsafe.Pointer(&b[0]) }

// Abilities needs an instance of Vulkan 1.1 or later.
func (in *Instance) Abilities() *Abilities {
	a := &Abilities{uint32(in.version), map[string]bool{}, map[string]bool{}, map[string]uint32{}}
	for _, name := range slices.Concat(in.extensions, in.instanceExtensions()) {
		a.Extensions[name] = true
	}
	for _, set := range schema.FeatureSets {
		if !a.Meets(set.Needs) {
			continue
		}
		b := newBlock(set.SType, set.Size())
		in.askFeatures(b)
		for i, name := range set.Features {
			a.Features[name] = a.Features[name] || b.get(set.Offset(i)) != 0
		}
	}
	for i, set := range schema.PropertySets {
		if !a.Meets(set.Needs) {
			continue
		}
		b := newBlock(set.SType, set.Size)
		if i == 0 {
			*(*physicalDeviceLimits)(b.pointer()) = in.properties.limits
		} else {
			in.askProperties(b.pointer())
		}
		for _, p := range set.Properties {
			a.Properties[p.Name] = b.get(p.Offset)
		}
	}
	return a
}

func (in *Instance) askFeatures(b block) {
	root := b.pointer()
	if structureType(b.get(schema.STypeOffset)) != typePhysicalDeviceFeatures2 {
		root = unsafe.Pointer(&physicalDeviceFeatures2{sType: typePhysicalDeviceFeatures2, pNext: root})
	}
	in.call("vkGetPhysicalDeviceFeatures2", in.physical, pointer{root})
}

// FormatFeatures returns what a format is good for in an optimal image, and in a buffer. The device
// must have the format's version or extension.
func (in *Instance) FormatFeatures(format uint32) (image, buffer uint32) {
	var has formatProperties
	in.call("vkGetPhysicalDeviceFormatProperties", in.physical, word(format), ref(&has))
	return has.optimalTilingFeatures, has.bufferFeatures
}

// NewExactDevice makes a device with just these extensions, and these features in these structures.
func (in *Instance) NewExactDevice(extensions []string, features map[*schema.FeatureSet][]string) (*Device, error) {
	var memory Memory
	defer memory.Free()
	var chain block
	for set, names := range features {
		b := block(memory.Allocate(set.Size()))
		b.set(schema.STypeOffset, set.SType)
		binary.NativeEndian.PutUint64(b[schema.NextOffset:], Address(chain))
		for _, name := range names {
			b.set(set.Offset(slices.Index(set.Features, name)), 1)
		}
		chain = b
	}
	return in.createDevice(extensions, unsafe.Pointer(unsafe.SliceData(chain)))
}
