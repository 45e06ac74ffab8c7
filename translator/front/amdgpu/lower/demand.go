package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
)

// A demand is a view of a scalar value that some result depends on.
type demand uint8

const (
	needBits       demand = 1 << iota
	needLane              // the invocation's own bit, as a boolean
	needStrictLane        // and it is no leftover; see leftovers.go
	needTest              // an SCC that only a branch reads
	reachesExec
	testedAsMask // a branch on VCC is among what needs its bits

	laneDemands = needLane | needStrictLane | reachesExec
)

// findDemands marks what must be computed, and sets plan.wave if an invocation cannot do
// that alone. It runs again once that is known, since a wave needs more.
func (l *Lifter) findDemands() {
	if l.worklist, l.carriedNumbers, l.metMasks = l.worklist[:0], l.carriedNumbers[:0], l.metMasks[:0]; l.wave {
		for i := range l.values {
			v := &l.values[i]
			v.demand, v.traits = 0, v.traits&^queued
		}
	}
	l.demandSinks()
	l.demandExec()
	l.spreadDemands()
	l.demandMeantLanes()
}

func (l *Lifter) demandSinks() {
	for _, index := range l.sinks {
		switch in := &l.insts[index]; {
		case in.way == byPlainVector && !shapeOf(in).takesMask:
			for _, u := range l.usesOf(in) {
				l.need(u.value, needBits)
			}
		case in.way == byBuffer && in.SOffset >= isa.Zero && !l.isScratchBuffer(in) && l.findBuffer(in): // it needs no SGPR
		case in.Op.Family >= isa.MUBUF:
			l.demandOperands(in)
		case in.Op.Does != isa.BranchExec || l.wave || !l.allMasks(in): // EXEC's lanes are always needed
			l.demandSources(in)
		}
	}
}

func (l *Lifter) demandExec() {
	for _, id := range l.execs {
		l.need(id, laneDemands)
	}
	for i := 0; l.wave && l.waveSize == 64 && i < len(l.highExecs); i++ {
		l.need(l.highExecs[i], laneDemands)
	}
	if l.writesHalfOfExec != nil {
		l.needWave(l.writesHalfOfExec)
	}
}

// spreadDemands stops if it finds that a wave is needed, since it then has to start again.
func (l *Lifter) spreadDemands() {
	for len(l.worklist) > 0 && (l.wave || l.waveFor == nil) {
		id := l.worklist[len(l.worklist)-1]
		l.worklist = l.worklist[:len(l.worklist)-1]
		v := &l.values[id]
		if v.traits &^= queued; v.facts&isMask != 0 && v.demand&needBits == 0 {
			switch {
			case v.kind == balloted:
			case v.kind == laneWise && l.insts[v.inst].way == byMaskLogic:
				l.demandTwoMasks(&l.insts[v.inst], int(v.part), v.demand&laneDemands)
			case v.kind == phi && v.demand&needTest == 0:
				l.demandArgs(v, v.demand)
			default:
				l.propagate(id)
			}
			continue
		}
		if v.facts&isMask == 0 && v.kind != atEntry && (v.kind == phi || v.lastRead != 0) {
			l.carriedNumbers = append(l.carriedNumbers, id)
		}
		if v.demand&(needLane|needStrictLane) == needLane && v.kind > phi && !v.demand.isForNumber() {
			l.metMasks = append(l.metMasks, id)
		}
		if v.kind != integer || v.demand&laneDemands != 0 || l.insts[v.inst].way != byPlainScalar {
			l.propagate(id)
			continue
		}
		for _, u := range l.usesOf(&l.insts[v.inst]) {
			l.need(u.value, needBits)
		}
	}
}

func (l *Lifter) need(id valueID, d demand) {
	if v := &l.values[id]; v.demand&d != d {
		if v.demand |= d; v.traits&(queued|flat) == 0 {
			v.traits, l.worklist = v.traits|queued, append(l.worklist, id)
		}
	}
}

// demandArgs is for a phi. Where that is a mask, an operand which is none is a leftover.
func (l *Lifter) demandArgs(v *value, d demand) {
	for _, arg := range l.argsOf(v) {
		if v.facts&^l.values[arg].facts&isMask != 0 {
			l.need(arg, d&^needStrictLane)
		} else {
			l.need(arg, d)
		}
	}
}

func (l *Lifter) needWave(in *inst) {
	if l.waveFor == nil {
		l.waveFor = in
	}
}

// needLanes asks for the lanes of a mask; see halves.go.
func (l *Lifter) needLanes(in *inst, u use, d demand) {
	if u.part == 0 || l.wave || l.waveSize == 32 {
		l.need(u.value, d)
	} else if d&needStrictLane != 0 {
		l.needLikeHalves(in, l.used(in, u.reg-1), u.value)
	}
}

