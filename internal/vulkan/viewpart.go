package vulkan

import "shadercache/translator/contract"

// ViewInfo describes some levels and layers of an image.
type ViewInfo struct {
	Dimension          contract.Dimension
	FirstMip, Mips     uint32
	FirstLayer, Layers uint32
	Swizzle            [4]uint32 // VkComponentSwizzle; zero leaves a component as it is
}

// ViewPart describes part of the image's texels as a sampled or storage image.
func (im *Image) ViewPart(v ViewInfo) Descriptor {
	view := im.batch.create("ImageView", ref(&imageViewCreateInfo{
		sType: typeImageViewCreateInfo, image: im.handle, viewType: imageShapes[v.Dimension].view,
		format: uint32(im.Format), components: v.Swizzle,
		subresourceRange: imageSubresourceRange{uint32(im.Aspect()), v.FirstMip, v.Mips, v.FirstLayer, v.Layers},
	}))
	return Descriptor{format: im.Format, image: descriptorImageInfo{imageView: view, imageLayout: layoutGeneral}}
}
