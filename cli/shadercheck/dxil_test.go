package main

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
)

func TestSharedDXILCases(t *testing.T) {
	corpus := testenv.Shared(t, "corpus")
	all, err := check.Find(testenv.Shared(t, "cases/dxil"))
	must(t, err)
	for flags, share := range map[string]uint32{
		"--profile=vulkan1.3":                   1,
		"--profile=vulkan1.3 --dynamic-offsets": 12,
		"--profile=vulkan1.3 --unoptimized":     24,
		"--profile=vulkan1.3-robust":            12,
		"--profile=vulkan1.1":                   12,
	} {
		t.Run(flags, func(t *testing.T) {
			cases := slices.DeleteFunc(slices.Clone(all), func(folder string) bool { return !inShare(flags, check.FolderName(folder), share) })
			args := slices.Concat(strings.Fields(flags), []string{"--corpus", corpus, "--validate", "--json"}, cases)
			requirePasses(t, shadercheck(t, args...), len(cases), 0)
		})
	}
}

// What the drivers lack. A skip for anything else would be a feature wrongly asked for.
var (
	notOnLavapipe = []string{
		"fragmentShaderBarycentric", "pipelineFragmentShadingRate", "primitiveFragmentShadingRate", "fullyCoveredFragmentShaderInputVariable",
		"primitiveFragmentShadingRateMeshShader", "multiviewMeshShader", "shaderDenormPreserveFloat32", "subgroups of ",
	}
	notOnRADV = []string{}
)

func TestDXILCorpusCompiles(t *testing.T) {
	var tr translator.Translator
	profile := checktest.Profile(t, contract.DefaultProfile).Profile
	folders := map[bool]string{true: t.TempDir(), false: t.TempDir()} // by whether the layer can judge them
	for _, file := range testenv.SharedFiles(t, "corpus/dxil", ".dxil") {
		if !inShare(t.Name(), file.Name, 24) {
			continue
		}
		result, err := tr.Translate(&contract.Shader{ISA: contract.DXIL, Code: file.Data}, &profile)
		if refusal, ok := errors.AsType[*contract.Refusal](err); ok && refusal.Kind == contract.Unsupported {
			continue // the translator's own tests say which may be
		}
		must(t, err)
		module := check.Module{SPIRV: result.SPIRV, Reflection: result.Reflection}
		must(t, module.Save(folders[checktest.LayerKnows(&module.Reflection)], strings.ReplaceAll(file.Name, "/", "_")))
	}
	compile := func(t *testing.T, lacking []string, args ...string) {
		judged := shadercheck(t, append(args, "--json", "--compile", folders[true], "--validate")...)
		others := shadercheck(t, append(args, "--json", "--compile", folders[false])...)
		for _, result := range append(judged.results(t), others.results(t)...) {
			isLacking := func(name string) bool { return strings.Contains(result.Feature, name) }
			if result.Verdict != check.Pass && !slices.ContainsFunc(lacking, isLacking) {
				t.Errorf("%s %s: %s%s", result.Verdict, result.Name, result.Reason, result.Feature)
			}
		}
		t.Log(judged.stderr, others.stderr)
	}
	t.Run("lavapipe", func(t *testing.T) { compile(t, notOnLavapipe) })
	t.Run("RADV", func(t *testing.T) {
		useNullRADV(t)
		compile(t, notOnRADV, "--device=radv")
	})
}
