package spirv

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// bindingSpaces keeps the stages of a pipeline apart within the four sets that every
// device has. Hull and domain shaders take turns in the last.
var bindingSpaces = [...]struct{ set, first, step uint32 }{
	contract.Vertex:   {0, 0, 1},
	contract.Compute:  {0, 0, 1},
	contract.Pixel:    {1, 0, 1},
	contract.Geometry: {2, 0, 1},
	contract.Hull:     {3, 0, 2},
	contract.Domain:   {3, 1, 2},

	contract.Mesh:          {0, 0, 1},
	contract.Amplification: {2, 0, 1},
}

// reflect numbers the bindings and describes the module, all but its features.
func (w *Writer) reflect(r *contract.Reflection) {
	info := &w.f.Info
	*r = contract.Reflection{
		Contract: contract.Version, ISA: info.ISA, Stage: info.Stage, Vulkan: w.profile.Vulkan,
		Bindings: r.Bindings[:0], Inputs: r.Inputs[:0], Outputs: r.Outputs[:0],
		Guards: r.Guards[:0], Expressions: r.Expressions[:0], Resources: r.Resources[:0], Table: r.Table[:0],
		SpecConstants: append(r.SpecConstants[:0], w.specs...),
		Interfaces:    append(r.Interfaces[:0], info.Interfaces...),
		Compute:       info.Compute, Geometry: info.Geometry, Tessellation: info.Tessellation,
		Mesh: info.Mesh, SubgroupSize: info.SubgroupSize,
	}
	for i := range w.resources {
		switch res, s := &w.f.Resources[i], &w.resources[i]; {
		case s.variable == 0:
		case res.ViewOf != 0:
			of := res.ViewOf - 1
			w.decorateBinding(s.variable, &w.f.Resources[of], &w.resources[of])
		case res.Space == ir.Descriptor:
			r.Bindings = append(r.Bindings, w.bind(res, s, uint32(len(r.Bindings))))
		case res.Space == ir.Shared:
			r.Compute.SharedBytes += res.Length * res.WordBytes()
		case res.Space == ir.Push:
			r.PushConstants = contract.PushConstants{Offset: res.Start, Size: res.Length * rowBytes}
		}
	}
	for i := range r.Bindings {
		if b := &r.Bindings[i]; b.Offsets == contract.OffsetsInTable {
			b.Slot = w.resources[b.Slot].binding
		}
	}
	for i := range w.f.Elements {
		switch e := &w.f.Elements[i]; {
		case w.ports[e.Port] == 0:
		case w.f.Ports[e.Port].Output:
			r.Outputs = append(r.Outputs, e.Variable)
		default:
			r.Inputs = append(r.Inputs, e.Variable)
		}
	}
}

func (w *Writer) bind(r *ir.Resource, s *resource, ordinal uint32) contract.Binding {
	space := bindingSpaces[w.f.Info.Stage]
	b := r.Binding
	b.Set, b.Binding = space.set, space.first+ordinal*space.step
	b.Reads, b.Writes = s.uses&(reads|samples) != 0, s.uses&writes != 0
	s.binding = b.Binding
	w.decorateBinding(s.variable, r, s)
	return b
}

// decorateBinding ties a variable to a resource's binding, which has been numbered.
func (w *Writer) decorateBinding(variable id, r *ir.Resource, s *resource) {
	w.decorate(variable, decDescriptorSet, bindingSpaces[w.f.Info.Stage].set)
	w.decorate(variable, decBinding, s.binding)
	if !r.IsStorageImage() && !r.Is(contract.StorageBuffer) {
		return
	}
	if s.uses&writes == 0 {
		w.decorate(variable, decNonWritable)
	}
	if s.uses == writes {
		w.decorate(variable, decNonReadable)
	}
	if r.Coherent {
		w.decorate(variable, decCoherent)
	}
	if r.Aliased {
		w.decorate(variable, decAliased)
	}
}
