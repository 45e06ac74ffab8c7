package d3d

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// Sizes, and limits that are above Direct3D's own.
const (
	WordBytes = 4
	RowBytes  = 16

	MaxSharedBytes = 64 << 10
	maxResources   = 4096
)

// A Class is a kind of register that a resource is bound to.
type Class uint8

// The classes.
const (
	ConstantBufferClass Class = iota + 1
	SamplerClass
	ResourceClass
	UAVClass
	SharedClass
)

// A ViewType says how a resource is read and written.
type ViewType struct {
	Class     Class
	Dimension Dimension
	Number    contract.Number // of a texture or a typed buffer
	Stride    uint32          // in bytes, of a structured buffer
}

// HasWords reports whether the view is a raw or structured buffer.
func (v ViewType) HasWords() bool { return v.Dimension == RawBuffer || v.Dimension == StructuredBuffer }

// A View is a register, or a range of them.
type View struct {
	ViewType
	Resource uint32 // its number in the IR

	counter, residency       LazyResource
	narrow, wide, wordTexels LazyResource // see WordView and AtomicView
	read, written            bool
}

// A Bound is one element of a view.
type Bound struct {
	*View
	Handle ir.Value
}

// A LazyResource is declared when it is first needed.
type LazyResource struct {
	number   uint32
	declared bool
}

type resources struct {
	views       []*View // those past its length are spare
	sharedBytes uint32
	hasUAVFence bool

	samplePositions LazyResource
}

func (r *resources) reset() { *r = resources{views: r.views[:0]} }

// AddResource adds any resource or array to the IR, and returns its number.
func (sh *Shader) AddResource(r ir.Resource) uint32 {
	if len(sh.b.Resources) == maxResources {
		sh.Refuse(contract.TooLarge, "more than %d resources and arrays", maxResources)
	}
	return sh.b.AddResource(r)
}

// Lazy returns a resource's number, and adds it if this is its first use.
func (sh *Shader) Lazy(r *LazyResource, description ir.Resource) uint32 {
	if !r.declared {
		*r = LazyResource{sh.AddResource(description), true}
	}
	return r.number
}

var (
	origins = [...]contract.Origin{
		ConstantBufferClass: contract.ConstantBuffer, SamplerClass: contract.SamplerState,
		ResourceClass: contract.ShaderResource, UAVClass: contract.UnorderedAccess, SharedClass: contract.OriginNone,
	}
	dimensions = []contract.Dimension{
		Buffer: contract.DimBuffer, Texture1D: contract.Dim1D, Texture1DArray: contract.Dim1DArray,
		Texture2D: contract.Dim2D, Texture2DArray: contract.Dim2DArray,
		Texture2DMS: contract.Dim2DMS, Texture2DMSArray: contract.Dim2DMSArray, Texture3D: contract.Dim3D,
		TextureCube: contract.DimCube, TextureCubeArray: contract.DimCubeArray,
	}
)

// ViewDimension returns the kind of view that a texture or a typed buffer needs.
func (sh *Shader) ViewDimension(d Dimension) contract.Dimension {
	dimension := lookUp(dimensions, uint32(d))
	if dimension == contract.DimNone {
		sh.Malformed("it declares the undefined value %d", uint32(d))
	}
	return dimension
}

