package layer_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func (c client) testDevices(t *testing.T) {
	inOrder := func(archives []*archive) (numbers [][]uint32) {
		slices.SortFunc(archives, func(a, b *archive) int { return slices.Compare(a.numbers(), b.numbers()) })
		for _, a := range archives {
			numbers = append(numbers, a.numbers())
		}
		return numbers
	}
	// The child of a fork drops its parent's capture without freeing it.
	equal(t, "after a fork", inOrder(c.playAll(t, "forked", "ASAN_OPTIONS=detect_leaks=0")), [][]uint32{{1, 4}, {3}})

	two := c.playAll(t, "two_devices")
	equal(t, "on two devices", inOrder(two), [][]uint32{{1}, {2}})
	equal(t, "the second's features", two[1].variant().Features, []string{"geometryShader"})
}

// The pipelines reach the file while the program sits idle.
func (c client) testKilled(t *testing.T) {
	dir := t.TempDir()
	cmd := c.command(t, "wait_to_be_killed", dir)
	if _, err := cmd.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	written := func() bool {
		paths, _ := filepath.Glob(filepath.Join(dir, "*.foz"))
		if len(paths) == 0 {
			return false
		}
		a, err := read(t, paths[0])
		return err == nil && len(a.numbers()) == 20
	}
	deadline := time.Now().Add(30 * time.Second)
	for !written() && time.Now().Before(deadline) {
		time.Sleep(5 * time.Millisecond)
	}
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if cmd.Wait() == nil {
		t.Fatal("the client ended by itself")
	}
	equal(t, "pipelines", only(t, readAll(t, dir)).numbers(), upTo(20))
}

func (c client) testFolders(t *testing.T) {
	dir := t.TempDir()
	playIn := func(scenario, folder string) string {
		cmd := c.command(t, scenario, folder)
		cmd.Dir = dir
		return finish(t, cmd)
	}
	equal(t, "output with no folder set", playIn("reused_handle", ""), "")
	equal(t, "messages about a missing folder", strings.Count(playIn("reused_handle", "missing"), "capture has stopped"), 1)
	equal(t, "archives", len(readAll(t, dir)), 0)

	const relative = "a %s folder"
	if err := os.Mkdir(filepath.Join(dir, relative), 0o700); err != nil {
		t.Fatal(err)
	}
	playIn("changed_folder", relative)
	equal(t, "pipelines", only(t, readAll(t, filepath.Join(dir, relative))).numbers(), upTo(1))
}

func (c client) testFullDisk(t *testing.T) {
	got := c.play(t, "full_disk").numbers()
	if len(got) == 0 || len(got) == 20 || !slices.Equal(got, upTo(uint32(len(got)))) {
		t.Errorf("got the pipelines %v, want the first few", got)
	}
}

func (c client) testMemory(t *testing.T) {
	// Of 31 modules of 10 MiB, 25 fit. The last pipeline needs one that does not.
	a := c.play(t, "memory_runs_out")
	equal(t, "left out", a.NotCaptured, map[string]int{"memory": 6, "dependency": 1})
	equal(t, "pipelines", a.numbers(), upTo(1))

	// Six are held, and the seventh goes to the disk.
	equal(t, "megabytes written", len(c.play(t, "many_idle_modules").raw)/1e6, 10)
}
