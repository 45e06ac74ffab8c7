//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shadercache/capture"
	"shadercache/internal/testsupport/testenv"
	"shadercache/layer"
	"shadercache/layer/layertest"
	"shadercache/storage/fossilize"
	"shadercache/translator/contract"
)

// Wine's Vulkan loader takes no Windows layers, so the DLL runs between the mock loader and driver of
// the layer's own tests. The client exits with its device open, and Windows then ends the writer thread.
func testWindowsLayer(t *testing.T, env []string) {
	const compiler, mock, folder = "x86_64-w64-mingw32-gcc", "../layer/testdata/mock/", "Pokémon 銀"
	m := newMachine(t, append([]string{"LC_ALL=C.UTF-8", layer.FolderVariable + "=" + folder}, env...)...)
	layertest.Build(t, m.home, "CC="+testenv.Tool(t, compiler), "CFLAGS=-O1")
	run(t, compiler, "-std=gnu2x", "-static-libgcc", "-idirafter", filepath.Join(testenv.ToolsDir(), "include"), "-o", m.path("client.exe"),
		mock+"client.c", mock+"mock.c", mock+"objects.c", m.path("shadercache-capture.dll"))
	check(t, os.Mkdir(m.path(folder), 0o700))
	m.run(testenv.Tool(t, "wine"), "client.exe", "exit_at_once")

	files, err := os.ReadDir(m.path(folder))
	if err != nil || len(files) != 1 {
		t.Fatalf("got the archives %v: %v", files, err)
	}
	archive, objects := m.read(filepath.Join(folder, files[0].Name())), capture.Objects{}
	summary, err := fossilize.Read(strings.NewReader(archive), int64(len(archive)), func(_ contract.ID, o capture.Object) error {
		objects.Add(o)
		return nil
	})
	check(t, err)
	if len(summary.Runs) != 1 || len(summary.Runs[0].Pipelines) != 500 || summary.Notes() != nil {
		t.Fatalf("got %d runs of %d objects, want 500 pipelines: %q", len(summary.Runs), len(objects), summary.Notes())
	}
	variant, err := objects[summary.Runs[0].Variant].Variant()
	if err != nil || variant.Executable != "client.exe" || variant.BuildID == "" {
		t.Errorf("the variant is %+v: %v", variant, err)
	}
}
