package dxbctest

import (
	"regexp"
	"strings"

	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
)

var (
	dimensionNames  = namesOf(d3d.StructuredBuffer)
	returnTypeNames = namesOf(dxbc.ReturnUnused)

	suffixPattern  = regexp.MustCompile(`^(_[A-Za-z0-9]+)?(?:\(([^)]*)\))?`)
	precisePattern = regexp.MustCompile(`^\[precise(?:\((\w+)\))?\]`)
	fcallPattern   = regexp.MustCompile(`^(.*)\[(\d+)\]$`)
)

// controlSuffixes are the suffixes that only set controls of the opcode token.
var controlSuffixes = map[string]uint32{
	"_sat": 1 << 2, "_z": 0, "_nz": 1 << 7, "_rcpFloat": dxbc.ResinfoReciprocal, "_uint": dxbc.ResinfoUint,
	"_t": dxbc.SyncThreads, "_g": dxbc.SyncShared, "_ugroup": dxbc.SyncUAVGroup, "_uglobal": dxbc.SyncUAVGlobal,
}

func (a *assembler) instruction(op dxbc.Opcode, suffixes, rest string) {
	controls, extended := a.suffixes(op, suffixes)
	if m := precisePattern.FindStringSubmatch(rest); m != nil {
		mask := uint32(allComponents)
		if m[1] != "" {
			mask = a.mask(m[1])
		}
		controls, rest = controls|mask<<8, rest[len(m[0]):]
	}
	if op >= dxbc.OpHSDecls && op <= dxbc.OpHSJoinPhase {
		a.startPhase(op >= dxbc.OpHSForkPhase)
	} else if a.phase.firstInst == 0 {
		a.phase.firstInst = len(a.code)
	}

	var body []uint32
	if op == dxbc.OpFcall {
		m := a.match(fcallPattern, rest, "an interface and a call site")
		rest, body = m[1], []uint32{a.number(m[2])}
	}
	for i, text := range a.exactly(op.Info().Operands, rest) {
		use := read
		if i < op.Info().Results {
			use = written
		}
		body = append(body, a.operand(text, use).tokens...)
	}
	a.emit(op, controls, extended, body)
}

func (a *assembler) suffixes(op dxbc.Opcode, text string) (controls uint32, extended []uint32) {
	const sampleControls, resourceDimension, returnTypes = 1, 2, 3
	if op.Info().Form == dxbc.Conditional && text != "_z" && text != "_nz" {
		a.fail("%v needs _z or _nz", op)
	}
	for text != "" && a.err == nil {
		m := suffixPattern.FindStringSubmatch(text)
		name, arguments := m[1], m[2]
		bits, isControl := controlSuffixes[name]
		switch {
		case op == dxbc.OpSampleinfo && name == "_uint":
			controls |= 1
		case isControl:
			controls |= bits
			m[0] = name
		case name == "_aoffimmi":
			token := uint32(sampleControls)
			for i, offset := range a.exactly(3, arguments) {
				token |= a.word(offset) & 0xf << (9 + 4*i)
			}
			extended = append(extended, token)
		case name == "_indexable":
			dimension, stride, hasStride := strings.Cut(arguments, ",stride=")
			token := resourceDimension | a.named(dimensionNames, dimension)<<6
			if hasStride {
				token |= a.number(stride) & 0xfff << 11
			}
			extended = append(extended, token)
		case name == "" && arguments != "":
			extended = append(extended, returnTypes|a.returnTypes(arguments)<<6)
		default:
			a.fail("unknown suffix %s", text)
		}
		text = text[len(m[0]):]
	}
	return controls, extended
}

// returnTypes reads four types, or one that stands for all.
func (a *assembler) returnTypes(text string) (types uint32) {
	if !strings.Contains(text, ",") {
		return a.named(returnTypeNames, text) * 0x1111
	}
	for i, name := range a.exactly(4, text) {
		types |= a.named(returnTypeNames, name) << (4 * i)
	}
	return types
}
