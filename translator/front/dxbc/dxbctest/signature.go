package dxbctest

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
)

const (
	inputs = iota
	outputs
	patchConstants
	signatureKinds
)

// specialRegister stands in a signature for a register that has a name and no number.
const specialRegister = math.MaxUint32

type signature struct {
	tag             string // empty until a variant is asked for
	stated, derived []d3d.SignatureElement
}

var (
	signatureDirectives = []string{".input", ".output", ".patch"}
	signatureTags       = [signatureKinds][]string{{"ISGN", "ISG1"}, {"OSGN", "OSG5", "OSG1"}, {"PCSG", "PSG1"}}
	componentTypeNames  = []string{"unknown", "uint", "sint", "float"}

	elementPattern = regexp.MustCompile(`^(".*") (\d+), (\d+|special)(?:\.(\w+))?, (\w+)` +
		`(?:, system=(\d+))?(?:, stream=(\d+))?(?:, precision=(\d+))?$`)
)

func (a *assembler) directive(name, rest string) {
	if name == ".chunks" {
		for tag := range strings.FieldsSeq(rest) {
			kind := slices.IndexFunc(signatureTags[:], func(tags []string) bool { return slices.Contains(tags, tag) })
			if kind < 0 {
				a.fail("%s is not a signature chunk", tag)
				return
			}
			a.signatures[kind].tag = tag
		}
		return
	}
	kind := slices.Index(signatureDirectives, name)
	if kind < 0 {
		a.fail("no such directive")
		return
	}
	m := a.match(elementPattern, rest, `like "TEXCOORD" 0, 1.xy, float`)
	semantic, err := strconv.Unquote(m[1])
	if err != nil || strings.Contains(semantic, "\x00") {
		a.fail("%s is not a semantic", m[1])
	}
	e := d3d.SignatureElement{
		Semantic: []byte(semantic), SemanticIndex: a.number(m[2]), Register: specialRegister, Mask: uint8(a.mask(m[4])),
		Type:        d3d.ComponentType(a.named(componentTypeNames, m[5])),
		SystemValue: d3d.SystemValue(a.number(cmp.Or(m[6], "0"))),
		Stream:      a.number(cmp.Or(m[7], "0")), Precision: a.number(cmp.Or(m[8], "0")),
	}
	if m[3] != "special" {
		e.Register = a.number(m[3])
	}
	a.signatures[kind].stated = append(a.signatures[kind].stated, e)
}

// A meaning is how a signature spells a system value.
type meaning struct {
	semantic string
	index    uint32
	system   d3d.SystemValue
	kind     d3d.ComponentType
}

func tessFactor(index uint32, system d3d.SystemValue) meaning {
	return meaning{"SV_TessFactor", index, system, d3d.FloatComponent}
}

func insideTessFactor(index uint32, system d3d.SystemValue) meaning {
	return meaning{"SV_InsideTessFactor", index, system, d3d.FloatComponent}
}

