package lower

import (
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxil"
	"shadercache/translator/ir"
)

// A wave is a subgroup. Direct3D keeps a pixel shader's helper lanes out of wave operations, unless the
// shader asks otherwise, and Vulkan lets them in. So a helper contributes what changes nothing: false to
// a ballot, zero to a sum. Quad operations always include helpers.

type lanes struct {
	excludesHelpers bool
	demoted         ir.Var // a mask: the pixel has been discarded
}

func registerWaves() {
	for op, lower := range map[dxil.Opcode]func(*lifter){
		dxil.OpWaveIsFirstLane:         (*lifter).isFirstLane,
		dxil.OpWaveAnyTrue:             func(l *lifter) { l.give(l.across(ir.OpAny, 0, l.unlessHelper(l.condition(0)))) },
		dxil.OpWaveAllTrue:             func(l *lifter) { l.give(l.allTrue(l.condition(0))) },
		dxil.OpWaveActiveAllEqual:      (*lifter).allEqual,
		dxil.OpWaveActiveBallot:        func(l *lifter) { l.giveMask(l.ballot(l.condition(0))) },
		dxil.OpWaveAllBitCount:         func(l *lifter) { l.give(l.count(ir.OpBallotCount, l.ballot(l.condition(0)))) },
		dxil.OpWavePrefixBitCount:      func(l *lifter) { l.give(l.count(ir.OpBallotPrefix, l.ballot(l.condition(0)))) },
		dxil.OpWaveReadLaneFirst:       func(l *lifter) { l.giveMoved(l.first(l.movable())) },
		dxil.OpWaveReadLaneAt:          func(l *lifter) { l.giveMoved(l.shuffle(l.movable(), l.word(1))) },
		dxil.OpWaveActiveOp:            (*lifter).combine,
		dxil.OpWaveActiveBit:           (*lifter).combine,
		dxil.OpWavePrefixOp:            (*lifter).combine,
		dxil.OpWaveMatch:               (*lifter).match,
		dxil.OpWaveMultiPrefixOp:       (*lifter).multiPrefix,
		dxil.OpWaveMultiPrefixBitCount: (*lifter).multiPrefixCount,
	} {
		register(crossesLanes, lower, op)
	}
	register(0, func(l *lifter) { l.give(l.lane()) }, dxil.OpWaveGetLaneIndex)
	register(0, func(l *lifter) { l.give(l.d3d.BuiltinInput(contract.SubgroupSize, ir.U32)) }, dxil.OpWaveGetLaneCount)
	register(readsQuad, func(l *lifter) { l.giveMoved(l.across(ir.OpQuadSwap, l.constant(1, 2), l.movable())) }, dxil.OpQuadOp)
	register(readsQuad, (*lifter).readQuadLane, dxil.OpQuadReadLaneAt)
	register(readsQuad, (*lifter).quadVote, dxil.OpQuadVote)
	register(0, func(l *lifter) { l.give(l.isHelper()) }, dxil.OpIsHelperLane)
}

func (l *lifter) lane() ir.Value { return l.d3d.BuiltinInput(contract.SubgroupInvocationID, ir.U32) }

// across applies a subgroup operation whose result has its operand's type.
func (l *lifter) across(op ir.Op, imm uint32, x ir.Value) ir.Value {
	return l.b.Emit(op, l.b.Type(x), 0, imm, x)
}

func (l *lifter) shuffle(x, lane ir.Value) ir.Value {
	return l.b.Emit(ir.OpShuffle, l.b.Type(x), 0, 0, x, lane)
}

func (l *lifter) count(op ir.Op, ballot ir.Value) ir.Value { return l.b.Emit(op, ir.U32, 0, 0, ballot) }

func (l *lifter) isHelper() ir.Value {
	b := &l.b
	if l.m.Stage != contract.Pixel {
		return b.Bool(false)
	}
	return b.Binary(ir.OpOr, l.d3d.BuiltinInput(contract.HelperInvocation, ir.Bool), b.NonZero(b.As(ir.U32, b.Peek(l.demoted))))
}

func (l *lifter) unlessHelper(cond ir.Value) ir.Value {
	if !l.excludesHelpers {
		return cond
	}
	return l.b.Binary(ir.OpAnd, cond, l.b.Unary(ir.OpNot, l.isHelper()))
}

