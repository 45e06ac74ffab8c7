package examples

import (
	"bytes"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"shadercache/cli/dump"
	"shadercache/internal/testenv"
	"shadercache/storage/cachefile"
	"shadercache/translator"
	"shadercache/translator/contract"
)

// writeCache translates the dump's triangle shaders, and returns their ids by file.
func writeCache(t *testing.T, path string, profile *contract.Profile) map[string]string {
	w, err := cachefile.NewWriter("", cachefile.Info{Profile: profile.Name})
	check(t, err)
	defer w.Close()
	ids := map[string]string{}
	_, err = dump.Read(t.Context(), "dump.tar", dump.Options{}, func(s *dump.Shader) error {
		id := contract.Sum(s.Code)
		if ids[filepath.Base(s.Path)] = id.String(); !strings.Contains(s.Path, "triangle") {
			return nil
		}
		result, err := new(translator.Translator).Translate(&s.Shader, profile)
		check(t, err)
		reflection, _ := result.Reflection.MarshalBinary()
		module := contract.Sum(result.SPIRV)
		return errors.Join(w.AddModule(module, result.SPIRV), w.AddEntry(cachefile.Entry{Shader: id, Module: module, Reflection: reflection}))
	})
	check(t, errors.Join(err, w.WriteFile(path)))
	return ids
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

func TestTriangleFromACacheFile(t *testing.T) {
	dir := t.TempDir()
	program, cache, picture := filepath.Join(dir, "triangle"), filepath.Join(dir, "cache"), filepath.Join(dir, "out.ppm")
	driver := testenv.Lavapipe(t)
	output, err := exec.Command(testenv.Tool(t, "gcc"), "-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-I../client",
		"-o", program, "triangle/triangle.c", "-lvulkan", "-lzstd").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	run := func(vertex, pixel string) (string, error) {
		command := exec.Command(program, cache, vertex, pixel, picture)
		command.Env = append(os.Environ(), "VK_DRIVER_FILES="+driver, "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", "VK_LOADER_DEBUG=layer")
		output, err := command.CombinedOutput()
		return string(output), err
	}
	want := []byte("P6 64 64 255\n")
	for i := range 64 * 64 {
		want = append(want, wantPixel(i%64, i/64)...)
	}

	for _, name := range []string{"vulkan1.3", "vulkan1.1"} {
		profile, _ := contract.BuiltinProfile(name)
		ids := writeCache(t, cache, &profile)
		log, err := run(ids["triangle_vs.dxbc"], ids["triangle_ps.dxbc"])
		if err != nil || strings.Contains(log, "Validation Error") {
			t.Fatalf("%s: %v\n%s", name, err, log)
		}
		if !strings.Contains(log, `instance layer "VK_LAYER_KHRONOS_validation"`) {
			testenv.Missing(t, "the Vulkan validation layer")
		}
		if got, err := os.ReadFile(picture); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: the picture is wrong: %v", name, err)
		}
		if log, err := run(ids["triangle_vs.dxbc"], ids["broken_ps.dxbc"]); err == nil || !strings.Contains(log, "the shader is not in the cache") {
			t.Errorf("%s: a miss gave %v", name, err)
		}
	}
}
