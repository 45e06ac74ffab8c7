package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/amdgpu/wave"
	"shadercache/translator/front/cfg"
	"shadercache/translator/ir"
)

// This file is the mode Series, in which one invocation runs a whole group of threads. Vulkan gives
// its hull and geometry stages no shared memory, so that is how their threads can meet in LDS.
//
// The scalar program runs once for each wave, with its masks as plain numbers. A VGPR is a private
// array with a word for each thread, and a run of vector instructions is a loop over the lanes that
// EXEC has. A run ends wherever one lane could see another's work, so every lane sees what it would
// in a wave. This is the loop fission of Stratton, Stone and Hwu ("MCUDA", 2008), at a finer grain.
//
// The blocks are laid out as in linear.go. A wave that comes to s_barrier notes its place and lets the
// next one run.

// A label has the rank of the wave's next block, and then how many of its barriers have been passed.
const (
	labelBarrier = 1 << 20
	labelWaits   = 1 << 31
)

type series struct {
	waveNumber, laneNumber ir.Value
	vgprArrays             []declared
	snapshot               declared
	offeredWords           ir.Value // the array that fromLane reads
}

// threadOf returns the number in the group of one of the wave's lanes.
func (l *thread) threadOf(lane ir.Value) ir.Value {
	return l.b.add(l.b.mul(l.waveNumber, l.b.u32(l.waveSize)), lane)
}

func (l *thread) vgprArray(n int32) ir.Value {
	return l.privateWords(&l.vgprArrays[n], l.invocations())
}

func (l *thread) execBits() pair {
	bits := pair{l.b.Get(bitsVar(isa.Exec)), l.b.zero}
	if l.waveSize == 64 {
		bits.high = l.b.Get(bitsVar(isa.Exec + 1))
	}
	return bits
}

// seriesBallot returns the bit of the lane at hand alone, unless the condition holds for every
// active lane. The run gathers the others.
func (l *thread) seriesBallot(cond ir.Value) pair {
	b := l.b
	if cond == b.yes {
		return l.execBits()
	}
	bit := b.orZero(cond, b.shift(ir.OpShl, b.u32(1), l.laneNumber))
	inLowHalf := b.BinaryImm(ir.OpLtU, l.laneNumber, 32)
	return pair{b.orZero(inLowHalf, bit), b.orZero(b.not(inLowHalf), bit)}
}

func (l *walker) walkInSeries() {
	b := l.b
	vgprs := l.program.TopVGPR + 1
	if l.program.Does(isa.MoveRelative) {
		vgprs = max(vgprs, l.alu.vgprCount())
	}
	l.vgprArrays = make([]declared, vgprs)
	l.waveNumber, l.laneNumber = b.zero, b.zero
	l.setEntryArrays()
	if l.launch.Waves() == 1 {
		l.startWave()
		l.resumeWave()
	} else {
		l.takeTurns()
	}
	l.activate()
}

// setEntryArrays covers the threads that have an input, which are all in the first wave.
func (l *walker) setEntryArrays() {
	b := l.b
	inputs := max(l.launch.Geometry.InputVertices, l.launch.Patch.InputPoints, l.launch.Patch.OutputPoints, 1)
	b.repeat(b.u32(inputs), func(lane ir.Value) {
		l.laneNumber = lane
		l.stage.enter()
		for n := range int32(len(l.vgprArrays)) {
			if v := b.Peek(l.vgprVars + ir.Var(n)); v != ir.None {
				b.Store(l.vgprArray(n), lane, b.bitsOf(v), ir.Unchecked)
			}
		}
	})
	l.laneNumber = b.zero
}

// startWave turns on the lanes that have a thread. The PS5's merged stages set EXEC themselves.
func (l *walker) startWave() {
	l.enterProgram()
	lanes := uint64(1<<64 - 1)
	if l.gen == isa.GCN {
		lanes = 1<<l.launch.Threads - 1
	}
	for part := range l.program.MaskWords() {
		l.b.Set(bitsVar(isa.Exec+reg(part)), l.b.u32(uint32(lanes>>(32*part))))
	}
	l.b.Set(l.label, l.b.zero)
}

