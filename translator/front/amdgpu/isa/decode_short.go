package isa

import "encoding/binary"

// Most instructions are arithmetic in a single word, perhaps with a literal. This file
// decodes those by table, with hardly a branch. The tables are learnt from the full decoder.

// A shortGroup is an encoding: where its opcode lies, and where its forms start.
type shortGroup struct {
	first        uint16
	shift, mask  uint8
	operandShift uint8 // a vector encoding has its destination and second source a bit higher
}

// shortOperands are the destination and three sources, in 16 bits each.
type shortOperands uint64

func (in *Inst) shortOperands() shortOperands {
	return shortOperands(in.Dst) | shortOperands(in.Src[0])<<16 | shortOperands(in.Src[1])<<32 | shortOperands(in.Src[2])<<48
}

// fieldsOf puts each field of a word where it may be taken. The third source is an accumulator.
func fieldsOf(w word, operandShift uint8) shortOperands {
	upper := shortOperands(w >> (operandShift & 1))
	return upper>>16&0xff*(1|1<<48) | shortOperands(uint16(w))<<16 | upper&0xff00<<24
}

type shortForm struct {
	op             *Op
	taken, implied shortOperands // the bits that come from the fields, and those that are always set
	sdst           Operand
	imm            int32 // a mask
}

const shortFormCount = 2048

var shortGroups, shortForms = learnShortForms()

func learnShortForms() (groups *[512]shortGroup, forms *[2][shortFormCount]shortForm) {
	groups, forms = new([512]shortGroup), new([2][shortFormCount]shortForm)
	next := uint16(1) // the first form has no op, and stands for every other encoding
	for _, e := range []struct {
		fixed              word
		shift, count       uint32
		mask, operandShift uint8
	}{
		{0x00000000, 25, 0x3e, 0x3f, 1},  // VOP2
		{0x7c000000, 17, 0x100, 0xff, 1}, // VOPC
		{0x7e000000, 9, 0x80, 0xff, 1},   // VOP1
		{0x80000000, 23, 0x60, 0x7f, 0},  // SOP2
		{0xbe800000, 8, 0x100, 0xff, 0},  // SOP1
		{0xbf000000, 16, 0x80, 0x7f, 0},  // SOPC
		{0xbf800000, 16, 0x80, 0x7f, 0},  // SOPP
	} {
		for code := range e.count {
			w := e.fixed | word(code<<e.shift)
			for top := range 1 + 3*word(e.operandShift) {
				groups[w>>23|top] = shortGroup{next, uint8(e.shift), e.mask, e.operandShift}
			}
			for gen := range forms {
				forms[gen][next+uint16(code)] = learnShortForm(Generation(gen), w, word(e.mask)<<e.shift, e.operandShift)
			}
		}
		next += uint16(e.mask) + 1
	}
	return groups, forms
}

// learnShortForm sees what each field of an instruction changes, if it is not part of the opcode.
func learnShortForm(gen Generation, w, opcodeBits word, operandShift uint8) shortForm {
	var probes [4]Inst
	fields := [...]word{0, 0xff >> (1 - operandShift) << (16 + operandShift), 0x1ff >> (1 - operandShift), 0xff << (8 + operandShift)}
	for i, field := range fields {
		if field&opcodeBits != 0 {
			field = 0
		}
		var code [8]byte
		binary.LittleEndian.PutUint32(code[:], uint32(w|field))
		if d := (decoder{Inst: &probes[i], gen: gen, code: code[:]}); !d.run(0) {
			return shortForm{}
		}
	}
	base, dst, src0, src1 := &probes[0], &probes[1], &probes[2], &probes[3]
	if base.Op.Has(TwoHalves|LiteralMid|LiteralLast) || base.Op.Family == VALU && base.Op.Src[0] == Void {
		return shortForm{}
	}
	implied := base.shortOperands()
	taken := (dst.shortOperands() | src0.shortOperands() | src1.shortOperands()) &^ implied
	return shortForm{base.Op, taken, implied, base.SDst, src0.Imm | src1.Imm}
}

// Decode reads the instruction at a byte offset of code. An error is a *contract.Refusal.
func Decode(in *Inst, gen Generation, code []byte, offset int) error {
	if offset < 0 || offset > len(code)-8 {
		return decodeFully(in, gen, code, offset)
	}
	words := binary.LittleEndian.Uint64(code[offset : offset+8 : offset+8])
	w := word(words)
	*in = blank
	if in.Offset, in.Size = uint32(offset), 8; w >= 0xd0<<24 {
		var d decoder
		if d.Inst, d.gen, d.code = in, gen, code; d.long(w, word(words>>32)) {
			return nil
		}
		return d.refusal()
	}
	g := &shortGroups[w>>23]
	f := &shortForms[gen&1][(uint32(g.first)+uint32(w)>>(g.shift&31)&uint32(g.mask))%shortFormCount]
	operands, kinds := fieldsOf(w, g.operandShift)&f.taken|f.implied, &sourceKinds[gen&1]
	kind := kinds[operands>>16%512] | kinds[operands>>32%512]
	if f.op == nil || kind > literalSource {
		return decodeFully(in, gen, code, offset)
	}
	in.Dst, in.Src[0], in.Src[1], in.Src[2] = Operand(operands), Operand(operands>>16), Operand(operands>>32), Operand(operands>>48)
	if in.Size = 4; kind != 0 {
		in.Size, in.Literal = 8, uint32(words>>32)
	}
	in.Imm, in.SDst, in.Op = int32(int16(w))&f.imm, f.sdst, f.op
	return nil
}