// releaseHelpers leaves a loop once only helpers are in it. They would otherwise wait for ever in one that
// each lane leaves when its turn comes, since theirs never does.
func (l *lifter) releaseHelpers(loop ir.Label) {
	if l.excludesHelpers {
		l.b.If(l.across(ir.OpAll, 0, l.isHelper()))
		l.b.Break(loop)
		l.b.EndIf()
	}
}

func (l *lifter) ballot(cond ir.Value) ir.Value {
	return l.b.Emit(ir.OpBallot, ir.U32.Vec(4), 0, 0, l.unlessHelper(cond))
}

func (l *lifter) giveMask(ballot ir.Value) {
	for i := range 4 {
		l.result[i] = l.b.Extract(ballot, i)
	}
}

func (l *lifter) allTrue(cond ir.Value) ir.Value {
	if l.excludesHelpers {
		cond = l.b.Binary(ir.OpOr, cond, l.isHelper())
	}
	return l.across(ir.OpAll, 0, cond)
}

func (l *lifter) firstLane() ir.Value { return l.count(ir.OpBallotFirst, l.ballot(l.b.Bool(true))) }

func (l *lifter) isFirstLane() {
	if l.excludesHelpers {
		l.give(l.unlessHelper(l.b.Binary(ir.OpEq, l.lane(), l.firstLane())))
	} else {
		l.give(l.b.Emit(ir.OpElect, ir.Bool, 0, 0))
	}
}

func (l *lifter) first(x ir.Value) ir.Value {
	if l.excludesHelpers {
		return l.shuffle(x, l.firstLane())
	}
	return l.across(ir.OpFirst, 0, x)
}

// movable returns the first argument as a number, which is what lanes exchange.
func (l *lifter) movable() ir.Value {
	x := l.arg(0)
	if l.b.Type(x) == ir.Bool {
		return l.resize(ir.U32, x, false)
	}
	return x
}

// giveMoved undoes movable.
func (l *lifter) giveMoved(x ir.Value) {
	if l.b.Type(l.arg(0)) == ir.Bool {
		x = l.b.NonZero(x)
	}
	l.give(x)
}

func (l *lifter) allEqual() {
	x, equal := l.movable(), ir.OpEq
	if l.b.Type(x).IsFloat() {
		equal = ir.OpFEq
	}
	l.give(l.allTrue(l.b.Binary(equal, x, l.first(x))))
}

// A combiner has the operation for signed integers, unsigned ones and floats.
type combiner [3]ir.Op

var (
	sum, product = combiner{ir.OpAdd, ir.OpAdd, ir.OpFAdd}, combiner{ir.OpMul, ir.OpMul, ir.OpFMul}
	least, most  = combiner{ir.OpMinS, ir.OpMinU, ir.OpFMin}, combiner{ir.OpMaxS, ir.OpMaxU, ir.OpFMax}
	and, or, xor = combiner{ir.OpAnd, ir.OpAnd}, combiner{ir.OpOr, ir.OpOr}, combiner{ir.OpXor, ir.OpXor}
)

// combinerOf returns the operation that an argument picks from a list. The next one, if there is any,
// says whether integers are unsigned.
func (l *lifter) combinerOf(at int, t ir.Type, list ...combiner) ir.Op {
	c, variant := list[l.constant(at, uint32(len(list)-1))], uint32(0)
	if t.IsFloat() {
		variant = 2
	} else if at+1 < len(l.args) {
		variant = l.constant(at+1, 1)
	}
	if c[variant] == ir.OpNop {
		l.d3d.Malformed("it takes integers")
	}
	return c[variant]
}

// contribution returns x where a condition holds, and elsewhere what an operation ignores.
func (l *lifter) contribution(op ir.Op, cond, x ir.Value) ir.Value {
	b, t := &l.b, l.b.Type(x)
	sign := uint64(1) << (t.Bits() - 1)
	var identity uint64
	switch op {
	case ir.OpMul:
		identity = 1
	case ir.OpAnd, ir.OpMinU:
		identity = math.MaxUint64
	case ir.OpMinS:
		identity = sign - 1
	case ir.OpMaxS, ir.OpFAdd:
		identity = sign
	case ir.OpFMul:
		identity, _ = b.Const(b.Float(t, 1))
	case ir.OpFMin:
		identity = infinityOf(t)
	case ir.OpFMax:
		identity = sign | infinityOf(t)
	}
	return b.Select(l.unlessHelper(cond), x, b.ConstOf(t, identity))
}

