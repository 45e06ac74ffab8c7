package conformance

import (
	"fmt"
	"slices"

	"shadercache/internal/check"
	"shadercache/translator/contract"
)

// A patchShape is a domain, with its factors in the order of their registers (10.10).
type patchShape struct {
	domain  string
	factors []string
}

var (
	isoline  = patchShape{"domain_isoline", []string{"LineDensity", "LineDetail"}}
	triangle = patchShape{"domain_tri", []string{"TriUeq0Edge", "TriVeq0Edge", "TriWeq0Edge", "TriInside"}}
	quad     = patchShape{"domain_quad", []string{"QuadUeq0Edge", "QuadVeq0Edge", "QuadUeq1Edge", "QuadVeq1Edge", "QuadUInside", "QuadVInside"}}
)

func (s *patchShape) hull(inputs, outputs int, partitioning, primitive string) string {
	return fmt.Sprintf(`hs_5_0; hs_decls; dcl_input_control_point_count %d; dcl_output_control_point_count %d; dcl_tessellator_domain %s
		dcl_tessellator_partitioning partitioning_%s; dcl_tessellator_output_primitive output_%s
		`, inputs, outputs, s.domain, partitioning, primitive)
}

// fork is a phase that sets each factor.
func (s *patchShape) fork(values string) string {
	declarations, code := "hs_fork_phase\n", ""
	for i, value := range fields(values) {
		declarations += fmt.Sprintf("dcl_output_siv o%d.x, final%sTessFactor\n", i, s.factors[i])
		code += fmt.Sprintf("mov o%d.x, l(%s)\n", i, value)
	}
	return declarations + code + "ret\n"
}

func (s *patchShape) domainShader(points int, code string) string {
	text := fmt.Sprintf("ds_5_0; dcl_input_control_point_count %d; dcl_tessellator_domain %s\n", points, s.domain)
	for i, factor := range s.factors {
		text += fmt.Sprintf("dcl_input_siv vpc%d.x, final%sTessFactor\n", i, factor)
	}
	return text + code + "; ret"
}

func tessellationCases() []testCase {
	return slices.Concat(patternCases(), windingCases(), phaseCases(), []testCase{crowdedCase(15, 15), crowdedCase(1, 30), crowdedCase(20, 20)})
}

// patternCases show by the points that come out which factor went where (11.7).
func patternCases() (cases []testCase) {
	const corners = "0 0; 1 0; 0 1; 1 1"
	for _, p := range []struct {
		name                            string
		shape                           patchShape
		partitioning, primitive, factor string
		points                          string
	}{
		{"quad edges", quad, "integer", "triangle_cw", "2.0 4.0 1.0 3.0 2.0 2.0", corners + "; 0.5 0.5; 0 0.5; 0.25 0; 0.5 0; 0.75 0; 0.33333 1; 0.66667 1"},
		{"quad inside", quad, "integer", "point", "1.0 1.0 1.0 1.0 4.0 2.0", corners + "; 0.25 0.5; 0.5 0.5; 0.75 0.5"},
		{"triangle edges", triangle, "integer", "triangle_ccw", "1.0 2.0 4.0 2.0", "0 0; 1 0; 0 1; 0.33333 0.33333; 0.5 0; 0.25 0.75; 0.5 0.5; 0.75 0.25"},
		{"isolines", isoline, "integer", "line", "2.0 2.5", "0 0; 0.33333 0; 0.66667 0; 1 0; 0 0.5; 0.33333 0.5; 0.66667 0.5; 1 0.5"},
		{"powers of two", isoline, "pow2", "line", "1.0 4.0", "0 0; 0.25 0; 0.5 0; 0.75 0; 1 0"},
		{"even fractions", isoline, "fractional_even", "line", "1.0 1.0", "0 0; 0.5 0; 1 0"},
		{"odd fractions", isoline, "fractional_odd", "point", "1.0 3.0", "0 0; 0.33333 0; 0.66667 0; 1 0"},
	} {
		cases = append(cases, testCase{
			name: p.name, draw: &check.Draw{Vertices: 1, Order: check.DistinctVertices}, outputs: []check.Output{out("o0.xy", p.points)},
			shaders: []string{
				p.shape.hull(1, 1, p.partitioning, p.primitive) + p.shape.fork(p.factor),
				p.shape.domainShader(1, "dcl_input vDomain.xy; dcl_output o0.xy; mov o0.xy, vDomain.xy"), numbering,
			},
		})
	}
	return cases
}

