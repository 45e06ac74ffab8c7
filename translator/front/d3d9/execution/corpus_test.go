package execution

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/container"
	"shadercache/translator/contract"
)

// invalid lists the corpus's shaders that Direct3D would not accept, with a part of our reason.
var invalid = map[string]string{"wine-asm/vs_2_0_7b672f837bbb1c96.bin": "v0 is not declared"}

func corpus(t *testing.T, folder string) []testenv.File {
	return testenv.SharedFiles(t, "corpus/d3d9/"+folder, ".bin")
}

func TestCorpus(t *testing.T) {
	files := slices.Concat(corpus(t, "apps"), corpus(t, "tests"))
	for _, profile := range contract.BuiltinProfiles() {
		tr, validator := translator.Translator{Verify: true}, testenv.NewValidator(t, profile.Vulkan)
		for _, file := range files {
			result, err := tr.Translate(&contract.Shader{ISA: contract.D3D9, Code: file.Data}, &profile)
			if reason := invalid[file.Name]; reason != "" && err != nil && strings.Contains(err.Error(), reason) {
				continue
			} else if reason != "" || err != nil {
				t.Errorf("%s in %s: %v", file.Name, profile.Name, err)
				continue
			}
			if profile.Name == contract.DefaultProfile || inShare(profile.Name+file.Name, 16) {
				validator.Add(file.Name, result.SPIRV)
			}
			if profile.Name == contract.DefaultProfile && inShare(file.Name, 12) {
				module := check.Module{SPIRV: result.SPIRV, Reflection: result.Reflection}
				checktest.Require(t, checktest.With(t, func(r *check.Runner) check.Result { return r.Compile(file.Name, module, check.CompileOptions{}) }))
			}
		}
		if err := validator.Run(); err != nil {
			t.Error(err)
		}
	}
}

func TestCorpusAsWGSL(t *testing.T) {
	var tr translator.Translator
	for _, file := range corpus(t, "apps") {
		if _, err := tr.WGSL(&contract.Shader{ISA: contract.D3D9, Code: file.Data}); err != nil {
			t.Errorf("%s: %v", file.Name, err)
		}
	}
}

// An effect has each shader after its length, among other data.
func TestCorpusIsFoundInAnEffect(t *testing.T) {
	files := slices.Concat(corpus(t, "apps"), corpus(t, "tests"))
	effect := check.Words(0xfeff0901, 0)
	for _, file := range files {
		effect = slices.Concat(effect, check.Words(0xffffffff, uint32(len(file.Data))), file.Data)
	}
	found := map[contract.ID]contract.Stage{}
	for f := range container.Find(effect) {
		found[contract.Sum(f.Code)] = container.StageOf(&f.Shader)
	}
	for _, file := range files {
		want := contract.Pixel
		if bytes.HasPrefix(file.Data[2:], []byte{0xfe}) {
			want = contract.Vertex
		}
		if got := found[contract.Sum(file.Data)]; got != want {
			t.Errorf("%s is found as a %v shader", file.Name, got)
		}
	}
	if len(found) != len(files) {
		t.Errorf("found %d shaders among %d", len(found), len(files))
	}
}
