package d3d9

import (
	"encoding/binary"

	"shadercache/translator/contract"
)

// Limits on what is decoded. Direct3D's devices take at most 32,768 instructions.
const (
	MaxSize  = 16 << 20
	maxInsts = 1 << 17
)

// Tokens, and the parts of them that are single bits.
const (
	vertexVersion = 0xfffe
	pixelVersion  = 0xffff
	phaseToken    = 0xfffd
	commentToken  = 0xfffe
	endToken      = 0xffff

	relativeBit   = 1 << 13
	predicatedBit = 1 << 28
	coissuedBit   = 1 << 30
	operandBit    = 1 << 31
)

const cutShort = "the shader is cut short of its end token"

// A decoder keeps its first error.
type decoder struct {
	*Program
	data []byte
	at   int
	in   *Inst // the instruction to blame, if any
	err  error
}

func (d *decoder) refuse(kind contract.RefusalKind, format string, args ...any) {
	switch {
	case d.err != nil:
	case d.in == nil:
		d.err = contract.Refuse(kind, d.at, "", format, args...)
	default:
		d.err = contract.Refuse(kind, int(d.in.Offset), d.Mnemonic(d.in), format, args...)
	}
}

func (d *decoder) malformed(format string, args ...any) {
	d.refuse(contract.Malformed, format, args...)
}

// peek gives zeros past the end.
func (d *decoder) peek() uint32 {
	if d.at+4 > len(d.data) {
		return 0
	}
	return binary.LittleEndian.Uint32(d.data[d.at:])
}

func (d *decoder) next() uint32 {
	token := d.peek()
	d.at += 4
	return token
}

// Decode reads a program up to its end token. An error is a *contract.Refusal. Comments, the
// constant table among them, are passed over: many shaders have none.
func (p *Program) Decode(data []byte) error {
	*p = Program{Insts: p.Insts[:0]}
	d := decoder{Program: p, data: data}
	if len(data) > MaxSize {
		d.refuse(contract.TooLarge, "the shader has more than %d MiB", MaxSize>>20)
	}
	d.version()
	for d.err == nil {
		d.in = nil
		switch token := d.peek(); {
		case d.at+4 > len(data):
			d.at = min(d.at, len(data))
			d.malformed(cutShort)
		case token == endToken:
			return nil
		case token&operandBit != 0:
			d.malformed("an operand stands where an instruction must")
		case token&0xffff == commentToken:
			d.at += 4 + 4*int(token>>16)
		case len(p.Insts) == maxInsts:
			d.refuse(contract.TooLarge, "more than %d instructions", maxInsts)
		default:
			d.instruction(token)
		}
	}
	return d.err
}

func stageOf(data []byte) contract.Stage {
	if len(data) >= 4 {
		switch binary.LittleEndian.Uint16(data[2:]) {
		case vertexVersion:
			return contract.Vertex
		case pixelVersion:
			return contract.Pixel
		}
	}
	return contract.StageUnknown
}

func (d *decoder) version() {
	d.Stage, d.Version = stageOf(d.data), Version(d.peek())
	last1x := Version(0x101)
	if d.Stage == contract.Pixel {
		last1x = Version14
	}
	switch v := d.Version; {
	case d.Stage == contract.StageUnknown:
		d.malformed("not Direct3D 9 bytecode")
	case v >= 0x100 && v <= last1x, v == Version20, v == version2x, v == Version30:
	case v != Version20|softwareMinor && v != Version30|softwareMinor:
		d.malformed("there is no %s", d.Profile())
	}
	d.at += 4
}