// windingCases lay patches out clockwise, and draw them with a hull shader that has no control point phase.
func windingCases() (cases []testCase) {
	const passThrough = `.input "SV_Position" 0, 0.xyzw, float, system=1; .output "SV_Position" 0, 0.xyzw, float, system=1` + "\n"
	for _, w := range []struct {
		shape             patchShape
		factors, position string
	}{
		{triangle, "1.0 1.0 1.0 1.0", "dcl_input vDomain.xyz; mul r0, vicp[0][0], vDomain.x; mad r0, vicp[1][0], vDomain.y, r0; mad o0, vicp[2][0], vDomain.z, r0"},
		{quad, "1.0 1.0 1.0 1.0 1.0 1.0", "dcl_input vDomain.xy; mad o0, vDomain.xyxx, l(3.0, -4.0, 0, 0), vicp[0][0]"},
	} {
		for winding, front := range map[string]string{"cw": "0xffffffff", "ccw": "0"} {
			cases = append(cases, testCase{
				name: w.shape.domain + " " + winding, outputs: []check.Output{out("o0.x u32", front)},
				draw: &check.Draw{Vertices: 3, Target: [2]uint32{1, 1}, Inputs: []check.Input{in("v0.xyzw", cover)}},
				shaders: []string{
					w.shape.hull(3, 3, "integer", "triangle_"+winding) + passThrough + w.shape.fork(w.factors),
					w.shape.domainShader(3, "dcl_input_siv vicp[3][0], position; dcl_output_siv o0, position;"+w.position),
					"vs_5_0; dcl_input v0; dcl_output_siv o0, position; mov o0, v0; ret",
					"ps_5_0; dcl_input_ps_sgv constant v1.x, is_front_face; dcl_output o0.x {uint}; mov o0.x, v1.x; ret",
				},
			})
		}
	}
	return cases
}