func (l *Lifter) demandSources(in *inst) {
	op := in.Op
	switch {
	case op.Does == isa.BranchSCC:
		l.need(l.used(in, regSCC), needTest)
		return
	case op.Does == isa.BranchVCC || op.Does == isa.BranchExec:
		l.demandTest(in, l.testsMask(in))
		return
	case op.Does == isa.SetPC && !in.is(jumps) && in.Src[0].IsScalar():
		l.need(l.used(in, in.Src[0]), needBits)
		return
	case op.Family <= isa.SMEM, op.Does == isa.ReadLane, op.Does == isa.ReadFirstLane:
		return // they matter only if their results do
	case l.comparesMask(in) != isa.None:
		l.demandMask(in)
		return
	case op.Does == isa.WriteLane && !l.wave:
		if _, spills := l.slotOf(in, in.Dst); spills {
			return
		}
	}
	if l.crossesLanes(in) {
		l.needWave(in)
	}
	l.demandOperands(in)
}

// comparesMask returns the mask that a draw's vector instruction compares with no lanes or
// with all, or None. GCN's scalar unit cannot compare 64 bits.
func (l *Lifter) comparesMask(in *inst) isa.Operand {
	op := in.Op
	if op.Src[0].Bits() != 64 || op.Does != isa.Compare || op.Src[0].Float() || op.Arg != isa.Equal && op.Arg != isa.Less|isa.Greater {
		return isa.None
	}
	mask, other := min(in.Src[0], in.Src[1]), max(in.Src[0], in.Src[1])
	if l.wave || l.stage == contract.Compute || l.waveSize != 64 || other != isa.Zero && other != isa.MinusOne || !l.has(l.used(in, mask), isMask) {
		return isa.None
	}
	return mask
}

// demandMask asks for the lanes of an instruction's only scalar source, in place of its bits.
func (l *Lifter) demandMask(in *inst) {
	for _, u := range l.usesOf(in) {
		l.needLanes(in, u, needLane|needStrictLane)
	}
}

// demandOperands asks for everything that an instruction reads.
func (l *Lifter) demandOperands(in *inst) {
	uses := l.usesOf(in)
	if len(uses) >= 4 && uses[0].role == asAddress && l.addressKnown(in) {
		uses = uses[4:]
	}
	for _, u := range uses {
		switch {
		case u.role == asBits, u.role == asAddress, u.role == asElement && !l.has(u.value, isMask):
			l.need(u.value, needBits)
		case u.role == asLanes:
			l.needLanes(in, u, needLane|needStrictLane)
		case u.role == asVector && l.has(u.value, isSpill):
			l.needWave(in)
		}
	}
	if in.Op.Src[2] == isa.Mask {
		l.needFlat(in, in.Src[2], isa.U64)
	}
}

// needFlat notes a constant that is used as a mask, and that tells lanes apart.
func (l *Lifter) needFlat(in *inst, o isa.Operand, t isa.Type) {
	value, ok := in.Constant(o, t)
	if shift := 64 - min(int(l.waveSize), t.Bits()); ok && value<<shift != 0 && ^value<<shift != 0 {
		l.needWave(in)
	}
}

// testsMask reports whether a branch on VCC or EXEC, or an SCC, tests a mask and not a number.
func (l *Lifter) testsMask(in *inst) bool {
	for _, u := range l.usesOf(in) {
		if u.role == asLanes && l.has(u.value, isMask) {
			return true
		}
	}
	return false
}

func (l *Lifter) allMasks(in *inst) bool {
	uses := l.usesOf(in)
	return l.values[uses[0].value].facts&l.values[uses[len(uses)-1].value].facts&isMask != 0
}

func (l *Lifter) demandTest(in *inst, ofMask bool) {
	for _, u := range l.usesOf(in) {
		switch {
		case u.role == asSource:
		case ofMask && u.role == asLanes:
			l.needLanes(in, u, needLane|needStrictLane)
		case in.Op.Does == isa.BranchVCC:
			l.need(u.value, needBits|testedAsMask)
		default:
			l.need(u.value, needBits)
		}
	}
}