// takeTurns runs each wave as far as its next barrier, until all have ended.
func (l *walker) takeTurns() {
	b, waves := l.b, l.launch.Waves()
	kept := l.keptScalars()
	var memory declared
	saved := l.privateWords(&memory, waves*uint32(len(kept)+1))
	placeOf := func(n int) ir.Value { return b.addImm(l.waveNumber, uint32(n)*waves) }
	save := func() {
		for n, name := range kept {
			b.Store(saved, placeOf(n), b.Get(name), ir.Unchecked)
		}
		b.Store(saved, placeOf(len(kept)), b.oneIf(l.scc()), ir.Unchecked)
	}
	for w := range waves {
		l.waveNumber = b.u32(w)
		l.startWave()
		save()
	}

	waiting := b.NewVars(1)
	round := b.Loop(nil)
	b.Set(waiting, b.zero)
	b.repeat(b.u32(waves), func(w ir.Value) {
		l.waveNumber = w
		for n, name := range kept {
			b.Set(name, b.Load(saved, placeOf(n), 1, ir.Unchecked))
		}
		b.Set(l.ownVar(program.SCC), b.nonZero(b.Load(saved, placeOf(len(kept)), 1, ir.Unchecked)))
		l.resumeWave()
		b.Set(waiting, b.or(b.Get(waiting), b.andImm(b.Get(l.label), labelWaits)))
		b.Set(l.label, b.andImm(b.Get(l.label), labelWaits-1))
		save()
	}, waiting)
	b.breakIf(b.equals(b.Get(waiting), 0), round)
	b.EndLoop()
	l.waveNumber = b.zero
}

// keptScalars returns the label, and the registers that some instruction needs, but for SCC.
func (l *walker) keptScalars() []ir.Var {
	var needed program.RegSet
	for id := range l.program.Values {
		if r := l.program.Values[id].Reg; r != program.SCC && l.plan.Needs(valueID(id), wave.Bits) {
			needed.Put(r, true)
		}
	}
	kept := []ir.Var{l.label}
	for r := range needed.All {
		kept = append(kept, bitsVar(r))
	}
	return kept
}

// resumeWave runs a wave from its label, until it ends or waits.
func (l *walker) resumeWave() {
	b := l.b
	for i, step := range l.launch.Steps() {
		switch step.Kind {
		case cfg.Code:
			l.seriesBlock(step.Node)
		case cfg.Loop:
			l.linearStep(i, step)
		case cfg.EndLoop:
			b.breakIf(b.not(l.isInLoop(b.andImm(b.Get(l.label), labelWaits|(labelBarrier-1)))), l.labels[i])
			l.closeLinearLoop()
		}
	}
}

func (l *walker) seriesBlock(n cfg.Node) {
	b := l.b
	body, stops := l.launch.Body(n)
	label := uint32(l.program.Rank[n])
	b.If(b.equals(b.Get(l.label), label))
	for len(body) > 0 && l.refusal == nil {
		count := l.runLength(body)
		l.run(body[:count])
		if body[0].Op.Does == isa.Barrier && l.launch.Waves() > 1 {
			label += labelBarrier
			b.Set(l.label, b.u32(label|labelWaits))
			b.EndIf()
			b.If(b.equals(b.Get(l.label), label))
		}
		if b.Size() > ir.MaxSize || label >= labelWaits {
			l.refusal = ir.TooLarge(int(l.in.Site))
		}
		body = body[count:]
	}
	if !stops {
		b.Set(l.label, l.nextRank(n))
	}
	b.EndIf()
}

func namesOneLane(in *inst) bool {
	return in.Op.Does == isa.ReadLane || in.Op.Does == isa.ReadFirstLane || in.Op.Does == isa.WriteLane
}

// runLength returns how many instructions can share a loop over the lanes. Scalar arithmetic may lie
// among them. A lane may read its own bit of a mask that the run makes, but nothing else of that.
func (l *walker) runLength(body []inst) int {
	p, first := l.program, &body[0]
	if !first.IsVector() || first.ReadsGivenLane() || namesOneLane(first) {
		return 1
	}
	for i := 1; i < len(body); i++ {
		in := &body[i]
		passes := in.IsVector() || in.IsScalarALU() && in.Op.Does != isa.SetRegister && !l.program.SetsExec(in) || in.Op.Does == isa.Nop || in.Op.Family == isa.SMEM
		seesOthers := in.ReadsGivenLane() || namesOneLane(in) || l.plan.WaitsForLDS(in) || in.Has(isa.GLC) && in.Dst != isa.None
		if !passes || seesOthers || l.program.SetsExec(&body[i-1]) || len(p.Successors(in.Block)) > 1 && i == len(body)-1 {
			return i
		}
		for _, u := range p.Uses(in) {
			v := &p.Values[u.Value]
			madeHere := v.Kind == program.Balloted && p.Maker(v).Index >= first.Index && p.Maker(v).Index < in.Index
			if madeHere && (u.Role != program.AsMask || !in.IsVector()) {
				return i
			}
		}
	}
	return len(body)
}

