package lower

import (
	"math"

	"shadercache/translator/front/d3d"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/ir"
)

// Direct3D 9's hardware makes zero times anything zero, and games count on it: they normalise
// vectors of no length, and weigh by zero what they have not computed. So every product here goes
// through mul. Sums of products are spelt out in one order, since two shaders that compute a
// position must agree to the bit.

func (l *lifter) add(x, y ir.Value) ir.Value { return l.b.Binary(ir.OpFAdd, x, y) }

func (l *lifter) sub(x, y ir.Value) ir.Value { return l.b.Binary(ir.OpFSub, x, y) }

func (l *lifter) mul(x, y ir.Value) ir.Value {
	if product := l.plainProduct(x, y); product != ir.None {
		return product
	}
	const negativeZero = 1 << 31 // adding which changes nothing
	return l.b.MadLegacy(x, y, l.b.ConstOf(ir.F32, negativeZero))
}

func (l *lifter) mad(x, y, z ir.Value) ir.Value {
	if product := l.plainProduct(x, y); product != ir.None {
		return l.add(product, z)
	}
	return l.b.MadLegacy(x, y, z)
}

// plainProduct returns an ordinary product if zero cannot meet an infinity or a NaN in it, and else None.
func (l *lifter) plainProduct(x, y ir.Value) ir.Value {
	left, right := magnitudeOf(&l.b.Insts[x]), magnitudeOf(&l.b.Insts[y])
	switch {
	case left == zero:
		return x
	case right == zero:
		return y
	case x == y, left == ordinary, right == ordinary, left == finite && right == finite:
		return l.b.Binary(ir.OpFMul, x, y)
	}
	return ir.None
}

// A magnitude is what is known of a float.
type magnitude uint8

const (
	unknown magnitude = iota
	zero
	ordinary // finite, and no device takes it for zero
	finite
)

func magnitudeOf(in *ir.Inst) magnitude {
	const exponentBits = 0x7f800000
	switch bits := in.Args[0]; {
	case in.Op == ir.OpSaturate:
		return finite
	case in.Op != ir.OpConst:
	case bits<<1 == 0:
		return zero
	case bits&exponentBits != 0 && bits&exponentBits != exponentBits:
		return ordinary
	}
	return unknown
}

func (l *lifter) dot(x, y *vector, n int) ir.Value {
	sum := l.mul(x[0], y[0])
	for c := 1; c < n; c++ {
		sum = l.mad(x[c], y[c], sum)
	}
	return sum
}

func (l *lifter) reciprocal(x ir.Value) ir.Value { return d3d.Reciprocal(&l.b, &vector{x}) }

func (l *lifter) isZero(x ir.Value) ir.Value { return l.b.Binary(ir.OpFEq, x, l.b.F32(0)) }

func (l *lifter) isPositive(x ir.Value) ir.Value { return l.b.Binary(ir.OpFLt, l.b.F32(0), x) }

func (l *lifter) quotientOrOne(x, divisor ir.Value) ir.Value {
	return l.b.Select(l.isZero(divisor), l.b.F32(1), l.b.Binary(ir.OpFDiv, x, divisor))
}

// clamp brings x within a bound on either side of zero.
func (l *lifter) clamp(x ir.Value, bound float32) ir.Value {
	return l.b.Binary(ir.OpFMin, l.b.Binary(ir.OpFMax, x, l.b.F32(-bound)), l.b.F32(bound))
}

func (l *lifter) oneIf(cond ir.Value) ir.Value { return l.b.Select(cond, l.b.F32(1), l.b.F32(0)) }

// power takes the base's absolute value. Zero to the power of zero is 1, by the rule for products.
func (l *lifter) power(base, exponent ir.Value) ir.Value {
	b := &l.b
	return b.Unary(ir.OpExp2, l.mul(b.Unary(ir.OpLog2, b.Unary(ir.OpFAbs, base)), exponent))
}

func (l *lifter) compare(how d3d9.Comparison, x, y ir.Value) ir.Value {
	if how == d3d9.Greater || how == d3d9.LessEqual {
		x, y = y, x
	}
	ops := [...]ir.Op{
		d3d9.Greater: ir.OpFLt, d3d9.Less: ir.OpFLt, d3d9.GreaterEqual: ir.OpFGe, d3d9.LessEqual: ir.OpFGe,
		d3d9.Equal: ir.OpFEq, d3d9.NotEqual: ir.OpFNe,
	}
	return l.b.Binary(ops[how], x, y)
}

