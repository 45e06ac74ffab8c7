// Package d3d9test assembles Shader Model 1 to 3 for tests, from the text that the disassembler
// writes. It checks nothing that the decoder should, so it also makes shaders to be refused.
package d3d9test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"shadercache/translator/front/d3d9"
)

// MustAssemble fails the test if the source is not understood. A semicolon also ends a line.
func MustAssemble(tb testing.TB, source string) []byte {
	tb.Helper()
	a := assembler{tb: tb}
	for _, line := range strings.FieldsFunc(source, func(r rune) bool { return r == '\n' || r == ';' }) {
		switch line = strings.TrimSpace(line); {
		case line == "":
		case a.words == nil:
			a.version(line)
		default:
			a.instruction(line)
		}
	}
	code, err := binary.Append(nil, binary.LittleEndian, append(a.words, 0xffff))
	if err != nil {
		tb.Fatal(err)
	}
	return code
}

type assembler struct {
	tb    testing.TB
	major uint32
	words []uint32
}

var (
	versionPattern = regexp.MustCompile(`^([vp])s_(\d)_(\w+)$`)
	linePattern    = regexp.MustCompile(`^(\+)?(?:\((.*?)\) )?(\w+) *(.*)$`)
	usagePattern   = regexp.MustCompile(`^([a-z]+)(\d*)$`)
	operandPattern = regexp.MustCompile(`^(1-|-|!)?([a-zA-Z]+)(\d*)(?:\[(.*)\])?(_\w+)?(?:\.([xyzw]*))?$`)
)

func (a *assembler) match(pattern *regexp.Regexp, text string) []string {
	parts := pattern.FindStringSubmatch(text)
	if parts == nil {
		a.tb.Fatalf("cannot assemble %q", text)
	}
	return parts
}

func (a *assembler) number(text string) uint32 {
	n, err := strconv.ParseInt(cmp.Or(text, "0"), 0, 64)
	if err != nil {
		a.tb.Fatal(err)
	}
	return uint32(n)
}

func (a *assembler) position(names []string, name string) uint32 {
	i := slices.Index(names, name)
	if i < 0 {
		a.tb.Fatalf("%q is not one of %q", name, names)
	}
	return uint32(i)
}

func names[T interface {
	~uint8
	fmt.Stringer
}](count T) (all []string) {
	for value := T(0); value < count; value++ {
		all = append(all, strings.ToLower(value.String()))
	}
	return all
}

var (
	opcodeNames     = names(d3d9.OpcodeCount)
	usageNames      = names(d3d9.UsageCount)
	textureNames    = names(d3d9.TextureVolume + 1)
	comparisonNames = names(d3d9.LessEqual + 1)
	modifierNames   = []string{"", "-", "_bias", "-_bias", "_bx2", "-_bx2", "1-", "_x2", "-_x2", "_dz", "_dw", "_abs", "-_abs", "!"}

	aliases     = map[string]string{"texcrd": "texcoord", "texld": "tex", "texldp": "tex", "texldb": "tex"}
	controls    = map[string]uint32{"texldp": d3d9.Projects, "texldb": d3d9.Biases}
	resultFlags = map[string]uint32{
		"sat": 1 << 20, "pp": 2 << 20, "centroid": 4 << 20, "x2": 1 << 24, "x4": 2 << 24, "x8": 3 << 24, "d2": 15 << 24, "d4": 14 << 24, "d8": 13 << 24,
	}
	// registers gives each name's type and first number.
	registers = map[string][2]uint32{
		"r": {0}, "v": {1}, "c": {2}, "a": {3}, "t": {3}, "oPos": {4}, "oFog": {4, 1}, "oPts": {4, 2}, "oD": {5}, "oT": {6}, "o": {6},
		"i": {7}, "oC": {8}, "oDepth": {9}, "s": {10}, "b": {14}, "aL": {15}, "vPos": {17}, "vFace": {17, 1}, "l": {18}, "p": {19},
	}
)

