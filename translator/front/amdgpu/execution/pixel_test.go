package execution

import (
	"fmt"
	"math"
	"slices"

	"shadercache/internal/check"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/statefile"
)

// Bits of SPI_PS_INPUT_ADDR.
const (
	perspectiveSample = 1 << iota
	perspective
	perspectiveCentroid
	pullModel
	linearSample
	linear
	linearCentroid
	stipple
	positionX
	positionY
	positionZ
	positionW
	frontFace
	ancillary
	coverage
	fixedPosition

	positionXY = positionX | positionY
)

// The triangle's corners are at the pixels (0, 0), (8, 0) and (0, 8) of a 4 by 4 target.
var (
	cornerW = [3]float64{1, 2, 4}
	cornerZ = [3]float64{0.25, 0.5, 0.75}
)

func fullTarget() *check.Draw {
	d := &check.Draw{Vertices: 3, Target: [2]uint32{4, 4}, Viewport: [2]float32{8, 8}}
	for i, at := range [3][2]float64{{-1, 1}, {1, 1}, {-1, -1}} {
		w := cornerW[i]
		d.Positions = append(d.Positions, check.Numbers(at[0]*w, at[1]*w, cornerZ[i]*w, w))
	}
	return d
}

func linearAt(x, y float64, corners [3]float64) float64 {
	return corners[0]*(1-x/8-y/8) + corners[1]*x/8 + corners[2]*y/8
}

func perspectiveAt(x, y float64, corners [3]float64) float64 {
	overW := func(c [3]float64) float64 {
		return linearAt(x, y, [3]float64{c[0] / cornerW[0], c[1] / cornerW[1], c[2] / cornerW[2]})
	}
	return overW(corners) / overW([3]float64{1, 1, 1})
}

// output expects a row at the centre of each pixel.
func output(register, components string, number contract.Number, want func(x, y float64) check.Row) check.Output {
	o := check.Output{Element: check.Element{Register: register, Components: components, Type: number}, Tolerance: 1e-5}
	for pixel := range 16 {
		o.Values = append(o.Values, want(float64(pixel%4)+0.5, float64(pixel/4)+0.5))
	}
	return o
}

func always(row check.Row) func(x, y float64) check.Row {
	return func(_, _ float64) check.Row { return row }
}

// shading makes a pixel shader with barycentrics in v0 and v1 and its position in v2 and v3.
func shading(name string, target ct.Target, source string, want func(x, y float64) check.Row) program {
	p := program{name: name, target: target, stage: contract.Pixel, source: source, draw: fullTarget()}
	p.guest.PSInputAddr, p.outputs = word(perspective|positionXY), []check.Output{output("o0", "xyzw", contract.Float, want)}
	return p
}

var corners = [3]float64{1, 9, -7}

// fed gives attributes from the first on the corners in x, and twice those in y.
func (p program) fed(attributes int) program {
	for n := range attributes {
		e := check.Element{Register: fmt.Sprint("v", n), Components: "xy", Type: contract.Float}
		for _, c := range corners {
			e.Values = append(e.Values, check.Numbers(c+float64(n), 2*c))
		}
		p.draw.Inputs = append(p.draw.Inputs, check.Input{Element: e})
	}
	return p
}

func interpolate(to, barycentrics int, attribute string) string {
	return fmt.Sprintf("v_interp_p1_f32 v%d, v%d, %s; v_interp_p2_f32 v%[1]d, v%[4]d, %[3]s; ", to, barycentrics, attribute, barycentrics+1)
}

const exportV10 = "exp mrt0 v10, v11, v12, v13 done vm"

var _ = suite("pixel", func() (programs []program) {
	for _, target := range allTargets {
		programs = append(programs, maskPrograms(target)...)
	}
	for _, target := range consoles {
		programs = slices.Concat(programs, inputPrograms(target), exportPrograms(target))
	}
	return programs
})

