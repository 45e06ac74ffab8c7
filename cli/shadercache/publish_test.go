//go:build unix

package main

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"shadercache/capture/capturetest"
	"shadercache/translator/contract"
)

func (u *user) publish(args ...string) *process {
	if len(u.glob("key")) == 0 {
		u.run("keygen", "--out", "key").want(0)
	}
	return u.run(append([]string{"publish", "--to", "site", "--key", "key"}, args...)...)
}

func (u *user) wantPulled(game, phrase string, args ...string) {
	u.t.Helper()
	u.run(append([]string{"pull", u.path("site"), game, "--out", u.t.TempDir() + "/cache", "--trust", "key.pub"}, args...)...).want(0, phrase)
}

func TestASubmitBuildsTheGamesProfiles(t *testing.T) {
	u := newUser(t)
	u.write("first.tar", bulk(t, 0, 20))
	u.write("next.tar", bulk(t, 20, 1))
	u.submit("first.tar", "--game", "g", "--profile", "vulkan1.1")
	u.publish("g").want(0)
	u.submit("next.tar", "--game", "g")
	u.publish("g").want(0)
	u.wantPulled("g", "for vulkan1.1, 21 entries")
}

func TestPublishSignsNoUnbuiltShadersUnasked(t *testing.T) {
	u := newUser(t)
	u.write("first.tar", bulk(t, 0, 20))
	u.write("next.tar", bulk(t, 20, 1))
	u.submit("first.tar", "--game", "g", "--profile", "vulkan1.1")
	u.submit("next.tar", "--game", "g", "--profile", "vulkan1.3")
	u.publish("g").want(exitFailed, `1 shaders of "g" are not built for vulkan1.1`)
	u.publish("--all").want(exitFailed, "not built")
	u.publish("g", "--profile", "vulkan1.3").want(exitFailed, `20 shaders of "g" are not built for vulkan1.3`)
	if signed := u.glob("site/games/*"); len(signed) > 0 {
		t.Fatalf("the site has %v", signed)
	}
	u.publish("g", "--partial").want(0, "vulkan1.3 lacks 20 shaders")
	u.run("rebuild").want(0)
	u.publish("g").want(0)
	u.wantPulled("g", "for vulkan1.3, 21 entries")
}

func TestPublishSignsNoFailedShadersUnasked(t *testing.T) {
	u := newUser(t)
	u.writeFixable()
	u.write("module.spv", u.translated())
	u.write("tool", []byte("#!/bin/sh\n[ $1 = compute ] && kill -9 $$\ncp "+u.path("module.spv")+" $2\n"))
	u = u.configure("config.yaml", `profiles: {tool: {command: [%q, "{stage}", "{output}"]}}`, u.path("tool"))
	if job := u.submit("one", "--game", "g", "--profile", "tool,vulkan1.3"); job.Failed != 1 {
		t.Fatalf("got %+v", job.Counts)
	}
	u.publish("g").want(exitFailed, `1 shaders of "g" failed to build for tool`)
	u.publish("g", "--partial").want(0, "tool lacks 1 shader")
}

func TestPlayersLoseTheModulesOfAGameThatIsAllBlocked(t *testing.T) {
	u := newUser(t)
	u.write("p.dxbc", pixelShader(t, 1))
	u.submit("p.dxbc", "--game", "g")
	pull := func() *process { return u.run("pull", u.path("site"), "g", "--out", "cache", "--trust", "key.pub") }
	u.publish("g").want(0)
	pull().want(0, " 1 entry")

	blocker := u.configure("fixes.yaml", "fixes: [{shaders: [%s], block: true}]", contract.Sum(u.read("p.dxbc")))
	blocker.publish("--all").want(0, "vulkan1.3 is now empty")
	pull().want(0, " 0 entries")
	u.wantPulled("g", " 0 entries")
	u.publish("g").want(0, "has not changed since revision 2")
	u.run("publish", "g", "--to", "elsewhere", "--key", "key").want(exitFailed, "no module to publish")

	u.configure("fixes.yaml", "fixes: []").publish("g").want(0)
	pull().want(0, " 1 entry")
}

func TestPlayersLoseTheModulesOfAProfileWhoseLastJobWasRemoved(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump)
	job := u.submit(exampleDump, "--profile", "vulkan1.1")
	u.publish("dump").want(0)
	u.run("remove", "--job", job.ID).want(0)

	u.publish("dump", "--profile", "vulkan1.3").want(0, "has not changed")
	u.publish("dump", "--profile", "Vulkan1.3,vulkan1.2").want(exitFailed, "vulkan1.2: there is no module to publish")
	u.publish("dump").want(0, "vulkan1.1 is now empty")
	u.wantPulled("dump", " 0 entries", "--profile", "vulkan1.1")
	u.wantPulled("dump", " 4 entries", "--profile", "vulkan1.3")
	u.publish("dump", "--rollback", "1").want(0)
	u.wantPulled("dump", " 4 entries", "--profile", "vulkan1.1")
}

