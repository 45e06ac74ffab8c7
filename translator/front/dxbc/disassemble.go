package dxbc

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
)

var stagePrefixes = [...]string{
	contract.Vertex: "vs", contract.Pixel: "ps", contract.Compute: "cs",
	contract.Geometry: "gs", contract.Hull: "hs", contract.Domain: "ds",
}

// maxIndent keeps the listing of a deeply nested program linear in size.
const maxIndent = 64

// String returns the program's assembly, close to the spelling of Microsoft's compiler.
// Signature elements come first, as lines that start with a dot.
func (p *Program) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s_%d_%d\n", stagePrefixes[p.Stage], p.Major, p.Minor)
	printSignature(&out, ".input", p.Inputs)
	printSignature(&out, ".output", p.Outputs)
	printSignature(&out, ".patch", p.Patch)
	depth := 0
	for i := range p.Insts {
		in := &p.Insts[i]
		if op := in.Op; op == OpElse || op == OpEndIf || op == OpEndLoop || op == OpEndSwitch {
			depth = max(depth-1, 0)
		}
		out.WriteString(strings.Repeat("  ", min(depth, maxIndent)))
		if in.Op.IsDeclaration() {
			out.WriteString(p.declaration(in))
		} else {
			out.WriteString(p.instruction(in))
		}
		out.WriteByte('\n')
		if op := in.Op; op == OpIf || op == OpElse || op == OpLoop || op == OpSwitch {
			depth++
		}
	}
	return out.String()
}

var (
	componentTypeNames = []string{"unknown", "uint", "sint", "float"}
	precisionNames     = []string{"", "min16f", "min2_8f", "", "min16i", "min16u"}
)

func printSignature(out *strings.Builder, keyword string, elements []d3d.SignatureElement) {
	for _, e := range elements {
		register := strconv.FormatUint(uint64(e.Register), 10)
		if e.Register == math.MaxUint32 {
			register = "special"
		}
		fmt.Fprintf(out, "%s %q %d, %s%s, %s", keyword, e.Semantic, e.SemanticIndex,
			register, maskText(e.Mask), nameOf(componentTypeNames, e.Type))
		if e.SystemValue != d3d.NoSystemValue {
			fmt.Fprintf(out, ", system=%d", e.SystemValue)
		}
		if e.Stream != 0 {
			fmt.Fprintf(out, ", stream=%d", e.Stream)
		}
		if e.Precision != 0 {
			fmt.Fprintf(out, ", precision=%d", e.Precision)
		}
		out.WriteByte('\n')
	}
}

func (p *Program) instruction(in *Inst) string {
	text := in.Op.String() + suffixes(in)
	if mask := in.PreciseMask(); mask != 0 {
		text += " [precise(" + maskText(mask)[1:] + ")]"
	}
	var parts []string
	for i := range p.Operands(in) {
		parts = append(parts, p.operand(&p.Operands(in)[i]))
	}
	if in.Op == OpFcall {
		parts[0] += fmt.Sprintf("[%d]", p.Word(in, 0))
	}
	return withParts(text, parts...)
}

func withParts(name string, parts ...string) string {
	return strings.TrimSpace(name + " " + strings.Join(parts, ", "))
}

func suffixes(in *Inst) string {
	var text string
	switch {
	case in.Op == OpSync:
		for _, bit := range []int{3, 2, 1, 0} {
			if in.Control(bit, 1) != 0 {
				text += []string{"_t", "_g", "_ugroup", "_uglobal"}[bit]
			}
		}
		return text
	case in.Op.Info().Form == Conditional && in.TestsNonZero():
		return "_nz"
	case in.Op.Info().Form == Conditional:
		return "_z"
	case in.Op == OpResinfo && in.Control(0, 2) == ResinfoReciprocal:
		text = "_rcpFloat"
	case in.Op == OpResinfo && in.Control(0, 2) == ResinfoUint, in.Op == OpSampleinfo && in.Control(0, 1) != 0:
		text = "_uint"
	}
	if in.Saturates() {
		text += "_sat"
	}
	if o := in.TexelOffset; o != [3]int8{} {
		text += fmt.Sprintf("_aoffimmi(%d,%d,%d)", o[0], o[1], o[2])
	}
	switch {
	case in.Dimension == d3d.StructuredBuffer:
		text += fmt.Sprintf("_indexable(%v,stride=%d)", in.Dimension, in.Stride)
	case in.Dimension != d3d.UnknownDimension:
		text += fmt.Sprintf("_indexable(%v)", in.Dimension)
	}
	if in.ReturnTypes != 0 {
		text += returnTypesText(uint32(in.ReturnTypes))
	}
	return text
}

