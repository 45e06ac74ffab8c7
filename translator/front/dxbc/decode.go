package dxbc

import (
	"encoding/binary"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
)

// MaxInstructions is the longest program that is decoded, declarations included.
const MaxInstructions = 1 << 18

const extendedBit = 1 << 31

var stages = [...]contract.Stage{
	contract.Pixel, contract.Vertex, contract.Geometry, contract.Hull, contract.Domain, contract.Compute,
}

func (p *Program) program(start, end int) error {
	if end-start < 8 {
		return malformed(start, "the program is cut short")
	}
	version, length := p.u32(start), p.u32(start+4)
	p.CodeOffset, p.Major, p.Minor = start, int(version>>4&0xf), int(version&0xf)
	switch kind := version >> 16; {
	case p.Major < 4 || p.Major > 5 || p.Minor > 1:
		return contract.Refuse(contract.Unsupported, start, "", "Shader Model %d.%d is not translated", p.Major, p.Minor)
	case kind >= uint32(len(stages)):
		return contract.Refuse(contract.Unsupported, start, "", "program type %#x is not a pipeline stage", kind)
	case length < 2 || length > uint32(end-start)/4:
		return malformed(start+4, "the program's length does not fit its chunk")
	default:
		p.Stage, end = stages[kind], start+4*int(length)
	}

	return p.instructions(start+8, end)
}

func (p *Program) instructions(start, end int) error {
	for at := start; at < end; {
		p.Insts = slices.Grow(p.Insts, 1)
		p.operands = slices.Grow(p.operands, maxOperands)
		if at = p.plainRun(at, end); at == end {
			break
		}
		if len(p.Insts) == MaxInstructions {
			return contract.Refuse(contract.TooLarge, at, "", "the program has more than %d instructions", MaxInstructions)
		}
		p.Insts = append(p.Insts, Inst{Offset: uint32(at), Token: p.u32(at)})
		in, r := &p.Insts[len(p.Insts)-1], reader{p: p, at: at + 4, end: end}
		if r.instruction(in); r.problem != "" {
			return contract.Refuse(contract.Malformed, at, in.Op.String(), "%s", r.problem)
		}
		at = r.end
	}
	return nil
}

// A reader takes the tokens of one instruction. After a problem it gives zeros.
type reader struct {
	p       *Program
	at, end int
	problem string
}

func (r *reader) fail(problem string) {
	if r.problem == "" {
		r.problem = problem
	}
	r.at = r.end
}

func (r *reader) next() uint32 {
	if r.at >= r.end {
		r.fail("the instruction ends before its operands do")
		return 0
	}
	r.at += 4
	return binary.LittleEndian.Uint32(r.p.data[r.at-4:])
}

func (r *reader) instruction(in *Inst) {
	in.Op = Opcode(in.Token & 0x7ff)
	info := in.Op.Info()
	if info.Name == "" {
		r.fail("no such instruction")
		return
	}
	length, extended := in.Token>>24&0x7f, in.Token&extendedBit != 0
	if in.Op == OpCustomData || extended && hasLongForm(in.Op) {
		length, extended = r.next(), false
	}
	if end := uint64(in.Offset) + 4*uint64(length); end < uint64(r.at) || end > uint64(r.end) {
		r.fail("the instruction's length does not fit the program")
		return
	}
	r.end = int(in.Offset + 4*length)
	for extended {
		extended = r.extension(in)
	}

	if word := r.at; in.Op == OpFcall { // its one word comes first
		r.next()
		r.operands(in, info.Operands)
		in.firstWord, in.Words = uint32(word), 1
		return
	}
	r.operands(in, info.Operands)
	if info.Form >= Declaration && int(in.Words) < r.p.wordsNeeded(in.Op) {
		r.fail("the instruction ends before its operands do")
	}
}

func (p *Program) wordsNeeded(op Opcode) int {
	switch info := op.Info(); {
	case info.Form != BindingDeclaration || !p.HasRanges():
		return info.Words
	case op == OpDclConstantBuffer:
		return 2 // its size, then its space
	default:
		return info.Words + 1
	}
}

// Space returns the register space of a binding's declaration.
func (p *Program) Space(in *Inst) uint32 {
	if !p.HasRanges() {
		return 0
	}
	return p.Word(in, p.wordsNeeded(in.Op)-1)
}

// hasLongForm reports whether the extended bit announces a length, and not an extended token.
func hasLongForm(op Opcode) bool {
	return op == OpFcall || op == OpDclThreadGroup || op >= OpDclFunctionBody && op <= OpDclInterface
}

// extension reads an extended opcode token, and reports whether another follows.
func (r *reader) extension(in *Inst) bool {
	const empty, sampleControls, resourceDimension, returnTypes = 0, 1, 2, 3
	token := r.next()
	switch token & 0x3f {
	case empty:
	case sampleControls:
		for i := range in.TexelOffset {
			in.TexelOffset[i] = int8(token>>(9+4*i)<<4) >> 4
		}
	case resourceDimension:
		in.Dimension, in.Stride = d3d.Dimension(token>>6&0x1f), uint16(token>>11&0xfff)
	case returnTypes:
		in.ReturnTypes = uint16(token >> 6)
	default:
		r.fail("unknown kind of extended opcode token")
	}
	return token&extendedBit != 0
}
