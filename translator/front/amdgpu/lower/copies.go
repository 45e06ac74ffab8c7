package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// Draws reduce over their wave, for the least light index or the union of some flags. They
// first turn on every lane, even those that hold no pixel and that a host's subgroup lacks.
// But a draw does not say which pixels share a wave. So if it writes no memory, where a
// copy would count, we take its wave to be full of copies of one quad, or of one vertex.
// Each invocation then works out all the lanes of the few VGPRs in which the copies differ.

const maxLanes = 64

type laneValues [maxLanes]ir.Value

type quadCopies struct {
	spread []spreadVGPR
	copy   *laneCopy // set while an instruction runs for one lane
}

// A spreadVGPR has a value for each lane, until its block ends or it is written again.
type spreadVGPR struct {
	vgpr  isa.Operand
	lanes laneValues
}

type laneCopy struct {
	lane          uint32
	offered       laneValues  // what other lanes read
	flags         laneValues  // the results for a mask
	active, masks [4]ir.Value // EXEC and the source that is a mask, in each quad alike
}

// prefersCopies reports whether a host's subgroup would not do, or need not be asked for.
func (l *Lifter) prefersCopies() bool {
	if !l.actions.has(isa.ReadLane) && !l.actions.has(isa.Swizzle) && !l.actions.has(isa.PermuteRow) && !l.hasDPP {
		return false
	}
	crosses := false
	for i := range l.insts {
		in := &l.insts[i]
		if l.wakesLanes(in) || in.Op.Does == isa.ReadLane && l.readsLaneOfMask(in) {
			return true
		}
		id := l.defined(in, in.Dst)
		crosses = crosses || l.leavesQuad(in) || in.Op.Does == isa.ReadLane && id != noValue && !l.isReload(&l.values[id])
	}
	size, supplied := l.state.Hint(console.KeyHostSubgroupSize, 0)
	return crosses && (!l.profile.Features.Has(contract.SubgroupShuffle) || supplied && size != l.waveSize)
}

func (l *Lifter) findsFirstInCopies(in *inst) bool { return l.copiesQuad && l.findsLaneOfMask(in) }

// firstInQuad returns the first lane in which a boolean holds, or -1.
func (l *Lifter) firstInQuad(flag ir.Value) ir.Value {
	flags, first := l.flagsInQuad(flag), l.u32(console.AllBits)
	for lane := 3; lane >= 0; lane-- {
		first = l.b.Select(flags[lane], l.u32(uint32(lane)), first)
	}
	return first
}

func (l *Lifter) spreadOf(o isa.Operand) *spreadVGPR {
	for i := range l.spread {
		if s := &l.spread[i]; s.vgpr == o {
			return s
		}
	}
	return nil
}

// differsByQuad reports whether an instruction's result may not be the same in every copy.
func (l *Lifter) differsByQuad(in *inst) bool {
	op := in.Op
	if l.leavesQuad(in) {
		return true
	}
	if len(l.spread) == 0 || op.Does != isa.Swizzle && (op.Family != isa.VALU || op.Does >= isa.ReadFirstLane || op.Dst.Bits() > 32 || op.Src[0].Bits() > 32) {
		return false
	}
	return slices.ContainsFunc(in.Src[:], func(o isa.Operand) bool { return l.spreadOf(o) != nil })
}

// inQuad returns a word of each lane of the invocation's quad. A vertex is its own.
func (l *Lifter) inQuad(word ir.Value) [4]ir.Value {
	if l.stage == contract.Pixel {
		return l.quad(word)
	}
	return [4]ir.Value{word, word, word, word}
}

func (l *Lifter) flagsInQuad(flag ir.Value) [4]ir.Value {
	flags := l.inQuad(l.oneIf(flag))
	for i := range flags {
		flags[i] = l.nonZero(flags[i])
	}
	return flags
}

func (l *Lifter) lanesOf(in *inst, o isa.Operand) (lanes laneValues) {
	if s := l.spreadOf(o); s != nil {
		return s.lanes
	}
	quad := l.inQuad(l.laneSource(in, o))
	for n := range lanes {
		lanes[n] = quad[n%4]
	}
	return lanes
}

// among is pick for a long list, of which a constant index builds nothing.
func (l *Lifter) among(choices []ir.Value, index ir.Value) ir.Value {
	if n, known := l.b.Const(index); known {
		return choices[n%uint64(len(choices))]
	}
	return l.pick(index, choices...)
}

// readCopy is v_readlane.
func (l *Lifter) readCopy(in *inst) ir.Value {
	lanes, count := l.lanesOf(in, in.Src[0]), l.waveSize
	if l.spreadOf(in.Src[0]) == nil {
		count = 4
	}
	return l.among(lanes[:count], l.andImm(l.word(in, in.Src[1]), count-1))
}

// inEveryCopy runs a vector instruction once for each lane of the wave.
func (l *Lifter) inEveryCopy(in *inst) {
	b, c := &l.b, laneCopy{active: l.flagsInQuad(l.exec())}
	if l.mergeVGPRs(); in.Op.Src[2] == isa.Mask {
		c.masks = l.flagsInQuad(l.mask(in, in.Src[2]))
	}
	var before [4]ir.Value
	var operands [4]laneValues
	vgprs := [4]isa.Operand{in.Src[0], in.Src[1], in.Src[2], in.Dst}
	for i, o := range vgprs {
		if o.IsVector() {
			before[i], operands[i] = l.vgpr(o), l.lanesOf(in, o)
		}
	}
	c.offered = l.lanesOf(in, in.Src[0])
	for n := 0; n < maxLanes && in.Op.Does == isa.Swizzle; n++ {
		c.offered[n] = l.orZero(c.active[n%4], c.offered[n])
	}
	set := func(value func(i int) ir.Value) {
		for i, o := range vgprs {
			if o.IsVector() {
				b.Set(vgprVar(o), value(i))
			}
		}
	}
	var results laneValues
	for l.copy = &c; c.lane < l.waveSize; c.lane++ {
		set(func(i int) ir.Value { return operands[i][c.lane] })
		if l.active = c.active[c.lane%4]; in.Op.Does == isa.Swizzle {
			l.dataShare(in)
		} else {
			l.vector(in)
		}
		if l.mergeVGPRs(); in.Dst.IsVector() {
			results[c.lane] = l.bitsOf(l.vgpr(in.Dst))
		}
	}
	l.copy = nil
	set(func(i int) ir.Value { return before[i] })
	if c.flags[0] != ir.None {
		l.setMasks(in, l.among(c.flags[:4], l.lane()))
	}
	if in.Dst.IsVector() {
		l.setSpread(in.Dst, &results)
	}
}

// setSpread takes the invocation's quad to be the wave's first.
func (l *Lifter) setSpread(o isa.Operand, lanes *laneValues) {
	l.b.Set(vgprVar(o), l.among(lanes[:4], l.lane()))
	l.endSpread(o)
	l.spread = append(l.spread, spreadVGPR{o, *lanes})
}

func (l *Lifter) endSpread(o isa.Operand) {
	l.spread = slices.DeleteFunc(l.spread, func(s spreadVGPR) bool { return s.vgpr == o })
}
