package execution

import (
	"math"

	"shadercache/internal/check"
)

// vs runs code that leaves its result in r0.
func vs(version, code string, c rows, want v4) testCase {
	head, output := "vs_"+version+";", "oT0"
	if version[0] == '3' {
		head, output = head+"dcl_texcoord0 o0;", "o0"
	}
	return testCase{name: version + " " + code, shader: head + code + "; mov " + output + ", r0", c: c, want: rows{want}}
}

// ps does the same in a pixel shader.
func ps(version, code string, c rows, want v4) testCase {
	shader := "ps_" + version + ";" + code
	if version[0] != '1' {
		shader += "; mov oC0, r0"
	}
	return testCase{name: version + " " + code, shader: shader, c: c, want: rows{want}}
}

func (c testCase) with(change func(*testCase)) testCase {
	change(&c)
	return c
}

func (c testCase) reading(in inputs) testCase {
	c.in = in
	return c
}

func (c testCase) named(name string) testCase {
	c.name = name
	return c
}

func all(x float64) v4 { return v4{x, x, x, x} }

func arithmeticCases() []testCase {
	abc := rows{{1, -2, 3, 4}, {5, 6, -7, 4}, {0.5, 0.25, 2, -1}}
	matrix := rows{{1, 2, 3, 4}, {1, 0, 0, 1}, {0, 2, 0, 1}, {0, 0, 3, 1}, {1, 1, 1, 1}}
	slope := inputs{"TEXCOORD0": {{0, 0, 0, 0}, {8, 4, 0, 0}, {-4, 12, 0, 0}}}
	return []testCase{
		vs("1_1", "nop; mov r0, c0.wzyx", abc, v4{4, 3, -2, 1}),
		vs("1_1", "mov r0, c0; mov r0.yw, r0.wzyx", abc, v4{1, 3, 3, 1}),
		vs("1_1", "add r0, c0, c1", abc, v4{6, 4, -4, 8}),
		vs("1_1", "sub r0, c0, c1", abc, v4{-4, -8, 10, 0}),
		vs("1_1", "mul r0, c0, c1", abc, v4{5, -12, -21, 16}),
		vs("1_1", "mad r0, c0, c1, c2", abc, v4{5.5, -11.75, -19, 15}),
		vs("1_1", "dp3 r0.xy, c0, c1; dp4 r0.zw, c0, c1", abc, v4{-28, -28, -12, -12}),
		vs("1_1", "min r0.xy, c0, c1; max r0.zw, c0, c1.zzzx", abc, v4{1, -2, 3, 5}),
		vs("1_1", "slt r0, c0, c1", abc, v4{1, 1, 0, 0}),
		vs("1_1", "sge r0, c0, c1", abc, v4{0, 0, 1, 1}),
		vs("1_1", "rcp r0.x, c0.y; rsq r0.y, c0; exp r0.z, c0.z; log r0.w, c2.y", abc, v4{-0.5, 0.5, 8, -2}),
		vs("1_1", "expp r0, c0.x", rows{{-1.75}}, v4{0.25, 0.25, math.Exp2(-1.75), 1}),
		vs("2_0", "expp r0, c0.x", rows{{-1.75}}, all(math.Exp2(-1.75))),
		vs("1_1", "logp r0, c0.x", rows{{-8}}, all(3)),
		vs("1_1", "dst r0, c0, c1", abc, v4{1, -12, 3, 4}),
		vs("1_1", "lit r0, c0", rows{{0.5, 3, 9, 2}}, v4{1, 0.5, 9, 1}),
		vs("1_1", "m4x4 r0, c0, c1", matrix, v4{5, 8, 13, 10}),
		vs("1_1", "mov r0, c0; m4x3 r0.xyz, c0, c1", matrix, v4{5, 8, 13, 4}),
		vs("1_1", "m3x4 r0, c0, c1", matrix, v4{1, 4, 9, 6}),
		vs("1_1", "mov r0, c0; m3x3 r0.xyz, c0, c2", matrix, v4{4, 9, 6, 4}),
		vs("1_1", "mov r0, c0; mov r1, c3; mov r2, c4; m3x2 r0.xy, c0, r1", matrix, v4{9, 6, 3, 4}),
		vs("1_1", "mov a0.x, c0.x; m4x4 r0, c0, c0[a0.x]", matrix, v4{5, 8, 13, 10}),
		vs("2_0", "frc r0, c0", rows{{1.25, -1.25, 3, -0.5}}, v4{0.25, 0.75, 0, 0.5}),
		vs("2_0", "frc r1, c0; slt r0, r1, c1", rows{all(-1e-10), all(1)}, all(1)),
		vs("2_0", "lrp r0, c2, c0, c1", abc, v4{3, 4, 13, 4}),
		vs("2_0", "pow r0, c0.z, c2.z", abc, all(9)),
		vs("2_0", "mov r0, c2; crs r0.xyz, c0, c1", abc, v4{-4, 22, 16, -1}),
		vs("2_0", "sgn r0, c0, r1, r2", rows{{-3, 0, 0.1, inf}}, v4{-1, 0, 1, 1}),
		vs("3_0", "sgn r0, c0", rows{{-3, 0, 0.1, -inf}}, v4{-1, 0, 1, -1}),
		vs("2_0", "abs r0, c1", abc, v4{5, 6, 7, 4}),
		vs("2_0", "nrm r0, c0", rows{{3, 0, -4, 10}}, v4{0.6, 0, -0.8, 2}),
		vs("2_0", "mov r0, c0; sincos r0.xy, c0.x, c1, c2", abc, v4{math.Cos(1), math.Sin(1), 3, 4}),
		vs("3_0", "mov r0, c0; sincos r0.y, c0.y", abc, v4{1, math.Sin(-2), 3, 4}),
		ps("2_0", "cmp r0, c0, c1, c2", rows{{-1, 0, 1, math.Copysign(0, -1)}, all(5), all(7)}, v4{7, 5, 5, 5}),
		ps("1_4", "cnd r0, c0, c1, c2", rows{{0.25, 0.5, 0.75, 1}, all(1), all(-1)}, v4{-1, -1, 1, 1}),
		ps("2_0", "dp2add r0, c0, c1, c2.z", abc, all(-5)),
		ps("2_x", "dcl t0; dsx r0.xy, t0; dsy r0.zw, t0.xyxy", nil, v4{2, 1, -1, 3}).reading(slope),
		ps("2_0", "mov oC2, c1; mov r0, c0", abc, abc[1]).with(func(c *testCase) { c.of = "COLOR2" }),
		ps("2_0", "mov oDepth, c2.y; mov r0, c0", abc, v4{0.25}).with(func(c *testCase) { c.of = "oDepth" }),
		vs("1_1", "add r0, v3, v7", nil, v4{6, 4, -4, 8}).reading(inputs{"v3": abc[:1], "v7": abc[1:2]}).named("Direct3D 8 goes by register"),
		vs("2_0", "dcl_normal1 v5; mov r0, v5", nil, abc[0]).reading(inputs{"NORMAL1": abc[:1]}),
	}
}

