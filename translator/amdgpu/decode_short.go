package amdgpu

import "encoding/binary"

// Most instructions are arithmetic in a single word, perhaps with a literal. This file
// decodes those by table, with hardly a branch. The tables are learnt from the full decoder.

// A shortGroup is an encoding: where its opcode lies, and where its forms start.
type shortGroup struct {
	first        uint16
	shift, mask  uint8
	operandShift uint8 // a vector encoding has its destination and second source a bit higher
}

// A shortOperand is the bits that an operand takes from its field, and those that it always has.
type shortOperand struct{ taken, implied Operand }

type shortForm struct {
	op                    *Op
	dst, src0, src1, src2 shortOperand // src2 takes from the destination's field
	src2FromSrc1          Operand
	sdst                  Operand
	imm                   int32 // a mask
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
	if base.Op.Has(TwoHalves) || base.Op.Family == VALU && base.Op.Src[0] == Void {
		return shortForm{}
	}
	operand := func(base, changed Operand) shortOperand { return shortOperand{base ^ changed, base} }
	return shortForm{
		op: base.Op, dst: operand(base.Dst, dst.Dst), src0: operand(base.Src[0], src0.Src[0]), src1: operand(base.Src[1], src1.Src[1]),
		src2: operand(base.Src[2], dst.Src[2]), src2FromSrc1: base.Src[2] ^ src1.Src[2], sdst: base.SDst, imm: src0.Imm | src1.Imm,
	}
}

// Decode reads the instruction at a byte offset of code. An error is a *contract.Refusal.
func Decode(in *Inst, gen Generation, code []byte, offset int) error {
	if offset < 0 || offset > len(code)-8 {
		return decodeFully(in, gen, code, offset)
	}
	words := binary.LittleEndian.Uint64(code[offset : offset+8 : offset+8])
	w := uint32(words)
	g := &shortGroups[w>>23]
	f := &shortForms[gen&1][(uint32(g.first)+w>>(g.shift&31)&uint32(g.mask))%shortFormCount]
	if f.op == nil {
		return decodeFully(in, gen, code, offset)
	}
	*in = blank
	fields := w >> (g.operandShift & 1)
	dst, second := Operand(fields>>16), Operand(fields>>8)
	x, y := Operand(w)&f.src0.taken|f.src0.implied, second&f.src1.taken|f.src1.implied
	z := dst&f.src2.taken | second&f.src2FromSrc1 | f.src2.implied
	kinds := &sourceKinds[gen&1]
	kind := kinds[x%512] | kinds[y%512] | kinds[z%512]
	if kind > literalSource {
		return decodeFully(in, gen, code, offset)
	}
	in.Op, in.Offset, in.Size = f.op, uint32(offset), 4+4*uint8(kind)
	in.Literal, in.Imm = uint32(words>>32)&-uint32(kind), int32(int16(w))&f.imm
	in.Dst, in.SDst, in.Src[0], in.Src[1], in.Src[2] = dst&f.dst.taken|f.dst.implied, f.sdst, x, y, z
	return nil
}
