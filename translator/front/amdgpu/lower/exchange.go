package lower

import "shadercache/translator/ir"

// This file lets the lanes of a compute shader meet in shared memory.

// The memos of where an invocation is, in its wave and in that memory.
const (
	ownLane memo = iota
	ownWord
	firstWordOfWave
	wordWithOwnBit
	ownBit
	firstBitsOfWave
	exchangeMemos
)

func (l *Lifter) ownPlace(which memo) ir.Value {
	if l.places == 0 {
		l.places = l.newMemos(int(exchangeMemos))
	}
	if v := l.held[l.places+which]; v != ir.None {
		return v
	}
	var v ir.Value
	switch which {
	case ownLane:
		v = l.lane()
	case ownWord:
		v = l.addImm(l.localIndex(), 1)
	case firstWordOfWave:
		v = l.addImm(l.andImm(l.localIndex(), -l.waveSize), 1)
	case wordWithOwnBit:
		v = l.addImm(l.shr(l.localIndex(), 5), 1+l.invocations())
	case ownBit:
		v = l.shift(ir.OpShl, l.u32(1), l.localIndex())
	default:
		v = l.addImm(l.shr(l.andImm(l.localIndex(), -l.waveSize), 5), 1+l.invocations())
	}
	return l.remember(l.places+which, v)
}

// emulatedBallot changes only the invocation's own bit, so nothing has to clear the words.
func (l *Lifter) emulatedBallot(cond ir.Value) pair {
	b, memory := &l.b, l.exchangeMemory()
	at, own, first := l.ownPlace(wordWithOwnBit), l.ownPlace(ownBit), l.ownPlace(firstBitsOfWave)
	l.barrier(ir.FenceShared)
	b.Atomic(ir.OpAtomicAnd, memory, at, l.not(own), ir.None, 0)
	b.Atomic(ir.OpAtomicOr, memory, at, l.orZero(cond, own), ir.None, 0)
	l.barrier(ir.FenceShared)
	bits := pair{b.Load(memory, first, 1, 0), l.zero}
	if l.waveSize == 64 {
		bits.high = b.Load(memory, l.addImm(first, 1), 1, 0)
	}
	return bits
}

func (l *Lifter) emulatedShuffle(word, lane ir.Value) ir.Value {
	memory, to, from := l.exchangeMemory(), l.ownPlace(ownWord), l.add(l.ownPlace(firstWordOfWave), lane)
	l.barrier(ir.FenceShared)
	l.b.Store(memory, to, word, 0)
	l.barrier(ir.FenceShared)
	return l.b.Load(memory, from, 1, 0)
}

func (l *Lifter) invocations() uint32 { return l.waves() * l.waveSize }

func (l *Lifter) exchangeMemory() ir.Value {
	words := uint32(1)
	if l.emulated {
		words += l.invocations() + l.invocations()/32
	}
	return l.handle(&l.exchange, ir.Resource{Space: ir.Shared, Length: words})
}

// anyInGroup returns whether a boolean holds anywhere in the workgroup.
func (l *Lifter) anyInGroup(cond ir.Value) ir.Value {
	b, memory, flag := &l.b, l.exchangeMemory(), l.u32(0)
	l.barrier(ir.FenceShared)
	l.when(l.equals(l.localIndex(), 0))
	b.Store(memory, flag, l.u32(0), 0)
	l.endWhen(ir.None)
	l.barrier(ir.FenceShared)
	l.when(cond)
	b.Atomic(ir.OpAtomicOr, memory, flag, l.u32(1), ir.None, 0)
	l.endWhen(ir.None)
	l.barrier(ir.FenceShared)
	return l.nonZero(b.Load(memory, flag, 1, 0))
}
