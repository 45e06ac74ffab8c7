// Package dxbctest assembles DXBC containers for tests and examples. It reads what
// package dxbc prints, and checks only syntax, so a test can also build a senseless shader.
//
// To spare typing:
//   - a semicolon ends a statement as a new line does, and // starts a comment;
//   - a bare r0, v0, o0, x0[n] or cb0[n] means all four components, as does a bare t0 or
//     u0 that is read, and a short swizzle repeats its last letter;
//   - literals may be nan, inf and -inf, and an index may be a register alone;
//   - dcl_temps is inferred, for each phase that lacks it;
//   - a signature with no .input, .output or .patch line is derived from the declarations.
//     Elements are floats, unless the declared register is followed by {uint} or {sint};
//   - ".chunks ISG1 OSG5" picks variants of the signature chunks, which are otherwise the
//     oldest that can hold their elements.
package dxbctest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"shadercache/translator/front/dxbc"
)

// The program types, in the format's order.
const (
	pixel = iota
	vertex
	geometry
	hull
	domain
	compute
)

var stageNames = []string{"ps", "vs", "gs", "hs", "ds", "cs"}

type assembler struct {
	stage, major, minor uint32

	code       []uint32
	signatures [signatureKinds]signature
	stream     uint32
	phase      phase

	err error // the first
}

// A phase has temporary registers of its own. Only hull shaders have more than one.
type phase struct {
	perPatch      bool
	firstInst     int // in code; 0 until there is one
	temps         uint32
	declaresTemps bool
}

// Assemble returns the container for a program's assembly.
func Assemble(source string) ([]byte, error) {
	var a assembler
	for _, s := range statements(source) {
		if a.code == nil {
			a.version(s.text)
		} else {
			a.statement(s.text)
		}
		if a.err != nil {
			return nil, fmt.Errorf("line %d: %s: %w", s.line, s.text, a.err)
		}
	}
	if a.code == nil {
		return nil, fmt.Errorf("the program has no version, such as cs_5_0")
	}
	a.startPhase(false)
	a.code[1] = uint32(len(a.code))
	return a.container(), nil
}

// MustAssemble is Assemble for a source whose faults are the test's own.
func MustAssemble(tb testing.TB, source string) []byte {
	tb.Helper()
	code, err := Assemble(source)
	if err != nil {
		tb.Fatal(err)
	}
	return code
}

func (a *assembler) fail(format string, args ...any) {
	if a.err == nil {
		a.err = fmt.Errorf(format, args...)
	}
}

type statement struct {
	line int
	text string
}

// customDataComment is how the disassembler shows a block whose contents it leaves out.
const customDataComment = "// custom data of class "

// statements splits a source. Inside braces a statement may go on over several lines.
func statements(source string) []statement {
	var list []statement
	var text strings.Builder
	depth := 0
	end := func(line int) {
		if s := strings.TrimSpace(text.String()); s != "" {
			list = append(list, statement{line, s})
		}
		text.Reset()
	}
	lines := strings.Split(source, "\n")
	for n, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), customDataComment) {
			list = append(list, statement{n + 1, strings.TrimSpace(line)})
			continue
		}
		quoted := false
		for i := 0; i < len(line) && (quoted || !strings.HasPrefix(line[i:], "//")); i++ {
			switch c := line[i]; {
			case c == '"':
				quoted = !quoted
			case quoted && c == '\\' && i+1 < len(line):
				text.WriteByte(c)
				i++
			case quoted:
			case c == '{':
				depth++
			case c == '}':
				depth--
			case c == ';':
				end(n + 1)
				continue
			}
			text.WriteByte(line[i])
		}
		if depth <= 0 || n == len(lines)-1 {
			end(n + 1)
		}
	}
	return list
}

var versionPattern = regexp.MustCompile(`^(\w\w)_(\d)_(\d)$`)

func (a *assembler) version(text string) {
	m := a.match(versionPattern, text, "a version, such as cs_5_0")
	a.stage, a.major, a.minor = a.named(stageNames, m[1]), a.number(m[2]), a.number(m[3])
	a.code = []uint32{a.stage<<16 | a.major<<4 | a.minor, 0}
}

func (a *assembler) hasRanges() bool { return a.major == 5 && a.minor >= 1 }

