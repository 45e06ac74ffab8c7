package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// A vector instruction computes on F32 in place of F16, and on words in place of 16-bit
// integers. Sources are widened and the result is narrowed, which rounds just as once.

func (l *alu) vector(in *inst) {
	b := l.b
	op := in.Op
	switch op.Does {
	case isa.ReadFirstLane, isa.ReadLane:
		l.readLane(in)
		return
	case isa.WriteLane:
		l.writeLane(in)
		return
	case isa.PermuteRow:
		l.permuteRow(in)
		return
	case isa.Swizzle:
		l.setVGPR(in.Dst, l.swizzle(in))
		return
	case isa.Permute, isa.PermuteBack:
		l.setVGPR(in.Dst, l.permute(in))
		return
	case isa.MoveRelative:
		l.vectorRelative(in)
		return
	case isa.Swap:
		if !in.Src[0].IsVector() {
			l.refuse(contract.Malformed, "the source is no VGPR")
			return
		}
		x, y := l.vgpr(in.Src[0]), l.vgpr(in.Dst)
		l.setVGPR(in.Dst, x)
		l.setVGPR(in.Src[0], y)
		return
	}
	if op.Dst == isa.U64 || op.Dst == isa.I64 {
		l.wideVector(in)
		return
	}
	var first, writes ir.Value
	if in.Encoding >= isa.DPP16 {
		first, writes = l.dpp(in)
	}
	var result ir.Value
	switch {
	case op.Dst == isa.Mask:
		result = l.compare(in, first)
		if writes != ir.None {
			result = b.and(result, writes)
		}
		l.setMasks(in, result)
		return
	case op.Has(isa.TwoHalves):
		half := func(high, negate uint8) ir.Value {
			s := l.sources(in, first, high, negate)
			return l.narrowed(in, l.evaluate(in, s[0], s[1], s[2]))
		}
		result = b.halves(half(in.OpSel, in.Neg), half(in.OpSelHi, in.NegHi))
	case op.Does == isa.Mix:
		result = l.mix(in)
	default:
		s := l.sources(in, first, in.OpSel, in.Neg)
		if op.Has(isa.CarryOut) && !op.Dst.Float() {
			l.vectorCarry(in, s, writes)
			return
		}
		result = l.evaluate(in, s[0], s[1], s[2])
		if op.Dst == isa.F64 {
			l.setPair(in.Dst, b.split(result))
			return
		}
		result = l.narrowed(in, result)
	}
	l.setResult(in, result, writes)
}

func (l *alu) vectorCarry(in *inst, s [3]ir.Value, writes ir.Value) {
	b, carry := l.b, l.b.no
	if in.Op.Src[2] == isa.Mask {
		carry = s[2]
	}
	result, carry := b.carrying(in.Op.Does, s[0], s[1], carry)
	if adds := in.Op.Does == isa.Add || in.Op.Does == isa.AddCarry; in.Has(isa.Clamp) {
		result = b.Select(carry, b.Mask(b.Bool(adds)), result)
	}
	l.setResult(in, result, writes)
	if writes != ir.None {
		carry = b.and(carry, writes)
	}
	l.setMasks(in, carry)
}

// sources reads the operands in the order that the action takes them. If first is not None,
// it stands for the first one's register. Bit n of high and negate is for source n.
func (l *alu) sources(in *inst, first ir.Value, high, negate uint8) (s [3]ir.Value) {
	b := l.b
	for i := range s {
		t := in.Op.Src[i]
		switch {
		case t == isa.Void:
			s[i] = b.zero
			continue
		case t == isa.Mask:
			s[i] = l.mask(in, in.Src[i])
			continue
		case t == isa.F64:
			s[i] = b.joined(ir.F64, l.pairOf(in, in.Src[i], t))
		case t == isa.F16 && in.Op.Does != isa.PackHalves:
			s[i] = l.halfSource(l.sourceBits(in, i, first, high))
		case t == isa.F32:
			s[i] = b.floatOf(l.sourceBits(in, i, first, high))
		case t.Bits() == 16:
			s[i] = b.extended(b.bitsOf(l.sourceBits(in, i, first, high)), 0, 16, t.Signed())
		default:
			s[i] = l.sourceBits(in, i, first, high)
			if in.Op.Does != isa.Move && in.Op.Does != isa.Select {
				s[i] = b.bitsOf(s[i])
			}
		}
		if abs, neg := in.Abs>>i&1 != 0, negate>>i&1 != 0; abs || neg {
			s[i] = l.signModified(in, t, s[i], abs, neg)
		}
	}
	if in.Op.Has(isa.Reversed) {
		s[0], s[1] = s[1], s[0]
	}
	return s
}

