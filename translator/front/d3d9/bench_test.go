package d3d9_test

import (
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
)

// BenchmarkTranslate is for profiling. `make bench` gives the figures, beside a peer.
func BenchmarkTranslate(b *testing.B) {
	files := testenv.SharedFiles(b, "corpus/d3d9/apps", ".bin")
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	var t translator.Translator
	for b.Loop() {
		for _, file := range files {
			if _, err := t.Translate(shader(file.Data), &profile); err != nil {
				b.Fatal(err)
			}
		}
	}
}
