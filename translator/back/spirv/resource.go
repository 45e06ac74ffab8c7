package spirv

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// resource is what the writer knows of an ir.Resource once it is used.
type resource struct {
	variable id
	element  id // the type of one descriptor, or of the whole memory
	class    storageClass
	uses     use
	binding  uint32
}

type use uint8

const (
	reads use = 1 << iota
	writes
	samples
)

const (
	wordBytes = 4
	rowBytes  = 16
)

func (w *Writer) state(handle ir.Value) *resource { return &w.resources[w.f.Insts[handle].Imm()] }

func (w *Writer) variable(class storageClass, t id, initializer ...id) id {
	pointer := w.pointer(class, t)
	result := w.newID()
	start := w.globals.begin(opVariable, pointer, result, uint32(class))
	w.globals.add(initializer...)
	w.globals.end(start)
	// From SPIR-V 1.4 on, the entry point lists every variable and not only its interface.
	if class == classInput || class == classOutput || w.profile.Vulkan >= contract.Vulkan12 {
		w.interfaces = append(w.interfaces, result)
	}
	return result
}

func (w *Writer) declareResource(r *ir.Resource, s *resource) {
	word := r.Word()
	switch {
	case r.Space == ir.Table:
		s.class, s.element = classPrivate, w.array(w.typeOf(word.Vec(4)), r.Length, 0)
		s.variable = w.variable(s.class, s.element, w.table(r, s.element))
		return
	case r.Space == ir.Shared:
		s.class, s.element = classWorkgroup, w.array(w.typeOf(word), r.Length, 0)
	case r.Space == ir.Private:
		s.class, s.element = classPrivate, w.array(w.typeOf(word), r.Length, 0)
		if r.Filled {
			s.variable = w.variable(s.class, s.element, w.filling(r, s.element))
			return
		}
	case r.Space == ir.Payload:
		s.class, s.element = classTaskPayload, w.array(w.typeOf(word), r.Length, 0)
	case r.Space == ir.RayQueries:
		w.enable(capRayQuery)
		s.class, s.element = classPrivate, w.derive(derived{code: opTypeRayQuery})
	case r.Is(contract.AccelerationStructure):
		w.enable(capRayQuery)
		s.class, s.element = classUniformConstant, w.derive(derived{code: opTypeAccelerationStructure})
	case r.Space == ir.Push:
		s.class, s.element = classPushConstant, w.block(w.array(w.typeOf(word.Vec(4)), r.Length, rowBytes), r.Start)
	case r.Is(contract.UniformBuffer):
		s.class, s.element = classUniform, w.block(w.array(w.typeOf(word.Vec(4)), r.Length, rowBytes), 0)
	case r.Is(contract.StorageBuffer):
		if r.Narrow {
			w.enable(capStorageBuffer16)
		}
		s.class, s.element = classStorageBuffer, w.block(w.array(w.typeOf(word), 0, uint32(word.Bits()/8)), 0)
	case r.Is(contract.Sampler):
		s.class, s.element = classUniformConstant, w.derive(derived{code: opTypeSampler})
	default:
		s.class, s.element = classUniformConstant, w.imageType(r)
	}
	whole := s.element
	if count := r.Binding.Count; r.Space == ir.Descriptor && count != 1 {
		if count == 0 {
			w.enable(capRuntimeDescriptorArray)
		}
		whole = w.array(whole, count, 0)
	}
	if r.Space == ir.RayQueries && r.Length > 1 {
		whole = w.array(whole, r.Length, 0)
	}
	s.variable = w.variable(s.class, whole)
	if of := r.ViewOf - 1; r.ViewOf != 0 && w.resources[of].variable == 0 {
		w.declareResource(&w.f.Resources[of], &w.resources[of])
	}
}

// declareSlottedBuffers keeps a buffer of which the shader asks only the size: the client
// must learn from reflection to fill its dynamic-offset slot.
func (w *Writer) declareSlottedBuffers() {
	for i := range w.f.Resources {
		if r, s := &w.f.Resources[i], &w.resources[i]; s.variable == 0 && r.Binding.Offsets != contract.NoOffsets {
			w.declareResource(r, s)
		}
	}
}

