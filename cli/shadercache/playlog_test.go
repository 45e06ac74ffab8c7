//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"testing"

	"shadercache/client"
	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
	"shadercache/translator/front/dxbc/dxbctest"
	"shadercache/translator/front/dxil/dxiltest"
)

// A playedGame is shaders to play with. Pipeline n is the vertex shader and pixel shader n.
type playedGame struct {
	*user
	vertex, compute []byte
	pixels          [][]byte
}

func newPlayedGame(t *testing.T) *playedGame { return playedGameOf(newUser(t)) }

func playedGameOf(u *user) *playedGame {
	t := u.t
	g := &playedGame{
		user:    u,
		vertex:  dxbctest.MustAssemble(t, "vs_5_0; dcl_input v0; dcl_output_siv o0, position; dcl_output o1; mov o0, v0; mov o1, v0; ret"),
		compute: dxbctest.MustAssemble(t, "cs_5_0; dcl_uav_raw u0; dcl_thread_group 1,1,1; store_raw u0.x, l(0), l(42); ret"),
	}
	for i := range 5 {
		g.pixels = append(g.pixels, dxbctest.MustAssemble(t, fmt.Sprintf("ps_5_0; dcl_input_ps linear v1; dcl_output o0; mul o0, v1, l(%d.5); ret", i)))
	}
	g.write("game/all.bin", slices.Concat(g.vertex, g.compute, g.pixels[0], g.pixels[1], g.pixels[2]))
	return g
}

func (g *playedGame) pipeline(n int) *pipeline.Pipeline {
	return &pipeline.Pipeline{
		Stages:         []pipeline.Stage{{Stage: contract.Vertex, Shader: contract.Sum(g.vertex)}, {Stage: contract.Pixel, Shader: contract.Sum(g.pixels[n])}},
		VertexBindings: []pipeline.VertexBinding{{Stride: 16}},
		Attributes:     []pipeline.Attribute{{Format: 109}},
		Targets:        []pipeline.Target{{Format: 37, WriteMask: 15}},
		Fixed:          pipeline.Fixed{Topology: 3, LineWidth: pipeline.One},
	}
}

// play appends a run to a log. It uses some pipelines, after doing whatever else is given.
func (g *playedGame) play(path string, pipelines []int, first ...func(*client.Log)) {
	log, err := client.OpenLog(g.path(path), client.LogLimits{})
	must(g.t, err)
	for _, do := range first {
		do(log)
	}
	for _, n := range pipelines {
		log.Pipeline(nil, g.pipeline(n))
	}
	must(g.t, log.Close())
}

func missing(code []byte) func(*client.Log) {
	return func(log *client.Log) {
		log.Miss(nil, client.Query{Shader: contract.Sum(code), Stage: contract.Pixel}, code)
	}
}

// wantPipelines expects a cache to list pipelines by their numbers, with c for the compute shader's.
func (g *playedGame) wantPipelines(file []byte, want string) {
	g.t.Helper()
	cache, err := client.OpenBytes(file, client.Device{Vulkan: contract.Vulkan13, Features: contract.AllFeatures()})
	must(g.t, err)
	got := ""
	for p, err := range cache.Pipelines(0) {
		must(g.t, err)
		last := &p.Stages[len(p.Stages)-1]
		if _, err := cache.Stage(last); err != nil || last.Shader == contract.Sum(g.compute) {
			must(g.t, err)
			got += "c"
		} else {
			got += fmt.Sprint(slices.IndexFunc(g.pixels, func(code []byte) bool { return contract.Sum(code) == last.Shader }))
		}
	}
	if got != want {
		g.t.Errorf("the cache lists %q, want %q", got, want)
	}
}

