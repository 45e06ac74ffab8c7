//go:build linux

package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"shadercache/internal/testsupport/testenv"
)

// dolphin runs a homebrew demo on RADV's null device, which compiles for a real GPU and draws nothing.
func dolphin(tb testing.TB, demo string, settings ...string) game {
	content, err := filepath.Abs(testenv.Shared(tb, "corpus/captures/"+demo+".dol"))
	check(tb, err)
	// Without its window, Dolphin does not make its own folders.
	command := []string{
		"sh", "-c", `mkdir -p user/Logs user/Cache/Shaders; PROBE_STUBS=1 exec "$@"`, "sh",
		testenv.Tool(tb, "/usr/games/dolphin-emu-nogui"), "--user=user", "--platform=headless", "--video_backend=Vulkan", "--exec=" + content,
	}
	for _, setting := range append([]string{
		"Dolphin.Analytics.Enabled=False", "Dolphin.General.UseDiscordPresence=False", "Dolphin.Interface.UsePanicHandlers=False",
		"Dolphin.Core.CPUThread=False", "Dolphin.Core.WiiSDCard=False", "Dolphin.DSP.Backend=No Audio Output",
		"Graphics.Settings.LogRenderTimeToFile=True",
	}, settings...) {
		command = append(command, "--config="+setting)
	}
	return game{nullDevice(tb, "navi21"), command, playDolphin}
}

// Dolphin has no limit on frames, so this watches its log of them.
func playDolphin(m *machine, cmd *exec.Cmd) {
	const frames = 20
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for log := []byte(nil); bytes.Count(log, []byte("\n")) < frames; {
		select {
		case err := <-ended:
			m.tb.Fatalf("Dolphin ended early: %v\n%s", err, m.read("output"))
		case <-time.After(50 * time.Millisecond):
			log, _ = os.ReadFile(m.path("user/Logs/render_times.txt")) // absent at first
		}
	}
	// The first signal is only a request to the guest, the second stops Dolphin, and a repeated one kills it.
	for signal := syscall.SIGINT; ; signal = syscall.SIGTERM {
		_ = cmd.Process.Signal(signal) // it may just have ended
		select {
		case <-ended:
			return
		case <-time.After(time.Second):
		}
	}
}

func TestDolphinMissesNothing(t *testing.T) {
	g := dolphin(t, "basic_drawing")
	h, first, second := g.loop(t)
	if first.misses < 20 || second.misses != 0 {
		t.Errorf("the driver missed %d times for the first player and %d for the second, want 20 or more and none", first.misses, second.misses)
	}
	if len(second.pipelines) != len(first.pipelines) {
		t.Errorf("the first player made %d pipelines, and the second %d", len(first.pipelines), len(second.pipelines))
	}

	h.compile()
	h.publish()
	if third := g.compiledSession(t, h); third.misses != 0 || len(third.pipelines) != len(first.pipelines) {
		t.Errorf("with the host's compiled code, the driver missed %d times in %d pipelines", third.misses, len(third.pipelines))
	}
	// Where the driver's cache is a single file, as it was for that player, a miss is counted too.
	g.env = append(g.env, "MESA_DISK_CACHE_SINGLE_FILE=true")
	if cold := g.newSession(t); cold.misses != first.misses {
		t.Errorf("a cold single-file cache shows %d misses, want %d", cold.misses, first.misses)
	}
}

func BenchmarkDolphinPipeline(b *testing.B) {
	g := dolphin(b, "basic_drawing")
	without := g.newSession(b)
	_, _, with := g.loop(b)
	reportGain(b, without.pipelines, with.pipelines)
	b.ReportMetric(float64(without.misses), "misses-without")
	b.ReportMetric(float64(with.misses), "misses-with")
}
