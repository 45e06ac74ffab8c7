package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// This file has short ways to emit what most of a shader is.

// plainVector emits arithmetic on whole words.
func (l *Lifter) plainVector(in *inst) {
	if l.exec(); l.stage == contract.Pixel && l.namesTagged(in) {
		l.followTags(in)
	}
	op, s := in.Op, shapeOf(in)
	x, y, z := l.peek(in.Src[0]), l.zero, l.zero
	if t := l.b.Type(x); t != s.sources[0] && s.sources[0] != ir.Void || t == ir.Void {
		x = l.plainSource(in, in.Src[0], s.sources[0])
	}
	if in.Src[1] != isa.None {
		if y = l.peek(in.Src[1]); l.b.Type(y) != s.sources[1] || y == ir.None {
			y = l.plainSource(in, in.Src[1], s.sources[1])
		}
		if s.takesMask {
			z = l.mask(in, in.Src[2])
		} else if in.Src[2] != isa.None {
			if z = l.peek(in.Src[2]); l.b.Type(z) != s.sources[2] {
				z = l.plainSource(in, in.Src[2], s.sources[2])
			}
		}
	}
	if in.Abs|in.Neg != 0 {
		x, y, z = l.modified(in, 0, x), l.modified(in, 1, y), l.modified(in, 2, z)
	}
	if op.Has(isa.Reversed) {
		x, y = y, x
	}
	var result ir.Value
	switch l.lastBallot.of = ir.None; {
	case s.class == vectorMasks && op.Dst == isa.Mask && op.Src[0] == isa.F32:
		l.setMasks(in, l.compareFloats(op.Arg, x, y))
		return
	case s.class == vectorMasks && op.Dst == isa.Mask:
		l.setMasks(in, l.compareIntegers(op.Arg, op.Src[0].Signed(), x, y))
		return
	case s.class == vectorMasks && op.Has(isa.CarryOut) && op.Dst != isa.F32 && (s.takesMask || in.Has(isa.Clamp) || l.wantsResults(in)):
		l.vectorCarry(in, [3]ir.Value{x, y, z}, ir.None)
		return
	case op.Does == isa.Move:
		result = x
	case s.binary == ir.OpNop || in.OMod != 0 || in.Has(isa.Clamp):
		result = l.evaluate(in, x, y, z)
	default:
		if s.sources[0] == ir.F32 {
			l.checkFloatMode()
		}
		if result = l.binary(s.binary, x, y); s.then != ir.OpNop {
			result = l.binary(s.then, result, z)
		}
	}
	l.setRecent(in.Dst, result)
}

// plainSource reads a word as the type t, or as it is for Void.
func (l *Lifter) plainSource(in *inst, o isa.Operand, t ir.Type) (v ir.Value) {
	switch {
	case o.IsVector():
		v = l.vgpr(o)
	case o == isa.None:
		return l.zero
	case o.IsScalar():
		v = l.bitsIn(o)
	case needsDescribing[o%512] != 0:
		v = l.word(in, o)
	default:
		bits := in.Word(o)
		if t == ir.F32 {
			return l.b.ConstOf(t, uint64(bits))
		}
		if v = l.b.U32(bits); o != isa.Literal && o != isa.Null {
			l.recent[uint8(o)] = v
		}
		return v
	}
	if t == ir.Void {
		return v
	}
	return l.b.Bitcast(t, v)
}

func (l *Lifter) modified(in *inst, i int, x ir.Value) ir.Value {
	if abs, neg := in.Abs>>i&1 != 0, in.Neg>>i&1 != 0; abs || neg {
		return l.signModified(in, in.Op.Src[i], x, abs, neg)
	}
	return x
}

func (l *Lifter) binary(op ir.Op, x, y ir.Value) ir.Value {
	if op >= ir.OpShl && op <= ir.OpShrS {
		y = l.lowBits(y, 31)
	}
	return l.b.Verbatim(op, x, y)
}

