//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"shadercache/layer"
)

func TestNothingKeepsAGameFromStarting(t *testing.T) {
	const game, code = "echo the game runs; exit 7", 7
	published := func(p player) player {
		p.publish(emulator, 0, 1)
		return p
	}
	for name, fault := range map[string]struct {
		play func(player) *process
		says string
	}{
		"no site":      {func(p player) *process { return p.play(game) }, "--from"},
		"no key":       {func(p player) *process { return p.play(game, "--from", p.site.URL) }, "--trust"},
		"no cache yet": {func(p player) *process { return p.playFirst(game) }, "no pipelines for game"},
		"a wrong key": {func(p player) *process {
			published(p).run("keygen", "--out", "other").want(0)
			return p.play(game, "--from", p.site.URL, "--trust", "other.pub")
		}, "Nothing was pulled"},
		"a host that is down": {func(p player) *process {
			p.down.Store(true)
			return p.playFirst(game)
		}, "Nothing was pulled"},
		"a host that hangs": {func(p player) *process {
			p.hangs.Store(true)
			return p.playFirst(game)
		}, "has not answered"},
		"a bad cache": {func(p player) *process {
			p.write(gameFolder+"captured.cache", []byte("not a cache"))
			p.write(gameFolder+"records.cache", []byte("nor this"))
			return p.play(game)
		}, "captured.cache cannot be used"},
		"a damaged memory": {func(p player) *process {
			p.write(gameFolder+"game.json", []byte("{"))
			return p.play(game)
		}, "game.json is damaged"},
		"a bad config file": {func(p player) *process { return p.play(game, "--config", "absent.yaml") }, "absent.yaml"},
		"no data folder": {func(p player) *process {
			p.write("data", nil)
			return p.playFirst(game)
		}, "Playing without a cache"},
		"a full disk": {func(p player) *process {
			cmd := published(p).command(game, "--from", p.site.URL, "--trust", "key.pub")
			cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 0; exec "$@"`, "sh"}, cmd.Args...)
			return p.launch(nil, cmd)
		}, "file too large"},
		"no layer": {func(p player) *process {
			must(p.t, os.Remove(p.path("bin/"+layer.Manifest)))
			return p.play(game)
		}, "Playing without capture"},
		"no shadercheck": {func(p player) *process {
			must(p.t, os.Remove(p.path("bin/shadercheck")))
			return published(p).with("PATH=/bin").playFirst(game)
		}, "shadercheck is neither"},
		"a driver that cannot start": {func(p player) *process {
			return published(p).with(fakeDriverFault + "=crash at once").playFirst(game)
		}, "Playing without warming"},
		"a crash in warming": {func(p player) *process { return published(p).with(fakeDriverFault + "=crash").playFirst(game) }, "2 failed"},
		"a hang in warming":  {func(p player) *process { return published(p).with(fakeDriverFault + "=hang").playFirst(game) }, "has stalled"},
	} {
		t.Run(name, func(t *testing.T) { fault.play(newPlayer(t)).want(code, "the game runs", fault.says) })
	}
}

func TestPlayDoesNotWaitForAKnownHostThatHangs(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 0, 1)
	p.playFirst("true").want(0, "2 built")
	p.hangs.Store(true)
	// Nor for the driver, whose crash would be noted before the game.
	p.with(fakeDriverFault+"=crash at once").play(countBuilt).want(0, "the driver has 2.").wantUnsaid("slow").wantUnsaid("without warming")
}

func TestPlayWarmsLateNewsDuringTheGame(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 0)
	p.playFirst("true").want(0)
	p.publish(emulator, 1)
	p.hangs.Store(true)
	game := p.play(countBuilt + ";" + untilBuilt("2"))
	game.await("the driver has 1.")
	p.hangs.Store(false)
	game.want(0)
}

func TestPlayWaitsForADistantHostOnceAnHour(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 0)
	p.playFirst("true").want(0)
	p.publish(emulator, 1)
	memory := p.read(gameFolder + "game.json")
	p.write(gameFolder+"game.json", regexp.MustCompile(`"awaited":"\d+`).ReplaceAll(memory, []byte(`"awaited":"2000`)))
	asked := len(p.requested())
	p.hangs.Store(true)
	game := p.play(countBuilt)
	eventually(t, "the site is asked", func() bool { return len(p.requested()) > asked })
	time.Sleep(200 * time.Millisecond) // longer than a restart would wait
	p.hangs.Store(false)
	game.want(0, "the driver has 2.")
}

func TestPlayRepairsItsCache(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 0, 1)
	p.playFirst("true").want(0)
	whole := p.read(gameFolder + "captured.cache")
	p.write("whole", whole)
	for _, damaged := range [][]byte{whole[:len(whole)/2], bytes.Repeat([]byte{1}, len(whole))} {
		p.write(gameFolder+"captured.cache", damaged)
		p.play("until cmp -s whole " + gameFolder + "captured.cache; do sleep 0.05; done").want(0)
	}
}

func TestPlayPassesStreamsThrough(t *testing.T) {
	p := newPlayer(t)
	game := p.playWith(strings.NewReader("in"), "cat; echo err >&2; exit 3", "--json").want(3, "err\n", `"pipelines":0`)
	if got := game.stdout.String(); got != "in" {
		t.Errorf("standard output is %q", got)
	}
}

func TestEachSignalReachesTheEmulatorOnce(t *testing.T) {
	// After each signal the test waits until a second one, sent by play, would have come.
	const script = `trap 'echo INT' INT; trap 'echo TERM' TERM; trap 'n=$((n+1)); echo mark$n' USR2; trap 'exit 9' USR1
		echo ready; while :; do sleep 0.02 & wait; done`
	game := newPlayer(t).play(script)
	game.await("ready")
	pid := game.cmd.Process.Pid
	for n, send := range []struct {
		to     int
		signal syscall.Signal
	}{{-pid, syscall.SIGINT}, {pid, syscall.SIGINT}, {-pid, syscall.SIGTERM}, {pid, syscall.SIGTERM}} {
		must(t, syscall.Kill(send.to, send.signal))
		eventually(t, "the signal arrives", func() bool { return strings.Count(game.stdout.String(), "T") > n })
		time.Sleep(100 * time.Millisecond)
		must(t, syscall.Kill(pid, syscall.SIGUSR2))
		game.await(fmt.Sprint("mark", n+1))
	}
	must(t, syscall.Kill(pid, syscall.SIGUSR1))
	if got := strings.Fields(game.want(9).stdout.String()); strings.Join(got, " ") != "ready INT mark1 INT mark2 TERM mark3 TERM mark4" {
		t.Errorf("the emulator got %v", got)
	}
}

func TestPlayEndsAsTheEmulatorDid(t *testing.T) {
	p := newPlayer(t)
	p.willUse(emulator, 0)
	killed := p.play(captureRun+"; kill -TERM $$").want(-1, "0 of 1 pipelines were known")
	if status := killed.cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGTERM {
		t.Errorf("it ends with %v", killed.cmd.ProcessState)
	}
	p.play("ulimit -c 0; kill -SEGV $$").want(128 + int(syscall.SIGSEGV))
}

func TestCtrlCDuringWarmingStartsNoGame(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 0)
	game := p.with(fakeDriverFault + "=hang").playFirst("echo the game runs")
	game.await("Warming 1 pipeline")
	must(t, syscall.Kill(-game.cmd.Process.Pid, syscall.SIGINT))
	if said := game.want(exitFailed, "interrupted").stdout.String(); said != "" {
		t.Error(said)
	}
}
