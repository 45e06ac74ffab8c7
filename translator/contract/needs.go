package contract

import (
	"cmp"
	"math/bits"
)

// Needs returns the least limits of a device that can run some modules as one pipeline. An array
// with no bound counts as that many elements, or as one. shc_needs in shadercache.h is the same
// rule, for one module.
func Needs(unbounded uint32, modules ...*Reflection) Limits {
	var n needs
	for _, r := range modules {
		n.descriptors(r, cmp.Or(unbounded, 1))
		n.stage(r)
		n.distances(r)
		n.raise(MaxPushConstants, uint64(r.PushConstants.Offset)+uint64(r.PushConstants.Size))
		// Direct3D's gathers take offsets of six bits, and reflection does not say how many are used.
		// All other offsets are within the range that every device has.
		if !r.ISA.IsConsole() && r.Features.Has(ShaderImageGatherExtended) {
			n.raise(MinGatherOffset, 32)
			n.raise(MaxGatherOffset, 31)
		}
	}
	return Limits(n)
}

type needs Limits

func (n *needs) raise(limit Limit, value uint64) {
	n[limit] = max(n[limit], uint32(min(value, Unlimited)))
}

// The classes of descriptor that Vulkan counts, in the order of their limits.
const (
	samplers = iota
	uniformBuffers
	storageBuffers
	sampledImages
	storageImages
	descriptorClasses
)

var descriptorClass = [...]Limit{
	Sampler: samplers, CombinedImageSampler: sampledImages, SampledImage: sampledImages, StorageImage: storageImages,
	UniformTexelBuffer: sampledImages, StorageTexelBuffer: storageImages, UniformBuffer: uniformBuffers, StorageBuffer: storageBuffers,
}

func (n *needs) descriptors(r *Reflection, unbounded uint32) {
	var counts [descriptorClasses]uint64
	for i := range r.Bindings {
		b := &r.Bindings[i]
		n.raise(MaxBoundSets, uint64(b.Set)+1)
		if int(b.Type) < len(descriptorClass) {
			counts[descriptorClass[b.Type]] += uint64(cmp.Or(b.Count, unbounded))
		}
		if b.Type == UniformBuffer {
			n.raise(MaxUniformRange, uint64(b.MinSize))
		}
	}
	for class := range Limit(descriptorClasses) {
		n.raise(MaxStageSamplers+class, counts[class])
		n.raise(MaxLayoutSamplers+class, uint64(n[MaxLayoutSamplers+class])+counts[class])
	}
	storage := counts[storageBuffers] + counts[storageImages]
	if r.Stage == Pixel {
		storage += measure(r.Outputs, false).locations
		n.raise(MaxPixelCombinedOutputs, storage)
	}
	n.raise(MaxStageResources, storage+counts[uniformBuffers]+counts[sampledImages])
}

// A footprint is the room that one side of a stage takes, for one vertex or for the patch.
type footprint struct {
	locations  uint64 // how many are used
	end        uint64 // one past the highest
	components uint64 // at locations and in built-ins
	padding    uint64 // those of them that no variable has
}

// maxLocations is above any location of a module: a geometry shader has four streams of 32.
const maxLocations = 128

func measure(variables []Variable, patch bool) (f footprint) {
	const used = 16
	var masks [maxLocations]uint8
	for i := range variables {
		v := &variables[i]
		if v.Patch != patch {
			continue
		}
		f.components += builtinComponents(v)
		if v.Location < 0 {
			continue
		}
		f.end = max(f.end, uint64(v.Location)+1)
		if v.Location < maxLocations {
			masks[v.Location] |= v.Mask&15 | used
		}
	}
	for _, mask := range masks[:min(f.end, maxLocations)] {
		if mask != 0 {
			f.locations++
			f.components += 4
			f.padding += uint64(4 - bits.OnesCount8(mask&^used))
		}
	}
	return f
}

