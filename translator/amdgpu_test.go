package translator_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	amdgpu "shadercache/translator/front/amdgpu/isa"
)

// everyAddressing returns a shader that uses an op of the buffer families with each mix of index,
// offset, soffset and glc, first in every lane and then in some. It stores what each one loads.
func everyAddressing(isa contract.ISA, stage contract.Stage, op *amdgpu.Op, format uint32) *contract.Shader {
	const (
		offEn, idxEn, glc   = 12, 13, 14
		v4, noSOffset, s15  = 4 << 8, 0x80 << 24, 15 << 24
		loadFour, storeFour = 0xe0380000, 0xe0780000
		atS8, atS12         = 2 << 16, 3 << 16
		fewerLanes, end     = 0x7da20085, 0xbf810000 // v_cmpx_lt_u32 5, v0
	)
	code := uint32(op.Codes[amdgpu.GenerationOf(isa)])
	first, second := 0xe0000000|code<<18, uint32(v4)
	if op.Family == amdgpu.MTBUF {
		first, second = 0xe8000000|code&7<<16|format<<19, v4|code>>3<<21
	}
	words := []uint32{loadFour, noSOffset | atS12 | v4}
	for mix := range uint32(16) {
		flags, soffset := mix&1<<offEn|mix>>1&1<<idxEn|mix>>2&1<<glc, [...]uint32{noSOffset, s15}[mix>>3]
		words = append(words, first|flags, second|atS8|soffset, storeFour, noSOffset|atS12|v4)
	}
	var prologue []uint32
	if isa == contract.RDNA2 && stage == contract.Vertex {
		prologue = []uint32{0x7e000305, 0x7e020308} // the vertex's and the instance's numbers, to v0 and v1
	}
	var state console.State
	state.Set(console.KeyRsrc2, 0, 16<<1)
	state.Set(console.KeyWaveSize, 0, 64)
	state.Set(console.KeyPSInputAddr, 0, 3<<8) // the position in v0 and v1
	return &contract.Shader{ISA: isa, Stage: stage, State: state.Bytes(), Code: ct.Words(slices.Concat(prologue, words, []uint32{fewerLanes}, words, []uint32{end})...)}
}

func TestEveryBufferAccessIsValid(t *testing.T) {
	robust, _ := contract.BuiltinProfile("vulkan1.3-robust")
	profiles, stages := []*contract.Profile{defaultProfile(), &robust}, []contract.Stage{contract.Compute, contract.Vertex, contract.Pixel}
	validator := testenv.NewValidator(t, robust.Vulkan)
	reused := translator.Translator{Verify: true}
	n := 0
	for _, op := range amdgpu.Ops() {
		for _, isa := range []contract.ISA{contract.GCN, contract.RDNA2} {
			if op.Family != amdgpu.MUBUF && op.Family != amdgpu.MTBUF || op.Does < amdgpu.Load || !op.In(amdgpu.GenerationOf(isa)) {
				continue
			}
			n++
			s, profile := everyAddressing(isa, stages[n%3], op, 1+uint32(n)%13), profiles[n/3%2]
			name := fmt.Sprint(isa, " ", s.Stage, " ", op.Name)
			got, err := reused.Translate(s, profile)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			validator.Add(name, got.SPIRV)
			if fresh, _ := new(translator.Translator).Translate(s, profile); !bytes.Equal(encode(t, fresh), encode(t, got)) {
				t.Errorf("%s: a reused translator gives other output", name)
			}
		}
	}
	if err := validator.Run(); err != nil || n < 100 {
		t.Errorf("of %d modules: %v", n, err)
	}
}

func TestAMissingFeatureIsBlamedOnItsInstruction(t *testing.T) {
	const (
		start  = "v_interp_p1_f32 v2, v0, attr0.x; v_interp_p2_f32 v2, v1, attr0.x; v_cmp_gt_f32 vcc, 0.5, v2; "
		sample = "image_sample v[2:5], v[2:3], s[0:7], s[8:11] dmask:15; "
		end    = "end: exp mrt0 v2, v3, v4, v5 done vm; s_endpgm"
	)
	for _, c := range []struct {
		lacking contract.Features
		source  string
		offset  int
		inst    string
	}{
		// The first effect that depends on the rest of the quad is to blame.
		{contract.SubgroupQuad, "v_mov_b32 v2, vcc_lo; ", 16, "exp"},
		{contract.SubgroupQuad, "s_cbranch_vccz end; " + sample, 24, "exp"},
		{contract.SubgroupQuad, "s_and_b64 vcc, vcc, exec; s_cbranch_scc0 end; " + sample, 28, "exp"},
	} {
		profile := defaultProfile()
		profile.Features = profile.Features.Without(c.lacking)
		code := ct.Assemble(t, ct.PS4, strings.ReplaceAll(start+c.source+end, ";", "\n"))
		_, err := new(translator.Translator).Translate(&contract.Shader{ISA: contract.GCN, Stage: contract.Pixel, Code: code}, profile)
		if r, ok := errors.AsType[*translator.Refusal](err); !ok || r.Offset != c.offset || r.Inst != c.inst {
			t.Errorf("%s: got %v, want %s at %d", c.source, err, c.inst, c.offset)
		}
	}
}
