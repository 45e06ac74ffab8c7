package d3d9_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/front/d3d9/d3d9test"
)

func words(list ...uint32) []byte {
	code, _ := binary.Append(nil, binary.LittleEndian, list)
	return code
}

// These tokens are put together by hand from the format's bit fields, so they check the assembler too.
var listings = map[string][]byte{
	"vs_1_1\ndcl_normal2 v3\nmad oT1.xz, -c5[a0.x].wzy, r2.x, v3\n": words(
		0xfffe0101, 31, 0x80020003, 0x900f0003, 0x0002fffe, 0xffff, 0xffff, 4, 0xe0050001, 0xa15b2005, 0x80000002, 0x90e40003, 0xffff),
	"ps_1_4\ntexld r1, t0_dw.xyw\nphase\nmul_d2_sat r0.xyz, r1_bx2, 1-v0\n+mov r0.w, c7\n": words(
		0xffff0104, 66, 0x800f0001, 0xbaf40000, 0xfffd, 5, 0x8f170000, 0x84e40001, 0x96e40000, 0x40000001, 0x80080000, 0xa0e40007, 0xffff),
	"vs_3_sw\ndefi i1, 3, -1, 2, 0\nloop aL, i1\n  (!p0.y) mov o2[aL], c2049_abs\n  break_ge r0.x, r0.y\nendloop\n": words(
		0xfffe03ff, 0x05000030, 0xf00f0001, 3, 0xffffffff, 2, 0, 0x0200001b, 0xf0e40800, 0xf0e40001,
		0x14000001, 0xe00f2002, 0xf0e40800, 0xbd551000, 0xbbe40801, 0x0203002d, 0x80000000, 0x80550000, 29, 0xffff),
	"ps_2_x\ndcl_cube s4\ndef c0, 1, -0.5, 0, +Inf\ntexldb_pp r0, t0, s4\nmov oDepth, r0.x\n": words(
		0xffff0201, 0x0200001f, 0x98000000, 0xa00f0804, 0x05000051, 0xa00f0000, 0x3f800000, 0xbf000000, 0, 0x7f800000,
		0x03020042, 0x802f0000, 0xb0e40000, 0xa0e40804, 0x02000001, 0x900f0800, 0x80000000, 0xffff),
}

func shader(code []byte) *contract.Shader { return &contract.Shader{ISA: contract.D3D9, Code: code} }

func TestListing(t *testing.T) {
	for want, code := range listings {
		if got, err := translator.Disassemble(shader(code)); got != want || err != nil {
			t.Errorf("got %v and\n%swant\n%s", err, got, want)
		}
		withoutComment := bytes.Replace(code, words(0x0002fffe, 0xffff, 0xffff), nil, 1)
		if got := d3d9test.MustAssemble(t, want); !bytes.Equal(got, withoutComment) {
			t.Errorf("%sassembles to %x", want, got)
		}
	}
}

func TestTheCorpusSurvivesItsListing(t *testing.T) {
	for _, file := range testenv.SharedFiles(t, "corpus/d3d9/apps", ".bin") {
		var first, second d3d9.Program
		if err := first.Decode(file.Data); err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
		err := second.Decode(d3d9test.MustAssemble(t, first.String()))
		same := slices.EqualFunc(first.Insts, second.Insts, func(a, b d3d9.Inst) bool {
			a.Offset = b.Offset
			return a == b
		})
		if err != nil || !same {
			t.Errorf("%s changes: %v\n%s", file.Name, err, first.String())
		}
	}
}

func translate(code []byte) error {
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	_, err := (&translator.Translator{Verify: true}).Translate(shader(code), &profile)
	return err
}

