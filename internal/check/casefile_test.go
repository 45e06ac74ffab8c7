package check_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"shadercache/internal/check"
)

const sampleCase = `{
"name": "sample", "isa": "dxbc", "stage": "pixel", "shader": "tests/a.dxbc",
"draw": {"vertices": 3, "target": [1, 1], "topology": "triangles", "positions": [[0, 1e-40, "nan", "0x7f800001"]]},
"resources": [{"register": "t0", "kind": "texture2d", "format": "R8_UNORM", "extent": [1, 1, 1], "hex": "ff"}],
"expect_outputs": [{"register": "o0", "components": "xy", "type": "f32", "values": [[-0, null], null]}]
}`

func TestBadCasesAreNamed(t *testing.T) {
	for _, wrong := range [][3]string{
		{"expect_outputs", "expect_output", `unknown field "expect_output"`},
		{`"target"`, `"targets"`, `unknown field "targets"`},
		{`"dxbc"`, `"spirv"`, `"isa" is "spirv"`},
		{`"stage": "pixel",`, "", `no "stage"`},
		{`"pixel"`, `"compute"`, `has no "draw"`},
		{`"vertices": 3`, `"vertices": 4000000000`, "at most"},
		{`"vertices": 3`, `"indices": [1], "base_vertex": -2`, "below 0"},
		{`"triangles"`, `"quads"`, `"quads" is not one of`},
		{"R8_UNORM", "R7_UNORM", "not a known format"},
		{"texture2d", "texture4d", `"texture4d" is not one of`},
		{`"ff"`, `"f"`, "odd length"},
		{`"nan"`, `"none"`, `"none" is not a number`},
		{`null]}]`, `null],}]`, "line 5"},
	} {
		_, err := check.Parse([]byte(changed(t, sampleCase, wrong[0], wrong[1])))
		if err == nil || !strings.Contains(err.Error(), wrong[2]) {
			t.Errorf("with %s: got %v, want %q", wrong[1], err, wrong[2])
		}
	}
}

func TestCasesAsEditorsSaveThem(t *testing.T) {
	clean := strings.Replace(sampleCase, `"nan"`, "1", 1) // a NaN equals nothing
	want, err := check.Parse([]byte(clean))
	if err != nil {
		t.Fatal(err)
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	otherCase := strings.NewReplacer(`"draw"`, `"Draw"`, "texture2d", "Texture2D", "R8_UNORM", "r8_unorm", `"ff"`, `"FF"`)
	for _, text := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), wide, otherCase.Replace(clean)} {
		if got, err := check.Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%.30q: got %+v, %v", text, got, err)
		}
	}
}

func TestShadersAreFound(t *testing.T) {
	root := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	write("cases/dxbc/one/case.json", sampleCase)
	write("corpus/dxbc/tests/a.dxbc", "beside")
	write("other/dxbc/tests/a.dxbc", "other")
	folders, err := check.Find(root)
	if err != nil || len(folders) != 1 {
		t.Fatal(folders, err)
	}
	for corpus, want := range map[string]string{
		"": "beside", filepath.Join(root, "other"): "other", filepath.Join(root, "other", "dxbc"): "other",
	} {
		if c, err := check.Load(folders[0], corpus); err != nil || string(c.Guest.(*check.Direct3D).Shader.Bytes) != want {
			t.Errorf("corpus %q: got %+v, %v", corpus, c, err)
		}
	}
	if _, err := check.Load(folders[0], root); err == nil || !strings.Contains(err.Error(), "--corpus") {
		t.Errorf("with a wrong corpus: %v", err)
	}
	write("cases/dxbc/one/case.json", changed(t, sampleCase, "tests/a.dxbc", "../../../corpus/dxbc/tests/a.dxbc"))
	if _, err := check.Load(folders[0], ""); err == nil || !strings.Contains(err.Error(), "not a path inside") {
		t.Errorf("with a path that leaves the case: %v", err)
	}
}

// FuzzParse holds that whatever parses can be written and parsed again.
func FuzzParse(f *testing.F) {
	f.Add([]byte(sampleCase))
	f.Add([]byte(`{"isa": "dxbc", "stage": "compute", "dispatch": [1, 1, 1], "expect_resources": [{"compare": "f32", "hex": "00"}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		c, err := check.Parse(text)
		if err != nil {
			return
		}
		saved, err := c.Text()
		if err == nil {
			_, err = check.Parse(saved)
		}
		if err != nil {
			t.Fatalf("%v in\n%s", err, saved)
		}
	})
}