func modifierCases() []testCase {
	c := rows{{0.25, 0.75, -0.5, 1}}
	// The pixel's centre is outside this sliver, which covers its leftmost sample alone.
	sliver := func(d *check.Draw) {
		d.Samples, d.Target, d.Viewports = 4, [2]uint32{1, 1}, [][4]float32{{-0.5, -0.5, 1, 1}}
		d.Positions = numbers(rows{{-0.5, 9, 0.5, 1}, {-0.5, -9, 0.5, 1}, {-9, 0, 0.5, 1}})
	}
	acrossSliver := func(version, declaration, register, semantic string, inside float64) testCase {
		return ps(version, declaration+" "+register+"; cmp r0, "+register+".x, c0.w, c0.z", c, v4{}).with(func(c *testCase) {
			c.in, c.adjust, c.notOnWebGPU = inputs{semantic: {all(0), all(0), all(8.5)}}, sliver, true
			c.want = rows{notDrawn, notDrawn, all(inside), notDrawn}
		})
	}
	return []testCase{
		ps("1_1", "mov r0, -c0", c, v4{-0.25, -0.75, 0.5, -1}),
		ps("1_1", "mov r0.xy, c0_bias; mov r0.zw, -c0_bias", c, v4{-0.25, 0.25, 1, -0.5}),
		ps("1_1", "mov r0.xy, c0_bx2; mov r0.zw, -c0_bx2", c, v4{-0.5, 0.5, 2, -1}),
		ps("1_1", "mov r0, 1-c0", c, v4{0.75, 0.25, 1.5, 0}),
		ps("1_4", "mov r0.xy, c0_x2; mov r0.zw, -c0_x2", c, v4{0.5, 1.5, 1, -2}),
		ps("3_0", "mov r0.xy, c0_abs.zx; mov r0.zw, -c0_abs", c, v4{0.5, 0.25, -0.5, -1}),
		ps("1_4", "texcrd r0.xy, t0_dw.xyw; texcrd r1.xy, t0_dz.xyz; mov r0.zw, r1.xyxy", nil, v4{0.25, 0.5, 0.5, 1}).reading(inputs{"TEXCOORD0": {{1, 2, 2, 4}}}),
		ps("1_4", "texcrd r0.xy, t1_dw.xyw", nil, v4{1, 1}).reading(inputs{"TEXCOORD1": {{3, 2, 2, 0}}}),
		ps("1_4", "mov_x2 r0.x, c0.y; mov_x4 r0.y, c0.y; mov_x8 r0.z, c0.y; mov_x2_sat r0.w, c0.y", c, v4{1.5, 3, 6, 1}),
		ps("1_4", "mov_d2 r0.x, c0.w; mov_d4 r0.y, c0.w; mov_d8 r0.zw, c0.w", c, v4{0.5, 0.25, 0.125, 0.125}),
		ps("2_0", "mov_sat r0, c0", rows{{-1, 0.5, 2, nan}}, v4{0, 0.5, 1, 0}),
		ps("2_0", "mov_pp r0, c0", rows{all(1.000123)}, all(1.000123)),
		acrossSliver("2_0", "dcl", "t0", "TEXCOORD0", -0.5),
		acrossSliver("2_0", "dcl_centroid", "t0", "TEXCOORD0", 1),
		acrossSliver("3_0", "dcl_normal0_centroid", "v0", "NORMAL0", 1),
		acrossSliver("2_0", "dcl", "v0", "COLOR0", 1),
	}
}

