package amdgpu_test

import (
	"fmt"
	"strings"
	"testing"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu"
	"shadercache/translator/ir"
	"shadercache/translator/pass"
)

// One program as each phase prints it. Twice over, the lanes below the group's id store a word.
func TestEachPhasePrints(t *testing.T) {
	const source = `s_load_dwordx4 s[8:11], s[0:1], 4; s_mov_b32 s6, 0
		again: v_cmp_lt_u32 vcc, v0, s2; s_and_saveexec_b32 s4, vcc; s_cbranch_execz join; buffer_store_dword v0, v0, s[8:11], s6 offen
		join: s_mov_b32 exec, s4; s_add_u32 s6, s6, 4; s_cmp_lt_u32 s6, 8; s_cbranch_scc1 again; s_endpgm`
	var state console.State
	state.Set(console.KeyRsrc2, 0, 2<<1|1<<7)
	shader := &contract.Shader{ISA: contract.RDNA2, Stage: contract.Compute, Code: ct.Encode(ct.PS5Wave32, ct.Parse(source)), State: state.Bytes()}
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	found, err := new(amdgpu.FrontEnd).Analyze(shader, &profile)
	if err != nil {
		t.Fatal(err)
	}
	for _, phase := range []struct {
		name      string
		got, want string
	}{
		{"program", found.Program.String(), `
b0:
  s_load_dwordx4 s[8:11], s[0:1], 0x4  // s8.1 s9.2 s10.3 s11.4 <- s0 s1
  s_mov_b32 s6, 0  // s6.5
  -> b1
b1: in loop 0
  s6.14:changing = phi s6.5 s6.11
  exec_lo.15:mask = phi exec_lo exec_lo.10
  v_cmp_lt_u32_e64 vcc_lo, v0, s2  // vcc_lo.6:mask <- s2
  s_and_saveexec_b32 s4, vcc_lo  // s4.7:mask exec_lo.8:mask scc.9:mask:from-lanes <- vcc_lo.6 exec_lo.15 exec_lo.15
  s_cbranch_execz 2  // <- exec_lo.8
  -> b3 b2
b2: in loop 0
  buffer_store_dword v0, v0, s[8:11], s6 offen  // <- s8.1 s9.2 s10.3 s11.4 s6.14
  -> b3
b3: in loop 0
  s_mov_b32 exec_lo, s4  // exec_lo.10:mask <- s4.7
  s_add_u32 s6, s6, 4  // s6.11:changing scc.12:changing <- s6.14
  s_cmp_lt_u32 s6, 8  // scc.13:changing <- s6.11
  s_cbranch_scc1 -10  // <- scc.13
  -> b1 b4
b4:
  s_endpgm`},
		{"launch", found.Launch.String(), `
compute, wave32, workgroup [64 1 1]
s0 = user data 0
s1 = user data 1
s2 = group id 0`},
		{"descriptor", found.Descriptors.String(), `
0x1c buffer_store_dword: resource 0 from load(user0, user1, 4)`},
		{"wave", found.Plan.Listing(), `
apart
b0:
  s_load_dwordx4 s[8:11], s[0:1], 0x4
  s_mov_b32 s6, 0  // s6.5:bits
  -> b1
b1: in loop 0
  v_cmp_lt_u32_e64 vcc_lo, v0, s2  // vcc_lo.6:own
  s_and_saveexec_b32 s4, vcc_lo  // s4.7:own exec_lo.8:own
  s_cbranch_execz 2
  -> b3 b2
b2: in loop 0
  // divergent
  buffer_store_dword v0, v0, s[8:11], s6 offen
  -> b3
b3: in loop 0
  s_mov_b32 exec_lo, s4  // exec_lo.10:own
  s_add_u32 s6, s6, 4  // s6.11:bits
  s_cmp_lt_u32 s6, 8  // scc.13:bits
  s_cbranch_scc1 -10
  -> b1 b4
b4:
  s_endpgm`},
	} {
		if strings.TrimSpace(phase.got) != strings.TrimSpace(phase.want) {
			t.Errorf("%s prints\n%s\nwant%s", phase.name, phase.got, phase.want)
		}
	}
}

// Each row is a pixel shader, and what its IR asks of the host.
func TestQuadsAreLoweredWithoutSubgroups(t *testing.T) {
	const (
		store = "buffer_store_dword v2, v3, s[0:3], 0 offen; "
		vote  = "v_cmp_lt_u32 vcc, v2, 3; s_cbranch_vccz none; v_mov_b32 v2, 1; none: "
		skip  = "v_cmp_lt_u32 vcc, v2, 3; s_and_saveexec_b64 s[8:9], vcc; s_cbranch_execz join; v_mov_b32 v2, 1; join: s_mov_b64 exec, s[8:9]; "
		first = "v_readfirstlane_b32 s8, v2; v_mov_b32 v2, s8; "

		swizzle = "ds_swizzle_b32 v2, v2 offset:1055; "
	)
	under := func(body string) string { return "v_cmp_lt_u32 vcc, v2, 3; s_cbranch_vccz none; " + body + "none: " }
	for source, want := range map[string]string{
		skip + store:           "apart, broadcasts false, reconverges false",
		vote + store:           "partial, broadcasts true, reconverges false",
		first + store:          "partial, broadcasts true, reconverges false",
		store + first + store:  "partial, broadcasts true, reconverges false",
		skip + swizzle + store: "apart, broadcasts true, reconverges false",

		under(store) + first + store: "partial, broadcasts true, reconverges false",
		under(first + store):         "partial, broadcasts true, reconverges false",
		under(store + first + store): "partial, broadcasts true, reconverges true",
		under("v_cmp_lt_u32 vcc, v3, 3; s_cbranch_vccz none; s_endpgm; ") + store + first + store: "partial, broadcasts true, reconverges true",
		"again: " + skip + swizzle + "s_add_u32 s4, s4, 1; s_cbranch_scc0 again; " + store:        "apart, broadcasts true, reconverges true",
		"again: " + first + store + "s_add_u32 s4, s4, 1; s_cbranch_scc0 again; ":                 "partial, broadcasts true, reconverges true",
	} {
		var front amdgpu.FrontEnd
		var f ir.Func
		profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
		shader := &contract.Shader{ISA: contract.GCN, Stage: contract.Pixel, Code: ct.Encode(ct.PS4, ct.Parse(source+"s_endpgm"))}
		if err := front.Lift(&f, shader, &profile, ir.Options{Optimize: true}); err != nil {
			t.Fatal(err)
		}
		text := f.Text(new(pass.Liveness).Run(&f))
		got := fmt.Sprintf("%v, broadcasts %v, reconverges %v", front.Plan().Mode, strings.Contains(text, "quadbroadcast"), f.Info.Reconverges)
		if got != want || strings.Contains(text, "ballot") || strings.Contains(text, "shuffle") {
			t.Errorf("%s: %s, want %s\n%s", source, got, want, text)
		}
		asked := f.Info.Reconverges
		profile.Features = profile.Features.Without(contract.ShaderMaximalReconvergence)
		if err := front.Lift(&f, shader, &profile, ir.Options{Optimize: true}); (err != nil) != asked {
			t.Errorf("%s, in a profile without reconvergence: %v", source, err)
		}
	}
}
