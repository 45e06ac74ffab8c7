package lower

import (
	"shadercache/translator/contract"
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

func (l *Lifter) apply(result *vector, f formula, sources []vector, t ir.Type, lanes uint8) {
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

func (l *Lifter) mayComputePosition() bool {
	return l.p.Stage != contract.Pixel && l.p.Stage != contract.Compute
}

// multiplyAdd is never fused in a stage that may compute a position, so that one made
// with mad has the bits of one made with mul and add.
func (l *Lifter) multiplyAdd(o *[4]dxbc.Operand) {
	var x, y, z vector
	b, lanes := &l.b, lanesOf(&o[0])
	l.readUntyped(&x, &o[1], lanes, ir.F32)
	l.readUntyped(&y, &o[2], lanes, ir.F32)
	l.readUntyped(&z, &o[3], lanes, ir.F32)
	fuses := !l.mayComputePosition()
	for rest := lanes; rest != 0; rest &= rest - 1 {
		lane := lowest(rest) & 3
		if l.setPrecise(rest & -rest); fuses {
			x[lane] = b.Fma(b.As(ir.F32, x[lane]), b.As(ir.F32, y[lane]), b.As(ir.F32, z[lane]))
		} else {
			x[lane] = b.BinaryAs(ir.OpFAdd, ir.F32, b.BinaryAs(ir.OpFMul, ir.F32, x[lane], y[lane]), z[lane])
		}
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

// dot is spelt out in a stage that may compute a position. A driver picks its own order for the
// sum, and may pick another in the next shader, whose depth then no longer equals this one's.
func (l *Lifter) dot(n int, o []dxbc.Operand) {
	b := &l.b
	if !l.mayComputePosition() {
		x, y := l.joined(&o[1], n, ir.F32), l.joined(&o[2], n, ir.F32)
		l.setPrecise(lanesOf(&o[0]))
		l.write(&o[0], splat(b.Dot(x, y)))
		return
	}
	var x, y vector
	l.readUntyped(&x, &o[1], firstLanes(n), ir.F32)
	l.readUntyped(&y, &o[2], firstLanes(n), ir.F32)
	l.setPrecise(lanesOf(&o[0]))
	sum := b.BinaryAs(ir.OpFMul, ir.F32, x[0], y[0])
	for lane := 1; lane < n; lane++ {
		sum = b.BinaryAs(ir.OpFAdd, ir.F32, b.BinaryAs(ir.OpFMul, ir.F32, x[lane], y[lane]), sum)
	}
	l.write(&o[0], splat(sum))
}
