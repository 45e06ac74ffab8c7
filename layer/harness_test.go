package layer_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"shadercache/capture"
	"shadercache/internal/testsupport/testenv"
	"shadercache/layer"
	"shadercache/layer/layertest"
	"shadercache/storage/fossilize"
	"shadercache/translator/contract"
)

const library = "libshadercache-capture.so"

var rehash = flag.String("rehash", "", "path of fossilize-rehash, to check each archive with")

func run(tb testing.TB, name string, args ...string) []byte {
	tb.Helper()
	out, err := exec.Command(testenv.Tool(tb, name), args...).CombinedOutput()
	if err != nil {
		tb.Fatalf("%s: %v\n%s", name, err, out)
	}
	return out
}

// khronosHeaders returns the folder that has Khronos's own headers.
func khronosHeaders(tb testing.TB) string {
	tb.Helper()
	include := filepath.Join(testenv.ToolsDir(), "include")
	if _, err := os.Stat(filepath.Join(include, "vulkan", "vulkan_core.h")); err != nil {
		testenv.Missing(tb, "a current Vulkan header")
	}
	return include
}

// compile builds a folder of testdata against those headers, and so checks ours.
func compile(tb testing.TB, folder, out string, flags ...string) {
	tb.Helper()
	include := khronosHeaders(tb)
	sources, _ := filepath.Glob(filepath.Join("testdata", folder, "*.c"))
	run(tb, "cc", slices.Concat([]string{"-std=gnu2x", "-pthread", "-I", include, "-o", out}, sources, flags)...)
}

// A client is the program in testdata/mock, which has the layer between it and a mock driver.
type client string

func buildClient(t *testing.T, flags string) client {
	khronosHeaders(t) // before the slow build
	testenv.Compiler(t, "cc", testenv.Library{Name: flags, Flags: flags})
	dir := t.TempDir()
	layertest.Build(t, dir, "CFLAGS=-g -Werror -fno-sanitize-recover=all "+flags)
	program := filepath.Join(dir, "client")
	compile(t, "mock", program, flags, filepath.Join(dir, library))
	return client(program)
}

func (c client) command(t *testing.T, scenario, dir string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, string(c), scenario)
	cmd.Env = append(os.Environ(), layer.FolderVariable+"="+dir, "HOME=/home/secret")
	return cmd
}

func finish(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

func (c client) playAll(t *testing.T, scenario string, env ...string) []*archive {
	t.Helper()
	dir := t.TempDir()
	cmd := c.command(t, scenario, dir)
	cmd.Env = append(cmd.Env, env...)
	finish(t, cmd)
	return readAll(t, dir)
}

// play runs a scenario that writes one archive.
func (c client) play(t *testing.T, scenario string, env ...string) *archive {
	t.Helper()
	return only(t, c.playAll(t, scenario, env...))
}

func only[T any](tb testing.TB, values []T) T {
	tb.Helper()
	if len(values) != 1 {
		tb.Fatalf("got %d of %T, want one", len(values), values)
	}
	return values[0]
}

type archive struct {
	*fossilize.Summary
	tb      testing.TB
	name    string
	raw     []byte
	objects capture.Objects
}

func read(tb testing.TB, path string) (*archive, error) {
	a := &archive{tb: tb, name: filepath.Base(path), objects: capture.Objects{}}
	var err error
	a.raw, err = os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	a.Summary, err = fossilize.Read(bytes.NewReader(a.raw), int64(len(a.raw)), func(_ contract.ID, o capture.Object) error {
		a.objects.Add(o)
		return nil
	})
	return a, err
}

// readAll reads a folder's archives, and fails if the reader finds fault with any.
func readAll(tb testing.TB, dir string) (archives []*archive) {
	tb.Helper()
	files, err := os.ReadDir(dir)
	if err != nil {
		tb.Fatal(err)
	}
	for _, file := range files {
		a, err := read(tb, filepath.Join(dir, file.Name()))
		if err != nil {
			tb.Fatal(err)
		}
		if a.Cut || a.Damaged > 0 || len(a.LeftOut) > 0 {
			tb.Fatal(a.Notes())
		}
		if *rehash != "" {
			a.checkWithFossilize(filepath.Join(dir, file.Name()))
		}
		archives = append(archives, a)
	}
	return archives
}

// checkWithFossilize has Fossilize parse an archive and write it anew, which must change no pipeline.
func (a *archive) checkWithFossilize(path string) {
	a.tb.Helper()
	rewritten := filepath.Join(a.tb.TempDir(), "rewritten.foz")
	printed := run(a.tb, *rehash, "--input-db", path, "--output-db", rewritten)
	theirs, err := read(a.tb, rewritten)
	if err != nil {
		a.tb.Fatalf("%v\n%s", err, printed)
	}
	for id, o := range a.objects {
		if o.Kind().IsPipeline() && theirs.objects[id] == nil {
			a.tb.Errorf("Fossilize lost or changed a pipeline: %q\n%s", theirs.Notes(), printed)
		}
	}
}

func (a *archive) decode(id contract.ID) *capture.Info {
	a.tb.Helper()
	info, err := a.objects[id].Decode()
	if err != nil {
		a.tb.Fatal(err)
	}
	return info
}

func (a *archive) pipelines() (infos []*capture.Info) {
	for _, run := range a.Runs {
		for _, id := range run.Pipelines {
			infos = append(infos, a.decode(id))
		}
	}
	return infos
}

func (a *archive) variant() *capture.Variant {
	a.tb.Helper()
	v, err := a.objects[only(a.tb, a.Runs).Variant].Variant()
	if err != nil {
		a.tb.Fatal(err)
	}
	return v
}

// numbers are those that the client gave to its compute pipelines' modules, in order.
func (a *archive) numbers() (numbers []uint32) {
	for _, p := range a.pipelines() {
		code := a.objects[p.Struct("stage").ID("module")]
		numbers = append(numbers, binary.LittleEndian.Uint32(code[12:]))
	}
	return numbers
}

func upTo(last uint32) (numbers []uint32) {
	for n := range last {
		numbers = append(numbers, n+1)
	}
	return numbers
}
