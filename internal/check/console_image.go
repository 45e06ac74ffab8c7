package check

import (
	"fmt"
	"slices"

	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// field returns bits first to last of a descriptor.
func field(d *console.Descriptor, first, last int) uint32 {
	pair := uint64(d[first/32]) | uint64(d[min(first/32+1, 7)])<<32
	return uint32(pair >> (first % 32) & (1<<(last-first+1) - 1))
}

func isNullImage(d *console.Descriptor) bool { return field(d, 124, 127) == 0 }

// guestFormat is a format of the PS4, with the PS5's number for it.
type guestFormat struct {
	data, number, unified uint32
	name                  string
}

var guestImageFormats = []guestFormat{
	{1, 0, 1, "R8_UNORM"}, {1, 4, 5, "R8_UINT"}, {1, 5, 6, "R8_SINT"},
	{2, 4, 11, "R16_UINT"}, {2, 5, 12, "R16_SINT"}, {2, 7, 13, "R16_FLOAT"}, {3, 0, 14, "R8G8_UNORM"},
	{4, 4, 20, "R32_UINT"}, {4, 5, 21, "R32_SINT"}, {4, 7, 22, "R32_FLOAT"}, {5, 7, 29, "R16G16_FLOAT"},
	{6, 7, 36, "R11G11B10_FLOAT"}, {9, 0, 50, "R10G10B10A2_UNORM"},
	{10, 0, 56, "R8G8B8A8_UNORM"}, {10, 1, 57, "R8G8B8A8_SNORM"}, {10, 4, 60, "R8G8B8A8_UINT"},
	{10, 5, 61, "R8G8B8A8_SINT"}, {10, 9, 130, "R8G8B8A8_UNORM_SRGB"},
	{11, 4, 62, "R32G32_UINT"}, {11, 5, 63, "R32G32_SINT"}, {11, 7, 64, "R32G32_FLOAT"}, {12, 0, 65, "R16G16B16A16_UNORM"},
	{12, 7, 71, "R16G16B16A16_FLOAT"},
	{14, 4, 75, "R32G32B32A32_UINT"}, {14, 5, 76, "R32G32B32A32_SINT"}, {14, 7, 77, "R32G32B32A32_FLOAT"},
}

// A guestImage is the texels behind one or more T#s. They lie in guest memory as Texture
// packs them, whatever the T# says of tiling and pitch.
type guestImage struct {
	address uint64
	info    vulkan.ImageInfo
	texture *Texture
}

func (g *guestImage) writeBack(memory *guestMemory) {
	if g.info.Usage&vulkan.Storage != 0 && g.address != 0 {
		run, _ := memory.find(g.address)
		run.writable = true
		copy(memory.after(g.address, uint64(g.info.Size())), g.texture.Bytes())
	}
}

// decodeImage returns the image that a T# describes, and the part of it that a binding sees.
func decodeImage(isa contract.ISA, d *console.Descriptor, b *contract.Binding) (g guestImage, view vulkan.ViewInfo, err error) {
	view = vulkan.ViewInfo{Dimension: b.Dimension, FirstMip: field(d, 108, 111), FirstLayer: field(d, 160, 172)}
	g.address = (uint64(field(d, 0, 31)) | uint64(field(d, 32, 37))<<32) << 8
	width, lastLayer, lastMip := field(d, 64, 77), field(d, 173, 185), field(d, 112, 115)
	known := func(f guestFormat) bool { return f.data == field(d, 52, 57) && f.number == field(d, 58, 61) }
	if g.info.Mips = lastMip + 1; isa == contract.RDNA2 {
		g.address |= uint64(field(d, 38, 39)) << 46
		width, lastLayer, view.FirstLayer = field(d, 62, 75), field(d, 128, 140), field(d, 144, 156)
		known = func(f guestFormat) bool { return f.unified == field(d, 52, 60) }
		g.info.Mips = max(lastMip, field(d, 164, 167)) + 1
	}
	i := slices.IndexFunc(guestImageFormats, known)
	kind := field(d, 124, 127)
	if kind < 8 || i < 0 {
		return g, view, fmt.Errorf("the T# %08x has a type or format that cases cannot use", d[:])
	}
	if err := g.info.Format.UnmarshalText([]byte(guestImageFormats[i].name)); err != nil {
		return g, view, err
	}
	g.info.Extent = [3]uint32{width + 1, field(d, 78, 91) + 1, lastLayer + 1}
	g.info.Dimension = [...]contract.Dimension{
		contract.Dim1DArray, contract.Dim2DArray, contract.Dim3D, contract.DimCubeArray,
		contract.Dim1DArray, contract.Dim2DArray, contract.Dim2DMSArray, contract.Dim2DMSArray,
	}[kind-8]
	view.Mips, view.Layers = lastMip+1-view.FirstMip, lastLayer+1-view.FirstLayer
	switch g.info.Dimension {
	case contract.Dim3D:
		g.info.Extent[2], view.FirstLayer = field(d, 128, 140)+1, 0
	case contract.Dim2DMSArray:
		g.info.Samples, g.info.Mips, view.FirstMip, view.Mips = 1<<lastMip, 1, 0, 1
	}
	if view.FirstMip > lastMip || view.FirstLayer > lastLayer {
		return g, view, fmt.Errorf("the T# %08x starts after its last level or layer", d[:])
	}
	if !slices.Contains([]contract.Dimension{contract.Dim1DArray, contract.Dim2DArray, contract.Dim2DMSArray, contract.DimCubeArray}, b.Dimension) {
		view.Layers = 1
	}

	switch {
	case b.Compares && g.info.Format == vulkan.R32Float:
		g.info.Format = vulkan.D32Float
	case b.Atomics && g.info.Format.Size() == 4:
		g.info.Format = vulkan.R32Uint
	case b.Number == contract.Uint64 && g.info.Format.Size() == 8:
		g.info.Format = vulkan.R64Uint
	}
	if g.info.Usage = vulkan.Storage; b.Type == contract.SampledImage {
		g.info.Usage = vulkan.Sampled
		for i := range view.Swizzle {
			// From 0, 1, -, -, x, y, z, w to VkComponentSwizzle.
			view.Swizzle[i] = [8]uint32{1, 2, 1, 1, 3, 4, 5, 6}[field(d, 96+3*i, 98+3*i)]
		}
	}
	return g, view, g.info.Validate()
}

func decodeSampler(d *console.Descriptor, compares bool) vulkan.SamplerInfo {
	info := vulkan.SamplerInfo{
		Filter: field(d, 84, 84), MipFilter: field(d, 91, 91), Border: 2 * (field(d, 126, 127) % 3),
		Compares: compares, Comparison: field(d, 12, 14),
	}
	for axis := range info.Address {
		// Wrap, mirror, then three kinds of clamp, each with a mirrored twin that we take as plain.
		info.Address[axis] = [8]uint32{0, 1, 2, 2, 3, 3, 3, 3}[field(d, 3*axis, 3*axis+2)]
	}
	return info
}

// An imageElement is what one descriptor of a binding shows. A null T# has no image.
type imageElement struct {
	image *guestImage
	view  vulkan.ViewInfo
}

func (c *consoleBinder) imageElements(m *matched, b *contract.Binding) (elements []imageElement, err error) {
	for _, d := range m.descriptors(b) {
		if isNullImage(&d) {
			elements = append(elements, make([]imageElement, max(b.Count, 1))...)
			continue
		}
		decoded, whole, err := decodeImage(m.ISA, &d, b)
		if err != nil {
			return nil, err
		}
		for i := range max(b.Count, 1) {
			view := whole
			if b.Type == contract.StorageImage {
				view.FirstMip, view.Mips = view.FirstMip+min(b.Space+i, view.Mips-1), 1
			}
			elements = append(elements, imageElement{c.shareImage(&decoded), view})
		}
	}
	return elements, nil
}

func (c *consoleBinder) bindSamplers(m *matched, b *contract.Binding) {
	var elements []vulkan.Descriptor
	made := map[vulkan.SamplerInfo]vulkan.Descriptor{}
	for _, d := range m.descriptors(b) {
		info := decodeSampler(&d, b.Compares)
		if _, exists := made[info]; !exists {
			made[info] = c.Batch.NewSampler(info)
		}
		elements = append(elements, made[info])
	}
	c.Bind(b, elements...)
}

func (c *consoleBinder) bindImages(modules []matched) error {
	type use struct {
		binding  *contract.Binding
		elements []imageElement
	}
	var uses []use
	for _, m := range modules {
		for i := range m.Bindings {
			switch b := &m.Bindings[i]; b.Origin {
			case contract.GuestSampler:
				c.bindSamplers(&m, b)
			case contract.GuestImage:
				elements, err := c.imageElements(&m, b)
				if err != nil {
					return err
				}
				uses = append(uses, use{b, elements})
			}
		}
	}
	for _, image := range c.images {
		run, offset := c.memory.find(image.address)
		if run == nil || image.info.Size() > len(run.initial)-offset {
			return fmt.Errorf(`the %d bytes of the image at %#x are not in "memory"`, image.info.Size(), image.address)
		}
		image.texture = c.NewTexture(image.info, run.initial[offset:][:image.info.Size()])
	}
	standIns := c.Batch.NewZeroStandIns()
	for _, u := range uses {
		var elements []vulkan.Descriptor
		for _, e := range u.elements {
			if e.image == nil {
				elements = append(elements, standIns.For(u.binding))
			} else {
				elements = append(elements, e.image.texture.ViewPart(e.view))
			}
		}
		c.Bind(u.binding, elements...)
	}
	return nil
}

// shareImage returns the one image for all T#s that describe the same texels.
func (c *consoleBinder) shareImage(image *guestImage) *guestImage {
	for _, other := range c.images {
		both := image.info
		if both.Usage = other.info.Usage; other.address == image.address && both == other.info {
			other.info.Usage |= image.info.Usage
			return other
		}
	}
	c.images = append(c.images, image)
	return image
}
