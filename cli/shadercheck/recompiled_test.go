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

// coarseArcCosine cannot pass: the polynomial that RADV compiles for an arc cosine is less precise than the case asks.
const coarseArcCosine = "bgfx_cs_aae956262048"

func TestSharedCasesAsMachineCode(t *testing.T) {
	var all []string
	for _, set := range []string{"cases/dxbc", "cases/dxil"} {
		folders, err := check.Find(testenv.Shared(t, set))
		must(t, err)
		all = append(all, folders...)
	}
	for _, target := range radv.Targets {
		t.Run(target.String(), func(t *testing.T) {
			cases := slices.DeleteFunc(slices.Clone(all), func(folder string) bool {
				name := check.FolderName(folder)
				return name == coarseArcCosine || !inShare(target.String(), name, 48)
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