func (l *Lifter) propagate(id valueID) {
	v := &l.values[id]
	d := v.demand
	switch v.kind {
	case phi:
		if d&needTest != 0 {
			d |= needBits
		}
		l.demandArgs(v, d)
		return
	case atEntry:
		l.neededAtEntry.add(v.reg)
		if v.facts&isMask != 0 && d&needBits != 0 || v.facts&isMask == 0 && d&needStrictLane != 0 && l.isDefined(v) {
			l.needWave(&l.insts[0])
		}
		return
	}
	in := &l.insts[v.inst]
	switch v.kind {
	case balloted:
		if d&needBits != 0 {
			l.needWave(in)
		}
	case tested:
		l.someActiveOnly = l.someActiveOnly || v.facts&activeOnly != 0 && d&needBits != 0
		// A dispatch says which threads share a wave, so there the answer is not ours to choose.
		if v.facts&isMask != 0 && d&needBits != 0 && l.stage == contract.Compute && (!l.isSettledTest(v) || l.defined(in, isa.Exec) != noValue) {
			l.needWave(in)
		}
		l.demandTest(in, v.facts&isMask != 0)
	case laneWise:
		l.propagateLaneWise(v, in)
	case indexed:
		if l.need(l.sourceOf(v), d); d&needBits != 0 {
			l.demandOperands(in)
		}
	case copied, crossed:
		switch {
		case !l.isSpillCopy(v):
			if !l.copiesQuad || l.has(l.sourceOf(v), isSpill) || d&needStrictLane != 0 {
				l.needWave(in)
			}
		case v.kind == copied:
			if l.need(l.sourceOf(v), d); !l.wave && l.waveSize == 64 && v.part == 0 && in.Op.Does == isa.Move && in.Op.Dst == isa.U64 {
				l.needLanes(in, l.uses[v.source+1], d)
			}
		case l.needsBits(id, in):
			l.need(l.sourceOf(v), needBits)
		}
	case integer:
		if !l.needsBits(id, in) {
			break
		}
		switch {
		case in.Op.Does == isa.ReadLane && !l.copiesQuad, in.Op.Does == isa.ReadFirstLane && !l.readsOwnLane(v.inst):
			l.needWave(in)
		case in.Op.Does == isa.ReadFirstLane && !l.allActive(in):
			v.facts, l.someActiveOnly = v.facts|activeOnly, true
		case l.findsFirstInCopies(in):
			l.demandMask(in)
			return
		case in.Op.Family == isa.SMEM && l.isFlattened(in, id):
			return
		}
		l.demandOperands(in)
	}
}

// needsBits reports whether an integer must be computed. Alone, an invocation takes its
// lane of one only if that is a constant of all zeros or all ones.
func (l *Lifter) needsBits(id valueID, in *inst) bool {
	d := l.values[id].demand
	if d&needStrictLane != 0 {
		if value, ok := l.constantOf(id); !ok || value != 0 && ^value != 0 {
			l.needWave(in)
		}
	}
	return d&(needBits|needTest) != 0 || l.wave && d&needLane != 0
}

func (l *Lifter) propagateLaneWise(v *value, in *inst) {
	lanes, bits := v.demand&laneDemands, v.demand&needBits != 0
	if bits && v.facts&isMask != 0 {
		l.needWave(in)
		lanes, bits = lanes|needLane|needStrictLane, false
	}
	for _, u := range l.usesOf(in) {
		if u.role == asBits {
			l.need(u.value, needBits)
		}
		if u.role != asLanes {
			continue
		}
		d := lanes
		if in.is(mergesMask) && u.reg-reg(u.part) == in.Src[0] && (u.part != v.part || !l.has(u.value, isMask)) {
			d &^= needStrictLane
		}
		if u.part != v.part {
			if !l.wave && l.waveSize == 64 && v.part == 0 {
				l.needLanes(in, u, d)
			}
			continue
		}
		if bits {
			d |= needBits
		}
		l.need(u.value, d)
	}
	if lanes&needStrictLane != 0 {
		l.needFlat(in, in.Src[0], in.Op.Dst)
		l.needFlat(in, in.Src[1], in.Op.Dst)
	}
}

// demandTwoMasks is propagateLaneWise for a result of which only lanes are needed.
func (l *Lifter) demandTwoMasks(in *inst, part int, d demand) {
	uses, first := l.usesOf(in), d
	x, y := uses[part].value, uses[len(uses)/2+part].value
	if in.is(mergesMask) && !l.has(x, isMask) {
		first &^= needStrictLane
	}
	l.need(x, first)
	if l.need(y, d); len(uses) == 4 && d&needStrictLane != 0 && part == 0 && !l.wave {
		values := l.values
		if high := uses[1].value; !in.is(mergesMask) && !areWholeMask(&values[x], &values[high]) {
			l.needLikeHalves(in, x, high)
		}
		if high := uses[3].value; !areWholeMask(&values[y], &values[high]) {
			l.needLikeHalves(in, y, high)
		}
	}
}

// crossesLanes reports whether a vector instruction needs the rest of its wave.
func (l *Lifter) crossesLanes(in *inst) bool {
	switch in.Op.Does {
	case isa.WriteLane, isa.Permute, isa.PermuteBack, isa.Append, isa.Consume:
		return true
	case isa.CountBelow:
		// A vertex may as well be the first of its wave, and any invocation knows its own lane.
		return l.stage != contract.Vertex && in.Src[0] != isa.MinusOne || in.Encoding >= isa.DPP16
	}
	return !l.copiesQuad && l.leavesQuad(in)
}

// leavesQuad reports whether an instruction may read a lane of another quad, by a fixed pattern.
func (l *Lifter) leavesQuad(in *inst) bool {
	return in.Op.Does == isa.PermuteRow || (in.Op.Does == isa.Swizzle || in.Encoding >= isa.DPP16) && !l.staysInQuad(in)
}