func returnTypesText(types uint32) string {
	at := func(i int) ReturnType { return ReturnType(types >> (4 * i) & 0xf) }
	return fmt.Sprintf("(%v,%v,%v,%v)", at(0), at(1), at(2), at(3))
}

const componentLetters = "xyzw"

func maskText(mask uint8) string {
	if mask == 0 {
		return ""
	}
	text := "."
	for i, letter := range componentLetters {
		if mask>>i&1 != 0 {
			text += string(letter)
		}
	}
	return text
}

func (p *Program) operand(o *Operand) string {
	text := p.register(o) + selectionText(o)
	if o.Modifier&Absolute != 0 {
		text = "|" + text + "|"
	}
	if o.Modifier&Negate != 0 {
		text = "-" + text
	}
	if o.Precision != 0 {
		text += " {" + nameOf(precisionNames, o.Precision) + "}"
	}
	if o.NonUniform {
		text += " {nonuniform}"
	}
	return text
}

func selectionText(o *Operand) string {
	switch {
	case o.Components != 4:
		return ""
	case o.Selection == ByMask:
		return maskText(o.Mask)
	}
	text := []byte{'.'}
	for _, from := range o.Swizzle {
		text = append(text, componentLetters[from])
	}
	if o.Selection == ByOne {
		text = text[:2]
	}
	return string(text)
}

func (p *Program) register(o *Operand) string {
	if o.File == Immediate32 || o.File == Immediate64 {
		return immediateText(o)
	}
	text := o.File.String()
	for i := range int(o.Indices) {
		numbered := o.File != ImmediateConstantBuffer && o.File != This &&
			(o.Indices == 1 || o.File != Input && o.File != InputControlPoint && o.File != OutputControlPoint)
		switch relative := p.Relative(o, i); {
		case relative != nil:
			text += fmt.Sprintf("[%s + %d]", p.operand(relative), o.Values[i])
		case i == 0 && numbered:
			text += strconv.FormatUint(uint64(o.Values[i]), 10)
		default:
			text += fmt.Sprintf("[%d]", o.Values[i])
		}
	}
	return text
}

func immediateText(o *Operand) string {
	var parts []string
	if o.File == Immediate64 {
		for i := range (o.Components + 1) / 2 {
			bits := uint64(o.Values[2*i]) | uint64(o.Values[2*i+1])<<32
			if f := math.Float64frombits(bits); math.IsNaN(f) || math.IsInf(f, 0) {
				parts = append(parts, fmt.Sprintf("%#x", bits))
			} else {
				parts = append(parts, floatText(f, 64))
			}
		}
	} else {
		for _, word := range o.Values[:o.Components] {
			parts = append(parts, wordText(word))
		}
	}
	return o.File.String() + "(" + strings.Join(parts, ", ") + ")"
}

// wordText writes an untyped word as what it most likely is. Each spelling is exact: a
// float has a point or an exponent.
func wordText(word uint32) string {
	const smallInt = 1 << 20
	switch size := math.Abs(float64(math.Float32frombits(word))); {
	case int32(word) > -smallInt && int32(word) < smallInt:
		return strconv.Itoa(int(int32(word)))
	case size > 1e-12 && size < 1e12:
		return floatText(float64(math.Float32frombits(word)), 32)
	}
	return fmt.Sprintf("%#08x", word)
}

func floatText(f float64, bits int) string {
	text := strconv.FormatFloat(f, 'g', -1, bits)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}