func inputPrograms(target ct.Target) []program {
	modes := shading("interpolation", target, "s_mov_b32 m0, s0; "+interpolate(10, 0, "attr0.y")+interpolate(11, 4, "attr1.x")+interpolate(12, 2, "attr0.x")+
		"v_interp_mov_f32 v13, p0, attr2.x; "+exportV10, func(x, y float64) check.Row {
		return check.Numbers(2*perspectiveAt(x, y, corners), 1+linearAt(x, y, corners), perspectiveAt(x, y, corners), corners[0]+2)
	}).fed(3)
	modes.guest.PSInputAddr = word(perspective | perspectiveCentroid | linear)

	const useDefault, flat = 1 << 5, 1 << 10
	routed := shading("routing", target, interpolate(10, 0, "attr0.x")+interpolate(11, 0, "attr1.w")+interpolate(12, 0, "attr1.x")+interpolate(13, 0, "attr2.x")+exportV10,
		func(x, y float64) check.Row { return check.Numbers(perspectiveAt(x, y, corners), 1, 0, corners[0]+2) }).fed(3)
	routed.guest.PSInputCntl = []*statefile.Word{word(7), word(useDefault | 1<<8), word(flat | 3)}

	overwritten := shading("barycentrics that one side of a branch overwrites", target, `v_cmp_lt_f32 VCC, 2.0, v2; s_and_saveexec_MASK SAVED, VCC
		v_mov_b32 v0, 4.0; v_mov_b32 v1, 4.0; s_andn2_MASK EXEC, SAVED, EXEC; s_cbranch_execz done; `+interpolate(4, 0, "attr0.x")+
		"v_mov_b32 v1, v4; done: s_mov_MASK EXEC, SAVED; exp mrt0 v1, v1, v1, v1 done vm", func(x, y float64) check.Row {
		v := [2]float64{perspectiveAt(x, y, corners), 4}[bit(x > 2)]
		return check.Numbers(v, v, v, v)
	}).fed(1)

	position := shading("position", target, "exp mrt0 v3, v4, v5, v6 done vm", func(x, y float64) check.Row {
		return check.Numbers(x, y, linearAt(x, y, cornerZ), perspectiveAt(x, y, cornerW))
	})
	position.guest.PSInputAddr = word(perspective | stipple | positionXY | positionZ | positionW)

	// The hardware may skip the centroid of a covered pixel, and says so in the primitive mask. This
	// runs only if the choice is settled, since lavapipe gives no barycentrics.
	chosen := shading("centre or centroid by the primitive mask", target, `s_mov_b32 s4, s0; v_cmp_lt_i32_e64 VCC, s4, 0; s_mov_b32 m0, s4
		v_cndmask_b32 v2, v2, v0, VCC; v_cndmask_b32 v3, v3, v1, VCC; `+interpolate(4, 2, "attr0.x")+"exp mrt0 v4, v4, v4, v4 done vm", func(x, y float64) check.Row {
		v := perspectiveAt(x, y, corners)
		return check.Numbers(v, v, v, v)
	}).fed(1)
	chosen.guest.PSInputAddr = word(perspective | perspectiveCentroid)

	programs := []program{modes, routed, overwritten, chosen, position}
	for _, allBits := range []uint32{0, 1} {
		for _, front := range []bool{false, true} {
			p := shading(fmt.Sprint("system values ", allBits, front), target, "v_bfe_u32 v3, v3, 8, 4; exp mrt0 v2, v3, v4, v5 done vm", always(nil))
			p.guest.PSInputAddr, p.guest.BarycCntl = word(linear|frontFace|ancillary|coverage|fixedPosition), word(allBits<<24)
			p.guest.ColorNumber = []contract.Number{contract.Uint}
			if !front {
				slices.Reverse(p.draw.Positions)
			}
			face := [2][2]uint32{{0xBF800000, 0x3F800000}, {0, 1}}[allBits][bit(front)]
			p.outputs[0] = output("o0", "xyzw", contract.Uint, func(x, y float64) check.Row { return check.Bits(face, 0, 1, uint32(y)<<16|uint32(x)) })
			programs = append(programs, p)
		}
	}
	return programs
}

