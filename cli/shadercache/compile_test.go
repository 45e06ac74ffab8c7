//go:build linux

package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"shadercache/capture"
	"shadercache/capture/capturetest"
	"shadercache/coordinator/wire"
	"shadercache/distribution/pull"
	"shadercache/internal/testsupport/drivertest"
	"shadercache/storage/cachefile"
	"shadercache/storage/compiledcache"
	"shadercache/translator/front/dxbc/dxbctest"
	"shadercache/warm"
)

// asHost returns the user who has the library, and shadercheck on the path.
func (p player) asHost(env ...string) *user {
	host := p.user.with()
	host.env = append(append(host.env, "SHADERCACHE_DATA_DIR=host", "PATH="+p.path("bin")+":"+os.Getenv("PATH")), env...)
	return host
}

func (u *user) submitCapture(game string, pipelines ...int) wire.Job {
	u.t.Helper()
	u.write("capture.foz", capturetest.Archive(emulator, 0, pipelines...))
	return u.submit("capture.foz", "--game", game)
}

// compile checks what the only job has compiled and reused.
func (u *user) compile(compiled, reused int, args ...string) wire.Job {
	u.t.Helper()
	jobs := printed[[]wire.Job](u.run(append([]string{"compile", "--json"}, args...)...).want(0))
	if len(jobs) != 1 || jobs[0].Translated != compiled || jobs[0].Reused != reused {
		u.t.Fatalf("compile %v gives %+v, want %d compiled and %d reused", args, jobs, compiled, reused)
	}
	return jobs[0]
}

func (u *user) publishGame() *process {
	u.t.Helper()
	return u.run("publish", "game", "--to", "site", "--key", "key").want(0)
}

func (u *user) compiledBytes() int64 {
	return printed[wire.Status](u.run("status", "--json").want(0)).Library.CompiledBytes
}

func pipelineID(n int) string { return capturetest.Pipeline(capture.Objects{}, n).String() }

func TestOnlyWhatHasNoResultIsCompiled(t *testing.T) {
	p := newPlayer(t)
	host := p.asHost()
	host.run("compile").want(exitUsage, "--all")
	host.write("pixel.dxbc", pixelShader(t, 2))
	host.submit("pixel.dxbc", "--game", "no pipelines")
	host.run("compile", "--all").want(0, "no pipelines to compile")

	first := host.submitCapture("game", capturetest.Range(0, 40)...)
	job := host.compile(40, 0, "game")
	host.compile(0, 40, "--all")
	host.submitCapture("game", capturetest.Range(30, 15)...)
	host.run("games").want(0, "compile again")
	host.compile(5, 40, "game")
	host.run("games").want(0).wantUnsaid("compile again")
	host.submitCapture("sequel", capturetest.Range(40, 8)...)
	host.compile(3, 5, "sequel")
	host.compile(45, 0, "game", "--device", "another GPU")

	// Pipelines share entries, which the store and the cache hold once.
	host.run("gc").want(0)
	game := printed[[]wire.Game](host.run("games", "--json").want(0))[0]
	if len(game.Compiled) != 2 || game.Compiled[0].Device != *job.Device || game.Compiled[0].Compiled != 45 {
		t.Fatalf("%+v", game.Compiled)
	}
	const shared = 3 + 1 + 3 + 23 + 5 // layouts, a render pass, and vertex, fragment and compute shaders
	if entries := game.Compiled[0].Entries; entries != 45+shared || host.compiledBytes() > int64(2*entries+10)*drivertest.EntrySize*6/5 {
		t.Errorf("%d entries take %d bytes for two devices", entries, host.compiledBytes())
	}

	// The next job drops what the game has lost, and a new index finds the same.
	before := host.cache("game", "--profile", job.Device.Profile)
	must(t, os.Remove(host.path("host/index.db")))
	if !bytes.Equal(before, host.cache("game", "--profile", job.Device.Profile)) {
		t.Error("the cache differs after a new index")
	}
	host.run("remove", "--job", first.ID).want(0)
	host.compile(0, 15, "game")
	host.run("gc").want(0)
	host.run("verify").want(0)
	host.submitCapture("game", 0)
	host.compile(1, 15, "game")
}

