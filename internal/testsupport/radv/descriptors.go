package radv

import (
	"fmt"

	"shadercache/internal/check"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// This file writes descriptors as the driver would, from AMD's manuals. It shares no table with
// the code that reads them.

// The selects of a descriptor, with three bits for each channel.
const (
	selectXYZW = 4 | 5<<3 | 6<<6 | 7<<9
	selectX001 = 4 | 1<<9
)

// A format is as the PS4 and the PS5 number it.
type format struct{ data, number, unified, selects uint32 }

var formats = map[vulkan.Format]format{
	vulkan.R32Uint: {4, 4, 20, selectX001}, vulkan.R32Sint: {4, 5, 21, selectX001},
	vulkan.R32Float: {4, 7, 22, selectX001}, vulkan.D32Float: {4, 7, 22, selectX001},
	vulkan.RGBA32Uint: {14, 4, 75, selectXYZW}, vulkan.RGBA32Sint: {14, 5, 76, selectXYZW}, vulkan.RGBA32Float: {14, 7, 77, selectXYZW},
}

func formatOf(f vulkan.Format) (format, error) {
	numbers, ok := formats[f]
	if !ok {
		return numbers, fmt.Errorf("the format %v has no descriptor yet", f)
	}
	return numbers, nil
}

// untyped is the format of a buffer whose instructions name their own.
var untyped = format{4, 7, 22, selectXYZW}

// vsharp describes records of stride bytes, or plain bytes if the stride is 0.
func vsharp(isa contract.ISA, address uint64, size, stride int, f format) []uint32 {
	words := []uint32{uint32(address), uint32(address>>32) | uint32(stride)<<16, uint32(size / max(stride, 1)), f.selects}
	const resourceLevel, checksIndex, checksBytes = 1 << 24, 1 << 28, 3 << 28
	switch {
	case isa == contract.GCN:
		words[3] |= f.number<<12 | f.data<<15
	case stride == 0:
		words[3] |= f.unified<<12 | resourceLevel | checksBytes
	default:
		words[3] |= f.unified<<12 | resourceLevel | checksIndex
	}
	return words
}

const (
	type3D   = 10
	typeCube = 11
)

var imageTypes = map[check.Kind]uint32{
	check.Texture1D: 8, check.Texture2D: 9, check.Texture3D: type3D, check.TextureCube: typeCube,
	check.TextureCubeArray: typeCube, check.Texture1DArray: 12, check.Texture2DArray: 13,
}

func tsharp(isa contract.ISA, address uint64, r *check.Resource) ([]uint32, error) {
	f, err := formatOf(r.Format)
	kind, known := imageTypes[r.Kind]
	if !known {
		return nil, fmt.Errorf("a %s has no descriptor yet", r.Kind)
	}
	lastX, lastY, lastZ := r.Extent[0]-1, max(r.Extent[1], 1)-1, max(r.Extent[2], 1)-1
	lastMip := max(r.Mips, 1) - 1
	words := []uint32{uint32(address >> 8), uint32(address >> 40), lastY << 14, f.selects | lastMip<<16 | kind<<28, lastZ, 0, 0, 0}
	if isa == contract.RDNA2 {
		words[1] |= f.unified<<20 | lastX<<30
		words[2] |= lastX>>2 | 1<<31
		words[5] = lastMip << 4
		return words, err
	}
	words[1] |= f.data<<20 | f.number<<26
	words[2] |= lastX
	if kind == typeCube {
		words[4] = lastZ / 6
	}
	words[4] |= lastX << 13
	if kind != type3D {
		words[5] = lastZ << 13
	}
	words[7] = ^uint32(0) // the code masks the S#'s first word with this, to turn off anisotropy
	return words, err
}

func ssharp(s *check.Sampler) ([]uint32, error) {
	info, err := s.Info()
	address := [...]uint32{0, 1, 2, 6}[info.Address[0]]
	const anyLOD = 0xfff << 12
	return []uint32{
		address | address<<3 | address<<6 | info.Comparison<<12, anyLOD,
		info.Filter<<20 | info.Filter<<22 | (1+info.MipFilter)<<26, info.Border / 2 << 30,
	}, err
}

// descriptorBytes returns the room that one takes in a set. A sampled image has a second T#, for FMASK.
func descriptorBytes(t contract.DescriptorType) int {
	switch t {
	case contract.SampledImage:
		return 64
	case contract.StorageImage:
		return 32
	}
	return 16
}
