package pass

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// Quirks applies the quirks of a compute shader's shared memory. ZeroSharedMemory has the
// invocations clear it between them, before the guest's first instruction. barriers.go has the other.
type Quirks struct {
	barriers
	used []bool // by resource
}

type sharedAccess uint8

const (
	sharedRead sharedAccess = 1 << iota
	sharedWrite
)

const sharedBarrier = ir.WaitForGroup | ir.FenceShared

// UsesSharedMemory reports whether quirks can change f.
func UsesSharedMemory(f *ir.Func, live []bool) bool {
	if !slices.ContainsFunc(f.Resources, func(r ir.Resource) bool { return r.Space == ir.Shared }) {
		return false
	}
	for v := range f.Insts {
		if live[v] && accessOf(f, &f.Insts[v]) != 0 {
			return true
		}
	}
	return false
}

func accessOf(f *ir.Func, in *ir.Inst) sharedAccess {
	var access sharedAccess
	handle := in.Args[0]
	switch {
	case in.Op == ir.OpLoad:
		access = sharedRead
	case in.Op == ir.OpAtomicCompareExchange:
		access, handle = sharedWrite, f.Lists[handle]
	case in.Op == ir.OpStore || in.Op.IsAtomic():
		access = sharedWrite
	}
	if access == 0 || f.Resource(handle).Space != ir.Shared {
		return 0
	}
	return access
}

// Run writes the live part of in to out.
func (p *Quirks) Run(out, in *ir.Func, live []bool, quirks contract.Quirks, options ir.Options) error {
	p.start(out, in, live, options)
	if quirks.Has(contract.ZeroSharedMemory) {
		p.zero()
	}
	if !quirks.Has(contract.SharedMemoryBarriers) {
		return p.run(func(_ ir.Value, in *ir.Inst, args []ir.Value) ir.Value { return p.b.Copy(in, args) })
	}
	return p.separate()
}

func (p *Quirks) zero() {
	b, f := &p.b, p.in
	p.used = scratch.Zeroed(p.used, len(f.Resources))
	for v := range f.Insts {
		if in := &f.Insts[v]; p.live[v] && in.Op == ir.OpHandle {
			p.used[in.Imm()] = true
		}
	}
	size := f.Info.Compute.WorkgroupSize
	index, word := p.localIndex(), b.NewVars(1)
	for i := range f.Resources {
		if r := &f.Resources[i]; p.used[i] && r.Space == ir.Shared {
			b.Set(word, index)
			loop := b.Loop([]ir.Carried{{Var: word, Type: ir.U32}})
			b.If(b.BinaryImm(ir.OpGeU, b.Get(word), r.Length))
			b.Break(loop)
			b.EndIf()
			b.Store(b.Handle(uint32(i), ir.None, 0), b.Get(word), b.Zero(r.Word()), ir.Unchecked)
			b.Set(word, b.BinaryImm(ir.OpAdd, b.Get(word), size[0]*size[1]*size[2]))
			b.EndLoop()
		}
	}
	b.Set(word, ir.None)
	b.Effect(ir.OpBarrier, sharedBarrier, 0)
}

func (p *Quirks) localIndex() ir.Value {
	b := &p.b
	if i := slices.IndexFunc(b.Ports, func(port ir.Port) bool { return port.Builtin == contract.LocalInvocationIndex }); i >= 0 {
		return b.Input(uint32(i), ir.None)
	}
	return b.Input(b.AddPort(ir.Port{Builtin: contract.LocalInvocationIndex, Type: ir.U32}), ir.None)
}
