//go:build linux

package e2e

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"shadercache/internal/testsupport/testenv"
	"shadercache/layer/layertest"
)

// patience ends a program that hangs.
const patience = 5 * time.Minute

// built holds what is made once for all tests: the product in bin, and the probe in a folder of
// implicit layers below share.
var built struct {
	dir   string
	ready bool
}

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "shadercache-e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	built.dir = dir
	m.Run()
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func run(tb testing.TB, tool string, args ...string) {
	tb.Helper()
	if out, err := exec.Command(testenv.Tool(tb, tool), args...).CombinedOutput(); err != nil {
		tb.Fatalf("%s: %v\n%s", tool, err, out)
	}
}

func build(tb testing.TB) {
	if built.ready {
		return
	}
	testenv.Compiler(tb, "cc", testenv.VulkanHeaders)
	bin, layers := filepath.Join(built.dir, "bin"), filepath.Join(built.dir, "share/vulkan/implicit_layer.d")
	layertest.Build(tb, bin)
	run(tb, "go", "build", "-o", bin, "../cli/...")
	check(tb, os.MkdirAll(layers, 0o700))
	run(tb, "cp", "testdata/probe.json", layers)
	run(tb, "cc", "-std=gnu2x", "-O1", "-Wall", "-Werror", "-shared", "-fPIC", "-o", filepath.Join(layers, "probe.so"), "testdata/probe.c", "testdata/stubs.c")
	built.ready = true
}

// A machine is a player's or a host's. It has a new home folder, so all its caches start empty.
type machine struct {
	tb   testing.TB
	home string
	env  []string
}

func newMachine(tb testing.TB, env ...string) *machine {
	build(tb)
	home := tb.TempDir()
	return &machine{tb, home, append([]string{
		"HOME=" + home, "XDG_CACHE_HOME=" + filepath.Join(home, ".cache"), // older Mesa does not read HOME
		"PATH=" + os.Getenv("PATH"), "XDG_DATA_DIRS=" + filepath.Join(built.dir, "share"),
	}, env...)}
}

func (m *machine) path(name string) string { return filepath.Join(m.home, name) }

func (m *machine) read(name string) string {
	m.tb.Helper()
	data, err := os.ReadFile(m.path(name))
	check(m.tb, err)
	return string(data)
}

// start sends a program's output to a file, since Wine leaves processes behind that would hold a pipe open.
func (m *machine) start(args ...string) *exec.Cmd {
	m.tb.Helper()
	output, err := os.Create(m.path("output"))
	check(m.tb, err)
	defer output.Close()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	m.tb.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = m.home, m.env, output, output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	check(m.tb, cmd.Start())
	return cmd
}

func (m *machine) wait(cmd *exec.Cmd) {
	m.tb.Helper()
	if err := cmd.Wait(); err != nil {
		m.tb.Fatalf("%.200s: %v\n%s", cmd, err, m.read("output"))
	}
}

func (m *machine) run(args ...string) {
	m.tb.Helper()
	m.wait(m.start(args...))
}

// A game is a program, and the way to play it for a while.
type game struct {
	env     []string // the player's, which chooses the driver
	command []string
	play    func(*machine, *exec.Cmd) // returns when the program has ended
}

// A timing is of one frame, or of one call that makes pipelines.
type timing struct{ wall, cpu time.Duration }

// A session is what came of one player's playing.
type session struct {
	*machine
	output            string
	pipelines, frames []timing
	misses            int // entries that the driver added to its disk cache while the game ran
}

// listCache prints a line for each entry of Mesa's disk cache, wherever below the home folder it is. In
// the index of a single-file cache, each has a key of 40 digits.
const listCache = `{ find "$HOME" -type f -path '*/mesa_shader_cache/??/*'; ` +
	`find "$HOME" -name foz_cache_idx.foz -exec grep -aoE '[0-9a-f]{40}' {} ';'; }`

