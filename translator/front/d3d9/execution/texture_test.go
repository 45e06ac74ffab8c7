package execution

import (
	"fmt"

	"shadercache/internal/check"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
	"shadercache/translator/contract/direct3d9"
)

var rgba32 = vulkan.VectorFormat(contract.Float)

// grid is a texture whose texels are their own x, y, and slice or face, and then 1 + their level.
func grid(register int, kind check.Kind, size, depth, mips uint32) check.Resource {
	res := check.Resource{Register: fmt.Sprint("t", register), Kind: kind, Format: rgba32, Extent: [3]uint32{size, size, depth}, Mips: mips}
	for level := range mips {
		for i := range depth * (size >> level) * (size >> level) {
			side := size >> level
			res.Hex = append(res.Hex, check.Floats(float32(i%side), float32(i/side%side), float32(i/side/side), float32(1+level))...)
		}
	}
	return res
}

func flat(register int) check.Resource   { return grid(register, check.Texture2D, 4, 1, 3) }
func cube(register int) check.Resource   { return grid(register, check.TextureCube, 4, 6, 1) }
func volume(register int) check.Resource { return grid(register, check.Texture3D, 4, 4, 1) }

func solid(register int, color v4) check.Resource {
	return check.Resource{Register: fmt.Sprint("t", register), Kind: check.Texture2D, Format: rgba32, Extent: [3]uint32{1, 1, 1}, Hex: floats(color)}
}

// channel is a texture of 2 by 2 texels with one channel.
func channel(register int, format vulkan.Format, texels ...float32) check.Resource {
	return check.Resource{Register: fmt.Sprint("t", register), Kind: check.Texture2D, Format: format, Extent: [3]uint32{2, 2, 1}, Hex: check.Floats(texels...)}
}

func (c testCase) sampling(textures ...check.Resource) testCase {
	c.textures = textures
	return c
}

func (c testCase) onSampler(register int, s direct3d9.Sampler) testCase {
	c.state.Samplers = append(make([]direct3d9.Sampler, register), s)
	return c
}

func (c testCase) onVulkanOnly() testCase {
	c.notOnWebGPU = true
	return c
}

