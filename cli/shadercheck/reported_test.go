package main

import (
	"fmt"
	"os"
	"path/filepath"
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

func TestReportedWrongValues(t *testing.T) {
	folders, err := check.Find(testenv.Shared(t, "cases/reported/wrong"))
	must(t, err)
	requirePasses(t, shadercheck(t, append(folders, "--validate", "--json")...), len(folders), 0)
}

func TestFixesApply(t *testing.T) {
	racy := testenv.Shared(t, "cases/reported/open/missing-sync")
	code, err := os.ReadFile(filepath.Join(racy, "code.bin"))
	must(t, err)
	id := contract.Sum(code)
	for _, test := range []struct {
		fix, game string
		code      int
		says      string
	}{
		{fmt.Sprintf("{shaders: ['%v'], quirks: [shared-memory-barriers]}", id), "", 0, ""},
		{"{game: Racer, quirks: [shared-memory-barriers]}", "Racer", 0, ""},
		{"{game: Racer, quirks: [shared-memory-barriers]}", "", exitFailed, "u0 at byte 0"},
		{"{game: Racer, quirks: [shared-memory-barriers]}", "Pacer", exitUsage, `names the game "Pacer"`},
		{fmt.Sprintf("{shaders: ['%v'], block: true, reason: it hangs}", id), "", exitFailed, "blocked shader: it hangs"},
	} {
		file := filepath.Join(t.TempDir(), "config.yaml")
		must(t, os.WriteFile(file, []byte("fixes: ["+test.fix+"]"), 0o666))
		shadercheck(t, racy, "--validate", "--config", file, "--game", test.game).expect(t, test.code, test.says)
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

func TestWhatGamesUseIsTranslated(t *testing.T) {
	folders, err := check.Find(testenv.Shared(t, "cases/reported/refused"))
	must(t, err)
	requirePasses(t, shadercheck(t, append(folders, "--validate", "--json")...), len(folders), 0)
}