func TestACompiledCacheLosesWhatItsGameLoses(t *testing.T) {
	host := newPlayer(t).asHost()
	host.submitCapture("only", 0, 1)
	host.compile(2, 0, "only")
	host.submitCapture("game", 0, 1, 2)
	removed := host.submitCapture("game", 3)
	profile := host.compile(2, 2, "game").Device.Profile
	holds := func(game string) (pipelines []bool) {
		cache, err := compiledcache.Open(host.cache(game, "--profile", profile), profile)
		must(t, err)
		file, err := warm.OpenFile(host.path("all.cache"), "")
		must(t, err)
		defer file.Close()
		for p, err := range file.Pipelines {
			must(t, err)
			pipelines = append(pipelines, cache.Outcome(p.ID()).Compiled)
		}
		return pipelines
	}
	host.write("all.cache", host.cache("game"))
	if slices.Equal(holds("game"), holds("only")) {
		t.Fatal("the games start alike")
	}

	host.run("remove", "--job", removed.ID).want(0)
	host.configure("fixes.yaml", "fixes: [{game: game, shaders: [%v], block: true, reason: hangs}]", pipelineID(2)).run("rebuild", "game").want(0)
	if got, want := holds("game"), holds("only"); !slices.Equal(got, want) {
		t.Errorf("the cache has the pipelines %v, want %v", got, want)
	}
	if got, want := len(host.cache("game", "--profile", profile)), len(host.cache("only", "--profile", profile)); got != want {
		t.Errorf("the cache has %d bytes, and one of the same pipelines %d", got, want)
	}

	host.publishGame()
	const all = "fixes: [{game: game, shaders: [%v, %v, %v], block: true, reason: hangs}]"
	host.configure("fixes.yaml", all, pipelineID(0), pipelineID(1), pipelineID(2)).publishGame()
	if got := holds("game"); slices.Contains(got, true) {
		t.Errorf("with all blocked, the cache has the pipelines %v", got)
	}
}

func TestCompileSaysWhenThereIsSomethingToPublish(t *testing.T) {
	host := newPlayer(t).asHost()
	host.submitCapture("game", 0)
	host.run("compile", "--all").want(0, "shadercache publish game --to SITE")
	if again := host.run("compile", "--all").want(0).stdout.String(); strings.Contains(again, "publish") {
		t.Errorf("with nothing new, it says:\n%s", again)
	}
}

func TestAnInterruptedCompileLosesNothing(t *testing.T) {
	p := newPlayer(t)
	host := p.asHost()
	host.submitCapture("game", 0, 1)
	profile := host.compile(2, 0, "game").Device.Profile
	whole := host.cache("game", "--profile", profile)
	host.submitCapture("game", 2)
	interrupt := func() wire.Job {
		jobs := len(host.glob("host/store/jobs/*"))
		stuck := host.with(fakeDriverFault+"=hang", "TMPDIR="+p.home).run("compile", "game")
		eventually(t, "the job is stored", func() bool { return len(host.glob("host/store/jobs/*")) > jobs })
		stuck.kill()
		host.run("gc").want(0)
		host.run("verify").want(0)
		return printed[wire.Status](host.run("status", "--json").want(0)).Jobs[0]
	}

	host.run("cancel", interrupt().ID).want(0)
	if !bytes.Equal(whole, host.cache("game", "--profile", profile)) {
		t.Error("the cache differs after a cancelled job")
	}
	job := interrupt()
	host.run("rebuild").want(0)
	host.run("status", job.ID).want(0, "run `shadercache compile` again", "2 reused", "1 to do")
	host.compile(1, 2, "game")
	host.run("status", job.ID).want(0, "cancelled")
}

