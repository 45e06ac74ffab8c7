package lower

import (
	"shadercache/translator/front/amdgpu/wave"
	"shadercache/translator/ir"
)

// In the mode Emulated, lanes meet in shared memory. That has a flag for the workgroup, then a
// word for each invocation, then a bit for each. Every invocation must come to each exchange.

const firstExchangeWord = 1

func (l *thread) invocations() uint32 { return l.launch.Waves() * l.waveSize }

func (l *thread) exchangeMemory() ir.Value {
	words := uint32(firstExchangeWord)
	if l.plan.Mode == wave.Emulated {
		words += l.invocations() + l.invocations()/32
	}
	return l.handle(&l.exchange, ir.Resource{Space: ir.Shared, Length: words})
}

// firstOfWave returns the index in the workgroup of the wave's lane 0.
func (l *thread) firstOfWave() ir.Value { return l.b.andImm(l.b.localIndex(), -l.waveSize) }

// emulatedBallot changes only the invocation's own bit, so nothing has to clear the words.
func (l *thread) emulatedBallot(cond ir.Value) pair {
	b, memory := l.b, l.exchangeMemory()
	wordWith := func(index ir.Value) ir.Value { return b.addImm(b.shr(index, 5), firstExchangeWord+l.invocations()) }
	at, own := wordWith(b.localIndex()), b.shift(ir.OpShl, b.u32(1), b.localIndex())
	b.barrier(ir.FenceShared)
	b.Atomic(ir.OpAtomicAnd, memory, at, b.not(own), ir.None, 0)
	b.Atomic(ir.OpAtomicOr, memory, at, b.orZero(cond, own), ir.None, 0)
	b.barrier(ir.FenceShared)
	first := wordWith(l.firstOfWave())
	bits := pair{b.Load(memory, first, 1, 0), b.zero}
	if l.waveSize == 64 {
		bits.high = b.Load(memory, b.addImm(first, 1), 1, 0)
	}
	return bits
}

func (l *thread) emulatedShuffle(word, lane ir.Value) ir.Value {
	b, memory := l.b, l.exchangeMemory()
	b.barrier(ir.FenceShared)
	b.Store(memory, b.addImm(b.localIndex(), firstExchangeWord), word, 0)
	b.barrier(ir.FenceShared)
	return b.Load(memory, b.add(b.addImm(l.firstOfWave(), firstExchangeWord), lane), 1, 0)
}

// anyInGroup returns whether a boolean holds anywhere in the workgroup.
func (l *thread) anyInGroup(cond ir.Value) ir.Value {
	b, memory, flag := l.b, l.exchangeMemory(), l.b.zero
	b.barrier(ir.FenceShared)
	b.If(b.equals(b.localIndex(), 0))
	b.Store(memory, flag, b.zero, 0)
	b.EndIf()
	b.barrier(ir.FenceShared)
	b.If(cond)
	b.Atomic(ir.OpAtomicOr, memory, flag, b.u32(1), ir.None, 0)
	b.EndIf()
	b.barrier(ir.FenceShared)
	return b.nonZero(b.Load(memory, flag, 1, 0))
}
