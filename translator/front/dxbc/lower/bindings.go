package lower

import (
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

const maxStride = 2048

// bindings holds the declared cb#, s#, t#, u# and g#.
type bindings struct {
	byRegister [dxbc.FileCount][]*d3d.View // by register, or range id
	classViews []*d3d.View                 // see classView
}

func (s *bindings) reset() {
	s.classViews = s.classViews[:0]
	for _, file := range [...]dxbc.File{dxbc.ConstantBuffer, dxbc.Sampler, dxbc.Resource, dxbc.UAV, dxbc.Shared} {
		s.byRegister[file] = s.byRegister[file][:0]
	}
}

var (
	declaredFiles = [dxbc.OpcodeCount]dxbc.File{
		dxbc.OpDclConstantBuffer: dxbc.ConstantBuffer, dxbc.OpDclSampler: dxbc.Sampler,
		dxbc.OpDclResource: dxbc.Resource, dxbc.OpDclResourceRaw: dxbc.Resource, dxbc.OpDclResourceStructured: dxbc.Resource,
		dxbc.OpDclUAVTyped: dxbc.UAV, dxbc.OpDclUAVRaw: dxbc.UAV, dxbc.OpDclUAVStructured: dxbc.UAV,
	}
	classes = [dxbc.FileCount]d3d.Class{
		dxbc.ConstantBuffer: d3d.ConstantBufferClass, dxbc.Sampler: d3d.SamplerClass,
		dxbc.Resource: d3d.ResourceClass, dxbc.UAV: d3d.UAVClass, dxbc.Shared: d3d.SharedClass,
	}
	// Texture buffers are mixed, and doubles are pairs of words: both are read as plain bits.
	numbers = []contract.Number{
		dxbc.ReturnUnorm: contract.Float, dxbc.ReturnSnorm: contract.Float, dxbc.ReturnFloat: contract.Float,
		dxbc.ReturnSint: contract.Sint, dxbc.ReturnUint: contract.Uint,
		dxbc.ReturnMixed: contract.Uint, dxbc.ReturnDouble: contract.Uint,
	}
)

func (l *Lifter) declareBinding(in *dxbc.Inst, o *dxbc.Operand) {
	v := d3d.ViewType{Class: classes[declaredFiles[in.Op]]}
	switch in.Op {
	case dxbc.OpDclResource, dxbc.OpDclUAVTyped:
		v.Dimension, v.Number = d3d.Dimension(in.Control(0, 5)), d3d.Meaning(&l.d3d, numbers, l.p.Word(in, 0)&0xf)
		l.d3d.ViewDimension(v.Dimension)
	case dxbc.OpDclResourceRaw, dxbc.OpDclUAVRaw:
		v.Dimension = d3d.RawBuffer
	case dxbc.OpDclResourceStructured, dxbc.OpDclUAVStructured:
		v.Dimension, v.Stride = d3d.StructuredBuffer, l.d3d.CheckedStride(l.p.Word(in, 0), d3d.MaxSharedBytes)
	}
	r := l.d3d.Describe(v)
	r.Binding.Register = o.Values[0]
	rows := o.Values[1]
	if l.p.HasRanges() {
		first, last := o.Values[1], o.Values[2]
		if last < first {
			l.d3d.Malformed("its range ends before it starts")
		}
		r.Binding.Space, r.Binding.Register, r.Binding.Count, rows = l.p.Space(in), first, last-first+1, l.p.Word(in, 0)
		if last == math.MaxUint32 {
			r.Binding.Count = 0
		}
	}
	switch flags := in.Control(0, 13); declaredFiles[in.Op] {
	case dxbc.ConstantBuffer:
		l.d3d.ReserveRows(&r, rows)
	case dxbc.UAV:
		r.Coherent = flags&(dxbc.GloballyCoherent|dxbc.RasterizerOrdered) != 0
		if flags&dxbc.RasterizerOrdered != 0 {
			l.d3d.OnlyIn(contract.Pixel)
			l.rasterOrdered = true
		}
	}
	l.declareView(o, v, r)
}

func (l *Lifter) declareShared(in *dxbc.Inst, o *dxbc.Operand) {
	l.d3d.OnlyIn(contract.Compute)
	v, size := d3d.ViewType{Class: d3d.SharedClass, Dimension: d3d.RawBuffer}, uint64(l.p.Word(in, 0))
	if in.Op == dxbc.OpDclTGSMStructured {
		v.Dimension, v.Stride = d3d.StructuredBuffer, l.d3d.CheckedStride(l.p.Word(in, 0), d3d.MaxSharedBytes)
		size *= uint64(l.p.Word(in, 1))
	}
	l.declareView(o, v, l.d3d.DescribeShared(size))
}

// declareView makes a view what a declaration's operand names.
func (l *Lifter) declareView(o *dxbc.Operand, v d3d.ViewType, r ir.Resource) {
	if classes[o.File] != v.Class {
		l.d3d.Malformed("it cannot declare a %v register", o.File)
	}
	place := entry(l, &l.byRegister[o.File], o.Values[0])
	if *place != nil { // tools that patch shaders repeat declarations, and Direct3D lets them
		old := &l.b.Resources[(*place).Resource]
		if o.File == dxbc.ConstantBuffer { // its declared size binds nothing
			l.d3d.ReserveRows(old, r.Length)
			l.d3d.ReserveRows(&r, old.Length)
		}
		if old.Binding != r.Binding || old.Length != r.Length || old.Coherent != r.Coherent {
			l.d3d.Malformed("the register is already declared as something else")
		}
		return
	}
	*place = l.d3d.AddView(v, r)
}

// Sizes of the register files that class instances index.
var classFileSizes = [dxbc.FileCount]uint32{dxbc.ConstantBuffer: 14, dxbc.Sampler: 16, dxbc.Resource: 128}

// classView returns the whole register file as one array. A class instance's members
// are in registers that only the instance knows, and that are not declared; for a
// resource, the instruction says what it is.
func (l *Lifter) classView(file dxbc.File) *d3d.View {
	want := d3d.ViewType{Class: classes[file]}
	if file == dxbc.Resource {
		switch want.Dimension = l.in.Dimension; want.Dimension {
		case d3d.RawBuffer:
		case d3d.StructuredBuffer:
			want.Stride = l.d3d.CheckedStride(uint32(l.in.Stride), maxStride)
		default:
			want.Number = d3d.Meaning(&l.d3d, numbers, uint32(l.in.ReturnTypes&0xf))
		}
	}
	for _, v := range l.classViews {
		if v.ViewType == want {
			return v
		}
	}
	r := l.d3d.Describe(want)
	r.Binding.Count = classFileSizes[file]
	v := l.d3d.AddView(want, r)
	l.classViews = append(l.classViews, v)
	return v
}

// bind resolves an operand that must be in one of two register files.
func (l *Lifter) bind(o *dxbc.Operand, file, orFile dxbc.File) d3d.Bound {
	b := &l.b
	if o.File != file && o.File != orFile {
		l.d3d.Malformed("it cannot use a %v register there", o.File)
	}
	if o.IsRelative(0) && len(l.interfaces) > 0 && classFileSizes[o.File] > 0 {
		index := b.BinaryImm(ir.OpMinU, l.index(o, 0), classFileSizes[o.File]-1)
		return l.d3d.BindElement(l.classView(o.File), index, false)
	}
	v := lookUp(l.byRegister[o.File], o.Values[0])
	if v == nil || o.IsRelative(0) {
		l.d3d.Malformed("it uses a %v register that is not declared", o.File)
	}
	if !l.d3d.IsArray(v) {
		return l.d3d.Bind(v)
	}
	index, relative := l.indexFrom(o, 1, b.Resources[v.Resource].Binding.Register), l.p.Relative(o, 1)
	return l.d3d.BindElement(v, index, o.NonUniform || relative != nil && relative.NonUniform)
}

func (l *Lifter) constantRow(o *dxbc.Operand) ir.Value {
	rowIndex := 1
	if l.p.HasRanges() {
		rowIndex = 2
	}
	buffer := l.bind(o, dxbc.ConstantBuffer, dxbc.ConstantBuffer)
	return l.d3d.ConstantRow(buffer, l.index(o, rowIndex))
}
