package vulkan

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"unsafe"

	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// optionalFeatures lists all that a recorded pipeline can need, but for robustness.
func optionalFeatures() []string {
	names := contract.EveryFeature().Without(contract.RobustBufferAccess2 | contract.RobustImageAccess2).Names()
	for _, stage := range allStages {
		names = append(names, subgroupsIn(stage))
	}
	for _, need := range new(pipeline.Pipeline).Needs() {
		names = append(names, need.Name)
	}
	return names
}

// NewGeneralDevice makes a device that can build every recorded pipeline of this robustness
// that the physical device supports.
func (in *Instance) NewGeneralDevice(robustness pipeline.Robustness) (*Device, error) {
	names := slices.DeleteFunc(optionalFeatures(), func(name string) bool { return !in.Has(name) })
	return in.NewDevice(append(names, robustness.Names()...))
}

// RecordedNeeds lists what a device must have enabled to build a recorded pipeline.
func RecordedNeeds(l *pipeline.Linked) []string {
	names := l.Robust().Names()
	for _, entry := range l.Entries {
		names = append(names, Needs(entry)...)
	}
	for _, need := range l.Needs() {
		if need.Of {
			names = append(names, need.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Supports returns a *MissingError if the device lacks a version, feature, format or limit that
// a recorded pipeline needs.
func (in *Instance) Supports(l *pipeline.Linked) error {
	if l.Vulkan() > in.version {
		return &MissingError{[]string{"Vulkan " + l.Vulkan().String()}}
	}
	lacks := shortfalls(slices.DeleteFunc(RecordedNeeds(l), in.Has))
	if len(lacks) == 0 { // or the limits of an extension could not be asked for
		in.checkModules(&lacks, l.Layout.Unbounded, l.Entries)
		in.checkLayout(&lacks, l)
		in.checkStages(&lacks, l)
		in.checkVertexInput(&lacks, &l.Pipeline)
		in.checkTargets(&lacks, &l.Pipeline)
	}
	return lacks.err()
}

// Admits returns a *MissingError if the modules of a pipeline pass one of the device's limits.
func (in *Instance) Admits(modules []*contract.Reflection) error {
	var lacks shortfalls
	in.checkModules(&lacks, 0, modules)
	return lacks.err()
}

type shortfalls []string

func (s shortfalls) err() error {
	if len(s) > 0 {
		return &MissingError{s}
	}
	return nil
}

func (s *shortfalls) unless(holds bool, format string, args ...any) {
	if holds {
		return
	}
	if what := fmt.Sprintf(format, args...); !slices.Contains(*s, what) {
		*s = append(*s, what)
	}
}

func (s *shortfalls) limit(name string, needed, has uint32) {
	s.unless(needed <= has, "%s of %d", name, needed)
}

func (in *Instance) askProperties(extension unsafe.Pointer) {
	in.call("vkGetPhysicalDeviceProperties2", in.physical, ref(&physicalDeviceProperties2{sType: typePhysicalDeviceProperties2, pNext: extension}))
}

func (in *Instance) askLimits() contract.Limits {
	capture := physicalDeviceTransformFeedbackPropertiesEXT{sType: typePhysicalDeviceTransformFeedbackPropertiesEXT}
	if in.Has(contract.TransformFeedback.String()) {
		in.askProperties(unsafe.Pointer(&capture))
	}
	limits, _ := contract.VulkanLimits(&in.properties.limits, &capture) // both structures have limits
	return limits
}

// checkModules applies the rule by which the readers miss.
func (in *Instance) checkModules(lacks *shortfalls, unbounded uint32, modules []*contract.Reflection) {
	needs := contract.Needs(unbounded, modules...)
	for excess := range in.limits.Excesses(&needs) {
		lacks.unless(false, "%v", excess)
	}
}

func (in *Instance) checkLayout(lacks *shortfalls, l *pipeline.Linked) {
	limits := &in.properties.limits
	sets, push := l.Layout.Derive(l.Entries)
	lacks.limit("maxBoundDescriptorSets", count(sets), limits.maxBoundDescriptorSets)
	for _, r := range push {
		lacks.limit("maxPushConstantsSize", r.Offset+r.Size, limits.maxPushConstantsSize)
	}
	if l.Layout.PushSet != 0 {
		has, needed := physicalDevicePushDescriptorPropertiesKHR{sType: typePhysicalDevicePushDescriptorPropertiesKHR}, uint32(0)
		in.askProperties(unsafe.Pointer(&has))
		for _, b := range sets[l.Layout.PushSet-1].Bindings {
			needed += b.Count
		}
		lacks.limit("maxPushDescriptors", needed, has.maxPushDescriptors)
	}
}

func (in *Instance) checkStages(lacks *shortfalls, l *pipeline.Linked) {
	for i, s := range l.Stages {
		size := l.Entries[i].Compute.WorkgroupSize
		invocations := size[0] * size[1] * size[2]
		if s.SubgroupSize != 0 {
			has := physicalDeviceSubgroupSizeControlProperties{sType: typePhysicalDeviceSubgroupSizeControlProperties}
			in.askProperties(unsafe.Pointer(&has))
			lacks.unless(has.requiredSubgroupSizeStages&pipeline.StageBit(s.Stage) != 0 && has.minSubgroupSize <= s.SubgroupSize &&
				s.SubgroupSize <= has.maxSubgroupSize, "subgroups of %d in the %v stage", s.SubgroupSize, s.Stage)
			lacks.limit("maxComputeWorkgroupSubgroups", (invocations+s.SubgroupSize-1)/s.SubgroupSize, has.maxComputeWorkgroupSubgroups)
		} else if s.FullSubgroups {
			lacks.unless(size[0]%in.subgroups().subgroupSize == 0, "subgroups that divide %d", size[0])
		}
	}
}

func (in *Instance) formatProperties(format uint32) (has formatProperties) {
	const firstOfAnExtension = 1000000000
	// A1B5G5R5 and A8 need an extension that we never enable, and the 4444 formats Vulkan 1.3.
	if format < firstOfAnExtension || format <= 1000340001 && in.version >= contract.Vulkan13 {
		in.call("vkGetPhysicalDeviceFormatProperties", in.physical, word(format), ref(&has))
	}
	return has
}

func (in *Instance) checkVertexInput(lacks *shortfalls, p *pipeline.Pipeline) {
	const vertexBuffer = 0x40
	limits := &in.properties.limits
	for _, b := range p.VertexBindings {
		lacks.limit("maxVertexInputBindings", b.Binding+1, limits.maxVertexInputBindings)
		lacks.limit("maxVertexInputBindingStride", b.Stride, limits.maxVertexInputBindingStride)
	}
	for _, b := range p.Divided() {
		has := physicalDeviceVertexAttributeDivisorPropertiesEXT{sType: typePhysicalDeviceVertexAttributeDivisorPropertiesEXT}
		in.askProperties(unsafe.Pointer(&has))
		lacks.limit("maxVertexAttribDivisor", b.Divisor, has.maxVertexAttribDivisor)
	}
	for _, a := range p.Attributes {
		lacks.limit("maxVertexInputAttributes", a.Location+1, limits.maxVertexInputAttributes)
		lacks.limit("maxVertexInputAttributeOffset", a.Offset, limits.maxVertexInputAttributeOffset)
		lacks.unless(in.formatProperties(a.Format).bufferFeatures&vertexBuffer != 0, "vertices of format %d", a.Format)
	}
	lacks.limit("maxTessellationPatchSize", p.Fixed.PatchPoints, limits.maxTessellationPatchSize)
}

func (in *Instance) checkTargets(lacks *shortfalls, p *pipeline.Pipeline) {
	const colorTarget, blending, depthTarget = 0x80, 0x100, 0x200
	limits, f := &in.properties.limits, &p.Fixed
	lacks.limit("maxViewports", f.Viewports, limits.maxViewports)
	lacks.limit("maxColorAttachments", count(p.Targets), limits.maxColorAttachments)
	if f.ViewMask != 0 {
		has := physicalDeviceMultiviewProperties{sType: typePhysicalDeviceMultiviewProperties}
		in.askProperties(unsafe.Pointer(&has))
		lacks.limit("maxMultiviewViewCount", uint32(bits.Len32(f.ViewMask)), has.maxMultiviewViewCount)
	}
	samples := limits.framebufferNoAttachmentsSampleCounts
	for _, t := range p.Targets {
		if has := in.formatProperties(t.Format).optimalTilingFeatures; t.Format != 0 {
			lacks.unless(has&colorTarget != 0, "targets of format %d", t.Format)
			lacks.unless(has&blending != 0 || t.Blend == 0, "blending of format %d", t.Format)
			samples &= limits.framebufferColorSampleCounts
		}
	}
	if format := cmp.Or(f.DepthFormat, f.StencilFormat); format != 0 {
		lacks.unless(in.formatProperties(format).optimalTilingFeatures&depthTarget != 0, "targets of format %d", format)
		samples &= limits.framebufferDepthSampleCounts
	}
	lacks.unless(p.IsCompute() || samples&f.Samples != 0, "targets with %d samples", f.Samples)
}
