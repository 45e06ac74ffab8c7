package vulkan

import (
	"fmt"
	"math/bits"

	"shadercache/translator/contract"
)

// A Usage says what shaders and draws do with an image.
type Usage uint32

// The bits of Usage.
const (
	Sampled Usage = 1 << iota
	Storage
	Target
)

// An Aspect is the colour, depth or stencil part of an image.
type Aspect uint32

// The values of Aspect.
const (
	Color Aspect = 1 << iota
	Depth
	Stencil
)

// A Residency says whether an image is sparse, and then whether it has memory.
type Residency uint8

// The values of Residency.
const (
	Dense Residency = iota
	Mapped
	Unmapped
)

// ImageInfo describes an image.
type ImageInfo struct {
	Dimension     contract.Dimension
	Format        Format
	Extent        [3]uint32 // width, height, and depth or layers; a cube has six layers
	Mips, Samples uint32    // zero counts as one
	Usage         Usage
	Residency     Residency
}

// An Image is an image in device memory.
type Image struct {
	ImageInfo
	batch  *Batch
	handle word
}

const layoutGeneral = 1

// The VkImageType and VkImageViewType of each dimension.
var imageShapes = map[contract.Dimension]struct{ image, view uint32 }{
	contract.Dim1D: {0, 0}, contract.Dim1DArray: {0, 4},
	contract.Dim2D: {1, 1}, contract.Dim2DArray: {1, 5},
	contract.Dim2DMS: {1, 1}, contract.Dim2DMSArray: {1, 5},
	contract.DimCube: {1, 3}, contract.DimCubeArray: {1, 6},
	contract.Dim3D: {2, 2},
}

// Validate reports an extent, or a count of mips or samples, that the dimension rules out.
func (i *ImageInfo) Validate() error {
	const maxSide = 16384
	d, width, height, third := i.Dimension, i.Extent[0], i.Extent[1], i.Extent[2]
	shape, ok := imageShapes[d]
	ok = ok && min(width, height, third) > 0 && max(width, height, third) <= maxSide && (shape.image > 0 || height == 1)
	switch d {
	case contract.Dim1D, contract.Dim2D, contract.Dim2DMS:
		ok = ok && third == 1
	case contract.DimCube, contract.DimCubeArray:
		ok = ok && width == height && third%6 == 0 && (third == 6 || d == contract.DimCubeArray)
	}
	if !ok {
		return fmt.Errorf("a %v image cannot have the extent %v", d, i.Extent)
	}
	multisampled := d == contract.Dim2DMS || d == contract.Dim2DMSArray
	if multisampled != (i.Samples > 1) || bits.OnesCount32(i.Samples) > 1 || i.Samples > 32 {
		return fmt.Errorf("a %v image cannot have %d samples", d, max(i.Samples, 1))
	}
	extent, _ := i.level(0)
	if i.Mips > uint32(bits.Len32(max(extent[0], extent[1], extent[2]))) || multisampled && i.Mips > 1 {
		return fmt.Errorf("a %v image of extent %v cannot have %d mips", d, i.Extent, i.Mips)
	}
	return nil
}

func (i *ImageInfo) level(mip uint32) (extent [3]uint32, layers uint32) {
	extent = [3]uint32{max(i.Extent[0]>>mip, 1), max(i.Extent[1]>>mip, 1), 1}
	if i.Dimension == contract.Dim3D {
		extent[2] = max(i.Extent[2]>>mip, 1)
		return extent, 1
	}
	return extent, i.Extent[2]
}

// Aspect returns the part of the image that holds its texels.
func (i *ImageInfo) Aspect() Aspect {
	if i.Format.IsDepth() {
		return Depth
	}
	return Color
}

func (i *ImageInfo) allAspects() Aspect {
	if i.Format == D32FloatS8Uint {
		return Depth | Stencil
	}
	return i.Aspect()
}

// Size returns the bytes in all the texels and samples of the image.
func (i *ImageInfo) Size() int {
	_, size := i.copies(i.Aspect())
	return size * int(max(i.Samples, 1))
}

// copies lays out the image tightly: by x, y, slice or layer, and then mip.
func (i *ImageInfo) copies(aspect Aspect) (regions []bufferImageCopy, size int) {
	texel := i.Format.Size()
	if aspect == Stencil {
		texel = 1
	}
	for mip := range max(i.Mips, 1) {
		extent, layers := i.level(mip)
		regions = append(regions, bufferImageCopy{
			bufferOffset: uint64(size), imageExtent: extent,
			imageSubresource: imageSubresourceLayers{uint32(aspect), mip, 0, layers},
		})
		size += texel * int(extent[0]) * int(extent[1]) * int(extent[2]) * int(layers)
	}
	return regions, size
}

func (i *ImageInfo) subresources(aspect Aspect) imageSubresourceRange {
	_, layers := i.level(0)
	return imageSubresourceRange{uint32(aspect), 0, max(i.Mips, 1), 0, layers}
}

