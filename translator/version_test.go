package translator_test

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"shadercache/translator"
	"shadercache/translator/contract"
)

const digestsFile = "testdata/output-digests.txt"

// The digests say nothing of whether output is right. They only notice that it has changed,
// which stored results must learn from the version in their build key.
func TestOutputChangesOnlyWithItsVersion(t *testing.T) {
	recorded, err := os.ReadFile(digestsFile)
	if err != nil {
		t.Fatal(err)
	}
	for isa, digest := range outputDigests(t, sampleShaders(t)) {
		key := fmt.Sprintf("%v contract %d output %d quirks %d: ", isa, contract.Version, isa.OutputVersion(), contract.QuirksVersion)
		switch line := fmt.Sprintf("%s%x", key, digest.Sum(nil)[:16]); {
		case strings.Contains(string(recorded), line):
		case strings.Contains(string(recorded), key):
			t.Errorf("the output for %v has changed: raise its number in contract.outputVersions, or QuirksVersion. If only the samples have, record:\n%s", isa, line)
		default:
			t.Errorf("%s lacks this line, in place of the last version's:\n%s", digestsFile, line)
		}
	}
}

func outputDigests(t *testing.T, shaders []contract.Shader) map[contract.ISA]hash.Hash {
	var tr translator.Translator
	digests, profiles := map[contract.ISA]hash.Hash{}, everyProfile()
	for i := range shaders {
		s := &shaders[i]
		if digests[s.ISA] == nil {
			digests[s.ISA] = sha256.New()
		}
		for p := range profiles {
			s.Quirks = contract.Quirks(p % 4).For(s.Stage) // each mix of the two
			if result, err := tr.Translate(s, &profiles[p]); err != nil {
				fmt.Fprintln(digests[s.ISA], err)
			} else {
				digests[s.ISA].Write(encode(t, result))
			}
		}
	}
	return digests
}

// sampleShaders reaches most instructions, through damaged fixtures and random console code.
func sampleShaders(t *testing.T) (shaders []contract.Shader) {
	rng := rand.New(rand.NewPCG(1, 0))
	for _, file := range dxbcFixtures(t) {
		shaders = append(shaders, *dxbcShader(file.Data))
		for range 1000 {
			shaders = append(shaders, *dxbcShader(damage(rng, file.Data)))
		}
	}
	for seed := range uint64(2000) {
		shaders = append(shaders, *soupShader(seed))
	}
	return shaders
}