func TestOurOwnRecordsAreCompiled(t *testing.T) {
	p := newPlayer(t)
	host := p.asHost()
	for n := range 3 {
		host.write(fmt.Sprint("dump/", n), dxbctest.MustAssemble(t, fmt.Sprintf("cs_5_0; dcl_uav_raw u0; dcl_thread_group 1, 1, 1; store_raw u0.x, l(0), l(%d); ret", n)))
	}
	host.submit("dump", "--game", "game")
	host.submitCapture("game", 0, 1)
	host.compile(5, 0, "game")
	host.publishGame()
	p.playFirst(countBuilt).want(0, "has compiled 2 pipelines", "has compiled 3 pipelines", "the driver has 0.").wantUnsaid("Warming")
}

func TestACompiledCacheIsNeverChosenUnasked(t *testing.T) {
	p := newPlayer(t)
	host := p.asHost()
	host.submitCapture("game", 0, 1)
	profile := host.compile(2, 0, "game").Device.Profile
	for _, want := range []string{"captured", "vulkan1.1"} {
		info, err := cachefile.ParseInfo(host.cache("game"))
		must(t, err)
		host.publishGame().want(0, profile)
		pulled := printed[pull.Result](host.run("pull", "site", "game", "--out", want, "--trust", "key.pub", "--json").want(0))
		if info.Profile != want || pulled.Profile != want {
			t.Errorf("export takes %s and pull takes %s, want %s", info.Profile, pulled.Profile, want)
		}
		host.submit(exampleDump, "--game", "game", "--profile", "vulkan1.1")
	}
	host.run("rebuild", "game", "--profile", profile).want(exitUsage, "there is no profile")
	host.run("export", "game", "--profile", profile, "--format", "dir", "--out", "dir").want(exitUsage, "only --format cache")
}

func TestAPipelineThatFailsTheDriverFailsAloneAndIsLeftOut(t *testing.T) {
	for _, driver := range []string{"Mesa", "another driver"} {
		t.Run(driver, func(t *testing.T) {
			p := newPlayer(t).with(drivertest.Name + "=" + driver)
			p.write("host.yaml", fmt.Appendf(nil, "devices: [{timeout: 4s, env: [%s=%s, %s=%s, %s=%s]}]",
				drivertest.CrashesOn, pipelineID(2), drivertest.HangsOn, pipelineID(5), drivertest.Skips, pipelineID(6)))
			host := p.asHost("SHADERCACHE_CONFIG=host.yaml")
			host.submitCapture("game", capturetest.Range(0, 10)...)
			host.run("compile", "game", "--strict").want(exitRefused, "7 compiled, 0 reused, 1 skipped, 2 failed", "shadercache report")
			host.compile(0, 7, "game")
			host.run("report", "game").want(0, "the driver gave up", pipelineID(2), "no result after 4s", pipelineID(5), "skipped: aFeature")
			host.run("verify").want(0)
			host.publishGame()

			warmed := 1 // the one that the host's device skipped
			if driver != "Mesa" {
				warmed += 7
			}
			p.playFirst(countBuilt).want(0, "Left out 2 pipelines", fmt.Sprintf("the driver has %d.", warmed))
			if built := fmt.Sprint(p.built()); strings.Contains(built, pipelineID(2)) || strings.Contains(built, pipelineID(5)) {
				t.Errorf("the player's driver was given %s", built)
			}
		})
	}
}

// siteBytes sums the files that have been published.
func (u *user) siteBytes() (total int64) {
	for _, path := range u.glob("site/games/*/objects/*") {
		info, err := os.Stat(path)
		must(u.t, err)
		total += info.Size()
	}
	return total
}

const showReadOnly = `echo "read-only: $MESA_DISK_CACHE_READ_ONLY_FOZ_DBS."; `

