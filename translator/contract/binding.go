package contract

import (
	"fmt"

	"shadercache/translator/contract/internal/enum"
	"shadercache/translator/contract/internal/guest"
)

// A Binding is one descriptor, or one array of them, that a module uses.
type Binding struct {
	Set     uint32         `json:"set"`
	Binding uint32         `json:"binding"`
	Type    DescriptorType `json:"type"`
	Count   uint32         `json:"count"` // array length: 1 for a single descriptor, 0 for no bound

	Origin   Origin `json:"origin"`
	Space    uint32 `json:"space"`
	Register uint32 `json:"register"` // of element 0; element i is Register+i

	Dimension Dimension `json:"dimension,omitzero"` // images and texel buffers
	Number    Number    `json:"number,omitzero"`    // images and texel buffers
	Reads     bool      `json:"reads,omitzero"`
	Writes    bool      `json:"writes,omitzero"`
	Atomics   bool      `json:"atomics,omitzero"`  // an image or texel buffer must then be R32_UINT, R32_SINT or R64_UINT
	Compares  bool      `json:"compares,omitzero"` // used for depth comparison
	Stride    uint32    `json:"stride,omitzero"`   // bytes in an element of a structured buffer
	MinSize   uint32    `json:"min_size,omitzero"` // bytes to bind at least; pad a shorter buffer with zeros

	// Offsets says where a storage buffer's dynamic offset and size come from. For
	// OffsetsInBlock, Slot is the slot of element 0 and element i has Slot+i. For
	// OffsetsInTable, Slot is the binding number of the table, in the same set.
	Offsets OffsetSource `json:"offsets,omitzero"`
	Slot    uint32       `json:"slot"`
}

// HeapSpace is the Space of a binding that stands for a whole descriptor heap: that of samplers, or
// that of all other resources. Direct3D reserves the number, so no shader's registers have it.
const HeapSpace = 0xFFFFFFFF

// A DescriptorType is a VkDescriptorType, with the same values.
type DescriptorType uint32

// The values of DescriptorType.
const (
	Sampler DescriptorType = iota
	CombinedImageSampler
	SampledImage
	StorageImage
	UniformTexelBuffer
	StorageTexelBuffer
	UniformBuffer
	StorageBuffer

	AccelerationStructure DescriptorType = 1000150000
)

// descriptorTypeNames are in the order of the values. The last is that of AccelerationStructure.
var descriptorTypeNames = enum.Names[uint8]{
	"sampler", "combined_image_sampler", "sampled_image", "storage_image",
	"uniform_texel_buffer", "storage_texel_buffer", "uniform_buffer", "storage_buffer", "acceleration_structure",
}

func (t DescriptorType) String() string {
	switch {
	case t <= StorageBuffer:
		return descriptorTypeNames[t]
	case t == AccelerationStructure:
		return descriptorTypeNames[StorageBuffer+1]
	}
	return fmt.Sprintf("unknown(%d)", uint32(t))
}

// MarshalText writes the value's name.
func (t DescriptorType) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a value's name.
func (t *DescriptorType) UnmarshalText(text []byte) error {
	var position uint8
	err := descriptorTypeNames.Parse(&position, text)
	*t = DescriptorType(position)
	if *t > StorageBuffer {
		*t = AccelerationStructure
	}
	return err
}

// An Origin says what in the guest a binding stands for.
type Origin uint8

// The values of Origin.
const (
	OriginNone        Origin = iota
	ConstantBuffer           // Direct3D cb#
	ShaderResource           // Direct3D t#
	UnorderedAccess          // Direct3D u#
	SamplerState             // Direct3D s#
	UAVCounter               // the hidden counter of u#: one word
	ResourceResidency        // an R32_UINT view of the raw or structured buffer t#
	UAVResidency             // the same for u#
	ClassInstances           // two uvec4 for each interface slot: `this`, then the function table in x
	OffsetBlock              // the dynamic-offset slots that push constants have no room for
	OffsetTable              // a dynamic-offset slot for each element of a large buffer array
	GuestBuffer              // a console's V#; Register is its position in Reflection.Resources
	GuestImage               // the same for a T#
	GuestSampler             // the same for an S#
	FlatTable                // the words of Reflection.Table
	PageTable                // guest pages to buffer device addresses; see PageMap
	GlobalDataShare          // the console's 64 KiB of GDS
	WaveOrder                // two words that are 0 as a dispatch starts, for ds_ordered_count
)

// IsResource reports whether a binding's Register is a position in Reflection.Resources.
func (o Origin) IsResource() bool { return o >= GuestBuffer && o <= GuestSampler }

var originNames = enum.Names[Origin]{
	"none", "cb", "t", "u", "s", "counter", "t_residency", "u_residency",
	"class_instances", "offset_block", "offset_table",
	"guest_buffer", "guest_image", "guest_sampler", "flat_table", "page_table", "gds",
	"wave_order",
}

func (o Origin) String() string { return originNames.Name(o) }

// MarshalText writes the value's name.
func (o Origin) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads a value's name.
func (o *Origin) UnmarshalText(text []byte) error { return originNames.Parse(o, text) }

// A Dimension is the kind of view that an image binding needs.
type Dimension uint8

// The values of Dimension.
const (
	DimNone Dimension = iota
	DimBuffer
	Dim1D
	Dim1DArray
	Dim2D
	Dim2DArray
	Dim2DMS
	Dim2DMSArray
	Dim3D
	DimCube
	DimCubeArray
)

var dimensionNames = enum.Names[Dimension]{
	"none", "buffer", "1d", "1d_array", "2d", "2d_array", "2d_ms", "2d_ms_array", "3d",
	"cube", "cube_array",
}

func (d Dimension) String() string { return dimensionNames.Name(d) }

// MarshalText writes the value's name.
func (d Dimension) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads a value's name.
func (d *Dimension) UnmarshalText(text []byte) error { return dimensionNames.Parse(d, text) }

// A Number is the class of a format's or a variable's components.
type Number = guest.Number

// The values of Number.
const (
	NumberNone = guest.NumberNone
	Float      = guest.Float // also unorm and snorm
	Uint       = guest.Uint
	Sint       = guest.Sint
	Uint64     = guest.Uint64 // of a view for 64-bit atomics
)

// An OffsetSource says where a buffer's dynamic offset and size are kept.
type OffsetSource uint8

// The values of OffsetSource.
const (
	NoOffsets OffsetSource = iota
	OffsetsInBlock
	OffsetsInTable
)

var offsetSourceNames = enum.Names[OffsetSource]{"none", "block", "table"}

func (s OffsetSource) String() string { return offsetSourceNames.Name(s) }

// MarshalText writes the value's name.
func (s OffsetSource) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a value's name.
func (s *OffsetSource) UnmarshalText(text []byte) error { return offsetSourceNames.Parse(s, text) }