// phaseCases follow 10.4 to 10.12. Each patch makes one line, whose ends hold the same values.
func phaseCases() []testCase {
	const packed = `.input "SV_Position" 0, 0.xyzw, float, system=1; .input "A" 0, 1.x, float; .input "B" 0, 1.y, uint` + "\n"
	return []testCase{{
		name: "phases", draw: &check.Draw{Vertices: 4, Order: check.DistinctVertices},
		shaders: []string{
			isoline.hull(2, 3, "integer", "line") + packed + `dcl_hs_max_tessfactor l(64.0)
			hs_control_point_phase; dcl_input vOutputControlPointID; dcl_input vPrim; dcl_input v[2][1].xy; dcl_output o0.x; dcl_output o0.yz {uint}
				and r0.x, vOutputControlPointID, l(1); add o0.x, v[r0.x][1].x, l(1.0); mov o0.y, vOutputControlPointID; mov o0.z, vPrim
				retc_z r0.x; mov o0.y, l(50); ret
			hs_fork_phase; dcl_hs_fork_phase_instance_count 3; dcl_input vForkInstanceID; dcl_input vocp[3][0].xy
				dcl_output o0.y; dcl_output o1.y; dcl_output o2.y; dcl_indexrange o0.y, 3; dcl_indexableTemp x0[2], 1
				mov r0.x, vForkInstanceID.x; mov x0[1].x, vocp[r0.x][0].x; mov o[r0.x].y, x0[1].x; retc_z r0.x
				utof r0.y, vocp[r0.x][0].y; add o[r0.x].y, x0[1].x, r0.y; ret
			hs_fork_phase; dcl_input vPrim; dcl_input vicp[2][1].y; dcl_input_siv vicp[2][0].x, position; dcl_output o3.x {uint}; dcl_output o3.y; dcl_indexableTemp x0[4], 4
				mov x0[3], vicp[1][1].y; imad o3.x, vPrim, l(100), x0[3].w; mov o3.y, vicp[1][0].x; ret
			` + isoline.fork("1.0 1.0") + `hs_join_phase; dcl_hs_join_phase_instance_count 2; dcl_input vJoinInstanceID
				dcl_input vpc0.xy; dcl_input vpc1.y; dcl_input vpc2.y; dcl_indexrange vpc1.y, 2; dcl_output o4.x; dcl_output o5.x; dcl_indexrange o4.x, 2
				mov r0.x, vJoinInstanceID.x; add r0.y, vpc0.x, vpc0.y; add o[r0.x + 4].x, vpc[r0.x + 1].y, r0.y; ret`,
			isoline.domainShader(3, `dcl_input vPrim; dcl_input vicp[3][0].x; dcl_input vicp[3][0].yz {uint}
				dcl_input vpc0.y; dcl_input vpc1.y; dcl_input vpc2.y; dcl_input vpc3.x {uint}; dcl_input vpc3.y; dcl_input vpc4.x; dcl_input vpc5.x; dcl_indexrange vpc4.x, 2
				dcl_output o0; dcl_output o1; dcl_output o2
				mov r0.x, vPrim; mov o0.x, vicp[r0.x][0].x; utof o0.y, vicp[1][0].y; utof o0.zw, vicp[2][0].yyyz
				mov o1.x, vpc0.y; mov o1.y, vpc1.y; mov o1.z, vpc2.y; utof o1.w, vpc3.x
				mov o2.x, vpc3.y; mov o2.y, vpc4.x; mov o2.z, vpc[r0.x + 4].x; add o2.w, vpc0.x, vpc1.x`),
			numbering,
		},
		outputs: []check.Output{out("o0.xyzw", "1 50 2 0; 31 50 2 1"), out("o1.xyzw", "1 61 3 1; 21 81 23 103"), out("o2.xyzw", "1 63 63 2; 3 103 45 2")},
	}, {
		name: "passing control points through", draw: &check.Draw{Vertices: 32, Order: check.DistinctVertices},
		shaders: []string{
			isoline.hull(32, 32, "integer", "line") + packed + `.output "SV_Position" 0, 0.xyzw, float, system=1; .output "A" 0, 1.x, float; .output "B" 0, 1.y, uint
			` + isoline.fork("1.0 1.0") + "hs_fork_phase; dcl_input vocp[32][1].x; dcl_input vicp[32][1].x; dcl_output o2.x; add o2.x, vocp[30][1].x, vicp[2][1].x; ret",
			isoline.domainShader(32, `dcl_input_siv vicp[32][0], position; dcl_input vicp[32][1].x; dcl_input vicp[32][1].y {uint}; dcl_input vpc2.x; dcl_output o0
				mov o0.x, vicp[31][0].x; mov o0.y, vicp[7][1].x; utof o0.z, vicp[16][1].y; mov o0.w, vpc2.x`),
			numbering,
		},
		outputs: []check.Output{out("o0.xyzw", "31 70 16 320")},
	}, {
		// Patch 1 is culled by a factor of 0, and patch 2 by a NaN (11.7.12).
		name: "culling, and a geometry shader after", resources: []check.Resource{raw("u0", data("0"))}, draw: &check.Draw{Vertices: 4},
		shaders: []string{
			isoline.hull(1, 0, "integer", "line") + `dcl_immediateConstantBuffer {{1.0, 0, 0, 0}, {0, 0, 0, 0}, {nan, 0, 0, 0}, {0.5, 0, 0, 0}}; dcl_uav_raw u0
			hs_fork_phase; dcl_hs_fork_phase_instance_count 2; dcl_input vPrim; dcl_input vForkInstanceID
				dcl_output_siv o0.x, finalLineDensityTessFactor; dcl_output_siv o1.x, finalLineDetailTessFactor; dcl_indexrange o0.x, 2
				mov r0.x, vPrim; mov r0.y, vForkInstanceID.x; mov o[r0.y].x, icb[r0.x].x; atomic_iadd u0, l(0), l(1); ret`,
			isoline.domainShader(0, "dcl_input vPrim; dcl_input vDomain.x; dcl_output o0.xyz; utof o0.x, vPrim; mov o0.y, vDomain.x; mov o0.z, vpc1.x"),
			`gs_5_0; dcl_input v[2][0].xyz; dcl_inputprimitive line; dcl_outputtopology pointlist; dcl_output o0.xyz; dcl_maxout 1
			mov o0.xz, v[0][0]; add o0.y, v[0][0].y, v[1][0].y; emit; ret`,
			numbering,
		},
		outputs: []check.Output{out("o0.xyz", "0 1 1; 3 1 0.5")}, memory: []check.Expected{holds("u0", "8")},
	}, {
		// Each corner has its own control point's A, and the corner at u = 1 reads one word more.
		name: "triangles for a geometry shader", draw: &check.Draw{Vertices: 6, Order: check.DistinctVertices},
		shaders: []string{
			triangle.hull(3, 3, "integer", "triangle_cw") + packed + `.output "SV_Position" 0, 0.xyzw, float, system=1; .output "A" 0, 1.x, float; .output "B" 0, 1.y, uint
			` + triangle.fork("1.0 1.0 1.0 1.0"),
			triangle.domainShader(3, `dcl_input vDomain.xyz; dcl_input_siv vicp[3][0], position; dcl_input vicp[3][1].x; dcl_input vicp[3][1].y {uint}; dcl_output o0.xyz
				dp2 r0.x, vDomain.yzyy, l(1.0, 2.0, 0, 0); ftou r0.x, r0.x; mov o0.x, vicp[r0.x][1].x; mov o0.y, vicp[2][0].x; mov o0.z, l(0)
				if_z r0.x; utof o0.z, vicp[1][1].y; endif`),
			`gs_5_0; dcl_input v[3][0].xyz; dcl_inputprimitive triangle; dcl_outputtopology pointlist; dcl_output o0; dcl_maxout 3
			add r0.x, v[0][0].x, v[1][0].x; add r0.x, r0.x, v[2][0].x
			mov o0.xyz, v[0][0]; mov o0.w, r0.x; emit; mov o0.xyz, v[1][0]; mov o0.w, r0.x; emit; mov o0.xyz, v[2][0]; mov o0.w, r0.x; emit; ret`,
			numbering,
		},
		outputs: []check.Output{out("o0.xyzw", "0 2 1 30; 10 2 0 30; 20 2 0 30; 30 5 4 120; 40 5 0 120; 50 5 0 120")},
	}, {
		name: "system values through every stage", draw: &check.Draw{Vertices: 1, Order: check.DistinctVertices},
		shaders: []string{
			isoline.hull(1, 1, "integer", "line") + `.input "SV_Position" 0, 1.xyzw, float, system=1; .input "SV_ClipDistance" 0, 2.xy, float, system=2
			.output "SV_ClipDistance" 0, 0.xy, float, system=2; .output "SV_Position" 0, 1.xyzw, float, system=1
			hs_control_point_phase; dcl_input v[1][1]; dcl_input v[1][2].xy; dcl_output o0.xy; dcl_output o1
				call label0; mov o1, v[0][1].wzyx; ret
				label label0; mov o0.xy, v[0][2].yx; ret
			` + isoline.fork("1.0 1.0"),
			isoline.domainShader(1, `.input "SV_ClipDistance" 0, 0.xy, float, system=2; .input "SV_Position" 0, 1.xyzw, float, system=1
				dcl_input vicp[1][0].xy; dcl_input vicp[1][1]; dcl_output_siv o0, position; dcl_output_siv o1.xy, cull_distance; mov o0, vicp[0][1]; mov o1.xy, vicp[0][0]`),
			"vs_5_0; dcl_output_siv o1, position; dcl_output_siv o2.xy, clip_distance; mov o1, l(1.0, 2.0, 3.0, 4.0); mov o2.xy, l(5.0, 6.0, 0, 0); ret",
		},
		outputs: []check.Output{system(contract.Position, out("o0.xyzw", "4 3 2 1")), system(contract.CullDistance, out("o1.xy", "6 5"))},
	}, {
		name: "side effects once for each control point and patch", resources: []check.Resource{raw("u0", data("0 0"))},
		draw: &check.Draw{Vertices: 2, Order: check.DistinctVertices},
		shaders: []string{
			isoline.hull(1, 5, "integer", "line") + `dcl_uav_raw u0
			hs_control_point_phase; dcl_output o0.x; atomic_iadd u0, l(0), l(1); mov o0.x, l(2.0); ret
			` + isoline.fork("1.0 1.0") + "hs_join_phase; dcl_output o2.x; atomic_iadd u0, l(4), l(1); mov o2.x, l(3.0); ret",
			isoline.domainShader(5, "dcl_input vicp[5][0].x; dcl_input vpc2.x; dcl_output o0.x; mul o0.x, vicp[4][0].x, vpc2.x"), numbering,
		},
		outputs: []check.Output{out("o0.x", "6")}, memory: []check.Expected{holds("u0", "10 2")},
	}}
}

