package execution

import (
	"math"

	"shadercache/internal/check"
	"shadercache/translator/contract/direct3d9"
)

func (c testCase) inState(s state) testCase {
	c.state = s
	return c
}

// pair draws with a vertex shader that takes its position from v0.
func pair(name, vertex, pixel string, c rows, want ...v4) testCase {
	return testCase{name: name, shader: vertex, linked: pixel, c: c, in: inputs{"v0": cover}, want: want}
}

const (
	vs2 = "vs_2_0; dcl_position0 v0; mov oPos, v0;"
	vs3 = "vs_3_0; dcl_position0 v0; dcl_position0 o11; mov o11, v0;"
)

func stateCases() []testCase {
	return append(append(fogCases(), alphaCases()...), rasterCases()...)
}

func fogCases() []testCase {
	// The pixel has z = 0.25 and w = 2. The shader's red is 1, and the fog's is 0.
	fogged := func(name, version string, mode direct3d9.FogMode, byW bool, visibility float64) testCase {
		s := state{Fog: mode, FogByW: byW, FogColor: [3]float32{0, 1, 0.5}, FogStart: 0.125, FogEnd: 2.625, FogDensity: 0.75}
		want := v4{visibility, 1 - visibility, 0.5, 0.75}
		return ps(version, "mov r0, c0", rows{{1, 0, 0.5, 0.75}}, want).named(name).inState(s).reading(inputs{"FOG": {all(0.375)}}).with(func(c *testCase) {
			c.adjust = func(d *check.Draw) { d.Positions = numbers(rows{{-2, 2, 0.5, 2}, {14, 2, 0.5, 2}, {-2, -14, 0.5, 2}}) }
		})
	}
	vertexFog := state{Fog: direct3d9.VertexFog}
	return []testCase{
		fogged("vertex fog", "1_1", direct3d9.VertexFog, false, 0.375),
		fogged("linear fog by z", "2_0", direct3d9.LinearFog, false, 0.95),
		fogged("linear fog by w", "2_0", direct3d9.LinearFog, true, 0.25),
		fogged("exp fog", "1_4", direct3d9.ExpFog, true, math.Exp(-1.5)),
		fogged("exp2 fog", "2_0", direct3d9.Exp2Fog, true, math.Exp(-2.25)),
		fogged("no fog", "2_0", direct3d9.NoFog, true, 1),
		fogged("ps_3_0 has no fog", "3_0", direct3d9.LinearFog, true, 1),
		fogged("before the fog starts", "2_0", direct3d9.LinearFog, false, 1).with(func(c *testCase) { c.state.FogStart = 1 }),
		pair("oFog", vs2+"mov oFog, c0.x", "ps_1_1; mov r0, v0", rows{{0.25}}, v4{0.25, 0.25, 0.25, 1}).inState(vertexFog),
		pair("oFog unwritten", vs2, "ps_1_1; mov r0, v0", nil, all(1)).inState(vertexFog),
	}
}

func alphaCases() (cases []testCase) {
	// Alpha is a step below the reference, then a third of a step above it, then more than one.
	const first, step = 99.0 / 255, 4.0 / 3 / 255
	alphas := rows{all(first), all(first + step), all(first + 2*step)}
	ramp := inputs{"TEXCOORD0": {all(first), all(first + 12*step), all(first)}}
	for name, passes := range map[string][3]bool{
		"never": {}, "less": {0: true}, "equal": {1: true}, "less_equal": {true, true}, "greater": {2: true},
		"not_equal": {true, false, true}, "greater_equal": {1: true, 2: true}, "always": {true, true, true},
	} {
		c := testCase{name: "alpha test " + name, shader: "ps_3_0; dcl_texcoord0 v0; mov oC0, v0", in: ramp, state: state{AlphaReference: 100}}
		if err := c.state.AlphaTest.UnmarshalText([]byte(name)); err != nil {
			panic(err)
		}
		for i, alpha := range alphas {
			if !passes[i] {
				alpha = notDrawn
			}
			c.want = append(c.want, alpha)
		}
		cases = append(cases, c)
	}
	finer := state{AlphaTest: direct3d9.FailsBelow | direct3d9.FailsEqual, AlphaReference: 100, AlphaScale: math.MaxUint16}
	return append(cases, testCase{name: "alpha test at 16 bits", shader: "ps_2_0; dcl t0; mov oC0, t0", in: ramp, state: finer, want: rows{notDrawn, alphas[1], alphas[2]}})
}

