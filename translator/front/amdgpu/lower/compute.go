package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

const maxThreads = 1024

// Fields of COMPUTE_PGM_RSRC2.
const (
	rsrc2GroupID   = 1 << 7 // then y and z
	rsrc2GroupSize = 1 << 10
	rsrc2LDS       = 0x1ff << 15
	ldsGranule     = 512
)

type computeStage struct {
	size    [3]uint32
	threads uint32
}

func (l *Lifter) describeCompute() {
	c := &l.compute
	const layout = rsrc2Scratch | rsrc2UserCount | 7*rsrc2GroupID | rsrc2GroupSize
	var guess dispatchGuess
	if !l.state.Supplied(console.KeyRsrc2, 0, layout) || !l.state.Supplied(console.KeyWorkgroupSize, 0, console.AllBits) {
		guess = l.guessDispatch()
	}
	c.threads = 1
	for axis, size := range guess.size {
		c.size[axis] = l.state.Read(console.KeyWorkgroupSize, uint32(axis), console.AllBits, max(size, 1))
		c.threads *= min(c.size[axis], maxThreads+1)
	}
	if c.threads == 0 || c.threads > maxThreads {
		l.refuse(contract.Malformed, "a workgroup has 1 to %d threads, not %d by %d by %d", maxThreads, c.size[0], c.size[1], c.size[2])
		return
	}
	rsrc2 := l.state.Read(console.KeyRsrc2, 0, layout, guess.rsrc2)
	next := rsrc2 & rsrc2UserCount >> 1
	l.setUserData(0, next)
	for axis := range uint32(axes) {
		if rsrc2&(rsrc2GroupID<<axis) != 0 {
			l.entry[next] = entryValue{groupID, axis}
			next++
		}
	}
	if rsrc2&rsrc2GroupSize != 0 {
		if l.entry[next].kind = groupSize; c.threads > l.waveSize {
			l.values[next].facts = varies
		}
		next++
	}
	if rsrc2&rsrc2Scratch != 0 {
		l.giveScratchOffset(reg(next))
	}
}

func (l *Lifter) waves() uint32 { return (l.compute.threads + l.waveSize - 1) / l.waveSize }

func (l *Lifter) localIndex() ir.Value {
	return l.builtin(ir.Port{Builtin: contract.LocalInvocationIndex, Type: ir.U32})
}

// enterCompute returns whether the invocation is one of the guest's threads. A wave can
// turn on lanes that have none, so each lane of each wave gets an invocation.
func (l *Lifter) enterCompute() (exists ir.Value) {
	b, c := &l.b, &l.compute
	if !l.wave {
		b.Info.Compute.WorkgroupSize = c.size
		id := l.builtin(ir.Port{Builtin: contract.LocalInvocationID, Type: ir.U32.Vec(3)})
		for axis, size := range c.size {
			if size > 1 {
				l.setEntryVGPR(axis, b.Extract(id, axis))
			}
		}
		return b.Bool(true)
	}
	b.Info.Compute.WorkgroupSize = [3]uint32{l.waves() * l.waveSize, 1, 1}
	rest := l.localIndex()
	for axis, size := range c.size {
		if id := rest; size == c.threads {
			l.setEntryVGPR(axis, id)
		} else if size > 1 {
			l.setEntryVGPR(axis, b.BinaryImm(ir.OpRemU, id, size))
			rest = b.BinaryImm(ir.OpDivU, rest, size)
		}
	}
	if c.threads%l.waveSize == 0 {
		return b.Bool(true)
	}
	return b.BinaryImm(ir.OpLtU, l.localIndex(), c.threads)
}

func (l *Lifter) systemSGPR(e entryValue) ir.Value {
	switch e.kind {
	case groupID:
		return l.b.Extract(l.builtin(ir.Port{Builtin: contract.WorkgroupID, Type: ir.U32.Vec(3)}), int(e.n))
	case groupSize:
		wave := l.b.BinaryImm(ir.OpDivU, l.localIndex(), l.waveSize)
		word := l.or(l.u32(l.waves()), l.shl(wave, 6))
		if l.gen == isa.RDNA2 {
			word = l.or(word, l.shl(wave, 20))
		}
		return l.or(word, l.orZero(l.equals(wave, 0), l.u32(1<<31))) // the first wave
	}
	return l.u32(0)
}

// barrier waits for the workgroup.
func (l *Lifter) barrier(fences ir.Flags) { l.b.Effect(ir.OpBarrier, ir.WaitForGroup|fences, 0) }
