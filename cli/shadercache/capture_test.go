//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shadercache/capture"
	"shadercache/capture/capturetest"
	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/testenv"
	"shadercache/storage/cachefile"
	"shadercache/storage/capturecache"
	"shadercache/storage/fossilize"
	"shadercache/translator/contract"
)

var (
	plainVariant  = capturetest.Variant("emulator")
	robustVariant = capturetest.Variant("emulator", "robustBufferAccess")
)

// submitRun submits a capture of the plain variant to the game "g".
func (u *user) submitRun(run uint64, pipelines ...int) wire.Job {
	u.t.Helper()
	u.write("run.foz", capturetest.Archive(plainVariant, run, pipelines...))
	return u.submit("run.foz", "--game", "g")
}

// capturedGroups returns a cache's pipelines by variant, once it has found all that they refer to.
func capturedGroups(t *testing.T, data []byte) (groups [][]contract.ID) {
	t.Helper()
	file, err := cachefile.Parse(data)
	must(t, err)
	cache, ok := capturecache.Open(file)
	if !ok {
		t.Fatalf("the cache is for %s", file.Info.Profile)
	}
	var follow func(capture.Object)
	follow = func(o capture.Object) {
		references, err := o.References()
		must(t, err)
		for _, r := range references {
			next, err := capture.Fetch(cache, r)
			if must(t, err); next.ID() != r.ID {
				t.Fatalf("the %v %v has another's content", r.Kind, r.ID)
			}
			follow(next)
		}
	}
	for _, group := range cache.Groups() {
		var ids []contract.ID
		for _, place := range group.Pipelines {
			pipeline, err := cache.Pipeline(place)
			must(t, err)
			follow(pipeline)
			ids = append(ids, pipeline.ID())
		}
		groups = append(groups, ids)
	}
	return groups
}

func pipelineIDs(numbers ...int) (ids []contract.ID) {
	for _, n := range numbers {
		ids = append(ids, capturetest.Pipeline(capture.Objects{}, n))
	}
	return ids
}

// wantCaptured checks the order of the game's pipelines, for each variant.
func (u *user) wantCaptured(groups ...[]int) {
	u.t.Helper()
	got := capturedGroups(u.t, u.cache("g", "--profile", "captured"))
	if !slices.EqualFunc(got, groups, func(ids []contract.ID, numbers []int) bool { return slices.Equal(ids, pipelineIDs(numbers...)) }) {
		u.t.Errorf("the cache has %.6v, and not the pipelines %v", got, groups)
	}
}

func TestCapturesMergeAlikeInAnyOrder(t *testing.T) {
	u := newUser(t)
	u.write("runs/a.foz", capturetest.Archive(plainVariant, 1, 5, 1, 2))
	u.write("runs/b.foz", capturetest.Archive(plainVariant, 2, 1, 7, 2))
	u.write("runs/c.foz", capturetest.Archive(plainVariant, 3, 1, 2))
	u.write("runs/d.foz", capturetest.Archive(robustVariant, 4, 40, 1))
	u.submit("runs", "--game", "g")
	u.wantCaptured([]int{1, 2, 5, 7}, []int{40, 1})
	together := u.cache("g")

	for i, order := range []string{"dcba", "bdacbb"} {
		dir := []string{"--data-dir", fmt.Sprint("other", i)}
		for _, name := range order {
			u.submit(append(dir, "runs/"+string(name)+".foz", "--game", "g")...)
		}
		if !bytes.Equal(u.cache("g", dir...), together) {
			t.Errorf("the order %s gives another cache", order)
		}
	}
	u.run("report", "g").want(0, "5 pipelines in 4 runs", fmt.Sprintf("emulator (%.8s)", robustVariant.ID()))
}

func TestCapturedModulesAreStoredOnceForTheLibrary(t *testing.T) {
	u := newUser(t)
	first := u.submitRun(1, 0, 1, 2, 3)
	u.write("other.foz", capturetest.Archive(robustVariant, 2, 2, 3, 4))
	second := u.submit("other.foz", "--game", "other")
	if first.Translated != 3 || second.Translated != 1 || second.Reused != 2 {
		t.Errorf("the jobs have %+v and %+v", first.Counts, second.Counts)
	}
}

func TestAForgedHashReplacesNothing(t *testing.T) {
	u := newUser(t)
	u.submitRun(1, 7)
	// The forgery has the first archive's hashes, and another module under them.
	u.write("forged.foz", capturetest.Relabel(capturetest.Archive(plainVariant, 2, 15), capturetest.Archive(plainVariant, 2, 7)))
	u.submit("forged.foz", "--game", "g")
	u.submitRun(3, 7)
	u.wantCaptured([]int{7, 15})
}

