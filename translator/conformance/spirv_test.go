package conformance

import (
	"bytes"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
)

// This file reads modules for what a software driver gets right even when it is missing.

func listing(t *testing.T, source string) string {
	t.Helper()
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	result, err := new(translator.Translator).Translate(&contract.Shader{ISA: contract.DXBC, Code: dxbctest.MustAssemble(t, source)}, &profile)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	command := exec.Command(testenv.Tool(t, "spirv-dis"), "--no-header", "-")
	command.Stdin = bytes.NewReader(result.SPIRV)
	text, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

const everyMemory = `cs_5_0; dcl_uav_raw_glc u0; dcl_uav_typed_texture2d_glc (uint) u1; dcl_tgsm_raw g0, 256; dcl_input vThreadID.x; dcl_thread_group 64, 1, 1
	store_raw u0.x, vThreadID.x, l(1); store_uav_typed u1.xyzw, vThreadID.x, l(1); store_raw g0.x, vThreadID.x, l(1)
	SYNC
	ld_raw r0.x, l(4), u0.x; ld_uav_typed r0.y, l(0), u1.x; ld_raw r0.z, l(4), g0.x; store_raw u0.xyz, l(16), r0; ret`

// TestSync follows 22.17.7.
func TestSync(t *testing.T) {
	const (
		device, workgroup       = 1, 2
		acquireRelease          = 0x8
		buffers, shared, images = 0x40, 0x100, 0x800
	)
	barrier := regexp.MustCompile(`Op(?:ControlBarrier %uint_(\d+)|MemoryBarrier) %uint_(\d+) %uint_(\d+)`)
	for _, name := range fields("g ugroup uglobal g_t ugroup_t uglobal_t ugroup_g uglobal_g ugroup_g_t uglobal_g_t") {
		flags := "_" + name + "_"
		wantWaits, wantScope, wantMemory := strings.Contains(flags, "_t_"), pick(strings.Contains(flags, "global"), device, workgroup), acquireRelease
		wantMemory |= pick(strings.Contains(flags, "_g_"), shared, 0) | pick(strings.Contains(flags, "_u"), buffers|images, 0)

		found := barrier.FindAllStringSubmatch(listing(t, strings.Replace(everyMemory, "SYNC", "sync_"+name, 1)), -1)
		if len(found) != 2 { // the first follows the zeroing of shared memory
			t.Errorf("sync_%s gives %d barriers", name, len(found)-1)
			continue
		}
		want := []string{pick(wantWaits, strconv.Itoa(workgroup), ""), strconv.Itoa(wantScope), strconv.Itoa(wantMemory)}
		if got := found[1][1:]; strings.Join(got, ",") != strings.Join(want, ",") {
			t.Errorf("sync_%s has the execution scope, memory scope and semantics %q, want %q", name, got, want)
		}
	}
}

func TestDecorationsAndModes(t *testing.T) {
	const (
		loose   = "ps_5_0; dcl_globalFlags refactoringAllowed; dcl_input_ps linear v0; dcl_output o0;"
		compute = "cs_5_0; dcl_input vThreadID.x; dcl_thread_group 64, 1, 1;"
		pass    = "store_raw u0.x, vThreadID.x, l(1); SYNC; ld_raw r0.x, l(0), u0.x; store_raw u0.x, l(4), r0.x; ret"
	)
	for _, c := range []struct {
		source, pattern string
		count           int
	}{
		{strings.Replace(everyMemory, "SYNC", "nop", 1), `Decorate .* Coherent`, 2},
		{compute + "dcl_uav_raw u0;" + strings.Replace(pass, "SYNC", "sync_ugroup_t", 1), `Decorate .* Coherent`, 1},
		{compute + "dcl_uav_raw u0;" + strings.Replace(pass, "SYNC", "sync_uglobal_t", 1), `Decorate .* Coherent`, 1},
		{compute + "dcl_uav_raw u0; store_raw u0.x, vThreadID.x, l(1); ret", `Coherent`, 0},
		{"ps_5_0; dcl_uav_raw_rov u0; ld_raw r0.x, l(0), u0.x; store_raw u0.x, l(4), r0.x; ret", `Coherent|PixelInterlockOrderedEXT|Op(Begin|End)InvocationInterlockEXT`, 4},
		{compute + "dcl_uav_raw u0; atomic_iadd u0, l(0), l(1); ret", `OpAtomicIAdd .* %uint_1 %uint_0 %uint_1\n`, 1},
		{compute + "dcl_tgsm_raw g0, 4; dcl_uav_raw u0; imm_atomic_iadd r0.x, g0, l(0), l(1); store_raw u0.x, l(0), r0.x; ret", `OpAtomicIAdd .* %uint_2 %uint_0 %uint_1\n`, 1},

		// 22.19.2.
		{loose + "mad o0.xy, v0.xy, v0.z, v0.w; ret", `NoContraction`, 0},
		{loose + "mad [precise(y)] o0.xy, v0.xy, v0.z, v0.w; ret", `NoContraction`, 1},
		{"vs_5_0; dcl_globalFlags refactoringAllowed; dcl_input v0; dcl_output o0; mad [precise(y)] o0.y, v0.x, v0.y, v0.z; ret", `NoContraction`, 2},
		{loose + "mul o0.x, v0.x, v0.y; mul [precise(y)] o0.y, v0.x, v0.y; ret", `NoContraction`, 1},
		{"ps_5_0; dcl_input_ps linear v0; dcl_output o0; mul r0.x, v0.x, v0.y; add o0.x, r0.x, v0.z; ret", `NoContraction`, 2},
		{"vs_5_0; dcl_globalFlags refactoringAllowed; dcl_input v0; dcl_output_siv o0, position; mov o0, v0; ret", `Decorate .* Invariant`, 1},
		{"vs_5_0; dcl_input v0; dcl_input v1; dcl_output_siv o0, position; dp4 o0.x, v0, v1; dp3 o0.y, v0, v1; dp2 o0.zw, v0, v1; ret", `OpDot`, 0},
		{isoline.domainShader(1, "dcl_output_siv o0, position; dp2 o0, vpc0.x, vpc0.x"), `OpDot`, 0},
		{isoline.domainShader(1, "dcl_output_siv o0, position; mov o0, vpc0.x"), `Decorate .* Invariant`, 1},

		{loose + "mul o0.x, v0.x, l(0); add o0.y, v0.x, l(0); add o0.z, v0.x, -v0.x; ret", `OpF(Mul|Add|Sub) `, 3},
		{loose + "div o0.x, l(0), v0.x; max o0.y, v0.x, l(-0.0); ret", `OpFDiv %float %float_0 |NMax .*%float_n0\b`, 2},

		{"ps_5_0; dcl_output oDepthGE; mov oDepthGE, l(1.0); ret", `DepthReplacing|DepthGreater`, 2},
		{"ps_5_0; dcl_output oDepthLE; mov oDepthLE, l(0); ret", `DepthReplacing|DepthLess`, 2},
		{loose + "dcl_resource_texture2dms(4) (float) t0; ldms_s o0.x, r0.x, l(0), t0, l(1); check_access_fully_mapped o0.y, r0.x; ret", `OpImageSparseFetch .* Sample %uint_1\n|OpImageSparseTexelsResident`, 2},
		{loose + "dcl_resource_texture2d (float) t0; dcl_sampler s0, mode_comparison; sample_c_lz_s o0.x, r0.x, v0, t0, s0, v0.z; check_access_fully_mapped o0.y, r0.x; ret", `OpImageSparseSampleDrefExplicitLod|OpImageSparseTexelsResident`, 2},
		{"ps_5_0; dcl_input vInnerCoverage; dcl_output o0.x {uint}; mov o0.x, vInnerCoverage; ret", `BuiltIn FullyCoveredEXT`, 1},
		{loose + "deriv_rtx_coarse o0.x, v0.x; deriv_rtx_fine o0.y, v0.x; ret", `OpDPdx(Coarse|Fine)`, 2},
	} {
		if got := len(regexp.MustCompile(c.pattern).FindAllString(listing(t, c.source), -1)); got != c.count {
			t.Errorf("%s\nhas %s %d times, want %d", c.source, c.pattern, got, c.count)
		}
	}
}

// TestNonUniform checks Vulkan's rule that the operand which names the resource is the one to be marked.
func TestNonUniform(t *testing.T) {
	text := listing(t, nonUniformShader)
	for _, access := range []string{`OpImageSampleExplicitLod %\w+ (%\w+)`, `OpImageFetch %\w+ (%\w+)`, `OpAtomicIAdd %\w+ (%\w+)`, `OpStore (%\w+)`, `OpArrayLength %\w+ (%\w+)`} {
		found := regexp.MustCompile(access).FindAllStringSubmatch(text, -1)
		if found == nil {
			t.Errorf("the module has no %s", access)
		}
		for _, m := range found {
			if !strings.Contains(text, "OpDecorate "+m[1]+" NonUniform") {
				t.Errorf("%s is not marked NonUniform", m[0])
			}
		}
	}
}