func (d *decoder) instruction(token uint32) {
	number := token & 0xffff
	op := Opcode(number)
	if number == phaseToken {
		op = OpPhase
	} else if number >= uint32(OpPhase) || opcodes[op].name == "" {
		d.malformed("there is no opcode %d", number)
		return
	}
	d.Insts = append(d.Insts, Inst{})
	in := &d.Insts[len(d.Insts)-1]
	in.Offset, in.Op, in.Control = uint32(d.at), op, uint8(token>>16)
	in.Coissued = token&coissuedBit != 0 && d.family()&pixel1 != 0
	in.Predicated = token&predicatedBit != 0
	d.in = in
	d.at += 4

	switch {
	case opcodes[op].in&d.family() == 0:
		d.malformed("%s does not have this instruction", d.Profile())
	case op.Compares() && (in.Control < uint8(Greater) || in.Control > uint8(LessEqual)):
		d.malformed("there is no comparison %d", in.Control)
	case op == OpTex && in.Control > Biases:
		d.malformed("it has the undefined controls %d", in.Control)
	case in.Predicated && (!op.HasDst() || op.Declares() || d.Version < Version20):
		d.malformed("it cannot be predicated")
	}
	end := d.at + 4*int(token>>24&0xf)
	d.operands(in, end)
	if d.Version >= Version20 && d.at != end {
		d.malformed("its length is not that of its operands")
	}
}

func (d *decoder) operands(in *Inst, end int) {
	if in.Op == OpDcl {
		in.Words[0] = d.next()
	}
	if in.Op.HasDst() {
		d.destination(&in.Dst)
	}
	if in.Predicated { // here, though the specification puts it last
		d.source(&in.Predicate)
	}
	switch in.Op {
	case OpDef, OpDefi:
		for i := range in.Words {
			in.Words[i] = d.next()
		}
	case OpDefb:
		in.Words[0] = d.next()
	}
	for count := d.sourceCount(in.Op); in.Sources < count; in.Sources++ {
		if in.Op == OpSgn && in.Sources == 1 && d.at == end {
			break // its other two are scratch registers, which some assemblers leave out
		}
		d.source(&in.Src[in.Sources])
	}
}

// register reads the part of an operand that sources and destinations share.
func (d *decoder) register(o *Operand) (token uint32) {
	const registersInFile = 2048
	token = d.next()
	o.File, o.Number = fileOf(token), uint16(token%registersInFile)
	switch {
	case d.at > len(d.data):
		d.malformed(cutShort)
	case token&operandBit == 0:
		d.malformed("it has too few operands")
	case o.File >= Texture || o.File == halfTemp:
		d.malformed("there is no register type %d", o.File)
	case o.File >= float2048 && o.File <= float6144:
		o.File, o.Number = Float, o.Number+registersInFile*uint16(1+o.File-float2048)
	case o.File == Address && d.Stage == contract.Pixel:
		o.File = Texture
	}
	if token&relativeBit != 0 {
		d.index(o)
	}
	return token
}

func fileOf(token uint32) File { return File(token>>28&7 | token>>8&0x18) }

func (d *decoder) index(o *Operand) {
	o.Relative, o.IndexFile = true, Address
	if d.Version >= Version20 { // before which it is always a0.x
		token := d.next()
		o.IndexFile, o.IndexComponent = fileOf(token), uint8(token>>16&3)
	}
	if o.IndexFile != LoopCounter && (o.IndexFile != Address || d.Stage == contract.Pixel) {
		d.malformed("an index must be aL or, in a vertex shader, a0")
	}
}

func (d *decoder) destination(o *Operand) {
	token := d.register(o)
	o.Mask, o.Flags = uint8(token>>16&0xf), ResultFlags(token>>20&7)
	o.Shift = int8(token>>20&0xf0) >> 4
	if o.Shift < -3 || o.Shift > 3 {
		d.malformed("there is no shift by %d", o.Shift)
	}
}

func (d *decoder) source(o *Operand) {
	token := d.register(o)
	for c := range o.Swizzle {
		o.Swizzle[c] = uint8(token >> (16 + 2*c) & 3)
	}
	o.Modifier = Modifier(token >> 24 & 0xf)
	if o.Modifier >= ModifierCount {
		d.malformed("there is no source modifier %d", o.Modifier)
	}
}
