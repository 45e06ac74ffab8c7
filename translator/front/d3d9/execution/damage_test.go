package execution

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
)

// A flipped bit mostly leaves a shader that decodes, and that uses its registers as no compiler would.
func TestADamagedShaderIsRefusedOrValid(t *testing.T) {
	rng, tr := rand.New(rand.NewPCG(1, 0)), translator.Translator{Verify: true}
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	validator := testenv.NewValidator(t, profile.Vulkan)
	for _, s := range allShaders(t) {
		for round := range 200 {
			code := slices.Clone(s.Code)
			for range 1 + round%3 {
				code[rng.IntN(len(code))] ^= 1 << rng.IntN(8)
			}
			result, err := tr.Translate(&contract.Shader{ISA: contract.D3D9, Code: code}, &profile)
			if _, isRefusal := errors.AsType[*contract.Refusal](err); err != nil && !isRefusal {
				t.Fatalf("%x: %v", code, err)
			}
			if err == nil && round%50 == 0 {
				validator.Add(contract.Sum(code).String(), result.SPIRV)
			}
		}
	}
	if err := validator.Run(); err != nil {
		t.Error(err)
	}
}