func (l *walker) run(body []inst) {
	b, in := l.b, &body[0]
	l.at(in)
	switch {
	case in.Op.Does == isa.WriteLane:
		l.laneNumber = b.andImm(l.word(in, in.Src[1]), l.waveSize-1)
		if l.plan.WritesVGPR(in) {
			l.forLane(body, nil)
		} else {
			l.inLane(in)
		}
		l.laneNumber = b.zero
	case namesOneLane(in):
		if in.Src[0].IsVector() {
			l.offeredWords = l.vgprArray(int32(in.Src[0] - isa.V0))
		} else {
			l.takeSnapshot(in)
		}
		l.inLane(in)
	case in.IsVector():
		if in.ReadsGivenLane() {
			l.takeSnapshot(in)
		}
		l.forActiveLanes(body)
	default:
		l.instruction(in)
	}
}

// takeSnapshot keeps what every lane offers to the others, since the instruction may overwrite it.
func (l *walker) takeSnapshot(in *inst) {
	b, source := l.b, in.Src[0]
	if in.Op.Does == isa.PermuteBack {
		source = in.Src[1]
	}
	l.offeredWords = l.privateWords(&l.snapshot, l.invocations())
	b.repeat(b.u32(l.waveSize), func(lane ir.Value) {
		word := l.word(in, source)
		if source.IsVector() {
			word = b.Load(l.vgprArray(int32(source-isa.V0)), l.threadOf(lane), 1, ir.Unchecked)
		}
		if in.Op.Family == isa.DS {
			word = b.orZero(b.bit(b.halfFor(l.execBits(), lane), lane), word)
		}
		b.Store(l.offeredWords, l.threadOf(lane), word, ir.Unchecked)
	})
}

// forActiveLanes does a run for each lane. Each pass starts from the scalars as they were, so their
// instructions are done once more for the wave, with the masks that the lanes have gathered.
func (l *walker) forActiveLanes(body []inst) {
	b, p := l.b, l.program
	masks := map[valueID]ir.Var{}
	var gathered []ir.Var
	for i := range body {
		for id := range p.Defs(&body[i]).All {
			if p.Values[id].Kind == program.Balloted && l.plan.Needs(id, wave.Bits) {
				masks[id] = b.NewVars(1)
				gathered = append(gathered, masks[id])
			}
		}
	}
	b.forEachBit(l.execBits(), func(lane ir.Value) {
		l.laneNumber = b.andImm(lane, l.waveSize-1)
		l.forLane(body, masks)
	}, gathered...)
	l.laneNumber = b.zero
	for i := range body {
		in := &body[i]
		l.at(in)
		if !in.IsVector() {
			l.instruction(in)
		}
		for id := range p.Defs(in).All {
			if name, made := masks[id]; made {
				l.write(id, views{bits: b.Take(name, ir.U32)})
			}
		}
	}
}

// forLane takes the VGPRs that some instructions need from their arrays, and puts back those written.
func (l *walker) forLane(body []inst, masks map[valueID]ir.Var) {
	b, thread := l.b, l.threadOf(l.laneNumber)
	var loaded, written program.VGPRSet
	for i := 0; i < len(body) && l.refusal == nil; i++ {
		in := &body[i]
		l.at(in)
		if !in.IsVector() {
			l.instruction(in)
			continue
		}
		named := in.MayRead
		named.Add(&in.MayWrite)
		for n := range named.All {
			if int(n) < len(l.vgprArrays) && !loaded.Has(n) {
				b.Set(l.vgprVars+ir.Var(n), b.Load(l.vgprArray(n), thread, 1, ir.Unchecked))
			}
		}
		loaded.Add(&named)
		written.Add(&in.MayWrite)
		l.inLane(in)
		for id := range l.program.Defs(in).All {
			if name, made := masks[id]; made {
				b.Set(name, b.or(b.Get(name), b.Get(bitsVar(l.program.Values[id].Reg))))
			}
		}
	}
	for n := range loaded.All {
		if word := b.Take(l.vgprVars+ir.Var(n), ir.U32); written.Has(n) && int(n) < len(l.vgprArrays) {
			b.Store(l.vgprArray(n), thread, word, ir.Unchecked)
		}
	}
}

// inLane does a vector instruction for the lane at hand, which is active.
func (l *walker) inLane(in *inst) {
	if does := in.Op.Does; does == isa.Permute || does == isa.Append || does == isa.Consume {
		l.unsupported("the instruction is not translated where a group's threads run in turn")
		return
	}
	l.activate()
	for _, u := range l.program.Uses(in) {
		if u.Role == program.AsMask && u.Reg&^1 != isa.Exec {
			l.b.Set(l.ownVar(u.Reg), l.ownBit(l.b.Get(bitsVar(u.Reg))))
		}
	}
	l.instruction(in)
	l.mergeVGPRs()
}

func (l *thread) activate() {
	l.b.Set(l.ownVar(isa.Exec), l.b.yes)
	l.b.Set(l.ownVar(isa.Exec+1), l.b.yes)
	l.active = ir.None
}
