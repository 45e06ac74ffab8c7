package coordinator_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

func TestNothingIsTranslatedOrStoredTwice(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	first := append(shaders("a", 100), "a0", "a1#with debug data", "refuse doubles")
	job := c.build("first", first)
	c.wantCounts(job, wire.Counts{Unique: 102, Translated: 101, Refused: 1, Modules: 100})
	if job.Shaders != 103 {
		t.Errorf("found %d shaders", job.Shaders)
	}

	c.restart()
	c.wantCounts(c.build("first", first), wire.Counts{Unique: 102, Reused: 101, Refused: 1, Modules: 100})
	if n, lists := c.translations.Load(), len(c.files(pack.Lists)); n != 102 || lists != 1 {
		t.Errorf("after the same dump again: %d translations, %d lists", n, lists)
	}

	second := append(shaders("a", 50), "b", "a2#other registers")
	c.wantCounts(c.build("second", second), wire.Counts{Unique: 52, Reused: 50, Translated: 2, Modules: 51})
	if sources, modules := c.storedBlobs(pack.Sources), c.storedBlobs(pack.Modules); sources != 104 || modules != 101 {
		t.Errorf("the store has %d shaders and %d modules", sources, modules)
	}
	c.build("second", []string{"c"})
	c.wantExport("first", first)
	c.wantExport("second", append(second, "c"))
	c.wantSound()
}

func TestGamesBuiltTogetherShareTheirTranslations(t *testing.T) {
	c := newCluster(t, time.Second)
	codes := shaders("a", 3000)
	first, second := c.submit("first", codes), c.submit("second", codes)
	c.startWorker(workerOptions{})
	c.startWorker(workerOptions{})
	if sum := c.await(first).Translated + c.await(second).Translated; sum != 3000 || c.translations.Load() != 3000 {
		t.Errorf("the jobs count %d translations, and the workers %d", sum, c.translations.Load())
	}
}

func TestLargeGamesTakeFewRequestsWithAnyNumberOfWorkers(t *testing.T) {
	for _, workers := range []int{1, 12} {
		t.Run(fmt.Sprint(workers), func(t *testing.T) {
			c := newCluster(t, time.Second)
			for range workers {
				c.startWorker(workerOptions{})
			}
			codes := shaders("a", 10_000)
			c.build("game", codes)
			shards := len(c.files(pack.Modules))
			if requests := c.store.requests.Load(); requests >= 50 || (shards > 5) != (workers > 1) {
				t.Errorf("%d requests and %d shards", requests, shards)
			}
			c.wantExport("game", codes)
		})
	}
}

func TestProfiles(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	codes := shaders("a", 10)
	c.build("game", codes[:4], "vulkan1.1")
	job := c.build("game", codes, "vulkan1.1", "VULKAN1.3", "vulkan1.1")
	c.wantCounts(job, wire.Counts{Unique: 10, Translated: 10, Modules: 20})
	if len(job.Profiles) != 2 || job.Profiles[0].Reused != 4 || job.Profiles[1].Translated != 10 {
		t.Errorf("by profile: %+v", job.Profiles)
	}

	mine, _ := contract.BuiltinProfile("vulkan1.1")
	mine.Name, mine.DynamicOffsets = "mine", true
	rebuild := func(defined ...contract.Profile) wire.Job {
		jobs, err := c.Rebuild(t.Context(), wire.Rebuild{Targets: wire.Targets{Profiles: []string{"mine"}, Defined: defined}})
		must(t, err)
		return c.await(jobs[0])
	}
	c.wantCounts(rebuild(mine), wire.Counts{Unique: 10, Translated: 10, Modules: 10})
	c.wantCounts(rebuild(), wire.Counts{Unique: 10, Reused: 10, Modules: 10})
	mine.PushConstantBytes *= 2
	c.wantCounts(rebuild(mine), wire.Counts{Unique: 10, Translated: 10, Modules: 10})
	for _, profile := range []string{"vulkan1.1", "vulkan1.3", "mine"} {
		must(t, c.checkExport("game", profile, codes))
	}

	// A later dump leaves a gap in the profiles that it was not built for.
	c.build("game", []string{"b"})
	if header, err := c.Export(t.Context(), remote.Export{Game: "game", Profile: "mine"}, new(gathering)); err != nil || header.Counts.Unbuilt != 1 {
		t.Errorf("an export with a gap: %+v, %v", header.Counts, err)
	}
	c.wantSound()
	if err := c.Check(t.Context(), "game", wire.Targets{Profiles: []string{"vulkan9"}}); codeOf(err) != wire.Invalid || !strings.Contains(err.Error(), "mine") {
		t.Errorf("an unknown profile: %v", err)
	}
}