// compute returns the result of an instruction that has one, before its destination's modifiers.
func (l *lifter) compute() vector {
	switch in := l.in; in.Op {
	case d3d9.OpRcp, d3d9.OpRsq, d3d9.OpExp, d3d9.OpLog, d3d9.OpLogp:
		return d3d.Splat(l.transcendental(l.scalar(0, 3)))
	case d3d9.OpExpp:
		return l.partialExp(l.scalar(0, 3))
	case d3d9.OpPow:
		return d3d.Splat(l.power(l.scalar(0, 0), l.scalar(1, 0)))
	case d3d9.OpSincos: // the angle must be within ±π
		angle := l.scalar(0, 0)
		return vector{l.b.Unary(ir.OpCos, angle), l.b.Unary(ir.OpSin, angle)}
	case d3d9.OpDp3:
		return d3d.Splat(l.dotSources(3))
	case d3d9.OpDp4:
		return d3d.Splat(l.dotSources(4))
	case d3d9.OpDp2add:
		return d3d.Splat(l.add(l.dotSources(2), l.scalar(2, 0)))
	case d3d9.OpM4x4, d3d9.OpM4x3, d3d9.OpM3x4, d3d9.OpM3x3, d3d9.OpM3x2:
		return l.transform(matrices[in.Op])
	case d3d9.OpNrm:
		return l.normalize(l.source(0, maskXYZW))
	case d3d9.OpCrs:
		return l.cross(l.source(0, maskXYZ), l.source(1, maskXYZ))
	case d3d9.OpDst:
		x, y := l.source(0, maskXYZW), l.source(1, maskXYZW)
		return vector{l.b.F32(1), l.mul(x[1], y[1]), x[2], y[3]}
	case d3d9.OpLit:
		return l.light(l.source(0, maskXYZW))
	case d3d9.OpBem:
		return l.perturb(l.stage(), l.source(0, maskXY), l.source(1, maskXY))
	case d3d9.OpTex, d3d9.OpTexldl, d3d9.OpTexldd:
		return l.lookUp()
	case d3d9.OpTexcoord:
		return l.texCoord()
	case d3d9.OpTexbem, d3d9.OpTexbeml, d3d9.OpTexreg2ar, d3d9.OpTexreg2gb, d3d9.OpTexreg2rgb, d3d9.OpTexdp3, d3d9.OpTexdp3tex:
		return l.dependentRead()
	case d3d9.OpTexm3x2tex, d3d9.OpTexm3x3, d3d9.OpTexm3x3tex, d3d9.OpTexm3x3spec, d3d9.OpTexm3x3vspec:
		return l.matrixRead()
	}
	return l.componentwise()
}

func (l *lifter) componentwise() (result vector) {
	var sources [3]vector
	count, mask := int(l.in.Sources), l.in.Dst.Mask
	if l.in.Op == d3d9.OpSgn { // its other operands are scratch
		count = 1
	}
	for n := range count {
		l.read(&sources[n], &l.in.Src[n], mask)
	}
	for rest := mask; rest != 0; rest &= rest - 1 {
		c := lowest(rest) & 3
		result[c] = l.component(sources[0][c], sources[1][c], sources[2][c])
	}
	return result
}

