package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/amdgpu/wave"
	"shadercache/translator/ir"
)

// This file is how an invocation sees the other lanes of its wave, in each [wave.Mode]. All
// else is built on ballot and fromLane.

type lanes struct {
	lastBallot ballot      // of the instruction at hand
	laneHalves [2]ir.Value // the last results of v_mbcnt_lo and v_mbcnt_hi that count every lane from 0
	atEntry    ir.Value    // whether the lane started active

	laneNumbers program.VGPRSet // beside a lone vertex; see followLaneNumbers
	quadCopies
}

type ballot struct {
	of   ir.Value
	bits pair
}

// ownLane returns the number of the lane that is being computed.
func (l *thread) ownLane() ir.Value {
	if l.copy != nil {
		return l.b.u32(l.copy.lane)
	}
	return l.stage.lane()
}

// ballot returns the bits of a boolean in every lane of the wave. Apart, no result depends on them.
func (l *thread) ballot(cond ir.Value) pair {
	b := l.b
	if l.lastBallot.of == cond {
		return l.lastBallot.bits
	}
	bits := pair{b.zero, b.zero}
	switch mode := l.plan.Mode; {
	case mode == wave.Apart || cond == b.no:
	case mode == wave.Series:
		bits = l.seriesBallot(cond)
	case mode == wave.Partial:
		bits.low = l.quadBallot(cond)
	case mode == wave.Copies:
		bits = l.repeatedBallot(cond)
	case cond == b.yes && l.launch.Stage == contract.Compute:
		bits = pair{b.Mask(cond), b.Mask(cond)}
	case mode == wave.Emulated:
		bits = l.emulatedBallot(cond)
	default:
		words := b.Emit(ir.OpBallot, ir.U32.Vec(4), 0, 0, cond)
		bits = pair{b.Extract(words, 0), b.Extract(words, 1)}
	}
	if l.waveSize == 32 {
		bits.high = b.zero
	}
	l.lastBallot = ballot{cond, bits}
	return bits
}

// quadBallot returns a bit for each pixel of the quad, or for the one vertex.
func (l *thread) quadBallot(cond ir.Value) ir.Value {
	b := l.b
	if cond == b.yes && l.stage.hasQuads() {
		return b.u32(0b1111)
	}
	words := l.inQuad(b.orZero(cond, b.Binary(ir.OpShl, b.u32(1), l.stage.lane())))
	return b.or(b.or(words[0], words[1]), b.or(words[2], words[3]))
}

// repeatedBallot is the ballot of a wave that is full of copies of the quad or the vertex.
func (l *thread) repeatedBallot(cond ir.Value) pair {
	copies := console.AllBits
	if l.stage.hasQuads() {
		copies = 0x11111111
	}
	word := l.b.mul(l.quadBallot(cond), l.b.u32(copies))
	return pair{word, word}
}

// withAbsentLanes is the ballot of an instruction's flag in a wave whose other lanes may have been
// turned on, with no thread in them. They do as the quad does. But a lone vertex's program compares
// their numbers with the count of vertices, to turn them off, and there they are the greater.
func (l *thread) withAbsentLanes(in *inst, flag ir.Value) pair {
	b := l.b
	for i, order := range [...]uint8{isa.Greater, isa.Less} {
		if o := in.Src[i]; in.Op.Does != isa.Compare || !o.IsVector() || !l.laneNumbers.Has(int32(o-isa.V0)) {
			continue
		}
		var absent uint32
		if in.Op.Arg&order != 0 {
			absent = console.AllBits
		}
		return pair{b.or(b.oneIf(flag), b.u32(absent&^1)), b.u32(absent)}
	}
	return l.repeatedBallot(flag)
}

// followLaneNumbers notes whether an instruction's results are computed from the lane's number.
func (l *thread) followLaneNumbers(in *inst) {
	fromNumber := in.Op.Does == isa.CountBelow || in.Op.Family == isa.VALU && l.laneNumbers.Meets(&in.MayRead)
	l.laneNumbers.PutAll(&in.MayWrite, fromNumber)
}

// fromLane returns the word that another lane of the wave has.
func (l *thread) fromLane(word, lane ir.Value) ir.Value {
	b := l.b
	lane = b.andImm(lane, l.waveSize-1)
	switch mode := l.plan.Mode; {
	case l.copy != nil:
		return b.among(l.copy.offered[:l.waveSize], lane)
	case mode == wave.Apart:
		return word
	case mode == wave.Series:
		return b.Load(l.offeredWords, l.threadOf(lane), 1, ir.Unchecked)
	case mode == wave.Emulated:
		return l.emulatedShuffle(word, lane)
	case mode == wave.Subgroup:
		return b.Emit(ir.OpShuffle, ir.U32, 0, 0, word, lane)
	}
	words := l.inQuad(word)
	return b.among(words[:], b.andImm(lane, 3))
}

// fromFirstLane returns the word of the first active lane, or else of lane 0.
func (l *thread) fromFirstLane(word ir.Value) ir.Value {
	b := l.b
	return l.fromLane(word, b.Binary(ir.OpMaxS, b.findLow(l.ballot(l.exec())), b.zero))
}

// anyLane returns whether a boolean holds in any lane of the wave. Apart, the thread answers for itself.
func (l *thread) anyLane(cond ir.Value) ir.Value {
	b := l.b
	if _, constant := b.Const(cond); constant || l.plan.Mode == wave.Apart {
		return cond
	}
	bits := l.ballot(cond)
	return l.anyInQuad(b.nonZero(b.or(bits.low, bits.high))) // a helper may be left out of a ballot
}