func (a *assembler) version(line string) {
	parts := a.match(versionPattern, line)
	a.major = a.number(parts[2])
	minor := a.number(strings.NewReplacer("x", "1", "sw", "255").Replace(parts[3]))
	a.words = []uint32{(0xfffe+a.position([]string{"v", "p"}, parts[1]))<<16 | a.major<<8 | minor}
}

func (a *assembler) instruction(line string) {
	parts := a.match(linePattern, line)
	suffixes := strings.Split(parts[3], "_")
	name, control := cmp.Or(aliases[suffixes[0]], suffixes[0]), controls[suffixes[0]]
	declaration, flags := uint32(1<<31), uint32(0)
	for _, suffix := range suffixes[1:] {
		switch {
		case resultFlags[suffix] != 0:
			flags |= resultFlags[suffix]
		case name != "dcl":
			control = a.position(comparisonNames, suffix)
			name = strings.NewReplacer("if", "ifc", "break", "breakc").Replace(name)
		case slices.Contains(textureNames, suffix):
			declaration |= a.position(textureNames, suffix) << 27
		default:
			usage := a.match(usagePattern, suffix)
			declaration |= a.position(usageNames, usage[1]) | a.number(usage[2])<<16
		}
	}
	op := d3d9.Opcode(a.position(opcodeNames, name))
	token := uint32(op) | control<<16 | uint32(len(parts[1]))<<30
	if op == d3d9.OpPhase {
		token = 0xfffd
	}

	var words []uint32
	if op == d3d9.OpDcl {
		words = append(words, declaration)
	}
	operands := strings.Fields(strings.ReplaceAll(parts[4], ",", " "))
	if op.HasDst() {
		words = append(words, a.destination(operands[0], flags)...)
		operands = operands[1:]
	}
	if parts[2] != "" {
		token |= 1 << 28
		operands = slices.Insert(operands, 0, parts[2])
	}
	for _, text := range operands {
		if op.Declares() {
			words = append(words, a.literal(op, text))
		} else {
			words = append(words, a.source(text)...)
		}
	}
	if a.major >= 2 {
		token |= uint32(len(words)) << 24
	}
	a.words = append(append(a.words, token), words...)
}

func (a *assembler) literal(op d3d9.Opcode, text string) uint32 {
	switch {
	case op == d3d9.OpDefb:
		return a.position([]string{"false", "true"}, text)
	case op == d3d9.OpDefi || strings.HasPrefix(text, "0x"):
		return a.number(text)
	}
	f, err := strconv.ParseFloat(text, 32)
	if err != nil {
		a.tb.Fatal(err)
	}
	return math.Float32bits(float32(f))
}

// register returns an operand's token, with the given bits, and that of any index.
func (a *assembler) register(parts []string, bits uint32) []uint32 {
	register, ok := registers[parts[2]]
	if !ok {
		a.tb.Fatalf("there is no register %q", parts[0])
	}
	file, number := register[0], register[1]+a.number(parts[3])
	if number >= 2048 {
		file, number = 10+number/2048, number%2048
	}
	words := []uint32{1<<31 | file&7<<28 | file>>3<<11 | number | bits}
	if parts[4] != "" {
		words[0] |= 1 << 13
		if a.major >= 2 {
			words = append(words, a.source(parts[4])...)
		}
	}
	return words
}

func (a *assembler) destination(text string, flags uint32) []uint32 {
	parts := a.match(operandPattern, text)
	for _, c := range cmp.Or(parts[6], "xyzw") {
		flags |= 1 << (16 + strings.IndexRune("xyzw", c))
	}
	return a.register(parts, flags)
}

func (a *assembler) source(text string) []uint32 {
	parts := a.match(operandPattern, text)
	bits, swizzle := a.position(modifierNames, parts[1]+parts[5])<<24, cmp.Or(parts[6], "xyzw")
	for c := range 4 {
		bits |= uint32(strings.IndexByte("xyzw", swizzle[min(c, len(swizzle)-1)])) << (16 + 2*c)
	}
	return a.register(parts, bits)
}
