package radv

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/testenv"
)

// casesVariable names the folder to which a child of a test writes the console cases. Set it by
// hand, with VK_DRIVER_FILES naming RADV, to keep them.
const casesVariable = "SHADERCHECK_RECOMPILED"

// ConvertInChild runs the current test again with RADV as its only driver, since the test itself needs
// another. It returns a folder with a console case for each Direct3D one. In the child it returns "",
// and the test should end.
func (target Target) ConvertInChild(t *testing.T, cases func() []*check.Case) string {
	t.Helper()
	if folder := os.Getenv(casesVariable); folder != "" {
		target.convertAll(t, cases(), filepath.Join(folder, target.String()))
		return ""
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	child := exec.CommandContext(t.Context(), self, "-test.run=^"+strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^")+"$")
	child.Env = append(os.Environ(), casesVariable+"="+folder, "VK_DRIVER_FILES="+testenv.RADV(t))
	if output, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return filepath.Join(folder, target.String())
}

func (target Target) convertAll(t *testing.T, cases []*check.Case, folder string) {
	compiler, err := target.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer compiler.Close()
	for _, c := range cases {
		converted, err := compiler.Convert(c)
		if err == nil {
			err = converted.Save(filepath.Join(folder, c.Name))
		}
		if err != nil {
			t.Errorf("%s: %v", c.Name, err)
		}
	}
}