// newSession has a new player start the game, through the given launcher if there is one.
func (g game) newSession(tb testing.TB, launcher ...string) *session {
	s := &session{machine: newMachine(tb, g.env...)}
	probed := []string{"sh", "-c", listCache + ` > before; PROBE=1 PROBE_LOG=$HOME/probe.log exec "$@"`, "sh"}
	g.play(s.machine, s.start(slices.Concat(launcher, probed, g.command)...))
	s.output = s.read("output")

	s.run("sh", "-c", listCache+" > after")
	s.misses = strings.Count(s.read("after"), "\n") - strings.Count(s.read("before"), "\n")
	for line := range strings.Lines(s.read("probe.log")) {
		var what string
		var t timing
		_, err := fmt.Sscan(line, &what, &t.wall, &t.cpu)
		check(tb, err)
		if what == "frame" {
			s.frames = append(s.frames, t)
		} else {
			s.pipelines = append(s.pipelines, t)
		}
	}
	return s
}

// A host has a library with one game, and a site for it.
type host struct {
	*machine
	play []string // what players put before the game's command
}

func shadercache() string { return filepath.Join(built.dir, "bin/shadercache") }

// newHost takes the settings that choose the driver of its farm.
func newHost(tb testing.TB, env ...string) *host {
	h := &host{machine: newMachine(tb, env...)}
	h.run(shadercache(), "keygen", "--out", "key")
	site := httptest.NewServer(http.FileServer(http.Dir(h.path("site"))))
	tb.Cleanup(site.Close)
	h.play = []string{shadercache(), "play", "game", "--from", site.URL, "--trust", h.path("key.pub"), "--capture", "captures", "--"}
	return h
}

func (h *host) submit(path string) { h.run(shadercache(), "submit", path, "--game", "game") }
func (h *host) publish()           { h.run(shadercache(), "publish", "game", "--to", "site", "--key", "key") }

// loop takes a game from the first player, by way of a host, to the second.
func (g game) loop(tb testing.TB) (h *host, first, second *session) {
	h = newHost(tb, g.env...)
	first = g.newSession(tb, h.play...)
	h.submit(first.path("captures"))
	h.publish()
	second = g.newSession(tb, h.play...)

	known := regexp.MustCompile(`(\d+) of (\d+) pipelines were known`).FindStringSubmatch(second.output)
	if known == nil || known[1] != known[2] || !strings.Contains(second.output, " 0 skipped, 0 failed") {
		tb.Errorf("not every pipeline was warmed for the second player:\n%s", second.output)
	}
	return h, first, second
}

func total(timings []timing) (sum timing) {
	for _, t := range timings {
		sum.wall += t.wall
		sum.cpu += t.cpu
	}
	return sum
}

func milliseconds(d time.Duration) float64 { return 1000 * d.Seconds() }

// reportGain reports the mean CPU time of something without us and with us, and the gain by both clocks.
func reportGain(b *testing.B, without, with []timing) {
	before, after := total(without), total(with)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(before.cpu)/float64(len(without)), "ms-without")
	b.ReportMetric(milliseconds(after.cpu)/float64(len(with)), "ms-with")
	b.ReportMetric(before.cpu.Seconds()/after.cpu.Seconds(), "gain")
	b.ReportMetric(before.wall.Seconds()/after.wall.Seconds(), "gain-by-clock")
}

// startDisplay starts an X server, and returns the settings that draw to it with lavapipe.
func startDisplay(tb testing.TB) []string {
	// Lavapipe is newer than the system's X libraries, and programs would load those first.
	env := []string{"VK_DRIVER_FILES=" + testenv.Lavapipe(tb), "LD_PRELOAD=" + filepath.Join(testenv.ToolsDir(), "lib/libxcb-dri3.so.0")}
	server := exec.Command(testenv.Tool(tb, "Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x480x24")
	announcement, err := server.StdoutPipe()
	check(tb, err)
	check(tb, server.Start())
	tb.Cleanup(func() {
		check(tb, server.Process.Signal(syscall.SIGTERM))
		check(tb, server.Wait())
	})
	number, err := bufio.NewReader(announcement).ReadString('\n')
	check(tb, err)
	return append(env, "DISPLAY=:"+strings.TrimSpace(number))
}