// table declares the contents of a constant table.
func (w *Writer) table(r *ir.Resource, arrayType id) id {
	words := w.f.Data[r.Start:][:4*r.Length]
	w.startTable()
	for ; len(words) > 0; words = words[4:] {
		var row [4]id
		for i, bits := range words[:4] {
			row[i] = w.tableWord(r.Word(), uint64(bits))
		}
		w.tableRows = append(w.tableRows, w.composite(w.typeOf(r.Word().Vec(4)), row[:]))
	}
	return w.composite(arrayType, w.tableRows)
}

// filling declares what a private array starts as.
func (w *Writer) filling(r *ir.Resource, arrayType id) id {
	w.startTable()
	data := w.f.Data[r.Start:]
	for i := range r.Length {
		bits := uint64(data[i])
		if r.Wide {
			bits = uint64(data[2*i]) | uint64(data[2*i+1])<<32
		}
		w.tableRows = append(w.tableRows, w.tableWord(r.Word(), bits))
	}
	return w.composite(arrayType, w.tableRows)
}

func (w *Writer) startTable() {
	if w.tableWords == nil {
		w.tableWords = map[uint64]id{}
	}
	clear(w.tableWords)
	w.tableRows = w.tableRows[:0]
}

func (w *Writer) tableWord(t ir.Type, bits uint64) id {
	known := w.tableWords[bits]
	if known == 0 {
		known = w.constant(t, bits)
		w.tableWords[bits] = known
	}
	return known
}

// handle declares a resource at its first use. It loads an image or a sampler, but
// leaves memory to the access chain of each use.
func (w *Writer) handle(in *ir.Inst) id {
	r, s := &w.f.Resources[in.Imm()], &w.resources[in.Imm()]
	if r.Space == ir.Device {
		return w.devicePointer(r, in.Args[0])
	}
	if s.variable == 0 {
		w.declareResource(r, s)
	}
	if index := in.Args[0]; index != ir.None && !w.isConstant(index) && r.Space == ir.Descriptor {
		needs := indexingOf(r.Binding.Type)
		w.enable(needs.dynamic)
		if in.Flags&ir.NonUniform != 0 {
			w.enable(capShaderNonUniform)
			w.enable(needs.nonUniform)
		}
	}
	if s.class != classUniformConstant {
		return s.variable
	}
	return w.spread(in, w.result(opLoad, s.element, w.descriptor(in)))
}

// spread marks a result as non-uniform if the handle that it comes from is.
func (w *Writer) spread(handle *ir.Inst, result id) id {
	if handle.Flags&ir.NonUniform != 0 {
		w.decorate(result, decNonUniform)
	}
	return result
}

// descriptor returns a pointer to the one descriptor that a handle names.
func (w *Writer) descriptor(handle *ir.Inst) id {
	s := &w.resources[handle.Imm()]
	if handle.Args[0] == ir.None {
		return s.variable
	}
	return w.spread(handle, w.result(opAccessChain, w.pointer(s.class, s.element), s.variable, w.value(handle.Args[0])))
}

// access notes how a resource is used, and what that asks of the device.
func (w *Writer) access(handle ir.Value, how use) {
	r, s := w.f.Resource(handle), &w.resources[w.f.Binder(w.f.Insts[handle].Imm())]
	if s.uses&how == how {
		return
	}
	s.uses |= how
	if r.Space != ir.Descriptor && r.Space != ir.Device {
		return
	}
	if w.profile.Robust && r.Space == ir.Descriptor {
		if r.Is(contract.SampledImage) || r.Is(contract.StorageImage) {
			w.require(contract.RobustImageAccess2)
		} else {
			w.require(contract.RobustBufferAccess2)
		}
	}
	switch stage := w.f.Info.Stage; {
	case how&writes == 0 || stage.HasWorkgroups():
	case stage == contract.Pixel:
		w.require(contract.FragmentStoresAndAtomics)
	default:
		w.require(contract.VertexPipelineStoresAndAtomics)
	}
}

