package main

import (
	"bytes"
	"slices"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
)

type corpusShader struct {
	name    string
	program dxbc.Program
	module  check.Module
}

// supplies is Direct3D's rule for linking: each element that is read is written, under
// the same semantic and in the same place. The pipeline itself makes the generated ones.
func supplies(outputs, inputs []d3d.SignatureElement, generated ...string) bool {
	for _, in := range inputs {
		if !slices.ContainsFunc(generated, in.Named) && !slices.ContainsFunc(outputs, func(out d3d.SignatureElement) bool {
			return bytes.EqualFold(out.Semantic, in.Semantic) && out.SemanticIndex == in.SemanticIndex && out.Stream == 0 &&
				out.Register == in.Register && out.Type == in.Type && out.Mask&in.Mask == in.Mask
		}) {
			return false
		}
	}
	return true
}

func (from *corpusShader) feeds(to *corpusShader) bool {
	a, b := &from.program, &to.program
	switch [2]contract.Stage{a.Stage, b.Stage} {
	case [...]contract.Stage{contract.Vertex, contract.Hull}, [...]contract.Stage{contract.Vertex, contract.Geometry}:
		return supplies(a.Outputs, b.Inputs, "SV_PrimitiveID")
	case [...]contract.Stage{contract.Hull, contract.Domain}:
		hull, domain := from.module.Reflection.Tessellation, to.module.Reflection.Tessellation
		return hull.Domain == domain.Domain && hull.OutputPoints == domain.InputPoints &&
			supplies(a.Outputs, b.Inputs) && supplies(a.Patch, b.Patch)
	case [...]contract.Stage{contract.Vertex, contract.Pixel}, [...]contract.Stage{contract.Domain, contract.Pixel}:
		return supplies(a.Outputs, b.Inputs, "SV_IsFrontFace", "SV_SampleIndex", "SV_PrimitiveID")
	case [...]contract.Stage{contract.Geometry, contract.Pixel}:
		return supplies(a.Outputs, b.Inputs, "SV_IsFrontFace", "SV_SampleIndex")
	}
	return false
}

// Each shader of the corpus is linked to one that Direct3D would accept before it, and
// to the one with the most inputs that it would accept after it.
func TestCorpusShadersLink(t *testing.T) {
	profile := checktest.Profile(t, contract.DefaultProfile).Profile
	profile.DynamicOffsets = true // so that the stages must share the push constants
	var shaders []*corpusShader
	for _, file := range testenv.SharedFiles(t, "corpus/dxbc", ".dxbc") {
		s := &corpusShader{name: file.Name}
		must(t, s.program.Decode(file.Data))
		result, err := new(translator.Translator).Translate(&contract.Shader{ISA: contract.DXBC, Code: file.Data}, &profile)
		must(t, err)
		if s.module = (check.Module{SPIRV: result.SPIRV, Reflection: result.Reflection}); !s.module.Reflection.Features.Has(contract.FullyCoveredInput) {
			shaders = append(shaders, s)
		}
	}
	type pair struct{ from, to *corpusShader }
	pairs := map[pair]bool{}
	for i, s := range shaders {
		common := s.program.Stage == contract.Vertex || s.program.Stage == contract.Pixel
		if common && !inShare(t.Name(), s.name, 4) {
			continue
		}
		var before, after *corpusShader
		for _, other := range slices.Concat(shaders[i:], shaders[:i]) {
			if before == nil && other.feeds(s) {
				before = other
			}
			if s.feeds(other) && (after == nil || len(other.program.Inputs) > len(after.program.Inputs)) {
				after = other
			}
		}
		pairs[pair{before, s}], pairs[pair{s, after}] = true, true
	}
	linked := map[[2]contract.Stage]int{}
	for p := range pairs {
		if p.from != nil && p.to != nil {
			linked[[2]contract.Stage{p.from.program.Stage, p.to.program.Stage}]++
			checktest.Require(t, checktest.With(t, func(r *check.Runner) check.Result {
				return r.Link(p.from.name+" with "+p.to.name, []check.Module{p.from.module, p.to.module}, check.CompileOptions{})
			}))
		}
	}
	if t.Log(linked); len(linked) != 6 {
		t.Error("some pair of stages was never linked")
	}
}
