//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
)

func TestTheExampleInTheReadme(t *testing.T) {
	testenv.Tool(t, "vkcube")
	readme, err := os.ReadFile("../README.md")
	check(t, err)
	// The machine gets the commands that are already built, in place of the first line.
	example := regexp.MustCompile("(?s)```sh\nmake build\n(.*?)```\n.*?```\n(.*?)```").FindStringSubmatch(string(readme))
	if example == nil {
		t.Fatal("the README has no example that starts with make build, followed by its output")
	}
	m := newMachine(t, append(startDisplay(t), "TMPDIR="+t.TempDir())...)
	check(t, os.Symlink(filepath.Join(built.dir, "bin"), m.path("bin")))
	m.run("sh", "-ec", example[1])

	output := m.read("output")
	for line := range strings.Lines(example[2]) {
		if start, _, _ := strings.Cut(line, "…"); !strings.Contains(output, start) {
			t.Errorf("the example did not print %q:\n%s", start, output)
		}
	}
}
