package main

import (
	"cmp"
	"slices"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/radv"
	"shadercache/internal/testsupport/testenv"
)

// The Direct3D cases also prove the console front ends: RADV compiles each to machine code, which
// is translated back and must give the values that the case expects.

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
			results := shadercheck(t, folder, "--json", "--timeout=10m").results(t)
			if len(results) != len(cases) {
				t.Errorf("got %d results, want %d", len(results), len(cases))
			}
			for _, result := range results {
				if result.Verdict != check.Pass {
					t.Errorf("%s: %s", result.Name, cmp.Or(result.Reason, result.Feature))
				}
			}
		})
	}
}
