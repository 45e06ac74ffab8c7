package isa

const (
	vop2Base   = 0x100
	vop1Base   = 0x180
	interpBase = 0x200
)

// shortVector decodes VOP1, VOP2 and VOPC, with an SDWA or DPP word if one follows.
func (d *decoder) shortVector(w word) {
	code := vop2Base + w.bits(25, 6)
	switch code - vop2Base {
	case 0x3e:
		code = w.bits(17, 8)
	case 0x3f:
		code = vop1Base + w.bits(9, 8)
		if code >= interpBase {
			d.fail("unknown opcode")
			return
		}
	}
	if !d.lookup(VALU, code) {
		return
	}
	op := d.Op
	d.Src[0], d.Src[1], d.Src[2] = w.operand(0, 9), w.vgpr(9), VCC
	if op.Dst == Mask {
		d.setDst(VCC)
	} else {
		d.setDst(w.operand(17, 8))
	}
	if op.Has(CarryOut) {
		d.SDst = VCC
	}
	switch {
	case op.Has(Accumulates):
		d.Src[2] = d.Dst
	case op.Has(LiteralMid):
		d.Src[1], d.Src[2] = Literal, d.Src[1]
	case op.Has(LiteralLast):
		d.Src[2] = Literal
	case op.Does == ReadLane || op.Does == WriteLane:
		d.Src[1] -= V0
	}
	if op.Has(TwoHalves) {
		d.OpSelHi = 7
	}
	switch extension := d.Src[0]; {
	case extension == sdwa:
		d.sdwa(d.next())
	case extension == dpp16:
		d.dpp16(d.next())
	case d.gen == RDNA2 && (extension == dpp8 || extension == dpp8Fetch):
		x := d.next()
		d.Encoding, d.Src[0], d.Control = DPP8, x.vgpr(0), x.bits(8, 24)
		d.Flags = Flag(extension-dpp8) * FetchInactive
	}
	d.finish(d.Encoding == Plain)
	if d.Encoding != Plain && (op.Dst.Bits() == 64 && op.Dst != Mask || op.Src[0].Bits() == 64 ||
		op.Does >= ReadFirstLane && op.Does <= WriteLane || op.Does == Swap) {
		d.fail("the instruction has no SDWA or DPP form")
	}
}

func (d *decoder) setDst(field Operand) {
	switch {
	case d.gen == RDNA2 && d.Op.Has(WritesExec):
		d.Dst = Exec
	case d.Op.WritesScalar():
		d.Dst = field
		if field >= Zero {
			d.fail("the destination is no scalar register")
		}
	default:
		d.Dst = V0 + field
	}
}

func (d *decoder) sdwa(x word) {
	d.Encoding = SDWA
	d.Src[0] = x.vgpr(0)
	d.SrcPart, d.DstPart = [2]Part{Dword, Dword}, Dword
	for i := range 2 {
		if d.Op.Src[i] == Void {
			break
		}
		s := x >> (16 + 8*i)
		d.SrcPart[i] = Part(s.bits(0, 3))
		d.Sext |= s.small(3, 1) << i
		d.Neg |= s.small(4, 1) << i
		d.Abs |= s.small(5, 1) << i
		if s.bits(7, 1) != 0 {
			d.Src[i] -= V0
		}
	}
	if d.Op.Dst != Mask {
		d.DstPart, d.DstUnused = Part(x.bits(8, 3)), x.small(11, 2)
		d.Flags, d.OMod = x.flag(13, Clamp), x.small(14, 2)
	} else if x.bits(15, 1) != 0 {
		d.setDst(x.operand(8, 7))
	}
	if max(d.SrcPart[0], d.SrcPart[1], d.DstPart) > Dword || d.DstUnused > UnusedPreserve {
		d.fail("an SDWA select is reserved")
	}
}

func (d *decoder) dpp16(x word) {
	d.Encoding, d.Src[0], d.Control = DPP16, x.vgpr(0), x.bits(8, 9)
	d.Flags = x.flag(19, BoundCtrl)
	if d.gen == RDNA2 {
		d.Flags |= x.flag(18, FetchInactive)
	}
	d.Neg = (x.small(20, 1) | x.small(22, 1)<<1) & d.Op.modifiable
	d.Abs = (x.small(21, 1) | x.small(23, 1)<<1) & d.Op.modifiable
	d.BankMask, d.RowMask = x.small(24, 4), x.small(28, 4)
	if kind, _ := d.DPP(d.gen); kind == DPPReserved {
		d.fail("the DPP control is reserved")
	}
}

// A DPPKind is a family of DPP16 controls.
type DPPKind uint8

