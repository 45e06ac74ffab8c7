//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/released"
)

// eachRelease runs a test as a user who has just upgraded, and has no config file unless told.
func eachRelease(t *testing.T, test func(*testing.T, *user)) {
	released.Each(t, func(t *testing.T, dir string) {
		t.Parallel()
		test(t, &user{t: t, home: dir})
	})
}

func recorded[T any](u *user, name string) (said T) {
	must(u.t, json.Unmarshal(u.read("said/"+name), &said))
	return said
}

// submissionsOf describes the part of each game that no translator's version changes.
func submissionsOf(games ...wire.Game) (text string) {
	for _, g := range games {
		text += fmt.Sprintln(g.Name, g.Shaders, g.Jobs)
		for _, p := range g.Profiles {
			text += fmt.Sprintln(p.Profile)
		}
	}
	return text
}

func causesOf(report wire.GameReport) (text string) {
	for _, c := range report.Causes {
		text += fmt.Sprintln(c.Profile, c.Kind, c.Count, c.Shaders[0].Name)
	}
	return text
}

func wantSame[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestAReleasedLibraryOpensWhole(t *testing.T) {
	eachRelease(t, func(t *testing.T, u *user) {
		games, report := recorded[[]wire.Game](u, "games.json"), recorded[wire.GameReport](u, "report.json")
		must(t, os.CopyFS(u.path("restored/store"), os.DirFS(u.path("data/store"))))

		// Today's build of the same dumps, play log and config is what each must come to.
		fresh := u.with("SHADERCACHE_CONFIG=config.yaml")
		fresh.submit("shaders", "console", "play.log", "--game", "game", "--profile", "vulkan1.3,vulkan1.1", "--data-dir", "fresh")
		fresh.submit("shaders", "--game", "other", "--profile", "own", "--data-dir", "fresh")

		for _, folder := range []string{"data", "restored"} {
			run := func(args ...string) *process { return u.run(append(args, "--data-dir", folder)...) }
			wantSame(t, "games", submissionsOf(printed[[]wire.Game](run("games", "--json").want(0))...), submissionsOf(games...))
			verified := run("verify", "--json")
			<-verified.ended // until the rebuild, a newer translator leaves shaders unbuilt
			for _, problem := range printed[wire.Verified](verified).Problems {
				if !strings.Contains(problem.What, "are not built") {
					t.Errorf("%s: %+v", folder, problem)
				}
			}
			run("rebuild").want(0)
			run("gc").want(0)
			run("reindex").want(0)
			run("verify").want(0)

			now := printed[wire.GameReport](run("report", "game", "--json").want(0))
			wantSame(t, "the game", submissionsOf(now.Game), submissionsOf(report.Game))
			wantSame(t, "refusals", causesOf(now), causesOf(report))
			wantSame(t, "submissions", now.Submissions, report.Submissions)
			wantSame(t, "misses", now.MissGroups, report.MissGroups)
			run("report", "game").want(0, "blocked: hangs", "zero-shared-memory")
			for _, g := range games {
				for _, p := range g.Profiles {
					if !bytes.Equal(u.cache(g.Name, "--profile", p.Profile, "--data-dir", folder), fresh.cache(g.Name, "--profile", p.Profile, "--data-dir", "fresh")) {
						t.Errorf("%s: the cache of %s for %s is not that of a fresh build", folder, g.Name, p.Profile)
					}
				}
			}
		}
	})
}

func TestRebuildTranslatesWhatAReleaseRefused(t *testing.T) {
	eachRelease(t, func(t *testing.T, u *user) {
		u = u.with("SHADERCACHE_DATA_DIR=refused")
		u.run("rebuild").want(0, "1 translated")
		u.run("verify").want(0)
		u.run("export", "newer", "--format", "dir", "--out", "built").want(0)
		wantSame(t, "modules", len(u.glob("built/*.spv")), 1)
	})
}

func TestAReleasedSiteIsPulledAndPublishedOn(t *testing.T) {
	eachRelease(t, func(t *testing.T, u *user) {
		first := u.read("pulled.cache")
		must(t, os.CopyFS(u.path("behind.cache.pull"), os.DirFS(u.path("pulled.cache.pull"))))
		u.write("behind.cache", first)
		pull := func(out, revision string) []byte {
			t.Helper()
			u.run("pull", "./site", "game", "--out", out, "--trust", "key.pub").want(0, revision)
			return u.read(out)
		}
		publish := func(args ...string) *process {
			return u.run(append([]string{"publish", "game", "--to", "site", "--key", "key"}, args...)...)
		}
		for _, out := range []string{"new.cache", "pulled.cache"} {
			if !bytes.Equal(pull(out, "revision 2"), u.read("newest.cache")) {
				t.Errorf("%s is not what the release pulled", out)
			}
		}

		u.run("rebuild").want(0)
		u.write("more/p.dxbc", pixelShader(t, 3))
		u.submit("more", "--game", "game", "--profile", "vulkan1.3,vulkan1.1")
		publish().want(0, "revision 3 of game for vulkan1.1, vulkan1.3")
		third := pull("newer.cache", "revision 3 of game for vulkan1.3, 7 entries, 5 pipelines")
		for _, out := range []string{"pulled.cache", "behind.cache"} {
			if !bytes.Equal(pull(out, "revision 3"), third) {
				t.Errorf("%s is not what a new player gets", out)
			}
		}
		publish("--rollback", "1").want(0, "revision 4")
		pull("pulled.cache", "revision 4 of game for vulkan1.3, 3 entries, 1 pipeline")
	})
}

func TestAReleasedStoreThatLacksAJobLosesNothing(t *testing.T) {
	eachRelease(t, func(t *testing.T, u *user) {
		job := recorded[wire.GameReport](u, "report.json").Jobs[1]
		for _, path := range []string{"index.db", "store/jobs/" + job, "store/ends/" + job} {
			must(t, os.Remove(filepath.Join(u.path("data"), path)))
		}
		sources := u.glob("data/store/sources/*")
		u.run("verify").want(exitFailed, "jobs/"+job)
		u.run("gc").want(exitFailed, job)
		wantSame(t, "sources", u.glob("data/store/sources/*"), sources)
		u.run("remove", "--job", job).want(0)
		u.run("verify", "--repair").want(0)
		u.run("gc").want(0)
	})
}