func (l *thread) anyInQuad(cond ir.Value) ir.Value {
	b := l.b
	_, constant := b.Const(cond)
	switch {
	case constant || l.plan.Mode == wave.Apart || !l.stage.hasQuads():
		return cond
	case cond == l.atEntry:
		return b.yes // no quad is all helpers
	}
	words := l.inQuad(b.oneIf(cond))
	return b.nonZero(b.or(b.or(words[0], words[1]), b.or(words[2], words[3])))
}

// inQuad returns a word of each lane of the invocation's quad. A vertex is its own.
func (l *thread) inQuad(word ir.Value) [4]ir.Value {
	words := [4]ir.Value{word, word, word, word}
	if _, constant := l.b.Const(word); constant || !l.stage.hasQuads() {
		return words
	}
	for i := range words {
		words[i] = l.b.Emit(ir.OpQuadBroadcast, ir.U32, 0, uint32(i), word)
	}
	return words
}

// fromQuad permutes a quad: lane n reads the one in bits 2n and 2n+1 of order.
func (l *thread) fromQuad(word ir.Value, order uint32) ir.Value {
	words := l.inQuad(word)
	return l.b.pick(l.b.andImm(l.stage.lane(), 3), words[order&3], words[order>>2&3], words[order>>4&3], words[order>>6&3])
}

// isActive returns whether EXEC has another lane.
func (l *thread) isActive(lane ir.Value) ir.Value {
	b := l.b
	if l.copy != nil {
		return b.among(l.copy.active[:l.waveSize], b.andImm(lane, l.waveSize-1))
	}
	bits := l.ballot(l.exec())
	if bits.low == bits.high && b.is(bits.low, 1<<32-1) {
		return b.yes
	}
	return b.bit(b.halfFor(bits, lane), lane)
}

// laneSource returns an operand as another lane would read it.
func (l *thread) laneSource(in *inst, o isa.Operand) ir.Value {
	if o.IsVector() {
		return l.b.bitsOf(l.wholeVGPR(o))
	}
	return l.word(in, o)
}

// readLane is v_readlane and v_readfirstlane.
func (l *alu) readLane(in *inst) {
	b, id := l.b, l.program.Defined(in, in.Dst)
	switch {
	case !l.plan.Needs(id, wave.Bits|wave.Own):
	case l.program.Reloads(in):
		l.write(id, l.copied(id))
	case l.plan.Mode == wave.Apart:
		l.setNumber(id, l.word(in, in.Src[0]))
	case in.Op.Does == isa.ReadFirstLane:
		l.setNumber(id, l.fromFirstLane(l.laneSource(in, in.Src[0])))
	case l.spreadOf(in.Src[0]) != nil:
		lanes := l.spreadOf(in.Src[0]).lanes[:l.waveSize]
		l.setNumber(id, b.among(lanes, b.andImm(l.word(in, in.Src[1]), l.waveSize-1)))
	default:
		l.setNumber(id, l.fromLane(l.laneSource(in, in.Src[0]), l.word(in, in.Src[1])))
	}
}

func (l *alu) writeLane(in *inst) {
	b := l.b
	if slot, spills := l.program.Slot(in); spills && in.Src[0].IsScalar() {
		id := l.program.Defined(in, slot)
		l.write(id, l.copied(id))
	} else if spills {
		l.setNumber(l.program.Defined(in, slot), l.word(in, in.Src[0]))
	}
	if l.plan.WritesVGPR(in) {
		l.mergeVGPRs()
		chosen := b.Binary(ir.OpEq, l.ownLane(), b.andImm(l.word(in, in.Src[1]), l.waveSize-1))
		l.set(l.vgprVar(in.Dst), b.Select(chosen, l.word(in, in.Src[0]), l.word(in, in.Dst)))
	}
}

// countBelow is v_mbcnt: the bits of one half of a mask that belong to earlier lanes.
func (l *alu) countBelow(in *inst, mask, sum ir.Value) ir.Value {
	if in.Src[0] == isa.MinusOne {
		return l.countLanes(in.Op.Arg, sum)
	}
	b, lane := l.b, l.ownLane()
	earlier, inLowHalf := b.addImm(b.shift(ir.OpShl, b.u32(1), lane), console.AllBits), b.BinaryImm(ir.OpLtU, lane, 32)
	if in.Op.Arg == 0 {
		earlier = b.Select(inLowHalf, earlier, b.u32(console.AllBits))
	} else {
		earlier = b.Select(inLowHalf, b.zero, earlier)
	}
	return b.add(b.Unary(ir.OpBitCount, b.and(mask, earlier)), sum)
}

// countLanes is v_mbcnt of all ones. Its two halves together are how a lane learns its number.
func (l *alu) countLanes(half uint8, sum ir.Value) ir.Value {
	b, lane := l.b, l.ownLane()
	if sum == l.laneHalves[1-half] {
		return lane
	}
	count := b.BinaryImm(ir.OpMinU, lane, 32)
	if half == 1 && count == lane {
		return sum
	}
	if half == 1 {
		count = b.sub(lane, count)
	}
	if b.is(sum, 0) && !b.is(count, 0) {
		l.laneHalves[half] = count
	}
	return b.add(count, sum)
}
