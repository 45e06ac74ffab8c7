package translator_test

import (
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
)

// BenchmarkDXBC is for profiling. `make bench` gives the figures, beside a peer.
func BenchmarkDXBC(b *testing.B) {
	files := testenv.SharedFiles(b, "corpus/dxbc/apps", ".dxbc")
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	var t translator.Translator
	b.ReportAllocs()
	for b.Loop() {
		for _, file := range files {
			if _, err := t.Translate(&contract.Shader{ISA: contract.DXBC, Code: file.Data}, &profile); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(files)), "ns/shader")
}