// The values of DPPKind.
const (
	DPPReserved DPPKind = iota
	QuadPerm
	RowShiftLeft
	RowShiftRight
	RowRotateRight
	WaveShiftLeft
	WaveRotateLeft
	WaveShiftRight
	WaveRotateRight
	RowMirror
	RowHalfMirror
	RowBroadcast
	RowShare
	RowXorMask
)

// DPP splits a DPP16 control into its kind and its amount.
func (in *Inst) DPP(gen Generation) (DPPKind, uint32) {
	switch c := in.Control; {
	case c < 0x100:
		return QuadPerm, c
	case c < 0x130 && c&15 != 0:
		return RowShiftLeft + DPPKind(c>>4&3), c & 15
	case gen == GCN && c>>4 == 0x13 && c&3 == 0:
		return WaveShiftLeft + DPPKind(c>>2&3), 1
	case c == 0x140 || c == 0x141:
		return RowMirror + DPPKind(c&1), 0
	case gen == GCN && (c == 0x142 || c == 0x143):
		return RowBroadcast, 15 + 16*(c&1)
	case gen == RDNA2 && c >= 0x150 && c < 0x170:
		return RowShare + DPPKind(c>>4-0x15), c & 15
	}
	return DPPReserved, 0
}

func (d *decoder) longSources(x word) {
	d.Encoding = VOP3
	d.Src[0], d.Src[1], d.Src[2] = x.operand(0, 9), x.operand(9, 9), x.operand(18, 9)
	d.Neg = x.small(29, 3) & d.Op.modifiable
}

func (d *decoder) vop3(w, x word) {
	code, clampBit, opSelBit := w.bits(16, 10), 15, 11
	if d.gen == GCN {
		code, clampBit, opSelBit = w.bits(17, 9)|w.bits(16, 1)<<9, 11, 12
	} else if code >= interpBase && code < interpBase+3 {
		d.lookup(VINTRP, code-interpBase)
		d.Encoding, d.OMod, d.Flags = VOP3, x.small(27, 2), w.flag(15, Clamp)
		d.Abs, d.Neg = w.small(9, 1), x.small(30, 1)
		d.interpolant(w.vgpr(0), x.operand(9, 9), x.small(0, 6), x.small(6, 2))
		return
	}
	if !d.lookup(VALU, code) {
		return
	}
	op := d.Op
	d.longSources(x)
	d.setDst(w.operand(0, 8))
	d.OMod = x.small(27, 2)
	if op.Has(CarryOut) {
		d.SDst = w.operand(8, 7)
		if d.gen == RDNA2 {
			d.Flags = w.flag(clampBit, Clamp)
		}
	} else {
		d.Flags = w.flag(clampBit, Clamp)
		d.Abs = w.small(8, 3) & d.Op.modifiable
		d.OpSel = w.small(opSelBit, 4) & (d.Op.modifiable | 8)
	}
	if op.Has(Accumulates) {
		d.Src[2] = d.Dst
	}
	if op.Has(LiteralMid|LiteralLast|TwoHalves) || op.Does == Swap {
		d.fail("the instruction has no VOP3 form")
	}
	d.finish(d.gen == RDNA2)
}

func (d *decoder) packed(w, x word) {
	if w.bits(23, 3) != 0 {
		d.fail("unknown encoding")
	} else if d.lookup(VOP3P, w.bits(16, 7)) {
		d.longSources(x)
		d.Dst, d.Flags = w.vgpr(0), w.flag(15, Clamp)
		have := d.Op.modifiable
		d.NegHi, d.OpSel = w.small(8, 3)&have, w.small(11, 3)&have
		d.OpSelHi = (x.small(27, 2) | w.small(14, 1)<<2) & have
		if d.Op.Does == Mix {
			d.Abs, d.NegHi = d.NegHi, 0
		}
		d.finish(d.gen == RDNA2)
	}
}

func (d *decoder) interpolation(w word) {
	if d.lookup(VINTRP, w.bits(16, 2)) {
		d.interpolant(w.vgpr(18), w.vgpr(0), w.small(10, 6), w.small(8, 2))
	}
}

func (d *decoder) interpolant(dst, src Operand, attr, channel uint8) {
	d.Dst, d.Attr, d.Channel = dst, attr, channel
	if d.Op.Src[0] != Void {
		d.Src[0] = src
		if !src.IsVector() {
			d.fail("the barycentric source is no VGPR")
		}
	} else if d.Imm = int32(src & 0xff); d.Imm > 2 {
		d.fail("the parameter is reserved")
	}
}
