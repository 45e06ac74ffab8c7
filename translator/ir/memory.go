package ir

import "shadercache/translator/contract"

// A Bounds rule says what an access checks. Out of bounds a load gives 0, a store is
// dropped, and an atomic does nothing and gives 0. The builder turns a rule into code at
// once, unless the address is known to be in bounds or the device is trusted with it.
type Bounds uint8

// The bounds rules.
const (
	Unchecked  Bounds = iota
	CheckWhole        // the access is in bounds, or else none of it is
	CheckEach         // each word for itself

	// Distrust, added to a rule, checks even where the device is trusted.
	Distrust Bounds = 1 << 7
	// NoResult, added to an atomic's rule, says that nothing reads what it gives.
	NoResult Bounds = 1 << 6
)

// Handle names a resource, or one element of a descriptor array. Flags may be NonUniform.
func (b *Builder) Handle(resource uint32, index Value, flags Flags) Value {
	if index == None {
		return b.numberIn(&b.handles, OpHandle, Handle, resource)
	}
	if b.isConst(index) {
		flags = 0
	}
	return b.number(index, OpHandle, Handle, flags, index, None, Value(resource))
}

// ownPart returns what is left of a rule for the shader to do.
func (b *Builder) ownPart(handle Value, rule Bounds) Bounds {
	r := b.Resource(handle)
	trusted := r.Space == Descriptor && b.options.TrustOthers
	if r.Is(contract.StorageBuffer) {
		trusted = b.options.TrustStorageBuffers
	}
	if trusted && rule&Distrust == 0 {
		return Unchecked
	}
	return rule &^ Distrust
}

// has returns whether a resource has the word or row at an address.
func (b *Builder) has(handle, address Value) Value {
	if r := b.Resource(handle); !r.Is(contract.StorageBuffer) {
		return b.BinaryImm(OpLtU, address, r.Length)
	}
	return b.Binary(OpLtU, address, b.Emit(OpLength, U32, 0, 0, handle))
}

// LoadRow reads four words of a uniform buffer, a table or the push constants.
func (b *Builder) LoadRow(handle, row Value, rule Bounds) Value {
	r := b.Resource(handle)
	t := r.Word().Vec(4)
	switch {
	case rule == Unchecked || b.UpperBound(row) < r.Length:
	case b.ownPart(handle, rule) == Unchecked:
		// The device checks a byte address, which a large row number would wrap.
		row = b.BinaryImm(OpMinU, row, r.Length)
	default:
		inBounds := b.has(handle, row)
		return b.Select(inBounds, b.LoadRow(handle, b.Select(inBounds, row, b.U32(0)), Unchecked), b.Zero(t))
	}
	return b.number(row, OpLoadRow, t, 0, handle, row, None)
}

func (b *Builder) wordAfter(word Value, n int) Value {
	if n == 0 {
		return word
	}
	return b.BinaryImm(OpAdd, word, uint32(n))
}

// Load reads one to four consecutive words. Adding n to the address must not wrap.
func (b *Builder) Load(handle, word Value, n int, rule Bounds) Value {
	t, rule := b.Resource(handle).Word(), b.ownPart(handle, rule)
	if rule == CheckWhole && n > 1 {
		// A branch keeps the addresses consecutive, which lets a driver join the loads.
		b.If(b.has(handle, b.wordAfter(word, n-1)))
		return b.endGuard(t.Vec(n), b.Load(handle, word, n, Unchecked))
	}
	var parts [4]Value
	for i := range n {
		address := b.wordAfter(word, i)
		if rule == Unchecked {
			parts[i] = b.Emit(OpLoad, t, 0, 0, handle, address)
			continue
		}
		inBounds := b.has(handle, address)
		parts[i] = b.Select(inBounds, b.Emit(OpLoad, t, 0, 0, handle, b.Select(inBounds, address, b.U32(0))), b.Zero(t))
	}
	return b.Vector(parts[:n]...)
}

// Store writes one to four words of the resource's type, as Load reads them. Its guard
// has to be a branch: a clamped address would change some other word.
func (b *Builder) Store(handle, word, v Value, rule Bounds) {
	n, rule := b.Type(v).Count(), b.ownPart(handle, rule)
	if rule == CheckWhole {
		b.If(b.has(handle, b.wordAfter(word, n-1)))
		b.Store(handle, word, v, Unchecked)
		b.EndIf()
		return
	}
	for i := range n {
		if rule == CheckEach {
			b.Store(handle, b.wordAfter(word, i), b.Extract(v, i), CheckWhole|Distrust)
		} else {
			b.Emit(OpStore, Void, 0, 0, handle, b.wordAfter(word, i), b.Extract(v, i))
		}
	}
}

// Atomic changes a word or a texel and returns what it held. Only
// OpAtomicCompareExchange looks at expected. Out of bounds a robust device changes
// nothing but leaves the result undefined, so it is trusted only under NoResult.
func (b *Builder) Atomic(op Op, handle, address, v, expected Value, rule Bounds) Value {
	r := b.Resource(handle)
	if rule&NoResult != 0 && r.Is(contract.StorageBuffer) {
		rule = b.ownPart(handle, rule&^NoResult)
	}
	if rule != Unchecked {
		if r.IsImage() {
			b.If(b.hasTexel(handle, address, None))
		} else {
			b.If(b.has(handle, address))
		}
		return b.endGuard(b.Type(v), b.Atomic(op, handle, address, v, expected, Unchecked))
	}
	r.Binding.Atomics = r.Binding.Atomics || !b.dead
	if op == OpAtomicCompareExchange {
		return b.Emit(op, b.Type(v), 0, 0, handle, address, v, expected)
	}
	return b.Emit(op, b.Type(v), 0, 0, handle, address, v)
}

// endGuard closes the branch that made a result, and returns that, or zero where the
// branch was not taken.
func (b *Builder) endGuard(t Type, result Value) Value {
	for i := range t.Count() {
		b.Set(guardedResult+Var(i), b.Extract(result, i))
	}
	b.EndIf()
	var parts [4]Value
	for i := range t.Count() {
		parts[i] = b.Take(guardedResult+Var(i), t.Scalar())
	}
	return b.Vector(parts[:t.Count()]...)
}
