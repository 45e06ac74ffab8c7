package execution

import (
	"fmt"
	"slices"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/statefile"
)

func vertices(register, components string, system contract.Builtin, number contract.Number, rows ...[]float64) check.Output {
	o := check.Output{Element: check.Element{Register: register, Components: components, Type: number}, System: system, Tolerance: 1e-6}
	for _, row := range rows {
		o.Values = append(o.Values, check.Numbers(row...))
	}
	return o
}

// primitiveShader wraps vertex code as the PS5's compiler does.
func primitiveShader(target ct.Target, body string) string {
	setExec := "s_sub_i32 vcc_lo, 64, %s; s_lshr_b64 exec, -1, vcc_lo; "
	if target.Wave == 32 {
		setExec = "s_sub_i32 vcc_lo, 32, %s; s_lshr_b32 exec_lo, -1, vcc_lo; "
	}
	return `s_bfe_u32 vcc_hi, s3, 0x80008; s_lshl_b32 vcc_lo, vcc_hi, 12; s_and_b32 s0, s3, 0xff; s_or_b32 m0, s0, vcc_lo
		s_sendmsg sendmsg(MSG_GS_ALLOC_REQ); ` + fmt.Sprintf(setExec, "vcc_hi") + "exp prim v0, off, off, off done; " + fmt.Sprintf(setExec, "s0") + body
}

// countingVertices has each wave add its number of vertices to a word. As in LLVM's code, the lanes
// that have one are found by their numbers.
func countingVertices(name, test string) program {
	p := storing("vertices that count themselves, "+name, ct.PS5, `s_mov_b64 exec, -1; s_and_b32 s0, s3, 0xff
		v_mbcnt_lo_u32_b32 v1, -1, 0; v_mbcnt_hi_u32_b32 v1, -1, v1; `+test+`
		s_bcnt1_i32_b64 s6, exec; v_mbcnt_lo_u32_b32 v2, exec_lo, 0; v_mbcnt_hi_u32_b32 v2, exec_hi, v2
		v_cmp_eq_u32 vcc, 0, v2; s_and_saveexec_b64 s[4:5], vcc; v_mov_b32 v2, s6; buffer_atomic_add v2, off, s[8:11], 0
		s_mov_b64 exec, s[4:5]; exp pos0 v5, v5, v5, v5 done`, 5)
	p.stage, p.draw = contract.Vertex, &check.Draw{Vertices: 5}
	return p
}

var _ = suite("vertex atomics", func() []program {
	const dropTheRest = "; s_andn2_b64 exec, exec, vcc"
	return []program{
		countingVertices("below the count", "v_cmp_gt_u32 vcc, s0, v1; s_and_saveexec_b64 s[0:1], vcc"),
		countingVertices("not from the count on", "v_cmp_le_u32 vcc, s0, v1"+dropTheRest),
		countingVertices("by a number in the group", "v_lshl_or_b32 v3, 0, 6, v1; v_cmp_ge_u32_e64 vcc, v3, s0"+dropTheRest),
		countingVertices("after a uniform test", `v_mov_b32 v3, s0; v_cmp_ne_u32 vcc, 0, v3; s_andn2_b64 vcc, exec, vcc; s_cselect_b32 s0, 0, s0
			v_cmpx_gt_u32 s0, v1`),
	}
})

// fetching makes a PS4 vertex shader whose fetch shader has a table of V#s in s[2:3]: first
// unorm colours, then positions of two floats.
func fetching(name string) program {
	p := program{name: name, target: ct.PS4, stage: contract.Vertex, draw: &check.Draw{Vertices: 2, FirstVertex: 1, Instances: 2}}
	p.source = "s_swappc_b64 s[0:1], s[0:1]; v_mul_f32 v4, s4, v4; exp pos0 v4, v5, v6, v7 done; exp param0 v8, v9, v10, v10"
	const colors, positions = inAddress + 32, inAddress + 48
	table := slices.Concat(formattedBuffer(ct.PS4, colors, formats()[55], [4]int{6, 5, 4, 7}, 4), formattedBuffer(ct.PS4, positions, formats()[63], [4]int{4, 5, 0, 1}, 4))
	p.guest.Memory = []statefile.Region{region("in", inAddress, ct.Words(slices.Concat(table, []uint32{0xFF, 0xFF00, 0xFF0000, 0x333333}, counting(8))...))}
	p.guest.UserSGPRs = words(0x5000, 0, inAddress&0xFFFFFFFF, inAddress>>32, floatWords(10)[0], 1)
	return p
}

// fetchCode adds the base vertex in s5, and takes colours by instance.
var fetchCode = ct.Words(
	0x4A000005,             // v_add_i32 v0, vcc, s5, v0
	0xC0840304, 0xC0860300, // s_load_dwordx4 s[8:11], s[2:3], 4; s_load_dwordx4 s[12:15], s[2:3], 0
	0xBF8C007F,             // s_waitcnt lgkmcnt(0)
	0xE00C2000, 0x80020400, // buffer_load_format_xyzw v[4:7], v0, s[8:11], 0 idxen
	0xE0082000, 0x80030803, // buffer_load_format_xyz v[8:10], v3, s[12:15], 0 idxen
	0xBF8C0000, 0xBE802000, // s_waitcnt 0; s_setpc_b64 s[0:1]
)

