package execution

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/webgputest"
	"shadercache/translator/contract"
)

func TestProgramsAsWGSL(t *testing.T) {
	const share = 16
	host, n := webgputest.Start(t, webgputest.Naga), 0
	for _, name := range slices.Sorted(maps.Keys(suites)) {
		for _, p := range suites[name]() {
			if n++; n%share != 0 && !*webgputest.All {
				continue
			}
			t.Run(name+"/"+p.name+"/"+p.target.String(), func(t *testing.T) {
				result := check.RunWGSL(host, p.asCase(t), p.options.Unoptimized)
				if refusal, ok := errors.AsType[*contract.Refusal](result.Err); ok && strings.Contains(refusal.Reason, "WebGPU") || result.Verdict == check.Skip {
					t.Skip(result.Err)
				}
				p.judge(t, result)
			})
		}
	}
}

func TestFewProgramsLackWGSL(t *testing.T) {
	var refusals webgputest.Refusals
	for _, programs := range suites {
		for _, p := range programs() {
			refusals.Add(t, p.asCase(t))
		}
	}
	refusals.AtMost(t, 245)
}
