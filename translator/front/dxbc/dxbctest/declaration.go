package dxbctest

import (
	"math"
	"regexp"
	"strings"

	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
)

var (
	systemValueNames = namesOf(d3d.ShadingRate)
	globalFlagNames  = []string{
		"refactoringAllowed", "enableDoublePrecisionFloatOps", "forceEarlyDepthStencil", "enableRawAndStructuredBuffers",
		"skipOptimization", "enableMinimumPrecision", "enable11_1DoubleExtensions", "enable11_1ShaderExtensions",
		"allResourcesBound",
	}
	interpolationNames = strings.Split("undefined,constant,linear,linear centroid,linear noperspective,"+
		"linear noperspective centroid,linear sample,linear noperspective sample", ",")

	// controlNames has the declarations that are one name, which stands for their controls.
	controlNames = map[dxbc.Opcode][]string{
		dxbc.OpDclInputPrimitive:    {1: "point", "line", "triangle", 6: "lineadj", "triangleadj"},
		dxbc.OpDclOutputTopology:    {1: "pointlist", "linelist", "linestrip", "trianglelist", "trianglestrip"},
		dxbc.OpDclTessellatorDomain: {1: "domain_isoline", "domain_tri", "domain_quad"},
		dxbc.OpDclTessellatorPartitioning: {
			1: "partitioning_integer", "partitioning_pow2", "partitioning_fractional_odd", "partitioning_fractional_even",
		},
		dxbc.OpDclTessellatorOutputPrimitive: {1: "output_point", "output_line", "output_triangle_cw", "output_triangle_ccw"},
	}

	indexableTempPattern = regexp.MustCompile(`^x(\d+)\[(\d+)\],\s*(\d+)$`)
	functionTablePattern = regexp.MustCompile(`^ft(\d+) = \{(.*)\}$`)
	interfacePattern     = regexp.MustCompile(`^fp(\d+)\[(\d+)\]\[(\d+)\] = \{(.*)\}$`)
	interpolationPattern = regexp.MustCompile(`^([a-z0-9 ]+) (v.*)$`)
	opaqueDataPattern    = regexp.MustCompile(`^` + customDataComment + `(\d{1,6}), (\d{1,5}) words$`)
)

func (a *assembler) declaration(op dxbc.Opcode, suffixes, rest string) {
	if op.Info().Form == dxbc.BindingDeclaration {
		a.binding(op, suffixes, rest)
		return
	}
	var controls uint32
	var body []uint32
	if op == dxbc.OpDclInterface && suffixes == "_dynamicindexed" {
		controls = 1
	} else if suffixes != "" {
		a.fail("unknown suffix %s", suffixes)
	}

	switch points, isPatch := strings.CutPrefix(rest, "patch"); {
	case op == dxbc.OpDclInputPrimitive && isPatch:
		controls = dxbc.FirstPatchPrimitive + a.number(points) - 1
	case controlNames[op] != nil:
		controls = a.named(controlNames[op], rest)
	case op == dxbc.OpDclInputControlPointCount, op == dxbc.OpDclOutputControlPointCount:
		controls = a.number(rest)
	case op == dxbc.OpDclGlobalFlags:
		for flag := range strings.FieldsSeq(strings.ReplaceAll(rest, "|", " ")) {
			controls |= 1 << a.named(globalFlagNames, flag)
		}
	case op == dxbc.OpDclIndexableTemp:
		body = a.numbers(a.match(indexableTempPattern, rest, "like x0[8], 4")[1:], "")
	case op == dxbc.OpDclHSMaxTessfactor:
		body = []uint32{a.word(strings.Trim(rest, "l()"))}
	case op == dxbc.OpDclFunctionBody:
		body = a.numbers([]string{rest}, "fb")
	case op == dxbc.OpDclFunctionTable:
		m := a.match(functionTablePattern, rest, "like ft0 = {fb0, fb1}")
		bodies := a.numbers(list(m[2]), "fb")
		body = append([]uint32{a.number(m[1]), uint32(len(bodies))}, bodies...)
	case op == dxbc.OpDclInterface:
		m := a.match(interfacePattern, rest, "like fp0[1][1] = {ft0, ft1}")
		tables := a.numbers(list(m[4]), "ft")
		body = append([]uint32{a.number(m[1]), a.number(m[3]), a.number(m[2])<<16 | uint32(len(tables))}, tables...)
	case op >= dxbc.OpDclInputPS && op <= dxbc.OpDclInputPSSIV:
		m := a.match(interpolationPattern, rest, "an interpolation mode and a register")
		controls, body = a.named(interpolationNames, m[1]), a.registerAndWords(op, m[2])
	default:
		body = a.registerAndWords(op, rest)
	}
	a.phase.declaresTemps = a.phase.declaresTemps || op == dxbc.OpDclTemps
	a.emit(op, controls, nil, body)
}

func (a *assembler) numbers(items []string, prefix string) []uint32 {
	var numbers []uint32
	for _, item := range items {
		numbers = append(numbers, a.number(strings.TrimPrefix(item, prefix)))
	}
	return numbers
}

