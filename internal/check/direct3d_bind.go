package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// A registerFile is a Direct3D case's resources during one run.
type registerFile struct {
	run    *Run
	all    []*liveResource
	placed map[register]*liveResource
}

// A liveResource goes to the device when a binding first asks for it.
type liveResource struct {
	*Resource
	at      register
	initial []byte

	memory, counter *Memory
	texture         *Texture
	descriptors     map[vulkan.Format]vulkan.Descriptor // of a texture, a sampler or a scene
}

// Bind fills each binding from the registers that it stands for.
func (d *Direct3D) Bind(r *Run) (Inspection, error) {
	f := &registerFile{run: r, placed: map[register]*liveResource{}}
	room := maxCaseBytes
	for i := range d.Resources {
		res, err := f.add(&d.Resources[i])
		if err != nil {
			return nil, fmt.Errorf("resource %s: %w", d.Resources[i].Register, err)
		}
		if room -= len(res.initial); room < 0 {
			return nil, fmt.Errorf("the resources take more than %d MiB", maxCaseBytes>>20)
		}
	}
	for reflection, b := range r.Bindings {
		var err error
		if b.Origin == contract.ClassInstances {
			err = d.bindClassInstances(r, reflection, b)
		} else {
			err = f.bind(reflection.Stage, b)
		}
		if err != nil {
			return nil, err
		}
	}
	return d.inspection(f)
}

func (f *registerFile) add(resource *Resource) (*liveResource, error) {
	at, err := parseRegister(resource.Register, resource.Space, resource.Stage)
	if err != nil {
		return nil, err
	}
	if f.placed[at] != nil {
		return nil, errors.New("it is listed twice")
	}
	if resource.Unmapped && !f.run.isSparse() {
		return nil, errors.New("it is unmapped, but no shader asks what is mapped")
	}
	res, err := newLiveResource(resource, at)
	f.placed[at], f.all = res, append(f.all, res)
	return res, err
}

func newLiveResource(resource *Resource, at register) (*liveResource, error) {
	size, err := resource.size()
	if err != nil {
		return nil, err
	}
	initial, err := resource.Hex.Padded(size, resource.Fill)
	return &liveResource{Resource: resource, at: at, initial: initial, descriptors: map[vulkan.Format]vulkan.Descriptor{}}, err
}

// registerOrigins gives the class of register behind the bindings that accompany one.
var registerOrigins = map[contract.Origin]contract.Origin{
	contract.UAVCounter: contract.UnorderedAccess, contract.UAVResidency: contract.UnorderedAccess,
	contract.ResourceResidency: contract.ShaderResource,
}

// elements returns the resource of each element of a binding. An array may have gaps, as
// a descriptor heap has; a blank resource stands in them.
func (f *registerFile) elements(stage contract.Stage, b *contract.Binding) ([]*liveResource, error) {
	first := register{cmp.Or(registerOrigins[b.Origin], b.Origin), b.Register, b.Space, stage}
	count := int(b.Count)
	if count == 0 {
		count = 1
		for at := range f.placed {
			if at.origin == first.origin && at.space == first.space {
				count = max(count, int(at.number)-int(first.number)+1)
			}
		}
	}
	if count > maxArrayElements {
		return nil, fmt.Errorf("the array at %v has more than %d elements", first, maxArrayElements)
	}
	blank, err := newLiveResource(blankResource(b), first)
	if err != nil {
		return nil, fmt.Errorf("the binding of %v: %w", first, err)
	}
	var elements []*liveResource
	for i := range count {
		at := first
		at.number += uint32(i)
		res := cmp.Or(f.placed[at], f.placed[register{at.origin, at.number, at.space, contract.StageUnknown}])
		if err := res.suits(b); err != nil {
			if b.Count == 1 {
				return nil, fmt.Errorf("the %v shader uses %v, %w", stage, at, err)
			}
			res = blank
		}
		elements = append(elements, res)
	}
	return elements, nil
}

// suits says why a resource, which may be nil, cannot be an element of a binding.
func (res *liveResource) suits(b *contract.Binding) error {
	if res == nil {
		return errors.New("which the case does not list")
	}
	var ok bool
	switch {
	case b.Origin == contract.UAVCounter:
		if res.Counter == nil {
			return errors.New(`for whose "counter" the case has no value`)
		}
		return nil
	case b.Type == contract.Sampler:
		ok = res.Kind == SamplerState
	case b.Type == contract.AccelerationStructure:
		ok = res.Kind == Scene
	case b.Origin == contract.ConstantBuffer:
		ok = res.Kind == ConstantBuffer
	case b.Type == contract.StorageBuffer || b.Origin == contract.ResourceResidency || b.Origin == contract.UAVResidency:
		ok = res.Kind == RawBuffer || res.Kind == StructuredBuffer
		if b.Stride != 0 && res.Stride != 0 && b.Stride != res.Stride {
			return fmt.Errorf("whose stride is %d, with a stride of %d", res.Stride, b.Stride)
		}
	case kindDimensions[res.Kind] == b.Dimension && b.Dimension != contract.DimNone:
		if format := res.viewFormat(b); format.Number() != b.Number || format.Size() != res.Format.Size() {
			return fmt.Errorf("whose format %v does not suit a binding of %v (atomics: %t)", res.Format, b.Number, b.Atomics)
		}
		return nil
	}
	if !ok {
		return fmt.Errorf("a %s, as a %v of dimension %v", res.Kind, b.Type, b.Dimension)
	}
	return nil
}

