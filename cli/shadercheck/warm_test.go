package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"shadercache/capture"
	"shadercache/capture/capturetest"
	"shadercache/capture/schema"
	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/pipelinetest"
	"shadercache/internal/vulkan"
	"shadercache/storage/cachefile"
	"shadercache/storage/fossilize"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
	"shadercache/warm"
	"shadercache/warm/builder"
)

// Pipelines with these strides make the test's worker play a faulty driver.
const (
	crashingStride = 1001
	hangingStride  = 1002
	greedyStride   = 1003
)

type faultyBuilder struct{ warm.Builder }

func newFaultyBuilder(device string, validate bool) warm.Builder {
	return faultyBuilder{builder.New(device, validate)}
}

var hoard []byte

func (b faultyBuilder) Build(p *warm.Pipeline) warm.Outcome {
	if p.Object.Kind() == capture.ComputeKind {
		return b.Builder.Build(p)
	}
	info, _ := p.Object.Decode()
	for _, binding := range info.Struct("pVertexInputState").Structs("pVertexBindingDescriptions") {
		switch binding.Uint("stride") {
		case crashingStride:
			panic("the driver gave up")
		case greedyStride:
			hoard = bytes.Repeat([]byte{1}, 800<<20)
			time.Sleep(time.Hour)
		case hangingStride:
			time.Sleep(time.Hour)
		}
	}
	return b.Builder.Build(p)
}

func strided(stride uint32) func(*pipeline.Pipeline) {
	return func(p *pipeline.Pipeline) { p.VertexBindings[0].Stride = stride }
}

// writeCache writes a cache with a pipeline for each change to a plain one.
func writeCache(t *testing.T, changes ...func(*pipeline.Pipeline)) string {
	t.Helper()
	w, err := cachefile.NewWriter(t.TempDir(), cachefile.Info{Game: "game", Profile: contract.DefaultProfile})
	must(t, err)
	defer w.Close()
	shaders := pipelinetest.Shaders(t)
	for _, s := range shaders {
		reflection, err := s.Reflection.AppendBinary(nil)
		must(t, err)
		must(t, w.AddEntry(cachefile.Entry{Shader: s.ID, Module: s.ID, Reflection: reflection}))
		must(t, w.AddModule(s.ID, s.SPIRV))
	}
	for _, change := range changes {
		p := pipelinetest.Plain(shaders)
		change(p)
		must(t, w.AddPipeline(cachefile.Pipeline{Description: p.Append(nil)}))
	}
	path := filepath.Join(t.TempDir(), "game.cache")
	must(t, w.WriteFile(path))
	return path
}

// freshDriver gives the driver, and the list of what is built, an empty home.
func freshDriver(t *testing.T) (driverCache string) {
	checktest.UseDriver(t) // which finds lavapipe in the real one
	tools := os.Getenv("VK_DRIVER_FILES")
	t.Setenv("TEST_TOOLS_DIR", tools[:max(0, strings.Index(tools, "/share/"))])
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	driverCache = t.TempDir()
	t.Setenv("MESA_SHADER_CACHE_DIR", driverCache)
	t.Setenv("MESA_SHADER_CACHE_DISABLE", "false")
	return driverCache
}

func warmed(t *testing.T, code int, args ...string) (result warm.Result) {
	t.Helper()
	o := shadercheck(t, append([]string{"warm", "--json", "-j2"}, args...)...)
	o.expect(t, code)
	if err := json.Unmarshal([]byte(o.stdout), &result); err != nil || result.Done() != result.Pipelines {
		t.Fatalf("%v: %s%s", err, o.stdout, o.stderr)
	}
	return result
}

func bytesIn(t *testing.T, dir string) (total int64) {
	err := filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			total += info.Size()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return total
}

func TestWarmBuildsEachPipelineOnceForADriver(t *testing.T) {
	driverCache := freshDriver(t)
	compute := func(p *pipeline.Pipeline) {
		p.Stages = []pipeline.Stage{{Stage: contract.Compute, Shader: pipelinetest.Shaders(t)[contract.Compute].ID}}
	}
	lacking := func(p *pipeline.Pipeline) { p.Fixed.Samples = 32 }
	warmed(t, 0, writeCache(t, lacking))
	var sizes []int64
	var changes []func(*pipeline.Pipeline)
	for i, change := range []func(*pipeline.Pipeline){strided(16), compute, func(p *pipeline.Pipeline) { p.Targets[0].Format = 97 }} {
		sizes, changes = append(sizes, bytesIn(t, driverCache)), append(changes, change)
		r := warmed(t, 0, writeCache(t, append(changes, lacking)...), "--validate")
		if r.Built != 1 || r.AlreadyBuilt != i || r.Lacks["targets with 32 samples"] != 1 {
			t.Errorf("%+v", r)
		}
		if bytesIn(t, driverCache) <= sizes[i] && os.Getenv(checktest.DeviceVariable) == "" {
			t.Errorf("pipeline %d left nothing in the driver's cache", i+1)
		}
	}
	cache := writeCache(t, changes...)
	shadercheck(t, "warm", cache).expect(t, 0, "0 built, 3 already built")
	shadercheck(t, "warm", cache, "--force").expect(t, 0, "3 built, 0 already built")
	must(t, os.RemoveAll(driverCache))
	shadercheck(t, "warm", cache).expect(t, 0, "3 built, 0 already built")
	t.Setenv("MESA_SHADER_CACHE_DIR", t.TempDir())
	shadercheck(t, "warm", cache).expect(t, 0, "3 built, 0 already built")
}