func TestWhatIsWithdrawnReturnsOnlyByName(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump, "--game", "gone")
	u.submit(exampleDump, "--game", "kept", "--profile", "vulkan1.1,vulkan1.3")
	u.publish("--all").want(0)
	u.run("unpublish", "gone", "--to", "site", "--key", "key").want(0)
	u.run("unpublish", "kept", "--profile", "vulkan1.1", "--to", "site", "--key", "key").want(0)
	const gameStays, profileStays = "gone is left out: it was withdrawn", "vulkan1.1 stays withdrawn"
	u.publish("--all").want(0, gameStays, profileStays, "kept has not changed", "lists 1 game")
	u.publish("kept").want(0, profileStays, "kept has not changed")

	u.run("keygen", "--out", "next").want(0)
	rekeyed := func(args ...string) *process { return u.publish(append(args, "--key", "next")...) }
	rekeyed("--all", "--new-key").want(0, "gone is withdrawn", profileStays, "of kept for vulkan1.3:", "lists 1 game")
	rekeyed("--all").want(0, gameStays, profileStays, "lists 1 game")
	rekeyed("gone").want(0, "lists 2 games")
	rekeyed("kept", "--profile", "vulkan1.1").want(0, "of kept for vulkan1.1, vulkan1.3")
	rekeyed("--all").want(0).wantUnsaid("withdrawn")
	rekeyed("kept", "--rollback", "3").want(0, "of kept for vulkan1.3:")
	rekeyed("--all").want(0, profileStays)

	u.run("unpublish", "kept", "--profile", "vulkan1.3", "--to", "site", "--key", "next").want(0)
	rekeyed("kept").want(exitFailed, "withdrawn until --profile names it")
	rekeyed("kept", "--profile", "vulkan1.1").want(0)
	rekeyed("--all").want(0, "vulkan1.3 stays withdrawn")
}

func TestARollbackBringsBackNothingThatIsBlocked(t *testing.T) {
	shader := pixelShader(t, 1)
	for name, id := range map[string]string{"a shader": contract.Sum(shader).String(), "a pipeline": pipelineID(0)} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.write("g/p.dxbc", shader)
			u.write("g/run.foz", capturetest.Archive(capturetest.Variant("emu"), 1, 0, 1))
			u.run("submit", "g").want(0)
			u.publish("g").want(0)
			blocker := u.configure("fixes.yaml", "fixes: [{game: g, shaders: ['%.12s'], block: true}]", id)
			blocker.publish("g").want(0, "revision 2")

			refusal := id[:12] + ", which is now blocked"
			u.publish("g", "--rollback", "1").want(exitFailed, refusal)
			blocker.publish("g", "--rollback", "1", "--data-dir", "empty").want(exitFailed, refusal)
			u.publish("g", "--rollback", "2").want(0, "has not changed since revision 2")
			for _, change := range [][]string{{"rename", "g", "h"}, {"rename", "h", "g"}, {"remove", "g"}, {"submit", "g"}} {
				u.run(change...).want(0)
				u.publish("g", "--rollback", "1").want(exitFailed, refusal)
			}
			u.configure("none.yaml", "fixes: []").publish("g", "--rollback", "1").want(0, "lifted", "revision 3")
		})
	}
}

func TestAnExportLeavesAKeyAlone(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump)
	u.publish("dump").want(0)
	u.run("export", "dump", "--out", "key").want(exitFailed, "key is a private key")
	u.publish("dump").want(0, "has not changed")
}

func TestAKilledPublishLeavesNoCopy(t *testing.T) {
	u := newUser(t)
	must(t, os.Mkdir(u.path("temp"), 0o700))
	u = u.with("TMPDIR=" + u.path("temp"))
	u.submit(exampleDump)
	u.publish("dump").want(0)
	// Publish reads the site once it has exported the game, and a pipe holds it there.
	manifest := u.glob("site/games/*/manifest*")[0]
	must(t, os.Remove(manifest))
	must(t, syscall.Mkfifo(manifest, 0o600))
	publish := u.publish("dump")
	eventually(t, "publish reads the site", func() bool {
		pipe, err := os.OpenFile(manifest, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		if err == nil {
			t.Cleanup(func() { pipe.Close() })
		}
		return err == nil
	})
	publish.kill()
	if left := slices.DeleteFunc(u.glob("temp/*"), func(path string) bool { return strings.Contains(path, "socket") }); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