func (l *lifter) component(x, y, z ir.Value) ir.Value {
	b := &l.b
	switch in := l.in; in.Op {
	case d3d9.OpMov, d3d9.OpMova:
		return x
	case d3d9.OpAdd:
		return l.add(x, y)
	case d3d9.OpSub:
		return l.sub(x, y)
	case d3d9.OpMul:
		return l.mul(x, y)
	case d3d9.OpMad:
		return l.mad(x, y, z)
	case d3d9.OpLrp:
		return l.mad(x, l.sub(y, z), z)
	case d3d9.OpMin:
		return b.Binary(ir.OpFMin, x, y)
	case d3d9.OpMax:
		return b.Binary(ir.OpFMax, x, y)
	case d3d9.OpAbs:
		return b.Unary(ir.OpFAbs, x)
	case d3d9.OpFrc:
		return d3d.Fraction(b, &vector{x})
	case d3d9.OpSlt:
		return l.oneIf(l.compare(d3d9.Less, x, y))
	case d3d9.OpSge:
		return l.oneIf(l.compare(d3d9.GreaterEqual, x, y))
	case d3d9.OpSgn:
		return b.Select(l.compare(d3d9.Less, x, b.F32(0)), b.F32(-1), l.oneIf(l.isPositive(x)))
	case d3d9.OpSetp:
		return l.compare(d3d9.Comparison(in.Control), x, y)
	case d3d9.OpCmp:
		return b.Select(l.compare(d3d9.GreaterEqual, x, b.F32(0)), y, z)
	case d3d9.OpCnd:
		if in.Coissued && l.isPixel11() && in.Dst.Mask != maskW {
			return y // as every driver has it, and games with it
		}
		return b.Select(l.compare(d3d9.Greater, x, b.F32(0.5)), y, z)
	case d3d9.OpDsx:
		return b.Unary(ir.OpDerivXCoarse, x)
	case d3d9.OpDsy:
		return b.Unary(ir.OpDerivYCoarse, x)
	}
	panic("d3d9: no way to lift " + l.in.Op.String())
}

func (l *lifter) transcendental(x ir.Value) ir.Value {
	b := &l.b
	switch l.in.Op {
	case d3d9.OpRcp:
		return l.reciprocal(x)
	case d3d9.OpRsq:
		return b.Unary(ir.OpRsqrt, b.Unary(ir.OpFAbs, x))
	case d3d9.OpExp:
		return b.Unary(ir.OpExp2, x)
	}
	return b.Select(l.isZero(x), b.F32(-math.MaxFloat32), b.Unary(ir.OpLog2, b.Unary(ir.OpFAbs, x)))
}

// partialExp also gives, in vs_1_1, the two parts from which a shader can refine the result.
func (l *lifter) partialExp(x ir.Value) vector {
	b := &l.b
	if l.p.Version >= d3d9.Version20 {
		return d3d.Splat(b.Unary(ir.OpExp2, x))
	}
	return vector{b.Unary(ir.OpExp2, b.Unary(ir.OpFloor, x)), d3d.Fraction(b, &vector{x}), b.Unary(ir.OpExp2, x), b.F32(1)}
}

func (l *lifter) dotSources(n int) ir.Value {
	var x, y vector
	l.read(&x, &l.in.Src[0], 1<<n-1)
	l.read(&y, &l.in.Src[1], 1<<n-1)
	return l.dot(&x, &y, n)
}

// A matrix is a run of registers, each of which gives one component of the result.
type matrix struct{ columns, rows int }

var matrices = [d3d9.OpcodeCount]matrix{
	d3d9.OpM4x4: {4, 4}, d3d9.OpM4x3: {4, 3}, d3d9.OpM3x4: {3, 4}, d3d9.OpM3x3: {3, 3}, d3d9.OpM3x2: {3, 2},
}

func (l *lifter) transform(m matrix) (result vector) {
	columns := uint8(1)<<m.columns - 1
	x, row := l.source(0, columns), l.in.Src[1]
	for c := range m.rows {
		var y vector
		l.read(&y, &row, columns)
		result[c] = l.dot(&x, &y, m.columns)
		row.Number++
	}
	return result
}

func (l *lifter) normalize(v vector) vector {
	b, square := &l.b, l.dot(&v, &v, 3)
	scale := b.Select(l.isZero(square), b.F32(0), b.Unary(ir.OpRsqrt, square))
	for c := range v {
		v[c] = l.mul(v[c], scale)
	}
	return v
}

func (l *lifter) cross(x, y vector) (result vector) {
	for c := range 3 {
		next, last := (c+1)%3, (c+2)%3
		result[c] = l.sub(l.mul(x[next], y[last]), l.mul(x[last], y[next]))
	}
	return result
}

// light takes N·L in x, N·H in y and the specular power in w.
func (l *lifter) light(v vector) vector {
	const maxPower = 127.9961
	b, lit := &l.b, l.isPositive(v[0])
	specular := b.Select(b.Binary(ir.OpAnd, lit, l.isPositive(v[1])), l.power(v[1], l.clamp(v[3], maxPower)), b.F32(0))
	return vector{b.F32(1), b.Select(lit, v[0], b.F32(0)), specular, b.F32(1)}
}