func TestOneShaderWithSeveralStates(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	u, draft := c.NewUpload(t.Context()), new(remote.Draft)
	defer u.Close()
	// Together the states are too large for one message.
	states := append(shaders(strings.Repeat("s", 20_000), 60), "")
	for _, state := range states {
		must(t, u.Add(draft, &contract.Shader{ISA: contract.GCN, Code: []byte("code"), State: []byte(state)}, "name"))
	}
	job, err := u.Submit(submission("game"), draft)
	must(t, err)
	c.wantCounts(c.await(job), wire.Counts{Unique: 61, Translated: 61, Modules: 61})

	var g gathering
	_, err = c.Export(t.Context(), remote.Export{Game: "game"}, &g)
	must(t, err)
	slices.Sort(states)
	for _, e := range g.entries {
		if g.modules[e.Module] != moduleOf("code", contract.DefaultProfile)+states[e.Rank-1] {
			t.Errorf("rank %d has another state's module", e.Rank)
		}
	}
	if len(g.entries) != 61 || c.storedBlobs(pack.Sources) != 1 {
		t.Errorf("%d entries, and %d copies of the code", len(g.entries), c.storedBlobs(pack.Sources))
	}
}

func TestReportPutsTheCommonestCauseFirst(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	// These reasons make a listing too large for one message.
	long := strings.Repeat("x", 1000)
	c.build("game", slices.Concat(shaders("refuse rare#", 2), shaders("refuse "+long+"#", 1500), shaders("a", 5)))
	report, err := c.Report(t.Context(), "game", "", 2)
	must(t, err)
	if len(report.Causes) != 2 {
		t.Fatalf("%d causes", len(report.Causes))
	}
	common, rare := report.Causes[0], report.Causes[1]
	if common.Reason != long || common.Count != 1500 || len(common.Shaders) != 2 || rare.Count != 2 || rare.Instruction != "op" ||
		!strings.HasPrefix(rare.Shaders[0].Name, "dump/refuse rare#") || rare.Shaders[0].Offset != len("refuse rare#0") {
		t.Errorf("first %d, then %+v", common.Count, rare)
	}
}

func TestASmallDumpDoesNotWaitBehindALibrary(t *testing.T) {
	c := newCluster(t, time.Second)
	u := c.NewUpload(t.Context())
	defer u.Close()
	const games = 30
	var last wire.Job
	for i := range games {
		var err error
		last, err = u.Submit(submission(fmt.Sprint(i)), draftOf(t, u, []string{fmt.Sprint("big", i)}))
		must(t, err)
	}
	small := c.submit("small", []string{"small"})
	var ahead atomic.Int64
	c.startWorker(workerOptions{before: func(code string, _ func()) {
		if code == "small" {
			ahead.Store(c.translations.Load())
		}
	}})
	c.await(small)
	if c.await(last); ahead.Load() > games/2 {
		t.Errorf("the small dump came after %d of %d games", ahead.Load(), games)
	}
}

func TestCancelLeavesTheGameAsItWas(t *testing.T) {
	c := newCluster(t, time.Second)
	held := newGate()
	c.startWorker(workerOptions{before: func(code string, _ func()) {
		if code == "b0" {
			held.pass()
		}
	}})
	done := c.build("game", []string{"a"})
	job := c.submit("game", shaders("b", 10), "vulkan1.1")
	<-held.arrived
	if cancelled, err := c.Cancel(t.Context(), job.ID); err != nil || cancelled.State != wire.Cancelled {
		t.Fatalf("%+v, %v", cancelled, err)
	}
	close(held.open)
	if _, err := c.Cancel(t.Context(), done.ID); codeOf(err) != wire.Conflict {
		t.Errorf("cancelling a finished job: %v", err)
	}
	c.collect()
	c.reindex()
	if games, _ := c.Games(t.Context()); c.await(job).State != wire.Cancelled || len(games[0].Profiles) != 1 || c.storedBlobs(pack.Sources) != 1 {
		t.Errorf("the cancelled job left its mark: %+v", games)
	}
	c.wantExport("game", []string{"a"})
	c.wantSound()
}

func TestAnExportWaitsForItsGame(t *testing.T) {
	c := newCluster(t, time.Second)
	codes := shaders("a", 10)
	c.submit("game", codes)
	started := false
	c.Client = remote.New(remote.Options{URL: "http://" + c.address, Waiting: func(what string) {
		if !started && strings.Contains(what, "game") {
			started = true
			c.startWorker(workerOptions{})
		}
	}})
	c.wantExport("game", codes)
}

func TestGameNamesStayText(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	for _, name := range []string{"..", "../../x", "a b/c?d=e&f#g", "<script>", "*.>", "ゲーム"} {
		c.build(name, []string{name})
		c.wantExport(name, []string{name})
	}
	c.build("Poke\u0301mon", []string{"a"})
	c.wantExport("Pok\u00e9mon", []string{"a"})
	for _, name := range []string{"", " ", "a\nb", "\x1b[2J", strings.Repeat("x", 256)} {
		if _, err := c.submitAs(c.Client, name, []string{"a"}, wire.Targets{}); codeOf(err) != wire.Invalid {
			t.Errorf("%q: %v", name, err)
		}
	}
}
