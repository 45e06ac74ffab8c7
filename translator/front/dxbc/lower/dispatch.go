package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// A family is the instructions that are lifted alike.
type family uint8

const (
	rare family = iota
	notCode
	controlFlow
	pairs
	formulas
	multiplyAdds
	moves
	choices
	dots
)

var families = func() (all [1 << 11]family) {
	for op := range dxbc.OpcodeCount {
		switch alu := &laneOps[op]; {
		case op.IsDeclaration():
			all[op] = notCode
		case alu.pair != ir.OpNop:
			all[op] = pairs
		case alu.first != nil:
			all[op] = formulas
		}
	}
	for _, op := range []dxbc.Opcode{
		dxbc.OpIf, dxbc.OpElse, dxbc.OpEndIf, dxbc.OpLoop, dxbc.OpEndLoop, dxbc.OpSwitch, dxbc.OpCase, dxbc.OpDefault,
		dxbc.OpEndSwitch, dxbc.OpRet, dxbc.OpRetc, dxbc.OpBreak, dxbc.OpBreakc, dxbc.OpContinue, dxbc.OpContinuec,
		dxbc.OpCall, dxbc.OpCallc, dxbc.OpFcall,
	} {
		all[op] = controlFlow
	}
	all[dxbc.OpHSDecls], all[dxbc.OpMad], all[dxbc.OpMov], all[dxbc.OpMovc] = notCode, multiplyAdds, moves, choices
	all[dxbc.OpDp2], all[dxbc.OpDp3], all[dxbc.OpDp4] = dots, dots, dots
	return all
}()

func familyOf(op dxbc.Opcode) family { return families[op%dxbc.Opcode(len(families))] }

// begin makes an instruction the one being lifted, and returns its operands.
func (l *Lifter) begin(in *dxbc.Inst) []dxbc.Operand {
	l.in = in
	l.step()
	l.b.At(int(in.Offset))
	return l.p.Operands(in)
}

// straightLine lifts instructions up to the first that is control flow, and returns its index.
func (l *Lifter) straightLine(start, end int) int {
	insts := l.p.Insts[:end]
	for i := start; i < len(insts); i++ {
		in := &insts[i]
		family := familyOf(in.Op)
		if family == controlFlow {
			return i
		}
		if family != notCode {
			l.instruction(family, in)
		}
	}
	return end
}

func (l *Lifter) instruction(family family, in *dxbc.Inst) {
	l.preciseLanes = in.PreciseMask() | l.alwaysPrecise
	switch o := l.begin(in); family {
	case pairs:
		l.pair(laneOps[in.Op].pair, laneOps[in.Op].sources, (*[3]dxbc.Operand)(o))
	case formulas:
		l.lanewise(&laneOps[in.Op], o)
	case multiplyAdds:
		l.multiplyAdd((*[4]dxbc.Operand)(o))
	case moves:
		var v vector
		l.read(&v, &o[1], lanesOf(&o[0]), ir.Void)
		l.store(&o[0], &v)
	case choices:
		l.write(&o[0], l.choose(lanesOf(&o[0]), &o[1], &o[2], &o[3]))
	case dots:
		l.dot(int(in.Op-dxbc.OpDp2)+2, o)
	default:
		l.rareInstruction(in, o)
	}
}

func (l *Lifter) rareInstruction(in *dxbc.Inst, o []dxbc.Operand) {
	if s := &samplings[in.Op]; s.kind != notSampling {
		l.sample(s, o)
		return
	}
	if a := atomics[in.Op]; a != ir.OpNop {
		l.atomic(a, o)
		return
	}
	if d := &doubleOps[in.Op]; d.sources != ir.Void {
		l.double(d, o)
		return
	}
	switch in.Op {
	case dxbc.OpNop, dxbc.OpDebugBreak: // a breakpoint does nothing without a debugger
	case dxbc.OpSwapc:
		first, second := l.choose(lanesOf(&o[0]), &o[2], &o[4], &o[3]), l.choose(lanesOf(&o[1]), &o[2], &o[3], &o[4])
		l.writeBoth(o, first, second)

	case dxbc.OpLdRaw, dxbc.OpLdRawS, dxbc.OpLdStructured, dxbc.OpLdStructuredS:
		l.loadWords(o)
	case dxbc.OpStoreRaw, dxbc.OpStoreStructured:
		l.storeWords(o)
	case dxbc.OpImmAtomicAlloc, dxbc.OpImmAtomicConsume:
		l.assign(&o[0], d3d.Splat(l.d3d.StepCounter(l.bind(&o[1], dxbc.UAV, dxbc.UAV), in.Op == dxbc.OpImmAtomicConsume)))
	case dxbc.OpBufinfo:
		l.assign(&o[0], d3d.Splat(l.d3d.BufferSize(l.bind(&o[1], dxbc.Resource, dxbc.UAV))))
	case dxbc.OpSync:
		l.sync(in)

	case dxbc.OpLd, dxbc.OpLdS, dxbc.OpLdMS, dxbc.OpLdMSS, dxbc.OpLdUAVTyped, dxbc.OpLdUAVTypedS:
		l.loadTexel(o)
	case dxbc.OpStoreUAVTyped:
		l.storeTexel(o)
	case dxbc.OpResinfo:
		l.imageInfo(o)
	case dxbc.OpSampleinfo:
		l.sampleInfo(o)
	case dxbc.OpSamplepos:
		l.samplePosition(o)
	case dxbc.OpLod:
		l.levelOfDetail(o)

	case dxbc.OpDiscard:
		l.discard(&o[0])
	case dxbc.OpEvalCentroid, dxbc.OpEvalSampleIndex, dxbc.OpEvalSnapped:
		l.evaluate(o)
	case dxbc.OpEmit, dxbc.OpCut, dxbc.OpEmitThenCut, dxbc.OpEmitStream, dxbc.OpCutStream, dxbc.OpEmitThenCutStream:
		l.emit(o)
	default:
		l.d3d.Refuse(contract.Unsupported, "Vulkan has no counterpart to this instruction")
	}
}
