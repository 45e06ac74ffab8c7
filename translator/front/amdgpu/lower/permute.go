package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// dpp returns the first source of a DPP instruction, and whether the lane writes a result.
func (l *alu) dpp(in *inst) (word, writes ir.Value) {
	b := l.b
	word, writes = l.laneSource(in, in.Src[0]), b.yes
	valid := b.yes
	if l.copy == nil && l.plan.StaysInQuad(in) {
		word = l.fromQuad(word, in.Control)
		if !in.Has(isa.FetchInactive) {
			valid = b.nonZero(l.fromQuad(b.oneIf(l.exec()), in.Control))
		}
	} else {
		var from ir.Value
		from, valid = l.dppLane(in)
		if !in.Has(isa.FetchInactive) {
			valid = b.and(valid, l.isActive(from))
		}
		word = l.fromLane(word, from)
	}
	if in.Encoding == isa.DPP16 && in.RowMask != 15 {
		writes = b.bit(b.u32(uint32(in.RowMask)), b.shr(l.ownLane(), 4))
	}
	if in.Encoding == isa.DPP16 && in.BankMask != 15 {
		writes = b.and(writes, b.bit(b.u32(uint32(in.BankMask)), b.field(l.ownLane(), 2, 2)))
	}
	if in.Encoding == isa.DPP8 || in.Has(isa.BoundCtrl) {
		return b.orZero(valid, word), writes
	}
	return word, b.and(writes, valid)
}

// listed returns the lane that a list of fields names, for groups of 1<<width lanes.
func (l *alu) listed(list, width uint32) ir.Value {
	b := l.b
	lane, last := l.ownLane(), uint32(1)<<width-1
	entry := b.Bits(ir.OpBitsU, b.u32(list), b.mul(b.andImm(lane, last), b.u32(width)), b.u32(width))
	return b.or(b.andImm(lane, ^last), entry)
}

// dppLane returns the lane to read, and whether there is one.
func (l *alu) dppLane(in *inst) (from, exists ir.Value) {
	b, lane := l.b, l.ownLane()
	exists = b.yes
	if in.Encoding == isa.DPP8 {
		return l.listed(in.Control, 3), exists
	}
	row, column := b.andImm(lane, ^uint32(15)), b.andImm(lane, 15)
	switch kind, n := in.DPP(l.gen); kind {
	case isa.QuadPerm:
		from = l.listed(n, 2)
	case isa.RowShiftLeft:
		from, exists = b.addImm(lane, n), b.BinaryImm(ir.OpLtU, column, 16-n)
	case isa.RowShiftRight:
		from, exists = b.addImm(lane, -n), b.BinaryImm(ir.OpGeU, column, n)
	case isa.RowRotateRight:
		from = b.or(row, b.andImm(b.addImm(lane, -n), 15))
	case isa.WaveShiftLeft:
		from, exists = b.addImm(lane, n), b.BinaryImm(ir.OpLtU, lane, 63)
	case isa.WaveRotateLeft:
		from = b.addImm(lane, n)
	case isa.WaveShiftRight:
		from, exists = b.addImm(lane, -n), b.nonZero(lane)
	case isa.WaveRotateRight:
		from = b.addImm(lane, -n)
	case isa.RowMirror:
		from = b.BinaryImm(ir.OpXor, lane, 15)
	case isa.RowHalfMirror:
		from = b.BinaryImm(ir.OpXor, lane, 7)
	case isa.RowBroadcast: // the last lane of the 16 or 32 before
		from, exists = b.addImm(b.andImm(lane, ^n), ^uint32(0)), b.BinaryImm(ir.OpGeU, lane, n+1)
	case isa.RowShare:
		from = b.addImm(row, n)
	default:
		from = b.BinaryImm(ir.OpXor, lane, n)
	}
	return from, exists
}

// permuteRow is v_permlane16 and v_permlanex16, whose op_sel holds fi and bound_ctrl.
func (l *alu) permuteRow(in *inst) {
	b, lane := l.b, l.ownLane()
	list := b.Select(b.equals(b.andImm(lane, 8), 0), l.word(in, in.Src[1]), l.word(in, in.Src[2]))
	column := b.Bits(ir.OpBitsU, list, b.shl(b.andImm(lane, 7), 2), b.u32(4))
	from := b.or(b.BinaryImm(ir.OpXor, b.andImm(lane, ^uint32(15)), 16*uint32(in.Op.Arg)), column)
	word := l.fromLane(l.laneSource(in, in.Src[0]), from)
	if in.OpSel&1 == 0 {
		instead := l.word(in, in.Dst)
		if in.OpSel&2 != 0 {
			instead = b.u32(0)
		}
		word = b.Select(l.isActive(from), word, instead)
	}
	l.setVGPR(in.Dst, word)
}

// offered returns a VGPR as the LDS crossbar sees it: inactive lanes give 0.
func (l *alu) offered(in *inst, o isa.Operand) ir.Value { return l.b.orZero(l.exec(), l.word(in, o)) }

func (l *alu) swizzle(in *inst) ir.Value {
	const quadMode, rotateMode, fftMode = 0x8000, 0xc000, 0xe000
	b, word, pattern := l.b, l.offered(in, in.Src[0]), uint32(in.Imm)
	and, or, xor := pattern&31, pattern>>5&31, pattern>>10&31
	if l.copy == nil && l.plan.StaysInQuad(in) {
		if pattern < quadMode {
			pattern = 0
			for lane := range uint32(4) {
				pattern |= ((lane&and | or) ^ xor) << (2 * lane)
			}
		}
		return l.fromQuad(word, pattern)
	}
	lane := l.ownLane()
	switch {
	case pattern < quadMode:
		return l.fromLane(word, b.BinaryImm(ir.OpXor, b.BinaryImm(ir.OpOr, b.andImm(lane, and|32), or), xor))
	case pattern < rotateMode || l.gen == isa.GCN:
		return l.fromLane(word, l.listed(pattern&0xff, 2))
	case pattern >= fftMode:
		l.unsupported("the FFT pattern is not translated")
	case pattern&0x400 != 0:
		or = -or
	}
	return l.fromLane(word, b.or(b.andImm(lane, and|32), b.andImm(b.addImm(lane, or), ^and&31)))
}

// permute is ds_permute and ds_bpermute, which keep within each half of a wave64.
func (l *alu) permute(in *inst) ir.Value {
	b, lane := l.b, l.ownLane()
	named, word := b.field(b.addImm(l.word(in, in.Src[0]), uint32(in.Imm)), 2, 5), l.offered(in, in.Src[1])
	half := b.andImm(lane, 32)
	if in.Op.Does == isa.PermuteBack {
		return l.fromLane(word, b.or(half, named))
	}
	// Of the lanes that name this one, the last wins.
	senders := b.halfFor(l.ballot(l.exec()), lane)
	for n := range uint32(5) {
		with := b.halfFor(l.ballot(b.bit(named, b.u32(n))), lane)
		senders = b.and(senders, b.Select(b.bit(lane, b.u32(n)), with, b.not(with)))
	}
	return b.orZero(b.nonZero(senders), l.fromLane(word, b.or(half, b.andImm(b.Unary(ir.OpFindMSBU, senders), 31))))
}
