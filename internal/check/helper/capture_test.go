package helper

import (
	"testing"

	"shadercache/translator/contract"
)

// FuzzCapture holds that any bytes are patched or refused, and that a patch only adds.
func FuzzCapture(f *testing.F) {
	f.Add(Vertex([]uint32{3}, 2))
	f.Fuzz(func(t *testing.T, module []byte) {
		patched, _, err := Capture(module, []Port{{Builtin: contract.Position}, {Location: 3}})
		if err == nil && len(patched) <= len(module) {
			t.Errorf("%d bytes became %d", len(module), len(patched))
		}
	})
}
