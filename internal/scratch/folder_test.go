package scratch

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestOnlyAnAbandonedFolderIsSwept(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	want := func(paths ...string) {
		t.Helper()
		if left, _ := filepath.Glob(filepath.Join(temp, "*")); !slices.Equal(left, paths) {
			t.Errorf("%v are left, want %v", left, paths)
		}
	}
	stranger := filepath.Join(temp, "other")
	must(os.Mkdir(stranger, 0o700))
	must(os.WriteFile(stranger+lockSuffix, nil, 0o600))
	used, err := NewFolder()
	must(err)
	abandoned, err := NewFolder()
	must(err)
	must(os.WriteFile(filepath.Join(abandoned.Path, "file"), nil, 0o600))
	must(abandoned.lock.Unlock()) // as the end of its process would

	sweep()
	want(stranger, stranger+lockSuffix, used.Path, used.Path+lockSuffix)
	used.Remove()
	want(stranger, stranger+lockSuffix)
}
