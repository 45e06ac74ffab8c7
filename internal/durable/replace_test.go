package durable

import (
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func namesIn(t *testing.T, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

type midway func()

func (look midway) WriteTo(w io.Writer) (int64, error) {
	n, err := io.WriteString(w, "content")
	look()
	return int64(n), err
}

func TestAFileBeingWrittenHasNoName(t *testing.T) {
	dir := t.TempDir()
	probe, _ := createUnnamed(filepath.Join(dir, "probe"))
	if probe == nil {
		t.Skipf("this file system of %s has no unnamed files", runtime.GOOS)
	}
	probe.Close()
	err := WriteFile(filepath.Join(dir, "out"), midway(func() {
		if names := namesIn(t, dir); len(names) > 0 {
			t.Errorf("a kill would leave %v", names)
		}
	}))
	if data, _ := os.ReadFile(filepath.Join(dir, "out")); err != nil || string(data) != "content" {
		t.Errorf("wrote %q: %v", data, err)
	}
}

func TestTheNextWriterClearsUpOnlyAfterDeadOnes(t *testing.T) {
	dir := t.TempDir()
	dead, live, users := "out.tmp-"+rand.Text(), "out.tmp-"+rand.Text(), "out.tmp-notes"
	for _, name := range []string{dead, live, users} {
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		markInUse(file)
		if name == live {
			defer file.Close()
		} else {
			file.Close()
		}
	}
	if err := WriteFile(filepath.Join(dir, "out"), strings.NewReader("content")); err != nil {
		t.Fatal(err)
	}
	if got, want := namesIn(t, dir), []string{"out", live, users}; !slices.Equal(got, want) {
		t.Errorf("the folder has %v, want %v", got, want)
	}
}
