package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// ds_ordered_count is an atomic on GDS that the waves of a dispatch do in the order in which they
// were launched. A host launches workgroups in any order, and one that waited for another that had
// not started could wait for ever. So each draws a ticket as it starts, and plays the guest's group
// of that number. It then waits only for groups that are running, as in Merrill and Garland's
// "Single-pass parallel prefix scan with decoupled look-back" (2016).

// The words of the binding WaveOrder.
const (
	nextTicket = iota
	groupsDone // with their ordered counts
)

func (l *thread) orderMemory() ir.Value {
	r := storageBuffer(contract.WaveOrder, 0)
	r.Coherent, r.Binding.MinSize = true, 8
	return l.handle(&l.order, r)
}

// drawTicket is the first thing that a workgroup does, if it counts in order.
func (l *thread) drawTicket() {
	b := l.b
	l.state.Require(console.BindsWaveOrder)
	shared := b.Handle(b.AddResource(ir.Resource{Space: ir.Shared, Length: 1}), ir.None, 0)
	b.If(b.equals(b.localIndex(), 0))
	b.Store(shared, b.zero, b.Atomic(ir.OpAtomicAdd, l.orderMemory(), b.u32(nextTicket), b.u32(1), ir.None, 0), 0)
	b.EndIf()
	b.barrier(ir.FenceShared)
	l.ticket = b.Load(shared, b.zero, 1, 0)
}

// ticketedGroupID counts along x first, as the guest launches its groups.
func (l *thread) ticketedGroupID(axis int) ir.Value {
	b, rest := l.b, l.ticket
	counts := b.builtin(ir.Port{Builtin: contract.NumWorkgroups, Type: ir.U32.Vec(3)})
	for earlier := range axis {
		rest = b.Binary(ir.OpDivU, rest, b.Extract(counts, earlier))
	}
	return b.Binary(ir.OpRemU, rest, b.Extract(counts, axis))
}

func (l *thread) awaitTurn() {
	b := l.b
	wait := b.Loop(nil)
	done := b.Atomic(ir.OpAtomicOr, l.orderMemory(), b.u32(groupsDone), b.zero, ir.None, 0)
	b.breakIf(b.Binary(ir.OpGeU, done, l.ticket), wait)
	b.EndLoop()
	b.Effect(ir.OpBarrier, ir.FenceDevice, 0)
}

// passTurn lets the next workgroup count. It does no harm to pass twice.
func (l *thread) passTurn() {
	b := l.b
	b.If(b.and(l.running, b.equals(b.localIndex(), 0)))
	l.awaitTurn()
	b.Atomic(ir.OpAtomicMaxU, l.orderMemory(), b.u32(groupsDone), b.addImm(l.ticket, 1), ir.None, 0)
	b.EndIf()
}

// orderedCount adds or swaps in the word of the first active lane, and gives every lane the old value.
func (l *memory) orderedCount(in *inst) ir.Value {
	b, waves, fields := l.b, l.launch.Waves(), in.Ordered()
	switch {
	case l.ticket == ir.None:
		l.unsupported("waves are put in order only in compute shaders, and for the stream-out of the PS5's geometry stage")
	case fields.Operation > isa.OrderedSwap || l.gen == isa.RDNA2 && fields.Counters > 1:
		l.unsupported("only the addition and the swap of one counter are translated")
	case waves > 1 && (!fields.ReleasesTurn || l.plan.Linear && !l.descriptors.AlwaysRuns(in)):
		l.unsupported("the waves of a workgroup may come to it in another order than their own")
	}
	if l.refusal != nil {
		return b.zero
	}
	first := b.findLow(l.ballot(l.exec()))
	u := update{op: [...]isa.AtomicOp{isa.AtomicAdd, isa.AtomicSwap}[fields.Operation], t: isa.U32, data: l.word(in, in.Src[0])}
	at := location{space: inGDS, address: pair{low: b.addImm(b.shr(l.word(in, isa.M0), 16), fields.Offset)}}
	counts, old := b.Binary(ir.OpEq, l.ownLane(), first), b.zero
	for n := range waves {
		b.when(b.and(counts, b.equals(b.BinaryImm(ir.OpDivU, b.localIndex(), l.waveSize), n)))
		l.awaitTurn()
		old = b.or(old, b.endWhen(l.atomic(target{l.bound(&at, 0), l.wordAt(&at), ir.CheckEach}, u)))
		b.barrier(ir.FenceDevice)
	}
	if fields.LastOfWave {
		l.passTurn()
	}
	return l.fromLane(old, first)
}
