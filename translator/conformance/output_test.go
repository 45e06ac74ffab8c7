package conformance

import (
	"testing"

	"shadercache/translator/contract"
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
	outputtest.Check(t, "conformance", shaders)
}