func fetchPrograms() []program {
	dumped := fetching("a dumped fetch shader")
	dumped.guest.FetchCode = fetchCode
	dumped.outputs = []check.Output{
		vertices("", "xyzw", contract.Position, contract.Float, []float64{40, 5, 0, 1}, []float64{60, 7, 0, 1}, []float64{40, 5, 0, 1}, []float64{60, 7, 0, 1}),
		vertices("o0", "xyz", 0, contract.Float, []float64{0, 0, 1}, []float64{0, 0, 1}, []float64{0, 1, 0}, []float64{0, 1, 0}),
	}
	rebuilt := fetching("a fetch shader from its layout")
	rebuilt.guest.FetchLayout = []console.FetchAttribute{{VGPR: 4, Components: 4, Slot: 1, TableSGPR: 2}, {VGPR: 8, Components: 3, TableSGPR: 2}}
	rebuilt.outputs = []check.Output{
		vertices("", "xyzw", contract.Position, contract.Float, []float64{20, 3, 0, 1}, []float64{40, 5, 0, 1}, []float64{20, 3, 0, 1}, []float64{40, 5, 0, 1}),
		vertices("o0", "xyz", 0, contract.Float, []float64{0, 1, 0}, []float64{1, 0, 0}, []float64{0, 1, 0}, []float64{1, 0, 0}),
	}
	return slices.Concat(inBothWays(dumped), inBothWays(rebuilt))
}

var _ = suite("vertex", func() []program {
	programs := fetchPrograms()
	indices := program{name: "indices and step rates", target: ct.PS4, stage: contract.Vertex, draw: &check.Draw{Indices: []uint32{3}, BaseVertex: 4, Instances: 4}}
	indices.source = "s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP); exp pos0 v4, v4, v4, v4 done; exp param5 v0, v1, v2, v3"
	indices.guest.StepRate, indices.guest.Rsrc1 = []*statefile.Word{word(2), word(3)}, word(usualRsrc1|3<<24)
	indices.outputs = []check.Output{vertices("o5", "xyzw", 0, contract.Uint, []float64{7, 0, 0, 0}, []float64{7, 0, 0, 1}, []float64{7, 1, 0, 2}, []float64{7, 1, 1, 3})}
	programs = append(programs, indices)

	for _, target := range allTargets {
		p := program{name: "positions", target: target, stage: contract.Vertex, draw: &check.Draw{Vertices: 1, FirstVertex: 6, Instances: 2}}
		p.source = pick(target, "v_cvt_f32_u32 v10, v0; v_cvt_f32_u32 v11, v3; v_mov_b32 v12, s1; ", "v_cvt_f32_u32 v10, v5; v_cvt_f32_u32 v11, v8; v_mov_b32 v12, s9; ") +
			"v_mov_b32 v13, 3; exp pos0 v10, v11, v12, v12; exp pos1 v12, off, v13, off; exp pos2 v10, v11, v12, v11 done; exp param1 v11, v10, off, off"
		if target.ISA == contract.RDNA2 {
			p.source = primitiveShader(target, p.source)
		}
		const clipXZ, cullW, pointSize, layer, miscVector, distances = 5, 8 << 8, 1 << 16, 1 << 18, 1 << 21, 1 << 22
		p.guest.UserSGPRs, p.guest.VSOutCntl = words(0, floatWords(2.5)[0]), word(clipXZ|cullW|pointSize|layer|miscVector|distances)
		p.outputs = []check.Output{
			vertices("", "xyzw", contract.Position, contract.Float, []float64{6, 0, 2.5, 2.5}, []float64{6, 1, 2.5, 2.5}),
			vertices("", "xz", contract.ClipDistance, contract.Float, []float64{6, 2.5}, []float64{6, 2.5}),
			vertices("", "w", contract.CullDistance, contract.Float, []float64{0}, []float64{1}),
			vertices("", "z", contract.Layer, contract.Uint, []float64{3}, []float64{3}),
			vertices("o1", "xy", 0, contract.Float, []float64{0, 6}, []float64{1, 6}),
		}
		programs = append(programs, p)
	}
	return programs
})

// TestStagesLink draws with a vertex shader whose second parameter is the pixel shader's first.
func TestStagesLink(t *testing.T) {
	vertex := program{target: ct.PS4, source: "buffer_load_format_xyzw v[4:7], v0, s[0:3], 0 idxen; exp pos0 v4, v5, v6, v7 done; exp param0 v4, v4, v4, v4; exp param1 v7, v7, v7, v7"}
	pixel := shading("linked", ct.PS4, interpolate(10, 0, "attr0.x")+"exp mrt0 v10, v10, v2, v3 done vm", func(x, y float64) check.Row {
		w := perspectiveAt(x, y, cornerW)
		return check.Numbers(w, w, x, y)
	})
	pixel.draw.Positions, pixel.guest.PSInputCntl = nil, []*statefile.Word{word(1)}
	pixel.guest.Memory = []statefile.Region{region("corners", inAddress, check.Floats(-1, 1, 0, 1, 2, 2, 0, 2, -4, -4, 0, 4))}
	pixel.guest.Linked = []check.ConsoleShader{{File: "vertex.bin", Bytes: vertex.code(t), StateFile: statefile.StateFile{
		Stage: contract.Vertex, UserSGPRs: words(formattedBuffer(ct.PS4, inAddress, formats()[76], [4]int{4, 5, 6, 7}, 3)...),
	}}}
	result := pixel.run(t)
	if result.Got == nil {
		return
	}
	folder := t.TempDir()
	if err := result.Got.Save(folder); err != nil {
		t.Fatal(err)
	}
	saved, err := check.Load(folder, "")
	if err != nil {
		t.Fatal(err)
	}
	checktest.Run(t, saved, check.Options{})
}