// crowdedCase passes on many registers for each control point, and many for the patch.
func crowdedCase(perPoint, perPatch int) testCase {
	var points, constants [2]string // declarations, then code
	var inputs, sum string
	for i := range perPoint {
		points[0], points[1] = points[0]+fmt.Sprintf("dcl_output o%d;", i), points[1]+fmt.Sprintf("mov o%d, l(%[1]d.0);", i)
		inputs, sum = inputs+fmt.Sprintf("dcl_input vicp[1][%d];", i), sum+fmt.Sprintf("add r0.x, r0.x, vicp[0][%d].w;", i)
	}
	for i := 2; i < perPatch; i++ {
		constants[0], constants[1] = constants[0]+fmt.Sprintf("dcl_output o%d;", i), constants[1]+fmt.Sprintf("mov o%d, l(%[1]d00.0);", i)
		inputs, sum = inputs+fmt.Sprintf("dcl_input vpc%d;", i), sum+fmt.Sprintf("add r0.y, r0.y, vpc%d.w;", i)
	}
	return testCase{
		shortfall: pick(perPoint+perPatch > 30, "older validators take a patch's location and a point's for the same", ""),
		name:      fmt.Sprintf("%d and %d registers", perPoint, perPatch), draw: &check.Draw{Vertices: 1, Order: check.DistinctVertices},
		shaders: []string{
			isoline.hull(1, 1, "integer", "line") + "hs_control_point_phase;" + points[0] + points[1] + "ret;" +
				isoline.fork("1.0 1.0") + "hs_fork_phase;" + constants[0] + constants[1] + "ret",
			isoline.domainShader(1, inputs+"dcl_output o0.xy; mov r0, l(0);"+sum+"mov o0.xy, r0"), numbering,
		},
		outputs: []check.Output{out("o0.xy", fmt.Sprint(perPoint*(perPoint-1)/2, 50*perPatch*(perPatch-1)-100))},
	}
}
