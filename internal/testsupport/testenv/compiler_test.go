package testenv

import (
	"cmp"
	"fmt"
	"testing"
)

// An outcome notes how a test would have ended.
type outcome struct {
	testing.TB
	text string
}

func (o *outcome) Skipf(format string, args ...any) {
	o.text = cmp.Or(o.text, "skip: "+fmt.Sprintf(format, args...))
}
func (o *outcome) Fatalf(format string, args ...any) {
	o.text = "fail: " + fmt.Sprintf(format, args...)
}

func TestAMissingLibrarySkipsExceptInCI(t *testing.T) {
	Compiler(t, "gcc")
	for ci, verdict := range map[string]string{"": "skip", "true": "fail"} {
		t.Setenv("CI", ci)
		for _, library := range []Library{{"a header", "#include <absent.h>", ""}, {"a library", "", "-labsent"}} {
			o := &outcome{TB: t}
			if Compiler(o, "gcc", library); o.text != verdict+": for gcc, "+library.Name+" is missing" {
				t.Errorf("with CI=%s, %s: got %q", ci, library.Name, o.text)
			}
		}
	}
}
