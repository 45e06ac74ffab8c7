package dxbctest

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
)

// A use says how an operand's components are spelled in its token.
type use int

const (
	read use = iota
	written
	declared
)

const (
	allComponents = 0xf

	oneComponent   = 1
	fourComponents = 2
	bySwizzle      = fourComponents | uint32(dxbc.BySwizzle)<<2
	byOne          = fourComponents | uint32(dxbc.ByOne)<<2

	maxIndices    = 3
	maxIndexDepth = 8
)

type operand struct {
	tokens []uint32

	// For deriving signatures.
	file      dxbc.File
	register  uint32 // the last index
	mask      uint32
	precision uint32
	kind      d3d.ComponentType
}

var (
	fileNames      = namesOf(dxbc.FileCount - 1)
	precisionNames = []string{"", "min16f", "min2_8f", "", "min16i", "min16u"}

	notePattern     = regexp.MustCompile(`\s*\{(\w+)\}$`)
	registerPattern = regexp.MustCompile(`^([A-Za-z]+)(\d*)(\[.*\]|\(.*\))?(?:\.([xyzw]{1,4}))?$`)

	vectorFiles = []dxbc.File{
		dxbc.Temp, dxbc.Input, dxbc.Output, dxbc.IndexableTemp, dxbc.ConstantBuffer, dxbc.ImmediateConstantBuffer,
		dxbc.InputControlPoint, dxbc.OutputControlPoint, dxbc.PatchConstant,
	}
	scalarFiles = []dxbc.File{
		dxbc.InputPrimitiveID, dxbc.OutputDepth, dxbc.OutputDepthGE, dxbc.OutputDepthLE, dxbc.OutputCoverage,
		dxbc.OutputStencilRef, dxbc.OutputControlPointID, dxbc.ForkInstanceID, dxbc.JoinInstanceID,
		dxbc.InputCoverage, dxbc.InnerCoverage, dxbc.ThreadIDInGroupFlattened, dxbc.GSInstanceID,
	}
	memoryFiles = []dxbc.File{dxbc.Resource, dxbc.UAV, dxbc.Shared}
)

func (a *assembler) operand(text string, use use) operand {
	var o operand
	text, modifiers := a.modifiers(&o, text)
	m := a.match(registerPattern, text, "an operand")
	if strings.Count(text, "[") > maxIndices*maxIndexDepth {
		a.fail("indices nest too deeply")
	}
	if a.err != nil {
		return o
	}
	o.file = dxbc.File(a.named(fileNames, m[1]))
	o.tokens = []uint32{uint32(o.file) << 12}
	if modifiers != 0 {
		o.tokens = []uint32{o.tokens[0] | extendedBit, 1 | modifiers}
	}
	if o.file == dxbc.Immediate32 || o.file == dxbc.Immediate64 {
		a.immediate(&o, strings.Trim(m[3], "()"), m[4])
		return o
	}
	o.tokens[0] |= a.selection(&o, m[4], use)
	a.indices(&o, m[2], m[3])
	if o.file == dxbc.Temp {
		a.phase.temps = max(a.phase.temps, o.register+1)
	}
	return o
}

// modifiers strips what stands around a register, and returns it as bits of an extended token.
func (a *assembler) modifiers(o *operand, text string) (register string, bits uint32) {
	for m := notePattern.FindStringSubmatch(text); m != nil; m = notePattern.FindStringSubmatch(text) {
		text = strings.TrimSuffix(text, m[0])
		switch m[1] {
		case "nonuniform":
			bits |= 1 << 17
		case "uint", "sint":
			o.kind = d3d.ComponentType(a.named(componentTypeNames, m[1]))
		default:
			o.precision = a.named(precisionNames, m[1])
			bits |= o.precision & 7 << 14
		}
	}
	if inner, ok := strings.CutPrefix(text, "-"); ok {
		text, bits = inner, bits|uint32(dxbc.Negate)<<6
	}
	if len(text) > 2 && text[0] == '|' && text[len(text)-1] == '|' {
		text, bits = text[1:len(text)-1], bits|uint32(dxbc.Absolute)<<6
	}
	return text, bits
}