// sourceBits returns the part of a source that SDWA or op_sel chooses, as a U32 or an F32.
func (l *alu) sourceBits(in *inst, i int, first ir.Value, high uint8) ir.Value {
	b := l.b
	v, t := first, in.Op.Src[i]
	switch {
	case i == 0 && first != ir.None:
	case in.Src[i].IsVector():
		v = l.vgpr(in.Src[i])
	default:
		v = l.wordOf(in, in.Src[i], t, 0)
	}
	if in.Encoding == isa.SDWA && i < 2 && in.SrcPart[i] != isa.Dword {
		offset, width := extent(in.SrcPart[i])
		return b.extended(b.bitsOf(v), offset, width, in.Sext>>i&1 != 0)
	}
	if high>>i&1 != 0 && t.Bits() == 16 {
		return b.shr(b.bitsOf(v), 16)
	}
	return v
}

func extent(p isa.Part) (offset, width uint32) {
	if p < isa.Word0 {
		return 8 * uint32(p), 8
	}
	return 16 * uint32(p-isa.Word0), 16
}

// signModified applies abs and neg. On an integer they act on the sign bit alone, as if it were a
// float's. So they do where the instruction only moves bits, which a float operation could flush or quieten.
func (l *alu) signModified(in *inst, t isa.Type, x ir.Value, abs, neg bool) ir.Value {
	b := l.b
	if does := in.Op.Does; does == isa.Move || does == isa.Select || does == isa.PackHalves || does == isa.Class || !t.Float() {
		sign := uint32(1) << ((t.Bits() - 1) % 32)
		x = b.bitsOf(x)
		if abs {
			x = b.andImm(x, ^sign)
		}
		if neg {
			x = b.BinaryImm(ir.OpXor, x, sign)
		}
		if t == isa.I16 {
			return b.extended(x, 0, 16, true)
		}
		return x
	}
	if abs {
		x = b.fabs(x)
	}
	if neg {
		x = b.Unary(ir.OpFNeg, x)
	}
	return x
}

// evaluate computes an action, with its output modifiers.
func (l *alu) evaluate(in *inst, x, y, z ir.Value) ir.Value {
	b, op := l.b, in.Op
	var result ir.Value
	switch {
	case op.Does == isa.Move:
		return x
	case op.Does == isa.Select:
		return b.Select(z, y, b.Bitcast(b.Type(y), x))
	case op.Does >= isa.Convert && op.Does <= isa.PackByte && op.Does != isa.PackSaturated:
		result = l.convert(in, x, y, z)
	case op.Dst.Float() || op.Does == isa.Exponent:
		result = l.flushIdentity(op, x, y, z, l.float(in, x, y, z))
		if op.Dst == isa.F16 && (op.Does == isa.Exp2 || op.Does == isa.Ldexp) { // which can overflow an F32 too
			result = l.limitHalf(result, x)
		}
	default:
		result = l.integer(in, op.Dst, x, y, z)
		if in.Has(isa.Clamp) && (l.gen == isa.RDNA2 || op.Has(isa.Pro)) {
			result = l.saturate(in, x, y, z, result)
		}
	}
	if op.Dst.Float() && (in.OMod != 0 || in.Has(isa.Clamp)) {
		return l.outputModified(in, result)
	}
	return result
}

func (l *alu) narrowed(in *inst, x ir.Value) ir.Value {
	if in.Op.Dst == isa.F16 {
		return l.halfResult(x)
	}
	return x
}

// setResult merges a result into the part of its destination that the instruction writes.
func (l *alu) setResult(in *inst, result, writes ir.Value) {
	b := l.b
	op := in.Op
	narrow := op.Dst.Bits() == 16 && !op.Has(isa.TwoHalves)
	switch {
	case in.Encoding == isa.SDWA && in.DstPart != isa.Dword:
		offset, width := extent(in.DstPart)
		if in.DstUnused == isa.UnusedPreserve {
			result = b.inserted(l.word(in, in.Dst), b.bitsOf(result), offset, width)
		} else {
			result = b.shl(b.extended(b.bitsOf(result), 0, width, in.DstUnused == isa.UnusedSext), offset)
		}
	case !narrow:
	case in.Encoding != isa.SDWA && (l.gen == isa.RDNA2 || op.Codes[l.gen] >= 0x200 || in.OpSel&8 != 0):
		result = b.inserted(l.word(in, in.Dst), result, 2*uint32(in.OpSel&8), 16)
	default:
		result = b.andImm(result, 0xffff)
	}
	if writes != ir.None {
		result = b.Select(writes, result, b.Bitcast(b.Type(result), l.vgpr(in.Dst)))
	}
	l.setVGPR(in.Dst, result)
}

