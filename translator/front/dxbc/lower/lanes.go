package lower

import (
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// setPrecise says whether the arithmetic for some lanes of the result may be refactored.
func (l *Lifter) setPrecise(lanes uint8) { l.b.Precise = l.preciseLanes&lanes != 0 }

// lanewise lifts any instruction that has a formula.
func (l *Lifter) lanewise(op *laneOp, o []dxbc.Operand) {
	results, lanes := 1, lanesOf(&o[0])
	if op.second != nil {
		results, lanes = 2, lanes|lanesOf(&o[1])
	}
	var sources [4]vector
	for i := range o[results:] {
		l.readUntyped(&sources[i&3], &o[results+i], lanes, op.sources)
	}
	var first, second vector
	l.apply(&first, op.first, sources[:len(o)-results], op.sources, lanesOf(&o[0]))
	if op.second == nil {
		l.store(&o[0], &first)
		return
	}
	l.apply(&second, op.second, sources[:len(o)-results], op.sources, lanesOf(&o[1]))
	l.writeBoth(o, first, second)
}

func (l *Lifter) apply(result *vector, f d3d.Formula, sources []vector, t ir.Type, lanes uint8) {
	for rest := lanes; rest != 0; rest &= rest - 1 {
		lane := lowest(rest) & 3
		for i := range sources {
			l.lane[i&3] = l.b.As(t, sources[i][lane])
		}
		l.setPrecise(rest & -rest)
		result[lane] = f(&l.b, &l.lane)
	}
}

func (l *Lifter) pair(op ir.Op, t ir.Type, o *[3]dxbc.Operand) {
	var x, y vector
	lanes := lanesOf(&o[0])
	l.readUntyped(&x, &o[1], lanes, t)
	l.readUntyped(&y, &o[2], lanes, t)
	for rest := lanes; rest != 0; rest &= rest - 1 {
		lane := lowest(rest) & 3
		l.setPrecise(rest & -rest)
		x[lane] = l.b.BinaryAs(op, t, x[lane], y[lane])
	}
	l.store(&o[0], &x)
}

func (l *Lifter) multiplyAdd(o *[4]dxbc.Operand) {
	var x, y, z vector
	lanes := lanesOf(&o[0])
	l.readUntyped(&x, &o[1], lanes, ir.F32)
	l.readUntyped(&y, &o[2], lanes, ir.F32)
	l.readUntyped(&z, &o[3], lanes, ir.F32)
	for rest := lanes; rest != 0; rest &= rest - 1 {
		lane := lowest(rest) & 3
		l.setPrecise(rest & -rest)
		x[lane] = l.d3d.MultiplyAdd(ir.F32, x[lane], y[lane], z[lane])
	}
	l.store(&o[0], &x)
}

func (l *Lifter) choose(lanes uint8, cond, ifSet, ifClear *dxbc.Operand) (result vector) {
	var tests, x, y vector
	l.read(&tests, cond, lanes, ir.U32)
	l.read(&x, ifSet, lanes, ir.Void)
	l.read(&y, ifClear, lanes, ir.Void)
	for rest := lanes; rest != 0; rest &= rest - 1 {
		lane := lowest(rest) & 3
		result[lane] = l.selectBits(l.b.NonZero(tests[lane]), x[lane], y[lane])
	}
	return result
}

func (l *Lifter) dot(n int, o []dxbc.Operand) {
	b := &l.b
	if !l.d3d.MayComputePosition() {
		x, y := l.joined(&o[1], n, ir.F32), l.joined(&o[2], n, ir.F32)
		l.setPrecise(lanesOf(&o[0]))
		l.write(&o[0], d3d.Splat(b.Dot(x, y)))
		return
	}
	var x, y vector
	l.readUntyped(&x, &o[1], firstLanes(n), ir.F32)
	l.readUntyped(&y, &o[2], firstLanes(n), ir.F32)
	l.setPrecise(lanesOf(&o[0]))
	l.write(&o[0], d3d.Splat(d3d.OrderedDot(b, ir.F32, x[:n], y[:n])))
}