func rasterCases() []testCase {
	const showsColor, showsCoords = "ps_2_0; dcl v0; mov oC0, v0", "ps_2_0; dcl t0; mov oC0, t0"
	ramp := rows{all(0), all(1), all(0)}
	shaded := func(name, vertex, pixel string, isFlat bool, want ...v4) testCase {
		return pair(name, vertex, pixel, nil, want...).reading(inputs{"v0": cover, "v1": ramp}).inState(state{FlatShading: isFlat})
	}
	// A point in the middle of four pixels.
	point := func(name, vertex, pixel string, s state, want ...v4) testCase {
		return pair(name, vertex, pixel, rows{all(4)}, want...).reading(inputs{"v0": {{-0.25, 1, 0.5, 1}}}).inState(s).onVulkanOnly().with(func(c *testCase) {
			c.adjust = func(d *check.Draw) { d.Vertices, d.Topology = 1, "points" }
		})
	}
	white := all(1)
	return []testCase{
		shaded("smooth shading", vs2+"dcl_color0 v1; mov oD0, v1", showsColor, false, all(0), all(0.125)),
		shaded("flat shading", vs2+"dcl_color0 v1; mov oD0, v1", showsColor, true, all(0), all(0)),
		shaded("flat shading in ps_3_0", vs3+"dcl_color0 v1; dcl_color1 o0; mov o0, v1", "ps_3_0; dcl_color1 v3; mov oC0, v3", true, all(0), all(0)),
		shaded("flat shading spares coordinates", vs2+"dcl_color0 v1; mov oT0, v1", showsCoords, true, all(0), all(0.125)),

		{name: "pixel centres are whole numbers", shader: "ps_3_0; dcl vPos.xy; mov oC0, vPos.xyxy", want: rows{all(0), {1, 0, 1, 0}}},

		// The pixels' x is -1, -0.5, 0 and 0.5.
		pair("clip planes", vs2, showsColor, nil, notDrawn, white, white, notDrawn).onVulkanOnly().
			inState(state{ClipPlanes: [][4]float32{0: {1, 0, 0, 0.75}, 5: {-1, 0, 0.5, 0}}}),

		point("the state's point size", vs2, showsColor, state{PointSize: 2}, notDrawn, white, white, notDrawn),
		point("oPts", vs2+"mov oPts, c0.x", showsColor, state{PointSize: 2}, white, white, white, white),
		point("the greatest point size", vs2+"mov oPts, c0.x", showsColor, state{PointSizeMax: 2}, notDrawn, white, white, notDrawn),
		point("the least point size", vs2, showsColor, state{PointSizeMin: 4}, white, white, white, white),
		point("point sprites", vs3+"dcl_psize0 o1; mov o1, c0; dcl_texcoord3 o2; mov o2, c0", "ps_3_0; dcl_texcoord3 v0; mov oC0, v0",
			state{PointSprites: true}, v4{0.125, 0.5}, v4{0.375, 0.5}, v4{0.625, 0.5}, v4{0.875, 0.5}),
		point("points that are not sprites", vs2+"mov oT0, c0", showsCoords, state{PointSize: 2}, notDrawn, all(4), all(4), notDrawn),

		vs("3_sw", "rep i2047; if b2047; add r0, r0, c0; endif; endrep", rows{all(1)}, all(3)).named("software integers and booleans").with(func(c *testCase) {
			c.i, c.b = append(make([][4]int32, 2047), [4]int32{3}), append(make([]uint32, 2047), 1)
		}),
	}
}

func linkingCases() []testCase {
	c := rows{{1, 2, 3, 4}, {5, 6, 7, 8}, {0.5, 0.25, 0.75, 0.125}}
	return []testCase{
		pair("by implied semantics", vs2+"mov oT7, c0; mov oD1, c2", "ps_2_0; dcl t7; dcl v1; add oC0, t7, v1", c, v4{1.5, 2.25, 3.75, 4.125}),
		pair("not by register", vs3+"dcl_texcoord1 o0; dcl_texcoord0 o1; mov o0, c0; mov o1, c1", "ps_3_0; dcl_texcoord0 v0; mov oC0, v0", c, c[1]),
		pair("in another order", vs3+"dcl_tangent0 o0; dcl_texcoord9 o1; mov o0, c0; mov o1, c1",
			"ps_3_0; dcl_texcoord9 v0; dcl_tangent0 v1; sub oC0, v0, v1", c, all(4)),
		pair("one that is lacking, where another is", vs3+"dcl_tangent0 o0; dcl_normal0 o1; mov o0, c0; mov o1, c1",
			"ps_3_0; dcl_binormal0 v0; dcl_normal0 v1; add oC0, v0, v1", c, c[1]),
		pair("a fixed location that another has taken", vs3+"dcl_normal0 o0; dcl_normal1 o1; dcl_normal2 o2; dcl_normal3 o3; mov o2, c1; mov o3, c0",
			"ps_3_0; dcl_texcoord0 v0; dcl_normal3 v1; add oC0, v0, v1", c, c[0]),
		pair("two in an output", vs3+"dcl_texcoord0 o0.xy; dcl_texcoord1 o0.zw; mov o0, c0",
			"ps_3_0; dcl_texcoord1 v0; dcl_texcoord0 v1; sub oC0, v0, v1", c, v4{-1, -2, 3, 4}),
		pair("two in an input", vs3+"dcl_texcoord0 o0; dcl_depth2 o1; mov o0, c0; mov o1, c1",
			"ps_3_0; dcl_depth2 v0.xy; dcl_texcoord0 v0.zw; mov oC0, v0", c, v4{5, 6, 3, 4}),
		pair("COLOR0 is white if unwritten", vs2, "ps_1_1; mov r0, v0", nil, all(1)),
		pair("and so is the rest of it", vs2+"mov oD0.y, c2", "ps_1_1; mov r0, v0", c, v4{1, 0.25, 1, 1}),
		pair("others are zero", vs2, "ps_2_0; dcl v1; dcl t3; add oC0, v1, t3", nil, all(0)),
		pair("vs_3_0 before ps_2_0", vs3+"dcl_texcoord2 o0; mov o0, c0", "ps_2_0; dcl t2; mov oC0, t2", c, c[0]),
	}
}