func (l *lifter) combine() {
	x := l.movable()
	t, kind := l.b.Type(x), ir.OpReduce
	var op ir.Op
	switch l.op {
	case dxil.OpWaveActiveOp:
		op = l.combinerOf(1, t, sum, product, least, most)
	case dxil.OpWaveActiveBit:
		op = l.combinerOf(1, t, and, or, xor)
	default:
		op, kind = l.combinerOf(1, t, sum, product), ir.OpPrefix
	}
	l.giveMoved(l.across(kind, uint32(op), l.contribution(op, l.b.Bool(true), x)))
}

// inTurns parts the lanes into those that have the same keys. Each part in turn computes a result, with
// all lanes that are left still active, and leaves. So nothing depends on where lanes meet again.
func (l *lifter) inTurns(keys []ir.Value, compute func(hasTurn ir.Value) ir.Value) {
	b := &l.b
	results, loop, hasTurn := b.NewVars(4), b.Loop(nil), b.Bool(true)
	for _, key := range keys {
		hasTurn = b.Binary(ir.OpAnd, hasTurn, b.Binary(ir.OpEq, key, l.across(ir.OpFirst, 0, key)))
	}
	x := compute(hasTurn)
	t := b.Type(x)
	for i := range t.Count() {
		b.Set(results+ir.Var(i), b.Extract(x, i))
	}
	b.If(hasTurn)
	b.Break(loop)
	b.EndIf()
	b.EndLoop()
	for i := range t.Count() {
		l.result[i] = b.Take(results+ir.Var(i), t.Scalar())
	}
}

// match compares bits, so that a NaN matches itself.
func (l *lifter) match() {
	x := l.movable()
	l.inTurns([]ir.Value{l.b.Bitcast(integerOf(l.b.Type(x).Bits()), x)}, l.ballot)
}

// within returns those lanes of a ballot that the four arguments after the first have.
func (l *lifter) within(ballot ir.Value) (mask d3d.Vector) {
	for i := range mask {
		mask[i] = l.b.Binary(ir.OpAnd, l.word(1+i), l.b.Extract(ballot, i))
	}
	return mask
}

func (l *lifter) multiPrefix() {
	x := l.argIn(0, integers|floats)
	op := l.combinerOf(5, l.b.Type(x), sum, and, or, xor, product)
	mask := l.within(l.ballot(l.b.Bool(true)))
	l.inTurns(mask[:], func(hasTurn ir.Value) ir.Value {
		return l.across(ir.OpPrefix, uint32(op), l.contribution(op, hasTurn, x))
	})
}

func (l *lifter) multiPrefixCount() {
	mask := l.within(l.ballot(l.condition(0)))
	l.give(l.count(ir.OpBallotPrefix, l.b.Vector(mask[:]...)))
}

func (l *lifter) readQuadLane() {
	b, x, which := &l.b, l.movable(), l.word(1)
	if known, ok := b.Const(which); ok {
		l.giveMoved(l.across(ir.OpQuadBroadcast, uint32(known&3), x))
		return
	}
	// A quad broadcast takes only a lane that is the same for all four.
	var all d3d.Vector
	for i := range all {
		all[i] = l.across(ir.OpQuadBroadcast, uint32(i), x)
	}
	l.giveMoved(l.pick(b.Vector(all[:]...), b.BinaryImm(ir.OpAnd, which, 3)))
}

func (l *lifter) quadVote() {
	const acrossX, acrossY = 0, 1
	op, votes := [...]ir.Op{ir.OpOr, ir.OpAnd}[l.constant(1, 1)], l.resize(ir.U32, l.condition(0), false)
	votes = l.b.Binary(op, votes, l.across(ir.OpQuadSwap, acrossX, votes))
	votes = l.b.Binary(op, votes, l.across(ir.OpQuadSwap, acrossY, votes))
	l.give(l.b.NonZero(votes))
}