var systemMeanings = map[d3d.SystemValue]meaning{
	d3d.Position:               {"SV_Position", 0, d3d.Position, d3d.FloatComponent},
	d3d.ClipDistance:           {"SV_ClipDistance", 0, d3d.ClipDistance, d3d.FloatComponent},
	d3d.CullDistance:           {"SV_CullDistance", 0, d3d.CullDistance, d3d.FloatComponent},
	d3d.RenderTargetArrayIndex: {"SV_RenderTargetArrayIndex", 0, d3d.RenderTargetArrayIndex, d3d.UintComponent},
	d3d.ViewportArrayIndex:     {"SV_ViewportArrayIndex", 0, d3d.ViewportArrayIndex, d3d.UintComponent},
	d3d.VertexID:               {"SV_VertexID", 0, d3d.VertexID, d3d.UintComponent},
	d3d.PrimitiveID:            {"SV_PrimitiveID", 0, d3d.PrimitiveID, d3d.UintComponent},
	d3d.InstanceID:             {"SV_InstanceID", 0, d3d.InstanceID, d3d.UintComponent},
	d3d.IsFrontFace:            {"SV_IsFrontFace", 0, d3d.IsFrontFace, d3d.UintComponent},
	d3d.SampleIndex:            {"SV_SampleIndex", 0, d3d.SampleIndex, d3d.UintComponent},

	d3d.QuadEdgeU0: tessFactor(0, 11), d3d.QuadEdgeV0: tessFactor(1, 11),
	d3d.QuadEdgeU1: tessFactor(2, 11), d3d.QuadEdgeV1: tessFactor(3, 11),
	d3d.QuadInsideU: insideTessFactor(0, 12), d3d.QuadInsideV: insideTessFactor(1, 12),
	d3d.TriEdgeU: tessFactor(0, 13), d3d.TriEdgeV: tessFactor(1, 13), d3d.TriEdgeW: tessFactor(2, 13),
	d3d.TriInside:   insideTessFactor(0, 14),
	d3d.LineDensity: tessFactor(0, 16), d3d.LineDetail: tessFactor(1, 15),
}

var specialOutputs = map[dxbc.File]meaning{
	dxbc.OutputDepth:      {semantic: "SV_Depth", kind: d3d.FloatComponent},
	dxbc.OutputDepthGE:    {semantic: "SV_DepthGreaterEqual", kind: d3d.FloatComponent},
	dxbc.OutputDepthLE:    {semantic: "SV_DepthLessEqual", kind: d3d.FloatComponent},
	dxbc.OutputCoverage:   {semantic: "SV_Coverage", kind: d3d.UintComponent},
	dxbc.OutputStencilRef: {semantic: "SV_StencilRef", kind: d3d.UintComponent},
}

// derive notes the element that a declaration implies. Plain elements are named after
// their first component, so that stages which declare the same registers fit together.
func (a *assembler) derive(o operand, system d3d.SystemValue) {
	m, known := systemMeanings[system]
	if !known {
		first := uint32(0)
		for first < 3 && o.mask>>first&1 == 0 {
			first++
		}
		m = meaning{semantic: "DATA_" + "XYZW"[first:first+1], index: o.register, kind: cmp.Or(o.kind, d3d.FloatComponent)}
	}
	kind := outputs
	switch special, isSpecial := specialOutputs[o.file]; {
	case isSpecial:
		m, o.register = special, specialRegister
	case o.file == dxbc.Input, o.file == dxbc.InputControlPoint:
		kind = inputs
	case o.file == dxbc.PatchConstant && a.stage == domain, o.file == dxbc.Output && a.phase.perPatch:
		kind = patchConstants
	case o.file != dxbc.Output:
		return
	case a.stage == pixel:
		m.semantic = "SV_Target"
	}

	e := d3d.SignatureElement{
		Semantic: []byte(m.semantic), SemanticIndex: m.index, SystemValue: m.system, Type: m.kind,
		Register: o.register, Mask: uint8(o.mask), Precision: o.precision,
	}
	if kind == outputs {
		e.Stream = a.stream
	}
	s := &a.signatures[kind]
	for i, old := range s.derived {
		switch {
		case old.Stream != e.Stream:
		case old.Register == e.Register && old.Mask&e.Mask != 0 && e.Register != specialRegister:
			s.derived[i].Mask |= e.Mask // another phase declares it too
			return
		case (system == d3d.ClipDistance || system == d3d.CullDistance) && old.SystemValue == system:
			e.SemanticIndex++
		}
	}
	s.derived = append(s.derived, e)
}

func (s *signature) elements() []d3d.SignatureElement {
	if s.stated != nil {
		return s.stated
	}
	slices.SortStableFunc(s.derived, func(x, y d3d.SignatureElement) int {
		return cmp.Or(cmp.Compare(x.Stream, y.Stream), cmp.Compare(x.Register, y.Register), cmp.Compare(x.Mask, y.Mask))
	})
	return s.derived
}