func (a *assembler) statement(text string) {
	head, rest := text, ""
	if i := strings.IndexAny(text, " \t"); i >= 0 {
		head, rest = text[:i], strings.TrimSpace(text[i:])
	}
	switch {
	case head == "//":
		a.opaqueData(text)
	case head == "dcl_immediateConstantBuffer":
		a.immediateConstants(rest)
	case head[0] == '.':
		a.directive(head, rest)
	default:
		op, suffixes := a.opcode(head)
		if op.IsDeclaration() {
			a.declaration(op, suffixes, rest)
		} else {
			a.instruction(op, suffixes, rest)
		}
	}
}

var opcodesByName = func() map[string]dxbc.Opcode {
	names := map[string]dxbc.Opcode{}
	for op := range dxbc.OpcodeCount {
		if name := op.Info().Name; name != "" && op != dxbc.OpCustomData {
			names[name] = op
		}
	}
	return names
}()

// opcode finds the longest mnemonic that head starts with.
func (a *assembler) opcode(head string) (op dxbc.Opcode, suffixes string) {
	for end := len(head); end > 0; end = strings.LastIndexAny(head[:end], "_(") {
		if op, ok := opcodesByName[head[:end]]; ok {
			return op, head[end:]
		}
	}
	a.fail("no such instruction")
	return dxbc.OpNop, ""
}

const (
	extendedBit    = 1 << 31
	maxShortLength = 127
)

// emit appends an instruction. The extended tokens come without their extended bits.
func (a *assembler) emit(op dxbc.Opcode, controls uint32, extended, body []uint32) {
	tokens := append([]uint32{uint32(op) | controls<<11}, extended...)
	for i := range extended {
		tokens[i] |= extendedBit
	}
	switch length := uint32(len(tokens) + len(body)); {
	case length <= maxShortLength:
		tokens[0] |= length << 24
	case op == dxbc.OpDclFunctionTable || op == dxbc.OpDclInterface:
		tokens = []uint32{tokens[0] | extendedBit, length + 1}
	default:
		a.fail("the instruction is too long")
	}
	a.code = append(append(a.code, tokens...), body...)
}

// startPhase first gives the phase before it the dcl_temps that it lacks.
func (a *assembler) startPhase(perPatch bool) {
	if p := a.phase; p.temps > 0 && p.firstInst > 0 && !p.declaresTemps {
		a.code = slices.Insert(a.code, p.firstInst, uint32(dxbc.OpDclTemps)|2<<24, p.temps)
	}
	a.phase = phase{perPatch: perPatch}
}

// match returns a pattern's groups, which are empty after a failure.
func (a *assembler) match(pattern *regexp.Regexp, text, want string) []string {
	if m := pattern.FindStringSubmatch(text); m != nil {
		return m
	}
	a.fail("%q is not %s", text, want)
	return make([]string, pattern.NumSubexp()+1)
}

func (a *assembler) number(text string) uint32 {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 0, 32)
	if err != nil {
		a.fail("%q is not a 32-bit number", text)
	}
	return uint32(n)
}

// named returns a name's place in a list.
func (a *assembler) named(names []string, name string) uint32 {
	if i := slices.Index(names, name); i >= 0 && name != "" {
		return uint32(i)
	}
	if number, ok := strings.CutPrefix(name, "unknown"); ok {
		return a.number(number)
	}
	a.fail("%q is not one of %s", name, strings.Join(strings.Fields(strings.Join(names, " ")), ", "))
	return 0
}

// namesOf lists an enumeration's names, up to its last value.
func namesOf[T interface {
	~uint8 | ~uint32
	fmt.Stringer
}](last T) []string {
	var names []string
	for v := T(0); v <= last; v++ {
		names = append(names, v.String())
	}
	return names
}

// list splits at the commas that are outside all brackets.
func list(text string) []string {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	var items []string
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case strings.ContainsRune("([{", c):
			depth++
		case strings.ContainsRune(")]}", c):
			depth--
		case c == ',' && depth == 0:
			items, start = append(items, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(items, strings.TrimSpace(text[start:]))
}

// exactly is list for a known number of items.
func (a *assembler) exactly(n int, text string) []string {
	items := list(text)
	if len(items) != n {
		a.fail("%d items where %d belong", len(items), n)
		return make([]string, n)
	}
	return items
}
