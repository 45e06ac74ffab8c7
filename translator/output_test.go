package translator_test

import (
	"math/rand/v2"
	"testing"

	"shadercache/translator/contract"
	"shadercache/translator/internal/outputtest"
)

// Damaged fixtures and random console code reach the refusals and odd forms that no case has.
func TestOutputIsRecorded(t *testing.T) {
	shaders := []contract.Shader{{ISA: contract.DXIL}, {ISA: contract.D3D9}}
	rng := rand.New(rand.NewPCG(1, 0))
	for _, file := range dxbcFixtures(t) {
		shaders = append(shaders, *dxbcShader(file.Data))
		for range 1000 {
			shaders = append(shaders, *dxbcShader(damage(rng, file.Data)))
		}
	}
	for seed := range uint64(3000) {
		shaders = append(shaders, *soupShader(seed))
	}
	outputtest.Check(t, "random", shaders)
}
