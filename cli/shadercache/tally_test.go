package main

import (
	"archive/tar"
	"bytes"
	"maps"
	"os"
	"strings"
	"testing"

	"shadercache/coordinator/wire"
)

func TestEachGameOfALibraryIsAccountedFor(t *testing.T) {
	u := newUser(t)
	for _, stray := range []string{"README", ".git/HEAD", "A/1.txt", "A/2.txt", "A/3.txt", "B/1.txt", "D/1.txt", "D/2.txt"} {
		u.write("all/"+stray, []byte("no shader"))
	}
	u.write("all/B/b.dxbc", pixelShader(t, 1))
	u.write("all/C/c.dxbc", pixelShader(t, 2))
	u.write("all/D/d.dxbc", pixelShader(t, 3))
	must(t, os.Mkdir(u.path("all/Empty"), 0o777))
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	must(t, w.AddFS(os.DirFS(u.path("all"))))
	must(t, w.Close())
	u.write("all.tar", archive.Bytes())

	for _, library := range []string{"all", "all.tar"} {
		run := u.run("submit", "--library", library, "--json", "--data-dir", library+".data").
			want(exitFailed, `"A" has no shader (3 files skipped)`, `"Empty" has no shader (0 files skipped)`)
		if said := run.stderr.String(); strings.Count(said, "has no shader") != 2 {
			t.Errorf("%s: %s", library, said)
		}
		result, skipped := printed[buildResult](run), map[string]int{}
		for _, job := range result.Jobs {
			skipped[job.Game] = job.Skipped
		}
		if !maps.Equal(skipped, map[string]int{"B": 1, "C": 0, "D": 2}) || result.Skipped != 8 {
			t.Errorf("%s: skipped %v, and %d in all", library, skipped, result.Skipped)
		}
	}

	run := u.run("submit", "all/A", "all/C", "--json").want(exitFailed, `"A" has no shader`)
	if job := printed[wire.Job](run); job.Game != "C" || job.Skipped != 0 {
		t.Errorf("two dumps: %+v", job)
	}
	if job := u.submit("all/C", "all/A", "--game", "Both"); job.Skipped != 3 {
		t.Errorf("two dumps of one game: %+v", job)
	}
}
