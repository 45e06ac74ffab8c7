package examples

import (
	"bytes"
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"shadercache/cli/dump"
	"shadercache/internal/testsupport/consoletest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/internal/testsupport/vulkantest"
	"shadercache/storage/cachefile"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
)

// writeCache translates the dump's triangle shaders, and any others.
func writeCache(t *testing.T, path string, profile *contract.Profile, others ...[]byte) {
	w, err := cachefile.NewWriter("", cachefile.Info{Profile: profile.Name})
	check(t, err)
	defer w.Close()
	add := func(code []byte) error {
		result, err := new(translator.Translator).Translate(&contract.Shader{ISA: contract.DXBC, Code: code}, profile)
		check(t, err)
		reflection, _ := result.Reflection.MarshalBinary()
		module := contract.Sum(result.SPIRV)
		return errors.Join(w.AddModule(module, result.SPIRV), w.AddEntry(cachefile.Entry{Shader: contract.Sum(code), Module: module, Reflection: reflection}))
	}
	for _, code := range others {
		check(t, add(code))
	}
	_, err = dump.Read(t.Context(), "dump.tar", dump.Options{}, func(s *dump.Shader) error {
		if !strings.Contains(s.Path, "triangle") {
			return nil
		}
		return add(s.Code)
	})
	check(t, errors.Join(err, w.WriteFile(path)))
}

// wantPixel works the picture out from the example's vertices, matrix, texels and tint. No
// pixel's centre is on an edge of the triangle or of a texel.
func wantPixel(column, row int) string {
	u, v := (float64(column)+0.5-8)/48, (float64(row)+0.5-8)/48
	if v > 1 || math.Abs(u-0.5) > v/2 {
		return "\x00\x00\x00"
	}
	return [2][2]string{{"\xFF\x00\x00", "\x00\xFF\x00"}, {"\x00\x00\x99", "\xFF\xFF\x99"}}[int(2*v)][int(2*u)]
}

// A triangle is the example, built in a folder of its own.
type triangle struct {
	t           *testing.T
	dir, driver string
}

func newTriangle(t *testing.T) *triangle {
	t.Parallel()
	vulkantest.Require(t)
	compiler := testenv.Compiler(t, "gcc", testenv.Zstd, testenv.VulkanHeaders, testenv.VulkanLoader)
	e := &triangle{t, t.TempDir(), testenv.Lavapipe(t)}
	output, err := exec.Command(compiler, "-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-I../client",
		"-o", e.path("triangle"), "triangle/triangle.c", "-lvulkan", "-lzstd").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	_, err = dump.Read(t.Context(), "dump.tar", dump.Options{}, func(s *dump.Shader) error {
		return os.WriteFile(e.path(filepath.Base(s.Path)), s.Code, 0o666)
	})
	check(t, err)
	return e
}

func (e *triangle) path(name string) string { return filepath.Join(e.dir, name) }

// run runs a program of the folder, and expects an exit code and some output.
func (e *triangle) run(code int, want, program string, args ...string) string {
	e.t.Helper()
	command := exec.Command(e.path(program), args...)
	command.Dir = e.dir
	command.Env = []string{
		"HOME=" + e.dir, "SHADERCACHE_DATA_DIR=data",
		"VK_DRIVER_FILES=" + e.driver, "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", "VK_LOADER_DEBUG=layer",
	}
	output, _ := command.CombinedOutput() // its state says all
	text := string(output)
	if got := command.ProcessState.ExitCode(); got != code || !strings.Contains(text, want) || strings.Contains(text, "Validation Error") {
		e.t.Fatalf("%s %q: exit %d, want %d and %q\n%s", program, args, got, code, want, text)
	}
	return text
}

// draw expects the right picture, from a run that the validation layer has watched.
func (e *triangle) draw(want, cache, pixelShader string, log ...string) {
	e.t.Helper()
	output := e.run(0, want, "triangle", append([]string{cache, "triangle_vs.dxbc", pixelShader, "out.ppm"}, log...)...)
	if !strings.Contains(output, `instance layer "VK_LAYER_KHRONOS_validation"`) {
		e.t.Error("the validation layer was not loaded")
	}
	picture := []byte("P6 64 64 255\n")
	for i := range 64 * 64 {
		picture = append(picture, wantPixel(i%64, i/64)...)
	}
	if got, err := os.ReadFile(e.path("out.ppm")); err != nil || !bytes.Equal(got, picture) {
		e.t.Errorf("%s with %s: the picture is wrong: %v", cache, pixelShader, err)
	}
	check(e.t, os.Remove(e.path("out.ppm")))
}

