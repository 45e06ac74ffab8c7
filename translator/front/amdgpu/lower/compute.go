package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/wave"
	"shadercache/translator/ir"
)

type computeStage struct{ plainStage }

// enter gives each lane of each wave an invocation if they run together, since a wave can turn on
// lanes that have no thread.
func (l computeStage) enter() ir.Value {
	b, start := l.b, l.launch
	if l.plan.Mode == wave.Apart {
		b.Info.Compute.WorkgroupSize = start.Workgroup
		id := b.builtin(ir.Port{Builtin: contract.LocalInvocationID, Type: ir.U32.Vec(3)})
		for axis, size := range start.Workgroup {
			if size > 1 {
				l.setEntryVGPR(axis, b.Extract(id, axis))
			}
		}
		return b.yes
	}
	b.Info.Compute.WorkgroupSize = [3]uint32{l.invocations(), 1, 1}
	if l.program.Does(isa.OrderedCount) {
		l.drawTicket()
	}
	rest := b.localIndex()
	for axis, size := range start.Workgroup {
		if size == start.Threads {
			l.setEntryVGPR(axis, rest)
		} else if size > 1 {
			l.setEntryVGPR(axis, b.BinaryImm(ir.OpRemU, rest, size))
			rest = b.BinaryImm(ir.OpDivU, rest, size)
		}
	}
	if start.Threads%l.waveSize == 0 {
		return b.yes
	}
	return b.BinaryImm(ir.OpLtU, b.localIndex(), start.Threads)
}

func (l computeStage) systemSGPR(sgpr launch.SGPR) ir.Value {
	b := l.b
	switch sgpr.Kind {
	case launch.GroupID:
		if l.ticket != ir.None {
			return l.ticketedGroupID(int(sgpr.N))
		}
		return b.Extract(b.builtin(ir.Port{Builtin: contract.WorkgroupID, Type: ir.U32.Vec(3)}), int(sgpr.N))
	case launch.GroupSize:
		const firstWave = 1 << 31
		number := b.BinaryImm(ir.OpDivU, b.localIndex(), l.waveSize)
		word := b.or(b.u32(l.launch.Waves()), b.shl(number, 6))
		if l.gen == isa.RDNA2 {
			word = b.or(word, b.shl(number, 20))
		}
		return b.or(word, b.orZero(b.equals(number, 0), b.u32(firstWave)))
	}
	return b.zero
}

func (l computeStage) end(*inst) {
	if l.ticket != ir.None {
		l.passTurn()
	}
}

func (l computeStage) lane() ir.Value { return l.b.andImm(l.b.localIndex(), l.waveSize-1) }
func (l computeStage) hasLDS() bool   { return true }
func (l computeStage) waitForGroup()  { l.b.barrier(ir.FenceShared | ir.FenceGroup) }
