package translator_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/internal/testsupport/webgputest"
	"shadercache/translator"
	"shadercache/translator/back/wgsl"
	"shadercache/translator/contract"
)

// wgslOrRefuse returns nil for a refusal, and fails the test on any other error.
func wgslOrRefuse(t *testing.T, tr *translator.Translator, s *contract.Shader) *wgsl.Module {
	t.Helper()
	module, err := tr.WGSL(s)
	if refusal, ok := errors.AsType[*translator.Refusal](err); err != nil && (!ok || refusal.Offset < 0 || refusal.Offset > len(s.Code) || refusal.Reason == "") {
		text, _ := translator.Disassemble(s)
		t.Fatalf("%v %v: %v\n%s", s.ISA, s.Stage, err, text)
	}
	return module
}

var wgslTries = flag.Int("wgsl-tries", 600, "how many shaders of each kind TestOddShadersAreRefusedOrValidWGSL tries")

// A fuzzer cannot afford a compiler, so this test sees to the other half of the promise.
func TestOddShadersAreRefusedOrValidWGSL(t *testing.T) {
	var batch webgputest.Batch
	tr := translator.Translator{Verify: true}
	add := func(t *testing.T, shader func(i int) (string, *contract.Shader)) {
		before := batch.Len()
		for i := range *wgslTries {
			name, s := shader(i)
			tr.Unoptimized = i%3 == 0
			if module := wgslOrRefuse(t, &tr, s); module != nil {
				batch.Add(name, module)
			}
		}
		if accepted := batch.Len() - before; accepted < *wgslTries/40 {
			t.Errorf("only %d of %d were accepted", accepted, *wgslTries)
		}
	}
	onDXBCSets(t, func(t *testing.T, files []testenv.File) {
		rng := rand.New(rand.NewPCG(*damageSeed, 0))
		add(t, func(i int) (string, *contract.Shader) {
			file := files[rng.IntN(len(files))]
			return fmt.Sprint(i, " ", file.Name), dxbcShader(damage(rng, file.Data))
		})
	})
	add(t, func(i int) (string, *contract.Shader) {
		seed := *soupSeed + uint64(i)
		return fmt.Sprint("seed ", seed), soupShader(seed)
	})
	webgputest.Each(t, func(t *testing.T, host *webgputest.Host) { batch.Compile(t, host) })
}
