package d3d9

import "shadercache/translator/contract"

// An Opcode is an instruction's number in the format, but for OpPhase.
type Opcode uint8

// The opcodes.
const (
	OpNop          Opcode = 0
	OpMov          Opcode = 1
	OpAdd          Opcode = 2
	OpSub          Opcode = 3
	OpMad          Opcode = 4
	OpMul          Opcode = 5
	OpRcp          Opcode = 6
	OpRsq          Opcode = 7
	OpDp3          Opcode = 8
	OpDp4          Opcode = 9
	OpMin          Opcode = 10
	OpMax          Opcode = 11
	OpSlt          Opcode = 12
	OpSge          Opcode = 13
	OpExp          Opcode = 14
	OpLog          Opcode = 15
	OpLit          Opcode = 16
	OpDst          Opcode = 17
	OpLrp          Opcode = 18
	OpFrc          Opcode = 19
	OpM4x4         Opcode = 20
	OpM4x3         Opcode = 21
	OpM3x4         Opcode = 22
	OpM3x3         Opcode = 23
	OpM3x2         Opcode = 24
	OpCall         Opcode = 25
	OpCallnz       Opcode = 26
	OpLoop         Opcode = 27
	OpRet          Opcode = 28
	OpEndLoop      Opcode = 29
	OpLabel        Opcode = 30
	OpDcl          Opcode = 31
	OpPow          Opcode = 32
	OpCrs          Opcode = 33
	OpSgn          Opcode = 34
	OpAbs          Opcode = 35
	OpNrm          Opcode = 36
	OpSincos       Opcode = 37
	OpRep          Opcode = 38
	OpEndRep       Opcode = 39
	OpIf           Opcode = 40
	OpIfc          Opcode = 41
	OpElse         Opcode = 42
	OpEndIf        Opcode = 43
	OpBreak        Opcode = 44
	OpBreakc       Opcode = 45
	OpMova         Opcode = 46
	OpDefb         Opcode = 47
	OpDefi         Opcode = 48
	OpTexcoord     Opcode = 64
	OpTexkill      Opcode = 65
	OpTex          Opcode = 66
	OpTexbem       Opcode = 67
	OpTexbeml      Opcode = 68
	OpTexreg2ar    Opcode = 69
	OpTexreg2gb    Opcode = 70
	OpTexm3x2pad   Opcode = 71
	OpTexm3x2tex   Opcode = 72
	OpTexm3x3pad   Opcode = 73
	OpTexm3x3tex   Opcode = 74
	OpTexm3x3spec  Opcode = 76
	OpTexm3x3vspec Opcode = 77
	OpExpp         Opcode = 78
	OpLogp         Opcode = 79
	OpCnd          Opcode = 80
	OpDef          Opcode = 81
	OpTexreg2rgb   Opcode = 82
	OpTexdp3tex    Opcode = 83
	OpTexm3x2depth Opcode = 84
	OpTexdp3       Opcode = 85
	OpTexm3x3      Opcode = 86
	OpTexdepth     Opcode = 87
	OpCmp          Opcode = 88
	OpBem          Opcode = 89
	OpDp2add       Opcode = 90
	OpDsx          Opcode = 91
	OpDsy          Opcode = 92
	OpTexldd       Opcode = 93
	OpSetp         Opcode = 94
	OpTexldl       Opcode = 95
	OpBreakp       Opcode = 96
	OpPhase        Opcode = 97

	// OpcodeCount is one more than the last opcode.
	OpcodeCount Opcode = 98
)

// families is a set of shader versions whose instructions mean the same. The table below is no
// stricter than that: an instruction with one meaning is taken from versions that Direct3D denies it.
type families uint8

const (
	vertex1 families = 1 << iota
	vertex2          // and later
	pixel11          // up to ps_1_3
	pixel14
	pixel2 // and later

	pixel1     = pixel11 | pixel14
	pixel      = pixel1 | pixel2
	model2     = vertex2 | pixel2
	notPixel1  = vertex1 | model2
	everywhere = notPixel1 | pixel1
)

func (p *Program) family() families {
	switch {
	case p.Stage == contract.Vertex && p.Version < Version20:
		return vertex1
	case p.Stage == contract.Vertex:
		return vertex2
	case p.Version < Version14:
		return pixel11
	case p.Version < Version20:
		return pixel14
	}
	return pixel2
}

type opcodeInfo struct {
	name    string
	hasDst  bool
	sources uint8 // but see Program.sourceCount
	in      families
}

