package pass

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// Quirks applies the quirks of a compute shader's shared memory.
//
// ZeroSharedMemory has the invocations clear it between them, before the guest's first instruction.
//
// SharedMemoryBarriers makes the workgroup wait between any two guest instructions that reach
// shared memory, unless both only read. Where the invocations may have parted, waiting would be
// illegal: there each write is followed by a fence, and the wait comes once they have met again.
type Quirks struct {
	rewriter
	convergence convergence

	// By instruction: how many before it read shared memory, and how many write it.
	counts  []accessCount
	pending sharedAccess // since the last barrier, on any path
	site    int          // the guest instruction behind all of pending, or -1
	outer   []sharedAccess
	apartTo ir.Value // the end of the code where invocations are apart, if this is in it
}

type accessCount struct{ reads, writes uint32 }

type sharedAccess uint8

const (
	sharedRead sharedAccess = 1 << iota
	sharedWrite
)

const sharedBarrier = ir.WaitForGroup | ir.FenceShared

// UsesSharedMemory reports whether quirks can change f.
func UsesSharedMemory(f *ir.Func, live []bool) bool {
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
	p.convergence.find(in, live)
	p.countAccesses()
	p.pending, p.site, p.outer, p.apartTo = 0, -1, p.outer[:0], ir.None
	p.beforeControl = p.cross
	return p.run(p.separate)
}

func (p *Quirks) zero() {
	b, f := &p.b, p.in
	used := make([]bool, len(f.Resources))
	for v := range f.Insts {
		if in := &f.Insts[v]; p.live[v] && in.Op == ir.OpHandle {
			used[in.Imm()] = true
		}
	}
	size := f.Info.Compute.WorkgroupSize
	index, word := p.localIndex(), b.NewVars(1)
	for i := range f.Resources {
		if r := &f.Resources[i]; used[i] && r.Space == ir.Shared {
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

func (p *Quirks) countAccesses() {
	f := p.in
	p.counts = resize(p.counts, len(f.Insts)+1)
	var sum accessCount
	for v := range f.Insts {
		p.counts[v] = sum
		if access := accessOf(f, &f.Insts[v]); p.live[v] && access == sharedRead {
			sum.reads++
		} else if p.live[v] && access == sharedWrite {
			sum.writes++
		}
	}
	p.counts[len(f.Insts)] = sum
}

func (p *Quirks) accessIn(first, end ir.Value) (access sharedAccess) {
	if p.counts[end].reads > p.counts[first].reads {
		access |= sharedRead
	}
	if p.counts[end].writes > p.counts[first].writes {
		access |= sharedWrite
	}
	return access
}

// approach waits, if need be, before code from first to end that has no barrier of ours inside.
func (p *Quirks) approach(first, end ir.Value) {
	access := p.accessIn(first, end)
	if access == 0 {
		return
	}
	// One guest instruction may become several accesses, each under a bounds check.
	site := p.in.Offset(first)
	if site != p.in.Offset(end-1) {
		site = -1
	}
	switch {
	case p.pending == 0:
	case site >= 0 && site == p.site:
	case p.pending|access == sharedRead:
		site = -1
	default:
		p.b.Effect(ir.OpBarrier, sharedBarrier, 0)
		p.pending = 0
	}
	p.pending, p.site = p.pending|access, site
}

func (p *Quirks) separate(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
	if v > p.apartTo {
		p.approach(v, v+1)
		if in.Op == ir.OpBarrier && in.Flags&sharedBarrier == sharedBarrier {
			p.pending = 0
		}
	}
	result := p.b.Copy(in, args)
	if v < p.apartTo && accessOf(p.in, in) == sharedWrite {
		p.b.Effect(ir.OpBarrier, ir.FenceShared, 0)
	}
	return result
}

// cross keeps pending true past a marker. In a construct that the workgroup takes together, any
// path may have made any of its accesses since the last barrier.
func (p *Quirks) cross(v ir.Value, in *ir.Inst) {
	f := p.in
	switch opens := in.Op == ir.OpIf || in.Op == ir.OpLoop || in.Op == ir.OpSwitch; {
	case v <= p.apartTo || in.Op.IsJump():
	case v == p.convergence.partsForGood:
		p.apartTo = ir.Value(len(f.Insts))
		p.approach(v, p.apartTo)
	case opens && p.convergence.varies[v]:
		p.apartTo = f.End(v)
		p.approach(v, p.apartTo)
	case opens:
		p.outer = append(p.outer, p.pending|p.accessIn(v, f.End(v)))
		if in.Op == ir.OpLoop {
			p.pending, p.site = p.outer[len(p.outer)-1], -1
		}
	default:
		p.pending, p.site = p.outer[len(p.outer)-1], -1
		if in.Op != ir.OpElse && in.Op != ir.OpCase {
			p.outer = p.outer[:len(p.outer)-1]
		}
	}
}
