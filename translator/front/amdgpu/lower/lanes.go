package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// lanes holds what invocations use to see each other.
type lanes struct {
	exchange   declared    // shared memory: a word for each invocation, then a bit, then a flag
	lastBallot ballot      // of the instruction at hand
	laneHalves [2]ir.Value // the last results of v_mbcnt_lo and v_mbcnt_hi that count every lane from 0
	places     memo        // the first of exchangeMemos, or 0
	quadCopies
}

type ballot struct {
	of   ir.Value
	bits pair
}

// lane returns the invocation's number in its wave.
func (l *Lifter) lane() ir.Value {
	switch {
	case l.stage == contract.Compute:
		return l.andImm(l.localIndex(), l.waveSize-1)
	case l.wave:
		return l.subgroupLane()
	case l.copy != nil:
		return l.u32(l.copy.lane)
	case l.stage == contract.Pixel:
		return l.andImm(l.subgroupLane(), 3)
	}
	return l.u32(0)
}

func (l *Lifter) subgroupLane() ir.Value {
	port := ir.Port{Builtin: contract.SubgroupInvocationID, Type: ir.U32}
	if l.stage == contract.Pixel {
		port.Interpolation = contract.Flat
	}
	return l.builtin(port)
}

// ballot returns the bits of a boolean in every lane of the wave.
func (l *Lifter) ballot(cond ir.Value) pair {
	b := &l.b
	_, constant := b.Const(cond)
	switch {
	case l.is(cond, 0), constant && l.stage == contract.Compute:
		return pair{b.Mask(cond), l.orZero(b.Bool(l.waveSize == 64), b.Mask(cond))}
	case l.lastBallot.of == cond:
		return l.lastBallot.bits
	}
	var bits pair
	if l.emulated {
		bits = l.emulatedBallot(cond)
	} else {
		words := b.Emit(ir.OpBallot, ir.U32.Vec(4), 0, 0, cond)
		bits = pair{b.Extract(words, 0), l.orZero(b.Bool(l.waveSize == 64), b.Extract(words, 1))}
	}
	l.lastBallot = ballot{cond, bits}
	return bits
}

// fromLane returns the word that another lane of the wave has.
func (l *Lifter) fromLane(word, lane ir.Value) ir.Value {
	b := &l.b
	lane = l.andImm(lane, l.waveSize-1)
	if l.copy != nil {
		return l.among(l.copy.offered[:l.waveSize], lane)
	} else if !l.emulated {
		return b.Emit(ir.OpShuffle, ir.U32, 0, 0, word, lane)
	}
	return l.emulatedShuffle(word, lane)
}

// anyLane returns whether a boolean holds in any lane that the invocation must keep in
// step with: its wave, its quad, or only itself.
func (l *Lifter) anyLane(in *inst, cond ir.Value) ir.Value {
	if _, constant := l.b.Const(cond); constant {
		return cond
	}
	if l.wave {
		bits := l.ballot(cond)
		if cond = l.nonZero(l.or(bits.low, bits.high)); l.stage != contract.Pixel {
			return cond
		}
	}
	return l.anyInQuad(in, cond)
}

func (l *Lifter) anyInQuad(in *inst, cond ir.Value) ir.Value {
	if _, constant := l.b.Const(cond); constant || !in.is(withinQuad) && !l.wave {
		return cond
	}
	words := l.quad(l.oneIf(cond))
	return l.nonZero(l.or(l.or(words[0], words[1]), l.or(words[2], words[3])))
}

// quad returns the word of each lane of a pixel's quad.
func (l *Lifter) quad(word ir.Value) (words [4]ir.Value) {
	for i := range words {
		if _, constant := l.b.Const(word); constant {
			words[i] = word
		} else {
			words[i] = l.b.Emit(ir.OpQuadBroadcast, ir.U32, 0, uint32(i), word)
		}
	}
	return words
}

// fromQuad permutes a quad: lane n reads the one in bits 2n and 2n+1 of order.
func (l *Lifter) fromQuad(word ir.Value, order uint32) ir.Value {
	words := l.quad(word)
	return l.pick(l.andImm(l.subgroupLane(), 3), words[order&3], words[order>>2&3], words[order>>4&3], words[order>>6&3])
}

