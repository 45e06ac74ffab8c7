package lower

import (
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// A doubleOp works on two slots. A double takes the lanes xy or zw. A 32-bit source has
// its slots in x and y, and a 32-bit result in the first two lanes of its mask.
type doubleOp struct {
	sources, result ir.Type
	formula         d3d.Formula
}

var doubleOps = [dxbc.OpcodeCount]doubleOp{
	dxbc.OpDadd:  {ir.F64, ir.F64, d3d.Binary(ir.OpFAdd)},
	dxbc.OpDmul:  {ir.F64, ir.F64, d3d.Binary(ir.OpFMul)},
	dxbc.OpDdiv:  {ir.F64, ir.F64, d3d.Binary(ir.OpFDiv)},
	dxbc.OpDmin:  {ir.F64, ir.F64, d3d.Binary(ir.OpFMin)},
	dxbc.OpDmax:  {ir.F64, ir.F64, d3d.Binary(ir.OpFMax)},
	dxbc.OpDrcp:  {ir.F64, ir.F64, d3d.Reciprocal},
	dxbc.OpDfma:  {ir.F64, ir.F64, d3d.FusedMultiplyAdd},
	dxbc.OpDmov:  {ir.F64, ir.F64, func(_ *ir.Builder, x *vector) ir.Value { return x[0] }},
	dxbc.OpDmovc: {ir.F64, ir.F64, func(b *ir.Builder, x *vector) ir.Value { return b.Select(b.BinaryImm(ir.OpNe, x[0], 0), x[1], x[2]) }},
	dxbc.OpDeq:   {ir.F64, ir.U32, d3d.Compare(ir.OpFEq)},
	dxbc.OpDne:   {ir.F64, ir.U32, d3d.Compare(ir.OpFNe)},
	dxbc.OpDlt:   {ir.F64, ir.U32, d3d.Compare(ir.OpFLt)},
	dxbc.OpDge:   {ir.F64, ir.U32, d3d.Compare(ir.OpFGe)},
	dxbc.OpDtou:  {ir.F64, ir.U32, d3d.ToUint},
	dxbc.OpDtoi:  {ir.F64, ir.U32, d3d.ToInt},
	dxbc.OpDtof:  {ir.F64, ir.F32, d3d.Convert(ir.OpFToF, ir.F32)},
	dxbc.OpFtod:  {ir.F32, ir.F64, d3d.Convert(ir.OpFToF, ir.F64)},
	dxbc.OpUtod:  {ir.U32, ir.F64, d3d.Convert(ir.OpUToF, ir.F64)},
	dxbc.OpItod:  {ir.U32, ir.F64, d3d.Convert(ir.OpSToF, ir.F64)},
}

const pairLanes = 0b11

func (l *Lifter) double(op *doubleOp, o []dxbc.Operand) {
	b := &l.b
	var result vector
	rest := lanesOf(&o[0])
	for slot := 0; slot < 2 && rest != 0; slot++ {
		lanes := rest & -rest
		if op.result == ir.F64 {
			if lanes = pairLanes << (2 * slot); rest&lanes != lanes {
				continue
			}
		}
		rest &^= lanes
		l.setPrecise(lanes)
		l.lane = l.slotSources(op, o[1:], slot)
		v, lane := op.formula(b, &l.lane), lowest(lanes)
		if op.result != ir.F64 {
			result[lane] = v
			continue
		}
		if l.in.Saturates() {
			v = b.Unary(ir.OpSaturate, v)
		}
		halves := b.Bitcast(ir.U32.Vec(2), v)
		result[lane], result[lane+1] = b.Extract(halves, 0), b.Extract(halves, 1)
	}
	switch {
	case rest != 0:
		l.d3d.Malformed("its mask does not fit one or two results")
	case op.result == ir.F32:
		l.write(&o[0], result)
	default:
		l.assign(&o[0], result)
	}
}

func (l *Lifter) slotSources(op *doubleOp, o []dxbc.Operand, slot int) (x vector) {
	for i := range o {
		switch {
		case l.in.Op == dxbc.OpDmovc && i == 0:
			x[i] = l.source(&o[i], 1<<slot, ir.U32)[slot]
		case op.sources != ir.F64:
			x[i] = l.source(&o[i], 1<<slot, op.sources)[slot]
		default:
			var halves vector
			l.readBits(&halves, &o[i], pairLanes<<(2*slot), ir.U32)
			x[i] = l.modify(o[i].Modifier, l.joinDouble(halves[2*slot], halves[2*slot+1]))
		}
	}
	return x
}

func (l *Lifter) joinDouble(low, high ir.Value) ir.Value {
	b := &l.b
	lowBits, lowKnown := b.Const(low)
	if highBits, highKnown := b.Const(high); lowKnown && highKnown {
		return b.ConstOf(ir.F64, highBits<<32|lowBits)
	}
	return b.Bitcast(ir.F64, b.Vector(low, high))
}
