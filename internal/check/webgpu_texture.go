package check

import (
	"regexp"
	"strings"

	"shadercache/internal/vulkan"
	"shadercache/internal/webgpu"
	"shadercache/translator/back/wgsl"
	"shadercache/translator/contract"
)

// WebGPU's names for Vulkan's values.
var (
	webFilters      = [...]string{"nearest", "linear"}
	webAddressModes = [...]string{"repeat", "mirror-repeat", "clamp-to-edge", ""}
	webComparisons  = [...]string{"never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"}
)

func webSampler(info vulkan.SamplerInfo, layout *wgsl.LayoutEntry) (webgpu.Sampler, error) {
	if layout.Sampler.Type == "non-filtering" {
		info.Filter, info.MipFilter = 0, 0
	}
	s := webgpu.Sampler{
		MagFilter: webFilters[info.Filter], MinFilter: webFilters[info.Filter], MipmapFilter: webFilters[info.MipFilter],
		AddressModeU: webAddressModes[info.Address[0]], AddressModeV: webAddressModes[info.Address[1]], AddressModeW: webAddressModes[info.Address[2]],
	}
	if layout.Sampler.Type == "comparison" {
		s.Compare = webComparisons[info.Comparison]
	}
	if s.AddressModeU == "" || s.AddressModeV == "" || s.AddressModeW == "" {
		return s, lacks("border colours")
	}
	return s, nil
}

// The formats of WebGPU's core that a case may have, by what they can do.
var (
	sampledFormats = regexp.MustCompile(`^(r|rg|rgba)((8|16|32)[su]int|(16|32)float|8[su]norm)$|^rgba8unorm-srgb$|^bgra8unorm$`)
	storageFormats = regexp.MustCompile(`^(r32|rg32|rgba32|rgba16)([su]int|float)$|^rgba8([su]int|[su]norm)$`)
	channelBits    = regexp.MustCompile(`(\d+)([gba])`)
)

// webFormat turns a name such as R8G8B8A8_UNORM into rgba8unorm.
func webFormat(f vulkan.Format) string {
	name := strings.NewReplacer("_srgb", "-srgb", "_", "", "d32", "r32", "b8g8r8", "bgr8").Replace(strings.ToLower(f.String()))
	return channelBits.ReplaceAllString(name, "$2")
}

func (r *webRun) texture(info vulkan.ImageInfo, data []byte, layout *wgsl.LayoutEntry) (*Texture, error) {
	t := webgpu.Texture{
		Format: webFormat(info.Format), TexelBytes: info.Format.Size(), Dimension: "2d", Size: info.Extent,
		Mips: max(info.Mips, 1), Samples: max(info.Samples, 1), Storage: layout.StorageTexture != nil, Data: data,
	}
	if info.Dimension == contract.Dim3D {
		t.Dimension = "3d"
	}
	isDepth := !t.Storage && layout.Texture.SampleType == "depth"
	switch {
	case !sampledFormats.MatchString(t.Format), t.Storage && !storageFormats.MatchString(t.Format):
		return nil, lacks("textures of %v", info.Format)
	case t.Storage && layout.StorageTexture.Access == "read-write" && !strings.HasPrefix(t.Format, "r32"):
		return nil, lacks("read-write textures of %v", info.Format)
	case t.Samples != 1 && t.Samples != 4, (isDepth || t.Samples > 1) && t.Format != "r32float":
		return nil, lacks("a way to fill %d samples of %v", t.Samples, info.Format)
	case isDepth:
		t.Format = "depth32float"
	}
	texture := &Texture{initial: data}
	r.Textures, r.textures = append(r.Textures, t), append(r.textures, texture)
	return texture, nil
}
