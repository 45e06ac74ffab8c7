package conformance

import (
	"testing"

	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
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
			for _, source := range c.shaders {
				shaders = append(shaders, contract.Shader{ISA: contract.DXBC, Code: dxbctest.MustAssemble(t, source)})
			}
		}
	}
	outputtest.Check(t, "conformance", shaders)
}
