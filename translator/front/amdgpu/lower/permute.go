package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// dpp returns the first source of a DPP instruction, and whether the lane writes a result.
func (l *Lifter) dpp(in *inst) (word, writes ir.Value) {
	b := &l.b
	word, writes = l.laneSource(in, in.Src[0]), b.Bool(true)
	valid := b.Bool(true)
	if l.staysInQuad(in) {
		if word = l.fromQuad(word, in.Control); !in.Has(isa.FetchInactive) {
			valid = l.nonZero(l.fromQuad(l.oneIf(l.exec()), in.Control))
		}
	} else {
		var from ir.Value
		if from, valid = l.dppLane(in); !in.Has(isa.FetchInactive) {
			valid = l.and(valid, l.isActive(from))
		}
		word = l.fromLane(word, from)
	}
	if in.Encoding == isa.DPP16 && in.RowMask != 15 {
		writes = l.bit(l.u32(uint32(in.RowMask)), l.shr(l.lane(), 4))
	}
	if in.Encoding == isa.DPP16 && in.BankMask != 15 {
		writes = l.and(writes, l.bit(l.u32(uint32(in.BankMask)), l.field(l.lane(), 2, 2)))
	}
	if in.Encoding == isa.DPP8 || in.Has(isa.BoundCtrl) {
		return l.orZero(valid, word), writes
	}
	return word, l.and(writes, valid)
}

// listed returns the lane that a list of fields names, for groups of 1<<width lanes.
func (l *Lifter) listed(list, width uint32) ir.Value {
	lane, last := l.lane(), uint32(1)<<width-1
	entry := l.b.Bits(ir.OpBitsU, l.u32(list), l.mul(l.andImm(lane, last), l.u32(width)), l.u32(width))
	return l.or(l.andImm(lane, ^last), entry)
}

// dppLane returns the lane to read, and whether there is one.
func (l *Lifter) dppLane(in *inst) (from, exists ir.Value) {
	b, lane := &l.b, l.lane()
	if exists = b.Bool(true); in.Encoding == isa.DPP8 {
		return l.listed(in.Control, 3), exists
	}
	row, column := l.andImm(lane, ^uint32(15)), l.andImm(lane, 15)
	switch kind, n := in.DPP(l.gen); kind {
	case isa.QuadPerm:
		from = l.listed(n, 2)
	case isa.RowShiftLeft:
		from, exists = l.addImm(lane, n), b.BinaryImm(ir.OpLtU, column, 16-n)
	case isa.RowShiftRight:
		from, exists = l.addImm(lane, -n), b.BinaryImm(ir.OpGeU, column, n)
	case isa.RowRotateRight:
		from = l.or(row, l.andImm(l.addImm(lane, -n), 15))
	case isa.WaveShiftLeft:
		from, exists = l.addImm(lane, n), b.BinaryImm(ir.OpLtU, lane, 63)
	case isa.WaveRotateLeft:
		from = l.addImm(lane, n)
	case isa.WaveShiftRight:
		from, exists = l.addImm(lane, -n), l.nonZero(lane)
	case isa.WaveRotateRight:
		from = l.addImm(lane, -n)
	case isa.RowMirror:
		from = b.BinaryImm(ir.OpXor, lane, 15)
	case isa.RowHalfMirror:
		from = b.BinaryImm(ir.OpXor, lane, 7)
	case isa.RowBroadcast: // the last lane of the 16 or 32 before
		from, exists = l.addImm(l.andImm(lane, ^n), ^uint32(0)), b.BinaryImm(ir.OpGeU, lane, n+1)
	case isa.RowShare:
		from = l.addImm(row, n)
	default:
		from = b.BinaryImm(ir.OpXor, lane, n)
	}
	return from, exists
}

// permuteRow is v_permlane16 and v_permlanex16, whose op_sel holds fi and bound_ctrl.
func (l *Lifter) permuteRow(in *inst) {
	b, lane := &l.b, l.lane()
	list := b.Select(l.equals(l.andImm(lane, 8), 0), l.word(in, in.Src[1]), l.word(in, in.Src[2]))
	column := b.Bits(ir.OpBitsU, list, l.shl(l.andImm(lane, 7), 2), l.u32(4))
	from := l.or(b.BinaryImm(ir.OpXor, l.andImm(lane, ^uint32(15)), 16*uint32(in.Op.Arg)), column)
	word := l.fromLane(l.laneSource(in, in.Src[0]), from)
	if in.OpSel&1 == 0 {
		instead := l.word(in, in.Dst)
		if in.OpSel&2 != 0 {
			instead = l.u32(0)
		}
		word = b.Select(l.isActive(from), word, instead)
	}
	l.setVGPR(in.Dst, word)
}

// offered returns a VGPR as the LDS crossbar sees it: inactive lanes give 0.
func (l *Lifter) offered(in *inst, o isa.Operand) ir.Value { return l.orZero(l.exec(), l.word(in, o)) }

func (l *Lifter) swizzle(in *inst) ir.Value {
	const quadMode, rotateMode, fftMode = 0x8000, 0xc000, 0xe000
	b, word, pattern := &l.b, l.offered(in, in.Src[0]), uint32(in.Imm)
	and, or, xor := pattern&31, pattern>>5&31, pattern>>10&31
	if l.staysInQuad(in) {
		if pattern < quadMode {
			pattern = 0
			for lane := range uint32(4) {
				pattern |= ((lane&and | or) ^ xor) << (2 * lane)
			}
		}
		return l.fromQuad(word, pattern)
	}
	lane := l.lane()
	switch {
	case pattern < quadMode:
		return l.fromLane(word, b.BinaryImm(ir.OpXor, b.BinaryImm(ir.OpOr, l.andImm(lane, and|32), or), xor))
	case pattern < rotateMode || l.gen == isa.GCN:
		return l.fromLane(word, l.listed(pattern&0xff, 2))
	case pattern >= fftMode:
		l.unsupported("the FFT pattern is not translated")
	case pattern&0x400 != 0:
		or = -or
	}
	return l.fromLane(word, l.or(l.andImm(lane, and|32), l.andImm(l.addImm(lane, or), ^and&31)))
}

// permute is ds_permute and ds_bpermute, which keep within each half of a wave64.
func (l *Lifter) permute(in *inst) ir.Value {
	b, lane := &l.b, l.lane()
	named, word := l.field(l.addImm(l.word(in, in.Src[0]), uint32(in.Imm)), 2, 5), l.offered(in, in.Src[1])
	half := l.andImm(lane, 32)
	if in.Op.Does == isa.PermuteBack {
		return l.fromLane(word, l.or(half, named))
	}
	// Of the lanes that name this one, the last wins.
	senders := l.halfFor(l.ballot(l.exec()), lane)
	for n := range uint32(5) {
		with := l.halfFor(l.ballot(l.bit(named, l.u32(n))), lane)
		senders = l.and(senders, b.Select(l.bit(lane, l.u32(n)), with, l.not(with)))
	}
	return l.orZero(l.nonZero(senders), l.fromLane(word, l.or(half, l.andImm(b.Unary(ir.OpFindMSBU, senders), 31))))
}