func (a *assembler) registerAndWords(op dxbc.Opcode, text string) []uint32 {
	items := a.exactly(op.Info().Operands+op.Info().Words, text)
	if op.Info().Operands == 0 {
		return a.numbers(items, "")
	}
	o := a.operand(items[0], declared)
	if op == dxbc.OpDclStream {
		a.stream = o.register
	}
	if op < dxbc.OpDclInput || op > dxbc.OpDclOutputSIV {
		return append(o.tokens, a.numbers(items[1:], "")...)
	}
	var system uint32
	if len(items) > 1 {
		system = a.named(systemValueNames, items[1])
		o.tokens = append(o.tokens, system)
	}
	a.derive(o, d3d.SystemValue(system))
	return o.tokens
}

var (
	bindingSuffixPattern = regexp.MustCompile(`^(?:_([a-z]+\d?[a-z]*?)(?:\((\d+)\))?)??(_glc)?(_rov)?(_opc)?$`)
	bindingPattern       = regexp.MustCompile(`^(?:\((.*)\)\s*)?([a-z]+)(\d+)(?:\[(\d+):(\d+|\*)\])?(?:\[(\d+)\])?$`)
)

// binding also takes a constant buffer or a sampler without its mode, and a range without its space.
func (a *assembler) binding(op dxbc.Opcode, suffixes, rest string) {
	items, space := list(rest), "0"
	if last := len(items) - 1; last > 0 && strings.HasPrefix(items[last], "space=") {
		items, space = items[:last], strings.TrimPrefix(items[last], "space=")
	}
	if len(items) == 0 || len(items) > 2 {
		a.fail("a binding is a register and at most one detail")
		return
	}
	m := a.match(bindingPattern, items[0], "a register to bind")
	types, file, id, first, last, size := m[1], m[2], m[3], m[4], m[5], m[6]
	controls := a.bindingControls(op, suffixes)

	indices := []uint32{a.number(id)}
	if a.hasRanges() && last == "*" {
		indices = append(indices, a.number(first), math.MaxUint32)
	} else if a.hasRanges() {
		indices = append(indices, a.number(first), a.number(last))
	} else if first != "" || space != "0" {
		a.fail("ranges and spaces need Shader Model 5.1")
	}
	token := a.named(fileNames, file) << 12
	var words []uint32
	switch detail := strings.Join(items[1:], ""); op {
	case dxbc.OpDclConstantBuffer:
		token |= bySwizzle | 0b11_10_01_00<<4
		if a.hasRanges() {
			words = append(words, a.number(size))
		} else {
			indices = append(indices, a.number(size))
		}
		if detail != "" {
			controls = a.named([]string{"immediateIndexed", "dynamicIndexed"}, detail)
		}
	case dxbc.OpDclSampler:
		if detail != "" {
			controls = a.named([]string{"mode_default", "mode_comparison", "mode_mono"}, detail)
		}
	case dxbc.OpDclResourceStructured, dxbc.OpDclUAVStructured:
		words = append(words, a.number(detail))
	case dxbc.OpDclResource, dxbc.OpDclUAVTyped:
		words = append(words, a.returnTypes(types))
	}
	if a.hasRanges() {
		token |= bySwizzle | 0b11_10_01_00<<4
		words = append(words, a.number(space))
	}
	a.emit(op, controls, nil, append(append([]uint32{token | uint32(len(indices))<<20}, indices...), words...))
}

func (a *assembler) bindingControls(op dxbc.Opcode, suffixes string) (controls uint32) {
	m := a.match(bindingSuffixPattern, suffixes, "a binding's suffix")
	if op == dxbc.OpDclResource || op == dxbc.OpDclUAVTyped {
		controls = a.named(dimensionNames, m[1])
	} else if m[1] != "" {
		a.fail("unknown suffix %s", suffixes)
	}
	if m[2] != "" {
		controls |= a.number(m[2]) & 0x7f << 5
	}
	for i, flag := range []uint32{dxbc.GloballyCoherent, dxbc.RasterizerOrdered, dxbc.OrderPreservingCounter} {
		if m[3+i] != "" {
			controls |= flag
		}
	}
	return controls
}

func (a *assembler) immediateConstants(text string) {
	var words []uint32
	for _, row := range list(strings.TrimSuffix(strings.TrimPrefix(text, "{"), "}")) {
		for _, value := range a.exactly(4, strings.Trim(row, "{}")) {
			words = append(words, a.word(value))
		}
	}
	a.customData(dxbc.ImmediateConstants, words)
}

func (a *assembler) opaqueData(text string) {
	m := a.match(opaqueDataPattern, text, "a block of custom data")
	a.customData(a.number(m[1]), make([]uint32, a.number(m[2])))
}

func (a *assembler) customData(class uint32, words []uint32) {
	a.code = append(append(a.code, uint32(dxbc.OpCustomData)|class<<11, uint32(2+len(words))), words...)
}
