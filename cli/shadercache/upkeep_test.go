//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"shadercache/capture/capturetest"
	"shadercache/coordinator/wire"
	"shadercache/storage/blob/blobtest"
	"shadercache/translator/contract"
)

// throughUpkeep checks the library now, after gc, and as the store alone has it.
func (u *user) throughUpkeep(check func()) {
	check()
	u.run("gc").want(0)
	u.run("reindex").want(0)
	u.run("verify").want(0)
	check()
}

func TestADumpReplacesTheEarlierOnes(t *testing.T) {
	u := newUser(t)
	u.write("old.tar", bulk(t, 0, 6))
	u.write("patch-a.tar", bulk(t, 4, 3))
	u.write("patch-b.tar", bulk(t, 7, 1))
	u.write("cut.tar", bulk(t, 20, 10)[:5000])
	u.write("run.foz", capturetest.Archive(capturetest.Variant("emu"), 1, 0, 1))
	u.submit("old.tar", "run.foz", "--game", "g", "--profile", "vulkan1.1")
	before, captures := u.cache("g"), u.cache("g", "--profile", "captured")

	u.run("submit", "--replace", "patch-a.tar", "cut.tar", "--game", "g").want(exitFailed, "nothing was replaced")
	u.write("part/a.dxbc", pixelShader(t, 30))
	u.write("part/rest.rar", []byte("Rar!\x1a\x07\x01\x00 and the rest"))
	u.run("submit", "--replace", "part", "--game", "g").want(exitFailed, "nothing was replaced, since 1 file could not be read")
	longer := capturetest.Archive(capturetest.Variant("emu"), 2, 2, 3)
	u.write("cut.foz", longer[:len(longer)-10])
	u.run("submit", "--replace", "cut.foz", "--game", "g").want(exitFailed, "nothing was replaced, since 1 file could not be read")
	u.write("runs/whole.foz", longer)
	u.write("runs/zeros.foz", make([]byte, 100))
	u.run("submit", "--replace", "runs", "--game", "g").want(exitFailed, "zeros.foz: it is named as a capture", "nothing was replaced")
	u.write("refused.dxbc", pixelShader(t, 1)[:100])
	u.run("submit", "--replace", "refused.dxbc", "--game", "g").want(exitFailed, "no shader could be translated")
	if !bytes.Equal(u.cache("g"), before) {
		t.Error("a damaged dump changed the game")
	}
	u.run("submit", "--replace", "patch-a.tar", "patch-b.tar", "--game", "g").want(0, "2 translated, 2 reused", "replaced   2 earlier jobs")
	u.submit("patch-a.tar", "patch-b.tar", "--game", "g", "--profile", "vulkan1.1", "--data-dir", "fresh")
	u.throughUpkeep(func() {
		if !bytes.Equal(u.cache("g"), u.cache("g", "--data-dir", "fresh")) || !bytes.Equal(u.cache("g", "--profile", "captured"), captures) {
			t.Error("the game is not the patch and the captures")
		}
	})
}

func TestAReplacementKeepsTheGamesProfiles(t *testing.T) {
	u := newUser(t)
	u.write("old.tar", bulk(t, 0, 2))
	u.write("patch.tar", bulk(t, 2, 2))
	u.submit("old.tar", "--game", "g", "--profile", "vulkan1.1")
	u.submit("--replace", "patch.tar", "--game", "g", "--profile", "vulkan1.3")
	u.submit("patch.tar", "--game", "g", "--profile", "vulkan1.1,vulkan1.3", "--data-dir", "fresh")
	for _, profile := range []string{"vulkan1.1", "vulkan1.3"} {
		if !bytes.Equal(u.cache("g", "--profile", profile), u.cache("g", "--profile", profile, "--data-dir", "fresh")) {
			t.Errorf("the game is not the patch for %s", profile)
		}
	}
}

func TestAPlayLogReplacesNoDump(t *testing.T) {
	g := newPlayedGame(t)
	g.submit("game")
	g.play("player.log", []int{0, 3}, missing(g.pixels[3]))
	g.run("submit", "--replace", "player.log", "--game", "game").want(0, "play logs alone replace nothing")
	g.wantPipelines(g.cache("game"), "03c")
}

func TestANameInAnotherSpellingIsPointedOut(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump, "--game", "g")
	u.run("submit", exampleDump, "--game", "G").want(0, `"G" is a new game beside "g"`, "remove G")
	u.run("submit", exampleDump, "--game", "G").want(0).wantUnsaid("beside")
	u.run("rename", "G", "h").want(0)
	u.run("rename", "h", "G").want(exitFailed, "only in case")
	u.run("rename", "g", "G").want(0)
	u.run("submit", exampleDump, "--game", "ĝ!").want(0, `is a new game beside "G"`)
}