func TestADumpMayHoldShadersAndCaptures(t *testing.T) {
	u := newUser(t)
	whole := capturetest.Archive(plainVariant, 1, 0, 20, 40)
	u.write("g/Steam/CUT.FOZ", whole[:len(whole)-200])
	u.write("g/a.dxbc", pixelShader(t, 1))
	u.write("g/loose.spv", capturetest.Module(capturetest.Compute, 1))
	u.write("g/game.uidcache", []byte("PUID\x07\x00\x00\x00"))
	u.run("submit", "g").want(0, "read up to the cut", "1 Dolphin pipeline list, 1 SPIR-V module", "shadercache play")
	u.wantCaptured([]int{0, 20})
	u.run("export", "g", "--out", "x").want(0, "1 shader and 1 module of g for vulkan1.3")
	u.run("rebuild").want(0)
	u.publish("g").want(0, "captured, vulkan1.3")
	u.wantPulled("g", "for vulkan1.3")
	u.run("submit", "g/loose.spv", "--game", "h").want(exitFailed, "shadercache play")
}

func TestABlockTakesCapturedPipelinesOut(t *testing.T) {
	u := newUser(t)
	u.submitRun(1, 0, 1, 2, 3, 7)
	const fix = "fixes: [{game: g, shaders: [%v, %v], block: true, reason: hangs}]"
	fixer := u.configure("fixes.yaml", fix, capturetest.Module(capturetest.Fragment, 0).ID(), pipelineIDs(7)[0])
	fixer.wantCaptured([]int{2, 3})
	u.wantCaptured([]int{2, 3})
	u.run("report", "g", "--find", pipelineIDs(7)[0].String()).want(0, "blocked")
	u.run("report", "g").want(0, "1 pipeline blocked")
	u.run("games").want(0, "5 (1 blocked)")
	u.configure("fixes.yaml", "fixes: []").wantCaptured([]int{0, 1, 2, 3, 7})
}

func TestAModuleThatIsNotWholeCostsOnlyItsPipelines(t *testing.T) {
	u := newUser(t)
	objects := capture.Objects{}
	run := capturetest.Run(objects, plainVariant, 1, 0)
	cut, module := capturetest.Info(objects, 7), capturetest.Module(capturetest.Compute, 7)
	cut.Struct("stage").SetIDs("module", objects.Add(module[:len(module)-4]))
	run.Pipelines = append(run.Pipelines, capturetest.Add(objects, cut))
	var archive bytes.Buffer
	w := fossilize.NewWriter(&archive)
	must(t, w.AddRun(run, objects))
	u.write("g.foz", archive.Bytes())
	if job := u.submit("g.foz"); job.Refused != 1 {
		t.Errorf("got %+v", job.Counts)
	}
	u.wantCaptured([]int{0})
}

func storeSize(t *testing.T, dir string) (size int64) {
	must(t, filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	}))
	return size
}

func TestUpkeepKnowsCaptures(t *testing.T) {
	u := newUser(t)
	stranger := u.submitRun(1, capturetest.Range(0, 300)...)
	u.submitRun(2, 2, 1)
	before := storeSize(t, u.path("data/store/states"))
	u.run("remove", "--job", stranger.ID).want(0)
	u.run("gc").want(0)
	if after := storeSize(t, u.path("data/store/states")); after*10 > before {
		t.Errorf("gc left %d of %d bytes", after, before)
	}
	u.run("reindex").want(0)
	u.run("verify").want(0, "0 problems")
	u.wantCaptured([]int{2, 1})

	must(t, os.RemoveAll(u.path("data/store/states")))
	u.run("verify").want(exitFailed, "states/")
	u.run("export", "g", "--out", "x").want(exitFailed)
	u.submitRun(2, 2, 1)
	u.wantCaptured([]int{2, 1})
}

func TestPruneKeepsWhatRecentRunsUsed(t *testing.T) {
	u := newUser(t)
	u.submitRun(1, 0, 1, 2)
	u.submitRun(2, 1, 3)
	u.submitRun(3, 1, 4, 0)
	u.run("prune", "g").want(exitUsage, "--keep-runs")
	u.run("prune", "--all", "--keep-days", "1").want(0, "dropped 0 of 5 pipelines")
	u.run("prune", "g", "--keep-runs", "1", "--dry-run").want(0, "would drop 2 of 5 pipelines, with 2 runs")
	u.run("prune", "g", "--keep-runs", "2").want(0, "dropped 1 of 5 pipelines, with 1 run")
	u.run("gc").want(0)
	got := capturedGroups(t, u.cache("g"))[0]
	if len(got) != 4 || slices.Contains(got, pipelineIDs(2)[0]) {
		t.Errorf("the cache has %.6v", got)
	}
}

