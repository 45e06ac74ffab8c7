package ir

// AddResource declares a resource and returns its number.
func (b *Builder) AddResource(r Resource) uint32 {
	b.Resources = append(b.Resources, r)
	return uint32(len(b.Resources) - 1)
}

// AddPort declares an interface variable and returns its number.
func (b *Builder) AddPort(p Port) uint32 {
	b.Ports = append(b.Ports, p)
	return uint32(len(b.Ports) - 1)
}

// Input reads an input port, or one element of it if it is an array.
func (b *Builder) Input(port uint32, element Value) Value {
	return b.number(Inst{Op: OpInput, Type: b.Ports[port].Type, Args: [3]Value{element, None, Value(port)}})
}

// Output writes an output port, or one element of it if it is an array.
func (b *Builder) Output(port uint32, element, v Value) { b.Emit(OpOutput, Void, 0, port, element, v) }

// Handle names a resource, or one element of a descriptor array. Flags may be NonUniform.
func (b *Builder) Handle(resource uint32, index Value, flags Flags) Value {
	if index == None || b.isConst(index) {
		flags = 0
	}
	return b.number(Inst{Op: OpHandle, Type: Handle, Flags: flags, Args: [3]Value{index, None, Value(resource)}})
}

// neededRule drops a bounds rule that n units from address on are known to meet.
func (b *Builder) neededRule(r *Resource, address Value, n int, rule Flags) Flags {
	if rule&Checked != 0 && b.optimize && uint64(b.UpperBound(address))+uint64(n) <= uint64(r.Length) {
		return rule &^ Checked
	}
	return rule
}

// LoadRow reads four words of a uniform buffer, a table or the push constants.
func (b *Builder) LoadRow(handle, row Value, rule Flags) Value {
	r := b.Resource(handle)
	return b.Emit(OpLoadRow, r.Word().Vec(4), b.neededRule(r, row, 1, rule), 0, handle, row)
}

// Load reads one to four words. Adding n to the address must not wrap. A load of
// several words needs a bounds rule, because the pass that applies it also splits them.
func (b *Builder) Load(handle, word Value, n int, rule Flags) Value {
	r := b.Resource(handle)
	if rule = b.neededRule(r, word, n, rule); rule&Checked != 0 || n == 1 {
		return b.Emit(OpLoad, r.Word().Vec(n), rule, 0, handle, word)
	}
	var parts [4]Value
	for i := range n {
		parts[i] = b.Emit(OpLoad, r.Word(), rule, 0, handle, b.BinaryImm(OpAdd, word, uint32(i)))
	}
	return b.Vector(parts[:n]...)
}

// Store writes one to four words of the resource's type, as Load reads them.
func (b *Builder) Store(handle, word, v Value, rule Flags) {
	n := b.Type(v).Count()
	if rule = b.neededRule(b.Resource(handle), word, n, rule); rule&Checked != 0 {
		b.Emit(OpStore, Void, rule, 0, handle, word, v)
		return
	}
	for i := range n {
		b.Emit(OpStore, Void, rule, 0, handle, b.BinaryImm(OpAdd, word, uint32(i)), b.Extract(v, i))
	}
}

// Atomic changes a word or a texel and returns what it held. Only
// OpAtomicCompareExchange looks at expected.
func (b *Builder) Atomic(op Op, handle, address, v, expected Value, rule Flags) Value {
	r := b.Resource(handle)
	r.Binding.Atomics = r.Binding.Atomics || !b.dead
	rule = b.neededRule(r, address, 1, rule)
	if op == OpAtomicCompareExchange {
		return b.Emit(op, b.Type(v), rule, 0, handle, address, v, expected)
	}
	return b.Emit(op, b.Type(v), rule, 0, handle, address, v)
}

// A Sampling holds the operands of OpSample and OpGather, by the indices below. All but
// the first three may be None. With no level and no gradients, the level is implicit.
type Sampling [samplingOperands]Value

// The operands of a Sampling.
const (
	SampleImage = iota
	SampleSampler
	SampleCoord
	SampleReference // for a depth comparison
	SampleBias
	SampleLevel
	SampleGradX
	SampleGradY
	SampleOffset // signed; a constant, except in a gather
	SampleMinLevel
	samplingOperands
)

// Sample filters an image. A comparison gives one float, and anything else four
// components. Flags may be Sparse.
func (b *Builder) Sample(s *Sampling, flags Flags) Value {
	t := b.Resource(s[SampleImage]).Texel()
	if s[SampleReference] == None {
		t = t.Vec(4)
	}
	return b.Emit(OpSample, t, flags, 0, s[:]...)
}

// Gather reads one component of the four texels that a linear filter would blend.
func (b *Builder) Gather(s *Sampling, component uint32, flags Flags) Value {
	return b.Emit(OpGather, b.Resource(s[SampleImage]).Texel().Vec(4), flags, component, s[:]...)
}

// Fetch reads one texel. The last operand is the level if the image has mips, the
// sample if it is multisampled, and None otherwise.
func (b *Builder) Fetch(handle, coord, levelOrSample Value, flags Flags) Value {
	return b.Emit(OpFetch, b.Resource(handle).Texel().Vec(4), flags, 0, handle, coord, levelOrSample)
}

// ImageSize returns an image's size. The level is None unless the image has mips, and
// then must be one that it has.
func (b *Builder) ImageSize(handle, level Value) Value {
	return b.Emit(OpImageSize, U32.Vec(Shape(b.Resource(handle).Binding.Dimension).Sizes), 0, 0, handle, level)
}

// ClampLevel returns whether an image with mips has a level, and that level, or 0 if not.
func (b *Builder) ClampLevel(handle, level Value) (exists, clamped Value) {
	if bits, ok := b.Const(level); ok && bits == 0 {
		return b.Bool(true), level
	}
	exists = b.Binary(OpLtU, level, b.Emit(OpImageLevels, U32, 0, 0, handle))
	return exists, b.Select(exists, level, b.U32(0))
}
