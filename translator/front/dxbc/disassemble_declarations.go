package dxbc

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"shadercache/translator/front/d3d"
)

// Names of the values that declarations keep in their controls.
var (
	globalFlagNames = []string{
		"refactoringAllowed", "enableDoublePrecisionFloatOps", "forceEarlyDepthStencil", "enableRawAndStructuredBuffers",
		"skipOptimization", "enableMinimumPrecision", "enable11_1DoubleExtensions", "enable11_1ShaderExtensions",
		"allResourcesBound",
	}
	interpolationNames = []string{
		"undefined", "constant", "linear", "linear centroid", "linear noperspective", "linear noperspective centroid",
		"linear sample", "linear noperspective sample",
	}
	samplerModeNames   = []string{"mode_default", "mode_comparison", "mode_mono"}
	accessPatternNames = []string{"immediateIndexed", "dynamicIndexed"}
	primitiveNames     = []string{"", "point", "line", "triangle", "", "", "lineadj", "triangleadj"}
	topologyNames      = []string{"", "pointlist", "linelist", "linestrip", "trianglelist", "trianglestrip"}
	domainNames        = []string{"", "domain_isoline", "domain_tri", "domain_quad"}
	partitioningNames  = []string{
		"", "partitioning_integer", "partitioning_pow2", "partitioning_fractional_odd", "partitioning_fractional_even",
	}
	tessOutputNames = []string{"", "output_point", "output_line", "output_triangle_cw", "output_triangle_ccw"}
)

// FirstPatchPrimitive is the input primitive of a geometry shader that takes one control
// point. Those that take up to 32 follow it.
const FirstPatchPrimitive = 8

func (p *Program) declaration(in *Inst) string {
	name := in.Op.String()
	if in.Op.Info().Form == BindingDeclaration {
		return p.bindingDeclaration(in)
	}
	switch in.Op {
	case OpCustomData:
		return p.customData(in)
	case OpDclGlobalFlags:
		var flags []string
		for bit := range uint8(13) {
			if in.Control(int(bit), 1) != 0 {
				flags = append(flags, nameOf(globalFlagNames, bit))
			}
		}
		return withParts(name, strings.Join(flags, " | "))
	case OpDclIndexableTemp:
		return fmt.Sprintf("%s x%d[%d], %d", name, p.Word(in, 0), p.Word(in, 1), p.Word(in, 2))
	case OpDclInputPrimitive:
		if primitive := in.Control(0, 6); primitive >= FirstPatchPrimitive {
			return fmt.Sprintf("%s patch%d", name, primitive-FirstPatchPrimitive+1)
		}
		return withParts(name, nameOf(primitiveNames, in.Control(0, 6)))
	case OpDclOutputTopology:
		return withParts(name, nameOf(topologyNames, in.Control(0, 7)))
	case OpDclInputControlPointCount, OpDclOutputControlPointCount:
		return fmt.Sprintf("%s %d", name, in.Control(0, 6))
	case OpDclTessellatorDomain:
		return withParts(name, nameOf(domainNames, in.Control(0, 2)))
	case OpDclTessellatorPartitioning:
		return withParts(name, nameOf(partitioningNames, in.Control(0, 3)))
	case OpDclTessellatorOutputPrimitive:
		return withParts(name, nameOf(tessOutputNames, in.Control(0, 3)))
	case OpDclHSMaxTessfactor:
		return fmt.Sprintf("%s l(%s)", name, wordText(p.Word(in, 0)))
	case OpDclFunctionBody:
		return fmt.Sprintf("%s fb%d", name, p.Word(in, 0))
	case OpDclFunctionTable:
		return fmt.Sprintf("%s ft%d = %s", name, p.Word(in, 0), p.numberedList(in, "fb", 2))
	case OpDclInterface:
		if in.Control(0, 1) != 0 {
			name += "_dynamicindexed"
		}
		return fmt.Sprintf("%s fp%d[%d][%d] = %s", name, p.Word(in, 0), p.Word(in, 2)>>16, p.Word(in, 1), p.numberedList(in, "ft", 3))
	case OpDclInputPS, OpDclInputPSSGV, OpDclInputPSSIV:
		name += " " + nameOf(interpolationNames, in.Control(0, 4))
	}

	var parts []string
	if operands := p.Operands(in); len(operands) > 0 {
		parts = append(parts, p.operand(&operands[0]))
	}
	for i := range in.Op.Info().Words {
		if in.Op >= OpDclInputSGV && in.Op <= OpDclOutputSIV {
			parts = append(parts, d3d.SystemValue(p.Word(in, i)).String())
		} else {
			parts = append(parts, strconv.FormatUint(uint64(p.Word(in, i)), 10))
		}
	}
	return withParts(name, parts...)
}

func (p *Program) numberedList(in *Inst, prefix string, first int) string {
	var items []string
	for i := first; i < int(in.Words); i++ {
		items = append(items, fmt.Sprint(prefix, p.Word(in, i)))
	}
	return "{" + strings.Join(items, ", ") + "}"
}

func (p *Program) customData(in *Inst) string {
	if in.CustomDataClass() != ImmediateConstants {
		return fmt.Sprintf("// custom data of class %d, %d words", in.CustomDataClass(), in.Words)
	}
	var rows []string
	for i := 0; i+4 <= int(in.Words); i += 4 {
		at := func(n int) string { return wordText(p.Word(in, i+n)) }
		rows = append(rows, fmt.Sprintf("{%s, %s, %s, %s}", at(0), at(1), at(2), at(3)))
	}
	return "dcl_immediateConstantBuffer {" + strings.Join(rows, ",\n  ") + "}"
}

func (p *Program) bindingDeclaration(in *Inst) string {
	o := &p.Operands(in)[0]
	name, register := in.Op.String(), p.register(o)
	if p.HasRanges() {
		last := strconv.FormatUint(uint64(o.Values[2]), 10)
		if o.Values[2] == math.MaxUint32 {
			last = "*"
		}
		register = fmt.Sprintf("%v%d[%d:%s]", o.File, o.Values[0], o.Values[1], last)
	}

	var details []string
	switch in.Op {
	case OpDclConstantBuffer:
		if p.HasRanges() {
			register += fmt.Sprintf("[%d]", p.Word(in, 0))
		}
		details = append(details, accessPatternNames[in.Control(0, 1)])
	case OpDclSampler:
		details = append(details, nameOf(samplerModeNames, in.Control(0, 4)))
	case OpDclResourceStructured, OpDclUAVStructured:
		details = append(details, strconv.FormatUint(uint64(p.Word(in, 0)), 10))
	case OpDclResource, OpDclUAVTyped:
		dimension := d3d.Dimension(in.Control(0, 5))
		name += "_" + dimension.String()
		if in.Op == OpDclResource && (dimension == d3d.Texture2DMS || dimension == d3d.Texture2DMSArray) {
			name += fmt.Sprintf("(%d)", in.Control(5, 7))
		}
		register = returnTypesText(p.Word(in, 0)) + " " + register
	}
	if o.File == UAV {
		name += uavSuffixes(in.Control(0, 13))
	}
	if p.HasRanges() {
		details = append(details, fmt.Sprintf("space=%d", p.Space(in)))
	}
	return withParts(name, append([]string{register}, details...)...)
}

func uavSuffixes(controls uint32) string {
	var text string
	if controls&GloballyCoherent != 0 {
		text += "_glc"
	}
	if controls&RasterizerOrdered != 0 {
		text += "_rov"
	}
	if controls&OrderPreservingCounter != 0 {
		text += "_opc"
	}
	return text
}
