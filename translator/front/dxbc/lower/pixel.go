package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// An evaluation is where in the pixel an eval instruction reads its input.
type evaluation struct {
	op    ir.Op
	where ir.Value
}

func (l *Lifter) evaluate(o []dxbc.Operand) {
	l.onlyIn(contract.Pixel)
	b := &l.b
	if o[1].File != dxbc.Input {
		l.malformed("only an input can be evaluated")
	}
	at := evaluation{op: ir.OpAtCentroid}
	switch l.in.Op {
	case dxbc.OpEvalSampleIndex:
		at = evaluation{ir.OpAtSample, l.scalar(&o[2], ir.U32)}
	case dxbc.OpEvalSnapped:
		const gridBits, gridStep = 4, 1.0 / 16
		offset := l.source(&o[2], firstLanes(2), ir.U32)
		for i := range 2 {
			steps := b.Bits(ir.OpBitsS, offset[i], b.U32(0), b.U32(gridBits))
			offset[i] = b.Binary(ir.OpFMul, b.Convert(ir.OpSToF, ir.F32, steps), b.F32(gridStep))
		}
		at = evaluation{ir.OpAtOffset, b.Vector(offset[:2]...)}
	}
	l.evaluation = at
	v := l.source(&o[1], lanesOf(&o[0]), ir.Void)
	l.evaluation = evaluation{}
	l.write(&o[0], v)
}

// pixelPosition turns a component of FragCoord into that of SV_Position.
func (l *Lifter) pixelPosition(v ir.Value, part builtinPart) ir.Value {
	b := &l.b
	b.Precise = false
	switch {
	case part.component == 3:
		return reciprocal(b, &vector{v})
	case part.component < 2 && !l.perSample && b.Ports[part.port].Interpolation == contract.PerspectiveCentroid:
		return b.Binary(ir.OpFAdd, b.Binary(ir.OpFAdd, b.Unary(ir.OpFloor, v), b.F32(0.5)), b.Extract(l.centroid(), int(part.component)))
	case part.component < 2 && l.perSample && b.Ports[part.port].Interpolation == contract.Perspective:
		// When shading samples, Vulkan moves the position to the sample; Direct3D only if asked.
		return b.Binary(ir.OpFAdd, b.Unary(ir.OpFloor, v), b.F32(0.5))
	}
	return v
}

// centroid returns the offset of the first covered sample, or zero if all or none are covered.
// That is Direct3D's rule, and Vulkan need not move the position at all.
func (l *Lifter) centroid() ir.Value {
	b := &l.b
	count, covered := l.rasterizerSamples(), l.coverage()
	partly := b.Binary(ir.OpLtU, b.Unary(ir.OpBitCount, covered), count)
	return l.standardPosition(count, b.Select(partly, b.Unary(ir.OpFindLSB, covered), count))
}

func (l *Lifter) rasterizerSamples() ir.Value {
	return l.b.Emit(ir.OpSpecConst, ir.U32, 0, uint32(contract.RasterizerSamples))
}

func (l *Lifter) coverage() ir.Value {
	return l.b.Input(l.builtinPort(ir.Port{Builtin: contract.SampleMask, Type: ir.U32, Length: 1}), l.b.U32(0))
}

// discard leaves the invocation running, as its neighbours' derivatives need. Where the
// profile cannot demote it, it goes on with its writes held back, and dies at the end.
func (l *Lifter) discard(test *dxbc.Operand) {
	l.onlyIn(contract.Pixel)
	b, cond := &l.b, l.condition(test)
	if l.defersDiscard && l.derivativeMayFollow() {
		b.Set(l.discarded, b.Binary(ir.OpOr, b.Bitcast(ir.U32, b.Get(l.discarded)), b.Mask(cond)))
		return
	}
	b.If(cond)
	if l.profile.Features.Has(contract.ShaderDemoteToHelperInvocation) {
		b.Effect(ir.OpDemote, 0, 0)
	} else {
		b.Kill()
	}
	b.EndIf()
}

func (l *Lifter) derivativeMayFollow() bool {
	from := l.in.Offset
	for _, c := range l.open {
		if c.op == dxbc.OpLoop {
			from = min(from, l.p.Insts[c.start].Offset)
		}
	}
	return len(l.sections) > 0 || l.p.Insts[l.lastDerivative].Offset > from
}

// notDiscarded returns whether the invocation may still write memory.
func (l *Lifter) notDiscarded() ir.Value {
	if !l.defersDiscard {
		return l.b.Bool(true)
	}
	return l.b.BinaryImm(ir.OpEq, l.b.Get(l.discarded), 0)
}
