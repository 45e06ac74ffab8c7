package examples

import (
	"archive/tar"
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shadercache/translator/front/dxbc/dxbctest"
)

var update = flag.Bool("update", false, "write dump.tar")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func buildDump(t *testing.T) []byte {
	entries, err := os.ReadDir("shaders")
	check(t, err)
	var dump bytes.Buffer
	archive := tar.NewWriter(&dump)
	for _, entry := range entries {
		name := entry.Name()
		data, err := os.ReadFile(filepath.Join("shaders", name))
		check(t, err)
		data = bytes.ReplaceAll(data, []byte("\r"), nil) // git may check text out with either line end
		if base, isSource := strings.CutSuffix(name, ".asm"); isSource {
			name, data = base+".dxbc", dxbctest.MustAssemble(t, string(data))
		}
		check(t, archive.WriteHeader(&tar.Header{Name: "shaders/" + name, Mode: 0o644, Size: int64(len(data))}))
		_, err = archive.Write(data)
		check(t, err)
	}
	check(t, archive.Close())
	return dump.Bytes()
}

func TestDumpIsCurrent(t *testing.T) {
	want := buildDump(t)
	if *update {
		check(t, os.WriteFile("dump.tar", want, 0o644))
	}
	got, err := os.ReadFile("dump.tar")
	check(t, err)
	if !bytes.Equal(got, want) {
		t.Error("dump.tar differs from its sources: run go generate ./examples")
	}
}
