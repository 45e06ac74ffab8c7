//go:build linux

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"shadercache/capture/capturetest"
	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/cluster"
	"shadercache/internal/testsupport/cluster/clustertest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/storage/compiledcache"
)

// nullDevice returns the settings with which RADV compiles for a GPU that is not there.
func nullDevice(tb testing.TB, family string) []string {
	return []string{"VK_DRIVER_FILES=" + testenv.RADV(tb), "RADV_FORCE_FAMILY=" + family}
}

// measure returns the CPU time of a program and its children.
func (m *machine) measure(args ...string) time.Duration {
	cmd := m.start(args...)
	m.wait(cmd)
	return cluster.UsageOf(cmd.ProcessState).CPU
}

func (h *host) compile() time.Duration {
	return h.measure(shadercache(), "compile", "game", "--strict")
}

// compiledSession is that of a new player, whose driver must have nothing to compile before the game.
func (g game) compiledSession(tb testing.TB, h *host) *session {
	s := g.newSession(tb, h.play...)
	if !strings.Contains(s.output, "The host has compiled") || strings.Contains(s.output, "Warming") || s.read("before") != "" {
		tb.Errorf("the player's driver compiled before the game:\n%s%s", s.output, s.read("before"))
	}
	return s
}

// reportShare reports the CPU time of the farm, and of a new player until the game would start: first
// with only the captures, and then with the compiled cache. It counts the misses of a session that
// made the given number of pipelines.
func (g game) reportShare(b *testing.B, h *host, pipelines int) {
	start := func() time.Duration { return newMachine(b, g.env...).measure(append(slices.Clone(h.play), "true")...) }
	h.publish()
	warming := start()
	farm := h.compile()
	h.publish()
	player := start()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(warming.Seconds(), "s-warming")
	b.ReportMetric(farm.Seconds(), "s-farm")
	b.ReportMetric(player.Seconds(), "s-player")
	b.ReportMetric(farm.Seconds()/player.Seconds(), "farm/player")
	with := g.compiledSession(b, h)
	for tries := 1; len(with.pipelines) < pipelines; tries++ {
		if tries == 5 {
			b.Fatalf("the game keeps ending after %d pipelines or so", len(with.pipelines))
		}
		with = g.compiledSession(b, h)
	}
	b.ReportMetric(float64(len(with.pipelines)), "pipelines")
	b.ReportMetric(float64(with.misses), "misses")
}

// The archive was captured from this demo. Dolphin makes its ubershaders in the background here,
// since it often hangs when it is told to wait for them.
func BenchmarkCompiledUbershaders(b *testing.B) {
	g := dolphin(b, "compositing", "Graphics.Settings.ShaderCompilationMode=2")
	archive, err := filepath.Abs(testenv.Shared(b, "corpus/captures/dolphin-ubershaders.foz"))
	check(b, err)
	h := newHost(b, g.env...)
	h.submit(archive)
	g.reportShare(b, h, 356)
}

func BenchmarkCompiledWine(b *testing.B) {
	g := wineGame(b, newWine(b), 31)
	h := newHost(b, g.env...)
	h.submit(g.newSession(b, h.play...).path("captures"))
	g.reportShare(b, h, 31)
}

func TestTwoDevicesGetOnlyTheirOwnShardsWhileOneIsKilled(t *testing.T) {
	const pipelines = 64
	families := []string{"navi21", "polaris10"}
	m := newMachine(t)
	config := cluster.Config{
		Programs: clustertest.Build(t), Dir: m.path("cluster"), Workers: len(families),
		Settings: []string{"SHADERCACHE_HEARTBEAT=250ms", "SHADERCACHE_LOG_LEVEL=debug", "SHADERCACHE_THREADS=1", "TMPDIR=" + m.home},
	}
	for _, family := range families {
		device := fmt.Appendf(nil, "devices: [{shadercheck: %q, env: [%s]}]", filepath.Join(built.dir, "bin/shadercheck"), strings.Join(nullDevice(t, family), ", "))
		check(t, os.WriteFile(m.path(family+".yaml"), device, 0o600))
		config.WorkerSettings = append(config.WorkerSettings, []string{"SHADERCACHE_CONFIG=" + m.path(family+".yaml")})
	}
	c, err := cluster.Start(t.Context(), config)
	check(t, err)
	defer c.Stop()
	command := func(args ...string) []byte {
		output, err := cluster.Output(c.Command(t.Context(), args...))
		check(t, err)
		return output
	}
	check(t, os.WriteFile(m.path("game.foz"), capturetest.Archive(capturetest.Variant("emulator"), 1, capturetest.Range(0, pipelines)...), 0o600))
	command("submit", m.path("game.foz"), "--game", "game")
	var jobs []wire.Job // in the order of families
	check(t, json.Unmarshal(command("compile", "game", "--detach", "--json"), &jobs))
	if len(jobs) != 2 {
		t.Fatalf("%+v", jobs)
	}

	check(t, c.AwaitStatus(t.Context(), "the second worker to hold a shard", func(s *wire.Status) bool {
		return slices.ContainsFunc(s.Workers, func(w wire.Worker) bool { return w.Devices[0] == *jobs[1].Device && w.Shards > 0 })
	}))
	c.Workers[1].Kill()
	check(t, c.AwaitStatus(t.Context(), "the first job to end, and the second to wait", func(s *wire.Status) bool {
		return s.Jobs[1].State == wire.Done && strings.Contains(s.Jobs[0].Waiting, "no worker has the device "+jobs[1].Device.Name)
	}))
	check(t, c.Workers[1].Start())

	for i, family := range families {
		job, err := c.Client.Await(t.Context(), jobs[i], func(wire.Job) error { return nil })
		check(t, err)
		if job.Translated != pipelines {
			t.Errorf("%s: %+v", family, job.Counts)
		}
		log, err := os.ReadFile(c.Workers[i].Log)
		check(t, err)
		worksOn := func(j wire.Job) bool { return regexp.MustCompile(`"shard re.*"job":"` + j.ID).Match(log) }
		if !worksOn(jobs[i]) || worksOn(jobs[1-i]) {
			t.Errorf("the worker for %s logged:\n%s", family, log)
		}

		// Mesa starts each entry with the name of its GPU.
		command("export", "game", "--profile", job.Device.Profile, "--out", m.path("cache"))
		cache, err := compiledcache.Open([]byte(m.read("cache")), job.Device.Profile)
		check(t, err)
		entries := 0
		for entry, err := range cache.Entries() {
			if err == nil && bytes.Contains(entry, []byte(strings.ToUpper(family))) {
				entries++
			}
		}
		if entries != job.Modules || entries < pipelines/2 {
			t.Errorf("%d of %d entries are for %s", entries, job.Modules, family)
		}
	}
	command("verify")
}