func builtinComponents(v *Variable) uint64 {
	switch v.Builtin {
	case NoBuiltin, PointSize: // a point size is often not listed, so stage counts it
		return 0
	case Position, FragCoord:
		return 4
	}
	return uint64(bits.OnesCount8(v.Mask))
}

// room is the limit on components that the footprint needs. Vulkan bounds both their sum, built-ins
// included, and each location's number.
func (f footprint) room() uint64 { return max(f.components, 4*f.end) }

func (n *needs) stage(r *Reflection) {
	in, out := measure(r.Inputs, false), measure(r.Outputs, false)
	if r.Stage == Vertex || r.Features.Has(ShaderTessellationAndGeometryPointSize) {
		out.components++
	}
	n.raise(MaxPatchSize, uint64(max(r.Tessellation.InputPoints, r.Tessellation.OutputPoints)))
	n.capture(r)
	switch r.Stage {
	case Vertex:
		n.raise(MaxVertexAttributes, in.end)
		n.raise(MaxVertexOutputs, out.room())
	case Hull:
		patch := measure(r.Outputs, true)
		n.raise(MaxHullInputs, in.room())
		n.raise(MaxHullOutputs, out.room())
		n.raise(MaxPatchOutputs, patch.room())
		n.raise(MaxHullTotalOutputs, out.components*uint64(r.Tessellation.OutputPoints)+patch.components)
	case Domain:
		n.raise(MaxDomainInputs, in.room())
		n.raise(MaxDomainOutputs, out.room())
		n.raise(MaxPatchOutputs, measure(r.Inputs, true).room())
	case Geometry:
		if r.Geometry.SplitOutputs {
			out.components -= out.padding
		}
		n.raise(MaxGeometryInputs, in.room())
		n.raise(MaxGeometryOutputs, out.room())
		n.geometry(&r.Geometry, out.components)
	case Pixel:
		n.raise(MaxPixelInputs, in.room())
		n.raise(MaxPixelOutputs, out.end)
	case Compute:
		n.compute(&r.Compute)
	}
}

func (n *needs) geometry(g *GeometryInfo, components uint64) {
	n.raise(MaxGeometryInvocations, uint64(g.Instances))
	n.raise(MaxGeometryVertices, uint64(g.MaxVertices))
	n.raise(MaxGeometryTotalOutputs, components*uint64(g.MaxVertices))
}

// capture is for any stage, since a console's stream-out may be in a vertex or domain shader.
func (n *needs) capture(r *Reflection) {
	if r.Geometry.CaptureStrides == [4]uint32{} {
		return
	}
	for i := range r.Outputs {
		n.raise(MaxCaptureStreams, uint64(r.Outputs[i].Stream)+1)
	}
	for stream, stride := range r.Geometry.CaptureStrides {
		if stride == 0 {
			continue
		}
		n.raise(MaxCaptureStreams, uint64(stream)+1)
		n.raise(MaxCaptureBuffers, uint64(stream)+1)
		n.raise(MaxCaptureStreamBytes, uint64(stride))
		n.raise(MaxCaptureBufferBytes, uint64(stride))
		n.raise(MaxCaptureStride, uint64(stride))
	}
}

func (n *needs) compute(c *ComputeInfo) {
	invocations := uint64(1)
	for axis, size := range c.WorkgroupSize {
		n.raise(MaxWorkgroupX+Limit(axis), uint64(size))
		invocations = min(invocations*uint64(size), Unlimited)
	}
	n.raise(MaxWorkgroupInvocations, invocations)
	n.raise(MaxSharedBytes, uint64(c.SharedBytes))
}

func (n *needs) distances(r *Reflection) {
	var clip, cull uint64
	for i := range r.Outputs {
		switch v := &r.Outputs[i]; v.Builtin {
		case ClipDistance:
			clip += builtinComponents(v)
		case CullDistance:
			cull += builtinComponents(v)
		}
	}
	n.raise(MaxClipDistances, clip)
	n.raise(MaxCullDistances, cull)
	n.raise(MaxDistances, clip+cull)
}