func samplingCases() []testCase {
	at := rows{{0.3, 0.6, 0.9, 1}}
	shadow, fetch4 := direct3d9.Sampler{Mode: direct3d9.Shadow}, direct3d9.Sampler{Mode: direct3d9.Fetch4}
	depths := channel(0, vulkan.D32Float, 0.125, 0.25, 0.5, 0.75)
	const twoDepths = "dcl_2d s0; %[1]s r1, c0, s0; %[1]s r0, c1, s0; mov r0.xy, r1"
	// A texel to each pixel, which is level 0.
	texelSteps := inputs{"TEXCOORD0": {{0.3, 0.6, 0, 1}, {1.3, 0.6, 0, 1}, {0.3, 1.6, 0, 1}}}
	return []testCase{
		ps("2_0", "dcl_2d s0; texld r0, c0, s0", at, v4{1, 2, 0, 1}).sampling(flat(0)),
		ps("2_0", "dcl_cube s9; texld r0, c0, s9", at, v4{2, 0, 4, 1}).sampling(cube(9)),
		ps("2_0", "dcl_volume s15; texld r0, c0, s15", at, v4{1, 2, 3, 1}).sampling(volume(15)),
		ps("3_0", "dcl_2d s0; mov r0, c0; texld r0.xz, c0.yx, s0.wzxy", at, v4{1, 0.6, 2, 1}).sampling(flat(0)),
		ps("2_0", "dcl_2d s0; texldp r0, c0, s0", rows{{0.6, 1.2, 0, 2}}, v4{1, 2, 0, 1}).sampling(flat(0)),
		ps("2_0", "dcl t0; dcl_2d s0; texldb r0, t0, s0", nil, v4{0, 1, 0, 2}).sampling(flat(0)).reading(texelSteps),
		ps("3_0", "dcl_2d s0; texldl r0, c0, s0", at, v4{0, 1, 0, 2}).sampling(flat(0)),
		vs("3_0", "dcl_2d s3; texldl r0, c0, s3", at, v4{0, 1, 0, 2}).sampling(flat(3)).named("a vertex texture"),
		ps("3_0", "dcl_2d s0; texldd r0, c0, s0, c1, c2", rows{at[0], {0.25}, {0, 1}}, v4{0, 0, 0, 3}).sampling(flat(0)),

		ps("2_0", "dcl_2d s0; texld r0, c0, s0", at, v4{0, 0, 0, 1}).named("no texture"),
		ps("2_0", "dcl_2d s0; texld r0, c0, s0", at, v4{1, 2, 3, 1}).sampling(volume(0)).onVulkanOnly().named("a volume where 2d is declared"),
		ps("2_0", "dcl_volume s0; texld r0, c0, s0", at, v4{1, 2, 0, 1}).sampling(flat(0)).onVulkanOnly().named("2d where a volume is declared"),
		ps("1_1", "tex t0; mov r0, t0", nil, v4{1, 2, 0, 1}).sampling(flat(0)).reading(inputs{"TEXCOORD0": at}).named("ps_1_1 with 2d"),
		ps("1_1", "tex t1; mov r0, t1", nil, v4{2, 0, 4, 1}).sampling(cube(1)).reading(inputs{"TEXCOORD1": at}).named("ps_1_1 with a cube"),
		ps("1_4", "texld r5, t1; mov r0, r5", nil, v4{1, 2, 3, 1}).sampling(volume(5)).reading(inputs{"TEXCOORD1": at}).named("ps_1_4 with a volume"),

		ps("1_1", "tex t3; mov r0, t3", nil, v4{0, 1, 0, 1}).sampling(flat(3)).reading(inputs{"TEXCOORD3": {{0.3, 0.6, 0, 2}}}).
			onSampler(3, direct3d9.Sampler{Projected: true}).named("a projected stage"),
		ps("1_4", "texld r0, t0", nil, v4{1, 2, 0, 1}).sampling(flat(0)).reading(inputs{"TEXCOORD0": {{0.3, 0.6, 0, 2}}}).
			onSampler(0, direct3d9.Sampler{Projected: true}).named("ps_1_4 ignores the stage's projection"),
		ps("1_4", "texcrd r1.xyz, t0; phase; texld r0, r1_dz", nil, v4{0, 1, 0, 1}).sampling(flat(0)).reading(inputs{"TEXCOORD0": {{0.3, 0.6, 2, 1}}}),

		ps("2_0", fmt.Sprintf(twoDepths, "texld"), rows{{0.3, 0.6, 0.5}, {0.3, 0.6, 0.51}}, v4{1, 1, 0, 0}).sampling(depths).onSampler(0, shadow).named("a shadow map"),
		ps("2_0", fmt.Sprintf(twoDepths, "texldp"), rows{{0.6, 1.2, 1.1, 2}, {0.6, 1.2, 0.9, 2}}, v4{0, 0, 1, 1}).sampling(depths).onSampler(0, shadow).named("a projected shadow map"),
		ps("3_0", fmt.Sprintf(twoDepths, "texldl"), rows{{0.6, 0.6, 0.7}, {0.6, 0.3, 0.7}}, v4{1, 1, 0, 0}).sampling(depths).onSampler(0, shadow).named("a shadow map at a level"),
		ps("2_0", "dcl_2d s0; texld r1, c0, s0; mov r0, r1.x", at, all(0.5)).sampling(depths).onVulkanOnly().named("depth that is not compared"),
		ps("2_0", "dcl_2d s0; texld r0, c0, s0", rows{{0.1, 0.4}}, v4{2, 3, 4, 1}).sampling(channel(0, vulkan.R32Float, 1, 2, 3, 4)).onSampler(0, fetch4).named("Fetch4"),
	}
}