func TestCapturesArePulledAsDeltas(t *testing.T) {
	u := newUser(t)
	type pulled struct{ Pipelines, Bytes int }
	pull := func() pulled {
		u.publish("g").want(0)
		return printed[pulled](u.run("pull", u.path("site"), "g", "--out", "g.cache", "--trust", "key.pub", "--json").want(0))
	}
	u.submitRun(1, capturetest.Range(0, 1000)...)
	first := pull()
	u.submitRun(2, capturetest.Range(990, 20)...)
	next := pull()
	if first.Pipelines != 1000 || next.Pipelines != 1010 || next.Bytes == 0 || next.Bytes*10 > first.Bytes {
		t.Errorf("pulled %+v, and then %+v", first, next)
	}
	if !slices.Equal(capturedGroups(t, u.read("g.cache"))[0], capturedGroups(t, u.cache("g"))[0]) {
		t.Error("the pulled cache is not the export")
	}
}

func readRuns(t *testing.T, archive []byte) []capture.Run {
	t.Helper()
	summary, err := fossilize.Read(bytes.NewReader(archive), int64(len(archive)), func(contract.ID, capture.Object) error { return nil })
	must(t, err)
	return summary.Runs
}

func TestAFossilizeExportHasOneVariant(t *testing.T) {
	u := newUser(t)
	u.submitRun(1, 3, 7)
	u.submitRun(2, 3)
	u.write("robust.foz", capturetest.Archive(robustVariant, 3, 9))
	u.submit("robust.foz", "--game", "g")
	for flag, want := range map[string]capture.Run{
		"--partial=false": {Variant: plainVariant.ID(), Pipelines: pipelineIDs(3, 7)},
		fmt.Sprintf("--variant=%.8s", robustVariant.ID()): {Variant: robustVariant.ID(), Pipelines: pipelineIDs(9)},
	} {
		u.run("export", "g", "--format", "foz", "--out", "g.foz", flag).want(0, fmt.Sprint("g.foz: ", len(want.Pipelines), " pipeline"),
			fmt.Sprintf("this is %.8s, of the 2", want.Variant))
		runs := readRuns(t, u.read("g.foz"))
		if len(runs) != 1 || runs[0].Variant != want.Variant || !slices.Equal(runs[0].Pipelines, want.Pipelines) {
			t.Errorf("%s gives %v", flag, runs)
		}
	}
	u.run("export", "g", "--format", "foz", "--out", "g.foz", "--variant", "none").want(exitFailed, "lists its variants")
}

func TestAFossilizeExportSaysThatAllIsBlocked(t *testing.T) {
	u := newUser(t)
	u.submitRun(1, 7)
	fixer := u.configure("fixes.yaml", "fixes: [{game: g, shaders: [%v], block: true, reason: hangs}]", pipelineIDs(7)[0])
	fixer.run("export", "g", "--format", "foz", "--out", "g.foz").want(exitFailed, "is blocked")
}

func TestTheStepAfterACaptureIsToPublish(t *testing.T) {
	u := newUser(t)
	u.write("all/a/run.foz", capturetest.Archive(plainVariant, 1, 0))
	u.write("all/b/a.dxbc", pixelShader(t, 1))
	u.run("submit", "all/a").want(0, "shadercache publish a --to SITE --key KEY")
	u.run("submit", "--library", "all").want(0, "shadercache publish GAME", "--out GAME.cache\n")
}

func TestRealCapturesLoseNoPipeline(t *testing.T) {
	u := newUser(t)
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, "corpus/captures"), "*.foz"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, path := range paths {
		archive, err := os.ReadFile(path)
		must(t, err)
		game := strings.TrimSuffix(filepath.Base(path), ".foz")
		u.submit(path)
		u.publish(game).want(0)
		pulled := printed[struct{ Bytes int }](u.run("pull", u.path("site"), game, "--out", game, "--trust", "key.pub", "--json").want(0))
		if got := capturedGroups(t, u.read(game)); len(got) != 1 || !slices.Equal(got[0], readRuns(t, archive)[0].Pipelines) {
			t.Errorf("%s lost or reordered pipelines", game)
		}
		if game == "dolphin-ubershaders" && pulled.Bytes*4 > len(archive) {
			t.Errorf("%s takes %d bytes, over a quarter of its archive", game, pulled.Bytes)
		}
	}
}
