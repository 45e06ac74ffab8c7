package d3d9

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"shadercache/translator/contract"
)

const componentNames = "xyzw"

// Profile returns the stage and the version as assembly has them, such as ps_2_0.
func (p *Program) Profile() string {
	if p.Stage == contract.Vertex {
		return "vs_" + p.Version.String()
	}
	return "ps_" + p.Version.String()
}

// String returns the program in Microsoft's assembly language.
func (p *Program) String() string {
	var out strings.Builder
	out.WriteString(p.Profile() + "\n")
	const deepestIndent = 16
	depth := 0
	for i := range p.Insts {
		in := &p.Insts[i]
		if in.Op == OpElse || in.Op == OpEndIf || in.Op == OpEndLoop || in.Op == OpEndRep {
			depth = max(depth-1, 0)
		}
		out.WriteString(strings.Repeat("  ", min(depth, deepestIndent)) + p.line(in) + "\n")
		if in.Op == OpElse || in.Op == OpIf || in.Op == OpIfc || in.Op == OpLoop || in.Op == OpRep {
			depth++
		}
	}
	return out.String()
}

// Mnemonic names an instruction as its version does, without the modifiers of its result.
func (p *Program) Mnemonic(in *Inst) string {
	switch {
	case in.Op.Compares():
		return strings.TrimSuffix(in.Op.String(), "c") + "_" + Comparison(in.Control).String()
	case in.Op == OpTexcoord && p.Version == Version14:
		return "texcrd"
	case in.Op != OpTex || p.Version < Version14:
		return in.Op.String()
	case in.Control == Projects:
		return "texldp"
	case in.Control == Biases:
		return "texldb"
	}
	return "texld"
}

// DeclaresSemantic reports whether a declaration's token has a usage. Before ps_3_0, a pixel
// shader's register implies it.
func (p *Program) DeclaresSemantic(in *Inst) bool {
	return in.Dst.File != Sampler && in.Dst.File != Misc && (p.Stage == contract.Vertex || p.Version >= Version30)
}

func (p *Program) line(in *Inst) string {
	text := p.Mnemonic(in)
	switch {
	case in.Op != OpDcl:
	case in.Dst.File == Sampler:
		text += "_" + in.TextureType().String()
	case p.DeclaresSemantic(in):
		text += fmt.Sprintf("_%s%d", strings.ToLower(in.Semantic().Usage.String()), in.Semantic().Index)
	}
	if in.Predicated {
		text = "(" + p.source(&in.Predicate) + ") " + text
	}
	if in.Coissued {
		text = "+" + text
	}
	var operands []string
	if in.Op.HasDst() {
		text += resultSuffix(&in.Dst)
		operands = append(operands, p.Register(&in.Dst)+maskSuffix(in.Dst.Mask))
	}
	for i := range in.Sources {
		operands = append(operands, p.source(&in.Src[i]))
	}
	return strings.TrimSpace(text + " " + strings.Join(append(operands, literals(in)...), ", "))
}

func literals(in *Inst) (texts []string) {
	if in.Op == OpDefb {
		return []string{strconv.FormatBool(in.Words[0] != 0)}
	}
	for _, word := range in.Words {
		switch f := float64(math.Float32frombits(word)); {
		case in.Op == OpDefi:
			texts = append(texts, strconv.Itoa(int(int32(word))))
		case in.Op != OpDef:
		case math.IsNaN(f):
			texts = append(texts, fmt.Sprintf("%#08x", word))
		default:
			texts = append(texts, strconv.FormatFloat(f, 'g', -1, 32))
		}
	}
	return texts
}

func resultSuffix(o *Operand) (text string) {
	if o.Shift > 0 {
		text = fmt.Sprint("_x", 1<<o.Shift)
	} else if o.Shift < 0 {
		text = fmt.Sprint("_d", 1<<-o.Shift)
	}
	for bit, name := range [...]string{"_sat", "_pp", "_centroid"} {
		if o.Flags>>bit&1 != 0 {
			text += name
		}
	}
	return text
}

func maskSuffix(mask uint8) string {
	if mask == 0b1111 {
		return ""
	}
	text := "."
	for c := range 4 {
		if mask>>c&1 != 0 {
			text += componentNames[c : c+1]
		}
	}
	return text
}

var (
	filePrefixes = [FileCount]string{
		Temp: "r", Input: "v", Float: "c", Address: "a", Texture: "t", RasterOutput: "oRast", ColorOutput: "oD", Output: "oT",
		Int: "i", Target: "oC", DepthOutput: "oDepth", Sampler: "s", Bool: "b", LoopCounter: "aL", Misc: "vMisc", Label: "l", Predicate: "p",
	}
	registerNames = [FileCount][]string{
		RasterOutput: {"oPos", "oFog", "oPts"}, DepthOutput: {"oDepth"}, LoopCounter: {"aL"}, Misc: {"vPos", "vFace"},
	}
	modifierFormats = [ModifierCount]string{
		"%s", "-%s", "%s_bias", "-%s_bias", "%s_bx2", "-%s_bx2", "1-%s", "%s_x2", "-%s_x2", "%s_dz", "%s_dw", "%s_abs", "-%s_abs", "!%s",
	}
)

// Register names an operand's register, with any index.
func (p *Program) Register(o *Operand) string {
	name := filePrefixes[o.File] + strconv.Itoa(int(o.Number))
	if names := registerNames[o.File]; int(o.Number) < len(names) {
		name = names[o.Number]
	} else if o.File == Output && p.Version >= Version30 {
		name = "o" + strconv.Itoa(int(o.Number))
	}
	switch {
	case !o.Relative:
		return name
	case o.IndexFile == LoopCounter:
		return name + "[aL]"
	}
	return name + "[a0." + componentNames[o.IndexComponent:][:1] + "]"
}

func (p *Program) source(o *Operand) string {
	text := fmt.Sprintf(modifierFormats[o.Modifier], p.Register(o))
	if o.Swizzle == [4]uint8{0, 1, 2, 3} {
		return text
	}
	// The last component that is spelt out repeats.
	swizzle := o.Swizzle[:]
	for len(swizzle) > 1 && swizzle[len(swizzle)-1] == swizzle[len(swizzle)-2] {
		swizzle = swizzle[:len(swizzle)-1]
	}
	text += "."
	for _, c := range swizzle {
		text += componentNames[c : c+1]
	}
	return text
}