func TestARenamedGameKeepsAllThatItHad(t *testing.T) {
	u := newUser(t)
	u.write("run.foz", capturetest.Archive(capturetest.Variant("emu"), 1, 0, 1))
	u.write("hangs.dxbc", pixelShader(t, 9))
	const fix = "fixes: [{game: %s, shaders: ['%.12s'], block: true, reason: hangs}]"
	stale := u.configure("stale.yaml", fix, "a", contract.Sum(u.read("hangs.dxbc")))
	stale.submit(exampleDump, "hangs.dxbc", "run.foz", "--game", "a")
	u.submit(exampleDump, "--game", "taken")
	u.publish("a").want(0)
	jobs := printed[wire.GameReport](u.run("report", "a", "--json").want(0)).Jobs

	u.run("rename", "a", "taken").want(exitFailed, "already")
	u.run("rename", "absent", "b").want(exitFailed, "no game")
	u.run("rename", "a", " ").want(exitUsage)
	u.run("rename", "a", "b").want(0, "a is still published")
	u.run("rename", "b", "c").want(0)
	u.run("rename", "b", "c").want(0)
	stale.publish("c").want(exitFailed, `"a", which was renamed to "c"`)
	stale.run("submit", exampleDump, "--game", "c").want(exitFailed, "renamed")
	u.configure("new.yaml", fix, "c", contract.Sum(u.read("hangs.dxbc"))).publish("c").want(0, "for captured, vulkan1.3")
	for _, former := range []string{"a", "b"} {
		u.run("submit", "run.foz", "--game", former).want(exitFailed, `renamed to "c"`)
	}
	u.submit("hangs.dxbc", "--game", "other")
	u.run("rename", "other", "b").want(0)
	u.run("remove", "b").want(0)
	u.submit("hangs.dxbc", "--game", "b")

	u.throughUpkeep(func() {
		report := printed[wire.GameReport](u.run("report", "c", "--json").want(0))
		wantSame(t, "jobs", report.Jobs, jobs)
		wantSame(t, "games", len(u.gameNames()), 3)
		u.run("report", "c").want(0, "blocked: hangs", "2 pipelines")
	})
}

func TestAFormerNameStopsNoOtherGameOfALibrary(t *testing.T) {
	u := newUser(t)
	u.write("all/a/p.dxbc", pixelShader(t, 1))
	u.run("submit", "--library", "all").want(0)
	u.run("rename", "a", "Alpha").want(0)
	u.write("all/z/p.dxbc", pixelShader(t, 2))
	u.run("submit", "--library", "all").want(exitFailed, `"a" was renamed to "Alpha"`)
	wantSame(t, "games", u.gameNames(), []string{"Alpha:1", "z:1"})
}

func TestARenameKeepsTheFixesOfBothNames(t *testing.T) {
	u := newUser(t)
	var ids []any
	for n := range 4 {
		shader := pixelShader(t, float64(n))
		u.write(fmt.Sprint("all/", n, ".dxbc"), shader)
		ids = append(ids, contract.Sum(shader))
	}
	u.configure("old.yaml", "fixes: [{game: old, shaders: [%s], block: true}, {shaders: [%s], block: true}]", ids[:2]...).submit("all", "--game", "old")
	u.run("remove", "old").want(0)
	u.configure("new.yaml", "fixes: [{game: new, shaders: [%s], block: true}]", ids[2]).submit("all", "--game", "new")
	u.run("rename", "new", "old").want(0)
	u.throughUpkeep(func() { u.run("export", "old", "--out", "cache").want(0, "1 shader and", "left out 3") })
}

func TestAShaderThatHangsIsFoundAndBlockedByItsShortID(t *testing.T) {
	u := newUser(t)
	u.write("g/Water.dxbc", pixelShader(t, 1))
	u.write("g/sky.dxbc", pixelShader(t, 2))
	u.write("g/run.foz", capturetest.Archive(capturetest.Variant("emu"), 1, 0, 1))
	u.run("submit", "g").want(0)
	water, module := contract.Sum(u.read("g/Water.dxbc")), contract.Sum([]byte(u.run("translate", "g/Water.dxbc").want(0).stdout.String()))
	find := func(flags ...string) []wire.Shader {
		return printed[[]wire.Shader](u.run(append([]string{"report", "g", "--json"}, flags...)...).want(0))
	}
	for _, text := range []string{"water", water.String()[:12], module.String()} {
		wantSame(t, text, find("--find", text), []wire.Shader{{ID: water, Name: "Water.dxbc", Profile: "vulkan1.3", State: wire.ShaderBuilt, Module: module}})
	}
	wantSame(t, "shaders", len(find("--shaders", "--profile", "vulkan1.3")), 2)
	u.run("report", "g", "--find", "absent").want(exitFailed, "nothing")

	listed := u.run("report", "g", "--shaders").want(0).stdout.String()
	shader := regexp.MustCompile(`(\w{12}) .*Water`).FindStringSubmatch(listed)[1]
	pipeline := regexp.MustCompile(`(\w{12}) +captured +pipeline`).FindStringSubmatch(listed)[1]
	blocker := u.configure("fixes.yaml", "fixes: [{game: g, shaders: ['%s'], block: true}, {shaders: ['%s'], block: true}]", shader, pipeline)
	blocker.run("export", "g", "--out", "cache").want(0, "1 shader and").wantUnsaid("warning")
	u.run("export", "g", "--out", "cache", "--profile", "captured").want(0, "with 1 pipeline")
	wantSame(t, "state", find("--find", "water")[0].State, "blocked")
	u.configure("typo.yaml", "fixes: [{game: g, shaders: [abcdefabcdef], block: true}]").run("export", "g", "--out", "cache").
		want(exitFailed, `abcdefabcdef, which "g" does not have`)
}

