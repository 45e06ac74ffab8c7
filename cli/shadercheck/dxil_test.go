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

// compileDXIL builds a pipeline from a share of the corpus. A skip for anything that the driver is not
// known to lack would be a feature wrongly asked for.
func compileDXIL(t *testing.T, profile *contract.Profile, lacking []string, args ...string) {
	var tr translator.Translator
	folder := t.TempDir()
	for _, file := range testenv.SharedFiles(t, "corpus/dxil", ".dxil") {
		if !inShare(t.Name(), file.Name, 16) {
			continue
		}
		result, err := tr.Translate(&contract.Shader{ISA: contract.DXIL, Code: file.Data}, profile)
		if refusal, ok := errors.AsType[*contract.Refusal](err); ok && refusal.Kind == contract.Unsupported {
			continue // the translator's own tests say which may be
		}
		must(t, err)
		module := check.Module{SPIRV: result.SPIRV, Reflection: result.Reflection}
		must(t, module.Save(folder, strings.ReplaceAll(file.Name, "/", "_")))
	}
	o := shadercheck(t, append(args, "--json", "--compile", folder, "--validate")...)
	results := o.results(t)
	if len(results) == 0 {
		t.Fatal("nothing was translated")
	}
	for _, result := range results {
		isLacking := func(name string) bool { return strings.Contains(result.Feature, name) }
		if result.Verdict != check.Pass && !slices.ContainsFunc(lacking, isLacking) {
			t.Errorf("%s %s: %s%s", result.Verdict, result.Name, result.Reason, result.Feature)
		}
	}
	t.Log(o.stderr)
}

func TestDXILCorpusCompiles(t *testing.T) {
	profile := checktest.Profile(t, contract.DefaultProfile).Profile
	t.Run("lavapipe", func(t *testing.T) {
		compileDXIL(t, &profile, []string{
			"Barycentric", "FragmentShadingRate", "fullyCovered", "multiviewMeshShader", "shaderDenormPreserveFloat32",
			"subgroups of ", "subgroup operations in the vertex stage",
		})
	})
	t.Run("RADV", func(t *testing.T) {
		useNullRADV(t)
		profile.Features = profile.Features.Without(contract.ShaderMaximalReconvergence) // which is newer than Debian 12's
		compileDXIL(t, &profile, []string{
			"Barycentric", "Interlock", "fullyCovered", "computeDerivativeGroup", "maintenance8", "subgroups of ", "meshShader",
		}, "--device=radv")
	})
}
