// Package released gives tests what earlier releases wrote. testdata/record.sh makes each archive,
// and says what it holds.
package released

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
)

// Each runs a subtest for each release, on a copy of its files.
func Each(t *testing.T, test func(t *testing.T, dir string)) {
	paths, err := filepath.Glob(filepath.Join(testenv.Root(), "internal", "testsupport", "released", "testdata", "*.zip"))
	if len(paths) == 0 {
		t.Fatalf("no release is recorded: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".zip"), func(t *testing.T) {
			archive, err := zip.OpenReader(path)
			if err != nil {
				t.Fatal(err)
			}
			defer archive.Close()
			dir := t.TempDir()
			if err := os.CopyFS(dir, archive); err != nil {
				t.Fatal(err)
			}
			test(t, dir)
		})
	}
}
