package wgsl_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"shadercache/internal/testsupport/webgputest"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
)

func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return text.String()
}

// Each shape must compile at its largest size, and be refused at the next if WGSL is what limits it.
func TestLargestShadersCompile(t *testing.T) {
	const (
		start = "cs_5_1; dcl_uav_raw u0[0:1]; dcl_input vThreadID.x; dcl_thread_group 1, 1, 1; "
		store = "store_raw u0[vThreadID.x + 0].x, l(0), r0.x; "
		test  = "imul null, r0.x, vThreadID.x, l(#3); "
	)
	var batch webgputest.Batch
	for name, c := range map[string]struct {
		source  func(n int) string
		most    int
		refuses bool
	}{
		"ifs": {func(n int) string { return repeat(n, test+"if_nz r0.x; ") + store + repeat(n, "endif; ") }, 60, true},
		"loops": {func(n int) string {
			return repeat(n, "loop; "+test) + store + repeat(n, "breakc_nz r0.x; endloop; ")
		}, 60, true},
		"switches": {func(n int) string {
			return repeat(n, test+"switch r0.x; case l(1); ") + store + repeat(n, "break; default; break; endswitch; ")
		}, 40, true},
		"labels": {func(n int) string {
			return "switch vThreadID.x; " + repeat(n-1, "case l(#); ") + store + "break; default; break; endswitch; "
		}, 1023, true},
		"an indexable temporary": {func(n int) string {
			return fmt.Sprintf("dcl_indexableTemp x0[%d], 4; mov r0.x, vThreadID.x; mov x0[r0.x + 0], l(1); mov r0.x, x0[r0.x + 1].x; ", n) + store
		}, 4096, false},
		"an immediate constant buffer": {func(n int) string {
			return "dcl_immediateConstantBuffer {" + repeat(n-1, "{#, 1, 2, 3}, ") + "{0, 0, 0, 0}}; mov r0.x, vThreadID.x; mov r0.x, icb[r0.x + 0].x; " + store
		}, 4096, false},
		"bindings, some named like types": {func(n int) string {
			return "dcl_uav_raw u1[0:2000], space=1; " + repeat(n, "atomic_iadd u1[#], l(0), l(1); ")
		}, 999, true},
	} {
		module, err := translate(dxbctest.MustAssemble(t, start+c.source(c.most)+"ret"))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if batch.Add(name, module); !c.refuses {
			continue
		}
		_, err = translate(dxbctest.MustAssemble(t, start+c.source(c.most+1)+"ret"))
		if refusal, ok := errors.AsType[*contract.Refusal](err); !ok || refusal.Kind != contract.TooLarge {
			t.Errorf("%s: one more gives %v", name, err)
		}
	}
	webgputest.Each(t, func(t *testing.T, host *webgputest.Host) {
		if compiled := batch.Compile(t, host)[""]; compiled != batch.Len() {
			t.Errorf("%d of %d were compiled", compiled, batch.Len())
		}
	})
}
