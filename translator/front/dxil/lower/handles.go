package lower

import (
	"bytes"
	"slices"
	"strings"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxil"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// SPIR-V cannot pass a descriptor through a phi, so a handle is two words: an index, and a selector
// that says which range or heap that is in. Each operation looks up the descriptor for itself. The
// views that a handle can refer to are found by following it back; nearly always there is one, and the
// selector is dead code. If there are several, the operation is lowered for each, in a switch.
//
// A heap holds descriptors of every kind, and only an annotation says which this one is. So each kind
// that a shader takes from a heap is a view of its own, an unbounded array over the whole heap.

type handles struct {
	rangeViews [dxil.ClassCount][]view // by range; declared at their first use
	heapViews  []view
	choices    [][]choice // by a handle's target
	allChoices []choice   // holds them
	bound      [2]binding // the current operation's handles, by argument

	globallyCoherent bool
}

type view struct {
	*d3d.View
	dxil.Properties
}

// A choice is a view that a handle may refer to.
type choice struct {
	view
	selector   uint32
	nonUniform bool
}

// A binding is a choice with the index to take in it.
type binding struct {
	choice
	index ir.Value
}

func (h *handles) reset(m *dxil.Module) {
	for class := range h.rangeViews {
		h.rangeViews[class] = scratch.Zeroed(h.rangeViews[class], len(m.Ranges[class]))
	}
	h.heapViews, h.choices, h.allChoices, h.globallyCoherent = h.heapViews[:0], h.choices[:0], h.allChoices[:0], false
}

func registerHandles() {
	register(0, (*lifter).createHandle, dxil.OpCreateHandle, dxil.OpCreateHandleFromBinding, dxil.OpCreateHandleFromHeap)
	register(0, func(l *lifter) { l.result = l.tuple(l.args[0], l.infoOf(l.in.Result), ^uint8(0)) }, dxil.OpAnnotateHandle)
}

// A source is what an operation that creates a handle says.
type source struct {
	class      dxil.Class
	id         int // of the range, or inHeap
	index      dxil.ValueID
	nonUniform bool
}

const inHeap = -1

func (s *source) selector() uint32 { return uint32(s.id+1)*uint32(dxil.ClassCount) + uint32(s.class) }

func (l *operandLifter) sourceOf(op dxil.Opcode, args []dxil.ValueID) (s source) {
	switch op {
	case dxil.OpCreateHandleFromHeap:
		return source{id: inHeap, index: args[0], nonUniform: l.constantWord(args[2]) != 0}
	case dxil.OpCreateHandle:
		s.class = dxil.Class(l.d3d.InRange("a resource's class", l.constantWord(args[0]), 0, uint32(dxil.Sampler)))
		s.id = int(min(l.constantWord(args[1]), uint32(len(l.m.Ranges[s.class]))))
	case dxil.OpCreateHandleFromBinding:
		first, space := l.constantMember(args[0], 0), l.constantMember(args[0], 2)
		s.class = dxil.Class(l.d3d.InRange("a resource's class", l.constantMember(args[0], 3), 0, uint32(dxil.Sampler)))
		s.id = slices.IndexFunc(l.m.Ranges[s.class], func(r dxil.Range) bool { return r.Register == first && r.Space == space })
		l.spend(s.id + 1)
	default:
		l.d3d.Malformed("a handle does not come from a resource")
	}
	if s.id < 0 || s.id == len(l.m.Ranges[s.class]) {
		l.d3d.Malformed("it names a resource that is not declared")
	}
	s.index, s.nonUniform = args[len(args)-2], l.constantWord(args[len(args)-1]) != 0
	return s
}

func (l *operandLifter) createHandle() {
	s := l.sourceOf(l.op, l.args)
	index := l.typed(s.index, ir.U32)
	if s.id != inHeap {
		index = l.b.BinaryImm(ir.OpAdd, index, -l.m.Ranges[s.class][s.id].Register)
	}
	l.result[indexPart], l.result[selectorPart] = index, l.b.U32(s.selector())
}

// choicesOf returns the views that a handle may refer to: one at least.
func (l *operandLifter) choicesOf(handle dxil.ValueID) []choice {
	if !l.infoOf(handle).isHandle {
		l.d3d.Malformed("an argument is not a handle")
	}
	v := &l.values.values[handle]
	if v.target != 0 {
		return l.choices[v.target-1]
	}
	first := len(l.allChoices)
	for _, origin := range l.originsOf(handle) {
		next := l.choiceOf(origin)
		found := l.allChoices[first:]
		l.spend(len(found))
		switch i := slices.IndexFunc(found, func(c choice) bool { return c.selector == next.selector }); {
		case i < 0:
			l.allChoices = append(l.allChoices, next)
		case found[i].View != next.View:
			l.d3d.Malformed("a handle from a heap has annotations that disagree")
		default:
			found[i].nonUniform = found[i].nonUniform || next.nonUniform
		}
	}
	if len(l.allChoices) == first {
		l.d3d.Malformed("a handle does not come from a resource")
	}
	l.choices = append(l.choices, l.allChoices[first:])
	v.target = uint32(len(l.choices))
	return l.allChoices[first:]
}

func (l *operandLifter) choiceOf(origin reached) choice {
	var op dxil.Opcode
	var args []dxil.ValueID
	if v := &l.m.Values[origin.id]; v.Kind == dxil.Result {
		if called, isOperation := l.m.Opcode(&l.m.Insts[v.Bits]); isOperation {
			op, args = called, l.m.Args(&l.m.Insts[v.Bits])[firstArgument:]
		}
	}
	s := l.sourceOf(op, args)
	var annotated dxil.Properties
	if origin.annotation != dxil.NoValue {
		annotated = dxil.UnpackProperties(l.constantMember(origin.annotation, 0), l.constantMember(origin.annotation, 1))
	}
	c := choice{selector: s.selector(), nonUniform: s.nonUniform}
	if s.id == inHeap {
		c.view = l.heapView(annotated)
	} else {
		c.view = l.rangeView(s.class, s.id)
	}
	if annotated.Coherent || c.Coherent {
		l.b.Resources[c.Resource].Coherent, l.globallyCoherent = true, true
	}
	return c
}

func (l *operandLifter) heapView(p dxil.Properties) view {
	l.spend(len(l.heapViews))
	if i := slices.IndexFunc(l.heapViews, func(v view) bool { return v.Properties == p }); i >= 0 {
		return l.heapViews[i]
	}
	v := l.declareView(&dxil.Range{Properties: p, Space: contract.HeapSpace, Count: dxil.Unbounded})
	// Another kind may be the same resource, as when a shader reads a texture as two types.
	l.b.Resources[v.Resource].Aliased = p.Class == dxil.UAV
	l.heapViews = append(l.heapViews, v)
	return v
}

// The vendors pass their own instructions as accesses to a UAV that has no memory.
const (
	amdExtensionSpace   = 0x7FFF0ADE
	nvidiaExtensionType = "NvShaderExtnStruct"
	intelExtensionType  = "IntelExtensionStruct"
)

func (l *operandLifter) rangeView(class dxil.Class, id int) view {
	v, r := &l.rangeViews[class][id], &l.m.Ranges[class][id]
	switch {
	case v.View != nil:
		return *v
	case r.Space == contract.HeapSpace:
		l.d3d.Malformed("a resource is in a space that Direct3D reserves")
	case class == dxil.UAV && r.Space == amdExtensionSpace:
		l.unsupported("AMD's vendor extension (AGS) is not translated")
	case class == dxil.UAV && bytes.Contains(l.m.TypeName(r), []byte(nvidiaExtensionType)):
		l.unsupported("NVIDIA's vendor extension (NVAPI) is not translated")
	case class == dxil.UAV && bytes.Contains(l.m.TypeName(r), []byte(intelExtensionType)):
		l.unsupported("Intel's vendor extension is not translated")
	}
	*v = l.declareView(r)
	return *v
}

var (
	classes = [dxil.ClassCount]d3d.Class{
		dxil.SRV: d3d.ResourceClass, dxil.UAV: d3d.UAVClass, dxil.ConstantBuffer: d3d.ConstantBufferClass, dxil.Sampler: d3d.SamplerClass,
	}
	dimensions = []d3d.Dimension{
		dxil.Texture1D: d3d.Texture1D, dxil.Texture1DArray: d3d.Texture1DArray, dxil.Texture2D: d3d.Texture2D,
		dxil.Texture2DArray: d3d.Texture2DArray, dxil.Texture2DMS: d3d.Texture2DMS, dxil.Texture2DMSArray: d3d.Texture2DMSArray,
		dxil.Texture3D: d3d.Texture3D, dxil.TextureCube: d3d.TextureCube, dxil.TextureCubeArray: d3d.TextureCubeArray,
		dxil.TypedBuffer: d3d.Buffer, dxil.TextureBuffer: d3d.Buffer,
		dxil.RawBuffer: d3d.RawBuffer, dxil.StructuredBuffer: d3d.StructuredBuffer,
	}
)

// numberOf returns the class of a format. A 64-bit number is a pair of words, read as plain bits.
func numberOf(t dxil.ComponentType) contract.Number {
	switch t {
	case dxil.I16, dxil.I32:
		return contract.Sint
	case dxil.F16, dxil.F32:
		return contract.Float
	}
	if t > dxil.F64 && t <= dxil.LastNormalised {
		return contract.Float
	}
	return contract.Uint
}

func (l *operandLifter) declareView(r *dxil.Range) view {
	t := d3d.ViewType{Class: classes[r.Class]}
	var described ir.Resource
	switch {
	case r.Shape == dxil.AccelerationStructure && r.Class == dxil.SRV:
		described.Binding = contract.Binding{Type: contract.AccelerationStructure, Origin: contract.ShaderResource}
	case r.Class == dxil.ConstantBuffer:
		described = l.d3d.Describe(t)
		l.d3d.ReserveRows(&described, uint32(alignUp(uint64(r.Bytes), d3d.RowBytes)/d3d.RowBytes))
	case r.Class == dxil.Sampler:
		described = l.d3d.Describe(t)
	default:
		t.Dimension = d3d.Meaning(&l.d3d, dimensions, uint32(r.Shape))
		if t.Dimension == d3d.StructuredBuffer {
			t.Stride = l.d3d.InRange("the stride", r.Bytes, 2, d3d.MaxSharedBytes)
		} else if t.Dimension != d3d.RawBuffer {
			t.Number = numberOf(r.Component)
		}
		described = l.d3d.Describe(t)
		described.Coherent = r.Ordered
	}
	b := &described.Binding
	b.Space, b.Register, b.Count = r.Space, r.Register, r.Count
	if r.Count == dxil.Unbounded {
		b.Count = 0
	}
	return view{l.d3d.AddView(t, described), r.Properties}
}

// isRasterOrdered reports whether a pixel shader declares a rasteriser-ordered view, or annotates one.
func (l *operandLifter) isRasterOrdered() bool {
	if l.m.Stage != contract.Pixel {
		return false
	}
	for i := 0; i < len(l.m.Insts) && l.calls[dxil.OpCreateHandleFromHeap]; i++ {
		in := &l.m.Insts[i]
		if op, isOperation := l.m.Opcode(in); isOperation && op == dxil.OpAnnotateHandle {
			if dxil.UnpackProperties(l.constantMember(l.m.Args(in)[firstArgument+1], 0), 0).Ordered {
				return true
			}
		}
	}
	return slices.ContainsFunc(l.m.Ranges[dxil.UAV], func(r dxil.Range) bool { return r.Ordered })
}

// lowerForEachView binds the operation's handles from an argument on, and then lowers it.
func (l *lifter) lowerForEachView(parameters string, from int) {
	next := strings.IndexByte(parameters[from:], 'r')
	if next < 0 {
		l.lowerOnce()
		return
	}
	b, at := &l.b, from+next
	choices, index := l.choicesOf(l.args[at]), l.part(l.args[at], indexPart)
	if len(choices) == 1 {
		l.bound[at] = binding{choices[0], index}
		l.lowerForEachView(parameters, at+1)
		return
	}
	results := b.NewVars(maxParts)
	var types [maxParts]ir.Type
	b.Switch(l.part(l.args[at], selectorPart))
	for i, c := range choices {
		b.Case([]uint32{c.selector}, i == len(choices)-1)
		l.bound[at] = binding{c, index}
		l.lowerForEachView(parameters, at+1)
		for p, x := range l.result {
			if x != ir.None {
				l.checkPart(x, l.infoOf(l.in.Result).parts[p])
				types[p] = b.Type(x)
				b.Set(results+ir.Var(p), x)
			}
		}
		l.checkSize()
	}
	b.EndSwitch()
	for p, t := range types {
		if t != ir.Void {
			l.result[p] = b.Take(results+ir.Var(p), t)
		}
	}
}

// bind returns the descriptor that an argument names, which must be of one of two classes.
func (l *operandLifter) bind(i int, class, orClass dxil.Class) d3d.Bound {
	it := &l.bound[i]
	if c := it.Class; c != class && c != orClass || (it.Shape == dxil.AccelerationStructure) != (l.op == dxil.OpRayTraceRayInline) {
		l.d3d.Malformed("it cannot use this %v there", it.Shape)
	}
	if !l.d3d.IsArray(it.View) {
		return l.d3d.Bind(it.View)
	}
	// Games leave out NonUniformResourceIndex and still work on Direct3D, so where the profile allows it,
	// an index counts as uniform only if it plainly is.
	nonUniform := it.nonUniform || l.profile.Features.Has(nonUniformIndexing) && !l.isUniform(it.index, uniformDepth)
	return l.d3d.BindElement(it.View, it.index, nonUniform)
}

const nonUniformIndexing = contract.ShaderUniformBufferArrayNonUniformIndexing | contract.ShaderSampledImageArrayNonUniformIndexing |
	contract.ShaderStorageBufferArrayNonUniformIndexing | contract.ShaderStorageImageArrayNonUniformIndexing |
	contract.ShaderUniformTexelBufferArrayNonUniformIndexing | contract.ShaderStorageTexelBufferArrayNonUniformIndexing

// uniformDepth limits how far isUniform looks back, which keeps it constant in time.
const uniformDepth = 7

// isUniform reports whether a value is made of constants, constant buffers and the workgroup's id alone.
func (l *operandLifter) isUniform(x ir.Value, depth int) bool {
	switch in := &l.b.Insts[x]; {
	case x == ir.None || in.Op == ir.OpConst:
		return true
	case in.Op == ir.OpInput:
		return l.b.Ports[in.Imm()].Builtin == contract.WorkgroupID
	case depth == 0 || in.Op != ir.OpLoadRow && in.Op != ir.OpHandle && (in.Op < ir.OpSelect || in.Op > ir.OpUnpackHalf):
		return false
	}
	l.spend(1)
	for _, arg := range l.b.Args(x) {
		if !l.isUniform(arg, depth-1) {
			return false
		}
	}
	return true
}
