package main

import (
	"cmp"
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

// An exception is cases that cannot pass as machine code.
type exception struct {
	targets, cases string // regular expressions
	fails          string // part of the message
	because        string
}

var exceptions = []exception{{
	targets: "rdna2", cases: "hlslcc_ps_db647edd177e|vkd3d-proton_ps_5aca2eef293e|vkd3d-proton_ps_9903c1052c6b",
	fails:   "only for the geometry stage",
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
			folder := target.ConvertInChild(t, func() (loaded []*check.Case) {
				for _, folder := range cases {
					c, err := check.Load(folder, "")
					must(t, err)
					loaded = append(loaded, c)
				}
				return loaded
			})
			if folder == "" {
				return
			}
			// Some modules ask for reconvergence, which is newer than many a validation layer.
			results := shadercheck(t, folder, "--json", "--timeout=10m").results(t)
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