// address returns a pointer to a word or a row.
func (w *Writer) address(handle, index ir.Value, t ir.Type) id {
	in, s := &w.f.Insts[handle], w.state(handle)
	if w.f.Resource(handle).Space == ir.Device {
		return w.ids[handle]
	}
	pointer := w.pointer(s.class, w.typeOf(t))
	switch {
	case s.class == classWorkgroup || s.class == classPrivate || s.class == classTaskPayload:
		return w.result(opAccessChain, pointer, s.variable, w.value(index))
	case in.Args[0] == ir.None:
		return w.result(opAccessChain, pointer, s.variable, w.uint(0), w.value(index))
	}
	return w.spread(in, w.result(opAccessChain, pointer, s.variable, w.value(in.Args[0]), w.uint(0), w.value(index)))
}

func (w *Writer) length(handle ir.Value) id {
	in := &w.f.Insts[handle]
	return w.spread(in, w.result(opArrayLength, w.typeOf(ir.U32), w.descriptor(in), 0))
}

var atomicCodes = [...]opcode{
	ir.OpAtomicAdd:             opAtomicIAdd,
	ir.OpAtomicAnd:             opAtomicAnd,
	ir.OpAtomicOr:              opAtomicOr,
	ir.OpAtomicXor:             opAtomicXor,
	ir.OpAtomicMinU:            opAtomicUMin,
	ir.OpAtomicMaxU:            opAtomicUMax,
	ir.OpAtomicMinS:            opAtomicSMin,
	ir.OpAtomicMaxS:            opAtomicSMax,
	ir.OpAtomicExchange:        opAtomicExchange,
	ir.OpAtomicCompareExchange: opAtomicCompareExchange,
}

// atomic writes a relaxed atomic. Barriers order it with other accesses.
func (w *Writer) atomic(in *ir.Inst, args []ir.Value) id {
	handle, r := &w.f.Insts[args[0]], w.f.Resource(args[0])
	w.access(args[0], reads|writes)
	signed := r.IsImage() && isSigned(r)
	t := withSign(in.Type, signed)
	if r.Wide {
		w.enableWideAtomics(r)
	}

	var pointer id
	if r.IsImage() {
		pointer = w.spread(handle, w.result(opImageTexelPointer,
			w.pointer(classImage, w.typeOf(t)), w.descriptor(handle), w.value(args[1]), w.uint(0)))
	} else {
		pointer = w.address(args[0], args[1], t)
	}
	scope := uint32(scopeDevice)
	if r.Space == ir.Shared || r.Space == ir.Payload {
		scope = scopeWorkgroup
	}
	relaxed, value := w.uint(0), w.valueAs(t, args[2])
	var old id
	if in.Op == ir.OpAtomicCompareExchange {
		old = w.result(atomicCodes[in.Op], w.typeOf(t), pointer, w.uint(scope), relaxed, relaxed, value, w.valueAs(t, args[3]))
	} else {
		old = w.result(atomicCodes[in.Op], w.typeOf(t), pointer, w.uint(scope), relaxed, value)
	}
	return w.dropSign(old, ir.U32, signed)
}

func (w *Writer) enableWideAtomics(r *ir.Resource) {
	w.enable(capInt64Atomics)
	switch {
	case r.IsImage(): // its type has asked for the feature
	case r.Space == ir.Shared || r.Space == ir.Payload:
		w.require(contract.ShaderSharedInt64Atomics)
	default:
		w.require(contract.ShaderBufferInt64Atomics)
	}
}

func (w *Writer) barrier(flags ir.Flags) {
	scope, semantics := uint32(scopeWorkgroup), uint32(0)
	if flags&ir.FenceShared != 0 {
		semantics |= semanticsAcquireRelease | semanticsWorkgroup
	}
	if flags&(ir.FenceGroup|ir.FenceDevice) != 0 {
		semantics |= semanticsAcquireRelease | semanticsUniform | semanticsImage
	}
	if flags&ir.FenceDevice != 0 {
		scope = scopeDevice
	}
	if semantics == 0 {
		// In a hull shader the wait itself makes the outputs visible.
		scope = scopeInvocation
	}
	order, isNew := w.lookUp(derived{code: opConstant, arg: semantics})
	if isNew {
		w.globals.op(opConstant, w.typeOf(ir.U32), order, semantics)
	}
	if flags&ir.WaitForGroup != 0 {
		w.body.op(opControlBarrier, w.uint(scopeWorkgroup), w.uint(scope), order)
	} else {
		w.body.op(opMemoryBarrier, w.uint(scope), order)
	}
}
