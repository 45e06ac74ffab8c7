package isa

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
)

func code(words ...uint32) (out []byte) {
	for _, w := range words {
		out = binary.LittleEndian.AppendUint32(out, w)
	}
	return out
}

// These encodings are beyond LLVM's gfx7 and gfx1013, but for the first.
func TestConsoleEncodings(t *testing.T) {
	for _, c := range []struct {
		gen   Generation
		words []uint32
		want  string
	}{
		{RDNA2, []uint32{0x3e261221}, "v_mac_f32_e32 v19, s33, v9"},
		{RDNA2, []uint32{0x32020702}, "v_lshl_b32_e32 v1, v2, v3"},
		{RDNA2, []uint32{0x04020702}, "v_dot2c_f32_f16_e32 v1, v2, v3"},
		{GCN, []uint32{0xd2db0001, 0x04120702}, "v_add3_u32 v1, v2, v3, v4"},
		{GCN, []uint32{0xd2a39001, 0x04120702}, "v_min3_f16 v1, v2, v3, v4 op_sel:[1,0,0,1]"},
		{GCN, []uint32{0xcc0f0001, 0x18020702}, "v_pk_add_f16 v1, v2, v3"},
		{GCN, []uint32{0x640206f9, 0x04051502}, "v_add_f16_sdwa v1, v2, v3 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:WORD_1 src1_sel:WORD_0"},
		{GCN, []uint32{0x7e0202fa, 0xaf014202}, "v_mov_b32_dpp v1, v2 row_bcast:15 row_mask:0xa bank_mask:0xf"},
	} {
		var in Inst
		if err := Decode(&in, c.gen, code(c.words...), 0); err != nil {
			t.Errorf("%s: %v", c.want, err)
		} else if got := (Syntax{Gen: c.gen}).Format(&in); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestNoTwoRowsShareANumber(t *testing.T) {
	for _, op := range Ops() {
		for gen := GCN; gen <= RDNA2; gen++ {
			if op.In(gen) && byCode[gen][op.Family][op.Codes[gen]] != op {
				t.Errorf("%s is hidden by %s", op.Name, byCode[gen][op.Family][op.Codes[gen]].Name)
			}
		}
	}
}

func TestEmulatorsMnemonicsAreKnown(t *testing.T) {
	spellings := [...]map[string]string{
		GCN: {"v_cmp_tru_u32": "v_cmp_t_u32", "v_cmpx_tru_u32": "v_cmpx_t_u32", "v_cmpx_lg_i32": "v_cmpx_ne_i32"},
		RDNA2: {
			"v_add_i32": "v_add_co_u32", "v_sub_i32": "v_sub_co_u32", "v_subrev_i32": "v_subrev_co_u32",
			"v_addc_u32": "v_add_co_ci_u32", "v_mad_mixlo_f16": "v_fma_mixlo_f16", "v_mad_mixhi_f16": "v_fma_mixhi_f16",
		},
	}
	for gen, file := range []string{"facts/opcodes-gcn.txt", "facts/opcodes-rdna2.txt"} {
		list, err := os.ReadFile(testenv.Shared(t, file))
		if err != nil {
			t.Fatal(err)
		}
		for name := range strings.FieldsSeq(string(list)) {
			if ours, ok := spellings[gen][name]; ok {
				name = ours
			}
			if !slices.ContainsFunc(ops, func(op *Op) bool { return op.Name == name && op.In(Generation(gen)) }) {
				t.Errorf("%s: %s is not in the table", file, name)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(code(0x3e261221, 0xbf810000), true)
	f.Add(code(0xbeeb03ff, 7, 0xf0800f00, 0x00610002), false)
	f.Fuzz(func(t *testing.T, data []byte, rdna2 bool) {
		syntax := Syntax{}
		if rdna2 {
			syntax.Gen = RDNA2
		}
		var in Inst
		var refusal *contract.Refusal
		if err := Decode(&in, syntax.Gen, data, 0); err == nil && (in.Size < 4 || int(in.Size) > len(data)) {
			t.Fatalf("size %d of %d", in.Size, len(data))
		} else if err != nil && !errors.As(err, &refusal) {
			t.Fatal(err)
		}
		syntax.Disassemble(data)
	})
}