func (l *Lifter) wantsResults(in *inst) bool {
	defs := l.defsOf(in)
	for i := range defs {
		if defs[i].demand != 0 {
			return true
		}
	}
	return false
}

// maskLogic emits the logic of two masks.
func (l *Lifter) maskLogic(in *inst) (done bool) {
	defs, words := l.defsOf(in), l.maskWords()
	saved, results := defs[:len(defs)-1-words], defs[len(defs)-1-words:]
	low, high, scc := &results[0], &results[words-1], &results[words]
	if low.facts&high.facts&isMask == 0 || len(saved) > 0 && (saved[0].demand|saved[words-1].demand)&needBits != 0 ||
		!l.wave && words == 2 && high.demand|defs[1].demand != 0 {
		return false
	}
	if low.demand|high.demand|scc.demand == 0 { // and so it is not EXEC
		return true
	}
	x, y := l.laneIn(in.Src[0]), l.laneIn(in.Src[1])
	lane := l.logic(in.Op.Arg, x, y)
	if l.wave {
		l.maskLogicOfWave(in, x, y, lane)
		return true
	}
	if len(saved) > 0 && saved[0].demand&needLane != 0 {
		l.setLane(&saved[0], y)
	}
	if low.demand&needLane != 0 {
		l.setLane(low, lane)
	}
	if scc.demand != 0 {
		l.setLane(scc, l.anyLane(in, lane))
	}
	return true
}

// maskLogicOfWave goes on from the low halves of the sources and the result.
func (l *Lifter) maskLogicOfWave(in *inst, x, y, lane ir.Value) {
	sources, results := [2]ir.Value{y, y}, [2]ir.Value{lane, lane}
	if l.waveSize == 64 {
		other := l.laneIn(in.Src[0] + 1)
		if sources[1] = l.laneIn(in.Src[1] + 1); other != x || sources[1] != y {
			results[1] = l.logic(in.Op.Arg, other, sources[1])
		}
	}
	l.lastBallot.of = ir.None
	for id := valueID(in.defs.first); id < valueID(in.defs.end); id++ {
		switch v := &l.values[id]; {
		case v.demand == 0:
		case v.kind == copied:
			l.setMask(id, sources[v.part%2])
		case v.kind == laneWise:
			l.setMask(id, results[v.part%2])
		default:
			l.setLane(v, l.anyLane(in, l.byHalf(results[0], results[1])))
		}
	}
}

// plainScalar emits a move, or arithmetic whose SCC is not wanted.
func (l *Lifter) plainScalar(in *inst) (done bool) {
	defs := l.defsOf(in)
	if len(defs) == 0 || defs[0].demand|defs[len(defs)-1].demand == 0 {
		return true
	}
	if defs[0].traits&literal != 0 {
		for i := range defs {
			if v := &defs[i]; l.wave && v.demand != 0 || v.demand&needBits != 0 {
				l.setInteger(valueID(in.defs.first)+valueID(i), l.u32(uint32(v.extent)))
			} else if v.demand&needLane != 0 {
				l.setLane(v, l.truth(v.extent&1 != 0))
			}
		}
		return true
	}
	if defs[0].kind == copied && in.Dst != in.Src[0]+1 {
		for id := in.defs.first; id < in.defs.end; id++ {
			if l.values[id].demand != 0 {
				l.copyValue(valueID(id))
			}
		}
		return true
	}
	op, result := shapeOf(in).binary, &defs[0]
	if in.Op.Does == isa.Compare {
		x, y := l.plainSource(in, in.Src[0], ir.Void), l.plainSource(in, in.Src[1], ir.Void)
		l.setLane(result, l.compareIntegers(in.Op.Arg, in.Op.Src[0].Signed(), x, y))
		return true
	}
	if op == ir.OpNop || result.demand != needBits || len(defs) > 1 && defs[1].demand != 0 {
		return false
	}
	l.setBits(result, l.binary(op, l.plainSource(in, in.Src[0], ir.Void), l.plainSource(in, in.Src[1], ir.Void)))
	return true
}
