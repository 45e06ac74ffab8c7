package check

import (
	"fmt"
	"slices"

	"shadercache/internal/vulkan"
	"shadercache/internal/webgpu"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

func (r *webRun) bindConsole(g *Console) (Inspection, error) {
	drawn, err := g.drawn(r.Case)
	if err != nil {
		return nil, err
	}
	regions := slices.Clone(g.Memory)
	for _, d := range drawn {
		regions = append(regions, d.code)
	}
	c := &consoleBinder{Run: r.Run}
	if c.memory, err = newGuestMemory(r.Run, regions); err != nil {
		return nil, err
	}
	gds, err := g.GDS.Padded(gdsBytes, 0)
	if err != nil {
		return nil, fmt.Errorf(`"gds": %w`, err)
	}
	c.gds = r.NewMemory("the GDS", gds)
	for _, d := range drawn {
		s := &r.Shaders[slices.IndexFunc(r.Shaders, func(s webgpu.Shader) bool { return s.Reflection.Stage == d.Stage })]
		if err := r.bindConsoleShader(c, s, &d); err != nil {
			return nil, err
		}
	}
	return func() Guest { return c.inspect(g) }, nil
}

func (r *webRun) bindConsoleShader(c *consoleBinder, s *webgpu.Shader, d *drawnShader) error {
	reflection := &s.Reflection.Reflection
	r.completeState(&d.live.State, reflection)
	values, err := reflection.Match(nil, d.live)
	if err != nil {
		return fmt.Errorf("the %v module does not fit the case's state: %w", d.Stage, err)
	}
	offsets := make([]uint32, len(reflection.Resources))
	for i, resource := range reflection.Resources {
		descriptor := resource.Descriptor(values)
		address, _ := descriptor.BufferRange(reflection.ISA)
		offsets[i] = c.memory.offsetOf(address)
	}
	var pages []*Memory
	for _, run := range c.memory.runs {
		pages = append(pages, run.Memory)
	}
	for _, b := range reflection.Bindings {
		switch b.Origin {
		case contract.GuestBuffer:
			s.Slots[b.Binding] = r.buffer(pages...)
		case contract.FlatTable:
			s.Slots[b.Binding] = r.buffer(r.NewMemory("the flat table", extend(reflection.AppendTable(nil, values, offsets), int(b.MinSize))))
		case contract.GlobalDataShare:
			s.Slots[b.Binding] = r.buffer(c.gds)
		case contract.WaveOrder:
			s.Slots[b.Binding] = r.buffer(r.NewMemory("the order of workgroups", make([]byte, b.MinSize)))
		case contract.GuestSampler:
			s.Slots[b.Binding].Sampler, err = webSampler(decodeSampler(new(reflection.Resources[b.Register].Descriptor(values)), b.Compares), layoutOf(s, &b))
		case contract.GuestImage:
			s.Slots[b.Binding], err = r.bindGuestImage(c, s, &b, reflection.Resources[b.Register].Descriptor(values))
		default:
			err = fmt.Errorf("nothing can be bound for %v", b.Origin)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *webRun) bindGuestImage(c *consoleBinder, s *webgpu.Shader, b *contract.Binding, d console.Descriptor) (slot webgpu.Slot, err error) {
	if isNullImage(&d) {
		return slot, lacks("views that select zeros")
	}
	decoded, view, err := decodeImage(s.Reflection.ISA, &d, b)
	if err != nil {
		return slot, err
	}
	if b.Type == contract.StorageImage {
		view.FirstMip, view.Mips = view.FirstMip+min(b.Space, view.Mips-1), 1
	} else if view.Swizzle != [4]uint32{3, 4, 5, 6} {
		return slot, lacks("swizzled views")
	}
	image := c.shareImage(&decoded)
	if image.info.Usage == vulkan.Sampled|vulkan.Storage || b.Writes && slices.ContainsFunc(s.Slots, func(other webgpu.Slot) bool {
		return other.View.MipLevelCount > 0 && r.textures[other.Index] == image.texture && other.View.BaseMipLevel == view.FirstMip
	}) {
		return slot, lacks("a second view of a texture that is written")
	}
	if image.texture == nil {
		run, offset := c.memory.find(image.address)
		if run == nil || image.info.Size() > len(run.initial)-offset {
			return slot, fmt.Errorf(`the image at %#x is not in "memory"`, image.address)
		}
		if image.texture, err = r.texture(image.info, run.initial[offset:][:image.info.Size()], layoutOf(s, b)); err != nil {
			return slot, err
		}
	}
	return webgpu.Slot{Index: slices.Index(r.textures, image.texture), View: webgpu.View{
		BaseMipLevel: view.FirstMip, MipLevelCount: view.Mips, BaseArrayLayer: view.FirstLayer, ArrayLayerCount: view.Layers,
	}}, nil
}

// offsetOf returns an address's place when the runs lie end to end, or that end if it is unmapped.
func (g *guestMemory) offsetOf(address uint64) (offset uint32) {
	for _, run := range g.runs {
		if within := address - run.address; within < uint64(len(run.initial)) {
			return offset + uint32(within)
		}
		offset += uint32(len(run.initial))
	}
	return offset
}
