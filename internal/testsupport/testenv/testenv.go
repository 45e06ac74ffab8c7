// Package testenv finds the programs and data that tests use from outside the project.
// A missing one skips the test on a developer's machine and fails it in CI.
package testenv

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing ends a test for want of something that CI must have.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf("%s is missing", what)
	}
	tb.Skipf("%s is missing", what)
}

// Root returns the project's top folder.
func Root() string { return root }

// root is found at the start, since a test may leave its package's folder.
var root = func() string {
	dir, _ := os.Getwd() // with no working folder, files are simply missing
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// ToolsDir is the conda-forge environment that .ci/tools makes.
func ToolsDir() string {
	if dir := os.Getenv("TEST_TOOLS_DIR"); dir != "" {
		return dir
	}
	cache, _ := os.UserCacheDir() // with no home folder, the tools are simply missing
	return filepath.Join(cache, "shadercache-tools")
}

// Tool returns the path of a program from the tools folder, or else from PATH.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	for _, candidate := range []string{filepath.Join(ToolsDir(), "bin", name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	Missing(tb, "the program "+name)
	return ""
}

// Lavapipe returns the driver manifest of conda-forge's lavapipe, for VK_DRIVER_FILES.
func Lavapipe(tb testing.TB) string {
	tb.Helper()
	return firstMatch(tb, "lavapipe", filepath.Join(ToolsDir(), "share/vulkan/icd.d/lvp_icd*.json"))
}

// RADV returns the driver manifest of the system's RADV, for VK_DRIVER_FILES.
func RADV(tb testing.TB) string {
	tb.Helper()
	return firstMatch(tb, "RADV", "/usr/share/vulkan/icd.d/radeon_icd*.json")
}

func firstMatch(tb testing.TB, what, pattern string) string {
	tb.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		Missing(tb, what)
	}
	return paths[0]
}

// Shared returns a path inside the outside test data: $TEST_DATA_DIR, or the folder
// "shared" beside the project.
func Shared(tb testing.TB, path string) string {
	tb.Helper()
	dir := os.Getenv("TEST_DATA_DIR")
	if dir == "" {
		dir = filepath.Join(Root(), "..", "shared")
	}
	full := filepath.Join(dir, filepath.FromSlash(path))
	if _, err := os.Stat(full); err != nil {
		Missing(tb, "the data set "+path)
	}
	return full
}

// A File is one file of a data set.
type File struct {
	Name string // relative to the data set, with forward slashes
	Data []byte
}

// SharedFiles reads every file with the given extension below a folder of the outside
// test data, in lexical order.
func SharedFiles(tb testing.TB, path, ext string) []File {
	tb.Helper()
	root := os.DirFS(Shared(tb, path))
	var files []File
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ext {
			return err
		}
		data, err := fs.ReadFile(root, name)
		files = append(files, File{name, data})
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	if len(files) == 0 {
		Missing(tb, "the data set "+path)
	}
	return files
}
