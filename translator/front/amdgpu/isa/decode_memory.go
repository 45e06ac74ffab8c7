package isa

func (d *decoder) scalarAccess(dst, base Operand) bool {
	if d.Op.Dst != Void {
		d.Dst = dst
	}
	if d.Op.Src[0] == Void {
		return false
	}
	d.Base = base
	return true
}

// smrd decodes GCN's scalar memory, whose immediates count words.
func (d *decoder) smrd(w word) {
	if !d.lookup(SMEM, w.bits(22, 5)) || !d.scalarAccess(w.operand(15, 7), 2*w.operand(9, 6)) {
		return
	}
	switch field := w.operand(0, 8); {
	case w.bits(8, 1) != 0:
		d.Imm = 4 * int32(field)
	case field == Literal:
		d.Imm = 4 * int32(d.next())
	default:
		d.SOffset = field
	}
}

func (d *decoder) smem(w, x word) {
	if !d.lookup(SMEM, w.bits(18, 8)) || !d.scalarAccess(w.operand(6, 7), 2*w.operand(0, 6)) {
		return
	}
	d.Flags = w.flag(14, DLC) | w.flag(16, GLC)
	d.Imm = int32(x) << 11 >> 11
	if offset := x.operand(25, 7); offset != Null {
		d.SOffset = offset
	}
}

func (d *decoder) ds(w, x word) {
	if !d.lookup(DS, w.bits(18, 8)) {
		return
	}
	d.Imm, d.Flags = int32(w.bits(0, 16)), w.flag(17, GDS)
	for i, t := range d.Op.Src {
		if t != Void {
			d.Src[i] = x.vgpr(8 * i)
		}
	}
	if d.Op.Has(Returns) {
		d.Dst = x.vgpr(24)
	}
}

// returns reports whether a buffer or flat instruction writes registers.
func (d *decoder) returns() bool {
	return d.Op.Does == Load || d.Op.Does == LoadFormat || d.Op.Does == Atomic && d.Has(GLC)
}

func (d *decoder) buffer(w, x word) {
	family, code := MUBUF, w.bits(18, 7+int(d.gen))
	if w>>26 == 0x3a {
		family, code, d.Format = MTBUF, w.bits(16, 3), w.small(19, 7)
		if d.gen == RDNA2 {
			code |= x.bits(21, 1) << 3
		}
	}
	if !d.lookup(family, code) || d.Op.Does == Invalidate {
		return
	}
	d.Imm = int32(w.bits(0, 12))
	d.Flags = w.flag(12, OffEn) | w.flag(13, IdxEn) | w.flag(14, GLC) | x.flag(22, SLC) | x.flag(23, TFE)
	d.Flags |= w.flag(15, [...]Flag{GCN: Addr64, RDNA2: DLC}[d.gen])
	if family == MUBUF {
		d.Flags |= w.flag(16, ToLDS)
	}
	if d.Has(OffEn | IdxEn | Addr64) {
		d.Addr = x.vgpr(0)
	}
	d.Base, d.SOffset = 4*x.operand(16, 5), x.operand(24, 8)
	if !d.Has(ToLDS) {
		d.Data = x.vgpr(8)
		if d.returns() {
			d.Dst = d.Data
		}
	}
	if d.SOffset == Literal || d.Has(Addr64) && d.Has(OffEn|IdxEn) {
		d.fail("the addressing mode is reserved")
	}
}

func (d *decoder) flat(w, x word) {
	family := FLAT
	if d.gen == RDNA2 {
		family += Family(w.bits(14, 2))
		d.Imm = int32(w) << 20 >> 20
		d.Flags = w.flag(12, DLC) | w.flag(13, ToLDS)
	}
	if family > GLOBAL {
		d.fail("the segment is reserved")
		return
	}
	if !d.lookup(family, w.bits(18, 7)) {
		return
	}
	d.Flags |= w.flag(16, GLC) | w.flag(17, SLC)
	d.Addr = x.vgpr(0)
	if base := x.operand(16, 7); family == FLAT {
		d.Imm &= 0x7ff // the hardware ignores the sign bit
	} else if base != Null {
		if base != Exec+1 {
			d.Base = base
		}
		if family == SCRATCH {
			d.Addr = None
		}
	}
	if d.Op.Does != Load {
		d.Data = x.vgpr(8)
	}
	if d.returns() && !d.Has(ToLDS) {
		d.Dst = x.vgpr(24)
	}
}

func (d *decoder) image(w, x word) {
	if !d.lookup(MIMG, w.bits(18, 7)|w.bits(0, 1)<<7) {
		return
	}
	d.Mask = w.small(8, 4)
	d.Flags = w.flag(12, Unnormalized) | w.flag(13, GLC) | w.flag(15, R128) | w.flag(16, TFE) |
		w.flag(17, LWE) | w.flag(25, SLC) | x.flag(30, A16) | x.flag(31, D16)
	d.Addr, d.Data, d.Base = x.vgpr(0), x.vgpr(8), 4*x.operand(16, 5)
	if d.Op.Samples() {
		d.Sampler = 4 * x.operand(21, 5)
	}
	if d.Op.Does != ImageStore && (d.Op.Does != ImageAtomic || d.Has(GLC)) {
		d.Dst = d.Data
	}
	if d.gen == GCN {
		d.Flags |= w.flag(14, Array)
		return
	}
	d.Flags |= w.flag(7, DLC)
	d.Dim = w.small(3, 3)
	for i := range int(w.bits(1, 2)) {
		d.Flags |= NSA
		more := d.next()
		for j := range 4 {
			d.More[4*i+j] = more.small(8*j, 8)
		}
	}
}

// export leaves the two registers of a compressed export in Src[0] and Src[1].
func (d *decoder) export(w, x word) {
	d.lookup(EXP, 0)
	d.Mask, d.Target = w.small(0, 4), w.small(4, 6)
	d.Flags = w.flag(10, Compressed) | w.flag(11, Done) | w.flag(12, ValidMask)
	for i := range d.Src {
		enabled := d.Mask >> i & 1
		if d.Has(Compressed) {
			enabled = d.Mask >> (2 * i) & 3
		}
		if enabled != 0 {
			d.Src[i] = x.vgpr(8 * i)
		}
	}
}
