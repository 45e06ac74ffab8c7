//go:build linux

package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"shadercache/capture"
	"shadercache/capture/capturetest"
	"shadercache/layer"
)

var emulator, otherEmulator = capturetest.Variant("emu"), capturetest.Variant("other")

func TestPlayWarmsWhatIsNewBeforeTheEmulatorStarts(t *testing.T) {
	p := newPlayer(t).with("GOMAXPROCS=1")
	p.publish(emulator, 5, 3, 4)
	p.willUse(emulator, 3, 4, 6, 7)
	first := p.playFirst(countBuilt+";"+captureRun).want(0, "Warming 3 pipelines on a fake GPU", "2 of 4 pipelines were known", p.path(gameFolder+"captures"))
	if got := first.stdout.String(); got != "the driver has 3.\n" {
		t.Errorf("standard output is %q", got)
	}
	for rank, n := range []int{5, 3, 4} {
		if p.built()[rank][1] != capturetest.Pipeline(capture.Objects{}, n).String() {
			t.Errorf("pipeline %d is not built in place %d", n, rank)
		}
	}
	p.play(countBuilt).want(0, "the driver has 3.").wantUnsaid("Warming")

	// The site and its key are remembered. A busy machine may get the news only during the game.
	p.publish(emulator, 3, 6)
	p.play(untilBuilt("4")).want(0)
	p.play(countBuilt).want(0)
	must(t, os.RemoveAll(p.path(gameFolder+"driver")))
	p.play(countBuilt).want(0, "the driver has 4.")
	p.with("VK_DRIVER_FILES=another").play(countBuilt).want(0, "the driver has 8.")
	p.run("pull", p.site.URL, "game", "--out", "pulled").want(0) // by the key that play pinned
}

func TestPlayWarmsTheVariantOfTheLastRun(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 0, 1)
	p.publish(emulator, 1)
	p.publish(otherEmulator, 2, 3, 4)
	newer := capturetest.Variant("other", "robustBufferAccess")
	for _, run := range []struct {
		variant capture.Object
		warmed  string
		known   string
	}{{otherEmulator, `"emu"`, "0"}, {newer, `"other"`, "2"}, {emulator, `"other"`, "2"}, {emulator, `"emu"`, "0"}} {
		must(t, os.RemoveAll(p.path(gameFolder+"driver")))
		p.willUse(run.variant, 2, 3)
		p.playFirst(captureRun).want(0, run.known+" of 2 pipelines were known")
		built := p.built()
		if len(built) < 2 || len(built) > 3 || built[0][0] != run.warmed {
			t.Errorf("want only %s warmed, got %v", run.warmed, built)
		}
	}
}

func TestPlayWarmsVariantsThatDifferOnlyInExtensions(t *testing.T) {
	p := newPlayer(t)
	own := capturetest.WithExtensions(emulator, "VK_EXT_memory_budget")
	p.publish(emulator, 0, 1, 2)
	p.publish(capturetest.Variant("emu", "robustBufferAccess"), 3)
	p.publish(otherEmulator, 4)
	p.publish(own, 5)
	p.willUse(own, 5)
	p.playFirst(captureRun).want(0)

	must(t, os.RemoveAll(p.path(gameFolder+"driver")))
	p.willUse(own, 0, 1, 2, 3, 4, 5)
	p.play(countBuilt+";"+captureRun).want(0, "the driver has 4.", "4 of 6 pipelines were known")
	if p.built()[0][1] != capturetest.Pipeline(capture.Objects{}, 5).String() {
		t.Error("the player's own variant is not built first")
	}
}

func TestPlayWarmsOnlyTheMostUsedOfManyListsOfExtensions(t *testing.T) {
	p := newPlayer(t)
	for n, runs := range []int{3, 2, 1, 2, 2} {
		for range runs {
			p.publish(capturetest.WithExtensions(emulator, fmt.Sprint("VK_EXT_number_", n)), n)
		}
	}
	p.playFirst(countBuilt).want(0, "the driver has 4.")
	for _, built := range p.built() {
		if built[1] == capturetest.Pipeline(capture.Objects{}, 2).String() {
			t.Error("the least used variant is built")
		}
	}
}

func TestAFirstPlayWarmsTheProgramThatItsCommandNames(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 0, 1)
	p.publish(emulator, 1)
	p.publish(capturetest.Variant("other.exe"), 2, 3, 4)
	p.publish((&capture.Variant{Application: "Dolphin Emulator", APIVersion: 1 << 22}).Object(), 5, 6, 7, 8)
	for word, warmed := range map[string]string{
		"/usr/games/dolphin-emu-nogui": "4", "emulator-of-dolphins": "2",

		"other.exe": "3", "/opt/other.exe": "3", `C:\Games\OTHER.EXE`: "3", "another.exe": "2", "other.exe/": "2",
	} {
		must(t, os.RemoveAll(p.path(gameFolder)))
		command := p.command("true", "--from", p.site.URL, "--trust", "key.pub")
		command.Args = append(command.Args, word)
		p.launch(nil, command).want(0, "Warming "+warmed+" pipelines")
	}
}