// DXVK leaves them dynamic in the libraries that it links.
func TestDynamicSampleLocationsAreWarmed(t *testing.T) {
	driverCache := freshDriver(t)
	warmWith := func(n int, states ...uint32) int64 {
		objects := capture.Objects{}
		info := capturetest.Info(objects, n)
		info.Struct("pDynamicState").SetWords("pDynamicStates", append(states, schema.DynamicViewport, schema.DynamicScissor)...)
		run := capturetest.Run(objects, capturetest.Variant("game"), 1)
		run.Pipelines = append(run.Pipelines, capturetest.Add(objects, info))
		var archive bytes.Buffer
		w := fossilize.NewWriter(&archive)
		must(t, w.AddRun(run, objects))
		_, err := w.Finish()
		must(t, err)
		path := filepath.Join(t.TempDir(), "game.foz")
		must(t, os.WriteFile(path, archive.Bytes(), 0o644))
		if r := warmed(t, 0, path); r.Built != 1 {
			t.Fatalf("%+v", r)
		}
		return bytesIn(t, driverCache)
	}
	before := warmWith(0)
	if warmWith(2, schema.DynamicSampleLocationsEXT, schema.DynamicSampleLocationsEnableEXT) <= before && os.Getenv(checktest.DeviceVariable) == "" {
		t.Error("the pipeline left nothing in the driver's cache")
	}
}

// A feature or a layout that differs from the emulator's gives the driver another key.
func TestAnEmulatorFindsWhatWasWarmed(t *testing.T) {
	driverCache := freshDriver(t)
	shaders := pipelinetest.Shaders(t)
	for _, robustness := range []pipeline.Robustness{0, pipeline.RobustBufferAccess | pipeline.NullDescriptor} {
		change := func(p *pipeline.Pipeline) { p.Robustness, p.Fixed.RenderPass = robustness, 1 }
		warmed(t, 0, writeCache(t, change))
		before, p := bytesIn(t, driverCache), pipelinetest.Plain(shaders)
		change(p)
		drawOnce(t, pipelinetest.Link(t, shaders, p))
		if after := bytesIn(t, driverCache); after != before {
			t.Errorf("with %v, the driver compiled %d bytes more", robustness.Names(), after-before)
		}
	}
}

// drawOnce draws a triangle of no area, on a device with only what that needs.
func drawOnce(t *testing.T, l *pipeline.Linked) {
	in, err := vulkan.Open(vulkan.Options{Device: os.Getenv(checktest.DeviceVariable), Version: contract.Vulkan13})
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	device, err := in.NewDevice(l.Robust().Names())
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	record, err := capture.FromRecord(l)
	must(t, err)
	maker := builder.NewMaker(device)
	defer maker.Close()
	b, zeros := device.NewBatch(), make([]byte, 256)
	defer b.Close()
	built, err := maker.Pipeline(b, record.Pipeline, record.Objects)
	must(t, err)
	b.DrawWith(built, b.NewStandIns(zeros).Fill(b, built, l.Entries, 0), b.NewTargets(built, 8), b.NewBuffer(zeros), 3)
	if err := b.Submit(check.DefaultLimit); err != nil {
		t.Fatal(err)
	}
}

func TestAFaultyPipelineCostsOnlyItself(t *testing.T) {
	freshDriver(t)
	absent := func(p *pipeline.Pipeline) { p.Stages[1].Shader = contract.ID{} }
	unfit := func(p *pipeline.Pipeline) { p.Attributes = nil }
	cache := writeCache(t, strided(16), strided(crashingStride), absent, unfit, strided(20))
	shadercheck(t, "warm", cache, "-j1").expect(t, exitFailed, "2 built, 0 already built, 0 skipped, 3 failed",
		"FAIL pipeline 2 (vertex ", "the driver gave up", "no attribute feeds")
	if r := warmed(t, exitFailed, cache); r.AlreadyBuilt != 2 || r.Failed != 3 {
		t.Errorf("the next time: %+v", r)
	}
	hanging := writeCache(t, strided(hangingStride))
	for range 2 { // a failure is tried again
		shadercheck(t, "warm", hanging, "--timeout=100ms").expect(t, exitFailed, "Warming 1 pipeline", "no result after 100ms")
	}
}

func TestWarmKeepsToItsMemory(t *testing.T) {
	freshDriver(t)
	// It outgrows half of the memory beside another worker, and then all of it alone.
	r := warmed(t, exitFailed, writeCache(t, strided(greedyStride), strided(16)), "--memory=768MiB")
	if r.Built != 1 || r.Failed != 1 || !strings.Contains(r.Failures[0].Reason, "more than 768 MiB") {
		t.Errorf("%+v", r)
	}
}

func TestWarmUsage(t *testing.T) {
	freshDriver(t)
	shadercheck(t, "warm").expect(t, exitUsage, "1 arg")
	shadercheck(t, "warm", "x", "--memory=4").expect(t, exitUsage, "--memory")
	shadercheck(t, "warm", "absent.cache").expect(t, exitFailed, "absent.cache")
	shadercheck(t, "warm", "warm.go").expect(t, exitFailed, "not a shadercache cache")
	shadercheck(t, "warm", writeCache(t)).expect(t, 0, "no pipelines")
}
