package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/front/dxbc/dxbctest"
)

var example = filepath.Join(testenv.Root(), "examples", "cases", "double")

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return data
}

// variant copies the example to a folder, with pieces of its case replaced.
func variant(t *testing.T, folder string, replacements ...string) string {
	t.Helper()
	must(t, os.CopyFS(folder, os.DirFS(example)))
	text := strings.NewReplacer(replacements...).Replace(string(read(t, example, "case.json")))
	must(t, os.WriteFile(filepath.Join(folder, "case.json"), []byte(text), 0o666))
	return folder
}

func TestExample(t *testing.T) {
	if !bytes.Equal(read(t, example, "double.dxbc"), dxbctest.MustAssemble(t, string(read(t, example, "double.asm")))) {
		t.Error("double.dxbc is not what double.asm assembles to")
	}
	if !bytes.Contains(read(t, testenv.Root(), "docs", "reference", "shadercheck.md"), read(t, example, "case.json")) {
		t.Error("the manual shows another case")
	}
	shadercheck(t, example, "--validate").expect(t, 0, "pass double\n1 passed, 0 failed, 0 skipped\n")
	shadercheck(t, filepath.Join(example, "case.json"), "--json").expect(t, 0, `{"name":"double","result":"pass"}`+"\n")
}

func TestOneBadCaseCostsNoOther(t *testing.T) {
	root := t.TempDir()
	variant(t, filepath.Join(root, "a"), `"2a`, `"2b`)
	variant(t, filepath.Join(root, "b"), "double.dxbc", "double.asm")
	variant(t, filepath.Join(root, "c"), "}]\n}", "")
	variant(t, filepath.Join(root, "d"), `"isa"`, `"name": "two\nlines", "isa"`)
	shadercheck(t, root).expect(t, exitFailed, "FAIL a: u0 at byte 0: got 0x0000002a, want 0x0000002b\n",
		"FAIL b: malformed shader", "FAIL c: case.json: line", "pass two lines\n", "1 passed, 3 failed")
}

func TestOutWritesACaseThatPasses(t *testing.T) {
	root, out := t.TempDir(), filepath.Join(t.TempDir(), "out")
	wrong := variant(t, filepath.Join(root, "x", "mine"), `"2a`, `"2b`)
	open := variant(t, filepath.Join(root, "y", "mine"), `{"register": "u0", "compare": "exact", "hex": "2a000000"}`, "")
	shadercheck(t, wrong, open, "--out", out).expect(t, exitFailed, "expects nothing", "2 failed")
	shadercheck(t, out).expect(t, 0, "2 passed")
	shadercheck(t, "--compile", out).expect(t, 0, "pass mine/compute", "pass mine-2/compute")
	if text := read(t, out, "mine-2", "case.json"); !bytes.Contains(text, []byte(`"2a000000"`)) {
		t.Errorf("the result is missing from\n%s", text)
	}

	shadercheck(t, wrong, "--out", filepath.Dir(wrong)).expect(t, exitFailed, "exists already")
	shadercheck(t, wrong).expect(t, exitFailed, "want 0x0000002b")
}

func TestOptionsReachTheTranslator(t *testing.T) {
	file := filepath.Join(t.TempDir(), "config.yaml")
	must(t, os.WriteFile(file, []byte("profiles:\n  tight: {base: vulkan1.1, dynamic-offsets: true, push-constant-bytes: 0}\n"), 0o666))
	for flags, want := range map[string]string{
		"--profile vulkan1.3-robust": `"robustBufferAccess2"`,
		"--dynamic-offsets":          `"push_constants"`,
		"--profile tight":            `"offset_block"`,
	} {
		out := t.TempDir()
		shadercheck(t, append(strings.Fields(flags), example, "--validate", "--config", file, "--out", out)...).expect(t, 0)
		if text := read(t, out, "double", "compute.json"); !bytes.Contains(text, []byte(want)) {
			t.Errorf("%s: no %s in\n%s", flags, want, text)
		}
	}
	var sizes []int
	for _, flag := range []string{"--unoptimized=false", "--unoptimized"} {
		out := t.TempDir()
		shadercheck(t, example, flag, "--out", out).expect(t, 0)
		sizes = append(sizes, len(read(t, out, "double", "compute.spv")))
	}
	if sizes[0] >= sizes[1] {
		t.Errorf("the module has %d bytes, and %d unoptimised", sizes[0], sizes[1])
	}
}

func TestStatistics(t *testing.T) {
	out := t.TempDir()
	shadercheck(t, example, "--out", out).expect(t, 0)
	useNullRADV(t)
	figures := shadercheck(t, "--compile", out, "--json", "--statistics", "--validate", "--device=radv").results(t)[0].Statistics
	if figures["Instructions"] < 2 || figures["VGPRs"] < 1 {
		t.Errorf("got %v", figures)
	}
}