func addressingCases() []testCase {
	source := solid(0, v4{0.3, 0.6, 0.9, 0.1})
	bump := direct3d9.Sampler{BumpMatrix: [4]float32{1, 0.5, 0.25, -1}, LuminanceScale: 0.5, LuminanceOffset: 0.05}
	rotation := inputs{"TEXCOORD1": {{0, 1, 0, 0}}, "TEXCOORD2": {{0, 0, 1, 0}}, "TEXCOORD3": {{1, 0, 0, 1}}}
	stage := func(code string, want v4, textures ...check.Resource) testCase {
		return ps("1_3", "tex t0; "+code, rows{{0, 0, 1}}, want).sampling(append(textures, source)...).reading(rotation)
	}
	depth := func(c testCase) testCase { return c.with(func(c *testCase) { c.of = "oDepth" }) }
	const pads = "texm3x3pad t1, t0; texm3x3pad t2, t0; "
	return []testCase{
		// The offset is (0.3 + 0.6/4, 0.3/2 - 0.6) = (0.45, -0.45).
		stage("texbem t1, t0; mov r0, t1", v4{1, 2, 0, 1}, flat(1)).onSampler(1, bump),
		stage("texbeml t1, t0; mov r0, t1", v4{0.5, 1, 0, 0.5}, flat(1)).onSampler(1, bump),
		stage("texbem t1, t0; mov r0, t1", v4{2, 0, 0, 1}, flat(1)).reading(inputs{"TEXCOORD1": {{0.2, 1, 0, 2}}}).
			onSampler(1, direct3d9.Sampler{BumpMatrix: bump.BumpMatrix, Projected: true}).named("texbem projects first"),
		ps("1_4", "bem r2.xy, c0, c1; mov r0, r2", rows{{0, 1}, {0.3, 0.6}}, v4{0.45, 0.55}).onSampler(2, bump),
		stage("texreg2ar t1, t0; mov r0, t1", v4{0, 1, 0, 1}, flat(1)),
		stage("texreg2gb t1, t0; mov r0, t1", v4{2, 3, 0, 1}, flat(1)),
		stage("texreg2rgb t1, t0; mov r0, t1", v4{1, 2, 3, 1}, volume(1)),
		stage("texdp3 t1, t0_bx2; mov r0, t1", all(0.2)),
		stage("texdp3tex t2, t0; mov r0, t2", v4{3, 0, 0, 1}, flat(2)),
		stage("texm3x2pad t1, t0; texm3x2tex t2, t0; mov r0, t2", v4{2, 3, 0, 1}, flat(2)),
		stage(pads+"texm3x3 t3, t0; mov r0, t3", v4{0.6, 0.9, 0.3, 1}),
		stage(pads+"texm3x3tex t3, t0; mov r0, t3", v4{2, 3, 1, 1}, volume(3)),
		// With the normal (0.6, 0.9, 0.3) and the eye along z, the ray is (2, 3, -6) / 7.
		stage(pads+"texm3x3spec t3, t0, c0; mov r0, t3", v4{1, 1, 0, 1}, volume(3)),
		stage(pads+"texm3x3vspec t3, t0; mov r0, t3", v4{1, 1, 0, 1}, volume(3)),
		depth(stage("texm3x2pad t1, t0; texm3x2depth t2, t0; mov r0, t0", v4{0.6 / 0.9})),
		depth(ps("1_4", "mov r5, c0; phase; texdepth r5; mov r0, c0", rows{{0.125, 0.5}}, v4{0.25})),
		depth(ps("1_4", "mov r5, c0; phase; texdepth r5; mov r0, c0", rows{{0, 0}}, v4{1})).named("texdepth over zero"),
		ps("1_1", "tex t0; texkill t0; mov r0, t0", nil, all(-1)).sampling(solid(0, all(-1))).reading(inputs{"TEXCOORD0": {all(1)}}),
	}
}