func TestPlayLogsGiveTheSameCacheInAnyOrderAndWrapping(t *testing.T) {
	g := newPlayedGame(t)
	g.play("a.log", []int{2, 0, 4}) // nobody ever supplies shader 4
	early := g.read("a.log")
	g.play("a.log", []int{0, 4, 3}, missing(g.pixels[3]), missing(g.pixels[0]))
	g.play("b.log", []int{4, 1})

	g.submit("game")
	g.wantPipelines(g.cache("game"), "c")
	if job := g.submit("b.log", "--game", "game"); job.Unique != 0 || job.Logged != (wire.Logged{Runs: 1, Pipelines: 2}) {
		t.Errorf("a log of only pipelines: %+v", job)
	}
	if job := g.submit("a.log", "--game", "game"); job.Translated != 1 || job.Reused != 1 || job.Skipped != 0 {
		t.Errorf("a log with misses: %+v", job)
	}
	want := g.cache("game")
	g.wantPipelines(want, "0213c") // in two runs; then first, second and third in one

	// Another library gets the logs first, one of them when it was shorter and then twice.
	other := g.with("SHADERCACHE_DATA_DIR=other")
	var packed, zipped bytes.Buffer
	compressor, archive := gzip.NewWriter(&packed), zip.NewWriter(&zipped)
	_, err := compressor.Write(g.read("a.log"))
	must(t, errors.Join(err, compressor.Close()))
	for name, data := range map[string][]byte{`Logs\PLAY (1).TXT`: g.read("b.log"), "deep/er/x": packed.Bytes(), "s.dxbc": g.read("game/all.bin")} {
		member, err := archive.Create(name)
		must(t, err)
		_, err = member.Write(data)
		must(t, err)
	}
	must(t, archive.Close())
	g.write("all.zip", zipped.Bytes())
	other.start(bytes.NewReader(early), "submit", "-", "--game", "game").want(0, "3 pipelines in 1 run")
	other.submit("a.log", "--game", "game")
	other.submit("all.zip", "--game", "game")
	if !bytes.Equal(other.cache("game"), want) {
		t.Error("the caches differ")
	}

	report := printed[wire.GameReport](other.run("report", "game", "--json").want(0))
	var added []string
	for _, s := range report.Submissions {
		added = append(added, fmt.Sprint(s.Shaders, s.States, s.Logged))
	}
	if got, want := fmt.Sprint(added, report.Logged, report.MissGroups), "[0 0 {1 3 0} 2 0 {1 1 2} 4 0 {1 1 0}] {3 5 2} [{not_found  2 2 2}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if text := other.run("report", "game").want(0, "ADDED BY JOB").stdout.String(); !regexp.MustCompile(`not found +2 +2 +2`).MatchString(text) {
		t.Errorf("got %s", text)
	}
}

func TestAPlayLogAloneGivesTheCacheOfADirect3D12Game(t *testing.T) {
	g := newPlayedGame(t)
	g.vertex = dxiltest.MustAssemble(t, `vs_6_0
		input POSITION 0.x f32
		output SV_Position 0.xyzw f32 system=position
		StoreOutput 0 0 0 (LoadInput.f32 0 0 0)`)
	g.pixels[0] = dxiltest.MustAssemble(t, `ps_6_6
		output SV_Target 0.xyzw f32 system=target
		StoreOutput 0 0 0 0.5`)
	g.play("a.log", []int{0}, missing(g.pixels[0]), func(log *client.Log) {
		log.Miss(nil, client.Query{Shader: contract.Sum(g.vertex), ISA: contract.DXIL, Stage: contract.Vertex}, g.vertex)
	})
	if job := g.submit("a.log", "--game", "game"); job.Translated != 2 {
		t.Errorf("got %+v", job)
	}
	g.wantPipelines(g.cache("game"), "0")
}

func TestAPlayLogWhoseOnlyMissIsRefusedIsNoFailure(t *testing.T) {
	g := newPlayedGame(t)
	g.play("play.log", nil, missing(dxbctest.MustAssemble(t, "ps_5_0; break; ret")))
	g.run("submit", "play.log").want(0, "1 refused")
	g.run("submit", "play.log", "--strict").want(exitRefused)
}