func exportPrograms(target ct.Target) []program {
	all := shading("every target and format", target, moves(10, 0xC0003C00, 0x7FFF8001)+moves[float32](12, 1.5, 2.5, 3.5, 4.5)+`exp mrt0 v12, off, off, off
		exp mrt1 v12, v13, off, off; `+pick(target, "exp mrt2 v12, off, off, v15", "exp mrt2 v12, v15, off, off")+`
		exp mrt3 v10, v10, off, off compr; exp mrt4 v10, v10, v11, v11 compr; exp mrt5 v10, v10, v11, v11 compr
		exp mrt6 v10, v10, v11, v11 compr; exp mrt7 v10, v10, v11, v11 done compr vm`, always(nil))
	all.guest.ColFormat = word(0x87654321)
	all.outputs = []check.Output{
		output("o0", "x", contract.Float, always(check.Numbers(1.5))),
		output("o1", "xy", contract.Float, always(check.Numbers(1.5, 2.5))),
		output("o2", "xw", contract.Float, always(check.Numbers(1.5, 4.5))),
		output("o3", "xy", contract.Float, always(check.Numbers(1, -2))),
		output("o4", "xyzw", contract.Float, always(check.Numbers(0x3C00/65535.0, 0xC000/65535.0, 0x8001/65535.0, 0x7FFF/65535.0))),
		output("o5", "xyzw", contract.Float, always(check.Numbers(0x3C00/32767.0, -0x4000/32767.0, -1, 1))),
		output("o6", "xyzw", contract.Uint, always(check.Numbers(0x3C00, 0xC000, 0x8001, 0x7FFF))),
		output("o7", "xyzw", contract.Sint, always(check.Numbers(0x3C00, -0x4000, -0x7FFF, 0x7FFF))),
	}

	depth := shading("depth, stencil and coverage", target, `v_mul_f32 v10, 0x3e000000, v2; v_mov_b32 v11, 0x5a; v_cvt_u32_f32 v12, v3
		exp mrtz v10, v11, v12, off; exp mrt0 v2, v3, v2, v3 done vm`, always(nil))
	depth.guest.DBShaderControl = word(1 | 2 | 1<<8)
	inOddRows := func(want func(x, y float64) check.Row) func(x, y float64) check.Row {
		return func(x, y float64) check.Row { return [2]check.Row{nil, want(x, y)}[int(y)&1] }
	}
	depth.outputs = []check.Output{
		output("o0", "xy", contract.Float, inOddRows(func(x, y float64) check.Row { return check.Numbers(x, y) })),
		output("oDepth", "x", contract.Float, inOddRows(func(x, _ float64) check.Row { return check.Numbers(x / 8) })),
		output("oStencilRef", "x", contract.Uint, inOddRows(always(check.Numbers(0x5A)))),
	}
	// 70000 stays finite, and the last bits of a normal and of a denormal half are cut off.
	cut := shading("halves cut toward zero", target, `s_buffer_load_dwordx8 s[8:15], s[0:3], 0; s_waitcnt 0; v_mov_b32 v4, s9; v_mov_b32 v5, s11; v_mov_b32 v6, s13
		v_cvt_pkrtz_f16_f32 v10, s8, v4; v_cvt_pkrtz_f16_f32 v11, s10, v5; v_cvt_pkrtz_f16_f32 v12, s12, v6
		exp mrt0 v10, v10, v11, v11 compr; exp mrt1 v12, v12, off, off done compr vm`, always(check.Bits(floatWords(65504, -1, 0x3p-24, -0x1p-14)...))).
		reading(append(floatWords(70000, -1.0009, 0x3.fp-24, -0x1.003p-14), 0xFF800000, 0x7F800001)...)
	cut.outputs = append(cut.outputs, output("o1", "xy", contract.Float, always(check.Numbers(math.Inf(-1), math.NaN()))))
	return []program{all, depth, cut}
}

// maskPrograms use masks in the ways that must not depend on the host's subgroups.
func maskPrograms(target ct.Target) []program {
	kept := map[uint32]string{32: "s42", 64: "s[42:43]"}[target.Wave]
	discard := shading("discard, then a derivative", target, `s_mov_MASK SAVED, EXEC; s_wqm_MASK EXEC, EXEC; v_add_f32 v4, v2, v3; v_cmp_gt_f32 VCC, 4.0, v4
		s_andn2_MASK SAVED, SAVED, VCC; s_cbranch_scc0 none; s_wqm_MASK VCC, SAVED; s_and_MASK EXEC, EXEC, VCC; v_mul_f32 v5, v2, v3
		ds_swizzle_b32 v10, v5 offset:0x8055; ds_swizzle_b32 v11, v5 offset:0x8000; s_waitcnt 0; v_sub_f32 v10, v10, v11
		s_mov_MASK EXEC, SAVED; exp mrt0 v10, v2, v3, v3 done vm; s_endpgm; none: s_mov_MASK EXEC, 0; exp null off, off, off, off done vm`,
		func(x, y float64) check.Row {
			return [2]check.Row{nil, check.Numbers(2*math.Floor(y/2)+0.5, x, y, y)}[bit(x+y >= 4)]
		})

	// Each turn serves the lanes that have the first one's column.
	waterfall := shading("skip branches and a v_readfirstlane_b32 loop", target, `v_cvt_u32_f32 v4, v2; v_mov_b32 v10, 0; v_mov_b32 v11, 1.0
		v_cmp_lt_f32 VCC, 1.0, v3; s_and_saveexec_MASK SAVED, VCC; s_cbranch_execz done
		again: v_readfirstlane_b32 s10, v4; v_cmp_eq_u32 VCC, s10, v4; s_and_saveexec_MASK `+kept+`, VCC
		s_lshl_b32 s11, s10, 2; s_buffer_load_dword s12, s[0:3], s11; s_waitcnt 0; v_mov_b32 v10, s12
		s_xor_MASK EXEC, EXEC, `+kept+`; s_cbranch_execnz again
		done: s_mov_MASK EXEC, SAVED; v_cmp_lt_f32 VCC, 2.0, v2; s_cbranch_vccz out; v_cndmask_b32 v11, 1.0, v2, VCC
		out: exp mrt0 v10, v11, v10, v11 done vm`, func(x, y float64) check.Row {
		loaded, chosen := 10*math.Ceil(x)*float64(bit(y > 1)), [2]float64{1, x}[bit(x > 2)]
		return check.Numbers(loaded, chosen, loaded, chosen)
	}).reading(floatWords(10, 20, 30, 40)...)
	waterfall.guest.HostSubgroupSize, discard.guest.HostSubgroupSize = word(8), word(8)
	return []program{discard, waterfall}
}
