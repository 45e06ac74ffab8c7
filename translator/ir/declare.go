package ir

import "shadercache/translator/contract"

// A Space is where a resource lives.
type Space uint8

// The spaces.
const (
	Descriptor Space = iota // bound by the client; Binding.Type says as what
	Shared                  // words that a workgroup shares
	Private                 // words of one invocation
	Table                   // constant rows, from Func.Data
	Push                    // rows of push constants
	Device                  // word 0 is at the buffer device address, a u32x2, that is the handle's index
	Payload                 // words that an amplification shader's workgroup hands to its mesh shaders
	RayQueries              // Length objects for ray queries; with several, the handle's index picks one
)

// A Resource is a buffer, image, sampler or block of memory. Uniform buffers, tables
// and push constants are read in rows of four words; other memory is read by the word.
type Resource struct {
	Space Space `json:"space,omitzero"`

	// Binding describes a descriptor. The writer fills in the set, the binding number
	// and the kinds of access. For OffsetsInTable, Slot is the table's resource number.
	Binding contract.Binding `json:"binding,omitzero"`

	Length uint32 `json:"length,omitzero"` // in rows or words; a storage buffer's is known only at run time
	Start  uint32 `json:"start,omitzero"`  // Table, or Filled: first word in Func.Data; Push: first byte

	// ViewOf is 1 + the number of an earlier storage buffer, of which this is the same descriptor
	// with words of another width.
	ViewOf uint32 `json:"view_of,omitzero"`

	Float    bool `json:"float,omitzero"`     // the words are typed f32, not u32
	Wide     bool `json:"wide,omitzero"`      // the words are u64
	Narrow   bool `json:"narrow,omitzero"`    // the words are u16
	Filled   bool `json:"filled,omitzero"`    // private words start as Func.Data has them, a wide one in two
	ReadOnly bool `json:"read_only,omitzero"` // nothing writes a storage buffer while the shader runs
	Coherent bool `json:"coherent,omitzero"`  // other invocations read what this one writes
	Aliased  bool `json:"aliased,omitzero"`   // may overlap another resource
}

// Word returns the type of the resource's words.
func (r *Resource) Word() Type {
	if r.Float {
		return F32
	}
	if r.Wide {
		return U64
	}
	if r.Narrow {
		return U16
	}
	return U32
}

// WordBytes returns the size of one of the resource's words.
func (r *Resource) WordBytes() uint32 { return uint32(r.Word().Bits() / 8) }

// Texel returns the type of the components of an image's texels.
func (r *Resource) Texel() Type {
	if r.Binding.Number == contract.Float {
		return F32
	}
	return U32
}

// Is reports whether the resource is a descriptor of the given type.
func (r *Resource) Is(t contract.DescriptorType) bool {
	return r.Space == Descriptor && r.Binding.Type == t
}

// IsImage reports whether the resource is an image or a texel buffer.
func (r *Resource) IsImage() bool {
	return r.Space == Descriptor && r.Binding.Dimension != contract.DimNone
}

// IsStorageImage reports whether the resource is an image or texel buffer that can be written.
func (r *Resource) IsStorageImage() bool {
	return r.Is(contract.StorageImage) || r.Is(contract.StorageTexelBuffer)
}

// HasRows reports whether the resource is read by the row.
func (r *Resource) HasRows() bool {
	return r.Space == Table || r.Space == Push || r.Is(contract.UniformBuffer)
}

// HasWords reports whether the resource is addressed by the word.
func (r *Resource) HasWords() bool {
	return r.Space == Shared || r.Space == Private || r.Space == Payload || r.Space == Device || r.Is(contract.StorageBuffer)
}

// HasMips reports whether the resource is an image whose fetches and sizes take a level.
func (r *Resource) HasMips() bool {
	return r.Is(contract.SampledImage) && !Shape(r.Binding.Dimension).Multisampled
}

// An ImageShape is what a dimension means for operands.
type ImageShape struct {
	Axes         int // components of a direction, a gradient or an offset
	Sizes        int // components of the size, with the layer count
	Layered      bool
	Multisampled bool
}

// Coords returns the number of components in a coordinate, with the layer.
func (s ImageShape) Coords() int {
	if s.Layered {
		return s.Axes + 1
	}
	return s.Axes
}

// Shape describes a dimension.
func Shape(d contract.Dimension) ImageShape {
	if int(d) >= len(shapes) {
		return ImageShape{}
	}
	return shapes[d]
}

var shapes = [...]ImageShape{
	contract.DimBuffer:    {Axes: 1, Sizes: 1},
	contract.Dim1D:        {Axes: 1, Sizes: 1},
	contract.Dim1DArray:   {Axes: 1, Sizes: 2, Layered: true},
	contract.Dim2D:        {Axes: 2, Sizes: 2},
	contract.Dim2DArray:   {Axes: 2, Sizes: 3, Layered: true},
	contract.Dim2DMS:      {Axes: 2, Sizes: 2, Multisampled: true},
	contract.Dim2DMSArray: {Axes: 2, Sizes: 3, Layered: true, Multisampled: true},
	contract.Dim3D:        {Axes: 3, Sizes: 3},
	contract.DimCube:      {Axes: 3, Sizes: 2},
	contract.DimCubeArray: {Axes: 3, Sizes: 3, Layered: true},
}

// A Port is a variable of the stage's interface. The writer declares those in use.
type Port struct {
	Output   bool             `json:"output,omitzero"`
	Builtin  contract.Builtin `json:"builtin,omitzero"`
	Location uint32           `json:"location,omitzero"` // unless it is a built-in
	Type     Type             `json:"type"`
	Signed   bool             `json:"signed,omitzero"` // a vertex input or pixel output in a signed format
	Length   uint32           `json:"length,omitzero"` // of an array, which is accessed by element
	Parts    uint32           `json:"parts,omitzero"`  // if each element is itself an array of so many

	Interpolation contract.Interpolation `json:"interpolation,omitzero"`
	Split         bool                   `json:"split,omitzero"` // a scalar that has one Component of its location
	Component     uint8                  `json:"component,omitzero"`
	Patch         bool                   `json:"patch,omitzero"` // from a mesh shader, for each primitive
	Stream        uint8                  `json:"stream,omitzero"`
	Captured      bool                   `json:"captured,omitzero"` // by transform feedback, at CaptureOffset
	CaptureBuffer uint8                  `json:"capture_buffer,omitzero"`
	CaptureOffset uint32                 `json:"capture_offset,omitzero"`
	Keep          bool                   `json:"keep,omitzero"`        // declared even if unused, since that has an effect
	BySemantic    bool                   `json:"by_semantic,omitzero"` // an input that linking finds by its Element, and not by its location
}

// An Element is a row of reflection, which is listed if its port is declared.
type Element struct {
	contract.Variable
	Port uint32 `json:"port"`
}