var opcodes = [OpcodeCount]opcodeInfo{
	OpNop:          {"nop", false, 0, everywhere},
	OpMov:          {"mov", true, 1, everywhere},
	OpAdd:          {"add", true, 2, everywhere},
	OpSub:          {"sub", true, 2, everywhere},
	OpMad:          {"mad", true, 3, everywhere},
	OpMul:          {"mul", true, 2, everywhere},
	OpRcp:          {"rcp", true, 1, notPixel1},
	OpRsq:          {"rsq", true, 1, notPixel1},
	OpDp3:          {"dp3", true, 2, everywhere},
	OpDp4:          {"dp4", true, 2, everywhere},
	OpMin:          {"min", true, 2, notPixel1},
	OpMax:          {"max", true, 2, notPixel1},
	OpSlt:          {"slt", true, 2, notPixel1},
	OpSge:          {"sge", true, 2, notPixel1},
	OpExp:          {"exp", true, 1, notPixel1},
	OpLog:          {"log", true, 1, notPixel1},
	OpLit:          {"lit", true, 1, notPixel1},
	OpDst:          {"dst", true, 2, notPixel1},
	OpLrp:          {"lrp", true, 3, everywhere},
	OpFrc:          {"frc", true, 1, notPixel1},
	OpM4x4:         {"m4x4", true, 2, notPixel1},
	OpM4x3:         {"m4x3", true, 2, notPixel1},
	OpM3x4:         {"m3x4", true, 2, notPixel1},
	OpM3x3:         {"m3x3", true, 2, notPixel1},
	OpM3x2:         {"m3x2", true, 2, notPixel1},
	OpCall:         {"call", false, 1, model2},
	OpCallnz:       {"callnz", false, 2, model2},
	OpLoop:         {"loop", false, 2, model2},
	OpRet:          {"ret", false, 0, model2},
	OpEndLoop:      {"endloop", false, 0, model2},
	OpLabel:        {"label", false, 1, model2},
	OpDcl:          {"dcl", true, 0, notPixel1},
	OpPow:          {"pow", true, 2, model2},
	OpCrs:          {"crs", true, 2, model2},
	OpSgn:          {"sgn", true, 3, model2},
	OpAbs:          {"abs", true, 1, model2},
	OpNrm:          {"nrm", true, 1, model2},
	OpSincos:       {"sincos", true, 3, model2},
	OpRep:          {"rep", false, 1, model2},
	OpEndRep:       {"endrep", false, 0, model2},
	OpIf:           {"if", false, 1, model2},
	OpIfc:          {"ifc", false, 2, model2},
	OpElse:         {"else", false, 0, model2},
	OpEndIf:        {"endif", false, 0, model2},
	OpBreak:        {"break", false, 0, model2},
	OpBreakc:       {"breakc", false, 2, model2},
	OpMova:         {"mova", true, 1, vertex2},
	OpDefb:         {"defb", true, 0, model2},
	OpDefi:         {"defi", true, 0, model2},
	OpTexcoord:     {"texcoord", true, 0, pixel1},
	OpTexkill:      {"texkill", true, 0, pixel},
	OpTex:          {"tex", true, 0, pixel},
	OpTexbem:       {"texbem", true, 1, pixel11},
	OpTexbeml:      {"texbeml", true, 1, pixel11},
	OpTexreg2ar:    {"texreg2ar", true, 1, pixel11},
	OpTexreg2gb:    {"texreg2gb", true, 1, pixel11},
	OpTexm3x2pad:   {"texm3x2pad", true, 1, pixel11},
	OpTexm3x2tex:   {"texm3x2tex", true, 1, pixel11},
	OpTexm3x3pad:   {"texm3x3pad", true, 1, pixel11},
	OpTexm3x3tex:   {"texm3x3tex", true, 1, pixel11},
	OpTexm3x3spec:  {"texm3x3spec", true, 2, pixel11},
	OpTexm3x3vspec: {"texm3x3vspec", true, 1, pixel11},
	OpExpp:         {"expp", true, 1, notPixel1},
	OpLogp:         {"logp", true, 1, notPixel1},
	OpCnd:          {"cnd", true, 3, pixel1},
	OpDef:          {"def", true, 0, everywhere},
	OpTexreg2rgb:   {"texreg2rgb", true, 1, pixel11},
	OpTexdp3tex:    {"texdp3tex", true, 1, pixel11},
	OpTexm3x2depth: {"texm3x2depth", true, 1, pixel11},
	OpTexdp3:       {"texdp3", true, 1, pixel11},
	OpTexm3x3:      {"texm3x3", true, 1, pixel11},
	OpTexdepth:     {"texdepth", true, 0, pixel14},
	OpCmp:          {"cmp", true, 3, pixel},
	OpBem:          {"bem", true, 2, pixel14},
	OpDp2add:       {"dp2add", true, 3, pixel2},
	OpDsx:          {"dsx", true, 1, pixel2},
	OpDsy:          {"dsy", true, 1, pixel2},
	OpTexldd:       {"texldd", true, 4, pixel2},
	OpSetp:         {"setp", true, 2, model2},
	OpTexldl:       {"texldl", true, 2, model2},
	OpBreakp:       {"breakp", false, 1, model2},
	OpPhase:        {"phase", false, 0, pixel14},
}

// String returns the opcode's name, which is empty for a number that the format does not use.
func (op Opcode) String() string { return opcodes[op].name }

// HasDst reports whether the first operand is written as a destination. That of texkill is read.
func (op Opcode) HasDst() bool { return opcodes[op].hasDst }

// Compares reports whether the instruction's control is a Comparison.
func (op Opcode) Compares() bool { return op == OpIfc || op == OpBreakc || op == OpSetp }

// Declares reports whether the instruction is a declaration or a constant's definition.
func (op Opcode) Declares() bool { return op == OpDcl || op == OpDef || op == OpDefi || op == OpDefb }

func (p *Program) sourceCount(op Opcode) uint8 {
	switch {
	case op == OpTex && p.Version >= Version20:
		return 2
	case (op == OpTex || op == OpTexcoord) && p.Version == Version14, op == OpSincos && p.Version >= Version30:
		return 1
	}
	return opcodes[op].sources
}
