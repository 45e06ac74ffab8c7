// Package layertest builds the capture layer for tests.
package layertest

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"shadercache/internal/testsupport/testenv"
)

// Build puts the layer and its manifest into a folder. Settings such as "CC=clang" go to make.
func Build(tb testing.TB, dir string, settings ...string) {
	tb.Helper()
	if runtime.GOOS != "linux" {
		tb.Skip("the layer's tests run on Linux")
	}
	testenv.Compiler(tb, "cc")
	dir, err := filepath.Abs(dir)
	if err != nil {
		tb.Fatal(err)
	}
	args := append([]string{"-C", filepath.Join(testenv.Root(), "layer"), "OUT=" + dir}, settings...)
	if out, err := exec.Command(testenv.Tool(tb, "make"), args...).CombinedOutput(); err != nil {
		tb.Fatalf("building the layer: %v\n%s", err, out)
	}
}