func TestPlayNowWarmsAtLowPriorityMeanwhile(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 0)
	game := p.with(fakeDriverFault+"=hang").playFirst(untilBuilt("1")+"until [ -e stop ]; do sleep 0.05; done", "--now")
	eventually(t, "warming starts", func() bool { return len(p.built()) > 0 })
	child := p.built()[0][2]
	threads, err := os.ReadDir("/proc/" + child + "/task")
	must(t, err)
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		if priority, err := syscall.Getpriority(syscall.PRIO_PROCESS, id); err == nil && 20-priority != 19 {
			t.Errorf("a thread's niceness is %d", 20-priority)
		}
	}
	if said := game.stderr.String(); said != "" {
		t.Errorf("while the game runs, play says %q", said)
	}
	p.write("stop", nil)
	game.want(0, "Warming stopped with 0 built")
	eventually(t, "warming ends with the game", func() bool { _, err := os.Stat("/proc/" + child); return err != nil })
	p.play(countBuilt).want(0, "1 built", "the driver has 2.")
}

func TestPlayLosesTheLastPipelineToABlock(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 7)
	p.playFirst("true").want(0, "1 built")
	host := p.configure("fixes.yaml", "fixes: [{game: game, shaders: [%v], block: true, reason: hangs}]", pipelineIDs(7)[0])
	host.run("publish", "game", "--to", "site", "--key", "key", "--data-dir", "host").want(0)
	p.play("true", "--from", p.site.URL+"/").want(0) // a new address is waited for, even on a busy machine
	if groups := capturedGroups(t, p.read(gameFolder+"captured.cache")); len(groups) > 0 {
		t.Errorf("the player still has %.6v", groups)
	}
}

func TestPlayPointsOutAWrongAddress(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 0)
	p.play("true", "--from", p.site.URL+"/wrong", "--trust", "key.pub").want(0, "Check the address")
	p.playFirst("true").want(0, "Warming 1 pipeline")
	p.play("true", "--from", p.site.URL+"/wrong", "--trust", "key.pub").want(0, "Check the address")
	if memory := string(p.read(gameFolder + "/game.json")); strings.Contains(memory, "wrong") {
		t.Errorf("the slip is remembered: %s", memory)
	}
}

func TestPlayKeepsThePlayersSettings(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 0)
	manifest, driver := p.path("bin/"+layer.Manifest), p.path(gameFolder+"driver")
	p.playFirst("env").want(0, "MESA_SHADER_CACHE_DIR="+driver+"\n", "__GL_SHADER_DISK_CACHE_PATH="+driver+"\n",
		"MESA_SHADER_CACHE_MAX_SIZE=10G\n", "__GL_SHADER_DISK_CACHE_SIZE=10737418240\n",
		"VK_ADD_LAYER_PATH="+manifest+"\n", "VK_INSTANCE_LAYERS="+layer.Name+"\n")
	p.with("MESA_SHADER_CACHE_MAX_SIZE=2G", "__GL_SHADER_DISK_CACHE_SIZE=7").play("env").want(0, "_MAX_SIZE=2G\n", "_CACHE_SIZE=7\n")
	own := p.with("MESA_SHADER_CACHE_DIR=mine", "__GL_SHADER_DISK_CACHE_PATH=nv", "VK_INSTANCE_LAYERS=VK_LAYER_hud", "VK_LAYER_PATH=/a:/b")
	own.play(countBuilt+"; env").want(0, "the driver has 1.", "MESA_SHADER_CACHE_DIR=mine\n", "__GL_SHADER_DISK_CACHE_PATH=nv\n",
		"VK_LAYER_PATH=/a:/b:"+manifest+"\n", "VK_INSTANCE_LAYERS=VK_LAYER_hud:"+layer.Name+"\n")
	p.with("VK_ADD_LAYER_PATH=/c").play("env").want(0, "VK_ADD_LAYER_PATH=/c:"+manifest+"\n")
}