func TestPlayTakesACompiledCacheOnlyForItsOwnDevice(t *testing.T) {
	p := newPlayer(t)
	host := p.asHost()
	host.submitCapture("game", capturetest.Range(0, 40)...)
	host.publishGame()
	captured := map[string]bool{}
	for _, path := range p.glob("site/games/*/objects/*") {
		captured[filepath.Base(path)] = true
	}
	host.compile(40, 0, "game")
	host.publishGame()

	for i, other := range []player{p.with("VK_DRIVER_FILES=another build"), p} {
		flags := [][]string{nil, {"--device", "another GPU"}}[i]
		other.playFirst(showReadOnly, append(flags, "--data-dir", fmt.Sprint("other", i))...).want(0, "40 built", "read-only: .")
	}
	for _, path := range p.requested() {
		if strings.Contains(path, "/objects/") && !captured[filepath.Base(path)] {
			t.Errorf("a player with another device fetched %s", path)
		}
	}

	p.playFirst(showReadOnly+countBuilt).want(0, "has compiled 40 pipelines", "read-only: ../", "the driver has 0.")
	p.play(showReadOnly).want(0, "read-only: ../").wantUnsaid("has compiled")

	// A new capture is warmed until the host has compiled it, and is then a small change.
	host.submitCapture("game", 40, 41)
	host.publishGame()
	p.play(untilBuilt("2")+countBuilt).want(0, "the driver has 2.")
	before := p.siteBytes()
	host.compile(2, 40, "game")
	host.publishGame()
	if added := p.siteBytes() - before; added > 10*drivertest.EntrySize {
		t.Errorf("two pipelines added %d bytes to a site of %d", added, before)
	}

	// The site is away when the driver is upgraded.
	p.down.Store(true)
	p.with("VK_DRIVER_FILES=another build").play(showReadOnly).want(0, "read-only: .", "42 built")
}

func TestPlayWarmsIfTheDriverMissesAllTheSame(t *testing.T) {
	p := newPlayer(t)
	host := p.asHost()
	host.submitCapture("game", 0, 1, 2)
	host.compile(3, 0, "game")
	host.publishGame()
	p.with(drivertest.Setting+"=the player's").playFirst(countBuilt).want(0, "does not use the host's compiled code", "the driver has 3.")
}

func TestPlayLeavesThePlayersOwnCachesAlone(t *testing.T) {
	p := newPlayer(t)
	host := p.asHost()
	host.submitCapture("game", 0, 1, 2)
	host.compile(3, 0, "game")
	host.publishGame()
	p.write("own/mesa_shader_cache/ab/cdef", []byte("an entry"))
	p = p.with("MESA_SHADER_CACHE_DIR="+p.path("own"), "MESA_DISK_CACHE_READ_ONLY_FOZ_DBS=steam")
	p.playFirst(showReadOnly+`find own -type f -size +0 | wc -l`).want(0, "has compiled 3", "read-only: steam,../", ".\n1\n")

	full := p.with()
	full.env = append(full.env, "MESA_DISK_CACHE_READ_ONLY_FOZ_DBS=1,2,3,4,5,6,7,8")
	full.play(showReadOnly).want(0, "already names the 8 caches", "7,8.", "3 built")
}

func TestRetiringADeviceFreesItsSpace(t *testing.T) {
	p := newPlayer(t)
	host := p.asHost()
	host.submitCapture("game", capturetest.Range(0, 20)...)
	kept := host.compile(20, 0, "game", "--device", "a kept GPU")
	host.run("gc").want(0)
	one := host.compiledBytes()
	retired := host.compile(20, 0, "game")
	host.publishGame()
	p.playFirst("true").want(0, "has compiled 20")

	host.run("retire", "GPU").want(exitUsage, "could be any of")
	host.run("retire", "nothing").want(exitFailed, "nothing is compiled")
	host.run("retire", "fake gpu").want(0, retired.Device.Profile)
	host.run("gc").want(0)
	host.run("verify").want(0)
	if left := host.compiledBytes(); left != one {
		t.Errorf("%d bytes are left, and one device took %d", left, one)
	}
	host.publishGame().want(0, retired.Device.Profile+" is withdrawn")
	p.run("pull").want(0)
	eventually(t, "the player's copy is gone", func() bool {
		p.play("sleep 0.2").want(0)
		return len(p.glob(gameFolder+"compiled-*"))+len(p.glob("data/play/.compiled/*")) == 0
	})

	host.compile(0, 20, "game", "--device", "a kept GPU")
	host.run("remove", "--job", kept.ID).want(0, "2 jobs")
	host.run("gc").want(0)
	if left := host.compiledBytes(); left != 0 {
		t.Errorf("%d bytes are left of no device", left)
	}
}

