package isa

import (
	"encoding/binary"

	"shadercache/translator/contract"
)

// A word is 32 bits of an instruction.
type word uint32

func (w word) bits(first, count int) uint32 { return uint32(w) >> first & (1<<count - 1) }
func (w word) small(first, count int) uint8 { return uint8(w.bits(first, count)) }
func (w word) operand(first, count int) Operand {
	return Operand(w.bits(first, count))
}
func (w word) vgpr(first int) Operand { return V0 + w.operand(first, 8) }
func (w word) flag(bit int, f Flag) Flag {
	return Flag(w.bits(bit, 1)) * f
}

type decoder struct {
	*Inst
	gen   Generation
	code  []byte
	fault string // why the words are no instruction
}

var blank = Inst{
	Dst: None, SDst: None, Src: [4]Operand{None, None, None, None},
	Addr: None, Data: None, Base: None, Sampler: None, SOffset: None,
}

// Decode reads the instruction at a byte offset of code. An error is a *contract.Refusal.
func Decode(in *Inst, gen Generation, code []byte, offset int) error {
	d := decoder{Inst: in, gen: gen, code: code}
	if d.run(offset) {
		return nil
	}
	return d.refusal()
}

func (d *decoder) refusal() error {
	name, first := "", uint32(0)
	if d.Size > 0 {
		first = binary.LittleEndian.Uint32(d.code[d.Offset:])
		if d.Op != nil {
			name = d.Op.Name
		}
	}
	return contract.Refuse(contract.Malformed, int(d.Offset), name, "%s (%#08x)", d.fault, first)
}

func (d *decoder) next() word {
	at := uint(d.Offset) + uint(d.Size)
	if at+4 > uint(len(d.code)) {
		d.fail("the code ends inside an instruction, or without s_endpgm")
		return 0
	}
	d.Size += 4
	return word(binary.LittleEndian.Uint32(d.code[at : at+4 : at+4]))
}

func (d *decoder) fail(why string) {
	if d.fault == "" {
		d.fault = why
	}
}

func (d *decoder) lookup(f Family, code uint32) bool {
	if list := byCode[d.gen][f]; int(code) < len(list) {
		d.Op = list[code]
	}
	if d.Op == nil {
		d.fail("unknown opcode")
	}
	return d.Op != nil
}

// run reports whether there is an instruction at an offset.
func (d *decoder) run(offset int) bool {
	*d.Inst = blank
	d.Offset = uint32(offset)
	if int(d.Offset) != offset {
		d.code = nil
	}
	w := d.next()
	switch prefix := w >> 26; {
	case prefix < 0x20:
		d.shortVector(w)
	case prefix < 0x30:
		d.scalar(w)
	case prefix <= 0x31 && d.gen == GCN:
		d.smrd(w)
	case prefix == 0x32:
		d.interpolation(w)
	case prefix == 0x33:
		d.packed(w, d.next())
	case prefix < 0x34:
		d.fail("unknown encoding")
	default:
		d.long(w, d.next())
	}
	return d.fault == ""
}

// long decodes the encodings that start with two words.
func (d *decoder) long(w, x word) {
	switch prefix := w >> 26; {
	case prefix == 0x34+word(d.gen):
		d.vop3(w, x)
	case prefix == 0x38 || prefix == 0x3a:
		d.buffer(w, x)
	case prefix == 0x3d && d.gen == RDNA2:
		d.smem(w, x)
	case prefix == 0x36:
		d.ds(w, x)
	case prefix == 0x37:
		d.flat(w, x)
	case prefix == 0x3c:
		d.image(w, x)
	case prefix == 0x3e:
		d.export(w, x)
	default:
		d.fail("unknown encoding")
	}
}

// A sourceKind says what the value of a source field asks of the decoder.
type sourceKind uint8

const (
	literalSource sourceKind = 1 << iota
	reservedSource
)

var sourceKinds = func() (kinds [2][512]sourceKind) {
	for gen := range kinds {
		for o := range V0 {
			if o >= MinusOne+16 && o < SharedBase || o == sdwa || o == dpp16 ||
				Generation(gen) == GCN && (o == Null || o >= SharedBase && o < Half) {
				kinds[gen][o] = reservedSource
			}
		}
		kinds[gen][Literal] = literalSource
	}
	return kinds
}()

// finish drops the operands that the op does not have, and reads the literal.
func (d *decoder) finish(literalAllowed bool) {
	in, lacks, kinds := d.Inst, &d.Op.lacks, &sourceKinds[d.gen&1]
	x, y, z := in.Src[0]|lacks[1], in.Src[1]|lacks[2], in.Src[2]|lacks[3]
	in.Dst, in.Src[0], in.Src[1], in.Src[2] = in.Dst|lacks[0], x, y, z
	switch kind := kinds[x%512] | kinds[y%512] | kinds[z%512]; {
	case kind == 0:
	case kind&reservedSource != 0:
		d.fail("a source is reserved")
	case !literalAllowed:
		d.fail("this encoding has no literal")
	default:
		in.Literal = uint32(d.next())
	}
}

func (d *decoder) scalar(w word) {
	d.Dst, d.Src[0], d.Src[1] = w.operand(16, 7), w.operand(0, 8), w.operand(8, 8)
	switch kind := w.bits(23, 7); {
	case kind == 0x7f:
		if d.lookup(SOPP, w.bits(16, 7)) {
			d.Dst, d.Src[0], d.Src[1], d.Imm = None, None, None, int32(int16(w))
			if d.Op.Src[0] == Void {
				d.Imm = 0
			}
		}
	case kind == 0x7e:
		if d.lookup(SOPC, w.bits(16, 7)) {
			d.finish(true)
		}
	case kind == 0x7d:
		if d.lookup(SOP1, w.bits(8, 8)) {
			d.Src[1] = Exec // the second source of saveexec
			d.finish(true)
		}
	case kind >= 0x60:
		if d.lookup(SOPK, kind-0x60) {
			d.sopk(w)
		}
	default:
		if d.lookup(SOP2, kind) {
			d.finish(true)
		}
	}
}

// sopk presents the immediate of an arithmetic instruction as a literal.
func (d *decoder) sopk(w word) {
	op, register := d.Op, d.Dst
	d.Imm = int32(int16(w))
	d.Src[0], d.Src[1] = None, None
	if op.Dst == Void {
		d.Dst = None
	}
	switch {
	case op.Has(LiteralLast):
		d.Src[0], d.Literal = Literal, uint32(d.next())
	case op.Src[1] == U32:
		d.Src[0], d.Src[1], d.Literal = register, Literal, w.bits(0, 16)
	case op.Src[1] == I32:
		d.Src[0], d.Src[1], d.Literal = register, Literal, uint32(d.Imm)
	case op.Src[0] == I32:
		d.Src[0], d.Literal = Literal, uint32(d.Imm)
	case op.Src[0] != Void:
		d.Src[0] = register
	}
}
