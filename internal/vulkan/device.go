package vulkan

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"shadercache/translator/contract"
)

// A Device is a logical device with a fixed set of features.
type Device struct {
	instance      *Instance
	handle, queue word
	features      []string
	hung          bool
}

// A featureBlock has room for any featureGroup.
type featureBlock struct {
	sType  structureType
	pNext  *featureBlock
	values [64]uint32
}

// A featureRequest gathers what to ask of vkCreateDevice.
type featureRequest struct {
	chain      *featureBlock
	extensions []string
}

func (r *featureRequest) block(sType structureType) *featureBlock {
	for b := r.chain; b != nil; b = b.pNext {
		if b.sType == sType {
			return b
		}
	}
	r.chain = &featureBlock{sType: sType, pNext: r.chain}
	return r.chain
}

func (in *Instance) query(g *featureGroup) *featureBlock {
	block := &featureBlock{sType: g.sType}
	switch {
	case g.properties:
		in.call("vkGetPhysicalDeviceProperties2", in.physical,
			ref(&physicalDeviceProperties2{sType: typePhysicalDeviceProperties2, pNext: unsafe.Pointer(block)}))
	case g.sType == typePhysicalDeviceFeatures2:
		in.call("vkGetPhysicalDeviceFeatures2", in.physical, ref(block))
	default:
		in.call("vkGetPhysicalDeviceFeatures2", in.physical,
			ref(&featureBlock{sType: typePhysicalDeviceFeatures2, pNext: block}))
	}
	return block
}

// request adds a feature, property or extension to r, and reports whether the device has it.
func (in *Instance) request(r *featureRequest, name string) bool {
	if extension, ok := extensionForms[name]; ok && in.version < contract.Vulkan12 {
		name = extension
	}
	if version, ok := promoted[name]; ok && in.version >= version {
		return true
	}
	if slices.Contains(in.extensions, name) {
		r.extensions = append(r.extensions, name)
		other, ok := prerequisites[name]
		return !ok || in.request(r, other)
	}
	for _, g := range featureGroups {
		member := slices.Index(strings.Fields(g.members), name)
		inCore := g.core != 0 && g.core <= in.version
		if member < 0 || !inCore && (g.extension == "" || !in.request(r, g.extension)) {
			continue
		}
		if !g.properties {
			r.block(g.sType).values[member] = 1
		}
		if other, ok := prerequisites[name]; ok && !in.request(r, other) {
			return false
		}
		return in.query(&g).values[member] != 0
	}
	return in.hasSubgroupProperty(name)
}

// Has reports whether the device has a feature, property or extension.
func (in *Instance) Has(name string) bool {
	has, asked := in.answers[name]
	if !asked {
		has = in.request(new(featureRequest), name)
		in.answers[name] = has
	}
	return has
}

// NewDevice makes a device with the named features, properties and extensions, and no
// others. The error is a *MissingError if the physical device lacks any.
func (in *Instance) NewDevice(features []string) (*Device, error) {
	var r featureRequest
	var missing []string
	for _, name := range features {
		if !in.request(&r, name) {
			missing = append(missing, name)
		}
	}
	if missing != nil {
		return nil, &MissingError{missing}
	}
	d, err := in.createDevice(r.extensions, unsafe.Pointer(r.chain))
	if err == nil {
		d.features = features
	}
	return d, err
}

func (in *Instance) createDevice(extensions []string, features unsafe.Pointer) (*Device, error) {
	const portability = "VK_KHR_portability_subset" // must be enabled wherever it exists
	if slices.Contains(in.extensions, portability) {
		extensions = append(extensions, portability)
	}
	extensions = slices.Compact(slices.Sorted(slices.Values(extensions)))

	d := &Device{instance: in}
	err := in.try("vkCreateDevice", in.physical, ref(&deviceCreateInfo{
		sType: typeDeviceCreateInfo, pNext: features,
		queueCreateInfoCount: 1, pQueueCreateInfos: &deviceQueueCreateInfo{
			sType: typeDeviceQueueCreateInfo, queueFamilyIndex: in.queueFamily, queueCount: 1, pQueuePriorities: new(float32(1)),
		},
		enabledExtensionCount: count(extensions), ppEnabledExtensionNames: cStrings(extensions),
	}), null, ref(&d.handle))
	if err = cmp.Or(in.complaints(), err); err != nil {
		d.Close()
		return nil, err
	}
	in.call("vkGetDeviceQueue", d.handle, word(in.queueFamily), null, ref(&d.queue))
	return d, nil
}

// Close frees the device, after its batches have been closed.
func (d *Device) Close() {
	if d.handle != null && !d.hung {
		d.instance.call("vkDestroyDevice", d.handle, null)
	}
}

// has reports whether a feature was asked for, or is needed by one that was.
func (d *Device) has(feature string) bool {
	return slices.ContainsFunc(d.features, func(name string) bool {
		for name != "" && name != feature {
			name = prerequisites[name]
		}
		return name != ""
	})
}