func TestTriangleFromACacheFile(t *testing.T) {
	e := newTriangle(t)
	for _, name := range []string{"vulkan1.3", "vulkan1.1"} {
		profile, _ := contract.BuiltinProfile(name)
		writeCache(t, e.path(name), &profile)
		e.draw("", name, "triangle_ps.dxbc")
		e.run(1, "the shader is not in the cache", "triangle", name, "triangle_vs.dxbc", "broken_ps.dxbc", "out.ppm")
	}
}

// The pixel shader is the example's own, but adds a register that the vertex shader lacks.
func TestAnUnwrittenInputAddsNothing(t *testing.T) {
	e := newTriangle(t)
	code := dxbctest.MustAssemble(t, `ps_5_0; dcl_constantbuffer cb0[1], immediateIndexed; dcl_sampler s0, mode_default
		dcl_resource_texture2d (float,float,float,float) t0; dcl_input_ps linear v1.xy; dcl_input_ps linear v2; dcl_output o0; dcl_temps 1
		sample r0, v1.xyxx, t0.xyzw, s0; mad o0, r0, cb0[0], v2; ret`)
	check(t, os.WriteFile(e.path("unwritten.dxbc"), code, 0o666))
	for _, name := range []string{"vulkan1.3", "vulkan1.1"} {
		profile, _ := contract.BuiltinProfile(name)
		writeCache(t, e.path(name), &profile, code)
		e.draw("", name, "unwritten.dxbc")
	}
}

// The whole loop, with real programs: the game routes the PS4 shader's input otherwise than we
// guess, so a player's run misses until its log has come back as a new revision.
func TestAMissComesBackAsAHit(t *testing.T) {
	e := newTriangle(t)
	if output, err := exec.Command("go", "build", "-o", e.dir, "../cli/shadercache").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	source, err := os.ReadFile("triangle/ps4_pixel.s")
	check(t, err)
	check(t, os.WriteFile(e.path("pixel.bin"), consoletest.Assemble(t, consoletest.PS4, string(source)), 0o666))
	server := httptest.NewServer(http.FileServer(http.Dir(e.path("site"))))
	defer server.Close()
	shadercache := func(want string, args ...string) string {
		t.Helper()
		return e.run(0, want, "shadercache", args...)
	}
	submit := func(want string, args ...string) {
		t.Helper()
		shadercache(want, append([]string{"submit", "--game", "game", "--profile", "vulkan1.3,vulkan1.1"}, args...)...)
	}
	release := func(want string) {
		t.Helper()
		shadercache(want, "publish", "game", "--to", "site", "--key", "key")
		for _, profile := range []string{"vulkan1.3", "vulkan1.1"} {
			shadercache("", "pull", server.URL, "game", "--profile", profile, "--out", profile, "--trust", "key.pub", "--data-dir", "player")
		}
	}
	shadercache("", "keygen", "--out", "key")
	submit("2 translated", "triangle_vs.dxbc", "pixel.bin", "--isa", "ps4", "--stage", "pixel")
	release("Published revision 1")

	e.run(1, "pixel.bin: the module was made for other state", "triangle", "vulkan1.3", "triangle_vs.dxbc", "pixel.bin", "out.ppm", "play.log")
	submit("1 pipeline in 1 run; 1 miss", "play.log")
	if report := shadercache("", "report", "game"); !regexp.MustCompile(`guard ps_input_cntl +1 +1 +1\n`).MatchString(report) {
		t.Errorf("the report does not blame the guard:\n%s", report)
	}
	release("Published revision 2")
	for _, cache := range []string{"vulkan1.3", "vulkan1.1"} {
		e.draw("built 1 of 1 pipelines ahead", cache, "pixel.bin", "play.log")
	}

	// Runs that hit name the same pipeline in other words, so they bring nothing to publish.
	submit("1 pipeline in 3 runs; 1 miss", "play.log")
	release("has not changed since revision 2")
}