func TestPipelinesFollowTheirJobThroughUpkeep(t *testing.T) {
	g := newPlayedGame(t)
	g.play("a.log", []int{2, 0})
	g.play("b.log", []int{2, 4, 1, 3}, missing(g.pixels[3]))
	g.submit("game", "a.log", "--game", "game")
	before := g.cache("game")
	kept := g.glob("data/store/plays/*")
	bad := g.submit("b.log", "--game", "game")
	g.run("rebuild", "game", "--profile", "vulkan1.1").want(0)
	g.wantPipelines(g.cache("game", "--profile", "vulkan1.1"), "2013c")

	g.run("remove", "--job", bad.ID).want(0)
	g.run("gc").want(0)
	g.run("reindex").want(0)
	g.run("verify").want(0)
	if !bytes.Equal(g.cache("game"), before) || !slices.Equal(g.glob("data/store/plays/*"), kept) {
		t.Error("the removed job has left something, or taken more than its own")
	}

	// The index has a copy of the plays. Without it, they are lost and the job's shaders are not.
	must(t, os.WriteFile(kept[0], []byte("damaged"), 0o600))
	g.run("export", "game", "--out", "x").want(1, "plays/", "verify --repair")
	g.run("verify", "--repair").want(0)
	g.wantPipelines(g.cache("game"), "20c")
	must(t, errors.Join(os.Remove(kept[0]), os.Remove(g.path("data/index.db"))))
	g.run("verify").want(1, "submit its play logs again")
	g.run("verify", "--repair").want(1)
	g.run("verify").want(0)
	g.wantPipelines(g.cache("game"), "c")
	g.submit("a.log", "--game", "game")
	if !bytes.Equal(g.cache("game"), before) {
		t.Error("submitting the log again did not restore the cache")
	}
}

func TestAnotherTranslatorGetsLoggedPipelinesAndKeepsTheDumpsNames(t *testing.T) {
	compiler := testenv.Tool(t, "vkd3d-compiler")
	g := newPlayedGame(t)
	g.write(".config/shadercache/config.yaml", fmt.Appendf(nil, "profiles: {theirs: {command: [%s, -o, '{output}', '{input}'], names: '{name}.spv'}}", compiler))
	g.write("named/vertex.dxbc", g.vertex)
	g.write("named/water.dxbc", g.pixels[0])
	g.play("a.log", []int{1, 4, 0}, missing(g.pixels[0]), missing(g.pixels[1]))
	g.submit("named", "a.log", "--game", "game", "--profile", "theirs")
	g.run("export", "game", "--format", "dir", "--out", "out").want(0)
	g.read("out/water.spv")
	g.read("out/" + contract.Sum(g.pixels[1]).String() + ".spv")
	g.run("export", "game", "--out", "game.cache").want(0, "with 2 pipelines")
}

func TestBadRecordsCostOnlyThemselves(t *testing.T) {
	g := newPlayedGame(t)
	g.submit("game")
	g.play("a.log", []int{1, 2}, missing([]byte("DXBC, but not really")), func(log *client.Log) {
		invalid, unfed, swapped := g.pipeline(0), g.pipeline(0), g.pipeline(0)
		invalid.Fixed.Samples, unfed.Attributes, swapped.Stages[0].Shader = 3, nil, contract.Sum(g.compute)
		for _, p := range []*pipeline.Pipeline{invalid, unfed, swapped} {
			log.Pipeline(nil, p)
		}
	})
	log := g.read("a.log")
	g.write("a.log", log[:len(log)-10])
	g.run("submit", "a.log", "--game", "game").want(0, "left out 1 record, cut by a crash", "3 samples are not a power of two", "1 refused")
	g.wantPipelines(g.cache("game"), "1c")
	g.run("report", "game").want(0, "(from a play log)")

	g.play("empty.log", nil)
	g.run("submit", "empty.log").want(1, "found no shader or pipeline in 1 play log")
	g.write("later.log", []byte("SHCPLAY\x02"))
	g.run("submit", "later.log").want(1, "later.log", "format version 2")
}
