package conformance

import (
	"math/rand/v2"
	"testing"

	"shadercache/translator/contract"
	"shadercache/translator/front/dxil/dxiltest"
	"shadercache/translator/internal/outputtest"
)

// The cases have every opcode, and a fix comes with a case that shows it.
func TestOutputIsRecorded(t *testing.T) {
	var shaders []contract.Shader
	for name, suite := range suites {
		if name == "random" { // a flag says how many there are
			continue
		}
		for _, c := range suite() {
			built := c.build(t)
			own, err := built.Guest.Shaders(built)
			if err != nil {
				t.Fatal(err)
			}
			shaders = append(shaders, own...)
		}
	}
	rng := rand.New(rand.NewPCG(1, 0))
	for _, file := range dxilFixtures(t) { // damage reaches the refusals
		for range 10 {
			shaders = append(shaders, contract.Shader{ISA: contract.DXIL, Code: dxiltest.Damage(rng, file.Data, 1)})
		}
	}
	outputtest.Check(t, "conformance", shaders)
}
