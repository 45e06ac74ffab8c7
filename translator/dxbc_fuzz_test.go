package translator_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
)

// translateOrRefuse returns nil for a refusal, and fails the test on any other error.
func translateOrRefuse(t *testing.T, tr *translator.Translator, code []byte, profile *contract.Profile) *translator.Result {
	result, err := tr.Translate(dxbcShader(code), profile)
	if refusal, ok := errors.AsType[*translator.Refusal](err); ok {
		if refusal.Offset < 0 || refusal.Offset > len(code) || refusal.Reason == "" {
			t.Fatalf("unusable refusal: %v", refusal)
		}
	} else if err != nil {
		text, _ := translator.Disassemble(dxbcShader(code))
		t.Fatalf("%v\n%s", err, text)
	}
	return result
}

func FuzzTranslateDXBC(f *testing.F) {
	for i, file := range dxbcFixtures(f) {
		f.Add(file.Data, uint8(i))
	}
	profiles := everyProfile()
	tr := translator.Translator{Verify: true}
	f.Fuzz(func(t *testing.T, code []byte, options uint8) {
		tr.Unoptimized = options >= 0x80
		translateOrRefuse(t, &tr, code, &profiles[int(options)%len(profiles)])
		wgslOrRefuse(t, &tr, dxbcShader(code))
	})
}

var damageSeed = flag.Uint64("damage-seed", 1, "the seed for TestDamagedShadersAreRefusedOrValid")

// damage changes a few words after the container's header, in the ways that most often
// leave a program that still decodes.
func damage(rng *rand.Rand, code []byte) []byte {
	code = bytes.Clone(code)
	word := func() []byte { return code[4*(8+rng.IntN(len(code)/4-8)):] }
	for range 1 + rng.IntN(3) {
		at := word()
		value := binary.LittleEndian.Uint32(at)
		switch rng.IntN(4) {
		case 0:
			value ^= 1 << rng.IntN(32)
		case 1:
			value = binary.LittleEndian.Uint32(word())
		case 2:
			value = value&^0xff | rng.Uint32N(236) // as an opcode
		case 3:
			value = value&^0xff000 | rng.Uint32N(43)<<12 // as a register file
		}
		binary.LittleEndian.PutUint32(at, value)
	}
	return code
}

// A fuzzer cannot afford spirv-val, so this test sees to the other half of the promise.
func TestDamagedShadersAreRefusedOrValid(t *testing.T) {
	onDXBCSets(t, func(t *testing.T, files []testenv.File) {
		rng := rand.New(rand.NewPCG(*damageSeed, 0))
		profiles := everyProfile()
		tr := translator.Translator{Verify: true}
		validators := map[contract.VulkanVersion]*testenv.Validator{}
		for _, p := range profiles {
			validators[p.Vulkan] = testenv.NewValidator(t, p.Vulkan)
		}
		const tries = 8000
		accepted := 0
		for i := range tries {
			file, profile := files[rng.IntN(len(files))], &profiles[i%len(profiles)]
			tr.Unoptimized = i%7 == 0
			if result := translateOrRefuse(t, &tr, damage(rng, file.Data), profile); result != nil {
				validators[profile.Vulkan].Add(fmt.Sprint(i, " ", file.Name), result.SPIRV)
				accepted++
			}
		}
		if accepted < tries/20 || accepted > tries*19/20 {
			t.Errorf("%d of %d were accepted, which tests only one outcome", accepted, tries)
		}
		for _, validator := range validators {
			if err := validator.Run(); err != nil {
				t.Error(err)
			}
		}
	})
}