func TestRefusals(t *testing.T) {
	doubling := "vs_3_0; call l0; ret"
	for n := range 30 {
		doubling += fmt.Sprintf("; label l%d; call l%[2]d; call l%[2]d; ret", n, n+1)
	}
	doubling += "; label l30; ret"

	for want, code := range map[string][]byte{
		"malformed shader at 0x0: not Direct3D 9":                 words(0x12340101, 0xffff),
		"malformed shader at 0x0: there is no vs_1_4":             words(0xfffe0104, 0xffff),
		"malformed shader at 0x4: the shader is cut short":        words(0xfffe0101),
		"malformed shader at 0x8: the shader is cut short":        words(0xfffe0101, 0x7ffffffe),
		"malformed shader at 0x4: there is no opcode 75":          words(0xffff0101, 75, 0xffff),
		"malformed shader at 0x4: an operand stands":              words(0xffff0101, 0x80000000, 0xffff),
		"at 0x4: mov: it has too few operands":                    words(0xffff0101, 1, 0x800f0000, 0xffff),
		"at 0x4: mov: its length is not":                          words(0xffff0200, 0x03000001, 0x800f0000, 0x80e40000, 0xffff),
		"at 0x4: mov: there is no source modifier 14":             words(0xffff0101, 1, 0x800f0000, 0x8ee40000, 0xffff),
		"at 0x4: mov: there is no register type 31":               words(0xffff0101, 1, 0xf00f1800, 0x80e40000, 0xffff),
		"at 0x4: mov: there is no shift by 4":                     words(0xffff0101, 1, 0x840f0000, 0x80e40000, 0xffff),
		"at 0x4: if_unknown7: there is no comparison 7":           words(0xffff0300, 0x02070029, 0x80000000, 0x80000000, 0xffff),
		"at 0x4: dsx: vs_3_0 does not have this instruction":      d3d9test.MustAssemble(t, "vs_3_0; dsx r0, r0"),
		"at 0x4: mov: vs_2_0 has no register oT8":                 d3d9test.MustAssemble(t, "vs_2_0; mov oT8, r0"),
		"at 0x4: m4x4: vs_2_0 has no register v17":                d3d9test.MustAssemble(t, "vs_2_0; m4x4 r0, r0, v14"),
		"at 0x4: mov: r0[a0.x] cannot be indexed":                 d3d9test.MustAssemble(t, "vs_2_0; mov r1, r0[a0.x]"),
		"at 0x4: mov: it cannot use c0 there":                     d3d9test.MustAssemble(t, "vs_2_0; mov c0, r0"),
		"at 0x4: mov: it cannot use oPos there":                   d3d9test.MustAssemble(t, "vs_2_0; mov r0, oPos"),
		"at 0x4: mov: v0 is not declared":                         d3d9test.MustAssemble(t, "vs_2_0; mov r0, v0"),
		"at 0x4: texld: s0 is not declared":                       d3d9test.MustAssemble(t, "ps_2_0; texld r0, t0, s0"),
		"at 0x4: mov: it reads aL outside any loop":               d3d9test.MustAssemble(t, "vs_2_0; mov r0, c0[aL]"),
		"at 0x4: if: it is still open":                            d3d9test.MustAssemble(t, "vs_2_0; if b0; ret; endif"),
		"at 0xc: endloop: it is not directly inside an open loop": d3d9test.MustAssemble(t, "vs_2_0; rep i0; endloop"),
		"break: it is not inside a loop":                          d3d9test.MustAssemble(t, "vs_3_0; rep i0; call l0; endrep; ret; label l0; break; ret"),
		"call: the call is recursive":                             d3d9test.MustAssemble(t, "vs_2_0; call l0; ret; label l0; call l0; ret"),
		"at 0x4: call: it calls a label that is not defined":      d3d9test.MustAssemble(t, "vs_2_0; call l0"),
		"texm3x3tex: it must follow 2 texm3x3pad":                 d3d9test.MustAssemble(t, "ps_1_1; tex t0; texm3x3pad t1, t0; texm3x3tex t2, t0"),
		"dcl: another register already has this semantic":         d3d9test.MustAssemble(t, "vs_3_0; dcl_color0 o0; dcl_color0 o1"),
		"oversized shader at 0x804: if: constructs and calls":     d3d9test.MustAssemble(t, "vs_3_0"+strings.Repeat("; if b0", 300)+strings.Repeat("; endif", 300)),
		"call: its loops and inlined calls take more than":        d3d9test.MustAssemble(t, doubling),
		"oversized shader at 0x80004: more than 131072 instr":     slices.Concat(words(0xfffe0101), make([]byte, 1<<20)),
	} {
		if refusal, ok := errors.AsType[*contract.Refusal](translate(code)); !ok || !strings.Contains(refusal.Error(), want) {
			t.Errorf("got %v, want %q", refusal, want)
		}
	}
}

// FuzzTranslate wants sound IR or a refusal, for SPIR-V and for WGSL, and a listing of whatever decodes.
func FuzzTranslate(f *testing.F) {
	for _, code := range listings {
		f.Add(code)
	}
	for _, source := range []string{
		"ps_1_3; def c0, 1, 0, 2, 0; tex t0; texm3x3pad t1, t0_bx2; texm3x3pad t2, t0; texm3x3vspec t3, t0; texkill t1; cnd r0.xyz, r0.w, t3, v0; +mov r0.w, c0",
		"ps_1_2; tex t0; texbeml t1, t0; texm3x2pad t2, t1; texm3x2depth t3, t1; lrp r0, t0, t1, v1",
		"ps_3_0; dcl_texcoord9_centroid v0.xy; dcl_color0 v1; dcl vPos; dcl_2d s0; loop aL, i0; texldd r0, v0[aL], s0, vPos, r0; setp_gt p0, r0, c1; breakp !p0.x; (p0) texkill r0; endloop; mov oC0, r0",
		"vs_3_0; dcl_position0 v0; dcl_position0 o0; dcl_psize0 o1.x; def c3, 1, 2, 3, 4; mova a0, v0; rep i0; callnz l0, b1; endrep; m4x4 o0, r0, c2[a0.y]; ret; label l0; if_lt r0.x, v0.y; lit r0, r0; else; nrm r0, v0; endif; ret",
	} {
		f.Add(d3d9test.MustAssemble(f, source))
	}
	f.Fuzz(func(t *testing.T, code []byte) {
		_, listingErr := translator.Disassemble(shader(code))
		_, wgslErr := (&translator.Translator{Verify: true}).WGSL(shader(code))
		for _, err := range []error{listingErr, wgslErr, translate(code)} {
			if _, isRefusal := errors.AsType[*contract.Refusal](err); err != nil && !isRefusal {
				t.Fatal(err)
			}
		}
	})
}
