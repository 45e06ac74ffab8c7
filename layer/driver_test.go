package layer_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/layer"
	"shadercache/layer/layertest"
)

// cold is the program in testdata/cold, in a folder with the layer.
type cold string

func buildCold(tb testing.TB) cold {
	khronosHeaders(tb) // before the slow build
	testenv.Compiler(tb, "cc", testenv.VulkanLoader)
	dir := tb.TempDir()
	layertest.Build(tb, dir)
	compile(tb, "cold", filepath.Join(dir, "cold"), "-l:libvulkan.so.1")
	run(tb, "glslangValidator", "-V", "testdata/cold/shader.vert", "-o", filepath.Join(dir, "vertex.spv"))
	return cold(dir)
}

// The nanoseconds of CPU time that one pipeline takes.
type costs struct{ without, with, otherThreads float64 }

// run makes pipelines whose fragment shader has the given lights.
func (c cold) run(tb testing.TB, driver, lights string, count int) (*archive, costs) {
	dir, captures := string(c), tb.TempDir()
	run(tb, "glslangValidator", "-V", "-DLIGHTS="+lights, "testdata/cold/shader.frag", "-o", filepath.Join(dir, "fragment.spv"))
	cmd := exec.Command(filepath.Join(dir, "cold"), "vertex.spv", "fragment.spv", strconv.Itoa(count))
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "VK_DRIVER_FILES="+driver, "VK_LAYER_PATH="+dir, layer.FolderVariable+"="+captures,
		"MESA_SHADER_CACHE_DISABLE=true", "RADV_FORCE_FAMILY=navi21")
	var messages bytes.Buffer
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%v\n%s", err, &messages)
	}
	var cost costs
	if _, err := fmt.Sscan(string(out), &cost.without, &cost.with, &cost.otherThreads); err != nil {
		tb.Fatal(err)
	}
	a := only(tb, readAll(tb, captures))
	if got := len(a.pipelines()); got != count {
		tb.Fatalf("captured %d pipelines of %d", got, count)
	}
	return a, cost
}

func TestUnderTheLoader(t *testing.T) {
	c := buildCold(t)
	a, _ := c.run(t, testenv.Lavapipe(t), "LIGHT(1)", 3)
	equal(t, "application", a.variant().Application, "cold")

	want, err := os.ReadFile(filepath.Join(string(c), "fragment.spv"))
	if err != nil {
		t.Fatal(err)
	}
	const afterGenerator = 12
	got := a.objects[a.pipelines()[2].Structs("pStages")[1].ID("module")]
	equal(t, "fragment shader", []byte(got[afterGenerator:]), want[afterGenerator:])
}

func BenchmarkColdPipeline(b *testing.B) {
	c := buildCold(b)
	for _, driver := range []struct{ name, manifest string }{{"RADV", testenv.RADV(b)}, {"lavapipe", testenv.Lavapipe(b)}} {
		for _, shader := range []struct{ name, lights string }{{"1-light", "LIGHT(1)"}, {"32-lights", "SIXTEEN(1) SIXTEEN(17)"}} {
			b.Run(driver.name+"/"+shader.name, func(b *testing.B) {
				_, cost := c.run(b, driver.manifest, shader.lights, 500)
				b.ReportMetric(cost.without, "ns/op")
				b.ReportMetric(cost.with/cost.without, "with/without")
				b.ReportMetric(cost.otherThreads/cost.without, "writer/without")
			})
		}
	}
}