func (i *ImageInfo) createInfo() *imageCreateInfo {
	const transfers, sampledShift, colorTarget, depthTarget, cubeCompatible, mutableFormat = 0x3, 2, 0x10, 0x20, 0x10, 0x8
	extent, layers := i.level(0)
	info := &imageCreateInfo{
		sType: typeImageCreateInfo, imageType: imageShapes[i.Dimension].image, format: uint32(i.Format),
		extent: extent, mipLevels: max(i.Mips, 1), arrayLayers: layers, samples: max(i.Samples, 1),
		usage: transfers | uint32(i.Usage&^Target)<<sampledShift,
	}
	switch {
	case i.Usage&Target != 0 && i.Format.IsDepth():
		info.usage |= depthTarget
	case i.Usage&Target != 0:
		info.usage |= colorTarget
	}
	if i.Dimension == contract.DimCube || i.Dimension == contract.DimCubeArray {
		info.flags = cubeCompatible
	}
	if i.Residency != Dense {
		info.flags |= sparseFlags
	}
	if i.Usage&Storage != 0 {
		info.flags |= mutableFormat
	}
	return info
}

// NewImage makes an image with undefined contents.
func (b *Batch) NewImage(description ImageInfo) *Image {
	im := &Image{ImageInfo: description, batch: b}
	if b.fail(im.Validate()); b.err != nil {
		return im
	}
	in, info := b.device.instance, im.createInfo()
	var limits imageFormatProperties
	err := in.try("vkGetPhysicalDeviceImageFormatProperties", in.physical, word(info.format), word(info.imageType),
		word(info.tiling), word(info.usage), word(info.flags), ref(&limits))
	switch {
	case err != nil:
		b.fail(&MissingError{[]string{fmt.Sprintf("%v %v images for this use", im.Dimension, im.Format)}})
	case limits.sampleCounts&info.samples == 0:
		b.fail(&MissingError{[]string{fmt.Sprintf("%v images with %d samples", im.Format, info.samples)}})
	case max(info.extent[0], info.extent[1], info.extent[2]) > limits.maxExtent[0] || info.arrayLayers > limits.maxArrayLayers:
		b.fail(&MissingError{[]string{fmt.Sprintf("%v images of extent %v", im.Dimension, im.Extent)}})
	}
	im.handle = b.create("Image", ref(info))
	switch im.Residency {
	case Dense:
		b.try("vkBindImageMemory", b.device.handle, im.handle, b.allocate("Image", im.handle, 0).handle, null)
	case Mapped:
		b.bindSparseImage(im.handle, b.allocate("Image", im.handle, 0))
	}

	const ignoredQueue = ^uint32(0)
	b.barrier(imageMemoryBarrier{
		sType: typeImageMemoryBarrier, dstAccessMask: accessMemoryRead | accessMemoryWrite, newLayout: layoutGeneral,
		srcQueueFamilyIndex: ignoredQueue, dstQueueFamilyIndex: ignoredQueue,
		image: im.handle, subresourceRange: im.subresources(im.allAspects()),
	})
	return im
}

// Write fills a single-sampled image with texels packed by x, y, slice or layer, and mip.
func (im *Image) Write(data []byte) {
	b := im.batch
	regions, size := im.copies(im.Aspect())
	if len(data) != size {
		b.fail(fmt.Errorf("the image holds %d bytes, not %d", size, len(data)))
	}
	b.record("vkCmdCopyBufferToImage", b.NewBuffer(data).handle, im.handle, word(layoutGeneral),
		word(len(regions)), ref(first(regions)))
	b.barrier()
}

// Read returns a buffer that will hold a single-sampled image as Write takes it, once
// the batch has been submitted.
func (im *Image) Read(aspect Aspect) *Buffer {
	b := im.batch
	regions, size := im.copies(aspect)
	buffer := b.NewBuffer(make([]byte, size))
	b.record("vkCmdCopyImageToBuffer", im.handle, word(layoutGeneral), buffer.handle,
		word(len(regions)), ref(first(regions)))
	b.barrier()
	return buffer
}

// View describes one aspect of the whole image, as a sampled or storage image.
func (im *Image) View(dimension contract.Dimension, aspect Aspect) Descriptor {
	view := im.view(dimension, im.subresources(aspect))
	return Descriptor{format: im.Format, image: descriptorImageInfo{imageView: view, imageLayout: layoutGeneral}}
}

// As returns the same image, with views in another format of the same size. It must be for Storage.
func (im *Image) As(format Format) *Image {
	other := *im
	other.Format = format
	return &other
}

func (im *Image) view(dimension contract.Dimension, part imageSubresourceRange) word {
	return im.batch.create("ImageView", ref(&imageViewCreateInfo{
		sType: typeImageViewCreateInfo, image: im.handle, viewType: imageShapes[dimension].view,
		format: uint32(im.Format), subresourceRange: part,
	}))
}