func TestPlayKeepsOnlyTheNewestCaptures(t *testing.T) {
	p := newPlayer(t)
	p.willUse(emulator, 0)
	for _, dir := range []string{gameFolder + "captures", "mine"} {
		for age := range 30 {
			name := fmt.Sprintf("%s/old-%02d.foz", dir, age)
			p.write(name, p.read("run.foz"))
			must(t, os.Chtimes(p.path(name), time.Time{}, time.Now().Add(-time.Duration(age+1)*time.Hour)))
		}
	}
	p.play(captureRun).want(0, "0 of 1 pipelines were known")
	if old := p.glob(gameFolder + "captures/old-*"); len(old) != 19 || !strings.HasSuffix(old[18], "old-18.foz") {
		t.Errorf("it kept %v", old)
	}
	must(t, os.Truncate(p.path(gameFolder+"captures/old-05.foz"), 3<<30)) // which takes no room
	p.play("true").want(0, "No pipeline was captured")
	if kept := p.glob(gameFolder + "captures/*"); len(kept) > 7 {
		t.Errorf("past 2 GiB, it kept %v", kept)
	}
	p.play(captureRun, "--capture", "mine").want(0, p.path("mine"))
	if kept := p.glob("mine/*"); len(kept) != 31 {
		t.Errorf("the player's own folder has %d captures", len(kept))
	}
}

func TestGamesThatShareACaptureFolderCountOnlyTheirOwn(t *testing.T) {
	p := newPlayer(t)
	p.willUse(emulator, 0)
	first := p.play(captureRun+"; echo captured; until [ -e stop ]; do sleep 0.05; done", "--capture", "mine")
	first.await("captured")
	p.willUse(otherEmulator, 1, 2)
	second := p.command(captureRun, "--capture", "mine")
	second.Args[2] = "another game"
	p.launch(nil, second).want(0, "0 of 2 pipelines")
	p.write("stop", nil)
	first.want(0, "0 of 1 pipelines")
	if all := p.glob("mine/*"); len(all) != 2 || len(p.glob("mine/*.foz")) != 2 {
		t.Errorf("the folder has %v", all)
	}
}

func TestPlayUsage(t *testing.T) {
	u := newUser(t)
	for _, args := range [][]string{{"game"}, {"game", "emu"}, {"game", "--"}, {"--", "game", "emu"}, {"a", "b", "--", "emu"}, {"", "--", "emu"}} {
		u.run(append([]string{"play"}, args...)...).want(exitUsage, "after --")
	}
	u.run("play", "game", "--", "no-such-emulator").want(exitNotFound, "no-such-emulator")
	u.run("play", "game", "--", "./absent").want(exitNotFound, "absent")
	u.run("play", "game", "--", u.home).want(exitCannotRun)
	u.run("play", "../a/b", "--", "true").want(0)
	if folders := u.glob("data/play/*/driver"); len(folders) != 1 {
		t.Errorf("an odd name gives %v", folders)
	}
}

func TestPlayWarmsOurOwnRecordsToo(t *testing.T) {
	p := newPlayer(t)
	g := playedGameOf(p.user)
	g.play("game/player.log", []int{0, 1})
	p.run("submit", "game", "--data-dir", "host").want(0)
	p.publish(emulator, 0)
	// The game's compute shader is a pipeline by itself.
	p.playFirst(countBuilt).want(0, "Warming 1 pipeline", "Warming 3 pipelines", "the driver has 4.")
}

func TestPlaySendsOnlyWhatIsNewAndOnlyIfAsked(t *testing.T) {
	p := newPlayer(t)
	const token = "a-token-that-may-submit"
	coordinator, url := p.user.with("SHADERCACHE_SUBMIT_TOKEN="+token, "SHADERCACHE_ADMIN_TOKEN=a-token-that-may-do-all").startCoordinator("--data-dir", "server")
	member := p.with("SHADERCACHE_SERVER="+url, "SHADERCACHE_TOKEN="+token)
	p.willUse(emulator, 0, 1, 2)
	member.play(captureRun).want(0, "The capture is").wantUnsaid("Sent")
	if games := member.gameNames(); len(games) > 0 {
		t.Errorf("unasked, it sent %v", games)
	}

	p.play(captureRun+"; exit 4", "--server", url, "--token", "not-the-token-at-all").want(4, "was not sent", "shadercache submit")
	// The site's handler checks that it never gets the token.
	p.playFirst(captureRun+"; exit 4", "--server", url, "--token", token).want(4, "Sent").wantUnsaid(" 0 B")
	if games := member.gameNames(); len(games) != 1 {
		t.Errorf("the server has %v", games)
	}
	p.willUse(emulator, 2, 0)
	member.play(captureRun, "--server", url).want(0, "and 0 B that the server lacked")
	coordinator.stop()

	p.hangs.Store(true)
	p.play(captureRun+"; exit 4", "--server", p.site.URL).want(4, "did not answer")
}