func TestANamedCaptureIsAGameOfALibrary(t *testing.T) {
	u := newUser(t)
	for i, name := range []string{"Racer.foz", "Tennis.FOZ", "0123456789abcdef.foz"} {
		u.write("all/"+name, capturetest.Archive(capturetest.Variant("emu"), uint64(i+1), i))
	}
	must(t, exec.Command("tar", "-C", u.home, "-cf", u.path("all.tar"), "all").Run())
	for _, library := range []string{"all", "all.tar"} {
		u := u.with("SHADERCACHE_DATA_DIR=" + t.TempDir())
		u.run("submit", "--library", library).want(0)
		wantSame(t, library, u.gameNames(), []string{"Racer:2", "Tennis:2", "all:2"})
	}
}

func TestALibrarysTableCountsEachProfile(t *testing.T) {
	u := newUser(t)
	u.write("all/a/p.dxbc", pixelShader(t, 1))
	u.write("all/b/p.dxbc", pixelShader(t, 2))
	u.run("submit", "--library", "all").want(0)
	table := u.run("submit", "--library", "all", "--profile", "vulkan1.3,vulkan1.1").want(0).stdout.String()
	for _, row := range []string{`a +vulkan1.3 +1 +0 +1 +0`, `vulkan1.1 +1 +1 +0 +0`, `vulkan1.3 +0 translated, 2 reused`, `vulkan1.1 +2 translated, 0 reused`} {
		if !regexp.MustCompile(row).MatchString(table) {
			t.Errorf("there is no row %s:\n%s", row, table)
		}
	}
}

func TestAWrongNumberOfArgumentsShowsTheUsage(t *testing.T) {
	u := newUser(t)
	u.run("report", "--find", "9f86d081884c").want(exitUsage, "Usage: shadercache report GAME")
	u.run("rename", "Racer", "GT", "Racer").want(exitUsage, "Usage: shadercache rename GAME NEW-NAME")
}

func TestAReadOnlyFolderIsListedAndExported(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump)
	want := u.cache("dump")
	setModes := func(folders, files fs.FileMode) {
		must(t, filepath.WalkDir(u.path("data"), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				return os.Chmod(path, folders)
			}
			return os.Chmod(path, files)
		}))
	}
	setModes(0o555, 0o444)
	t.Cleanup(func() { setModes(0o755, 0o644) })

	// Root may write anywhere, so it runs a copy of the program as another user.
	program, err := os.Executable()
	must(t, err)
	must(t, exec.Command("cp", program, u.path("program")).Run())
	must(t, os.Mkdir(u.path("temp"), 0o777))
	for _, path := range []string{filepath.Dir(u.home), u.home, u.path("program"), u.path("temp")} {
		must(t, os.Chmod(path, 0o777))
	}
	run := func(args ...string) *process {
		cmd := exec.Command(u.path("program"), args...)
		if os.Getuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		return u.with("TMPDIR="+u.path("temp")).launch(nil, cmd)
	}
	for i, library := range [][]string{nil, {"--store", "data/store", "--data-dir", "own"}} {
		out := fmt.Sprint(i, ".cache")
		run(append(library, "games")...).want(0, "dump  vulkan1.3")
		run(append(library, "export", "dump", "--out", out)...).want(0)
		wantSame(t, "the cache", u.read(out), want)
		run(append(library, "remove", "dump")...).want(exitFailed, "must be able to write", "permission denied")
	}
	wantSame(t, "temporary files", u.glob("temp/*"), nil)
}

func TestAReadOnlyBucketIsExportedWhileItsCoordinatorRuns(t *testing.T) {
	u := newUser(t)
	server := blobtest.StartMinIO(t)
	u = u.with(append(server.Env(), "SHADERCACHE_STORE=s3://bucket")...)
	u.submit(exampleDump)
	want := u.cache("dump")
	u.startCoordinator()
	endpoint := front(t, server, func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodGet {
			answerS3(w, http.StatusForbidden, "AccessDenied")
		}
		return r.Method != http.MethodGet
	})
	wantSame(t, "the cache", u.cache("dump", "--data-dir", "reader", "--s3-endpoint", endpoint), want)
}
