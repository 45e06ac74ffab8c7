package dxbc

import (
	"encoding/binary"
	"slices"

	"shadercache/translator/contract"
)

// MaxInstructions is the longest program that is decoded, declarations included.
const MaxInstructions = 1 << 18

const (
	extendedBit = 1 << 31

	// maxIndexDepth limits registers that index registers that index registers.
	maxIndexDepth = 4
)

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

	for at := start + 8; at < end; {
		if len(p.Insts) == MaxInstructions {
			return contract.Refuse(contract.TooLarge, at, "", "the program has more than %d instructions", MaxInstructions)
		}
		p.Insts = append(p.Insts, Inst{})
		in := &p.Insts[len(p.Insts)-1]
		in.Offset, in.Token = uint32(at), p.u32(at)
		r := reader{p: p, at: at + 4, end: end}
		r.instruction(in)
		if r.problem != "" {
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

	if in.Op == OpFcall { // its one word comes first
		in.firstWord, in.Words = uint32(r.at), 1
		r.next()
	}
	p := r.p
	first := len(p.operands)
	in.firstOperand, in.operands = uint32(first), uint8(info.Operands)
	p.operands = slices.Grow(p.operands, info.Operands)[:first+info.Operands]
	r.operands(p.operands[first:])
	if in.Op != OpFcall {
		// The compiler pads some instructions, so words to spare are no fault.
		in.firstWord, in.Words = uint32(r.at), uint32(r.end-r.at)/4
	}
	if info.Form >= Declaration && int(in.Words) < p.wordsNeeded(in.Op) {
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
		in.Dimension, in.Stride = Dimension(token>>6&0x1f), uint16(token>>11&0xfff)
	case returnTypes:
		in.ReturnTypes = uint16(token >> 6)
	default:
		r.fail("unknown kind of extended opcode token")
	}
	return token&extendedBit != 0
}

// operands reads an instruction's operands. Most are a token and up to two plain indices,
// or four immediate words, and take the short way.
func (r *reader) operands(operands []Operand) {
	const longest = 5 * 4
	for i := range operands {
		o := &operands[i]
		*o = Operand{}
		if r.at+longest > len(r.p.data) {
			r.operand(o, 0)
			continue
		}
		ahead := (*[longest]byte)(r.p.data[r.at:])
		token := binary.LittleEndian.Uint32(ahead[:])
		lanes, file, indices := &lanesByToken[token%uint32(len(lanesByToken))], File(token>>12), token>>20
		words := indices
		if file == Immediate32 {
			words = uint32(lanes.Components)
		}
		end := r.at + 4 + 4*int(words)
		if indices > 2 || end > r.end || !lanes.defined || file >= FileCount || file == Immediate64 ||
			file == Immediate32 && (indices != 0 || words == 0) {
			r.operand(o, 0)
			continue
		}
		o.Lanes, o.File, o.Indices, r.at = *lanes, file, uint8(indices), end
		for n := range words {
			o.Values[n&3] = binary.LittleEndian.Uint32(ahead[4+4*(n&3):])
		}
	}
}

func (r *reader) operand(o *Operand, depth int) {
	token := r.next()
	o.File, o.Indices = File(token>>12), uint8(token>>20&3)
	if o.File >= FileCount {
		r.fail("unknown register file")
	}
	if o.Lanes = lanesByToken[token%uint32(len(lanesByToken))]; !o.defined {
		r.fail("an operand selects its components in no known way")
	}
	for extended := token&extendedBit != 0; extended; {
		extended = r.modifiers(o)
	}
	if o.File == Immediate32 || o.File == Immediate64 {
		r.immediate(o)
		return
	}
	for i := range int(o.Indices) {
		const immediate32, immediate64, relative, relative32, relative64 = 0, 1, 2, 3, 4
		form := token >> (22 + 3*i) & 7
		if (form == immediate64 || form == relative64) && r.next() != 0 || form > relative64 {
			r.fail("an index is not a 32-bit number or a register")
		}
		if form != relative {
			o.Values[i] = r.next()
		}
		if form >= relative {
			o.relative[i] = r.relative(depth + 1)
		}
	}
}

// lanesByToken decodes the low 12 bits of an operand's token.
var lanesByToken = func() (table [1 << 12]Lanes) {
	for token := range table {
		table[token] = decodeLanes(token)
	}
	return table
}()

func decodeLanes(token int) Lanes {
	const none, one, four = 0, 1, 2
	l := Lanes{Components: 4, Selection: Selection(token >> 2 & 3), defined: true}
	switch count, bits := token&3, uint8(token>>4); {
	case count == none:
		return Lanes{defined: true}
	case count == one:
		return Lanes{Components: 1, Mask: 1, defined: true}
	case count != four || l.Selection > ByOne:
		return Lanes{}
	case l.Selection == ByMask:
		l.Mask, l.Swizzle = bits&0xf, [4]uint8{0, 1, 2, 3}
		// As a source, a mask of one component means that one, in whichever lane it is read.
		if only := slices.Index([]uint8{1, 2, 4, 8}, l.Mask); only >= 0 {
			l.Swizzle = [4]uint8{uint8(only), uint8(only), uint8(only), uint8(only)}
		}
	case l.Selection == BySwizzle:
		l.Swizzle = [4]uint8{bits & 3, bits >> 2 & 3, bits >> 4 & 3, bits >> 6}
		l.Mask = 1<<l.Swizzle[0] | 1<<l.Swizzle[1] | 1<<l.Swizzle[2] | 1<<l.Swizzle[3]
	default:
		bits &= 3
		l.Mask, l.Swizzle = 1<<bits, [4]uint8{bits, bits, bits, bits}
	}
	return l
}

// modifiers reads an extended operand token, and reports whether another follows.
func (r *reader) modifiers(o *Operand) bool {
	const empty, modifier = 0, 1
	token := r.next()
	switch kind := token & 0x3f; {
	case kind == modifier && Modifier(token>>6) <= Negate|Absolute:
		o.Modifier, o.Precision, o.NonUniform = Modifier(token>>6), uint8(token>>14&7), token>>17&1 != 0
	case kind != empty:
		r.fail("unknown operand modifier")
	}
	return token&extendedBit != 0
}

func (r *reader) immediate(o *Operand) {
	switch {
	case o.Components == 0 || o.Indices != 0:
		r.fail("an immediate has no value, or has an index")
	case o.Components == 4: // for doubles, two of them
		o.Values[0], o.Values[1], o.Values[2], o.Values[3] = r.next(), r.next(), r.next(), r.next()
	case o.File == Immediate64:
		o.Values[0], o.Values[1] = r.next(), r.next()
		o.Swizzle = [4]uint8{0, 1, 0, 1}
	default:
		o.Values[0] = r.next()
	}
}

func (r *reader) relative(depth int) uint32 {
	if depth > maxIndexDepth {
		r.fail("indices nest too deeply")
		return 0
	}
	var o Operand
	r.operand(&o, depth)
	r.p.relatives = append(r.p.relatives, o)
	return uint32(len(r.p.relatives))
}
