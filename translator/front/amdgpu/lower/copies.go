package lower

import (
	"slices"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// This file is the mode Copies. A Partial wave that is padded works out its lanes in the same way.
//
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
	offered       laneValues // what other lanes read
	flags         laneValues // the results for a mask
	active, masks laneValues // EXEC, and the source that is a mask
}

func (l *thread) spreadOf(o isa.Operand) *spreadVGPR {
	for i := range l.spread {
		if s := &l.spread[i]; s.vgpr == o {
			return s
		}
	}
	return nil
}

// differsByQuad reports whether an instruction's result may not be the same in every copy.
func (l *thread) differsByQuad(in *inst) bool {
	op := in.Op
	if l.plan.Shuffles(in) {
		return true
	}
	if len(l.spread) == 0 || op.Does != isa.Swizzle && (op.Family != isa.VALU || op.Does >= isa.ReadFirstLane || op.Dst.Bits() > 32 || op.Src[0].Bits() > 32) {
		return false
	}
	return slices.ContainsFunc(in.Src[:], func(o isa.Operand) bool { return l.spreadOf(o) != nil })
}

// flagsOf returns each lane's bit of a mask, given the invocation's own.
func (l *thread) flagsOf(in *inst, mask isa.Operand, own ir.Value) (flags laneValues) {
	b := l.b
	if l.plan.Pads(in) {
		for n := range l.waveSize {
			flags[n] = b.nonZero(b.andImm(l.wordOf(in, mask, isa.U64, int(n/32)), 1<<(n%32)))
		}
		return flags
	}
	quad := l.inQuad(b.oneIf(own))
	for n := range flags {
		flags[n] = b.nonZero(quad[n%4])
	}
	return flags
}

func (l *thread) lanesOf(in *inst, o isa.Operand) (lanes laneValues) {
	if s := l.spreadOf(o); s != nil {
		return s.lanes
	}
	quad := l.inQuad(l.laneSource(in, o))
	for n := range lanes {
		lanes[n] = quad[n%4]
	}
	return lanes
}

// inEveryCopy runs a vector instruction once for each lane of the wave.
func (l *walker) inEveryCopy(in *inst) {
	b, c := l.b, laneCopy{active: l.flagsOf(in, isa.Exec, l.exec())}
	l.mergeVGPRs()
	if in.Op.Src[2] == isa.Mask {
		c.masks = l.flagsOf(in, in.Src[2], l.mask(in, in.Src[2]))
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
	for n := 0; n < int(l.waveSize) && in.Op.Does == isa.Swizzle; n++ {
		c.offered[n] = b.orZero(c.active[n], c.offered[n])
	}
	set := func(value func(i int) ir.Value) {
		for i, o := range vgprs {
			if o.IsVector() {
				b.Set(l.vgprVar(o), value(i))
			}
		}
	}
	var results laneValues
	for l.copy = &c; c.lane < l.waveSize; c.lane++ {
		set(func(i int) ir.Value { return operands[i][c.lane] })
		l.active = c.active[c.lane]
		l.alu.vector(in)
		l.mergeVGPRs()
		if in.Dst.IsVector() {
			results[c.lane] = b.bitsOf(l.vgpr(in.Dst))
		}
	}
	l.copy = nil
	set(func(i int) ir.Value { return before[i] })
	if c.flags[0] != ir.None {
		l.setMasks(in, b.among(c.flags[:4], l.ownLane()))
	}
	if in.Dst.IsVector() {
		l.setSpread(in.Dst, &results)
	}
}

// setSpread takes the invocation's quad to be the wave's first.
func (l *thread) setSpread(o isa.Operand, lanes *laneValues) {
	l.b.Set(l.vgprVar(o), l.b.among(lanes[:4], l.ownLane()))
	l.endSpread(o)
	l.spread = append(l.spread, spreadVGPR{o, *lanes})
}

func (l *thread) endSpread(o isa.Operand) {
	l.spread = slices.DeleteFunc(l.spread, func(s spreadVGPR) bool { return s.vgpr == o })
}