// isActive returns whether EXEC has another lane.
func (l *Lifter) isActive(lane ir.Value) ir.Value {
	if l.copy != nil {
		return l.among(l.copy.active[:], l.andImm(lane, 3))
	}
	bits := l.ballot(l.exec())
	if bits.low == bits.high && l.is(bits.low, 1<<32-1) {
		return l.b.Bool(true)
	}
	return l.bit(l.halfFor(bits, lane), lane)
}

func (l *Lifter) halfFor(bits pair, n ir.Value) ir.Value {
	return l.b.Select(l.equals(l.andImm(n, 32), 0), bits.low, bits.high)
}

func (l *Lifter) readFirstLane(in *inst) ir.Value {
	b := &l.b
	switch {
	case l.wave && (l.stage != contract.Compute || !in.is(uniformSources) || l.exec() != l.yes):
		first := l.findLow(l.ballot(l.exec()))
		return l.fromLane(l.laneSource(in, in.Src[0]), b.Binary(ir.OpMaxS, first, l.u32(0)))
	case in.is(withinQuad):
		words, active := l.quad(l.laneSource(in, in.Src[0])), l.quad(l.oneIf(l.exec()))
		result := words[0]
		for i := 3; i >= 0; i-- {
			result = b.Select(l.nonZero(active[i]), words[i], result)
		}
		return result
	}
	return l.word(in, in.Src[0])
}

// laneSource returns an operand as another lane would read it.
func (l *Lifter) laneSource(in *inst, o isa.Operand) ir.Value {
	if o.IsVector() {
		return l.bitsOf(l.wholeVGPR(o))
	}
	return l.word(in, o)
}

func (l *Lifter) readLane(in *inst) {
	id := l.defined(in, in.Dst)
	if !l.wants(id, needBits|needLane) {
		return
	}
	switch v := &l.values[id]; {
	case l.isReload(v):
		l.copyValue(id)
	case in.Op.Does == isa.ReadFirstLane:
		l.setInteger(id, l.readFirstLane(in))
	case l.wave:
		l.setInteger(id, l.fromLane(l.laneSource(in, in.Src[0]), l.word(in, in.Src[1])))
	case l.copiesQuad && l.wants(id, needBits):
		l.setInteger(id, l.readCopy(in))
	default:
		l.setInteger(id, l.u32(0)) // a leftover that no active lane reads
	}
}

func (l *Lifter) writeLane(in *inst) {
	if slot, ok := l.slotOf(in, in.Dst); ok && in.Src[0].IsScalar() {
		l.copyValue(l.defined(in, slot))
	} else if ok {
		l.setScalar(in, slot, l.word(in, in.Src[0]))
	}
	if l.wave {
		l.mergeVGPRs()
		chosen := l.b.Binary(ir.OpEq, l.lane(), l.andImm(l.word(in, in.Src[1]), l.waveSize-1))
		l.set(vgprVar(in.Dst), l.b.Select(chosen, l.word(in, in.Src[0]), l.word(in, in.Dst)))
	}
}

// countBelow is v_mbcnt: the bits of one half of a mask that belong to earlier lanes.
func (l *Lifter) countBelow(in *inst, mask, sum ir.Value) ir.Value {
	if in.Src[0] == isa.MinusOne {
		return l.countLanes(in.Op.Arg, sum)
	} else if !l.wave {
		return sum
	}
	earlier := l.addImm(l.shift(ir.OpShl, l.u32(1), l.lane()), console.AllBits)
	if in.Op.Arg == 0 {
		earlier = l.byHalf(earlier, l.u32(console.AllBits))
	} else {
		earlier = l.byHalf(l.u32(0), earlier)
	}
	return l.add(l.b.Unary(ir.OpBitCount, l.and(mask, earlier)), sum)
}

// countLanes is v_mbcnt of all ones. Its two halves together are how a lane learns its number.
func (l *Lifter) countLanes(half uint8, sum ir.Value) ir.Value {
	lane := l.lane()
	if sum == l.laneHalves[1-half] {
		return lane
	}
	count := l.b.BinaryImm(ir.OpMinU, lane, 32)
	if half == 1 && count == lane {
		return sum
	} else if half == 1 {
		count = l.sub(lane, count)
	}
	if l.is(sum, 0) && !l.is(count, 0) {
		l.laneHalves[half] = count
	}
	return l.add(count, sum)
}
