package radv

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/internal/testsupport/testenv"
)

const sampleListing = `main:
BB0_0:
	s_branch .LBB0_2 ; BF820000
BB0_1:
	s_mov_b32 s0, 0x1234 ; BE8003FF 00001234
	s_nop 0 ; bf800000
	(then repeated 2 times)
BB0_2:
	s_cbranch_execnz .LBB0_1     ; BF890000
	s_endpgm ; BF810000
`

func TestListingGivesWhatTheAssemblerDoes(t *testing.T) {
	want := ct.Assemble(t, ct.PS4, "s_branch two\none: s_mov_b32 s0, 0x1234\ns_nop 0\ns_nop 0\ns_nop 0\ntwo: s_cbranch_execnz one\ns_endpgm\n")
	if got, err := codeOf(sampleListing); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got % x, %v\nwant % x", got, err, want)
	}
	for _, listing := range []string{"", "s_branch .LBB0_9 ; BF820000\n"} {
		if code, err := codeOf(listing); err == nil {
			t.Errorf("%q gives % x", listing, code)
		}
	}
}

func TestListingsGiveTheCodeOfTheSharedCases(t *testing.T) {
	paths, _ := filepath.Glob(testenv.Shared(t, "cases/amd") + "/flow-*/code.s")
	if len(paths) == 0 {
		t.Fatal("no case has a listing")
	}
	for _, path := range paths {
		listing, _ := os.ReadFile(path)
		want, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "code.bin"))
		if got, err := codeOf(string(listing)); err != nil || !bytes.HasPrefix(want, got) {
			t.Errorf("%s: %d bytes that do not start its code, %v", path, len(got), err)
		}
	}
}

func FuzzListing(f *testing.F) {
	f.Add(sampleListing)
	f.Fuzz(func(t *testing.T, listing string) {
		if code, err := codeOf(listing); (err == nil) != (len(code) > 0) || len(code)%4 != 0 {
			t.Errorf("%d bytes, %v", len(code), err)
		}
	})
}
