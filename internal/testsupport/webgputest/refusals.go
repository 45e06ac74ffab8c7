package webgputest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/translator"
	"shadercache/translator/contract"
)

// Refusals counts the cases of a suite that have no WGSL. A run skips those, so without a count
// a new refusal would go unnoticed. It needs no host.
type Refusals struct {
	translator translator.Translator
	byReason   map[string][]string
	count      int
}

// Add translates a case's shaders.
func (r *Refusals) Add(tb testing.TB, c *check.Case) {
	tb.Helper()
	shaders, err := c.Guest.Shaders(c)
	for i := 0; i < len(shaders) && err == nil; i++ {
		_, err = r.translator.WGSL(&shaders[i])
	}
	refusal, refused := errors.AsType[*contract.Refusal](err)
	if !refused {
		if err != nil {
			tb.Errorf("%s: %v", c.Name, err)
		}
		return
	}
	if r.byReason == nil {
		r.byReason = map[string][]string{}
	}
	r.byReason[refusal.Reason] = append(r.byReason[refusal.Reason], c.Name)
	r.count++
}

// AtMost fails the test if more cases were refused than are known to be.
func (r *Refusals) AtMost(tb testing.TB, known int) {
	tb.Helper()
	var list strings.Builder
	for _, reason := range slices.Sorted(maps.Keys(r.byReason)) {
		names := r.byReason[reason]
		fmt.Fprintf(&list, "\n%4d %s, as in %q", len(names), reason, names[len(names)-1])
	}
	if r.count > known {
		tb.Errorf("%d cases are refused, and not %d; raise the number only for a new case that WebGPU cannot run:%s", r.count, known, &list)
	} else {
		tb.Logf("%d cases are refused:%s", r.count, &list)
	}
}
