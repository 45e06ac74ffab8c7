package main

import (
	"strconv"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
)

func TestReportedDirect3DCases(t *testing.T) {
	folder := testenv.Shared(t, "cases/reported/wrong/dxbc-cb-past-declared")
	for _, profile := range contract.BuiltinProfiles() {
		t.Run(profile.Name, func(t *testing.T) {
			requirePasses(t, shadercheck(t, "--profile", profile.Name, "--validate", "--json", folder), 1, 0)
		})
	}
}

func TestReportedDirect3DShadersCompile(t *testing.T) {
	files := append(testenv.SharedFiles(t, "cases/reported/open/enb", ".dxbc"), testenv.SharedFiles(t, "cases/reported/open/gs-components", ".dxbc")...)
	for _, profile := range contract.BuiltinProfiles() {
		t.Run(profile.Name, func(t *testing.T) {
			folder := t.TempDir()
			for i, file := range files {
				result, err := new(translator.Translator).Translate(&contract.Shader{ISA: contract.DXBC, Code: file.Data}, &profile)
				must(t, err)
				module := check.Module{SPIRV: result.SPIRV, Reflection: result.Reflection}
				must(t, module.Save(folder, strconv.Itoa(i)))
			}
			requirePasses(t, shadercheck(t, "--compile", folder, "--validate", "--json"), 2, 0)
		})
	}
}
