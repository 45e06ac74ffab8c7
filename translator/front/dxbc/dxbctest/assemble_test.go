package dxbctest

import (
	"bytes"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/front/dxbc"
)

func disassemble(t *testing.T, code []byte) string {
	t.Helper()
	var p dxbc.Program
	if err := p.Decode(code); err != nil {
		t.Fatal(err)
	}
	return p.String()
}

func sameText(t *testing.T, name, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got+"\nend", "\n"), strings.Split(want+"\nend", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("%s: line %d is\n%s, not\n%s", name, i+1, gotLines[i], wantLines[i])
			return
		}
	}
}

func TestCorpusComesBackTheSame(t *testing.T) {
	files, sameSums := testenv.SharedFiles(t, "corpus/dxbc", ".dxbc"), 0
	for _, file := range files {
		text := disassemble(t, file.Data)
		code, err := Assemble(text)
		if err != nil {
			t.Errorf("%s: %v", file.Name, err)
			continue
		}
		sameText(t, file.Name, disassemble(t, code), text)
		if bytes.Equal(checksum(file.Data[20:]), file.Data[4:20]) {
			sameSums++
		}
	}
	if sameSums < len(files)*9/10 {
		t.Errorf("the checksum is the compiler's for only %d of %d", sameSums, len(files))
	}
}

// listings are spelled as the disassembler spells them.
var listings = []string{
	`ps_5_1
.input "a;b//\"" 3, 1.yz, sint, precision=4
.output "SV_Depth" 0, special.x, float
dcl_globalFlags refactoringAllowed | allResourcesBound
// custom data of class 1, 5 words
dcl_immediateConstantBuffer {{1, -2, 0.5, 0x7fc00000},
  {0, 0, 0, 1e+10}}
dcl_constantbuffer cb0[2:5][7], dynamicIndexed, space=3
dcl_sampler s1[0:*], mode_comparison, space=0
dcl_resource_texture2dms(4) (sint,sint,sint,sint) t0[1:1], space=1
dcl_uav_typed_texture2darray_glc_rov (unorm,unorm,unorm,unorm) u0[0:0], space=0
dcl_uav_structured_opc u1[1:1], 12, space=0
dcl_input_ps linear noperspective sample v1.yz {min16i}
dcl_output oDepth
dcl_temps 2
dcl_indexableTemp x0[8], 4
mad_sat [precise(xz)] r0.xz, -|v1.yyzz|, cb0[r1.x + 2][x0[r1.y + 1].z + 0].wzyx {nonuniform}, l(1.0, -1, 0x80000000, 0)
sample_c_cl_s_aoffimmi(-8,7,0)_indexable(texture2d)(float,float,float,float) r0.x, null, r0.xyxx, t0[1].xxxx, s1[4], l(0), l(2.0)
ld_structured_indexable(structured_buffer,stride=12)(mixed,mixed,mixed,mixed) r0.x, l(1), l(4), u1[1].xxxx
resinfo_rcpFloat r0.xy, l(0), t0[1].xyzw
sampleinfo_uint r0.x, rasterizer.x
dadd r0.xyzw, d(1.5, 0x7ff0000000000000), -d(2.0)
if_z r0.x
  sync_uglobal_g_t
endif
mov oDepth, r0.x
ret
`,
	`gs_5_0
.input "SV_Position" 0, 0.xyzw, float, system=1
.output "A" 0, 0.x, uint, stream=2
dcl_inputprimitive patch32
dcl_input_siv v[32][0].xyzw, position
dcl_function_body fb0
dcl_function_table ft0 = {fb0` + strings.Repeat(", fb0", 200) + `}
dcl_interface_dynamicindexed fp0[3][201] = {ft0}
dcl_stream m2
dcl_outputtopology linestrip
dcl_output o0.x
dcl_maxout 4
fcall fp0[2][7]
emit_then_cut_stream m2
ret
label fb0
mov o0.x, this[2].y
ret
`,
}

func TestListingsComeBackTheSame(t *testing.T) {
	for _, text := range listings {
		sameText(t, text[:6], disassemble(t, MustAssemble(t, text)), text)
	}
}

func TestShorthand(t *testing.T) {
	for short, want := range map[string]string{
		"cs_5_0; dcl_uav_raw u0 // a; b\n ld_raw r2, l(nan), u0; mov r0.x, -cb0[r1.x].zy": `cs_5_0
dcl_uav_raw u0
dcl_temps 3
ld_raw r2.xyzw, l(0x7fc00000), u0.xyzw
mov r0.x, -cb0[r1.x + 0].zyyy
`,
		"ps_4_0; dcl_input_ps constant v1.zw {sint}; dcl_input_ps_sgv constant v0.x, is_front_face; dcl_output o2; dcl_output oMask": `ps_4_0
.input "SV_IsFrontFace" 0, 0.x, uint, system=9
.input "DATA_Z" 1, 1.zw, sint
.output "SV_Target" 2, 2.xyzw, float
.output "SV_Coverage" 0, special.x, uint
dcl_input_ps constant v1.zw
dcl_input_ps_sgv constant v0.x, is_front_face
dcl_output o2.xyzw
dcl_output oMask
`,
		"hs_5_0; hs_control_point_phase; dcl_output o0.x; mov r1, r0; hs_fork_phase; dcl_output_siv o1.x, finalLineDetailTessFactor; mov r0, r0": `hs_5_0
.output "DATA_X" 0, 0.x, float
.patch "SV_TessFactor" 1, 1.x, float, system=15
hs_control_point_phase
dcl_output o0.x
dcl_temps 2
mov r1.xyzw, r0.xyzw
hs_fork_phase
dcl_output_siv o1.x, finalLineDetailTessFactor
dcl_temps 1
mov r0.xyzw, r0.xyzw
`,
	} {
		sameText(t, short, disassemble(t, MustAssemble(t, short)), want)
	}
}

func TestChunkVariantsHoldTheSameElements(t *testing.T) {
	const program = "ds_5_0; dcl_input vicp[3][1].xy; dcl_input vpc2.z; dcl_output o3.w;"
	want := disassemble(t, MustAssemble(t, program))
	for _, tags := range signatureTags {
		for _, tag := range tags {
			code := MustAssemble(t, program+".chunks "+tag)
			if !bytes.Contains(code, []byte(tag)) {
				t.Errorf("no %s chunk", tag)
			}
			sameText(t, tag, disassemble(t, code), want)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for _, line := range []string{
		"move r0, r1", "mov r0", "mov r0.yx, r1", "mov r0, l(1, 2)", "mov r0, l(4294967296)", "mov_fast r0, r1", "if r0.x",
		"mov r0, q1", "dcl_uav_raw u0[0:1]", "dcl_resource t0", ".input A 0", ".chunks RDEF", "dcl_temps many",
	} {
		if _, err := Assemble("cs_5_0\n" + line); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func FuzzAssemble(f *testing.F) {
	for _, text := range listings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, source string) {
		code, err := Assemble(source)
		var p dxbc.Program
		if err == nil && p.Decode(code) == nil {
			_ = p.String()
		}
	})
}
