//go:build unix

package main

import (
	"slices"
	"testing"
)

func TestACommandNeverGoesToAnotherStoreThanItNames(t *testing.T) {
	u := newUser(t)
	_, url := u.startCoordinator("--store", "served")
	u.run("submit", exampleDump, "--store", "other").want(exitFailed, "served, not", "other;")
	u.with("SHADERCACHE_STORE=other").run("gc").want(exitFailed, "served, not")
	u.configure("other.yaml", "store: s3://other").run("games").want(exitFailed, "served, not s3://other")

	u.run("submit", exampleDump, "--store", "other", "--server", url).want(exitUsage, "only its own store")
	client := u.configure("client.yaml", "server: %s", url)
	client.with("SHADERCACHE_STORE=other").run("submit", exampleDump).want(exitUsage, "only its own store")
	client.run("submit", exampleDump, "--data-dir", "mine").want(exitUsage, "name a server")
	client.submit(exampleDump, "--data-dir", "mine", "--server", "")
	if games := u.gameNames(); len(games) > 0 {
		t.Errorf("the coordinator's store has %v", games)
	}

	u.run("submit", exampleDump, "--store", u.path("served")+"/", "--threads", "7").want(0, "no effect", "threads")
	u.configure("both.yaml", "server: %s\nstore: served", url).run("rebuild", "--threads", "7").want(0, "--threads has no effect with a server")
	if games := u.gameNames(); !slices.Equal(games, []string{"dump:5"}) {
		t.Errorf("the coordinator's store has %v", games)
	}
}

func TestACommandDoesNotChangeStoreWhenItTakesOver(t *testing.T) {
	u := newUser(t)
	const waiting = "profiles: {slow: {command: [sleep, '20']}}"
	owner, _ := u.configure("config.yaml", waiting).startCoordinator("--store", "served")
	submit := u.run("submit", exampleDump, "--profile", "slow")
	eventually(t, "the job is stored", func() bool { return len(u.glob("served/jobs/*")) > 0 })
	owner.stop()
	submit.want(exitFailed, "to go on with its store, name it", "served")
	if made := u.glob("data/store"); len(made) > 0 {
		t.Errorf("it made %v", made)
	}
}

func TestAnOwnersCommandDoesNotStandInForAnother(t *testing.T) {
	u := newUser(t)
	u.configure("old.yaml", "profiles: {tool: {command: ['false', old]}}").startCoordinator()
	other := u.configure("new.yaml", "profiles: {tool: {command: ['false', new]}}")
	other.run("submit", exampleDump, "--profile", "tool").want(exitFailed, `does not have your profile "tool"`)
	other.run("rebuild").want(exitFailed, `does not have your profile "tool"`)
	other.submit(exampleDump, "--profile", "vulkan1.3")
}
