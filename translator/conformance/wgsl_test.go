package conformance

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/webgputest"
	"shadercache/translator/back/wgsl"
	"shadercache/translator/contract"
)

// In this case a helper pixel loops for ever, and only lavapipe's own limit on turns stops it.
const neverEnds = "discard ends a loop before a derivative"

var (
	// SwiftShader's exp, log, frc, div and dot lose a NaN or a zero's sign, as WGSL allows.
	notOnSwiftShader = regexp.MustCompile("^((unary|binary) floats|masks and swizzles)")
	isOfWebGPU       = regexp.MustCompile("WebGPU|WGSL")
)

func TestCasesAsWGSL(t *testing.T) {
	t.Run(webgputest.Naga, func(t *testing.T) { runAsWGSL(t, webgputest.Start(t, webgputest.Naga)) })
	if *webgputest.All {
		t.Run(webgputest.Tint, func(t *testing.T) { runAsWGSL(t, webgputest.Start(t, webgputest.Tint)) })
	}
}

func runAsWGSL(t *testing.T, host *webgputest.Host) {
	profile := wgsl.Profile()
	for _, suite := range slices.Sorted(maps.Keys(suites)) {
		for _, c := range suites[suite]() {
			if c.shortfall != "" || c.name == neverEnds || !host.OnLavapipe && notOnSwiftShader.MatchString(c.name) {
				continue
			}
			t.Run(suite+"/"+c.name, func(t *testing.T) {
				result := check.RunWGSL(host, c.build(t), false)
				if refusal, ok := errors.AsType[*contract.Refusal](result.Err); ok && isOfWebGPU.MatchString(refusal.Reason) || result.Verdict == check.Skip {
					t.Skip(result.Err)
				}
				for _, fault := range c.faults(&profile, result) {
					t.Error(fault)
				}
			})
		}
	}
}

func TestFewCasesLackWGSL(t *testing.T) {
	var refusals webgputest.Refusals
	for _, cases := range suites {
		for _, c := range cases() {
			refusals.Add(t, c.build(t))
		}
	}
	refusals.AtMost(t, 153)
}
