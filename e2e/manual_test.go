//go:build linux

package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/internal/testsupport/vulkantest"
)

var (
	// A guide shows what it runs in blocks marked "console": commands after "$ ", each with some
	// of the lines that it prints. In those, "…" stands for any text.
	transcript = regexp.MustCompile("(?ms)^```console\n(.*?)^```")
	prompt     = regexp.MustCompile(`(?m)^\$ `)

	fingerprint = regexp.MustCompile(`\b[0-9a-f]{32}\b`)
	// These differ from run to run: random names, the build id of vkcube, times, sizes and dates.
	varying = regexp.MustCompile(`\b[0-9a-f]{32}\b|\b[0-9a-f]{16}\b|\([0-9a-f]{8}\)|\d+\.\d (s|kB)\b|\d{4}-\d\d-\d\d`)
)

// wantLines expects the shown lines to be whole lines of the output, in the same order.
func wantLines(t *testing.T, command, output, shown string) {
	t.Helper()
	rest := varying.ReplaceAllString(output, "*")
	for line := range strings.Lines(varying.ReplaceAllString(shown, "*")) {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*")
		match := regexp.MustCompile("(?m)^" + pattern).FindStringIndex(rest)
		if match == nil {
			t.Fatalf("%s did not print %q:\n%s", command, line, output)
		}
		rest = rest[match[1]:]
	}
}

func readPage(t *testing.T, name string) string {
	page, err := os.ReadFile(filepath.Join(testenv.Root(), name))
	check(t, err)
	return string(page)
}

// follow runs a guide's commands on a machine, and compares what they print.
func follow(t *testing.T, m *machine, guide string) {
	blocks := transcript.FindAllStringSubmatch(guide, -1)
	if len(blocks) == 0 {
		t.Fatal("the guide has no commands")
	}
	for _, block := range blocks {
		for _, step := range prompt.Split(block[1], -1)[1:] {
			command, shown, _ := strings.Cut(step, "\n")
			m.run("sh", "-ec", command)
			wantLines(t, command, m.read("output"), shown)
		}
	}
}

// newReader returns a machine that has the commands on its path.
func newReader(t *testing.T, env ...string) *machine {
	m := newMachine(t, env...)
	m.env = append(m.env, "PATH="+filepath.Join(built.dir, "bin")+":"+os.Getenv("PATH"))
	return m
}

// newDeveloper returns a reader who also has what the guides use of a clone, and no display.
func newDeveloper(t *testing.T) *machine {
	m := newReader(t, "VK_DRIVER_FILES="+testenv.Lavapipe(t))
	m.env = append(m.env, "XDG_DATA_DIRS=") // for the system's validation layer
	for _, folder := range []string{"client", "examples"} {
		check(t, os.Symlink(filepath.Join(testenv.Root(), folder), m.path(folder)))
	}
	return m
}

func TestTheExampleInTheReadme(t *testing.T) {
	testenv.Tool(t, "vkcube")
	// The machine gets the commands that are already built, in place of the first line.
	example := regexp.MustCompile("(?s)```sh\nmake build\n(.*?)```\n.*?```\n(.*?)```").FindStringSubmatch(readPage(t, "README.md"))
	if example == nil {
		t.Fatal("the README has no example that starts with make build, followed by its output")
	}
	m := newMachine(t, append(startDisplay(t), "TMPDIR="+t.TempDir())...)
	check(t, os.Symlink(filepath.Join(built.dir, "bin"), m.path("bin")))
	m.run("sh", "-ec", example[1])
	wantLines(t, "the example", m.read("output"), example[2])
}

// The player's guide uses the site that the host's guide makes.
func TestTheHostsAndThePlayersGuides(t *testing.T) {
	testenv.Tool(t, "vkcube")
	display := startDisplay(t)
	host := newReader(t, display...)
	site := httptest.NewServer(http.FileServer(http.Dir(host.path("site"))))
	defer site.Close()
	guide := func(name string) string {
		return strings.ReplaceAll(readPage(t, name), "https://example.org/caches", site.URL)
	}
	follow(t, host, guide("docs/hosting.md"))

	key := regexp.MustCompile(`--trust.*?([0-9a-f]{32})`).FindStringSubmatch(host.read("site/index.html"))
	if key == nil {
		t.Fatal("the site's page has no command to copy")
	}
	follow(t, newReader(t, display...), fingerprint.ReplaceAllString(guide("docs/play.md"), key[1]))
}

func TestTheEmulatorAuthorsGuide(t *testing.T) {
	testenv.Compiler(t, "cc", testenv.Zstd, testenv.VulkanHeaders, testenv.VulkanLoader)
	follow(t, newDeveloper(t), readPage(t, "docs/emulators.md"))
}

func TestTheContributorsGuide(t *testing.T) {
	vulkantest.Require(t)
	follow(t, newDeveloper(t), readPage(t, "docs/development.md"))
}
