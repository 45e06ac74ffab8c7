package main

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"shadercache/capture"
	"shadercache/capture/capturetest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/layer"
	"shadercache/layer/layertest"
	"shadercache/storage/cachefile"
	"shadercache/storage/capturecache"
)

var ubershaders = flag.Bool("ubershaders", false, "also warm Dolphin's ubershaders, which takes minutes")

// The counts are those of the corpus's SOURCES.md, which has them from Fossilize's own tools.
func TestRealCapturesWarmWhole(t *testing.T) {
	counts := map[string]int{
		"dolphin-basic-drawing": 28, "dolphin-compositing": 28, "dolphin-basic-drawing-headless": 28, "dolphin-basic-drawing-msaa4": 29,
		"zink-basic-drawing": 9, "wine-directxtk": 42, "vkd3d-gears": 14, "vkcube": 1,
	}
	if *ubershaders {
		counts["dolphin-ubershaders"] = 356
	}
	dir := testenv.Shared(t, "corpus/captures")
	freshDriver(t)
	for name, count := range counts {
		if r := warmed(t, 0, filepath.Join(dir, name+".foz"), "--validate"); r.Built+r.AlreadyBuilt != count || len(r.Notes) > 0 {
			t.Errorf("%s has %d pipelines: %+v", name, count, r)
		}
	}
}

func TestWarmBuildsEachVariantOnItsOwnDevice(t *testing.T) {
	useNullRADV(t)
	driverCache := freshDriver(t)
	plain, robust := capturetest.Variant("game"), capturetest.Variant("game", "robustBufferAccess")
	file, err := cachefile.NewWriter(t.TempDir(), capturecache.Info("game"))
	must(t, err)
	defer file.Close()
	w, objects := capturecache.NewWriter(file), capture.Objects{}
	for _, variant := range []capture.Object{plain, robust} {
		for _, id := range capturetest.Run(objects, variant, 1, 0, 7).Pipelines {
			must(t, w.AddPipeline(variant.ID(), objects[id]))
		}
	}
	for _, o := range objects {
		must(t, w.AddObject(o))
	}
	cache := filepath.Join(t.TempDir(), "game.cache")
	must(t, file.WriteFile(cache))

	if r := warmed(t, 0, cache, "--variant", plain.ID().String()[:8]); r.Built != 2 || r.Pipelines != 2 {
		t.Errorf("one variant: %+v", r)
	}
	before := bytesIn(t, driverCache)
	if r := warmed(t, 0, cache); r.Built != 2 || r.AlreadyBuilt != 2 || len(r.Variants) != 2 {
		t.Errorf("both variants: %+v", r)
	}
	if bytesIn(t, driverCache) <= before { // RADV's keys have the device's robustness
		t.Error("the same pipelines on a robust device left nothing more in the driver's cache")
	}
	shadercheck(t, "warm", cache, "--variant", "zz").expect(t, exitFailed, "0 variants", "game (")
}

// This is why play warms the variants that differ from the player's only in their extensions.
func TestRADVSharesPipelinesAcrossListsOfExtensions(t *testing.T) {
	useNullRADV(t)
	driverCache := freshDriver(t)
	sizeAfter := func(variant capture.Object) int64 {
		path := filepath.Join(t.TempDir(), "run.foz")
		must(t, os.WriteFile(path, capturetest.Archive(variant, 1, 0, 7), 0o600))
		if r := warmed(t, 0, path); r.Built != 2 {
			t.Errorf("%+v", r)
		}
		return bytesIn(t, driverCache)
	}
	plain := capturetest.Variant("game")
	before := sizeAfter(plain)
	extended := capturetest.WithExtensions(plain, "VK_EXT_memory_budget", "VK_KHR_push_descriptor", "VK_EXT_shader_stencil_export", "VK_KHR_draw_indirect_count")
	if after := sizeAfter(extended); before == 0 || after != before {
		t.Errorf("the driver's cache went from %d bytes to %d", before, after)
	}
}

// Debian's lavapipe has no partially bound descriptors, and crashes on one that is not written.
func TestWarmOnAnOlderLavapipe(t *testing.T) {
	freshDriver(t)
	t.Setenv("VK_DRIVER_FILES", strings.Replace(testenv.RADV(t), "radeon_icd", "lvp_icd", 1))
	if r := warmed(t, 0, writeCache(t, strided(16)), "--validate"); r.Built != 1 {
		t.Errorf("%+v", r)
	}
}

func TestWarmReadsACutArchiveUpToTheCut(t *testing.T) {
	freshDriver(t)
	archive, path := capturetest.Archive(capturetest.Variant("game"), 1, 0, 2), filepath.Join(t.TempDir(), "cut.foz")
	whole := len(capturetest.Archive(capturetest.Variant("game"), 1, 0))
	must(t, os.WriteFile(path, archive[:whole+60], 0o600))
	shadercheck(t, "warm", path).expect(t, 0, "cut short", "1 built")
}

// RADV's keys cover the module, the constants, the immutable samplers and the device's robustness.
func TestAProgramFindsWhatWasWarmedFromItsCapture(t *testing.T) {
	useNullRADV(t)
	dir := t.TempDir()
	program := filepath.Join(dir, "inline")
	compiler := testenv.Compiler(t, "cc", testenv.VulkanHeaders, testenv.VulkanLoader)
	if out, err := exec.Command(compiler, "-o", program, "testdata/inline.c", "-lvulkan").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	layertest.Build(t, dir, "CFLAGS=-O0")
	compiles := func(driverCache string, env ...string) int64 {
		before, cmd := bytesIn(t, driverCache), exec.Command(program)
		cmd.Env, cmd.Stdin = append(os.Environ(), env...), bytes.NewReader(capturetest.Module(capturetest.Compute, 1))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return bytesIn(t, driverCache) - before
	}
	compiles(freshDriver(t), "VK_LAYER_PATH="+dir, "VK_INSTANCE_LAYERS="+layer.Name, layer.FolderVariable+"="+dir)
	archives, err := filepath.Glob(filepath.Join(dir, "*.foz"))
	if err != nil || len(archives) != 1 {
		t.Fatal(archives, err)
	}

	driverCache := freshDriver(t)
	warmed(t, 0, writeCache(t, strided(16))) // another pipeline, and whatever any device leaves
	if compiles(driverCache) == 0 {
		t.Fatal("a cold pipeline leaves nothing in the driver's cache")
	}
	driverCache = freshDriver(t)
	warmed(t, 0, archives[0])
	if size := compiles(driverCache); size != 0 {
		t.Errorf("after warming, the driver compiled %d bytes", size)
	}
}
