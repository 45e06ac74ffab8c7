package execution

import "fmt"

func flowCases() []testCase {
	steps := rows{all(1), all(10), all(100), all(1000), {1, 2, 3, 4}, all(2)}
	run := func(version, code string, want v4) testCase {
		return vs(version, code, steps, want).with(func(c *testCase) {
			c.i, c.b = [][4]int32{{3, 1, 1}, {2, 3, -2}, {0, 0, 1}, {-1}}, []uint32{0, 1, 0, 0, 0, 7}
		})
	}
	// Subroutines come after the output is written.
	calling := func(code, subroutines string, want v4) testCase {
		return run("3_0", code, want).with(func(c *testCase) { c.shader += "; ret; " + subroutines })
	}
	cases := []testCase{
		run("2_0", "if b0; mov r0.x, c0; else; mov r0.x, c1; endif; if b1; mov r0.y, c0; endif; if !b5; mov r0.z, c0; endif", v4{10, 1, 0, 0}),
		run("2_0", "defb b0, true; defb b1, false; if b0; mov r0.x, c0; endif; if b1; mov r0.y, c0; endif", v4{1, 0, 0, 0}),
		run("2_0", "rep i0; add r0, r0, c4; endrep", v4{3, 6, 9, 12}),
		run("2_0", "defi i0, 5, 0, 0, 0; rep i0; add r0, r0, c0; endrep", all(5)),
		run("2_0", "rep i2; add r0, r0, c0; endrep; rep i3; add r0, r0, c0; endrep", all(0)),
		run("2_0", "loop aL, i0; add r0.x, r0, c0[aL]; endloop; loop aL, i1; add r0.y, r0, c0[aL]; endloop", v4{1110, 1010, 0, 0}),
		run("3_0", "loop aL, i1; loop aL, i0; add r0.x, r0, c0[aL]; endloop; rep i0; add r0.y, r0, c0[aL]; endrep; endloop", v4{2220, 3030, 0, 0}),
		run("2_0", "rep i0; add r1.x, r1, c0; add r0, r0, c0[a0.y]; mova a0.y, r1.x; endrep", all(111)),
		run("3_0", "rep i0; rep i0; add r0.x, r0, c0; break; add r0.y, r0, c0; endrep; add r0.z, r0, c0; endrep", v4{3, 0, 3, 0}),
		run("3_0", "rep i0; breakp p0.y; add r0, r0, c0; setp_ge p0.y, r0, c5; endrep", all(2)),
		run("3_0", "setp_lt p0, c4, c5; if p0.x; mov r0.x, c0; endif; if !p0.z; mov r0.y, c0; endif; if p0.w; mov r0.z, c0; endif", v4{1, 1, 0, 0}),
		run("3_0", "setp_lt p0, c4, c5; mov r0, c1; (!p0) add r0.xyz, r0, c0; (p0.x) mov r0.w, c2", v4{10, 11, 11, 100}),
		calling("call l1; call l1; callnz l0, b1; callnz l0, b0; callnz l0, !b0", "label l0; add r0.x, r0, c0; ret; label l1; add r0.y, r0, c0; call l0; ret", v4{4, 2, 0, 0}),
		calling("setp_gt p0, c4, c5; callnz l7, p0.w; callnz l7, p0.x", "label l7; add r0, r0, c0; ret", all(1)),
		calling("loop aL, i0; call l0; endloop", "label l0; add r0.x, r0, c0[aL]; call l1; ret; label l1; add r0.y, r0, c0; ret", v4{1110, 3, 0, 0}),
		run("3_0", "dcl_texcoord0 v1; dcl_texcoord1 v2; dcl_normal0 v3; loop aL, i1; mad r0, r0, c1, v0[aL]; endloop", all(31)).
			reading(inputs{"v1": {all(1)}, "v2": {all(2)}, "v3": {all(3)}}),
		run("3_0", "dcl_texcoord1 o1; dcl_texcoord2 o2; dcl_texcoord3 o3; loop aL, i0; mov o0[aL], c0[aL]; endloop", all(100)).with(func(c *testCase) { c.of = "TEXCOORD2" }),
		ps("3_0", "defi i0, 2, 0, 2, 0; dcl_texcoord0 v1; dcl_texcoord1 v3; loop aL, i0; mad r0, r0, c1, v1[aL]; endloop", steps, all(12)).
			reading(inputs{"TEXCOORD0": {all(1)}, "TEXCOORD1": {all(2)}}),
		ps("3_0", "setp_lt p0, c4, c5; mov r0, -c0; (p0.y) texkill r0", steps, all(-1)),
		ps("3_0", "defi i0, 3, 0, 0, 0; mov r0, c0; rep i0; texkill r0; sub r0, r0, c0; dsx r1, r0; endrep", steps, notDrawn),
	}
	// The first operand is 1, 2 and 3 in turn, and then NaN. The second is 2.
	for how, holds := range map[string]v4{"gt": {0, 0, 1, 0}, "eq": {0, 1, 0, 0}, "ge": {0, 1, 1, 0}, "lt": {1, 0, 0, 0}, "ne": {1, 0, 1, 1}, "le": {1, 1, 0, 0}} {
		code := fmt.Sprintf("setp_%s p0, c1, c2; (p0) mov r0, c0", how)
		for _, c := range "xyzw" {
			code += fmt.Sprintf("; if_%s c1.%c, c2.x; add r0.%[2]c, r0, c0.x; endif", how, c)
			code += fmt.Sprintf("; rep i0; break_%s c1.%c, c2.x; sub r0.%[2]c, r0, c3; endrep", how, c)
		}
		var want v4
		for c := range want {
			want[c] = 7*holds[c] - 5
		}
		cases = append(cases, vs("3_0", "defi i0, 1, 0, 0, 0; "+code, rows{all(1), {1, 2, 3, nan}, all(2), all(5)}, want).named("comparing by "+how))
	}
	return cases
}