// Describe returns the resource that a view stands for, as one descriptor in register 0.
func (sh *Shader) Describe(v ViewType) ir.Resource {
	r := ir.Resource{Binding: contract.Binding{Origin: origins[v.Class], Count: 1, Stride: v.Stride}}
	b, isUAV := &r.Binding, v.Class == UAVClass
	switch {
	case v.Class == SamplerClass:
		b.Type = contract.Sampler
		return r
	case v.Class == ConstantBufferClass:
		b.Type, r.Float = contract.UniformBuffer, true
		sh.ReserveRows(&r, 1)
		return r
	case v.HasWords():
		b.Type, b.MinSize, r.ReadOnly = contract.StorageBuffer, WordBytes, !isUAV
		return r
	case v.Dimension == Buffer && isUAV:
		b.Type = contract.StorageTexelBuffer
	case v.Dimension == Buffer:
		b.Type = contract.UniformTexelBuffer
	case isUAV:
		b.Type = contract.StorageImage
	default:
		b.Type = contract.SampledImage
	}
	b.Dimension, b.Number = sh.ViewDimension(v.Dimension), v.Number
	if shape := ir.Shape(b.Dimension); isUAV && (shape.Multisampled && sh.b.Info.ISA != contract.DXIL || shape.Sizes != shape.Coords()) {
		sh.Malformed("a UAV cannot be a %v", v.Dimension)
	}
	return r
}

// CheckedStride returns the size of a structure, or refuses one that cannot be.
func (sh *Shader) CheckedStride(stride, most uint32) uint32 {
	if sh.InRange("the stride", stride, WordBytes, most)%WordBytes != 0 {
		sh.Malformed("the stride is not a multiple of 4")
	}
	return stride
}

// AddView declares what Describe returned, once the front end has filled in its registers.
func (sh *Shader) AddView(t ViewType, r ir.Resource) *View {
	n := len(sh.views)
	sh.views = slices.Grow(sh.views, 1)[:n+1]
	if sh.views[n] == nil {
		sh.views[n] = new(View)
	}
	*sh.views[n] = View{ViewType: t, Resource: sh.AddResource(r)}
	return sh.views[n]
}

// DescribeShared returns a block of shared memory, and counts it against the limit.
func (sh *Shader) DescribeShared(bytes uint64) ir.Resource {
	if bytes+uint64(sh.sharedBytes) > MaxSharedBytes {
		sh.Refuse(contract.TooLarge, "more than %d KiB of shared memory", MaxSharedBytes>>10)
	}
	sh.sharedBytes += sh.CheckedStride(uint32(bytes), MaxSharedBytes)
	return ir.Resource{Space: ir.Shared, Length: uint32(bytes) / WordBytes}
}

// IsArray reports whether binding a view takes an index.
func (sh *Shader) IsArray(v *View) bool {
	r := &sh.b.Resources[v.Resource]
	return r.Space == ir.Descriptor && r.Binding.Count != 1
}

// Bind resolves a view that is not an array.
func (sh *Shader) Bind(v *View) Bound { return Bound{v, sh.b.Handle(v.Resource, ir.None, 0)} }

// BindElement resolves an element of an array, counted from its first register.
func (sh *Shader) BindElement(v *View, index ir.Value, nonUniform bool) Bound {
	b := sh.b
	count := b.Resources[v.Resource].Binding.Count
	if _, known := b.Const(index); known && count != 0 {
		// The compiler lets a literal index pass its range, where Direct3D leaves the
		// result undefined. Taking the last element is our choice.
		index = b.U32(min(b.UpperBound(index), count-1))
	}
	var flags ir.Flags
	if nonUniform {
		flags = ir.NonUniform
	}
	return Bound{v, b.Handle(v.Resource, index, flags)}
}

// companion returns a handle to a descriptor that goes with a view, element for element.
func (sh *Shader) companion(of Bound, place *LazyResource, r ir.Resource) ir.Value {
	main, handle := &sh.b.Resources[of.Resource].Binding, sh.b.Insts[of.Handle]
	r.Binding.Space, r.Binding.Register, r.Binding.Count = main.Space, main.Register, main.Count
	return sh.b.Handle(sh.Lazy(place, r), handle.Args[0], handle.Flags)
}

// markCoherent makes a UAV coherent if a fence orders writes and reads of it. Vulkan
// promises nothing across invocations otherwise, not even within a workgroup.
func (sh *Shader) markCoherent() {
	for _, v := range sh.views {
		if sh.hasUAVFence && v.Class == UAVClass && v.read && v.written {
			sh.b.Resources[v.Resource].Coherent = true
		}
	}
}