func (l *alu) compare(in *inst, first ir.Value) ir.Value {
	b := l.b
	op, t := in.Op, in.Op.Src[0]
	switch {
	case op.Does == isa.Class:
		var x pair
		if t == isa.F64 {
			x = l.pairOf(in, in.Src[0], t)
		} else {
			x = pair{b.u32(0), l.sourceBits(in, 0, first, in.OpSel)}
		}
		x.high = l.signModified(in, t, x.high, in.Abs&1 != 0, in.Neg&1 != 0)
		return b.bit(b.bitsOf(l.sourceBits(in, 1, ir.None, 0)), b.classOf(t, x))
	case t == isa.U64 || t == isa.I64:
		return b.comparePairs(op.Arg, t.Signed(), l.scalarPair(in, 0), l.scalarPair(in, 1))
	}
	s := l.sources(in, first, in.OpSel, in.Neg)
	if t.Float() {
		return b.compareFloats(op.Arg, s[0], s[1])
	}
	return b.compareIntegers(op.Arg, t.Signed(), s[0], s[1])
}

// mix is v_fma_mix and v_mad_mix, where op_sel_hi makes a source a half.
func (l *alu) mix(in *inst) ir.Value {
	b := l.b
	var s [3]ir.Value
	for i := range s {
		if in.OpSelHi>>i&1 != 0 {
			s[i] = l.halfSource(b.shr(l.wordOf(in, in.Src[i], isa.F16, 0), 16*uint32(in.OpSel>>i&1)))
		} else {
			s[i] = b.floatOf(l.word(in, in.Src[i]))
		}
		s[i] = l.signModified(in, isa.F32, s[i], in.Abs>>i&1 != 0, in.Neg>>i&1 != 0)
	}
	r := l.rounder(isa.F32)
	result := r.fma(s[0], s[1], s[2])
	if l.gen == isa.GCN {
		result = r.add(r.mul(s[0], s[1]), s[2])
	}
	result = l.outputModified(in, result)
	if in.Op.Arg == 0 {
		return result
	}
	return b.inserted(l.word(in, in.Dst), l.halfResult(result), 16*uint32(in.Op.Arg-1), 16)
}

// vgprCount returns how many VGPRs the shader has, which only M0-relative moves depend on.
func (l *alu) vgprCount() int {
	const field = 0x3f
	granule := 4
	if l.waveSize == 32 {
		granule = 8
	}
	return min(256, granule*int(l.state.Read(console.KeyRsrc1, 0, field, uint32(l.program.TopVGPR/granule))+1))
}

func (l *alu) vectorRelative(in *inst) {
	b, how := l.b, in.Op.Arg
	if in.Encoding > isa.VOP3 || in.Abs|in.Neg != 0 || how&isa.RelativeSource != 0 && !in.Src[0].IsVector() {
		l.unsupported("only a plain move of a VGPR is translated")
		return
	}
	reach := func(first isa.Operand, index ir.Value) uint32 {
		if bound := b.UpperBound(index); bound <= uint32(l.program.TopVGPR-int(first-isa.V0)) {
			return bound + 1
		}
		return uint32(max(1, l.vgprCount()-int(first-isa.V0)))
	}
	source, dest := l.relativeIndices(in)
	word := l.word(in, in.Src[0])
	if how&isa.RelativeSource != 0 {
		for n := range reach(in.Src[0], source) {
			word = b.Select(b.equals(source, n), l.word(in, in.Src[0]+isa.Operand(n)), word)
		}
	}
	if how&isa.RelativeDest == 0 {
		l.setVGPR(in.Dst, word)
		return
	}
	for n := range reach(in.Dst, dest) {
		to := in.Dst + isa.Operand(n)
		l.setVGPR(to, b.Select(b.equals(dest, n), word, l.word(in, to)))
	}
}