// scalarFormats have one number in a texel.
var scalarFormats = map[contract.Number]vulkan.Format{
	contract.Float: vulkan.R32Float, contract.Uint: vulkan.R32Uint, contract.Sint: vulkan.R32Sint, contract.Uint64: vulkan.R64Uint,
}

// viewFormat gives the format in which a binding sees the resource. Atomics see whole texels as integers.
func (res *Resource) viewFormat(b *contract.Binding) vulkan.Format {
	if b.Atomics && b.Dimension != contract.DimNone {
		return scalarFormats[b.Number]
	}
	return res.Format
}

// blankResource returns a small resource of zeros that suits a binding.
func blankResource(b *contract.Binding) *Resource {
	res := &Resource{Kind: RawBuffer, Size: vectorBytes, Counter: new(uint32(0)), Extent: [3]uint32{1, 1, 1}}
	res.Format = scalarFormats[b.Number]
	for kind, dimension := range kindDimensions {
		if dimension == b.Dimension && dimension > contract.DimBuffer {
			res.Kind, res.Size = kind, 0
		}
	}
	switch b.Dimension {
	case contract.DimCube, contract.DimCubeArray:
		res.Extent[2] = 6
	case contract.Dim2DMS, contract.Dim2DMSArray:
		res.Samples = 4
	}
	if b.Compares && res.Kind.isTexture() {
		res.Format = vulkan.D32Float
	}
	return res
}

func (f *registerFile) bind(stage contract.Stage, b *contract.Binding) error {
	elements, err := f.elements(stage, b)
	if err != nil {
		return err
	}
	var descriptors []vulkan.Descriptor
	var views []View
	constants := map[*liveResource]*Memory{}
	for _, res := range elements {
		switch {
		case b.Type == contract.Sampler || b.Type == contract.AccelerationStructure || res.Kind.isTexture():
			descriptor, err := f.describe(res, b)
			if err != nil {
				return fmt.Errorf("resource %v: %w", res.at, err)
			}
			descriptors = append(descriptors, descriptor)
		case b.Origin == contract.ConstantBuffer:
			if constants[res] == nil { // each binding pads its own copy
				size := max(len(res.initial), int(b.MinSize), 1)
				padded := extend(slices.Clone(res.initial), (size+vectorBytes-1)/vectorBytes*vectorBytes)
				constants[res] = f.run.NewMemory(res.at.String(), padded)
			}
			views = append(views, constants[res].Whole())
		default:
			views = append(views, f.view(res, b))
		}
	}
	if views != nil {
		f.run.BindMemory(b, views...)
	} else {
		f.run.Bind(b, descriptors...)
	}
	return nil
}

func (f *registerFile) describe(res *liveResource, b *contract.Binding) (_ vulkan.Descriptor, err error) {
	format := res.viewFormat(b)
	d, made := res.descriptors[format]
	switch {
	case made:
	case b.Type == contract.Sampler:
		var info vulkan.SamplerInfo
		info, err = res.Info()
		d = f.run.Batch.NewSampler(info)
	case b.Type == contract.AccelerationStructure:
		d = f.run.Batch.NewScene(res.Instances)
	default:
		image := f.image(res)
		d = image.As(format).View(image.Dimension, image.Aspect())
	}
	res.descriptors[format] = d
	return d, err
}

func (f *registerFile) image(res *liveResource) *vulkan.Image {
	if res.texture == nil {
		info := res.imageInfo()
		info.Usage = vulkan.Sampled
		if res.at.origin == contract.UnorderedAccess {
			info.Usage = vulkan.Storage
		}
		if res.Unmapped {
			info.Residency = vulkan.Unmapped
		}
		res.texture = f.run.NewTexture(info, res.initial)
	}
	return res.texture.Image
}

func (f *registerFile) view(res *liveResource, b *contract.Binding) View {
	if b.Origin == contract.UAVCounter {
		if res.counter == nil {
			res.counter = f.run.NewMemory("the counter of "+res.at.String(), Words(*res.Counter))
		}
		return res.counter.Whole()
	}
	if res.memory == nil {
		res.memory = f.run.NewMemory(res.at.String(), res.initial)
		res.memory.unmapped = res.Unmapped
	}
	view := res.memory.Whole()
	view.Format = cmp.Or(res.viewFormat(b), vulkan.R32Uint)
	return view
}

func (d *Direct3D) bindClassInstances(r *Run, reflection *contract.Reflection, b *contract.Binding) error {
	const slotBytes = 2 * vectorBytes
	data := make([]byte, max(b.MinSize, slotBytes))
	for _, instance := range d.ClassInstances {
		if instance.Slot >= maxArrayElements {
			return fmt.Errorf("there is no interface slot %d", instance.Slot)
		}
		if instance.Stage == contract.StageUnknown || instance.Stage == reflection.Stage {
			at := int(instance.Slot) * slotBytes
			data = extend(data, at+slotBytes)
			copy(data[at:], Words(append(instance.This[:], instance.Table)...))
		}
	}
	r.BindMemory(b, r.NewMemory("the class instances", data).Whole())
	return nil
}