// valueCases are where Direct3D 9's hardware departs from IEEE arithmetic, or from what one would guess.
func valueCases() []testCase {
	wild := rows{{0, inf, 0, nan}, {-inf, 0, nan, 0}, {1, 2, 3, 4}}
	file := rows{all(10), all(11), all(12), all(13), all(14), {-1.6, -0.4, 0.6, 1.4}}
	colors := inputs{"v0": {{-1, 0.5, 2, 1.5}}}
	const four = "mov r0.x, c2[a0.x]; mov r0.y, c2[a0.y]; mov r0.z, c2[a0.z]; mov r0.w, c2[a0.w]"
	dies := func(c testCase) testCase { return c.with(func(c *testCase) { c.want = rows{notDrawn} }) }
	return []testCase{
		vs("2_0", "mul r0, c0, c1", wild, all(0)),
		ps("3_0", "mul r0, c0, c1", wild, all(0)),
		vs("2_0", "mul r0, c1, c2", wild, v4{-inf, 0, nan, 0}).with(func(c *testCase) { c.notOnWebGPU = true }),
		vs("2_0", "def c9, 0, 0, inf, inf; mul r0, c9, c0.ywxz", wild, all(0)),
		vs("2_0", "mov_sat r1, c0.x; mul r0, r1, c1", wild, all(0)),
		vs("2_0", "mad r0, c0, c1, c2", wild, v4{1, 2, 3, 4}),
		vs("2_0", "m3x2 r0.x, c0, c1; dst r0.y, c0, c1; dp3 r0.z, c0, c1; dp4 r0.w, c0, c1", wild, all(0)),
		ps("2_0", "dp2add r0, c0, c1, c2.y", wild, all(2)),
		vs("2_0", "lrp r0, c0.x, c1, c2", wild, v4{1, 2, 3, 4}),
		vs("2_0", "rcp r1.x, c0.x; rsq r1.y, c0.x; sge r0.xy, r1, c0.y; mul r0.zw, r1.xyxy, c0.x", rows{{0, math.MaxFloat32}}, v4{1, 1, 0, 0}),
		vs("2_0", "log r0, c0.x", wild, all(-math.MaxFloat32)),
		vs("2_0", "rsq r0.x, c0.x; log r0.y, c0.x; pow r0.zw, c0.x, c0.y", rows{{-4, 3}}, v4{0.5, 2, 64, 64}),
		vs("2_0", "pow r0.x, c0.x, c0.x; pow r0.y, c0.x, c0.y; pow r0.zw, c0.z, c0.w", rows{{0, 2, 1, inf}}, v4{1, 0, 1, 1}),
		vs("2_0", "nrm r0, c0", rows{{0, 0, 0, 5}}, all(0)),
		vs("1_1", "lit r0, c0", rows{{-1, 3, 0, 2}}, v4{1, 0, 0, 1}).named("lit facing away"),
		vs("1_1", "lit r0, c0", rows{{1, 0, 0, 0}}, v4{1, 1, 0, 1}).named("lit with no highlight"),
		vs("1_1", "lit r0, c0", rows{{1, 1.01, 0, 500}}, v4{1, 1, math.Pow(1.01, 127.9961), 1}).with(func(c *testCase) { c.tolerance = 1e-4 }).named("lit's power is bounded"),

		ps("1_1", "def c1, 3, -3, 0.5, 0; add r0, c0, c1", rows{{-0.25, 0.25, 4, -4}}, v4{0.75, -0.75, 1.5, -1}),
		ps("2_0", "def c1, 3, -3, 0.5, 0; add r0, c0, c1", rows{{-0.25, 0.25, 4, -4}}, v4{2.75, -2.75, 4.5, -4}),
		vs("1_1", "def c1, 3, -3, 0.5, 0; add r0, c0, c1", rows{{-0.25, 0.25, 4, -4}}, v4{2.75, -2.75, 4.5, -4}),
		ps("1_3", "add r1, v1, v1; add r0, r1, r1", nil, v4{0, 2, 4, 4}).reading(inputs{"COLOR1": colors["v0"]}),
		ps("1_1", "texcoord t2; mov r0, t2", nil, v4{0, 0.5, 1, 1}).reading(inputs{"TEXCOORD2": {{-1, 0.5, 2, 0.25}}}),
		ps("1_4", "texcrd r0.xyz, t2", nil, v4{-1, 0.5, 2}).reading(inputs{"TEXCOORD2": {{-1, 0.5, 2, 0.25}}}),
		{name: "oD1 is clamped", shader: "vs_2_0; dcl_color0 v0; mov oD1, v0", in: colors, of: "COLOR1", want: rows{{0, 0.5, 1, 1}}},
		{name: "vs_3_0 does not clamp colours", shader: "vs_3_0; dcl_color0 v0; dcl_color1 o4; mov o4, v0", in: colors, of: "COLOR1", want: colors["v0"]},
		{name: "oFog is clamped", shader: "vs_1_1; mov oFog, v0.z", in: colors, of: "FOG", want: rows{{1}}},

		ps("1_1", "mov r0, c0; mov r0.xyz, r0.w; +mov r0.w, r0.z", rows{{0.125, 0.25, 0.5, 1}}, v4{1, 1, 1, 0.5}),
		ps("1_3", "mov r0, c0; mov r1.w, c0; +cnd r0.xyz, r0.w, c1, c2", rows{all(0), all(1), all(-1)}, v4{1, 1, 1, 0}),
		ps("1_3", "mov r0, c0; mov r1.xyz, c0; +cnd r0.w, r0.w, c1, c2", rows{all(0), all(1), all(-1)}, v4{0, 0, 0, -1}),
		ps("1_3", "mov r0, c0; cnd r0.xyz, r0.w, c1, c2", rows{all(0), all(1), all(-1)}, v4{-1, -1, -1, 0}),
		ps("1_4", "mov r0, c0; mov r1.w, c0; +cnd r0.xyz, r0.w, c1, c2", rows{all(0), all(1), all(-1)}, v4{-1, -1, -1, 0}),

		vs("1_1", "mov a0.x, c5.y; mov r0.xy, c2[a0.x]; mov a0.x, c5.z; mov r0.zw, c2[a0.x]", file, v4{11, 11, 12, 12}),
		vs("2_0", "mova a0, c5; "+four, file, v4{10, 12, 13, 13}),
		vs("2_0", "def c3, 7, 7, 7, 7; mova a0, c5; "+four+"; add r0.x, r0.x, c3", file, v4{17, 12, 7, 7}),
		vs("2_0", "mova a0, c0; "+four, rows{{-3, 254, 1e20, -1e20}, all(1), all(1)}, all(0)).named("an index out of range"),
		vs("2_0", "mova a0.x, c254.x; mov r0, c0[a0.x]", rows{{255}, all(6)}, all(6)).with(func(c *testCase) { c.firstC = 254 }),
		vs("2_sw", "mova a0, c8190; "+four, rows{{8189, 8190, -3, 8189}, all(6)}, v4{6, 0, 0, 6}).with(func(c *testCase) { c.firstC = 8190 }).named("software constants"),
		vs("2_0", "def c8191, 8190, 0, 0, 0; mova a0.x, c8191.x; mov r0, c0[a0.x]", rows{all(6)}, all(6)).with(func(c *testCase) { c.firstC = 8190 }).named("a def makes a shader a software one"),
		vs("2_0", "mov r0, c2500", rows{all(6)}, all(6)).with(func(c *testCase) { c.firstC = 2500 }).named("software constants in vs_2_0"),

		dies(ps("1_1", "texkill t0; mov r0, c0", nil, v4{}).reading(inputs{"TEXCOORD0": {{1, 1, -1, 1}}})),
		ps("1_4", "texkill t0; mov r0, c0", rows{all(1)}, all(1)).reading(inputs{"TEXCOORD0": {{1, 0, 1, -1}}}),
		dies(ps("2_0", "mov r0, c0; texkill r0", rows{{1, 1, 1, -1}}, v4{})),
		ps("2_0", "mov r0, c0; texkill r0.xw", rows{{0, -1, -1, 1}}, v4{0, -1, -1, 1}),

		ps("3_0", "dcl vFace; mov r0, vFace", nil, all(1)),
		ps("3_0", "dcl vFace; mov r0, vFace", nil, all(-1)).named("a back face").with(func(c *testCase) {
			c.adjust = func(d *check.Draw) { d.Positions = numbers(rows{cover[0], cover[2], cover[1]}) }
		}),
	}
}
