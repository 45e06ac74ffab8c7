package execution

import (
	"testing"

	"shadercache/translator/contract"
	"shadercache/translator/internal/outputtest"
)

// The programs have every opcode, and a fix comes with a program that shows it.
func TestOutputIsRecorded(t *testing.T) {
	var all []contract.Shader
	for _, programs := range suites {
		for _, p := range programs() {
			c := p.asCase(t)
			shaders, err := c.Guest.Shaders(c)
			if err != nil {
				t.Fatal(p.name, err)
			}
			all = append(all, shaders...)
		}
	}
	outputtest.Check(t, "cases", all)
}
