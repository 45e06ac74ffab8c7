package pass

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// BoundsOptions says which checks are left to the device's robustness features.
type BoundsOptions struct {
	Optimize            bool
	TrustStorageBuffers bool
	TrustOthers         bool // uniform buffers, texel buffers and images
}

// Bounds turns the bounds rules on memory instructions into code.
type Bounds struct {
	rewriter
	options  BoundsOptions
	results  ir.Var     // four components of a guarded result, then whether it was unmapped
	resident []ir.Value // by old value, for a guarded sparse fetch
}

const unmappedResult = 4

// Run writes the live part of in to out, with no bounds rule left.
func (p *Bounds) Run(out, in *ir.Func, live []bool, options BoundsOptions) error {
	p.start(out, in, live, options.Optimize)
	p.options, p.results = options, p.b.NewVars(unmappedResult+1)
	p.resident = resize(p.resident, len(in.Insts))
	return p.run(p.lower)
}

func (p *Bounds) lower(v ir.Value, old *ir.Inst, args []ir.Value) ir.Value {
	b := &p.b
	if old.Op == ir.OpResident && p.in.Insts[old.Args[0]].Flags&ir.Checked != 0 {
		return p.resident[old.Args[0]]
	}
	if old.Flags&ir.Checked == 0 {
		return b.Copy(old, args)
	}
	in := *old
	in.Flags &^= ir.Checked
	switch in.Op {
	case ir.OpLoadRow:
		return p.loadRow(args[0], args[1])
	case ir.OpLoad:
		return p.load(old, args[0], args[1])
	case ir.OpStore:
		p.store(old, args[0], args[1], args[2])
		return ir.None
	}

	// A robust device leaves an atomic's result undefined, so those are always checked.
	inBounds := b.Bool(true)
	if in.Op.IsAtomic() || !p.trusted(args[0]) {
		inBounds = p.holds(&in, args)
	}
	// The guard has to be a branch: a clamped address would change some other word.
	b.If(inBounds)
	result := b.Copy(&in, args)
	p.keep(result, in.Type)
	if in.Flags&ir.Sparse != 0 {
		b.Set(p.results+unmappedResult, b.Mask(b.Unary(ir.OpNot, b.Emit(ir.OpResident, ir.Bool, 0, 0, result))))
	}
	b.EndIf()
	if in.Flags&ir.Sparse != 0 {
		p.resident[v] = b.BinaryImm(ir.OpEq, p.take(p.results+unmappedResult, ir.U32), 0)
	}
	return p.kept(in.Type)
}

// keep saves a result inside a guard, for kept to return after it, or zero.
func (p *Bounds) keep(result ir.Value, t ir.Type) {
	if t != ir.Void {
		for i := range t.Count() {
			p.b.Set(p.results+ir.Var(i), p.b.Extract(result, i))
		}
	}
}

func (p *Bounds) kept(t ir.Type) ir.Value {
	if t == ir.Void {
		return ir.None
	}
	var parts [4]ir.Value
	for i := range t.Count() {
		parts[i] = p.take(p.results+ir.Var(i), t.Scalar())
	}
	return p.b.Vector(parts[:t.Count()]...)
}

func (p *Bounds) trusted(handle ir.Value) bool {
	r := p.b.Resource(handle)
	if r.Is(contract.StorageBuffer) {
		return p.options.TrustStorageBuffers
	}
	return r.Space == ir.Descriptor && p.options.TrustOthers
}

// has returns whether a resource has the word or row at an address.
func (p *Bounds) has(handle, address ir.Value) ir.Value {
	b := &p.b
	if r := b.Resource(handle); !r.Is(contract.StorageBuffer) {
		return b.BinaryImm(ir.OpLtU, address, r.Length)
	}
	return b.Binary(ir.OpLtU, address, b.Emit(ir.OpLength, ir.U32, 0, 0, handle))
}

// holds returns whether the one word or texel that an instruction touches is in bounds.
func (p *Bounds) holds(in *ir.Inst, args []ir.Value) ir.Value {
	b := &p.b
	handle, address := args[0], args[1]
	r := b.Resource(handle)
	if !r.IsImage() {
		return p.has(handle, address)
	}
	inside, level := b.Bool(true), ir.None
	switch {
	case r.HasMips():
		inside, level = b.ClampLevel(handle, args[2])
	case in.Op == ir.OpFetch && args[2] != ir.None:
		inside = b.Binary(ir.OpLtU, args[2], b.Emit(ir.OpImageSamples, ir.U32, 0, 0, handle))
	}
	size := b.ImageSize(handle, level)
	for i := range b.Type(size).Count() {
		inside = b.Binary(ir.OpAnd, inside, b.Binary(ir.OpLtU, b.Extract(address, i), b.Extract(size, i)))
	}
	return inside
}

func (p *Bounds) loadRow(handle, row ir.Value) ir.Value {
	b := &p.b
	r := b.Resource(handle)
	if p.trusted(handle) {
		// The device checks a byte address, which a large row number would wrap.
		return b.LoadRow(handle, b.BinaryImm(ir.OpMinU, row, r.Length), 0)
	}
	inBounds := p.has(handle, row)
	loaded := b.LoadRow(handle, b.Select(inBounds, row, b.U32(0)), 0)
	var parts [4]ir.Value
	for i := range parts {
		parts[i] = b.Select(inBounds, b.Extract(loaded, i), b.Zero(r.Word()))
	}
	return b.Vector(parts[:]...)
}

func (p *Bounds) load(in *ir.Inst, handle, word ir.Value) ir.Value {
	b := &p.b
	n := in.Type.Count()
	if p.trusted(handle) {
		return b.Load(handle, word, n, 0)
	}
	if n > 1 && in.Flags&ir.CheckWhole != 0 {
		// A branch keeps the addresses consecutive, which lets a driver join the loads.
		b.If(p.has(handle, b.BinaryImm(ir.OpAdd, word, uint32(n-1))))
		p.keep(b.Load(handle, word, n, 0), in.Type)
		b.EndIf()
		return p.kept(in.Type)
	}
	var parts [4]ir.Value
	for i := range n {
		address := b.BinaryImm(ir.OpAdd, word, uint32(i))
		inBounds := p.has(handle, address)
		loaded := b.Load(handle, b.Select(inBounds, address, b.U32(0)), 1, 0)
		parts[i] = b.Select(inBounds, loaded, b.Zero(in.Type.Scalar()))
	}
	return b.Vector(parts[:n]...)
}

func (p *Bounds) store(in *ir.Inst, handle, word, value ir.Value) {
	b := &p.b
	n := b.Type(value).Count()
	switch {
	case p.trusted(handle):
		b.Store(handle, word, value, 0)
	case in.Flags&ir.CheckWhole != 0:
		b.If(p.has(handle, b.BinaryImm(ir.OpAdd, word, uint32(n-1))))
		b.Store(handle, word, value, 0)
		b.EndIf()
	default:
		for i := range n {
			address := b.BinaryImm(ir.OpAdd, word, uint32(i))
			b.If(p.has(handle, address))
			b.Store(handle, address, b.Extract(value, i), 0)
			b.EndIf()
		}
	}
}
