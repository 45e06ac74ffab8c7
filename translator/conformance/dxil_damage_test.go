package conformance

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxil/dxiltest"
)

// The cases have every operation, and so are the best shaders to damage.
func dxilFixtures(tb testing.TB) (files []testenv.File) {
	for _, suite := range slices.Sorted(maps.Keys(dxilSuites)) {
		for _, c := range dxilSuites[suite]() {
			for _, source := range c.shaders {
				files = append(files, testenv.File{Name: c.name, Data: dxiltest.MustAssemble(tb, source)})
			}
		}
	}
	return files
}

// translateOrRefuse returns nil for a refusal, and fails the test on any other error.
func translateOrRefuse(t *testing.T, tr *translator.Translator, code []byte, profile *contract.Profile) *translator.Result {
	shader := &contract.Shader{ISA: contract.DXIL, Code: code}
	text, listErr := translator.Disassemble(shader)
	_, wgslErr := tr.WGSL(shader)
	result, err := tr.Translate(shader, profile)
	for _, err := range []error{listErr, wgslErr, err} {
		refusal, ok := errors.AsType[*contract.Refusal](err)
		if err != nil && (!ok || refusal.Offset < 0 || refusal.Offset > len(code) || refusal.Reason == "") {
			t.Errorf("%.600v\n%.3000s", err, text)
		}
	}
	return result
}

func FuzzTranslateDXIL(f *testing.F) {
	for i, file := range dxilFixtures(f) {
		f.Add(file.Data, uint8(i))
	}
	profiles := contract.BuiltinProfiles()
	tr := translator.Translator{Verify: true}
	f.Fuzz(func(t *testing.T, code []byte, options uint8) {
		tr.Unoptimized = options >= 0x80
		translateOrRefuse(t, &tr, code, &profiles[int(options)%len(profiles)])
	})
}

var (
	damageSeed  = flag.Uint64("damage-seed", 1, "the seed for TestDamagedDXILIsRefusedOrValid")
	damageTries = flag.Int("damage-tries", 1500, "how many shaders of each set it tries")
)

// A fuzzer cannot afford spirv-val, so this test sees to the other half of the promise.
func TestDamagedDXILIsRefusedOrValid(t *testing.T) {
	try := func(t *testing.T, files []testenv.File) {
		rng, tr := rand.New(rand.NewPCG(*damageSeed, 0)), translator.Translator{Verify: true}
		profiles := slices.DeleteFunc(contract.BuiltinProfiles(), func(p contract.Profile) bool { return p.Vulkan != contract.Vulkan13 })
		validator, accepted := testenv.NewValidator(t, contract.Vulkan13), 0
		for i := range *damageTries {
			file := files[rng.IntN(len(files))]
			tr.Unoptimized = i%7 == 0
			if result := translateOrRefuse(t, &tr, dxiltest.Damage(rng, file.Data, 1+rng.IntN(2)), &profiles[i%len(profiles)]); result != nil {
				validator.Add(fmt.Sprint(i, " ", file.Name), result.SPIRV)
				accepted++
			}
		}
		if accepted < *damageTries/20 || accepted > *damageTries*19/20 {
			t.Errorf("%d of %d were accepted, which tests only one outcome", accepted, *damageTries)
		}
		if err := validator.Run(); err != nil {
			t.Error(err)
		}
	}
	t.Run("fixtures", func(t *testing.T) { try(t, dxilFixtures(t)) })
	t.Run("corpus", func(t *testing.T) { try(t, testenv.SharedFiles(t, "corpus/dxil/tests", ".dxil")) })
}
