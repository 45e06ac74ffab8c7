package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

func (l *Lifter) evaluate(o []dxbc.Operand) {
	l.d3d.OnlyIn(contract.Pixel)
	if o[1].File != dxbc.Input {
		l.d3d.Malformed("only an input can be evaluated")
	}
	at := d3d.AtCentroid()
	switch l.in.Op {
	case dxbc.OpEvalSampleIndex:
		at = d3d.AtSample(l.scalar(&o[2], ir.U32))
	case dxbc.OpEvalSnapped:
		offset := l.source(&o[2], firstLanes(2), ir.U32)
		at = d3d.AtSnapped(&l.b, offset[0], offset[1])
	}
	l.d3d.Evaluate(at)
	v := l.source(&o[1], lanesOf(&o[0]), ir.Void)
	l.d3d.Evaluate(d3d.Evaluation{})
	l.write(&o[0], v)
}

func (l *Lifter) discard(test *dxbc.Operand) {
	l.d3d.OnlyIn(contract.Pixel)
	l.d3d.Discard(l.condition(test), l.derivativeMayFollow())
}

func (l *Lifter) derivativeMayFollow() bool {
	if l.lastDerivative < 0 {
		return false
	}
	from := l.in.Offset
	for _, c := range l.open {
		if c.op == dxbc.OpLoop {
			from = min(from, l.p.Insts[c.start].Offset)
		}
	}
	return len(l.sections) > 0 || l.p.Insts[l.lastDerivative].Offset > from
}
