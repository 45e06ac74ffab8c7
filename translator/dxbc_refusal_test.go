package translator_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/front/dxbc/dxbctest"
)

func refusalOf(t *testing.T, s *contract.Shader, profile *contract.Profile) *translator.Refusal {
	t.Helper()
	_, err := (&translator.Translator{Verify: true}).Translate(s, profile)
	refusal, ok := errors.AsType[*translator.Refusal](err)
	if !ok {
		t.Fatalf("got %v, want a refusal", err)
	}
	return refusal
}

// doublingCalls is a shader whose subroutines each call the next one twice.
func doublingCalls(levels int) string {
	var source strings.Builder
	source.WriteString("call label0; ret; ")
	for i := range levels {
		fmt.Fprintf(&source, "label label%d; call label%d; call label%d; ret; ", i, i+1, i+1)
	}
	fmt.Fprintf(&source, "label label%d; ret", levels)
	return source.String()
}

// manyExits is a loop with n breaks and 4n variables, whose phis would take 4n² operands.
func manyExits(n int) string {
	var source strings.Builder
	source.WriteString("loop; ")
	for i := range n {
		fmt.Fprintf(&source, "iadd r%d, r%d, vThreadID.xxxx; breakc_nz r%d.x; ", i, i, i)
	}
	return source.String() + "endloop; ret"
}

func TestDXBCRefusals(t *testing.T) {
	const (
		cs      = "cs_5_0; dcl_thread_group 1,1,1; "
		ps      = "ps_5_0; dcl_output o0; "
		texture = "dcl_sampler s0, mode_default; dcl_resource_texture2d (float,float,float,float) t0; "

		malformed, unsupported, tooLarge = contract.Malformed, contract.Unsupported, contract.TooLarge
	)
	for _, c := range []struct {
		source string
		kind   contract.RefusalKind
		inst   string
	}{
		{cs + "abort; ret", unsupported, "abort"},
		{cs + "mov r0.x, vCycleCounter.x; ret", unsupported, "mov"},
		{"gs_5_0; dcl_inputprimitive patch5; dcl_maxout 1; ret", unsupported, "dcl_inputprimitive"},
		{"cs_5_0; ret", malformed, ""},
		{"cs_5_0; dcl_thread_group 64,64,1; ret", malformed, "dcl_thread_group"},
		{cs + "endif; ret", malformed, "endif"},
		{cs + "if_nz r0.x; else; else; endif; ret", malformed, "else"},
		{cs + "loop; ret", malformed, "loop"},
		{cs + "break; ret", malformed, "break"},
		{cs + "switch r0.x; case l(1); continue; endswitch; ret", malformed, "continue"},
		{cs + "switch r0.x; case l(1); break; case l(1); break; endswitch; ret", malformed, "switch"},
		{cs + "loop; call label0; endloop; ret; label label0; break; ret", malformed, "break"},
		{cs + "call label3; ret", malformed, "call"},
		{cs + "call label0; ret; label label0; call label0; ret", malformed, "call"},
		{cs + "mov r[r0.x + 1].x, l(0); ret", malformed, "mov"},
		{cs + "mov x0[0].x, l(0); ret", malformed, "mov"},
		{cs + "mov r0, icb[0].xyzw; ret", malformed, "mov"},
		{cs + "store_raw u0.x, l(0), l(0); ret", malformed, "store_raw"},
		{cs + "dcl_resource_raw t0; store_raw t0.x, l(0), l(0); ret", malformed, "store_raw"},
		{cs + "dcl_uav_raw u0; dcl_uav_structured u0, 4; ret", malformed, "dcl_uav_structured"},
		{cs + "dcl_uav_raw u0; ld_structured r0.x, l(0), l(0), u0.xxxx; ret", malformed, "ld_structured"},
		{cs + "dcl_uav_structured u0, 6; ret", malformed, "dcl_uav_structured"},
		{cs + "dcl_uav_typed_buffer (float,float,float,float) u0; atomic_iadd u0, l(0), l(1); ret", malformed, "atomic_iadd"},
		{cs + texture + "sample r0, r0, t0, s0; ret", malformed, "sample"},
		{cs + "discard_nz r0.x; ret", malformed, "discard"},
		{cs + "emit; ret", malformed, "emit"},
		{cs + "dadd r0.yz, r0.xyxy, r0.xyxy; ret", malformed, "dadd"},
		{ps + "mov o0, v3; ret", malformed, "mov"},
		{ps + "mov o0, vThreadID.xxxx; ret", malformed, "mov"},
		{ps + "sync_g_t; ret", malformed, "sync"},
		{ps + texture + "ldms o0, r0, t0, l(0); ret", malformed, "ldms"},
		{cs + "mov r16384.x, l(0); ret", tooLarge, "mov"},
		{cs + "dcl_temps 1; loop; mov r4294967295.x, l(0); endloop; ret", tooLarge, "mov"},
		{cs + "dcl_indexableTemp x0[1000000], 4; ret", tooLarge, "dcl_indexableTemp"},
		{cs + "dcl_tgsm_structured g0, 2048, 4194304; ret", tooLarge, "dcl_tgsm_structured"},
		{cs + "dcl_uav_raw u4000000000; ret", tooLarge, "dcl_uav_raw"},
		{cs + strings.Repeat("if_nz vThreadID.x; ", 300) + strings.Repeat("endif; ", 300) + "ret", tooLarge, "if"},
		{cs + doublingCalls(40), tooLarge, "ret"},
		{cs + manyExits(2000), tooLarge, "iadd"},
	} {
		t.Run(c.source[:min(len(c.source), 120)], func(t *testing.T) {
			code := dxbctest.MustAssemble(t, c.source)
			refusal := refusalOf(t, dxbcShader(code), defaultProfile())
			if refusal.Kind != c.kind || refusal.Inst != c.inst || refusal.Reason == "" {
				t.Fatalf("got %q, want a %v %s", refusal, c.kind, c.inst)
			}
			var p dxbc.Program
			if err := p.Decode(code); err != nil {
				t.Fatal(err)
			}
			if in := p.InstAt(refusal.Offset); c.inst != "" && (in == nil || in.Op.String() != c.inst) {
				t.Errorf("offset %#x is not that of a %s", refusal.Offset, c.inst)
			}
		})
	}
}

func TestAMissingFeatureIsRefusedByNameAtItsInstruction(t *testing.T) {
	profile, _ := contract.BuiltinProfile("vulkan1.1")
	const head = "cs_5_0; dcl_uav_raw u0; dcl_thread_group 1,1,1; utod r0.xy, vThreadID.x; "
	refusal := refusalOf(t, dxbcShader(dxbctest.MustAssemble(t, head+"store_raw u0.xy, l(0), r0; ret")), &profile)
	if refusal.Kind != contract.Unsupported || refusal.Inst != "utod" || !strings.Contains(refusal.Reason, "shaderFloat64") {
		t.Errorf("got %q", refusal)
	}
	if unused := translateAssembly(t, head+"ret", &profile); !unused.Reflection.Features.IsEmpty() {
		t.Errorf("dead code asks for %v", unused.Reflection.Features)
	}
}
