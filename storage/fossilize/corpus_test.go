package fossilize_test

import (
	"bytes"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"shadercache/capture"
	"shadercache/internal/testsupport/testenv"
	"shadercache/storage/fossilize"
	"shadercache/translator/contract"
)

// read also checks what Read promises: each object sound, once, and after those that it needs.
func read(t testing.TB, archive []byte) (*fossilize.Summary, capture.Objects) {
	t.Helper()
	summary, objects, err := tryRead(t, archive)
	if err != nil {
		t.Fatal(err)
	}
	return summary, objects
}

func tryRead(t testing.TB, archive []byte) (*fossilize.Summary, capture.Objects, error) {
	t.Helper()
	objects := capture.Objects{}
	unused := map[contract.ID]bool{}
	summary, err := fossilize.Read(bytes.NewReader(archive), int64(len(archive)), func(id contract.ID, o capture.Object) error {
		references, err := o.References()
		if err == nil && o.Kind().IsPipeline() {
			_, err = capture.Load(o, objects)
		}
		if err != nil || id != o.ID() || objects[id] != nil {
			t.Fatalf("a %v is unsound, misnamed or repeated: %v", o.Kind(), err)
		}
		for _, r := range references {
			if _, err := capture.Fetch(objects, r); err != nil {
				t.Fatal(err)
			}
			delete(unused, r.ID)
		}
		objects[id], unused[id] = o, true
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	for _, run := range summary.Runs {
		for _, id := range append([]contract.ID{run.Variant}, run.Pipelines...) {
			if objects[id] == nil {
				t.Fatal("a run names an object that was not handed over")
			}
			delete(unused, id)
		}
	}
	if len(unused) > 0 {
		t.Fatalf("nothing needs %d of the objects", len(unused))
	}
	return summary, objects, nil
}

func write(t testing.TB, from capture.Source, runs ...capture.Run) []byte {
	t.Helper()
	var archive bytes.Buffer
	w := fossilize.NewWriter(&archive)
	for _, run := range runs {
		if err := w.AddRun(run, from); err != nil {
			t.Fatal(err)
		}
	}
	if size, err := w.Finish(); err != nil || size != int64(archive.Len()) {
		t.Fatalf("%d of %d bytes, %v", size, archive.Len(), err)
	}
	return archive.Bytes()
}

func corpusArchive(t *testing.T, name string) []byte {
	t.Helper()
	archive, err := os.ReadFile(testenv.Shared(t, "corpus/captures/"+name+".foz"))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// Fossilize's own layer wrote these archives, so their hashes are the true ones.
func TestRealArchivesGoThroughWhole(t *testing.T) {
	for name, want := range map[string]struct {
		pipelines int
		program   string
	}{
		"dolphin-basic-drawing": {28, "Dolphin"}, "dolphin-compositing": {28, "Dolphin"}, "dolphin-basic-drawing-headless": {28, "Dolphin"},
		"dolphin-basic-drawing-msaa4": {29, "Dolphin"}, "dolphin-ubershaders": {356, "Dolphin"}, "zink-basic-drawing": {9, "zink"},
		"wine-directxtk": {42, "Damavand"}, "vkd3d-gears": {14, "vkd3d"}, "vkcube": {1, "vkcube"},
	} {
		t.Run(name, func(t *testing.T) {
			archive := corpusArchive(t, name)
			summary, objects := read(t, archive)
			if len(summary.Runs) != 1 || len(summary.Runs[0].Pipelines) != want.pipelines || summary.Notes() != nil {
				t.Fatalf("%d runs of %d objects: %q", len(summary.Runs), len(objects), summary.Notes())
			}
			variant, err := objects[summary.Runs[0].Variant].Variant()
			if err != nil || !strings.Contains(variant.String(), want.program) {
				t.Errorf("the variant is %v, %v", variant, err)
			}
			for _, o := range objects {
				if info, err := o.Decode(); err == nil {
					if _, err := info.Needs(); err != nil {
						t.Error(err)
					}
				}
			}

			written := write(t, objects, summary.Runs...)
			again, objectsAgain := read(t, written)
			if !reflect.DeepEqual(again, summary) || !reflect.DeepEqual(objectsAgain, objects) {
				t.Error("writing and reading changed the capture")
			}
			theirs := names(t, archive)
			for _, ours := range names(t, written) {
				// Zink gives its features and chains in an order of its own.
				reordered := name == "zink-basic-drawing" && (ours[0] == '0' || ours[0] == '6')
				if !slices.Contains(theirs, ours) && !reordered {
					t.Errorf("Fossilize has no %s", ours)
				}
			}
			checkWithFossilize(t, written)
		})
	}
}

func TestRealArchivesSharePipelines(t *testing.T) {
	for _, c := range []struct {
		a, b   string
		shared int
	}{
		{"dolphin-basic-drawing", "dolphin-compositing", 24},
		{"dolphin-basic-drawing", "dolphin-basic-drawing-headless", 26},
		{"dolphin-basic-drawing-headless", "dolphin-basic-drawing-msaa4", 8},
	} {
		a, _ := read(t, corpusArchive(t, c.a))
		_, b := read(t, corpusArchive(t, c.b))
		shared := slices.DeleteFunc(a.Runs[0].Pipelines, func(id contract.ID) bool { return b[id] == nil })
		if len(shared) != c.shared {
			t.Errorf("%s and %s share %d pipelines, not %d", c.a, c.b, len(shared), c.shared)
		}
	}
}
