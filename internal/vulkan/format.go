package vulkan

import (
	"fmt"
	"strings"

	"shadercache/translator/contract"
)

// A Format is a VkFormat. Its text form is DXGI's name for it.
type Format uint32

// The formats that code asks for by name.
const (
	NoFormat       Format = 0
	RGBA8Unorm     Format = 37
	RGBA16Float    Format = 97
	R32Uint        Format = 98
	R32Sint        Format = 99
	R32Float       Format = 100
	RGBA32Uint     Format = 107
	RGBA32Sint     Format = 108
	RGBA32Float    Format = 109
	R64Uint        Format = 110
	D32Float       Format = 126
	D32FloatS8Uint Format = 130
)

var formats = map[Format]struct {
	name string
	size int
}{
	4:              {"B5G6R5_UNORM", 2},
	9:              {"R8_UNORM", 1},
	10:             {"R8_SNORM", 1},
	13:             {"R8_UINT", 1},
	14:             {"R8_SINT", 1},
	16:             {"R8G8_UNORM", 2},
	17:             {"R8G8_SNORM", 2},
	20:             {"R8G8_UINT", 2},
	21:             {"R8G8_SINT", 2},
	37:             {"R8G8B8A8_UNORM", 4},
	38:             {"R8G8B8A8_SNORM", 4},
	41:             {"R8G8B8A8_UINT", 4},
	42:             {"R8G8B8A8_SINT", 4},
	43:             {"R8G8B8A8_UNORM_SRGB", 4},
	44:             {"B8G8R8A8_UNORM", 4},
	64:             {"R10G10B10A2_UNORM", 4},
	68:             {"R10G10B10A2_UINT", 4},
	70:             {"R16_UNORM", 2},
	71:             {"R16_SNORM", 2},
	74:             {"R16_UINT", 2},
	75:             {"R16_SINT", 2},
	76:             {"R16_FLOAT", 2},
	77:             {"R16G16_UNORM", 4},
	78:             {"R16G16_SNORM", 4},
	81:             {"R16G16_UINT", 4},
	82:             {"R16G16_SINT", 4},
	83:             {"R16G16_FLOAT", 4},
	91:             {"R16G16B16A16_UNORM", 8},
	92:             {"R16G16B16A16_SNORM", 8},
	95:             {"R16G16B16A16_UINT", 8},
	96:             {"R16G16B16A16_SINT", 8},
	97:             {"R16G16B16A16_FLOAT", 8},
	R32Uint:        {"R32_UINT", 4},
	R32Sint:        {"R32_SINT", 4},
	R32Float:       {"R32_FLOAT", 4},
	101:            {"R32G32_UINT", 8},
	102:            {"R32G32_SINT", 8},
	103:            {"R32G32_FLOAT", 8},
	104:            {"R32G32B32_UINT", 12},
	105:            {"R32G32B32_SINT", 12},
	106:            {"R32G32B32_FLOAT", 12},
	RGBA32Uint:     {"R32G32B32A32_UINT", 16},
	RGBA32Sint:     {"R32G32B32A32_SINT", 16},
	RGBA32Float:    {"R32G32B32A32_FLOAT", 16},
	R64Uint:        {"R64_UINT", 8},
	122:            {"R11G11B10_FLOAT", 4},
	123:            {"R9G9B9E5_SHAREDEXP", 4},
	124:            {"D16_UNORM", 2},
	D32Float:       {"D32_FLOAT", 4},
	D32FloatS8Uint: {"D32_FLOAT_S8X24_UINT", 4},
}

// VectorFormat returns the format of four 32-bit components of a class.
func VectorFormat(n contract.Number) Format {
	switch n {
	case contract.Uint:
		return RGBA32Uint
	case contract.Sint:
		return RGBA32Sint
	}
	return RGBA32Float
}

func (f Format) String() string { return formats[f].name }

// Size returns the bytes in a texel, leaving out stencil.
func (f Format) Size() int { return formats[f].size }

// IsDepth reports whether f is a depth format.
func (f Format) IsDepth() bool { return strings.HasPrefix(f.String(), "D") }

// Number returns the class of what a shader reads from f.
func (f Format) Number() contract.Number {
	switch name := f.String(); {
	case f == R64Uint:
		return contract.Uint64
	case strings.HasSuffix(name, "_UINT") && !f.IsDepth():
		return contract.Uint
	case strings.HasSuffix(name, "_SINT"):
		return contract.Sint
	}
	return contract.Float
}

// MarshalText writes the format's name.
func (f Format) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a format's name.
func (f *Format) UnmarshalText(text []byte) error {
	for format, known := range formats {
		if strings.EqualFold(known.name, string(text)) {
			*f = format
			return nil
		}
	}
	return fmt.Errorf("%q is not a known format", text)
}
