package main

import (
	"testing"

	"shadercache/internal/testenv"
	"shadercache/translator/contract"
)

func TestReportedDirect3DCases(t *testing.T) {
	folder := testenv.Shared(t, "cases/reported/wrong/dxbc-cb-past-declared")
	for _, profile := range contract.BuiltinProfiles() {
		t.Run(profile.Name, func(t *testing.T) {
			requirePasses(t, shadercheck(t, "--profile", profile.Name, "--validate", "--json", folder), 1, 0)
		})
	}
}
