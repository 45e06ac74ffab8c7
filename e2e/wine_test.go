//go:build linux

package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"shadercache/bench/pairs"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
)

var plotPath = flag.String("plot", "", "where BenchmarkWineFrame draws its frame times, as SVG")

const (
	framesPerMaterial = 10
	pictureSize       = 4 * 64 * 64
)

// materials lists the files of real shader pairs. The game has only a plain 2D texture to give them.
func materials(tb testing.TB, count int) (paths []string) {
	folder, err := filepath.Abs(testenv.Shared(tb, "corpus/dxbc/apps/directxtk"))
	check(tb, err)
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	shaders, err := pairs.Load(folder, &profile)
	check(tb, err)
	shaders = slices.DeleteFunc(shaders, func(s *pairs.Shader) bool {
		return slices.ContainsFunc(s.Reflection.Bindings, func(b contract.Binding) bool {
			return b.Dimension != contract.DimNone && b.Dimension != contract.Dim2D
		})
	})
	for _, pair := range pairs.Match(shaders)[:count] {
		paths = append(paths, pair.Vertex.Path, pair.Pixel.Path)
	}
	return paths
}

// newWine returns the settings of a new Windows, whose Direct3D draws through Vulkan on the calling thread.
func newWine(tb testing.TB) []string {
	env := append(startDisplay(tb), "WINEPREFIX="+tb.TempDir(), "WINEDEBUG=-all", "WINE_D3D_CONFIG=renderer=vulkan,csmt=0",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=") // so that it offers to download nothing
	owner := newMachine(tb, env...)
	server := testenv.Tool(tb, "wineserver")
	tb.Cleanup(func() { owner.run("sh", "-c", `"$0" --kill; "$0" --wait`, server) })
	owner.run(testenv.Tool(tb, "wine"), "wineboot", "--init")
	return env
}

func wineGame(tb testing.TB, env []string, count int) game {
	program := filepath.Join(tb.TempDir(), "game.exe")
	run(tb, "x86_64-w64-mingw32-gcc", "-O1", "-Wall", "-Werror", "-o", program, "testdata/game.c", "-ld3d11", "-ldxguid")
	command := []string{testenv.Tool(tb, "wine"), program, "pictures", strconv.Itoa(framesPerMaterial)}
	return game{env, append(command, materials(tb, count)...), (*machine).wait}
}

// The subtests share one Windows, which is slow to make.
func TestWine(t *testing.T) {
	env := newWine(t)
	t.Run("loop", func(t *testing.T) { testWineLoop(t, env) })
	t.Run("Windows layer", func(t *testing.T) { testWindowsLayer(t, env) })
}

func testWineLoop(t *testing.T, env []string) {
	const count = 12
	g := wineGame(t, env, count)
	without := g.newSession(t)
	h, first, second := g.loop(t)

	want := without.read("pictures")
	distinct := map[string]bool{}
	for picture := range slices.Chunk([]byte(want), pictureSize) {
		distinct[string(picture)] = true
	}
	if len(want) != count*framesPerMaterial*pictureSize || len(distinct) < count/2 {
		t.Fatalf("the game drew %d pictures, of which %d differ", len(want)/pictureSize, len(distinct))
	}
	if first.read("pictures") != want || second.read("pictures") != want {
		t.Error("the pictures differ with us and without")
	}
	// Lavapipe also compiles code to sample textures and to present, of which a capture knows nothing.
	if without.misses < 2*count || second.misses > 4 {
		t.Errorf("the driver missed %d times without us, and %d times for the second player", without.misses, second.misses)
	}

	h.compile()
	h.publish()
	if third := g.compiledSession(t, h); third.misses > second.misses || third.read("pictures") != want {
		t.Errorf("with the host's compiled code, the driver missed %d times and not %d, or the pictures differ", third.misses, second.misses)
	}
}

// withNewShaders returns the first frame of each material but the first, whose frame also starts the game.
func withNewShaders(frames []timing) (chosen []timing) {
	for i := framesPerMaterial; i < len(frames); i += framesPerMaterial {
		chosen = append(chosen, frames[i])
	}
	return chosen
}

func BenchmarkWineFrame(b *testing.B) {
	g := wineGame(b, newWine(b), 31)
	without := g.newSession(b)
	_, _, with := g.loop(b)
	reportGain(b, withNewShaders(without.frames), withNewShaders(with.frames))
	b.ReportMetric(float64(without.misses), "misses-without")
	b.ReportMetric(float64(with.misses), "misses-with")
	if *plotPath != "" {
		check(b, os.WriteFile(*plotPath, plot(without.frames[framesPerMaterial/2:], with.frames[framesPerMaterial/2:]), 0o644))
	}
}
