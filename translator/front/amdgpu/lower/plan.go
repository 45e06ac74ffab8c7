package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
)

// plan is how the shader will run.
type plan struct {
	waveFor  *inst // an instruction that needs the rest of its wave
	wave     bool  // invocations run as waves, not alone
	emulated bool  // lanes meet in shared memory, not in a host subgroup
	linear   bool  // every invocation visits every block, so that barriers are legal; see linear.go

	copiesQuad bool // a draw's wave is taken to be copies of one quad or vertex; see copies.go

	wavesDiffer bool // a comparison that is uniform in each wave may differ between them

	neededAtEntry  regSet
	someActiveOnly bool // a number that is needed is activeOnly

	pendingLDS []ldsAccess // by block
	divergent  []int32     // by place in order: the change in how many divergent regions are open
}

func (l *Lifter) makePlan() {
	l.plan = plan{pendingLDS: l.pendingLDS, divergent: l.divergent}
	l.resetSearches()
	l.locksLDS = l.locksLDS || l.wideFlat && l.apertures
	l.copiesQuad = l.stage != contract.Compute && !l.writesMemory && l.prefersCopies()
	if l.stage == contract.Pixel {
		l.markQuadTests()
	}
	if l.findDemands(); l.stage == contract.Compute && l.waveFor == nil {
		if len(l.blocks) > 1 && l.findSkips() {
			l.findEscapes()
			l.markActiveOnly()
		}
		l.findLateReads()
	}
	if l.wave = l.waveFor != nil; l.wave {
		l.copiesQuad = false
		l.findDemands()
		l.chooseLanes()
	}
	if l.stage != contract.Compute {
		return
	}
	if l.mayUseLDS {
		l.markLockstep()
	}
	maySync := l.mayUseLDS || l.emulated || l.actions.has(isa.Barrier)
	if severalWaves := l.compute.threads > l.waveSize; maySync && (!l.wave || severalWaves) {
		l.wavesDiffer = severalWaves && l.anyVaryingOperand()
		l.linear = l.syncsUnderDivergence()
	}
}

// chooseLanes picks a host subgroup or emulation for a shader that needs its wave.
func (l *Lifter) chooseLanes() {
	const key = console.KeyHostSubgroupSize
	if l.stage == contract.Compute {
		size, _ := l.state.Hint(key, 0)
		l.emulated = size != l.waveSize || l.state.Read(key, 0, console.AllBits, 0) != l.waveSize
		return
	}
	// A narrower subgroup is a wave that is partly filled, as any wave of a draw may be.
	// But the guest can wake the lanes that are missing, and the host cannot.
	var wakes, reads *inst
	for i := range l.insts {
		in := &l.insts[i]
		if l.wakesLanes(in) {
			wakes = in
		}
		if l.readsGivenLane(in) {
			reads = in
		}
	}
	switch l.in = reads; {
	case reads == nil:
		if l.in = l.waveFor; l.state.Read(key, 0, -(2*l.waveSize), 0) != 0 {
			l.unsupported("it needs a wave of %d lanes, and the host's subgroups have more", l.waveSize)
		}
	case wakes != nil:
		l.unsupported("it reads lanes that %s at %#x turns on, which a draw's subgroup may not have", wakes.Op.Name, wakes.site)
	case l.state.Read(key, 0, console.AllBits, l.waveSize) != l.waveSize:
		l.unsupported("it needs a wave of %d lanes, and the host's subgroups have %d", l.waveSize, l.state.Read(key, 0, console.AllBits, 0))
	}
}

func (l *Lifter) wakesLanes(in *inst) bool {
	op := in.Op
	if !in.scalarALU() || l.defined(in, isa.Exec) == noValue {
		return false
	}
	return op.Does == isa.Logic && op.Arg&1 != 0 || (op.Does == isa.Move || op.Arg == isa.LogicOr) && in.Src[0] == isa.MinusOne
}

func (l *Lifter) readsGivenLane(in *inst) bool {
	switch in.Op.Does {
	case isa.ReadLane:
		def := l.defined(in, in.Dst)
		return def != noValue && l.values[def].demand != 0 && !l.isReload(&l.values[def]) && !l.readsLaneOfMask(in)
	case isa.PermuteRow, isa.Permute, isa.PermuteBack:
		return true
	}
	return (in.Op.Does == isa.Swizzle || in.Encoding >= isa.DPP16) && !l.staysInQuad(in)
}

// findsLaneOfMask reports whether an instruction gives the first lane of a mask.
func (l *Lifter) findsLaneOfMask(in *inst) bool {
	op := in.Op
	return op.Does == isa.FindLow && op.Arg == 1 && in.scalarALU() && op.Src[0].Words() == l.maskWords() && l.has(l.used(in, in.Src[0]), isMask)
}

// readsLaneOfMask reports whether v_readlane is v_readfirstlane for some other mask than EXEC.
func (l *Lifter) readsLaneOfMask(in *inst) bool {
	id := l.used(in, in.Src[1])
	if id == noValue {
		return false
	}
	lane := &l.values[l.rootOf(id)]
	return lane.kind == integer && l.findsLaneOfMask(&l.insts[lane.inst])
}

// staysInQuad reports whether a pixel's ds_swizzle or DPP reads only its own quad.
func (l *Lifter) staysInQuad(in *inst) bool {
	if l.stage != contract.Pixel || l.copy != nil {
		return false
	}
	if in.Op.Does == isa.Swizzle {
		const highBits = 0x1c
		and, or, xor := in.Imm&31, in.Imm>>5&31, in.Imm>>10&31
		return in.Imm>>14 == 2 || in.Imm>>15 == 0 && and&highBits == highBits && (or|xor)&highBits == 0
	}
	kind, _ := in.DPP(l.gen)
	return in.Encoding == isa.DPP16 && kind == isa.QuadPerm && in.RowMask == 15 && in.BankMask == 15
}

func (l *Lifter) takesDerivative(in *inst) bool {
	switch op := in.Op; op.Does {
	case isa.Sample, isa.Gather, isa.ImageLod:
		return !op.Has(isa.Level | isa.LevelZero | isa.Gradients)
	case isa.Swizzle, isa.PermuteRow:
		return true
	case isa.FindLow:
		return l.findsFirstInCopies(in)
	case isa.ReadLane:
		id := l.defined(in, in.Dst)
		return l.copiesQuad && id != noValue && !l.isReload(&l.values[id])
	}
	return in.Encoding >= isa.DPP16
}

// markQuadTests keeps each quad on one path for as long as a derivative may follow.
func (l *Lifter) markQuadTests() {
	needed := false
	for rank := len(l.order) - 1; rank >= 0; rank-- {
		n := l.order[rank]
		if index := l.loopOf[n]; index >= 0 && !needed {
			for l.loops[index].outer >= 0 {
				index = l.loops[index].outer
			}
			blocks := l.loops[index].blocks
			if needed = l.anyDerivative(l.order[blocks.first:blocks.end]); !needed {
				rank = int(blocks.first)
				continue
			}
		}
		code := l.code(n)
		for i := len(code) - 1; i >= 0; i-- {
			if needed = needed || code[i].way != byPlainVector && l.takesDerivative(&code[i]); needed {
				code[i].marks |= withinQuad
			}
		}
	}
}

func (l *Lifter) anyDerivative(blocks []cfg.Node) bool {
	for _, n := range blocks {
		for i := l.blocks[n].first; i < l.blocks[n].end; i++ {
			if l.takesDerivative(&l.insts[i]) {
				return true
			}
		}
	}
	return false
}
