package translator_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
)

func dxbcShader(code []byte) *contract.Shader {
	return &contract.Shader{ISA: contract.DXBC, Code: code}
}

func defaultProfile() *contract.Profile {
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	return &profile
}

// everyProfile returns the built-in profiles, each with and without dynamic offsets.
func everyProfile() []contract.Profile {
	profiles := contract.BuiltinProfiles()
	for _, p := range contract.BuiltinProfiles() {
		if p.Name != contract.DefaultProfile && !p.DynamicOffsets { // the default has a built-in twin
			p.Name, p.DynamicOffsets = p.Name+"+offsets", true
			profiles = append(profiles, p)
		}
	}
	return profiles
}

// dxbcFixtures assembles the project's own shaders.
func dxbcFixtures(tb testing.TB) []testenv.File {
	tb.Helper()
	paths, err := filepath.Glob("testdata/dxbc/*.asm")
	if err != nil || len(paths) == 0 {
		tb.Fatal("no fixtures", err)
	}
	var files []testenv.File
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		files = append(files, testenv.File{Name: filepath.Base(path), Data: dxbctest.MustAssemble(tb, string(source))})
	}
	return files
}

// onDXBCSets runs a test on the fixtures, and then on the corpus.
func onDXBCSets(t *testing.T, test func(t *testing.T, files []testenv.File)) {
	t.Run("fixtures", func(t *testing.T) { test(t, dxbcFixtures(t)) })
	t.Run("corpus", func(t *testing.T) { test(t, testenv.SharedFiles(t, "corpus/dxbc", ".dxbc")) })
}

func translateAssembly(t *testing.T, source string, profile *contract.Profile) *translator.Result {
	t.Helper()
	tr := translator.Translator{Verify: true}
	result, err := tr.Translate(dxbcShader(dxbctest.MustAssemble(t, source)), profile)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// encode returns a copy of everything in a result.
func encode(t *testing.T, result *translator.Result) []byte {
	t.Helper()
	all, err := result.Reflection.AppendBinary(bytes.Clone(result.SPIRV))
	if err != nil {
		t.Fatal(err)
	}
	return all
}
