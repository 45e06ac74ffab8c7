package layer_test

import (
	"debug/elf"
	"debug/pe"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/layer"
	"shadercache/layer/layertest"
)

func TestOnMockDriver(t *testing.T) {
	c := buildClient(t, "-fsanitize=address,undefined")
	t.Run("ignored pointers", c.testIgnoredPointers)
	t.Run("pipelines", c.testPipelines)
	t.Run("samplers", c.testSamplers)
	t.Run("stage", c.testStage)
	t.Run("forms", c.testForms)
	t.Run("libraries", c.testLibraries)
	t.Run("application", c.testApplication)
	t.Run("only what is used", c.testOnlyWhatIsUsed)
	t.Run("devices", c.testDevices)
	t.Run("killed", c.testKilled)
	t.Run("folders", c.testFolders)
	t.Run("full disk", c.testFullDisk)
	t.Run("memory", c.testMemory)
}

func TestThreadsDoNotRace(t *testing.T) {
	a := buildClient(t, "-fsanitize=thread").play(t, "threads")
	if got := len(a.numbers()); got != 500 {
		t.Errorf("got %d pipelines, want 500", got)
	}
}

// buildFor builds the layer with a compiler, and returns the path of the library that its manifest names.
func buildFor(t *testing.T, compiler string) string {
	dir := t.TempDir()
	layertest.Build(t, dir, "CC="+testenv.Tool(t, compiler), "CFLAGS=-O2 -Werror")
	text, err := os.ReadFile(filepath.Join(dir, layer.Manifest))
	if err != nil {
		t.Fatal(err)
	}
	var manifest struct {
		Layer struct {
			Name string `json:"name"`
			Path string `json:"library_path"`
		} `json:"layer"`
	}
	if err := json.Unmarshal(text, &manifest); err != nil || manifest.Layer.Name != layer.Name {
		t.Fatalf("%v in the manifest\n%s", err, text)
	}
	return filepath.Join(dir, strings.ReplaceAll(manifest.Layer.Path, `\`, "/"))
}

func TestLinuxBuildsNeedOnlyOldGlibc(t *testing.T) {
	for _, compiler := range []string{"x86_64-linux-gnu-gcc", "aarch64-linux-gnu-gcc"} {
		t.Run(compiler, func(t *testing.T) {
			t.Parallel()
			file, err := elf.Open(buildFor(t, compiler))
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			symbols, err := file.ImportedSymbols()
			if err != nil || len(symbols) == 0 {
				t.Fatalf("no imports: %v", err)
			}
			for _, s := range symbols {
				minor, _, _ := strings.Cut(strings.TrimPrefix(s.Version, "GLIBC_2."), ".")
				n, err := strconv.Atoi(minor)
				// Any version of pthread_create would tie it to libc, where older systems lack it.
				if s.Version != "" && (err != nil || n > 17 || s.Name == "pthread_create") {
					t.Errorf("%s needs %s", s.Name, s.Version)
				}
			}
		})
	}
}

func TestWindowsBuildNeedsOnlyWindows(t *testing.T) {
	file, err := pe.Open(buildFor(t, "x86_64-w64-mingw32-gcc"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	symbols, err := file.ImportedSymbols()
	if err != nil || len(symbols) == 0 {
		t.Fatalf("no imports: %v", err)
	}
	for _, symbol := range symbols {
		_, dll, _ := strings.Cut(symbol, ":")
		if dll != "KERNEL32.dll" && dll != "ADVAPI32.dll" && dll != "msvcrt.dll" {
			t.Errorf("it imports %s", symbol)
		}
	}
}
