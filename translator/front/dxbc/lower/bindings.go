package lower

import (
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

const (
	wordBytes = 4
	rowBytes  = 16

	maxStride      = 2048
	maxSharedBytes = 64 << 10 // twice Direct3D's
	maxResources   = 4096
)

// bindings holds the declared cb#, s#, t#, u# and g#.
type bindings struct {
	views       []view
	byRegister  [dxbc.FileCount][]int32 // by register, or range id: 1 + its index in views
	classViews  []int32                 // indices in views; see classView
	sharedBytes uint32

	samplePositions lazyResource
}

// A view is a register, or a range of them.
type view struct {
	file      dxbc.File
	dimension dxbc.Dimension
	number    contract.Number
	stride    uint32 // in bytes, of a structured buffer

	resource           uint32
	counter, residency lazyResource
	read, written      bool
}

// A lazyResource is declared when it is first needed.
type lazyResource struct {
	number   uint32
	declared bool
}

func (r *lazyResource) get(l *Lifter, description ir.Resource) uint32 {
	if !r.declared {
		*r = lazyResource{l.addResource(description), true}
	}
	return r.number
}

func (s *bindings) reset() {
	s.views, s.classViews, s.sharedBytes, s.samplePositions = s.views[:0], s.classViews[:0], 0, lazyResource{}
	for _, file := range [...]dxbc.File{dxbc.ConstantBuffer, dxbc.Sampler, dxbc.Resource, dxbc.UAV, dxbc.Shared} {
		s.byRegister[file] = s.byRegister[file][:0]
	}
}

func (l *Lifter) addResource(r ir.Resource) uint32 {
	if len(l.b.Resources) == maxResources {
		l.refuse(contract.TooLarge, "more than %d resources and arrays", maxResources)
	}
	return l.b.AddResource(r)
}

var (
	declaredFiles = [dxbc.OpcodeCount]dxbc.File{
		dxbc.OpDclConstantBuffer: dxbc.ConstantBuffer, dxbc.OpDclSampler: dxbc.Sampler,
		dxbc.OpDclResource: dxbc.Resource, dxbc.OpDclResourceRaw: dxbc.Resource, dxbc.OpDclResourceStructured: dxbc.Resource,
		dxbc.OpDclUAVTyped: dxbc.UAV, dxbc.OpDclUAVRaw: dxbc.UAV, dxbc.OpDclUAVStructured: dxbc.UAV,
		dxbc.OpDclTGSMRaw: dxbc.Shared, dxbc.OpDclTGSMStructured: dxbc.Shared,
	}
	origins = [dxbc.FileCount]contract.Origin{
		dxbc.ConstantBuffer: contract.ConstantBuffer, dxbc.Sampler: contract.SamplerState,
		dxbc.Resource: contract.ShaderResource, dxbc.UAV: contract.UnorderedAccess,
	}
	dimensions = []contract.Dimension{
		dxbc.Buffer: contract.DimBuffer, dxbc.Texture1D: contract.Dim1D, dxbc.Texture1DArray: contract.Dim1DArray,
		dxbc.Texture2D: contract.Dim2D, dxbc.Texture2DArray: contract.Dim2DArray,
		dxbc.Texture2DMS: contract.Dim2DMS, dxbc.Texture2DMSArray: contract.Dim2DMSArray, dxbc.Texture3D: contract.Dim3D,
		dxbc.TextureCube: contract.DimCube, dxbc.TextureCubeArray: contract.DimCubeArray,
	}
	// Texture buffers are mixed, and doubles are pairs of words: both are read as plain bits.
	numbers = []contract.Number{
		dxbc.ReturnUnorm: contract.Float, dxbc.ReturnSnorm: contract.Float, dxbc.ReturnFloat: contract.Float,
		dxbc.ReturnSint: contract.Sint, dxbc.ReturnUint: contract.Uint,
		dxbc.ReturnMixed: contract.Uint, dxbc.ReturnDouble: contract.Uint,
	}
)

func (v *view) hasWords() bool {
	return v.dimension == dxbc.RawBuffer || v.dimension == dxbc.StructuredBuffer
}

// describe returns the resource that a view of a bound file stands for.
func (l *Lifter) describe(v *view) ir.Resource {
	r := ir.Resource{Binding: contract.Binding{Origin: origins[v.file], Count: 1, Stride: v.stride}}
	b, isUAV := &r.Binding, v.file == dxbc.UAV
	switch {
	case v.file == dxbc.Sampler:
		b.Type = contract.Sampler
		return r
	case v.file == dxbc.ConstantBuffer:
		b.Type, r.Float = contract.UniformBuffer, true
		l.reserveRows(&r, 1)
		return r
	case v.hasWords():
		b.Type, b.MinSize, r.ReadOnly = contract.StorageBuffer, wordBytes, !isUAV
		return r
	case v.dimension == dxbc.Buffer && isUAV:
		b.Type = contract.StorageTexelBuffer
	case v.dimension == dxbc.Buffer:
		b.Type = contract.UniformTexelBuffer
	case isUAV:
		b.Type = contract.StorageImage
	default:
		b.Type = contract.SampledImage
	}
	b.Dimension, b.Number = oneOf(l, dimensions, uint32(v.dimension)), v.number
	if shape := ir.Shape(b.Dimension); isUAV && (shape.Multisampled || shape.Sizes != shape.Coords()) {
		l.malformed("a UAV cannot be a %v", v.dimension)
	}
	return r
}

func (l *Lifter) checkedStride(stride, most uint32) uint32 {
	if l.inRange("the stride", stride, wordBytes, most)%wordBytes != 0 {
		l.malformed("the stride is not a multiple of 4")
	}
	return stride
}

func (l *Lifter) declareBinding(in *dxbc.Inst, o *dxbc.Operand) {
	v := view{file: declaredFiles[in.Op]}
	switch in.Op {
	case dxbc.OpDclResource, dxbc.OpDclUAVTyped:
		v.dimension, v.number = dxbc.Dimension(in.Control(0, 5)), oneOf(l, numbers, l.p.Word(in, 0)&0xf)
		oneOf(l, dimensions, uint32(v.dimension))
	case dxbc.OpDclResourceRaw, dxbc.OpDclUAVRaw:
		v.dimension = dxbc.RawBuffer
	case dxbc.OpDclResourceStructured, dxbc.OpDclUAVStructured:
		v.dimension, v.stride = dxbc.StructuredBuffer, l.checkedStride(l.p.Word(in, 0), maxSharedBytes)
	}
	r := l.describe(&v)
	r.Binding.Register = o.Values[0]
	rows := o.Values[1]
	if l.p.HasRanges() {
		first, last := o.Values[1], o.Values[2]
		if last < first {
			l.malformed("its range ends before it starts")
		}
		r.Binding.Space, r.Binding.Register, r.Binding.Count, rows = l.p.Space(in), first, last-first+1, l.p.Word(in, 0)
		if last == math.MaxUint32 {
			r.Binding.Count = 0
		}
	}
	switch flags := in.Control(0, 13); v.file {
	case dxbc.ConstantBuffer:
		l.reserveRows(&r, rows)
	case dxbc.UAV:
		r.Coherent = flags&(dxbc.GloballyCoherent|dxbc.RasterizerOrdered) != 0
		if flags&dxbc.RasterizerOrdered != 0 {
			l.onlyIn(contract.Pixel)
			l.rasterOrdered = true
		}
	}
	l.declareView(o, v, r)
}

func (l *Lifter) declareShared(in *dxbc.Inst, o *dxbc.Operand) {
	l.onlyIn(contract.Compute)
	v, size := view{file: dxbc.Shared, dimension: dxbc.RawBuffer}, uint64(l.p.Word(in, 0))
	if in.Op == dxbc.OpDclTGSMStructured {
		v.dimension, v.stride = dxbc.StructuredBuffer, l.checkedStride(l.p.Word(in, 0), maxSharedBytes)
		size *= uint64(l.p.Word(in, 1))
	}
	if size+uint64(l.sharedBytes) > maxSharedBytes {
		l.refuse(contract.TooLarge, "more than %d KiB of shared memory", maxSharedBytes>>10)
	}
	l.sharedBytes += l.checkedStride(uint32(size), maxSharedBytes)
	l.declareView(o, v, ir.Resource{Space: ir.Shared, Length: uint32(size) / wordBytes})
}

// declareView makes a view what a declaration's operand names.
func (l *Lifter) declareView(o *dxbc.Operand, v view, r ir.Resource) {
	if o.File != v.file {
		l.malformed("it cannot declare a %v register", o.File)
	}
	place := entry(l, &l.byRegister[v.file], o.Values[0])
	if *place != 0 { // tools that patch shaders repeat declarations, and Direct3D lets them
		old := &l.b.Resources[l.views[*place-1].resource]
		if v.file == dxbc.ConstantBuffer { // its declared size binds nothing
			l.reserveRows(old, r.Length)
			l.reserveRows(&r, old.Length)
		}
		if old.Binding != r.Binding || old.Length != r.Length || old.Coherent != r.Coherent {
			l.malformed("the register is already declared as something else")
		}
		return
	}
	v.resource = l.addResource(r)
	l.views = append(l.views, v)
	*place = int32(len(l.views))
}

// Sizes of the register files that class instances index.
var classFileSizes = [dxbc.FileCount]uint32{dxbc.ConstantBuffer: 14, dxbc.Sampler: 16, dxbc.Resource: 128}

// classView returns the whole register file as one array. A class instance's members
// are in registers that only the instance knows, and that are not declared; for a
// resource, the instruction says what it is.
func (l *Lifter) classView(file dxbc.File) int32 {
	want := view{file: file}
	if file == dxbc.Resource {
		switch want.dimension = l.in.Dimension; want.dimension {
		case dxbc.RawBuffer:
		case dxbc.StructuredBuffer:
			want.stride = l.checkedStride(uint32(l.in.Stride), maxStride)
		default:
			want.number = oneOf(l, numbers, uint32(l.in.ReturnTypes&0xf))
		}
	}
	for _, i := range l.classViews {
		if v := &l.views[i]; v.file == file && v.dimension == want.dimension && v.number == want.number && v.stride == want.stride {
			return i
		}
	}
	r := l.describe(&want)
	r.Binding.Count = classFileSizes[file]
	want.resource = l.addResource(r)
	l.views = append(l.views, want)
	l.classViews = append(l.classViews, int32(len(l.views)-1))
	return int32(len(l.views) - 1)
}

// A bound operand is a view with its handle. The view moves if another is added.
type bound struct {
	*view
	handle ir.Value
}

// bind resolves an operand that must be in one of two register files.
func (l *Lifter) bind(o *dxbc.Operand, file, orFile dxbc.File) bound {
	b := &l.b
	if o.File != file && o.File != orFile {
		l.malformed("it cannot use a %v register there", o.File)
	}
	if o.IsRelative(0) && len(l.interfaces) > 0 && classFileSizes[o.File] > 0 {
		index := b.BinaryImm(ir.OpMinU, l.index(o, 0), classFileSizes[o.File]-1)
		v := &l.views[l.classView(o.File)]
		return bound{v, b.Handle(v.resource, index, 0)}
	}
	n := lookUp(l.byRegister[o.File], o.Values[0])
	if n == 0 || o.IsRelative(0) {
		l.malformed("it uses a %v register that is not declared", o.File)
	}
	resource, index := l.views[n-1].resource, ir.None
	var flags ir.Flags
	if r := &b.Resources[resource]; r.Space == ir.Descriptor && r.Binding.Count != 1 {
		count := r.Binding.Count
		index = l.indexFrom(o, 1, r.Binding.Register)
		if _, known := b.Const(index); known && count != 0 {
			// The compiler lets a literal index pass its range, where Direct3D leaves the
			// result undefined. Taking the last element is our choice.
			index = b.U32(min(b.UpperBound(index), count-1))
		}
		if relative := l.p.Relative(o, 1); o.NonUniform || relative != nil && relative.NonUniform {
			flags = ir.NonUniform
		}
	}
	return bound{&l.views[n-1], b.Handle(resource, index, flags)}
}

// companion returns a handle to a descriptor that goes with a view, element for element.
func (l *Lifter) companion(of bound, place *lazyResource, r ir.Resource) ir.Value {
	main, handle := &l.b.Resources[of.resource].Binding, l.b.Insts[of.handle]
	r.Binding.Space, r.Binding.Register, r.Binding.Count = main.Space, main.Register, main.Count
	return l.b.Handle(place.get(l, r), handle.Args[0], handle.Flags)
}

// finishBindings makes a UAV coherent if a fence orders writes and reads of it. Vulkan
// promises nothing across invocations otherwise, not even within a workgroup.
func (l *Lifter) finishBindings() {
	for i := range l.views {
		if v := &l.views[i]; l.hasUAVFence && v.file == dxbc.UAV && v.read && v.written {
			l.b.Resources[v.resource].Coherent = true
		}
	}
}