func TestALostPackCostsEveryPipelineThatNeedsItsEntries(t *testing.T) {
	p := newPlayer(t)
	host := p.asHost()
	host.submitCapture("game", 0)
	host.compile(1, 0, "game")
	first := host.glob("host/store/compiled/*")
	host.submitCapture("game", 1, 23) // only the first of which shares anything with pipeline 0
	profile := host.compile(2, 1, "game").Device.Profile
	whole := host.cache("game", "--profile", profile)

	must(t, os.Remove(first[0]))
	host.run("verify", "--repair").want(exitFailed, "2 pipelines have lost their results", "shadercache compile")
	host.compile(2, 1, "game")
	host.run("gc").want(0)
	host.run("verify").want(0)
	if !bytes.Equal(whole, host.cache("game", "--profile", profile)) {
		t.Error("the cache differs after the loss")
	}
}

func TestAWorkerOffersItsDevicesUntilTheirDriverChanges(t *testing.T) {
	p := newPlayer(t)
	farm := p.asHost("SHADERCACHE_NATS="+startNATS(t, server.Options{}), "SHADERCACHE_STORE=shared", "SHADERCACHE_ADMIN_TOKEN=secret",
		"SHADERCACHE_SUBMIT_TOKEN=lesser", drivertest.BuildFile+"=build")
	_, url := farm.startCoordinator()
	admin := p.asHost("SHADERCACHE_SERVER="+url, "SHADERCACHE_TOKEN=secret")
	p.write("build", []byte("1.0"))
	p.write("spy", []byte("#!/bin/sh\nenv >> seen; exec shadercheck"))
	p.write("worker.yaml", []byte("devices: [{name: big GPU, shadercheck: ./spy}]"))
	farm.run("worker")
	admin.submitCapture("game", 0, 1, 2)
	admin.run("compile", "game").want(exitFailed, "no worker offers a device")

	worker := farm.run("worker", "--config", "worker.yaml")
	offered := func(text string) {
		eventually(t, "a worker offers "+text, func() bool { return strings.Contains(admin.run("status").want(0).stdout.String(), text) })
	}
	offered("big GPU with Mesa 1.0")
	admin.run("compile", "game", "--device", "small").want(exitFailed, "no worker offers a device like", "big GPU")

	p.write("build", []byte("2.0"))
	job := printed[[]wire.Job](admin.run("compile", "game", "--detach", "--json").want(0))[0]
	worker.want(exitFailed, "has become", "Mesa 2.0")
	if stored := p.glob("shared/compiled/*"); len(stored) > 0 {
		t.Errorf("the new driver's work is stored as the old one's: %v", stored)
	}
	// A job that waits for its device holds up nothing else.
	admin.run("status", job.ID).want(0, "waiting for")
	admin.publishGame()
	p.asHost("SHADERCACHE_SERVER="+url, "SHADERCACHE_TOKEN=lesser").run("cancel", job.ID).want(exitFailed, "needs the admin token")
	admin.run("gc").want(0)
	admin.run("retire", job.Device.Profile).want(0)

	farm.run("worker", "--config", "worker.yaml")
	offered("big GPU with Mesa 2.0")
	job = admin.compile(3, 0, "game")
	page, err := http.Get(strings.Replace(url, "//", "//admin:secret@", 1))
	must(t, err)
	defer page.Body.Close()
	text, err := io.ReadAll(page.Body)
	must(t, err)
	for _, want := range []string{"compile for <bdi>big GPU", "3 compiled", "big GPU with Mesa 2.0", job.Device.Profile} {
		if !bytes.Contains(text, []byte(want)) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if seen := string(p.read("seen")); strings.Contains(seen, "secret") || !strings.Contains(seen, "MESA_SHADER_CACHE_DIR") {
		t.Errorf("the driver's variables are:\n%s", seen)
	}
}