func (a *assembler) selection(o *operand, letters string, use use) uint32 {
	if letters == "" {
		switch {
		case slices.Contains(scalarFiles, o.file):
			o.mask = 1
			return oneComponent
		case slices.Contains(vectorFiles, o.file), use == read && slices.Contains(memoryFiles, o.file):
			letters = "xyzw"
		default:
			return 0
		}
	}
	if use != read {
		o.mask = a.mask(letters)
		return fourComponents | o.mask<<4
	}
	if len(letters) == 1 {
		return byOne | component(letters[0])<<4
	}
	token := bySwizzle
	for i := range 4 {
		token |= component(letters[min(i, len(letters)-1)]) << (4 + 2*i)
	}
	return token
}

func component(letter byte) uint32 { return uint32(strings.IndexByte("xyzw", letter)) & 3 }

func (a *assembler) mask(letters string) (mask uint32) {
	for i := range len(letters) {
		bit := uint32(1) << component(letters[i])
		if bit <= mask || !strings.Contains("xyzw", letters[i:i+1]) {
			a.fail("%q is not a mask", letters)
		}
		mask |= bit
	}
	return mask
}

func (a *assembler) indices(o *operand, number, brackets string) {
	var indices []string
	if number != "" {
		indices = []string{number}
	}
	// Commas let list do the matching of brackets.
	depth := 0
	var separated strings.Builder
	for _, c := range brackets {
		switch c {
		case '[':
			if depth++; depth == 1 {
				continue
			}
		case ']':
			if depth--; depth == 0 {
				c = ','
			}
		}
		separated.WriteRune(c)
	}
	indices = append(indices, list(strings.TrimSuffix(separated.String(), ","))...)
	if len(indices) > maxIndices {
		a.fail("more than %d indices", maxIndices)
		return
	}
	o.tokens[0] |= uint32(len(indices)) << 20
	for i, index := range indices {
		o.tokens[0] |= a.index(o, index) << (22 + 3*i)
	}
}

// index appends one index, and returns its form.
func (a *assembler) index(o *operand, text string) uint32 {
	const immediate, relative, relativePlusImmediate = 0, 2, 3
	if text == "" || text[0] >= '0' && text[0] <= '9' {
		o.register = a.number(text)
		o.tokens = append(o.tokens, o.register)
		return immediate
	}
	var offset uint32
	if plus := strings.LastIndexByte(text, '+'); plus > strings.LastIndexByte(text, ']') {
		text, offset = strings.TrimSpace(text[:plus]), a.number(text[plus+1:])
	}
	form := uint32(relative)
	if offset != 0 {
		form, o.tokens = relativePlusImmediate, append(o.tokens, offset)
	}
	o.tokens = append(o.tokens, a.operand(text, read).tokens...)
	return form
}

func (a *assembler) immediate(o *operand, values, letters string) {
	var words []uint32
	for _, value := range list(values) {
		if o.file == dxbc.Immediate32 {
			words = append(words, a.word(value))
		} else {
			bits := a.literal(value, 64)
			words = append(words, uint32(bits), uint32(bits>>32))
		}
	}
	switch {
	case len(list(values)) == 1:
		o.tokens[0] |= oneComponent
	case len(words) != 4:
		a.fail("an immediate holds one value, or fills a register")
	case letters != "":
		o.tokens[0] |= a.selection(o, letters, read)
	default:
		o.tokens[0] |= fourComponents
	}
	o.tokens = append(o.tokens, words...)
}

func (a *assembler) word(text string) uint32 { return uint32(a.literal(text, 32)) }

// literal returns the bits of an integer, or of a float: a number with a point or an exponent.
func (a *assembler) literal(text string, size int) uint64 {
	if n, err := strconv.ParseUint(text, 0, size); err == nil {
		return n
	}
	if n, err := strconv.ParseInt(text, 0, size); err == nil {
		return uint64(n)
	}
	f, err := strconv.ParseFloat(text, size)
	switch {
	case err != nil || !strings.ContainsAny(text, ".en"):
		a.fail("%q is not a %d-bit literal", text, size)
	case math.IsNaN(f) && size == 32:
		return 0x7fc << 20
	case math.IsNaN(f):
		return 0x7ff8 << 48
	case size == 32:
		return uint64(math.Float32bits(float32(f)))
	}
	return math.Float64bits(f)
}
