//go:build unix

package main

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"shadercache/capture/capturetest"
	"shadercache/coordinator/wire"
)

func TestKillingSubmitAtAnyMomentLosesNothing(t *testing.T) {
	u := newUser(t)
	const shaders = 5000
	dumps := 0
	nextDump := func() {
		u.write("game.tar", bulk(t, dumps*shaders, shaders))
		u.submit("game.tar", "--data-dir", "undisturbed")
		dumps++
	}
	nextDump()

	// Each run dies as soon as it has made one more of something, or else a moment after it
	// starts. One that gets to its end first is tried again with more work.
	for i, made := range []string{
		"", "store/leases/*", "store/sources/*", "store/sources/*", "store/lists/*", "store/jobs/*",
		"store/.work/put*", "store/modules/*", "store/modules/*", "store/ends/*",
	} {
		for {
			before := u.glob("data/" + made)
			isNew := func(path string) bool { return made != "" && !slices.Contains(before, path) }
			p := u.run("submit", "game.tar", "--threads", "1")
			for start := time.Now(); p.running() && !slices.ContainsFunc(u.glob("data/"+made), isNew) && (made != "" || time.Since(start) < 10*time.Millisecond); {
				time.Sleep(500 * time.Microsecond)
			}
			signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGKILL, syscall.SIGINT}[i%4]
			_ = p.cmd.Process.Signal(signal) // it may have finished
			if <-p.ended; !p.cmd.ProcessState.Success() {
				break
			}
			nextDump()
		}
	}
	if job := u.submit("game.tar"); job.Translated+job.Reused != shaders {
		t.Errorf("%+v", job.Counts)
	}
	if !bytes.Equal(u.cache("game"), u.cache("game", "--data-dir", "undisturbed")) {
		t.Error("the cache differs from an undisturbed one")
	}
	u.run("verify").want(0)
	if status := u.run("status").want(0).stdout.String(); strings.Contains(status, "interrupted") {
		t.Errorf("a job is left over:\n%s", status)
	}
}

// holdFolder starts a submit that owns the data folder until its input is closed.
func (u *user) holdFolder(args ...string) (*process, io.WriteCloser) {
	input, feed, err := os.Pipe()
	must(u.t, err)
	defer input.Close()
	p := u.start(input, append([]string{"submit", "-", "--game", "holder"}, args...)...)
	eventually(u.t, "the folder has an owner", func() bool { return len(u.glob("*/run/socket"))+len(u.glob("*/run/address")) > 0 })
	u.t.Cleanup(func() { feed.Close() })
	return p, feed
}

func TestASecondSubmitOutlivesTheFoldersOwner(t *testing.T) {
	for _, end := range []string{"finishes", "is interrupted", "is killed"} {
		t.Run(end, func(t *testing.T) {
			u := newUser(t)
			// The command holds each shader until the file "go" exists.
			u.write("slow.sh", []byte("#!/bin/sh\ntouch "+u.path("started")+"\nuntil [ -e "+u.path("go")+" ] || [ ! -e "+u.path("started")+" ]; do sleep 0.05; done\n"+
				"cp "+u.path("module.spv")+" out/shader.spv"))
			u.write("module.spv", capturetest.Module(capturetest.Fragment, 0))
			u.write(".config/shadercache/config.yaml", []byte("profiles: {slow: {command: ["+u.path("slow.sh")+"]}}"))
			u.write("second.tar", bulk(t, 0, 3))
			owner, feed := u.holdFolder()
			second := u.run("submit", "second.tar", "--json", "--profile", "vulkan1.3,slow")
			eventually(t, "the second job is being built", func() bool { return len(u.glob("started")) > 0 })
			u.run("status").want(0, "second", "running")

			switch end {
			case "finishes":
				feed.Close()
				owner.want(exitFailed, "no shader")
			case "is interrupted":
				must(t, owner.cmd.Process.Signal(syscall.SIGINT))
				owner.want(exitFailed, "interrupted")
			default:
				owner.kill()
			}
			u.write("go", nil)
			if job := printed[wire.Job](second.want(0)); job.Translated != 3 || job.Refused != 0 {
				t.Errorf("%+v", job)
			}
			u.run("verify").want(0)
		})
	}
}

func TestManySubmitsAtOnce(t *testing.T) {
	u := newUser(t)
	var all []*process
	for i, name := range []string{"a.tar", "b.tar", "c.tar", "d.tar"} {
		u.write(name, bulk(t, 500*i, 2500))
		all = append(all, u.run("submit", name, "--json"), u.run("games"))
	}
	for i, p := range all {
		if p.want(0); i%2 == 0 && printed[wire.Job](p).Modules != 2500 {
			t.Errorf("%s", &p.stdout)
		}
	}
	u.run("verify").want(0)
	u.run("status").want(0, "4 games, 4,000 shaders, 4,000 modules")
}

func TestAFolderTooDeepForASocket(t *testing.T) {
	u := newUser(t)
	deep := []string{"--data-dir", strings.Repeat("deep", 50)}
	owner, _ := u.holdFolder(deep...)
	u.submit(append(deep, exampleDump)...)
	u.run(append(deep, "reindex")...).want(exitFailed, "waiting for", "another shadercache process")
	socket := string(u.read(deep[1] + "/run/address"))
	owner.kill()
	u.run(append(deep, "games")...).want(0, "dump")
	if _, err := os.Stat(socket); err == nil {
		t.Errorf("%s is left behind", socket)
	}
}
