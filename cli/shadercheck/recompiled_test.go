package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/radv"
	"shadercache/internal/testsupport/testenv"
)

// The Direct3D cases also prove the console front ends: RADV compiles each to machine code, which
// is translated back and must give the values that the case expects.

// casesVariable names the folder to which a child of the test writes the console cases. Set it by
// hand, with VK_DRIVER_FILES naming RADV, to keep them.
const casesVariable = "SHADERCHECK_RECOMPILED"

// An exception is cases that cannot pass as machine code.
type exception struct {
	targets, cases string // regular expressions
	fails          string // part of the message
	because        string
}

var exceptions = []exception{{
	targets: "rdna2", cases: "hlslcc_ps_db647edd177e|vkd3d-proton_ps_5aca2eef293e|vkd3d-proton_ps_9903c1052c6b",
	fails:   "outside compute shaders, LDS",
	because: "the pixel shader reads the primitive's id, which the primitive shader before it hands to a vertex through LDS",
}}

func exceptionFor(target radv.Target, name string) *exception {
	for i, e := range exceptions {
		if regexp.MustCompile(e.targets).MatchString(target.String()) && regexp.MustCompile("^("+e.cases+")$").MatchString(name) {
			return &exceptions[i]
		}
	}
	return nil
}

func TestSharedCasesAsMachineCode(t *testing.T) {
	all, err := check.Find(testenv.Shared(t, "cases/dxbc"))
	must(t, err)
	for _, target := range radv.Targets {
		t.Run(target.String(), func(t *testing.T) {
			cases := slices.DeleteFunc(slices.Clone(all), func(folder string) bool {
				return !inShare(target.String(), check.FolderName(folder), 48)
			})
			if folder := os.Getenv(casesVariable); folder != "" {
				recompile(t, target, cases, filepath.Join(folder, target.String()))
				return
			}
			// Some modules ask for reconvergence, which is newer than many a validation layer.
			results := shadercheck(t, recompileInChild(t), "--json", "--timeout=10m").results(t)
			if len(results) != len(cases) {
				t.Errorf("got %d results, want %d", len(results), len(cases))
			}
			passed := 0
			for _, result := range results {
				switch e, reason := exceptionFor(target, result.Name), cmp.Or(result.Reason, result.Feature); {
				case result.Verdict == check.Pass && e != nil:
					t.Errorf("%s passes, so it is no longer an exception", result.Name)
				case result.Verdict == check.Pass:
					passed++
				case e != nil && strings.Contains(reason, e.fails):
					t.Logf("%s cannot pass: %s", result.Name, e.because)
				default:
					t.Errorf("%s: %s", result.Name, reason)
				}
			}
			t.Logf("%d of %d pass", passed, len(cases))
		})
	}
}

// recompileInChild runs the current test again with RADV as its only driver, and returns the
// folder of cases that it writes.
func recompileInChild(t *testing.T) string {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	folder := t.TempDir()
	child := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), casesVariable+"="+folder, "VK_DRIVER_FILES="+testenv.RADV(t))
	if output, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return folder
}

func recompile(t *testing.T, target radv.Target, cases []string, out string) {
	compiler, err := target.Open()
	must(t, err)
	defer compiler.Close()
	for _, folder := range cases {
		c, err := check.Load(folder, "")
		must(t, err)
		converted, err := compiler.Convert(c)
		if err != nil {
			t.Errorf("%s: %v", c.Name, err)
			continue
		}
		must(t, converted.Save(filepath.Join(out, c.Name)))
	}
}
